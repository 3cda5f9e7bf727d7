/* Selects: what the condition tells inside each arm, an operation common to both arms, and an
 * operation on a select that simplifies in its arms. */
#include "combine/integer/combines.h"

enum { MAX_DEPTH = 3 };

/* Whether it may be rebuilt on other operands and still run anywhere. */
static bool is_plain(const Value *value)
{
    return op_has(value->op, TRAIT_LANEWISE) && !op_has(value->op, TRAIT_CHOOSES | TRAIT_DERIVED) &&
           !(value->flags & FLAG_FAST) && op_info(value->op)->form != FORM_OVERFLOW;
}

/* ---- Inside an arm */

typedef struct {
    Rewrite *rewrite;
    Value *condition;
    bool truth;
    Value *variable, *equal; /* the condition says that these are the same; or NULL */
    bool may_poison; /* what was simplified may be poison outside the arm, where it was not */
} Arm;

static Arm arm_of(Rewrite *rewrite, Value *condition, bool truth)
{
    Arm arm = {rewrite, condition, truth, NULL, NULL, false};
    if (condition->op == OP_ICMP && condition->pred == (truth ? PRED_EQ : PRED_NE) &&
        type_is_int(value_arg(condition, 0)->type)) {
        arm.variable = value_arg(condition, 0);
        arm.equal = value_arg(condition, 1);
    }
    return arm;
}

/* A hashed set of the values that a condition is made of. Two with none in common are unrelated. */
static uint64_t ingredients(const Value *value, unsigned depth)
{
    if (value_is_constant(value))
        return 0;
    uint64_t set = (uint64_t)1 << value->id % 64;
    for (unsigned i = 0; depth && op_has(value->op, TRAIT_LANEWISE) && i < value->arg_count; i++)
        set |= ingredients(value_arg(value, i), depth - 1);
    return set;
}

static Value *decided_in(const Arm *arm, Value *value)
{
    Rewrite *rewrite = arm->rewrite;
    if (value == arm->variable && arm->equal->op == OP_CONST) {
        rewrite_see(rewrite, arm->condition);
        return arm->equal;
    }
    if (!type_is_bool(value->type) || value_is_constant(value))
        return NULL;
    if (!(ingredients(value, MAX_DEPTH) & ingredients(arm->condition, MAX_DEPTH)))
        return NULL;
    const Answer answer = analysis_implies(rewrite, arm->condition, arm->truth, value);
    return answer == ANSWER_UNKNOWN ? NULL : emit_bits(rewrite, value->type, answer == ANSWER_TRUE);
}

/* Simplifies an operation on the two values that the arm has equal. */
static Value *of_equals(const Arm *arm, const Value *inst)
{
    Rewrite *rewrite = arm->rewrite;
    Value *a = value_arg(inst, 0), *b = value_arg(inst, 1);
    if ((a != arm->variable || b != arm->equal) && (b != arm->variable || a != arm->equal))
        return NULL;
    rewrite_see(rewrite, arm->condition);
    Value *same = analysis_not_undef(rewrite, a) ? a : b;
    Value *simpler = simplify_with(rewrite, inst, (Value *[]){same, same});
    return simpler != same || analysis_not_undef(rewrite, same) ? simpler : NULL;
}

/* A simpler value that is the same within the arm, or NULL. */
static Value *simplify_in(Arm *arm, Value *value, unsigned depth)
{
    Rewrite *rewrite = arm->rewrite;
    Value *simpler = decided_in(arm, value);
    if (simpler || !depth || !is_plain(value))
        return simpler;
    const Evidence mark = evidence_mark(rewrite);
    Value *args[3];
    bool changed = false;
    for (unsigned i = 0; i < value->arg_count; i++) {
        Value *operand = simplify_in(arm, value_arg(value, i), depth - 1);
        args[i] = operand ? operand : value_arg(value, i);
        changed |= operand != NULL;
    }
    if (changed && !(simpler = simplify_with(rewrite, value, args)) && value->use_count == 1 &&
        !op_has(value->op, TRAIT_DIVIDES))
        simpler = rewrite_rebuild(rewrite, value, 0, args);
    if (!changed && value->arg_count == 2)
        simpler = of_equals(arm, value);
    arm->may_poison |=
        simpler && (value->op == OP_SELECT || op_has(value->op, TRAIT_SHIFTS | TRAIT_DIVIDES) ||
                    constant_holds(simpler, OP_POISON));
    if (simpler)
        rewrite_see(rewrite, value);
    else
        evidence_retract(rewrite, mark);
    return simpler;
}

