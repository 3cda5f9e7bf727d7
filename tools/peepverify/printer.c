/* Results go out as they come, unless -o asks for a file, which is written whole at the end. */
#include "tools/peepverify/printer.h"

#include <stdio.h>
#include <unistd.h>

#include "ir/llvm/llvm.h"
#include "support/file.h"

Printer printer_start(const Settings *settings, const Cases *cases, Diag *diag)
{
    Printer printer = {
        settings, cases, diag, !settings->output && terminal_has_colour(STDOUT_FILENO),
        .progress = progress_start(settings->of_rules ? "rules" : "pairs", cases->list.len)};
    Arena *arena = &printer.report.arena;
    const char *title = settings->builtin ? "peepverify --builtin" : "peepverify";
    VEC_EACH (const char *, file, &settings->files)
        title = str_format(arena, "%s %s", title, *file).ptr;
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
    ReportEntry entry = {item->name, item->place, finding->result->outcome,
                         finding->grade == GRADE_CORRECT, .seconds = finding->seconds};
    Buf before = {0}, after = {0};
    if (item->rule) {
        buf_printf(&before, "%.*s\n%.*s", STR_ARG(rule_text(item->rule)),
                   STR_ARG(finding->result->listing));
    } else if (item->pair.before) {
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
    const bool ok = !path || file_write(path, buf_view(&printer->out), printer->diag);
    fputs(buf_view(&printer->err).ptr, stderr);
    printer->out.len = path ? 0 : printer->out.len;
    printer->err.len = 0;
    return ok;
}

bool printer_case(void *context, const Case *item, const GateResult *result, double seconds)
{
    Printer *printer = context;
    const Settings *settings = printer->settings;
    const Finding finding = {settings, printer->colour, item, result, grade_of(settings, result),
                             seconds};
    if (!item->reversed || printer->forward_holds) {
        printer->forward_holds = finding.grade == GRADE_CORRECT;
        printer->grades[finding.grade] += settings->personality == AS_PEEPVERIFY || !item->reversed;
        printer->verdicts[result->outcome.verdict]++;
        printer->confirmed += result->confirmed.len > 0;
        printer->input_errors += item->error != NULL;
        format(printer, &finding);
        if (settings->html || settings->junit)
            add_to_report(printer, &finding);
    }
    const bool written = write_out(printer, settings->output ? NULL : "-");
    progress_step(&printer->progress);
    return written && !(settings->exit_on_error && finding.grade == GRADE_INCORRECT);
}

static void summarize(Printer *printer)
{
    const Settings *settings = printer->settings;
    const Cases *cases = printer->cases;
    const unsigned *grades = printer->grades;
    if (settings->of_rules) {
        buf_printf(&printer->out, "\n%u rule%s", cases->list.len, cases->list.len == 1 ? "" : "s");
        for (Verdict verdict = 0, shown = 0; verdict < VERDICT_COUNT; verdict++)
            if (printer->verdicts[verdict])
                buf_printf(&printer->out, "%s %u %s", shown++ ? "," : ":",
                           printer->verdicts[verdict], verdict_name(verdict));
        if (settings->confirm)
            buf_printf(&printer->out, "; %u confirmed by Z3 alone", printer->confirmed);
        buf_char(&printer->out, '\n');
    } else if (!cases->one_file || cases->list.len != 1U + settings->bidirectional) {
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
    return grades[GRADE_OPEN] || grades[GRADE_ERROR] || !grades[GRADE_CORRECT] ? STATUS_UNDECIDED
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
