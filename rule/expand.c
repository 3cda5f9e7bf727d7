/* Expanding lists and definitions, and resolving names. A rule is expanded once for each
 * combination of the choices that it meets, so a list that it does not use costs nothing. */
#include "rule/expand.h"

enum { MAX_OPERANDS = 2 + 64, MAX_EXPANSION_DEPTH = 2 * PHRASE_MAX_DEPTH };

typedef struct Frame {
    const Def *def;
    Expr *const *args;
} Frame;

static Expr *expand_as(Expander *expander, const Phrase *phrase, ExprKind kind);

/* ---- Choices */

void expander_start_form(Expander *expander)
{
    form_start(&expander->builder, expander->rule);
    expander->locals.len = 0;
    expander->type_names = (Map){0};
    expander->choices_made = 0;
    expander->described.len = 0;
}

bool expander_next_form(Expander *expander)
{
    unsigned count = expander->choices_made;
    while (count && ++expander->choices[count - 1].taken == expander->choices[count - 1].count)
        count--;
    expander->choices_fixed = count;
    return count != 0;
}

static Choice *choose(Expander *expander, const ForList *list, unsigned count)
{
    if (expander->choices_made == EXPAND_MAX_CHOICES) {
        form_fail(&expander->builder, "the rule has too many alternatives");
        return NULL;
    }
    Choice *choice = &expander->choices[expander->choices_made++];
    if (expander->choices_made > expander->choices_fixed) {
        *choice = (Choice){list, (unsigned)(expander->number % count), count};
        expander->number /= count;
    }
    return choice;
}

static void describe(Expander *expander, Str name, const Phrase *chosen)
{
    Buf *out = &expander->described;
    buf_text(out, out->len ? ", " : "");
    buf_str(out, name);
    buf_text(out, " = ");
    buf_str(out, chosen->kind == PHRASE_BRACES ? STR("{...}") : chosen->text);
}

/* The item that a name stands for in this form, or NULL if no list has the name. */
static const Phrase *list_item(Expander *expander, Str name)
{
    unsigned column;
    const ForList *list = expander->frame ? NULL : lists_find(expander->rule->lists, name, &column);
    if (!list)
        return NULL;
    const Choice *choice = NULL;
    for (unsigned i = 0; i < expander->choices_made; i++)
        choice = expander->choices[i].list == list ? &expander->choices[i] : choice;
    const bool is_new = !choice;
    if (is_new && !(choice = choose(expander, list, list->items.len / list->name_count)))
        return NULL;
    const Phrase *item = list->items.items[choice->taken * list->name_count + column];
    if (is_new)
        describe(expander, name, item);
    return item;
}

static Str resolved(Expander *expander, Str name)
{
    const Phrase *item = list_item(expander, name);
    return item && item->kind == PHRASE_NAME ? item->text : name;
}

/* ---- Operations */

static Expr *wrong_count(Expander *expander, Str name, unsigned expected)
{
    return form_fail(&expander->builder, "'%.*s' takes %u operand%s", STR_ARG(name), expected,
                     expected == 1 ? "" : "s");
}

static Expr *truth(FormBuilder *builder, bool value)
{
    Expr *expr = expr_new(builder, EXPR_NUMBER, builder->form->boolean, 0, NULL);
    if (expr)
        expr->number = value;
    return expr;
}

static bool is_number_in(const Expr *expr, int64_t least, int64_t most)
{
    return expr->kind == EXPR_NUMBER && !expr->is_big && expr->number >= least &&
           expr->number <= most;
}

