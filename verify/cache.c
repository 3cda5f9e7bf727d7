/* A row is found by a hash of the verifier's identity and the key, and is believed only if it holds
 * that very key and a checksum of the identity, the key and the outcome. So damage can lose a proof
 * but not make one. The file is in WAL mode: readers keep one snapshot and hold up nobody. */
#include "verify/cache.h"

#include <sqlite3.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

#include "smt/solve.h"
#include "support/vec.h"
#include "verify/outcome_bytes.h"

extern const char verifier_hash[];

enum {
    APPLICATION_ID = 0x70656570, /* "peep" */
    FORMAT_VERSION = 1,
    USUAL_MEBIBYTES = 256,
    PATIENCE_MILLISECONDS = 10000,
};

typedef struct {
    Str key, outcome;
} Entry;

struct Cache {
    Arena arena;
    const char *path; /* NULL in memory */
    Str identity;
    uint64_t seed;
    int64_t most_bytes;
    const char *warning;
    bool unreadable, unwritable;

    sqlite3 *db;
    sqlite3_stmt *select; /* NULL if the file holds no proofs yet */
    bool opened;

    Map known; /* key to Entry */
    VEC(Entry *) stored;
    uint32_t exported, flushed; /* counts of `stored` */
    Buf key;
};

static void warn(Cache *cache, const char *what, const char *why)
{
    if (!cache->warning)
        cache->warning = str_format(&cache->arena, "%s: warning: the proof cache %s: %s",
                                    cache->path ? cache->path : "peep", what, why)
                             .ptr;
}

static const char *file_at(Arena *arena, const char *path)
{
    const char *cache_home = getenv("XDG_CACHE_HOME"), *home = getenv("HOME");
    struct stat status;
    if (path) {
        const bool is_folder = (stat(path, &status) == 0 && S_ISDIR(status.st_mode)) || !*path ||
                               path[strlen(path) - 1] == '/';
        /* SQLite gives names such as ":memory:" and "file:x" a meaning of its own. */
        return str_format(arena, "%s%s%s", path[0] == '/' ? "" : "./", path,
                          is_folder ? "/proofs.db" : "")
            .ptr;
    }
    if (cache_home && cache_home[0] == '/')
        return str_format(arena, "%s/peep/proofs.db", cache_home).ptr;
    return home && home[0] == '/' ? str_format(arena, "%s/.cache/peep/proofs.db", home).ptr : NULL;
}

static int64_t mebibytes_allowed(Cache *cache)
{
    const char *text = getenv("PEEP_CACHE_MIB");
    char *end = NULL;
    const int64_t asked = text && *text ? strtoll(text, &end, 10) : USUAL_MEBIBYTES;
    if (!(end && *end) && asked > 0 && asked <= INT32_MAX)
        return asked;
    warn(cache, "keeps its usual limit", "PEEP_CACHE_MIB is not a positive number");
    return USUAL_MEBIBYTES;
}

Cache *cache_new_in_memory(void)
{
    Cache *cache = heap_resize(NULL, sizeof *cache);
    *cache = (Cache){0};
    return cache;
}

Cache *cache_new(const char *path)
{
    Cache *cache = cache_new_in_memory();
    cache->path = file_at(&cache->arena, path);
    cache->identity = str_format(&cache->arena, "%s Z3 %s", verifier_hash, smt_backend_version());
    cache->seed = hash_bytes(cache->identity);
    if (!cache->path)
        warn(cache, "has no place", "set XDG_CACHE_HOME or HOME");
    cache->most_bytes = mebibytes_allowed(cache) << 20;
    return cache;
}

static void close_file(Cache *cache)
{
    sqlite3_finalize(cache->select);
    sqlite3_close(cache->db);
    cache->select = NULL;
    cache->db = NULL;
    cache->opened = false;
}

void cache_free(Cache *cache)
{
    if (!cache)
        return;
    close_file(cache);
    buf_release(&cache->key);
    arena_release(&cache->arena);
    free(cache);
}

const char *cache_warning(const Cache *cache)
{
    return cache->warning;
}

/* ---- The file */

/* Warns of the last call's failure. Returns false. */
static bool file_failed(Cache *cache, const char *what)
{
    const int code = sqlite3_errcode(cache->db);
    const bool damaged = code == SQLITE_CORRUPT || code == SQLITE_NOTADB || code == SQLITE_ERROR;
    warn(cache, damaged ? "is damaged, and can be removed" : what, sqlite3_errmsg(cache->db));
    cache->unwritable |= damaged;
    return false;
}

