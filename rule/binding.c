/* Types and constant expressions under a binding. The common integer operations are computed here,
 * without interning; any other is folded as the instruction that it names, if there is a folder. */
#include "rule/binding.h"

#include "ir/validate.h"

enum { DEFAULT_WIDTH = 32 }; /* of an expression among widths and literals alone */

Binding binding_new(Module *module, Arena *arena, const Form *form)
{
    return (Binding){.form = form,
                     .module = module,
                     .arena = arena,
                     .types = ARENA_ARRAY(arena, const Type *, form->vars.len),
                     .slots = ARENA_ARRAY(arena, Slot, form->exprs.len)};
}

/* ---- Types */

static bool match_shape(Binding *binding, const TypeVar *var, const Type *type)
{
    const bool is_vector = type->kind == TYPE_VECTOR;
    const Type **known = &binding->types[var->index];
    if (*known)
        return is_vector == ((*known)->kind == TYPE_VECTOR) &&
               type_lanes(type) == type_lanes(*known);
    *known = type;
    return var->sorts & (is_vector ? SORT_VECTOR : SORT_SCALAR) &&
           (!var->size || var->size == type->count);
}

static bool match_scalar(Binding *binding, const TypeVar *var, const Type *type)
{
    const Type **known = &binding->types[var->index];
    if (*known)
        return *known == type;
    *known = type;
    if (type->kind == TYPE_INT)
        return var->sorts & SORT_INT && (!var->size || var->size == type->width);
    if (type->kind == TYPE_FLOAT)
        return var->sorts & SORT_FLOAT && (!var->size || var->size == type->format + 1U);
    return var->sorts & (type->kind == TYPE_PTR ? SORT_PTR : SORT_OTHER);
}

bool binding_match_type(Binding *binding, const Expr *expr, const Type *type)
{
    const TypeVar *var = expr->scalar;
    if (var->sorts == SORT_PAIR) {
        if (type->kind != TYPE_STRUCT || type->count != 2 || !type_is_int(type->fields[0]) ||
            type != type_with_overflow(binding->module->context, type->fields[0]))
            return false;
        var = var->element;
        type = type->fields[0];
    }
    return match_scalar(binding, var, type_scalar(type)) && match_shape(binding, expr->shape, type);
}

static unsigned bound_lanes(const Binding *binding, const Expr *expr)
{
    return expr->kind == EXPR_INST ? type_lanes(binding->types[expr->shape->index]) : 1;
}

static const Type *default_shape(Binding *binding, const TypeVar *var)
{
    Context *context = binding->module->context;
    const Type *scalar = type_int(context, 1);
    if (var->sorts == SORT_VECTOR && var->size)
        return type_vector(context, scalar, var->size);
    const Type *like =
        var->like && var->sorts != SORT_SCALAR ? binding->types[var->like->shape->index] : NULL;
    return like ? like : var->sorts & SORT_SCALAR ? scalar : NULL;
}

static const Type *default_scalar(Binding *binding, const TypeVar *var)
{
    Context *context = binding->module->context;
    if (var->sorts & SORT_PRED)
        return type_int(context, PRED_WIDTH);
    if (var->element) {
        const Type *element = binding->types[var->element->index];
        return var->sorts == SORT_ARRAY ? type_array(context, element, var->size) : element;
    }
    if (var->sorts & SORT_INT && !var->size && var->like) {
        const Expr *cast = var->like, *from = cast->args[0];
        const Type *scalar = binding->types[from->scalar->index];
        const uint64_t lanes =
            cast->kind == EXPR_INST ? type_lanes(binding->types[from->shape->index]) : 1;
        const uint64_t width = scalar ? scalar->width * lanes / bound_lanes(binding, cast) : 0;
        return width && width <= IR_MAX_WIDTH ? type_int(context, (unsigned)width) : NULL;
    }
    if (var->sorts & SORT_INT)
        return type_int(context, var->size ? var->size : DEFAULT_WIDTH);
    if (var->sorts & SORT_FLOAT)
        return type_float(context, var->size ? var->size - 1 : IEEE_DOUBLE);
    return var->sorts & SORT_PTR ? type_ptr(context, 0) : type_void(context);
}

