/* Guesses the stretch of memory that a loop of the source fills or copies, where the target has a
 * memset or a memcpy instead. */
#include "ir/constant.h"
#include "verify/align/counter.h"
#include "verify/align/guesser.h"
#include "verify/refine/sweep.h"

enum { MAX_DEPTH = 6 };

/* How many it has. One in an innermost loop counts for less. */
static unsigned bulk_of(const Function *function, const Loops *loops)
{
    unsigned weight = 0;
    FOR_BLOCKS (block, function)
        FOR_INSTS (inst, block) {
            const Loop *loop = is_bulk(inst) ? loops->innermost[block->id] : NULL;
            weight += is_bulk(inst) ? 1 + (!loop || loop->height > 1) : 0;
        }
    return weight;
}

static Values writes_of(const Aligner *a, const Loops *loops, const Loop *loop)
{
    Values writes = {0};
    for (uint32_t at = loop->first; at < loop->end; at++)
        FOR_INSTS (inst, loops->order[at])
            if (op_has(inst->op, TRAIT_WRITES) && inst->op != OP_SCOPE_DECL &&
                inst->op != OP_ASSUME)
                VEC_PUSH(a->e->arena, &writes, inst);
    return writes;
}

static const Value *destination(const Value *write)
{
    return value_arg(write, write->op == OP_STORE);
}

/* The pointer that it copies from, or NULL. */
static const Value *origin(const Value *write)
{
    const Value *value = value_arg(write, write->op != OP_STORE);
    return write->op == OP_STORE    ? value->op == OP_LOAD ? value_arg(value, 0) : NULL
           : write->op == OP_MEMSET ? NULL
                                    : value;
}

/* The byte that it repeats, or NULL. */
static const Expr *byte_of(Guesser *g, const Value *write)
{
    const Type *byte = type_int(g->build.context, 8);
    const Value *value = value_arg(write, write->op != OP_STORE);
    if (value->type == byte)
        return guesser_restate(g, value, MAX_DEPTH);
    if (value->op == OP_CONST)
        return expr_int(&g->build, byte, (int8_t)wide_word(value->bits, 0));
    return value->op == OP_ZERO ? expr_int(&g->build, byte, 0) : NULL;
}

/* Whether it falls from trip to trip. */
static bool falls(const Guesser *g, const Expr *expr)
{
    bool does = !expr->args && counter_of(&g->a->loops[SOURCE], g->loop, expr->value).step < 0 &&
                induction_forgets(&g->a->loops[SOURCE], g->block, expr->value);
    for (unsigned i = 0; expr->args && i < expr->value->arg_count; i++)
        does |= falls(g, expr->args[i]);
    return does;
}

typedef enum { AS_IT_IS, AS_ON_ENTRY } When;

/* Without its flags, so that a lemma need not show that it is no poison. With `origin`, that takes
 * the place of each pointer, which might be undef until it is used. */
static const Expr *plainly(Builder *b, const Expr *expr, When when, const Expr *origin)
{
    if (!expr->args && origin && type_is_ptr(expr->value->type))
        return origin;
    if (!expr->args)
        return when == AS_ON_ENTRY ? expr_on_entry(b, expr->value) : expr;
    Value *inst = arena_copy(b->arena, expr->value, sizeof *inst);
    const Expr **args = ARENA_ARRAY(b->arena, const Expr *, inst->arg_count);
    for (unsigned i = 0; i < inst->arg_count; i++)
        args[i] = plainly(b, expr->args[i], when, origin);
    inst->flags = 0;
    return expr_like(b, inst, args);
}

static const Expr *moved(Builder *b, const Sweep *sweep, const Expr *start)
{
    const Expr *count = expr_value(b, sweep->count), *zero = expr_int(b, sweep->count->type, 0);
    return expr_offset(b, start, sweep->descends ? expr_binary(b, OP_SUB, zero, count) : count);
}

