/* Inlining copies the code that cleans up after an exception, or that reports a failure, to many
 * places. It runs at most once for each such event, so a call more costs nothing that can be seen.
 */
#include <stdlib.h>

#include "apply/share.h"
#include "combine/machine/cost.h"
#include "combine/machine/shared.h"
#include "ir/loops.h"

enum {
    LONGEST = 32,       /* instructions in a stretch */
    MOST_INPUTS = 6,    /* as go in registers */
    MOST_DIFFERING = 4, /* constants, of which each choice is tried */
    LEAST_SAVING = 5,   /* bytes, at each place */
    OVERHEAD = 48,      /* bytes of a function's padding and unwind table */
};

typedef struct {
    Stretch stretch;
    Values members, constants;
    int saving; /* if no constant is passed */
    int bytes;
    unsigned inputs;
} Site;

/* Sites that differ only in their constants. */
typedef struct {
    VEC(Site) sites;
    int gain;
    unsigned index;
} Kind;

typedef struct {
    Arena arena, scratch;
    Buf key;
    Map by_key;
    VEC(Kind *) kinds;
} Survey;

/* ---- Where it is cold */

/* By block id: 1 if it is reached without an exception, and 2 if it may also run again or return.
 */
static uint8_t *find_warmth(Arena *arena, const Function *function)
{
    uint8_t *warmth = ARENA_ARRAY(arena, uint8_t, function->blocks.len);
    warmth[0] = 1;
    VEC_EACH (Block *, block, &function->ordered) {
        const Value *last = (*block)->last;
        for (unsigned i = 0; warmth[(*block)->id] && i < last->target_count; i++)
            warmth[last->targets[i]->id] |= last->op != OP_INVOKE || i == 0;
    }
    for (unsigned k = function->ordered.len; k-- > 0;) {
        const Block *block = function->ordered.items[k];
        bool goes_on = block->last->op == OP_RET;
        for (unsigned i = 0; i < block->last->target_count; i++) {
            const Block *target = block->last->targets[i];
            goes_on |= target->rank <= k || warmth[target->id] == 2;
        }
        warmth[block->id] <<= goes_on;
    }
    return warmth;
}

/* ---- What is there */

static void add_site(Survey *survey, Value *first, Value *last, Str attributes)
{
    Extract extract;
    arena_reset(&survey->scratch);
    if (!stretch_extract(&survey->scratch, (Stretch){first, last, UINT32_MAX}, &extract))
        return;
    Site site = {{first, last, 0}, .inputs = extract.inputs.len - extract.constants.len};
    site.bytes = last->op == OP_BR ? cost_of(last) : 0;
    VEC_EACH (Value *, member, &extract.members)
        site.bytes += cost_of(*member);
    site.saving = site.bytes - cost_of_call(extract.result);
    VEC_EACH (Value *, input, &extract.inputs)
        site.saving -= value_is_constant(*input) ? 0 : cost_of_argument(*input);
    if (site.saving < LEAST_SAVING)
        return;
    VEC_EACH (Value *, member, &extract.members)
        VEC_PUSH(&survey->arena, &site.members, *member);
    VEC_EACH (Value *, constant, &extract.constants)
        VEC_PUSH(&survey->arena, &site.constants, *constant);
    survey->key.len = 0;
    pair_key(&survey->key, &(Pair){.before = extract.function, .after = extract.function});
    buf_str(&survey->key, attributes);
    VEC_EACH (Value *, input, &extract.inputs)
        buf_char(&survey->key, value_is_constant(*input) ? 'c' : 'v');
    Kind *kind = map_get(&survey->by_key, buf_view(&survey->key));
    if (!kind) {
        kind = ARENA_NEW(&survey->arena, Kind);
        kind->index = survey->kinds.len;
        *map_slot(&survey->arena, &survey->by_key,
                  str_copy(&survey->arena, buf_view(&survey->key))) = kind;
        VEC_PUSH(&survey->arena, &survey->kinds, kind);
    }
    VEC_PUSH(&survey->arena, &kind->sites, site);
}

/* A stretch starts where it can or after a call, and ends with a call, an arm or where it must. */
static void add_sites(Survey *survey, const Block *block, Str attributes)
{
    Value *starts[LONGEST], *store = NULL;
    unsigned count = 0, length = 0;
    bool starts_next = true;
    FOR_INSTS (inst, block) {
        if (inst->op == OP_DEBUG)
            continue;
        const bool is_held = ++length < LONGEST && stretch_may_hold(inst);
        if (starts_next && count < LONGEST)
            starts[count++] = inst;
        starts_next = !is_held || inst->op == OP_CALL;
        Value *last = (is_held && inst->op == OP_CALL) || stretch_arm(inst) ? inst
                      : is_held                                             ? NULL
                                                                            : store;
        for (unsigned i = 0; last && i < count; i++)
            add_site(survey, starts[i], last, attributes);
        store = starts_next ? NULL : inst->op == OP_STORE ? inst : store;
        if (!is_held)
            count = length = 0;
    }
}

