/* Metadata on accesses: !tbaa, !tbaa.struct, !alias.scope, !noalias and !invariant.load. */
#ifndef VERIFY_SEMANTICS_MEMORY_TAGS_H
#define VERIFY_SEMANTICS_MEMORY_TAGS_H

#include "verify/semantics/calls/call.h"

/* What one access says. Each node may be NULL. */
typedef struct {
    const MetaNode *type, *fields, *scopes, *apart_from;
    bool is_invariant, cannot_trap;
} Tag;

typedef struct {
    Tag tag;
    Term guard, object, address, size;
    bool writes;
    unsigned declared; /* how many declarations of scopes its side had met */
} TaggedAccess;

typedef struct {
    const MetaNode *scope;
    Term guard;
} ScopeDeclaration;

typedef struct {
    VEC(TaggedAccess) accesses;
    VEC(ScopeDeclaration) declarations;
    IntMap repeated; /* the scopes that the function may declare more than once */
} SideTags;

typedef struct {
    SideTags of[2];
    bool has_scopes;      /* the fields below, and `repeated`, have been filled in */
    IntMap used, origins; /* of the target's scopes: those that say something; the source's */
    unsigned clashes;     /* how many have been encoded */
} Tags;

void tags_of_access(Encoder *e, const Value *inst, Place place, Term size, bool writes);
/* Runs the declaration of a scope, if `when` holds. */
void tags_declare(Encoder *e, const Value *declaration, Term when);
/* How many the running side has run. */
unsigned tags_declared(const Encoder *e);
/* Whether the second call's metadata says no more than the first's. */
bool tags_of_call_follow(Encoder *e, const Call *before, const Call *after);
/* When, under the guard, the source has not yet accessed those bytes, with a !tbaa that says as
 * much. */
Term tags_lack(Encoder *e, Term guard, Place place, Term size, bool writes);
/* Whether the two have declared each scope equally often, after that many declarations each. */
Term tags_are_in_step(Encoder *e, const unsigned declared[2]);
/* Once both sides have run, records where the target says more than the source. */
void tags_finish(Encoder *e);

#endif
