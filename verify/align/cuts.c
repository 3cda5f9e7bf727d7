/* Which loop of the target goes with a loop of the source, and where the source should be cut. The
 * texts of the two suggest it, and the states in which they are entered decide. */
#include "verify/align/aligner.h"

/* A loop that is not cut may go round this often, or while its test is a constant that often. */
enum { MAX_OPEN_TRIPS = 34, MAX_CERTAIN_TRIPS = 260, FEATURES = 128, MAX_TOKENS = 12 };

/* Where to cut, in the order in which they are tried. */
typedef enum {
    AT_LIKELY, /* where the text suggests, or as soon after as the states agree */
    AT_FIRST,  /* as soon as they agree */
    AT_LATER,  /* in a later trip, which the target has peeled */
    AT_FORCED, /* where the text suggests, whatever the states */
    AT_NONE
} Placing;

typedef struct {
    uint16_t features[FEATURES];
    Placing placing; /* of a target's loop */
    bool is_deleted; /* of a source's */
} Plan;

typedef struct {
    Cut cut;
    Hashes hashes;
} Guess;

/* The source's present run through one of its loops. */
typedef struct {
    unsigned trips, doubtful; /* since it was entered, or since a cut was closed */
    Term guard;
    const Block *previous;
} Progress;

struct Cutting {
    VEC(Guess *) guesses;
    IntMap progress;
    const Block *previous;
    const Loop *endless; /* one that was neither cut nor came to an end */
    const Visit *passed; /* the last that could have been met sooner than the text suggests */
    bool is_late;        /* and should have been */
};

/* ---- What the texts suggest */

static uint64_t token_of(const Loops *loops, const Loop *loop, const Value *inst)
{
    const Op op = inst->op;
    if (op == OP_CALL || op == OP_INVOKE)
        return inst_callee(inst) ? hash_bytes(inst_callee(inst)->name) : OP_CALL;
    if (op == OP_LOAD || op == OP_STORE)
        return hash_mix(op,
                        type_scalar(op == OP_LOAD ? inst->type : value_arg(inst, 0)->type)->width);
    if (op == OP_PHI || inst->target_count < 2)
        return 0;
    bool leaves = false;
    for (unsigned i = 0; i < inst->target_count; i++)
        leaves |= !loop_holds(loops, loop, inst->targets[i]);
    return hash_mix(OP_BR, leaves);
}

static Plan *plan_of(Aligner *a, SideId side, const Loop *loop)
{
    void **slot = intmap_slot(a->lasting, &a->plans, (uintptr_t)loop);
    if (*slot)
        return *slot;
    Plan *plan = *slot = ARENA_NEW(a->lasting, Plan);
    const Loops *loops = &a->loops[side];
    for (uint32_t at = loop->first; at < loop->end; at++) {
        FOR_INSTS (inst, loops->order[at]) {
            const uint64_t token = token_of(loops, loop, inst);
            const bool computes = op_has(inst->op, TRAIT_LANEWISE) && !op_has(inst->op, TRAIT_CAST);
            if (token || computes)
                plan->features[(token ? token : hash_mix(inst->op, 0)) % FEATURES] += token ? 2 : 1;
        }
    }
    return plan;
}

/* The cosine between their features, squared, in hundredths. */
static unsigned similarity(Aligner *a, const Loop *source, const Loop *target)
{
    const uint16_t *x = plan_of(a, SOURCE, source)->features,
                   *y = plan_of(a, TARGET, target)->features;
    double both = 0, first = 1e-9, second = 1e-9;
    for (unsigned i = 0; i < FEATURES; i++)
        both += (double)x[i] * y[i], first += (double)x[i] * x[i], second += (double)y[i] * y[i];
    return (unsigned)(100 * both * both / first / second);
}

static unsigned tokens_from(const Loops *loops, const Loop *loop, const Block *start,
                            uint64_t *tokens)
{
    const uint32_t size = loop->end - loop->first, from = loops->positions[start->id] - loop->first;
    unsigned count = 0;
    for (uint32_t i = 0; i < size && count < MAX_TOKENS; i++)
        FOR_INSTS (inst, loops->order[loop->first + (from + i) % size])
            if (count < MAX_TOKENS && (tokens[count] = token_of(loops, loop, inst)))
                count++;
    return count;
}

static bool tests_last(const Loops *loops, const Loop *loop)
{
    VEC_EACH (Block *, latch, &loop->header->preds)
        if (loop_holds(loops, loop, *latch) &&
            token_of(loops, loop, (*latch)->last) == hash_mix(OP_BR, true))
            return true;
    return false;
}

