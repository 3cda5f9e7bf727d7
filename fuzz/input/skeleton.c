/* Whole random functions. The blocks and edges come first. The phis, statements, conditions and
 * result that fill them can then use whatever dominates them. The last block has the only ret. */
#include "fuzz/input/edit.h"
#include "fuzz/input/generate.h"
#include "interp/sample.h"
#include "ir/build.h"
#include "ir/cfg.h"
#include "ir/constant.h"

enum { MAX_BLOCKS = 6, MAX_EDGES = MAX_BLOCKS + 1 };

typedef struct {
    unsigned count;
    struct {
        unsigned count, to[MAX_EDGES];
    } exits[MAX_BLOCKS];
} Graph;

static const Graph straight = {.count = 1};
static const Graph diamond = {4, {{2, {1, 2}}, {1, {3}}, {1, {3}}}};

/* Each is left by the second edge of its latch, or if that has one edge, of its header. */
static const Graph loops[] = {
    {3, {{1, {1}}, {2, {1, 2}}}},                        /* tested last */
    {4, {{1, {1}}, {2, {2, 3}}, {1, {1}}}},              /* tested first */
    {3, {{2, {1, 2}}, {2, {1, 2}}}},                     /* guarded */
    {5, {{1, {1}}, {2, {2, 3}}, {1, {3}}, {2, {1, 4}}}}, /* with a branch */
    {5, {{1, {1}}, {2, {2, 4}}, {2, {1, 3}}, {1, {4}}}}, /* with two exits */
    {5, {{1, {1}}, {1, {2}}, {2, {2, 3}}, {2, {1, 4}}}}, /* nested */
    {4, {{1, {1}}, {2, {1, 2}}, {2, {2, 3}}}},           /* one after another */
};

static void add_edge(Graph *graph, unsigned from, unsigned to)
{
    graph->exits[from].to[graph->exits[from].count++] = to;
}

static unsigned random_later(Generator *g, const Graph *graph, unsigned block)
{
    return block + 1 + random_below(&g->random, graph->count - 1 - block);
}

/* Every block can be reached. Some loops have two entries, and some blocks no way out. */
static Graph random_graph(Generator *g)
{
    Graph graph = {.count = 3 + random_below(&g->random, MAX_BLOCKS - 2)};
    for (unsigned to = 1; to < graph.count; to++)
        add_edge(&graph, to - 1 - (one_in(g, 2) ? 0 : random_below(&g->random, to)), to);
    for (unsigned from = 0; from + 1 < graph.count; from++) {
        if (!graph.exits[from].count && one_in(g, 6))
            continue;
        if (!graph.exits[from].count || one_in(g, 3))
            add_edge(&graph, from, random_later(g, &graph, from));
        if (from && one_in(g, 4))
            add_edge(&graph, from, 1 + random_below(&g->random, from));
    }
    return graph;
}

/* Its condition is a constant for now. */
static void end_block(Generator *g, Block *block, const Graph *graph)
{
    Function *function = block->function;
    Context *context = g->module->context;
    const unsigned count = graph->exits[block->id].count;
    const Op op =
        count > 2 || (count == 2 && graph != &diamond && !has(g, WITH_LOOPS) && one_in(g, 6))
            ? OP_SWITCH
        : count                         ? OP_BR
        : block->id + 1 == graph->count ? OP_RET
                                        : OP_UNREACHABLE;
    const Type *type = type_int(context, op == OP_SWITCH ? 4U << one_in(g, 2) : 1);
    const int64_t first_case = (int64_t)random_below(&g->random, 6) - 3;
    Block *targets[MAX_EDGES];
    Value *args[MAX_EDGES];
    for (unsigned i = 0; i < count; i++) {
        targets[i] = function->blocks.items[graph->exits[block->id].to[i]];
        args[i] = constant_int(context, type, first_case + i);
    }
    Value *end = build(block, op, type_void(context), op == OP_SWITCH ? count : count == 2, args);
    if (count)
        inst_set_targets(function->arena, end, count, targets);
}

