/* Chooses the next input of a trial: one that may reach where the two functions differ, take a
 * branch that no whole round has taken, or mend what ended the last round. */
#ifndef INTERP_TRIAL_STEER_H
#define INTERP_TRIAL_STEER_H

#include "interp/trial/round.h"

/* Two numbers that an instruction compared or used, and an input that each depends on. */
typedef struct {
    Gene genes[2]; /* a key of 0 is none */
    uint64_t values[2];
} Lead;

/* An instruction of one of the two functions. */
typedef struct {
    const Value *inst;
    Role role;
    bool differs;
    unsigned seen; /* in whole rounds: the IeeeOrder outcomes of a comparison, or else ORDER_NONE */
    unsigned tries;
    /* An input that reaches it. */
    bool is_reached;
    Input input;
    Lead lead;
    Gene bystander;
    /* In the round of this number. */
    unsigned round, hits, orders;
    Lead sighting;
} Site;

enum { RECENT_LEADS = 4, LIMIT_LEVELS = 5 };

typedef struct {
    const Trial *trial;
    Random random;
    unsigned round;
    Site *sites[2];     /* by value id */
    uint8_t *blocks[2]; /* BLOCK_ bits, by id */
    VEC(Site *) reached, hit;
    Numbers strides;
    uint64_t cost;                 /* in steps */
    bool tries_undef;              /* an example without it is better, so that comes first */
    uint64_t wasted[LIMIT_LEVELS]; /* on rounds that ran out of steps */
    unsigned level;
    /* Of the current round. */
    IntMap stored;
    const Gene *returned;
    Lead recent[RECENT_LEADS];
    unsigned recent_count;
    /* The input that is being mended, and how far it got. */
    Input patient;
    Lead ailments[RECENT_LEADS + 2];
    unsigned progress, attempts;
    bool ran_long;
} Steering;

enum { BLOCK_SEEN = 1, BLOCK_WANTED = 2 };

/* ---- sites.c */

/* Also fills in the trial's constants. */
Steering steering_new(Trial *trial);
/* A round's `watch`. */
void steering_watch(void *steering, Round *round, Role role, const Value *inst);
/* An input that the value depends on, in the frame that the machine is in; or NULL. */
const Gene *steering_origin(const Machine *m, const Value *value);
/* Notes where a round went. Returns whether that was new. */
bool steering_record(Steering *s, const Round *round);

/* ---- mutate.c */

/* Such an input is tried once, and no other is made from it. */
bool input_has_undef(Input input);
/* After steering_record. */
void steering_diagnose(Steering *s, const Round *round);
/* `spent` is the steps of all rounds so far. */
Input steering_next(Steering *s, uint64_t spent);

#endif
