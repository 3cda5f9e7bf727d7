/* Alive's types, operands, constant expressions and preconditions. Its operators are signed unless
 * marked, and its predicates are the prelude's under other names. */
#include "rule/alive/reader.h"

enum { MAX_MEMBERS = 256, MAX_ARGUMENTS = 4 };

static const Operator alive_operators[] = {
    {"||", 1, "||", NULL},    {"&&", 2, "&&", NULL},     {"==", 3, "icmp", "eq"},
    {"!=", 3, "icmp", "ne"},  {"<<", 7, "shl", NULL},    {">>", 7, "ashr", NULL},
    {"u>>", 7, "lshr", NULL}, {"<=", 3, "icmp", "sle"},  {"<", 3, "icmp", "slt"},
    {">=", 3, "icmp", "sge"}, {">", 3, "icmp", "sgt"},   {"u<=", 3, "icmp", "ule"},
    {"u<", 3, "icmp", "ult"}, {"u>=", 3, "icmp", "uge"}, {"u>", 3, "icmp", "ugt"},
    {"|", 4, "or", NULL},     {"^", 5, "xor", NULL},     {"&", 6, "and", NULL},
    {"+", 8, "add", NULL},    {"-", 8, "sub", NULL},     {"*", 9, "mul", NULL},
    {"/u", 9, "udiv", NULL},  {"/", 9, "sdiv", NULL},    {"%u", 9, "urem", NULL},
    {"%", 9, "srem", NULL},   {NULL, 0, NULL, NULL},
};

static const struct {
    const char *theirs, *ours;
} functions[] = {
    {"countLeadingZeros", "ctlz"},
    {"countTrailingZeros", "cttz"},
    {"hasOneUse", "one_use"},
    {"isPowerOf2", "known_pow2"},
    {"isPowerOf2OrZero", "known_pow2_or_zero"},
    {"isShiftedMask", "is_shifted_mask"},
    {"isSignBit", "is_sign_mask"},
    {"log2", "floor_log2"},
    {"MaskedValueIsZero", "known_zero"},
    {"max", "smax"},
    {"min", "smin"},
    {"WillNotOverflowSignedAdd", "known_add_nsw"},
    {"WillNotOverflowSignedMul", "known_mul_nsw"},
    {"WillNotOverflowSignedSub", "known_sub_nsw"},
    {"WillNotOverflowUnsignedAdd", "known_add_nuw"},
    {"WillNotOverflowUnsignedMul", "known_mul_nuw"},
    {"WillNotOverflowUnsignedShl", "known_shl_nuw"},
    {"WillNotOverflowUnsignedSub", "known_sub_nuw"},
};

/* ---- Types */

static TypeVar *accept_scalar_type(AliveReader *reader)
{
    Parser ahead = reader->parser;
    const Str name = parser_name(&ahead);
    TypeVar *type = var_named(reader->builder, name);
    /* Any other name with a capital, before a value's, is a type's. */
    if (!type && name.len && name.ptr[0] >= 'D' && name.ptr[0] <= 'Z' &&
        parser_peek(&ahead) == '%') {
        void **slot = map_slot(reader->expander.scratch, &reader->expander.type_names, name);
        type = *slot = *slot ? *slot : var_new(reader->builder, SORT_VALUE, 0);
    }
    if (type)
        reader->parser = ahead;
    return type;
}

static TypeVar *expect_scalar_type(AliveReader *reader)
{
    TypeVar *type = accept_scalar_type(reader);
    if (!type)
        parser_fail(&reader->parser, "expected an integer or a float type");
    return type;
}

static TypeVar *holder_of(AliveReader *reader, unsigned sort, unsigned count, TypeVar *element)
{
    TypeVar *holder = var_new(reader->builder, sort, count);
    holder->element = element;
    return holder;
}

