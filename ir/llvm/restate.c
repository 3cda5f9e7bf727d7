/* The module is read again, with each scalable vector as a fixed one and with true opcodes on
 * bytes. A copy of the function is then lowered. A value that may be undef is read anew by each
 * use, so each lowering uses each operand once. */
#include "ir/llvm/restate.h"

#include "ir/build.h"
#include "ir/cfg.h"
#include "ir/constant.h"
#include "ir/derived.h"
#include "ir/llvm/syntax.h"
#include "ir/validate.h"

typedef struct {
    Emitter emitter;
    const Value *call;
    unsigned count, vscale; /* of its arguments */
    Op op;
} Lowering;

static Value *number(const Lowering *l, unsigned width, uint64_t value)
{
    return constant_bits(l->emitter.context, type_int(l->emitter.context, width),
                         wide_of(l->emitter.arena, width, value));
}

/* The vector of first, first + step, and so on. What does not fit wraps. */
static Value *series(const Lowering *l, unsigned width, unsigned lanes, uint64_t first,
                     unsigned step)
{
    Value **members = ARENA_ARRAY(l->emitter.arena, Value *, lanes);
    for (unsigned i = 0; i < lanes; i++)
        members[i] = number(l, width, first + (uint64_t)i * step);
    return constant_aggregate(l->emitter.context,
                              type_vector(l->emitter.context, members[0]->type, lanes), members);
}

static Value *shuffle(const Lowering *l, Value *a, Value *b, Value *mask)
{
    const Type *type = type_vector(l->emitter.context, a->type->element, type_lanes(mask->type));
    return emit(&l->emitter, OP_SHUFFLEVECTOR, 0, type,
                ARGS(a, b ? b : constant_poison(l->emitter.context, a->type), mask));
}

/* Each of these gives NULL if the types do not fit. */

static Value *lower_vscale(const Lowering *l)
{
    const Type *type = l->call->type;
    if (l->count || type->kind != TYPE_INT)
        return NULL;
    return type->width < 32 && l->vscale >> type->width ? constant_poison(l->emitter.context, type)
                                                        : number(l, type->width, l->vscale);
}

static Value *lower_stepvector(const Lowering *l)
{
    const Type *type = l->call->type;
    const bool fits = !l->count && type->kind == TYPE_VECTOR && type_is_int(type);
    return fits ? series(l, type->width, type_lanes(type), 0, 1) : NULL;
}

static bool takes_two_alike(const Lowering *l)
{
    return l->count >= 2 && value_arg(l->call, 0)->type == value_arg(l->call, 1)->type;
}

static Value *lower_binary(const Lowering *l)
{
    const Type *type = l->call->type;
    if (l->count != 2 || !takes_two_alike(l) || value_arg(l->call, 0)->type != type ||
        !type_is_int(type) || type->width > IR_MAX_WIDTH / 2)
        return NULL;
    return emit_binary(&l->emitter, l->op, 0, value_arg(l->call, 0), value_arg(l->call, 1));
}

/* Lane i is active if base + i < n, without wrapping: a run of n - base ones. */
static Value *lower_lane_mask(const Lowering *l)
{
    const Emitter *e = &l->emitter;
    const Type *type = l->call->type;
    if (l->count != 2 || !takes_two_alike(l) || value_arg(l->call, 0)->type->kind != TYPE_INT ||
        type->kind != TYPE_VECTOR || !type_is_bool(type) || type_lanes(type) >= IR_MAX_WIDTH)
        return NULL;
    const unsigned lanes = type_lanes(type), width = value_arg(l->call, 0)->type->width;
    const Type *wide = type_int(e->context, lanes < width ? width : lanes + 1);
    Value *left = emit_binary(e, OP_USUB_SAT, 0, value_arg(l->call, 1), value_arg(l->call, 0));
    Value *count = emit_with(e, OP_UMIN, emit_resize(e, OP_ZEXT, left, wide), lanes);
    Value *run =
        emit_with(e, OP_ADD, emit_binary(e, OP_SHL, 0, number(l, wide->width, 1), count), -1);
    run = emit_resize(e, OP_ZEXT, run, type_int(e->context, lanes));
    if (l->call->block->function->module->layout.big_endian)
        run = emit(e, OP_BITREVERSE, 0, run->type, ARGS(run));
    return emit(e, OP_BITCAST, 0, type, ARGS(run));
}

