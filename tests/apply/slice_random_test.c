/* Random edits of random programs, with random evidence. Whatever its slice lets through must be
 * right of the whole function, as must the removal of the code that dies. The values have two bits,
 * so that many edits are right by luck, and many more are wrong only just. */
#include <stdio.h>

#include "apply/checker.h"
#include "combine/engine.h"
#include "ir/cfg.h"
#include "ir/llvm/llvm.h"
#include "tests/harness.h"
#include "tests/parse.h"

enum { MOST_VALUES = 256, TRIES_AT_A_ROOT = 12 };

#define PICK(random, items) (items)[random_below(random, COUNT_OF(items))]

/* ---- Programs. Values are %vN and blocks are %bN, numbered from one counter. */

typedef struct {
    Random random;
    Buf text;
    unsigned ready[MOST_VALUES], ready_count; /* the values that dominate the end of the text */
    unsigned count, block;
} Writer;

/* Mostly a recent one. */
static unsigned any_value(Writer *w)
{
    const unsigned span = w->ready_count > 3 && random_one_in(&w->random, 2) ? 3 : w->ready_count;
    return w->ready[w->ready_count - 1 - random_below(&w->random, span)];
}

static void write_operand(Writer *w)
{
    if (random_one_in(&w->random, 3))
        buf_printf(&w->text, "%u", random_below(&w->random, 4));
    else
        buf_printf(&w->text, "%%v%u", any_value(w));
}

static unsigned write_condition(Writer *w)
{
    static const char *const preds[] = {"eq", "eq", "ne", "ult", "sgt"};
    const char *pred = PICK(&w->random, preds);
    buf_printf(&w->text, "\n%%v%u = icmp %s i2 %%v%u, ", w->count, pred, any_value(w));
    write_operand(w);
    return w->count++;
}

static char any_pointer(Writer *w)
{
    return "pppqaa"[random_below(&w->random, 6)];
}

static void write_effect(Writer *w)
{
    const unsigned kind = random_below(&w->random, 12), value = any_value(w);
    if (kind < 3) {
        buf_printf(&w->text, "\ncall void @use(i2 %%v%u)%s", value,
                   kind ? "" : " willreturn nounwind memory(inaccessiblemem: write)");
    } else if (kind < 9) {
        buf_printf(&w->text, "\nstore i2 %%v%u, ptr %%%c", value, any_pointer(w));
    } else if (kind < 11) {
        const unsigned condition = write_condition(w);
        buf_printf(&w->text, "\ncall void @llvm.assume(i1 %%v%u)", condition);
    } else {
        buf_printf(&w->text, "\ncall void @llvm.lifetime.%s.p0(ptr %%a)",
                   random_one_in(&w->random, 3) ? "end" : "start");
    }
}

static void write_value(Writer *w)
{
    static const char *const ops[] = {"add", "add nuw", "sub nsw", "mul",  "and",
                                      "or",  "xor",     "lshr",    "udiv", "urem"};
    const unsigned kind = random_below(&w->random, 13), value = any_value(w);
    buf_printf(&w->text, "\n%%v%u = ", w->count);
    if (kind == 0) {
        buf_printf(&w->text, "call i2 @peek(ptr %%%c)", any_pointer(w));
    } else if (kind < 4) {
        buf_printf(&w->text, "load i2, ptr %%%c", any_pointer(w));
    } else if (kind < 7) {
        buf_printf(&w->text, "freeze i2 %%v%u", value);
    } else {
        buf_printf(&w->text, "%s i2 %%v%u, ", PICK(&w->random, ops), value);
        write_operand(w);
    }
    w->ready[w->ready_count++] = w->count++;
}

static void start_block(Writer *w, unsigned block)
{
    buf_printf(&w->text, "\nb%u:", w->block = block);
}

static void write_code(Writer *w, unsigned depth);

static void write_branch(Writer *w, unsigned depth)
{
    const unsigned condition = write_condition(w), first = w->count, join = first + 2;
    const unsigned ready_count = w->ready_count;
    unsigned values[2], ends[2];
    w->count += 3;
    buf_printf(&w->text, "\nbr i1 %%v%u, label %%b%u, label %%b%u", condition, first, first + 1);
    for (unsigned arm = 0; arm < 2; arm++) {
        start_block(w, first + arm);
        write_code(w, depth);
        values[arm] = any_value(w);
        ends[arm] = w->block;
        w->ready_count = ready_count;
        buf_printf(&w->text, "\nbr label %%b%u", join);
    }
    start_block(w, join);
    buf_printf(&w->text, "\n%%v%u = phi i2 [ %%v%u, %%b%u ], [ %%v%u, %%b%u ]", join, values[0],
               ends[0], values[1], ends[1]);
    w->ready[w->ready_count++] = join;
}

