/* What an instruction may do besides giving its result. The slicer and the removal of dead code
 * trust these answers, so each errs toward "it may". */
#include "ir/ir.h"

enum { ANY_EFFECT = TRAIT_READS | TRAIT_WRITES | TRAIT_ALLOCATES | TRAIT_STAYS };

/* What the call site and the callee promise together. */
static Attrs call_promises(const Value *call)
{
    Attrs promises = call->call ? call->call->function : (Attrs){0};
    const Function *callee = inst_callee(call);
    /* An operand bundle overrides what the callee says of itself. */
    if (callee && !promises.unmodelled.len) {
        promises.set |= callee->attrs.set;
        promises.denied |= callee->attrs.denied;
    }
    return promises;
}

static bool attrs_may_trap(const Attrs *attrs)
{
    return attrs && (attrs_has(attrs, ATTR_NOUNDEF | ATTR_NORETURN) || attrs->dereferenceable ||
                     attrs->dereferenceable_or_null || attrs->unmodelled.len);
}

static bool divisor_is_safe(const Value *divisor, bool is_signed)
{
    if (divisor->op == OP_CONST)
        return !wide_is_zero(divisor->bits) && !(is_signed && wide_is_all_ones(divisor->bits));
    for (unsigned i = 0; divisor->op == OP_AGGREGATE && i < divisor->arg_count; i++)
        if (!divisor_is_safe(value_arg(divisor, i), is_signed))
            return false;
    return divisor->op == OP_AGGREGATE;
}

bool inst_is_access(const Value *inst)
{
    return inst->op == OP_LOAD || inst->op == OP_STORE || inst->op == OP_MEMCPY ||
           inst->op == OP_MEMMOVE || inst->op == OP_MEMSET;
}

Op inst_access_op(const Value *inst)
{
    const Atomic *atomic = inst->op == OP_OPAQUE && inst->attrs ? inst->attrs->atomic : NULL;
    if (!atomic || atomic->ordering != ORDERING_UNORDERED || atomic->is_volatile)
        return inst->op;
    return atomic->op == ATOMIC_LOAD ? OP_LOAD : OP_STORE;
}

bool inst_needs_nonnull(const Value *inst, unsigned index)
{
    const Function *function = inst->block->function;
    const Type *type = value_arg(inst, index)->type;
    const Attrs *attrs = inst->op == OP_RET ? &function->result_attrs : inst_arg_attrs(inst, index);
    const bool is_accessed = (inst->op == OP_LOAD || (inst->op == OP_STORE && index == 1)) &&
                             !(inst->flags & FLAG_VOLATILE) &&
                             !type_is_aggregate((index ? value_arg(inst, 0) : inst)->type);
    return type->kind == TYPE_PTR &&
           (attrs_has(attrs, ATTR_NONNULL) ||
            ((is_accessed || (attrs && attrs->dereferenceable)) && !type->address_space &&
             !attrs_has(&function->attrs, ATTR_NULL_IS_VALID)));
}

bool inst_may_trap(const Value *inst)
{
    if (op_has(inst->op, ANY_EFFECT) || attrs_may_trap(inst->attrs))
        return true;
    if (inst->call && attrs_may_trap(&inst->call->function))
        return true;
    for (unsigned i = 0; inst->call && i < inst->arg_count; i++)
        if (attrs_may_trap(inst_arg_attrs(inst, i)))
            return true;
    const bool is_unsigned = inst->op == OP_UDIV || inst->op == OP_UREM;
    return op_has(inst->op, TRAIT_DIVIDES) && !divisor_is_safe(value_arg(inst, 1), !is_unsigned);
}

static bool call_denies(const Value *inst, unsigned accesses)
{
    return inst_is_call(inst) && (call_promises(inst).denied & accesses) == accesses;
}

bool inst_may_read(const Value *inst)
{
    return op_has(inst->op, TRAIT_READS) && !call_denies(inst, DENY_ARG_READ | DENY_OTHER_READ);
}

bool inst_may_write(const Value *inst)
{
    return (inst->flags & FLAG_VOLATILE) || (op_has(inst->op, TRAIT_WRITES) &&
                                             !call_denies(inst, DENY_ARG_WRITE | DENY_OTHER_WRITE));
}

bool inst_falls_through(const Value *inst)
{
    if (inst->op != OP_CALL)
        return inst->op != OP_OPAQUE && !(inst->flags & FLAG_VOLATILE) &&
               !op_has(inst->op, TRAIT_TERMINATOR);
    const uint32_t needed = ATTR_WILLRETURN | ATTR_NOUNWIND;
    return (call_promises(inst).set & needed) == needed;
}

bool inst_is_removable(const Value *inst)
{
    if (inst->op == OP_CALL)
        return inst_falls_through(inst) && call_denies(inst, DENY_WRITES) &&
               !call_promises(inst).unmodelled.len;
    return !op_has(inst->op, TRAIT_WRITES | TRAIT_STAYS) && !(inst->flags & FLAG_VOLATILE);
}

bool inst_chooses(const Value *inst)
{
    return op_has(inst->op, TRAIT_CHOOSES) ||
           (inst->op != OP_FCMP && (inst->flags & (FLAG_NSZ | FLAG_LICENSES)));
}
