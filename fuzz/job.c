/* A job has two rounds. The second is made of mutants of what the target changed in the first,
 * since that is where its rewrites are. */
#include "fuzz/job.h"

#include "fuzz/cause.h"
#include "fuzz/input/copy.h"
#include "fuzz/input/mutate.h"
#include "fuzz/input/piece.h"
#include "fuzz/oracle.h"
#include "interp/sample.h"
#include "ir/validate.h"

enum {
    ROUND_RUNS = JOB_RUNS / 2,
    MAX_SEED_SIZE = 48,
    /* Before the stores and returns that a piece gains. */
    PIECE_SIZE = 32,
    LEAST_PIECE_SIZE = 8,
    TINY_PER_JOB = 16,
    MAX_REDUCTIONS = 4,
    MAX_RETRIES = 4,
    LINEUP_EVERY = 4,
    /* The verifier costs as much as a hundred runs of our own optimizer. */
    BUILTIN_VERIFY_EVERY = 64,
    COMMAND_VERIFY_EVERY = 16,
    LINEUP_VERIFY_EVERY = 4,
};

typedef struct {
    Bench *bench;
    const JobPlan *plan;
    uint64_t number;
    Arena *arena;
    Generator generator;
    VEC(const RuleForms *) rules; /* those in the lineup */
    Steering steering;
    Seeds reread; /* inputs whose result reads an input more often */
    Map sketches; /* of the failures that were looked into */
    unsigned reductions;
    JobReport report;
} Job;

bool job_can_mutate(Context *scratch, const Function *seed, const Target *target)
{
    return function_size(seed) <= MAX_SEED_SIZE &&
           copy_function(target_module(target, scratch, STR("")), seed, NULL);
}

/* Pieces start at each loop, and at some other blocks. */
static void add_pieces(Arena *arena, Seeds *seeds, const Function *function, const Target *target)
{
    VEC_EACH (Block *const, block, &function->ordered) {
        bool starts = (*block)->rank % 4 == 0;
        VEC_EACH (Block *const, pred, &(*block)->preds)
            starts |= (*pred)->rank >= (*block)->rank;
        for (const Value *next = starts ? (*block)->first : NULL; next;) {
            Context scratch = {0};
            const Function *piece = piece_cut(arena, &next, PIECE_SIZE);
            if (function_size(piece) >= LEAST_PIECE_SIZE && validate_function(piece, &(Diag){0}) &&
                job_can_mutate(&scratch, piece, target))
                VEC_PUSH(arena, seeds, piece);
            arena_release(&scratch.arena);
        }
    }
}

void job_add_seeds(Arena *arena, Seeds *seeds, const Module *module, const Target *target)
{
    Context scratch = {0};
    VEC_EACH (Function *, function, &module->functions)
        if (job_can_mutate(&scratch, *function, target))
            VEC_PUSH(arena, seeds, *function);
        else if (target->format.is_llvm)
            add_pieces(arena, seeds, *function, target);
    arena_release(&scratch.arena);
}

static const Function *random_seed(Random *random, const Seeds *seeds)
{
    return seeds->items[random_below(random, seeds->len)];
}

/* Which widths are native, and the byte order, steer many folds. */
static Str random_layout(Random *random, const JobPlan *plan)
{
    static const char *const layouts[] = {"", "e-n8:16:32:64", "e-n32", "E-n8:16:32:64"};
    if (plan->from_files.len && !random_one_in(random, 3))
        return random_seed(random, &plan->from_files)->module->layout.text;
    return str_of(layouts[random_below(random, COUNT_OF(layouts))]);
}

