#include "verify/semantics/calls/keeping.h"

#include "verify/semantics/calls/callee.h"

#include "verify/semantics/calls/library.h"
#include "verify/semantics/calls/promise.h"
#include "verify/semantics/census.h"
#include "verify/semantics/memory/access.h"
#include "verify/semantics/memory/atomic.h"
#include "verify/semantics/memory/pointer.h"

enum { LAST_ROOT = 60 }; /* it stands for all later arguments too */
#define ROOT_GLOBAL ((Roots)1 << 63)
#define ROOT_LOOSE ((Roots)1 << 62) /* it is loaded, returned by a call or made from an integer */
#define ROOT_LOCAL ((Roots)1 << 61)
#define ROOT_ARGUMENTS (ROOT_LOCAL - 1)

static Keeping *keeping_of(const Encoder *e)
{
    return &e->promises->keeping[e->side->id];
}

static Roots root_of_argument(unsigned index)
{
    return (Roots)1 << (index < LAST_ROOT ? index : LAST_ROOT);
}

static Roots roots_of(const Encoder *e, const Value *value)
{
    if (!type_is_ptr(value->type) && !type_is_aggregate(value->type))
        return 0;
    if (!value_is_constant(value))
        return keeping_of(e)->roots[value->id];
    const bool is_null =
        value->op == OP_ZERO && type_is_ptr(value->type) && !null_is_valid(e, value->type);
    return is_null || value->op == OP_POISON || value->op == OP_UNDEF ? 0 : ROOT_GLOBAL;
}

/* ---- Uses */

enum { READS = DENY_ARG_READ, WRITES = DENY_ARG_WRITE };

typedef struct {
    unsigned accesses, captures;
    bool is_sure; /* it does make those accesses */
    bool frees, derives;
} Usage;

static bool is_assume(const Value *inst)
{
    const Function *callee = call_callee(inst);
    return callee && str_is(callee->name, "llvm.assume");
}

static Usage usage_by_call(const Value *call, unsigned index)
{
    if (index + 1 == call->arg_count || is_assume(call))
        return (Usage){0};
    const Attrs arg = call_arg_promises(call, index), all = callee_promises(call);
    if (arg.byval)
        return (Usage){.accesses = READS};
    const unsigned denied = all.denied | (arg.set & (ATTR_READNONE | ATTR_WRITEONLY) ? READS : 0) |
                            (arg.set & (ATTR_READNONE | ATTR_READONLY) ? WRITES : 0);
    const unsigned captures = call_arg_captures(call, index), accesses = ~denied & (READS | WRITES);
    /* One that writes nothing and cannot unwind has only its result to tell by. */
    const bool is_mute = (all.denied & DENY_WRITES) == DENY_WRITES && all.set & ATTR_NOUNWIND;
    const unsigned kept = !is_mute ? CAPTURES_POINTER
                          : call->type->kind == TYPE_VOID && all.set & ATTR_WILLRETURN ? 0
                          : type_is_ptr(call->type) ? CAPTURES_ADDRESS
                                                    : CAPTURES_POINTER;
    const unsigned nullness = CAPTURES_NULLNESS | CAPTURES_NULLNESS << CAPTURES_IN_RESULT;
    const bool in_result = captures & ~nullness || arg.set & ATTR_RETURNED,
               is_followed =
                   (type_is_ptr(call->type) && in_result) || call->type->kind == TYPE_VOID;
    return (Usage){accesses, (captures & kept) | (is_followed ? 0 : captures >> CAPTURES_IN_RESULT),
                   false, accesses & WRITES && !((all.set | arg.set) & ATTR_NOFREE), in_result};
}

static const Value *without_offsets(const Value *pointer)
{
    while (pointer->op == OP_GEP)
        pointer = value_arg(pointer, 0);
    return pointer;
}

