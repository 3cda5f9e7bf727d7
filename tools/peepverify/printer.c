/* Results go out as they come, unless -o asks for a file, which is written whole at the end. */
#include "tools/peepverify/printer.h"

#include <unistd.h>

#include "ir/llvm/llvm.h"
#include "support/file.h"
#include "tools/peepverify/each_pass.h"

enum { TITLED_FILES = 8 };

Printer printer_start(const Settings *settings, Diag *diag)
{
    const char *units = settings->of_rules ? "rules" : settings->each_pass ? "changes" : "pairs";
    Printer printer = {settings, diag, !settings->output && terminal_has_colour(STDOUT_FILENO),
                       .progress = progress_start(units, 0)};
    Arena *arena = &printer.report.arena;
    const char *title = settings->builtin ? "peepverify --builtin" : "peepverify";
    for (uint32_t i = 0; i < settings->files.len && i <= TITLED_FILES; i++)
        title =
            str_format(arena, "%s %s", title, i < TITLED_FILES ? settings->files.items[i] : "...")
                .ptr;
    printer.report.title = title;
    return printer;
}

static Grade grade_of(const Settings *settings, const GateResult *result)
{
    const VerifyOptions *options = &settings->verify;
    if (settings->fail_src_ub && result->outcome.always_ub)
        return GRADE_OPEN;
    const bool bound_was_asked = settings->of_rules
                                     ? result->bound_declared
                                     : options->before_unroll || options->after_unroll;
    switch (result->outcome.verdict) {
    case VERDICT_PROVED:
    case VERDICT_LICENSED: return GRADE_CORRECT;
    case VERDICT_REFUTED: return GRADE_INCORRECT;
    case VERDICT_BOUNDED: return bound_was_asked ? GRADE_CORRECT : GRADE_OPEN;
    case VERDICT_UNSUPPORTED: return GRADE_ERROR;
    case VERDICT_UNKNOWN:
    case VERDICT_COUNT: break;
    }
    return GRADE_OPEN;
}

static void add_to_report(Printer *printer, const Finding *finding)
{
    const Case *item = finding->item;
    ReportEntry entry = {item->name,
                         item->place,
                         finding->result->outcome,
                         finding->grade == GRADE_CORRECT,
                         finding->seconds,
                         .pass = item->pass,
                         .command = item->command};
    Buf before = {0}, after = {0};
    if (item->rule) {
        buf_printf(&before, "%.*s\n%.*s", STR_ARG(rule_text(item->rule)),
                   STR_ARG(finding->result->listing));
    } else if (item->pair.before && !(item->origin && entry.passes)) {
        llvm_write_function(&before, item->pair.before);
        llvm_write_function(&after, item->pair.after);
    }
    entry.before = buf_view(&before);
    entry.after = buf_view(&after);
    report_add(&printer->report, &entry);
    buf_release(&before);
    buf_release(&after);
}

static void format(Printer *printer, const Finding *finding)
{
    const Case *item = finding->item;
    const Settings *settings = printer->settings;
    Buf *out = &printer->out;
    if (item->error) {
        buf_printf(&printer->err, "%s\n", item->error);
        if (settings->personality == AS_ALIVE_TV && !settings->json)
            format_pair(out, finding);
    } else if (settings->json) {
        format_json(out, finding);
    } else if (settings_by_pass(settings)) {
        format_change(out, finding);
    } else if (!item->rule) {
        format_pair(out, finding);
    } else if (!item->is_alive) {
        format_rule(out, finding);
    } else {
        if (printer->source != rule_source(item->rule))
            buf_printf(out, "Processing %s..\n", rule_source(item->rule)->name);
        printer->source = rule_source(item->rule);
        format_alive_rule(out, settings->personality == AS_ALIVE ? &printer->err : out, finding);
    }
}

static bool write_out(Printer *printer, const char *path)
{
    if (printer->err.len || (path && printer->out.len))
        progress_clear(&printer->progress);
    if (path && !printer->settings->json)
        terminal_disarm(&printer->out, printer->colour);
    const bool ok = !path || file_write(path, buf_view(&printer->out), printer->diag);
    terminal_complain("%s", buf_view(&printer->err).ptr);
    printer->out.len = path ? 0 : printer->out.len;
    printer->err.len = 0;
    return ok;
}

void printer_expect(Printer *printer, const Cases *cases)
{
    VEC_EACH (const char *, warning, &cases->warnings)
        buf_printf(&printer->err, "%s\n", *warning);
    write_out(printer, NULL);
    printer->case_count += cases->list.len;
    printer->one_file = cases->one_file;
    printer->may_be_none |= cases->may_be_none;
    printer->progress.total = (size_t)(printer->case_count / (1 - cases->share_left));
}

