/* Makes up inputs when they are first read. Most are such as real programs see, since those get
 * furthest: small numbers, and pointers to objects of their own. All that one instruction reads
 * is drawn in one style, so that an array or a list is of a piece. */
#include "interp/sample.h"
#include "interp/trial/round.h"

enum { MAX_LIST_LENGTH = 6, OBJECT_ALIGN = 4096 };

typedef struct {
    Gene gene;
    Lane lane;
    bool is_exclusive; /* no other made-up pointer may point into its object */
} Made;

/* What is asked for. */
typedef struct {
    const Type *type;
    uint64_t key, site;
    const Attrs *attrs;
    unsigned depth;
} Want;

uint64_t site_key(const Value *inst)
{
    return inst ? hash_mix(hash_mix('s', inst->id), inst->op) : 's';
}

Input input_with(Arena *arena, Input input, Tweak tweak)
{
    tweak.older = input.tweaks;
    input.tweaks = arena_copy(arena, &tweak, sizeof tweak);
    input.tweak_count++;
    return input;
}

static unsigned address_bits(const Round *r)
{
    const unsigned bits = layout_index_bits(r->machines[BEFORE].layout, r->trial->pointer);
    return bits < 40 ? bits : 40;
}

/* Given objects lie in the first quarter of the addresses, and a run's own in the second. */
void input_begin(Round *r)
{
    for (const Tweak *tweak = r->input.tweaks; tweak; tweak = tweak->older) {
        void **slot = intmap_slot(r->arena, &r->tweaks, tweak->key);
        *slot = *slot ? *slot : (void *)tweak;
    }
    VEC_PUSH(r->arena, &r->streams, (Stream){0});
    r->next_address = FIRST_ADDRESS;
    for (Role role = BEFORE; role <= AFTER; role++)
        r->machines[role].next_address = (uint64_t)1 << address_bits(r) >> 2 | 1;
}

/* ---- Objects */

Fill input_stream(Round *r, Stream stream)
{
    VEC_PUSH(r->arena, &r->streams, stream);
    return (Fill){.stream = r->streams.len - 1, .origin = stream.origin};
}

/* Reserves `size` addresses. 0 if there are none left. */
static uint64_t reserve(Round *r, uint64_t size, uint64_t align)
{
    const uint64_t end = r->machines[BEFORE].next_address >> 1;
    const uint64_t address = (r->next_address + align) / align * align;
    if (address > end || size > end - address || address_bits(r) < 24) {
        round_give_up(r, "the address space is full");
        return 0;
    }
    r->next_address = address + size;
    return address;
}

static unsigned add_given(Round *r, const Object *objects, Stream stream)
{
    stream.object = r->machines[BEFORE].given.len + 1;
    const Fill fill = input_stream(r, stream);
    for (Role role = BEFORE; role <= AFTER; role++)
        machine_add_given(&r->machines[role], objects[role])->fill = fill;
    return stream.object;
}

static uint64_t bounds_key(uint64_t key)
{
    return hash_mix(key, 'b');
}

/* It reaches far to both sides of the pointer, unless it has been trimmed. */
static Lane new_object(Round *r, const Want *want, unsigned width, uint64_t skew)
{
    const uint64_t reach = address_bits(r) > 32 ? 1 << 23 : 1 << 16;
    const uint64_t address = reserve(r, 2 * reach, OBJECT_ALIGN) + reach + skew;
    const Tweak *bounds = intmap_get(&r->tweaks, bounds_key(want->key));
    Object object = {.address = address - skew - reach, .size = 2 * reach};
    if (bounds)
        object = (Object){.address = address + bounds->word, .size = bounds->other - bounds->word};
    const Stream stream = {want->key, want->depth + 1, .origin = address};
    return (Lane){.object = add_given(r, (Object[]){object, object}, stream),
                  .bits = wide_of(r->arena, width, address)};
}

