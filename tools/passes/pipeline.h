/* A pipeline of LLVM's passes, and the programs that run it. */
#ifndef TOOLS_PASSES_PIPELINE_H
#define TOOLS_PASSES_PIPELINE_H

#include "tools/installed.h"

typedef enum { SCOPE_MODULE, SCOPE_CALL_GRAPH, SCOPE_FUNCTION, SCOPE_LOOP } Scope;

typedef struct {
    Str name;       /* such as "licm" */
    Str alone;      /* a pipeline of this pass only, such as "function(loop-mssa(licm<...>))" */
    Str class_name; /* as LLVM's logs call it, such as "LICMPass" */
    Scope scope;
} Pass;

/* The caller sets the first three fields. */
typedef struct {
    Opt opt;
    const char *passes; /* a pipeline or a level */
    /* If not empty, the pipeline is that of this `clang -cc1`, which filters LLVM IR. `passes` is
     * then the guess for a release that cannot print its pipeline. */
    Words clang;

    VEC(Pass) list;
    VEC(Str) stages; /* the outermost function(...) and cgscc(...), in order */
} Pipeline;

/* Asks what the pipeline consists of. Errors are about `subject`. */
bool pipeline_open(Arena *arena, Pipeline *pipeline, const char *subject, Diag *diag);

/* The command that runs the whole pipeline on standard input, with these options of LLVM. */
Words pipeline_command(Arena *arena, const Pipeline *pipeline, Words options);

/* The first pass of that class, or NULL. */
const Pass *pipeline_find(const Pipeline *pipeline, Str class_name);

#endif
