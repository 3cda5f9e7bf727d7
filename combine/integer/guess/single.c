/* Goals that one operation meets. A candidate is tried row by row, so most cost one evaluation.
 * Constants are not enumerated but solved for. */
#include "combine/integer/guess/search.h"

/* The cheapest and most canonical come first. */
static const Candidate binaries[] = {
    {OP_AND, KIND_BITWISE},
    {OP_OR, KIND_BITWISE},
    {OP_XOR, KIND_BITWISE},
    {OP_ADD, KIND_SUM},
    {OP_SUB, KIND_SUM},
    {OP_SHL, KIND_SHIFT},
    {OP_LSHR, KIND_SHIFT},
    {OP_ASHR, KIND_SHIFT},
    {OP_MUL, KIND_PRODUCT},
    {OP_UMIN, KIND_CHOICE},
    {OP_UMAX, KIND_CHOICE},
    {OP_SMIN, KIND_CHOICE},
    {OP_SMAX, KIND_CHOICE},
    {OP_UADD_SAT, KIND_SATURATION},
    {OP_USUB_SAT, KIND_SATURATION},
    {OP_SADD_SAT, KIND_SATURATION},
    {OP_SSUB_SAT, KIND_SATURATION},
    {OP_UDIV, KIND_DIVISION},
    {OP_UREM, KIND_DIVISION},
    {OP_SDIV, KIND_DIVISION},
    {OP_SREM, KIND_DIVISION},
};

static const Candidate unaries[] = {
    {OP_ABS, KIND_CHOICE},
    {OP_CTPOP, KIND_COUNT},
    {OP_CTTZ, KIND_COUNT},
    {OP_CTLZ, KIND_COUNT},
};

Subterm *search_constant(Search *search, unsigned width, uint64_t bits)
{
    bits &= word_mask(width);
    for (unsigned i = 0; i < search->pool_count; i++) {
        Subterm *term = search->pool[i];
        if (term->op == OP_CONST && term->width == width && term->constant == bits)
            return term;
    }
    Subterm *term = ARENA_NEW(search->expression->arena, Subterm);
    *term = (Subterm){.op = OP_CONST, .width = width, .constant = bits};
    return term;
}

Subterm *search_operation(Search *search, Op op, unsigned width, Subterm *a, Subterm *b, Subterm *c)
{
    Subterm *term = ARENA_NEW(search->expression->arena, Subterm);
    *term = (Subterm){.op = op,
                      .width = width,
                      .args = {a, b, c},
                      .arg_count = c   ? 3
                                   : b ? 2
                                       : 1,
                      .fresh = 1};
    for (unsigned i = 0; i < term->arg_count; i++) {
        term->inputs |= term->args[i]->inputs;
        term->keeps |= term->args[i]->keeps;
        term->fresh += term->args[i]->fresh;
    }
    return term;
}

static const Column *evaluate(Search *search, Subterm *term)
{
    search->effort -= term->column ? 0 : BATCH_SIZE / 4;
    return term_evaluate(search->expression, term);
}

Subterm *search_check(Search *search, const Goal *goal, Subterm *term)
{
    if (!term)
        return NULL;
    const Column *column = evaluate(search, term);
    for (unsigned i = 0; i < goal->count; i++)
        if (((column->bits[goal->rows[i]] ^ goal->want[i]) & goal->care[i]) ||
            column->poison[goal->rows[i]])
            return NULL;
    return term;
}

Subterm *search_existing(Search *search, const Goal *goal, Budget budget)
{
    uint64_t ones = 0, zeros = 0;
    for (unsigned i = 0; i < goal->count && !(ones & zeros); i++) {
        ones |= goal->want[i] & goal->care[i];
        zeros |= ~goal->want[i] & goal->care[i];
    }
    if (!(ones & zeros))
        return search_constant(search, goal->width, ones);
    for (unsigned i = 0; i < search->pool_count; i++) {
        Subterm *term = search->pool[i];
        Budget left = budget;
        if (term->width == goal->width && term->inputs && budget_spend(search, &left, term) &&
            search_check(search, goal, term))
            return term;
    }
    return NULL;
}

