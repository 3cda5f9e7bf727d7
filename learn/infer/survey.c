#include "learn/infer/survey.h"

#include "support/sample.h"

enum {
    TYPINGS = 48,
    MOST_BAD_ROWS = 1500,
    HINTS = 24,
    HINT_EFFORT = 30000,
    HUNT_DRAWS = 30000,
    HUNT_TRIALS = 500, /* that hold, which are the slow ones */
};

Row *row_copy(Arena *arena, const Row *row)
{
    return arena_copy(arena, row, sizeof *row);
}

static void rows_shuffle(Rows *rows, Random *random)
{
    for (unsigned i = rows->len; i > 1; i--) {
        const unsigned other = random_below(random, i);
        Row *row = rows->items[other];
        rows->items[other] = rows->items[i - 1];
        rows->items[i - 1] = row;
    }
}

static VariableSet constants_of(const Draft *draft)
{
    return draft_free(draft, ROLE_SYMBOL) | draft_free(draft, ROLE_UNKNOWN) |
           draft_free(draft, ROLE_FLAG);
}

static unsigned random_member(Random *random, VariableSet set)
{
    return __builtin_ctz(sample_bit(random, set));
}

static const Row *random_row(Survey *survey, const Rows *rows)
{
    return rows->items[random_below(&survey->random, rows->len)];
}

/* ---- Types */

static bool is_free_int(const Draft *draft, unsigned type)
{
    return !draft->types[type].is_fixed && draft->types[type].sorts == SORT_INT;
}

static Scalar random_scalar(Survey *survey, unsigned type, TypingKind kind)
{
    static const uint8_t widths[TYPING_KINDS][10] = {
        [TYPING_NARROW] = {4, 4, 5, 6, 6, 7, 8, 8, 3, 12},
        [TYPING_TINY] = {1, 1, 1, 2, 2, 2, 3, 3, 4, 4},
        [TYPING_WIDE] = {1, 8, 8, 16, 16, 32, 32, 64, 64, 13},
    };
    static const Scalar floats[] = {
        {16, IEEE_HALF + 1}, {32, IEEE_FLOAT + 1}, {64, IEEE_DOUBLE + 1}};
    const DraftType *it = &survey->draft->types[type];
    if (it->is_fixed)
        return scalar_of(it->type);
    if (it->sorts == SORT_FLOAT)
        return floats[random_below(&survey->random, COUNT_OF(floats))];
    return (Scalar){widths[kind][random_below(&survey->random, COUNT_OF(widths[kind]))], 0};
}

/* The example's widths in proportion. */
static void scale_example(Survey *survey, Row *row)
{
    const Draft *draft = survey->draft;
    const unsigned model = random_below(&survey->random, draft->type_count);
    for (unsigned type = 0; type < draft->type_count && is_free_int(draft, model); type++) {
        const unsigned scaled = draft->example->types[type].width * row->types[model].width /
                                draft->example->types[model].width;
        if (is_free_int(draft, type) && type != model && scaled && scaled <= 64)
            row->types[type].width = scaled;
    }
}

static bool is_of_kind(const Draft *draft, const Row *row, TypingKind kind)
{
    unsigned least = UINT8_MAX, most = 0;
    for (unsigned type = 0; type < draft->type_count; type++)
        if (is_free_int(draft, type) && row->types[type].width < least)
            least = row->types[type].width;
    for (VariableSet left = draft_free(draft, ROLE_INPUT); left; left &= left - 1) {
        const unsigned type = draft->variables[__builtin_ctz(left)].type;
        if (is_free_int(draft, type) && row->types[type].width > most)
            most = row->types[type].width;
    }
    return kind != TYPING_NARROW || (most <= 8 && least >= (draft->type_count > 3 ? 3 : 4));
}

