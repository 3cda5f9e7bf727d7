/* Dominators by the method of Lengauer and Tarjan, in time n log n. Nothing here recurses. */
#include "ir/cfg.h"

static void find_preds(Function *function)
{
    FOR_BLOCKS (block, function) {
        block->preds.len = 0;
        block->idom = NULL;
        block->dom_in = block->dom_out = block->rank = 0;
    }
    FOR_BLOCKS (block, function)
        for (unsigned i = 0; i < block->last->target_count; i++)
            VEC_PUSH(function->arena, &block->last->targets[i]->preds, block);
}

/* Targets are tried last first, which keeps the order close to that of the text. Those of a br go
 * by their place in the text, so that the order still holds once a rewrite has swapped them. */
static Block *target_to_try(const Value *exit, uint32_t tried)
{
    const bool is_reversed =
        exit->op == OP_BR && exit->target_count == 2 && exit->targets[0]->id > exit->targets[1]->id;
    return exit->targets[is_reversed ? tried : exit->target_count - 1 - tried];
}

/* A reachable block. These are numbered from 1, as the search first meets them; 0 is none. */
typedef struct {
    Block *block;
    uint32_t parent, semi, idom;
    uint32_t ancestor, least; /* in the forest so far; of least `semi` on the path below that */
    uint32_t bucket, next;    /* a list of those whose semidominator it is */
} Vertex;

/* Leaves each block's number in dom_out. While this runs, dom_in counts the targets tried. */
static void order_blocks(Function *function, Vertex *vertices)
{
    const uint32_t count = function->blocks.len;
    Block **slots = ARENA_ARRAY(function->arena, Block *, count);
    uint32_t depth = 0, done = count; /* the stack grows up, the finished blocks down */
    slots[depth++] = function->blocks.items[0];
    uint32_t met = slots[0]->dom_out = 1;
    vertices[1] = (Vertex){slots[0], .semi = 1, .least = 1};
    while (depth) {
        Block *block = slots[depth - 1];
        if (block->dom_in == block->last->target_count) {
            depth--;
            slots[--done] = block;
            continue;
        }
        Block *target = target_to_try(block->last, block->dom_in++);
        if (!target->dom_out) {
            target->dom_out = ++met;
            vertices[met] = (Vertex){target, block->dom_out, .semi = met, .least = met};
            slots[depth++] = target;
        }
    }
    function->ordered.items = slots + done;
    function->ordered.len = function->ordered.cap = count - done;
    for (uint32_t i = 0; i < function->ordered.len; i++)
        function->ordered.items[i]->rank = i;
}

/* The vertex of least `semi` on the path from `start` up to, but without, the root of its tree.
 * Halves that path. */
static uint32_t least_above(Vertex *v, uint32_t start)
{
    uint32_t least = start;
    for (Vertex *at = &v[start]; at->ancestor; at = &v[at->ancestor]) {
        const Vertex *above = &v[at->ancestor];
        if (above->ancestor) {
            at->least = v[above->least].semi < v[at->least].semi ? above->least : at->least;
            at->ancestor = above->ancestor;
        }
        least = v[at->least].semi < v[least].semi ? at->least : least;
    }
    return least;
}

static void find_idoms(Vertex *v, uint32_t count)
{
    for (uint32_t i = count; i > 1; i--) {
        VEC_EACH (Block *, pred, &v[i].block->preds) {
            const uint32_t semi = (*pred)->dom_out ? v[least_above(v, (*pred)->dom_out)].semi : i;
            v[i].semi = semi < v[i].semi ? semi : v[i].semi;
        }
        v[i].next = v[v[i].semi].bucket;
        v[v[i].semi].bucket = i;
        const uint32_t parent = v[i].ancestor = v[i].parent;
        for (uint32_t k; (k = v[parent].bucket); v[parent].bucket = v[k].next) {
            const uint32_t least = least_above(v, k);
            v[k].idom = v[least].semi < v[k].semi ? least : parent;
        }
    }
    for (uint32_t i = 2; i <= count; i++) {
        if (v[i].idom != v[i].semi)
            v[i].idom = v[v[i].idom].idom;
        v[i].block->idom = v[v[i].idom].block;
    }
}

/* Gives each block an interval that holds those of the blocks that it dominates. */
static void number_tree(const Function *function)
{
    Block *const *ordered = function->ordered.items;
    for (uint32_t i = 0; i < function->ordered.len; i++)
        ordered[i]->dom_in = 1; /* the size of its subtree, for now */
    for (uint32_t i = function->ordered.len; i-- > 1;)
        ordered[i]->idom->dom_in += ordered[i]->dom_in;
    ordered[0]->dom_in = ordered[0]->dom_out = 1;
    for (uint32_t i = 1; i < function->ordered.len; i++) {
        Block *block = ordered[i];
        const uint32_t size = block->dom_in;
        block->dom_in = block->dom_out = block->idom->dom_out + 1;
        block->idom->dom_out += size;
    }
}

void cfg_build(Function *function)
{
    if (!function->blocks.len)
        return;
    find_preds(function);
    Vertex *vertices = ARENA_ARRAY(function->arena, Vertex, function->blocks.len + 1);
    order_blocks(function, vertices);
    find_idoms(vertices, function->ordered.len);
    number_tree(function);
}

bool edge_dominates(const Block *from, const Block *to, const Block *block)
{
    if (!block_dominates(to, block))
        return false;
    unsigned edges = 0;
    VEC_EACH (Block *, pred, &to->preds) {
        if (*pred == from)
            edges++;
        else if (block_is_reachable(*pred) && !block_dominates(to, *pred))
            return false;
    }
    return edges == 1;
}

bool value_dominates(const Value *value, const Value *place)
{
    if (!value_is_inst(value))
        return true;
    if (value->block == place->block)
        return value->order < place->order;
    if (value->op == OP_INVOKE)
        return edge_dominates(value->block, value->targets[0], place->block);
    return block_dominates(value->block, place->block);
}
