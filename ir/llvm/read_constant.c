/* Constants and constant expressions. As in LLVM, an integer that does not fit its type wraps.
 * Up to release 22 a float must be exact; since then it is rounded. */
#include "ir/llvm/reader.h"

_Noreturn static void fail_type(Reader *r, const Type *type)
{
    fail_expected(r, str_format(&r->temporary, "a value of type '%s'", type_text(r, type)).ptr);
}

Value *text_constant(Reader *r, const Type *type, uint32_t start, const Value *expression)
{
    const Str text = lexer_since(&r->lexer, start);
    Value **slot = (Value **)map_slot(&r->temporary, &r->expressions, text);
    if (!*slot || (*slot)->type != type)
        *slot = constant_expression(r->context, type, text, expression);
    return *slot;
}

/* ---- Numbers */

static Value *small_integer(Reader *r, const Type *type, uint64_t word)
{
    word &= word_mask(type->width);
    Value **cached = &r->small_constants[hash_mix(type->width, word) % SMALL_CONSTANTS];
    if (!*cached || (*cached)->type != type || (*cached)->bits.word != word)
        *cached = constant_bits(r->context, type, (Wide){.width = type->width, .word = word});
    return *cached;
}

static Value *read_integer(Reader *r, const Type *type)
{
    const Token token = r->lexer.token;
    const Str text = lexer_text(&r->lexer);
    Wide bits;
    if (type->kind != TYPE_INT && type->kind != TYPE_OPAQUE)
        fail_type(r, type);
    advance(r);
    if (type->kind == TYPE_OPAQUE)
        return text_constant(r, type, token.start, NULL);
    if (token.numbered && type->width <= 64)
        return small_integer(r, type, text.ptr[0] == '-' ? -token.number : token.number);
    if (!wide_parse(&r->scratch, text, 10, type->width, &bits, NULL))
        fail_at(r, token.start, "malformed integer");
    return constant_bits(r->context, type, bits);
}

/* u0xFF, or s0xFF, whose highest set bit is its sign. */
static Value *read_hex_integer(Reader *r, const Type *type)
{
    const Str text = lexer_text(&r->lexer);
    const bool is_signed = str_starts(text, STR("s0x"));
    Wide bits;
    if (type->kind != TYPE_INT || !(is_signed || str_starts(text, STR("u0x"))) ||
        text.len > IR_MAX_WIDTH || text.len == 3 ||
        !wide_parse(&r->scratch, (Str){text.ptr + 3, text.len - 3}, 16, 4 * (text.len - 3), &bits,
                    NULL))
        fail_type(r, type);
    advance(r);
    if (!wide_is_zero(bits))
        bits = wide_zext(&r->scratch, bits, wide_active_bits(bits));
    return constant_bits(r->context, type,
                         (is_signed ? wide_sext : wide_zext)(&r->scratch, bits, type->width));
}

/* Half, bfloat and float may be written as the double of the same value, or NaN payload. */
static bool narrow_double(Arena *arena, IeeeFormat format, Wide *bits)
{
    const IeeeInfo *info = ieee_info(format);
    bool exact = true;
    if (info->width >= 64)
        return format == IEEE_DOUBLE;
    if (!(ieee_class(IEEE_DOUBLE, *bits) & CLASS_NAN)) {
        *bits = ieee_convert(arena, IEEE_DOUBLE, format, *bits, &exact);
        return exact;
    }
    const unsigned dropped = ieee_info(IEEE_DOUBLE)->precision - info->precision;
    exact = (bits->word & word_mask(dropped)) == 0;
    const uint64_t magnitude = bits->word >> dropped & word_mask(info->width - 1);
    *bits = wide_of(arena, info->width, magnitude | bits->word >> 63 << (info->width - 1));
    return exact;
}

/* The spellings of releases up to 22. */
static bool parse_float(Arena *arena, Str text, IeeeFormat format, Wide *bits)
{
    static const char letters[IEEE_FORMAT_COUNT] = {
        [IEEE_HALF] = 'H', [IEEE_BFLOAT] = 'R', [IEEE_X87] = 'K', [IEEE_QUAD] = 'L'};
    bool fits;
    if (!str_starts(text, STR("0x")))
        return ieee_parse(arena, IEEE_DOUBLE, text, bits) && narrow_double(arena, format, bits);
    if (text.len == 2 || text.ptr[2] != letters[format])
        return wide_parse(arena, (Str){text.ptr + 2, text.len - 2}, 16, 64, bits, &fits) && fits &&
               narrow_double(arena, format, bits);
    const Str digits = {text.ptr + 3, text.len - 3};
    const unsigned width = ieee_info(format)->width;
    if (!wide_parse(arena, digits, 16, width, bits, &fits) || !fits)
        return false;
    /* An fp128 is written low word first. */
    if (format == IEEE_QUAD)
        *bits = wide_of_words(arena, width, (uint64_t[]){bits->words[1], bits->words[0]}, 2);
    return width <= 64 || digits.len == width / 4 || wide_is_zero(*bits);
}

