/* What every job of peeprule shares: a prover, a time limit and a way to show progress.
 *
 * Work is bounded by counts, so that the same input gives the same rule. The time limit is only a
 * backstop: past it nothing more is tried, and the best rule so far is the answer. */
#ifndef LEARN_LEARNER_H
#define LEARN_LEARNER_H

#include "learn/draft/draft.h"
#include "rule/gate/gate.h"
#include "verify/cache.h"

typedef struct {
    Verifier *verifier;
    Cache *cache;
    RuleSet *builtin;                   /* NULL until it is needed */
    Context context;                    /* of the types of drafts that come from rules */
    double seconds;                     /* for one rule; 0 for no limit */
    double deadline;                    /* by clock_seconds */
    void (*progress)(const char *step); /* may be NULL */
} Learner;

/* From best to worst. */
typedef enum { LEARNED, LEARNED_NOTHING, LEARNED_WRONG, LEARNED_BAD_INPUT } LearnedEnd;

typedef struct {
    LearnedEnd end;
    Str text;  /* rules */
    Str notes; /* whole lines, for a person */
} Learned;

Learner learner_new(void);
void learner_release(Learner *learner);
void learner_start_clock(Learner *learner);
bool learner_is_late(const Learner *learner);
PRINTF_LIKE(2) void learner_say(const Learner *learner, const char *format, ...);

/* With the usual budget, or a part of it for a guess. A refutation has an example. */
Outcome learner_verify(Learner *learner, Arena *arena, const Pair *pair, bool is_guess);

/* Reads an argument from the lines of such an example, which end in a NUL: "i8 %C1 = #x05 (5)".
 * Gives its width, rounded up to whole digits, or 0 if it has no plain value there. */
unsigned example_value(Arena *arena, Str example, Str name, Bits *value);

/* Optimizes the function with all that is built in, and a proof of each rewrite. */
void learner_optimize(Learner *learner, Function *function);
/* Applies one rule of the set once, with a proof, and returns whether it fired. */
bool learner_apply(Learner *learner, Function *function, const RuleSet *rules, const Rule *rule);

enum { JUDGED_TYPES = 8 };

/* What the gate made of a rule. */
typedef struct {
    GateResult gate; /* unsupported, with the error as its reason, if the text is wrong */
    Measure measure;
    /* Of the instance that failed: the types of its values, and the widest of them. */
    Scalar types[JUDGED_TYPES];
    unsigned type_count, widest;
    bool is_undecided; /* for lack of budget */
} Judgement;

/* The rule of that name in a file's text. With `advises`, the result has the gate's advice. */
Judgement learner_judge(Learner *learner, Arena *arena, const Source *file, Str name, bool advises);
/* A draft that came from a pair, whose `measure` it sets. */
Judgement learner_judge_draft(Learner *learner, Draft *draft);
/* The list of a `widths` clause that leaves out the undecided instance; NULL if none can. */
const char *judgement_widths(const Judgement *judgement);

#endif
