/* Making a form's expressions, and what is worked out once they are all there: the order of
 * matching, what the result reuses, and whether the rule makes progress. */
#include "rule/form.h"

void form_start(FormBuilder *builder, const Rule *rule)
{
    builder->form = ARENA_NEW(builder->arena, Form);
    builder->form->rule = rule;
    builder->form->boolean = var_new(builder, SORT_INT, 1);
}

Expr *form_fail(FormBuilder *builder, const char *format, ...)
{
    va_list args;
    va_start(args, format);
    diag_vat(builder->diag, builder->source, builder->offset, format, args);
    va_end(args);
    return NULL;
}

/* ---- Expressions */

static void note_operand(Expr *expr, const Expr *operand)
{
    expr->weight += operand->weight;
    expr->depth = operand->depth >= expr->depth ? operand->depth + 1 : expr->depth;
    if (expr->kind != EXPR_WIDTH && expr->kind != EXPR_FLAG && expr->kind != EXPR_FACT)
        expr->depends |= operand->depends;
}

static Expr *checked_size(FormBuilder *builder, Expr *expr)
{
    if (expr->id >= FORM_MAX_EXPRS || expr->weight > FORM_MAX_WEIGHT ||
        expr->depth > FORM_MAX_DEPTH)
        return form_fail(builder, "the rule is too large");
    return expr;
}

Expr *expr_new(FormBuilder *builder, ExprKind kind, TypeVar *scalar, unsigned arg_count,
               Expr *const *args)
{
    Expr *expr = arena_take(builder->arena, sizeof *expr + arg_count * sizeof *args);
    *expr = (Expr){.kind = kind,
                   .id = (uint16_t)builder->form->exprs.len,
                   .offset = builder->offset,
                   .weight = 1,
                   .arg_count = arg_count,
                   .args = (Expr **)(expr + 1),
                   .scalar = scalar};
    if (kind == EXPR_INPUT || kind == EXPR_INST)
        expr->depends = ON_VALUES;
    else if (kind == EXPR_FACT)
        expr->depends = ON_FACTS;
    else if (kind == EXPR_SYMBOL && !(scalar->sorts & SORT_PRED))
        expr->depends = ON_SYMBOLS;
    for (unsigned i = 0; i < arg_count; i++)
        note_operand(expr, expr->args[i] = args[i]);
    VEC_PUSH(builder->arena, &builder->form->exprs, expr);
    return checked_size(builder, expr);
}

Expr *expr_number(FormBuilder *builder, Str text)
{
    const bool negative = text.ptr[0] == '-';
    const bool is_hex = str_starts((Str){text.ptr + negative, text.len - negative}, STR("0x"));
    const size_t skipped = negative + 2U * is_hex;
    const Str digits = {text.ptr + skipped, text.len - skipped};
    Wide bits;
    bool fits = false;
    const bool is_int = wide_parse(builder->arena, digits, is_hex ? 16 : 10, 62, &bits, &fits);
    if (!is_int && !str_is(digits, "inf") && !str_is(text, "nan") &&
        !ieee_parse(builder->arena, IEEE_DOUBLE, text, &bits))
        return form_fail(builder, "'%.*s' is not a number", STR_ARG(text));
    /* Alive's integers may stand for floats. */
    const unsigned sorts = !is_int ? SORT_FLOAT : SORT_INT | builder->form->from_alive * SORT_FLOAT;
    Expr *expr = expr_new(builder, EXPR_NUMBER, var_new(builder, sorts, 0), 0, NULL);
    if (expr) {
        expr->text = text;
        expr->is_big = !is_int || !fits;
        expr->number = expr->is_big ? 0 : negative ? -(int64_t)bits.word : (int64_t)bits.word;
    }
    return expr;
}

Expr *expr_operation(FormBuilder *builder, ExprKind kind, Op op, unsigned arg_count,
                     Expr *const *args)
{
    const bool compares = op == OP_ICMP || op == OP_FCMP;
    if (kind == EXPR_CALC && !op_has(op, TRAIT_LANEWISE) && op != OP_BITCAST &&
        op != OP_EXTRACTVALUE)
        return form_fail(builder, "'%.*s' is not an operation on constants",
                         STR_ARG(op_info(op)->name));
    Expr *expr = expr_new(builder, kind, NULL, arg_count - compares, args + compares);
    if (!expr)
        return NULL;
    expr->op = op;
    expr->depends |= kind == EXPR_CALC && !calc_is_simple(op) ? ON_FOLDER : 0;
    if (compares) {
        if (!var_restrict(builder, args[0]->scalar, op == OP_ICMP ? SORT_ICMP : SORT_FCMP, 0))
            return NULL;
        if (args[0]->depends)
            return form_fail(builder, "a predicate cannot depend on constants or facts");
        note_operand(expr, expr->pred_expr = args[0]);
    }
    return expr_infer(builder, expr) ? checked_size(builder, expr) : NULL;
}

