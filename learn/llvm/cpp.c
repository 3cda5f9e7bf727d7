/* A rule as a function for InstCombine: for each form a match, the tests of what it captured, and
 * the new instructions. Constants are scalars or splats, and all lanes stay apart. */
#include "learn/llvm/cpp.h"

#include <ctype.h>

#include "learn/llvm/llvm.h"

enum { MOST_TURNS = 3 };

typedef VEC(const char *) Lines;

typedef struct {
    Coder coder;
    Lines captures, tests, body;
    /* Of the instructions that are matched once in each order: how many have been met, and a bit
     * for each that is swapped this time. */
    unsigned turns, swaps;
    bool *is_built, *needs_one_use; /* by an expression's id */
} Fold;

static void add(Fold *fold, Lines *lines, const char *line)
{
    VEC_EACH (const char *, it, lines)
        if (line && !strcmp(*it, line))
            return;
    if (line)
        VEC_PUSH(fold->coder.arena, lines, line);
}

/* With its first letter, and each after a hyphen or a dot, a capital. */
static const char *capitalized(Arena *arena, Str name)
{
    char *text = arena_alloc(arena, name.len + 1), *end = text;
    for (size_t i = 0; i < name.len; i++)
        if (isalnum((unsigned char)name.ptr[i]))
            *end++ = (char)(i && isalnum((unsigned char)name.ptr[i - 1]) ? name.ptr[i]
                                                                         : toupper(name.ptr[i]));
    return text;
}

static void choose_names(Coder *coder)
{
    Map taken = {0};
    VEC_EACH (Expr *, it, &coder->form->exprs) {
        const Expr *expr = *it;
        const bool is_named =
            expr->text.len && expr->kind != EXPR_NUMBER && expr->kind != EXPR_PRED;
        const char *name = is_named ? capitalized(coder->arena, expr->text) : "";
        /* Longer names might be LLVM's own. */
        const bool is_safe =
            strlen(name) <= 2 && isalpha((unsigned char)name[0]) && !strchr("IQ", name[0]);
        void **slot = map_slot(coder->arena, &taken, str_of(name));
        coder->names[expr->id] = expr == coder->form->pattern ? "Root"
                                 : is_safe && !*slot          ? name
                                                              : code(coder, "%s_%u",
                                                            is_named                  ? name
                                                                     : expr->kind == EXPR_INST ? "T"
                                                                                               : "K",
                                                                     expr->id);
        *slot = coder;
    }
}

/* ---- Tests of what was matched */

static unsigned uses_in_pattern(const Form *form, const Expr *expr)
{
    unsigned count = 0;
    VEC_EACH (Step, step, &form->steps)
        count += step->expr == expr;
    return count;
}

/* Enough must die to pay for the result. Nothing else may have seen what the pattern chooses. */
static void choose_one_uses(Fold *fold)
{
    const Form *form = fold->coder.form;
    int debt = -op_info(form->pattern->op)->cost;
    VEC_EACH (Expr *, it, &form->exprs)
        debt += (*it)->kind == EXPR_INST && !(*it)->in_pattern ? op_info((*it)->op)->cost : 0;
    VEC_EACH (Step, step, &form->steps) {
        const Expr *expr = step->expr;
        if (!step->user || !step->is_first || expr->kind != EXPR_INST || expr->reused ||
            !((debt > 0 && form->allowed != MEASURE_GROWS) || op_has(expr->op, TRAIT_CHOOSES)))
            continue;
        debt -= op_info(expr->op)->cost;
        fold->needs_one_use[expr->id] = uses_in_pattern(form, expr) == 1;
        if (!fold->needs_one_use[expr->id])
            add(fold, &fold->tests,
                code(&fold->coder, "%s->hasNUses(%u)", code_value(&fold->coder, expr),
                     uses_in_pattern(form, expr)));
    }
}

