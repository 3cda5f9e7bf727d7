/* Enumeration from the bottom up. The bank holds the operands, by how many new instructions they
 * take. The outermost instruction is not stored, and its constant is solved for, not enumerated. */
#include "learn/search/guess.h"

enum { ROWS = 24, MOST_ENTRIES = 40000 };

/* The bank's levels. A constant that is derived from the pattern's counts as an instruction. */
enum { AT_HAND = 1, ONE_MORE, TWO_MORE };

typedef struct {
    Guesser *guesser;
    const Draft *draft;
    Bank bank;
    unsigned root; /* the label of the pattern's root */
    uint8_t type;  /* and its type */
    unsigned stored;
    GuessEnd end;
} Search;

static const Op binary_ops[] = {
    OP_ADD,  OP_SUB,  OP_AND,  OP_OR,       OP_XOR,      OP_SHL,  OP_LSHR, OP_ASHR, OP_MUL, OP_UMIN,
    OP_UMAX, OP_SMIN, OP_SMAX, OP_USUB_SAT, OP_UADD_SAT, OP_UDIV, OP_UREM, OP_SDIV, OP_SREM};
static const Op unary_ops[] = {OP_ABS, OP_CTPOP, OP_CTLZ, OP_CTTZ, OP_BSWAP, OP_BITREVERSE};
static const Op float_binary_ops[] = {OP_FADD, OP_FSUB, OP_FMUL, OP_COPYSIGN};
static const Op float_unary_ops[] = {OP_FNEG, OP_FABS};
static const Pred int_preds[] = {PRED_EQ,  PRED_NE,  PRED_ULT, PRED_UGT, PRED_SLT,
                                 PRED_SGT, PRED_ULE, PRED_UGE, PRED_SLE, PRED_SGE};

static bool is_float(const Search *search, unsigned type)
{
    return search->draft->types[type].sorts == SORT_FLOAT;
}

static Scalar scalar(const Search *search, unsigned type)
{
    return search->draft->example->types[type];
}

static bool is_constant(const Entry *entry)
{
    return entry->calc.kind == CALC_NUMBER;
}

static Calc number_of(const Search *search, unsigned type, Bits bits)
{
    const Scalar it = scalar(search, type);
    Calc number = {CALC_NUMBER, .type = type,
                   .number = bits_sext(bits & bits_mask(it.width), it.width, BITS_MAX_WIDTH)};
    if (it.format)
        number.real = real_of(it, bits);
    return number;
}

/* ---- Judging a guess */

static unsigned cost_of_step(const Shape *shape, unsigned index, bool *counted)
{
    const DraftStep *step = &shape->steps[index];
    unsigned cost = counted[index] ? 0 : op_info(step->operation.op)->cost;
    for (unsigned i = 0; !counted[index] && i < step->count; i++)
        cost += cost_of_step(shape, step->args[i], counted);
    counted[index] = true;
    return cost;
}

static unsigned cost_of(const Shape *shape, const Calc *calc, bool *counted)
{
    unsigned cost = calc->kind == CALC_OP ? op_info(calc->op)->cost : 0;
    for (unsigned i = 0; i < calc->count; i++)
        if (!i || calc->args[i] != calc->args[i - 1])
            cost += cost_of(shape, calc->args[i], counted);
    for (unsigned i = 0; calc->kind == CALC_VARIABLE && i <= shape->pattern; i++)
        if (shape->steps[i].label == calc->index + 1)
            cost += cost_of_step(shape, i, counted);
    return cost;
}

static bool is_cheap(const Search *search, const Calc *calc, unsigned more)
{
    bool counted[DRAFT_STEPS] = {0};
    return cost_of(search->draft->shapes, calc, counted) + more < search->guesser->to_beat;
}

static bool is_right_on(const Search *search, const Calc *guess, const Row *row)
{
    Bits value;
    const Bits wanted = row->values[search->root];
    const Scalar type = scalar(search, search->type);
    return calc_evaluate(search->draft, guess, row, &value) &&
           (value == wanted || (type.format && real_class(type, value) & CLASS_NAN &&
                                real_class(type, wanted) & CLASS_NAN));
}

static void offer(Search *search, const Calc *guess)
{
    if (search->end != GUESS_DROPPED)
        return;
    for (unsigned row = 0; row < search->bank.row_count; row++)
        if (!is_right_on(search, guess, search->bank.rows[row]))
            return;
    if (!is_cheap(search, guess, 0))
        return;
    const Rows *points = search->guesser->points;
    for (unsigned i = points->len; i--;)
        if (!is_right_on(search, guess, points->items[i]))
            return;
    search->end = search->guesser->try(search->guesser->state, bank_export(&search->bank, guess));
}

