/* One row for each language. */
#include "tools/language.h"

#include <strings.h>

#include "ir/llvm/llvm.h"
#include "ir/mir/mir.h"
#include "ir/mlir/mlir.h"

static const struct {
    const char *name;
    Module *(*read)(Context *context, const Source *source, Diag *diag);
} languages[LANGUAGE_COUNT] = {
    [LANGUAGE_LLVM] = {"ll", llvm_read}, [LANGUAGE_MLIR] = {"mlir", mlir_read},
    [LANGUAGE_MIR] = {"mir", mir_read},  [LANGUAGE_ALIVE] = {"opt", NULL},
    [LANGUAGE_RULES] = {"rules", NULL},
};

const char *language_name(Language language)
{
    return languages[language].name;
}

static const char *extension_of(const char *path)
{
    const char *dot = strrchr(path, '.');
    return !dot || !dot[1] || strchr(dot, '/') || strcasecmp(dot, ".bc") == 0 ? "ll" : dot + 1;
}

bool language_choose(const char *path, const char *forced, Language *language, Diag *diag)
{
    const char *name = forced ? forced : extension_of(path);
    for (*language = 0; *language < LANGUAGE_COUNT; ++*language)
        if (strcasecmp(name, languages[*language].name) == 0)
            return true;
    static const char *const compiled[] = {"o", "obj", "a", "so", "lib", "dll", "exe", "dylib"};
    for (size_t i = 0; !forced && i < COUNT_OF(compiled); i++)
        if (strcasecmp(name, compiled[i]) == 0)
            return diag_about(diag, path,
                              "an object file is not IR; compile with -S -emit-llvm, or give -x ll "
                              "if it holds bitcode");
    return diag_about(diag, path, "unknown language '%s'; name one with -x, as --help lists them",
                      name);
}

Module *language_read(Language language, Context *context, const Source *source, Diag *diag)
{
    if (languages[language].read)
        return languages[language].read(context, source, diag);
    diag_about(diag, source->name, "expected functions, but this is a .%s file",
               languages[language].name);
    return NULL;
}