/* Marks what LLVM's own typing gives the type of `expr`, and tells whether that fixes its kind. */
static bool spread_type(const Form *form, const Expr *expr, bool *reached)
{
    if (reached[expr->id])
        return false;
    reached[expr->id] = true;
    bool is_typed = expr->kind != EXPR_INPUT && expr->op != OP_SELECT && expr->op != OP_FREEZE &&
                    expr->op != OP_BITCAST;
    VEC_EACH (Step, step, &form->steps) {
        const Expr *user = step->user;
        if (!user || (user != expr && step->expr != expr))
            continue;
        is_typed |= user->op != OP_SELECT && user->op != OP_FREEZE && user->op != OP_BITCAST &&
                    user->op != OP_ICMP;
        if (op_has(user->op, TRAIT_CAST) || (user == expr && op_info(user->op)->form == FORM_CMP3))
            continue;
        for (unsigned i = 0; i <= user->arg_count; i++) {
            const Expr *other = i < user->arg_count ? user->args[i] : user;
            if (other->scalar == expr->scalar &&
                (other != user || op_info(user->op)->form != FORM_CMP3))
                is_typed |= spread_type(form, other, reached);
        }
    }
    return is_typed;
}

static void test_types(Fold *fold)
{
    Coder *coder = &fold->coder;
    const Form *form = coder->form;
    bool *reached = ARENA_ARRAY(coder->arena, bool, form->exprs.len);
    const Expr **firsts = ARENA_ARRAY(coder->arena, const Expr *, form->vars.len);
    VEC_EACH (Step, step, &form->steps) {
        const Expr *expr = step->expr;
        const TypeVar *type = expr->scalar;
        const bool is_index =
            step->user && step->index && expr_is_constant(expr) &&
            (step->user->op == OP_EXTRACTVALUE || step->user->op == OP_IS_FPCLASS);
        if (expr->op == OP_SELECT && expr->kind == EXPR_INST && type->sorts != SORT_PAIR)
            add(fold, &fold->tests,
                code(coder, "%s->getType()->isVectorTy() == %s->getType()->isVectorTy()",
                     code_value(coder, expr->args[0]), code_value(coder, expr)));
        if (type->sorts == SORT_PAIR || is_index || reached[expr->id])
            continue;
        const bool is_typed = spread_type(form, expr, reached);
        const Expr *model = firsts[type->index] = firsts[type->index] ? firsts[type->index] : expr;
        const bool is_truth =
            expr->kind == EXPR_INST && (expr->op == OP_ICMP || expr->op == OP_FCMP);
        if (type->sorts == SORT_FLOAT && type->size)
            add(fold, &fold->tests,
                code(coder, "%s->getScalarType() == %s",
                     code(coder, "%s->getType()", code_value(coder, expr)),
                     code_scalar_type(coder, &(TypeVar){.sorts = SORT_FLOAT, .size = type->size})));
        else if (type->size && !is_truth)
            add(fold, &fold->tests,
                code(coder, "%s->getType()->isIntOrIntVectorTy(%u)", code_value(coder, expr),
                     type->size));
        else if (!type->size && model != expr)
            add(fold, &fold->tests,
                code(coder, "%s->getType() == %s->getType()", code_value(coder, expr),
                     code_value(coder, model)));
        else if (!is_typed && !(type->sorts & SORT_PTR))
            add(fold, &fold->tests,
                code(coder, "%s->getType()->is%sVectorTy()", code_value(coder, expr),
                     type->sorts & SORT_INT ? "IntOrInt" : "FPOrFP"));
    }
}

static void test_conditions(Fold *fold, const Expr *condition)
{
    if (!expr_is_conjunction(condition)) {
        add(fold, &fold->tests, code_defined(&fold->coder, condition));
        add(fold, &fold->tests, code_truth(&fold->coder, condition));
        return;
    }
    test_conditions(fold, condition->args[0]);
    test_conditions(fold, condition->args[1]);
}

