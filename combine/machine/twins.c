/* Finding the functions of a module that are the same but for their names. */
#include "apply/share.h"
#include "combine/machine/shared.h"

/* A smaller function is hardly more than the call that would replace it. */
enum { LEAST_SIZE = 12, MOST_ROUNDS = 4, MOST_TRIES = 4 };

typedef VEC(Function *) Functions;

/* Equal for twins, and for few others. */
static uint64_t hash_body(const Function *function)
{
    uint64_t hash = (uintptr_t)function->result;
    FOR_BLOCKS (block, function) {
        FOR_INSTS (inst, block) {
            if (inst->op == OP_DEBUG)
                continue;
            hash = hash_mix(hash_mix(hash, (uintptr_t)inst->type), (uintptr_t)inst->pointee);
            hash = hash_mix(hash, (uint64_t)inst->flags << 32 | inst->op << 8 | inst->pred);
            for (unsigned i = 0; i < inst->arg_count; i++) {
                const Value *arg = value_arg(inst, i);
                hash = hash_mix(hash, value_is_constant(arg) ? (uintptr_t)arg : arg->op);
            }
            for (unsigned i = 0; i < inst->target_count; i++)
                hash = hash_mix(hash, inst->targets[i]->id);
        }
    }
    return hash;
}

/* Lets the solver stay out of it: a pair of large functions that differ is slow to decide. */
static bool have_one_key(const Function *a, const Function *b)
{
    Arena arena = {0};
    const bool same =
        functions_have_one_key(function_bare_copy(&arena, a), function_bare_copy(&arena, b));
    arena_release(&arena);
    return same;
}

static bool join_one(Function *function, const Functions *kept, const OptimizeOptions *options)
{
    for (unsigned i = 0; i < kept->len && i < MOST_TRIES; i++) {
        Function *twin = kept->items[i]->twin ? kept->items[i]->twin : kept->items[i];
        if (have_one_key(function, twin) &&
            function_join_twin(function, twin, options->accept, options->state))
            return true;
    }
    return false;
}

static bool join_all(Module *module, const OptimizeOptions *options)
{
    Arena arena = {0};
    IntMap by_hash = {0};
    bool joined = false;
    /* Those that can be called instead come first. */
    for (int exact = 1; exact >= 0; exact--) {
        for (unsigned i = 0, count = module->functions.len; i < count; i++) {
            Function *function = module->functions.items[i];
            if (function_is_exact(function) != exact || function_size(function) < LEAST_SIZE)
                continue;
            void **slot = intmap_slot(&arena, &by_hash, hash_body(function));
            Functions *kept = *slot = *slot ? *slot : ARENA_NEW(&arena, Functions);
            if (join_one(function, kept, options))
                joined = true;
            else if (exact || function_is_common(function))
                VEC_PUSH(&arena, kept, function);
        }
    }
    arena_release(&arena);
    return joined;
}

void twins_join(Module *module, const OptimizeOptions *options)
{
    if (!module_is_llvm(module))
        return;
    /* Functions that called twins may now be twins themselves. */
    for (unsigned round = 0; round < MOST_ROUNDS && join_all(module, options); round++)
        VEC_EACH (Function *, function, &module->functions)
            function_call_twins(*function);
}
