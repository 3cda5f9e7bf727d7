/* Goals that take several operations. The outermost one is chosen with all but one operand, and is
 * run backwards to find what that operand must be; most choices fail within a row or two. */
#include "combine/integer/guess/search.h"

enum { MAX_FRESH = 3, FEW_ROWS = 10 };

static Subterm *solve(Search *search, const Goal *goal, Budget budget);

static void add_row(Goal *goal, unsigned row, uint64_t want, uint64_t care)
{
    goal->rows[goal->count] = (uint8_t)row;
    goal->want[goal->count] = want & word_mask(goal->width);
    goal->care[goal->count++] = care & word_mask(goal->width);
}

/* ---- A binary operation with one operand open */

typedef struct {
    Op op;
    unsigned kind;
    bool open_second;
} Outer;

static const Outer outers[] = {
    {OP_AND, KIND_BITWISE, false}, {OP_OR, KIND_BITWISE, false},  {OP_XOR, KIND_BITWISE, false},
    {OP_ADD, KIND_SUM, false},     {OP_SUB, KIND_SUM, true},      {OP_SUB, KIND_SUM, false},
    {OP_SHL, KIND_SHIFT, false},   {OP_LSHR, KIND_SHIFT, false},  {OP_ASHR, KIND_SHIFT, false},
    {OP_UMIN, KIND_CHOICE, false}, {OP_UMAX, KIND_CHOICE, false}, {OP_SMIN, KIND_CHOICE, false},
    {OP_SMAX, KIND_CHOICE, false},
};

/* Turns what the result must be into what the open operand must be. False if nothing will do. */
static bool undo(Outer outer, unsigned width, uint64_t given, uint64_t *want, uint64_t *care)
{
    const uint64_t result = *want, cared = *care, mask = word_mask(width);
    if (op_has(outer.op, TRAIT_SHIFTS) && given >= width)
        return false;
    switch (outer.op) {
    case OP_AND: *care &= given; return !(result & ~given & cared);
    case OP_OR: *care &= ~given; return !(~result & given & cared);
    case OP_XOR: *want ^= given; return true;
    case OP_ADD: *want -= given; return !(cared & (cared + 1));
    case OP_SUB:
        *want = outer.open_second ? given - result : result + given;
        return !(cared & (cared + 1));
    case OP_SHL:
        *want >>= given;
        *care >>= given;
        return !(result & cared & word_mask(given));
    case OP_LSHR:
    case OP_ASHR:
        *want = result << given & mask;
        *care <<= given;
        return !((word_compute(outer.op, width, *want, given) ^ result) & cared);
    default:
        *care = result == given ? 0 : cared;
        return cared == mask && word_compute(outer.op, width, result, given) == result;
    }
}

static Subterm *solve_under(Search *search, const Goal *goal, unsigned count, Budget budget,
                            Outer outer, const Column *given)
{
    Goal inner;
    inner.width = goal->width;
    inner.count = 0;
    bool differs = count < goal->count;
    for (unsigned i = 0; i < count; i++) {
        const unsigned row = goal->rows[i];
        uint64_t want = goal->want[i], care = goal->care[i];
        search->effort--;
        if (given->poison[row] ||
            (care && !undo(outer, goal->width, given->bits[row], &want, &care)))
            return NULL;
        add_row(&inner, row, want, care);
        differs |= inner.want[i] != goal->want[i] || inner.care[i] != goal->care[i];
    }
    return differs ? solve(search, &inner, budget) : NULL;
}

static Subterm *under_binary(Search *search, const Goal *goal, Budget budget, Outer outer,
                             Subterm *given)
{
    const Column *column = term_evaluate(search->expression, given);
    /* A few rows of wide numbers rule out nearly everything, at a tenth of the cost. */
    if (goal->width > 1 && goal->count > FEW_ROWS &&
        !solve_under(search, goal, FEW_ROWS, budget, outer, column))
        return NULL;
    Subterm *open = solve_under(search, goal, goal->count, budget, outer, column);
    if (!open)
        return NULL;
    return search_check(search, goal,
                        search_operation(search, outer.op, goal->width,
                                         outer.open_second ? given : open,
                                         outer.open_second ? open : given, NULL));
}

