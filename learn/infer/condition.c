/* Choosing among tests. A greedy pass asks for tests against whatever bad rows are left, a bounded
 * search finds the best set of all that have turned up, and then each member of that set is
 * challenged by tests that are sought for its own job. */
#include "learn/infer/condition.h"

#include <math.h>

enum { GOOD_WORDS = LESSON_GOOD_ROWS / 64, BAD_WORDS = LESSON_BAD_ROWS / 64, SEARCH_EFFORT = 150 };

/* What a word of a condition must earn, in the logarithm of the share of good rows. */
static const double WORD_PRICE = 0.022;

typedef struct Test {
    const Calc *calc;
    unsigned cost;
    unsigned bad_count; /* of the rows that it has been tried on */
    bool is_needy;      /* it excludes a row that is needed, so it can only be an alternative */
    uint64_t good[GOOD_WORDS], bad[BAD_WORDS]; /* the rows that it admits */
} Test;

typedef struct {
    const Test *tests[CONDITION_MOST_TESTS];
    unsigned count, cost;
    uint64_t good[GOOD_WORDS], bad[BAD_WORDS];
} Choice;

static unsigned bad_count(const Lesson *lesson)
{
    return lesson->bad->len < LESSON_BAD_ROWS ? lesson->bad->len : LESSON_BAD_ROWS;
}

static unsigned count_both(const uint64_t *a, const uint64_t *b, unsigned words)
{
    unsigned count = 0;
    for (unsigned i = 0; i < words; i++)
        count += a[i] & b[i] ? __builtin_popcountll(a[i] & b[i]) : 0;
    return count;
}

static void try_on(const Lesson *lesson, const Calc *calc, const Rows *rows, unsigned from,
                   unsigned to, uint64_t *admitted)
{
    for (unsigned i = from; i < to; i++)
        admitted[i / 64] |= (uint64_t)calc_holds(lesson->draft, calc, rows->items[i]) << i % 64;
}

static void catch_up(const Lesson *lesson, Test *test)
{
    try_on(lesson, test->calc, lesson->bad, test->bad_count, bad_count(lesson), test->bad);
    test->bad_count = bad_count(lesson);
}

static uint64_t hash_calc(const Calc *calc)
{
    uint64_t hash = hash_mix(calc->kind << 24 | calc->op << 8 | calc->pred,
                             (uint64_t)calc->number * 65536 + calc->type * 256U + calc->index);
    for (unsigned i = 0; i < calc->count; i++)
        hash = hash_mix(hash, hash_calc(calc->args[i]));
    return hash;
}

/* Good rows are narrow, so they do not show what is lost by a test that wide types fail. */
static bool bars_wide_types(const Lesson *lesson, const Calc *test)
{
    const Draft *draft = lesson->draft;
    if (test->mentions || draft->example)
        return false;
    VEC_EACH (Row *, it, &lesson->good) {
        Row row = **it;
        for (unsigned type = 0; type < draft->type_count; type++)
            if (!draft->types[type].is_fixed && !row.types[type].format &&
                row.types[type].width <= 16)
                row.types[type].width *= 8;
        if (calc_holds(draft, test, &row))
            return false;
    }
    return lesson->good.len;
}

void lesson_suggest(Lesson *lesson, const Calc *calc, unsigned cost)
{
    Arena *arena = lesson->draft->arena;
    void **slot = intmap_slot(arena, &lesson->known, hash_calc(calc));
    if (*slot)
        return;
    Test *test = *slot = ARENA_NEW(arena, Test);
    /* Two short tests read better than one long one. A fact is often true and yet not known. */
    const unsigned size =
        calc_is_or(calc) || cost > calc_size(calc) ? cost : (cost + calc_size(calc) + 1) / 2;
    *test = (Test){calc, size + (calc_is_or(calc) ? 0 : size * size / 8) + 2 * calc->asks,
                   .bad_count = 0};
    test->is_needy = bars_wide_types(lesson, calc);
    VEC_EACH (Row *, row, &lesson->needed)
        test->is_needy = test->is_needy || !calc_holds(lesson->draft, calc, *row);
    try_on(lesson, calc, &lesson->good, 0, lesson->good.len, test->good);
    catch_up(lesson, test);
    VEC_PUSH(arena, &lesson->tests, test);
}

/* ---- Sets of tests */

static Choice choose_none(const Lesson *lesson)
{
    Choice choice = {.count = 0};
    for (unsigned i = 0; i < lesson->good.len; i++)
        choice.good[i / 64] |= (uint64_t)1 << i % 64;
    for (unsigned i = 0; i < bad_count(lesson); i++)
        choice.bad[i / 64] |= (uint64_t)1 << i % 64;
    return choice;
}

