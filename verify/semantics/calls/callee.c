/* What is known of a callee without its body: its promises, and the meaning of its name.
 * An instruction that is not understood but can do no more than a call, such as an atomic access,
 * is treated as a call whose name is its text. */
#include "verify/semantics/calls/callee.h"
#include "verify/semantics/calls/promise.h"

#include "verify/semantics/calls/inferred.h"
#include "verify/semantics/calls/library.h"
#include "verify/semantics/census.h"
#include "verify/semantics/memory/global.h"
#include "verify/semantics/memory/object.h"

enum {
    VISIBLE = DENY_ARG_READ | DENY_ARG_WRITE | DENY_OTHER_READ | DENY_OTHER_WRITE,
    TRAPS = ATTR_NORETURN | ATTR_NOUNWIND
};

/* Intrinsics without an opcode that can do no more than a call, by the word after "llvm.". One that
 * has no row is not modelled, unless it is declared to access no memory. */
typedef struct {
    const char *word;
    uint32_t set; /* if not 0, all that it does follows from these and from touching nothing */
} Intrinsic;

static const Intrinsic intrinsics[] = {
    {"trap", TRAPS},    {"ubsantrap", TRAPS},
    {"debugtrap", 0},   {"sideeffect", ATTR_NOUNWIND | ATTR_WILLRETURN | ATTR_NOFREE},
    {"donothing", 0},   {"va_start", 0},
    {"va_end", 0},      {"va_copy", 0},
    {"prefetch", 0},    {"objectsize", 0},
    {"threadlocal", 0}, {"is", 0},
    {"x86", 0},         {"aarch64", 0},
    {"arm", 0},         {"matrix", 0},
    {"ppc", 0},         {"riscv", 0},
    {"s390", 0},        {"wasm", 0},
};

static bool is_intrinsic(const Function *callee)
{
    return callee && str_starts(callee->name, STR("llvm."));
}

static const Intrinsic *intrinsic_of(const Function *callee)
{
    if (!is_intrinsic(callee))
        return NULL;
    const Str rest = {callee->name.ptr + 5, callee->name.len - 5};
    const char *dot = memchr(rest.ptr, '.', rest.len);
    for (unsigned i = 0; i < COUNT_OF(intrinsics); i++)
        if (str_is((Str){rest.ptr, dot ? (size_t)(dot - rest.ptr) : rest.len}, intrinsics[i].word))
            return &intrinsics[i];
    return NULL;
}

static bool fits(const Value *call, const Function *callee)
{
    const Type *type = call->pointee;
    bool same = type->count == callee->args.len && type->variadic == callee->variadic &&
                type_same_shape(type->element, callee->result);
    for (unsigned i = 0; same && i < type->count; i++)
        same = type_same_shape(type->fields[i], callee->args.items[i]->type);
    return same;
}

const Function *call_callee(const Value *inst)
{
    const Function *callee = inst_is_call(inst) ? inst_callee(inst) : NULL;
    return callee && fits(inst, callee) ? callee : NULL;
}

static void join(Attrs *into, const Attrs *more)
{
    if (!more)
        return;
    into->set |= more->set;
    into->denied |= more->denied;
    into->byval = into->byval ? into->byval : more->byval;
    into->align = into->align ? into->align : more->align;
}

Attrs callee_promises(const Value *inst)
{
    const Function *callee = call_callee(inst);
    const Intrinsic *intrinsic = intrinsic_of(callee);
    if (intrinsic && intrinsic->set)
        return (Attrs){intrinsic->set,
                       .denied = VISIBLE | (inst->call ? inst->call->function.denied : 0)};
    if (attrs_has(inst->attrs, ATTR_LANDS))
        return (Attrs){ATTR_WILLRETURN | ATTR_NOUNWIND | ATTR_NOFREE | ATTR_NOSYNC,
                       .denied = DENY_READS | DENY_WRITES};
    if (!inst_is_call(inst))
        return (Attrs){.set = ATTR_NOUNWIND};
    Attrs all = {0};
    join(&all, inst->call ? &inst->call->function : NULL);
    join(&all, callee ? &callee->attrs : NULL);
    const Attrs implied = library_promises(inst, inst->arg_count + 1);
    join(&all, &implied);
    return all;
}

