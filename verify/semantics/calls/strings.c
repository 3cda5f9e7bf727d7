/* The functions of <string.h>. A scan goes byte by byte while the bytes are constants, and a few
 * further. What it finds after that is unknown, but the same for the same memory. */
#include "verify/semantics/calls/known.h"
#include "verify/semantics/memory/load.h"
#include "verify/semantics/memory/pointer.h"

enum { MAX_UNKNOWN_BYTES = 4, MAX_BOUNDED_BYTES = 64, MAX_CONSTANT_BYTES = 4096 };

static const Type *byte_type(const Known *k)
{
    return type_int(k->e->pair->before->module->context, 8);
}

static Term index_of(const Known *k, uint64_t index)
{
    return term_uint(k->e->ts, k->e->layout->usual_pointer->index_bits, index);
}

static Cell *byte_at(const Known *k, Through string, uint64_t index)
{
    Encoder *e = k->e;
    const Place place = place_after(e, access_place(e, string.type, string.pointer), index);
    return memory_load(e, e->side->now.memory, place, byte_type(k));
}

/* The size of the object, if that is evident, or else UINT64_MAX. */
static uint64_t evident_size(const Known *k, Through string)
{
    const KnownObject *known = object_known(k->e, string.pointer->base.object);
    return known && known->size && term_is_const(known->size)
               ? wide_clamp(known->size->value, UINT64_MAX)
               : UINT64_MAX;
}

static bool is_constant(const Cell *cell)
{
    return !cell_varies(cell) && term_is_const(cell->base.bits) && term_is_false(cell->base.poison);
}

bool string_constant(const Known *k, Through string, Str *text)
{
    const KnownObject *known = object_known(k->e, string.pointer->base.object);
    if (!known || !known->global || !known->global->is_constant || cell_varies(string.pointer))
        return false;
    VEC(char) bytes = {0};
    for (unsigned i = 0; i < MAX_CONSTANT_BYTES && encoder_step(k->e); i++) {
        const Cell *byte = byte_at(k, string, i);
        if (!is_constant(byte))
            break;
        *text = (Str){bytes.items, bytes.len};
        if (!byte->base.bits->value.word)
            return true;
        VEC_PUSH(k->e->arena, &bytes, (char)byte->base.bits->value.word);
    }
    return false;
}

/* A walk over one string, or over two side by side. */
typedef struct {
    const Known *k;
    Through strings[2];
    unsigned count;
    Term limit;  /* NULL if there is none */
    Term active; /* it has not stopped before `index` */
    uint64_t index, most;
    unsigned unknown;
} Scan;

static Scan scan_new(const Known *k, Through first, const Through *second, Term limit)
{
    Scan scan = {k,     {first, second ? *second : first}, second ? 2 : 1,
                 limit, term_bool(k->e->ts, true),         .most = UINT64_MAX};
    if (limit && term_is_const(limit))
        scan.most = wide_clamp(limit->value, UINT64_MAX);
    for (unsigned i = 0; i < scan.count; i++) {
        const uint64_t size = evident_size(k, scan.strings[i]);
        scan.most = size < scan.most ? size : scan.most;
    }
    return scan;
}

/* Loads the next bytes, with no check. False if the walk is over, or is not to be followed. */
static bool scan_next(Scan *s, Cell *bytes[2])
{
    Terms *ts = s->k->e->ts;
    if (s->limit)
        s->active = term_and(ts, s->active, term_ult(ts, index_of(s->k, s->index), s->limit));
    if (term_is_false(s->active) || s->index >= s->most || s->index >= MAX_CONSTANT_BYTES ||
        !encoder_step(s->k->e))
        return false;
    bool is_known = false;
    for (unsigned i = 0; i < s->count; i++)
        is_known |= is_constant(bytes[i] = byte_at(s->k, s->strings[i], s->index));
    return is_known || s->most <= MAX_BOUNDED_BYTES || s->unknown++ < MAX_UNKNOWN_BYTES;
}

/* Reads the bytes for good, as a function does that branches on them. */
static void scan_read(Scan *s, Cell *const cells[2], Term bytes[2])
{
    Encoder *e = s->k->e;
    const State before = access_begin_if(e, s->active);
    for (unsigned i = 0; i < s->count; i++) {
        Through through = s->strings[i];
        through.offset = s->index;
        access_check(e, through, index_of(s->k, 1), false);
        bytes[i] = cell_require(e, cells[i]).bits;
    }
    access_end_if(e, s->active, before);
    s->index++;
}

