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

/* Which eighth of the address space an offset lies in. */
static Term eighth_of(Terms *ts, Term offset)
{
    return offset->width < 3 ? term_uint(ts, 3, 0) : term_extract(ts, offset, offset->width - 3, 3);
}

static Term offset_in(Encoder *e, Term object, Term address)
{
    return address_difference(e->ts, address, object_base(e, object, address->width));
}

/* Whether the pointer has a second object. Its first is then small, and the second lies across the
 * address space from it, so that neighbouring accesses are plainly of one. */
static Term has_second(Encoder *e, Term object, unsigned width)
{
    Terms *ts = e->ts;
    const Term some_have = term_apply(ts, "pointers.stray", 1, NULL, 0);
    if (!e->objects->may_stray)
        approximate(e, WORLD_GAINS, some_have, "an unknown pointer that is based on two objects");
    e->objects->may_stray = true;
    const Term is_small = term_is_zero(ts, eighth_of(ts, object_size(e, object, width)));
    return term_and(ts, some_have, term_and(ts, term_slt(ts, object_none(e), object), is_small));
}

Term stray_object(Encoder *e, Term object, Term address)
{
    Terms *ts = e->ts;
    const Term eighth = eighth_of(ts, offset_in(e, object, address));
    const Term is_across = term_xor(ts, term_sign(ts, eighth), term_extract(ts, eighth, 1, 1));
    const Term second = term_apply(ts, "second", OBJECT_BITS, &object, 1);
    return term_ite(ts, term_and(ts, has_second(e, object, address->width), is_across),
                    object_unknown(e, second, 0), object);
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
    /* So the addresses of neighbouring elements plainly differ by a constant. */
    if (w->e->names && fitted->op == TERM_ADD && term_is_const(fitted->args[1]))
        return address_sum(ts, term_mul(ts, fitted->args[0], scale),
                           term_mul(ts, fitted->args[1], scale));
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

/* `part` is whether the pointer may have strayed. */
static Scalar evaluate_gep(Encoder *e, const Recipe *recipe, const Scalar *args, unsigned count)
{
    Terms *ts = e->ts;
    const Term address = pointer_address(e, recipe->type, args[0].bits);
    const Term never = term_bool(ts, false), zero = term_uint(ts, address->width, 0);
    Walk w = {e, recipe->inst->flags, args[0].object, address, zero, args[0].poison, never, never};
    const Type *type = recipe->inst->pointee;
    object_use(e, recipe->type, w.object);
    w.object = recipe->part ? stray_object(e, w.object, address) : w.object;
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

Cell *pointer_plus(Encoder *e, const Cell *pointer, Term bytes)
{
    Scalar moved = pointer->base;
    const Term address = term_zext(e->ts, moved.bits, bytes->width);
    moved.bits = with_address(e->ts, moved.bits, address_sum(e->ts, address, bytes));
    Cell *cell = cell_fixed(e, moved);
    cell->reach = pointer->reach;
    return cell;
}

/* ---- Pointers that are made from integers */

/* How many cells are looked at, to find where a value comes from. */
enum { MAX_TRACED = 64 };

/* A pointer that went into the integer, or NULL. */
static const Cell *origin_of(const Cell *integer, unsigned *steps)
{
    if (integer->recipe.evaluate == evaluate_bits)
        return integer->recipe.detail == op_info(OP_PTRTOINT) ? integer->args[0] : NULL;
    const Cell *origin = NULL;
    for (unsigned i = 0;
         integer->recipe.inst && !origin && i < integer->count && ++*steps < MAX_TRACED; i++)
        origin = origin_of(integer->args[i], steps);
    return origin;
}

/* The other operands do not vary: the objects that have escaped, and that of the origin. */
static Scalar evaluate_forge(Encoder *e, const Recipe *recipe, const Scalar *args, unsigned count)
{
    (void)count;
    const Term bits = term_zext(e->ts, args[0].bits, scalar_width(e, recipe->type));
    return (Scalar){bits, args[0].poison,
                    object_forged(e, recipe->type, bits, args[2].bits, args[1].bits->value.word)};
}

Cell *pointer_forge(Encoder *e, const Type *type, Cell *integer, Reach escaped)
{
    const Reach reach = escaped | REACH_PUBLIC;
    const Cell *origin = origin_of(integer, &(unsigned){0});
    Cell *const args[] = {integer, cell_of_term(e, term_uint(e->ts, 64, reach)),
                          cell_of_term(e, origin ? origin->base.object : object_none(e))};
    Cell *pointer = cell_make(e, (Recipe){evaluate_forge, .type = type}, args, COUNT_OF(args));
    pointer->reach = reach;
    TermVec *list = origin ? &e->objects->derived : &e->objects->forged;
    if (!list->len || VEC_LAST(list) != pointer->base.object)
        VEC_PUSH(e->arena, list, pointer->base.object);
    return pointer;
}

static bool may_be_forged(const Cell *pointer, unsigned *steps)
{
    bool may = pointer->recipe.evaluate == evaluate_forge;
    for (unsigned i = 0; !may && i < pointer->count && ++*steps < MAX_TRACED; i++)
        may = pointer->args[i]->base.object && may_be_forged(pointer->args[i], steps);
    return may;
}

bool pointer_is_forged(const Cell *pointer, const Cell **origin)
{
    while (pointer->recipe.evaluate == evaluate_gep)
        pointer = pointer->args[0];
    if (pointer->recipe.evaluate == evaluate_forge)
        *origin = origin_of(pointer->args[0], &(unsigned){0});
    return may_be_forged(pointer, &(unsigned){0});
}

/* Only a step of unknown length gets that far, and it is enough that it starts at the first. */
static bool may_stray(Encoder *e, const Type *type, const Cell *pointer, unsigned *steps)
{
    const Recipe *recipe = &pointer->recipe;
    bool may = false;
    if (term_is_const(pointer->base.object) || !(pointer->reach & REACH_PUBLIC))
        return false;
    for (unsigned i = 0; i < pointer->count && ++*steps < MAX_TRACED; i++) {
        const Scalar arg = pointer->args[i]->base;
        if (arg.object && arg.bits->width == pointer->base.bits->width)
            may |= may_stray(e, type, pointer->args[i], steps);
    }
    if (may || recipe->evaluate != evaluate_gep || recipe->inst->flags & FLAG_INBOUNDS)
        return may;
    const Scalar start = pointer->args[0]->base;
    if (term_is_const(address_difference(e->ts, pointer->base.bits, start.bits)))
        return false;
    const Term offset = offset_in(e, start.object, pointer_address(e, type, start.bits));
    encoder_assume(e, term_implies(e->ts, has_second(e, start.object, offset->width),
                                   term_is_zero(e->ts, eighth_of(e->ts, offset))));
    return true;
}

bool pointer_may_stray(Encoder *e, const Type *type, const Cell *pointer)
{
    return may_stray(e, type, pointer, &(unsigned){0});
}

static const char about_forging[] = "the provenance of a pointer that is made from an integer";

/* A number that no pointer went into cannot be trusted to do what a true pointer does. */
void pointer_doubt_forged(Encoder *e, Term when, Term source, Term target)
{
    Terms *ts = e->ts;
    Term is_forged = term_bool(ts, false);
    VEC_EACH (Term, object, &e->objects->forged)
        is_forged = term_or(ts, is_forged, term_eq(ts, source, *object));
    VEC_EACH (Term, object, &e->objects->derived)
        is_forged = term_or(
            ts, is_forged, term_or(ts, term_eq(ts, source, *object), term_eq(ts, target, *object)));
    approximate(e, WORLD_GAINS, term_and(ts, when, is_forged), "%s", about_forging);
}

static Cell *step(Encoder *e, const Value *gep, Cell *const *args, unsigned count)
{
    const bool has_strayed = gep->flags & FLAG_INBOUNDS && pointer_may_stray(e, gep->type, args[0]);
    Cell *cell = cell_make(
        e, (Recipe){evaluate_gep, gep, type_scalar(gep->type), .part = has_strayed}, args, count);
    if (gep->flags & FLAG_INBOUNDS && e->side->id == TARGET && may_be_forged(cell, &(unsigned){0}))
        approximate(e, WORLD_GAINS,
                    term_and(e->ts, cell->base.poison, term_not(e->ts, args[0]->base.poison)), "%s",
                    about_forging);
    return cell;
}

/* The second operand is as in evaluate_forge, and `part` is the space that it comes from. */
static Scalar evaluate_space(Encoder *e, const Recipe *recipe, const Scalar *args, unsigned count)
{
    (void)count;
    Terms *ts = e->ts;
    const Term spaces =
        term_uint(ts, 64, (uint64_t)recipe->part << 32 | recipe->type->address_space);
    const Term key[] = {spaces, args[0].object};
    const Term bits =
        term_apply(ts, "cast", scalar_width(e, recipe->type), (Term[]){spaces, args[0].bits}, 2);
    const Term object = object_unknown(e, term_apply(ts, "cast.object", OBJECT_BITS, key, 2),
                                       args[1].bits->value.word);
    const Term is_unsupported = term_apply(ts, "cast.poison", 1, &spaces, 1);
    return (Scalar){bits, term_or(ts, args[0].poison, is_unsupported), object};
}

static Cell *change_space(Encoder *e, const Type *from, const Type *to, Cell *pointer)
{

    Cell *const args[] = {pointer, cell_of_term(e, term_uint(e->ts, 64, pointer->reach))};
    Cell *cast =
        cell_make(e, (Recipe){evaluate_space, .type = to, .part = from->address_space}, args, 2);
    cast->reach = pointer->reach | REACH_PUBLIC;
    encoder_approximate(e, "what an addrspacecast does");
    return cast;
}

/* ---- Comparisons */

const Cell *pointer_inbounds_root(const Cell *cell)
{
    while (cell->recipe.evaluate == evaluate_gep && cell->recipe.inst->flags & FLAG_INBOUNDS)
        cell = cell->args[0];
    return cell;
}

void pointer_tell_null(Encoder *e, const Type *type, const Cell *pointer)
{
    Terms *ts = e->ts;
    const Term at = pointer_address(e, type, pointer->base.bits),
               from = pointer_address(e, type, pointer_inbounds_root(pointer)->base.bits);
    if (!null_is_valid(e, type))
        encoder_assume(e, term_or(ts, pointer->base.poison,
                                  term_eq(ts, term_is_zero(ts, at), term_is_zero(ts, from))));
}

/* States a consequence of staying in bounds, which a solver is slow to find: addresses are in the
 * order of their offsets. */
static void assume_in_order(Encoder *e, const Type *type, Cell *const *args)
{
    Terms *ts = e->ts;
    const Cell *roots[] = {pointer_inbounds_root(args[0]), pointer_inbounds_root(args[1])};
    Term at[2], from[2];
    for (unsigned i = 0; i < 2; i++) {
        at[i] = pointer_address(e, type, args[i]->base.bits);
        from[i] = pointer_address(e, type, roots[i]->base.bits);
    }
    const Term defined = term_not(ts, term_or(ts, args[0]->base.poison, args[1]->base.poison));
    for (unsigned i = 0; i < 2; i++)
        if (term_is_const(at[1 - i]))
            pointer_tell_null(e, type, args[i]);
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
        if (pointer_inbounds_root(args[i])->recipe.evaluate)
            objects_place(e, args[i]->reach);
    const bool are_apart = args[0]->reach && args[1]->reach && args[0]->reach != args[1]->reach;
    const bool sees_sign =
        pred_is_signed(inst->pred) && (args[0]->reach | args[1]->reach) & ~REACH_PUBLIC;
    if (e->side->id == SOURCE && (are_apart || sees_sign))
        encoder_approximate(e, "where the source places an alloca");
    return cell_make(e, (Recipe){integer_evaluate, inst, type_scalar(inst->type), .part = 0},
                     addresses, 2);
}

static Cell *to_integer(Encoder *e, const Value *cast, Cell *pointer)
{
    const Type *type = type_scalar(value_arg(cast, 0)->type);
    const bool exposes = cast->op == OP_PTRTOINT;
    *(exposes ? &dealings(e)->exposed : &dealings(e)->addressed) |= pointer->reach;
    e->side->now.escaped |= exposes ? pointer->reach : 0;
    dealings(e)->located |= pointer->reach;
    e->objects->cast_spaces |= (uint64_t)1 << type->address_space % 64;
    const Recipe recipe = {
        evaluate_bits, .type = type_scalar(cast->type), .detail = op_info(cast->op),
        .part = (exposes ? layout_pointer_bits : layout_index_bits)(e->layout, type)};
    return cell_make(e, recipe, &pointer, 1);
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
        return step(e, inst, args, count);
    if (op == OP_PTRMASK)
        return cell_make(e, (Recipe){evaluate_mask, .type = result}, args, count);
    if (op == OP_ADDRSPACECAST)
        return change_space(e, operand, result, args[0]);
    e->objects->sees_addresses = true;
    if (op == OP_ICMP)
        return compare(e, inst, operand, args);
    if (op == OP_INTTOPTR && layout_is_integral(e->layout, result))
        return pointer_forge(e, result, args[0], e->side->now.escaped);
    if ((op == OP_PTRTOADDR || op == OP_PTRTOINT) &&
        (op == OP_PTRTOINT ? layout_is_integral : layout_is_stable)(e->layout, operand))
        return to_integer(e, inst, args[0]);
    encoder_unsupported(e, "instruction: %.*s on these types", STR_ARG(op_info(op)->name));
    return cell_poison(e, result);
}
