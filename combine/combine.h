/* What a combine works with: making new instructions, weighing a rewrite, and committing it. */
#ifndef COMBINE_COMBINE_H
#define COMBINE_COMBINE_H

#include "apply/editor.h"

/* A rule set or a procedural combine. It returns whether it committed a rewrite, and may leave
 * anything recorded if not. */
typedef bool Combine(Rewrite *rewrite, Value *root);

/* ---- New instructions */

/* Inserts `inst` without the flags that the module's language lacks. Returns it, or a constant if
 * it folds. */
Value *rewrite_add(Rewrite *rewrite, Value *inst);
Value *rewrite_emit(Rewrite *rewrite, Op op, Flags flags, const Type *type, unsigned arg_count,
                    Value *const *args);
/* The result has the type of `a`. */
Value *rewrite_binary(Rewrite *rewrite, Op op, Flags flags, Value *a, Value *b);
Value *rewrite_compare(Rewrite *rewrite, Pred pred, Value *a, Value *b);
Value *rewrite_select(Rewrite *rewrite, Value *condition, Value *a, Value *b);
Value *rewrite_not(Rewrite *rewrite, Value *a);
/* A trunc, an extension by `extend`, or `a` itself. */
Value *rewrite_resize(Rewrite *rewrite, Op extend, Value *a, const Type *type);
/* Like `inst` but for its operands and flags, and without its attributes. */
Value *rewrite_rebuild(Rewrite *rewrite, const Value *inst, Flags flags, Value *const *args);

/* ---- Finishing */

/* What would die, less what would be added: in the opcode table's costs, and in instructions. */
typedef struct {
    int cost, count;
} Gain;
Gain rewrite_gain(Rewrite *rewrite);

/* Checks and applies what was recorded, and starts afresh. Returns false, with the IR unchanged,
 * if it changes nothing, the module's language cannot write it, or it is not proved. `name` is
 * that of the rule or combine, and must outlive the optimization. */
bool rewrite_commit(Rewrite *rewrite, const char *name, OriginKind kind);
/* Replaces the root and commits, as ORIGIN_EXACT. NULL stands for no rewrite, and starts afresh. */
bool rewrite_commit_root(Rewrite *rewrite, const char *name, Value *value);

#endif