static const Attrs *parameter_attrs(const Function *callee, unsigned index)
{
    return callee && index < callee->args.len ? callee->args.items[index]->attrs : NULL;
}

Attrs call_arg_promises(const Value *inst, unsigned index)
{
    Attrs all = {0};
    join(&all, inst_arg_attrs(inst, index));
    join(&all, parameter_attrs(call_callee(inst), index));
    const Attrs implied = library_promises(inst, index);
    join(&all, &implied);
    return all;
}

uint32_t call_result_promises(const Value *inst)
{
    const Function *callee = call_callee(inst);
    return (inst->attrs ? inst->attrs->set : 0) | (callee ? callee->result_attrs.set : 0) |
           library_promises(inst, inst->arg_count).set;
}

static bool forbids_builtin(const Attrs *attrs, Str name)
{
    const Str lead = STR("no-builtin-");
    FOR_ATTRS (attr, attrs)
        if (attr->kind == ROW_NOBUILTIN &&
            (!str_starts(attr->name, lead) ||
             str_equal((Str){attr->name.ptr + lead.len, attr->name.len - lead.len}, name)))
            return true;
    return false;
}

bool call_is_builtin(const Value *inst)
{
    const Function *callee = call_callee(inst);
    const Attrs *site = inst->call ? &inst->call->function : NULL;
    return callee && !callee->blocks.len && !forbids_builtin(site, callee->name) &&
           !forbids_builtin(&inst->block->function->attrs, callee->name) &&
           (attrs_find(site, ROW_BUILTIN) || !forbids_builtin(&callee->attrs, callee->name));
}

/* ---- Whether one call may stand for another */

/* What the site and the callee say in one place. */
typedef struct {
    const Attrs *site, *declared;
    Attrs implied; /* by the library */
} Said;

/* The places are the operands, then the result, and then the call. */
static Said said_at(const Value *inst, const Function *callee, unsigned index)
{
    const Attrs implied = library_promises(inst, index);
    if (index < inst->arg_count)
        return (Said){inst_arg_attrs(inst, index), parameter_attrs(callee, index), implied};
    if (index == inst->arg_count)
        return (Said){inst->attrs, callee ? &callee->result_attrs : NULL, implied};
    return (Said){inst->call ? &inst->call->function : NULL, callee ? &callee->attrs : NULL,
                  implied};
}

static unsigned denials_of(Said said)
{
    return attrs_denied_by_place(said.site) | attrs_denied_by_place(said.declared) |
           attrs_denied_by_place(&said.implied);
}

static unsigned captures_of(Said said)
{
    return attrs_captures(said.site) & attrs_captures(said.declared) &
           attrs_captures(&said.implied);
}

unsigned call_denied_by_place(const Value *inst)
{
    const Attrs all = callee_promises(inst);
    return attrs_denied_by_place(&all) |
           (inst_is_call(inst) ? denials_of(said_at(inst, call_callee(inst), inst->arg_count + 1))
                               : 0);
}

unsigned call_arg_captures(const Value *inst, unsigned index)
{
    return captures_of(said_at(inst, call_callee(inst), index));
}

static const Attr *record_at(const Value *inst, unsigned index, AttrKind kind)
{
    const Said said = said_at(inst, call_callee(inst), index);
    const Attr *attr = attrs_find(said.site, kind);
    return attr ? attr : attrs_find(said.declared, kind);
}

const MetaNode *call_arg_node(const Value *inst, unsigned index, AttrKind kind)
{
    const Attr *attr = record_at(inst, index, kind);
    return attr ? attr->node : NULL;
}

const MetaNode *call_node(const Value *inst, AttrKind kind)
{
    return call_arg_node(inst, inst->arg_count + 1, kind);
}

bool call_frees(const Value *inst, unsigned index)
{
    const Library *known = library_find(inst);
    if (known)
        return known->kind >= LIBRARY_FREES && !index;
    const MetaNode *kind =
        inst_is_call(inst) ? node_member(call_node(inst, ROW_ALLOCKIND), 0, NODE_STRING) : NULL;
    return kind && str_is(kind->text, "free") && record_at(inst, index, ROW_ALLOCPTR);
}

