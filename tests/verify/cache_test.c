/* The proof cache may lose a proof to damage, but never makes one up, and loses none to a kill or
 * to other runs. Keys here are numbers, and each outcome's reason repeats its key. */
#include <signal.h>
#include <sqlite3.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/wait.h>
#include <unistd.h>

#include "support/random.h"
#include "tests/harness.h"
#include "tests/parse.h"
#include "tests/tools/samples.h"
#include "verify/cache.h"

enum { BATCH = 50, NOBODY = 65534 };

static const VerifyOptions budgeted = {.budget = VERIFY_USUAL_BUDGET};

static Cache *open_cache(Sandbox *box)
{
    return cache_new(sandbox_path(box, "cache/proofs.db"));
}

/* Stores BATCH outcomes, and returns the warning or "". */
static const char *store_batch(Sandbox *box, unsigned batch)
{
    Cache *cache = open_cache(box);
    for (unsigned i = batch * BATCH; i < (batch + 1) * BATCH; i++) {
        const Str key = str_format(&box->arena, "key %u", i);
        cache_store(cache, key, &budgeted, &(Outcome){VERDICT_REFUTED, .reason = key});
    }
    cache_flush(cache);
    const char *warning = cache_warning(cache);
    warning = str_format(&box->arena, "%s", warning ? warning : "").ptr;
    cache_free(cache);
    return warning;
}

typedef struct {
    unsigned found;
    bool warned;
} Contents;

/* Whatever is found must be right. */
static Contents look_up(Sandbox *box, unsigned batches)
{
    Cache *cache = open_cache(box);
    Contents contents = {0};
    for (unsigned i = 0; i < batches * BATCH; i++) {
        const Str key = str_format(&box->arena, "key %u", i);
        Outcome outcome;
        if (!cache_lookup(cache, key, &outcome))
            continue;
        assert_int_equal(outcome.verdict, VERDICT_REFUTED);
        assert_true(str_equal(outcome.reason, key));
        contents.found++;
    }
    contents.warned = cache_warning(cache) != NULL;
    cache_free(cache);
    return contents;
}

static void assert_holds_all(Sandbox *box, unsigned batches)
{
    const Contents contents = look_up(box, batches);
    assert_int_equal(contents.found, batches * BATCH);
    assert_false(contents.warned);
}

static void tamper(Sandbox *box, const char *sql)
{
    sqlite3 *db = NULL;
    assert_int_equal(sqlite3_open(sandbox_path(box, "cache/proofs.db"), &db), SQLITE_OK);
    assert_int_equal(sqlite3_exec(db, sql, NULL, NULL, NULL), SQLITE_OK);
    sqlite3_close(db);
}

static void assert_children_succeed(unsigned count)
{
    for (int status = 0; count--;) {
        assert_true(wait(&status) > 0);
        assert_int_equal(status, 0);
    }
}

static void eight_runs_at_once_lose_nothing(void **state)
{
    enum { RUNS = 8, EACH = 4 };
    for (unsigned run = 0; run < RUNS; run++) {
        if (fork() != 0)
            continue;
        bool warned = false;
        for (unsigned i = 0; i < EACH; i++)
            warned |= look_up(*state, 1).warned || *store_batch(*state, run * EACH + i);
        _exit(warned);
    }
    assert_children_succeed(RUNS);
    assert_holds_all(*state, RUNS * EACH);
}

/* The child reports each batch that it has flushed, and is killed at some moment of a later one. */
static void a_killed_run_keeps_what_it_flushed(void **state)
{
    Random random = {1};
    unsigned flushed = 0;
    for (unsigned round = 0; round < 20; round++) {
        int ends[2];
        assert_int_equal(pipe(ends), 0);
        const pid_t child = fork();
        for (unsigned batch = flushed; child == 0; batch++)
            if (*store_batch(*state, batch) || write(ends[1], "", 1) != 1)
                _exit(1);
        close(ends[1]);
        char byte;
        flushed += round % 2 && read(ends[0], &byte, 1) == 1;
        usleep(random_below(&random, 5000));
        kill(child, SIGKILL);
        int status = 0;
        waitpid(child, &status, 0);
        assert_true(WIFSIGNALED(status));
        while (read(ends[0], &byte, 1) == 1)
            flushed++;
        close(ends[0]);
        assert_holds_all(*state, flushed);
    }
}

