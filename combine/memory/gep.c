/* Chains of getelementptr. */
#include "combine/entries.h"
#include "combine/memory/address.h"
#include "combine/vector/lanes.h"

static Value *emit_gep(Rewrite *rewrite, Flags flags, const Type *pointee, unsigned arg_count,
                       Value *const *args)
{
    Value *gep = inst_new(rewrite->arena, OP_GEP, args[0]->type, arg_count, args);
    gep->flags = flags;
    gep->pointee = pointee;
    return rewrite_add(rewrite, gep);
}

static bool adds_nothing(const Layout *layout, const Value *gep)
{
    if (layout_is_sized(layout, gep->pointee) && !layout_alloc_size(layout, gep->pointee) &&
        gep->arg_count == 2)
        return true;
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
    Value *offset =
        constant_int(rewrite->context, address_index_type(rewrite->module, gep->type), sum);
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
            value_arg(negated, 1) == index &&
            index->type == address_index_type(rewrite->module, gep->type)) {
            rewrite_see(rewrite, negated);
            return value_arg(rewrite_see(rewrite, inner), 0);
        }
    }
    return NULL;
}

/* gep T (gep p, C1), i + C2 => gep T (gep i8 p, C), i */
static Value *join_with_index(Rewrite *rewrite, Value *gep)
{
    const Module *module = rewrite->module;
    Value *inner = value_arg(gep, 0), *sum = value_arg(gep, gep->arg_count - 1);
    int64_t offset;
    if (gep->arg_count != 2 || sum->op != OP_ADD || value_arg(sum, 1)->op != OP_CONST ||
        sum->use_count != 1 || inner->use_count != 1 ||
        !gep_constant_offset(module, inner, &offset) ||
        sum->type != address_index_type(module, inner->type) || sum->type->width > 64 ||
        !layout_is_sized(&module->layout, gep->pointee))
        return NULL;
    const uint64_t size = layout_alloc_size(&module->layout, gep->pointee);
    Value *bytes = constant_int(rewrite->context, sum->type,
                                (int64_t)(offset + size * value_arg(sum, 1)->bits.word));
    Value *base =
        emit_gep(rewrite, 0, type_int(rewrite->context, 8), ARGS(value_arg(inner, 0), bytes));
    return emit_gep(rewrite, 0, gep->pointee, ARGS(base, value_arg(sum, 0)));
}

/* gep (gep (gep p, C1), i), C2 => gep (gep p, i), C1 + C2 */
static Value *join_around_index(Rewrite *rewrite, Value *gep)
{
    Value *middle = value_arg(gep, 0);
    int64_t outer, inner;
    if (middle->op != OP_GEP || middle->use_count != 1 || value_arg(middle, 0)->use_count != 1 ||
        !gep_constant_offset(rewrite->module, gep, &outer) ||
        !gep_constant_offset(rewrite->module, value_arg(middle, 0), &inner))
        return NULL;
    Value *moved = inst_clone(rewrite->arena, middle);
    moved->flags = 0;
    inst_set_arg(moved, 0, value_arg(value_arg(middle, 0), 0));
    Value *bytes = constant_int(rewrite->context, address_index_type(rewrite->module, gep->type),
                                outer + inner);
    return emit_gep(rewrite, 0, type_int(rewrite->context, 8),
                    ARGS(rewrite_add(rewrite, moved), bytes));
}

/* One lane of a vector of addresses is an address from one lane of each operand. */
static Value *gep_of_lane(Rewrite *rewrite, const Value *extract)
{
    const Value *gep = value_arg(extract, 0);
    unsigned varying = 0;
    if (gep->op != OP_GEP || gep->use_count != 1 || value_arg(extract, 1)->op != OP_CONST)
        return NULL;
    Value **args = ARENA_ARRAY(rewrite->arena, Value *, gep->arg_count);
    for (unsigned i = 0; i < gep->arg_count; i++) {
        args[i] = value_arg(gep, i);
        if (args[i]->type->kind != TYPE_VECTOR)
            continue;
        varying +=
            !value_is_constant(args[i]) && !(moves_lanes(args[i]) && args[i]->use_count == 1);
        args[i] = rewrite_emit(rewrite, OP_EXTRACTELEMENT, 0, args[i]->type->element,
                               ARGS(args[i], value_arg(extract, 1)));
    }
    return varying > 1 ? NULL : emit_gep(rewrite, gep->flags, gep->pointee, gep->arg_count, args);
}

bool combine_gep(Rewrite *rewrite, Value *gep)
{
    if (gep->op == OP_EXTRACTELEMENT)
        return rewrite_commit_root(rewrite, "gep-of-lane", gep_of_lane(rewrite, gep));
    if (gep->op != OP_GEP)
        return false;
    Value *base = value_arg(gep, 0);
    if ((adds_nothing(&rewrite->module->layout, gep) || base->op == OP_UNDEF) &&
        base->type == gep->type)
        return rewrite_commit_root(rewrite, "gep-of-zeros", base);
    return rewrite_commit_root(rewrite, "gep-join-offsets", join_offsets(rewrite, gep)) ||
           rewrite_commit_root(rewrite, "gep-join-indices", join_indices(rewrite, gep)) ||
           rewrite_commit_root(rewrite, "gep-join-offsets", join_with_index(rewrite, gep)) ||
           rewrite_commit_root(rewrite, "gep-join-offsets", join_around_index(rewrite, gep)) ||
           rewrite_commit_root(rewrite, "gep-cancel-index", cancel_index(rewrite, gep));
}
