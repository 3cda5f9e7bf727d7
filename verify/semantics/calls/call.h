/* Calls of functions whose bodies are not looked at. */
#ifndef VERIFY_SEMANTICS_CALLS_CALL_H
#define VERIFY_SEMANTICS_CALLS_CALL_H

#include "verify/semantics/memory/history.h"

enum { CALL_COUNT_BITS = 16 };

typedef struct Call {
    const Value *inst;
    Str name; /* empty if the call is indirect */
    State state;
    Cells args; /* flattened, so the callee is last */
    Cells result;
    Reach escaped;
    unsigned instance; /* how many declarations of alias scopes came before it */
    Term returns;
    Exposure seen; /* whose contents it may see, or keep in part by not writing them */
    /* Its name and operands say what it does, and are not those of its instruction. */
    bool is_restated;
    bool is_followed; /* by a pure call of the source */
    bool may_throw;
    const Memory *leaves;
    Term unwinds; /* out of the function */
    Term traps;   /* of a call that is no event */
} Call;

typedef VEC(Call) CallVec;

/* The object that an event of the target returns. */
typedef struct {
    Str name;
    Term guard, calls, object;
    Reach reach;
} Allocated;

struct Calls {
    VEC(Allocated) allocated;
    CallVec events[2], pure[2]; /* of each side */
    Term unwinding;             /* the call that has just run ends in an exception */
    bool has_quiet_event;       /* one whose memory(...) or body may let it be moved or dropped */
    bool has_access_event;      /* the target has a volatile or atomic one */
};

/* What an event may do. */
typedef struct {
    Exposure written;
    Frees frees;
    uint32_t promised; /* ATTR_WILLRETURN and ATTR_NOUNWIND count */
} Effects;

/* Runs a call, an invoke, an opaque instruction or a volatile access. */
Cells call_run(Encoder *e, const Value *inst);
/* For each operand, with the attributes that the site and the callee give it. */
Cells *call_operands(Encoder *e, const Value *inst);
/* An event that stands for the instruction, where the run is now. It has no operands yet. */
Call call_restated(Encoder *e, const Value *inst, Str name);
/* Numbers an event, and gives it a result of that type, of which nothing is known. */
void call_begin(Encoder *e, Call *call, const Type *result);
void call_end(Encoder *e, Call *call, Effects effects);
/* Whether a call of the target may stand for one of the source, if its operands and memory do. */
bool call_matches(Encoder *e, const Call *source, const Call *target);
/* The objects whose contents the callee may see, or keep in part by not writing them. */
Exposure call_sees(Encoder *e, const Call *call);
/* Whether the call, which is an event, ends in an exception that leaves the function. */
Term call_unwinds(Encoder *e, const Call *call);

#endif
