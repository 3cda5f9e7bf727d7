/* Bitcasts, and the ways that code has of cutting bits into lanes and joining them again. */
#include "combine/analysis/shape.h"
#include "combine/vector/lanes.h"

enum { MAX_DEPTH = 8 };

static Value *emit_bitcast(Rewrite *rewrite, Value *value, const Type *type)
{
    return value->type == type ? value : rewrite_emit(rewrite, OP_BITCAST, 0, type, ARGS(value));
}

static Value *cast_source(Rewrite *rewrite, Value *value)
{
    return value->op == OP_BITCAST ? value_arg(rewrite_see(rewrite, value), 0) : NULL;
}

/* A lane's place counted from the low end of the bits, and the other way round. */
static unsigned place_of(const Rewrite *rewrite, unsigned lane, unsigned count)
{
    return rewrite->module->layout.big_endian ? count - 1 - lane : lane;
}

/* The mask of a shuffle, for lanes of `to` bits. False if it would cut them up. A lane with any
 * poison piece is poison. */
static bool scale_mask(const Value *shuffle, unsigned to, int *mask)
{
    const unsigned from = shuffle->type->width;
    const uint64_t bits = shuffle->type->count * from,
                   given = value_arg(shuffle, 0)->type->count * from;
    if (!from || !to || (from % to && to % from) || bits % to || given % to ||
        bits / to > MAX_LANES || given / to > MAX_LANES)
        return false;
    const int group = to > from ? (int)(to / from) : 1, pieces = to > from ? 1 : (int)(from / to);
    for (int i = 0; i < (int)(bits / to); i++) {
        const int first = shuffle_source(shuffle, i / pieces * group);
        bool is_poison = false, is_whole = first % group == 0;
        for (int j = 0; j < group; j++) {
            const int source = shuffle_source(shuffle, i / pieces * group + j);
            is_poison |= source == NO_LANE;
            is_whole &= source == first + j;
        }
        if (!is_poison && !is_whole)
            return false;
        mask[i] = is_poison ? NO_LANE : first / group * pieces + i % pieces;
    }
    return true;
}

static Value *recast(Rewrite *rewrite, Value *value, const Type *type)
{
    return emit_bitcast(rewrite, value->op == OP_BITCAST ? cast_source(rewrite, value) : value,
                        type);
}

/* Logic between values that were of this type. */
static Value *retype_logic(Rewrite *rewrite, Value *logic, const Type *type)
{
    Value *a = recast(rewrite, value_arg(logic, 0), type),
          *b = recast(rewrite, value_arg(logic, 1), type);
    return rewrite_binary(rewrite, rewrite_see(rewrite, logic)->op, 0, a, b);
}

/* A shuffle that moves whole lanes of the new type, or the pieces of them. */
static Value *retype_shuffle(Rewrite *rewrite, Value *shuffle, const Type *type)
{
    int mask[MAX_LANES];
    if (!is_short_vector(type) || !scale_mask(shuffle, type->width, mask))
        return NULL;
    const Type *given = value_arg(rewrite_see(rewrite, shuffle), 0)->type;
    const Type *operands = type_vector(rewrite->context, type->element,
                                       (unsigned)(given->count * given->width / type->width));
    Value *a = recast(rewrite, value_arg(shuffle, 0), operands),
          *b = recast(rewrite, value_arg(shuffle, 1), operands);
    return emit_shuffle(rewrite, a, b, mask, (unsigned)type->count);
}

