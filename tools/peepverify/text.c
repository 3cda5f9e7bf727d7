/* One result as text for people, and for the scripts that were written for Alive2. */
#include "tools/peepverify/formats.h"

#include "ir/llvm/llvm.h"
#include "tools/terminal.h"

#define DASHES "----------------------------------------"
#define STARS "****************************************"

static void write_lines(Buf *out, Str text)
{
    buf_str(out, text);
    if (text.len && text.ptr[text.len - 1] != '\n')
        buf_char(out, '\n');
}

static void write_painted(Buf *out, const Finding *finding, const char *text)
{
    const Verdict verdict = finding->result->outcome.verdict;
    terminal_paint(out, finding->colour, finding->grade == GRADE_CORRECT ? VERDICT_PROVED : verdict,
                   text);
}

/* One line for a pair, after its name. */
static bool is_brief(const Finding *finding)
{
    return finding->settings->quiet && finding->settings->personality == AS_PEEPVERIFY;
}

/* The rest of the line is the caller's. */
static void write_correct(Buf *out, const Finding *finding)
{
    const Outcome *outcome = &finding->result->outcome;
    if (outcome->always_ub && is_brief(finding))
        buf_text(out, "WARNING: Source function is always UB. ");
    else if (outcome->always_ub)
        buf_text(out, STARS "\nWARNING: Source function is always UB.\n"
                            "It can be refined by any target function.\n" STARS "\n\n");
    write_painted(out, finding, "Transformation seems to be correct!");
    if (outcome->verdict != VERDICT_PROVED)
        buf_printf(out, " (%s: %.*s)", verdict_name(outcome->verdict), STR_ARG(outcome->reason));
}

/* What a listing's first function returns, such as "i8 %r". */
static Str returned_in(Str listing)
{
    const char *start = str_after(listing, "\n  ret ");
    Str rest = {start, start ? (size_t)(listing.ptr + listing.len - start) : 0};
    return str_take_line(&rest);
}

static void write_counterexample(Buf *out, const Finding *finding)
{
    const GateResult *result = finding->result;
    const char *sentence = fault_sentence(result->outcome.fault);
    const Str root = returned_in(result->listing);
    buf_printf(out, "ERROR: %s%s%.*s\n", sentence, root.len ? " for " : "", STR_ARG(root));
    if (finding->settings->quiet)
        return;
    if (!str_is(result->outcome.reason, sentence))
        write_lines(out, result->outcome.reason);
    buf_char(out, '\n');
    write_lines(out, result->listing);
    write_lines(out, result->outcome.example);
}

static void write_undecided(Buf *out, const Finding *finding)
{
    const Outcome *outcome = &finding->result->outcome;
    const Str reason = outcome->reason;
    if (outcome->verdict == VERDICT_UNSUPPORTED) {
        write_painted(out, finding, "ERROR: Unsupported instruction");
        const size_t said = str_starts(reason, STR("instruction: ")) ? strlen("instruction: ") : 0;
        buf_printf(out, ": %.*s\nERROR: Could not translate '%.*s' to Alive IR\n",
                   (int)(reason.len - said), reason.ptr + said, STR_ARG(finding->item->name));
    } else if (outcome->always_ub) {
        buf_text(out, "ERROR: Source function is always UB\n");
    } else {
        write_painted(out, finding,
                      str_find(reason, "timeout")
                          ? "ERROR: Timeout"
                          : "ERROR: Couldn't prove the correctness of the transformation");
        buf_printf(out, "\n%s: %.*s\n", verdict_name(outcome->verdict), STR_ARG(reason));
    }
}

static void write_statistics(Buf *out, const Finding *finding)
{
    const Str rung = finding->result->outcome.rung;
    if (finding->settings->stats && rung.len)
        buf_printf(out, "Decided by %.*s in %.3f s\n", STR_ARG(rung), finding->seconds);
}

/* ---- Pairs */

static void write_listing(Buf *out, const Pair *pair)
{
    buf_text(out, "\n" DASHES "\n");
    llvm_write_function(out, pair->before);
    buf_text(out, "=>\n");
    llvm_write_function(out, pair->after);
}

static bool is_unchanged(const Finding *finding)
{
    const Pair *pair = &finding->item->pair;
    return str_is(finding->result->outcome.rung, "identical") &&
           str_equal(pair->before->name, pair->after->name);
}

static void write_refuted(Buf *out, const Finding *finding, const char *heading)
{
    write_painted(out, finding, heading);
    buf_text(out, finding->settings->quiet ? "\n" : "\n\n");
    if (!finding->settings->quiet)
        write_counterexample(out, finding);
}

