/* The HTML page. It loads nothing, and reads whole without its script, which only filters rows.
 * No text from the input reaches the script or the style sheet. */
#include "tools/report/formats.h"
#include "tools/report/tally.h"

static const char style[] =
    ":root{color-scheme:light dark;--line:#8884;--tint:#8881;--bar:#4c78a8}"
    ".proved{--bar:#2a9148}.licensed{--bar:#1b8f9c}.refuted{--bar:#d63c3c}"
    ".bounded{--bar:#b07d12}.unknown{--bar:#c9681a}.unsupported{--bar:#85858f}"
    "body{font:15px/1.45 system-ui,sans-serif;margin:1.5rem 2vw}"
    "h1{font-size:1.4rem;margin:0;overflow-wrap:anywhere}h2{font-size:1rem}"
    "h3{font-size:.8rem;margin:.6rem 0 .2rem;opacity:.7}"
    ".columns{display:grid;grid-template-columns:repeat(auto-fit,minmax(19rem,1fr));gap:0 1.5rem}"
    ".chart{display:grid;grid-template-columns:7.5rem 1fr 3.5rem;gap:.3rem .6rem}"
    ".chart i{background:var(--bar);border-radius:3px}.chart b,.time{text-align:right}"
    "input,select{font:inherit;padding:.3rem}nav{display:flex;flex-wrap:wrap;gap:.6rem;"
    "align-items:center}"
    "table{width:100%;border-collapse:collapse;table-layout:fixed;margin-top:.8rem}"
    "th{text-align:left}#results th:not(:first-child){width:7rem}"
    "#passes{width:auto}#passes tr>*+*{text-align:right}"
    "summary q{display:block;margin-left:1.1rem;quotes:none}"
    "th,td{padding:.35rem .5rem;vertical-align:top;border-bottom:1px solid var(--line)}"
    ".verdict{color:var(--bar);font-weight:600}.time{font-variant-numeric:tabular-nums}"
    "summary{cursor:pointer;overflow-wrap:anywhere}small{opacity:.7;margin-left:.6rem}"
    "pre{font-size:13px;margin:0;padding:.6rem;white-space:pre-wrap;overflow-wrap:anywhere;"
    "background:var(--tint);"
    "border-radius:4px}del,ins{text-decoration:none}del{background:#d63c3c26}"
    "ins{background:#2a914826}"
    "@media(max-width:40rem){#results tr>:nth-child(n+3){display:none}.columns{display:block}}";

static const char script[] =
    "const [text, verdict, shown] = ['text', 'verdict', 'shown'].map(id => "
    "document.getElementById(id));\n"
    "const rows = [...document.querySelectorAll('#results tbody tr')];\n"
    "function filter() {\n"
    "  const wanted = text.value.toLowerCase();\n"
    "  for (const row of rows)\n"
    "    row.hidden = (verdict.value && row.className != verdict.value) ||\n"
    "                 !row.textContent.toLowerCase().includes(wanted);\n"
    "  shown.textContent = `${rows.filter(row => !row.hidden).length} of ${rows.length} shown`;\n"
    "}\n"
    "text.oninput = verdict.oninput = filter;\n"
    "filter();\n";

static const struct {
    double below;
    const char *label;
} time_classes[] = {{1e-3, "under 1 ms"}, {1e-2, "1 to 10 ms"}, {1e-1, "10 to 100 ms"},
                    {1, "0.1 to 1 s"},    {10, "1 to 10 s"},    {0, "10 s or more"}};

enum { TIME_CLASS_COUNT = COUNT_OF(time_classes) };

typedef struct {
    unsigned verdicts[VERDICT_COUNT], times[TIME_CLASS_COUNT], passes;
    double seconds;
} Totals;

static Totals totals_of(const Report *report)
{
    Totals totals = {0};
    VEC_EACH (const ReportEntry, entry, &report->entries) {
        unsigned time = 0;
        while (time + 1 < TIME_CLASS_COUNT && entry->seconds >= time_classes[time].below)
            time++;
        totals.times[time]++;
        totals.verdicts[entry->outcome.verdict]++;
        totals.passes += entry->passes;
        totals.seconds += entry->seconds;
    }
    return totals;
}

