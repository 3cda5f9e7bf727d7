/* What the tools' uses of getopt_long have in common. */
#ifndef TOOLS_OPTION_H
#define TOOLS_OPTION_H

#include "support/source.h"

/* Reads the current option's value, a decimal number within the limits. */
bool option_number(const char *tool, const char *option, uint64_t least, uint64_t most,
                   uint64_t *number, Diag *diag);

/* The error for getopt_long's ':' or '?'. Returns false. */
bool option_refuse(const char *tool, int key, char *const *argv, Diag *diag);

#endif
