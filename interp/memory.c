/* Memory, byte by byte. An object holds only the bytes that have been touched.
 * Promises such as readonly and noalias are not enforced: an access that might break one marks the
 * run as narrowed. */
#include "interp/machine.h"

typedef struct {
    Byte byte;
    uint32_t written; /* 1 + its index in the run's list, or 0 */
} Cell;

static const Byte UNDEF_BYTE = {.undef = UINT8_MAX};

/* The byte at `offset` of a constant as it lies in memory. */
static Byte constant_byte(Machine *m, const Value *constant, uint64_t offset)
{
    const Type *type = constant->type;
    if (offset >= layout_store_size(m->layout, type) || constant->op == OP_UNDEF)
        return UNDEF_BYTE;
    if (constant->op == OP_ZERO || constant->op == OP_BYTES)
        return (Byte){.bits = constant->op == OP_BYTES ? (uint8_t)constant->text.ptr[offset] : 0};
    if (constant->op == OP_AGGREGATE && type->kind == TYPE_ARRAY) {
        const uint64_t size = layout_alloc_size(m->layout, type->element);
        return constant_byte(m, value_arg(constant, (unsigned)(offset / size)), offset % size);
    }
    if (constant->op == OP_AGGREGATE && type->kind == TYPE_STRUCT) {
        unsigned field = (unsigned)type->count - 1;
        while (layout_field_offset(m->layout, type, field) > offset)
            field--;
        return constant_byte(m, value_arg(constant, field),
                             offset - layout_field_offset(m->layout, type, field));
    }
    const Datum datum = machine_constant(m, constant);
    return m->stopped ? UNDEF_BYTE : bytes_encode(m, type, datum)[offset];
}

static Byte initial_byte(Machine *m, unsigned object, uint64_t offset)
{
    const Allocation *allocation = &m->allocations.items[object - 1];
    const Global *global = allocation->object.global;
    const World *world = m->world;
    if (allocation->local)
        return UNDEF_BYTE;
    if (global && global->is_constant && global->initializer)
        return constant_byte(m, global->initializer, offset);
    return world->initial_byte ? world->initial_byte(world->context, object, offset) : (Byte){0};
}

static Cell *cell_at(Machine *m, unsigned object, uint64_t offset)
{
    Cell *cell = intmap_get(&m->allocations.items[object - 1].bytes, offset);
    if (!cell) {
        cell = ARENA_NEW(m->arena, Cell);
        cell->byte = initial_byte(m, object, offset);
        *intmap_slot(m->arena, &m->allocations.items[object - 1].bytes, offset) = cell;
    }
    return cell;
}

/* The attributes of all arguments that point into the object. */
static uint32_t promises_about(Machine *m, unsigned object, unsigned *argument_count)
{
    uint32_t promises = 0;
    *argument_count = 0;
    for (unsigned i = 0; i < m->function->args.len; i++) {
        const Attrs *attrs = m->function->args.items[i]->attrs;
        const Datum arg = m->world->args[i];
        for (unsigned j = 0; j < arg.count; j++) {
            if (arg.lanes[j].object != object)
                continue;
            promises |= attrs ? attrs->set : 0;
            ++*argument_count;
        }
    }
    return promises;
}

void memory_capture(Machine *m, Datum datum)
{
    unsigned count;
    for (unsigned i = 0; i < datum.count; i++)
        if (datum.lanes[i].object)
            m->run.narrowed |=
                (promises_about(m, datum.lanes[i].object, &count) & ATTR_NOCAPTURE) != 0;
}

static void note_access(Machine *m, Lane pointer, bool writes)
{
    const Allocation *allocation = pointer_allocation(m, pointer);
    if (allocation->local)
        return;
    unsigned count;
    const uint32_t promises = promises_about(m, pointer.object, &count);
    const bool shared = count > 1 || allocation->object.global;
    const unsigned as_argument = writes ? DENY_ARG_WRITE : DENY_ARG_READ;
    const unsigned as_other = writes ? DENY_OTHER_WRITE : DENY_OTHER_READ;
    const unsigned denials =
        (count ? as_argument : 0) | (!count || allocation->object.global ? as_other : 0);
    m->run.narrowed |= (promises & (ATTR_READNONE | (writes ? ATTR_READONLY : ATTR_WRITEONLY))) ||
                       (writes && shared && (promises & ATTR_NOALIAS)) ||
                       (m->function->attrs.denied & denials);
}

static uint64_t offset_of(Machine *m, Lane pointer)
{
    return wide_word(pointer.bits, 0) - pointer_allocation(m, pointer)->object.address;
}