/* Simplifies operand `index` of the root, which matters only where `condition` is `truth`. */
static bool simplify_operand(Rewrite *rewrite, unsigned index, Value *condition, bool truth)
{
    Value *root = rewrite->root, *old = value_arg(root, index);
    Arm arm = arm_of(rewrite, condition, truth);
    Value *simpler = value_is_constant(condition) ? NULL : simplify_in(&arm, old, MAX_DEPTH);
    /* `x == C ? x : y` is left as it is: it may be a minimum or a maximum. */
    if (!simpler || (old == arm.variable && root->op == OP_SELECT &&
                     !value_is_constant(value_arg(root, 3 - index))))
        return abandon(rewrite);
    if (root->op != OP_SELECT && arm.may_poison)
        return commit_unless_larger(rewrite, "simplify-in-arm",
                                    emit_junction(rewrite, root->op, condition, simpler, true));
    Value *args[3];
    for (unsigned i = 0; i < root->arg_count; i++)
        args[i] = i == index ? simpler : value_arg(root, i);
    return commit_unless_larger(rewrite, "simplify-in-arm",
                                rewrite_rebuild(rewrite, root, root->flags & FLAG_FAST, args));
}

/* ---- Out of both arms */

/* The one operand in which two instructions differ, with `b`'s operands put in the same order. */
static bool find_difference(const Value *a, const Value *b, unsigned *index, Value **other)
{
    const bool is_compare = a->op == OP_ICMP;
    for (unsigned swap = 0; swap <= (is_compare || op_has(a->op, TRAIT_COMMUTES)); swap++) {
        unsigned differences = 0;
        for (unsigned i = 0; i < a->arg_count; i++) {
            Value *operand = value_arg(b, i < 2 ? i ^ swap : i);
            if (operand != value_arg(a, i)) {
                differences += operand->type == value_arg(a, i)->type ? 1 : 2;
                *index = i;
                *other = operand;
            }
        }
        if (differences == 1 && a->pred == (swap && is_compare ? pred_swapped(b->pred) : b->pred))
            return true;
    }
    return false;
}

static Value *hoist_operation(Rewrite *rewrite, Value *condition, Value *a, Value *b)
{
    unsigned index = 0;
    Value *other = NULL, *args[3] = {0};
    if (a->op != b->op || !is_plain(a) || !is_plain(b) || a->op == OP_IS_FPCLASS ||
        !find_difference(a, b, &index, &other))
        return NULL;
    if (type_lanes(condition->type) > type_lanes(other->type))
        return NULL;
    /* Poison in the condition must not reach a divisor, nor a dividend that may be SMIN. */
    if (op_has(a->op, TRAIT_DIVIDES) && (index || a->op == OP_SDIV || a->op == OP_SREM) &&
        !(index == 0 && !inst_may_trap(a)) && !analysis_is_defined(rewrite, condition))
        return NULL;
    for (unsigned i = 0; i < a->arg_count; i++)
        args[i] = value_arg(a, i);
    args[index] = rewrite_select(rewrite, condition, args[index], other);
    return rewrite_rebuild(rewrite, rewrite_see(rewrite, a),
                           a->flags & rewrite_see(rewrite, b)->flags, args);
}

/* `(a || b) ? (a ? x : y) : z` is `a ? x : (b ? y : z)`, and likewise for an and. */
static Value *split_condition(Rewrite *rewrite, const Value *select)
{
    Junction junction;
    if (!shape_junction(value_arg(select, 0), &junction))
        return NULL;
    const unsigned decided = junction.is_and ? 2 : 1;
    Value *nested = value_arg(select, decided), *other = value_arg(select, 3 - decided);
    if (nested->op != OP_SELECT || nested->flags)
        return NULL;
    Value *own = value_arg(rewrite_see(rewrite, nested), 0);
    const bool is_opposite = shape_not(junction.left) == own;
    if (junction.left != own && !is_opposite)
        return NULL;
    rewrite_see(rewrite, value_arg(select, 0));
    rewrite_see(rewrite, junction.left);
    const unsigned early = is_opposite ? 3 - decided : decided;
    Value *inner[3] = {junction.right}, *outer[3] = {own};
    inner[decided] = value_arg(nested, 3 - early);
    inner[3 - decided] = other;
    outer[early] = value_arg(nested, early);
    outer[3 - early] = rewrite_select(rewrite, inner[0], inner[1], inner[2]);
    return rewrite_select(rewrite, outer[0], outer[1], outer[2]);
}

