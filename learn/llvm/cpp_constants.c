/* Constant expressions and conditions in C++. APInt gives a value where the rule language has none,
 * so each expression comes with a test that it is defined. */
#include <ctype.h>

#include "learn/llvm/cpp.h"

const char *code(Coder *coder, const char *format, ...)
{
    va_list args;
    va_start(args, format);
    const Str text = str_vformat(coder->arena, format, args);
    va_end(args);
    return text.ptr;
}

const char *code_refuse(Coder *coder, const char *what, Str name)
{
    coder->flaw = coder->flaw ? coder->flaw : code(coder, "%s%.*s", what, STR_ARG(name));
    return "";
}

/* ---- Values and types */

const char *code_value(Coder *coder, const Expr *expr)
{
    coder->wants_value[expr->id] = true;
    const bool is_constant = expr->in_pattern && expr_is_constant(expr);
    return is_constant ? code(coder, "%sValue", coder->names[expr->id]) : coder->names[expr->id];
}

const Expr *code_model(const Coder *coder, const TypeVar *type)
{
    const Expr *model = NULL;
    VEC_EACH (Step, step, &coder->form->steps)
        if (step->expr->scalar == type &&
            (!model || (model->kind != EXPR_INPUT && step->expr->kind == EXPR_INPUT)))
            model = step->expr;
    return model;
}

const char *code_width(Coder *coder, const TypeVar *type)
{
    if (type->size)
        return code(coder, "%u",
                    type->sorts == SORT_FLOAT ? ieee_info(type->size - 1)->width : type->size);
    if (!code_model(coder, type))
        return type->like ? code_width(coder, type->like->args[0]->scalar) : "32";
    coder->wants_width[type->index] = true;
    return code(coder, "Width%u", type->index);
}

const char *code_scalar_type(Coder *coder, const TypeVar *type)
{
    static const char *const floats[] = {[IEEE_HALF] = "Half", "BFloat", "Float", "Double"};
    const Expr *model = code_model(coder, type);
    if (model)
        return code(coder, "%s->getType()->getScalarType()", code_value(coder, model));
    if (type->sorts & SORT_INT)
        return code(coder, "Builder.getIntNTy(%s)", code_width(coder, type));
    const unsigned format = type->size ? type->size - 1 : IEEE_DOUBLE;
    return type->sorts == SORT_FLOAT && format < COUNT_OF(floats)
               ? code(coder, "Builder.get%sTy()", floats[format])
               : code_refuse(coder, "a type that the pattern lacks", STR(""));
}

const char *code_type(Coder *coder, const Expr *expr)
{
    const Expr *model = code_model(coder, expr->scalar), *any = coder->form->pattern;
    if (model)
        return code(coder, "%s->getType()", code_value(coder, model));
    while (any->scalar->sorts == SORT_PAIR && any->arg_count)
        any = any->args[0];
    return code(coder, "%s->getType()->getWithNewType(%s)", code_value(coder, any),
                code_scalar_type(coder, expr->scalar));
}

/* ---- Constants */

static const char *both(Coder *coder, const char *a, const char *b)
{
    return a && b && strcmp(a, b) != 0 ? code(coder, "%s && %s", a, b) : a ? a : b;
}

static bool is_number(const Expr *expr, int64_t number)
{
    return expr->kind == EXPR_NUMBER && !expr->is_big && expr->number == number;
}

const char *code_named_pred(Coder *coder, Pred pred)
{
    char *name = (char *)code(coder, "%s_%.*s", pred & PRED_INTEGER ? "ICMP" : "FCMP",
                              STR_ARG(pred_name(pred)));
    for (char *at = name; *at; at++)
        *at = (char)toupper(*at);
    return code(coder, "CmpInst::%s", name);
}

const char *code_predicate(Coder *coder, const Expr *compare)
{
    return compare->pred_expr ? code_constant(coder, compare->pred_expr)
                              : code_named_pred(coder, compare->pred);
}

static const char *code_number(Coder *coder, const Expr *number)
{
    if (number->scalar->sorts == SORT_FLOAT)
        return code(coder, "APFloat(%s->getFltSemantics(), \"%.*s\")",
                    code_scalar_type(coder, number->scalar), STR_ARG(number->text));
    const char *width = code_width(coder, number->scalar);
    if (number->is_big)
        return code_refuse(coder, "the long literal ", number->text);
    return number->number == -1 ? code(coder, "APInt::getAllOnes(%s)", width)
                                : code(coder, "APInt(%s, %lld%s)", width, (long long)number->number,
                                       number->number < 0 ? ", true" : "");
}

