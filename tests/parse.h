/* LLVM text to IR, for tests. Each function fails the running test on text that does not read.
 * What they return lives in the context: arena_release(&context.arena) frees it all. */
#ifndef TESTS_PARSE_H
#define TESTS_PARSE_H

#include "ir/pair.h"

Module *parse_module(Context *context, const char *text);
/* The module in a file, named from the project's root. */
Module *parse_file(Context *context, const char *path);
/* The last function that the text defines. */
Function *parse_function(Context *context, const char *text);
/* @src and @tgt, with UNDEF_WHOLE. */
Pair parse_pair(Context *context, const char *text);

/* These two take a name without its sigil, and fail the test if there is none such. */
Function *parsed_function(const Module *module, const char *name);
Value *parsed_value(const Function *function, const char *name);

/* What llvm_write_function gives. */
const char *parsed_text(const Function *function);

#endif
