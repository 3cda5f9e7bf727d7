/* Code that stands in several places, and is to stand in one. The pair of the two copies is proved,
 * and what a pair does not cover is checked here. */
#ifndef APPLY_SHARE_H
#define APPLY_SHARE_H

#include "apply/editor.h"

/* ---- twin.c: whole functions */

/* Whether this very body runs when the module calls it, whatever is linked or loaded. */
bool function_is_exact(const Function *function);
/* Whether the linker may choose another module's copy, but only one that means the same. */
bool function_is_common(const Function *function);
/* Makes its body a call of `twin`, if they are the same and the judge accepts. The body of a twin
 * that is not internal first moves to a new function. None of them may be optimized afterwards.
 * Unless `keeps_aliasing`, they may differ in their alias metadata, which the twin loses. */
bool function_join_twin(Function *function, Function *twin, bool keeps_aliasing, Judge *judge,
                        void *state);
/* Its calls of what has become such a call go straight to the twin. */
void function_call_twins(Function *function);

/* ---- stretch.c: parts of functions */

typedef VEC(Value *) Values;

/* Instructions of one block, with a call among them. The last may be a br around an arm, which is
 * then part of it. At most one of their values is used elsewhere. */
typedef struct {
    Value *first, *last;
    uint32_t passed; /* bit i: the i-th constant that it stores or gives to a call is an input */
} Stretch;

typedef struct {
    Function *function;
    Values inputs;
    Values members;   /* what a call of the function would replace */
    Values constants; /* those that `passed` counts */
    Value *result;    /* the member that is used elsewhere, or NULL */
} Extract;

/* The attributes that a function made from a part of this one needs; no text if none may be made.
 */
Str stretch_attributes(Arena *arena, const Function *function);
bool stretch_may_hold(const Value *inst);
/* The block that a br either skips or runs before it goes on, or NULL. */
Block *stretch_arm(const Value *branch);
/* False if it is no stretch. */
bool stretch_extract(Arena *arena, Stretch stretch, Extract *extract);
/* Makes a function of the first, and replaces with a call each that the judge accepts. The arms
 * are left for editor_tidy_flow. */
void stretches_share(const Stretch *stretches, unsigned count, Judge *judge, void *state);

/* ---- share.c, for apply/ alone */

/* Inline assembly and the intrinsics that have no opcode may look at the frame that they run in. */
bool inst_may_see_frame(const Value *inst);
/* Whether its code is entered, placed and generated in the ordinary way. */
bool function_is_plain(const Function *function);
bool function_has_comdat(const Function *function);
/* With no debug records, and its values numbered afresh. */
Function *function_bare_copy(Arena *arena, const Function *function);
/* Its calls of `callee` go to that address instead. */
void function_redirect(Function *function, const Function *callee, Value *address);
/* Whether it would mean the same in any module. With `any_strings`, another module's copies of its
 * literal strings will do even where their addresses are kept. */
bool function_is_portable(const Function *function, bool any_strings);
/* One that two functions have only if they and their attributes are the same. */
Str function_name_by_contents(const Function *function, Str attributes);
bool judge_copies(Judge *judge, void *state, const char *name, const Value *root,
                  const Function *before, const Function *after);

#endif