/* Something unknown about the rest of the strings. `about` may be NULL. */
static Term scan_rest(const Scan *s, const char *name, unsigned width, Term about)
{
    Encoder *e = s->k->e;
    TermVec key = {0};
    for (unsigned i = 0; i < s->count; i++) {
        const Place place = access_place(e, s->strings[i].type, s->strings[i].pointer);
        VEC_PUSH(e->arena, &key, place.object);
        VEC_PUSH(e->arena, &key, place_after(e, place, s->index).address);
        VEC_PUSH(e->arena, &key, memory_version(e, e->side->now.memory, place));
    }
    if (s->limit)
        VEC_PUSH(e->arena, &key, term_sub(e->ts, s->limit, index_of(s->k, s->index)));
    if (about)
        VEC_PUSH(e->arena, &key, about);
    return term_apply(e->ts, name, width, key.items, key.len);
}

/* Ends a walk that reads its bytes. Returns how many more it reads, which is 1 at least. */
static Term scan_end(Scan *s, Term about)
{
    Encoder *e = s->k->e;
    Terms *ts = e->ts;
    const Term one = index_of(s->k, 1);
    if (term_is_false(s->active))
        return one;
    Term more = scan_rest(s, "string.rest", one->width, about);
    const Term most = s->limit ? term_sub(ts, s->limit, index_of(s->k, s->index))
                               : term_lshr(ts, term_int(ts, one->width, -1), one);
    more = term_ite(ts, term_is_zero(ts, more), one,
                    term_ite(ts, term_ult(ts, most, more), most, more));
    const State before = access_begin_if(e, s->active);
    approximate(e, WORLD_GAINS, e->side->now.guard, "the end of a long string");
    for (unsigned i = 0; i < s->count; i++) {
        s->strings[i].offset = s->index;
        access_check(e, s->strings[i], more, false);
    }
    encoder_ub(e, scan_rest(s, "string.undefined", 1, about));
    access_end_if(e, s->active, before);
    return more;
}

/* ---- Searching */

typedef struct {
    unsigned variant;
    Term key; /* NULL if there is none */
    Str set;
} Sought;

static Term is_sought(Terms *ts, const Sought *sought, Term byte)
{
    Term is = sought->key ? term_eq(ts, byte, sought->key) : term_bool(ts, false);
    for (size_t i = 0; i < sought->set.len; i++)
        is = term_or(ts, is, term_eq(ts, byte, term_uint(ts, 8, (uint8_t)sought->set.ptr[i])));
    return sought->variant & SCAN_INVERTED ? term_not(ts, is) : is;
}

/* All that the rest of a search depends on, as one term. */
static Term describe(Terms *ts, const Sought *sought)
{
    Term all = term_uint(ts, 16, sought->variant & ~SCAN_LIMIT);
    for (size_t i = 0; i < sought->set.len; i++)
        all = term_concat(ts, all, term_uint(ts, 8, (uint8_t)sought->set.ptr[i]));
    return sought->key ? term_concat(ts, all, sought->key) : all;
}

/* Returns the index at which it stops, or with SCAN_LAST that of the last match. */
static Term search(const Known *k, Through string, Term limit, const Sought *sought, Term *found)
{
    Terms *ts = k->e->ts;
    Scan s = scan_new(k, string, NULL, limit);
    const bool wants_last = sought->variant & SCAN_LAST;
    Term at = index_of(k, 0), bytes[2];
    *found = term_bool(ts, false);
    for (Cell *cells[2]; scan_next(&s, cells);) {
        scan_read(&s, cells, bytes);
        const Term matches = term_and(ts, s.active, is_sought(ts, sought, bytes[0]));
        *found = term_or(ts, *found, matches);
        if (sought->variant & SCAN_TO_NUL)
            s.active = term_and(ts, s.active, term_not(ts, term_is_zero(ts, bytes[0])));
        if (!wants_last)
            s.active = term_and(ts, s.active, term_not(ts, matches));
        at = term_ite(ts, wants_last ? matches : s.active, index_of(k, s.index - wants_last), at);
    }
    const Term about = describe(ts, sought), more = scan_end(&s, about);
    if (term_is_false(s.active))
        return at;
    /* It stops at the last byte that it reads, unless it runs into the limit. */
    const Term end = term_add(ts, index_of(k, s.index), more);
    const Term runs_out =
        limit ? term_and(ts, term_eq(ts, end, limit), scan_rest(&s, "string.unended", 1, about))
              : term_bool(ts, false);
    const Term stop = wants_last ? scan_rest(&s, "string.last", at->width, about)
                                 : term_ite(ts, runs_out, end, term_sub(ts, end, index_of(k, 1)));
    const Term matches = term_and(ts, s.active, scan_rest(&s, "string.found", 1, about));
    *found = term_or(ts, *found, matches);
    return term_ite(ts, wants_last ? matches : s.active, stop, at);
}

