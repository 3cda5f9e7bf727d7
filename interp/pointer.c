/* Pointers: an address, and the object that it may be used to reach.
 * Where an alloca lies is not offered as a choice. It gets the least alignment that it may have,
 * and the run is marked as narrowed if anything else about its address is seen. */
#include "interp/machine.h"

Allocation *pointer_allocation(Machine *m, Lane pointer)
{
    const bool known = pointer.object && pointer.object <= m->allocations.len;
    return known ? &m->allocations.items[pointer.object - 1] : NULL;
}

/* Adds the object at the first odd multiple of `align` that leaves a gap on both sides of it. */
static Lane place(Machine *m, const Type *pointer, Allocation allocation, uint64_t align)
{
    const unsigned width = layout_pointer_bits(m->layout, pointer);
    const uint64_t size = allocation.object.size, top = word_mask(width);
    uint64_t address = align;
    for (unsigned i = 0; i < m->allocations.len && machine_spend(m, 1); i++) {
        const Object *other = &m->allocations.items[i].object;
        const uint64_t end = other->address + other->size;
        if (address > end || (other->address > address && other->address - address > size))
            continue;
        address = ((end / align + 1) | 1) * align;
        if (address <= end)
            machine_stop(m, RUN_UNSUPPORTED, "the address space is full");
        i = UINT32_MAX; /* start over */
    }
    if (address > top || size > top - address)
        machine_stop(m, RUN_UNSUPPORTED, "the address space is full");
    allocation.object.address = address;
    VEC_PUSH(m->arena, &m->allocations, allocation);
    return (Lane){.object = m->allocations.len, .bits = wide_of(m->arena, width, address)};
}

Lane pointer_to_global(Machine *m, const Value *address)
{
    const Global *global = address->global;
    const unsigned width = layout_pointer_bits(m->layout, address->type);
    m->run.narrowed |= global->unmodelled.len != 0;
    for (unsigned i = 0; i < m->allocations.len; i++) {
        const Object *object = &m->allocations.items[i].object;
        if (object->global && str_equal(object->global->name, global->name))
            return (Lane){.object = i + 1, .bits = wide_of(m->arena, width, object->address)};
    }
    const bool sized = global->type && layout_is_sized(m->layout, global->type);
    const Object object = {
        .global = global,
        .size = sized ? layout_alloc_size(m->layout, global->type) : 0,
        .read_only = global->is_constant || global->function,
    };
    const uint64_t natural = sized ? layout_align(m->layout, global->type) : 1;
    return place(m, address->type, (Allocation){.object = object},
                 global->align > natural ? global->align : natural);
}

Lane pointer_to_new_local(Machine *m, const Value *alloca, uint64_t size)
{
    Allocation local = {.object.size = size, .local = true};
    FOR_USES (use, alloca)
        local.object.dead |= use->user->op == OP_LIFETIME_START;
    return place(m, alloca->type, local, inst_align(alloca));
}

/* Its address matters from here on. */
static void pointer_expose(Machine *m, Lane pointer)
{
    const Allocation *allocation = pointer_allocation(m, pointer);
    m->run.narrowed |= allocation && allocation->local;
}

static bool is_null_or_inside(Machine *m, Lane pointer)
{
    const Allocation *allocation = pointer_allocation(m, pointer);
    if (!allocation)
        return wide_is_zero(pointer.bits);
    const Object *object = &allocation->object;
    return !object->dead && wide_word(pointer.bits, 0) - object->address < object->size;
}

static Lane machine_pointer_compare(Machine *m, const Value *inst, Lane a, Lane b)
{
    const bool inside = is_null_or_inside(m, a) && is_null_or_inside(m, b);
    const bool related = a.object == b.object;
    const bool is_certain = pred_is_equality(inst->pred)
                                ? related || inside
                                : related && inside && !pred_is_signed(inst->pred);
    if (!is_certain || inst->flags) {
        pointer_expose(m, a);
        pointer_expose(m, b);
    }
    return machine_integer_compare(m, inst->pred, inst->flags, a.bits, b.bits);
}

/* An integer gets the provenance of the object that it points into, or else just past. */
static Lane from_address(Machine *m, Wide address)
{
    Lane pointer = lane_of(address);
    for (unsigned i = 0; i < m->allocations.len; i++) {
        const Object *object = &m->allocations.items[i].object;
        const uint64_t offset = wide_word(address, 0) - object->address;
        if (offset < object->size || (offset == object->size && !pointer.object))
            pointer.object = i + 1;
    }
    pointer_expose(m, pointer);
    return pointer;
}