static void damage_never_changes_an_outcome(void **state)
{
    Sandbox *box = *state;
    store_batch(box, 0);
    assert_status(sandbox_run(box, "cp cache/proofs.db whole"), 0);
    tamper(box, "UPDATE proofs SET outcome = x'00' || substr(outcome, 2)");
    Contents contents = look_up(box, 1);
    assert_true(contents.found == 0 && contents.warned);
    assert_string_equal(store_batch(box, 0), "");
    assert_holds_all(box, 1);

    Random random = {2};
    for (unsigned round = 0; round < 30; round++) {
        assert_status(sandbox_run(box, "rm cache/*; cp whole cache/proofs.db"), 0);
        FILE *file = fopen(sandbox_path(box, "cache/proofs.db"), "r+");
        assert_non_null(file);
        for (unsigned i = 0; i < 40; i++) {
            fseek(file, -1L - random_below(&random, 4096), SEEK_END);
            fputc((int)random_below(&random, 4), file);
        }
        fclose(file);
        assert_in_range(look_up(box, 1).found, 0, BATCH - 1);
    }
}

static void another_file_is_left_alone(void **state)
{
    Sandbox *box = *state;
    assert_status(sandbox_run(box, "mkdir cache; seq 1000 >cache/proofs.db"), 0);
    assert_contains(store_batch(box, 0), "warning: the proof cache is damaged");
    assert_status(sandbox_run(box, "seq 1000 | cmp - cache/proofs.db && rm cache/*"), 0);
    tamper(box, "CREATE TABLE precious (x)");
    assert_contains(store_batch(box, 0), "some other database");
}

static void another_format_is_not_used(void **state)
{
    store_batch(*state, 0);
    tamper(*state, "PRAGMA user_version = 2");
    const Contents contents = look_up(*state, 1);
    assert_true(contents.found == 0 && contents.warned);
    assert_contains(store_batch(*state, 1), "its format is that of another release");
}

/* As release 0.1.0 leaves it, after two of its builds. */
static void the_released_format_opens_and_sheds_its_verifiers(void **state)
{
    Sandbox *box = *state;
    assert_status(sandbox_run(box, "mkdir cache"), 0);
    tamper(box,
           "PRAGMA journal_mode = WAL; PRAGMA application_id = 1885693296; PRAGMA user_version = 1;"
           "CREATE TABLE verifiers (id INTEGER PRIMARY KEY, identity);"
           "CREATE TABLE proofs (slot INTEGER PRIMARY KEY, verifier, checksum, outcome, key);"
           "INSERT INTO verifiers (identity) VALUES ('older'), ('old');"
           "INSERT INTO proofs VALUES (1, 1, 0, x'00', zeroblob(500000)), (2, 2, 0, x'00', "
           "zeroblob(500000))");
    assert_false(look_up(box, 1).warned);
    assert_string_equal(store_batch(box, 0), "");
    assert_holds_all(box, 1);
    assert_status(sandbox_run(box, "test $(cat cache/* | wc -c) -lt 100000"), 0);
}

static void the_file_keeps_to_its_limit(void **state)
{
    enum { BATCHES = 1000 };
    Sandbox *box = *state;
    setenv("PEEP_CACHE_MIB", "1", true);
    Cache *cache = open_cache(box);
    for (unsigned i = 0; i < BATCHES * BATCH; i++) {
        const Str key = str_format(&box->arena, "key %u", i);
        cache_store(cache, key, &budgeted, &(Outcome){VERDICT_REFUTED, .reason = key});
    }
    cache_flush(cache);
    cache_free(cache);
    assert_status(sandbox_run(box, "test $(cat cache/* | wc -c) -le 1048576"), 0);
    assert_in_range(look_up(box, BATCHES).found, BATCHES * BATCH / 8, BATCHES * BATCH - 1);
    setenv("PEEP_CACHE_MIB", "1G", true);
    assert_contains(store_batch(box, 0), "PEEP_CACHE_MIB is not a positive number");
    unsetenv("PEEP_CACHE_MIB");
}

