/* The verifier's front door. A pair that goes beyond LLVM IR is restated in it, as one plain pair
 * or several:
 *  - the regions that a language knows become branches;
 *  - a derived operation is expanded, and an index is given 64 bits and then 32;
 *  - scalable vectors and the like are left to scalable.c;
 *  - an opaque operation whose text is known becomes a call of an unknown function of that name;
 *  - in machine code, an offset from a constant address is an address like that constant;
 *  - in the target, a division through floats is replaced by what it is known to compute. */
#include "ir/build.h"
#include "ir/constant.h"
#include "ir/float_division.h"
#include "ir/llvm/restate.h"
#include "verify/attempt.h"

typedef struct {
    Verifier *verifier;
    Arena *arena;
    const Pair *pair;
    VerifyOptions options;
    unsigned index_width;
    Map callees;
    /* What the latest restatement met. */
    bool has_sequence, has_rcp;
    bool has_loose_operands; /* an opaque operation may commute, say, or ignore some bits */
    uint64_t calls[2];       /* a hash of each side's opaque operations, in order */
} Restating;

static Str identity_of(const Value *inst)
{
    return inst_is_opaque(inst) && inst->pointee && inst->pointee->kind == TYPE_OPAQUE
               ? inst->pointee->name
               : (Str){0};
}

/* MLIR and MIR may have indices, values of opaque types, and arguments in any order. LLVM's opaque
 * types are another matter: they have constants, which no integer stands for. */
static bool has_foreign_types(const Function *function)
{
    const Module *module = function->module;
    return module->undef == UNDEF_NEVER || (module->dialect && module->dialect->match_signatures);
}

static bool needs_restating(const Function *function)
{
    FloatDivision division;
    FOR_BLOCKS (block, function)
        FOR_INSTS (inst, block)
            if (op_has(inst->op, TRAIT_DERIVED) || identity_of(inst).len ||
                float_division_match(function->module->context, inst, &division))
                return true;
    return has_foreign_types(function);
}

static void replace(Value *inst, Value *value)
{
    value->name = inst->name;
    value_replace_uses(inst, value);
    inst_remove(inst);
}

/* A call, before `inst`, with its operands. */
static Value *call_instead(Restating *r, Value *inst, Str name, Attrs promises)
{
    Module *module = inst->block->function->module;
    const Type **parameters = ARENA_ARRAY(r->arena, const Type *, inst->arg_count);
    Value **args = ARENA_ARRAY(r->arena, Value *, inst->arg_count + 1);
    const Attrs **arg_attrs = ARENA_ARRAY(r->arena, const Attrs *, inst->arg_count + 1);
    for (unsigned i = 0; i < inst->arg_count; i++) {
        parameters[i] = (args[i] = value_arg(inst, i))->type;
        arg_attrs[i] = inst_arg_attrs(inst, i);
    }
    void **slot = map_slot(r->arena, &r->callees, name);
    if (!*slot)
        *slot = global_new(r->arena, name, type_ptr(module->context, 0));
    args[inst->arg_count] = ((Global *)*slot)->address;
    const Emitter emitter = emitter_before(inst);
    Value *call = emit(&emitter, OP_CALL, 0, inst->type, inst->arg_count + 1, args);
    call->pointee = type_function(module->context, inst->type, parameters, inst->arg_count, false);
    call->call = arena_copy(r->arena, &(CallAttrs){promises, arg_attrs}, sizeof(CallAttrs));
    return call;
}

/* Whether another operand is sure to make it do something else. */
static bool shows_operands(const Value *inst)
{
    static const char *const names[] = {"func.call", "func.call_indirect", "memref.store", "COPY",
                                        "G_STORE"};
    return !inst->arg_count || inst->op == OP_OPAQUE_TERMINATOR ||
           STR_IS_AMONG(inst_opaque_name(inst), names);
}

static void restate_opaque(Restating *r, Value *inst, SideId side)
{
    const Str name = identity_of(inst);
    Block *block = inst->block;
    const Type *result = block->function->result;
    r->calls[side] = hash_mix(r->calls[side], hash_bytes(name));
    r->has_loose_operands |= !shows_operands(inst);
    const bool ends = inst->op == OP_OPAQUE_TERMINATOR;
    replace(inst, call_instead(r, inst, name, (Attrs){0}));
    if (ends) {
        Context *context = block->function->module->context;
        Value *zero = result->kind == TYPE_VOID ? NULL : constant_zero(context, result);
        build(block, OP_RET, type_void(context), zero != NULL, &zero);
    }
}

static void restate_reciprocal(Restating *r, Value *inst)
{
    Attrs promises = inst->call ? inst->call->function : (Attrs){0};
    promises.set |= ATTR_WILLRETURN | ATTR_NOUNWIND | ATTR_SPECULATABLE;
    promises.denied = DENY_READS | DENY_WRITES;
    Value *call = call_instead(r, inst, STR("amdgcn.rcp"), promises);
    call->flags = inst->flags;
    call->attrs = inst->attrs;
    replace(inst, call);
}

static void restate_sequences(Restating *r, Function *function)
{
    FloatDivision division;
    FOR_BLOCKS (block, function)
        for (Value *inst = block->first, *next; inst; inst = next) {
            next = inst->next;
            if (!float_division_match(function->module->context, inst, &division))
                continue;
            const Emitter emitter = emitter_before(inst);
            replace(inst, float_division_promise(&emitter, &division));
            r->has_sequence = true;
        }
    /* What is left of a sequence would only slow the proof. */
    for (unsigned i = function->blocks.len; r->has_sequence && i-- > 0;)
        for (Value *inst = function->blocks.items[i]->last, *prev; inst; inst = prev) {
            prev = inst->prev;
            if (!inst->uses && !inst_may_trap(inst))
                inst_remove(inst);
        }
}

