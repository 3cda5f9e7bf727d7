/* An attribute that only adds UB or poison may be dropped. What must not happen is that something
 * comes to promise more in its new place: a `tail` about the caller's stack, the caller's
 * `mustprogress` about the callee's loops, or one scope of aliases about two calls. */
#include "verify/inline.h"

#include "ir/build.h"
#include "ir/constant.h"
#include "ir/global.h"
#include "verify/semantics/calls/callee.h"

/* How a function's own instructions are to be read. */
enum { MODES = ATTR_NULL_IS_VALID | ATTR_STRICTFP | ATTR_FLUSHES_DENORMALS };

typedef VEC(Block *) Blocks;

typedef struct {
    Value *call;
    Function *caller;
    const Function *callee;
    Arena *arena;
    Context *context;
    Value **values; /* the copies, by the callee's ids */
    Block **blocks;
    VEC(Value *) slots; /* allocas whose lives begin and end with the call */
    Blocks unwinding;   /* the blocks that now lead to an invoke's landing pad */
    bool is_exact;
} Inliner;

/* ---- What can be inlined */

static const Attrs *site_of(const Value *call)
{
    return call->call ? &call->call->function : NULL;
}

static bool has_modes_of(const Attrs *a, const Attrs *b)
{
    FOR_ATTRS (attr, a)
        if (attr_row(attr)->role == ROLE_AGREEMENT && !attr_is_among(attr, b->unmodelled))
            return false;
    return !(a->set & ~b->set & MODES);
}

static bool is_understood(const Attrs *attrs)
{
    return !attrs_find_role(attrs, ROLE_UNMODELLED) && !(attrs && attrs->byval);
}

static bool names_scopes(const Attrs *attrs)
{
    FOR_ATTRS (attr, attrs)
        if (attr_row(attr)->marks & MARK_NAMES_SCOPES)
            return true;
    return false;
}

static bool looks_at_frame(const Value *inst)
{
    static const char *const names[] = {"llvm.returnaddress", "llvm.addressofreturnaddress",
                                        "llvm.frameaddress",  "llvm.sponentry",
                                        "llvm.local",         "llvm.stack",
                                        "llvm.va_start",      "llvm.eh."};
    const Function *callee = inst_is_call(inst) ? inst_callee(inst) : NULL;
    return callee && STR_STARTS_ANY(callee->name, names) &&
           !str_starts(callee->name, STR("llvm.eh.typeid.for"));
}

static bool can_move(const Value *inst)
{
    if (inst->op == OP_ALLOCA)
        return !inst->block->id && value_arg(inst, 0)->op == OP_CONST;
    if (inst_is_opaque(inst))
        return (inst->attrs && inst->attrs->atomic) || attrs_has(inst->attrs, ATTR_LANDS) ||
               str_is(inst_opaque_name(inst), "resume");
    return !names_scopes(inst->attrs) && !names_scopes(site_of(inst)) &&
           inst->op != OP_SCOPE_DECL && !looks_at_frame(inst) &&
           !attrs_find_role(site_of(inst), ROLE_UNMODELLED);
}

static bool has_features_of(const Function *a, const Function *b)
{
    const Global *own = module_find_global(a->module, a->name);
    const Global *other = module_find_global(b->module, b->name);
    for (uint32_t i = 0; own && i < own->linking.len; i++)
        if (own->linking.items[i].kind == ROW_FEATURES &&
            !(other && attr_is_among(&own->linking.items[i], other->linking)))
            return false;
    return true;
}

/* Whether the features of the function around it bear on how a call passes something. */
static bool needs_features(const Value *inst)
{
    bool needs = false;
    for (unsigned i = 0; inst_is_call(inst) && i <= inst->arg_count; i++) {
        const TypeKind kind = (i ? value_arg(inst, i - 1) : inst)->type->kind;
        needs |= kind != TYPE_INT && kind != TYPE_PTR && kind != TYPE_VOID;
    }
    return needs && !(inst_callee(inst) && str_starts(inst_callee(inst)->name, STR("llvm.")));
}