/* Its operands are poison for now. */
static Value *add_phi(Generator *g, Block *block, const Type *type)
{
    Arena *arena = block->function->arena;
    Value *phi = inst_new(arena, OP_PHI, type, block->preds.len, NULL);
    for (unsigned i = 0; i < phi->arg_count; i++)
        inst_set_arg(phi, i, constant_poison(g->module->context, type));
    inst_set_targets(arena, phi, block->preds.len, block->preds.items);
    inst_insert_before(phi, block->first);
    return phi;
}

/* ---- Counted loops */

/* NULL unless the block is a header. */
static Block *latch_of(const Block *block)
{
    VEC_EACH (Block *const, pred, &block->preds)
        if (block_dominates(block, *pred))
            return *pred;
    return NULL;
}

static Value *loop_constant(Generator *g, const Function *function, const Type *type, unsigned most)
{
    const int64_t small =
        (int64_t)random_below(&g->random, most + 1) - (one_in(g, 4) ? most / 2 : 0);
    return one_in(g, 6) ? generate_constant(g, function, type)
                        : constant_int(g->module->context, type, small);
}

static void add_counter(Generator *g, Block *header, Block *latch, const Type *usual)
{
    static const Pred preds[] = {PRED_NE,  PRED_NE,  PRED_SLT, PRED_SLT, PRED_ULT,
                                 PRED_ULT, PRED_SLE, PRED_ULE, PRED_SGT, PRED_UGT};
    Context *context = g->module->context;
    const Function *function = header->function;
    const Type *type = usual->kind == TYPE_INT && usual->width > 2 && !one_in(g, 3)
                           ? usual
                           : type_int(context, 8U << random_below(&g->random, 4));
    Value *before = header->idom->last, *exit = latch->last->arg_count ? latch->last : header->last;
    Value *start = one_in(g, 4) ? generate_value(g, before, type, 0)
                                : loop_constant(g, function, type, one_in(g, 2) ? 0 : 8);
    Value *bound = one_in(g, 2) ? generate_value(g, before, type, one_in(g, 3))
                                : loop_constant(g, function, type, 20);
    Value *step = one_in(g, 12)  ? generate_value(g, before, type, 0)
                  : one_in(g, 3) ? loop_constant(g, function, type, 4)
                                 : constant_int(context, type, 1);
    Value *counter = add_phi(g, header, type);
    Value *next =
        edit_insert(latch->last, one_in(g, 6) ? OP_SUB : OP_ADD, type, ARGS(counter, step));
    next->flags = (one_in(g, 2) ? FLAG_NSW : 0) | (one_in(g, 3) ? FLAG_NUW : 0);
    for (unsigned i = 0; i < counter->arg_count; i++)
        inst_set_arg(counter, i, counter->targets[i] == latch ? next : start);
    Value *tested = exit->block == latch && !one_in(g, 4) ? next : counter;
    Value *more = edit_insert(exit, OP_ICMP, type_int(context, 1), ARGS(tested, bound));
    more->pred = SAMPLE_OF(&g->random, preds);
    inst_set_arg(exit, 0, more);
}

/* What a loop carries from one trip to the next: mostly a sum or the like, or a last value. */
static Value *reduction_step(Generator *g, Value *phi, Value *place)
{
    static const Op integers[] = {OP_ADD, OP_ADD,  OP_SUB,  OP_MUL, OP_AND, OP_OR,
                                  OP_XOR, OP_SMAX, OP_UMIN, OP_SHL, OP_LSHR};
    static const Op floats[] = {OP_FADD, OP_FADD, OP_FMUL, OP_MINNUM, OP_MAXIMUM};
    const Type *type = phi->type;
    const Op op = one_in(g, 4)          ? OP_SELECT
                  : type_is_float(type) ? SAMPLE_OF(&g->random, floats)
                                        : SAMPLE_OF(&g->random, integers);
    Value *step = type->width ? generate_inst(g, place, op, type, 1) : NULL;
    if (step)
        inst_set_arg(step, op == OP_SELECT ? 1 + one_in(g, 2) : one_in(g, 6), phi);
    return step;
}

/* ---- Filling */