/* Looks at the first rows without a walk of the operands, since nearly every guess fails there. */
static void offer_on(Search *search, Calc model, const Entry *a, const Entry *b)
{
    enum { GLANCE = 6 };
    const Scalar from = scalar(search, a->calc.type), to = scalar(search, model.type);
    for (unsigned row = 0; row < GLANCE && row < search->bank.row_count && !to.format; row++) {
        const Bits args[3] = {a->values[row], b ? b->values[row] : 0};
        Bits value;
        if (compute((Operation){model.op, model.pred, .flags = 0}, from, to, args, &value) !=
                COMPUTED ||
            value != search->bank.rows[row]->values[search->root])
            return;
    }
    model.args[0] = &a->calc;
    model.args[1] = b ? &b->calc : NULL;
    offer(search, &model);
}

/* ---- One operation on entries */

typedef void Taker(Search *search, Calc model, const Entry *a, const Entry *b);

static void store(Search *search, Calc model, const Entry *a, const Entry *b)
{
    model.args[0] = &a->calc;
    model.args[1] = b ? &b->calc : NULL;
    if (!is_cheap(search, &model, op_info(OP_ADD)->cost) || search->stored++ > MOST_ENTRIES)
        return;
    bank_add(&search->bank, &model, (const Entry *[]){a, b}, a->cost + (b ? b->cost : AT_HAND));
}

static bool draft_has(const Draft *draft, unsigned traits, Op op)
{
    for (unsigned i = 0; i <= draft->shapes->pattern; i++)
        if (draft->shapes->steps[i].operation.op == op ||
            op_has(draft->shapes->steps[i].operation.op, traits))
            return true;
    return false;
}

static void use_casts(Search *search, const Entry *a, unsigned to, Taker *use)
{
    static const Op casts[2][2][3] = {
        {{OP_ZEXT, OP_SEXT, OP_TRUNC}, {OP_UITOFP, OP_SITOFP, OP_BITCAST}},
        {{OP_FPTOUI, OP_FPTOSI, OP_BITCAST}, {OP_FPEXT, OP_FPTRUNC}}};
    const Op *ops = casts[is_float(search, a->calc.type)][is_float(search, to)];
    for (unsigned i = 0; i < 3; i++)
        if (ops[i] && compute_suits(ops[i], scalar(search, a->calc.type), scalar(search, to)))
            use(search, (Calc){CALC_OP, ops[i], .type = to, .count = 1}, a, NULL);
}

/* `only` is the type that the result must have, or -1. */
static void use_one(Search *search, const Entry *a, int only, Taker *use)
{
    const unsigned type = a->calc.type;
    for (unsigned to = 0; to < search->draft->type_count; to++)
        if ((only < 0 || (int)to == only) && to != type && to != TYPE_OF_WIDTHS)
            use_casts(search, a, to, use);
    const bool on_floats = is_float(search, type);
    const Op *ops = on_floats ? float_unary_ops : unary_ops;
    const size_t count = on_floats ? COUNT_OF(float_unary_ops) : COUNT_OF(unary_ops);
    for (size_t i = 0; i < count && type != TYPE_OF_TRUTH && (only < 0 || (int)type == only); i++)
        if (compute_suits(ops[i], scalar(search, type), scalar(search, type)) &&
            (only >= 0 || on_floats || draft_has(search->draft, 0, ops[i])))
            use(search, (Calc){CALC_OP, ops[i], .type = type, .count = 1}, a, NULL);
}

