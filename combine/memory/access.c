/* Loads, stores and the memory intrinsics, over a short stretch of code that cannot be entered
 * midway. Two accesses are apart if their offsets from one base say so, or if they are to
 * different allocas, globals or noalias arguments, or if their metadata says so. */
#include "combine/analysis/shape.h"
#include "combine/entries.h"
#include "combine/memory/address.h"
#include "ir/alias.h"

/* How far back a search goes, in instructions and in the accesses that its proof must hold. */
enum { MOST_STEPS = 96, MOST_ACCESSES = 8 };

typedef struct {
    Value *pointer;
    Address address;
    int64_t size; /* 0 if not known */
} Span;

static bool is_plain_type(const Module *module, const Type *type)
{
    return !type_is_aggregate(type) && layout_is_sized(&module->layout, type);
}

static bool is_access(const Value *inst)
{
    return inst_is_access(inst) || inst_access_op(inst) != inst->op;
}

static const Type *type_of(const Value *access)
{
    return inst_access_op(access) == OP_LOAD ? access->type : value_arg(access, 0)->type;
}

/* What a load reads, or what any other access writes. */
static Span span_of(const Module *module, const Value *access)
{
    const Op op = inst_access_op(access);
    Value *pointer = value_arg(access, op == OP_STORE);
    Span span = {pointer, address_of(module, pointer), 0};
    if (op == OP_LOAD || op == OP_STORE) {
        const Type *type = type_of(access);
        if (layout_is_sized(&module->layout, type))
            span.size = (int64_t)layout_store_size(&module->layout, type);
    } else if (value_arg(access, 2)->op == OP_CONST) {
        const uint64_t size = wide_clamp(value_arg(access, 2)->bits, INT32_MAX);
        span.size = size == INT32_MAX ? 0 : (int64_t)size;
    }
    return span;
}

static void see_from_one_base(Rewrite *rewrite, const Span *a, const Span *b)
{
    if (a->pointer == b->pointer)
        return;
    address_see(rewrite, a->pointer, a->address.base);
    address_see(rewrite, b->pointer, b->address.base);
}

static bool covers(Rewrite *rewrite, const Span *outer, const Span *inner)
{
    if (outer->address.base != inner->address.base || !outer->size || !inner->size ||
        outer->address.offset > inner->address.offset ||
        outer->address.offset + outer->size < inner->address.offset + inner->size)
        return false;
    see_from_one_base(rewrite, outer, inner);
    return true;
}

static bool is_object(const Module *module, const Value *value)
{
    if (value->op == OP_GLOBAL)
        return !value->global->may_merge && !value->global->unmodelled.len;
    return value->op == OP_ALLOCA && alloca_size(module, value);
}

static bool excludes(const Module *module, const Value *a, const Value *b)
{
    return a->op == OP_ARG && attrs_has(a->attrs, ATTR_NOALIAS) &&
           (b->op == OP_ARG || is_object(module, b));
}

/* In C a store may give memory a new type, so types keep only a load from an earlier write. */
static bool are_tagged_apart(Rewrite *rewrite, const Value *earlier, const Value *later)
{
    const Attrs *x = earlier->attrs, *y = later->attrs;
    if (!(later->op == OP_LOAD && tbaa_apart(attrs_node(x, ROW_TBAA), attrs_node(y, ROW_TBAA))) &&
        !scopes_apart(attrs_node(x, ROW_SCOPES), attrs_node(y, ROW_APART_FROM)) &&
        !scopes_apart(attrs_node(y, ROW_SCOPES), attrs_node(x, ROW_APART_FROM)))
        return false;
    rewrite_see_aliasing(rewrite);
    return true;
}

