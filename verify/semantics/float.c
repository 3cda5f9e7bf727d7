/* Floating-point operations as terms. docs/semantics.md states what they mean.
 *
 * A result is an IEEE value, and then a choice among the NaNs or zeros that LLVM allows in its
 * place. Arithmetic cannot see that choice, so it takes its operands from before it. Then both
 * sides of a pair build the very same arithmetic terms, and only cheap ones stand under a
 * quantifier.
 *
 * "Bits" are what the program sees. A "value" is in the format that the solver computes in, which
 * differs for x86_fp80 alone. */
#include "verify/semantics/approximation.h"

enum { MAX_OPERANDS = 3, MAX_SELECT_DEPTH = 6, X87_FRACTION_BITS = 63, X87_EXPONENT_BITS = 15 };

/* How much of a float its reader looks at. */
typedef enum {
    SEES_SIGNED_ZEROS, /* all but which NaN it is */
    SEES_NUMBER,       /* nor which zero */
    SIGHT_COUNT,
    IS_CHOICE = SIGHT_COUNT /* no sight, but a third kind of note */
} Sight;

/* One lane of one operation. */
typedef struct {
    Encoder *e;
    Terms *ts;
    Op op;
    Flags flags;
    unsigned permissions;       /* see encoder_permissions */
    IeeeFormat from, to;        /* of its float operands, and of its result if that is a float */
    IeeeFormat in, out;         /* of their values */
    DenormalMode reads, writes; /* what becomes of a denormal operand, and may of a result */
    Term operands[MAX_OPERANDS];
    unsigned count; /* of float operands, which come first */
    Term poison;
    Term mode; /* an IeeeRounding; NULL unless the operation is constrained */
} Step;

/* ---- Bits */

static Term magnitude(Terms *ts, Term a)
{
    return term_extract(ts, a, 0, a->width - 1);
}

static Term with_sign(Terms *ts, Term sign, Term a)
{
    return term_concat(ts, sign, magnitude(ts, a));
}

static Term preferred_nan(Terms *ts, IeeeFormat format)
{
    return term_const(ts, ieee_nan(terms_arena(ts), format));
}

static IeeeFormat value_format(IeeeFormat format)
{
    return format == IEEE_X87 ? IEEE_X87_PACKED : format;
}

/* An x86_fp80 whose leading bit contradicts its exponent is read as in support/ieee.c. */
static Term value_of(Terms *ts, IeeeFormat format, Term bits)
{
    if (format != IEEE_X87)
        return bits;
    const Term fraction = term_extract(ts, bits, 0, X87_FRACTION_BITS);
    const Term leading = term_extract(ts, bits, X87_FRACTION_BITS, 1);
    const Term exponent = term_extract(ts, bits, X87_FRACTION_BITS + 1, X87_EXPONENT_BITS);
    const Term small = term_concat(ts, term_zext(ts, leading, X87_EXPONENT_BITS), fraction);
    const Term nan = term_concat(ts, term_int(ts, X87_EXPONENT_BITS, -1),
                                 term_or(ts, fraction, term_uint(ts, X87_FRACTION_BITS, 1)));
    const Term large = term_ite(ts, leading, term_concat(ts, exponent, fraction), nan);
    return term_concat(ts, term_sign(ts, bits),
                       term_ite(ts, term_is_zero(ts, exponent), small, large));
}

static Term bits_of(Terms *ts, IeeeFormat format, Term value)
{
    if (format != IEEE_X87)
        return value;
    const Term exponent = term_extract(ts, value, X87_FRACTION_BITS, X87_EXPONENT_BITS);
    const Term leading = term_not(ts, term_is_zero(ts, exponent));
    return term_concat(ts, term_extract(ts, value, X87_FRACTION_BITS, X87_EXPONENT_BITS + 1),
                       term_concat(ts, leading, term_extract(ts, value, 0, X87_FRACTION_BITS)));
}

Term float_in_class(Encoder *e, IeeeFormat format, unsigned classes, Term bits)
{
    Terms *ts = encoder_terms(e);
    return term_float_is(ts, value_format(format), classes, value_of(ts, format, bits));
}

/* ---- Denormals */

/* A dynamic mode is an unknown for each format, which both sides share: its low bit says whether to
 * flush, and its high bit whether to keep the sign. */
static Term flushed(const Step *s, bool is_result, Term value)
{
    Terms *ts = s->ts;
    const DenormalMode mode = is_result ? s->writes : s->reads;
    const IeeeFormat format = is_result ? s->out : s->in;
    if (mode == DENORMAL_IEEE)
        return value;
    Term setting = term_uint(ts, 2, mode == DENORMAL_PRESERVE_SIGN ? 3 : 1);
    if (mode == DENORMAL_DYNAMIC)
        setting = term_apply(ts, is_result ? "denormal.output" : "denormal.input", 2,
                             (Term[]){term_uint(ts, 8, format)}, 1);
    Term flushes = term_and(ts, term_extract(ts, setting, 0, 1),
                            term_float_is(ts, format, CLASS_SUBNORMAL, value));
    if (is_result && s->op != OP_CANONICALIZE)
        flushes = term_and(ts, flushes, encoder_choose(s->e, 1, NULL));
    const Term sign = term_and(ts, term_sign(ts, setting), term_sign(ts, value));
    return term_ite(ts, flushes, with_sign(ts, sign, term_uint(ts, value->width, 0)), value);
}