/* ---- Operations that give integers */

/* An operand that is a term, or else a constant for which none has been made yet. */
typedef struct {
    Subterm *term;
    uint64_t constant;
} Operand;

static uint64_t operand_at(Operand operand, unsigned row)
{
    return operand.term ? operand.term->column->bits[row] : operand.constant;
}

static Subterm *try_operation(Search *search, const Goal *goal, Op op, Operand a, Operand b)
{
    const unsigned width = goal->width;
    search->effort--;
    for (unsigned i = 0; i < goal->count; i++) {
        const unsigned row = goal->rows[i];
        if ((word_compute(op, width, operand_at(a, row), operand_at(b, row)) ^ goal->want[i]) &
            goal->care[i])
            return NULL;
    }
    Subterm *first = a.term ? a.term : search_constant(search, width, a.constant);
    Subterm *second = op_info(op)->form == FORM_INT1 ? NULL
                      : b.term                       ? b.term
                                                     : search_constant(search, width, b.constant);
    return search_check(search, goal, search_operation(search, op, width, first, second, NULL));
}

/* The constant with which `op` would give `want` from `x`. False if this row does not tell. */
static bool solve_row(Op op, unsigned width, uint64_t x, uint64_t want, uint64_t *constant)
{
    const uint64_t mask = word_mask(width), sign = word_sign(width);
    const bool is_saturated = op == OP_SADD_SAT || op == OP_SSUB_SAT
                                  ? want == sign || want == sign - 1
                                  : !want || want == mask;
    switch (op) {
    case OP_XOR: *constant = want ^ x; return true;
    case OP_ADD: *constant = want - x; return true;
    case OP_MUL: *constant = x & 1 ? want * (uint64_t)bits_odd_inverse(x) : 0; return x & 1;
    case OP_SHL:
        *constant = bits_trailing_zeros(want, width) - bits_trailing_zeros(x, width);
        return want;
    case OP_LSHR: *constant = bits_length(x) - bits_length(want); return want;
    case OP_ASHR:
        *constant =
            is_saturated ? width - 1 : bits_sign_copies(want, width) - bits_sign_copies(x, width);
        return !is_saturated || bits_sign_copies(x, width) == 1;
    case OP_UADD_SAT:
    case OP_SADD_SAT: *constant = want - x; return !is_saturated;
    case OP_USUB_SAT: *constant = x - want; return !is_saturated;
    case OP_UDIV: *constant = want ? x / want : 0; return want >> width / 2;
    default: *constant = want; return want != x;
    }
}

/* The mask that an and or an or needs. */
static uint64_t solve_mask(const Goal *goal, Op op, const Subterm *a)
{
    uint64_t needed = 0;
    for (unsigned i = 0; i < goal->count; i++) {
        const uint64_t x = a->column->bits[goal->rows[i]], want = goal->want[i];
        if ((op == OP_AND ? want & ~x : x & ~want) & goal->care[i])
            break;
        needed |= (op == OP_AND ? want : want & ~x) & goal->care[i];
    }
    return needed;
}

static bool solve_constant(const Goal *goal, Op op, const Subterm *a, uint64_t *constant)
{
    enum { PATIENCE = 24 };
    if (op == OP_AND || op == OP_OR) {
        *constant = solve_mask(goal, op, a);
        return true;
    }
    const unsigned limit = op_is_extreme(op) ? BATCH_SIZE : PATIENCE;
    for (unsigned i = 0; i < goal->count && i < limit; i++) {
        if (goal->care[i] && solve_row(op, goal->width, a->column->bits[goal->rows[i]],
                                       goal->want[i] & goal->care[i], constant)) {
            *constant &= word_mask(goal->width);
            return !op_has(op, TRAIT_SHIFTS) || *constant < goal->width;
        }
    }
    return false;
}

/* Tries a constant as the first operand: a sub tells it in any row, a shift where its amount is
 * least. */