/* The block of the source from which a trip reads most like one of the target. */
static const Block *likely_block(const Aligner *a, const Loop *source, const Loop *target)
{
    const Loops *loops = &a->loops[SOURCE];
    const bool is_rotated = !tests_last(loops, source) && tests_last(&a->loops[TARGET], target);
    uint64_t theirs[MAX_TOKENS], ours[MAX_TOKENS];
    const unsigned count = tokens_from(&a->loops[TARGET], target, target->header, theirs);
    const Block *best = source->header;
    unsigned best_score = 0, tests = 0;
    for (uint32_t at = source->first; at < source->end; at++) {
        const Block *block = loops->order[at];
        if (!a->parts->induction->may_cut[block->id] || loops->innermost[block->id] != source)
            continue;
        const unsigned own = tokens_from(loops, source, block, ours);
        unsigned same = 0;
        while (same < own && same < count && ours[same] == theirs[same])
            same++;
        /* A cut would forget which way its phis came by. */
        const bool forgets = !is_rotated && block != source->header && block->first->op == OP_PHI;
        const unsigned score = forgets ? 0 : 2 * same + (tests == is_rotated ? 5 : 0);
        best = score > best_score ? block : best;
        best_score = score > best_score ? score : best_score;
        tests += token_of(loops, source, block->last) == hash_mix(OP_BR, true);
    }
    return best;
}

/* ---- Cutting */

static bool is_best_for(Aligner *a, const Loop *source, const Loop *target)
{
    const Loops *loops = a->loops;
    for (unsigned i = 0; loops[SOURCE].all.len == loops[TARGET].all.len && i < loops->all.len; i++)
        if (loops[SOURCE].all.items[i] == source && loops[TARGET].all.items[i] == target)
            return true;
    unsigned best = 0;
    VEC_EACH (Loop *, other, &loops[SOURCE].all) {
        const unsigned score = similarity(a, *other, target);
        best = score > best ? score : best;
    }
    return similarity(a, source, target) * 10 >= best * 6;
}

static bool has_twin(Aligner *a, const Loop *loop)
{
    const uint16_t *features = plan_of(a, TARGET, loop)->features;
    VEC_EACH (Loop *, other, &a->loops[TARGET].all)
        if (*other != loop && (*other)->parent == loop->parent &&
            !memcmp(plan_of(a, TARGET, *other)->features, features, FEATURES * sizeof *features))
            return true;
    return false;
}

static bool try_cut(Aligner *a, const Block *block, Visit *visit, bool needs_evidence)
{
    Encoder *e = a->e;
    const Loop *loop = a->loops[SOURCE].innermost[block->id];
    Guess *guess = ARENA_NEW(e->arena, Guess);
    guess->cut.visit = visit;
    guess->cut.trips =
        visit && !sweeps_is_likely(a, loop, visit) ? relations_trips(a, loop, visit->loop) : 1;
    guess->cut.looks_ahead = a->is_thorough;
    const int found = relations_guess(a, block, &guess->cut, &guess->hashes);
    a->confidence = EFFORT_SURE;
    if ((needs_evidence && !found) || !induction_cut(a->parts, &guess->cut))
        return false;
    VEC_PUSH(e->arena, &a->cutting->guesses, guess);
    for (unsigned i = 0; visit && i < guess->cut.relations.len; i++) {
        const Relation *relation = &guess->cut.relations.items[i];
        const Cells cells =
            relation->kind == RELATION_BINDS ? e->side->values[relation->value->id] : (Cells){0};
        for (unsigned k = 0; k < cells.len && !relation->expr->args; k++)
            match_share(a, cells.items[k]);
    }
    return true;
}

static bool try_visit(Aligner *a, const Block *block, Visit *visit, const Progress *progress)
{
    Encoder *e = a->e;
    const Loops *loops = &a->loops[SOURCE];
    const Loop *loop = loops->innermost[block->id];
    const Placing placing = plan_of(a, TARGET, visit->loop)->placing;
    const Block *likely = likely_block(a, loop, visit->loop);
    const bool is_due = loops->positions[block->id] >= loops->positions[likely->id];
    if (!is_due && !progress->trips && e->side->now.guard == visit->entry.guard)
        a->cutting->passed = visit;
    if (placing == AT_FORCED || placing == AT_LATER
            ? block != likely
            : placing == AT_LIKELY && !is_due && !progress->trips)
        return false;
    /* An outer loop that was unrolled fully leaves copies of the inner one. */
    const bool is_copy = loop->height > visit->loop->height && has_twin(a, visit->loop);
    if ((placing == AT_LATER && !progress->trips) || (placing == AT_LIKELY && is_copy))
        return false;
    const Term guard = e->side->now.guard;
    a->confidence = a->is_thorough || a->cutting->passed == visit ? EFFORT_SURE : EFFORT_LIKELY;
    const bool covers = lemma_implies(e->lemmas, visit->entry.guard, guard, true);
    const bool is_within = lemma_implies(e->lemmas, guard, visit->entry.guard, true);
    const bool may_split = a->loops[TARGET].all.len > loops->all.len && block == likely;
    if (placing == AT_FORCED ? !covers && !is_within : !is_within && !(covers && may_split))
        return false;
    if (placing == AT_LIKELY && !covers && a->cutting->passed == visit) {
        plan_of(a, TARGET, visit->loop)->placing = AT_FIRST;
        e->too_large = a->cutting->is_late = true;
        return false;
    }
    if (is_within && covers)
        parts_take_guard(a->parts, visit->entry.guard);
    if (is_within && e->side->now.memory != visit->entry.memory &&
        !sweeps_is_likely(a, loop, visit))
        parts_take_memory(a->parts, visit->entry.memory, UINT32_MAX);
    return try_cut(a, block, visit, placing != AT_FORCED);
}

