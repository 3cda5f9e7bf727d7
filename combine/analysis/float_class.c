/* The transfer functions of floating point. A float is described by the classes that it may be in
 * and by the bits known of it. A NaN that arithmetic gives may have any sign, and may signal if an
 * operand does. */
#include "combine/analysis/facts.h"

enum {
    MINUS = CLASS_NEG_INF | CLASS_NEG_NORMAL | CLASS_NEG_SUBNORMAL | CLASS_NEG_ZERO,
    PLUS = CLASS_POS_INF | CLASS_POS_NORMAL | CLASS_POS_SUBNORMAL | CLASS_POS_ZERO,
    BELOW_ZERO = MINUS & ~CLASS_NEG_ZERO,
    ABOVE_ZERO = PLUS & ~CLASS_POS_ZERO,
    FINITE = CLASS_NORMAL | CLASS_SUBNORMAL | CLASS_ZERO,
    NUMBERS = MINUS | PLUS,
};

Facts facts_of_classes(unsigned width, unsigned classes)
{
    if (!classes)
        return facts_impossible(width);
    const Bits sign = bits_sign(width);
    Facts facts = facts_of_masks(width, classes & ~PLUS ? 0 : sign, classes & ~MINUS ? 0 : sign);
    facts.never = CLASS_ALL & ~classes;
    return facts;
}

static unsigned classes_of(const Facts *facts)
{
    const Bits sign = bits_sign(facts->range.width);
    return CLASS_ALL &
           ~(facts->never | (facts->zeros & sign ? MINUS : 0) | (facts->ones & sign ? PLUS : 0));
}

static unsigned negated(unsigned classes)
{
    return (classes & CLASS_NAN) | (unsigned)bits_reverse(classes >> 2, 8, 1) << 2;
}

static unsigned either_sign(unsigned classes)
{
    return classes | negated(classes);
}

/* All the numbers that have the sign of one of these. */
static unsigned signs_of(unsigned classes)
{
    return (classes & MINUS ? MINUS : 0) | (classes & PLUS ? PLUS : 0);
}

static unsigned nan_if(bool possible)
{
    return possible ? CLASS_NAN : 0;
}

/* Classes that are numbers rise with their bits, but for the two zeros. */
static unsigned orders_of(unsigned a, unsigned b)
{
    unsigned orders = (a | b) & CLASS_NAN ? ORDER_NONE : 0;
    a = (a & NUMBERS & ~CLASS_ZERO) | (a & CLASS_ZERO ? CLASS_POS_ZERO : 0);
    b = (b & NUMBERS & ~CLASS_ZERO) | (b & CLASS_ZERO ? CLASS_POS_ZERO : 0);
    if (!a || !b)
        return orders;
    if (a & b & (CLASS_NORMAL | CLASS_SUBNORMAL))
        return orders | ORDER_EQUAL | ORDER_LESS | ORDER_GREATER;
    return orders | (a & b ? ORDER_EQUAL : 0) |
           (bits_length(a & -a) < bits_length(b) ? ORDER_LESS : 0) |
           (bits_length(b & -b) < bits_length(a) ? ORDER_GREATER : 0);
}

Answer facts_compare_floats(Pred pred, const Facts *a, const Facts *b)
{
    return answer_of_orders(pred, orders_of(classes_of(a), classes_of(b)));
}

Facts facts_of_float_compared(Pred pred, IeeeFormat format, Wide bound)
{
    const unsigned other = ieee_class(format, bound);
    unsigned classes = 0;
    for (unsigned one = 1; one <= CLASS_ALL; one <<= 1)
        classes |= orders_of(one, other) & pred ? one : 0;
    return facts_of_classes(bound.width, classes);
}

static unsigned sum_classes(unsigned a, unsigned b)
{
    unsigned classes = (a | b) & CLASS_ZERO ? CLASS_POS_ZERO : 0;
    classes |= a & b & CLASS_NEG_ZERO;
    classes |= (a | b) & BELOW_ZERO ? BELOW_ZERO : 0;
    classes |= (a | b) & ABOVE_ZERO ? ABOVE_ZERO : 0;
    classes |= a & negated(b) & FINITE ? CLASS_POS_ZERO : 0;
    return classes | nan_if(((a | b) & CLASS_NAN) || (a & negated(b) & CLASS_INF));
}

static unsigned product_classes(unsigned a, unsigned b, bool divides)
{
    const unsigned a_signs = signs_of(a), b_signs = signs_of(b);
    const unsigned size = either_sign(a), other = either_sign(b);
    const bool invalid = divides ? size & other & (CLASS_ZERO | CLASS_INF)
                                 : ((size & CLASS_ZERO) && (other & CLASS_INF)) ||
                                       ((size & CLASS_INF) && (other & CLASS_ZERO));
    return (a_signs & b_signs ? PLUS : 0) | (a_signs & negated(b_signs) ? MINUS : 0) |
           nan_if(invalid || ((a | b) & CLASS_NAN));
}

static unsigned converted_integer(const Value *inst, const Facts *a)
{
    const bool is_signed = inst->op == OP_SITOFP;
    const unsigned width = a->range.width;
    const unsigned size = is_signed ? width - a->sign_copies + 1 : bits_length(facts_max(a, false));
    const unsigned limit = 1U << (ieee_info(type_scalar(inst->type)->format)->exponent_bits - 1);
    const unsigned above = CLASS_POS_NORMAL | (size - is_signed < limit ? 0 : CLASS_POS_INF);
    return (a->nonzero ? 0 : CLASS_POS_ZERO) | above |
           (is_signed && !(a->zeros & bits_sign(width)) ? negated(above) : 0);
}