static void find_typings(Survey *survey, TypingKind kind)
{
    const Draft *draft = survey->draft;
    const unsigned wanted = TYPINGS + 2 * draft->shape_count;
    for (unsigned try = 0; try < 50 * wanted && survey->typings[kind].len < wanted; try++) {
        Row row = {.shape = random_below(&survey->random, draft->shape_count)};
        for (unsigned type = 0; type < draft->type_count; type++)
            row.types[type] = random_scalar(survey, type, kind);
        if (draft->example && try % 2)
            scale_example(survey, &row);
        for (unsigned type = 0; type < draft->type_count; type++)
            if (draft->types[type].like)
                row.types[type].width = row.types[draft->types[type].like].width;
        if (is_of_kind(draft, &row, kind) && trial_suits(draft, &row))
            VEC_PUSH(draft->arena, &survey->typings[kind], row_copy(draft->arena, &row));
    }
}

/* Whether the row still holds with the constant one more or one less. */
static bool has_slack(Survey *survey, const Row *row, unsigned variable)
{
    const Draft *draft = survey->draft;
    for (int step = -1; step <= 1; step += 2) {
        Row near = *row;
        near.values[variable] = (row->values[variable] + (Bits)step) &
                                bits_mask(row->types[draft->variables[variable].type].width);
        if (trial_instance(draft, &near, &survey->random) == TRIAL_HOLDS)
            return true;
    }
    return false;
}

static void find_tight(Survey *survey)
{
    const Draft *draft = survey->draft;
    survey->tight = 0;
    for (VariableSet left = draft->example ? constants_of(draft) : 0; left; left &= left - 1)
        survey->tight |= has_slack(survey, draft->example, __builtin_ctz(left)) ? 0 : left & -left;
}

bool survey_start(Survey *survey, const Draft *draft)
{
    *survey = (Survey){draft, .random = {1}};
    find_tight(survey);
    bool has_floats = false;
    for (unsigned type = 0; type < draft->type_count; type++)
        has_floats |= draft->types[type].sorts == SORT_FLOAT;
    for (TypingKind kind = 0; kind < TYPING_KINDS; kind++)
        find_typings(survey, kind);
    Rows *narrow = &survey->typings[TYPING_NARROW], *wide = &survey->typings[TYPING_WIDE];
    if (draft->example)
        VEC_PUSH(draft->arena, wide, draft->example);
    /* Narrow integers never reach the limits of a float. */
    const bool needs_wide = has_floats || !narrow->len;
    VEC_EACH (Row *, typing, wide)
        if (needs_wide)
            VEC_PUSH(draft->arena, narrow, *typing);
    if (!narrow->len)
        *narrow = survey->typings[TYPING_TINY];
    return narrow->len;
}

/* ---- Drawing a row */

static void retype(const Draft *draft, Row *row, const Row *typing)
{
    for (unsigned i = 0; i < draft->variable_count; i++) {
        const unsigned type = draft->variables[i].type;
        if (!scalar_equal(row->types[type], typing->types[type]))
            row->values[i] = scalar_convert(row->values[i], row->types[type], typing->types[type]);
    }
    memcpy(row->types, typing->types, sizeof row->types);
    row->shape = typing->shape;
}

static const Calc *draw_hint(Survey *survey, unsigned variable)
{
    const Calcs *urn = &survey->urns[variable];
    return urn->len ? urn->items[random_below(&survey->random, urn->len)] : NULL;
}

static bool fits_hint(const Draft *draft, const Row *row, unsigned variable, const Calc *hint)
{
    Bits value;
    return calc_evaluate(draft, hint, row, &value) && value == row->values[variable];
}

static bool follow_hint(const Draft *draft, Row *row, unsigned variable, const Calc *hint)
{
    Bits value;
    const bool defined = calc_evaluate(draft, hint, row, &value);
    row->values[variable] = defined ? value : row->values[variable];
    return defined;
}

static void draw_afresh(Survey *survey, Row *row, const Row *typing)
{
    const Draft *draft = survey->draft;
    Random *random = &survey->random;
    *row = *typing;
    const unsigned tries = random_below(random, 6);
    const VariableSet last = random_one_in(random, 4) ? 0 : draft_free(draft, ROLE_UNKNOWN);
    for (VariableSet left = constants_of(draft); left;) {
        const unsigned variable = random_member(random, left & ~last ? left & ~last : left);
        bool is_set = false;
        for (unsigned try = 0; try < tries + (last >> variable & 1) && !is_set; try++) {
            const Calc *hint = draw_hint(survey, variable);
            is_set = hint && !(hint->mentions & left) && follow_hint(draft, row, variable, hint);
        }
        if (!is_set)
            row_vary(draft, row, variable, random);
        left &= ~variable_set(variable);
    }
    row_vary_inputs(draft, row, random);
}

