/* Proposes a recorded rewrite, and applies it if it is accepted. What is applied here must
 * be just what the slicer has stated, so both work from the same Plan. */
#include "apply/editor.h"
#include "apply/slice/slice.h"

const Pair *proposal_pair(const Proposal *proposal)
{
    const bool is_rule = proposal->kind == ORIGIN_RULE || proposal->kind == ORIGIN_GATED_RULE;
    if (proposal->whole)
        return proposal->whole;
    return proposal->flaw ? NULL : slice_rewrite(proposal->plan, proposal->name, !is_rule);
}

/* `placed` maps each new instruction to its copy in the function. */
static Value *lasting(const IntMap *placed, Value *value)
{
    Value *copy = ptrmap_get(placed, value);
    return copy ? copy : value;
}

static void insert_additions(Editor *editor, const Plan *plan, IntMap *placed)
{
    const Rewrite *rewrite = plan->rewrite;
    VEC_EACH (Addition, addition, &plan->additions)
        ptrmap_put(rewrite->arena, placed, addition->inst,
                   inst_clone(editor->function->arena, addition->inst));
    VEC_EACH (Addition, addition, &plan->additions) {
        Value *inst = lasting(placed, addition->inst);
        for (unsigned i = 0; i < inst->arg_count; i++)
            inst_set_arg(inst, i, lasting(placed, value_arg(inst, i)));
        inst->name = (Str){0};
        inst->offset = rewrite->root->offset;
        if (!inst->location.len)
            inst->location = rewrite->root->location;
        inst_insert_before(inst, addition->place);
    }
}

static void apply_edit(Editor *editor, const Edit *edit, const IntMap *placed)
{
    Value *inst = edit->inst, *value = edit->value ? lasting(placed, edit->value) : NULL;
    if (edit->kind == EDIT_REPLACE) {
        if (value != edit->value && !value->name.len)
            value->name = inst->name;
        editor_notify(editor, NOTICE_USERS_CHANGE, inst);
        value_replace_uses(inst, value);
    } else if (edit->kind == EDIT_OPERAND) {
        editor_notify(editor, NOTICE_CHANGED, value_arg(inst, edit->index));
        inst_set_arg(inst, edit->index, value);
        editor_notify(editor, NOTICE_USERS_CHANGE, inst);
        editor_notify(editor, NOTICE_CHANGED, inst);
    } else if (edit->kind == EDIT_SWAP) {
        inst_set_targets(editor->function->arena, inst, 2,
                         (Block *[]){inst->targets[1], inst->targets[0]});
        inst->swapped = !inst->swapped;
    } else if (edit->kind == EDIT_CASE) {
        editor_drop_case(editor, inst, edit->index);
    }
}

static void apply(Editor *editor, const Plan *plan)
{
    IntMap placed = {0};
    insert_additions(editor, plan, &placed);
    VEC_EACH (Edit, edit, &plan->rewrite->edits)
        apply_edit(editor, edit, &placed);
    for (unsigned i = plan->additions.len; i-- > 0;)
        editor_notify(editor, NOTICE_ADDED, lasting(&placed, plan->additions.items[i].inst));
    /* What dies goes at once: the pair may have let it choose a freeze or a NaN as it liked. */
    VEC_EACH (Value *, inst, &plan->dying)
        if (!(*inst)->use_count)
            editor_remove(editor, *inst);
    editor_notify(editor, NOTICE_EDITED, NULL);
}

Commit editor_commit(Editor *editor, const Rewrite *rewrite, const char *name, OriginKind kind,
                     bool repeated)
{
    const Plan plan = plan_make(rewrite);
    if (!plan_is_possible(&plan))
        return COMMIT_IMPOSSIBLE;
    const Proposal proposal = {name, kind, rewrite->root, repeated, plan_flaw(&plan), &plan, NULL};
    if (!editor->judge(editor->judge_state, &proposal) || proposal.flaw)
        return COMMIT_REJECTED;
    apply(editor, &plan);
    return COMMIT_APPLIED;
}