static void write_bar(Buf *out, const char *label, const char *kind, unsigned count, unsigned total)
{
    buf_printf(out, "<span>%s</span><i class=\"%s\" style=\"width:%s%.1f%%)\"></i><b>%u</b>\n",
               label, kind, count ? "max(2px," : "calc(", count ? 100.0 * count / total : 0, count);
}

static void write_pass(Buf *out, const TallyRow *row)
{
    buf_text(out, "<tr>");
    markup_element(out, "td", row->pass);
    buf_printf(out, "<td>%u</td>", row->checked);
    for (Verdict verdict = 0; verdict < VERDICT_COUNT; verdict++)
        buf_printf(out, "<td class=\"%s %s\">%u</td>", verdict_name(verdict),
                   row->verdicts[verdict] ? "verdict" : "", row->verdicts[verdict]);
    buf_printf(out, "<td>%.1f s</td></tr>\n", row->seconds);
}

static void write_passes(Buf *out, const Report *report)
{
    Arena arena = {0};
    Tally tally = {0};
    VEC_EACH (const ReportEntry, entry, &report->entries)
        if (entry->pass.len)
            tally_add(&arena, &tally, entry->pass, entry->outcome.verdict, entry->seconds);
    if (tally.rows.len) {
        buf_text(out, "<h2>Passes</h2><table id=\"passes\"><tr><th>Pass</th><th>checked</th>");
        for (Verdict verdict = 0; verdict < VERDICT_COUNT; verdict++)
            markup_element(out, "th", str_of(verdict_name(verdict)));
        buf_text(out, "<th>time</th></tr>\n");
        VEC_EACH (const TallyRow, row, &tally.rows)
            write_pass(out, row);
        buf_text(out, "</table>\n");
    }
    arena_release(&arena);
}

static void write_overview(Buf *out, const Report *report)
{
    const Totals totals = totals_of(report);
    const unsigned count = report->entries.len;
    buf_printf(out, "<p id=\"totals\">%u checked in %.2f s: %u passed, %u did not.</p>\n", count,
               totals.seconds, totals.passes, count - totals.passes);
    buf_text(out, "<div class=\"columns\"><section><h2>Verdicts</h2><div class=\"chart\">\n");
    for (Verdict verdict = 0; verdict < VERDICT_COUNT; verdict++)
        write_bar(out, verdict_name(verdict), verdict_name(verdict), totals.verdicts[verdict],
                  count);
    buf_text(out, "</div></section><section><h2>Proof times</h2><div class=\"chart\">\n");
    for (unsigned i = 0; i < TIME_CLASS_COUNT; i++)
        write_bar(out, time_classes[i].label, "", totals.times[i], count);
    buf_text(out, "</div></section></div>\n");
    write_passes(out, report);
    buf_text(out, "<h2>Results</h2>\n<nav>"
                  "<input id=\"text\" type=\"search\" placeholder=\"Filter by name or code\" "
                  "aria-label=\"Filter by name or code\">"
                  "<select id=\"verdict\" aria-label=\"Verdict\">"
                  "<option value=\"\">all verdicts</option>");
    for (Verdict verdict = 0; verdict < VERDICT_COUNT; verdict++)
        if (totals.verdicts[verdict])
            markup_element(out, "option", str_of(verdict_name(verdict)));
    buf_text(out, "</select><span id=\"shown\" role=\"status\"></span></nav>\n");
}

/* Puts `tag` round the instructions that the other side lacks. */
static void write_listing(Buf *out, const char *title, const char *tag, Str text, Str other)
{
    if (!text.len)
        return;
    Arena arena = {0};
    Map shared = {0};
    while (other.len)
        *map_slot(&arena, &shared, str_take_line(&other)) = &shared;
    buf_printf(out, "<div><h3>%s</h3><pre>", title);
    while (text.len) {
        const Str line = str_take_line(&text);
        if (shared.len && str_starts(line, STR(" ")) && !map_get(&shared, line))
            markup_element(out, tag, line);
        else
            markup_text(out, line);
        buf_char(out, '\n');
    }
    buf_text(out, "</pre></div>");
    arena_release(&arena);
}

