/* Division and remainder by constants through multiplication, after Granlund and Montgomery
 * (PLDI 1994). Each lane has its own constants, and all lanes take the same steps. Nothing here is
 * trusted: each instance is proved at its own width. */
#include "combine/packs/lowering.h"

enum { WIDEST = 128 };

/* One lane's constants. */
typedef struct {
    Wide multiplier;
    unsigned
        before; /* a shift ahead of the multiplication, or in the long form of the difference */
    unsigned after;
} Magic;

typedef struct {
    Rewrite *rewrite;
    Arena *arena;
    Emitter emitter;
    const Type *type;
    unsigned width, lanes;
    Wide *divisors;
    Magic *magics;
} Division;

static unsigned ceiling_log2(Wide a)
{
    return wide_active_bits(a) - wide_is_pow2(a);
}

/* The least number above 2^exponent / divisor, and by how much it overshoots when multiplied back.
 * Both have room for twice the divisor's width and more. */
static Wide reciprocal(Arena *arena, Wide divisor, unsigned exponent, Wide *excess)
{
    const Wide wide = wide_zext(arena, divisor, 2 * divisor.width + 2);
    const Wide power = wide_one_bit(arena, wide.width, exponent);
    *excess = wide_sub(arena, wide, wide_urem(arena, power, wide));
    return wide_add_small(arena, wide_udiv(arena, power, wide), 1);
}

/* Finds a multiplier of `room` bits that is exact for magnitudes below 2^bits. */
static bool find_short(Arena *arena, Wide divisor, unsigned bits, unsigned room, Magic *magic)
{
    const unsigned width = divisor.width;
    for (unsigned shift = 0; shift < ceiling_log2(divisor); shift++) {
        Wide excess;
        const Wide multiplier = reciprocal(arena, divisor, width + shift, &excess);
        if (wide_active_bits(multiplier) > room)
            return false;
        if (wide_ult(excess, wide_one_bit(arena, excess.width, width + shift - bits))) {
            magic->multiplier = wide_zext(arena, multiplier, width);
            magic->after = shift;
            return true;
        }
    }
    return false;
}

/* The multiplier has one bit too many, which is left out and made up for by an addition. */
static Magic long_magic(Arena *arena, Wide divisor, bool is_signed)
{
    const unsigned log = ceiling_log2(divisor), after = log ? log - 1 : 0;
    Wide excess;
    const Wide multiplier =
        reciprocal(arena, divisor, divisor.width + (is_signed ? after : log), &excess);
    return (Magic){wide_zext(arena, multiplier, divisor.width), !is_signed && log, after};
}

static bool unsigned_short(Arena *arena, Wide divisor, Magic *magic)
{
    const unsigned width = divisor.width, zeros = wide_trailing_zeros(divisor);
    if (wide_is_pow2(divisor) && zeros) {
        magic->multiplier = wide_one_bit(arena, width, width - zeros);
        return true;
    }
    if (find_short(arena, divisor, width, width, magic))
        return true;
    magic->before = zeros;
    return find_short(arena, wide_lshr(arena, divisor, zeros), width - zeros, width, magic);
}

typedef enum { MULTIPLIERS, SHIFTS_BEFORE, SHIFTS_AFTER, SIGNS } Column;

static Value *column(const Division *d, Column which)
{
    Context *context = d->rewrite->context;
    const Type *scalar = type_scalar(d->type);
    Value **lanes = ARENA_ARRAY(d->arena, Value *, d->lanes);
    for (unsigned i = 0; i < d->lanes; i++) {
        const Magic *magic = &d->magics[i];
        const int64_t number = which == SIGNS          ? 1 - 2 * wide_is_negative(d->divisors[i])
                               : which == SHIFTS_AFTER ? (int64_t)magic->after
                                                       : (int64_t)magic->before;
        lanes[i] = which == MULTIPLIERS ? constant_bits(context, scalar, magic->multiplier)
                                        : constant_int(context, scalar, number);
    }
    return d->type->kind == TYPE_VECTOR ? constant_aggregate(context, d->type, lanes) : lanes[0];
}

static Value *apply(const Division *d, Op op, Value *a, Column which)
{
    return emit_binary(&d->emitter, op, 0, a, column(d, which));
}