/* ---- Looking past choices */

static uint64_t note_key(Term bits, IeeeFormat format, Sight sight)
{
    return ((uint64_t)bits->id * IEEE_FORMAT_COUNT + format) * (IS_CHOICE + 1) + sight;
}

static void note(const Step *s, Term bits, Sight sight, Term plain)
{
    if (!term_is_const(bits))
        *intmap_slot(terms_arena(s->ts), encoder_float_notes(s->e), note_key(bits, s->to, sight)) =
            (void *)plain;
}

static Term seen_within(const Step *s, Term bits, Sight sight, unsigned depth)
{
    const Term noted = intmap_get(encoder_float_notes(s->e), note_key(bits, s->from, sight));
    if (noted)
        return noted;
    if (bits->op != TERM_ITE || !depth)
        return value_of(s->ts, s->from, bits);
    return term_ite(s->ts, bits->args[0], seen_within(s, bits->args[1], sight, depth - 1),
                    seen_within(s, bits->args[2], sight, depth - 1));
}

/* A value that such a reader cannot tell from the operand, with as few choices as are known. */
static Term seen(const Step *s, unsigned operand, Sight sight)
{
    return flushed(s, false, seen_within(s, s->operands[operand], sight, MAX_SELECT_DEPTH));
}

static Term operand_is(const Step *s, unsigned operand, unsigned classes)
{
    const unsigned nans = classes & CLASS_NAN, zeros = classes & CLASS_ZERO;
    const Sight sight = zeros && zeros != CLASS_ZERO ? SEES_SIGNED_ZEROS : SEES_NUMBER;
    if (nans && nans != CLASS_NAN)
        return float_in_class(s->e, s->from, classes, s->operands[operand]);
    return term_float_is(s->ts, s->in, classes, seen(s, operand, sight));
}

/* An operand whose sign, if it is a zero, can only decide the sign of a zero result. */
static Term number(const Step *s, unsigned operand)
{
    return seen(s, operand, s->flags & FLAG_NSZ ? SEES_NUMBER : SEES_SIGNED_ZEROS);
}

/* An operand whose sign shows in the result even if it is a zero, as a divisor's does. */
static Term signed_number(const Step *s, unsigned operand)
{
    const Term a = number(s, operand);
    if (!(s->flags & FLAG_NSZ))
        return a;
    const Term flips =
        term_and(s->ts, operand_is(s, operand, CLASS_ZERO), encoder_choose(s->e, 1, NULL));
    return with_sign(s->ts, term_xor(s->ts, term_sign(s->ts, a), flips), a);
}

/* ---- Choosing a result */

static unsigned forbidden_classes(Flags flags)
{
    return (flags & FLAG_NNAN ? CLASS_NAN : 0) | (flags & FLAG_NINF ? CLASS_INF : 0);
}

/* A NaN operand in the result's format: the high bits of its quiet bit and payload are kept. */
static Term carried_nan(Terms *ts, IeeeFormat from, IeeeFormat to, Term nan)
{
    if (from == to)
        return nan;
    const unsigned had = ieee_info(from)->precision - 1, has = ieee_info(to)->precision - 1;
    const Term fraction =
        has <= had ? term_extract(ts, nan, had - has, has)
                   : term_concat(ts, term_extract(ts, nan, 0, had), term_uint(ts, has - had, 0));
    const Term preferred = preferred_nan(ts, to);
    return term_concat(ts, term_extract(ts, preferred, has, preferred->width - has), fraction);
}

/* Some targets have quiet NaNs of their own, which may depend on those of the operands. Which they
 * are is unknown, but the same on both sides. */
static Term is_targets_nan(const Step *s, Term wish)
{
    Terms *ts = s->ts;
    const Term preferred = magnitude(ts, preferred_nan(ts, s->to));
    Term is_extra = term_apply(ts, "nan.extra", 1, &wish, 1);
    for (unsigned i = 0; i < s->count; i++) {
        const Term after =
            term_apply(ts, "nan.extra", 1, (Term[]){wish, magnitude(ts, s->operands[i])}, 2);
        is_extra = term_or(ts, is_extra, term_and(ts, operand_is(s, i, CLASS_NAN), after));
    }
    return term_and(ts, term_eq(ts, term_and(ts, wish, preferred), preferred), is_extra);
}

/* The choice's own magnitude, if it is that of a NaN that the operation may return. Any other
 * choice selects a legal one by its low bits, so that a few constant choices between them reach
 * every behaviour. */
