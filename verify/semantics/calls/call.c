/* Calls of functions whose bodies are not looked at.
 *
 * A call that can be observed is an event. What the nth event of a run does is unknown, but is the
 * same on both sides, since the target must make the source's events in the source's order.
 * Any other call is pure. Two of those may differ though they are passed the same, but the source
 * may always give what the target gave, or what it gave before. */
#include "verify/semantics/calls/call.h"
#include "verify/semantics/calls/callee.h"
#include "verify/semantics/calls/heap.h"
#include "verify/semantics/calls/keeping.h"
#include "verify/semantics/calls/library.h"
#include "verify/semantics/calls/promise.h"
#include "verify/semantics/calls/unwind.h"
#include "verify/semantics/choices.h"
#include "verify/semantics/compute.h"
#include "verify/semantics/memory/access.h"
#include "verify/semantics/memory/atomic.h"
#include "verify/semantics/memory/difference.h"
#include "verify/semantics/memory/history.h"
#include "verify/semantics/memory/lifetime.h"
#include "verify/semantics/memory/load.h"
#include "verify/semantics/memory/object.h"
#include "verify/semantics/memory/pointer.h"
#include "verify/semantics/memory/uses.h"
#include "verify/semantics/names.h"
#include "verify/semantics/path.h"
#include "verify/semantics/region.h"
#include "verify/semantics/tie.h"

/* The objects that the callee may use in one of these ways. */
static Exposure exposure_for(Encoder *e, const Call *call, unsigned uses)
{
    const Value *inst = call->inst;
    const unsigned kinds =
        (uses & USE_READS ? DENY_ARG_READ : 0) | (uses & USE_WRITES ? DENY_ARG_WRITE : 0);
    const unsigned allowed = ~call_denied_by_place(inst);
    /* errno is none of the function's own objects. */
    const Reach all_of = allowed >> 2 * PLACE_OTHER & kinds   ? call->escaped | REACH_PUBLIC
                         : allowed >> 2 * PLACE_ERRNO & kinds ? REACH_PUBLIC
                                                              : 0;
    Places args = {0};
    for (unsigned i = 0, at = 0; i + inst_is_call(inst) < inst->arg_count; i++) {
        const Type *type = value_arg(inst, i)->type;
        for (unsigned k = type_scalar_count(e, type); k > 0; k--) {
            const Cell *cell = call->args.items[at++];
            if (cell->reach & ~all_of && call_arg_uses(inst, i) & uses &&
                (uses == USE_WRITES || !call_frees(inst, i)))
                VEC_PUSH(e->arena, &args,
                         (Place){cell->base.object, .reach = cell->reach, .align = 1});
        }
    }
    return (Exposure){all_of, args.items, .arg_count = args.len};
}

