/* Vector constants that differ from lane to lane, or have poison lanes. The scalar combines know
 * only splats, so each lane of the expression is made a scalar function and optimized on trust.
 * If the results have one shape, their constants are put together again. Only that is proved. */
#include "combine/engine.h"
#include "combine/float/combines.h"
#include "combine/vector/lanes.h"

enum { MAX_NODES = 12, MAX_INPUTS = 8, MAX_OPERANDS = 3, MAX_DISTINCT_LANES = 16 };

typedef struct {
    Rewrite *rewrite;
    const Type *shape;
    Value *nodes[MAX_NODES], *inputs[MAX_INPUTS]; /* operands first */
    unsigned node_count, input_count;
    bool is_uneven;  /* it has a constant that is no splat */
    bool has_result; /* the lanes have been put together */
    IntMap zipped;   /* the vector made for each instruction of the model lane */
} Tree;

/* A bitcast counts, and is left out later if it changes the number of lanes. */
static bool works_by_lane(const Value *value)
{
    return op_has(value->op, TRAIT_LANEWISE) || value->op == OP_BITCAST;
}

static bool is_node(const Tree *tree, const Value *value)
{
    if (!works_by_lane(value) || op_has(value->op, TRAIT_DERIVED) || value->op == OP_FREEZE ||
        value->type->kind != TYPE_VECTOR)
        return false;
    for (unsigned i = 0; i < value->arg_count; i++) {
        const Value *arg = value_arg(value, i);
        if (type_lanes(arg->type) != tree->shape->count || arg->type->kind != TYPE_VECTOR ||
            !arg->type->width || (value_is_constant(arg) && !constant_is_literal(arg)))
            return false;
    }
    return value->type->width;
}

/* `pending` counts the nodes above that are still to be added. */
static bool collect(Tree *tree, Value *value, unsigned pending)
{
    if (value_is_constant(value)) {
        tree->is_uneven |= value->op == OP_AGGREGATE;
        return true;
    }
    if (value_position(tree->nodes, tree->node_count, value) >= 0 ||
        value_position(tree->inputs, tree->input_count, value) >= 0)
        return true;
    if (tree->node_count + pending == MAX_NODES || !is_node(tree, value)) {
        if (tree->input_count == MAX_INPUTS)
            return false;
        tree->inputs[tree->input_count++] = value;
        return true;
    }
    for (unsigned i = 0; i < value->arg_count; i++)
        if (!collect(tree, value_arg(value, i), pending + 1))
            return false;
    tree->nodes[tree->node_count++] = value;
    return true;
}

/* ---- One lane */

/* With `fill`, a poison or undef lane is taken to be like the first that is neither. */
static Value *lane_constant(Context *context, const Value *constant, unsigned lane, bool fill)
{
    Value *member = constant_member(context, constant, lane);
    for (unsigned i = 0; fill && member->op != OP_CONST && i < constant->arg_count; i++)
        member = value_arg(constant, i);
    return member;
}

static bool lanes_are_alike(const Tree *tree, unsigned a, unsigned b)
{
    for (unsigned i = 0; i < tree->node_count; i++) {
        for (unsigned j = 0; j < tree->nodes[i]->arg_count; j++) {
            const Value *arg = value_arg(tree->nodes[i], j);
            if (arg->op == OP_AGGREGATE && value_arg(arg, a) != value_arg(arg, b))
                return false;
        }
    }
    return true;
}

/* The inputs are numbered first, and then the nodes. */
static unsigned place_of(const Tree *tree, const Value *value)
{
    const int node = value_position(tree->nodes, tree->node_count, value);
    return node >= 0 ? tree->input_count + node
                     : (unsigned)value_position(tree->inputs, tree->input_count, value);
}

static bool accept_all(void *state, const Proposal *proposal)
{
    (void)state;
    (void)proposal;
    return true;
}

/* What the lane comes to, in terms of arguments that are numbered like the inputs; NULL if it stays
 * as it is, for then the vector cannot shrink either. */