/* The linker may choose any of several equivalent definitions, and so this one. */
static bool can_inline(const Value *call, const Function *callee)
{
    const Function *caller = call->block->function;
    if (!callee || !callee->blocks.len || callee->variadic || callee->has_addressed_blocks ||
        value_arg(call, call->arg_count - 1)->global->marks & MARK_REPLACEABLE ||
        call->arg_count != callee->args.len + 1 || call->type != callee->result ||
        !is_understood(site_of(call)) || !is_understood(call->attrs) ||
        !is_understood(&caller->attrs) || !is_understood(&callee->attrs) ||
        !is_understood(&callee->result_attrs) || !has_modes_of(&caller->attrs, &callee->attrs) ||
        !has_modes_of(&callee->attrs, &caller->attrs))
        return false;
    if (callee->personality &&
        (call->op == OP_INVOKE ||
         (caller->personality && caller->personality != callee->personality)))
        return false;
    for (uint32_t i = 0; i < callee->args.len; i++)
        if (value_arg(call, i)->type != callee->args.items[i]->type ||
            !is_understood(inst_arg_attrs(call, i)) || !is_understood(callee->args.items[i]->attrs))
            return false;
    const bool are_alike = has_features_of(caller, callee) && has_features_of(callee, caller);
    FOR_BLOCKS (block, callee)
        FOR_INSTS (inst, block)
            if (!can_move(inst) || (!are_alike && needs_features(inst)) ||
                (call->op == OP_INVOKE &&
                 (inst->op == OP_INVOKE || inst->op == OP_OPAQUE_TERMINATOR)))
                return false;
    return true;
}

/* Whether the promises about the call as a whole say nothing that the body does not. */
static bool promises_are_idle(const Value *call, const Function *callee)
{
    const Attrs promised = callee_promises(call);
    if (call->flags & FLAG_FAST || promised.set & (ATTR_NORETURN | ATTR_SPECULATABLE) ||
        attrs_find_role(site_of(call), ROLE_PROMISE) ||
        attrs_find_role(&callee->attrs, ROLE_PROMISE))
        return false;
    FOR_BLOCKS (block, callee)
        FOR_INSTS (inst, block) {
            if ((promised.denied && (inst_may_read(inst) || inst_may_write(inst))) ||
                (inst_is_call(inst) && promised.set & ~(MODES | ATTR_NOUNWIND | ATTR_OPTNONE)) ||
                (inst_is_opaque(inst) && promised.set))
                return false;
            for (unsigned i = 0; inst == block->last && i < inst->target_count; i++)
                if (inst->targets[i]->rank <= block->rank &&
                    promised.set & (ATTR_WILLRETURN | ATTR_MUSTPROGRESS))
                    return false;
        }
    return true;
}

/* ---- Surgery on blocks */

static void build_jump(Block *block, Block *target)
{
    Value *jump = inst_new(block->function->arena, OP_BR,
                           type_void(block->function->module->context), 0, NULL);
    inst_set_targets(block->function->arena, jump, 1, &target);
    block_append(block, jump);
}

static void move_from(Value *first, Block *block)
{
    for (Value *inst = first, *next; inst; inst = next) {
        next = inst->next;
        inst_move_to_end(inst, block);
    }
}

/* What the phis of `block` took from `old`, they take from each of `heirs` instead. */
static void redirect_phis(Block *block, const Block *old, Blocks heirs)
{
    Arena *arena = block->function->arena;
    for (Value *phi = block->first, *next; phi && phi->op == OP_PHI; phi = next) {
        next = phi->next;
        VEC(Value *) values = {0};
        Blocks sources = {0};
        for (unsigned i = 0; i < phi->arg_count; i++)
            for (unsigned k = 0; k < (phi->targets[i] == old ? heirs.len : 1); k++) {
                VEC_PUSH(arena, &values, value_arg(phi, i));
                VEC_PUSH(arena, &sources,
                         phi->targets[i] == old ? heirs.items[k] : phi->targets[i]);
            }
        Value *copy = inst_new(arena, OP_PHI, phi->type, values.len, values.items);
        inst_set_targets(arena, copy, sources.len, sources.items);
        copy->flags = phi->flags;
        copy->name = phi->name;
        inst_insert_before(copy, phi);
        value_replace_uses(phi, copy);
        inst_remove(phi);
    }
}

/* `heir` has been given the end of `old`. */
static void hand_down(const Block *old, Block *heir)
{
    for (unsigned i = 0; heir != old && i < heir->last->target_count; i++)
        redirect_phis(heir->last->targets[i], old, (Blocks){&heir, 1, 1});
}

/* Leaves the instruction last in its block, and returns a new one with all that followed. */
static Block *split_after(Value *inst)
{
    Block *rest = function_add_block(inst->block->function, STR(""));
    move_from(inst->next, rest);
    hand_down(inst->block, rest);
    return rest;
}

/* ---- Inlining */

/* With noundef, what the attributes say of a value is a test for UB, and leaves the value as it is.
 * The value meets `first` first. */