static void use_two(Search *search, const Entry *a, const Entry *b, int only, Taker *use)
{
    const unsigned type = a->calc.type;
    const bool on_floats = is_float(search, type), is_truth = type == TYPE_OF_TRUTH;
    const Op *ops = on_floats ? float_binary_ops : binary_ops;
    const size_t count = on_floats ? COUNT_OF(float_binary_ops) : COUNT_OF(binary_ops);
    for (size_t i = 0; i < count && (only < 0 || (int)type == only); i++) {
        const Op op = ops[i];
        if ((is_truth && op != OP_AND && op != OP_OR && op != OP_XOR) ||
            (op_has(op, TRAIT_DIVIDES) && !draft_has(search->draft, TRAIT_DIVIDES, op)))
            continue;
        use(search, (Calc){CALC_OP, op, .type = type, .count = 2}, a, b);
        if (!op_has(op, TRAIT_COMMUTES))
            use(search, (Calc){CALC_OP, op, .type = type, .count = 2}, b, a);
    }
    if (is_truth || (only >= 0 && only != TYPE_OF_TRUTH))
        return;
    for (Pred pred = PRED_FOEQ; on_floats && pred < PRED_FTRUE; pred++)
        use(search, (Calc){CALC_OP, OP_FCMP, pred, .count = 2}, a, b);
    for (size_t i = 0; !on_floats && i < (is_constant(b) ? 6 : COUNT_OF(int_preds)); i++)
        use(search, (Calc){CALC_OP, OP_ICMP, int_preds[i], .count = 2}, a, b);
}

/* Every operation whose operands' levels add up to `level`, or one operand of the level below. */
static void use_level(Search *search, unsigned level, int only, Taker *use)
{
    for (unsigned type = 0; type < search->draft->type_count; type++) {
        for (unsigned own = AT_HAND; own < level; own++) {
            const Entries first = search->bank.levels[type][own];
            const Entries second = search->bank.levels[type][level - own];
            for (unsigned i = 0; i < first.len && search->end == GUESS_DROPPED; i++) {
                const Entry *a = first.items[i];
                if (is_constant(a))
                    continue;
                if (own + AT_HAND == level)
                    use_one(search, a, only, use);
                for (unsigned j = 0; j < second.len; j++) {
                    const Entry *b = second.items[j];
                    if (is_constant(b) ||
                        (own + own != level ? own > level - own && b->cost == AT_HAND
                                            : own == AT_HAND && j < i))
                        use_two(search, a, b, only, use);
                }
            }
        }
    }
}

/* ---- Solving for the outermost constant */

static void offer_with(Search *search, Op op, Pred pred, const Entry *a, Bits bits, bool is_first)
{
    const Calc number = number_of(search, a->calc.type, bits);
    Calc guess = {CALC_OP, op, pred, search->type, .count = 2, .args = {&a->calc, &number}};
    if (is_first) {
        guess.args[0] = &number;
        guess.args[1] = &a->calc;
    } else if (op == OP_FSHL) {
        guess = (Calc){CALC_OP, op, .type = search->type, .count = 3,
                       .args = {&a->calc, &a->calc, &number}};
    }
    offer(search, &guess);
}

static void solve_arithmetic(Search *search, const Entry *a)
{
    const unsigned width = scalar(search, search->type).width;
    const Bits have = a->values[0], want = search->bank.rows[0]->values[search->root];
    Bits gained = 0, lost = 0, other = want, factor = 0;
    unsigned left = 0, right = 0;
    for (unsigned row = 0; row < search->bank.row_count; row++) {
        const Bits x = a->values[row], y = search->bank.rows[row]->values[search->root];
        gained |= y & ~x;
        lost |= x & ~y;
        other = x != y ? y : other;
        factor = x & 1 && !factor ? y * bits_odd_inverse(x) : factor;
        left =
            x && y && !left ? bits_trailing_zeros(y, width) - bits_trailing_zeros(x, width) : left;
        right = x && y && !right && x < bits_sign(width) ? bits_length(x) - bits_length(y) : right;
    }
    offer_with(search, OP_ADD, 0, a, want - have, false);
    offer_with(search, OP_SUB, 0, a, want + have, true);
    offer_with(search, OP_XOR, 0, a, want ^ have, false);
    offer_with(search, OP_MUL, 0, a, factor, false);
    offer_with(search, OP_SHL, 0, a, left, false);
    offer_with(search, OP_LSHR, 0, a, right, false);
    offer_with(search, OP_ASHR, 0, a, right, false);
    for (Op op = OP_SMIN; op <= OP_UMAX; op++)
        offer_with(search, op, 0, a, other, false);
    for (unsigned count = 1; count < width && bits_count(have) == bits_count(want) && gained;
         count++)
        offer_with(search, OP_FSHL, 0, a, count, false);
    if (!gained == !lost)
        return;
    /* A mask has to be read off all the points. */
    Bits ones = 0, always = ~(Bits)0;
    for (unsigned row = 0; row < search->bank.row_count; row++)
        if ((gained | lost) &
            (search->bank.rows[row]->values[search->root] ^ (gained ? ~(Bits)0 : 0)))
            return;
    VEC_EACH (Row *, point, search->guesser->points) {
        ones |= (*point)->values[search->root];
        always &= (*point)->values[search->root];
    }
    offer_with(search, gained ? OP_OR : OP_AND, 0, a, gained ? always : ones, false);
}

