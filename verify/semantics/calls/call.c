/* Calls of functions whose bodies are not looked at.
 *
 * A call that can be observed is an event. What the nth event of a run does is unknown, but is the
 * same on both sides, since the target must make the source's events in the source's order.
 * Any other call is pure: it gives what an earlier one gave if it is passed the same. */
#include "verify/semantics/calls/call.h"
#include "verify/refine/refine.h"
#include "verify/semantics/calls/callee.h"
#include "verify/semantics/calls/promise.h"
#include "verify/semantics/compute.h"
#include "verify/semantics/memory/access.h"
#include "verify/semantics/memory/difference.h"
#include "verify/semantics/memory/history.h"
#include "verify/semantics/memory/load.h"
#include "verify/semantics/memory/object.h"
#include "verify/semantics/memory/uses.h"
#include "verify/semantics/path.h"
#include "verify/semantics/region.h"

/* The objects that the callee may use in one of these ways. */
static Exposure exposure_for(Encoder *e, const Call *call, unsigned uses)
{
    const Value *inst = call->inst;
    const unsigned kinds =
        (uses & USE_READS ? DENY_OTHER_READ : 0) | (uses & USE_WRITES ? DENY_OTHER_WRITE : 0);
    const Reach all_of = ~callee_promises(inst).denied & kinds ? call->escaped | REACH_PUBLIC : 0;
    Places args = {0};
    for (unsigned i = 0, at = 0; i + inst_is_call(inst) < inst->arg_count; i++) {
        const Type *type = value_arg(inst, i)->type;
        for (unsigned k = type_scalar_count(e, type); k > 0; k--) {
            const Cell *cell = call->args.items[at++];
            if (cell->reach & ~all_of && call_arg_uses(inst, i) & uses)
                VEC_PUSH(e->arena, &args,
                         (Place){cell->base.object, NULL, cell->reach, .align = 1});
        }
    }
    return (Exposure){all_of, args.items, args.len};
}

Exposure call_sees(Encoder *e, const Call *call)
{
    return exposure_for(e, call, USE_READS | USE_WRITES);
}

/* ---- Results */

/* The operands are the call's number, the generation, and the objects that have escaped. */
static Scalar evaluate_result(Encoder *e, const Recipe *recipe, const Scalar *args, unsigned count)
{
    (void)count;
    Terms *ts = e->ts;
    const Term key[] = {args[0].bits, args[1].bits, term_uint(ts, 16, recipe->part)};
    Scalar result = {term_apply(ts, "result", scalar_width(e, recipe->type), key, 3),
                     term_apply(ts, "result.poison", 1, key, 3), NULL};
    if (recipe->type->kind == TYPE_PTR)
        result.object = object_unknown(e, term_apply(ts, "result.object", OBJECT_BITS, key, 3),
                                       args[2].bits->value.word);
    return result;
}

static Cells unknown_result(Encoder *e, const Call *call, Term number)
{
    const Type *type = call->inst->type;
    const Cells result = cells_new(e, type_scalar_count(e, type));
    for (unsigned i = 0; i < result.len; i++) {
        const Recipe recipe = {evaluate_result, .type = type_scalar_at(e, type, i), .part = i};
        const Reach reach = recipe.type->kind == TYPE_PTR ? call->escaped | REACH_PUBLIC : 0;
        Cell *const args[] = {cell_of_term(e, number), memory_generation(e),
                              cell_of_term(e, term_uint(e->ts, 64, reach))};
        result.items[i] = cell_make(e, recipe, args, COUNT_OF(args));
        result.items[i]->reach = reach;
    }
    return result;
}

/* ---- Events */

Term call_unwinds(Encoder *e, const Call *call)
{
    if (call->inst->op == OP_OPAQUE_TERMINATOR)
        return term_bool(e->ts, true);
    const uint32_t promised = callee_promises(call->inst).set | e->pair->before->attrs.set;
    return promised & ATTR_NOUNWIND || call->inst->op == OP_INVOKE
               ? term_bool(e->ts, false)
               : term_apply(e->ts, "unwinds", 1, &call->state.calls, 1);
}

/* The run goes on only if the call does not end in this way. Returns when it does. */
static Term unless(Encoder *e, const Call *call, const char *ending, bool is_promised)
{
    State *now = &e->side->now;
    const Term guard = now->guard, ends = term_apply(e->ts, ending, 1, &call->state.calls, 1);
    if (is_promised)
        encoder_ub(e, ends);
    else
        now->guard = path_narrow(e, guard, term_not(e->ts, ends));
    return is_promised ? term_bool(e->ts, false) : path_narrow(e, guard, ends);
}

static Term calls_equal(Encoder *e, const Call *a, const Call *b);

