/* Finding the functions of a module that are the same but for their names. */
#include "apply/share.h"
#include "combine/machine/shared.h"

enum { LEAST_SIZE = 12, CALL_SIZE = 4, MOST_ROUNDS = 4, MOST_TRIES = 4 };

typedef VEC(Function *) Functions;

/* Whether it is hardly more than the call that would replace it. */
static bool is_small(const Function *function)
{
    unsigned size = 0;
    FOR_BLOCKS (block, function)
        for (const Value *inst = block->first; inst && size < LEAST_SIZE; inst = inst->next)
            size += inst_is_call(inst) ? CALL_SIZE : inst->op != OP_DEBUG;
    return size < LEAST_SIZE;
}

/* The names of structures make no difference. */
static uint64_t hash_type(const Type *type)
{
    return type ? hash_mix(type->count, (uint64_t)type->width << 8 | type->kind) : 0;
}

/* Equal for twins, and for few others. */
static uint64_t hash_body(const Function *function)
{
    uint64_t hash = hash_type(function->result);
    FOR_BLOCKS (block, function) {
        FOR_INSTS (inst, block) {
            if (inst->op == OP_DEBUG || inst->op == OP_SCOPE_DECL)
                continue;
            hash = hash_mix(hash_mix(hash, hash_type(inst->type)), hash_type(inst->pointee));
            hash = hash_mix(hash, (uint64_t)inst->flags << 32 | inst->op << 8 | inst->pred);
            for (unsigned i = 0; i < inst->arg_count; i++) {
                const Value *arg = value_arg(inst, i);
                const bool is_itself = arg->op == OP_GLOBAL && arg->global->function == function;
                hash =
                    hash_mix(hash, value_is_constant(arg) && !is_itself ? (uintptr_t)arg : arg->op);
            }
            for (unsigned i = 0; i < inst->target_count; i++)
                hash = hash_mix(hash, inst->targets[i]->id);
        }
    }
    return hash;
}

static bool join_one(Function *function, const Functions *kept, const OptimizeOptions *options)
{
    for (unsigned i = 0; i < kept->len && i < MOST_TRIES; i++) {
        Function *twin = kept->items[i]->twin ? kept->items[i]->twin : kept->items[i];
        if (function_join_twin(function, twin, options->is_before_lto, options->accept,
                               options->state))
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
            if (function_is_exact(function) != exact || is_small(function))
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