/* `op` tells a splice to the left from one to the right. The oldest form has a sign instead. */
static Value *lower_splice(const Lowering *l)
{
    const Type *type = l->call->type;
    const Value *offset = l->count == 3 ? value_arg(l->call, 2) : NULL;
    if (!offset || offset->op != OP_CONST || offset->type->kind != TYPE_INT ||
        !takes_two_alike(l) || value_arg(l->call, 0)->type != type || type->kind != TYPE_VECTOR)
        return NULL;
    const bool is_negative = l->op == OP_ARG && wide_is_negative(offset->bits);
    const uint64_t lanes = type_lanes(type);
    const uint64_t by = wide_clamp(
        is_negative ? wide_abs(l->emitter.arena, offset->bits) : offset->bits, UINT64_MAX);
    if (by > lanes || (by == lanes && !is_negative && l->op != OP_LSHR))
        return NULL;
    return shuffle(l, value_arg(l->call, 0), value_arg(l->call, 1),
                   series(l, 32, lanes, is_negative || l->op == OP_LSHR ? lanes - by : by, 1));
}

static Value *lower_interleave(const Lowering *l)
{
    const Type *type = l->call->type;
    const Type *half = l->count == 2 && takes_two_alike(l) ? value_arg(l->call, 0)->type : NULL;
    if (!half || half->kind != TYPE_VECTOR || type->kind != TYPE_VECTOR ||
        type->element != half->element || type->count != 2 * half->count)
        return NULL;
    Value **lanes = ARENA_ARRAY(l->emitter.arena, Value *, type->count);
    for (unsigned i = 0; i < type->count; i++)
        lanes[i] = number(l, 32, i / 2 + i % 2 * half->count);
    return shuffle(l, value_arg(l->call, 0), value_arg(l->call, 1),
                   constant_aggregate(l->emitter.context,
                                      type_with_width(l->emitter.context, type, 32), lanes));
}

/* Each lane of the operand is used once, but in two uses. Lanes that are tied would
 * come untied where the halves are seen together. */
static Value *lower_deinterleave(const Lowering *l)
{
    const Type *type = l->call->type;
    const Type *half = type->kind == TYPE_STRUCT && type->count == 2 ? type->fields[0] : NULL;
    if (l->count != 1 || !half || half != type->fields[1] || half->kind != TYPE_VECTOR ||
        value_arg(l->call, 0)->type !=
            type_vector(l->emitter.context, half->element, 2 * type_lanes(half)))
        return NULL;
    const Value *whole = value_arg(l->call, 0);
    FOR_USES (use, l->call)
        if (!value_is_constant(whole) && !attrs_has(whole->attrs, ATTR_NOUNDEF) &&
            use->user->op != OP_EXTRACTVALUE)
            return NULL;
    Value *result = constant_poison(l->emitter.context, type);
    for (unsigned i = 0; i < 2; i++) {
        Value *lanes =
            shuffle(l, value_arg(l->call, 0), NULL, series(l, 32, type_lanes(half), i, 2));
        result = emit(&l->emitter, OP_INSERTVALUE, 0, type, ARGS(result, lanes, number(l, 32, i)));
    }
    return result;
}

typedef struct {
    const char *name;
    Value *(*lower)(const Lowering *l);
    Op op;
    unsigned needs;
} Restatement;