static void write_forward(Buf *out, const Finding *finding)
{
    const Settings *settings = finding->settings;
    if (!finding->item->pair.before && finding->item->unsupported) {
        buf_printf(out, "%sERROR: %s\n", settings->quiet ? "" : "\n" DASHES "\n",
                   finding->item->unsupported);
        return;
    }
    if (!settings->quiet)
        write_listing(out, &finding->item->pair);
    if (finding->item->error) {
        buf_text(out, "Transformation doesn't verify!\nERROR: program doesn't type check!\n");
    } else if (finding->grade == GRADE_CORRECT) {
        write_correct(out, finding);
        buf_text(out, is_unchanged(finding) && !settings->always_verify ? " (syntactically equal)\n"
                                                                        : "\n");
    } else if (finding->grade == GRADE_INCORRECT) {
        write_refuted(out, finding, "Transformation doesn't verify!");
    } else {
        write_undecided(out, finding);
    }
}

static void write_reverse(Buf *out, const Finding *finding)
{
    if (finding->grade == GRADE_CORRECT) {
        write_painted(out, finding, "These functions seem to be equivalent!");
        buf_char(out, '\n');
    } else if (finding->grade == GRADE_INCORRECT) {
        write_refuted(out, finding, "Reverse transformation doesn't verify!");
    } else {
        buf_text(out, "Failed to verify the reverse transformation\n\n");
        write_undecided(out, finding);
    }
}

void format_pair(Buf *out, const Finding *finding)
{
    const GateResult *result = finding->result;
    if (is_brief(finding))
        buf_printf(out, "%.*s: ", STR_ARG(finding->item->name));
    (finding->item->reversed ? write_reverse : write_forward)(out, finding);
    if (result->instance.len)
        buf_printf(out, "Fails at: %.*s\n", STR_ARG(result->instance));
    if (result->widths.len)
        buf_printf(out, "Holds at: %.*s\n", STR_ARG(result->widths));
    write_lines(out, result->advice);
    write_statistics(out, finding);
    if (!is_brief(finding))
        buf_char(out, '\n');
}

void format_change(Buf *out, const Finding *finding)
{
    const Case *item = finding->item;
    const Outcome *outcome = &finding->result->outcome;
    const bool quiet = finding->settings->quiet;
    if (finding->grade == GRADE_CORRECT || (quiet && finding->grade != GRADE_INCORRECT))
        return;
    buf_printf(out, "%.*s: @%.*s: %.*s: ", STR_ARG(item->place), STR_ARG(item->name),
               STR_ARG(item->pass));
    write_painted(out, finding, verdict_name(outcome->verdict));
    buf_printf(out, ": %.*s\n", STR_ARG(outcome->reason));
    if (!quiet)
        write_lines(out, outcome->example);
    write_lines(out, finding->result->advice);
    if (!quiet && finding->grade == GRADE_INCORRECT && item->command.len)
        buf_printf(out, "To reproduce: %.*s\n\n", STR_ARG(item->command));
}

/* ---- Rules */

static void write_confirmation(Buf *out, const GateResult *result)
{
    if (result->confirmed.len)
        buf_printf(out, "; confirmed at %.*s", STR_ARG(result->confirmed));
    else if (result->unconfirmed.len)
        buf_printf(out, "; not confirmed: %.*s", STR_ARG(result->unconfirmed));
}

void format_alive_rule(Buf *out, Buf *failures, const Finding *finding)
{
    const GateResult *result = finding->result;
    buf_text(out, "\n" DASHES "\n");
    write_lines(out, rule_text(finding->item->rule));
    buf_printf(out, "\nDone: %u\n", result->instances);
    if (result->widths.len) {
        buf_printf(out, "Holds at: %.*s", STR_ARG(result->widths));
        write_confirmation(out, result);
        buf_char(out, '\n');
    }
    if (finding->grade == GRADE_CORRECT) {
        write_correct(out, finding);
        buf_char(out, '\n');
    } else {
        (finding->grade == GRADE_INCORRECT ? write_counterexample : write_undecided)(failures,
                                                                                     finding);
    }
    write_statistics(out, finding);
}

void format_rule(Buf *out, const Finding *finding)
{
    const GateResult *result = finding->result;
    const bool passes = finding->grade == GRADE_CORRECT, quiet = finding->settings->quiet;
    if (passes && quiet && !result->unconfirmed.len)
        return;
    if (!passes)
        buf_printf(out, "%.*s: ", STR_ARG(finding->item->place));
    buf_printf(out, "%.*s: ", STR_ARG(finding->item->name));
    write_painted(out, finding,
                  gate_needs_marker(result) ? "sound, but refused"
                                            : verdict_name(result->outcome.verdict));
    const Str where = passes ? result->widths : result->instance;
    if (where.len)
        buf_printf(out, " at %.*s", STR_ARG(where));
    if (result->outcome.reason.len)
        buf_printf(out, ": %.*s", STR_ARG(result->outcome.reason));
    write_confirmation(out, result);
    buf_char(out, '\n');
    if (!passes && !quiet) {
        write_lines(out, result->listing);
        write_lines(out, result->outcome.example);
    }
    write_lines(out, result->advice);
    write_statistics(out, finding);
}