/* The same, and past a phi that only steps on from one pointer. */
static const Value *start_of(const Value *pointer)
{
    for (unsigned depth = 0; depth < IR_MAX_NESTING; depth++) {
        const Value *phi = without_offsets(pointer), *start = NULL;
        for (unsigned i = 0; phi->op == OP_PHI && i < phi->arg_count; i++) {
            const Value *own = without_offsets(value_arg(phi, i));
            if (own != phi && start && own != start)
                return phi;
            start = own == phi ? start : own;
        }
        if (!start)
            return phi;
        pointer = start;
    }
    return pointer;
}

/* Whether two offsets from one pointer are equal says nothing of that pointer. */
static unsigned captures_by_comparing(const Value *icmp, unsigned index)
{
    const Value *own = value_arg(icmp, index), *other = value_arg(icmp, 1 - index);
    if (pred_is_equality(icmp->pred) &&
        (without_offsets(own) == without_offsets(other) ||
         (start_of(own) == start_of(other) && start_of(own)->op == OP_ARG)))
        return 0;
    return other->op == OP_ZERO && own->op == OP_ARG && !pred_is_signed(icmp->pred)
               ? CAPTURES_NULLNESS
               : CAPTURES_ADDRESS;
}

static bool has_bytes(const Value *inst, const Type *type)
{
    const Layout *layout = &inst->block->function->module->layout;
    return layout_is_sized(layout, type) && layout_store_size(layout, type);
}

static Usage usage_of(const Value *inst, unsigned index)
{
    const Atomic *atomic = inst->attrs ? inst->attrs->atomic : NULL;
    const unsigned shown =
        inst->flags & FLAG_VOLATILE || (atomic && atomic->is_volatile) ? CAPTURES_ADDRESS : 0;
    const Op op = !atomic                      ? inst->op
                  : atomic->op == ATOMIC_LOAD  ? OP_LOAD
                  : atomic->op == ATOMIC_STORE ? OP_STORE
                                               : OP_OPAQUE;
    const Usage gives = {.captures = CAPTURES_POINTER};
    if (op == OP_LOAD || op == OP_STORE)
        return op == OP_STORE && !index
                   ? gives
                   : (Usage){op == OP_LOAD ? READS : WRITES, shown,
                             .is_sure = has_bytes(inst, op == OP_LOAD ? inst->type
                                                                      : value_arg(inst, 0)->type)};
    if (atomic)
        return index ? gives : (Usage){READS | WRITES, .captures = shown};
    if (op == OP_MEMCPY || op == OP_MEMMOVE || op == OP_MEMSET) {
        const Value *count = value_arg(inst, 2);
        return (Usage){index ? READS : WRITES, shown,
                       .is_sure = count->op == OP_CONST && !wide_is_zero(count->bits)};
    }
    if (op == OP_ICMP)
        return (Usage){.captures = captures_by_comparing(inst, index)};
    if (op == OP_PTRTOINT || op == OP_PTRTOADDR)
        return op == OP_PTRTOINT ? gives : (Usage){.captures = CAPTURES_ADDRESS};
    if (op == OP_RET)
        return (Usage){.captures = CAPTURES_POINTER << CAPTURES_IN_RESULT};
    if (inst_is_call(inst))
        return usage_by_call(inst, index);
    return inst_is_opaque(inst) ? (Usage){READS | WRITES, CAPTURES_POINTER, false, true, true}
                                : (Usage){.derives = true};
}

static Roots kept_at(const Encoder *e, const Value *inst)
{
    return keeping_of(e)->kept[inst->id];
}

static Roots kept_before(const Encoder *e, const Value *inst)
{
    Roots kept = inst->prev ? kept_at(e, inst->prev) : 0;
    for (uint32_t i = 0; !inst->prev && i < inst->block->preds.len; i++)
        kept |= kept_at(e, inst->block->preds.items[i]->last);
    return kept;
}

