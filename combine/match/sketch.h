/* What an instruction must look like for one form of a rule to match there. A sketch may admit
 * what does not match, but never hides what does. It holds no pointer, so those of the built-in
 * rules are a table that the build makes, and a form is compiled only once its sketch is met. */
#ifndef COMBINE_MATCH_SKETCH_H
#define COMBINE_MATCH_SKETCH_H

#include "rule/form.h"

enum { SKETCHED_OPERANDS = 3, ANY_PRED = UINT8_MAX };

/* A set of opcodes, in which some share a bit. */
typedef uint64_t OpMask;

static inline OpMask op_mask(Op op)
{
    /* A constant's form does not count, and the integer operations have bits of their own. */
    return (OpMask)1 << (op_has(op, TRAIT_CONSTANT) ? OP_CONST : op % 64);
}

typedef enum { REPEATS_NOTHING, REPEATS_BELOW, REPEATS_OPERAND } Repeats;

/* What a pattern needs, or an instruction has, among its operands and theirs. */
typedef struct {
    OpMask below;     /* the opcodes of its operands' operands */
    uint64_t numbers; /* the low six bits of each integer */
    Flags flags;      /* of itself and its operands */
    unsigned width;   /* of its first operand; a pattern needs 0 for any */
    Repeats repeats;  /* whether one value is there twice, and whether as two of its own operands */
} Vicinity;

typedef struct {
    OpMask operands[SKETCHED_OPERANDS];
    Vicinity needs;
    uint64_t form; /* its number, for rule_form */
    uint32_t rule; /* its index in the set that the sketch was made from */
    uint16_t op;
    uint8_t pred;
    bool makes_inst;
} Sketch;

/* In the order of their rules, and ended by one of OP_ARG whose `rule` is their count. */
extern const Sketch builtin_sketches[];

Sketch sketch_of(const Form *form, uint32_t rule);
/* It may have more than is there. */
Vicinity vicinity_of(const Value *root);

static inline bool vicinity_has(Vicinity found, Vicinity needs)
{
    return !((needs.below & ~found.below) | (needs.numbers & ~found.numbers) |
             (needs.flags & ~found.flags)) &&
           needs.repeats <= found.repeats && (!needs.width || needs.width == found.width);
}

#endif