static Term chosen_nan(const Step *s, Term choice, Term may_signal)
{
    Terms *ts = s->ts;
    const Term preferred = magnitude(ts, preferred_nan(ts, s->to)), wish = magnitude(ts, choice);
    const Term which = term_extract(ts, choice, 0, 2), unchanged = term_extract(ts, choice, 2, 1);
    Term legal = term_bool(ts, false), selected = preferred;
    for (unsigned i = 0, place = 0; i < s->count; i++) {
        const Term is_nan = operand_is(s, i, CLASS_NAN);
        /* So the term is the same wherever a constant stands among the operands. */
        if (term_is_false(is_nan))
            continue;
        const Term carried = carried_nan(ts, s->from, s->to, s->operands[i]);
        const Term kept = magnitude(ts, carried), quieted = term_or(ts, kept, preferred);
        /* A constrained operation always quiets it. Narrowing may leave a signalling NaN with no
         * payload, which would be an infinity. */
        const Term can_keep = s->mode            ? term_bool(ts, false)
                              : s->from == s->to ? may_signal
                                                 : float_in_class(s->e, s->to, CLASS_NAN, carried);
        const Term matches = term_or(ts, term_eq(ts, wish, quieted),
                                     term_and(ts, can_keep, term_eq(ts, wish, kept)));
        legal = term_or(ts, legal, term_and(ts, is_nan, matches));
        selected =
            term_ite(ts, term_and(ts, is_nan, term_eq(ts, which, term_uint(ts, 2, ++place))),
                     term_ite(ts, term_and(ts, can_keep, unchanged), kept, quieted), selected);
    }
    legal = term_or(ts, legal, term_eq(ts, wish, preferred));
    if (encoder_function(s->e)->module->has_odd_nans)
        legal = term_or(ts, legal, is_targets_nan(s, wish));
    return term_ite(ts, legal, wish, selected);
}

/* x86_fp80 has a second encoding of its least normal numbers. LLVM folds x * 1.0 to x all the same,
 * so a result may keep that of an operand. */
static Term with_operands_encoding(const Step *s, Term value, Term choice)
{
    Terms *ts = s->ts;
    Term is_operand = term_bool(ts, false);
    for (unsigned i = 0; i < s->count; i++)
        is_operand = term_or(ts, is_operand,
                             term_eq(ts, magnitude(ts, choice), magnitude(ts, s->operands[i])));
    const Term is_same = term_eq(ts, value_of(ts, s->to, choice), value);
    return term_ite(ts, term_and(ts, is_operand, is_same), choice, bits_of(ts, s->to, value));
}

/* Applies nnan, ninf and nsz to a result, of which `plain` is what each reader sees. */
static Scalar flagged(const Step *s, Term bits, const Term plain[SIGHT_COUNT], Term choice)
{
    Terms *ts = s->ts;
    Term signed_plain = plain[SEES_SIGNED_ZEROS];
    if (s->flags & FLAG_NSZ) {
        const Term is_zero = term_float_is(ts, s->out, CLASS_ZERO, plain[SEES_NUMBER]);
        const Term sign = term_ite(ts, is_zero, term_sign(ts, choice), term_sign(ts, bits));
        bits = with_sign(ts, sign, bits);
        const Term number = plain[SEES_NUMBER];
        signed_plain = with_sign(
            ts, term_ite(ts, is_zero, term_sign(ts, choice), term_sign(ts, number)), number);
    }
    note(s, bits, SEES_SIGNED_ZEROS, signed_plain);
    note(s, bits, SEES_NUMBER, plain[SEES_NUMBER]);
    const Term forbidden =
        term_float_is(ts, s->out, forbidden_classes(s->flags), plain[SEES_NUMBER]);
    return (Scalar){.bits = bits, .poison = term_or(ts, s->poison, forbidden)};
}

/* A whole float, or only a sign. */
static Term choose_result(const Step *s, unsigned width)
{
    const bool carries = width > 1 && s->count == 1;
    const Term own = carries ? carried_nan(s->ts, s->from, s->to, s->operands[0]) : NULL;
    const Term choice = encoder_choose(
        s->e, width, own ? with_sign(s->ts, term_sign(s->ts, s->operands[0]), own) : NULL);
    const Term fresh = choice->op == TERM_ITE ? choice->args[2] : choice;
    note(s, fresh, IS_CHOICE, fresh);
    return choice;
}

Term float_wish(Encoder *e, Term choice, Term wanted)
{
    Terms *ts = encoder_terms(e);
    for (IeeeFormat to = 0; to < IEEE_FORMAT_COUNT; to++) {
        if (!intmap_get(encoder_float_notes(e), note_key(choice, to, IS_CHOICE)))
            continue;
        if (choice->width == 1)
            return term_bool(ts, false);
        IeeeFormat from = wanted->width == choice->width ? to : 0;
        while (from < IEEE_FORMAT_COUNT && ieee_info(from)->width != wanted->width)
            from++;
        return from < IEEE_FORMAT_COUNT
                   ? with_sign(ts, term_bool(ts, false), carried_nan(ts, from, to, wanted))
                   : NULL;
    }
    return NULL;
}

