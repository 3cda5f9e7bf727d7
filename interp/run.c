/* Running a function: values, attributes, calls and control flow.
 *
 * A value that depends on undef is kept as a recipe, and each read follows it with new choices.
 * Where such a value must be well defined it is read twice, and a difference is UB. */
#include "interp/machine.h"

enum { MAX_RECIPE_DEPTH = 200 };

typedef struct Slot Slot;
struct Slot {
    const Type *type;
    Datum datum; /* unless it is a recipe */
    bool varies;
    unsigned depth; /* 0 unless it is a recipe */
    /* A recipe computes `inst`, or else decodes `bytes`, or else takes its one operand. Then it
     * applies the flags and the attributes. */
    const Value *inst;
    const Byte *bytes;
    const Slot *const *operands;
    Flags flags;
    const Attrs *attrs;
};

typedef struct {
    Machine m;
    RunManner *manner;
    const Slot **slots; /* by value id */
} Frame;

static const Slot *slot_of(Machine *m, const Type *type, Datum datum)
{
    Slot *slot = ARENA_NEW(m->arena, Slot);
    slot->type = type;
    slot->datum = datum;
    for (unsigned i = 0; i < datum.count; i++)
        slot->varies |= lane_varies(datum.lanes[i]);
    return slot;
}

static Datum read_slot(Machine *m, const Slot *slot);

static Datum follow(Machine *m, const Slot *recipe)
{
    const void *outer = m->recipe;
    m->recipe = recipe->depth ? recipe->operands : NULL;
    Datum datum;
    if (recipe->inst) {
        const unsigned count = recipe->inst->arg_count;
        Datum *args = arena_take(m->arena, count * sizeof *args);
        for (unsigned i = 0; i < count; i++)
            args[i] = read_slot(m, recipe->operands[i]);
        datum = m->stopped ? (Datum){0} : machine_compute(m, recipe->inst, args);
    } else {
        datum = recipe->bytes ? bytes_decode(m, recipe->type, recipe->bytes)
                              : read_slot(m, recipe->operands[0]);
    }
    if (recipe->flags && !m->stopped) {
        datum.lanes = arena_copy(m->arena, datum.lanes, datum.count * sizeof(Lane));
        for (unsigned i = 0; i < datum.count; i++) {
            machine_enter_lane(m, i);
            datum.lanes[i] = machine_float_apply_flags(
                m, recipe->flags, datum_lane_type(recipe->type, i)->format, datum.lanes[i]);
        }
    }
    m->recipe = outer;
    return m->stopped ? datum : compute_filter(m, recipe->attrs, recipe->type, datum);
}

static Datum read_slot(Machine *m, const Slot *slot)
{
    if (!slot->depth)
        return slot->datum;
    return machine_spend(m, 1) ? follow(m, slot) : (Datum){0};
}

/* With `keep_undef`, a lane that may be anything stays undef. */
static Datum read_settled(Machine *m, const Slot *slot, bool keep_undef)
{
    Datum datum = read_slot(m, slot);
    if (!slot->varies || m->stopped)
        return datum;
    datum.lanes = arena_copy(m->arena, datum.lanes, datum.count * sizeof(Lane));
    for (unsigned i = 0; i < datum.count; i++)
        if (!keep_undef || datum.lanes[i].other)
            datum.lanes[i] = machine_settle(m, datum.lanes[i]);
    return datum;
}

/* For what keeps only one of the values that the slot may have, such as a store. */
static Datum read_once(Machine *m, const Slot *slot)
{
    const unsigned choices = m->run.choices;
    const Datum datum = read_settled(m, slot, true);
    m->run.narrowed |= m->run.choices != choices;
    return datum;
}