static unsigned unary_classes(Op op, unsigned a)
{
    const unsigned nan = nan_if(a & CLASS_NAN), exact = a & (CLASS_ZERO | CLASS_INF);
    const unsigned signs = signs_of(a & (CLASS_NORMAL | CLASS_SUBNORMAL));
    if (op == OP_FPEXT)
        return nan | exact | (signs & CLASS_NORMAL) | (a & CLASS_SUBNORMAL);
    if (op == OP_FPTRUNC || op == OP_LDEXP)
        return nan | exact | signs;
    if (op == OP_CANONICALIZE)
        return nan | a;
    if (op == OP_SQRT)
        return nan | nan_if(a & BELOW_ZERO) | (exact & ~CLASS_NEG_INF) | (signs & CLASS_POS_NORMAL);
    if (op_has(op, TRAIT_INEXACT))
        return CLASS_ALL;
    return nan | exact | (signs & (CLASS_NORMAL | CLASS_ZERO));
}

static unsigned binary_classes(Op op, unsigned a, unsigned b)
{
    if (op == OP_FADD || op == OP_FSUB)
        return sum_classes(a, op == OP_FADD ? b : negated(b));
    if (op == OP_FMUL || op == OP_FDIV)
        return product_classes(a, b, op == OP_FDIV);
    if (op == OP_FREM)
        return (signs_of(a) & FINITE) |
               nan_if((a & (CLASS_NAN | CLASS_INF)) || (b & (CLASS_NAN | CLASS_ZERO)));
    if (op == OP_POW)
        return CLASS_ALL;
    const bool is_max = op == OP_MAXNUM || op == OP_MAXIMUM || op == OP_MAXIMUMNUM;
    const bool passes_nan = op == OP_MINIMUM || op == OP_MAXIMUM;
    const bool signals = (op == OP_MINNUM || op == OP_MAXNUM) && ((a | b) & CLASS_SNAN);
    const unsigned losers = is_max ? BELOW_ZERO : ABOVE_ZERO;
    const unsigned weak = losers | (passes_nan ? 0 : CLASS_NAN);
    const unsigned numbers = (a | b) & NUMBERS & ~((a & weak) && (b & weak) ? 0 : losers);
    return numbers | nan_if(passes_nan ? (a | b) & CLASS_NAN
                                       : signals || ((a & CLASS_NAN) && (b & CLASS_NAN)));
}

/* fneg, fabs, copysign and select, which keep even the bits of a NaN. */
static Facts exact_facts(const Value *inst, const Facts *const *operands)
{
    const unsigned width = inst->type->width;
    if (inst->op == OP_SELECT)
        return facts_join(operands[1], operands[2]);
    const Bits sign = bits_sign(width);
    unsigned classes = either_sign(classes_of(operands[0]));
    Bits zeros = sign, ones = 0;
    if (inst->op == OP_FNEG) {
        classes = negated(classes_of(operands[0]));
        zeros = operands[0]->ones & sign;
        ones = operands[0]->zeros & sign;
    } else if (inst->op == OP_COPYSIGN) {
        zeros = operands[1]->zeros & sign;
        ones = operands[1]->ones & sign;
    }
    Facts facts = facts_of_masks(width, zeros, ones);
    facts.never = CLASS_ALL & ~classes;
    return facts;
}

static unsigned result_classes(const Value *inst, const Facts *const *operands)
{
    const OpForm form = op_info(inst->op)->form;
    const unsigned a = classes_of(operands[0]);
    if (form == FORM_INT_TO_FP)
        return converted_integer(inst, operands[0]);
    if (form == FORM_FP2)
        return binary_classes(inst->op, a, classes_of(operands[1]));
    if (form == FORM_FP3)
        return sum_classes(product_classes(a, classes_of(operands[1]), false),
                           classes_of(operands[2])) |
               CLASS_ZERO;
    return unary_classes(inst->op, a);
}

Facts facts_transfer_float(const Value *inst, const Facts *const *operands)
{
    const unsigned width = inst->type->width;
    const Op op = inst->op;
    if (op == OP_FCMP)
        return facts_of_answer(facts_compare_floats(inst->pred, operands[0], operands[1]));
    if (op == OP_IS_FPCLASS)
        return facts_of_answer(answer_of_orders((Pred)operands[1]->ones, classes_of(operands[0])));
    if (op == OP_BITCAST) {
        Facts facts = *operands[0];
        facts.never = 0;
        return facts;
    }
    if (!type_is_float(inst->type))
        return facts_unknown(width);
    const unsigned poison =
        (inst->flags & FLAG_NNAN ? CLASS_NAN : 0) | (inst->flags & FLAG_NINF ? CLASS_INF : 0);
    const bool is_exact = op == OP_FNEG || op == OP_FABS || op == OP_COPYSIGN || op == OP_SELECT;
    /* Under nsz the sign of a zero operand may flip, and with it that of any result. */
    if (!is_exact) {
        const unsigned classes = result_classes(inst, operands);
        return facts_of_classes(width, (inst->flags & FLAG_NSZ ? either_sign(classes) : classes) &
                                           ~poison);
    }
    const Facts exact = exact_facts(inst, operands);
    if (exact.range.empty)
        return exact;
    const unsigned classes = classes_of(&exact) & ~poison;
    if (inst->flags & FLAG_NSZ)
        return facts_of_classes(
            width, either_sign(op == OP_COPYSIGN ? classes : classes & CLASS_ZERO) | classes);
    const Facts allowed = facts_of_classes(width, classes);
    return facts_meet(&exact, &allowed);
}