/* The solver rounds to nearest. In any other mode a result that is plainly exact is the same, but
 * for the sign of a sum of zero; any other is some function of the operands. */
static Term in_mode(const Step *s, Term nearest)
{
    Terms *ts = s->ts;
    const Op op = s->op;
    const bool adds = op == OP_FADD || op == OP_FSUB, scales = op == OP_FMUL || op == OP_FDIV;
    Term is_same = term_or(ts, term_eq(ts, s->mode, term_uint(ts, s->mode->width, ROUND_EVEN)),
                           term_float_is(ts, s->out, CLASS_NAN | (adds ? CLASS_ZERO : 0), nearest));
    Term args[MAX_OPERANDS + 1] = {s->mode};
    for (unsigned i = 0; i < s->count; i++) {
        const Term one = term_float_from_int(ts, s->in, term_bool(ts, true), false);
        args[1 + i] = number(s, i);
        if (op != OP_FMA)
            is_same = term_or(ts, is_same, operand_is(s, i, CLASS_ZERO | CLASS_INF));
        if (scales && (i || op == OP_FMUL))
            is_same =
                term_or(ts, is_same, term_eq(ts, magnitude(ts, args[1 + i]), magnitude(ts, one)));
    }
    if (term_is_true(is_same) && !adds)
        return nearest;
    if (adds) {
        const Term is_down =
            term_and(ts, term_eq(ts, s->mode, term_uint(ts, s->mode->width, ROUND_DOWN)),
                     term_float_is(ts, s->out, CLASS_ZERO, nearest));
        const Term second = term_xor(ts, term_sign(ts, args[2]), term_bool(ts, op == OP_FSUB));
        const Term sign = term_ite(ts, is_down, term_or(ts, term_sign(ts, args[1]), second),
                                   term_sign(ts, nearest));
        nearest = with_sign(ts, sign, nearest);
    }
    approximate(s->e, WORLD_GAINS, term_not(ts, is_same), "rounding other than to nearest");
    const Str symbol =
        str_format(terms_arena(ts), "directed.%.*s.%s.%s", STR_ARG(op_info(op)->name),
                   ieee_info(s->in)->name, ieee_info(s->out)->name);
    return term_ite(ts, is_same, nearest,
                    term_apply(ts, symbol.ptr, nearest->width, args, 1 + s->count));
}

/* ---- Permissions to rewrite */

/* The magnitudes of the operands that are not constant, the first two in the order of size. */
static Term ingredients(const Step *s)
{
    Terms *ts = s->ts;
    Term all[MAX_OPERANDS];
    unsigned count = 0;
    for (unsigned i = 0; i < s->count; i++) {
        all[count] = magnitude(ts, seen(s, i, SEES_NUMBER));
        count += !term_is_const(all[count]);
    }
    if (!count)
        return term_bool(ts, false);
    const Term a = all[0], b = all[count > 1], is_less = term_ult(ts, a, b);
    const Term both = term_concat(ts, term_ite(ts, is_less, a, b), term_ite(ts, is_less, b, a));
    return count > 2 ? term_concat(ts, both, all[2]) : both;
}

/* An operation may use any of its permissions, and then its result is some function of those, of
 * its operands and of the exact result. So the source can follow the target only where it does the
 * same to the same values under the same permissions, though signs and constants may move. What is
 * known of a result's class and sign stays true, but that a sum need not cancel, nor anything
 * overflow or underflow. */
static Term with_permissions(const Step *s, Term exact, Term choice)
{
    Terms *ts = s->ts;
    const Term held = term_uint(ts, PERMISSION_BITS, s->permissions);
    const Term used = term_and(ts, held, encoder_choose(s->e, PERMISSION_BITS, held));
    const Term args[] = {used, magnitude(ts, exact), ingredients(s)};
    const Term other = term_apply(ts, "permitted", exact->width, args, COUNT_OF(args));
    const bool adds = s->op == OP_FADD || s->op == OP_FSUB || s->count == 3;
    const unsigned absorbing = CLASS_INF | (adds ? 0 : CLASS_ZERO);
    const Term cancels = adds ? term_float_is(ts, s->out, CLASS_ZERO, exact) : term_bool(ts, false);
    Term stays = term_bool(ts, false);
    for (unsigned i = 0; i < s->count; i++)
        stays = term_or(ts, stays, operand_is(s, i, absorbing));
    stays = term_and(ts, stays, term_float_is(ts, s->out, absorbing, exact));
    stays = term_or(ts, stays, term_float_is(ts, s->out, CLASS_NAN, exact));
    stays = term_or(ts, stays, term_float_is(ts, s->out, CLASS_NAN | CLASS_INF, other));
    stays = term_or(ts, stays, term_is_zero(ts, used));
    const Term sign = term_ite(ts, cancels, term_sign(ts, choice), term_sign(ts, exact));
    encoder_approximate(s->e, "what fast-math flags permit");
    return term_ite(ts, stays, exact, with_sign(ts, sign, other));
}

