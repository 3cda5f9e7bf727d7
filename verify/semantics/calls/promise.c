/* Attributes and metadata that promise something and are not encoded, such as readonly and !tbaa.
 * A promise can only add UB. So it is sound to ignore in the source, though a counterexample may
 * then break it; and in the target once it is shown to be kept wherever the source's are. */
#include "verify/semantics/calls/promise.h"
#include "ir/llvm/llvm.h"
#include "verify/semantics/calls/callee.h"
#include "verify/semantics/memory/difference.h"
#include "verify/semantics/memory/object.h"
#include "verify/semantics/memory/pointer.h"
#include "verify/semantics/memory/uses.h"

/* The first word of each. These change nothing that is modelled. */
static const char harmless[] = " builtin norecurse nocallback ";
/* Nor do these, if both sides have them: they say how a value is passed, or what a name means. */
static const char agreements[] = " sret inreg nest swiftself swiftasync nobuiltin denormal-fp-math "
                                 "denormal-fp-math-f32 elementtype pointee alignstack ";
/* These speak of what a callee or a caller does. */
static const char of_others[] = " dead_on_unwind dead_on_return initializes captures memory "
                                "allocsize allockind allocptr allocalign alloc-family "
                                "nocreateundeforpoison ";
/* These speak of an access. */
static const char of_accesses[] = " !tbaa !tbaa.struct !alias.scope !noalias !invariant.load ";

bool word_is_listed(const char *list, Str word)
{
    for (const char *at = list; at[1]; at = strchr(at + 1, ' '))
        if (str_equal((Str){at + 1, strcspn(at + 1, " ")}, word))
            return true;
    return false;
}

Str promise_take(Str *list)
{
    const char *end = list->len ? memmem(list->ptr, list->len, "; ", 2) : NULL;
    const Str item = {list->ptr, end ? (size_t)(end - list->ptr) : list->len};
    *list = end ? (Str){end + 2, list->len - item.len - 2} : (Str){0};
    return item;
}

static Str name_of(Str item)
{
    size_t len = 0;
    while (len < item.len && item.ptr[len] != '(' && item.ptr[len] != '=')
        len++;
    return (Str){item.ptr, len};
}

bool promise_is_among(Str item, Str list)
{
    while (list.len)
        if (str_equal(promise_take(&list), item))
            return true;
    return false;
}

bool promise_is_agreement(Str item)
{
    return word_is_listed(agreements, name_of(item));
}

bool promises_are_harmless(Str list)
{
    while (list.len)
        if (!word_is_listed(harmless, promise_take(&list)))
            return false;
    return true;
}

static void ignore(Encoder *e, Str item, bool may)
{
    if (word_is_listed(harmless, name_of(item)) || promise_is_agreement(item))
        return;
    if (!may)
        encoder_unsupported(e, "attribute or metadata: %.*s", STR_ARG(item));
    else if (e->side->id == SOURCE)
        approximate(e, SOURCE_LOSES, NULL, "%.*s", STR_ARG(name_of(item)));
}

void promise_of_call(Encoder *e, Str item)
{
    const Str name = name_of(item);
    ignore(e, item, word_is_listed(of_others, name) || word_is_listed(of_accesses, name));
}

void promises_refuse(Encoder *e, const Attrs *attrs)
{
    if (attrs && attrs->unmodelled.len)
        encoder_unsupported(e, "attribute or metadata: %.*s", STR_ARG(attrs->unmodelled));
}

Str promise_description(Encoder *e, const Value *inst)
{
    const Str *known = ptrmap_get(&e->promises->descriptions, inst);
    if (known)
        return *known;
    Buf text = {0};
    /* In MIR the list is all there is to say. */
    const Dialect *dialect = e->pair->before->module->dialect;
    if (dialect && dialect->is_machine && inst_is_access(inst))
        buf_str(&text, inst->attrs ? inst->attrs->unmodelled : STR(""));
    else if (!llvm_describe(&text, inst))
        promises_refuse(e, inst->attrs);
    const Str description = str_copy(e->arena, buf_view(&text));
    buf_release(&text);
    ptrmap_put(e->arena, &e->promises->descriptions, inst,
               arena_copy(e->arena, &description, sizeof(Str)));
    return description;
}

void promises_of_inst(Encoder *e, const Value *inst)
{
    for (Str list = inst->attrs ? inst->attrs->unmodelled : (Str){0}; list.len;) {
        const Str item = promise_take(&list);
        ignore(e, item, word_is_listed(of_accesses, name_of(item)));
    }
}

/* Each run of a declaration starts an instance of its scope, and the promise holds within one. */
void promises_of_scope(Encoder *e, const Value *declaration)
{
    Accesses *side = &e->promises->of[e->side->id];
    const uint64_t scope = llvm_declared_scope(declaration);
    void **declared = intmap_slot(e->arena, &side->scopes, scope);
    if (*declared && llvm_scope_is_used(e->pair->after, scope))
        side->instance = hash_mix(hash_mix(side->instance, scope), e->side->now.guard->id);
    *declared = e;
}

uint64_t promises_instance(const Encoder *e, const Value *inst)
{
    const Str list = inst->attrs ? inst->attrs->unmodelled : (Str){0};
    return promise_is_among(STR("!noalias"), list) || promise_is_among(STR("!alias.scope"), list)
               ? e->promises->of[e->side->id].instance
               : 0;
}

