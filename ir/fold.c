/* Constant folding is one run of the interpreter in which every choice is 0. Any run refines the
 * instruction, so that needs no other argument. */
#include "ir/fold.h"

#include "ir/constant.h"
#include "ir/interp/machine.h"

enum { MAX_FOLDED_LANES = 1024 };

/* NULL for a pointer other than null. Moves `*lane` past the lanes that it takes. */
static Value *constant_of(Context *context, Arena *scratch, const Type *type, const Lane **lane)
{
    if (type->kind == TYPE_VECTOR || type_is_aggregate(type)) {
        Value **members = ARENA_ARRAY(scratch, Value *, type->count);
        for (uint64_t i = 0; i < type->count; i++) {
            members[i] = constant_of(context, scratch, type_member(type, i), lane);
            if (!members[i])
                return NULL;
        }
        return constant_aggregate(context, type, members);
    }
    const Lane scalar = *(*lane)++;
    if (scalar.state != LANE_DEFINED)
        return lane_is_poison(scalar) ? constant_poison(context, type)
                                      : constant_undef(context, type);
    if (type->kind == TYPE_PTR)
        return wide_is_zero(scalar.bits) ? constant_zero(context, type) : NULL;
    return constant_bits(context, type, scalar.bits);
}

static bool is_small(const Type *type)
{
    const unsigned count = datum_count(type);
    return count && count <= MAX_FOLDED_LANES && type->count <= MAX_FOLDED_LANES;
}

static bool is_foldable(const Value *inst)
{
    if (!compute_handles(inst->op))
        return false;
    bool has_floats = false;
    for (unsigned i = 0; i < inst->arg_count; i++) {
        const Value *arg = value_arg(inst, i);
        if (!constant_is_literal(arg) || !is_small(arg->type))
            return false;
        has_floats |= type_is_float(arg->type);
    }
    const Attrs *mode = inst->block ? &inst->block->function->attrs : NULL;
    if ((has_floats || type_is_float(inst->type)) &&
        attrs_has(mode, ATTR_FLUSHES_DENORMALS | ATTR_STRICTFP))
        return false;
    return is_small(inst->type) && !(inst->attrs && inst->attrs->unmodelled.len) &&
           !(inst->call && inst->call->function.unmodelled.len);
}

Value *fold_inst(const Module *module, const Value *inst)
{
    if (!is_foldable(inst))
        return NULL;
    Arena scratch = {0};
    const World world = {0};
    Machine m = machine_new(&scratch, &module->layout, &world);
    Datum *args = ARENA_ARRAY(&scratch, Datum, inst->arg_count);
    for (unsigned i = 0; i < inst->arg_count; i++)
        args[i] = machine_constant(&m, value_arg(inst, i));
    const Lane *lanes = compute(&m, inst, args).lanes;
    Value *folded = NULL;
    if (!m.stopped)
        folded = constant_of(module->context, &scratch, inst->type, &lanes);
    else if (m.run.end == RUN_UB)
        folded = constant_poison(module->context, inst->type);
    arena_release(&scratch);
    return folded;
}
