#include "tools/peepverify/summary.h"

#include <jansson.h>

#include "support/file.h"

static Str text_of(const json_t *object, const char *key)
{
    const json_t *value = json_object_get(object, key);
    return (Str){json_string_value(value), json_string_length(value)};
}

static bool print_result(Printer *printer, const json_t *object, const char *path)
{
    GateResult result = {.outcome = {.rung = text_of(object, "rung"),
                                     .reason = text_of(object, "reason"),
                                     .example = text_of(object, "example")},
                         .advice = text_of(object, "advice")};
    Outcome *outcome = &result.outcome;
    while (outcome->verdict < VERDICT_COUNT &&
           !str_is(text_of(object, "verdict"), verdict_name(outcome->verdict)))
        outcome->verdict++;
    Case item = {text_of(object, "name"), .pass = text_of(object, "pass"),
                 .file = text_of(object, "file"), .command = text_of(object, "command")};
    item.place = item.file = item.file.len ? item.file : str_of(path);
    item.pass = item.pass.len ? item.pass : STR("(none)");
    if (outcome->verdict == VERDICT_COUNT || !item.name.len)
        return false;
    if (settings_want(printer->settings, item.name))
        printer_case(printer, &item, &result,
                     json_number_value(json_object_get(object, "seconds")));
    return true;
}

static void print_file(Printer *printer, const Source *source, Diag *diag)
{
    /* A module that no pass changed has an empty file. */
    printer_expect(printer, &(Cases){.may_be_none = true});
    for (size_t at = 0, len; at < source->text.len && !printer->has_stopped; at += len + 1) {
        const char *line = source->text.ptr + at;
        len = strcspn(line, "\n");
        json_t *object = json_loadb(line, len, JSON_ALLOW_NUL, NULL);
        const bool is_good =
            strspn(line, " \t") == len || print_result(printer, object, source->name);
        json_decref(object);
        if (!is_good) {
            diag_at(diag, source, at, "expected a result as `peepverify --json` writes it");
            return;
        }
    }
}

void summary_print(const Settings *settings, Printer *printer, Diag *diag)
{
    Arena arena = {0}, scratch = {0};
    Paths paths = {0};
    VEC_EACH (const char *, path, &settings->files)
        file_find(&arena, *path, ".json", &paths, diag);
    if (!paths.len)
        terminal_complain("%s: warning: there are no results here\n", settings->files.items[0]);
    for (uint32_t i = 0; i < paths.len && !diag_failed(diag); i++) {
        Source source;
        arena_reset(&scratch);
        if (source_read(&scratch, paths.items[i], &source, diag))
            print_file(printer, &source, diag);
    }
    arena_release(&scratch);
    arena_release(&arena);
}