bool expr_add_flags(FormBuilder *builder, Expr *inst, Flags flags)
{
    if (flags && inst->kind != EXPR_INST)
        return form_fail(builder, "only an instruction can have flags");
    const Flags foreign = flags & ~op_info(inst->op)->flags;
    if (foreign)
        return form_fail(builder, "'%.*s' cannot have the flag '%.*s'",
                         STR_ARG(op_info(inst->op)->name), STR_ARG(flag_name(foreign & -foreign)));
    inst->flags |= flags_completed(flags);
    return true;
}

/* ---- Finishing */

static bool fail_at(FormBuilder *builder, const Expr *expr, const char *message)
{
    builder->offset = expr->offset;
    if (expr->text.len)
        return form_fail(builder, "'%.*s' %s", STR_ARG(expr->text), message);
    return form_fail(builder, "this %s", message);
}

/* The representative of the variable, listed in the form after its element. */
static TypeVar *settle_var(FormBuilder *builder, TypeVar *var)
{
    if (!var)
        return NULL;
    var = var_find(var);
    if (var->index == UINT16_MAX) {
        var->element = settle_var(builder, var->element);
        var->index = (uint16_t)builder->form->vars.len;
        VEC_PUSH(builder->arena, &builder->form->vars, var);
    }
    return var;
}

static bool settle(FormBuilder *builder, Expr *expr)
{
    if (!expr_is_constant(expr) && expr->kind != EXPR_CALC)
        expr_shape(builder, expr);
    expr->scalar = settle_var(builder, expr->scalar);
    expr->shape = settle_var(builder, expr->shape);
    if (expr->kind == EXPR_PRED) {
        Pred pred;
        if (!pred_named(expr->scalar->sorts & SORT_ICMP ? OP_ICMP : OP_FCMP, expr->text, &pred))
            return fail_at(builder, expr, "is not a predicate of this comparison");
        expr->pred = pred;
    }
    if (expr->pred_expr && expr->pred_expr->kind == EXPR_PRED) {
        expr->pred = expr->pred_expr->pred;
        expr->pred_expr = NULL;
    }
    for (unsigned i = 0; expr->kind == EXPR_INST && i <= expr->arg_count; i++) {
        const Expr *typed = i < expr->arg_count ? expr->args[i] : expr;
        typed->scalar->built = true;
        if (typed->scalar->element)
            typed->scalar->element->built = true;
    }
    return true;
}

static void add_steps(FormBuilder *builder, Expr *expr, const Expr *user, unsigned index)
{
    Step step = {expr, user, index, !expr->in_pattern, false};
    const bool descends = step.is_first && expr->kind == EXPR_INST;
    expr->in_pattern = expr->scalar->matched = true;
    if (expr->shape)
        expr->shape->matched = true;
    if (expr->scalar->element)
        expr->scalar->element->matched = true;
    if (descends && expr->pred_expr && expr->pred_expr->kind == EXPR_SYMBOL) {
        step.is_first_pred = !expr->pred_expr->in_pattern;
        expr->pred_expr->in_pattern = true;
    }
    VEC_PUSH(builder->arena, &builder->form->steps, step);
    for (unsigned i = 0; descends && i < expr->arg_count; i++)
        add_steps(builder, expr->args[i], expr, i);
}

static bool passes_poison(const Expr *inst, unsigned index)
{
    if (inst->op == OP_SELECT || inst->op == OP_EXPECT)
        return index == 0;
    return inst->op == OP_EXTRACTVALUE ? inst->args[0]->kind == EXPR_INST &&
                                             op_info(inst->args[0]->op)->form == FORM_OVERFLOW
                                       : op_has(inst->op, TRAIT_LANEWISE) && inst->op != OP_FREEZE;
}

static void mark_reused(Expr *expr)
{
    expr->reused = expr->in_pattern;
    for (unsigned i = 0; expr->kind == EXPR_INST && i < expr->arg_count; i++)
        mark_reused(expr->args[i]);
}

static bool is_new_inst(const Expr *expr)
{
    return expr->kind == EXPR_INST && !expr->in_pattern;
}

