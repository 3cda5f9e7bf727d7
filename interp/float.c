/* One lane of each floating-point operation, with the choices that NaNs and nsz leave open.
 * The flags and the predicate are those of the machine's current instruction. */
#include <stdlib.h>

#include "interp/machine.h"

static bool is_nan(IeeeFormat format, Wide a)
{
    return ieee_class(format, a) & CLASS_NAN;
}

static Wide with_sign(Machine *m, Wide a, bool negative)
{
    return wide_is_negative(a) == negative ? a
                                           : wide_xor(m->arena, a, wide_smin(m->arena, a.width));
}

/* An operand must be flushed if the function's mode says so, and a result may be. */
static Wide flushed(Machine *m, Op op, IeeeFormat format, bool is_result, Wide a)
{
    if (!m->frame || !(ieee_class(format, a) & CLASS_SUBNORMAL))
        return a;
    const Denormals modes = attrs_denormals(&m->frame->function->attrs, format);
    const DenormalMode mode = is_result ? modes.output : modes.input;
    if (mode == DENORMAL_DYNAMIC)
        machine_blur(m, "a denormal under a dynamic mode");
    if (mode == DENORMAL_IEEE || mode == DENORMAL_DYNAMIC ||
        (is_result && op != OP_CANONICALIZE && !machine_choose(m, CHOICE_VARIANT, 2)))
        return a;
    return with_sign(m, wide_zero(m->arena, a.width),
                     mode == DENORMAL_PRESERVE_SIGN && wide_is_negative(a));
}

/* The NaN of format `to` whose quiet bit and payload are the high bits of a's. */
static Wide carry_payload(Machine *m, IeeeFormat from, IeeeFormat to, Wide a)
{
    Arena *arena = m->arena;
    const unsigned have = ieee_info(from)->precision - 1, want = ieee_info(to)->precision - 1;
    Wide payload = wide_extract(arena, a, 0, have);
    payload = want < have ? wide_extract(arena, payload, have - want, want)
                          : wide_shl(arena, wide_zext(arena, payload, want), want - have);
    if (wide_is_zero(payload))
        return ieee_nan(arena, to);
    const Wide infinity = ieee_infinity(arena, to, false);
    return wide_or(arena, infinity, wide_zext(arena, payload, infinity.width));
}

static Wide choose_nan(Machine *m, Op op, IeeeFormat from, IeeeFormat to, const Wide *args,
                       unsigned count)
{
    const Wide preferred = ieee_nan(m->arena, to);
    Wide options[7] = {preferred};
    unsigned option_count = 1;
    const bool quiets = op == OP_CANONICALIZE || ((op == OP_MINNUM || op == OP_MAXNUM) &&
                                                  is_nan(from, args[0]) != is_nan(from, args[1]));
    for (unsigned i = 0; i < count; i++) {
        if (!is_nan(from, args[i]))
            continue;
        const Wide unchanged = carry_payload(m, from, to, args[i]);
        const Wide quieted = wide_or(m->arena, unchanged, preferred);
        options[option_count++] = quieted;
        options[option_count++] = quiets ? quieted : unchanged;
    }
    const Wide chosen = options[machine_choose(m, CHOICE_NAN_PAYLOAD, option_count)];
    return with_sign(m, chosen, machine_choose(m, CHOICE_NAN_SIGN, 2));
}

/* Those that apply to operands and results. Of minnum and maxnum, nsz only leaves open which of
 * two zeros is taken. Of a reduction, ninf says nothing of a partial product. */
static Flags flags_for(const Machine *m, Op op)
{
    const bool is_partial = m->inst->op == OP_REDUCE_FMUL;
    return m->inst->flags & ~(is_partial ? FLAG_NINF : 0) &
           ~(op == OP_FCMP || op == OP_MINNUM || op == OP_MAXNUM ? FLAG_NSZ : 0);
}