static bool execute(Cache *cache, const char *sql)
{
    return sqlite3_exec(cache->db, sql, NULL, NULL, NULL) == SQLITE_OK;
}

/* Runs a statement whose one parameter, if it has any, is the identity. */
static bool query_number(Cache *cache, const char *sql, int64_t *number)
{
    sqlite3_stmt *statement = NULL;
    if (sqlite3_prepare_v2(cache->db, sql, -1, &statement, NULL) != SQLITE_OK)
        return false;
    if (sqlite3_bind_parameter_count(statement))
        sqlite3_bind_text(statement, 1, cache->identity.ptr, -1, SQLITE_STATIC);
    *number = sqlite3_step(statement) == SQLITE_ROW ? sqlite3_column_int64(statement, 0) : 0;
    return sqlite3_finalize(statement) == SQLITE_OK;
}

static bool connect_file(Cache *cache, int flags)
{
    flags |= SQLITE_OPEN_READWRITE | SQLITE_OPEN_NOMUTEX;
    return sqlite3_open_v2(cache->path, &cache->db, flags, NULL) == SQLITE_OK &&
           sqlite3_busy_timeout(cache->db, PATIENCE_MILLISECONDS) == SQLITE_OK;
}

typedef enum { FILE_EMPTY, FILE_OURS, FILE_UNUSABLE } FileKind;

/* Needs a transaction, so that its questions are about one state of the file. */
static FileKind inspect_file(Cache *cache)
{
    int64_t application = 0, version = 0, changes = 0;
    if (!query_number(cache, "PRAGMA application_id", &application) ||
        !query_number(cache, "PRAGMA user_version", &version) ||
        !query_number(cache, "PRAGMA schema_version", &changes)) {
        file_failed(cache, "cannot be read");
        return FILE_UNUSABLE;
    }
    if (application == APPLICATION_ID && version == FORMAT_VERSION)
        return FILE_OURS;
    if (!application && !changes)
        return FILE_EMPTY;
    warn(cache, "is not used",
         application == APPLICATION_ID ? "its format is that of another release"
                                       : "the file is some other database");
    return FILE_UNUSABLE;
}

static bool begin_reading(Cache *cache)
{
    if (access(cache->path, F_OK) != 0)
        return true;
    if (!connect_file(cache, 0) || !execute(cache, "BEGIN"))
        return file_failed(cache, "cannot be read");
    const FileKind kind = inspect_file(cache);
    if (kind != FILE_OURS) {
        close_file(cache);
        return kind == FILE_EMPTY;
    }
    return sqlite3_prepare_v2(cache->db, "SELECT key, outcome, checksum FROM proofs WHERE slot = ?",
                              -1, &cache->select, NULL) == SQLITE_OK ||
           file_failed(cache, "cannot be read");
}

static int64_t slot_of(const Cache *cache, Str key)
{
    return (int64_t)hash_mix(cache->seed, hash_bytes(key));
}

static int64_t checksum_of(int64_t slot, Str outcome)
{
    return (int64_t)hash_mix(hash_mix(0, (uint64_t)slot), hash_bytes(outcome));
}

static Str column(sqlite3_stmt *row, int index)
{
    const char *bytes = sqlite3_column_blob(row, index);
    return (Str){bytes, (size_t)sqlite3_column_bytes(row, index)};
}

static bool read_outcome(Cache *cache, Str key, Str *outcome)
{
    if (!cache->path || cache->unreadable)
        return false;
    if (!cache->opened) {
        cache->unreadable = !begin_reading(cache);
        cache->opened = true;
    }
    sqlite3_stmt *select = cache->select;
    if (!select)
        return false;
    const int64_t slot = slot_of(cache, key);
    sqlite3_bind_int64(select, 1, slot);
    const int status = sqlite3_step(select);
    const bool found = status == SQLITE_ROW && str_equal(column(select, 0), key) &&
                       sqlite3_column_int64(select, 2) == checksum_of(slot, column(select, 1));
    if (found)
        *outcome = str_copy(&cache->arena, column(select, 1));
    else if (status == SQLITE_ROW)
        warn(cache, "is damaged", "a proof fails its checksum, and is made again");
    else if (status != SQLITE_DONE)
        cache->unreadable = !file_failed(cache, "cannot be read");
    sqlite3_reset(select);
    return found;
}

