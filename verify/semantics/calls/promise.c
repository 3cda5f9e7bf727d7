/* Attributes and metadata that promise something and are not encoded, such as readonly and !tbaa.
 * A promise can only add UB. So it is sound to ignore in the source, though a counterexample may
 * then break it; and in the target once it is shown to be kept wherever the source's are. */
#include "verify/semantics/calls/promise.h"
#include "verify/semantics/calls/callee.h"
#include "verify/semantics/memory/difference.h"
#include "verify/semantics/memory/global.h"
#include "verify/semantics/memory/object.h"
#include "verify/semantics/memory/pointer.h"
#include "verify/semantics/memory/uses.h"
#include "verify/semantics/names.h"

static void refuse(Encoder *e, const Attr *attr)
{
    encoder_unsupported(e, "attribute or metadata: %.*s", STR_ARG(attr->name));
}

static void ignore(Encoder *e, const Attr *attr)
{
    if (e->side->id == SOURCE)
        approximate(e, SOURCE_LOSES, NULL, "%.*s", STR_ARG(attr->name));
}

void promise_of_call(Encoder *e, const Attr *attr)
{
    if (attr_row(attr)->role == ROLE_UNMODELLED)
        refuse(e, attr);
    else if (attr_row(attr)->role == ROLE_PROMISE && attr->kind != ROW_BUILTIN)
        ignore(e, attr);
}

void promises_refuse(Encoder *e, const Attrs *attrs)
{
    FOR_ATTRS (attr, attrs)
        refuse(e, attr);
}

void promises_of_inst(Encoder *e, const Value *inst)
{
    FOR_ATTRS (attr, inst->attrs)
        if (attr->kind == ROW_INRANGE)
            global_check_range(e, inst);
        else if (attr_row(attr)->role != ROLE_PROMISE)
            refuse(e, attr);
}

void promises_of_access(Encoder *e, const Value *inst, Place place, Term size, bool writes)
{
    const Tagged tagged = {e->side->now.guard, place.object, place.address, size, writes};
    const Reach of_caller = objects_of_caller(e);
    if (of_caller && place.reach & (of_caller | REACH_PUBLIC))
        VEC_PUSH(e->arena, &e->promises->of[e->side->id].accesses, tagged);
    tags_of_access(e, inst, place, size, writes);
    /* A tail call leaves its caller's stack alone. */
    if (inst->call && attrs_find(&inst->call->function, ROW_TAIL))
        encoder_ub(e, term_and(e->ts, term_not(e->ts, term_is_zero(e->ts, size)),
                               object_within(e, place.object, ~REACH_PUBLIC & ~of_caller)));
}

/* When the source makes that very access, or a write in place of that read. */
static Term source_does_alike(Encoder *e, const Tagged *own)
{
    Term alike = term_bool(e->ts, false);
    e->work += e->promises->of[SOURCE].accesses.len / 16;
    VEC_EACH (Tagged, other, &e->promises->of[SOURCE].accesses) {
        if (other->object != own->object || other->address != own->address ||
            other->size != own->size || other->writes < own->writes)
            continue;
        if (other->guard == own->guard)
            return own->guard;
        alike = term_or(e->ts, alike, other->guard);
    }
    return alike;
}

/* When a noalias promise binds what the access reads, since something else may write it. */
static Term may_be_written(Encoder *e, const Tagged *own)
{
    Terms *ts = e->ts;
    const Reach noalias = objects_of_caller(e);
    Term written = term_bool(ts, e->names && e->names->has_cuts);
    VEC_EACH (Call, call, &e->calls->events[TARGET])
        if ((callee_promises(call->inst).denied & DENY_WRITES) != DENY_WRITES && encoder_step(e))
            written = term_or(ts, written, call->state.guard);
    VEC_EACH (Tagged, other, &e->promises->of[TARGET].accesses) {
        if (!other->writes || !encoder_step(e))
            continue;
        const Term binds = term_or(ts, object_within(e, own->object, noalias),
                                   object_within(e, other->object, noalias));
        const Term clashes = term_and(ts, binds, term_ne(ts, own->object, other->object));
        written = term_or(ts, written, term_and(ts, other->guard, clashes));
    }
    return term_and(ts, written, object_is_writable(e, own->object));
}

/* A noalias argument has an object of its own, yet may share with any pointer the bytes that the
 * source does not write, or does not use. So the target may not write those, even if it puts back
 * what they held, nor read these. */
