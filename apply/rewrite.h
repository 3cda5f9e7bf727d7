/* A rewrite in the making. Rules and procedural combines never change the IR: they record new
 * instructions and edits here, and editor_commit applies them if their pair is proved.
 *
 * The pair holds the root, what dies with it, and what the combine has *seen*. Any other value is
 * an arbitrary input, so a combine must see each instruction whose definition it relies on.
 * Seeing too little gets a right rewrite refuted; seeing too much only slows its proof. */
#ifndef APPLY_REWRITE_H
#define APPLY_REWRITE_H

#include "ir/build.h"
#include "ir/constant.h"

typedef enum {
    EDIT_REPLACE, /* all uses of `inst` become `value`, and `inst` goes */
    EDIT_OPERAND, /* operand `index` of `inst`, which is not a phi, becomes `value` */
    EDIT_SWAP,    /* the br `inst` exchanges its targets */
    EDIT_ERASE,   /* `inst`, which has no uses, goes */
    EDIT_CASE,    /* the switch `inst` loses its case `index`, which is for `value` */
} EditKind;

typedef struct {
    EditKind kind;
    Value *inst, *value;
    unsigned index;
} Edit;

typedef struct {
    Value *inst;
    Value *place; /* it goes just before this existing instruction */
} Addition;

/* The edge from `from`, which ends in a br or a switch, to `to`. */
typedef struct {
    Block *from, *to;
} Edge;

typedef struct {
    Arena *arena; /* scratch, emptied for each root */
    Context *context;
    Module *module;
    Function *function;
    Value *root;  /* the instruction being visited; it is or dominates every edited one */
    Value *place; /* where rewrite_insert puts instructions; the root unless changed */
    VEC(Addition) additions;
    VEC(Edit) edits;
    VEC(Value *) seen;
    VEC(Edge) edges;
    bool sees_aliasing;
    bool sees_birth; /* the pair goes back to where a seen alloca is made, and so is undef */
    /* The proposer's own state, which apply/ never reads. */
    struct Analysis *analysis;
    struct Engine *engine;
} Rewrite;

/* ---- Evidence */

/* Puts the definition of `value` in the pair, and returns it. Seeing an assume that dominates the
 * root lets the proof rely on it. Seeing a memory access puts in all the accesses from there to
 * the root. Constants, arguments and new instructions need not be seen, but may be. */
Value *rewrite_see(Rewrite *rewrite, Value *value);
/* Lets the proof rely on the condition of an edge that dominates the root, or that dominates or is
 * an incoming edge of a seen phi. The condition's own definition must be seen too. */
void rewrite_see_edge(Rewrite *rewrite, Block *from, Block *to);
/* Lets the proof rely on !tbaa, alias scopes and noalias arguments. */
static inline void rewrite_see_aliasing(Rewrite *rewrite)
{
    rewrite->sees_aliasing = true;
}

/* ---- Edits */

/* Records `inst`, made by inst_new or inst_clone in rewrite->arena, at rewrite->place. It is
 * dropped if it ends up unused. A phi goes to the head of the block, and its operands may be set
 * later. */
void rewrite_insert(Rewrite *rewrite, Value *inst);
void rewrite_replace(Rewrite *rewrite, Value *inst, Value *value);
void rewrite_set_operand(Rewrite *rewrite, Value *inst, unsigned index, Value *value);
void rewrite_swap_targets(Rewrite *rewrite, Value *branch);
void rewrite_erase(Rewrite *rewrite, Value *inst);
/* Of the root. Once this is applied, blocks may be unreachable until editor_tidy_flow. */
void rewrite_drop_case(Rewrite *rewrite, unsigned index);

/* Forgets what was recorded. Memory in rewrite->arena stays valid. */
void rewrite_reset(Rewrite *rewrite);

#endif