static bool are_apart(Rewrite *rewrite, const Span *a, const Span *b)
{
    if (a->address.base == b->address.base) {
        see_from_one_base(rewrite, a, b);
        return a->size && b->size &&
               (a->address.offset + a->size <= b->address.offset ||
                b->address.offset + b->size <= a->address.offset);
    }
    Value *object_a = address_object(a->address.base), *object_b = address_object(b->address.base);
    if (object_a == object_b)
        return false;
    if (excludes(rewrite->module, object_a, object_b) ||
        excludes(rewrite->module, object_b, object_a))
        rewrite_see_aliasing(rewrite);
    else if (!is_object(rewrite->module, object_a) || !is_object(rewrite->module, object_b))
        return false;
    address_see(rewrite, a->pointer, rewrite_see(rewrite, object_a));
    address_see(rewrite, b->pointer, rewrite_see(rewrite, object_b));
    return true;
}

/* ---- Walking back */

typedef struct {
    Value *at;
    unsigned steps, accesses;
    bool crosses_blocks;
    const Value *object; /* it stops here too */
} Walk;

/* Goes to the last earlier instruction that touches memory or may not return. */
static bool walk_back(Walk *walk)
{
    for (Value *at = walk->at; walk->steps < MOST_STEPS; walk->steps += at->op != OP_DEBUG) {
        if (!at->prev && (!walk->crosses_blocks || at->block->preds.len != 1))
            return false;
        at = at->prev ? at->prev : at->block->preds.items[0]->last;
        if (op_has(at->op, TRAIT_READS | TRAIT_WRITES) || at == walk->object) {
            walk->at = at;
            return walk->accesses++ < MOST_ACCESSES && !(at->flags & FLAG_VOLATILE);
        }
    }
    return false;
}

static bool is_marker_apart(Rewrite *rewrite, const Value *inst, const Span *span)
{
    if (inst->op != OP_LIFETIME_START && inst->op != OP_LIFETIME_END)
        return false;
    const Span object = {value_arg(inst, 0), {.base = value_arg(inst, 0)}, 0};
    return object.pointer->op == OP_ALLOCA && are_apart(rewrite, &object, span);
}

/* Whether the instruction leaves the bytes of the span as they are. */
static bool preserves(Rewrite *rewrite, const Value *inst, const Span *span)
{
    if (!inst_may_write(inst) || inst_access_op(inst) == OP_LOAD)
        return true;
    if (!is_access(inst))
        return is_marker_apart(rewrite, inst, span);
    const Span written = span_of(rewrite->module, inst);
    /* Tags that part it from a write of unknown size take a proof more than a guess may spend. */
    return are_apart(rewrite, &written, span) ||
           (written.size && written.address.base != span->address.base &&
            are_tagged_apart(rewrite, inst, rewrite->root));
}

/* A scope may have been declared anew in between, or a pointer have come from a noalias one. What
 * an atomic access allows is left to the verifier too. */
static bool commit(Rewrite *rewrite, const char *name)
{
    bool is_guess = rewrite->sees_aliasing || rewrite->sees_birth || rewrite->root->op == OP_OPAQUE;
    VEC_EACH (Value *, seen, &rewrite->seen)
        is_guess |= (*seen)->op == OP_OPAQUE;
    return rewrite_commit(rewrite, name, is_guess ? ORIGIN_SPECULATIVE : ORIGIN_EXACT);
}

/* ---- Loads */

static bool is_made_of_bytes(const Type *type)
{
    return type->width && type->width % 8 == 0 && type->width != 80;
}

