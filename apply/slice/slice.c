/* Translates the values of a rewrite into the two sides of its pair. See slicer.h.
 *
 *  - A replaced value or a changed operand is a result. So is whether a dropped case is taken.
 *  - A value that was not seen is an input that may be poison or partly undef, with the attributes
 *    of its definition.
 *  - A new instruction that may be UB must go where the root is.
 *  - Alias metadata is kept on the accesses that exist, if the rewrite asks for it, with the
 *    declarations of scopes between them. `noalias` is kept only if the pair has no call, and no
 *    pointer but arguments, allocas, globals and steps from them.
 *  - A call that is removed for what its function means is that very call, with what its site and
 *    its caller say of builtins.
 *
 * tests/apply/slice_test.c plants a wrong rewrite against each duty of the slicer. */
#include <assert.h>

#include "apply/slice/slicer.h"
#include "ir/cfg.h"

enum { MOST_VALUES = 1024, MOST_SCOPES = 16, MOST_PREDS = 64 };
static_assert(MOST_SCOPES < sizeof(Value), "a scope's index is added to a value's address");

static void **slot_of(Slicer *slicer, Side side, const Value *value, const Scope *scope)
{
    return intmap_slot(slicer->arena, &slicer->made[side], (uintptr_t)value + scope->index);
}

static bool has_run(const Slicer *slicer, const Value *value, const Scope *scope)
{
    const Value *root = slicer->rewrite->root;
    return !scope->outer && (value == root || !value_is_inst(value) ||
                             (value->block && value_dominates(value, root)));
}

/* ---- Inputs */

static void add_promises(Attrs *into, const Attrs *attrs, bool null_is_valid)
{
    if (!attrs)
        return;
    into->set |= attrs->set & (ATTR_NOUNDEF | ATTR_NONNULL);
    if (attrs->dereferenceable || attrs->byval)
        into->set |= null_is_valid ? ATTR_NOUNDEF : ATTR_NOUNDEF | ATTR_NONNULL;
    into->nofpclass |= attrs->nofpclass;
    if (attrs->align > into->align)
        into->align = attrs->align;
    if (!into->range_count) {
        into->range_count = attrs->range_count;
        into->ranges = attrs->ranges;
    }
}

/* What the value's own definition promises, whatever its operands are. */
static Attrs promises_of(const Slicer *slicer, const Value *value)
{
    const bool null_is_valid = attrs_has(&slicer->rewrite->function->attrs, ATTR_NULL_IS_VALID) ||
                               value->type->address_space != 0;
    const uint32_t object = null_is_valid ? ATTR_NOUNDEF : ATTR_NOUNDEF | ATTR_NONNULL;
    Attrs attrs = {0};
    if (value->op == OP_FREEZE) {
        attrs.set = ATTR_NOUNDEF;
    } else if (value->op == OP_ALLOCA) {
        attrs = (Attrs){.set = object, .align = inst_align(value)};
    } else if (value->op == OP_GLOBAL) {
        const Global *global = value->global;
        attrs.set = global->may_be_null || value->type->address_space ? ATTR_NOUNDEF
                                                                      : ATTR_NOUNDEF | ATTR_NONNULL;
        attrs.align = global->function ? 0 : global->align;
    } else if (inst_is_call(value)) {
        const Function *callee = inst_callee(value);
        if (callee && callee->result == value->type)
            add_promises(&attrs, &callee->result_attrs, null_is_valid);
    }
    add_promises(&attrs, value->attrs, null_is_valid);
    return attrs;
}

/* Adds the same argument to both sides. */
static void add_input(Slicer *slicer, const Type *type, Attrs attrs, Value *args[SIDES])
{
    const bool says_nothing = !attrs.set && !attrs.nofpclass && !attrs.align && !attrs.range_count;
    const Attrs *shared = says_nothing ? NULL : arena_copy(slicer->arena, &attrs, sizeof attrs);
    for (Side side = BEFORE; side < SIDES; side++) {
        args[side] = function_add_arg(slicer->out[side]->function, type, (Str){0});
        args[side]->attrs = shared;
    }
}

