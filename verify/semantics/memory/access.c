#include "verify/semantics/memory/access.h"

#include "verify/semantics/calls/promise.h"
#include "verify/semantics/census.h"
#include "verify/semantics/compute.h"
#include "verify/semantics/memory/lifetime.h"
#include "verify/semantics/memory/load.h"
#include "verify/semantics/memory/pointer.h"
#include "verify/semantics/memory/uses.h"
#include "verify/semantics/names.h"
#include "verify/semantics/path.h"
#include "verify/semantics/tie.h"

State access_begin_if(Encoder *e, Term condition)
{
    const State before = e->side->now;
    e->side->now.guard = path_narrow(e, before.guard, condition);
    return before;
}

void access_end_if(Encoder *e, Term condition, State before)
{
    State *now = &e->side->now;
    now->guard = before.guard;
    now->calls = term_ite(e->ts, condition, now->calls, before.calls);
    if (!term_is_true(condition))
        now->memory = term_is_false(condition)
                          ? before.memory
                          : memory_merge(e, condition, now->memory, before.memory);
}

Term access_size(Encoder *e, const Type *pointer, Term count)
{
    Terms *ts = e->ts;
    const unsigned width = layout_index_bits(e->layout, pointer);
    const Term fitted = term_zext(ts, count, width);
    if (count->width <= width)
        return fitted;
    return term_ite(ts, term_eq(ts, term_zext(ts, fitted, count->width), count), fitted,
                    term_int(ts, width, -1));
}

static Term constant_size(Encoder *e, const Type *pointer, uint64_t size)
{
    return access_size(e, pointer, term_uint(e->ts, 64, size));
}

/* ---- Checks */

static Place place_of(Encoder *e, const Type *type, const Cell *pointer, uint64_t align)
{
    Place place = {pointer->base.object, pointer_address(e, type, pointer->base.bits),
                   pointer->reach, .align = align};
    object_use(e, type, place.object);
    if (pointer_may_stray(e, type, pointer))
        place.object = stray_object(e, place.object, place.address);
    return place;
}

/* That of the widest pointer that either function uses. */
static unsigned widest_index(const Encoder *e)
{
    unsigned widest = 0;
    for (SideId id = SOURCE; id <= TARGET; id++)
        FOR_BLOCKS (block, e->sides[id].function)
            FOR_INSTS (inst, block)
                for (unsigned i = 0;
                     op_has(inst->op, TRAIT_READS | TRAIT_WRITES) && i < inst->arg_count; i++) {
                    const Type *type = value_arg(inst, i)->type;
                    const unsigned width =
                        type_is_ptr(type) ? layout_index_bits(e->layout, type) : 0;
                    widest = width > widest ? width : widest;
                }
    return widest;
}

/* An address or a size as the history has it, where all are of one width. */
static Term widened(Encoder *e, Term term)
{
    unsigned *width = &e->history->address_width;
    if (!*width) {
        const unsigned widest = widest_index(e);
        *width = widest > term->width ? widest : term->width;
    }
    if (term->width > *width)
        encoder_unsupported(e, "accesses through pointers of different widths");
    if (term->width < *width)
        encoder_approximate(e, "accesses through pointers of different widths");
    return term_zext(e->ts, term, *width);
}

Place access_place(Encoder *e, const Type *type, const Cell *pointer)
{
    Place place = place_of(e, type, pointer, 1);
    place.address = widened(e, place.address);
    return place;
}

static Term is_readable(Encoder *e, Place place, Term size)
{
    const Memory *memory = e->side->now.memory;
    const Term is_there = term_and(e->ts, place_is_in_bounds(e, place, size),
                                   memory_is_alive(e, memory, place, false));
    return term_and(e->ts, is_there, memory_is_mapped(e, memory, place, size));
}

/* If it is readable. */
static Term is_writable(Encoder *e, Place place)
{
    return term_and(e->ts, memory_is_alive(e, e->side->now.memory, place, true),
                    object_is_writable(e, place.object));
}

/* A pointer that is made from an integer reaches whichever object has the address, if that one has
 * been exposed. Two that it is likely to be are tried first, since more is known of them. */
