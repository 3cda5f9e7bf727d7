/* What is known of a callee without its body: its promises, and the meaning of its name.
 * An instruction that is not understood but can do no more than a call, such as an atomic access,
 * is treated as a call whose name is its text. */
#include "verify/semantics/calls/callee.h"
#include "verify/semantics/calls/promise.h"
#include "verify/semantics/memory/access.h"
#include "verify/semantics/memory/global.h"
#include "verify/semantics/memory/object.h"

/* Functions of the C library that optimizers know the meaning of. Those of <math.h> also come with
 * an f or an l. */
static const char library[] =
    " access acos acosh aligned_alloc asin asinh atan atan2 atanh atof atoi atol atoll bcmp bcopy "
    "bzero cabs calloc cbrt ceil chmod copysign cos cosh erf exit exp exp10 exp2 expm1 fclose fdim "
    "feof ferror fflush fgetc fgets floor fls fma fmax fmin fmod fopen fprintf fputc fputs fread "
    "free frexp fscanf fseek fstat ftell fwrite getc getchar getenv htonl htons isascii isdigit "
    "ldexp log log10 log1p log2 logb lstat malloc memalign memccpy memchr memcmp memcpy memmove "
    "mempcpy memrchr memset memset_pattern16 mkdir modf nan nearbyint ntohl ntohs open perror pow "
    "posix_memalign printf putc putchar puts qsort read realloc remainder remove remquo rename "
    "rint "
    "round roundeven scanf sin sincos sinh snprintf sprintf sqrt sscanf stat stpcpy stpncpy "
    "strcasecmp strcat strchr strcmp strcpy strcspn strdup strlcat strlcpy strlen strncasecmp "
    "strncat strncmp strncpy strndup strnlen strpbrk strrchr strspn strstr strtod strtok strtol "
    "strtoll strtoul strtoull tan tanh toascii trunc unlink valloc vfprintf vprintf vsnprintf "
    "vsprintf wcslen write abs labs llabs fabs ffs ffsll _ZdaPv _ZdaPvm _ZdlPv _ZdlPvm _Znam "
    "_Znwm ";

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
    {"trap", TRAPS},   {"ubsantrap", TRAPS}, {"debugtrap", 0}, {"sideeffect", 0}, {"donothing", 0},
    {"va_start", 0},   {"va_end", 0},        {"va_copy", 0},   {"masked", 0},     {"prefetch", 0},
    {"objectsize", 0}, {"threadlocal", 0},   {"is", 0},        {"x86", 0},        {"aarch64", 0},
    {"arm", 0},        {"matrix", 0},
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

static bool word_is_listed(const char *list, Str word)
{
    for (const char *at = list; at[1]; at = strchr(at + 1, ' '))
        if (str_equal((Str){at + 1, strcspn(at + 1, " ")}, word))
            return true;
    return false;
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
        return (Attrs){intrinsic->set, .denied = VISIBLE};
    if (attrs_has(inst->attrs, ATTR_LANDS))
        return (Attrs){ATTR_WILLRETURN | ATTR_NOUNWIND | ATTR_NOFREE, .denied = VISIBLE};
    if (!inst_is_call(inst))
        return (Attrs){.set = ATTR_NOUNWIND};
    Attrs all = {0};
    join(&all, inst->call ? &inst->call->function : NULL);
    join(&all, callee ? &callee->attrs : NULL);
    return all;
}

unsigned call_denied_by_place(const Value *inst)
{
    const Function *callee = call_callee(inst);
    const Attrs all = callee_promises(inst);
    return attrs_denied_by_place(&all) | attrs_denied_by_place(callee ? &callee->attrs : NULL) |
           attrs_denied_by_place(inst->call ? &inst->call->function : NULL);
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
    return all;
}

static uint32_t call_result_promises(const Value *inst)
{
    const Function *callee = call_callee(inst);
    return (inst->attrs ? inst->attrs->set : 0) | (callee ? callee->result_attrs.set : 0);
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
} Said;

