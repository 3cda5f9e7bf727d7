/* Collecting entries, and what the two formats share. */
#include "tools/report/formats.h"

#include <jansson.h>

#include "support/file.h"

void report_add(Report *report, const ReportEntry *entry)
{
    ReportEntry copy = *entry;
    Str *texts[] = {&copy.name,         &copy.place,          &copy.before,          &copy.after,
                    &copy.outcome.rung, &copy.outcome.reason, &copy.outcome.example, &copy.pass,
                    &copy.command};
    for (size_t i = 0; i < COUNT_OF(texts); i++)
        *texts[i] = str_copy(&report->arena, *texts[i]);
    VEC_PUSH(&report->arena, &report->entries, copy);
}

static bool write_as(void (*format)(Buf *, const Report *), const Report *report, const char *path,
                     Diag *diag)
{
    if (!path)
        return true;
    Buf out = {0};
    format(&out, report);
    const bool ok = file_write(path, buf_view(&out), diag);
    buf_release(&out);
    return ok;
}

bool report_write(const Report *report, const char *html_path, const char *junit_path, Diag *diag)
{
    return write_as(report_html, report, html_path, diag) &&
           write_as(report_junit, report, junit_path, diag);
}

void report_release(Report *report)
{
    arena_release(&report->arena);
}

static bool is_utf8(Str text)
{
    json_t *checked = json_stringn(text.ptr, text.len);
    const bool valid = checked != NULL;
    json_decref(checked);
    return valid;
}

void markup_text(Buf *out, Str text)
{
    const bool keep_high_bytes = is_utf8(text);
    for (size_t i = 0; i < text.len; i++) {
        const uint8_t byte = (uint8_t)text.ptr[i];
        if ((byte < ' ' && byte != '\n' && byte != '\t') || (byte > '~' && !keep_high_bytes))
            buf_printf(out, "\\%02X", byte);
        else if (strchr("<>&\"'", byte))
            buf_printf(out, "&#%u;", byte);
        else
            buf_char(out, (char)byte);
    }
}

void markup_element(Buf *out, const char *tag, Str text)
{
    if (!text.len)
        return;
    buf_printf(out, "<%s>", tag);
    markup_text(out, text);
    buf_printf(out, "</%s>", tag);
}