/* `value`, which is in memory, as a load of this type would see it `offset` bytes in. */
static Value *reread(Rewrite *rewrite, Value *value, int64_t offset, const Type *type)
{
    const Layout *layout = &rewrite->module->layout;
    if (value->type == type)
        return value;
    if (value->op == OP_CONST && value->type->kind == TYPE_INT && type->kind == TYPE_INT &&
        is_made_of_bytes(value->type) && !layout->big_endian)
        return constant_bits(rewrite->context, type,
                             wide_extract(rewrite->arena, value->bits, 8 * offset, type->width));
    if (!is_made_of_bytes(value->type) || !is_made_of_bytes(type))
        return NULL;
    const uint64_t bits = layout_bits(layout, value->type), wanted = layout_bits(layout, type);
    if (bits == wanted)
        return rewrite_emit(rewrite, OP_BITCAST, 0, type, ARGS(value));
    if (value_is_constant(value) && type_scalar(value->type) == type && 8 * offset % wanted == 0)
        return constant_member(rewrite->context, value, 8 * offset / wanted);
    if (value->op != OP_CONST || value->type->kind == TYPE_VECTOR || type->kind == TYPE_VECTOR)
        return NULL;
    const uint64_t low = layout->big_endian ? bits - wanted - 8 * offset : 8 * (uint64_t)offset;
    return constant_bits(rewrite->context, type,
                         wide_extract(rewrite->arena, value->bits, low, wanted));
}

static Value *filled_with(Rewrite *rewrite, const Value *byte, const Type *type)
{
    if (value_is_zero(byte) && (type_is_ptr(type) || type->kind == TYPE_INT))
        return constant_zero(rewrite->context, type);
    if (byte->op != OP_CONST || !is_made_of_bytes(type))
        return NULL;
    Wide bits = byte->bits;
    while (bits.width < type->width)
        bits = wide_concat(rewrite->arena, bits, byte->bits);
    return constant_bits(rewrite->context, type, bits);
}

/* What an earlier access that covers the load says that it gives, or NULL. */
static Value *known_from(Rewrite *rewrite, Value *access, int64_t offset, const Value *load)
{
    if (load->op == OP_OPAQUE && (access->op != OP_OPAQUE || type_of(access) != load->type))
        return NULL;
    if (inst_access_op(access) == OP_STORE)
        return reread(rewrite, value_arg(access, 0), offset, load->type);
    if (access->op == OP_MEMSET)
        return filled_with(rewrite, value_arg(access, 1), load->type);
    /* Metadata may have made the earlier load poison. */
    const Attrs *attrs = access->attrs;
    const bool is_as_defined =
        !attrs || attrs->atomic || attrs == load->attrs || attrs_has(attrs, ATTR_NOUNDEF) ||
        (!attrs->set && !attrs->range_count && !attrs->align && !attrs->nofpclass);
    if (inst_access_op(access) != OP_LOAD || !is_as_defined)
        return NULL;
    /* A poison byte would spoil all of a scalar, but only one lane of a vector. */
    return access->type == load->type ||
                   (access->type->width == load->type->width && load->type->kind != TYPE_VECTOR &&
                    access->type->kind != TYPE_VECTOR)
               ? reread(rewrite, access, offset, load->type)
               : NULL;
}

/* Whether the walk has come to where its object is made, and so is undef. */
static bool is_at_birth(Rewrite *rewrite, const Walk *walk, const Span *span)
{
    Value *object = walk->at->op == OP_LIFETIME_START ? value_arg(walk->at, 0) : walk->at;
    if (object != walk->object || !alloca_size(rewrite->module, object))
        return false;
    address_see(rewrite, span->pointer, rewrite_see(rewrite, object));
    rewrite_see(rewrite, walk->at);
    return rewrite->sees_birth = true;
}

static Walk walk_from(Value *access, const Span *span)
{
    const Value *object = address_object(span->address.base);
    return (Walk){
        .at = access, .crosses_blocks = true, .object = object->op == OP_ALLOCA ? object : NULL};
}