/* The places are the operands, then the result, and then the call. */
static Said said_at(const Value *inst, const Function *callee, unsigned index)
{
    if (index < inst->arg_count)
        return (Said){inst_arg_attrs(inst, index), parameter_attrs(callee, index)};
    if (index == inst->arg_count)
        return (Said){inst->attrs, callee ? &callee->result_attrs : NULL};
    return (Said){inst->call ? &inst->call->function : NULL, callee ? &callee->attrs : NULL};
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
    return !(attrs_captures(old.site) & attrs_captures(old.declared) & ~attrs_captures(new)) &&
           !(attrs_denied_by_place(new) &
             ~(attrs_denied_by_place(old.site) | attrs_denied_by_place(old.declared)));
}

/* The bits in `encoded` add UB or poison to the run itself, so they need no match. */
static bool bits_follow(Said old, Said new, uint32_t encoded)
{
    Attrs x = {0}, y = {0};
    join(&x, old.site);
    join(&x, old.declared);
    join(&y, new.site);
    join(&y, new.declared);
    x.set |= x.set & ATTR_READNONE ? ATTR_READONLY | ATTR_WRITEONLY : 0;
    return !(y.set & ~x.set & ~encoded) && !(x.set & ~y.set & ATTR_STRICTFP) &&
           !(y.denied & ~x.denied) && passes_alike(old.site, new.site) &&
           passes_alike(old.declared, new.declared);
}

