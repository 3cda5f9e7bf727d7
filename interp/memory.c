/* Memory, byte by byte. An object holds only the pages that have been touched. */
#include "interp/machine.h"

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

static Byte initial_byte(Machine *m, const Allocation *allocation, uint64_t offset)
{
    const Global *global = allocation->object.global;
    const World *world = m->world;
    const Fill fill = allocation->fill;
    if (global && global->is_constant && global->initializer)
        return constant_byte(m, global->initializer, offset);
    if (fill.stream)
        return (Byte){.pending = pending_byte(fill.stream,
                                              allocation->object.address + offset - fill.origin)};
    if (allocation->storage != STORAGE_GIVEN)
        return fill.is_zero ? (Byte){0} : UNDEF_BYTE;
    return world->initial_byte ? world->initial_byte(world->context, allocation->id, offset)
                               : (Byte){0};
}

/* `last` is the page of the byte before, or NULL. */
static Page *page_at(Machine *m, Allocation *allocation, uint64_t offset, Page *last)
{
    if (last && offset % PAGE_SIZE_BYTES)
        return last;
    void **slot = intmap_slot(m->arena, &allocation->pages, offset / PAGE_SIZE_BYTES);
    if (!*slot) {
        Page *page = *slot = ARENA_NEW(m->arena, Page);
        page->offset = offset - offset % PAGE_SIZE_BYTES;
    }
    return *slot;
}

static Byte page_get(Machine *m, const Allocation *allocation, Page *page, unsigned index)
{
    if (!(page->known >> index & 1))
        page->bytes[index] = initial_byte(m, allocation, page->offset + index);
    page->known |= 1U << index;
    return page->bytes[index];
}

static void page_put(Machine *m, Allocation *allocation, Page *page, unsigned index, Byte byte)
{
    if (!page->written)
        VEC_PUSH(m->arena, &allocation->written, page);
    page->known |= 1U << index;
    page->written |= 1U << index;
    page->bytes[index] = byte;
}

Byte allocation_peek(Machine *m, Allocation *allocation, uint64_t offset)
{
    Page *page = intmap_get(&allocation->pages, offset / PAGE_SIZE_BYTES);
    return page ? page_get(m, allocation, page, offset % PAGE_SIZE_BYTES)
                : initial_byte(m, allocation, offset);
}

void allocation_poke(Machine *m, Allocation *allocation, uint64_t offset, Byte byte)
{
    page_put(m, allocation, page_at(m, allocation, offset, NULL), offset % PAGE_SIZE_BYTES, byte);
}

void allocation_refill(Allocation *allocation, Fill fill)
{
    allocation->fill = fill;
    allocation->pages = (IntMap){0};
    allocation->written.len = 0;
}

void memory_list_written(Machine *m)
{
    VEC_EACH (Allocation *, allocation, &m->given)
        VEC_EACH (Page *, page, &(*allocation)->written)
            for (unsigned i = 0; i < PAGE_SIZE_BYTES; i++) {
                const uint64_t offset = (*page)->offset + i;
                if ((*page)->written >> i & 1)
                    VEC_PUSH(m->arena, &m->run.written,
                             (Written){(*allocation)->id, offset,
                                       initial_byte(m, *allocation, offset), (*page)->bytes[i]});
            }
}

/* ---- The program's accesses */

static uint64_t offset_of(const Allocation *allocation, Lane pointer)
{
    return wide_word(pointer.bits, 0) - allocation->object.address;
}

/* An alloca may be read outside its lifetime, and gives poison. */
static const char *why_unreachable(Machine *m, Lane pointer, uint64_t size, bool writes)
{
    if (lane_is_poison(pointer))
        return "access through a poison pointer";
    Allocation *allocation = machine_allocation(m, pointer.object);
    if (!allocation) {
        const bool null_is_valid = attrs_has(&m->frame->function->attrs, ATTR_NULL_IS_VALID);
        m->run.narrowed |= null_is_valid || !wide_is_zero(pointer.bits);
        return "access through a pointer to no object";
    }
    if (allocation->object.dead && (writes || allocation->storage != STORAGE_STACK))
        return "access to a dead object";
    const uint64_t offset = offset_of(allocation, pointer), limit = allocation->object.size;
    if (offset > limit || size > limit - offset)
        return "access out of bounds";
    allocation_need(allocation, wide_word(pointer.bits, 0), wide_word(pointer.bits, 0) + size);
    return NULL;
}

bool memory_is_dereferenceable(Machine *m, Lane pointer, uint64_t size)
{
    return !why_unreachable(m, pointer, size, false);
}

