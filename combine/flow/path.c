/* Values that are constant, or equal to another, on the paths that lead to them. Nothing here
 * reasons about them: each candidate gets the nearby definitions and branches as its evidence, is
 * tried on samples, and is proposed if it survives. A proof in a loop is by induction. */
#include "combine/analysis/shape.h"
#include "combine/engine.h"
#include "combine/entries.h"
#include "combine/integer/guess/probe.h"
#include "ir/cfg.h"

enum {
    MOST_VALUES = 64,
    ROOT_VALUES = 16,     /* of those, for the root's own definition */
    CONDITION_VALUES = 8, /* and for that of each branch's condition */
    MOST_PREDS = 4,
    MOST_DOMINATORS = 48,
    MOST_CANDIDATES = 4,
    MOST_PHIS = 64, /* among which to look for them */
    MOST_CASES = 32,
};

typedef struct {
    Value *values[MOST_VALUES];
    unsigned count;
} Cone;

static bool cone_has(const Cone *cone, const Value *value)
{
    for (unsigned i = 0; i < cone->count; i++)
        if (cone->values[i] == value)
            return true;
    return false;
}

static void cone_add(Cone *cone, Value *value)
{
    if (!value_is_constant(value) && cone->count < MOST_VALUES && !cone_has(cone, value))
        cone->values[cone->count++] = value;
}

static bool is_word(const Value *value)
{
    return value->type->kind == TYPE_PTR ||
           (value->type->kind == TYPE_INT && value->type->width <= 64);
}

/* Whether its definition is one that a proof gets through quickly. */
static bool can_open(const Value *value)
{
    if (!value_is_inst(value) || !is_word(value) || !value->arg_count ||
        !is_word(value_arg(value, 0)))
        return false;
    if (value->op == OP_PHI)
        return value->arg_count <= MOST_PREDS;
    if (value->op == OP_MUL)
        return value_is_constant(value_arg(value, 1));
    const OpForm form = op_info(value->op)->form;
    return value->op == OP_GEP ||
           (op_has(value->op, TRAIT_LANEWISE) && form != FORM_PTR_TO_INT &&
            form != FORM_INT_TO_PTR &&
            !op_has(value->op, TRAIT_CHOOSES | TRAIT_DIVIDES | TRAIT_DERIVED));
}

/* Adds the value and what it is computed from, nearest first. */
static void cone_grow(Cone *cone, Value *value, unsigned most)
{
    const unsigned first = cone->count;
    cone_add(cone, value);
    for (unsigned i = first; i < cone->count && i < first + most; i++)
        for (unsigned k = 0; can_open(cone->values[i]) && k < cone->values[i]->arg_count; k++)
            cone_add(cone, value_arg(cone->values[i], k));
}

/* ---- Evidence */

static void see_edge_if_related(Rewrite *rewrite, Cone *cone, Block *from, Block *to)
{
    const Value *branch = from->last;
    if ((branch->op != OP_BR && branch->op != OP_SWITCH) || !branch->arg_count)
        return;
    Cone tested;
    tested.count = 0;
    cone_grow(&tested, value_arg(branch, 0), CONDITION_VALUES);
    bool is_related = false;
    for (unsigned i = 0; i < tested.count && !is_related; i++)
        is_related = cone_has(cone, tested.values[i]);
    if (!is_related || cone->count + tested.count > MOST_VALUES)
        return;
    for (unsigned i = 0; i < tested.count; i++)
        cone_add(cone, tested.values[i]);
    rewrite_see_edge(rewrite, from, to);
}

static void see_edges_above(Rewrite *rewrite, Cone *cone, Block *block, const Block *top)
{
    for (unsigned i = 0; block->idom && block != top && i < MOST_DOMINATORS;
         i++, block = block->idom)
        if (edge_dominates(block->idom, block, block))
            see_edge_if_related(rewrite, cone, block->idom, block);
}

/* Sees what bears on the values in the cone. False if that is no more than their definitions. */
static bool see_paths(Rewrite *rewrite, Cone *cone)
{
    const unsigned own = cone->count;
    bool has_phi = false;
    see_edges_above(rewrite, cone, rewrite->root->block, NULL);
    for (unsigned i = 0; i < own; i++) {
        const Value *phi = cone->values[i];
        for (unsigned k = 0; phi->op == OP_PHI && can_open(phi) && k < phi->arg_count; k++) {
            has_phi = true;
            see_edge_if_related(rewrite, cone, phi->targets[k], phi->block);
            see_edges_above(rewrite, cone, phi->targets[k], phi->block->idom);
        }
    }
    for (unsigned i = 0; i < cone->count; i++)
        if (can_open(cone->values[i]))
            rewrite_see(rewrite, cone->values[i]);
    return has_phi || rewrite->edges.len;
}

/* A slice takes in what dies with the root, so it matters too whether an operand has other users.
 */
static uint64_t hash_attempt(const Rewrite *rewrite, const Value *candidate)
{
    uint64_t hash = hash_mix((uintptr_t)rewrite->root, (uintptr_t)candidate);
    VEC_EACH (Value *, value, &rewrite->seen)
        for (unsigned i = 0; i < (*value)->arg_count; i++)
            hash = hash_mix(hash, (uintptr_t)value_arg(*value, i) +
                                      (value_arg(*value, i)->use_count == 1));
    VEC_EACH (Edge, edge, &rewrite->edges)
        hash = hash_mix(hash_mix(hash, (uintptr_t)edge->to),
                        (uintptr_t)value_arg(edge->from->last, 0));
    return hash;
}

