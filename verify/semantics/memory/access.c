#include "verify/semantics/memory/access.h"
#include "verify/semantics/calls/promise.h"
#include "verify/semantics/memory/history.h"
#include "verify/semantics/memory/lifetime.h"
#include "verify/semantics/memory/load.h"
#include "verify/semantics/memory/object.h"
#include "verify/semantics/memory/pointer.h"
#include "verify/semantics/memory/uses.h"
#include "verify/semantics/path.h"

static Place place_of(Encoder *e, const Type *type, const Cell *pointer, uint64_t align)
{
    return (Place){pointer->base.object, pointer_address(e, type, pointer->base.bits),
                   pointer->reach, .align = align};
}

static Term is_accessible(Encoder *e, Place place, Term size, bool writing)
{
    Terms *ts = e->ts;
    const Term fine = term_and(ts, place_is_in_bounds(e, place, size),
                               memory_is_alive(e, e->side->now.memory, place, writing));
    return writing ? term_and(ts, fine, object_is_writable(e, place.object)) : fine;
}

/* UB unless the pointer is well defined. */
static Place place_required(Encoder *e, const Type *type, Cell *pointer, uint64_t align)
{
    const Scalar value = cell_require(e, pointer);
    return (Place){value.object, pointer_address(e, type, value.bits), pointer->reach,
                   .align = align};
}

/* A size that does not fit becomes the largest, which no object has. */
static Term size_term(Encoder *e, const Type *pointer, Term size)
{
    Terms *ts = e->ts;
    const unsigned width = layout_index_bits(e->layout, pointer);
    const Term fitted = term_zext(ts, size, width);
    if (size->width <= width)
        return fitted;
    return term_ite(ts, term_eq(ts, term_zext(ts, fitted, size->width), size), fitted,
                    term_int(ts, width, -1));
}

static Term constant_size(Encoder *e, const Type *pointer, uint64_t size)
{
    return size_term(e, pointer, term_uint(e->ts, 64, size));
}

Term access_is_possible(Encoder *e, const Type *type, const Cell *pointer, Term size)
{
    return is_accessible(e, place_of(e, type, pointer, 1), size_term(e, type, size), true);
}

void access_require(Encoder *e, const Type *type, Cell *pointer, uint64_t size, bool or_null)
{
    Terms *ts = e->ts;
    const Place place = place_required(e, type, pointer, 1);
    const Term bad = term_not(ts, is_accessible(e, place, constant_size(e, type, size), false));
    encoder_ub(e, or_null ? term_and(ts, bad, term_not(ts, term_is_zero(ts, place.address))) : bad);
}

/* Checks an access of `size` bytes. One of no bytes may be through any pointer. */
static Place reach_for(Encoder *e, const Value *inst, unsigned index, Term size, uint64_t align,
                       bool writing)
{
    Terms *ts = e->ts;
    const Type *type = value_arg(inst, index)->type;
    Cell *pointer = operand_cells(e, inst, index).items[0];
    if (e->history->address_width &&
        e->history->address_width != layout_index_bits(e->layout, type))
        encoder_unsupported(e, "accesses through pointers of different widths");
    if (encoder_failed(e))
        return place_of(e, type, pointer, align);
    e->history->address_width = size->width;

    State *now = &e->side->now;
    const Term guard = now->guard, has_bytes = term_not(ts, term_is_zero(ts, size));
    now->guard = path_narrow(e, guard, has_bytes);
    const Place place = place_required(e, type, pointer, align);
    encoder_ub(e, term_not(ts, is_accessible(e, place, size, false)));
    if (writing)
        encoder_ub(e, term_not(ts, is_accessible(e, place, size, true)));
    const Term low = term_and(ts, place.address, term_uint(ts, size->width, align - 1));
    encoder_ub(e, term_not(ts, term_is_zero(ts, low)));
    objects_align(e, place.reach, align);
    now->guard = guard;
    promises_of_access(e, inst, place, size, writing);
    return place;
}

/* The offset of each scalar of a type. */
static void lay_out(Encoder *e, const Type *type, uint64_t at, uint64_t **next)
{
    const Layout *layout = e->layout;
    if (type->kind == TYPE_VECTOR && scalar_width(e, type->element) % 8)
        encoder_unsupported(e, "a vector in memory whose lanes are not whole bytes");
    if (!type_is_aggregate(type) && type->kind != TYPE_VECTOR) {
        *(*next)++ = at;
        return;
    }
    for (unsigned i = 0; i < type->count && encoder_step(e); i++) {
        const uint64_t offset = type->kind == TYPE_STRUCT ? layout_field_offset(layout, type, i)
                                : type->kind == TYPE_ARRAY
                                    ? i * layout_alloc_size(layout, type->element)
                                    : i * layout_store_size(layout, type->element);
        lay_out(e, type_member(type, i), at + offset, next);
    }
}

