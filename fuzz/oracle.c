/* The batched interpreter only names suspects. Every refutation comes from a replay in the
 * reference interpreter, which also tries what the other cannot: floats, memory, branches, undef.
 */
#include "fuzz/oracle.h"

#include "interp/batch.h"
#include "interp/sample.h"
#include "interp/trial/trial.h"
#include "ir/cfg.h"
#include "ir/derived.h"
#include "verify/semantics/calls/library.h"

enum {
    EXHAUSTIVE_INPUTS = 2048,
    BATCHES = 2,        /* of sampled inputs, for each unit of effort */
    REPLAYS = 24,       /* likewise, where batches cannot run */
    UNDEF_REPLAYS = 2,  /* likewise */
    SUSPECTS = 6,       /* likewise */
    REPLAY_BUDGET = 80, /* likewise */
    MAX_INPUT_LANES = 256,
    POOL_SIZE = 64,
    OBJECT_COUNT = 2,
    OBJECT_SIZE = 64,
    STEP_LIMIT = 400,
    TRIAL_STEPS = 8000, /* for each unit of effort */
};

typedef struct {
    Arena *arena;
    const Pair *pair;
    const Function *before, *after;
    unsigned effort;
    Random random;
    VEC(Wide) constants; /* of both functions */
    Datum *args;
    VEC(Lane *) lanes; /* of all the arguments */
    VEC(const Type *) lane_types;
    uint64_t salt; /* fixes memory and the results of calls, for one input */
    bool saw_nan_choice;
    Trial trial;
} Oracle;

static const Object objects[OBJECT_COUNT] = {{.address = 64, .size = OBJECT_SIZE},
                                             {.address = 160, .size = OBJECT_SIZE}};

static void collect_constant(Oracle *o, const Value *value)
{
    if (value->op == OP_CONST)
        VEC_PUSH(o->arena, &o->constants, value->bits);
    for (unsigned i = 0; value->op == OP_AGGREGATE && i < value->arg_count; i++)
        collect_constant(o, value_arg(value, i));
}

static void collect_constants(Oracle *o, const Function *function)
{
    FOR_BLOCKS (block, function)
        FOR_INSTS (inst, block)
            for (unsigned i = 0; i < inst->arg_count; i++)
                collect_constant(o, value_arg(inst, i));
}

static Wide random_bits(const Oracle *o, Arena *arena, Random *random, const Type *type)
{
    if (!o->constants.len || random_one_in(random, 2))
        return sample_bits(arena, random, type);
    return sample_near(arena, random, type,
                       o->constants.items[random_below(random, o->constants.len)]);
}

static Lane random_lane(const Oracle *o, Arena *arena, Random *random, const Type *type,
                        unsigned width)
{
    if (type->kind != TYPE_PTR)
        return (Lane){.bits = random_bits(o, arena, random, type)};
    if (random_one_in(random, 8))
        return (Lane){.bits = wide_zero(arena, width)};
    static const unsigned offsets[] = {0, 0, 0, 16, 16, 32, 4, 1, OBJECT_SIZE};
    const unsigned object = random_below(random, OBJECT_COUNT);
    return (Lane){.object = object + 1,
                  .bits =
                      wide_of(arena, width, objects[object].address + SAMPLE_OF(random, offsets))};
}

/* ---- The world around a replay */

static Byte initial_byte(void *context, unsigned object, uint64_t offset)
{
    const Oracle *o = context;
    Random random = {hash_mix(hash_mix(o->salt, object), offset)};
    const uint8_t bits = o->salt % 4 ? (uint8_t)random_next(&random) : 0;
    return (Byte){.bits = bits, .poison = o->salt % 8 == 1 && bits % 8 == 0 ? UINT8_MAX : 0};
}

/* A call that may be dropped or moved gives zeros, which is a function of its arguments. */
static bool answer_call(void *context, Arena *arena, const Event *event, unsigned index,
                        Datum result)
{
    const Oracle *o = context;
    Random random = {hash_mix(o->salt, index)};
    for (unsigned i = 0; i < result.count && event->observable; i++)
        result.lanes[i] = random_lane(o, arena, &random, datum_lane_type(event->inst->type, i),
                                      result.lanes[i].bits.width);
    return true;
}

