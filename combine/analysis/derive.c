/* Derives the facts of a value from its definition and the premises, and finds the least evidence
 * for a claim about them. */
#include "combine/analysis/shape.h"
#include "combine/analysis/state.h"
#include "ir/cfg.h"

enum {
    MAX_DEPTH = 6,
    SPARE_DEPTH = 2,
    MAX_DERIVED = 24,
    MAX_INCOMING = 6,
    PHI_DEPTH = 2,
    CLUE_DEPTH = 1
};

/* ---- Evaluating */

static const Facts *trial_facts(Node *node, unsigned epoch);

/* Epoch 0 asks for the facts with nothing withheld. */
static const Facts *facts_at(Node *node, unsigned epoch)
{
    return epoch && (node->derived || node->clues) ? trial_facts(node, epoch) : &node->facts;
}

static Pred premise_pred(const Premise *premise, int side)
{
    const Pred pred =
        premise->truth ? premise->condition->pred : pred_inverse(premise->condition->pred);
    return side ? pred_swapped(pred) : pred;
}

/* Of the first subject in the clue's row. */
static Facts compared_facts(const Clue *clue, unsigned epoch)
{
    const Premise *premise = clue->premise;
    const Value *condition = premise->condition;
    if (premise->equals)
        return facts_of_constant(premise->equals);
    if (clue->side < 0 || condition->op == OP_TRUNC)
        return facts_of_bits(1, premise->truth);
    const Value *other = value_arg(condition, !clue->side);
    const Type *type = value_arg(condition, 0)->type;
    if (condition->op == OP_IS_FPCLASS)
        return facts_of_classes(
            type->width, CLASS_ALL & (premise->truth ? other->bits.word : ~other->bits.word));
    const Pred pred = premise_pred(premise, clue->side);
    if (condition->op == OP_FCMP) {
        if (other->op == OP_CONST)
            return facts_of_float_compared(pred, type_scalar(type)->format, other->bits);
        return facts_of_classes(type->width,
                                pred & ORDER_NONE ? CLASS_ALL : CLASS_ALL & ~CLASS_NAN);
    }
    if (type_is_ptr(type) && !(value_is_zero(other) && pred_is_equality(pred)))
        return facts_unknown(facts_width(type));
    return facts_of_compared(pred, facts_at(clue->other, epoch));
}

static Facts clue_facts(const Clue *clue, unsigned epoch)
{
    Facts facts = compared_facts(clue, epoch);
    for (unsigned i = 0; i < clue->steps; i++)
        facts = facts_reverse(clue->premise->subjects[clue->side][i], &facts);
    return facts;
}

/* The operation with an overflow bit whose sum or product the value is, or NULL. */
static Value *checked_operation(const Value *value)
{
    if (value->op != OP_EXTRACTVALUE)
        return NULL;
    Value *operation = value_arg(value, 0);
    const bool is_checked = op_info(operation->op)->form == FORM_OVERFLOW;
    return is_checked && value_is_zero(value_arg(value, 1)) ? operation : NULL;
}

static Facts defined_facts(const Node *node, unsigned epoch)
{
    const Value *value = node->value;
    const Facts *operands[MAX_INCOMING] = {0};
    for (unsigned i = 0; i < node->operand_count; i++)
        operands[i] = facts_at(node->operands[i], epoch);
    if (value->op == OP_EXTRACTVALUE)
        return facts_binary(op_of_overflow(value_arg(value, 0)->op), 0, operands[0], operands[1]);
    if (value->op != OP_PHI)
        return facts_transfer(value, operands);
    Facts facts = facts_impossible(facts_width(value->type));
    for (unsigned i = 0; i < node->operand_count; i++)
        facts = facts_join(&facts, operands[i]);
    return facts;
}

static void evaluate(const Node *node, unsigned epoch, Facts *facts)
{
    const Value *value = node->value;
    if (node->derived && !(epoch && node->withheld)) {
        *facts = defined_facts(node, epoch);
        if (value->attrs) {
            const Facts promised = facts_of_attrs(value->attrs, value->type);
            *facts = facts_meet(facts, &promised);
        }
    } else {
        *facts = facts_of_attrs(value->attrs, value->type);
    }
    for (const Clue *clue = node->clues; clue; clue = clue->next) {
        if (epoch && clue->withheld)
            continue;
        const Facts told = clue_facts(clue, epoch);
        *facts = facts_meet(facts, &told);
    }
}

