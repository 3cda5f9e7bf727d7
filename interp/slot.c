/* The values of a running function, and what attributes and flags make of them. */
#include "interp/machine.h"

enum { MAX_RECIPE_DEPTH = 200, MAX_SET_OPERANDS = 3 };

const Slot *slot_of(Machine *m, const Type *type, Datum datum)
{
    Slot *slot = arena_take(m->arena, sizeof *slot);
    *slot = (Slot){type, .datum = datum};
    for (unsigned i = 0; i < datum.count; i++) {
        slot->varies |= lane_varies(datum.lanes[i]);
        slot->is_address |= datum.lanes[i].object && datum_lane_type(type, i)->kind != TYPE_PTR;
    }
    return slot;
}

const Slot *slot_of_value(Machine *m, const Value *value)
{
    if (!value_is_constant(value))
        return m->frame->slots[value->id];
    const Slot *slot = ptrmap_get(&m->constants, value);
    if (!slot) {
        slot = slot_of(m, value->type, machine_constant(m, value));
        ptrmap_put(m->arena, &m->constants, value, (void *)slot);
    }
    return slot;
}

/* For scalars of which some are sets of two. Where there are more than two results, a run that
 * covers has poison, and any other keeps two of them. */
static Datum compute_on_sets(Machine *m, const Value *inst, const Datum *args)
{
    Datum all = {0};
    for (unsigned picks = 0; picks < 1U << inst->arg_count && !m->stopped; picks++) {
        Lane lanes[MAX_SET_OPERANDS];
        Datum picked[MAX_SET_OPERANDS];
        for (unsigned i = 0; i < inst->arg_count; i++) {
            lanes[i] = args[i].lanes[0];
            lanes[i].bits = picks >> i & 1 && lanes[i].other ? *lanes[i].other : lanes[i].bits;
            lanes[i].other = NULL;
            picked[i] = (Datum){1, &lanes[i]};
        }
        const Datum one = machine_compute(m, inst, picked);
        all = picks ? all : one;
        Lane *set = all.lanes, *lane = one.lanes;
        m->run.narrowed |= lane->object != 0;
        if (lane->state)
            *set = *lane;
        if (set->state || wide_equal(lane->bits, set->bits) ||
            (set->other && wide_equal(lane->bits, *set->other)))
            continue;
        m->run.narrowed |= set->other != NULL;
        set->other = &lane->bits;
    }
    return all;
}

static bool takes_sets(const Value *inst, const Datum *args)
{
    bool has_set = false, fits = inst->type->kind == TYPE_INT && inst->op != OP_FREEZE &&
                                 inst->arg_count <= MAX_SET_OPERANDS;
    for (unsigned i = 0; i < inst->arg_count && fits; i++) {
        fits = args[i].count == 1 && args[i].lanes[0].state != LANE_UNDEF;
        has_set |= fits && args[i].lanes[0].other;
    }
    return fits && has_set;
}

static Datum evaluate(Machine *m, const Slot *recipe)
{
    if (!recipe->inst)
        return recipe->bytes ? bytes_decode(m, recipe->type, recipe->bytes)
                             : slot_read(m, recipe->operands[0]);
    const unsigned count = recipe->inst->arg_count;
    Datum few[3], *args = count <= 3 ? few : arena_take(m->arena, count * sizeof *args);
    for (unsigned i = 0; i < count; i++)
        args[i] = slot_read(m, recipe->operands[i]);
    if (m->stopped)
        return (Datum){0};
    if (m->driver && recipe->varies && takes_sets(recipe->inst, args))
        return compute_on_sets(m, recipe->inst, args);
    return machine_compute(m, recipe->inst, args);
}

static Datum follow(Machine *m, const Slot *recipe)
{
    const void *outer = m->recipe;
    const unsigned choices = m->run.choices;
    m->recipe = recipe->depth ? recipe->operands : NULL;
    if (m->driver)
        m->run.narrowed = m->run.licensed = false;
    Datum datum = evaluate(m, recipe);
    if (recipe->flags && !m->stopped) {
        datum.lanes = arena_copy(m->arena, datum.lanes, datum.count * sizeof(Lane));
        for (unsigned i = 0; i < datum.count; i++) {
            machine_enter_lane(m, i);
            datum.lanes[i] = machine_float_apply_flags(
                m, recipe->flags, datum_lane_type(recipe->type, i)->format, datum.lanes[i]);
        }
    }
    m->recipe = outer;
    if (m->covers && (m->run.choices != choices || m->run.narrowed || m->run.licensed))
        return machine_datum(m, recipe->type, LANE_POISON);
    return m->stopped ? datum : compute_filter(m, recipe->attrs, recipe->type, datum);
}

