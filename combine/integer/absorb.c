/* Evaluates a tree negated, inverted or shifted, so that its leaves absorb the operation. Each node
 * is either rebuilt or has the operation applied to it, whichever takes fewer instructions. */
#include "combine/integer/combines.h"

enum { MAX_DEPTH = 4 };

/* Stands for a node that cannot be rebuilt. */
static const Built impossible = {NULL, 2};

typedef Built Transform(Rewrite *rewrite, Value *value, unsigned depth);

/* Like `inst` but an `op`, with the operands in `chosen`, a set of indices, transformed. */
static Built distribute(Rewrite *rewrite, Transform *transform, Op op, const Value *inst,
                        unsigned chosen, unsigned depth)
{
    Value *args[3];
    int growth = 0;
    for (unsigned i = 0; i < inst->arg_count; i++) {
        const Built arg = chosen >> i & 1 ? transform(rewrite, value_arg(inst, i), depth - 1)
                                          : (Built){value_arg(inst, i), 0};
        args[i] = arg.value;
        growth += arg.growth;
    }
    return (Built){rewrite_emit(rewrite, op, 0, inst->type, inst->arg_count, args), growth};
}

static Built better(Built a, Built b)
{
    return b.growth < a.growth ? b : a;
}

/* `op` on a transformed operand of the commutative `inst`, and then its other operand. */
static Built either_operand(Rewrite *rewrite, Transform *transform, Op op, const Value *inst,
                            unsigned depth)
{
    const Built second = transform(rewrite, value_arg(inst, 1), depth - 1);
    const Built first = transform(rewrite, value_arg(inst, 0), depth - 1);
    const bool takes_first = first.growth < second.growth;
    const Built best = takes_first ? first : second;
    return (Built){rewrite_binary(rewrite, op, 0, best.value, value_arg(inst, takes_first)),
                   best.growth};
}

/* ---- Negated */

static Built negate(Rewrite *rewrite, Value *value, unsigned depth);

static Built negate_inst(Rewrite *rewrite, Value *inst, unsigned depth)
{
    Value *a = value_arg(inst, 0), *b = value_arg(inst, inst->arg_count - 1);
    Bits bits = 0;
    const bool by_constant = inst->arg_count == 2 && shape_constant(b, &bits);
    switch (inst->op) {
    case OP_SUB: return (Built){rewrite_binary(rewrite, OP_SUB, 0, b, a), 0};
    case OP_ADD: return either_operand(rewrite, negate, OP_SUB, inst, depth);
    case OP_MUL: return either_operand(rewrite, negate, OP_MUL, inst, depth);
    case OP_SELECT: return distribute(rewrite, negate, OP_SELECT, inst, 6, depth);
    case OP_SHL: return distribute(rewrite, negate, OP_SHL, inst, 1, depth);
    case OP_TRUNC: return distribute(rewrite, negate, OP_TRUNC, inst, 1, depth);
    case OP_XOR:
        return shape_not(inst) ? (Built){emit_with_bits(rewrite, OP_ADD, a, 1), 0} : impossible;
    case OP_OR:
        return inst->flags ? either_operand(rewrite, negate, OP_SUB, inst, depth) : impossible;
    case OP_SCMP:
    case OP_UCMP: return (Built){rewrite_rebuild(rewrite, inst, 0, (Value *[]){b, a}), 0};
    case OP_ZEXT:
    case OP_SEXT:
        return type_is_bool(a->type)
                   ? distribute(rewrite, negate, inst->op == OP_ZEXT ? OP_SEXT : OP_ZEXT, inst, 0,
                                depth)
                   : impossible;
    case OP_LSHR:
    case OP_ASHR:
        return by_constant && bits == inst->type->width - 1
                   ? distribute(rewrite, negate, inst->op == OP_LSHR ? OP_ASHR : OP_LSHR, inst, 0,
                                depth)
                   : impossible;
    case OP_SDIV:
        return by_constant && bits != 1 && bits != bits_sign(inst->type->width)
                   ? distribute(rewrite, negate, OP_SDIV, inst, 2, depth)
                   : impossible;
    default: return impossible;
    }
}

static bool can_be_rebuilt(const Value *value, unsigned depth)
{
    return depth && value_dies_with_user(value) && op_has(value->op, TRAIT_LANEWISE);
}

static Built negate(Rewrite *rewrite, Value *value, unsigned depth)
{
    if (shape_negation(value))
        return (Built){shape_negation(rewrite_see(rewrite, value)), -(value->use_count == 1)};
    const Built built =
        can_be_rebuilt(value, depth) ? negate_inst(rewrite, value, depth) : impossible;
    if (built.growth < 1)
        return built;
    Value *zero = constant_zero(rewrite->context, value->type);
    return (Built){rewrite_binary(rewrite, OP_SUB, 0, zero, value), !value_is_constant(value)};
}

