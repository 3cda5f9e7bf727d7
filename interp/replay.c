/* Refinement on one input, by trying the choices of both functions.
 * The runs of `before` must be all that there are; those of `after` may be a sample. */
#include "interp/machine.h"
#include "support/sample.h"

enum { MAX_ENUMERATED_WIDTH = 10, SAMPLES = 8, COMPARISONS_PER_RUN = 64 };

/* Gives answers like an odometer: each run repeats the last one up to its last open choice. */
typedef struct {
    unsigned answer, count;
} Digit;

typedef struct {
    const World *outer;
    Arena *arena;
    VEC(Digit) digits;
    unsigned depth;
    unsigned choices_before_return; /* of the latest run */
    bool sampled;                   /* some choice was too wide to enumerate */
    bool at_random, as_given;
    Random random;
} Explorer;

static Wide explore_choice(void *context, Arena *arena, const Choice *choice)
{
    Explorer *explorer = context;
    if (explorer->as_given)
        return explorer->outer->choose(explorer->outer->context, arena, choice);
    if (explorer->at_random)
        return sample_integer(arena, &explorer->random, choice->width);
    const bool too_wide = choice->width > MAX_ENUMERATED_WIDTH;
    explorer->sampled |= too_wide;
    if (explorer->depth == explorer->digits.len) {
        const unsigned count = choice->count ? choice->count
                               : too_wide    ? SAMPLES
                                             : 1U << choice->width;
        VEC_PUSH(explorer->arena, &explorer->digits, (Digit){0, count});
    }
    const unsigned answer = explorer->digits.items[explorer->depth++].answer;
    return too_wide && answer > 1 ? sample_integer(arena, &explorer->random, choice->width)
                                  : wide_of(arena, choice->width, answer);
}

/* False when every sequence has been given. */
static bool explorer_advance(Explorer *explorer)
{
    explorer->depth = 0;
    for (; explorer->digits.len; explorer->digits.len--)
        if (++VEC_LAST(&explorer->digits).answer < VEC_LAST(&explorer->digits).count)
            return true;
    return false;
}

static Byte forward_byte(void *context, unsigned object, uint64_t offset)
{
    const World *outer = ((Explorer *)context)->outer;
    return outer->initial_byte(outer->context, object, offset);
}

static bool forward_call(void *context, Arena *arena, const Event *event, unsigned index,
                         Datum result)
{
    const World *outer = ((Explorer *)context)->outer;
    return outer->call(outer->context, arena, event, index, result);
}

static Run explorer_run(Explorer *explorer, const Function *function, bool on_trial)
{
    World world = *explorer->outer;
    world.context = explorer;
    world.choose = explore_choice;
    world.initial_byte = world.initial_byte ? forward_byte : NULL;
    world.call = world.call ? forward_call : NULL;
    world.trace = NULL;
    Machine m = machine_new(explorer->arena, &function->module->layout, &world);
    m.on_trial = on_trial;
    m.skip_reread = !on_trial;
    const Run run = machine_run(&m, function);
    explorer->choices_before_return = m.choices_before_return;
    return run;
}

/* ---- Both functions must find each global in the same place */

static void place_globals_of(Machine *m, const Value *constant, unsigned depth)
{
    if (depth > IR_MAX_NESTING) {
        machine_stop(m, RUN_UNSUPPORTED, "globals that nest too deeply");
    } else if (constant->op == OP_GLOBAL) {
        const unsigned known = m->given.len;
        const Global *global = constant->global;
        if (pointer_to_global(m, constant).object > known && global->is_constant &&
            global->initializer)
            place_globals_of(m, global->initializer, depth + 1);
    } else if (constant->op == OP_CONSTEXPR && constant->expression) {
        place_globals_of(m, constant->expression, depth + 1);
    }
    for (unsigned i = 0; i < constant->arg_count && !m->stopped; i++)
        if (value_is_constant(value_arg(constant, i)))
            place_globals_of(m, value_arg(constant, i), depth + 1);
}

static bool place_globals(Arena *arena, const Function *const *functions, World *world)
{
    Machine m = machine_new(arena, &functions[0]->module->layout, world);
    for (unsigned i = 0; i < 2; i++)
        FOR_BLOCKS (block, functions[i])
            FOR_INSTS (inst, block)
                place_globals_of(&m, inst, 0);
    Object *objects = ARENA_ARRAY(arena, Object, m.given.len);
    for (unsigned i = 0; i < m.given.len; i++)
        objects[i] = m.given.items[i]->object;
    world->objects = objects;
    world->object_count = m.given.len;
    return !m.stopped;
}

