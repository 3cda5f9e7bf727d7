/* Runs a counterexample in the interpreter, which shares no semantics with the encoder. */
#include "interp/interp.h"
#include "verify/explain/model.h"
#include "verify/semantics/calls/call.h"
#include "verify/semantics/memory/difference.h"
#include "verify/semantics/memory/lifetime.h"
#include "verify/semantics/memory/load.h"
#include "verify/semantics/memory/object.h"

enum { REPLAY_RUNS = 1200 };

typedef struct {
    Encoder *e;
    Model *model;
    ShownBytes *memory;
    IntMap bytes; /* those of `memory` */
    VEC(Object) objects;
    TermVec numbers; /* of those objects */
    TermVec choices; /* what the target picked, to be tried first */
    unsigned chosen;
    bool is_faithful; /* the world holds all that the model says */
} Replayer;

static Wide value_of(const Replayer *r, Term term)
{
    return model_value(r->model, term);
}

static Term constant_of(const Replayer *r, Term term)
{
    return term_const(r->e->ts, value_of(r, term));
}

static unsigned find_object(const Replayer *r, Term object)
{
    const Term number = constant_of(r, object);
    for (unsigned i = 0; i < r->numbers.len; i++)
        if (r->numbers.items[i] == number)
            return i + 1;
    return 0;
}

static void add_object(Replayer *r, Term object, unsigned width)
{
    Encoder *e = r->e;
    const Term number = constant_of(r, object);
    const KnownObject *known = object_known(e, number);
    r->is_faithful = false;
    if (number == object_none(e) || find_object(r, number) ||
        (known && known->origin && known->origin->op == OP_ALLOCA))
        return;
    const Object added = {known ? known->global : NULL,
                          wide_word(value_of(r, object_base(e, number, width)), 0),
                          wide_word(value_of(r, object_size(e, number, width)), 0),
                          !model_holds(r->model, object_is_writable(e, number)),
                          !model_holds(r->model, memory_is_initially_alive(e, number))};
    VEC_PUSH(e->arena, &r->objects, added);
    VEC_PUSH(e->arena, &r->numbers, number);
}

static Lane lane_of(Replayer *r, const Cell *cell)
{
    const Input *input = cell->input;
    Lane lane = {.bits = value_of(r, cell->base.bits),
                 .object = cell->base.object ? find_object(r, cell->base.object) : 0};
    if (model_holds(r->model, cell->base.poison))
        lane.state = LANE_POISON;
    else if (input && input->undef && model_holds(r->model, input->undef))
        lane.state = LANE_UNDEF;
    for (unsigned i = 1; input && !lane.state && i < input->reads.len; i++) {
        const Wide read = value_of(r, input->reads.items[i]);
        if (wide_equal(read, lane.bits))
            continue;
        r->is_faithful &= !lane.other || wide_equal(read, *lane.other);
        lane.other = arena_copy(r->e->arena, &read, sizeof read);
    }
    return lane;
}

static Byte model_byte(Replayer *r, unsigned object, uint64_t offset)
{
    Encoder *e = r->e;
    const uint64_t address = r->objects.items[object - 1].address + offset;
    const Term generation = memory_generation(e)->base.bits;
    Place place = {r->numbers.items[object - 1],
                   term_uint(e->ts, e->history->address_width, address), .align = 1};
    const uint64_t both = value_of(r, memory_unknown_byte(e, NULL, generation, place, false)).word;
    /* Any aligned word may be a pointer. */
    const unsigned part = address % ((e->history->address_width + 7) / 8);
    place.address = term_uint(e->ts, e->history->address_width, address - part);
    const Term owner = object_unknown(e, memory_unknown_byte(e, NULL, generation, place, true), 0);
    const bool is_poison = both >> 8 && !e->pair->no_poison_inputs;
    return (Byte){(uint8_t)both, is_poison ? UINT8_MAX : 0, 0, part,
                  .object = find_object(r, owner)};
}

static Byte initial_byte(void *context, unsigned object, uint64_t offset)
{
    Replayer *r = context;
    Arena *arena = r->e->arena;
    if (!object || object > r->objects.len || !r->e->history->address_width)
        return (Byte){0};
    void **slot = intmap_slot(arena, &r->bytes, hash_mix(object, offset));
    if (!*slot) {
        const Global *global = r->objects.items[object - 1].global;
        const unsigned number =
            (unsigned)r->numbers.items[object - 1]->value.word & ~OBJECT_PRIVATE;
        const ShownByte shown = {global ? str_format(arena, "@%.*s", STR_ARG(global->name))
                                        : str_format(arena, "block_id=%u", number),
                                 offset, .byte = model_byte(r, object, offset)};
        VEC_PUSH(arena, r->memory, shown);
        *slot = arena_copy(arena, &shown.byte, sizeof shown.byte);
    }
    return *(Byte *)*slot;
}

