/* What to say of a pair that stayed open: which condition it was, what would help, and how the
 * same rewrite fares on narrower integers. None of it bears on the verdict. */
#include "ir/constant.h"
#include "verify/explain/explain.h"

enum { ADVICE_BUDGET = 50000, NARROW_WIDTH = 8 };

/* Past the deadline, if there is one. */
static const double advice_seconds = 0.2;

static const char *open_condition(const Refinement *r, double deadline)
{
    static const char *const names[FAULT_COUNT] = {
        [FAULT_UB] = "that the target adds no UB",
        [FAULT_DOMAIN] = "that the calls agree",
        [FAULT_POISON] = "that the target adds no poison",
        [FAULT_UNDEF] = "that the target adds no undef",
        [FAULT_VALUE] = "that the values are equal",
        [FAULT_MEMORY] = "that the memories agree",
    };
    Fault last = FAULT_MEMORY;
    while (last > FAULT_UB && term_is_false(r->faults[last]))
        last--;
    for (Fault fault = FAULT_UB; fault < last; fault++) {
        const SmtQuery query = refinement_query(r, r->faults[fault]);
        SmtOptions limits = {.budget = ADVICE_BUDGET, .deadline = deadline};
        if (smt_solve(r->e->ts, &query, &limits).status != SMT_UNSAT)
            return names[fault];
    }
    return names[last];
}

static const char *what_would_help(const Encoder *e, bool holds_without_undef)
{
    if (holds_without_undef)
        return "it holds if no input is undef, so try noundef or --disable-undef-input";
    if (!term_is_false(e->sides[SOURCE].beyond))
        return "try a smaller loop bound";
    FOR_BLOCKS (block, e->pair->before) {
        FOR_INSTS (inst, block) {
            const bool is_product = op_has(inst->op, TRAIT_DIVIDES) || inst->op == OP_MUL;
            if (is_product && !value_is_constant(value_arg(inst, 1)))
                return "try a constant multiplier or divisor, or narrower types";
            if (type_is_float(inst->type) && inst->type->width > 16)
                return "try half in place of the wider floats";
        }
    }
    return "try a larger limit, or narrower types";
}

/* ---- The same rewrite on narrower integers */

/* The one width of the function's integers other than i1, or 0. */
static unsigned only_width(const Function *function, unsigned width)
{
    FOR_BLOCKS (block, function) {
        FOR_INSTS (inst, block) {
            if (inst->attrs || inst->call || inst->op == OP_CALL || inst->op == OP_BSWAP)
                return 0;
            for (unsigned i = 0; i <= inst->arg_count; i++) {
                const Type *type = i < inst->arg_count ? value_arg(inst, i)->type : inst->type;
                if (type->kind == TYPE_VOID || (type->kind == TYPE_INT && type->width == 1))
                    continue;
                if (type->kind != TYPE_INT || (width && width != type->width))
                    return 0;
                width = type->width;
            }
        }
    }
    return width;
}

/* The constant that plays the same part, or NULL. */
static Value *narrow_constant(Context *context, const Value *constant, const Type *narrow)
{
    if (constant->op != OP_CONST)
        return NULL;
    const Wide bits = constant->bits;
    const int64_t least = -((int64_t)1 << (NARROW_WIDTH - 1)), value = wide_to_signed(bits);
    if (wide_is_smin(bits) || wide_is_smax(bits))
        return constant_int(context, narrow, wide_is_smin(bits) ? least : ~least);
    if (wide_sign_bits(bits) <= bits.width - NARROW_WIDTH)
        return NULL;
    const bool is_count = value == bits.width || value == bits.width - 1;
    return constant_int(context, narrow, is_count ? value - bits.width + NARROW_WIDTH : value);
}

static const Function *narrowed(Arena *arena, const Function *function, unsigned width)
{
    Context *context = function->module->context;
    const Type *narrow = type_int(context, NARROW_WIDTH);
    Function *copy = function_clone(arena, function);
    copy->result = copy->result->width == width ? narrow : copy->result;
    VEC_EACH (Value *, arg, &copy->args) {
        if ((*arg)->attrs && (*arg)->attrs->range_count)
            return NULL;
        (*arg)->type = (*arg)->type->width == width ? narrow : (*arg)->type;
    }
    FOR_BLOCKS (block, copy) {
        FOR_INSTS (inst, block) {
            inst->type = inst->type->width == width ? narrow : inst->type;
            for (unsigned i = 0; i < inst->arg_count; i++) {
                Value *arg = value_arg(inst, i);
                if (!value_is_constant(arg) || arg->type->width != width)
                    continue;
                arg = narrow_constant(context, arg, narrow);
                if (!arg)
                    return NULL;
                inst_set_arg(inst, i, arg);
            }
        }
    }
    return copy->result_attrs.range_count ? NULL : copy;
}

static void try_narrow(const Encoder *e, double timeout, Buf *text)
{
    const unsigned first = only_width(e->pair->before, 0);
    const unsigned width = first ? only_width(e->pair->after, first) : 0;
    if (width <= NARROW_WIDTH)
        return;
    Arena arena = {0};
    Pair pair = *e->pair;
    pair.before = narrowed(&arena, pair.before, width);
    pair.after = narrowed(&arena, pair.after, width);
    const VerifyOptions options = {VERIFY_USUAL_BUDGET, timeout, .z3_only = e->plain};
    Verifier *verifier = verifier_new();
    const Verdict verdict = pair.before && pair.after
                                ? verify_pair(verifier, &arena, &pair, &options).verdict
                                : VERDICT_UNKNOWN;
    verifier_free(verifier);
    if (verdict == VERDICT_PROVED || verdict == VERDICT_REFUTED)
        buf_printf(text, "; with i%d for i%u it %s", NARROW_WIDTH, width,
                   verdict == VERDICT_PROVED ? "holds, which is no proof" : "is wrong");
    arena_release(&arena);
}

Str explain_open(Arena *arena, const Refinement *r, bool holds_without_undef)
{
    const double share = r->e->smt->deadline > 0 ? advice_seconds / 2 : 0;
    Buf text = {0};
    buf_printf(&text, "it stayed open %s", open_condition(r, share > 0 ? smt_clock() + share : 0));
    buf_printf(&text, "; %s", what_would_help(r->e, holds_without_undef));
    try_narrow(r->e, share, &text);
    return buf_finish(arena, &text);
}
