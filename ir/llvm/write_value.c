/* Types, constants and operands. */
#include <inttypes.h>
#include <stdio.h>

#include "ir/constant.h"
#include "ir/llvm/writer.h"

/* A name from LLVM text is already in its one spelling; those from elsewhere may need quotes. */
static void write_name(Writer *w, char sigil, Str name)
{
    buf_char(w->out, sigil);
    size_t digits = 0;
    while (digits < name.len && name.ptr[digits] >= '0' && name.ptr[digits] <= '9')
        digits++;
    if ((w->in_place || (name.len && (digits == name.len || name.ptr[0] == '"'))) ||
        !name_needs_quotes(name))
        buf_str(w->out, name);
    else
        write_quoted(w->out, name);
}

void write_global_name(Writer *w, Str name)
{
    write_name(w, '@', name);
}

static void write_global(Writer *w, const Global *global)
{
    const Renamer *renamer = &w->renamer;
    write_global_name(w,
                      renamer->global ? renamer->global(renamer->context, global) : global->name);
}

/* ---- Types */

static void write_fields(Writer *w, const Type *type)
{
    for (uint64_t i = 0; i < type->count; i++) {
        if (i)
            PUT(w, ", ");
        write_type(w, type->fields[i]);
    }
}

void write_struct_body(Writer *w, const Type *type)
{
    if (type->unsized) {
        PUT(w, "opaque");
        return;
    }
    buf_text(w->out, type->packed ? "<{" : "{");
    if (type->count) {
        PUT(w, " ");
        write_fields(w, type);
        PUT(w, " ");
    }
    buf_text(w->out, type->packed ? "}>" : "}");
}

void write_type(Writer *w, const Type *type)
{
    const Renamer *renamer = &w->renamer;
    switch (type->kind) {
    case TYPE_VOID: PUT(w, "void"); break;
    case TYPE_INT:
        PUT(w, "i");
        buf_uint(w->out, type->width);
        break;
    case TYPE_FLOAT: buf_text(w->out, ieee_info(type->format)->name); break;
    case TYPE_PTR:
        PUT(w, "ptr");
        if (type->address_space)
            buf_printf(w->out, " addrspace(%u)", type->address_space);
        break;
    case TYPE_VECTOR:
    case TYPE_ARRAY:
        buf_char(w->out, type->kind == TYPE_VECTOR ? '<' : '[');
        buf_uint(w->out, type->count);
        PUT(w, " x ");
        write_type(w, type->element);
        buf_char(w->out, type->kind == TYPE_VECTOR ? '>' : ']');
        break;
    case TYPE_STRUCT:
        if (type->name.len)
            write_name(w, '%', renamer->type ? renamer->type(renamer->context, type) : type->name);
        else
            write_struct_body(w, type);
        break;
    case TYPE_FUNCTION:
        write_type(w, type->element);
        PUT(w, " (");
        write_fields(w, type);
        buf_text(w->out, !type->variadic ? ")" : type->count ? ", ...)" : "...)");
        break;
    case TYPE_OPAQUE: buf_str(w->out, type->name); break;
    }
}

/* ---- Numbers */

/* The double that stands for a float in the text: the same value, or the same NaN payload. */
static Wide widen_float(Arena *arena, Wide bits)
{
    if (!(ieee_class(IEEE_FLOAT, bits) & CLASS_NAN))
        return ieee_convert(arena, IEEE_FLOAT, IEEE_DOUBLE, bits, NULL);
    return wide_of(arena, 64,
                   bits.word >> 31 << 63 | (uint64_t)0x7ff << 52 |
                       (bits.word & word_mask(23)) << 29);
}

/* If seven digits give it back. */
static bool write_decimal(Writer *w, IeeeFormat format, Wide bits)
{
    const Wide near =
        format == IEEE_DOUBLE ? bits : ieee_convert(&w->scratch, format, IEEE_DOUBLE, bits, NULL);
    double number;
    char text[32];
    Wide back;
    memcpy(&number, &near.word, sizeof number);
    const int len = snprintf(text, sizeof text, "%e", number);
    const bool fits = strchr(text, '.') &&
                      ieee_parse(&w->scratch, format, (Str){text, len}, &back) &&
                      wide_equal(back, bits);
    if (fits)
        buf_text(w->out, text);
    return fits;
}

