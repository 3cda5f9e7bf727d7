/* Allocated objects: their numbers, their bounds, and what is assumed of them. The bounds of an
 * object whose number is not a constant are uninterpreted functions of that number. */
#include "verify/semantics/memory/object.h"
#include "ir/llvm/restate.h"
#include "verify/semantics/calls/call.h"
#include "verify/semantics/memory/difference.h"
#include "verify/semantics/memory/global.h"
#include "verify/semantics/memory/history.h"
#include "verify/semantics/memory/lifetime.h"
#include "verify/semantics/memory/pointer.h"
#include "verify/semantics/memory/uses.h"
#include "verify/semantics/names.h"

/* Keeping objects apart takes a condition for each two of them. */
enum { MAX_SEPARATED = 24, MAX_KNOWN = 4096 };

static Term number(Encoder *e, unsigned value)
{
    return term_uint(e->ts, OBJECT_BITS, value);
}

Term object_none(Encoder *e)
{
    return number(e, 0);
}

static void note_space(Encoder *e, const Type *pointer)
{
    e->objects->mixes_spaces |= e->objects->pointer && e->objects->pointer->address_space !=
                                                           type_scalar(pointer)->address_space;
    e->objects->pointer = type_scalar(pointer);
}

Term pointer_address(Encoder *e, const Type *type, Term bits)
{
    note_space(e, type);
    e->objects->null_may_be_valid |= null_is_valid(e, type);
    return term_zext(e->ts, bits, layout_index_bits(e->layout, type));
}

bool null_is_valid(const Encoder *e, const Type *pointer)
{
    return type_scalar(pointer)->address_space ||
           attrs_has(&e->side->function->attrs, ATTR_NULL_IS_VALID);
}

const KnownObject *object_known(const Encoder *e, Term object)
{
    if (!term_is_const(object))
        return NULL;
    const unsigned value = (unsigned)object->value.word, index = value % OBJECT_ARGUMENT;
    if (value & OBJECT_PRIVATE)
        return index < e->objects->privates.len ? &e->objects->privates.items[index] : NULL;
    return value && value <= e->objects->globals.len ? &e->objects->globals.items[value - 1] : NULL;
}

static Term unknown_bound(Encoder *e, const char *name, Term object, unsigned width)
{
    const Term base = term_apply(e->ts, "base", width, &object, 1);
    bool is_new = !e->names; /* see objects_facts */
    VEC_EACH (Scalar, bounded, &e->objects->bounded)
        is_new &= bounded->bits != base;
    if (is_new)
        VEC_PUSH(e->arena, &e->objects->bounded, (Scalar){base, NULL, object});
    return term_apply(e->ts, name, width, &object, 1);
}

static Term bound(Encoder *e, bool is_size, Term object, unsigned width)
{
    const KnownObject *known = object_known(e, object);
    if (object == object_none(e))
        return term_uint(e->ts, width, 0);
    /* Its code, and any prefix data before that, may be read. */
    if (known && known->global && known->global->function)
        encoder_unsupported(e, "the bounds of a function: @%.*s", STR_ARG(known->global->name));
    if (known && known->base && known->base->width == width)
        return is_size ? known->size : known->base;
    return unknown_bound(e, is_size ? "size" : "base", object, width);
}

Term object_base(Encoder *e, Term object, unsigned width)
{
    return bound(e, false, object, width);
}

Term object_size(Encoder *e, Term object, unsigned width)
{
    return bound(e, true, object, width);
}

static bool is_read_only(const KnownObject *known)
{
    return known->global && (known->global->is_constant || known->global->function);
}

static bool is_defined_elsewhere(const KnownObject *known)
{
    return known->global && !known->global->initializer && !known->global->function;
}

Term object_is_writable(Encoder *e, Term object)
{
    const KnownObject *known = object_known(e, object);
    /* A definition elsewhere may be a constant. */
    if (known && known->base && (is_read_only(known) || !is_defined_elsewhere(known)))
        return term_bool(e->ts, !is_read_only(known));
    return term_apply(e->ts, "writable", 1, &object, 1);
}

