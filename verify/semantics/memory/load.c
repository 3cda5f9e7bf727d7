/* Reading memory. A load looks back through the history for a store of the whole value, and
 * otherwise puts it together from bytes. Entries that plainly lie elsewhere are passed over, so two
 * loads that only such entries tell apart are one cell. */
#include "verify/semantics/memory/load.h"
#include "ir/constant.h"
#include "verify/semantics/calls/call.h"
#include "verify/semantics/census.h"
#include "verify/semantics/memory/difference.h"
#include "verify/semantics/memory/entry.h"
#include "verify/semantics/memory/history.h"
#include "verify/semantics/memory/object.h"
#include "verify/semantics/memory/pointer.h"
#include "verify/semantics/names.h"
#include "verify/semantics/tie.h"

enum { MAX_TABLE = 4096, MAX_DOUBTS = 48, GENERATION_BITS = 8 };

static const char about_padding[] = "the padding of an integer in memory";

typedef struct {
    Term bits, poison;
    Term object;     /* NULL unless it is wanted */
    Term is_pointer; /* false in a byte of an integer, whose object is none */
    Term is_made;    /* NULL, or it is of a pointer that the function computed and stored */
} MemoryByte;

typedef struct {
    const Memory *memory;
    Place place;
    const Type *type; /* NULL for one byte and its provenance */
    Reach escaped;
    Term calls;
    bool wants_made;
    bool is_tied; /* as in the Place that was asked for */

    bool is_stepped; /* see unfold_load */
    /* The cells that it reads, the route by which each was reached, and each as an operand. */
    VEC(Cell *) varying, operands;
    VEC(uint64_t) routes;
} Load;

/* The copies that a byte has been through, the first one first. */
typedef struct Copies {
    const Memory *entry;
    const struct Copies *later;
} Copies;

/* One evaluation of a load. */
typedef struct {
    Encoder *e;
    Load *load;
    const Scalar *reads; /* of load->varying; NULL while those are being found */
    uint64_t route;      /* a hash of the writes that the current byte came through */
    const Copies *copies;
    Map merged;
    unsigned byte; /* which of the load's is being read */
    Origins fixed_for;
    bool wants_object;
    bool meets_own; /* some byte may be other than the world's */
    unsigned depth;
    unsigned doubts; /* how many entries that byte may or may not come from */
} Loader;

static Cell *generation_of(Encoder *e, bool varies)
{
    Cell **cell = &e->history->generations[varies];
    if (!*cell && varies)
        *cell = cell_input(
            e, (Scalar){term_var(e->ts, GENERATION_BITS, "read"), term_bool(e->ts, false), NULL},
            NULL);
    else if (!*cell)
        *cell = cell_of_term(e, term_uint(e->ts, GENERATION_BITS, 0));
    return *cell;
}

Cell *memory_own_generation(Encoder *e)
{
    return generation_of(e, e->pass != PASS_NO_UNDEF);
}

Cell *memory_generation(Encoder *e)
{
    return generation_of(e, e->pair->undef == UNDEF_PARTIAL && e->pass != PASS_NO_UNDEF);
}

/* With names, unknown bytes also stand for what the function has put there, or left unwritten. */
static Cell *generation_at(Encoder *e, Place place)
{
    return e->names && (e->history->may_hold_undef || memory_is_local(e, place))
               ? generation_of(e, true)
               : memory_generation(e);
}

static Scalar evaluate_load(Encoder *e, const Recipe *recipe, const Scalar *args, unsigned count);

static unsigned load_size(const Encoder *e, const Type *type)
{
    return type ? (scalar_width(e, type) + 7) / 8 : 1;
}

