/* Range algebra. A condition that depends on one value is true on some intervals of it, false on
 * others, and poison on the rest. They are found by pulling the results back through each
 * operation. Where one interval tells true from false, one compare does the work of the whole tree.
 */
#include "combine/integer/combines.h"
#include "combine/integer/spans.h"
#include "combine/integer/word.h"

enum { MAX_VISITS = 40, MAX_SPINE = 6 };

typedef struct {
    Rewrite *rewrite;
    const Value *variable;
    unsigned visits;
} Pull;

static const Spans unknown = {.lost = true};

/* An operation on one value that is not constant. */
typedef struct {
    Value *operand;
    Op op;
    Flags flags;
    unsigned width, result_width;
    uint64_t constant;
    bool constant_first;
} Step;

static bool step_of(const Value *value, Step *step)
{
    Op op = value->op;
    Flags flags = value->flags;
    const unsigned result_width = value->type->width;
    if (op == OP_EXTRACTVALUE) {
        value = value_arg(value, 0);
        if (op_info(value->op)->form != FORM_OVERFLOW)
            return false;
        op = op_of_overflow(value->op);
    }
    const OpForm form = op_info(op)->form;
    const bool is_binary = form == FORM_INT2 || form == FORM_ICMP;
    if (!is_binary && form != FORM_INT1 && form != FORM_EXTEND && form != FORM_TRUNC)
        return false;
    const Value *first = value_arg(value, 0), *last = value_arg(value, value->arg_count - 1);
    const bool constant_first = is_binary && first->op == OP_CONST;
    if ((is_binary && constant_first == (last->op == OP_CONST)) || !first->type->width ||
        first->type->width > 64)
        return false;
    *step = (Step){value_arg(value, constant_first),
                   op,
                   flags,
                   first->type->width,
                   result_width,
                   is_binary ? (constant_first ? first : last)->bits.word : 0,
                   constant_first};
    return result_width <= 64;
}

static uint64_t apply(const Step *step, uint64_t x)
{
    const uint64_t a = step->constant_first ? step->constant : x,
                   b = step->constant_first ? x : step->constant;
    return word_compute(step->op, step->width, a, b) & word_mask(step->result_width);
}

/* ---- Where an operation is defined */

static Range unsigned_domain(const Step *step)
{
    const unsigned width = step->width;
    const uint64_t c = step->constant, mask = word_mask(width);
    if (step->op == OP_SUB)
        return step->constant_first ? range_between(width, 0, c) : range_between(width, c, mask);
    if (step->op == OP_TRUNC)
        return range_between(width, 0, word_mask(step->result_width));
    return range_between(width, 0,
                         step->op == OP_ADD   ? mask - c
                         : step->op == OP_SHL ? mask >> c
                         : c                  ? mask / c
                                              : mask);
}

static Range signed_domain(const Step *step)
{
    const unsigned width = step->width;
    const __int128 c = word_signed(step->constant, width), max = word_sign(width) - 1,
                   min = -max - 1;
    __int128 low = min, high = max;
    if (step->op == OP_TRUNC) {
        high = word_sign(step->result_width) - 1;
        low = -high - 1;
    } else if (step->op == OP_SHL) {
        low = min >> step->constant;
        high = max >> step->constant;
    } else if (step->op == OP_MUL && c) {
        low = (c < 0 ? max : min) / c;
        high = (c < 0 ? min : max) / c;
    } else if (step->op != OP_MUL) {
        const bool reverses = step->op == OP_SUB && step->constant_first;
        low = reverses ? c - max : min + (step->op == OP_ADD ? -c : c);
        high = low + (max - min);
    }
    return range_between(width, (Bits)(low < min ? min : low), (Bits)(high > max ? max : high));
}

