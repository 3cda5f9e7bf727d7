/* Choosing the term to split a formula on. */
#include "smt/search/search.h"

Term search_operands(Terms *ts, Term formula, TermList *variables)
{
    const TermList terms = term_subterms(ts, &formula, 1);
    TermVec operands = {0};
    Term amount = NULL;
    for (uint32_t i = 0; i < terms.len; i++) {
        const Term a = terms.items[i];
        if (term_own_traits(a) & (TRAIT_SHIFT | TRAIT_PRODUCT))
            VEC_PUSH(&ts->arena, &operands, a->args[1]);
        if (term_own_traits(a) & TRAIT_PRODUCT && !op_is_division(a->op))
            VEC_PUSH(&ts->arena, &operands, a->args[0]);
        if (op_is_shift(a->op) && !term_is_const(a->args[1]) &&
            (!amount || a->args[1]->id < amount->id))
            amount = a->args[1];
    }
    *variables = term_variables(ts, operands.items, operands.len);
    return amount;
}

Term search_main_input(Terms *ts, Term formula)
{
    const TermList terms = term_subterms(ts, &formula, 1);
    TermVec costly = {0};
    for (uint32_t i = 0; i < terms.len; i++)
        if (term_own_traits(terms.items[i]) & (TRAIT_FLOAT | TRAIT_ARITHMETIC))
            VEC_PUSH(&ts->arena, &costly, terms.items[i]);
    const TermList variables = term_variables(ts, costly.items, costly.len);
    return variables.len == 1 ? variables.items[0] : NULL;
}

static bool is_signed_product(Term a)
{
    return term_own_traits(a) & TRAIT_PRODUCT &&
           (a->op == TERM_SDIV || a->op == TERM_SREM || a->op == TERM_SMUL_OVERFLOW);
}

static bool sign_is_given(Terms *ts, const TermVec *conjuncts, Term sign)
{
    VEC_EACH (Term, conjunct, conjuncts)
        if (*conjunct == sign || *conjunct == term_not(ts, sign))
            return true;
    return false;
}

Term search_signs(Terms *ts, Term formula)
{
    const TermList terms = term_subterms(ts, &formula, 1);
    TermVec products = {0};
    for (uint32_t i = 0; i < terms.len; i++)
        if (is_signed_product(terms.items[i]))
            VEC_PUSH(&ts->arena, &products, terms.items[i]);
    const TermList variables = term_variables(ts, products.items, products.len);
    const TermVec conjuncts = formula_conjuncts(ts, formula);
    Term signs = NULL;
    for (uint32_t i = 0; i < variables.len; i++) {
        const Term sign = term_sign(ts, variables.items[i]);
        if (sign != variables.items[i] && !sign_is_given(ts, &conjuncts, sign))
            signs = signs ? term_concat(ts, sign, signs) : sign;
    }
    return signs;
}

Term search_condition(Terms *ts, Term formula)
{
    Arena arena = {0};
    const Cone cone = cone_of(ts, &arena, &formula, 1);
    unsigned *uses = ARENA_ARRAY(&arena, unsigned, cone.len), heaviest = 0;
    for (uint32_t i = 0; i < cone.len; i++)
        for (uint32_t k = 0; k < cone.nodes[i].term->count; k++)
            uses[cone.nodes[i].args[k]]++;
    Term condition = NULL;
    for (uint32_t i = 0; i < cone.len; i++) {
        const Term a = cone.nodes[i].term;
        if (a->op != TERM_ITE || a->width == 1)
            continue;
        /* A variable leaves no condition behind. */
        const unsigned weight = uses[cone.nodes[i].args[0]] * (a->args[0]->count ? 1 : 4);
        if (weight > heaviest) {
            heaviest = weight;
            condition = a->args[0];
        }
    }
    arena_release(&arena);
    return condition;
}
