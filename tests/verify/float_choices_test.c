/* The float terms against the interpreter: on edge values, both must allow just the same results.
 */
#include "interp/interp.h"
#include "ir/build.h"
#include "ir/constant.h"
#include "support/random.h"
#include "tests/harness.h"
#include "tests/parse.h"
#include "verify/verify.h"

enum { ROUNDS = 10000, REPLAY_BUDGET = 20000 };

typedef struct {
    Context context;
    Arena arena;
    Module *module;
    Random random;
    Attrs mode; /* of denormals */
} Bench;

static Value *edge_value(Bench *b, const Type *type)
{
    static const char *const numbers[] = {"0.0", "0.0", "1.0", "0.5", "2.5", "3.0", "65504.0"};
    Arena *arena = &b->arena;
    const Wide infinity = ieee_infinity(arena, type->format, false);
    const Wide nan = ieee_nan(arena, type->format);
    const Wide high_payload =
        wide_one_bit(arena, type->width, ieee_info(type->format)->precision - 3);
    const Wide specials[] = {infinity,
                             nan,
                             wide_add_small(arena, nan, 1),
                             wide_or(arena, nan, high_payload),
                             wide_add_small(arena, infinity, 1),
                             wide_or(arena, infinity, high_payload),
                             wide_of(arena, type->width, 1)};
    const unsigned pick = random_below(&b->random, COUNT_OF(numbers) + COUNT_OF(specials));
    Wide bits = specials[pick % COUNT_OF(specials)];
    if (pick >= COUNT_OF(specials))
        ieee_parse(arena, type->format, str_of(numbers[pick - COUNT_OF(specials)]), &bits);
    if (random_one_in(&b->random, 2))
        bits = wide_xor(arena, bits, wide_smin(arena, type->width));
    return constant_bits(&b->context, type, bits);
}

static Op random_op(Bench *b)
{
    for (;;) {
        const Op op = (Op)random_below(&b->random, OP_COUNT);
        const OpForm form = op_info(op)->form;
        if ((form == FORM_FP1 || form == FORM_FP2 || form == FORM_FP3 || form == FORM_FPEXT) &&
            !op_has(op, TRAIT_INEXACT | TRAIT_DERIVED))
            return op;
    }
}

static const Type *random_type(Bench *b)
{
    return type_float(&b->context, (IeeeFormat)random_below(&b->random, IEEE_FORMAT_COUNT));
}

/* One operation on `a` and on edge values, in any order. */
static Value *add_operation(Bench *b, Block *block, Value *a)
{
    Op op = random_op(b);
    const Type *type = a->type;
    while (op == OP_FPEXT && type->width == a->type->width)
        type = random_type(b);
    op = type->width < a->type->width ? OP_FPTRUNC : op;
    const unsigned arity = form_arity(op_info(op)->form);
    Value *args[] = {edge_value(b, a->type), edge_value(b, a->type), edge_value(b, a->type)};
    args[random_below(&b->random, arity)] = a;
    Value *inst = build(block, op, type, arity, args);
    static const Flags flags[] = {0, 0, 0, FLAG_NSZ, FLAG_NSZ, FLAG_NNAN, FLAG_NINF};
    inst->flags = flags[random_below(&b->random, COUNT_OF(flags))];
    /* What nsz means to these two is open, and the interpreter knows one reading. */
    inst->flags &= ~(op == OP_MINNUM || op == OP_MAXNUM ? FLAG_NSZ : 0);
    return inst;
}

static Block *new_body(Bench *b)
{
    Function *function = function_new(b->module, &b->arena, STR("f"), NULL);
    function->attrs = b->mode;
    return function_add_block(function, STR(""));
}

static Attrs denormal_mode(Bench *b, const char *mode)
{
    const Str text =
        str_format(&b->arena, "define void @f() \"denormal-fp-math\"=\"%s\" { ret void }", mode);
    return parse_function(&b->context, text.ptr)->attrs;
}

static Wide choose_at_random(void *context, Arena *arena, const Choice *choice)
{
    return wide_random(arena, choice->width, context);
}

/* A result that the function may give, or one with another sign, or any edge value. */
static Value *candidate_result(Bench *b, const Function *function)
{
    const World world = {.context = &b->random, .choose = choose_at_random};
    Wide bits = interp_run(&b->arena, function, &world).result.lanes[0].bits;
    const unsigned kind = random_below(&b->random, 4);
    if (kind == 0)
        return edge_value(b, function->result);
    if (kind == 1)
        bits = wide_xor(&b->arena, bits, wide_smin(&b->arena, bits.width));
    return constant_bits(&b->context, function->result, bits);
}

static void terms_and_interpreter_agree(void **state)
{
    (void)state;
    Bench b = {.random = {1}};
    b.module = module_new(&b.context);
    Verifier *verifier = verifier_new();
    const Attrs modes[7] = {denormal_mode(&b, "preserve-sign"),
                            denormal_mode(&b, "positive-zero,ieee"),
                            denormal_mode(&b, "ieee,positive-zero")};
    unsigned counts[2] = {0};
    for (unsigned round = 0; round < ROUNDS; round++, arena_reset(&b.arena)) {
        b.mode = modes[round / 2 % COUNT_OF(modes)];
        Block *computed = new_body(&b), *constant = new_body(&b);
        Value *value = edge_value(&b, random_type(&b));
        for (unsigned i = 0; i <= round % 2; i++)
            value = add_operation(&b, computed, value);
        build_return(computed, 1, &value);
        build_return(constant, ARGS(candidate_result(&b, computed->function)));
        const Function *sides[] = {computed->function, constant->function};
        for (unsigned i = 0; i < 2; i++) {
            const Pair pair = {STR("f"), sides[i], sides[!i], .undef = UNDEF_NEVER};
            const Replay replay =
                interp_replay(&b.arena, pair.before, pair.after, &(World){0}, REPLAY_BUDGET);
            const Outcome outcome = verify_pair(verifier, &b.arena, &pair, &(VerifyOptions){0});
            if (outcome.verdict != (replay_refutes(&replay) ? VERDICT_REFUTED : VERDICT_PROVED))
                fail_msg("round %u, ending in %.*s: %s", round, STR_ARG(op_info(value->op)->name),
                         verdict_name(outcome.verdict));
            counts[replay_refutes(&replay)]++;
        }
    }
    assert_true(counts[false] > ROUNDS / 2 && counts[true] > ROUNDS / 2);
    verifier_free(verifier);
    arena_release(&b.arena);
    arena_release(&b.context.arena);
}

int main(void)
{
    const struct CMUnitTest tests[] = {cmocka_unit_test(terms_and_interpreter_agree)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
