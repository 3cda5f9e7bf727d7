/* Vectors and aggregates are taken apart here, so that a licence is argued for one scalar at a
 * time.
 */
#include "verify/license/graph.h"

#include "ir/constant.h"
#include "verify/semantics/tie.h"

enum { MAX_NODES = 1000, MAX_VALUE_LANES = 64 };

typedef struct {
    Arena *arena;
    Graph *graph;
    Context *context;
    Side side;
    Nodes *values;    /* by id */
    uint64_t tied;    /* the arguments of which one read goes into several lanes, as in Node */
    bool moves_lanes; /* or treats them differently */
    bool failed;
} Builder;

static bool same_computation(const Node *a, const Node *b)
{
    return a->op == b->op && a->pred == b->pred && a->type == b->type && a->op != OP_ARG &&
           a->constant == b->constant && memcmp(a->args, b->args, sizeof a->args) == 0;
}

/* Of what only the target has, it is for the licence to say whether it stands for one value. */
static bool repeats_choice(const Node *node)
{
    return node_may_differ(node) && (node->op == OP_FREEZE || node->in[SOURCE]);
}

static Node *intern(Builder *b, Node shape, Flags flags)
{
    if (op_has(shape.op, TRAIT_COMMUTES) && shape.args[0]->id > shape.args[1]->id) {
        Node *first = shape.args[0];
        shape.args[0] = shape.args[1];
        shape.args[1] = first;
    }
    Node *node = NULL;
    VEC_EACH (Node *, it, &b->graph->nodes)
        if (same_computation(*it, &shape))
            node = *it;
    if (!node) {
        shape.id = b->graph->nodes.len;
        for (unsigned i = 0; i < shape.count; i++)
            shape.undefs |= shape.op == OP_FREEZE ? 0 : shape.args[i]->undefs;
        node = arena_copy(b->arena, &shape, sizeof shape);
        VEC_PUSH(b->arena, &b->graph->nodes, node);
    }
    Flags *had = &node->flags[b->side];
    *had = !node->in[b->side]++ ? flags : b->side == SOURCE ? *had & flags : *had | flags;
    b->failed |= b->graph->nodes.len > MAX_NODES || repeats_choice(node);
    return node;
}

static bool has_lanes(const Type *type)
{
    return (type_is_int(type) || type_is_float(type)) && type_lanes(type) <= MAX_VALUE_LANES;
}

/* NULL for a lane that is poison or undef, which nothing may then compute with. */
static Node *lane_of(Builder *b, const Value *value, uint64_t lane)
{
    const bool is_vector = value->type->kind == TYPE_VECTOR;
    if (!has_lanes(value->type) || (is_vector && lane >= value->type->count))
        return NULL;
    if (!value_is_constant(value))
        return b->values[value->id].items[is_vector ? lane : 0];
    const Value *member = is_vector ? constant_member(b->context, value, lane) : value;
    if (!member || member->op != OP_CONST)
        return NULL;
    return intern(b, (Node){.op = OP_CONST, .type = member->type, .constant = member}, 0);
}

static uint64_t index_at(Builder *b, const Value *value, unsigned lane)
{
    const Node *index = lane_of(b, value, lane);
    b->failed |= !index || !index->constant;
    return index && index->constant ? wide_clamp(index->constant->bits, UINT32_MAX) : 0;
}

static Node *operation(Builder *b, const Value *inst, Op op, unsigned count, Node *const *args)
{
    Node shape = {.op = op, .pred = inst->pred, .type = type_scalar(inst->type), .count = count};
    for (unsigned i = 0; i < count; i++)
        if (!(shape.args[i] = args[i]))
            return NULL;
    return intern(b, shape, inst->flags);
}

static Node *reduction(Builder *b, const Value *inst)
{
    const Value *vector = value_arg(inst, 1);
    Node *total = lane_of(b, value_arg(inst, 0), 0);
    /* A product may overflow on its way to a NaN, which the steps would take for poison. */
    if (b->side == SOURCE && inst->op == OP_REDUCE_FMUL &&
        (inst->flags & (FLAG_NINF | FLAG_NNAN)) == FLAG_NINF)
        return NULL;
    for (unsigned lane = 0; total && lane < type_lanes(vector->type); lane++)
        total = operation(b, inst, float_reduction_step(inst->op), 2,
                          (Node *[]){total, lane_of(b, vector, lane)});
    return total;
}