/* These bits add UB or poison to the run itself. */
enum { ENCODED = ATTR_NOUNDEF | ATTR_NONNULL | ATTR_NORETURN | ATTR_OPTNONE };

static bool is_implied(const Value *inst, unsigned place, const Attrs *attrs, const Attrs *implied,
                       unsigned excused_denials)
{
    const Library *row = place == inst->arg_count ? library_find(inst) : NULL;
    const uint32_t harmless = ENCODED | ATTR_ZEROEXT | ATTR_SIGNEXT |
                              (row && row->kind == LIBRARY_NEW ? ATTR_NOALIAS : 0) |
                              (is_intrinsic(call_callee(inst)) ? ATTR_STRICTFP : 0);
    FOR_ATTRS (attr, attrs)
        if (attr->kind != ROW_CAPTURES && attr->kind != ROW_MEMORY && attr->kind != ROW_BUILTIN &&
            attr->kind != ROW_NOBUILTIN && attr->kind != ROW_NOTAIL &&
            attr->kind != ROW_NO_NEW_POISON && attr->kind != ROW_QUOTED &&
            attr->kind != ROW_BUNDLE &&
            !(attr_row(attr)->role == ROLE_PROMISE && attr_row(attr)->places & AT_ACCESS) &&
            !inferred_of_allocator(inst, attr, place))
            return false;
    return !attrs ||
           (!attrs->byval && !(attrs->set & ~implied->set & ~harmless) &&
            !(attrs_captures(implied) & ~attrs_captures(attrs)) &&
            !(attrs_denied_by_place(attrs) & ~attrs_denied_by_place(implied) & ~excused_denials));
}

bool call_is_plain(const Value *inst, unsigned excused_denials)
{
    const Function *callee = call_callee(inst);
    bool is_plain =
        callee && !callee->convention.len &&
        (!record_at(inst, inst->arg_count + 1, ROW_BUNDLE) || str_is(callee->name, "llvm.assume"));
    for (unsigned i = 0; is_plain && i < inst->arg_count + 2; i++) {
        const Said said = said_at(inst, callee, i);
        is_plain = is_implied(inst, i, said.site, &said.implied, excused_denials) &&
                   is_implied(inst, i, said.declared, &said.implied, excused_denials);
    }
    return is_plain;
}

static bool has_agreements_of(const Attrs *a, const Attrs *b)
{
    FOR_ATTRS (attr, b)
        if (attr_row(attr)->role != ROLE_PROMISE && !attr_is_among(attr, attrs_records(a)))
            return false;
    return true;
}

static bool passes_alike(const Attrs *a, const Attrs *b)
{
    Attrs x = {0}, y = {0};
    join(&x, a);
    join(&y, b);
    return !((x.set ^ y.set) & (ATTR_ZEROEXT | ATTR_SIGNEXT)) && !x.byval == !y.byval &&
           (!x.byval || (type_same_shape(x.byval, y.byval) && x.align == y.align));
}

/* Whether the promises among these records follow from `old`. Metadata is compared apart. */
static bool records_follow(Said old, const Attrs *new)
{
    FOR_ATTRS (attr, new)
        if (attr_row(attr)->role == ROLE_PROMISE && !(attr_row(attr)->places & AT_ACCESS) &&
            attr->kind != ROW_CAPTURES && attr->kind != ROW_MEMORY &&
            !attr_is_among(attr, attrs_records(old.site)) &&
            !attr_is_among(attr, attrs_records(old.declared)))
            return false;
    return !(captures_of(old) & ~attrs_captures(new)) &&
           !(attrs_denied_by_place(new) & ~denials_of(old));
}

/* With `writable`, all that is dereferenceable is stored back on entry. */
static uint64_t bytes_stored(Said said)
{
    const Attrs *const both[] = {said.site, said.declared};
    uint64_t most = 0;
    for (unsigned i = 0; i < COUNT_OF(both); i++) {
        if (both[i] && both[i]->dereferenceable > most)
            most = both[i]->dereferenceable;
        if (both[i] && both[i]->dereferenceable_or_null > most)
            most = both[i]->dereferenceable_or_null;
    }
    return attrs_has(said.site, ATTR_WRITABLE) || attrs_has(said.declared, ATTR_WRITABLE) ? most
                                                                                          : 0;
}