/* The masks of an and and an or are solved for, and a constant is added rather than subtracted. */
static bool suits_constant(Outer outer, const Subterm *constant)
{
    if (outer.op == OP_SUB)
        return outer.open_second && constant->constant != word_mask(constant->width);
    if (!constant->value && !op_is_extreme(outer.op))
        return outer.op == OP_ADD
                   ? constant->constant
                   : outer.op == OP_XOR && constant->constant == word_mask(constant->width);
    return outer.op != OP_AND && outer.op != OP_OR &&
           (constant->constant || op_is_extreme(outer.op));
}

static Subterm *under_masks(Search *search, const Goal *goal, Budget budget)
{
    uint64_t ones = 0, zeros = 0;
    for (unsigned i = 0; i < goal->count; i++) {
        ones |= goal->want[i] & goal->care[i];
        zeros |= ~goal->want[i] & goal->care[i];
    }
    const uint64_t mask = word_mask(goal->width);
    Subterm *found = NULL;
    if (zeros & ~ones)
        found = under_binary(search, goal, budget, outers[0],
                             search_constant(search, goal->width, ones));
    if (!found && (ones & ~zeros))
        found = under_binary(search, goal, budget, outers[1],
                             search_constant(search, goal->width, mask & ones & ~zeros));
    return found;
}

static Subterm *under_binaries(Search *search, const Goal *goal, Budget budget)
{
    Subterm *found = goal->width > 1 ? under_masks(search, goal, budget) : NULL;
    for (unsigned k = 0; !found && k < COUNT_OF(outers); k++) {
        if (!search_allows(search, (Candidate){outers[k].op, outers[k].kind}, goal->width))
            continue;
        for (unsigned i = 0; !found && i < search->pool_count && search->effort > 0; i++) {
            Subterm *given = search->pool[i];
            Budget left = budget;
            if (given->width == goal->width &&
                (given->inputs || suits_constant(outers[k], given)) &&
                budget_spend(search, &left, given))
                found = under_binary(search, goal, left, outers[k], given);
        }
    }
    return found;
}

/* ---- A cast */

static Subterm *under_cast(Search *search, const Goal *goal, Budget budget, Op op, unsigned width)
{
    Goal inner;
    inner.width = width;
    inner.count = 0;
    for (unsigned i = 0; i < goal->count; i++) {
        const uint64_t want = goal->want[i], care = goal->care[i], low = want & word_mask(width);
        if (op != OP_TRUNC && ((word_compute(op, width, low, 0) ^ want) & care))
            return NULL;
        add_row(&inner, goal->rows[i], want, care);
    }
    search->effort -= (int)goal->count / 2;
    Subterm *open = solve(search, &inner, budget);
    return open ? search_check(search, goal,
                               search_operation(search, op, goal->width, open, NULL, NULL))
                : NULL;
}

static Subterm *under_casts(Search *search, const Goal *goal, Budget budget)
{
    uint64_t widths = 1;
    for (unsigned i = 0; i < search->pool_count; i++)
        widths |= word_sign(search->pool[i]->width);
    Subterm *found = NULL;
    for (widths &= ~word_sign(goal->width); widths && !found; widths &= widths - 1) {
        const unsigned width = __builtin_ctzll(widths) + 1;
        if (width > goal->width && (goal->width > 1 || !budget.fresh))
            found = under_cast(search, goal, budget, OP_TRUNC, width);
        else if (width < goal->width && !(found = under_cast(search, goal, budget, OP_ZEXT, width)))
            found = under_cast(search, goal, budget, OP_SEXT, width);
    }
    return found;
}

/* ---- A select */

static Subterm *under_condition(Search *search, const Goal *goal, Budget budget, Subterm *condition)
{
    Goal arms[2];
    arms[0].width = arms[1].width = goal->width;
    arms[0].count = arms[1].count = 0;
    search->effort -= (int)goal->count / 2;
    for (unsigned i = 0; i < goal->count; i++) {
        const unsigned row = goal->rows[i];
        if (condition->column->poison[row])
            return NULL;
        add_row(&arms[condition->column->bits[row]], row, goal->want[i], goal->care[i]);
    }
    budget.read &= ~condition->inputs | (condition->op == OP_ARG ? condition->inputs : 0);
    for (unsigned truth = 0; truth < 2 && arms[0].count && arms[1].count; truth++) {
        Budget left = budget;
        Subterm *known = search_existing(search, &arms[truth], left);
        if (!known)
            continue;
        left.read = 0;
        budget_spend(search, &left, known);
        left.read = budget.read;
        Subterm *open = solve(search, &arms[!truth], left);
        if (open)
            return search_operation(search, OP_SELECT, goal->width, condition, truth ? known : open,
                                    truth ? open : known);
    }
    return NULL;
}