static Datum read_defined(Machine *m, const Slot *slot, const char *otherwise)
{
    const Datum first = read_settled(m, slot, true), second = read_settled(m, slot, true);
    for (unsigned i = 0; i < first.count && !m->stopped; i++) {
        const Lane a = first.lanes[i], b = second.lanes[i];
        if (a.state != LANE_DEFINED || b.state != LANE_DEFINED || !wide_equal(a.bits, b.bits))
            machine_stop(m, RUN_UB, otherwise);
    }
    return first;
}

/* Follows the recipe now, unless it has to be followed at each read. */
static const Slot *define(Machine *m, Slot recipe, unsigned operand_count)
{
    for (unsigned i = 0; i < operand_count; i++) {
        const Slot *operand = recipe.operands[i];
        recipe.varies |= operand->varies;
        recipe.depth = operand->depth > recipe.depth ? operand->depth : recipe.depth;
    }
    if (!recipe.varies || (recipe.inst && recipe.inst->op == OP_FREEZE))
        return slot_of(m, recipe.type, follow(m, &recipe));
    recipe.depth++;
    if (recipe.inst && op_has(recipe.inst->op, TRAIT_DIVIDES))
        follow(m, &recipe);
    if (recipe.depth > MAX_RECIPE_DEPTH)
        return slot_of(m, recipe.type, read_once(m, &recipe));
    return arena_copy(m->arena, &recipe, sizeof recipe);
}

/* The value as it comes out of fast-math flags on a phi, select or call, and out of attributes. */
static const Slot *constrain(Machine *m, const Slot *slot, Flags flags, const Attrs *attrs)
{
    flags &= FLAG_NNAN | FLAG_NINF | FLAG_NSZ;
    if ((!flags && !attrs) || m->stopped)
        return slot;
    const Slot *const *operands = arena_copy(m->arena, &slot, sizeof slot);
    slot = define(
        m, (Slot){.type = slot->type, .operands = operands, .flags = flags, .attrs = attrs}, 1);
    if (!attrs)
        return slot;
    m->run.narrowed |= attrs->unmodelled.len || attrs->byval;
    if (!attrs_has(attrs, ATTR_NOUNDEF) && !attrs->dereferenceable &&
        !attrs->dereferenceable_or_null)
        return slot;
    const Datum datum = read_defined(m, slot, "a noundef value is poison or undef");
    for (unsigned i = 0; i < datum.count && !m->stopped; i++) {
        uint64_t size = attrs->dereferenceable;
        if (attrs->dereferenceable_or_null > size && !wide_is_zero(datum.lanes[i].bits))
            size = attrs->dereferenceable_or_null;
        if (size && !memory_is_dereferenceable(m, datum.lanes[i], size))
            machine_stop(m, RUN_UB, "a pointer is not dereferenceable");
    }
    return slot_of(m, slot->type, datum);
}

static const Slot *operand(Frame *frame, const Value *inst, unsigned index)
{
    Machine *m = &frame->m;
    const Value *value = value_arg(inst, index);
    const Slot *slot = value_is_constant(value)
                           ? slot_of(m, value->type, machine_constant(m, value))
                           : frame->slots[value->id];
    return constrain(m, slot, 0, inst_arg_attrs(inst, index));
}

static void record(Frame *frame, const Value *inst, const Slot *slot)
{
    Machine *m = &frame->m;
    frame->slots[inst->id] = slot;
    if (!m->world->trace || m->stopped || !value_is_inst(inst))
        return;
    /* Looking must leave no mark on the run. */
    Machine onlooker = *m;
    onlooker.muted = true;
    const Datum datum = read_slot(&onlooker, slot);
    if (!onlooker.stopped)
        m->world->trace(m->world->context, inst, datum);
}

/* ---- Memory */

static bool access_size(Machine *m, const Type *type, uint64_t *size)
{
    if (!layout_is_sized(m->layout, type))
        machine_stop(m, RUN_UNSUPPORTED, "a type of no fixed size");
    else
        *size = layout_store_size(m->layout, type);
    return !m->stopped;
}