/* The operands after the second are the mask. All three vectors have as many lanes. */
static Expr *apply_shuffle(FormBuilder *builder, ExprKind kind, unsigned count, Expr *const *args)
{
    if (count < 3)
        return form_fail(builder, "'shufflevector' takes two vectors and the lanes of its mask");
    const unsigned lanes = count - 2;
    TypeVar *lane_type = var_new(builder, SORT_INT, 32);
    for (unsigned i = 2; i < count; i++) {
        const bool is_poison = args[i]->kind == EXPR_SPECIAL && args[i]->op == OP_POISON;
        if (!is_poison && !is_number_in(args[i], 0, 2 * lanes - 1))
            return form_fail(builder, "a lane of this mask is poison, or a number from 0 to %u",
                             2 * lanes - 1);
        if (!var_unify(builder, lane_type, args[i]->scalar))
            return NULL;
    }
    Expr *mask = expr_new(builder, EXPR_SPECIAL, lane_type, lanes, args + 2);
    if (!mask)
        return NULL;
    mask->op = OP_AGGREGATE;
    mask->shape = var_new(builder, SORT_VECTOR, lanes);
    return var_unify(builder, expr_shape(builder, args[0]), mask->shape)
               ? expr_operation(builder, kind, OP_SHUFFLEVECTOR, 3,
                                (Expr *[]){args[0], args[1], mask})
               : NULL;
}

/* A third operand is the size of an element. */
static Expr *apply_gep(FormBuilder *builder, ExprKind kind, unsigned count, Expr *const *args)
{
    if (count != 2 && (count != 3 || !is_number_in(args[2], 1, UINT16_MAX)))
        return form_fail(
            builder, "'getelementptr' takes a pointer, an index, and perhaps a size from 1 to %d",
            UINT16_MAX);
    Expr *gep = expr_operation(builder, kind, OP_GEP, 2, args);
    if (gep)
        gep->number = count == 3 ? args[2]->number : 1;
    return gep;
}

static Expr *apply_op(Expander *expander, Op op, ExprKind kind, unsigned count, Expr *const *args)
{
    FormBuilder *builder = &expander->builder;
    if (op == OP_SHUFFLEVECTOR || op == OP_GEP)
        return (op == OP_GEP ? apply_gep : apply_shuffle)(builder, kind, count, args);
    const OpForm form = op_info(op)->form;
    const bool has_model = kind == EXPR_CALC && count == 2 && rule_op_arity(op) == 1 &&
                           (op_has(op, TRAIT_CAST) || form == FORM_FP_TO_INT);
    if (count - has_model != rule_op_arity(op))
        return wrong_count(expander, op_info(op)->name, rule_op_arity(op));
    Expr *expr = expr_operation(builder, kind, op, count - has_model, args);
    if (!expr || (has_model && !var_unify(builder, expr->scalar, args[1]->scalar)))
        return NULL;
    expr->resizes = kind == EXPR_CALC && (form == FORM_TRUNC || form == FORM_EXTEND);
    /* A literal has no width of its own to be resized from. */
    const bool is_literal = args[0]->kind == EXPR_NUMBER && !var_find(args[0]->scalar)->size;
    return !expr->resizes || !is_literal || var_unify(builder, expr->scalar, args[0]->scalar)
               ? expr
               : NULL;
}

static Expr *apply_fact(Expander *expander, Str name, unsigned count, Expr *const *args,
                        Expr *meaning)
{
    FormBuilder *builder = &expander->builder;
    const Fact *asked = fact_named(name);
    if (count != fact_arity(asked))
        return wrong_count(expander, name, fact_arity(asked));
    Expr *operands[FACT_MAX_OPERANDS + 1];
    memcpy(operands, args, count * sizeof *args);
    operands[count] = meaning;
    Expr *fact = expr_new(builder, EXPR_FACT, builder->form->boolean, count + !!meaning, operands);
    if (!fact)
        return NULL;
    fact->asked = asked;
    /* Two values are asked about lane by lane. */
    const char *two = strstr(asked->operands, "vv");
    Expr *const *pair = two ? args + (two - asked->operands) : NULL;
    return !pair || expr_same_type(builder, pair[0], pair[1]) ? fact : NULL;
}

static Expr *apply_def(Expander *expander, Str name, const Def *def, ExprKind kind, unsigned count,
                       Expr *const *args)
{
    if (count != phrase_count(def->params))
        return wrong_count(expander, name, phrase_count(def->params));
    const Phrase *body = def->bodies;
    if (body->next && expander->in_pattern && kind == EXPR_INST) {
        const Choice *choice = choose(expander, NULL, phrase_count(body));
        if (!choice)
            return NULL;
        for (unsigned i = 0; i < choice->taken; i++)
            body = body->next;
        describe(expander, name, body);
    }
    const Frame frame = {def, args}, *outer = expander->frame;
    expander->frame = &frame;
    Expr *expr = expand_as(expander, body, def->kind == DEF_PATTERN ? kind : EXPR_CALC);
    expander->frame = outer;
    /* A fact about constants is simply what it means. */
    const bool asks = expr && def->kind == DEF_FACT && !expr_is_constant(expr);
    return asks ? apply_fact(expander, name, count, args, expr) : expr;
}

