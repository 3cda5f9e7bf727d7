/* The text report keeps Alive2's layout and sentences, which scripts search for, and adds our own
 * reason after them. Results go out as they come, unless -o asks for a file. */
#include "tools/peepverify/printer.h"

#include <jansson.h>
#include <stdio.h>
#include <stdlib.h>

#include "ir/llvm/llvm.h"
#include "support/file.h"

static const struct {
    const char *name, *sentence;
} faults[] = {
    [FAULT_NONE] = {"", "Value mismatch"},
    [FAULT_UB] = {"ub", "Source is more defined than target"},
    [FAULT_DOMAIN] = {"domain", "Source and target don't have the same return domain"},
    [FAULT_POISON] = {"poison", "Target is more poisonous than source"},
    [FAULT_UNDEF] = {"undef", "Target's return value is more undefined"},
    [FAULT_VALUE] = {"value", "Value mismatch"},
    [FAULT_MEMORY] = {"memory", "Mismatch in memory"},
};

static Tally tally_of(const Settings *settings, const Outcome *outcome)
{
    if (settings->fail_src_ub && outcome->always_ub)
        return TALLY_OPEN;
    const bool bound_was_asked = settings->verify.before_unroll || settings->verify.after_unroll;
    switch (outcome->verdict) {
    case VERDICT_PROVED:
    case VERDICT_LICENSED: return TALLY_CORRECT;
    case VERDICT_REFUTED: return TALLY_INCORRECT;
    case VERDICT_BOUNDED: return bound_was_asked ? TALLY_CORRECT : TALLY_OPEN;
    case VERDICT_UNSUPPORTED: return TALLY_ERROR;
    case VERDICT_UNKNOWN:
    case VERDICT_COUNT: break;
    }
    return TALLY_OPEN;
}

/* ---- JSON */

/* A name may hold any bytes, but JSON must be UTF-8. */
static json_t *json_text(Str text)
{
    json_t *value = json_stringn(text.len ? text.ptr : "", text.len);
    if (value)
        return value;
    Buf escaped = {0};
    for (size_t i = 0; i < text.len; i++)
        buf_printf(&escaped, text.ptr[i] & 0x80 ? "\\%02X" : "%c", (uint8_t)text.ptr[i]);
    value = json_stringn(escaped.data, escaped.len);
    buf_release(&escaped);
    return value;
}

static void set_text(json_t *object, const char *key, Str text)
{
    if (text.len)
        json_object_set_new(object, key, json_text(text));
}

static void print_json(Buf *out, Str name, const Outcome *outcome, double seconds)
{
    json_t *object = json_pack("{s:o, s:s, s:f}", "name", json_text(name), "verdict",
                               verdict_name(outcome->verdict), "seconds", seconds);
    set_text(object, "rung", outcome->rung);
    set_text(object, "fault", str_of(faults[outcome->fault].name));
    set_text(object, "reason", outcome->reason);
    set_text(object, "example", outcome->example);
    char *line = json_dumps(object, JSON_REAL_PRECISION(4));
    buf_printf(out, "%s\n", line);
    free(line);
    json_decref(object);
}

/* ---- Text */

static void print_lines(Buf *out, Str text)
{
    buf_str(out, text);
    if (text.len && text.ptr[text.len - 1] != '\n')
        buf_char(out, '\n');
}

/* Returns whether the two functions read the same. */
static bool print_listing(Printer *printer, const Pair *pair)
{
    Buf before = {0}, after = {0};
    llvm_write_function(&before, pair->before);
    llvm_write_function(&after, pair->after);
    buf_printf(&printer->out, "\n----------------------------------------\n%s=>\n%s",
               buf_view(&before).ptr, buf_view(&after).ptr);
    const bool same = str_equal(buf_view(&before), buf_view(&after));
    buf_release(&before);
    buf_release(&after);
    return same;
}

static void print_correct(Printer *printer, const Outcome *outcome, bool same)
{
    Buf *out = &printer->out;
    if (outcome->always_ub)
        buf_text(out, "****************************************\n"
                      "WARNING: Source function is always UB.\n"
                      "It can be refined by any target function.\n"
                      "****************************************\n\n");
    buf_text(out, "Transformation seems to be correct!");
    if (outcome->verdict != VERDICT_PROVED)
        buf_printf(out, " (%s: %.*s)", verdict_name(outcome->verdict), STR_ARG(outcome->reason));
    else if (same && !printer->settings->always_verify)
        buf_text(out, " (syntactically equal)");
    buf_char(out, '\n');
}

static void print_refutation(Printer *printer, const Outcome *outcome)
{
    Buf *out = &printer->out;
    if (printer->settings->quiet)
        return;
    buf_printf(out, "\nERROR: %s\n", faults[outcome->fault].sentence);
    if (!str_is(outcome->reason, faults[outcome->fault].sentence))
        print_lines(out, outcome->reason);
    buf_char(out, '\n');
    print_lines(out, outcome->example);
}

