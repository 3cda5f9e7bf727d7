/* Building the two functions of a rule's instance. The pair must cover every case in which the
 * matcher fires, and may cover more:
 *
 * - A constant expression is computed by instructions. Where the matcher finds it undefined it is
 *   poison, and a condition that is poison makes `before` UB, which leaves that case out. So a
 *   division that the matcher might skip is guarded, and gives poison rather than UB.
 * - An input that a fact is about is `select is_poison, poison, x`, and `before` assumes
 *   "is_poison, or the fact holds of x". That rules out no poison, and no undef that has the fact.
 *   So is an instruction that a fact is about, unless its being poison settles the matter.
 */
#include "rule/instance.h"

#include "ir/cfg.h"
#include "ir/validate.h"

typedef struct {
    Value *value;
    Value *raw, *is_poison; /* of what a fact is about; both are arguments for an input */
} Built;

typedef struct {
    Binding *binding;
    const Goal *goal;
    Context *context;
    Block *block;
    Built *built;  /* by an expression's id */
    bool concrete; /* the binding has the symbols' values */
    bool guarded;
    bool excluded; /* the rule never fires so */
} Side;

static Value *emit(Side *side, const Expr *expr);

static Value *truth(const Side *side, bool value)
{
    return constant_bool(side->context, value);
}

/* NULL, and no instruction, if it is ill-typed. */
static Value *append(Side *side, Value *inst)
{
    if (validate_inst(side->binding->module, inst))
        return NULL;
    block_append(side->block, inst);
    return inst;
}

static Value *new_inst(Side *side, const Expr *expr, const Type *type, Value *const *args)
{
    return binding_inst(side->binding, side->block->function->arena, expr, type, args);
}

/* ---- Constant expressions and facts */

static const Type *calc_type(const Side *side, const Expr *expr)
{
    const Type *type = binding_scalar(side->binding, expr);
    return expr->scalar->sorts == SORT_PAIR ? type_with_overflow(side->context, type) : type;
}

static Value *emit_guarded(Side *side, const Expr *expr)
{
    const bool was_guarded = side->guarded;
    side->guarded = true;
    Value *value = emit(side, expr);
    side->guarded = was_guarded;
    return value;
}

static Value *emit_choice(Side *side, const Expr *expr)
{
    Value *condition = emit(side, expr->args[0]);
    if (condition->op == OP_POISON)
        return constant_poison(side->context, calc_type(side, expr));
    if (condition->op == OP_CONST)
        return emit(side, expr->args[value_is_zero(condition) ? 2 : 1]);
    Value *then = emit_guarded(side, expr->args[1]);
    return build_select(side->block, condition, then, emit_guarded(side, expr->args[2]));
}

/* A symbol or a literal is never poison. Anything else may be, which would make a division UB. */
static Value *unpoisoned(Side *side, Value *value)
{
    return value_is_inst(value) ? build(side->block, OP_FREEZE, value->type, ARGS(value)) : value;
}

static Value *emit_total_division(Side *side, Op op, Value *const *args)
{
    Context *context = side->context;
    Block *block = side->block;
    const Type *type = args[0]->type;
    Value *a = unpoisoned(side, args[0]), *b = unpoisoned(side, args[1]);
    Value *traps = build_compare(block, PRED_EQ, b, constant_int(context, type, 0));
    if (op != OP_UDIV && op != OP_UREM) {
        Value *least = constant_bits(context, type, wide_smin(side->binding->arena, type->width));
        Value *is_least = build_compare(block, PRED_EQ, a, least);
        Value *negates = build_compare(block, PRED_EQ, b, constant_int(context, type, -1));
        traps =
            build_binary(block, OP_OR, 0, traps, build_binary(block, OP_AND, 0, is_least, negates));
    }
    Value *dividend = build_select(block, traps, constant_int(context, type, 0), a);
    Value *divisor = build_select(block, traps, constant_int(context, type, 1), b);
    Value *quotient = build_binary(block, op, 0, dividend, divisor);
    return build_select(block, traps, constant_poison(context, type), quotient);
}

static Value *emit_calc(Side *side, const Expr *expr)
{
    if (expr->op == OP_SELECT)
        return emit_choice(side, expr);
    const Type *type = calc_type(side, expr);
    Value *args[3] = {0};
    for (unsigned i = 0; i < expr->arg_count; i++) {
        const Expr *arg = expr->args[i];
        args[i] = emit(side, arg);
        args[i] = side->built[arg->id].raw ? side->built[arg->id].raw : args[i];
        if (args[i]->op == OP_POISON)
            return constant_poison(side->context, type);
    }
    if (binding_op(side->binding, expr) == OP_ARG)
        return args[0];
    if (side->guarded && op_has(expr->op, TRAIT_DIVIDES))
        return emit_total_division(side, expr->op, args);
    Value *inst = append(side, new_inst(side, expr, type, args));
    return inst ? inst : constant_poison(side->context, type);
}

