/* A wrong alignment costs only time. Near misses of each kind of loop change are never proved if
 * running them tells the two sides apart, whether the guide is the usual one or one that lies. */
#include <assert.h>

#include "ir/constant.h"
#include "support/random.h"
#include "tests/harness.h"
#include "tests/parse.h"
#include "verify/align/align.h"
#include "verify/align/expr.h"
#include "verify/explain/explain.h"

enum { BUDGET = 150000, RUNNING_STEPS = 20000 };

/* ---- A guide that makes cuts, relations and offers at random */

static struct {
    Guide usual;
    Parts *parts;
    Random random;
} liar;

static unsigned draw(unsigned count)
{
    return (unsigned)random_below(&liar.random, count);
}

static const Value *any_value(const Function *function, const Type *type, bool only_phis)
{
    const Value *chosen = NULL;
    unsigned seen = 0;
    FOR_BLOCKS (block, function)
        FOR_INSTS (inst, block)
            if ((type ? inst->type == type : inst->type->kind == TYPE_INT) &&
                (!only_phis || inst->op == OP_PHI) && !draw(++seen))
                chosen = inst;
    return chosen;
}

static const Expr *any_expr(Builder *b, const Type *type)
{
    const Pair *pair = liar.parts->e->pair;
    const Value *value = any_value(draw(4) ? pair->after : pair->before, type, draw(4));
    const Expr *number = expr_int(b, type, (int64_t)draw(3) - 1);
    if (!value || !draw(6))
        return number;
    const Expr *expr = draw(6) ? expr_value(b, value) : expr_on_entry(b, value);
    return draw(6) ? expr : expr_binary(b, OP_ADD, expr, number);
}

static void lying_cut(const Block *block)
{
    static const Pred preds[] = {PRED_EQ, PRED_NE, PRED_ULT, PRED_SLT, PRED_SGE};
    Parts *p = liar.parts;
    Builder b = {p->e->arena, block->function->module->context};
    Cut *cut = ARENA_NEW(b.arena, Cut);
    const uint32_t visits = p->induction->visits.len, index = draw(visits * 4 + 1);
    cut->visit = index < visits * 4 ? p->induction->visits.items[index % visits] : NULL;
    cut->trips = draw(4) ? 1 : draw(5);
    FOR_BLOCKS (other, block->function)
        for (const Value *phi = other->first; phi->op == OP_PHI; phi = phi->next)
            VEC_PUSH(b.arena, &cut->relations,
                     (Relation){RELATION_BINDS, any_expr(&b, phi->type), .value = phi});
    for (unsigned i = draw(3); i > 0; i--) {
        const Value *value = any_value(p->e->pair->after, NULL, false);
        const Expr *fact = value
                               ? expr_compare(&b, preds[draw(COUNT_OF(preds))],
                                              any_expr(&b, value->type), any_expr(&b, value->type))
                               : NULL;
        VEC_PUSH(b.arena, &cut->relations,
                 (Relation){draw(4) ? RELATION_HOLDS : RELATION_DEFINED, .expr = fact});
    }
    unsigned kept = 0;
    VEC_EACH (Relation, relation, &cut->relations)
        if (relation->expr)
            cut->relations.items[kept++] = *relation;
    cut->relations.len = kept;
    induction_cut(p, cut);
}

static void lying_begin(Guide *guide, Parts *parts)
{
    liar.parts = parts;
    liar.usual.begin(guide, parts);
}

static const uint8_t *lying_parties(Guide *guide, const Block *block, const Way *ways,
                                    unsigned count)
{
    const uint8_t *usual = liar.usual.parties(guide, block, ways, count);
    uint8_t *party_of = ARENA_ARRAY(liar.parts->e->arena, uint8_t, count);
    for (unsigned i = 0; i < count; i++)
        party_of[i] = (uint8_t)draw(3);
    return count > 1 && draw(2) ? party_of : usual;
}

static void lying_at_block(Guide *guide, const Block *block)
{
    if (liar.parts->e->side->id == SOURCE && draw(3))
        lying_cut(block);
    liar.usual.at_block(guide, block);
}

static void lying_after(Guide *guide, const Value *inst)
{
    Parts *p = liar.parts;
    const Value *other = any_value(p->e->pair->after, inst->type, false);
    const Cells cells = other ? p->e->sides[TARGET].values[other->id] : (Cells){0};
    if (cells.len)
        parts_take_cell(p, inst, 0, cells.items[0]);
    if (p->induction->visits.len && !draw(4)) {
        const Visit *visit = p->induction->visits.items[draw(p->induction->visits.len)];
        parts_take_guard(p, draw(2) ? visit->entry.guard : visit->step.guard);
        parts_take_memory(p, draw(2) ? visit->entry.memory : visit->memory, UINT32_MAX);
        parts_take_calls(p, visit->entry.calls);
    }
    liar.usual.after(guide, inst);
}

