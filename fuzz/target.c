/* A function is called caseN after its place among the cases, so a complaint often names it. */
#include "fuzz/target.h"

#include <ctype.h>
#include <signal.h>

#include "fuzz/input/edit.h"
#include "ir/build.h"
#include "ir/cfg.h"
#include "ir/global.h"
#include "support/clock.h"
#include "support/workers.h"
#include "verify/inline.h"
#include "verify/pairing.h"

enum { MAX_RUNS = 96, MAX_FAILURES = 16, SHELL_SIGNAL_BASE = 128, MAX_MESSAGE = 240 };

/* ---- One run */

typedef struct {
    const Target *target;
    Arena *arena;
    Str input;
    ProcessResult result;
} BuiltinRun;

/* The last byte tells whether the rest is output or a complaint. */
static void run_builtin(void *context, size_t job, Buf *out)
{
    (void)job;
    const BuiltinRun *run = context;
    const Target *target = run->target;
    buf_char(out,
             (char)target->builtin.filter(target->builtin.state, target->lineup, run->input, out));
}

static bool keep_result(void *context, const JobResult *job)
{
    BuiltinRun *run = context;
    const Str text = job->end == JOB_DONE
                         ? str_copy(run->arena, (Str){job->output.ptr, job->output.len - 1})
                         : STR("");
    if (job->end == JOB_DONE && job->output.ptr[text.len])
        run->result = (ProcessResult){PROCESS_EXITED, 0, text, STR("")};
    else
        run->result =
            (ProcessResult){job->end == JOB_TIMED_OUT ? PROCESS_TIMED_OUT : PROCESS_SIGNALED,
                            job->signal, STR(""), text};
    return true;
}

static ProcessResult run_target(const Target *target, Arena *arena, Str input, double seconds)
{
    if (target->command)
        return process_run_shell(arena, target->command, input, seconds);
    BuiltinRun run = {target, arena, input, {.end = PROCESS_NOT_STARTED, .err = STR("")}};
    workers_run(&(Workers){1, target->isolated, seconds, .context = &run, .run = run_builtin,
                           .deliver = keep_result},
                &(Diag){0});
    return run.result;
}

/* The first line that says something, without the numbers that differ from run to run. */
static Str first_complaint(Arena *arena, Str text)
{
    for (const char *line = text.ptr; line && *line; line += *line == '\n') {
        const size_t len = strcspn(line, "\n");
        const char *start = line;
        line += len;
        if (!len || str_starts((Str){start, len}, STR("PLEASE submit")) ||
            !isalpha((unsigned char)*start) || start[len - 1] == ':')
            continue;
        char *message = arena_alloc(arena, MAX_MESSAGE + 1);
        size_t kept = 0;
        for (size_t i = 0; i < len && kept < MAX_MESSAGE; i++) {
            const bool is_hex = start[i] == 'x' && i && start[i - 1] == '0';
            message[kept++] = isprint((unsigned char)start[i]) ? start[i] : ' ';
            if (is_hex || (i >= 3 && memcmp(start + i - 3, "case", 4) == 0))
                i += strspn(start + i + 1, is_hex ? "0123456789abcdef" : "0123456789");
        }
        return (Str){message, kept};
    }
    return STR("");
}

static Fate fate_of(Arena *arena, const ProcessResult *result, Str *message)
{
    if (process_succeeded(result))
        return FATE_OPTIMIZED;
    if (result->end == PROCESS_TIMED_OUT || result->end == PROCESS_FLOODED) {
        *message = STR("it does not finish");
        return FATE_HUNG;
    }
    const int signal =
        result->end == PROCESS_SIGNALED ? result->code : result->code - SHELL_SIGNAL_BASE;
    if (result->end != PROCESS_SIGNALED &&
        (result->end != PROCESS_EXITED || signal <= 0 || signal >= SIGRTMIN)) {
        *message = process_failure(arena, result);
        return FATE_REJECTED;
    }
    *message = first_complaint(arena, result->err);
    if (!message->len)
        *message = str_copy(arena, str_of(strsignal(signal)));
    return FATE_CRASHED;
}

/* ---- Many cases */

typedef struct {
    const Target *target;
    Module *module;
    Arena *arena;
    unsigned runs_left, failures;
} Sending;

static Str write_cases(Module *module, Case *const *cases, unsigned count)
{
    Arena *arena = &module->context->arena;
    for (unsigned i = 0; i < count; i++)
        VEC_PUSH(arena, &module->functions, cases[i]->function);
    Buf text = {0};
    module->dialect->write(&text, module);
    module->functions.len = 0;
    return buf_finish(arena, &text);
}

static bool are_comparable(Function *before, Function *after)
{
    const Dialect *dialect = before->module->dialect;
    return !(dialect->match_signatures && dialect->match_signatures(before, after)) &&
           functions_fit(before, after);
}

