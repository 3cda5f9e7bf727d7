/* Evaluates a tree inverted, so that its leaves absorb a `not`, or inverts a condition together
 * with its users. */
#include "combine/integer/absorb.h"
#include "ir/cfg.h"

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
        return absorb_in_each(rewrite, invert, OP_SELECT, select, 6, depth);
    const Built left = invert(rewrite, junction.left, depth - 1);
    const Built right = invert(rewrite, junction.right, depth - 1);
    Value *dual =
        emit_junction(rewrite, junction.is_and ? OP_OR : OP_AND, left.value, right.value, true);
    return (Built){dual, left.growth + right.growth};
}

static Built invert_inst(Rewrite *rewrite, Value *inst, unsigned depth)
{
    const Op op = inst->op;
    Value *a = value_arg(inst, 0);
    if (op == OP_AND || op == OP_OR || op_is_extreme(op))
        return absorb_in_each(rewrite, invert, dual_of(op), inst, 3, depth);
    if (op == OP_ICMP || op == OP_FCMP) {
        Value *inverse = rewrite_compare(rewrite, pred_inverse(inst->pred), a, value_arg(inst, 1));
        if (value_is_inst(inverse))
            inverse->flags = inst->flags;
        return (Built){inverse, 0};
    }
    Bits bits;
    switch (op) {
    case OP_XOR: return absorb_in_either(rewrite, invert, OP_XOR, inst, depth);
    case OP_ADD: return absorb_in_either(rewrite, invert, OP_SUB, inst, depth);
    case OP_SUB: return absorb_in_each(rewrite, invert, OP_ADD, inst, 1, depth);
    case OP_SELECT: return invert_select(rewrite, inst, depth);
    case OP_ASHR:
    case OP_SEXT:
    case OP_TRUNC:
    case OP_BSWAP:
    case OP_BITREVERSE: return absorb_in_each(rewrite, invert, op, inst, 1, depth);
    case OP_LSHR:
        return shape_constant(a, &bits) && bits < bits_sign(a->type->width)
                   ? absorb_in_each(rewrite, invert, OP_ASHR, inst, 1, depth)
                   : IMPOSSIBLE;
    default: return IMPOSSIBLE;
    }
}

/* A compare with the opposite result that has been computed by the root's time, or NULL. */
static Value *existing_inverse(const Rewrite *rewrite, const Value *compare)
{
    enum { FEW_USES = 6 };
    if (compare->op != OP_ICMP || value_arg(compare, 0)->use_count > FEW_USES)
        return NULL;
    FOR_USES (use, value_arg(compare, 0)) {
        Value *other = use->user;
        if (other->op == OP_ICMP && other->pred == pred_inverse(compare->pred) && !other->flags &&
            value_arg(other, 0) == use->value && value_arg(other, 1) == value_arg(compare, 1) &&
            value_dominates(other, rewrite->root))
            return other;
    }
    return NULL;
}

static Built invert(Rewrite *rewrite, Value *value, unsigned depth)
{
    Value *inverse = shape_not(value) ? shape_not(value) : existing_inverse(rewrite, value);
    if (inverse) {
        if (rewrite_see(rewrite, value)->op == OP_ICMP)
            rewrite_see(rewrite, inverse);
        return (Built){inverse, -(value->use_count == 1)};
    }
    const Built built =
        can_be_rebuilt(value, depth) ? invert_inst(rewrite, value, depth) : IMPOSSIBLE;
    return built.growth < 1 ? built
                            : (Built){rewrite_not(rewrite, value), !value_is_constant(value)};
}

Value *invert_freely(Rewrite *rewrite, Value *value)
{
    const Built built = invert(rewrite, value, MAX_DEPTH);
    return built.growth < 1 ? built.value : NULL;
}