static Value *cut(Slicer *slicer, Side side, const Value *value, const Scope *scope)
{
    Value *args[SIDES] = {NULL};
    if (value->op == OP_ALLOCA && slicer->knows_objects && !scope->outer &&
        ptrmap_get(&slicer->seen, value))
        args[BEFORE] = args[AFTER] = slicer_object(slicer, value);
    if (!args[BEFORE]) {
        Attrs attrs = promises_of(slicer, value);
        slicer->has_unknown_pointer |= type_is_ptr(value->type) && value->op != OP_ARG &&
                                       value->op != OP_ALLOCA && value->op != OP_GLOBAL;
        /* Promises that no value can keep are UB only where the value is really computed. */
        if (!has_run(slicer, value, scope) && (attrs.range_count || attrs.nofpclass || attrs.align))
            attrs.set &= ~(uint32_t)ATTR_NOUNDEF;
        add_input(slicer, value->type, attrs, args);
        args[BEFORE]->name = args[AFTER]->name = value->name;
        args[BEFORE]->offset = args[AFTER]->offset = value->offset;
    }
    for (Side each = BEFORE; each < SIDES; each++)
        *slot_of(slicer, each, value, scope) = args[each];
    return args[side];
}

/* ---- Phis */

static const Scope *enter_scope(Slicer *slicer, const Scope *outer, const Block *block)
{
    VEC_EACH (Scope *, scope, &slicer->scopes)
        if ((*scope)->outer == outer && (*scope)->block == block)
            return *scope;
    Scope *scope = ARENA_NEW(slicer->arena, Scope);
    VEC_PUSH(slicer->arena, &slicer->scopes, scope);
    *scope = (Scope){.outer = outer, .block = block, .index = slicer->scopes.len};
    slicer->failed |= scope->index >= MOST_SCOPES;
    VEC_EACH (Block *, pred, &block->preds)
        if (block_is_reachable(*pred))
            VEC_PUSH(slicer->arena, &scope->preds, *pred);
    for (Side side = BEFORE; side < SIDES; side++)
        scope->choices[side] = ARENA_ARRAY(slicer->arena, Value *, scope->preds.len);
    for (unsigned i = 0; i + 1 < scope->preds.len; i++) {
        Value *args[SIDES];
        add_input(slicer, type_int(slicer->rewrite->context, 1), (Attrs){.set = ATTR_NOUNDEF},
                  args);
        scope->choices[BEFORE][i] = args[BEFORE];
        scope->choices[AFTER][i] = args[AFTER];
    }
    return scope;
}

static Value *copy_phi(Slicer *slicer, Side side, const Value *phi, const Scope *outer)
{
    const Scope *scope = enter_scope(slicer, outer, plan_place(slicer->plan, phi)->block);
    Value *result = NULL;
    for (unsigned i = scope->preds.len; i-- > 0;) {
        Value *incoming =
            slicer_translate(slicer, side, phi_value(phi, scope->preds.items[i]), scope);
        result = result ? build_select(slicer->out[side], scope->choices[side][i], incoming, result)
                        : incoming;
    }
    if (phi->flags) {
        Value *always = constant_bool(slicer->rewrite->context, true);
        result = build_select(slicer->out[side], always, result, result);
        result->flags = phi->flags;
    }
    return result;
}

/* ---- Instructions */

bool inst_has_holes(const Value *inst)
{
    const Value *mask = inst->op == OP_SHUFFLEVECTOR ? value_arg(inst, 2) : NULL;
    for (unsigned i = 0; mask && i < mask->arg_count; i++)
        if (value_arg(mask, i)->op != OP_CONST)
            return true;
    return mask && (mask->op == OP_POISON || mask->op == OP_UNDEF);
}

bool shuffle_may_blend(const Module *module, const Value *shuffle)
{
    enum { FIRST_WITH_POISON_HOLES = 17 };
    bool may =
        module->llvm_version >= FIRST_WITH_POISON_HOLES && inst_has_holes(shuffle) &&
        shuffle->type == value_arg(shuffle, 0)->type && value_arg(shuffle, 2)->op == OP_AGGREGATE &&
        !value_is_constant(value_arg(shuffle, 0)) && !value_is_constant(value_arg(shuffle, 1));
    for (unsigned i = 0; may && i < shuffle->type->count; i++)
        may = value_arg(value_arg(shuffle, 2), i)->op != OP_UNDEF;
    return may;
}

/* A hole is poison, but was undef up to LLVM 16, and real code still relies on that. So it is one
 * or the other throughout the pair, as one more input says. */
