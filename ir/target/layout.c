/* Follows the LangRef's section "Data Layout". */
#include "ir/target/layout.h"

static const uint64_t TOO_LARGE = (uint64_t)1 << 61;

/* What is known of a type under one layout. */
typedef struct TypeLayout {
    const LayoutEntry *owner; /* each reading of a layout string has entries of its own */
    struct TypeLayout *next;
    uint64_t store_size, alloc_size; /* TOO_LARGE if there is none */
    uint64_t align;
    uint64_t offsets[];
} TypeLayout;

static const LayoutEntry *find(const Layout *layout, char kind, uint64_t key)
{
    for (unsigned i = layout->entries.len; i-- > 0;)
        if (layout->entries.items[i].kind == kind && layout->entries.items[i].key == key)
            return &layout->entries.items[i];
    return NULL;
}

/* ---- Reading */

/* Reads numbers joined by ':', of which an empty one is 0. Returns how many, or 0 if malformed. */
static unsigned read_numbers(Str text, unsigned *numbers, unsigned most)
{
    unsigned count = 0;
    numbers[0] = 0;
    for (size_t i = 0; i < text.len; i++) {
        const char c = text.ptr[i];
        if (c == ':' && count + 1 < most)
            numbers[++count] = 0;
        else if (c >= '0' && c <= '9' && numbers[count] < 1 << 24)
            numbers[count] = 10 * numbers[count] + (unsigned)(c - '0');
        else
            return 0;
    }
    return count + 1;
}

static const char *read_entry(Layout *layout, char kind, Str text)
{
    unsigned n[5];
    const unsigned count = read_numbers(text, n, COUNT_OF(n));
    const unsigned align_at = kind == 'p' ? 2 : 1;
    if (count <= align_at)
        return "expected a size and an alignment";
    const unsigned align = kind == 'a' && n[align_at] == 0 ? 8 : n[align_at];
    const unsigned preferred = count > align_at + 1 && n[align_at + 1] ? n[align_at + 1] : align;
    if (align < 8 || (align & (align - 1)) || preferred < 8 || (preferred & (preferred - 1)))
        return "an alignment must be a power of two, of at least 8 bits";
    LayoutEntry entry = {kind, kind == 'a' ? 0 : n[0], align / 8, .preferred = preferred / 8};
    if (kind == 'p') {
        entry.pointer_bits = n[1];
        entry.index_bits = count == 5 ? n[4] : n[1];
        if (entry.index_bits == 0 || entry.index_bits > n[1] || n[1] > IR_MAX_WIDTH)
            return "a pointer's size or index size is out of range";
    }
    VEC_PUSH(layout->arena, &layout->entries, entry);
    return NULL;
}

/* 'u' and 'e' mark an unstable representation and external state; 'z' and 'o' give the bits of
 * null. A name in parentheses may follow the number of the address space. */
static const char *read_pointer(Layout *layout, Str text)
{
    const char *all = str_copy(layout->arena, text).ptr, *rest = all + strspn(all, "uezo");
    const char *open = strchr(rest, '('), *close = open ? strchr(open, ')') : NULL;
    const char *error =
        read_entry(layout, 'p',
                   close ? str_format(layout->arena, "%.*s%s", (int)(open - rest), rest, close + 1)
                         : str_of(rest));
    if (error)
        return error;
    LayoutEntry *entry = &VEC_LAST(&layout->entries);
    entry->null_is_ones = memchr(all, 'o', (size_t)(rest - all));
    layout->has_odd_null |= entry->null_is_ones;
    entry->name = close ? (Str){open + 1, (size_t)(close - open - 1)} : (Str){0};
    if (all + strcspn(all, "ue") < rest)
        VEC_PUSH(layout->arena, &layout->non_integral, entry->key);
    if (all + strcspn(all, "u") < rest)
        VEC_PUSH(layout->arena, &layout->unstable, entry->key);
    return NULL;
}

static const char *read_space(Str text, unsigned *space)
{
    return read_numbers(text, space, 1) ? NULL : "expected an address space";
}

static const char *read_list(Layout *layout, Str text)
{
    unsigned n[32];
    const bool spaces = str_starts(text, STR("i:"));
    const size_t skip = spaces ? 2 : 0;
    const unsigned count = read_numbers((Str){text.ptr + skip, text.len - skip}, n, COUNT_OF(n));
    for (unsigned i = 0; i < count; i++) {
        if (spaces) {
            VEC_PUSH(layout->arena, &layout->non_integral, n[i]);
            VEC_PUSH(layout->arena, &layout->unstable, n[i]);
        } else {
            VEC_PUSH(layout->arena, &layout->native_widths, n[i]);
        }
    }
    return count ? NULL : "expected a list of numbers";
}

