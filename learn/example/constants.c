/* Freeing an example's constants. First all of them vary, those of the result too, and good
 * instances are gathered. Then each constant of the result becomes the expression that serves the
 * most of those, and a precondition is learned for what is left. */
#include "learn/example/generalize.h"

#include <math.h>

enum { FIRST_DRAWS = 60000, MORE_DRAWS = 120000, ENOUGH_ROWS = 400, ROWS_TO_TRY = 96 };

/* Which constants stay as they are. Each is tried if the one before it fails. */
typedef enum { HOLD_IDIOMS, HOLD_SMALL, HOLD_AMOUNTS, HOLDS } Hold;

typedef struct {
    Learner *learner;
    const Draft *literal;
    Draft *draft;
    Survey *survey;
    Rows lanes; /* of the example; one if it has no vector with different lanes */
} Freer;

static bool is_leaf_of(const DraftStep *step, unsigned variable)
{
    return !step->count && step->calc->kind == CALC_VARIABLE && step->calc->index == variable;
}

bool is_idiom(const Draft *draft, unsigned variable)
{
    const Shape *shape = draft->shapes;
    const Variable *it = &draft->variables[variable];
    if (!it->given || it->origin->op != OP_CONST)
        return !it->given;
    const bool is_zero = value_is_zero(it->origin), is_ones = calc_is_number(draft, it->given, -1);
    if (draft->types[it->type].sorts == SORT_FLOAT && it->role == ROLE_SYMBOL &&
        !isfinite(it->given->real))
        return true;
    for (const DraftStep *step = shape->steps; step < shape->steps + shape->step_count; step++) {
        const Op op = step->operation.op;
        if (step->count == 2 && is_leaf_of(&shape->steps[step->args[0]], variable))
            return op == OP_SUB && is_zero;
        if (step->count == 2 && is_leaf_of(&shape->steps[step->args[1]], variable))
            return (is_ones && op == OP_XOR) ||
                   (step->in_pattern && (is_zero ? op == OP_ICMP || op == OP_FCMP
                                                 : is_ones && step->operation.pred == PRED_SGT));
    }
    return false;
}

bool may_free_type(const Draft *draft, unsigned type)
{
    return type > TYPE_OF_WIDTHS && !draft->types[type].is_nameless &&
           !draft->types[type].is_offset && draft->types[type].sorts != SORT_PTR;
}

static bool is_held(const Draft *draft, unsigned index, Hold hold)
{
    const Variable *variable = &draft->variables[index];
    if (variable->is_lane)
        return true;
    if (variable->role == ROLE_UNKNOWN || is_idiom(draft, index))
        return is_idiom(draft, index);
    bool is_small = false;
    for (int number = -1; number <= 2; number++)
        is_small |= calc_is_number(draft, variable->given, number);
    return (hold >= HOLD_SMALL && is_small) || (hold >= HOLD_AMOUNTS && variable->is_amount);
}

/* Whether an instruction of the result looks like one of the pattern, rebuilt on other operands. */
static bool is_rebuilt(const Shape *shape, const DraftStep *new, const DraftStep *old)
{
    bool alike = new->count &&new->operation.op == old->operation.op &&new->operation.pred ==
                 old->operation.pred &&new->type == old->type;
    for (unsigned i = 0; alike && i < new->count; i++) {
        const Value *a = shape->steps[new->args[i]].origin, *b = shape->steps[old->args[i]].origin;
        alike = value_is_constant(a) ? a == b : a->op == b->op && a->op != OP_ARG;
    }
    return alike;
}

/* Such an instruction has the pattern's constants, though others may happen to serve too. */
static void pass_constants_on(Draft *draft)
{
    const Shape *shape = draft->shapes;
    const DraftStep *root = &shape->steps[shape->pattern];
    for (const DraftStep *new = root + 1; new < shape->steps + shape->step_count; new ++) {
        const DraftStep *model = NULL;
        unsigned count = 0;
        for (const DraftStep *old = shape->steps; old <= root; old++)
            if (is_rebuilt(shape, new, old))
                model = old, count++;
        for (unsigned i = 0; count == 1 && i < new->count; i++) {
            const DraftStep *leaf = &shape->steps[new->args[i]];
            if (!leaf->count && leaf->calc->mentions & draft_free(draft, ROLE_UNKNOWN))
                draft->variables[leaf->calc->index].value = shape->steps[model->args[i]].calc;
        }
    }
}

