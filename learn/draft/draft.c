/* Making drafts and calcs, and evaluating calcs. */
#include "learn/draft/draft.h"

const WordInfo word_table[WORD_COUNT] = {
#define WORD(name, operands, gives, cost, value) {#name, operands, GIVES_##gives, cost},
#include "learn/draft/words.def"
#undef WORD
};

Draft draft_new(Arena *arena, Context *context, unsigned shape_count)
{
    return (Draft){.arena = arena,
                   .types = {[TYPE_OF_TRUTH] = {SORT_INT, type_int(context, 1), true},
                             [TYPE_OF_WIDTHS] = {SORT_INT, type_int(context, 32), true}},
                   .type_count = 2,
                   .shapes = ARENA_ARRAY(arena, Shape, shape_count),
                   .shape_count = shape_count,
                   .can_run = true};
}

Draft draft_copy(const Draft *draft)
{
    Draft copy = *draft;
    copy.shapes = arena_copy(draft->arena, draft->shapes, draft->shape_count * sizeof(Shape));
    return copy;
}

VariableSet draft_free(const Draft *draft, Role role)
{
    VariableSet set = 0;
    for (unsigned i = 0; i < draft->variable_count; i++)
        if (draft->variables[i].role == role && !draft->variables[i].value)
            set |= variable_set(i);
    return set;
}

VariableSet draft_shared(const Draft *draft)
{
    VariableSet shared = ~(VariableSet)0;
    for (const Shape *shape = draft->shapes; shape < draft->shapes + draft->shape_count; shape++) {
        VariableSet own = 0;
        for (const DraftStep *it = shape->steps; it < shape->steps + shape->step_count; it++)
            own |=
                (it->calc ? it->calc->mentions : 0) | (it->label ? variable_set(it->label - 1) : 0);
        for (const DraftKeep *it = shape->keeps; it < shape->keeps + shape->keep_count; it++)
            own |= it->condition ? it->condition->mentions : 0;
        shared &= own;
    }
    return shared;
}

bool draft_add_condition(Draft *draft, const Calc *condition)
{
    if (calc_is_and(condition))
        return draft_add_condition(draft, condition->args[0]) &&
               draft_add_condition(draft, condition->args[1]);
    for (Shape *shape = draft->shapes; shape < draft->shapes + draft->shape_count; shape++) {
        if (shape->condition_count == DRAFT_CLAUSES)
            return false;
        shape->conditions[shape->condition_count++] = condition;
    }
    return true;
}

/* ---- Making calcs */

const Calc *calc_new(const Draft *draft, Calc model)
{
    model.mentions = model.kind == CALC_VARIABLE ? variable_set(model.index) : model.about;
    model.asks = model.kind == CALC_FACT ||
                 (model.kind == CALC_WORD && word_table[model.index].gives == GIVES_FACT);
    for (unsigned i = 0; i < model.count; i++) {
        model.mentions |= model.args[i]->mentions;
        model.asks |= model.args[i]->asks;
    }
    return arena_copy(draft->arena, &model, sizeof model);
}

const Calc *calc_variable(const Draft *draft, unsigned index)
{
    return calc_new(draft,
                    (Calc){CALC_VARIABLE, .type = draft->variables[index].type, .index = index});
}

const Calc *calc_number(const Draft *draft, unsigned type, int64_t number)
{
    Calc model = {CALC_NUMBER, .type = type, .number = (Bits)number};
    if (draft->types[type].sorts == SORT_FLOAT)
        model.real = (double)number;
    return calc_new(draft, model);
}

const Calc *calc_binary(const Draft *draft, Op op, const Calc *a, const Calc *b)
{
    return calc_new(draft, (Calc){CALC_OP, op, .type = a->type, .count = 2, .args = {a, b}});
}

const Calc *calc_compare(const Draft *draft, Pred pred, const Calc *a, const Calc *b)
{
    return calc_new(draft, (Calc){CALC_OP, pred & PRED_INTEGER ? OP_ICMP : OP_FCMP, pred,
                                  TYPE_OF_TRUTH, .count = 2, .args = {a, b}});
}

const Calc *calc_not(const Draft *draft, const Calc *a)
{
    if (a->kind == CALC_OP && a->count == 2 && (a->op == OP_ICMP || a->op == OP_FCMP))
        return calc_compare(draft, pred_inverse(a->pred), a->args[0], a->args[1]);
    return calc_binary(draft, OP_XOR, a, calc_number(draft, TYPE_OF_TRUTH, 1));
}

static const Calc *choice(const Draft *draft, const Calc *condition, const Calc *a, const Calc *b)
{
    return calc_new(draft, (Calc){CALC_OP, OP_SELECT, .count = 3, .args = {condition, a, b}});
}

const Calc *calc_or(const Draft *draft, const Calc *a, const Calc *b)
{
    return choice(draft, a, calc_number(draft, TYPE_OF_TRUTH, 1), b);
}

const Calc *calc_and(const Draft *draft, const Calc *a, const Calc *b)
{
    return choice(draft, a, b, calc_number(draft, TYPE_OF_TRUTH, 0));
}

const Calc *calc_fact(const Draft *draft, Word word, unsigned variable)
{
    return calc_new(draft, (Calc){CALC_WORD, .index = word, .count = 1,
                                  .args = {calc_variable(draft, variable)}});
}

/* ---- Looking at them */

const Calc *calc_resolve(const Draft *draft, const Calc *calc)
{
    while (calc->kind == CALC_VARIABLE && draft->variables[calc->index].value)
        calc = draft->variables[calc->index].value;
    return calc;
}