bool binding_complete(Binding *binding)
{
    /* Shapes first, since a bitcast's width follows from them; users before their operands. */
    const Form *form = binding->form;
    for (unsigned i = form->vars.len; i--;)
        if (!binding->types[i] && form->vars.items[i]->sorts & SORT_SHAPE &&
            !(binding->types[i] = default_shape(binding, form->vars.items[i])))
            return false;
    for (unsigned i = 0; i < form->vars.len; i++)
        if (!binding->types[i] &&
            !(binding->types[i] = default_scalar(binding, form->vars.items[i])))
            return false;
    return true;
}

const Type *binding_scalar(const Binding *binding, const Expr *expr)
{
    return binding->types[expr->scalar->index];
}

const Type *binding_type(const Binding *binding, const Expr *expr)
{
    Context *context = binding->module->context;
    const Type *type = binding_scalar(binding, expr);
    const Type *shape = expr->shape ? binding->types[expr->shape->index] : NULL;
    if (shape && shape->kind == TYPE_VECTOR)
        type = type_shaped_like(context, shape, type);
    return expr->scalar->sorts == SORT_PAIR ? type_with_overflow(context, type) : type;
}

Op binding_op(const Binding *binding, const Expr *expr)
{
    if (!expr->resizes)
        return expr->op;
    const unsigned from = binding_scalar(binding, expr->args[0])->width;
    const unsigned to = binding_scalar(binding, expr)->width;
    return to == from ? OP_ARG : to < from ? OP_TRUNC : expr->op == OP_SEXT ? OP_SEXT : OP_ZEXT;
}

/* ---- Literals */

static bool fits(int64_t number, unsigned width)
{
    return width >= 63 || (number >= -((int64_t)1 << (width - 1)) && number < (int64_t)1 << width);
}

static bool eval_number(Arena *arena, const Expr *expr, const Type *type, Wide *result)
{
    Str text = expr->text;
    if (type->kind == TYPE_INT && !expr->is_big) {
        *result = wide_of_signed(arena, type->width, expr->number);
        return fits(expr->number, type->width);
    }
    const bool negative = text.ptr[0] == '-';
    const Str digits = {text.ptr + negative, text.len - negative};
    const bool is_hex = str_starts(digits, STR("0x"));
    if (type->kind == TYPE_INT || is_hex) {
        bool fitted;
        text = is_hex ? str_format(arena, "%s%.*s", negative ? "-" : "", (int)digits.len - 2,
                                   digits.ptr + 2)
                      : text;
        return wide_parse(arena, text, is_hex ? 16 : 10, type->width, result, &fitted) && fitted;
    }
    if (str_is(digits, "inf") || str_is(digits, "nan")) {
        *result = digits.ptr[0] == 'n' ? ieee_nan(arena, type->format)
                                       : ieee_infinity(arena, type->format, negative);
        return true;
    }
    if (expr->as_float.width != type->width || expr->float_format != type->format) {
        if (!ieee_parse(arena, type->format, text, result))
            return false;
        if (type->width > 64)
            return true;
        ((Expr *)expr)->as_float = *result;
        ((Expr *)expr)->float_format = type->format;
    }
    *result = expr->as_float;
    return true;
}

Pred pred_changed(Pred pred, PredChange change)
{
    switch (change) {
    case CHANGE_SWAPPED: return pred_swapped(pred);
    case CHANGE_INVERSE: return pred_inverse(pred);
    case CHANGE_SIGNED: return pred_with_sign(pred, true);
    case CHANGE_UNSIGNED: return pred_with_sign(pred, false);
    case CHANGE_STRICT:
        return pred_is_equality(pred) ? pred : (Pred)(pred & ~(unsigned)ORDER_EQUAL);
    case CHANGE_NONSTRICT: return pred_is_equality(pred) ? pred : (Pred)(pred | ORDER_EQUAL);
    }
    return pred;
}

/* ---- Operations */

Pred binding_pred(const Binding *binding, const Expr *compare)
{
    Wide code;
    if (!compare->pred_expr)
        return compare->pred;
    /* An undefined predicate is taken as an equality, alike when matching and when proving. */
    if (!binding_eval(binding, compare->pred_expr, &code))
        return compare->op == OP_ICMP ? PRED_EQ : PRED_FOEQ;
    return (Pred)code.word;
}

