/* Proving a pair part by part, so that a proof costs what changed and not what is there.
 *
 * The target is run first. As the source is run, it gives up its own values, guards and memories
 * for ones of the target that a lemma shows to refine them. From there on both compute the same
 * terms, and at the end little is left to compare. Loops are cut as in induction.h.
 *
 * An untrusted guide says what to try. Each function that it may call makes its own check, and
 * changes nothing if that fails, so a wrong guide costs only time. */
#ifndef VERIFY_REFINE_PARTS_H
#define VERIFY_REFINE_PARTS_H

#include "verify/refine/lemma.h"
#include "verify/semantics/region.h"

typedef struct Parts Parts;

/* An event of the target. */
typedef struct {
    const Value *inst;
    Term guard, last; /* as in its State */
    Term number;
} Event;

typedef struct Guide Guide;
struct Guide {
    /* A new encoding starts. */
    void (*begin)(Guide *guide, Parts *parts);
    /* As in region.h. The target's ways always join. */
    const uint8_t *(*parties)(Guide *guide, const Block *block, const Way *ways, unsigned count);
    /* These three are told of both sides. */
    void (*at_block)(Guide *guide, const Block *block);
    void (*before)(Guide *guide, const Value *inst);
    void (*after)(Guide *guide, const Value *inst);
    /* The index of the nth event of the target that the source's may be, or any past the last. */
    uint32_t (*event)(Guide *guide, const Call *call, unsigned nth);
    bool (*focus)(void *guide, const Question *question, unsigned attempt, Focus *focus);
    /* The proof has failed. Whether another encoding may go better, and if not what stayed open. */
    bool (*retry)(Guide *guide, Arena *arena, Str *reason);
};

typedef struct {
    const Value *value;
    Cells cells;
} Saved;

struct Parts {
    Watcher watcher;
    Encoder *e;
    const Loops *loops; /* of each side */
    Guide *guide;
    Lemmas lemmas;
    struct Induction *induction;
    VEC(Event) events;
    uint32_t numbers; /* given to events and loops */
    /* Where the run is. `inst` is NULL at the start of a block. */
    Region *region;
    const Block *block;
    const Value *inst;
    bool is_apart; /* the block is run once for each of several parties */
    bool has_run;
    Cells made;       /* by it, once it has run */
    VEC(Saved) saved; /* the values that are replaced for this instruction alone */
};

/* Whether the pair is proved. Each encoding is a copy of `blank`, in `e`. */
bool parts_prove(Encoder *e, const Encoder *blank, const Loops loops[2], Guide *guide,
                 LemmaStore *store, Str *reason);

/* ---- For the guide, in the source's run */

/* Where `value` is in another block, this lasts for the present instruction. */
bool parts_take_cell(Parts *parts, const Value *value, unsigned lane, Cell *cell);
/* All the lanes or none, which leaves the source freer with those that it ties. */
bool parts_take_cells(Parts *p, const Value *value, Cells cells);
bool parts_take_guard(Parts *parts, Term guard);
bool parts_take_calls(Parts *parts, Term calls);
bool parts_take_memory(Parts *parts, const Memory *memory, unsigned patience);

/* A number that nothing else has. One more than it stands for the time after. */
Term parts_new_number(Parts *parts);

#endif
