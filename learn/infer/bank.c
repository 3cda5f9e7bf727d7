#include "learn/infer/bank.h"

#include <stdlib.h>

enum { MATCH_EFFORT = 1500000 };

static size_t entry_size(const Bank *bank)
{
    return sizeof(Entry) + bank->row_count * sizeof(Bits);
}

static bool apply(const Bank *bank, const Calc *calc, const Entry *const *args, unsigned row,
                  Bits *result)
{
    Bits values[3] = {0};
    if (!args || calc->asks)
        return calc_evaluate(bank->draft, calc, bank->rows[row], result);
    const bool chooses = calc->kind == CALC_OP && calc->op == OP_SELECT;
    for (unsigned i = 0; i < calc->count; i++) {
        if (chooses && i == (values[0] ? 2 : 1))
            continue;
        if (args[i]->undefined >> row & 1)
            return false;
        values[i] = args[i]->values[row];
    }
    if (!chooses)
        return calc_apply(calc, bank->rows[row], values, result);
    *result = values[values[0] ? 1 : 2];
    return true;
}

static void connect(Calc *calc, const Entry *const *args)
{
    calc->mentions = 0;
    for (unsigned i = 0; i < calc->count; i++) {
        calc->args[i] = &args[i]->calc;
        calc->mentions |= args[i]->calc.mentions;
    }
}

const Entry *bank_add(Bank *bank, const Calc *calc, const Entry *const *args, unsigned cost)
{
    Entry *entry = bank->spare ? bank->spare : arena_take(&bank->arena, entry_size(bank));
    bank->spare = entry;
    *entry = (Entry){*calc, cost < BANK_MAX_COST ? cost : BANK_MAX_COST, .undefined = 0};
    if (args)
        connect(&entry->calc, args);
    const Role role =
        calc->kind == CALC_VARIABLE ? bank->draft->variables[calc->index].role : ROLE_SYMBOL;
    entry->is_value = role == ROLE_INPUT || role == ROLE_LABEL;
    uint64_t hash = calc->type + DRAFT_TYPES * (entry->is_value + 2U * calc->asks);
    for (unsigned row = 0; row < bank->row_count; row++) {
        if (!apply(bank, &entry->calc, args, row, &entry->values[row])) {
            entry->undefined |= (RowSet)1 << row;
            entry->values[row] = 0;
        }
        entry->negative |=
            (RowSet)(entry->values[row] >= bits_sign(bank->rows[row]->types[calc->type].width))
            << row;
        hash =
            hash_mix(hash, (uint64_t)entry->values[row] + (uint64_t)(entry->values[row] >> 64) * 3);
    }
    const Entry **slot = (const Entry **)intmap_slot(&bank->arena, &bank->by_values,
                                                     hash_mix(hash, entry->undefined));
    /* Variables that happen to be equal on these rows are still told apart. */
    if (*slot && (*slot)->cost <= entry->cost && (args || calc->kind != CALC_VARIABLE))
        return *slot;
    bank->spare = NULL;
    if (!*slot || (*slot)->cost > entry->cost)
        *slot = entry;
    if (entry->undefined != word_mask(bank->row_count))
        VEC_PUSH(&bank->arena, &bank->levels[calc->type][entry->cost], entry);
    return entry;
}

const Calc *bank_export(const Bank *bank, const Calc *calc)
{
    Calc copy = *calc;
    for (unsigned i = 0; i < calc->count; i++)
        copy.args[i] = bank_export(bank, calc->args[i]);
    return calc_new(bank->draft, copy);
}

void bank_release(Bank *bank)
{
    arena_release(&bank->arena);
}

/* ---- Enumeration */

typedef void Visitor(void *state, const Calc *model, const Entry *const *args, unsigned cost);

typedef struct {
    Bank *bank;
    Visitor *visit; /* NULL only counts */
    void *state;
    int only_type; /* or -1 */
    uint64_t count;
} Walk;

static bool is_operand(const Entry *entry, char kind)
{
    return kind == 'w' || entry->is_value == (kind == 'v' || kind == 'x' || kind == '!');
}

/* Arithmetic on literals alone gives numbers that mean nothing. */
static bool is_literal(const Entry *entry)
{
    return entry->calc.kind == CALC_NUMBER || (entry->calc.kind == CALC_WORD && !entry->calc.count);
}

static void walk_unary(Walk *walk, const Maker *maker, unsigned cost)
{
    const Entries *operands = &walk->bank->levels[maker->operand_type][cost - maker->cost];
    walk->count += operands->len;
    for (unsigned i = 0; walk->visit && i < operands->len; i++) {
        const Entry *operand = operands->items[i], *args[2] = {operand, maker->fixed};
        if (maker->fixed_first) {
            args[0] = maker->fixed;
            args[1] = operand;
        }
        /* Nothing would tell the type of a cast's operand that has no variable. */
        const bool is_untyped = !operand->calc.mentions && maker->model.kind == CALC_OP &&
                                maker->model.type != maker->operand_type;
        if (is_operand(operand, maker->kinds[0]) && !is_literal(operand) && !is_untyped &&
            !operand->calc.asks)
            walk->visit(walk->state, &maker->model, args, cost);
    }
}