static void trace_poison(Form *form)
{
    bool may_trap = form->claims.len != 0;
    VEC_EACH (Expr *, it, &form->exprs)
        may_trap |= is_new_inst(*it) && op_has((*it)->op, TRAIT_DIVIDES | TRAIT_STAYS);
    form->pattern->poison_settles = !may_trap;
    for (unsigned id = form->exprs.len; id--;) {
        const Expr *expr = form->exprs.items[id];
        for (unsigned i = 0; expr->kind == EXPR_INST && i < expr->arg_count; i++)
            expr->args[i]->poison_settles |= expr->poison_settles && passes_poison(expr, i);
    }
    /* Giving a poison lane a value refines the pattern, but not an instruction that stays. */
    form->takes_poison_lanes = true;
    VEC_EACH (Step, step, &form->steps)
        if (step->user && step->user->reused && expr_is_constant(step->expr))
            form->takes_poison_lanes &=
                step->user->poison_settles && passes_poison(step->user, step->index);
}

static Measure measure_of(const Form *form)
{
    int change[3] = {0}; /* in cost, in instructions, and in operands that are not constant */
    VEC_EACH (Expr *, it, &form->exprs) {
        const Expr *expr = *it;
        if (expr->kind != EXPR_INST || expr->reused)
            continue;
        int reads = 0;
        for (unsigned i = 0; i < expr->arg_count; i++)
            reads += !expr_is_constant(expr->args[i]);
        const int sign = expr->in_pattern ? -1 : reads != 0;
        change[0] += sign * op_info(expr->op)->cost;
        change[1] += sign;
        change[2] += sign * reads;
    }
    if (change[0] > 0)
        return MEASURE_GROWS;
    return change[0] < 0 || (change[1] ? change[1] : change[2]) < 0 ? MEASURE_FALLS : MEASURE_TIES;
}

static bool is_lanewise(const Expr *expr)
{
    return expr->kind != EXPR_INST || op_has(expr->op, TRAIT_LANEWISE) ||
           expr->op == OP_EXTRACTVALUE || expr->op == OP_INSERTVALUE || expr->op == OP_GEP ||
           (expr->op == OP_BITCAST && expr->shape->like);
}

static bool is_plain(const Expr *expr)
{
    if (expr->kind == EXPR_SPECIAL)
        return expr->op == OP_POISON;
    return is_lanewise(expr) && expr->op != OP_BITCAST && !op_has(expr->op, TRAIT_CHOOSES);
}

/* An operand of an instruction, or an expression that does not stand for a truth. */
static bool check_value(FormBuilder *builder, const Expr *expr)
{
    if (expr->depends & ON_FACTS)
        return fail_at(builder, expr, "uses a fact, which may only be joined by && and ||");
    if (expr->kind == EXPR_CALC && !expr_is_constant(expr)) {
        for (unsigned i = 0; i < expr->arg_count; i++)
            if (!expr_is_constant(expr->args[i]))
                return check_value(builder, expr->args[i]) &&
                       fail_at(builder, expr->args[i], "is not a constant; ask a fact about it");
    }
    return true;
}

static bool check_fact(FormBuilder *builder, const Expr *fact)
{
    for (unsigned i = 0; i < fact_arity(fact->asked); i++) {
        const Expr *arg = fact->args[i];
        const char kind = fact->asked->operands[i];
        if (!check_value(builder, arg))
            return false;
        if (kind == 'c' && !expr_is_constant(arg))
            return fail_at(builder, arg, "must be a constant in this fact");
        if (kind == 'i' && arg->kind != EXPR_INPUT)
            return fail_at(builder, arg, "must be an input in this fact");
        if (builder->form->from_alive) {
            builder->form->can_apply &= arg->in_pattern || expr_is_constant(arg);
            continue;
        }
        if (arg->kind == EXPR_INST && !arg->in_pattern)
            return fail_at(builder, arg, "is not part of the pattern");
        /* No pair can say "poison, or" of an instruction, so its being poison must not matter. */
        if (arg->kind == EXPR_INST && kind == 'v' && !arg->poison_settles)
            return fail_at(builder, arg, "may be poison to no effect, so ask about its operands");
    }
    return true;
}

static bool check_condition(FormBuilder *builder, const Expr *expr)
{
    if (expr->kind == EXPR_FACT)
        return check_fact(builder, expr);
    if (expr->depends & ON_FACTS && expr->op == OP_SELECT) {
        /* A fact may choose only as && and || do, so that failing to find it never helps. */
        const Expr *then = expr->args[1], *otherwise = expr->args[2];
        const bool is_monotone = !(expr->args[0]->depends & ON_FACTS) ||
                                 (then->kind == EXPR_NUMBER && then->number == 1) ||
                                 (otherwise->kind == EXPR_NUMBER && otherwise->number == 0);
        if (is_monotone)
            return check_condition(builder, expr->args[0]) && check_condition(builder, then) &&
                   check_condition(builder, otherwise);
    }
    return check_value(builder, expr);
}

