/* A call that both sides must make alike: what the callee sees, and what it is made to do. It keeps
 * the promises that either side makes of it. */
#include "interp/trial/round.h"

enum { NEW_OBJECT_SIZE = 4096, MAX_COPIED = 1 << 14, RARELY = 12 };

/* What the two calls and their declarations say of one argument. */
typedef struct {
    Lane pointers[2];
    bool is_pointer, is_unused;
    bool may_read, may_write, must_write, may_free, dies;
    bool is_copied;
    uint64_t size; /* that is known to be the argument's; 0 if none is */
} Passed;

static Role last_role(const Round *r)
{
    return r->is_alone ? BEFORE : AFTER;
}

static unsigned event_denied(const Round *r)
{
    const Machine *source = &r->machines[BEFORE];
    const unsigned printer = DENY_ARG_WRITE | DENY_OTHER_WRITE | DENY_OTHER_READ;
    return callee_denied(source) | callee_denied(&r->machines[last_role(r)]) |
           (callee_prints(r, source) ? printer : 0);
}

/* Such a call keeps clear of what other accesses touch, so it stays with its arguments' own bytes.
 */
static bool is_confined(const Round *r)
{
    return promise_has_alias_metadata(r->machines[BEFORE].call.inst);
}

static void heed(Passed *passed, const Layout *layout, const Attrs *attrs)
{
    if (!attrs)
        return;
    const bool initializes = attrs_find(attrs, ROW_INITIALIZES);
    passed->may_read &= !initializes && !attrs_has(attrs, ATTR_READNONE | ATTR_WRITEONLY);
    passed->may_write &= !attrs->byval && !attrs_has(attrs, ATTR_READNONE | ATTR_READONLY);
    passed->may_free &= !attrs_has(attrs, ATTR_NOFREE);
    passed->must_write |= initializes;
    passed->dies |= attrs_find(attrs, ROW_DEAD_ON_RETURN) != NULL;
    if (attrs->byval && layout_is_sized(layout, attrs->byval))
        passed->size = layout_store_size(layout, attrs->byval);
    else if (!passed->size && !passed->is_copied)
        passed->size = attrs->dereferenceable;
    passed->is_copied |= attrs->byval != NULL;
}

static Passed passed_at(const Round *r, unsigned index, unsigned denied)
{
    const Machine *source = &r->machines[BEFORE];
    Passed passed = {.is_pointer = value_arg(source->call.inst, index)->type->kind == TYPE_PTR,
                     .may_read = !(denied & DENY_ARG_READ),
                     .may_write = !(denied & DENY_ARG_WRITE),
                     .may_free = !(denied & DENY_INACCESSIBLE_WRITE)};
    for (Role role = BEFORE; role <= last_role(r); role++) {
        const Machine *m = &r->machines[role];
        const Function *callee = callee_reached(m);
        const Value *parameter =
            callee && index < callee->args.len ? callee->args.items[index] : NULL;
        heed(&passed, m->layout, inst_arg_attrs(m->call.inst, index));
        heed(&passed, m->layout, parameter ? parameter->attrs : NULL);
        passed.may_free &= !call_has(m->call.inst, ATTR_NOFREE);
        passed.is_unused |= parameter && callee->blocks.len && !parameter->use_count;
        if (passed.is_pointer)
            passed.pointers[role] = m->call.args[index].lanes[0];
    }
    return passed;
}

/* The bytes that the callee reaches through the argument. When the source is alone, the link's
 * second object is its first. */
static bool reach(Round *r, const Passed *passed, Link *link)
{
    Allocation *allocation =
        machine_allocation(&r->machines[BEFORE], passed->pointers[BEFORE].object);
    if (!passed->is_pointer || passed->is_unused || passed->pointers[BEFORE].state || !allocation)
        return false;
    *link = (Link){{allocation, allocation}, .high = allocation->object.size};
    if (!r->is_alone && !link_of(r, passed->pointers, link))
        return false;
    if (passed->is_copied || is_confined(r)) {
        link->low = wide_word(passed->pointers[BEFORE].bits, 0) - allocation->object.address;
        link->high = link->low + passed->size;
    }
    const bool is_tail = r->machines[BEFORE].call.inst->flags & FLAG_TAIL;
    return link->low < link->high && link->high <= allocation->object.size &&
           !allocation->object.dead && !(is_tail && allocation->storage == STORAGE_STACK);
}

static bool calls_are_alike(const Machine *source, const Machine *target)
{
    const Value *a = source->call.inst, *b = target->call.inst;
    bool alike = a->arg_count == b->arg_count && type_same_shape(a->type, b->type);
    for (unsigned i = 0; alike && i < a->arg_count; i++)
        alike = type_same_shape(value_arg(a, i)->type, value_arg(b, i)->type);
    return alike;
}