Value *binding_inst(const Binding *binding, Arena *arena, const Expr *expr, const Type *type,
                    Value *const *args)
{
    Context *context = binding->module->context;
    Value *inst = inst_new(arena, binding_op(binding, expr), type, expr->arg_count, args);
    inst->pred = binding_pred(binding, expr);
    if (expr->op == OP_GEP)
        inst->pointee = expr->number == 1 ? type_int(context, 8)
                                          : type_array(context, type_int(context, 8), expr->number);
    return inst;
}

static bool compares(Pred pred, Wide a, Wide b)
{
    const bool less = pred_is_signed(pred) ? wide_slt(a, b) : wide_ult(a, b);
    return pred & (less ? ORDER_LESS : wide_equal(a, b) ? ORDER_EQUAL : ORDER_GREATER);
}

/* NULL if it is undefined. */
static Value *fold_calc(const Binding *binding, const Expr *expr)
{
    Context *context = binding->module->context;
    Value *args[3];
    for (unsigned i = 0; i < expr->arg_count; i++) {
        const Expr *arg = expr->args[i];
        Wide bits;
        if (arg->scalar->sorts == SORT_PAIR)
            args[i] = arg->kind == EXPR_CALC ? fold_calc(binding, arg) : NULL;
        else
            args[i] = binding_eval(binding, arg, &bits)
                          ? constant_bits(context, binding_scalar(binding, arg), bits)
                          : NULL;
        if (!args[i])
            return NULL;
    }
    const Type *type = binding_scalar(binding, expr);
    type = expr->scalar->sorts == SORT_PAIR ? type_with_overflow(context, type) : type;
    Value *inst = inst_new(binding->arena, expr->op, type, expr->arg_count, args);
    inst->pred = binding_pred(binding, expr);
    return !binding->fold || validate_inst(binding->module, inst)
               ? NULL
               : binding->fold(binding->module, inst);
}

static bool eval_shift(Arena *arena, Op op, Wide a, Wide amount, Wide *result)
{
    const unsigned count = (unsigned)wide_clamp(amount, a.width);
    *result = (op == OP_SHL ? wide_shl : op == OP_LSHR ? wide_lshr : wide_ashr)(arena, a, count);
    return count < a.width;
}

static bool eval_calc(const Binding *binding, const Expr *expr, Wide *result)
{
    static Wide (*const binary[OP_COUNT])(Arena *, Wide, Wide) = {
        [OP_ADD] = wide_add, [OP_SUB] = wide_sub, [OP_MUL] = wide_mul,   [OP_AND] = wide_and,
        [OP_OR] = wide_or,   [OP_XOR] = wide_xor, [OP_UDIV] = wide_udiv, [OP_UREM] = wide_urem,
    };
    static unsigned (*const counts[OP_COUNT])(Wide) = {
        [OP_CTPOP] = wide_popcount,
        [OP_CTLZ] = wide_leading_zeros,
        [OP_CTTZ] = wide_trailing_zeros,
    };
    Arena *arena = binding->arena;
    const Op op = expr->op;
    if (!calc_is_simple(op)) {
        const Value *folded = fold_calc(binding, expr);
        if (folded && folded->op == OP_CONST)
            *result = folded->bits;
        return folded && folded->op == OP_CONST;
    }
    Wide a, b = {0};
    if (!binding_eval(binding, expr->args[0], &a))
        return false;
    if (op == OP_SELECT)
        return binding_eval(binding, expr->args[a.word ? 1 : 2], result);
    if (expr->arg_count == 2 && !binding_eval(binding, expr->args[1], &b))
        return false;
    if ((op == OP_UDIV || op == OP_UREM) && wide_is_zero(b))
        return false;
    if (op == OP_SHL || op == OP_LSHR || op == OP_ASHR)
        return eval_shift(arena, op, a, b, result);
    const unsigned width = binding_scalar(binding, expr)->width;
    *result = binary[op]            ? binary[op](arena, a, b)
              : counts[op]          ? wide_of(arena, width, counts[op](a))
              : op == OP_ICMP       ? wide_of(arena, 1, compares(binding_pred(binding, expr), a, b))
              : op == OP_BITREVERSE ? wide_bitreverse(arena, a)
              : op == OP_SEXT       ? wide_sext(arena, a, width)
                                    : wide_zext(arena, a, width);
    return true;
}

