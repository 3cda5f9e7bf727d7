/* The pair of a rewrite that adds or removes an access to memory.
 *
 * It holds every access and call between the rewrite's ends, but loads that read alike on both
 * sides and were not seen. They must lie on a path that cannot be entered midway. All edits are in
 * the root's block, so the path cannot be left among them but by a call. What is not edited may be
 * overstated: a call becomes one that may do anything that its kind allows, and an alloca becomes a
 * global, whose contents and escapes are unknown. Since a global is never dead, that is done only
 * if no access is added. */
#include "apply/slice/slicer.h"
#include "ir/cfg.h"

enum { LONGEST_PATH = 512, LARGEST_STORE = 32 };

typedef VEC(Value *) Path;

bool slicer_shows_call(const Slicer *slicer, const Value *inst)
{
    return inst == slicer->rewrite->root && inst->op == OP_CALL && inst_callee(inst) &&
           plan_kills(slicer->plan, inst) &&
           ptrmap_get(&slicer->seen, value_arg(inst, inst->arg_count - 1));
}

bool slicer_holds_access(const Slicer *slicer, const Value *inst)
{
    const Value *root = slicer->rewrite->root;
    if (inst->op != OP_CALL)
        return inst_is_access(inst) || (inst->block && inst_access_op(inst) != inst->op);
    return slicer_shows_call(slicer, root) &&
           (inst == root || (!inst->block && inst_callee(inst) == inst_callee(root) &&
                             str_starts(inst_callee(inst)->name, STR("llvm.masked."))));
}

bool slicer_touches_memory(const Slicer *slicer)
{
    const Plan *plan = slicer->plan;
    if (slicer_shows_call(slicer, plan->rewrite->root))
        return true;
    VEC_EACH (Edit, edit, &plan->rewrite->edits)
        if (edit->kind != EDIT_OPERAND && slicer_holds_access(slicer, edit->inst))
            return true;
    VEC_EACH (Addition, addition, &plan->additions)
        if (inst_is_access(addition->inst))
            return true;
    return false;
}

Value *slicer_object(Slicer *slicer, const Value *alloca)
{
    Context *context = slicer->rewrite->context;
    const uint64_t size = alloca_size(slicer->rewrite->module, alloca);
    if (size == 0)
        return NULL;
    const Str name = str_format(slicer->arena, "peep.alloca.%u", slicer->size);
    if (module_find_global(slicer->rewrite->module, name))
        return NULL;
    Global *global = global_new(slicer->arena, name, alloca->type);
    global->type = type_array(context, type_int(context, 8), size);
    global->align = inst_align(alloca);
    return global->address;
}

/* ---- The path */

static void extend(const Value *root, Value *inst, Value **first, Value **last)
{
    if (value_dominates(inst, *first))
        *first = inst;
    else if (inst->block == root->block && inst->order > (*last)->order)
        *last = inst;
}

static bool find_path(Slicer *slicer, Path *path)
{
    Value *root = slicer->rewrite->root, *first = root, *last = root;
    VEC_EACH (Edit, edit, &slicer->rewrite->edits) {
        if (edit->inst->block != root->block)
            return false;
        extend(root, edit->inst, &first, &last);
    }
    VEC_EACH (Addition, addition, &slicer->plan->additions) {
        if (!slicer_holds_access(slicer, addition->inst))
            continue;
        if (addition->place->block != root->block)
            return false;
        extend(root, addition->place, &first, &last);
        slicer->knows_objects = false;
    }
    VEC_EACH (Value *, value, &slicer->rewrite->seen)
        if (op_has((*value)->op, TRAIT_READS | TRAIT_WRITES) && (*value)->block)
            extend(root, *value, &first, &last);
    VEC_EACH (Value *, value, &slicer->rewrite->seen)
        if ((*value)->op == OP_ALLOCA && first == last && slicer->rewrite->sees_birth)
            extend(root, *value, &first, &last);
    for (Value *inst = last; path->len < LONGEST_PATH;) {
        if (inst->op != OP_DEBUG)
            VEC_PUSH(slicer->arena, path, inst);
        if (inst == first)
            return true;
        if (!inst->prev && inst->block->preds.len != 1)
            return false;
        inst = inst->prev ? inst->prev : inst->block->preds.items[0]->last;
    }
    return false;
}

/* ---- What is on it */

