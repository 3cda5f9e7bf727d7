#include "apply/rewrite.h"

Value *rewrite_see(Rewrite *rewrite, Value *value)
{
    VEC_PUSH(rewrite->arena, &rewrite->seen, value);
    return value;
}

void rewrite_see_edge(Rewrite *rewrite, Block *from, Block *to)
{
    VEC_EACH (Edge, edge, &rewrite->edges)
        if (edge->from == from && edge->to == to)
            return;
    VEC_PUSH(rewrite->arena, &rewrite->edges, (Edge){from, to});
}

void rewrite_insert(Rewrite *rewrite, Value *inst)
{
    Value *place = rewrite->place;
    if (inst->op == OP_PHI)
        place = place->block->first;
    else if (place->op == OP_PHI)
        place = block_body(place->block);
    VEC_PUSH(rewrite->arena, &rewrite->additions, (Addition){inst, place});
}

void rewrite_replace(Rewrite *rewrite, Value *inst, Value *value)
{
    VEC_PUSH(rewrite->arena, &rewrite->edits, (Edit){EDIT_REPLACE, inst, value, 0});
}

void rewrite_set_operand(Rewrite *rewrite, Value *inst, unsigned index, Value *value)
{
    VEC_PUSH(rewrite->arena, &rewrite->edits, (Edit){EDIT_OPERAND, inst, value, index});
}

void rewrite_swap_targets(Rewrite *rewrite, Value *branch)
{
    VEC_PUSH(rewrite->arena, &rewrite->edits, (Edit){EDIT_SWAP, branch, NULL, 0});
}

void rewrite_erase(Rewrite *rewrite, Value *inst)
{
    VEC_PUSH(rewrite->arena, &rewrite->edits, (Edit){EDIT_ERASE, inst, NULL, 0});
}

void rewrite_drop_case(Rewrite *rewrite, unsigned index)
{
    Value *root = rewrite->root;
    VEC_PUSH(rewrite->arena, &rewrite->edits,
             (Edit){EDIT_CASE, root, value_arg(root, index), index});
}

void rewrite_reset(Rewrite *rewrite)
{
    rewrite->additions.len = rewrite->edits.len = rewrite->seen.len = rewrite->edges.len = 0;
    rewrite->sees_aliasing = rewrite->sees_birth = false;
    rewrite->place = rewrite->root;
}
