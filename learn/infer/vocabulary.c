/* What the expressions of a bank are made of, and what each part costs. An operation that the draft
 * itself has is cheap, since its constants are likely to be combined in the same way. */
#include "learn/infer/bank.h"

enum { NOT_FIXED = 9 };

typedef struct {
    Op op;
    unsigned cost;
    int left, right; /* a literal operand, or NOT_FIXED */
} Usage;

/* Of two that are as good, the earlier is found. */
static const Usage integer_usages[] = {
    {OP_XOR, 1, NOT_FIXED, -1},
    {OP_SUB, 1, 0, NOT_FIXED},
    {OP_ADD, 1, NOT_FIXED, 1},
    {OP_SUB, 1, NOT_FIXED, 1},
    {OP_SHL, 1, 1, NOT_FIXED},
    {OP_SHL, 1, -1, NOT_FIXED},
    {OP_LSHR, 1, -1, NOT_FIXED},
    {OP_CTTZ, 1, NOT_FIXED, NOT_FIXED},
    {OP_CTLZ, 2, NOT_FIXED, NOT_FIXED},
    {OP_CTPOP, 3, NOT_FIXED, NOT_FIXED},
    {OP_ABS, 2, NOT_FIXED, NOT_FIXED},
    {OP_BSWAP, 0, NOT_FIXED, NOT_FIXED},
    {OP_ADD, 1, NOT_FIXED, NOT_FIXED},
    {OP_SUB, 1, NOT_FIXED, NOT_FIXED},
    {OP_AND, 1, NOT_FIXED, NOT_FIXED},
    {OP_OR, 1, NOT_FIXED, NOT_FIXED},
    {OP_XOR, 1, NOT_FIXED, NOT_FIXED},
    {OP_SHL, 1, NOT_FIXED, NOT_FIXED},
    {OP_LSHR, 1, NOT_FIXED, NOT_FIXED},
    {OP_ASHR, 2, NOT_FIXED, NOT_FIXED},
    {OP_MUL, 2, NOT_FIXED, NOT_FIXED},
    {OP_UDIV, 2, NOT_FIXED, NOT_FIXED},
    {OP_UREM, 2, NOT_FIXED, NOT_FIXED},
    {OP_SDIV, 3, NOT_FIXED, NOT_FIXED},
    {OP_SREM, 3, NOT_FIXED, NOT_FIXED},
    {OP_UMIN, 2, NOT_FIXED, NOT_FIXED},
    {OP_UMAX, 2, NOT_FIXED, NOT_FIXED},
    {OP_SMIN, 3, NOT_FIXED, NOT_FIXED},
    {OP_SMAX, 3, NOT_FIXED, NOT_FIXED},
    {OP_BITREVERSE, 0, NOT_FIXED, NOT_FIXED},
    {OP_UADD_SAT, 0, NOT_FIXED, NOT_FIXED},
    {OP_USUB_SAT, 0, NOT_FIXED, NOT_FIXED},
    {OP_SADD_SAT, 0, NOT_FIXED, NOT_FIXED},
    {OP_SSUB_SAT, 0, NOT_FIXED, NOT_FIXED},
};

static const Usage float_usages[] = {
    {OP_FNEG, 1, NOT_FIXED, NOT_FIXED},   {OP_FABS, 1, NOT_FIXED, NOT_FIXED},
    {OP_FLOOR, 2, NOT_FIXED, NOT_FIXED},  {OP_CEIL, 2, NOT_FIXED, NOT_FIXED},
    {OP_FTRUNC, 2, NOT_FIXED, NOT_FIXED}, {OP_SQRT, 0, NOT_FIXED, NOT_FIXED},
    {OP_FADD, 1, NOT_FIXED, NOT_FIXED},   {OP_FSUB, 1, NOT_FIXED, NOT_FIXED},
    {OP_FMUL, 1, NOT_FIXED, NOT_FIXED},   {OP_FDIV, 1, NOT_FIXED, NOT_FIXED},
    {OP_MINNUM, 0, NOT_FIXED, NOT_FIXED}, {OP_MAXNUM, 0, NOT_FIXED, NOT_FIXED},
};

