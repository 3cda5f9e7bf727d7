/* The speculative combine: proposes the first guess that further samples do not refute. */
#include "combine/engine.h"
#include "combine/integer/guess/guess.h"

enum { MAX_GUESSED_LANES = 8 };

/* One guess for each lane, all of one form. NULL stands for a lane with a poison constant. */
typedef struct {
    const Term *of[MAX_GUESSED_LANES];
    unsigned count;
    const Term *model; /* any that is not NULL */
} Guesses;

static Value *emit_constant(Rewrite *rewrite, const Type *type, const Guesses *guesses)
{
    if (guesses->count == 1)
        return emit_bits(rewrite, type, guesses->model->constant);
    Value *lanes[MAX_GUESSED_LANES];
    for (unsigned i = 0; i < guesses->count; i++)
        lanes[i] = emit_bits(rewrite, type->element,
                             (guesses->of[i] ? guesses->of[i] : guesses->model)->constant);
    return constant_aggregate(rewrite->context, type, lanes);
}

static Value *emit_guess(Rewrite *rewrite, const Guesses *guesses)
{
    const Term *term = guesses->model;
    if (term->value && term->op != OP_CONST)
        return term->value;
    const Type *type = rewrite->root->type;
    type = type->width == term->width ? type : type_with_width(rewrite->context, type, term->width);
    if (term->op == OP_CONST)
        return emit_constant(rewrite, type, guesses);
    Value *args[3] = {0};
    for (unsigned i = 0; i < term->arg_count; i++) {
        Guesses operands = {.count = guesses->count, .model = term->args[i]};
        for (unsigned lane = 0; lane < guesses->count; lane++)
            operands.of[lane] = guesses->of[lane] ? guesses->of[lane]->args[i] : NULL;
        args[i] = i && term->args[i] == term->args[0] ? args[0] : emit_guess(rewrite, &operands);
    }
    if (term->op == OP_ICMP)
        return rewrite_compare(rewrite, term->pred, args[0], args[1]);
    return rewrite_emit(rewrite, term->op, 0, type, term->arg_count, args);
}

/* A copy of the guess that later samples and lanes do not change. */
static Term *snapshot(Arena *arena, Term *term)
{
    if (term->value && term->op != OP_CONST)
        return term;
    Term *copy = arena_copy(arena, term, sizeof *term);
    for (unsigned i = 0; i < term->arg_count; i++)
        copy->args[i] =
            i && term->args[i] == term->args[0] ? copy->args[0] : snapshot(arena, term->args[i]);
    return copy;
}

/* Whether two guesses differ in their constants alone. */
static bool have_same_form(const Term *a, const Term *b)
{
    if (a->op != b->op || a->pred != b->pred || a->width != b->width)
        return false;
    if (a->op == OP_CONST || a->value || b->value)
        return a->op == OP_CONST || a == b;
    for (unsigned i = 0; i < a->arg_count; i++)
        if (!have_same_form(a->args[i], b->args[i]))
            return false;
    return true;
}

/* What is remembered of a shape. */
typedef struct {
    bool is_futile;
    bool is_easy; /* the first guess was confirmed */
} Experience;

static Term *find_guess(Expression *expression, Experience *experience)
{
    while (expression->failure_count < MAX_FAILURES) {
        expression_sample(expression);
        Term *guess = expression_search(expression);
        if (!guess)
            break;
        if (experience->is_easy || expression_confirms(expression, guess)) {
            experience->is_easy = !expression->failure_count;
            return guess;
        }
    }
    experience->is_futile = true;
    return NULL;
}

static bool guess_each_lane(Expression *expression, Guesses *guesses, Experience *experience)
{
    for (unsigned lane = 0; lane < guesses->count; lane++) {
        if (!expression_set_lane(expression, lane))
            continue;
        Term *guess = find_guess(expression, experience ? experience : &(Experience){0});
        if (!guess || (guesses->model && !have_same_form(guess, guesses->model)))
            return false;
        guesses->model = guesses->of[lane] = snapshot(expression->arena, guess);
    }
    return guesses->model;
}

/* NULL if there is no place to remember it. */
static Experience *experience_of(Rewrite *rewrite, const Expression *expression)
{
    IntMap *shapes = rewrite->engine->options->guessed_shapes;
    if (!shapes || expression->has_lanes)
        return NULL;
    Arena *arena = &rewrite->context->arena;
    void **slot = intmap_slot(arena, shapes, expression->shape);
    return *slot = *slot ? *slot : ARENA_NEW(arena, Experience);
}

bool combine_speculate(Rewrite *rewrite, Value *root)
{
    Expression expression;
    if (!expression_cut(rewrite, &expression))
        return false;
    Guesses guesses = {.count = expression.has_lanes ? type_lanes(root->type) : 1};
    Experience *experience = experience_of(rewrite, &expression);
    if (guesses.count > MAX_GUESSED_LANES || (experience && experience->is_futile) ||
        !guess_each_lane(&expression, &guesses, experience))
        return false;
    for (unsigned i = 0; i < expression.count; i++) {
        const Term *term = &expression.terms[i];
        if (term->arg_count)
            rewrite_see(rewrite, term->value);
        else if (term->zeros | term->ones)
            analysis_has_bits(rewrite, term->value, term->zeros, term->ones);
    }
    return propose_if_smaller(rewrite, "guess", emit_guess(rewrite, &guesses));
}
