/* Masks come from a table, since a shift of 128 bits takes ten instructions. */
#include "support/bits.h"

#define MASK(n) (((Bits)1 << (n)) - 1)
#define MASKS_4(n) MASK(n), MASK((n) + 1), MASK((n) + 2), MASK((n) + 3)
#define MASKS_16(n) MASKS_4(n), MASKS_4((n) + 4), MASKS_4((n) + 8), MASKS_4((n) + 12)
#define MASKS_64(n) MASKS_16(n), MASKS_16((n) + 16), MASKS_16((n) + 32), MASKS_16((n) + 48)

const Bits bits_masks[BITS_MAX_WIDTH + 1] = {MASKS_64(0), MASKS_64(64), ~(Bits)0};
