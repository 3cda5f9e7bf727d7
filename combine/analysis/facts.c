/* The lattice of facts: where they start, how the parts sharpen each other, and what they decide.
 */
#include "combine/analysis/facts.h"

Facts facts_of_bits(unsigned width, Bits bits)
{
    return (Facts){.zeros = ~bits & bits_mask(width),
                   .ones = bits,
                   .range = {.low = bits, .width = width},
                   .sign_copies = bits_sign_copies(bits, width),
                   .nonzero = bits != 0,
                   .single_bit = !(bits & (bits - 1))};
}

Facts facts_of_masks(unsigned width, Bits zeros, Bits ones)
{
    Facts facts = facts_unknown(width);
    facts.zeros = zeros;
    facts.ones = ones;
    facts_tighten(&facts);
    return facts;
}

Facts facts_of_answer(Answer answer)
{
    return answer == ANSWER_UNKNOWN ? facts_unknown(1) : facts_of_bits(1, answer == ANSWER_TRUE);
}

Facts facts_of_range(Range range)
{
    Facts facts = {.range = range, .sign_copies = 1};
    facts_tighten(&facts);
    return facts;
}

Facts facts_of_constant(const Value *constant)
{
    const unsigned width = facts_width(constant->type);
    Facts facts = facts_unknown(width);
    if (constant->op == OP_CONST) {
        facts = facts_of_bits(width, bits_of_wide(constant->bits));
        if (type_is_float(constant->type))
            facts.never =
                CLASS_ALL & ~ieee_class(type_scalar(constant->type)->format, constant->bits);
    } else if (constant->op == OP_ZERO) {
        facts = facts_of_bits(width, 0);
    } else if (constant->op == OP_GLOBAL) {
        const Global *global = constant->global;
        facts.nonzero =
            !global->may_be_null && !global->unmodelled.len && !constant->type->address_space;
        facts.zeros = global->align && !global->function ? global->align - 1 : 0;
    } else if (constant->op == OP_POISON || constant->op == OP_AGGREGATE) {
        facts = facts_impossible(width);
        for (unsigned i = 0; i < constant->arg_count; i++) {
            const Facts lane = facts_of_constant(value_arg(constant, i));
            facts = facts_join(&facts, &lane);
        }
    }
    return facts;
}

Facts facts_of_attrs(const Attrs *attrs, const Type *type)
{
    const unsigned width = facts_width(type);
    if (!attrs)
        return facts_unknown(width);
    if (attrs->nofpclass)
        return facts_of_classes(width, CLASS_ALL & ~attrs->nofpclass);
    Facts facts = facts_unknown(width);
    if (type_is_ptr(type)) {
        facts.nonzero = attrs_has(attrs, ATTR_NONNULL);
        facts.zeros = attrs->align ? attrs->align - 1 : 0;
        return facts;
    }
    if (attrs->range_count)
        facts = facts_impossible(width);
    for (unsigned i = 0; i < attrs->range_count; i++) {
        const Bits low = bits_of_wide(attrs->ranges[i].low);
        const Bits high = bits_of_wide(attrs->ranges[i].high);
        if (low != high) {
            const Facts part = facts_of_range(range_between(width, low, high - 1));
            facts = facts_join(&facts, &part);
        }
    }
    return facts;
}

/* Adds to the known bits those that the other parts fix. */
static void tighten_bits(Facts *facts)
{
    const unsigned width = facts->range.width;
    if (!range_is_full(facts->range)) {
        const Bits low = facts->range.low, high = range_high(facts->range);
        const Bits prefix =
            low <= high ? bits_mask(width) & ~bits_mask(bits_length(low ^ high)) : 0;
        facts->zeros |= ~low & prefix;
        facts->ones |= low & prefix;
    }
    if (facts->sign_copies > 1) {
        const Bits copies = bits_high(width, facts->sign_copies);
        facts->zeros |= facts->zeros & copies ? copies : 0;
        facts->ones |= facts->ones & copies ? copies : 0;
    }
    if (facts->single_bit && facts->ones)
        facts->zeros |= bits_mask(width) & ~(facts->ones & -facts->ones);
    const Bits possible = bits_mask(width) & ~facts->zeros;
    if (!(possible & (possible - 1))) {
        facts->single_bit = true;
        facts->ones |= facts->nonzero ? possible : 0;
    }
}

static inline void keep_between(Facts *facts, Bits low, Bits high)
{
    const Range allowed = range_between(facts->range.width, low, high);
    if (!range_is_subset(facts->range, allowed))
        facts->range =
            range_is_full(facts->range) ? allowed : range_intersect(facts->range, allowed, NULL);
}

static void tighten_range(Facts *facts)
{
    const unsigned width = facts->range.width;
    Bits low = facts->ones, high = bits_mask(width) & ~facts->zeros;
    if (facts->single_bit && high)
        high = (Bits)1 << (bits_length(high) - 1);
    if (facts->nonzero && !low)
        low = facts->zeros ? ~facts->zeros & (facts->zeros + 1) : 1;
    if (low > high) {
        facts->range = range_empty(width);
        return;
    }
    if (low || high != bits_mask(width))
        keep_between(facts, low, high);
    if (facts->sign_copies > 1 && !(facts_known(facts) & bits_sign(width))) {
        const Bits limit = bits_mask(width - facts->sign_copies);
        keep_between(facts, ~limit, limit);
    }
}