void event_compare(Round *r)
{
    Machine *source = &r->machines[BEFORE], *target = &r->machines[AFTER];
    const Value *inst = source->call.inst;
    const unsigned last = inst->arg_count - 1, denied = event_denied(r);
    const bool roams = !(denied & DENY_OTHER_READ) && !is_confined(r);
    View view = view_new(r, roams, !(inst->flags & FLAG_TAIL));
    view_compare_data(
        &view, r->trial->pointer,
        (Datum[]){source->call.args[last], target->call.args[target->call.inst->arg_count - 1]},
        false);
    if (r->difference.verdict) {
        r->difference.verdict = REPLAY_DOMAIN;
        r->difference.type = NULL;
        return;
    }
    if (!calls_are_alike(source, target)) {
        round_give_up(r, "a callee whose type has changed");
        return;
    }
    for (unsigned i = 0; i < last; i++) {
        const Passed passed = passed_at(r, i, denied);
        if (passed.must_write)
            view_hide(&view, passed.pointers[BEFORE].object);
        if (!passed.is_unused && !passed.is_copied)
            view_compare_data(&view, value_arg(inst, i)->type,
                              (Datum[]){source->call.args[i], target->call.args[i]}, false);
    }
    for (unsigned i = 0; i < last && !r->difference.verdict; i++) {
        const Passed passed = passed_at(r, i, denied);
        Link link;
        if (!passed.may_read || !reach(r, &passed, &link))
            continue;
        if (is_confined(r))
            machine_memory_read(source, passed.pointers[BEFORE], passed.size, 1);
        view_add(&view, link);
    }
    if (roams)
        view_add_given(&view, true);
    view_compare_memory(&view);
}

bool event_may_end_program(const Round *r)
{
    const Machine *source = &r->machines[BEFORE];
    Machine trying = *source;
    machine_call_exits(&trying);
    /* What the target's module declares of the callee may have been learnt from its body. */
    const Function *callee = callee_reached(source);
    const Global *theirs =
        callee ? module_find_global(r->trial->functions[AFTER]->module, callee->name) : NULL;
    const Attrs *declared = theirs && theirs->function ? &theirs->function->attrs : NULL;
    return trying.run.end == RUN_EXITED && !attrs_has(declared, ATTR_WILLRETURN) &&
           !((callee_denied(source) | (declared ? declared->denied : 0)) & DENY_INACCESSIBLE_WRITE);
}

/* ---- What the callee does */

static void overwrite_part(Round *r, Role role, const Link *link, Fill fill)
{
    Machine *m = &r->machines[role];
    Allocation *allocation = link->objects[role];
    const uint64_t size = link->high - link->low,
                   low = link->low + (role == AFTER ? link->shift : 0);
    if (size > MAX_COPIED || low > allocation->object.size ||
        size > allocation->object.size - low) {
        round_give_up(r, "a callee that writes part of an object");
        return;
    }
    Byte *bytes = ARENA_ARRAY(r->arena, Byte, size);
    for (uint64_t i = 0; i < size; i++)
        bytes[i].pending =
            pending_byte(fill.stream, allocation->object.address + low + i - fill.origin);
    const Lane pointer = {.object = allocation->id,
                          .bits = wide_of(r->arena, 64, allocation->object.address + low)};
    machine_memory_write(m, pointer, bytes, size, 1);
}

/* `origin` is the address in the source of the stream's first byte. */
static void overwrite(Round *r, const Link *link, uint64_t key, uint64_t origin)
{
    const Allocation *first = link->objects[BEFORE];
    Fill fill = input_stream(r, (Stream){key, 1, first->id, r->calls, origin});
    for (Role role = BEFORE; role <= last_role(r); role++) {
        Allocation *allocation = link->objects[role];
        const uint64_t shift = role == AFTER ? link->shift : 0;
        fill.origin = origin - first->object.address + shift + allocation->object.address;
        allocation->has_changed = true;
        if (allocation->object.read_only || allocation->object.dead)
            round_give_up(r, "a callee that writes what the target may not");
        else if (!is_confined(r) && link->low + shift == 0 &&
                 link->high + shift == allocation->object.size)
            allocation_refill(allocation, fill);
        else
            overwrite_part(r, role, link, fill);
    }
}

/* Optimizers take what was once said to be dereferenceable to stay so. */
static bool frees(Round *r, const Passed *passed, const Link *link, uint64_t key)
{
    const Allocation *allocation = link->objects[BEFORE];
    return passed->may_free && !passed->must_write && !is_confined(r) &&
           allocation->storage == STORAGE_GIVEN && !allocation->object.global &&
           !allocation->was_dereferenceable &&
           input_decides(r, hash_mix(key, 'f'), r->trial->options->is_rough ? 6 : 20 * RARELY);
}

static void write_argument(Round *r, const Passed *passed, uint64_t key)
{
    Machine *source = &r->machines[BEFORE];
    Link link;
    const bool may_write = passed->may_write && reach(r, passed, &link) &&
                           !link.objects[BEFORE]->object.read_only &&
                           promise_allows(source, link.objects[BEFORE], true, false);
    const bool is_own = object_is_own(passed->pointers[BEFORE].object);
    if ((passed->must_write && (!may_write || is_confined(r))) ||
        (passed->dies && (!may_write || !is_own || is_confined(r))))
        round_give_up(r, "a callee that must write what it may not");
    else if (passed->dies)
        allocation_refill(link.objects[BEFORE], (Fill){0});
    else if (may_write && frees(r, passed, &link, key)) {
        promise_free(source, link.objects[BEFORE]);
        link.objects[BEFORE]->object.dead = link.objects[AFTER]->object.dead = true;
    } else if (may_write &&
               (passed->must_write || input_decides(r, hash_mix(key, 'd'), 5) != is_own))
        overwrite(r, &link, key, wide_word(passed->pointers[BEFORE].bits, 0));
}