static void survey_function(Survey *survey, const Function *function)
{
    const uint8_t *warmth = find_warmth(&survey->arena, function);
    Str attributes = {0};
    VEC_EACH (Block *, block, &function->ordered) {
        if (warmth[(*block)->id] == 2)
            continue;
        attributes = attributes.ptr ? attributes : stretch_attributes(&survey->arena, function);
        if (!attributes.ptr)
            return;
        add_sites(survey, *block, attributes);
    }
}

/* ---- What to share */

/* The sites that have the constants of `model`, but for those that are passed. */
typedef struct {
    const Site *model;
    uint32_t passed;
    int gain;
} Choice;

static uint64_t hash_kept(const Site *site, uint32_t passed)
{
    uint64_t hash = 1;
    for (unsigned i = 0; i < site->constants.len; i++)
        hash = passed >> i & 1 ? hash : hash_mix(hash, (uintptr_t)site->constants.items[i]);
    return hash;
}

static int saving_of(const Site *site, uint32_t passed)
{
    int saving = site->saving;
    for (unsigned i = 0; i < site->constants.len; i++)
        saving -= passed >> i & 1 ? cost_of_argument(site->constants.items[i]) : 0;
    const bool fits = site->inputs + __builtin_popcount(passed) <= MOST_INPUTS;
    return fits && saving >= LEAST_SAVING ? saving : 0;
}

static void try_passing(Arena *arena, const Kind *kind, uint32_t passed, Choice *best)
{
    IntMap choices = {0};
    VEC_EACH (Site, site, &kind->sites) {
        void **slot = intmap_slot(arena, &choices, hash_kept(site, passed));
        if (!*slot)
            *slot =
                arena_copy(arena, &(Choice){site, passed, -site->bytes - OVERHEAD}, sizeof *best);
        Choice *choice = *slot;
        choice->gain += saving_of(site, passed);
        *best = choice->gain > best->gain ? *choice : *best;
    }
}

static bool is_whole(const Site *site)
{
    VEC_EACH (Value *, member, &site->members)
        if (!(*member)->block)
            return false;
    return site->stretch.first->block && site->stretch.last->block;
}

static Choice choose(Arena *arena, Kind *kind)
{
    uint32_t differing = 0;
    unsigned count = 0;
    VEC_EACH (Site, site, &kind->sites)
        if (is_whole(site))
            kind->sites.items[count++] = *site;
    kind->sites.len = count;
    VEC_EACH (Site, site, &kind->sites)
        for (unsigned i = 0; i < site->constants.len; i++)
            differing |=
                (uint32_t)(site->constants.items[i] != kind->sites.items->constants.items[i]) << i;
    Choice best = {0};
    arena_reset(arena);
    const bool tries_all = __builtin_popcount(differing) <= MOST_DIFFERING;
    for (uint32_t passed = differing; count > 1;
         passed = tries_all ? (passed - 1) & differing : 0) {
        try_passing(arena, kind, passed, &best);
        if (!passed)
            break;
    }
    return best;
}

static void share(Survey *survey, Kind *kind, const OptimizeOptions *options)
{
    for (Choice choice; (choice = choose(&survey->scratch, kind)).model;) {
        const uint64_t hash = hash_kept(choice.model, choice.passed);
        VEC(Stretch) chosen = {0};
        const Value *end = NULL;
        unsigned count = 0;
        VEC_EACH (Site, site, &kind->sites) {
            const Stretch stretch = {site->stretch.first, site->stretch.last, choice.passed};
            if (hash_kept(site, choice.passed) != hash) {
                kind->sites.items[count++] = *site;
            } else if (!end || end->block != stretch.first->block ||
                       end->order < stretch.first->order) {
                VEC_PUSH(&survey->scratch, &chosen, stretch);
                end = stretch.last;
            }
        }
        kind->sites.len = count;
        stretches_share(chosen.items, chosen.len, options->accept, options->state);
    }
}

static int by_gain(const void *a, const void *b)
{
    const Kind *x = *(Kind *const *)a, *y = *(Kind *const *)b;
    return x->gain != y->gain ? y->gain - x->gain : (int)x->index - (int)y->index;
}

void cold_code_share(Module *module, const OptimizeOptions *options)
{
    /* The linker's passes would take the new calls for escapes. */
    if (options->is_before_lto)
        return;
    Survey survey = {0};
    const unsigned count = module->functions.len;
    VEC_EACH (Function *, function, &module->functions)
        if ((*function)->blocks.len && !(*function)->twin)
            survey_function(&survey, *function);
    VEC_EACH (Kind *, kind, &survey.kinds)
        (*kind)->gain = choose(&survey.scratch, *kind).gain;
    if (survey.kinds.len)
        qsort(survey.kinds.items, survey.kinds.len, sizeof(Kind *), by_gain);
    VEC_EACH (Kind *, kind, &survey.kinds)
        if ((*kind)->gain)
            share(&survey, *kind, options);
    for (unsigned i = 0; i < count && count < module->functions.len; i++)
        if (module->functions.items[i]->changed)
            editor_tidy_flow(
                &(Editor){.function = module->functions.items[i], .has_lost_edge = true});
    buf_release(&survey.key);
    arena_release(&survey.scratch);
    arena_release(&survey.arena);
}
