/* Installing from the Debian package and from a clone, and using the result outside the checkout.
 */
#include "tests/harness.h"
#include "tests/tools/samples.h"

#define BUILD "\"$(dirname \"$(command -v peepverify)\")/..\""
#define EXAMPLE_OUTPUT "; the whole function: proved"

/* What is installed is the plain build, which the other run of the tests covers. */
static void skip_if_sanitized(Sandbox *box)
{
    if (sandbox_run(box, "grep PEEP_SANITIZE:BOOL=ON " BUILD "/CMakeCache.txt").status == 0)
        skip();
}

static void use_tools(Sandbox *box)
{
    sandbox_write(box, "in.ll", FUNCTION("f", "%a = shl i8 %x, 3\n%r = lshr i8 %a, 3"));
    const Ran ran =
        sandbox_run(box, "usr/bin/peepopt in.ll -o out.ll && usr/bin/peepverify in.ll out.ll");
    assert_status(ran, 0);
    assert_contains(ran.out, "and i8 %x, 31");
    sandbox_write(box, "twice.ll", FUNCTION("src", "%a = xor i8 %x, 5\n%r = xor i8 %a, 9"));
    const Ran learned = sandbox_run(
        box, "usr/bin/peeprule twice.ll -o twice.rules && usr/bin/peepverify twice.rules && "
             "usr/bin/peepfuzz --rules twice.rules --only rules --runs 20 -o found");
    assert_status(learned, 0);
    assert_contains(sandbox_read(box, "twice.rules"), "(xor x {C1 ^ C2})");
    /* peepcc must find the tools beside it. */
    require_program(box, "clang-22");
    sandbox_write(box, "f.c", "int f(void) { return 0; }\n");
    const Ran built = sandbox_run(box, "export PEEP_CC=clang-22; usr/bin/peepcc -O2 -c f.c && "
                                       "PEEP_CHECK=checks usr/bin/peepc++ -O2 -c -x c++ f.c && "
                                       "usr/bin/peepverify --summary checks");
    assert_status(built, 0);
    assert_string_equal(built.err, "");
}

static void use_library(Sandbox *box)
{
    Ran ran = sandbox_run(
        box, "export PKG_CONFIG_PATH=$(dirname $(find $PWD/usr -name peep.pc)); "
             "cc usr/share/doc/peep/examples/optimize.c $(pkg-config --cflags --libs peep) && "
             "LD_LIBRARY_PATH=$(pkg-config --variable=libdir peep) ./a.out");
    assert_contains(ran.out, EXAMPLE_OUTPUT);
    ran = sandbox_run(box,
                      "cmake -S usr/share/doc/peep/examples -B example "
                      "-DCMAKE_PREFIX_PATH=$PWD/usr && cmake --build example && example/optimize");
    assert_contains(ran.out, EXAMPLE_OUTPUT);
    ran = sandbox_run(box, "nm -D --defined-only $(find usr -name libpeep.so) | grep ' T '");
    assert_contains(ran.out, " peep_verify\n");
    assert_lacks(ran.out, " verify_pair\n");
}

/* As bash does it: with the function that the command's own file registers for it. */
static const char *completed(Sandbox *box, const char *tool, const char *word)
{
    return sandbox_run(box,
                       "bash -c '. usr/share/bash-completion/completions/$0; "
                       "$(complete -p $0 | grep -o \"_peep[a-z]*\") usr/bin/$0 $1 x; "
                       "echo ${COMPREPLY[@]}' %s %s",
                       tool, word)
        .out;
}

static void the_package_works(void **state)
{
    Sandbox *box = *state;
    skip_if_sanitized(box);
    require_program(box, "dpkg-shlibdeps");
    assert_status(sandbox_run(box, "cpack --config " BUILD "/CPackConfig.cmake -B . && "
                                   "dpkg-deb --extract peep_*.deb ."),
                  0);
    assert_contains(sandbox_run(box, "dpkg-deb --field peep_*.deb Depends").out, "libz3");
    assert_string_equal(sandbox_run(box, "ls usr/bin").out,
                        "peepc++\npeepcc\npeepfuzz\npeepopt\npeeprule\npeepverify\n");
    use_tools(box);
    use_library(box);
    const Ran page = sandbox_run(box, "cat usr/share/man/man1/peepverify.1");
    assert_contains(page.out, ".SH EXIT STATUS");
    assert_contains(page.out, "\\-\\-timeout");
    assert_status(sandbox_run(box, "for tool in $(ls usr/bin); do "
                                   "grep -q EXAMPLES usr/share/man/man1/$tool.1 || exit; done"),
                  0);
    assert_string_equal(completed(box, "peepverify", "--par"), "--partial-undef\n");
    assert_string_equal(completed(box, "peeprule", "--min"), "--mine\n");
    assert_string_equal(completed(box, "peepfuzz", "--kn"), "--known\n");
    assert_string_equal(completed(box, "peepopt", "--no-bu"), "--no-builtin\n");
    assert_string_equal(completed(box, "peepcc", "-fno-omit-f"), "-fno-omit-frame-pointer\n");
    assert_string_equal(completed(box, "peepc++", "-fno-omit-f"), "-fno-omit-frame-pointer\n");
}

/* This compiles the whole project again, so it does so without optimization. */
static void a_clone_installs(void **state)
{
    Sandbox *box = *state;
    skip_if_sanitized(box);
    if (sandbox_run(box, "test -e \"$ROOT/.git\" && command -v git").status != 0)
        skip();
    assert_status(sandbox_run(box, "git clone -q --depth 1 \"file://$ROOT\" clone && "
                                   "cmake -S clone -B clone/build -DCMAKE_BUILD_TYPE=None "
                                   "-DBUILD_TESTING=OFF -DPEEP_ALIVE_LINKS=ON && "
                                   "cmake --build clone/build -j $(nproc) && "
                                   "cmake --install clone/build --prefix usr && rm -r clone"),
                  0);
    use_tools(box);
    use_library(box);
    sandbox_write(box, "wrong.ll", WRONG(""));
    assert_status(sandbox_run(box, "usr/bin/alive-tv wrong.ll"), 0);
    assert_status(sandbox_run(box, "usr/bin/alive absent.opt"), 254);
}

int main(void)
{
    const struct CMUnitTest tests[] = {SANDBOXED(the_package_works), SANDBOXED(a_clone_installs)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