static bool cut_somehow(Aligner *a, const Block *block, const Progress *progress)
{
    enum { MAX_TRIED = 4, MAX_PEELED = 4 };
    const Induction *in = a->parts->induction;
    const Loop *loop = a->loops[SOURCE].innermost[block->id];
    unsigned tried = 0;
    if (plan_of(a, SOURCE, loop)->is_deleted)
        return try_cut(a, block, NULL, false);
    if (progress->trips > MAX_PEELED || (in->open && !in->open->visit))
        return false;
    VEC_EACH (Visit *, visit, &in->visits) {
        const bool same_guard = (*visit)->entry.guard == a->e->side->now.guard;
        if (!(*visit)->is_met && (*visit)->outer == (in->open ? in->open->visit : NULL) &&
            (is_best_for(a, loop, (*visit)->loop) || sweeps_is_likely(a, loop, *visit)) &&
            (tried++ < MAX_TRIED || same_guard) && try_visit(a, block, *visit, progress))
            return true;
    }
    return a->loops[TARGET].all.len < a->loops[SOURCE].all.len && sweeps_is_likely(a, loop, NULL) &&
           try_cut(a, block, NULL, false);
}

/* Ends a run through a loop that is not cut, if it can go no further. */
static void count_trip(Aligner *a, const Loop *loop, Progress *progress)
{
    Encoder *e = a->e;
    a->confidence = EFFORT_LIKELY;
    progress->trips++;
    const Value *test = progress->previous->last;
    const Value *first = loop->header->last;
    bool is_certain = false;
    for (unsigned i = 0; i < 2; i++, test = first) {
        /* A loop that was entered elsewhere has not run its header. */
        const Cells cells =
            test->op == OP_BR && test->arg_count ? value_cells(e, value_arg(test, 0)) : (Cells){0};
        is_certain |= cells.len && term_is_const(cells.items[0]->base.bits);
    }
    if (is_certain ? progress->trips <= MAX_CERTAIN_TRIPS
                   : parts_take_guard(a->parts, term_bool(e->ts, false)) ||
                         ++progress->doubtful <= MAX_OPEN_TRIPS / (a->is_thorough ? 1 : 4))
        return;
    a->cutting->endless = loop;
    e->too_large = true;
}

void cuts_at_block(Aligner *a, const Block *block)
{
    Encoder *e = a->e;
    const Loops *loops = &a->loops[SOURCE];
    const Loop *loop = loops->innermost[block->id];
    const Cut *open = a->parts->induction->open;
    struct Cutting *c = a->cutting = a->cutting ? a->cutting : ARENA_NEW(e->arena, struct Cutting);
    const Block *previous = c->previous;
    c->previous = block;
    if (c->guesses.len && VEC_LAST(&c->guesses)->cut.sweep)
        sweeps_finish(a, &VEC_LAST(&c->guesses)->cut, block);
    if (!loop)
        return;
    void **slot = intmap_slot(e->arena, &c->progress, (uintptr_t)loop);
    Progress *progress = *slot = *slot ? *slot : ARENA_NEW(e->arena, Progress);
    const bool is_entered = !previous || !loop_holds(loops, loop, previous);
    if (is_entered || (open && open->loop == loop))
        *progress = (Progress){0};
    progress->previous = previous;
    if (open && open->loop == loop) {
        progress->trips = (unsigned)-(open->block == loop->header);
        return;
    }
    if (block == loop->header && !is_entered)
        count_trip(a, loop, progress);
    if (a->parts->induction->may_cut[block->id] && !term_is_false(e->side->now.guard))
        cut_somehow(a, block, progress);
}