static void choose_features(Job *job, const Function *seed)
{
    static const struct {
        unsigned feature, rarity, rarity_in_mutants;
    } odds[] = {
        {WITH_VECTORS, 4, 1},
        {WITH_FLOATS, 6, 16},
        {WITH_MEMORY, 12, 16},
        {WITH_BRANCHES, 12, 1},
        {WITH_CALLS, 4, 1},
        {WITH_UNDEF, 8, 4},
        {WITH_ATTRIBUTES, 4, 1},
        {WITH_LICENSES, 8, 8},
        {WITH_GRAPHS, 8, 1},
        {WITH_LOOPS, 12, 1},
        {WITH_MEMORY | WITH_STACK, 8, 16},
        {WITH_UNKNOWN, 24, 32},
        {WITH_LIBRARY, 24, 32},
    };
    Generator *g = &job->generator;
    g->features = 0;
    for (unsigned i = 0; i < COUNT_OF(odds); i++)
        if (random_one_in(&g->random, seed ? odds[i].rarity_in_mutants : odds[i].rarity))
            g->features |= odds[i].feature;
    for (unsigned i = 0; seed && i < seed->args.len; i++)
        g->features |= type_is_float(seed->args.items[i]->type) ? WITH_FLOATS
                       : type_is_ptr(seed->args.items[i]->type) ? WITH_MEMORY
                                                                : 0;
    if (!job->bench->target.format.is_llvm)
        g->features &= WITH_VECTORS | WITH_FLOATS;
}

static Function *make_random(Job *job)
{
    Generator *g = &job->generator;
    choose_features(job, NULL);
    /* Most of a pipeline has nothing to do without loops or memory. */
    if (job->plan->inputs == INPUTS_LOOPS || (job->bench->target.opt.is_global && one_in(g, 2)))
        g->features |= WITH_LOOPS | (one_in(g, 2) ? WITH_MEMORY : 0);
    if (job->plan->inputs == INPUTS_CALLS || (job->bench->target.opt.is_global && one_in(g, 4)))
        g->features |= sample_bit(&g->random, WITH_CALLEES) | (one_in(g, 2) ? WITH_MEMORY : 0);
    return generate_function(g);
}

/* One in `keep_rarity` is the seed itself, and as many differ from it in one place only. */
static Function *make_mutant(Job *job, const Function *seed, unsigned keep_rarity)
{
    Generator *g = &job->generator;
    choose_features(job, seed);
    switch (random_below(&g->random, keep_rarity)) {
    case 0: return copy_function(g->module, seed, NULL);
    case 1: return mutate_slightly(g, seed);
    default: return mutate_function(g, seed);
    }
}

/* Each witness is new, since a fault may show only with some constants. */
static Function *make_from_rule(Job *job)
{
    Generator *g = &job->generator;
    const RuleForms *rule = job->rules.items[random_below(&g->random, job->rules.len)];
    const void *form = rule->forms.items[random_below(&g->random, rule->forms.len)];
    const Function *witness =
        job->plan->find_witness(g->module->context, form, (unsigned)random_next(&g->random));
    return witness ? make_mutant(job, witness, 4) : NULL;
}

static Inputs choose_inputs(Job *job)
{
    Random *random = &job->generator.random;
    if (job->bench->target.lineup && !random_one_in(random, 4))
        return INPUTS_RULES;
    if (job->plan->inputs != INPUTS_MIXED)
        return job->plan->inputs;
    if (job->plan->from_files.len && !random_one_in(random, 8))
        return INPUTS_FILES;
    return random_one_in(random, 3) != job->bench->target.opt.is_global ? INPUTS_RANDOM
                                                                        : INPUTS_RULES;
}

/* Input `index` of the job, or NULL if that attempt gave nothing. */
static Function *make_input(Job *job, unsigned index)
{
    const JobPlan *plan = job->plan;
    Generator *g = &job->generator;
    if (plan->inputs == INPUTS_TINY)
        return enumerate_function(g->module, job->number * JOB_RUNS + index);
    if (plan->inputs == INPUTS_MIXED && index < TINY_PER_JOB)
        return enumerate_function(g->module, job->number * TINY_PER_JOB + index);
    if (index >= ROUND_RUNS && job->reread.len && one_in(g, 4))
        return mutate_masking(g, VEC_POP(&job->reread));
    const Function *parent = index >= ROUND_RUNS ? steering_pick(&job->steering, &g->random) : NULL;
    if (parent)
        return make_mutant(job, parent, 64);
    const Inputs inputs = choose_inputs(job);
    if (inputs == INPUTS_FILES)
        return make_mutant(job, random_seed(&g->random, &plan->from_files), 12);
    if (inputs == INPUTS_RULES && job->rules.len)
        return make_from_rule(job);
    return make_random(job);
}

