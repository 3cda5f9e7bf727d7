/* Types. A typed pointer is read as `ptr`, as LLVM itself now does. */
#include <stdlib.h>

#include "ir/llvm/llvm.h"
#include "ir/llvm/reader.h"
#include "ir/llvm/restate.h"

const char *type_text(Reader *r, const Type *type)
{
    r->buf.len = 0;
    llvm_write_type(&r->buf, type);
    return str_copy(&r->temporary, buf_view(&r->buf)).ptr;
}

const Type *fixed_twin(const Reader *r, const Type *type)
{
    const Type *twin = type->kind == TYPE_OPAQUE ? ptrmap_get(&r->fixed_twins, type) : NULL;
    return twin ? twin : type;
}

static const Type *opaque(Reader *r, Str spelling)
{
    r->has_opaque_types = true;
    return type_opaque(r->context, spelling);
}

static const Type *scalable(Reader *r, const Type *twin)
{
    const Type *type = opaque(r, str_format(&r->temporary, "<vscale x %s", type_text(r, twin) + 1));
    ptrmap_put(&r->temporary, &r->fixed_twins, type, (void *)twin);
    return type;
}

const Type *shaped_like(Reader *r, const Type *like, const Type *scalar)
{
    const Type *twin = fixed_twin(r, like), *shaped = type_shaped_like(r->context, twin, scalar);
    return twin == like ? shaped : scalable(r, shaped);
}

unsigned read_address_space(Reader *r, unsigned otherwise)
{
    if (!accept_key(r, KEY_ADDRSPACE))
        return otherwise;
    expect(r, '(');
    unsigned space;
    if (!at(r, TOKEN_STRING))
        space = (unsigned)read_number(r, "an address space", (1 << 24) - 1);
    else if (layout_space_named(&r->module->layout, lexer_string(&r->lexer, &r->temporary), &space))
        advance(r);
    else
        fail_at(r, here(r), "the data layout names no such address space");
    expect(r, ')');
    return space;
}

static const Type *pointer(Reader *r, unsigned space)
{
    return space ? type_ptr(r->context, space) : r->ptr_type;
}

static NamedType *current_named_type(Reader *r)
{
    const Str name = lexer_name(&r->lexer, r->arena);
    void **slot = map_slot(r->arena, &r->syntax->types, name);
    if (!*slot) {
        NamedType *named = *slot = ARENA_NEW(r->arena, NamedType);
        named->type = named->body = type_named_struct(r->context, name);
        named->offset = here(r);
        VEC_PUSH(&r->temporary, &r->named_types, named);
    }
    return *slot;
}

static void push_type(Reader *r, const Type *type)
{
    VEC_PUSH(&r->temporary, &r->types, type);
}

/* Gives the fields to `named`, or makes a literal struct if that is NULL. */
static const Type *read_struct(Reader *r, Type *named)
{
    const bool packed = accept(r, '<');
    const uint32_t base = r->types.len;
    expect(r, '{');
    if (!at(r, '}')) {
        do
            push_type(r, read_value_type(r));
        while (accept(r, ','));
    }
    expect(r, '}');
    if (packed)
        expect(r, '>');
    const unsigned count = r->types.len - base;
    const Type *const *fields = count ? r->types.items + base : NULL;
    r->types.len = base;
    if (!named)
        return type_struct(r->context, fields, count, packed);
    type_set_body(r->context, named, fields, count, packed);
    return named;
}

static bool at_struct(const Reader *r)
{
    return at(r, '{') || (at(r, '<') && lexer_peek(&r->lexer).kind == '{');
}