static const Restatement restatements[] = {
    {"vscale", lower_vscale, 0, RESTATE_SCALABLE},
    {"stepvector", lower_stepvector, 0, RESTATE_OTHER},
    {"get.active.lane.mask", lower_lane_mask, 0, RESTATE_OTHER},
    {"vector.splice", lower_splice, OP_ARG, RESTATE_OTHER},
    {"vector.splice.left", lower_splice, OP_SHL, RESTATE_OTHER},
    {"vector.splice.right", lower_splice, OP_LSHR, RESTATE_OTHER},
    {"vector.interleave2", lower_interleave, 0, RESTATE_OTHER},
    {"vector.deinterleave2", lower_deinterleave, 0, RESTATE_OTHER},
    {"clmul", lower_binary, OP_CLMUL, RESTATE_OTHER},
    {"pext", lower_binary, OP_PEXT, RESTATE_OTHER},
    {"pdep", lower_binary, OP_PDEP, RESTATE_OTHER},
    {"umulh", lower_binary, OP_UMULH, RESTATE_OTHER},
    {"smulh", lower_binary, OP_SMULH, RESTATE_OTHER},
};

static const Restatement *restatement_named(Str name)
{
    for (unsigned i = 0; i < COUNT_OF(restatements); i++)
        if (intrinsic_is(name, restatements[i].name))
            return &restatements[i];
    return NULL;
}

unsigned intrinsic_needs_restating(Str name)
{
    const Restatement *row = str_starts(name, STR("llvm.")) ? restatement_named(name) : NULL;
    return row ? row->needs : 0;
}

static const Restatement *restatement_of(const Value *inst)
{
    const Function *callee = inst->op == OP_CALL ? inst_callee(inst) : NULL;
    return callee && !callee->blocks.len ? restatement_named(callee->name) : NULL;
}

/* What is said of the result stays, on a select that does nothing else. A call of which more is
 * said than that it is pure stays a call. */
static void lower_call(Value *call, const Restatement *row, unsigned vscale)
{
    enum { PURE = ATTR_NOUNWIND | ATTR_WILLRETURN | ATTR_NOSYNC | ATTR_NOFREE | ATTR_NOCALLBACK };
    const Lowering l = {emitter_before(call), call, call->arg_count - 1, vscale, row->op};
    if (call->call && (call->call->args || call->call->function.set & ~PURE ||
                       call->call->function.unmodelled.len))
        return;
    Value *value = row->lower(&l);
    if (!value)
        return;
    Context *context = l.emitter.context;
    if (call->attrs || call->flags & FLAG_FAST || !value_is_inst(value)) {
        value =
            emit(&l.emitter, OP_SELECT, call->flags & FLAG_FAST, call->type,
                 ARGS(constant_bool(context, true), value, constant_poison(context, call->type)));
        value->attrs = call->attrs;
    }
    value->name = call->name;
    value_replace_uses(call, value);
    inst_remove(call);
}

/* ---- The addresses of blocks */

/* An indirectbr becomes a switch on which of its blocks has the address. One that is undef gives
 * more than one case, or else the default; either way that is UB. */
static void lower_indirect_branch(Value *branch)
{
    const Emitter e = emitter_before(branch);
    const Lowering l = {.emitter = e};
    const unsigned count = branch->arg_count;
    Value **cases = ARENA_ARRAY(e.arena, Value *, count);
    Block **targets = ARENA_ARRAY(e.arena, Block *, count);
    cases[0] = number(&l, 32, 0);
    for (unsigned i = 1; i < count; i++) {
        Value *is_it = emit(&e, OP_ICMP, 0, type_int(e.context, 1),
                            ARGS(value_arg(branch, 0), value_arg(branch, i)));
        is_it->pred = PRED_EQ;
        cases[i] = number(&l, 32, i);
        cases[0] = emit(&e, OP_SELECT, 0, cases[i]->type, ARGS(is_it, cases[i], cases[0]));
        targets[i] = branch->targets[i - 1];
    }
    targets[0] = function_add_block(branch->block->function, (Str){0});
    build(targets[0], OP_UNREACHABLE, branch->type, 0, NULL);
    inst_set_targets(e.arena, emit(&e, OP_SWITCH, 0, branch->type, count, cases), count, targets);
    inst_remove(branch);
}

