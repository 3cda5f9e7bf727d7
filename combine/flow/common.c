/* Common subexpressions. The table holds one instruction for each hash. Sweeps follow the dominator
 * tree, so an entry that does not dominate the root will not be wanted again. */
#include "combine/engine.h"
#include "combine/entries.h"
#include "combine/memory/address.h"
#include "ir/cfg.h"

/* An instruction but for its flags, with commuted operands and constant offsets in one form. */
typedef struct {
    const Value *inst;
    const Value *first, *second;
    Pred pred;
    bool has_offset;
    int64_t offset;
} Shape;

static Shape shape_of(const Module *module, const Value *inst)
{
    Shape shape = {.inst = inst, .pred = inst->pred, .first = value_arg(inst, 0)};
    shape.has_offset = gep_constant_offset(module, inst, &shape.offset);
    if (shape.has_offset || inst->arg_count < 2)
        return shape;
    shape.second = value_arg(inst, 1);
    const bool compares = inst->op == OP_ICMP || inst->op == OP_FCMP;
    if ((compares || op_has(inst->op, TRAIT_COMMUTES)) && shape.first->id < shape.second->id)
        shape = (Shape){inst, shape.second, shape.first, pred_swapped(inst->pred), false, 0};
    return shape;
}

static uint64_t shape_hash(const Shape *shape)
{
    const Value *inst = shape->inst;
    uint64_t hash = hash_mix((uint64_t)inst->op << 8 | shape->pred, (uintptr_t)inst->type);
    if (inst->op == OP_PHI) {
        for (unsigned i = 0; i < inst->arg_count; i++)
            hash += hash_mix((uintptr_t)inst->targets[i], (uintptr_t)value_arg(inst, i) * 3);
        return hash_mix(hash, (uintptr_t)inst->block);
    }
    hash = hash_mix(hash, (uintptr_t)shape->first);
    if (shape->has_offset)
        return hash_mix(hash, (uint64_t)shape->offset);
    hash = hash_mix(hash_mix(hash, (uintptr_t)shape->second), (uintptr_t)inst->pointee);
    for (unsigned i = 2; i < inst->arg_count; i++)
        hash = hash_mix(hash, (uintptr_t)value_arg(inst, i));
    return hash;
}

static bool is_shareable(const Value *inst)
{
    enum { MOST_OPERANDS = 64 };
    return !op_has(inst->op, TRAIT_READS | TRAIT_WRITES | TRAIT_ALLOCATES | TRAIT_STAYS) &&
           inst->arg_count && inst->arg_count <= MOST_OPERANDS && !inst->pinned;
}

/* Whether `earlier` is defined whenever `later` is. */
static bool promises_no_more(const Shape *earlier, const Shape *later)
{
    const Value *a = earlier->inst, *b = later->inst;
    /* Each step of a getelementptr has its own bounds, and only rising steps are sure to agree. */
    for (unsigned i = 1; earlier->has_offset && a->flags && i < a->arg_count; i++)
        if (a->arg_count > 2 && wide_is_negative(value_arg(a, i)->bits) &&
            (b->pointee != a->pointee || i >= b->arg_count || value_arg(b, i) != value_arg(a, i)))
            return false;
    return !(a->flags & ~b->flags) && (!a->attrs || a->attrs == b->attrs) &&
           (!a->call || a->call == b->call);
}

static bool share(Rewrite *rewrite, const Shape *earlier_shape, const Shape *later_shape)
{
    Value *earlier = (Value *)earlier_shape->inst, *later = rewrite->root;
    if (promises_no_more(earlier_shape, later_shape))
        return rewrite_commit_root(rewrite, "common-subexpression", rewrite_see(rewrite, earlier));
    if (inst_may_trap(earlier) || inst_may_trap(later) || earlier->op == OP_PHI)
        return false;
    Value **args = ARENA_ARRAY(rewrite->arena, Value *, earlier->arg_count);
    for (unsigned i = 0; i < earlier->arg_count; i++)
        args[i] = value_arg(earlier, i);
    const bool differ_in_steps = !(earlier->flags & ~later->flags);
    rewrite->root = rewrite->place = earlier;
    Value *weaker = rewrite_rebuild(rewrite, earlier,
                                    differ_in_steps ? 0 : earlier->flags & later->flags, args);
    rewrite_replace(rewrite, earlier, weaker);
    rewrite_replace(rewrite, later, weaker);
    const bool applied = rewrite_commit(rewrite, "common-subexpression", ORIGIN_EXACT);
    rewrite->root = later;
    return applied;
}

bool combine_common(Rewrite *rewrite, Value *root)
{
    if (!is_shareable(root))
        return false;
    Engine *engine = rewrite->engine;
    const Shape shape = shape_of(rewrite->module, root);
    const uint64_t hash = shape_hash(&shape);
    void **slot = intmap_slot(&engine->arena, &engine->expressions, hash);
    Value *other = *slot;
    if (other && other != root && other->block) {
        /* Its operands may have been replaced since. Equal hashes will do, as the proof follows. */
        const Shape other_shape = shape_of(rewrite->module, other);
        if (shape_hash(&other_shape) == hash) {
            if (value_dominates(other, root))
                return share(rewrite, &other_shape, &shape);
            if (value_dominates(root, other))
                engine_revisit(engine, other);
        }
    }
    *slot = root;
    return false;
}