static const char *fill_in(Coder *coder, const Expr *expr)
{
    const char *format = cpp_op(expr->op)->constant, *text = "";
    if (!format)
        return code_refuse(coder, "the constant function ", op_info(expr->op)->name);
    for (const char *mark; (mark = strchr(format, '$')); format = mark + 2) {
        const char *part = mark[1] == 'W' ? code_width(coder, expr->scalar)
                                          : code_constant(coder, expr->args[mark[1] - 'A']);
        text = code(coder, "%s%.*s%s", text, (int)(mark - format), format, part);
    }
    return code(coder, "%s%s", text, format);
}

static const char *code_conversion(Coder *coder, const Expr *cast, const char *part)
{
    const char *from = code_constant(coder, cast->args[0]);
    const char *is_signed = cast->op == OP_SITOFP || cast->op == OP_FPTOSI ? "true" : "false";
    if (cast->scalar->sorts != SORT_FLOAT)
        return code(coder, "toInteger(%s, %s, %s)%s", from, code_width(coder, cast->scalar),
                    is_signed, part);
    const char *semantics =
        code(coder, "%s->getFltSemantics()", code_scalar_type(coder, cast->scalar));
    return code(coder, "toFloat(%s, %s, %s)", from, semantics, is_signed);
}

static const char *code_calc(Coder *coder, const Expr *expr)
{
    Expr *const *args = expr->args;
    const OpForm form = op_info(expr->op)->form;
    if (expr->op == OP_SELECT && args[2]->kind == EXPR_SPECIAL)
        return code_constant(coder, args[1]);
    if (expr->op == OP_SELECT)
        return code(coder, "(%s ? %s : %s)", code_truth(coder, args[0]),
                    code_constant(coder, args[1]), code_constant(coder, args[2]));
    if (expr->op == OP_CTPOP && is_number(args[0], -1))
        return code(coder, "APInt(%s, %s)", code_width(coder, expr->scalar),
                    code_width(coder, expr->scalar));
    if (expr->op == OP_BITREVERSE && is_number(args[0], 1))
        return code(coder, "APInt::getSignedMinValue(%s)", code_width(coder, expr->scalar));
    if (expr->op == OP_XOR && is_number(args[1], -1))
        return code(coder, "(~%s)", code_constant(coder, args[0]));
    if (expr->op == OP_SUB && is_number(args[0], 0))
        return code(coder, "(-%s)", code_constant(coder, args[1]));
    if (expr->op == OP_BITCAST && expr->scalar->sorts & SORT_INT &&
        args[0]->scalar->sorts == SORT_FLOAT)
        return code(coder, "%s.bitcastToAPInt()", code_constant(coder, args[0]));
    if (expr->op == OP_EXTRACTVALUE && is_number(args[1], 0))
        return fill_in(coder, args[0]);
    if (form == FORM_INT_TO_FP || (form == FORM_FP_TO_INT && op_has(expr->op, TRAIT_CAST)))
        return code_conversion(coder, expr, ".value()");
    if (form == FORM_ICMP || form == FORM_FCMP || form == FORM_FPCLASS ||
        expr->op == OP_EXTRACTVALUE)
        return code(coder, "APInt(1, %s)", code_truth(coder, expr));
    return fill_in(coder, expr);
}

const char *code_constant(Coder *coder, const Expr *expr)
{
    static const char *const changes[] = {
        "CmpInst::getSwappedPredicate", "CmpInst::getInversePredicate",
        "ICmpInst::getSignedPredicate", "ICmpInst::getUnsignedPredicate",
        "CmpInst::getStrictPredicate",  "CmpInst::getNonStrictPredicate"};
    switch (expr->kind) {
    case EXPR_SYMBOL:
        return code(coder, expr->scalar->sorts & SORT_PRED ? "CmpInst::Predicate(%s)" : "(*%s)",
                    coder->names[expr->id]);
    case EXPR_NUMBER: return code_number(coder, expr);
    case EXPR_PRED: return code_named_pred(coder, expr->pred);
    case EXPR_PRED_CHANGE:
        return code(coder, "%s(%s)", changes[expr->number], code_constant(coder, expr->args[0]));
    case EXPR_WIDTH:
        return code(coder, "APInt(%s, %s)", code_width(coder, expr->scalar),
                    code_width(coder, expr->args[0]->scalar));
    case EXPR_FLAG: return code(coder, "APInt(1, %s)", code_truth(coder, expr));
    case EXPR_CALC: return code_calc(coder, expr);
    case EXPR_INPUT:
    case EXPR_INST:
    case EXPR_SPECIAL:
    case EXPR_FACT: break;
    }
    return code_refuse(coder, "a constant expression of this kind", STR(""));
}

