/* Finding tests. Every truth of a bank and every comparison of two of its entries is rated on the
 * bank's few rows, and only the best go on to be tried on all of the lesson's. */
#include <stdlib.h>

#include "learn/infer/condition.h"

enum { MOST_NEEDED = 6, GOOD_ROWS = 28, GLANCE = 10, BEST = 160, ALIKE = 3 };

typedef struct {
    const Entry *a, *b; /* `b` is NULL for a truth, which `pred` then keeps or negates */
    Pred pred;
    int worth;
    unsigned cost, order;
} Rated;

typedef struct {
    Bank bank;
    RowSet needed, good, bad;
    RowSet first_good, first_bad; /* for a glance */
    int least_worth;
    unsigned seen;
    VEC(Rated) rated;
    IntMap outcomes; /* how many have been rated that admit the same rows */
} Scan;

static int compare_rated(const void *a, const void *b)
{
    const Rated *x = a, *y = b;
    return x->worth != y->worth ? y->worth - x->worth : (int)x->order - (int)y->order;
}

static void keep_best(Scan *scan)
{
    if (scan->rated.len)
        qsort(scan->rated.items, scan->rated.len, sizeof(Rated), compare_rated);
    if (scan->rated.len > BEST) {
        scan->rated.len = BEST;
        scan->least_worth = VEC_LAST(&scan->rated).worth + 1;
    }
}

/* In thousandths. A test may have to lose most of the good rows, but then it must do all. */
static int worth_of(const Scan *scan, RowSet admitted, unsigned cost)
{
    const int good = __builtin_popcountll(scan->good), bad = __builtin_popcountll(scan->bad);
    const int lost = good ? 1000 * __builtin_popcountll(scan->good & ~admitted) / good : 0;
    const int excluded = 1000 * __builtin_popcountll(scan->bad & ~admitted) / bad;
    return excluded / 2 + (excluded > 250 ? 250 : excluded) -
           (lost > 250 ? 375 + lost / 2 : 2 * lost) - 25 * (int)cost;
}

static void rate(Scan *scan, Rated rated, RowSet admitted)
{
    if (scan->needed & ~admitted || !(scan->bad & ~admitted) ||
        (scan->good && !(scan->good & admitted)))
        return;
    rated.worth = worth_of(scan, admitted, rated.cost);
    if (rated.worth < scan->least_worth)
        return;
    char **count = (char **)intmap_slot(&scan->bank.arena, &scan->outcomes, admitted);
    *count = *count ? *count : arena_alloc(&scan->bank.arena, 1);
    if (**count == ALIKE)
        return;
    ++**count;
    rated.order = scan->seen++;
    VEC_PUSH(&scan->bank.arena, &scan->rated, rated);
    if (scan->rated.len == 4 * BEST)
        keep_best(scan);
}

/* A truth about widths alone is better said in their own type. */
static bool is_meant(const Entry *truth)
{
    const Calc *calc = &truth->calc;
    return calc->mentions || (calc->count && calc->args[0]->type == TYPE_OF_WIDTHS);
}

static void rate_truth(Scan *scan, const Entry *entry)
{
    RowSet holds = 0;
    for (unsigned row = 0; row < scan->bank.row_count; row++)
        holds |= (RowSet)entry->values[row] << row;
    rate(scan, (Rated){entry, NULL, PRED_NE, .cost = entry->cost}, holds);
    if (!entry->calc.asks)
        rate(scan,
             (Rated){entry, NULL, PRED_EQ, .cost = entry->cost + 2 * (entry->calc.count == 1)},
             ~holds & ~entry->undefined & word_mask(scan->bank.row_count));
}

/* The rows on which one entry is less than another, unsigned and signed, and the greater. */
typedef struct {
    RowSet less[2], greater[2];
} Orders;

static void compare_rows(const Entry *a, const Entry *b, RowSet rows, Orders *orders)
{
    RowSet less = 0, greater = 0;
    for (RowSet left = rows; left; left &= left - 1) {
        const unsigned row = __builtin_ctzll(left);
        const Bits x = a->values[row], y = b->values[row];
        less |= (RowSet)(x < y) << row;
        greater |= (RowSet)(x > y) << row;
    }
    const RowSet unlike = (a->negative ^ b->negative) & rows;
    orders->less[0] |= less;
    orders->greater[0] |= greater;
    orders->less[1] |= less ^ unlike;
    orders->greater[1] |= greater ^ unlike;
}

static bool has_several(RowSet rows)
{
    return rows & (rows - 1);
}

/* Nearly all long comparisons are either false of a few good rows, or true of a few bad ones. */
static bool is_promising(const Scan *scan, const Entry *a, const Entry *b)
{
    Orders orders = {{0}, {0}};
    compare_rows(a, b, scan->first_good, &orders);
    bool may_hold[2][2], any = false;
    for (unsigned sign = 0; sign <= 1; sign++) {
        any |= may_hold[sign][0] = !has_several(orders.greater[sign]);
        any |= may_hold[sign][1] = !has_several(orders.less[sign]);
    }
    if (!any)
        return false;
    compare_rows(a, b, scan->first_bad, &orders);
    const RowSet bad = scan->first_bad, undefined = (a->undefined | b->undefined) & bad;
    for (unsigned sign = 0; sign <= 1; sign++) {
        const RowSet less = orders.less[sign], greater = orders.greater[sign];
        const RowSet equal = ~(less | greater),
                     strictly = has_several(equal & scan->first_good) ? 0 : equal;
        if ((may_hold[sign][0] && ((greater | strictly) & bad || undefined)) ||
            (may_hold[sign][1] && ((less | strictly) & bad || undefined)))
            return true;
    }
    return false;
}

