/* Which attempts a lemma is given, and in what order. */
#include "verify/align/aligner.h"

static const Horizon own = {.own = 24}, near = {24, .premises = 5, .hops = 1},
                     loads = {32, 1, 8, 1, .loads = true},
                     steps = {32, 1, 8, 2, true, .steps = true},
                     picks = {32, 1, 8, 1, true, .picks = true},
                     deep = {64, 3, 10, 2, .loads = true},
                     deep_steps = {64, 4, 14, 2, true, .steps = true},
                     deeper = {128, 6, 14, 2, .loads = true},
                     wide = {400, 10, 20, 3, .loads = true}, cone = {32, .depth = 10},
                     plain = {32, 3, 8, 2, .is_plain = true},
                     all_own = {4000, 2, 12, 2, .loads = true};

/* With the right things in view nearly every lemma is shown at once, and nearly all the time goes
 * to those that are false. So every horizon is glanced at before any is given a budget. */
static const struct {
    const Horizon *horizon;
    uint32_t budget;
    Confidence least;
} attempts[] = {
    {&own, 1500, EFFORT_GLANCE},    {&near, 1500, EFFORT_GLANCE},
    {&loads, 1500, EFFORT_LIKELY},  {&cone, 1500, EFFORT_FAIR},
    {&plain, 1500, EFFORT_FAIR},    {&deep, 1500, EFFORT_FAIR},
    {&steps, 1500, EFFORT_FAIR},    {&deeper, 1500, EFFORT_SURE},
    {&wide, 1500, EFFORT_SURE},     {&picks, 1500, EFFORT_SURE},
    {&own, 20000, EFFORT_SURE},     {&plain, 30000, EFFORT_SURE},
    {&loads, 25000, EFFORT_SURE},   {&deep, 40000, EFFORT_KEEN},
    {&near, 20000, EFFORT_KEEN},    {&steps, 30000, EFFORT_KEEN},
    {&picks, 40000, EFFORT_KEEN},   {&plain, 200000, EFFORT_KEEN},
    {&deeper, 80000, EFFORT_KEEN},  {&deep_steps, 80000, EFFORT_NEEDED},
    {&wide, 400000, EFFORT_NEEDED}, {&all_own, 2000000, EFFORT_NEEDED},
};

static Confidence effort_for(const Aligner *a, const Question *question)
{
    if (!question->is_hunch)
        return EFFORT_NEEDED;
    /* A loop that only fills or copies has few lemmas, and needs them all. */
    const Cut *open = a->parts->induction->open;
    if (open && open->sweep)
        return EFFORT_KEEN;
    const bool is_fact = question->ask == ASK_NOT_FALSE || question->ask == ASK_DEFINED;
    const bool may_rise = a->confidence == EFFORT_LIKELY || a->confidence == EFFORT_SURE;
    const Confidence effort = a->confidence + (a->is_thorough && may_rise);
    /* Most of these only ask which way a run may go, or are guessed by the dozen. */
    const bool is_cheap =
        question->ask == ASK_NEVER ? !a->is_thorough : is_fact && a->confidence == EFFORT_SURE;
    return is_cheap && effort > EFFORT_FAIR ? EFFORT_FAIR : effort;
}

bool focus_on(void *aligner, const Question *question, unsigned nth, Focus *focus)
{
    Aligner *a = aligner;
    static const unsigned most_lessons[EFFORT_NEEDED + 1] = {0, 0, 2, 6, 12, 30};
    Lessons *lessons = &a->lessons;
    const Confidence effort = effort_for(a, question);
    if (!nth)
        *lessons = (Lessons){0};
    else if (lessons->count < most_lessons[effort] && witness_teaches(a))
        lessons->count++;
    else
        lessons->attempt++;
    while (lessons->attempt < COUNT_OF(attempts) && attempts[lessons->attempt].least > effort)
        lessons->attempt++;
    const unsigned index = lessons->attempt;
    if (index == COUNT_OF(attempts))
        return false;
    focus_choose(a, question, attempts[index].horizon, focus);
    focus->budget = attempts[index].budget;
    return true;
}