/* What the load would give from `pointer`, by an earlier access; or NULL. */
static Value *forwarded(Rewrite *rewrite, Value *load, Value *pointer)
{
    const Module *module = rewrite->module;
    const Span span = {pointer, address_of(module, pointer),
                       (int64_t)layout_store_size(&module->layout, load->type)};
    for (Walk walk = walk_from(load, &span); walk_back(&walk);) {
        if (is_at_birth(rewrite, &walk, &span))
            return constant_undef(rewrite->context, load->type);
        if (is_access(walk.at)) {
            const Span earlier = span_of(rewrite->module, walk.at);
            Value *value = covers(rewrite, &earlier, &span)
                               ? known_from(rewrite, walk.at,
                                            span.address.offset - earlier.address.offset, load)
                               : NULL;
            if (value) {
                rewrite_see(rewrite, walk.at);
                return value;
            }
        }
        if (!preserves(rewrite, walk.at, &span))
            break;
    }
    return NULL;
}

static Value *known_at(Rewrite *rewrite, Value *load, Value *pointer)
{
    Value *constant = address_constant(rewrite, pointer, 0, load->type);
    return constant ? constant : forwarded(rewrite, load, pointer);
}

static Value *forward_to_load(Rewrite *rewrite, Value *load)
{
    Value *pointer = value_arg(load, 0), *value = forwarded(rewrite, load, pointer);
    if (value || pointer->op != OP_SELECT)
        return value;
    Value *a = known_at(rewrite, load, value_arg(pointer, 1));
    Value *b = a ? known_at(rewrite, load, value_arg(pointer, 2)) : NULL;
    return b ? rewrite_select(rewrite, value_arg(rewrite_see(rewrite, pointer), 0), a, b) : NULL;
}

static bool replace_load(Rewrite *rewrite, Value *value)
{
    if (value)
        rewrite_replace(rewrite, rewrite->root, value);
    return commit(rewrite, "load-forwarded");
}

static bool is_plain_bitcast(const Value *cast)
{
    return cast && cast->op == OP_BITCAST && is_made_of_bytes(cast->type) &&
           is_made_of_bytes(value_arg(cast, 0)->type);
}

static bool load_as_used(Rewrite *rewrite, Value *load)
{
    Value *cast = value_only_user(load);
    /* The parts of one lane are known to vary together, and the lanes of a load are not. */
    if (!is_plain_bitcast(cast) || cast->block != load->block ||
        type_scalar(cast->type)->width % type_scalar(load->type)->width)
        return false;
    Value *retyped = inst_new(rewrite->arena, OP_LOAD, cast->type, ARGS(value_arg(load, 0)));
    retyped->align_log2 = load->align_log2;
    rewrite_replace(rewrite, cast, rewrite_add(rewrite, retyped));
    return rewrite_commit(rewrite, "load-as-used", ORIGIN_EXACT);
}

/* The member of an aggregate constant that holds the byte at `*offset`, which becomes relative. */
static Value *member_at(Rewrite *rewrite, const Value *constant, uint64_t *offset)
{
    const Layout *layout = &rewrite->module->layout;
    const Type *type = constant->type;
    uint64_t index = 0;
    if (type->kind == TYPE_STRUCT) {
        while (index + 1 < type->count && layout_field_offset(layout, type, index + 1) <= *offset)
            index++;
        *offset -= type->count ? layout_field_offset(layout, type, index) : 0;
    } else if (layout_alloc_size(layout, type->element)) {
        index = *offset / layout_alloc_size(layout, type->element);
        *offset %= layout_alloc_size(layout, type->element);
    }
    return index < type->count ? constant_member(rewrite->context, constant, index) : NULL;
}

/* The scalar or vector of this type at `offset` in a constant, if one member holds all of it. */
static Value *constant_part(Rewrite *rewrite, Value *constant, uint64_t offset, const Type *type)
{
    const Layout *layout = &rewrite->module->layout;
    while (constant && type_is_aggregate(constant->type))
        constant = member_at(rewrite, constant, &offset);
    if (!constant ||
        offset + layout_store_size(layout, type) > layout_store_size(layout, constant->type))
        return NULL;
    return reread(rewrite, constant, (int64_t)offset, type);
}

