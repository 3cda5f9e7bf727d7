#include "verify/semantics/calls/unwind.h"

#include "verify/semantics/calls/callee.h"
#include "verify/semantics/census.h"
#include "verify/semantics/memory/global.h"
#include "verify/semantics/path.h"

static const Value *pad_of(const Value *inst)
{
    return inst->op == OP_INVOKE ? block_body(inst->targets[1]) : NULL;
}

Term unwind_passes(Encoder *e, const Call *call)
{
    const Value *pad = pad_of(call->inst);
    if (!pad || attrs_has(pad->attrs, ATTR_CATCHES_ALL))
        return term_bool(e->ts, !pad);
    const Term passes = term_apply(e->ts, "uncaught", 1, &call->state.calls, 1);
    approximate(e, WORLD_GAINS, passes, "which exceptions a landing pad catches");
    return passes;
}

/* `calls` is as in the state after the event. What is thrown may be any object that has escaped. */
static Cells exception_of(Encoder *e, const Type *type, Term calls)
{
    Terms *ts = e->ts;
    const Reach escaped = e->side->now.escaped | REACH_PUBLIC;
    const Cells cells = cells_new(e, type_scalar_count(e, type));
    for (unsigned i = 0; i < cells.len; i++) {
        const Type *scalar = type_scalar_at(e, type, i);
        const Term key[] = {calls, term_uint(ts, 16, i)};
        Cell *cell = cells.items[i] =
            cell_of_term(e, term_apply(ts, "exception", scalar_width(e, scalar), key, 2));
        if (scalar->kind == TYPE_PTR) {
            /* One term for both sides, though their pads may be shared by other events. */
            const Term object = cell->base.object =
                term_apply(ts, "exception.object", OBJECT_BITS, key, 2);
            approximate(
                e, WORLD_GAINS,
                term_and(ts, e->side->now.guard, term_not(ts, object_within(e, object, escaped))),
                "an exception that is an object which has not escaped");
            cell->reach = escaped;
        }
    }
    return cells;
}

Cells unwind_land(Encoder *e, const Value *pad)
{
    callee_check(e, pad);
    return exception_of(e, pad->type, e->side->now.calls);
}

static bool invokes(const Value *inst, const void *call)
{
    if (inst->op != OP_INVOKE)
        return false;
    const Function *a = inst_callee(inst), *b = inst_callee(call);
    return a && b ? str_equal(a->name, b->name) : a == b;
}

/* Whether the event of the target is a call that may have been an invoke. */
static bool has_lost_pad(Encoder *e, const Call *call)
{
    return call->inst->op == OP_CALL && !term_is_false(call->unwinds) &&
           census_differs(e, invokes, call->inst);
}

void unwind_resume(Encoder *e, const Value *resume, Cells exception)
{
    Terms *ts = e->ts;
    State *now = &e->side->now;
    CallVec *events = e->calls->events;
    for (unsigned i = 0, count = e->side->id == SOURCE ? events[TARGET].len : 0; i < count; i++) {
        const Call call = events[TARGET].items[i];
        const Term after = term_add(ts, call.state.calls, term_uint(ts, CALL_COUNT_BITS, 1));
        Term has_left = term_and(ts, term_eq(ts, now->calls, after), call.unwinds);
        if (term_is_false(has_left) || !has_lost_pad(e, &call))
            continue;
        /* With names, no two events have one number. */
        has_left = e->names ? has_left : term_and(ts, has_left, call.state.guard);
        Call own = call_restated(e, resume, STR("resume"));
        own.state.guard = path_narrow(e, now->guard, has_left);
        own.state.calls = after;
        own.args = exception;
        own.seen.all_of = objects_left(e, now->escaped | call.escaped, true);
        own.returns = own.unwinds = term_bool(ts, false);
        VEC_PUSH(e->arena, &events[SOURCE], own);
        own.state.memory = call.leaves;
        own.args = exception_of(e, value_arg(resume, 0)->type, after);
        VEC_PUSH(e->arena, &events[TARGET], own);
        now->guard = path_narrow(e, now->guard, term_not(ts, has_left));
    }
}

static bool never_returns(Encoder *e, const Block *start)
{
    VEC(const Block *) pending = {0};
    IntMap seen = {0};
    VEC_PUSH(e->arena, &pending, start);
    while (pending.len && encoder_step(e)) {
        const Value *last = VEC_POP(&pending)->last;
        if (last->op == OP_RET)
            return false;
        for (unsigned i = 0; i < last->target_count; i++) {
            if (!ptrmap_get(&seen, last->targets[i]))
                VEC_PUSH(e->arena, &pending, last->targets[i]);
            ptrmap_put(e->arena, &seen, last->targets[i], e);
        }
    }
    return true;
}

static bool have_same_clauses(Encoder *e, const Value *a, const Value *b)
{
    /* If both are always entered, only `cleanup` beside a clause that catches all can differ. */
    const bool both_catch_all = attrs_has(a->attrs, ATTR_CATCHES_ALL) &&
                                attrs_has(b->attrs, ATTR_CATCHES_ALL) &&
                                type_same_shape(a->type, b->type);
    bool same =
        attrs_has(a->attrs, ATTR_LANDS) && a->arg_count == b->arg_count &&
        (both_catch_all || attrs_node(a->attrs, ROW_OPAQUE) == attrs_node(b->attrs, ROW_OPAQUE));
    for (unsigned i = 0; same && i < a->arg_count; i++)
        same = constants_agree(e, value_arg(a, i), value_arg(b, i));
    return same;
}

bool unwind_alike(Encoder *e, const Call *source, const Call *target)
{
    const Value *old = pad_of(source->inst), *new = pad_of(target->inst);
    if ((!old && !new) || !source->may_throw || !target->may_throw)
        return true;
    const bool only_cleans_up = old && !old->arg_count && never_returns(e, old->block);
    const bool are_alike =
        old && new ? have_same_clauses(e, old, new) : only_cleans_up &&has_lost_pad(e, target);
    if (!are_alike)
        encoder_approximate(e, "landing pads that differ");
    return are_alike;
}
