/* A function whose twin does all that it does becomes a call of that twin. The pair of the two
 * bodies is proved, and what a pair does not cover is checked here:
 *  - Their headers are the same but for names and linkage.
 *  - The twin's body is the one that will run, which that of a weak, an ODR or a preemptible
 *    function may not be.
 *  - Neither may look at its frame, is entered in an unusual way, or is `norecurse` and has a call
 *    that may come back to it. */
#include "apply/editor.h"

static Global *global_of(const Function *function)
{
    return module_find_global(function->module, function->name);
}

bool function_is_exact(const Function *function)
{
    const unsigned marks = global_of(function)->marks;
    return (marks & MARK_LOCAL) && !(marks & (MARK_INEXACT | MARK_REPLACEABLE));
}

/* Inline assembly and the intrinsics that have no opcode may look at the frame that they run in. */
static bool may_see_frame(const Value *inst)
{
    static const char *const blind[] = {"llvm.x86.sse",  "llvm.x86.avx", "llvm.aarch64.neon.",
                                        "llvm.prefetch", "llvm.trap",    "llvm.ubsantrap"};
    if (inst->op == OP_OPAQUE_TERMINATOR || inst->op == OP_OPAQUE)
        return !attrs_has(inst->attrs, ATTR_TAME | ATTR_LANDS) &&
               !(inst->attrs && inst->attrs->atomic);
    if (inst->op != OP_CALL && inst->op != OP_INVOKE)
        return false;
    const Function *callee = inst_callee(inst);
    for (size_t i = 0; callee && i < COUNT_OF(blind); i++)
        if (str_starts(callee->name, str_of(blind[i])))
            return false;
    return callee ? str_starts(callee->name, STR("llvm."))
                  : value_is_constant(value_arg(inst, inst->arg_count - 1));
}

/* One twin may run within the other, which is recursion once they are joined. */
static bool may_call_back(const Value *inst)
{
    return (inst->op == OP_CALL || inst->op == OP_INVOKE) &&
           !(inst_callee(inst) && attrs_has(&inst_callee(inst)->attrs, ATTR_NOCALLBACK));
}

/* Whether it is called and entered in the ordinary way, and from nowhere else. */
static bool is_ordinary(const Function *function)
{
    const Global *global = global_of(function);
    bool is = !function->variadic && !function->left_alone.len && !function->has_addressed_blocks &&
              (!function->convention.len || str_is(function->convention, "fastcc")) &&
              !global->address->type->address_space &&
              !attrs_find(&(Attrs){.unmodelled = global->linking}, ROW_LINKED) &&
              !attrs_find_role(&function->attrs, ROLE_UNMODELLED | ROLE_AGREEMENT);
    VEC_EACH (Value *, arg, &function->args)
        is &= !(*arg)->attrs ||
              !((*arg)->attrs->byval || attrs_find_role((*arg)->attrs, ROLE_UNMODELLED));
    FOR_BLOCKS (block, function)
        FOR_INSTS (inst, block)
            is &= !may_see_frame(inst) &&
                  !(attrs_has(&function->attrs, ATTR_NORECURSE) && may_call_back(inst));
    return is;
}

Function *function_bare_copy(Arena *arena, const Function *function)
{
    Function *copy = function_clone(arena, function);
    FOR_BLOCKS (block, copy)
        for (Value *inst = block->first; inst; inst = inst->next)
            if (inst->op == OP_DEBUG)
                inst_remove(inst);
    return function_clone(arena, copy);
}

static void forward(Function *function, const Function *twin)
{
    Value *call = llvm_forwarding_call(function, twin);
    FOR_BLOCKS (block, function)
        FOR_INSTS (inst, block)
            if (!call->location.len && inst->op != OP_DEBUG)
                call->location = inst->location;
    VEC_EACH (Value *, arg, &function->args) {
        (*arg)->uses = NULL;
        (*arg)->use_count = 0;
    }
    function->blocks.len = 0;
    Block *entry = function_add_block(function, (Str){0});
    block_append(entry, call);
    build_return(entry, call->type->kind != TYPE_VOID, &call);
    function->changed = true;
    function->twin = twin;
}

bool function_join_twin(Function *function, const Function *twin, Judge *judge, void *state)
{
    if (function == twin || function->twin || twin->twin || !function_is_exact(twin) ||
        !is_ordinary(function) || !is_ordinary(twin) || !llvm_headers_agree(function, twin))
        return false;
    Arena arena = {0};
    const Pair pair = {.name = STR("twin-function"),
                       .before = function_bare_copy(&arena, function),
                       .after = function_bare_copy(&arena, twin),
                       .undef = function->module->undef};
    const Proposal proposal = {.name = pair.name.ptr,
                               .kind = ORIGIN_SPECULATIVE,
                               .root = function->blocks.items[0]->first,
                               .whole = &pair};
    const bool accepted = judge(state, &proposal);
    arena_release(&arena);
    if (accepted)
        forward(function, twin);
    return accepted;
}

void function_call_twins(Function *function)
{
    FOR_BLOCKS (block, function) {
        FOR_INSTS (inst, block) {
            const Function *callee =
                inst->op == OP_CALL || inst->op == OP_INVOKE ? inst_callee(inst) : NULL;
            if (callee && callee->twin && function_is_exact(callee) && !function->left_alone.len &&
                !inst->pinned) {
                inst_set_arg(inst, inst->arg_count - 1, global_of(callee->twin)->address);
                function->changed = true;
            }
        }
    }
}
