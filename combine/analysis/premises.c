/* What is known at the root from the assumes and the branches that dominate it. Only the nearest
 * few count, so that the cost at one root does not grow with the function. */
#include "combine/analysis/shape.h"
#include "combine/analysis/state.h"
#include "ir/cfg.h"

enum { MAX_GUARDS = 10, MAX_GUARD_PREMISES = 16, MAX_PARTS_DEPTH = 4, MAX_SWITCH_CASES = 64 };

/* The assumes of a block, in order. One that has been erased is unlinked when next met. */
typedef struct Assume {
    Value *inst;
    struct Assume *prev, *next;
} Assume;

typedef struct Guards {
    Assume head;          /* of a ring */
    Assume *cursor;       /* where the last search ended; roots are mostly near each other */
    Block *block, *entry; /* `entry` branches here, on the only edge that leads in from outside */
    struct Guards *above; /* of the nearest dominator that has an entry or assumes */
} Guards;

Analysis *analysis_new(Arena *arena, Function *function)
{
    Analysis *analysis = arena_take(arena, sizeof *analysis);
    analysis->arena = arena;
    analysis->function = function;
    analysis->guards = NULL;
    analysis->clock = analysis->version = 0;
    analysis->nodes = (Arena){0};
    analysis_forget(analysis);
    return analysis;
}

void analysis_free(Analysis *analysis)
{
    arena_release(&analysis->nodes);
}

void analysis_forget(Analysis *analysis)
{
    analysis->scope = analysis->kept = NULL;
}

void analysis_note_change(Analysis *analysis)
{
    analysis->scope = NULL;
    analysis->version++;
}

void analysis_leave_root(Analysis *analysis)
{
    analysis->scope = NULL;
}

static void link_assume(Analysis *analysis, Assume *after, Value *inst)
{
    Assume *assume = ARENA_NEW(analysis->arena, Assume);
    *assume = (Assume){inst, after, after->next};
    after->next = after->next->prev = assume;
}

/* The neighbour of `at` that still exists, or the head. */
static Assume *neighbour(Assume *at, bool forward)
{
    Assume *next = forward ? at->next : at->prev;
    while (next->inst && !next->inst->block) {
        next->prev->next = next->next;
        next->next->prev = next->prev;
        next = forward ? at->next : at->prev;
    }
    return next;
}

/* The last assume before `place`, or the head. */
static Assume *assume_before(Guards *guards, const Value *place)
{
    Assume *at = guards->cursor;
    while (at->inst && (!at->inst->block || at->inst->order >= place->order))
        at = at->prev;
    for (Assume *next; (next = neighbour(at, true))->inst && next->inst->order < place->order;)
        at = next;
    return guards->cursor = at;
}

static void find_guards(Analysis *analysis)
{
    const Function *function = analysis->function;
    analysis->guards = ARENA_ARRAY(analysis->arena, Guards, function->blocks.len);
    VEC_EACH (Block *, it, &function->ordered) {
        Block *block = *it, *idom = block->idom;
        Guards *guards = &analysis->guards[block->id];
        guards->block = block;
        guards->cursor = guards->head.prev = guards->head.next = &guards->head;
        FOR_INSTS (inst, block)
            if (inst->op == OP_ASSUME)
                link_assume(analysis, guards->head.prev, inst);
        if (!idom || idom == block)
            continue;
        const Value *exit = idom->last;
        const bool chooses = (exit->op == OP_BR || exit->op == OP_SWITCH) && exit->arg_count;
        if (chooses && exit->target_count <= MAX_SWITCH_CASES && edge_dominates(idom, block, block))
            guards->entry = idom;
        Guards *above = &analysis->guards[idom->id];
        guards->above = above->entry || above->head.next->inst ? above : above->above;
    }
}

void analysis_add_assume(Analysis *analysis, Value *assume)
{
    if (analysis->guards && block_is_reachable(assume->block))
        link_assume(analysis, assume_before(&analysis->guards[assume->block->id], assume), assume);
}

/* The operand that facts_reverse can tell of, or NULL. */
static Value *reversible_operand(const Value *value)
{
    const Op op = value->op;
    if (op == OP_ADD || op_is_bitwise(op) || op == OP_SHL || op == OP_LSHR || op == OP_ASHR)
        return value_arg(value, 1)->op == OP_CONST ? value_arg(value, 0) : NULL;
    if (op != OP_TRUNC && !op_is_extension(op) && op != OP_CTPOP && op != OP_FABS &&
        op != OP_BITCAST)
        return NULL;
    Value *operand = value_arg(value, 0);
    return type_lanes(operand->type) == type_lanes(value->type) ? operand : NULL;
}

static void list_subjects(Scope *scope, Value **subjects, Value *value)
{
    for (unsigned i = 0; i < 3 && value && !value_is_constant(value) && facts_width(value->type);
         i++) {
        subjects[i] = value;
        scope->subjects |= subject_bit(value);
        value = reversible_operand(value);
    }
}

