/* The promises that only add UB: readonly, noalias, memory(...), !tbaa, alias scopes and their kin.
 * They are not enforced. A run that may break one is doubted, so it never counts as a run of the
 * source; one that is not doubted has kept them all. */
#include "interp/machine.h"
#include "ir/alias.h"

static const char BROKEN[] = "a promise may be broken";

/* What an earlier instruction said of a byte that it touched. */
struct Access {
    const Access *older;
    const MetaNode *type_tag, *scopes, *apart_from;
    bool writes;
    uint64_t clock;
};

/* Those that are checked here, and those that only a driver's callees keep. */
static bool is_understood(const Machine *m, AttrKind kind)
{
    switch (kind) {
    case ROW_TBAA:
    case ROW_TBAA_STRUCT:
    case ROW_SCOPES:
    case ROW_APART_FROM:
    case ROW_DECLARED_SCOPE:
    case ROW_TAIL:
    case ROW_NOTAIL:
    case ROW_DENORMALS:
    case ROW_INVARIANT: return true;
    case ROW_MEMORY:
    case ROW_CAPTURES:
    case ROW_INITIALIZES:
    case ROW_VSCALE_RANGE:
    case ROW_DEAD_ON_UNWIND:
    case ROW_DEAD_ON_RETURN:
    case ROW_ALLOCSIZE:
    case ROW_ALLOCALIGN:
    case ROW_ALLOCPTR:
    case ROW_NO_NEW_POISON:
    case ROW_BUILTIN:
    case ROW_NOBUILTIN:
    case ROW_SRET:
    case ROW_PASSING:
    case ROW_NOIPA:
    case ROW_QUOTED:
    case ROW_ASSEMBLY:
    case ROW_THREAD_LOCAL: return m->driver;
    default: return false;
    }
}

void promise_understand(Machine *m, const Attrs *attrs)
{
    if (!attrs)
        return;
    m->run.narrowed |= attrs->byval && !m->driver;
    FOR_ATTRS (attr, attrs) {
        if (attr->kind == ROW_OPAQUE && attrs->atomic && m->driver)
            continue;
        if (!is_understood(m, attr->kind) && m->driver)
            machine_stop(m, RUN_UNSUPPORTED, "an attribute that is not understood");
        m->run.narrowed |= !is_understood(m, attr->kind);
    }
}

/* ---- What a function promises of its arguments */

/* Poison and undef at once, which no store writes. */
static const Byte UNINITIALIZED = {.poison = UINT8_MAX, .undef = UINT8_MAX};

/* On entry it spoils the bytes that the function promises to write first, and on leaving it looks
 * for any that are still spoilt. */
static void visit_initialized(Machine *m, const Pledge *pledge, bool on_entry)
{
    const MetaNode *ranges = attrs_node(pledge->attrs, ROW_INITIALIZES);
    Allocation *allocation = machine_allocation(m, pledge->object);
    for (unsigned i = 0; ranges && m->covers && !m->on_trial && i + 1 < ranges->count; i += 2) {
        const uint64_t low = node_value(ranges->members[i], 0);
        const uint64_t size = node_value(ranges->members[i + 1], 0) - low;
        const uint64_t first = pledge->address + low - allocation->object.address;
        if (first > allocation->object.size || size > allocation->object.size - first)
            machine_doubt(m, true, BROKEN);
        machine_spend(m, size / 4);
        for (uint64_t at = first; at < first + size && !m->stopped; at++) {
            if (on_entry)
                allocation_poke(m, allocation, at, UNINITIALIZED);
            const Byte byte = allocation_peek(m, allocation, at);
            machine_doubt(m, !on_entry && (byte.poison & byte.undef), BROKEN);
        }
    }
}

void promise_enter(Machine *m, const Datum *args)
{
    Frame *frame = m->frame;
    const Function *function = frame->function;
    promise_understand(m, &function->attrs);
    for (const Frame *outer = frame->caller; outer; outer = outer->caller)
        machine_doubt(m, outer->function == function && attrs_has(&function->attrs, ATTR_NORECURSE),
                      BROKEN);
    for (unsigned i = 0; i < function->args.len && !m->stopped; i++) {
        for (unsigned j = 0; j < args[i].count; j++) {
            const Lane lane = args[i].lanes[j];
            if (!machine_allocation(m, lane.object))
                continue;
            const Pledge pledge = {lane.object, wide_word(lane.bits, 0),
                                   function->args.items[i]->attrs};
            VEC_PUSH(m->arena, &frame->pledges, pledge);
            visit_initialized(m, &pledge, true);
        }
    }
}

