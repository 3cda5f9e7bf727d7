/* The first row that matches counts. The layouts leave out what bears on no meaning: mangling, and
 * the alignments of the stack and of code. */
#include "ir/target/triple.h"

#include <fnmatch.h>

#include "support/arena.h"

#define SEGMENTS "-p270:32:32-p271:32:32-p272:64:64"
#define VECTORS "-v16:16-v24:32-v32:32-v48:64-v96:128-v192:256-v256:256-v512:512-v1024:1024"

static const struct {
    const char *pattern, *layout;
} rows[] = {
    {"*-*-*@(x32|ilp32|abin32|iamcu|aix|zos|emscripten|nacl|lv2)*", NULL},
    {"@(x86_64?(h)|amd64)?(-*)", "e" SEGMENTS "-i64:64-i128:128-f80:128-n8:16:32:64"},
    {"i[3-6]86-*-@(win|mingw|cygwin|uefi|darwin|macos|ios|tvos|watchos)*", NULL},
    {"i[3-6]86?(-*)", "e-p:32:32" SEGMENTS "-i128:128-f64:32:64-f80:32-n8:16:32"},
    {"@(aarch64|arm64?(e))-*-@(win|mingw|darwin|macos|ios|tvos|watchos|xros)*",
     "e" SEGMENTS "-i64:64-i128:128-n32:64"},
    {"@(aarch64|arm64)?(-*)", "e" SEGMENTS "-i8:8:32-i16:16:32-i64:64-i128:128-n32:64"},
    {"aarch64_be?(-*)", "E" SEGMENTS "-i8:8:32-i16:16:32-i64:64-i128:128-n32:64"},
    {"@(arm|thumb)*([!-])eb?(v*([!-]))?(-*)", NULL},
    {"@(arm|thumb)?(v*([!-]))-*@(netbsd|darwin|macos|ios|tvos|watchos|macho)*", NULL},
    {"@(arm|thumb)?(v*([!-]))?(-*)", "e-p:32:32-i64:64-v128:64:128-a:0:32-n32"},
    {"@(riscv32|loongarch32)?(-*)", "e-p:32:32-i64:64-n32"},
    {"@(riscv64|loongarch64|bpfel|@(powerpc|ppc)64le)?(-*)", "e-i64:64-i128:128-n32:64"},
    {"@(bpfeb|@(powerpc|ppc)64|sparc64|sparcv9)?(-*)", "E-i64:64-i128:128-n32:64"},
    {"@(powerpc|ppc)?(-*)", "E-p:32:32-i64:64-n32"},
    {"@(s390x|systemz)?(-*)", "E-i1:8:16-i8:8:16-i64:64-f128:64-v128:64-a:8:16-n32:64"},
    {"mips?(-*)", "E-p:32:32-i8:8:32-i16:16:32-i64:64-n32"},
    {"mipsel?(-*)", "e-p:32:32-i8:8:32-i16:16:32-i64:64-n32"},
    {"mips64?(-*)", "E-i8:8:32-i16:16:32-i64:64-i128:128-n32:64"},
    {"mips64el?(-*)", "e-i8:8:32-i16:16:32-i64:64-i128:128-n32:64"},
    {"sparc?(-*)", "E-p:32:32-i64:64-i128:128-f128:64-n32"},
    {"wasm32?(-*)", "e-p:32:32-p10:8:8-p20:8:8-i64:64-i128:128-n32:64-ni:1:10:20"},
    {"wasm64?(-*)", "e-p10:8:8-p20:8:8-i64:64-i128:128-n32:64-ni:1:10:20"},
    {"nvptx64?(-*)", "e-p6:32:32-i64:64-i128:128-i256:256-v16:16-v32:32-n16:32:64"},
    {"amdgcn?(-*)",
     "e-p1:64:64-p2:32:32-p3:32:32-p4:64:64-p5:32:32-p6:32:32-p7:160:256:256:32-"
     "p8:128:128:128:48-p9:192:256:256:32-i64:64" VECTORS "-v2048:2048-n32:64-A5-G1-ni:7:8:9"},
    {"spir?(v)64?(-*)", "e-i64:64" VECTORS "-n8:16:32:64-G1"},
    {"?(unknown)?(-*)", ""},
};

static bool matches(const char *pattern, const char *triple)
{
    enum { LONGEST = 128 }; /* matching takes more than linear time */
    return strlen(triple) <= LONGEST && fnmatch(pattern, triple, FNM_EXTMATCH) == 0;
}

const char *triple_layout(const char *triple)
{
    for (unsigned i = 0; i < COUNT_OF(rows); i++)
        if (matches(rows[i].pattern, triple))
            return rows[i].layout;
    return NULL;
}

/* The LangRef lists the targets that have none. */
bool triple_has_odd_nans(const char *triple)
{
    return !matches("?(@(x86|amd64|i[3-6]86|aarch64|arm|thumb|powerpc|ppc|riscv|loongarch|s390x|"
                    "systemz|unknown|-)*)",
                    triple);
}
