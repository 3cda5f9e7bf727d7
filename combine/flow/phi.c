/* Phis: those that need not be, and moving an operation from one side of a phi to the other. */
#include "combine/analysis/analysis.h"
#include "combine/analysis/shape.h"
#include "combine/entries.h"
#include "ir/cfg.h"

enum { MOST_INPUTS = 64, MOST_OPERANDS = 6 };

/* ---- Phis that need not be */

/* The value that the branch from `from` has just found equal to `constant`, or NULL. */
static Value *equal_on_edge(Rewrite *rewrite, Block *from, Block *to, const Value *constant)
{
    if (from->last->op == OP_BR && !from->last->arg_count && from->preds.len == 1) {
        to = from;
        from = from->preds.items[0];
    }
    const Value *branch = from->last;
    if ((branch->op != OP_BR && branch->op != OP_SWITCH) || !branch->arg_count)
        return NULL;
    Value *tested = value_arg(branch, 0);
    unsigned edges = 0, taken = 0;
    for (unsigned i = 0; i < branch->target_count; i++)
        if (branch->targets[i] == to && edges++ == 0)
            taken = i;
    if (edges != 1 || constant->op != OP_CONST)
        return NULL;
    rewrite_see_edge(rewrite, from, to);
    if (branch->op == OP_SWITCH)
        return taken && value_arg(branch, taken) == constant ? tested : NULL;
    if (tested->op != OP_ICMP || tested->pred != (taken ? PRED_NE : PRED_EQ) ||
        value_arg(tested, 1) != constant)
        return NULL;
    return value_arg(rewrite_see(rewrite, tested), 0);
}

/* The value that the phi has on every edge, or NULL. */
static Value *sole_input(Rewrite *rewrite, Value *phi, bool by_edges)
{
    Value *sole = NULL, *undef = NULL;
    for (unsigned i = 0; i < phi->arg_count; i++) {
        Value *input = value_arg(phi, i);
        if (input->op == OP_UNDEF)
            undef = input;
        if (input == phi || input == undef || input->op == OP_POISON)
            continue;
        if (by_edges && value_is_constant(input))
            input = equal_on_edge(rewrite, phi->targets[i], phi->block, input);
        if (!input || (sole && input != sole))
            return NULL;
        sole = input;
    }
    if (!sole)
        return undef ? undef : constant_poison(rewrite->context, phi->type);
    if (!shape_is_ready_before(sole, phi->block) || (undef && !analysis_not_poison(rewrite, sole)))
        return NULL;
    return sole;
}

static bool comes_by(Block *from, Block *to, const Value *phi, unsigned index)
{
    const Block *pred = phi->targets[index];
    return (pred == from && to == phi->block) || edge_dominates(from, to, pred);
}

/* phi [true, after c], [false, after !c] => c, or the other way round. */
static Value *branch_condition(Rewrite *rewrite, Value *phi)
{
    Block *top = phi->block->idom;
    if (phi->type->kind != TYPE_INT || !type_is_bool(phi->type) || !top || top->last->op != OP_BR ||
        !top->last->arg_count)
        return NULL;
    Block *const *targets = top->last->targets;
    unsigned agreeing = 0;
    for (unsigned i = 0; i < phi->arg_count; i++) {
        const bool if_true = comes_by(top, targets[0], phi, i);
        if (value_arg(phi, i)->op != OP_CONST || if_true == comes_by(top, targets[1], phi, i))
            return NULL;
        agreeing += value_is_all_ones(value_arg(phi, i)) == if_true;
    }
    if (agreeing && agreeing != phi->arg_count)
        return NULL;
    rewrite_see_edge(rewrite, top, targets[0]);
    rewrite_see_edge(rewrite, top, targets[1]);
    Value *condition = value_arg(top->last, 0);
    return agreeing ? condition : rewrite_not(rewrite, condition);
}

