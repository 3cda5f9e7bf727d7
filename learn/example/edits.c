/* Small changes that each make a proved draft more general or more useful. Running the draft weeds
 * out most of the wrong ones; the gate then sees the rest together, and failing that one by one. */
#include "learn/example/generalize.h"

typedef enum {
    REVISE_TYPE,
    REVISE_CONSTANT,
    REVISE_INPUT,
    REVISE_DROP,
    REVISE_FLAG,
    REVISE_KEEP
} ChangeKind;

typedef struct {
    ChangeKind kind;
    unsigned index; /* of a type, a variable or a step */
    DraftKeep keep; /* its flag, and for REVISE_KEEP its sources */
} Change;

typedef struct {
    Learner *learner;
    Survey *survey; /* NULL if the draft cannot be run */
    Draft hoped;    /* with the changes so far */
    VEC(Change) changes;
} Reviser;

/* ---- Making a change */

static bool has_same_constant(const Variable *a, const Variable *b)
{
    return a->given && b->given && a->type == b->type && a->origin == b->origin;
}

static void free_constant(Draft *draft, unsigned index)
{
    Variable *first = &draft->variables[index];
    first->value = NULL;
    for (Variable *it = first + 1; it < draft->variables + draft->variable_count; it++)
        if (has_same_constant(first, it) && it->value == it->given)
            it->value = calc_variable(draft, index);
}

static void make_input(Draft *draft, unsigned index)
{
    Shape *shape = draft->shapes;
    for (DraftStep *step = shape->steps; step < shape->steps + shape->step_count; step++)
        if (!step->count && calc_mentions(draft, step->calc) == variable_set(index))
            step->calc = calc_resolve(draft, step->calc);
    draft->variables[index].role = ROLE_INPUT;
}

static void make_change(Draft *draft, const Change *change)
{
    Shape *shape = draft->shapes;
    switch (change->kind) {
    case REVISE_TYPE: draft->types[change->index].is_fixed = false; break;
    case REVISE_CONSTANT: free_constant(draft, change->index); break;
    case REVISE_INPUT: make_input(draft, change->index); break;
    case REVISE_DROP:
        shape->steps[change->index].operation.flags =
            flags_completed(shape->steps[change->index].operation.flags & ~change->keep.flag);
        break;
    case REVISE_FLAG: shape->steps[change->index].operation.flags |= change->keep.flag; break;
    case REVISE_KEEP:
        if (shape->keep_count < DRAFT_CLAUSES)
            shape->keeps[shape->keep_count++] = change->keep;
        break;
    }
}

/* Takes the change unless running the draft shows it to be wrong. */
static bool propose(Reviser *reviser, Change change)
{
    Draft changed = draft_copy(&reviser->hoped);
    make_change(&changed, &change);
    Draft run = draft_copy(&changed);
    for (unsigned i = 0; i < change.keep.source_count; i++) {
        run.shapes->steps[change.keep.sources[i]].operation.flags |= change.keep.flag;
        run.shapes->steps[change.index].operation.flags |= change.keep.flag;
    }
    const bool shows = change.kind != REVISE_DROP || change.keep.flag & ~FLAG_LICENSES;
    if (reviser->survey && shows && survey_hunt(reviser->survey, &run, 1))
        return false;
    reviser->hoped = changed;
    VEC_PUSH(changed.arena, &reviser->changes, change);
    return true;
}

static void prove_changes(Reviser *reviser, Draft *draft)
{
    if (reviser->changes.len > 1 &&
        learner_judge_draft(reviser->learner, &reviser->hoped).gate.is_sound) {
        *draft = reviser->hoped;
        reviser->changes.len = 0;
    }
    VEC_EACH (Change, change, &reviser->changes) {
        Draft changed = draft_copy(draft);
        make_change(&changed, change);
        if (learner_judge_draft(reviser->learner, &changed).gate.is_sound)
            *draft = changed;
    }
    reviser->changes.len = 0;
    reviser->hoped = draft_copy(draft);
}

