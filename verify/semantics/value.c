#include "verify/semantics/value.h"
#include "ir/constant.h"
#include "verify/semantics/calls/promise.h"
#include "verify/semantics/choices.h"
#include "verify/semantics/compute.h"
#include "verify/semantics/memory/access.h"
#include "verify/semantics/memory/object.h"
#include "verify/semantics/memory/pointer.h"

enum { MAX_SCALARS = 4096 };

static uint64_t count_scalars(Encoder *e, const Type *type)
{
    uint64_t count = 0;
    switch (type->kind) {
    case TYPE_VOID: return 0;
    case TYPE_INT:
    case TYPE_FLOAT:
    case TYPE_PTR: return 1;
    case TYPE_VECTOR:
    case TYPE_ARRAY:
        count = count_scalars(e, type->element);
        count *= type->count > MAX_SCALARS ? MAX_SCALARS + 1 : type->count;
        break;
    case TYPE_STRUCT:
        for (unsigned i = 0; i < type->count && count <= MAX_SCALARS && encoder_step(e); i++)
            count += count_scalars(e, type->fields[i]);
        break;
    case TYPE_FUNCTION:
    case TYPE_OPAQUE:
        if (!type_is_metadata(type))
            encoder_unsupported(e, "type: %.*s", STR_ARG(type->name));
        break;
    }
    if (count > MAX_SCALARS)
        encoder_unsupported(e, "type: one of more than %d scalars", MAX_SCALARS);
    return count;
}

unsigned type_scalar_count(Encoder *e, const Type *type)
{
    const uint64_t count = count_scalars(e, type);
    return count > MAX_SCALARS ? 0 : (unsigned)count;
}

const Type *type_scalar_at(Encoder *e, const Type *type, unsigned index)
{
    while (type_is_aggregate(type)) {
        unsigned field = 0, count = type_scalar_count(e, type_member(type, 0));
        for (; type->kind == TYPE_STRUCT && index >= count && field + 1 < type->count;
             count = type_scalar_count(e, type->fields[++field]))
            index -= count;
        index = count ? index % count : 0;
        type = type_member(type, field);
    }
    return type_scalar(type);
}

unsigned scalar_width(const Encoder *e, const Type *scalar)
{
    return scalar->kind == TYPE_PTR ? layout_pointer_bits(e->layout, scalar) : scalar->width;
}

Cells cells_new(Encoder *e, unsigned len)
{
    return (Cells){ARENA_ARRAY(e->arena, Cell *, len), len};
}

Cells cells_merge(Encoder *e, Term condition, Cells a, Cells b)
{
    if (a.items == b.items)
        return a;
    const Cells merged = cells_new(e, a.len);
    for (unsigned i = 0; i < a.len; i++)
        merged.items[i] = cell_merge(e, condition, a.items[i], b.items[i]);
    return merged;
}

Cell *cell_poison(Encoder *e, const Type *scalar)
{
    return cell_fixed(e,
                      (Scalar){term_uint(e->ts, scalar_width(e, scalar), 0), term_bool(e->ts, true),
                               scalar->kind == TYPE_PTR ? object_none(e) : NULL});
}

Cell *cell_undef(Encoder *e, unsigned width, bool is_pointer)
{
    void **slot = intmap_slot(e->arena, &e->choices->undefs, 2 * (uint64_t)width + is_pointer);
    if (!*slot) {
        const Scalar base = {term_var(e->ts, width, "undef"), term_bool(e->ts, false),
                             is_pointer ? object_none(e) : NULL};
        *slot = cell_input(e, base, term_bool(e->ts, true));
    }
    return *slot;
}

/* Such as a gep with inrange. All that is known of it is that it equals itself. */
static Cell *opaque_constant(Encoder *e, Str text, const Type *type)
{
    Terms *ts = e->ts;
    const unsigned width = scalar_width(e, type);
    const Term all = term_apply(ts, str_copy(e->arena, text).ptr, width + 1 + OBJECT_BITS, NULL, 0);
    const bool is_pointer = type->kind == TYPE_PTR;
    const Term object = object_unknown(e, term_extract(ts, all, width, OBJECT_BITS), 0);
    Cell *cell = cell_fixed(e, (Scalar){term_extract(ts, all, 0, width), term_sign(ts, all),
                                        is_pointer ? object : NULL});
    cell->reach = is_pointer ? REACH_PUBLIC : 0;
    encoder_approximate(e, "a constant expression");
    return cell;
}

static Cell *scalar_constant(Encoder *e, const Value *constant, const Type *type)
{
    const bool is_pointer = type->kind == TYPE_PTR;
    if (constant->op == OP_CONST)
        return cell_of_term(e, term_const(e->ts, constant->bits));
    if (constant->op == OP_UNDEF)
        return cell_undef(e, scalar_width(e, type), is_pointer);
    if (constant->op == OP_GLOBAL)
        return pointer_of_global(e, constant);
    if (constant->op == OP_ZERO)
        return is_pointer ? pointer_null(e, type)
                          : cell_of_term(e, term_uint(e->ts, type->width, 0));
    if (constant->op == OP_CONSTEXPR && constant->type == type &&
        str_starts(constant->text, STR("getelementptr")) &&
        (e->pair->before->module == e->pair->after->module ||
         !memchr(constant->text.ptr, '%', constant->text.len)))
        return opaque_constant(e, constant->text, type);
    if (constant->op != OP_POISON)
        encoder_unsupported(e, "constant expression: %.*s", STR_ARG(constant->text));
    return cell_poison(e, type);
}