/* `made` has a mark for each instruction that is computed from the address of a block. */
/* With `tables`, a pointer to a global that holds a label counts as one. */
static bool is_of_label(const bool *made, const Value *value, bool tables)
{
    if (value->op == OP_GLOBAL)
        return global_is_label(value->global) ||
               (tables && value->global->initializer &&
                is_of_label(made, value->global->initializer, false));
    if (!value_is_constant(value))
        return made[value->id];
    const Value *parts = value->op == OP_CONSTEXPR ? value->expression : value;
    for (unsigned i = 0; parts && i < parts->arg_count; i++)
        if (is_of_label(made, value_arg(parts, i), tables))
            return true;
    return false;
}

static bool only_carries(const Value *inst, unsigned index)
{
    const Op op = inst->op;
    return op == OP_SELECT ? index > 0
                           : op == OP_PHI || op == OP_GEP || op == OP_ADD || op == OP_SUB ||
                                 op == OP_FREEZE || op == OP_INSERTVALUE || op == OP_EXTRACTVALUE ||
                                 op == OP_RET || op == OP_DEBUG || op == OP_OPAQUE_TERMINATOR ||
                                 op_has(op, TRAIT_CAST | TRAIT_READS | TRAIT_WRITES);
}

/* Such an address may be compared with null, and its bits must not be looked at. Once one is
 * stored, any load may give it. */
static bool inspects_labels(Arena *arena, const Function *function)
{
    bool *made = ARENA_ARRAY(arena, bool, function->value_count), is_stored = false,
         is_summed = false;
    for (bool grows = true; grows;) {
        grows = false;
        FOR_BLOCKS (block, function)
            FOR_INSTS (inst, block) {
                bool makes = is_stored && op_has(inst->op, TRAIT_READS) && inst->op != OP_CALL;
                for (unsigned i = 0; i < inst->arg_count; i++) {
                    if (!is_of_label(made, value_arg(inst, i), true) ||
                        (!is_summed && inst->op == OP_ICMP &&
                         type_is_ptr(value_arg(inst, i)->type) &&
                         value_is_zero(value_arg(inst, !i))))
                        continue;
                    if (!only_carries(inst, i))
                        return true;
                    makes = true;
                }
                grows |= makes && !made[inst->id];
                made[inst->id] |= makes;
                is_summed |= makes && (inst->op == OP_ADD || inst->op == OP_SUB);
                is_stored |= makes && op_has(inst->op, TRAIT_WRITES);
            }
    }
    return false;
}

static void lower_labels(Arena *arena, Restated *result)
{
    Function *function = result->function;
    IntMap seen = {0};
    for (unsigned k = function->blocks.len; k-- > 0;) {
        Block *block = function->blocks.items[k];
        FOR_INSTS (inst, block)
            for (unsigned i = 0; i < inst->arg_count; i++) {
                const Value *arg = value_arg(inst, i);
                const bool is_label = arg->op == OP_GLOBAL && global_is_label(arg->global);
                if (is_label && !ptrmap_get(&seen, arg))
                    result->labels += hash_bytes(arg->global->name);
                ptrmap_put(arena, &seen, arg, block);
                if (type_is_ptr(arg->type) || type_is_aggregate(arg->type))
                    result->is_closed &= (is_label || arg->op == OP_PHI || arg->op == OP_SELECT) &&
                                         (inst->op == OP_PHI || inst->op == OP_SELECT ||
                                          inst->op == OP_OPAQUE_TERMINATOR);
            }
        if (block->last->op == OP_OPAQUE_TERMINATOR && !attrs_find(block->last->attrs, ROW_OPAQUE))
            lower_indirect_branch(block->last);
    }
    cfg_build(function);
}

