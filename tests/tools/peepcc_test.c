/* peepcc in builds, and beside clang. */
#include "tests/harness.h"

#define SUMS "./sums a '' peep"
#define SUMS_OUTPUT "0000007e\nempty\n00310c67\n"
/* Shows that the one rewrite of corpus/project was made. */
#define REWRITTEN "in mix: rewrite 1: "

/* Runs in a copy of corpus/project, and checks that no temporary file is left. */
static Ran run(Sandbox *box, const char *command)
{
    require_program(box, "clang-22");
    const Ran ran = sandbox_run(box,
                                "cp -n $ROOT/corpus/project/* .; mkdir -p tmp; "
                                "export TMPDIR=$PWD/tmp PEEP_CC=clang-22; %s",
                                command);
    assert_string_equal(sandbox_run(box, "ls -A tmp").out, "");
    return ran;
}

static void make_builds_a_project(void **state)
{
    const Ran ran = run(*state, "PEEP_FLAGS=--explain make -s -j2 CC=peepcc CXX=peepc++ && " SUMS);
    assert_string_equal(ran.out, SUMS_OUTPUT);
    assert_contains(ran.err, REWRITTEN);
    assert_contains(ran.err, "<IR of checksum.c>:");
    assert_contains(sandbox_read(*state, "checksum.d"), "checksum.o: checksum.c checksum.h");
    assert_status(run(*state, "clang-22 -O2 -c checksum.c -o own.o && size own.o checksum.o | "
                              "awk 'NR == 2 { own = $1 } NR == 3 { exit $1 >= own }'"),
                  0);
}

static void cmake_builds_a_project(void **state)
{
    const Ran ran = run(*state, "CC=peepcc CXX=peepc++ cmake -B build "
                                "-DCMAKE_BUILD_TYPE=RelWithDebInfo >log && cd build && "
                                "PEEP_FLAGS=--explain make -s >log && " SUMS);
    assert_string_equal(ran.out, SUMS_OUTPUT);
    assert_contains(ran.err, REWRITTEN);
}

static void one_command_compiles_and_links(void **state)
{
    static const char *const options[] = {"-Os -g", "-O2 -flto -fuse-ld=lld",
                                          "-O2 -flto=thin -fuse-ld=lld",
                                          "-O1 -fsanitize=undefined -fsanitize-trap=undefined"};
    require_program(*state, "ld.lld-22");
    for (size_t i = 0; i < COUNT_OF(options); i++) {
        sandbox_write(*state, "options", options[i]);
        const Ran ran = run(*state, "rm -f sums; PEEP_FLAGS='--explain --before-lto=false' "
                                    "peepc++ @options main.cpp "
                                    "-x c checksum.c -o sums && " SUMS);
        assert_string_equal(ran.out, SUMS_OUTPUT);
        assert_contains(ran.err, REWRITTEN);
        assert_lacks(ran.err, "warning");
    }
}

static void modules_for_the_linker_have_their_summaries(void **state)
{
    require_program(*state, "llvm-dis-22");
    const Ran ran = run(*state, "peepcc -O2 -flto=thin -fthin-link-bitcode=index -c checksum.c && "
                                "test -s index && llvm-dis-22 checksum.o -o -");
    assert_contains(ran.out, "gv: (name: \"checksum\"");
    /* clang writes a summary of virtual tables that it cannot read. */
    const Ran virtual = run(*state,
                            "echo 'struct A { virtual ~A(); }; A::~A() {}' | "
                            "peepc++ -O2 -flto=thin -x c++ -c - -o a.o && llvm-dis-22 a.o -o -");
    assert_string_equal(virtual.err, "");
    assert_contains(virtual.out, "typeidCompatibleVTable");
}

static void what_is_not_rewritten_is_clangs_code(void **state)
{
    assert_status(run(*state,
                      "set -- -O2 -c $ROOT/corpus/demo/squeeze.c; clang-22 \"$@\" -o own.o && "
                      "PEEP_FLAGS='--stop-after 0' peepcc \"$@\" && cmp own.o squeeze.o"),
                  0);
}

