/* Deciding conditions: by the facts of their operands, by a premise about the same operands, or
 * because one operand is computed from the other. */
#include "combine/analysis/shape.h"
#include "combine/analysis/state.h"

enum { MAX_CHAIN = 2, MAX_JUNCTIONS = 3 };

/* Whether `pred` holds of any two values of which `known` does. */
static bool pred_implies(Pred known, Pred pred)
{
    if ((known ^ pred) & PRED_INTEGER)
        return false;
    const bool comparable = pred_is_signed(known) == pred_is_signed(pred) ||
                            pred_is_equality(known) || pred_is_equality(pred);
    return comparable && !(known & ~pred & PRED_ORDERS);
}

/* If the premise compares `a` with something, returns that and sets how they are related. */
static Value *compared_with(const Premise *premise, const Value *a, Pred *known)
{
    const Value *compare = premise->condition;
    if (premise->equals || (compare->op != OP_ICMP && compare->op != OP_FCMP))
        return NULL;
    *known = premise->truth ? compare->pred : pred_inverse(compare->pred);
    if (value_arg(compare, 0) == a)
        return value_arg(compare, 1);
    *known = pred_swapped(*known);
    return value_arg(compare, 1) == a ? value_arg(compare, 0) : NULL;
}

static bool see_premise(Rewrite *rewrite, const Premise *premise)
{
    premise_see(rewrite, premise);
    return rewrite_see(rewrite, premise->condition);
}

/* How many premises are worth looking through for one that compares `value`. */
static unsigned premises_about(Rewrite *rewrite, const Value *value)
{
    const Scope *scope = analysis_scope(rewrite);
    return scope->subjects & subject_bit(value) ? scope->premise_count : 0;
}

bool premises_order(Rewrite *rewrite, Pred pred, const Value *a, const Value *b)
{
    const unsigned count = premises_about(rewrite, value_is_constant(a) ? b : a);
    for (unsigned i = 0; i < count; i++) {
        const Premise *premise = &rewrite->analysis->premises[i];
        Pred known = pred;
        if (compared_with(premise, a, &known) != b)
            continue;
        const bool any_sign = premise->condition->flags & FLAG_SAMESIGN;
        if (pred_implies(any_sign ? pred_with_sign(known, pred_is_signed(pred)) : known, pred))
            return see_premise(rewrite, premise);
    }
    return false;
}

static bool claim_holds(const Facts *a, const Facts *b, const void *pred)
{
    return facts_compare(*(const Pred *)pred, a, b) == ANSWER_TRUE;
}

static bool facts_show(Rewrite *rewrite, Pred pred, Value *a, Value *b)
{
    if (!facts_width(a->type) || (type_is_ptr(a->type) && pred_is_signed(pred)))
        return false;
    Node *left = node_of(rewrite, a);
    return node_proves(rewrite, left, node_of(rewrite, b), claim_holds, &pred);
}

/* Whether `inst pred operand` holds, for the sum or difference of that operand and `step`. */
static bool step_shows(Rewrite *rewrite, Pred pred, const Value *inst, Value *step)
{
    const bool is_signed = pred_is_signed(pred);
    const Flags needed = inst->op == OP_OR ? FLAG_DISJOINT : is_signed ? FLAG_NSW : FLAG_NUW;
    if (!pred_is_equality(pred) && !(inst->flags & needed))
        return false;
    Value *zero = constant_zero(rewrite->context, step->type);
    return facts_show(rewrite, inst->op == OP_SUB ? pred_swapped(pred) : pred, step, zero);
}

/* Whether `inst pred operand` holds of its operand `index`. */
static bool definition_shows(Rewrite *rewrite, Pred pred, Value *inst, unsigned index)
{
    const Op op = inst->op;
    Value *other = value_arg(inst, !index);
    if (index && !op_has(op, TRAIT_COMMUTES) && !(op == OP_UREM && pred_implies(PRED_ULT, pred)))
        return false;
    if (index && op == OP_UREM)
        return true;
    switch (op) {
    case OP_ADD:
    case OP_SUB: return step_shows(rewrite, pred, inst, other);
    case OP_XOR: return pred == PRED_NE && analysis_is_nonzero(rewrite, other);
    case OP_AND:
        return pred == PRED_ULE || (pred == PRED_SLE && analysis_is_negative(rewrite, other));
    case OP_OR:
        return pred == PRED_UGE || (pred == PRED_SGE && analysis_is_nonnegative(rewrite, other)) ||
               (!pred_is_equality(pred) && step_shows(rewrite, pred, inst, other));
    case OP_UMIN:
    case OP_LSHR:
    case OP_UDIV:
    case OP_UREM:
    case OP_USUB_SAT: return pred == PRED_ULE;
    case OP_SHL: return pred == PRED_UGE && (inst->flags & FLAG_NUW);
    case OP_UMAX:
    case OP_USHL_SAT:
    case OP_UADD_SAT: return pred == PRED_UGE;
    case OP_SMIN: return pred == PRED_SLE;
    case OP_SMAX: return pred == PRED_SGE;
    default: return false;
    }
}

static bool chain_shows(Rewrite *rewrite, Pred pred, Value *a, Value *b, unsigned depth);