const Cut *cuts_made(const Aligner *a, unsigned nth)
{
    return a->cutting && nth < a->cutting->guesses.len ? &a->cutting->guesses.items[nth]->cut
                                                       : NULL;
}

/* ---- Failure */

static bool place_elsewhere(Aligner *a, const Visit *visit)
{
    Plan *plan = plan_of(a, TARGET, visit->loop);
    if (plan->placing == AT_FORCED)
        return false;
    plan->placing++;
    return true;
}

static bool ban(Aligner *a, const Guess *guess, bool bindings)
{
    bool any = false;
    for (unsigned i = 0; i < guess->cut.relations.len; i++) {
        const Relation *relation = &guess->cut.relations.items[i];
        const bool binds = relation->kind == RELATION_BINDS;
        /* A binding that fails on entry has taken the place of another. */
        if (relation->failed_on_step ? binds == bindings
                                     : relation->failed_on_entry && binds && !bindings) {
            *intmap_slot(a->lasting, &a->banned, guess->hashes.items[i]) = a;
            any = true;
        }
    }
    return any;
}

static const Visit *first_unmet(const Aligner *a)
{
    VEC_EACH (Visit *, visit, &a->parts->induction->visits)
        if (!(*visit)->is_met)
            return *visit;
    return NULL;
}

/* Facts that are not inductive are dropped first, since that is routine. A binding that fails may
 * only lack a fact, and one that follows a loop that has failed may be right. */
bool cuts_retry(Aligner *a)
{
    const struct Cutting *c = a->cutting;
    const Guess *failed = NULL;
    bool dropped = false;
    if (c && c->is_late)
        return true;
    for (unsigned i = 0; c && i < c->guesses.len; i++) {
        const Guess *guess = c->guesses.items[i];
        bool is_broken = guess->cut.memory_differs;
        VEC_EACH (Relation, relation, &guess->cut.relations)
            is_broken |= relation->failed_on_step && relation->kind == RELATION_BINDS;
        if (is_broken && (!failed || guess->cut.outer == &failed->cut))
            failed = guess;
        dropped |= (!failed || failed == guess) && ban(a, guess, false);
    }
    if ((failed || (c && c->endless)) && !a->is_thorough)
        return a->is_thorough = true;
    if (dropped || (failed && ban(a, failed, true)))
        return true;
    if (failed && failed->cut.sweep)
        return (*intmap_slot(a->lasting, &a->banned, (uintptr_t)failed->cut.loop) = a) != NULL;
    const Visit *unmet = first_unmet(a);
    const bool has_fewer = a->loops[TARGET].all.len < a->loops[SOURCE].all.len;
    if (c && c->endless && (!unmet || has_fewer) && !plan_of(a, SOURCE, c->endless)->is_deleted)
        return plan_of(a, SOURCE, c->endless)->is_deleted = true;
    if (failed && failed->cut.visit)
        return place_elsewhere(a, failed->cut.visit);
    const Term stuck = a->parts->lemmas.stuck.given;
    return unmet && ((c && c->endless) || stuck == unmet->entry.guard) && place_elsewhere(a, unmet);
}

static void name_loop(Buf *out, const Loop *loop, const char *side)
{
    buf_text(out, "the loop at ");
    describe_block(out, loop->header);
    buf_printf(out, " of the %s", side);
}

bool cuts_explain(const Aligner *a, Buf *out)
{
    const struct Cutting *c = a->cutting;
    const Induction *in = a->parts->induction;
    for (unsigned i = 0; c && i < c->guesses.len; i++) {
        const Cut *cut = &c->guesses.items[i]->cut;
        const Value *value = NULL;
        VEC_EACH (Relation, relation, &cut->relations)
            value = !value && relation->failed_on_step && relation->kind == RELATION_BINDS
                        ? relation->value
                        : value;
        if (!value && !cut->memory_differs)
            continue;
        buf_text(out, "in ");
        name_loop(out, cut->loop, "source, ");
        if (value)
            describe_value(out, value);
        buf_printf(out, "%s could not be related to the target's over a trip",
                   value ? "" : "memory");
        return true;
    }
    const Loop *loop =
        in->obstacle ? a->loops[a->e->side->id].innermost[a->parts->block->id] : NULL;
    if (loop) {
        name_loop(out, loop, a->e->side->id == SOURCE ? "source" : "target");
        buf_printf(out, " cannot be cut: %s", in->obstacle);
    } else if (c && c->endless) {
        name_loop(out, c->endless, "source could not be aligned with one of the target");
    } else if (first_unmet(a) && a->e->side->id == SOURCE) {
        name_loop(out, first_unmet(a)->loop, "target could not be aligned with one of the source");
    }
    return out->len;
}
