/* Recognizing small idioms. Constants are taken to be on the right, where the engine puts them. */
#ifndef COMBINE_ANALYSIS_SHAPE_H
#define COMBINE_ANALYSIS_SHAPE_H

#include "apply/rewrite.h"
#include "ir/cfg.h"
#include "support/bits.h"

/* Whether it is a constant, or a splat of one, that fits `*bits`. */
static inline bool shape_constant(const Value *value, Bits *bits)
{
    if (value->op != OP_CONST || value->bits.width > BITS_MAX_WIDTH)
        return false;
    *bits = bits_of_wide(value->bits);
    return true;
}

/* x of `op x, constant`, or NULL. */
static inline Value *shape_with_constant(const Value *value, Op op, Bits *bits)
{
    return value->op == op && shape_constant(value_arg(value, 1), bits) ? value_arg(value, 0)
                                                                        : NULL;
}

/* x of `xor x, -1`, or NULL. */
static inline Value *shape_not(const Value *value)
{
    return value->op == OP_XOR && value_is_all_ones(value_arg(value, 1)) ? value_arg(value, 0)
                                                                         : NULL;
}

/* x of `sub 0, x`, or NULL. */
static inline Value *shape_negation(const Value *value)
{
    return value->op == OP_SUB && value_is_zero(value_arg(value, 0)) ? value_arg(value, 1) : NULL;
}

/* The right operand with which an integer operation gives its left one, or NULL. */
static inline Value *shape_right_identity(Context *context, Op op, const Type *type)
{
    if (op_info(op)->form != FORM_INT2 || op_has(op, TRAIT_DERIVED) || op == OP_UREM ||
        op == OP_SREM || op == OP_EXPECT || (op == OP_SDIV && type->width == 1))
        return NULL;
    if (op == OP_SMIN || op == OP_SMAX)
        return constant_bits(context, type,
                             (op == OP_SMIN ? wide_smax : wide_smin)(&context->arena, type->width));
    return constant_int(context, type,
                        op == OP_AND || op == OP_UMIN ? -1
                                                      : op == OP_MUL || op_has(op, TRAIT_DIVIDES));
}

/* Whether two values are the same operation at the same types, whatever their operands, flags and
 * attributes. */
static inline bool shape_same_operation(const Value *a, const Value *b)
{
    bool same = a->op == b->op && a->type == b->type && a->pred == b->pred &&
                a->pointee == b->pointee && a->align_log2 == b->align_log2 &&
                a->arg_count == b->arg_count;
    for (unsigned i = 0; same && i < a->arg_count; i++)
        same = value_arg(a, i)->type == value_arg(b, i)->type;
    return same;
}

/* Whether they have the same operands too. */
static inline bool shape_same_but_flags(const Value *a, const Value *b)
{
    bool same = shape_same_operation(a, b);
    for (unsigned i = 0; same && i < a->arg_count; i++)
        same = value_arg(a, i) == value_arg(b, i);
    return same;
}

static inline bool shape_same(const Value *a, const Value *b)
{
    return a->flags == b->flags && shape_same_but_flags(a, b);
}

/* An and or an or of conditions, in its plain form or as a select. */
typedef struct {
    Value *left, *right;
    bool is_and;
    bool guarded; /* a select: poison in `right` matters only if `left` does not decide */
} Junction;

static inline bool shape_junction(const Value *value, Junction *junction)
{
    if (!type_is_bool(value->type))
        return false;
    if (value->op == OP_AND || value->op == OP_OR) {
        *junction =
            (Junction){value_arg(value, 0), value_arg(value, 1), value->op == OP_AND, false};
        return true;
    }
    if (value->op != OP_SELECT || value_arg(value, 0)->type != value->type)
        return false;
    const bool is_and = value_is_zero(value_arg(value, 2));
    *junction = (Junction){value_arg(value, 0), value_arg(value, is_and ? 1 : 2), is_and, true};
    return is_and || value_is_all_ones(value_arg(value, 1));
}

static inline bool op_is_extreme(Op op)
{
    return op == OP_SMIN || op == OP_SMAX || op == OP_UMIN || op == OP_UMAX;
}

static inline bool op_is_bitwise(Op op)
{
    return op == OP_AND || op == OP_OR || op == OP_XOR;
}

static inline bool op_is_extension(Op op)
{
    return op == OP_ZEXT || op == OP_SEXT;
}

/* The add, sub or mul that an operation of FORM_OVERFLOW performs. */
static inline Op op_of_overflow(Op op)
{
    return op == OP_UADDO || op == OP_SADDO   ? OP_ADD
           : op == OP_USUBO || op == OP_SSUBO ? OP_SUB
                                              : OP_MUL;
}

static inline bool op_is_signed_overflow(Op op)
{
    return op == OP_SADDO || op == OP_SSUBO || op == OP_SMULO;
}

/* How much evidence has been recorded, so that a search which fails can take its own back. */
typedef struct {
    uint32_t seen, edges;
} Evidence;

static inline Evidence evidence_mark(const Rewrite *rewrite)
{
    return (Evidence){rewrite->seen.len, rewrite->edges.len};
}

/* Returns false. */
static inline bool evidence_retract(Rewrite *rewrite, Evidence mark)
{
    rewrite->seen.len = mark.seen;
    rewrite->edges.len = mark.edges;
    return false;
}

/* Whether it is there on every way into the block. */
static inline bool shape_is_ready_before(const Value *value, const Block *block)
{
    return !value_is_inst(value) || (value->block != block && value_dominates(value, block->first));
}

static inline bool shape_is_only_taken_apart(const Value *value)
{
    FOR_USES (use, value)
        if (use->user->op != OP_EXTRACTVALUE && use->user->op != OP_DEBUG)
            return false;
    return true;
}

#endif
