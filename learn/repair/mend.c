/* Finding the precondition that a refuted rule lacks. Tests of constants are preferred, since they
 * can always be decided. Facts are asked where those leave only dull instances, or none. Undef is
 * ruled out of every input while the rest is learned, and then let in again wherever it can be. */
#include "learn/repair/repair.h"

typedef struct {
    const Repair *repair;
    Str text;
    VEC(Str) steady; /* the inputs that are taken not to be undef */
} Mender;

static Str joined(const Mender *mender, Str condition)
{
    Arena *arena = mender->repair->arena;
    if (mender->steady.len && str_find(condition, "||"))
        condition = str_format(arena, "(%.*s)", STR_ARG(condition));
    VEC_EACH (Str, input, &mender->steady)
        condition = str_format(arena, "%.*s%snot_undef(%.*s)", STR_ARG(condition),
                               condition.len ? " && " : "", STR_ARG(*input));
    return condition;
}

/* If the gate cannot decide the widest instances, the rule declares the others. */
static Judgement judge_text(Mender *mender, Str condition)
{
    const Repair *repair = mender->repair;
    const Str undeclared = mender->text;
    const bool may_declare = !str_find(undeclared, " widths ");
    for (const char *tried = NULL;;) {
        const Judgement judgement = repair_judge(
            repair, repair_with(repair, mender->text, joined(mender, condition)), false);
        const char *widths = judgement_widths(&judgement);
        if (!may_declare || !widths || widths == tried) {
            mender->text = judgement.gate.is_sound ? mender->text : undeclared;
            return judgement;
        }
        mender->text =
            str_format(repair->arena, "%.*s\n  widths %s", STR_ARG(undeclared), tried = widths);
    }
}

static Judgement judge(void *state, Draft *draft, const Condition *condition)
{
    return judge_text(state, condition_text(draft, condition));
}

static void let_undef_in(Mender *mender, Str condition)
{
    const unsigned count = mender->steady.len;
    mender->steady.len = 0;
    if (judge_text(mender, condition).gate.is_sound)
        return;
    mender->steady.len = count;
    for (unsigned i = count > 1 ? count : 0; i--;) {
        const Str input = mender->steady.items[i];
        mender->steady.items[i] = VEC_POP(&mender->steady);
        if (!judge_text(mender, condition).gate.is_sound)
            VEC_PUSH(mender->repair->arena, &mender->steady, input);
    }
}

/* ---- Choosing between constants and facts */

/* How dull even the best instance is: a root that is replaced by what it always equals. */
static unsigned usual_dullness(const Draft *draft)
{
    const Shape *shape = draft->shapes;
    return shape->result <= shape->pattern || !shape->steps[shape->result].count;
}

static bool is_lively_on(const Draft *draft, const Rows *rows, Random *random)
{
    for (unsigned i = 0; i < rows->len && i < LESSON_GOOD_ROWS; i++) {
        Row row = *rows->items[i];
        if (trial_instance(draft, &row, random) == TRIAL_HOLDS &&
            row.dullness <= usual_dullness(draft))
            return true;
    }
    return false;
}

static bool admits_all(const Draft *draft, const Condition *condition, const Rows *rows,
                       Random *random)
{
    VEC_EACH (Row *, it, rows) {
        Row row = **it;
        row_vary_inputs(draft, &row, random);
        const bool applies = trial_point(draft, &row) == TRIAL_HOLDS;
        for (unsigned i = 0; i < condition->count; i++)
            if (applies && !calc_holds(draft, condition->tests[i], &row))
                return false;
    }
    return true;
}

static bool learn_condition(Mender *mender, const Draft *draft, Str *text)
{
    enum { ROWS = 600, DRAWS = 60000, FEW = 80, BRIEF = 24 };
    Survey survey;
    if (!survey_start(&survey, draft))
        return false;
    survey_walk(&survey, ROWS / 4, DRAWS / 2);
    survey_find_hints(&survey);
    survey_walk(&survey, ROWS, DRAWS);
    const bool has_lively =
        survey_liveliest(&survey) <= usual_dullness(draft) || survey.good.len > survey.bad.len;
    const Rows lively = survey_pick(&survey, LESSON_GOOD_ROWS);
    Settlement constants = {mender->repair->learner, &survey, .judge = judge, .state = mender};
    Settlement facts = constants;
    settle_constants(&constants);
    borrow_words(mender->repair, mender->text, &constants.lesson);
    const bool by_constants = has_lively && settle(&constants);
    if (by_constants)
        *text = condition_text(&constants.draft, &constants.condition);
    Rows bad = survey.bad;
    bad.items = arena_copy(draft->arena, bad.items, bad.len * sizeof(Row *));
    bad.cap = bad.len;
    settle_facts(&facts);
    facts.lesson.is_hasty = by_constants && lively.len > FEW;
    borrow_words(mender->repair, mender->text, &facts.lesson);
    if (by_constants && (!facts.lesson.good.len || !lesson_learn(&facts.lesson, &facts.condition) ||
                         facts.condition.cost > BRIEF || facts.condition.coverage < 0.6))
        return true;
    if (settle(&facts) && facts.condition.count &&
        (!by_constants || is_lively_on(&facts.draft, &bad, &survey.random))) {
        const Str asked = condition_text(&facts.draft, &facts.condition);
        *text = by_constants && !admits_all(draft, &facts.condition, &lively, &survey.random)
                    ? str_format(draft->arena, "%.*s || %.*s", STR_ARG(*text), STR_ARG(asked))
                    : asked;
        return true;
    }
    survey.bad = bad;
    if (has_lively || !survey.good.len || !settle(&constants))
        return by_constants;
    *text = condition_text(&constants.draft, &constants.condition);
    return true;
}

Str mend(const Repair *repair, Str text, Str *added)
{
    const Draft draft = repair_draft(repair, text);
    Mender mender = {repair, text, {0}};
    for (VariableSet left = draft_free(&draft, ROLE_INPUT) & draft_shared(&draft); left;
         left &= left - 1)
        if (draft.variables[__builtin_ctz(left)].name.ptr[0] != '_')
            VEC_PUSH(repair->arena, &mender.steady, draft.variables[__builtin_ctz(left)].name);
    Str condition = STR("");
    if (!judge_text(&mender, condition).gate.is_sound &&
        !(draft.can_run && learn_condition(&mender, &draft, &condition) &&
          judge_text(&mender, condition).gate.is_sound))
        return (Str){0};
    let_undef_in(&mender, condition);
    *added = joined(&mender, condition);
    return repair_with(repair, mender.text, *added);
}