static const Attrs *without_unmodelled(Slicer *slicer, const Attrs *attrs)
{
    if (!attrs || !attrs->unmodelled.len)
        return attrs;
    Attrs *copy = arena_copy(slicer->arena, attrs, sizeof *attrs);
    copy->unmodelled = (AttrList){0};
    FOR_ATTRS (attr, attrs)
        if (slicer->rewrite->sees_aliasing &&
            (attr->kind == ROW_TBAA || attr->kind == ROW_SCOPES || attr->kind == ROW_APART_FROM))
            copy->unmodelled = attr_list_with(slicer->arena, copy->unmodelled, *attr);
    return attrs_are_empty(copy) ? NULL : copy;
}

/* Metadata on an access that is not held in its Attrs, such as !tbaa, can only make it UB. That is
 * safe to forget of an access that exists already, and so is what a call site promises. */
static void copy_access(Slicer *slicer, Side side, const Value *inst)
{
    slicer->failed |= (inst->flags & FLAG_VOLATILE) != 0;
    Value *copy = slicer_copy(slicer, side, inst, &slicer->top);
    if (inst->block && inst_is_access(inst)) {
        copy->attrs = without_unmodelled(slicer, inst->attrs);
        if (inst->call) {
            CallAttrs *call = arena_copy(slicer->arena, inst->call, sizeof *call);
            call->function = (Attrs){0};
            copy->call = call;
        }
    }
    ptrmap_put(slicer->arena, &slicer->made[side], inst, copy);
}

static void copy_call(Slicer *slicer, Side side, bool may_write)
{
    Context *context = slicer->rewrite->context;
    const Str name = may_write ? STR("peep.may.write") : STR("peep.may.read");
    const Type *nothing = type_void(context);
    /* Both sides share the callee, which is kept under the address of its name. */
    Global *callee = ptrmap_get(&slicer->seen, name.ptr);
    if (!callee) {
        callee = global_new(slicer->arena, name, type_ptr(context, 0));
        callee->function = function_new(slicer->rewrite->module, slicer->arena, name, nothing);
        callee->function->attrs.denied = may_write ? 0 : DENY_ARG_WRITE | DENY_OTHER_WRITE;
        ptrmap_put(slicer->arena, &slicer->seen, name.ptr, callee);
    }
    Value *call = build(slicer->out[side], OP_CALL, nothing, ARGS(callee->address));
    call->pointee = type_function(context, nothing, NULL, 0, false);
}

/* To the accesses around it, an alloca or its lifetime marker fills it with undef or poison. */
static void copy_marker(Slicer *slicer, Side side, Value *marker)
{
    Context *context = slicer->rewrite->context;
    Value *object = marker->op == OP_ALLOCA ? marker : value_arg(marker, 0);
    const uint64_t size =
        object->op == OP_ALLOCA ? alloca_size(slicer->rewrite->module, object) : 0;
    if (size == 0 || !slicer->knows_objects) {
        slicer->failed = true;
        return;
    }
    const Type *byte = type_int(context, 8);
    Value *fill = (marker->op == OP_LIFETIME_END ? constant_poison : constant_undef)(context, byte);
    Value *pointer = slicer_translate(slicer, side, object, &slicer->top);
    /* A memset of undef makes all bytes alike, which says less. */
    if (slicer->rewrite->sees_birth && size <= LARGEST_STORE && fill->op == OP_UNDEF)
        build(slicer->out[side], OP_STORE, type_void(context),
              ARGS(constant_undef(context, type_array(context, byte, size)), pointer));
    else
        build(slicer->out[side], OP_MEMSET, type_void(context),
              ARGS(pointer, fill, constant_int(context, type_int(context, 64), (int64_t)size)));
}

static bool is_removed(const Slicer *slicer, const Value *inst)
{
    VEC_EACH (Edit, edit, &slicer->rewrite->edits)
        if (edit->inst == inst && (edit->kind == EDIT_REPLACE || edit->kind == EDIT_ERASE))
            return true;
    return false;
}

/* Results are compared on return, so they would go unseen in a run that ends at a call after the
 * root, which may have been passed them. So would the UB of a new division or assume. */
static bool hides_results(const Slicer *slicer, const Value *call)
{
    if (inst_falls_through(call) || !value_dominates(slicer->rewrite->root, call))
        return false;
    VEC_EACH (Edit, edit, &slicer->rewrite->edits)
        if (edit->kind != EDIT_ERASE)
            return true;
    VEC_EACH (Addition, addition, &slicer->plan->additions)
        if (inst_may_trap(addition->inst) && !slicer_holds_access(slicer, addition->inst))
            return true;
    return false;
}