/* A matcher that needs no test afterwards; NULL if there is none. */
static const char *literal_matcher(Coder *coder, const Expr *expr)
{
    if (expr->kind == EXPR_SPECIAL)
        return expr->op == OP_POISON  ? "m_Poison()"
               : expr->op == OP_UNDEF ? "m_UndefValue()"
                                      : "m_Zero()";
    if (expr->kind != EXPR_NUMBER || expr->is_big || expr->number < -1)
        return NULL;
    if (expr->number > 1 || (expr->number >= 0 && !coder->form->takes_poison_lanes))
        return code(coder, "m_SpecificInt(%lld)", (long long)expr->number);
    if (expr->number < 0)
        return coder->form->takes_poison_lanes ? "m_AllOnes()" : "m_AllOnesForbidPoison()";
    return expr->number ? "m_One()" : "m_ZeroInt()";
}

static const char *constant_name(Coder *coder, const Step *step)
{
    const char *name = coder->names[step->expr->id];
    return step->is_first
               ? name
               : code(coder, "%s_again%u", name, (unsigned)(step - coder->form->steps.items));
}

static const char *predicate_name(Coder *coder, const Step *step)
{
    return step->is_first_pred ? coder->names[step->expr->pred_expr->id]
                               : code(coder, "Pred_%u", step->expr->id);
}

static void test_parts(Fold *fold)
{
    Coder *coder = &fold->coder;
    VEC_EACH (Step, step, &coder->form->steps) {
        const Expr *expr = step->expr;
        for (Flags left = expr->kind == EXPR_INST ? expr->flags : 0; left; left &= left - 1)
            add(fold, &fold->tests, code_has_flag(coder, expr, left & -left));
        if (expr->kind == EXPR_INST && expr->pred_expr && step->is_first && !step->is_first_pred)
            add(fold, &fold->tests,
                code(coder, "CmpInst::Predicate(%s) == %s", predicate_name(coder, step),
                     code_predicate(coder, expr)));
        if (!expr_is_constant(expr) || literal_matcher(coder, expr) ||
            (expr->kind == EXPR_SYMBOL && step->is_first))
            continue;
        add(fold, &fold->tests, code_defined(coder, expr));
        add(fold, &fold->tests,
            code(coder, expr->scalar->sorts == SORT_FLOAT ? "%s->bitwiseIsEqual(%s)" : "*%s == %s",
                 constant_name(coder, step), code_constant(coder, expr)));
    }
}

/* ---- The match */

static const char *match_step(Fold *fold, const Step **next);

/* PatternMatch never goes back to try the other order of operands that it has matched. That loses
 * a match if they bind something that comes again later. */
static bool binds_for_later(const Form *form, const Step *first, const Step *end)
{
    bool binds = false;
    for (const Step *step = first; step < end; step++)
        for (const Step *later = step + 1;
             step->is_first && later < form->steps.items + form->steps.len; later++)
            if (later->expr == step->expr && !expr_is_constant(step->expr) &&
                !(binds = later >= end))
                return false;
    return binds;
}

static const char *match_inst(Fold *fold, const Step *step, const Step **next)
{
    Coder *coder = &fold->coder;
    const Expr *expr = step->expr;
    const char *args[3] = {"", "", ""}, *name = cpp_op(expr->op)->matcher;
    for (unsigned i = 0; i < expr->arg_count; i++)
        args[i] = match_step(fold, next);
    bool commutes = (op_has(expr->op, TRAIT_COMMUTES) || expr->op == OP_ICMP) &&
                    expr->arg_count == 2 &&
                    (!expr_is_constant(expr->args[1]) || expr_is_constant(expr->args[0]));
    bool swaps = false;
    if (commutes && !expr->pred_expr && fold->turns < MOST_TURNS &&
        binds_for_later(coder->form, step + 1, *next)) {
        commutes = false;
        swaps = fold->swaps >> fold->turns++ & 1;
    }
    const char *all = code(coder, "%s%s%s%s%s", args[swaps], expr->arg_count > 1 ? ", " : "",
                           args[!swaps], expr->arg_count > 2 ? ", " : "", args[2]);
    const char *prefix = commutes ? "m_c_" : "m_";
    if (expr->op == OP_EXTRACTVALUE)
        return code(coder, "m_ExtractValue<%d>(%s)", (int)expr->args[1]->number, args[0]);
    if (expr->op == OP_BITCAST)
        return code(coder, "m_ElementWiseBitCast(%s)", all);
    if (!name)
        return code(coder, "%sIntrinsic<%s>(%s)", prefix, code_intrinsic(coder, expr->op), all);
    if (expr->pred_expr) {
        add(fold, &fold->captures, code(coder, "CmpPredicate %s;", predicate_name(coder, step)));
        return code(coder, "%s%s(%s, %s)", prefix, name, predicate_name(coder, step), all);
    }
    if (expr->op == OP_ICMP || expr->op == OP_FCMP)
        return code(coder, "%sSpecific%s(%s, %s)", prefix, name,
                    code_named_pred(coder, swaps ? pred_swapped(expr->pred) : expr->pred), all);
    return code(coder, "%s%s(%s)", prefix, name, all);
}