static Scalar math_result_of(const Step *s, Term value, Term may_signal)
{
    const Term choice = choose_result(s, ieee_info(s->to)->width);
    value = flushed(s, true, s->mode ? in_mode(s, value) : value);
    value = s->permissions ? with_permissions(s, value, choice) : value;
    Term bits = bits_of(s->ts, s->to, value);
    if (s->from == IEEE_X87 && s->to == IEEE_X87 && s->op != OP_CANONICALIZE)
        bits = with_operands_encoding(s, value, choice);
    if (!(s->flags & FLAG_NNAN)) {
        /* Sign and magnitude stay apart, so that a change of sign leaves the rest as it is. */
        Terms *ts = s->ts;
        const Term is_nan = term_float_is(ts, s->out, CLASS_NAN, value);
        if (encoder_function(s->e)->module->has_odd_nans)
            approximate(s->e, WORLD_GAINS, is_nan, "the payloads of this target's NaNs");
        const Term sign = term_ite(ts, is_nan, term_sign(ts, choice), term_sign(ts, bits));
        bits = term_concat(
            ts, sign, term_ite(ts, is_nan, chosen_nan(s, choice, may_signal), magnitude(ts, bits)));
    }
    return flagged(s, bits, (Term[]){value, value}, choice);
}

/* The result of what the LangRef calls a floating-point math operation. */
static Scalar math_result(const Step *s, Term value)
{
    return math_result_of(s, value, term_bool(s->ts, s->op != OP_CANONICALIZE));
}

/* ---- Operations */

static Term change_sign(const Step *s, Term a, Term copied)
{
    const Term negated = term_not(s->ts, term_sign(s->ts, a));
    return with_sign(s->ts, s->op == OP_FNEG ? negated : copied, a);
}

/* fneg, fabs, copysign, and the result of a select, a phi or a call: a NaN keeps its payload. */
static Scalar bitwise(const Step *s, bool changes_sign)
{
    Terms *ts = s->ts;
    Term copied = term_bool(ts, false);
    if (s->op == OP_COPYSIGN) {
        copied = term_sign(ts, s->operands[1]);
        if (s->flags & FLAG_NSZ)
            copied =
                term_xor(ts, copied,
                         term_and(ts, operand_is(s, 1, CLASS_ZERO), encoder_choose(s->e, 1, NULL)));
    }
    Term views[] = {seen(s, 0, SEES_SIGNED_ZEROS), seen(s, 0, SEES_NUMBER), s->operands[0]};
    for (size_t i = 0; changes_sign && i < COUNT_OF(views); i++)
        views[i] = change_sign(s, views[i], copied);
    return flagged(s, views[SIGHT_COUNT], views, s->flags & FLAG_NSZ ? choose_result(s, 1) : NULL);
}

/* Whether a < b, where neither is a NaN and -0 is less than +0. */
static Term precedes(const Step *s, Term a, Term b)
{
    Terms *ts = s->ts;
    return term_or(ts, term_float_compare(ts, s->in, ORDER_LESS, a, b),
                   term_and(ts, term_sign(ts, a), term_not(ts, term_sign(ts, b))));
}

/* With nsz, minnum and maxnum choose between two zeros. Whether they may also give a zero that
 * neither operand is, the LangRef leaves open. So there is a narrow reading and a wide one, and a
 * proof is of both. */
static Term loosened(const Step *s, Flags flags, Term a, Term b, Term exact)
{
    Terms *ts = s->ts;
    const Term is_wide = term_apply(ts, "minnum.wide", 1, NULL, 0), choice = choose_result(s, 1);
    const Term is_zero = term_float_is(ts, s->out, CLASS_ZERO, exact);
    const Term are_opposite =
        term_and(ts, term_and(ts, operand_is(s, 0, CLASS_ZERO), operand_is(s, 1, CLASS_ZERO)),
                 term_xor(ts, term_sign(ts, a), term_sign(ts, b)));
    const Term is_free = flags & FLAG_NSZ ? term_and(ts, is_wide, is_zero) : term_bool(ts, false);
    approximate(s->e, WORLD_GAINS, is_free, "which zero minnum and maxnum give under nsz");
    const Term flips = term_and(ts, term_or(ts, is_free, are_opposite), choice);
    return with_sign(ts, term_xor(ts, term_sign(ts, exact), flips), exact);
}