/* Only the bits of the index type take part in address arithmetic. */
static Lane with_low_bits(Machine *m, Lane pointer, Wide low)
{
    const unsigned rest = pointer.bits.width - low.width;
    pointer.bits =
        rest ? wide_concat(m->arena, wide_extract(m->arena, pointer.bits, low.width, rest), low)
             : low;
    return pointer;
}

Lane machine_pointer_lane(Machine *m, const Value *inst, const Lane *args)
{
    Arena *arena = m->arena;
    const Lane a = args[0];
    if (inst->op == OP_ICMP)
        return machine_pointer_compare(m, inst, a, args[1]);
    if (inst->op == OP_INTTOPTR)
        return from_address(m,
                            wide_zext(arena, a.bits, layout_pointer_bits(m->layout, inst->type)));
    pointer_expose(m, a);
    if (inst->op == OP_PTRMASK) {
        const Wide mask = args[1].bits;
        return with_low_bits(m, a, wide_and(arena, wide_zext(arena, a.bits, mask.width), mask));
    }
    if (inst->op != OP_ADDRSPACECAST)
        return lane_of(wide_zext(arena, a.bits, inst->type->width));
    machine_stop(m, RUN_UNSUPPORTED, "addrspacecast");
    return a;
}

/* A getelementptr part of the way through its indices. */
typedef struct {
    Flags flags;
    Wide address, offset;
    const Allocation *allocation;
    bool wraps, leaves, moves;
} Walk;

static void check_bounds(Walk *walk)
{
    const Object *object = walk->allocation ? &walk->allocation->object : NULL;
    const uint64_t mask = word_mask(walk->address.width);
    walk->leaves |=
        !object || ((wide_word(walk->address, 0) - object->address) & mask) > object->size;
}

static Wide checked(Machine *m, Walk *walk, Op op, unsigned width, Wide a, Wide b)
{
    const Flags flags = (walk->flags & FLAG_NUW) | (walk->flags & FLAG_NUSW ? FLAG_NSW : 0);
    const Lane lane = machine_integer_lane(m, op, flags, width, (Wide[]){a, b, b});
    walk->wraps |= lane_is_poison(lane);
    return lane.bits;
}

static void advance(Machine *m, Walk *walk, Wide step)
{
    const Wide next = wide_add(m->arena, walk->address, step);
    const bool carries = wide_ult(next, walk->address);
    walk->wraps |= (walk->flags & FLAG_NUW) && carries;
    walk->wraps |= (walk->flags & FLAG_NUSW) && carries != wide_is_negative(step);
    walk->offset = checked(m, walk, OP_ADD, step.width, walk->offset, step);
    walk->address = next;
    check_bounds(walk);
}

Lane machine_pointer_gep(Machine *m, const Value *inst, const Datum *args, unsigned lane)
{
    Arena *arena = m->arena;
    const Lane base = machine_settle(m, datum_lane(args[0], lane));
    const unsigned width = layout_index_bits(m->layout, inst->type);
    if (!layout_is_sized(m->layout, inst->pointee)) {
        machine_stop(m, RUN_UNSUPPORTED, "a type of no fixed size");
        return base;
    }
    Walk walk = {.flags = inst->flags,
                 .address = wide_zext(arena, base.bits, width),
                 .offset = wide_zero(arena, width),
                 .allocation = pointer_allocation(m, base)};
    bool poison = lane_is_poison(base);
    check_bounds(&walk);
    const Type *type = inst->pointee;
    for (unsigned i = 1; i < inst->arg_count; i++) {
        const Lane index = machine_settle(m, datum_lane(args[i], lane));
        poison |= lane_is_poison(index);
        walk.moves |= !wide_is_zero(index.bits);
        if (i > 1 && type->kind == TYPE_STRUCT) {
            const unsigned field = (unsigned)index.bits.word;
            advance(m, &walk, wide_of(arena, width, layout_field_offset(m->layout, type, field)));
            type = type->fields[field];
            continue;
        }
        type = i > 1 ? type->element : type;
        const Wide count = index.bits.width > width
                               ? checked(m, &walk, OP_TRUNC, width, index.bits, index.bits)
                               : wide_sext(arena, index.bits, width);
        const Wide size = wide_of(arena, width, layout_alloc_size(m->layout, type));
        advance(m, &walk, checked(m, &walk, OP_MUL, width, count, size));
    }
    if (inst->flags && !(inst->flags & FLAG_INBOUNDS) && walk.leaves)
        pointer_expose(m, base);
    poison |= walk.wraps || ((inst->flags & FLAG_INBOUNDS) && walk.moves && walk.leaves);
    return poison ? lane_poison_if(true, base.bits) : with_low_bits(m, base, walk.address);
}
