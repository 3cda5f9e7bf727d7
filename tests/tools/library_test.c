/* libpeep, through its public header alone. */
#include <pthread.h>

#include "include/peep.h"
#include "tests/harness.h"
#include "tests/tools/samples.h"

static PeepModule *read_text(PeepContext *context, const char *text)
{
    return peep_read(context, "in.ll", text, strlen(text));
}

static void pairs_get_their_verdicts(void **state)
{
    (void)state;
    PeepContext *context = peep_new();
    PeepModule *module = read_text(context, RIGHT("1") WRONG("2") UNSUPPORTED("3") ENDLESS("4"));
    assert_int_equal(peep_verify(module, "src1", module, "tgt1", 0)->verdict, PEEP_PROVED);
    const PeepResult *wrong = peep_verify(module, "src2", module, "tgt2", 0);
    assert_string_equal(peep_verdict_name(wrong->verdict), "refuted");
    assert_contains(wrong->example, "%x = ");
    assert_contains(peep_verify(module, "src3", module, "tgt3", 0)->reason, "ppc_fp128");
    assert_int_equal(peep_verify(module, "src4", module, "tgt4", 0.1)->verdict, PEEP_UNKNOWN);
    assert_string_equal(peep_version(), PEEP_VERSION);
    peep_free(context);
}

static void errors_are_returned(void **state)
{
    (void)state;
    PeepContext *context = peep_new(), *other = peep_new();
    assert_null(read_text(context, "\ndefine oops @f() {}"));
    assert_contains(peep_error(context), "in.ll:2:19: error: ");
    assert_null(peep_read(context, "in.rules", "", 0));
    assert_contains(peep_error(context), "expected functions");
    PeepModule *module = read_text(context, RIGHT("") ENDLESS("2"));
    assert_null(peep_verify(module, "src", module, "absent", 0));
    assert_contains(peep_error(context), "@absent is not defined in this module");
    assert_null(peep_verify(module, "src", module, "tgt2", 0));
    assert_contains(peep_error(context), "the signature of @tgt2 differs");
    assert_null(peep_verify(module, "src", read_text(other, RIGHT("")), "tgt", 0));
    assert_contains(peep_error(context), "not defined in this context");
    peep_free(context);
    peep_free(other);
    peep_free(NULL);
}

/* Sets the flag if every round went well. cmocka's assertions are for the main thread only. */
static void *work(void *flag)
{
    static const char text[] =
        FUNCTION("f", "%a = shl i8 %x, 3\n%r = lshr i8 %a, 3") WRONG("") ENDLESS("2");
    bool ok = true;
    for (unsigned round = 0; round < 5; round++) {
        PeepContext *context = peep_new();
        PeepModule *original = read_text(context, text), *optimized = read_text(context, text);
        const PeepCounts counts = peep_optimize(optimized);
        ok &= counts.proved && strstr(peep_write(optimized), "and i8 %x, 31") &&
              peep_verify(original, "f", optimized, "f", 0)->verdict == PEEP_PROVED &&
              peep_verify(original, "src", original, "tgt", 0)->verdict == PEEP_REFUTED &&
              peep_verify(original, "src2", original, "tgt2", 0.1)->verdict == PEEP_UNKNOWN;
        peep_free(context);
    }
    *(bool *)flag = ok;
    return NULL;
}

static void two_contexts_work_in_two_threads(void **state)
{
    (void)state;
    pthread_t threads[2];
    bool ok[2] = {0};
    for (unsigned i = 0; i < 2; i++)
        assert_int_equal(pthread_create(&threads[i], NULL, work, &ok[i]), 0);
    for (unsigned i = 0; i < 2; i++)
        assert_int_equal(pthread_join(threads[i], NULL), 0);
    assert_true(ok[0] && ok[1]);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(pairs_get_their_verdicts),
        cmocka_unit_test(errors_are_returned),
        cmocka_unit_test(two_contexts_work_in_two_threads),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