/* ---- Comparing two runs */

typedef struct {
    Run run;
    unsigned group; /* runs of one group differ only in how the result was read */
} Behaviour;

typedef struct {
    VEC(Behaviour) allowed;
} Judge;

/* An undef lane of `after` cannot be held against one run of a `before` that has others. */
static ReplayVerdict compare_lanes(const Judge *judge, Lane before, Lane after)
{
    if (lane_is_poison(before))
        return REPLAY_REFINES;
    if (lane_is_poison(after))
        return REPLAY_POISON;
    if (before.state == LANE_UNDEF)
        return REPLAY_REFINES;
    if (after.state == LANE_UNDEF)
        return judge->allowed.len > 1 ? REPLAY_REFINES : REPLAY_UNDEF;
    if (object_is_own(before.object) && object_is_own(after.object))
        return REPLAY_REFINES;
    const bool same =
        wide_equal(before.bits, after.bits) && (!before.object || before.object == after.object);
    return same ? REPLAY_REFINES : REPLAY_VALUE;
}

static ReplayVerdict compare_data(const Judge *judge, Datum before, Datum after)
{
    if (before.count != after.count)
        return REPLAY_VALUE;
    ReplayVerdict worst = REPLAY_REFINES;
    for (unsigned i = 0; i < before.count; i++) {
        const ReplayVerdict verdict = compare_lanes(judge, before.lanes[i], after.lanes[i]);
        if (verdict && (!worst || verdict < worst))
            worst = verdict;
    }
    return worst;
}

static const Event *next_observable(const Run *run, unsigned *index)
{
    while (*index < run->events.len)
        if (run->events.items[(*index)++].observable)
            return &run->events.items[*index - 1];
    return NULL;
}

static bool events_agree(const Judge *judge, const Run *before, const Run *after)
{
    for (unsigned i = 0, j = 0;;) {
        const Event *a = next_observable(before, &i), *b = next_observable(after, &j);
        if (!a || !b)
            return a == b;
        if (a->inst->arg_count != b->inst->arg_count)
            return false;
        for (unsigned k = 0; k < a->inst->arg_count; k++)
            if (compare_data(judge, a->args[k], b->args[k]))
                return false;
    }
}

static bool byte_refines(const Judge *judge, Byte before, Byte after)
{
    /* One poison bit makes poison of whatever is loaded. */
    if (before.poison || after.poison)
        return before.poison;
    if (object_is_own(before.object) && object_is_own(after.object))
        return true;
    const unsigned differing = (before.bits ^ after.bits) & ~after.undef;
    const unsigned loose = judge->allowed.len > 1 ? 0 : after.undef;
    return !((differing | loose) & ~before.undef) &&
           (!before.object || before.object == after.object);
}

static Byte final_byte(const Run *run, const Written *place)
{
    VEC_EACH (const Written, written, &run->written)
        if (written->object == place->object && written->offset == place->offset)
            return written->final;
    return place->initial;
}

static bool memory_agrees(const Judge *judge, const Run *before, const Run *after)
{
    VEC_EACH (const Written, written, &before->written)
        if (!byte_refines(judge, written->final, final_byte(after, written)))
            return false;
    VEC_EACH (const Written, written, &after->written)
        if (!byte_refines(judge, final_byte(before, written), written->final))
            return false;
    return true;
}

static ReplayVerdict compare_runs(const Judge *judge, const Run *before, const Run *after,
                                  Datum result)
{
    if (after->end == RUN_UB)
        return REPLAY_UB;
    if (before->end != after->end || !events_agree(judge, before, after))
        return REPLAY_DOMAIN;
    if (after->end == RUN_EXITED)
        return REPLAY_REFINES;
    const ReplayVerdict verdict = compare_data(judge, before->result, result);
    return verdict || memory_agrees(judge, before, after) ? verdict : REPLAY_MEMORY;
}

