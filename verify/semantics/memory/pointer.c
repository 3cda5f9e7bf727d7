#include "verify/semantics/memory/pointer.h"
#include "verify/semantics/compute.h"
#include "verify/semantics/memory/object.h"

/* Splits off the constants that are added to a term. NULL is left of a constant. */
static Term peel(Terms *ts, Term a, Term *constant)
{
    while (a->op == TERM_ADD && (term_is_const(a->args[0]) || term_is_const(a->args[1]))) {
        const unsigned at = term_is_const(a->args[1]);
        *constant = term_add(ts, *constant, a->args[at]);
        a = a->args[1 - at];
    }
    if (!term_is_const(a))
        return a;
    *constant = term_add(ts, *constant, a);
    return NULL;
}

Term address_difference(Terms *ts, Term a, Term b)
{
    const Term zero = term_uint(ts, a->width, 0);
    Term a_constant = zero, b_constant = zero;
    a = peel(ts, a, &a_constant);
    b = peel(ts, b, &b_constant);
    const Term rest = a == b ? zero : term_sub(ts, a ? a : zero, b ? b : zero);
    return term_add(ts, rest, term_sub(ts, a_constant, b_constant));
}

enum { MAX_SUMMANDS = 16 };

/* Inserts the terms of a sum into `summands`, which is in the order of their ids. */
static void add_summands(Terms *ts, Term sum, Term *summands, unsigned *count, Term *constant,
                         unsigned *splits)
{
    if (term_is_const(sum)) {
        *constant = term_add(ts, *constant, sum);
    } else if (sum->op == TERM_ADD && *splits + 2 < MAX_SUMMANDS) {
        ++*splits;
        add_summands(ts, sum->args[0], summands, count, constant, splits);
        add_summands(ts, sum->args[1], summands, count, constant, splits);
    } else {
        unsigned at = (*count)++;
        for (; at && summands[at - 1]->id > sum->id; at--)
            summands[at] = summands[at - 1];
        summands[at] = sum;
    }
}

/* In one form whatever the order of the steps, so that equal addresses are equal terms. */
static Term address_sum(Terms *ts, Term address, Term step)
{
    Term summands[MAX_SUMMANDS], sum = term_uint(ts, step->width, 0), constant = sum;
    unsigned count = 0, splits = 0;
    add_summands(ts, address, summands, &count, &constant, &splits);
    add_summands(ts, step, summands, &count, &constant, &splits);
    for (unsigned i = 0; i < count; i++)
        sum = term_add(ts, sum, summands[i]);
    return term_add(ts, sum, constant);
}

typedef struct {
    Encoder *e;
    Flags flags;
    Term object;
    Term address, offset; /* so far; as wide as an index */
    Term poison, strays, moves;
} Walk;

static void poison_if(Walk *w, Flags flag, Term condition)
{
    if (w->flags & flag)
        w->poison = term_or(w->e->ts, w->poison, condition);
}

static Term scaled_index(Walk *w, Term index, uint64_t size)
{
    Terms *ts = w->e->ts;
    const unsigned width = w->address->width;
    const Term fitted = term_sext(ts, index, width), scale = term_uint(ts, width, size);
    if (index->width > width) {
        poison_if(w, FLAG_NUSW, term_ne(ts, term_sext(ts, fitted, index->width), index));
        poison_if(w, FLAG_NUW, term_ne(ts, term_zext(ts, fitted, index->width), index));
    }
    if (w->flags & FLAG_NUSW)
        poison_if(w, FLAG_NUSW, term_overflows(ts, TERM_MUL, true, fitted, scale));
    if (w->flags & FLAG_NUW)
        poison_if(w, FLAG_NUW, term_overflows(ts, TERM_MUL, false, fitted, scale));
    return term_mul(ts, fitted, scale);
}

static void check_in_bounds(Walk *w)
{
    Encoder *e = w->e;
    if (!(w->flags & FLAG_INBOUNDS))
        return;
    const unsigned width = w->address->width;
    const Term offset = address_difference(e->ts, w->address, object_base(e, w->object, width));
    w->strays =
        term_or(e->ts, w->strays, term_ult(e->ts, object_size(e, w->object, width), offset));
}