Term object_within(Encoder *e, Term object, Reach reach)
{
    Terms *ts = e->ts;
    Term within = reach & REACH_PUBLIC ? term_not(ts, term_sign(ts, object)) : term_bool(ts, false);
    for (unsigned i = 0; i < e->objects->privates.len && !term_is_true(within); i++)
        if (reach & e->objects->privates.items[i].reach)
            within = term_or(ts, within, term_eq(ts, object, e->objects->privates.items[i].object));
    return within;
}

Term object_unknown(Encoder *e, Term bits, Reach escaped)
{
    Terms *ts = e->ts;
    const Term public = term_zext(ts, term_extract(ts, bits, 0, OBJECT_BITS - 1), OBJECT_BITS);
    return term_ite(ts, object_within(e, bits, escaped & ~REACH_PUBLIC), bits, public);
}

static Term found_by(Encoder *e, const char *name, const Type *type, Term bits, Term key,
                     Reach escaped)
{
    Terms *ts = e->ts;
    const Term args[] = {bits, key, term_uint(ts, 32, type_scalar(type)->address_space)};
    const Term object =
        object_unknown(e, term_apply(ts, name, OBJECT_BITS, args, COUNT_OF(args)), escaped);
    return null_is_valid(e, type) ? object
                                  : term_ite(ts, term_is_zero(ts, bits), object_none(e), object);
}

Term object_forged(Encoder *e, const Type *type, Term bits, Term origin, Reach escaped)
{
    return found_by(e, "forged", type, bits, origin ? origin : object_none(e), escaped);
}

Term object_at(Encoder *e, const Type *type, Term address, Term epoch, Reach escaped)
{
    return found_by(e, "owner", type, address, epoch, escaped);
}

static Term is_mapping(Encoder *e, Term object)
{
    return term_apply(e->ts, "mapping", 1, &object, 1);
}

Term object_grows(Encoder *e, Term object)
{
    const Term some_do = term_apply(e->ts, "objects.grow", 1, NULL, 0);
    if (!e->objects->may_grow)
        approximate(e, WORLD_GAINS, some_do, "memory that a call maps");
    e->objects->may_grow = true;
    return term_and(e->ts, some_do, is_mapping(e, object));
}

Term object_is_mortal(Encoder *e, Term object)
{
    return term_apply(e->ts, "mortal", 1, &object, 1);
}

void object_use(Encoder *e, const Type *pointer, Term object)
{
    if (!null_is_valid(e, pointer))
        ptrmap_put(e->arena, &e->objects->nonnull, object, e);
}

Term place_is_in_bounds(Encoder *e, Place place, Term size)
{
    Terms *ts = e->ts;
    const Term whole = object_size(e, place.object, size->width);
    const Term offset =
        address_difference(ts, place.address, object_base(e, place.object, size->width));
    /* No object fills half the space, so its first and last bytes tell. Said so, the bounds of a
     * wide access are plainly among those of the narrow ones that it is made of. */
    if (e->names && term_is_const(size) && !wide_is_zero(size->value) &&
        term_is_false(term_sign(ts, size))) {
        const Term last = term_add(ts, offset, term_sub(ts, size, term_uint(ts, size->width, 1)));
        return term_and(ts, term_ult(ts, offset, whole), term_ult(ts, last, whole));
    }
    return term_and(ts, term_ule(ts, size, whole), term_ule(ts, offset, term_sub(ts, whole, size)));
}

Cell *pointer_null(Encoder *e, const Type *type)
{
    const Term zero = term_uint(e->ts, scalar_width(e, type), 0);
    return null_is_valid(e, type)
               ? pointer_forge(e, type, cell_of_term(e, zero), 0)
               : cell_fixed(e, (Scalar){zero, term_bool(e->ts, false), object_none(e)});
}

