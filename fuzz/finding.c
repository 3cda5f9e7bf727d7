#include "fuzz/finding.h"

#include <ctype.h>
#include <unistd.h>

#include "fuzz/blame.h"
#include "fuzz/copy.h"
#include "fuzz/edit.h"
#include "fuzz/oracle.h"
#include "fuzz/reduce.h"
#include "ir/constant.h"
#include "ir/llvm/llvm.h"

enum {
    SCREENING_BUDGET = VERIFY_USUAL_BUDGET / 20,
    /* Beside our own optimizer, the few pairs that use up the budget take most of the time. */
    GLANCING_BUDGET = SCREENING_BUDGET / 4,
    CONFIRMING_BUDGET = VERIFY_USUAL_BUDGET * 4,
    REDUCING_EFFORT = 4,
    CONFIRMING_EFFORT = 16,
    MAX_CRASH_RUNS = 200,
    MAX_NAME = 64,
};

void bench_release(Bench *bench)
{
    if (bench->verifier)
        verifier_free(bench->verifier);
    arena_release(&bench->scratch);
}

static Outcome verify(Bench *bench, Arena *arena, const Pair *pair, VerifyOptions options)
{
    if (!bench->verifier)
        bench->verifier = verifier_new();
    return verify_pair(bench->verifier, arena, pair, &options);
}

static bool has_licenses(const Function *function)
{
    FOR_BLOCKS (block, function)
        FOR_INSTS (inst, block)
            if (inst->flags & FLAG_LICENSES)
                return true;
    return false;
}

/* Whether the verifier may refute what is right. It wants reassoc and its kind on every instruction
 * involved. Other compilers ask for less, and the LangRef does not say that they are wrong. Even
 * our own rewrites, each of them licensed, may add up to a pair that is not. */
static bool may_be_licensed(Bench *bench, const Function *before)
{
    if (bench->target.command)
        return has_licenses(before);
    const Review review = target_review(&bench->target, &bench->scratch, before);
    return review.licensed && !review.wrong.len;
}