bool alive_type(AliveReader *reader, AliveType *type)
{
    Parser *parser = &reader->parser;
    *type = (AliveType){accept_scalar_type(reader), 0};
    if (type->scalar)
        return true;
    if (parser_accept(parser, "{")) {
        TypeVar *element = expect_scalar_type(reader);
        type->scalar = holder_of(reader, SORT_PAIR, 0, element);
        return element && var_restrict(reader->builder, element, SORT_INT, 0) &&
               parser_expect(parser, ",") && parser_expect(parser, "i1") &&
               parser_expect(parser, "}");
    }
    /* A literal's members start with their types, and so not with a digit. */
    const char opening = parser_peek(parser);
    Parser ahead = *parser;
    if (!parser_accept(&ahead, "<") && !parser_accept(&ahead, "["))
        return true;
    if (parser_peek(&ahead) < '0' || parser_peek(&ahead) > '9')
        return true;
    *parser = ahead;
    unsigned count;
    TypeVar *element;
    if (!parser_count(parser, 1, MAX_MEMBERS, &count) || !parser_expect(parser, "x") ||
        !(element = expect_scalar_type(reader)))
        return false;
    *type = opening == '<' ? (AliveType){element, count}
                           : (AliveType){holder_of(reader, SORT_ARRAY, count, element), 0};
    return parser_expect(parser, opening == '<' ? ">" : "]");
}

bool alive_constrain(AliveReader *reader, Expr *expr, AliveType type)
{
    FormBuilder *builder = reader->builder;
    const bool is_pair = type.scalar && var_find(type.scalar)->sorts == SORT_PAIR;
    return !type.scalar ||
           (var_unify(builder, expr->scalar, type.scalar) &&
            (is_pair || var_restrict(builder, expr_shape(builder, expr),
                                     type.lanes ? SORT_VECTOR : SORT_SCALAR, type.lanes)));
}

/* ---- Expressions */

static Expr *new_leaf(AliveReader *reader, bool is_input, Str name)
{
    FormBuilder *builder = reader->builder;
    TypeVar *type = var_new(builder, is_input ? SORT_VALUE : SORT_INT | SORT_FLOAT, 0);
    Expr *leaf = expr_new(builder, is_input ? EXPR_INPUT : EXPR_SYMBOL, type, 0, NULL);
    if (leaf)
        leaf->text = (Str){name.ptr + is_input, name.len - is_input};
    return leaf;
}

static Expr *expand_variable(AliveReader *reader, const Phrase *phrase)
{
    const Str name = phrase->text;
    Expr *known = map_get(&reader->values, name);
    if (known)
        return known;
    if (name.ptr[0] != '%' && name.ptr[0] != 'C')
        return expand(&reader->expander, phrase);
    Expr *leaf = new_leaf(reader, name.ptr[0] == '%', name);
    return *map_slot(reader->expander.scratch, &reader->values, name) = leaf;
}

/* The result of an analysis is any constant of which the fact is true. */
static Expr *analysis_result(AliveReader *reader, Str name, const char *fact, Expr *value)
{
    FormBuilder *builder = reader->builder;
    Expr *result = new_leaf(reader, false, name);
    Expr *holds = result ? expand_apply(&reader->expander, str_of(fact), EXPR_CALC, 2,
                                        (Expr *[]){value, result})
                         : NULL;
    if (holds)
        VEC_PUSH(builder->arena, &builder->form->conditions, holds);
    return holds ? result : NULL;
}

static Expr *expand_phrase(AliveReader *reader, const Phrase *phrase)
{
    reader->builder->offset = phrase->offset;
    if (phrase->kind == PHRASE_NUMBER)
        return expr_number(reader->builder, phrase->text);
    if (phrase->kind == PHRASE_NAME)
        return expand_variable(reader, phrase);
    Expr *args[MAX_ARGUMENTS];
    unsigned count = 0;
    for (const Phrase *arg = phrase->args; arg; arg = arg->next) {
        if (count == MAX_ARGUMENTS)
            return form_fail(reader->builder, "too many operands");
        if (!(args[count++] = expand_phrase(reader, arg)))
            return NULL;
    }
    reader->builder->offset = phrase->offset;
    Str name = phrase->text;
    const char *fact = str_is(name, "computeKnownZeroBits")  ? "known_zero"
                       : str_is(name, "computeKnownOneBits") ? "known_one"
                       : str_is(name, "ComputeNumSignBits")  ? "known_sign_bits"
                                                             : NULL;
    if (fact && count == 1)
        return analysis_result(reader, name, fact, args[0]);
    for (size_t i = 0; i < COUNT_OF(functions); i++)
        name = str_is(name, functions[i].theirs) ? str_of(functions[i].ours) : name;
    return expand_apply(&reader->expander, name, EXPR_CALC, count, args);
}

