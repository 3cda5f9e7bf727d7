/* One round of a trial: an input, the two machines that run on it, and how they differed. */
#ifndef INTERP_TRIAL_ROUND_H
#define INTERP_TRIAL_ROUND_H

#include "interp/machine.h"
#include "interp/trial/trial.h"
#include "support/sample.h"

typedef enum { BEFORE, AFTER } Role;

/* What holds for all rounds. */
typedef struct {
    Arena *arena;
    const Pair *pair;
    const TrialOptions *options;
    const Function *functions[2];
    const Type *bit, *byte, *pointer;
    Numbers constants;
    Map callees;
} Trial;

/* ---- Inputs */

/* One scalar that was made up. Its key names the way to it, such as "8 bytes into what the second
 * argument points to", and so means the same in another round. */
typedef struct {
    uint64_t key;
    uint64_t site; /* a key too, shared by all that one instruction reads */
    const Type *type;
    unsigned order;  /* of its making */
    uint64_t word;   /* its low bits; for a pointer, its distance from the one it is beside */
    uint64_t beside; /* that one's key, or 0 */
    uint64_t address;
} Gene;

typedef enum {
    TWEAK_SET,    /* to `word`; a pointer to null, or else into a new object */
    TWEAK_REDRAW, /* with `word` for the seed */
    TWEAK_BESIDE, /* `word` bytes past the pointer `other`, or with 0 the one before it */
    TWEAK_POISON,
    TWEAK_PARTLY, /* to `word`, with the bit of number `other` undef */
    TWEAK_BOUNDS, /* of the key's object, from `word` to `other` bytes past its pointer */
} TweakKind;

typedef struct Tweak Tweak;
struct Tweak {
    const Tweak *older;
    TweakKind kind;
    uint64_t key, word, other;
};

/* The seed decides whatever no tweak does. */
typedef struct {
    uint64_t seed;
    const Tweak *tweaks;
    unsigned tweak_count;
    uint64_t step_limit;
} Input;

/* A row of pending bytes: what an object starts with, or what a callee writes to it. */
typedef struct {
    uint64_t key;
    unsigned depth;  /* how many pointers lead to it */
    unsigned object; /* the source's that it fills */
    unsigned call;   /* the number of the call that writes it, or 0 */
    uint64_t origin; /* the address there of its byte 0 */
} Stream;

enum { CHUNK_BYTES = 16 };

/* The bytes of a stream that have been made up. */
typedef struct {
    uint64_t first; /* as a pending byte */
    const Gene *genes[CHUNK_BYTES];
    Byte bytes[CHUNK_BYTES];
} Chunk;

typedef struct {
    ReplayVerdict verdict;
    const Value *calls[2]; /* what each side was calling, if anything */
    const Type *type;      /* of the data, if values differ */
    Datum data[2];
    unsigned object; /* the source's, if memory differs */
    uint64_t offset;
    bool is_freed;
} Difference;

typedef struct Round Round;
struct Round {
    const Trial *trial;
    Arena *arena;
    Input input;
    /* May be NULL. */
    void (*watch)(void *watcher, Round *round, Role role, const Value *inst);
    void *watcher;

    World world;
    Driver driver;
    Machine machines[2];
    Random choices;
    Datum *args[2];
    const Gene **arg_genes;
    IntMap tweaks, made, chunks, call_counts;
    VEC(const Gene *) genes;
    VEC(Stream) streams;
    VEC(Chunk *) chunk_list;
    const Gene *latest, *latest_pointer;
    uint64_t next_address;
    uint64_t granted; /* the steps that the target has been allowed */
    unsigned visit, calls, partial_reads;

    Difference difference;
    bool is_alone;  /* the target has differed, and the source goes on to see whether that counts */
    bool is_whole;  /* the source came to an end that counts */
    bool is_judged; /* and so did the target, alike */
};

static inline Role role_of(const Round *r, const Machine *m)
{
    return m == &r->machines[AFTER] ? AFTER : BEFORE;
}

/* ---- round.c */

/* The first five fields are set. */
void round_run(Round *r);
uint64_t round_cost(const Round *r);
/* Ends the round with nothing shown. */
void round_give_up(Round *r, const char *reason);

/* ---- input.c */

void input_begin(Round *r);
Input input_with(Arena *arena, Input input, Tweak tweak);
/* Both sides get the same for the same key. `attrs` are kept where that is easy, and may be NULL.
 */
Datum input_datum(Round *r, const Type *type, uint64_t key, uint64_t site, const Attrs *attrs);
/* By default it is true once in `rarity` times. */
bool input_decides(Round *r, uint64_t key, unsigned rarity);
Fill input_stream(Round *r, Stream stream);
/* A new object for each side, with the same contents. */
void input_own_objects(Round *r, uint64_t key, Storage storage, uint64_t size, uint64_t align,
                       Lane *pointers);
void input_add_global(void *round, Machine *m, const Value *address);
void input_make_up(void *round, Machine *m, const Type *type, Byte *bytes, unsigned count);
/* The round's input, with each made-up object no larger than the source needed. */
Input input_trimmed(Arena *arena, const Round *r);
uint64_t site_key(const Value *inst);

/* ---- compare.c: each of these may set the round's difference */

/* What can be seen from some pointers. */
typedef struct {
    Allocation *objects[2];
    uint64_t shift;     /* from an offset in the first to the same byte of the second */
    uint64_t low, high; /* offsets in the first */
} Link;

typedef struct {
    Round *round;
    bool follows;    /* pointers that are found in memory */
    bool sees_stack; /* of the running functions */
    VEC(Link) links;
} View;

View view_new(Round *r, bool follows, bool sees_stack);
/* False unless both point into objects. */
bool link_of(Round *r, const Lane *pointers, Link *link);
void view_hide(View *view, unsigned object);
void view_add(View *view, Link link);
/* Adds each given object that the running functions let a callee read, or else all of them. */
void view_add_given(View *view, bool to_callee);
/* With `opens`, what the pointers among them point into is added. */
void view_compare_data(View *view, const Type *type, const Datum *data, bool opens);
void view_compare_memory(View *view);

/* ---- callee.c */

void callees_survey(Trial *trial);
/* The function that the waiting call reaches, if it is known. */
const Function *callee_reached(const Machine *m);
/* Answers the waiting call, unless it is an event: one that the other side must make too. */
bool callee_answer(Round *r, Machine *m);
/* The accesses that the waiting call cannot make. */
unsigned callee_denied(const Machine *m);
bool callee_prints(const Round *r, const Machine *m);

/* ---- event.c: both sides wait at an event, or the source alone does */

void event_compare(Round *r);
bool event_may_end_program(const Round *r);
void event_answer(Round *r);

/* ---- library.c */

/* Answers the waiting call, if it knows how. */
bool library_answer(Round *r, Machine *m, Str name);
/* The call's result is not known. */
void library_blur(Machine *m);

/* ---- story.c */

Str story_reason(Arena *arena, const Round *r);
/* Runs the input again, and tells what happens. */
Str story_tell(Arena *arena, const Trial *trial, Input input);

#endif
