#include "verify/semantics/memory/atomic.h"

#include "verify/semantics/calls/call.h"

#include "verify/semantics/census.h"
#include "verify/semantics/compute.h"
#include "verify/semantics/memory/access.h"
#include "verify/semantics/tie.h"

static const Atomic *atomic_of(const Value *inst)
{
    static const Atomic accesses[] = {{ATOMIC_LOAD, .is_volatile = true},
                                      {ATOMIC_STORE, .is_volatile = true}};
    if (inst->flags & FLAG_VOLATILE && (inst->op == OP_LOAD || inst->op == OP_STORE))
        return &accesses[inst->op == OP_STORE];
    return inst->op == OP_OPAQUE && inst->attrs ? inst->attrs->atomic : NULL;
}

bool inst_is_atomic_or_volatile(const Value *inst)
{
    return atomic_of(inst);
}

/* The type that is accessed, or NULL for a fence. */
static const Type *accessed_type(const Value *inst)
{
    const AtomicOp op = atomic_of(inst)->op;
    return op == ATOMIC_FENCE  ? NULL
           : op == ATOMIC_LOAD ? inst->type
                               : value_arg(inst, op != ATOMIC_STORE)->type;
}

bool inst_is_unordered(const Value *inst)
{
    const Atomic *atomic = atomic_of(inst);
    return atomic && atomic->ordering == ORDERING_UNORDERED && !atomic->is_volatile &&
           !atomic->scope.len && accessed_type(inst)->kind != TYPE_VECTOR;
}

/* Acquire and release are the only two of which neither is the stronger. */
static bool is_as_strong(Ordering a, Ordering b)
{
    return a >= b && !(a == ORDERING_RELEASE && b == ORDERING_ACQUIRE);
}

static bool is_tag(const Attr *attr)
{
    return attr_row(attr)->role == ROLE_PROMISE && attr_row(attr)->places & AT_ACCESS;
}

static bool has_records_of(const Value *a, const Value *b)
{
    FOR_ATTRS (attr, b->attrs)
        if (attr->kind != ROW_OPAQUE && !is_tag(attr) &&
            !attr_is_among(attr, attrs_records(a->attrs)))
            return false;
    return true;
}

bool atomic_may_replace(Encoder *e, const Value *before, const Value *after)
{
    const Atomic *old = atomic_of(before), *new = atomic_of(after);
    const Type *types[] = {accessed_type(before), accessed_type(after)};
    if (old->op != new->op || old->is_volatile > new->is_volatile ||
        !is_as_strong(new->ordering, old->ordering) ||
        !is_as_strong(new->on_failure, old->on_failure))
        return false;
    const bool are_alike =
        old->is_volatile == new->is_volatile &&str_equal(old->scope, new->scope) &&
        has_records_of(before, after) && has_records_of(after, before) &&
        (!types[0] || type_same_shape(types[0], types[1])) &&
        (!old->is_volatile || old->update.len == 0 || str_equal(old->update, new->update));
    if (!are_alike)
        encoder_approximate(
            e, "two atomic or volatile accesses that differ in type, scope or metadata");
    return are_alike;
}

/* ---- What atomicrmw stores */

typedef enum { UPDATE_NAND = OP_COUNT, UPDATE_INCREMENT, UPDATE_DECREMENT, UPDATE_SUBTRACT } Update;

static Scalar evaluate_update(Encoder *e, const Recipe *recipe, const Scalar *args, unsigned count)
{
    (void)count;
    Terms *ts = e->ts;
    const Term old = args[0].bits, operand = args[1].bits, one = term_uint(ts, old->width, 1);
    Term bits = term_not(ts, term_and(ts, old, operand));
    if (recipe->part == UPDATE_INCREMENT)
        bits = term_ite(ts, term_ult(ts, old, operand), term_add(ts, old, one),
                        term_uint(ts, old->width, 0));
    if (recipe->part == UPDATE_DECREMENT)
        bits = term_ite(ts, term_or(ts, term_is_zero(ts, old), term_ult(ts, operand, old)), operand,
                        term_sub(ts, old, one));
    if (recipe->part == UPDATE_SUBTRACT)
        bits = term_ite(ts, term_ult(ts, old, operand), old, term_sub(ts, old, operand));
    return (Scalar){bits, term_or(ts, args[0].poison, args[1].poison), NULL};
}

