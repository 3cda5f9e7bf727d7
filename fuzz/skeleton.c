/* Whole random functions. The blocks and edges come first. The phis, statements, conditions and
 * result that fill them can then use whatever dominates them. The last block has the only ret. */
#include "fuzz/edit.h"
#include "fuzz/generate.h"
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
    const Op op = count > 2 || (count == 2 && graph != &diamond && one_in(g, 6)) ? OP_SWITCH
                  : count                                                        ? OP_BR
                  : block->id + 1 == graph->count                                ? OP_RET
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
    for (bool more = block->preds.len > 1; more; more = one_in(g, 4)) {
        const Type *odd = has(g, WITH_MEMORY) ? type_ptr(context, 0) : type_int(context, 1);
        VEC_PUSH(block->function->arena, phis, add_phi(g, block, one_in(g, 6) ? odd : type));
    }
    while (one_in(g, has(g, WITH_STACK) ? 2 : has(g, WITH_MEMORY | WITH_CALLS) ? 3 : 12))
        generate_statement(g, end, type);
    if (end->arg_count)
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
    if (one_in(g, 3))
        type = type_shaped_like(context, type, type_int(context, 1));
    edit_return(ret, generate_value(g, ret, type, 2 + one_in(g, 2)));
}

static Function *try_function(Generator *g)
{
    const Type *type = generate_type(g);
    Function *function = function_new(g->module, &g->module->context->arena, STR(""), type);
    function_add_arg(function, type, STR(""));
    const Graph drawn = has(g, WITH_GRAPHS) ? random_graph(g) : straight;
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

Function *generate_function(Generator *g)
{
    for (;;) {
        Function *function = try_function(g);
        if (edit_is_sound(function))
            return function;
    }
}
