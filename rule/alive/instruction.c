/* Alive's instructions. A few that the IR lacks are spelled out in ones that it has, in such a way
 * that each operand is still read once. */
#include "rule/alive/reader.h"

enum { MAX_OPERANDS = 64 };

typedef struct {
    Expr *items[MAX_OPERANDS];
    unsigned count;
} Operands;

static const struct {
    const char *name;
    Op op;
} spellings[] = {
    {"fmin", OP_MINNUM},
    {"fmax", OP_MAXNUM},
    {"fminimum", OP_MINIMUM},
    {"fmaximum", OP_MAXIMUM},
    {"fminimumnum", OP_MINIMUMNUM},
    {"fmaximumnum", OP_MAXIMUMNUM},
    {"uadd_overflow", OP_UADDO},
    {"sadd_overflow", OP_SADDO},
    {"usub_overflow", OP_USUBO},
    {"ssub_overflow", OP_SSUBO},
    {"umul_overflow", OP_UMULO},
    {"smul_overflow", OP_SMULO},
    {"log2", OP_LOG2},
    {"ZExtOrTrunc", OP_ZEXT},
    {"shufflevector", OP_SHUFFLEVECTOR},
};

/* OP_ARG if there is none. Otherwise Alive writes `_` for LLVM's `.`, and drops "vector.". */
static Op op_spelled(AliveReader *reader, Str name)
{
    for (size_t i = 0; i < COUNT_OF(spellings); i++)
        if (str_is(name, spellings[i].name))
            return spellings[i].op;
    const Str ours = str_format(reader->expander.scratch, "%s%.*s",
                                str_starts(name, STR("reduce_")) ? "vector." : "", STR_ARG(name));
    for (char *at = (char *)ours.ptr; (at = strchr(at, '_'));)
        *at = '.';
    /* Alive's getelementptr scales by the type of its pointer, which ours does not have. */
    const Op op = set_op_named(reader->expander.rule->set, ours);
    return op == OP_GEP ? OP_ARG : op;
}

static bool read_operands(AliveReader *reader, Operands *operands)
{
    do {
        if (operands->count == MAX_OPERANDS)
            return parser_fail(&reader->parser, "too many operands");
        if (!(operands->items[operands->count++] = alive_operand(reader)))
            return false;
    } while (parser_accept(&reader->parser, ","));
    return true;
}

/* An instruction, or NULL if an operand is. */
static Expr *inst(AliveReader *reader, Op op, Expr *a, Expr *b)
{
    const unsigned count = rule_op_arity(op);
    return a && (b || count == 1)
               ? expr_operation(reader->builder, EXPR_INST, op, count, (Expr *[]){a, b})
               : NULL;
}

static Expr *calc(AliveReader *reader, const char *name, Expr *a, Expr *b)
{
    return a ? expand_apply(&reader->expander, str_of(name), EXPR_CALC, b ? 2 : 1, (Expr *[]){a, b})
             : NULL;
}

static Expr *typed(AliveReader *reader, Expr *expr, TypeVar *type)
{
    return expr && var_unify(reader->builder, expr->scalar, type) ? expr : NULL;
}

static Expr *number(AliveReader *reader, const char *text)
{
    return expr_number(reader->builder, str_of(text));
}

/* ---- What is spelled out */

/* The position of the lowest set bit, counted from 1; or 0. */
static Expr *first_set(AliveReader *reader, Expr *x)
{
    Expr *position = inst(reader, OP_ADD, inst(reader, OP_CTTZ, x, NULL), number(reader, "1"));
    return inst(reader, OP_UREM, position,
                calc(reader, "add", calc(reader, "width", x, NULL), number(reader, "1")));
}

