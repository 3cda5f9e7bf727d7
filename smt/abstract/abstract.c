/* Abstraction: a costly operation becomes a new variable, of which only some true facts are kept.
 * Every model of the formula gives one of the abstraction, so unsat carries over. */
#include "smt/abstract/abstract.h"

#include "smt/rung.h"

/* Each pair of operations that is compared counts 1, and each that needs a lemma counts more. */
enum { MAX_CONGRUENCES = 40000, LEMMA_WEIGHT = 9 };

static TermOp without_sign(TermOp op)
{
    return op == TERM_SDIV ? TERM_UDIV : op == TERM_SREM ? TERM_UREM : op;
}

static bool same_operation(Term a, Term b)
{
    return without_sign(a->op) == without_sign(b->op) && a->width == b->width &&
           (a->op == TERM_APPLY ? a->function == b->function
                                : a->args[0]->width == b->args[0]->width);
}

static Term same_operands(Terms *ts, Term a, Term b, bool crossed)
{
    Term same = term_bool(ts, true);
    for (uint32_t i = 0; i < a->count && !term_is_false(same); i++)
        same = term_and(ts, same, term_eq(ts, a->args[i], b->args[crossed && i < 2 ? 1 - i : i]));
    return same;
}

void abstraction_assume(Abstraction *ab, Term fact)
{
    ab->facts = term_and(ab->ts, ab->facts, fact);
}

static void assume_congruence(Abstraction *ab, Term operation, Term variable, bool commutes)
{
    Terms *ts = ab->ts;
    for (uint32_t i = 0; i < ab->operations.len && ab->congruences < MAX_CONGRUENCES; i++) {
        const Term other = ab->operations.items[i];
        if (!same_operation(operation, other))
            continue;
        ab->congruences++;
        Term same = same_operands(ts, operation, other, false);
        if (commutes)
            same = term_or(ts, same, same_operands(ts, operation, other, true));
        /* Signed and unsigned division agree on operands that are not negative. */
        for (unsigned k = 0; operation->op != other->op && k < 2; k++)
            same = term_and(ts, same, term_not(ts, term_sign(ts, other->args[k])));
        if (term_is_false(same))
            continue;
        ab->congruences += LEMMA_WEIGHT;
        abstraction_assume(ab, term_implies(ts, same, term_eq(ts, variable, ab->values.items[i])));
    }
}

Term abstraction_value(Abstraction *ab, Term operation, bool commutes)
{
    Terms *ts = ab->ts;
    void **slot = intmap_slot(&ts->arena, &ab->known, operation->id);
    if (*slot)
        return *slot;
    const Term value = term_var(ts, operation->width, NULL);
    *slot = (void *)value;
    assume_congruence(ab, operation, value, commutes);
    VEC_PUSH(&ts->arena, &ab->operations, operation);
    VEC_PUSH(&ts->arena, &ab->values, value);
    return value;
}

/* Sums and shifts do these well enough. */
static bool is_cheap(Term a)
{
    const Term b = a->args[a->count - 1];
    return (a->op == TERM_SDIV || a->op == TERM_SREM) && term_is_const(b) && wide_is_pow2(b->value);
}

static Term term_abs(Terms *ts, Term a)
{
    const Term sign = term_sign(ts, a);
    return term_ite(ts, sign, term_neg(ts, a), a);
}

static void assume_bounds(Abstraction *ab, Term operation, Term value)
{
    Terms *ts = ab->ts;
    const Term a = operation->args[0], b = operation->args[1];
    if (operation->op == TERM_SREM) {
        const Term size = term_abs(ts, value), below = term_ult(ts, size, term_abs(ts, b));
        abstraction_assume(ab, term_or(ts, term_is_zero(ts, b), below));
        const Term a_sign = term_sign(ts, a), same_sign = term_eq(ts, a_sign, term_sign(ts, value));
        abstraction_assume(ab, term_or(ts, term_is_zero(ts, value), same_sign));
    } else if (operation->op == TERM_UREM) {
        const Term below = term_ult(ts, value, b);
        abstraction_assume(ab, term_or(ts, term_is_zero(ts, b), below));
    }
}

static Term abstract(void *context, Term old, const Term *args)
{
    Abstraction *ab = context;
    if (!(term_own_traits(old) & ab->traits) || (old->count && is_cheap(old)))
        return NULL;
    if (op_is_float(old->op))
        return abstract_float(ab, old, args);
    /* The node is made without rewriting, which could bring back other costly operations. */
    const Term operation = store_intern(ab->ts, old, args);
    const bool commutes =
        old->op != TERM_APPLY && !op_is_division(old->op) && !op_is_shift(old->op);
    const Term value = abstraction_value(ab, operation, commutes && old->count == 2);
    if (op_is_division(old->op))
        assume_bounds(ab, operation, value);
    return value;
}

SmtAnswer solve_abstraction(Solver *solver, Term formula, unsigned traits, Rung rung,
                            uint64_t limit)
{
    Terms *ts = solver->ts;
    traits |= TRAIT_APPLY;
    if (!(formula->traits & traits))
        return rung(solver, formula, limit);
    Abstraction ab = {.ts = ts, .traits = traits, .facts = term_bool(ts, true)};
    const Term body = term_map(ts, formula, abstract, &ab);
    const Term whole = term_and(ts, body, ab.facts);

    SmtAnswer answer = term_is_false(whole) ? answer_unsat(RUNG_ABSTRACT)
                       : term_is_true(whole)
                           ? answer_replay(RUNG_ABSTRACT, model_new(ts), whole)
                           : answer_after(RUNG_ABSTRACT, rung(solver, whole, limit));
    if (answer.status != SMT_SAT)
        return answer;
    for (uint32_t i = 0; i < ab.operations.len; i++)
        if (ab.operations.items[i]->op == TERM_APPLY)
            model_assign(answer.model, ab.operations.items[i],
                         model_value(answer.model, ab.values.items[i]));
    return answer_replay(answer.rung, answer.model, formula);
}