static Term stray_access(Encoder *e)
{
    Terms *ts = e->ts;
    Term strays = term_bool(ts, false);
    VEC_EACH (Tagged, own, &e->promises->of[TARGET].accesses) {
        Term alone = term_and(ts, own->guard, term_not(ts, source_does_alike(e, own)));
        if (!own->writes && !term_is_false(alone))
            alone = term_and(ts, alone, may_be_written(e, own));
        if (term_is_false(alone))
            continue;
        const Term offset = memory_any(e, own->size->width, "offset");
        const Term address = term_add(ts, own->address, offset);
        alone = term_and(ts, alone, term_ult(ts, offset, own->size));
        VEC_EACH (Tagged, other, &e->promises->of[SOURCE].accesses) {
            if (other->writes < own->writes || !encoder_step(e))
                continue;
            const Term covers = term_and(
                ts, term_eq(ts, other->object, own->object),
                term_ult(ts, address_difference(ts, address, other->address), other->size));
            alone = term_and(ts, alone, term_not(ts, term_and(ts, other->guard, covers)));
        }
        strays = term_or(ts, strays, alone);
    }
    return strays;
}

void promises_finish(Encoder *e)
{
    if (encoder_failed(e))
        return;
    if (e->promises->binds_callees && e->history->address_width)
        approximate(e, SOURCE_LOSES, NULL, "what the function promises of its callees");
    tags_finish(e);
    approximate(e, TARGET_LOSES, stray_access(e),
                "what a noalias argument shares with an access that the source lacks");
}

/* ---- The promises of the function itself */

static void not_shown(Encoder *e, const char *promise)
{
    if (e->side->id == SOURCE)
        approximate(e, SOURCE_LOSES, NULL, "the attribute %s", promise);
    else
        encoder_unsupported(e, "attribute: %s, which the target does not plainly keep", promise);
}

/* The name of a promise among `set` that these uses may break, or NULL. */
static const char *broken_by(uint32_t set, unsigned uses)
{
    if (uses & (USE_WRITES | USE_LOST) && set & (ATTR_READNONE | ATTR_READONLY))
        return set & ATTR_READNONE ? "readnone" : "readonly";
    if (uses & (USE_READS | USE_LOST) && set & (ATTR_READNONE | ATTR_WRITEONLY))
        return set & ATTR_READNONE ? "readnone" : "writeonly";
    if (uses & USE_CAPTURES && set & ATTR_NOCAPTURE)
        return "captures";
    const bool frees = uses & USE_LOST || (uses & USE_PASSED && uses & USE_WRITES);
    return frees && set & ATTR_NOFREE ? "nofree" : NULL;
}

void promises_of_intrinsic(Encoder *e, const Value *inst)
{
    FOR_ATTRS (attr, inst->call ? &inst->call->function : NULL)
        if (attr->kind != ROW_TAIL || inst->flags & FLAG_VOLATILE)
            refuse(e, attr);
    for (unsigned i = 0; inst->call && i < inst->arg_count; i++) {
        const Attrs *attrs = inst_arg_attrs(inst, i);
        if (attrs_has(attrs, ATTR_RETURNED))
            not_shown(e, "returned");
        if (!type_is_ptr(value_arg(inst, i)->type))
            continue;
        const unsigned uses = pointer_use(&inst->args[i]);
        const char *broken = attrs ? broken_by(attrs->set, uses ? uses : USE_CAPTURES) : NULL;
        if (broken || (inst->op == OP_MEMMOVE && attrs_has(attrs, ATTR_NOALIAS)))
            not_shown(e, broken ? broken : "noalias");
        if (inst->call->function.denied & (uses & USE_READS ? DENY_ARG_READ
                                           : uses           ? DENY_ARG_WRITE
                                                            : 0))
            not_shown(e, "memory");
    }
}

/* What the source promises already, it breaks as well by comparing the pointer or by letting a
 * callee keep it. Those count against a new promise alone. */
static void check_gained(Encoder *e, const Value *arg, uint32_t gained)
{
    const unsigned uses = broken_by(gained, ~0U) ? pointer_uses(e->arena, arg) : 0;
    const char *broken = broken_by(gained, (uses & USE_KEPT ? USE_LOST : 0) |
                                               (uses & USE_COMPARED ? USE_CAPTURES : 0));
    if (broken)
        not_shown(e, broken);
}