/* The bits in `encoded` add UB or poison to the run itself, so they need no match. */
static bool bits_follow(Said old, Said new, uint32_t encoded)
{
    Attrs x = {0}, y = {0};
    join(&x, old.site);
    join(&x, old.declared);
    join(&x, &old.implied);
    join(&y, new.site);
    join(&y, new.declared);
    x.set |= x.set & ATTR_READNONE ? ATTR_READONLY | ATTR_WRITEONLY : 0;
    return !(y.set & ~x.set & ~encoded) && bytes_stored(new) <= bytes_stored(old) &&
           !(x.set & ~y.set & ATTR_STRICTFP) && !(y.denied & ~x.denied) &&
           passes_alike(old.site, new.site) && passes_alike(old.declared, new.declared);
}

static bool place_follows(Said old, Said new)
{
    return has_agreements_of(old.site, new.site) && has_agreements_of(new.site, old.site) &&
           has_agreements_of(old.declared, new.declared) &&
           has_agreements_of(new.declared, old.declared) && records_follow(old, new.site) &&
           records_follow(old, new.declared);
}

bool call_is_as_declared(const Value *inst, const Function *declared)
{
    const Function *callee = call_callee(inst);
    bool follows = callee && !attrs_records(inst->attrs).len &&
                   str_equal(callee->convention, declared ? declared->convention : (Str){0});
    for (unsigned i = 0; follows && i < inst->arg_count + 2; i++) {
        const Said new = said_at(inst, callee, i);
        Said old = said_at(inst, declared, i);
        const Attrs passing = {.set = new.site ? new.site->set &(ATTR_ZEROEXT | ATTR_SIGNEXT) : 0};
        old.site = &passing;
        follows = bits_follow(old, new, ENCODED) && records_follow(old, new.site) &&
                  records_follow(old, new.declared);
    }
    return follows;
}

static bool needs_defined(const Attrs *attrs)
{
    return attrs->set & ATTR_NOUNDEF || attrs->dereferenceable || attrs->dereferenceable_or_null;
}

bool attrs_may_join(const Attrs *first, const Attrs *second)
{
    return first && second && needs_defined(first) && !needs_defined(second) &&
           (second->set & ATTR_NONNULL || second->range_count || second->nofpclass ||
            (second->align > 1 && !second->byval));
}

bool call_gains_from(const Value *inst, const Function *callee)
{
    bool gains = attrs_may_join(&callee->result_attrs, inst->attrs);
    for (unsigned i = 0; i + 1 < inst->arg_count; i++) {
        const Said new = said_at(inst, callee, i);
        gains |= attrs_may_join(new.site, new.declared) ||
                 bytes_stored(new) > bytes_stored(said_at(inst, inst_callee(inst), i));
    }
    return gains;
}

bool call_passes_as_declared(const Value *inst)
{
    const Function *callee = call_callee(inst);
    bool passes = !callee->convention.len;
    for (unsigned i = 0; passes && i < callee->args.len; i++) {
        const Said said = said_at(inst, callee, i);
        passes =
            passes_alike(said.site, said.declared) && has_agreements_of(said.site, said.declared);
    }
    return passes;
}

bool calls_may_meet(const Call *a, const Call *b)
{
    return inst_is_call(a->inst) == inst_is_call(b->inst) &&
           (!a->name.len || !b->name.len || str_equal(a->name, b->name));
}

/* These flags are encoded for the result alone. */
static bool flags_bind_arguments(const Value *call, Flags flags)
{
    for (unsigned i = 0; flags & (FLAG_NNAN | FLAG_NINF | FLAG_NSZ) && i < call->arg_count; i++)
        if (type_is_float(value_arg(call, i)->type))
            return true;
    return false;
}

static bool starts_varargs(const Value *inst, const void *detail)
{
    (void)detail;
    const Function *callee = call_callee(inst);
    return callee && str_starts(callee->name, STR("llvm.va_start"));
}