/* The starts of two lines of a counterexample; either may be NULL. */
typedef struct {
    const char *source, *target;
} Difference;

/* The first value of the target that is UB or differs from the source's value of that name, or else
 * the two results. */
static Difference first_difference(Arena *arena, Str example)
{
    Map source_lines = {0};
    Difference results = {0};
    bool in_target = false;
    while (example.len) {
        const Str line = str_take_line(&example);
        in_target |= str_starts(line, STR("Target:"));
        if (str_starts(line, STR("Source value:")))
            results.source = line.ptr;
        if (str_starts(line, STR("Target value:")))
            results.target = line.ptr;
        const char *equals = str_find(line, " = ");
        const Str name = {line.ptr, equals ? (size_t)(equals - line.ptr) : 0};
        if (equals && !in_target)
            *map_slot(arena, &source_lines, name) = arena_copy(arena, &line, sizeof line);
        const Str *twin = map_get(&source_lines, name);
        if (in_target && twin && !str_equal(*twin, line))
            return (Difference){twin->ptr, line.ptr};
        if (in_target && str_find(line, "UB triggered"))
            return (Difference){NULL, line.ptr};
    }
    return results;
}

static void write_example(Buf *out, Str example)
{
    if (!example.len)
        return;
    Arena arena = {0};
    const Difference first = first_difference(&arena, example);
    buf_text(out, "<h3>Counterexample</h3><pre>");
    while (example.len) {
        const Str line = str_take_line(&example);
        if (line.ptr == first.source || line.ptr == first.target)
            markup_element(out, "mark", line);
        else
            markup_text(out, line);
        buf_char(out, '\n');
    }
    buf_text(out, "</pre>");
    arena_release(&arena);
}

static void write_row(Buf *out, const ReportEntry *entry)
{
    const Outcome *outcome = &entry->outcome;
    const char *verdict = verdict_name(outcome->verdict);
    buf_printf(out, "<tr class=\"%s\"><td><details%s><summary>", verdict,
               outcome->verdict == VERDICT_REFUTED ? " open" : "");
    markup_text(out, entry->name);
    markup_element(out, "small", entry->pass);
    markup_element(out, "small", entry->place);
    markup_element(out, "q", outcome->reason);
    markup_element(out, "q",
                   outcome->always_ub ? STR("Warning: the source is always UB") : STR(""));
    buf_text(out, "</summary>");
    markup_element(out, "pre", entry->command);
    buf_text(out, "<div class=\"columns\">");
    write_listing(out, entry->after.len ? "Before" : "Text", "del", entry->before, entry->after);
    write_listing(out, "After", "ins", entry->after, entry->before);
    buf_text(out, "</div>");
    write_example(out, outcome->example);
    buf_printf(out, "</details></td><td class=\"verdict\">%s</td><td>", verdict);
    markup_text(out, outcome->rung);
    buf_printf(out, "</td><td class=\"time\">%.1f ms</td></tr>\n", entry->seconds * 1e3);
}

void report_html(Buf *out, const Report *report)
{
    buf_text(out, "<!DOCTYPE html>\n<html lang=\"en\"><head><meta charset=\"utf-8\">"
                  "<meta name=\"viewport\" content=\"width=device-width,initial-scale=1\">");
    markup_element(out, "title", str_of(report->title));
    buf_printf(out, "\n<style>%s</style></head>\n<body>", style);
    markup_element(out, "h1", str_of(report->title));
    write_overview(out, report);
    buf_text(out,
             "<table id=\"results\"><thead><tr><th>Name</th><th>Verdict</th><th>Decided by</th>"
             "<th class=\"time\">Time</th></tr></thead><tbody>\n");
    VEC_EACH (const ReportEntry, entry, &report->entries)
        write_row(out, entry);
    buf_printf(out, "</tbody></table>\n<script>\n%s</script></body></html>\n", script);
}
