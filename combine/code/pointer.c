/* Chains of getelementptr, and casts, comparisons and differences of pointers. */
#include "combine/code/address.h"
#include "combine/code/code.h"

static const Type *index_type(const Rewrite *rewrite, const Type *pointer)
{
    return type_int(rewrite->context, layout_index_bits(&rewrite->module->layout, pointer));
}

static Value *emit_gep(Rewrite *rewrite, Flags flags, const Type *pointee, unsigned arg_count,
                       Value *const *args)
{
    Value *gep = inst_new(rewrite->arena, OP_GEP, args[0]->type, arg_count, args);
    gep->flags = flags;
    gep->pointee = pointee;
    return rewrite_add(rewrite, gep);
}

static bool adds_nothing(const Value *gep)
{
    for (unsigned i = 1; i < gep->arg_count; i++)
        if (!value_is_zero(value_arg(gep, i)) && value_arg(gep, i)->op != OP_UNDEF)
            return false;
    return true;
}

/* nusw alone does not survive the joining of two steps. */
static Flags joined_flags(Flags flags)
{
    return flags & FLAG_INBOUNDS ? flags : flags & FLAG_NUW;
}

static bool only_constant_geps_use(const Module *module, const Value *value)
{
    int64_t offset;
    FOR_USES (use, value)
        if (use->user->op != OP_DEBUG && !gep_constant_offset(module, use->user, &offset))
            return false;
    return true;
}

/* gep (gep p, C1), C2 => gep i8 p, C1 + C2, if the inner one will go in the end. */
static Value *join_offsets(Rewrite *rewrite, Value *gep)
{
    enum { MOST_USERS = 64 };
    const Module *module = rewrite->module;
    Value *inner = value_arg(gep, 0);
    int64_t outer_offset, inner_offset;
    if (!gep_constant_offset(module, gep, &outer_offset))
        return NULL;
    if (outer_offset == 0)
        return inner;
    if (!gep_constant_offset(module, inner, &inner_offset))
        return NULL;
    const int64_t sum = outer_offset + inner_offset;
    Value *base = value_arg(rewrite_see(rewrite, inner), 0);
    if (sum == 0)
        return base;
    if (inner->use_count > MOST_USERS || !only_constant_geps_use(module, inner))
        return NULL;
    Value *offset = constant_int(rewrite->context, index_type(rewrite, gep->type), sum);
    return emit_gep(rewrite, joined_flags(gep->flags & inner->flags), type_int(rewrite->context, 8),
                    ARGS(base, offset));
}

static const Type *selected_type(const Value *gep)
{
    const Type *type = gep->pointee;
    for (unsigned i = 2; i < gep->arg_count; i++)
        type = type->kind == TYPE_STRUCT ? type->fields[wide_word(value_arg(gep, i)->bits, 0)]
                                         : type->element;
    return type;
}

/* gep T (gep p, i...), 0, k... => gep p, i..., k..., where the inner one selects a T. */
static Value *join_indices(Rewrite *rewrite, Value *gep)
{
    const Value *inner = value_arg(gep, 0);
    if (inner->op != OP_GEP || inner->use_count != 1 || gep->type->kind != TYPE_PTR ||
        gep->arg_count < 3 || inner->arg_count < 2 || !value_is_zero(value_arg(gep, 1)) ||
        selected_type(inner) != gep->pointee)
        return NULL;
    const unsigned count = inner->arg_count + gep->arg_count - 2;
    Value **args = ARENA_ARRAY(rewrite->arena, Value *, count);
    for (unsigned i = 0; i < count; i++)
        args[i] =
            i < inner->arg_count ? value_arg(inner, i) : value_arg(gep, i - inner->arg_count + 2);
    return emit_gep(rewrite, joined_flags(gep->flags & inner->flags), inner->pointee, count, args);
}

/* gep T (gep T p, i), -i => p */
static Value *cancel_index(Rewrite *rewrite, Value *gep)
{
    Value *inner = value_arg(gep, 0);
    if (inner->op != OP_GEP || gep->arg_count != 2 || inner->arg_count != 2 ||
        inner->pointee != gep->pointee || value_arg(inner, 0)->type != gep->type)
        return NULL;
    for (unsigned i = 0; i < 2; i++) {
        Value *negated = value_arg(i ? gep : inner, 1), *index = value_arg(i ? inner : gep, 1);
        if (negated->op == OP_SUB && value_is_zero(value_arg(negated, 0)) &&
            value_arg(negated, 1) == index && index->type == index_type(rewrite, gep->type)) {
            rewrite_see(rewrite, negated);
            return value_arg(rewrite_see(rewrite, inner), 0);
        }
    }
    return NULL;
}

static bool combine_gep(Rewrite *rewrite, Value *gep)
{
    Value *base = value_arg(gep, 0);
    if (adds_nothing(gep) && base->type == gep->type)
        return rewrite_commit_root(rewrite, "gep-of-zeros", base);
    return rewrite_commit_root(rewrite, "gep-join-offsets", join_offsets(rewrite, gep)) ||
           rewrite_commit_root(rewrite, "gep-join-indices", join_indices(rewrite, gep)) ||
           rewrite_commit_root(rewrite, "gep-cancel-index", cancel_index(rewrite, gep));
}

/* ---- Two pointers from one base */

