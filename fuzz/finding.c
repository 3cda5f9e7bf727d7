#include "fuzz/finding.h"

#include <ctype.h>
#include <unistd.h>

#include "fuzz/blame.h"
#include "fuzz/cause.h"
#include "fuzz/doubt.h"
#include "fuzz/input/copy.h"
#include "fuzz/input/edit.h"
#include "fuzz/input/reduce.h"
#include "fuzz/oracle.h"
#include "ir/llvm/llvm.h"

enum {
    CONFIRMING_BUDGET = VERIFY_USUAL_BUDGET * 4,
    REDUCING_EFFORT = 4,
    CONFIRMING_EFFORT = 16,
    MAX_CRASH_RUNS = 200,
};

/* ---- Reducing */

/* What a smaller function must do to count as the same failure. */
typedef struct {
    Bench *bench;
    const Case *failed;
    Suspicion suspicion;
    UndefModel undef;
    unsigned runs;
} Symptom;

static Module *candidate_module(void *state, Context *context)
{
    const Symptom *symptom = state;
    return target_module(&symptom->bench->target, context,
                         symptom->failed->function->module->layout.text);
}

static unsigned find_miscompiled(void *state, Function *const *candidates, unsigned count)
{
    const Symptom *symptom = state;
    Case *cases = ARENA_ARRAY(candidates[0]->arena, Case, count);
    for (unsigned i = 0; i < count; i++)
        cases[i].function = candidates[i];
    target_apply(&symptom->bench->target, cases, count);
    for (unsigned i = 0; i < count; i++) {
        cases[i].pair.undef = symptom->undef;
        if (case_is_changed(&cases[i]) && bench_judge(symptom->bench, &cases[i], REDUCING_EFFORT,
                                                      symptom->suspicion == SUSPICION_VERIFIED))
            return i;
    }
    return count;
}

/* One at a time, since a crash tells nothing about the functions after it. */
static unsigned find_crashing(void *state, Function *const *candidates, unsigned count)
{
    Symptom *symptom = state;
    for (unsigned i = 0; i < count && symptom->runs++ < MAX_CRASH_RUNS; i++) {
        Case alone = {.function = candidates[i]};
        target_apply(&symptom->bench->target, &alone, 1);
        if (alone.fate == FATE_CRASHED && str_equal(alone.message, symptom->failed->message))
            return i;
    }
    return count;
}

/* ---- Names */

static Str path_of(const Bench *bench, Arena *arena, const char *folder, Str words)
{
    return str_format(arena, "%s%s.%s", folder, cause_file_name(arena, words).ptr,
                      bench->target.format.extension);
}

bool finding_is_kept(const Bench *bench, Arena *arena, Str path)
{
    return map_get(&bench->renamed, path) ||
           (bench->folder &&
            access(str_format(arena, "%s/%.*s", bench->folder, STR_ARG(path)).ptr, F_OK) == 0);
}

/* What there is to report of a cause that needs no text. It has no path if the cause is new. */
static Finding find_earlier(const Bench *bench, Arena *arena, Str path)
{
    const bool is_known = map_get(&bench->known, path);
    const bool is_done = is_known || bench->only_names || finding_is_kept(bench, arena, path);
    return (Finding){is_done ? path : (Str){0}, .is_known = is_known};
}

/* ---- Files */

static void write_comment(Buf *out, const Bench *bench, const char *label, Str text)
{
    for (; text.len; label = "") {
        const Str line = str_take_line(&text);
        buf_printf(out, "%s%s%s", bench->target.format.comment, line.len ? " " : "", label);
        for (size_t i = 0; i < line.len; i++)
            buf_char(out, iscntrl((unsigned char)line.ptr[i]) ? ' ' : line.ptr[i]);
        buf_char(out, '\n');
    }
}