static const Usage width_usages[] = {
    {OP_ADD, 1, NOT_FIXED, 1},
    {OP_ADD, 1, NOT_FIXED, NOT_FIXED},
    {OP_SUB, 1, NOT_FIXED, NOT_FIXED},
    {OP_UREM, 1, NOT_FIXED, 2},
};

/* Operations that undo each other count as one. */
static Op family_of(Op op)
{
    switch (op) {
    case OP_UDIV:
    case OP_UREM:
    case OP_UMULO:
    case OP_SMULO: return OP_MUL;
    case OP_SREM: return OP_SDIV;
    case OP_UMAX: return OP_UMIN;
    case OP_SMAX: return OP_SMIN;
    case OP_USUB_SAT: return OP_UADD_SAT;
    case OP_SSUB_SAT: return OP_SADD_SAT;
    default: return op;
    }
}

static bool draft_has(const Draft *draft, Op op)
{
    for (const Shape *shape = draft->shapes; shape < draft->shapes + draft->shape_count; shape++) {
        for (const DraftStep *step = shape->steps; step < shape->steps + shape->step_count;
             step++) {
            const Op has = family_of(step->operation.op);
            const bool signed_product = has == OP_MUL && step->operation.flags & FLAG_NSW;
            if (has == family_of(op) || (has == OP_SDIV && op == OP_MUL) ||
                (signed_product && family_of(op) == OP_SDIV))
                return true;
        }
    }
    return false;
}

static bool is_usable(const Draft *draft, unsigned type)
{
    return type > TYPE_OF_WIDTHS && !draft->types[type].is_nameless &&
           draft->types[type].sorts != SORT_PTR;
}

static const Entry *add_number(Bank *bank, unsigned type, int64_t number, unsigned cost)
{
    return bank_add(bank, calc_number(bank->draft, type, number), NULL, cost);
}

/* ---- Leaves */

static void add_literals(Bank *bank, unsigned type)
{
    const Draft *draft = bank->draft;
    const unsigned sorts = draft->types[type].sorts;
    for (size_t i = 0; sorts & SORT_PRED && i < COUNT_OF(all_preds); i++)
        if (sorts & (all_preds[i] & PRED_INTEGER ? SORT_ICMP : SORT_FCMP) &&
            all_preds[i] % PRED_FTRUE)
            add_number(bank, type, all_preds[i], 1);
    if (sorts & SORT_PRED)
        return;
    for (int number = -1; number <= 2; number++)
        add_number(bank, type, number, number == 2 ? 2 : 1);
    if (sorts == SORT_FLOAT) {
        bank_add(bank, calc_new(draft, (Calc){CALC_NUMBER, .type = type, .real = 0.5}), NULL, 2);
        return;
    }
    for (Word word = WORD_SMIN; word <= WORD_SMAX; word++)
        bank_add(bank, calc_new(draft, (Calc){CALC_WORD, .type = type, .index = word}), NULL,
                 word_table[word].cost);
}

static void add_widths(Bank *bank, unsigned of)
{
    const Draft *draft = bank->draft;
    for (unsigned type = TYPE_OF_WIDTHS; type < draft->type_count; type++)
        if ((type == TYPE_OF_WIDTHS || is_usable(draft, type)) &&
            draft->types[type].sorts == SORT_INT)
            bank_add(bank, calc_new(draft, (Calc){CALC_WIDTH, .type = type, .index = of}), NULL, 1);
}