static bool fits_row(const Goal *goal, unsigned i, const Subterm *term)
{
    const unsigned row = goal->rows[i];
    if (term->op == OP_CONST)
        return !((term->constant ^ goal->want[i]) & goal->care[i]);
    return !((term->column->bits[row] ^ goal->want[i]) & goal->care[i]) &&
           !term->column->poison[row];
}

static Subterm *between_arms(Search *search, const Goal *goal, Budget budget, Subterm *a,
                             Subterm *b)
{
    Goal inner;
    inner.width = 1;
    inner.count = 0;
    for (unsigned i = 0; i < goal->count; i++) {
        const bool first = fits_row(goal, i, a), second = fits_row(goal, i, b);
        search->effort--;
        if (!first && !second)
            return NULL;
        add_row(&inner, goal->rows[i], first, first != second);
    }
    Subterm *condition = solve(search, &inner, budget);
    if (condition)
        return search_operation(search, OP_SELECT, goal->width, condition, a, b);
    for (unsigned i = 0; i < inner.count; i++)
        inner.want[i] ^= 1;
    condition = budget.fresh ? solve(search, &inner, budget) : NULL;
    return condition ? search_operation(search, OP_SELECT, goal->width, condition, b, a) : NULL;
}

/* A select of `a` and the constant that the first other row wants, or a later term of the pool. */
static Subterm *beside_arm(Search *search, const Goal *goal, Budget budget, Subterm *a,
                           unsigned next)
{
    unsigned other = 0;
    while (other < goal->count && fits_row(goal, other, a))
        other++;
    if (other == goal->count || (goal->width == 1 && !a->inputs))
        return NULL;
    Subterm *found = between_arms(search, goal, budget, a,
                                  search_constant(search, goal->width, goal->want[other]));
    for (unsigned i = next; !found && i < search->pool_count; i++) {
        Subterm *b = search->pool[i];
        Budget left = budget;
        if (b->width == goal->width && b->inputs && budget_spend(search, &left, b))
            found = between_arms(search, goal, left, a, b);
    }
    return found;
}

static Subterm *under_selects(Search *search, const Goal *goal, Budget budget)
{
    Subterm *found = NULL;
    for (unsigned i = 0; !found && i < search->pool_count && search->effort > 0; i++) {
        Subterm *term = search->pool[i];
        Budget left = budget;
        if (!term->inputs || !budget_spend(search, &left, term))
            continue;
        if (term->width == 1)
            found = under_condition(search, goal, left, term);
        if (!found && term->width == goal->width && left.fresh)
            found = beside_arm(search, goal, left, term, i + 1);
    }
    if (found || !budget.fresh)
        return found;
    return beside_arm(search, goal, budget, search_constant(search, goal->width, goal->want[0]),
                      search->pool_count);
}

/* ---- The search */

static Subterm *solve(Search *search, const Goal *goal, Budget budget)
{
    Subterm *found = search_existing(search, goal, budget);
    if (found || budget.size < 1 || budget.fresh < 1 || search->effort <= 0)
        return found;
    budget.size--;
    budget.fresh--;
    if (budget.fresh > budget.size)
        budget.fresh = budget.size;
    if ((found = search_single(search, goal, budget)) ||
        (found = under_casts(search, goal, budget)))
        return found;
    if (budget.fresh && (found = under_binaries(search, goal, budget)))
        return found;
    const bool may_choose =
        goal->width == 1 || (search->kinds & (KIND_CHOICE | KIND_CONDITION | KIND_VARIABLE_SHIFT));
    return may_choose ? under_selects(search, goal, budget) : NULL;
}

static void add_to_pool(Search *search, Subterm *term)
{
    if (term->column || search->pool_count == MAX_POOL)
        return;
    term_evaluate(search->expression, term);
    search->pool[search->pool_count++] = term;
}