static Node *shuffled(Builder *b, const Value *inst, unsigned lane)
{
    const Node *index = lane_of(b, value_arg(inst, 2), lane);
    if (!index)
        return NULL;
    const uint64_t at = wide_clamp(index->constant->bits, UINT32_MAX);
    const unsigned half = type_lanes(value_arg(inst, 0)->type);
    return lane_of(b, value_arg(inst, at >= half), at % half);
}

static Node *build_lane(Builder *b, const Value *inst, unsigned lane)
{
    if (op_has(inst->op, TRAIT_LANEWISE) && inst->arg_count <= 3) {
        Node *args[3] = {0};
        for (unsigned i = 0; i < inst->arg_count; i++)
            args[i] = lane_of(b, value_arg(inst, i), lane);
        return operation(b, inst, inst->op, inst->arg_count, args);
    }
    if (op_info(inst->op)->form == FORM_REDUCE_FROM)
        return reduction(b, inst);
    if (inst->op == OP_SHUFFLEVECTOR)
        return shuffled(b, inst, lane);
    if (inst->op == OP_EXTRACTELEMENT)
        return lane_of(b, value_arg(inst, 0), index_at(b, value_arg(inst, 1), 0));
    if (inst->op != OP_INSERTELEMENT)
        return NULL;
    const uint64_t at = index_at(b, value_arg(inst, 2), 0);
    return at < inst->type->count ? lane_of(b, value_arg(inst, at == lane), lane) : NULL;
}

static void add_result(Builder *b, const Value *value)
{
    for (unsigned lane = 0; lane < type_lanes(value->type) && !b->failed; lane++) {
        Node *node = lane_of(b, value, lane);
        b->failed |= !node;
        VEC_PUSH(b->arena, &b->graph->results[b->side], node);
    }
}

/* Several results are a struct, each of whose fields is inserted by itself. */
static void add_results(Builder *b, const Value *value)
{
    if (value->type->kind != TYPE_STRUCT) {
        add_result(b, value);
        return;
    }
    for (unsigned field = 0; field < value->type->count; field++) {
        const Value *at = value;
        while (at->op == OP_INSERTVALUE && index_at(b, value_arg(at, 2), 0) != field)
            at = value_arg(at, 0);
        b->failed |= at->op != OP_INSERTVALUE || at->arg_count != 3;
        if (!b->failed)
            add_result(b, value_arg(at, 1));
    }
}

/* Whether `after` promises nothing that `before` does not. Either may be NULL. */
static bool attrs_follow(const Attrs *before, const Attrs *after)
{
    static const Attrs none;
    before = before ? before : &none;
    after = after ? after : &none;
    return !(after->set & ~before->set) && !(after->nofpclass & ~before->nofpclass) &&
           !(after->denied & ~before->denied) && !after->unmodelled.len &&
           after->align <= before->align && after->dereferenceable <= before->dereferenceable &&
           after->dereferenceable_or_null <= before->dereferenceable_or_null &&
           (!after->range_count || after->ranges == before->ranges) &&
           !attrs_has(before, ATTR_STRICTFP | ATTR_FLUSHES_DENORMALS);
}

static bool is_plain(const Value *inst)
{
    bool plain = !inst_may_trap(inst) && attrs_follow(NULL, inst->attrs) &&
                 (!inst->call || attrs_follow(NULL, &inst->call->function));
    for (unsigned i = 0; i < inst->arg_count; i++)
        plain &= attrs_follow(NULL, inst_arg_attrs(inst, i));
    return plain;
}