/* The function with no call of a body left, or NULL. It may lose behaviours unless `is_exact`. */
static const Function *flattened(Arena *arena, const Function *function, bool is_exact)
{
    Values insts = edit_instructions(function);
    if (insts.len == function_size(function))
        return function;
    Function *flat = function_clone(arena, function);
    insts = edit_instructions(flat);
    VEC_EACH (Value *, inst, &insts) {
        if (!edit_body_of(*inst))
            continue;
        const Inlining inlining =
            (*inst)->block->function == flat ? inline_call(*inst) : INLINING_REFUSED;
        if (inlining == INLINING_REFUSED || (is_exact && inlining != INLINING_EXACT))
            return NULL;
    }
    cfg_build(flat);
    return flat;
}

/* Where calls cannot be seen through, the function counts as unchanged. */
static void pair_up(Arena *arena, Case *tried, const Function *before, const Function *after)
{
    Pair whole = {before->name, before, after,
                  .undef = before->module->undef == UNDEF_NEVER ? UNDEF_NEVER : UNDEF_WHOLE};
    Pair *flat = &tried->pair;
    *flat = whole;
    flat->before = flattened(arena, before, true);
    flat->after = flattened(arena, after, false);
    if (!flat->before || !flat->after)
        flat->before = flat->after = before;
    pairing_lend_callees(arena, flat, false);
    pairing_lend_callees(arena, &whole, false);
    tried->sent = whole.before;
}

static bool read_pairs(const Sending *s, Str input, Str output, Case *const *cases, unsigned count,
                       Str *message)
{
    const Source *sources = arena_copy(
        s->arena,
        (Source[]){{"its input", .text = input}, source_of_text(s->arena, "its output", output)},
        2 * sizeof(Source));
    Diag diag = {0};
    const Module *sent = s->target->format.read(s->module->context, &sources[0], &diag);
    const Module *got =
        sent ? s->target->format.read(s->module->context, &sources[1], &diag) : NULL;
    if (!got) {
        *message = str_format(s->arena, "cannot be understood: %s", diag.message);
        return false;
    }
    for (unsigned i = 0; i < count; i++) {
        const Str name = cases[i]->function->name;
        Function *before = pairing_find(sent, name), *after = pairing_find(got, name);
        const bool paired = before && after && are_comparable(before, after);
        cases[i]->fate = paired ? FATE_OPTIMIZED : FATE_REJECTED;
        if (paired)
            pair_up(s->arena, cases[i], before, after);
        cases[i]->message =
            paired ? STR("") : STR("does not give back the function that it was given");
    }
    return true;
}

/* Brings to the front the case that the complaint names last, if it names one. */
static bool move_named_first(Str complaint, Case **cases, unsigned count)
{
    const char *name = NULL;
    for (const char *at = complaint.ptr; at && (at = strstr(at, "case")); at++)
        name = isdigit((unsigned char)at[4]) ? at : name;
    for (unsigned i = 0; name && i < count; i++) {
        Case *named = cases[i];
        if (str_equal(named->function->name, (Str){name, 4 + strspn(name + 4, "0123456789")})) {
            cases[i] = cases[0];
            cases[0] = named;
            return true;
        }
    }
    return false;
}

/* A run of several that is cut short is only split, so it need not be given long. */
static double time_for(const Target *target, unsigned count)
{
    const double brief = target->timeout / 5 + 10 * target->startup;
    return count > 1 && brief < target->timeout ? brief : target->timeout;
}

static void send(Sending *s, Case **cases, unsigned count)
{
    const Target *target = s->target;
    if (!count || !s->runs_left || (target->deadline && clock_seconds() > target->deadline))
        return;
    s->runs_left--;
    const Str input = write_cases(s->module, cases, count);
    const ProcessResult result = run_target(target, s->arena, input, time_for(target, count));
    Str message = {0};
    const Fate fate = fate_of(s->arena, &result, &message);
    if (fate == FATE_OPTIMIZED && read_pairs(s, input, result.out, cases, count, &message))
        return;
    if (count == 1) {
        cases[0]->fate = fate == FATE_OPTIMIZED ? FATE_REJECTED : fate;
        cases[0]->message = message;
        if (fate == FATE_HUNG || ++s->failures == MAX_FAILURES)
            s->runs_left = 0;
        return;
    }
    const unsigned front = move_named_first(result.err, cases, count) ? 1 : count / 2;
    send(s, cases, front);
    send(s, cases + front, count - front);
}

static bool fits_register(const Type *type)
{
    const unsigned bits = type->width * type_lanes(type);
    return type->kind == TYPE_VECTOR ? type->count > 1 && (bits == 64 || bits == 128) : bits <= 64;
}

