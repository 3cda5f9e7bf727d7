/* Evaluates a tree in another width: the low bits of most operations depend only on the low bits
 * of their operands. Each node is either rebuilt or cast, whichever takes fewer instructions. */
#include "combine/integer/combines.h"

enum { MAX_DEPTH = 6 };

typedef struct {
    Rewrite *rewrite;
    const Type *type;
    unsigned kept; /* the low bits that must be right: the lesser of the two widths */
} Retyping;

static Built retype(const Retyping *job, Value *value, unsigned depth);

/* As the operand of a square has. */
static bool has_one_user(const Value *value)
{
    const Use *use = value->uses;
    return value_is_inst(value) &&
           (value->use_count == 1 || (value->use_count == 2 && use->user == use->next->user));
}

static bool fits(const Retyping *job, Value *value, bool is_signed)
{
    const unsigned width = value->type->width, lost = width - job->kept;
    return is_signed ? analysis_has_sign_bits(job->rewrite, value, lost + 1)
                     : analysis_has_bits(job->rewrite, value, bits_high(width, lost), 0);
}

static bool is_below(const Retyping *job, Value *amount, unsigned limit)
{
    return analysis_in_range(job->rewrite, amount,
                             range_between(amount->type->width, 0, limit - 1));
}

/* Whether the operation gives the same low bits from operands of the new width. */
static bool can_be_retyped(const Retyping *job, const Value *inst)
{
    const Op op = inst->op;
    if (op_is_bitwise(op) || op == OP_ADD || op == OP_SUB || op == OP_MUL || op == OP_SELECT)
        return true;
    if (job->type->width > inst->type->width)
        return op == OP_SHL && value_arg(inst, 1)->op == OP_CONST;
    if (op_info(op)->form != FORM_INT2)
        return false;
    Value *a = value_arg(inst, 0), *b = value_arg(inst, 1);
    if (op == OP_SHL || op == OP_LSHR || op == OP_ASHR) {
        if (!is_below(job, b, job->kept))
            return false;
        Bits count;
        if (op == OP_LSHR && shape_constant(b, &count))
            return analysis_has_bits(job->rewrite, a,
                                     bits_mask(count) << job->kept & bits_mask(a->type->width), 0);
        return op == OP_SHL || fits(job, a, op == OP_ASHR);
    }
    const bool is_signed = op == OP_SMIN || op == OP_SMAX;
    return (op_is_extreme(op) || op == OP_UDIV || op == OP_UREM || op == OP_USUB_SAT) &&
           fits(job, a, is_signed) && fits(job, b, is_signed);
}

static Built rebuild(const Retyping *job, Value *inst, unsigned depth)
{
    Value *args[3];
    int growth = 0;
    for (unsigned i = 0; i < inst->arg_count; i++) {
        const bool is_condition = inst->op == OP_SELECT && i == 0;
        if (i && value_arg(inst, i) == value_arg(inst, i - 1) && inst->op != OP_SELECT) {
            args[i] = args[i - 1];
            continue;
        }
        const Built arg = is_condition ? (Built){value_arg(inst, i), 0}
                                       : retype(job, value_arg(inst, i), depth - 1);
        args[i] = arg.value;
        growth += arg.growth;
    }
    return (Built){rewrite_emit(job->rewrite, inst->op, 0, job->type, inst->arg_count, args),
                   growth};
}

static Built retype(const Retyping *job, Value *value, unsigned depth)
{
    Rewrite *rewrite = job->rewrite;
    if (value->op == OP_TRUNC || op_is_extension(value->op)) {
        Value *source = value_arg(rewrite_see(rewrite, value), 0);
        Value *cast =
            rewrite_resize(rewrite, value->op == OP_SEXT ? OP_SEXT : OP_ZEXT, source, job->type);
        return (Built){cast, (cast != source) - has_one_user(value)};
    }
    const Evidence mark = evidence_mark(rewrite);
    if (depth && has_one_user(value) && can_be_retyped(job, value)) {
        const Built built = rebuild(job, value, depth);
        if (built.growth < 1)
            return built;
    }
    evidence_retract(rewrite, mark);
    return (Built){rewrite_resize(rewrite, OP_ZEXT, value, job->type), !value_is_constant(value)};
}

