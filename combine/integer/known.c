/* Instructions whose result, or whose choice between operands, the facts decide. */
#include "combine/integer/combines.h"

static Value *known_three_way(Rewrite *rewrite, Value *compare)
{
    static const Pred preds[] = {PRED_ULT, PRED_EQ, PRED_UGT};
    for (int i = 0; i < 3; i++) {
        const Pred pred = pred_with_sign(preds[i], compare->op == OP_SCMP);
        if (analysis_holds(rewrite, pred, value_arg(compare, 0), value_arg(compare, 1)))
            return constant_int(rewrite->context, rewrite_see(rewrite, compare)->type, i - 1);
    }
    return NULL;
}

static Value *known_constant(Rewrite *rewrite, Value *value)
{
    const Facts *facts = analysis_facts(rewrite, value);
    if (facts->range.empty && analysis_proves(rewrite, value, facts)) {
        Value *poison = constant_poison(rewrite->context, value->type);
        return module_can_write(rewrite->module, poison) ? poison
                                                         : emit_bits(rewrite, value->type, 0);
    }
    if (!facts_is_constant(facts))
        return op_info(value->op)->form == FORM_CMP3 ? known_three_way(rewrite, value) : NULL;
    analysis_has_bits(rewrite, value, facts->zeros, facts->ones);
    return emit_bits(rewrite, value->type, facts->ones);
}

static Value *known_condition(Rewrite *rewrite, Value *condition)
{
    const Answer answer = analysis_decide(rewrite, condition);
    return answer == ANSWER_UNKNOWN ? NULL
                                    : emit_bits(rewrite, condition->type, answer == ANSWER_TRUE);
}

static Value *known_extreme(Rewrite *rewrite, Op op, Value *a, Value *b)
{
    const bool is_min = op == OP_SMIN || op == OP_UMIN;
    const Pred wins = pred_with_sign(is_min ? PRED_ULE : PRED_UGE, op == OP_SMIN || op == OP_SMAX);
    return analysis_holds(rewrite, wins, b, a) ? b : analysis_holds(rewrite, wins, a, b) ? a : NULL;
}

static Value *unsaturated(Rewrite *rewrite, const Value *inst)
{
    const Op op = inst->op;
    const bool is_signed = op == OP_SADD_SAT || op == OP_SSUB_SAT || op == OP_SSHL_SAT;
    const bool adds = op == OP_SADD_SAT || op == OP_UADD_SAT;
    const Op plain = op_has(op, TRAIT_SHIFTS) ? OP_SHL : adds ? OP_ADD : OP_SUB;
    Value *a = value_arg(inst, 0), *b = value_arg(inst, 1);
    if (op == OP_USUB_SAT && analysis_holds(rewrite, PRED_ULE, a, b))
        return constant_zero(rewrite->context, inst->type);
    if (!analysis_never_overflows(rewrite, plain, is_signed, a, b))
        return NULL;
    return rewrite_binary(rewrite, plain, is_signed ? FLAG_NSW : FLAG_NUW, a, b);
}

static Value *known_choice(Rewrite *rewrite, const Value *inst)
{
    const Op op = inst->op;
    if (op_is_extreme(op))
        return known_extreme(rewrite, op, value_arg(inst, 0), value_arg(inst, 1));
    if (op == OP_UADD_SAT || op == OP_SADD_SAT || op == OP_USUB_SAT || op == OP_SSUB_SAT ||
        op == OP_USHL_SAT || op == OP_SSHL_SAT)
        return unsaturated(rewrite, inst);
    if (op == OP_UREM && analysis_holds(rewrite, PRED_ULT, value_arg(inst, 0), value_arg(inst, 1)))
        return value_arg(inst, 0);
    if (op == OP_UDIV && analysis_holds(rewrite, PRED_ULT, value_arg(inst, 0), value_arg(inst, 1)))
        return constant_zero(rewrite->context, inst->type);
    return NULL;
}

bool combine_known(Rewrite *rewrite, Value *root)
{
    if (root->op == OP_ICMP || root->op == OP_FCMP)
        return rewrite_commit_root(rewrite, "known-compare", known_condition(rewrite, root));
    Value *value = known_constant(rewrite, root);
    if (value)
        return rewrite_commit_root(rewrite, "known-constant", value);
    value = known_choice(rewrite, root);
    return value && rewrite_commit_root(rewrite, "known-choice", value);
}

/* Whether more may be known of the operand at its user than where it is made. */
static bool may_be_better_known(const Value *operand, const Block *block)
{
    if (value_is_constant(operand) || (value_is_inst(operand) && operand->block == block))
        return false;
    if (operand->use_count == 1)
        return op_has(operand->op, TRAIT_LANEWISE);
    return block->preds.len == 1 && block->preds.items[0]->last->arg_count;
}

/* The facts do not say what a branch has made of a three-way compare. */
static Value *known_here(Rewrite *rewrite, Value *operand)
{
    Value *inner = op_info(operand->op)->form == FORM_INT2 ? value_arg(operand, 0) : operand;
    if (inner == operand || op_info(inner->op)->form != FORM_CMP3 ||
        value_arg(operand, 1)->op != OP_CONST || !(inner = known_three_way(rewrite, inner)))
        return known_constant(rewrite, operand);
    return simplify_with(rewrite, rewrite_see(rewrite, operand),
                         (Value *[]){inner, value_arg(operand, 1)});
}