/* Two trips, which the verifier can run to their end. The latch follows the body, since the phis
 * must name their values before those are written. */
static void write_loop(Writer *w, unsigned depth)
{
    const unsigned head = w->count, latch = head + 1, exit = head + 2;
    w->count += 3;
    buf_printf(&w->text, "\nbr label %%b%u\nb%u:\n%%first%u = phi i1 [ 1, %%b%u ], [ 0, %%b%u ]",
               head, head, head, w->block, latch);
    buf_printf(&w->text, "\n%%v%u = phi i2 [ %%v%u, %%b%u ], [ %%v%u, %%b%u ]", head, any_value(w),
               w->block, latch, latch);
    w->block = w->ready[w->ready_count++] = head;
    write_code(w, depth);
    buf_printf(&w->text, "\nbr label %%b%u\nb%u:\n%%v%u = phi i2 [ %%v%u, %%b%u ]", latch, latch,
               latch, any_value(w), w->block);
    buf_printf(&w->text, "\nbr i1 %%first%u, label %%b%u, label %%b%u", head, head, exit);
    start_block(w, exit);
}

static void write_code(Writer *w, unsigned depth)
{
    for (unsigned left = 1 + random_below(&w->random, 2 + 2 * depth); left; left--) {
        const unsigned kind = depth ? random_below(&w->random, 8) : 7;
        if (kind < 3)
            (kind ? write_branch : write_loop)(w, depth - 1);
        else
            (random_below(&w->random, 5) < 2 ? write_effect : write_value)(w);
    }
}

static Function *random_function(Context *context, uint64_t seed)
{
    Writer w = {{seed}, .ready = {0, 1}, .ready_count = 2, .count = 2};
    buf_text(&w.text, "declare void @use(i2)\n"
                      "declare i2 @peek(ptr) memory(argmem: read)\n"
                      "define i2 @f(i2 noundef %v0, i2 %v1, ptr noundef %p, ptr noundef %q) {\n"
                      "b0: %a = alloca i2");
    write_code(&w, 1 + seed % 2);
    buf_printf(&w.text, "\nret i2 %%v%u\n}", any_value(&w));
    return parse_function(context, buf_finish(&context->arena, &w.text).ptr);
}

/* ---- Edits */

static Value *any_inst(const Rewrite *rewrite, Random *random)
{
    const Function *function = rewrite->function;
    Value *inst = function->blocks.items[random_below(random, function->blocks.len)]->first;
    while (inst->next && !random_one_in(random, 3))
        inst = inst->next;
    return inst;
}

/* One that is there by the time that `place` runs. */
static Value *any_operand(Rewrite *rewrite, Random *random, const Value *place)
{
    Value *arg = rewrite->function->args.items[random_below(random, 2)];
    if (random_one_in(random, 5))
        return constant_int(rewrite->context, arg->type, random_below(random, 4));
    for (unsigned tries = random_below(random, 8); tries; tries--) {
        Value *inst = any_inst(rewrite, random);
        if (inst->type == arg->type && value_dominates(inst, place))
            return inst;
    }
    return arg;
}

static Value *new_phi(Rewrite *rewrite, Random *random, const Type *type)
{
    Block *block = rewrite->place->block;
    Value *phi = inst_new(rewrite->arena, OP_PHI, type, block->preds.len, NULL);
    inst_set_targets(rewrite->arena, phi, block->preds.len, block->preds.items);
    for (unsigned i = 0; i < block->preds.len; i++)
        inst_set_arg(phi, i, any_operand(rewrite, random, block->preds.items[i]->last));
    return rewrite_add(rewrite, phi);
}

/* An old value or a new one, which may be computed well before `user`. */
static Value *any_replacement(Rewrite *rewrite, Random *random, Value *user)
{
    static const Op ops[] = {OP_ADD, OP_AND, OP_OR, OP_UDIV, OP_UREM};
    Value *early = any_inst(rewrite, random);
    rewrite->place = value_dominates(early, user) ? early : user;
    Value *a = any_operand(rewrite, random, rewrite->place);
    const unsigned kind = random_below(random, 10);
    if (kind == 0)
        return rewrite_emit(rewrite, OP_FREEZE, 0, a->type, ARGS(a));
    if (kind == 1 && rewrite->place->block->preds.len)
        return new_phi(rewrite, random, a->type);
    if (kind == 2)
        return rewrite_emit(rewrite, OP_LOAD, 0, a->type, ARGS(rewrite->function->args.items[2]));
    if (kind > 4)
        return a;
    const Op op = PICK(random, ops);
    return rewrite_binary(rewrite, op, 0, a, any_operand(rewrite, random, rewrite->place));
}

