#include "learn/learner.h"

#include "apply/checker.h"
#include "combine/builtin.h"
#include "combine/optimize.h"
#include "learn/advice.h"
#include "support/clock.h"

/* Well below what the other tools allow, so that they prove whatever is proved here. */
enum { INSTANCE_BUDGET = VERIFY_USUAL_BUDGET / 4 };

Learner learner_new(void)
{
    return (Learner){verifier_new(), cache_new_in_memory(), .deadline = 0};
}

void learner_release(Learner *learner)
{
    if (learner->builtin)
        rules_free(learner->builtin);
    arena_release(&learner->context.arena);
    cache_free(learner->cache);
    verifier_free(learner->verifier);
}

void learner_start_clock(Learner *learner)
{
    learner->deadline = learner->seconds > 0 ? clock_seconds() + learner->seconds : 0;
}

bool learner_is_late(const Learner *learner)
{
    return learner->deadline > 0 && clock_seconds() > learner->deadline;
}

void learner_say(const Learner *learner, const char *format, ...)
{
    if (!learner->progress)
        return;
    Buf step = {0};
    va_list args;
    va_start(args, format);
    buf_vprintf(&step, format, args);
    va_end(args);
    learner->progress(buf_view(&step).ptr);
    buf_release(&step);
}

Outcome learner_verify(Learner *learner, Arena *arena, const Pair *pair, bool is_guess)
{
    const VerifyOptions options = {.budget = is_guess ? INSTANCE_BUDGET : VERIFY_USUAL_BUDGET,
                                   .explain = true};
    return cache_verify(learner->cache, learner->verifier, arena, pair, &options);
}

typedef struct {
    Checker checker;
    const char *only; /* the one rule that may fire, or NULL */
} Filter;

static bool accept(void *state, const Proposal *proposal)
{
    Filter *filter = state;
    return (!filter->only || !strcmp(filter->only, proposal->name)) &&
           checker_accept(&filter->checker, proposal);
}

static unsigned optimize(Learner *learner, Function *function, OptimizeOptions options,
                         const char *only)
{
    Filter filter = {
        {.has_limit = only, .limit = 1, .cache = learner->cache, .verifier = learner->verifier},
        only};
    options.accept = accept;
    options.state = &filter;
    const unsigned applied = optimize_function(function, &options).applied;
    filter.checker.verifier = NULL;
    checker_release(&filter.checker);
    return applied;
}

void learner_optimize(Learner *learner, Function *function)
{
    if (!learner->builtin)
        rules_add_builtin(learner->builtin = rules_new());
    optimize(learner, function, (OptimizeOptions){.rules = learner->builtin}, NULL);
}

bool learner_apply(Learner *learner, Function *function, const RuleSet *rules, const Rule *rule)
{
    const char *pack = rule_pack(rule);
    const OptimizeOptions options = {.rules = rules,
                                     .packs = &pack,
                                     .pack_count = strcmp(pack, "canonical") != 0,
                                     .only_rules = true};
    return optimize(learner, function, options, rule_name(rule));
}

typedef struct {
    Learner *learner;
    Judgement *judgement;
} Hearing;

static void note_type(Judgement *judgement, const Type *type)
{
    const Scalar scalar = scalar_of(type);
    for (unsigned i = 0; i < judgement->type_count; i++)
        if (scalar_equal(judgement->types[i], scalar))
            return;
    if (scalar.width && judgement->type_count < JUDGED_TYPES)
        judgement->types[judgement->type_count++] = scalar;
    judgement->widest = scalar.width > judgement->widest ? scalar.width : judgement->widest;
}

static Outcome verify_instance(void *state, Arena *arena, const Pair *pair, bool is_probe)
{
    const Hearing *hearing = state;
    Judgement *judgement = hearing->judgement;
    if (learner_is_late(hearing->learner))
        return (Outcome){VERDICT_UNKNOWN, .reason = STR("out of time")};
    const VerifyOptions options = {.budget = INSTANCE_BUDGET, .explain = !is_probe};
    const Outcome outcome =
        cache_verify(hearing->learner->cache, hearing->learner->verifier, arena, pair, &options);
    if (is_probe || verdict_holds(outcome.verdict))
        return outcome;
    judgement->is_undecided = outcome.verdict == VERDICT_UNKNOWN;
    judgement->type_count = judgement->widest = 0;
    VEC_EACH (Value *, arg, &pair->before->args)
        note_type(judgement, (*arg)->type);
    FOR_INSTS (inst, pair->before->blocks.items[0])
        note_type(judgement, inst->type);
    return outcome;
}

Judgement learner_judge(Learner *learner, Arena *arena, const Source *file, Str name, bool advises)
{
    Judgement judgement = {.gate.outcome.verdict = VERDICT_UNSUPPORTED};
    Hearing hearing = {learner, &judgement};
    const GateOptions options = {.verify = verify_instance, .state = &hearing};
    RuleSet *set = rules_new();
    Diag diag = {0};
    if (!rules_add_source(set, file, RULES_NATIVE, &diag))
        judgement.gate.outcome.reason = str_copy(arena, str_of(diag.message));
    for (unsigned i = 0; !diag_failed(&diag) && i < rules_count(set); i++) {
        const Rule *rule = rules_at(set, i);
        if (!str_is(name, rule_name(rule)))
            continue;
        judgement.gate = gate_prove(arena, rule, &options);
        judgement.gate.instance = str_copy(arena, judgement.gate.instance);
        judgement.measure = rule_forms(rule)->items[0]->measure;
        if (advises)
            judgement.gate.advice = advice_for(arena, rule, &options, &judgement.gate);
    }
    rules_free(set);
    const GateResult *gate = &judgement.gate;
    learner_say(learner, "the gate: %s%s%.*s",
                gate->is_sound ? "proved" : verdict_name(gate->outcome.verdict),
                gate->instance.len ? " at " : "", STR_ARG(gate->instance));
    return judgement;
}

Judgement learner_judge_draft(Learner *learner, Draft *draft)
{
    Buf text = {0};
    draft_print(&text, draft, STR("draft"));
    const Source source = source_of_text(draft->arena, "draft", buf_view(&text));
    const Judgement judgement = learner_judge(learner, draft->arena, &source, STR("draft"), false);
    buf_release(&text);
    draft->measure = judgement.measure;
    return judgement;
}

const char *judgement_widths(const Judgement *judgement)
{
    bool has_float = false;
    for (unsigned i = 0; i < judgement->type_count; i++)
        has_float |= judgement->types[i].format != 0;
    if (!judgement->is_undecided || judgement->widest <= (has_float ? 16 : 5))
        return NULL;
    return judgement->widest > 32   ? "1-32"
           : judgement->widest > 16 ? "1-16"
           : judgement->widest > 8  ? "1-8"
                                    : "1-5";
}

unsigned example_value(Arena *arena, Str example, Str name, Bits *value)
{
    const Str key = str_format(arena, " %%%.*s = #x", STR_ARG(name));
    const char *at = str_after(example, key.ptr);
    if (!at)
        return 0;
    const Str digits = {at, strspn(at, "0123456789abcdef")};
    Wide bits;
    if (!wide_parse(arena, digits, 16, BITS_MAX_WIDTH, &bits, NULL))
        return 0;
    *value = bits_of_wide(bits);
    return 4 * digits.len;
}
