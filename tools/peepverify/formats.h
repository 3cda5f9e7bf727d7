/* The ways in which peepverify spells one result. */
#ifndef TOOLS_PEEPVERIFY_FORMATS_H
#define TOOLS_PEEPVERIFY_FORMATS_H

#include "rule/gate/gate.h"
#include "tools/peepverify/cases.h"

/* The four lines of Alive2's summary. */
typedef enum { GRADE_CORRECT, GRADE_INCORRECT, GRADE_OPEN, GRADE_ERROR, GRADE_COUNT } Grade;

typedef struct {
    const Settings *settings;
    bool colour;
    const Case *item;
    const GateResult *result;
    Grade grade;
    double seconds;
} Finding;

void format_json(Buf *out, const Finding *finding);
/* These two keep the layout and the sentences of alive-tv and of alive, which scripts search for,
 * and add our own reason after them. A rule that does not pass is reported in `failures`. */
void format_pair(Buf *out, const Finding *finding);
void format_alive_rule(Buf *out, Buf *failures, const Finding *finding);
/* The work of a pass: nothing if it holds, one line if it is open, and the counterexample if any.
 */
void format_change(Buf *out, const Finding *finding);
/* One line for a rule that passes, in the manner of a compiler's diagnostics otherwise. */
void format_rule(Buf *out, const Finding *finding);

#endif