static Scalar extremum(Step step)
{
    const Step *s = &step;
    Terms *ts = s->ts;
    const Op op = s->op;
    const Flags flags = s->flags;
    const Dialect *dialect = encoder_function(s->e)->module->dialect;
    const bool is_loose = (op == OP_MINNUM || op == OP_MAXNUM) &&
                          (flags & FLAG_NSZ || (dialect && dialect->takes_either_zero));
    step.flags &= ~(is_loose ? FLAG_NSZ : 0);
    const Term a = number(s, 0), b = number(s, 1);
    const Term a_is_nan = operand_is(s, 0, CLASS_NAN), b_is_nan = operand_is(s, 1, CLASS_NAN);
    const bool is_min = op == OP_MINNUM || op == OP_MINIMUM || op == OP_MINIMUMNUM;
    const Term ordered = term_ite(ts, is_min ? precedes(s, a, b) : precedes(s, b, a), a, b);
    const Term nan = preferred_nan(ts, s->out);
    if (op == OP_MINIMUM || op == OP_MAXIMUM)
        return math_result_of(s, term_ite(ts, term_or(ts, a_is_nan, b_is_nan), nan, ordered),
                              term_bool(ts, true));
    Term value = term_ite(ts, a_is_nan, b, term_ite(ts, b_is_nan, a, ordered));
    value = is_loose ? loosened(s, flags, a, b, value) : value;
    if ((op == OP_MINNUM || op == OP_MAXNUM) && !(s->flags & FLAG_NNAN)) {
        /* A signalling NaN gives a quiet one, unless it is treated as quiet itself. */
        const Term signals =
            term_or(ts, operand_is(s, 0, CLASS_SNAN), operand_is(s, 1, CLASS_SNAN));
        value = term_ite(ts, term_and(ts, signals, encoder_choose(s->e, 1, NULL)), nan, value);
    }
    return math_result_of(s, value, term_and(ts, a_is_nan, b_is_nan));
}

static Scalar binary(const Step *s, IeeeBinary op)
{
    const Term b = op == IEEE_DIV ? signed_number(s, 1) : number(s, 1);
    return math_result(s, term_float_binary(s->ts, s->in, op, number(s, 0), b));
}

static Scalar multiply_add(const Step *s)
{
    Terms *ts = s->ts;
    const Term a = number(s, 0), b = number(s, 1), c = number(s, 2);
    const Term fused = term_fma(ts, s->in, a, b, c);
    if (s->op == OP_FMA)
        return math_result(s, fused);
    const Term product =
        flushed(s, false, flushed(s, true, term_float_binary(ts, s->in, IEEE_MUL, a, b)));
    const Term separate = term_float_binary(ts, s->in, IEEE_ADD, product, c);
    return math_result(s, term_ite(ts, encoder_choose(s->e, 1, NULL), separate, fused));
}

static Scalar rounded(const Step *s, IeeeRounding mode)
{
    return math_result(s, term_round_integral(s->ts, s->in, mode, number(s, 0)));
}

/* Only that x^0 and 1^y are 1 is known. A signalling NaN may still give a NaN there. */
static Scalar power(const Step *s, const char *symbol, Term exponent)
{
    Terms *ts = s->ts;
    const Term one = term_float_from_int(ts, s->out, term_bool(ts, true), false);
    Term signals = operand_is(s, 0, CLASS_SNAN), is_one = term_is_zero(ts, exponent);
    if (s->op == OP_POW) {
        signals = term_or(ts, signals, operand_is(s, 1, CLASS_SNAN));
        is_one = term_or(ts, operand_is(s, 1, CLASS_ZERO), term_eq(ts, number(s, 0), one));
    }
    const Term base = term_ite(ts, operand_is(s, 0, CLASS_NAN),
                               value_of(ts, s->from, s->operands[0]), signed_number(s, 0));
    const Term unknown = term_apply(ts, symbol, one->width, (Term[]){base, exponent}, 2);
    const Term known = term_ite(ts, term_and(ts, signals, encoder_choose(s->e, 1, NULL)),
                                preferred_nan(ts, s->out), one);
    return math_result(s, term_ite(ts, is_one, known, unknown));
}

/* A libm function: some function of its operands, of which only its NaN rule is known. */
static Scalar inexact(const Step *s, const Scalar *args)
{
    Terms *ts = s->ts;
    const Str name = op_info(s->op)->name;
    const char *symbol =
        str_format(terms_arena(ts), "%.*s.%s", STR_ARG(name), ieee_info(s->out)->name).ptr;
    const unsigned width = ieee_info(s->out)->width;
    encoder_approximate(s->e, "llvm.%.*s", STR_ARG(name));
    if (s->op == OP_POW || s->op == OP_POWI)
        return power(s, symbol,
                     s->op == OP_POW ? flushed(s, false, value_of(ts, s->from, args[1].bits))
                                     : args[1].bits);
    const Term a = number(s, 0);
    return math_result(s, term_ite(ts, operand_is(s, 0, CLASS_NAN), preferred_nan(ts, s->out),
                                   term_apply(ts, symbol, width, &a, 1)));
}