static Value *new_phi(Rewrite *rewrite, Value *like, const Type *type, Value *const *inputs)
{
    Value *phi = inst_new(rewrite->arena, OP_PHI, type, like->arg_count, inputs);
    inst_set_targets(rewrite->arena, phi, like->target_count, like->targets);
    rewrite->place = like;
    phi = rewrite_add(rewrite, phi);
    rewrite->place = rewrite->root;
    return phi;
}

/* ---- phi (op a, c), (op b, c) => op (phi a, b), c */

static bool is_movable(const Value *inst)
{
    return value_is_inst(inst) && inst->op != OP_PHI && inst->op != OP_FREEZE &&
           inst->arg_count <= MOST_OPERANDS && !inst_may_trap(inst) && !inst->pinned;
}

static bool is_only_used_by(const Value *value, const Value *user)
{
    FOR_USES (use, value)
        if (use->user != user && use->user->op != OP_DEBUG)
            return false;
    return true;
}

/* Whether a phi may stand for that operand, and is as good a thing to carry round a loop. */
static bool may_vary(const Rewrite *rewrite, const Value *inst, unsigned index)
{
    const Value *arg = value_arg(inst, index);
    const Layout *layout = &rewrite->module->layout;
    if (inst->op == OP_TRUNC || inst->op == OP_ZEXT || inst->op == OP_SEXT)
        return layout_is_native_width(layout, arg->type->width) ||
               !layout_is_native_width(layout, inst->type->width);
    if (inst->op == OP_GEP)
        return !value_is_constant(arg) && arg->op != OP_ALLOCA;
    if (op_has(inst->op, TRAIT_DIVIDES) || inst->op == OP_IS_FPCLASS || inst->op == OP_POWI ||
        inst->op == OP_EXPECT)
        return index == 0;
    return op_has(inst->op, TRAIT_LANEWISE) || index == 0 ||
           (index == 1 && inst->op == OP_INSERTVALUE);
}

static Value *sink_operation(Rewrite *rewrite, Value *phi)
{
    const Value *first = value_arg(phi, 0);
    for (unsigned i = 1; i < phi->arg_count && first->op == OP_POISON; i++)
        first = value_arg(phi, i);
    Flags flags = first->flags;
    unsigned varying = 0, distinct = 1; /* a bit for each operand; a count of instructions */
    for (unsigned i = 0; i < phi->arg_count; i++) {
        const Value *input = value_arg(phi, i);
        if (input->op == OP_POISON)
            continue;
        if (!is_movable(input) || !shape_same_operation(first, input) ||
            !is_only_used_by(input, phi))
            return NULL;
        if (inst_chooses(input) && input->block != phi->targets[i])
            return NULL;
        flags &= input->flags;
        distinct += input != first;
        for (unsigned k = 0; k < input->arg_count; k++)
            if (value_arg(input, k) != value_arg(first, k) ||
                !shape_is_ready_before(value_arg(input, k), phi->block))
                varying |= 1U << k;
    }
    if (distinct < 2 || __builtin_popcount(varying) > (first->op == OP_INSERTVALUE ? 2 : 1))
        return NULL;
    Value *args[MOST_OPERANDS], *inputs[MOST_INPUTS];
    for (unsigned k = 0; k < first->arg_count; k++) {
        args[k] = value_arg(first, k);
        if (!(varying >> k & 1))
            continue;
        for (unsigned i = 0; i < phi->arg_count; i++) {
            const Value *input = value_arg(phi, i);
            if (input->op != OP_POISON && !may_vary(rewrite, input, k))
                return NULL;
            inputs[i] = input->op == OP_POISON ? constant_poison(rewrite->context, args[k]->type)
                                               : value_arg(input, k);
        }
        args[k] = new_phi(rewrite, phi, args[k]->type, inputs);
    }
    return rewrite_rebuild(rewrite, first, flags, args);
}

/* ---- op (phi a, b) => phi (op a), (op b), where all but one of those fall away */