static Value *fill_holes(Slicer *slicer, Side side, Value *shuffle, bool may_blend)
{
    Context *context = slicer->rewrite->context;
    const Type *type = shuffle->type;
    Value *mask = value_arg(shuffle, 2), **lanes = ARENA_ARRAY(slicer->arena, Value *, type->count);
    for (unsigned i = 0; i < type->count; i++) {
        const bool is_hole = constant_member(context, mask, i)->op != OP_CONST;
        lanes[i] = constant_int(context, mask->type->element, i + is_hole * type->count);
    }
    if (!slicer->holes_are_undef[side])
        add_input(slicer, type_int(context, 1), (Attrs){.set = ATTR_NOUNDEF},
                  slicer->holes_are_undef);
    Value *filler = constant_undef(context, type);
    if (may_blend)
        filler = build_select(slicer->out[side], constant_undef(context, type_int(context, 1)),
                              value_arg(shuffle, 0), filler);
    filler = build_select(slicer->out[side], slicer->holes_are_undef[side], filler,
                          constant_poison(context, type));
    return build(slicer->out[side], OP_SHUFFLEVECTOR, type,
                 ARGS(shuffle, filler, constant_aggregate(context, mask->type, lanes)));
}

Value *slicer_copy(Slicer *slicer, Side side, const Value *inst, const Scope *scope)
{
    Value *copy = inst_clone(slicer->arena, inst);
    copy->location = (Str){0};
    copy->syntax = NULL;
    for (unsigned i = 0; i < inst->arg_count; i++)
        inst_set_arg(copy, i, slicer_translate(slicer, side, value_arg(inst, i), scope));
    block_append(slicer->out[side], copy);
    return inst_has_holes(copy) ? fill_holes(slicer, side, copy,
                                             inst == slicer->rewrite->root &&
                                                 shuffle_may_blend(slicer->rewrite->module, inst))
                                : copy;
}

static bool is_defined_here(const Slicer *slicer, const Value *inst, const Scope *scope)
{
    if (!value_is_inst(inst) || (inst->block && !ptrmap_get(&slicer->seen, inst)) ||
        ptrmap_get(slicer->hidden, inst))
        return false;
    if (inst->op == OP_PHI) {
        const Block *block = plan_place(slicer->plan, inst)->block;
        for (const Scope *each = scope; each; each = each->outer)
            if (each->block == block)
                return false;
        return block->preds.len <= MOST_PREDS && block_is_reachable(block);
    }
    if (!inst_may_trap(inst))
        return true;
    if (op_has(inst->op, TRAIT_READS | TRAIT_WRITES | TRAIT_ALLOCATES | TRAIT_STAYS))
        return inst->op == OP_ASSUME &&
               (inst->block ? has_run(slicer, inst, scope) : !scope->outer);
    return inst->block ? has_run(slicer, inst, scope) : !scope->outer;
}

/* Whether its result goes straight from its own block into the root, a phi, and nowhere else. */
static bool feeds_root_alone(const Slicer *slicer, const Value *inst)
{
    const Value *root = slicer->rewrite->root;
    FOR_USES (use, inst)
        if (use->user->op != OP_DEBUG && (use->user != root || root->op != OP_PHI ||
                                          root->targets[use - root->args] != inst->block))
            return false;
    return true;
}

/* Whether `before` may pick the outcome of a freeze, an nsz or a NaN to suit `after`. It may if
 * no one else sees that outcome, and the instruction runs just once for each run of the edits. */
static bool may_choose(const Slicer *slicer, const Value *inst, const Scope *scope)
{
    if (!plan_kills(slicer->plan, inst))
        return false;
    if (scope->outer)
        return scope->outer == &slicer->top && feeds_root_alone(slicer, inst);
    if (plan_replacement(slicer->plan, inst))
        return true;
    VEC_EACH (Edit, edit, &slicer->rewrite->edits)
        if (edit->inst->block != inst->block)
            return false;
    return true;
}

static const Scope *scope_of(const Slicer *slicer, const Value *value, const Scope *scope)
{
    if (!value_is_inst(value))
        return &slicer->top;
    const Block *home = plan_place(slicer->plan, value)->block;
    while (scope->outer && home != scope->block && block_dominates(home, scope->block))
        scope = scope->outer;
    return scope;
}