static Lane read_scalar(Machine *m, const Slot *slot, const char *otherwise)
{
    const Datum datum = read_defined(m, slot, otherwise);
    return m->stopped ? (Lane){.bits.width = 1} : datum.lanes[0];
}

static const char BAD_POINTER[] = "access through a pointer that is poison or undef";

static const Slot *run_alloca(Machine *m, const Value *inst, const Slot *count)
{
    uint64_t size = 0;
    const Wide number = read_scalar(m, count, "an alloca's size is poison or undef").bits;
    if (!access_size(m, inst->pointee, &size))
        return NULL;
    if (__builtin_mul_overflow(layout_alloc_size(m->layout, inst->pointee),
                               wide_clamp(number, UINT64_MAX), &size))
        size = UINT64_MAX;
    const Datum datum = machine_datum(m, inst->type, LANE_DEFINED);
    datum.lanes[0] = pointer_to_new_local(m, inst, size);
    return slot_of(m, inst->type, datum);
}

static const Slot *run_load(Machine *m, const Value *inst, const Slot *address)
{
    uint64_t size = 0;
    const Lane pointer = read_scalar(m, address, BAD_POINTER);
    if (!access_size(m, inst->type, &size))
        return NULL;
    Slot recipe = {.type = inst->type,
                   .bytes = machine_memory_read(m, pointer, size, inst_align(inst))};
    if (!recipe.bytes)
        return NULL;
    for (uint64_t i = 0; i < size; i++)
        recipe.varies |= recipe.bytes[i].undef != 0;
    return define(m, recipe, 0);
}

static void run_store(Machine *m, const Value *inst, const Slot *const *operands)
{
    uint64_t size = 0;
    const Datum datum = read_once(m, operands[0]);
    const Lane pointer = read_scalar(m, operands[1], BAD_POINTER);
    if (!access_size(m, operands[0]->type, &size))
        return;
    memory_capture(m, datum);
    machine_memory_write(m, pointer, bytes_encode(m, operands[0]->type, datum), size,
                         inst_align(inst));
}

static void run_memory_intrinsic(Machine *m, const Value *inst, const Slot *const *operands)
{
    Datum args[3] = {0};
    bool touches = false;
    if (inst->arg_count == 3) {
        args[2] = read_defined(m, operands[2], "a length is poison or undef");
        touches = !m->stopped && !wide_is_zero(args[2].lanes[0].bits);
    }
    for (unsigned i = 0; i < inst->arg_count && i < 2; i++)
        args[i] = touches && type_is_ptr(operands[i]->type)
                      ? read_defined(m, operands[i], BAD_POINTER)
                      : read_once(m, operands[i]);
    if (!m->stopped)
        machine_memory_intrinsic(m, inst, args);
}

/* ---- Calls */

static bool call_promises(const Value *inst, const Function *callee, uint32_t attribute)
{
    return (inst->call && attrs_has(&inst->call->function, attribute)) ||
           (callee && attrs_has(&callee->attrs, attribute));
}

/* Such a call may go if no one reads what its arguments point to. */
static bool only_writes_arguments(const Value *inst, const Function *callee)
{
    const unsigned elsewhere = DENY_INACCESSIBLE_WRITE | DENY_OTHER_WRITE;
    const unsigned denied =
        (inst->call ? inst->call->function.denied : 0) | (callee ? callee->attrs.denied : 0);
    return (denied & DENY_WRITES) == elsewhere && call_promises(inst, callee, ATTR_WILLRETURN);
}

