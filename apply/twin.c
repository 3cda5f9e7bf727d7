/* A function that is the same as another, its twin, becomes a call of that twin. */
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

static Value *address_of(const Function *function)
{
    return module_find_global(function->module, function->name)->address;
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
    function_redirect(body, function, global->address);
    llvm_move_header(function, body);
    forward(function, body, false);
    return body;
}

/* A function that promises less is UB in fewer runs. */
static void forget_aliasing(Function *function)
{
    FOR_BLOCKS (block, function) {
        for (Value *inst = block->first; inst; inst = inst->next) {
            Attrs attrs = inst->attrs ? *inst->attrs : (Attrs){0};
            const unsigned count = attrs.unmodelled.len;
            attrs.unmodelled = (AttrList){0};
            FOR_ATTRS (attr, inst->attrs)
                if (attr->kind != ROW_TBAA && attr->kind != ROW_TBAA_STRUCT &&
                    attr->kind != ROW_SCOPES && attr->kind != ROW_APART_FROM)
                    attrs.unmodelled = attr_list_with(function->arena, attrs.unmodelled, *attr);
            if (inst->op == OP_SCOPE_DECL)
                inst_remove(inst);
            else if (attrs.unmodelled.len == count)
                continue;
            inst->attrs =
                attrs_are_empty(&attrs) ? NULL : arena_copy(function->arena, &attrs, sizeof attrs);
            function->changed = true;
        }
    }
}

/* Two functions that are the same but that each calls itself do the same, by induction. */
static Function *as_twin(Arena *arena, const Function *function, const Function *twin,
                         bool keeps_aliasing)
{
    Function *copy = function_clone(arena, function);
    if (function_is_exact(function) || function_is_common(function))
        function_redirect(copy, function, address_of(twin));
    if (!keeps_aliasing)
        forget_aliasing(copy);
    return function_bare_copy(arena, copy);
}

/* Which module's strings a common function has is up to the linker already. */
static bool can_stand_for(const Function *twin, const Function *function)
{
    return function != twin && llvm_headers_agree(function, twin) && is_ordinary(function) &&
           is_ordinary(twin) &&
           (function_is_common(twin) ? function_is_portable(twin, function_is_common(function))
                                     : function_is_exact(twin) && !function_has_comdat(twin));
}

bool function_join_twin(Function *function, Function *twin, bool keeps_aliasing, Judge *judge,
                        void *state)
{
    if (!can_stand_for(twin, function))
        return false;
    Arena arena = {0};
    const Function *before = as_twin(&arena, function, twin, keeps_aliasing);
    const Function *after = as_twin(&arena, twin, twin, keeps_aliasing);
    bool accepted = functions_have_one_key(before, after);
    const Str name = !accepted || is_internal(twin)
                         ? twin->name
                         : function_name_by_contents(after, llvm_code_attributes(&arena, twin));
    const bool moves = !str_equal(name, twin->name);
    accepted = accepted &&
               !(moves && (module_find_global(twin->module, name) ||
                           str_starts(twin->name, STR("peep.")))) &&
               judge_copies(judge, state, "twin-function", function->blocks.items[0]->first, before,
                            after);
    arena_release(&arena);
    if (!accepted)
        return false;
    if (!keeps_aliasing)
        forget_aliasing(twin);
    forward(function, moves ? move_body(twin, name) : twin, true);
    return true;
}

void function_call_twins(Function *function)
{
    FOR_BLOCKS (block, function) {
        FOR_INSTS (inst, block) {
            const Function *callee = inst_is_call(inst) ? inst_callee(inst) : NULL;
            if (callee && callee->twin && !function->left_alone.len && !inst->pinned &&
                (is_internal(callee) || function_is_common(callee))) {
                inst_set_arg(inst, inst->arg_count - 1, address_of(callee->twin));
                function->changed = true;
            }
        }
    }
}