Input input_trimmed(Arena *arena, const Round *r)
{
    Input input = r->input;
    VEC_EACH (const Stream, stream, &r->streams) {
        const Allocation *allocation = machine_allocation(&r->machines[BEFORE], stream->object);
        if (!allocation || stream->call || allocation->object.global ||
            object_is_own(allocation->id))
            continue;
        const uint64_t low = allocation->high ? allocation->low : stream->origin;
        const uint64_t high = allocation->high > low ? allocation->high : low + 1;
        input =
            input_with(arena, input,
                       (Tweak){.kind = TWEAK_BOUNDS,
                               bounds_key(stream->key),
                               (low < stream->origin ? low : stream->origin) - stream->origin,
                               (high > stream->origin ? high : stream->origin) - stream->origin});
    }
    return input;
}

void input_own_objects(Round *r, uint64_t key, Storage storage, uint64_t size, uint64_t align,
                       Lane *pointers)
{
    for (Role role = BEFORE; role <= AFTER; role++)
        pointers[role] =
            pointer_to_new(&r->machines[role], r->trial->pointer, storage, size, align);
    Fill fill = input_stream(r, (Stream){key, 1, pointers[BEFORE].object, r->calls,
                                         wide_word(pointers[BEFORE].bits, 0)});
    for (Role role = BEFORE; role <= AFTER; role++) {
        fill.origin = wide_word(pointers[role].bits, 0);
        VEC_LAST(&r->machines[role].own)->fill = fill;
    }
}

static Object global_object(const Layout *layout, const Global *global)
{
    const bool sized = global->type && layout_is_sized(layout, global->type);
    return (Object){global, .size = sized ? layout_alloc_size(layout, global->type) : 0,
                    .read_only = global->is_constant || global->function};
}

/* Where the modules differ about a variable, the target may know more of it than one function
 * shows. */
void input_add_global(void *round, Machine *m, const Value *address)
{
    Round *r = round;
    const Global *global = address->global;
    Object objects[2];
    uint64_t align = OBJECT_ALIGN;
    bool is_lost = false;
    for (Role role = BEFORE; role <= AFTER; role++) {
        const Global *theirs = module_find_global(r->trial->functions[role]->module, global->name);
        is_lost |= !theirs && !global->is_constant && !global->function && global->definition;
        objects[role] = global_object(m->layout, theirs ? theirs : global);
        align = objects[role].global->align > align ? objects[role].global->align : align;
    }
    if (is_lost || objects[BEFORE].size != objects[AFTER].size ||
        objects[BEFORE].read_only != objects[AFTER].read_only ||
        !objects[BEFORE].global->initializer != !objects[AFTER].global->initializer ||
        layout_index_bits(m->layout, address->type) < address_bits(r))
        round_give_up(r, "a global that the modules define differently");
    objects[BEFORE].address = objects[AFTER].address = reserve(r, objects[BEFORE].size, align);
    add_given(r, objects, (Stream){hash_bytes(global->name), .origin = objects[BEFORE].address});
}

/* ---- Scalars */

typedef enum {
    STYLE_TINY,
    STYLE_SMALL,
    STYLE_POSITIVE,
    STYLE_MEDIUM,
    STYLE_CONSTANTS,
    STYLE_EDGES,
    STYLE_NOISE,
    STYLE_COUNT
} Style;

/* A third of all inputs are wild throughout, and the rest mostly tame in their wider integers. */
static Style style_of(const Round *r, const Want *want, uint64_t dice)
{
    const bool is_wild = hash_mix(r->input.seed, 'w') % 3 == 0 || want->type->width < 32;
    return is_wild || dice % 8 == 0 ? (dice >> 8) % STYLE_COUNT : (dice >> 8) % STYLE_MEDIUM;
}