/* Both reads of the result must be allowed by one group. */
static ReplayVerdict judge_run(const Judge *judge, const Run *after, uint64_t *comparisons)
{
    bool first = false, second = false;
    for (unsigned i = 0; i < judge->allowed.len; i++, ++*comparisons) {
        const Behaviour *allowed = &judge->allowed.items[i];
        if (i && allowed->group != allowed[-1].group)
            first = second = false;
        first = first || !compare_runs(judge, &allowed->run, after, after->result);
        second = second || !compare_runs(judge, &allowed->run, after, after->reread);
        if (first && second)
            return REPLAY_REFINES;
    }
    const Run *before = &judge->allowed.items[0].run;
    ReplayVerdict verdict = compare_runs(judge, before, after, after->result);
    if (!verdict)
        verdict = compare_runs(judge, before, after, after->reread);
    const bool varies = compare_data(judge, after->result, after->reread) != REPLAY_REFINES;
    return !verdict || (verdict == REPLAY_VALUE && varies) ? REPLAY_UNDEF : verdict;
}

/* ---- The search */

static bool is_unfinished(const Run *run)
{
    return run->end == RUN_OUT_OF_STEPS || run->end == RUN_UNSUPPORTED;
}

/* Returns NULL if the list is whole, or else why it is not. It ends at a run with UB. */
static const char *list_behaviours(Judge *judge, Explorer *explorer, const Function *before,
                                   unsigned budget)
{
    const char *gap = NULL;
    for (unsigned group = 0;;) {
        const Run run = explorer_run(explorer, before, false);
        VEC_PUSH(explorer->arena, &judge->allowed, (Behaviour){run, group});
        if (is_unfinished(&run))
            return run.reason;
        if (run.narrowed)
            gap = "the source has behaviours that the interpreter does not try";
        if (run.licensed)
            gap = "the source has fast-math flags that allow other results";
        const bool more = run.end != RUN_UB && explorer_advance(explorer);
        if ((more && judge->allowed.len >= budget) || (!more && explorer->sampled))
            return "the source has too many behaviours to try";
        if (!more)
            return gap;
        group += run.end != RUN_RETURNED || explorer->digits.len <= explorer->choices_before_return;
    }
}

static void search_after(Replay *replay, const Judge *judge, Explorer *explorer,
                         const Function *after, unsigned budget)
{
    const uint64_t comparison_limit = (uint64_t)budget * COMPARISONS_PER_RUN;
    uint64_t comparisons = 0;
    for (unsigned i = 0; i == 0 || (i < budget && comparisons < comparison_limit); i++) {
        explorer->as_given = i == 0 && explorer->outer->choose;
        /* An odometer alone would never reach the early choices of a long run. */
        explorer->at_random = i % 4 == 3;
        replay->after = explorer_run(explorer, after, true);
        if (is_unfinished(&replay->after)) {
            replay->verdict = REPLAY_UNCLEAR;
            replay->reason = replay->after.reason;
            return;
        }
        replay->verdict = judge_run(judge, &replay->after, &comparisons);
        if (replay->verdict)
            return;
        if (!replay->after.choices ||
            (!explorer->as_given && !explorer->at_random && !explorer_advance(explorer))) {
            replay->complete =
                !explorer->sampled && !replay->after.narrowed && !replay->after.licensed;
            return;
        }
    }
}

Replay interp_replay(Arena *arena, const Function *before, const Function *after,
                     const World *world, unsigned budget)
{
    World shared = *world;
    if (!place_globals(arena, (const Function *[]){before, after}, &shared))
        return (Replay){.verdict = REPLAY_UNCLEAR, .reason = "the globals cannot be placed"};
    Judge judge = {0};
    const char *gap =
        list_behaviours(&judge, &(Explorer){.outer = &shared, .arena = arena}, before, budget / 2);
    Replay replay = {.before = VEC_LAST(&judge.allowed).run};
    if (replay.before.end == RUN_UB) {
        replay.complete = !replay.before.narrowed;
        return replay;
    }
    if (is_unfinished(&replay.before))
        return (Replay){.verdict = REPLAY_UNCLEAR, .reason = gap, .before = replay.before};
    replay.before = judge.allowed.items[0].run;
    search_after(&replay, &judge, &(Explorer){.outer = &shared, .arena = arena}, after, budget / 2);
    if (gap && replay_refutes(&replay)) {
        replay.verdict = REPLAY_UNCLEAR;
        replay.reason = gap;
    }
    return replay;
}
