/* Types, interned in a Context: equal types are one object, except that each named struct is its
 * own. Constants are interned there too. Modules that are compared must share a Context. */
#ifndef IR_TYPE_H
#define IR_TYPE_H

#include "support/ieee.h"
#include "support/map.h"

/* Limits on input. Readers refuse what is past them. */
enum { IR_MAX_WIDTH = 1 << 16, IR_MAX_LANES = 1 << 16, IR_MAX_NESTING = 256 };

typedef enum {
    TYPE_VOID,
    TYPE_INT,
    TYPE_FLOAT,
    TYPE_PTR,
    TYPE_VECTOR,
    TYPE_ARRAY,
    TYPE_STRUCT,   /* also the type of an operation with several results */
    TYPE_FUNCTION, /* `element` is the result, `fields` the parameters */
    TYPE_OPAQUE,   /* known only by `name`: label, token, a scalable vector, a memref */
} TypeKind;

typedef struct Type Type;
struct Type {
    TypeKind kind;
    unsigned width;         /* of an integer or float, or of such a vector's lanes; else 0 */
    IeeeFormat format;      /* of a float */
    unsigned address_space; /* of a pointer */
    bool packed, variadic;
    bool unsized; /* a named struct whose body has not been given */
    uint64_t count;
    const Type *element;
    const Type *const *fields;
    /* A struct's name without its sigil, or an opaque type's spelling. On an integer or a vector
     * it tells apart types that behave alike, such as MLIR's index or a tensor's shape. */
    Str name;
    struct TypeLayout *layout; /* belongs to ir/target/layout.c */
};

/* An all-zero Context is ready. Releasing its arena frees all modules made in it. */
typedef struct {
    Arena arena;
    Map types, constants, nodes;
    const Type *small_ints[65];
} Context;

const Type *type_void(Context *context);
const Type *type_int(Context *context, unsigned width);
const Type *type_float(Context *context, IeeeFormat format);
const Type *type_ptr(Context *context, unsigned address_space);
const Type *type_vector(Context *context, const Type *element, unsigned lanes);
const Type *type_array(Context *context, const Type *element, uint64_t count);
const Type *type_struct(Context *context, const Type *const *fields, unsigned count, bool packed);
const Type *type_function(Context *context, const Type *result, const Type *const *parameters,
                          unsigned count, bool variadic);
const Type *type_opaque(Context *context, Str spelling);
/* The integer or vector type like `type` that has this `name`. */
const Type *type_variant(Context *context, const Type *type, Str name);

Type *type_named_struct(Context *context, Str name);
void type_set_body(Context *context, Type *named, const Type *const *fields, unsigned count,
                   bool packed);

/* `scalar`, or a vector of it shaped like `like`. */
const Type *type_shaped_like(Context *context, const Type *like, const Type *scalar);
const Type *type_with_width(Context *context, const Type *like, unsigned width);
/* {type, i1}, with as many lanes in each. */
const Type *type_with_overflow(Context *context, const Type *type);

/* Equal but for the names of structs. */
bool type_same_shape(const Type *a, const Type *b);

static inline const Type *type_scalar(const Type *type)
{
    return type->kind == TYPE_VECTOR ? type->element : type;
}

static inline unsigned type_lanes(const Type *type)
{
    return type->kind == TYPE_VECTOR ? (unsigned)type->count : 1;
}

/* The next four hold for vectors of the kind too. */
static inline bool type_is_int(const Type *type)
{
    return type_scalar(type)->kind == TYPE_INT;
}

static inline bool type_is_bool(const Type *type)
{
    return type->width == 1;
}

static inline bool type_is_float(const Type *type)
{
    return type_scalar(type)->kind == TYPE_FLOAT;
}

static inline bool type_is_ptr(const Type *type)
{
    return type_scalar(type)->kind == TYPE_PTR;
}

/* MLIR's index, or a vector of it. It is held as 64 bits, but may have 32. */
static inline bool type_is_index(const Type *type)
{
    return type_is_int(type) && type_scalar(type)->name.len;
}

static inline bool type_is_aggregate(const Type *type)
{
    return type->kind == TYPE_ARRAY || type->kind == TYPE_STRUCT;
}

/* Of a vector, an array or a struct. */
static inline const Type *type_member(const Type *type, uint64_t index)
{
    return type->kind == TYPE_STRUCT ? type->fields[index] : type->element;
}

#endif
