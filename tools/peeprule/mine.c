/* A mining run. Each expression's result is appended to a journal in the folder as it comes, one
 * JSON object to a line. A run reads all the journals that are there, so it goes on where another
 * stopped, and the shards of several machines add up once their journals are in one folder. */
#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <jansson.h>
#include <unistd.h>

#include "ir/llvm/llvm.h"
#include "support/clock.h"
#include "support/file.h"
#include "support/pack.h"
#include "support/workers.h"
#include "tools/installed.h"
#include "tools/peeprule/settings.h"
#include "tools/terminal.h"
#include "verify/pairing.h"

typedef struct {
    Arena *arena;
    const Settings *settings;
    const char *opt; /* a shell command, or NULL */
    Paths inputs;
    Expressions expressions;
    VEC(const Expression *) jobs;
    Map results; /* each Mined, by its key */
    Learner learner;
    const char *journal_path;
    int journal;
    double deadline;
    Progress progress;
    Diag *diag;
} Miner;

static uint64_t hash_of(const Miner *miner, const Expression *expression)
{
    return hash_mix(hash_bytes(expression->text), hash_bytes(str_of(miner->opt ? miner->opt : "")));
}

static Str key_of(const Miner *miner, const Expression *expression)
{
    return str_format(miner->arena, "%016" PRIx64, hash_of(miner, expression));
}

static Module *read_input(Miner *miner, Context *context, unsigned index)
{
    Source source;
    return installed_read(&context->arena, miner->inputs.items[index], &source, miner->diag)
               ? llvm_read(context, &source, miner->diag)
               : NULL;
}

/* ---- The journal */

static void remember(Miner *miner, Str key, Mined mined)
{
    Arena *arena = miner->arena;
    mined.rule = str_copy(arena, mined.rule);
    mined.example = str_copy(arena, mined.example);
    *map_slot(arena, &miner->results, str_copy(arena, key)) =
        arena_copy(arena, &mined, sizeof mined);
}

/* A line that is not whole, as after a crash, is passed over, and its expression is mined again. */
static bool read_journal(Miner *miner, const char *path)
{
    Source source;
    if (!source_read(miner->arena, path, &source, miner->diag))
        return false;
    while (source.text.len) {
        const Str line = str_take_line(&source.text);
        json_t *object = json_loadb(line.ptr, line.len, 0, NULL);
        const char *key, *rule, *example;
        int known;
        if (!json_unpack(object, "{s:s,s:b,s:s,s:s}", "key", &key, "known", &known, "rule", &rule,
                         "example", &example))
            remember(miner, str_of(key),
                     (Mined){*rule   ? MINED_RULE
                             : known ? MINED_KNOWN
                                     : MINED_NOTHING,
                             str_of(rule), str_of(example)});
        json_decref(object);
    }
    return true;
}

static bool open_journals(Miner *miner)
{
    const Settings *settings = miner->settings;
    Paths journals = {0};
    bool opened = file_make_folder(settings->output, miner->diag) &&
                  file_find(miner->arena, settings->output, ".jsonl", &journals, miner->diag);
    VEC_EACH (const char *, path, &journals)
        opened = opened && read_journal(miner, *path);
    miner->journal_path =
        (settings->shard.count
             ? str_format(miner->arena, "%s/journal-%u-of-%u.jsonl", settings->output,
                          settings->shard.index, settings->shard.count)
             : str_format(miner->arena, "%s/journal.jsonl", settings->output))
            .ptr;
    miner->journal =
        opened ? open(miner->journal_path, O_WRONLY | O_CREAT | O_APPEND | O_CLOEXEC, 0666) : -1;
    return opened && (miner->journal >= 0 ||
                      diag_about(miner->diag, miner->journal_path, "%s", strerror(errno)));
}

static bool record(Miner *miner, Str key, Mined mined)
{
    remember(miner, key, mined);
    const Mined *kept = map_get(&miner->results, key);
    json_t *object =
        json_pack("{s:s,s:b,s:s,s:s}", "key", key.ptr, "known", mined.end == MINED_KNOWN, "rule",
                  kept->rule.ptr, "example", kept->example.ptr);
    char *text = json_dumps(object, JSON_COMPACT);
    const bool written = file_write_fd(miner->journal, str_format(miner->arena, "\n%s", text));
    free(text);
    json_decref(object);
    return written || diag_about(miner->diag, miner->journal_path, "%s", strerror(errno));
}