static void edit(Rewrite *rewrite, Random *random, Value *inst)
{
    const Type *type = rewrite->function->result;
    if (inst->type == type && (inst->op == OP_PHI || !random_one_in(random, 4))) {
        rewrite_replace(rewrite, inst, any_replacement(rewrite, random, inst));
    } else if (inst->op == OP_STORE && !random_one_in(random, 4)) {
        rewrite_erase(rewrite, inst);
        rewrite->place = any_inst(rewrite, random);
        Value *args[] = {value_arg(inst, 0), value_arg(inst, 1)};
        if (rewrite->place->block == inst->block && random_one_in(random, 2))
            rewrite_rebuild(rewrite, inst, 0, args);
    } else if (inst->op == OP_BR && inst->arg_count) {
        rewrite_set_operand(rewrite, inst, 0, constant_bool(rewrite->context, inst->id % 2));
    } else if (inst->arg_count && value_arg(inst, 0)->type == type) {
        rewrite_set_operand(rewrite, inst, 0, any_replacement(rewrite, random, inst));
    }
}

static void see_much(Rewrite *rewrite, Random *random)
{
    FOR_BLOCKS (block, rewrite->function) {
        FOR_INSTS (inst, block)
            if (!random_one_in(random, 6))
                rewrite_see(rewrite, inst);
        for (unsigned i = 0; i < block->last->target_count; i++)
            if (!random_one_in(random, 4))
                rewrite_see_edge(rewrite, block, block->last->targets[i]);
    }
}

typedef struct {
    Checker checker;
    Random random;
    unsigned left; /* edits that may still be made to this function */
} Planter;

static bool plant(Rewrite *rewrite, Value *root)
{
    Planter *planter = rewrite->engine->options->state;
    Random *random = &planter->random;
    if (!random_one_in(random, 3))
        return false;
    for (unsigned i = 0; i < TRIES_AT_A_ROOT && planter->left; i++) {
        see_much(rewrite, random);
        edit(rewrite, random, root);
        Value *other =
            root->next && random_one_in(random, 3) ? root->next : any_inst(rewrite, random);
        if (random_one_in(random, 2) && value_dominates(root, other))
            edit(rewrite, random, other);
        if (rewrite_commit(rewrite, "planted", ORIGIN_SPECULATIVE)) {
            planter->left--;
            return true;
        }
    }
    return false;
}

static bool accept_planted(void *state, const Proposal *proposal)
{
    Planter *planter = state;
    return strcmp(proposal->name, "planted") == 0 && checker_accept(&planter->checker, proposal);
}

static void fail_with(const Pair *pair, unsigned seed, Str reason)
{
    Buf text = {0};
    llvm_write_function(&text, pair->before);
    llvm_write_function(&text, pair->after);
    fputs(buf_view(&text).ptr, stderr);
    buf_release(&text);
    fail_msg("seed %u: %.*s", seed, STR_ARG(reason));
}

static void what_a_slice_proves_holds_of_the_function(void **state)
{
    (void)state;
    Verifier *verifier = verifier_new();
    const unsigned rounds = scaled_rounds(200);
    unsigned confirmed = 0;
    for (unsigned seed = 0; seed < rounds; seed++) {
        Context context = {0};
        Function *function = random_function(&context, seed);
        const Function *original = function_clone(&context.arena, function);
        Planter planter = {{.cache = cache_new_in_memory()}, {seed}, .left = 1 + seed % 5};
        const OptimizeOptions options = {
            .accept = accept_planted, .state = &planter, .extra = plant};
        const unsigned applied = optimize_function(function, &options).applied;
        const Pair pair = {STR("f"), original, function_clone(&context.arena, function),
                           UNDEF_WHOLE, false};
        const Outcome outcome = verify_pair(verifier, &context.arena, &pair,
                                            &(VerifyOptions){.budget = VERIFY_USUAL_BUDGET / 10});
        if (outcome.verdict == VERDICT_REFUTED)
            fail_with(&pair, seed, outcome.reason);
        confirmed += applied && outcome.verdict == VERDICT_PROVED;
        cache_free(planter.checker.cache);
        checker_release(&planter.checker);
        arena_release(&context.arena);
    }
    verifier_free(verifier);
    print_message("%u of %u functions were edited and proved\n", confirmed, rounds);
    assert_true(confirmed > rounds / 3);
}

int main(void)
{
    const struct CMUnitTest tests[] = {cmocka_unit_test(what_a_slice_proves_holds_of_the_function)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