static Scalar to_integer(const Step *s, unsigned width)
{
    const bool is_signed = s->op == OP_FPTOSI || s->op == OP_FPTOSI_SAT;
    const Term a = seen(s, 0, SEES_NUMBER);
    Term poison = s->poison;
    if (s->op == OP_FPTOSI || s->op == OP_FPTOUI)
        poison = term_or(s->ts, poison,
                         term_not(s->ts, term_float_fits_int(s->ts, s->in, a, width, is_signed)));
    return (Scalar){.bits = term_float_to_int(s->ts, s->in, a, width, is_signed), .poison = poison};
}

static Scalar from_integer(const Step *s, const Value *inst, Term a)
{
    const Term negative = s->flags & FLAG_NNEG ? term_sign(s->ts, a) : term_bool(s->ts, false);
    const Term value = term_float_from_int(s->ts, s->out, a, s->op == OP_SITOFP);
    const Scalar result = {.bits = bits_of(s->ts, s->to, value),
                           .poison = term_or(s->ts, s->poison, negative)};
    return float_flagged(s->e, inst, s->to, result);
}

static Scalar truth(const Step *s, Term condition)
{
    return (Scalar){.bits = condition, .poison = s->poison};
}

static Scalar compute(const Step *s, const Value *inst, const Scalar *args)
{
    Terms *ts = s->ts;
    if (op_has(s->op, TRAIT_INEXACT))
        return inexact(s, args);
    switch (s->op) {
    case OP_FNEG:
    case OP_FABS:
    case OP_COPYSIGN: return bitwise(s, true);
    case OP_FADD: return binary(s, IEEE_ADD);
    case OP_FSUB: return binary(s, IEEE_SUB);
    case OP_FMUL: return binary(s, IEEE_MUL);
    case OP_FDIV: return binary(s, IEEE_DIV);
    case OP_FREM: return binary(s, IEEE_FMOD);
    case OP_MINNUM:
    case OP_MAXNUM:
    case OP_MINIMUM:
    case OP_MAXIMUM:
    case OP_MINIMUMNUM:
    case OP_MAXIMUMNUM: return extremum(*s);
    case OP_FLOOR: return rounded(s, ROUND_DOWN);
    case OP_CEIL: return rounded(s, ROUND_UP);
    case OP_FTRUNC: return rounded(s, ROUND_TO_ZERO);
    case OP_ROUND: return rounded(s, ROUND_AWAY);
    case OP_ROUNDEVEN:
    case OP_RINT:
    case OP_NEARBYINT: return rounded(s, ROUND_EVEN);
    case OP_CANONICALIZE: return math_result(s, number(s, 0));
    case OP_SQRT: return math_result(s, term_sqrt(ts, s->in, number(s, 0)));
    case OP_FMA:
    case OP_FMULADD: return multiply_add(s);
    case OP_LDEXP: return math_result(s, term_ldexp(ts, s->in, number(s, 0), args[1].bits));
    case OP_FPTRUNC:
    case OP_FPEXT: return math_result(s, term_float_convert(ts, s->in, s->out, number(s, 0)));
    case OP_FPTOUI:
    case OP_FPTOSI:
    case OP_FPTOUI_SAT:
    case OP_FPTOSI_SAT: return to_integer(s, inst->type->width);
    case OP_UITOFP:
    case OP_SITOFP: return from_integer(s, inst, args[0].bits);
    case OP_IS_FPCLASS:
        return truth(s, operand_is(s, 0, wide_word(value_arg(inst, 1)->bits, 0) & CLASS_ALL));
    case OP_FCMP:
        return truth(s, term_float_compare(ts, s->in, inst->pred & PRED_ORDERS,
                                           seen(s, 0, SEES_NUMBER), seen(s, 1, SEES_NUMBER)));
    default: break;
    }
    encoder_unsupported(s->e, "%.*s", STR_ARG(op_info(s->op)->name));
    return truth(s, term_uint(ts, inst->type->width, 0));
}

/* ---- Lanes */

static Step step_new(Encoder *e, const Value *inst, IeeeFormat from, IeeeFormat to)
{
    return (Step){.e = e,
                  .ts = encoder_terms(e),
                  .op = inst->op,
                  .flags = inst->flags,
                  .permissions = encoder_permissions(e, inst),
                  .from = from,
                  .to = to,
                  .in = value_format(from),
                  .out = value_format(to)};
}

/* The first `float_count` of `args` are floats. */
static Scalar take_step(Step s, const Value *inst, const Scalar *args, unsigned count,
                        unsigned float_count)
{
    s.count = float_count;
    s.poison = term_bool(s.ts, false);
    for (unsigned i = 0; i < count; i++) {
        s.operands[i] = args[i].bits;
        s.poison = term_or(s.ts, s.poison, args[i].poison);
        if (i < float_count)
            s.poison = term_or(s.ts, s.poison, operand_is(&s, i, forbidden_classes(s.flags)));
    }
    /* So that a choice means the same whichever way round the operands are written. */
    if (op_has(inst->op, TRAIT_COMMUTES) &&
        encoder_keep_order(s.e, magnitude(s.ts, seen(&s, 0, SEES_NUMBER))->id >
                                    magnitude(s.ts, seen(&s, 1, SEES_NUMBER))->id)) {
        s.operands[0] = args[1].bits;
        s.operands[1] = args[0].bits;
    }
    return compute(&s, inst, args);
}