static const Slot *run_call(Machine *m, const Value *inst, const Slot **operands)
{
    const Function *callee = inst_callee(inst);
    const unsigned last = inst->arg_count - 1;
    if (callee && str_starts(callee->name, STR("llvm.")))
        machine_stop(m, RUN_UNSUPPORTED, "an intrinsic that is not modelled");
    const Slot *returned = NULL;
    Datum *args = ARENA_ARRAY(m->arena, Datum, inst->arg_count);
    for (unsigned i = 0; i < last && !m->stopped; i++) {
        const Attrs *declared =
            callee && i < callee->args.len ? callee->args.items[i]->attrs : NULL;
        operands[i] = constrain(m, operands[i], 0, declared);
        args[i] = read_settled(m, operands[i], true);
        if (attrs_has(declared, ATTR_RETURNED) || attrs_has(inst_arg_attrs(inst, i), ATTR_RETURNED))
            returned = operands[i];
    }
    args[last] = read_defined(m, operands[last], "a callee is poison or undef");
    const Datum result = machine_datum(m, inst->type, LANE_DEFINED);
    if (m->stopped)
        return NULL;
    if (wide_is_zero(args[last].lanes[0].bits))
        machine_stop(m, RUN_UB, "a call through null");
    m->run.narrowed |= m->function->attrs.denied && (inst_may_read(inst) || inst_may_write(inst));
    m->run.narrowed |= only_writes_arguments(inst, callee);

    const Event event = {inst, args, !inst_is_removable(inst)};
    const World *world = m->world;
    VEC_PUSH(m->arena, &m->run.events, event);
    const bool returns = !call_promises(inst, callee, ATTR_NORETURN) &&
                         (!world->call || world->call(world->context, m->arena, &event,
                                                      m->observable_events, result));
    m->observable_events += event.observable;
    if (!returns && (call_promises(inst, callee, ATTR_WILLRETURN) ||
                     attrs_has(&m->function->attrs, ATTR_WILLRETURN)))
        machine_stop(m, RUN_UB, "a willreturn function does not return");
    else if (!returns)
        machine_stop(m, RUN_EXITED, NULL);
    const Slot *slot =
        returned && returned->type == inst->type ? returned : slot_of(m, inst->type, result);
    return constrain(m, slot, inst->flags, callee ? &callee->result_attrs : NULL);
}

/* ---- Control flow */

static void run_return(Frame *frame, const Slot *slot)
{
    Machine *m = &frame->m;
    if (attrs_has(&m->function->attrs, ATTR_NORETURN))
        machine_stop(m, RUN_UB, "a noreturn function returns");
    if (slot)
        slot = constrain(m, slot, 0, &m->function->result_attrs);
    frame->manner->choices_before_return = m->run.choices;
    if (slot && !m->stopped) {
        const bool keep_undef = !frame->manner->on_trial;
        m->run.result = m->run.reread = read_settled(m, slot, keep_undef);
        if (!frame->manner->skip_reread)
            m->run.reread = read_settled(m, slot, keep_undef);
        memory_capture(m, m->run.result);
    }
    machine_stop(m, RUN_RETURNED, NULL);
}

static const Block *branch_target(Machine *m, const Value *inst, const Slot *const *operands)
{
    if (inst->op == OP_INVOKE || !inst->arg_count)
        return inst->targets[0];
    const Wide value = read_scalar(m, operands[0], "a branch on poison or undef").bits;
    if (inst->op == OP_BR)
        return inst->targets[wide_is_zero(value)];
    for (unsigned i = 1; i < inst->arg_count; i++)
        if (wide_equal(value, value_arg(inst, i)->bits))
            return inst->targets[i];
    return inst->targets[0];
}

