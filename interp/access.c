/* Loads and stores: plain, atomic and masked. */
#include "interp/machine.h"

bool machine_access_size(Machine *m, const Type *type, uint64_t *size)
{
    if (!layout_is_sized(m->layout, type))
        machine_stop(m, RUN_UNSUPPORTED, "a type of no fixed size");
    else
        *size = layout_store_size(m->layout, type);
    return !m->stopped;
}

const Slot *machine_load(Machine *m, const Type *type, const Slot *address, uint64_t align)
{
    uint64_t size = 0;
    if (!machine_access_size(m, type, &size) || !size)
        return slot_of(m, type, (Datum){0});
    const Lane pointer = slot_read_scalar(m, address, BAD_POINTER);
    Slot recipe = {.type = type, .bytes = machine_memory_read(m, pointer, size, align)};
    if (!recipe.bytes)
        return NULL;
    for (uint64_t i = 0; i < size; i++)
        recipe.varies |= recipe.bytes[i].undef != 0;
    const Slot *slot = slot_define(m, recipe, 0);
    promise_load(m, slot->datum);
    return slot;
}

void machine_store(Machine *m, const Value *value, const Slot *slot, const Slot *address,
                   uint64_t align)
{
    uint64_t size = 0;
    const Datum datum = slot_read_once(m, slot);
    if (!machine_access_size(m, slot->type, &size) || !size)
        return;
    const Lane pointer = slot_read_scalar(m, address, BAD_POINTER);
    promise_capture(m, value, datum, CAPTURES_PROVENANCE);
    machine_memory_write(m, pointer, bytes_encode(m, slot->type, datum), size, align);
}

/* ---- Atomic accesses */

/* Applies an operation to two values like the operand of an atomic instruction. */
static const Slot *apply(Machine *m, const Value *inst, Op op, const Slot *a, const Slot *b)
{
    Value *like = value_arg(inst, 1);
    const Slot *const both[] = {a, b};
    const Slot recipe = {.type = like->type,
                         .inst = inst_new(m->arena, op, like->type, 2, (Value *[]){like, like}),
                         .operands = arena_copy(m->arena, both, sizeof both)};
    return slot_define(m, recipe, 2);
}

/* NULL, and stopped, if the operation is not one that an opcode has. */
static const Slot *updated(Machine *m, const Value *inst, const Slot *old, const Slot *operand)
{
    static const struct {
        const char *word;
        Op op;
    } updates[] = {{"add", OP_ADD},          {"sub", OP_SUB},
                   {"and", OP_AND},          {"or", OP_OR},
                   {"xor", OP_XOR},          {"max", OP_SMAX},
                   {"min", OP_SMIN},         {"umax", OP_UMAX},
                   {"umin", OP_UMIN},        {"usub_sat", OP_USUB_SAT},
                   {"fadd", OP_FADD},        {"fsub", OP_FSUB},
                   {"fmax", OP_MAXNUM},      {"fmin", OP_MINNUM},
                   {"fmaximum", OP_MAXIMUM}, {"fminimum", OP_MINIMUM}};
    const Str word = inst->attrs->atomic->update;
    if (str_is(word, "xchg"))
        return operand;
    for (unsigned i = 0; i < COUNT_OF(updates); i++)
        if (str_is(word, updates[i].word) &&
            (word.ptr[0] == 'f' ? type_is_float : type_is_int)(inst->type))
            return apply(m, inst, updates[i].op, old, operand);
    machine_stop(m, RUN_UNSUPPORTED, "an atomic update that is not understood");
    return NULL;
}

static const Slot *exchange(Machine *m, const Value *inst, const Slot *const *operands,
                            const Slot *old)
{
    const Datum result = machine_datum(m, inst->type, LANE_DEFINED);
    const Lane found = slot_read_once(m, old).lanes[0],
               wanted = slot_read_once(m, operands[1]).lanes[0];
    if (inst->attrs->atomic->is_weak || found.state || wanted.state)
        machine_stop(m, RUN_UNSUPPORTED, "a cmpxchg that may go either way");
    if (m->stopped)
        return NULL;
    const bool succeeds = wide_equal(found.bits, wanted.bits);
    machine_store(m, value_arg(inst, 2), succeeds ? operands[2] : old, operands[0],
                  inst_align(inst));
    result.lanes[0] = found;
    result.lanes[1] = lane_of(wide_of(m->arena, 1, succeeds));
    return slot_of(m, inst->type, result);
}

