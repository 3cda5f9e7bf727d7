/* Values as bytes in memory. A scalar or a vector lies as the one integer that it bitcasts to.
 * Padding, between fields or above an odd width, is stored as undef. */
#include "interp/machine.h"

typedef struct {
    Machine *m;
    bool encodes;
    Byte *bytes;
    Lane *lane; /* the next one */
} Codec;

/* A scalar or a vector at some offset. */
typedef struct {
    uint64_t offset, size;
    uint64_t low; /* where the current lane starts among its bits */
} Span;

/* The bits of a lane that lie in one byte. */
typedef struct {
    Byte *byte;
    unsigned shift, count;
    uint8_t mask;
} Piece;

static Piece piece_at(const Codec *codec, const Span *span, unsigned bit, unsigned width)
{
    const uint64_t index = (span->low + bit) / 8;
    const unsigned shift = (span->low + bit) % 8;
    const unsigned count = width - bit < 8 - shift ? width - bit : 8 - shift;
    const bool is_reversed = codec->m->layout->big_endian;
    return (Piece){&codec->bytes[span->offset + (is_reversed ? span->size - 1 - index : index)],
                   shift, count, (uint8_t)(word_mask(count) << shift)};
}

static void encode_lane(Codec *codec, const Span *span, Lane lane)
{
    Piece piece;
    for (unsigned bit = 0; bit < lane.bits.width && lane.state != LANE_UNDEF; bit += piece.count) {
        piece = piece_at(codec, span, bit, lane.bits.width);
        Byte *byte = piece.byte;
        byte->undef &= (uint8_t)~piece.mask;
        if (lane_is_poison(lane)) {
            byte->poison |= piece.mask;
            continue;
        }
        byte->bits |= wide_extract(codec->m->arena, lane.bits, bit, piece.count).word
                      << piece.shift;
        byte->object = lane.object;
        byte->part = lane.object ? (uint8_t)(bit / 8) : 0;
    }
}

/* The state and the provenance of a lane, but not its bits. */
static Lane survey_lane(Codec *codec, const Span *span, unsigned width, bool is_pointer)
{
    const Machine *m = codec->m;
    Piece piece = piece_at(codec, span, 0, width);
    const unsigned owner = piece.byte->object;
    const bool is_address =
        m->covers && object_is_own(owner) && width == m->layout->usual_pointer->pointer_bits;
    Lane lane = {LANE_UNDEF, .object = is_pointer || is_address ? owner : 0};
    for (unsigned bit = 0; bit < width; bit += piece.count) {
        piece = piece_at(codec, span, bit, width);
        const uint8_t undef = piece.byte->undef & piece.mask;
        if ((piece.byte->poison & piece.mask) || (undef && m->covers))
            return (Lane){.state = LANE_POISON};
        if (undef != piece.mask)
            lane.state = LANE_DEFINED;
        if (piece.byte->object != lane.object || piece.byte->part != bit / 8)
            lane.object = 0;
    }
    return lane;
}

/* An integer with one undef bit is a set of two. Clears that bit in the bytes, and returns it. */
static uint64_t take_open_bit(Codec *codec, const Span *span, unsigned width)
{
    uint64_t open = 0;
    Piece piece;
    for (unsigned bit = 0; bit < width; bit += piece.count) {
        piece = piece_at(codec, span, bit, width);
        open |= (uint64_t)(piece.byte->undef & piece.mask) >> piece.shift << bit;
        if (piece.byte->object)
            return 0;
    }
    if (!open || (open & (open - 1)))
        return 0;
    piece = piece_at(codec, span, (unsigned)__builtin_ctzll(open), width);
    piece.byte->undef &= (uint8_t) ~(1U << piece.shift);
    return open;
}