/* `needed` is among the CAPTURES_ bits. */
static void capture(Machine *m, const Frame *frame, Datum datum, unsigned needed)
{
    for (unsigned i = 0; i < datum.count; i++)
        VEC_EACH (const Pledge, pledge, &frame->pledges)
            if (pledge->object == datum.lanes[i].object)
                machine_doubt(m, !(attrs_captures(pledge->attrs) & needed), BROKEN);
}

void promise_capture(Machine *m, const Value *value, Datum datum, unsigned what)
{
    machine_doubt(m, value->op == OP_ARG && !(attrs_captures(value->attrs) & what), BROKEN);
    for (const Frame *frame = m->frame; frame; frame = frame->caller)
        capture(m, frame, datum, what);
}

static bool returns_argument(Machine *m, const Value *arg, Datum result)
{
    const Datum given = slot_of_value(m, arg)->datum;
    bool is_same = given.count == result.count;
    for (unsigned i = 0; is_same && i < result.count; i++) {
        const Lane a = given.lanes[i], b = result.lanes[i];
        is_same = !a.state && !b.state && a.object == b.object && wide_equal(a.bits, b.bits);
    }
    return is_same;
}

void promise_leave(Machine *m, Datum result)
{
    const Frame *frame = m->frame;
    capture(m, frame, result, CAPTURES_PROVENANCE << CAPTURES_IN_RESULT);
    VEC_EACH (const Pledge, pledge, &frame->pledges)
        visit_initialized(m, pledge, false);
    VEC_EACH (Value *const, arg, &frame->function->args)
        if (attrs_has((*arg)->attrs, ATTR_RETURNED))
            machine_doubt(m, !returns_argument(m, *arg, result), BROKEN);
    const Allocation *returned =
        result.count ? machine_allocation(m, result.lanes[0].object) : NULL;
    machine_doubt(m,
                  returned && returned->storage == STORAGE_STACK &&
                      returned->id >= frame->first_own &&
                      (frame->function->result_attrs.dereferenceable ||
                       frame->function->result_attrs.dereferenceable_or_null),
                  BROKEN);
    if (attrs_has(&frame->function->result_attrs, ATTR_NOALIAS) && result.count)
        machine_doubt(m, result.lanes[0].object && result.lanes[0].object < frame->first_own,
                      BROKEN);
}

/* A pointer from memory is not known to be based on a noalias argument. The world sees to that for
 * the first function. */
void promise_load(Machine *m, Datum datum)
{
    for (const Frame *frame = m->frame; frame->caller; frame = frame->caller)
        VEC_EACH (const Pledge, pledge, &frame->pledges)
            for (unsigned i = 0; attrs_has(pledge->attrs, ATTR_NOALIAS) && i < datum.count; i++)
                machine_doubt(m, datum.lanes[i].object == pledge->object, BROKEN);
}

static bool frame_allows(const Frame *frame, const Allocation *allocation, bool writes,
                         bool as_stranger)
{
    uint32_t promises = 0;
    unsigned count = 0;
    VEC_EACH (const Pledge, pledge, &frame->pledges) {
        count += pledge->object == allocation->id;
        promises |= pledge->object == allocation->id && pledge->attrs ? pledge->attrs->set : 0;
    }
    const Global *global = allocation->object.global;
    const unsigned as_argument = writes ? DENY_ARG_WRITE : DENY_ARG_READ;
    const unsigned as_other = writes ? DENY_OTHER_WRITE : DENY_OTHER_READ;
    const unsigned denied =
        frame->function->attrs.denied |
        (frame->site && frame->site->call ? frame->site->call->function.denied : 0);
    if (as_stranger)
        return !(promises & ATTR_NOALIAS) && !(denied & as_other);
    if (promises & (ATTR_READNONE | (writes ? ATTR_READONLY : ATTR_WRITEONLY)))
        return false;
    if (writes && (promises & ATTR_NOALIAS) && (count > 1 || global))
        return false;
    return !(denied & ((count ? as_argument : 0) | (!count || global ? as_other : 0)));
}

bool promise_allows(const Machine *m, const Allocation *allocation, bool writes, bool as_stranger)
{
    if (allocation->object.read_only && allocation->object.global)
        return !writes;
    for (const Frame *frame = m->frame; frame && allocation->id < frame->first_own;
         frame = frame->caller)
        if (!frame_allows(frame, allocation, writes, as_stranger))
            return false;
    return !writes || !allocation->is_invariant;
}

void promise_access(Machine *m, Allocation *allocation, bool writes)
{
    if (m->driver && m->on_trial)
        return;
    const MetaNode *type_tag = attrs_node(m->inst->attrs, ROW_TBAA);
    const bool is_invariant = attrs_find(m->inst->attrs, ROW_INVARIANT) ||
                              (type_tag && type_tag->count != 3 && !tbaa_is_plain(type_tag));
    const bool is_tail = m->inst->call && attrs_find(&m->inst->call->function, ROW_TAIL);
    machine_doubt(m, is_tail && allocation->storage == STORAGE_STACK, BROKEN);
    allocation->is_invariant |= is_invariant;
    allocation->has_changed |= writes;
    machine_doubt(m,
                  !promise_allows(m, allocation, writes, false) ||
                      (is_invariant && allocation->has_changed),
                  BROKEN);
}