/* The distance from `base` to `pointer`, which is at most one step away, or NULL. */
static Value *distance(Rewrite *rewrite, Value *base, Value *pointer)
{
    const Layout *layout = &rewrite->module->layout;
    const Type *type = index_type(rewrite, base->type);
    int64_t offset;
    if (pointer == base)
        return constant_zero(rewrite->context, type);
    rewrite_see(rewrite, pointer);
    if (gep_constant_offset(rewrite->module, pointer, &offset))
        return constant_int(rewrite->context, type, offset);
    if (pointer->arg_count != 2 || value_arg(pointer, 1)->type != type ||
        !layout_is_sized(layout, pointer->pointee))
        return NULL;
    const uint64_t size = layout_alloc_size(layout, pointer->pointee);
    const Flags flags = (pointer->flags & FLAG_NUSW ? FLAG_NSW : 0) | (pointer->flags & FLAG_NUW);
    return size == 1 ? value_arg(pointer, 1)
                     : rewrite_binary(rewrite, OP_MUL, flags, value_arg(pointer, 1),
                                      constant_int(rewrite->context, type, (int64_t)size));
}

typedef struct {
    Value *a, *b;
    Flags flags;
} Distances;

static bool find_distances(Rewrite *rewrite, Value *a, Value *b, Distances *distances)
{
    const Layout *layout = &rewrite->module->layout;
    if (a->type != b->type || a->type->kind != TYPE_PTR ||
        layout_index_bits(layout, a->type) != layout_pointer_bits(layout, a->type))
        return false;
    Value *from_a = a->op == OP_GEP ? value_arg(a, 0) : a;
    Value *from_b = b->op == OP_GEP ? value_arg(b, 0) : b;
    Value *base = from_a == b ? b : from_b == a ? a : from_a == from_b ? from_a : NULL;
    if (!base)
        return false;
    const Flags all = op_info(OP_GEP)->flags;
    *distances = (Distances){distance(rewrite, base, a), distance(rewrite, base, b),
                             (a == base ? all : a->flags) & (b == base ? all : b->flags)};
    return distances->a && distances->b;
}

static Value *if_no_longer(Rewrite *rewrite, Value *value)
{
    rewrite_replace(rewrite, rewrite->root, value);
    const bool is_longer = rewrite_gain(rewrite).count < 0;
    rewrite->edits.len = 0;
    return is_longer ? NULL : value;
}

static Value *compare_distances(Rewrite *rewrite, Value *compare)
{
    Distances to;
    Pred pred = compare->pred;
    if (pred_is_signed(pred) ||
        !find_distances(rewrite, value_arg(compare, 0), value_arg(compare, 1), &to))
        return NULL;
    if (!pred_is_equality(pred) && !(to.flags & FLAG_NUW)) {
        if (!(to.flags & FLAG_NUSW))
            return NULL;
        pred = pred_with_sign(pred, true);
    }
    return if_no_longer(rewrite, rewrite_compare(rewrite, pred, to.a, to.b));
}

static bool is_whole_address(const Rewrite *rewrite, const Value *cast, const Type *pointer)
{
    const Type *integer = cast->op == OP_PTRTOINT ? cast->type : value_arg(cast, 0)->type;
    return layout_is_integral(&rewrite->module->layout, pointer) &&
           integer->width == layout_pointer_bits(&rewrite->module->layout, pointer);
}

/* The pointer whose address `value` is, or NULL. */
static Value *pointer_behind(Rewrite *rewrite, Value *value)
{
    if (value->op != OP_PTRTOINT || !is_whole_address(rewrite, value, value_arg(value, 0)->type))
        return NULL;
    return value_arg(rewrite_see(rewrite, value), 0);
}

static Value *integer_behind(Rewrite *rewrite, Value *value)
{
    if (value->op != OP_INTTOPTR || !is_whole_address(rewrite, value, value->type))
        return NULL;
    return value_arg(rewrite_see(rewrite, value), 0);
}

static Value *subtract_distances(Rewrite *rewrite, Value *sub)
{
    Value *a = pointer_behind(rewrite, value_arg(sub, 0));
    Value *b = a ? pointer_behind(rewrite, value_arg(sub, 1)) : NULL;
    Distances to;
    if (!b || !find_distances(rewrite, a, b, &to))
        return NULL;
    return if_no_longer(
        rewrite, value_is_zero(to.b) ? to.a : rewrite_binary(rewrite, OP_SUB, 0, to.a, to.b));
}

/* Compares what two casts were made from; zero and null stand for each other. */
static Value *compare_uncast(Rewrite *rewrite, Value *compare)
{
    Value *(*uncast)(Rewrite *, Value *) =
        type_is_ptr(value_arg(compare, 0)->type) ? integer_behind : pointer_behind;
    Value *a = uncast(rewrite, value_arg(compare, 0)), *b = value_arg(compare, 1);
    if (!a)
        return NULL;
    b = value_is_zero(b) ? constant_zero(rewrite->context, a->type) : uncast(rewrite, b);
    return b && b->type == a->type ? rewrite_compare(rewrite, compare->pred, a, b) : NULL;
}

static Value *address_of_integer(Rewrite *rewrite, Value *cast)
{
    Value *integer = integer_behind(rewrite, value_arg(cast, 0));
    return integer ? rewrite_resize(rewrite, OP_ZEXT, integer, cast->type) : NULL;
}

bool combine_pointer(Rewrite *rewrite, Value *root)
{
    if (root->op == OP_GEP)
        return combine_gep(rewrite, root);
    if (root->op == OP_ICMP)
        return rewrite_commit_root(rewrite, "compare-uncast", compare_uncast(rewrite, root)) ||
               rewrite_commit_root(rewrite, "compare-offsets", compare_distances(rewrite, root));
    if (root->op == OP_SUB)
        return rewrite_commit_root(rewrite, "subtract-offsets", subtract_distances(rewrite, root));
    if (root->op == OP_PTRTOINT)
        return rewrite_commit_root(rewrite, "address-of-integer",
                                   address_of_integer(rewrite, root));
    return root->op == OP_BITCAST && root->type == value_arg(root, 0)->type &&
           rewrite_commit_root(rewrite, "bitcast-to-same", value_arg(root, 0));
}
