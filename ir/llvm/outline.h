/* A module as LLVM prints it, cut into its named parts but not parsed, so that one function can be
 * compared, or lifted out with what it needs, at a cost that follows that function alone. It relies
 * on LLVM's own layout of lines, and passes over any line that names nothing. */
#ifndef IR_LLVM_OUTLINE_H
#define IR_LLVM_OUTLINE_H

#include "support/map.h"
#include "support/vec.h"

/* A type, a comdat, a global, a function, a group of attributes or a node of metadata. */
typedef struct {
    Str name; /* as spelled, with its sigil */
    Str text;
    Str symbol; /* of a function with a body: its name without sigil, quotes or escapes */
} Part;

/* Points into the text. */
typedef struct {
    VEC(Str) targets;            /* the lines of the triple and the data layout */
    VEC(const Part *) functions; /* those with a body */
    Map parts, symbols;
} Outline;

Outline outline_of(Arena *arena, Str text);

/* NULL unless it has a body. */
static inline const Part *outline_function(const Outline *outline, Str symbol)
{
    return map_get(&outline->symbols, symbol);
}

/* The next function with a body that is named in `rest`, which is advanced; or NULL. */
const Part *outline_next_function(const Outline *outline, Str *rest);

/* Text that two functions share just if they differ in nothing but comments, the names of values
 * and blocks, and the numbers of attribute groups and metadata. */
Str outline_essence(Arena *arena, const Outline *outline, const Part *function);

/* A module whose first definition is the function. Those that it names, to `depth` levels, keep
 * their bodies. The others become declarations, taken from `newer` if that is not NULL and has
 * them. */
Str outline_excerpt(Arena *arena, const Outline *outline, const Part *function, unsigned depth,
                    const Outline *newer);

#endif
