/* Finding functions that are the same but for their names. */
#ifndef COMBINE_MACHINE_TWINS_H
#define COMBINE_MACHINE_TWINS_H

#include "combine/optimize.h"

/* Has each call one of its twins instead, where that is accepted. */
void twins_join(Module *module, const OptimizeOptions *options);

#endif