/* One load reads a cell once for each write that used it, however many of its bytes it takes. */
static Scalar read_once(Loader *l, Cell *cell, uint64_t route)
{
    Load *load = l->load;
    l->fixed_for |= cell->fixed_for;
    for (unsigned i = 0; cell->varies && i < load->varying.len; i++)
        if (load->varying.items[i] == cell && load->routes.items[i] == route)
            return l->reads ? l->reads[i] : cell->base;
    if (cell->varies && !l->reads) {
        const bool needs_tie = load->is_tied && cell == l->e->history->generations[true];
        Cell *operand = needs_tie ? tie_generation(l->e, cell) : cell;
        for (const Copies *copy = l->copies; copy; copy = copy->later)
            operand = tie_via(l->e, operand, copy->entry);
        VEC_PUSH(l->e->arena, &load->operands, operand);
        VEC_PUSH(l->e->arena, &load->varying, cell);
        VEC_PUSH(l->e->arena, &load->routes, route);
    }
    return cell->base;
}

static MemoryByte integer_byte(const Loader *l, Term bits, Term poison)
{
    return (MemoryByte){bits, poison, l->wants_object ? object_none(l->e) : NULL,
                        term_bool(l->e->ts, false), NULL};
}

static MemoryByte byte_ite(Terms *ts, Term condition, MemoryByte a, MemoryByte b)
{
    const Scalar value = scalar_ite(ts, condition, (Scalar){a.bits, a.poison, a.object},
                                    (Scalar){b.bits, b.poison, b.object});
    MemoryByte byte = {value.bits, value.poison, value.object, a.is_pointer, NULL};
    const Term never = term_bool(ts, false);
    if (a.object)
        byte.is_pointer = term_ite(ts, condition, a.is_pointer, b.is_pointer);
    if (a.is_made || b.is_made)
        byte.is_made =
            term_ite(ts, condition, a.is_made ? a.is_made : never, b.is_made ? b.is_made : never);
    return byte;
}

static MemoryByte undef_byte(Loader *l)
{
    Encoder *e = l->e;
    const Scalar any = read_once(l, cell_undef(e, 8 * load_size(e, l->load->type), false), 0);
    MemoryByte byte = integer_byte(l, term_extract(e->ts, any.bits, 8 * l->byte, 8), any.poison);
    byte.is_pointer = term_bool(e->ts, true);
    l->meets_own = true;
    return byte;
}

/* The bits that fill up the last byte of a value are unknown. They follow from the value and from
 * which store it is, which is 0 for those who cannot tell. */
static Term padded(Encoder *e, Term bits, unsigned store)
{
    Terms *ts = e->ts;
    if (bits->width % 8 == 0)
        return bits;
    const Term key[] = {bits, term_uint(ts, 32, store)};
    const Term padding = term_apply(ts, "padding", -bits->width % 8, key, COUNT_OF(key));
    approximate(e, WORLD_GAINS, term_not(ts, term_is_zero(ts, padding)), "%s", about_padding);
    return term_concat(ts, padding, bits);
}

/* What is seen of a pointer whose bits may change, if it is loaded as something else. */
static Term unstable_bits(Loader *l, Term bits)
{
    encoder_approximate(l->e, "the bits of a non-integral pointer");
    return term_apply(l->e->ts, "unstable", bits->width, (Term[]){bits, l->load->calls}, 2);
}

static bool is_copied(const Cell *cell)
{
    return cell->recipe.evaluate == evaluate_load || (cell->name && cell->name->detail);
}

/* `index` is below the value's size. `pointer` is its type, if it is one. It was stored over
 * `before`. */
static MemoryByte byte_of(Loader *l, Cell *cell, const Type *pointer, Term index,
                          const Memory *before)
{
    Terms *ts = l->e->ts;
    const Scalar value = read_once(l, cell, l->route);
    const bool is_punned = pointer && l->load->type && l->load->type != pointer;
    const bool sees_padding = l->load->type && scalar_width(l->e, l->load->type) % 8 == 0;
    const Term all = is_punned && !layout_is_stable(l->e->layout, pointer)
                         ? unstable_bits(l, value.bits)
                         : padded(l->e, value.bits, sees_padding ? paddings_of(before) : 0);
    const unsigned size = all->width / 8;
    Term bits = NULL;
    unsigned index_bits = 1;
    while (size > 1U << index_bits)
        index_bits++;
    index = term_zext(ts, index, index_bits);
    for (unsigned i = 0; i < size; i++) {
        if (term_is_const(index) && index->value.word != i && (bits || i + 1 < size))
            continue;
        const Term part =
            term_extract(ts, all, 8 * (l->e->layout->big_endian ? size - 1 - i : i), 8);
        bits = bits ? term_ite(ts, term_eq(ts, index, term_uint(ts, index_bits, i)), part, bits)
                    : part;
    }
    MemoryByte byte = integer_byte(l, bits, value.poison);
    l->meets_own = true;
    if (!value.object || !l->wants_object || is_punned)
        return byte;
    byte.object = value.object, byte.is_pointer = term_bool(ts, true);
    if (l->load->wants_made && !is_copied(cell))
        byte.is_made = term_not(ts, term_is_zero(ts, value.bits));
    return byte;
}

