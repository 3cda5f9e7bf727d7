/* Tracing lanes to their origins, and putting them together again. */
#include "combine/vector/lanes.h"

enum { MAX_STEPS = 2 * MAX_LANES };

static Value *index_constant(Rewrite *rewrite, unsigned width, unsigned index)
{
    return constant_int(rewrite->context, type_int(rewrite->context, width), index);
}

int shuffle_source(const Value *shuffle, unsigned index)
{
    const Value *mask = value_arg(shuffle, 2);
    const Value *lane = mask->op == OP_AGGREGATE ? value_arg(mask, index) : mask;
    return lane->op == OP_CONST ? (int)lane->bits.word : NO_LANE;
}

Value *emit_shuffle(Rewrite *rewrite, Value *a, Value *b, const int *mask, unsigned count)
{
    Context *context = rewrite->context;
    const Type *i32 = type_int(context, 32);
    Value *indices[MAX_LANES];
    bool is_identity = count == a->type->count;
    for (unsigned i = 0; i < count; i++) {
        indices[i] = mask[i] == NO_LANE ? constant_poison(context, i32)
                                        : index_constant(rewrite, 32, (unsigned)mask[i]);
        is_identity &= mask[i] == NO_LANE || mask[i] == (int)i;
    }
    if (is_identity)
        return a;
    return rewrite_emit(
        rewrite, OP_SHUFFLEVECTOR, 0, type_vector(context, a->type->element, count),
        ARGS(a, b ? b : constant_poison(context, a->type),
             constant_aggregate(context, type_vector(context, i32, count), indices)));
}

Value *emit_extract(Rewrite *rewrite, Value *vector, unsigned index)
{
    return rewrite_emit(rewrite, OP_EXTRACTELEMENT, 0, vector->type->element,
                        ARGS(vector, index_constant(rewrite, 64, index)));
}

static Value *emit_insert(Rewrite *rewrite, Value *vector, Value *scalar, unsigned index)
{
    return rewrite_emit(rewrite, OP_INSERTELEMENT, 0, vector->type,
                        ARGS(vector, scalar, index_constant(rewrite, 64, index)));
}

/* ---- Tracing */

static bool is_known_index(const Value *index)
{
    return index->op == OP_CONST || index->op == OP_POISON || index->op == OP_UNDEF;
}

/* The last operand, or MAX_LANES if that is or may be past any vector's end. */
static unsigned index_of(const Value *inst)
{
    const Value *index = value_arg(inst, inst->arg_count - 1);
    return index->op == OP_CONST ? (unsigned)wide_clamp(index->bits, MAX_LANES) : MAX_LANES;
}

bool moves_lanes(const Value *inst)
{
    if (!inst->arg_count || !value_is_inst(inst) || !is_short_vector(value_arg(inst, 0)->type) ||
        type_lanes(inst->type) > MAX_LANES)
        return false;
    const Value *first = value_arg(inst, 0), *last = value_arg(inst, inst->arg_count - 1);
    switch (inst->op) {
    case OP_SHUFFLEVECTOR:
    case OP_VECTOR_EXTRACT:
    case OP_VECTOR_INSERT:
    case OP_VECTOR_REVERSE: return true;
    case OP_EXTRACTELEMENT:
    case OP_INSERTELEMENT:
        /* An undef index is out of range only if its type lets it be. */
        return is_known_index(last) && (last->op != OP_UNDEF || last->type->width >= 8);
    case OP_SELECT: return first->op == OP_AGGREGATE && constant_is_literal(first);
    default: return false;
    }
}

/* One step back. NULL stands for poison. */
static Origin step_back(const Value *inst, unsigned lane)
{
    Value *first = value_arg(inst, 0);
    const unsigned count = type_lanes(first->type), index = index_of(inst);
    switch (inst->op) {
    case OP_SHUFFLEVECTOR: {
        const int source = shuffle_source(inst, lane);
        return source == NO_LANE ? (Origin){0}
                                 : (Origin){.of = value_arg(inst, (unsigned)source / count),
                                            .index = (unsigned)source % count};
    }
    case OP_EXTRACTELEMENT: return (Origin){.of = index < count ? first : NULL, .index = index};
    case OP_INSERTELEMENT:
        if (index >= count)
            return (Origin){0};
        return index == lane ? (Origin){.of = value_arg(inst, 1)}
                             : (Origin){.of = first, .index = lane};
    case OP_VECTOR_EXTRACT: return (Origin){.of = first, .index = index + lane};
    case OP_VECTOR_INSERT:
        return lane - index < value_arg(inst, 1)->type->count
                   ? (Origin){.of = value_arg(inst, 1), .index = lane - index}
                   : (Origin){.of = first, .index = lane};
    case OP_VECTOR_REVERSE: return (Origin){.of = first, .index = count - 1 - lane};
    default: {
        const Value *condition = value_arg(first, lane);
        Value *chosen = value_arg(inst, value_is_zero(condition) ? 2 : 1);
        return (Origin){.of = condition->op == OP_POISON ? NULL : chosen, .index = lane};
    }
    }
}