static Value *optimize_lane(const Tree *tree, unsigned lane, bool fill)
{
    Rewrite *rewrite = tree->rewrite;
    Function *function = function_new(rewrite->module, rewrite->arena, STR("lane"), NULL);
    function->attrs = rewrite->function->attrs;
    Value *copies[MAX_INPUTS + MAX_NODES], *last = NULL;
    for (unsigned i = 0; i < tree->input_count; i++) {
        copies[i] = function_add_arg(function, tree->inputs[i]->type->element, (Str){0});
        copies[i]->attrs = tree->inputs[i]->attrs;
    }
    Block *block = function_add_block(function, (Str){0});
    for (unsigned i = 0; i < tree->node_count; i++) {
        const Value *node = tree->nodes[i];
        Value *args[MAX_OPERANDS];
        for (unsigned j = 0; j < node->arg_count; j++) {
            const Value *arg = value_arg(node, j);
            args[j] = value_is_constant(arg) ? lane_constant(rewrite->context, arg, lane, fill)
                                             : copies[place_of(tree, arg)];
        }
        last = build(block, node->op, node->type->element, node->arg_count, args);
        last->flags = node->flags;
        last->pred = node->pred;
        copies[tree->input_count + i] = last;
    }
    build_return(block, 1, &last);
    const OptimizeOptions *outer = rewrite->engine->options;
    optimize_function(function, &(OptimizeOptions){.rules = outer->rules,
                                                   .accept = accept_all,
                                                   .experience = outer->experience});
    return function->changed ? value_arg(block->last, 0) : NULL;
}

static bool has_holes(const Tree *tree, unsigned lane)
{
    for (unsigned i = 0; i < tree->node_count; i++) {
        for (unsigned j = 0; j < tree->nodes[i]->arg_count; j++) {
            const Value *arg = value_arg(tree->nodes[i], j);
            if (arg->op == OP_AGGREGATE && value_arg(arg, lane)->op != OP_CONST)
                return true;
        }
    }
    return false;
}

/* False if the lane stays as it is. A NULL result stands for one that may be anything. */
static bool lane_result(const Tree *tree, unsigned lane, Value **result)
{
    *result = optimize_lane(tree, lane, false);
    if (*result && (*result)->op == OP_POISON) {
        *result = NULL;
        return true;
    }
    if (has_holes(tree, lane))
        *result = optimize_lane(tree, lane, true);
    return *result;
}

/* ---- Putting the lanes together */

/* A node of the tree that computes this already, or else a new instruction. */
static Value *share_or_add(Tree *tree, Value *inst)
{
    for (unsigned i = 0; i < tree->node_count; i++) {
        Value *node = tree->nodes[i];
        if (shape_same_but_flags(node, inst) && !(node->flags & ~inst->flags))
            return node;
    }
    return rewrite_add(tree->rewrite, inst);
}

static Value *zip_constants(Tree *tree, Value *model, Value *const *lanes)
{
    Context *context = tree->rewrite->context;
    Value *members[MAX_LANES];
    for (unsigned i = 0; i < tree->shape->count; i++) {
        members[i] = lanes[i] ? lanes[i] : model;
        if (!value_is_constant(members[i]) || members[i]->type != model->type)
            return NULL;
    }
    return constant_aggregate(context, type_shaped_like(context, tree->shape, model->type),
                              members);
}

/* A bound with which that predicate makes the same test as the compare, or NULL. */
static Value *bound_for(Rewrite *rewrite, Pred pred, const Value *compare)
{
    const Type *type = value_arg(compare, 0)->type;
    Bits bound;
    if (!facts_width(type) || !shape_constant(value_arg(compare, 1), &bound))
        return NULL;
    const Range range = range_of_compare(compare->pred, type->width, bound);
    for (int step = -1; step <= 1; step++) {
        const Bits other = (bound + step) & bits_mask(type->width);
        if (range_equal(range, range_of_compare(pred, type->width, other)))
            return emit_bits(rewrite, type, other);
    }
    return NULL;
}