/* ---- What memory holds before it is written */

Term memory_unknown_byte(Encoder *e, Term call, Term generation, Place place, bool of_object)
{
    const Term args[] = {place.object, place.address, generation, call};
    return term_apply(e->ts, of_object ? "provenance" : "byte", of_object ? OBJECT_BITS : 9, args,
                      call ? 4 : 3);
}

static bool loads_other_space(const Value *inst, const void *pointer)
{
    return inst->op == OP_LOAD && type_is_ptr(inst->type) && type_scalar(inst->type) != pointer;
}

static MemoryByte unknown_byte(Loader *l, Term call, Place place, Reach escaped)
{
    Encoder *e = l->e;
    Terms *ts = e->ts;
    const Term generation = read_once(l, generation_at(e, place), l->route).bits;
    const Term both = memory_unknown_byte(e, call, generation, place, false);
    const bool may_be_poison = call || !e->pair->no_poison_inputs;
    MemoryByte byte = {term_extract(ts, both, 0, 8),
                       may_be_poison ? term_sign(ts, both) : term_bool(ts, false), NULL,
                       term_bool(ts, true), NULL};
    const Type *type = l->load->type;
    /* It may have been stored as a pointer of another address space. */
    if (l->wants_object && type && type->address_space &&
        census_finds(e, loads_other_space, type)) {
        const Term args[] = {place.object, place.address, term_uint(ts, 32, type->address_space),
                             call};
        byte.is_pointer = term_apply(ts, "of.space", 1, args, call ? 4 : 3);
    }
    if (l->wants_object)
        byte.object =
            object_unknown(e, memory_unknown_byte(e, call, generation, place, true), escaped);
    return byte;
}

static MemoryByte constant_byte(Loader *l, const Value *constant, uint64_t offset)
{
    Encoder *e = l->e;
    const Layout *layout = e->layout;
    while (constant && (type_is_aggregate(constant->type) || constant->type->kind == TYPE_VECTOR)) {
        const Type *type = constant->type;
        uint64_t index = 0;
        if (constant->op == OP_ZERO)
            return integer_byte(l, term_uint(e->ts, 8, 0), term_bool(e->ts, false));
        if (type->kind == TYPE_STRUCT) {
            while (index + 1 < type->count &&
                   layout_field_offset(layout, type, index + 1) <= offset)
                index++;
            offset -= type->count ? layout_field_offset(layout, type, index) : 0;
        } else {
            const uint64_t stride = type->kind == TYPE_ARRAY
                                        ? layout_alloc_size(layout, type->element)
                                        : layout_store_size(layout, type->element);
            if (type->kind == TYPE_VECTOR && scalar_width(e, type->element) % 8)
                encoder_unsupported(e, "a vector in memory whose lanes are not whole bytes");
            index = stride ? offset / stride : type->count;
            offset -= index * stride;
        }
        if (index >= type->count)
            return undef_byte(l);
        constant = constant_member(e->pair->before->module->context, constant, index);
    }
    const Cells cells = constant ? value_cells(e, constant) : (Cells){0};
    if (!cells.len)
        encoder_unsupported(e, "the initializer of a global");
    if (!constant || encoder_failed(e) || offset >= layout_store_size(layout, constant->type) ||
        constant->op == OP_UNDEF)
        return undef_byte(l);
    return byte_of(l, cells.items[0], type_is_ptr(constant->type) ? constant->type : NULL,
                   term_uint(e->ts, 32, offset), NULL);
}