static bool place_follows(Said old, Said new)
{
    return has_agreements_of(old.site, new.site) && has_agreements_of(new.site, old.site) &&
           has_agreements_of(old.declared, new.declared) &&
           has_agreements_of(new.declared, old.declared) && records_follow(old, new.site) &&
           records_follow(old, new.declared);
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

bool call_may_replace(Encoder *e, const Call *before, const Call *after)
{
    const uint32_t encoded = ATTR_NOUNDEF | ATTR_NONNULL | ATTR_NORETURN | ATTR_WILLRETURN |
                             ATTR_NOUNWIND | ATTR_OPTNONE;
    const Value *a = before->inst, *b = after->inst;
    if (!before->name.len != !after->name.len)
        encoder_approximate(e, "which function an indirect call reaches");
    if (a->arg_count != b->arg_count || !type_same_shape(a->type, b->type) ||
        (inst_is_call(a) && !type_same_shape(a->pointee, b->pointee)))
        return false;
    for (unsigned i = 0; i < a->arg_count; i++)
        if (!type_same_shape(value_arg(a, i)->type, value_arg(b, i)->type))
            return false;
    /* They are the same call only if they reach the same function. */
    const Function *old = call_callee(a), *new = call_callee(b);
    const Global *named = new ? module_find_global(e->pair->before->module, new->name) : NULL;
    if (!before->name.len && named && named->function && fits(a, named->function))
        old = named->function;
    new = after->name.len ? new : old;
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
    return !(b->flags & ~a->flags & FLAG_TAIL && reached & ~REACH_PUBLIC & ~objects_of_caller(e));
}

/* ---- Names */

bool name_has_meaning(Str name)
{
    const char last = name.len ? name.ptr[name.len - 1] : '\0';
    return str_starts(name, STR("__")) || word_is_listed(library, name) ||
           ((last == 'f' || last == 'l') && word_is_listed(library, (Str){name.ptr, name.len - 1}));
}

static void check_intrinsic(Encoder *e, const Function *callee)
{
    const Intrinsic *intrinsic = intrinsic_of(callee);
    if (!intrinsic && callee->attrs.denied != (DENY_READS | DENY_WRITES))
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

/* A function that only the target has is in no pair, and one that calls itself would vouch for
 * itself. */
static bool may_be_speculatable(const Encoder *e, const Value *inst)
{
    const Global *global = called_global(inst);
    return module_find_global(e->pair->before->module, global->name) &&
           (!global_is_defined(global) || global->survey & SURVEY_GROUNDED);
}

bool call_may_recurse(const Encoder *e, const Value *inst)
{
    const Function *callee = call_callee(inst), *caller = e->side->function;
    const Global *own = module_find_global(caller->module, caller->name);
    const unsigned from_above = SURVEY_BELOW_NORECURSE | SURVEY_GROUNDED;
    if (own && (own->survey & from_above) == from_above)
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

Str callee_check(Encoder *e, const Value *inst)
{
    if (!inst_is_call(inst))
        return check_instruction(e, inst);
    const Function *named = inst_callee(inst);
    for (unsigned i = 0; i < inst->arg_count + 2; i++) {
        const Said said = said_at(inst, named, i);
        FOR_ATTRS (attr, said.site) {
            if (attr->kind == ROW_OTHER_TYPE)
                encoder_approximate(e, "%.*s", STR_ARG(attr->name));
            else
                promise_of_call(e, attr);
        }
        FOR_ATTRS (attr, said.declared)
            promise_of_call(e, attr);
    }
    if (named && e->side->id == TARGET && callee_promises(inst).set & ATTR_SPECULATABLE &&
        !is_intrinsic(named) && !may_be_speculatable(e, inst))
        encoder_unsupported(e, "attribute: speculatable, which @%.*s is not known to keep",
                            STR_ARG(named->name));
    if (is_intrinsic(named))
        check_intrinsic(e, named);
    else if (named && name_has_meaning(named->name))
        encoder_approximate(e, "what @%.*s does", STR_ARG(named->name));
    if (call_result_promises(inst) & ATTR_NOALIAS)
        encoder_approximate(e, "a call whose result is noalias");
    if (e->side->id == SOURCE && callee_promises(inst).set & ATTR_NOCALLBACK &&
        !is_intrinsic(named))
        approximate(e, SOURCE_LOSES, NULL, "nocallback");
    return named ? named->name : (Str){0};
}

/* ---- Callees that are modelled exactly */

static Scalar evaluate_ffs(Encoder *e, const Recipe *recipe, const Scalar *args, unsigned count)
{
    (void)count;
    Terms *ts = e->ts;
    const Term x = args[0].bits, zero = term_uint(ts, x->width, 0);
    const Term first = term_add(ts, term_unary(ts, TERM_CTZ, x), term_uint(ts, x->width, 1));
    const Term bits = term_ite(ts, term_is_zero(ts, x), zero, first);
    return (Scalar){term_zext(ts, bits, recipe->type->width), args[0].poison, NULL};
}

static Scalar evaluate_abs(Encoder *e, const Recipe *recipe, const Scalar *args, unsigned count)
{
    (void)count;
    Terms *ts = e->ts;
    const Term x = args[0].bits, sign = term_const(ts, wide_smin(e->arena, x->width));
    if (recipe->type->kind == TYPE_FLOAT)
        return (Scalar){term_and(ts, x, term_not(ts, sign)), args[0].poison, NULL};
    return (Scalar){term_ite(ts, term_sign(ts, x), term_neg(ts, x), x),
                    term_or(ts, args[0].poison, term_eq(ts, x, sign)), NULL};
}

static Cell *run_library(Encoder *e, const Value *call, const Function *callee)
{
    const Type *type = value_arg(call, 0)->type;
    const bool is_int = type->kind == TYPE_INT && call->type->kind == TYPE_INT;
    const bool is_ffs = is_int && word_is_listed(" ffs ffsl ffsll ", callee->name);
    const bool is_abs =
        type == call->type && (is_int || type->kind == TYPE_FLOAT) &&
        word_is_listed(is_int ? " abs labs llabs " : " fabs fabsf fabsl ", callee->name);
    if ((!is_ffs && !is_abs) || call->flags & FLAG_FAST)
        return NULL;
    const Cells arg = attrs_apply(e, operand_cells(e, call, 0), type, parameter_attrs(callee, 0));
    return cell_make(e, (Recipe){is_ffs ? evaluate_ffs : evaluate_abs, .type = call->type},
                     arg.items, 1);
}

void callee_assume_allocated(Encoder *e, const Call *call)
{
    Terms *ts = e->ts;
    const Value *inst = call->inst;
    const Function *callee = call_callee(inst);
    if (e->side->id != SOURCE || !callee || callee->blocks.len || inst->arg_count != 2 ||
        inst->type->kind != TYPE_PTR || value_arg(inst, 0)->type->kind != TYPE_INT ||
        !word_is_listed(" malloc _Znwm _Znam ", callee->name) || !call_is_builtin(inst))
        return;
    const Scalar size = call->args.items[0]->base, result = call->result.items[0]->base;
    const Term asked = term_not(ts, size.poison);
    const Term is_empty = term_or(ts, term_is_zero(ts, result.bits), term_is_zero(ts, size.bits));
    const Term given =
        term_or(ts, is_empty, access_is_possible(e, inst->type, call->result.items[0], size.bits));
    /* A run in which it does otherwise matters no more than one with UB. */
    if (!cell_varies(call->args.items[0]))
        encoder_ub(e, term_and(ts, asked, term_or(ts, result.poison, term_not(ts, given))));
}

static bool assume_bundle(Encoder *e, const Value *call, Str tag, unsigned first, unsigned count)
{
    Terms *ts = e->ts;
    Term values[3];
    const Type *type = count ? value_arg(call, first)->type : NULL;
    if (str_is(tag, "ignore"))
        return true;
    if (!type || count > COUNT_OF(values))
        return false;
    for (unsigned i = 0; i < count; i++) {
        const Cells cells = value_cells(e, value_arg(call, first + i));
        if (cells.len != 1 || encoder_failed(e))
            return false;
        values[i] = cell_require(e, cells.items[0]).bits;
    }
    if (str_is(tag, "noundef") || type->kind != TYPE_PTR)
        return str_is(tag, "noundef");
    Term address = pointer_address(e, type, values[0]);
    if (str_is(tag, "nonnull") && count == 1) {
        encoder_ub(e, term_is_zero(ts, address));
        return true;
    }
    if (count == 1 || !term_is_const(values[1]))
        return false;
    const uint64_t number = wide_clamp(values[1]->value, UINT64_MAX);
    const bool or_null = str_is(tag, "dereferenceable_or_null");
    if ((or_null || str_is(tag, "dereferenceable")) && count == 2 && number) {
        access_require(e, type, value_cells(e, value_arg(call, first)).items[0], number, or_null);
        return true;
    }
    if (count == 3)
        address = term_sub(ts, address, term_sext(ts, values[2], address->width));
    /* No address but zero has an alignment that is not a power of two. */
    const Term mask = term_uint(ts, address->width, number & (number - 1) ? ~0ULL : number - 1);
    encoder_ub(e, term_not(ts, term_is_zero(ts, term_and(ts, address, mask))));
    return str_is(tag, "align");
}

static void run_assume(Encoder *e, const Value *call)
{
    encoder_ub(e, term_not(e->ts, cell_require(e, operand_cells(e, call, 0).items[0]).bits));
    unsigned first = 1;
    FOR_ATTRS (attr, call->call ? &call->call->function : NULL) {
        const unsigned count = attr->kind == ROW_BUNDLE ? (unsigned)node_value(attr->node, 0) : 0;
        if (attr->kind != ROW_BUNDLE || !assume_bundle(e, call, attr->name, first, count))
            encoder_unsupported(e, "operand bundle: %.*s", STR_ARG(attr->name));
        first += count;
    }
    if (first + 1 != call->arg_count)
        encoder_unsupported(e, "operand bundle");
}

bool callee_run_known(Encoder *e, const Value *inst, Cells *result)
{
    const Function *callee = inst->op == OP_CALL ? call_callee(inst) : NULL;
    if (!callee || callee->blocks.len || callee->args.len != 1 ||
        callee_promises(inst).set & ATTR_NORETURN || call_arg_promises(inst, 0).set & ATTR_RETURNED)
        return false;
    *result = (Cells){0};
    if (str_is(callee->name, "llvm.assume")) {
        run_assume(e, inst);
        return true;
    }
    const bool is_plain = inst->arg_count == 2 && call_is_builtin(inst) &&
                          !attrs_records(inst->call ? &inst->call->function : NULL).len &&
                          !callee->attrs.unmodelled.len && !attrs_records(inst->attrs).len;
    Cell *cell = is_plain ? run_library(e, inst, callee) : NULL;
    if (cell) {
        *result = cells_new(e, 1);
        result->items[0] = cell;
        *result = attrs_apply(e, *result, inst->type, &callee->result_attrs);
    }
    return cell;
}