static Value *simplest(Rewrite *rewrite, const Value *inst)
{
    Value *value = trivial_value(rewrite->module, inst), *a = value_arg(inst, 0);
    if (value || inst->arg_count < 2)
        return value;
    Value *b = value_arg(inst, 1);
    if (inst->op == OP_EXTRACTVALUE && inst->arg_count == 2) {
        for (; a->op == OP_INSERTVALUE && a->arg_count == 3; a = value_arg(a, 0))
            if (value_arg(rewrite_see(rewrite, a), 2) == b)
                return value_arg(a, 1);
        return value_is_constant(a) ? constant_member(rewrite->context, a, wide_word(b->bits, 0))
                                    : NULL;
    }
    const Value *identity = shape_right_identity(rewrite->context, inst->op, inst->type);
    if (op_has(inst->op, TRAIT_COMMUTES) && a == identity)
        return b;
    if (inst->op == OP_ICMP && a->op == OP_ZEXT && type_is_bool(value_arg(a, 0)->type) &&
        inst->pred == PRED_NE && value_is_zero(b))
        return value_arg(rewrite_see(rewrite, a), 0);
    return b == identity ? a : NULL;
}

/* The operation as it would be on entry from `pred`, or NULL if an operand is not there yet. */
static Value *translated(Rewrite *rewrite, const Value *inst, const Block *block, const Block *pred)
{
    Value *copy = inst_clone(rewrite->arena, inst);
    for (unsigned k = 0; k < inst->arg_count; k++) {
        Value *arg = value_arg(inst, k);
        if (arg->op == OP_PHI && arg->block == block)
            inst_set_arg(copy, k, phi_value(rewrite_see(rewrite, arg), pred));
        else if (!shape_is_ready_before(arg, block))
            return NULL;
    }
    return copy;
}

static bool can_compute_in(const Block *pred, const Block *block)
{
    return pred->last->op == OP_BR && !pred->last->arg_count && pred->rank < block->rank &&
           block_is_reachable(pred);
}

static Value *hoist_operation(Rewrite *rewrite, Value *inst, Value *phi)
{
    Value *inputs[MOST_INPUTS];
    unsigned computed = 0;
    for (unsigned i = 0; i < phi->arg_count; i++) {
        Block *pred = phi->targets[i];
        Value *copy = translated(rewrite, inst, phi->block, pred);
        if (!copy)
            return NULL;
        if ((inputs[i] = simplest(rewrite, copy)))
            continue;
        if (computed++ || phi->arg_count == 1 || !can_compute_in(pred, phi->block))
            return NULL;
        rewrite->place = pred->last;
        inputs[i] = rewrite_add(rewrite, copy);
    }
    for (unsigned i = 0; i < phi->arg_count; i++)
        if (inputs[i] == inst)
            return NULL;
    return new_phi(rewrite, phi, inst->type, inputs);
}

static bool combine_user_of_phi(Rewrite *rewrite, Value *inst)
{
    if (!op_has(inst->op, TRAIT_LANEWISE) && inst->op != OP_EXTRACTVALUE && inst->op != OP_BITCAST)
        return false;
    for (unsigned k = 0; k < inst->arg_count; k++) {
        Value *phi = value_arg(inst, k);
        if (phi->op != OP_PHI || phi->arg_count > MOST_INPUTS || phi->use_count > MOST_OPERANDS ||
            !is_movable(inst) || !(is_only_used_by(phi, inst) || shape_is_only_taken_apart(phi)))
            continue;
        if (rewrite_commit_root(rewrite, "fold-into-phi", hoist_operation(rewrite, inst, phi)))
            return true;
    }
    return false;
}

bool combine_phi(Rewrite *rewrite, Value *root)
{
    if (root->op != OP_PHI)
        return combine_user_of_phi(rewrite, root);
    if (root->arg_count > MOST_INPUTS || !root->arg_count)
        return false;
    return rewrite_commit_root(rewrite, "phi-of-one", sole_input(rewrite, root, false)) ||
           rewrite_commit_root(rewrite, "phi-of-equals", sole_input(rewrite, root, true)) ||
           rewrite_commit_root(rewrite, "phi-of-condition", branch_condition(rewrite, root)) ||
           rewrite_commit_root(rewrite, "sink-through-phi", sink_operation(rewrite, root));
}
