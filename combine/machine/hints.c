#include "combine/machine/hints.h"

/* Whether the test looks at a counter, where it looked at the counter's next value. */
static bool tests_before_step(const Value *test, const Value *old)
{
    const Value *counter = value_arg(test, 0), *next = value_arg(old, 0);
    for (unsigned i = 0; counter->op == OP_PHI && value_is_inst(next) && i < counter->arg_count;
         i++)
        if (value_arg(counter, i) == next && next->arg_count && value_arg(next, 0) == counter)
            return true;
    return false;
}

bool hints_would_be_lost(const Rewrite *rewrite)
{
    VEC_EACH (Edit, edit, &rewrite->edits) {
        if (edit->kind != EDIT_REPLACE || value_is_constant(edit->value))
            continue;
        const Value *old = edit->inst, *new = edit->value;
        if (old->op == OP_EXPECT
                ? new->op != OP_EXPECT
                : old->op == OP_ICMP &&new->op == OP_ICMP && tests_before_step(new, old))
            return true;
    }
    return false;
}