/* Changes a constant or the types, and then the constants that seem to follow from those. */
static void draw_near(Survey *survey, Row *row, const Row *parent, const Row *typing)
{
    const Draft *draft = survey->draft;
    Random *random = &survey->random;
    const VariableSet constants = constants_of(draft);
    VariableSet changed = 0;
    *row = *parent;
    if (typing)
        retype(draft, row, typing);
    for (unsigned count = random_below(random, 2) + !typing; count && constants; count--) {
        const unsigned variable = random_member(random, constants);
        const unsigned type = draft->variables[variable].type;
        if (random_one_in(random, 4) && !(draft->types[type].sorts & SORT_PRED))
            row->values[variable] =
                (row->values[variable] + 2 * (Bits)random_below(random, 2) - 1) &
                bits_mask(row->types[type].width);
        else
            row_vary(draft, row, variable, random);
        changed |= variable_set(variable);
    }
    const unsigned tries = random_below(random, 5), unknowns = draft_free(draft, ROLE_UNKNOWN);
    for (VariableSet left = constants & ~changed; left;) {
        const unsigned variable = random_member(random, left & ~unknowns ? left & ~unknowns : left);
        for (unsigned try = 0; try < tries; try++) {
            const Calc *hint = draw_hint(survey, variable);
            if (hint && (typing || hint->mentions & changed) &&
                fits_hint(draft, parent, variable, hint) &&
                follow_hint(draft, row, variable, hint)) {
                changed |= variable_set(variable);
                break;
            }
        }
        left &= ~variable_set(variable);
    }
}

static void draw(Survey *survey, Row *row, TypingKind kind)
{
    const Row *typing = random_row(survey, &survey->typings[kind]);
    if (!survey->good.len || random_one_in(&survey->random, 3)) {
        draw_afresh(survey, row, typing);
        return;
    }
    const Row *parent = random_row(survey, &survey->good);
    for (unsigned rivals = 4; rivals; rivals--) {
        const Row *rival = random_row(survey, &survey->good);
        parent = rival->dullness < parent->dullness ? rival : parent;
    }
    const bool retypes = kind != TYPING_NARROW || random_one_in(&survey->random, 3);
    draw_near(survey, row, parent, retypes ? typing : NULL);
}

/* ---- Keeping rows */

static uint64_t hash_instance(const Draft *draft, const Row *row)
{
    uint64_t hash =
        hash_mix(row->shape, hash_bytes((Str){(const char *)row->types, sizeof row->types}));
    for (VariableSet left = constants_of(draft); left; left &= left - 1) {
        const Bits value = row->values[__builtin_ctz(left)];
        hash = hash_mix(hash_mix(hash, (uint64_t)value), (uint64_t)(value >> 64));
    }
    return hash;
}

static bool is_new(const Survey *survey, const Row *row)
{
    return !intmap_get(&survey->seen, hash_instance(survey->draft, row));
}

static void keep_row(Survey *survey, Rows *rows, const Row *row)
{
    Arena *arena = survey->draft->arena;
    Row *copy = row_copy(arena, row);
    *intmap_slot(arena, &survey->seen, hash_instance(survey->draft, row)) = copy;
    VEC_PUSH(arena, rows, copy);
}

static void reward_hints(Survey *survey, const Row *row)
{
    const Draft *draft = survey->draft;
    for (VariableSet left = constants_of(draft); left; left &= left - 1) {
        const unsigned variable = __builtin_ctz(left);
        VEC_EACH (Match, hint, &survey->hints[variable])
            if (fits_hint(draft, row, variable, hint->calc))
                VEC_PUSH(draft->arena, &survey->urns[variable], hint->calc);
    }
}