Origin trace_lane(Rewrite *rewrite, Origin origin, bool only_exclusive)
{
    const Type *scalar = type_scalar(origin.of->type);
    for (unsigned steps = 0; steps < MAX_STEPS && moves_lanes(origin.of); steps++) {
        if (only_exclusive && !origin.exclusive)
            break;
        if (!rewrite->seen.len || VEC_LAST(&rewrite->seen) != origin.of)
            rewrite_see(rewrite, origin.of);
        const bool exclusive = origin.exclusive;
        origin = step_back(origin.of, origin.index);
        if (!origin.of)
            return (Origin){.of = constant_poison(rewrite->context, scalar)};
        origin.exclusive = exclusive && value_only_user(origin.of);
    }
    Value *member = value_is_constant(origin.of) && origin.of->type->kind == TYPE_VECTOR
                        ? constant_member(rewrite->context, origin.of, origin.index)
                        : NULL;
    return member ? (Origin){.of = member} : origin;
}

/* ---- Assembling */

/* A vector, and the lane of it that each lane of the result takes, if any. */
typedef struct {
    Value *vector;
    int mask[MAX_LANES];
} Part;

static bool is_scalar(Origin origin)
{
    return origin.of->type->kind != TYPE_VECTOR;
}

static bool is_scalar_constant(Origin origin)
{
    return is_scalar(origin) && value_is_constant(origin.of);
}

/* The result so far, with its lanes in their places. */
static void settle(Rewrite *rewrite, Part *part, Value *second, unsigned count)
{
    part->vector = emit_shuffle(rewrite, part->vector, second, part->mask, count);
    for (unsigned i = 0; i < count; i++)
        part->mask[i] = part->mask[i] == NO_LANE ? NO_LANE : (int)i;
}

static void merge(Rewrite *rewrite, Part *into, Part *part, unsigned count)
{
    if (!into->vector) {
        *into = *part;
        return;
    }
    if (into->vector->type != part->vector->type) {
        if (into->vector->type->count != count)
            settle(rewrite, into, NULL, count);
        if (part->vector->type->count != count)
            settle(rewrite, part, NULL, count);
    }
    for (unsigned i = 0; i < count; i++)
        if (part->mask[i] != NO_LANE)
            into->mask[i] = part->mask[i] + (int)into->vector->type->count;
    settle(rewrite, into, part->vector, count);
}

/* The lanes that are constant, in a vector of `length` lanes; NULL if there are none or too many.
 */
static Value *pack_constants(Rewrite *rewrite, const Type *type, const Origin *lanes, int *mask,
                             unsigned length)
{
    Value *members[MAX_LANES];
    unsigned used = 0;
    for (unsigned i = 0; i < length; i++)
        members[i] = constant_poison(rewrite->context, type->element);
    for (unsigned i = 0; i < type->count; i++) {
        mask[i] = NO_LANE;
        if (!is_scalar_constant(lanes[i]) || lanes[i].of->op == OP_POISON)
            continue;
        unsigned place = length == type->count ? i : 0;
        while (length != type->count && place < used && members[place] != lanes[i].of)
            place++;
        if (place == length)
            return NULL;
        used += length == type->count || place == used;
        members[place] = lanes[i].of;
        mask[i] = (int)place;
    }
    const Type *packed = type_vector(rewrite->context, type->element, length);
    return used ? constant_aggregate(rewrite->context, packed, members) : NULL;
}

/* The first of the lanes that have the same value as this one. */
static unsigned first_alike(const Origin *lanes, unsigned lane)
{
    unsigned first = 0;
    while (lanes[first].of != lanes[lane].of)
        first++;
    return first;
}

static void merge_vectors(Rewrite *rewrite, Part *whole, const Origin *lanes, unsigned count)
{
    for (unsigned i = 0; i < count; i++) {
        if (is_scalar(lanes[i]) || first_alike(lanes, i) != i)
            continue;
        Part part = {.vector = lanes[i].of};
        for (unsigned j = 0; j < count; j++)
            part.mask[j] = lanes[j].of == part.vector ? (int)lanes[j].index : NO_LANE;
        merge(rewrite, whole, &part, count);
    }
}

Value *assemble_lanes(Rewrite *rewrite, const Type *type, const Origin *lanes)
{
    if (type->kind != TYPE_VECTOR)
        return is_scalar(*lanes) ? lanes->of : emit_extract(rewrite, lanes->of, lanes->index);
    const unsigned count = (unsigned)type->count;
    Part whole = {0}, constants;
    merge_vectors(rewrite, &whole, lanes, count);
    const unsigned length = whole.vector ? (unsigned)whole.vector->type->count : count;
    constants.vector = pack_constants(rewrite, type, lanes, constants.mask, length);
    if (!constants.vector)
        constants.vector = pack_constants(rewrite, type, lanes, constants.mask, count);
    if (constants.vector)
        merge(rewrite, &whole, &constants, count);
    Value *result = whole.vector ? emit_shuffle(rewrite, whole.vector, NULL, whole.mask, count)
                                 : constant_poison(rewrite->context, type);
    /* A scalar is inserted once, and copied to its other lanes by a last shuffle. */
    int copies[MAX_LANES];
    for (unsigned i = 0; i < count; i++) {
        const bool is_variable = is_scalar(lanes[i]) && !is_scalar_constant(lanes[i]);
        copies[i] = is_variable                    ? (int)first_alike(lanes, i)
                    : lanes[i].of->op == OP_POISON ? NO_LANE
                                                   : (int)i;
        if (is_variable && copies[i] == (int)i)
            result = emit_insert(rewrite, result, lanes[i].of, i);
    }
    return emit_shuffle(rewrite, result, NULL, copies, count);
}