/* The pointer of a trip's first access moves with the count. Returns where the stretch starts. */
static const Expr *follow(Guesser *g, const Sweep *sweep, const Expr *pointer, const Expr *size)
{
    Builder *b = &g->build;
    const Expr *base = pointer;
    while (base->args && base->value->op == OP_GEP)
        base = base->args[0];
    const bool moves =
        !base->args && induction_forgets(&g->a->loops[SOURCE], g->block, base->value);
    const Expr *origin =
        moves ? NULL : expr_value(b, constant_zero(b->context, pointer->value->type));
    if (moves)
        guess(g, RELATION_BASED, NULL, base);
    guess_comparison(g, PRED_EQ, plainly(b, pointer, AS_IT_IS, origin),
                     moved(b, sweep, plainly(b, pointer, AS_ON_ENTRY, origin)));
    const Expr *start = plainly(b, pointer, AS_ON_ENTRY, NULL);
    return sweep->descends ? expr_offset(b, start, size) : start;
}

bool sweeps_is_likely(const Aligner *a, const Loop *loop, const Visit *visit)
{
    if (loop->height > 1 || intmap_get(&a->banned, (uintptr_t)loop) ||
        (visit && writes_of(a, &a->loops[TARGET], visit->loop).len))
        return false;
    const Values writes = writes_of(a, &a->loops[SOURCE], loop);
    bool are_plain = writes.len;
    VEC_EACH (const Value *, write, &writes) {
        const Value *value = (*write)->op == OP_STORE ? value_arg(*write, 0) : NULL;
        are_plain &= value ? value->op == OP_LOAD || !value_is_inst(value) ||
                                 !loop_holds(&a->loops[SOURCE], loop, value->block)
                           : is_bulk(*write);
    }
    return are_plain &&
           bulk_of(a->pair->after, &a->loops[TARGET]) > bulk_of(a->pair->before, &a->loops[SOURCE]);
}

void sweeps_guess(Guesser *g)
{
    Builder *b = &g->build;
    if (!sweeps_is_likely(g->a, g->loop, g->cut->visit))
        return;
    const Values writes = writes_of(g->a, &g->a->loops[SOURCE], g->loop);
    const Value *first = writes.items[0];
    const Type *index = type_int(b->context, g->a->e->history->address_width);
    const Expr *to = guesser_restate(g, destination(first), MAX_DEPTH);
    const Expr *from =
        origin(first) ? guesser_restate(g, origin(first), MAX_DEPTH) : byte_of(g, first);
    const Expr *size =
        first->op == OP_STORE
            ? expr_int(b, index,
                       (int64_t)layout_store_size(g->a->e->layout, value_arg(first, 0)->type))
            : expr_resize(b, OP_ZEXT, guesser_restate(g, value_arg(first, 2), MAX_DEPTH), index);
    if (!to || !from || !size)
        return;
    Sweep *sweep = g->cut->sweep = ARENA_NEW(b->arena, Sweep);
    sweep->descends = falls(g, to);
    sweep->store = writes.len == 1 && first->op == OP_STORE ? first : NULL;
    /* No other relation has a use for this constant. */
    sweep->count = constant_poison(b->context, index);
    sweep->to = follow(g, sweep, to, size);
    sweep->from = origin(first) ? follow(g, sweep, from, size) : from;
    const uint64_t bytes = size->args || size->value->op != OP_CONST ? 0 : size->value->bits.word;
    if (bytes && !(bytes & 1))
        guess_comparison(g, PRED_EQ,
                         expr_binary(b, OP_AND, expr_value(b, sweep->count),
                                     expr_int(b, index, (int64_t)(bytes & -bytes) - 1)),
                         expr_int(b, index, 0));
}

void sweeps_finish(Aligner *a, const Cut *cut, const Block *block)
{
    enum { MOST_TRIED = 3 };
    const Memory *memory = a->e->side->now.memory;
    const Touches *touches = &a->e->history->touches[TARGET];
    if (loop_holds(&a->loops[SOURCE], cut->loop, block) ||
        (memory != cut->sweep->first.memory && memory != cut->sweep->latest.memory))
        return;
    a->confidence = EFFORT_KEEN;
    const Sample start = sample_of(a, cut->sweep->cells[0]->base.bits);
    for (uint32_t i = 0, tried = 0; i < touches->len && tried < MOST_TRIED; i++) {
        const Touch *write = &touches->items[i];
        if (!write->writes || !write->inst || !is_bulk(write->inst) ||
            !(sample_of(a, write->place.address).support & start.support))
            continue;
        const bool copies = write->inst->op != OP_MEMSET && i + 1 < touches->len;
        tried += write->guard != cut->start.guard;
        if (sweep_restate(a->parts, cut->sweep, &write->place, copies ? &write[1].place : NULL,
                          write->size))
            return;
    }
}