/* ---- Globals and private objects */

static unsigned low_zeros(uint64_t align, unsigned width)
{
    const unsigned zeros = align ? (unsigned)__builtin_ctzll(align) : 0;
    return zeros < width ? zeros : width - 1;
}

static Term aligned_variable(Encoder *e, unsigned width, uint64_t align)
{
    const unsigned zeros = low_zeros(align, width);
    const Term high = term_var(e->ts, width - zeros, "address");
    return zeros ? term_concat(e->ts, high, term_uint(e->ts, zeros, 0)) : high;
}

static void assume_aligned(Encoder *e, Term base, uint64_t align)
{
    const unsigned zeros = low_zeros(align, base->width);
    if (zeros)
        encoder_assume(e, term_is_zero(e->ts, term_extract(e->ts, base, 0, zeros)));
}

static Cell *pointer_to(Encoder *e, const KnownObject *known, const Type *type, Reach reach)
{
    Term bits = known->base;
    note_space(e, type);
    const unsigned extra = scalar_width(e, type) - bits->width;
    if (extra)
        bits = term_concat(e->ts, term_apply(e->ts, "tag", extra, &known->object, 1), bits);
    /* A block has an address of its own, but nothing to access. */
    const Term object =
        known->global && global_is_label(known->global) ? object_none(e) : known->object;
    Cell *cell = cell_fixed(e, (Scalar){bits, term_bool(e->ts, false), object});
    cell->reach = reach;
    return cell;
}

static KnownObject describe_global(Encoder *e, const Global *global, unsigned width)
{
    Terms *ts = e->ts;
    const bool is_sized = global->type && layout_is_sized(e->layout, global->type);
    const uint64_t align = global_alignment(e->layout, global);
    const uint64_t bytes =
        is_sized ? layout_alloc_size(e->layout, global->type) : !!global->function;
    KnownObject known = {number(e, e->objects->globals.len + 1), aligned_variable(e, width, align),
                         term_uint(ts, width, bytes), .global = global};
    if (width <= 64 && bytes >> (width - 1))
        encoder_unsupported(e, "global too large for its pointers: @%.*s", STR_ARG(global->name));
    /* A definition elsewhere may be larger. */
    if (is_defined_elsewhere(&known)) {
        const Term size = term_var(ts, width, "size");
        known.size = term_ite(ts, term_ult(ts, size, known.size), known.size, size);
    }
    if (global->may_be_null)
        known.size =
            term_ite(ts, term_is_zero(ts, known.base), term_uint(ts, width, 0), known.size);
    return known;
}

Cell *pointer_of_global(Encoder *e, const Value *address)
{
    const Global *global = address->global;
    /* A function stays in its thread. */
    VEC_EACH (const Attr, attr, &global->unmodelled)
        if (attr->kind == ROW_ABSOLUTE)
            approximate(e, WORLD_GAINS, NULL, "the range of !absolute_symbol");
        else if (attr->kind != ROW_THREAD_LOCAL)
            encoder_unsupported(e, "global: @%.*s (%.*s)", STR_ARG(global->name),
                                STR_ARG(attr->name));
    VEC_EACH (KnownObject, known, &e->objects->globals) {
        if (!str_equal(known->global->name, global->name))
            continue;
        if (known->global != global && !globals_agree(e, known->global, global))
            return cell_poison(e, address->type);
        if (global->align > known->global->align)
            assume_aligned(e, known->base, global->align);
        return pointer_to(e, known, address->type, REACH_PUBLIC);
    }
    /* The target may rely on nothing that the source's module does not say. */
    const Global *original = module_find_global(e->pair->before->module, global->name);
    if (original && original != global && !globals_agree(e, original, global))
        return cell_poison(e, address->type);
    e->too_large |= e->objects->globals.len >= MAX_KNOWN;
    const KnownObject known =
        describe_global(e, global, layout_index_bits(e->layout, address->type));
    VEC_PUSH(e->arena, &e->objects->globals, known);
    return pointer_to(e, &known, address->type, REACH_PUBLIC);
}