/* A record of the function itself, or of its arguments or result. */
static void check_record(Encoder *e, const Attr *attr, const Attrs *in_source)
{
    const AttrRow *row = attr_row(attr);
    if (row->role == ROLE_AGREEMENT || row->marks & MARK_BINDS_CALLERS || attr->kind == ROW_MEMORY)
        return;
    if (row->role != ROLE_PROMISE)
        refuse(e, attr);
    else if (e->side->id == SOURCE ||
             (row->marks & MARK_INHERITED && attr_is_among(attr, attrs_records(in_source))))
        ignore(e, attr);
    else
        encoder_unsupported(e, "attribute: %.*s, which the target does not plainly keep",
                            STR_ARG(attr->name));
}

static void check_argument(Encoder *e, const Value *arg, Attrs in_source)
{
    uint32_t set = arg->attrs->set, gained = set & ~in_source.set;
    bool keeps_captures = true;
    if (set & ~in_source.set & (ATTR_NOALIAS | ATTR_WRITABLE))
        not_shown(e, set & ATTR_NOALIAS ? "noalias" : "writable");
    if (set & ATTR_WRITABLE)
        approximate(e, SOURCE_LOSES, NULL, "the attribute writable");
    if (attrs_find(arg->attrs, ROW_SRET) || attrs_find(arg->attrs, ROW_BYREF))
        approximate(e, SOURCE_LOSES, NULL, "what sret and byref promise");
    FOR_ATTRS (attr, arg->attrs) {
        const bool is_shared = attr_is_among(attr, in_source.unmodelled);
        if (attr->kind != ROW_CAPTURES) {
            check_record(e, attr, &in_source);
            continue;
        }
        if (!is_shared && (attrs_captures(arg->attrs) & CAPTURES_ADDRESS) != CAPTURES_ADDRESS)
            gained |= ATTR_NOCAPTURE & ~in_source.set;
        set |= ATTR_NOCAPTURE;
        keeps_captures &= is_shared;
    }
    check_gained(e, arg, gained);
    /* A noalias argument has an object to itself. So what the target writes or gives away through
     * it, the source must be seen to as well, and breaks the same promise. */
    if (e->side->id == TARGET && set & ATTR_NOALIAS) {
        set &= ~(in_source.set & (ATTR_READONLY | ATTR_NOCAPTURE | ATTR_NOFREE));
        if (keeps_captures && !attrs_has(arg->attrs, ATTR_NOCAPTURE))
            set &= ~ATTR_NOCAPTURE;
    }
    const char *broken = broken_by(set, ~0U) ? broken_by(set, pointer_uses(e->arena, arg)) : NULL;
    if (broken)
        not_shown(e, broken);
}

/* The DENY_ bits that an access through the pointer may break. */
static unsigned access_breaks(const Value *pointer, unsigned uses)
{
    while (pointer->op == OP_GEP || pointer->op == OP_BITCAST)
        pointer = value_arg(pointer, 0);
    if (pointer->op == OP_ALLOCA)
        return 0;
    if (pointer->op == OP_GLOBAL && pointer->global->is_constant)
        uses &= ~USE_READS;
    const unsigned kinds = (pointer->op != OP_GLOBAL ? DENY_ARG_READ | DENY_ARG_WRITE : 0) |
                           (pointer->op != OP_ARG ? DENY_OTHER_READ | DENY_OTHER_WRITE : 0);
    const unsigned breaks =
        kinds & ((uses & USE_READS ? DENY_READS : 0) | (uses & USE_WRITES ? DENY_WRITES : 0));
    return breaks | (pointer->op == OP_GLOBAL ? 0 : breaks >> 2 * PLACE_OTHER << 2 * PLACE_ERRNO);
}

