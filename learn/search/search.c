/* Guesses become functions and go to the prover. A counterexample becomes a point, and the
 * enumeration starts again. */
#include "learn/search/search.h"

#include "ir/cfg.h"
#include "ir/llvm/llvm.h"
#include "ir/validate.h"
#include "learn/search/guess.h"

enum { POINTS = 1500, MOST_PROOFS = 16, MOST_LESSONS = 8 };

typedef struct {
    Learner *learner;
    const Function *source;
    Context *context;
    Draft draft;
    Rows points;
    Guesser guesser;
    unsigned proofs;
    Function *best;
    /* Of the function being built. */
    Function *target;
    IntMap copies;
} Seeker;

unsigned function_cost(const Function *function)
{
    unsigned cost = 0;
    FOR_BLOCKS (block, function)
        FOR_INSTS (inst, block)
            if (!op_has(inst->op, TRAIT_TERMINATOR) &&
                (inst->use_count || !inst_is_removable(inst)))
                cost += op_info(inst->op)->cost;
    return cost;
}

/* ---- From a guess to a function */

static Value *copy_value(Seeker *seeker, const Value *value)
{
    Value *copy = value_is_constant(value) ? (Value *)value : ptrmap_get(&seeker->copies, value);
    if (copy)
        return copy;
    copy = inst_clone(seeker->target->arena, value);
    for (unsigned i = 0; i < value->arg_count; i++)
        inst_set_arg(copy, i, copy_value(seeker, value_arg(value, i)));
    block_append(seeker->target->blocks.items[0], copy);
    ptrmap_put(seeker->draft.arena, &seeker->copies, value, copy);
    return copy;
}

static Value *build_guess(Seeker *seeker, const Calc *calc)
{
    const Draft *draft = &seeker->draft;
    if (calc->kind == CALC_VARIABLE)
        return copy_value(seeker, draft->variables[calc->index].origin);
    const Type *type =
        type_shaped_like(seeker->context, seeker->source->result, draft->types[calc->type].type);
    Bits bits = 0;
    if (calc->kind == CALC_NUMBER) {
        calc_evaluate(draft, calc, draft->example, &bits);
        return constant_bits(seeker->context, type, bits_to_wide(draft->arena, bits, type->width));
    }
    Value *args[3] = {0};
    for (unsigned i = 0; i < calc->count; i++)
        args[i] = i && calc->op == OP_FSHL && i == 1 ? args[0] : build_guess(seeker, calc->args[i]);
    Value *inst = build(seeker->target->blocks.items[0], calc->op, type, calc->count, args);
    inst->pred = calc->pred;
    return inst;
}

static Function *build_target(Seeker *seeker, const Calc *guess)
{
    const Function *source = seeker->source;
    Function *target =
        function_new(source->module, &seeker->context->arena, STR("tgt"), source->result);
    seeker->target = target;
    seeker->copies = (IntMap){0};
    VEC_EACH (Value *, arg, &source->args) {
        Value *copy = function_add_arg(target, (*arg)->type, (*arg)->name);
        copy->attrs = (*arg)->attrs;
        ptrmap_put(seeker->draft.arena, &seeker->copies, *arg, copy);
    }
    Block *block = function_add_block(target, STR(""));
    build_return(block, ARGS(build_guess(seeker, guess)));
    target->offset = source->offset;
    return validate_function(target, &(Diag){0}) ? target : NULL;
}

/* ---- Points */

static bool add_point(Seeker *seeker, Row *row)
{
    if (trial_point(&seeker->draft, row) != TRIAL_HOLDS ||
        !row_is_assumed(&seeker->draft, seeker->source, row))
        return false;
    VEC_PUSH(seeker->draft.arena, &seeker->points, row_copy(seeker->draft.arena, row));
    return true;
}