static Place resolve(Encoder *e, Through through, Place place, Term size)
{
    Terms *ts = e->ts;
    const State *now = &e->side->now;
    const Cell *origin = NULL;
    if (!pointer_is_forged(through.pointer, &origin))
        return place;
    e->objects->sees_addresses = true;
    e->objects->cast_spaces |= (uint64_t)1 << through.type->address_space % 64;
    Place found = place;
    found.object =
        object_at(e, through.type, place.address, memory_epoch(e, now->memory), place.reach);
    found.object = term_ite(ts, is_readable(e, place, size), place.object, found.object);
    if (origin) {
        place.object = origin->base.object;
        found.object = term_ite(ts, is_readable(e, place, size), place.object, found.object);
    }
    object_use(e, through.type, found.object);
    if (e->side->id == TARGET)
        approximate(e, WORLD_GAINS,
                    term_and(ts, now->guard, term_not(ts, is_readable(e, found, size))),
                    "the provenance of a pointer that is made from an integer");
    return found;
}

Term access_is_possible(Encoder *e, const Type *type, const Cell *pointer, Term count, bool writes)
{
    const Place place = place_of(e, type, pointer, 1);
    const Term readable = is_readable(e, place, access_size(e, type, count));
    return writes ? term_and(e->ts, readable, is_writable(e, place)) : readable;
}

void access_require(Encoder *e, const Type *type, Cell *pointer, uint64_t size, bool or_null)
{
    Terms *ts = e->ts;
    const Term bytes = constant_size(e, type, size);
    cell_require(e, pointer);
    const Place place = resolve(e, (Through){.type = type, .pointer = pointer},
                                place_of(e, type, pointer, 1), bytes);
    const Term bad = term_not(ts, is_readable(e, place, bytes));
    encoder_ub(e, or_null ? term_and(ts, bad, term_not(ts, term_is_zero(ts, place.address))) : bad);
    if (e->side->id == SOURCE)
        VEC_PUSH(e->arena, &e->objects->vouched, place.object);
}

static Place reach_for(Encoder *e, Through through, Term size, bool writes, bool needs_object)
{
    Terms *ts = e->ts;
    const uint64_t align = through.align ? through.align : 1;
    const Term has_bytes = term_not(ts, term_is_zero(ts, size));
    const State before = access_begin_if(e, has_bytes);
    cell_require(e, through.pointer);
    Place place = place_of(e, through.type, through.pointer, align);
    const Term low = term_and(ts, place.address, term_uint(ts, size->width, align - 1));
    place =
        resolve(e, through, through.offset ? place_after(e, place, through.offset) : place, size);
    if (needs_object)
        encoder_ub(e, term_not(ts, is_readable(e, place, size)));
    if (needs_object && writes)
        encoder_ub(e, term_not(ts, is_writable(e, place)));
    encoder_ub(e, term_not(ts, term_is_zero(ts, low)));
    /* This follows from the bounds, but a lemma would be slow to find it there. */
    const Term root = pointer_inbounds_root(through.pointer)->base.bits;
    if (e->names && e->side->id == SOURCE && needs_object && root->op == TERM_VAR &&
        !through.offset && !null_is_valid(e, through.type))
        encoder_ub(e, term_is_zero(ts, pointer_address(e, through.type, root)));
    objects_align(e, place.reach, align);
    access_end_if(e, has_bytes, before);

    e->objects->accessed_spaces |= (uint64_t)1 << through.type->address_space % 64;
    place.address = widened(e, place.address);
    const Touch touch = {
        through.inst, before.guard,     before.calls,   memory_epoch(e, before.memory),
        place,        widened(e, size), before.escaped, writes,
        NULL};
    VEC_PUSH(e->arena, &e->history->touches[e->side->id], touch);
    if (through.inst)
        promises_of_access(e, through.inst, place, touch.size, writes);
    return place;
}

Place access_check(Encoder *e, Through through, Term size, bool writes)
{
    return reach_for(e, through, size, writes, true);
}

Place access_note(Encoder *e, Through through, Term size, bool writes)
{
    return reach_for(e, through, size, writes, false);
}

/* ---- Values */