static Subterm *constant_then(Search *search, const Goal *goal, Subterm *b)
{
    const Operand second = {b, 0};
    const uint64_t *amounts = b->column->bits, mask = word_mask(goal->width);
    const Operand minuend = {NULL, (goal->want[0] + amounts[goal->rows[0]]) & mask};
    Subterm *found =
        search->kinds & KIND_SUM ? try_operation(search, goal, OP_SUB, minuend, second) : NULL;
    if (found || !(search->kinds & KIND_VARIABLE_SHIFT))
        return found;
    unsigned least = 0;
    for (unsigned i = 1; i < goal->count && amounts[goal->rows[least]]; i++)
        least = goal->care[i] && amounts[goal->rows[i]] < amounts[goal->rows[least]] ? i : least;
    const uint64_t amount = amounts[goal->rows[least]], want = goal->want[least];
    if (amount >= goal->width)
        return NULL;
    found = try_operation(search, goal, OP_SHL, (Operand){NULL, want >> amount}, second);
    found = found ? found
                  : try_operation(search, goal, OP_LSHR, (Operand){NULL, want << amount & mask},
                                  second);
    return found ? found
                 : try_operation(search, goal, OP_ASHR, (Operand){NULL, want << amount & mask},
                                 second);
}

static Subterm *with_one(Search *search, const Goal *goal, Subterm *a)
{
    const Operand only = {a, 0};
    Subterm *found = NULL;
    for (unsigned i = 0; !found && i < COUNT_OF(binaries); i++) {
        Operand constant = {0};
        const Op op = binaries[i].op;
        if (search_allows(search, binaries[i], goal->width) && op != OP_SUB && op != OP_SSUB_SAT &&
            solve_constant(goal, op, a, &constant.constant))
            found = try_operation(search, goal, op, only, constant);
    }
    for (unsigned i = 0; !found && i < COUNT_OF(unaries); i++)
        if (search_allows(search, unaries[i], goal->width))
            found = try_operation(search, goal, unaries[i].op, only, only);
    return found || goal->width == 1 ? found : constant_then(search, goal, a);
}

static Subterm *with_two(Search *search, const Goal *goal, Subterm *a, Subterm *b, bool is_reversed)
{
    Subterm *found = NULL;
    for (unsigned i = 0; !found && i < COUNT_OF(binaries); i++) {
        const Op op = binaries[i].op;
        if (!search_allows(search, binaries[i], goal->width))
            continue;
        /* A hole in an outer operation stands for the other ways to use a term of the bank. */
        if ((a->fresh || b->fresh) && op != OP_MUL && !op_has(op, TRAIT_SHIFTS | TRAIT_DIVIDES))
            continue;
        /* With a constant operand only a division is left, as the others have been solved for. */
        if ((is_reversed && op_has(op, TRAIT_COMMUTES)) ||
            (!(a->inputs && b->inputs) && !op_has(op, TRAIT_DIVIDES)))
            continue;
        found = try_operation(search, goal, op, (Operand){a, 0}, (Operand){b, 0});
    }
    return found;
}

static Subterm *with_funnel(Search *search, const Goal *goal, Budget budget, Subterm *a, Subterm *b)
{
    Subterm *found = NULL;
    for (unsigned i = 0; !found && i < search->pool_count; i++) {
        Subterm *amount = search->pool[i];
        Budget left = budget;
        const bool is_cast = amount->width != goal->width;
        left.size -= is_cast;
        if (amount->width == 1 || !amount->inputs || !budget_spend(search, &left, amount) ||
            left.needed)
            continue;
        if (is_cast)
            amount = search_operation(search, amount->width < goal->width ? OP_ZEXT : OP_TRUNC,
                                      goal->width, amount, NULL, NULL);
        found = search_check(search, goal,
                             search_operation(search, OP_FSHL, goal->width, a, b, amount));
        found = found ? found
                      : search_check(search, goal,
                                     search_operation(search, OP_FSHR, goal->width, a, b, amount));
    }
    return found;
}

/* ---- Compares */

static Subterm *checked_compare(Search *search, const Goal *goal, Pred pred, Subterm *a, Subterm *b)
{
    Subterm *term = search_operation(search, OP_ICMP, 1, a, b, NULL);
    term->pred = pred;
    return search_check(search, goal, term);
}