static Spans domain_of(const Step *step)
{
    const unsigned width = step->width;
    const uint64_t sign = word_sign(width);
    Range range = range_full(width);
    if (step->flags & FLAG_NUW)
        range = unsigned_domain(step);
    else if (step->flags & FLAG_NNEG)
        range = range_between(width, 0, sign - 1);
    else if ((step->flags & FLAG_ZERO_POISON) ||
             (step->constant_first && op_has(step->op, TRAIT_DIVIDES)))
        range = range_of_compare(PRED_NE, width, 0);
    else if (step->flags & FLAG_MIN_POISON)
        range = range_of_compare(PRED_NE, width, sign);
    const Spans domain = spans_of_range(range);
    if (!(step->flags & FLAG_NSW))
        return domain;
    const Spans exact = spans_of_range(signed_domain(step));
    return spans_intersect(&domain, &exact);
}

/* ---- Pulling back through one operation */

/* Whether the operation only rises or only falls among the operands of each sign where it is
 * defined, and if so in which order of its results. */
static bool is_monotonic(const Step *step, bool *is_signed)
{
    const Op op = step->op;
    const uint64_t c = step->constant, low_bits = op == OP_AND ? ~c & word_mask(step->width) : c;
    *is_signed = op == OP_SMIN || op == OP_SMAX || op == OP_SADD_SAT || op == OP_SSUB_SAT ||
                 op == OP_SDIV || (step->flags & FLAG_WRAP) == FLAG_NSW;
    if (op == OP_SHL || op == OP_MUL || op == OP_TRUNC)
        return step->flags & FLAG_WRAP;
    /* On operands of one sign, the sign bit of a mask changes no order. */
    const uint64_t rest = low_bits & (word_sign(step->width) - 1);
    if (op_is_bitwise(op))
        return op == OP_XOR ? !rest || rest == word_sign(step->width) - 1 : !(rest & (rest + 1));
    if (op == OP_SDIV)
        return !step->constant_first && c && c != word_mask(step->width);
    return *is_signed || op_is_extreme(op) || op_is_extension(op) || op == OP_LSHR ||
           op == OP_ASHR || op == OP_UDIV || op == OP_UADD_SAT || op == OP_USUB_SAT ||
           op == OP_ABS || op == OP_CTLZ;
}

typedef struct {
    const Step *step;
    uint64_t low, high;
    uint64_t flip; /* turns results into keys that rise with the operand */
} Slope;

/* The first operand whose key is at least `key`; that of the last one is. */
static uint64_t first_reaching(const Slope *slope, uint64_t key)
{
    uint64_t low = slope->low, high = slope->high;
    while (low < high) {
        const uint64_t middle = low + (high - low) / 2;
        if ((apply(slope->step, middle) ^ slope->flip) >= key)
            high = middle;
        else
            low = middle + 1;
    }
    return low;
}

static Spans split_at_sign(const Spans *set, unsigned width, bool negative)
{
    const Spans half = spans_of_range(range_of_compare(negative ? PRED_SLT : PRED_SGE, width, 0));
    return spans_intersect(set, &half);
}

static void pull_slope(Spans *out, Slope slope, const Spans *results)
{
    const Step *step = slope.step;
    const uint64_t start = apply(step, slope.low), end = apply(step, slope.high);
    if ((start ^ slope.flip) > (end ^ slope.flip))
        slope.flip ^= word_mask(step->result_width);
    const uint64_t least = start ^ slope.flip, most = end ^ slope.flip;
    for (unsigned i = 0; i < results->count; i++) {
        const uint64_t a = results->items[i].low ^ slope.flip,
                       b = results->items[i].high ^ slope.flip;
        const uint64_t from = a < b ? a : b, to = a < b ? b : a;
        if (from > most || to < least)
            continue;
        const uint64_t first = from <= least ? slope.low : first_reaching(&slope, from);
        const uint64_t last = to >= most ? slope.high : first_reaching(&slope, to + 1) - 1;
        if (first <= last)
            spans_add(out, first, last);
    }
}

