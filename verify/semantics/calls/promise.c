/* Attributes and metadata that promise something and are not encoded, such as readonly and !tbaa.
 * A promise can only add UB. So it is sound to ignore in the source, though a counterexample may
 * then break it; and in the target once it is shown to be kept wherever the source's are. */
#include "verify/semantics/calls/promise.h"
#include "verify/semantics/calls/callee.h"
#include "verify/semantics/memory/atomic.h"
#include "verify/semantics/memory/global.h"
#include "verify/semantics/memory/object.h"
#include "verify/semantics/memory/pointer.h"
#include "verify/semantics/memory/race.h"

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
    tags_of_access(e, inst, place, size, writes);
    /* A tail call leaves its caller's stack alone. */
    if (inst->flags & FLAG_TAIL || (inst->call && attrs_find(&inst->call->function, ROW_TAIL)))
        encoder_ub(e, term_and(e->ts, term_not(e->ts, term_is_zero(e->ts, size)),
                               object_within(e, place.object, objects_on_stack(e) & place.reach)));
}

/* Poison has bits, which are those that it would have without its flags. */
Term promises_bar(Encoder *e, Scalar source, Scalar target)
{
    Terms *ts = e->ts;
    if (!e->promises->sees_address)
        return term_bool(ts, false);
    return term_and(ts, term_and(ts, source.poison, term_not(ts, target.poison)),
                    term_ne(ts, source.bits, target.bits));
}

