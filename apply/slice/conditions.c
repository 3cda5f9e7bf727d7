/* Branch conditions as assumptions. A branch on poison or undef is UB, just as an assume of one is,
 * so an edge that was certainly taken removes nothing from an input that the program could have. */
#include "apply/slice/slicer.h"
#include "ir/cfg.h"

enum { MOST_CASES = 64 };

/* What holds on the edge, or NULL if nothing is known. */
static Value *edge_condition(Slicer *slicer, Edge edge, const Scope *scope)
{
    const Value *branch = edge.from->last;
    Block *out = slicer->out[BEFORE];
    const bool is_first = branch->target_count && branch->targets[0] == edge.to;
    if ((branch->op != OP_BR && branch->op != OP_SWITCH) || !branch->arg_count)
        return NULL;
    if (branch->op == OP_BR) {
        if (branch->targets[0] == branch->targets[1])
            return NULL;
        Value *condition = slicer_translate(slicer, BEFORE, value_arg(branch, 0), scope);
        return is_first ? condition : build_not(out, condition);
    }
    if (is_first && branch->arg_count > MOST_CASES)
        return NULL;
    /* One of the cases that lead there; or, for the default, none of those that lead elsewhere. */
    Value *tested = slicer_translate(slicer, BEFORE, value_arg(branch, 0), scope), *any = NULL;
    for (unsigned i = 1; i < branch->arg_count; i++) {
        if ((branch->targets[i] == edge.to) == is_first)
            continue;
        Value *matches = build_compare(out, PRED_EQ, tested, value_arg(branch, i));
        any = any ? build_binary(out, OP_OR, 0, any, matches) : matches;
    }
    return any && is_first ? build_not(out, any) : any;
}

/* Assumes the condition on those runs that enter the scope's block by way of the edge. */
static void assume_on_entry(Slicer *slicer, Edge edge, const Scope *scope)
{
    Value *truth = constant_bool(slicer->rewrite->context, true), *condition = NULL, *holds = truth;
    for (unsigned i = scope->preds.len; i-- > 0;) {
        const Block *pred = scope->preds.items[i];
        const bool passes = (edge.from == pred && edge.to == scope->block) ||
                            edge_dominates(edge.from, edge.to, pred);
        if (passes && !condition && !(condition = edge_condition(slicer, edge, scope)))
            return;
        Value *here = passes ? condition : truth;
        holds = i + 1 == scope->preds.len || here == holds
                    ? here
                    : build_select(slicer->out[BEFORE], scope->choices[BEFORE][i], here, holds);
    }
    if (condition)
        build_assume(slicer->out[BEFORE], holds);
}

void slicer_assume_edges(Slicer *slicer)
{
    const Block *home = slicer->rewrite->root->block;
    VEC_EACH (Edge, edge, &slicer->rewrite->edges) {
        if (edge_dominates(edge->from, edge->to, home)) {
            Value *condition = edge_condition(slicer, *edge, &slicer->top);
            if (condition)
                build_assume(slicer->out[BEFORE], condition);
        }
        /* Only a block that dominates the root has certainly been entered. */
        for (unsigned i = 0; i < slicer->scopes.len && !slicer->failed; i++) {
            const Scope *scope = slicer->scopes.items[i];
            if (scope->outer == &slicer->top && block_dominates(scope->block, home) &&
                !edge_dominates(edge->from, edge->to, scope->block->idom))
                assume_on_entry(slicer, *edge, scope);
        }
    }
}
