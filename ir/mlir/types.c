/* Types and constants, read and written.
 *
 * A vector or a tensor is an IR vector whose name is its spelling, with '@' for the element type;
 * only a short vector of one dimension needs no name.
 * Only operations on single elements are understood, and they treat all elements alike. So a large
 * or dynamic shape is *abridged* to two lanes, and then has no constants but splats. */
#include <ctype.h>
#include <stdlib.h>

#include "ir/constant.h"
#include "ir/mlir/syntax.h"

enum { MAX_LANES = 64, ABRIDGED_LANES = 2, MAX_RANK = 16 };

static const char *const float_names[IEEE_FORMAT_COUNT] = {
    [IEEE_HALF] = "f16",   [IEEE_BFLOAT] = "bf16", [IEEE_FLOAT] = "f32",
    [IEEE_DOUBLE] = "f64", [IEEE_X87] = "f80",     [IEEE_QUAD] = "f128",
};

typedef struct {
    uint64_t sizes[MAX_RANK];
    unsigned rank;
    uint64_t lanes; /* MAX_LANES + 1 stands for any more */
    bool dynamic;
    const char *end;
} Shape;

/* `text` follows the '<'. Stops at the first thing that is not a size and an 'x'. */
static Shape read_shape(const char *text)
{
    Shape shape = {.lanes = 1};
    for (; shape.end = text + strspn(text, " "), shape.rank < MAX_RANK; shape.rank++) {
        char *rest = (char *)shape.end + 1;
        const bool dynamic = *shape.end == '?' || *shape.end == '*';
        if (!dynamic && !isdigit((unsigned char)*shape.end))
            break;
        const uint64_t size = dynamic ? UINT64_MAX : strtoull(shape.end, &rest, 10);
        rest += strspn(rest, " ");
        if (*rest != 'x')
            break;
        shape.sizes[shape.rank] = size;
        shape.dynamic |= dynamic;
        shape.lanes *= size > MAX_LANES ? MAX_LANES + 1 : size;
        shape.lanes = shape.lanes > MAX_LANES ? MAX_LANES + 1 : shape.lanes;
        text = rest + 1;
    }
    return shape;
}

static Shape shape_of(const Type *type)
{
    if (!type->name.len)
        return (Shape){.sizes = {type->count}, .rank = 1, .lanes = type->count};
    return read_shape(strchr(type->name.ptr, '<') + 1);
}

const Type *mlir_index_type(Context *context)
{
    return type_variant(context, type_int(context, 64), STR("index"));
}

static const Type *named_type(Mlir *m, Str name)
{
    const Type *alias = map_get(&m->alias_types, name);
    if (alias)
        return alias;
    if (str_is(name, "index"))
        return mlir_index_type(m->context);
    for (IeeeFormat format = 0; format < IEEE_FORMAT_COUNT; format++)
        if (str_is(name, float_names[format]))
            return type_float(m->context, format);
    char *end = NULL;
    const bool is_int = name.len > 1 && name.ptr[0] == 'i' && isdigit((unsigned char)name.ptr[1]);
    const uint64_t width = is_int ? strtoull(name.ptr + 1, &end, 10) : 0;
    const bool fits = end == name.ptr + name.len && width > 0 && width <= IR_MAX_WIDTH / 2;
    return fits ? type_int(m->context, (unsigned)width) : m->unmodelled;
}

/* `text` is "vector<...>" or "tensor<...>". */
static const Type *shaped_type(Mlir *m, Str text)
{
    const char *last = text.ptr + text.len - 1;
    const Shape shape = read_shape((const char *)memchr(text.ptr, '<', text.len) + 1);
    const Str name = {shape.end, strcspn(shape.end, " ,<>\n")};
    const Type *element = named_type(m, name);
    const char *rest = name.ptr + name.len + strspn(name.ptr + name.len, " ");
    if (!element->width || element->kind == TYPE_VECTOR || !shape.lanes ||
        (rest != last && *rest != ','))
        return m->unmodelled;
    if (text.ptr[0] == 'v' && shape.rank == 1 && shape.lanes <= MAX_LANES)
        return type_vector(m->context, element, (unsigned)shape.lanes);
    Buf spelling = {0};
    for (const char *p = text.ptr; p < shape.end; p++)
        buf_bytes(&spelling, p, *p != ' ');
    buf_printf(&spelling, "@%.*s", (int)(last + 1 - rest), rest);
    const unsigned lanes = shape.lanes > MAX_LANES ? ABRIDGED_LANES : (unsigned)shape.lanes;
    const Type *type =
        type_variant(m->context, type_vector(m->context, element, lanes), buf_view(&spelling));
    buf_release(&spelling);
    return type;
}

/* Builtin types that take no parameters and that named_type does not know. */
static bool is_plain_type(Str word)
{
    const size_t prefix = strcspn(word.ptr, "0123456789");
    const Str letters = {word.ptr, prefix};
    return str_is(word, "none") ||
           (prefix < word.len &&
            (str_is(letters, "i") || str_is(letters, "si") || str_is(letters, "ui") ||
             str_is(letters, "tf") || (str_is(letters, "f") && memchr(word.ptr, 'E', word.len))));
}