static bool parse_nan(Arena *arena, Str text, IeeeFormat format, Wide *bits)
{
    const IeeeInfo *info = ieee_info(format);
    const bool is_quiet = str_starts(text, STR("nan(0x"));
    const size_t lead = strlen(is_quiet ? "nan(0x" : "snan(0x");
    Wide payload;
    bool fits;
    if ((!is_quiet && !str_starts(text, STR("snan(0x"))) || text.len < lead + 2 ||
        text.ptr[text.len - 1] != ')' ||
        !wide_parse(arena, (Str){text.ptr + lead, text.len - lead - 1}, 16, info->width, &payload,
                    &fits) ||
        !fits || wide_active_bits(payload) > info->precision - 2)
        return false;
    *bits = wide_or(arena, is_quiet ? ieee_nan(arena, format) : ieee_infinity(arena, format, false),
                    payload);
    return is_quiet || !wide_is_zero(payload);
}

/* A number may be rounded, but not to zero or to an infinity. */
static bool parse_later_float(Arena *arena, Str text, IeeeFormat format, Wide *bits)
{
    const unsigned width = ieee_info(format)->width;
    const bool has_sign = text.ptr[0] == '+' || text.ptr[0] == '-';
    const Str rest = {text.ptr + has_sign, text.len - has_sign};
    bool fits;
    if (text.ptr[0] == 'f')
        return text.len == 3 + width / 4 &&
               wide_parse(arena, (Str){text.ptr + 3, text.len - 3}, 16, width, bits, &fits) && fits;
    if (rest.ptr[0] >= '0' && rest.ptr[0] <= '9') {
        const char after_zeros = rest.ptr[strspn(rest.ptr, "0.x")];
        const bool is_zero = strspn(rest.ptr, "0.x") >= rest.len ||
                             (after_zeros | 0x20) == (rest.ptr[1] == 'x' ? 'p' : 'e');
        return ieee_parse(arena, format, text, bits) &&
               !(ieee_class(format, *bits) & (is_zero ? CLASS_INF : CLASS_INF | CLASS_ZERO));
    }
    if (str_is(rest, "inf") || str_is(rest, "qnan"))
        *bits = rest.ptr[0] == 'q' ? ieee_nan(arena, format) : ieee_infinity(arena, format, false);
    else if (!parse_nan(arena, rest, format, bits))
        return false;
    if (text.ptr[0] == '-')
        *bits = wide_or(arena, *bits, wide_one_bit(arena, width, width - 1));
    return true;
}

static Value *read_float(Reader *r, const Type *type)
{
    const uint32_t start = here(r);
    const Str text = lexer_text(&r->lexer);
    Wide bits;
    if (type->kind != TYPE_FLOAT && type->kind != TYPE_OPAQUE)
        fail_type(r, type);
    advance(r);
    if (type->kind == TYPE_OPAQUE)
        return text_constant(r, type, start, NULL);
    if (!memchr(text.ptr, 'p', text.len) && parse_float(&r->scratch, text, type->format, &bits))
        return constant_bits(r->context, type, bits);
    if (!parse_later_float(&r->scratch, text, type->format, &bits))
        fail_at(r, start, "this number is not a value of type '%s'", type_text(r, type));
    r->is_later = true;
    return constant_bits(r->context, type, bits);
}

/* ---- Aggregates */

static void push_member(Reader *r, Value *member)
{
    VEC_PUSH(&r->temporary, &r->members, member);
}

static Value *read_member(Reader *r, const Type *wanted)
{
    const uint32_t start = here(r);
    const Type *type = read_value_type(r);
    if (type != wanted)
        fail_at(r, start, "expected a member of type '%s'", type_text(r, wanted));
    return read_constant(r, type);
}

