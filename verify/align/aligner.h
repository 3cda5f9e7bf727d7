/* The state of the guide, which its files share. */
#ifndef VERIFY_ALIGN_ALIGNER_H
#define VERIFY_ALIGN_ALIGNER_H

#include "verify/refine/induction.h"
#include "verify/semantics/names.h"

/* Which of the attempts in effort.c a hunch is worth. */
typedef enum {
    EFFORT_GLANCE,
    EFFORT_LIKELY,
    EFFORT_FAIR,
    EFFORT_SURE,
    EFFORT_KEEN,
    EFFORT_NEEDED
} Confidence;

/* What the failed attempts at the present lemma have shown it to need. */
typedef struct {
    VEC(uint32_t) premises;
    VEC(Cell *) open;
    unsigned attempt; /* as in effort.c */
    unsigned count;
} Lessons;

typedef struct {
    Guide guide;
    Arena *lasting;
    const Pair *pair;
    const Loops *loops;
    /* What failed encodings have taught. */
    IntMap plans;     /* by the header of a loop of either side */
    IntMap banned;    /* relations, by their hashes */
    bool is_thorough; /* it tries every kind of fact about a loop */
    bool is_exact;    /* the source keeps a value that is more poisonous than the target's */
    unsigned encodings;

    /* Of the present encoding, and in its arena. */
    Parts *parts;
    Encoder *e;
    Confidence confidence;
    Lessons lessons;
    uint64_t spent_well; /* before a hull grew */
    struct Graph *graph;
    struct Samples *samples;
    struct Matching *matching;
    struct Cutting *cutting;
    struct Joins *joins;
} Aligner;

/* ---- effort.c */

bool focus_on(void *aligner, const Question *question, unsigned nth, Focus *focus);

/* ---- focus.c */

typedef struct {
    unsigned own;      /* how many names that one side alone has may be opened */
    unsigned depth;    /* how many levels below those */
    unsigned premises; /* in each of `hops` rounds */
    unsigned hops;
    bool loads, steps, picks;
    bool is_plain; /* it leaves out the bounds of objects, and what holds only elsewhere */
} Horizon;

void focus_choose(Aligner *a, const Question *question, const Horizon *horizon, Focus *focus);

/* ---- witness.c */

/* Adds to the lessons what the last attempt's witness goes against. False if it finds nothing. */
bool witness_teaches(Aligner *a);

/* ---- sample.c */

enum { SAMPLE_COUNT = 8, WIDE_SAMPLES = 3 };

/* What a value is on a few small inputs, and then on some of any size. Only its low bits are kept.
 */
typedef struct {
    uint64_t values[SAMPLE_COUNT + WIDE_SAMPLES];
    uint64_t support; /* the unknowns that it is made of, as a Bloom filter */
} Sample;

Sample sample_of(Aligner *a, Term term);
/* What a load from the address gives, if nothing is known of it. */
Sample sample_of_load(Aligner *a, Term address, unsigned width);
/* In how many of the small inputs they agree. */
unsigned samples_agree(const Sample *a, const Sample *b);
/* Whether they agree in every input, and are not the same in all. */
bool samples_are_equal(const Sample *a, const Sample *b);
bool sample_is_constant(const Sample *sample);

/* ---- match.c and sightings.c */

void match_at_block(Aligner *a, const Block *block);
void match_before(Aligner *a, const Value *inst);
void match_after(Aligner *a, const Value *inst);
uint32_t match_event(Aligner *a, const Call *call, unsigned nth);
/* Whether both sides have the cell, as far as the source has run. */
bool match_is_shared(const Aligner *a, const Cell *cell);
void match_share(Aligner *a, const Cell *cell);
/* Whether that loop of the target loads from the address. */
bool match_loads_in(const Aligner *a, const Loop *loop, Term address);
/* An instruction of either side that ran under the guard, or that gave the cell; NULL if none. */
const Value *match_find(const Aligner *a, Term guard, const Cell *cell);

/* ---- joins.c */

/* For both sides, and then two for the target. */
const uint8_t *joins_parties(Aligner *a, const Block *block, const Way *ways, unsigned count);
void joins_at_block(Aligner *a);
void joins_before(Aligner *a, const Value *inst);

/* ---- cuts.c */

/* At a block of the source. */
void cuts_at_block(Aligner *a, const Block *block);
/* The nth cut that has been made, or NULL. */
const Cut *cuts_made(const Aligner *a, unsigned nth);
/* Learns from an encoding that failed. Returns whether the next will differ. */
bool cuts_retry(Aligner *a);
/* Says what is wrong with a loop, if anything is. */
bool cuts_explain(const Aligner *a, Buf *out);

/* ---- relations.c */

/* Fills in the relations of a cut at this block, with the hash of each. Returns how many values it
 * found as they are in the target, or -1 if there were none to find. */
typedef VEC(uint64_t) Hashes;
int relations_guess(Aligner *a, const Block *block, Cut *cut, Hashes *hashes);
/* How many trips of the source's loop make one of the target's. */
unsigned relations_trips(const Aligner *a, const Loop *source, const Loop *target);

/* ---- sweeps.c */

/* Whether the texts suggest that the loop has become a memset or a memcpy. The visit is NULL, or is
 * what may be left of the loop. */
bool sweeps_is_likely(const Aligner *a, const Loop *loop, const Visit *visit);
/* At a block that may be an exit of its loop, puts the cut's sweep in the target's terms. */
void sweeps_finish(Aligner *a, const Cut *cut, const Block *block);

/* ---- guide.c */

/* As a user would find it: "%name", or what it is and where. */
void describe_value(Buf *out, const Value *value);
void describe_block(Buf *out, const Block *block);

#endif
