/* The first draft. What an example assumes of its arguments is of no use to a rule, which must ask
 * for facts instead; and an instruction that the example does not rely on had best be any value. */
#include "learn/example/generalize.h"

typedef struct {
    Learner *learner;
    Arena *arena;
    const Pair *example;
    Reading reading;
    bool needs_defined; /* some input must be neither undef nor poison */
    Str reason;         /* why the last draft failed */
} Grounder;

static bool is_proved(Grounder *grounder, Draft *draft)
{
    if (draft->can_run) {
        Row row = *draft->example;
        if (trial_instance(draft, &row, &(Random){1}) == TRIAL_FAILS) {
            if (!draft->picks_lanes)
                return false;
            draft->can_run = false;
        }
    }
    const Judgement judgement = learner_judge_draft(grounder->learner, draft);
    grounder->reason = judgement.gate.outcome.reason;
    return judgement.gate.is_sound;
}

/* ---- Facts */

static void assume_defined(Draft *draft)
{
    for (VariableSet left = draft_free(draft, ROLE_INPUT); left; left &= left - 1) {
        const unsigned input = __builtin_ctz(left);
        draft_add_condition(draft, calc_fact(draft, WORD_not_poison, input));
        draft_add_condition(draft, calc_fact(draft, WORD_not_undef, input));
    }
}

static void drop_needless_conditions(Grounder *grounder, Draft *draft)
{
    for (unsigned i = 0; i < draft->shapes->condition_count; i++) {
        Draft fewer = draft_copy(draft);
        Shape *shape = fewer.shapes;
        memmove(&shape->conditions[i], &shape->conditions[i + 1],
                (--shape->condition_count - i) * sizeof(Calc *));
        if (is_proved(grounder, &fewer)) {
            *draft = fewer;
            i--;
        }
    }
}

static void suggest_bound(Lesson *lesson, unsigned input, Pred pred, Wide bound)
{
    const Draft *draft = lesson->draft;
    const Calc *limit = calc_new(
        draft, (Calc){CALC_NUMBER, .type = draft->variables[input].type,
                      .number = bits_sext(bits_of_wide(bound), bound.width, BITS_MAX_WIDTH)});
    lesson_suggest(
        lesson,
        calc_new(draft, (Calc){CALC_WORD, .pred = pred, .index = WORD_known_icmp, .count = 2,
                               .args = {calc_variable(draft, input), limit}}),
        8);
}

/* The example's own bounds are the last resort. */
static void suggest_bounds(Lesson *lesson, unsigned input)
{
    const Value *arg = lesson->draft->variables[input].origin;
    for (unsigned sign = 0; arg->attrs && arg->attrs->range_count && sign <= 1; sign++) {
        suggest_bound(lesson, input, pred_with_sign(PRED_UGE, sign), arg->attrs->ranges->low);
        suggest_bound(lesson, input, pred_with_sign(PRED_ULT, sign), arg->attrs->ranges->high);
    }
    FOR_USES (use, arg)
        if (use->user->op == OP_ICMP && value_arg(use->user, 1)->op == OP_CONST)
            suggest_bound(lesson, input, use->user->pred, value_arg(use->user, 1)->bits);
}

