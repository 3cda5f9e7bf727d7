/* The sources keep to their layers, and layers.py notices an include that does not. */
#include "tests/harness.h"

static void test_sources_keep_to_their_layers(void **state)
{
    assert_status(sandbox_run(*state, "cd $ROOT && tests/layers.py"), 0);
}

/* In a tree that has the project's table and no other source. */
static Ran plant(Sandbox *box, const char *path, const char *header)
{
    return sandbox_run(box,
                       "cd $(mktemp -dp .) && mkdir -p docs $(dirname %s) && "
                       "cp $ROOT/docs/architecture.md docs && cp $ROOT/CMakeLists.txt . && "
                       "echo '#include %s' >%s && $ROOT/tests/layers.py",
                       path, header, path);
}

static void test_planted_includes(void **state)
{
    static const struct {
        const char *path, *header, *error;
    } planted[] = {
        {"ir/a.c", "\"smt/smt.h\"", "ir/a.c:1: error: ir/ may not use smt/"},
        {"apply/a.c", "\"combine/engine.h\"", "apply/ may not use combine/"},
        {"apply/a.c", "\"verify/align/align.h\"", "neither trusted nor a door"},
        {"smt/bits/a.c", "\"smt/search/search.h\"", "neither trusted nor a door"},
        {"verify/a.c", "\"verify/align/inner.h\"", "may not use verify/align/"},
        {"rule/a.c", "\"ir/../interp/fold.h\"", "is not named from the root"},
        {"smt/a.c", "<z3.h>", "only smt/z3/"},
        {"other/a.c", "<stdio.h>", "has no row"},
    };
    for (size_t i = 0; i < COUNT_OF(planted); i++) {
        const Ran ran = plant(*state, planted[i].path, planted[i].header);
        assert_status(ran, 1);
        assert_contains(ran.err, planted[i].error);
    }
    assert_status(plant(*state, "verify/a.c", "\"verify/align/align.h\""), 0);
}

static void test_planted_declaration(void **state)
{
    const Ran ran =
        sandbox_run(*state, "mkdir docs ir fuzz && cp $ROOT/docs/architecture.md docs && "
                            "cp $ROOT/CMakeLists.txt . && echo 'int guess(void);' >ir/a.h && "
                            "echo 'int guess(void) {}' >fuzz/a.c && $ROOT/tests/layers.py");
    assert_status(ran, 1);
    assert_contains(ran.err, "ir/a.h: error: trusted code declares guess");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        SANDBOXED(test_sources_keep_to_their_layers),
        SANDBOXED(test_planted_includes),
        SANDBOXED(test_planted_declaration),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
