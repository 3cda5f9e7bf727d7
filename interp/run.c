/* Running a function: instructions, calls and control flow. The machine pauses at each call, so
 * that whoever runs it decides what the callee does. */
#include "interp/machine.h"

enum { MAX_CALL_DEPTH = 40 };

/* Whether the instruction can go on from an integer whose value is an object's address. */
static bool takes_address(const Value *inst)
{
    const Op op = inst->op;
    return op == OP_PHI || op == OP_SELECT || op == OP_STORE || op == OP_ADD || op == OP_SUB ||
           op == OP_AND || op == OP_INTTOPTR;
}

static const Slot *operand(Machine *m, const Value *inst, unsigned index)
{
    const Slot *slot = slot_of_value(m, value_arg(inst, index));
    if (slot->is_address && !takes_address(inst))
        slot = slot_of(m, slot->type, machine_datum(m, slot->type, LANE_POISON));
    return inst->call ? slot_constrain(m, slot, 0, inst_arg_attrs(inst, index)) : slot;
}

static void record(Machine *m, const Value *inst, const Slot *slot)
{
    m->frame->slots[inst->id] = slot;
    if (!m->world->trace || m->stopped || !value_is_inst(inst))
        return;
    /* Looking must leave no mark on the run. */
    Machine onlooker = *m;
    onlooker.muted = true;
    const Datum datum = slot_read(&onlooker, slot);
    if (!onlooker.stopped)
        m->world->trace(m->world->context, inst, datum);
}

static void watch(Machine *m, const Value *inst)
{
    if (m->driver && !m->stopped)
        m->driver->watch(m->driver->context, m, inst);
}

/* ---- Memory */

static const Slot *run_alloca(Machine *m, const Value *inst, const Slot *count)
{
    uint64_t size = 0;
    const Wide number = slot_read_scalar(m, count, "an alloca's size is poison or undef").bits;
    if (!machine_access_size(m, inst->pointee, &size))
        return NULL;
    if (__builtin_mul_overflow(layout_alloc_size(m->layout, inst->pointee),
                               wide_clamp(number, UINT64_MAX), &size))
        size = UINT64_MAX;
    const Datum datum = machine_datum(m, inst->type, LANE_DEFINED);
    datum.lanes[0] = pointer_to_new(m, inst->type, STORAGE_STACK, size, inst_align(inst));
    FOR_USES (use, inst)
        VEC_LAST(&m->own)->object.dead |= use->user->op == OP_LIFETIME_START;
    return slot_of(m, inst->type, datum);
}

static void run_memory_intrinsic(Machine *m, const Value *inst, const Slot *const *operands)
{
    Datum args[3] = {0};
    bool touches = false;
    if (inst->arg_count == 3) {
        args[2] = slot_read_defined(m, operands[2], "a length is poison or undef");
        touches = !m->stopped && !wide_is_zero(args[2].lanes[0].bits);
    }
    for (unsigned i = 0; i < inst->arg_count && i < 2; i++)
        args[i] = touches && type_is_ptr(operands[i]->type)
                      ? slot_read_defined(m, operands[i], BAD_POINTER)
                      : slot_read_once(m, operands[i]);
    if (!m->stopped)
        machine_memory_intrinsic(m, inst, args);
}

/* ---- Control flow */

/* All the phis read their operands before any takes its new value. */
static void jump(Machine *m, const Block *from, const Block *block)
{
    VEC(const Slot *) incoming = {0};
    const Value *inst = block->first;
    m->frame->from = from;
    for (; inst->op == OP_PHI && machine_spend(m, 1); inst = inst->next) {
        unsigned edge = 0;
        while (inst->targets[edge] != from)
            edge++;
        m->inst = inst;
        VEC_PUSH(m->arena, &incoming, slot_constrain(m, operand(m, inst, edge), inst->flags, NULL));
    }
    m->frame->next = inst;
    inst = block->first;
    for (unsigned i = 0; i < incoming.len; i++, inst = inst->next)
        record(m, inst, incoming.items[i]);
    for (inst = block->first; inst != m->frame->next; inst = inst->next)
        watch(m, inst);
}