static void print_open(Printer *printer, const Pair *pair, const Outcome *outcome)
{
    Buf *out = &printer->out;
    const Str reason = outcome->reason;
    if (outcome->verdict == VERDICT_UNSUPPORTED) {
        buf_printf(out,
                   "ERROR: Unsupported instruction: %.*s\n"
                   "ERROR: Could not translate '%.*s' to Alive IR\n",
                   STR_ARG(reason), STR_ARG(pair->before->name));
    } else if (outcome->always_ub) {
        buf_text(out, "ERROR: Source function is always UB\n");
    } else {
        const bool timed_out = reason.len && memmem(reason.ptr, reason.len, "timeout", 7);
        buf_printf(out, "ERROR: %s\n%s: %.*s\n",
                   timed_out ? "Timeout" : "Couldn't prove the correctness of the transformation",
                   verdict_name(outcome->verdict), STR_ARG(reason));
    }
}

static void print_forward(Printer *printer, const Case *item, const Outcome *outcome, Tally tally)
{
    const Settings *settings = printer->settings;
    const bool same = !settings->quiet && print_listing(printer, &item->pair);
    if (settings->quiet && settings->personality == AS_PEEPVERIFY)
        buf_printf(&printer->out, "%.*s: ", STR_ARG(item->pair.name));
    if (item->error) {
        buf_text(&printer->out,
                 "Transformation doesn't verify!\nERROR: program doesn't type check!\n");
    } else if (tally == TALLY_CORRECT) {
        print_correct(printer, outcome, same);
    } else if (tally == TALLY_INCORRECT) {
        buf_text(&printer->out, "Transformation doesn't verify!\n");
        print_refutation(printer, outcome);
    } else {
        print_open(printer, &item->pair, outcome);
    }
}

static void print_reverse(Printer *printer, const Case *item, const Outcome *outcome, Tally tally)
{
    if (tally == TALLY_CORRECT) {
        buf_text(&printer->out, "These functions seem to be equivalent!\n");
    } else if (tally == TALLY_INCORRECT) {
        buf_text(&printer->out, "Reverse transformation doesn't verify!\n");
        print_refutation(printer, outcome);
    } else {
        buf_text(&printer->out, "Failed to verify the reverse transformation\n\n");
        print_open(printer, &item->pair, outcome);
    }
}

static void print_text(Printer *printer, const Case *item, const Outcome *outcome, Tally tally,
                       double seconds)
{
    const Settings *settings = printer->settings;
    (item->reversed ? print_reverse : print_forward)(printer, item, outcome, tally);
    if (settings->stats && outcome->rung.len)
        buf_printf(&printer->out, "Decided by %.*s in %.3f s\n", STR_ARG(outcome->rung), seconds);
    if (!settings->quiet || settings->personality != AS_PEEPVERIFY)
        buf_char(&printer->out, '\n');
}

static bool write_out(Printer *printer, const char *path)
{
    const bool ok = file_write(path, buf_view(&printer->out), printer->diag);
    printer->out.len = 0;
    return ok;
}

bool printer_case(void *context, const Case *item, const Outcome *outcome, double seconds)
{
    Printer *printer = context;
    const Settings *settings = printer->settings;
    const bool as_ourselves = settings->personality == AS_PEEPVERIFY;
    if (item->reversed && !printer->forward_holds)
        return true;
    const Tally tally = item->error ? TALLY_ERROR : tally_of(settings, outcome);
    printer->forward_holds = tally == TALLY_CORRECT;
    printer->tallies[tally] += as_ourselves || !item->reversed;
    if (item->error) {
        fprintf(stderr, "%s\n", item->error);
        printer->input_errors++;
    }
    if (settings->json && !item->error)
        print_json(&printer->out, item->pair.name, outcome, seconds);
    else if (!settings->json && !(item->error && as_ourselves))
        print_text(printer, item, outcome, tally, seconds);
    return (settings->output || write_out(printer, "-")) &&
           !(settings->exit_on_error && tally == TALLY_INCORRECT);
}

static int exit_status(const Printer *printer)
{
    const unsigned *tallies = printer->tallies;
    if (printer->settings->personality != AS_PEEPVERIFY)
        return tallies[TALLY_ERROR] != 0;
    if (printer->input_errors)
        return STATUS_ERROR;
    if (tallies[TALLY_INCORRECT])
        return STATUS_REFUTED;
    return tallies[TALLY_OPEN] || tallies[TALLY_ERROR] || !tallies[TALLY_CORRECT] ? STATUS_UNDECIDED
                                                                                  : STATUS_HOLDS;
}

int printer_finish(Printer *printer, bool with_summary)
{
    const Settings *settings = printer->settings;
    const unsigned *tallies = printer->tallies;
    if (with_summary && !settings->json)
        buf_printf(&printer->out,
                   "Summary:\n  %u correct transformations\n  %u incorrect transformations\n"
                   "  %u failed-to-prove transformations\n  %u Alive2 errors\n",
                   tallies[TALLY_CORRECT], tallies[TALLY_INCORRECT], tallies[TALLY_OPEN],
                   tallies[TALLY_ERROR]);
    if (!diag_failed(printer->diag))
        write_out(printer, settings->output ? settings->output : "-");
    buf_release(&printer->out);
    return exit_status(printer);
}