static Wide draw_integer(Round *r, Random *random, unsigned width, Style style)
{
    Arena *arena = r->arena;
    const Numbers *known = &r->trial->constants;
    switch (style) {
    case STYLE_TINY: return wide_of(arena, width, random_below(random, 3));
    case STYLE_SMALL: return wide_of(arena, width, random_below(random, 20));
    case STYLE_POSITIVE: return wide_of(arena, width, 1 + random_below(random, 8));
    case STYLE_MEDIUM: return wide_of(arena, width, random_below(random, 300));
    case STYLE_CONSTANTS:
        if (known->len)
            return sample_akin(arena, random, width,
                               known->items[random_below(random, known->len)]);
        break;
    case STYLE_NOISE: return wide_random(arena, width, random);
    case STYLE_EDGES:
    case STYLE_COUNT: break;
    }
    return sample_integer(arena, random, width);
}

static Wide draw_float(Round *r, Random *random, IeeeFormat format, Style style)
{
    if (style >= STYLE_EDGES)
        return sample_float(r->arena, random, format, style == STYLE_NOISE);
    /* Arithmetic on these is exact, so it is the same whether it is fused or not. */
    const int64_t number =
        (int64_t)random_below(random, 4U << style) - (style % 2 ? 2 << style : 0);
    const Wide whole =
        ieee_from_int(r->arena, format, wide_of_signed(r->arena, 32, number), true, NULL);
    return ieee_ldexp(r->arena, format, whole, wide_of_signed(r->arena, 8, -(int)(style & 2)));
}

static Wide within_range(Round *r, const Attrs *attrs, Wide bits)
{
    if (!attrs || !attrs->range_count || attrs->ranges[0].low.width != bits.width)
        return bits;
    const AttrRange range = attrs->ranges[0];
    const Wide size = wide_sub(r->arena, range.high, range.low);
    if (wide_ult(wide_sub(r->arena, bits, range.low), size))
        return bits;
    return wide_add(r->arena, range.low, wide_urem(r->arena, bits, size));
}

/* Mostly a pointer to a new object; but lists must end, and a range's ends share their object. */
static Tweak draw_pointer(const Round *r, Random *random, const Want *want, uint64_t dice)
{
    static const unsigned null_rarities[] = {0, 0, 0, 0, 0, 8, 3, 2},
                          strides[] = {1, 4, 8, 16, 24, 32};
    const bool is_needed =
        attrs_has(want->attrs, ATTR_NONNULL) || (want->attrs && want->attrs->dereferenceable);
    const unsigned rarity =
        want->depth > MAX_LIST_LENGTH ? 2 : null_rarities[dice % 8] * (want->depth ? 1 : 4);
    if (rarity && !is_needed && random_one_in(random, rarity))
        return (Tweak){.kind = TWEAK_SET};
    if ((dice >> 8) % 8 || !r->latest_pointer)
        return (Tweak){.kind = TWEAK_SET, .word = OBJECT_ALIGN};
    return (Tweak){.kind = TWEAK_BESIDE,
                   .word = (uint64_t)strides[(dice >> 16) % COUNT_OF(strides)] *
                           random_below(random, 5)};
}

static void make_pointer(Round *r, const Want *want, const Tweak *tweak, Made *made)
{
    const Layout *layout = r->machines[BEFORE].layout;
    const unsigned width = layout_pointer_bits(layout, want->type);
    if (!layout_is_integral(layout, want->type) ||
        layout_index_bits(layout, want->type) < address_bits(r))
        round_give_up(r, "a pointer of an unusual kind");
    const uint64_t like =
        tweak->other || !r->latest_pointer ? tweak->other : r->latest_pointer->key;
    const Made *other = tweak->kind == TWEAK_BESIDE ? intmap_get(&r->made, like) : NULL;
    made->is_exclusive = attrs_has(want->attrs, ATTR_NOALIAS);
    if (tweak->kind == TWEAK_SET && !tweak->word) {
        made->lane.bits = wide_zero(r->arena, width);
    } else if (other && other->lane.object && !other->is_exclusive && !made->is_exclusive &&
               other->gene.type == want->type) {
        made->lane = other->lane;
        made->lane.bits = wide_add_small(r->arena, other->lane.bits, (int64_t)tweak->word);
        made->gene.beside = like;
        made->gene.word = tweak->word;
    } else {
        made->lane =
            new_object(r, want, width, tweak->kind == TWEAK_SET ? tweak->word % OBJECT_ALIGN : 0);
    }
    made->gene.address = wide_word(made->lane.bits, 0);
    r->latest_pointer = made->gene.address ? &made->gene : r->latest_pointer;
}