/* A vector whose lanes are not whole bytes lies in memory as the integer that it casts to. */
static const Type *packed_as(Encoder *e, const Type *type)
{
    if (type->kind != TYPE_VECTOR || scalar_width(e, type->element) % 8 == 0)
        return NULL;
    if (type->element->kind != TYPE_INT)
        encoder_unsupported(e, "a vector in memory whose lanes are not whole bytes");
    return type_int(e->pair->before->module->context, (unsigned)layout_bits(e->layout, type));
}

static bool loads_packed(const Value *inst, const void *detail)
{
    (void)detail;
    return inst->op == OP_LOAD && inst->type->kind == TYPE_VECTOR && inst->type->element->width % 8;
}

/* One poison lane spoils that integer, though it might leave the others to a load of the vector. */
static void doubt_lanes(Encoder *e, Cells lanes)
{
    Terms *ts = e->ts;
    Term some = term_bool(ts, false), all = term_bool(ts, true);
    for (unsigned i = 0; i < lanes.len; i++) {
        some = term_or(ts, some, lanes.items[i]->base.poison);
        all = term_and(ts, all, lanes.items[i]->base.poison);
    }
    if (census_take(e, loads_packed, NULL).of[e->side->id])
        approximate(e, side_gains(e),
                    term_and(ts, e->side->now.guard, term_and(ts, some, term_not(ts, all))),
                    "a poison lane that shares a byte with others");
}

/* Whether two lanes of one load may come from one scalar of this type, stored at a multiple of its
 * size; or with NULL, from any. */
static bool loads_in_parts(const Value *inst, const void *stored)
{
    const Type *type = inst->type;
    if (inst->op != OP_LOAD)
        return inst->op == OP_CALL && type->kind == TYPE_VECTOR && inst_callee(inst) &&
               str_starts(inst_callee(inst)->name, STR("llvm.masked."));
    if (type->kind != TYPE_VECTOR || !stored)
        return type->kind == TYPE_VECTOR || type_is_aggregate(type);
    const Layout *layout = &inst->block->function->module->layout;
    const uint64_t size = layout_store_size(layout, stored);
    return layout_store_size(layout, type->element) % size || inst_align(inst) % size;
}

/* The bytes of one write vary together, and so do the lanes that are loaded from them. */
static Cell *as_stored(Encoder *e, Cell *cell, const Type *aligned)
{
    if (cell->varies && census_finds(e, loads_in_parts, aligned))
        cell = tie_cells(e, (Cells){&cell, 1}).items[0];
    e->history->holds_ties |= cell->tied && e->side->id == SOURCE;
    return cell;
}

/* Stores a value, or loads it into its cells. Returns the cells after those. */
static Cell **transfer(Encoder *e, Place place, const Type *type, Cell **cells, bool stores)
{
    const Layout *layout = e->layout;
    State *now = &e->side->now;
    const Type *packed = packed_as(e, type);
    if (packed && !encoder_failed(e)) {
        const Cells lanes = {cells, (unsigned)type->count}, whole = cells_new(e, 1);
        if (stores) {
            doubt_lanes(e, lanes);
            compute_bitcast(e, packed, lanes, whole);
        }
        transfer(e, place, packed, whole.items, stores);
        if (!stores)
            compute_bitcast(e, type, whole, lanes);
        if (!stores && e->side->id == TARGET && packed->width > 8)
            approximate(e, TARGET_GAINS, whole.items[0]->base.poison,
                        "which lanes a poison byte spoils");
        return cells + lanes.len;
    }
    if (type_is_aggregate(type) || type->kind == TYPE_VECTOR) {
        for (unsigned i = 0; i < type->count && encoder_step(e); i++) {
            const uint64_t offset = type->kind == TYPE_STRUCT ? layout_field_offset(layout, type, i)
                                    : type->kind == TYPE_ARRAY
                                        ? i * layout_alloc_size(layout, type->element)
                                        : i * layout_store_size(layout, type->element);
            cells = transfer(e, place_after(e, place, offset), type_member(type, i), cells, stores);
        }
        return cells;
    }
    if (stores) {
        now->escaped |= (*cells)->reach;
        const bool is_aligned = place.align && place.align % layout_store_size(layout, type) == 0;
        now->memory = memory_store(e, now->memory, place, type,
                                   as_stored(e, *cells, is_aligned ? type : NULL));
    } else {
        *cells = memory_load(e, now->memory, place, type);
    }
    return cells + 1;
}