static void make_folders(Cache *cache)
{
    char *path = (char *)str_copy(&cache->arena, str_of(cache->path)).ptr;
    for (char *slash = strchr(path + 1, '/'); slash; slash = strchr(slash + 1, '/')) {
        *slash = '\0';
        mkdir(path, 0777);
        *slash = '/';
    }
}

/* SQLite does not wait for its turn to change the journal mode. */
static bool enter_wal_mode(Cache *cache)
{
    for (int waited = 0; !execute(cache, "PRAGMA journal_mode = WAL"); waited += sqlite3_sleep(1))
        if (sqlite3_errcode(cache->db) != SQLITE_BUSY || waited > PATIENCE_MILLISECONDS)
            return false;
    return true;
}

static bool create_tables(Cache *cache)
{
    return execute(
        cache, str_format(&cache->arena,
                          "PRAGMA application_id = %d; PRAGMA user_version = %d;"
                          "CREATE TABLE IF NOT EXISTS verifiers (id INTEGER PRIMARY KEY, identity);"
                          "CREATE TABLE IF NOT EXISTS proofs"
                          " (slot INTEGER PRIMARY KEY, verifier, checksum, outcome, key)",
                          APPLICATION_ID, FORMAT_VERSION)
                   .ptr);
}

/* The file serves one verifier at a time: a new one drops the proofs of those before it. */
static bool enrol_verifier(Cache *cache, int64_t *id)
{
    if (!query_number(cache, "SELECT id FROM verifiers WHERE identity = ?", id))
        return false;
    return *id ||
           (execute(cache, "DELETE FROM proofs; DELETE FROM verifiers") &&
            query_number(cache, "INSERT INTO verifiers (identity) VALUES (?) RETURNING id", id));
}

static bool insert_entries(Cache *cache, int64_t verifier)
{
    sqlite3_stmt *insert = NULL;
    bool ok = sqlite3_prepare_v2(cache->db, "REPLACE INTO proofs VALUES (?, ?, ?, ?, ?)", -1,
                                 &insert, NULL) == SQLITE_OK;
    for (uint32_t i = cache->flushed; ok && i < cache->stored.len; i++) {
        const Entry *entry = cache->stored.items[i];
        const int64_t slot = slot_of(cache, entry->key);
        sqlite3_bind_int64(insert, 1, slot);
        sqlite3_bind_int64(insert, 2, verifier);
        sqlite3_bind_int64(insert, 3, checksum_of(slot, entry->outcome));
        sqlite3_bind_blob64(insert, 4, entry->outcome.ptr, entry->outcome.len, SQLITE_STATIC);
        sqlite3_bind_blob64(insert, 5, entry->key.ptr, entry->key.len, SQLITE_STATIC);
        sqlite3_step(insert);
        ok = sqlite3_reset(insert) == SQLITE_OK;
    }
    if (!ok)
        file_failed(cache, "cannot be written");
    sqlite3_finalize(insert);
    return ok;
}

static bool write_entries(Cache *cache)
{
    make_folders(cache);
    if (!connect_file(cache, SQLITE_OPEN_CREATE) ||
        !execute(cache, "PRAGMA synchronous = NORMAL; BEGIN"))
        return file_failed(cache, "cannot be written");
    const FileKind kind = inspect_file(cache);
    int64_t verifier = 0;
    return kind != FILE_UNUSABLE &&
           ((execute(cache, "COMMIT") && (kind == FILE_OURS || enter_wal_mode(cache)) &&
             execute(cache, "BEGIN IMMEDIATE") && (kind == FILE_OURS || create_tables(cache)) &&
             enrol_verifier(cache, &verifier) && insert_entries(cache, verifier) &&
             execute(cache, "COMMIT")) ||
            file_failed(cache, "cannot be written"));
}

/* Gives back the room of rows that went, and drops proofs at random until the file fits. They have
 * no age, since a run that only finds proofs writes nothing. */
static bool shrink_file(Cache *cache)
{
    for (bool compact = false;; compact = true) {
        int64_t pages = 0, unused = 0, size = 0;
        if (!query_number(cache, "PRAGMA page_count", &pages) ||
            !query_number(cache, "PRAGMA freelist_count", &unused) ||
            !query_number(cache, "PRAGMA page_size", &size))
            return file_failed(cache, "cannot be read");
        if (pages * size <= cache->most_bytes && (compact || 2 * unused <= pages))
            return true;
        if ((pages - unused) * size > cache->most_bytes) {
            if (!execute(cache, "DELETE FROM proofs WHERE random() & 1"))
                return file_failed(cache, "cannot be written");
            if (!sqlite3_changes(cache->db))
                return true;
        }
        if (!execute(cache, "VACUUM"))
            return file_failed(cache, "cannot be written");
    }
}

