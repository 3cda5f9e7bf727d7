/* The unit of a campaign: a few hundred inputs, tried and looked into. What a job does depends on
 * the plan and its number alone, which is why campaigns can be split, resumed and repeated. */
#ifndef FUZZ_JOB_H
#define FUZZ_JOB_H

#include "fuzz/finding.h"
#include "fuzz/steer.h"

enum { JOB_RUNS = 512 };

typedef enum {
    INPUTS_MIXED,
    INPUTS_TINY,
    INPUTS_RANDOM,
    INPUTS_RULES,
    INPUTS_FILES,
    INPUTS_LOOPS,
    INPUTS_CALLS,
} Inputs;

typedef struct {
    const char *name;
    VEC(const void *) forms;
} RuleForms;

typedef struct {
    uint64_t seed;
    Inputs inputs;
    Seeds from_files;
    VEC(RuleForms) from_rules; /* each entry is drawn as often as any other */
    /* A function on which the form fires, or NULL. Variants differ in types and constants. */
    const Function *(*find_witness)(Context *context, const void *form, unsigned variant);
} JobPlan;

/* Whether it is small enough, and the target can be sent it. Leaves garbage in `scratch`. */
bool job_can_mutate(Context *scratch, const Function *seed, const Target *target);
/* Adds the module's functions of which that is true, and such pieces of the others. */
void job_add_seeds(Arena *arena, Seeds *seeds, const Module *module, const Target *target);

typedef enum {
    COUNT_RUNS,        /* inputs that the target took */
    COUNT_CHANGED,     /* of those */
    COUNT_FAILURES,    /* miscompilations, crashes and hangs, repeats included */
    COUNT_UNCONFIRMED, /* of those */
    COUNT_REJECTED,
    COUNT_SKIPPED,
    COUNT_KNOWN, /* failures whose findings are in a folder of known ones */
    COUNT_KINDS
} CountKind;

typedef struct {
    uint64_t counts[COUNT_KINDS];
    Str rejection; /* why the first rejected input was */
    VEC(Finding) findings;
} JobReport;

/* Tries the first `runs` inputs of the job. The report lives in `context`. */
JobReport job_run(Context *context, Bench *bench, const JobPlan *plan, uint64_t number,
                  unsigned runs);

#endif
