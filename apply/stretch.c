/* A stretch becomes a call of a function that does the same. Steps of a constant size from a
 * pointer stay where they are, and are taken again in that function, so that one input does for
 * several. */
#include "apply/share.h"
#include "ir/cfg.h"

enum { MOST_PASSED = 32 };

Str stretch_attributes(Arena *arena, const Function *function)
{
    const uint32_t modes = ATTR_NULL_IS_VALID | ATTR_FLUSHES_DENORMALS | ATTR_STRICTFP;
    const Global *global = module_find_global(function->module, function->name);
    if (!editor_can_change_flow(function) || !function_is_plain(function) ||
        attrs_has(&function->attrs, modes) || (global->marks & MARK_COPY))
        return (Str){0};
    VEC_EACH (const Attr, attr, &global->linking)
        if (attr->kind == ROW_PLACED && !str_is(attr->name, "align"))
            return (Str){0};
    const Str text = llvm_code_attributes(arena, function);
    /* A sanitizer's report names the place that called it. A new frame would check its guard, which
     * a call may change if its caller never returns. */
    static const char *const forbidding[] = {" sanitize_", " sspreq", " nooutline"};
    for (size_t i = 0; i < COUNT_OF(forbidding); i++)
        if (strstr(text.ptr, forbidding[i]))
            return (Str){0};
    return text;
}

bool stretch_may_hold(const Value *inst)
{
    const Attrs *site = inst->call ? &inst->call->function : NULL;
    if (inst->pinned || attrs_find_role(site, ROLE_UNMODELLED) ||
        attrs_find_role(inst->attrs, ROLE_UNMODELLED) || llvm_inst_must_stay(inst))
        return false;
    if (inst->op != OP_CALL)
        return inst->op != OP_PHI && !op_has(inst->op, TRAIT_ALLOCATES | TRAIT_STAYS);
    const Function *callee = inst_callee(inst);
    return callee && !str_starts(callee->name, STR("llvm.")) &&
           !attrs_find_role(&callee->attrs, ROLE_UNMODELLED);
}

Block *stretch_arm(const Value *branch)
{
    for (unsigned i = 0; branch->op == OP_BR && branch->arg_count && i < 2; i++) {
        Block *arm = branch->targets[i];
        const Block *join = branch->targets[!i];
        const Value *jump = arm->last;
        bool is_arm = arm->preds.len == 1 && jump->op == OP_BR && !jump->arg_count &&
                      jump->targets[0] == join && !jump->attrs && !branch->attrs && !branch->pinned;
        for (const Value *phi = join->first; is_arm && phi->op == OP_PHI; phi = phi->next)
            is_arm = phi_value(phi, arm) == phi_value(phi, branch->block);
        if (is_arm)
            return arm;
    }
    return NULL;
}

/* ---- Its function */

typedef struct {
    Arena *arena;
    Stretch stretch;
    Extract *extract;
    IntMap members, made;
    bool has_call, failed;
} Copier;

static bool is_step(const Copier *copier, const Value *value)
{
    for (unsigned i = 1; value->op == OP_GEP && i < value->arg_count; i++)
        if (value_arg(value, i)->op != OP_CONST)
            return false;
    return value->op == OP_GEP && !ptrmap_get(&copier->members, value_arg(value, 0));
}

static void add_members(Copier *copier, Value *first, const Value *end)
{
    for (Value *inst = first; inst != end; inst = inst->next) {
        if (inst->op == OP_DEBUG || is_step(copier, inst))
            continue;
        copier->failed |= !stretch_may_hold(inst);
        copier->has_call |= inst->op == OP_CALL;
        ptrmap_put(copier->arena, &copier->members, inst, inst);
        VEC_PUSH(copier->arena, &copier->extract->members, inst);
    }
}

static bool fits_register(const Value *value)
{
    return value->type->kind == TYPE_INT || value->type->kind == TYPE_PTR;
}