/* Returns the instruction's value, or NULL if it has none. */
static const Slot *execute(Frame *frame, const Value *inst, const Slot **operands)
{
    Machine *m = &frame->m;
    if (compute_handles(inst->op)) {
        const Flags flags = inst->op == OP_SELECT ? inst->flags : 0;
        const Slot recipe = {.type = inst->type, .inst = inst, .operands = operands};
        return constrain(m, define(m, recipe, inst->arg_count), flags, NULL);
    }
    switch (inst->op) {
    case OP_ALLOCA: return run_alloca(m, inst, operands[0]);
    case OP_LOAD: return run_load(m, inst, operands[0]);
    case OP_CALL:
    case OP_INVOKE: return run_call(m, inst, operands);
    case OP_STORE: run_store(m, inst, operands); break;
    case OP_MEMCPY:
    case OP_MEMMOVE:
    case OP_MEMSET:
    case OP_LIFETIME_START:
    case OP_LIFETIME_END: run_memory_intrinsic(m, inst, operands); break;
    case OP_ASSUME:
        if (wide_is_zero(read_scalar(m, operands[0], "an assumption is poison or undef").bits))
            machine_stop(m, RUN_UB, "an assumption is false");
        break;
    case OP_RET: run_return(frame, inst->arg_count ? operands[0] : NULL); break;
    case OP_UNREACHABLE: machine_stop(m, RUN_UB, "unreachable is reached"); break;
    case OP_BR:
    case OP_SWITCH:
    case OP_SCOPE_DECL: break;
    default: machine_stop(m, RUN_UNSUPPORTED, "an instruction that is not understood");
    }
    return NULL;
}

/* All the phis read their operands before any takes its new value. */
static const Value *run_phis(Frame *frame, const Block *block, const Block *from)
{
    Machine *m = &frame->m;
    VEC(const Slot *) incoming = {0};
    const Value *inst = block->first;
    for (; inst->op == OP_PHI; inst = inst->next) {
        unsigned edge = 0;
        while (inst->targets[edge] != from)
            edge++;
        m->inst = inst;
        VEC_PUSH(m->arena, &incoming, constrain(m, operand(frame, inst, edge), inst->flags, NULL));
    }
    inst = block->first;
    for (unsigned i = 0; i < incoming.len; i++, inst = inst->next)
        record(frame, inst, incoming.items[i]);
    return inst;
}

/* Returns the block to go on with. */
static const Block *run_block(Frame *frame, const Block *block, const Block *from)
{
    Machine *m = &frame->m;
    for (const Value *inst = run_phis(frame, block, from); !m->stopped; inst = inst->next) {
        if (inst->op == OP_DEBUG)
            continue;
        m->inst = inst;
        m->run.narrowed |= inst->call && inst->call->function.unmodelled.len;
        if (inst->flags & FLAG_VOLATILE)
            machine_stop(m, RUN_UNSUPPORTED, "a volatile access");
        const Slot **operands = ARENA_ARRAY(m->arena, const Slot *, inst->arg_count + 1);
        for (unsigned i = 0; i < inst->arg_count && !m->stopped; i++)
            operands[i] = operand(frame, inst, i);
        if (!machine_spend(m, 1))
            break;
        const Slot *result = execute(frame, inst, operands);
        if (result && inst->type->kind != TYPE_VOID)
            record(frame, inst, constrain(m, result, 0, inst->attrs));
        if (inst->target_count && !m->stopped)
            return branch_target(m, inst, operands);
    }
    return NULL;
}

Run machine_run(Arena *arena, const Function *function, const World *world, RunManner *manner)
{
    Frame frame = {machine_new(arena, &function->module->layout, world), manner,
                   ARENA_ARRAY(arena, const Slot *, function->value_count)};
    Machine *m = &frame.m;
    m->function = function;
    m->on_trial = manner->on_trial;
    m->run.narrowed = function->attrs.unmodelled.len != 0;
    for (unsigned i = 0; i < function->args.len; i++) {
        const Value *arg = function->args.items[i];
        record(&frame, arg, constrain(m, slot_of(m, arg->type, world->args[i]), 0, arg->attrs));
    }
    const Block *block = function->blocks.items[0], *from = NULL;
    while (block && !m->stopped) {
        const Block *next = run_block(&frame, block, from);
        from = block;
        block = next;
    }
    return m->run;
}

Run interp_run(Arena *arena, const Function *function, const World *world)
{
    return machine_run(arena, function, world, &(RunManner){0});
}
