/* Bit provenance. Through shifts, masks, casts and ors, each bit of a value is zero or a copy of
 * one bit of a source. Where the copies form a pattern, the tree is one bswap, bitreverse, funnel
 * shift or shift, with perhaps a cast and a mask. */
#include "combine/integer/combines.h"

enum { MAX_SOURCES = 2, MAX_NODES = 96, MAX_DEPTH = 40, ZERO = -1 };

/* For each bit, ZERO or BITS_MAX_WIDTH * source + position. */
typedef struct {
    int16_t of[BITS_MAX_WIDTH];
} Origins;

typedef struct {
    Rewrite *rewrite;
    Value *sources[MAX_SOURCES];
    unsigned source_count, node_count;
    struct {
        const Value *value;
        const Origins *origins;
    } nodes[MAX_NODES];
} Trace;

static bool moves_bits(const Value *value)
{
    const Op op = value->op;
    if (op == OP_OR || op == OP_BSWAP || op == OP_BITREVERSE)
        return !value_is_constant(value_arg(value, value->arg_count - 1));
    if (op == OP_TRUNC || op_is_extension(op))
        return facts_width(value_arg(value, 0)->type) > 1;
    if (op != OP_AND && op != OP_SHL && op != OP_LSHR && op != OP_ASHR && op != OP_FSHL &&
        op != OP_FSHR)
        return false;
    Bits bits;
    return shape_constant(value_arg(value, value->arg_count - 1), &bits) &&
           (op == OP_AND || bits < value->type->width);
}

/* The origin of one bit of `inst`, from those of its operands. */
static int origin_of(const Value *inst, const int16_t *a, const int16_t *b, Bits c, unsigned bit)
{
    const unsigned width = value_arg(inst, 0)->type->width, count = (unsigned)c;
    switch (inst->op) {
    case OP_OR: return a[bit] == ZERO ? b[bit] : a[bit];
    case OP_AND: return c >> bit & 1 ? a[bit] : ZERO;
    case OP_SHL: return bit < count ? ZERO : a[bit - count];
    case OP_FSHL: return bit < count ? b[width - count + bit] : a[bit - count];
    case OP_FSHR: return bit + count < width ? b[bit + count] : a[bit + count - width];
    case OP_BSWAP: return a[(width / 8 - 1 - bit / 8) * 8 + bit % 8];
    case OP_BITREVERSE: return a[width - 1 - bit];
    case OP_ASHR:
    case OP_SEXT: return a[bit + count < width ? bit + count : width - 1];
    default: return bit + count < width ? a[bit + count] : ZERO;
    }
}

static const Origins *trace_value(Trace *trace, Value *value, unsigned depth);

static bool trace_inst(Trace *trace, Value *inst, Origins *origins, unsigned depth)
{
    const bool has_two = inst->op == OP_OR || inst->arg_count == 3;
    const Origins *a = trace_value(trace, value_arg(inst, 0), depth - 1);
    const Origins *b = a && has_two ? trace_value(trace, value_arg(inst, 1), depth - 1) : a;
    if (!b)
        return false;
    Bits constant = 0;
    if (inst->arg_count > 1)
        shape_constant(value_arg(inst, inst->arg_count - 1), &constant);
    for (unsigned bit = 0; bit < inst->type->width; bit++) {
        if (inst->op == OP_OR && a->of[bit] != ZERO && b->of[bit] != ZERO &&
            a->of[bit] != b->of[bit])
            return false;
        origins->of[bit] = (int16_t)origin_of(inst, a->of, b->of, constant, bit);
    }
    return rewrite_see(trace->rewrite, inst);
}

/* NULL if the value has too many sources. One that mixes bits is a source itself. */
static const Origins *trace_value(Trace *trace, Value *value, unsigned depth)
{
    for (unsigned i = 0; i < trace->node_count; i++)
        if (trace->nodes[i].value == value)
            return trace->nodes[i].origins;
    Origins *origins = arena_take(trace->rewrite->arena, sizeof *origins);
    if (depth && moves_bits(value)) {
        if (!trace_inst(trace, value, origins, depth))
            return NULL;
    } else if (trace->source_count < MAX_SOURCES) {
        for (unsigned bit = 0; bit < value->type->width; bit++)
            origins->of[bit] = (int16_t)(BITS_MAX_WIDTH * trace->source_count + bit);
        trace->sources[trace->source_count++] = value;
    } else {
        return NULL;
    }
    if (trace->node_count == MAX_NODES)
        return NULL;
    trace->nodes[trace->node_count].value = value;
    return trace->nodes[trace->node_count++].origins = origins;
}

/* ---- Patterns */

/* Bits that come from one source, all moved alike. */
typedef struct {
    Value *source;
    Bits mask;    /* of the result */
    int distance; /* to the left, after any reversal */
} Piece;