/* The product at twice the width, shifted right by the scale; poison or clamped if it overflows. */
static Expr *fixed_point(AliveReader *reader, bool is_signed, bool saturates, Expr *const *args)
{
    FormBuilder *builder = reader->builder;
    if (!expr_same_type(builder, args[0], args[1]) ||
        !var_restrict(builder, args[0]->scalar, SORT_INT, 0))
        return NULL;
    const unsigned width = var_find(args[0]->scalar)->size;
    if (!width || 2 * width > IR_MAX_WIDTH || args[2]->depends)
        return form_fail(builder, "a fixed-point product needs a stated type and a literal scale");
    TypeVar *wide = var_new(builder, SORT_INT, 2 * width);
    const Op extend = is_signed ? OP_SEXT : OP_ZEXT;
    Expr *a = typed(reader, inst(reader, extend, args[0], NULL), wide);
    Expr *product = inst(reader, OP_MUL, a, inst(reader, extend, args[1], NULL));
    Expr *scale = args[2]->kind == EXPR_SPECIAL
                      ? expand(&reader->expander, &(Phrase){.text = STR("poison")})
                      : calc(reader, "zext", args[2], NULL);
    Expr *result = inst(reader, is_signed ? OP_ASHR : OP_LSHR, product, scale);
    if (saturates) {
        Expr *bits = number(reader, str_format(builder->arena, "%u", width - is_signed).ptr);
        Expr *most = calc(reader, "low_mask", bits, NULL);
        result = inst(reader, is_signed ? OP_SMIN : OP_UMIN, result, most);
        if (is_signed)
            result = inst(reader, OP_SMAX, result, calc(reader, "not", most, NULL));
    }
    result = typed(reader, inst(reader, OP_TRUNC, result, NULL), args[0]->scalar);
    return result && expr_add_flags(builder, result, is_signed ? FLAG_NSW : FLAG_NUW) ? result
                                                                                      : NULL;
}

/* NULL, with no error, if the name is none of these. */
static Expr *read_spelled_out(AliveReader *reader, Str name)
{
    const bool is_fixed = str_is(name, "smul_fix") || str_is(name, "umul_fix");
    const bool saturates = str_is(name, "smul_fix_sat") || str_is(name, "umul_fix_sat");
    const unsigned count = is_fixed || saturates ? 3 : str_is(name, "ffs");
    Operands operands = {.count = 0};
    if (!count || !read_operands(reader, &operands))
        return NULL;
    if (operands.count != count)
        return form_fail(reader->builder, "'%.*s' takes %u operands", STR_ARG(name), count);
    return count == 1 ? first_set(reader, operands.items[0])
                      : fixed_point(reader, name.ptr[0] == 's', saturates, operands.items);
}

/* ---- Operands that the IR holds otherwise */

/* The indices become one constant, in which one that is out of range is poison. */
static bool gather_mask(AliveReader *reader, Operands *operands)
{
    FormBuilder *builder = reader->builder;
    const unsigned lanes = var_find(expr_shape(builder, operands->items[0]))->size;
    if (operands->count < 3 || !lanes)
        return form_fail(builder, "a shuffle takes two vectors of a stated type, and indices");
    Expr **mask = operands->items + 2;
    const unsigned count = operands->count - 2;
    for (unsigned i = 0; i < count; i++) {
        if (mask[i]->kind == EXPR_NUMBER &&
            (mask[i]->is_big || (uint64_t)mask[i]->number >= 2 * lanes))
            mask[i] = expand(&reader->expander, &(Phrase){.text = STR("poison")});
        if (!typed(reader, mask[i], var_new(builder, SORT_INT, 32)))
            return false;
    }
    operands->count = 3;
    return mask[0]->op == OP_AGGREGATE || (mask[0] = alive_vector(reader, count, mask));
}

/* The second operand of abs, ctlz and cttz. */
static bool take_flag(AliveReader *reader, Op op, Operands *operands, Flags *flags)
{
    const Expr *truth = operands->items[--operands->count];
    if (truth->kind != EXPR_NUMBER || truth->is_big)
        return form_fail(reader->builder, "the second operand must be 0 or 1");
    *flags |= truth->number ? op_info(op)->flags : 0;
    return true;
}

/* Without a predicate, a comparison stands for each in turn. */
static Expr *read_predicate(AliveReader *reader, Op op)
{
    FormBuilder *builder = reader->builder;
    Parser ahead = reader->parser;
    const Str name = parser_name(&ahead);
    Pred pred;
    const bool is_given = pred_named(op, name, &pred);
    Expr *expr = expr_new(builder, is_given ? EXPR_PRED : EXPR_SYMBOL,
                          var_new(builder, SORT_PRED, 0), 0, NULL);
    if (expr && is_given) {
        expr->text = name;
        reader->parser = ahead;
    }
    return expr;
}

/* ---- Instructions */

