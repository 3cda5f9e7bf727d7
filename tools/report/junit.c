/* JUnit XML. A refutation is a failure and an undecided entry an error; neither is ever "skipped",
 * which CI systems count as a pass. */
#include "tools/report/formats.h"

static void write_attribute(Buf *out, const char *name, Str value)
{
    buf_printf(out, " %s=\"", name);
    markup_text(out, value);
    buf_char(out, '"');
}

static bool is_failure(const ReportEntry *entry)
{
    return !entry->passes && entry->outcome.verdict == VERDICT_REFUTED;
}

static void write_problem(Buf *out, const ReportEntry *entry)
{
    const char *tag = is_failure(entry) ? "failure" : "error";
    buf_printf(out, "<%s", tag);
    write_attribute(out, "type", str_of(verdict_name(entry->outcome.verdict)));
    write_attribute(out, "message", entry->outcome.reason);
    buf_char(out, '>');
    markup_text(out, entry->before);
    markup_text(out, entry->after.len ? STR("=>\n") : STR(""));
    markup_text(out, entry->after);
    markup_text(out, entry->outcome.example);
    buf_printf(out, "</%s>", tag);
}

void report_junit(Buf *out, const Report *report)
{
    unsigned failures = 0, errors = 0;
    double seconds = 0;
    VEC_EACH (const ReportEntry, entry, &report->entries) {
        failures += is_failure(entry);
        errors += !entry->passes && !is_failure(entry);
        seconds += entry->seconds;
    }
    buf_text(out, "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<testsuites>\n<testsuite");
    write_attribute(out, "name", str_of(report->title));
    buf_printf(out, " tests=\"%u\" failures=\"%u\" errors=\"%u\" time=\"%.3f\">\n",
               report->entries.len, failures, errors, seconds);
    VEC_EACH (const ReportEntry, entry, &report->entries) {
        buf_text(out, "<testcase");
        write_attribute(out, "name", entry->name);
        write_attribute(out, "classname", entry->place);
        buf_printf(out, " time=\"%.3f\">", entry->seconds);
        if (!entry->passes)
            write_problem(out, entry);
        buf_text(out, "</testcase>\n");
    }
    buf_text(out, "</testsuite>\n</testsuites>\n");
}
