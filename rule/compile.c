/* From the text of one rule to its forms: its clauses are read once, and expanded for each form. */
#include "rule/expand.h"

typedef struct {
    const Phrase *flags, *sources, *condition;
} KeepClause;

typedef struct {
    const Phrase *pattern, *result;
    VEC(const Phrase *) conditions;
    VEC(KeepClause) keeps;
    VEC(Phrase *) lets; /* each name, with its value as `args` */
    Bits widths, named_widths;
    Measure allowed;
} Clauses;

/* ---- Reading */

/* Names, up to a keyword. */
static Phrase *read_names(Parser *parser)
{
    static const char *const keywords[] = {"if", "from", "keep", "let", "widths", "tie", "grows"};
    Phrase *names = NULL;
    for (Phrase **last = &names;; last = &(*last)->next) {
        Parser ahead = *parser;
        const Str word = parser_name(&ahead);
        if (!word.len || STR_IS_AMONG(word, keywords))
            break;
        *last = parse_name(parser);
    }
    if (!names)
        parser_fail(parser, "expected a name");
    return names;
}

/* An `if` on the next line is the rule's, and not part of the `keep` above it. */
static bool accept_on_line(Parser *parser, const char *word)
{
    Parser ahead = *parser;
    if (!parser_accept(&ahead, word) || memchr(parser->at, '\n', (size_t)(ahead.at - parser->at)))
        return false;
    *parser = ahead;
    return true;
}

static bool read_keep(Parser *parser, Clauses *clauses)
{
    KeepClause keep = {.flags = read_names(parser)};
    if (!keep.flags || (accept_on_line(parser, "from") && !(keep.sources = read_names(parser))) ||
        (accept_on_line(parser, "if") && !(keep.condition = parse_expression(parser))))
        return false;
    VEC_PUSH(parser->arena, &clauses->keeps, keep);
    return true;
}

static bool read_let(Parser *parser, Clauses *clauses)
{
    Phrase *name = parse_name(parser);
    if (!name || !parser_expect(parser, "=") || !(name->args = parse_value(parser)))
        return false;
    VEC_PUSH(parser->arena, &clauses->lets, name);
    return true;
}

static bool read_widths(Parser *parser, Clauses *clauses)
{
    do {
        unsigned low, high;
        if (!parser_count(parser, 1, BITS_MAX_WIDTH, &low))
            return false;
        high = low;
        if (parser_accept(parser, "-") && !parser_count(parser, low, BITS_MAX_WIDTH, &high))
            return false;
        clauses->widths |= bits_mask(high) & ~bits_mask(low - 1);
        clauses->named_widths |= (Bits)1 << (high - 1);
    } while (parser_accept(parser, ","));
    return true;
}

static bool read_reason(Parser *parser)
{
    const bool opens = parser_peek(parser) == '"';
    const char *close =
        opens ? memchr(parser->at + 1, '"', (size_t)(parser->end - parser->at - 1)) : NULL;
    if (!close || close == parser->at + 1)
        return parser_fail(parser, "expected the reason, in double quotes");
    parser->at = close + 1;
    return true;
}

static bool read_clause(Parser *parser, Clauses *clauses)
{
    if (parser_accept(parser, "if")) {
        const Phrase *condition = parse_expression(parser);
        VEC_PUSH(parser->arena, &clauses->conditions, condition);
        return condition != NULL;
    }
    if (parser_accept(parser, "keep"))
        return read_keep(parser, clauses);
    if (parser_accept(parser, "let"))
        return read_let(parser, clauses);
    if (parser_accept(parser, "widths"))
        return read_widths(parser, clauses);
    clauses->allowed = parser_accept(parser, "tie")     ? MEASURE_TIES
                       : parser_accept(parser, "grows") ? MEASURE_GROWS
                                                        : MEASURE_FALLS;
    return clauses->allowed != MEASURE_FALLS
               ? read_reason(parser)
               : parser_fail(parser, "expected if, keep, let, widths, tie or grows");
}

static bool read_rule(Parser *parser, Clauses *clauses)
{
    parser_title(parser);
    if (!parser_expect(parser, ":") || !(clauses->pattern = parse_operand(parser)) ||
        !parser_expect(parser, "=>") || !(clauses->result = parse_operand(parser)))
        return false;
    while (parser_peek(parser))
        if (!read_clause(parser, clauses))
            return false;
    return true;
}

/* ---- Expanding */

