/* The text of a counterexample that was found by running. */
#include "interp/show.h"
#include "interp/trial/round.h"
#include "ir/llvm/llvm.h"

enum { STEPS_SHOWN = 60 };

typedef struct {
    const Value *inst;
    Datum result;
} Step;

typedef struct {
    Buf out;
    Round round;
    Step steps[2][STEPS_SHOWN]; /* the latest */
    uint64_t counts[2];
} Story;

static void note_step(void *story, Round *r, Role role, const Value *inst)
{
    Story *s = story;
    Machine *m = &r->machines[role];
    const bool has_value = inst->type->kind != TYPE_VOID;
    if (r->is_alone || m->frame->caller || !(has_value || inst_is_call(inst)))
        return;
    s->steps[role][s->counts[role]++ % STEPS_SHOWN] =
        (Step){inst, has_value ? slot_of_value(m, inst)->datum : (Datum){0}};
}

static Str object_name(Story *s, const Allocation *allocation)
{
    const Global *global = allocation->object.global;
    if (global)
        return str_format(s->round.arena, "@%.*s", STR_ARG(global->name));
    return str_format(s->round.arena, "%sblock_id=%u",
                      object_is_own(allocation->id) ? "local, " : "",
                      allocation->id % FIRST_OWN_OBJECT);
}

static void write_pointer(Story *s, const Allocation *allocation, uint64_t address)
{
    const bool is_plain = allocation->object.global || object_is_own(allocation->id);
    buf_printf(&s->out, "pointer(%s%.*s, offset=%lld, size=%llu)", is_plain ? "" : "non-local, ",
               STR_ARG(object_name(s, allocation)),
               (long long)(address - allocation->object.address),
               (unsigned long long)allocation->object.size);
}

/* Returns the lanes after those of this type. */
static const Lane *write_lanes(Story *s, Role role, const Type *type, const Lane *lane)
{
    Buf *out = &s->out;
    const bool is_vector = type->kind == TYPE_VECTOR;
    if (is_vector || type_is_aggregate(type)) {
        buf_text(out, is_vector ? "< " : "{ ");
        for (unsigned i = 0; i < type->count && datum_count(type); i++) {
            buf_text(out, i ? ", " : "");
            lane = write_lanes(s, role, type_member(type, i), lane);
        }
        buf_text(out, is_vector ? " >" : " }");
        return lane;
    }
    const Allocation *allocation = machine_allocation(&s->round.machines[role], lane->object);
    if (lane->state)
        buf_text(out, lane->state == LANE_UNDEF ? "undef"
                      : role == BEFORE          ? "poison, or not settled"
                                                : "poison");
    else if (allocation)
        write_pointer(s, allocation, wide_word(lane->bits, 0));
    else if (type->kind == TYPE_PTR && wide_is_zero(lane->bits))
        buf_text(out, "null");
    else
        show_bits(out, type, lane->bits);
    if (!lane->state && lane->other) {
        buf_text(out, " or ");
        show_bits(out, type, *lane->other);
        buf_text(out, "\t[partly undef]");
    }
    return lane + 1;
}

/* MLIR and MIR name all their values, so one without a name is a step of ours. */
static void write_value(Story *s, Role role, const Str *names, const Value *value, Datum datum)
{
    const Str name = s->round.trial->functions[role]->text.len ? value->name : names[value->id];
    if (!name.len)
        return;
    llvm_write_type(&s->out, value->type);
    buf_printf(&s->out, " %%%.*s = ", STR_ARG(name));
    write_lanes(s, role, value->type, datum.lanes);
    buf_char(&s->out, '\n');
}

static Str callee_name(Arena *arena, const Value *call)
{
    const Function *callee = inst_callee(call);
    return callee ? str_format(arena, "@%.*s", STR_ARG(callee->name)) : STR("a pointer");
}

