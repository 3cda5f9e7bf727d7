/* The instructions that only compute a value: how poison and undef pass through their lanes.
 * An undef lane that is merely moved stays undef; one that is looked at is settled first. */
#include <stdlib.h>

#include "interp/machine.h"

bool compute_handles(Op op)
{
    return op_info(op)->form != FORM_LEAF && op != OP_PHI &&
           !op_has(op, TRAIT_READS | TRAIT_WRITES | TRAIT_ALLOCATES | TRAIT_STAYS | TRAIT_DERIVED);
}

static Lane poisoned(Lane lane)
{
    return lane_poison_if(true, lane.bits);
}

static void check_division(Machine *m, Op op, Lane *a, Lane *b)
{
    *b = machine_settle(m, *b);
    if (lane_is_poison(*b)) {
        machine_stop(m, RUN_UB, "division by poison");
    } else if (wide_is_zero(b->bits)) {
        machine_stop(m, RUN_UB, "division by zero");
    } else if ((op == OP_SDIV || op == OP_SREM) && wide_is_all_ones(b->bits)) {
        *a = machine_settle(m, *a);
        if (lane_is_poison(*a) || wide_is_smin(a->bits))
            machine_stop(m, RUN_UB, "signed division overflows");
    }
}

/* Reads the lanes, unless one is poison. */
static bool settle_all(Machine *m, Lane *lanes, unsigned count, Wide *bits)
{
    for (unsigned i = 0; i < count; i++)
        if (lane_is_poison(lanes[i]))
            return false;
    for (unsigned i = 0; i < count; i++) {
        lanes[i] = machine_settle(m, lanes[i]);
        bits[i] = lanes[i].bits;
    }
    return true;
}

static void compute_lanewise(Machine *m, const Value *inst, const Datum *args, Datum result)
{
    const Type *from = type_scalar(value_arg(inst, 0)->type), *to = type_scalar(inst->type);
    const bool is_pair = op_info(inst->op)->form == FORM_OVERFLOW;
    const unsigned count = is_pair ? result.count / 2 : result.count;
    for (unsigned i = 0; i < count && !m->stopped; i++) {
        Lane lanes[3] = {0}, *out = &result.lanes[i];
        Wide bits[3] = {0};
        for (unsigned j = 0; j < inst->arg_count; j++)
            lanes[j] = datum_lane(args[j], i);
        if (op_has(inst->op, TRAIT_DIVIDES))
            check_division(m, inst->op, &lanes[0], &lanes[1]);
        if (inst->op == OP_EXPECT) {
            *out = lanes[0];
        } else if (!settle_all(m, lanes, inst->arg_count, bits)) {
            continue;
        } else if (is_pair) {
            out->state = LANE_DEFINED;
            const bool overflows =
                machine_integer_overflows(m, inst->op, bits[0], bits[1], &out->bits);
            out[count] = lane_of(wide_of(m->arena, 1, overflows));
        } else if (from->kind == TYPE_PTR || to->kind == TYPE_PTR) {
            *out = machine_pointer_lane(m, inst, lanes);
        } else if (from->kind == TYPE_FLOAT || to->kind == TYPE_FLOAT) {
            machine_enter_lane(m, i);
            *out = machine_float_lane(m, inst->op, from, to, bits);
        } else if (m->covers && (lanes[0].object || lanes[1].object)) {
            *out = machine_address_lane(m, inst, lanes[0], lanes[1]);
        } else if (inst->op == OP_ICMP) {
            *out = machine_integer_compare(m, inst->pred, inst->flags, bits[0], bits[1]);
        } else {
            *out = machine_integer_lane(m, inst->op, inst->flags, to->width, bits);
        }
    }
}

static void compute_select(Machine *m, const Datum *args, Datum result)
{
    Lane condition = {0};
    for (unsigned i = 0; i < result.count; i++) {
        if (i < args[0].count)
            condition = machine_settle(m, args[0].lanes[i]);
        if (!lane_is_poison(condition))
            result.lanes[i] = args[condition.bits.word ? 1 : 2].lanes[i];
    }
}

static void compute_freeze(Machine *m, Datum a, Datum result)
{
    for (unsigned i = 0; i < a.count; i++)
        result.lanes[i] =
            a.lanes[i].state == LANE_DEFINED
                ? machine_settle(m, a.lanes[i])
                : lane_of(machine_choose_bits(m, CHOICE_FREEZE, a.lanes[i].bits.width));
}

