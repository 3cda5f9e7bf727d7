/* The transfer functions against the interpreter: whatever an operation gives on members of its
 * operands' facts must be a member of its result's facts. */
#include "tests/harness.h"

#include "combine/analysis/facts.h"
#include "combine/integer/spans.h"
#include "interp/fold.h"
#include "ir/constant.h"

enum { SMALL = 4, MAX_DOMAIN = 1024, MAX_MEMBERS = 3 };

typedef struct {
    Context context;
    Module *module;
    Random random;
} Fixture;

static int setup(void **state)
{
    Fixture *fixture = *state = test_calloc(1, sizeof *fixture);
    fixture->module = module_new(&fixture->context);
    return 0;
}

static int teardown(void **state)
{
    arena_release(&((Fixture *)*state)->context.arena);
    test_free(*state);
    return 0;
}

/* Membership, spelled out apart from the code under test. */
static bool admits(const Facts *facts, Bits bits)
{
    const unsigned width = facts->range.width;
    return range_has(facts->range, bits) && !(bits & facts->zeros) && !(~bits & facts->ones) &&
           bits_sign_copies(bits, width) >= facts->sign_copies && (bits || !facts->nonzero) &&
           (bits_count(bits) <= 1 || !facts->single_bit);
}

static unsigned members_of(const Facts *facts)
{
    unsigned set = 0;
    for (unsigned i = 0; i < 1U << facts->range.width; i++)
        set |= (unsigned)admits(facts, i) << i;
    return set;
}

typedef struct {
    Facts facts[MAX_DOMAIN];
    unsigned members[MAX_DOMAIN], count;
} Domain;

static void add_facts(Domain *domain, Facts facts)
{
    const unsigned members = members_of(&facts);
    facts_tighten(&facts);
    assert_int_equal(members_of(&facts), members);
    for (unsigned i = 0; i < domain->count; i++)
        if (domain->members[i] == members)
            return;
    domain->facts[domain->count] = facts;
    domain->members[domain->count++] = members;
}

/* Every range, pattern of known bits and other part; below the greatest width, every mixture. */
static void list_domain(Domain *domain, unsigned width)
{
    const unsigned size = 1U << width;
    domain->count = 0;
    for (unsigned i = 0; i < size * size; i++) {
        const Facts unknown = facts_unknown(width);
        Facts ranged = unknown, masked = unknown, other = unknown;
        ranged.range = range_between(width, i / size, i % size);
        masked.zeros = i / size;
        masked.ones = i % size & ~(i / size);
        other.nonzero = i & 1;
        other.single_bit = i & 2;
        other.sign_copies = 1 + i / 4 % width;
        add_facts(domain, ranged);
        add_facts(domain, masked);
        add_facts(domain, other);
    }
    const unsigned simple = width < SMALL ? domain->count : 0;
    for (unsigned i = 0; i < simple * simple; i++) {
        const Facts *a = &domain->facts[i / simple], *b = &domain->facts[i % simple];
        const Facts both = facts_meet(a, b), either = facts_join(a, b);
        assert_false(members_of(a) & members_of(b) & ~members_of(&both));
        assert_false((members_of(a) | members_of(b)) & ~members_of(&either));
        assert_false(facts_imply(a, b) && (members_of(a) & ~members_of(b)));
        add_facts(domain, both);
    }
}

static Value *number(Fixture *fixture, const Type *type, Bits bits)
{
    Context *context = &fixture->context;
    return constant_bits(context, type, bits_to_wide(&context->arena, bits, type->width));
}

typedef void Check(Fixture *fixture, Value *inst);