static void make_number(Round *r, const Want *want, const Tweak *tweak, Random *random, Style style,
                        Made *made)
{
    const Type *type = want->type;
    const bool is_partly =
        tweak && tweak->kind == TWEAK_PARTLY && type->kind == TYPE_INT && type->width <= 64;
    if (is_partly || (tweak && tweak->kind == TWEAK_SET && type->width <= 64))
        made->lane.bits = wide_of(r->arena, type->width, tweak->word);
    else if (type->kind == TYPE_FLOAT)
        made->lane.bits = draw_float(r, random, type->format, style);
    else if (tweak && tweak->kind == TWEAK_SET)
        made->lane.bits = wide_of_signed(r->arena, type->width, (int64_t)tweak->word);
    else
        made->lane.bits = draw_integer(r, random, type->width, style);
    made->lane.bits = within_range(r, want->attrs, made->lane.bits);
    made->gene.word = wide_word(made->lane.bits, 0);
    if (is_partly) {
        const Wide other = wide_of(r->arena, type->width,
                                   made->gene.word ^ (uint64_t)1 << tweak->other % type->width);
        made->lane.other = arena_copy(r->arena, &other, sizeof other);
    }
}

static bool is_spoilt(const Round *r, const Gene *gene, const Attrs *attrs)
{
    const Tweak *tweak = intmap_get(&r->tweaks, gene->key);
    if (r->trial->pair->no_poison_inputs || attrs_has(attrs, ATTR_NOUNDEF))
        return false;
    return tweak ? tweak->kind == TWEAK_POISON
                 : r->trial->options->is_rough && hash_mix(gene->key, r->input.seed) % 8 == 0;
}

static Made *new_made(Round *r, const Want *want)
{
    Made *made = ARENA_NEW(r->arena, Made);
    made->gene = (Gene){want->key, want->site, want->type, .order = r->genes.len};
    VEC_PUSH(r->arena, &r->genes, &made->gene);
    return made;
}

static const Made *make_scalar(Round *r, Want want)
{
    want.key = hash_mix(want.key, (uint64_t)want.type->kind << 32 | want.type->width);
    const Made *known = intmap_get(&r->made, want.key);
    if (known && known->gene.type == want.type)
        return known;
    const Tweak *own = intmap_get(&r->tweaks, want.key);
    const Tweak *tweak = own ? own : intmap_get(&r->tweaks, want.site);
    const bool redraws = tweak && tweak->kind == TWEAK_REDRAW;
    const uint64_t seed = redraws ? tweak->word : r->input.seed, dice = hash_mix(seed, want.site);
    Random random = {hash_mix(seed, want.key)};
    Made *made = new_made(r, &want);
    if (want.type->kind != TYPE_PTR) {
        make_number(r, &want, tweak, &random,
                    redraws ? dice % STYLE_COUNT : style_of(r, &want, dice), made);
    } else {
        const Tweak drawn = tweak && !redraws ? *tweak : draw_pointer(r, &random, &want, dice);
        make_pointer(r, &want, &drawn, made);
    }
    *intmap_slot(r->arena, &r->made, want.key) = made;
    return made;
}

Datum input_datum(Round *r, const Type *type, uint64_t key, uint64_t site, const Attrs *attrs)
{
    const Datum datum = machine_datum(&r->machines[BEFORE], type, LANE_DEFINED);
    const unsigned noted =
        datum.count ? hash_mix(r->input.seed, r->input.tweak_count) % datum.count : 0;
    machine_spend(&r->machines[BEFORE], datum.count / 4);
    for (unsigned i = 0; i < datum.count; i++) {
        const Want want = {datum_lane_type(type, i), hash_mix(key, i), site, .attrs = attrs};
        const Made *made = make_scalar(r, want);
        datum.lanes[i] = made->lane;
        if (is_spoilt(r, &made->gene, attrs))
            datum.lanes[i].state = LANE_POISON;
        r->latest = i == noted ? &made->gene : r->latest;
    }
    return datum;
}