static const Block *branch_target(Machine *m, const Value *inst, const Slot *const *operands)
{
    if (inst->op == OP_INVOKE || !inst->arg_count)
        return inst->targets[0];
    const Wide value = slot_read_scalar(m, operands[0], "a branch on poison or undef").bits;
    if (inst->op == OP_BR)
        return inst->targets[wide_is_zero(value)];
    for (unsigned i = 1; i < inst->arg_count; i++)
        if (wide_equal(value, value_arg(inst, i)->bits))
            return inst->targets[i];
    return inst->targets[0];
}

/* `result` may be NULL. */
static void finish(Machine *m, const Value *inst, const Slot *const *operands, const Slot *result)
{
    if (result && inst->type->kind != TYPE_VOID)
        record(m, inst, inst->attrs ? slot_constrain(m, result, 0, inst->attrs) : result);
    else if (inst->attrs)
        promise_understand(m, inst->attrs);
    watch(m, inst);
    m->frame->next = inst->next;
    if (inst->target_count && !m->stopped) {
        const Block *target = branch_target(m, inst, operands);
        if (!m->stopped)
            jump(m, inst->block, target);
    }
}

/* ---- Frames and calls */

bool call_has(const Value *inst, uint32_t bits)
{
    const Function *callee = inst_callee(inst);
    return (inst->call && attrs_has(&inst->call->function, bits)) ||
           (callee && attrs_has(&callee->attrs, bits));
}

void machine_start(Machine *m, const Function *function, const Datum *args)
{
    Frame *frame = ARENA_NEW(m->arena, Frame);
    *frame = (Frame){function,
                     m->frame,
                     m->call.inst,
                     m->frame ? m->frame->depth + 1 : 0,
                     FIRST_OWN_OBJECT + m->own.len,
                     ARENA_ARRAY(m->arena, const Slot *, function->value_count),
                     .next = function->blocks.items[0]->first};
    m->frame = frame;
    m->call.inst = NULL;
    machine_spend(m, m->driver ? function->value_count / 32 : 0);
    for (unsigned i = 0; i < function->args.len; i++) {
        const Value *arg = function->args.items[i];
        record(m, arg, slot_constrain(m, slot_of(m, arg->type, args[i]), 0, arg->attrs));
    }
    promise_enter(m, args);
}

/* Ends the current frame, which is not the first. Its call is then the current instruction. */
static void leave_frame(Machine *m)
{
    const Frame *frame = m->frame;
    for (unsigned i = frame->first_own - FIRST_OWN_OBJECT; i < m->own.len; i++) {
        Allocation *allocation = m->own.items[i];
        allocation->object.dead |= allocation->storage == STORAGE_STACK;
        allocation->storage = STORAGE_HEAP;
    }
    machine_spend(m, (FIRST_OWN_OBJECT + m->own.len - frame->first_own) / 16);
    m->frame = frame->caller;
    m->inst = frame->site;
    m->call = (Waiting){.inst = frame->site};
}

/* The target of a driven pair may have learnt from a callee's body what its declaration says. That
 * is not the pair's to prove, so a made-up callee that does otherwise shows nothing. */
static const Slot *as_declared(Machine *m, const Slot *slot, const Attrs *attrs)
{
    if (m->stopped)
        return slot;
    const Slot *kept = slot_constrain(m, slot, 0, attrs);
    if (!m->driver || !m->on_trial)
        return kept;
    bool is_broken = m->stopped;
    for (unsigned i = 0; i < slot->datum.count && !is_broken; i++)
        is_broken = kept->datum.lanes[i].state != slot->datum.lanes[i].state;
    if (is_broken) {
        m->stopped = false;
        machine_stop(m, RUN_UNSUPPORTED, "what a callee's declaration promises");
    }
    return kept;
}