static Cells updated(Encoder *e, const Value *inst, Cells old, Cells operand)
{
    static const struct {
        const char *word;
        unsigned op;
    } updates[] = {
        {"add", OP_ADD},
        {"sub", OP_SUB},
        {"and", OP_AND},
        {"or", OP_OR},
        {"xor", OP_XOR},
        {"max", OP_SMAX},
        {"min", OP_SMIN},
        {"umax", OP_UMAX},
        {"umin", OP_UMIN},
        {"usub_sat", OP_USUB_SAT},
        {"fadd", OP_FADD},
        {"fsub", OP_FSUB},
        {"fmax", OP_MAXNUM},
        {"fmin", OP_MINNUM},
        {"fmaximum", OP_MAXIMUM},
        {"fminimum", OP_MINIMUM},
        {"nand", UPDATE_NAND},
        {"uinc_wrap", UPDATE_INCREMENT},
        {"udec_wrap", UPDATE_DECREMENT},
        {"usub_cond", UPDATE_SUBTRACT},
    };
    const Str word = atomic_of(inst)->update;
    unsigned row = 0;
    while (row < COUNT_OF(updates) && !str_is(word, updates[row].word))
        row++;
    if (row == COUNT_OF(updates) ||
        (word.ptr[0] == 'f' ? !type_is_float(inst->type) : !type_is_int(inst->type))) {
        if (!str_is(word, "xchg"))
            encoder_unsupported(e, "instruction: atomicrmw %.*s", STR_ARG(word));
        return operand;
    }
    const Value like = {
        .type = inst->type,
        .args = arena_copy(e->arena, (Use[]){inst->args[1], inst->args[1]}, 2 * sizeof(Use)),
        .block = inst->block};
    const Cells cells = cells_new(e, old.len);
    for (unsigned i = 0; i < cells.len; i++) {
        Cell *const args[] = {old.items[i], operand.items[i]};
        cells.items[i] =
            updates[row].op < OP_COUNT
                ? compute_as(e, &like, (Op)updates[row].op, 0, args, 2)
                : cell_make(e, (Recipe){evaluate_update, .part = updates[row].op}, args, 2);
    }
    return cells;
}

/* ---- Running */

/* The value that is left in memory, and the instruction's result. */
typedef struct {
    Cells stored, result;
} Exchange;

/* The operands are what is found, what is expected, whether it fails for no reason, and what is to
 * be stored. Part 0 is whether it succeeds, and part 1 what it leaves. */
static Scalar evaluate_exchange(Encoder *e, const Recipe *recipe, const Scalar *args,
                                unsigned count)
{
    (void)count;
    Terms *ts = e->ts;
    const Term succeeds =
        term_and(ts, term_eq(ts, args[0].bits, args[1].bits), term_not(ts, args[2].bits));
    Scalar result = recipe->part ? scalar_ite(ts, succeeds, args[3], args[0])
                                 : (Scalar){succeeds, args[0].poison, NULL};
    result.poison = term_or(ts, result.poison, term_or(ts, args[0].poison, args[1].poison));
    return result;
}

static Exchange exchange(Encoder *e, const Value *inst, const Cells *operands, Cells old,
                         Term may_fail)
{
    Cell *args[] = {old.items[0], operands[1].items[0],
                    cell_of_term(e, atomic_of(inst)->is_weak ? may_fail : term_bool(e->ts, false)),
                    operands[2].items[0]};
    const Exchange outcome = {cells_new(e, 1), cells_new(e, 2)};
    outcome.stored.items[0] = cell_make(e, (Recipe){evaluate_exchange, .part = 1}, args, 4);
    if (value_is_used_whole(inst))
        args[0] = tie_cells(e, old).items[0];
    outcome.result.items[0] = args[0];
    outcome.result.items[1] = cell_make(e, (Recipe){evaluate_exchange, .part = 0}, args, 3);
    return outcome;
}

static Exchange outcome_of(Encoder *e, const Value *inst, const Cells *operands, Cells old,
                           Term may_fail)
{
    switch (atomic_of(inst)->op) {
    case ATOMIC_LOAD: return (Exchange){old, old};
    case ATOMIC_STORE: return (Exchange){operands[0], {0}};
    case ATOMIC_RMW: return (Exchange){updated(e, inst, old, operands[1]), old};
    case ATOMIC_CMPXCHG: return exchange(e, inst, operands, old, may_fail);
    case ATOMIC_FENCE: break;
    }
    return (Exchange){0};
}

static Ordering strength_of(const Atomic *atomic)
{
    return atomic->ordering > atomic->on_failure ? atomic->ordering : atomic->on_failure;
}

static bool is_ordered_so(const Value *inst, const void *weakest)
{
    const Atomic *atomic = atomic_of(inst);
    return atomic && strength_of(atomic) >= *(const Ordering *)weakest;
}

static const Ordering monotonic = ORDERING_MONOTONIC, synchronizing = ORDERING_ACQUIRE;

/* One that does not synchronize is an event for its own bytes alone, unless the target may have
 * made it stronger. */
static Effects effects_of(Encoder *e, Call *call, const Atomic *atomic, const Place *place,
                          Term size)
{
    const bool synchronizes =
        strength_of(atomic) >=
        (census_differs(e, is_ordered_so, &synchronizing) ? monotonic : synchronizing);
    const bool may_halt = atomic->is_volatile && atomic->op != ATOMIC_LOAD;
    Effects effects = {.frees = synchronizes ? FREES_BY_OTHERS : FREES_NONE,
                       .promised = ATTR_NOUNWIND | (may_halt ? 0 : ATTR_WILLRETURN)};
    call->seen =
        synchronizes
            ? (Exposure){call->escaped | REACH_PUBLIC, place, .arg_count = place != NULL}
            : (Exposure){0, place, 1, .size = term_zext(e->ts, size, place->address->width)};
    if (synchronizes)
        effects.written.all_of = call->seen.all_of;
    return effects;
}