void cache_flush(Cache *cache)
{
    close_file(cache);
    if (cache->path && !cache->unwritable && cache->flushed < cache->stored.len)
        cache->unwritable = !write_entries(cache) || !shrink_file(cache);
    cache->flushed = cache->stored.len;
    close_file(cache);
}

/* ---- Keys and outcomes */

void cache_key(Buf *out, const Pair *pair, const VerifyOptions *options)
{
    pack_number(out, options->budget);
    pack_number(out, options->before_unroll);
    pack_number(out, options->after_unroll);
    pack_number(out, (options->timeout > 0) | options->z3_only << 1 | options->explain << 2 |
                         options->detect_ub << 3 | options->expects_proof << 4);
    pair_key(out, pair);
}

/* The outcome is in the cache's arena. */
static Entry *add_entry(Cache *cache, Str key, Str outcome)
{
    Entry *entry = ARENA_NEW(&cache->arena, Entry);
    *entry = (Entry){str_copy(&cache->arena, key), outcome};
    return *map_slot(&cache->arena, &cache->known, entry->key) = entry;
}

bool cache_lookup(Cache *cache, Str key, Outcome *outcome)
{
    const Entry *entry = map_get(&cache->known, key);
    Str bytes = entry ? entry->outcome : (Str){0};
    if (!entry && !read_outcome(cache, key, &bytes))
        return false;
    if (!entry)
        add_entry(cache, key, bytes);
    *outcome = outcome_unpack(&bytes);
    return true;
}

static void remember(Cache *cache, Str key, Str outcome)
{
    if (map_get(&cache->known, key))
        return;
    Entry *entry = add_entry(cache, key, str_copy(&cache->arena, outcome));
    VEC_PUSH(&cache->arena, &cache->stored, entry);
}

static bool is_repeatable(const VerifyOptions *options, const Outcome *outcome)
{
    /* With more time or memory, any verdict short of a proof might have been a better one. */
    if (options->timeout > 0 || outcome->out_of_memory)
        return outcome->verdict == VERDICT_PROVED;
    if (outcome->verdict == VERDICT_UNKNOWN && !options->budget)
        return false;
    /* An explanation names values, which the key does not. */
    return verdict_holds(outcome->verdict) || !options->explain;
}

void cache_store(Cache *cache, Str key, const VerifyOptions *options, const Outcome *outcome)
{
    if (!is_repeatable(options, outcome))
        return;
    Buf bytes = {0};
    outcome_pack(&bytes, outcome);
    remember(cache, key, buf_view(&bytes));
    buf_release(&bytes);
}

Outcome cache_verify(Cache *cache, Verifier *verifier, Arena *arena, const Pair *pair,
                     const VerifyOptions *options)
{
    if (options->dump_dir)
        return verify_pair(verifier, arena, pair, options);
    Outcome outcome;
    cache->key.len = 0;
    cache_key(&cache->key, pair, options);
    const Str key = buf_view(&cache->key);
    if (!cache_lookup(cache, key, &outcome)) {
        outcome = verify_pair(verifier, arena, pair, options);
        cache_store(cache, key, options, &outcome);
    }
    return outcome;
}

void cache_export(Cache *cache, Buf *out)
{
    pack_str(out, str_of(cache->warning ? cache->warning : ""));
    /* What has been flushed was inherited from the parent. */
    uint32_t next = cache->exported > cache->flushed ? cache->exported : cache->flushed;
    for (; next < cache->stored.len; next++) {
        pack_str(out, cache->stored.items[next]->key);
        pack_str(out, cache->stored.items[next]->outcome);
    }
    cache->exported = cache->stored.len;
}

void cache_import(Cache *cache, Str exported)
{
    const Str warning = unpack_str(&exported);
    if (warning.len && !cache->warning)
        cache->warning = str_copy(&cache->arena, warning).ptr;
    while (exported.len) {
        const Str key = unpack_str(&exported);
        remember(cache, key, unpack_str(&exported));
    }
    cache->exported = cache->stored.len;
}
