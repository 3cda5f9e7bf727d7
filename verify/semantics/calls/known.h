/* The meanings that the table of library.c names, and what their files share. */
#ifndef VERIFY_SEMANTICS_CALLS_KNOWN_H
#define VERIFY_SEMANTICS_CALLS_KNOWN_H

#include "verify/semantics/calls/library.h"
#include "verify/semantics/memory/access.h"

/* ---- library.c */

/* Whether a function that may set errno has this opcode for its meaning. */
bool library_may_compute(Op op);
Through known_pointer(const Known *k, unsigned index);
/* Of a scalar operand, which must be well defined. */
Term known_value(const Known *k, unsigned index);
/* These two return true. The second extends or truncates. */
bool known_gives(Known *k, Cell *result);
bool known_gives_number(Known *k, Term result);
Cell *known_byte(const Known *k, Cell *integer);

/* ---- strings.c */

/* The operands are a pointer and then those that are named. */
enum {
    SCAN_KEY = 1 << 0,
    SCAN_SET = 1 << 1,
    SCAN_LIMIT = 1 << 2,
    SCAN_TO_NUL = 1 << 3,
    SCAN_LAST = 1 << 4,
    SCAN_INVERTED = 1 << 5, /* it stops at what is not in the set */
    SCAN_UNORDERED = 1 << 6,
    SCAN_GIVES_END = 1 << 7,
    SCAN_APPENDS = 1 << 8,
    SCAN_OVERLAPS = 1 << 9,
    SCAN_SWAPPED = 1 << 10,
    SCAN_WORD = 1 << 11,      /* the set is to be found whole */
    SCAN_FORTIFIED = 1 << 12, /* a last operand says how much room there is */
};

bool run_search(Known *k);
bool run_compare(Known *k);
bool run_string_copy(Known *k);
bool run_copy(Known *k);
bool run_fill(Known *k);
/* Reads a string, up to `limit` unless that is NULL. */
Term string_length(const Known *k, Through string, Term limit);
/* As access_copy, but the two may not even be the same. */
void copy_apart(const Known *k, Through to, Through from, Term count);
/* False unless the pointer is into a constant that holds a whole string. It records no access. */
bool string_constant(const Known *k, Through string, Str *text);

/* ---- output.c */

typedef enum { PRINT_FORMAT, PRINT_LINE, PRINT_STRING, PRINT_CHARACTER, PRINT_BLOCK } PrintKind;
enum { PRINT_KINDS = 7, PRINT_TO_FILE = 8 };

bool run_print(Known *k);
bool run_format(Known *k);

/* ---- numbers.c */

typedef enum { NUMBER_ABS, NUMBER_FFS, NUMBER_ISDIGIT, NUMBER_ISASCII, NUMBER_TOASCII } NumberKind;

bool run_number(Known *k);
/* The variant is an opcode. */
bool run_float(Known *k);

/* ---- constrained.c */

bool run_constrained(Known *k);

/* ---- intrinsics.c */

enum { MASKED_STORES = 1, MASKED_APART = 2, MASKED_PACKED = 4 };

bool run_assume(Known *k);
bool run_masked(Known *k);
bool run_stack_save(Known *k);
bool run_stack_restore(Known *k);
bool run_load_relative(Known *k);

#endif