static void check_variants(Fixture *fixture, Value *inst, Check *check)
{
    const Flags all = op_info(inst->op)->flags & ~(Flags)FLAG_LICENSES;
    for (unsigned code = 0; code < 64; code++) {
        const bool is_pred = inst->op == OP_FCMP   ? code <= PRED_FTRUE
                             : inst->op == OP_ICMP ? (code >= PRED_EQ && code <= PRED_NE) ||
                                                         (code >= PRED_SGT && code <= PRED_SLE)
                                                   : code == 0;
        inst->pred = (Pred)code;
        for (inst->flags = all; is_pred; inst->flags = (inst->flags - 1) & all) {
            check(fixture, inst);
            if (!inst->flags)
                break;
        }
    }
}

/* Each integer operation on operands of this width, with each predicate and set of flags. */
static void check_integer_ops(Fixture *fixture, unsigned width, Check *check)
{
    Context *context = &fixture->context;
    Value *zero = number(fixture, type_int(context, width), 0);
    for (Op op = 0; op < OP_COUNT; op++) {
        const OpForm form = op_info(op)->form;
        unsigned result = form == FORM_INT1 || form == FORM_INT2 || form == FORM_INT3 ? width : 0;
        if (form == FORM_ICMP || form == FORM_CMP3)
            result = form == FORM_ICMP ? 1 : 2;
        else if (form == FORM_TRUNC || form == FORM_EXTEND)
            result = form == FORM_TRUNC ? width * 2 / 3 : width + 1;
        if (!result || result > BITS_MAX_WIDTH || op_has(op, TRAIT_DERIVED) ||
            (op == OP_BSWAP && width % 16))
            continue;
        Value *args[] = {zero, zero, zero};
        check_variants(
            fixture,
            inst_new(&context->arena, op, type_int(context, result), form_arity(form), args),
            check);
    }
}

/* False if it is poison or UB. */
static bool run(Fixture *fixture, Value *inst, const Bits *operands, Bits *result)
{
    for (unsigned i = 0; i < inst->arg_count; i++)
        inst_set_arg(inst, i, number(fixture, value_arg(inst, i)->type, operands[i]));
    const Value *folded = fold_inst(fixture->module, inst);
    *result = folded && folded->op == OP_CONST ? bits_of_wide(folded->bits) : 0;
    return folded && folded->op == OP_CONST;
}

#define fail_on(inst, what)                                                               \
    fail_msg("%s: %s, i%u, flags %#x, predicate %d", what, op_info((inst)->op)->name.ptr, \
             value_arg(inst, 0)->type->width, (inst)->flags, (inst)->pred)

static Domain domain;

/* The third operand of a funnel shift is 1. */
static void check_exhaustively(Fixture *fixture, Value *inst)
{
    const unsigned width = value_arg(inst, 0)->type->width, size = 1U << width;
    unsigned results[1 << SMALL][1 << SMALL] = {0};
    for (unsigned i = 0; i < size * size; i++) {
        Bits result;
        results[i / size][i % size] =
            run(fixture, inst, (Bits[]){i / size, i % size, 1}, &result) ? 1U << result : 0;
    }
    const Facts one = facts_of_bits(width, 1);
    for (unsigned a = 0; a < domain.count; a++) {
        unsigned by_second[1 << SMALL] = {0};
        for (unsigned x = 0; x < size; x++)
            for (unsigned y = 0; y < size && (domain.members[a] >> x & 1); y++)
                by_second[y] |= results[x][y];
        for (unsigned b = 0; b < (inst->arg_count > 1 ? domain.count : 1); b++) {
            unsigned given = 0;
            for (unsigned y = 0; y < size; y++)
                given |= domain.members[b] >> y & 1 ? by_second[y] : 0;
            const Facts facts =
                facts_transfer(inst, (const Facts *[]){&domain.facts[a], &domain.facts[b], &one});
            for (; given; given &= given - 1)
                if (!admits(&facts, __builtin_ctz(given)))
                    fail_on(inst, "a result is ruled out");
        }
    }
}

static void small_widths_exhaustively(void **state)
{
    for (unsigned width = 1; width <= SMALL; width++) {
        list_domain(&domain, width);
        check_integer_ops(*state, width, check_exhaustively);
    }
}