/* Fills in the cells from `at` on, and returns the index after them. */
static unsigned flatten(Encoder *e, const Value *constant, Cells cells, unsigned at)
{
    if (constant->op == OP_AGGREGATE) {
        for (unsigned i = 0; i < constant->arg_count; i++)
            at = flatten(e, value_arg(constant, i), cells, at);
        return at;
    }
    const unsigned count = type_scalar_count(e, constant->type);
    Cells computed = {0};
    if (constant->op == OP_CONSTEXPR && constant->expression)
        computed = compute_inst(e, constant->expression);
    for (unsigned i = 0; i < count && at + i < cells.len; i++) {
        Cell **cell = &cells.items[at + i];
        if (computed.len)
            *cell = computed.items[i];
        else if (constant->op == OP_BYTES)
            *cell = cell_of_term(e, term_uint(e->ts, 8, (uint8_t)constant->text.ptr[i]));
        else if (i && constant->type->kind == TYPE_VECTOR)
            *cell = cell[-1];
        else
            *cell = scalar_constant(e, constant, type_scalar_at(e, constant->type, i));
    }
    return at + count;
}

Cells value_cells(Encoder *e, const Value *value)
{
    if (!value_is_constant(value))
        return e->side->values[value->id];
    const Cells cells = cells_new(e, type_scalar_count(e, value->type));
    if (cells.len)
        flatten(e, value, cells, 0);
    return cells;
}

Cells operand_cells(Encoder *e, const Value *inst, unsigned index)
{
    const Value *value = value_arg(inst, index);
    promises_refuse(e, inst_arg_attrs(inst, index));
    return attrs_apply(e, value_cells(e, value), value->type, inst_arg_attrs(inst, index));
}

/* ---- Attributes */

typedef enum { FILTER_RANGES, FILTER_NONNULL, FILTER_ALIGN, FILTER_CLASSES } Filter;

/* The operands after the first are constants: the ends of the ranges, or else a mask. */
static Scalar evaluate_filter(Encoder *e, const Recipe *recipe, const Scalar *args, unsigned count)
{
    Terms *ts = e->ts;
    Scalar value = args[0];
    Term violated = term_bool(ts, true);
    switch ((Filter)recipe->part) {
    case FILTER_RANGES:
        for (unsigned i = 1; i + 1 < count; i += 2)
            violated = term_and(ts, violated,
                                term_ule(ts, term_sub(ts, args[i + 1].bits, args[i].bits),
                                         term_sub(ts, value.bits, args[i].bits)));
        break;
    case FILTER_NONNULL:
        violated = term_is_zero(ts, pointer_address(e, recipe->type, value.bits));
        break;
    case FILTER_ALIGN:
        violated = term_not(ts, term_is_zero(ts, term_and(ts, value.bits, args[1].bits)));
        break;
    case FILTER_CLASSES:
        violated =
            float_in_class(e, recipe->type->format, (unsigned)args[1].bits->value.word, value.bits);
        break;
    }
    value.poison = term_or(ts, value.poison, violated);
    return value;
}

static Cell *filter(Encoder *e, Filter kind, const Type *type, Cell *const *args, unsigned count)
{
    return cell_make(
        e, (Recipe){.evaluate = evaluate_filter, .type = type, .part = kind, .filters = true}, args,
        count);
}

static Cell *filter_ranges(Encoder *e, Cell *cell, const Type *type, const Attrs *attrs)
{
    const Cells args = cells_new(e, 1 + 2 * attrs->range_count);
    args.items[0] = cell;
    for (unsigned i = 0; i < attrs->range_count; i++) {
        args.items[1 + 2 * i] = cell_of_term(e, term_const(e->ts, attrs->ranges[i].low));
        args.items[2 + 2 * i] = cell_of_term(e, term_const(e->ts, attrs->ranges[i].high));
    }
    return filter(e, FILTER_RANGES, type, args.items, args.len);
}

static Cell *apply_to_pointer(Encoder *e, Cell *cell, const Type *type, const Attrs *attrs)
{
    if (attrs_has(attrs, ATTR_NONNULL) && e->names)
        pointer_tell_null(e, type, cell);
    if (attrs_has(attrs, ATTR_NONNULL))
        cell = filter(e, FILTER_NONNULL, type, &cell, 1);
    /* On byval it is the alignment of the copy. */
    if (attrs->align > 1 && !attrs->byval) {
        Cell *mask = cell_of_term(e, term_uint(e->ts, cell->base.bits->width, attrs->align - 1));
        cell = filter(e, FILTER_ALIGN, type, (Cell *[]){cell, mask}, 2);
    }
    if (attrs->dereferenceable)
        access_require(e, type, cell, attrs->dereferenceable, false);
    if (attrs->dereferenceable_or_null)
        access_require(e, type, cell, attrs->dereferenceable_or_null, true);
    return cell;
}

Cells attrs_apply(Encoder *e, Cells cells, const Type *type, const Attrs *attrs)
{
    if (!attrs)
        return cells;
    const Cells result = cells_new(e, cells.len);
    for (unsigned i = 0; i < cells.len; i++) {
        const Type *scalar = type_scalar_at(e, type, i);
        Cell *cell = cells.items[i];
        if (scalar->kind == TYPE_INT && attrs->range_count)
            cell = filter_ranges(e, cell, scalar, attrs);
        if (scalar->kind == TYPE_FLOAT && attrs->nofpclass) {
            Cell *classes = cell_of_term(e, term_uint(e->ts, 16, attrs->nofpclass));
            cell = filter(e, FILTER_CLASSES, scalar, (Cell *[]){cell, classes}, 2);
        }
        if (scalar->kind == TYPE_PTR)
            cell = apply_to_pointer(e, cell, scalar, attrs);
        if (attrs_has(attrs, ATTR_NOUNDEF))
            cell_require(e, cell);
        result.items[i] = cell;
    }
    return result;
}
