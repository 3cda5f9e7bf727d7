/* Rebuilds an instruction that moves lanes from the origins of just the lanes that it gives. That
 * merges shuffles and insertions, and drops lanes that nobody reads. Where the origins are all one
 * lane-wise operation, the move may also sink into its operands, which is how an extraction makes a
 * tree scalar and how two operations blended by a shuffle become one. */
#include "apply/slice/slice.h"
#include "combine/vector/lanes.h"
#include "ir/cfg.h"

enum { MAX_DEPTH = 4, MAX_OPERANDS = 3, MAX_EFFORT = 400 };

typedef struct {
    Rewrite *rewrite;
    bool only_exclusive;
    unsigned effort;
    unsigned undefs;    /* lanes traced to undef; two may be one lane, and so have to agree */
    bool passed_shared; /* a lane was traced through an instruction that has other users */
} Gatherer;

/* A value, and how many instructions it adds less those that it lets die. */
typedef struct {
    Value *value;
    int growth;
} Gathered;

static Gathered gather(Gatherer *g, const Type *type, Origin *lanes, unsigned depth);

static bool is_first_of(const Origin *lanes, unsigned lane)
{
    for (unsigned i = 0; i < lane; i++)
        if (lanes[i].of == lanes[lane].of)
            return false;
    return true;
}

static bool is_sinkable(const Value *value)
{
    if (value->op == OP_BITCAST)
        return type_lanes(value->type) == type_lanes(value_arg(value, 0)->type) &&
               value->type->kind == value_arg(value, 0)->type->kind;
    return op_has(value->op, TRAIT_LANEWISE) && !op_has(value->op, TRAIT_DERIVED) &&
           value->op != OP_FREEZE && op_info(value->op)->form != FORM_OVERFLOW;
}

/* An operand that is one scalar for all lanes of a vector operation. */
static bool is_uniform_operand(const Value *inst, unsigned index)
{
    return inst->op == OP_IS_FPCLASS || inst->op == OP_POWI
               ? index == 1
               : inst->type->kind == TYPE_VECTOR &&
                     value_arg(inst, index)->type->kind != TYPE_VECTOR;
}

static bool is_like(const Value *a, const Value *model)
{
    if (a->op != model->op || a->pred != model->pred || !is_sinkable(a))
        return false;
    for (unsigned i = 0; i < a->arg_count; i++)
        if (type_scalar(value_arg(a, i)->type) != type_scalar(value_arg(model, i)->type) ||
            ((is_uniform_operand(model, i) || is_uniform_operand(a, i)) &&
             value_arg(a, i) != value_arg(model, i)))
            return false;
    return true;
}

static bool is_other_form(const Value *inst, const Value *model)
{
    if (model->op == OP_MUL)
        return inst->op == OP_SHL || inst->op == OP_SUB;
    return model->op == OP_ADD && inst->op == OP_OR && (inst->flags & FLAG_DISJOINT);
}

/* The constant with which `model`'s operation does to `*operand` what the lane's does, or NULL. */
static Value *constant_for(Rewrite *rewrite, const Value *model, Origin lane, Value **operand)
{
    Context *context = rewrite->context;
    const Type *type = type_scalar(model->type);
    Value *inst = lane.of;
    const bool is_negation = inst->op == OP_SUB;
    const bool is_restated = is_other_form(inst, model);
    const Origin given = {.of = is_restated ? value_arg(inst, !is_negation) : NULL,
                          .index = lane.index};
    const Value *constant = is_restated ? trace_lane(rewrite, given, false).of : NULL;
    if (!constant || constant->op != OP_CONST || (is_negation && !value_is_zero(constant)) ||
        (inst->op == OP_SHL && wide_clamp(constant->bits, type->width) == type->width)) {
        *operand = inst;
        return shape_right_identity(context, model->op, type_scalar(model->type));
    }
    *operand = value_arg(rewrite_see(rewrite, inst), is_negation);
    if (inst->op != OP_SHL)
        return is_negation ? constant_int(context, type, -1) : (Value *)constant;
    return constant_bits(
        context, type,
        wide_one_bit(rewrite->arena, type->width, (unsigned)wide_word(constant->bits, 0)));
}

