#include "combine/stale.h"

/* No combine tells more users than this apart, but of a condition or an address. */
enum { FEW_USERS = 4 };

static void make_room(Staleness *stale, const Function *function)
{
    if (function->value_count <= stale->count)
        return;
    const uint32_t count = function->value_count + function->value_count / 2;
    Marks *marks = ARENA_ARRAY(stale->arena, Marks, count);
    if (stale->count)
        memcpy(marks, stale->values, stale->count * sizeof *marks);
    stale->values = marks;
    stale->count = count;
}

void stale_start(Staleness *stale, const Function *function, uint64_t setting)
{
    make_room(stale, function);
    stale->conditions = ARENA_ARRAY(stale->arena, uint64_t, function->blocks.len);
    stale->setting = setting;
}

static uint64_t hash_users(const Value *value)
{
    const bool is_condition = type_is_bool(value->type);
    if (value->use_count > FEW_USERS && !is_condition && value->op != OP_GEP)
        return 0;
    /* A new use is the first in its list. */
    FOR_USES (use, value)
        if (use->user->op != OP_DEBUG)
            return (uint64_t)(is_condition ? use->user->id : 0) << 32 | value->use_count;
    return 0;
}

void stale_enter(Staleness *stale, const Block *block)
{
    const Block *above = block->idom;
    uint64_t hash = above ? stale->conditions[above->id] : stale->setting;
    make_room(stale, block->function);
    if (above && above->last->arg_count && above->last->target_count > 1)
        hash = hash_mix(hash_mix(hash, stale->values[above->last->id].meaning),
                        (uintptr_t)block + block->preds.len);
    stale->conditions[block->id] = hash;
}

/* Nothing is known of a value by way of a loop's back edge. */
static bool comes_round(const Value *user, size_t index)
{
    return user->op == OP_PHI && user->targets[index]->rank >= user->block->rank;
}

bool stale_look_at(Staleness *stale, const Value *inst)
{
    make_room(stale, inst->block->function);
    Marks *marks = stale->values, *own = &marks[inst->id];
    uint64_t meaning = inst->id, sharing = 0;
    for (unsigned i = 0; i < inst->arg_count; i++) {
        const Value *arg = value_arg(inst, i);
        if (!arg->id) {
            meaning = hash_mix(meaning, (uintptr_t)arg);
        } else if (!comes_round(inst, i)) {
            meaning = hash_mix(meaning, marks[arg->id].meaning + arg->id);
            sharing = hash_mix(sharing, marks[arg->id].sharing + hash_users(arg));
        }
    }
    uint64_t *conditions = &stale->conditions[inst->block->id];
    const uint64_t place = *conditions + (uintptr_t)inst->block;
    const uint64_t all = hash_mix(meaning + sharing, place + hash_users(inst)) | 1;
    const bool is_stale = all != own->tried;
    if (inst->op == OP_ASSUME)
        *conditions = hash_mix(*conditions, meaning);
    /* What is loaded or called for is not computed from the operands. */
    *own = op_has(inst->op, TRAIT_READS) ? (Marks){.tried = all} : (Marks){meaning, sharing, all};
    return is_stale;
}

void stale_again(Staleness *stale, const Value *inst)
{
    stale->values[inst->id].tried = 0;
}
