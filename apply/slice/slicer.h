/* The state that the parts of the slicer share.
 *
 * Both sides of a slice are one block, which stands for the moment at which the root runs. An
 * instruction that dominates the root has run by then, on the operands that the root can see, so
 * `before` may rely on it being free of UB. Nothing else is relied on.
 *
 * A phi becomes a choice among its incoming values, made by extra inputs. Those values belong to
 * the moment just before the phi's block was entered, which in a loop is the iteration before. So
 * they are translated in a Scope of their own, where all that does not strictly dominate that block
 * has a separate copy. A phi met again inside its own scope is an input: the loop is cut there. */
#ifndef APPLY_SLICE_SLICER_H
#define APPLY_SLICE_SLICER_H

#include "apply/slice/slice.h"

typedef enum { BEFORE, AFTER, SIDES } Side;

typedef struct Scope {
    const struct Scope *outer; /* NULL for the root's own scope */
    const Block *block;
    unsigned index;
    VEC(Block *) preds;     /* the reachable ones */
    Value **choices[SIDES]; /* for each of them but the last: it is taken, unless an earlier is */
} Scope;

/* An instruction whose choice outlives the rewrite, and its translation in `before`. */
typedef struct {
    Value *value, *made;
    const Scope *scope;
} Choice;

typedef struct {
    const Plan *plan;
    const Rewrite *rewrite;
    Arena *arena;
    Block *out[SIDES];
    IntMap seen;
    IntMap *hidden;     /* instructions that are inputs, even if they are seen or new */
    IntMap made[SIDES]; /* the translation of each value in each scope */
    Scope top;
    VEC(Scope *) scopes;
    VEC(Choice) shared_choices;
    VEC(Value *) results[SIDES];
    Value *holes_are_undef[SIDES]; /* an input, once a shuffle has needed it */
    unsigned size;
    bool knows_objects;       /* a seen alloca is an object, rather than an arbitrary pointer */
    bool has_unknown_pointer; /* an input may be a pointer that comes from an argument */
    bool failed;
} Slicer;

Value *slicer_translate(Slicer *slicer, Side side, Value *value, const Scope *scope);
/* Appends a copy of the instruction, on the translations of its operands. */
Value *slicer_copy(Slicer *slicer, Side side, const Value *inst, const Scope *scope);
void slicer_add_result(Slicer *slicer, Side side, Value *result);

/* choices.c */
/* Hides the shared choices that could make `before` UB. If there are any, slicing starts again. */
bool slicer_hide_choices(const Slicer *slicer);
/* Makes each shared choice a result. */
void slicer_share_choices(Slicer *slicer);

/* conditions.c: adds to `before` the branch conditions of the edges that were seen. */
void slicer_assume_edges(Slicer *slicer);

/* memory.c */
/* Whether it is the root, a call of a seen function, and goes. `before` then holds it as it is. */
bool slicer_shows_call(const Slicer *slicer, const Value *inst);
/* Whether the pair holds it as it is, among the accesses: it is one, or an unordered atomic one, or
 * the call that is shown, or a masked access that takes its place. */
bool slicer_holds_access(const Slicer *slicer, const Value *inst);
bool slicer_touches_memory(const Slicer *slicer);
/* Adds all the accesses and calls between the rewrite's ends, in order, to both sides. */
void slicer_copy_accesses(Slicer *slicer);
void slicer_keep_noalias(Slicer *slicer);
/* What stands for an alloca whose identity is known, or NULL. */
Value *slicer_object(Slicer *slicer, const Value *alloca);

#endif