static bool trace(Encoder *e, const Value *inst)
{
    Keeping *own = keeping_of(e);
    const bool is_loose = op_has(inst->op, TRAIT_READS) || inst->op == OP_INTTOPTR;
    Roots roots = inst->op == OP_ALLOCA ? ROOT_LOCAL : is_loose ? ROOT_LOOSE : 0;
    Roots kept = kept_before(e, inst);
    for (unsigned i = 0; inst->op != OP_DEBUG && i < inst->arg_count; i++) {
        const Roots given = roots_of(e, value_arg(inst, i));
        const Usage usage = given ? usage_of(inst, i) : (Usage){0};
        roots |= usage.derives ? given : 0;
        kept |= usage.captures & CAPTURES_PROVENANCE ? given & ROOT_ARGUMENTS : 0;
    }
    const bool grew = roots & ~own->roots[inst->id] || kept & ~own->kept[inst->id];
    own->kept[inst->id] |= kept;
    own->roots[inst->id] |= roots;
    return grew;
}

/* ---- Breaches */

typedef enum { PROMISE_MEMORY, PROMISE_ACCESS, PROMISE_CAPTURES, PROMISE_NOFREE } PromiseKind;

/* One operand of an instruction that is about to run. */
typedef struct {
    Encoder *e;
    const Value *inst;
    unsigned index;
    Roots roots;
    Usage usage;
    const Cell *pointer; /* NULL unless it is a single one */
} Site;

/* What tells the use from others of its kind: its address, or else its place among the events, and
 * for one that is no event the counts and masks that say how much it accesses. */
static Term where(const Site *s)
{
    const Value *inst = s->inst;
    if (inst->op == OP_STORE)
        return value_cells(s->e, value_arg(inst, 1)).items[0]->base.bits;
    if (s->pointer && s->usage.is_sure)
        return s->pointer->base.bits;
    const Library *row = library_find(inst);
    const bool is_counted = row ? row->kind == LIBRARY_NOTHING : inst_is_access(inst);
    Term all = s->e->side->now.calls;
    for (unsigned i = 0; is_counted && i < inst->arg_count; i++) {
        const Value *arg = value_arg(inst, i);
        const Cells cells = arg->type->kind == TYPE_INT || type_is_bool(arg->type)
                                ? value_cells(s->e, arg)
                                : (Cells){0};
        for (unsigned k = 0; k < cells.len; k++)
            all = term_concat(s->e->ts, all, cells.items[k]->base.bits);
    }
    return all;
}

/* A sure write is UB. So is a sure read if the promise is new, since its value is then poison at
 * best. Anything else is excused if the source does the same. */
static void breach(const Site *s, uint64_t promise, unsigned broken, Term when, bool is_ub,
                   const char *name)
{
    Encoder *e = s->e;
    if (is_ub) {
        encoder_ub(e, when);
        return;
    }
    const uint64_t kind = hash_mix(promise, (uint64_t)s->index << 32 |
                                                (inst_is_call(s->inst) ? OP_CALL : s->inst->op));
    when = term_and(e->ts, e->side->now.guard, when);
    if (!term_is_false(when))
        VEC_PUSH(e->arena, &keeping_of(e)->breaches, (Breach){kind, broken, when, where(s), name});
}

static bool is_ub(const Site *s, unsigned broken, unsigned in_source)
{
    return s->usage.is_sure && s->pointer &&
           (broken & WRITES || (s->e->side->id == TARGET && !(in_source & READS) && s->inst->uses));
}

static bool allocates(const Value *inst, const void *detail)
{
    (void)detail;
    return inst_is_call(inst) && (call_result_promises(inst) & ATTR_NOALIAS ||
                                  !(callee_promises(inst).denied & DENY_INACCESSIBLE_WRITE));
}

