/* What each pass of a pipeline does to each function, found with a stock opt.
 *
 * LLVM can print a function with all that it refers to only by printing its whole module. So the
 * real run is watched only at the passes that work across functions (trace.c), and the passes in
 * between are run again on an excerpt for each function that they changed (replay.c). Where a
 * replay does not end as the real run did, the rest is one more change, so that the changes of a
 * function always lead from the input to the real output. */
#ifndef TOOLS_PASSES_CHANGES_H
#define TOOLS_PASSES_CHANGES_H

#include "tools/passes/pipeline.h"

typedef struct {
    Str function, pass;
    /* Modules whose first definition is the function. If there are stages, `after` is empty when
     * the function was gone before it could be seen. */
    Str before, after;
    Str stages;    /* if not empty, a pipeline that made the change, and is yet to be replayed */
    bool is_local; /* the pass could know no more than these modules say */
} Change;

typedef VEC(Change) Changes;

typedef bool FunctionFilter(const void *context, Str function);

/* Runs the pipeline, and appends the changes to the wanted functions in the order of their making.
 * Debug information is stripped first. */
bool changes_trace(Arena *arena, const Pipeline *pipeline, const Source *module,
                   FunctionFilter *is_wanted, const void *context, Changes *changes, Diag *diag);

/* Appends the changes by single passes that make up `whole`. None of them has stages. */
void changes_replay(Arena *arena, const Pipeline *pipeline, const Change *whole, Changes *steps);

/* The shortest pipeline with which opt makes a step of `whole` again, and its input. */
typedef struct {
    Str passes, input;
} Recipe;
Recipe changes_recipe(Arena *arena, const Pipeline *pipeline, const Change *whole,
                      const Change *step);

#endif