static void find_result(Copier *copier)
{
    Extract *extract = copier->extract;
    VEC_EACH (Value *, member, &extract->members) {
        FOR_USES (use, *member) {
            const Value *user = use->user;
            if (user->op == OP_DEBUG || user == copier->stretch.last ||
                ptrmap_get(&copier->members, user))
                continue;
            copier->failed |= (extract->result && extract->result != *member) || user->pinned ||
                              (*member)->block != copier->stretch.last->block ||
                              !fits_register(*member);
            extract->result = *member;
        }
    }
}

static Value *add_input(Copier *copier, Value *value)
{
    copier->failed |= !fits_register(value) || !value_dominates(value, copier->stretch.last);
    VEC_PUSH(copier->arena, &copier->extract->inputs, value);
    return function_add_arg(copier->extract->function, value->type, (Str){0});
}

static bool is_passed(Copier *copier, const Value *inst, unsigned index)
{
    Values *constants = &copier->extract->constants;
    Value *value = value_arg(inst, index);
    const bool is_data =
        inst->op == OP_CALL ? index + 1 < inst->arg_count : inst->op == OP_STORE && index == 0;
    if (!is_data || !value_is_constant(value) || !fits_register(value) ||
        constants->len == MOST_PASSED)
        return false;
    VEC_PUSH(copier->arena, constants, value);
    return copier->stretch.passed >> (constants->len - 1) & 1;
}

static Value *copy_inst(Copier *copier, Block *block, const Value *inst);

static Value *translate(Copier *copier, Block *block, Value *value)
{
    Value *made = value_is_constant(value) ? value : ptrmap_get(&copier->made, value);
    if (made)
        return made;
    if (is_step(copier, value) && !is_step(copier, value_arg(value, 0)))
        return copy_inst(copier, block, value);
    made = add_input(copier, value);
    ptrmap_put(copier->arena, &copier->made, value, made);
    return made;
}

/* Each call is a tail call, since the new function has no frame for it to use. */
static Value *copy_inst(Copier *copier, Block *block, const Value *inst)
{
    Value *copy = inst_clone(copier->arena, inst);
    llvm_forget_metadata(copier->arena, copy);
    copy->name = (Str){0};
    copy->flags |= inst->op == OP_CALL ? FLAG_TAIL : 0;
    for (unsigned i = 0; i < inst->arg_count; i++)
        inst_set_arg(copy, i,
                     is_passed(copier, inst, i) ? add_input(copier, value_arg(inst, i))
                                                : translate(copier, block, value_arg(inst, i)));
    block_append(block, copy);
    return copy;
}

static void copy_members(Copier *copier, const Block *from, Block *to)
{
    VEC_EACH (Value *, member, &copier->extract->members)
        if ((*member)->block == from)
            ptrmap_put(copier->arena, &copier->made, *member, copy_inst(copier, to, *member));
}

/* Returns the block where the two ways meet. */
static Block *copy_arm(Copier *copier, Block *entry, const Block *arm)
{
    const Value *branch = copier->stretch.last;
    Block *taken = function_add_block(entry->function, (Str){0});
    Block *join = function_add_block(entry->function, (Str){0});
    Value *fork = copy_inst(copier, entry, branch);
    for (unsigned i = 0; i < 2; i++)
        fork->targets[i] = branch->targets[i] == arm ? taken : join;
    copy_members(copier, arm, taken);
    copy_inst(copier, taken, arm->last)->targets[0] = join;
    return join;
}

bool stretch_extract(Arena *arena, Stretch stretch, Extract *extract)
{
    const Block *block = stretch.last->block, *arm = stretch_arm(stretch.last);
    Copier copier = {.arena = arena, .stretch = stretch, .extract = extract};
    *extract = (Extract){.function = function_new(block->function->module, arena, STR(""), NULL)};
    if (stretch.first->block != block || stretch.first->order > stretch.last->order ||
        !block_is_reachable(block))
        return false;
    add_members(&copier, stretch.first, arm ? stretch.last : stretch.last->next);
    if (arm)
        add_members(&copier, arm->first, arm->last);
    else
        copier.failed |= !ptrmap_get(&copier.members, stretch.last);
    find_result(&copier);
    if (copier.failed || !copier.has_call)
        return false;
    Block *out = function_add_block(extract->function, (Str){0});
    copy_members(&copier, block, out);
    out = arm ? copy_arm(&copier, out, arm) : out;
    Value *result = extract->result ? ptrmap_get(&copier.made, extract->result) : NULL;
    build_return(out, result != NULL, &result);
    return !copier.failed;
}

