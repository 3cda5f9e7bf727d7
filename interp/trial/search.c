/* Runs rounds until one refutes the pair, and then makes its input plain. */
#include "interp/trial/steer.h"
#include "support/clock.h"

enum {
    ROUND_COST = 40,
    /* The search ends once it has spent this much, and so many times what it had at its last find.
     */
    LEAST_EFFORT = 800000,
    PATIENCE = 6,
    MAX_SIMPLIFIED = 64,
};

typedef struct {
    Trial trial;
    Steering steering;
    Arena scratch;
    Round round;
    uint64_t spent;
} Search;

/* Ends the life of the round before. Returns whether this one refutes the pair. */
static bool play(Search *s, Input input)
{
    Steering *steering = &s->steering;
    arena_reset(&s->scratch);
    steering->round++;
    steering->hit.len = steering->recent_count = 0;
    steering->stored = (IntMap){0};
    steering->returned = NULL;
    s->round = (Round){&s->trial, &s->scratch, input, steering_watch, .watcher = steering};
    round_run(&s->round);
    s->spent += ROUND_COST + round_cost(&s->round) + input.tweak_count / 4 + steering->cost;
    steering->cost = 0;
    return s->round.difference.verdict;
}

/* Whether the target needed a byte of a made-up object that the source did not. */
static bool reaches_further(const Round *r)
{
    for (unsigned i = 0; i < r->machines[BEFORE].given.len; i++) {
        const Allocation *a = r->machines[BEFORE].given.items[i],
                         *b = r->machines[AFTER].given.items[i];
        if (!a->object.global && b->high && (b->low < a->low || b->high > a->high))
            return true;
    }
    return false;
}

static bool is_late(const Search *s)
{
    const double deadline = s->trial.options->deadline;
    return deadline > 0 && clock_seconds() > deadline;
}

static bool find(Search *s, TrialResult *result)
{
    const uint64_t budget = s->trial.options->steps;
    const uint64_t least = budget / 2 < LEAST_EFFORT ? budget / 2 : LEAST_EFFORT;
    for (uint64_t found_at = 0;
         s->spent < budget && s->spent < least + PATIENCE * found_at && !is_late(s);) {
        result->rounds++;
        if (play(s, steering_next(&s->steering, s->spent)))
            return true;
        result->judged += s->round.is_judged;
        s->steering.tries_undef =
            s->trial.pair->undef == UNDEF_PARTIAL && s->spent > least / 4 + found_at / 2;
        const bool is_new =
            !input_has_undef(s->round.input) && steering_record(&s->steering, &s->round);
        found_at = is_new ? s->spent : found_at;
        steering_diagnose(&s->steering, &s->round);
        if (s->round.is_whole && (is_new || result->rounds % 4 == 0) &&
            reaches_further(&s->round) && play(s, input_trimmed(s->trial.arena, &s->round)))
            return true;
    }
    return false;
}

/* Sets the inputs to 0 or 1 one by one, as long as the pair stays refuted. */
static Input simplify(Search *s)
{
    Arena *arena = s->trial.arena;
    Input best = s->round.input;
    const uint64_t limit = s->spent + s->trial.options->steps / 8;
    const unsigned count =
        s->round.genes.len < MAX_SIMPLIFIED ? s->round.genes.len : MAX_SIMPLIFIED;
    Gene genes[MAX_SIMPLIFIED];
    for (unsigned i = 0; i < count; i++)
        genes[i] = *s->round.genes.items[i];
    for (unsigned i = 0; i < count && s->spent < limit && !is_late(s); i++)
        for (uint64_t word = 0; word < 3 && word < genes[i].word && genes[i].type->kind == TYPE_INT;
             word++) {
            const Input input =
                input_with(arena, best, (Tweak){.kind = TWEAK_SET, genes[i].key, word});
            if (play(s, input)) {
                best = input;
                break;
            }
        }
    play(s, best);
    const Input trimmed = input_trimmed(arena, &s->round);
    return play(s, trimmed) ? trimmed : best;
}

/* The target of an internal function may know what its callers pass, and what they ignore. */
static bool may_know_callers(const Pair *pair)
{
    const Global *global = module_find_global(pair->before->module, pair->before->name);
    if (!global || !(global->marks & MARK_INTERNAL) || pair->before->module == pair->after->module)
        return false;
    bool knows = false;
    for (unsigned i = 0; i < pair->before->args.len; i++) {
        const Value *a = pair->before->args.items[i], *b = pair->after->args.items[i];
        const Attrs old = a->attrs ? *a->attrs : (Attrs){0},
                    new = b->attrs ? *b->attrs : (Attrs){0};
        knows |= (a->use_count && !b->use_count) ||
                 (new.set & ~old.set &(ATTR_NONNULL | ATTR_NOUNDEF)) || new.align > old.align ||
                 new.dereferenceable > old.dereferenceable || new.nofpclass != old.nofpclass ||
                 new.range_count > old.range_count ||
                 (new.range_count && !(wide_equal(new.ranges->low, old.ranges->low) &&
                                       wide_equal(new.ranges->high, old.ranges->high)));
    }
    FOR_BLOCKS (block, pair->after)
        if (block->last->op == OP_RET && block->last->arg_count)
            knows |= value_arg(block->last, 0)->op == OP_POISON ||
                     value_arg(block->last, 0)->op == OP_UNDEF;
    return knows;
}

TrialResult trial_search(Arena *arena, const Pair *pair, const TrialOptions *options)
{
    if (!str_equal(pair->before->module->layout.text, pair->after->module->layout.text) ||
        may_know_callers(pair))
        return (TrialResult){.verdict = REPLAY_UNCLEAR};
    Context *context = pair->before->module->context;
    Arena lasting = {0};
    Search s = {.trial = {&lasting,
                          pair,
                          options,
                          {pair->before, pair->after},
                          type_int(context, 1),
                          type_int(context, 8),
                          .pointer = type_ptr(context, 0)}};
    TrialResult result = {.verdict = REPLAY_UNCLEAR};
    callees_survey(&s.trial);
    s.steering = steering_new(&s.trial);
    if (find(&s, &result)) {
        if (options->explain) {
            const Input input = simplify(&s);
            result.example = story_tell(arena, &s.trial, input);
            play(&s, input);
        }
        const Difference *difference = &s.round.difference;
        const bool is_at_call = difference->calls[BEFORE] && difference->verdict != REPLAY_UB;
        result.verdict = is_at_call ? REPLAY_DOMAIN : difference->verdict;
        result.reason = story_reason(arena, &s.round);
    }
    arena_release(&s.scratch);
    arena_release(&lasting);
    return result;
}
