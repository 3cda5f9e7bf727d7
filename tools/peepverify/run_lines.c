#include "tools/peepverify/run_lines.h"

#include <ctype.h>

/* What a flag takes. The map of flags holds the address of one of these. */
static const char nothing, setting, free_text;

/* The kinds of value that cannot name a file or a program. The last is one of a list. */
static const char *const settings[] = {"=<int>",    "=<uint>", "=<long>", "=<ulong>",
                                       "=<number>", "=<N>",    "=<value>"};
/* Flags whose text only describes the target or the analyses. */
static const char *const descriptions[] = {
    "passes", "p",    "aa-pipeline", "mtriple",         "march",           "mcpu",
    "mattr",  "mabi", "target-abi",  "disable-builtin", "force-attribute", "data-layout"};
/* The starts of the names of flags that only choose what opt prints. */
static const char *const printing[] = {
    "print", "debug", "stats", "time-",      "pass-remarks",    "verify",   "disable-output",
    "view-", "dot-",  "quiet", "thinlto-bc", "output-assembly", "preserve-"};

static Str name_of(const char *flag)
{
    flag += strspn(flag, "-");
    return (Str){flag, strcspn(flag, "=[ \n")};
}

Map run_lines_learn_flags(Arena *arena, Str help)
{
    Map flags = {0};
    for (const char *at = help.ptr; (at = strstr(at, "\n  "));) {
        at += 1 + strspn(at + 1, " ");
        if (*at != '-')
            continue;
        const Str name = name_of(at);
        const Str rest = {name.ptr + name.len, strcspn(name.ptr + name.len, "\n")};
        const bool takes_text =
            rest.ptr[0] != ' ' || rest.ptr[1] == '<' || str_find(rest, "lias for");
        *map_slot(arena, &flags, name) = (void *)(STR_STARTS_ANY(rest, settings) ? &setting
                                                  : takes_text                   ? &free_text
                                                                                 : &nothing);
    }
    return flags;
}

/* ---- One command */

static bool ends_command(const char *word)
{
    return *word == '|' || strcmp(word, "&&") == 0 || strcmp(word, ";") == 0;
}

/* Returns how many words the flag takes up. */
static unsigned read_flag(Arena *arena, const Map *flags, const char *const *words, RunLine *line)
{
    const Str name = name_of(words[0]);
    const void *takes = map_get(flags, name);
    const bool is_apart = !name.ptr[name.len] && takes && takes != &nothing && words[1];
    const char *value = is_apart ? words[1] : name.ptr[name.len] ? name.ptr + name.len + 1 : NULL;
    if (STR_STARTS_ANY(name, printing) || (name.len == 1 && strchr("Sofq", name.ptr[0])))
        return 1 + is_apart;
    if (!takes || (takes == &free_text && !STR_IS_AMONG(name, descriptions)))
        line->refusal = str_format(arena, "its flag -%.*s is %s", STR_ARG(name),
                                   takes ? "not passed on, as it could name a file or a program"
                                         : "unknown to this opt")
                            .ptr;
    else if (str_is(name, "passes") || str_is(name, "p"))
        line->passes = value;
    else if (name.len == 2 && name.ptr[0] == 'O')
        line->passes = str_copy(arena, name).ptr;
    else
        VEC_PUSH(arena, &line->flags,
                 str_format(arena, "-%.*s%s%s", STR_ARG(name), value ? "=" : "", value ? value : "")
                     .ptr);
    return 1 + is_apart;
}

/* False unless it runs opt on the test. `words` end with NULL. */
static bool read_command(Arena *arena, const Map *flags, const char *const *words, RunLine *line)
{
    bool reads_test = false;
    if (strcmp(*words, "opt") != 0)
        return false;
    for (words++; *words && !ends_command(*words);) {
        const char *word = *words, *arrow = word + strspn(word, "12&");
        if (word[0] == '-' && word[1]) {
            words += read_flag(arena, flags, words, line);
            continue;
        }
        words++;
        if (strcmp(word + (*word == '<'), "%s") == 0)
            reads_test = true;
        else if (*arrow == '>')
            words += !arrow[strspn(arrow, ">")] && *words;
        else if (strcmp(word, "<") != 0 && strcmp(word, "-") != 0)
            line->refusal = str_format(arena, "its word '%s' is not understood", word).ptr;
    }
    if (line->passes && (strstr(line->passes, "dot-") || strstr(line->passes, "view-")))
        line->refusal = "its pipeline draws graphs";
    return reads_test && (line->passes || line->refusal);
}

/* ---- Lines */

/* Appends the command that starts at `at`, with the lines that continue it. Returns its end. */
static const char *gather(const char *at, Buf *command)
{
    for (;;) {
        size_t len = strcspn(at, "\n");
        const char *end = at + len, *next = strstr(end, "RUN:");
        while (len && isspace((uint8_t)at[len - 1]))
            len--;
        const bool goes_on = len && at[len - 1] == '\\' && next;
        buf_printf(command, "%.*s ", (int)(len - goes_on), at);
        if (!goes_on)
            return end;
        at = next + strlen("RUN:");
    }
}

/* A pipe needs no space round it. Inside quotes, none of the flags that are passed on has one. */
static Words words_of(Arena *arena, Str command)
{
    Buf spaced = {0};
    for (size_t i = 0; i < command.len; i++)
        buf_str(&spaced, command.ptr[i] == '|' ? STR(" | ") : (Str){command.ptr + i, 1});
    Words words = {0};
    words_split(arena, buf_view(&spaced), &words);
    buf_release(&spaced);
    return WORDS_WITH(arena, words, NULL);
}

RunLines run_lines_of(Arena *arena, const Map *flags, Str test)
{
    RunLines lines = {0};
    Map seen = {0};
    Buf command = {0};
    for (const char *at = test.ptr; (at = strstr(at, "RUN:"));) {
        const size_t offset = (size_t)(at - test.ptr);
        command.len = 0;
        at = gather(at + strlen("RUN:"), &command);
        const Words words = words_of(arena, buf_view(&command));
        for (uint32_t i = 0; i < words.len; i++) {
            RunLine line = {.offset = offset};
            if ((i && !ends_command(words.items[i - 1])) ||
                !read_command(arena, flags, words.items + i, &line))
                continue;
            void **slot = map_slot(arena, &seen,
                                   words_join(arena, WORDS_WITH(arena, line.flags, line.passes)));
            if (!*slot || line.refusal)
                VEC_PUSH(arena, &lines, line);
            *slot = line.refusal ? *slot : &seen;
        }
    }
    buf_release(&command);
    return lines;
}
