/* The ladder against Z3 alone and against the interpreters, on generated pairs and near misses.
 * A pair is a random function and what the optimizer makes of it unchecked, so that many hold,
 * or else the two sides of an identity.
 * PEEP_TEST_SCALE makes the run longer. */
#include "combine/builtin.h"
#include "combine/optimize.h"
#include "fuzz/input/mutate.h"
#include "fuzz/oracle.h"
#include "interp/sample.h"
#include "ir/build.h"
#include "ir/constant.h"
#include "tests/generated.h"
#include "tests/harness.h"
#include "tests/parse.h"
#include "verify/verify.h"

enum { LADDER_BUDGET = VERIFY_USUAL_BUDGET / 4, Z3_BUDGET = VERIFY_USUAL_BUDGET / 40 };

typedef struct {
    const char *name;
    unsigned proved, refuted;
} Rung;

typedef struct {
    Context context;
    Arena arena;
    Verifier *verifier;
    RuleSet *rules;
    VEC(Rung) rungs;
    unsigned undecided, by_z3, exhausted, conflicts;
} Trials;

static bool accept_all(void *state, const Proposal *proposal)
{
    (void)state;
    return !proposal->flaw;
}

static unsigned features_of(Random *random)
{
    static const unsigned kinds[] = {0,
                                     0,
                                     0,
                                     0,
                                     0,
                                     0,
                                     WITH_ATTRIBUTES,
                                     WITH_ATTRIBUTES,
                                     WITH_VECTORS,
                                     WITH_VECTORS | WITH_UNDEF,
                                     WITH_UNDEF,
                                     WITH_BRANCHES,
                                     WITH_BRANCHES | WITH_CALLS,
                                     WITH_FLOATS,
                                     WITH_MEMORY,
                                     WITH_MEMORY | WITH_CALLS,
                                     WITH_GRAPHS,
                                     WITH_MEMORY | WITH_STACK,
                                     WITH_MEMORY | WITH_STACK | WITH_GRAPHS};
    return kinds[random_below(random, COUNT_OF(kinds))];
}

/* In postfix. Capitals are constants, and ! is nuw. Some hold only for some constants. Random
 * functions seldom need the rungs for arithmetic, and these do. */
static const char *const identities[][2] = {
    {"x y z add mul", "x y mul x z mul add"},
    {"x y add x y sub mul", "x x mul y y mul sub"},
    {"x C add y D add mul", "x y mul x D mul add y D add C mul add"},
    {"x z shl y mul", "x y mul z shl"},
    {"x y add z mul", "x y xor x y and 2 mul add z mul"},
    {"x y mul", "x y and x y or mul x x y and xor y x y and xor mul add"},
    {"x ctpop y ctpop add", "x y and ctpop x y or ctpop add"},
    {"x x y udiv y mul sub", "x y urem"},
    {"x x y sdiv y mul sub", "x y srem"},
    {"x C udiv D udiv", "x D udiv C udiv"},
    {"x y mul! y udiv", "x"},
    {"x C mul! y add! C urem", "y C urem"},
    {"x C mul! y add! C udiv", "y C udiv x add"},
    {"x y udiv y mul x umin", "x y udiv y mul"},
    {"x y urem y urem", "x y urem"},
    {"x C udiv y C udiv umax", "x y umax C udiv"},
    {"x y smin z add x y smax add", "x y add z add"},
    {"x y uadd.sat z uadd.sat", "x z uadd.sat y uadd.sat"},
    {"x y lshr z lshr", "x z lshr y lshr"},
    {"x y shl z y shl add", "x z add y shl"},
};

static Value *build_word(Block *block, Str word, Value *const *stack, unsigned *depth)
{
    const bool nuw = word.ptr[word.len - 1] == '!';
    Op op = OP_ADD;
    while (!str_equal(op_info(op)->name, (Str){word.ptr, word.len - nuw}))
        op++;
    const unsigned arity = form_arity(op_info(op)->form);
    *depth -= arity;
    Value *inst = build(block, op, stack[0]->type, arity, stack + *depth);
    inst->flags = nuw ? FLAG_NUW : 0;
    return inst;
}

static Function *build_postfix(Generator *g, const char *text, Value *const *constants)
{
    Context *context = g->module->context;
    const Type *type = constants[0]->type;
    Function *function = function_new(g->module, &context->arena, STR("f"), type);
    Block *block = function_add_block(function, STR(""));
    for (unsigned i = 0; i < 3; i++)
        function_add_arg(function, type, STR(""));
    Value *stack[8] = {constants[0]};
    for (unsigned depth = 0; *text; text += *text == ' ') {
        const Str word = {text, strcspn(text, " ")};
        Value *value = word.len > 1   ? build_word(block, word, stack, &depth)
                       : *text >= 'x' ? function->args.items[*text - 'x']
                       : *text >= 'C' ? constants[*text - 'C']
                                      : constant_int(context, type, *text - '0');
        stack[depth++] = value;
        text += word.len;
    }
    build_return(block, 1, stack);
    return function;
}

