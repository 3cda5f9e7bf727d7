/* Reductions of vectors whose lanes are permuted, all alike, or extended Booleans. */
#include "combine/analysis/shape.h"
#include "combine/vector/lanes.h"

/* The vector whose lanes these are, each once; or NULL. */
static Value *unpermuted(Rewrite *rewrite, Value *vector)
{
    Value *source = NULL;
    uint64_t taken = 0;
    for (unsigned i = 0; i < vector->type->count; i++) {
        const Origin lane = trace_lane(rewrite, (Origin){.of = vector, .index = i}, false);
        if (lane.of->type != vector->type || (source && lane.of != source) ||
            taken >> lane.index & 1)
            return NULL;
        source = lane.of;
        taken |= (uint64_t)1 << lane.index;
    }
    return source;
}

static Value *of_splat(Rewrite *rewrite, const Value *root, Value *vector)
{
    const unsigned count = (unsigned)vector->type->count;
    const Origin first = trace_lane(rewrite, (Origin){.of = vector}, false);
    for (unsigned i = 1; i < count; i++) {
        const Origin lane = trace_lane(rewrite, (Origin){.of = vector, .index = i}, false);
        if (lane.of != first.of || lane.index != first.index)
            return NULL;
    }
    if (root->op == OP_REDUCE_MUL && count > 1)
        return NULL;
    Value *scalar = assemble_lanes(rewrite, root->type, &first);
    if (root->op == OP_REDUCE_ADD)
        return rewrite_binary(rewrite, OP_MUL, 0, scalar,
                              constant_int(rewrite->context, root->type, count));
    return root->op == OP_REDUCE_XOR && count % 2 == 0 ? constant_zero(rewrite->context, root->type)
                                                       : scalar;
}

/* The lanes are `mask`, extended by `extend`. Their bits in one integer tell the result. */
static Value *of_booleans(Rewrite *rewrite, const Value *root, Value *mask, Op extend)
{
    Context *context = rewrite->context;
    const Op op = root->op;
    const bool is_negative = extend == OP_SEXT || type_is_bool(root->type);
    const Type *type = type_int(context, (unsigned)mask->type->count);
    Value *bits = rewrite_emit(rewrite, OP_BITCAST, 0, type, ARGS(mask));
    if (op == OP_REDUCE_ADD || op == OP_REDUCE_XOR) {
        Value *count = rewrite_emit(rewrite, OP_CTPOP, 0, type, ARGS(bits));
        if (op == OP_REDUCE_XOR)
            count = rewrite_resize(rewrite, OP_ZEXT, count, type_int(context, 1));
        count = rewrite_resize(rewrite, op == OP_REDUCE_XOR ? extend : OP_ZEXT, count, root->type);
        return op == OP_REDUCE_XOR || extend == OP_ZEXT
                   ? count
                   : rewrite_binary(rewrite, OP_SUB, 0, constant_zero(context, root->type), count);
    }
    const bool needs_all = op == OP_REDUCE_AND || op == OP_REDUCE_UMIN || op == OP_REDUCE_MUL ||
                           op == (is_negative ? OP_REDUCE_SMAX : OP_REDUCE_SMIN);
    Value *truth = rewrite_compare(rewrite, needs_all ? PRED_EQ : PRED_NE, bits,
                                   constant_int(context, type, needs_all ? -1 : 0));
    const bool signs_cancel = op == OP_REDUCE_MUL && mask->type->count % 2 == 0;
    return rewrite_resize(rewrite, signs_cancel ? OP_ZEXT : extend, truth, root->type);
}

bool combine_reduction(Rewrite *rewrite, Value *root)
{
    const OpForm form = op_info(root->op)->form;
    if (form == FORM_REDUCE_FROM && (root->flags & FLAG_REASSOC) &&
        is_short_vector(value_arg(root, 1)->type)) {
        Value *args[] = {value_arg(root, 0), unpermuted(rewrite, value_arg(root, 1))};
        return args[1] && propose_if_smaller(rewrite, "reduce-permuted",
                                             rewrite_rebuild(rewrite, root, root->flags, args));
    }
    if (form != FORM_REDUCE_INT && form != FORM_REDUCE_FP)
        return false;
    Value *vector = value_arg(root, 0);
    if (!is_short_vector(vector->type))
        return false;
    /* Which of two NaNs wins depends on the order. */
    Value *source =
        form == FORM_REDUCE_INT || (root->flags & FLAG_NNAN) ? unpermuted(rewrite, vector) : NULL;
    if (commit_if_smaller(rewrite, "reduce-permuted",
                          source ? rewrite_rebuild(rewrite, root, root->flags, &source) : NULL))
        return true;
    if (form == FORM_REDUCE_FP)
        return false;
    if (commit_if_smaller(rewrite, "reduce-splat", of_splat(rewrite, root, vector)))
        return true;
    const bool is_extended = op_is_extension(vector->op);
    Value *mask = is_extended ? value_arg(rewrite_see(rewrite, vector), 0) : vector;
    /* Scalar code, though no shorter, is the form that the other combines know. */
    return type_is_bool(mask->type) &&
           rewrite_commit_root(
               rewrite, "reduce-booleans",
               of_booleans(rewrite, root, mask, is_extended ? vector->op : OP_ZEXT));
}
