/* Working on rules that people wrote: adding the precondition that a refuted one lacks, and
 * weakening what a proved one asks. The text is edited in place, so all else in it is kept. */
#ifndef LEARN_REPAIR_REPAIR_H
#define LEARN_REPAIR_REPAIR_H

#include "learn/settle.h"

/* The whole file, with each rule repaired or widened, in `arena`. */
Learned repair_file(Learner *learner, Arena *arena, const Source *file);

/* One rule of a file. */
typedef struct {
    Learner *learner;
    Arena *arena;
    const char *path;
    Str head, tail; /* the file's text before it and after it */
    Str name;
} Patient;

/* ---- patient.c. Each takes a text for the rule, and none changes the patient. */

Judgement patient_judge(const Patient *patient, Str text, bool advises);
/* `can_run` is false if the text has an error. */
Draft patient_draft(const Patient *patient, Str text);
/* The text with a line `if CONDITION` after any others. */
Str patient_with(const Patient *patient, Str text, Str condition);

/* The clauses that start a line with `if`, each from the newline before it. */
typedef VEC(Str) Clauses;
Clauses patient_clauses(const Patient *patient, Str text);
Str text_without(Arena *arena, Str text, Str part);

/* ---- borrow.c */

/* Suggests tests that use the definitions and lists of the rule's file. */
void borrow_words(const Patient *patient, Str text, Lesson *lesson);

/* ---- mend.c and widen.c. They give the new text, proved, or else nothing. */

Str mend(const Patient *patient, Str text, Str *added);
/* Appends a line to `notes` for each change. */
Str widen(const Patient *patient, Str text, const char *place, Buf *notes);

#endif
