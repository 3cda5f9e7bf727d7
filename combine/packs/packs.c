/* Which combines each pack runs, and what they share. */
#include "combine/packs/packs.h"

#include "combine/analysis/analysis.h"
#include "combine/packs/lowering.h"

static const struct {
    const char *pack;
    Combine *combine;
} members[] = {
    {"lower", lower_division}, {"lower", lower_bit_field},  {"narrow32", narrow_shift},
    {"gpu", gpu_division},     {"gpu", gpu_freeze_uniform}, {"gpu", gpu_uniform_reduction},
    {"gpu", gpu_lane_count},
};

bool pack_exists(const char *pack)
{
    for (unsigned i = 0; i < COUNT_OF(members); i++)
        if (strcmp(pack, members[i].pack) == 0)
            return true;
    return false;
}

bool combine_pack(const char *pack, Rewrite *rewrite, Value *root)
{
    for (unsigned i = 0; i < COUNT_OF(members); i++) {
        rewrite_reset(rewrite);
        if (strcmp(pack, members[i].pack) == 0 && members[i].combine(rewrite, root))
            return true;
    }
    return false;
}

/* The operand that `inst` merely passes on, or NULL. */
static Value *unchanged_operand(const Value *inst)
{
    const bool is_sum = inst->op == OP_ADD || inst->op == OP_OR;
    if (is_sum && value_is_zero(value_arg(inst, 0)))
        return value_arg(inst, 1);
    const bool ignores_zero = is_sum || inst->op == OP_SUB || op_has(inst->op, TRAIT_SHIFTS);
    return ignores_zero && value_is_zero(value_arg(inst, 1)) ? value_arg(inst, 0) : NULL;
}

static Value *place(void *state, Value *inst)
{
    Rewrite *rewrite = state;
    Value *operand = unchanged_operand(inst);
    if (operand)
        return operand;
    if (!op_has(inst->op, TRAIT_DERIVED) || module_can_write(rewrite->module, inst))
        return rewrite_add(rewrite, inst);
    const Emitter emitter = lowering_emitter(rewrite);
    return derived_expand(&emitter, inst);
}

Emitter lowering_emitter(Rewrite *rewrite)
{
    return (Emitter){rewrite->context, rewrite->arena, place, rewrite};
}

bool lowering_has(const Rewrite *rewrite, Op op, Value *operand)
{
    Value *args[] = {operand, operand, operand};
    const unsigned count = form_arity(op_info(op)->form);
    return module_can_write(rewrite->module,
                            inst_new(rewrite->arena, op, operand->type, count, args));
}

Value *lowering_steady(Rewrite *rewrite, Value *value)
{
    if (rewrite->module->undef == UNDEF_NEVER || analysis_not_undef(rewrite, value))
        return value;
    return rewrite_emit(rewrite, OP_FREEZE, 0, value->type, ARGS(value));
}