/* The least and the greatest value, after `bias`, among rows on which the root is false and true.
 */
typedef struct {
    Bits least[2], most[2];
} Spans;

static void widen_spans(Spans *spans, bool truth, Bits value)
{
    spans->least[truth] = value < spans->least[truth] ? value : spans->least[truth];
    spans->most[truth] = value > spans->most[truth] ? value : spans->most[truth];
}

static bool may_separate(const Spans *spans)
{
    return spans->most[0] < spans->least[1] || spans->most[1] < spans->least[0] ||
           spans->least[0] == spans->most[0] || spans->least[1] == spans->most[1];
}

static void solve_comparison(Search *search, const Entry *a, bool is_signed)
{
    const Bits bias = is_signed ? bits_sign(scalar(search, a->calc.type).width) : 0;
    Spans spans = {{~(Bits)0, ~(Bits)0}, {0, 0}};
    for (unsigned row = 0; row < search->bank.row_count; row++)
        widen_spans(&spans, search->bank.rows[row]->values[search->root], a->values[row] ^ bias);
    const Rows *points = search->guesser->points;
    for (unsigned i = points->len; i-- && may_separate(&spans);) {
        Bits value;
        if (!calc_evaluate(search->draft, &a->calc, points->items[i], &value))
            return;
        widen_spans(&spans, points->items[i]->values[search->root], value ^ bias);
    }
    for (unsigned truth = 0; truth <= 1 && !is_signed; truth++)
        if (spans.least[truth] == spans.most[truth])
            offer_with(search, OP_ICMP, truth ? PRED_EQ : PRED_NE, a, spans.least[truth], false);
    const bool below = spans.most[1] < spans.least[0];
    if (!below && spans.most[0] >= spans.least[1])
        return;
    /* The roundest number in the gap is the likeliest bound. */
    const Bits low = spans.most[below], high = spans.least[!below];
    const Bits bound = high & ~bits_mask(bits_length(low ^ high) - 1);
    offer_with(search, OP_ICMP, pred_with_sign(below ? PRED_ULT : PRED_UGT, is_signed), a,
               (bound - !below) ^ bias, false);
}

/* Each arm is a value at hand or a constant. */
static void solve_choice(Search *search, const Entry *condition)
{
    Calc numbers[2];
    const Calc *arms[2] = {0};
    for (unsigned truth = 0; truth <= 1; truth++) {
        const Entries *at_hand = &search->bank.levels[search->type][AT_HAND];
        for (unsigned i = 0; i <= at_hand->len && !arms[truth]; i++) {
            bool fits = true, is_set = i < at_hand->len;
            Bits constant = 0;
            for (unsigned row = 0; row < search->bank.row_count && fits; row++) {
                const Bits want = search->bank.rows[row]->values[search->root];
                if (condition->values[row] != truth)
                    continue;
                constant = is_set ? constant : want;
                is_set = true;
                fits = want == (i < at_hand->len ? at_hand->items[i]->values[row] : constant);
            }
            numbers[truth] = number_of(search, search->type, constant);
            arms[truth] = !fits              ? NULL
                          : i < at_hand->len ? &at_hand->items[i]->calc
                                             : &numbers[truth];
        }
    }
    if (arms[0] && arms[1])
        offer(search, &(Calc){CALC_OP, OP_SELECT, .type = search->type, .count = 3,
                              .args = {&condition->calc, arms[1], arms[0]}});
}

static void solve(Search *search, const Entry *a)
{
    const unsigned type = a->calc.type;
    if (is_constant(a) || is_float(search, type) ||
        !is_cheap(search, &a->calc, op_info(OP_ADD)->cost))
        return;
    if (type == TYPE_OF_TRUTH) {
        solve_choice(search, a);
    } else if (search->type == TYPE_OF_TRUTH) {
        solve_comparison(search, a, false);
        solve_comparison(search, a, true);
    } else if (type == search->type) {
        solve_arithmetic(search, a);
    }
}

/* ---- What is at hand */

static void add_number(Search *search, unsigned type, Bits bits, unsigned level)
{
    const Calc number = number_of(search, type, bits);
    bank_add(&search->bank, &number, NULL, level);
}

