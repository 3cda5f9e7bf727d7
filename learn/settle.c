#include "learn/settle.h"

enum { MOST_HUNTS = 14, MOST_PROOFS = 8, CATCH = 48 };

static void start_lesson(Settlement *settlement, VariableSet leaves)
{
    Survey *survey = settlement->survey;
    const Draft *draft = survey->draft;
    for (unsigned i = 0; i < draft->variable_count; i++)
        if (draft->variables[i].role == ROLE_UNKNOWN && draft->variables[i].value)
            leaves |= variable_set(i);
    leaves |= draft_free(draft, ROLE_SYMBOL) | draft_free(draft, ROLE_FLAG);
    settlement->lesson = (Lesson){draft, leaves & draft_shared(draft), settlement->lesson.needed,
                                  .bad = &survey->bad, .random = {1}};
}

/* A constant that follows from the others may do so by a longer expression than a scan tries. */
static void suggest_equations(Settlement *settlement)
{
    enum { LONG_ODDS = 8 };
    Survey *survey = settlement->survey;
    const Draft *draft = survey->draft;
    /* Of two that are as good the first wins, and people define a later constant by an earlier. */
    for (unsigned index = draft->variable_count; index--;) {
        if (!(draft_free(draft, ROLE_SYMBOL) & settlement->lesson.leaves & variable_set(index)))
            continue;
        const Variable *variable = &draft->variables[index];
        const Calc *symbol = calc_variable(draft, index);
        const Pred equals = draft->types[variable->type].sorts == SORT_FLOAT ? PRED_FOEQ : PRED_EQ;
        VEC_EACH (Match, hint, &survey->hints[index])
            if (hint - survey->hints[index].items < LONG_ODDS || hint->calc == variable->given)
                lesson_suggest(&settlement->lesson, calc_compare(draft, equals, symbol, hint->calc),
                               hint->cost + 2);
    }
}

void settle_constants(Settlement *settlement)
{
    start_lesson(settlement, 0);
    settlement->lesson.good = survey_pick(settlement->survey, LESSON_GOOD_ROWS);
    suggest_equations(settlement);
}

/* Whether some input may have any value, while the others stay as they are. */
static bool leaves_an_input_free(const Draft *draft, const Row *row, Random *random)
{
    enum { MOST_BITS = 8 };
    for (VariableSet left = draft_free(draft, ROLE_INPUT); left; left &= left - 1) {
        const unsigned input = __builtin_ctz(left),
                       width = row->types[draft->variables[input].type].width;
        Row other = *row;
        bool holds = true;
        for (unsigned value = 0; holds && value < 1U << (width < MOST_BITS ? width : MOST_BITS);
             value++) {
            other.values[input] = value;
            if (width > MOST_BITS)
                row_vary(draft, &other, input, random);
            holds = trial_point(draft, &other) != TRIAL_FAILS;
        }
        if (holds)
            return true;
    }
    return false;
}

/* Many points hold by chance. Those that would with any value of one input are no accident, so they
 * are taken alone if there are enough. Points with an input that is 0 or poison say little. */
void settle_facts(Settlement *settlement)
{
    enum { DRAWS = 20000 };
    Survey *survey = settlement->survey;
    const Draft *draft = survey->draft;
    const VariableSet inputs = draft_free(draft, ROLE_INPUT);
    start_lesson(settlement, inputs | draft_free(draft, ROLE_LABEL));
    Rows good[2] = {{0}}, *bad = &survey->bad;
    const unsigned instances = bad->len;
    for (unsigned i = 0; i < DRAWS && instances; i++) {
        Row row = *bad->items[random_below(&survey->random, instances)];
        row_vary_inputs(draft, &row, &survey->random);
        const Trial trial = trial_point(draft, &row);
        if (trial == TRIAL_FAILS && bad->len < LESSON_BAD_ROWS / 2)
            VEC_PUSH(draft->arena, bad, row_copy(draft->arena, &row));
        bool is_dull = row.poison;
        for (VariableSet left = inputs; left; left &= left - 1)
            is_dull |= !row.values[__builtin_ctz(left)];
        if (trial != TRIAL_HOLDS || good[1].len == LESSON_GOOD_ROWS || (is_dull && i % 4))
            continue;
        Rows *rows = &good[leaves_an_input_free(draft, &row, &survey->random)];
        if (rows->len < LESSON_GOOD_ROWS)
            VEC_PUSH(draft->arena, rows, row_copy(draft->arena, &row));
    }
    settlement->lesson.good = good[good[1].len >= LESSON_GOOD_ROWS / 2];
}