static void options_that_ir_forgets_are_obeyed(void **state)
{
    static const char *const cases[][2] = {
        {"clang-15", "--target=x86_64-linux-gnu -fsjlj-exceptions"},
        {"clang-22", "--target=x86_64-linux-gnu -fsjlj-exceptions"},
        {"clang-22", "--target=armv7a-none-eabi -mthread-model single"},
        {"clang-22", "--target=powerpc64-ibm-aix -fvisibility=hidden -mignore-xcoff-visibility"},
    };
    Sandbox *box = *state;
    require_program(box, "clang-15");
    sandbox_write(box, "a.cpp",
                  "struct A { ~A(); }; void g();\n"
                  "void f(int *p) { A a; g(); __sync_add_and_fetch(p, 1); }\n");
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        const Str command = str_format(&box->arena,
                                       "PEEP_CC=%s; set -- %s -O2 -c a.cpp; peepcc \"$@\" && "
                                       "$PEEP_CC \"$@\" -o own.o && cmp own.o a.o",
                                       cases[i][0], cases[i][1]);
        assert_status(run(box, command.ptr), 0);
    }
}

static void a_feature_is_no_option(void **state)
{
    const Ran ran =
        run(*state, "echo 'int mix(unsigned x) { return (x * x + x) & 1; }' | "
                    "PEEP_FLAGS=--explain peepcc --target=riscv64-linux-gnu -O2 -c -xc -");
    assert_contains(ran.err, REWRITTEN);
    assert_lacks(ran.err, "-cc1");
}

static void the_oldest_clang_works(void **state)
{
    require_program(*state, "clang-15");
    const Ran ran = run(*state, "PEEP_CC=clang-15 PEEP_FLAGS=--explain make -s CC=peepcc "
                                "CXX=peepc++ CFLAGS='-O2 -g' && " SUMS);
    assert_string_equal(ran.out, SUMS_OUTPUT);
    assert_contains(ran.err, REWRITTEN);
    assert_lacks(ran.err, "warning");
}

static void streams_and_odd_words_work(void **state)
{
    const Ran ran = run(*state, "echo 'const char *f(void) { return TEXT; }' | PEEP_FLAGS=--stats "
                                "peepcc -O2 '-DTEXT=\"a $b\\\\\"' -S -x c - -o -");
    assert_contains(ran.out, ".asciz\t\"a $b\\\\\"");
    assert_contains(ran.err, "proved");
}

static void all_else_is_as_clang_has_it(void **state)
{
    static const char *const commands[] = {
        "--version",
        "-O2 -E checksum.h",
        "-O2 -c missing.c",
        "-O2 --no-such-option warns.c",
        "-O2 -c warns.c -Lunused",
        "-O2 -c warns.c -Werror",
        "-O2 -c warns.c -x c - <wrong.c",
        "-O2 -c frame.c -Wframe-larger-than=64",
        "-O2 -c empty.s",
        "-O2 checksum.c",
        "-O2 -S -o - -frecord-command-line frame.c",
    };
    Sandbox *box = *state;
    sandbox_write(box, "warns.c", "int f(void) {}\n");
    sandbox_write(box, "wrong.c", "int f(void) { return x; }\n");
    sandbox_write(box, "frame.c", "void g(char *); void f(void) { char a[999]; g(a); }\n");
    sandbox_write(box, "empty.s", "");
    for (size_t i = 0; i < COUNT_OF(commands); i++) {
        const Ran ours = run(box, str_format(&box->arena, "peepcc %s", commands[i]).ptr);
        const Ran own = run(box, str_format(&box->arena, "clang-22 %s", commands[i]).ptr);
        assert_status(ours, own.status);
        assert_string_equal(ours.out, own.out);
        assert_string_equal(ours.err, own.err);
    }
}

