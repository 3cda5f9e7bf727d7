/* Runs both sides from one event to the next, and compares them at each. */
#include "interp/trial/round.h"

/* A correct target may take more steps than the source. */
enum { TARGET_PATIENCE = 3, TARGET_LEAD = 2000 };

static Wide choose(void *context, Arena *arena, const Choice *choice)
{
    Round *r = context;
    if (choice->kind == CHOICE_PARTIAL)
        return wide_of(arena, choice->width, r->partial_reads++);
    return choice->count ? wide_zero(arena, choice->width)
                         : sample_integer(arena, &r->choices, choice->width);
}

static void watch(void *context, Machine *m, const Value *inst)
{
    Round *r = context;
    if (r->watch)
        r->watch(r->watcher, r, role_of(r, m), inst);
    r->latest = NULL;
}

void round_give_up(Round *r, const char *reason)
{
    machine_stop(&r->machines[BEFORE], RUN_UNSUPPORTED, reason);
    machine_stop(&r->machines[AFTER], RUN_UNSUPPORTED, reason);
}

uint64_t round_cost(const Round *r)
{
    return r->input.step_limit + r->granted - r->machines[BEFORE].steps_left -
           r->machines[AFTER].steps_left + 2 * (uint64_t)r->genes.len;
}

static void make_argument(Round *r, unsigned index)
{
    const Value *arg = r->trial->functions[BEFORE]->args.items[index];
    const Attrs *theirs = r->trial->functions[AFTER]->args.items[index]->attrs;
    const Type *copied = arg->attrs ? arg->attrs->byval : NULL;
    const uint64_t key = hash_mix('a', index);
    const Layout *layout = r->machines[BEFORE].layout;
    r->latest = NULL;
    if (!copied != !(theirs && theirs->byval) || (copied && !layout_is_sized(layout, copied))) {
        round_give_up(r, "an argument that is passed another way");
    } else if (copied) {
        Lane *pointers = ARENA_ARRAY(r->arena, Lane, 2);
        input_own_objects(r, key, STORAGE_STACK, layout_alloc_size(layout, copied),
                          arg->attrs->align ? arg->attrs->align : layout_align(layout, copied),
                          pointers);
        r->args[BEFORE][index] = (Datum){1, &pointers[BEFORE]};
        r->args[AFTER][index] = (Datum){1, &pointers[AFTER]};
    } else {
        r->args[BEFORE][index] = r->args[AFTER][index] =
            input_datum(r, arg->type, key, key, arg->attrs);
    }
    r->arg_genes[index] = r->latest;
}

static void begin(Round *r)
{
    const Function *const *functions = r->trial->functions;
    const unsigned count = functions[BEFORE]->args.len;
    r->world = (World){.step_limit = r->input.step_limit, .context = r, .choose = choose};
    r->driver = (Driver){r, input_add_global, input_make_up, watch};
    r->choices.state = r->input.seed;
    r->arg_genes = ARENA_ARRAY(r->arena, const Gene *, count);
    for (Role role = BEFORE; role <= AFTER; role++) {
        Machine *m = &r->machines[role];
        *m = machine_new(r->arena, &functions[role]->module->layout, &r->world);
        m->driver = &r->driver;
        m->skip_reread = true;
        m->covers = role == BEFORE;
        m->on_trial = role == AFTER;
        r->args[role] = ARENA_ARRAY(r->arena, Datum, count);
    }
    r->machines[AFTER].steps_left = r->granted = TARGET_LEAD + functions[AFTER]->value_count;
    input_begin(r);
    for (unsigned i = 0; i < count; i++)
        make_argument(r, i);
    r->latest = NULL;
    for (Role role = BEFORE; role <= AFTER && !r->machines[BEFORE].stopped; role++)
        machine_start(&r->machines[role], functions[role], r->args[role]);
}

/* False if it stops first. */
static bool run_to_event(Round *r, Role role)
{
    Machine *m = &r->machines[role];
    while (machine_advance(m))
        if (!callee_answer(r, m))
            return true;
    return false;
}

static bool has_left(const Machine *m)
{
    return m->stopped && (m->run.end == RUN_RETURNED || m->run.end == RUN_UNWOUND);
}

static void compare_ends(Round *r)
{
    const Machine *source = &r->machines[BEFORE];
    const bool returned = source->run.end == RUN_RETURNED;
    View view = view_new(r, true, false);
    VEC_EACH (const Pledge, pledge, &source->frame->pledges)
        if (attrs_find(pledge->attrs, ROW_DEAD_ON_RETURN) ||
            (!returned && attrs_find(pledge->attrs, ROW_DEAD_ON_UNWIND)))
            view_hide(&view, pledge->object);
    if (returned)
        view_compare_data(&view, r->trial->functions[BEFORE]->result,
                          (Datum[]){source->run.result, r->machines[AFTER].run.result}, true);
    view_add_given(&view, false);
    view_compare_memory(&view);
}

/* False if the target cannot be judged from here on. */
static bool compare(Round *r)
{
    const Machine *source = &r->machines[BEFORE], *target = &r->machines[AFTER];
    const bool is_ub = target->stopped && target->run.end == RUN_UB && !target->covers;
    if (target->stopped && !has_left(target) && !is_ub)
        return false;
    for (Role role = BEFORE; role <= AFTER; role++)
        r->difference.calls[role] = r->machines[role].stopped ? NULL : r->machines[role].call.inst;
    if (is_ub)
        r->difference.verdict = REPLAY_UB;
    else if (source->stopped != target->stopped || source->run.end != target->run.end)
        r->difference.verdict = REPLAY_DOMAIN;
    else if (source->stopped)
        compare_ends(r);
    else
        event_compare(r);
    return true;
}

void round_run(Round *r)
{
    const Machine *source = &r->machines[BEFORE];
    uint64_t steps_left = r->input.step_limit;
    begin(r);
    for (bool goes_on = true; goes_on && !r->is_whole;) {
        goes_on = run_to_event(r, BEFORE);
        if (!goes_on && !has_left(source))
            break;
        if (!r->is_alone) {
            const uint64_t earned = TARGET_PATIENCE * (steps_left - source->steps_left);
            steps_left = source->steps_left;
            r->granted += earned;
            r->machines[AFTER].steps_left += earned;
            run_to_event(r, AFTER);
            r->is_alone = !compare(r) || r->difference.verdict;
        }
        r->is_whole = source->stopped
                          ? has_left(source)
                          : (r->is_alone || call_has(source->call.inst, ATTR_NORETURN)) &&
                                event_may_end_program(r);
        if (!r->is_whole && !source->stopped)
            event_answer(r);
    }
    r->is_judged = r->is_whole && !r->is_alone;
    if (!r->is_whole)
        r->difference.verdict = REPLAY_REFINES;
}