/* A call that writes nothing, made again at once, does again what it did: it returns. */
static const Call *repeated_event(Encoder *e, const Call *call, const Attrs *promises)
{
    Terms *ts = e->ts;
    if ((promises->denied & DENY_WRITES) != DENY_WRITES || !e->calls->events[e->side->id].len)
        return NULL;
    const Call *last = &VEC_LAST(&e->calls->events[e->side->id]);
    const bool follows =
        last->inst->op == OP_CALL && last->returns == call->state.guard &&
        call->state.calls == term_add(ts, last->state.calls, term_uint(ts, CALL_COUNT_BITS, 1));
    return follows && last->inst->block == call->inst->block && calls_may_meet(last, call) &&
                   term_is_true(calls_equal(e, last, call))
               ? last
               : NULL;
}

static void run_event(Encoder *e, Call *call, const Attrs *promises)
{
    Terms *ts = e->ts;
    Side *side = e->side;
    State *now = &side->now;
    const Call *repeated = repeated_event(e, call, promises);
    if (e->watcher && !repeated)
        call->state.calls = now->calls = e->watcher->number(e->watcher, call);
    call->result = repeated ? repeated->result : unknown_result(e, call, now->calls);
    if (repeated)
        return;
    Exposure written = exposure_for(e, call, USE_WRITES);
    /* The heap's own records are inaccessible memory. */
    const bool frees =
        !(promises->set & ATTR_NOFREE) && !(promises->denied & DENY_INACCESSIBLE_WRITE);
    if (written.all_of || written.arg_count || frees)
        now->memory = memory_clobber(e, now->memory, now->calls, written, call->escaped, frees);
    const Function *callee = call_callee(call->inst);
    e->calls->has_quiet_event |=
        (promises->denied && !(promises->set & ATTR_NORETURN)) || (callee && callee->blocks.len);
    now->calls = term_add(ts, now->calls, term_uint(ts, CALL_COUNT_BITS, 1));

    const uint32_t own = side->function->attrs.set;
    const bool catches = call->inst->op == OP_INVOKE;
    unless(e, call, "halts", (promises->set | own) & ATTR_WILLRETURN);
    e->calls->unwinding =
        unless(e, call, "unwinds", (promises->set | (catches ? 0 : own)) & ATTR_NOUNWIND);
    call->returns = now->guard;
    VEC_PUSH(e->arena, &e->calls->events[side->id], *call);
    e->too_large |= e->calls->events[side->id].len >= 1U << (CALL_COUNT_BITS - 1);
}

/* ---- Pure calls */

/* Whether two calls of one side are passed the very same. */
static Term calls_equal(Encoder *e, const Call *a, const Call *b)
{
    Terms *ts = e->ts;
    if (!call_may_replace(e, a, b) || !call_may_replace(e, b, a))
        return term_bool(ts, false);
    Term equal = term_bool(ts, true);
    for (unsigned i = 0; i < a->args.len; i++) {
        const Cell *x = a->args.items[i], *y = b->args.items[i];
        if (cell_same(x, y))
            continue;
        Term same = term_and(ts, term_eq(ts, x->base.bits, y->base.bits),
                             term_eq(ts, x->base.poison, y->base.poison));
        if (x->base.object)
            same = term_and(ts, same, term_eq(ts, x->base.object, y->base.object));
        equal = term_and(ts, equal, same);
        if (!term_is_false(equal) && (cell_varies(x) || cell_varies(y))) {
            encoder_approximate(e, "two calls of a pure function on values that may be undef");
            return term_bool(ts, false);
        }
    }
    const Exposure seen = call_sees(e, a);
    Places places = {0};
    if ((seen.all_of || seen.arg_count) && !term_is_false(equal))
        memory_differences(e, a->state.memory, b->state.memory, &seen, &places);
    if (places.len)
        encoder_approximate(e, "two calls of a function that only reads, with writes between");
    return places.len ? term_bool(ts, false) : equal;
}

static void repeat_if(Encoder *e, Call *call, const Call *earlier, Term condition)
{
    Terms *ts = e->ts;
    const unsigned reads = ~callee_promises(call->inst).denied & DENY_READS;
    if ((e->history->frees ? reads : reads & ~DENY_ARG_READ) &&
        call->state.calls != earlier->state.calls) {
        encoder_approximate(e, "what a function that only reads sees of other calls");
        condition = term_and(ts, condition, term_eq(ts, call->state.calls, earlier->state.calls));
    }
    if (term_is_false(condition))
        return;
    call->result = cells_merge(e, condition, earlier->result, call->result);
    call->traps = term_ite(ts, condition, earlier->traps, call->traps);
}

/* The target's module cannot give itself leave to add a call. */
static bool is_speculatable(const Encoder *e, const Call *call, const Attrs *promises)
{
    const Global *declared = module_find_global(e->pair->before->module, call->name);
    return promises->set & ATTR_SPECULATABLE &&
           (!declared || !declared->function || declared->function->attrs.set & ATTR_SPECULATABLE);
}

/* The source's call may do what any of the target's does that refines it. One that is sure to is
 * the best to follow, and then the earliest. */