static void choose(Choice *choice, const Test *test)
{
    choice->tests[choice->count++] = test;
    choice->cost += test->cost;
    for (unsigned i = 0; i < GOOD_WORDS; i++)
        choice->good[i] &= test->good[i];
    for (unsigned i = 0; i < BAD_WORDS; i++)
        choice->bad[i] &= test->bad[i];
}

static Choice without(const Lesson *lesson, const Choice *choice, unsigned index)
{
    Choice rest = choose_none(lesson);
    for (unsigned i = 0; i < choice->count; i++)
        if (i != index)
            choose(&rest, choice->tests[i]);
    return rest;
}

static unsigned admitted_bad(const Choice *choice)
{
    return count_both(choice->bad, choice->bad, BAD_WORDS);
}

static unsigned admitted_good(const Choice *choice)
{
    return count_both(choice->good, choice->good, GOOD_WORDS);
}

static double value_of(unsigned good, unsigned cost)
{
    return log(good + 0.1) - WORD_PRICE * cost;
}

static double choice_value(const Choice *choice)
{
    return value_of(admitted_good(choice), choice->cost);
}

static Choice without_needless(const Lesson *lesson, Choice choice)
{
    for (unsigned i = 0; i < choice.count; i++) {
        const Choice rest = without(lesson, &choice, i);
        if (!admitted_bad(&rest))
            return without_needless(lesson, rest);
    }
    return choice;
}

static Rows rows_of(const Lesson *lesson, const Rows *all, const uint64_t *set, unsigned count)
{
    Rows rows = {0};
    for (unsigned i = 0; i < count; i++)
        if (set[i / 64] >> i % 64 & 1)
            VEC_PUSH(lesson->draft->arena, &rows, all->items[i]);
    return rows;
}

static void scan_after(Lesson *lesson, const Choice *choice, const Rows *needed)
{
    const Rows good = rows_of(lesson, &lesson->good, choice->good, lesson->good.len);
    const Rows bad = rows_of(lesson, lesson->bad, choice->bad, bad_count(lesson));
    lesson_scan(lesson, needed, &good, &bad);
}

/* ---- The search */

typedef struct {
    const Lesson *lesson;
    Choice best;
    double best_value;
    int effort;
} Search;

enum { MOST_BRANCHES = 5 };

/* The tests that look best to go on with, of those that could still lead past `floor`. */
static unsigned find_branches(const Lesson *lesson, const Choice *choice, double floor,
                              const Test **branches)
{
    const unsigned words = (bad_count(lesson) + 63) / 64, before = admitted_bad(choice);
    double merits[MOST_BRANCHES];
    unsigned count = 0;
    VEC_EACH (Test *, it, &lesson->tests) {
        const Test *test = *it;
        const double value =
            value_of(count_both(choice->good, test->good, GOOD_WORDS), choice->cost + test->cost);
        if (test->is_needy || value <= floor ||
            (count == MOST_BRANCHES && value <= merits[count - 1]))
            continue;
        const unsigned left = count_both(choice->bad, test->bad, words);
        const double merit = value - (left ? 0.04 + 0.4 * left / before : 0);
        if (left == before || (count == MOST_BRANCHES && merit <= merits[count - 1]))
            continue;
        unsigned at = count < MOST_BRANCHES ? count++ : count - 1;
        for (; at && merits[at - 1] < merit; at--) {
            merits[at] = merits[at - 1];
            branches[at] = branches[at - 1];
        }
        merits[at] = merit;
        branches[at] = test;
    }
    return count;
}

/* `detours` bounds how far it strays from the greedy choice. */
static void search_from(Search *search, const Choice *choice, unsigned detours)
{
    if (!admitted_bad(choice)) {
        const Choice trimmed = without_needless(search->lesson, *choice);
        if (choice_value(&trimmed) > search->best_value) {
            search->best = trimmed;
            search->best_value = choice_value(&trimmed);
        }
        return;
    }
    if (choice->count == CONDITION_MOST_TESTS || search->effort-- <= 0)
        return;
    const Test *branches[MOST_BRANCHES];
    const unsigned count = find_branches(search->lesson, choice, search->best_value, branches);
    for (unsigned i = 0; i < count && i <= detours; i++) {
        Choice next = *choice;
        choose(&next, branches[i]);
        search_from(search, &next, detours - i);
    }
}

static void search_all(Search *search)
{
    const Choice none = choose_none(search->lesson);
    search->effort = SEARCH_EFFORT;
    search_from(search, &none, MOST_BRANCHES - 1);
    for (unsigned i = 0; i < search->best.count; i++) {
        const Choice rest = without(search->lesson, &search->best, i);
        search->effort = SEARCH_EFFORT / 8;
        search_from(search, &rest, 1);
    }
}

/* The short equations that hold of the example and of many good rows. Each loses too much for a
 * greedy choice, and yet together they are often all that is needed. */