/* A shuffle of a bitcast, done before it, where it may merge with what made the vector. */
static Value *shuffle_before_cast(Rewrite *rewrite, Value *shuffle)
{
    Value *source = cast_source(rewrite, value_arg(shuffle, 0));
    int mask[MAX_LANES];
    if (!source || !moves_lanes(source) || !is_short_vector(source->type) ||
        !scale_mask(shuffle, source->type->width, mask) ||
        (source->type->width > shuffle->type->width &&
         (constant_holds(value_arg(shuffle, 2), OP_POISON) ||
          constant_holds(value_arg(shuffle, 2), OP_UNDEF))))
        return NULL;
    const unsigned count =
        (unsigned)(shuffle->type->count * shuffle->type->width / source->type->width);
    Origin lanes[MAX_LANES];
    for (unsigned i = 0; i < count; i++) {
        if (mask[i] >= (int)source->type->count)
            return NULL;
        lanes[i] =
            mask[i] == NO_LANE
                ? (Origin){.of = constant_poison(rewrite->context, source->type->element)}
                : trace_lane(rewrite, (Origin){.of = source, .index = (unsigned)mask[i]}, false);
    }
    const Type *type = count > 1 ? type_vector(rewrite->context, source->type->element, count)
                                 : source->type->element;
    return emit_bitcast(rewrite, assemble_lanes(rewrite, type, lanes), shuffle->type);
}

/* The bytes or the bits of an integer in reverse. */
static Value *reversed_integer(Rewrite *rewrite, Value *shuffle, const Type *type)
{
    Value *vector = value_arg(shuffle, 0);
    const unsigned count = (unsigned)shuffle->type->count, width = shuffle->type->width;
    if (vector->type != shuffle->type || (width != 1 && (width != 8 || count % 2)))
        return NULL;
    for (unsigned i = 0; i < count; i++)
        if (shuffle_source(shuffle, i) != NO_LANE &&
            shuffle_source(shuffle, i) != (int)(count - 1 - i))
            return NULL;
    Value *source = cast_source(rewrite, vector);
    rewrite_see(rewrite, shuffle);
    return rewrite_emit(rewrite, width == 1 ? OP_BITREVERSE : OP_BSWAP, 0, type,
                        ARGS(emit_bitcast(rewrite, source ? source : vector, type)));
}

/* Finds the lanes in an integer that is put together by shifts and ors, and lies `place` lanes up.
 * A lane that has none yet is NULL. */
static bool find_pieces(Rewrite *rewrite, Value *value, const Type *type, unsigned place,
                        Origin *lanes, unsigned depth)
{
    const unsigned width = type->width, count = (unsigned)type->count;
    Bits amount;
    if (value->type->width % width || place + value->type->width / width > count + MAX_LANES)
        return false;
    if (value->type->width == width) {
        Origin *lane = place < count ? &lanes[place_of(rewrite, place, count)] : NULL;
        if (!lane || value_is_zero(value))
            return true;
        Value *source = cast_source(rewrite, value);
        const bool is_free = !lane->of;
        lane->of = emit_bitcast(rewrite, source ? source : value, type->element);
        return is_free;
    }
    for (unsigned i = 0; value->op == OP_CONST && i < value->type->width / width; i++) {
        Value *piece = constant_bits(rewrite->context, type_int(rewrite->context, width),
                                     wide_extract(rewrite->arena, value->bits, i * width, width));
        if (!find_pieces(rewrite, piece, type, place + i, lanes, depth))
            return false;
    }
    if (value->op == OP_CONST || depth == MAX_DEPTH)
        return value->op == OP_CONST;
    const bool is_whole = value->type->width == width * count;
    if (is_whole && shape_with_constant(value, OP_SHL, &amount) && amount % width == 0 &&
        amount < value->type->width)
        place += (unsigned)amount / width;
    else if (value->op != OP_OR && value->op != OP_ZEXT)
        return false;
    rewrite_see(rewrite, value);
    return find_pieces(rewrite, value_arg(value, 0), type, place, lanes, depth + 1) &&
           (value->op != OP_OR ||
            find_pieces(rewrite, value_arg(value, 1), type, place, lanes, depth + 1));
}

static Value *from_pieces(Rewrite *rewrite, Value *integer, const Type *type)
{
    Origin lanes[MAX_LANES] = {{0}};
    if (integer->type->kind != TYPE_INT || !is_short_vector(type) || !type->width ||
        !find_pieces(rewrite, integer, type, 0, lanes, 0))
        return NULL;
    for (unsigned i = 0; i < type->count; i++)
        if (!lanes[i].of)
            lanes[i].of = constant_zero(rewrite->context, type->element);
    return assemble_lanes(rewrite, type, lanes);
}