static void begin_call(Machine *m, const Value *inst, const Slot **operands)
{
    const Function *callee = inst_callee(inst);
    const unsigned last = inst->arg_count - 1;
    Datum *args = ARENA_ARRAY(m->arena, Datum, inst->arg_count);
    for (unsigned i = 0; i < last && !m->stopped; i++) {
        if (callee && i < callee->args.len && callee->args.items[i]->type == operands[i]->type)
            operands[i] = as_declared(m, operands[i], callee->args.items[i]->attrs);
        args[i] = slot_read_settled(m, operands[i], true);
    }
    args[last] = slot_read_defined(m, operands[last], "a callee is poison or undef");
    if (datum_count(inst->type) > MACHINE_MAX_LANES)
        machine_stop(m, RUN_UNSUPPORTED, "a type that is opaque or too large");
    if (!m->stopped && wide_is_zero(args[last].lanes[0].bits))
        machine_stop(m, RUN_UB, "a call through null");
    promise_understand(m, inst->attrs);
    m->call = (Waiting){inst, args, operands};
}

static void end_call(Machine *m, const Slot *result)
{
    const Value *inst = m->call.inst;
    const Function *callee = inst_callee(inst);
    m->call.inst = NULL;
    if (call_has(inst, ATTR_NORETURN))
        machine_stop(m, RUN_UB, "a noreturn function returns");
    if (result && callee && callee->result == inst->type)
        result = as_declared(m, result, &callee->result_attrs);
    finish(m, inst, NULL, result ? slot_constrain(m, result, inst->flags, NULL) : NULL);
}

void machine_call_returns(Machine *m, Datum result)
{
    const Value *inst = m->call.inst;
    const Function *callee = inst_callee(inst);
    const Slot *slot = slot_of(m, inst->type, result);
    for (unsigned i = 0; i + 1 < inst->arg_count; i++) {
        const bool is_declared = callee && i < callee->args.len &&
                                 attrs_has(callee->args.items[i]->attrs, ATTR_RETURNED);
        if (!is_declared && !attrs_has(inst_arg_attrs(inst, i), ATTR_RETURNED))
            continue;
        machine_doubt(m, m->call.operands[i]->type != inst->type, "a returned argument is cast");
        slot = m->call.operands[i]->type == inst->type ? m->call.operands[i] : slot;
    }
    end_call(m, slot);
}

void machine_call_exits(Machine *m)
{
    bool will_return = call_has(m->call.inst, ATTR_WILLRETURN);
    for (const Frame *frame = m->frame; frame; frame = frame->caller)
        will_return |= attrs_has(&frame->function->attrs, ATTR_WILLRETURN) ||
                       (frame->site && call_has(frame->site, ATTR_WILLRETURN));
    if (will_return)
        machine_stop(m, RUN_UB, "a willreturn function does not return");
    machine_stop(m, RUN_EXITED, NULL);
}

/* Only a pad without clauses is sure to be entered. What it is given is not known. */
static void land(Machine *m, const Value *invoke)
{
    const Value *pad = block_body(invoke->targets[1]);
    m->call.inst = NULL;
    if (!attrs_has(pad->attrs, ATTR_LANDS) || pad->arg_count)
        machine_stop(m, RUN_UNSUPPORTED, "a handler of exceptions");
    jump(m, invoke->block, invoke->targets[1]);
    const LaneState state = m->covers ? LANE_POISON : LANE_DEFINED;
    record(m, pad, slot_of(m, pad->type, machine_datum(m, pad->type, state)));
    m->frame->next = pad->next;
}

static void unwind_frame(Machine *m)
{
    if (attrs_has(&m->frame->function->attrs, ATTR_NOUNWIND))
        machine_stop(m, RUN_UB, "a nounwind function unwinds");
    if (!m->frame->caller)
        machine_stop(m, RUN_UNWOUND, NULL);
    if (m->stopped)
        return;
    leave_frame(m);
    machine_call_unwinds(m);
}

