/* One expression: the search for a cheaper one, the other optimizer's turn, and the rule. */
#include "ir/llvm/llvm.h"
#include "learn/example/generalize.h"
#include "learn/mine/mine.h"
#include "learn/search/search.h"
#include "support/process.h"

enum { NEW_INSTRUCTIONS = 2, OPT_SECONDS = 60 };

static Function *read_source(Context *context, Str text, Diag *diag)
{
    const Source source = source_of_text(&context->arena, "expression", text);
    const Module *module = llvm_read(context, &source, diag);
    const Global *global = module ? module_find_global(module, STR("src")) : NULL;
    return global && global->function && global->function->blocks.len ? global->function : NULL;
}

static bool is_same(const Value *a, const Value *b)
{
    if (a->op != b->op || !value_is_inst(a))
        return a == b || (a->op == OP_ARG && b->op == OP_ARG && a->id == b->id);
    bool same = a->pred == b->pred && a->type == b->type && a->arg_count == b->arg_count;
    for (unsigned i = 0; same && i < a->arg_count; i++)
        same = is_same(value_arg(a, i), value_arg(b, i));
    return same;
}

/* Whether the root stays and one operand changes. That operand is an expression of its own. */
static bool changes_only_below(const Function *source, const Function *target)
{
    const Value *old = value_arg(source->blocks.items[0]->last, 0);
    const Value *new = value_arg(target->blocks.items[0]->last, 0);
    if (old->op != new->op || old->pred != new->pred ||
        value_arg(old, 0)->type != value_arg(new, 0)->type)
        return false;
    for (unsigned swap = 0; swap <= op_has(old->op, TRAIT_COMMUTES); swap++) {
        unsigned changed = 0, last = 0;
        for (unsigned i = 0; i < old->arg_count; i++)
            if (!is_same(value_arg(old, i), value_arg(new, i < 2 ? i ^ swap : i)))
                changed++, last = i;
        if (changed == 1 && value_is_inst(value_arg(old, last)))
            return true;
    }
    return false;
}

/* MINED_RULE if the command leaves something dearer than the target. */
static Mined consult(Context *context, Arena *arena, Str expression, const char *opt, unsigned cost)
{
    const ProcessResult result = process_run_shell(arena, opt, expression, OPT_SECONDS);
    if (!process_succeeded(&result))
        return (Mined){MINED_FAILURE, .rule = process_failure(arena, &result)};
    const Function *theirs = read_source(context, result.out, &(Diag){0});
    if (!theirs)
        return (Mined){MINED_FAILURE,
                       .rule = STR("did not print the function as LLVM text; does it need -S?")};
    return (Mined){.end = function_cost(theirs) <= cost ? MINED_KNOWN : MINED_RULE};
}

static Str example_text(Arena *arena, const Pair *pair)
{
    Buf text = {0};
    PairFile *file = llvm_pairs_new();
    llvm_pairs_add(file, pair);
    llvm_pairs_finish(file, &text);
    return buf_finish(arena, &text);
}

Mined mine_expression(Learner *learner, Arena *arena, Str expression, const char *opt)
{
    Context context = {0};
    learner_start_clock(learner);
    const Function *source = read_source(&context, expression, &(Diag){0});
    const Function *target = source ? search_target(learner, source, NEW_INSTRUCTIONS) : NULL;
    Mined mined = {.end =
                       target && !changes_only_below(source, target) ? MINED_RULE : MINED_NOTHING};
    if (mined.end == MINED_RULE && opt)
        mined = consult(&context, arena, expression, opt, function_cost(target));
    if (mined.end == MINED_RULE) {
        const Pair pair = {STR("example"), source, target, UNDEF_PARTIAL, false};
        const Learned learned = generalize(learner, arena, &pair, STR(""));
        mined = (Mined){learned.end == LEARNED ? MINED_RULE : MINED_NOTHING, learned.text,
                        example_text(arena, &pair)};
    }
    arena_release(&context.arena);
    return mined;
}