bool target_takes(const Target *target, const Function *function)
{
    enum { FIRST_WITH_VECTOR_RANGES = 17, ARGUMENT_REGISTERS = 8 };
    if (target->format.is_llvm) {
        const Values insts = target->llvm_version < FIRST_WITH_VECTOR_RANGES
                                 ? edit_instructions(function)
                                 : (Values){0};
        VEC_EACH (Value *const, inst, &insts)
            if ((*inst)->type->kind == TYPE_VECTOR && (*inst)->attrs && (*inst)->attrs->range_count)
                return false;
        return true;
    }
    const bool in_registers = target->format.in_registers;
    bool fits =
        function->blocks.len == 1 && (!in_registers || function->args.len <= ARGUMENT_REGISTERS);
    for (unsigned i = 0; i <= function->args.len; i++) {
        const Type *type = i ? function->args.items[i - 1]->type : function->result;
        fits &= type->width && (!in_registers || fits_register(type));
    }
    return fits;
}

void target_apply(const Target *target, Case *cases, unsigned count)
{
    if (!count)
        return;
    Module *module = cases[0].function->module;
    Arena *arena = &module->context->arena;
    Case **order = ARENA_ARRAY(arena, Case *, count);
    unsigned taken = 0;
    for (unsigned i = 0; i < count; i++) {
        if (target_takes(target, cases[i].function))
            order[taken++] = &cases[i];
        cases[i].function->name = str_format(arena, "case%u", i);
    }
    send(&(Sending){target, module, arena, MAX_RUNS, 0}, order, taken);
}

Module *target_module(const Target *target, Context *context, Str layout)
{
    Module *module = target->format.new_module(context);
    if (target->format.is_llvm) {
        module->llvm_version = target->llvm_version;
        layout_parse(&context->arena, str_copy(&context->arena, layout), &module->layout);
    }
    return module;
}

Str target_text(const Function *function)
{
    Function renamed = *function;
    renamed.name = STR("case0");
    return write_cases(function->module, (Case *[]){&(Case){.function = &renamed}}, 1);
}

Review target_review(const Target *target, Arena *arena, const Function *function)
{
    if (target->command)
        return (Review){STR(""), false, STR("")};
    return target->builtin.review(target->builtin.state, target->lineup, arena,
                                  target_text(function));
}

/* ---- Getting to know the target */

static unsigned probe_llvm_version(const Target *target, Arena *arena)
{
    /* Something that each release from 16 on was the first to accept. */
    static const char *const novelties[] = {
        "declare void @f() memory(none)",
        "declare void @f(float nofpclass(nan))",
        "define i8 @f(i8 %x) {\n  %r = or disjoint i8 %x, 1\n  ret i8 %r\n}",
        "declare void @f(i8 range(i8 0, 2))",
        "define i1 @f(i8 %x) {\n  %r = icmp samesign ult i8 %x, 1\n  ret i1 %r\n}",
        "declare void @f(ptr captures(none))",
        "define i64 @f(ptr %p) {\n  %r = ptrtoaddr ptr %p to i64\n  ret i64 %r\n}",
    };
    unsigned newest = COUNT_OF(novelties);
    for (; newest && target->command; newest--) {
        const ProcessResult result = run_target(
            target, arena, str_format(arena, "%s\n", novelties[newest - 1]), target->timeout);
        if (process_succeeded(&result))
            break;
    }
    return OLDEST_LLVM + newest;
}

static Str probe_version(const Target *target, Arena *arena)
{
    if (!target->command)
        return STR("peep " PEEP_VERSION);
    const char *program = target->command + strspn(target->command, " ");
    const char *argv[] = {str_copy(arena, (Str){program, strcspn(program, " ")}).ptr, "--version",
                          NULL};
    const ProcessResult result = process_run(arena, argv, STR(""), target->timeout);
    for (const char *line = process_succeeded(&result) ? result.out.ptr : ""; *line;) {
        line += strspn(line, " \r\n");
        const size_t len = strcspn(line, "\r\n");
        if (strcspn(line, "0123456789") < len)
            return (Str){line, len};
        line += len;
    }
    return STR("unknown");
}

bool target_probe(Arena *arena, Target *target, Diag *diag)
{
    Context context = {0};
    target->llvm_version = OLDEST_LLVM;
    const Type *type = type_int(&context, 32);
    Case trivial = {.function = function_new(target_module(target, &context, STR("")),
                                             &context.arena, STR(""), type)};
    Block *block = function_add_block(trivial.function, STR(""));
    Value *x = function_add_arg(trivial.function, type, STR("")),
          *y = function_add_arg(trivial.function, type, STR(""));
    build_return(block, ARGS(build_binary(block, OP_ADD, 0, x, y)));

    const double start = clock_seconds();
    target_apply(target, &trivial, 1);
    target->startup = clock_seconds() - start;
    const bool works = trivial.fate == FATE_OPTIMIZED ||
                       diag_about(diag, target->command ? target->command : "peepfuzz",
                                  "the target fails on the simplest .%s input: %.*s",
                                  target->format.extension, STR_ARG(trivial.message));
    arena_release(&context.arena);
    if (works && target->format.is_llvm)
        target->llvm_version = probe_llvm_version(target, arena);
    target->version = works ? probe_version(target, arena) : STR("");
    return works;
}