static Subterm *compare_two(Search *search, const Goal *goal, Subterm *a, Subterm *b)
{
    static const Pred preds[] = {PRED_EQ,  PRED_NE,  PRED_ULT, PRED_UGT, PRED_SLT,
                                 PRED_SGT, PRED_ULE, PRED_UGE, PRED_SLE, PRED_SGE};
    const uint64_t sign = word_sign(a->width);
    /* The orders seen where it must be false and true: unsigned, and then signed. */
    unsigned orders[2] = {0, 0};
    search->effort -= 2;
    for (unsigned i = 0; i < goal->count; i++) {
        const uint64_t x = a->column->bits[goal->rows[i]], y = b->column->bits[goal->rows[i]];
        const unsigned plain = x == y ? ORDER_EQUAL : x < y ? ORDER_LESS : ORDER_GREATER;
        orders[goal->want[i] & 1] |=
            goal->care[i] ? plain | ((x ^ y) & sign ? plain ^ 6 : plain) << 4 : 0;
        const unsigned clash = orders[0] & orders[1];
        if ((clash & 0x0f) && (clash & 0xf0))
            return NULL;
    }
    for (unsigned i = 0; i < COUNT_OF(preds); i++) {
        const unsigned shift = pred_is_signed(preds[i]) ? 4 : 0;
        if (!(orders[0] >> shift & preds[i] & 7) && !(orders[1] >> shift & ~preds[i] & 7))
            return checked_compare(search, goal, preds[i], a, b);
    }
    return NULL;
}

/* A bound above `low` and up to `high`: the roundest, unless the expression suggests one. */
static uint64_t pick_bound(const Search *search, uint64_t low, uint64_t high, uint64_t bias)
{
    for (unsigned i = 0; i < 2 * search->pool_count; i++) {
        const uint64_t bound = (search->pool[i / 2]->constant + i % 2) ^ bias;
        if (search->pool[i / 2]->op == OP_CONST && low < bound && bound <= high)
            return bound;
    }
    return high & ~word_mask(bits_length(low ^ high) - 1);
}

static Subterm *compare_with_bound(Search *search, const Goal *goal, Subterm *a, bool is_signed)
{
    const uint64_t bias = is_signed ? word_sign(a->width) : 0;
    uint64_t low[2] = {UINT64_MAX, UINT64_MAX}, high[2] = {0, 0};
    search->effort -= 4;
    for (unsigned i = 0; i < goal->count; i++) {
        const uint64_t x = a->column->bits[goal->rows[i]] ^ bias, truth = goal->want[i] & 1;
        if (!goal->care[i])
            continue;
        low[truth] = x < low[truth] ? x : low[truth];
        high[truth] = x > high[truth] ? x : high[truth];
        if (low[0] < high[0] && low[1] < high[1] && low[0] <= high[1] && low[1] <= high[0])
            return NULL;
    }
    Subterm *found = NULL;
    for (unsigned truth = 0; truth < 2 && !found && !is_signed; truth++)
        if (low[truth] == high[truth])
            found = checked_compare(search, goal, truth ? PRED_EQ : PRED_NE, a,
                                    search_constant(search, a->width, low[truth]));
    const unsigned lower = high[1] < low[0];
    if (found || high[lower] >= low[!lower])
        return found;
    const uint64_t bound = pick_bound(search, high[lower], low[!lower], bias) - !lower;
    return checked_compare(search, goal, pred_with_sign(lower ? PRED_ULT : PRED_UGT, is_signed), a,
                           search_constant(search, a->width, bound ^ bias));
}

