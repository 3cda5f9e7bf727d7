/* Values as bytes in memory. A scalar or a vector lies as the one integer that it bitcasts to.
 * Padding, between fields or above an odd width, is stored as undef. */
#include "interp/machine.h"

typedef struct {
    Machine *m;
    Byte *bytes;       /* when encoding */
    const Byte *given; /* when decoding */
    Lane *lane;        /* the next one */
} Codec;

/* A scalar or a vector at some offset. */
typedef struct {
    uint64_t offset, size;
    uint64_t low; /* where the current lane starts among its bits */
} Span;

static uint64_t byte_index(const Codec *codec, const Span *span, unsigned bit)
{
    const uint64_t index = (span->low + bit) / 8;
    return span->offset + (codec->m->layout->big_endian ? span->size - 1 - index : index);
}

static uint8_t bit_mask(const Span *span, unsigned bit)
{
    return (uint8_t)(1U << (span->low + bit) % 8);
}

static void encode_lane(Codec *codec, const Span *span, Lane lane)
{
    for (unsigned bit = 0; bit < lane.bits.width && lane.state != LANE_UNDEF; bit++) {
        Byte *byte = &codec->bytes[byte_index(codec, span, bit)];
        const uint8_t mask = bit_mask(span, bit);
        byte->undef &= (uint8_t)~mask;
        if (lane_is_poison(lane)) {
            byte->poison |= mask;
            continue;
        }
        byte->bits |= wide_bit(lane.bits, bit) ? mask : 0;
        byte->object = lane.object;
        byte->part = lane.object ? (uint8_t)(bit / 8) : 0;
    }
}

static Lane decode_lane(Codec *codec, const Span *span, unsigned width, bool is_pointer)
{
    Machine *m = codec->m;
    const unsigned word_count = wide_word_count(width);
    uint64_t *words = ARENA_ARRAY(m->arena, uint64_t, word_count);
    Lane lane = {.object = is_pointer ? codec->given[byte_index(codec, span, 0)].object : 0};
    unsigned undef_count = 0;
    for (unsigned bit = 0; bit < width; bit++) {
        const Byte byte = codec->given[byte_index(codec, span, bit)];
        undef_count += (byte.undef & bit_mask(span, bit)) != 0;
        if (byte.poison & bit_mask(span, bit))
            lane.state = LANE_POISON;
        if (byte.object != lane.object || byte.part != bit / 8)
            lane.object = 0;
    }
    if (!lane_is_poison(lane) && undef_count == width)
        lane.state = LANE_UNDEF;
    for (unsigned bit = 0; bit < width && lane.state == LANE_DEFINED; bit++) {
        const Byte byte = codec->given[byte_index(codec, span, bit)];
        const uint8_t mask = bit_mask(span, bit);
        const bool set =
            byte.undef & mask ? machine_choose_bits(m, CHOICE_UNDEF, 1).word : byte.bits & mask;
        words[bit / 64] |= (uint64_t)set << bit % 64;
        /* The LangRef does not say what a pointer's bytes are when read as anything else. */
        m->run.narrowed |= byte.object != lane.object;
    }
    lane.bits = wide_of_words(m->arena, width, words, word_count);
    return lane;
}

static void visit_scalars(Codec *codec, const Type *type, uint64_t offset)
{
    Machine *m = codec->m;
    const unsigned count = type_lanes(type), width = codec->lane->bits.width;
    Span span = {.offset = offset, .size = layout_store_size(m->layout, type)};
    for (unsigned i = 0; i < count; i++, codec->lane++) {
        span.low = (uint64_t)(m->layout->big_endian ? count - 1 - i : i) * width;
        if (codec->bytes)
            encode_lane(codec, &span, *codec->lane);
        else
            *codec->lane = decode_lane(codec, &span, width, type_is_ptr(type));
    }
    /* An odd width may only be loaded from a store of that width, which fresh memory has not had.
     */
    span.low = (uint64_t)count * width;
    if (codec->given && span.low % 8) {
        const uint8_t undef = codec->given[byte_index(codec, &span, 0)].undef;
        m->run.narrowed |= !(undef & bit_mask(&span, 0)) || undef == UINT8_MAX;
    }
}

static void visit(Codec *codec, const Type *type, uint64_t offset)
{
    const Layout *layout = codec->m->layout;
    if (!type_is_aggregate(type))
        visit_scalars(codec, type, offset);
    else if (datum_count(type))
        for (unsigned i = 0; i < type->count; i++)
            visit(codec, type_member(type, i),
                  offset + (type->kind == TYPE_STRUCT
                                ? layout_field_offset(layout, type, i)
                                : i * layout_alloc_size(layout, type->element)));
}

const Byte *bytes_encode(Machine *m, const Type *type, Datum datum)
{
    const uint64_t size = layout_store_size(m->layout, type);
    Codec codec = {.m = m, .bytes = ARENA_ARRAY(m->arena, Byte, size), .lane = datum.lanes};
    for (uint64_t i = 0; i < size; i++)
        codec.bytes[i].undef = UINT8_MAX;
    visit(&codec, type, 0);
    return codec.bytes;
}

Datum bytes_decode(Machine *m, const Type *type, const Byte *bytes)
{
    const Datum datum = machine_datum(m, type, LANE_DEFINED);
    if (!m->stopped)
        visit(&(Codec){.m = m, .given = bytes, .lane = datum.lanes}, type, 0);
    return datum;
}