static void write_head(Buf *out, Bench *bench, Str problem, Str options)
{
    const Target *target = &bench->target;
    write_comment(out, bench, "problem: ", problem);
    write_comment(out, bench, "command: ",
                  target->command
                      ? str_of(target->command)
                      : str_format(&bench->scratch, "peepopt%.*s, unchecked", STR_ARG(options)));
    write_comment(out, bench, "version: ", target->version);
    write_comment(out, bench, "", bench->origin);
}

static void write_pair(Buf *out, const Bench *bench, const Pair *pair)
{
    buf_char(out, '\n');
    if (bench->target.format.is_llvm) {
        llvm_write_pair(out, pair, bench->target.llvm_version);
        return;
    }
    Module *module = target_module(&bench->target, edit_context(pair->before), STR(""));
    for (unsigned i = 0; i < 2; i++) {
        Function *copy = copy_function(module, i ? pair->after : pair->before, NULL);
        if (copy) {
            copy->name = str_of(i ? "tgt" : "src");
            function_publish(copy);
        }
    }
    module->dialect->write(out, module);
}

static Finding report_crash(Bench *bench, const Case *failed)
{
    Arena *arena = failed->function->arena;
    const Str path = path_of(bench, arena, "crashes/",
                             failed->fate == FATE_HUNG ? STR("hang") : failed->message);
    const Finding earlier = find_earlier(bench, arena, path);
    if (earlier.path.len)
        return earlier;
    Symptom symptom = {.bench = bench, .failed = failed};
    Function *function = failed->function;
    if (failed->fate == FATE_CRASHED)
        function = reduce_function(edit_context(function), function,
                                   &(Reduction){candidate_module, find_crashing, &symptom});
    /* The reducer starts by tidying the blocks, which may be all that it takes to hide a crash. */
    symptom.runs = 0;
    if (!function || (function != failed->function && find_crashing(&symptom, &function, 1)))
        function = failed->function;
    Buf text = {0};
    /* An optimizer that had to be isolated may end this process too. */
    write_head(&text, bench, failed->message,
               bench->target.isolated ? STR("")
                                      : target_review(&bench->target, arena, function).options);
    buf_char(&text, '\n');
    buf_str(&text, target_text(function));
    return (Finding){path, .text = buf_finish(arena, &text)};
}

/* What the verifier and the interpreter make of a reduced case. */
typedef struct {
    Pair pair;          /* without undef inputs, unless it needs them */
    Function *function; /* as it was made */
    Outcome outcome;
    bool disputed; /* the verifier proves what the interpreter refutes */
    unsigned doubts;
} Judgement;

static Judgement confirm(Bench *bench, const Case *reduced)
{
    Arena *arena = reduced->function->arena;
    const VerifyOptions options = {.budget = CONFIRMING_BUDGET, .explain = true};
    Judgement j = {reduced->pair, .function = reduced->function};
    j.pair.undef = UNDEF_NEVER;
    j.outcome = bench_verify(bench, arena, &j.pair, options);
    const bool needs_undef =
        j.outcome.verdict != VERDICT_REFUTED && reduced->pair.undef != UNDEF_NEVER;
    if (needs_undef) {
        j.pair = reduced->pair;
        j.outcome = bench_verify(bench, arena, &j.pair, options);
    }
    const Trial trial = oracle_try(&bench->scratch, &reduced->pair, CONFIRMING_EFFORT);
    j.disputed = j.outcome.verdict == VERDICT_PROVED && trial.verdict != REPLAY_REFINES;
    j.doubts = doubts_about(&j.pair, j.outcome.example) | (needs_undef ? DOUBT_UNDEF : 0) |
               (trial.needs_nan_bits ? DOUBT_NAN_BITS : 0);
    return j;
}