/* ---- Mining */

static void run_job(void *context, size_t job, Buf *out)
{
    Miner *miner = context;
    Arena arena = {0};
    const Mined mined =
        mine_expression(&miner->learner, &arena, miner->jobs.items[job]->text, miner->opt);
    pack_number(out, mined.end);
    pack_str(out, mined.rule);
    pack_str(out, mined.example);
    arena_release(&arena);
}

static bool take_result(void *context, const JobResult *result)
{
    Miner *miner = context;
    Str bytes = result->output;
    Mined mined = {.end = MINED_NOTHING};
    if (result->end == JOB_DONE) {
        mined.end = (MinedEnd)unpack_number(&bytes);
        mined.rule = unpack_str(&bytes);
        mined.example = unpack_str(&bytes);
    } else if (result->end == JOB_CRASHED) {
        progress_clear(&miner->progress);
        terminal_complain("peeprule: warning: a worker crashed; please report this expression:\n%s",
                          miner->jobs.items[result->job]->text.ptr);
    }
    if (mined.end == MINED_FAILURE)
        return diag_about(miner->diag, "peeprule", "--opt: '%s' %.*s", miner->opt,
                          STR_ARG(mined.rule));
    progress_step(&miner->progress);
    return record(miner, key_of(miner, miner->jobs.items[result->job]), mined) &&
           (miner->settings->time <= 0 || clock_seconds() < miner->deadline);
}

static bool mine_all(Miner *miner)
{
    const Settings *settings = miner->settings;
    VEC_EACH (Expression *, it, &miner->expressions.list)
        if (!map_get(&miner->results, key_of(miner, *it)) &&
            (!settings->shard.count ||
             hash_of(miner, *it) % settings->shard.count + 1 == settings->shard.index))
            VEC_PUSH(miner->arena, &miner->jobs, *it);
    miner->progress = progress_start("expressions", miner->jobs.len);
    miner->progress.enabled &= !settings->quiet;
    const Workers workers = {.job_count = miner->jobs.len,
                             .worker_count = settings->jobs,
                             .job_seconds = 2 * settings->timeout,
                             .context = miner,
                             .run = run_job,
                             .deliver = take_result};
    const bool ran = workers_run(&workers, miner->diag);
    progress_clear(&miner->progress);
    return ran && !diag_failed(miner->diag);
}

/* ---- The report */

/* One for each distinct rule, named after its root and its text, so that the name lasts. */
static Finds gather_finds(Miner *miner, unsigned *done, unsigned *known)
{
    Arena *arena = miner->arena;
    Finds finds = {0};
    Map seen = {0};
    VEC_EACH (Expression *, it, &miner->expressions.list) {
        const Mined *mined = map_get(&miner->results, key_of(miner, *it));
        *done += mined != NULL;
        *known += mined && mined->end == MINED_KNOWN;
        if (!mined || mined->end != MINED_RULE || !str_starts(mined->rule, STR(": (")) ||
            map_get(&seen, mined->rule))
            continue;
        const char *root = mined->rule.ptr + strlen(": (");
        Find *find = *map_slot(arena, &seen, mined->rule) = ARENA_NEW(arena, Find);
        find->name =
            str_format(arena, "%.*s-%08" PRIx32, (int)strspn(root, "abcdefghijklmnopqrstuvwxyz"),
                       root, (uint32_t)hash_bytes(mined->rule));
        find->text = str_format(arena, "%s%s", find->name.ptr, mined->rule.ptr);
        find->example = mined->example;
        VEC_PUSH(arena, &finds, find);
    }
    return finds;
}

static bool count_places(Miner *miner, const Finds *finds)
{
    RuleSet *rules = rules_new();
    bool counted = true;
    VEC_EACH (Find *, find, finds) {
        const Source source = source_of_text(miner->arena, miner->journal_path, (*find)->text);
        counted =
            counted && rules_add_source(rules, arena_copy(miner->arena, &source, sizeof source),
                                        RULES_NATIVE, miner->diag);
    }
    for (unsigned i = 0; counted && finds->len && i < miner->inputs.len; i++) {
        Context context = {0};
        Module *module = read_input(miner, &context, i);
        if ((counted = module != NULL))
            finds_count(miner->arena, finds, rules, module, i);
        arena_release(&context.arena);
    }
    rules_free(rules);
    return counted;
}

