#include "combine/stale.h"

/* No combine tells more users than this apart, but of a condition. */
enum { FEW_USERS = 4 };

static uint32_t later(uint32_t a, uint32_t b)
{
    return a > b ? a : b;
}

static Stamps *stamps_of(Staleness *stale, const Value *value)
{
    while (stale->values.len <= value->id)
        VEC_PUSH(stale->arena, &stale->values, (Stamps){0});
    return &stale->values.items[value->id];
}

Staleness stale_new(Arena *arena, const Function *function)
{
    const uint32_t count = function->value_count;
    return (Staleness){arena,
                       1,
                       {ARENA_ARRAY(arena, Stamps, 2 * count), count, 2 * count},
                       ARENA_ARRAY(arena, uint32_t, function->blocks.len)};
}

/* Nothing is known of a value by way of a loop's back edge. */
static bool comes_round(const Value *user, size_t index)
{
    return user->op == OP_PHI && user->targets[index]->rank >= user->block->rank;
}

static void note_sharing(Staleness *stale, const Value *value)
{
    if (!value_is_constant(value) && (value->use_count <= FEW_USERS || type_is_bool(value->type)))
        stamps_of(stale, value)->sharing = stale->now;
}

void stale_notify(Staleness *stale, Notice notice, const Value *inst)
{
    stale->now++;
    if (notice == NOTICE_EDITED || value_is_constant(inst))
        return;
    if (notice == NOTICE_USERS_CHANGE) {
        FOR_USES (use, inst)
            if (!comes_round(use->user, (size_t)(use - use->user->args)))
                stamps_of(stale, use->user)->meaning = stale->now;
        return;
    }
    stamps_of(stale, inst)->meaning = stale->now;
    for (unsigned i = 0; i < inst->arg_count; i++)
        note_sharing(stale, value_arg(inst, i));
}

void stale_enter(Staleness *stale, const Block *block)
{
    if (block->idom)
        stale->conditions[block->id] =
            later(stale->conditions[block->idom->id], stamps_of(stale, block->idom->last)->meaning);
}

bool stale_look_at(Staleness *stale, const Value *inst)
{
    Stamps own = *stamps_of(stale, inst);
    for (unsigned i = 0; i < inst->arg_count; i++) {
        const Value *arg = value_arg(inst, i);
        if (value_is_constant(arg) || comes_round(inst, i))
            continue;
        const Stamps *below = stamps_of(stale, arg);
        own.meaning = later(own.meaning, below->meaning);
        own.sharing = later(own.sharing, below->sharing);
    }
    uint32_t *conditions = &stale->conditions[inst->block->id];
    const bool is_stale = later(later(own.meaning, own.sharing), *conditions) >= own.tried;
    if (inst->op == OP_ASSUME)
        *conditions = later(*conditions, own.meaning);
    /* What is loaded or called for is not computed from the operands. */
    if (!op_has(inst->op, TRAIT_READS))
        *stamps_of(stale, inst) = own;
    stamps_of(stale, inst)->tried = ++stale->now;
    return is_stale;
}

void stale_again(Staleness *stale, const Value *inst)
{
    stamps_of(stale, inst)->tried = 0;
}