/* False if the input's switch makes it poison, so that an `||` can go on to its other operand.
 * Poison if the argument itself is: the switch covers that case. */
static Value *emit_not_poison(Side *side, const Built *input)
{
    const Type *type = input->raw->type;
    const Pred always = type_is_float(type) ? PRED_FTRUE : PRED_UGE;
    return build_select(
        side->block, input->is_poison, truth(side, false),
        build_compare(side->block, always, input->raw, constant_zero(side->context, type)));
}

/* True, unless two reads of the value can differ. */
static Value *emit_steady(Side *side, Value *value)
{
    if (type_is_float(value->type))
        value = build(side->block, OP_BITCAST, type_int(side->context, value->type->width),
                      ARGS(value));
    return build_compare(side->block, PRED_EQ, value, value);
}

/* Of a vector or an aggregate, whose members may be poison one by one, nothing is assumed. */
static bool has_members(const Type *type)
{
    return type->kind == TYPE_VECTOR || type_is_aggregate(type);
}

static Value *emit_fact(Side *side, const Expr *fact)
{
    Block *block = side->block;
    const unsigned count = fact_arity(fact->asked);
    for (unsigned i = 0; i < count; i++)
        if (has_members(binding_type(side->binding, fact->args[i])))
            return truth(side, true);
    const Built *first = &side->built[fact->args[0]->id];
    Value *holds = NULL;
    switch (fact->asked->kind) {
    case FACT_ONE_USE: return truth(side, true);
    case FACT_NOT_POISON: return emit_not_poison(side, first);
    case FACT_POISON_IMPLIES:
        holds = side->built[fact->args[1]->id].is_poison;
        return build_select(block, holds, truth(side, true), emit_not_poison(side, first));
    case FACT_NOT_UNDEF: holds = emit_steady(side, first->raw); break;
    default: holds = emit_guarded(side, fact->args[count]); break;
    }
    for (unsigned i = 0; i < count; i++)
        if (side->built[fact->args[i]->id].is_poison)
            holds = build_select(block, side->built[fact->args[i]->id].is_poison, truth(side, true),
                                 holds);
    return holds;
}

static void assume(Side *side, const Expr *condition)
{
    if (condition == side->goal->dropped)
        return;
    if (expr_is_conjunction(condition)) {
        assume(side, condition->args[0]);
        assume(side, condition->args[1]);
        return;
    }
    Value *holds = emit(side, condition);
    if (value_is_constant(holds))
        side->excluded |= !value_is_all_ones(holds);
    else
        build_assume(side->block, holds);
}

bool instance_is_excluded(const Binding *binding, const Expr *condition)
{
    if (expr_is_conjunction(condition))
        return instance_is_excluded(binding, condition->args[0]) ||
               instance_is_excluded(binding, condition->args[1]);
    return !condition->depends && !binding_holds(binding, condition);
}

/* ---- Instructions */

static Value *emit_splat(Side *side, const Type *type, Value *scalar)
{
    if (value_is_constant(scalar))
        return constant_splat(side->context, type, scalar);
    Value *vector = constant_poison(side->context, type);
    for (unsigned lane = 0; lane < type->count; lane++) {
        Value *index = constant_int(side->context, type_int(side->context, 32), lane);
        vector = build(side->block, OP_INSERTELEMENT, type, ARGS(vector, scalar, index));
    }
    return vector;
}

static Value *emit_operand(Side *side, const Expr *expr)
{
    const Type *type = binding_type(side->binding, expr);
    Value *value =
        expr->kind == EXPR_SPECIAL ? binding_constant(side->binding, expr, 1) : emit(side, expr);
    if (!value || (value->op == OP_POISON && expr->kind != EXPR_SPECIAL)) {
        side->excluded = true;
        return constant_poison(side->context, type);
    }
    if (side->goal->name && value_is_inst(value) && !value->name.len && expr->kind != EXPR_INPUT)
        value->name = side->goal->name(side->block->function->arena, side->binding, expr);
    return value->type != type && type->kind == TYPE_VECTOR ? emit_splat(side, type, value) : value;
}

static Flags flags_of(const Side *side, const Expr *expr)
{
    const Binding *binding = side->binding;
    const Goal *goal = side->goal;
    if (expr->in_pattern && !binding->form->from_alive)
        return binding->slots[expr->id].flags;
    Flags flags = expr->flags;
    VEC_EACH (Keep, keep, &binding->form->keeps) {
        const Expr *when = keep->condition;
        const bool follows =
            goal->all_keeps && (!when || (!when->depends && binding_holds(binding, when)));
        flags |= keep->inst == expr && (keep == goal->keep || follows) ? keep->flag : 0;
    }
    if (expr == goal->altered)
        flags = goal->unkept ? flags & ~goal->flag : flags ^ goal->flag;
    return flags & op_info(binding_op(binding, expr))->flags;
}

