/* Branches and assumes. An edge that a constant condition rules out is dead code. */
#include "combine/analysis/analysis.h"
#include "combine/analysis/shape.h"
#include "combine/entries.h"

static bool set_condition(Rewrite *rewrite, const char *name, Value *condition)
{
    rewrite_set_operand(rewrite, rewrite->root, 0, condition);
    return rewrite_commit(rewrite, name, ORIGIN_EXACT);
}

static bool combine_br(Rewrite *rewrite, Value *branch)
{
    Value *condition = value_arg(branch, 0);
    if (value_is_constant(condition))
        return false;
    if (shape_not(condition)) {
        rewrite_swap_targets(rewrite, branch);
        return set_condition(rewrite, "branch-on-not",
                             value_arg(rewrite_see(rewrite, condition), 0));
    }
    const Answer answer = analysis_decide(rewrite, condition);
    return answer != ANSWER_UNKNOWN &&
           set_condition(rewrite, "branch-decided",
                         constant_bool(rewrite->context, answer == ANSWER_TRUE));
}

/* Dropping an assume is always right. It loses nothing if what it says is known already. */
static bool drop_known_assume(Rewrite *rewrite, Value *assume)
{
    if (analysis_decide(rewrite, value_arg(assume, 0)) != ANSWER_TRUE)
        return false;
    rewrite_reset(rewrite);
    rewrite_erase(rewrite, assume);
    return rewrite_commit(rewrite, "assume-known", ORIGIN_EXACT);
}

bool combine_branch(Rewrite *rewrite, Value *root)
{
    if (root->op == OP_ASSUME)
        return drop_known_assume(rewrite, root);
    return root->op == OP_BR && root->arg_count && combine_br(rewrite, root);
}