static bool is_kept_constant(const Slicer *slicer, const Value *value)
{
    return value_is_constant(value) &&
           (constant_is_literal(value) || ptrmap_get(&slicer->seen, value));
}

Value *slicer_translate(Slicer *slicer, Side side, Value *value, const Scope *scope)
{
    if (is_kept_constant(slicer, value))
        return value;
    slicer->failed |= ++slicer->size > MOST_VALUES;
    if (slicer->failed)
        return constant_poison(slicer->rewrite->context, value->type);
    scope = scope_of(slicer, value, scope);
    /* In an earlier iteration, even `before` may use the replacement: by induction over the
     * iterations it refined the original there. */
    Value *replacement = plan_replacement(slicer->plan, value);
    if (replacement && (side == AFTER || scope->outer))
        return slicer_translate(slicer, side, replacement, scope);
    Value *made = *slot_of(slicer, side, value, scope);
    if (made)
        return made;
    if (!is_defined_here(slicer, value, scope))
        return cut(slicer, side, value, scope);
    made = (value->op == OP_PHI ? copy_phi : slicer_copy)(slicer, side, value, scope);
    if (side == BEFORE && inst_chooses(value) && !may_choose(slicer, value, scope))
        VEC_PUSH(slicer->arena, &slicer->shared_choices, (Choice){value, made, scope});
    return *slot_of(slicer, side, value, scope) = made;
}

/* ---- The pair */

void slicer_add_result(Slicer *slicer, Side side, Value *result)
{
    VEC_PUSH(slicer->arena, &slicer->results[side], result);
}

static const Edit *find_edit(const Slicer *slicer, EditKind kind, const Value *inst)
{
    VEC_EACH (Edit, edit, &slicer->rewrite->edits)
        if (edit->kind == kind && edit->inst == inst)
            return edit;
    return NULL;
}

/* A changed operand is a result, as its user takes it. A swapped branch tests the inverse of its
 * condition. */
static void slice_operand(Slicer *slicer, const Value *inst, unsigned index, Value *value)
{
    Value *old = slicer_translate(slicer, BEFORE, value_arg(inst, index), &slicer->top);
    Value *new = slicer_translate(slicer, AFTER, value, &slicer->top);
    if (inst_needs_nonnull(inst, index)) {
        Context *context = slicer->rewrite->context;
        Value *is_null =
            build_compare(slicer->out[BEFORE], PRED_EQ, old, constant_zero(context, old->type));
        old = build_select(slicer->out[BEFORE], is_null, constant_poison(context, old->type), old);
    }
    slicer_add_result(slicer, BEFORE, old);
    slicer_add_result(slicer, AFTER,
                      find_edit(slicer, EDIT_SWAP, inst) ? build_not(slicer->out[AFTER], new)
                                                         : new);
}

/* That the case is taken is a result, which is to be false. */
static void slice_case(Slicer *slicer, const Value *branch, unsigned index)
{
    Value *tested = slicer_translate(slicer, BEFORE, value_arg(branch, 0), &slicer->top);
    slicer_add_result(
        slicer, BEFORE,
        build_compare(slicer->out[BEFORE], PRED_EQ, tested, value_arg(branch, index)));
    slicer_add_result(slicer, AFTER, constant_bool(slicer->rewrite->context, false));
}

static void slice_edit(Slicer *slicer, const Edit *edit)
{
    Value *inst = edit->inst;
    switch (edit->kind) {
    case EDIT_REPLACE:
        for (Side side = BEFORE; side < SIDES; side++)
            slicer_add_result(slicer, side, slicer_translate(slicer, side, inst, &slicer->top));
        break;
    case EDIT_OPERAND: slice_operand(slicer, inst, edit->index, edit->value); break;
    case EDIT_SWAP: slicer->failed |= !find_edit(slicer, EDIT_OPERAND, inst); return;
    case EDIT_CASE: slice_case(slicer, inst, edit->index); return;
    case EDIT_ERASE: break;
    }
    /* The removal of any other effect would not show in the pair. */
    if (edit->kind != EDIT_OPERAND && !inst_is_removable(inst) && inst->op != OP_ASSUME)
        slicer->failed |= !intmap_get(&slicer->made[BEFORE], (uintptr_t)inst) ||
                          !slicer_holds_access(slicer, inst);
}