static const char *match_step(Fold *fold, const Step **next)
{
    Coder *coder = &fold->coder;
    const Step *step = (*next)++;
    const Expr *expr = step->expr;
    const char *name = coder->names[expr->id], *text;
    if (expr_is_constant(expr)) {
        const char *class = expr->scalar->sorts == SORT_FLOAT ? "APFloat" : "APInt";
        if (!(text = literal_matcher(coder, expr))) {
            add(fold, &fold->captures,
                code(coder, "const %s *%s;", class, constant_name(coder, step)));
            text = code(coder, "m_%s(%s)", class, constant_name(coder, step));
        }
        if (!coder->wants_value[expr->id] || !step->is_first)
            return text;
        add(fold, &fold->captures, code(coder, "Value *%sValue;", name));
        return code(coder, "m_Value(%sValue, %s)", name, text);
    }
    if (!step->is_first)
        return code(coder, "m_Deferred(%s%s)", name, expr->kind == EXPR_INST ? "Value" : "");
    const bool is_shared = uses_in_pattern(coder->form, expr) > 1;
    const bool is_wanted = coder->wants_value[expr->id] || (is_shared && expr->kind == EXPR_INPUT);
    if (is_wanted && step->user)
        add(fold, &fold->captures,
            code(coder, "%s *%s;", expr->kind == EXPR_INST ? "Instruction" : "Value", name));
    if (expr->kind == EXPR_INPUT)
        return code(coder, "m_Value(%s)", is_wanted ? name : "");
    text = match_inst(fold, step, next);
    text = fold->needs_one_use[expr->id] ? code(coder, "m_OneUse(%s)", text) : text;
    text = is_wanted && step->user ? code(coder, "m_Instruction(%s, %s)", name, text) : text;
    if (is_shared)
        add(fold, &fold->captures, code(coder, "Value *%sValue;", name));
    return is_shared ? code(coder, "m_Value(%sValue, %s)", name, text) : text;
}

/* ---- The result */

/* NULL if the instruction never has the flag. */
static const char *flag_truth(Coder *coder, const Expr *inst, Flags flag)
{
    const char *truth = inst->flags & flag ? "true" : NULL;
    VEC_EACH (Keep, keep, &coder->form->keeps) {
        if (keep->inst != inst || keep->flag != flag)
            continue;
        const char *kept = keep->condition ? code_holds(coder, keep->condition) : "true";
        truth = truth ? code(coder, "(%s) || (%s)", truth, kept) : kept;
    }
    return truth;
}

static void test_cast(Fold *fold, const Expr *inst)
{
    Coder *coder = &fold->coder;
    const OpForm form = op_info(inst->op)->form;
    const char *order = form == FORM_TRUNC || form == FORM_FPTRUNC  ? "<"
                        : form == FORM_EXTEND || form == FORM_FPEXT ? ">"
                        : form == FORM_BITCAST                      ? "=="
                                                                    : NULL;
    if (order && !inst->resizes)
        add(fold, &fold->tests,
            code(coder, "%s %s %s", code_width(coder, inst->scalar), order,
                 code_width(coder, inst->args[0]->scalar)));
    if (inst->op == OP_BSWAP || form == FORM_CMP3)
        add(fold, &fold->tests,
            code(coder, form == FORM_CMP3 ? "%s > 1" : "%s %% 16 == 0",
                 code_width(coder, inst->scalar)));
}