void free_by_proof(Learner *learner, Draft *draft)
{
    learner_say(learner, "freeing what needs no precondition");
    Reviser reviser = {learner, NULL, draft_copy(draft), {0}};
    for (unsigned i = 0; i < draft->variable_count; i++) {
        bool is_first = draft->variables[i].role == ROLE_SYMBOL && !is_idiom(draft, i) &&
                        draft->variables[i].value == draft->variables[i].given;
        for (unsigned earlier = 0; earlier < i; earlier++)
            is_first &= !has_same_constant(&draft->variables[earlier], &draft->variables[i]);
        if (is_first)
            propose(&reviser, (Change){REVISE_CONSTANT, i, {0}});
    }
    for (unsigned type = 0; type < draft->type_count; type++)
        if (may_free_type(draft, type) && draft->types[type].is_fixed)
            propose(&reviser, (Change){REVISE_TYPE, type, {0}});
    prove_changes(&reviser, draft);
}

/* ---- Polishing */

static bool is_only_passed_on(const Draft *draft, unsigned symbol)
{
    const Shape *shape = draft->shapes;
    VariableSet computed = 0;
    for (unsigned i = 0; i < shape->condition_count; i++)
        computed |= calc_mentions(draft, shape->conditions[i]);
    for (const DraftStep *step = shape->steps; step < shape->steps + shape->step_count; step++)
        if (!step->count && calc_resolve(draft, step->calc)->count)
            computed |= calc_mentions(draft, step->calc);
    return !(computed & variable_set(symbol));
}

static Flags possible_flags(const Draft *draft, const DraftStep *step)
{
    const DraftStep *last = &draft->shapes->steps[step->args[step->count ? step->count - 1 : 0]];
    const bool on_floats = draft->types[last->type].sorts == SORT_FLOAT;
    return op_info(step->operation.op)->flags & (on_floats ? ~0U : ~(Flags)FLAG_FAST);
}

/* Always, or from one instruction of the pattern, or from all that can have it. */
static void propose_flag(Reviser *reviser, unsigned index, Flags flag)
{
    const Draft *draft = &reviser->hoped;
    DraftKeep all = {index, flag, .condition = NULL};
    const bool can_tell = reviser->survey && flag & FLAG_MAKES_POISON & ~FLAG_INBOUNDS;
    if (can_tell && propose(reviser, (Change){REVISE_FLAG, index, all}))
        return;
    for (unsigned i = draft->shapes->pattern + 1; i--;) {
        const DraftStep *source = &draft->shapes->steps[i];
        if (!(possible_flags(draft, source) & flag) || all.source_count == COUNT_OF(all.sources) ||
            (can_tell && source->operation.flags & flag))
            continue;
        if (can_tell && propose(reviser, (Change){REVISE_KEEP, index, {index, flag, NULL, 1, {i}}}))
            return;
        memmove(all.sources + 1, all.sources, all.source_count++);
        all.sources[0] = i;
    }
    if (all.source_count > can_tell)
        propose(reviser, (Change){REVISE_KEEP, index, all});
}

void polish(Learner *learner, Draft *draft, Survey *survey, const Flags *wanted)
{
    learner_say(learner, "settling the flags");
    Reviser reviser = {learner, survey->draft ? survey : NULL, draft_copy(draft), {0}};
    const Shape *shape = draft->shapes;
    for (Flags flag = 1; flag < 1U << FLAG_COUNT; flag <<= 1)
        for (unsigned i = shape->pattern + 1; i--;)
            if (shape->steps[i].operation.flags & flag)
                propose(&reviser, (Change){REVISE_DROP, i, {.flag = flag}});
    for (VariableSet left = draft_free(draft, ROLE_SYMBOL); left; left &= left - 1)
        if (is_only_passed_on(draft, __builtin_ctz(left)))
            propose(&reviser, (Change){REVISE_INPUT, __builtin_ctz(left), {0}});
    prove_changes(&reviser, draft);
    for (unsigned i = shape->pattern + 1; i < shape->step_count; i++) {
        const DraftStep *step = &shape->steps[i];
        const Flags told = reviser.survey ? FLAG_MAKES_POISON : 0;
        for (Flags left = possible_flags(draft, step) & ~step->operation.flags & (told | wanted[i]);
             left; left &= left - 1)
            propose_flag(&reviser, i, left & -left);
    }
    prove_changes(&reviser, draft);
}