static const Type *parse_type(Mlir *m)
{
    const uint32_t first = m->at;
    const Str word = mlir_text(m, first);
    if (mlir_kind(m, first) == '(') {
        m->at = mlir_after(m, first);
        if (!mlir_expect(m, LEX_ARROW, "'->' in a function type"))
            return NULL;
        if (mlir_kind(m, m->at) != '(')
            return parse_type(m) ? m->unmodelled : NULL;
        m->at = mlir_after(m, m->at);
        return m->unmodelled;
    }
    if (!mlir_accept(m, '!') && !mlir_expect(m, LEX_WORD, "a type"))
        return NULL;
    if (mlir_kind(m, m->at) == '<') {
        m->at = mlir_after(m, m->at);
        if (m->at == first + 2)
            return mlir_fail(m, first + 1, "this bracket is never closed"), NULL;
        const bool is_shaped = str_is(word, "vector") || str_is(word, "tensor");
        return is_shaped ? shaped_type(m, mlir_span(m, first, m->at)) : m->unmodelled;
    }
    const Type *type = named_type(m, word);
    const bool is_named = word.ptr[0] == '!'
                              ? memchr(word.ptr, '.', word.len) || map_get(&m->alias_types, word)
                              : is_plain_type(word);
    if (type == m->unmodelled && !is_named)
        return mlir_fail(m, first, "unknown type '%.*s'", STR_ARG(word)), NULL;
    return type;
}

const Type *mlir_parse_type(Mlir *m)
{
    const uint32_t first = m->at;
    const Type *type = parse_type(m);
    for (uint32_t token = first; type == m->unmodelled && token < m->at; token++)
        m->tokens.items[token].is_unmodelled = true;
    return type;
}

void mlir_write_type(Buf *out, const Type *type)
{
    if (type->kind == TYPE_VECTOR && !type->name.len) {
        buf_printf(out, "vector<%ux", type_lanes(type));
        mlir_write_type(out, type->element);
        buf_char(out, '>');
    } else if (type->kind == TYPE_VECTOR) {
        const char *hole = strchr(type->name.ptr, '@');
        buf_bytes(out, type->name.ptr, (size_t)(hole - type->name.ptr));
        mlir_write_type(out, type->element);
        buf_text(out, hole + 1);
    } else if (type->name.len) {
        buf_str(out, type->name);
    } else if (type->kind == TYPE_FLOAT) {
        buf_text(out, float_names[type->format]);
    } else {
        buf_printf(out, "i%u", type->width);
    }
}

bool mlir_type_is_static(const Type *type)
{
    return type->width && (type->kind != TYPE_VECTOR || !shape_of(type).dynamic);
}

/* MLIR reads every decimal as a double first. */
static bool decimal_bits(Arena *arena, IeeeFormat format, Str text, Wide *bits)
{
    if (!memchr(text.ptr, '.', text.len) || !ieee_parse(arena, IEEE_DOUBLE, text, bits))
        return false;
    *bits = ieee_convert(arena, IEEE_DOUBLE, format, *bits, NULL);
    return true;
}

Value *mlir_parse_scalar(Mlir *m, const Type *type)
{
    const uint32_t first = m->at;
    if (type->width == 1 && (mlir_accept_word(m, "true") || mlir_accept_word(m, "false")))
        return constant_int(m->context, type, str_is(mlir_text(m, first), "true"));
    const bool negative = mlir_accept(m, '-');
    const Str digits = mlir_text(m, m->at);
    if (!mlir_expect(m, LEX_NUMBER, "a number"))
        return NULL;
    const unsigned skip = str_starts(digits, STR("0x")) ? 2 : 0;
    const Str text = str_format(m->arena, "%s%.*s", negative ? "-" : "", (int)(digits.len - skip),
                                digits.ptr + skip);
    Wide bits;
    bool fits = true;
    const bool is_number =
        type_is_float(type) && !skip
            ? decimal_bits(m->arena, type_scalar(type)->format, text, &bits)
            : wide_parse(m->arena, text, skip ? 16 : 10, type->width, &bits, &fits);
    if (is_number && fits && !(negative && skip && type_is_float(type)))
        return constant_bits(m->context, type, bits);
    return mlir_fail(m, first, "the number does not fit its type"), NULL;
}

typedef VEC(Value *) Members;

static bool parse_rows(Mlir *m, const Type *element, const Shape *shape, unsigned dimension,
                       Members *members)
{
    if (dimension == shape->rank) {
        Value *member = mlir_parse_scalar(m, element);
        VEC_PUSH(m->arena, members, member);
        return member != NULL;
    }
    for (uint64_t i = 0; i < shape->sizes[dimension]; i++)
        if (!mlir_expect(m, i ? ',' : '[', "as many elements as the type has") ||
            !parse_rows(m, element, shape, dimension + 1, members))
            return false;
    return mlir_expect(m, ']', "as many elements as the type has");
}