/* Objects of two kinds never share a bit, so a set of kinds is always exact. */
static Reach next_reach(struct Objects *objects, PrivateKind kind)
{
    enum { OWN_BITS = REACH_PRIVATE_BITS - PRIVATE_KINDS };
    const unsigned index = objects->privates.len;
    if (index < OWN_BITS)
        return (Reach)1 << index;
    objects->share_bits = true;
    Reach bits = objects->of_kind[kind] | (Reach)1 << (OWN_BITS + kind);
    for (unsigned passed = index % __builtin_popcountll(bits); passed; passed--)
        bits &= bits - 1;
    return bits & -bits;
}

static KnownObject *add_private(Encoder *e, const Value *origin, PrivateKind kind)
{
    const bool starts_undef = kind == PRIVATE_ALLOCA || kind == PRIVATE_ELIDED;
    const unsigned marks = OBJECT_PRIVATE | (starts_undef ? 0 : OBJECT_ARGUMENT);
    const KnownObject known = {number(e, marks | e->objects->privates.len), .origin = origin,
                               .reach = next_reach(e->objects, kind), .sides = 1U << e->side->id};
    e->objects->of_kind[kind] |= known.reach;
    e->too_large |= e->objects->privates.len >= MAX_KNOWN;
    VEC_PUSH(e->arena, &e->objects->privates, known);
    return &VEC_LAST(&e->objects->privates);
}

/* The source may place an alloca where it likes, so it takes the place of one of the target's. */
static KnownObject *find_twin(Encoder *e, const Value *alloca, Term size, uint64_t align,
                              unsigned uses)
{
    VEC(KnownObject *) fit = {0};
    /* Lifetime markers let it share an address, which the source's may not. And assuming more
     * alignment than the target has would hide some of its behaviours. */
    VEC_EACH (KnownObject, known, &e->objects->privates)
        if (known->sides == 1U << TARGET && known->size == size &&
            known->origin->type == alloca->type && !(known->uses & ~uses & USE_MARKED) &&
            align <= inst_align(known->origin))
            VEC_PUSH(e->arena, &fit, known);
    const uint32_t chosen = e->choose_twin(e, alloca, fit.items, fit.len);
    return chosen < fit.len ? fit.items[chosen] : NULL;
}

Cell *pointer_of_private(Encoder *e, const Value *origin, Term size, uint64_t align)
{
    /* What comes after llvm.stacksave may be popped, or lie where another was, as with markers. */
    const bool may_pop = origin->op == OP_ALLOCA && dealings(e)->has_saved_stack;
    const unsigned uses = pointer_uses(e->arena, origin) | (may_pop ? USE_MARKED : 0);
    const bool is_source = e->side->id == SOURCE && origin->op == OP_ALLOCA;
    KnownObject *known = is_source ? find_twin(e, origin, size, align, uses) : NULL;
    if (known) {
        known->sides |= 1U << SOURCE;
    } else {
        known = add_private(e, origin,
                            origin->op == OP_ALLOCA ? PRIVATE_ALLOCA
                            : origin->op == OP_ARG  ? PRIVATE_BYVAL
                                                    : PRIVATE_ELIDED);
        known->base = aligned_variable(e, size->width, align);
        known->size = size;
        if (is_source && uses & USE_SHOWN)
            encoder_approximate(e, "the address of an alloca that the target lacks");
    }
    known->uses |= uses;
    return pointer_to(e, known, origin->type, known->reach);
}

static bool is_alloca_of(const KnownObject *known, SideId side)
{
    return known->origin->op == OP_ALLOCA && known->sides & 1U << side;
}

void objects_place(Encoder *e, Reach reach)
{
    objects_align(e, reach, UINT64_MAX);
}

