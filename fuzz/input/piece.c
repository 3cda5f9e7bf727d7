#include "fuzz/input/piece.h"

#include "fuzz/input/edit.h"
#include "ir/build.h"
#include "ir/cfg.h"
#include "ir/constant.h"

enum { MOST_STORED = 2, MOST_CASES = 6 };

typedef struct {
    Function *piece;
    Context *context;
    IntMap values, blocks; /* from the originals */
    VEC(const Value *) taken;
} Cutter;

static bool is_plain(const Value *inst)
{
    const Function *callee = inst->op == OP_CALL ? inst_callee(inst) : NULL;
    return inst->op != OP_OPAQUE && inst->op != OP_DEBUG && inst->op != OP_SCOPE_DECL &&
           inst->op != OP_LIFETIME_START && inst->op != OP_LIFETIME_END &&
           !(callee && str_starts(callee->name, STR("llvm."))) &&
           !op_has(inst->op, TRAIT_TERMINATOR);
}

static Value *stand_in(Cutter *c, const Value *value)
{
    const bool is_literal =
        value_is_constant(value) && value->op != OP_GLOBAL && value->op != OP_CONSTEXPR;
    Value *known = is_literal ? (Value *)value : ptrmap_get(&c->values, value);
    if (!known) {
        known = function_add_arg(c->piece, value->type, STR(""));
        known->attrs = value->op == OP_ARG ? value->attrs : NULL;
        ptrmap_put(c->piece->arena, &c->values, value, known);
    }
    return known;
}

/* The operands of a phi are set later. */
static void take(Cutter *c, Block *block, const Value *inst)
{
    Arena *arena = c->piece->arena;
    Value *copy = inst->op == OP_PHI ? inst_new(arena, OP_PHI, inst->type, inst->arg_count, NULL)
                                     : inst_clone(arena, inst);
    for (unsigned i = 0; i < inst->arg_count && inst->op != OP_PHI; i++)
        if (inst->op != OP_CALL || i + 1 < inst->arg_count || !inst_callee(inst))
            inst_set_arg(copy, i, stand_in(c, value_arg(inst, i)));
    block_append(block, copy);
    ptrmap_put(arena, &c->values, inst, copy);
    VEC_PUSH(arena, &c->taken, inst);
}

static bool is_used_outside(const Cutter *c, const Value *value)
{
    FOR_USES (use, value)
        if (use->user->op != OP_DEBUG && !ptrmap_get(&c->values, use->user) &&
            !(use->user->target_count && use->user->op != OP_PHI &&
              ptrmap_get(&c->blocks, use->user->block)))
            return true;
    return false;
}

/* Ends the block, where the original goes on with `place`. */
static void leave(Cutter *c, Block *block, const Value *place)
{
    const Type *nothing = type_void(c->context);
    for (unsigned i = c->taken.len, stored = 0; i-- > 0 && stored < MOST_STORED;) {
        const Value *value = c->taken.items[i];
        if (!(value->type->width || value->type->kind == TYPE_PTR) ||
            !value_dominates(value, place) || !is_used_outside(c, value))
            continue;
        Value *out = function_add_arg(c->piece, type_ptr(c->context, 0), STR(""));
        build(block, OP_STORE, nothing, ARGS(stand_in(c, value), out));
        stored++;
    }
    build(block, OP_RET, nothing, 0, NULL);
}

static bool is_branch(const Value *inst)
{
    return inst->op == OP_BR || (inst->op == OP_SWITCH && inst->target_count <= MOST_CASES);
}

static void end_block(Cutter *c, const Block *original)
{
    Block *block = ptrmap_get(&c->blocks, original), *exit = NULL;
    const Value *last = original->last;
    if (!is_branch(last)) {
        leave(c, block, last);
        return;
    }
    Value *copy = inst_new(c->piece->arena, last->op, last->type, last->arg_count, NULL);
    inst_set_targets(c->piece->arena, copy, last->target_count, last->targets);
    for (unsigned i = 0; i < last->arg_count; i++)
        inst_set_arg(copy, i, stand_in(c, value_arg(last, i)));
    for (unsigned i = 0; i < last->target_count; i++) {
        copy->targets[i] = ptrmap_get(&c->blocks, last->targets[i]);
        if (!copy->targets[i] && !exit)
            leave(c, exit = function_add_block(c->piece, STR("")), last);
        copy->targets[i] = copy->targets[i] ? copy->targets[i] : exit;
    }
    block_append(block, copy);
}

/* One edge from outside stands for all that enter the first block. */
static void fill_phi(Cutter *c, const Value *phi, bool is_first)
{
    Value *copy = ptrmap_get(&c->values, phi);
    unsigned count = 0;
    inst_set_targets(c->piece->arena, copy, phi->target_count, phi->targets);
    for (unsigned i = 0; i < phi->arg_count; i++) {
        Block *from =
            is_branch(phi->targets[i]->last) ? ptrmap_get(&c->blocks, phi->targets[i]) : NULL;
        if (!from && !is_first)
            continue;
        is_first &= from != NULL;
        copy->targets[count] = from ? from : c->piece->blocks.items[0];
        inst_set_arg(copy, count++, stand_in(c, value_arg(phi, i)));
    }
    copy->arg_count = copy->target_count = count;
}

/* Returns the first instruction that did not fit, or else the terminator. */
static const Value *take_block(Cutter *c, const Value *inst, unsigned most)
{
    Block *block = function_add_block(c->piece, STR(""));
    ptrmap_put(c->piece->arena, &c->blocks, inst->block, block);
    for (; inst->next && c->taken.len + c->piece->blocks.len < most; inst = inst->next)
        if (is_plain(inst))
            take(c, block, inst);
    return inst;
}

static bool may_join(const Cutter *c, const Block *first, const Block *block, unsigned most)
{
    unsigned size = c->taken.len + c->piece->blocks.len + 2;
    for (const Value *inst = block->first; inst && size < most; inst = inst->next)
        size += is_plain(inst);
    bool is_reached = false;
    VEC_EACH (Block *const, pred, &block->preds)
        is_reached |= ptrmap_get(&c->blocks, *pred) && is_branch((*pred)->last);
    return is_reached && size < most && block_dominates(first, block);
}

Function *piece_cut(Arena *arena, const Value **next, unsigned most)
{
    const Block *first = (*next)->block;
    const Function *function = first->function;
    Context *context = edit_context(function);
    Cutter c = {function_new(function->module, arena, STR(""), type_void(context)),
                .context = context};
    Block *entry = function_add_block(c.piece, STR(""));
    const bool is_whole = *next == first->first;
    const Value *rest = take_block(&c, *next, most);
    Block *body = c.piece->blocks.items[1];
    inst_set_targets(arena, build(entry, OP_BR, type_void(context), 0, NULL), 1, &body);
    *next = rest->next ? rest : NULL;
    VEC(const Block *) blocks = {0};
    if (is_whole && !*next) {
        VEC_PUSH(arena, &blocks, first);
        for (unsigned i = first->rank + 1; i < function->ordered.len && i < first->rank + most; i++)
            if (may_join(&c, first, function->ordered.items[i], most))
                VEC_PUSH(arena, &blocks,
                         take_block(&c, function->ordered.items[i]->first, most)->block);
    } else {
        c.blocks = (IntMap){0};
        leave(&c, body, rest);
    }
    VEC_EACH (const Block *, block, &blocks)
        end_block(&c, *block);
    VEC_EACH (const Value *, inst, &c.taken)
        if ((*inst)->op == OP_PHI)
            fill_phi(&c, *inst, (*inst)->block == first);
    cfg_build(c.piece);
    return c.piece;
}