static bool is_unaffected(Node *node, unsigned epoch)
{
    for (const Clue *clue = node->clues; clue; clue = clue->next)
        if (clue->withheld || (clue->other && facts_at(clue->other, epoch) != &clue->other->facts))
            return false;
    for (unsigned i = 0; !node->withheld && node->derived && i < node->operand_count; i++)
        if (facts_at(node->operands[i], epoch) != &node->operands[i]->facts)
            return false;
    return !node->withheld;
}

static const Facts *trial_facts(Node *node, unsigned epoch)
{
    if (node->epoch != epoch) {
        node->epoch = epoch;
        node->unaffected = is_unaffected(node, epoch);
        if (!node->unaffected)
            evaluate(node, epoch, &node->trial);
    }
    return node->unaffected ? &node->facts : &node->trial;
}

/* ---- Building */

static Node *derive(Rewrite *rewrite, Value *value, unsigned depth);

static void add_clue(Rewrite *rewrite, Node *node, const Premise *premise, int side, unsigned steps)
{
    Clue *clue = ARENA_NEW(&rewrite->analysis->nodes, Clue);
    *clue = (Clue){premise, side, steps, .next = node->clues};
    if (side >= 0 && premise->condition->op == OP_ICMP && !premise->equals) {
        Value *other = value_arg(premise->condition, !side);
        if (!node->depth && !value_is_constant(other)) {
            node->cut_short = true;
            return;
        }
        clue->other = derive(rewrite, other, node->depth > CLUE_DEPTH ? CLUE_DEPTH : 0);
    }
    node->clues = clue;
}

static void find_clues(Rewrite *rewrite, Node *node)
{
    const Analysis *analysis = rewrite->analysis;
    if (!(analysis->scope->subjects & subject_bit(node->value)))
        return;
    for (unsigned i = 0; i < analysis->scope->premise_count; i++) {
        const Premise *premise = &analysis->premises[i];
        if (premise->condition == node->value) {
            add_clue(rewrite, node, premise, -1, 0);
            continue;
        }
        for (int side = 0; side < 2; side++)
            for (unsigned step = 0; step < 3 && premise->subjects[side][step]; step++)
                if (premise->subjects[side][step] == node->value)
                    add_clue(rewrite, node, premise, side, step);
    }
}

/* A value from a back edge belongs to an earlier iteration, of which the premises say nothing. */
static bool merges_forward_edges(const Value *phi)
{
    if (!phi->block || phi->arg_count > MAX_INCOMING)
        return false;
    for (unsigned i = 0; i < phi->arg_count; i++)
        if (!block_is_reachable(phi->targets[i]) || phi->targets[i]->rank >= phi->block->rank)
            return false;
    return true;
}

static void derive_operands(Rewrite *rewrite, Node *node)
{
    Analysis *analysis = rewrite->analysis;
    const Value *value = node->value, *definition = checked_operation(value);
    unsigned count = definition ? 2 : facts_operand_count(value), depth = node->depth;
    definition = definition ? definition : value;
    /* Under nsz a phi may give a zero of the other sign. */
    if (value->op == OP_PHI && !(value->flags & FLAG_NSZ) && merges_forward_edges(value)) {
        count = value->arg_count;
        depth = depth < PHI_DEPTH ? depth : PHI_DEPTH;
    }
    if (type_is_ptr(value->type) && attrs_has(&rewrite->function->attrs, ATTR_NULL_IS_VALID))
        return;
    node->derived = value->op == OP_ALLOCA;
    if (!count || (analysis->scope->lanewise && !op_has(definition->op, TRAIT_LANEWISE)))
        return;
    /* Beyond a phi a division may not have run, and no pair can rely on it. */
    if (op_has(value->op, TRAIT_DIVIDES) && value->block && inst_may_trap(value) &&
        !block_dominates(value->block, rewrite->root->block))
        return;
    if (!depth || !analysis->fuel) {
        node->cut_short = true;
        return;
    }
    analysis->fuel--;
    node->derived = true;
    node->operand_count = count;
    node->operands = arena_take(&rewrite->analysis->nodes, count * sizeof(Node *));
    for (unsigned i = 0; i < count; i++) {
        node->operands[i] = derive(rewrite, value_arg(definition, i), depth - 1);
        node->cut_short |= node->operands[i]->cut_short;
        if (node->operands[i]->height >= node->height)
            node->height = node->operands[i]->height + 1;
    }
}