Suspicion bench_judge(Bench *bench, const Pair *pair, unsigned effort, bool may_verify)
{
    arena_reset(&bench->scratch);
    const Trial trial = oracle_try(&bench->scratch, pair, effort);
    if (trial.verdict != REPLAY_REFINES)
        return SUSPICION_INTERPRETED;
    const Reads reads = oracle_count_reads(&bench->scratch, pair);
    /* A loop costs the verifier much, and it seldom finds there what running did not. */
    const bool worth_asking = oracle_has_loop(pair->before)
                                  ? may_verify && effort > 1
                                  : trial.unclear || reads == READS_MORE_THAN_BEFORE ||
                                        (may_verify && (!trial.exhaustive || reads == READS_TWICE));
    const VerifyOptions options = {.budget = bench->target.command || effort > 1 ? SCREENING_BUDGET
                                                                                 : GLANCING_BUDGET};
    const bool refuted = worth_asking &&
                         verify(bench, &bench->scratch, pair, options).verdict == VERDICT_REFUTED &&
                         !may_be_licensed(bench, pair->before);
    return refuted ? SUSPICION_VERIFIED : SUSPICION_NONE;
}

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
        Pair *pair = &cases[i].pair;
        pair->undef = symptom->undef;
        if (cases[i].fate == FATE_OPTIMIZED && !oracle_is_unchanged(pair->before, pair->after) &&
            bench_judge(symptom->bench, pair, REDUCING_EFFORT,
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

static void count_ops(const Function *function, int sign, int *counts)
{
    FOR_BLOCKS (block, function)
        FOR_INSTS (inst, block)
            counts[inst->op] += inst->op == OP_RET || inst->op == OP_CALL ? 0 : sign;
}

/* Lower-case words joined by hyphens. A hash stands for the letters of other alphabets. */
static Str as_name(Arena *arena, Str text)
{
    char *name = arena_alloc(arena, MAX_NAME + 1);
    size_t len = 0;
    for (size_t i = 0; i < text.len && len < MAX_NAME; i++) {
        if (isalnum((unsigned char)text.ptr[i]))
            name[len++] = (char)tolower((unsigned char)text.ptr[i]);
        else if (len && name[len - 1] != '-')
            name[len++] = '-';
    }
    len -= len && name[len - 1] == '-';
    bool is_whole = len;
    for (size_t i = 0; i < text.len; i++)
        is_whole &= isascii((unsigned char)text.ptr[i]);
    return is_whole ? str_copy(arena, (Str){name, len})
                    : str_format(arena, "%.*s%s%08x", (int)len, name, len ? "-" : "",
                                 (unsigned)hash_bytes(text));
}

/* Names each opcode of which `before` has more than `after`, unless that is NULL. */
static Str list_ops(Arena *arena, const Function *before, const Function *after)
{
    int counts[OP_COUNT] = {0};
    count_ops(before, 1, counts);
    if (after)
        count_ops(after, -1, counts);
    Str list = STR("");
    for (Op op = 0; op < OP_COUNT; op++)
        if (counts[op] > 0)
            list = str_format(arena, "%s %.*s", list.ptr, STR_ARG(op_info(op)->name));
    return list;
}

Str finding_sketch(Arena *arena, const Pair *pair)
{
    const Str lost = list_ops(arena, pair->before, pair->after);
    return lost.len ? lost : list_ops(arena, pair->before, NULL);
}

static Str path_of(const Bench *bench, Arena *arena, const char *folder, Str words)
{
    return str_format(arena, "%s%s.%s", folder, as_name(arena, words).ptr,
                      bench->target.format.extension);
}

static bool is_in(Arena *arena, const char *folder, Str path)
{
    return folder && access(str_format(arena, "%s/%.*s", folder, STR_ARG(path)).ptr, F_OK) == 0;
}

bool finding_is_known(const Bench *bench, Arena *arena, Str path)
{
    return is_in(arena, bench->folder, path);
}

/* What there is to report of a cause that some folder has already. It has no path if none has. */
static Finding find_earlier(const Bench *bench, Arena *arena, Str path)
{
    for (unsigned i = 0; i < bench->known_count; i++)
        if (is_in(arena, bench->known[i], path))
            return (Finding){path, .is_known = true};
    return (Finding){.path = finding_is_known(bench, arena, path) ? path : (Str){0}};
}

/* ---- Files */

static void write_comment(Buf *out, const Bench *bench, const char *label, Str text)
{
    for (size_t at = 0; at < text.len; label = "") {
        const char *end = memchr(text.ptr + at, '\n', text.len - at);
        const size_t len = end ? (size_t)(end - text.ptr) - at : text.len - at;
        buf_printf(out, "%s%s%s", bench->target.format.comment, len ? " " : "", label);
        for (size_t i = 0; i < len; i++)
            buf_char(out, iscntrl((unsigned char)text.ptr[at + i]) ? ' ' : text.ptr[at + i]);
        buf_char(out, '\n');
        at += len + 1;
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
        PairFile *file = llvm_pairs_new();
        llvm_pairs_add(file, pair);
        llvm_pairs_finish(file, out);
        return;
    }
    Module *module = target_module(&bench->target, edit_context(pair->before), STR(""));
    for (unsigned i = 0; i < 2; i++) {
        Function *copy = copy_function(module, i ? pair->after : pair->before, NULL);
        if (copy) {
            copy->name = str_of(i ? "tgt" : "src");
            function_publish(copy, 0);
        }
    }
    module->dialect->write(out, module);
}

static Finding finish(Arena *arena, Str path, Buf *text)
{
    const Finding finding = {path, .text = str_copy(arena, buf_view(text))};
    buf_release(text);
    return finding;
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
    const Function *function = failed->function;
    if (failed->fate == FATE_CRASHED)
        function = reduce_function(edit_context(function), function,
                                   &(Reduction){candidate_module, find_crashing, &symptom});
    function = function ? function : failed->function;
    Buf text = {0};
    /* An optimizer that had to be isolated may end this process too. */
    write_head(&text, bench, failed->message,
               bench->target.isolated ? STR("")
                                      : target_review(&bench->target, arena, function).options);
    buf_char(&text, '\n');
    buf_str(&text, target_text(&bench->target, function));
    return finish(arena, path, &text);
}

static bool mentions_undef(const Function *function)
{
    FOR_BLOCKS (block, function)
        FOR_INSTS (inst, block)
            for (unsigned i = 0; i < inst->arg_count; i++)
                if (constant_holds(value_arg(inst, i), OP_UNDEF))
                    return true;
    return false;
}

static const char *fault_word(Fault fault)
{
    static const char *const words[] = {"wrong", "ub",    "domain", "poison",
                                        "undef", "value", "memory"};
    return words[fault];
}

/* What the verifier and the interpreter make of a reduced case. */
typedef struct {
    Pair pair; /* without undef inputs, unless it needs them */
    Outcome outcome;
    bool disputed; /* the verifier proves what the interpreter refutes */
    bool needs_undef, needs_nan_bits;
} Judgement;

static Judgement confirm(Bench *bench, const Case *reduced)
{
    Arena *arena = reduced->function->arena;
    const VerifyOptions options = {.budget = CONFIRMING_BUDGET, .explain = true};
    Judgement j = {.pair = reduced->pair};
    j.pair.undef = UNDEF_NEVER;
    j.outcome = verify(bench, arena, &j.pair, options);
    j.needs_undef = j.outcome.verdict != VERDICT_REFUTED && reduced->pair.undef != UNDEF_NEVER;
    if (j.needs_undef) {
        j.pair = reduced->pair;
        j.outcome = verify(bench, arena, &j.pair, options);
    }
    const Trial trial = oracle_try(&bench->scratch, &reduced->pair, CONFIRMING_EFFORT);
    j.disputed = j.outcome.verdict == VERDICT_PROVED && trial.verdict != REPLAY_REFINES;
    j.needs_undef |= mentions_undef(j.pair.before) || mentions_undef(j.pair.after);
    j.needs_nan_bits = trial.needs_nan_bits;
    return j;
}

/* What went wrong, and the opcodes that went and came. */
static Str symptom_of(Arena *arena, const Judgement *j)
{
    const Str gained = list_ops(arena, j->pair.after, j->pair.before);
    return str_format(arena, "%s%s%s%s%s", fault_word(j->outcome.fault),
                      finding_sketch(arena, &j->pair).ptr, gained.len ? " to" : "", gained.ptr,
                      j->needs_undef && j->outcome.fault != FAULT_UNDEF ? " undef" : "");
}

/* One wrong flag has many symptoms, and the opcodes of a loop tell nothing. What LLVM's developers
 * may dispute sorts last. */
static Str cause_of(Bench *bench, Arena *arena, const Judgement *j, Str pass)
{
    const bool is_opt = bench->target.opt.in_release;
    const Str flag = is_opt ? blame_flag(bench, arena, &j->pair) : STR("");
    const char *rest = pass.len && oracle_has_loop(j->pair.before) ? fault_word(j->outcome.fault)
                                                                   : symptom_of(arena, j).ptr;
    return str_format(arena, "%s%.*s %s",
                      is_opt && (j->needs_undef || j->needs_nan_bits) ? "weak " : "", STR_ARG(pass),
                      flag.len ? flag.ptr : rest);
}

static Finding report_miscompilation(Bench *bench, const Case *reduced, Str pass)
{
    Arena *arena = reduced->function->arena;
    const Judgement j = confirm(bench, reduced);
    if (j.outcome.verdict != VERDICT_REFUTED && !j.disputed)
        return (Finding){0};
    const Review review = target_review(&bench->target, arena, reduced->function);
    const Str path =
        j.disputed ? path_of(bench, arena, "crashes/disputed-", symptom_of(arena, &j))
                   : path_of(bench, arena, "",
                             review.wrong.len ? review.wrong : cause_of(bench, arena, &j, pass));
    /* The first release named each finding of a command by its symptom. */
    Finding earlier = find_earlier(bench, arena, path);
    if (!earlier.path.len && !review.wrong.len && !j.disputed)
        earlier = find_earlier(bench, arena, path_of(bench, arena, "", symptom_of(arena, &j)));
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
    if (j.needs_undef)
        write_comment(&text, bench, "note: ", STR("depends on undef"));
    if (j.needs_nan_bits)
        write_comment(&text, bench, "note: ", STR("depends on the bits of a NaN"));
    write_comment(&text, bench, "", j.outcome.example);
    Pair pair = reduced->pair;
    pair.name = STR("finding");
    write_pair(&text, bench, &pair);
    return finish(arena, path, &text);
}

static Finding reduce_and_report(Bench *bench, const Case *failed, Suspicion suspicion, Str pass)
{
    /* A failure that needs no undef is not allowed to drift into one that does. */
    Pair defined = failed->pair;
    defined.undef = UNDEF_NEVER;
    const bool needs_undef =
        !bench_judge(bench, &defined, REDUCING_EFFORT, suspicion == SUSPICION_VERIFIED);
    Symptom symptom = {bench, failed, suspicion,
                       .undef = needs_undef ? failed->pair.undef : UNDEF_NEVER};
    Case reduced = {
        .function = reduce_function(edit_context(failed->function), failed->function,
                                    &(Reduction){candidate_module, find_miscompiled, &symptom})};
    if (reduced.function)
        target_apply(&bench->target, &reduced, 1);
    return report_miscompilation(bench, reduced.fate == FATE_OPTIMIZED ? &reduced : failed, pass);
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
    const Str pass = blame_pass(bench, &narrowed, &suspicion);
    const Finding finding = reduce_and_report(bench, &narrowed, suspicion, pass);
    bench->target = whole;
    return finding;
}