static const char *read_part(Layout *layout, char kind, Str rest)
{
    switch (kind) {
    case 'e':
    case 'E': layout->big_endian = kind == 'E'; return NULL;
    case 'p': return read_pointer(layout, rest);
    case 'n': return read_list(layout, rest);
    case 'P': return read_space(rest, &layout->program_space);
    case 'A': return read_space(rest, &layout->alloca_space);
    case 'G': return read_space(rest, &layout->global_space);
    case 'v':
        layout->lane_aligned |= str_is(rest, "e");
        return str_is(rest, "e") ? NULL : read_entry(layout, kind, rest);
    case 'i':
    case 'f':
    case 'a': return read_entry(layout, kind, rest);
    default: return strchr("SFms", kind) ? NULL : "unknown specifier";
    }
}

static const char *read_parts(Layout *layout, Str text)
{
    for (size_t start = 0, end = 0; start < text.len; start = ++end) {
        while (end < text.len && text.ptr[end] != '-')
            end++;
        if (end == start)
            return "empty specifier";
        const Str rest = {text.ptr + start + 1, end - start - 1};
        const char *error = read_part(layout, text.ptr[start], rest);
        if (error)
            return error;
    }
    return NULL;
}

const char *layout_parse(Arena *arena, Str text, Layout *layout)
{
    *layout = (Layout){.arena = arena, .text = text};
    read_parts(layout, STR("p:64:64-i1:8-i8:8-i16:16-i32:32-i64:32:64-a:8:64"));
    const char *problem = read_parts(layout, text);
    layout->usual_pointer = find(layout, 'p', 0);
    return problem;
}

/* ---- Asking */

static bool is_integral(const Layout *layout, unsigned address_space)
{
    VEC_EACH (unsigned, space, &layout->non_integral)
        if (*space == address_space)
            return false;
    return true;
}

static bool has_entries_of(const Layout *a, const Layout *b)
{
    VEC_EACH (LayoutEntry, entry, &b->entries) {
        const LayoutEntry *x = find(a, entry->kind, entry->key),
                          *y = find(b, entry->kind, entry->key);
        if (!x || x->align != y->align || x->preferred != y->preferred ||
            x->pointer_bits != y->pointer_bits || x->index_bits != y->index_bits ||
            x->null_is_ones != y->null_is_ones)
            return false;
    }
    VEC_EACH (unsigned, space, &b->non_integral)
        if (is_integral(a, *space))
            return false;
    return true;
}

bool layout_same(const Layout *a, const Layout *b)
{
    return str_equal(a->text, b->text) ||
           (a->big_endian == b->big_endian && a->lane_aligned == b->lane_aligned &&
            has_entries_of(a, b) && has_entries_of(b, a));
}

static const LayoutEntry *pointer_entry(const Layout *layout, const Type *pointer)
{
    const unsigned space = type_scalar(pointer)->address_space;
    const LayoutEntry *entry = space ? find(layout, 'p', space) : NULL;
    return entry ? entry : layout->usual_pointer;
}

unsigned layout_pointer_bits(const Layout *layout, const Type *pointer)
{
    return pointer_entry(layout, pointer)->pointer_bits;
}

unsigned layout_index_bits(const Layout *layout, const Type *pointer)
{
    return pointer_entry(layout, pointer)->index_bits;
}

bool layout_is_stable(const Layout *layout, const Type *pointer)
{
    VEC_EACH (unsigned, space, &layout->unstable)
        if (*space == type_scalar(pointer)->address_space)
            return false;
    return true;
}

bool layout_is_integral(const Layout *layout, const Type *pointer)
{
    return is_integral(layout, type_scalar(pointer)->address_space);
}

bool layout_null_is_zero(const Layout *layout, const Type *pointer)
{
    const LayoutEntry *entry = find(layout, 'p', type_scalar(pointer)->address_space);
    return !entry || !entry->null_is_ones;
}

bool layout_space_named(const Layout *layout, Str name, unsigned *space)
{
    *space = str_is(name, "A")   ? layout->alloca_space
             : str_is(name, "G") ? layout->global_space
                                 : layout->program_space;
    VEC_EACH (LayoutEntry, entry, &layout->entries)
        if (name.len && str_equal(entry->name, name)) {
            *space = entry->key;
            return true;
        }
    return str_is(name, "A") || str_is(name, "G") || str_is(name, "P");
}

bool layout_is_native_width(const Layout *layout, unsigned width)
{
    VEC_EACH (unsigned, native, &layout->native_widths)
        if (*native == width)
            return true;
    return false;
}

static uint64_t round_up(uint64_t size, uint64_t align)
{
    return size >= TOO_LARGE ? TOO_LARGE : (size + align - 1) / align * align;
}

uint64_t layout_bits(const Layout *layout, const Type *type)
{
    const uint64_t lane = type_is_ptr(type) ? layout_pointer_bits(layout, type) : type->width;
    return lane * type_lanes(type);
}