/* A call of a function that is only declared. */
static Value *emit_call(Side *side, const Expr *expr, const Type *type, Value **args)
{
    Module *module = side->binding->module;
    Arena *arena = &side->context->arena;
    const Type **parameters = ARENA_ARRAY(arena, const Type *, expr->arg_count);
    for (unsigned i = 0; i < expr->arg_count; i++)
        parameters[i] = args[i]->type;
    const Global *callee = module_find_global(module, expr->text);
    if (!callee) {
        Function *function = function_new(module, arena, expr->text, type);
        for (unsigned i = 0; i < expr->arg_count; i++)
            function_add_arg(function, parameters[i], STR(""));
        callee = function_publish(function);
    }
    args[expr->arg_count] = callee->address;
    Value *call = build(side->block, OP_CALL, type, expr->arg_count + 1, args);
    call->pointee = type_function(side->context, type, parameters, expr->arg_count, false);
    call->call =
        arena_copy(arena, &(CallAttrs){.function.denied = expr->denied}, sizeof(CallAttrs));
    return call;
}

static Value *emit_inst(Side *side, const Expr *expr)
{
    Binding *binding = side->binding;
    const Type *type = binding_type(binding, expr);
    Value **args = ARENA_ARRAY(side->block->function->arena, Value *, expr->arg_count + 1);
    for (unsigned i = 0; i < expr->arg_count; i++)
        args[i] = emit_operand(side, expr->args[i]);
    if (expr->op == OP_CALL)
        return emit_call(side, expr, type, args);
    if (binding_op(binding, expr) == OP_ARG)
        return args[0];
    Value *inst = new_inst(side, expr, type, args);
    inst->flags = flags_completed(flags_of(side, expr));
    if (expr->in_pattern && binding->slots[expr->id].swapped) {
        inst_set_arg(inst, 0, args[1]);
        inst_set_arg(inst, 1, args[0]);
        inst->pred = pred_swapped(inst->pred);
    }
    inst->name = expr->text;
    side->excluded |= !append(side, inst);
    return side->excluded ? constant_poison(side->context, type) : inst;
}

static Value *unless_poison(Side *side, const Expr *expr, Value *raw)
{
    Built *built = &side->built[expr->id];
    built->raw = raw;
    if (!built->is_poison || value_is_zero(built->is_poison))
        return raw;
    return build_select(side->block, built->is_poison, constant_poison(side->context, raw->type),
                        raw);
}

static Value *emit(Side *side, const Expr *expr)
{
    Value **value = &side->built[expr->id].value;
    if (*value)
        return *value;
    if (expr->kind == EXPR_INST)
        return *value = unless_poison(side, expr, emit_inst(side, expr));
    if (expr->kind == EXPR_FACT)
        return *value = emit_fact(side, expr);
    if ((expr->depends && !side->concrete) ||
        (expr->kind == EXPR_CALC && expr->scalar->sorts == SORT_PAIR))
        return *value = emit_calc(side, expr);
    const Type *type = calc_type(side, expr);
    Wide bits;
    return *value = binding_eval(side->binding, expr, &bits)
                        ? constant_bits(side->context, type, bits)
                        : constant_poison(side->context, type);
}

/* ---- Functions */

static bool is_asked_about(const Form *form, const Expr *input)
{
    VEC_EACH (Expr *, it, &form->exprs) {
        const Expr *fact = *it;
        if (fact->kind != EXPR_FACT || fact->asked->kind == FACT_ONE_USE)
            continue;
        for (unsigned i = 0; i < fact->arg_count; i++)
            if (fact->args[i] == input)
                return true;
    }
    return false;
}

static bool states(const Goal *goal, const Expr *condition, FactKind kind, const Expr *input)
{
    if (condition == goal->dropped)
        return false;
    if (expr_is_conjunction(condition))
        return states(goal, condition->args[0], kind, input) ||
               states(goal, condition->args[1], kind, input);
    return condition->kind == EXPR_FACT && condition->asked->kind == kind &&
           condition->args[0] == input;
}

/* Whether the conditions say outright that the input is not poison, or not undef. The pair can then
 * be simpler: it needs no switch for the first, and has an attribute for the second. */
static bool is_given(const Side *side, FactKind kind, const Expr *input)
{
    VEC_EACH (Expr *, condition, &side->binding->form->conditions)
        if (states(side->goal, *condition, kind, input))
            return !has_members(binding_type(side->binding, input));
    return false;
}