static void check_memory(const Site *s)
{
    Encoder *e = s->e;
    const unsigned denied = attrs_denied_by_place(&e->side->function->attrs),
                   old = attrs_denied_by_place(&e->pair->before->attrs);
    const bool is_loose = s->roots & ROOT_LOOSE;
    const unsigned gained = e->side->id == TARGET ? denied & ~old : 0;
    const bool of_args = s->roots & ROOT_ARGUMENTS ||
                         (is_loose && (kept_at(e, s->inst) || e->side->function->variadic)),
               of_others = s->roots & (ROOT_GLOBAL | ROOT_LOOSE);
    const unsigned as_arg = denied & s->usage.accesses,
                   as_other = denied >> 2 * PLACE_OTHER & s->usage.accesses;
    const unsigned as_errno = denied >> 2 * PLACE_ERRNO & s->usage.accesses;
    const unsigned broken =
        (of_args ? as_arg : 0) |
        (of_others ? as_other << 2 * PLACE_OTHER | (as_errno << 2 * PLACE_ERRNO & gained) : 0);
    if (!broken)
        return;
    const unsigned surely = (of_args ? as_arg : ~0U) & (of_others ? as_other & as_errno : ~0U);
    Term is_shown = term_bool(e->ts, true), is_variable = is_shown;
    if (s->pointer) {
        Reach given = REACH_PUBLIC;
        for (unsigned i = 0; i < e->pair->before->args.len; i++)
            given |= e->inputs[i].len ? e->inputs[i].items[0]->reach : 0;
        is_shown = object_within(e, s->pointer->base.object, given);
        is_variable = object_is_writable(e, s->pointer->base.object);
    }
    if (term_is_false(is_variable))
        return;
    /* What the function has allocated is not always told from what it was given. */
    const bool is_sure = surely && !(is_loose && census_finds(e, allocates, NULL)) &&
                         is_ub(s, surely, of_args ? old : old >> 2 * PLACE_OTHER);
    if (is_sure)
        breach(s, PROMISE_MEMORY, broken, term_and(e->ts, is_shown, is_variable), true, NULL);
    if (!is_sure || !(surely & WRITES))
        breach(s, PROMISE_MEMORY, broken, is_shown, false, "memory");
}

static unsigned denied_by(const Attrs *attrs)
{
    return (attrs_has(attrs, ATTR_READNONE | ATTR_WRITEONLY) ? READS : 0) |
           (attrs_has(attrs, ATTR_READNONE | ATTR_READONLY) ? WRITES : 0);
}

/* What a use shows of an address, the source shows too if the target refines it. */
static unsigned captures_broken(Encoder *e, const Value *inst, unsigned captures, unsigned index)
{
    const unsigned allowed = attrs_captures(e->side->function->args.items[index]->attrs);
    const unsigned before = attrs_captures(e->pair->before->args.items[index]->attrs);
    const unsigned address = inst->op == OP_PTRTOINT ? CAPTURES_POINTER : CAPTURES_ADDRESS;
    const unsigned excused = e->side->id == TARGET || inst->op == OP_ICMP ? address & ~before : 0;
    e->promises->sees_address |= e->side->id == TARGET && captures & ~allowed & excused;
    return captures & ~allowed & ~excused;
}

static void check_argument(const Site *s, unsigned index)
{
    Encoder *e = s->e;
    const Attrs *attrs = e->side->function->args.items[index]->attrs,
                *old = e->pair->before->args.items[index]->attrs;
    const Roots root = root_of_argument(index);
    const bool is_direct = s->roots & root, is_sole = s->roots == root && index < LAST_ROOT;
    if (!attrs || (!is_direct && !(s->roots & ROOT_LOOSE && kept_at(e, s->inst) & root)))
        return;
    const Term when =
        is_sole || !s->pointer || e->inputs[index].len != 1
            ? term_bool(e->ts, true)
            : term_eq(e->ts, s->pointer->base.object, e->inputs[index].items[0]->base.object);
    const unsigned broken =
        s->usage.accesses & denied_by(attrs) & (is_direct ? ~0U : ~denied_by(old));
    const uint64_t promise = (uint64_t)index << 8;
    if (broken)
        breach(s, promise | PROMISE_ACCESS, broken, when,
               is_sole &&
                   is_ub(s, broken, denied_by(old) | (attrs->set & ATTR_READNONE ? 0 : READS)),
               broken & WRITES ? "readonly" : "writeonly");
    const unsigned captured = is_direct ? captures_broken(e, s->inst, s->usage.captures, index) : 0;
    if (captured)
        breach(s, promise | PROMISE_CAPTURES, captured, when, false, "captures");
    if (s->usage.frees && attrs->set & ATTR_NOFREE && (is_direct || !attrs_has(old, ATTR_NOFREE)))
        breach(s, promise | PROMISE_NOFREE, WRITES, when, false, "nofree");
}

