/* Where two memories may differ. */
#ifndef VERIFY_SEMANTICS_MEMORY_DIFFERENCE_H
#define VERIFY_SEMANTICS_MEMORY_DIFFERENCE_H

#include "verify/semantics/memory/history.h"

/* A variable that picks one place to stand for many. */
Term memory_any(Encoder *e, unsigned width, const char *name);

/* Adds exposed bytes among which the two memories differ, if they differ at all. */
void memory_differences(Encoder *e, const Memory *a, const Memory *b, const Exposure *exposure,
                        Places *places);

typedef struct {
    Place place;
    unsigned width;
} MemoryWord;
typedef VEC(MemoryWord) MemoryWords;
/* The exposed values of several bytes that may depend on undef, and that were put in `memory`. Not
 * every mixture of their bytes is one of their values. */
MemoryWords memory_varying_words(Encoder *e, const Memory *memory, const Exposure *exposure);

#endif