/* An alloca may be read outside its lifetime, and gives poison. */
static const char *why_unreachable(Machine *m, Lane pointer, uint64_t size, bool writes)
{
    if (lane_is_poison(pointer))
        return "access through a poison pointer";
    const Allocation *allocation = pointer_allocation(m, pointer);
    if (!allocation) {
        m->run.narrowed |=
            attrs_has(&m->function->attrs, ATTR_NULL_IS_VALID) || !wide_is_zero(pointer.bits);
        return "access through a pointer to no object";
    }
    if (allocation->object.dead && (writes || !allocation->local))
        return "access to a dead object";
    const uint64_t offset = offset_of(m, pointer), limit = allocation->object.size;
    return offset > limit || size > limit - offset ? "access out of bounds" : NULL;
}

bool memory_is_dereferenceable(Machine *m, Lane pointer, uint64_t size)
{
    return !why_unreachable(m, pointer, size, false);
}

static bool may_access(Machine *m, Lane pointer, uint64_t size, uint64_t align, bool writes)
{
    const char *reason = why_unreachable(m, pointer, size, writes);
    if (!reason && wide_word(pointer.bits, 0) % align)
        reason = "misaligned access";
    if (!reason && writes && pointer_allocation(m, pointer)->object.read_only)
        reason = "store to a constant";
    if (reason)
        machine_stop(m, RUN_UB, reason);
    else
        note_access(m, pointer, writes);
    return machine_spend(m, size);
}

const Byte *machine_memory_read(Machine *m, Lane pointer, uint64_t size, uint64_t align)
{
    if (!may_access(m, pointer, size, align, false))
        return NULL;
    Byte *bytes = ARENA_ARRAY(m->arena, Byte, size);
    const bool is_dead = pointer_allocation(m, pointer)->object.dead;
    for (uint64_t i = 0; i < size; i++)
        bytes[i] = is_dead ? (Byte){.poison = UINT8_MAX}
                           : cell_at(m, pointer.object, offset_of(m, pointer) + i)->byte;
    return bytes;
}

static void put_byte(Machine *m, Lane pointer, uint64_t index, Byte byte)
{
    const uint64_t offset = offset_of(m, pointer) + index;
    Cell *cell = cell_at(m, pointer.object, offset);
    if (!cell->written && !pointer_allocation(m, pointer)->local) {
        VEC_PUSH(m->arena, &m->run.written, (Written){pointer.object, offset, cell->byte, byte});
        cell->written = m->run.written.len;
    }
    if (cell->written)
        m->run.written.items[cell->written - 1].final = byte;
    cell->byte = byte;
}

void machine_memory_write(Machine *m, Lane pointer, const Byte *bytes, uint64_t size,
                          uint64_t align)
{
    if (may_access(m, pointer, size, align, true))
        for (uint64_t i = 0; i < size; i++)
            put_byte(m, pointer, i, bytes[i]);
}

static void mark_lifetime(Machine *m, Lane pointer, bool starts)
{
    Allocation *allocation = pointer_allocation(m, pointer);
    if (lane_is_poison(pointer))
        return;
    if (!allocation || !allocation->local || offset_of(m, pointer)) {
        machine_stop(m, RUN_UNSUPPORTED, "a lifetime marker on what is not an alloca");
        return;
    }
    allocation->object.dead = !starts;
    allocation->bytes = (IntMap){0};
}

void machine_memory_intrinsic(Machine *m, const Value *inst, const Datum *args)
{
    const Lane to = args[0].lanes[0];
    if (inst->op == OP_LIFETIME_START || inst->op == OP_LIFETIME_END) {
        mark_lifetime(m, to, inst->op == OP_LIFETIME_START);
        return;
    }
    const uint64_t size = wide_clamp(args[2].lanes[0].bits, UINT64_MAX);
    if (!size)
        return;
    if (inst->op == OP_MEMSET) {
        const Byte byte = *bytes_encode(m, value_arg(inst, 1)->type, args[1]);
        if (may_access(m, to, size, 1, true))
            for (uint64_t i = 0; i < size; i++)
                put_byte(m, to, i, byte);
        return;
    }
    const Lane from = args[1].lanes[0];
    const uint64_t a = wide_word(to.bits, 0), b = wide_word(from.bits, 0);
    if (inst->op == OP_MEMCPY && a != b && (a < b ? b - a : a - b) < size &&
        to.object == from.object)
        machine_stop(m, RUN_UB, "memcpy between overlapping bytes");
    const Byte *bytes = machine_memory_read(m, from, size, 1);
    if (bytes)
        machine_memory_write(m, to, bytes, size, 1);
}