/* `!`, `&&` and `||`. The last two are selects, so that they are defined when their result is. */
static Expr *apply_logic(FormBuilder *builder, char symbol, Expr *const *args)
{
    Expr *constant = truth(builder, symbol != '&');
    if (!constant)
        return NULL;
    if (symbol == '!')
        return expr_operation(builder, EXPR_CALC, OP_XOR, 2, (Expr *[]){args[0], constant});
    Expr *operands[] = {args[0], symbol == '&' ? args[1] : constant,
                        symbol == '&' ? constant : args[1]};
    return expr_operation(builder, EXPR_CALC, OP_SELECT, 3, operands);
}

static Expr *apply_builtin(Expander *expander, Str name, ExprKind kind, unsigned count,
                           Expr *const *args)
{
    static const char *const changes[] = {"swapped",  "inverse", "signed",
                                          "unsigned", "strict",  "nonstrict"};
    FormBuilder *builder = &expander->builder;
    if (str_is(name, "width"))
        return count != 1 ? wrong_count(expander, name, 1)
                          : expr_new(builder, EXPR_WIDTH, var_new(builder, SORT_INT, 0), 1, args);
    if (str_is(name, "zext_or_trunc") || str_is(name, "sext_or_trunc")) {
        Expr *cast = apply_op(expander, name.ptr[0] == 'z' ? OP_ZEXT : OP_SEXT, kind, count, args);
        if (cast)
            cast->resizes = true;
        return cast;
    }
    for (PredChange change = 0; change < COUNT_OF(changes); change++) {
        if (!str_is(name, changes[change]))
            continue;
        if (count != 1)
            return wrong_count(expander, name, 1);
        if (!var_restrict(builder, args[0]->scalar,
                          change <= CHANGE_INVERSE ? SORT_PRED : SORT_ICMP, 0))
            return NULL;
        Expr *expr = expr_new(builder, EXPR_PRED_CHANGE, args[0]->scalar, 1, args);
        if (expr)
            expr->number = change;
        return expr;
    }
    if (fact_named(name))
        return apply_fact(expander, name, count, args, NULL);
    return form_fail(builder, "unknown operation '%.*s'", STR_ARG(name));
}

static const Scope *current_scope(const Expander *expander)
{
    return expander->frame ? expander->frame->def->scope : expander->rule->scope;
}

Expr *expand_apply(Expander *expander, Str name, ExprKind kind, unsigned count, Expr *const *args)
{
    if (name.ptr[0] == '!' || name.ptr[0] == '&' || name.ptr[0] == '|')
        return apply_logic(&expander->builder, name.ptr[0], args);
    const Op op = set_op_named(expander->rule->set, name);
    if (op)
        return apply_op(expander, op, kind, count, args);
    const Def *def = scope_find(current_scope(expander), name);
    return def ? apply_def(expander, name, def, kind, count, args)
               : apply_builtin(expander, name, kind, count, args);
}

/* ---- Names */

static Local *find_local(Expander *expander, Str name)
{
    VEC_EACH (Local, local, &expander->locals)
        if (str_equal(local->name, name))
            return local;
    return NULL;
}

bool expander_bind(Expander *expander, Local local)
{
    if (find_local(expander, local.name))
        return form_fail(&expander->builder, "'%.*s' is already defined", STR_ARG(local.name));
    if (expander->locals.len == FORM_MAX_EXPRS)
        return form_fail(&expander->builder, "the rule is too large");
    VEC_PUSH(expander->scratch, &expander->locals, local);
    return true;
}

bool expand_flags(Expander *expander, Str name, Flags *flags)
{
    name = resolved(expander, name);
    *flags = name.len > 2 ? flag_named(name) : 0;
    return *flags || str_is(name, "none");
}