static void check_value(Inliner *in, Block *block, Value *value, const Attrs *first,
                        const Attrs *second)
{
    const uint32_t said = ATTR_NOUNDEF | ATTR_NONNULL;

    for (unsigned i = 0; i < 2; i++) {
        const Attrs *attrs = i ? second : first;
        const bool can_test = (attrs_has(attrs, ATTR_NOUNDEF) || attrs_has(second, ATTR_NOUNDEF)) &&
                              !type_is_aggregate(value->type);
        if (!attrs)
            continue;
        Attrs test = *attrs;
        test.set &= ~(ATTR_ZEROEXT | ATTR_SIGNEXT);
        in->is_exact &=
            can_test ? !(test.set & ~said) && !test.unmodelled.len : attrs_are_empty(&test);
        test.set = (test.set & said) | ATTR_NOUNDEF;
        test.unmodelled = (AttrList){0};
        if (can_test)
            build(block, OP_BITCAST, value->type, ARGS(value))->attrs =
                arena_copy(in->arena, &test, sizeof test);
    }
}

static Str renamed(const Inliner *in, Str name)
{
    return name.len && name.ptr[0] != '"' ? str_format(in->arena, "%.*s.i", STR_ARG(name)) : name;
}

static Value *copy_of(const Inliner *in, Value *value)
{
    return value->id ? in->values[value->id] : value;
}

/* Unwinding from a call of the body is UB if it is from the call itself. */
static void adjust_site(Inliner *in, Value *inst)
{
    if (!inst->call && inst->op != OP_CALL)
        return;
    CallAttrs site = inst->call ? *inst->call : (CallAttrs){0};
    if (inst->op == OP_CALL)
        site.function.set |= callee_promises(in->call).set & ATTR_NOUNWIND;
    if (!(in->call->flags & FLAG_TAIL)) {
        in->is_exact &= !(inst->flags & FLAG_TAIL) && !attrs_find(&site.function, ROW_TAIL);
        inst->flags &= ~FLAG_TAIL;
        site.function.unmodelled = (AttrList){0};
        FOR_ATTRS (attr, site_of(inst))
            if (attr->kind != ROW_TAIL)
                site.function.unmodelled =
                    attr_list_with(in->arena, site.function.unmodelled, *attr);
    }
    inst->call = arena_copy(in->arena, &site, sizeof site);
}

static bool starts_own_life(const Value *alloca)
{
    FOR_USES (use, alloca)
        if (use->user->op == OP_LIFETIME_START)
            return true;
    return false;
}

/* An alloca goes to the caller's entry, and is fresh for each call by the start of its life. */
static void copy_body(Inliner *in)
{
    Value *first = in->caller->blocks.items[0]->first;
    FOR_BLOCKS (block, in->callee) {
        in->blocks[block->id] =
            block->id ? function_add_block(in->caller, renamed(in, block->name)) : in->call->block;
        FOR_INSTS (inst, block)
            (in->values[inst->id] = inst_clone(in->arena, inst))->name = renamed(in, inst->name);
    }
    FOR_INSTS (inst, in->callee->blocks.items[0])
        if (inst->op == OP_ALLOCA) {
            Value *slot = in->values[inst->id];
            inst_insert_before(slot, first);
            if (starts_own_life(inst))
                continue;
            VEC_PUSH(in->arena, &in->slots, slot);
            build(in->call->block, OP_LIFETIME_START, type_void(in->context), ARGS(slot));
        }
    FOR_BLOCKS (block, in->callee)
        FOR_INSTS (inst, block) {
            Value *copy = in->values[inst->id];
            if (inst->op == OP_ALLOCA || inst->op == OP_DEBUG)
                continue;
            for (unsigned i = 0; i < inst->arg_count; i++)
                inst_set_arg(copy, i, copy_of(in, value_arg(inst, i)));
            for (unsigned i = 0; i < inst->target_count; i++)
                copy->targets[i] = in->blocks[inst->targets[i]->id];
            adjust_site(in, copy);
            block_append(in->blocks[block->id], copy);
        }
}

/* Turns the returns into jumps to one block, and gives that. */
static Block *join_returns(Inliner *in, Value **result)
{
    Blocks exits = {0};
    VEC(Value *) values = {0};
    FOR_BLOCKS (block, in->callee) {
        if (block->last->op != OP_RET)
            continue;
        Value *ret = in->values[block->last->id];
        VEC_PUSH(in->arena, &exits, ret->block);
        VEC_PUSH(in->arena, &values, ret->arg_count ? value_arg(ret, 0) : NULL);
        inst_remove(ret);
    }
    *result = exits.len        ? values.items[0]
              : in->call->uses ? constant_poison(in->context, in->call->type)
                               : NULL;
    if (exits.len == 1)
        return exits.items[0];
    Block *join = function_add_block(in->caller, STR(""));
    VEC_EACH (Block *, exit, &exits)
        build_jump(*exit, join);
    if (exits.len && *result) {
        *result = build(join, OP_PHI, in->call->type, values.len, values.items);
        inst_set_targets(in->arena, *result, exits.len, exits.items);
    }
    return join;
}

