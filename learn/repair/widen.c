/* Weakening what a proved rule asks. Each `if` clause is left out if it can be, and else learned
 * anew under the demand that the new one admit all the sampled instances that it does. */
#include "learn/repair/repair.h"

typedef struct {
    const Repair *repair;
    Str rest; /* the rule without the clause */
} Widener;

static bool passes(const Judgement *judgement)
{
    return verdict_holds(judgement->gate.outcome.verdict) || judgement->gate.bound_declared;
}

static bool is_proved(const Repair *repair, Str text)
{
    const Judgement judgement = repair_judge(repair, text, false);
    return passes(&judgement);
}

static Judgement judge(void *state, Draft *draft, const Condition *condition)
{
    const Widener *widener = state;
    const Str text = repair_with(widener->repair, widener->rest, condition_text(draft, condition));
    return repair_judge(widener->repair, text, false);
}

static bool admits(const Draft *timid, const Draft *bold, const Row *row)
{
    const Shape *shape = &timid->shapes[row->shape];
    for (unsigned i = bold->shapes[row->shape].condition_count; i < shape->condition_count; i++)
        if (!calc_holds(timid, shape->conditions[i], row))
            return false;
    return true;
}

/* Rows that only a fact admits are single inputs, and so are the others then. */
static void gather_points(Settlement *settlement, const Draft *timid)
{
    enum { DRAWS = 20000 };
    Survey *survey = settlement->survey;
    Lesson *lesson = &settlement->lesson;
    for (unsigned i = 0; i < DRAWS && lesson->needed.len < LESSON_GOOD_ROWS && survey->bad.len;
         i++) {
        Row row = *survey->bad.items[random_below(&survey->random, survey->bad.len)];
        row_vary_inputs(timid, &row, &survey->random);
        if (trial_point(timid, &row) == TRIAL_HOLDS)
            VEC_PUSH(timid->arena, &lesson->needed, row_copy(timid->arena, &row));
    }
    settle_facts(settlement);
}

static Str weaker_clause(Widener *widener, Str clause)
{
    enum { ROWS = 600, DRAWS = 60000, BRIEF = 10 };
    const Repair *repair = widener->repair;
    const Draft fewer = repair_draft(repair, widener->rest);
    const Draft timid = repair_draft(
        repair, str_format(repair->arena, "%.*s%.*s", STR_ARG(widener->rest), STR_ARG(clause)));
    if (!fewer.can_run || !timid.can_run || fewer.shape_count != timid.shape_count)
        return (Str){0};
    Draft bold = draft_copy(&timid);
    bool asks = false;
    for (unsigned i = 0; i < bold.shape_count; i++)
        for (Shape *shape = &bold.shapes[i];
             shape->condition_count > fewer.shapes[i].condition_count;)
            asks |= shape->conditions[--shape->condition_count]->asks;
    Survey survey;
    if (!survey_start(&survey, &bold))
        return (Str){0};
    survey_walk(&survey, ROWS, DRAWS);
    Settlement settlement = {repair->learner, &survey, .judge = judge, .state = widener};
    Lesson *lesson = &settlement.lesson;
    VEC_EACH (Row *, row, &survey.good)
        if (!asks && admits(&timid, &bold, *row))
            VEC_PUSH(repair->arena, &lesson->needed, *row);
    if (asks)
        gather_points(&settlement, &timid);
    else
        settle_constants(&settlement);
    unsigned admitted = 0;
    VEC_EACH (Row *, row, &lesson->good)
        admitted += admits(&timid, &bold, *row);
    const double enough = 1.1 * admitted / (lesson->good.len + 0.1);
    if (!lesson->needed.len || enough > 1 || !settle(&settlement) ||
        settlement.condition.coverage < enough || settlement.condition.cost > BRIEF)
        return (Str){0};
    return condition_text(&settlement.draft, &settlement.condition);
}

static Str condition_of(Str clause)
{
    const char *start = strstr(clause.ptr, "if") + strlen("if");
    start += strspn(start, " \t");
    return (Str){start, strcspn(start, "#\n") < (size_t)(clause.ptr + clause.len - start)
                            ? strcspn(start, "#\n")
                            : (size_t)(clause.ptr + clause.len - start)};
}

static Str widen_clauses(const Repair *repair, Str text, const char *place, Buf *notes)
{
    for (unsigned i = repair_clauses(repair, text).len; i--;) {
        const Str clause = repair_clauses(repair, text).items[i], old = condition_of(clause);
        Widener widener = {repair, text_without(repair->arena, text, clause)};
        if (str_find(clause, "one_use"))
            continue;
        if (is_proved(repair, widener.rest)) {
            buf_printf(notes, "%s does not need %.*s\n", place, STR_ARG(old));
            text = widener.rest;
            continue;
        }
        const Str weaker = weaker_clause(&widener, clause);
        if (weaker.len) {
            buf_printf(notes, "%s asks %.*s, where %.*s is enough\n", place, STR_ARG(old),
                       STR_ARG(weaker));
            text = repair_with(repair, widener.rest, weaker);
        }
    }
    return text;
}

static Str widen_flags(const Repair *repair, Str text, const char *place, Buf *notes)
{
    for (size_t at = 0;
         at < text.len && !str_starts((Str){text.ptr + at, text.len - at}, STR("=>")); at++) {
        const Str word = {text.ptr + at + 1, strcspn(text.ptr + at + 1, " \t\n()")};
        if (text.ptr[at] != ' ' || !(flag_named(word) & (FLAG_MAKES_POISON | FLAG_NSZ)))
            continue;
        const Str fewer = text_without(repair->arena, text, (Str){word.ptr - 1, word.len + 1});
        if (is_proved(repair, fewer)) {
            buf_printf(notes, "%s does not need %.*s in its pattern\n", place, STR_ARG(word));
            text = fewer;
            at--;
        }
    }
    return text;
}

Str widen(const Repair *repair, Str text, const char *place, Buf *notes)
{
    return widen_flags(repair, widen_clauses(repair, text, place, notes), place, notes);
}