/* Learns the weakest facts that the example's assumptions imply and that make it hold. */
static bool assume_facts(Grounder *grounder, Draft *draft)
{
    enum { DRAWS = 6000, ENOUGH = 200 };
    Draft open = draft_copy(draft);
    for (unsigned i = 0; i < open.variable_count; i++)
        if (open.variables[i].role == ROLE_SYMBOL && open.variables[i].given)
            open.variables[i].value = NULL;
    const VariableSet inputs = draft_free(&open, ROLE_INPUT);
    Rows bad = {0};
    Lesson lesson = {&open, inputs | draft_free(&open, ROLE_SYMBOL), .bad = &bad, .random = {1}};
    for (unsigned i = 0; i < DRAWS; i++) {
        Row row = *open.example;
        row_vary_inputs(&open, &row, &lesson.random);
        const Trial trial = row.poison ? TRIAL_IDLE : trial_point(&open, &row);
        if (trial == TRIAL_FAILS && bad.len < LESSON_BAD_ROWS)
            VEC_PUSH(open.arena, &bad, row_copy(open.arena, &row));
        if (trial == TRIAL_HOLDS && lesson.good.len < LESSON_GOOD_ROWS)
            VEC_PUSH(open.arena, &lesson.good, row_copy(open.arena, &row));
        if (trial == TRIAL_HOLDS && lesson.needed.len < ENOUGH &&
            row_is_assumed(&open, grounder->example->before, &row))
            VEC_PUSH(open.arena, &lesson.needed, row_copy(open.arena, &row));
    }
    for (VariableSet left = inputs; left; left &= left - 1)
        suggest_bounds(&lesson, __builtin_ctz(left));
    Condition condition;
    if (!lesson_learn(&lesson, &condition))
        return false;
    for (unsigned i = 0; i < condition.count; i++)
        draft_add_condition(draft, condition.tests[i]);
    return condition.count;
}

/* ---- Readings */

static bool holds_as_read(Grounder *grounder, Draft *draft, Diag *diag)
{
    if (!draft_from_pair(draft, grounder->arena, grounder->example, &grounder->reading, diag))
        return false;
    if (grounder->needs_defined)
        assume_defined(draft);
    return is_proved(grounder, draft);
}

static void cut_below(Grounder *grounder, Draft *draft, const Value *inst, IntMap *tried)
{
    for (unsigned i = 0; i < inst->arg_count; i++) {
        const Value *operand = value_arg(inst, i);
        if (!value_is_inst(operand) || ptrmap_get(tried, operand))
            continue;
        ptrmap_put(grounder->arena, tried, operand, tried);
        VEC_PUSH(grounder->arena, &grounder->reading.cuts, operand);
        Draft cut;
        if (holds_as_read(grounder, &cut, &(Diag){0})) {
            *draft = cut;
            continue;
        }
        grounder->reading.cuts.len--;
        cut_below(grounder, draft, operand, tried);
    }
}

/* What a rule cannot match may still not matter. */
static void cut_the_unmatchable(Grounder *grounder)
{
    FOR_INSTS (inst, grounder->example->before->blocks.items[0])
        if (!draft_can_have(inst))
            VEC_PUSH(grounder->arena, &grounder->reading.cuts, inst);
}

bool ground(Learner *learner, Arena *arena, const Pair *example, Draft *draft, Diag *diag)
{
    Grounder grounder = {learner, arena, example, .reason = STR("it needs what no fact can say")};
    cut_the_unmatchable(&grounder);
    bool holds = false;
    for (unsigned way = 0; way < 4 && !holds && !diag_failed(diag); way++) {
        grounder.reading.rebuilds = way & 1;
        grounder.needs_defined = way & 2;
        holds = holds_as_read(&grounder, draft, diag);
    }
    if (diag_failed(diag))
        return false;
    const DraftStep *steps = draft->shapes->steps;
    if (draft->adds_flags && steps[draft->shapes->result].operation.flags ==
                                 steps[draft->shapes->pattern].operation.flags)
        return diag_at(diag, &example->before->module->source, example->before->offset,
                       "the target is the source over again");
    if (holds) {
        const Value *root = value_arg(example->before->blocks.items[0]->last, 0);
        cut_below(&grounder, draft, root, &(IntMap){0});
    } else {
        grounder.reading.rebuilds = false;
        holds_as_read(&grounder, draft, diag);
        if (!draft->can_run || !assume_facts(&grounder, draft) || !is_proved(&grounder, draft))
            return diag_at(diag, &example->before->module->source, example->before->offset,
                           "the example is not proved as a rule: %.*s", STR_ARG(grounder.reason));
    }
    drop_needless_conditions(&grounder, draft);
    return true;
}