Term string_length(const Known *k, Through string, Term limit)
{
    Term found;
    return search(k, string, limit, &(Sought){.variant = SCAN_TO_NUL}, &found);
}

static bool is_plain_text(const Encoder *e, const Cell *pointer)
{
    const KnownObject *known = object_known(e, pointer->base.object);
    const Global *global = known ? known->global : NULL;
    return global && global->is_constant && global->initializer &&
           global->initializer->op == OP_BYTES;
}

/* strstr, for a word that is empty or in a constant. */
static bool find_word(Known *k, Str word)
{
    const Through string = known_pointer(k, 0);
    Str text = STR("");
    if (word.len && !string_constant(k, string, &text))
        return false;
    string_length(k, known_pointer(k, 1), NULL);
    string_length(k, string, index_of(k, text.len + 1));
    const char *at = word.len && text.len ? memmem(text.ptr, text.len, word.ptr, word.len)
                     : word.len           ? NULL
                                          : text.ptr;
    return known_gives(k,
                       at ? pointer_plus(k->e, string.pointer, index_of(k, (size_t)(at - text.ptr)))
                          : pointer_null(k->e, string.type));
}

bool run_search(Known *k)
{
    Encoder *e = k->e;
    Sought sought = {.variant = k->row->variant};
    if (sought.variant & SCAN_SET && !string_constant(k, known_pointer(k, 1), &sought.set))
        return false;
    if (sought.variant & SCAN_WORD && sought.set.len != 1)
        return find_word(k, sought.set);
    if (sought.variant & SCAN_SET)
        string_length(k, known_pointer(k, 1), NULL);
    if (sought.variant & SCAN_KEY)
        sought.key = cell_require(e, known_byte(k, k->args[1].items[0])).bits;
    /* These are strlen and strchr, however long the string. */
    if (sought.variant & SCAN_SET && !(sought.variant & SCAN_INVERTED) && sought.set.len <= 1)
        sought = sought.set.len ? (Sought){SCAN_TO_NUL | SCAN_KEY,
                                           term_uint(e->ts, 8, (uint8_t)*sought.set.ptr),
                                           {0}}
                                : (Sought){.variant = SCAN_TO_NUL};
    const Term limit = sought.variant & SCAN_LIMIT ? known_value(k, k->inst->arg_count - 2) : NULL;
    const Through string = known_pointer(k, 0);
    /* memrchr starts at the end, and may never get to a byte that is undefined. */
    if (limit && sought.variant & SCAN_LAST &&
        !term_is_true(term_ule(e->ts, limit, index_of(k, 1))) && !is_plain_text(e, string.pointer))
        return false;
    Term found;
    /* strchr for the end is strlen, however long the string. */
    const bool seeks_end =
        sought.variant & SCAN_TO_NUL && sought.key && term_is_true(term_is_zero(e->ts, sought.key));
    const Term at =
        search(k, string, limit, seeks_end ? &(Sought){.variant = SCAN_TO_NUL} : &sought, &found);
    if (k->inst->type->kind != TYPE_PTR)
        return known_gives_number(k, at);
    Cell *pointer = pointer_plus(e, string.pointer, at);
    return known_gives(k, seeks_end ? pointer
                                    : cell_merge(e, found, pointer, pointer_null(e, string.type)));
}

/* ---- Comparing */

/* The operands are the order of the rest, and then for each two bytes whether they count, and the
 * bytes. An order is -1, 0 or 1, and any number with that sign will do for the result. */