Str condition_text(Draft *draft, const Condition *condition)
{
    if (draft->example) {
        Buf rule = {0};
        draft_print(&rule, draft, STR("")); /* which names the variables */
        buf_release(&rule);
    }
    const Calc *all = NULL;
    for (unsigned asks = 0; asks <= 1; asks++)
        for (unsigned i = 0; i < condition->count; i++)
            if (condition->tests[i]->asks == asks)
                all = all ? calc_and(draft, all, condition->tests[i]) : condition->tests[i];
    Buf text = {0};
    if (all)
        calc_print(&text, draft, all);
    return buf_finish(draft->arena, &text);
}

/* ---- Counterexamples */

typedef struct {
    Bits values[DRAFT_VARIABLES];
    unsigned widths[DRAFT_VARIABLES]; /* rounded up to whole digits */
} Witness;

/* Fills in at random what the example does not tell. False if that does not fit what it does. */
static bool guess_row(Settlement *settlement, const Judgement *judgement, const Witness *witness,
                      Row *row)
{
    const Draft *draft = &settlement->draft;
    Random *random = &settlement->survey->random;
    *row = (Row){.shape = random_below(random, draft->shape_count)};
    for (unsigned type = 0; type < draft->type_count; type++) {
        const DraftType *it = &draft->types[type];
        row->types[type] = it->is_fixed
                               ? scalar_of(it->type)
                               : judgement->types[random_below(random, judgement->type_count)];
        if (!row->types[type].format != (it->sorts != SORT_FLOAT))
            return false;
    }
    for (unsigned i = 0; i < draft->variable_count; i++) {
        const unsigned width = row->types[draft->variables[i].type].width;
        if (witness->widths[i] &&
            ((width + 3) / 4 * 4 != witness->widths[i] || witness->values[i] > bits_mask(width)))
            return false;
        if (witness->widths[i])
            row->values[i] = witness->values[i];
        else
            row_vary(draft, row, i, random);
    }
    for (unsigned i = 0; i < draft->variable_count; i++)
        if (draft->variables[i].value &&
            !calc_evaluate(draft, draft->variables[i].value, row, &row->values[i]))
            row->values[i] = 0;
    return trial_suits(draft, row);
}

static bool learn_from_refutation(Settlement *settlement, const Draft *candidate,
                                  const Judgement *judgement)
{
    enum { GUESSES = 4000, TRIALS = 200 };
    Survey *survey = settlement->survey;
    const Draft *draft = &settlement->draft;
    const Str example = str_copy(draft->arena, judgement->gate.outcome.example);
    Witness witness = {.widths = {0}};
    for (unsigned i = 0; i < draft->variable_count; i++)
        witness.widths[i] =
            example_value(draft->arena, example, draft->variables[i].name, &witness.values[i]);
    for (unsigned guess = 0, trials = 0;
         guess < GUESSES && trials < TRIALS && judgement->type_count; guess++) {
        Row row;
        if (!guess_row(settlement, judgement, &witness, &row))
            continue;
        const Trial trial = trial_instance(candidate, &row, &survey->random);
        trials += trial == TRIAL_HOLDS;
        if (trial != TRIAL_FAILS)
            continue;
        VEC_PUSH(draft->arena, &survey->bad, row_copy(draft->arena, &row));
        survey_hunt_near(survey, candidate, &row, CATCH / 2);
        return true;
    }
    return false;
}

bool settle(Settlement *settlement)
{
    Survey *survey = settlement->survey;
    Condition *condition = &settlement->condition;
    learner_say(settlement->learner, "learning the precondition");
    for (unsigned hunts = 0, proofs = 0; hunts < MOST_HUNTS && proofs < MOST_PROOFS; hunts++) {
        if (learner_is_late(settlement->learner) || !lesson_learn(&settlement->lesson, condition))
            return false;
        Draft candidate = draft_copy(survey->draft);
        for (unsigned i = 0; i < condition->count; i++)
            if (!draft_add_condition(&candidate, condition->tests[i]))
                return false;
        learner_say(settlement->learner, "trying, for %.0f%% of %u instances: %s",
                    100 * condition->coverage, settlement->lesson.good.len,
                    condition_text(&candidate, condition).ptr);
        if (survey_hunt(survey, &candidate, CATCH))
            continue;
        proofs++;
        settlement->draft = draft_copy(&candidate);
        const Judgement judgement =
            settlement->judge(settlement->state, &settlement->draft, condition);
        if (judgement.gate.is_sound)
            return true;
        if (judgement.gate.outcome.verdict != VERDICT_REFUTED ||
            !learn_from_refutation(settlement, &candidate, &judgement))
            return false;
    }
    return false;
}
