/* A phi that only records which way a branch went becomes arithmetic on what the branch tested.
 * The branch is then idle, and goes with the blocks between. */
#include "combine/engine.h"
#include "combine/entries.h"
#include "combine/integer/combines.h"
#include "ir/cfg.h"

enum { MOST_CASES = 32 };

/* What the phi gets by way of a target of the branch, with that edge as evidence; or NULL if there
 * is more on that way than a jump. */
static Value *arriving(Rewrite *rewrite, const Value *phi, const Value *branch, unsigned index)
{
    Block *target = branch->targets[index];
    rewrite_see_edge(rewrite, branch->block, target);
    if (target == phi->block)
        return phi_value(phi, branch->block);
    const Value *jump = target->first;
    while (jump->op == OP_DEBUG)
        jump = jump->next;
    const bool is_empty = jump->op == OP_BR && !jump->arg_count && jump->targets[0] == phi->block;
    return is_empty && target->preds.len == 1 ? phi_value(phi, target) : NULL;
}

static Value *diamond(Rewrite *rewrite, const Value *phi, const Value *branch)
{
    Value *a = arriving(rewrite, phi, branch, 0), *b = arriving(rewrite, phi, branch, 1);
    return a && b ? rewrite_select(rewrite, value_arg(branch, 0), a, b) : NULL;
}

static Bits case_at(const Value *branch, unsigned index)
{
    return bits_of_wide(value_arg(branch, index)->bits);
}

/* Cases with no gap between them, whose results are a step apart. */
static Value *progression(Rewrite *rewrite, const Value *phi, const Value *branch)
{
    const unsigned count = branch->arg_count - 1;
    Value *tested = value_arg(branch, 0);
    const Bits case_mask = bits_mask(tested->type->width), mask = bits_mask(phi->type->width);
    Bits low = case_at(branch, 1), results[MOST_CASES] = {0};
    for (unsigned i = 2; i <= count; i++)
        if (((low - case_at(branch, i)) & case_mask) < count)
            low = case_at(branch, i);
    for (unsigned i = 1; i <= count; i++) {
        const Value *result = arriving(rewrite, phi, branch, i);
        const Bits position = (case_at(branch, i) - low) & case_mask;
        if (!result || position >= count || !shape_constant(result, &results[position]))
            return NULL;
    }
    const Bits step = (results[1] - results[0]) & mask;
    for (unsigned i = 2; i < count; i++)
        if (((results[i] - results[i - 1]) & mask) != step)
            return NULL;
    Value *position = emit_with_bits(rewrite, OP_ADD, tested, -low);
    Value *value = rewrite_resize(rewrite, OP_ZEXT, position, phi->type);
    value =
        emit_with_bits(rewrite, OP_ADD, emit_with_bits(rewrite, OP_MUL, value, step), results[0]);
    if (branch->targets[0]->first->op == OP_UNREACHABLE)
        return value;
    Value *otherwise = arriving(rewrite, phi, branch, 0);
    Value *is_case =
        rewrite_compare(rewrite, PRED_ULE, position, emit_bits(rewrite, tested->type, count - 1));
    return otherwise ? rewrite_select(rewrite, is_case, value, otherwise) : NULL;
}

static bool is_small_int(const Value *value)
{
    return value->type->kind == TYPE_INT && value->type->width <= 64;
}

bool combine_choice(Rewrite *rewrite, Value *phi)
{
    if (phi->op != OP_PHI || phi->prev || phi->next->op == OP_PHI || !is_small_int(phi) ||
        !editor_can_change_flow(rewrite->function))
        return false;
    const Value *branch = phi->block->idom->last;
    const bool has_default = branch->targets[0]->first->op != OP_UNREACHABLE;
    if (branch->op == OP_BR && branch->arg_count && phi->arg_count == 2)
        return rewrite_commit_root(rewrite, "diamond-to-select", diamond(rewrite, phi, branch));
    return branch->op == OP_SWITCH && branch->arg_count > 2 && branch->arg_count <= MOST_CASES &&
           phi->arg_count + !has_default == branch->arg_count &&
           is_small_int(value_arg(branch, 0)) &&
           rewrite_commit_root(rewrite, "switch-to-arithmetic", progression(rewrite, phi, branch));
}
