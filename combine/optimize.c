/* The worklist. A sweep visits each live instruction after those that dominate it, and goes back
 * at once to what a rewrite is likely to have affected. Sweeps repeat until every block has been
 * visited since the last change. */
#include "combine/optimize.h"

#include "combine/analysis/analysis.h"
#include "combine/engine.h"
#include "combine/entries.h"
#include "combine/machine/cost.h"
#include "combine/match/match.h"
#include "combine/packs/packs.h"
#include "ir/alias.h"
#include "ir/cfg.h"

enum { FUEL_PER_INSTRUCTION = 16, FUEL_TO_START = 256 };
/* How often all starts again in a large function, because the CFG has changed. */
enum { MOST_ROUNDS = 16 };
/* How many may lose cases in one round, since the CFG is built anew for each case. */
enum { MOST_SWITCHES = 16 };

static bool attempt(Rewrite *rewrite, Combine *combine)
{
    rewrite_reset(rewrite);
    return combine(rewrite, rewrite->root);
}

static bool apply_rules(Rewrite *rewrite, Value *root)
{
    const RuleSet *rules = rewrite->engine->options->rules;
    return rules && rules_apply(rules, NULL, rewrite, root);
}

/* In the order in which they are tried. The first list is passed over unless the root is stale, so
 * it is only for combines that read nothing but what combine/stale.h names. */
static Combine *const of_expressions[] = {combine_trivial, apply_rules,      combine_integer,
                                          combine_float,   combine_vector,   combine_gep,
                                          combine_pointer, combine_aggregate};
static Combine *const of_values[] = {
    combine_dialects, combine_phi, combine_common, combine_choice, combine_path,
};
static Combine *const of_effects[] = {combine_dialects, combine_memory, combine_library};

/* Most combines turn a root down at a glance, which costs less than an indirect call. */
static inline bool attempt_each(Rewrite *rewrite, Combine *const *combines, size_t count)
{
#pragma GCC unroll 16
    for (size_t i = 0; i < count; i++)
        if (attempt(rewrite, combines[i]))
            return true;
    return false;
}

static bool apply_canonical(Engine *engine)
{
    Rewrite *rewrite = &engine->rewrite;
    if (engine->options->only_rules)
        return attempt(rewrite, apply_rules);
    if (engine->options->extra && attempt(rewrite, engine->options->extra))
        return true;
    const bool is_stale = stale_look_at(&engine->stale, rewrite->root);
    if (op_has(rewrite->root->op, TRAIT_READS | TRAIT_WRITES | TRAIT_STAYS))
        return (is_stale &&
                (attempt(rewrite, combine_integer) || attempt(rewrite, combine_branch))) ||
               attempt_each(rewrite, of_effects, COUNT_OF(of_effects));
    return (is_stale && attempt_each(rewrite, of_expressions, COUNT_OF(of_expressions))) ||
           attempt_each(rewrite, of_values, COUNT_OF(of_values));
}

/* The canonical rules might undo a pack's work, so only what merely tidies runs beside it. */
static bool apply_pack(Engine *engine, const char *pack)
{
    Rewrite *rewrite = &engine->rewrite;
    const RuleSet *rules = engine->options->rules;
    const bool combines = !engine->options->only_rules;
    if (combines && attempt(rewrite, combine_trivial))
        return true;
    rewrite_reset(rewrite);
    if (rules && rules_apply(rules, pack, rewrite, rewrite->root))
        return true;
    rewrite_reset(rewrite);
    return combines &&
           (combine_pack(pack, rewrite, rewrite->root) || attempt(rewrite, combine_common));
}

static Rewrite *start_at(Engine *engine, Value *root)
{
    Rewrite *rewrite = &engine->rewrite;
    arena_reset(&engine->scratch);
    *rewrite = engine->blank;
    rewrite->root = root;
    analysis_leave_root(rewrite->analysis);
    return rewrite;
}

static void visit(Engine *engine, Value *inst, const char *pack)
{
    if (!inst->block || inst->op == OP_DEBUG || !engine->editor.is_live[inst->block->id])
        return;
    uint32_t *mark = engine_visit_mark(engine, inst);
    if (*mark == engine->sweep)
        return;
    *mark = engine->sweep;
    if (editor_remove_if_dead(&engine->editor, inst) || !engine->fuel)
        return;
    start_at(engine, inst);
    if ((pack ? apply_pack(engine, pack) : apply_canonical(engine)) && inst->block) {
        stale_again(&engine->stale, inst);
        engine_revisit(engine, inst);
    }
}

static void sweep_block(Engine *engine, const Block *block, const char *pack)
{
    editor_review_block(&engine->editor, block);
    stale_enter(&engine->stale, block);
    engine->quiet++;
    for (engine->cursor = block->first; engine->cursor;) {
        Value *inst = engine->cursor;
        engine->cursor = inst->next;
        visit(engine, inst, pack);
        while (engine->pending.len)
            visit(engine, VEC_POP(&engine->pending), pack);
    }
}

