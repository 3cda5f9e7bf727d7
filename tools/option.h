/* The command lines of all the tools, and their --help, from one table each.
 *
 * Options follow LLVM's habits, so that alive-tv's command lines work: one dash or two, `=value` or
 * a separate word, `=false` on a switch, any order, and the last of a repeated option wins. */
#ifndef TOOLS_OPTION_H
#define TOOLS_OPTION_H

#include "support/source.h"
#include "support/vec.h"

enum { OPTION_MOST_JOBS = 1024 };

typedef VEC(const char *) Words;

/* Part `index`, from 1, of `count`. */
typedef struct {
    unsigned index, count;
} Shard;

typedef enum {
    OPTION_SWITCH,
    OPTION_TEXT,
    OPTION_LIST,
    OPTION_COUNT,
    OPTION_NUMBER,
    OPTION_SECONDS,
    OPTION_SHARD,
} OptionKind;

/* A row without `usage` is a heading. */
typedef struct {
    const char *usage; /* such as "--quiet" or "-j N" */
    OptionKind kind;
    size_t offset;
    const char *help;
    uint64_t least, most; /* of a whole number; if `most` is 0, whatever the field holds */
    /* Runs after the field is set. Gives NULL, or what is wrong, to follow the option's name. */
    const char *(*then)(void *settings);
} Option;

/* A row's kind and offset, which follow from the field. */
/* clang-format off */
#define OPTION_FIELD(Type, field)                                                           \
    _Generic(((Type *)0)->field, bool: OPTION_SWITCH, const char *: OPTION_TEXT,            \
             Words: OPTION_LIST, unsigned: OPTION_COUNT, uint64_t: OPTION_NUMBER,           \
             double: OPTION_SECONDS, Shard: OPTION_SHARD),                                  \
    .offset = offsetof(Type, field)
/* clang-format on */

typedef struct {
    const char *name;
    const char *opening, *closing; /* of --help: the usage; the exit statuses and examples */
    const Option *options;
    size_t option_count;
} Program;

typedef enum {
    OPTIONS_READ,
    OPTIONS_ANSWERED, /* --help or --version, which has been printed */
    OPTIONS_WRONG,
} OptionsEnd;

/* Sets the fields of `settings`, and appends the other words to `operands`. Errors are about
 * argv[0]. May reorder `argv`, and points into it. */
OptionsEnd options_read(Arena *arena, const Program *program, int argc, char **argv, void *settings,
                        Words *operands, Diag *diag);

/* A copy of `start` and then of `more`, up to its first NULL. A NULL follows the copy too. */
Words words_with(Arena *arena, Words start, const char *const *more);
#define WORDS_WITH(arena, start, ...) words_with(arena, start, (const char *[]){__VA_ARGS__, NULL})

/* Appends the words of a command line. Quotes and backslashes work as in a shell, and nothing else
 * is special. False if a quote is left open. */
bool words_split(Arena *arena, Str line, Words *words);
/* The line that a shell would split into these words. */
Str words_join(Arena *arena, Words words);

#endif