/* LLVM takes an argument that is dereferenceable or noalias to stay so until the function ends. */
void promise_free(Machine *m, const Allocation *allocation)
{
    machine_doubt(m, !promise_allows(m, allocation, true, false), BROKEN);
    for (const Frame *frame = m->frame; frame && allocation->id < frame->first_own;
         frame = frame->caller) {
        machine_doubt(m, attrs_has(&frame->function->attrs, ATTR_NOFREE), BROKEN);
        VEC_EACH (const Pledge, pledge, &frame->pledges) {
            const Attrs *attrs = pledge->object == allocation->id ? pledge->attrs : NULL;
            machine_doubt(m,
                          attrs && (attrs_has(attrs, ATTR_NOFREE) || attrs->dereferenceable ||
                                    attrs->dereferenceable_or_null || attrs->unmodelled.len),
                          BROKEN);
        }
    }
}

/* ---- Metadata on accesses */

/* Whether they are apart by a scope that has not been declared anew since `clock`. */
static bool scopes_part(const Machine *m, const MetaNode *scopes, const MetaNode *apart_from,
                        uint64_t clock)
{
    for (unsigned i = 0; scopes && apart_from && i < scopes->count; i++) {
        const uint64_t *start = ptrmap_get(&m->scope_starts, scopes->members[i]);
        if ((!start || *start <= clock) && scopes_hold(apart_from, scopes->members[i]))
            return scopes_apart(scopes, apart_from);
    }
    return false;
}

static bool conflict(const Machine *m, const Access *old, const Access *new)
{
    return (old->writes || new->writes) &&
           (tbaa_apart(old->type_tag, new->type_tag) ||
            scopes_part(m, old->scopes, new->apart_from, old->clock) ||
            scopes_part(m, new->scopes, old->apart_from, old->clock));
}

static bool are_alike(const Access *a, const Access *b)
{
    return a->type_tag == b->type_tag && a->scopes == b->scopes && a->apart_from == b->apart_from &&
           a->writes == b->writes;
}

/* A !tbaa.struct lists offsets, sizes and tags. */
static const MetaNode *type_tag_of(const Attrs *attrs, uint64_t index)
{
    const MetaNode *fields = attrs_node(attrs, ROW_TBAA_STRUCT);
    for (unsigned i = 0; fields && i + 2 < fields->count; i += 3)
        if (index - node_value(fields->members[i], 0) < node_value(fields->members[i + 1], 0))
            return fields->members[i + 2];
    return attrs_node(attrs, ROW_TBAA);
}

bool promise_has_alias_metadata(const Value *inst)
{
    FOR_ATTRS (attr, inst->attrs)
        if (attr->kind == ROW_TBAA || attr->kind == ROW_TBAA_STRUCT || attr->kind == ROW_SCOPES ||
            attr->kind == ROW_APART_FROM)
            return true;
    return false;
}

static const Access *without(Machine *m, const Access *list, const Access *dropped)
{
    if (list == dropped)
        return list->older;
    Access *copy = arena_copy(m->arena, list, sizeof *list);
    copy->older = without(m, list->older, dropped);
    return copy;
}

void promise_touch(Machine *m, const Access **accesses, uint64_t index, bool writes)
{
    enum { MAX_ACCESSES = 256 };
    const Attrs *attrs = m->inst->attrs;
    Access new = {*accesses,
                  type_tag_of(attrs, index),
                  attrs_node(attrs, ROW_SCOPES),
                  attrs_node(attrs, ROW_APART_FROM),
                  writes,
                  m->scope_clock};
    const Access *twin = NULL;
    unsigned count = 0;
    for (const Access *old = *accesses; old; old = old->older) {
        machine_doubt(m, ++count > MAX_ACCESSES || conflict(m, old, &new), BROKEN);
        twin = are_alike(old, &new) ? old : twin;
    }
    machine_spend(m, count / 8);
    if (count > MAX_ACCESSES ||
        (twin && (twin->clock == new.clock || (!new.scopes && !new.apart_from))))
        return;
    new.older = twin ? without(m, *accesses, twin) : *accesses;
    *accesses = arena_copy(m->arena, &new, sizeof new);
}

void promise_declare_scope(Machine *m, const Value *inst)
{
    m->scope_clock++;
    if (scope_declared(inst))
        ptrmap_put(m->arena, &m->scope_starts, scope_declared(inst),
                   arena_copy(m->arena, &m->scope_clock, sizeof m->scope_clock));
}