static Value *constant_of_bytes(Rewrite *rewrite, Value *whole, uint64_t offset, const Type *type)
{
    const Type *byte = type_int(rewrite->context, 8);
    if (type->kind == TYPE_VECTOR || !is_made_of_bytes(type) || type->width > 128)
        return NULL;
    Wide bits = {0};
    for (unsigned i = 0; i < type->width / 8; i++) {
        const Value *next = constant_part(rewrite, whole, offset + i, byte);
        if (!next || next->op != OP_CONST)
            return NULL;
        bits = i == 0                               ? next->bits
               : rewrite->module->layout.big_endian ? wide_concat(rewrite->arena, bits, next->bits)
                                                    : wide_concat(rewrite->arena, next->bits, bits);
    }
    return constant_bits(rewrite->context, type, bits);
}

Value *address_constant(Rewrite *rewrite, Value *pointer, unsigned offset, const Type *type)
{
    const Address address = address_of(rewrite->module, pointer);
    const Global *global = address.base->op == OP_GLOBAL ? address.base->global : NULL;
    if (!global || !global->is_constant || !global->initializer || global->unmodelled.len ||
        address.offset < 0)
        return NULL;
    address_see(rewrite, pointer, rewrite_see(rewrite, address.base));
    const uint64_t at = address.offset + offset;
    Value *value = constant_part(rewrite, global->initializer, at, type);
    return value ? rewrite_see(rewrite, value)
                 : constant_of_bytes(rewrite, global->initializer, at, type);
}

/* ---- Stores */

static bool erase(Rewrite *rewrite, const char *name, Value *inst)
{
    rewrite_erase(rewrite, inst);
    return commit(rewrite, name);
}

/* Without such a store, a later load of its type would be told apart from the write before it. */
static bool may_retype(const Value *store, const Value *load)
{
    const MetaNode *tag = attrs_node(store->attrs, ROW_TBAA);
    return tag && tag != attrs_node(load->attrs, ROW_TBAA);
}

static bool stores_what_is_there(Rewrite *rewrite, Value *store)
{
    const Value *value = value_arg(store, 0);
    const Span span = span_of(rewrite->module, store);
    if (value->op == OP_POISON)
        return true;
    /* Storing a pointer gives all its bytes one provenance, which they may not have had. */
    if (value->op != OP_UNDEF && (inst_access_op(value) != OP_LOAD ||
                                  value_arg(value, 0) != span.pointer || type_is_ptr(value->type)))
        return false;
    for (Walk walk = walk_from(store, &span); walk_back(&walk);) {
        if (walk.at == value)
            return !may_retype(store, value) && rewrite_see(rewrite, walk.at);
        if (value->op == OP_UNDEF && is_at_birth(rewrite, &walk, &span))
            return true;
        if (!preserves(rewrite, walk.at, &span))
            break;
    }
    return false;
}

/* Removes an earlier store or memset that the root overwrites before anything reads it. */
static bool remove_overwritten(Rewrite *rewrite, Value *root)
{
    const Span span = span_of(rewrite->module, root);
    Value *loads[MOST_ACCESSES]; /* those that may read the span, but for their metadata */
    unsigned count = 0;
    for (Walk walk = {.at = root}; walk_back(&walk) && is_access(walk.at);) {
        Value *earlier = walk.at;
        const Span other = span_of(rewrite->module, earlier);
        if (earlier->op == OP_MEMCPY || earlier->op == OP_MEMMOVE)
            break;
        if (inst_access_op(earlier) == OP_LOAD) {
            if (!are_apart(rewrite, &other, &span))
                loads[count++] = earlier;
        } else if (covers(rewrite, &span, &other)) {
            while (count)
                if (!are_tagged_apart(rewrite, earlier, loads[--count]))
                    return false;
            rewrite_see(rewrite, root);
            rewrite->root = earlier;
            const bool applied = erase(rewrite, "store-overwritten", earlier);
            rewrite->root = root;
            return applied;
        }
    }
    return false;
}