static Value *simplify_bitcast(Rewrite *rewrite, Value *value, const Type *type)
{
    if (value->type == type)
        return value;
    if (value->op == OP_BITCAST)
        return emit_bitcast(rewrite, cast_source(rewrite, value), type);
    if (!type->width)
        return NULL;
    if (op_is_bitwise(value->op) && type_is_int(type))
        return retype_logic(rewrite, value, type);
    if (value->op == OP_SHUFFLEVECTOR && moves_lanes(value))
        return (type->kind == TYPE_INT ? reversed_integer : retype_shuffle)(rewrite, value, type);
    return NULL;
}

/* ---- Lanes of a bitcast */

/* Bits of a scalar or of each lane of a vector, from `low` up, as a value of the type. */
static Value *emit_field(Rewrite *rewrite, Value *whole, unsigned low, const Type *type)
{
    Context *context = rewrite->context;
    whole = emit_bitcast(rewrite, whole, type_with_width(context, whole->type, whole->type->width));
    if (low)
        whole = rewrite_binary(rewrite, OP_LSHR, 0, whole, constant_int(context, whole->type, low));
    whole = rewrite_resize(rewrite, OP_ZEXT, whole, type_with_width(context, type, type->width));
    return emit_bitcast(rewrite, whole, type);
}

/* Lanes that are each the same piece of some wider lane. */
static Value *pieces_of_wider(Rewrite *rewrite, Value *root)
{
    const unsigned count = type_lanes(root->type), width = root->type->width;
    Origin wide[MAX_LANES];
    const Type *source = NULL;
    unsigned piece = 0;
    for (unsigned i = 0; i < count; i++) {
        const Origin lane = trace_lane(rewrite, (Origin){root, i, true}, false);
        wide[i].of = NULL;
        if (lane.of->op == OP_POISON)
            continue;
        Value *whole = cast_source(rewrite, lane.of);
        if (!whole || !width || whole->type->width < width || whole->type->width % width)
            return NULL;
        const unsigned pieces = whole->type->width / width;
        const unsigned place = place_of(rewrite, lane.index % pieces, pieces);
        if (source && (source != type_scalar(whole->type) || place != piece))
            return NULL;
        source = type_scalar(whole->type);
        piece = place;
        wide[i] = trace_lane(rewrite, (Origin){.of = whole, .index = lane.index / pieces}, false);
    }
    if (!source)
        return NULL;
    for (unsigned i = 0; i < count; i++)
        if (!wide[i].of)
            wide[i] = (Origin){.of = constant_poison(rewrite->context, source)};
    Value *whole =
        assemble_lanes(rewrite, type_shaped_like(rewrite->context, root->type, source), wide);
    return emit_field(rewrite, whole, piece * width, root->type);
}

/* The integer that `value` is a piece of, and in `low` where. */
static Value *whole_of(Rewrite *rewrite, Value *value, unsigned *low)
{
    Bits amount = 0;
    if (value->op != OP_TRUNC)
        return NULL;
    Value *whole = value_arg(rewrite_see(rewrite, value), 0);
    Value *shifted = shape_with_constant(whole, OP_LSHR, &amount);
    if (shifted && amount < whole->type->width)
        rewrite_see(rewrite, whole);
    else
        shifted = NULL;
    *low = shifted ? (unsigned)amount : 0;
    return shifted ? shifted : whole;
}

/* Lanes that are all the pieces of one integer, in order. */
static Value *rejoined(Rewrite *rewrite, Value *root)
{
    const unsigned count = (unsigned)root->type->count, width = root->type->width;
    Value *whole = NULL;
    for (unsigned i = 0; i < count; i++) {
        unsigned low;
        Value *from =
            whole_of(rewrite, trace_lane(rewrite, (Origin){root, i, true}, false).of, &low);
        if (!from || (whole && from != whole) || low != place_of(rewrite, i, count) * width ||
            from->type != type_int(rewrite->context, count * width))
            return NULL;
        whole = from;
    }
    return emit_bitcast(rewrite, whole, root->type);
}