unsigned survey_liveliest(const Survey *survey)
{
    unsigned least = UINT8_MAX;
    VEC_EACH (Row *, row, &survey->good)
        least = (*row)->dullness < least ? (*row)->dullness : least;
    return least;
}

typedef struct {
    unsigned liveliest, lively; /* the least dullness, and how many good rows have it */
    unsigned effort;            /* spent, in draws */
} Progress;

static bool is_kept(const Survey *survey, const Row *row, unsigned liveliest)
{
    return row->dullness <= liveliest + (survey->draft->example ? 1 : 3);
}

static Trial try_row(Survey *survey, Row *row, Progress *progress, bool keeps_bad)
{
    enum { EFFORT_OF_A_GOOD_ROW = 40 };
    progress->effort++;
    if (!is_new(survey, row))
        return TRIAL_IDLE;
    const Trial trial = trial_instance(survey->draft, row, &survey->random);
    if (trial == TRIAL_FAILS && keeps_bad && survey->bad.len < MOST_BAD_ROWS)
        keep_row(survey, &survey->bad, row);
    if (trial != TRIAL_HOLDS)
        return trial;
    progress->effort += EFFORT_OF_A_GOOD_ROW;
    for (VariableSet left = survey->tight; left && row->dullness <= progress->liveliest + 1;
         left &= left - 1) {
        if (has_slack(survey, row, __builtin_ctz(left))) {
            row->dullness++;
            break;
        }
    }
    if (row->dullness < progress->liveliest)
        *progress = (Progress){row->dullness, 0, progress->effort};
    if (row->dullness == progress->liveliest) {
        progress->lively++;
        reward_hints(survey, row);
    }
    if (is_kept(survey, row, progress->liveliest))
        keep_row(survey, &survey->good, row);
    return trial;
}

/* Tries values of one constant until the row is good. No hint is needed for that. */
static void sweep(Survey *survey, Row *row, Progress *progress)
{
    enum { MOST_VALUES = 64 };
    const Draft *draft = survey->draft;
    const VariableSet unknowns = draft_free(draft, ROLE_UNKNOWN);
    const unsigned variable = random_member(
        &survey->random,
        unknowns && random_one_in(&survey->random, 2) ? unknowns : constants_of(draft));
    const unsigned type = draft->variables[variable].type;
    const Bits mask = bits_mask(row->types[type].width), first = random_next(&survey->random);
    for (unsigned i = 0; i <= mask && mask < MOST_VALUES; i++) {
        row->values[variable] = (first + i) & mask;
        if (try_row(survey, row, progress, false) == TRIAL_HOLDS)
            return;
    }
}

void survey_walk(Survey *survey, unsigned wanted, unsigned draws)
{
    Progress progress = {survey_liveliest(survey), .effort = 0};
    VEC_EACH (Row *, row, &survey->good)
        progress.lively += (*row)->dullness == progress.liveliest;
    /* The first good rows may all be dull, so some draws are made in any case. */
    while (progress.effort < draws && (progress.lively < wanted || progress.effort < draws / 8)) {
        Row row;
        draw(survey, &row, TYPING_NARROW);
        const bool keeps_bad = survey->bad.len < MOST_BAD_ROWS / 4 + 3 * progress.lively;
        if (try_row(survey, &row, &progress, keeps_bad) == TRIAL_FAILS &&
            constants_of(survey->draft) && random_one_in(&survey->random, 12))
            sweep(survey, &row, &progress);
    }
}

void survey_retry(Survey *survey, const Draft *draft)
{
    const Rows old = survey->good;
    survey->draft = draft;
    find_tight(survey);
    survey->good = survey->bad = (Rows){0};
    survey->seen = (IntMap){0};
    Progress progress = {UINT8_MAX, .effort = 0};
    VEC_EACH (Row *, it, &old) {
        Row row = **it;
        try_row(survey, &row, &progress, true);
    }
}