/* Where operand `index` of the operation comes from, for one lane. False if it is no such
 * operation and cannot be taken for one. `flags` loses those that would then not hold. */
static bool operand_origin(Rewrite *rewrite, const Value *model, unsigned index, Origin *lane,
                           Flags *flags)
{
    if (lane->of->op == OP_POISON) {
        lane->of = constant_poison(rewrite->context, type_scalar(value_arg(model, index)->type));
        return true;
    }
    Value *operand = NULL;
    if (is_like(lane->of, model)) {
        operand = value_arg(lane->of, index);
    } else {
        Value *constant = constant_for(rewrite, model, *lane, &operand);
        if (!constant || operand->op == OP_UNDEF)
            return false;
        *flags = operand == lane->of ? *flags : 0;
        operand = index ? constant : operand;
    }
    lane->exclusive &= operand == lane->of || value_only_user(operand);
    lane->of = operand;
    return true;
}

/* An operation that chooses the bits of a NaN must not be computed twice. */
static bool may_recompute(const Origin *lanes, unsigned lane)
{
    if (!inst_chooses(lanes[lane].of))
        return true;
    for (unsigned i = 0; i < lane; i++)
        if (lanes[i].of == lanes[lane].of && lanes[i].index == lanes[lane].index)
            return false;
    return lanes[lane].exclusive;
}

/* The lanes as one operation like `model`. The value is NULL if they are not that. */
static Gathered sink(Gatherer *g, const Type *type, const Origin *lanes, Value *model,
                     unsigned depth)
{
    Rewrite *rewrite = g->rewrite;
    const unsigned count = type_lanes(type);
    Gathered result = {.growth = 1};
    Flags flags = model->flags;
    for (unsigned i = 0; i < count; i++) {
        if (!is_like(lanes[i].of, model)) {
            result.growth -=
                is_other_form(lanes[i].of, model) && is_first_of(lanes, i) && lanes[i].exclusive;
            continue;
        }
        if (!may_recompute(lanes, i))
            return result;
        flags &= lanes[i].of->flags;
        if (is_first_of(lanes, i))
            result.growth -=
                rewrite_see(rewrite, lanes[i].of)->use_count == 1 && lanes[i].exclusive;
    }
    Value *args[MAX_OPERANDS];
    for (unsigned arg = 0; arg < model->arg_count; arg++) {
        Origin operands[MAX_LANES];
        for (unsigned i = 0; i < count; i++) {
            /* A lane that nobody reads must still divide safely, as one that has been divided does.
             */
            const bool is_unsafe = lanes[i].of->op == OP_POISON && op_has(model->op, TRAIT_DIVIDES);
            operands[i] =
                is_unsafe ? (Origin){.of = model, .index = i % type_lanes(model->type)} : lanes[i];
            if (!operand_origin(rewrite, model, arg, &operands[i], &flags))
                return result;
        }
        args[arg] = value_arg(model, arg);
        if (is_uniform_operand(model, arg))
            continue;
        const Type *scalar = type_scalar(args[arg]->type);
        const Gathered operand =
            gather(g, type_shaped_like(rewrite->context, type, scalar), operands, depth + 1);
        args[arg] = operand.value;
        result.growth += operand.growth;
    }
    Value *inst = inst_new(rewrite->arena, model->op, type, model->arg_count, args);
    inst->flags = flags;
    inst->pred = model->pred;
    result.value = rewrite_add(rewrite, inst);
    result.growth -= result.value != inst;
    return result;
}

/* Traces the lanes, and counts the instructions passed that will die. */
static int trace_all(Gatherer *g, Origin *lanes, unsigned count)
{
    Rewrite *rewrite = g->rewrite;
    const uint32_t first = rewrite->seen.len;
    uint32_t kept = first;
    for (unsigned i = 0; i < count; i++) {
        lanes[i] = trace_lane(rewrite, lanes[i], g->only_exclusive);
        g->undefs += lanes[i].of->op == OP_UNDEF;
    }
    int dying = 0;
    for (uint32_t i = first; i < rewrite->seen.len; i++) {
        Value *passed = rewrite->seen.items[i];
        uint32_t earlier = first;
        while (earlier < kept && rewrite->seen.items[earlier] != passed)
            earlier++;
        if (earlier == kept) {
            rewrite->seen.items[kept++] = passed;
            dying += passed->use_count == 1;
            g->passed_shared |= passed->use_count > 1 && passed != rewrite->root;
        }
    }
    rewrite->seen.len = kept;
    return dying;
}