static void check_inst(Encoder *e, const Value *inst, const Attrs *promised)
{
    const Attrs *in_source = &e->pair->before->attrs;
    const bool is_call = inst_is_call(inst) || inst_is_opaque(inst) || inst->flags & FLAG_VOLATILE;
    if (!op_has(inst->op, TRAIT_READS | TRAIT_WRITES))
        return;
    const Attrs call = is_call ? callee_promises(inst) : (Attrs){0};
    const unsigned of_args = DENY_ARG_READ | DENY_ARG_WRITE;
    unsigned breaks = 0;
    for (unsigned i = 0; i + inst_is_call(inst) < inst->arg_count; i++)
        if (type_is_ptr(value_arg(inst, i)->type))
            breaks |= access_breaks(value_arg(inst, i), pointer_use(&inst->args[i]));
    const uint32_t gained = promised->set & ~in_source->set;
    const unsigned denied = attrs_denied_by_place(promised);
    const unsigned unseen = is_call ? ~call_denied_by_place(inst) & ~of_args & denied : 0;
    const bool writes = is_call && (call.denied & DENY_WRITES) != DENY_WRITES;
    const uint32_t lacking = writes ? promised->set & ~call.set & (ATTR_NOFREE | ATTR_NOSYNC) : 0;
    if (is_call && promised->set & ~in_source->set & ATTR_MUSTPROGRESS &&
        !(call.set & (ATTR_WILLRETURN | ATTR_MUSTPROGRESS)))
        not_shown(e, "mustprogress");
    if (inst_is_call(inst) && gained & ATTR_NORECURSE && call_may_recurse(e, inst))
        not_shown(e, "norecurse");
    if (inst_is_call(inst) && gained & ~call.set & ATTR_NOCALLBACK)
        not_shown(e, "nocallback");
    if (breaks & denied || unseen & ~attrs_denied_by_place(in_source))
        not_shown(e, "memory");
    if (lacking & ~in_source->set)
        not_shown(e, lacking & ATTR_NOFREE ? "nofree" : "nosync");
    /* The target's callees are the source's, and break no more than they do. */
    e->promises->binds_callees |= unseen || lacking;
}

static void check_agreements(Encoder *e, const Attrs *own, const Attrs *other)
{
    FOR_ATTRS (attr, own)
        if ((attr_row(attr)->role == ROLE_AGREEMENT ||
             attr_row(attr)->marks & MARK_BINDS_CALLERS) &&
            !attr_is_among(attr, attrs_records(other)))
            encoder_unsupported(e, "attribute: %.*s on one side only", STR_ARG(attr->name));
}

static void check_passing(Encoder *e, const Attrs *attrs, const Attrs *in_source)
{
    check_agreements(e, attrs, in_source);
    check_agreements(e, in_source, attrs);
    if (attrs && in_source && attrs->byval && attrs->align != in_source->align)
        encoder_unsupported(e, "attribute: byval with alignments that differ");
    if (attrs_has(attrs, ATTR_ZEROEXT) != attrs_has(in_source, ATTR_ZEROEXT) ||
        attrs_has(attrs, ATTR_SIGNEXT) != attrs_has(in_source, ATTR_SIGNEXT))
        encoder_unsupported(e, "attribute: zeroext or signext on one side only");
}

void promises_check(Encoder *e)
{
    const Function *function = e->side->function, *source = e->pair->before;
    FOR_ATTRS (attr, &function->attrs)
        check_record(e, attr, &source->attrs);
    FOR_ATTRS (attr, &function->result_attrs)
        check_record(e, attr, &source->result_attrs);
    if (!str_equal(function->convention, source->convention))
        encoder_unsupported(e, "calling conventions that differ");
    const uint32_t one_sided = function->attrs.set ^ source->attrs.set;
    if (one_sided & (ATTR_NULL_IS_VALID | ATTR_STRICTFP))
        encoder_unsupported(e, "attribute: %s on one side only",
                            one_sided & ATTR_STRICTFP ? "strictfp" : "null_pointer_is_valid");
    if (function->attrs.set & ~source->attrs.set & ATTR_SPECULATABLE)
        not_shown(e, "speculatable");
    if (function->result_attrs.set & ~source->result_attrs.set & ATTR_NOALIAS)
        not_shown(e, "noalias");
    check_passing(e, &function->attrs, &source->attrs);
    check_passing(e, &function->result_attrs, &source->result_attrs);
    for (unsigned i = 0; i < function->args.len; i++) {
        const Attrs *in_source = source->args.items[i]->attrs;
        check_passing(e, function->args.items[i]->attrs, in_source);
        if (function->args.items[i]->attrs)
            check_argument(e, function->args.items[i], in_source ? *in_source : (Attrs){0});
    }
    if (attrs_denied_by_place(&function->attrs) ||
        attrs_has(&function->attrs,
                  ATTR_NOFREE | ATTR_NOSYNC | ATTR_MUSTPROGRESS | ATTR_NORECURSE | ATTR_NOCALLBACK))
        FOR_BLOCKS (block, function)
            FOR_INSTS (inst, block)
                check_inst(e, inst, &function->attrs);
}