static bool loads_ties(Encoder *e)
{
    return tie_is_needed(e, true) || (e->names && e->names->hides_ties);
}

Cells access_read(Encoder *e, Place place, const Type *type)
{
    const Cells cells = cells_new(e, type_scalar_count(e, type));
    place.is_tied |= cells.len > 1 && loads_ties(e);
    if (!encoder_failed(e))
        transfer(e, place, type, cells.items, false);
    return cells;
}

void access_write(Encoder *e, Place place, const Type *type, Cells cells)
{
    const Memory **memory = &e->side->now.memory;
    if (encoder_failed(e))
        return;
    if (type_is_aggregate(type))
        *memory = memory_fill(
            e, *memory, place,
            term_uint(e->ts, place.address->width, layout_store_size(e->layout, type)), NULL);
    transfer(e, place, type, cells.items, true);
}

Term access_size_of(Encoder *e, const Type *pointer, const Type *type)
{
    if (!layout_is_sized(e->layout, type))
        encoder_unsupported(e, "an access of a type that has no size");
    type_scalar_count(e, type);
    return encoder_failed(e) ? NULL : constant_size(e, pointer, layout_store_size(e->layout, type));
}

static Place check_typed(Encoder *e, Through through, Term size, bool writes)
{
    Place place = access_check(e, through, size, writes);
    place.type =
        e->names && inst_is_access(through.inst) ? attrs_node(through.inst->attrs, ROW_TBAA) : NULL;
    /* A masked load takes its lanes one by one. */
    place.is_tied =
        !writes && through.inst && through.inst->type->kind == TYPE_VECTOR && loads_ties(e);
    return place;
}

Cells access_load(Encoder *e, Through through, const Type *type)
{
    const Term size = access_size_of(e, through.type, type);
    return size ? access_read(e, check_typed(e, through, size, false), type) : (Cells){0};
}

void access_store(Encoder *e, Through through, const Type *type, Cells cells)
{
    const Term size = access_size_of(e, through.type, type);
    if (size)
        access_write(e, check_typed(e, through, size, true), type, cells);
}

/* ---- Many bytes at once */

void access_fill(Encoder *e, Through to, Cell *byte, Term count)
{
    const Term size = access_size(e, to.type, count);
    const Place place = access_check(e, to, size, true);
    e->side->now.memory =
        memory_fill(e, e->side->now.memory, place, widened(e, size), as_stored(e, byte, NULL));
}