/* Sinking into an operation that stays gains nothing. */
static bool may_die(Origin lane)
{
    FOR_USES (use, lane.of)
        if (!lane.exclusive && use->user->op != OP_EXTRACTELEMENT && use->user->op != OP_DEBUG)
            return false;
    return true;
}

static Gathered gather(Gatherer *g, const Type *type, Origin *lanes, unsigned depth)
{
    Rewrite *rewrite = g->rewrite;
    const unsigned count = type_lanes(type);
    const int dying = trace_all(g, lanes, count);
    const uint32_t added = rewrite->additions.len;
    Gathered best = {.value = assemble_lanes(rewrite, type, lanes)};
    best.growth = (int)(rewrite->additions.len - added);
    for (unsigned i = 0; i < count && depth < MAX_DEPTH && g->effort < MAX_EFFORT; i++) {
        if (!is_sinkable(lanes[i].of) || !is_first_of(lanes, i) || !may_die(lanes[i]))
            continue;
        const uint32_t seen = rewrite->seen.len;
        g->effort += count;
        const Gathered sunk = sink(g, type, lanes, lanes[i].of, depth);
        /* Scalar code is preferred, since it goes on to meet the scalar combines. */
        const bool wins_tie = type->kind != TYPE_VECTOR && best.value->op == OP_EXTRACTELEMENT;
        if (sunk.value && sunk.growth < best.growth + wins_tie)
            best = sunk;
        else
            rewrite->seen.len = seen;
    }
    best.growth -= dying;
    return best;
}

/* Whether two lanes are one, once traced. */
static bool is_same_lane(Rewrite *rewrite, Value *a, Value *b, unsigned index)
{
    const Origin x = trace_lane(rewrite, (Origin){.of = a, .index = index}, false);
    const Origin y = trace_lane(rewrite, (Origin){.of = b, .index = index}, false);
    return x.of == y.of && x.index == y.index;
}

/* Another operation that has computed the lane already, on an operand that differs elsewhere. */
static Value *sibling_of(Rewrite *rewrite, Origin lane)
{
    Value *inst = lane.of;
    unsigned uses = 0;
    if (!lane.exclusive || op_info(inst->op)->form != FORM_INT2 || inst->type->kind != TYPE_VECTOR)
        return NULL;
    for (unsigned i = 0; i < 2; i++) {
        FOR_USES (use, value_arg(inst, i)) {
            Value *other = use->user;
            if (++uses > MAX_LANES)
                return NULL;
            const unsigned place = use - other->args;
            if (other != inst && other->op == inst->op && !(other->flags & ~inst->flags) &&
                (place == i || op_has(inst->op, TRAIT_COMMUTES)) &&
                value_dominates(other, rewrite->root) &&
                is_same_lane(rewrite, value_arg(inst, !i), value_arg(other, !place), lane.index))
                return rewrite_see(rewrite, other);
        }
    }
    return NULL;
}

/* The root gives one lane, alone or as a splat. */
static Value *from_sibling(Rewrite *rewrite, Value *root)
{
    Origin lanes[MAX_LANES];
    for (unsigned i = 0; i < type_lanes(root->type); i++) {
        lanes[i] = trace_lane(rewrite, (Origin){root, i, true}, true);
        if (lanes[i].of != lanes[0].of || lanes[i].index != lanes[0].index)
            return NULL;
    }
    Value *sibling = sibling_of(rewrite, lanes[0]);
    for (unsigned i = 0; i < type_lanes(root->type); i++)
        lanes[i].of = sibling;
    return sibling ? assemble_lanes(rewrite, root->type, lanes) : NULL;
}

/* If it `blends`, a hole of the root takes the lane of the first operand. */
static bool try_gathering(Gatherer *g, Value *root, bool blends)
{
    Origin lanes[MAX_LANES];
    Value *first = value_arg(root, 0);
    for (unsigned i = 0; i < type_lanes(root->type); i++)
        lanes[i] = blends && shuffle_source(root, i) == NO_LANE
                       ? (Origin){first, i, first->use_count == 1}
                       : (Origin){root, i, true};
    Value *result = gather(g, root->type, lanes, 0).value;
    const bool is_scalarized = root->op == OP_EXTRACTELEMENT && result->op != root->op;
    return commit_by_gain(g->rewrite, "gather-lanes", result, is_scalarized,
                          g->undefs > 1 ? ORIGIN_SPECULATIVE : ORIGIN_EXACT);
}

