#include "verify/align/counter.h"

#include <stdlib.h>

#include "verify/align/aligner.h"

enum { MAX_CHAIN = 80, MAX_STEP = 1 << 24, MAX_TRIPS = 128 };

const Value *counter_next(const Loops *loops, const Loop *loop, const Value *phi)
{
    const Value *next = NULL;
    for (unsigned i = 0; phi->op == OP_PHI && phi->block == loop->header && i < phi->arg_count;
         i++) {
        if (!loop_holds(loops, loop, phi->targets[i]))
            continue;
        if (next && next != value_arg(phi, i))
            return NULL;
        next = value_arg(phi, i);
    }
    while (next && next != phi && next->op == OP_PHI && next->arg_count == 1)
        next = value_arg(next, 0);
    return next;
}

static bool small_constant(const Value *value, int64_t *number)
{
    if (value->op != OP_CONST || value->bits.width > 64)
        return false;
    const unsigned spare = 64 - value->bits.width;
    *number = (int64_t)(value->bits.word << spare) >> spare;
    return *number > -MAX_STEP && *number < MAX_STEP;
}

/* Whether the value is its first operand and a constant. */
static bool adds_constant(const Value *value, int64_t *amount)
{
    const Op op = value->op;
    if (value->arg_count != 2 || !small_constant(value_arg(value, 1), amount))
        return false;
    const Layout *layout = &value->block->function->module->layout;
    if (op == OP_GEP && layout_is_sized(layout, value->pointee))
        *amount *= (int64_t)(layout_alloc_size(layout, value->pointee) % MAX_STEP);
    *amount = op == OP_SUB ? -*amount : *amount;
    return op == OP_ADD || op == OP_SUB || op == OP_GEP || (op == OP_OR && value->flags);
}

Counter counter_of(const Loops *loops, const Loop *loop, const Value *value)
{
    int64_t step = 0, amount;
    while (value_is_inst(value) && value->op != OP_PHI && adds_constant(value, &amount))
        value = value_arg(value, 0);
    const Value *next = counter_next(loops, loop, value);
    const Value *stride =
        next && next->op == OP_ADD ? value_arg(next, value_arg(next, 0) == value) : NULL;
    if (stride && value_arg(next, value_arg(next, 0) != value) == value &&
        !value_is_constant(stride) &&
        !(value_is_inst(stride) && loop_holds(loops, loop, stride->block)))
        return (Counter){0, stride};
    for (unsigned i = 0; next && next != value && value_is_inst(next) && i < MAX_CHAIN; i++) {
        if (adds_constant(next, &amount))
            step += amount;
        else if (next->op != OP_PHI || next->arg_count != 1)
            break;
        next = value_arg(next, 0);
    }
    return (Counter){next == value ? step : 0, NULL};
}

/* How many scalars a trip loads, stores or computes with other than addresses, and its calls. */
static unsigned work_of(const Loops *loops, const Loop *loop)
{
    unsigned accesses = 0, others = 0;
    for (uint32_t at = loop->first; at < loop->end; at++) {
        FOR_INSTS (inst, loops->order[at]) {
            const Type *type = inst->op == OP_STORE ? value_arg(inst, 0)->type : inst->type;
            if (inst->op == OP_STORE || inst_is_call(inst))
                accesses += type_lanes(type);
            else if (inst->op != OP_PHI && inst->op != OP_DEBUG)
                others += type_lanes(type);
        }
    }
    return accesses ? 64 * accesses : others;
}

/* Of the ratios between the steps of their counters, the nearest to that between their sizes. */
unsigned relations_trips(const Aligner *a, const Loop *source, const Loop *target)
{
    const double size =
        (work_of(&a->loops[TARGET], target) + 0.5) / (work_of(&a->loops[SOURCE], source) + 0.5);
    unsigned best = 1;
    double best_error = size > 1 ? size : 1 / size;
    bool has_ratio = false;
    for (const Value *x = source->header->first; x->op == OP_PHI; x = x->next) {
        for (const Value *y = target->header->first; y->op == OP_PHI; y = y->next) {
            const int64_t p = counter_of(&a->loops[SOURCE], source, x).step;
            const int64_t q = counter_of(&a->loops[TARGET], target, y).step;
            const int64_t ratio = p && q % p == 0 ? llabs(q / p) : 0;
            if (!ratio || ratio > MAX_TRIPS)
                continue;
            const double error = size > (double)ratio ? size / (double)ratio : (double)ratio / size;
            if (error < best_error || (!has_ratio && size > 1.5))
                best = (unsigned)ratio, best_error = error;
            has_ratio = true;
        }
    }
    const unsigned rounded = (unsigned)(size + 0.5);
    return has_ratio || size < 1.9 || rounded > MAX_TRIPS ? best : rounded;
}