/* Operands with which the model's operation gives what a lane that lacks it has: a constant that
 * changes nothing, or one that decides the result. The other operand is then NULL, for anything. */
static bool fit_operands(const Tree *tree, const Value *model, Value *lane, Value **args)
{
    Rewrite *rewrite = tree->rewrite;
    Context *context = rewrite->context;
    const Op op = model->op;
    const Type *type = value_arg(model, 0)->type;
    const bool is_zero = value_is_zero(lane), is_ones = value_is_all_ones(lane);
    args[0] = args[1] = NULL;
    if (op == OP_ICMP && lane->op == OP_ICMP && value_arg(lane, 0)->type == type) {
        args[0] = value_arg(lane, 0);
        return (args[1] = bound_for(rewrite, model->pred, lane));
    }
    if (op == OP_ICMP && (is_zero || is_ones) && !pred_is_equality(model->pred)) {
        const bool at_top = ((model->pred & ORDER_GREATER) != 0) == is_zero;
        const Wide bottom =
            (pred_is_signed(model->pred) ? wide_smin : wide_zero)(rewrite->arena, type->width);
        args[1] = constant_bits(context, type, at_top ? wide_not(rewrite->arena, bottom) : bottom);
        return is_ones == ((model->pred & ORDER_EQUAL) != 0);
    }
    if (value_is_constant(value_arg(model, 0)) && op_has(op, TRAIT_SHIFTS)) {
        args[0] = lane;
        args[1] = is_zero || (is_ones && op == OP_ASHR) ? NULL : constant_zero(context, type);
        return lane->op == OP_CONST;
    }
    if ((is_zero && (op == OP_AND || op == OP_MUL)) || (is_ones && op == OP_OR)) {
        args[1] = lane;
        return true;
    }
    args[0] = lane;
    if (op == OP_FADD)
        args[1] = constant_bits(context, type, wide_smin(rewrite->arena, type->width));
    else if (op == OP_FMUL || op == OP_FDIV)
        args[1] = constant_bits(context, type, float_one(rewrite->arena, type->format));
    else
        args[1] = shape_right_identity(context, model->op, type_scalar(model->type));
    return args[1];
}

/* The vector whose lanes compute these scalars, in the shape of `model`; or NULL. */
static Value *zip(Tree *tree, Value *model, Value *const *lanes)
{
    Rewrite *rewrite = tree->rewrite;
    const unsigned count = (unsigned)tree->shape->count;
    if (value_is_constant(model))
        return zip_constants(tree, model, lanes);
    if (model->op == OP_ARG) {
        for (unsigned i = 0; i < count; i++)
            if (lanes[i] && (lanes[i]->op != OP_ARG || lanes[i]->id != model->id))
                return NULL;
        return tree->inputs[model->id - 1];
    }
    if (!works_by_lane(model) || type_is_aggregate(model->type) || model->op == OP_IS_FPCLASS)
        return NULL;
    Value *known = ptrmap_get(&tree->zipped, model);
    if (known)
        return known;
    Value *inst = inst_new(rewrite->arena, model->op,
                           type_shaped_like(rewrite->context, tree->shape, model->type),
                           model->arg_count, NULL);
    inst->flags = model->flags;
    inst->pred = model->pred;
    for (unsigned arg = 0; arg < model->arg_count; arg++) {
        Value *operands[MAX_LANES];
        for (unsigned i = 0; i < count; i++) {
            const bool is_alike = lanes[i] && shape_same_operation(lanes[i], model);
            Value *fitted[MAX_OPERANDS] = {0};
            if (lanes[i] && !is_alike && !fit_operands(tree, model, lanes[i], fitted))
                return NULL;
            operands[i] = is_alike ? value_arg(lanes[i], arg) : fitted[arg];
            inst->flags &= is_alike ? lanes[i]->flags : inst->flags;
        }
        if (!(inst->args[arg].value = zip(tree, value_arg(model, arg), operands)))
            return NULL;
    }
    known = share_or_add(tree, inst);
    ptrmap_put(rewrite->arena, &tree->zipped, model, known);
    return known;
}