static void follow_target(Encoder *e, Call *call)
{
    const CallVec *target = &e->calls->pure[TARGET];
    Term *refines = ARENA_ARRAY(e->arena, Term, target->len);
    for (unsigned sure = 0; sure < 2; sure++) {
        for (unsigned i = target->len; i-- > 0 && encoder_step(e);) {
            const Call *other = &target->items[i];
            refines[i] = sure ? refines[i] : call_refines(e, call, other);
            if (term_is_true(refines[i]) == sure)
                repeat_if(e, call, other, term_and(e->ts, other->state.guard, refines[i]));
        }
    }
}

static void run_pure(Encoder *e, Call *call, const Attrs *promises)
{
    Side *side = e->side;
    const unsigned serial = 2 * e->calls->pure[side->id].len + side->id;
    const Term number = term_uint(e->ts, CALL_COUNT_BITS + 8, serial);
    call->result = unknown_result(e, call, number);
    call->traps =
        is_speculatable(e, call, promises) ? term_bool(e->ts, false) : term_var(e->ts, 1, "traps");
    VEC_EACH (Call, earlier, &e->calls->pure[side->id])
        if (encoder_step(e) && calls_may_meet(earlier, call))
            repeat_if(e, call, earlier, calls_equal(e, earlier, call));
    if (side->id == SOURCE)
        follow_target(e, call);
    encoder_ub(e, call->traps);
    VEC_PUSH(e->arena, &e->calls->pure[side->id], *call);
}

/* ---- Any call */

/* What runs depends on the address alone. */
static Cells called_address(Encoder *e, const Type *type, Cell *pointer)
{
    const Scalar value = cell_require(e, pointer);
    const Cells cells = cells_new(e, 1);
    const KnownObject *known = object_known(e, value.object);
    const bool is_function = known && known->global && !known->global->may_be_null;
    if (!is_function && !null_is_valid(e, type))
        encoder_ub(e, term_is_zero(e->ts, pointer_address(e, type, value.bits)));
    if (!known && pointer->reach && value.bits->op == TERM_ITE)
        encoder_approximate(e, "which function an indirect call reaches");
    cells.items[0] = cell_fixed(e, (Scalar){value.bits, term_bool(e->ts, false), object_none(e)});
    return cells;
}

/* Returns the operand that is `returned`, if there is one. */
static Cells pass_arguments(Encoder *e, Call *call, const Function *callee)
{
    const Value *inst = call->inst;
    VEC(Cell *) all = {0};
    Cells returned = {0};
    for (unsigned i = 0; i < inst->arg_count && !encoder_failed(e); i++) {
        const Type *type = value_arg(inst, i)->type;
        const Attrs promises = call_arg_promises(inst, i);
        Cells cells =
            attrs_apply(e, value_cells(e, value_arg(inst, i)), type, inst_arg_attrs(inst, i));
        if (callee && i < callee->args.len && !encoder_failed(e))
            cells = attrs_apply(e, cells, type, callee->args.items[i]->attrs);
        if (encoder_failed(e))
            break;
        if (promises.set & ATTR_RETURNED && type == inst->type)
            returned = cells;
        if (promises.byval && layout_is_sized(e->layout, promises.byval)) {
            encoder_approximate(e, "the copy that byval makes");
            access_require(e, type, cells.items[0], layout_store_size(e->layout, promises.byval),
                           false);
        }
        if (i + 1 == inst->arg_count && inst_is_call(inst))
            cells = called_address(e, type, cells.items[0]);
        for (unsigned k = 0; k < cells.len; k++) {
            VEC_PUSH(e->arena, &all, cells.items[k]);
            if (cells.items[k]->reach && call_arg_uses(inst, i) & USE_CAPTURES)
                e->side->now.escaped |= cells.items[k]->reach;
        }
    }
    call->args = (Cells){all.items, all.len};
    call->escaped = e->side->now.escaped & ~REACH_PUBLIC;
    return returned;
}

Cells call_run(Encoder *e, const Value *inst)
{
    Cells known;
    if (callee_run_known(e, inst, &known))
        return known;
    const Function *callee = call_callee(inst);
    const Attrs promises = callee_promises(inst);
    Call call = {inst, callee_check(e, inst), e->side->now, .instance = tags_declared(e),
                 .returns = term_bool(e->ts, true)};
    e->calls->unwinding = term_bool(e->ts, false);
    const Cells returned = pass_arguments(e, &call, callee);
    if (encoder_failed(e))
        return (Cells){0};

    const uint32_t returns = ATTR_WILLRETURN | ATTR_NOUNWIND;
    const bool is_pure =
        (promises.set & returns) == returns && (promises.denied & DENY_WRITES) == DENY_WRITES;
    (is_pure ? run_pure : run_event)(e, &call, &promises);
    if (!encoder_failed(e))
        callee_assume_allocated(e, &call);
    if (promises.set & ATTR_NORETURN)
        encoder_ub(e, term_bool(e->ts, true));
    const Cells result = compute_flags(e, inst, returned.len ? returned : call.result);
    return callee ? attrs_apply(e, result, inst->type, &callee->result_attrs) : result;
}