Exposure call_sees(Encoder *e, const Call *call)
{
    (void)e;
    return call->seen;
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

static Cells unknown_result(Encoder *e, const Call *call, const Type *type, Term number)
{
    const Cells result = cells_new(e, type_scalar_count(e, type));
    Cell *generation = memory_generation(e);
    if (result.len > 1 && !attrs_has(call->inst->attrs, ATTR_LANDS) && tie_is_needed(e, false))
        generation = tie_generation(e, generation);
    for (unsigned i = 0; i < result.len; i++) {
        const Recipe recipe = {evaluate_result, .type = type_scalar_at(e, type, i), .part = i};
        const Reach reach = recipe.type->kind == TYPE_PTR ? call->escaped | REACH_PUBLIC : 0;
        Cell *const args[] = {cell_of_term(e, number), generation,
                              cell_of_term(e, term_uint(e->ts, 64, reach))};
        result.items[i] = cell_make(e, recipe, args, COUNT_OF(args));
        result.items[i]->reach = reach;
    }
    return result;
}

/* ---- Events */

Term call_unwinds(Encoder *e, const Call *call)
{
    return call->inst->op == OP_OPAQUE_TERMINATOR ? term_bool(e->ts, true) : call->unwinds;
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

Call call_restated(Encoder *e, const Value *inst, Str name)
{
    const State *now = &e->side->now;
    return (Call){inst,
                  name,
                  *now,
                  .escaped = now->escaped & ~REACH_PUBLIC,
                  .instance = tags_declared(e),
                  .is_restated = true};
}

void call_begin(Encoder *e, Call *call, const Type *result)
{
    if (e->watcher)
        call->state.calls = e->side->now.calls = e->watcher->number(e->watcher, call);
    call->result = unknown_result(e, call, result, call->state.calls);
}

void call_end(Encoder *e, Call *call, Effects effects)
{
    Terms *ts = e->ts;
    State *now = &e->side->now;
    const uint32_t own = e->side->function->attrs.set;
    now->memory =
        memory_clobber(e, now->memory, now->calls, effects.written, call->escaped, effects.frees);
    now->calls = term_add(ts, now->calls, term_uint(ts, CALL_COUNT_BITS, 1));
    unless(e, call, "halts", (effects.promised | own) & ATTR_WILLRETURN);

    const Term throws = term_apply(ts, "unwinds", 1, &call->state.calls, 1),
               passes = unwind_passes(e, call);
    const bool may_throw =
        !(effects.promised & ATTR_NOUNWIND) && !(own & ATTR_NOUNWIND && term_is_true(passes));
    const bool may_leave = may_throw && !(e->pair->before->attrs.set & ATTR_NOUNWIND);
    call->unwinds = may_leave ? term_and(ts, throws, passes) : term_bool(ts, false);
    if (may_throw && own & ATTR_NOUNWIND)
        encoder_ub(e, term_and(ts, throws, passes));
    const Term thrown = unless(e, call, "unwinds", !may_throw);
    const bool all_land =
        own & ATTR_NOUNWIND || call->inst->op != OP_INVOKE || term_is_false(passes);
    e->calls->unwinding = all_land ? thrown : path_narrow(e, thrown, term_not(ts, passes));
    call->returns = now->guard;
    call->may_throw = may_throw;
    call->leaves = now->memory;
    CallVec *events = &e->calls->events[e->side->id];
    VEC_PUSH(e->arena, events, *call);
    e->too_large |= events->len >= 1U << (CALL_COUNT_BITS - 1);
}

static Frees frees_of(const Call *call, const Attrs *promises)
{
    const unsigned denied = call_denied_by_place(call->inst);
    for (unsigned i = 0; i + 1 < call->inst->arg_count; i++)
        if (call_frees(call->inst, i) && denied & DENY_OTHER_WRITE)
            return FREES_GIVEN;
    /* The heap's own records are inaccessible memory, yet LLVM lets a callee free what it writes.
     */
    if (!(promises->set & ATTR_NOFREE) && !(denied & DENY_INACCESSIBLE_WRITE))
        return FREES_REACHED;
    if (denied & DENY_OTHER_WRITE && denied & DENY_ARG_WRITE)
        return FREES_NONE;
    if (!(promises->set & ATTR_NOFREE))
        return denied & DENY_OTHER_WRITE ? FREES_GIVEN : FREES_REACHED;
    if (!(promises->set & ATTR_NOSYNC))
        return FREES_BY_OTHERS;
    return denied & (DENY_OTHER_WRITE | DENY_INACCESSIBLE_WRITE) ? FREES_NONE : FREES_NONE_BUT_MAPS;
}

/* Whether it may be legal to drop the event, or to move it past another. */
static bool is_quiet(Encoder *e, const Call *call, const Attrs *promises)
{
    const Function *callee = call_callee(call->inst);
    if (callee && callee->blocks.len)
        return true;
    if (!promises->denied || promises->set & ATTR_NORETURN)
        return false;
    bool shows =
        !(promises->set & ATTR_WILLRETURN) || !(promises->denied & DENY_INACCESSIBLE_WRITE);
    for (unsigned i = 0; i < call->seen.arg_count; i++)
        shows |= !term_is_const(call->seen.args[i].object);
    return !shows || e->calls->events[e->side->id].len;
}

static void run_event(Encoder *e, Call *call, const Attrs *promises)
{
    if (term_is_false(call->state.guard) && call->inst->op == OP_OPAQUE_TERMINATOR)
        return;
    call_begin(e, call, call->inst->type);
    /* The first may be quiet beside a second. */
    const CallVec *events = &e->calls->events[e->side->id];
    e->calls->has_quiet_event |=
        is_quiet(e, call, promises) ||
        (events->len == 1 &&
         is_quiet(e, events->items,
                  &(Attrs){.denied = callee_promises(events->items->inst).denied}));
    call_end(e, call,
             (Effects){exposure_for(e, call, USE_WRITES), frees_of(call, promises), promises->set});
}

/* A call that writes nothing, made again at once, may do again what it did: it returns. If it
 * did otherwise, the first might have too. That must look the same, so no write, landing pad or
 * promise may tell the two apart. */
static const Call *repeated_event(Encoder *e, const Call *call, const Attrs *promises)
{
    Terms *ts = e->ts;
    const CallVec *events = &e->calls->events[e->side->id];
    if ((promises->denied & DENY_WRITES) != DENY_WRITES || !events->len)
        return NULL;
    const Call *last = &VEC_LAST(events);
    const bool follows =
        (promises->set & ATTR_NOUNWIND || last->leaves == call->state.memory) &&
        last->inst->op == OP_CALL && call->inst->op == OP_CALL &&
        !(promises->set & ~callee_promises(last->inst).set) && last->returns == call->state.guard &&
        call->state.calls == term_add(ts, last->state.calls, term_uint(ts, CALL_COUNT_BITS, 1));
    return follows && last->inst->block == call->inst->block && calls_may_meet(last, call) &&
                   term_is_true(calls_equal(e, last, call))
               ? last
               : NULL;
}

/* ---- Pure calls */

/* Whether two calls of one side are passed the very same. */
static Term calls_equal(Encoder *e, const Call *a, const Call *b)
{
    Terms *ts = e->ts;
    if (!call_matches(e, a, b) || !call_matches(e, b, a))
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
    const Exposure seen = a->seen;
    Places places = {0};
    if ((seen.all_of || seen.arg_count) && !term_is_false(equal))
        memory_differences(e, a->state.memory, b->state.memory, &seen, &places);
    if (places.len)
        encoder_approximate(e, "two calls of a function that only reads, with writes between");
    return places.len ? term_bool(ts, false) : equal;
}

/* Narrows a condition to when no event between the two calls can matter to them. */
static Term is_undisturbed(Encoder *e, const Call *call, const Call *earlier, Term condition)
{
    const unsigned reads = ~callee_promises(call->inst).denied & DENY_READS;
    bool is_alone = !(reads & ~DENY_ARG_READ);
    for (unsigned i = 0; is_alone && e->history->frees && i < call->seen.arg_count; i++) {
        const Place place = call->seen.args[i];
        is_alone = memory_is_alive(e, call->state.memory, place, false) ==
                   memory_is_alive(e, earlier->state.memory, place, false);
    }
    if (is_alone || call->state.calls == earlier->state.calls)
        return condition;
    approximate(e, SOURCE_LOSES, NULL, "what a function that only reads sees of other calls");
    return term_and(e->ts, condition, term_eq(e->ts, call->state.calls, earlier->state.calls));
}

static void repeat_if(Encoder *e, Call *call, const Call *earlier, Term condition)
{
    if (term_is_false(condition))
        return;
    call->traps = term_ite(e->ts, condition,
                           earlier->traps ? earlier->traps : term_bool(e->ts, false), call->traps);
    if (e->side->id == SOURCE) {
        call->result = cells_merge(e, condition, earlier->result, call->result);
        return;
    }
    Term differ = term_bool(e->ts, false);
    for (unsigned i = 0; i < call->result.len; i++) {
        const Scalar a = earlier->result.items[i]->base, b = call->result.items[i]->base;
        differ = term_or(
            e->ts, differ,
            term_or(e->ts, term_ne(e->ts, a.bits, b.bits), term_ne(e->ts, a.poison, b.poison)));
        if (a.object)
            differ = term_or(e->ts, differ, term_ne(e->ts, a.object, b.object));
    }
    approximate(e, WORLD_GAINS, term_and(e->ts, condition, differ),
                "whether a pure function gives the same each time");
}

/* The target's module cannot give itself leave to add a call, nor to promise more of it. */
static bool is_speculatable(Encoder *e, const Call *call, const Attrs *promises)
{
    const Global *declared = module_find_global(e->pair->before->module, call->name);
    const Value *inst = call->inst;
    const uint32_t granted = declared && declared->function ? declared->function->attrs.set
                             : call->name.len ? library_promises(inst, inst->arg_count + 1).set
                                              : promises->set;
    if (!(promises->set & granted & ATTR_SPECULATABLE) || e->side->id == SOURCE)
        return promises->set & granted & ATTR_SPECULATABLE;
    Reach seen = call->seen.all_of;
    for (unsigned i = 0; i < call->seen.arg_count; i++)
        seen |= call->seen.args[i].reach;
    const bool is = call_is_as_declared(inst, declared ? declared->function : NULL) &&
                    !(inst->flags & FLAG_TAIL && seen & objects_on_stack(e)) &&
                    !(seen && objects_of_noalias(e));
    if (!is)
        encoder_approximate(e, "what a speculated call promises beyond its declaration");
    return is;
}

/* The source's call may do what any of the target's does that refines it. One that is sure to is
 * the best to follow, then one that is not followed yet, and then the earliest. */
static void follow_target(Encoder *e, Call *call)
{
    enum { IS_FREE = 1, IS_SURE = 2, IS_BESIDE = 4, RANKS = 8 };
    const CallVec *target = &e->calls->pure[TARGET];
    Term *refines = ARENA_ARRAY(e->arena, Term, target->len);
    Call *best = NULL;
    for (unsigned rank = 0; rank < RANKS; rank++) {
        for (unsigned i = target->len; i-- > 0 && !encoder_failed(e);) {
            Call *other = &target->items[i];
            if (!rank && encoder_step(e) &&
                (!other->result.len || names_allow(e, other->result.items[0])))
                refines[i] = e->call_refines(e, call, other);
            if (!refines[i] || term_is_false(refines[i]))
                continue;
            const bool is_sure = term_is_true(refines[i]);
            if (rank != (is_sure ? IS_SURE : 0U) + (other->is_followed ? 0 : IS_FREE) +
                            (is_sure && other->state.guard == call->state.guard ? IS_BESIDE : 0))
                continue;
            repeat_if(
                e, call, other,
                is_undisturbed(e, call, other, term_and(e->ts, other->state.guard, refines[i])));
            best = other;
        }
    }
    if (best)
        best->is_followed = true;
}

/* In a proof by parts, the source's call follows the target's only in the runs that make it. */
static Term may_repeat(Encoder *e, const Call *call, const Call *earlier)
{
    const Term equal = calls_equal(e, earlier, call);
    if (!e->lemmas || e->side->id != SOURCE)
        return equal;
    const Path *made = path_of(e, earlier->state.guard);
    return path_common(made, path_of(e, call->state.guard)) == made
               ? equal
               : term_and(e->ts, equal, earlier->state.guard);
}

static void run_pure(Encoder *e, Call *call, const Attrs *promises, const Call *repeated)
{
    Side *side = e->side;
    const unsigned serial = 2 * e->calls->pure[side->id].len + side->id;
    const Term number = term_uint(e->ts, CALL_COUNT_BITS + 8, serial);
    call->result = unknown_result(e, call, call->inst->type, number);
    call->traps =
        is_speculatable(e, call, promises) ? term_bool(e->ts, false) : term_var(e->ts, 1, "traps");
    VEC_EACH (Call, earlier, &e->calls->pure[side->id])
        if (encoder_step(e) && calls_may_meet(earlier, call))
            repeat_if(e, call, earlier,
                      is_undisturbed(e, call, earlier, may_repeat(e, call, earlier)));
    if (repeated)
        repeat_if(e, call, repeated, term_bool(e->ts, true));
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

static bool is_assembly(const Value *inst)
{
    return inst->call && attrs_find(&inst->call->function, ROW_ASSEMBLY);
}

/* A call through a pointer that is plainly a function's address is a call of that function. */
static const Value *made_direct(Encoder *e, const Value *inst)
{
    const unsigned last = inst->arg_count - 1;
    if (!inst_is_call(inst) || value_is_constant(value_arg(inst, last)))
        return inst;
    const Cell *pointer = value_cells(e, value_arg(inst, last)).items[0];
    const KnownObject *known = object_known(e, pointer->base.object);
    if (!known || !known->global || known->base != pointer->base.bits || cell_varies(pointer) ||
        !term_is_false(pointer->base.poison))
        return inst;
    const Global *own = module_find_global(e->side->function->module, known->global->name);
    if (!own || !own->function || own->address->type != value_arg(inst, last)->type)
        return inst;
    Value *direct = arena_copy(e->arena, inst, sizeof *inst);
    direct->args = arena_copy(e->arena, inst->args, inst->arg_count * sizeof *inst->args);
    direct->args[last].value = own->address;
    return call_callee(direct) && call_passes_as_declared(direct) ? direct : inst;
}

/* What a call and its callee say in one place, in the order in which the value meets them. */
static Cells apply_both(Encoder *e, Cells cells, const Type *type, const Attrs *first,
                        const Attrs *second)
{
    cells = attrs_apply(e, cells, type, first);
    cells = encoder_failed(e) ? cells : attrs_apply(e, cells, type, second);
    for (unsigned i = 0; attrs_may_join(first, second) && !encoder_failed(e) && i < cells.len; i++)
        keeping_leaves_domain(e, "noundef, between a call and its callee",
                              cells.items[i]->base.poison);
    return cells;
}

Cells *call_operands(Encoder *e, const Value *inst)
{
    const Function *callee = call_callee(inst);
    Cells *operands = ARENA_ARRAY(e->arena, Cells, inst->arg_count);
    const unsigned vouched = e->objects->vouched.len;
    for (unsigned i = 0; i + is_assembly(inst) < inst->arg_count && !encoder_failed(e); i++) {
        const Value *arg = value_arg(inst, i);
        operands[i] =
            apply_both(e, tie_use(e, value_cells(e, arg)), arg->type, inst_arg_attrs(inst, i),
                       callee && i < callee->args.len ? callee->args.items[i]->attrs : NULL);
    }
    /* What is dereferenceable for a callee is so for that call alone. */
    e->objects->vouched.len = vouched;
    return operands;
}

typedef VEC(Cell *) CellVec;

/* The callee gets a copy, so what matters is the bytes, singly, in pairs and as one value. */
static Cells pass_copy(Encoder *e, const Value *inst, unsigned index, Cells pointer, CellVec *bytes)
{
    enum { MAX_COPIED = 64 };
    const Attrs promises = call_arg_promises(inst, index);
    const Type *type = value_arg(inst, index)->type;
    if (!layout_is_sized(e->layout, promises.byval) || type->kind != TYPE_PTR)
        return pointer;
    const uint64_t size = layout_alloc_size(e->layout, promises.byval);
    const Term readable = term_uint(e->ts, 64, layout_store_size(e->layout, promises.byval));
    const bool is_listed = size <= MAX_COPIED;
    const Through through = {NULL, type, pointer.items[0], 0, is_listed ? promises.align : 1};
    const Place place = access_check(e, through, access_size(e, type, readable), false);
    if (!is_listed) {
        encoder_approximate(e, "the copy that byval makes");
        return pointer;
    }
    for (unsigned i = 0; i < size; i++) {
        VEC_PUSH(e->arena, bytes, memory_probe(e, e->side->now.memory, place_after(e, place, i)));
        VEC_PUSH(e->arena, bytes,
                 memory_probe_kind(e, e->side->now.memory, place_after(e, place, i)));
    }
    Context *context = inst->block->function->module->context;
    for (unsigned i = 0; i + 1 < size; i++)
        VEC_PUSH(
            e->arena, bytes,
            memory_load(e, e->side->now.memory, place_after(e, place, i), type_int(context, 16)));
    if (size > 2)
        VEC_PUSH(e->arena, bytes,
                 memory_load(e, e->side->now.memory, place, type_int(context, 8 * size)));
    const Cells none = cells_new(e, 1);
    none.items[0] = cell_poison(e, type);
    return none;
}

/* Whether the callee's only way to an object is this operand, and it cannot leave early. */
static bool is_sole_way(Encoder *e, const Call *call, const Cell *pointer)
{
    unsigned ways = 0;
    for (unsigned i = 0; i < call->args.len; i++)
        ways += (call->args.items[i]->reach & pointer->reach) != 0;
    const Attrs promises = callee_promises(call->inst);
    const bool is_hidden = promises.denied & DENY_OTHER_READ ||
                           !(pointer->reach & (call->state.escaped | REACH_PUBLIC));
    const bool dies = call->inst->op == OP_CALL && !(pointer->reach & ~objects_on_stack(e));
    return ways == 1 && is_hidden && (dies || promises.set & ATTR_NOUNWIND) &&
           !cell_varies(pointer);
}

/* Bytes that the callee initializes are dead before it. */
static void forget_initialized(Encoder *e, Call *call, const Cells *operands)
{
    const Value *inst = call->inst;
    for (unsigned i = 0; inst_is_call(inst) && i + 1 < inst->arg_count; i++) {
        const MetaNode *ranges = call_arg_node(inst, i, ROW_INITIALIZES);
        if (!ranges || operands[i].len != 1 || !(call_arg_uses(inst, i) & USE_WRITES) ||
            !is_sole_way(e, call, operands[i].items[0]))
            continue;
        const Place place = access_place(e, value_arg(inst, i)->type, operands[i].items[0]);
        Cell *poison = cell_poison(e, type_int(inst->block->function->module->context, 8));
        for (unsigned k = 0; k < ranges->count; k++) {
            const Span span = span_of(ranges, k);
            const Term size =
                term_uint(e->ts, place.address->width, (uint64_t)span.end - (uint64_t)span.start);
            const Term defined = term_not(e->ts, operands[i].items[0]->base.poison);
            const State before = access_begin_if(e, defined);
            e->side->now.memory = memory_fill(
                e, before.memory, place_after(e, place, (uint64_t)span.start), size, poison);
            access_end_if(e, defined, before);
        }
    }
    call->state.memory = e->side->now.memory;
}

/* Returns the operand that is `returned`, if there is one. */
static Cells pass_arguments(Encoder *e, Call *call, const Cells *operands)
{
    const Value *inst = call->inst;
    CellVec all = {0}, copied = {0};
    Cells returned = {0};
    for (unsigned i = 0; i + is_assembly(inst) < inst->arg_count && !encoder_failed(e); i++) {
        const Type *type = value_arg(inst, i)->type;
        const Attrs promises = call_arg_promises(inst, i);
        Cells cells = operands[i];
        if (promises.set & ATTR_RETURNED && type == inst->type)
            returned = cells;
        if (type->kind == TYPE_PTR && call_frees(inst, i)) {
            cells = cells_new(e, 1);
            cells.items[0] =
                heap_pointer(e, operands[i].items[0], operands[i].items[0]->base.object);
        }
        if (promises.byval)
            cells = pass_copy(e, inst, i, cells, &copied);
        if (i + 1 == inst->arg_count && inst_is_call(inst))
            cells = called_address(e, type, cells.items[0]);
        for (unsigned k = 0; k < cells.len; k++) {
            VEC_PUSH(e->arena, &all, cells.items[k]);
            if (cells.items[k]->reach && call_arg_uses(inst, i) & USE_CAPTURES)
                e->side->now.escaped |= cells.items[k]->reach;
        }
    }
    VEC_EACH (Cell *, byte, &copied)
        VEC_PUSH(e->arena, &all, *byte);
    call->args = (Cells){all.items, all.len};
    call->escaped = e->side->now.escaped & ~REACH_PUBLIC;
    return returned;
}

static Cells run_unknown(Encoder *e, const Value *inst, const Cells *operands)
{
    const Attrs promises = callee_promises(inst);
    Call call = {inst, callee_check(e, inst), e->side->now, .instance = tags_declared(e),
                 .returns = term_bool(e->ts, true)};
    const Cells returned = pass_arguments(e, &call, operands);
    if (encoder_failed(e))
        return (Cells){0};
    forget_initialized(e, &call, operands);
    call.seen = exposure_for(e, &call, USE_READS | USE_WRITES);
    if (call.seen.all_of && call_frees(inst, 0) && library_find(inst))
        call.seen.but = call.args.items[0]->base.object;
    const uint32_t returns = ATTR_WILLRETURN | ATTR_NOUNWIND;
    const Call *repeated = repeated_event(e, &call, &promises);
    if (repeated ||
        ((promises.set & returns) == returns && (promises.denied & DENY_WRITES) == DENY_WRITES))
        run_pure(e, &call, &promises, repeated);
    else
        run_event(e, &call, &promises);
    if (returned.len || encoder_failed(e))
        return returned;
    return heap_after_call(e, &call, operands);
}

Cells call_run(Encoder *e, const Value *inst)
{
    e->calls->unwinding = term_bool(e->ts, false);
    if (inst_is_atomic_or_volatile(inst))
        return atomic_run(e, inst);
    if (attrs_has(inst->attrs, ATTR_LANDS))
        return unwind_land(e, inst);
    inst = made_direct(e, inst);
    if (inst_is_call(inst))
        keeping_check(e, inst);
    const Cells *operands = call_operands(e, inst);
    if (!encoder_failed(e) && inst->op == OP_OPAQUE_TERMINATOR &&
        attrs_has(inst->attrs, ATTR_TAME) && inst->arg_count == 1)
        unwind_resume(e, inst, operands[0]);
    Cells result = {0};
    if (!encoder_failed(e) && !library_run(e, inst, operands, &result) &&
        !heap_run(e, inst, operands, &result)) {
        const Term acts = heap_call_acts(e, inst, operands);
        const State before = access_begin_if(e, acts);
        result = run_unknown(e, inst, operands);
        if (!term_is_true(acts))
            access_end_if(e, acts, before);
    }
    if (encoder_failed(e))
        return (Cells){0};
    if (callee_promises(inst).set & ATTR_NORETURN)
        encoder_ub(e, term_bool(e->ts, true));
    const Function *callee = call_callee(inst);
    result = compute_flags(e, inst, result);
    return inst_is_call(inst) ? apply_both(e, result, inst->type,
                                           callee ? &callee->result_attrs : NULL, inst->attrs)
                              : result;
}

bool call_matches(Encoder *e, const Call *source, const Call *target)
{
    if (!calls_may_meet(source, target) || source->is_restated != target->is_restated ||
        source->args.len != target->args.len)
        return false;
    if (!source->is_restated)
        return call_may_replace(e, source, target) && unwind_alike(e, source, target);
    for (unsigned i = 0; i < source->args.len; i++) {
        const Scalar a = source->args.items[i]->base, b = target->args.items[i]->base;
        if (a.bits->width != b.bits->width || !a.object != !b.object)
            return false;
    }
    if (!tags_of_call_follow(e, source, target)) {
        encoder_approximate(e, "metadata that only one side's event has");
        return false;
    }
    return !inst_is_atomic_or_volatile(source->inst) ||
           atomic_may_replace(e, source->inst, target->inst);
}