static Wide watch_choice(void *context, Arena *arena, const Choice *choice)
{
    ((Oracle *)context)->saw_nan_choice |=
        choice->kind == CHOICE_NAN_PAYLOAD || choice->kind == CHOICE_NAN_SIGN;
    return wide_zero(arena, choice->width);
}

static bool is_nan(const Type *type, Lane lane)
{
    return type->kind == TYPE_FLOAT && lane.state == LANE_DEFINED &&
           (ieee_class(type->format, lane.bits) & CLASS_NAN);
}

static bool needs_nan_bits(Oracle *o, World world, const Replay *replay)
{
    if (replay->verdict == REPLAY_POISON || replay->verdict == REPLAY_UB)
        return false;
    bool quieted = false;
    for (unsigned i = 0; i < o->lanes.len; i++) {
        const Type *type = o->lane_types.items[i];
        Lane *lane = o->lanes.items[i];
        quieted |= is_nan(type, *lane);
        if (is_nan(type, *lane))
            lane->bits = ieee_nan(o->arena, type->format);
    }
    if (quieted &&
        interp_replay(o->arena, o->before, o->after, &world, REPLAY_BUDGET * o->effort).verdict ==
            REPLAY_REFINES)
        return true;
    const Datum a = replay->before.result, b = replay->after.result;
    for (unsigned i = 0; i < a.count && i < b.count; i++) {
        const Type *type = datum_lane_type(o->before->result, i);
        if (type->kind == TYPE_FLOAT && !wide_equal(a.lanes[i].bits, b.lanes[i].bits))
            return is_nan(type, a.lanes[i]) && is_nan(type, b.lanes[i]);
    }
    world.choose = watch_choice;
    interp_run(o->arena, o->after, &world);
    return o->saw_nan_choice;
}

/* Replays the current arguments. Returns whether that refutes the pair. */
static bool replay_input(Oracle *o)
{
    o->salt = random_next(&o->random);
    const World world = {o->args,
                         objects,
                         OBJECT_COUNT,
                         STEP_LIMIT,
                         o,
                         .initial_byte = initial_byte,
                         .call = answer_call};
    Arena arena = {0};
    const Replay replay =
        interp_replay(&arena, o->before, o->after, &world, REPLAY_BUDGET * o->effort);
    o->trial.exhaustive &= replay.verdict == REPLAY_REFINES && replay.complete;
    o->trial.unclear |= replay.verdict == REPLAY_UNCLEAR && replay.before.end != RUN_OUT_OF_STEPS;
    if (replay_refutes(&replay))
        o->trial = (Trial){replay.verdict, .needs_nan_bits = needs_nan_bits(o, world, &replay)};
    arena_release(&arena);
    return replay_refutes(&replay);
}

/* One lane in a few gets the state `odd`. */
static bool replay_samples(Oracle *o, unsigned count, LaneState odd, unsigned rarity)
{
    for (unsigned n = 0; n < count && (o->lanes.len || n < 2); n++) {
        for (unsigned i = 0; i < o->lanes.len; i++) {
            Lane *lane = o->lanes.items[i];
            const unsigned other = random_below(&o->random, 4 * o->lanes.len);
            const Type *type = o->lane_types.items[i];
            *lane = other < i && o->lane_types.items[other] == type
                        ? *o->lanes.items[other]
                        : random_lane(o, o->arena, &o->random, type, lane->bits.width);
            if (random_one_in(&o->random, rarity * o->lanes.len))
                lane->state = odd;
        }
        if (replay_input(o))
            return true;
    }
    return false;
}

/* ---- Batches */

/* Counting poison as one more value of each lane; 0 if there are too many. */
static unsigned count_inputs(const Oracle *o)
{
    uint64_t count = 1;
    for (unsigned i = 0; i < o->lanes.len; i++) {
        const unsigned width = o->lane_types.items[i]->width;
        if (width > 16 || (count *= (1U << width) + 1) > (uint64_t)EXHAUSTIVE_INPUTS * o->effort)
            return 0;
    }
    return (unsigned)count;
}