static bool run_call(void *context, Arena *arena, const Event *event, unsigned index, Datum result)
{
    (void)arena;
    Replayer *r = context;
    const SideId side = event->inst->block->function == r->e->pair->after;
    const CallVec *calls = &(event->observable ? r->e->calls->events : r->e->calls->pure)[side];
    VEC_EACH (Call, call, calls) {
        if (call->inst != event->inst || !model_holds(r->model, call->state.guard) ||
            value_of(r, call->state.calls).word != index)
            continue;
        for (unsigned k = 0; k < result.count && k < call->result.len; k++)
            result.lanes[k] = lane_of(r, call->result.items[k]);
        return model_holds(r->model, call->returns);
    }
    return true;
}

static Wide choose(void *context, Arena *arena, const Choice *choice)
{
    Replayer *r = context;
    const bool picks_bits = choice->kind == CHOICE_UNDEF || choice->kind == CHOICE_FREEZE;
    for (unsigned i = 0; picks_bits && i < r->choices.len; i++) {
        const Term picked = r->choices.items[r->chosen++ % r->choices.len];
        if (picked->width == choice->width)
            return value_of(r, picked);
    }
    return wide_zero(arena, choice->width);
}

static void gather(Replayer *r)
{
    Encoder *e = r->e;
    const unsigned bounded = e->objects->bounded.len;
    VEC_EACH (KnownObject, known, &e->objects->globals)
        if (!known->global->function)
            add_object(r, known->object, known->base->width);
    for (unsigned i = 0; i < bounded; i++)
        add_object(r, e->objects->bounded.items[i].object,
                   e->objects->bounded.items[i].bits->width);
    for (unsigned i = 0; i < e->pair->before->args.len; i++) {
        for (unsigned k = 0; k < e->inputs[i].len; k++) {
            const Type *type = type_scalar_at(e, e->pair->before->args.items[i]->type, k);
            if (type->kind == TYPE_PTR)
                add_object(r, e->inputs[i].items[k]->base.object,
                           layout_index_bits(e->layout, type));
        }
    }
    VEC_EACH (Input *, input, &e->choices->inputs)
        for (unsigned i = 0; (*input)->undef && i < (*input)->reads.len; i++)
            if (model_holds(r->model, (*input)->undef))
                VEC_PUSH(e->arena, &r->choices, (*input)->reads.items[i]);
    VEC_EACH (Term, choice, &e->choices->of_target)
        VEC_PUSH(e->arena, &r->choices, *choice);
}

Confirmation example_replay(Encoder *e, Model *model, const char **why, ShownBytes *memory)
{
    const Function *before = e->pair->before;
    /* The interpreter lets an operation choose anew for each read of an input. */
    Replayer r = {e, model, memory,
                  .is_faithful = !e->choices->delicate && !e->objects->globals.len &&
                                 !e->objects->privates.len && !e->history->generations[0] &&
                                 !e->history->generations[1]};
    gather(&r);
    Datum *args = ARENA_ARRAY(e->arena, Datum, before->args.len);
    for (unsigned i = 0; i < before->args.len; i++) {
        r.is_faithful &= !attrs_has(before->args.items[i]->attrs, ATTR_RETURNED) &&
                         !attrs_has(e->pair->after->args.items[i]->attrs, ATTR_RETURNED);
        args[i] = (Datum){e->inputs[i].len, ARENA_ARRAY(e->arena, Lane, e->inputs[i].len)};
        for (unsigned k = 0; k < args[i].count; k++)
            args[i].lanes[k] = lane_of(&r, e->inputs[i].items[k]);
    }
    const World world = {args,
                         r.objects.items,
                         r.objects.len,
                         .context = &r,
                         .choose = choose,
                         .initial_byte = initial_byte,
                         .call = run_call};
    const Replay replay = interp_replay(e->arena, before, e->pair->after, &world, REPLAY_RUNS);
    if (replay_refutes(&replay))
        return EXAMPLE_CONFIRMED;
    if (replay.verdict == REPLAY_REFINES && replay.complete && r.is_faithful)
        return EXAMPLE_CONTRADICTED;
    *why = replay.verdict == REPLAY_UNCLEAR && replay.reason ? replay.reason
           : replay.complete ? "it rests on what a callee, the memory or an undef input may do"
                             : "the target has too many behaviours to try";
    return EXAMPLE_UNCLEAR;
}