/* Lane 0 holds the lowest bits on a little-endian target, and the highest on a big-endian one. */
static void compute_bitcast(Machine *m, Datum a, Datum result)
{
    if (a.count == result.count) {
        memcpy(result.lanes, a.lanes, a.count * sizeof(Lane));
        return;
    }
    const bool big = m->layout->big_endian;
    const unsigned from = a.lanes[0].bits.width, to = result.lanes[0].bits.width;
    Wide whole = {0};
    for (unsigned i = 0; i < a.count && machine_spend(m, 1 + whole.width / 512); i++) {
        const Wide bits = machine_settle(m, a.lanes[big ? a.count - 1 - i : i]).bits;
        whole = i ? wide_concat(m->arena, bits, whole) : bits;
    }
    for (unsigned i = 0; i < result.count && !m->stopped; i++) {
        bool poison = false;
        for (unsigned j = i * to / from; j <= (i * to + to - 1) / from; j++)
            poison |= lane_is_poison(a.lanes[big ? a.count - 1 - j : j]);
        result.lanes[big ? result.count - 1 - i : i] =
            lane_poison_if(poison, wide_extract(m->arena, whole, i * to, to));
    }
}

static Op reduced_op(Op op)
{
    switch (op) {
    case OP_REDUCE_ADD: return OP_ADD;
    case OP_REDUCE_MUL: return OP_MUL;
    case OP_REDUCE_AND: return OP_AND;
    case OP_REDUCE_OR: return OP_OR;
    case OP_REDUCE_XOR: return OP_XOR;
    case OP_REDUCE_SMIN: return OP_SMIN;
    case OP_REDUCE_SMAX: return OP_SMAX;
    case OP_REDUCE_UMIN: return OP_UMIN;
    case OP_REDUCE_UMAX: return OP_UMAX;
    case OP_REDUCE_FADD: return OP_FADD;
    case OP_REDUCE_FMUL: return OP_FMUL;
    case OP_REDUCE_FMIN: return OP_MINNUM;
    case OP_REDUCE_FMAX: return OP_MAXNUM;
    case OP_REDUCE_FMINIMUM: return OP_MINIMUM;
    case OP_REDUCE_FMAXIMUM: return OP_MAXIMUM;
    default: abort();
    }
}

static Lane compute_reduction(Machine *m, const Value *inst, const Datum *args)
{
    const Op op = reduced_op(inst->op);
    const Type *type = inst->type;
    const Datum vector = args[inst->arg_count - 1];
    Lane total = args[0].lanes[0];
    machine_enter_lane(m, 0);
    if (type->kind == TYPE_FLOAT && vector.count == 1 && inst->arg_count == 1)
        return machine_float_apply_flags(m, inst->flags, type->format, total);
    for (unsigned i = inst->arg_count == 1; i < vector.count; i++) {
        Lane lanes[2] = {total, vector.lanes[i]};
        Wide bits[3] = {0};
        if (!settle_all(m, lanes, 2, bits))
            return poisoned(total);
        total = type->kind == TYPE_FLOAT ? machine_float_lane(m, op, type, type, bits)
                                         : machine_integer_lane(m, op, 0, type->width, bits);
    }
    for (unsigned i = 0; op == OP_FMUL && i <= vector.count + 1; i++) {
        const Lane lane = i < vector.count   ? vector.lanes[i]
                          : i > vector.count ? total
                                             : args[0].lanes[0];
        if (lane_is_poison(
                machine_float_apply_flags(m, inst->flags & FLAG_NINF, type->format, lane)))
            return poisoned(total);
    }
    return total;
}

/* The index as a number, or `limit` if it is poison or not below that. */
static unsigned read_index(Machine *m, Lane index, unsigned limit)
{
    index = machine_settle(m, index);
    return lane_is_poison(index) ? limit : (unsigned)wide_clamp(index.bits, limit);
}

/* An operand is read once, so the copies of a lane agree. */
static void compute_shuffle(Machine *m, const Datum *args, Datum result)
{
    const unsigned count = args[0].count;
    Lane **first_copy = ARENA_ARRAY(m->arena, Lane *, 2 * count);
    for (unsigned i = 0; i < result.count; i++) {
        const uint64_t index = args[2].lanes[i].bits.word;
        if (args[2].lanes[i].state != LANE_DEFINED || index >= 2 * count)
            continue;
        if (first_copy[index]) {
            result.lanes[i] = *first_copy[index] = machine_settle(m, *first_copy[index]);
        } else {
            result.lanes[i] = args[index / count].lanes[index % count];
            first_copy[index] = &result.lanes[i];
        }
    }
}

/* The first lane of the member that an extractvalue's or insertvalue's indices select. */
static unsigned member_start(const Value *inst, unsigned first_index)
{
    const Type *type = value_arg(inst, 0)->type;
    unsigned start = 0;
    for (unsigned i = first_index; i < inst->arg_count; i++) {
        const unsigned index = (unsigned)value_arg(inst, i)->bits.word;
        if (type->kind != TYPE_STRUCT)
            start += index * datum_count(type->element);
        for (unsigned j = 0; type->kind == TYPE_STRUCT && j < index; j++)
            start += datum_count(type->fields[j]);
        type = type_member(type, index);
    }
    return start;
}