static Expr *read_instruction(AliveReader *reader, Op op, Str name)
{
    FormBuilder *builder = reader->builder;
    Parser *parser = &reader->parser;
    const uint32_t offset = builder->offset;
    Flags flags = 0;
    for (Parser ahead = *parser; flag_named(parser_name(&ahead));)
        flags |= flag_named(parser_name(parser));
    Operands operands = {.count = op == OP_ICMP || op == OP_FCMP};
    AliveType result = {0}, ignored;
    /* Alive2 disregards the type that is written before a select's condition. */
    if (op == OP_SELECT && !alive_type(reader, &ignored))
        return NULL;
    if ((operands.count && !(operands.items[0] = read_predicate(reader, op))) ||
        (op_info(op)->form == FORM_CMP3 && !alive_type(reader, &result)) ||
        !read_operands(reader, &operands) ||
        (parser_accept(parser, "to") && !alive_type(reader, &result)))
        return NULL;
    builder->offset = offset;
    const bool has_flag = (op == OP_ABS || op == OP_CTLZ || op == OP_CTTZ) && operands.count == 2;
    if ((has_flag && !take_flag(reader, op, &operands, &flags)) ||
        (op == OP_SHUFFLEVECTOR && !gather_mask(reader, &operands)))
        return NULL;
    if (op != OP_SHUFFLEVECTOR && operands.count != rule_op_arity(op))
        return form_fail(builder, "'%.*s' has the wrong number of operands", STR_ARG(name));
    Expr *expr = expr_operation(builder, EXPR_INST, op, operands.count, operands.items);
    if (!expr || !expr_add_flags(builder, expr, flags) || !alive_constrain(reader, expr, result))
        return NULL;
    expr->resizes = str_is(name, "ZExtOrTrunc");
    return expr;
}

static Expr *statement(AliveReader *reader, Op op, TypeVar *type, const Operands *operands)
{
    Expr *expr = expr_new(reader->builder, EXPR_INST, type, operands->count, operands->items);
    if (expr)
        expr->op = op;
    return expr;
}

static bool read_call_effects(AliveReader *reader, Expr *call)
{
    Parser *parser = &reader->parser;
    if (!parser_accept(parser, "memory"))
        return true;
    if (!parser_expect(parser, "("))
        return false;
    call->denied = parser_accept(parser, "read")    ? DENY_WRITES
                   : parser_accept(parser, "write") ? DENY_READS
                                                    : DENY_READS | DENY_WRITES;
    return (call->denied != (DENY_READS | DENY_WRITES) || parser_expect(parser, "none")) &&
           parser_expect(parser, ")");
}

static Expr *read_call(AliveReader *reader)
{
    Parser *parser = &reader->parser;
    AliveType type;
    Operands operands = {.count = 0};
    if (!alive_type(reader, &type) || !parser_expect(parser, "@"))
        return NULL;
    const Phrase *callee = parse_name(parser);
    if (!callee || !parser_expect(parser, "(") ||
        (parser_peek(parser) != ')' && !read_operands(reader, &operands)) ||
        !parser_expect(parser, ")"))
        return NULL;
    for (unsigned i = 0; i < operands.count; i++)
        expr_shape(reader->builder, operands.items[i]);
    Expr *call = statement(reader, OP_CALL, var_new(reader->builder, SORT_VALUE, 0), &operands);
    if (!call || !alive_constrain(reader, call, type) || !read_call_effects(reader, call))
        return NULL;
    call->text = callee->text;
    return call;
}

Expr *alive_assume(AliveReader *reader)
{
    FormBuilder *builder = reader->builder;
    const Operands operands = {{alive_operand(reader)}, 1};
    if (!operands.items[0] ||
        !alive_constrain(reader, operands.items[0], (AliveType){builder->form->boolean, 0}))
        return NULL;
    return statement(reader, OP_ASSUME, var_new(builder, SORT_VOID, 0), &operands);
}

Expr *alive_definition(AliveReader *reader)
{
    Parser *parser = &reader->parser;
    reader->builder->offset = parser_offset(parser);
    const Parser start = *parser;
    const Str name = parser_name(parser);
    /* A parenthesis right after the name makes it a constant expression. */
    if (name.len && parser->at < parser->end && *parser->at != '(') {
        if (str_is(name, "call"))
            return read_call(reader);
        const Op op = op_spelled(reader, name);
        if (op)
            return read_instruction(reader, op, name);
        Expr *spelled_out = read_spelled_out(reader, name);
        if (spelled_out || diag_failed(parser->diag))
            return spelled_out;
        if (name.ptr[0] >= 'a' && parser_peek(parser) && !var_named(reader->builder, name))
            return form_fail(reader->builder, "the instruction '%.*s' is not supported",
                             STR_ARG(name));
    }
    *parser = start;
    return alive_operand(reader);
}
