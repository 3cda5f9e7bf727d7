/* The input languages: which one a file is in, and reading those that hold functions. */
#ifndef TOOLS_LANGUAGE_H
#define TOOLS_LANGUAGE_H

#include "ir/ir.h"

typedef enum {
    LANGUAGE_LLVM,
    LANGUAGE_MLIR,
    LANGUAGE_MIR,
    LANGUAGE_ALIVE,
    LANGUAGE_RULES,
    LANGUAGE_COUNT
} Language;

/* Such as "ll": the extension without its dot, and the argument of -x. */
const char *language_name(Language language);

/* By `forced`, the argument of -x, unless that is NULL; else by the path's extension, in either
 * case. Standard input, bitcode and files without an extension are taken for LLVM IR. */
bool language_choose(const char *path, const char *forced, Language *language, Diag *diag);

/* NULL, with an error, if the text is wrong or the language is one of rules. */
Module *language_read(Language language, Context *context, const Source *source, Diag *diag);

#endif
