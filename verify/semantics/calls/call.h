/* Calls of functions whose bodies are not looked at. */
#ifndef VERIFY_SEMANTICS_CALLS_CALL_H
#define VERIFY_SEMANTICS_CALLS_CALL_H

#include "verify/semantics/memory/history.h"

enum { CALL_COUNT_BITS = 16 };

typedef struct {
    const Value *inst;
    Str name; /* empty if the call is indirect */
    State state;
    Cells args; /* flattened, so the callee is last */
    Cells result;
    Reach escaped;
    unsigned instance; /* how many declarations of alias scopes came before it */
    Term returns;
    Term traps; /* of a call that is no event */
} Call;

typedef VEC(Call) CallVec;

struct Calls {
    CallVec events[2], pure[2]; /* of each side */
    Term unwinding;             /* the call that has just run ends in an exception */
    bool has_quiet_event;       /* one whose memory(...) or body may let it be moved or dropped */
};

Cells call_run(Encoder *e, const Value *inst);
/* The objects whose contents the callee may see, or keep in part by not writing them. */
Exposure call_sees(Encoder *e, const Call *call);
/* Whether the call, which is an event, ends in an exception. */
Term call_unwinds(Encoder *e, const Call *call);

#endif