static const Type *read_vector(Reader *r)
{
    const uint32_t start = here(r);
    advance(r);
    const bool is_scalable = accept_word(r, "vscale");
    if (is_scalable)
        expect_word(r, "x");
    const unsigned scale = is_scalable && r->vscale ? r->vscale : 1;
    const unsigned lanes =
        scale * (unsigned)read_number(r, "the number of lanes", IR_MAX_LANES / scale);
    r->needs |= is_scalable ? RESTATE_SCALABLE : 0;
    r->scalables += is_scalable;
    expect_word(r, "x");
    const Type *element = read_type(r);
    expect(r, '>');
    const bool is_scalar = element->kind == TYPE_INT || element->kind == TYPE_FLOAT ||
                           element->kind == TYPE_PTR ||
                           (element->kind == TYPE_OPAQUE && fixed_twin(r, element) == element);
    if (!lanes || !is_scalar)
        fail_at(r, start, "a vector holds one or more integers, floats or pointers");
    const Type *type = type_vector(r->context, element, lanes);
    return is_scalable && !r->vscale ? scalable(r, type) : type;
}

static const Type *read_array(Reader *r)
{
    advance(r);
    const uint64_t count = read_number(r, "the number of elements", UINT64_MAX);
    expect_word(r, "x");
    const Type *element = read_value_type(r);
    expect(r, ']');
    return type_array(r->context, element, count);
}

static const Type *read_unknown_type(Reader *r)
{
    const uint32_t start = here(r);
    give_up_body(r);
    advance(r);
    if (at(r, '(') && here(r) == r->lexer.last_end)
        skip_group(r);
    return opaque(r, lexer_since(&r->lexer, start));
}

unsigned byte_type_width(const Type *type)
{
    const bool is_byte = type->kind == TYPE_OPAQUE && type->name.len > 1 &&
                         type->name.ptr[0] == 'b' &&
                         strspn(type->name.ptr + 1, "0123456789") == type->name.len - 1;
    return is_byte ? (unsigned)strtoul(type->name.ptr + 1, NULL, 10) : 0;
}

/* The bytes that a global starts with are integers, or addresses that no constant here can name. */
static const Type *byte_type(Reader *r, unsigned width)
{
    r->needs |= RESTATE_OTHER;
    r->is_later = true;
    return r->vscale && r->in_global ? type_int(r->context, width)
                                     : opaque(r, str_format(&r->temporary, "b%u", width));
}

static const Type *read_word_type(Reader *r)
{
    const Token token = r->lexer.token;
    if (at(r, TOKEN_WORD) && token.word->key == KEY_UNKNOWN)
        return read_unknown_type(r);
    if (!at_type(r))
        fail_expected(r, "a type");
    advance(r);
    switch (token.word->key) {
    case KEY_PTR: return pointer(r, read_address_space(r, 0));
    case KEY_VOID: return r->void_type;
    case KEY_LABEL: return r->label_type;
    case KEY_FLOAT_TYPE: return type_float(r->context, token.word->format);
    case KEY_METADATA: return type_opaque(r->context, token.word->name);
    case KEY_TARGET: skip_group(r); return opaque(r, lexer_since(&r->lexer, token.start));
    default: return opaque(r, token.word->name);
    }
}

static const Type *read_base_type(Reader *r)
{
    const Type *type;
    switch (r->lexer.token.kind) {
    case TOKEN_INT_TYPE:
    case TOKEN_BYTE_TYPE:
        if (r->lexer.token.number == 0 || r->lexer.token.number > IR_MAX_WIDTH)
            fail_at(r, here(r), "an integer has 1 to %d bits", IR_MAX_WIDTH);
        type = at(r, TOKEN_INT_TYPE) ? type_int(r->context, (unsigned)r->lexer.token.number)
                                     : byte_type(r, (unsigned)r->lexer.token.number);
        break;
    case TOKEN_LOCAL: {
        const NamedType *named = current_named_type(r);
        type = named->type;
        r->needs |= named->needs;
        r->scalables += named->needs & RESTATE_SCALABLE;
        break;
    }
    case '[': return read_array(r);
    case '{':
    case '<': return at_struct(r) ? read_struct(r, NULL) : read_vector(r);
    default: return read_word_type(r);
    }
    advance(r);
    return type;
}