/* A piece of a vector that was made an integer, or of a lane, is a lane. */
static Value *lane_for_piece(Rewrite *rewrite, Value *root)
{
    const unsigned width = root->type->width;
    unsigned low, lane = 0;
    Value *whole = whole_of(rewrite, root, &low), *vector = cast_source(rewrite, whole);
    if (whole->op == OP_EXTRACTELEMENT && moves_lanes(whole) &&
        value_arg(whole, 1)->op == OP_CONST) {
        vector = value_arg(rewrite_see(rewrite, whole), 0);
        lane = (unsigned)wide_clamp(value_arg(whole, 1)->bits, MAX_LANES);
    }
    if (!vector || vector->type->kind != TYPE_VECTOR || low % width || whole->type->width % width ||
        lane >= vector->type->count || (whole->op == OP_BITCAST && vector->type->width % width))
        return NULL;
    const unsigned pieces = whole->type->width / width;
    const uint64_t count = vector->type->count * vector->type->width / width;
    if (count > MAX_LANES)
        return NULL;
    vector = emit_bitcast(rewrite, vector, type_vector(rewrite->context, root->type, count));
    return emit_extract(rewrite, vector, lane * pieces + place_of(rewrite, low / width, pieces));
}

/* An integer whose pieces are all one value is ordered like that value. */
static Value *compare_of_splat(Rewrite *rewrite, Value *root)
{
    Value *vector = cast_source(rewrite, value_arg(root, 0));
    const Value *bound = value_arg(root, 1);
    if (!vector || !is_short_vector(vector->type) || !type_is_int(vector->type) ||
        bound->op != OP_CONST)
        return NULL;
    const unsigned width = vector->type->width;
    const Wide piece = wide_extract(rewrite->arena, bound->bits, 0, width);
    const Origin first = trace_lane(rewrite, (Origin){.of = vector}, false);
    for (unsigned i = 1; i < vector->type->count; i++) {
        const Origin lane = trace_lane(rewrite, (Origin){.of = vector, .index = i}, false);
        if (lane.of != first.of || lane.index != first.index ||
            !wide_equal(piece, wide_extract(rewrite->arena, bound->bits, i * width, width)))
            return NULL;
    }
    Value *scalar = assemble_lanes(rewrite, vector->type->element, &first);
    return rewrite_compare(rewrite, root->pred, scalar,
                           constant_bits(rewrite->context, scalar->type, piece));
}

bool combine_bitcast(Rewrite *rewrite, Value *root)
{
    if (root->op == OP_BITCAST)
        return commit_if_smaller(rewrite, "merge-bitcast",
                                 simplify_bitcast(rewrite, value_arg(root, 0), root->type)) ||
               commit_if_smaller(rewrite, "pieces-are-lanes",
                                 from_pieces(rewrite, value_arg(root, 0), root->type));
    if (root->op == OP_TRUNC && root->type->kind == TYPE_INT)
        return commit_if_smaller(rewrite, "piece-is-lane", lane_for_piece(rewrite, root));
    if (root->op == OP_ICMP && root->type->kind == TYPE_INT)
        return commit_if_smaller(rewrite, "compare-splat", compare_of_splat(rewrite, root));
    if (!moves_lanes(root))
        return false;
    if (commit_if_smaller(rewrite, "lane-is-piece", pieces_of_wider(rewrite, root)))
        return true;
    /* Lanes that were copies of one may become separate reads of an undef. */
    if (root->op == OP_SHUFFLEVECTOR)
        return propose_if_smaller(rewrite, "merge-bitcast", shuffle_before_cast(rewrite, root));
    return root->op == OP_INSERTELEMENT &&
           commit_if_smaller(rewrite, "rejoin-pieces", rejoined(rewrite, root));
}
