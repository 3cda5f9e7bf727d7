/* What a callee is taken to be. The usual one is an event, which may do anything. That shows
 * nothing where the target may rightly have dropped, merged or inlined the call; such a callee is
 * run, or else is one that does nothing. */
#include "interp/trial/round.h"

typedef struct {
    /* For each side, a count of its direct calls, and above that of those whose result is used. */
    uint64_t calls[2];
    bool is_silent;  /* some call of it is no event */
    bool is_inlined; /* it may be, or it is called by one that may be */
} Callee;

static Callee *callee_named(Trial *trial, Str name)
{
    void **slot = map_slot(trial->arena, &trial->callees, name);
    return *slot = *slot ? *slot : ARENA_NEW(trial->arena, Callee);
}

static unsigned denied_at(const Value *inst)
{
    const Function *callee = inst_callee(inst);
    const unsigned outer = inst->block->function->attrs.denied;
    return (inst->call ? inst->call->function.denied : 0) | (callee ? callee->attrs.denied : 0) |
           (outer & ~(DENY_ARG_READ | DENY_ARG_WRITE));
}

unsigned callee_denied(const Machine *m)
{
    unsigned denied = denied_at(m->call.inst);
    for (const Frame *frame = m->frame; frame->site; frame = frame->caller)
        denied |= denied_at(frame->site) & ~(DENY_ARG_READ | DENY_ARG_WRITE);
    return denied;
}

/* Whether the call may go, or move past another, if what it writes is not looked at. */
static bool is_silent(const Value *inst)
{
    const unsigned denied = denied_at(inst), elsewhere = DENY_INACCESSIBLE_WRITE | DENY_OTHER_WRITE;
    const bool will_return = call_has(inst, ATTR_WILLRETURN) ||
                             attrs_has(&inst->block->function->attrs, ATTR_WILLRETURN);
    return !call_has(inst, ATTR_NORETURN) && (denied & elsewhere) == elsewhere &&
           ((denied & DENY_ARG_WRITE) || will_return);
}

static const Function *direct_callee(const Value *inst)
{
    return inst_is_call(inst) ? inst_callee(inst) : NULL;
}

static void mark_inlined(Trial *trial)
{
    VEC(const Function *) open = {0};
    VEC_PUSH(trial->arena, &open, trial->functions[BEFORE]);
    for (unsigned i = 0; i < open.len; i++)
        FOR_BLOCKS (block, open.items[i])
            FOR_INSTS (inst, block) {
                const Function *function = direct_callee(inst);
                Callee *callee =
                    function && function->blocks.len ? callee_named(trial, function->name) : NULL;
                if (!callee || callee->is_inlined ||
                    (!i && (uint32_t)callee->calls[AFTER] >= (uint32_t)callee->calls[BEFORE]))
                    continue;
                callee->is_inlined = true;
                VEC_PUSH(trial->arena, &open, function);
            }
}

void callees_survey(Trial *trial)
{
    for (Role role = BEFORE; role <= AFTER; role++)
        FOR_BLOCKS (block, trial->functions[role])
            FOR_INSTS (inst, block) {
                const Function *function = direct_callee(inst);
                if (!function)
                    continue;
                Callee *callee = callee_named(trial, function->name);
                callee->calls[role] += 1 + ((uint64_t)(inst->use_count != 0) << 32);
                callee->is_silent |= is_silent(inst);
            }
    mark_inlined(trial);
}

static Lane callee_pointer(const Machine *m)
{
    return m->call.args[m->call.inst->arg_count - 1].lanes[0];
}

const Function *callee_reached(const Machine *m)
{
    const Allocation *allocation = machine_allocation(m, callee_pointer(m).object);
    const bool is_global = allocation && allocation->object.global &&
                           allocation->object.address == wide_word(callee_pointer(m).bits, 0);
    return is_global ? allocation->object.global->function : NULL;
}

/* An optimizer changes a call of one of these only into a call of another. */
bool callee_prints(const Round *r, const Machine *m)
{
    static const char *const names[] = {"printf", "puts",  "putchar", "fprintf",
                                        "fputs",  "fputc", "fwrite"};
    const Function *function = callee_reached(m);
    return function && r->trial->options->is_library && STR_IS_AMONG(function->name, names);
}

/* An optimizer knows no more of these than their attributes say, unless it replaces the call. */
static bool is_plain(Str name)
{
    static const char *const names[] = {"fopen",   "fclose",   "fread",   "fflush", "fseek",
                                        "ftell",   "fgetc",    "getc",    "feof",   "ferror",
                                        "qsort",   "snprintf", "sprintf", "strtod", "strtol",
                                        "strtoll", "strtoul",  "strtoull"};
    return STR_IS_AMONG(name, names);
}

static bool has_meaning(const Round *r, const Function *function)
{
    const TrialOptions *options = r->trial->options;
    if (attrs_has(&function->attrs, ATTR_NORETURN) ||
        (str_starts(function->name, STR("__cxa_")) && !str_is(function->name, "__cxa_atexit")))
        return false;
    return str_starts(function->name, STR("llvm.")) ||
           (options->is_library && options->is_library(function->name));
}

