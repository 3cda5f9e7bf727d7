/* Reading a rule's forms into a draft. The forms share their variables by name, so that one
 * condition can be learned for all of them. */
#include <stdlib.h>

#include "learn/draft/draft.h"
#include "rule/fact.h"

typedef struct {
    Draft *draft;
    Context *context;
    /* Of the current form. */
    const Form *form;
    Shape *shape;
    uint8_t *types; /* by a type variable's index: 1 + the draft's type */
    uint8_t *steps; /* by an expression's id: 1 + its step */
    uint32_t taken; /* the draft's types that it has */
} Reader;

/* Gives an index that is safe to use. */
static unsigned give_up(Reader *reader)
{
    reader->draft->can_run = false;
    return 0;
}

static bool is_alike(const DraftType *a, const DraftType *b)
{
    return a->sorts == b->sorts && a->type == b->type && a->like == b->like;
}

static unsigned read_type(Reader *reader, const TypeVar *var)
{
    Draft *draft = reader->draft;
    var = var->sorts == SORT_PAIR ? var->element : var;
    if (reader->types[var->index])
        return reader->types[var->index] - 1;
    DraftType type = {var->sorts & SORT_INT ? SORT_INT : var->sorts, .is_nameless = true};
    if (!(type.sorts & (SORT_INT | SORT_FLOAT | SORT_PTR | SORT_PRED)))
        return give_up(reader);
    if (type.sorts == SORT_INT && var->size == 1)
        return TYPE_OF_TRUTH;
    if (type.sorts == SORT_INT && var->size == 32 && !var->matched && !var->built)
        return TYPE_OF_WIDTHS;
    if (type.sorts == SORT_PTR)
        type.type = type_ptr(reader->context, 0);
    else if (type.sorts & SORT_PRED)
        type.type = type_int(reader->context, PRED_WIDTH);
    else if (type.sorts == SORT_FLOAT && (var->size || !var->matched))
        type.type = type_float(reader->context, var->size ? var->size - 1 : IEEE_DOUBLE);
    else if (var->size)
        type.type = type_int(reader->context, var->size);
    else if (!var->matched && !var->like)
        return TYPE_OF_WIDTHS;
    else if (!var->matched)
        type.like = read_type(reader, var->like->args[0]->scalar);
    type.is_fixed = type.type != NULL;
    unsigned index = TYPE_OF_WIDTHS + 1;
    while (index < draft->type_count && ((reader->taken >> index & 1 && !type.is_fixed) ||
                                         !is_alike(&draft->types[index], &type)))
        index++;
    if (index == DRAFT_TYPES || (type.type && !scalar_of(type.type).width))
        return give_up(reader);
    if (index == draft->type_count)
        draft->types[draft->type_count++] = type;
    reader->taken |= 1U << index;
    reader->types[var->index] = index + 1;
    return index;
}

static unsigned read_variable(Reader *reader, Str name, Role role, unsigned type)
{
    Draft *draft = reader->draft;
    for (unsigned i = 0; i < draft->variable_count; i++)
        if (str_equal(draft->variables[i].name, name))
            return draft->variables[i].type == type ? i : give_up(reader);
    if (draft->variable_count == DRAFT_VARIABLES)
        return give_up(reader);
    draft->variables[draft->variable_count] =
        (Variable){role, type, .name = str_copy(draft->arena, name)};
    draft->types[type].is_nameless &= name.ptr[0] == '_';
    return draft->variable_count++;
}

static unsigned read_named(Reader *reader, const Expr *expr)
{
    const Role role = expr->kind == EXPR_INPUT  ? ROLE_INPUT
                      : expr->kind == EXPR_INST ? ROLE_LABEL
                                                : ROLE_SYMBOL;
    const Str name =
        expr->text.len ? expr->text : str_format(reader->draft->arena, "_%u", expr->offset);
    return read_variable(reader, name, role, read_type(reader, expr->scalar));
}