static void check_reverse(Fixture *fixture, Value *inst)
{
    const unsigned size = 1U << value_arg(inst, 0)->type->width;
    if (inst->op == OP_ICMP || inst->arg_count > 2)
        return;
    list_domain(&domain, inst->type->width);
    for (unsigned i = 0; i < size * size; i++) {
        Bits result;
        const bool is_defined = run(fixture, inst, (Bits[]){i / size, i % size, 0}, &result);
        for (unsigned k = 0; is_defined && op_info(inst->op)->form != FORM_CMP3 && k < domain.count;
             k++) {
            const Facts operand = facts_reverse(inst, &domain.facts[k]);
            if (admits(&domain.facts[k], result) && !admits(&operand, i / size))
                fail_on(inst, "an operand is ruled out");
        }
    }
}

static void backwards_exhaustively(void **state)
{
    for (unsigned width = 1; width < SMALL; width++)
        check_integer_ops(*state, width, check_reverse);
}

static Bits edgy_number(Random *random, unsigned width)
{
    const Bits any = (Bits)random_next(random) << 64 | random_next(random);
    const unsigned bit = random_below(random, width);
    const Bits choices[] = {any, any >> bit, bit, (Bits)1 << bit, bits_sign(width), 0, any << bit};
    const Bits choice =
        choices[random_below(random, COUNT_OF(choices))] + random_below(random, 3) - 1;
    return (random_one_in(random, 4) ? ~choice : choice) & bits_mask(width);
}

static void check_on_samples(Fixture *fixture, Value *inst, Bits (*pick)(Random *, unsigned))
{
    Bits members[3][MAX_MEMBERS] = {0}, result;
    Facts facts[3];
    for (unsigned i = 0; i < inst->arg_count; i++) {
        const Type *type = value_arg(inst, i)->type;
        facts[i] = facts_impossible(type->width);
        for (unsigned k = 0; k < MAX_MEMBERS; k++) {
            members[i][k] = k && random_one_in(&fixture->random, 2)
                                ? members[i][0]
                                : pick(&fixture->random, type->width);
            const Facts one = facts_of_constant(number(fixture, type, members[i][k]));
            facts[i] = facts_join(&facts[i], &one);
        }
    }
    const Facts derived = facts_transfer(inst, (const Facts *[]){&facts[0], &facts[1], &facts[2]});
    for (unsigned k = 0; k < MAX_MEMBERS; k++) {
        if (!run(fixture, inst, (Bits[]){members[0][k], members[1][k], members[2][k]}, &result))
            continue;
        const Facts exact = facts_of_constant(number(fixture, inst->type, result));
        if (!admits(&derived, result) || (derived.never & ~exact.never))
            fail_on(inst, "a result is ruled out");
    }
}

static void check_integers(Fixture *fixture, Value *inst)
{
    for (unsigned i = 0; i < 150; i++)
        check_on_samples(fixture, inst, edgy_number);
}

static void wide_integers_at_their_edges(void **state)
{
    static const unsigned widths[] = {8, 32, 63, 64, 65, 127, 128};
    for (size_t i = 0; i < COUNT_OF(widths); i++)
        check_integer_ops(*state, widths[i], check_integers);
}

/* The ends of each class of half, and numbers between. */
static Bits edgy_half(Random *random, unsigned width)
{
    static const unsigned sizes[] = {0,      1,      0x3ff,  0x400,  0x3800,
                                     0x3c00, 0x7bff, 0x7c00, 0x7c01, 0x7e00};
    if (width != 16)
        return edgy_number(random, width);
    return sizes[random_below(random, COUNT_OF(sizes))] | random_below(random, 2) << 15;
}

static void check_floats(Fixture *fixture, Value *inst)
{
    for (unsigned i = 0; i < 200; i++)
        check_on_samples(fixture, inst, edgy_half);
}