/* Its result depends on the numbers that it is passed, and on nothing else. */
static void answer_silently(Round *r, Machine *m)
{
    const Value *inst = m->call.inst;
    const Function *function = callee_reached(m);
    uint64_t key = function ? hash_bytes(function->name) : 'p';
    const uint64_t site = key;
    bool is_poison = false,
         must_act = attrs_has(inst->attrs, ATTR_NOALIAS) ||
                    (function && attrs_has(&function->result_attrs, ATTR_NOALIAS));
    for (unsigned i = 0; i + 1 < inst->arg_count; i++) {
        const Type *type = value_arg(inst, i)->type;
        const Attrs *declared =
            function && i < function->args.len ? function->args.items[i]->attrs : NULL;
        must_act |= attrs_find(declared, ROW_INITIALIZES) ||
                    attrs_find(inst_arg_attrs(inst, i), ROW_INITIALIZES);
        for (unsigned j = 0; j < m->call.args[i].count; j++) {
            const Lane lane = m->call.args[i].lanes[j];
            const bool counts = datum_lane_type(type, j)->kind != TYPE_PTR;
            is_poison |= counts && lane.state;
            key = counts ? hash_mix(key, wide_hash(lane.bits)) : key;
        }
    }
    if (must_act)
        round_give_up(r, "a call that may be dropped, and has an effect");
    else if (is_poison)
        library_blur(m);
    else
        machine_call_returns(m, input_datum(r, inst->type, key, site, inst->attrs));
}

/* A callee is the same function on both sides, so it has the source's body if there is one. */
static const Function *body_of(const Trial *trial, const Function *function)
{
    const Global *global = module_find_global(trial->functions[BEFORE]->module, function->name);
    const Function *body = global && global->function ? global->function : function;
    return body->blocks.len ? body : NULL;
}

static bool has_type_of(const Value *call, const Function *function)
{
    bool has = type_same_shape(call->type, function->result) &&
               (function->variadic ? call->arg_count > function->args.len
                                   : call->arg_count == function->args.len + 1);
    for (unsigned i = 0; has && i < function->args.len; i++)
        has = type_same_shape(value_arg(call, i)->type, function->args.items[i]->type);
    return has;
}

/* Stops the machine unless a made-up callee can stand for this one. `function` may be NULL. */
static void admit(Machine *m, const Function *function, bool is_kept)
{
    const Value *inst = m->call.inst;
    if (function ? !has_type_of(inst, function) : object_is_own(callee_pointer(m).object))
        machine_stop(m, RUN_UNSUPPORTED, "a call of what is no such function");
    /* One that writes without looking may do twice what it does once. */
    const unsigned inaccessible =
        callee_denied(m) & (DENY_INACCESSIBLE_READ | DENY_INACCESSIBLE_WRITE);
    if (!is_kept && inaccessible == DENY_INACCESSIBLE_READ && !call_has(inst, ATTR_NORETURN))
        machine_stop(m, RUN_UNSUPPORTED, "a call that may be merged with another");
    promise_understand(m, function ? &function->attrs : NULL);
    for (unsigned i = 0; i + 1 < inst->arg_count && !is_silent(inst); i++) {
        const Attrs *declared =
            function && i < function->args.len ? function->args.items[i]->attrs : NULL;
        if ((attrs_captures(declared) & attrs_captures(inst_arg_attrs(inst, i))) == CAPTURES_ALL)
            promise_capture(m, value_arg(inst, i), m->call.args[i], CAPTURES_POINTER);
    }
}

/* The library uses what the source's pointers point to. A constant may be a null that it allows. */
static void touch_arguments(Machine *m, const Function *function)
{
    const Value *inst = m->call.inst;
    for (unsigned i = 0; i < function->args.len && i + 1 < inst->arg_count && !m->on_trial; i++) {
        const Value *arg = value_arg(inst, i);
        if (arg->type->kind != TYPE_PTR || arg->op == OP_ZERO || m->stopped)
            continue;
        if (m->call.args[i].lanes[0].state)
            machine_stop(m, RUN_UB, BAD_POINTER);
        else
            machine_memory_read(m, m->call.args[i].lanes[0], 1, 1);
    }
}

bool callee_answer(Round *r, Machine *m)
{
    const Function *function = callee_reached(m);
    const Callee *known = function ? map_get(&r->trial->callees, function->name) : NULL;
    const Callee callee = known ? *known : (Callee){0};
    const Function *body = function ? body_of(r->trial, function) : NULL;
    const bool is_kept = callee.calls[BEFORE] && callee.calls[BEFORE] == callee.calls[AFTER];
    const bool silent = callee.is_silent || is_silent(m->call.inst);
    if (function && has_meaning(r, function)) {
        if (is_kept && !silent && (callee_prints(r, m) || is_plain(function->name))) {
            touch_arguments(m, function);
            return m->stopped;
        }
        if (body || !library_answer(r, m, function->name))
            machine_stop(m, RUN_UNSUPPORTED, "a function whose meaning is not modelled");
    } else if (body && (silent || !is_kept || callee.is_inlined)) {
        machine_call_enters(m, body);
    } else {
        admit(m, function, is_kept);
        if (m->stopped || !silent)
            return m->stopped;
        answer_silently(r, m);
    }
    return true;
}