/* A number has no object whose bounds could be left. Flags are dropped only where that is safe. */
static void restate_address(Value *gep, SideId side)
{
    const Dialect *dialect = gep->block->function->module->dialect;
    Value *base = value_arg(gep, 0), *offset = value_arg(gep, gep->arg_count - 1);
    if (!dialect || !dialect->is_machine || base->op != OP_INTTOPTR ||
        value_arg(base, 0)->op != OP_CONST || value_arg(base, 0)->type != offset->type ||
        offset->type->width !=
            layout_pointer_bits(&gep->block->function->module->layout, gep->type) ||
        (gep->flags && side == TARGET))
        return;
    const Emitter emitter = emitter_before(gep);
    Value *sum = emit_binary(&emitter, OP_ADD, 0, value_arg(base, 0), offset);
    replace(gep, emit(&emitter, OP_INTTOPTR, 0, gep->type, ARGS(sum)));
}

/* With `to_prove`, the result stands for every reciprocal that the hardware may give. Without, it
 * has the correctly rounded one, and so serves to refute. */
static const Function *restate(Restating *r, SideId side, bool to_prove)
{
    Function *function =
        function_clone(r->arena, side == SOURCE ? r->pair->before : r->pair->after);
    if (has_foreign_types(function))
        function_fix_types(function, r->index_width);
    if (to_prove && side == TARGET)
        restate_sequences(r, function);
    FOR_BLOCKS (block, function)
        for (Value *inst = block->first, *next; inst; inst = next) {
            next = inst->next;
            r->has_rcp |= inst->op == OP_RCP;
            if (inst->op == OP_RCP && to_prove) {
                restate_reciprocal(r, inst);
            } else if (inst->op == OP_RCP) {
                const Emitter emitter = emitter_before(inst);
                replace(inst, derived_expand(&emitter, inst));
            } else if (inst->op == OP_GEP) {
                restate_address(inst, side);
            } else if (identity_of(inst).len && !inst->target_count) {
                restate_opaque(r, inst, side);
            }
        }
    function_expand(function);
    return function;
}

static Outcome verify_restated(Restating *r, bool to_prove)
{
    Pair pair = *r->pair;
    r->has_sequence = r->has_rcp = r->has_loose_operands = false;
    r->calls[SOURCE] = r->calls[TARGET] = 0;
    pair.before = restate(r, SOURCE, to_prove);
    pair.after = restate(r, TARGET, to_prove);
    const Outcome outcome = verify_plain_pair(r->verifier, r->arena, &pair, &r->options);
    const bool differ = r->calls[SOURCE] != r->calls[TARGET] ||
                        (r->has_loose_operands && outcome.fault == FAULT_DOMAIN);
    if (outcome.verdict != VERDICT_REFUTED || !differ)
        return outcome;
    return (Outcome){VERDICT_UNKNOWN,
                     .reason = STR("the two differ in operations that are not understood")};
}

static Outcome verify_at_width(Restating *r, unsigned index_width)
{
    r->index_width = index_width;
    Outcome outcome = verify_restated(r, true);
    if (r->has_sequence && verdict_holds(outcome.verdict)) {
        outcome.verdict = VERDICT_LICENSED;
        outcome.reason = STR("a small division through floats is exact, given a reciprocal within "
                             "1 ulp and no use made of fast-math flags");
    }
    if (!(r->has_sequence || r->has_rcp) || verdict_holds(outcome.verdict))
        return outcome;
    outcome = verify_restated(r, false);
    if (!r->has_rcp || outcome.verdict == VERDICT_REFUTED || outcome.verdict == VERDICT_UNSUPPORTED)
        return outcome;
    return (Outcome){VERDICT_UNKNOWN, .reason = STR("it may depend on how amdgcn.rcp rounds")};
}

/* A refutation says the most, and a proof the least. */
static int severity(Verdict verdict)
{
    return verdict == VERDICT_REFUTED ? VERDICT_COUNT : (int)verdict;
}

static const Function *without_regions(Arena *arena, const Function *function)
{
    const Dialect *dialect = function->module->dialect;
    return dialect && dialect->expand_regions ? dialect->expand_regions(arena, function) : function;
}

Outcome verify_pair(Verifier *verifier, Arena *arena, const Pair *pair,
                    const VerifyOptions *options)
{
    if ((llvm_needs_restating(pair->before) || llvm_needs_restating(pair->after)) &&
        !pair_is_identical(pair))
        return verify_scalable_pair(verifier, arena, pair, options);
    Pair expanded = *pair;
    expanded.before = without_regions(arena, pair->before);
    expanded.after = without_regions(arena, pair->after);
    pair = &expanded;
    if (!needs_restating(pair->before) && !needs_restating(pair->after))
        return verify_plain_pair(verifier, arena, pair, options);
    Restating r = {.verifier = verifier, .arena = arena, .pair = pair, .options = *options};
    if (!function_has_index(pair->before) && !function_has_index(pair->after))
        return verify_at_width(&r, 64);
    r.options.timeout /= 2;
    Outcome worst = {VERDICT_PROVED, .rung = {0}};
    for (unsigned width = 32; width <= 64 && worst.verdict != VERDICT_REFUTED; width *= 2) {
        Outcome outcome = verify_at_width(&r, width);
        if (!verdict_holds(outcome.verdict))
            outcome.reason =
                str_format(arena, "%.*s%swith an index of %u bits", STR_ARG(outcome.reason),
                           outcome.reason.len ? ", " : "", width);
        worst = severity(outcome.verdict) >= severity(worst.verdict) ? outcome : worst;
    }
    return worst;
}