static Draft *open_up(const Draft *literal, Hold hold)
{
    const Draft copy = draft_copy(literal);
    Draft *draft = arena_copy(literal->arena, &copy, sizeof copy);
    for (unsigned type = 0; type < draft->type_count; type++)
        draft->types[type].is_fixed = !may_free_type(draft, type);
    for (unsigned i = 0; i < draft->variable_count; i++)
        if (draft->variables[i].value && !is_held(literal, i, hold))
            draft->variables[i].value = NULL;
    pass_constants_on(draft);
    return draft;
}

static Rows lanes_of(const Draft *draft)
{
    enum { MOST_LANES = 16 };
    Rows lanes = {0};
    for (unsigned lane = 0; lane < MOST_LANES; lane++) {
        Row row = *draft->example;
        bool differs = false, is_whole = true;
        for (unsigned i = 0; i < draft->variable_count; i++) {
            const Value *origin = draft->variables[i].origin;
            if (origin->op != OP_AGGREGATE)
                continue;
            is_whole &= lane < origin->arg_count && value_arg(origin, lane)->op == OP_CONST;
            row.values[i] = is_whole ? bits_of_wide(value_arg(origin, lane)->bits) : 0;
            differs |= row.values[i] != draft->example->values[i];
        }
        if (!lane || (differs && is_whole))
            VEC_PUSH(draft->arena, &lanes, lane ? row_copy(draft->arena, &row) : draft->example);
    }
    return lanes;
}

static unsigned count_holding(Freer *freer, const Draft *draft, const Rows *rows, unsigned needed)
{
    unsigned count = 0;
    for (unsigned i = 0; i < rows->len && count + rows->len - i >= needed; i++) {
        Row row = *rows->items[i];
        count += trial_instance(draft, &row, &freer->survey->random) != TRIAL_FAILS;
    }
    return count;
}

/* ---- Flags */

/* A flag goes unless many instances rely on it, for others may well lack it. */
static void drop_idle_flags(Freer *freer)
{
    const Rows rows = survey_pick(freer->survey, ROWS_TO_TRY);
    Draft literal = draft_copy(freer->literal);
    for (unsigned i = 0; i <= literal.shapes->pattern; i++) {
        Flags *flags = &freer->draft->shapes->steps[i].operation.flags;
        for (Flags left = *flags & FLAG_MAKES_POISON; left;) {
            const Flags flag = (Flags)1 << (bits_length(left) - 1);
            const unsigned needed = 2 * rows.len / 5;
            left &= ~flag;
            literal.shapes->steps[i].operation.flags = *flags &= ~flag;
            if (count_holding(freer, freer->draft, &rows, needed) < needed ||
                !learner_judge_draft(freer->learner, &literal).gate.is_sound)
                literal.shapes->steps[i].operation.flags = *flags |= flag;
        }
    }
}

/* ---- The result's constants */

/* The logarithm of how many rows hold with the expression, less a price for its length. */
static double rate_expression(Freer *freer, unsigned unknown, const Match *match, const Rows *rows,
                              double to_beat)
{
    const Draft *draft = freer->draft;
    const unsigned size = calc_size(match->calc);
    const double price = 0.08 * (match->cost + (size > match->cost ? size : match->cost));
    unsigned holding = rows->len;
    for (unsigned i = 0; i < freer->lanes.len + rows->len && log(holding + 0.1) - price > to_beat;
         i++) {
        const bool is_lane = i < freer->lanes.len;
        Row row = *(is_lane ? freer->lanes.items[i] : rows->items[i - freer->lanes.len]);
        const Bits old = row.values[unknown];
        const bool is_defined = calc_evaluate(draft, match->calc, &row, &row.values[unknown]);
        if (is_defined && row.values[unknown] == old)
            continue;
        if (is_lane)
            return -INFINITY;
        holding -=
            !is_defined || trial_instance(draft, &row, &freer->survey->random) == TRIAL_FAILS;
    }
    return log(holding + 0.1) - price;
}

static bool solve_unknown(Freer *freer, unsigned unknown)
{
    enum { CANDIDATES = 40, EFFORT = 30000 };
    Draft *draft = freer->draft;
    const VariableSet unknowns = draft_free(draft, ROLE_UNKNOWN);
    VariableSet leaves = draft_free(draft, ROLE_SYMBOL);
    for (unsigned i = 0; i < draft->variable_count; i++)
        leaves |= draft->variables[i].role == ROLE_UNKNOWN ? variable_set(i) & ~unknowns : 0;
    Bank bank;
    const RowSet good = survey_start_bank(freer->survey, &bank);
    bank_fill(&bank, leaves, EFFORT);
    Matches matches = bank_match(&bank, unknown, good, 1, unknowns, CANDIDATES);
    bank_release(&bank);
    const Calc *given = draft->variables[unknown].given;
    VEC_PUSH(draft->arena, &matches, (Match){given, given->number + 1 > 2 ? 3 : 0, 0});
    const Rows rows = survey_pick(freer->survey, ROWS_TO_TRY);
    const Calc *best = NULL;
    double best_worth = -INFINITY;
    VEC_EACH (Match, match, &matches) {
        const double worth = rate_expression(freer, unknown, match, &rows, best_worth);
        best = worth > best_worth ? match->calc : best;
        best_worth = worth > best_worth ? worth : best_worth;
    }
    draft->variables[unknown].value = best;
    if (best)
        survey_retry(freer->survey, draft);
    return best;
}