bool input_decides(Round *r, uint64_t key, unsigned rarity)
{
    const Tweak *tweak = intmap_get(&r->tweaks, key);
    Made *made = new_made(r, &(Want){r->trial->bit, key, .site = key});
    made->gene.word = tweak ? tweak->word & 1 : hash_mix(r->input.seed, key) % rarity == 0;
    return made->gene.word;
}

/* ---- Memory */

static Chunk *chunk_of(Round *r, uint64_t pending)
{
    void **slot = intmap_slot(r->arena, &r->chunks, pending / CHUNK_BYTES);
    if (!*slot) {
        Chunk *chunk = *slot = ARENA_NEW(r->arena, Chunk);
        chunk->first = pending - pending % CHUNK_BYTES;
        VEC_PUSH(r->arena, &r->chunk_list, chunk);
    }
    return *slot;
}

/* Gives the bytes from `first` on the value of one scalar. */
static void make_bytes(Round *r, Machine *m, const Type *type, uint64_t first, unsigned count)
{
    const Stream stream = r->streams.items[first >> 32];
    const Value *reader = m->inst && m->inst->type == type ? m->inst : NULL;
    const Made *made =
        make_scalar(r, (Want){type, hash_mix(stream.key, (uint32_t)first), site_key(m->inst),
                              reader ? reader->attrs : NULL, stream.depth});
    Lane lane = made->lane;
    if (r->trial->options->is_rough && is_spoilt(r, &made->gene, NULL))
        lane.state =
            r->input.seed % 2 || r->trial->pair->undef != UNDEF_PARTIAL ? LANE_POISON : LANE_UNDEF;
    Byte *bytes = bytes_encode(m, type, (Datum){1, &lane});
    const Byte *others =
        lane.other ? bytes_encode(m, type, (Datum){1, &(Lane){.bits = *lane.other}}) : bytes;
    for (unsigned i = 0; i < count; i++)
        bytes[i].undef |= bytes[i].bits ^ others[i].bits;
    for (unsigned i = 0; i < count; i++) {
        const uint64_t pending = pending_byte(first >> 32, first + i);
        Chunk *chunk = chunk_of(r, pending);
        chunk->bytes[pending % CHUNK_BYTES] = bytes[i];
        chunk->genes[pending % CHUNK_BYTES] = &made->gene;
    }
}

static bool is_all_unmade(Round *r, const Byte *bytes, unsigned count)
{
    const uint64_t first = bytes[0].pending;
    for (unsigned i = 0; i < count; i++)
        if (!first || bytes[i].pending != pending_byte(first >> 32, first + i) ||
            chunk_of(r, bytes[i].pending)->genes[bytes[i].pending % CHUNK_BYTES])
            return false;
    return true;
}

void input_make_up(void *round, Machine *m, const Type *type, Byte *bytes, unsigned count)
{
    Round *r = round;
    if (type->kind != TYPE_VECTOR && is_all_unmade(r, bytes, count))
        make_bytes(r, m, type, bytes[0].pending, count);
    const Chunk *chunk = NULL;
    for (unsigned i = count; i-- > 0;) {
        const uint64_t pending = bytes[i].pending;
        if (!pending)
            continue;
        if (!chunk || pending - chunk->first >= CHUNK_BYTES)
            chunk = chunk_of(r, pending);
        if (!chunk->genes[pending % CHUNK_BYTES])
            make_bytes(r, m, r->trial->byte, pending, 1);
        bytes[i] = chunk->bytes[pending % CHUNK_BYTES];
        r->latest = chunk->genes[pending % CHUNK_BYTES];
    }
}
