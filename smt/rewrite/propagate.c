#include "smt/rewrite/propagate.h"

static bool occurs_in(Terms *ts, Term variable, Term a)
{
    if (a->id < variable->id || a->count == 0)
        return a == variable;
    const TermList variables = term_variables(ts, &a, 1);
    for (uint32_t i = 0; i < variables.len; i++)
        if (variables.items[i] == variable)
            return true;
    return false;
}

/* Whether the conjunct fixes the low bits of a variable, says that its high ones only extend it, or
 * keeps it as small as a shift amount. */
static bool as_narrowing(Terms *ts, Term conjunct, Term *variable, Term *value)
{
    const bool negated = conjunct->op == TERM_NOT, is_equation = conjunct->op == TERM_EQ;
    const Term part = negated || is_equation ? conjunct->args[0] : conjunct;
    const Term other = is_equation ? conjunct->args[1] : term_bool(ts, !negated);
    if (part->op == TERM_VAR && other->op == TERM_SEXT && other->args[0]->op == TERM_EXTRACT &&
        other->args[0]->args[0] == part && other->args[0]->low == 0) {
        *variable = part;
        *value = term_sext(ts, term_var(ts, other->args[0]->width, part->name), part->width);
        return true;
    }
    if (part->op == TERM_ULT && !negated && !is_equation && part->args[0]->op == TERM_VAR &&
        term_is_const(part->args[1])) {
        const uint64_t bound = wide_clamp(part->args[1]->value, UINT64_MAX);
        if (bound < 2 || bound > part->args[0]->width || part->args[0]->width < 8)
            return false;
        *variable = part->args[0];
        const unsigned bits = 64 - (unsigned)__builtin_clzll(bound - 1);
        *value = term_zext(ts, term_var(ts, bits, (*variable)->name), (*variable)->width);
        return true;
    }
    if (part->op != TERM_EXTRACT || part->args[0]->op != TERM_VAR || !term_is_const(other))
        return false;
    *variable = part->args[0];
    const unsigned rest = (*variable)->width - part->width;
    if (part->low != 0 && !(part->low == rest && is_zero(other)))
        return false;
    const Term narrow = term_var(ts, rest, (*variable)->name);
    *value = part->low ? term_concat(ts, other, narrow) : term_concat(ts, narrow, other);
    return true;
}

/* Whether the conjunct says that a variable equals a term without it. */
static bool as_definition(Terms *ts, Term conjunct, Term *variable, Term *value)
{
    const bool negated = conjunct->op == TERM_NOT;
    const Term atom = negated ? conjunct->args[0] : conjunct;
    *variable = atom;
    *value = term_bool(ts, !negated);
    for (unsigned i = 0; conjunct->op == TERM_EQ && i < 2 && (*variable)->op != TERM_VAR; i++) {
        if (atom->args[1 - i]->op != TERM_VAR || occurs_in(ts, atom->args[1 - i], atom->args[i]))
            continue;
        *variable = atom->args[1 - i];
        *value = atom->args[i];
    }
    return (*variable)->op == TERM_VAR;
}

/* Eliminates all the variables that are constant, or else one other. */
static Term eliminate(Terms *ts, Term formula, const TermVec *conjuncts, Eliminated *eliminated)
{
    const uint32_t first = eliminated->variables.len;
    for (unsigned pass = 0; pass < 3 && eliminated->variables.len == first; pass++) {
        VEC_EACH (Term, conjunct, conjuncts) {
            Term variable, value;
            if (pass == 2 ? !as_narrowing(ts, *conjunct, &variable, &value)
                          : !as_definition(ts, *conjunct, &variable, &value) ||
                                term_is_const(value) == pass)
                continue;
            VEC_PUSH(&ts->arena, &eliminated->variables, variable);
            VEC_PUSH(&ts->arena, &eliminated->values, value);
            if (pass)
                break;
        }
    }
    const uint32_t count = eliminated->variables.len - first;
    if (count == 0)
        return formula;
    return term_substitute(ts, formula, eliminated->variables.items + first,
                           eliminated->values.items + first, count);
}

/* Each conjunct keeps its own operation, and within its operands every conjunct is taken as true
 * and every term that one equates to a constant as that constant. The atom of an equation keeps
 * its left side's operation too. Both are sound by induction on the size of terms. */
static Term assume_conjuncts(Terms *ts, const TermVec *conjuncts)
{
    TermVec from = {0}, to = {0}, operands = {0}, kept = {0};
    Arena scratch = {0}, *arena = &scratch;
    VEC_EACH (Term, it, conjuncts) {
        const bool negated = (*it)->op == TERM_NOT;
        Term atom = negated ? (*it)->args[0] : *it;
        VEC_PUSH(arena, &from, atom);
        VEC_PUSH(arena, &to, term_bool(ts, !negated));
        if ((*it)->op == TERM_EQ && term_is_const(atom->args[1])) {
            VEC_PUSH(arena, &from, atom->args[0]);
            VEC_PUSH(arena, &to, atom->args[1]);
            atom = atom->args[0];
        }
        VEC_PUSH(arena, &kept, atom);
        for (uint32_t i = 0; i < atom->count; i++)
            VEC_PUSH(arena, &operands, atom->args[i]);
    }
    term_substitute_all(ts, operands.items, operands.len, from.items, to.items, from.len);
    for (uint32_t i = 0, at = 0; i < kept.len; i++) {
        const Term old = kept.items[i], conjunct = conjuncts->items[i];
        const Term *args = operands.items + at;
        at += old->count;
        if (!operands.items || memcmp(args, old->args, old->count * sizeof(Term)) == 0) {
            kept.items[i] = conjunct;
            continue;
        }
        const Term rebuilt = term_rebuild(ts, old, args);
        kept.items[i] = old == conjunct            ? rebuilt
                        : conjunct->op == TERM_NOT ? term_not(ts, rebuilt)
                                                   : term_eq(ts, rebuilt, conjunct->args[1]);
    }
    const Term all = formula_conjunction(ts, kept.items, kept.len);
    arena_release(&scratch);
    return all;
}

static bool has_complements(const TermVec *conjuncts)
{
    for (uint32_t i = 1; i < conjuncts->len; i++)
        if (conjuncts->items[i - 1]->op == TERM_NOT &&
            conjuncts->items[i - 1]->args[0] == conjuncts->items[i])
            return true;
    return false;
}

Term formula_propagate(Terms *ts, Term formula, Eliminated *eliminated)
{
    enum { MAX_ROUNDS = 12 };
    for (unsigned round = 0; round < MAX_ROUNDS && !term_is_const(formula); round++) {
        const TermVec conjuncts = formula_conjuncts(ts, formula);
        if (has_complements(&conjuncts))
            return term_bool(ts, false);
        Term next = eliminate(ts, formula, &conjuncts, eliminated);
        if (next == formula && conjuncts.len > 1) {
            next = assume_conjuncts(ts, &conjuncts);
            if (next == formula_conjunction(ts, conjuncts.items, conjuncts.len))
                return next;
        }
        if (next == formula)
            break;
        formula = next;
    }
    return formula;
}

void eliminated_restore(const Eliminated *eliminated, Model *model)
{
    for (uint32_t i = eliminated->variables.len; i-- > 0;)
        model_set(model, eliminated->variables.items[i],
                  model_value(model, eliminated->values.items[i]));
}
