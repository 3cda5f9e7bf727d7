/* One operation on scalars of up to 128 bits, fast enough to try millions of guesses. Floats are
 * the host's doubles, rounded to their format. Nothing that is computed here is believed. */
#ifndef LEARN_DRAFT_COMPUTE_H
#define LEARN_DRAFT_COMPUTE_H

#include "ir/ir.h"
#include "support/bits.h"

typedef struct {
    uint8_t width;
    uint8_t format; /* 1 + an IeeeFormat, or 0 for an integer */
} Scalar;

typedef struct {
    Op op : 16;
    Pred pred : 8;
    Flags flags;
    uint16_t stride; /* of a getelementptr */
} Operation;

typedef enum { COMPUTED, COMPUTED_POISON, COMPUTED_UB } Computed;

/* A pointer is taken for an address of 64 bits. Of width 0 if the type's lanes cannot be computed
 * with. */
Scalar scalar_of(const Type *type);
const Type *scalar_type(Context *context, Scalar scalar);

static inline bool scalar_equal(Scalar a, Scalar b)
{
    return a.width == b.width && a.format == b.format;
}

/* Whether `compute` knows the opcode. It leaves select, freeze and getelementptr to its callers. */
bool compute_knows(Op op);
/* Whether an instruction may go from the first type to the second. */
bool compute_suits(Op op, Scalar from, Scalar to);

/* `from` is the type of the first operand. An integer cast resizes in either direction. The pair
 * of a with.overflow has the overflow in the bit above the result. */
Computed compute(Operation operation, Scalar from, Scalar to, const Bits *args, Bits *result);

/* For a getelementptr, whose `index` has a type of its own. */
Computed compute_address(Operation gep, Scalar index, const Bits *args, Bits *result);

double real_of(Scalar type, Bits bits);
Bits real_bits(Scalar type, double real);
/* One of the CLASS_ bits. */
unsigned real_class(Scalar type, Bits bits);

#endif