static void add_keep(Reader *reader, unsigned step, Flags flag, const Calc *condition)
{
    Shape *shape = reader->shape;
    for (unsigned i = 0; i < shape->keep_count; i++)
        if (shape->keeps[i].step == step && shape->keeps[i].flag == flag &&
            shape->steps[step].in_pattern)
            return;
    if (flag & FLAG_LICENSES)
        return;
    if (shape->keep_count == DRAFT_CLAUSES)
        give_up(reader);
    else
        shape->keeps[shape->keep_count++] = (DraftKeep){step, flag, .condition = condition};
}

static const Calc *read_flag(Reader *reader, const Expr *inst, Flags flag)
{
    const Draft *draft = reader->draft;
    if (inst->flags & flag || !(op_info(inst->op)->flags & flag & ~FLAG_LICENSES) ||
        !reader->steps[inst->id])
        return calc_number(draft, TYPE_OF_TRUTH, (inst->flags & flag) != 0);
    const Str name = str_format(draft->arena, "%.*s.%.*s", STR_ARG(inst->text),
                                STR_ARG(flag_name(flag & -flag)));
    const Calc *calc = calc_variable(draft, read_variable(reader, name, ROLE_FLAG, TYPE_OF_TRUTH));
    add_keep(reader, reader->steps[inst->id] - 1, flag, calc);
    return calc;
}

static const Calc *read_calc(Reader *reader, const Expr *expr);

static const Calc *read_fact(Reader *reader, const Expr *fact)
{
    const unsigned count = fact_arity(fact->asked);
    Calc model = {CALC_WORD, .type = TYPE_OF_TRUTH};
    switch (fact->asked->kind) {
    case FACT_ONE_USE:
    case FACT_NOT_UNDEF: return calc_number(reader->draft, TYPE_OF_TRUTH, 1);
    case FACT_NOT_POISON:
    case FACT_POISON_IMPLIES:
        model.index = count == 1 ? WORD_not_poison : WORD_poison_implies;
        for (; model.count < count; model.count++)
            model.args[model.count] = read_calc(reader, fact->args[model.count]);
        break;
    default: model = (Calc){CALC_FACT, .count = 1, .args = {read_calc(reader, fact->args[count])}};
    }
    return calc_new(reader->draft, model);
}

static const Calc *read_calc(Reader *reader, const Expr *expr)
{
    const Draft *draft = reader->draft;
    Calc model = {CALC_OP, expr->op, expr->pred, .type = read_type(reader, expr->scalar)};
    switch (expr->kind) {
    case EXPR_INPUT:
    case EXPR_INST:
    case EXPR_SYMBOL: return calc_variable(draft, read_named(reader, expr));
    case EXPR_PRED: return calc_number(draft, model.type, expr->pred);
    case EXPR_FLAG: return read_flag(reader, expr->args[0], expr->flags);
    case EXPR_FACT: return read_fact(reader, expr);
    case EXPR_SPECIAL:
        if (expr->op == OP_ZERO || (expr->op == OP_UNDEF && expr->in_pattern))
            return calc_number(draft, model.type, 0);
        reader->draft->can_run &= expr->op == OP_POISON;
        return calc_new(draft, (Calc){CALC_POISON, .type = model.type});
    case EXPR_NUMBER:
        if (expr->scalar->sorts != SORT_FLOAT) {
            reader->draft->can_run &= !expr->is_big;
            return calc_number(draft, model.type, expr->number);
        }
        return calc_new(draft,
                        (Calc){CALC_NUMBER, .type = model.type,
                               .real = strtod(str_copy(draft->arena, expr->text).ptr, NULL)});
    case EXPR_WIDTH:
        return calc_new(draft, (Calc){CALC_WIDTH, .type = model.type,
                                      .index = read_type(reader, expr->args[0]->scalar)});
    case EXPR_PRED_CHANGE:
        model.kind = CALC_CHANGE;
        model.index = expr->number;
        break;
    case EXPR_CALC: reader->draft->can_run &= compute_knows(expr->op); break;
    }
    for (; model.count < expr->arg_count; model.count++)
        model.args[model.count] = read_calc(reader, expr->args[model.count]);
    if (expr->pred_expr)
        model.args[model.count++] = read_calc(reader, expr->pred_expr);
    return calc_new(draft, model);
}

