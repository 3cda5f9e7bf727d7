#include "fuzz/doubt.h"

#include "ir/constant.h"

static bool copies(const Value *inst)
{
    return inst->op == OP_MEMCPY || inst->op == OP_MEMMOVE;
}

static bool is_only_read(const Value *address)
{
    FOR_USES (use, address)
        if (use->user->op != OP_LOAD && !(copies(use->user) && use == &use->user->args[1]))
            return false;
    return true;
}

static bool makes_undef(const Value *inst)
{
    for (unsigned i = 0; i < inst->arg_count; i++)
        if (constant_holds(value_arg(inst, i), OP_UNDEF))
            return true;
    return inst->op == OP_ALLOCA && inst->use_count && is_only_read(inst);
}

static bool shares_zero(const Value *inst)
{
    return inst->flags & FLAG_NSZ && inst->op != OP_FCMP && inst->use_count > 1;
}

static bool loads(const Value *inst)
{
    return inst->op == OP_LOAD;
}

static bool truncates(const Value *inst)
{
    return inst->op == OP_TRUNC;
}

static unsigned count(const Function *function, bool (*is_one)(const Value *inst))
{
    unsigned found = 0;
    FOR_BLOCKS (block, function)
        FOR_INSTS (inst, block)
            found += is_one(inst);
    return found;
}

unsigned doubts_about(const Pair *pair, Str example)
{
    const Function *before = pair->before, *after = pair->after;
    const int more_loads = (int)count(after, loads) - (int)count(before, loads);
    const bool joins_bytes = more_loads > 0
                                 ? count(after, copies) < count(before, copies)
                                 : more_loads && count(after, truncates) > count(before, truncates);
    const bool spreads_poison = joins_bytes && str_find(example, "poison");
    return (count(before, makes_undef) || count(after, makes_undef) ? DOUBT_UNDEF : 0) |
           (count(before, shares_zero) ? DOUBT_ZERO_SIGN : 0) | (spreads_poison ? DOUBT_BYTES : 0);
}

const char *doubt_note(Doubt doubt)
{
    switch (doubt) {
    case DOUBT_UNDEF:
        return "depends on undef, of which all bits, or only some, may differ at each use.\n"
               "LLVM is phasing undef out, and its developers may not take this for a bug.";
    case DOUBT_NAN_BITS:
        return "depends on the bits of a NaN. LLVM's releases differ on what is promised of\n"
               "those, and its developers may not take this for a bug.";
    case DOUBT_ZERO_SIGN:
        return "may depend on two users of one nsz result seeing a zero of the same sign.\n"
               "Alive2 does not ask that, and LLVM's developers may not take this for a bug.";
    case DOUBT_BYTES: break;
    }
    return "depends on bytes being read as one integer, which spreads their poison.\n"
           "LLVM 22 has no type for bytes, and its developers know of this.";
}