void promises_finish(Encoder *e)
{
    if (encoder_failed(e))
        return;
    if (e->promises->binds_callees && e->history->address_width)
        approximate(e, SOURCE_LOSES, NULL, "what the function promises of its callees");
    tags_finish(e);
    keeping_finish(e);
    race_finish(e);
    approximate(e, TARGET_LOSES, race_with_noalias(e),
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
    keeping_check(e, inst);
    FOR_ATTRS (attr, inst->call ? &inst->call->function : NULL)
        if (attr->kind != ROW_TAIL || inst->flags & FLAG_VOLATILE)
            refuse(e, attr);
    for (unsigned i = 0; inst->call && i < inst->arg_count; i++) {
        const Attrs *attrs = inst_arg_attrs(inst, i);
        if (attrs_has(attrs, ATTR_RETURNED))
            not_shown(e, "returned");
        if (attrs && (attrs->byval || attrs->set & ATTR_WRITABLE))
            encoder_unsupported(e, "attribute: byval or writable, on an operand of an intrinsic");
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
    if (arg->attrs->set & ~in_source.set & ATTR_NOALIAS)
        not_shown(e, "noalias");
    FOR_ATTRS (attr, arg->attrs) {
        const bool is_encoded = attr->kind == ROW_DEAD_ON_UNWIND &&
                                arg->attrs->set & in_source.set & ATTR_NOALIAS &&
                                attr_is_among(attr, in_source.unmodelled);
        if (attr->kind != ROW_CAPTURES && attr->kind != ROW_INITIALIZES && !is_encoded)
            check_record(e, attr, &in_source);
    }
}

static void check_inst(Encoder *e, const Value *inst, const Attrs *promised)
{
    const Attrs *in_source = &e->pair->before->attrs;
    const bool is_call = inst_is_call(inst) || inst_is_opaque(inst) || inst->flags & FLAG_VOLATILE;
    if (!op_has(inst->op, TRAIT_READS | TRAIT_WRITES))
        return;
    const Attrs call = is_call ? callee_promises(inst) : (Attrs){0};
    const uint32_t gained = promised->set & ~in_source->set;
    const bool writes = is_call && (call.denied & DENY_WRITES) != DENY_WRITES;
    const uint32_t lacking = writes ? promised->set & ~call.set & (ATTR_NOFREE | ATTR_NOSYNC) : 0;
    if (is_call && promised->set & ~in_source->set & ATTR_MUSTPROGRESS &&
        !(call.set & (ATTR_WILLRETURN | ATTR_MUSTPROGRESS)))
        not_shown(e, "mustprogress");
    if (inst_is_call(inst) && gained & ATTR_NORECURSE && call_may_recurse(e, inst))
        not_shown(e, "norecurse");
    if (inst_is_call(inst) && gained & ~call.set & ATTR_NOCALLBACK)
        not_shown(e, "nocallback");

    if (lacking & ~in_source->set)
        not_shown(e, lacking & ATTR_NOFREE ? "nofree" : "nosync");
    /* The target's callees are the source's, and break no more than they do. Its orderings may be
     * stronger. */
    const Atomic *atomic = inst->attrs ? inst->attrs->atomic : NULL;
    if (atomic && atomic_synchronizes(atomic) && promised->set & ATTR_NOSYNC &&
        !str_is(atomic->scope, "singlethread"))
        not_shown(e, "nosync");
    e->promises->binds_callees |= lacking != 0;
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

/* Whether each result is null, or lies in an object that a call has just allocated and that is
 * given to no one else. */
static bool returns_fresh(Encoder *e, const Function *function)
{
    VEC(const Value *) pending = {0};
    IntMap seen = {0};
    FOR_BLOCKS (block, function)
        if (block->last->op == OP_RET && block->last->arg_count)
            VEC_PUSH(e->arena, &pending, value_arg(block->last, 0));
    while (pending.len) {
        const Value *value = VEC_POP(&pending);
        if (value->op == OP_ZERO || value->op == OP_POISON || ptrmap_get(&seen, value))
            continue;
        ptrmap_put(e->arena, &seen, value, e);
        if ((value->op == OP_GEP && !null_is_valid(e, value->type)) || value->op == OP_PHI ||
            value->op == OP_SELECT) {
            for (unsigned i = 0; i < value->arg_count; i++)
                if (value_arg(value, i)->type == value->type)
                    VEC_PUSH(e->arena, &pending, value_arg(value, i));
        } else if (!inst_is_call(value) || !(call_result_promises(value) & ATTR_NOALIAS) ||
                   pointer_uses(e->arena, value) & (USE_LOST | USE_KEPT)) {
            return false;
        }
    }
    return function->result->kind == TYPE_PTR;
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
    if (function->personality && source->personality &&
        !constants_agree(e, source->personality, function->personality))
        encoder_unsupported(e, "personalities that differ");
    const uint32_t one_sided = function->attrs.set ^ source->attrs.set;
    if (one_sided & (ATTR_NULL_IS_VALID | ATTR_STRICTFP))
        encoder_unsupported(e, "attribute: %s on one side only",
                            one_sided & ATTR_STRICTFP ? "strictfp" : "null_pointer_is_valid");
    if (function->attrs.set & ~source->attrs.set & ATTR_SPECULATABLE)
        not_shown(e, "speculatable");
    if (function->result_attrs.set & ~source->result_attrs.set & ATTR_NOALIAS &&
        !returns_fresh(e, function))
        not_shown(e, "noalias");
    VEC_EACH (Value *, arg, &function->args)
        if (attrs_has((*arg)->attrs, ATTR_RETURNED) && (*arg)->type != function->result)
            not_shown(e, "returned");
    check_passing(e, &function->attrs, &source->attrs);
    check_passing(e, &function->result_attrs, &source->result_attrs);
    for (unsigned i = 0; i < function->args.len; i++) {
        const Attrs *in_source = source->args.items[i]->attrs;
        check_passing(e, function->args.items[i]->attrs, in_source);
        if (function->args.items[i]->attrs)
            check_argument(e, function->args.items[i], in_source ? *in_source : (Attrs){0});
    }
    keeping_begin(e);
    if (attrs_has(&function->attrs,
                  ATTR_NOFREE | ATTR_NOSYNC | ATTR_MUSTPROGRESS | ATTR_NORECURSE | ATTR_NOCALLBACK))
        FOR_BLOCKS (block, function)
            FOR_INSTS (inst, block)
                check_inst(e, inst, &function->attrs);
}