/* Looks for an operand of `a` that lies between it and `b`. */
static bool operand_shows(Rewrite *rewrite, Pred pred, Value *a, Value *b, unsigned depth)
{
    if (op_info(a->op)->form != FORM_INT2)
        return false;
    const Evidence mark = evidence_mark(rewrite);
    const Pred weak = (Pred)(pred | ORDER_EQUAL);
    for (unsigned i = 0; i < 2; i++) {
        Value *middle = value_arg(a, i);
        if (middle == b && definition_shows(rewrite, pred, a, i))
            return rewrite_see(rewrite, a);
        if (middle == b || pred_is_equality(pred) || value_is_constant(middle))
            continue;
        if (chain_shows(rewrite, pred, middle, b, depth - 1) &&
            definition_shows(rewrite, weak, a, i))
            return rewrite_see(rewrite, a);
        evidence_retract(rewrite, mark);
        if (weak != pred && chain_shows(rewrite, weak, middle, b, depth - 1) &&
            definition_shows(rewrite, pred, a, i))
            return rewrite_see(rewrite, a);
        evidence_retract(rewrite, mark);
    }
    return false;
}

/* x of a sum of x and a constant that does not wrap in the predicate's order, or NULL. */
static Value *exact_base(Pred pred, const Value *sum)
{
    const bool is_exact =
        sum->flags & (pred_is_signed(pred) ? FLAG_NSW | FLAG_DISJOINT : FLAG_NUW | FLAG_DISJOINT);
    const bool adds = sum->op == OP_ADD || sum->op == OP_OR;
    return adds && is_exact && value_is_constant(value_arg(sum, 1)) ? value_arg(sum, 0) : NULL;
}

static bool offsets_show(Rewrite *rewrite, Pred pred, Value *a, Value *b)
{
    return exact_base(pred, a) && exact_base(pred, a) == exact_base(pred, b) &&
           facts_show(rewrite, pred, value_arg(a, 1), value_arg(b, 1)) && rewrite_see(rewrite, a) &&
           rewrite_see(rewrite, b);
}

/* Looks for a premise that puts something between `a` and `b`. */
static bool premise_between(Rewrite *rewrite, Pred pred, Value *a, Value *b)
{
    const unsigned count = pred_is_equality(pred) ? 0 : premises_about(rewrite, b);
    const Pred weak = (Pred)(pred | ORDER_EQUAL);
    for (unsigned i = 0; i < count; i++) {
        const Premise *premise = &rewrite->analysis->premises[i];
        Pred known = pred;
        Value *middle = compared_with(premise, b, &known);
        if (!middle || value_is_constant(middle) ||
            !pred_implies(known = pred_swapped(known), weak))
            continue;
        const Pred rest = pred_implies(known, pred) ? weak : pred;
        if (offsets_show(rewrite, rest, a, middle) || premises_order(rewrite, rest, a, middle))
            return see_premise(rewrite, premise);
    }
    return false;
}

static bool chain_shows(Rewrite *rewrite, Pred pred, Value *a, Value *b, unsigned depth)
{
    if (a == b)
        return pred & ORDER_EQUAL;
    if (premises_order(rewrite, pred, a, b) || offsets_show(rewrite, pred, a, b))
        return true;
    if (depth == MAX_CHAIN && (premise_between(rewrite, pred, a, b) ||
                               premise_between(rewrite, pred_swapped(pred), b, a)))
        return true;
    return depth && (operand_shows(rewrite, pred, a, b, depth) ||
                     operand_shows(rewrite, pred_swapped(pred), b, a, depth));
}

static bool relation_shows(Rewrite *rewrite, Pred pred, Value *a, Value *b)
{
    if (!(pred & PRED_INTEGER) || value_is_constant(b))
        return premises_order(rewrite, pred, a, b);
    return chain_shows(rewrite, pred, a, b, MAX_CHAIN);
}

bool analysis_holds(Rewrite *rewrite, Pred pred, Value *a, Value *b)
{
    return facts_show(rewrite, pred, a, b) || relation_shows(rewrite, pred, a, b);
}

static bool shows(Rewrite *rewrite, Value *condition, bool truth, unsigned depth);

static bool parts_show(Rewrite *rewrite, Value *condition, bool truth, unsigned depth)
{
    Junction junction;
    if (condition->op == OP_ICMP || condition->op == OP_FCMP) {
        const Pred pred = truth ? condition->pred : pred_inverse(condition->pred);
        Value *a = value_arg(condition, 0), *b = value_arg(condition, 1);
        /* The facts of the operands have had their say, as those of the condition. */
        return relation_shows(rewrite, pred, a, b) ||
               ((condition->flags & FLAG_SAMESIGN) &&
                analysis_holds(rewrite, pred_with_sign(pred, !pred_is_signed(pred)), a, b));
    }
    if (depth && shape_not(condition))
        return shows(rewrite, shape_not(condition), !truth, depth - 1);
    if (!depth || !shape_junction(condition, &junction))
        return false;
    const bool left = shows(rewrite, junction.left, truth, depth - 1);
    if (left != (junction.is_and == truth))
        return left;
    return shows(rewrite, junction.right, truth, depth - 1);
}

static bool shows(Rewrite *rewrite, Value *condition, bool truth, unsigned depth)
{
    if (analysis_has_bits(rewrite, condition, !truth, truth))
        return true;
    const Evidence mark = evidence_mark(rewrite);
    if (parts_show(rewrite, condition, truth, depth))
        return rewrite_see(rewrite, condition);
    return evidence_retract(rewrite, mark);
}

Answer analysis_decide(Rewrite *rewrite, Value *condition)
{
    if (shows(rewrite, condition, true, MAX_JUNCTIONS))
        return ANSWER_TRUE;
    return shows(rewrite, condition, false, MAX_JUNCTIONS) ? ANSWER_FALSE : ANSWER_UNKNOWN;
}

Answer analysis_implies(Rewrite *rewrite, Value *premise, bool truth, Value *conclusion)
{
    if (premise == conclusion)
        return answer_of(truth);
    analysis_suppose(rewrite, premise, truth);
    const Answer answer = analysis_decide(rewrite, conclusion);
    analysis_end_supposing(rewrite);
    return answer;
}
