/* Globals, as the two modules define them. */
#ifndef VERIFY_SEMANTICS_MEMORY_GLOBAL_H
#define VERIFY_SEMANTICS_MEMORY_GLOBAL_H

#include "ir/global.h"
#include "verify/semantics/encoder.h"

/* Whether two globals of one name, one from each module, can be taken for one object, and so can
 * all that their initializers name. If not, the pair is unsupported. */
bool globals_agree(Encoder *e, const Global *a, const Global *b);
bool constants_agree(Encoder *e, const Value *before, const Value *after);
/* Deals with the inrange of a constant. */
void global_check_range(Encoder *e, const Value *gep);

#endif
