/* What !tbaa, !alias.scope and !noalias say. Two accesses that they tell apart are UB if they share
 * a byte and either writes it. Metadata of another shape tells nothing apart here. */
#ifndef IR_ALIAS_H
#define IR_ALIAS_H

#include "ir/ir.h"

/* These take tags of !tbaa, or NULL for an access that has none. */
bool tbaa_apart(const MetaNode *a, const MetaNode *b);
/* Whether `general` says nothing that `special` does not. */
bool tbaa_implies(const MetaNode *special, const MetaNode *general);
/* Whether it has the usual shape, and says no more than what it is apart from. */
bool tbaa_is_plain(const MetaNode *tag);

/* NULL if it is not a scope. */
static inline const MetaNode *scope_domain(const MetaNode *scope)
{
    return node_member(scope, 1, NODE_TUPLE);
}

/* These take lists of scopes, or NULL for none. */
bool scopes_are_plain(const MetaNode *list);
bool scopes_hold(const MetaNode *list, const MetaNode *scope);
/* Whether an access in `scopes` is apart from one that has `others` as its !noalias, when both run
 * in one instance of each scope. */
bool scopes_apart(const MetaNode *scopes, const MetaNode *others);

/* The scope that an instruction declares, or NULL. */
const MetaNode *scope_declared(const Value *inst);
/* Adds each scope in which one access of the function is, and from which one is apart. No other
 * scope says anything. False if some list is not plain. */
bool scopes_in_use(Arena *arena, const Function *function, IntMap *scopes);
/* Sets FLAG_UNUSED on the declarations of the others, and returns whether it found a new one. */
bool scopes_mark_unused(Function *function);

#endif