static void write_run(Story *s, Role role)
{
    Buf *out = &s->out;
    const Round *r = &s->round;
    const Str *names = llvm_value_names(r->arena, r->trial->functions[role]);
    const uint64_t first = s->counts[role] > STEPS_SHOWN ? s->counts[role] - STEPS_SHOWN : 0;
    const Value *before = NULL;
    if (first)
        buf_printf(out, "... %llu earlier values\n", (unsigned long long)first);
    for (uint64_t i = first; i < s->counts[role]; i++) {
        const Step *step = &s->steps[role][i % STEPS_SHOWN];
        const Value *inst = step->inst;
        const bool jumped = before ? before->block != inst->block || before->order >= inst->order
                                   : inst->block->id != 0;
        if (jumped && inst->block->name.len)
            buf_printf(out, "  >> Jump to %%%.*s\n", STR_ARG(inst->block->name));
        if (inst->type->kind == TYPE_VOID)
            buf_printf(out, "call %.*s\n", STR_ARG(callee_name(r->arena, inst)));
        else
            write_value(s, role, names, inst, step->result);
        before = inst;
    }
    const Run *run = &r->machines[role].run;
    if (role == AFTER && r->difference.verdict == REPLAY_UB)
        buf_printf(out, "%.*s = UB triggered! (%s)\n",
                   STR_ARG(run->last ? op_info(run->last->op)->name : STR("entry")), run->reason);
    else if (r->difference.calls[role])
        buf_printf(out, "call %.*s\n", STR_ARG(callee_name(r->arena, r->difference.calls[role])));
    else if (run->end == RUN_UNWOUND)
        buf_text(out, "unwinds\n");
}

static void write_memory(Story *s)
{
    Round *r = &s->round;
    const Machine *source = &r->machines[BEFORE];
    ShownBytes bytes = {0};
    VEC_EACH (Chunk *, it, &r->chunk_list) {
        const Chunk *chunk = *it;
        const Stream *stream = &r->streams.items[chunk->first >> 32];
        const Allocation *allocation = machine_allocation(source, stream->object);
        Str name = object_name(s, allocation);
        if (stream->call)
            name = str_format(r->arena, "%.*s, after call %u", STR_ARG(name), stream->call);
        for (unsigned i = 0; i < CHUNK_BYTES; i++) {
            const Allocation *pointee = machine_allocation(source, chunk->bytes[i].object);
            const uint64_t address = stream->origin + (uint64_t)(int32_t)(chunk->first + i);
            if (chunk->genes[i])
                VEC_PUSH(r->arena, &bytes,
                         (ShownByte){name, address - allocation->object.address, chunk->bytes[i],
                                     pointee ? object_name(s, pointee) : (Str){0}});
        }
    }
    show_memory(&s->out, &bytes);
}

static void write_difference(Story *s)
{
    const Difference *difference = &s->round.difference;
    const Allocation *allocation =
        machine_allocation(&s->round.machines[BEFORE], difference->object);
    if (allocation) {
        buf_text(&s->out, "\nMismatch in ");
        write_pointer(s, allocation, allocation->object.address + difference->offset);
        buf_text(&s->out, difference->is_freed ? "\nThe target has freed it.\n" : "\n");
    }
    for (Role role = BEFORE; role <= AFTER && difference->type; role++) {
        buf_text(&s->out, role == BEFORE ? "Source value: " : "Target value: ");
        write_lanes(s, role, difference->type, difference->data[role].lanes);
        buf_char(&s->out, '\n');
    }
}

Str story_tell(Arena *arena, const Trial *trial, Input input)
{
    Arena scratch = {0};
    Story *s = ARENA_NEW(&scratch, Story);
    const Function *source = trial->functions[BEFORE];
    const Str *names = llvm_value_names(&scratch, source);
    s->round = (Round){trial, &scratch, input, note_step, .watcher = s};
    round_run(&s->round);
    buf_text(&s->out, "Example:\n");
    for (unsigned i = 0; i < source->args.len; i++)
        write_value(s, BEFORE, names, source->args.items[i], s->round.args[BEFORE][i]);
    write_memory(s);
    buf_text(&s->out, "\nSource:\n");
    write_run(s, BEFORE);
    buf_text(&s->out, "\nTarget:\n");
    write_run(s, AFTER);
    write_difference(s);
    const Str text = buf_finish(arena, &s->out);
    arena_release(&scratch);
    return text;
}

Str story_reason(Arena *arena, const Round *r)
{
    const Difference *difference = &r->difference;
    if (difference->verdict == REPLAY_UB ||
        (!difference->calls[BEFORE] && !difference->calls[AFTER]))
        return STR("");
    if (difference->verdict == REPLAY_DOMAIN)
        return STR("the calls differ in number or in order");
    return str_format(arena, "a call of %.*s %s",
                      STR_ARG(callee_name(arena, difference->calls[BEFORE])),
                      difference->object ? "sees other memory" : "is passed another value");
}
