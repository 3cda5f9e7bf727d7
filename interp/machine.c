/* The state of one run: how it stops, how it chooses, and the data of constants. */
#include "interp/machine.h"

enum { DEFAULT_STEPS = 100000 };

Machine machine_new(Arena *arena, const Layout *layout, const World *world)
{
    Machine m = {.arena = arena, .layout = layout, .world = world};
    m.steps_left = world->step_limit ? world->step_limit : DEFAULT_STEPS;
    for (unsigned i = 0; i < world->object_count; i++)
        machine_add_given(&m, world->objects[i]);
    return m;
}

void machine_stop(Machine *m, RunEnd end, const char *reason)
{
    if (m->stopped)
        return;
    m->stopped = true;
    m->run.end = end;
    m->run.reason = reason;
    m->run.last = m->inst;
}

void machine_doubt(Machine *m, bool in_doubt, const char *reason)
{
    if (in_doubt && !m->driver)
        m->run.narrowed = true;
    else if (in_doubt && !m->on_trial)
        machine_stop(m, RUN_UNSUPPORTED, reason);
}

void machine_blur(Machine *m, const char *reason)
{
    if (m->driver)
        m->covers = m->run.narrowed = true;
    else
        machine_stop(m, RUN_UNSUPPORTED, reason);
}

bool machine_spend(Machine *m, uint64_t steps)
{
    if (steps > m->steps_left)
        machine_stop(m, RUN_OUT_OF_STEPS, "too many steps");
    else
        m->steps_left -= steps;
    return !m->stopped;
}

static Wide ask(Machine *m, const Choice *choice)
{
    if (m->muted || m->stopped)
        return wide_zero(m->arena, choice->width);
    m->run.choices++;
    if (!m->world->choose)
        return wide_zero(m->arena, choice->width);
    return m->world->choose(m->world->context, m->arena, choice);
}

Wide machine_choose_bits(Machine *m, ChoiceKind kind, unsigned width)
{
    return ask(m, &(Choice){kind, m->inst, width, 0});
}

unsigned machine_choose(Machine *m, ChoiceKind kind, unsigned count)
{
    if (count < 2)
        return 0;
    const unsigned width = wide_active_bits(wide_of(m->arena, 32, count - 1));
    const Choice choice = {kind, m->inst, width, count};
    if (!m->on_trial || !m->recipe || m->muted || kind == CHOICE_PARTIAL)
        return (unsigned)(ask(m, &choice).word % count);
    m->choice_key = hash_mix(m->choice_key, kind << 8 | count);
    void **answer = intmap_slot(m->arena, &m->chosen, m->choice_key);
    if (!*answer)
        *answer = arena_copy(m->arena, &(uint64_t){ask(m, &choice).word % count}, sizeof(uint64_t));
    return (unsigned)*(uint64_t *)*answer;
}

void machine_enter_lane(Machine *m, unsigned lane)
{
    m->choice_key = hash_mix(hash_mix(0, (uintptr_t)m->recipe), lane);
}

Lane machine_settle(Machine *m, Lane lane)
{
    if (lane.state == LANE_UNDEF)
        return lane_of(machine_choose_bits(m, CHOICE_UNDEF, lane.bits.width));
    if (lane.other && m->covers) {
        m->run.narrowed = true;
        return lane_poison_if(true, lane.bits);
    }
    if (lane.other && lane.state == LANE_DEFINED && machine_choose(m, CHOICE_PARTIAL, 2))
        lane.bits = *lane.other;
    lane.other = NULL;
    return lane;
}

Datum machine_datum(Machine *m, const Type *type, LaneState state)
{
    if (datum_count(type) > MACHINE_MAX_LANES) {
        machine_stop(m, RUN_UNSUPPORTED, "a type that is opaque or too large");
        return (Datum){0};
    }
    const Datum datum = datum_new(m->arena, m->layout, type);
    for (unsigned i = 0; i < datum.count; i++)
        datum.lanes[i].state = state && m->covers ? LANE_POISON : state;
    return datum;
}

static Datum evaluate_expression(Machine *m, const Value *expression)
{
    if (!expression || !compute_handles(expression->op)) {
        machine_stop(m, RUN_UNSUPPORTED, "a constant expression");
        return (Datum){0};
    }
    Datum *args = ARENA_ARRAY(m->arena, Datum, expression->arg_count);
    for (unsigned i = 0; i < expression->arg_count; i++)
        args[i] = machine_constant(m, value_arg(expression, i));
    const unsigned choices = m->run.choices;
    const Datum result = m->stopped ? (Datum){0} : machine_compute(m, expression, args);
    machine_doubt(m, m->run.choices != choices, "a constant expression makes a choice");
    return result;
}

Datum machine_constant(Machine *m, const Value *constant)
{
    const Op op = constant->op;
    const bool is_assembly =
        op == OP_CONSTEXPR && m->driver && str_starts(constant->text, STR("asm "));
    if (op == OP_CONSTEXPR && !is_assembly)
        return evaluate_expression(m, constant->expression);
    const LaneState state = op == OP_POISON  ? LANE_POISON
                            : op == OP_UNDEF ? LANE_UNDEF
                                             : LANE_DEFINED;
    const Datum datum = machine_datum(m, constant->type, state);
    for (unsigned i = 0; i < datum.count; i++) {
        if (op == OP_CONST)
            datum.lanes[i].bits = constant->bits;
        else if (op == OP_BYTES)
            datum.lanes[i].bits = wide_of(m->arena, 8, (uint8_t)constant->text.ptr[i]);
        else if (is_assembly) /* a callee like any other, which is known by its text */
            datum.lanes[i].bits =
                wide_of(m->arena, datum.lanes[i].bits.width, hash_bytes(constant->text) | 1);
        else if (op == OP_GLOBAL)
            datum.lanes[i] = pointer_to_global(m, constant);
    }
    for (unsigned i = 0, at = 0; op == OP_AGGREGATE && i < constant->arg_count; i++) {
        const Datum member = machine_constant(m, value_arg(constant, i));
        for (unsigned j = 0; j < member.count && !m->stopped; j++)
            datum.lanes[at++] = member.lanes[j];
    }
    return datum;
}