static Choice choose_equations(const Lesson *lesson)
{
    enum { SHORT = 7 };
    Choice choice = choose_none(lesson);
    for (const Test *best = NULL; choice.count < CONDITION_MOST_TESTS / 2; best = NULL) {
        double best_value = value_of(admitted_good(&choice) / 3, SHORT);
        const unsigned before = admitted_bad(&choice);
        VEC_EACH (Test *, it, &lesson->tests) {
            const Test *test = *it;
            const double value =
                value_of(count_both(choice.good, test->good, GOOD_WORDS), test->cost);
            if (test->calc->pred == PRED_EQ && test->calc->args[0]->kind == CALC_VARIABLE &&
                test->cost <= SHORT && !test->is_needy && value > best_value &&
                count_both(choice.bad, test->bad, BAD_WORDS) < before - before / 8) {
                best = test;
                best_value = value;
            }
        }
        if (!best)
            break;
        choose(&choice, best);
    }
    return choice;
}

static void pass_greedily(Lesson *lesson, Search *search, Choice choice)
{
    while (admitted_bad(&choice) && choice.count < (lesson->is_hasty ? 2 : CONDITION_MOST_TESTS)) {
        const Test *branches[MOST_BRANCHES];
        scan_after(lesson, &choice, &lesson->needed);
        if (!find_branches(lesson, &choice, -INFINITY, branches))
            break;
        choose(&choice, branches[0]);
    }
    search->effort = 0;
    search_from(search, &choice, 0);
    search_all(search);
}

/* ---- Alternatives */

/* Tries `test || other` for a member that loses many good rows. */
static void offer_alternative(Lesson *lesson, const Choice *choice, unsigned index)
{
    const Test *test = choice->tests[index], *best = NULL;
    Choice lost = without(lesson, choice, index);
    for (unsigned i = 0; i < GOOD_WORDS; i++)
        lost.good[i] &= ~test->good[i];
    const unsigned have = admitted_good(choice);
    if (8 * admitted_good(&lost) < have)
        return;
    scan_after(lesson, &lost, &(Rows){0});
    double best_value = value_of(have, 0);
    VEC_EACH (Test *, it, &lesson->tests) {
        const double value =
            value_of(have + count_both(lost.good, (*it)->good, GOOD_WORDS), 2 * (*it)->cost);
        if (value > best_value && (*it)->calc->asks == test->calc->asks &&
            !count_both(lost.bad, (*it)->bad, BAD_WORDS)) {
            best = *it;
            best_value = value;
        }
    }
    if (!best)
        return;
    /* What follows an undefined operand is not tried, so the order matters. */
    const unsigned cost = test->cost + 2 * best->cost;
    lesson_suggest(lesson, calc_or(lesson->draft, test->calc, best->calc), cost);
    lesson_suggest(lesson, calc_or(lesson->draft, best->calc, test->calc), cost);
}

static bool is_found(const Search *search)
{
    return search->best_value > -INFINITY;
}

static bool covers(const Search *search, unsigned percent)
{
    return is_found(search) &&
           100 * admitted_good(&search->best) >= percent * search->lesson->good.len;
}

static void challenge(Lesson *lesson, Search *search)
{
    const Choice best = search->best;
    for (unsigned i = 0; i < best.count && i < 5; i++) {
        const Choice rest = without(lesson, &best, i);
        scan_after(lesson, &rest, &lesson->needed);
    }
    search_all(search);
}

bool lesson_learn(Lesson *lesson, Condition *condition)
{
    enum { BRIEF = 8 };
    VEC_EACH (Test *, test, &lesson->tests)
        catch_up(lesson, *test);
    Search search = {lesson, .best_value = -INFINITY};
    lesson->is_thorough = false;
    search_all(&search);
    if (!covers(&search, 97) || search.best.cost > BRIEF) {
        const Choice equations = choose_equations(lesson);
        if (equations.count)
            pass_greedily(lesson, &search, equations);
        pass_greedily(lesson, &search, choose_none(lesson));
        if (search.best.count > 1 && !lesson->is_hasty)
            challenge(lesson, &search);
    }
    lesson->is_thorough = true;
    if (!is_found(&search) && !lesson->is_hasty)
        pass_greedily(lesson, &search, choose_none(lesson));
    if (is_found(&search) && !covers(&search, 90) && !lesson->is_hasty)
        challenge(lesson, &search);
    lesson->is_thorough = false;
    if (is_found(&search) && !covers(&search, 88) && !lesson->is_hasty) {
        const Choice best = search.best;
        for (unsigned i = 0; i < best.count; i++)
            offer_alternative(lesson, &best, i);
        search_all(&search);
    }
    *condition =
        (Condition){.count = search.best.count,
                    .cost = search.best.cost,
                    .coverage = (admitted_good(&search.best) + 0.1) / (lesson->good.len + 0.1)};
    for (unsigned i = 0; i < condition->count; i++)
        condition->tests[i] = search.best.tests[i]->calc;
    return is_found(&search);
}