static void add_poison_switch(Side *side, const Expr *expr, const Attrs *noundef)
{
    Function *function = side->block->function;
    Built *built = &side->built[expr->id];
    if (side->concrete || !is_asked_about(side->binding->form, expr))
        return;
    if (is_given(side, FACT_NOT_POISON, expr)) {
        built->is_poison = truth(side, false);
        return;
    }
    const Str name = str_format(function->arena, "%.*s.is_poison", STR_ARG(expr->text));
    built->is_poison = function_add_arg(function, type_int(side->context, 1), name);
    built->is_poison->attrs = noundef;
}

static void add_input(Side *side, const Expr *expr, const Attrs *noundef)
{
    Built *built = &side->built[expr->id];
    const Type *type = binding_type(side->binding, expr);
    Value *arg = function_add_arg(side->block->function, type, expr->text);
    add_poison_switch(side, expr, noundef);
    built->value = unless_poison(side, expr, arg);
    if (built->is_poison && is_given(side, FACT_NOT_UNDEF, expr))
        arg->attrs = noundef;
}

static Side start_side(Arena *arena, Binding *binding, const Goal *goal, Str name, bool concrete)
{
    static const Attrs noundef = {.set = ATTR_NOUNDEF};
    const Form *form = binding->form;
    Context *context = binding->module->context;
    Function *function = function_new(binding->module, arena, name, type_void(context));
    Side side = {binding,
                 goal,
                 context,
                 function_add_block(function, STR("")),
                 ARENA_ARRAY(arena, Built, form->exprs.len),
                 .concrete = concrete};
    VEC_EACH (Expr *, it, &form->exprs) {
        const Expr *expr = *it;
        if (expr->kind == EXPR_INPUT) {
            add_input(&side, expr, &noundef);
        } else if (expr->kind == EXPR_INST && !expr->poison_settles) {
            add_poison_switch(&side, expr, &noundef);
        } else if (expr->kind == EXPR_SYMBOL && expr->depends && !concrete) {
            Value *arg = function_add_arg(function, binding_scalar(binding, expr), expr->text);
            arg->attrs = &noundef;
            side.built[expr->id].value = arg;
        }
    }
    return side;
}

/* What the result reuses may have other users, so `before` must choose for it as `after` does. */
static bool is_shared_choice(const Side *side, const Expr *expr)
{
    const Form *form = side->binding->form;
    return expr->kind == EXPR_INST && expr->reused && !form->from_alive && !side->concrete &&
           side->goal->kind == GOAL_REFINES && inst_chooses(side->built[expr->id].raw);
}

static void finish_side(Side *side, bool is_after)
{
    const Form *form = side->binding->form;
    const Exprs *statements = is_after ? &form->after : &form->before;
    Value **results =
        ARENA_ARRAY(side->block->function->arena, Value *, form->claims.len + form->exprs.len);
    unsigned count = 0;
    if (side->goal->kind == GOAL_NEVER_APPLIES) {
        results[count++] = truth(side, true);
    } else {
        VEC_EACH (Expr *, statement, statements)
            emit_operand(side, *statement);
        VEC_EACH (Claim, claim, &form->claims)
            if (!side->goal->root_only)
                results[count++] = emit_operand(side, is_after ? claim->after : claim->before);
        results[count++] = emit_operand(side, is_after ? form->result : form->pattern);
        VEC_EACH (Expr *, it, &form->exprs)
            if (is_shared_choice(side, *it))
                results[count++] = emit(side, *it);
    }
    build_return(side->block, count, results);
}

bool instance_pair(Arena *arena, Binding *binding, const Goal *goal, Pair *pair)
{
    const Form *form = binding->form;
    Side before = start_side(arena, binding, goal, STR("src"), false);
    VEC_EACH (Expr *, condition, &form->conditions)
        assume(&before, *condition);
    if (goal->keep && goal->keep->condition)
        assume(&before, goal->keep->condition);
    if (before.excluded)
        return false;
    finish_side(&before, false);
    Side after = start_side(arena, binding, goal, STR("tgt"), false);
    after.guarded = true;
    if (goal->kind == GOAL_REFINES)
        finish_side(&after, true);
    else
        build_return(after.block,
                     ARGS(constant_poison(after.context, before.block->function->result)));
    *pair = (Pair){str_of(rule_name(form->rule)), before.block->function, after.block->function,
                   UNDEF_PARTIAL, false};
    return !before.excluded && !after.excluded;
}

Function *instance_pattern(Binding *binding, Str name, const Attrs *const *attrs)
{
    const Goal goal = {.kind = GOAL_REFINES};
    Side side = start_side(&binding->module->context->arena, binding, &goal, name, true);
    VEC_EACH (Expr *, it, &binding->form->exprs)
        if ((*it)->kind == EXPR_INPUT)
            side.built[(*it)->id].raw->attrs = attrs[(*it)->id];
    finish_side(&side, false);
    return side.excluded ? NULL : side.block->function;
}
