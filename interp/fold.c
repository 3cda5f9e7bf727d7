/* Constant folding is one run of the interpreter in which every choice is 0. Any run refines the
 * instruction, so that needs no other argument. */
#include "interp/fold.h"

#include "interp/machine.h"
#include "ir/constant.h"
#include "ir/derived.h"

enum { MAX_FOLDED_LANES = 1024 };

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

static Value *fold_step(void *module, Value *inst)
{
    Value *folded = fold_inst(module, inst);
    return folded ? folded : inst;
}

/* The hardware's reciprocal is not the one that its expansion gives. */
static Value *fold_derived(const Module *module, const Value *inst)
{
    for (unsigned i = 0; i < inst->arg_count; i++)
        if (inst->op == OP_RCP || !constant_is_literal(value_arg(inst, i)))
            return NULL;
    Arena scratch = {0};
    const Emitter folder = {module->context, &scratch, fold_step, (void *)module};
    Value *result = derived_expand(&folder, inst);
    result = value_is_constant(result) ? result : NULL;
    arena_release(&scratch);
    return result;
}

Value *fold_inst(const Module *module, const Value *inst)
{
    if (op_has(inst->op, TRAIT_DERIVED))
        return fold_derived(module, inst);
    if (!is_foldable(inst))
        return NULL;
    Arena scratch = {0};
    const World world = {0};
    Machine m = machine_new(&scratch, &module->layout, &world);
    Datum *args = ARENA_ARRAY(&scratch, Datum, inst->arg_count);
    for (unsigned i = 0; i < inst->arg_count; i++)
        args[i] = machine_constant(&m, value_arg(inst, i));
    const Datum result = machine_compute(&m, inst, args);
    Value *folded = NULL;
    if (!m.stopped)
        folded = datum_constant(module->context, &scratch, inst->type, result);
    else if (m.run.end == RUN_UB)
        folded = constant_poison(module->context, inst->type);
    arena_release(&scratch);
    return folded;
}