/* ---- Its call */

static void replace(Stretch stretch, const Extract *extract, const Global *callee, const Type *type)
{
    Function *function = stretch.last->block->function;
    const unsigned count = extract->inputs.len;
    Value *call = inst_new(function->arena, OP_CALL, type->element, count + 1, NULL);
    for (unsigned i = 0; i <= count; i++)
        inst_set_arg(call, i, i < count ? extract->inputs.items[i] : callee->address);
    call->pointee = type;
    call->offset = stretch.first->offset;
    inst_insert_before(call, stretch.last);
    if (extract->result)
        value_replace_uses(extract->result, call);
    if (stretch.last->op == OP_BR)
        inst_set_arg(stretch.last, 0,
                     constant_poison(function->module->context, value_arg(stretch.last, 0)->type));
    for (unsigned i = extract->members.len; i-- > 0;) {
        Value *member = extract->members.items[i];
        call->location = member->op == OP_CALL ? member->location : call->location;
        inst_remove(member);
    }
    if (stretch.last->op == OP_BR)
        editor_skip_arm(stretch.last, stretch_arm(stretch.last));
    function->changed = true;
}

static bool promises(const Value *call, uint32_t bit)
{
    return attrs_has(&inst_callee(call)->attrs, bit) ||
           (call->call && attrs_has(&call->call->function, bit));
}

/* A stack protector checks its guard before a call that unwinds and does not return. */
static Str with_promises(const Function *function, Str attributes)
{
    bool unwinds = false, returns = true;
    FOR_BLOCKS (block, function) {
        FOR_INSTS (inst, block) {
            unwinds |= inst->op == OP_CALL && !promises(inst, ATTR_NOUNWIND);
            returns &= inst->op != OP_CALL || block->id || !promises(inst, ATTR_NORETURN);
        }
    }
    return str_format(function->arena, "%s%s%s", unwinds ? "" : " nounwind",
                      returns ? "" : " noreturn", attributes.ptr);
}

void stretches_share(const Stretch *stretches, unsigned count, Judge *judge, void *state)
{
    const Function *home = stretches->last->block->function;
    Arena *lasting = &home->module->context->arena, arena = {0};
    const Str attributes = stretch_attributes(lasting, home);
    Extract shared, each;
    if (!attributes.ptr || !stretch_extract(lasting, *stretches, &shared))
        return;
    const Str name = function_name_by_contents(shared.function, attributes);
    const Type *type = function_type(shared.function);
    if (module_find_global(home->module, name))
        return;
    /* A function in a comdat may be dropped, and an internal one would then stay behind. */
    const bool is_portable = function_is_portable(shared.function, false);
    const Global *global = NULL;
    bool has_comdat = false;
    for (const Stretch *stretch = stretches; stretch < stretches + count; stretch++) {
        const Function *function = stretch->last->block->function;
        arena_reset(&arena);
        const Str own = stretch_attributes(&arena, function);
        if (!own.ptr || !str_equal(own, attributes) ||
            (!is_portable && function_has_comdat(function)) ||
            !stretch_extract(&arena, *stretch, &each) || function_type(each.function) != type ||
            !judge_copies(judge, state, "shared-cold-code", stretch->first, each.function,
                          shared.function))
            continue;
        shared.function->name = name;
        global = global ? global : function_publish(shared.function);
        has_comdat |= function_has_comdat(function);
        replace(*stretch, &each, global, type);
    }
    arena_release(&arena);
    if (global)
        llvm_define(shared.function, has_comdat, with_promises(shared.function, attributes));
}