static Pair make_identity(Generator *g)
{
    Context *context = g->module->context;
    const Type *type =
        type_int(context, random_one_in(&g->random, 4) ? 3 : 6 + random_below(&g->random, 27));
    Value *constants[2];
    for (unsigned i = 0; i < 2; i++)
        constants[i] = constant_bits(context, type, sample_bits(&context->arena, &g->random, type));
    const char *const *texts = SAMPLE_OF(&g->random, identities);
    const Function *sides[] = {build_postfix(g, texts[0], constants),
                               build_postfix(g, texts[1], constants)};
    while (random_one_in(&g->random, 2)) {
        const Function **side = &sides[random_below(&g->random, 2)],
                       *miss = mutate_slightly(g, *side);
        *side = miss ? miss : *side;
    }
    return (Pair){STR("p"), sides[0], sides[1], .undef = UNDEF_NEVER};
}

/* Narrow pairs can be evaluated on every input. Wide ones reach the rungs after evaluation. */
static Pair make_pair(Trials *t, Generator *g)
{
    g->features = features_of(&g->random);
    g->max_width = random_one_in(&g->random, 2) ? 4 : random_one_in(&g->random, 2) ? 8 : 0;
    const UndefModel undef =
        random_one_in(&g->random, 4) ? UNDEF_WHOLE + random_one_in(&g->random, 2) : UNDEF_NEVER;
    for (;;) {
        const Function *before = generate_function(g);
        Function *after = function_clone(before->arena, before);
        const bool changed =
            optimize_function(after, &(OptimizeOptions){t->rules, .accept = accept_all}).applied;
        if (random_one_in(&g->random, changed ? 2 : 4))
            after = mutate_slightly(g, after);
        if (after && !functions_have_one_key(before, after))
            return (Pair){STR("p"), before, after, .undef = undef};
    }
}

static bool is_decided(const Outcome *outcome)
{
    return outcome->verdict == VERDICT_PROVED || outcome->verdict == VERDICT_REFUTED;
}

static void count_rung(Trials *t, const Outcome *outcome)
{
    unsigned i = 0;
    while (i < t->rungs.len && !str_is(outcome->rung, t->rungs.items[i].name))
        i++;
    if (i == t->rungs.len)
        VEC_PUSH(&t->arena, &t->rungs, (Rung){.name = str_copy(&t->arena, outcome->rung).ptr});
    t->rungs.items[i].proved += outcome->verdict == VERDICT_PROVED;
    t->rungs.items[i].refuted += outcome->verdict == VERDICT_REFUTED;
}

static void try_pair(Trials *t, unsigned round)
{
    Generator g = generated_start(&t->context, round, 0);
    const Pair pair = round % 4 ? make_pair(t, &g) : make_identity(&g);
    Arena *arena = &t->context.arena;
    const Outcome ladder =
        verify_pair(t->verifier, arena, &pair, &(VerifyOptions){.budget = LADDER_BUDGET});
    const Outcome z3 =
        verify_pair(t->verifier, arena, &pair, &(VerifyOptions){Z3_BUDGET, .z3_only = true});
    const Trial trial = oracle_try(arena, &pair, 4);
    const bool wrong = trial.verdict != REPLAY_REFINES;
    const bool right =
        !wrong && trial.exhaustive && pair.undef == UNDEF_NEVER && !(g.features & WITH_CALLS);
    if (is_decided(&ladder))
        count_rung(t, &ladder);
    t->undecided += !is_decided(&ladder);
    t->by_z3 += is_decided(&z3);
    t->exhausted += right || wrong;
    if ((right || ladder.verdict == VERDICT_PROVED || z3.verdict == VERDICT_PROVED) &&
        (wrong || ladder.verdict == VERDICT_REFUTED || z3.verdict == VERDICT_REFUTED)) {
        t->conflicts++;
        print_error(
            "round %u, undef model %d: %s by %.*s, %s by Z3 alone, %s by the interpreter\n%s%s\n",
            round, pair.undef, verdict_name(ladder.verdict), STR_ARG(ladder.rung),
            verdict_name(z3.verdict),
            wrong   ? "refuted"
            : right ? "proved"
                    : "unknown",
            parsed_text(pair.before), parsed_text(pair.after));
    }
}

static void three_ways_agree(void **state)
{
    (void)state;
    Trials t = {.verifier = verifier_new(), .rules = rules_new()};
    rules_add_builtin(t.rules);
    const unsigned rounds = scaled_rounds(400);
    for (unsigned round = 0; round < rounds; round++)
        try_pair(&t, round);
    unsigned proved = 0, refuted = 0;
    VEC_EACH (const Rung, rung, &t.rungs) {
        print_message("%-24s %7u proved %7u refuted\n", rung->name, rung->proved, rung->refuted);
        proved += rung->proved;
        refuted += rung->refuted;
    }
    print_message("%u pairs: the ladder left %u open; Z3 alone decided %u, the interpreters %u\n",
                  rounds, t.undecided, t.by_z3, t.exhausted);
    rules_free(t.rules);
    verifier_free(t.verifier);
    arena_release(&t.context.arena);
    arena_release(&t.arena);
    assert_int_equal(t.conflicts, 0);
    assert_true(proved > rounds / 5 && refuted > rounds / 5 && t.by_z3 > rounds / 2 &&
                t.exhausted > rounds / 3);
}

int main(void)
{
    const struct CMUnitTest tests[] = {cmocka_unit_test(three_ways_agree)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