/* ---- Whether one vscale stands for all */

/* Numbers, vectors of them, and the pairs that tell of overflow. */
static bool is_arithmetic(const Type *type)
{
    if (type->kind != TYPE_STRUCT)
        return type->kind == TYPE_VOID || type_is_int(type) || type_is_float(type);
    return type->count == 2 && type_is_int(type->fields[0]) && type_is_bool(type->fields[1]) &&
           type->fields[0]->kind == type->fields[1]->kind;
}

static bool has_lanes(const Type *type)
{
    return (type->kind == TYPE_STRUCT ? type->fields[0] : type)->kind == TYPE_VECTOR;
}

static bool is_plain_operand(const Value *value)
{
    return is_arithmetic(value->type) &&
           (!value_is_constant(value) || value->op == OP_CONST || value->op == OP_ZERO ||
            value->op == OP_POISON || (value->op == OP_UNDEF && value->type->kind == TYPE_VECTOR));
}

/* One lane alone cannot show that the lanes vary together. */
static bool is_splat(const Value *inst)
{
    const Value *first = inst->op == OP_SHUFFLEVECTOR ? value_arg(inst, 0) : NULL;
    return first && first->op == OP_INSERTELEMENT && value_is_zero(value_arg(first, 2)) &&
           value_is_zero(value_arg(inst, 2)) && inst->type->count > 1;
}

/* Only what is listed here. A scalar that the source may choose would have to suit all lanes. */
static bool is_lanewise(const Value *inst)
{
    const Restatement *row = restatement_of(inst);
    bool is_plain = is_arithmetic(inst->type), is_spread = false;
    for (unsigned i = 0; is_plain && i + (row != NULL) < inst->arg_count; i++) {
        const Value *arg = value_arg(inst, i);
        is_plain = is_plain_operand(arg);
        is_spread |= is_plain && has_lanes(inst->type) && !has_lanes(arg->type) &&
                     !value_is_constant(arg) &&
                     !(arg->op == OP_ARG && attrs_has(arg->attrs, ATTR_NOUNDEF));
    }
    if (!is_plain || inst->op == OP_DEBUG)
        return inst->op == OP_DEBUG;
    if (!has_lanes(inst->type) && inst_chooses(inst))
        return false;
    switch (inst->op) {
    case OP_INSERTELEMENT:
        FOR_USES (use, inst)
            if (!is_splat(use->user) && use->user->op != OP_DEBUG)
                return false;
        return true;
    case OP_SHUFFLEVECTOR: return is_splat(inst);
    case OP_BITCAST:
        return has_lanes(inst->type) == has_lanes(value_arg(inst, 0)->type) &&
               type_lanes(inst->type) == type_lanes(value_arg(inst, 0)->type);
    case OP_CALL: return row && row->lower == lower_binary;
    case OP_BR:
    case OP_PHI:
    case OP_RET:
    case OP_EXTRACTVALUE: return true;
    default: return op_has(inst->op, TRAIT_LANEWISE) && !is_spread;
    }
}

/* ---- A function */

unsigned llvm_needs_restating(const Function *function)
{
    const FunctionSyntax *syntax =
        function->module->dialect == &llvm_dialect ? function->syntax : NULL;
    return syntax && syntax->function == function && !function->changed ? syntax->needs : 0;
}

static const Module *read_at(const Module *module, Reading reading, Diag *diag)
{
    Context *context = module->context;
    const Str key = str_format(&context->arena, "%u %.*s %.*s", reading.vscale,
                               STR_ARG(reading.alias), STR_ARG(reading.owner));
    void **slot = map_slot(&context->arena, &((ModuleSyntax *)module->syntax)->readings, key);
    Module *again = *slot ? *slot : read_restated(context, &module->source, reading, diag);
    if (again)
        again->llvm_version = module->llvm_version;
    return *slot = again;
}