bool combine_gather(Rewrite *rewrite, Value *root)
{
    if (!moves_lanes(root))
        return false;
    Gatherer first = {.rewrite = rewrite};
    return try_gathering(&first, root, false) ||
           (first.passed_shared &&
            try_gathering(&(Gatherer){.rewrite = rewrite, .only_exclusive = true}, root, false)) ||
           (shuffle_may_blend(rewrite->module, root) &&
            try_gathering(&(Gatherer){.rewrite = rewrite}, root, true)) ||
           propose_if_smaller(rewrite, "gather-lanes", from_sibling(rewrite, root));
}

/* (a & M) | (b & ~M), where each lane of M is all ones or zero, takes whole lanes. */
bool combine_blend(Rewrite *rewrite, Value *root)
{
    if (root->op != OP_OR || !is_short_vector(root->type))
        return false;
    Value *sides[] = {value_arg(root, 0), value_arg(root, 1)};
    for (unsigned i = 0; i < 2; i++)
        if (sides[i]->op != OP_AND ||
            value_arg(rewrite_see(rewrite, sides[i]), 1)->op != OP_AGGREGATE)
            return false;
    Origin lanes[MAX_LANES];
    for (unsigned i = 0; i < root->type->count; i++) {
        const unsigned taken = value_is_zero(value_arg(value_arg(sides[0], 1), i));
        if (!value_is_all_ones(value_arg(value_arg(sides[taken], 1), i)) ||
            !value_is_zero(value_arg(value_arg(sides[!taken], 1), i)))
            return false;
        lanes[i] = (Origin){.of = value_arg(sides[taken], 0), .index = i};
    }
    return commit_if_smaller(rewrite, "blend-lanes", assemble_lanes(rewrite, root->type, lanes));
}

/* ---- The other way */

/* The operand as it was before a shuffle like `model`, or NULL. */
static Value *unshuffled(Rewrite *rewrite, Value *operand, const Value *model)
{
    const Type *before = value_arg(model, 0)->type;
    if (operand->type->kind != TYPE_VECTOR)
        return operand;
    if (operand->op == OP_CONST)
        return constant_bits(rewrite->context,
                             type_shaped_like(rewrite->context, before, operand->type->element),
                             operand->bits);
    if (operand->op != OP_SHUFFLEVECTOR || value_arg(operand, 2) != value_arg(model, 2) ||
        value_arg(operand, 0)->type->count != before->count)
        return NULL;
    return value_arg(rewrite_see(rewrite, operand), 0);
}

/* op(shuffle a, shuffle b) is shuffle(op(a, b)). */
bool combine_hoist_shuffle(Rewrite *rewrite, Value *root)
{
    if (!is_short_vector(root->type) || !is_sinkable(root) || op_has(root->op, TRAIT_DIVIDES))
        return false;
    const Value *model = value_arg(root, 0);
    if (model->op != OP_SHUFFLEVECTOR)
        return false;
    const Type *before = value_arg(model, 0)->type;
    int mask[MAX_LANES];
    for (unsigned i = 0; i < root->type->count; i++) {
        mask[i] = shuffle_source(model, i);
        if (mask[i] >= (int)before->count)
            return false;
    }
    Value *args[MAX_OPERANDS];
    for (unsigned i = 0; i < root->arg_count; i++)
        if (!(args[i] = unshuffled(rewrite, value_arg(root, i), model)))
            return abandon(rewrite);
    Value *inst = inst_new(rewrite->arena, root->op,
                           type_shaped_like(rewrite->context, before, root->type->element),
                           root->arg_count, args);
    inst->flags = root->flags;
    inst->pred = root->pred;
    return commit_if_smaller(
        rewrite, "hoist-shuffle",
        emit_shuffle(rewrite, rewrite_add(rewrite, inst), NULL, mask, (unsigned)root->type->count));
}