/* What may unwind out of the body must reach the invoke's landing pad. */
static void invoke_calls(Inliner *in, Block *pad)
{
    FOR_BLOCKS (block, in->callee)
        FOR_INSTS (inst, block) {
            Value *copy = in->values[inst->id];
            if (inst->op != OP_CALL || callee_promises(copy).set & ATTR_NOUNWIND)
                continue;
            Block *const targets[] = {split_after(copy), pad};
            in->is_exact &= !copy->flags;
            copy->op = OP_INVOKE;
            copy->flags = 0;
            inst_set_targets(in->arena, copy, COUNT_OF(targets), targets);
            VEC_PUSH(in->arena, &in->unwinding, copy->block);
        }
}

Inlining inline_call(Value *call)
{
    /* A callee that the target has lent must not bring its body, which may rest on this very pair.
     */
    const Function *callee = call_callee(call);
    const Global *own =
        callee ? module_find_global(call->block->function->module, callee->name) : NULL;
    callee = own ? own->function : NULL;
    if (!callee || !can_inline(call, callee))
        return INLINING_REFUSED;
    Block *start = call->block, *rest = block_new(start->function, STR(""));
    Function *caller = start->function;
    Arena *arena = caller->arena;
    Inliner in = {call,
                  caller,
                  callee,
                  arena,
                  caller->module->context,
                  ARENA_ARRAY(arena, Value *, callee->value_count),
                  ARENA_ARRAY(arena, Block *, callee->blocks.len),
                  .is_exact = global_is_exact(value_arg(call, call->arg_count - 1)->global) &&
                              promises_are_idle(call, callee)};
    move_from(call->next, rest);
    if (call->op == OP_INVOKE)
        build_jump(rest, call->targets[0]);
    for (uint32_t i = 0; i < callee->args.len; i++) {
        const Value *parameter = callee->args.items[i];
        in.values[parameter->id] = value_arg(call, i);
        check_value(&in, start, value_arg(call, i), inst_arg_attrs(call, i), parameter->attrs);
    }
    copy_body(&in);
    Value *result;
    Block *end = join_returns(&in, &result);
    VEC_EACH (Value *, slot, &in.slots)
        build(end, OP_LIFETIME_END, type_void(in.context), ARGS(*slot));
    if (result) {
        check_value(&in, end, result, &callee->result_attrs, call->attrs);
        value_replace_uses(call, result);
    }
    move_from(rest->first, end);
    hand_down(start, end);
    if (call->op == OP_INVOKE) {
        invoke_calls(&in, call->targets[1]);
        redirect_phis(call->targets[1], start, in.unwinding);
    }
    inst_remove(call);
    caller->personality = caller->personality ? caller->personality : callee->personality;
    in.is_exact &= !(caller->attrs.set & ~callee->attrs.set & ATTR_MUSTPROGRESS);
    caller->attrs.set &= callee->attrs.set | ~(uint32_t)ATTR_MUSTPROGRESS;
    return in.is_exact ? INLINING_EXACT : INLINING_NARROWS;
}

/* Branching on an address that is undef or poison is UB, as calling it is. */
bool inline_guess_callee(Value *call, const Global *callee)
{
    Block *start = call->block;
    Function *caller = start->function;
    Value *pointer = value_arg(call, call->arg_count - 1),
          *direct = inst_clone(caller->arena, call);
    if (call->op != OP_CALL || pointer->type != callee->address->type ||
        !is_understood(site_of(call)))
        return false;
    inst_set_arg(direct, call->arg_count - 1, callee->address);
    if (!call_callee(direct) || callee->function->convention.len)
        return false;
    Block *const arms[] = {function_add_block(caller, STR("")),
                           function_add_block(caller, STR(""))};
    Block *rest = split_after(call);
    block_append(arms[0], direct);
    inst_move_to_end(call, arms[1]);
    Value *branch = build(start, OP_BR, type_void(caller->module->context),
                          ARGS(build_compare(start, PRED_EQ, pointer, callee->address)));
    inst_set_targets(caller->arena, branch, COUNT_OF(arms), arms);
    build_jump(arms[0], rest);
    build_jump(arms[1], rest);
    if (call->uses) {
        Value *phi = inst_new(caller->arena, OP_PHI, call->type, ARGS(direct, call));
        inst_set_targets(caller->arena, phi, COUNT_OF(arms), arms);
        value_replace_uses(call, phi);
        inst_insert_before(phi, rest->first);
    }
    return true;
}