/* A callee may use a pointer that was kept for it. The source's callees are the target's, and keep
 * the promises that the source makes. */
static void check_callee(Encoder *e, const Value *inst)
{
    const Function *function = e->side->function, *source = e->pair->before;
    const Atomic *atomic = inst->attrs ? inst->attrs->atomic : NULL;
    unsigned allowed = ~call_denied_by_place(inst) & ~(unsigned)(READS | WRITES);
    if (atomic ? !atomic_synchronizes(atomic) : !inst_is_call(inst) && !inst_is_opaque(inst))
        allowed = inst->flags & FLAG_VOLATILE || (atomic && atomic->is_volatile)
                      ? DENY_INACCESSIBLE_READ | DENY_INACCESSIBLE_WRITE
                      : 0;
    const unsigned by_others = allowed >> 2 * PLACE_OTHER & (READS | WRITES);
    const unsigned broken =
        (allowed | (kept_at(e, inst) ? by_others : 0)) & attrs_denied_by_place(&function->attrs);
    e->promises->binds_callees |= broken != 0;
    const char *name = broken & ~attrs_denied_by_place(&source->attrs) ? "memory" : NULL;
    for (unsigned i = 0; by_others && i < function->args.len; i++) {
        const Attrs *attrs = function->args.items[i]->attrs, *old = source->args.items[i]->attrs;
        const unsigned gained =
            (denied_by(attrs) & ~denied_by(old)) |
            (attrs_has(attrs, ATTR_NOFREE) && !attrs_has(old, ATTR_NOFREE) ? WRITES : 0);
        name = kept_at(e, inst) & root_of_argument(i) && gained & by_others
                   ? "of an argument that is captured"
                   : name;
    }
    if (name)
        approximate(e, TARGET_LOSES, e->side->now.guard, "whether a call keeps the attribute %s",
                    name);
}

/* ---- initializes */

Span span_of(const MetaNode *ranges, unsigned index)
{
    const MetaNode *range = node_member(ranges, index, NODE_TUPLE);
    return (Span){(int64_t)node_value(node_member(range, 0, NODE_NUMBER), 0),
                  (int64_t)node_value(node_member(range, 1, NODE_NUMBER), 0)};
}

static Term is_initialized(Encoder *e, unsigned arg, int64_t offset)
{
    Term is = term_bool(e->ts, false);
    VEC_EACH (Initialized, done, &keeping_of(e)->initialized) {
        if (done->arg != arg || offset < done->span.start || offset >= done->span.end)
            continue;
        if (done->guard == e->side->now.guard)
            return term_bool(e->ts, true);
        is = term_or(e->ts, is, done->guard);
    }
    return is;
}

/* Records that the bytes which the argument promises among these must have been written by now. A
 * gap would begin at their start, or at the end of a write. */
