/* Tables of cases for the front ends of MLIR and MIR, whose rows are parts of a function. */
#ifndef TESTS_DIALECT_CASES_H
#define TESTS_DIALECT_CASES_H

#include "tests/harness.h"
#include "tools/language.h"

/* Appends a whole function that has this name and body. */
typedef void FunctionText(Buf *out, const char *name, const char *body);

typedef struct {
    const char *verdict, *source, *target;
} PairCase;

/* A text, and a part of what it must give. */
typedef struct {
    const char *text, *expected;
} TextCase;

void check_verdicts(Sandbox *box, Language language, FunctionText *wrap, const PairCase *cases,
                    size_t count);
/* Each side is a whole file, and `verdict` is the worst that the two may get. */
void check_files(Sandbox *box, Language language, const PairCase *cases, size_t count);
/* With no `wrap`, each text is a whole file. */
void check_errors(Language language, FunctionText *wrap, const TextCase *cases, size_t count);
/* Optimizes each body. What is expected must be in the output, and the result must be proved. */
void check_folds(Sandbox *box, Language language, FunctionText *wrap, const TextCase *cases,
                 size_t count);
/* Reads the file with each of many small pieces cut out: there must be a located error, or else
 * what is written must read again. */
void check_damaged(Language language, const char *path);

#endif
