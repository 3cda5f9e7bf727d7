/* A header is the target of an edge that leads back in reverse post-order. Its loop is what reaches
 * such an edge without passing an earlier block, so the graph need not be reducible. */
#include "ir/loops.h"
#include "ir/build.h"

typedef VEC(const Block *) Blocks;

static void push_preds(Arena *arena, Blocks *pending, const Block *block, const Block *header)
{
    VEC_EACH (Block *, pred, &block->preds)
        if (block_is_reachable(*pred) && (*pred)->rank >= header->rank)
            VEC_PUSH(arena, pending, *pred);
}

/* The loops of later headers have been found, and each that is met is taken whole. `seen` is by
 * block id. For now `end` is the loop's size. */
static Loop *gather(Arena *arena, Loops *loops, const Block *header, const Block **seen)
{
    Blocks pending = {0};
    push_preds(arena, &pending, header, header);
    if (!pending.len)
        return NULL;
    Loop *loop = loops->innermost[header->id] = ARENA_NEW(arena, Loop);
    *loop = (Loop){header, .end = 1, .height = 1, .is_natural = true};
    seen[header->id] = header;
    while (pending.len) {
        const Block *block = VEC_POP(&pending);
        if (seen[block->id] == header)
            continue;
        seen[block->id] = header;
        loop->end++;
        loop->is_natural &= block_dominates(header, block);
        push_preds(arena, &pending, block, header);
        Loop *inner = loops->innermost[block->id];
        if (!inner) {
            loops->innermost[block->id] = loop;
            continue;
        }
        if (inner->header == block && inner->parent)
            inner = inner->parent;
        if (inner == loop)
            continue;
        if (inner->header != block)
            VEC_PUSH(arena, &pending, inner->header);
        else
            inner->parent = loop;
        loop->height = inner->height < loop->height ? loop->height : inner->height + 1;
    }
    return loop;
}

bool loops_find(Arena *arena, const Function *function, Loops *loops)
{
    const uint32_t count = function->ordered.len, ids = function->blocks.len;
    *loops =
        (Loops){ARENA_ARRAY(arena, const Block *, count), count, ARENA_ARRAY(arena, uint32_t, ids),
                .innermost = ARENA_ARRAY(arena, Loop *, ids)};
    const Block **seen = ARENA_ARRAY(arena, const Block *, ids);
    for (uint32_t rank = count; rank-- > 0;) {
        const Loop *loop = gather(arena, loops, function->ordered.items[rank], seen);
        if (loop && loop->height > LOOPS_MAX_NESTING)
            return false;
    }
    /* Each loop gets its room when its header is placed, and fills it by raising `end`. */
    uint32_t outside = 0;
    VEC_EACH (Block *, block, &function->ordered) {
        Loop *loop = loops->innermost[(*block)->id];
        if (loop && loop->header == *block) {
            uint32_t *next = loop->parent ? &loop->parent->end : &outside;
            loop->first = *next;
            *next += loop->end;
            loop->end = loop->first;
        }
        const uint32_t position = loop ? loop->end++ : outside++;
        loops->positions[(*block)->id] = position;
        loops->order[position] = *block;
    }
    for (uint32_t position = 0; position < count; position++)
        if (loop_at(loops, loops->order[position]))
            VEC_PUSH(arena, &loops->all, loops->innermost[loops->order[position]->id]);
    return true;
}

static void retarget(Arena *arena, Value *inst, const Block *old, Block *new)
{
    inst_set_targets(arena, inst, inst->target_count, inst->targets);
    for (unsigned i = 0; i < inst->target_count; i++)
        inst->targets[i] = inst->targets[i] == old ? new : inst->targets[i];
}

/* Puts a block on the edge in the copy, which is made first if it is NULL. */
static Function *split_edge(Arena *arena, Function *copy, const Block *start, const Block *end)
{
    copy = copy ? copy : function_clone(arena, start->function);
    Block *from = copy->blocks.items[start->id], *to = copy->blocks.items[end->id];
    Block *between = function_add_block(copy, to->name);
    Value *branch = build(between, OP_BR, type_void(copy->module->context), 0, NULL);
    inst_set_targets(arena, branch, 1, &to);
    retarget(arena, from->last, to, between);
    for (Value *phi = to->first; phi->op == OP_PHI; phi = phi->next)
        retarget(arena, phi, from, between);
    return copy;
}

static bool ends_in_test(const Block *block)
{
    return block->last->op == OP_BR && block->last->arg_count;
}

const Function *loops_with_edge_blocks(Arena *arena, const Function *function, const Loops *loops)
{
    Function *copy = NULL;
    VEC_EACH (Loop *, loop, &loops->all) {
        const Block *entry = NULL;
        unsigned entries = 0;
        VEC_EACH (Block *, pred, &(*loop)->header->preds)
            if (!loop_holds(loops, *loop, *pred))
                entry = *pred, entries++;
        if ((*loop)->parent && entries == 1 && ends_in_test(entry) &&
            entry->last->targets[0] != entry->last->targets[1])
            copy = split_edge(arena, copy, entry, (*loop)->header);
        for (uint32_t at = (*loop)->first; (*loop)->height == 1 && at < (*loop)->end; at++) {
            const Block *block = loops->order[at];
            for (unsigned i = 0; ends_in_test(block) && i < 2; i++) {
                const Block *exit = block->last->targets[i];
                if (exit->preds.len > 1 && !loop_at(loops, exit) &&
                    !loop_holds(loops, *loop, exit) && exit != block->last->targets[!i])
                    copy = split_edge(arena, copy, block, exit);
            }
        }
    }
    if (copy)
        cfg_build(copy);
    return copy ? copy : function;
}