void bank_add_leaves(Bank *bank, VariableSet leaves)
{
    const Draft *draft = bank->draft;
    for (; leaves; leaves &= leaves - 1) {
        const Variable *variable = &draft->variables[__builtin_ctz(leaves)];
        const Calc *calc = calc_variable(draft, __builtin_ctz(leaves));
        if (!variable->name.len || variable->name.ptr[0] != '_')
            bank_add(bank, calc_resolve(draft, calc), NULL, variable->value ? 2 : 1);
    }
    for (int number = 0; number <= 1; number++)
        add_number(bank, TYPE_OF_TRUTH, number, 1);
    for (int number = 0; number <= 4; number++)
        add_number(bank, TYPE_OF_WIDTHS, number < 4 ? number : 8, 1);
    for (unsigned type = 0; type < draft->type_count; type++)
        if (is_usable(draft, type))
            add_literals(bank, type);
    for (unsigned type = 0; type < draft->type_count; type++)
        if (is_usable(draft, type) && !(draft->types[type].sorts & SORT_PRED))
            add_widths(bank, type);
    const Shape *shape = draft->shapes;
    for (const DraftStep *step = shape->steps; step < shape->steps + shape->step_count; step++)
        if (draft->shape_count == 1 && !step->count && is_usable(draft, step->type) &&
            calc_resolve(draft, step->calc)->kind == CALC_NUMBER)
            bank_add(bank, calc_resolve(draft, step->calc), NULL, 2);
}

/* ---- Makers */

static void add_maker(Bank *bank, Calc model, unsigned operand_type, unsigned cost)
{
    model.count = model.count ? model.count : 1;
    const Maker maker = {model, cost, operand_type, .kinds = model.count == 2 ? "cc" : "c",
                         .commutes = model.kind == CALC_OP && op_has(model.op, TRAIT_COMMUTES)};
    VEC_PUSH(&bank->arena, &bank->makers, maker);
}

static void add_usages(Bank *bank, unsigned type, const Usage *usages, size_t count)
{
    for (const Usage *it = usages; it < usages + count; it++) {
        const unsigned cost = draft_has(bank->draft, it->op) ? 1 : it->cost;
        if (!cost)
            continue;
        add_maker(bank,
                  (Calc){CALC_OP, it->op, .type = type, .count = form_arity(op_info(it->op)->form)},
                  type, cost);
        Maker *maker = &VEC_LAST(&bank->makers);
        maker->fixed_first = it->left != NOT_FIXED;
        if (maker->fixed_first || it->right != NOT_FIXED) {
            maker->fixed = add_number(bank, type, maker->fixed_first ? it->left : it->right, 1);
            maker->kinds = "c";
        }
    }
}

static void add_casts(Bank *bank, unsigned from, unsigned to)
{
    const Draft *draft = bank->draft;
    const bool from_float = draft->types[from].sorts == SORT_FLOAT;
    const bool to_float = draft->types[to].sorts == SORT_FLOAT;
    const bool narrows = bank->rows[0]->types[to].width < bank->rows[0]->types[from].width;
    const Op first = from_float ? (to_float ? (narrows ? OP_FPTRUNC : OP_FPEXT) : OP_FPTOSI)
                     : to_float ? OP_SITOFP
                     : narrows  ? OP_TRUNC
                                : OP_ZEXT;
    const Op second = first == OP_FPTOSI   ? OP_FPTOUI
                      : first == OP_SITOFP ? OP_UITOFP
                      : first == OP_ZEXT   ? OP_SEXT
                                           : OP_ARG;
    const bool prefers_second = second != OP_SEXT && draft_has(draft, OP_UITOFP);
    add_maker(bank, (Calc){CALC_OP, prefers_second && second ? second : first, .type = to}, from,
              1);
    if (second)
        add_maker(bank, (Calc){CALC_OP, prefers_second ? first : second, .type = to}, from, 1);
    if (from_float != to_float && draft_has(draft, OP_BITCAST))
        add_maker(bank, (Calc){CALC_OP, OP_BITCAST, .type = to}, from, 1);
}

