/* Attributes and metadata that promise something and are not encoded. */
#ifndef VERIFY_SEMANTICS_CALLS_PROMISE_H
#define VERIFY_SEMANTICS_CALLS_PROMISE_H

#include "verify/semantics/memory/object.h"

/* An access, with its metadata such as !tbaa. */
typedef struct {
    Str description;
    Term guard, object, address, size;
    bool writes;
    uint64_t instance; /* of its alias scopes */
} Tagged;

/* The accesses of one side. */
typedef struct {
    VEC(Tagged) tagged;
    VEC(Tagged) accesses; /* to what the caller can see, if an argument is noalias */
    IntMap scopes;        /* the alias scopes that it has declared */
    uint64_t instance;    /* a hash of where it has declared one anew */
} Accesses;

struct Promises {
    Accesses of[2];
    IntMap descriptions;
    bool binds_callees; /* the function makes a promise that a callee could break */
};

/* `list` has a space before and after each word. */
bool word_is_listed(const char *list, Str word);
/* These two are on lists of what is unmodelled, as in Attrs. The first takes off one item. */
Str promise_take(Str *list);
bool promise_is_among(Str item, Str list);
/* Whether the item is one that may be neither gained nor lost, such as sret. */
bool promise_is_agreement(Str item);
/* Whether none of the items bears on what is modelled. */
bool promises_are_harmless(Str list);
/* Makes the pair unsupported if the attributes, which may be NULL, have anything unmodelled. */
void promises_refuse(Encoder *e, const Attrs *attrs);
/* Passes over a promise that call_may_replace will compare, or else refuses it. */
void promise_of_call(Encoder *e, Str item);
Str promise_description(Encoder *e, const Value *inst);
/* Refuses all metadata but that on accesses, which promises_of_access is then told of. */
void promises_of_inst(Encoder *e, const Value *inst);
/* Deals with what the call site of an intrinsic that has an opcode says of it. */
void promises_of_intrinsic(Encoder *e, const Value *inst);
void promises_of_access(Encoder *e, const Value *inst, Place place, Term size, bool writes);
/* Runs the declaration of an alias scope. */
void promises_of_scope(Encoder *e, const Value *declaration);
/* Tells apart the instances of its alias scopes that the instruction may run in. */
uint64_t promises_instance(const Encoder *e, const Value *inst);
/* Once both sides have run, records where the target may break a promise. */
void promises_finish(Encoder *e);
/* Deals with the promises of the running function. */
void promises_check(Encoder *e);

#endif
