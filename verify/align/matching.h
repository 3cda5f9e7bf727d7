/* What the files that match the two runs share. Both runs go in much the same order, so what
 * follows the last match is the most likely. */
#ifndef VERIFY_ALIGN_MATCHING_H
#define VERIFY_ALIGN_MATCHING_H

#include "verify/align/aligner.h"

enum { MAX_TRIED = 3, MAX_RANKED = 8 };

/* One run of an instruction. */
typedef struct {
    const Value *inst;
    State state; /* before it */
    Cells *operands, result;
    VEC(Cell *) passed; /* by a branch, to phis */
    uint32_t first_entry;
    bool is_met;
} Sighting;

/* A cell of the target. */
typedef struct {
    Cell *cell;
    const Value *inst;
    Term guard;
    Term address; /* if it is stored, where; then the samples are those of a load from there */
    Cells whole;  /* the value that it is a lane of */
    Sample sample;
} Entry;

typedef VEC(uint32_t) Indices;

struct Matching {
    VEC(Sighting) sightings[2];
    VEC(Entry) entries;
    IntMap by_kind;    /* sightings */
    IntMap by_samples; /* entries */
    IntMap by_address; /* sightings of loads, for each lane */
    IntMap by_guard;   /* the last sighting */
    IntMap targets;    /* entries, by their cells */
    IntMap events;     /* the target's first, by their instructions */
    IntMap shared, tried, misses, taken;
    bool is_indexed;
    uint32_t last_sighting, last_entry;
    Sighting *counterpart; /* of the instruction that is running */
};

/* The best few, in order. */
typedef struct {
    uint32_t indices[MAX_RANKED];
    int scores[MAX_RANKED];
    unsigned len;
} Ranking;

/* To search a longer one from each of its edges would take quadratic time. */
static inline bool is_short_phi(const Value *value)
{
    return value->op == OP_PHI && value->arg_count <= 256;
}

/* ---- sightings.c */

void ranking_add(Ranking *ranking, uint32_t index, int score);
/* The logarithm of how far it is, with the way back counted double. */
int ranking_distance(uint32_t from, uint32_t to);
struct Matching *matching_of(Aligner *a);
uint64_t cell_identity(const Cell *cell);
/* Instructions of one kind may stand for each other. 0 is for one that only computes. */
uint64_t sighting_kind(const Value *inst);
Sighting *sighting_add(Aligner *a, const Value *inst);
/* Whether this is the first time that it is asked of the two, under the present guard. */
bool matching_is_new(Aligner *a, const void *from, uint64_t to);
void entries_add(Aligner *a, const Value *inst, Cells cells, Term address);
uint64_t entries_key(const Sample *sample, unsigned width);
/* Once the target has run. */
void sightings_index(Aligner *a);

/* ---- values.c */

/* Of a Boolean or a float. */
Cell *values_negate(Aligner *a, const Type *type, Cell *cell);
bool values_try(Aligner *a, const Value *value, unsigned lane, Cell *cell, Confidence effort);
/* Lanes that are tied to each other are best taken together. */
bool values_try_whole(Aligner *a, const Value *value, Cells cells);
/* For what an instruction has just given. */
void values_match(Aligner *a, Sighting *sighting);
/* For what it is about to use of earlier blocks. */
void values_match_uses(Aligner *a, const Value *inst);

#endif