static void float_classes(void **state)
{
    Fixture *fixture = *state;
    Context *context = &fixture->context;
    const Type *half = type_float(context, IEEE_HALF), *single = type_float(context, IEEE_FLOAT);
    for (Op op = 0; op < OP_COUNT; op++) {
        const OpForm form = op_info(op)->form;
        const bool is_plain =
            form == FORM_FP1 || form == FORM_FP2 || form == FORM_FP3 || form == FORM_FCMP;
        if (op_has(op, TRAIT_DERIVED) ||
            !(is_plain || form == FORM_FPEXT || form == FORM_FPTRUNC || form == FORM_INT_TO_FP))
            continue;
        const Type *from = form == FORM_FPTRUNC     ? single
                           : form == FORM_INT_TO_FP ? type_int(context, 17)
                                                    : half;
        const Type *to = form == FORM_FPEXT  ? single
                         : form == FORM_FCMP ? type_int(context, 1)
                                             : half;
        Value *zero = number(fixture, from, 0);
        check_variants(
            fixture,
            inst_new(&context->arena, op, to, form_arity(form), (Value *[]){zero, zero, zero}),
            check_floats);
    }
}

static unsigned members_of_range(Range range)
{
    return members_of(&(Facts){.range = range});
}

static void ranges_are_sets(void **state)
{
    (void)state;
    for (unsigned i = 0; i < 1 << 12; i++) {
        const Range a = range_between(3, i, i >> 3), b = range_between(3, i >> 6, i >> 9);
        const unsigned in_a = members_of_range(a), in_b = members_of_range(b);
        bool exact;
        const unsigned both = members_of_range(range_intersect(a, b, &exact));
        assert_true(!(in_a & in_b & ~both) && exact == (both == (in_a & in_b)));
        const unsigned either = members_of_range(range_union(a, b, &exact));
        assert_true(!((in_a | in_b) & ~either) && exact == (either == (in_a | in_b)));
        assert_int_equal(range_is_subset(a, b), !(in_a & ~in_b));
        assert_int_equal(range_overlaps(a, b), (in_a & in_b) != 0);
        assert_int_equal(members_of_range(range_complement(a)), 0xff & ~in_a);
        Spans spans = spans_of_range(a);
        spans_add_range(&spans, b);
        for (unsigned k = 0; k < 8; k++)
            assert_int_equal(spans_meet_range(&spans, range_between(3, k, k)),
                             (in_a | in_b) >> k & 1);
        if (range_is_full(a))
            continue;
        const RangeTest test = range_to_compare(a);
        assert_true(
            range_equal(range_offset(range_of_compare(test.pred, 3, test.bound), -test.offset), a));
    }
}

static void the_facts_are_not_vacuous(void **state)
{
    (void)state;
    const Facts byte = facts_of_range(range_between(32, 0, 255)), four = facts_of_bits(32, 4);
    const Facts scaled = facts_binary(OP_MUL, 0, &byte, &four);
    assert_int_equal(scaled.zeros, 0xfffffc03);
    assert_int_equal(scaled.sign_copies, 22);
    const Facts sum = facts_binary(OP_ADD, 0, &scaled, &four);
    assert_true(sum.nonzero && range_equal(sum.range, range_between(32, 4, 1024)));
    assert_int_equal(facts_overflow(OP_SUB, false, &sum, &four), ANSWER_FALSE);
    const Facts power = facts_binary(OP_SHL, FLAG_NUW, &four, &byte);
    assert_true(power.single_bit && power.nonzero);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(ranges_are_sets),        cmocka_unit_test(small_widths_exhaustively),
        cmocka_unit_test(backwards_exhaustively), cmocka_unit_test(wide_integers_at_their_edges),
        cmocka_unit_test(float_classes),          cmocka_unit_test(the_facts_are_not_vacuous),
    };
    return cmocka_run_group_tests(tests, setup, teardown);
}