bool combine_select(Rewrite *rewrite, Value *root)
{
    if (type_is_bool(root->type) && (root->op == OP_AND || root->op == OP_OR))
        return simplify_operand(rewrite, 1, value_arg(root, 0), root->op == OP_AND) ||
               simplify_operand(rewrite, 0, value_arg(root, 1), root->op == OP_AND);
    if (root->op != OP_SELECT)
        return false;
    Value *condition = value_arg(root, 0), *a = value_arg(root, 1), *b = value_arg(root, 2);
    const Answer answer = analysis_decide(rewrite, condition);
    if (answer != ANSWER_UNKNOWN)
        return rewrite_commit_root(rewrite, "known-select", answer == ANSWER_TRUE ? a : b);
    return simplify_operand(rewrite, 1, condition, true) ||
           simplify_operand(rewrite, 2, condition, false) ||
           commit_if_smaller(rewrite, "select-operands",
                             hoist_operation(rewrite, condition, a, b)) ||
           commit_if_smaller(rewrite, "nested-select", split_condition(rewrite, root));
}

/* ---- Into the arms */

/* The condition of a select, or of an extension of i1, which selects between constants. */
static Value *condition_of(const Value *value)
{
    const bool selects = value->op == OP_SELECT ||
                         (op_is_extension(value->op) && type_is_bool(value_arg(value, 0)->type));
    return selects ? value_arg(value, 0) : NULL;
}

static Value *operand_in_arm(Rewrite *rewrite, Value *operand, const Value *condition, bool truth)
{
    if (operand == condition)
        return emit_bits(rewrite, operand->type, truth);
    Value *own = condition_of(operand);
    if (!own || (own != condition && shape_not(own) != condition))
        return operand;
    if (own != condition) {
        rewrite_see(rewrite, own);
        truth = !truth;
    }
    if (rewrite_see(rewrite, operand)->op == OP_SELECT)
        return value_arg(operand, truth ? 1 : 2);
    return emit_bits(rewrite, operand->type, !truth ? 0 : operand->op == OP_ZEXT ? 1 : ~(Bits)0);
}

/* What the condition says of an undef does not hold of another read of it, so it serves only to
 * find a constant. Even that may be wrong if no one value meets the condition, as an undef can. */
static Value *simplify_arm(Rewrite *rewrite, const Value *root, Value *const *args,
                           Value *condition, bool truth, OriginKind *origin)
{
    analysis_suppose(rewrite, condition, truth);
    Value *supposed = simplify_with(rewrite, root, args);
    analysis_end_supposing(rewrite);
    Value *certain = supposed ? simplify_with(rewrite, root, args) : NULL;
    if (certain == supposed || !value_is_constant(supposed) || supposed->op == OP_POISON ||
        (certain && value_is_constant(certain)))
        return certain;
    *origin = ORIGIN_SPECULATIVE;
    return supposed;
}

static bool fold_into_arms(Rewrite *rewrite, Value *root, Value *condition)
{
    Value *arms[2], *args[2][3];
    OriginKind origin = ORIGIN_EXACT;
    for (int truth = 0; truth < 2; truth++) {
        for (unsigned i = 0; i < root->arg_count; i++)
            args[truth][i] = operand_in_arm(rewrite, value_arg(root, i), condition, truth);
        arms[truth] = simplify_arm(rewrite, root, args[truth], condition, truth, &origin);
        /* UB in one lane makes poison of the whole arm, whose other lanes may yet be taken. */
        if (arms[truth] && arms[truth]->op == OP_POISON && op_has(root->op, TRAIT_DIVIDES) &&
            condition->type->kind == TYPE_VECTOR)
            return abandon(rewrite);
    }
    if (arms[0] && arms[1]) {
        Value *value =
            arms[0] == arms[1] ? arms[0] : rewrite_select(rewrite, condition, arms[1], arms[0]);
        return commit_by_gain(rewrite, "fold-into-select", value, false, origin);
    }
    const int open = arms[0] != NULL;
    if (!arms[!open] || inst_may_trap(root))
        return abandon(rewrite);
    arms[open] = rewrite_rebuild(rewrite, root, root->flags, args[open]);
    Value *value = arms[!open]->op == OP_POISON
                       ? arms[open]
                       : rewrite_select(rewrite, condition, arms[1], arms[0]);
    /* A compare with one arm decided is an and or an or, which the other combines know well. */
    const bool is_junction = root->op == OP_ICMP && value_is_constant(arms[!open]);
    return commit_by_gain(rewrite, "fold-into-select", value, is_junction, origin);
}

bool combine_into_select(Rewrite *rewrite, Value *root)
{
    if (!is_plain(root) || root->op == OP_SELECT ||
        (op_is_extension(root->op) && value_arg(root, 0)->op != OP_SELECT))
        return false;
    for (unsigned i = 0; i < root->arg_count; i++) {
        Value *condition = condition_of(value_arg(root, i));
        if (condition && !value_is_constant(condition) && fold_into_arms(rewrite, root, condition))
            return true;
    }
    return false;
}
