/* The check on which the licence of a division through floats rests.
 *
 * While the estimate is the quotient or one less, every number in the correction is an integer
 * below 2^24, so it is exact, fused or not, and gives the quotient. The estimate never falls as the
 * dividend or the reciprocal rises. So for each divisor and quotient it is enough to try the least
 * dividend with the least reciprocal, and the greatest with the greatest. Rounding treats both
 * signs alike, so magnitudes stand for signed operands. */
#include <math.h>

#include "interp/fold.h"
#include "ir/constant.h"
#include "ir/float_division.h"
#include "tests/harness.h"

static uint32_t estimate(uint32_t a, float reciprocal)
{
    return (uint32_t)((float)a * reciprocal);
}

/* Whether it is exact for all magnitudes up to and including `limit`. */
static bool is_exact_up_to(uint32_t limit)
{
    for (uint32_t b = 1; b <= limit; b++) {
        const float rounded = 1.0F / (float)b;
        const float least = nextafterf(rounded, 0), greatest = nextafterf(rounded, 2);
        for (uint32_t quotient = 0, first = 0; first <= limit; quotient++, first += b) {
            const uint32_t last = limit - first < b ? limit : first + b - 1;
            if (estimate(first, least) + 1 < quotient || estimate(last, greatest) > quotient)
                return false;
        }
    }
    return true;
}

static void the_estimate_is_close_enough_in_range_only(void **state)
{
    (void)state;
    assert_true(is_exact_up_to(1U << FLOAT_DIVISION_BITS));
    assert_false(is_exact_up_to((2U << FLOAT_DIVISION_BITS) - 1));
}

typedef struct {
    const Module *module;
    int error; /* of the reciprocal, in units in the last place */
} Hardware;

static Value *run_step(void *state, Value *inst)
{
    const Hardware *hardware = state;
    Context *context = hardware->module->context;
    Value *result = fold_inst(hardware->module, inst);
    assert_non_null(result);
    if (inst->op != OP_FDIV)
        return result;
    return constant_bits(context, inst->type,
                         wide_add_small(&context->arena, result->bits, hardware->error));
}

static int64_t run_sequence(Hardware *hardware, int64_t a, int64_t b, bool is_signed, bool has_math)
{
    Context *context = hardware->module->context;
    const Type *i32 = type_int(context, 32);
    const Emitter emitter = {context, &context->arena, run_step, hardware};
    const FloatDivision division = {constant_int(context, i32, a), constant_int(context, i32, b),
                                    is_signed, false, has_math};
    const Value *result = float_division_emit(&emitter, &division);
    assert_int_equal(result->op, OP_CONST);
    return wide_to_signed(result->bits);
}

/* The argument above is about the very instructions that are emitted. */
static void the_emitted_sequence_divides(void **state)
{
    const int64_t limit = 1 << FLOAT_DIVISION_BITS;
    Context context = {0};
    Hardware hardware = {module_new(&context), 0};
    Random random = {1};
    (void)state;
    assert_int_equal(run_sequence(&hardware, 8398844, 4095, false, true), 8398844 / 4095 + 1);
    for (unsigned round = 0; round < 12000; round++) {
        const bool is_signed = round & 1, has_math = round & 2;
        int64_t b = 1 + (int64_t)(random_below(&random, limit - 1) >>
                                  random_below(&random, FLOAT_DIVISION_BITS));
        int64_t a = (int64_t)random_below(&random, limit) / b * b;
        a -= a && random_below(&random, 2);
        a = is_signed && random_below(&random, 2) ? -a : a;
        b = is_signed && random_below(&random, 2) ? -b : b;
        hardware.error = (int)(round % 3) - 1;
        assert_int_equal(run_sequence(&hardware, a, b, is_signed, has_math), a / b);
    }
    arena_release(&context.arena);
}

int main(void)
{
    const struct CMUnitTest tests[] = {cmocka_unit_test(the_estimate_is_close_enough_in_range_only),
                                       cmocka_unit_test(the_emitted_sequence_divides)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