static Spans pull_monotonic(const Step *step, const Spans *domain, const Spans *results,
                            bool is_signed)
{
    const Spans parts[] = {split_at_sign(results, step->result_width, false),
                           split_at_sign(results, step->result_width, true)};
    Spans out = {0};
    for (int negative = 0; negative < 2; negative++) {
        const Spans half = split_at_sign(domain, step->width, negative);
        for (unsigned i = 0; i < 2 * half.count; i++) {
            const Slope slope = {step, half.items[i / 2].low, half.items[i / 2].high,
                                 is_signed ? word_sign(step->result_width) : 0};
            pull_slope(&out, slope, &parts[i % 2]);
        }
    }
    return out;
}

/* A shift of a constant has few amounts, so each is tried. */
static Spans pull_amount(const Step *step, const Spans *results)
{
    Spans out = {0};
    const unsigned width = step->width;
    for (uint64_t amount = 0; amount < width; amount++) {
        const uint64_t result = apply(step, amount), c = step->constant;
        const bool loses =
            step->op == OP_SHL
                ? ((step->flags & FLAG_NUW) && result >> amount != c) ||
                      ((step->flags & FLAG_NSW) && bits_sign_copies(c, width) <= amount)
                : step->flags && (c & word_mask(amount));
        if (!loses && spans_meet_range(results, range_between(width, result, result)))
            spans_add(&out, amount, amount);
    }
    return out;
}

static Spans pull_offset(const Step *step, const Spans *results)
{
    Spans out = {0};
    for (unsigned i = 0; i < results->count; i++) {
        const Range range =
            range_between(step->width, results->items[i].low, results->items[i].high);
        if (step->op == OP_SUB && step->constant_first)
            spans_add_range(&out, range_offset(range_negate(range), step->constant));
        else
            spans_add_range(
                &out, range_offset(range, step->op == OP_ADD ? -step->constant : step->constant));
    }
    return out;
}

/* The operands for which the result is defined and among `results`. */
static Spans pull_step(const Step *step, const Spans *results)
{
    const Op op = step->op;
    const bool is_shift = op == OP_SHL || op == OP_LSHR || op == OP_ASHR;
    if (is_shift && step->constant_first)
        return pull_amount(step, results);
    if (is_shift && step->constant >= step->width)
        return unknown;
    const Spans domain = domain_of(step);
    bool is_signed;
    if (op != OP_ADD && op != OP_SUB)
        return is_monotonic(step, &is_signed) ? pull_monotonic(step, &domain, results, is_signed)
                                              : unknown;
    const Spans moved = pull_offset(step, results);
    return spans_intersect(&moved, &domain);
}

/* ---- Pulling back through a tree */

static Spans pull(Pull *job, Value *value, const Spans *results);

static Spans pull_truth(Pull *job, Value *condition, bool truth)
{
    const Spans only = spans_of_range(range_between(1, truth, truth));
    return pull(job, condition, &only);
}

/* Of `condition ? a : b`, where each arm is already pulled back. */
static Spans pull_choice(Pull *job, Value *condition, const Spans *a, const Spans *b)
{
    Spans out = {.lost = a->lost || b->lost};
    for (int truth = 0; truth < 2 && !out.lost; truth++) {
        const Spans *arm = truth ? a : b;
        const Spans taken = arm->count ? pull_truth(job, condition, truth) : *arm;
        const Spans both = spans_intersect(&taken, arm);
        spans_add_all(&out, &both);
    }
    return out;
}

/* Of an and, an or or a xor of conditions: the first picks which results of the second count. */
static Spans pull_logic(Pull *job, Value *value, const Spans *results)
{
    Spans arms[2];
    for (unsigned first = 0; first < 2; first++) {
        Spans seconds = {0};
        for (unsigned second = 0; second < 2; second++) {
            const uint64_t result = word_compute(value->op, 1, first, second);
            if (spans_meet_range(results, range_between(1, result, result)))
                spans_add(&seconds, second, second);
        }
        arms[first] = pull(job, value_arg(value, 1), &seconds);
    }
    return pull_choice(job, value_arg(value, 0), &arms[1], &arms[0]);
}