/* ---- Candidates */

/* Starts a rewrite with the evidence on two values. False if there is none, or nothing new. */
static bool begin(Rewrite *rewrite, Value *subject, Value *candidate)
{
    Cone cone;
    cone.count = 0;
    rewrite_reset(rewrite);
    cone_grow(&cone, subject, ROOT_VALUES);
    cone_grow(&cone, candidate, CONDITION_VALUES);
    if (!see_paths(rewrite, &cone) && subject == rewrite->root)
        return false;
    Engine *engine = rewrite->engine;
    void **tried =
        intmap_slot(&engine->arena, &engine->paths_tried, hash_attempt(rewrite, candidate));
    return !*tried && (*tried = engine);
}

static bool finish(Rewrite *rewrite, const char *name)
{
    return engine_would_pay(rewrite) && probe_passes(rewrite) &&
           rewrite_commit(rewrite, name, ORIGIN_SPECULATIVE);
}

/* `candidate` is to replace the root; or, if `is_copied`, a copy of it is. */
static bool try_candidate(Rewrite *rewrite, Value *candidate, bool is_copied)
{
    if (!begin(rewrite, rewrite->root, candidate))
        return false;
    Value *value =
        is_copied ? rewrite_add(rewrite, inst_clone(rewrite->arena, candidate)) : candidate;
    rewrite_replace(rewrite, rewrite->root, value);
    return finish(rewrite, value_is_constant(value) ? "path-constant" : "path-equal");
}

static bool can_copy_to(const Value *inst, const Block *block)
{
    bool can = can_open(inst) && inst->op != OP_PHI && inst->use_count == 1;
    for (unsigned i = 0; can && i < inst->arg_count; i++)
        can = shape_is_ready_before(value_arg(inst, i), block);
    return can;
}

/* Whether two phis of one loop's header start alike and take steps of the same kind. */
static bool may_keep_step(const Value *a, const Value *b)
{
    bool may = a->type == b->type, loops = false;
    for (unsigned i = 0; may && i < a->arg_count; i++) {
        const Value *mine = value_arg(a, i), *other = phi_value(b, a->targets[i]);
        const bool comes_back = block_dominates(a->block, a->targets[i]);
        may = mine == other || (comes_back && value_is_inst(mine) && value_is_inst(other) &&
                                !(other->flags & ~mine->flags));
        loops |= comes_back;
    }
    return may && loops;
}

/* A phi may always be one of its inputs, or another phi. */
static bool try_phi(Rewrite *rewrite, Value *phi)
{
    const Block *block = phi->block;
    for (unsigned i = 0; i < phi->arg_count; i++) {
        Value *input = value_arg(phi, i);
        bool is_worth_trying = input->op != OP_POISON && input->op != OP_UNDEF;
        for (unsigned k = 0; k < phi->arg_count; k++)
            is_worth_trying &=
                value_arg(phi, k) == input
                    ? k >= i
                    : !value_is_constant(input) || !value_is_constant(value_arg(phi, k));
        const bool is_ready = shape_is_ready_before(input, block);
        if (is_worth_trying && (is_ready || can_copy_to(input, block)) &&
            try_candidate(rewrite, input, !is_ready))
            return true;
    }
    Value *other = phi->prev;
    for (unsigned i = 0, tried = 0; other && i < MOST_PHIS && tried < MOST_CANDIDATES;
         i++, other = other->prev)
        if (may_keep_step(phi, other) && ++tried && try_candidate(rewrite, other, false))
            return true;
    return false;
}

/* Before LLVM's passes, most of what would be found is left to them. */
static bool is_searched(const Rewrite *rewrite)
{
    return rewrite->engine->loops || rewrite->engine->size <= ENGINE_SMALL;
}

bool combine_path(Rewrite *rewrite, Value *root)
{
    if (!is_searched(rewrite) || !can_open(root) || !root->use_count)
        return false;
    if (root->op == OP_PHI)
        return try_phi(rewrite, root);
    if (type_is_bool(root->type))
        return try_candidate(rewrite, constant_bool(rewrite->context, false), false) ||
               try_candidate(rewrite, constant_bool(rewrite->context, true), false);
    return op_is_extreme(root->op) && (try_candidate(rewrite, value_arg(root, 0), false) ||
                                       try_candidate(rewrite, value_arg(root, 1), false));
}

bool combine_cases(Rewrite *rewrite, Value *root)
{
    if (root->op != OP_SWITCH || root->arg_count > MOST_CASES || !is_searched(rewrite) ||
        value_is_constant(value_arg(root, 0)))
        return false;
    bool dropped = false;
    for (unsigned i = root->arg_count; i-- > 1;) {
        if (begin(rewrite, value_arg(root, 0), value_arg(root, i))) {
            rewrite_drop_case(rewrite, i);
            dropped |= finish(rewrite, "dead-case");
        }
    }
    return dropped;
}