static void write_double(Writer *w, Wide bits)
{
    if (!write_decimal(w, IEEE_DOUBLE, bits))
        buf_printf(w->out, "0x%016" PRIX64, bits.word);
}

/* As the main branch does, but that a NaN with a payload is given by its bits. */
static void write_later_float(Writer *w, IeeeFormat format, Wide bits)
{
    const Wide magnitude =
        wide_and(&w->scratch, bits, wide_low_mask(&w->scratch, bits.width, bits.width - 1));
    const bool is_infinite = wide_equal(magnitude, ieee_infinity(&w->scratch, format, false));
    if (is_infinite || wide_equal(magnitude, ieee_nan(&w->scratch, format))) {
        buf_printf(w->out, "%c%s", wide_is_negative(bits) ? '-' : '+',
                   is_infinite ? "inf" : "qnan");
        return;
    }
    const bool is_number = !(ieee_class(format, bits) & CLASS_NAN);
    if (is_number && write_decimal(w, format, bits))
        return;
    PUT(w, "f0x");
    if (bits.width > 64)
        buf_printf(w->out, "%0*" PRIX64, (int)(bits.width - 64) / 4, bits.words[1]);
    buf_printf(w->out, "%0*" PRIX64, bits.width > 64 ? 16 : (int)bits.width / 4,
               wide_word(bits, 0));
}

static void write_float(Writer *w, IeeeFormat format, Wide bits)
{
    const uint64_t low = wide_word(bits, 0);
    switch (format) {
    case IEEE_HALF: buf_printf(w->out, "0xH%04" PRIX64, low); break;
    case IEEE_BFLOAT: buf_printf(w->out, "0xR%04" PRIX64, low); break;
    case IEEE_X87: buf_printf(w->out, "0xK%04" PRIX64 "%016" PRIX64, bits.words[1], low); break;
    case IEEE_QUAD: buf_printf(w->out, "0xL%016" PRIX64 "%016" PRIX64, low, bits.words[1]); break;
    default: write_double(w, format == IEEE_FLOAT ? widen_float(&w->scratch, bits) : bits);
    }
}

static void write_number(Writer *w, const Type *type, Wide bits)
{
    if (type->kind == TYPE_FLOAT) {
        (w->version > NEWEST_LLVM ? write_later_float : write_float)(w, type->format, bits);
    } else if (bits.width == 1) {
        buf_text(w->out, bits.word ? "true" : "false");
    } else if (bits.width <= 64 && !wide_is_negative(bits)) {
        buf_uint(w->out, bits.word);
    } else {
        wide_print(w->out, bits, true);
    }
}

/* ---- Constants */

static void write_uniform(Writer *w, const Value *constant)
{
    enum { FIRST_WITH_SPLAT = 19 };
    const Type *type = constant->type;
    if (type->kind != TYPE_VECTOR) {
        write_number(w, type, constant->bits);
        return;
    }
    if (value_is_zero(constant)) {
        PUT(w, "zeroinitializer");
        return;
    }
    const bool as_splat = w->version >= FIRST_WITH_SPLAT;
    buf_text(w->out, as_splat ? "splat (" : "<");
    for (uint64_t i = 0; i < (as_splat ? 1 : type->count); i++) {
        if (i)
            PUT(w, ", ");
        write_type(w, type->element);
        PUT(w, " ");
        write_number(w, type->element, constant->bits);
    }
    buf_char(w->out, as_splat ? ')' : '>');
}

static void write_members(Writer *w, const Value *constant)
{
    for (unsigned i = 0; i < constant->arg_count; i++) {
        if (i)
            PUT(w, ", ");
        write_typed(w, value_arg(constant, i));
    }
}

static void write_aggregate(Writer *w, const Value *constant)
{
    const Type *type = constant->type;
    const bool is_struct = type->kind == TYPE_STRUCT, is_vector = type->kind == TYPE_VECTOR;
    buf_text(w->out, is_struct ? (type->packed ? "<{ " : "{ ") : is_vector ? "<" : "[");
    write_members(w, constant);
    buf_text(w->out, is_struct ? (type->packed ? " }>" : " }") : is_vector ? ">" : "]");
}

