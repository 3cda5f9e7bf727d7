/* The proof cache: outcomes kept in SQLite under the whole of their key.
 *
 * Only the build of the verifier and the release of Z3 that stored an outcome can find it. Trouble
 * with the file is never an error: look-ups then miss, and cache_warning says why.
 *
 * The file is opened by the first look-up and closed by cache_flush. SQLite cannot carry an open
 * file across a fork, so a process that has looked anything up flushes before it forks. */
#ifndef VERIFY_CACHE_H
#define VERIFY_CACHE_H

#include "verify/verify.h"

typedef struct Cache Cache;

/* `path` is the file, or a folder for it; NULL is the default, $XDG_CACHE_HOME/peep. */
Cache *cache_new(const char *path);
/* Remembers within this process only. */
Cache *cache_new_in_memory(void);
/* Drops what has not been flushed. */
void cache_free(Cache *cache);

/* verify_pair, unless the outcome is known. */
Outcome cache_verify(Cache *cache, Verifier *verifier, Arena *arena, const Pair *pair,
                     const VerifyOptions *options);

/* The parts of cache_verify. The key covers the pair and the options that bear on its outcome. */
void cache_key(Buf *out, const Pair *pair, const VerifyOptions *options);
/* The outcome's text lives as long as the cache. */
bool cache_lookup(Cache *cache, Str key, Outcome *outcome);
/* Ignores an outcome that the clock, or the names in the pair, may have shaped. */
void cache_store(Cache *cache, Str key, const VerifyOptions *options, const Outcome *outcome);

/* A worker appends its warning and what it has stored since it last did so; its parent takes in
 * those very bytes. */
void cache_export(Cache *cache, Buf *out);
void cache_import(Cache *cache, Str exported);

/* Writes what has been stored, in one transaction, and keeps the file within its limit. */
void cache_flush(Cache *cache);

/* NULL, or the first trouble as a line: "path: warning: ...". */
const char *cache_warning(const Cache *cache);

#endif