/* Counts a result for its pass. The first refutation of each pass gets its command. */
static void add_to_tally(Printer *printer, Case *item, Verdict verdict, double seconds)
{
    Arena *arena = &printer->report.arena;
    if (tally_add(arena, &printer->tally, item->pass, verdict, seconds) > 1 ||
        verdict != VERDICT_REFUTED)
        return;
    if (item->origin)
        item->command = each_pass_save(arena, printer->settings, item, printer->diag);
    if (!printer->blame.len)
        printer->blame = str_format(
            arena, "\nThe first refuted pass is %.*s, on @%.*s in %.*s\n%s%.*s%s",
            STR_ARG(item->pass), STR_ARG(item->name), STR_ARG(item->file),
            item->command.len ? "  " : "", STR_ARG(item->command), item->command.len ? "\n" : "");
}

bool printer_case(void *context, const Case *given, const GateResult *result, double seconds)
{
    Printer *printer = context;
    const Settings *settings = printer->settings;
    Case copy = *given, *item = &copy;
    if (settings_by_pass(settings) && !item->error)
        add_to_tally(printer, item, result->outcome.verdict, seconds);
    const Finding finding = {settings, printer->colour, item, result, grade_of(settings, result),
                             seconds};
    if (!item->reversed || printer->forward_holds) {
        printer->forward_holds = finding.grade == GRADE_CORRECT;
        printer->grades[finding.grade] += settings->personality == AS_PEEPVERIFY || !item->reversed;
        ++*(gate_needs_marker(result) ? &printer->unmarked
                                      : &printer->verdicts[result->outcome.verdict]);
        printer->confirmed += result->confirmed.len > 0;
        printer->input_errors += item->error != NULL;
        format(printer, &finding);
        if (settings->html || settings->junit)
            add_to_report(printer, &finding);
    }
    const bool written = write_out(printer, settings->output ? NULL : "-");
    progress_step(&printer->progress);
    printer->has_stopped =
        !written || (settings->exit_on_error && finding.grade == GRADE_INCORRECT);
    return !printer->has_stopped;
}

static void summarize(Printer *printer)
{
    const Settings *settings = printer->settings;
    const unsigned count = printer->case_count;
    const unsigned *grades = printer->grades;
    if (settings_by_pass(settings)) {
        tally_write(&printer->out, &printer->tally);
        buf_str(&printer->out, printer->blame);
    } else if (settings->of_rules) {
        buf_printf(&printer->out, "\n%u rule%s", count, count == 1 ? "" : "s");
        unsigned shown = 0;
        for (Verdict verdict = 0; verdict < VERDICT_COUNT; verdict++)
            if (printer->verdicts[verdict])
                buf_printf(&printer->out, "%s %u %s", shown++ ? "," : ":",
                           printer->verdicts[verdict], verdict_name(verdict));
        if (printer->unmarked)
            buf_printf(&printer->out, "%s %u sound but refused", shown ? "," : ":",
                       printer->unmarked);
        if (settings->confirm)
            buf_printf(&printer->out, "; %u confirmed by Z3 alone", printer->confirmed);
        buf_char(&printer->out, '\n');
    } else if (!printer->one_file || count != 1U + settings->bidirectional) {
        buf_printf(&printer->out,
                   "Summary:\n  %u correct transformations\n  %u incorrect transformations\n"
                   "  %u failed-to-prove transformations\n  %u Alive2 errors\n",
                   grades[GRADE_CORRECT], grades[GRADE_INCORRECT], grades[GRADE_OPEN],
                   grades[GRADE_ERROR]);
    }
}

static int exit_status(const Printer *printer)
{
    const unsigned *grades = printer->grades;
    if (printer->settings->personality != AS_PEEPVERIFY)
        return printer->settings->personality == AS_ALIVE_TV && grades[GRADE_ERROR];
    if (printer->input_errors)
        return STATUS_ERROR;
    if (grades[GRADE_INCORRECT])
        return STATUS_REFUTED;
    return grades[GRADE_OPEN] || grades[GRADE_ERROR] ||
                   (!grades[GRADE_CORRECT] && !printer->may_be_none)
               ? STATUS_UNDECIDED
               : STATUS_HOLDS;
}

int printer_finish(Printer *printer)
{
    const Settings *settings = printer->settings;
    progress_clear(&printer->progress);
    if (!settings->json && settings->personality != AS_ALIVE)
        summarize(printer);
    if (!diag_failed(printer->diag) &&
        write_out(printer, settings->output ? settings->output : "-"))
        report_write(&printer->report, settings->html, settings->junit, printer->diag);
    buf_release(&printer->out);
    buf_release(&printer->err);
    report_release(&printer->report);
    return exit_status(printer);
}