static const Function *function_at(const Function *function, Reading reading, Diag *diag)
{
    const Module *module = read_at(function->module, reading, diag);
    for (uint32_t i = 0; module && i < module->functions.len; i++)
        if (module->functions.items[i]->offset == function->offset)
            return module->functions.items[i];
    return NULL;
}

/* `least` is the same value at a vscale of 1. */
static bool scales_in_memory(const Layout *layout, const Value *value, const Value *least,
                             unsigned vscale)
{
    if (value->op == OP_CONSTEXPR)
        return !value->expression ||
               scales_in_memory(layout, value->expression, least->expression, vscale);
    for (unsigned i = 0; i < value->arg_count && i < least->arg_count; i++)
        if (value_is_constant(value_arg(value, i)) &&
            !scales_in_memory(layout, value_arg(value, i), value_arg(least, i), vscale))
            return false;
    const Type *types[2] = {0};
    for (unsigned i = 0; i < 2; i++) {
        const Value *own = i ? value : least;
        types[i] = own->op == OP_LOAD                          ? own->type
                   : own->op == OP_STORE                       ? value_arg(own, 0)->type
                   : own->op == OP_GEP || own->op == OP_ALLOCA ? own->pointee
                                                               : NULL;
    }
    uint64_t (*size)(const Layout *, const Type *) =
        value->pointee ? layout_alloc_size : layout_store_size;
    return types[0] == types[1] || !layout_is_sized(layout, types[0]) ||
           type_same_shape(types[0], types[1]) ||
           size(layout, types[1]) == vscale * size(layout, types[0]);
}

/* A scalable type is vscale times as large as its least form, and is aligned as that is. */
static bool take_layout(Function *function, const Function *least, unsigned vscale)
{
    bool scales = true;
    for (uint32_t i = 0; i < function->blocks.len; i++) {
        const Value *other = least->blocks.items[i]->first;
        FOR_INSTS (inst, function->blocks.items[i]) {
            scales &= scales_in_memory(&function->module->layout, inst, other, vscale);
            inst->align_log2 = other->align_log2;
            other = other->next;
        }
    }
    return scales;
}

Restated llvm_restate(Arena *arena, const Function *function, Reading reading)
{
    Diag diag = {0};
    const FunctionSyntax *syntax =
        function->module->dialect == &llvm_dialect ? function->syntax : NULL;
    if (!syntax || syntax->function != function || function->changed)
        return (Restated){.problem = STR("a function that is not as it was read")};
    const Function *least =
        function_at(function, (Reading){1, reading.alias, reading.owner}, &diag);
    const Function *again = least ? function_at(function, reading, &diag) : NULL;
    if (!again)
        return (Restated){.problem = str_copy(arena, str_of(diag.message))};
    Restated result = {function_clone(arena, again), .is_lanewise = true, .is_closed = true};
    if (!take_layout(result.function, least, reading.vscale))
        return (Restated){.problem = STR("a scalable vector in memory that has padding")};
    if (syntax->needs & RESTATE_LABELS && inspects_labels(arena, result.function))
        return (Restated){.problem = STR("the address of a block, tested other than for null")};
    if (syntax->needs & RESTATE_LABELS)
        lower_labels(arena, &result);
    const char *problem = bytes_lower(result.function);
    if (problem || !validate_function(result.function, &diag))
        return (Restated){.problem = str_copy(arena, str_of(problem ? problem : diag.message))};
    FOR_BLOCKS (block, result.function)
        FOR_INSTS (inst, block)
            result.is_lanewise &= is_lanewise(inst);
    FOR_BLOCKS (block, result.function)
        for (Value *inst = block->first, *next; inst; inst = next) {
            next = inst->next;
            if (restatement_of(inst))
                lower_call(inst, restatement_of(inst), reading.vscale);
        }
    function_expand(result.function);
    return result;
}