static Cells run_event(Encoder *e, const Value *inst, const Cells *operands, Through through,
                       Term size)
{
    const Atomic *atomic = atomic_of(inst);
    const Type *type = accessed_type(inst);
    const bool writes = atomic->op != ATOMIC_LOAD;
    const Place *place =
        type ? arena_copy(e->arena,
                          (Place[]){(atomic->is_volatile ? access_note
                                                         : access_check)(e, through, size, writes)},
                          sizeof(Place))
             : NULL;
    const Cells args = cells_new(e, type ? 1 + (writes ? type_scalar_count(e, type) : 0) +
                                               (atomic->op == ATOMIC_CMPXCHG)
                                         : 0);
    for (unsigned i = 0; i < inst->arg_count; i++)
        for (unsigned k = 0; i != (atomic->op == ATOMIC_STORE) && k < operands[i].len; k++)
            e->side->now.escaped |= operands[i].items[k]->reach;
    if (place && atomic->is_volatile && place->object != through.pointer->base.object)
        encoder_approximate(e, "which object a volatile access reaches from an integer");
    Call call = call_restated(e, inst, STR("an atomic or volatile access"));
    const Effects effects = effects_of(e, &call, atomic, place, size);
    call_begin(e, &call, type ? type : inst->type);
    const Term may_fail = term_apply(e->ts, "spurious", 1, &call.state.calls, 1);
    if (atomic->is_weak)
        approximate(e, SOURCE_LOSES, may_fail, "when a weak cmpxchg fails");
    const Exchange outcome = outcome_of(e, inst, operands, call.result, may_fail);
    if (encoder_failed(e))
        return (Cells){0};
    for (unsigned i = 0; i < args.len; i++)
        args.items[i] = !i                        ? through.pointer
                        : i <= outcome.stored.len ? outcome.stored.items[i - 1]
                                                  : outcome.result.items[1];
    call.args = args;
    call_end(e, &call, effects);
    /* A device, or another thread, may put anything in its bytes. */
    State *now = &e->side->now;
    if (place)
        now->memory = memory_clobber(
            e, now->memory, call.state.calls,
            (Exposure){0, place, 1, .size = term_zext(e->ts, size, place->address->width)},
            call.escaped, FREES_NONE);
    e->calls->has_access_event |= e->side->id == TARGET;
    return outcome.result;
}

/* Whether `other` is a fence that does all that this one does. */
static bool outdoes(const Value *other, const Value *fence)
{
    const Atomic *strong = other ? atomic_of(other) : NULL, *weak = atomic_of(fence);
    return strong && strong->op == ATOMIC_FENCE && weak->op == ATOMIC_FENCE &&
           is_as_strong(strong->ordering, weak->ordering) &&
           str_equal(strong->scope, weak->scope) && has_records_of(other, fence) &&
           has_records_of(fence, other);
}

Cells atomic_run(Encoder *e, const Value *inst)
{
    if (outdoes(inst->prev, inst) || (outdoes(inst->next, inst) && !outdoes(inst, inst->next)))
        return (Cells){0};
    const Atomic *atomic = atomic_of(inst);
    const Type *type = accessed_type(inst);
    const Cells *operands = call_operands(e, inst);
    const unsigned at = atomic->op == ATOMIC_STORE;
    const Term size =
        type && !encoder_failed(e) ? access_size_of(e, value_arg(inst, at)->type, type) : NULL;
    if (encoder_failed(e))
        return (Cells){0};
    const Through through = type ? (Through){inst, value_arg(inst, at)->type, operands[at].items[0],
                                             0, inst_align(inst)}
                                 : (Through){0};
    const bool is_private = type && !(through.pointer->reach &
                                      (e->side->now.escaped | REACH_PUBLIC | objects_of_caller(e)));
    const bool are_rewritten = census_differs(e, is_ordered_so, &monotonic);
    const bool is_plain = !atomic->is_volatile && !atomic->is_weak &&
                          (inst_is_unordered(inst) || (is_private && are_rewritten &&
                                                       strength_of(atomic) != ORDERING_SEQ_CST));
    FOR_ATTRS (attr, inst->attrs)
        if (attr->kind != ROW_OPAQUE && !is_tag(attr))
            (is_plain ? encoder_unsupported : encoder_approximate)(e, "attribute or metadata: %.*s",
                                                                   STR_ARG(attr->name));
    if (atomic->ordering >= monotonic ? is_private || are_rewritten
                                      : !is_plain && !atomic->is_volatile)
        encoder_approximate(e, "which atomic accesses may be dropped or merged");
    if (!is_plain)
        return run_event(e, inst, operands, through, size);
    const Place place = access_check(e, through, size, atomic->op != ATOMIC_LOAD);
    const Exchange outcome =
        outcome_of(e, inst, operands, at ? (Cells){0} : access_read(e, place, type), NULL);
    if (at && outcome.stored.len == 1)
        VEC_LAST(&e->history->touches[e->side->id]).value = outcome.stored.items[0];
    if (atomic->op != ATOMIC_LOAD)
        access_write(e, place, type, outcome.stored);
    return outcome.result;
}