/* Not NULL, unless it is to be one of the tiny functions and the target cannot take that one. */
static Function *make_sendable(Job *job, unsigned index)
{
    for (unsigned tries = 0;; tries++) {
        Function *function = tries < MAX_RETRIES ? make_input(job, index) : make_random(job);
        if (job->plan->inputs == INPUTS_TINY ||
            (function && target_takes(&job->bench->target, function)))
            return function;
    }
}

static void look_into(Job *job, const Case *failed, Suspicion suspicion)
{
    job->report.counts[COUNT_FAILURES]++;
    const bool crashed = failed->fate != FATE_OPTIMIZED;
    void **seen = map_slot(job->arena, &job->sketches,
                           crashed ? failed->message : cause_rule(job->arena, &failed->pair));
    if (*seen || (!crashed && job->reductions++ >= MAX_REDUCTIONS))
        return;
    *seen = job;
    const Finding finding = finding_make(job->bench, failed, suspicion);
    if (finding.is_known)
        job->report.counts[COUNT_KNOWN]++;
    else if (finding.path.len)
        VEC_PUSH(job->arena, &job->report.findings, finding);
    else
        job->report.counts[COUNT_UNCONFIRMED]++;
}

static void examine(Job *job, const Case *tried)
{
    JobReport *report = &job->report;
    if (tried->fate == FATE_REJECTED && !report->rejection.len)
        report->rejection = tried->message;
    report->counts[tried->fate == FATE_REJECTED  ? COUNT_REJECTED
                   : tried->fate == FATE_SKIPPED ? COUNT_SKIPPED
                                                 : COUNT_RUNS]++;
    if (tried->fate == FATE_CRASHED || tried->fate == FATE_HUNG)
        look_into(job, tried, SUSPICION_NONE);
    if (!case_is_changed(tried))
        return;
    const Target *target = &job->bench->target;
    const unsigned every = target->command  ? COMMAND_VERIFY_EVERY
                           : target->lineup ? LINEUP_VERIFY_EVERY
                                            : BUILTIN_VERIFY_EVERY;
    const Suspicion suspicion =
        bench_judge(job->bench, tried, 1, ++report->counts[COUNT_CHANGED] % every == 0);
    if (suspicion) {
        look_into(job, tried, suspicion);
        return;
    }
    steering_note(job->arena, &job->steering, tried);
    if (oracle_count_reads(&job->bench->scratch, &tried->pair) == READS_MORE_THAN_BEFORE)
        VEC_PUSH(job->arena, &job->reread, tried->function);
}

/* A lineup is tried mostly on the witnesses of its rules, so it must have some. */
static void choose_lineup(Job *job)
{
    const bool is_whole = job->bench->target.command || !job->plan->from_rules.len ||
                          (job->number + 1) % LINEUP_EVERY;
    uint64_t *lineup = &job->bench->target.lineup;
    do {
        *lineup = is_whole ? 0 : random_next(&job->generator.random);
        VEC_EACH (const RuleForms, rule, &job->plan->from_rules)
            if (lineup_has(*lineup, rule->name))
                VEC_PUSH(job->arena, &job->rules, rule);
    } while (!is_whole && !job->rules.len);
}

JobReport job_run(Context *context, Bench *bench, const JobPlan *plan, uint64_t number,
                  unsigned runs)
{
    Job job = {bench, plan, number, &context->arena,
               .generator.random = {hash_mix(plan->seed, number)}};
    Generator *g = &job.generator;
    g->module = target_module(&bench->target, context, random_layout(&g->random, plan));
    choose_lineup(&job);
    bench->origin = str_format(job.arena, "seed: %llu, job %llu", (unsigned long long)plan->seed,
                               (unsigned long long)number);
    for (unsigned index = 0; index < runs;) {
        Case *cases = ARENA_ARRAY(job.arena, Case, ROUND_RUNS);
        unsigned count = 0;
        do {
            Function *function = make_sendable(&job, index);
            if (function)
                cases[count++].function = function;
        } while (++index < runs && index % ROUND_RUNS);
        target_apply(&bench->target, cases, count);
        for (unsigned i = 0; i < count; i++)
            examine(&job, &cases[i]);
    }
    return job.report;
}