/* Many folds want the same operation on every edge. */
static void fill_phi(Generator *g, Value *phi)
{
    const bool alike = one_in(g, 2);
    for (unsigned i = 0; i < phi->arg_count; i++) {
        Value *place = phi->targets[i]->last, *first = value_arg(phi, 0), *value = NULL;
        unsigned twin = 0; /* edges from one block bring one value */
        while (phi->targets[twin] != phi->targets[i])
            twin++;
        if (twin < i)
            value = value_arg(phi, twin);
        else if (has(g, WITH_LOOPS) && phi->targets[i] == latch_of(phi->block) && !one_in(g, 5))
            value = reduction_step(g, phi, place);
        else if (alike && value_is_inst(first))
            value = generate_inst(g, place, first->op, phi->type, 0);
        if (!value)
            value = one_in(g, 3) ? generate_constant(g, place->block->function, phi->type)
                                 : generate_value(g, place, phi->type, one_in(g, 2));
        inst_set_arg(phi, i, value);
    }
}

static void fill_block(Generator *g, Block *block, const Type *type, Values *phis)
{
    Context *context = g->module->context;
    Value *end = block->last;
    if (has(g, WITH_LOOPS) && latch_of(block))
        add_counter(g, block, latch_of(block), type);
    for (bool more = block->preds.len > 1; more; more = one_in(g, 4)) {
        const Type *odd = has(g, WITH_MEMORY) ? type_ptr(context, 0) : type_int(context, 1);
        VEC_PUSH(block->function->arena, phis, add_phi(g, block, one_in(g, 6) ? odd : type));
    }
    while (one_in(g, has(g, WITH_STACK) || (has(g, WITH_LOOPS) && has(g, WITH_MEMORY)) ? 2
                     : has(g, WITH_MEMORY | WITH_CALLS)                                ? 3
                                                                                       : 12))
        generate_statement(g, end, type);
    if (end->arg_count && value_is_constant(value_arg(end, 0)))
        inst_set_arg(end, 0, generate_value(g, end, value_arg(end, 0)->type, 1));
}

static void fill_function(Generator *g, Function *function, const Type *type)
{
    Context *context = g->module->context;
    Value *ret = VEC_LAST(&function->blocks)->last;
    for (unsigned locals = has(g, WITH_MEMORY) && has(g, WITH_STACK) ? random_below(&g->random, 3)
                                                                     : 0;
         locals; locals--)
        generate_local(g, function->blocks.items[0]->last, ret, type);
    Values phis = {0};
    VEC_EACH (Block *, block, &function->ordered)
        fill_block(g, *block, type, &phis);
    VEC_EACH (Value *, phi, &phis)
        fill_phi(g, *phi);
    Value *carried =
        has(g, WITH_LOOPS) && phis.len ? phis.items[random_below(&g->random, phis.len)] : NULL;
    if (carried && value_dominates(carried, ret) && !one_in(g, 4)) {
        Value *last = value_arg(carried, random_below(&g->random, carried->arg_count));
        edit_return(ret, value_is_inst(last) && value_dominates(last, ret) ? last : carried);
        return;
    }
    if (one_in(g, 3))
        type = type_shaped_like(context, type, type_int(context, 1));
    edit_return(ret, generate_value(g, ret, type, 2 + one_in(g, 2)));
}

static Function *try_function(Generator *g, const Type *type)
{
    Function *function = function_new(g->module, &g->module->context->arena, STR(""), type);
    function_add_arg(function, type, STR(""));
    const Graph drawn = has(g, WITH_LOOPS)    ? SAMPLE_OF(&g->random, loops)
                        : has(g, WITH_GRAPHS) ? random_graph(g)
                                              : straight;
    const Graph *graph =
        drawn.count == 1 && has(g, WITH_BRANCHES) && !one_in(g, 4) ? &diamond : &drawn;
    for (unsigned i = 0; i < graph->count; i++)
        function_add_block(function, STR(""));
    FOR_BLOCKS (block, function)
        end_block(g, block, graph);
    cfg_build(function);
    fill_function(g, function, type);
    edit_tidy(function);
    return function;
}

Function *generate_function_on(Generator *g, const Type *type)
{
    for (;;) {
        Function *function = try_function(g, type ? type : generate_type(g));
        if (edit_is_sound(function))
            return function;
    }
}