static void run_to_fixpoint(Engine *engine, Block *const *order, const char *pack)
{
    const unsigned count = engine->editor.function->ordered.len;
    engine->quiet = 0;
    for (unsigned i = 0; engine->quiet < count; i = (i + 1) % count) {
        if (i == 0) {
            engine->sweep++;
            analysis_forget(engine->rewrite.analysis);
            editor_remove_dead_blocks(&engine->editor);
            if (engine->declares_scopes && scopes_mark_unused(engine->editor.function))
                engine->quiet = 0;
        }
        sweep_block(engine, order[i], pack);
    }
}

/* Runs a pack, or the canonical rewrites, on the CFG as it now is. */
static void run(Engine *engine, const char *pack)
{
    Function *function = engine->editor.function;
    Block **order = ARENA_ARRAY(&engine->arena, Block *, function->ordered.len);
    VEC_EACH (Block *, block, &function->ordered)
        order[(*block)->dom_in - 1] = *block;
    engine->loops = NULL;
    if (engine->options->is_last && !pack) {
        Loops *loops = ARENA_NEW(&engine->arena, Loops);
        if (!loops_find(&engine->arena, function, loops))
            return;
        engine->loops = loops;
        engine->is_crowded = cost_has_crowded_loop(&engine->arena, loops);
    }
    engine->rewrite.analysis = engine->blank.analysis = analysis_new(&engine->arena, function);
    /* What pays in machine code depends on the whole CFG. */
    stale_start(&engine->stale, function,
                hash_mix((uintptr_t)engine->loops,
                         (engine->size <= ENGINE_SMALL) + (engine->size <= ENGINE_TINY)));
    run_to_fixpoint(engine, order, pack);
    unsigned switches = 0;
    FOR_BLOCKS (block, function)
        if (!pack && !engine->options->only_rules && switches < MOST_SWITCHES &&
            block->last->op == OP_SWITCH && block_is_reachable(block))
            switches += combine_cases(start_at(engine, block->last), block->last);
    analysis_free(engine->blank.analysis);
}

/* Whether another round may find more. */
static bool end_round(Engine *engine)
{
    const Function *function = engine->editor.function;
    const bool has_new_flow = editor_tidy_flow(&engine->editor);
    engine->has_edited |= has_new_flow;
    if (has_new_flow)
        engine->paths_tried = (IntMap){0};
    const unsigned old = engine->size,
                   new = engine->size = function->changed ? function_size(function) : old;
    return has_new_flow || (old > ENGINE_SMALL && new <= ENGINE_SMALL) ||
           (old > ENGINE_TINY && new <= ENGINE_TINY);
}

/* What the sweeps remember is keyed by hashes, which cover less than an attempt may read. So the
 * last round of a small function is one that starts from nothing, as a second run would, and
 * changes nothing. In a large one that takes a sixth more time, and very seldom finds anything. */
static bool start_afresh(Engine *engine)
{
    if (!engine->has_edited || engine->size > ENGINE_SMALL)
        return false;
    engine->has_edited = false;
    engine->stale = (Staleness){.arena = &engine->arena};
    engine->expressions = engine->paths_tried = (IntMap){0};
    return true;
}

Optimized optimize_function(Function *function, const OptimizeOptions *options)
{
    if (!function->blocks.len || function->left_alone.len)
        return (Optimized){0};
    Engine engine = {.options = options, .size = function_size(function)};
    engine.fuel = FUEL_PER_INSTRUCTION * function->value_count + FUEL_TO_START;
    engine.editor = (Editor){.function = function,
                             .scratch = &engine.scratch,
                             .judge = options->accept,
                             .judge_state = options->state,
                             .notify = engine_notify,
                             .listener = &engine,
                             .is_live = ARENA_ARRAY(&engine.arena, bool, function->blocks.len)};
    engine.declares_scopes =
        module_find_global(function->module, STR("llvm.experimental.noalias.scope.decl"));
    engine.stale.arena = &engine.arena;
    engine.visited.len = engine.visited.cap = function->value_count;
    engine.visited.items = ARENA_ARRAY(&engine.arena, uint32_t, engine.visited.cap);
    intmap_reserve(&engine.arena, &engine.expressions, function->value_count / 2);
    engine.rewrite = engine.blank = (Rewrite){.arena = &engine.scratch,
                                              .function = function,
                                              .engine = &engine,
                                              .context = function->module->context,
                                              .module = function->module};
    unsigned rounds = 0;
    do
        run(&engine, NULL);
    while (!options->only_rules && (end_round(&engine) || start_afresh(&engine)) &&
           (engine.size <= ENGINE_SMALL || ++rounds < MOST_ROUNDS));
    for (unsigned i = 0; i < options->pack_count; i++)
        run(&engine, options->packs[i]);
    engine.result.out_of_fuel = !engine.fuel;
    arena_release(&engine.arena);
    arena_release(&engine.scratch);
    return engine.result;
}