unsigned survey_hunt(Survey *survey, const Draft *draft, unsigned most)
{
    unsigned found = 0, held = 0;
    for (unsigned i = 0; i < HUNT_DRAWS && held < HUNT_TRIALS && found < most; i++) {
        const TypingKind kind = i % TYPING_KINDS;
        if (!survey->typings[kind].len)
            continue;
        Row row;
        draw(survey, &row, kind);
        const Trial trial = trial_instance(draft, &row, &survey->random);
        held += trial == TRIAL_HOLDS;
        if (trial == TRIAL_FAILS) {
            keep_row(survey, &survey->bad, &row);
            found++;
        }
    }
    return found;
}

unsigned survey_hunt_near(Survey *survey, const Draft *draft, const Row *row, unsigned most)
{
    unsigned found = 0;
    for (unsigned i = 0; i < HUNT_TRIALS && found < most; i++) {
        Row near;
        draw_near(survey, &near, row, NULL);
        if (is_new(survey, &near) && trial_instance(draft, &near, &survey->random) == TRIAL_FAILS) {
            keep_row(survey, &survey->bad, &near);
            found++;
        }
    }
    return found;
}

/* ---- Rows for banks */

Rows survey_pick(Survey *survey, unsigned count)
{
    const unsigned liveliest = survey_liveliest(survey);
    /* With an example to go by, dull rows are mostly of some other fold. */
    const unsigned odds = survey->draft->example ? 12 : 3;
    unsigned lively = 0, dull = 0;
    Rows picked = {0};
    VEC_EACH (Row *, row, &survey->good)
        lively += (*row)->dullness == liveliest;
    rows_shuffle(&survey->good, &survey->random);
    VEC_EACH (Row *, row, &survey->good)
        if ((*row)->dullness == liveliest ||
            (is_kept(survey, *row, liveliest) && dull++ <= lively / odds))
            VEC_PUSH(survey->draft->arena, &picked, *row);
    rows_shuffle(&picked, &survey->random);
    picked.len = picked.len < count ? picked.len : count;
    return picked;
}

RowSet survey_start_bank(Survey *survey, Bank *bank)
{
    enum { GOOD_ROWS = 31, ALL_ROWS = 44 };
    const Draft *draft = survey->draft;
    *bank = (Bank){.draft = draft};
    if (draft->example)
        bank->rows[bank->row_count++] = draft->example;
    const unsigned first = bank->row_count;
    const Rows good = survey_pick(survey, GOOD_ROWS);
    VEC_EACH (Row *, row, &good)
        bank->rows[bank->row_count++] = *row;
    while (survey->bad.len && bank->row_count < first + good.len + ALL_ROWS - GOOD_ROWS)
        bank->rows[bank->row_count++] = random_row(survey, &survey->bad);
    return word_mask(good.len) << first;
}

void survey_find_hints(Survey *survey)
{
    const Draft *draft = survey->draft;
    const VariableSet constants = constants_of(draft);
    for (unsigned i = 0; i < 400 && survey->bad.len < BANK_ROWS; i++) {
        Row row;
        draw(survey, &row, TYPING_NARROW);
        if (is_new(survey, &row) && trial_instance(draft, &row, &survey->random) == TRIAL_FAILS)
            keep_row(survey, &survey->bad, &row);
    }
    Bank bank;
    const RowSet good = survey_start_bank(survey, &bank);
    if (!bank.row_count)
        return;
    bank_fill(&bank, constants, HINT_EFFORT);
    for (VariableSet left = constants; left; left &= left - 1) {
        const unsigned variable = __builtin_ctz(left);
        const Calc *given = draft->variables[variable].given;
        Matches *hints = &survey->hints[variable];
        *hints = bank_match(&bank, variable, good, draft->example != NULL, 0, HINTS);
        if (given)
            VEC_PUSH(draft->arena, hints, (Match){given, 3, 0});
        survey->urns[variable] = (Calcs){0};
        VEC_EACH (Match, hint, hints)
            for (unsigned i = 0; i < (32U >> hint->cost) + 1 + hint->agreement; i++)
                VEC_PUSH(draft->arena, &survey->urns[variable], hint->calc);
    }
    bank_release(&bank);
}