static void extract(Datum whole, unsigned start, Datum result)
{
    if (start + result.count <= whole.count)
        memcpy(result.lanes, whole.lanes + start, result.count * sizeof(Lane));
}

static void insert(Datum whole, Datum part, unsigned start, Datum result)
{
    if (start + part.count > whole.count)
        return;
    extract(whole, 0, result);
    memcpy(result.lanes + start, part.lanes, part.count * sizeof(Lane));
}

/* A scalar beside vectors is read once for all lanes. */
static void compute_gep(Machine *m, const Value *inst, const Datum *args, Datum result)
{
    Datum *read =
        result.count > 1 ? arena_copy(m->arena, args, inst->arg_count * sizeof *args) : NULL;
    for (unsigned i = 0; read && i < inst->arg_count; i++) {
        const Lane lane = args[i].count == 1 ? machine_settle(m, args[i].lanes[0]) : (Lane){0};
        read[i].lanes =
            args[i].count == 1 ? arena_copy(m->arena, &lane, sizeof lane) : args[i].lanes;
    }
    for (unsigned i = 0; i < result.count; i++)
        result.lanes[i] = machine_pointer_gep(m, inst, read ? read : args, i);
}

/* `result` starts as poison. */
static void compute_into(Machine *m, const Value *inst, const Datum *args, Datum result)
{
    const Datum a = args[0];
    switch (inst->op) {
    case OP_SELECT: compute_select(m, args, result); break;
    case OP_FREEZE: compute_freeze(m, a, result); break;
    case OP_BITCAST: compute_bitcast(m, a, result); break;
    case OP_SHUFFLEVECTOR: compute_shuffle(m, args, result); break;
    case OP_EXTRACTELEMENT:
    case OP_VECTOR_EXTRACT: extract(a, read_index(m, args[1].lanes[0], a.count), result); break;
    case OP_INSERTELEMENT:
    case OP_VECTOR_INSERT:
        insert(a, args[1], read_index(m, args[2].lanes[0], a.count), result);
        break;
    case OP_EXTRACTVALUE: extract(a, member_start(inst, 1), result); break;
    case OP_INSERTVALUE: insert(a, args[1], member_start(inst, 2), result); break;
    case OP_VECTOR_REVERSE:
        for (unsigned i = 0; i < a.count; i++)
            result.lanes[i] = a.lanes[a.count - 1 - i];
        break;
    case OP_GEP: compute_gep(m, inst, args, result); break;
    default:
        if (op_has(inst->op, TRAIT_LANEWISE))
            compute_lanewise(m, inst, args, result);
        else
            result.lanes[0] = compute_reduction(m, inst, args);
    }
}

Datum machine_compute(Machine *m, const Value *inst, const Datum *args)
{
    const Value *outer = m->inst;
    m->inst = inst;
    const Datum result = machine_datum(m, inst->type, LANE_POISON);
    if (machine_spend(m, result.count / 16))
        compute_into(m, inst, args, result);
    m->inst = outer;
    return result;
}

static bool in_ranges(Machine *m, const Attrs *attrs, Wide bits)
{
    for (unsigned i = 0; i < attrs->range_count; i++) {
        const AttrRange range = attrs->ranges[i];
        if (wide_ult(wide_sub(m->arena, bits, range.low),
                     wide_sub(m->arena, range.high, range.low)))
            return true;
    }
    return false;
}

static bool breaks_attrs(Machine *m, const Attrs *attrs, const Type *type, Lane lane)
{
    if (type->kind == TYPE_INT)
        return attrs->range_count && !in_ranges(m, attrs, lane.bits);
    if (type->kind == TYPE_FLOAT)
        return attrs->nofpclass & ieee_class(type->format, lane.bits);
    return (attrs_has(attrs, ATTR_NONNULL) && wide_is_zero(lane.bits)) ||
           (attrs->align && wide_word(lane.bits, 0) % attrs->align);
}

bool compute_filters(const Attrs *attrs)
{
    return attrs && (attrs->range_count || attrs->nofpclass || attrs->align > 1 ||
                     attrs_has(attrs, ATTR_NONNULL));
}

Datum compute_filter(Machine *m, const Attrs *attrs, const Type *type, Datum datum)
{
    if (!compute_filters(attrs))
        return datum;
    datum.lanes = arena_copy(m->arena, datum.lanes, datum.count * sizeof(Lane));
    for (unsigned i = 0; i < datum.count; i++) {
        const Lane lane = machine_settle(m, datum.lanes[i]);
        const bool is_open = lane.object && attrs->range_count;
        datum.lanes[i] = is_open || breaks_attrs(m, attrs, datum_lane_type(type, i), lane)
                             ? poisoned(lane)
                             : lane;
    }
    return datum;
}
