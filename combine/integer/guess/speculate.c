/* The speculative combine: proposes the first guess that further samples do not refute. A
 * sample that does is kept, and the search runs again. A shape that has failed is not tried twice.
 *
 * A guess reads an input that may be undef only once, but for a rotate or a select's condition. It
 * may freeze an input whose poison the original hid. */
#include "combine/engine.h"
#include "combine/integer/guess/guess.h"

static Value *emit_guess(Rewrite *rewrite, const Subterm *term)
{
    if (term->value)
        return term->value;
    const Type *type = rewrite->root->type;
    type = type->width == term->width ? type : type_with_width(rewrite->context, type, term->width);
    if (term->op == OP_CONST)
        return emit_bits(rewrite, type, term->constant);
    Value *args[3] = {0};
    for (unsigned i = 0; i < term->arg_count; i++)
        args[i] =
            i && term->args[i] == term->args[0] ? args[0] : emit_guess(rewrite, term->args[i]);
    if (term->op == OP_ICMP)
        return rewrite_compare(rewrite, term->pred, args[0], args[1]);
    return rewrite_emit(rewrite, term->op, 0, type, term->arg_count, args);
}

/* What is remembered of a shape. */
typedef struct {
    bool is_futile;
    bool is_easy; /* the first guess was confirmed */
} Experience;

/* No sample hits a given value of a hash, so a test for it would seem always to fail. */
static bool tests_hash(Expression *expression)
{
    const Subterm *root = expression_root(expression), *tested = root->args[0];
    return root->op == OP_ICMP && pred_is_equality(root->pred) && tested->op == OP_XOR &&
           tested->args[0]->inputs & tested->args[1]->inputs &&
           expression->kinds & KIND_SHIFT_DOWN && root->args[1]->constant > UINT16_MAX;
}

static Subterm *find_guess(Expression *expression, Experience *experience)
{
    while (expression->failure_count < MAX_FAILURES) {
        expression_sample(expression);
        Subterm *guess = expression_search(expression);
        if (!guess || (guess->op == OP_CONST && tests_hash(expression)))
            break;
        if (experience->is_easy || expression_confirms(expression, guess)) {
            experience->is_easy = !expression->failure_count;
            return guess;
        }
    }
    experience->is_futile = true;
    return NULL;
}

static Experience *experience_of(Rewrite *rewrite, const Expression *expression)
{
    IntMap *shapes = rewrite->engine->options->experience;
    if (!shapes)
        return ARENA_NEW(rewrite->arena, Experience);
    Arena *arena = &rewrite->context->arena;
    void **slot = intmap_slot(arena, shapes, expression->shape);
    return *slot = *slot ? *slot : ARENA_NEW(arena, Experience);
}

bool combine_speculate(Rewrite *rewrite, Value *root)
{
    Expression expression;
    if (!expression_cut(rewrite, root, &expression))
        return false;
    Experience *experience = experience_of(rewrite, &expression);
    const Subterm *guess = experience->is_futile ? NULL : find_guess(&expression, experience);
    if (!guess)
        return false;
    for (unsigned i = 0; i < expression.count; i++) {
        const Subterm *term = &expression.terms[i];
        if (term->arg_count)
            rewrite_see(rewrite, term->value);
        else if (term->zeros | term->ones)
            analysis_has_bits(rewrite, term->value, term->zeros, term->ones);
    }
    return propose_if_smaller(rewrite, "guess", emit_guess(rewrite, guess));
}