/* Whether it is computed from literals alone, and has another value at each width, as SMAX has. */
static bool follows_width(const Expr *expr)
{
    if (expr->kind != EXPR_CALC)
        return expr->kind == EXPR_NUMBER && expr->number < 0;
    bool follows = expr->op == OP_BITREVERSE || expr->op == OP_BSWAP || expr->op == OP_CTLZ;
    for (unsigned i = 0; i < expr->arg_count; i++)
        follows |= follows_width(expr->args[i]);
    return follows;
}

static bool is_literal(const Expr *expr)
{
    bool literal = expr->kind == EXPR_CALC || expr->kind == EXPR_NUMBER;
    for (unsigned i = 0; i < expr->arg_count; i++)
        literal &= is_literal(expr->args[i]);
    return literal;
}

/* A cast says nothing of its operand's type. */
static bool casts_untyped_literal(const Expr *cast)
{
    if (cast->kind != EXPR_CALC || !op_has(cast->op, TRAIT_CAST))
        return false;
    const Expr *operand = cast->args[0];
    const TypeVar *type = operand->scalar;
    const bool keeps_number =
        operand->kind == EXPR_NUMBER && (cast->op == OP_SITOFP || cast->op == OP_SEXT);
    return type->sorts & SORT_INT && !type->matched && !type->size && !type->like &&
           !keeps_number && is_literal(operand) && follows_width(operand);
}

static bool check_expr(FormBuilder *builder, const Expr *expr)
{
    Form *form = builder->form;
    const char *flaw = NULL;
    const TypeVar *type = expr->scalar;
    if ((expr->kind == EXPR_INPUT || expr->kind == EXPR_SYMBOL) && !expr->in_pattern)
        flaw = "is not bound by the pattern";
    else if (type->built && !type->matched && !type->size && !type->like && !type->element &&
             expr->kind == EXPR_INST)
        flaw = "has a type that the pattern does not determine; give it a tag";
    else if (casts_untyped_literal(expr))
        flaw = "casts a literal whose type cannot be inferred, and whose value depends on it";
    else if (expr->kind == EXPR_FLAG && !expr->args[0]->in_pattern)
        flaw = "is not a flag of the pattern";
    else if (expr->kind == EXPR_INST && expr->resizes && expr->in_pattern)
        flaw = "can stand only in a result";
    else if (expr->kind == EXPR_INST && !rule_op_arity(expr->op))
        flaw = "cannot be matched or built";
    if (flaw && !form->from_alive)
        return fail_at(builder, expr, flaw);
    form->can_apply &= !flaw;
    form->is_plain &= is_plain(expr);
    form->is_lanewise &= is_lanewise(expr);
    for (unsigned i = 0; expr->kind == EXPR_INST && i < expr->arg_count; i++)
        if (!check_value(builder, expr->args[i]))
            return false;
    return true;
}

bool form_finish(FormBuilder *builder)
{
    Form *form = builder->form;
    form->can_apply = form->pattern->kind == EXPR_INST;
    if (!form->can_apply && !form->from_alive)
        return fail_at(builder, form->pattern, "is no pattern: it must be an instruction");
    VEC_EACH (Expr *, it, &form->exprs)
        if (!settle(builder, *it))
            return false;
    add_steps(builder, form->pattern, NULL, 0);
    mark_reused(form->result);
    trace_poison(form);
    form->measure = measure_of(form);
    form->is_plain = !form->from_alive;
    form->is_lanewise = true;
    VEC_EACH (Expr *, it, &form->before)
        form->can_apply &= (*it)->in_pattern;
    VEC_EACH (Expr *, it, &form->exprs)
        if (!check_expr(builder, *it))
            return false;
    /* The gate takes such a constant for a splat, as the matcher does; Alive would not. */
    VEC_EACH (Expr *, it, &form->exprs)
        if (form->from_alive && !form->is_lanewise && expr_is_constant(*it) &&
            (*it)->depends & ON_SYMBOLS && (*it)->shape && (*it)->shape->sorts == SORT_VECTOR)
            return fail_at(builder, *it,
                           "is a symbolic vector whose lanes are mixed, which is not supported");
    VEC_EACH (Expr *, it, &form->conditions)
        if (!check_condition(builder, *it))
            return false;
    VEC_EACH (Keep, keep, &form->keeps) {
        if (!is_new_inst(keep->inst))
            return fail_at(builder, keep->inst, "is not a new instruction, so it can keep no flag");
        if (keep->condition && !check_condition(builder, keep->condition))
            return false;
    }
    return check_value(builder, form->result);
}