static void require_initialized(Encoder *e, unsigned arg, Span wanted)
{
    const MetaNode *ranges = attrs_node(e->side->function->args.items[arg]->attrs, ROW_INITIALIZES);
    Term all = term_bool(e->ts, true);
    for (unsigned i = 0; ranges && i < ranges->count; i++) {
        Span span = span_of(ranges, i);
        span = (Span){span.start > wanted.start ? span.start : wanted.start,
                      span.end < wanted.end ? span.end : wanted.end};
        if (span.start < span.end)
            all = term_and(e->ts, all, is_initialized(e, arg, span.start));
        VEC_EACH (Initialized, done, &keeping_of(e)->initialized)
            if (done->arg == arg && done->span.end > span.start && done->span.end < span.end &&
                encoder_step(e))
                all = term_and(e->ts, all, is_initialized(e, arg, done->span.end));
    }
    approximate(e, side_loses(e), term_and(e->ts, e->side->now.guard, term_not(e->ts, all)),
                "whether the attribute initializes is kept");
}

/* The bytes of a load, a store or a memory intrinsic, if they are evident. */
static bool accessed_span(const Site *s, int64_t offset, Span *span)
{
    const Value *inst = s->inst;
    const Type *type = inst->op == OP_LOAD    ? inst->type
                       : inst->op == OP_STORE ? value_arg(inst, 0)->type
                                              : NULL;
    if (!s->usage.is_sure || !inst_is_access(inst) || inst->flags & FLAG_VOLATILE ||
        (type && !layout_is_sized(s->e->layout, type)))
        return false;
    const uint64_t size = type ? layout_store_size(s->e->layout, type)
                               : wide_clamp(value_arg(inst, 2)->bits, UINT64_MAX);
    *span = (Span){offset, offset + (int64_t)(size & INT32_MAX)};
    return size <= INT32_MAX;
}

static void check_initializes(const Site *s, unsigned arg)
{
    Encoder *e = s->e;
    Keeping *own = keeping_of(e);
    const Roots root = root_of_argument(arg);
    if (!(s->roots & root) && !(s->roots & ROOT_LOOSE && kept_at(e, s->inst) & root))
        return;
    const Term start = e->inputs[arg].items[0]->base.bits;
    const Term gap = s->pointer && s->roots == root && start->width == s->pointer->base.bits->width
                         ? address_difference(e->ts, s->pointer->base.bits, start)
                         : NULL;
    const int64_t offset = gap && term_is_const(gap)
                               ? (int64_t)wide_word(wide_sext(e->arena, gap->value, 64), 0)
                               : INT64_MAX;
    const bool is_near = offset == (int32_t)offset;
    unsigned ways = 0;
    for (unsigned i = 0; i < s->inst->arg_count; i++)
        ways += (roots_of(e, value_arg(s->inst, i)) & root) != 0;
    const MetaNode *passed = is_near && ways == 1 && s->inst->op == OP_CALL &&
                                     !call_arg_promises(s->inst, s->index).byval
                                 ? call_arg_node(s->inst, s->index, ROW_INITIALIZES)
                                 : NULL;
    Span span;
    const bool is_evident = is_near && accessed_span(s, offset, &span);
    for (unsigned i = 0; passed && i < passed->count; i++) {
        span = span_of(passed, i);
        if (span.start == (int32_t)span.start && span.end == (int32_t)span.end)
            VEC_PUSH(
                e->arena, &own->initialized,
                (Initialized){arg, {offset + span.start, offset + span.end}, e->side->now.guard});
    }
    if (is_evident && s->usage.accesses == WRITES)
        VEC_PUSH(e->arena, &own->initialized, (Initialized){arg, span, e->side->now.guard});
    else if (s->usage.accesses & READS || s->usage.captures & CAPTURES_PROVENANCE ||
             (s->usage.accesses && (!inst_is_access(s->inst) || s->inst->flags & FLAG_VOLATILE)))
        require_initialized(e, arg, is_evident ? span : (Span){INT64_MIN, INT64_MAX});
}

/* ---- The run */