static bool add_counterexample(Seeker *seeker, const Calc *guess, Str example)
{
    const Draft *draft = &seeker->draft;
    const Str *names = llvm_value_names(draft->arena, seeker->source);
    Row row = *draft->example;
    example = str_copy(draft->arena, example);
    for (VariableSet left = draft_free(draft, ROLE_INPUT); left; left &= left - 1) {
        const unsigned input = __builtin_ctz(left);
        if (!example_value(draft->arena, example, names[draft->variables[input].origin->id],
                           &row.values[input]))
            row.poison |= left & -left;
    }
    Bits value;
    const unsigned root = draft->shapes->steps[draft->shapes->pattern].label - 1;
    if (!add_point(seeker, &row))
        return false;
    seeker->guesser.taught++;
    return !calc_evaluate(draft, guess, &row, &value) || value != row.values[root];
}

static GuessEnd try_guess(void *state, const Calc *guess)
{
    Seeker *seeker = state;
    Function *target = seeker->proofs < MOST_PROOFS ? build_target(seeker, guess) : NULL;
    if (!target)
        return GUESS_DROPPED;
    seeker->proofs++;
    const Pair pair = {STR("guess"), seeker->source, target, seeker->source->module->undef, false};
    const Outcome outcome = learner_verify(seeker->learner, seeker->draft.arena, &pair, true);
    if (verdict_holds(outcome.verdict)) {
        seeker->best = target;
        seeker->guesser.to_beat = function_cost(target);
        return GUESS_TAKEN;
    }
    return outcome.verdict == VERDICT_REFUTED && add_counterexample(seeker, guess, outcome.example)
               ? GUESS_TAUGHT
               : GUESS_DROPPED;
}

/* The pattern alone, with one type for each that the source has, and a label on each instruction.
 */
static bool read_source(Seeker *seeker, Arena *arena)
{
    Draft *draft = &seeker->draft;
    const Pair same = {STR(""), seeker->source, function_clone(arena, seeker->source),
                       UNDEF_PARTIAL, false};
    if (!draft_from_pair(draft, arena, &same, &(Reading){.merges_types = true}, &(Diag){0}) ||
        !draft->can_run || draft->picks_lanes)
        return false;
    for (unsigned type = 0; type < draft->type_count; type++)
        if (draft->types[type].sorts == SORT_PTR)
            return false;
    Shape *shape = draft->shapes;
    shape->result = shape->pattern;
    shape->step_count = shape->pattern + 1;
    for (DraftStep *step = shape->steps; step < shape->steps + shape->step_count; step++) {
        if (!step->count ||
            (step->origin->type->kind == TYPE_STRUCT && step - shape->steps != shape->pattern))
            continue;
        if (draft->variable_count == DRAFT_VARIABLES || step->origin->type->kind == TYPE_STRUCT)
            return false;
        draft->variables[draft->variable_count] =
            (Variable){ROLE_LABEL, step->type, .origin = step->origin};
        step->label = ++draft->variable_count;
    }
    return true;
}

static void enumerate(Seeker *seeker, Arena *arena, unsigned most)
{
    if (!read_source(seeker, arena))
        return;
    Random random = {1};
    for (unsigned i = 0; i < 4 * POINTS && seeker->points.len < POINTS; i++) {
        Row row = *seeker->draft.example;
        row_vary_inputs(&seeker->draft, &row, &random);
        add_point(seeker, &row);
    }
    Guesser *guesser = &seeker->guesser;
    *guesser = (Guesser){&seeker->draft,
                         &seeker->points,
                         0,
                         function_cost(seeker->best ? seeker->best : seeker->source),
                         try_guess,
                         seeker};
    const unsigned cheapest = op_info(OP_ADD)->cost;
    for (unsigned size = 0; size <= most && size * cheapest < guesser->to_beat &&
                            seeker->points.len && guesser->taught < MOST_LESSONS &&
                            !learner_is_late(seeker->learner);)
        size += guess_all(guesser, size) == GUESS_DROPPED;
}

Function *search_target(Learner *learner, const Function *source, unsigned most)
{
    learner_say(learner, "searching for a cheaper target");
    Seeker seeker = {learner, source, source->module->context, .best = NULL};
    Function *optimized = function_clone(&seeker.context->arena, source);
    learner_optimize(learner, optimized);
    if (function_cost(optimized) < function_cost(source))
        seeker.best = optimized;
    Arena arena = {0};
    enumerate(&seeker, &arena, most);
    arena_release(&arena);
    return seeker.best;
}