static void advance(Walk *w, Term step)
{
    Terms *ts = w->e->ts;
    if (term_is_const(step) && wide_is_zero(step->value))
        return;
    const Term next = address_sum(ts, w->address, step);
    /* Staying in bounds implies these two. */
    if ((w->flags & (FLAG_NUSW | FLAG_INBOUNDS)) == FLAG_NUSW) {
        poison_if(w, FLAG_NUSW, term_overflows(ts, TERM_ADD, true, w->offset, step));
        poison_if(w, FLAG_NUSW,
                  term_xor(ts, term_sign(ts, step),
                           term_overflows(ts, TERM_ADD, false, w->address, step)));
    }
    /* Within an object, an unsigned sum wraps exactly when the step is negative. */
    if (w->flags & FLAG_NUW)
        poison_if(w, FLAG_NUW,
                  w->flags & FLAG_INBOUNDS ? term_sign(ts, step)
                                           : term_overflows(ts, TERM_ADD, false, w->address, step));
    w->offset = term_add(ts, w->offset, step);
    w->address = next;
    check_in_bounds(w);
}

static Term with_address(Terms *ts, Term pointer, Term address)
{
    const unsigned extra = pointer->width - address->width;
    return extra ? term_concat(ts, term_extract(ts, pointer, address->width, extra), address)
                 : address;
}

static Scalar evaluate_gep(Encoder *e, const Recipe *recipe, const Scalar *args, unsigned count)
{
    Terms *ts = e->ts;
    const Term address = pointer_address(e, recipe->type, args[0].bits);
    const Term never = term_bool(ts, false), zero = term_uint(ts, address->width, 0);
    Walk w = {e, recipe->inst->flags, args[0].object, address, zero, args[0].poison, never, never};
    const Type *type = recipe->inst->pointee;
    check_in_bounds(&w);
    for (unsigned i = 1; i < count; i++) {
        const Term index = args[i].bits;
        w.poison = term_or(ts, w.poison, args[i].poison);
        w.moves = term_or(ts, w.moves, term_not(ts, term_is_zero(ts, index)));
        if (i > 1 && type->kind == TYPE_STRUCT) {
            const unsigned field =
                term_is_const(index) ? (unsigned)wide_clamp(index->value, type->count - 1) : 0;
            advance(&w, term_uint(ts, zero->width, layout_field_offset(e->layout, type, field)));
            type = type->fields[field];
        } else {
            const bool is_packed = i > 1 && type->kind == TYPE_VECTOR;
            type = i > 1 ? type->element : type;
            const uint64_t size =
                (is_packed ? layout_store_size : layout_alloc_size)(e->layout, type);
            advance(&w, scaled_index(&w, index, size));
        }
    }
    return (Scalar){with_address(ts, args[0].bits, w.address),
                    term_or(ts, w.poison, term_and(ts, w.moves, w.strays)), args[0].object};
}

static Scalar evaluate_mask(Encoder *e, const Recipe *recipe, const Scalar *args, unsigned count)
{
    (void)count;
    Terms *ts = e->ts;
    const Term address = pointer_address(e, recipe->type, args[0].bits);
    const Term masked = term_and(ts, address, term_zext(ts, args[1].bits, address->width));
    return (Scalar){with_address(ts, args[0].bits, masked),
                    term_or(ts, args[0].poison, args[1].poison), args[0].object};
}

/* The low `part` bits of a pointer, as an integer of the recipe's type. */
static Scalar evaluate_bits(Encoder *e, const Recipe *recipe, const Scalar *args, unsigned count)
{
    (void)count;
    const Term low = term_zext(e->ts, args[0].bits, recipe->part);
    return (Scalar){recipe->type ? term_zext(e->ts, low, recipe->type->width) : low, args[0].poison,
                    NULL};
}

/* The second operand is a constant: the objects that have escaped. */
static Scalar evaluate_forge(Encoder *e, const Recipe *recipe, const Scalar *args, unsigned count)
{
    (void)count;
    const Term bits = term_zext(e->ts, args[0].bits, scalar_width(e, recipe->type));
    return (Scalar){bits, args[0].poison,
                    object_at(e, recipe->type, bits, args[1].bits->value.word)};
}

static Cell *forge(Encoder *e, const Type *type, Cell *integer)
{
    const Reach reach = e->side->now.escaped | REACH_PUBLIC;
    Cell *const args[] = {integer, cell_of_term(e, term_uint(e->ts, 64, reach))};
    Cell *pointer = cell_make(e, (Recipe){evaluate_forge, .type = type}, args, 2);
    pointer->reach = reach;
    return pointer;
}

static const Cell *inbounds_root(const Cell *cell)
{
    while (cell->recipe.evaluate == evaluate_gep && cell->recipe.inst->flags & FLAG_INBOUNDS)
        cell = cell->args[0];
    return cell;
}

/* States two consequences of staying in bounds, which a solver is slow to find: no step leads to
 * or from null, and addresses are in the order of their offsets. */
