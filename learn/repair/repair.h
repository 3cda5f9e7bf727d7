/* Working on rules that people wrote: adding the precondition that a refuted one lacks, and
 * weakening what a proved one asks. The text is edited in place, so all else in it is kept. */
#ifndef LEARN_REPAIR_REPAIR_H
#define LEARN_REPAIR_REPAIR_H

#include "learn/settle.h"

/* The whole file, with each rule repaired or widened, in `arena`. */
Learned repair_file(Learner *learner, Arena *arena, const Source *file);

/* The work on one rule of a file. */
typedef struct {
    Learner *learner;
    Arena *arena;
    const char *path;
    Str head, tail; /* the file's text before it and after it */
    Str name;
} Repair;

/* ---- edit.c. Each takes a text that is to stand in the rule's place. */

Judgement repair_judge(const Repair *repair, Str text, bool advises);
/* `can_run` is false if the text has an error. */
Draft repair_draft(const Repair *repair, Str text);
/* The text with a line `if CONDITION` after any others. */
Str repair_with(const Repair *repair, Str text, Str condition);

/* The clauses that start a line with `if`, each from the newline before it. */
typedef VEC(Str) Clauses;
Clauses repair_clauses(const Repair *repair, Str text);
Str text_without(Arena *arena, Str text, Str part);

/* ---- borrow.c */

/* Suggests tests that use the definitions and lists of the rule's file. */
void borrow_words(const Repair *repair, Str text, Lesson *lesson);

/* ---- mend.c and widen.c. They give the new text, proved, or else nothing. */

Str mend(const Repair *repair, Str text, Str *added);
/* Appends a line to `notes` for each change. */
Str widen(const Repair *repair, Str text, const char *place, Buf *notes);

#endif
