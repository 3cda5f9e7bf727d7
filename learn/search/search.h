/* Searching for a function that is cheaper than a given one, and refines it. */
#ifndef LEARN_SEARCH_SEARCH_H
#define LEARN_SEARCH_SEARCH_H

#include "learn/learner.h"

/* The cheapest that is proved, in the function's context, or NULL. It is the better of what the
 * optimizer makes and of what enumeration finds with up to `most` new instructions, at most 3. */
Function *search_target(Learner *learner, const Function *source, unsigned most);

/* By the opcode table, without the terminators and what is dead. */
unsigned function_cost(const Function *function);

#endif