/* The narrowest listed integer that is wide enough, or else the widest. */
static const LayoutEntry *int_entry(const Layout *layout, unsigned width)
{
    unsigned fitting = UINT32_MAX, widest = 0;
    VEC_EACH (LayoutEntry, entry, &layout->entries) {
        if (entry->kind == 'i' && entry->key >= width && entry->key < fitting)
            fitting = entry->key;
        if (entry->kind == 'i' && entry->key > widest)
            widest = entry->key;
    }
    return find(layout, 'i', fitting == UINT32_MAX ? widest : fitting);
}

/* Of a scalar or a vector. One that has no entry has its size, rounded up to a power of two. */
static uint64_t listed_align(const Layout *layout, const Type *type, bool preferred)
{
    const uint64_t bits = layout_bits(layout, type);
    const LayoutEntry *entry = type->kind == TYPE_INT ? int_entry(layout, type->width)
                               : type->kind == TYPE_PTR
                                   ? pointer_entry(layout, type)
                                   : find(layout, type->kind == TYPE_FLOAT ? 'f' : 'v', bits);
    if (!entry && type->kind == TYPE_VECTOR && layout->lane_aligned)
        return listed_align(layout, type->element, preferred);
    uint64_t align = 1;
    while (8 * align < bits)
        align *= 2;
    return !entry ? align : preferred ? entry->preferred : entry->align;
}

static void lay_out_struct(const Layout *layout, const Type *type, TypeLayout *result)
{
    uint64_t size = type->unsized ? TOO_LARGE : 0;
    for (unsigned i = 0; i < type->count; i++) {
        const uint64_t align = type->packed ? 1 : layout_align(layout, type->fields[i]);
        result->offsets[i] = round_up(size, align);
        size = result->offsets[i] + layout_alloc_size(layout, type->fields[i]);
        if (align > result->align)
            result->align = align;
    }
    result->store_size = round_up(size, result->align);
    if (!type->packed && find(layout, 'a', 0)->align > result->align)
        result->align = find(layout, 'a', 0)->align;
}

static void lay_out(const Layout *layout, const Type *type, TypeLayout *result)
{
    switch (type->kind) {
    case TYPE_INT:
    case TYPE_FLOAT:
    case TYPE_VECTOR:
    case TYPE_PTR: result->align = listed_align(layout, type, false); break;
    case TYPE_STRUCT: lay_out_struct(layout, type, result); return;
    case TYPE_ARRAY: {
        uint64_t size = layout_alloc_size(layout, type->element);
        if (size < TOO_LARGE && !__builtin_mul_overflow(size, type->count, &size))
            result->store_size = round_up(size, 1);
        result->align = layout_align(layout, type->element);
        return;
    }
    case TYPE_VOID:
    case TYPE_FUNCTION:
    case TYPE_OPAQUE: return;
    }
    if (type->width || type_is_ptr(type))
        result->store_size = (layout_bits(layout, type) + 7) / 8;
}

__attribute__((noinline)) static const TypeLayout *add_layout(const Layout *layout,
                                                              const Type *type)
{
    const uint64_t fields = type->kind == TYPE_STRUCT ? type->count : 0;
    TypeLayout *result = arena_alloc(layout->arena, sizeof *result + fields * sizeof(uint64_t));
    /* Registered while still unsized, so that a struct which holds itself stays so. */
    *result = (TypeLayout){layout->entries.items, type->layout, TOO_LARGE, TOO_LARGE, .align = 1};
    ((Type *)type)->layout = result;
    lay_out(layout, type, result);
    result->alloc_size = round_up(result->store_size, result->align);
    return result;
}

/* The one that is found goes to the front, since a context may hold thousands of modules. */
static const TypeLayout *layout_of(const Layout *layout, const Type *type)
{
    TypeLayout *first = type->layout;
    if (first && first->owner == layout->entries.items)
        return first;
    for (TypeLayout *before = first; before && before->next; before = before->next) {
        TypeLayout *known = before->next;
        if (known->owner == layout->entries.items) {
            before->next = known->next;
            known->next = first;
            return ((Type *)type)->layout = known;
        }
    }
    return add_layout(layout, type);
}

bool layout_is_sized(const Layout *layout, const Type *type)
{
    return layout_of(layout, type)->alloc_size < TOO_LARGE;
}

uint64_t layout_store_size(const Layout *layout, const Type *type)
{
    return layout_of(layout, type)->store_size;
}

uint64_t layout_alloc_size(const Layout *layout, const Type *type)
{
    return layout_of(layout, type)->alloc_size;
}

uint64_t layout_align(const Layout *layout, const Type *type)
{
    return layout_of(layout, type)->align;
}

uint64_t layout_preferred_align(const Layout *layout, const Type *type)
{
    while (type->kind == TYPE_ARRAY)
        type = type->element;
    if (type->kind != TYPE_STRUCT)
        return listed_align(layout, type, true);
    const uint64_t least = find(layout, 'a', 0)->preferred, own = layout_align(layout, type);
    return own > least ? own : least;
}

uint64_t layout_field_offset(const Layout *layout, const Type *type, unsigned field)
{
    return layout_of(layout, type)->offsets[field];
}