/* UB in a new instruction is compared with that of `before`, which is known at the root alone. */
static void slice_addition(Slicer *slicer, const Addition *addition)
{
    Value *inst = addition->inst, *root = slicer->rewrite->root;
    if (!inst_may_trap(inst) || slicer_holds_access(slicer, inst))
        return;
    slicer->failed |= addition->place != (root->op == OP_PHI ? block_body(root->block) : root) ||
                      !is_defined_here(slicer, inst, &slicer->top);
    slicer_translate(slicer, AFTER, inst, &slicer->top);
}

static void mark_seen(Slicer *slicer, bool see_dying)
{
    const Rewrite *rewrite = slicer->rewrite;
    VEC_EACH (Value *, value, &rewrite->seen)
        ptrmap_put(slicer->arena, &slicer->seen, *value, *value);
    VEC_EACH (Edit, edit, &rewrite->edits)
        if (edit->kind == EDIT_REPLACE || edit->kind == EDIT_ERASE)
            ptrmap_put(slicer->arena, &slicer->seen, edit->inst, edit->inst);
    VEC_EACH (Value *, inst, &slicer->plan->dying)
        if (see_dying && (*inst)->op != OP_PHI)
            ptrmap_put(slicer->arena, &slicer->seen, *inst, *inst);
}

/* Puts in `before` the assumes and divisions that have run, even if no result depends on them. */
static void rely_on(Slicer *slicer, Value *inst)
{
    if (value_is_inst(inst) && inst->block && inst_may_trap(inst) &&
        is_defined_here(slicer, inst, &slicer->top))
        slicer_translate(slicer, BEFORE, inst, &slicer->top);
}

/* All but the results for shared choices, and the returns. */
static void slice_body(Slicer *slicer, const char *name, bool see_dying)
{
    const uint32_t environment = ATTR_NULL_IS_VALID | ATTR_FLUSHES_DENORMALS | ATTR_STRICTFP;
    const Rewrite *rewrite = slicer->rewrite;
    for (Side side = BEFORE; side < SIDES; side++) {
        Function *function = function_new(rewrite->module, rewrite->arena, str_of(name), NULL);
        function->attrs.set = rewrite->function->attrs.set & environment;
        slicer->out[side] = function_add_block(function, (Str){0});
    }
    mark_seen(slicer, see_dying);
    /* The caller may forbid that a function is known by its name. */
    Attrs *caller = &slicer->out[BEFORE]->function->attrs;
    FOR_ATTRS (attr, &rewrite->function->attrs)
        if (attr->kind == ROW_NOBUILTIN && slicer_shows_call(slicer, rewrite->root))
            caller->unmodelled = attr_list_with(slicer->arena, caller->unmodelled, *attr);
    slicer->out[AFTER]->function->attrs = *caller;
    if (slicer_touches_memory(slicer))
        slicer_copy_accesses(slicer);
    VEC_EACH (Edit, edit, &rewrite->edits)
        slice_edit(slicer, edit);
    VEC_EACH (Addition, addition, &slicer->plan->additions)
        slice_addition(slicer, addition);
    VEC_EACH (Value *, value, &rewrite->seen)
        rely_on(slicer, *value);
    VEC_EACH (Edit, edit, &rewrite->edits)
        rely_on(slicer, edit->inst);
    slicer_assume_edges(slicer);
}

const Pair *slice_rewrite(const Plan *plan, const char *name, bool see_dying)
{
    const Rewrite *rewrite = plan->rewrite;
    IntMap hidden = {0};
    Slicer slicer;
    do {
        slicer =
            (Slicer){.plan = plan, .rewrite = rewrite, .arena = rewrite->arena, .hidden = &hidden};
        slice_body(&slicer, name, see_dying);
    } while (!slicer.failed && slicer_hide_choices(&slicer));
    slicer_share_choices(&slicer);
    slicer_keep_noalias(&slicer);
    if (slicer.failed)
        return NULL;
    for (Side side = BEFORE; side < SIDES; side++)
        build_return(slicer.out[side], slicer.results[side].len, slicer.results[side].items);
    const Pair pair = {.name = str_of(name),
                       .before = slicer.out[BEFORE]->function,
                       .after = slicer.out[AFTER]->function,
                       .undef = rewrite->module->undef};
    return arena_copy(rewrite->arena, &pair, sizeof pair);
}