static void write_elsewhere(Round *r, uint64_t key)
{
    Machine *source = &r->machines[BEFORE];
    machine_spend(source, source->given.len);
    for (unsigned i = 0; i < source->given.len; i++) {
        Allocation *allocation = source->given.items[i];
        const Object *object = &allocation->object;
        if (!object->dead && !object->read_only &&
            !(object->global && (object->global->marks & MARK_INTERNAL)) &&
            promise_allows(source, allocation, true, true))
            overwrite(
                r, &(Link){{allocation, r->machines[AFTER].given.items[i]}, .high = object->size},
                hash_mix(key, i), allocation->fill.origin);
    }
}

static bool may_unwind(const Round *r)
{
    const Machine *source = &r->machines[BEFORE];
    const Value *inst = source->call.inst;
    const Function *theirs = callee_reached(&r->machines[last_role(r)]);
    bool may = !r->is_alone && !call_has(inst, ATTR_NOUNWIND) &&
               !(theirs && attrs_has(&theirs->attrs, ATTR_NOUNWIND)) && !callee_prints(r, source) &&
               (inst->op == OP_INVOKE ? !block_body(inst->targets[1])->arg_count
                                      : !attrs_has(&source->frame->function->attrs, ATTR_NOUNWIND));
    for (unsigned i = 0; may && i + 1 < inst->arg_count; i++)
        may = !attrs_find(inst_arg_attrs(inst, i), ROW_DEAD_ON_UNWIND) &&
              !(theirs && i < theirs->args.len &&
                attrs_find(theirs->args.items[i]->attrs, ROW_DEAD_ON_UNWIND));
    return may;
}

static void give_result(Round *r, uint64_t key, uint64_t site)
{
    const Value *inst = r->machines[BEFORE].call.inst;
    bool is_new = false, is_sized = false;
    for (Role role = BEFORE; role <= last_role(r); role++) {
        const Value *call = r->machines[role].call.inst;
        const Function *callee = callee_reached(&r->machines[role]);
        is_new |= attrs_has(call->attrs, ATTR_NOALIAS) ||
                  (callee && attrs_has(&callee->result_attrs, ATTR_NOALIAS));
        is_sized |= (call->call && attrs_find(&call->call->function, ROW_ALLOCSIZE)) ||
                    (callee && attrs_find(&callee->attrs, ROW_ALLOCSIZE));
    }
    if (is_sized || (is_new && inst->type != r->trial->pointer)) {
        round_give_up(r, "an allocation that is not modelled");
        return;
    }
    Lane *pointers = ARENA_ARRAY(r->arena, Lane, 2);
    if (is_new)
        input_own_objects(r, key, STORAGE_HEAP, NEW_OBJECT_SIZE, 64, pointers);
    for (Role role = BEFORE; role <= last_role(r); role++) {
        Machine *m = &r->machines[role];
        if (callee_prints(r, m) && m->call.inst->use_count)
            library_blur(m);
        else
            machine_call_returns(m, is_new ? (Datum){1, &pointers[role]}
                                           : input_datum(r, inst->type, key, site, inst->attrs));
    }
}

void event_answer(Round *r)
{
    const Machine *source = &r->machines[BEFORE];
    const Value *inst = source->call.inst;
    const Function *callee = callee_reached(source),
                   *theirs = callee_reached(&r->machines[last_role(r)]);
    const uint64_t site = callee ? hash_bytes(callee->name) : site_key(inst);
    void **slot = intmap_slot(r->arena, &r->call_counts, site);
    uint64_t *count = *slot = *slot ? *slot : ARENA_NEW(r->arena, uint64_t);
    const uint64_t key = hash_mix(site, ++*count);
    const unsigned denied = event_denied(r);
    r->calls++;
    if (theirs && attrs_has(&theirs->attrs, ATTR_NORETURN))
        round_give_up(r, "a callee that can neither return nor end the program");
    for (unsigned i = 0; i + 1 < inst->arg_count; i++) {
        const Passed passed = passed_at(r, i, denied);
        write_argument(r, &passed, hash_mix(key, i));
    }
    if (!(denied & DENY_OTHER_WRITE) && !is_confined(r) &&
        input_decides(r, hash_mix(key, 'o'), RARELY))
        write_elsewhere(r, hash_mix(key, 'e'));
    if (source->stopped)
        return;
    if (may_unwind(r) &&
        input_decides(r, hash_mix(key, 'u'), inst->op == OP_INVOKE ? RARELY : 8 * RARELY)) {
        machine_call_unwinds(&r->machines[BEFORE]);
        machine_call_unwinds(&r->machines[AFTER]);
    } else {
        give_result(r, key, site);
    }
}