static void copy_step(Slicer *slicer, Side side, Value *inst, bool may_differ)
{
    VEC_EACH (Addition, addition, &slicer->plan->additions)
        if (side == AFTER && addition->place == inst && slicer_holds_access(slicer, addition->inst))
            copy_access(slicer, side, addition->inst);
    if (inst->op == OP_LOAD && inst_is_removable(inst) && !may_differ &&
        !ptrmap_get(&slicer->seen, inst))
        return;
    if (slicer_holds_access(slicer, inst)) {
        if (side == BEFORE || !(is_removed(slicer, inst) || inst->op == OP_CALL))
            copy_access(slicer, side, inst);
    } else if (inst->op == OP_LIFETIME_START || inst->op == OP_LIFETIME_END ||
               (inst->op == OP_ALLOCA && slicer->rewrite->sees_birth)) {
        copy_marker(slicer, side, inst);
    } else if (inst_is_call(inst)) {
        slicer->failed |= hides_results(slicer, inst);
        /* Even a call that writes only memory of its own may free the program's. */
        if (inst_may_read(inst) || !inst_is_removable(inst))
            copy_call(slicer, side, inst_may_write(inst));
    } else if (inst->op == OP_SCOPE_DECL) {
        if (slicer->rewrite->sees_aliasing)
            slicer_copy(slicer, side, inst, &slicer->top);
    } else if (op_has(inst->op, TRAIT_READS | TRAIT_WRITES)) {
        slicer->failed = true;
    }
}

/* Whether the two sides' memories may differ from here on. */
static bool changes_memory(const Slicer *slicer, const Value *place)
{
    VEC_EACH (Addition, addition, &slicer->plan->additions)
        if (addition->place == place && inst_may_write(addition->inst))
            return true;
    return inst_may_write(place) && is_removed(slicer, place);
}

/* Once the two sides' memories may differ, so may what a load gives to users outside the pair. */
static void compare_loads(Slicer *slicer, const Path *path)
{
    bool may_differ = false, has_results = false;
    for (unsigned i = path->len; i-- > 0 && !slicer->failed;) {
        Value *inst = path->items[i];
        may_differ |= changes_memory(slicer, inst);
        if (may_differ && inst_access_op(inst) == OP_LOAD && !plan_kills(slicer->plan, inst)) {
            has_results = true;
            for (Side side = BEFORE; side < SIDES; side++)
                slicer_add_result(slicer, side, slicer_translate(slicer, side, inst, &slicer->top));
        }
        slicer->failed |= has_results && inst->op == OP_CALL && !inst_falls_through(inst);
    }
}

void slicer_copy_accesses(Slicer *slicer)
{
    Path path = {0};
    slicer->knows_objects = true;
    slicer->failed |= !find_path(slicer, &path);
    for (Side side = BEFORE; side < SIDES; side++) {
        bool may_differ = false;
        for (unsigned i = path.len; i-- > 0 && !slicer->failed;) {
            may_differ |= changes_memory(slicer, path.items[i]);
            copy_step(slicer, side, path.items[i], may_differ);
        }
    }
    compare_loads(slicer, &path);
}

/* A noalias argument stays one if the pair shows every way in which a pointer may come from it. */
void slicer_keep_noalias(Slicer *slicer)
{
    bool is_shown = slicer->rewrite->sees_aliasing && !slicer->has_unknown_pointer;
    FOR_INSTS (inst, slicer->out[BEFORE])
        is_shown &=
            inst->op != OP_CALL &&
            (inst->op == OP_GEP || (!type_is_ptr(inst->type) && !type_is_aggregate(inst->type)));
    VEC_EACH (Value *, arg, &slicer->rewrite->function->args) {
        for (Side side = BEFORE; is_shown && side < SIDES; side++) {
            Value *input = ptrmap_get(&slicer->made[side], *arg);
            if (!input || !attrs_has((*arg)->attrs, ATTR_NOALIAS))
                continue;
            Attrs attrs = input->attrs ? *input->attrs : (Attrs){0};
            attrs.set |= ATTR_NOALIAS;
            input->attrs = arena_copy(slicer->arena, &attrs, sizeof attrs);
        }
    }
}