/* The byte at `offset`, whose bits from `bit` up are those of `first`. */
static MemoryByte table_byte(Loader *l, const Value *table, uint64_t size, Term offset,
                             uint64_t first, unsigned bit)
{
    Terms *ts = l->e->ts;
    if (!bit--)
        return constant_byte(l, table, first);
    const uint64_t second = first | (uint64_t)1 << bit;
    const Term upper = second < size ? term_extract(ts, offset, bit, 1) : term_bool(ts, false);
    if (term_is_const(upper))
        return table_byte(l, table, size, offset, term_is_true(upper) ? second : first, bit);
    const MemoryByte low = table_byte(l, table, size, offset, first, bit);
    return byte_ite(ts, upper, table_byte(l, table, size, offset, second, bit), low);
}

static const Global *constant_global(const Encoder *e, Term object)
{
    const KnownObject *known = object_known(e, object);
    return known && known->global && known->global->is_constant ? known->global : NULL;
}

static MemoryByte global_byte(Loader *l, const Global *global, Place place)
{
    Encoder *e = l->e;
    if (!global->initializer)
        return unknown_byte(l, NULL, place, 0);
    const uint64_t size = layout_alloc_size(e->layout, global->type);
    const unsigned width = layout_index_bits(e->layout, global->address->type);
    const Term offset = address_difference(e->ts, term_zext(e->ts, place.address, width),
                                           object_base(e, place.object, width));
    if (term_is_const(offset))
        return constant_byte(l, global->initializer, wide_clamp(offset->value, size));
    if (size > MAX_TABLE) {
        encoder_approximate(e, "the contents of @%.*s", STR_ARG(global->name));
        return unknown_byte(l, NULL, place, 0);
    }
    e->work += (unsigned)size;
    return table_byte(l, global->initializer, size, offset, 0, width < 16 ? width : 16);
}

static MemoryByte initial_byte(Loader *l, Place place)
{
    Terms *ts = l->e->ts;
    const Term kind = term_extract(ts, place.object, OBJECT_BITS - 2, 2);
    const Term is_alloca =
        place.reach & ~REACH_PUBLIC ? term_eq(ts, kind, term_uint(ts, 2, 2)) : term_bool(ts, false);
    if (term_is_true(is_alloca))
        return undef_byte(l);
    const MemoryByte byte = unknown_byte(l, NULL, place, 0);
    return term_is_false(is_alloca) ? byte : byte_ite(ts, is_alloca, undef_byte(l), byte);
}

/* ---- Bytes */

static MemoryByte byte_at(Loader *l, const Memory *entry, Place place);

static MemoryByte merged_byte(Loader *l, const Memory *entry, Place place)
{
    Encoder *e = l->e;
    const uint64_t words[] = {(uintptr_t)entry, place.object->id, place.address->id, l->route};
    const MemoryByte *known = map_get(&l->merged, (Str){(const char *)words, sizeof words});
    if (known)
        return *known;
    const MemoryByte first = byte_at(l, entry->previous, place);
    const MemoryByte byte = byte_ite(e->ts, entry->term, first, byte_at(l, entry->other, place));
    *map_slot(e->arena, &l->merged,
              (Str){arena_copy(e->arena, words, sizeof words), sizeof words}) =
        arena_copy(e->arena, &byte, sizeof byte);
    return byte;
}

static MemoryByte written_byte(Loader *l, const Memory *entry, Place place, Term offset)
{
    Encoder *e = l->e;
    Place from = entry->from;
    switch (entry->kind) {
    case MEMORY_STORE: return byte_of(l, entry->value, entry->pointer, offset, entry->previous);
    case MEMORY_FILL:
        return entry->value ? byte_of(l, entry->value, NULL, term_uint(e->ts, 1, 0), NULL)
                            : undef_byte(l);
    case MEMORY_COPY:
        from.address = term_add(e->ts, from.address, offset);
        return byte_at(l, entry->previous, from);
    case MEMORY_MARK:
        return entry->flag ? undef_byte(l)
                           : integer_byte(l, term_uint(e->ts, 8, 0), term_bool(e->ts, true));
    case MEMORY_CLOBBER: return unknown_byte(l, entry->term, place, entry->escaped);
    case MEMORY_MERGE: break;
    }
    return merged_byte(l, entry, place);
}

