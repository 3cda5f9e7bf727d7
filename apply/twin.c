/* A function whose twin does all that it does becomes a call of that twin. */
#include "apply/share.h"

/* One twin may run within the other, which is recursion once they are joined. */
static bool may_call_back(const Value *inst)
{
    return inst_is_call(inst) &&
           !(inst_callee(inst) && attrs_has(&inst_callee(inst)->attrs, ATTR_NOCALLBACK));
}

/* Whether it is called and entered in the ordinary way, and from nowhere else. */
static bool is_ordinary(const Function *function)
{
    bool is = !function->variadic && !function->twin && function_is_plain(function);
    VEC_EACH (Value *, arg, &function->args)
        is &= !(*arg)->attrs ||
              !((*arg)->attrs->byval || attrs_find_role((*arg)->attrs, ROLE_UNMODELLED));
    FOR_BLOCKS (block, function)
        FOR_INSTS (inst, block)
            is &= !inst_may_see_frame(inst) && !llvm_inst_must_stay(inst) &&
                  !(attrs_has(&function->attrs, ATTR_NORECURSE) && may_call_back(inst));
    return is;
}

static bool is_internal(const Function *function)
{
    return module_find_global(function->module, function->name)->marks & MARK_INTERNAL;
}

static void forward(Function *function, Function *twin, bool has_location)
{
    Value *call = llvm_forwarding_call(function, twin);
    FOR_BLOCKS (block, function)
        FOR_INSTS (inst, block)
            if (has_location && !call->location.len && inst->op != OP_DEBUG)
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

/* The linker may take a common function from a module where it was optimized less, and then does
 * more than this body. It may take the new one from anywhere, since only this body has that name.
 * An exported function may be replaced by a mock, which must not stand in for its twin too. */
static Function *move_body(Function *function, Str name)
{
    Function *body = function_clone(function->arena, function);
    body->name = name;
    Global *global = function_publish(body);
    global->marks = MARK_LOCAL | MARK_DISCARDABLE |
                    (function_is_common(function) ? MARK_INEXACT : MARK_INTERNAL);
    global->linking = module_find_global(function->module, function->name)->linking;
    llvm_move_header(function, body);
    forward(function, body, false);
    return body;
}

bool function_join_twin(Function *function, Function *twin, Judge *judge, void *state)
{
    const bool is_common = function_is_common(twin);
    if (function == twin || !llvm_headers_agree(function, twin) || !is_ordinary(function) ||
        !is_ordinary(twin) ||
        !(is_common ? function_is_portable(twin)
                    : function_is_exact(twin) && !function_has_comdat(twin)))
        return false;
    Arena arena = {0};
    const Str name = is_internal(twin)
                         ? twin->name
                         : function_name_by_contents(twin, llvm_code_attributes(&arena, twin));
    const bool moves = !str_equal(name, twin->name);
    const bool accepted =
        !(moves &&
          (module_find_global(twin->module, name) || str_starts(twin->name, STR("peep.")))) &&
        judge_copies(judge, state, "twin-function", function->blocks.items[0]->first,
                     function_bare_copy(&arena, function), function_bare_copy(&arena, twin));
    arena_release(&arena);
    if (accepted)
        forward(function, moves ? move_body(twin, name) : twin, true);
    return accepted;
}

void function_call_twins(Function *function)
{
    FOR_BLOCKS (block, function) {
        FOR_INSTS (inst, block) {
            const Function *callee = inst_is_call(inst) ? inst_callee(inst) : NULL;
            if (callee && callee->twin && !function->left_alone.len && !inst->pinned &&
                (is_internal(callee) || function_is_common(callee))) {
                inst_set_arg(inst, inst->arg_count - 1,
                             module_find_global(function->module, callee->twin->name)->address);
                function->changed = true;
            }
        }
    }
}
