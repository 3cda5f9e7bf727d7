/* A rewrite in the making. Rules and procedural combines never change the IR: they record new
 * instructions and edits here, and rewrite_commit applies them if their pair is proved.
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

typedef enum {
    ORIGIN_RULE,
    ORIGIN_GATED_RULE,  /* a rule, at types at which the gate proves it */
    ORIGIN_EXACT,       /* a procedural combine: a refutation is a bug in it */
    ORIGIN_SPECULATIVE, /* a guess: a refutation is routine */
} OriginKind;

typedef struct {
    Arena *arena; /* scratch, emptied for each root */
    Context *context;
    Module *module;
    Function *function;
    Value *root;  /* the instruction being visited; it is or dominates every edited one */
    Value *place; /* where the rewrite_emit functions insert; the root unless changed */
    VEC(Addition) additions;
    VEC(Edit) edits;
    VEC(Value *) seen;
    VEC(Edge) edges;
    struct Analysis *analysis; /* the state of combine/analysis/, for this function */
    struct Engine *engine;
} Rewrite;

/* A rule set or a procedural combine. It returns whether it committed a rewrite, and may leave
 * anything recorded if not. */
typedef bool Combine(Rewrite *rewrite, Value *root);

/* ---- Evidence */

/* Puts the definition of `value` in the pair, and returns it. Seeing an assume that dominates the
 * root lets the proof rely on it. Seeing a memory access puts in all the accesses from there to
 * the root. Constants, arguments and new instructions need not be seen, but may be. */
Value *rewrite_see(Rewrite *rewrite, Value *value);
/* Lets the proof rely on the condition of an edge that dominates the root, or that dominates or is
 * an incoming edge of a seen phi. The condition's own definition must be seen too. */
void rewrite_see_edge(Rewrite *rewrite, Block *from, Block *to);

/* ---- New instructions. Those that end up unused are dropped. */

/* Records `inst`, made by inst_new or inst_clone in rewrite->arena, at rewrite->place, without the
 * flags that the module's language lacks. Returns it, or a constant if it folds. A new phi goes to
 * the head of the place's block, and its operands may be set afterwards. */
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

/* ---- Edits */

void rewrite_replace(Rewrite *rewrite, Value *inst, Value *value);
void rewrite_set_operand(Rewrite *rewrite, Value *inst, unsigned index, Value *value);
void rewrite_swap_targets(Rewrite *rewrite, Value *branch);
void rewrite_erase(Rewrite *rewrite, Value *inst);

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
/* Forgets what was recorded. Memory in rewrite->arena stays valid. */
void rewrite_reset(Rewrite *rewrite);

#endif
