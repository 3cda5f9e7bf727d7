#include "tools/option.h"

#include <ctype.h>
#include <errno.h>
#include <getopt.h>
#include <inttypes.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <strings.h>

#include "smt/solve.h"

#define DIGITS "0123456789"
enum { PAGE_WIDTH = 80, MOST_SHARDS = 1000000, MOST_SECONDS = 100000000 };
/* What getopt gives for a long option. Distinct values make it refuse an ambiguous abbreviation. */
enum { KEY_HELP = 'h', KEY_VERSION = UCHAR_MAX + 1, KEY_FIRST_ROW };

/* ---- Values. Each reader gives NULL, or what it expects. */

static const char *read_switch(const char *value, bool *result)
{
    *result = !value || strcasecmp(value, "true") == 0 || strcmp(value, "1") == 0;
    return *result || strcasecmp(value, "false") == 0 || strcmp(value, "0") == 0 ? NULL
                                                                                 : "true or false";
}

static bool is_number(const char *value, char ending, uint64_t least, uint64_t most,
                      uint64_t *number)
{
    const size_t digits = strspn(value, DIGITS);
    errno = 0;
    *number = strtoumax(value, NULL, 10);
    return digits && value[digits] == ending && !errno && *number >= least && *number <= most;
}

static const char *read_number(Arena *arena, const Option *option, const char *value, void *field)
{
    const bool is_wide = option->kind == OPTION_NUMBER;
    const uint64_t most = option->most ? option->most : is_wide ? UINT64_MAX : UINT_MAX;
    uint64_t number;
    if (!is_number(value, '\0', option->least, most, &number))
        return str_format(arena, "a number from %" PRIu64 " to %" PRIu64, option->least, most).ptr;
    if (is_wide)
        *(uint64_t *)field = number;
    else
        *(unsigned *)field = (unsigned)number;
    return NULL;
}

static const char *read_seconds(const char *value, double *seconds)
{
    char *end = NULL;
    *seconds = strtod(value, &end);
    return end != value && !*end && !value[strspn(value, DIGITS ".")] && *seconds <= MOST_SECONDS
               ? NULL
               : "a number of seconds";
}

static const char *read_shard(const char *value, Shard *shard)
{
    uint64_t index, count;
    if (!is_number(value, '/', 1, MOST_SHARDS, &index) ||
        !is_number(strchr(value, '/') + 1, '\0', index, MOST_SHARDS, &count))
        return "K/N with K from 1 to N";
    *shard = (Shard){(unsigned)index, (unsigned)count};
    return NULL;
}

static const char *read_value(Arena *arena, const Option *option, const char *value, void *field)
{
    switch (option->kind) {
    case OPTION_SWITCH: return read_switch(value, field);
    case OPTION_TEXT: *(const char **)field = value; break;
    case OPTION_LIST: VEC_PUSH(arena, (Words *)field, value); break;
    case OPTION_COUNT:
    case OPTION_NUMBER: return read_number(arena, option, value, field);
    case OPTION_SECONDS: return read_seconds(value, field);
    case OPTION_SHARD: return read_shard(value, field);
    }
    return NULL;
}

/* ---- Help */

static void print_row(const char *usage, int indent, const char *help)
{
    printf("  %-*s", indent - 2, usage);
    while (indent + (int)strlen(help) > PAGE_WIDTH) {
        const char *gap = memrchr(help, ' ', PAGE_WIDTH - indent + 1);
        printf("%.*s\n%*s", (int)(gap - help), help, indent, "");
        help = gap + 1;
    }
    puts(help);
}

static void print_help(const Program *program)
{
    const Option *end = program->options + program->option_count;
    fputs(program->opening, stdout);
    for (const Option *heading = program->options, *next; heading < end; heading = next) {
        size_t widest = 0;
        for (next = heading + 1; next < end && next->usage; next++)
            widest = strlen(next->usage) > widest ? strlen(next->usage) : widest;
        printf("\n%s:\n", heading->help);
        for (const Option *row = heading + 1; row < next; row++)
            print_row(row->usage, (int)widest + 4, row->help);
    }
    printf("  --help, --version\n\n%s", program->closing);
}

/* ---- The command line */

typedef struct {
    struct option *longs;
    char *letters;
    int key_of_letter[UCHAR_MAX + 1];
} Tables;