bool call_may_replace(Encoder *e, const Call *before, const Call *after)
{
    const uint32_t encoded = ENCODED | ATTR_WILLRETURN | ATTR_NOUNWIND;
    const Value *a = before->inst, *b = after->inst;
    if (!before->name.len != !after->name.len)
        encoder_approximate(e, "which function an indirect call reaches");
    if (e->minds_permissions && b->flags & ~a->flags & FLAG_LICENSES)
        return false;
    if (a->arg_count != b->arg_count || !type_same_shape(a->type, b->type) ||
        (inst_is_call(a) && !type_same_shape(a->pointee, b->pointee)))
        return false;
    for (unsigned i = 0; i < a->arg_count; i++)
        if (!type_same_shape(value_arg(a, i)->type, value_arg(b, i)->type) ||
            (type_is_metadata(value_arg(a, i)->type) &&
             !str_equal(value_arg(a, i)->text, value_arg(b, i)->text)))
            return false;
    /* They are the same call only if they reach the same function. */
    const Function *old = call_callee(a), *new = call_callee(b);
    const Global *named = new ? module_find_global(e->pair->before->module, new->name) : NULL;
    if (!before->name.len && named && named->function && fits(a, named->function))
        old = named->function;
    bool follows = str_equal(old ? old->convention : (Str){0}, new ? new->convention : (Str){0});
    bool is_plain = follows;
    for (unsigned i = 0; follows && i < a->arg_count + 2; i++) {
        is_plain = bits_follow(said_at(a, old, i), said_at(b, new, i), encoded);
        follows = is_plain && place_follows(said_at(a, old, i), said_at(b, new, i));
    }
    /* Of a function that both modules share and only declare, nothing more can be true. */
    if (!is_plain && (!old || (old == new && !old->blocks.len)))
        return false;
    if (!follows || !tags_of_call_follow(e, before, after)) {
        encoder_approximate(e, "an attribute or metadata that only one side's call has");
        return false;
    }
    if (flags_bind_arguments(b, b->flags & ~a->flags)) {
        encoder_approximate(e, "what a fast-math flag says of the arguments of a call");
        return false;
    }
    Reach reached = after->escaped;
    for (unsigned i = 0; i < after->args.len; i++)
        reached |= after->args.items[i]->reach;
    if (!(b->flags & ~a->flags & FLAG_TAIL))
        return true;
    /* A tail call uses neither its caller's stack nor its variadic arguments. */
    const bool may_use = reached & objects_on_stack(e) || census_finds(e, starts_varargs, NULL);
    if (may_use)
        encoder_approximate(e, "whether a new tail call uses its caller's frame");
    return !may_use;
}

/* ---- Names */

static void check_intrinsic(Encoder *e, const Function *callee)
{
    const Intrinsic *intrinsic = intrinsic_of(callee);
    if (!intrinsic && !str_starts(callee->name, STR("llvm.masked.")) &&
        !str_starts(callee->name, STR("llvm.experimental.constrained.")) &&
        callee->attrs.denied != (DENY_READS | DENY_WRITES))
        encoder_unsupported(e, "intrinsic: %.*s", STR_ARG(callee->name));
    if (!intrinsic || !intrinsic->set)
        encoder_approximate(e, "what @%.*s does", STR_ARG(callee->name));
}

static Str check_instruction(Encoder *e, const Value *inst)
{
    const Str name = inst_opaque_name(inst);
    if (inst_is_opaque(inst) && !attrs_has(inst->attrs, ATTR_TAME))
        encoder_unsupported(e, "instruction: %.*s", STR_ARG(name));
    if (attrs_has(inst->attrs, ATTR_LANDS) &&
        !constants_agree(e, e->pair->before->personality, e->pair->after->personality))
        encoder_unsupported(e, "personalities that differ");
    FOR_ATTRS (attr, inst->attrs)
        if (attr->kind != ROW_OPAQUE)
            promise_of_call(e, attr);
    if (inst_is_opaque(inst)) {
        const MetaNode *text = attrs_node(inst->attrs, ROW_OPAQUE);
        if (!attrs_has(inst->attrs, ATTR_LANDS) && inst->op != OP_OPAQUE_TERMINATOR)
            encoder_approximate(e, "what %.*s does", STR_ARG(name));
        return text ? text->text : name;
    }
    encoder_approximate(e, "what a volatile access does");
    return str_format(e->arena, "volatile %.*s, align %u", STR_ARG(op_info(inst->op)->name),
                      inst->align_log2);
}