void objects_align(Encoder *e, Reach reach, uint64_t align)
{
    for (unsigned i = 0; reach & ~REACH_PUBLIC && i < e->objects->privates.len; i++) {
        const KnownObject *known = &e->objects->privates.items[i];
        dealings(e)->is_placed |= reach & known->reach && is_alloca_of(known, e->side->id) &&
                                  inst_align(known->origin) < align;
    }
}

/* Whether it is a guess where the source's allocas are: one has none of the target's to take the
 * place of, or two may have taken each other's. */
static bool are_placed_by_guess(const Encoder *e)
{
    unsigned count = 0;
    VEC_EACH (KnownObject, known, &e->objects->privates)
        if (is_alloca_of(known, SOURCE) && (count++ || !is_alloca_of(known, TARGET)))
            return true;
    return false;
}

Term object_of_noalias(Encoder *e, const Value *origin, Reach *reach)
{
    const KnownObject *known =
        add_private(e, origin, origin->op == OP_ARG ? PRIVATE_NOALIAS : PRIVATE_ALLOCATED);
    *reach = known->reach;
    return known->object;
}

Reach objects_of_both(const Encoder *e)
{
    Reach reach = REACH_PUBLIC;
    for (unsigned i = 0; i < e->objects->privates.len; i++) {
        const KnownObject *known = &e->objects->privates.items[i];
        if (is_alloca_of(known, SOURCE) == is_alloca_of(known, TARGET))
            reach |= known->reach;
    }
    return reach;
}

Reach objects_of_noalias(const Encoder *e)
{
    return e->objects->of_kind[PRIVATE_NOALIAS];
}

Reach objects_of_caller(const Encoder *e)
{
    return objects_of_noalias(e) | e->objects->of_kind[PRIVATE_ALLOCATED];
}

Reach objects_on_stack(const Encoder *e)
{
    return e->objects->of_kind[PRIVATE_ALLOCA] | e->objects->of_kind[PRIVATE_BYVAL];
}

Reach objects_left(const Encoder *e, Reach escaped, bool unwinds)
{

    const Reach dead =
        unwinds && !e->objects->share_bits ? e->objects->dead_on_unwind & ~escaped : 0;
    return REACH_PUBLIC | (objects_of_noalias(e) & ~dead) |
           (e->objects->of_kind[PRIVATE_ALLOCATED] & escaped);
}

/* ---- Lifetimes */

void object_mark(Encoder *e, Term object, bool starts)
{
    const KnownObject *known = object_known(e, object);
    if (known && known->origin)
        VEC_PUSH(
            e->arena, &dealings(e)->marks,
            (Mark){e->side->now.guard, (unsigned)(known - e->objects->privates.items), starts});
}

/* For each two of `count` objects, when they are ever alive together. `ranks` numbers them from 1
 * among the private ones. */
static Term *overlaps(Encoder *e, const Dealings *side, const unsigned *ranks, unsigned count)
{
    Terms *ts = e->ts;
    const size_t pairs = (size_t)count * count;
    Term *together = ARENA_ARRAY(e->arena, Term, pairs + count), *alive = together + pairs;
    for (size_t i = 0; i < pairs + count; i++)
        together[i] = term_bool(ts, false);
    VEC_EACH (Mark, mark, &side->marks) {
        if (!ranks[mark->index])
            continue;
        const size_t i = ranks[mark->index] - 1;
        alive[i] = term_ite(ts, mark->guard, term_bool(ts, mark->starts), alive[i]);
        for (size_t k = 0; mark->starts && k < count && encoder_step(e); k++)
            together[i * count + k] = together[k * count + i] =
                term_or(ts, together[i * count + k], term_and(ts, mark->guard, alive[k]));
    }
    return together;
}