static void a_read_only_cache_gives_a_warning(void **state)
{
    Sandbox *box = *state;
    store_batch(box, 0);
    assert_status(sandbox_run(box, "chmod a+x . && chmod -R a+rX,a-w cache"), 0);
    if (fork() == 0) {
        /* Permissions do not bind root. */
        const bool is_bound = geteuid() != 0 || setuid(NOBODY) == 0;
        _exit(!is_bound || !strstr(store_batch(box, 1), "warning: the proof cache cannot be"));
    }
    assert_children_succeed(1);
    assert_status(sandbox_run(box, "chmod -R u+w cache"), 0);
    assert_int_equal(look_up(box, 2).found, BATCH);
}

static void the_key_covers_options_but_not_names(void **state)
{
    (void)state;
    Context context = {0};
    const Pair pair = parse_pair(&context, RIGHT(""));
    const Pair renamed = parse_pair(
        &context,
        FUNCTION("src",
                 "%r = mul i8 %x, 4") "define i8 @tgt(i8 %y) {\n%s = shl i8 %y, 2\nret i8 %s\n}\n");
    Pair partial = pair, unpoisoned = pair;
    partial.undef = UNDEF_PARTIAL;
    unpoisoned.no_poison_inputs = true;
    const struct {
        const Pair *pair;
        VerifyOptions options;
    } rows[] = {{&renamed, {0}},
                {&partial, {0}},
                {&unpoisoned, {0}},
                {&pair, {.budget = 1}},
                {&pair, {.before_unroll = 1}},
                {&pair, {.after_unroll = 1}},
                {&pair, {.z3_only = true}}};
    Buf plain = {0}, key = {0};
    cache_key(&plain, &pair, &(VerifyOptions){0});
    for (size_t i = 0; i < COUNT_OF(rows); i++, key.len = 0) {
        cache_key(&key, rows[i].pair, &rows[i].options);
        assert_int_equal(str_equal(buf_view(&plain), buf_view(&key)), i == 0);
    }
    buf_release(&plain);
    buf_release(&key);
    arena_release(&context.arena);
}

static void a_lack_of_time_or_memory_is_not_remembered(void **state)
{
    (void)state;
    Cache *cache = cache_new_in_memory();
    const VerifyOptions timed = {.timeout = 1};
    for (Verdict verdict = 0; verdict < VERDICT_COUNT; verdict++) {
        Outcome outcome = {.verdict = verdict};
        const Str key = str_of(verdict_name(verdict));
        cache_store(cache, key, &timed, &outcome);
        assert_int_equal(cache_lookup(cache, key, &outcome), verdict == VERDICT_PROVED);
    }
    Outcome starved = {VERDICT_UNKNOWN, .out_of_memory = true};
    cache_store(cache, STR("starved"), &budgeted, &starved);
    assert_false(cache_lookup(cache, STR("starved"), &starved));
    cache_free(cache);
}

static void peepverify_uses_the_cache_that_it_is_given(void **state)
{
    Sandbox *box = *state;
    sandbox_write(box, "in.ll", RIGHT(""));
    assert_status(sandbox_run(box, "peepverify --no-cache in.ll && ! test -e .cache"), 0);
    assert_status(sandbox_run(box, "peepverify in.ll && test -s .cache/peep/proofs.db"), 0);
    assert_status(sandbox_run(box, "peepverify --cache cache/ in.ll"), 0);
    tamper(box, "UPDATE proofs SET checksum = 0");
    const Ran ran = sandbox_run(box, "peepverify --cache cache in.ll");
    assert_status(ran, 0);
    assert_contains(ran.err, "a proof fails its checksum, and is made again");
    assert_string_equal(sandbox_run(box, "peepverify --cache cache in.ll").err, "");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        SANDBOXED(eight_runs_at_once_lose_nothing),
        SANDBOXED(a_killed_run_keeps_what_it_flushed),
        SANDBOXED(damage_never_changes_an_outcome),
        SANDBOXED(another_file_is_left_alone),
        SANDBOXED(another_format_is_not_used),
        SANDBOXED(the_released_format_opens_and_sheds_its_verifiers),
        SANDBOXED(the_file_keeps_to_its_limit),
        SANDBOXED(a_read_only_cache_gives_a_warning),
        cmocka_unit_test(the_key_covers_options_but_not_names),
        cmocka_unit_test(a_lack_of_time_or_memory_is_not_remembered),
        SANDBOXED(peepverify_uses_the_cache_that_it_is_given),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
