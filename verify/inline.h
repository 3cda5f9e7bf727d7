/* Restating the calls of a pair's source, for a target that has looked into them. Whatever calls
 * are chosen, the function gains no behaviour, so what refines the result refines the original.
 *
 * The function must be a copy that no module lists, and needs cfg_build afterwards. */
#ifndef VERIFY_INLINE_H
#define VERIFY_INLINE_H

#include "ir/ir.h"

typedef enum {
    INLINING_REFUSED, /* nothing has changed */
    INLINING_EXACT,
    INLINING_NARROWS, /* a promise was dropped, so a counterexample may be none of the original */
} Inlining;

/* Puts the callee's body in place of a call or an invoke. */
Inlining inline_call(Value *call);

/* Makes an indirect call a direct one whenever it reaches `callee`, a function of the module.
 * False, with nothing changed, if it cannot call that. */
bool inline_guess_callee(Value *call, const Global *callee);

#endif