/* When two allocas whose addresses are seen may share one in the target, but not in the source. */
static Term newly_shared(Encoder *e)
{
    Terms *ts = e->ts;
    const Dealings *source = &e->objects->of[SOURCE], *target = &e->objects->of[TARGET];
    unsigned *ranks = ARENA_ARRAY(e->arena, unsigned, e->objects->privates.len), count = 0;
    for (unsigned i = 0; i < e->objects->privates.len; i++)
        if (e->objects->privates.items[i].sides == (1U << SOURCE | 1U << TARGET) &&
            e->objects->privates.items[i].uses & USE_MARKED &&
            (target->located | target->escaped) & e->objects->privates.items[i].reach)
            ranks[i] = ++count;
    Term shared = term_bool(ts, false);
    e->work += count * count / 16;
    if (count < 2 || !encoder_step(e))
        return shared;
    const Term *before = overlaps(e, source, ranks, count);
    const Term *after = overlaps(e, target, ranks, count);
    for (size_t i = 0; i < count; i++) {
        for (size_t k = 0, at = i * count; k < i; k++, at++) {
            const Term both_live = names_have_cuts(e)
                                       ? term_bool(ts, true)
                                       : term_and(ts, after[i * count + i], after[k * count + k]);
            const Term parted = term_and(ts, before[at], term_not(ts, after[at]));
            shared = term_or(ts, shared, term_and(ts, both_live, parted));
        }
    }
    return shared;
}

static void doubt_world(Encoder *e)
{
    const struct Objects *objects = e->objects;
    const uint64_t spaces = objects->cast_spaces & objects->accessed_spaces;
    if (spaces & (spaces - 1))
        approximate(e, WORLD_LOSES, NULL, "how the addresses of two address spaces correspond");
    /* The LangRef does not say how long that holds, and LLVM takes it to hold throughout. */
    for (unsigned i = 0; e->history->frees && i < objects->vouched.len; i++)
        approximate(e, WORLD_GAINS, object_is_mortal(e, objects->vouched.items[i]),
                    "whether a call may free what is dereferenceable");
    VEC_EACH (KnownObject, known, &objects->globals)
        if (objects->trusts_nocallback && known->global->marks & MARK_INTERNAL &&
            !is_read_only(known))
            approximate(e, SOURCE_LOSES, NULL, "what a nocallback function can reach");
}

void objects_finish(Encoder *e)
{
    const Dealings *source = &e->objects->of[SOURCE], *target = &e->objects->of[TARGET];
    /* Others could make a pointer of the source's integer, and not of the target's. */
    if (target->addressed & (source->exposed | (source->escaped & ~source->addressed)))
        encoder_unsupported(e, "a new ptrtoaddr of an object that the source gives away");
    if (source->escaped & ~target->escaped & ~REACH_PUBLIC)
        approximate(e, SOURCE_LOSES, NULL, "an alloca whose address only the source gives away");
    if (source->is_placed && are_placed_by_guess(e))
        approximate(e, SOURCE_LOSES, NULL, "where the source places an alloca");
    if ((source->located | target->located) & e->objects->of_kind[PRIVATE_ALLOCATED])
        approximate(e, WORLD_GAINS, NULL, "where an allocator places an object");
    doubt_world(e);
    const Term in_bound = term_not(e->ts, e->sides[TARGET].beyond);
    approximate(e, TARGET_LOSES, term_and(e->ts, newly_shared(e), in_bound),
                "the addresses of allocas whose lifetimes change");
}

/* ---- Assumptions */

typedef struct {
    Term object, base, size;
    Term counts; /* it lies apart from the others */
    bool reusable;
    Term is_stale; /* NULL if it is known; or it may be a caller's alloca, outside its lifetime */
} Extent;

typedef VEC(Extent) Extents;

static void assume_extent(Encoder *e, Term base, Term size, Term nonnull)
{
    Terms *ts = e->ts;
    encoder_assume(e, term_not(ts, term_sign(ts, size)));
    encoder_assume(e, term_not(ts, term_overflows(ts, TERM_ADD, false, base, size)));
    encoder_assume(e, term_implies(ts, nonnull, term_not(ts, term_is_zero(ts, base))));
}