/* The next token is the first in "dense<...>". */
static bool parse_dense(Mlir *m, const Type *type, Value **constant)
{
    if (type->kind != TYPE_VECTOR || !mlir_type_is_static(type))
        return mlir_fail(m, m->at, "dense elements need a vector or a tensor of a static shape");
    const Shape shape = shape_of(type);
    Members members = {0};
    if (mlir_kind(m, m->at) == LEX_STRING ||
        (mlir_kind(m, m->at) == '[' && shape.lanes > MAX_LANES))
        return true;
    if (mlir_kind(m, m->at) != '[')
        *constant = mlir_parse_scalar(m, type);
    else if (parse_rows(m, type->element, &shape, 0, &members))
        *constant = constant_aggregate(m->context, type, members.items);
    return *constant && mlir_expect(m, '>', "'>'");
}

bool mlir_parse_constant(Mlir *m, Value **constant, const Type **type)
{
    const uint32_t first = m->at;
    const Str word = mlir_text(m, first);
    mlir_accept(m, '-');
    const char kind = mlir_kind(m, m->at);
    if (kind != LEX_NUMBER && kind != LEX_WORD && kind != '#')
        return mlir_fail(m, m->at, "expected a constant");
    m->at = mlir_kind(m, m->at + 1) == '<' ? mlir_after(m, m->at + 1) : m->at + 1;
    const Str number = mlir_span(m, first, m->at);
    *constant = NULL;
    if (mlir_accept(m, ':'))
        *type = mlir_parse_type(m);
    else if (kind == '#')
        return *type = NULL, true;
    else if (kind == LEX_WORD)
        *type = type_int(m->context, 1);
    else
        *type = named_type(m, memchr(number.ptr, '.', number.len) ? STR("f64") : STR("i64"));
    const bool is_dense = str_is(word, "dense");
    if (!*type || *type == m->unmodelled || (!is_dense && (*type)->kind == TYPE_VECTOR))
        return *type && (kind != LEX_NUMBER || *type == m->unmodelled ||
                         mlir_fail(m, first, "a number needs a scalar type"));
    const uint32_t end = m->at;
    m->at = first + 2 * is_dense;
    const bool parsed = is_dense ? parse_dense(m, *type, constant)
                                 : (*constant = mlir_parse_scalar(m, *type)) != NULL;
    m->at = end;
    return parsed;
}

bool mlir_can_write_constant(const Value *constant)
{
    const Type *type = constant->type;
    if (type->kind == TYPE_STRUCT) {
        for (unsigned i = 0; i < type->count; i++)
            if (!mlir_type_is_static(type->fields[i]))
                return false;
        return true;
    }
    return mlir_type_is_static(type) && constant_is_literal(constant) &&
           (constant->op != OP_AGGREGATE || shape_of(type).lanes <= MAX_LANES);
}

static void write_float(Buf *out, IeeeFormat format, Wide bits)
{
    Arena scratch = {0};
    Buf shortest = {0};
    ieee_print(&shortest, format, bits);
    const Str text = buf_view(&shortest);
    const int mantissa = (int)strcspn(text.ptr, "e");
    const Str decimal = str_format(&scratch, "%.*s%s%s", mantissa, text.ptr,
                                   strchr(text.ptr, '.') ? "" : ".0", text.ptr + mantissa);
    Wide again;
    if (decimal_bits(&scratch, format, decimal, &again) && wide_equal(bits, again)) {
        buf_str(out, decimal);
    } else {
        buf_text(out, "0x");
        wide_print_hex(out, bits);
    }
    buf_release(&shortest);
    arena_release(&scratch);
}

static void write_scalar(Buf *out, Context *context, const Value *constant)
{
    const Type *type = type_scalar(constant->type);
    const Wide bits = (constant->op == OP_CONST ? constant : constant_zero(context, type))->bits;
    if (type->kind == TYPE_FLOAT)
        write_float(out, type->format, bits);
    else if (type->width == 1)
        buf_text(out, bits.word ? "true" : "false");
    else
        wide_print(out, bits, true);
}

static void write_rows(Buf *out, Context *context, const Shape *shape, unsigned dimension,
                       const Use **next)
{
    if (dimension == shape->rank) {
        write_scalar(out, context, (*next)++->value);
        return;
    }
    for (uint64_t i = 0; i < shape->sizes[dimension]; i++) {
        buf_text(out, i ? ", " : "[");
        write_rows(out, context, shape, dimension + 1, next);
    }
    buf_char(out, ']');
}

void mlir_write_constant(Buf *out, Context *context, const Value *constant)
{
    const Type *type = constant->type;
    buf_text(out, type->kind == TYPE_VECTOR ? "dense<" : "");
    if (constant->op == OP_AGGREGATE) {
        const Shape shape = shape_of(type);
        write_rows(out, context, &shape, 0, &(const Use *){constant->args});
    } else {
        write_scalar(out, context, constant);
    }
    if (type->kind == TYPE_VECTOR || type->width > 1) {
        buf_text(out, type->kind == TYPE_VECTOR ? "> : " : " : ");
        mlir_write_type(out, type);
    }
}