VariableSet calc_mentions(const Draft *draft, const Calc *calc)
{
    VariableSet set = 0;
    for (VariableSet left = calc->mentions; left; left &= left - 1) {
        const Calc *value = draft->variables[__builtin_ctz(left)].value;
        set |= value ? calc_mentions(draft, value) : left & -left;
    }
    return set;
}

unsigned calc_size(const Calc *calc)
{
    unsigned size = calc->kind == CALC_OP && calc->op == OP_SELECT ? 2 : 1;
    for (unsigned i = 0; i < calc->count; i++)
        if (calc->args[i]->kind != CALC_NUMBER || calc->args[i]->number + 1 > 2)
            size += calc_size(calc->args[i]);
    return size;
}

bool calc_is_number(const Draft *draft, const Calc *calc, int64_t number)
{
    calc = calc_resolve(draft, calc);
    if (calc->kind != CALC_NUMBER || calc->text || draft->types[calc->type].sorts == SORT_FLOAT)
        return false;
    return calc->type == TYPE_OF_TRUTH ? !calc->number == !number : calc->number == (Bits)number;
}

static bool chooses_truth(const Calc *calc, unsigned arm, bool truth)
{
    return calc->kind == CALC_OP && calc->op == OP_SELECT && calc->type == TYPE_OF_TRUTH &&
           calc->args[arm]->kind == CALC_NUMBER && !!calc->args[arm]->number == truth;
}

bool calc_is_and(const Calc *calc)
{
    return chooses_truth(calc, 2, false);
}

bool calc_is_or(const Calc *calc)
{
    return chooses_truth(calc, 1, true);
}

/* ---- Evaluating them */

static bool breaks(Op op, Flags flag, Scalar type, const Bits *args)
{
    Bits ignored;
    return compute((Operation){op, .flags = flag}, type, type, args, &ignored) != COMPUTED;
}

static bool compares(Pred pred, Scalar type, const Bits *args)
{
    Bits truth;
    compute((Operation){OP_ICMP, pred, .flags = 0}, type, (Scalar){1, 0}, args, &truth);
    return truth;
}

static bool apply_word(const Calc *calc, Scalar type, const Bits *args, Bits *result)
{
    const unsigned width = type.width;
    const Bits a = args[0], b = args[1], sign = bits_sign(width);
    bool defined = true;
    switch ((Word)calc->index) {
#define UNDEFINED (defined = false)
#define WORD(name, operands, gives, cost, value) \
    case WORD_##name:                            \
        *result = (value);                       \
        break;
#include "learn/draft/words.def"
#undef WORD
#undef UNDEFINED
    case WORD_COUNT: return false;
    }
    return defined;
}

bool calc_apply(const Calc *calc, const Row *row, const Bits *args, Bits *result)
{
    const Scalar to = row->types[calc->type];
    const Scalar from = calc->count ? row->types[calc->args[0]->type] : to;
    if (calc->kind == CALC_WORD)
        return apply_word(calc, from, args, result);
    const bool has_pred = calc->count == 3 && (calc->op == OP_ICMP || calc->op == OP_FCMP);
    const Operation operation = {calc->op, has_pred ? (Pred)args[2] : calc->pred, .flags = 0};
    return compute(operation, from, to, args, result) == COMPUTED;
}

static bool evaluate_number(Bits number, Scalar type, Bits *result)
{
    *result = number & bits_mask(type.width);
    return *result == number || bits_sext(*result, type.width, BITS_MAX_WIDTH) == number;
}

static bool evaluate_fact(const Draft *draft, const Calc *calc, const Row *row, Bits *result)
{
    const VariableSet poison = calc->mentions & row->poison;
    if (calc->kind == CALC_WORD && calc->index == WORD_not_poison)
        *result = !poison;
    else if (calc->kind == CALC_WORD && calc->index == WORD_poison_implies)
        *result = !poison || calc->args[1]->mentions & poison;
    else if (poison)
        *result = true;
    else if (calc->kind == CALC_FACT)
        return calc_evaluate(draft, calc->args[0], row, result);
    else
        return false;
    return true;
}

bool calc_evaluate(const Draft *draft, const Calc *calc, const Row *row, Bits *result)
{
    const Scalar type = row->types[calc->type];
    Bits args[3] = {0};
    switch (calc->kind) {
    case CALC_VARIABLE:
        if (draft->variables[calc->index].value)
            return calc_evaluate(draft, draft->variables[calc->index].value, row, result);
        *result = row->values[calc->index];
        return !(row->poison & calc->mentions);
    case CALC_NUMBER:
        if (!type.format)
            return evaluate_number(calc->number, type, result);
        *result = real_bits(type, calc->real);
        return true;
    case CALC_WIDTH: return evaluate_number(row->types[calc->index].width, type, result);
    case CALC_POISON: return false;
    case CALC_BY_SHAPE: return calc_evaluate(draft, calc->meanings[row->shape], row, result);
    case CALC_FACT: return evaluate_fact(draft, calc, row, result);
    case CALC_WORD:
        if (calc->asks && evaluate_fact(draft, calc, row, result))
            return true;
        break;
    case CALC_OP:
        if (calc->op == OP_SELECT)
            return calc_evaluate(draft, calc->args[0], row, args) &&
                   calc_evaluate(draft, calc->args[args[0] ? 1 : 2], row, result);
        break;
    case CALC_CHANGE: break;
    }
    for (unsigned i = 0; i < calc->count; i++)
        if (!calc_evaluate(draft, calc->args[i], row, &args[i]))
            return false;
    if (calc->kind != CALC_CHANGE)
        return calc_apply(calc, row, args, result);
    *result = pred_changed((Pred)args[0], (PredChange)calc->index);
    return true;
}

bool calc_holds(const Draft *draft, const Calc *calc, const Row *row)
{
    Bits truth;
    return calc_evaluate(draft, calc, row, &truth) && truth;
}
