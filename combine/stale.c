#include "combine/stale.h"

#include "ir/cfg.h"

/* No combine tells more users of an operand than this apart. */
enum { FEW_USERS = 4 };
/* It is halved for each step down, so this sets how deep a lost user is noticed. */
enum { PRIVACY_UNIT = 1 << 8 };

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
    if (value->use_count != 1 && !is_condition)
        return 0;
    /* A new use is the first in its list. */
    FOR_USES (use, value)
        if (use->user->op != OP_DEBUG)
            return value->use_count == 1 ? use->user->op
                                         : (uint64_t)use->user->id << 32 | value->use_count;
    return 0;
}

static uint64_t meaning_of(const Staleness *stale, const Value *value)
{
    return value->id ? stale->values[value->id].meaning + value->id : (uintptr_t)value;
}

void stale_enter(Staleness *stale, const Block *block)
{
    const Block *above = block->idom;
    uint64_t hash = above ? stale->conditions[above->id] : stale->setting;
    make_room(stale, block->function);
    const Value *exit = above ? above->last : NULL;
    if (exit && (exit->op == OP_BR || exit->op == OP_SWITCH) && exit->arg_count &&
        value_arg(exit, 0)->id && edge_dominates(above, block, block))
        hash = hash_mix(hash, meaning_of(stale, value_arg(exit, 0)) + (exit->targets[0] == block));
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
    uint64_t meaning = inst->id, privacy = 0;
    for (unsigned i = 0; i < inst->arg_count; i++) {
        const Value *arg = value_arg(inst, i);
        if (arg->id && comes_round(inst, i))
            continue;
        meaning = hash_mix(meaning, meaning_of(stale, arg));
        if (!arg->id || arg->use_count > FEW_USERS || op_has(arg->op, TRAIT_READS))
            continue;
        privacy +=
            (uint64_t)(FEW_USERS + 1 - arg->use_count) * PRIVACY_UNIT + marks[arg->id].privacy / 2;
    }
    uint64_t *conditions = &stale->conditions[inst->block->id];
    const uint64_t place = *conditions + (uintptr_t)inst->block;
    const uint64_t all = hash_mix(meaning, place + hash_users(inst)) | 1;
    const bool is_stale = all != own->tried || privacy > own->privacy;
    if (inst->op == OP_ASSUME)
        *conditions = hash_mix(*conditions, meaning);
    /* What is loaded or called for is not computed from the operands. */
    *own = (Marks){op_has(inst->op, TRAIT_READS) ? 0 : meaning, privacy, all};
    return is_stale;
}

void stale_again(Staleness *stale, const Value *inst)
{
    stale->values[inst->id].tried = 0;
}
