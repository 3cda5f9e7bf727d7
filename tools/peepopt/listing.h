/* The text of `peepopt --list-rules`: each rule, with the extent of its proof. */
#ifndef TOOLS_PEEPOPT_LISTING_H
#define TOOLS_PEEPOPT_LISTING_H

#include "rule/rule.h"

void listing_write(Buf *out, const RuleSet *set);

#endif
