/* The expansions of the derived operations, against definitions in C, for all operands of 4 bits.
 */
#include <math.h>

#include "interp/fold.h"
#include "ir/build.h"
#include "ir/constant.h"
#include "tests/harness.h"

enum { WIDTH = 4, COUNT = 1 << WIDTH, POISON = -1000 };

static int as_signed(int bits, int width)
{
    return bits >> (width - 1) ? bits - (1 << width) : bits;
}

static int field(int a, int position, int length, bool is_signed)
{
    if (length == 0 || position + length > WIDTH)
        return POISON;
    const int bits = a >> position & ((1 << length) - 1);
    return is_signed ? as_signed(bits, length) : bits;
}

/* UB folds to poison. */
static int expected(Op op, int a, int b, int c)
{
    const double x = as_signed(a, WIDTH), y = as_signed(b, WIDTH);
    const bool traps = b == 0 || (op != OP_CEILDIVU && x / y >= COUNT / 2.0);
    switch (op) {
    case OP_UMULH: return a * b / COUNT;
    case OP_SMULH: return (int)floor(x * y / COUNT);
    case OP_CEILDIVU: return traps ? POISON : (int)ceil((double)a / b);
    case OP_CEILDIVS: return traps ? POISON : (int)ceil(x / y);
    case OP_FLOORDIVS: return traps ? POISON : (int)floor(x / y);
    default: return field(a, b, c, op == OP_SBFX);
    }
}

static void check(const Module *module, Op op, const Type *type, unsigned count, Value *const *args,
                  int number)
{
    Context *context = module->context;
    assert_ptr_equal(fold_inst(module, inst_new(&context->arena, op, type, count, args)),
                     number == POISON ? constant_poison(context, type)
                                      : constant_int(context, type, number));
}

static void arithmetic_agrees(void **state)
{
    static const Op ops[] = {OP_UMULH,     OP_SMULH, OP_CEILDIVU, OP_CEILDIVS,
                             OP_FLOORDIVS, OP_UBFX,  OP_SBFX};
    Context context = {0};
    const Module *module = module_new(&context);
    const Type *type = type_int(&context, WIDTH);
    (void)state;
    for (unsigned i = 0; i < COUNT_OF(ops); i++) {
        const unsigned count = form_arity(op_info(ops[i])->form);
        for (int all = 0; all < 1 << count * WIDTH; all++) {
            const int a = all % COUNT, b = all / COUNT % COUNT, c = all / COUNT / COUNT;
            Value *args[] = {constant_int(&context, type, a), constant_int(&context, type, b),
                             constant_int(&context, type, c)};
            check(module, ops[i], type, count, args, expected(ops[i], a, b, c));
        }
    }
    arena_release(&context.arena);
}

static void parts_count_from_the_low_end(void **state)
{
    Context context = {0};
    const Module *module = module_new(&context);
    const Type *part = type_int(&context, WIDTH), *whole = type_int(&context, 3 * WIDTH);
    Value *parts[3];
    (void)state;
    for (int i = 0; i < 3; i++) {
        parts[i] = constant_int(&context, part, 0xa + i);
        check(module, OP_PIECE, part,
              ARGS(constant_int(&context, whole, 0xcba),
                   constant_int(&context, type_int(&context, 32), i)),
              0xa + i);
    }
    check(module, OP_MERGE, whole, 3, parts, 0xcba);
    arena_release(&context.arena);
}

int main(void)
{
    const struct CMUnitTest tests[] = {cmocka_unit_test(arithmetic_agrees),
                                       cmocka_unit_test(parts_count_from_the_low_end)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
