/* Where a pair has permissions to rewrite. */
#include "verify/license/graph.h"

enum { JOINING = FLAG_REASSOC | FLAG_CONTRACT, MAX_DEPTH = 6 };

static bool rounds(const Value *value)
{
    return license_matters(value->op) || value->op == OP_FPTRUNC || value->op == OP_FPEXT;
}

/* Whether arithmetic without these flags stands between it and an operation that has them. */
static bool is_kept_apart(const Value *inst, Flags flags, bool is_past_strict, unsigned depth)
{
    if (!depth)
        return is_past_strict;
    bool apart = false;
    for (unsigned i = 0; !apart && i < inst->arg_count; i++) {
        const Value *operand = value_arg(inst, i);
        if (rounds(operand) && operand->flags & flags)
            apart = is_past_strict;
        else if (value_is_inst(operand) && operand->op != OP_PHI &&
                 !op_has(operand->op, TRAIT_READS) &&
                 (type_is_float(operand->type) || operand->op == OP_BITCAST))
            apart = is_kept_apart(operand, flags,
                                  is_past_strict || op_has(operand->op, TRAIT_CHOOSES), depth - 1);
    }
    return apart;
}

unsigned license_permissions(const Value *inst)
{
    static const Flags each[PERMISSION_BITS - 1] = {FLAG_REASSOC, FLAG_ARCP, FLAG_CONTRACT,
                                                    FLAG_AFN};
    /* A callee may be a function of libm. */
    if (!(inst->flags & FLAG_LICENSES) || !(rounds(inst) || inst_is_call(inst)))
        return 0;
    unsigned bits =
        inst->flags & JOINING && !is_kept_apart(inst, inst->flags & JOINING, false, MAX_DEPTH);
    for (unsigned i = 0; i < COUNT_OF(each); i++)
        bits = bits << 1 | !!(inst->flags & each[i]);
    return bits;
}

bool license_is_held(const Function *function)
{
    FOR_BLOCKS (block, function)
        FOR_INSTS (inst, block)
            if (license_permissions(inst))
                return true;
    return false;
}

static uint64_t hash_of(const uint64_t *hashes, const Value *value)
{
    if (value->op == OP_GLOBAL)
        return hash_bytes(value->global->name);
    return value_is_constant(value) ? (uintptr_t)value : hashes[value->id];
}

/* Of each computation by its id, flags aside. */
static const uint64_t *hashes_of(Arena *arena, const Function *function)
{
    uint64_t *hashes = ARENA_ARRAY(arena, uint64_t, function->value_count);
    for (uint32_t i = 0; i < function->args.len; i++)
        hashes[function->args.items[i]->id] = i + 1;
    VEC_EACH (Block *, block, &function->ordered) {
        FOR_INSTS (inst, *block) {
            hashes[inst->id] = hash_mix(inst->op, inst->pred);
            for (unsigned i = 0; inst->op != OP_PHI && i < inst->arg_count; i++)
                hashes[inst->id] += hash_mix(i < 2 && op_has(inst->op, TRAIT_COMMUTES) ? 0 : i,
                                             hash_of(hashes, value_arg(inst, i)));
        }
    }
    return hashes;
}

/* Whether the source has a permission on something that the target does not compute. */
static bool uses_permission(Arena *arena, const Pair *pair)
{
    const uint64_t *source = hashes_of(arena, pair->before),
                   *target = hashes_of(arena, pair->after);
    IntMap kept = {0};
    for (uint32_t id = 0; id < pair->after->value_count; id++)
        *intmap_slot(arena, &kept, target[id]) = arena;
    VEC_EACH (Block *, block, &pair->before->ordered)
        FOR_INSTS (inst, *block)
            if (license_permissions(inst) && !intmap_get(&kept, source[inst->id]))
                return true;
    return false;
}

bool license_is_in_doubt(const Pair *pair)
{
    Arena scratch = {0};
    const bool in_doubt = license_is_held(pair->before) && uses_permission(&scratch, pair) &&
                          !graph_build(&scratch, pair, &(Graph){0});
    arena_release(&scratch);
    return in_doubt;
}