static void rate_pair(Scan *scan, const Entry *a, const Entry *b)
{
    enum { SHORT = 5 };
    const unsigned cost = a->cost + b->cost + 1, type = a->calc.type;
    const bool is_short = cost - (a->calc.kind == CALC_NUMBER && !a->calc.number) <= SHORT;
    if (a->is_value || b->is_value || (!is_short && !is_promising(scan, a, b)) ||
        (type != TYPE_OF_WIDTHS && !(a->calc.mentions | b->calc.mentions)))
        return;
    Orders orders = {{0}, {0}};
    compare_rows(a, b, word_mask(scan->bank.row_count), &orders);
    const RowSet equal = ~(orders.less[0] | orders.greater[0]);
    const RowSet defined = ~(a->undefined | b->undefined) & word_mask(scan->bank.row_count);
    rate(scan, (Rated){a, b, PRED_EQ, .cost = cost}, equal & defined);
    if (is_short)
        rate(scan, (Rated){a, b, PRED_NE, .cost = cost}, ~equal & defined);
    if (scan->bank.draft->types[type].sorts != SORT_INT)
        return;
    for (unsigned is_signed = 0; is_signed <= (type != TYPE_OF_WIDTHS); is_signed++) {
        const RowSet under = orders.less[is_signed];
        const RowSet outcomes[] = {under, under | equal, ~(under | equal), ~under};
        static const Pred preds[] = {PRED_ULT, PRED_ULE, PRED_UGT, PRED_UGE};
        for (size_t i = 0; i < COUNT_OF(preds); i++)
            rate(scan, (Rated){a, b, pred_with_sign(preds[i], is_signed), .cost = cost},
                 outcomes[i] & defined);
    }
}

static void rate_pairs(Scan *scan, unsigned type, unsigned sum, uint64_t *effort)
{
    for (unsigned cost = 1; 2 * cost <= sum; cost++) {
        if (sum - cost > BANK_MAX_COST)
            continue;
        const Entries *small = &scan->bank.levels[type][cost];
        const Entries *large = &scan->bank.levels[type][sum - cost];
        const uint64_t count = (uint64_t)small->len * large->len;
        if (count > *effort)
            continue;
        *effort -= count;
        for (unsigned i = 0; i < small->len; i++)
            for (unsigned j = small == large ? i + 1 : 0; j < large->len; j++)
                rate_pair(scan, small->items[i], large->items[j]);
    }
}

static RowSet take_rows(Scan *scan, const Rows *rows, unsigned most, Random *random)
{
    Bank *bank = &scan->bank;
    const unsigned first = bank->row_count;
    for (unsigned i = 0; i < rows->len; i++)
        if (random_below(random, rows->len - i) < most - (bank->row_count - first))
            bank->rows[bank->row_count++] = rows->items[i];
    return bank->row_count == first ? 0 : word_mask(bank->row_count - first) << first;
}

static const Calc *test_of(const Scan *scan, const Rated *rated)
{
    const Draft *draft = scan->bank.draft;
    const Calc *a = bank_export(&scan->bank, &rated->a->calc);
    if (!rated->b)
        return rated->pred == PRED_NE ? a : calc_not(draft, a);
    const Calc *b = bank_export(&scan->bank, &rated->b->calc);
    const bool is_backward = a->kind == CALC_NUMBER || (!a->mentions && b->mentions) ||
                             (a->count && b->kind == CALC_VARIABLE);
    return is_backward ? calc_compare(draft, pred_swapped(rated->pred), b, a)
                       : calc_compare(draft, rated->pred, a, b);
}

void lesson_scan(Lesson *lesson, const Rows *needed, const Rows *good, const Rows *bad)
{
    const Draft *draft = lesson->draft;
    Scan scan = {.bank = {.draft = draft}, .least_worth = INT32_MIN};
    scan.needed = take_rows(&scan, needed, MOST_NEEDED, &lesson->random);
    scan.good = take_rows(&scan, good, GOOD_ROWS, &lesson->random);
    scan.bad = take_rows(&scan, bad, GOOD_ROWS, &lesson->random);
    scan.first_good = (scan.needed | scan.good) & word_mask(GLANCE);
    scan.first_bad = scan.bad & word_mask(GLANCE) << __builtin_ctzll(scan.bad);
    bank_fill(&scan.bank, lesson->leaves, lesson->is_thorough ? 60000 : 12000);
    uint64_t effort = lesson->is_thorough ? 2000000 : 150000;
    for (unsigned cost = 1; cost <= BANK_MAX_COST; cost++) {
        VEC_EACH (const Entry *, entry, &scan.bank.levels[TYPE_OF_TRUTH][cost])
            if (!(*entry)->is_value && is_meant(*entry))
                rate_truth(&scan, *entry);
        for (unsigned type = TYPE_OF_WIDTHS; type < draft->type_count; type++)
            if (draft->types[type].sorts != SORT_FLOAT)
                rate_pairs(&scan, type, cost, &effort);
    }
    keep_best(&scan);
    VEC_EACH (Rated, rated, &scan.rated)
        lesson_suggest(lesson, test_of(&scan, rated), rated->cost);
    bank_release(&scan.bank);
}