static bool choose_magics(Division *d, bool is_signed)
{
    bool is_short = true;
    for (unsigned i = 0; i < d->lanes; i++) {
        const Wide size = is_signed ? wide_abs(d->arena, d->divisors[i]) : d->divisors[i];
        is_short &= is_signed
                        ? find_short(d->arena, size, d->width - 1, d->width - 1, &d->magics[i])
                        : unsigned_short(d->arena, size, &d->magics[i]);
    }
    for (unsigned i = 0; !is_short && i < d->lanes; i++)
        d->magics[i] = long_magic(
            d->arena, is_signed ? wide_abs(d->arena, d->divisors[i]) : d->divisors[i], is_signed);
    return is_short;
}

static Value *unsigned_quotient(const Division *d, Value *x, bool is_short)
{
    if (is_short)
        return apply(d, OP_LSHR,
                     apply(d, OP_UMULH, apply(d, OP_LSHR, x, SHIFTS_BEFORE), MULTIPLIERS),
                     SHIFTS_AFTER);
    Value *high = apply(d, OP_UMULH, x, MULTIPLIERS);
    Value *half = apply(d, OP_LSHR, emit_binary(&d->emitter, OP_SUB, 0, x, high), SHIFTS_BEFORE);
    return apply(d, OP_LSHR, emit_binary(&d->emitter, OP_ADD, 0, half, high), SHIFTS_AFTER);
}

static Value *signed_quotient(const Division *d, Value *x, const Value *divisor, bool is_short)
{
    const Emitter *e = &d->emitter;
    Value *sign = emit_with(e, OP_ASHR, 0, x, d->width - 1), *signs = column(d, SIGNS);
    const Wide size = wide_abs(d->arena, d->divisors[0]);
    if (divisor->op == OP_CONST && wide_is_pow2(size) && !wide_is_one(size)) {
        const unsigned log = wide_trailing_zeros(size);
        Value *biased =
            emit_binary(e, OP_ADD, 0, x, emit_with(e, OP_LSHR, 0, sign, d->width - log));
        Value *quotient = emit_with(e, OP_ASHR, 0, biased, log);
        return value_is_all_ones(signs)
                   ? emit_binary(e, OP_SUB, 0, constant_zero(e->context, d->type), quotient)
                   : quotient;
    }
    Value *high = apply(d, OP_SMULH, x, MULTIPLIERS);
    Value *floor =
        apply(d, OP_ASHR, is_short ? high : emit_binary(e, OP_ADD, 0, high, x), SHIFTS_AFTER);
    if (value_is_all_ones(signs))
        return emit_binary(e, OP_SUB, 0, sign, floor);
    Value *quotient = emit_binary(e, OP_SUB, 0, floor, sign);
    return signs->op == OP_CONST ? quotient : emit_binary(e, OP_MUL, 0, quotient, signs);
}

static bool read_divisors(Division *d, const Value *divisor)
{
    for (unsigned i = 0; i < d->lanes; i++) {
        const Value *lane = divisor->op == OP_AGGREGATE
                                ? constant_member(d->rewrite->context, divisor, i)
                                : divisor;
        if (lane->op != OP_CONST || wide_is_zero(lane->bits))
            return false;
        d->divisors[i] = lane->bits;
    }
    return true;
}

bool lower_division(Rewrite *rewrite, Value *root)
{
    const bool is_signed = root->op == OP_SDIV || root->op == OP_SREM;
    const bool wants_rest = root->op == OP_UREM || root->op == OP_SREM;
    /* No one multiplier suits both widths of an index. */
    if (!(is_signed || wants_rest || root->op == OP_UDIV) || type_is_index(root->type) ||
        root->type->width < 3 || root->type->width > WIDEST)
        return false;
    Arena *arena = rewrite->arena;
    const unsigned lanes = type_lanes(root->type);
    Division d = {rewrite,
                  arena,
                  lowering_emitter(rewrite),
                  root->type,
                  root->type->width,
                  lanes,
                  ARENA_ARRAY(arena, Wide, lanes),
                  ARENA_ARRAY(arena, Magic, lanes)};
    Value *x = value_arg(root, 0), *divisor = value_arg(root, 1);
    if (!read_divisors(&d, divisor))
        return false;
    const bool is_short = choose_magics(&d, is_signed);
    if (is_signed || wants_rest || !is_short)
        x = lowering_steady(rewrite, x);
    Value *result =
        is_signed ? signed_quotient(&d, x, divisor, is_short) : unsigned_quotient(&d, x, is_short);
    if (wants_rest)
        result = emit_binary(&d.emitter, OP_SUB, 0, x,
                             emit_binary(&d.emitter, OP_MUL, 0, result, divisor));
    return rewrite_commit_root(rewrite, "divide-by-multiplying", result);
}