/* As @src_NAME and @tgt_NAME. */
static void write_examples(Buf *out, const Finds *finds)
{
    Context context = {0};
    PairFile *file = llvm_pairs_new();
    VEC_EACH (Find *, find, finds) {
        const Source source = source_of_text(&context.arena, "example", (*find)->example);
        const Module *module = llvm_read(&context, &source, &(Diag){0});
        const Function *before = module ? pairing_find(module, STR("src_example")) : NULL;
        const Function *after = module ? pairing_find(module, STR("tgt_example")) : NULL;
        if (before && after)
            llvm_pairs_add(file, &(Pair){(*find)->name, before, after, UNDEF_PARTIAL, false});
    }
    llvm_pairs_finish(file, out);
    arena_release(&context.arena);
}

static bool write_out(Miner *miner, const char *name, Buf *text)
{
    const char *path = str_format(miner->arena, "%s/%s", miner->settings->output, name).ptr;
    const bool written = !diag_failed(miner->diag) && file_write(path, buf_view(text), miner->diag);
    buf_release(text);
    return written;
}

static bool report(Miner *miner)
{
    Arena *arena = miner->arena;
    unsigned done = 0, known = 0;
    Finds finds = gather_finds(miner, &done, &known);
    if (!count_places(miner, &finds))
        return false;
    finds_rank(arena, &finds);
    const Str summary =
        str_format(arena, "%u rule%s from %u of %u distinct expressions%s", finds.len,
                   finds.len == 1 ? "" : "s", done, miner->expressions.list.len,
                   known ? str_format(arena, "; --opt folds %u more", known).ptr : "");
    Buf rules = {0}, examples = {0}, page = {0};
    buf_text(&rules, "version 1\n");
    VEC_EACH (Find *, it, &finds)
        buf_printf(&rules, "\n# Fires %u time%s.\n%s", (*it)->places.len,
                   (*it)->places.len == 1 ? "" : "s", (*it)->text.ptr);
    page_write(&page, &finds, summary);
    write_examples(&examples, &finds);
    write_out(miner, "mined.rules", &rules);
    write_out(miner, "examples.ll", &examples);
    const bool written = write_out(miner, "index.html", &page);
    if (written && !miner->settings->quiet)
        terminal_complain("%s: %s\n", miner->settings->output, summary.ptr);
    return written;
}

static bool cut_inputs(Miner *miner)
{
    bool is_read = true;
    VEC_EACH (const char *, path, &miner->settings->inputs)
        is_read = is_read && file_find(miner->arena, *path, ".ll", &miner->inputs, miner->diag);
    for (unsigned i = 0; is_read && i < miner->inputs.len; i++) {
        if (!strcmp(miner->inputs.items[i], "-"))
            return diag_about(miner->diag, "peeprule",
                              "--mine reads its inputs twice, so it cannot take standard input");
        Context context = {0};
        const Module *module = read_input(miner, &context, i);
        if ((is_read = module != NULL))
            expressions_cut(&miner->expressions, module);
        arena_release(&context.arena);
    }
    expressions_sort(&miner->expressions);
    return is_read;
}

int run_mine(Arena *arena, const Settings *settings, Diag *diag)
{
    Miner miner = {arena,         settings,    settings->opt, .learner = learner_new(),
                   .journal = -1, .diag = diag};
    if (settings->opt && !strpbrk(settings->opt, " \t"))
        miner.opt = str_format(arena, "%s -O2 -S", settings->opt).ptr;
    miner.learner.seconds = settings->timeout;
    miner.deadline = clock_seconds() + settings->time;
    const bool ok =
        cut_inputs(&miner) && open_journals(&miner) && mine_all(&miner) && report(&miner);
    if (miner.journal >= 0)
        close(miner.journal);
    learner_release(&miner.learner);
    arena_release(&miner.expressions.arena);
    return ok ? EXIT_PROVED : EXIT_ERROR;
}