static bool try_model(Tree *tree, Value *model, Value *const *lanes)
{
    Rewrite *rewrite = tree->rewrite;
    tree->zipped = (IntMap){0};
    Value *result = zip(tree, model, lanes);
    tree->has_result |= result != NULL;
    for (unsigned i = 0; i < tree->node_count; i++)
        rewrite_see(rewrite, tree->nodes[i]);
    return propose_if_smaller(rewrite, "each-lane", result);
}

/* A compare that takes in equality can also stand for a lane that is always true. */
static Value *loosened(Rewrite *rewrite, const Value *model)
{
    if (model->op != OP_ICMP || pred_is_equality(model->pred))
        return NULL;
    Value *other = inst_clone(rewrite->arena, model);
    other->pred ^= ORDER_EQUAL;
    other->flags = 0;
    return (other->args[1].value = bound_for(rewrite, other->pred, model)) ? other : NULL;
}

static bool try_lanes(Tree *tree)
{
    const unsigned count = (unsigned)tree->shape->count;
    Value *lanes[MAX_LANES], *models[MAX_DISTINCT_LANES];
    unsigned model_count = 0;
    for (unsigned i = 0; i < count; i++) {
        unsigned alike = 0;
        while (!lanes_are_alike(tree, alike, i))
            alike++;
        if (alike == i && model_count == MAX_DISTINCT_LANES)
            return false;
        if (alike < i)
            lanes[i] = lanes[alike];
        else if (!lane_result(tree, i, &lanes[i]))
            return false;
        if (alike == i && lanes[i])
            models[model_count++] = lanes[i];
    }
    for (unsigned i = 0; i < 2 * model_count; i++) {
        Value *model =
            i < model_count ? models[i] : loosened(tree->rewrite, models[i - model_count]);
        if (model && try_model(tree, model, lanes))
            return true;
    }
    if (model_count)
        return false;
    tree->has_result = true;
    Value *poison = constant_poison(tree->rewrite->context, tree->shape);
    return propose_if_smaller(tree->rewrite, "each-lane", poison);
}

/* Of all that decides whether the tree has a result. Its gain depends on more. */
static uint64_t hash_tree(const Tree *tree)
{
    uint64_t hash = hash_mix(0, tree->rewrite->function->attrs.set);
    for (unsigned i = 0; i < tree->input_count; i++)
        hash = hash_mix(hash_mix(hash, (uintptr_t)tree->inputs[i]->type),
                        (uintptr_t)tree->inputs[i]->attrs);
    for (unsigned i = 0; i < tree->node_count; i++) {
        const Value *node = tree->nodes[i];
        hash = hash_mix(hash, (uint64_t)node->flags << 32 | node->op << 8 | node->pred);
        hash = hash_mix(hash, (uintptr_t)node->type);
        for (unsigned j = 0; j < node->arg_count; j++) {
            const Value *arg = value_arg(node, j);
            hash = hash_mix(hash, value_is_constant(arg) ? (uintptr_t)arg : place_of(tree, arg));
        }
    }
    return hash;
}

bool combine_each_lane(Rewrite *rewrite, Value *root)
{
    Tree tree = {.rewrite = rewrite, .shape = root->type};
    if (!is_short_vector(root->type) || !is_node(&tree, root) || !collect(&tree, root, 0) ||
        !tree.is_uneven)
        return false;
    const uint64_t hash = hash_tree(&tree);
    const bool applied = !engine_has_failed(rewrite->engine, hash) && try_lanes(&tree);
    if (!tree.has_result)
        engine_note_failure(rewrite->engine, hash);
    return applied;
}