static const Type *read_parameters(Reader *r, const Type *result)
{
    const uint32_t base = r->types.len;
    bool variadic = false;
    if (result->kind == TYPE_FUNCTION)
        fail_at(r, here(r), "a function cannot return a function");
    advance(r);
    if (!at(r, ')')) {
        do {
            variadic = accept(r, TOKEN_ELLIPSIS);
            if (!variadic)
                push_type(r, read_value_type(r));
        } while (!variadic && accept(r, ','));
    }
    expect(r, ')');
    const unsigned count = r->types.len - base;
    r->types.len = base;
    return type_function(r->context, result, count ? r->types.items + base : NULL, count, variadic);
}

bool at_type(const Reader *r)
{
    switch (current_key(r)) {
    case KEY_VOID:
    case KEY_PTR:
    case KEY_LABEL:
    case KEY_METADATA:
    case KEY_TARGET:
    case KEY_FLOAT_TYPE:
    case KEY_OPAQUE_TYPE: return true;
    default:
        return at(r, TOKEN_INT_TYPE) || at(r, TOKEN_BYTE_TYPE) || at(r, TOKEN_LOCAL) ||
               at(r, '[') || at(r, '{') || at(r, '<');
    }
}

const Type *read_type(Reader *r)
{
    nest(r);
    const Type *type = read_base_type(r);
    for (;;) {
        if (at(r, '(')) {
            type = read_parameters(r, type);
        } else if (at(r, '*') || current_key(r) == KEY_ADDRSPACE) {
            type = pointer(r, read_address_space(r, 0));
            expect(r, '*');
            r->syntax->typed_pointers = true;
        } else {
            unnest(r);
            return type;
        }
    }
}

const Type *read_value_type(Reader *r)
{
    const uint32_t start = here(r);
    const Type *type = read_type(r);
    if (type->kind == TYPE_VOID || type->kind == TYPE_FUNCTION)
        fail_at(r, start, "no value has the type '%s'", type_text(r, type));
    return type;
}

void read_type_definition(Reader *r)
{
    const uint32_t start = here(r);
    NamedType *named = current_named_type(r);
    if (named->defined)
        fail_at(r, start, "the type '%.*s' is defined twice", STR_ARG(lexer_text(&r->lexer)));
    named->defined = true;
    advance(r);
    expect(r, '=');
    expect_word(r, "type");
    r->needs = 0;
    if (at_struct(r)) {
        read_struct(r, named->body);
    } else if (!accept_word(r, "opaque")) {
        if (named->offset != start)
            fail_at(r, named->offset, "only a struct may be used before its definition");
        named->type = read_type(r);
    }
    named->needs = r->needs;
}

/* Counts through the names of structs too, which also finds one that holds itself. `depths`
 * remembers the structs already measured. */
static unsigned measure(Reader *r, IntMap *depths, const Type *type, unsigned above,
                        uint32_t offset)
{
    if (!type_is_aggregate(type))
        return 0;
    const unsigned *known = ptrmap_get(depths, type);
    if (above + (known ? *known : 1) > IR_MAX_NESTING)
        fail_at(r, offset, "this type holds itself, or is nested more than %d deep",
                IR_MAX_NESTING);
    if (known)
        return *known;
    unsigned depth = 1;
    for (uint64_t i = 0; i < (type->kind == TYPE_STRUCT ? type->count : 1); i++) {
        const unsigned inner = measure(r, depths, type_member(type, i), above + 1, offset);
        depth = inner >= depth ? inner + 1 : depth;
    }
    ptrmap_put(&r->temporary, depths, type, arena_copy(&r->temporary, &depth, sizeof depth));
    return depth;
}

void finish_types(Reader *r)
{
    IntMap depths = {0};
    VEC_EACH (NamedType *, each, &r->named_types) {
        const NamedType *named = *each;
        if (!named->defined)
            fail_at(r, named->offset, "the type '%%%.*s' is not defined",
                    STR_ARG(named->body->name));
        measure(r, &depths, named->type, 0, named->offset);
    }
}