/* A minimum or a maximum may take its lanes in any order, and a signalling NaN may wipe out all
 * that came before it. So the last step may be of such a NaN and any lane. */
static void reorder(const Step *s, const Scalar *lanes, unsigned count, Scalar last[2])
{
    Terms *ts = s->ts;
    Term signals = term_bool(ts, false), any = lanes[0].bits, nan = any;
    for (unsigned i = 0; i < count; i++) {
        const Term is_it = float_in_class(s->e, s->from, CLASS_SNAN, lanes[i].bits);
        signals = term_or(ts, signals, is_it);
        nan = term_ite(ts, is_it, lanes[i].bits, nan);
        any = term_ite(ts, encoder_choose(s->e, 1, NULL), lanes[i].bits, any);
    }
    const Term does = term_and(ts, signals, encoder_choose(s->e, 1, NULL));
    last[0].bits = term_ite(ts, does, any, last[0].bits);
    last[1].bits = term_ite(ts, does, nan, last[1].bits);
}

static Scalar reduce(Step s, const Value *inst, const Scalar *args, unsigned count)
{
    s.op = float_reduction_step(inst->op);
    Scalar total = count == 1 ? float_flagged(s.e, inst, s.to, args[0]) : args[0];
    const bool order_matters = (s.op == OP_MINNUM || s.op == OP_MAXNUM) && !(s.flags & FLAG_NNAN);
    /* A product may overflow on its way to a NaN, and ninf says nothing of that. */
    const unsigned barred = s.op == OP_FMUL ? forbidden_classes(s.flags & FLAG_NINF) : 0;
    s.flags &= ~(barred ? FLAG_NINF : 0);
    for (unsigned i = 1; i < count; i++) {
        Scalar operands[] = {total, args[i]};
        if (order_matters && i > 1 && i + 1 == count)
            reorder(&s, args, count, operands);
        total = take_step(s, inst, operands, 2, 2);
    }
    for (unsigned i = 0; barred && i <= count; i++)
        total.poison =
            term_or(s.ts, total.poison,
                    float_in_class(s.e, s.from, barred, i < count ? args[i].bits : total.bits));
    return total;
}

Op float_reduction_step(Op reduction)
{
    switch (reduction) {
    case OP_REDUCE_FADD: return OP_FADD;
    case OP_REDUCE_FMUL: return OP_FMUL;
    case OP_REDUCE_FMIN: return OP_MINNUM;
    case OP_REDUCE_FMAX: return OP_MAXNUM;
    case OP_REDUCE_FMINIMUM: return OP_MINIMUM;
    default: return OP_MAXIMUM;
    }
}

/* Operations on bits see none of it. */
static void enter_environment(Step *s)
{
    const Attrs *attrs = &encoder_function(s->e)->attrs;
    if (s->op == OP_FNEG || s->op == OP_FABS || s->op == OP_COPYSIGN || s->op == OP_IS_FPCLASS)
        return;
    if (attrs_has(attrs, ATTR_STRICTFP) && !s->mode)
        encoder_unsupported(s->e, "floating-point arithmetic in a strictfp function");
    s->reads = attrs_denormals(attrs, s->from).input;
    s->writes = attrs_denormals(attrs, s->to).output;
}

Scalar float_lane(Encoder *e, const Value *inst, const Scalar *args, unsigned count)
{
    return float_lane_in_mode(e, inst, args, count, NULL);
}

Scalar float_lane_in_mode(Encoder *e, const Value *inst, const Scalar *args, unsigned count,
                          Term mode)
{
    const OpForm form = op_info(inst->op)->form;
    Step s = step_new(e, inst, type_scalar(value_arg(inst, 0)->type)->format,
                      type_scalar(inst->type)->format);
    s.mode = mode;
    enter_environment(&s);
    if (form == FORM_REDUCE_FP || form == FORM_REDUCE_FROM)
        return reduce(s, inst, args, count);
    unsigned float_count = 0;
    while (float_count < count && type_is_float(value_arg(inst, float_count)->type))
        float_count++;
    return take_step(s, inst, args, count, float_count);
}

Scalar float_flagged(Encoder *e, const Value *inst, IeeeFormat format, Scalar result)
{
    if (!(inst->flags & (FLAG_NNAN | FLAG_NINF | FLAG_NSZ)))
        return result;
    Step s = step_new(e, inst, format, format);
    s.operands[0] = result.bits;
    s.poison = result.poison;
    return bitwise(&s, false);
}