Datum slot_read(Machine *m, const Slot *slot)
{
    if (!slot->depth)
        return slot->datum;
    return machine_spend(m, 1) ? follow(m, slot) : (Datum){0};
}

Datum slot_read_settled(Machine *m, const Slot *slot, bool keep_undef)
{
    Datum datum = slot_read(m, slot);
    if (!slot->varies || m->stopped)
        return datum;
    datum.lanes = arena_copy(m->arena, datum.lanes, datum.count * sizeof(Lane));
    for (unsigned i = 0; i < datum.count; i++)
        if (!keep_undef || datum.lanes[i].other)
            datum.lanes[i] = machine_settle(m, datum.lanes[i]);
    return datum;
}

Datum slot_read_once(Machine *m, const Slot *slot)
{
    const unsigned choices = m->run.choices;
    const Datum datum = slot_read_settled(m, slot, true);
    m->run.narrowed |= m->run.choices != choices;
    return datum;
}

Datum slot_read_defined(Machine *m, const Slot *slot, const char *otherwise)
{
    const Datum first = slot_read_settled(m, slot, true);
    const Datum second = slot->varies ? slot_read_settled(m, slot, true) : first;
    for (unsigned i = 0; i < first.count && !m->stopped; i++) {
        const Lane a = first.lanes[i], b = second.lanes[i];
        if (a.state != LANE_DEFINED || b.state != LANE_DEFINED || !wide_equal(a.bits, b.bits))
            machine_stop(m, RUN_UB, otherwise);
    }
    return first;
}

const Slot *slot_define(Machine *m, Slot recipe, unsigned operand_count)
{
    for (unsigned i = 0; i < operand_count; i++) {
        const Slot *operand = recipe.operands[i];
        recipe.varies |= operand->varies;
        recipe.depth = operand->depth > recipe.depth ? operand->depth : recipe.depth;
    }
    if (m->driver || !recipe.varies || (recipe.inst && recipe.inst->op == OP_FREEZE))
        return slot_of(m, recipe.type, follow(m, &recipe));
    recipe.depth++;
    if (recipe.inst && op_has(recipe.inst->op, TRAIT_DIVIDES))
        follow(m, &recipe);
    if (recipe.depth > MAX_RECIPE_DEPTH)
        return slot_of(m, recipe.type, slot_read_once(m, &recipe));
    return arena_copy(m->arena, &recipe, sizeof recipe);
}

/* How many bytes the attributes say can be read through the pointer. */
static uint64_t bytes_promised(Machine *m, const Attrs *attrs, bool is_null)
{
    const Attr *returns_through = attrs_find(attrs, ROW_SRET);
    const Type *pointee = returns_through ? returns_through->type : attrs->byval;
    const uint64_t sizes[] = {
        attrs->dereferenceable, is_null ? 0 : attrs->dereferenceable_or_null,
        pointee && layout_is_sized(m->layout, pointee) ? layout_store_size(m->layout, pointee) : 0};
    uint64_t most = 0;
    for (unsigned i = 0; i < COUNT_OF(sizes); i++)
        most = sizes[i] > most ? sizes[i] : most;
    return most;
}

const Slot *slot_constrain(Machine *m, const Slot *slot, Flags flags, const Attrs *attrs)
{
    flags &= FLAG_NNAN | FLAG_NINF | FLAG_NSZ;
    if ((!flags && !attrs) || m->stopped)
        return slot;
    if (flags || compute_filters(attrs)) {
        const Slot *const *operands = arena_copy(m->arena, &slot, sizeof slot);
        slot = slot_define(
            m, (Slot){.type = slot->type, .operands = operands, .flags = flags, .attrs = attrs}, 1);
    }
    promise_understand(m, attrs);
    const bool points = attrs && slot->type->kind == TYPE_PTR && bytes_promised(m, attrs, false);
    if (!points && !attrs_has(attrs, ATTR_NOUNDEF))
        return slot;
    const Datum datum = slot_read_defined(m, slot, "a noundef value is poison or undef");
    if (points && !m->stopped) {
        const uint64_t size = bytes_promised(m, attrs, wide_is_zero(datum.lanes[0].bits));
        if (size && !memory_is_dereferenceable(m, datum.lanes[0], size))
            machine_stop(m, RUN_UB, "a pointer is not dereferenceable");
        else if (size)
            machine_allocation(m, datum.lanes[0].object)->was_dereferenceable = true;
    }
    return slot->varies ? slot_of(m, slot->type, datum) : slot;
}

Lane slot_read_scalar(Machine *m, const Slot *slot, const char *otherwise)
{
    const Datum datum = slot_read_defined(m, slot, otherwise);
    return m->stopped ? (Lane){.bits.width = 1} : datum.lanes[0];
}
