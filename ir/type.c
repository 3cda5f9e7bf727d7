/* A type's key is the bytes of its own fields and the addresses of the types in it. */
#include "ir/type.h"

static unsigned field_count(const Type *type)
{
    return type->kind == TYPE_STRUCT || type->kind == TYPE_FUNCTION ? (unsigned)type->count : 0;
}

static const Type *intern(Context *context, const Type *wanted)
{
    const uint64_t head[] = {
        wanted->kind | (unsigned)wanted->packed << 8 | (unsigned)wanted->variadic << 9 |
            wanted->format << 16 | (uint64_t)wanted->width << 32,
        wanted->count + wanted->address_space,
        (uintptr_t)wanted->element,
    };
    const size_t fields_size = field_count(wanted) * sizeof *wanted->fields;
    Str key = {(const char *)head, sizeof head};
    Buf long_key = {0};
    if (fields_size || wanted->name.len) {
        buf_str(&long_key, key);
        buf_bytes(&long_key, wanted->fields, fields_size);
        buf_str(&long_key, wanted->name);
        key = buf_view(&long_key);
    }
    Type *type = map_get(&context->types, key);
    if (!type) {
        Arena *arena = &context->arena;
        type = arena_copy(arena, wanted, sizeof *wanted);
        type->fields = arena_copy(arena, wanted->fields, fields_size);
        type->name = str_copy(arena, wanted->name);
        type->layout = NULL;
        *map_slot(arena, &context->types, str_copy(arena, key)) = type;
    }
    buf_release(&long_key);
    return type;
}

const Type *type_void(Context *context)
{
    return intern(context, &(Type){.kind = TYPE_VOID});
}

const Type *type_int(Context *context, unsigned width)
{
    if (width < COUNT_OF(context->small_ints) && context->small_ints[width])
        return context->small_ints[width];
    const Type *type = intern(context, &(Type){.kind = TYPE_INT, .width = width});
    if (width < COUNT_OF(context->small_ints))
        context->small_ints[width] = type;
    return type;
}

const Type *type_float(Context *context, IeeeFormat format)
{
    const unsigned width = ieee_info(format)->width;
    return intern(context, &(Type){.kind = TYPE_FLOAT, .width = width, .format = format});
}

const Type *type_ptr(Context *context, unsigned address_space)
{
    return intern(context, &(Type){.kind = TYPE_PTR, .address_space = address_space});
}

static const Type *vector(Context *context, const Type *element, uint64_t lanes, Str name)
{
    return intern(context, &(Type){.kind = TYPE_VECTOR,
                                   .width = element->width,
                                   .count = lanes,
                                   .element = element,
                                   .name = name});
}

const Type *type_vector(Context *context, const Type *element, unsigned lanes)
{
    return vector(context, element, lanes, (Str){0});
}

const Type *type_array(Context *context, const Type *element, uint64_t count)
{
    return intern(context, &(Type){.kind = TYPE_ARRAY, .count = count, .element = element});
}

const Type *type_struct(Context *context, const Type *const *fields, unsigned count, bool packed)
{
    return intern(context,
                  &(Type){.kind = TYPE_STRUCT, .packed = packed, .count = count, .fields = fields});
}

const Type *type_function(Context *context, const Type *result, const Type *const *parameters,
                          unsigned count, bool variadic)
{
    return intern(context, &(Type){.kind = TYPE_FUNCTION,
                                   .variadic = variadic,
                                   .count = count,
                                   .element = result,
                                   .fields = parameters});
}

const Type *type_opaque(Context *context, Str spelling)
{
    return intern(context, &(Type){.kind = TYPE_OPAQUE, .name = spelling});
}

const Type *type_variant(Context *context, const Type *type, Str name)
{
    Type variant = *type;
    variant.name = name;
    return intern(context, &variant);
}

Type *type_named_struct(Context *context, Str name)
{
    Type *type = ARENA_NEW(&context->arena, Type);
    *type = (Type){.kind = TYPE_STRUCT, .unsized = true, .name = str_copy(&context->arena, name)};
    return type;
}

void type_set_body(Context *context, Type *named, const Type *const *fields, unsigned count,
                   bool packed)
{
    named->fields = arena_copy(&context->arena, fields, count * sizeof *fields);
    named->count = count;
    named->packed = packed;
    named->unsized = false;
}

const Type *type_shaped_like(Context *context, const Type *like, const Type *scalar)
{
    return like->kind == TYPE_VECTOR ? vector(context, scalar, like->count, like->name) : scalar;
}

const Type *type_with_width(Context *context, const Type *like, unsigned width)
{
    return type_shaped_like(context, like, type_int(context, width));
}

const Type *type_with_overflow(Context *context, const Type *type)
{
    const Type *fields[] = {type, type_with_width(context, type, 1)};
    return type_struct(context, fields, 2, false);
}

/* `matched` remembers the named structs found alike, which may each be reached by many paths. */
static bool same_shape(Arena *arena, IntMap *matched, const Type *a, const Type *b)
{
    if (a == b || ptrmap_get(matched, a) == b)
        return true;
    const bool composite = type_is_aggregate(a) || a->kind == TYPE_FUNCTION;
    if (!composite || a->kind != b->kind || a->count != b->count || a->packed != b->packed ||
        a->variadic != b->variadic || a->unsized != b->unsized)
        return false;
    ptrmap_put(arena, matched, a, (void *)b);
    for (unsigned i = 0; i < field_count(a); i++)
        if (!same_shape(arena, matched, a->fields[i], b->fields[i]))
            return false;
    return !a->element || same_shape(arena, matched, a->element, b->element);
}

bool type_same_shape(const Type *a, const Type *b)
{
    Arena arena = {0};
    const bool same = same_shape(&arena, &(IntMap){0}, a, b);
    arena_release(&arena);
    return same;
}
