/* The terms against the interpreter, for every opcode and flag. An operation's inputs are pinned,
 * and the verifier must find it to allow just what the interpreter does with them. */
#include "fuzz/input/edit.h"
#include "ir/build.h"
#include "ir/constant.h"
#include "tests/generated.h"
#include "tests/harness.h"
#include "tests/parse.h"
#include "verify/verify.h"

typedef struct {
    Context context;
    Verifier *verifier;
    unsigned decided[OP_COUNT], disagreements;
} Tally;

static Value *insert(Value *place, Op op, const Type *type, unsigned count, Value *const *args)
{
    Value *inst = inst_new(place->block->function->arena, op, type, count, args);
    inst->pred = op == OP_ICMP ? PRED_EQ : 0;
    inst_insert_before(inst, place);
    return inst;
}

/* By assumptions, which keep the terms from being folded as they are built; or else by constants.
 */
static void pin_args(Function *function, const Datum *args, bool assume)
{
    Context *context = edit_context(function);
    Value *first = function->blocks.items[0]->first;
    for (unsigned i = 0; i < function->args.len; i++) {
        Value *arg = function->args.items[i],
              *constant = datum_constant(context, function->arena, arg->type, args[i]);
        if ((!assume && !arg->attrs) || !arg->type->width || constant_holds(constant, OP_POISON)) {
            arg->attrs = NULL;
            value_replace_uses(arg, constant);
            continue;
        }
        const Type *bits = type_int(context, arg->type->width * type_lanes(arg->type));
        Value *a = insert(first, OP_BITCAST, bits, ARGS(arg)),
              *b = insert(first, OP_BITCAST, bits, ARGS(constant));
        insert(first, OP_ASSUME, type_void(context),
               ARGS(insert(first, OP_ICMP, type_int(context, 1), ARGS(a, b))));
    }
}

/* The same function with the run's result, or its UB, in place of the operation. */
static Function *with_outcome(const Function *pinned, const Run *run)
{
    Context *context = edit_context(pinned);
    Function *copy = function_clone(pinned->arena, pinned);
    Value *ret = copy->blocks.items[0]->last, *operation = value_arg(ret, 0);
    if (run->end == RUN_UB)
        insert(ret, OP_ASSUME, type_void(context), ARGS(constant_bool(context, false)));
    inst_set_arg(ret, 0,
                 run->end == RUN_UB
                     ? constant_zero(context, copy->result)
                     : datum_constant(context, copy->arena, copy->result, run->result));
    inst_remove(operation);
    return copy;
}

static void expect(Tally *tally, Op op, const Function *before, const Function *after,
                   Verdict expected, bool z3_only)
{
    const Pair pair = {STR("p"), before, after, .undef = UNDEF_NEVER};
    const Outcome outcome = verify_pair(tally->verifier, before->arena, &pair,
                                        &(VerifyOptions){VERIFY_USUAL_BUDGET, .z3_only = z3_only});
    tally->decided[op] += outcome.verdict == expected;
    if (outcome.verdict == expected ||
        (outcome.verdict != VERDICT_PROVED && outcome.verdict != VERDICT_REFUTED))
        return;
    tally->disagreements++;
    print_error("%s by %.*s, against the interpreter:\n%s%s\n", verdict_name(outcome.verdict),
                STR_ARG(outcome.rung), parsed_text(before), parsed_text(after));
}

static Wide choose_at_random(void *random, Arena *arena, const Choice *choice)
{
    return wide_random(arena, choice->width, random);
}

static void check_operation(Tally *tally, Op op, unsigned round)
{
    Generator g = generated_start(&tally->context, round * OP_COUNT + op,
                                  WITH_VECTORS | WITH_FLOATS | WITH_ATTRIBUTES);
    Function *function = generated_operation(&g, op);
    const World world = {generated_args(&g, function, 12), .context = &g.random,
                         .choose = choose_at_random};
    const bool z3_only = round % 8 == 1;
    pin_args(function, world.args, round % 4 == 1);
    const Run run = interp_run(function->arena, function, &world);
    assert_true(run.end == RUN_RETURNED || run.end == RUN_UB);
    const Function *outcome = with_outcome(function, &run);
    expect(tally, op, function, outcome, VERDICT_PROVED, z3_only);
    const Replay converse = interp_replay(function->arena, outcome, function, &world, 4096);
    if (replay_refutes(&converse) || converse.complete)
        expect(tally, op, outcome, function,
               replay_refutes(&converse) ? VERDICT_REFUTED : VERDICT_PROVED, z3_only);
}

static void terms_agree_with_the_interpreter(void **state)
{
    (void)state;
    Tally tally = {.verifier = verifier_new()};
    const unsigned rounds = scaled_rounds(16);
    for (Op op = 0; op < OP_COUNT; op++) {
        for (unsigned round = 0; generated_covers(op) && round < rounds; round++)
            check_operation(&tally, op, round);
        if (generated_covers(op) && tally.decided[op] < rounds) {
            print_error("%.*s is seldom decided\n", STR_ARG(op_info(op)->name));
            tally.disagreements++;
        }
    }
    verifier_free(tally.verifier);
    arena_release(&tally.context.arena);
    assert_int_equal(tally.disagreements, 0);
}

int main(void)
{
    const struct CMUnitTest tests[] = {cmocka_unit_test(terms_agree_with_the_interpreter)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