static const char *code_own_guard(Coder *coder, const Expr *expr)
{
    Expr *const *args = expr->args;
    const Op op = expr->op;
    if (op_has(op, TRAIT_SHIFTS))
        return code(coder, "%s.ult(%s)", code_constant(coder, args[1]),
                    code_width(coder, expr->scalar));
    if (op == OP_BSWAP)
        return code(coder, "%s %% 16 == 0", code_width(coder, expr->scalar));
    if (op == OP_FPTOSI || op == OP_FPTOUI)
        return code_conversion(coder, expr, ".has_value()");
    if (!op_has(op, TRAIT_DIVIDES))
        return NULL;
    const char *divisor = code_constant(coder, args[1]);
    return op == OP_UDIV || op == OP_UREM
               ? code(coder, "!%s.isZero()", divisor)
               : code(coder, "!%s.isZero() && !(%s.isAllOnes() && %s.isMinSignedValue())", divisor,
                      divisor, code_constant(coder, args[0]));
}

const char *code_defined(Coder *coder, const Expr *expr)
{
    if (expr->kind == EXPR_SPECIAL)
        return "false";
    if (expr->kind == EXPR_WIDTH && expr->scalar != expr->args[0]->scalar &&
        (expr->scalar->size || code_model(coder, expr->scalar)))
        return code(coder, "isUIntN(%s, %s)", code_width(coder, expr->scalar),
                    code_width(coder, expr->args[0]->scalar));
    if (expr->kind == EXPR_NUMBER && !expr->is_big && expr->scalar->sorts & SORT_INT &&
        (expr->number < -1 || expr->number > 1) &&
        (expr->scalar->like || code_model(coder, expr->scalar)))
        return code(coder, "%s >= %u", code_width(coder, expr->scalar),
                    bits_length(expr->number < 0 ? ~expr->number : expr->number) +
                        (expr->number < 0));
    if (expr->kind != EXPR_CALC && expr->kind != EXPR_FACT)
        return NULL;
    const char *all = NULL;
    if (expr->kind == EXPR_CALC && expr->op == OP_SELECT) {
        const char *then = code_defined(coder, expr->args[1]),
                   *otherwise = code_defined(coder, expr->args[2]);
        if (then || otherwise)
            all = code(coder, "(%s ? %s : %s)", code_truth(coder, expr->args[0]),
                       then ? then : "true", otherwise ? otherwise : "true");
        return both(coder, code_defined(coder, expr->args[0]), all);
    }
    for (unsigned i = 0; i < (expr->kind == EXPR_FACT ? fact_arity(expr->asked) : expr->arg_count);
         i++)
        all = both(coder, all, code_defined(coder, expr->args[i]));
    return both(coder, all, expr->kind == EXPR_CALC ? code_own_guard(coder, expr) : NULL);
}

/* ---- Conditions */

const char *code_operand(Coder *coder, const Expr *expr)
{
    if (!expr_is_constant(expr))
        return code_value(coder, expr);
    return code(coder, "Constant%s::get(%s, %s)", expr->scalar->sorts == SORT_FLOAT ? "FP" : "Int",
                code_type(coder, expr), code_constant(coder, expr));
}

static const char *code_no_wrap(Coder *coder, const Expr *expr, const char *value)
{
    const Fact *fact = expr->asked;
    if (fact->op != OP_SHL)
        return code(coder, "computeOverflowFor%s%s(%s, %s, Q) == OverflowResult::NeverOverflows",
                    fact->variant ? "Signed" : "Unsigned", cpp_op(fact->op)->matcher, value,
                    code_operand(coder, expr->args[1]));
    const char *amount = code_constant(coder, expr->args[1]);
    return fact->variant ? code(coder, "%s.ult(ComputeNumSignBits(%s, Q.DL))", amount, value)
                         : code(coder, "%s.ule(computeKnownBits(%s, Q).countMinLeadingZeros())",
                                amount, value);
}

