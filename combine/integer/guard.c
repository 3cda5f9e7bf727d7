/* Conditions that guard nothing: one that another beside it implies, and a select whose special
 * case is what the general arm would give there anyway. */
#include "combine/integer/combines.h"

enum { LONGEST_CHAIN = 6 };

static bool share_an_operand(const Value *a, const Value *b)
{
    if (a->op != OP_ICMP || b->op != OP_ICMP)
        return false;
    for (unsigned i = 0; i < 4; i++)
        if (value_arg(a, i / 2) == value_arg(b, i % 2) && !value_is_constant(value_arg(a, i / 2)))
            return true;
    return false;
}

/* Where `a` does not decide the junction, `b` may be known. A guard may have hidden the poison of
 * what is left, so this is a guess. */
static bool drop_implied(Rewrite *rewrite, const Junction *junction, Value *a, Value *b)
{
    Answer answer = analysis_implies(rewrite, a, junction->is_and, b);
    if (answer == ANSWER_UNKNOWN &&
        analysis_implies(rewrite, b, !junction->is_and, a) == answer_of(!junction->is_and))
        answer = answer_of(junction->is_and);
    if (answer == ANSWER_UNKNOWN)
        return false;
    const bool is_neutral = (answer == ANSWER_TRUE) == junction->is_and;
    return propose_if_smaller(rewrite, "implied-condition",
                              is_neutral ? a : emit_bits(rewrite, a->type, !junction->is_and));
}

/* ---- x == C ? K : f(x) */

/* Steps that each have one operand that is not constant, from the last to the first. */
typedef struct {
    const Value *steps[LONGEST_CHAIN];
    unsigned count;
} Chain;

static bool find_chain(Value *end, const Value *start, Chain *chain)
{
    for (chain->count = 0; end != start; chain->count++) {
        if (chain->count == LONGEST_CHAIN || !op_has(end->op, TRAIT_LANEWISE) ||
            op_has(end->op, TRAIT_DERIVED | TRAIT_DIVIDES) || end->op == OP_FREEZE ||
            end->use_count != 1 || end->arg_count > 2)
            return false;
        chain->steps[chain->count] = end;
        const bool is_second = value_is_constant(value_arg(end, 0));
        if (end->arg_count == 2 ? !value_is_constant(value_arg(end, !is_second)) : is_second)
            return false;
        end = value_arg(end, is_second);
    }
    return chain->count;
}

/* The chain on another input, with only those of its flags. */
static Value *run_chain(Rewrite *rewrite, const Chain *chain, Value *value, Flags flags)
{
    for (unsigned i = chain->count; i-- > 0;) {
        const Value *step = chain->steps[i];
        Value *args[2];
        for (unsigned k = 0; k < step->arg_count; k++)
            args[k] = value_is_constant(value_arg(step, k)) ? value_arg(step, k) : value;
        value = rewrite_rebuild(rewrite, step, step->flags & flags, args);
    }
    return value;
}

static Value *without_special_case(Rewrite *rewrite, Value *select)
{
    Value *condition = value_arg(select, 0);
    if (condition->op != OP_ICMP || !pred_is_equality(condition->pred))
        return NULL;
    const bool is_first = condition->pred == PRED_EQ;
    Value *x = value_arg(condition, 0), *point = value_arg(condition, 1);
    const Value *special = value_arg(select, is_first ? 1 : 2);
    Chain chain;
    if (point->op != OP_CONST || special->op != OP_CONST ||
        !find_chain(value_arg(select, is_first ? 2 : 1), x, &chain))
        return NULL;
    rewrite_see(rewrite, condition);
    if (run_chain(rewrite, &chain, point, 0) == special)
        return run_chain(rewrite, &chain, x, 0);
    /* The lowest bit changes the count of leading zeros only for zero. */
    Value *one = emit_bits(rewrite, x->type, 1);
    if (chain.steps[chain.count - 1]->op == OP_CTLZ && value_is_zero(point) &&
        run_chain(rewrite, &chain, one, 0) == special)
        return run_chain(rewrite, &chain, rewrite_binary(rewrite, OP_OR, 0, x, one),
                         FLAG_ZERO_POISON);
    return NULL;
}

bool combine_guard(Rewrite *rewrite, Value *root)
{
    Junction junction;
    if (shape_junction(root, &junction))
        return share_an_operand(junction.left, junction.right) &&
               (drop_implied(rewrite, &junction, junction.left, junction.right) ||
                drop_implied(rewrite, &junction, junction.right, junction.left));
    return root->op == OP_SELECT &&
           propose_if_smaller(rewrite, "idle-special-case", without_special_case(rewrite, root));
}