static Lane decode_lane(Codec *codec, const Span *span, const Type *type, unsigned width)
{
    Machine *m = codec->m;
    const unsigned word_count = wide_word_count(width);
    uint64_t *words = ARENA_ARRAY(m->arena, uint64_t, word_count + 1);
    const uint64_t open_bit =
        m->driver && type->kind == TYPE_INT && width <= 64 ? take_open_bit(codec, span, width) : 0;
    Lane lane = survey_lane(codec, span, width, type->kind == TYPE_PTR);
    Piece piece;
    for (unsigned bit = 0; bit < width && lane.state == LANE_DEFINED; bit += piece.count) {
        piece = piece_at(codec, span, bit, width);
        const Byte byte = *piece.byte;
        uint64_t bits = byte.bits & ~byte.undef & piece.mask;
        for (unsigned open = byte.undef & piece.mask; open; open &= open - 1)
            bits |= machine_choose_bits(m, CHOICE_UNDEF, 1).word ? open & -open : 0;
        bits >>= piece.shift;
        words[bit / 64] |= bits << bit % 64;
        words[bit / 64 + 1] |= bits >> 1 >> (63 - bit % 64);
        /* The LangRef does not say what a pointer's bytes are when read as anything else. */
        m->run.narrowed |= byte.object != lane.object && (!m->driver || object_is_own(byte.object));
    }
    lane.bits = wide_of_words(m->arena, width, words, word_count);
    if (open_bit && !lane.state)
        lane.other = arena_copy(
            m->arena, &(Wide){.width = width, .word = lane.bits.word ^ open_bit}, sizeof(Wide));
    const bool seeks_owner = m->driver && m->on_trial && type->kind == TYPE_PTR;
    return seeks_owner && !lane.state && !lane.object ? pointer_from_address(m, lane.bits) : lane;
}

/* Lanes that are no whole bytes are made up together. */
static void make_up(Codec *codec, const Span *span, const Type *type)
{
    Machine *m = codec->m;
    const bool is_whole = codec->lane->bits.width % 8 == 0;
    const unsigned size = is_whole ? codec->lane->bits.width / 8 : (unsigned)span->size;
    for (uint64_t at = 0; at < span->size; at += size)
        m->driver->make_up(m->driver->context, m, is_whole ? type_scalar(type) : type,
                           &codec->bytes[span->offset + at], size);
}

static void visit_scalars(Codec *codec, const Type *type, uint64_t offset)
{
    Machine *m = codec->m;
    const unsigned count = type_lanes(type), width = codec->lane->bits.width;
    Span span = {.offset = offset, .size = layout_store_size(m->layout, type)};
    if (m->driver && !codec->encodes)
        make_up(codec, &span, type);
    for (unsigned i = 0; i < count; i++, codec->lane++) {
        span.low = (uint64_t)(m->layout->big_endian ? count - 1 - i : i) * width;
        if (codec->encodes)
            encode_lane(codec, &span, *codec->lane);
        else
            *codec->lane = decode_lane(codec, &span, type_scalar(type), width);
    }
    /* An odd width may only be loaded from a store of that width, which fresh memory has not had.
     */
    span.low = (uint64_t)count * width;
    if (!codec->encodes && span.low % 8) {
        const Piece padding = piece_at(codec, &span, 0, 1);
        m->run.narrowed |=
            !(padding.byte->undef & padding.mask) || padding.byte->undef == UINT8_MAX;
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

Byte *bytes_encode(Machine *m, const Type *type, Datum datum)
{
    const uint64_t size = layout_store_size(m->layout, type);
    Codec codec = {m, true, ARENA_ARRAY(m->arena, Byte, size), datum.lanes};
    for (uint64_t i = 0; i < size; i++)
        codec.bytes[i].undef = UINT8_MAX;
    visit(&codec, type, 0);
    return codec.bytes;
}

Datum bytes_decode(Machine *m, const Type *type, Byte *bytes)
{
    const Datum datum = machine_datum(m, type, LANE_DEFINED);
    if (!m->stopped)
        visit(&(Codec){m, false, bytes, datum.lanes}, type, 0);
    return datum;
}