static Cells run_load_or_store(Encoder *e, const Value *inst)
{
    const bool stores = inst->op == OP_STORE;
    const Type *type = stores ? value_arg(inst, 0)->type : inst->type;
    const Cells cells =
        stores ? operand_cells(e, inst, 0) : cells_new(e, type_scalar_count(e, type));
    if (!layout_is_sized(e->layout, type))
        encoder_unsupported(e, "an access of a type that has no size");
    if (encoder_failed(e))
        return (Cells){0};
    uint64_t *offsets = ARENA_ARRAY(e->arena, uint64_t, cells.len), *next = offsets;
    lay_out(e, type, 0, &next);
    const Term size =
        constant_size(e, value_arg(inst, stores)->type, layout_store_size(e->layout, type));
    Place place = reach_for(e, inst, stores, size, inst_align(inst), stores);
    place.type = e->names ? attrs_node(inst->attrs, ROW_TBAA) : NULL;
    const Memory **memory = &e->side->now.memory;
    if (stores && type_is_aggregate(type))
        *memory = memory_fill(e, *memory, place, size, NULL);
    for (unsigned i = 0; i < cells.len && !encoder_failed(e); i++) {
        const Place part = place_after(e, place, offsets[i]);
        if (stores) {
            e->side->now.escaped |= cells.items[i]->reach;
            *memory = memory_store(e, *memory, part, cells.items[i]);
        } else {
            cells.items[i] = memory_load(e, *memory, part, type_scalar_at(e, type, i));
        }
    }
    return stores ? (Cells){0} : cells;
}

/* The operands of a memcpy are the same or lie apart. */
static void forbid_overlap(Encoder *e, Place to, Place from, Term size)
{
    Terms *ts = e->ts;
    const Term gap = address_difference(ts, to.address, from.address);
    const Term near = term_or(ts, term_ult(ts, gap, size), term_ult(ts, term_neg(ts, gap), size));
    if (to.reach & from.reach)
        encoder_ub(e, term_and(ts, term_eq(ts, to.object, from.object),
                               term_and(ts, near, term_not(ts, term_is_zero(ts, gap)))));
}

static void run_bulk(Encoder *e, const Value *inst)
{
    const Cells length = operand_cells(e, inst, 2), second = operand_cells(e, inst, 1);
    if (encoder_failed(e))
        return;
    const Term count = cell_require(e, length.items[0]).bits;
    const Term size = size_term(e, value_arg(inst, 0)->type, count);
    const Place to = reach_for(e, inst, 0, size, 1, true);
    const Memory **memory = &e->side->now.memory;
    if (inst->op == OP_MEMSET) {
        *memory = memory_fill(e, *memory, to, size, second.items[0]);
        return;
    }
    const Place from = reach_for(e, inst, 1, size, 1, false);
    if (encoder_failed(e))
        return;
    if (inst->op == OP_MEMCPY)
        forbid_overlap(e, to, from, size);
    *memory = memory_copy(e, *memory, to, size, from);
}

static Cells run_alloca(Encoder *e, const Value *inst)
{
    Terms *ts = e->ts;
    const Cells count = operand_cells(e, inst, 0), result = cells_new(e, 1);
    if (!layout_is_sized(e->layout, inst->pointee))
        encoder_unsupported(e, "an alloca of a type that has no size");
    if (encoder_failed(e))
        return result;
    const Term each = constant_size(e, inst->type, layout_alloc_size(e->layout, inst->pointee));
    const Term many = size_term(e, inst->type, cell_require(e, count.items[0]).bits);
    const Term size = term_mul(ts, many, each);
    const Term huge =
        term_or(ts, term_overflows(ts, TERM_MUL, false, many, each), term_sign(ts, size));
    encoder_ub(e, huge);
    Cell *pointer = result.items[0] = pointer_of_private(
        e, inst, term_ite(ts, huge, term_uint(ts, size->width, 0), size), inst_align(inst));
    const Memory **memory = &e->side->now.memory;
    if (pointer_uses(e->arena, inst) & USE_STARTED)
        *memory = memory_mark(e, *memory, place_of(e, inst->type, pointer, 1), false);
    else
        object_mark(e, pointer->base.object, true);
    return result;
}

static void run_marker(Encoder *e, const Value *inst)
{
    const Cell *pointer = value_cells(e, value_arg(inst, 0)).items[0];
    const KnownObject *known = object_known(e, pointer->base.object);
    const Place place = place_of(e, value_arg(inst, 0)->type, pointer, 1);
    const Memory **memory = &e->side->now.memory;
    if (term_is_true(pointer->base.poison))
        return;
    promises_of_access(e, inst, place, object_size(e, place.object, place.address->width), true);
    if (!known || !known->origin || known->origin->op != OP_ALLOCA || known->base != place.address)
        encoder_unsupported(e, "a lifetime marker on other than an alloca");
    const bool starts = inst->op == OP_LIFETIME_START;
    *memory = memory_mark(e, *memory, place, starts);
    object_mark(e, place.object, starts);
}

Cells access_run(Encoder *e, const Value *inst)
{
    const Op op = inst->op;
    if (op == OP_ALLOCA)
        return run_alloca(e, inst);
    if (op == OP_LOAD || op == OP_STORE)
        return run_load_or_store(e, inst);
    if (op == OP_LIFETIME_START || op == OP_LIFETIME_END)
        run_marker(e, inst);
    else if (op == OP_MEMCPY || op == OP_MEMMOVE || op == OP_MEMSET)
        run_bulk(e, inst);
    else
        encoder_unsupported(e, "instruction: %.*s", STR_ARG(op_info(op)->name));
    return (Cells){0};
}
