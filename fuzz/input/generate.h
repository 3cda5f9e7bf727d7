/* Typed random functions, and all the tiny ones. What is made is well formed, its module can write
 * it, and it is not listed there. */
#ifndef FUZZ_INPUT_GENERATE_H
#define FUZZ_INPUT_GENERATE_H

#include "ir/ir.h"

/* What functions may hold besides scalar integers. */
enum {
    WITH_VECTORS = 1 << 0,
    WITH_FLOATS = 1 << 1,
    WITH_MEMORY = 1 << 2,
    WITH_BRANCHES = 1 << 3,
    WITH_CALLS = 1 << 4,
    WITH_UNDEF = 1 << 5,
    WITH_ATTRIBUTES = 1 << 6,
    WITH_LICENSES = 1 << 7, /* reassoc and its kind */
    WITH_GRAPHS = 1 << 8,   /* any control flow, where WITH_BRANCHES has one diamond */
    WITH_STACK = 1 << 9,    /* beside WITH_MEMORY: allocas, memset, memcpy, pointers that escape */
    WITH_LOOPS = 1 << 10,   /* that count, reduce, and with WITH_MEMORY walk over arrays */
    WITH_UNKNOWN = 1 << 11, /* calls that give a value, with attributes */
    WITH_LIBRARY = 1 << 12, /* calls of the C library */
    WITH_BODIES = 1 << 13,  /* calls of small functions that the module defines */
    WITH_CALLEES = WITH_UNKNOWN | WITH_LIBRARY | WITH_BODIES,
    WITH_EVERYTHING = (1 << 14) - 1,
};

typedef struct {
    Module *module;
    Random random;
    unsigned features;
    unsigned max_width; /* of integers; 0 for no limit */
} Generator;

static inline bool has(const Generator *g, unsigned feature)
{
    return g->features & feature;
}

static inline bool one_in(Generator *g, uint32_t n)
{
    return random_one_in(&g->random, n);
}

/* It works mostly on values of this type; with NULL, of any one type. */
Function *generate_function_on(Generator *g, const Type *type);

static inline Function *generate_function(Generator *g)
{
    return generate_function_on(g, NULL);
}

/* Inserts before `place` what computes a value of this type, in up to `depth` levels of
 * instructions. It may use what the function has, and add arguments. */
Value *generate_value(Generator *g, Value *place, const Type *type, unsigned depth);
/* A new instruction of this opcode before `place`, giving this type; NULL if there can be none. */
Value *generate_inst(Generator *g, Value *place, Op op, const Type *type, unsigned depth);
/* Something with an effect, mostly on values of this type. */
void generate_statement(Generator *g, Value *place, const Type *type);
/* An alloca before `first`, with a lifetime that may end before `last`. */
void generate_local(Generator *g, Value *first, Value *last, const Type *type);
/* A call of one of the WITH_CALLEES kinds, and a value of this type from its result; or NULL, and
 * the call stays for its effect. */
Value *generate_call(Generator *g, Value *place, const Type *type, unsigned depth);
/* A call of an unknown function that takes the value, and gives nothing. */
Value *generate_call_with(Generator *g, Value *place, Value *value, const Attrs *promises);
void generate_assumption(Generator *g, Value *place, Value *value);

Value *generate_constant(Generator *g, const Function *function, const Type *type);
/* A scalar or a vector, of integers or floats. */
const Type *generate_type(Generator *g);
unsigned generate_width(Generator *g);
Pred generate_pred(Generator *g, Op compare);
/* The flags that the generator would put on this instruction. */
Flags generate_possible_flags(const Generator *g, const Value *inst);
/* What a function may say of its effects. */
Attrs generate_promises(Generator *g);
/* noundef, range, nofpclass, nonnull, align or dereferenceable. */
const Attrs *generate_attrs(Generator *g, const Type *type);

/* The function of this number among those of one, then two, then three operations on two i2
 * arguments. NULL if the module cannot write that one. */
Function *enumerate_function(Module *module, uint64_t number);

#endif