void write_flags(Writer *w, const Value *inst)
{
    enum { FIRST_WITH_NUSW = 19 };
    Flags flags = inst->flags & ~(FLAG_MIN_POISON | FLAG_ZERO_POISON | FLAG_TAIL | FLAG_UNUSED);
    if (op_has(inst->op, TRAIT_INTRINSIC))
        flags &= ~FLAG_VOLATILE;
    if ((flags & FLAG_INBOUNDS) || w->version < FIRST_WITH_NUSW)
        flags &= ~FLAG_NUSW;
    if ((flags & FLAG_FAST) == FLAG_FAST) {
        PUT(w, " fast");
        flags &= ~FLAG_FAST;
    }
    for (; flags; flags &= flags - 1) {
        PUT(w, " ");
        buf_str(w->out, flag_name(flags & -flags));
    }
    if (inst->op == OP_ICMP || inst->op == OP_FCMP) {
        PUT(w, " ");
        buf_str(w->out, pred_name(inst->pred));
    }
}

static void write_expression(Writer *w, const Value *expression)
{
    buf_str(w->out, op_info(expression->op)->name);
    write_flags(w, expression);
    PUT(w, " (");
    if (expression->pointee) {
        write_type(w, expression->pointee);
        PUT(w, ", ");
    }
    write_members(w, expression);
    if (op_has(expression->op, TRAIT_CAST)) {
        PUT(w, " to ");
        write_type(w, expression->type);
    }
    PUT(w, ")");
}

/* Writes the token if it names something that is elsewhere called by another name, or not at all.
 */
static bool write_renamed(Writer *w, const Lexer *lexer)
{
    const int kind = lexer->token.kind;
    if (kind == TOKEN_METADATA && lexer->token.numbered) {
        PUT(w, "!{}");
        return true;
    }
    if (kind != TOKEN_GLOBAL && kind != TOKEN_LOCAL)
        return kind == TOKEN_HASH;
    const Str name = lexer_name(lexer, &w->scratch);
    const Global *global = kind == TOKEN_GLOBAL ? module_find_global(w->module, name) : NULL;
    const NamedType *named =
        kind == TOKEN_LOCAL ? map_get(&module_syntax(w->module)->types, name) : NULL;
    if (global)
        write_global(w, global);
    if (named)
        write_type(w, named->type);
    return global || named;
}

void write_source_text(Writer *w, Str text)
{
    const ModuleSyntax *syntax = module_syntax(w->module);
    if (!w->renamer.global || !syntax) {
        buf_str(w->out, text);
        return;
    }
    Lexer lexer = lexer_at(syntax->lexicon, text, 0);
    for (;; lexer_next(&lexer)) {
        buf_bytes(w->out, text.ptr + lexer.last_end, lexer.token.start - lexer.last_end);
        if (lexer.token.kind == TOKEN_END)
            return;
        if (!write_renamed(w, &lexer))
            buf_str(w->out, lexer_text(&lexer));
    }
}

void write_value(Writer *w, const Value *value)
{
    switch (value->op) {
    case OP_CONST: write_uniform(w, value); break;
    case OP_AGGREGATE: write_aggregate(w, value); break;
    case OP_POISON: PUT(w, "poison"); break;
    case OP_UNDEF: PUT(w, "undef"); break;
    case OP_GLOBAL: write_global(w, value->global); break;
    case OP_ZERO:
        buf_text(w->out, value->type->kind == TYPE_PTR ? "null" : "zeroinitializer");
        break;
    case OP_BYTES:
        PUT(w, "c");
        write_quoted(w->out, value->text);
        break;
    case OP_CONSTEXPR:
        if (value->expression && !(w->in_place && value->text.len))
            write_expression(w, value->expression);
        else
            write_source_text(w, value->text);
        break;
    default: PUT(w, "%"); buf_str(w->out, w->value_names ? w->value_names[value->id] : value->name);
    }
}

void write_typed(Writer *w, const Value *value)
{
    write_type(w, value->type);
    PUT(w, " ");
    write_value(w, value);
}

void llvm_write_type(Buf *out, const Type *type)
{
    write_type(&(Writer){.out = out}, type);
}

void llvm_write_constant(Buf *out, const Value *constant)
{
    Writer w = {.out = out, .version = NEWEST_LLVM};
    write_value(&w, constant);
    arena_release(&w.scratch);
}
