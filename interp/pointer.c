/* Pointers: an address, and the object that it may be used to reach.
 * Where an alloca lies is not offered as a choice. It gets the least alignment that it may have,
 * and the run is marked as narrowed if anything else about its address is seen. */
#include "interp/machine.h"

/* Between the objects that a driven run makes. */
enum { OWN_GAP = 64 };

static Allocation *nth_allocation(const Machine *m, unsigned index)
{
    return index < m->given.len ? m->given.items[index] : m->own.items[index - m->given.len];
}

Allocation *machine_add_given(Machine *m, Object object)
{
    Allocation *allocation = ARENA_NEW(m->arena, Allocation);
    *allocation = (Allocation){object, .id = m->given.len + 1};
    VEC_PUSH(m->arena, &m->given, allocation);
    return allocation;
}

static uint64_t odd_multiple_after(uint64_t address, uint64_t align)
{
    return ((address / align + 1) | 1) * align;
}

/* The first odd multiple of `align` that leaves a gap on both sides of the object. */
static uint64_t find_place(Machine *m, unsigned width, uint64_t size, uint64_t align)
{
    const uint64_t top = word_mask(width);
    uint64_t address = odd_multiple_after(m->next_address, align);
    bool fits = true;
    for (unsigned i = 0;
         !m->next_address && i < m->given.len + m->own.len && fits && machine_spend(m, 1); i++) {
        const Object *other = &nth_allocation(m, i)->object;
        const uint64_t end = other->address + other->size;
        if (address > end || (other->address > address && other->address - address > size))
            continue;
        address = odd_multiple_after(end, align);
        fits = address > end;
        i = UINT32_MAX; /* start over */
    }
    if (!fits || address > top - OWN_GAP * (m->next_address != 0) ||
        size > (top - address) >> (m->next_address != 0))
        machine_stop(m, RUN_UNSUPPORTED, "the address space is full");
    else if (m->next_address)
        m->next_address = address + size + OWN_GAP;
    return address;
}

static Lane pointer_to(Machine *m, const Allocation *allocation, unsigned width)
{
    return (Lane){.object = allocation->id,
                  .bits = wide_of(m->arena, width, allocation->object.address)};
}

static Allocation *place_global(Machine *m, const Global *global, unsigned width)
{
    const bool sized = global->type && layout_is_sized(m->layout, global->type);
    const uint64_t size = sized ? layout_alloc_size(m->layout, global->type) : 0;
    const uint64_t natural = sized ? layout_align(m->layout, global->type) : 1;
    const uint64_t address =
        find_place(m, width, size, global->align > natural ? global->align : natural);
    return machine_add_given(
        m, (Object){global, address, size, .read_only = global->is_constant || global->function});
}

Lane pointer_to_global(Machine *m, const Value *address)
{
    const Global *global = address->global;
    const unsigned width = layout_pointer_bits(m->layout, address->type);
    promise_understand(m, &(Attrs){.unmodelled = global->unmodelled});
    VEC_EACH (Allocation *, known, &m->given)
        if ((*known)->object.global && str_equal((*known)->object.global->name, global->name))
            return pointer_to(m, *known, width);
    if (!m->driver)
        return pointer_to(m, place_global(m, global, width), width);
    m->driver->add_global(m->driver->context, m, address);
    return m->stopped ? lane_of(wide_zero(m->arena, width))
                      : pointer_to(m, VEC_LAST(&m->given), width);
}

Lane pointer_to_new(Machine *m, const Type *pointer, Storage storage, uint64_t size, uint64_t align)
{
    const unsigned width = layout_pointer_bits(m->layout, pointer);
    Allocation *allocation = ARENA_NEW(m->arena, Allocation);
    *allocation = (Allocation){{.address = find_place(m, width, size, align), .size = size},
                               FIRST_OWN_OBJECT + m->own.len,
                               .storage = storage};
    VEC_PUSH(m->arena, &m->own, allocation);
    return pointer_to(m, allocation, width);
}

void allocation_need(Allocation *allocation, uint64_t low, uint64_t high)
{
    allocation->low = !allocation->high || low < allocation->low ? low : allocation->low;
    allocation->high = high > allocation->high ? high : allocation->high;
}

/* Its address matters from here on. */
static void pointer_expose(Machine *m, Lane pointer)
{
    m->run.narrowed |= object_is_own(pointer.object);
}

/* With `strictly`, in a live object and not just past its end. */
static bool is_null_or_inside(const Machine *m, Lane pointer, bool strictly)
{
    const Allocation *allocation = machine_allocation(m, pointer.object);
    if (!allocation)
        return wide_is_zero(pointer.bits);
    const Object *object = &allocation->object;
    const uint64_t offset = wide_word(pointer.bits, 0) - object->address;
    return strictly ? !object->dead && offset < object->size : offset <= object->size;
}

static bool may_be_merged(const Machine *m, Lane pointer)
{
    const Allocation *allocation = machine_allocation(m, pointer.object);
    return allocation && allocation->object.global && allocation->object.global->may_merge;
}

static Lane machine_pointer_compare(Machine *m, const Value *inst, Lane a, Lane b)
{
    const bool related = a.object == b.object, apart = !related && a.object && b.object;
    const bool inside = is_null_or_inside(m, a, apart) && is_null_or_inside(m, b, apart);
    const bool is_certain = pred_is_equality(inst->pred)
                                ? related || inside
                                : related && inside && !pred_is_signed(inst->pred);
    if (!is_certain || inst->flags) {
        pointer_expose(m, a);
        pointer_expose(m, b);
    }
    m->run.narrowed |= m->covers && apart && (may_be_merged(m, a) || may_be_merged(m, b));
    return machine_integer_compare(m, inst->pred, inst->flags, a.bits, b.bits);
}