static unsigned read_step(Reader *reader, const Expr *expr, bool in_pattern)
{
    Shape *shape = reader->shape;
    if (reader->steps[expr->id])
        return reader->steps[expr->id] - 1;
    DraftStep step = {.type = read_type(reader, expr->scalar), .in_pattern = in_pattern};
    if (expr->kind != EXPR_INST) {
        step.calc = read_calc(reader, expr);
    } else if (!compute_knows(expr->op) && expr->op != OP_INSERTVALUE) {
        return give_up(reader);
    } else {
        step.operation =
            (Operation){expr->op, expr->pred, expr->flags, expr->op == OP_GEP ? expr->number : 0};
        step.resizes = expr->resizes;
        for (; step.count < expr->arg_count; step.count++)
            step.args[step.count] = read_step(reader, expr->args[step.count], in_pattern);
        step.calc = expr->pred_expr ? read_calc(reader, expr->pred_expr) : NULL;
        step.label = in_pattern && expr->text.len ? read_named(reader, expr) + 1 : 0;
        if (op_has(expr->op, TRAIT_SHIFTS) && expr->args[1]->kind == EXPR_SYMBOL)
            reader->draft->variables[read_named(reader, expr->args[1])].is_amount = true;
    }
    if (shape->step_count == DRAFT_STEPS)
        return give_up(reader);
    shape->steps[shape->step_count] = step;
    return (reader->steps[expr->id] = ++shape->step_count) - 1;
}

static void read_condition(Reader *reader, const Expr *condition)
{
    Shape *shape = reader->shape;
    if (expr_is_conjunction(condition)) {
        read_condition(reader, condition->args[0]);
        read_condition(reader, condition->args[1]);
    } else if (shape->condition_count == DRAFT_CLAUSES) {
        give_up(reader);
    } else {
        shape->conditions[shape->condition_count++] = read_calc(reader, condition);
    }
}

/* A type that a name has had in an earlier form is the same again. */
static void recall_types(Reader *reader)
{
    const Draft *draft = reader->draft;
    VEC_EACH (Expr *, it, &reader->form->exprs) {
        const TypeVar *var = (*it)->scalar->element ? (*it)->scalar->element : (*it)->scalar;
        for (unsigned i = 0; (*it)->in_pattern && i < draft->variable_count; i++) {
            if (str_equal(draft->variables[i].name, (*it)->text) && !reader->types[var->index]) {
                reader->types[var->index] = draft->variables[i].type + 1;
                reader->taken |= 1U << draft->variables[i].type;
            }
        }
    }
}

static void read_form(Reader *reader)
{
    const Form *form = reader->form;
    recall_types(reader);
    reader->shape->pattern = read_step(reader, form->pattern, true);
    reader->shape->result = read_step(reader, form->result, false);
    VEC_EACH (Expr *, condition, &form->conditions)
        read_condition(reader, *condition);
    VEC_EACH (Keep, keep, &form->keeps)
        add_keep(reader, read_step(reader, keep->inst, false), keep->flag,
                 keep->condition ? read_calc(reader, keep->condition) : NULL);
    VEC_EACH (Expr *, it, &form->exprs) {
        const Expr *inst = *it;
        if (inst->kind != EXPR_INST || !inst->in_pattern || !inst->text.len)
            continue;
        const bool on_floats = inst->args[inst->arg_count - 1]->scalar->sorts == SORT_FLOAT;
        const Flags flags = op_info(inst->op)->flags & (on_floats ? ~0U : ~(Flags)FLAG_FAST);
        for (Flags left = flags; left; left &= left - 1)
            read_flag(reader, inst, left & -left);
    }
}

Draft draft_from_rule(Arena *arena, Context *context, const Rule *rule)
{
    const Forms *forms = rule_forms(rule);
    Draft draft = draft_new(arena, context, forms->len);
    for (unsigned i = 0; i < forms->len && draft.can_run; i++) {
        const Form *form = forms->items[i];
        Reader reader = {&draft,
                         context,
                         form,
                         &draft.shapes[i],
                         ARENA_ARRAY(arena, uint8_t, form->vars.len),
                         ARENA_ARRAY(arena, uint8_t, form->exprs.len),
                         0};
        draft.can_run = form->can_apply;
        if (draft.can_run)
            read_form(&reader);
    }
    return draft;
}