static void add_derived_constants(Search *search, unsigned type)
{
    static const Op ops[] = {OP_ADD, OP_SUB, OP_AND, OP_OR, OP_XOR, OP_SHL, OP_LSHR, OP_MUL};
    const Entries given = search->bank.levels[type][AT_HAND];
    const Scalar it = scalar(search, type);
    for (unsigned i = 0; i < given.len; i++) {
        if (!is_constant(given.items[i]))
            continue;
        const Bits a = given.items[i]->values[0];
        add_number(search, type, bits_trailing_zeros(a, it.width), ONE_MORE);
        add_number(search, type, a < it.width ? bits_mask(a) : ~a, ONE_MORE);
        add_number(search, type, it.width - a, ONE_MORE);
        for (unsigned j = 0; j < given.len; j++) {
            Bits value;
            for (size_t op = 0; op < COUNT_OF(ops) && is_constant(given.items[j]); op++)
                if (compute((Operation){ops[op], .flags = 0}, it, it,
                            (Bits[3]){a, given.items[j]->values[0]}, &value) == COMPUTED)
                    add_number(search, type, value, ONE_MORE);
        }
    }
}

static void add_leaves(Search *search)
{
    const Draft *draft = search->draft;
    for (unsigned i = 0; i < draft->variable_count; i++) {
        const Variable *variable = &draft->variables[i];
        if (!variable->value && i != search->root)
            bank_add(&search->bank, calc_variable(draft, i), NULL, AT_HAND);
        for (unsigned type = TYPE_OF_WIDTHS + 1; variable->given && type < draft->type_count;
             type++)
            add_number(search, type,
                       scalar_convert(draft->example->values[i], scalar(search, variable->type),
                                      scalar(search, type)),
                       AT_HAND);
    }
    for (unsigned type = 0; type < draft->type_count; type++) {
        for (int number = -1; number <= 1 && type != TYPE_OF_WIDTHS; number++)
            bank_add(&search->bank, calc_number(draft, type, number), NULL, AT_HAND);
        if (type > TYPE_OF_WIDTHS && !is_float(search, type))
            add_derived_constants(search, type);
    }
}

/* The counterexamples, and then points that differ in the root or in the pattern's truths. */
static void choose_rows(Search *search)
{
    const Guesser *guesser = search->guesser;
    const Rows *points = guesser->points;
    Bank *bank = &search->bank;
    IntMap seen = {0};
    for (unsigned pass = 0; pass < 3; pass++) {
        for (unsigned i = points->len; i-- && bank->row_count < ROWS;) {
            const Row *row = points->items[i];
            uint64_t key = pass == 1 ? hash_mix(1, (uint64_t)row->values[search->root]) : 0;
            for (unsigned label = 0; label < search->draft->variable_count; label++)
                if (search->draft->variables[label].type == TYPE_OF_TRUTH)
                    key = hash_mix(key, (uint64_t)row->values[label]);
            void **slot = intmap_slot(&bank->arena, &seen, pass == 2 ? hash_mix(key, i / 64) : key);
            const bool is_new = !*slot || (!pass && i + guesser->taught >= points->len);
            *slot = bank;
            if (is_new)
                bank->rows[bank->row_count++] = row;
        }
    }
}

GuessEnd guess_all(Guesser *guesser, unsigned size)
{
    const Draft *draft = guesser->draft;
    const DraftStep *root = &draft->shapes->steps[draft->shapes->pattern];
    Search search = {guesser,         draft,      {.draft = draft},
                     root->label - 1, root->type, .end = GUESS_DROPPED};
    choose_rows(&search);
    add_leaves(&search);
    for (unsigned level = ONE_MORE; level <= size; level++)
        use_level(&search, level, -1, store);
    if (!size) {
        const Calc number =
            number_of(&search, search.type, search.bank.rows[0]->values[search.root]);
        offer(&search, &number);
        VEC_EACH (const Entry *, entry, &search.bank.levels[search.type][AT_HAND])
            if (!is_constant(*entry))
                offer(&search, &(*entry)->calc);
    }
    for (unsigned type = 0; size && type < draft->type_count; type++)
        VEC_EACH (const Entry *, entry, &search.bank.levels[type][size])
            if (search.end == GUESS_DROPPED)
                solve(&search, *entry);
    use_level(&search, size + 1, search.type, offer_on);
    bank_release(&search.bank);
    return search.end;
}