/* Whether the instructions that a node was derived from are still as they were. */
static bool is_current(Node *node, unsigned version)
{
    if (node->version == version)
        return true;
    const Value *checked = checked_operation(node->value),
                *definition = checked ? checked : node->value;
    for (unsigned i = 0; i < node->operand_count; i++)
        if (i >= definition->arg_count || node->operands[i]->value != value_arg(definition, i) ||
            !is_current(node->operands[i], version))
            return false;
    for (const Clue *clue = node->clues; clue; clue = clue->next)
        if (clue->other && !is_current(clue->other, version))
            return false;
    node->version = version;
    return true;
}

/* A node that is deeper than was asked for would let the evidence grow along a block. */
static bool serves(const Node *node, unsigned depth)
{
    const bool is_deep_enough = !node->cut_short || node->depth + node->derived >= depth;
    return is_deep_enough && node->height <= depth + SPARE_DEPTH;
}

static Node *derive(Rewrite *rewrite, Value *value, unsigned depth)
{
    Analysis *analysis = rewrite->analysis;
    Node **bucket = &analysis->scope->buckets[hash_mix(0, (uintptr_t)value) % NODE_TABLE_SIZE];
    Node *node = *bucket;
    while (node &&
           (node->value != value || !serves(node, depth) || !is_current(node, analysis->version)))
        node = node->next;
    if (node)
        return node;
    analysis->node_count++;
    node = arena_take(&analysis->nodes, sizeof *node);
    memset(&node->value, 0, sizeof *node - offsetof(Node, value));
    node->value = value;
    node->depth = depth;
    node->version = analysis->version;
    if (value_is_constant(value)) {
        node->facts = facts_of_constant(value);
    } else {
        if (value_is_inst(value))
            derive_operands(rewrite, node);
        find_clues(rewrite, node);
        evaluate(node, 0, &node->facts);
    }
    if (facts_say_nothing(&node->facts) && !node->facts.never) {
        node->cut_short &= depth < MAX_DEPTH / 2 || !analysis->fuel;
        node->derived = false;
        node->height = 0;
    }
    /* A new instruction goes with the root, and another may then have its address. */
    if (value_is_inst(value) && !value->block)
        analysis->kept = NULL;
    node->next = *bucket;
    return *bucket = node;
}

Node *node_of(Rewrite *rewrite, Value *value)
{
    analysis_scope(rewrite);
    rewrite->analysis->fuel = MAX_DERIVED;
    return derive(rewrite, value, MAX_DEPTH);
}

/* ---- The least evidence */

typedef struct {
    Rewrite *rewrite;
    Node *a, *b;
    Claim *claim;
    const void *detail;
    unsigned visit;
    VEC(bool *) withheld;
} Search;

/* Withholds one step for the rest of the search, unless the claim needs it. */
static bool is_needed(Search *search, bool *withheld)
{
    const unsigned epoch = ++search->rewrite->analysis->clock;
    *withheld = true;
    if (search->claim(facts_at(search->a, epoch), facts_at(search->b, epoch), search->detail)) {
        VEC_PUSH(search->rewrite->arena, &search->withheld, withheld);
        return false;
    }
    *withheld = false;
    return true;
}

static void see_clue(Rewrite *rewrite, const Clue *clue)
{
    const Premise *premise = clue->premise;
    premise_see(rewrite, premise);
    if (clue->side >= 0)
        rewrite_see(rewrite, premise->condition);
    for (unsigned i = 0; i < clue->steps; i++)
        rewrite_see(rewrite, premise->subjects[clue->side][i]);
}

static void see_needed(Search *search, Node *node)
{
    if (node->visit == search->visit)
        return;
    node->visit = search->visit;
    for (Clue *clue = node->clues; clue; clue = clue->next) {
        if (!is_needed(search, &clue->withheld))
            continue;
        see_clue(search->rewrite, clue);
        if (clue->other)
            see_needed(search, clue->other);
    }
    if (!node->derived || !is_needed(search, &node->withheld))
        return;
    rewrite_see(search->rewrite, node->value);
    if (node->value->op == OP_EXTRACTVALUE)
        rewrite_see(search->rewrite, value_arg(node->value, 0));
    for (unsigned i = 0; i < node->operand_count; i++)
        see_needed(search, node->operands[i]);
}

bool node_proves(Rewrite *rewrite, Node *a, Node *b, Claim *claim, const void *detail)
{
    if (!claim(&a->facts, &b->facts, detail))
        return false;
    Search search = {rewrite, a, b, claim, detail, .visit = ++rewrite->analysis->clock};
    see_needed(&search, a);
    see_needed(&search, b);
    VEC_EACH (bool *, withheld, &search.withheld)
        **withheld = false;
    return true;
}