void keeping_check(Encoder *e, const Value *inst)
{
    const Function *function = e->side->function;
    if (!keeping_of(e)->roots || !inst->block || encoder_failed(e))
        return;
    if (op_has(inst->op, TRAIT_READS | TRAIT_WRITES) && !is_assume(inst))
        check_callee(e, inst);
    /* What is read counts before what is written. */
    for (unsigned i = inst->arg_count; i-- > 0;) {
        const Value *operand = value_arg(inst, i);
        Site site = {e, inst, i, roots_of(e, operand), {0}, NULL};
        site.usage = site.roots & ~ROOT_LOCAL ? usage_of(inst, i) : site.usage;
        if (!site.usage.accesses && !site.usage.captures)
            continue;
        site.pointer = operand->type->kind == TYPE_PTR ? value_cells(e, operand).items[0] : NULL;
        check_memory(&site);
        for (unsigned k = 0; k < function->args.len && !encoder_failed(e); k++) {
            check_argument(&site, k);
            if (attrs_find(function->args.items[k]->attrs, ROW_INITIALIZES) &&
                e->inputs[k].len == 1)
                check_initializes(&site, k);
        }
    }
    for (unsigned k = 0; inst->op == OP_RET && k < function->args.len; k++)
        require_initialized(e, k, (Span){INT64_MIN, INT64_MAX});
}

/* With `writable`, the bytes that are dereferenceable are stored back on entry. */
static void enter_argument(Encoder *e, const Value *arg, Cell *pointer)
{
    const Attrs *attrs = arg->attrs;
    const Attr *typed = attrs_find(attrs, attrs_find(attrs, ROW_SRET) ? ROW_SRET : ROW_BYREF);
    uint64_t size = typed && typed->type && layout_is_sized(e->layout, typed->type)
                        ? layout_store_size(e->layout, typed->type)
                        : 0;
    if (size) {
        access_require(e, arg->type, pointer, size, false);
        if (typed->kind == ROW_SRET)
            encoder_ub(e, term_not(e->ts, object_is_writable(e, pointer->base.object)));
        if (typed->kind == ROW_SRET && attrs->align < layout_align(e->layout, typed->type))
            approximate(e, SOURCE_LOSES, NULL, "how an sret argument is aligned");
        encoder_ub(
            e,
            term_not(e->ts, term_is_zero(
                                e->ts, term_and(e->ts, pointer->base.bits,
                                                term_uint(e->ts, pointer->base.bits->width,
                                                          attrs->align ? attrs->align - 1 : 0)))));
    }
    if (!(attrs->set & ATTR_WRITABLE))
        return;
    size = attrs->dereferenceable > size ? attrs->dereferenceable : size;
    const uint64_t more =
        attrs->dereferenceable_or_null > size ? attrs->dereferenceable_or_null : size;
    const Term count = term_ite(e->ts, term_is_zero(e->ts, pointer->base.bits),
                                term_uint(e->ts, 64, size), term_uint(e->ts, 64, more));
    access_check(e, (Through){NULL, arg->type, pointer, 0, 1}, access_size(e, arg->type, count),
                 true);
}

void keeping_begin(Encoder *e)
{
    const Function *function = e->side->function;
    const uint32_t of_pointers =
        ATTR_READNONE | ATTR_READONLY | ATTR_WRITEONLY | ATTR_NOCAPTURE | ATTR_NOFREE;
    bool promises = attrs_denied_by_place(&function->attrs);
    for (unsigned i = 0; i < function->args.len && !encoder_failed(e); i++) {
        const Value *arg = function->args.items[i];
        promises |= attrs_has(arg->attrs, of_pointers) || attrs_find(arg->attrs, ROW_CAPTURES) ||
                    attrs_find(arg->attrs, ROW_INITIALIZES);
        if (!arg->attrs || arg->type->kind != TYPE_PTR)
            continue;
        enter_argument(e, arg, e->inputs[i].items[0]);
        const bool dies = attrs_find(arg->attrs, ROW_DEAD_ON_UNWIND) ||
                          attrs_find(arg->attrs, ROW_DEAD_ON_RETURN);
        if (dies && e->side->id == SOURCE && arg->attrs->set & ATTR_NOALIAS)
            e->objects->dead_on_unwind |= e->inputs[i].items[0]->reach;
        promises |= dies;
    }
    if (!promises)
        return;
    Roots *roots = keeping_of(e)->roots = ARENA_ARRAY(e->arena, Roots, function->value_count);
    keeping_of(e)->kept = ARENA_ARRAY(e->arena, Roots, function->value_count);
    /* argmem is not of the pointers in an aggregate. */
    for (unsigned i = 0; i < function->args.len; i++)
        roots[function->args.items[i]->id] =
            root_of_argument(i) |
            (type_is_aggregate(function->args.items[i]->type) ? ROOT_LOOSE : 0);
    for (bool grew = true; grew && encoder_step(e);) {
        grew = false;
        VEC_EACH (Block *, block, &function->ordered)
            FOR_INSTS (inst, *block)
                grew |= trace(e, inst);
    }
}