static void describe_known(Encoder *e, const KnownObject *known, Extents *extents)
{
    Terms *ts = e->ts;
    const Global *global = known->global;
    if (!known->base)
        return;
    const Type *type = global ? global->address->type : known->origin->type;
    const bool nonnull =
        global ? !global->may_be_null && !type->address_space : !null_is_valid(e, type);
    assume_extent(e, known->base, known->size, term_bool(ts, nonnull));
    /* Keeping it apart would limit its size, even in runs that do not allocate it. */
    if (!global && !term_is_const(known->size) && e->objects->sees_addresses)
        encoder_approximate(e, "the address of an alloca of unknown size");
    if (global ? !global->may_merge : term_is_const(known->size))
        VEC_PUSH(e->arena, extents,
                 (Extent){known->object, known->base, known->size, term_bool(ts, true),
                          known->uses & USE_MARKED, NULL});
    if (is_defined_elsewhere(known) && !is_read_only(known) && e->history->address_width)
        approximate(e, WORLD_GAINS, term_not(ts, object_is_writable(e, known->object)),
                    "whether a declared global is a constant");
    if (!e->objects->bounded.len || (global && global->function))
        return;
    const Term *object = &known->object;
    const unsigned width = known->base->width;
    encoder_assume(e, term_eq(ts, term_apply(ts, "base", width, object, 1), known->base));
    encoder_assume(e, term_eq(ts, term_apply(ts, "size", width, object, 1), known->size));
    encoder_assume(
        e, term_eq(ts, term_apply(ts, "writable", 1, object, 1), object_is_writable(e, *object)));
    encoder_assume(e, term_apply(ts, "alive", 1, object, 1));
    if (e->objects->may_grow)
        encoder_assume(e, term_not(ts, is_mapping(e, *object)));
}

static void describe_unknown(Encoder *e, Scalar bounded, Extents *extents)
{
    Terms *ts = e->ts;
    const Term base = bounded.bits, object = bounded.object;
    const Term size = term_apply(ts, "size", base->width, &object, 1);
    const Term is_empty = term_is_zero(ts, size);
    const bool may_be_null =
        e->objects->null_may_be_valid && !ptrmap_get(&e->objects->nonnull, object);
    assume_extent(e, base, size, may_be_null ? term_bool(ts, false) : term_not(ts, is_empty));
    encoder_assume(e, term_implies(ts, term_is_zero(ts, object),
                                   term_and(ts, is_empty, term_is_zero(ts, base))));
    /* It may be a global that can merge, or a noalias argument's twin. */
    Term counts =
        term_and(ts, memory_is_initially_alive(e, object), term_not(ts, term_sign(ts, object)));
    VEC_EACH (KnownObject, known, &e->objects->globals) {
        if (known->global->may_merge)
            counts = term_and(ts, counts, term_ne(ts, object, known->object));
        if (known->global->is_constant && e->history->address_width && object->op != TERM_ITE)
            approximate(e, WORLD_GAINS, term_eq(ts, object, known->object),
                        "a constant that is read through an unknown pointer");
    }
    const Term is_stale = term_not(ts, term_apply(ts, "writable", 1, &object, 1));
    VEC_PUSH(e->arena, extents, (Extent){object, base, size, counts, e->history->frees, is_stale});
}