/* A loop's opcodes tell nothing of what went wrong in it. What is disputed sorts last. */
static Str cause_of(Bench *bench, Arena *arena, const Judgement *j, Str pass)
{
    const bool has_loop = oracle_has_loop(j->pair.before);
    const Case wrong = {j->function, .pair = j->pair};
    Str words = has_loop ? blame_flag(bench, arena, &wrong).words : cause_rule(arena, &j->pair);
    words = words.len ? words : str_of(j->outcome.fault ? fault_name(j->outcome.fault) : "wrong");
    return str_format(arena, "%s%.*s %s", bench->target.opt.in_release && j->doubts ? "weak " : "",
                      STR_ARG(pass), words.ptr);
}

static Finding report_miscompilation(Bench *bench, const Case *reduced, Str pass)
{
    Arena *arena = reduced->function->arena;
    const Judgement j = confirm(bench, reduced);
    if (j.outcome.verdict != VERDICT_REFUTED && !j.disputed)
        return (Finding){0};
    const Review review = target_review(&bench->target, arena, reduced->function);
    const Str path =
        j.disputed ? path_of(bench, arena, "crashes/disputed-", cause_rule(arena, &j.pair))
                   : path_of(bench, arena, "",
                             review.wrong.len ? review.wrong : cause_of(bench, arena, &j, pass));
    const Finding earlier = find_earlier(bench, arena, path);
    if (earlier.path.len)
        return earlier;

    Buf text = {0};
    write_head(&text, bench,
               j.disputed ? STR("a fault in peep: its verifier proves what its interpreter refutes")
                          : j.outcome.reason,
               review.options);
    write_comment(&text, bench, "rewrite: ", review.wrong);
    write_comment(&text, bench, "pass: ", pass);
    write_comment(&text, bench, "releases: ", blame_releases(bench, reduced));
    for (unsigned rest = j.doubts; rest; rest &= rest - 1)
        write_comment(&text, bench, "note: ", str_of(doubt_note(rest & -rest)));
    write_comment(&text, bench, "", j.outcome.example);
    Pair pair = reduced->pair;
    pair.name = STR("finding");
    pair.before = reduced->sent;
    write_pair(&text, bench, &pair);
    return (Finding){path, .text = buf_finish(arena, &text)};
}

static Case reduce_miscompiled(Bench *bench, const Case *failed, Suspicion suspicion)
{
    /* A failure that needs no undef is not allowed to drift into one that does. */
    Case defined = *failed;
    defined.pair.undef = UNDEF_NEVER;
    const bool needs_undef =
        !bench_judge(bench, &defined, REDUCING_EFFORT, suspicion == SUSPICION_VERIFIED);
    Symptom symptom = {bench, failed, suspicion,
                       .undef = needs_undef ? failed->pair.undef : UNDEF_NEVER};
    Case reduced = {
        .function = reduce_function(edit_context(failed->function), failed->function,
                                    &(Reduction){candidate_module, find_miscompiled, &symptom})};
    if (reduced.function)
        target_apply(&bench->target, &reduced, 1);
    return reduced.fate == FATE_OPTIMIZED ? reduced : *failed;
}

Finding finding_make(Bench *bench, const Case *failed, Suspicion suspicion)
{
    if (failed->fate != FATE_OPTIMIZED)
        return report_crash(bench, failed);
    Arena *arena = failed->function->arena;
    const Str wrong = target_review(&bench->target, arena, failed->function).wrong;
    const Finding earlier =
        wrong.len ? find_earlier(bench, arena, path_of(bench, arena, "", wrong)) : (Finding){0};
    if (earlier.path.len)
        return earlier;
    const Target whole = bench->target;
    Case narrowed = *failed;
    Str pass = blame_pass(bench, &narrowed, &suspicion);
    narrowed = reduce_miscompiled(bench, &narrowed, suspicion);
    /* A fault that was too hard to see in one pass's work on the whole may show in what is left. */
    if (!pass.len && (pass = blame_pass(bench, &narrowed, &suspicion)).len)
        narrowed = reduce_miscompiled(bench, &narrowed, suspicion);
    if (whole.command)
        blame_last_step(bench, &narrowed);
    const Finding finding = report_miscompilation(bench, &narrowed, pass);
    bench->target = whole;
    return finding;
}
