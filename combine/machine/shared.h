/* Code that a module holds more than once. This is for last, once no function is to be optimized.
 */
#ifndef COMBINE_MACHINE_SHARED_H
#define COMBINE_MACHINE_SHARED_H

#include "combine/optimize.h"

/* Of functions that are the same but for their names, all but one become calls. */
void twins_join(Module *module, const OptimizeOptions *options);
/* What runs only on the way to an exception or an exit, and in several places, becomes a function.
 */
void cold_code_share(Module *module, const OptimizeOptions *options);

#endif