bool combine_negate(Rewrite *rewrite, Value *root)
{
    if (root->op != OP_SUB || !can_be_rebuilt(value_arg(root, 1), MAX_DEPTH))
        return false;
    const Built negated = negate(rewrite, value_arg(root, 1), MAX_DEPTH);
    if (value_is_zero(value_arg(root, 0)))
        return negated.growth < 1 && commit_if_smaller(rewrite, "negate-tree", negated.value);
    return negated.growth < 0 &&
           commit_if_smaller(rewrite, "negate-tree",
                             rewrite_binary(rewrite, OP_ADD, 0, negated.value, value_arg(root, 0)));
}

/* ---- Inverted */

static Built invert(Rewrite *rewrite, Value *value, unsigned depth);

/* The operation that gives the complement from the complements of its operands. */
static Op dual_of(Op op)
{
    return op == OP_AND    ? OP_OR
           : op == OP_OR   ? OP_AND
           : op == OP_SMIN ? OP_SMAX
           : op == OP_SMAX ? OP_SMIN
           : op == OP_UMIN ? OP_UMAX
                           : OP_UMIN;
}

static Built invert_select(Rewrite *rewrite, Value *select, unsigned depth)
{
    Junction junction;
    if (!shape_junction(select, &junction))
        return distribute(rewrite, invert, OP_SELECT, select, 6, depth);
    const Built left = invert(rewrite, junction.left, depth - 1);
    const Built right = invert(rewrite, junction.right, depth - 1);
    Value *decided = emit_bits(rewrite, select->type, junction.is_and);
    Value *dual = junction.is_and ? rewrite_select(rewrite, left.value, decided, right.value)
                                  : rewrite_select(rewrite, left.value, right.value, decided);
    return (Built){dual, left.growth + right.growth};
}

static Built invert_inst(Rewrite *rewrite, Value *inst, unsigned depth)
{
    const Op op = inst->op;
    Value *a = value_arg(inst, 0);
    if (op == OP_AND || op == OP_OR || op_is_extreme(op))
        return distribute(rewrite, invert, dual_of(op), inst, 3, depth);
    if (op == OP_ICMP || op == OP_FCMP) {
        Value *inverse = rewrite_compare(rewrite, pred_inverse(inst->pred), a, value_arg(inst, 1));
        if (value_is_inst(inverse))
            inverse->flags = inst->flags;
        return (Built){inverse, 0};
    }
    Bits bits;
    switch (op) {
    case OP_XOR: return either_operand(rewrite, invert, OP_XOR, inst, depth);
    case OP_ADD: return either_operand(rewrite, invert, OP_SUB, inst, depth);
    case OP_SUB: return distribute(rewrite, invert, OP_ADD, inst, 1, depth);
    case OP_SELECT: return invert_select(rewrite, inst, depth);
    case OP_ASHR:
    case OP_SEXT:
    case OP_TRUNC:
    case OP_BSWAP:
    case OP_BITREVERSE: return distribute(rewrite, invert, op, inst, 1, depth);
    case OP_LSHR:
        return shape_constant(a, &bits) && bits < bits_sign(a->type->width)
                   ? distribute(rewrite, invert, OP_ASHR, inst, 1, depth)
                   : impossible;
    default: return impossible;
    }
}

static Built invert(Rewrite *rewrite, Value *value, unsigned depth)
{
    if (shape_not(value))
        return (Built){shape_not(rewrite_see(rewrite, value)), -(value->use_count == 1)};
    const Built built =
        can_be_rebuilt(value, depth) ? invert_inst(rewrite, value, depth) : impossible;
    return built.growth < 1 ? built
                            : (Built){rewrite_not(rewrite, value), !value_is_constant(value)};
}

Value *invert_freely(Rewrite *rewrite, Value *value)
{
    const Built built = invert(rewrite, value, MAX_DEPTH);
    return built.growth < 1 ? built.value : NULL;
}

static bool holds_not(const Value *value, unsigned depth)
{
    for (unsigned i = 0; i < value->arg_count; i++) {
        const Value *operand = value_arg(value, i);
        if (shape_not(operand) || (can_be_rebuilt(operand, depth) && holds_not(operand, depth - 1)))
            return true;
    }
    return false;
}

/* The root, from the complements of its operands. */
static Value *from_complements(Rewrite *rewrite, Value *root)
{
    Value *a = value_arg(root, 0), *b = value_arg(root, root->arg_count - 1);
    if (root->op == OP_SELECT && !type_is_bool(root->type)) {
        const Built condition = invert(rewrite, a, MAX_DEPTH);
        if (condition.growth < 0)
            return rewrite_select(rewrite, condition.value, b, value_arg(root, 1));
    }
    if (root->op == OP_ICMP || root->op == OP_SUB || root->op == OP_XOR ||
        root->op == OP_USUB_SAT) {
        Value *left = invert(rewrite, a, MAX_DEPTH).value,
              *right = invert(rewrite, b, MAX_DEPTH).value;
        return rewrite_rebuild(rewrite, root, 0, (Value *[]){right, left});
    }
    const Built built = invert_inst(rewrite, root, MAX_DEPTH);
    return built.growth < -1 ? rewrite_not(rewrite, built.value) : NULL;
}

