#include "combine/match/sketch.h"

static OpMask expr_mask(const Expr *expr)
{
    return expr->kind == EXPR_INPUT ? ~(OpMask)0
                                    : op_mask(expr->kind == EXPR_INST ? expr->op : OP_CONST);
}

/* Adds a member to a set of up to 64, and returns whether it was there already. */
static bool is_repeated(uint64_t *set, unsigned member)
{
    const bool had = *set >> member & 1;
    *set |= (uint64_t)1 << member;
    return had;
}

/* Two uses of a symbol need not be one constant, as they may differ in their poison lanes. */
static void note_expr(Vicinity *needs, uint64_t *met, const Expr *expr, Repeats where)
{
    if (expr->kind == EXPR_NUMBER && !expr->is_big)
        needs->numbers |= (uint64_t)1 << (uint64_t)expr->number % 64;
    if (!expr_is_constant(expr) && expr->id < 64 && is_repeated(met, expr->id) && !needs->repeats)
        needs->repeats = where;
}

static Vicinity needs_of(const Expr *pattern)
{
    const TypeVar *first = pattern->args[0]->scalar;
    Vicinity needs = {.flags = pattern->flags, .width = first->sorts == SORT_INT ? first->size : 0};
    uint64_t met = 0;
    for (unsigned i = 0; i < pattern->arg_count; i++)
        note_expr(&needs, &met, pattern->args[i], REPEATS_OPERAND);
    for (unsigned i = 0; i < pattern->arg_count; i++) {
        const Expr *operand = pattern->args[i];
        needs.flags |= operand->kind == EXPR_INST ? operand->flags : 0;
        for (unsigned k = 0; operand->kind == EXPR_INST && k < operand->arg_count; k++) {
            needs.below |= operand->args[k]->kind == EXPR_INPUT ? 0 : expr_mask(operand->args[k]);
            note_expr(&needs, &met, operand->args[k], REPEATS_BELOW);
        }
    }
    return needs;
}

static void note_value(Vicinity *found, uint64_t *met, const Value *value, Repeats where)
{
    if (value->op == OP_CONST && value->type->kind == TYPE_INT && value->bits.width >= 6)
        found->numbers |= (uint64_t)1 << wide_word(value->bits, 0) % 64;
    else if (value->op == OP_CONST || value->op == OP_AGGREGATE)
        found->numbers = UINT64_MAX;
    if (is_repeated(met, value->id ? value->id % 64 : hash_mix(0, (uintptr_t)value) % 64) &&
        !found->repeats)
        found->repeats = where;
}

Vicinity vicinity_of(const Value *root)
{
    Vicinity found = {.flags = root->flags, .width = value_arg(root, 0)->type->width};
    uint64_t met = 0;
    for (unsigned i = 0; i < root->arg_count; i++)
        note_value(&found, &met, value_arg(root, i), REPEATS_OPERAND);
    for (unsigned i = 0; i < root->arg_count; i++) {
        const Value *operand = value_arg(root, i);
        found.flags |= operand->flags;
        if (operand->op == OP_PHI || op_has(operand->op, TRAIT_READS))
            continue;
        for (unsigned k = 0; k < operand->arg_count; k++) {
            found.below |= op_mask(value_arg(operand, k)->op);
            note_value(&found, &met, value_arg(operand, k), REPEATS_BELOW);
        }
    }
    return found;
}

Sketch sketch_of(const Form *form, uint32_t rule)
{
    const Expr *pattern = form->pattern;
    const bool compares = pattern->op == OP_ICMP || pattern->op == OP_FCMP;
    Sketch sketch = {.needs = needs_of(pattern),
                     .form = form->number,
                     .rule = rule,
                     .op = pattern->op,
                     .pred = compares && !pattern->pred_expr ? pattern->pred : ANY_PRED,
                     .makes_inst = form->result->kind == EXPR_INST && !form->result->in_pattern};
    for (unsigned i = 0; i < SKETCHED_OPERANDS; i++)
        sketch.operands[i] = i < pattern->arg_count ? expr_mask(pattern->args[i]) : ~(OpMask)0;
    return sketch;
}