/* The widest source of a cast among the leaves, where any gain must come from; or NULL. */
static const Type *source_type(const Value *value, bool is_extension, unsigned depth)
{
    if (is_extension ? op_is_extension(value->op) : value->op == OP_TRUNC)
        return value_arg(value, 0)->type;
    const Type *widest = NULL;
    if (!depth || (op_info(value->op)->form != FORM_INT2 && value->op != OP_SELECT))
        return NULL;
    for (unsigned i = value->op == OP_SELECT; i < value->arg_count; i++) {
        const Value *operand = value_arg(value, i);
        const Type *type =
            source_type(operand, is_extension, has_one_user(operand) ? depth - 1 : 0);
        widest = type && (!widest || type->width > widest->width) ? type : widest;
    }
    return widest;
}

/* The casts that would die. A tree narrowed in place gains a new one, so it must lose two. */
static unsigned count_casts(const Value *value, unsigned depth)
{
    unsigned count = 0;
    for (unsigned i = 0; depth && i < value->arg_count; i++) {
        const Value *operand = value_arg(value, i);
        if (has_one_user(operand) && op_has(operand->op, TRAIT_LANEWISE))
            count += op_has(operand->op, TRAIT_CAST) ? 1 : count_casts(operand, depth - 1);
    }
    return count;
}

static bool narrow_truncated(Rewrite *rewrite, Value *root)
{
    Value *tree = value_arg(root, 0);
    if (!value_dies_with_user(tree) || !facts_width(tree->type) ||
        !(source_type(tree, true, MAX_DEPTH) || source_type(tree, false, MAX_DEPTH)))
        return false;
    const Retyping job = {rewrite, root->type, root->type->width};
    return commit_if_smaller(rewrite, "narrow-tree", retype(&job, tree, MAX_DEPTH).value);
}

static bool narrow_compare(Rewrite *rewrite, Value *root)
{
    Value *a = value_arg(root, 0), *b = value_arg(root, 1);
    const Type *type = source_type(a, true, MAX_DEPTH), *other = source_type(b, true, MAX_DEPTH);
    type = other && (!type || other->width > type->width) ? other : type;
    if (!type || !facts_width(a->type) || !count_casts(root, MAX_DEPTH))
        return false;
    const Retyping job = {rewrite, type, type->width};
    for (int is_signed = 0; is_signed < 2; is_signed++) {
        if (fits(&job, b, is_signed) && fits(&job, a, is_signed)) {
            const Pred pred = is_signed ? root->pred : pred_with_sign(root->pred, false);
            Value *left = retype(&job, a, MAX_DEPTH).value,
                  *right = retype(&job, b, MAX_DEPTH).value;
            return commit_if_smaller(rewrite, "narrow-compare",
                                     rewrite_compare(rewrite, pred, left, right));
        }
        rewrite_reset(rewrite);
    }
    return false;
}

bool combine_narrow(Rewrite *rewrite, Value *root)
{
    if (root->op == OP_TRUNC)
        return narrow_truncated(rewrite, root);
    if (root->op == OP_ICMP)
        return narrow_compare(rewrite, root);
    if (op_info(root->op)->form != FORM_INT2 && root->op != OP_SELECT)
        return false;
    const Type *type = count_casts(root, MAX_DEPTH) > 1 ? source_type(root, true, MAX_DEPTH) : NULL;
    if (!type)
        return false;
    const Retyping job = {rewrite, type, type->width};
    const bool is_signed = !fits(&job, root, false);
    if ((is_signed && !fits(&job, root, true)) || !can_be_retyped(&job, root))
        return false;
    Value *narrow = rebuild(&job, root, MAX_DEPTH).value;
    return commit_if_smaller(
        rewrite, "narrow-tree",
        rewrite_resize(rewrite, is_signed ? OP_SEXT : OP_ZEXT, narrow, root->type));
}

bool combine_widen(Rewrite *rewrite, Value *root)
{
    if (!op_is_extension(root->op))
        return false;
    Value *tree = value_arg(root, 0);
    if (type_is_bool(tree->type) || !source_type(tree, false, MAX_DEPTH))
        return false;
    const Retyping job = {rewrite, root->type, tree->type->width};
    Value *wide = retype(&job, tree, MAX_DEPTH).value;
    if (root->op == OP_ZEXT && !fits(&job, wide, false))
        wide = emit_with_bits(rewrite, OP_AND, wide, bits_mask(job.kept));
    else if (root->op == OP_SEXT && !fits(&job, wide, true)) {
        const unsigned spare = root->type->width - job.kept;
        wide =
            emit_with_bits(rewrite, OP_ASHR, emit_with_bits(rewrite, OP_SHL, wide, spare), spare);
    }
    return commit_if_smaller(rewrite, "widen-tree", wide);
}