bool machine_runs_alone(const Machine *m)
{
    bool is_alone = m->driver;
    for (const Frame *frame = m->frame; frame; frame = frame->caller)
        is_alone &= !attrs_has(&frame->function->attrs, ATTR_NOSYNC) &&
                    !(frame->function->attrs.denied & DENY_INACCESSIBLE_WRITE);
    return is_alone;
}

const Slot *machine_atomic(Machine *m, const Value *inst, const Slot *const *operands)
{
    const Atomic *atomic = inst->attrs ? inst->attrs->atomic : NULL;
    if (!atomic || ((m->driver || atomic->op == ATOMIC_FENCE || atomic->is_volatile) &&
                    !machine_runs_alone(m)))
        machine_stop(m, RUN_UNSUPPORTED, "an instruction that is not understood");
    if (!atomic || m->stopped || atomic->op == ATOMIC_FENCE)
        return NULL;
    if (atomic->op == ATOMIC_STORE) {
        machine_store(m, value_arg(inst, 0), operands[0], operands[1], inst_align(inst));
        return NULL;
    }
    const Type *type = atomic->op == ATOMIC_LOAD ? inst->type : operands[1]->type;
    const Slot *old = machine_load(m, type, operands[0], inst_align(inst));
    if (m->stopped || atomic->op == ATOMIC_LOAD)
        return old;
    if (atomic->op == ATOMIC_CMPXCHG)
        return exchange(m, inst, operands, old);
    const Slot *new = updated(m, inst, old, operands[1]);
    if (!m->stopped)
        machine_store(m, value_arg(inst, 1), new, operands[0], inst_align(inst));
    return old;
}

/* ---- Masked accesses */

static bool is_named(const Value *inst, const char *start)
{
    const Function *callee = inst->op == OP_CALL ? inst_callee(inst) : NULL;
    return callee && str_starts(callee->name, str_of(start));
}

static bool stores_masked(const Value *inst)
{
    return is_named(inst, "llvm.masked.store.") || is_named(inst, "llvm.masked.scatter.");
}

/* In the form of LLVM 22, where the alignment is an attribute. */
bool call_is_masked(const Value *inst)
{
    return is_named(inst, "llvm.masked.") && inst->arg_count == 4 &&
           (stores_masked(inst) || is_named(inst, "llvm.masked.load.") ||
            is_named(inst, "llvm.masked.gather."));
}

static const Slot *lane_slot(Machine *m, const Type *type, Datum datum, unsigned index)
{
    return slot_of(
        m, type_scalar(type),
        (Datum){1, arena_copy(m->arena, &datum.lanes[datum.count == 1 ? 0 : index], sizeof(Lane))});
}

const Slot *machine_masked(Machine *m, const Value *inst, const Slot *const *operands)
{
    const bool stores = stores_masked(inst);
    const Slot *pointer = operands[stores], *values = operands[stores ? 0 : 2];
    const Datum mask = slot_read_once(m, operands[1 + stores]),
                pointers = slot_read_once(m, pointer), given = slot_read_once(m, values);
    const Datum result = machine_datum(m, values->type, LANE_DEFINED);
    const Type *element = type_scalar(values->type);
    const bool is_apart = pointer->type->kind == TYPE_VECTOR;
    if (!type_is_ptr(pointer->type) || mask.count != given.count ||
        pointers.count != (is_apart ? given.count : 1) || values->type->kind != TYPE_VECTOR ||
        layout_bits(m->layout, element) % 8 || (!stores && inst->type != values->type))
        machine_stop(m, RUN_UNSUPPORTED, "a masked access of these types");
    for (unsigned i = 0; i < given.count && !m->stopped; i++) {
        result.lanes[i] = given.lanes[i];
        if (mask.lanes[i].state)
            machine_stop(m, RUN_UNSUPPORTED, "a mask is poison or undef");
        if (m->stopped || wide_is_zero(mask.lanes[i].bits))
            continue;
        Lane at = datum_lane(pointers, i);
        at.bits = wide_add_small(
            m->arena, at.bits, is_apart ? 0 : (int64_t)(i * layout_store_size(m->layout, element)));
        const Slot *address = lane_slot(m, pointer->type, (Datum){1, &at}, 0);
        if (stores)
            machine_store(m, value_arg(inst, 0), lane_slot(m, element, given, i), address, 1);
        const Slot *loaded = stores ? NULL : machine_load(m, element, address, 1);
        if (loaded && !m->stopped)
            result.lanes[i] = slot_read_once(m, loaded).lanes[0];
    }
    return stores || m->stopped ? NULL : slot_of(m, inst->type, result);
}