static void note_ties(Builder *b, const Value *inst)
{
    const Nodes *lanes = &b->values[inst->id];
    for (unsigned i = 0; inst->op == OP_SHUFFLEVECTOR && i < lanes->len; i++)
        for (unsigned k = 0; k < i && lanes->items[i]; k++)
            b->tied |= lanes->items[i] == lanes->items[k] ? lanes->items[i]->undefs : 0;
    b->moves_lanes |= !op_has(inst->op, TRAIT_LANEWISE);
    for (unsigned i = 0; op_has(inst->op, TRAIT_LANEWISE) && i < inst->arg_count; i++) {
        const Value *operand = value_arg(inst, i);
        const bool is_spread = type_lanes(operand->type) < lanes->len;
        const Node *spread = is_spread ? lane_of(b, operand, 0) : NULL;
        b->tied |= spread ? spread->undefs : 0;
        b->moves_lanes |= is_spread || operand->op == OP_AGGREGATE || operand->op == OP_BYTES;
    }
}

static void add_body(Builder *b, const Function *function)
{
    FOR_INSTS (inst, function->blocks.items[0]) {
        if (inst->op == OP_RET && inst->arg_count && !b->failed) {
            add_results(b, value_arg(inst, 0));
            return;
        }
        /* Passing over an assumption of the source only makes the claim stronger. */
        if (inst->op == OP_DEBUG || (inst->op == OP_ASSUME && b->side == SOURCE))
            continue;
        b->failed |= b->side == TARGET ? !is_plain(inst)
                                       : inst->flags & FLAG_VOLATILE ||
                                             op_has(inst->op, TRAIT_WRITES | TRAIT_STAYS);
        for (unsigned lane = 0; has_lanes(inst->type) && lane < type_lanes(inst->type); lane++) {
            Node *node = b->failed ? NULL : build_lane(b, inst, lane);
            VEC_PUSH(b->arena, &b->values[inst->id], node);
        }
        if (has_lanes(inst->type))
            note_ties(b, inst);
    }
    b->failed = true;
}

static Nodes input_lanes(Builder *b, const Pair *pair, unsigned index)
{
    const Value *arg = pair->before->args.items[index];
    const bool varies = pair->undef != UNDEF_NEVER && !attrs_has(arg->attrs, ATTR_NOUNDEF);
    const Node shape = {
        .op = OP_ARG, .type = type_scalar(arg->type), .undefs = (uint64_t)varies << index % 64};
    b->tied |= pair->undef == UNDEF_PARTIAL && value_is_used_whole(arg) ? shape.undefs : 0;
    Nodes lanes = {0};
    for (unsigned lane = 0; has_lanes(arg->type) && lane < type_lanes(arg->type) && !b->failed;
         lane++)
        VEC_PUSH(b->arena, &lanes, intern(b, shape, 0));
    return lanes;
}

/* A licence is argued for each lane alone. That holds of lanes which vary together if it is the
 * same argument in each, or if the target has only one read of them. */
static bool keeps_ties(const Pair *pair, const Builder *source, const Builder *target)
{
    bool freezes = false, keeps = true;
    VEC_EACH (Node *, node, &source->graph->nodes)
        freezes |= (*node)->op == OP_FREEZE;
    for (unsigned i = 0; i < pair->before->args.len; i++)
        keeps &=
            !(source->tied >> i % 64 & 1) || (!freezes && argument_is_read_once(pair->after, i));
    return keeps || (!source->moves_lanes && !target->moves_lanes);
}

bool graph_build(Arena *arena, const Pair *pair, Graph *graph)
{
    const Function *before = pair->before, *after = pair->after;
    Builder source = {arena, graph, before->module->context, SOURCE,
                      .values = ARENA_ARRAY(arena, Nodes, before->value_count)};
    Builder target = {arena, graph, before->module->context, TARGET,
                      .values = ARENA_ARRAY(arena, Nodes, after->value_count)};
    for (uint32_t i = 0; i < before->args.len; i++) {
        const Value *arg = before->args.items[i], *twin = after->args.items[i];
        source.values[arg->id] = target.values[twin->id] = input_lanes(&source, pair, i);
        if (source.failed || !attrs_follow(arg->attrs, twin->attrs))
            return false;
    }
    if (!attrs_follow(&before->attrs, &after->attrs) ||
        !attrs_follow(&before->result_attrs, &after->result_attrs))
        return false;
    add_body(&source, before);
    if (!source.failed)
        add_body(&target, after);
    return !source.failed && !target.failed && keeps_ties(pair, &source, &target);
}