/* A byte of which nothing is told but that it is that of this memory. */
static MemoryByte named_byte(Loader *l, const Memory *entry, Place place)
{
    Terms *ts = l->e->ts;
    const Term args[] = {term_uint(ts, 32, entry->serial), place.object, place.address,
                         read_once(l, generation_at(l->e, place), l->route).bits};
    const Term all = term_apply(ts, "held", 10, args, COUNT_OF(args));
    return (MemoryByte){term_extract(ts, all, 0, 8), term_extract(ts, all, 8, 1),
                        l->wants_object ? term_apply(ts, "held", OBJECT_BITS, args, 4) : NULL,
                        term_sign(ts, all), l->load->wants_made ? term_sign(ts, all) : NULL};
}

static MemoryByte entry_byte(Loader *l, const Memory *entry, Place place)
{
    Encoder *e = l->e;
    Terms *ts = e->ts;
    Term hits = term_bool(ts, true), offset = NULL;
    if (entry->kind == MEMORY_CLOBBER && place.reach & ~entry->exposure.all_of)
        hits = exposure_holds(e, &entry->exposure, place.object);
    if (entry->place.object)
        hits = term_eq(ts, place.object, entry->place.object);
    if (entry->size) {
        offset = address_difference(ts, place.address, entry->place.address);
        hits = term_and(ts, hits, term_ult(ts, offset, entry->size));
    }
    if (term_is_false(hits))
        return byte_at(l, entry->previous, place);
    const bool is_shared = entry->sides == (1U << SOURCE | 1U << TARGET);
    if (e->names && (!term_is_true(hits) || entry->kind == MEMORY_MERGE) &&
        (is_shared || ++l->doubts > MAX_DOUBTS))
        return named_byte(l, entry, place);
    const uint64_t route = l->route;
    l->route = entry->size ? hash_mix(route, (uintptr_t)entry) : route;
    const Copies copies = {entry, l->copies};
    l->copies = entry->kind == MEMORY_COPY ? &copies : l->copies;
    const MemoryByte written = written_byte(l, entry, place, offset);
    l->route = route, l->copies = copies.later;
    return term_is_true(hits) ? written
                              : byte_ite(ts, hits, written, byte_at(l, entry->previous, place));
}

static MemoryByte byte_at(Loader *l, const Memory *entry, Place place)
{
    Encoder *e = l->e;
    const Term object = place.object;
    const Global *global = constant_global(e, object);
    e->too_large |= l->depth > MEMORY_MAX_DEPTH;
    if (!encoder_step(e))
        return undef_byte(l);
    if (global)
        return global_byte(l, global, place);
    l->depth++;
    MemoryByte byte;
    if (object->op == TERM_ITE &&
        (constant_global(e, object->args[1]) || constant_global(e, object->args[2]))) {
        place.object = object->args[1];
        byte = byte_at(l, entry, place);
        place.object = object->args[2];
        byte = byte_ite(e->ts, object->args[0], byte, byte_at(l, entry, place));
    } else {
        entry = memory_newest(e, entry, place, term_uint(e->ts, place.address->width, 1));
        byte = entry ? entry_byte(l, entry, place) : initial_byte(l, place);
    }
    l->depth--;
    return byte;
}

/* ---- Values */

/* Bytes that were not stored at this width are undefined. In the coarser model those of the world,
 * which are never undef, are poison instead. */