static const Global *called_global(const Value *inst)
{
    return value_arg(inst, inst->arg_count - 1)->global;
}

/* A function that only the target has is in no pair, and one that may call the module back would
 * vouch for itself. */
static bool may_be_speculatable(const Encoder *e, const Value *inst)
{
    const Global *global = called_global(inst);
    return module_find_global(e->pair->before->module, global->name) &&
           (!global_is_defined(global) || global->survey & SURVEY_CLOSED);
}

bool call_may_recurse(const Encoder *e, const Value *inst)
{
    const Function *callee = call_callee(inst), *caller = e->side->function;
    const Global *own = module_find_global(caller->module, caller->name);
    const unsigned from_above = SURVEY_BELOW_NORECURSE | SURVEY_GROUNDED;
    if (own && (own->survey & from_above) == from_above &&
        str_equal(own->name, e->pair->before->name))
        return false;
    if (!callee || str_equal(callee->name, caller->name))
        return true;
    if (!callee->blocks.len)
        return !(callee_promises(inst).set & (ATTR_NOCALLBACK | ATTR_NORECURSE));
    /* What the callee has gained, it may owe to the caller's own gain. */
    const Global *old = module_find_global(e->pair->before->module, callee->name);
    return !(called_global(inst)->survey & SURVEY_CLOSED) &&
           !(old && old->function && old->function->attrs.set & callee->attrs.set & ATTR_NORECURSE);
}

/* The records of a callee that the run itself gives their meaning. */
static bool is_encoded(const Value *inst, const Attr *attr, unsigned place)
{
    /* This one is convergent only so that its answer is not copied to where more is known. */
    if (attr->kind == ROW_UNMOVABLE && call_callee(inst))
        return str_starts(call_callee(inst)->name, STR("llvm.is.constant."));
    return attr->kind == ROW_ASSEMBLY || attr->kind == ROW_MEMORY ||
           attr->kind == ROW_INITIALIZES || attr->kind == ROW_ALLOCSIZE ||
           inferred_of_allocator(inst, attr, place);
}

Str callee_check(Encoder *e, const Value *inst)
{
    if (!inst_is_call(inst))
        return check_instruction(e, inst);
    const Function *named = inst_callee(inst);
    for (unsigned i = 0; i < inst->arg_count; i++) {
        const Value *arg = value_arg(inst, i);
        if (type_is_metadata(arg->type) &&
            !(arg->op == OP_CONSTEXPR && str_starts(arg->text, STR("!\""))))
            encoder_unsupported(e, "an operand that is metadata, and no string");
    }
    for (unsigned i = 0; i < inst->arg_count + 2; i++) {
        const Said said = said_at(inst, named, i);
        FOR_ATTRS (attr, said.site) {
            if (attr->kind == ROW_OTHER_TYPE)
                encoder_approximate(e, "%.*s", STR_ARG(attr->name));
            else if (!is_encoded(inst, attr, i))
                promise_of_call(e, attr);
        }
        FOR_ATTRS (attr, said.declared)
            if (!is_encoded(inst, attr, i))
                promise_of_call(e, attr);
    }
    if (named && e->side->id == TARGET && callee_promises(inst).set & ATTR_SPECULATABLE &&
        !library_find(inst) && !may_be_speculatable(e, inst))
        approximate(e, TARGET_LOSES, e->side->now.guard, "whether @%.*s is speculatable",
                    STR_ARG(named->name));
    if (is_intrinsic(named))
        check_intrinsic(e, named);
    else if (named)
        library_check(e, inst);
    if (call_node(inst, ROW_ALLOCKIND) && !library_find(inst))
        encoder_approximate(e, "which calls of an allocator may be added or dropped");
    e->objects->trusts_nocallback |= callee_promises(inst).set & ATTR_NOCALLBACK &&
                                     !(callee_promises(inst).denied & DENY_OTHER_WRITE);
    if (inst->call && attrs_find(&inst->call->function, ROW_ASSEMBLY))
        return value_arg(inst, inst->arg_count - 1)->text;
    return named ? named->name : (Str){0};
}