/* What a side has written through an argument that is dead_on_return becomes poison. */
static void forget_dead(Encoder *e, SideId id)
{
    Side *side = e->side = &e->sides[id];
    Cell *poison = cell_poison(e, type_int(side->function->module->context, 8));
    Roots dead = 0;
    for (unsigned i = 0; i < side->function->args.len && i < LAST_ROOT; i++) {
        const Attr *attr = attrs_find(side->function->args.items[i]->attrs, ROW_DEAD_ON_RETURN);
        /* With a size, it speaks of some bytes only. */
        dead |= attr && (!attr->node || id == TARGET) ? root_of_argument(i) : 0;
    }
    VEC_EACH (Touch, touch, &e->history->touches[id]) {
        const Value *inst = touch->inst;
        const Roots roots = dead && touch->writes && inst && inst_is_access(inst)
                                ? roots_of(e, value_arg(inst, inst->op == OP_STORE))
                                : 0;
        Place place = touch->place;
        place.type = NULL;
        if (roots & dead && (id == TARGET || !(roots & ~dead)))
            side->exit.memory = memory_merge(
                e, touch->guard, memory_fill(e, side->exit.memory, place, touch->size, poison),
                side->exit.memory);
    }
}

void keeping_leaves_domain(Encoder *e, const char *function, Term when)
{
    when = term_and(e->ts, e->side->now.guard, when);
    if (!term_is_false(when))
        VEC_PUSH(e->arena, &keeping_of(e)->breaches,
                 (Breach){(uintptr_t)function, 0, when, term_bool(e->ts, true), function});
}

static const char *noun_of(const Breach *breach)
{
    return breach->broken ? "the attribute" : "the domain of";
}

void keeping_finish(Encoder *e)
{
    Terms *ts = e->ts;
    const Keeping *source = &e->promises->keeping[SOURCE];
    VEC_EACH (Breach, breach, &source->breaches)
        approximate(e, SOURCE_LOSES, breach->when, "%s %s", noun_of(breach), breach->name);
    VEC_EACH (Breach, own, &e->promises->keeping[TARGET].breaches) {
        Term excused = term_bool(ts, false);
        e->work += source->breaches.len / 16;
        VEC_EACH (Breach, other, &source->breaches) {
            if (other->kind != own->kind || own->broken & ~other->broken ||
                other->where->width != own->where->width || term_is_true(excused))
                continue;
            const bool is_same = other->when == own->when && other->where == own->where;
            excused =
                is_same ? term_bool(ts, true)
                        : term_or(ts, excused,
                                  term_and(ts, other->when, term_eq(ts, other->where, own->where)));
        }
        approximate(e, TARGET_LOSES, term_and(ts, own->when, term_not(ts, excused)),
                    "whether the target keeps %s %s", noun_of(own), own->name);
    }
    Side *running = e->side;
    for (SideId id = SOURCE; id <= TARGET && !e->names; id++)
        forget_dead(e, id);
    e->side = running;
}