/* The kinds of operation that an expression of these kinds may shrink to. */
static unsigned expected_kinds(const Expression *expression)
{
    const unsigned own = expression->kinds;
    unsigned kinds = own | KIND_BITWISE;
    if (own & ~(KIND_BITWISE | KIND_CONDITION))
        kinds |= KIND_SUM;
    if (own & (KIND_PRODUCT | KIND_DIVISION | KIND_CHOICE | KIND_COUNT))
        kinds |= KIND_SHIFT;
    if ((own & KIND_CHOICE) && (own & KIND_SUM))
        kinds |= KIND_SATURATION;
    if ((own & KIND_BITWISE) && (own & KIND_SUM) && expression->rereads)
        kinds |= KIND_COUNT;
    return kinds;
}

static void fill_pool(Search *search)
{
    Expression *expression = search->expression;
    for (unsigned i = 0; i + 1 < expression->count; i++)
        if (op_info(expression->terms[i].op)->form != FORM_OVERFLOW)
            search->pool[search->pool_count++] = &expression->terms[i];
    for (unsigned i = 0; i < expression->count; i++) {
        const Subterm *term = &expression->terms[i];
        for (int number = -1; number <= 1 && (term->op == OP_ARG || i + 1 == expression->count);
             number++)
            add_to_pool(search, search_constant(search, term->width, (uint64_t)number));
    }
}

/* A freeze lets a guess read an input whose poison the root hides. */
static void add_freezes(Search *search)
{
    Expression *expression = search->expression;
    for (unsigned row = 0, frozen = 0; row < BATCH_SIZE && expression->hides_poison; row++) {
        for (unsigned i = 0; i < expression->count; i++) {
            Subterm *term = &expression->terms[i];
            if (term->op != OP_ARG || term->width == 1 || (frozen & term->inputs) ||
                !term->column->poison[row] || !expression_is_defined(expression, row))
                continue;
            frozen |= term->inputs;
            add_to_pool(search, search_operation(search, OP_FREEZE, term->width, term, NULL, NULL));
        }
    }
}

/* The rows in which the root is defined. Those that want something new come first. */
static void state_goal(Expression *expression, Goal *goal)
{
    const Subterm *root = expression_root(expression);
    const uint64_t *results = root->column->bits;
    bool is_taken[BATCH_SIZE] = {0};
    goal->width = root->width;
    goal->count = 0;
    for (unsigned row = 0; row < BATCH_SIZE && goal->count < 2 * FEW_ROWS; row++) {
        is_taken[row] = expression_is_defined(expression, row) &&
                        (!goal->count || results[row] != goal->want[goal->count - 1]);
        if (is_taken[row])
            add_row(goal, row, results[row], UINT64_MAX);
    }
    for (unsigned row = 0; row < BATCH_SIZE; row++)
        if (!is_taken[row] && expression_is_defined(expression, row))
            add_row(goal, row, results[row], UINT64_MAX);
}

/* In candidates tried. Large expressions and products are common in real code, and seldom shrink.
 */
static int effort_for(Expression *expression)
{
    if ((expression->kinds & (KIND_PRODUCT | KIND_DIVISION)) ||
        term_set_size(expression_root(expression)->inputs) > 3)
        return 1200;
    return expression->count > 11 ? 2000 : 8000;
}

Subterm *expression_search(Expression *expression)
{
    Search search;
    search.expression = expression;
    search.pool_count = search.bank_count = 0;
    search.has_bank = false;
    search.kinds = expected_kinds(expression);
    search.effort = effort_for(expression);
    fill_pool(&search);
    add_freezes(&search);
    Budget budget = {.size = (int)term_set_size(expression->dying) - 1};
    budget.needed = budget.size ? expression_essential(expression) : 0;
    Goal goal;
    state_goal(expression, &goal);
    Subterm *best = NULL;
    const int most_fresh =
        goal.width == 1 || !(expression->kinds & (KIND_CHOICE | KIND_CONDITION | KIND_SUM))
            ? MAX_FRESH
            : MAX_FRESH - 1;
    while (goal.count && budget.fresh <= budget.size && budget.fresh <= most_fresh) {
        Subterm *found = solve(&search, &goal, budget);
        const int size = found ? (int)(found->fresh + term_set_size(found->keeps)) : 0;
        if (found && size <= budget.size) {
            best = found;
            budget.size = size - 1;
        } else {
            budget.fresh++;
        }
    }
    return best;
}