static Scalar without_padding(Loader *l, Scalar value)
{
    Encoder *e = l->e;
    Terms *ts = e->ts;
    const Term all = value.bits;
    value.bits = term_extract(ts, all, 0, scalar_width(e, l->load->type));
    if (value.bits == all)
        return value;
    const bool is_undef = l->meets_own || e->pair->undef == UNDEF_PARTIAL;
    const Term any = is_undef ? read_once(l, cell_undef(e, all->width, false), 0).bits : NULL;
    if (any == all)
        return value;
    const Term was_other_type = term_ne(ts, padded(e, value.bits, 0), all);
    approximate(e, WORLD_GAINS, was_other_type, "%s", about_padding);
    if (any)
        value.bits =
            term_ite(ts, was_other_type, term_extract(ts, any, 0, value.bits->width), value.bits);
    else
        value.poison = term_or(ts, value.poison, was_other_type);
    return value;
}

/* A pointer takes its provenance from its first byte. One that is more than its address must not
 * have been through an integer in any part. */
static Scalar assemble(Loader *l)
{
    Encoder *e = l->e;
    Terms *ts = e->ts;
    const Load *load = l->load;
    const Type *type = load->type;
    const bool has_object = !type || type->kind == TYPE_PTR;
    const bool is_fragile = type && has_object && !layout_is_integral(e->layout, type);
    Term is_pointer = term_bool(ts, true);
    Scalar value = {0};
    for (l->byte = 0; l->byte < load_size(e, type); l->byte++) {
        l->wants_object = l->byte ? is_fragile : has_object;
        l->merged = (Map){0};
        l->doubts = 0;
        const MemoryByte byte = byte_at(l, load->memory, place_after(e, load->place, l->byte));
        if (l->wants_object)
            is_pointer = term_and(ts, is_pointer, byte.is_pointer);
        if (!l->byte) {
            value = (Scalar){byte.bits, byte.poison, byte.object};
            continue;
        }
        value.poison = term_or(ts, value.poison, byte.poison);
        value.bits = e->layout->big_endian ? term_concat(ts, value.bits, byte.bits)
                                           : term_concat(ts, byte.bits, value.bits);
    }
    if (!type || !value.bits)
        return value;
    value = without_padding(l, value);
    if (value.object && !term_is_true(is_pointer)) {
        const Term forged = object_forged(e, type, value.bits, NULL, load->escaped);
        const Term matters = null_is_valid(e, type) ? term_bool(ts, true)
                                                    : term_not(ts, term_is_zero(ts, value.bits));
        approximate(e, WORLD_GAINS, term_and(ts, term_not(ts, is_pointer), matters),
                    "the provenance of an integer that is loaded as a pointer");
        value.object = term_ite(ts, is_pointer, value.object, forged);
    }
    return value;
}

static Scalar evaluate_load(Encoder *e, const Recipe *recipe, const Scalar *args, unsigned count)
{
    (void)count;
    Loader loader = {.e = e, .load = (Load *)recipe->detail, .reads = args};
    return assemble(&loader);
}

static Cell *load_bytes(Encoder *e, Load wanted)
{
    Load *load = arena_copy(e->arena, &wanted, sizeof wanted);
    Loader loader = {.e = e, .load = load};
    const Scalar base = assemble(&loader);
    const Cells varying = {load->operands.items, load->operands.len};
    Cell *cell = cell_derived(e, (Recipe){evaluate_load, .detail = load}, varying, base);
    cell->reach = base.object ? load->escaped : 0;
    cell->number_fixed_for = cell->payload_fixed_for = cell->fixed_for = loader.fixed_for;
    return cell;
}

static Term loaded_size(Encoder *e, const Load *load)
{
    return term_uint(e->ts, load->place.address->width, load_size(e, load->type));
}

static bool is_of_its_type(const Encoder *e, const Load *load)
{
    const Memory *entry = load->memory;
    return entry->kind == MEMORY_STORE && load->type &&
           entry->value->base.bits->width == scalar_width(e, load->type) &&
           (entry->value->base.object ? entry->pointer == load->type
                                      : load->type->kind != TYPE_PTR);
}