static void fill_counting(Oracle *o, Batch *batch, unsigned first)
{
    for (unsigned i = 0, period = 1; i < o->lanes.len; i++) {
        Column *column = batch_input(batch, i);
        const unsigned size = 1U << batch_input_width(batch, i);
        for (unsigned n = 0; n < BATCH_SIZE; n++) {
            const unsigned digit = (first + n) / period % (size + 1);
            column->bits[n] = digit & (size - 1);
            column->poison[n] = digit == size && !o->pair->no_poison_inputs;
        }
        period *= size + 1;
    }
}

static void fill_sampling(Oracle *o, Batch *batch)
{
    uint64_t pool[POOL_SIZE];
    for (unsigned i = 0; i < o->lanes.len; i++) {
        const Type *type = o->lane_types.items[i];
        /* Lanes of one type share a pool, so that they are sometimes equal. */
        for (unsigned n = 0; n < POOL_SIZE && (!i || type != o->lane_types.items[i - 1]); n++)
            pool[n] = random_bits(o, o->arena, &o->random, type).word;
        Column *column = batch_input(batch, i);
        for (unsigned n = 0; n < BATCH_SIZE; n++) {
            const uint64_t noise = random_next(&o->random);
            column->bits[n] = pool[noise % POOL_SIZE];
            column->poison[n] = n % 4 == 0 && noise >> 62 == 0 && !o->pair->no_poison_inputs;
        }
    }
}

/* Marks the inputs on which the two may differ. */
static void run_batches(Batch *before, Batch *after, uint64_t *suspect)
{
    for (unsigned i = 0; i < batch_input_count(before); i++)
        *batch_input(after, i) = *batch_input(before, i);
    const BatchStatus *first = batch_run(before), *second = batch_run(after);
    for (unsigned n = 0; n < BATCH_SIZE; n++)
        suspect[n] = second->ub[n] | second->chose[n];
    for (unsigned i = 0; i < batch_result_count(before); i++) {
        const Column *a = batch_result(before, i), *b = batch_result(after, i);
        for (unsigned n = 0; n < BATCH_SIZE; n++)
            suspect[n] |= (a->poison[n] ^ 1) & (b->poison[n] | (a->bits[n] != b->bits[n]));
    }
    for (unsigned n = 0; n < BATCH_SIZE; n++)
        suspect[n] &= first->ub[n] ^ 1;
}

static bool replay_batches(Oracle *o, Batch *before, Batch *after)
{
    const unsigned all = count_inputs(o), count = all ? all : BATCHES * BATCH_SIZE * o->effort;
    o->trial.exhaustive = all;
    for (unsigned first = 0; first < count; first += BATCH_SIZE) {
        uint64_t suspect[BATCH_SIZE];
        if (all)
            fill_counting(o, before, first);
        else
            fill_sampling(o, before);
        run_batches(before, after, suspect);
        for (unsigned n = 0, replays = 0; n < BATCH_SIZE; n++) {
            if (!suspect[n])
                continue;
            if (replays++ == SUSPECTS * o->effort) {
                o->trial.exhaustive = false;
                break;
            }
            for (unsigned i = 0; i < o->lanes.len; i++) {
                const Column *column = batch_input(before, i);
                *o->lanes.items[i] = (Lane){
                    column->poison[n] ? LANE_POISON : LANE_DEFINED,
                    .bits = wide_of(o->arena, batch_input_width(before, i), column->bits[n])};
            }
            if (replay_input(o))
                return true;
        }
    }
    return false;
}

static bool make_args(Oracle *o)
{
    const Function *function = o->before;
    o->args = ARENA_ARRAY(o->arena, Datum, function->args.len);
    for (unsigned i = 0; i < function->args.len; i++) {
        const Type *type = function->args.items[i]->type;
        if (datum_count(type) > MAX_INPUT_LANES - o->lanes.len)
            return false;
        o->args[i] = datum_new(o->arena, &function->module->layout, type);
        for (unsigned j = 0; j < o->args[i].count; j++) {
            VEC_PUSH(o->arena, &o->lanes, &o->args[i].lanes[j]);
            VEC_PUSH(o->arena, &o->lane_types, datum_lane_type(type, j));
        }
    }
    return true;
}

