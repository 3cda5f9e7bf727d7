/* Which ways of the source should not join, since they do not in the target. That has threaded a
 * jump or copied a block, and a source that does the same has its very guards and values. */
#include "verify/align/aligner.h"

/* Where ways of the target meet, or the one way that comes to a test. */
typedef struct Join {
    const struct Join *into; /* the next, if nothing is tested on the way there */
} Join;

struct Joins {
    IntMap ends;   /* by guard: the last Join that a way with it came to */
    IntMap heads;  /* by guard: the Join that gave it, if nothing has been tested since */
    IntMap undone; /* the guards that came to a join whose own test parts them again */
    Join *latest;  /* of the block that is about to run */
};

/* The outcome of the block's test as the way has decided it, or -1. */
static int decision(Aligner *a, const Block *block, const Way *way)
{
    enum { LAST_STEPS = 16 };
    const Value *test = block->last->op == OP_BR ? block->last : NULL;
    const Value *condition = test && test->arg_count ? value_arg(test, 0) : NULL;
    if (!condition || value_is_constant(condition))
        return -1;
    unsigned index = 0;
    for (const Value *phi = block->first; phi->op == OP_PHI; phi = phi->next, index++) {
        const Term bits = phi == condition ? way->passed[index].items[0]->base.bits : NULL;
        if (bits)
            return term_is_const(bits) ? term_is_true(bits) : -1;
    }
    if (value_is_inst(condition) && condition->block == block)
        return -1;
    const Term bits = value_cells(a->e, condition).items[0]->base.bits;
    const Path *path = path_of(a->e, way->state.guard);
    for (unsigned i = 0; path->parent && i < LAST_STEPS; i++, path = path->parent)
        if (path->step == bits || path->step == term_not(a->e->ts, bits))
            return path->step == bits;
    return -1;
}

/* NULL unless each way has decided the test, and not all alike. */
static const uint8_t *decisions(Aligner *a, const Block *block, const Way *ways, unsigned count)
{
    uint8_t *outcomes = ARENA_ARRAY(a->e->arena, uint8_t, count);
    bool differ = false;
    for (unsigned i = 0; i < count; i++) {
        const int outcome = decision(a, block, &ways[i]);
        if (outcome < 0)
            return NULL;
        outcomes[i] = (uint8_t)outcome;
        differ |= outcomes[i] != outcomes[0];
    }
    return differ ? outcomes : NULL;
}

static void note_join(Aligner *a, const Block *block, const Way *ways, unsigned count)
{
    Arena *arena = a->e->arena;
    struct Joins *j = a->joins;
    j->latest = count > 1 ? ARENA_NEW(arena, Join) : NULL;
    const bool is_undone = j->latest && decisions(a, block, ways, count);
    for (unsigned i = 0; j->latest && i < count; i++) {
        Join *head = ptrmap_get(&j->heads, ways[i].state.guard);
        if (head)
            head->into = j->latest;
        ptrmap_put(arena, &j->heads, ways[i].state.guard, NULL);
        ptrmap_put(arena, &j->ends, ways[i].state.guard, j->latest);
        if (is_undone)
            ptrmap_put(arena, &j->undone, ways[i].state.guard, j);
    }
}

void joins_at_block(Aligner *a)
{
    if (a->joins->latest)
        ptrmap_put(a->e->arena, &a->joins->heads, a->e->side->now.guard, a->joins->latest);
}

void joins_before(Aligner *a, const Value *inst)
{
    const Term guard = a->e->side->now.guard;
    const bool tests = inst->op != OP_BR || inst->arg_count;
    if (!tests || (inst->next && !inst_is_call(inst)))
        return;
    const Join *head = ptrmap_get(&a->joins->heads, guard);
    ptrmap_put(a->e->arena, &a->joins->heads, guard, NULL);
    ptrmap_put(a->e->arena, &a->joins->ends, guard,
               head ? (void *)head : ARENA_NEW(a->e->arena, Join));
}

const uint8_t *joins_parties(Aligner *a, const Block *block, const Way *ways, unsigned count)
{
    /* A way that only goes on unwinding is one that the target may lack. */
    const bool resumes = block->last->op == OP_OPAQUE_TERMINATOR;
    a->joins = a->joins ? a->joins : ARENA_NEW(a->e->arena, struct Joins);
    if (a->e->side->id == TARGET)
        note_join(a, block, ways, count);
    if (a->e->side->id == TARGET || count < 2)
        return NULL;
    uint8_t *party_of = ARENA_ARRAY(a->e->arena, uint8_t, count);
    const Join *ends[MAX_PARTIES] = {0};
    unsigned parties = 0;
    for (unsigned i = 0; i < count; i++) {
        const Join *end = ptrmap_get(&a->joins->ends, ways[i].state.guard);
        while (end && end->into)
            end = end->into;
        while (party_of[i] < parties && ends[party_of[i]] != end)
            party_of[i]++;
        if ((!end && !resumes) || party_of[i] == MAX_PARTIES)
            return NULL;
        ends[party_of[i]] = end;
        parties += party_of[i] == parties;
    }
    if (parties > 1)
        return party_of;
    const bool is_threaded = ends[0] && !ptrmap_get(&a->joins->undone, ways[0].state.guard);
    return is_threaded ? decisions(a, block, ways, count) : NULL;
}