/* Whether each user of a `not` but the root will drop it, once the root is a `not` too. */
static bool will_be_absorbed(const Value *inverted, const Value *root)
{
    if (!shape_not(inverted) || inverted->use_count > 3)
        return false;
    FOR_USES (use, inverted) {
        const Value *user = use->user;
        if (user == root || user->op == OP_DEBUG)
            continue;
        if (user->op != OP_SUB && user->op != OP_USUB_SAT && user->op != OP_ICMP)
            return false;
        const Value *other = value_arg(user, value_arg(user, 0) == inverted);
        if (other != root && !(op_is_extreme(other->op) &&
                               (value_arg(other, 0) == root || value_arg(other, 1) == root)))
            return false;
    }
    return true;
}

/* The minimum of complements becomes the complement of a maximum. That takes one more instruction
 * until the other users have followed, as they do in a conversion from RGB to CMYK. */
static bool invert_extreme(Rewrite *rewrite, Value *root)
{
    Value *a = value_arg(root, 0), *b = value_arg(root, 1);
    if (!shape_not(a) || !shape_not(b) || !(will_be_absorbed(a, root) || will_be_absorbed(b, root)))
        return false;
    Value *dual = invert_inst(rewrite, root, MAX_DEPTH).value;
    return rewrite_commit_root(rewrite, "invert-operands", rewrite_not(rewrite, dual));
}

bool combine_invert(Rewrite *rewrite, Value *root)
{
    if (shape_not(root))
        return commit_if_smaller(rewrite, "invert-tree", invert_freely(rewrite, shape_not(root)));
    if (op_is_extreme(root->op) && invert_extreme(rewrite, root))
        return true;
    return holds_not(root, MAX_DEPTH - 1) &&
           commit_if_smaller(rewrite, "invert-operands", from_complements(rewrite, root));
}

/* ---- Shifted, as the root shifts */

static Built shift(Rewrite *rewrite, Value *value, unsigned depth);

/* A shift of `inner`, which shifts by a constant too. */
static Built shift_again(Rewrite *rewrite, Value *inner, unsigned count, unsigned inner_count)
{
    const Op op = rewrite->root->op;
    const unsigned width = inner->type->width;
    Value *source = value_arg(inner, 0);
    if (op == inner->op && count + inner_count >= width)
        return (Built){constant_zero(rewrite->context, inner->type), -1};
    if (op == inner->op)
        return (Built){emit_with_bits(rewrite, op, source, count + inner_count), 0};
    const Bits all = bits_mask(width);
    const Bits kept =
        op == OP_SHL ? all >> inner_count << count & all : (all << inner_count & all) >> count;
    Value *moved = count > inner_count
                       ? emit_with_bits(rewrite, op, source, count - inner_count)
                       : emit_with_bits(rewrite, inner->op, source, inner_count - count);
    const int growth = moved != source;
    if (analysis_has_bits(rewrite, moved, all & ~kept, 0))
        return (Built){moved, growth - 1};
    return (Built){emit_with_bits(rewrite, OP_AND, moved, kept), growth};
}

static Built shift_inst(Rewrite *rewrite, Value *inst, unsigned depth)
{
    const Value *root = rewrite->root;
    const Op op = inst->op;
    if (op_is_bitwise(op) || (root->op == OP_SHL && (op == OP_ADD || op == OP_SUB)))
        return distribute(rewrite, shift, op, inst, 3, depth);
    if (op == OP_SELECT)
        return distribute(rewrite, shift, op, inst, 6, depth);
    if (op == OP_MUL && root->op == OP_SHL)
        return distribute(rewrite, shift, OP_MUL, inst, 2,
                          value_is_constant(value_arg(inst, 1)) ? depth : 1);
    Bits count = 0, inner;
    if (op != OP_SHL && op != OP_LSHR)
        return impossible;
    shape_constant(value_arg(root, 1), &count);
    if (shape_constant(value_arg(inst, 1), &inner) && inner < inst->type->width)
        return shift_again(rewrite, inst, count, inner);
    return op == root->op ? distribute(rewrite, shift, op, inst, 1, depth) : impossible;
}

static Built shift(Rewrite *rewrite, Value *value, unsigned depth)
{
    const Value *root = rewrite->root;
    const Built plain = {rewrite_binary(rewrite, root->op, 0, value, value_arg(root, 1)),
                         !value_is_constant(value)};
    return can_be_rebuilt(value, depth) ? better(plain, shift_inst(rewrite, value, depth)) : plain;
}

bool combine_shifted(Rewrite *rewrite, Value *root)
{
    Bits count;
    if ((root->op != OP_SHL && root->op != OP_LSHR) ||
        !shape_constant(value_arg(root, 1), &count) || count >= root->type->width ||
        !can_be_rebuilt(value_arg(root, 0), MAX_DEPTH))
        return false;
    const Built built = shift_inst(rewrite, value_arg(root, 0), MAX_DEPTH);
    return built.growth < 1 && commit_if_smaller(rewrite, "shift-tree", built.value);
}