static void assume_apart(Encoder *e, const Extent *a, const Extent *b)
{
    Terms *ts = e->ts;
    if (a->base->width != b->base->width || (a->reusable && b->reusable))
        return;
    Term both = term_and(ts, term_and(ts, a->counts, b->counts), term_ne(ts, a->object, b->object));
    /* That can still be read, though another has taken its place. */
    if (a->is_stale && b->is_stale) {
        const Term some_are = term_apply(ts, "objects.stale", 1, NULL, 0);
        approximate(e, WORLD_GAINS, some_are, "a pointer to an alloca whose lifetime has ended");
        both = term_and(
            ts, both, term_not(ts, term_and(ts, some_are, term_or(ts, a->is_stale, b->is_stale))));
    }
    const Term empty = term_or(ts, term_is_zero(ts, a->size), term_is_zero(ts, b->size));
    const Term apart = term_or(ts, term_ule(ts, term_add(ts, a->base, a->size), b->base),
                               term_ule(ts, term_add(ts, b->base, b->size), a->base));
    encoder_assume(e, term_implies(ts, both, term_or(ts, empty, apart)));
}

/* Objects that no one run has together might not fit, and assuming so would prove anything. */
static bool have_room(const Extents *extents)
{
    uint64_t total = 0, room = UINT64_MAX;
    VEC_EACH (Extent, extent, extents) {
        const Term base = extent->base;
        const unsigned zeros = base->op == TERM_CONCAT ? base->args[1]->width : 0;
        const uint64_t most = word_mask(base->width < 48 ? base->width - 1 : 47);
        total += term_is_const(extent->size) ? wide_clamp(extent->size->value, most) : 0;
        total += (uint64_t)1 << (zeros < 48 ? zeros : 48);
        room = most < room ? most : room;
    }
    return extents->len < 2 || (extents->len <= MAX_SEPARATED && total <= room);
}

/* Of all objects, or of those whose number or base is among `terms`. */
static void describe(Encoder *e, const IntMap *terms)
{
    Extents extents = {0};
    const struct Objects *objects = e->objects;
    for (unsigned i = 0; i < objects->globals.len + objects->privates.len; i++) {
        const KnownObject *known = i < objects->globals.len
                                       ? &objects->globals.items[i]
                                       : &objects->privates.items[i - objects->globals.len];
        const Term base = known->base;
        if (!terms || ptrmap_get(terms, known->object) ||
            (base && ptrmap_get(terms, base->count ? base->args[0] : base)))
            describe_known(e, known, &extents);
    }
    VEC_EACH (Scalar, bounded, &objects->bounded)
        describe_unknown(e, *bounded, &extents);
    if (!e->objects->sees_addresses)
        return;
    /* Objects in different address spaces may have one address. */
    if (!have_room(&extents) || (e->objects->mixes_spaces && extents.len > 1)) {
        encoder_approximate(e, "the layout of %s",
                            e->objects->mixes_spaces ? "several address spaces"
                                                     : "so many objects");
        return;
    }
    for (unsigned i = 0; i < extents.len; i++)
        for (unsigned k = 0; k < i; k++)
            assume_apart(e, &extents.items[i], &extents.items[k]);
}

void objects_describe(Encoder *e)
{
    describe(e, NULL);
}

/* It works on a copy of the encoder, so that the facts are all that is left. */
Term objects_facts(Encoder *e, Term formula)
{
    struct Objects objects = *e->objects;
    Encoder part = {e->ts,
                    e->arena,
                    e->pair,
                    e->layout,
                    .side = e->side,
                    .smt = e->smt,
                    .facts = term_bool(e->ts, true),
                    .objects = &objects,
                    .history = e->history};
    objects.bounded.items = NULL, objects.bounded.len = objects.bounded.cap = 0;
    const TermList all = term_subterms(e->ts, &formula, 1);
    IntMap terms = {0};
    for (unsigned i = 0; i < all.len; i++) {
        const Term term = all.items[i];
        if (term->op == TERM_VAR || (term->op == TERM_CONST && term->width == OBJECT_BITS))
            ptrmap_put(e->arena, &terms, term, e);
        if (term->op == TERM_APPLY && !strcmp(term->function->name, "size"))
            unknown_bound(&part, "size", term->args[0], term->width);
    }
    describe(&part, &terms);
    return part.facts;
}