static Term is_stored(Encoder *e, const Load *load)
{
    Terms *ts = e->ts;
    const Place own = load->place, stored = load->memory->place;
    if (!is_of_its_type(e, load))
        return term_bool(ts, false);
    return term_and(ts, term_eq(ts, own.object, stored.object),
                    term_is_zero(ts, address_difference(ts, own.address, stored.address)));
}

static Cell *load_value(Encoder *e, Load load, unsigned depth);

/* The load as a choice between whole values, or NULL. */
static Cell *load_whole(Encoder *e, Load load, unsigned depth)
{
    Terms *ts = e->ts;
    const Memory *entry = load.memory;
    const unsigned size = load_size(e, load.type);
    Load older = load;
    older.memory = entry->previous;
    older.is_stepped = false;
    if (entry->kind == MEMORY_MERGE) {
        Cell *first = load_value(e, older, depth);
        older.memory = entry->other;
        return cell_merge(e, entry->term, first, load_value(e, older, depth));
    }
    if (entry->kind == MEMORY_COPY) {
        const Term offset = address_difference(ts, load.place.address, entry->place.address);
        const Term same_object = term_eq(ts, load.place.object, entry->place.object);
        if (!term_is_true(same_object) || !term_is_const(offset) || !term_is_const(entry->size) ||
            wide_clamp(offset->value, UINT32_MAX) + size >
                wide_clamp(entry->size->value, UINT32_MAX))
            return NULL;
        older.place = place_after(e, entry->from, wide_clamp(offset->value, UINT32_MAX));
        return tie_via(e, load_value(e, older, depth), entry);
    }
    if (!is_of_its_type(e, &load))
        return NULL;
    const Term hits = is_stored(e, &load);
    if (term_is_true(hits))
        return entry->value;
    /* Two accesses that are aligned to their one size coincide or lie apart. */
    if (size & (size - 1) || load.place.align < size || entry->place.align < size ||
        (e->names && !load.is_stepped))
        return NULL;
    return cell_merge(e, hits, entry->value, load_value(e, older, depth));
}

static Term misses(Encoder *e, const Load *load)
{
    return memory_misses(e, load->memory, load->place, loaded_size(e, load));
}

/* By its bytes, or else by a step back over the newest entry. */
static Cell *unfold_load(Encoder *e, const void *detail, bool steps)
{
    Load load = *(const Load *)detail, older = load;
    load.is_stepped = true;
    Cell *whole = steps && load.memory ? load_whole(e, load, 0) : NULL;
    const Term missed = steps && load.memory && !whole ? misses(e, &load) : NULL;
    if (!missed || term_is_false(missed))
        return whole ? whole : load_bytes(e, load);
    older.memory = load.memory->previous;
    return cell_merge(e, missed, load_value(e, older, 0), load_bytes(e, load));
}

static Cell *load_named(Encoder *e, Load load)
{
    const Memory *entry = load.memory;
    const KnownObject *known = object_known(e, load.place.object);
    const bool is_evident = entry ? entry->kind != MEMORY_CLOBBER && term_is_false(misses(e, &load))
                                  : known && (known->origin || constant_global(e, known->object));
    const Name name = {.unfold = unfold_load,
                       .detail = arena_copy(e->arena, &load, sizeof load),
                       .address = is_evident ? NULL : load.place.address};
    Cell *cell = name_unknown(
        e, load.type ? scalar_width(e, load.type) : 8, load.escaped,
        !load.type || load.type->kind == TYPE_PTR,
        generation_at(e, load.place)->varies || (load.type && scalar_width(e, load.type) % 8) ||
            constant_global(e, load.place.object) || load.place.object->op == TERM_ITE,
        name);
    cell->tied = load.is_tied && cell->varies ? ~(Ties)0 : 0;
    return cell;
}