Expr *expand_flag_test(Expander *expander, Expr *inst, Flags flags)
{
    FormBuilder *builder = &expander->builder;
    if (inst->kind != EXPR_INST)
        return form_fail(builder, "only an instruction has flags");
    Expr *test = expr_new(builder, EXPR_FLAG, builder->form->boolean, 1, &inst);
    if (test)
        test->flags = flags;
    return test;
}

static Expr *new_variable(Expander *expander, Str name, bool is_pred)
{
    FormBuilder *builder = &expander->builder;
    const bool is_symbol = is_pred || (name.ptr[0] >= 'A' && name.ptr[0] <= 'Z');
    const unsigned sorts = is_pred ? SORT_PRED : is_symbol ? SORT_INT | SORT_FLOAT : SORT_VALUE;
    Expr *expr = expr_new(builder, is_symbol ? EXPR_SYMBOL : EXPR_INPUT, var_new(builder, sorts, 0),
                          0, NULL);
    if (!expr || str_is(name, "_"))
        return expr;
    expr->text = name;
    return expander_bind(expander, (Local){name, expr, NULL}) ? expr : NULL;
}

static Expr *named_pred(FormBuilder *builder, Str name, unsigned sorts)
{
    Expr *expr = expr_new(builder, EXPR_PRED, var_new(builder, sorts, 0), 0, NULL);
    if (expr)
        expr->text = name;
    return expr;
}

/* A keyword or a predicate. NULL, with no error, if it is neither. */
static Expr *expand_word(FormBuilder *builder, Str name, bool is_pred)
{
    Pred pred;
    if (name.len < 2)
        return NULL;
    if (!is_pred && (str_is(name, "true") || str_is(name, "false")))
        return truth(builder, name.ptr[0] == 't');
    if (pred_named(OP_ICMP, name, &pred) || pred_named(OP_FCMP, name, &pred))
        return named_pred(builder, name, SORT_PRED);
    if (str_is(name, "inf") || str_is(name, "nan"))
        return expr_number(builder, name);
    const Op op = str_is(name, "poison")  ? OP_POISON
                  : str_is(name, "undef") ? OP_UNDEF
                  : str_is(name, "null")  ? OP_ZERO
                                          : OP_ARG;
    if (op == OP_ARG)
        return NULL;
    Expr *expr = expr_new(builder, EXPR_SPECIAL,
                          var_new(builder, op == OP_ZERO ? SORT_PTR : SORT_VALUE, 0), 0, NULL);
    if (expr)
        expr->op = op;
    return expr;
}

static Expr *use_local(Expander *expander, unsigned index)
{
    const Local local = expander->locals.items[index];
    if (local.expr)
        return local.expr;
    if (!local.pending)
        return form_fail(&expander->builder, "'%.*s' is defined by itself", STR_ARG(local.name));
    expander->locals.items[index].pending = NULL;
    Expr *expr = expand(expander, local.pending);
    return expander->locals.items[index].expr = expr;
}

static Expr *expand_name(Expander *expander, Str name, bool is_pred)
{
    FormBuilder *builder = &expander->builder;
    const Frame *frame = expander->frame;
    unsigned index = 0;
    for (const Phrase *param = frame ? frame->def->params : NULL; param;
         param = param->next, index++)
        if (str_equal(param->text, name))
            return frame->args[index];
    const Local *local = frame ? NULL : find_local(expander, name);
    if (local)
        return use_local(expander, (unsigned)(local - expander->locals.items));
    Expr *word = expand_word(builder, name, is_pred);
    if (word || diag_failed(builder->diag))
        return word;
    const Def *def = scope_find(current_scope(expander), name);
    if (def && !def->params)
        return apply_def(expander, name, def, EXPR_INST, 0, NULL);
    const char *dot = memchr(name.ptr, '.', name.len);
    Flags flags;
    if (dot &&
        expand_flags(expander, (Str){dot + 1, (size_t)(name.ptr + name.len - dot - 1)}, &flags)) {
        Expr *inst = expand_name(expander, (Str){name.ptr, (size_t)(dot - name.ptr)}, false);
        return inst ? expand_flag_test(expander, inst, flags) : NULL;
    }
    if (!dot && expander->in_pattern && (!frame || str_is(name, "_")))
        return new_variable(expander, name, is_pred);
    return form_fail(builder, "unknown name '%.*s'", STR_ARG(name));
}