static Tables tables_of(Arena *arena, const Program *program)
{
    Tables tables = {ARENA_ARRAY(arena, struct option, program->option_count + 3),
                     arena_alloc(arena, 3 * program->option_count + 3),
                     .key_of_letter[KEY_HELP] = KEY_HELP};
    struct option *next = tables.longs;
    char *letter = stpcpy(tables.letters, ":h");
    *next++ = (struct option){"help", no_argument, NULL, KEY_HELP};
    *next++ = (struct option){"version", no_argument, NULL, KEY_VERSION};
    for (int i = 0; i < (int)program->option_count; i++) {
        const Option *option = &program->options[i];
        if (!option->usage)
            continue;
        const char *start = option->usage + strspn(option->usage, "-");
        const Str name = str_copy(arena, (Str){start, strcspn(start, " ")});
        const bool is_switch = option->kind == OPTION_SWITCH;
        *next++ = (struct option){name.ptr, is_switch ? optional_argument : required_argument, NULL,
                                  KEY_FIRST_ROW + i};
        if (name.len == 1) {
            letter = stpcpy(stpcpy(letter, name.ptr), is_switch ? "" : ":");
            tables.key_of_letter[(uint8_t)*start] = KEY_FIRST_ROW + i;
        }
    }
    return tables;
}

static bool set_option(Arena *arena, const char *tool, const Option *option, void *settings,
                       Diag *diag)
{
    const Str name = {option->usage, strcspn(option->usage, " ")};
    const char *expected = read_value(arena, option, optarg, (char *)settings + option->offset);
    if (expected)
        return diag_about(diag, tool, "%.*s expects %s, not '%s'", STR_ARG(name), expected, optarg);
    const char *problem = option->then ? option->then(settings) : NULL;
    return !problem || diag_about(diag, tool, "%.*s %s", STR_ARG(name), problem);
}

OptionsEnd options_read(Arena *arena, const Program *program, int argc, char **argv, void *settings,
                        Words *operands, Diag *diag)
{
    const Tables tables = tables_of(arena, program);
    const char *tool = basename(argv[0]);
    optind = 0;
    for (int key; (key = getopt_long_only(argc, argv, tables.letters, tables.longs, NULL)) != -1;) {
        if (key == '?' || key == ':') {
            diag_about(diag, tool,
                       key == ':' ? "%s needs a value" : "unknown option '%s'; see --help",
                       argv[optind - 1]);
            return OPTIONS_WRONG;
        }
        key = key <= UCHAR_MAX ? tables.key_of_letter[key] : key;
        if (key == KEY_HELP)
            print_help(program);
        if (key == KEY_VERSION)
            printf("%s %s (Z3 %s)\n", program->name, PEEP_VERSION, smt_backend_version());
        if (key < KEY_FIRST_ROW)
            return OPTIONS_ANSWERED;
        if (!set_option(arena, tool, &program->options[key - KEY_FIRST_ROW], settings, diag))
            return OPTIONS_WRONG;
    }
    for (; optind < argc; optind++)
        VEC_PUSH(arena, operands, argv[optind]);
    return OPTIONS_READ;
}

Words words_with(Arena *arena, Words start, const char *const *more)
{
    Words all = {0};
    VEC_EACH (const char *, word, &start)
        VEC_PUSH(arena, &all, *word);
    for (; *more; more++)
        VEC_PUSH(arena, &all, *more);
    VEC_PUSH(arena, &all, NULL);
    all.len--;
    return all;
}

bool words_split(Arena *arena, Str line, Words *words)
{
    char *out = arena_alloc(arena, line.len + 1), *word = NULL, quote = 0;
    for (const char *at = line.ptr, *end = at + line.len; at < end; at++) {
        if (!quote && isspace((uint8_t)*at)) {
            out += word != NULL;
            word = NULL;
            continue;
        }
        if (!word)
            VEC_PUSH(arena, words, word = out);
        if (quote ? *at == quote : *at == '\'' || *at == '"')
            quote = quote ? 0 : *at;
        else if (*at == '\\' && at + 1 < end && (!quote || (quote == '"' && strchr("\"\\", at[1]))))
            *out++ = *++at;
        else
            *out++ = *at;
    }
    return !quote;
}

Str words_join(Arena *arena, Words words)
{
    Buf line = {0};
    VEC_EACH (const char *, word, &words) {
        bool is_plain = **word;
        for (const char *at = *word; *at; at++)
            is_plain &= isalnum((uint8_t)*at) || strchr("-_=+.,/:@", *at);
        buf_printf(&line, "%s%s", line.len ? " " : "", is_plain ? "" : "'");
        for (const char *at = *word; *at; at++)
            buf_str(&line, *at == '\'' ? STR("'\\''") : (Str){at, 1});
        buf_text(&line, is_plain ? "" : "'");
    }
    return buf_finish(arena, &line);
}