static Scalar evaluate_order(Encoder *e, const Recipe *recipe, const Scalar *args, unsigned count)
{
    Terms *ts = e->ts;
    Term differs = term_not(ts, term_is_zero(ts, args[0].bits)),
         is_less = term_sign(ts, args[0].bits);
    Term poison = args[0].poison;
    for (const Scalar *at = args + count; at > args + 1; at -= 3) {
        const Term counts = at[-3].bits,
                   decides = term_and(ts, counts, term_ne(ts, at[-2].bits, at[-1].bits));
        differs = term_or(ts, differs, decides);
        is_less = term_ite(ts, decides, term_ult(ts, at[-2].bits, at[-1].bits), is_less);
        poison =
            term_or(ts, poison, term_and(ts, counts, term_or(ts, at[-2].poison, at[-1].poison)));
    }
    const unsigned width = recipe->type->width;
    const Term zero = term_uint(ts, width, 0);
    const Term usual = term_ite(ts, is_less, term_int(ts, width, -1), term_uint(ts, width, 1));
    const Term any = encoder_choose(e, width, usual);
    const Term has_sign =
        recipe->part ? term_bool(ts, true) : term_eq(ts, term_sign(ts, any), is_less);
    const Term is_legal = term_and(ts, has_sign, term_ne(ts, any, zero));
    return (Scalar){term_ite(ts, differs, term_ite(ts, is_legal, any, usual), zero), poison, NULL};
}

/* The order of the rest. The operands are a number for its bytes, or 0 if there are none, and which
 * reading of them this is. */
static Scalar evaluate_rest(Encoder *e, const Recipe *recipe, const Scalar *args, unsigned count)
{
    (void)recipe, (void)count;
    Terms *ts = e->ts;
    const Term order = term_apply(ts, "string.order", 2, (Term[]){args[0].bits, args[1].bits}, 2);
    return (Scalar){term_ite(ts, term_is_zero(ts, args[0].bits), term_uint(ts, 2, 0), order),
                    args[0].poison, NULL};
}

bool run_compare(Known *k)
{
    Encoder *e = k->e;
    Terms *ts = e->ts;
    const bool of_strings = k->row->variant & SCAN_TO_NUL;
    const Through a = known_pointer(k, 0), b = known_pointer(k, 1);
    Scan s = scan_new(k, a, &b, k->row->variant & SCAN_LIMIT ? known_value(k, 2) : NULL);
    for (unsigned i = 0; !of_strings && i < 2; i++)
        access_check(e, s.strings[i], s.limit, false);
    VEC(Cell *) args = {0};
    VEC_PUSH(e->arena, &args, NULL);
    for (Cell *cells[2]; scan_next(&s, cells);) {
        VEC_PUSH(e->arena, &args, cell_of_term(e, s.active));
        Term bytes[2];
        if (of_strings) {
            scan_read(&s, cells, bytes);
            s.active = term_and(ts, s.active,
                                term_and(ts, term_eq(ts, bytes[0], bytes[1]),
                                         term_not(ts, term_is_zero(ts, bytes[0]))));
        }
        s.index += !of_strings;
        for (unsigned i = 0; i < 2; i++)
            VEC_PUSH(e->arena, &args, of_strings ? cell_of_term(e, bytes[i]) : cells[i]);
    }
    const Term about = term_uint(ts, 1, of_strings), none = term_uint(ts, 16, 0);
    if (of_strings)
        scan_end(&s, about);
    else
        approximate(e, WORLD_GAINS, term_and(ts, e->side->now.guard, s.active),
                    "the end of a long comparison");
    const Term rest =
        cell_same(a.pointer, b.pointer) ? none : scan_rest(&s, "string.bytes", none->width, about);
    const Term poison = of_strings ? term_bool(ts, false) : scan_rest(&s, "string.poison", 1, NULL);
    args.items[0] = cell_fixed(
        e, (Scalar){term_ite(ts, s.active, rest, none), term_and(ts, s.active, poison), NULL});
    Cell *reading =
        of_strings || term_is_false(s.active) ? cell_of_term(e, about) : memory_own_generation(e);
    args.items[0] =
        cell_make(e, (Recipe){.evaluate = evaluate_rest}, (Cell *[]){args.items[0], reading}, 2);
    const Recipe recipe = {evaluate_order, .type = k->inst->type,
                           .part = k->row->variant & SCAN_UNORDERED};
    Cell *result = cell_make(e, recipe, args.items, args.len);
    if (e->side->id == TARGET)
        approximate(e, TARGET_GAINS, term_and(ts, e->side->now.guard, result->base.poison),
                    "whether memcmp looks past the first difference");
    return known_gives(k, result);
}