static Cell *load_value(Encoder *e, Load load, unsigned depth)
{
    const unsigned size = load_size(e, load.type);
    e->too_large |= depth > MEMORY_MAX_DEPTH;
    load.memory = !encoder_step(e) || constant_global(e, load.place.object)
                      ? NULL
                      : memory_newest(e, load.memory, load.place, loaded_size(e, &load));
    const bool is_pointer = load.type && load.type->kind == TYPE_PTR;
    const uintptr_t key[] = {(uintptr_t)load.memory,
                             (uintptr_t)load.place.object,
                             (uintptr_t)load.place.address,
                             is_pointer || !load.type ? (uintptr_t)load.type : load.type->width,
                             is_pointer ? load.escaped : 0,
                             2 * load.is_tied + (load.memory && load.place.align >= size),
                             load.memory ? (uintptr_t)load.place.type : 0,
                             e->layout->unstable.len ? (uintptr_t)load.calls : 0};
    Cell *cell = *memory_slot(e, key, COUNT_OF(key));
    if (!cell && load.memory)
        cell = load_whole(e, load, depth + 1);
    if (!cell)
        cell = e->names ? load_named(e, load) : load_bytes(e, load);
    if (cell->recipe.evaluate == evaluate_load || (cell->name && cell->name->unfold))
        cell->sides |= 1U << e->side->id;
    *memory_slot(e, key, COUNT_OF(key)) = cell;
    return cell;
}

Loaded loaded_by(Encoder *e, const Cell *cell)
{
    if (!cell->name || cell->name->unfold != unfold_load || e->layout->unstable.len)
        return (Loaded){0};
    const Load *load = cell->name->detail;
    return (Loaded){load->memory, load->place, load->type, loaded_size(e, load)};
}

Term loaded_is_stored(Encoder *e, const Cell *cell)
{
    return is_stored(e, cell->name->detail);
}

Cell *loaded_before(Encoder *e, const Cell *cell)
{
    Load older = *(const Load *)cell->name->detail;
    Side *running = e->side;
    older.memory = older.memory->previous;
    e->side = &e->sides[cell->sides >> TARGET ? TARGET : SOURCE];
    Cell *before = load_value(e, older, 0);
    e->side = running;
    return before;
}

Cell *memory_load(Encoder *e, const Memory *memory, Place place, const Type *scalar)
{
    const Load load = {memory,
                       place,
                       scalar,
                       .escaped = e->side->now.escaped | REACH_PUBLIC,
                       .calls = e->side->now.calls,
                       .is_tied = place.is_tied};
    return load_value(e, load, 0);
}

Cell *memory_probe(Encoder *e, const Memory *memory, Place place)
{
    return memory_load(e, memory, place, NULL);
}

static MemoryByte kind_of_byte(Encoder *e, const Memory *memory, Place place)
{
    Load load = {memory, place, .wants_made = true};
    return byte_at(&(Loader){.e = e, .load = &load, .wants_object = true}, memory, place);
}

Term memory_makes_pointer(Encoder *e, const Memory *source, const Memory *target, Place place)
{
    Terms *ts = e->ts;
    const Term is_made = kind_of_byte(e, target, place).is_made;
    if (!is_made)
        return term_bool(ts, false);
    const MemoryByte old = kind_of_byte(e, source, place);
    return term_and(ts, is_made, term_not(ts, term_or(ts, old.is_pointer, old.poison)));
}

Cell *memory_probe_kind(Encoder *e, const Memory *memory, Place place)
{
    const MemoryByte byte = kind_of_byte(e, memory, place);
    const Term no = term_bool(e->ts, false);
    return cell_fixed(e, e->side->id == SOURCE
                             ? (Scalar){no, term_or(e->ts, byte.is_pointer, byte.poison), NULL}
                             : (Scalar){byte.is_made ? byte.is_made : no, no, NULL});
}

Term memory_version(Encoder *e, const Memory *memory, Place place)
{
    while (memory && memory->kind != MEMORY_MERGE && !memory_may_touch(memory, place))
        memory = memory->previous;
    const bool is_all_new =
        memory && memory->kind == MEMORY_CLOBBER && !(place.reach & ~memory->exposure.all_of);
    return term_concat(e->ts, term_bool(e->ts, is_all_new),
                       is_all_new ? term_zext(e->ts, memory->term, 32)
                                  : term_uint(e->ts, 32, memory ? memory->serial : 0));
}