static void assume_in_order(Encoder *e, const Type *type, Cell *const *args)
{
    Terms *ts = e->ts;
    const Cell *roots[] = {inbounds_root(args[0]), inbounds_root(args[1])};
    Term at[2], from[2];
    for (unsigned i = 0; i < 2; i++) {
        at[i] = pointer_address(e, type, args[i]->base.bits);
        from[i] = pointer_address(e, type, roots[i]->base.bits);
    }
    const Term defined = term_not(ts, term_or(ts, args[0]->base.poison, args[1]->base.poison));
    for (unsigned i = 0; i < 2; i++)
        if (term_is_const(at[1 - i]) && !null_is_valid(e, type))
            encoder_assume(
                e, term_implies(ts, defined,
                                term_eq(ts, term_is_zero(ts, at[i]), term_is_zero(ts, from[i]))));
    if (roots[0] != roots[1])
        return;
    const Term offsets[] = {term_sub(ts, at[0], from[0]), term_sub(ts, at[1], from[1])};
    encoder_assume(e, term_implies(ts, defined,
                                   term_eq(ts, term_ult(ts, at[0], at[1]),
                                           term_slt(ts, offsets[0], offsets[1]))));
    encoder_assume(e, term_implies(ts, defined,
                                   term_eq(ts, term_ult(ts, at[1], at[0]),
                                           term_slt(ts, offsets[1], offsets[0]))));
}

static Cell *compare(Encoder *e, const Value *inst, const Type *type, Cell *const *args)
{
    const Recipe address = {evaluate_bits, .part = layout_index_bits(e->layout, type)};
    Cell *const addresses[] = {cell_make(e, address, &args[0], 1),
                               cell_make(e, address, &args[1], 1)};
    if (args[0]->reach && args[1]->reach && args[0]->base.object != args[1]->base.object)
        dealings(e)->located |= args[0]->reach | args[1]->reach;
    if (e->side->id == SOURCE && !e->plain)
        assume_in_order(e, type, args);
    const bool sees_offsets = pred_is_equality(inst->pred) && args[0]->reach == args[1]->reach;
    for (unsigned i = 0; i < 2 && !sees_offsets; i++)
        if (inbounds_root(args[i])->recipe.evaluate)
            objects_place(e, args[i]->reach);
    const bool are_apart = args[0]->reach && args[1]->reach && args[0]->reach != args[1]->reach;
    const bool sees_sign =
        pred_is_signed(inst->pred) && (args[0]->reach | args[1]->reach) & ~REACH_PUBLIC;
    if (e->side->id == SOURCE && (are_apart || sees_sign))
        encoder_approximate(e, "where the source places an alloca");
    return cell_make(e, (Recipe){integer_evaluate, inst, type_scalar(inst->type), .part = 0},
                     addresses, 2);
}

Cell *pointer_compute(Encoder *e, const Value *inst, Cell *const *args, unsigned count)
{
    const Type *result = type_scalar(inst->type), *operand = type_scalar(value_arg(inst, 0)->type);
    const Op op = inst->op;
    const bool may_wrap =
        op == OP_GEP && inst->flags & (FLAG_NUW | FLAG_NUSW) && !(inst->flags & FLAG_INBOUNDS);
    if (may_wrap || op == OP_PTRMASK)
        objects_place(e, args[0]->reach);
    if (op == OP_GEP && layout_is_sized(e->layout, inst->pointee))
        return cell_make(e, (Recipe){evaluate_gep, inst, result, .part = 0}, args, count);
    if (op == OP_PTRMASK)
        return cell_make(e, (Recipe){evaluate_mask, .type = result}, args, count);
    e->objects->sees_addresses = true;
    if (op == OP_ICMP)
        return compare(e, inst, operand, args);
    if (op == OP_INTTOPTR && layout_is_integral(e->layout, result))
        return forge(e, result, args[0]);
    if (op == OP_PTRTOADDR || (op == OP_PTRTOINT && layout_is_integral(e->layout, operand))) {
        const unsigned width = op == OP_PTRTOINT ? layout_pointer_bits(e->layout, operand)
                                                 : layout_index_bits(e->layout, operand);
        *(op == OP_PTRTOINT ? &e->side->now.escaped : &dealings(e)->addressed) |= args[0]->reach;
        dealings(e)->located |= args[0]->reach;
        return cell_make(e, (Recipe){evaluate_bits, .type = result, .part = width}, args, 1);
    }
    encoder_unsupported(e, "instruction: %.*s on these types", STR_ARG(op_info(op)->name));
    return cell_poison(e, result);
}