Term access_overlaps(Encoder *e, Place a, Term a_size, Place b, Term b_size)
{
    Terms *ts = e->ts;
    if (!(a.reach & b.reach))
        return term_bool(ts, false);
    const Term gap = address_difference(ts, a.address, b.address);
    const Term near = term_or(ts, term_ult(ts, gap, term_zext(ts, b_size, gap->width)),
                              term_ult(ts, term_neg(ts, gap), term_zext(ts, a_size, gap->width)));
    const Term is_empty = term_or(ts, term_is_zero(ts, a_size), term_is_zero(ts, b_size));
    return term_and(ts, term_eq(ts, a.object, b.object),
                    term_and(ts, near, term_not(ts, is_empty)));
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

void access_copy(Encoder *e, Through to, Through from, Term count, bool may_overlap)
{
    const Term size = widened(e, access_size(e, to.type, count));
    const Place place = access_check(e, to, access_size(e, to.type, count), true);
    const Place origin = access_check(e, from, access_size(e, from.type, count), false);
    if (!may_overlap)
        forbid_overlap(e, place, origin, size);
    e->side->now.memory = memory_copy(e, e->side->now.memory, place, size, origin);
}

/* ---- Instructions */

static Cells run_alloca(Encoder *e, const Value *inst)
{
    Terms *ts = e->ts;
    const Cells count = operand_cells(e, inst, 0), result = cells_new(e, 1);
    if (!layout_is_sized(e->layout, inst->pointee))
        encoder_unsupported(e, "an alloca of a type that has no size");
    if (encoder_failed(e))
        return result;
    const Term each = constant_size(e, inst->type, layout_alloc_size(e->layout, inst->pointee));
    const Term many = access_size(e, inst->type, cell_require(e, count.items[0]).bits);
    const Term size = term_mul(ts, many, each);
    const Term huge =
        term_or(ts, term_overflows(ts, TERM_MUL, false, many, each), term_sign(ts, size));
    encoder_ub(e, huge);
    Cell *pointer = result.items[0] = pointer_of_private(
        e, inst, term_ite(ts, huge, term_uint(ts, size->width, 0), size), inst_align(inst));
    VEC_PUSH(e->arena, &dealings(e)->stack, pointer);
    const Memory **memory = &e->side->now.memory;
    if (pointer_uses(e->arena, inst) & USE_STARTED)
        *memory = memory_mark(e, *memory, access_place(e, inst->type, pointer), false);
    else
        object_mark(e, pointer->base.object, true);
    /* A loop before it may have left here what the target wrote to its own. */
    if (e->names && inst->block->rank && !(pointer_uses(e->arena, inst) & USE_STARTED))
        *memory =
            memory_fill(e, *memory, access_place(e, inst->type, pointer), widened(e, size), NULL);
    return result;
}

static void run_marker(Encoder *e, const Value *inst, const Cell *pointer)
{
    const KnownObject *known = object_known(e, pointer->base.object);
    const Place place = access_place(e, value_arg(inst, 0)->type, pointer);
    State *now = &e->side->now;
    if (term_is_true(pointer->base.poison))
        return;
    if (!known || !known->origin || known->origin->op != OP_ALLOCA ||
        widened(e, known->base) != place.address) {
        encoder_unsupported(e, "a lifetime marker on other than an alloca");
        return;
    }
    const Touch touch = {
        inst, now->guard, now->calls, memory_epoch(e, now->memory), place, widened(e, known->size),
        0,    true,       NULL};
    VEC_PUSH(e->arena, &e->history->touches[e->side->id], touch);
    promises_of_access(e, inst, place, touch.size, true);
    /* On poison it does nothing, which its operand's attributes may bring about. */
    approximate(e, TARGET_LOSES | WORLD_GAINS, term_and(e->ts, now->guard, pointer->base.poison),
                "a lifetime marker on what may be poison");
    const bool starts = inst->op == OP_LIFETIME_START;
    now->memory = memory_mark(e, now->memory, place, starts);
    object_mark(e, place.object, starts);
}

Cells access_run(Encoder *e, const Value *inst)
{
    const Op op = inst->op;
    if (op == OP_ALLOCA)
        return run_alloca(e, inst);
    Cells args[3] = {0};
    for (unsigned i = 0; i < inst->arg_count && i < COUNT_OF(args); i++)
        args[i] = operand_cells(e, inst, i);
    const unsigned at = op == OP_STORE;
    if (encoder_failed(e) || !args[at].len)
        return (Cells){0};
    const Through through = {inst, value_arg(inst, at)->type, args[at].items[0],
                             .align = op == OP_LOAD || op == OP_STORE ? inst_align(inst) : 1};
    const Term count = args[2].len ? cell_require(e, args[2].items[0]).bits : NULL;
    if (op == OP_LOAD)
        return access_load(e, through, inst->type);
    if (op == OP_STORE)
        access_store(e, through, value_arg(inst, 0)->type, tie_use(e, args[0]));
    else if (op == OP_LIFETIME_START || op == OP_LIFETIME_END)
        run_marker(e, inst, through.pointer);
    else if (!count || !args[1].len)
        encoder_unsupported(e, "instruction: %.*s", STR_ARG(op_info(op)->name));
    else if (op == OP_MEMSET)
        access_fill(e, through, args[1].items[0], count);
    else
        access_copy(e, through, (Through){inst, value_arg(inst, 1)->type, args[1].items[0], 0, 1},
                    count, op == OP_MEMMOVE);
    return (Cells){0};
}
