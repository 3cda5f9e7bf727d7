/* Exceptions. A landing pad gives a value that depends on the event that threw, and a resume is an
 * event. The source may catch and resume at once where the target has a plain call. */
#ifndef VERIFY_SEMANTICS_CALLS_UNWIND_H
#define VERIFY_SEMANTICS_CALLS_UNWIND_H

#include "verify/semantics/calls/call.h"

/* When an exception of this event leaves the function, for want of a pad that takes it. */
Term unwind_passes(Encoder *e, const Call *call);
Cells unwind_land(Encoder *e, const Value *pad);
/* Before a resume of the value. It leaves the run on those paths that need the event. */
void unwind_resume(Encoder *e, const Value *resume, Cells exception);
/* Whether the two events deal with an exception in ways that can be compared. */
bool unwind_alike(Encoder *e, const Call *source, const Call *target);

#endif
