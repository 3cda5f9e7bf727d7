/* What only a look at a whole module can tell of its globals. */
#ifndef VERIFY_SURVEY_H
#define VERIFY_SURVEY_H

#include "ir/global.h"

/* Sets the `survey` of each global. The module must have all of its definitions. */
void survey_module(Module *module);

#endif