static bool takes(char kind, unsigned sorts)
{
    return kind == '!' || (kind == 'p'                  ? sorts == SORT_ICMP
                           : kind == 'f' || kind == 'x' ? sorts == SORT_FLOAT
                                                        : strchr("cv", kind) && sorts == SORT_INT);
}

static void add_word(Bank *bank, unsigned type, Word word, Calc model)
{
    const WordInfo *info = &word_table[word];
    model.kind = CALC_WORD;
    model.index = word;
    model.type = info->gives == GIVES_SAME ? type : TYPE_OF_TRUTH;
    model.count = strlen(info->operands);
    model.asks = info->gives == GIVES_FACT;
    const Draft *draft = bank->draft;
    const bool rotates =
        draft_has(draft, OP_FSHL) || draft_has(draft, OP_FSHR) ||
        (draft_has(draft, OP_SHL) && draft_has(draft, OP_LSHR) && draft_has(draft, OP_OR));
    add_maker(bank, model, type,
              rotates && (word == WORD_rotl || word == WORD_rotr) ? 1 : info->cost);
    VEC_LAST(&bank->makers).kinds = info->operands;
}

static void add_words(Bank *bank, unsigned type, bool with_facts)
{
    static const Pred orders[] = {PRED_ULT, PRED_ULE, PRED_UGT, PRED_UGE, PRED_SLT,
                                  PRED_SLE, PRED_SGT, PRED_SGE, PRED_NE};
    static const unsigned classes[] = {CLASS_NAN,  CLASS_INF,      CLASS_NAN | CLASS_INF,
                                       CLASS_ZERO, CLASS_NEG_ZERO, CLASS_POS_ZERO};
    for (Word word = 0; word < WORD_COUNT; word++) {
        const WordInfo *info = &word_table[word];
        if (!info->operands[0] || !takes(info->operands[0], bank->draft->types[type].sorts) ||
            (info->gives == GIVES_FACT && !with_facts) ||
            (type == TYPE_OF_TRUTH && info->operands[0] != '!') ||
            (type == TYPE_OF_WIDTHS && word != WORD_is_pow2))
            continue;
        for (size_t i = 0; word == WORD_known_icmp && i < COUNT_OF(orders); i++)
            add_word(bank, type, word, (Calc){.pred = orders[i]});
        for (size_t i = 0; word == WORD_known_never && i < COUNT_OF(classes); i++)
            add_word(bank, type, word, (Calc){.number = classes[i]});
        if (word != WORD_known_icmp && word != WORD_known_never)
            add_word(bank, type, word, (Calc){0});
    }
}

void bank_add_makers(Bank *bank, bool with_facts)
{
    static const Pred float_orders[] = {PRED_FOEQ, PRED_FOGT, PRED_FOGE, PRED_FOLT, PRED_FOLE};
    const Draft *draft = bank->draft;
    add_usages(bank, TYPE_OF_WIDTHS, width_usages, COUNT_OF(width_usages));
    for (unsigned type = 0; type < draft->type_count; type++) {
        const unsigned sorts = draft->types[type].sorts;
        if (type <= TYPE_OF_WIDTHS || is_usable(draft, type))
            add_words(bank, type, with_facts);
        if (!is_usable(draft, type) || sorts & SORT_PRED)
            continue;
        if (sorts == SORT_INT)
            add_usages(bank, type, integer_usages, COUNT_OF(integer_usages));
        else
            add_usages(bank, type, float_usages, COUNT_OF(float_usages));
        for (size_t i = 0; sorts == SORT_FLOAT && i < COUNT_OF(float_orders); i++)
            add_maker(bank, (Calc){CALC_OP, OP_FCMP, float_orders[i], .count = 2}, type, 1);
        for (unsigned from = 0; from < draft->type_count; from++)
            if (from != type && is_usable(draft, from) && !(draft->types[from].sorts & SORT_PRED))
                add_casts(bank, from, type);
    }
}