static const char *code_fact(Coder *coder, const Expr *expr)
{
    const Fact *fact = expr->asked;
    Expr *const *args = expr->args;
    const char *value = code_operand(coder, args[fact->kind == FACT_COMPARE]);
    const bool of_float = args[0]->scalar->sorts == SORT_FLOAT;
    switch (fact->kind) {
    case FACT_NOT_POISON:
        return code(coder, "isGuaranteedNotToBePoison(%s, Q.AC, Q.CxtI, Q.DT)", value);
    case FACT_NOT_UNDEF:
        return code(coder, "isGuaranteedNotToBeUndef(%s, Q.AC, Q.CxtI, Q.DT)", value);
    case FACT_POISON_IMPLIES:
        return code(coder, "impliesPoison(%s, %s)", value, code_value(coder, args[1]));
    case FACT_ONE_USE: return code(coder, "%s->hasOneUse()", value);
    case FACT_BITS:
        return code(coder, "%s.isSubsetOf(computeKnownBits(%s, Q).%s)",
                    code_constant(coder, args[1]), value, fact->variant ? "One" : "Zero");
    case FACT_SIGN:
        return of_float ? code(coder, "computeKnownFPClass(%s, fcAllFlags, Q).SignBit == %s", value,
                               fact->variant ? "true" : "false")
                        : code(coder, "isKnown%s(%s, Q)",
                               fact->variant ? "Negative" : "NonNegative", value);
    case FACT_SIGN_BITS:
        return code(coder, "%s.ule(ComputeNumSignBits(%s, Q.DL))", code_constant(coder, args[1]),
                    value);
    case FACT_NONZERO: return code(coder, "isKnownNonZero(%s, Q)", value);
    case FACT_POW2:
        return code(coder, "isKnownToBeAPowerOfTwo(%s, %s, Q)", value,
                    fact->variant ? "true" : "false");
    case FACT_DISJOINT:
        return code(coder, "haveNoCommonBitsSet(%s, %s, Q)", value, code_operand(coder, args[1]));
    case FACT_COMPARE:
        return code(coder, "isKnownTrue(%s, %s, %s, Q)", code_constant(coder, args[0]), value,
                    code_operand(coder, args[2]));
    case FACT_NO_WRAP: return code_no_wrap(coder, expr, value);
    case FACT_NEVER:
        return code(
            coder,
            "computeKnownFPClass(%s, fcAllFlags, Q).isKnownNever(FPClassTest(%s.getZExtValue()))",
            value, code_constant(coder, args[1]));
    }
    return "";
}

static const char *code_comparison(Coder *coder, const Expr *expr)
{
    const Expr *left = expr->args[0], *right = expr->args[1];
    const char *a = code_constant(coder, left), *b = code_constant(coder, right);
    if (expr->pred_expr || expr->op == OP_FCMP)
        return code(coder, "%cCmpInst::compare(%s, %s, %s)", expr->op == OP_ICMP ? 'I' : 'F', a, b,
                    code_predicate(coder, expr));
    if (pred_is_equality(expr->pred) && is_number(right, 0))
        return code(coder, "%s%s.isZero()", expr->pred == PRED_EQ ? "" : "!", a);
    if (pred_is_equality(expr->pred))
        return code(coder, "(%s %s %s)", a, expr->pred == PRED_EQ ? "==" : "!=", b);
    return code(coder, "%s.%.*s(%s)", a, STR_ARG(pred_name(expr->pred)), b);
}

const char *code_truth(Coder *coder, const Expr *expr)
{
    Expr *const *args = expr->args;
    if (expr->kind == EXPR_NUMBER)
        return expr->number ? "true" : "false";
    if (expr->kind == EXPR_FLAG)
        return expr->flags & (expr->flags - 1)
                   ? code_refuse(coder, "a test of several flags", STR(""))
                   : code_has_flag(coder, args[0], expr->flags);
    if (expr->kind == EXPR_FACT)
        return code_fact(coder, expr);
    const Op op = expr->kind == EXPR_CALC ? expr->op : OP_ARG;
    if (expr_is_conjunction(expr) || (op == OP_SELECT && is_number(args[1], 1)))
        return code(coder, "(%s %s %s)", code_truth(coder, args[0]),
                    expr_is_conjunction(expr) ? "&&" : "||",
                    code_truth(coder, args[expr_is_conjunction(expr) ? 1 : 2]));
    if (op == OP_SELECT && expr->depends & ON_FACTS)
        return code(coder, "(%s ? %s : %s)", code_truth(coder, args[0]), code_truth(coder, args[1]),
                    code_truth(coder, args[2]));
    if (op == OP_XOR && is_number(args[1], 1))
        return code(coder, "!(%s)", code_truth(coder, args[0]));
    if (op == OP_ICMP || op == OP_FCMP)
        return code_comparison(coder, expr);
    if (op == OP_IS_FPCLASS)
        return code(coder, "bool(%s.classify() & %s.getZExtValue())", code_constant(coder, args[0]),
                    code_constant(coder, args[1]));
    if (op == OP_EXTRACTVALUE && is_number(args[1], 1))
        return code(coder, "((void)%s, Overflow)", fill_in(coder, args[0]));
    return code(coder, "%s.getBoolValue()", code_constant(coder, expr));
}

const char *code_holds(Coder *coder, const Expr *condition)
{
    if (expr_is_conjunction(condition))
        return both(coder, code_holds(coder, condition->args[0]),
                    code_holds(coder, condition->args[1]));
    return both(coder, code_defined(coder, condition), code_truth(coder, condition));
}
