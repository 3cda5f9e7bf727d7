/* What a function may do with a pointer, read off its text. */
#ifndef VERIFY_SEMANTICS_MEMORY_USES_H
#define VERIFY_SEMANTICS_MEMORY_USES_H

#include "ir/ir.h"

enum {
    USE_READS = 1 << 0,
    USE_WRITES = 1 << 1,
    USE_CAPTURES = 1 << 2,
    USE_LOST = 1 << 3, /* a copy is made whose uses cannot be followed */
    USE_PASSED = 1 << 4,
    USE_COMPARED = 1 << 5, /* or its address is shown in another way */
    USE_MARKED = 1 << 6,
    USE_STARTED = 1 << 7, /* by lifetime.start */
    USE_KEPT = 1 << 8,    /* by a callee, for others to use */
    USE_SHOWN = 1 << 9,   /* to code that the run does not follow */
};

/* What the function may do through the pointer or those derived from it, as USE_ bits. */
unsigned pointer_uses(Arena *arena, const Value *pointer);
/* What one use does; 0 if it only derives another pointer. */
unsigned pointer_use(const Use *use);
unsigned call_arg_uses(const Value *call, unsigned index);

#endif