static Wide extremum(Machine *m, Op op, IeeeFormat format, Wide a, Wide b)
{
    const unsigned classes = ieee_class(format, a) | ieee_class(format, b);
    if (classes & CLASS_NAN) {
        const Wide other = is_nan(format, a) ? b : a;
        bool gives_nan = op == OP_MINIMUM || op == OP_MAXIMUM;
        if ((op == OP_MINNUM || op == OP_MAXNUM) && (classes & CLASS_SNAN) &&
            !is_nan(format, other))
            gives_nan = !machine_choose(m, CHOICE_VARIANT, 2);
        return gives_nan ? ieee_nan(m->arena, format) : other;
    }
    const IeeeOrder order = ieee_compare(format, a, b);
    /* Before LLVM 22 these two gave either zero. */
    m->run.narrowed |= m->covers && classes == CLASS_ZERO && (op == OP_MINNUM || op == OP_MAXNUM);
    const Dialect *dialect = m->frame ? m->frame->function->module->dialect : NULL;
    if (classes == CLASS_ZERO && (op == OP_MINNUM || op == OP_MAXNUM) &&
        (m->inst->flags & FLAG_NSZ || (dialect && dialect->takes_either_zero)))
        return machine_choose(m, CHOICE_ZERO_SIGN, 2) ? b : a;
    const bool a_is_less = order == ORDER_EQUAL ? wide_is_negative(a) : order == ORDER_LESS;
    const bool wants_less = op == OP_MINNUM || op == OP_MINIMUM || op == OP_MINIMUMNUM;
    return a_is_less == wants_less ? a : b;
}

static Wide multiply_add(Machine *m, IeeeFormat format, const Wide *args)
{
    const Wide fused = ieee_fma(m->arena, format, args[0], args[1], args[2]);
    Wide product = ieee_binary(m->arena, format, IEEE_MUL, args[0], args[1]);
    product = flushed(m, OP_FADD, format, false, flushed(m, OP_FMUL, format, true, product));
    const Wide unfused = ieee_binary(m->arena, format, IEEE_ADD, product, args[2]);
    return wide_equal(fused, unfused) || machine_choose(m, CHOICE_VARIANT, 2) ? fused : unfused;
}

/* The operations whose NaN results are chosen. */
static Wide arithmetic(Machine *m, Op op, IeeeFormat format, IeeeFormat to, const Wide *args)
{
    Arena *arena = m->arena;
    const Wide a = args[0];
    switch (op) {
    case OP_FADD: return ieee_binary(arena, format, IEEE_ADD, a, args[1]);
    case OP_FSUB: return ieee_binary(arena, format, IEEE_SUB, a, args[1]);
    case OP_FMUL: return ieee_binary(arena, format, IEEE_MUL, a, args[1]);
    case OP_FDIV: return ieee_binary(arena, format, IEEE_DIV, a, args[1]);
    case OP_FREM: return ieee_binary(arena, format, IEEE_FMOD, a, args[1]);
    case OP_MINNUM:
    case OP_MAXNUM:
    case OP_MINIMUM:
    case OP_MAXIMUM:
    case OP_MINIMUMNUM:
    case OP_MAXIMUMNUM: return extremum(m, op, format, a, args[1]);
    case OP_FLOOR: return ieee_round_integral(arena, format, ROUND_DOWN, a);
    case OP_CEIL: return ieee_round_integral(arena, format, ROUND_UP, a);
    case OP_FTRUNC: return ieee_round_integral(arena, format, ROUND_TO_ZERO, a);
    case OP_ROUND: return ieee_round_integral(arena, format, ROUND_AWAY, a);
    case OP_ROUNDEVEN:
    case OP_RINT:
    case OP_NEARBYINT: return ieee_round_integral(arena, format, ROUND_EVEN, a);
    case OP_SQRT: return ieee_sqrt(arena, format, a);
    case OP_FMA: return ieee_fma(arena, format, a, args[1], args[2]);
    case OP_FMULADD: return multiply_add(m, format, args);
    case OP_LDEXP: return ieee_ldexp(arena, format, a, args[1]);
    case OP_CANONICALIZE:
    case OP_FPEXT:
    case OP_FPTRUNC: return ieee_convert(arena, format, to, a, NULL);
    default: abort();
    }
}

static bool breaks_flags(Flags flags, unsigned classes)
{
    return ((flags & FLAG_NNAN) && (classes & CLASS_NAN)) ||
           ((flags & FLAG_NINF) && (classes & CLASS_INF));
}