static Value *arm_that_is_not_null(Rewrite *rewrite, Value *select)
{
    for (unsigned i = 1; i <= 2; i++)
        if (value_is_zero(value_arg(select, i)))
            return value_arg(rewrite_see(rewrite, select), 3 - i);
    return NULL;
}

/* An operand that is computed before a branch may be a constant after it, and then dies. */
bool combine_known_operand(Rewrite *rewrite, Value *root)
{
    for (unsigned i = 0; i < root->arg_count; i++) {
        Value *operand = value_arg(root, i), *known = NULL;
        if (operand->op == OP_SELECT && inst_needs_nonnull(root, i))
            known = arm_that_is_not_null(rewrite, operand);
        else if (type_is_int(operand->type) && facts_width(operand->type) &&
                 may_be_better_known(operand, root->block))
            known = known_here(rewrite, operand);
        if (known) {
            rewrite_set_operand(rewrite, root, i, known);
            return rewrite_commit(rewrite, "known-operand", ORIGIN_EXACT);
        }
    }
    return false;
}

/* ---- Operations with an overflow bit */

static Value *emit_pair(Rewrite *rewrite, const Type *type, Value *result, bool overflows)
{
    Context *context = rewrite->context;
    Value *members[] = {constant_poison(context, result->type),
                        emit_bits(rewrite, type_member(type, 1), overflows)};
    return rewrite_emit(rewrite, OP_INSERTVALUE, 0, type,
                        ARGS(constant_aggregate(context, type, members), result,
                             constant_int(context, type_int(context, 32), 0)));
}

bool combine_overflow(Rewrite *rewrite, Value *root)
{
    const Op op = op_of_overflow(root->op);
    const bool is_signed = op_is_signed_overflow(root->op);
    Value *a = value_arg(root, 0), *b = value_arg(root, 1);
    const Value *user = value_only_user(root);
    const bool stays_whole = user && user->op != OP_EXTRACTVALUE;
    const bool never = analysis_never_overflows(rewrite, op, is_signed, a, b);
    if (!never &&
        ((stays_whole && op == OP_MUL) || !analysis_always_overflows(rewrite, op, is_signed, a, b)))
        return false;
    const Flags flags = !never ? 0 : is_signed ? FLAG_NSW : FLAG_NUW;
    Value *result = rewrite_binary(rewrite, op, flags, a, b);
    return rewrite_commit_root(rewrite, "known-overflow",
                               emit_pair(rewrite, root->type, result, !never));
}

/* ---- Simplifying without building */

static Value *by_identity(Rewrite *rewrite, Op op, Value *a, Value *b)
{
    if (a == b && (op == OP_AND || op == OP_OR || op_is_extreme(op)))
        return a;
    if (a == b && (op == OP_XOR || op == OP_SUB || op == OP_USUB_SAT || op == OP_SSUB_SAT))
        return constant_zero(rewrite->context, a->type);
    if (value_is_zero(b) && op_has(op, TRAIT_DIVIDES))
        return constant_poison(rewrite->context, a->type);
    return b->op == OP_CONST && b == shape_right_identity(rewrite->context, op, a->type) ? a : NULL;
}

static Value *by_operands(Rewrite *rewrite, Op op, Value *const *args)
{
    const OpForm form = op_info(op)->form;
    if (op == OP_SELECT) {
        if (args[1] == args[2] || value_is_all_ones(args[0]))
            return args[1];
        return value_is_zero(args[0]) ? args[2] : NULL;
    }
    if (form == FORM_INT3 && value_is_zero(args[2]) && !op_has(op, TRAIT_DERIVED))
        return args[op == OP_FSHR];
    if (form != FORM_INT2)
        return NULL;
    Value *value = by_identity(rewrite, op, args[0], args[1]);
    return value || !op_has(op, TRAIT_COMMUTES) ? value
                                                : by_identity(rewrite, op, args[1], args[0]);
}

Value *simplify_with(Rewrite *rewrite, const Value *inst, Value *const *args)
{
    Value *value = by_operands(rewrite, inst->op, args);
    if (value)
        return value;
    value = rewrite_rebuild(rewrite, inst, 0, args);
    /* A division folds to poison for UB in one lane, but the caller may want only the others. */
    if (value->op == OP_POISON && op_has(inst->op, TRAIT_DIVIDES) &&
        inst->type->kind == TYPE_VECTOR)
        return NULL;
    if (value_is_constant(value))
        return value;
    /* It is only there to be asked about; were it kept, a division might trap. */
    rewrite->additions.len--;
    if (!type_is_int(inst->type) || !facts_width(inst->type) || op_has(inst->op, TRAIT_DIVIDES))
        return NULL;
    if (op_is_extreme(inst->op))
        return known_extreme(rewrite, inst->op, args[0], args[1]);
    return inst->op == OP_ICMP ? known_condition(rewrite, value) : known_constant(rewrite, value);
}
