#include "fuzz/steer.h"

/* What is counted of each opcode: its flags, and then these. */
enum { OF_SCALARS = FLAG_COUNT, OF_VECTORS, COUNTS };

static void count(const Function *function, int sign, int counts[][COUNTS])
{
    FOR_BLOCKS (block, function)
        FOR_INSTS (inst, block) {
            counts[inst->op][inst->type->kind == TYPE_VECTOR ? OF_VECTORS : OF_SCALARS] += sign;
            for (Flags rest = inst->flags; rest; rest &= rest - 1)
                counts[inst->op][__builtin_ctz(rest)] += sign;
        }
}

static void note(Arena *arena, Steering *steering, uint64_t effect, const Function *input)
{
    void **slot = intmap_slot(arena, &steering->by_effect, effect);
    Seeds *seeds = *slot;
    if (!seeds) {
        seeds = *slot = ARENA_NEW(arena, Seeds);
        VEC_PUSH(arena, &steering->effects, seeds);
    }
    VEC_PUSH(arena, seeds, input);
}

void steering_note(Arena *arena, Steering *steering, const Case *changed)
{
    int gains[OP_COUNT][COUNTS] = {{0}};
    count(changed->pair.before, -1, gains);
    count(changed->pair.after, 1, gains);
    note(arena, steering, 0, changed->function); /* whatever else it did */
    for (unsigned op = 0; op < OP_COUNT; op++)
        for (unsigned i = 0; i < COUNTS; i++)
            if (gains[op][i] > 0 || (gains[op][i] < 0 && i >= OF_SCALARS))
                note(arena, steering, 2 * (op * COUNTS + i + 1) + (gains[op][i] > 0),
                     changed->function);
}

const Function *steering_pick(const Steering *steering, Random *random)
{
    if (!steering->effects.len)
        return NULL;
    const Seeds *seeds = steering->effects.items[random_below(random, steering->effects.len)];
    return seeds->items[random_below(random, seeds->len)];
}