/* NULL if the machine stops. */
static Allocation *begin_access(Machine *m, Lane pointer, uint64_t size, uint64_t align,
                                bool writes)
{
    Allocation *allocation = machine_allocation(m, pointer.object);
    const char *reason = why_unreachable(m, pointer, size, writes);
    if (!reason && wide_word(pointer.bits, 0) % align)
        reason = "misaligned access";
    if (!reason && writes && allocation->object.read_only)
        reason = "store to a constant";
    if (reason)
        machine_stop(m, RUN_UB, reason);
    else
        promise_access(m, allocation, writes);
    return machine_spend(m, size / 4) ? allocation : NULL;
}

/* Moves `size` bytes. `bytes` advances by `stride`. */
static void transfer(Machine *m, Allocation *allocation, uint64_t offset, Byte *bytes,
                     unsigned stride, uint64_t size, bool writes)
{
    const bool is_watched = !(m->driver && m->on_trial) && promise_has_alias_metadata(m->inst);
    Page *page = NULL;
    const Access *before = NULL, *after = NULL;
    for (uint64_t i = 0; i < size; i++, bytes += stride) {
        page = page_at(m, allocation, offset + i, page);
        const unsigned index = (offset + i) % PAGE_SIZE_BYTES;
        if (writes)
            page_put(m, allocation, page, index, *bytes);
        else
            *bytes = page_get(m, allocation, page, index);
        if (!is_watched)
            continue;
        /* Bytes of one load or store that had the same history go on having it. */
        if (!i || before != page->accesses[index] || op_has(m->inst->op, TRAIT_INTRINSIC)) {
            after = before = page->accesses[index];
            promise_touch(m, &after, i, writes);
        }
        page->accesses[index] = after;
    }
}

Byte *machine_memory_read(Machine *m, Lane pointer, uint64_t size, uint64_t align)
{
    Allocation *allocation = begin_access(m, pointer, size, align, false);
    if (!allocation)
        return NULL;
    Byte *bytes = arena_take(m->arena, size * sizeof *bytes);
    for (uint64_t i = 0; allocation->object.dead && i < size; i++)
        bytes[i] = (Byte){.poison = UINT8_MAX};
    if (!allocation->object.dead)
        transfer(m, allocation, offset_of(allocation, pointer), bytes, 1, size, false);
    return bytes;
}

void machine_memory_write(Machine *m, Lane pointer, Byte *bytes, uint64_t size, uint64_t align)
{
    Allocation *allocation = begin_access(m, pointer, size, align, true);
    if (allocation)
        transfer(m, allocation, offset_of(allocation, pointer), bytes, 1, size, true);
}

static void set_bytes(Machine *m, Lane pointer, Byte byte, uint64_t size)
{
    Allocation *allocation = begin_access(m, pointer, size, 1, true);
    if (allocation)
        transfer(m, allocation, offset_of(allocation, pointer), &byte, 0, size, true);
}

/* A given object may start wherever the run has needed nothing below. */
void machine_memory_free(Machine *m, Lane pointer)
{
    Allocation *allocation = machine_allocation(m, pointer.object);
    const uint64_t address = wide_word(pointer.bits, 0);
    if (!lane_is_poison(pointer) && !address)
        return;
    if (why_unreachable(m, pointer, 0, true) || allocation->object.global ||
        allocation->storage == STORAGE_STACK ||
        (allocation->storage == STORAGE_HEAP && address != allocation->object.address)) {
        machine_stop(m, RUN_UB, "what is freed is no allocation");
        return;
    }
    machine_doubt(m, allocation->low < address, "what is freed may be no allocation");
    promise_free(m, allocation);
    allocation->object.dead = true;
}

static void mark_lifetime(Machine *m, Lane pointer, bool starts)
{
    Allocation *allocation = machine_allocation(m, pointer.object);
    if (lane_is_poison(pointer)) {
        machine_doubt(m, m->covers, "a lifetime marker on what is not known");
    } else if (!allocation || allocation->storage != STORAGE_STACK ||
               offset_of(allocation, pointer)) {
        machine_stop(m, RUN_UNSUPPORTED, "a lifetime marker on what is not an alloca");
    } else {
        allocation->object.dead = !starts;
        allocation_refill(allocation, (Fill){0});
    }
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
        set_bytes(m, to, *bytes_encode(m, value_arg(inst, 1)->type, args[1]), size);
        return;
    }
    const Lane from = args[1].lanes[0];
    const uint64_t a = wide_word(to.bits, 0), b = wide_word(from.bits, 0);
    if (inst->op == OP_MEMCPY && a != b && (a < b ? b - a : a - b) < size &&
        to.object == from.object)
        machine_stop(m, RUN_UB, "memcpy between overlapping bytes");
    Byte *bytes = machine_memory_read(m, from, size, 1);
    if (bytes)
        machine_memory_write(m, to, bytes, size, 1);
}