/* Installs peepcc beside a peepopt that is this script. */
static void replace_peepopt(Sandbox *box, const char *script)
{
    sandbox_write(box, "peepopt", script);
    assert_status(run(box, "chmod +x peepopt && cp $(command -v peepcc) ."), 0);
}

static void an_unread_module_gives_clangs_object(void **state)
{
    replace_peepopt(*state, "#!/bin/sh\necho 'no such syntax' >&2; exit 2\n");
    const Ran ran = run(*state, "./peepcc -O2 -c checksum.c && "
                                "clang-22 -O2 -c checksum.c -o own.o && cmp own.o checksum.o");
    assert_status(ran, 0);
    assert_string_equal(ran.err, "peepcc: warning: checksum.c is compiled by clang alone: peepopt "
                                 "exited with status 2: no such syntax\n");
}

static void a_killed_build_leaves_nothing(void **state)
{
    replace_peepopt(*state, "#!/bin/sh\ncat >/dev/null; kill -KILL $PPID\n");
    /* The pipe stays open until the last process has gone. */
    const Ran ran = run(*state, "./peepcc -O2 checksum.c main.cpp -o sums | cat; "
                                "./peepcc -O2 -c checksum.c | cat; ls");
    assert_lacks(ran.out, "sums");
    assert_lacks(ran.out, ".o");
}

static void wrong_settings_are_errors(void **state)
{
    static const char *const cases[][2] = {
        {"PEEP_FLAGS=--nonsense", "PEEP_FLAGS: error: "},
        {"PEEP_FLAGS='--rules wrong.rules'", "refuted"},
        {"PEEP_CC=no-such-clang", "cannot run no-such-clang"},
        {"PEEP_CC=peepcc", "it runs itself"},
    };
    Sandbox *box = *state;
    sandbox_write(box, "wrong.rules", "wrong: (add x y) => (or x y)\n");
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        const Ran ran =
            run(box, str_format(&box->arena, "%s peepcc -O2 -c checksum.c", cases[i][0]).ptr);
        assert_status(ran, 1);
        assert_contains(ran.err, cases[i][1]);
        assert_lacks(run(box, "ls").out, "checksum.o");
    }
}

static void clangs_passes_are_checked(void **state)
{
    require_program(*state, "opt-22");
    sandbox_write(*state, "mix.c",
                  "static int twice(int x) { return x + x; }\n"
                  "int mix(int x) { return twice(x) * 4; }\n");
    assert_status(
        run(*state,
            "PEEP_CHECK=$PWD/checks PEEP_CHECK_FLAGS=--func=twice peepcc -O2 -g -c mix.c && "
            "clang-22 -O2 -g -c mix.c -o own.o && cmp mix.o own.o"),
        0);
    assert_contains(run(*state, "cat checks/mix.c-*.json").out,
                    "\"pass\": \"sroa\", \"file\": \"mix.c\"");
    assert_contains(run(*state, "peepverify --summary checks").out, "\ninstcombine ");
    const Ran ran = run(*state, "PEEP_CHECK=bad PEEP_CHECK_FLAGS=--fast peepcc -O2 -c mix.c && "
                                "peepverify --summary bad");
    assert_status(ran, 3);
    assert_contains(ran.err, "mix.c is not checked");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        SANDBOXED(make_builds_a_project),
        SANDBOXED(clangs_passes_are_checked),
        SANDBOXED(cmake_builds_a_project),
        SANDBOXED(one_command_compiles_and_links),
        SANDBOXED(the_oldest_clang_works),
        SANDBOXED(streams_and_odd_words_work),
        SANDBOXED(all_else_is_as_clang_has_it),
        SANDBOXED(an_unread_module_gives_clangs_object),
        SANDBOXED(a_killed_build_leaves_nothing),
        SANDBOXED(wrong_settings_are_errors),
        SANDBOXED(modules_for_the_linker_have_their_summaries),
        SANDBOXED(what_is_not_rewritten_is_clangs_code),
        SANDBOXED(options_that_ir_forgets_are_obeyed),
        SANDBOXED(a_feature_is_no_option),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