/* The operands for which a test that holds on `range` gives one of `results`. */
static Spans pull_test(Range range, const Spans *results)
{
    Spans out = {0};
    if (results->items[0].low == 0)
        spans_add_range(&out, range_complement(range));
    if (results->items[0].high == 1)
        spans_add_range(&out, range);
    return out;
}

static Spans pull_operand(Value *value, const Step *step, const Spans *results)
{
    if (value->op == OP_ICMP) {
        const Pred pred = step->constant_first ? pred_swapped(value->pred) : value->pred;
        return pull_test(range_of_compare(pred, step->width, step->constant), results);
    }
    if (value->op != OP_EXTRACTVALUE || value_is_zero(value_arg(value, 1)))
        return pull_step(step, results);
    const bool is_signed = op_is_signed_overflow(value_arg(value, 0)->op);
    return pull_test(range_complement(is_signed ? signed_domain(step) : unsigned_domain(step)),
                     results);
}

static Spans pull(Pull *job, Value *value, const Spans *results)
{
    if (value == job->variable || !results->count || results->lost)
        return *results;
    if (value->op == OP_CONST && value->bits.width <= 64) {
        const unsigned width = job->variable->type->width;
        const Range only = range_between(value->bits.width, value->bits.word, value->bits.word);
        return spans_of_range(spans_meet_range(results, only) ? range_full(width)
                                                              : range_empty(width));
    }
    if (job->visits++ > MAX_VISITS || value->type->kind != job->variable->type->kind)
        return unknown;
    rewrite_see(job->rewrite, value);
    if (value->op == OP_SELECT) {
        const Spans a = pull(job, value_arg(value, 1), results),
                    b = pull(job, value_arg(value, 2), results);
        return pull_choice(job, value_arg(value, 0), &a, &b);
    }
    if (op_is_bitwise(value->op) && type_is_bool(value->type))
        return pull_logic(job, value, results);
    Step step;
    if (!step_of(value, &step))
        return unknown;
    if (value->op == OP_EXTRACTVALUE)
        rewrite_see(job->rewrite, value_arg(value, 0));
    const Spans operands = pull_operand(value, &step, results);
    return pull(job, step.operand, &operands);
}

/* ---- The combines */

/* Lists the values that a condition may be a function of, from the nearest on. */
static unsigned list_spine(Value *value, Value *spine[MAX_SPINE])
{
    unsigned count = 0;
    for (unsigned left = 2 * MAX_SPINE; left && count < MAX_SPINE; left--) {
        Step step;
        if (value->op == OP_SELECT || (op_is_bitwise(value->op) && type_is_bool(value->type)))
            value = value_arg(value, 0);
        else if (step_of(value, &step))
            value = step.operand;
        else
            break;
        if (!value_is_constant(value))
            spine[count++] = value;
    }
    return count;
}

/* Whether the tree has the shape that `pull` follows: a cheap test that most code fails. */
static bool depends_only_on(const Value *value, const Value *variable, unsigned depth)
{
    Step step;
    if (value == variable || value->op == OP_CONST)
        return true;
    if (depth && step_of(value, &step))
        return depends_only_on(step.operand, variable, depth - 1);
    if (!depth ||
        (value->op != OP_SELECT && !(op_is_bitwise(value->op) && type_is_bool(value->type))))
        return false;
    for (unsigned i = 0; i < value->arg_count; i++)
        if (!depends_only_on(value_arg(value, i), variable, depth - 1))
            return false;
    return true;
}

/* Two intervals that differ in one bit, like the two cases of the letters, are one without it. */
static Value *emit_twin_test(Rewrite *rewrite, Value *variable, const Spans *set, bool truth)
{
    if (set->count != 2 || set->lost)
        return NULL;
    const uint64_t low = set->items[0].low, high = set->items[0].high,
                   bit = low ^ set->items[1].low;
    if (!bits_is_pow2(bit) || (high ^ set->items[1].high) != bit || (low ^ high) >= bit)
        return NULL;
    const Range range = range_between(variable->type->width, low, high);
    return emit_range_test(rewrite, emit_with_bits(rewrite, OP_AND, variable, ~(Bits)bit),
                           truth ? range : range_complement(range));
}