/* The position of a bit once the groups of `size` bits in its source are reversed; 0 keeps them. */
static int reversed_position(unsigned position, unsigned width, unsigned size)
{
    return (int)(size ? (width / size - 1 - position / size) * size + position % size : position);
}

/* How many pieces the bits form, up to 3. */
static unsigned find_pieces(const Trace *trace, const Origins *origins, unsigned size,
                            Piece pieces[2])
{
    unsigned count = 0;
    for (unsigned bit = 0; bit < trace->rewrite->root->type->width; bit++) {
        if (origins->of[bit] == ZERO)
            continue;
        Value *source = trace->sources[origins->of[bit] / BITS_MAX_WIDTH];
        const unsigned width = source->type->width;
        if (size == 8 && width % 16)
            return 3;
        const int distance =
            (int)bit - reversed_position(origins->of[bit] % BITS_MAX_WIDTH, width, size);
        unsigned i = 0;
        while (i < count && (pieces[i].source != source || pieces[i].distance != distance))
            i++;
        if (i == 2)
            return 3;
        if (i == count)
            pieces[count++] = (Piece){source, 0, distance};
        pieces[i].mask |= (Bits)1 << bit;
    }
    return count;
}

static Value *emit_masked(Rewrite *rewrite, Value *value, Bits mask)
{
    const Bits others = bits_mask(value->type->width) & ~mask;
    return analysis_has_bits(rewrite, value, others, 0)
               ? value
               : emit_with_bits(rewrite, OP_AND, value, mask);
}

static Value *emit_reversal(Rewrite *rewrite, Value *value, unsigned size)
{
    return size ? rewrite_emit(rewrite, size == 8 ? OP_BSWAP : OP_BITREVERSE, 0, value->type,
                               ARGS(value))
                : value;
}

static Value *emit_piece(Rewrite *rewrite, Piece piece, unsigned size)
{
    const Type *type = rewrite->root->type;
    Value *value = emit_reversal(rewrite, piece.source, size);
    if (piece.distance < 0)
        value = emit_with_bits(rewrite, OP_LSHR, value, -piece.distance);
    value = rewrite_resize(rewrite, OP_ZEXT, value, type);
    if (piece.distance > 0)
        value = emit_with_bits(rewrite, OP_SHL, value, piece.distance);
    return emit_masked(rewrite, value, piece.mask);
}

static Value *emit_funnel(Rewrite *rewrite, Piece high, Piece low, unsigned size)
{
    const Type *type = rewrite->root->type;
    if (high.distance < low.distance)
        return emit_funnel(rewrite, low, high, size);
    if (high.distance <= 0 || high.distance - low.distance != (int)type->width ||
        bits_length(low.mask) > (unsigned)high.distance)
        return NULL;
    Value *a = rewrite_resize(rewrite, OP_ZEXT, emit_reversal(rewrite, high.source, size), type);
    Value *b =
        low.source == high.source
            ? a
            : rewrite_resize(rewrite, OP_ZEXT, emit_reversal(rewrite, low.source, size), type);
    Value *funnel = rewrite_emit(rewrite, OP_FSHL, 0, type,
                                 ARGS(a, b, emit_bits(rewrite, type, high.distance)));
    return emit_masked(rewrite, funnel, high.mask | low.mask);
}

/* How many instructions that only move bits die with `value`, roughly; the count stops at 3. */
static unsigned count_movers(const Value *value, unsigned count)
{
    for (unsigned i = 0; i < value->arg_count && count < 3; i++) {
        const Value *operand = value_arg(value, i);
        if (operand->use_count <= 2 && moves_bits(operand))
            count = count_movers(operand, count + 1);
    }
    return count;
}

bool combine_provenance(Rewrite *rewrite, Value *root)
{
    static const unsigned sizes[] = {0, 8, 1};
    if (!moves_bits(root) || count_movers(root, 0) < 2)
        return false;
    for (unsigned depth = MAX_DEPTH; depth; depth = depth > 4 ? 4 : depth > 2 ? depth - 1 : 0) {
        Trace trace;
        trace.rewrite = rewrite;
        trace.source_count = trace.node_count = 0;
        const Origins *origins = trace_value(&trace, root, depth);
        Piece pieces[2];
        Value *value = NULL;
        unsigned count = 0;
        for (unsigned i = 0; origins && !value && i < COUNT_OF(sizes); i++) {
            count = find_pieces(&trace, origins, sizes[i], pieces);
            value = count == 1   ? emit_piece(rewrite, pieces[0], sizes[i])
                    : count == 2 ? emit_funnel(rewrite, pieces[0], pieces[1], sizes[i])
                                 : NULL;
        }
        /* A rotate reads its source twice, which is right for undef only if the tree did likewise.
         */
        if (value && count == 2 && pieces[0].source == pieces[1].source)
            return propose_if_smaller(rewrite, "guess-rotate", value);
        if (commit_if_smaller(rewrite, "bit-provenance", value))
            return true;
        if (origins)
            break;
    }
    return false;
}
