/* A pair of integer functions read as a rule: the same pair at another width. */
#ifndef RULE_WIDTHS_H
#define RULE_WIDTHS_H

#include "ir/pair.h"

/* 0, 1, -1 and the least and greatest signed numbers always keep their meaning. */
typedef struct {
    unsigned width;   /* for the narrowest type but i1; the others keep their proportion */
    bool reads_width; /* a constant that is its type's width, or one less, stays so */
} Widening;

typedef struct {
    Str obstacle;     /* if not empty, why there is no such pair */
    bool has_numbers; /* some other constant was kept as the signed number that it is */
    Pair pair;
} Widened;

/* The width of the narrowest integer type but i1, or 0 if there is none. */
unsigned pair_width(const Pair *pair);
Widened pair_widen(Arena *arena, const Pair *pair, Widening how);

#endif