static const char *create(Coder *coder, const Expr *inst, const char *const *args, const char *all)
{
    const Op op = inst->op;
    const char *name = cpp_op(op)->matcher;
    const Flags operand_flag = op_info(op)->flags & (FLAG_MIN_POISON | FLAG_ZERO_POISON);
    if (inst->resizes)
        return code(coder, "Builder.Create%sOrTrunc(%s, %s)", name, all, code_type(coder, inst));
    if (op == OP_EXTRACTVALUE || op == OP_INSERTVALUE)
        return code(coder, "Builder.Create%sValue(%s%s%s, %d)",
                    op == OP_INSERTVALUE ? "Insert" : "Extract", args[0],
                    op == OP_INSERTVALUE ? ", " : "", op == OP_INSERTVALUE ? args[1] : "",
                    (int)inst->args[inst->arg_count - 1]->number);
    if (op_info(op)->form == FORM_OVERFLOW)
        return code(coder, "Builder.CreateBinaryIntrinsic(%s, %s)", code_intrinsic(coder, op), all);
    if (operand_flag) {
        const char *truth = flag_truth(coder, inst, operand_flag);
        all = code(coder, "%s, Builder.getInt1(%s)", all, truth ? truth : "false");
    }
    if (op == OP_IS_FPCLASS)
        all = code(coder, "%s, Builder.getInt(%s)", args[0], code_constant(coder, inst->args[1]));
    if (!name)
        return code(coder, "Builder.CreateIntrinsic(%s, %s, {%s})", code_type(coder, inst),
                    code_intrinsic(coder, op), all);
    const char *made = op == OP_ICMP || op == OP_FCMP ? code(coder, "new %sInst(%s, %s)", name,
                                                             code_predicate(coder, inst), all)
                       : op == OP_SELECT              ? code(coder, "SelectInst::Create(%s)", all)
                       : op == OP_FREEZE              ? code(coder, "new FreezeInst(%s)", all)
                       : op_has(op, TRAIT_CAST)
                           ? code(coder, "new %sInst(%s, %s)", name, all, code_type(coder, inst))
                           : code(coder, "%sOperator::Create%s(%s)",
                                  op == OP_FNEG ? "Unary" : "Binary", name, all);
    return code(coder, "Builder.Insert(%s)", made);
}

static const char *build_result(Fold *fold, const Expr *expr)
{
    Coder *coder = &fold->coder;
    if (expr->kind == EXPR_SPECIAL)
        return code(coder, "%s(%s)",
                    expr->op == OP_POISON  ? "PoisonValue::get"
                    : expr->op == OP_UNDEF ? "UndefValue::get"
                                           : "Constant::getNullValue",
                    code_type(coder, expr));
    if (expr_is_constant(expr))
        add(fold, &fold->tests, code_defined(coder, expr));
    if (expr_is_constant(expr) || expr->in_pattern || fold->is_built[expr->id])
        return code_operand(coder, expr);
    fold->is_built[expr->id] = true;
    const char *args[3] = {"", "", ""}, *all = "", *name = coder->names[expr->id];
    const bool has_index =
        expr->op == OP_EXTRACTVALUE || expr->op == OP_INSERTVALUE || expr->op == OP_IS_FPCLASS;
    for (unsigned i = 0; i < expr->arg_count - has_index; i++)
        all =
            code(coder, "%s%s%s", all, i ? ", " : "", args[i] = build_result(fold, expr->args[i]));
    test_cast(fold, expr);
    add(fold, &fold->body, code(coder, "auto *%s = %s;", name, create(coder, expr, args, all)));
    for (Flags left = expr->resizes ? 0 : op_info(expr->op)->flags; left; left &= left - 1) {
        const char *truth = flag_truth(coder, expr, left & -left);
        const char *set = truth ? code_set_flag(coder, name, left & -left, truth) : NULL;
        if (set && expr->op == OP_SELECT)
            add(fold, &fold->body, code(coder, "if (isa<FPMathOperator>(%s)) %s;", name, set));
        else if (set)
            add(fold, &fold->body, code(coder, "%s;", set));
    }
    return name;
}

