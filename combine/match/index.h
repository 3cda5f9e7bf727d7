/* Indexing rules by the opcodes of a pattern's root and of its operands. The index may offer a rule
 * that does not match, but never hides one that does: where it cannot tell, it allows anything. */
#ifndef COMBINE_MATCH_INDEX_H
#define COMBINE_MATCH_INDEX_H

#include "rule/set.h"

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
    unsigned width;   /* of its first operand; a pattern needs 0 for any */
    Repeats repeats;  /* whether one value is there twice, and whether as two of its own operands */
} Vicinity;

static inline bool vicinity_has(Vicinity found, Vicinity needs)
{
    return !((needs.below & ~found.below) | (needs.numbers & ~found.numbers)) &&
           needs.repeats <= found.repeats && (!needs.width || needs.width == found.width);
}

typedef struct {
    const Form *form;
    Vicinity needs;
} Listed;

/* The forms that may match at `root`, in the order in which to try them, and then one of NULL. */
const Listed *index_find(RuleSet *set, Pack *pack, const Value *root);
/* It may have more than is there. */
Vicinity index_vicinity(const Value *root);

#endif