void machine_call_unwinds(Machine *m)
{
    if (call_has(m->call.inst, ATTR_NOUNWIND))
        machine_stop(m, RUN_UB, "a nounwind function unwinds");
    else if (m->call.inst->op == OP_INVOKE)
        land(m, m->call.inst);
    else
        unwind_frame(m);
}

void machine_call_enters(Machine *m, const Function *callee)
{
    const Value *inst = m->call.inst;
    bool fits = !callee->variadic && callee->args.len + 1 == inst->arg_count &&
                type_same_shape(callee->result, inst->type);
    for (unsigned i = 0; fits && i < callee->args.len; i++) {
        const Value *arg = callee->args.items[i];
        fits = type_same_shape(arg->type, value_arg(inst, i)->type) &&
               !(arg->attrs && arg->attrs->byval);
    }
    if (!fits || m->frame->depth == MAX_CALL_DEPTH)
        machine_stop(m, RUN_UNSUPPORTED, "a call that cannot be followed");
    else
        machine_start(m, callee, m->call.args);
}

static void run_return(Machine *m, const Value *inst, const Slot *slot)
{
    const Function *function = m->frame->function;
    if (attrs_has(&function->attrs, ATTR_NORETURN))
        machine_stop(m, RUN_UB, "a noreturn function returns");
    if (slot)
        slot = slot_constrain(m, slot, 0, &function->result_attrs);
    watch(m, inst);
    m->choices_before_return = m->run.choices;
    if (m->stopped)
        return;
    const Datum result = slot ? slot_read_settled(m, slot, !m->on_trial) : (Datum){0};
    promise_leave(m, result);
    if (m->frame->caller) {
        leave_frame(m);
        end_call(m, slot);
        return;
    }
    m->run.result = m->run.reread = result;
    if (slot && !m->skip_reread)
        m->run.reread = slot_read_settled(m, slot, !m->on_trial);
    machine_stop(m, RUN_RETURNED, NULL);
}

/* ---- Instructions */

/* An address that is only compared, as in a vectorizer's checks, is not captured. */
static bool is_given_away(const Value *inst)
{
    FOR_USES (use, inst)
        if (use->user->op == OP_RET || op_has(use->user->op, TRAIT_WRITES))
            return true;
    return false;
}

/* Returns the instruction's value, or NULL if it has none. */
static const Slot *execute(Machine *m, const Value *inst, const Slot **operands)
{
    if (m->covers && inst->op == OP_FREEZE && !operands[0]->varies)
        return operands[0];
    if (op_info(inst->op)->form == FORM_PTR_TO_INT && is_given_away(inst))
        promise_capture(m, value_arg(inst, 0), operands[0]->datum, CAPTURES_ADDRESS);
    if (compute_handles(inst->op)) {
        const Slot recipe = {.type = inst->type, .inst = inst, .operands = operands};
        const Slot *slot = slot_define(m, recipe, inst->arg_count);
        return inst->op == OP_SELECT ? slot_constrain(m, slot, inst->flags, NULL) : slot;
    }
    switch (inst->op) {
    case OP_ALLOCA: return run_alloca(m, inst, operands[0]);
    case OP_LOAD: return machine_load(m, inst->type, operands[0], inst_align(inst));
    case OP_STORE:
        machine_store(m, value_arg(inst, 0), operands[0], operands[1], inst_align(inst));
        break;
    case OP_OPAQUE: return machine_atomic(m, inst, operands);
    case OP_CALL: return machine_masked(m, inst, operands);
    case OP_MEMCPY:
    case OP_MEMMOVE:
    case OP_MEMSET:
    case OP_LIFETIME_START:
    case OP_LIFETIME_END: run_memory_intrinsic(m, inst, operands); break;
    case OP_ASSUME:
        if (wide_is_zero(slot_read_scalar(m, operands[0], "an assumption is poison or undef").bits))
            machine_stop(m, RUN_UB, "an assumption is false");
        break;
    case OP_UNREACHABLE: machine_stop(m, RUN_UB, "unreachable is reached"); break;
    case OP_SCOPE_DECL: promise_declare_scope(m, inst); break;
    case OP_BR:
    case OP_SWITCH: break;
    default: machine_stop(m, RUN_UNSUPPORTED, "an instruction that is not understood");
    }
    return NULL;
}