static Value *read_aggregate(Reader *r, const Type *type)
{
    const uint32_t start = here(r), base = r->members.len;
    const char *brackets = type->kind == TYPE_VECTOR  ? "<>"
                           : type->kind == TYPE_ARRAY ? "[]"
                                                      : "{}";
    if ((type->kind != TYPE_VECTOR && !type_is_aggregate(type)) || type->unsized ||
        (type->packed && !accept(r, '<')) || !accept(r, brackets[0]))
        fail_type(r, type);
    uint64_t count = 0;
    for (; count < type->count && (count ? accept(r, ',') : !at(r, brackets[1])); count++)
        push_member(r, read_member(r, type_member(type, count)));
    if (count < type->count ? at(r, brackets[1]) : at(r, ','))
        fail_at(r, start, "a constant of type '%s' has %llu members", type_text(r, type),
                (unsigned long long)type->count);
    expect(r, brackets[1]);
    if (type->packed)
        expect(r, '>');
    r->members.len = base;
    return constant_aggregate(r->context, type, count ? r->members.items + base : NULL);
}

static Value *read_bytes(Reader *r, const Type *type)
{
    Value *bytes = constant_bytes(r->context, lexer_string(&r->lexer, r->arena));
    const uint32_t start = here(r);
    if (type->kind == TYPE_ARRAY && byte_type_width(type->element) == 8 && accept(r, TOKEN_BYTES))
        return text_constant(r, type, start, NULL);
    if (bytes->type != type)
        fail_at(r, here(r), "this string has the type '%s', not '%s'", type_text(r, bytes->type),
                type_text(r, type));
    advance(r);
    return bytes;
}

static Value *read_splat(Reader *r, const Type *type)
{
    const uint32_t start = here(r);
    const Type *twin = fixed_twin(r, type);
    if (twin->kind != TYPE_VECTOR)
        fail_type(r, type);
    advance(r);
    expect(r, '(');
    Value *lane = read_member(r, twin->element);
    expect(r, ')');
    if (twin != type)
        return text_constant(r, type, start, NULL);
    return lane->op == OP_CONST ? constant_bits(r->context, type, lane->bits)
                                : constant_splat(r->context, type, lane);
}

/* ---- Expressions */

static Value *read_expression(Reader *r, const Type *type)
{
    const uint32_t start = here(r), base = r->members.len;
    const Op op = r->lexer.token.word->op;
    if (op_has(op, TRAIT_READS | TRAIT_WRITES | TRAIT_STAYS | TRAIT_ALLOCATES) || op == OP_PHI)
        fail_type(r, type);
    advance(r);
    const Flags flags = read_flags(r, op);
    const Pred pred = op == OP_ICMP || op == OP_FCMP ? read_pred(r, op) : 0;
    bool understood = true, has_range = accept_word(r, "inrange");
    const MetaNode *range = has_range ? read_operand_node(r, &(Attr){0}) : NULL;
    expect(r, '(');
    const Type *pointee = op == OP_GEP ? read_value_type(r) : NULL;
    for (bool first = !pointee; first || accept(r, ','); first = false) {
        has_range |= accept_word(r, "inrange");
        push_member(r, read_typed_constant(r));
        understood &= type_scalar(VEC_LAST(&r->members)->type)->kind != TYPE_OPAQUE;
    }
    if (op_has(op, TRAIT_CAST)) {
        expect_word(r, "to");
        if (read_value_type(r) != type)
            fail_at(r, start, "expected a value of type '%s'", type_text(r, type));
    }
    expect(r, ')');
    const unsigned count = r->members.len - base;
    Value *expression = inst_new(r->arena, op, type, count, count ? r->members.items + base : NULL);
    r->members.len = base;
    if (op == OP_BITCAST && count == 1 && value_arg(expression, 0)->type == type)
        return value_arg(expression, 0);
    if (!understood || type_scalar(type)->kind == TYPE_OPAQUE ||
        (pointee && pointee->kind == TYPE_OPAQUE))
        return text_constant(r, type, start, NULL);
    if (has_range) {
        Attrs *attrs = ARENA_NEW(r->arena, Attrs);
        range = range ? range : node_text(r->context, NODE_TEXT, lexer_since(&r->lexer, start));
        add_record(r, &attrs->unmodelled, (Attr){ROW_INRANGE, STR("inrange"), .node = range});
        expression->attrs = attrs;
    }
    expression->flags = flags;
    expression->pred = pred;
    expression->pointee = pointee;
    expression->offset = start;
    VEC_PUSH(&r->temporary, &r->expression_list, expression);
    return text_constant(r, type, start, expression);
}