static void walk_binary(Walk *walk, const Maker *maker, unsigned left_cost, unsigned cost)
{
    const Entries *levels = walk->bank->levels[maker->operand_type];
    const unsigned right_cost = cost - maker->cost - left_cost;
    const Entries left = levels[left_cost], right = levels[right_cost];
    if ((maker->commutes && left_cost < right_cost) || (maker->model.asks && left_cost > 1))
        return;
    walk->count += (uint64_t)left.len * right.len;
    for (unsigned i = 0; walk->visit && i < left.len; i++) {
        if (!is_operand(left.items[i], maker->kinds[0]))
            continue;
        for (unsigned j = maker->commutes && left_cost == right_cost ? i : 0; j < right.len; j++) {
            const Entry *args[2] = {left.items[i], right.items[j]};
            const bool takes_literal =
                !is_literal(args[0]) && (maker->kinds[1] != 'w' || maker->model.pred);
            if (is_operand(args[1], maker->kinds[1]) && (takes_literal || !is_literal(args[1])))
                walk->visit(walk->state, &maker->model, args, cost);
        }
    }
}

static void walk_level(Walk *walk, unsigned cost)
{
    VEC_EACH (Maker, maker, &walk->bank->makers) {
        if (maker->cost >= cost || (walk->only_type >= 0 && maker->model.type != walk->only_type))
            continue;
        if (!maker->kinds[1])
            walk_unary(walk, maker, cost);
        for (unsigned left = 1; maker->kinds[1] && left < cost - maker->cost; left++)
            walk_binary(walk, maker, left, cost);
    }
}

static uint64_t count_level(Bank *bank, int only_type, unsigned cost)
{
    Walk walk = {bank, .only_type = only_type};
    walk_level(&walk, cost);
    return walk.count;
}

static void add_visited(void *state, const Calc *model, const Entry *const *args, unsigned cost)
{
    bank_add(state, model, args, cost);
}

void bank_fill(Bank *bank, VariableSet leaves, unsigned effort)
{
    const Draft *draft = bank->draft;
    bank_add_leaves(bank, leaves);
    bank_add_makers(bank, leaves & (draft_free(draft, ROLE_INPUT) | draft_free(draft, ROLE_LABEL)));
    for (bank->grown = 1; bank->grown + 1 < BANK_MAX_COST; bank->grown++) {
        const uint64_t count = count_level(bank, -1, bank->grown + 1);
        if (count > effort)
            break;
        effort -= count;
        walk_level(&(Walk){bank, add_visited, bank, -1, 0}, bank->grown + 1);
    }
    if (draft->shape_count == 1 && draft->can_run)
        bank_add_seeds(bank, leaves);
}

/* ---- Matching a variable */

typedef struct {
    Calc calc;
    int worth;
    unsigned cost, agreement, order;
} Found;

typedef struct {
    Bank *bank;
    Bits target[BANK_ROWS];
    RowSet wanted, needed;
    VariableSet barred;
    unsigned most, seen;
    int least_worth; /* to be among the best */
    VEC(Found) found;
} Matcher;

static int compare_found(const void *a, const void *b)
{
    const Found *x = a, *y = b;
    return x->worth != y->worth ? y->worth - x->worth : (int)x->order - (int)y->order;
}

static void keep_best(Matcher *matcher)
{
    if (matcher->found.len)
        qsort(matcher->found.items, matcher->found.len, sizeof(Found), compare_found);
    if (matcher->found.len >= matcher->most) {
        matcher->found.len = matcher->most;
        matcher->least_worth = VEC_LAST(&matcher->found).worth + 1;
    }
}

static int worth_of(unsigned agreement, unsigned cost)
{
    return 2 * (int)agreement - 3 * (int)cost;
}

static void consider(void *state, const Calc *model, const Entry *const *args, unsigned cost)
{
    Matcher *matcher = state;
    Calc calc = *model;
    if (args)
        connect(&calc, args);
    if (calc.mentions & matcher->barred)
        return;
    unsigned agreement = __builtin_popcountll(matcher->wanted | matcher->needed);
    for (RowSet left = matcher->wanted | matcher->needed; left; left &= left - 1) {
        const unsigned row = __builtin_ctzll(left);
        Bits value;
        if (apply(matcher->bank, &calc, args, row, &value) && value == matcher->target[row])
            continue;
        if (matcher->needed & left & -left || worth_of(--agreement, cost) < matcher->least_worth)
            return;
    }
    const Found found = {calc, worth_of(agreement, cost), cost, agreement, matcher->seen++};
    VEC_PUSH(&matcher->bank->arena, &matcher->found, found);
    if (matcher->found.len == 4 * matcher->most)
        keep_best(matcher);
}

Matches bank_match(Bank *bank, unsigned variable, RowSet wanted, RowSet needed, VariableSet barred,
                   unsigned most)
{
    const unsigned type = bank->draft->variables[variable].type;
    const unsigned rows = __builtin_popcountll(wanted | needed);
    Matcher matcher = {
        bank, {0}, wanted, needed, barred | variable_set(variable), most, .least_worth = INT32_MIN};
    for (unsigned row = 0; row < bank->row_count; row++)
        matcher.target[row] = bank->rows[row]->values[variable];
    for (unsigned cost = 1; cost <= BANK_MAX_COST; cost++)
        VEC_EACH (const Entry *, entry, &bank->levels[type][cost])
            if (!(*entry)->is_value)
                consider(&matcher, &(*entry)->calc, NULL, cost);
    keep_best(&matcher);
    for (unsigned cost = bank->grown + 1; cost <= BANK_MAX_COST; cost++) {
        const Found *best = matcher.found.items;
        const bool is_explained =
            best && best->agreement == rows && (wanted || matcher.seen > most);
        if (is_explained || count_level(bank, (int)type, cost) > MATCH_EFFORT)
            break;
        walk_level(&(Walk){bank, consider, &matcher, (int)type, 0}, cost);
        keep_best(&matcher);
    }
    Matches matches = {0};
    VEC_EACH (Found, it, &matcher.found)
        VEC_PUSH(bank->draft->arena, &matches,
                 (Match){bank_export(bank, &it->calc), it->cost, it->agreement});
    return matches;
}
