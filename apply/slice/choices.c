/* Choices that outlive a rewrite: what a freeze gives, a NaN's payload, the sign of a zero.
 *
 * A pair lets `before` make its choices to suit itself, but these are not its own to make: the rest
 * of the program has seen them. Making each a result forces `before` to choose as `after` did,
 * unless it can escape by choosing so as to be UB. A program with that choice might only have taken
 * another branch, so a choice that bears on UB is hidden, and is an arbitrary input instead. */
#include "apply/slice/slicer.h"

/* How much of a value bears on UB. As a number, all NaNs are alike and so are both zeros. */
typedef enum { BEARS_NOT, BEARS_AS_NUMBER, BEARS_AS_BITS } Bearing;

/* Whether its result, as a number, follows from its operands as numbers. */
static bool works_on_numbers(const Value *inst)
{
    static const bool listed[OP_COUNT] = {
        [OP_FNEG] = true,   [OP_FABS] = true,   [OP_FADD] = true,  [OP_FSUB] = true,
        [OP_FMUL] = true,   [OP_FMA] = true,    [OP_SQRT] = true,  [OP_FLOOR] = true,
        [OP_CEIL] = true,   [OP_FTRUNC] = true, [OP_FPEXT] = true, [OP_FPTRUNC] = true,
        [OP_SELECT] = true,
    };
    /* An attribute such as nofpclass tells the zeros apart. */
    return listed[inst->op] && !inst->attrs && !(inst->call && inst->call->args);
}

/* What bears on UB of its operands, by way of its result. */
static Bearing bearing_through(const Value *inst, Bearing own)
{
    const bool reads_numbers = inst->op == OP_FCMP || inst->op == OP_FPTOSI ||
                               inst->op == OP_FPTOUI ||
                               (own == BEARS_AS_NUMBER && works_on_numbers(inst));
    return own == BEARS_NOT ? own : reads_numbers ? BEARS_AS_NUMBER : BEARS_AS_BITS;
}

/* The translation of a division that comes straight after the choice, or NULL. Nothing can have
 * seen the choice by then, so a choice that makes that division UB makes the program UB. */
static const Value *division_after(const Slicer *slicer, const Choice *choice)
{
    const Value *next = choice->value->block && !choice->scope->outer ? choice->value->next : NULL;
    while (next && next->op == OP_DEBUG)
        next = next->next;
    return next && op_has(next->op, TRAIT_DIVIDES) ? ptrmap_get(&slicer->made[BEFORE], next) : NULL;
}

static bool may_trap_on(const Slicer *slicer, const Value *inst, unsigned index)
{
    if (!inst_may_trap(inst) || (index == 0 && (inst->op == OP_UDIV || inst->op == OP_UREM)))
        return false;
    VEC_EACH (Choice, choice, &slicer->shared_choices)
        if (choice->made == value_arg(inst, index) && division_after(slicer, choice) == inst)
            return false;
    return true;
}

/* By the ids of the values of `before`. */
static const Bearing *find_bearings(const Slicer *slicer)
{
    const Block *block = slicer->out[BEFORE];
    Bearing *bearings = ARENA_ARRAY(slicer->arena, Bearing, block->function->value_count);
    for (const Value *inst = block->last; inst; inst = inst->prev) {
        for (unsigned i = 0; i < inst->arg_count; i++) {
            const Bearing bearing = may_trap_on(slicer, inst, i)
                                        ? BEARS_AS_BITS
                                        : bearing_through(inst, bearings[inst->id]);
            const Value *arg = value_arg(inst, i);
            if (value_is_inst(arg) && bearings[arg->id] < bearing)
                bearings[arg->id] = bearing;
        }
    }
    return bearings;
}

bool slicer_hide_choices(const Slicer *slicer)
{
    const Bearing *bearings = slicer->shared_choices.len ? find_bearings(slicer) : NULL;
    bool hid = false;
    VEC_EACH (Choice, choice, &slicer->shared_choices) {
        const Value *made = choice->made;
        const Bearing bearing = bearings[made->id];
        /* Only nsz leaves the sign of a quotient's infinity open. */
        const bool number_is_fixed =
            works_on_numbers(made) || (made->op == OP_FDIV && !(made->flags & FLAG_NSZ));
        if (bearing == BEARS_AS_BITS || (bearing == BEARS_AS_NUMBER && !number_is_fixed)) {
            ptrmap_put(slicer->arena, slicer->hidden, choice->value, choice->value);
            hid = true;
        }
    }
    return hid;
}

void slicer_share_choices(Slicer *slicer)
{
    VEC_EACH (Choice, choice, &slicer->shared_choices) {
        slicer_add_result(slicer, BEFORE, choice->made);
        slicer_add_result(slicer, AFTER,
                          slicer_translate(slicer, AFTER, choice->value, choice->scope));
    }
}
