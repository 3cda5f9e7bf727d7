/* The speculative combine: proposes the first guess that further samples do not refute. */
#include "combine/engine.h"
#include "combine/integer/guess/guess.h"

static Value *emit_term(Rewrite *rewrite, const Term *term)
{
    if (term->value)
        return term->value;
    const Type *type = type_with_width(rewrite->context, rewrite->root->type, term->width);
    for (unsigned i = 0; i < term->arg_count; i++)
        type = term->args[i]->value && term->args[i]->width == term->width
                   ? term->args[i]->value->type
                   : type;
    if (term->op == OP_CONST)
        return emit_bits(rewrite, type, term->constant);
    Value *args[3] = {0};
    for (unsigned i = 0; i < term->arg_count; i++)
        args[i] = i && term->args[i] == term->args[0] ? args[0] : emit_term(rewrite, term->args[i]);
    if (term->op == OP_ICMP)
        return rewrite_compare(rewrite, term->pred, args[0], args[1]);
    return rewrite_emit(rewrite, term->op, 0, type, term->arg_count, args);
}

static Term *find_guess(Expression *expression)
{
    while (expression->failure_count < MAX_FAILURES) {
        expression_sample(expression);
        Term *guess = expression_search(expression);
        if (!guess || expression_confirms(expression, guess))
            return guess;
    }
    return NULL;
}

bool combine_speculate(Rewrite *rewrite, Value *root)
{
    Expression expression;
    if (!expression_cut(rewrite, &expression))
        return false;
    IntMap *futile = rewrite->engine->options->futile_shapes;
    if (futile && intmap_get(futile, expression.shape))
        return false;
    const Term *guess = find_guess(&expression);
    if (!guess) {
        if (futile)
            *intmap_slot(&rewrite->context->arena, futile, expression.shape) = futile;
        return false;
    }
    for (unsigned i = 0; i < expression.count; i++)
        if (expression.terms[i].arg_count)
            rewrite_see(rewrite, expression.terms[i].value);
    Value *result = emit_term(rewrite, guess);
    rewrite_replace(rewrite, root, result);
    const Gain gain = rewrite_gain(rewrite);
    /* A rule spells `select c, 0, 1` out as two instructions. */
    const int regrows = result->op == OP_SELECT && value_is_zero(value_arg(result, 1)) &&
                        value_arg(result, 2)->op == OP_CONST &&
                        wide_is_one(value_arg(result, 2)->bits);
    return gain.count > regrows && gain.cost >= 0 &&
           rewrite_commit(rewrite, "guess", ORIGIN_SPECULATIVE);
}