bool oracle_has_loop(const Function *function)
{
    VEC_EACH (Block *const, block, &function->ordered)
        VEC_EACH (Block *const, pred, &(*block)->preds)
            if (block_dominates(*block, *pred))
                return true;
    return false;
}

static bool has_access(const Function *function)
{
    FOR_BLOCKS (block, function)
        FOR_INSTS (inst, block)
            if (inst_is_access(inst))
                return true;
    return false;
}

/* The replays here take each call for an event that the target must repeat as it is. */
static bool has_meaningful_call(const Function *function)
{
    FOR_BLOCKS (block, function)
        FOR_INSTS (inst, block)
            if (inst->op == OP_CALL && (inst->type->kind != TYPE_VOID || library_find(inst)))
                return true;
    return false;
}

Trial oracle_try(Arena *scratch, const Pair *pair, unsigned effort)
{
    Oracle o = {scratch, pair, function_expanded(scratch, pair->before),
                function_expanded(scratch, pair->after), .effort = effort};
    if (!make_args(&o))
        return o.trial;
    /* Two small objects and a few steps are too little for these. */
    const bool calls = has_meaningful_call(o.before) || has_meaningful_call(o.after);
    if (calls || oracle_has_loop(o.before) || has_access(o.before)) {
        const Pair plain = {pair->name, o.before, o.after, pair->undef, pair->no_poison_inputs};
        const TrialOptions options = {.steps = (uint64_t)TRIAL_STEPS * effort,
                                      .is_library = name_has_meaning};
        const ReplayVerdict verdict = trial_search(scratch, &plain, &options).verdict;
        if (verdict != REPLAY_UNCLEAR)
            return (Trial){.verdict = verdict};
        if (calls)
            return (Trial){REPLAY_REFINES, .unclear = true};
    }
    collect_constants(&o, o.before);
    collect_constants(&o, o.after);
    o.random.state =
        hash_mix(function_size(o.before), o.constants.len ? wide_hash(o.constants.items[0]) : 0);
    Batch *before = batch_compile(scratch, o.before),
          *after = before ? batch_compile(scratch, o.after) : NULL;
    const bool refuted =
        after && batch_result_count(before) == batch_result_count(after)
            ? replay_batches(&o, before, after)
            : replay_samples(&o, REPLAYS * effort,
                             pair->no_poison_inputs ? LANE_DEFINED : LANE_POISON, 4);
    /* Undef inputs leave most pairs unclear; oracle_count_reads picks those that matter. */
    const Trial defined = o.trial;
    if (!refuted &&
        (pair->undef == UNDEF_NEVER || !replay_samples(&o, UNDEF_REPLAYS * effort, LANE_UNDEF, 1)))
        o.trial = defined;
    return o.trial;
}

/* How many times each value is read, by id: once for each path to a freeze, a phi or an effect. */
static const uint64_t *count_reads(Arena *arena, const Function *function)
{
    uint64_t *reads = ARENA_ARRAY(arena, uint64_t, function->value_count);
    for (unsigned b = function->ordered.len; b--;) {
        for (const Value *inst = function->ordered.items[b]->last; inst; inst = inst->prev) {
            const bool once = inst->op == OP_FREEZE || inst->op == OP_PHI ||
                              op_has(inst->op, TRAIT_READS | TRAIT_WRITES | TRAIT_STAYS);
            for (unsigned i = 0; i < inst->arg_count; i++)
                reads[value_arg(inst, i)->id] += once ? 1 : reads[inst->id];
        }
    }
    return reads;
}

Reads oracle_count_reads(Arena *scratch, const Pair *pair)
{
    const uint64_t *before = count_reads(scratch, pair->before),
                   *after = count_reads(scratch, pair->after);
    Reads worst = READS_ONCE;
    for (unsigned i = 0; i < pair->before->args.len && pair->undef != UNDEF_NEVER; i++) {
        const Value *old = pair->before->args.items[i];
        const uint64_t reads = after[pair->after->args.items[i]->id];
        if (reads < 2 || attrs_has(old->attrs, ATTR_NOUNDEF))
            continue;
        if (reads > before[old->id])
            return READS_MORE_THAN_BEFORE;
        worst = READS_TWICE;
    }
    return worst;
}
