/* Division and remainder by constants through multiplication, after Granlund and Montgomery
 * (PLDI 1994) and Robison (ARITH 2005). Each lane has its own constants, and all lanes take the
 * same steps. Nothing here is trusted: each instance is proved at its own width. */
#include "combine/packs/lowering.h"

enum { WIDEST = 128 };

/* One lane's constants. */
typedef struct {
    Wide multiplier;
    unsigned before, after; /* right shifts, around the multiplication */
    bool increments;        /* the dividend, short of overflow */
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

static void unsigned_magic(Arena *arena, Wide divisor, Magic *magic)
{
    const unsigned width = divisor.width, zeros = wide_trailing_zeros(divisor);
    if (wide_is_pow2(divisor)) {
        magic->multiplier = wide_shl(arena, wide_of(arena, width, 1), width - zeros);
        return;
    }
    if (find_short(arena, divisor, width, width, magic))
        return;
    magic->before = zeros;
    if (find_short(arena, wide_lshr(arena, divisor, zeros), width - zeros, width, magic))
        return;
    /* Where rounding the multiplier up errs too much, rounding it down does not. */
    Wide excess;
    const unsigned log = ceiling_log2(divisor) - 1;
    const Wide above = reciprocal(arena, divisor, width + log, &excess);
    *magic = (Magic){wide_zext(arena, wide_add_small(arena, above, -1), width), 0, log, true};
}

/* Returns whether the multipliers are short. If not, each has wrapped round to a negative number,
 * which adding the dividend makes up for. */
static bool signed_magics(Division *d)
{
    bool is_short = true;
    for (unsigned i = 0; i < d->lanes; i++)
        is_short &= find_short(d->arena, wide_abs(d->arena, d->divisors[i]), d->width - 1,
                               d->width - 1, &d->magics[i]);
    for (unsigned i = 0; !is_short && i < d->lanes; i++) {
        Wide excess;
        const Wide size = wide_abs(d->arena, d->divisors[i]);
        const unsigned after = ceiling_log2(size) - !wide_is_one(size);
        const Wide multiplier = reciprocal(d->arena, size, d->width + after, &excess);
        d->magics[i] = (Magic){wide_zext(d->arena, multiplier, d->width), 0, after, false};
    }
    return is_short;
}

typedef enum { MULTIPLIERS, SHIFTS_BEFORE, SHIFTS_AFTER, INCREMENTS, SIGNS, ARE_ONE } Column;

static Value *column(const Division *d, Column which)
{
    Context *context = d->rewrite->context;
    const Type *type = which == ARE_ONE ? type_with_width(context, d->type, 1) : d->type;
    Value **lanes = ARENA_ARRAY(d->arena, Value *, d->lanes);
    for (unsigned i = 0; i < d->lanes; i++) {
        const Magic *magic = &d->magics[i];
        const int64_t numbers[] = {[SHIFTS_BEFORE] = magic->before,
                                   [SHIFTS_AFTER] = magic->after,
                                   [INCREMENTS] = magic->increments,
                                   [SIGNS] = wide_is_negative(d->divisors[i]) ? -1 : 1,
                                   [ARE_ONE] = wide_is_one(d->divisors[i])};
        lanes[i] = which == MULTIPLIERS
                       ? constant_bits(context, type_scalar(type), magic->multiplier)
                       : constant_int(context, type_scalar(type), numbers[which]);
    }
    return type->kind == TYPE_VECTOR ? constant_aggregate(context, type, lanes) : lanes[0];
}

static Value *apply(const Division *d, Op op, Value *a, Column which)
{
    return emit_binary(&d->emitter, op, 0, a, column(d, which));
}

static Value *saturating_increment(const Division *d, Value *x)
{
    Value *increments = column(d, INCREMENTS);
    if (value_is_zero(increments))
        return x;
    if (lowering_has(d->rewrite, OP_UADD_SAT, x))
        return emit_binary(&d->emitter, OP_UADD_SAT, 0, x, increments);
    Value *limited = emit_binary(&d->emitter, OP_UMIN, 0, x, rewrite_not(d->rewrite, increments));
    return emit_binary(&d->emitter, OP_ADD, 0, limited, increments);
}

/* It reads the dividend once, and so that may be undef, unless some lane divides by one. */
static Value *unsigned_quotient(Division *d, Value *x)
{
    for (unsigned i = 0; i < d->lanes; i++)
        unsigned_magic(d->arena, d->divisors[i], &d->magics[i]);
    Value *are_one = column(d, ARE_ONE);
    x = value_is_zero(are_one) ? x : lowering_steady(d->rewrite, x);
    Value *adjusted = saturating_increment(d, apply(d, OP_LSHR, x, SHIFTS_BEFORE));
    Value *quotient = apply(d, OP_LSHR, apply(d, OP_UMULH, adjusted, MULTIPLIERS), SHIFTS_AFTER);
    return value_is_zero(are_one) ? quotient : rewrite_select(d->rewrite, are_one, x, quotient);
}

static Value *signed_quotient(Division *d, Value *x, const Value *divisor)
{
    const bool is_short = signed_magics(d);
    const Emitter *e = &d->emitter;
    Value *sign = emit_with(e, OP_ASHR, x, d->width - 1), *signs = column(d, SIGNS);
    const Wide size = wide_abs(d->arena, d->divisors[0]);
    if (divisor->op == OP_CONST && wide_is_pow2(size) && !wide_is_one(size)) {
        const unsigned log = wide_trailing_zeros(size);
        Value *biased = emit_binary(e, OP_ADD, 0, x, emit_with(e, OP_LSHR, sign, d->width - log));
        Value *quotient = emit_with(e, OP_ASHR, biased, log);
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
    if (is_signed || wants_rest)
        x = lowering_steady(rewrite, x);
    Value *result = is_signed ? signed_quotient(&d, x, divisor) : unsigned_quotient(&d, x);
    if (wants_rest)
        result = emit_binary(&d.emitter, OP_SUB, 0, x,
                             emit_binary(&d.emitter, OP_MUL, 0, result, divisor));
    return rewrite_commit_root(rewrite, "divide-by-multiplying", result);
}