static bool apply_tag(Expander *expander, Expr *expr, const Phrase *tag, bool may_label)
{
    FormBuilder *builder = &expander->builder;
    const Str name = resolved(expander, tag->text);
    TypeVar *type = var_named(builder, name);
    if (!type && name.ptr[0] <= 'Z') {
        void **slot = map_slot(expander->scratch, &expander->type_names, name);
        type = *slot = *slot ? *slot : expr->scalar;
    }
    if (type)
        return var_unify(builder, expr->scalar, type);
    if (!may_label || expander->frame)
        return form_fail(builder, "'%.*s' is not a type", STR_ARG(name));
    expr->text = expr->text.len ? expr->text : name;
    return expander_bind(expander, (Local){name, expr, NULL});
}

/* ---- Terms */

/* Errors within a definition are reported where the rule uses it. */
static void locate(Expander *expander, const Phrase *phrase)
{
    if (!expander->frame)
        expander->builder.offset = phrase->offset;
}

static Expr *expand_operation(Expander *expander, const Phrase *phrase, ExprKind kind)
{
    const Str name = resolved(expander, phrase->text);
    const bool compares = str_is(name, "icmp") || str_is(name, "fcmp");
    Expr *args[MAX_OPERANDS];
    unsigned count = 0;
    Flags flags = 0, more;
    for (const Phrase *arg = phrase->args; arg; arg = arg->next) {
        const bool is_name = arg->kind == PHRASE_NAME;
        locate(expander, arg);
        if (phrase->kind == PHRASE_LIST && is_name && !count &&
            expand_flags(expander, arg->text, &more)) {
            flags |= more;
            continue;
        }
        if (count == MAX_OPERANDS)
            return form_fail(&expander->builder, "too many operands");
        args[count] = compares && is_name && !count
                          ? expand_name(expander, resolved(expander, arg->text), true)
                          : expand_as(expander, arg, kind);
        if (!args[count++])
            return NULL;
    }
    locate(expander, phrase);
    const unsigned first_new = expander->builder.form->exprs.len;
    Expr *expr = expand_apply(expander, name, kind, count, args);
    if (expr && flags && expr->id < first_new)
        return form_fail(&expander->builder, "'%.*s' makes no instruction to have flags",
                         STR_ARG(name));
    return expr && (kind == EXPR_CALC || expr_add_flags(&expander->builder, expr, flags)) ? expr
                                                                                          : NULL;
}

static Expr *expand_as(Expander *expander, const Phrase *phrase, ExprKind kind)
{
    locate(expander, phrase);
    if (++expander->depth > MAX_EXPANSION_DEPTH)
        return form_fail(&expander->builder, "definitions are nested too deeply");
    const Phrase *item = phrase->kind == PHRASE_NAME ? list_item(expander, phrase->text) : NULL;
    Expr *expr = NULL;
    switch (phrase->kind) {
    case PHRASE_NAME:
        expr = item ? expand_as(expander, item, kind) : expand_name(expander, phrase->text, false);
        break;
    case PHRASE_NUMBER: expr = expr_number(&expander->builder, phrase->text); break;
    case PHRASE_LIST: expr = expand_operation(expander, phrase, kind); break;
    case PHRASE_CALL: expr = expand_operation(expander, phrase, EXPR_CALC); break;
    case PHRASE_BRACES: expr = expand_as(expander, phrase->args, EXPR_CALC); break;
    }
    expander->depth--;
    for (const Phrase *tag = phrase->tags; tag && expr; tag = tag->next) {
        locate(expander, tag);
        if (!apply_tag(expander, expr, tag, phrase->kind != PHRASE_NAME || item))
            return NULL;
    }
    return expr;
}

Expr *expand(Expander *expander, const Phrase *phrase)
{
    return expand_as(expander, phrase, EXPR_INST);
}

Expr *expand_condition(Expander *expander, const Phrase *phrase)
{
    FormBuilder *builder = &expander->builder;
    Expr *expr = expand_as(expander, phrase, EXPR_CALC);
    locate(expander, phrase);
    return expr && var_unify(builder, builder->form->boolean, expr->scalar) ? expr : NULL;
}