static bool is_proved(const Pair *pair, bool lies)
{
    Arena arena = {0};
    Loops loops[2];
    assert_true(loops_find(&arena, pair->before, &loops[SOURCE]));
    assert_true(loops_find(&arena, pair->after, &loops[TARGET]));
    Guide *guide = align_guide(&arena, pair, loops);
    liar.usual = *guide;
    if (lies) {
        guide->begin = lying_begin, guide->parties = lying_parties;
        guide->at_block = lying_at_block, guide->after = lying_after;
    }
    Terms *ts = terms_new(false);
    SmtOptions smt = {.budget = BUDGET};
    LemmaStore store = {terms_new(false), .arena = &arena};
    const Encoder blank = {ts, terms_arena(ts), pair, .smt = &smt, .choose_twin = align_twin};
    Encoder e;
    Str reason;
    const bool proved = parts_prove(&e, &blank, loops, guide, &store, &reason);
    terms_free(ts);
    terms_free(store.ts);
    arena_release(&arena);
    return proved;
}

/* ---- Near misses */

/* Changes a bound, a step, a start value, a test or a flag, or loses an exit or an effect. */
static void damage(Function *function)
{
    Value *inst = NULL;
    unsigned seen = 0;
    FOR_BLOCKS (block, function)
        FOR_INSTS (other, block)
            inst = other->arg_count && !draw(++seen) ? other : inst;
    assert(inst);
    Context *context = function->module->context;
    const unsigned index = draw(inst->arg_count);
    const Value *operand = value_arg(inst, index);
    if (inst->op == OP_BR)
        inst_set_arg(inst, 0, constant_bool(context, draw(2)));
    else if (operand->op == OP_CONST && operand->bits.width <= 64)
        inst_set_arg(
            inst, index,
            constant_int(context, operand->type, (int64_t)operand->bits.word + (draw(2) ? 1 : -1)));
    else if (inst->op == OP_ICMP)
        inst->pred =
            pred_is_equality(inst->pred) ? pred_inverse(inst->pred) : inst->pred ^ ORDER_EQUAL;
    else if (inst->op == OP_ADD)
        inst->flags |= FLAG_WRAP;
    else if (inst->op == OP_STORE || (inst->op == OP_CALL && !inst->uses))
        inst_remove(inst);
    else if (type_is_int(operand->type))
        inst_set_arg(inst, index, constant_int(context, operand->type, 0));
}

static const Function *target_of(Arena *arena, const Function *source)
{
    const Str name = source->name;
    return parsed_function(source->module,
                           str_format(arena, "tgt%.*s", (int)name.len - 3, name.ptr + 3).ptr);
}

static void try_near_misses(const char *path, unsigned least_wrong, unsigned least_proved)
{
    Context context = {0};
    Arena *arena = &context.arena;
    const Module *module = parse_file(&context, path);
    unsigned wrong = 0, proved_by_liar = 0;
    liar.random = (Random){14};
    VEC_EACH (Function *, source, &module->functions) {
        const Str name = (*source)->name;
        if (!str_starts(name, STR("src_proved_")))
            continue;
        const Function *target = target_of(arena, *source);
        Pair pair = {name, *source, target, UNDEF_PARTIAL, false};
        proved_by_liar += is_proved(&pair, true);
        for (unsigned i = 0; i < scaled_rounds(3); i++) {
            Function *damaged = function_clone(arena, target);
            damage(damaged);
            pair.after = damaged;
            if (!explain_by_running(arena, &pair, RUNNING_STEPS, 0, false).fault)
                continue;
            wrong++;
            if (is_proved(&pair, false) || is_proved(&pair, true))
                fail_msg("near miss %u of %.*s is proved", i, STR_ARG(name));
        }
    }
    print_message("%u near misses; %u right pairs proved despite lies\n", wrong, proved_by_liar);
    assert_true(wrong >= least_wrong);
    assert_true(proved_by_liar >= least_proved);
    arena_release(arena);
}

static void near_misses_are_never_proved(void **state)
{
    (void)state;
    try_near_misses("corpus/pairs/partial_induction.ll", 15, 2);
    try_near_misses("corpus/pairs/partial_sweeps.ll", 3, 0);
}

static void written_near_misses_are_never_proved(void **state)
{
    (void)state;
    Context context = {0};
    const Module *module = parse_file(&context, "corpus/near_misses.ll");
    assert_true(module->functions.len > 1);
    VEC_EACH (Function *, source, &module->functions) {
        const Str name = (*source)->name;
        if (!str_starts(name, STR("src_")))
            continue;
        const Pair pair = {name, *source, target_of(&context.arena, *source), UNDEF_PARTIAL, false};
        if (is_proved(&pair, false))
            fail_msg("%.*s is proved", STR_ARG(name));
    }
    arena_release(&context.arena);
}

int main(void)
{
    const struct CMUnitTest tests[] = {cmocka_unit_test(near_misses_are_never_proved),
                                       cmocka_unit_test(written_near_misses_are_never_proved)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