/* ---- Functions */

static void write_lines(Buf *out, const char *indent, const Lines *lines)
{
    VEC_EACH (const char *, line, lines)
        buf_printf(out, "%s%s\n", indent, *line);
}

/* NULL, or what cannot be expressed. */
static const char *write_form(Buf *out, Arena *arena, const Form *form)
{
    const unsigned count = form->exprs.len;
    Fold fold = {{arena, form, ARENA_ARRAY(arena, const char *, count),
                  ARENA_ARRAY(arena, bool, count), ARENA_ARRAY(arena, bool, form->vars.len), NULL},
                 .is_built = ARENA_ARRAY(arena, bool, count),
                 .needs_one_use = ARENA_ARRAY(arena, bool, count)};
    Coder *coder = &fold.coder;
    if (!form->is_lanewise)
        return "an instruction that moves lanes";
    choose_names(coder);
    choose_one_uses(&fold);
    test_types(&fold);
    test_parts(&fold);
    VEC_EACH (Expr *, condition, &form->conditions)
        test_conditions(&fold, *condition);
    const char *result = build_result(&fold, form->result);
    Lines widths = {0};
    VEC_EACH (TypeVar *, type, &form->vars)
        if (coder->wants_width[(*type)->index])
            add(&fold, &widths,
                code(coder, "unsigned %s = %s->getType()->getScalarSizeInBits();",
                     code_width(coder, *type), code_value(coder, code_model(coder, *type))));
    const char *match = "";
    for (; !fold.swaps || fold.swaps < 1U << fold.turns; fold.swaps++) {
        fold.turns = 0;
        match = code(coder, "%s%smatch(Root, %s)", match, fold.swaps ? " ||\n        " : "",
                     match_step(&fold, &(const Step *){form->steps.items}));
    }
    buf_printf(out, "  {%s%.*s\n", form->choices.len ? " // " : "", STR_ARG(form->choices));
    write_lines(out, "    ", &fold.captures);
    buf_printf(out, "    if (%s) {\n", match);
    write_lines(out, "      ", &widths);
    for (unsigned i = 0; i < fold.tests.len; i++)
        buf_printf(out, "%s%s%s", i ? "          " : "      if (", fold.tests.items[i],
                   i + 1 < fold.tests.len ? " &&\n" : ") {\n");
    const char *indent = fold.tests.len ? "        " : "      ";
    write_lines(out, indent, &fold.body);
    buf_printf(out, "%sreturn %s;\n%s    }\n  }\n", indent, result,
               fold.tests.len ? "      }\n" : "");
    return coder->flaw;
}

/* A symbol is written (*C), which is right anywhere but reads better as *C or C->. */
static void write_tidily(Buf *out, const char *text)
{
    for (const char *at; (at = strstr(text, "(*"));) {
        const size_t length = strcspn(at + 2, ") ");
        const bool is_symbol = at[2 + length] == ')',
                   has_member = is_symbol && at[3 + length] == '.';
        buf_printf(out, "%.*s%s%.*s%s", (int)(at - text), text,
                   has_member  ? ""
                   : is_symbol ? "*"
                               : "(*",
                   (int)length, at + 2, has_member ? "->" : "");
        text = at + 2 + length + is_symbol + has_member;
    }
    buf_text(out, text);
}