static bool eval_fact(const Binding *binding, const Expr *fact, Wide *result)
{
    const Fact *asked = fact->asked;
    const unsigned count = fact_arity(asked);
    *result = (Wide){.width = 1, .word = true};
    if (!binding->ask)
        return fact->arg_count == count || binding_eval(binding, fact->args[count], result);
    Value *args[FACT_MAX_OPERANDS];
    for (unsigned i = 0; i < count; i++) {
        const Expr *arg = fact->args[i];
        Wide bits;
        if (!expr_is_constant(arg)) {
            args[i] = binding->slots[arg->id].value;
        } else if (binding_eval(binding, arg, &bits)) {
            const Type *type = asked->operands[i] == 'c' ? binding_scalar(binding, arg)
                                                         : binding_type(binding, arg);
            args[i] = constant_bits(binding->module->context, type, bits);
        } else {
            return false;
        }
    }
    result->word = binding->ask(binding->asker, asked, args);
    return true;
}

static bool eval_slot(const Binding *binding, const Expr *expr, Wide *result)
{
    const Slot *slot = &binding->slots[expr->id];
    if (expr->scalar->sorts & SORT_PRED) {
        *result = (Wide){.width = PRED_WIDTH, .word = slot->pred};
        return true;
    }
    const Value *value = slot->value;
    if (value && value->op == OP_AGGREGATE)
        value = binding->lane < value->arg_count ? value_arg(value, binding->lane) : NULL;
    if (!value || value->op != OP_CONST)
        return false;
    *result = value->bits;
    return true;
}

bool binding_eval(const Binding *binding, const Expr *expr, Wide *result)
{
    const Type *type = binding_scalar(binding, expr);
    uint64_t number = 0;
    switch (expr->kind) {
    case EXPR_INPUT:
    case EXPR_INST:
    case EXPR_SYMBOL: return eval_slot(binding, expr, result);
    case EXPR_NUMBER: return eval_number(binding->arena, expr, type, result);
    case EXPR_SPECIAL: return false;
    case EXPR_CALC: return eval_calc(binding, expr, result);
    case EXPR_PRED: number = expr->pred; break;
    case EXPR_WIDTH:
        number = binding_scalar(binding, expr->args[0])->width;
        if (!number || !fits((int64_t)number, type->width))
            return false;
        break;
    case EXPR_FLAG:
        number = (binding->slots[expr->args[0]->id].flags & expr->flags) == expr->flags;
        break;
    case EXPR_PRED_CHANGE:
        if (!binding_eval(binding, expr->args[0], result))
            return false;
        number = pred_changed((Pred)result->word, (PredChange)expr->number);
        break;
    case EXPR_FACT: return eval_fact(binding, expr, result);
    }
    *result = wide_of(binding->arena, type->width, number);
    return true;
}

bool binding_holds(const Binding *binding, const Expr *condition)
{
    Wide truth;
    return binding_eval(binding, condition, &truth) && truth.word;
}

static Value *special_constant(Binding *binding, const Expr *expr, const Type *type)
{
    Context *context = binding->module->context;
    if (expr->op != OP_AGGREGATE)
        return (expr->op == OP_POISON  ? constant_poison
                : expr->op == OP_UNDEF ? constant_undef
                                       : constant_zero)(context, type);
    Value **members = ARENA_ARRAY(binding->arena, Value *, expr->arg_count);
    for (unsigned i = 0; i < expr->arg_count; i++)
        if (!(members[i] = binding_constant(binding, expr->args[i], 1)))
            return NULL;
    return constant_aggregate(context, type, members);
}

Value *binding_constant(Binding *binding, const Expr *expr, unsigned lanes)
{
    Context *context = binding->module->context;
    const Type *type = binding_type(binding, expr);
    Wide bits;
    if (expr->kind == EXPR_SPECIAL)
        return special_constant(binding, expr, type);
    if (lanes == 1 || !(expr->depends & ON_SYMBOLS))
        return type->width && binding_eval(binding, expr, &bits)
                   ? constant_bits(context, type, bits)
                   : NULL;
    if (type->kind != TYPE_VECTOR || type->count != lanes)
        return NULL;
    Value **members = ARENA_ARRAY(binding->arena, Value *, lanes);
    for (binding->lane = 0; binding->lane < lanes; binding->lane++) {
        if (!binding_eval(binding, expr, &bits))
            return NULL;
        members[binding->lane] = constant_bits(context, type->element, bits);
    }
    return constant_aggregate(context, type, members);
}
