/* Dominators by the iteration of Cooper, Harvey and Kennedy. Nothing here recurses. */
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

/* While this runs, dom_out marks visited blocks and dom_in counts the targets tried. */
static void order_blocks(Function *function)
{
    const uint32_t count = function->blocks.len;
    Block **slots = ARENA_ARRAY(function->arena, Block *, count);
    uint32_t depth = 0, done = count; /* the stack grows up, the finished blocks down */
    slots[depth++] = function->blocks.items[0];
    slots[0]->dom_out = 1;
    while (depth) {
        Block *block = slots[depth - 1];
        if (block->dom_in == block->last->target_count) {
            depth--;
            slots[--done] = block;
            continue;
        }
        Block *target = target_to_try(block->last, block->dom_in++);
        if (!target->dom_out) {
            target->dom_out = 1;
            slots[depth++] = target;
        }
    }
    function->ordered.items = slots + done;
    function->ordered.len = function->ordered.cap = count - done;
    for (uint32_t i = 0; i < function->ordered.len; i++)
        function->ordered.items[i]->rank = i;
}

static Block *common_dominator(Block *a, Block *b)
{
    while (a != b) {
        if (a->rank > b->rank)
            a = a->idom;
        else
            b = b->idom;
    }
    return a;
}

static void find_idoms(const Function *function)
{
    const Block *entry = function->blocks.items[0];
    for (bool changed = true; changed;) {
        changed = false;
        for (uint32_t i = 1; i < function->ordered.len; i++) {
            Block *block = function->ordered.items[i], *idom = NULL;
            VEC_EACH (Block *, pred, &block->preds)
                if (*pred == entry || (*pred)->idom)
                    idom = idom ? common_dominator(*pred, idom) : *pred;
            changed |= idom != block->idom;
            block->idom = idom;
        }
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
    order_blocks(function);
    find_idoms(function);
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