/* The float whose bits these are, if they are made by changing the sign bit of another; or NULL. */
static Value *resigned(Rewrite *rewrite, Value *bits)
{
    if (!op_is_bitwise(bits->op) || value_arg(bits, 1)->op != OP_CONST ||
        !is_plain_bitcast(value_arg(bits, 0)))
        return NULL;
    Value *cast = value_arg(bits, 0), *number = value_arg(cast, 0);
    const Wide sign = wide_smin(rewrite->arena, bits->type->width);
    if (!type_is_float(number->type) || number->type->width != sign.width ||
        !wide_equal(value_arg(bits, 1)->bits,
                    bits->op == OP_AND ? wide_not(rewrite->arena, sign) : sign))
        return NULL;
    rewrite_see(rewrite, bits);
    rewrite_see(rewrite, cast);
    if (bits->op != OP_XOR)
        number = rewrite_emit(rewrite, OP_FABS, 0, number->type, ARGS(number));
    return bits->op == OP_AND ? number
                              : rewrite_emit(rewrite, OP_FNEG, 0, number->type, ARGS(number));
}

static bool combine_store(Rewrite *rewrite, Value *store)
{
    if (stores_what_is_there(rewrite, store))
        return erase(rewrite, "store-unchanged", store);
    rewrite_reset(rewrite);
    Value *value = value_arg(store, 0);
    Value *made = store->op != OP_STORE                              ? NULL
                  : is_plain_bitcast(value) && value->use_count == 1 ? value_arg(value, 0)
                                                                     : resigned(rewrite, value);
    if (!made)
        return remove_overwritten(rewrite, store);
    rewrite_rebuild(rewrite, store, 0, (Value *[]){made, value_arg(store, 1)});
    return erase(rewrite, "store-as-made", store);
}

/* ---- Intrinsics */

static bool memset_to_store(Rewrite *rewrite, Value *set)
{
    const int64_t size = span_of(rewrite->module, set).size;
    if (size != 1 && size != 2 && size != 4 && size != 8)
        return false;
    Value *value = filled_with(rewrite, value_arg(set, 1), type_int(rewrite->context, 8 * size));
    if (!value)
        return false;
    const Attrs *attrs = inst_arg_attrs(set, 0);
    Value *store = inst_new(rewrite->arena, OP_STORE, set->type, ARGS(value, value_arg(set, 0)));
    store->align_log2 = attrs && attrs->align ? __builtin_ctzll(attrs->align) : 0;
    rewrite_add(rewrite, store);
    return erase(rewrite, "memset-to-store", set);
}

static bool combine_block_access(Rewrite *rewrite, Value *access)
{
    const bool is_set = access->op == OP_MEMSET;
    if (value_is_zero(value_arg(access, 2)) || value_arg(access, 1)->op == OP_POISON ||
        (!is_set && value_arg(access, 0) == value_arg(access, 1)))
        return erase(rewrite, "copy-of-nothing", access);
    return is_set && (memset_to_store(rewrite, access) || remove_overwritten(rewrite, access));
}

bool combine_memory(Rewrite *rewrite, Value *root)
{
    if (!is_access(root) || (root->flags & FLAG_VOLATILE))
        return false;
    const Op op = inst_access_op(root);
    if (op != OP_LOAD && op != OP_STORE)
        return combine_block_access(rewrite, root);
    if (!is_plain_type(rewrite->module, type_of(root)))
        return false;
    if (op == OP_STORE)
        return combine_store(rewrite, root);
    if (root->op != OP_LOAD)
        return root->use_count ? replace_load(rewrite, forwarded(rewrite, root, value_arg(root, 0)))
                               : erase(rewrite, "load-unused", root);
    return rewrite_commit_root(rewrite, "load-constant",
                               address_constant(rewrite, value_arg(root, 0), 0, root->type)) ||
           replace_load(rewrite, forward_to_load(rewrite, root)) || load_as_used(rewrite, root);
}