/* `(a & mask) == bits`, where the mask is of the bits that never vary with one outcome. */
static Subterm *compare_masked(Search *search, const Goal *goal, Subterm *a)
{
    uint64_t ones[2] = {UINT64_MAX, UINT64_MAX},
             zeros[2] = {word_mask(a->width), word_mask(a->width)};
    for (unsigned i = 0; i < goal->count && (ones[0] | zeros[0] | ones[1] | zeros[1]); i++) {
        const uint64_t x = a->column->bits[goal->rows[i]], truth = goal->want[i] & 1;
        ones[truth] &= goal->care[i] ? x : UINT64_MAX;
        zeros[truth] &= goal->care[i] ? ~x : UINT64_MAX;
    }
    Subterm *found = NULL;
    for (unsigned truth = 0; truth < 2 && !found; truth++) {
        const uint64_t mask = ones[truth] | zeros[truth];
        if (!mask)
            continue;
        search->effort -= BATCH_SIZE / 2;
        Subterm *masked = search_operation(search, OP_AND, a->width, a,
                                           search_constant(search, a->width, mask), NULL);
        found = checked_compare(search, goal, truth ? PRED_EQ : PRED_NE, masked,
                                search_constant(search, a->width, ones[truth]));
    }
    return found;
}

/* `a + offset <u size`, where the rows with one outcome lie together. */
static Subterm *compare_within(Search *search, const Goal *goal, Subterm *a)
{
    const uint64_t mask = word_mask(a->width);
    Subterm *found = NULL;
    for (unsigned truth = 0; truth < 2 && !found; truth++) {
        unsigned outside = 0;
        while (outside < goal->count && (!goal->care[outside] || goal->want[outside] == truth))
            outside++;
        if (outside == goal->count)
            break;
        const uint64_t origin = a->column->bits[goal->rows[outside]];
        uint64_t low = mask, high = 0, second = 0;
        for (unsigned i = 0; i < goal->count && !(low <= second && second <= high); i++) {
            const uint64_t x = (a->column->bits[goal->rows[i]] - origin) & mask;
            const bool is_inside = goal->care[i] && goal->want[i] == truth;
            low = is_inside && x < low ? x : low;
            high = is_inside && x > high ? x : high;
            second = goal->care[i] && !is_inside ? x : second;
        }
        if (low <= second && second <= high)
            continue;
        search->effort -= BATCH_SIZE / 2;
        Subterm *moved = search_operation(search, OP_ADD, a->width, a,
                                          search_constant(search, a->width, -(low + origin)), NULL);
        found = checked_compare(search, goal, truth ? PRED_ULT : PRED_UGT, moved,
                                search_constant(search, a->width, high - low + truth));
    }
    return found;
}

static Subterm *compare_one(Search *search, const Goal *goal, Budget budget, Subterm *a)
{
    Subterm *found = compare_with_bound(search, goal, a, false);
    found = found ? found : compare_with_bound(search, goal, a, true);
    if (found || budget.size < 1 || budget.fresh < 1)
        return found;
    found = compare_masked(search, goal, a);
    return found ? found : compare_within(search, goal, a);
}

/* ---- Choosing operands */

static void add_to_bank(Search *search, Op op, Subterm *a, Subterm *b)
{
    if (search->bank_count == MAX_BANK)
        return;
    search->effort -= 4;
    search->bank[search->bank_count++] = search_operation(search, op, a->width, a, b, NULL);
}

static bool is_worth_banking(const Search *search, Op op, const Subterm *a, const Subterm *b,
                             bool is_reversed)
{
    const bool shifts = op_has(op, TRAIT_SHIFTS), is_variable = search->kinds & KIND_VARIABLE_SHIFT;
    if (a->op == OP_CONST)
        return op == OP_SUB ? !a->constant : shifts && is_variable && a->constant;
    if (b->op != OP_CONST)
        return shifts ? is_variable : !is_reversed || op == OP_SUB;
    if (b->constant == word_mask(a->width))
        return op == OP_XOR || op == OP_ADD;
    return b->value && b->constant && (shifts ? b->constant < a->width : op != OP_SUB);
}

static void fill_bank(Search *search, int size)
{
    search->has_bank = true;
    for (unsigned i = 0; i < search->pool_count; i++) {
        Subterm *a = search->pool[i];
        if (a->width == 1 || a->fresh || (int)term_set_size(a->keeps) >= size)
            continue;
        if (a->inputs && (search->kinds & KIND_COUNT))
            add_to_bank(search, OP_CTPOP, a, NULL);
        for (unsigned k = 0; k < search->pool_count; k++) {
            Subterm *b = search->pool[k];
            if (b->width != a->width || b->fresh || !(a->inputs | b->inputs) ||
                (a->inputs & b->inputs) || (int)term_set_size(a->keeps | b->keeps) >= size)
                continue;
            for (const Candidate *it = binaries; it->op != OP_MUL; it++)
                if (search_allows(search, *it, a->width) &&
                    is_worth_banking(search, it->op, a, b, k < i))
                    add_to_bank(search, it->op, a, b);
        }
    }
}