Value *label_address(Reader *r, Str function, const Type *type)
{
    if (!at(r, TOKEN_LOCAL) || type->kind != TYPE_PTR)
        fail_expected(r, "the label of a block, whose address is a pointer");
    const Str label = r->lexer.token.numbered
                          ? str_format(r->arena, "%llu", (unsigned long long)r->lexer.token.number)
                          : lexer_name(&r->lexer, r->arena);
    const Str owner = str_equal(function, r->alias) ? r->owner : function;
    Global *global = module_global(
        r->module,
        str_format(r->arena, BLOCK_ADDRESS "%.*s, %.*s)", STR_ARG(owner), STR_ARG(label)),
        type->address_space);
    if (global->address->type != type)
        fail_type(r, type);
    global->type = type_int(r->context, 8);
    global->is_constant = true;
    return global->address;
}

/* The address of a block, or that of a function in some special form. */
static Value *read_special_address(Reader *r, const Type *type)
{
    const uint32_t start = here(r);
    const Keyword key = current_key(r);
    if (type->kind != TYPE_PTR)
        fail_type(r, type);
    advance(r);
    if (key == KEY_PTRAUTH) {
        skip_group(r);
    } else if (key == KEY_BLOCKADDRESS) {
        expect(r, '(');
        Symbol *symbol = current_symbol(r, type->address_space);
        advance(r);
        expect(r, ',');
        symbol->labels_named = true;
        r->needs |= RESTATE_LABELS;
        Value *restated = r->vscale ? label_address(r, symbol->global->name, type) : NULL;
        if (!accept(r, TOKEN_LOCAL))
            fail_expected(r, "a label");
        expect(r, ')');
        if (restated)
            return restated;
    } else {
        current_symbol(r, type->address_space);
        advance(r);
    }
    return text_constant(r, type, start, NULL);
}

static bool may_hold_odd_null(const Layout *layout, const Type *type, unsigned *budget)
{
    if (!type_is_aggregate(type))
        return type_is_ptr(type) && !layout_null_is_zero(layout, type);
    bool may = type->unsized || !*budget;
    *budget -= !may;
    for (uint64_t i = 0; !may && i < (type->kind == TYPE_STRUCT ? type->count : 1); i++)
        may = may_hold_odd_null(layout, type_member(type, i), budget);
    return may;
}

/* A null whose bits are not zero is known only by its text. */
static Value *zero_of(Reader *r, const Type *type, uint32_t start)
{
    const Layout *layout = &r->module->layout;
    return layout->has_odd_null && may_hold_odd_null(layout, type, &(unsigned){IR_MAX_NESTING})
               ? text_constant(r, type, start, NULL)
               : constant_zero(r->context, type);
}

static Value *read_word_constant(Reader *r, const Type *type)
{
    const uint32_t start = here(r);
    const Keyword key = current_key(r);
    switch (key) {
    case KEY_TRUE:
    case KEY_FALSE:
        if (type->kind != TYPE_INT || type->width != 1)
            fail_type(r, type);
        advance(r);
        return small_integer(r, type, key == KEY_TRUE);
    case KEY_NULL:
        if (type->kind != TYPE_PTR)
            fail_type(r, type);
        advance(r);
        return zero_of(r, type, start);
    case KEY_NONE:
        if (type->kind != TYPE_OPAQUE)
            fail_type(r, type);
        advance(r);
        return text_constant(r, type, start, NULL);
    case KEY_ZEROINITIALIZER: advance(r); return zero_of(r, type, start);
    case KEY_POISON: advance(r); return constant_poison(r->context, type);
    case KEY_UNDEF: advance(r); return constant_undef(r->context, type);
    case KEY_SPLAT: return read_splat(r, type);
    case KEY_OPCODE: return read_expression(r, type);
    case KEY_BLOCKADDRESS:
    case KEY_DSO_LOCAL_EQUIVALENT:
    case KEY_NO_CFI:
    case KEY_PTRAUTH: return read_special_address(r, type);
    default: return read_hex_integer(r, type);
    }
}

Value *read_constant(Reader *r, const Type *type)
{
    Value *constant;
    nest(r);
    switch (r->lexer.token.kind) {
    case TOKEN_INTEGER: constant = read_integer(r, type); break;
    case TOKEN_FLOAT: constant = read_float(r, type); break;
    case TOKEN_WORD: constant = read_word_constant(r, type); break;
    case TOKEN_BYTES: constant = read_bytes(r, type); break;
    case TOKEN_GLOBAL:
        if (type->kind != TYPE_PTR)
            fail_type(r, type);
        constant = current_symbol(r, type->address_space)->global->address;
        advance(r);
        break;
    default: constant = read_aggregate(r, type);
    }
    unnest(r);
    return constant;
}

Value *read_typed_constant(Reader *r)
{
    return read_constant(r, read_value_type(r));
}
