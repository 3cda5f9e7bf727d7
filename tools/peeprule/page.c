/* The page of a mining run. It loads nothing and has no script. */
#include "tools/peeprule/settings.h"
#include "tools/report/formats.h"

enum { MOST_PLACES = 200 };

static const char style[] =
    ":root{color-scheme:light dark}"
    "body{font:15px/1.45 system-ui,sans-serif;max-width:64rem;margin:2rem auto;padding:0 1rem}"
    "section{border-top:1px solid #8884;padding:.4rem 0 .9rem}"
    "h2{font-size:1rem}h2 span{font-weight:400;opacity:.7;margin-left:.6rem}"
    "summary{cursor:pointer;margin-top:.4rem}li{overflow-wrap:anywhere}"
    "pre{font-size:13px;margin:0;padding:.6rem;background:#8881;white-space:pre-wrap}";

static void write_place(Buf *out, const Place *place)
{
    buf_text(out, "<li>");
    markup_element(out, "b", place->origin);
    buf_text(out, place->origin.len ? ", " : "");
    markup_text(out, place->file);
    buf_printf(out, ":%u, in ", place->line);
    markup_element(out, "code", place->function);
    buf_text(out, "</li>\n");
}

static void write_find(Buf *out, const Find *find)
{
    const unsigned count = find->places.len;
    buf_text(out, "<section><h2>");
    markup_text(out, find->name);
    buf_printf(out, " <span>fires %u time%s</span></h2>", count, count == 1 ? "" : "s");
    markup_element(out, "pre", find->text);
    buf_text(out, "<details><summary>The example that it came from</summary>");
    markup_element(out, "pre", find->example);
    buf_text(out, "</details><details><summary>Places</summary><ul>\n");
    for (unsigned i = 0; i < count && i < MOST_PLACES; i++)
        write_place(out, &find->places.items[i]);
    if (count > MOST_PLACES)
        buf_printf(out, "<li>and %u more</li>", count - MOST_PLACES);
    buf_text(out, "</ul></details></section>\n");
}

void page_write(Buf *out, const Finds *finds, Str summary)
{
    buf_printf(out,
               "<!DOCTYPE html>\n<html lang=\"en\"><head><meta charset=\"utf-8\">"
               "<meta name=\"viewport\" content=\"width=device-width,initial-scale=1\">"
               "<title>Mined rules</title>\n<style>%s</style></head>\n<body><h1>Mined rules</h1>",
               style);
    markup_element(out, "p", summary);
    VEC_EACH (Find *, find, finds)
        write_find(out, *find);
    buf_text(out, "</body></html>\n");
}