/* An integer gets the provenance of the object that it points into, or else just past. A run that
 * covers the source gets no more than it surely has, and one on trial no less. */
Lane pointer_from_address(Machine *m, Wide address)
{
    Lane pointer = lane_of(address);
    const bool is_strict = m->covers && !m->on_trial;
    const unsigned count = wide_is_zero(address) && m->driver ? 0 : m->given.len + m->own.len;
    machine_spend(m, count / 16);
    for (unsigned i = 0; i < count; i++) {
        const Allocation *allocation = nth_allocation(m, i);
        const Object *object = &allocation->object;
        const uint64_t offset = wide_word(address, 0) - object->address;
        if ((offset < object->size || (offset == object->size && !pointer.object)) &&
            (allocation->is_exposed || !is_strict))
            pointer.object = allocation->id;
    }
    if (m->driver && m->on_trial && !pointer.object && wide_word(address, 0) >= FIRST_ADDRESS)
        machine_blur(m, NULL);
    pointer_expose(m, pointer);
    return pointer;
}

static Lane to_integer(Machine *m, const Value *inst, Lane pointer)
{
    Allocation *allocation = machine_allocation(m, pointer.object);
    Lane number = lane_of(wide_zext(m->arena, pointer.bits, inst->type->width));
    if (m->covers && object_is_own(pointer.object) && inst->op == OP_PTRTOINT &&
        number.bits.width == pointer.bits.width)
        return pointer;
    if (allocation && !object_is_own(pointer.object))
        allocation->is_exposed |= inst->op == OP_PTRTOINT;
    pointer_expose(m, pointer);
    return number;
}

Lane machine_address_lane(Machine *m, const Value *inst, Lane a, Lane b)
{
    const Lane address = a.object ? a : b, other = a.object ? b : a;
    Lane result = machine_integer_lane(m, inst->op, inst->flags, a.bits.width,
                                       (Wide[]){a.bits, b.bits, b.bits});
    if (inst->op == OP_SUB && a.object == b.object) {
        const bool inside = is_null_or_inside(m, a, false) && is_null_or_inside(m, b, false);
        m->run.narrowed |= inst->flags && (!inside || (inst->flags & FLAG_NSW));
    } else if (inst->op == OP_AND && !other.object) {
        const uint64_t base = machine_allocation(m, address.object)->object.address;
        const bool rounds_down =
            wide_clamp(wide_not(m->arena, other.bits), UINT64_MAX) < (base & -base);
        m->run.narrowed |= !rounds_down && wide_clamp(other.bits, UINT64_MAX) >= (base & -base);
        result.object = rounds_down ? address.object : 0;
    } else {
        m->run.narrowed |= inst->flags || other.object || (inst->op == OP_SUB && b.object);
        result.object = address.object;
    }
    return result;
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
    if (inst->op == OP_INTTOPTR) {
        const Wide address = wide_zext(arena, a.bits, layout_pointer_bits(m->layout, inst->type));
        m->run.narrowed |= a.object && address.width != a.bits.width;
        return a.object ? a : pointer_from_address(m, address);
    }
    if (inst->op == OP_PTRMASK) {
        const Wide mask = args[1].bits;
        pointer_expose(m, a);
        return with_low_bits(m, a, wide_and(arena, wide_zext(arena, a.bits, mask.width), mask));
    }
    if (inst->op != OP_ADDRSPACECAST)
        return to_integer(m, inst, a);
    machine_stop(m, RUN_UNSUPPORTED, "addrspacecast");
    return a;
}

/* A getelementptr part of the way through its indices. */
typedef struct {
    Flags flags;
    Wide address, offset;
    const Allocation *allocation;
    uint64_t low, high; /* of the addresses so far */
    bool wraps, leaves, moves;
} Walk;

static void check_bounds(Walk *walk)
{
    const Object *object = walk->allocation ? &walk->allocation->object : NULL;
    const uint64_t mask = word_mask(walk->address.width), address = wide_word(walk->address, 0);
    walk->leaves |= !object || ((address - object->address) & mask) > object->size;
    walk->low = address < walk->low ? address : walk->low;
    walk->high = address > walk->high ? address : walk->high;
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
                 .allocation = machine_allocation(m, base.object),
                 .low = UINT64_MAX};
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
        /* The lanes of a vector have no padding between them. */
        const bool is_lane = i > 1 && type->kind == TYPE_VECTOR;
        type = i > 1 ? type->element : type;
        const Wide count = index.bits.width > width
                               ? checked(m, &walk, OP_TRUNC, width, index.bits, index.bits)
                               : wide_sext(arena, index.bits, width);
        const Wide size = wide_of(
            arena, width, (is_lane ? layout_store_size : layout_alloc_size)(m->layout, type));
        advance(m, &walk, checked(m, &walk, OP_MUL, width, count, size));
    }
    if (inst->flags && !(inst->flags & FLAG_INBOUNDS) && walk.leaves)
        pointer_expose(m, base);
    poison |= walk.wraps || ((inst->flags & FLAG_INBOUNDS) && walk.moves && walk.leaves);
    if (!poison && (inst->flags & FLAG_INBOUNDS) && walk.moves)
        allocation_need(machine_allocation(m, base.object), walk.low, walk.high);
    return poison ? lane_poison_if(true, base.bits) : with_low_bits(m, base, walk.address);
}
