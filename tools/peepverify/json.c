/* One result as one line of JSON. A field with nothing to say is left out. */
#include <jansson.h>
#include <stdlib.h>

#include "tools/peepverify/formats.h"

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

void format_json(Buf *out, const Finding *finding)
{
    const GateResult *result = finding->result;
    const Outcome *outcome = &result->outcome;
    json_t *object = json_pack("{s:o, s:s, s:f}", "name", json_text(finding->item->name), "verdict",
                               verdict_name(outcome->verdict), "seconds", finding->seconds);
    set_text(object, "pass", finding->item->pass);
    set_text(object, "file", finding->item->file);
    set_text(object, "rung", outcome->rung);
    set_text(object, "fault", str_of(fault_name(outcome->fault)));
    set_text(object, "reason", outcome->reason);
    set_text(object, "example", outcome->example);
    set_text(object, "widths", result->widths);
    set_text(object, "confirmed", result->confirmed);
    set_text(object, "unconfirmed", result->unconfirmed);
    set_text(object, "instance", result->instance);
    set_text(object, "advice", result->advice);
    set_text(object, "warning", str_of(outcome->always_ub ? "Source function is always UB" : ""));
    if (outcome->verdict == VERDICT_REFUTED)
        set_text(object, "command", finding->item->command);
    char *line = json_dumps(object, JSON_REAL_PRECISION(4));
    buf_printf(out, "%s\n", line);
    free(line);
    json_decref(object);
}
