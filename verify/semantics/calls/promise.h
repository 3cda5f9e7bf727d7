/* Attributes and metadata that promise something and are not encoded. */
#ifndef VERIFY_SEMANTICS_CALLS_PROMISE_H
#define VERIFY_SEMANTICS_CALLS_PROMISE_H

#include "verify/semantics/calls/keeping.h"
#include "verify/semantics/memory/tags.h"

struct Promises {
    Keeping keeping[2];
    Tags tags;
    bool binds_callees; /* the function makes a promise that a callee could break */
    /* The target looks at an address that it promises not to capture. That shows nothing while the
     * source is given no choice, which the address might make for it. */
    bool sees_address;
};

/* Makes the pair unsupported if the attributes, which may be NULL, have any record. */
void promises_refuse(Encoder *e, const Attrs *attrs);
/* Passes over a record that call_may_replace will compare, or else refuses it. */
void promise_of_call(Encoder *e, const Attr *attr);
/* Refuses all metadata but that on accesses, which promises_of_access is then told of. */
void promises_of_inst(Encoder *e, const Value *inst);
/* Deals with what the call site of an intrinsic that has an opcode says of it. */
void promises_of_intrinsic(Encoder *e, const Value *inst);
void promises_of_access(Encoder *e, const Value *inst, Place place, Term size, bool writes);
/* Once both sides have run, records where the target may break a promise. */
void promises_finish(Encoder *e);
/* When the target's value refines the source's poison in a way that `sees_address` bars. */
Term promises_bar(Encoder *e, Scalar source, Scalar target);
/* Deals with the promises of the running function. */
void promises_check(Encoder *e);

#endif