Lane machine_float_apply_flags(Machine *m, Flags flags, IeeeFormat format, Lane lane)
{
    if (!(flags & (FLAG_NNAN | FLAG_NINF | FLAG_NSZ)) || lane_is_poison(lane))
        return lane;
    lane = machine_settle(m, lane);
    const unsigned class = ieee_class(format, lane.bits);
    if ((flags & FLAG_NSZ) && (class & CLASS_ZERO) && machine_choose(m, CHOICE_ZERO_SIGN, 2))
        lane.bits = with_sign(m, lane.bits, !wide_is_negative(lane.bits));
    return lane_poison_if(breaks_flags(flags, class), lane.bits);
}

static Lane to_integer(Machine *m, Op op, IeeeFormat format, Wide a, unsigned width)
{
    Wide result;
    const bool fits =
        ieee_to_int(m->arena, format, a, width, op == OP_FPTOSI || op == OP_FPTOSI_SAT, &result);
    return lane_poison_if(!fits && (op == OP_FPTOSI || op == OP_FPTOUI), result);
}

/* Rounding modes are not modelled. */
static void note_mode(Machine *m)
{
    if (!m->frame || !attrs_has(&m->frame->function->attrs, ATTR_STRICTFP))
        return;
    m->run.narrowed = true;
    m->covers |= m->driver != NULL;
}

static Lane float_result(Machine *m, Op op, IeeeFormat from, IeeeFormat to, const Wide *args,
                         unsigned float_count)
{
    const Flags flags = flags_for(m, op);
    const Wide a = args[0];
    Wide result;
    if (op == OP_FNEG || op == OP_FABS) {
        result = with_sign(m, a, op == OP_FNEG && !wide_is_negative(a));
    } else if (op == OP_COPYSIGN) {
        result = with_sign(m, a, wide_is_negative(args[1]));
    } else {
        m->run.licensed |= (flags & FLAG_LICENSES) != 0;
        note_mode(m);
        result = flushed(m, op, to, true, arithmetic(m, op, from, to, args));
        m->run.narrowed |=
            m->frame && m->frame->function->module->has_odd_nans && is_nan(to, result);
        if (is_nan(to, result) && !(flags & FLAG_NNAN))
            result = choose_nan(m, op, from, to, args, float_count);
    }
    return machine_float_apply_flags(m, flags, to, lane_of(result));
}

Lane machine_float_lane(Machine *m, Op op, const Type *from, const Type *to, const Wide *args)
{
    Arena *arena = m->arena;
    const OpForm form = op_info(op)->form;
    const Flags flags = flags_for(m, op);
    if (form == FORM_FCMP || form == FORM_FP_TO_INT || form == FORM_INT_TO_FP)
        note_mode(m);
    if (form == FORM_INT_TO_FP)
        return machine_float_apply_flags(
            m, flags, to->format,
            lane_poison_if((flags & FLAG_NNEG) && wide_is_negative(args[0]),
                           ieee_from_int(arena, to->format, args[0], op == OP_SITOFP, NULL)));
    if (form == FORM_FP_TO_INT)
        return to_integer(m, op, from->format, args[0], to->width);
    if (form == FORM_FPCLASS)
        return lane_of(wide_of(arena, 1, (ieee_class(from->format, args[0]) & args[1].word) != 0));

    const unsigned arity = form_arity(form), float_count = form == FORM_FP_INT ? 1 : arity;
    Wide read[3] = {args[0]};
    for (unsigned i = 0; i < arity; i++) {
        const bool is_math = i < float_count && op != OP_FNEG && op != OP_FABS && op != OP_COPYSIGN;
        Lane lane = lane_of(is_math ? flushed(m, op, from->format, false, args[i]) : args[i]);
        if (i < float_count)
            lane = machine_float_apply_flags(m, flags, from->format, lane);
        if (lane_is_poison(lane))
            return lane_poison_if(true, wide_zero(arena, to->width));
        read[i] = lane.bits;
    }
    if (form == FORM_FCMP)
        return lane_of(
            wide_of(arena, 1, (m->inst->pred & ieee_compare(from->format, read[0], read[1])) != 0));
    if (op_has(op, TRAIT_INEXACT)) {
        machine_blur(m, "a function whose rounding is not specified");
        return lane_of(read[0]);
    }
    return float_result(m, op, from->format, to->format, read, float_count);
}