static const char *write_rule(Buf *out, Arena *arena, const Rule *rule, const char *name)
{
    Buf body = {0};
    const char *flaw = NULL;
    VEC_EACH (Form *, form, rule_forms(rule))
        flaw = flaw ? flaw : write_form(&body, arena, *form);
    buf_text(out, "\n// ");
    const Str text = rule_text(rule);
    for (size_t i = 0; i < text.len; i++)
        if (text.ptr[i] != '\n')
            buf_char(out, text.ptr[i] == '\\' || iscntrl((unsigned char)text.ptr[i]) ? ' '
                                                                                     : text.ptr[i]);
        else if (i + 1 < text.len)
            buf_text(out, "\n// ");
    if (flaw) {
        buf_printf(out, "\n// Not written, for it has %s.\n", flaw);
    } else {
        buf_printf(out,
                   "\nstatic Value *%s(Instruction *Root, IRBuilderBase &Builder, const "
                   "SimplifyQuery &Q) {\n%s",
                   name, strstr(buf_view(&body).ptr, "Overflow)") ? "  bool Overflow;\n" : "");
        write_tidily(out, body.data);
        buf_text(out, "  return nullptr;\n}\n");
    }
    buf_release(&body);
    return flaw;
}

static const struct {
    const char *call, *text;
} helpers[] = {
    {"isKnownTrue(",
     "static bool isKnownTrue(CmpPredicate Pred, Value *A, Value *B, const SimplifyQuery &Q) {\n"
     "  Value *Truth = simplifyCmpInst(Pred, A, B, Q.getWithoutUndef());\n"
     "  return Truth && match(Truth, m_One());\n"
     "}\n"},
    {"toFloat(",
     "static APFloat toFloat(const APInt &A, const fltSemantics &Semantics, bool Signed) {\n"
     "  APFloat Result(Semantics);\n"
     "  Result.convertFromAPInt(A, Signed, APFloat::rmNearestTiesToEven);\n"
     "  return Result;\n"
     "}\n"},
    {"toInteger(",
     "static std::optional<APInt> toInteger(const APFloat &A, unsigned Width, bool Signed) {\n"
     "  APSInt Result(Width, !Signed);\n"
     "  bool Exact;\n"
     "  if (A.convertToInteger(Result, APFloat::rmTowardZero, &Exact) & APFloat::opInvalidOp)\n"
     "    return std::nullopt;\n"
     "  return Result;\n"
     "}\n"},
};

void export_cpp(Buf *out, const RuleSet *rules, Buf *notes)
{
    Buf functions = {0}, table = {0};
    Arena arena = {0};
    Map taken = {0};
    for (unsigned i = 0; i < rules_count(rules); i++) {
        const Rule *rule = rules_at(rules, i);
        Str name = str_format(&arena, "fold%s", capitalized(&arena, str_of(rule_name(rule))));
        name = map_get(&taken, name) ? str_format(&arena, "%s_%u", name.ptr, i) : name;
        *map_slot(&arena, &taken, name) = &taken;
        const char *flaw = write_rule(&functions, &arena, rule, name.ptr);
        if (flaw)
            buf_printf(notes, "%s: note: no C++ is written for it, for it has %s\n",
                       rule_name(rule), flaw);
        else
            buf_printf(&table, "    {\"%s\", %s},\n", rule_name(rule), name.ptr);
    }
    buf_text(out, "// Each function gives the value that replaces Root, or null. Builder must "
                  "insert before Root.\n"
                  "#include \"llvm/ADT/APSInt.h\"\n"
                  "#include \"llvm/Analysis/InstructionSimplify.h\"\n"
                  "#include \"llvm/Analysis/ValueTracking.h\"\n"
                  "#include \"llvm/IR/IRBuilder.h\"\n"
                  "#include \"llvm/IR/PatternMatch.h\"\n"
                  "#include \"llvm/Support/KnownFPClass.h\"\n\n"
                  "using namespace llvm;\nusing namespace PatternMatch;\n");
    for (size_t i = 0; i < COUNT_OF(helpers); i++)
        if (strstr(buf_view(&functions).ptr, helpers[i].call))
            buf_printf(out, "\n%s", helpers[i].text);
    buf_printf(out,
               "%s\nstatic const struct {\n  const char *Name;\n"
               "  Value *(*Fold)(Instruction *, IRBuilderBase &, const SimplifyQuery &);\n"
               "} Folds[] = {\n%s    {nullptr, nullptr},\n};\n",
               buf_view(&functions).ptr, buf_view(&table).ptr);
    buf_release(&functions);
    buf_release(&table);
    arena_release(&arena);
}