void promises_of_access(Encoder *e, const Value *inst, Place place, Term size, bool writes)
{
    Tagged tagged = {{0}, e->side->now.guard, place.object, place.address, size, writes, 0};
    const Reach of_caller = objects_of_caller(e);
    if (of_caller && place.reach & (of_caller | REACH_PUBLIC))
        VEC_PUSH(e->arena, &e->promises->of[e->side->id].accesses, tagged);
    if (!inst->attrs || !inst->attrs->unmodelled.len)
        return;
    tagged.description = promise_description(e, inst);
    tagged.instance = promises_instance(e, inst);
    VEC_PUSH(e->arena, &e->promises->of[e->side->id].tagged, tagged);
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
    Term written = term_bool(ts, false);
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

/* Metadata on accesses makes two of them UB together, so fewer such accesses add no UB. */
static Term unmatched_access(Encoder *e)
{
    Terms *ts = e->ts;
    Term unmatched = term_bool(ts, false);
    VEC_EACH (Tagged, own, &e->promises->of[TARGET].tagged) {
        Term met = term_bool(ts, false);
        for (unsigned exact = 2; exact-- > 0 && met != own->guard;) {
            VEC_EACH (Tagged, other, &e->promises->of[SOURCE].tagged) {
                const bool same = other->guard == own->guard && other->address == own->address &&
                                  other->object == own->object;
                if (same != exact || other->size != own->size || other->writes < own->writes ||
                    other->instance != own->instance ||
                    !str_equal(other->description, own->description) || !encoder_step(e))
                    continue;
                const Term there = term_and(ts, term_eq(ts, other->object, own->object),
                                            term_eq(ts, other->address, own->address));
                met = term_or(ts, met, term_and(ts, other->guard, there));
            }
        }
        if (met != own->guard)
            unmatched = term_or(ts, unmatched, term_and(ts, own->guard, term_not(ts, met)));
    }
    return unmatched;
}

void promises_finish(Encoder *e)
{
    if (encoder_failed(e))
        return;
    if (e->promises->binds_callees && e->history->address_width)
        approximate(e, SOURCE_LOSES, NULL, "what the function promises of its callees");
    approximate(e, TARGET_LOSES, unmatched_access(e),
                "metadata such as !tbaa on an access that the source lacks");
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

static bool may_show_address(Str captures)
{
    return str_is(captures, "captures(address)") || str_starts(captures, STR("captures(address,"));
}

static void check_argument(Encoder *e, const Value *arg, Attrs in_source)
{
    uint32_t set = arg->attrs->set, gained = set & ~in_source.set;
    bool keeps_captures = true;
    if (set & ~in_source.set & (ATTR_NOALIAS | ATTR_WRITABLE))
        not_shown(e, set & ATTR_NOALIAS ? "noalias" : "writable");
    if (set & ATTR_WRITABLE)
        approximate(e, SOURCE_LOSES, NULL, "the attribute writable");
    for (Str list = arg->attrs->unmodelled; list.len;) {
        const Str item = promise_take(&list), name = name_of(item);
        const bool is_shared = promise_is_among(item, in_source.unmodelled);
        if (str_is(name, "captures") && !is_shared && !may_show_address(item))
            gained |= ATTR_NOCAPTURE & ~in_source.set;
        if (str_is(name, "captures"))
            set |= ATTR_NOCAPTURE, keeps_captures &= is_shared;
        else
            ignore(e, item, is_shared && str_starts(name, STR("dead_on_")));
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
    return kinds & ((uses & USE_READS ? DENY_READS : 0) | (uses & USE_WRITES ? DENY_WRITES : 0));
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
    const unsigned unseen = is_call ? ~call.denied & ~of_args & promised->denied : 0;
    const bool writes = is_call && (call.denied & DENY_WRITES) != DENY_WRITES;
    const uint32_t lacking = writes ? promised->set & ~call.set & (ATTR_NOFREE | ATTR_NOSYNC) : 0;
    if (is_call && promised->set & ~in_source->set & ATTR_MUSTPROGRESS &&
        !(call.set & (ATTR_WILLRETURN | ATTR_MUSTPROGRESS)))
        not_shown(e, "mustprogress");
    if (breaks & promised->denied || unseen & ~in_source->denied)
        not_shown(e, "memory");
    if (lacking & ~in_source->set)
        not_shown(e, lacking & ATTR_NOFREE ? "nofree" : "nosync");
    /* The target's callees are the source's, and break no more than they do. */
    e->promises->binds_callees |= unseen || lacking;
}

static void check_agreements(Encoder *e, const Attrs *own, const Attrs *other)
{
    for (Str list = own ? own->unmodelled : (Str){0}; list.len;) {
        const Str item = promise_take(&list);
        if (promise_is_agreement(item) && !(other && promise_is_among(item, other->unmodelled)))
            encoder_unsupported(e, "attribute: %.*s on one side only", STR_ARG(item));
    }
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
    for (Str list = function->attrs.unmodelled; list.len;) {
        const Str item = promise_take(&list);
        ignore(e, item, false);
        if (!promise_is_among(item, source->attrs.unmodelled))
            promises_refuse(e, &function->attrs);
    }
    promises_refuse(e, &function->result_attrs);
    if (!str_equal(llvm_convention(function), llvm_convention(source)))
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
    if (function->attrs.denied ||
        attrs_has(&function->attrs, ATTR_NOFREE | ATTR_NOSYNC | ATTR_MUSTPROGRESS))
        FOR_BLOCKS (block, function)
            FOR_INSTS (inst, block)
                check_inst(e, inst, &function->attrs);
}
