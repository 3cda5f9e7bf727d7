#include "tools/passes/log.h"

#define MARK "*** IR "

typedef struct {
    Listener *listener;
    void *context;
    size_t searched; /* of the unread text, which has no second mark up to here */
} Reading;

Words log_options(Arena *arena, const Pipeline *pipeline, bool (*is_watched)(const Pass *))
{
    /* LLVM 15 filters by class, and later releases by name. An empty filter would let all pass. */
    Buf filter = {0};
    buf_text(&filter, "-filter-passes=none");
    VEC_EACH (const Pass, pass, &pipeline->list)
        if (is_watched(pass) && pass->class_name.len)
            buf_printf(&filter, ",%.*s,%.*s", STR_ARG(pass->name), STR_ARG(pass->class_name));
    return WORDS_WITH(arena, (Words){0}, "-print-changed", "-print-before-changed",
                      "-print-module-scope", buf_finish(arena, &filter).ptr);
}

static bool take_front(Str *text, const char *front)
{
    const bool has = str_starts(*text, str_of(front));
    if (has)
        *text = (Str){text->ptr + strlen(front), text->len - strlen(front)};
    return has;
}

static bool take_back(Str *text, const char *back)
{
    const size_t len = strlen(back);
    const bool has = text->len >= len && memcmp(text->ptr + text->len - len, back, len) == 0;
    text->len -= has ? len : 0;
    return has;
}

/* An entry is a marked line, and all that follows up to the next. */
static void read_entry(const Reading *reading, Str entry)
{
    const char *newline = memchr(entry.ptr, '\n', entry.len);
    Str line = {entry.ptr, newline ? (size_t)(newline - entry.ptr) : 0};
    Event event = {EVENT_RAN, .module = {entry.ptr + line.len, entry.len - line.len}};
    if (!take_front(&line, MARK) || !take_back(&line, " ***"))
        return;
    if (take_front(&line, "Dump Before "))
        event.kind = EVENT_BEFORE;
    else if (take_front(&line, "Dump After "))
        event.kind = EVENT_AFTER;
    else if (!take_front(&line, "Pass "))
        return;
    if (take_back(&line, " filtered out") || take_back(&line, " omitted because no change") ||
        take_back(&line, " ignored"))
        event.kind = EVENT_RAN;
    const char *on = str_find(line, " on ");
    if (!on)
        return;
    event.class_name = (Str){line.ptr, (size_t)(on - line.ptr)};
    event.unit = (Str){on + 4, line.len - event.class_name.len - 4};
    reading->listener(reading->context, &event);
}

static size_t read_entries(void *context, Str text)
{
    const Str mark = STR("\n" MARK);
    Reading *reading = context;
    size_t start = 0;
    for (const char *next; (next = memmem(text.ptr + reading->searched,
                                          text.len - reading->searched, mark.ptr, mark.len));) {
        reading->searched = (size_t)(next + 1 - text.ptr);
        read_entry(reading, (Str){text.ptr + start, reading->searched - start});
        start = reading->searched;
    }
    reading->searched = text.len - start > mark.len ? text.len - start - mark.len : 0;
    return start;
}

bool log_run(Arena *arena, Words command, const Source *input, Listener *listener, void *context,
             Str *output, Diag *diag)
{
    Reading reading = {listener, context, 0};
    ProcessResult result = process_stream(arena, WORDS_WITH(arena, command, NULL).items,
                                          input->text, read_entries, &reading);
    *output = result.out;
    if (process_succeeded(&result)) {
        read_entry(&reading, result.err);
        return true;
    }
    if (str_starts(result.err, STR(MARK)) && strchr(result.err.ptr, '\n'))
        result.err = str_of(strchr(result.err.ptr, '\n') + 1);
    return diag_about(diag, input->name, "%s %s", command.items[0],
                      process_failure(arena, &result).ptr);
}