/* ---- Copying */

static Through moved(const Known *k, Through through, Term bytes)
{
    through.pointer = pointer_plus(k->e, through.pointer, bytes);
    return through;
}

static void forbid_overlap(const Known *k, Through to, Term written, Through from, Term read)
{
    Encoder *e = k->e;
    encoder_ub(e, access_overlaps(e, access_place(e, to.type, to.pointer), written,
                                  access_place(e, from.type, from.pointer), read));
}

void copy_apart(const Known *k, Through to, Through from, Term count)
{
    const Term first = term_not(k->e->ts, term_is_zero(k->e->ts, count));
    access_copy(k->e, to, from, count, false);
    forbid_overlap(k, to, first, from, first);
}

/* Whether a fortified function is sure to find room, so that it is the plain one. */
static bool has_room(const Known *k, bool is_counted)
{
    if (!(k->row->variant & SCAN_FORTIFIED))
        return true;
    const Term room = known_value(k, k->inst->arg_count - 2);
    Terms *ts = k->e->ts;
    Str text;
    if (is_counted)
        return term_is_true(term_ule(ts, known_value(k, 2), room));
    const bool is_constant = string_constant(k, known_pointer(k, 1), &text);
    return term_is_true(term_ule(ts, index_of(k, is_constant ? text.len + 1 : UINT64_MAX), room));
}

bool run_string_copy(Known *k)
{
    if (!has_room(k, k->row->variant & SCAN_LIMIT))
        return false;
    Encoder *e = k->e;
    Terms *ts = e->ts;
    const unsigned variant = k->row->variant;
    const Through start = known_pointer(k, 0), from = known_pointer(k, 1);
    const Term limit = variant & SCAN_LIMIT ? known_value(k, 2) : NULL, one = index_of(k, 1);
    const bool pads = limit && !(variant & SCAN_APPENDS);
    const Term writes = pads ? term_not(ts, term_is_zero(ts, limit)) : term_bool(ts, true);
    const State before = access_begin_if(e, writes);
    cell_require(e, start.pointer);
    access_end_if(e, writes, before);
    const Through to =
        variant & SCAN_APPENDS ? moved(k, start, string_length(k, start, NULL)) : start;
    const Term length = string_length(k, from, limit);
    const Term whole = term_add(ts, length, one);
    copy_apart(k, to, from, limit ? length : whole);
    if (limit) {
        forbid_overlap(k, to, pads ? limit : whole, from,
                       term_ite(ts, term_eq(ts, length, limit), limit, whole));
        access_fill(e, moved(k, to, length), cell_of_term(e, term_uint(ts, 8, 0)),
                    pads ? term_sub(ts, limit, length) : one);
    }
    return known_gives(k, variant & SCAN_GIVES_END
                              ? cell_merge(e, writes, moved(k, to, length).pointer, start.pointer)
                              : start.pointer);
}

bool run_copy(Known *k)
{
    if (!has_room(k, true))
        return false;
    const unsigned variant = k->row->variant, first = variant & SCAN_SWAPPED ? 1 : 0;
    const Through to = known_pointer(k, first);
    const Term count = known_value(k, 2), is_empty = term_is_zero(k->e->ts, count);
    const Through from = known_pointer(k, 1 - first);
    if (variant & SCAN_OVERLAPS)
        access_copy(k->e, to, from, count, true);
    else
        copy_apart(k, to, from, count);
    return known_gives(k, variant & SCAN_GIVES_END
                              ? cell_merge(k->e, is_empty, to.pointer, moved(k, to, count).pointer)
                              : to.pointer);
}

bool run_fill(Known *k)
{
    if (!has_room(k, true))
        return false;
    Cell *byte = k->row->variant & SCAN_KEY ? known_byte(k, k->args[1].items[0])
                                            : cell_of_term(k->e, term_uint(k->e->ts, 8, 0));
    access_fill(k->e, known_pointer(k, 0), byte,
                known_value(k, k->row->variant & SCAN_KEY ? 2 : 1));
    return known_gives(k, k->args[0].items[0]);
}