static void add_premise(Analysis *analysis, Premise premise, unsigned limit, unsigned depth)
{
    Scope *scope = analysis->scope;
    Value *condition = premise.condition;
    if (scope->premise_count >= limit || value_is_constant(condition))
        return;
    Premise *added = &analysis->premises[scope->premise_count++];
    *added = premise;
    scope->subjects |= subject_bit(condition);
    Junction junction;
    if (premise.equals || condition->op == OP_TRUNC) {
        list_subjects(scope, added->subjects[0], condition);
    } else if (condition->op == OP_ICMP || condition->op == OP_FCMP) {
        list_subjects(scope, added->subjects[0], value_arg(condition, 0));
        list_subjects(scope, added->subjects[1], value_arg(condition, 1));
    } else if (condition->op == OP_IS_FPCLASS) {
        list_subjects(scope, added->subjects[0], value_arg(condition, 0));
    } else if (depth && shape_not(condition)) {
        const Premise part = {shape_not(condition), .truth = !premise.truth, .whole = added};
        add_premise(analysis, part, limit, depth - 1);
    } else if (depth && shape_junction(condition, &junction) && junction.is_and == premise.truth) {
        Premise part = {junction.left, .truth = premise.truth, .whole = added};
        add_premise(analysis, part, limit, depth - 1);
        part.condition = junction.right;
        add_premise(analysis, part, limit, depth - 1);
    }
}

static void add_entry(Analysis *analysis, const Guards *guards)
{
    const Value *exit = guards->entry->last;
    Premise premise = {value_arg(exit, 0), .truth = exit->targets[0] == guards->block,
                       .edge = {guards->entry, guards->block}};
    if (exit->op == OP_SWITCH) {
        if (premise.truth)
            return;
        for (unsigned i = 1; i < exit->target_count; i++)
            if (exit->targets[i] == guards->block)
                premise.equals = value_arg(exit, i);
    }
    add_premise(analysis, premise, MAX_GUARD_PREMISES, MAX_PARTS_DEPTH);
}

static void gather_premises(Analysis *analysis, Guards *guards, Assume *assume)
{
    for (unsigned left = MAX_GUARDS; left;) {
        for (; assume->inst && left; assume = neighbour(assume, false), left--) {
            const Premise premise = {value_arg(assume->inst, 0), .truth = true,
                                     .assume = assume->inst};
            add_premise(analysis, premise, MAX_GUARD_PREMISES, MAX_PARTS_DEPTH);
        }
        if (guards->entry && left) {
            add_entry(analysis, guards);
            left--;
        }
        guards = guards->above;
        if (!guards)
            return;
        assume = neighbour(&guards->head, false);
    }
}

/* Of all that a clue reads. Were two to collide, the worst would be a rewrite that is not proved.
 */
static uint64_t hash_premises(const Analysis *analysis)
{
    uint64_t hash = 0;
    for (unsigned i = 0; i < analysis->scope->premise_count; i++) {
        const Premise *premise = &analysis->premises[i];
        hash = hash_mix(hash_mix(hash, (uintptr_t)premise->condition + premise->truth),
                        (uintptr_t)premise->assume ^ (uintptr_t)premise->edge.to);
        for (unsigned k = 0; k < premise->condition->arg_count && k < 2; k++) {
            hash = hash_mix(hash, (uintptr_t)value_arg(premise->condition, k));
            for (unsigned step = 1; step < 3 && premise->subjects[k][step]; step++)
                hash = hash_mix(hash, (uintptr_t)premise->subjects[k][step]);
        }
    }
    return hash;
}

static void enter_root(Analysis *analysis, const Value *root)
{
    if (!analysis->guards)
        find_guards(analysis);
    Guards *guards = &analysis->guards[root->block->id];
    Assume *origin = block_is_reachable(root->block) ? assume_before(guards, root) : NULL;
    const bool may_keep =
        analysis->kept && origin == analysis->origin && analysis->node_count < 2 * NODE_TABLE_SIZE;
    analysis->scope = analysis->kept;
    if (may_keep && analysis->premises_version == analysis->version)
        return;
    Scope gathered;
    gathered.premise_count = gathered.subjects = 0;
    analysis->scope = &gathered;
    if (origin)
        gather_premises(analysis, guards, origin);
    const uint64_t hash = hash_premises(analysis);
    if (!may_keep || hash != analysis->premises_hash) {
        arena_reset(&analysis->nodes);
        analysis->kept = ARENA_NEW(&analysis->nodes, Scope);
        analysis->kept->premise_count = gathered.premise_count;
        analysis->kept->subjects = gathered.subjects;
        analysis->node_count = 0;
    }
    analysis->scope = analysis->kept;
    analysis->origin = origin;
    analysis->premises_hash = hash;
    analysis->premises_version = analysis->version;
}

Scope *analysis_scope(Rewrite *rewrite)
{
    if (!rewrite->analysis->scope)
        enter_root(rewrite->analysis, rewrite->root);
    return rewrite->analysis->scope;
}

void analysis_suppose(Rewrite *rewrite, Value *premise, bool truth)
{
    Analysis *analysis = rewrite->analysis;
    Scope *outer = analysis_scope(rewrite);
    analysis->outer = outer;
    analysis->scope = ARENA_NEW(rewrite->arena, Scope);
    analysis->scope->premise_count = outer->premise_count;
    analysis->scope->subjects = outer->subjects;
    analysis->scope->lanewise = premise->type->kind == TYPE_VECTOR;
    add_premise(analysis, (Premise){premise, .truth = truth}, MAX_PREMISES, MAX_PARTS_DEPTH);
}

void analysis_end_supposing(Rewrite *rewrite)
{
    rewrite->analysis->scope = rewrite->analysis->outer;
}

void premise_see(Rewrite *rewrite, const Premise *premise)
{
    for (; premise->whole; premise = premise->whole)
        rewrite_see(rewrite, premise->whole->condition);
    if (premise->assume)
        rewrite_see(rewrite, premise->assume);
    if (premise->edge.from)
        rewrite_see_edge(rewrite, premise->edge.from, premise->edge.to);
}
