/* The only way in which the optimizer changes a function: by a recorded rewrite that a judge has
 * accepted, or by removing dead code. */
#ifndef APPLY_EDITOR_H
#define APPLY_EDITOR_H

#include "apply/rewrite.h"
#include "ir/llvm/llvm.h"
#include "ir/pair.h"

typedef enum {
    ORIGIN_RULE,
    ORIGIN_GATED_RULE,  /* a rule, at types at which the gate proves it */
    ORIGIN_EXACT,       /* a procedural combine: a refutation is a bug in it */
    ORIGIN_SPECULATIVE, /* a guess: a refutation is routine */
} OriginKind;

typedef struct {
    const char *name; /* of the rule or combine */
    OriginKind kind;
    const Value *root;
    bool repeated;    /* that name has been turned down at this root before */
    const char *flaw; /* if not NULL, why it is ill-formed; it is then never applied */
    const struct Plan *plan;
    const Pair *whole; /* in place of a plan: a pair of whole functions */
} Proposal;

/* Slices the rewrite. The pair lives until the callback returns. NULL if no pair can state it. */
const Pair *proposal_pair(const Proposal *proposal);

/* Whether a rewrite is to be applied. See checker_accept. */
typedef bool Judge(void *state, const Proposal *proposal);

/* What an editor tells its listener, which cannot affect an edit. */
typedef enum {
    NOTICE_ADDED,        /* the instruction is new */
    NOTICE_REMOVED,      /* it is gone, but still has its operands and its `next` */
    NOTICE_CHANGED,      /* it has another operand, or has lost a user */
    NOTICE_USERS_CHANGE, /* its users are about to see another value */
    NOTICE_EDITED,       /* an edit of the function is complete; there is no instruction */
} Notice;

typedef struct {
    Function *function;
    Arena *scratch;
    Judge *judge;
    void *judge_state;
    void (*notify)(void *listener, Notice notice, Value *inst);
    void *listener;
    bool *is_live; /* by block id: some run may reach it. Set by editor_remove_dead_blocks */
    bool has_lost_edge;
} Editor;

typedef enum {
    COMMIT_APPLIED,
    COMMIT_REJECTED,
    COMMIT_IMPOSSIBLE, /* the module's language cannot write it */
} Commit;

/* Proposes the rewrite to the judge, and applies it if it is accepted and well formed. */
Commit editor_commit(Editor *editor, const Rewrite *rewrite, const char *name, OriginKind kind,
                     bool repeated);

/* Finds the live blocks, and empties the others. */
void editor_remove_dead_blocks(Editor *editor);
/* Does so for one block, from what is known of its predecessors. */
void editor_review_block(Editor *editor, const Block *block);
/* Removes the instruction if it is dead, and returns whether it did. */
bool editor_remove_if_dead(Editor *editor, Value *inst);

/* ---- Control flow */

static inline bool editor_can_change_flow(const Function *function)
{
    return module_is_llvm(function->module) && !function->has_addressed_blocks;
}

/* Removes the edges and blocks that are not needed, and returns whether the CFG has changed since
 * the last call. The listener is not told, and block ids and `is_live` no longer hold. */
bool editor_tidy_flow(Editor *editor);

/* ---- For apply/ alone */

void editor_drop_case(Editor *editor, Value *branch, unsigned index);
/* The br becomes a jump to its other target. */
void editor_skip_arm(Value *branch, const Block *arm);

static inline void editor_notify(Editor *editor, Notice notice, Value *inst)
{
    editor->function->changed = true;
    editor->notify(editor->listener, notice, inst);
}

static inline void editor_remove(Editor *editor, Value *inst)
{
    if (inst->uses)
        llvm_restate_debug(inst);
    inst_remove(inst);
    editor_notify(editor, NOTICE_REMOVED, inst);
}

#endif