static bool holds_not(const Rewrite *rewrite, const Value *value, unsigned depth)
{
    for (unsigned i = 0; i < value->arg_count; i++) {
        const Value *operand = value_arg(value, i);
        if (shape_not(operand) || existing_inverse(rewrite, operand) ||
            (can_be_rebuilt(operand, depth) && holds_not(rewrite, operand, depth - 1)))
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

/* `x + y <u x` says that the sum wraps, which is `x >u ~y`. */
static Value *wrap_test(Rewrite *rewrite, const Value *compare)
{
    for (unsigned i = 0; i < 4; i++) {
        Value *sum = value_arg(compare, i / 2), *x = value_arg(compare, !(i / 2));
        const Pred pred = i / 2 ? pred_swapped(compare->pred) : compare->pred;
        if (sum->op != OP_ADD || value_arg(sum, i % 2) != x ||
            (pred != PRED_ULT && pred != PRED_UGE))
            continue;
        Value *y = value_arg(rewrite_see(rewrite, sum), !(i % 2)),
              *inverse = invert_freely(rewrite, y);
        if (inverse)
            return rewrite_compare(rewrite, pred_swapped(pred), x, inverse);
        inverse = shape_not(x) ? shape_not(rewrite_see(rewrite, x)) : NULL;
        return inverse ? rewrite_compare(rewrite, pred_swapped(pred), y, inverse) : NULL;
    }
    return NULL;
}

/* ---- Inverting a condition with its users */

/* Has each user of `condition` use its inverse instead. False if one cannot. */
static bool invert_users(Rewrite *rewrite, Value *condition, Value *inverse, unsigned depth)
{
    rewrite_see(rewrite, condition);
    FOR_USES (use, condition) {
        Value *user = rewrite->place = use->user;
        Junction junction;
        if (shape_not(user)) {
            rewrite_replace(rewrite, user, inverse);
        } else if (shape_junction(user, &junction)) {
            Value *other = shape_not(junction.left == condition ? junction.right : junction.left);
            if (!depth || !other || other == condition || user->use_count > 1)
                return false;
            Value *dual =
                emit_junction(rewrite, junction.is_and ? OP_OR : OP_AND,
                              junction.left == condition ? inverse : other,
                              junction.left == condition ? other : inverse, junction.guarded);
            rewrite_see(rewrite, junction.left == condition ? junction.right : junction.left);
            if (!invert_users(rewrite, user, dual, depth - 1))
                return false;
        } else if (user->op == OP_SELECT && !type_is_bool(user->type)) {
            Value *args[] = {inverse, value_arg(user, 2), value_arg(user, 1)};
            rewrite_replace(rewrite, user, rewrite_rebuild(rewrite, user, user->flags, args));
        } else if (user->op == OP_BR) {
            rewrite_set_operand(rewrite, user, 0, inverse);
            rewrite_swap_targets(rewrite, user);
        } else if (user->op != OP_DEBUG) {
            return false;
        }
    }
    return true;
}

/* Whether a user is a `not`, or a junction with one. */
static bool meets_not(const Value *condition)
{
    Junction junction;
    FOR_USES (use, condition)
        if (shape_not(use->user) || (shape_junction(use->user, &junction) &&
                                     (shape_not(junction.left) || shape_not(junction.right))))
            return true;
    return false;
}

/* One replaced select must not be an operand of another. */
static bool edits_are_apart(const Rewrite *rewrite)
{
    VEC_EACH (Edit, edit, &rewrite->edits)
        VEC_EACH (Edit, other, &rewrite->edits)
            for (unsigned i = 0; i < other->inst->arg_count; i++)
                if (value_arg(other->inst, i) == edit->inst)
                    return false;
    return true;
}

static bool invert_with_users(Rewrite *rewrite, Value *root)
{
    enum { FEW_USERS = 16 };
    if (!type_is_bool(root->type) || root->use_count < 2 || root->use_count > FEW_USERS ||
        !meets_not(root))
        return false;
    const Built inverse = invert_inst(rewrite, root, MAX_DEPTH);
    if (inverse.growth < 1 && invert_users(rewrite, root, inverse.value, 1) &&
        edits_are_apart(rewrite) && rewrite_gain(rewrite).count > 0)
        return rewrite_commit(rewrite, "invert-conditions", ORIGIN_EXACT);
    return abandon(rewrite);
}

bool combine_invert(Rewrite *rewrite, Value *root)
{
    if (shape_not(root))
        return commit_if_smaller(rewrite, "invert-tree", invert_freely(rewrite, shape_not(root)));
    if (root->op == OP_ICMP &&
        commit_if_smaller(rewrite, "invert-operands", wrap_test(rewrite, root)))
        return true;
    if ((op_is_extreme(root->op) && invert_extreme(rewrite, root)) ||
        invert_with_users(rewrite, root))
        return true;
    return holds_not(rewrite, root, MAX_DEPTH - 1) &&
           commit_if_smaller(rewrite, "invert-operands", from_complements(rewrite, root));
}