/* The test of `variable` that tells `in` from `out`, or NULL. */
static Value *emit_separation(Rewrite *rewrite, Value *variable, const Spans *in, const Spans *out)
{
    const unsigned width = variable->type->width;
    Range range;
    const bool found = spans_separate(in, out, width, &range);
    if (found && (range.empty || range_is_full(range) || !range_to_compare(range).offset))
        return emit_range_test(rewrite, variable, range);
    const Range known = analysis_facts(rewrite, variable)->range;
    const Spans possible = spans_of_range(known);
    const Spans real_in = spans_intersect(in, &possible),
                real_out = spans_intersect(out, &possible);
    Range sharper;
    if (!range_is_full(known) && spans_separate(&real_in, &real_out, width, &sharper) &&
        !(found && range_equal(range, sharper)) && analysis_in_range(rewrite, variable, known))
        return emit_range_test(rewrite, variable, sharper);
    if (found)
        return emit_range_test(rewrite, variable, range);
    Value *twins = emit_twin_test(rewrite, variable, in, true);
    return twins ? twins : emit_twin_test(rewrite, variable, out, false);
}

Value *merge_intervals(Rewrite *rewrite, bool is_and, Value *a, Value *b)
{
    Value *spine[MAX_SPINE];
    for (unsigned i = list_spine(a, spine); i-- > 0;) {
        Value *variable = spine[i];
        if (variable->type->kind != a->type->kind || !depends_only_on(b, variable, MAX_SPINE) ||
            !depends_only_on(a, variable, MAX_SPINE))
            continue;
        Pull job = {rewrite, variable, 0};
        const Spans passes = pull_truth(&job, b, is_and), stops = pull_truth(&job, b, !is_and);
        const Spans any = spans_of_range(range_full(variable->type->width)), none = {0};
        const Spans all_pass =
            pull_choice(&job, a, is_and ? &passes : &none, is_and ? &none : &passes);
        const Spans one_stops =
            pull_choice(&job, a, is_and ? &stops : &any, is_and ? &any : &stops);
        Value *test = emit_separation(rewrite, variable, is_and ? &all_pass : &one_stops,
                                      is_and ? &one_stops : &all_pass);
        if (test)
            return test;
    }
    return NULL;
}

/* A test with no offset, of a value nearer the inputs, is better even if nothing dies. */
static bool is_nearer(const Value *root, const Value *test, const Value *variable)
{
    return root->op == OP_ICMP && test->op == OP_ICMP && value_arg(test, 0) == variable;
}

/* A select of what is compared may be a minimum or a maximum. */
static bool chooses_its_operand(const Value *compare)
{
    const Value *user = value_only_user(compare), *tested = value_arg(compare, 0);
    return user && user->op == OP_SELECT &&
           (value_arg(user, 1) == tested || value_arg(user, 2) == tested);
}

bool combine_intervals(Rewrite *rewrite, Value *root)
{
    Value *spine[MAX_SPINE];
    const unsigned count = type_is_bool(root->type) ? list_spine(root, spine) : 0;
    const unsigned nearest = root->op == OP_ICMP && count && spine[0]->type->width > 1;
    for (unsigned i = count; i-- > nearest;) {
        Value *variable = spine[i];
        if (variable->type->kind != root->type->kind ||
            !depends_only_on(root, variable, 2 * MAX_SPINE))
            continue;
        Pull job = {rewrite, variable, 0};
        const Spans in = pull_truth(&job, root, true);
        const Spans out = in.lost ? in : pull_truth(&job, root, false);
        Value *test = out.lost ? NULL : emit_separation(rewrite, variable, &in, &out);
        if ((test && is_nearer(root, test, variable) && !chooses_its_operand(root)
                 ? commit_unless_larger
                 : commit_if_smaller)(rewrite, "range-algebra", test))
            return true;
    }
    return false;
}