/* Tries `a`, which the budget has paid for, alone and beside each term of the pool. */
static Subterm *with_first(Search *search, const Goal *goal, Budget budget, Subterm *a,
                           unsigned index)
{
    const bool compares = a->width != goal->width;
    const bool rotates = (search->kinds & KIND_FUNNEL) && !compares && a->inputs && a->width > 1 &&
                         (!a->fresh || a->op == OP_FREEZE);
    Subterm *found = NULL;
    search->effort -= 2;
    if (!budget.needed && a->inputs) {
        evaluate(search, a);
        found = compares ? compare_one(search, goal, budget, a) : with_one(search, goal, a);
    }
    if (!found && rotates)
        found = with_funnel(search, goal, budget, a, a);
    for (unsigned k = 0; !found && k < search->pool_count; k++) {
        Subterm *b = search->pool[k];
        Budget left = budget;
        if (b->width != a->width || !(a->inputs | b->inputs) || a == b ||
            !budget_spend(search, &left, b))
            continue;
        if (rotates && b->inputs)
            found = with_funnel(search, goal, left, a, b);
        if (found || left.needed ||
            (!(a->inputs && b->inputs) && (compares || !(search->kinds & KIND_DIVISION))))
            continue;
        evaluate(search, a);
        if (compares)
            found = k < index && !a->fresh ? NULL : compare_two(search, goal, a, b);
        else
            found = with_two(search, goal, a, b, k < index && !a->fresh);
        if (!found && !compares && a->fresh)
            found = with_two(search, goal, b, a, true);
    }
    return found;
}

static Subterm *three_way(Search *search, const Goal *goal, Budget budget)
{
    for (unsigned i = 0; i < goal->count; i++)
        if (((goal->want[i] + 1) & word_mask(goal->width)) > 2)
            return NULL;
    Subterm *found = NULL;
    for (unsigned i = 0; !found && i < search->pool_count * search->pool_count; i++) {
        Subterm *a = search->pool[i / search->pool_count],
                *b = search->pool[i % search->pool_count];
        Budget left = budget;
        if (a->width != b->width || a->width == 1 || !a->inputs || !(b->value || b->inputs) ||
            !budget_spend(search, &left, a) || !budget_spend(search, &left, b) || left.needed)
            continue;
        found =
            search_check(search, goal, search_operation(search, OP_UCMP, goal->width, a, b, NULL));
        found = found ? found
                      : search_check(search, goal,
                                     search_operation(search, OP_SCMP, goal->width, a, b, NULL));
    }
    return found;
}

Subterm *search_single(Search *search, const Goal *goal, Budget budget)
{
    const unsigned nesting =
        KIND_VARIABLE_SHIFT | KIND_PRODUCT | KIND_DIVISION | KIND_CHOICE | KIND_COUNT;
    const bool uses_bank = budget.fresh > 0 && budget.size > 0 &&
                           (goal->width == 1 || (search->expression->kinds & nesting));
    if (uses_bank && !search->has_bank)
        fill_bank(search, (int)term_set_size(search->expression->dying) - 2);
    const unsigned count = search->pool_count + (uses_bank ? search->bank_count : 0);
    Subterm *found = NULL;
    for (unsigned i = 0; !found && i < count && search->effort > 0; i++) {
        Subterm *a =
            i < search->pool_count ? search->pool[i] : search->bank[i - search->pool_count];
        Budget left = budget;
        if ((a->width == goal->width || goal->width == 1) && budget_spend(search, &left, a))
            found = with_first(search, goal, left, a, i);
    }
    return found || goal->width == 1 ? found : three_way(search, goal, budget);
}