/* ---- The precondition */

static bool is_brief(const Draft *draft, const Calc *calc, unsigned depth)
{
    calc = calc_resolve(draft, calc);
    bool brief = calc->kind != CALC_WIDTH || calc->index == calc->type;
    for (unsigned i = 0; i < calc->count; i++)
        brief &=
            depth && calc->args[i]->type == calc->type && is_brief(draft, calc->args[i], depth - 1);
    return brief;
}

/* Writes `C2 == ~C1` as {~C1} in the pattern. */
static bool substitute(Draft *draft, const Calc *symbol, const Calc *value)
{
    symbol = calc_resolve(draft, symbol);
    value = calc_resolve(draft, value);
    if (symbol->kind != CALC_VARIABLE || calc_mentions(draft, value) & symbol->mentions ||
        !is_brief(draft, value, 1))
        return false;
    const bool is_later = value->kind == CALC_VARIABLE && value->index > symbol->index;
    draft->variables[is_later ? value->index : symbol->index].value = is_later ? symbol : value;
    return true;
}

static Judgement judge(void *state, Draft *draft, const Condition *condition)
{
    (void)condition;
    Learner *learner = state;
    Shape *shape = draft->shapes;
    unsigned kept = 0;
    for (unsigned i = 0; i < shape->condition_count; i++) {
        const Calc *test = shape->conditions[i], *const *sides = test->args;
        const bool equates =
            test->kind == CALC_OP && test->count == 2 &&
            (test->pred == PRED_EQ ||
             (test->pred == PRED_FOEQ && sides[1]->kind == CALC_NUMBER && sides[1]->real != 0));
        if (!equates ||
            !(substitute(draft, sides[0], sides[1]) || substitute(draft, sides[1], sides[0])))
            shape->conditions[kept++] = test;
    }
    shape->condition_count = kept;
    for (;;) {
        const Judgement judgement = learner_judge_draft(learner, draft);
        const char *widths = judgement_widths(&judgement);
        if (!widths || widths == draft->widths)
            return judgement;
        draft->widths = widths;
    }
}

static bool free_with(Freer *freer, Draft *result)
{
    Survey *survey = freer->survey;
    Draft *draft = freer->draft;
    learner_say(freer->learner, "looking for other instances");
    if (!survey_start(survey, draft))
        return false;
    survey_find_hints(survey);
    survey_walk(survey, ENOUGH_ROWS / 2, FIRST_DRAWS);
    if (draft_free(draft, ROLE_UNKNOWN)) {
        survey_find_hints(survey);
        survey_walk(survey, ENOUGH_ROWS, MORE_DRAWS);
    }
    while (draft_free(draft, ROLE_UNKNOWN))
        if (!solve_unknown(freer, __builtin_ctz(draft_free(draft, ROLE_UNKNOWN))))
            return false;
    drop_idle_flags(freer);
    survey_retry(survey, draft);
    survey_find_hints(survey);
    survey_walk(survey, 2 * ENOUGH_ROWS, MORE_DRAWS);
    Settlement settlement = {
        freer->learner, survey, {.needed = freer->lanes}, .judge = judge, .state = freer->learner};
    settle_constants(&settlement);
    if (!settle(&settlement))
        return false;
    *result = settlement.draft;
    return true;
}

bool free_constants(Learner *learner, Draft *draft, Survey *survey)
{
    Freer freer = {learner, draft, NULL, survey, lanes_of(draft)};
    VariableSet tried = 0;
    for (Hold hold = 0; hold < HOLDS && !learner_is_late(learner); hold++) {
        freer.draft = open_up(draft, hold);
        if (hold && draft_free(freer.draft, ROLE_SYMBOL) == tried)
            continue;
        tried = draft_free(freer.draft, ROLE_SYMBOL);
        if (free_with(&freer, draft))
            return true;
    }
    survey->draft = NULL;
    return false;
}
