/* The target's data layout, and the sizes and offsets that follow from it. Sizes are in bytes
 * unless named bits, and are asked only of sized types. */
#ifndef IR_TARGET_LAYOUT_H
#define IR_TARGET_LAYOUT_H

#include "ir/type.h"
#include "support/vec.h"

typedef struct {
    char kind;    /* 'i', 'f', 'v', 'a' or 'p' */
    unsigned key; /* the width in bits, or a pointer's address space */
    unsigned align, preferred;
    unsigned pointer_bits, index_bits;
    bool null_is_ones;
    Str name; /* of an address space */
} LayoutEntry;

typedef struct {
    Arena *arena;
    Str text;
    bool big_endian;
    bool has_odd_null; /* in some address space */
    bool lane_aligned; /* a vector without an entry is aligned like its lanes */
    unsigned program_space, alloca_space, global_space;
    VEC(LayoutEntry) entries;         /* a later entry overrides an earlier one */
    const LayoutEntry *usual_pointer; /* that of address space 0 */
    VEC(unsigned) native_widths;
    VEC(unsigned) non_integral; /* address spaces whose pointers are more than their address */
    VEC(unsigned) unstable;     /* those of them whose bits may change */
} Layout;

/* Reads LLVM's layout string; "" gives its defaults. Returns NULL, or why the text is wrong. */
const char *layout_parse(Arena *arena, Str text, Layout *layout);

/* Whether every type has the same size, alignment and bytes in both. */
bool layout_same(const Layout *a, const Layout *b);

/* `pointer` is a pointer type or a vector of one. */
unsigned layout_pointer_bits(const Layout *layout, const Type *pointer);
unsigned layout_index_bits(const Layout *layout, const Type *pointer);
bool layout_is_integral(const Layout *layout, const Type *pointer);
bool layout_null_is_zero(const Layout *layout, const Type *pointer);
/* "A", "G", "P", or a name that the layout gives. */
bool layout_space_named(const Layout *layout, Str name, unsigned *space);
/* Whether its bits stay the same, as they need not under a garbage collector. */
bool layout_is_stable(const Layout *layout, const Type *pointer);
bool layout_is_native_width(const Layout *layout, unsigned width);

/* False for void, functions and opaque types, for what holds one, and for 2^61 bytes or more. */
bool layout_is_sized(const Layout *layout, const Type *type);
/* Of a scalar or a vector. */
uint64_t layout_bits(const Layout *layout, const Type *type);
uint64_t layout_store_size(const Layout *layout, const Type *type);
/* The distance between neighbours in an array. */
uint64_t layout_alloc_size(const Layout *layout, const Type *type);
uint64_t layout_align(const Layout *layout, const Type *type);
/* That of an alloca which states none. */
uint64_t layout_preferred_align(const Layout *layout, const Type *type);
uint64_t layout_field_offset(const Layout *layout, const Type *type, unsigned field);

#endif