/* The condition of the clause, and that each of its sources has the flag. */
static bool keep_one_flag(Expander *expander, const KeepClause *clause, Keep keep)
{
    FormBuilder *builder = &expander->builder;
    for (const Phrase *source = clause->sources; source; source = source->next) {
        Expr *inst = expand(expander, source);
        Expr *test = inst ? expand_flag_test(expander, inst, keep.flag) : NULL;
        if (test && keep.condition)
            test =
                expand_apply(expander, STR("&&"), EXPR_CALC, 2, (Expr *[]){test, keep.condition});
        if (!(keep.condition = test))
            return false;
    }
    VEC_PUSH(builder->arena, &builder->form->keeps, keep);
    return true;
}

static bool expand_keep(Expander *expander, const KeepClause *clause)
{
    FormBuilder *builder = &expander->builder;
    Expr *condition = NULL;
    if (clause->condition && !(condition = expand_condition(expander, clause->condition)))
        return false;
    for (const Phrase *name = clause->flags; name; name = name->next) {
        Phrase label = *name;
        const char *dot = memchr(name->text.ptr, '.', name->text.len);
        label.text.len = dot ? (size_t)(dot - name->text.ptr) : 0;
        const size_t skipped = dot ? label.text.len + 1 : 0;
        const Str flag = {name->text.ptr + skipped, name->text.len - skipped};
        Expr *inst = dot ? expand(expander, &label) : builder->form->result;
        Flags flags;
        builder->offset = name->offset;
        if (!inst)
            return false;
        if (!expand_flags(expander, flag, &flags))
            return form_fail(builder, "'%.*s' is not a flag", STR_ARG(flag));
        flags &= inst->kind == EXPR_INST ? op_info(inst->op)->flags : flags;
        for (; flags; flags &= flags - 1)
            if (!keep_one_flag(expander, clause, (Keep){inst, flags & -flags, condition}))
                return false;
    }
    return true;
}

static bool expand_form(Expander *expander, const Clauses *clauses)
{
    FormBuilder *builder = &expander->builder;
    expander_start_form(expander);
    Form *form = builder->form;
    form->widths = clauses->widths;
    form->named_widths = clauses->named_widths;
    form->allowed = clauses->allowed;
    VEC_EACH (Phrase *, let, &clauses->lets) {
        builder->offset = (*let)->offset;
        if (!expander_bind(expander, (Local){(*let)->text, NULL, (*let)->args}))
            return false;
    }
    expander->in_pattern = true;
    form->pattern = expand(expander, clauses->pattern);
    expander->in_pattern = false;
    if (!form->pattern || !(form->result = expand(expander, clauses->result)) ||
        !expr_same_type(builder, form->pattern, form->result))
        return false;
    VEC_EACH (const Phrase *, phrase, &clauses->conditions) {
        Expr *condition = expand_condition(expander, *phrase);
        if (!condition)
            return false;
        VEC_PUSH(builder->arena, &form->conditions, condition);
    }
    VEC_EACH (KeepClause, clause, &clauses->keeps)
        if (!expand_keep(expander, clause))
            return false;
    form->choices = str_copy(builder->arena, buf_view(&expander->described));
    for (unsigned i = expander->choices_made; i--;)
        form->number = form->number * expander->choices[i].count + expander->choices[i].taken;
    return !diag_failed(builder->diag) && form_finish(builder);
}

bool rule_expand(const Rule *rule, const uint64_t *only, Forms *forms, Diag *diag)
{
    RuleSet *set = rule->set;
    Arena scratch = {0};
    Parser parser = {&scratch,  rule->source, diag, rule->text.ptr, rule->text.ptr + rule->text.len,
                     .depth = 0};
    const uint32_t offset = parser_offset(&parser);
    Expander expander = {.builder = {&set->arena, rule->source, diag, offset, NULL},
                         .rule = rule,
                         .scratch = &scratch,
                         .number = only ? *only : 0};
    Clauses clauses = {0};
    bool sound = read_rule(&parser, &clauses);
    while (sound && (sound = expand_form(&expander, &clauses))) {
        VEC_PUSH(&set->arena, forms, expander.builder.form);
        if (only || !expander_next_form(&expander))
            break;
        if (forms->len == RULE_MAX_FORMS)
            sound = diag_at(diag, rule->source, offset, "the rule has more than %d forms",
                            RULE_MAX_FORMS);
    }
    forms->len = sound ? forms->len : 0;
    buf_release(&expander.described);
    arena_release(&scratch);
    return sound;
}
