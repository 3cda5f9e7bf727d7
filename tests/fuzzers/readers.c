/* A libFuzzer target for one language's reader, chosen by FUZZED_LANGUAGE. Any text must give an
 * error or a module; and what a module is written as, from its fields, must read again. */
#include <stdio.h>
#include <stdlib.h>

#include "ir/llvm/restate.h"
#include "rule/rule.h"
#include "tools/language.h"

#ifndef FUZZED_LANGUAGE
#define FUZZED_LANGUAGE LANGUAGE_LLVM
#endif

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

static void require(bool holds, const char *problem, const Diag *diag)
{
    if (!holds) {
        fprintf(stderr, "%s %s\n", problem, diag->message);
        abort();
    }
}

static void write_and_read(Language language, const Module *module)
{
    Context context = {0};
    Diag diag = {0};
    Buf out = {0};
    VEC_EACH (Function *, function, &module->functions)
        if ((*function)->blocks.len && llvm_needs_restating(*function))
            llvm_restate(&context.arena, *function, (Reading){.vscale = 2});
    VEC_EACH (Function *, function, &module->functions)
        (*function)->changed = (*function)->blocks.len && !(*function)->left_alone.len;
    module->dialect->write(&out, module);
    const Source written = source_of_text(&context.arena, "written", buf_view(&out));
    require(language_read(language, &context, &written, &diag), "the output is refused:", &diag);
    buf_release(&out);
    arena_release(&context.arena);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    const Language language = FUZZED_LANGUAGE;
    Context context = {0};
    Diag diag = {0};
    const Source source = source_of_text(&context.arena, "input", (Str){(const char *)data, size});
    bool accepted;
    if (language == LANGUAGE_ALIVE || language == LANGUAGE_RULES) {
        RuleSet *rules = rules_new();
        accepted = rules_add_source(rules, &source,
                                    language == LANGUAGE_ALIVE ? RULES_ALIVE : RULES_NATIVE, &diag);
        rules_free(rules);
    } else {
        const Module *module = language_read(language, &context, &source, &diag);
        accepted = module != NULL;
        if (module)
            write_and_read(language, module);
    }
    require(accepted != diag_failed(&diag), "the result and the message disagree:", &diag);
    arena_release(&context.arena);
    return 0;
}
