/* The functions that are known by name: those of the C and C++ libraries, and the intrinsics that
 * have no opcode. One table gives the type of each, what it promises, and what it means. */
#ifndef VERIFY_SEMANTICS_CALLS_LIBRARY_H
#define VERIFY_SEMANTICS_CALLS_LIBRARY_H

#include "verify/semantics/calls/call.h"

/* What a function may do besides accessing its arguments. */
typedef enum {
    LIBRARY_STREAMS, /* anything but free or unwind */
    LIBRARY_READS,   /* it reads any memory. From here on, it always returns */
    LIBRARY_NOTHING,
    LIBRARY_ERRNO,
    LIBRARY_HIDDEN, /* it uses inaccessible memory */
    LIBRARY_ALLOCATES,
    LIBRARY_NEW, /* it allocates, and may do anything else, since a program may replace it */
    LIBRARY_FREES,
    LIBRARY_DELETE, /* it frees, and may do anything else but unwind */
} LibraryKind;

typedef struct Library Library;

/* One call of such a function. */
typedef struct {
    Encoder *e;
    const Value *inst;
    const Library *row;
    const Cells *args;
    Cells result; /* to be filled in */
} Known;

struct Library {
    const char *names; /* with a space after each; a last dot stands for any types, or none */
    const char *type;  /* see library.c */
    LibraryKind kind;
    /* NULL, or runs it exactly. It may decline, if it has not yet changed the state. */
    bool (*run)(Known *known);
    unsigned variant; /* for that function */
};

/* Every number gives a row, and every row has numbers. */
const Library *library_row(unsigned number);
/* NULL unless the instruction calls such a function, with its type and on a target that has it. */
const Library *library_find(const Value *inst);
/* Whether the declaration has this type, as a row would spell it, and its target has a library. */
bool library_may_have(const Function *callee, const char *type);
/* What its row says of an operand, or past them of the result, or past that of the call. */
Attrs library_promises(const Value *inst, unsigned place);
/* Runs the call exactly, if it can and that is worth while. */
bool library_run(Encoder *e, const Value *inst, const Cells *operands, Cells *result);
/* Whether an optimizer may know what a function of this name does. */
bool name_has_meaning(Str name);
/* For a call that is not run so: records whether an optimizer might know more of it. */
void library_check(Encoder *e, const Value *inst);

#endif