static Expr *read_expression(AliveReader *reader, const Operator *operators)
{
    reader->parser.operators = operators;
    parser_accept(&reader->parser, "+");
    const Phrase *phrase = parse_expression(&reader->parser);
    return phrase ? expand_phrase(reader, phrase) : NULL;
}

Expr *alive_condition(AliveReader *reader)
{
    FormBuilder *builder = reader->builder;
    Expr *condition = read_expression(reader, alive_operators);
    return condition && var_unify(builder, builder->form->boolean, condition->scalar) ? condition
                                                                                      : NULL;
}

/* ---- Literal vectors and arrays */

static Expr *literal_of(AliveReader *reader, bool is_vector, unsigned count, Expr *const *members)
{
    FormBuilder *builder = reader->builder;
    TypeVar *element = members[0]->scalar;
    for (unsigned i = 0; i < count; i++) {
        if (members[i]->kind != EXPR_NUMBER && members[i]->kind != EXPR_SPECIAL)
            return form_fail(builder, "a member must be a number, poison or undef");
        if (!var_unify(builder, element, members[i]->scalar))
            return NULL;
    }
    if (!var_restrict(builder, element, SORT_INT | SORT_FLOAT, 0))
        return NULL;
    const AliveType type = is_vector
                               ? (AliveType){element, count}
                               : (AliveType){holder_of(reader, SORT_ARRAY, count, element), 0};
    Expr *literal = expr_new(builder, EXPR_SPECIAL, type.scalar, count, members);
    if (literal)
        literal->op = OP_AGGREGATE;
    return literal && alive_constrain(reader, literal, type) ? literal : NULL;
}

Expr *alive_vector(AliveReader *reader, unsigned count, Expr *const *lanes)
{
    return literal_of(reader, true, count, lanes);
}

static Expr *read_literal(AliveReader *reader, bool is_vector)
{
    const Operator *no_operators = &alive_operators[COUNT_OF(alive_operators) - 1];
    Expr *members[MAX_MEMBERS];
    unsigned count = 0;
    do {
        if (count == MAX_MEMBERS)
            return form_fail(reader->builder, "more than %d members", MAX_MEMBERS);
        const AliveType type = {accept_scalar_type(reader), 0};
        if (!(members[count] = read_expression(reader, no_operators)) ||
            !alive_constrain(reader, members[count++], type))
            return NULL;
    } while (parser_accept(&reader->parser, ","));
    return parser_expect(&reader->parser, is_vector ? ">" : "]")
               ? literal_of(reader, is_vector, count, members)
               : NULL;
}

Expr *alive_operand(AliveReader *reader)
{
    Parser *parser = &reader->parser;
    AliveType type;
    reader->builder->offset = parser_offset(parser);
    if (!alive_type(reader, &type))
        return NULL;
    Expr *expr = parser_accept(parser, "<")   ? read_literal(reader, true)
                 : parser_accept(parser, "[") ? read_literal(reader, false)
                                              : read_expression(reader, alive_operators);
    /* With a type before it, a truth is just 1 or 0. */
    if (expr && type.scalar && expr->kind == EXPR_NUMBER && !expr->text.len)
        expr = expr_number(reader->builder, expr->number ? STR("1") : STR("0"));
    return expr && alive_constrain(reader, expr, type) ? expr : NULL;
}
