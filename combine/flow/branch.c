/* Branches and assumes. An edge that a constant condition rules out is dead code. */
#include "combine/entries.h"
#include "combine/integer/combines.h"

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

static bool can_be_inverted(const Use *use)
{
    const Value *user = use->user;
    if (user->op == OP_SELECT)
        return value_arg(user, 1) != use->value && value_arg(user, 2) != use->value &&
               !type_is_bool(user->type);
    return user->op == OP_BR || user->op == OP_DEBUG || shape_not(user);
}

/* Inverts a comparison whose users can all make up for it, if one of them is a `not`. */
static bool invert_with_users(Rewrite *rewrite, Value *compare)
{
    enum { MOST_USERS = 16 };
    bool has_not = false;
    if (compare->use_count < 2 || compare->use_count > MOST_USERS)
        return false;
    FOR_USES (use, compare) {
        if (!can_be_inverted(use))
            return false;
        has_not |= shape_not(use->user) != NULL;
    }
    if (!has_not)
        return false;
    Value *inverse = inst_clone(rewrite->arena, compare);
    inverse->pred = pred_inverse(compare->pred);
    return invert_users(rewrite, compare, rewrite_add(rewrite, inverse), 0) &&
           rewrite_commit(rewrite, "invert-with-users", ORIGIN_EXACT);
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
    if (root->op == OP_ICMP || root->op == OP_FCMP)
        return invert_with_users(rewrite, root);
    if (root->op == OP_ASSUME)
        return drop_known_assume(rewrite, root);
    return root->op == OP_BR && root->arg_count && combine_br(rewrite, root);
}