static void step(Machine *m, const Value *inst)
{
    const bool is_call = inst_is_call(inst);
    m->inst = inst;
    /* The bundles of an assumption are the driver's to understand. */
    const Function *callee = is_call && m->driver ? inst_callee(inst) : NULL;
    if (inst->call && !(callee && str_is(callee->name, "llvm.assume")))
        promise_understand(m, &inst->call->function);
    if (inst->call && !is_call && attrs_has(&inst->call->function, ATTR_NORETURN))
        machine_stop(m, RUN_UB, "a noreturn function returns");
    if (inst->flags & FLAG_VOLATILE && !machine_runs_alone(m))
        machine_stop(m, RUN_UNSUPPORTED, "a volatile access");
    /* The cases of a switch are constants, and are not read as operands. */
    const unsigned count = inst->op == OP_SWITCH ? 1 : inst->arg_count;
    const Slot **operands = ARENA_ARRAY(m->arena, const Slot *, count + 1);
    for (unsigned i = 0; i < count && !m->stopped; i++)
        operands[i] = operand(m, inst, i);
    if (!machine_spend(m, 1))
        return;
    if (is_call && !call_is_masked(inst))
        begin_call(m, inst, operands);
    else if (inst->op == OP_RET)
        run_return(m, inst, operands[0]);
    else if (inst->op == OP_OPAQUE_TERMINATOR && str_is(inst_opaque_name(inst), "resume"))
        unwind_frame(m);
    else
        finish(m, inst, operands, execute(m, inst, operands));
}

bool machine_advance(Machine *m)
{
    while (!m->stopped && !m->call.inst) {
        const Value *inst = m->frame->next;
        if (inst->op == OP_DEBUG)
            m->frame->next = inst->next;
        else
            step(m, inst);
    }
    return !m->stopped;
}

/* ---- A run in a world that is given */

/* Such a call may go if no one reads what its arguments point to. */
static bool only_writes_arguments(const Value *inst, const Function *callee)
{
    const unsigned elsewhere = DENY_INACCESSIBLE_WRITE | DENY_OTHER_WRITE;
    const unsigned denied =
        (inst->call ? inst->call->function.denied : 0) | (callee ? callee->attrs.denied : 0);
    return (denied & DENY_WRITES) == elsewhere && call_has(inst, ATTR_WILLRETURN);
}

Run machine_run(Machine *m, const Function *function)
{
    const World *world = m->world;
    machine_start(m, function, world->args);
    for (unsigned observable = 0; machine_advance(m);) {
        const Value *inst = m->call.inst;
        const Function *callee = inst_callee(inst);
        if (callee && str_starts(callee->name, STR("llvm."))) {
            machine_stop(m, RUN_UNSUPPORTED, "an intrinsic that is not modelled");
            break;
        }
        m->run.narrowed |= function->attrs.denied && (inst_may_read(inst) || inst_may_write(inst));
        m->run.narrowed |= only_writes_arguments(inst, callee);
        const Event event = {inst, m->call.args, !inst_is_removable(inst)};
        const Datum result = machine_datum(m, inst->type, LANE_DEFINED);
        VEC_PUSH(m->arena, &m->run.events, event);
        if (!call_has(inst, ATTR_NORETURN) &&
            (!world->call || world->call(world->context, m->arena, &event, observable, result)))
            machine_call_returns(m, result);
        else
            machine_call_exits(m);
        observable += event.observable;
    }
    memory_list_written(m);
    return m->run;
}

Run interp_run(Arena *arena, const Function *function, const World *world)
{
    Machine m = machine_new(arena, &function->module->layout, world);
    return machine_run(&m, function);
}