void facts_tighten(Facts *facts)
{
    const unsigned width = facts->range.width;
    if (facts_say_nothing(facts))
        return;
    if (!facts->range.empty) {
        tighten_bits(facts);
        tighten_range(facts);
    }
    if (facts->range.empty || (facts->zeros & facts->ones)) {
        *facts = facts_impossible(width);
        return;
    }
    if (!facts->range.span) {
        const Bits only = facts->range.low;
        const uint16_t never = facts->never;
        const bool fits = !(only & facts->zeros) && !(~only & facts->ones);
        *facts = fits ? facts_of_bits(width, only) : facts_impossible(width);
        facts->never = never;
        return;
    }
    facts->nonzero |= facts->ones || !range_has(facts->range, 0);
    if (facts->range.span >> (width - 1) && !facts_known(facts))
        return;
    const unsigned least = bits_sign_copies(facts_min(facts, true), width);
    const unsigned greatest = bits_sign_copies(facts_max(facts, true), width);
    const unsigned copies = least < greatest ? least : greatest;
    if (copies > facts->sign_copies)
        facts->sign_copies = copies;
}

Facts facts_meet(const Facts *a, const Facts *b)
{
    if (facts_say_nothing(a) && !a->never)
        return *b;
    Facts both = {.zeros = a->zeros | b->zeros,
                  .ones = a->ones | b->ones,
                  .range = range_intersect(a->range, b->range, NULL),
                  .sign_copies = a->sign_copies > b->sign_copies ? a->sign_copies : b->sign_copies,
                  .never = a->never | b->never,
                  .nonzero = a->nonzero || b->nonzero,
                  .single_bit = a->single_bit || b->single_bit};
    facts_tighten(&both);
    return both;
}

Facts facts_join(const Facts *a, const Facts *b)
{
    if (a->range.empty || b->range.empty)
        return a->range.empty ? *b : *a;
    Facts either = {.zeros = a->zeros & b->zeros,
                    .ones = a->ones & b->ones,
                    .range = range_union(a->range, b->range, NULL),
                    .sign_copies =
                        a->sign_copies < b->sign_copies ? a->sign_copies : b->sign_copies,
                    .never = a->never & b->never,
                    .nonzero = a->nonzero && b->nonzero,
                    .single_bit = a->single_bit && b->single_bit};
    facts_tighten(&either);
    return either;
}

static bool lies_within(const Facts *facts, Range range)
{
    if (range_is_subset(facts->range, range))
        return true;
    for (int is_signed = 0; is_signed < 2; is_signed++) {
        const Bits least = facts_min(facts, is_signed), greatest = facts_max(facts, is_signed);
        if (range_is_subset(range_between(range.width, least, greatest), range))
            return true;
    }
    return false;
}

bool facts_imply(const Facts *a, const Facts *b)
{
    if (a->range.empty)
        return true;
    return !(b->zeros & ~a->zeros) && !(b->ones & ~a->ones) && !(b->never & ~a->never) &&
           b->sign_copies <= a->sign_copies && b->nonzero <= a->nonzero &&
           b->single_bit <= a->single_bit && lies_within(a, b->range);
}

static bool excludes(const Facts *a, const Facts *b)
{
    return (a->zeros & b->ones) || (a->nonzero && b->zeros == bits_mask(b->range.width)) ||
           (a->single_bit && bits_count(b->ones) > 1);
}

unsigned facts_orders(bool is_signed, const Facts *a, const Facts *b)
{
    if (a->range.empty || b->range.empty)
        return 0;
    if (facts_say_nothing(a) && facts_say_nothing(b))
        return ORDER_LESS | ORDER_EQUAL | ORDER_GREATER;
    const unsigned width = a->range.width;
    const Bits a_min = facts_min(a, is_signed), a_max = facts_max(a, is_signed);
    const Bits b_min = facts_min(b, is_signed), b_max = facts_max(b, is_signed);
    const bool differ = excludes(a, b) || excludes(b, a) || !range_overlaps(a->range, b->range) ||
                        bits_less(a_max, b_min, width, is_signed) ||
                        bits_less(b_max, a_min, width, is_signed);
    return (differ ? 0 : ORDER_EQUAL) |
           (bits_less(a_min, b_max, width, is_signed) ? ORDER_LESS : 0) |
           (bits_less(b_min, a_max, width, is_signed) ? ORDER_GREATER : 0);
}

Answer facts_compare(Pred pred, const Facts *a, const Facts *b)
{
    if (!(pred & PRED_INTEGER))
        return facts_compare_floats(pred, a, b);
    return answer_of_orders(pred, facts_orders(pred_is_signed(pred), a, b));
}

Facts facts_of_compared(Pred pred, const Facts *other)
{
    const unsigned width = other->range.width;
    if (pred == PRED_EQ || other->range.empty)
        return *other;
    if (pred == PRED_NE && !facts_is_constant(other))
        return facts_unknown(width);
    const bool is_signed = pred_is_signed(pred);
    const Bits bound =
        pred & ORDER_LESS ? facts_max(other, is_signed) : facts_min(other, is_signed);
    return facts_of_range(range_of_compare(pred, width, bound));
}
