/* What is known of a callee without its body: its promises, and the meaning of its name.
 * An instruction that is not understood but can do no more than a call, such as an atomic access,
 * is treated as a call whose name is its text. */
#include "verify/semantics/calls/callee.h"
#include "ir/llvm/llvm.h"
#include "verify/semantics/calls/promise.h"
#include "verify/semantics/memory/access.h"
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

/* Intrinsics that can do no more than a call, by the word after "llvm.". */
static const char tame_intrinsics[] = " trap ubsantrap debugtrap sideeffect donothing va_start "
                                      "va_end va_copy masked prefetch objectsize is threadlocal "
                                      "x86 aarch64 arm matrix ";

static const char *const tame_instructions[] = {"fence",       "cmpxchg",      "atomicrmw",
                                                "load atomic", "store atomic", "va_arg",
                                                "landingpad",  "resume"};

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

static Str opaque_name(const Value *inst)
{
    Str list = inst_is_opaque(inst) && inst->attrs ? inst->attrs->unmodelled : (Str){0};
    return promise_take(&list);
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
    const Str name = callee ? callee->name : opaque_name(inst);
    const uint8_t visible = DENY_ARG_READ | DENY_ARG_WRITE | DENY_OTHER_READ | DENY_OTHER_WRITE;
    if (callee && (str_is(name, "llvm.trap") || str_is(name, "llvm.ubsantrap")))
        return (Attrs){ATTR_NORETURN | ATTR_NOUNWIND, .denied = visible};
    if (!inst_is_call(inst) && str_is(name, "landingpad"))
        return (Attrs){ATTR_WILLRETURN | ATTR_NOUNWIND | ATTR_NOFREE, .denied = visible};
    if (!inst_is_call(inst))
        return (Attrs){.set = ATTR_NOUNWIND};
    Attrs all = {0};
    join(&all, inst->call ? &inst->call->function : NULL);
    join(&all, callee ? &callee->attrs : NULL);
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
    return all;
}

static uint32_t call_result_promises(const Value *inst)
{
    const Function *callee = call_callee(inst);
    return (inst->attrs ? inst->attrs->set : 0) | (callee ? callee->result_attrs.set : 0);
}

/* ---- Whether one call may stand for another */

/* The site's and the callee's attributes of operand `index`, then of the result, then of the call.
 */
static void unmodelled_at(const Value *inst, unsigned index, Str lists[2])
{
    const Function *callee = call_callee(inst);
    const Attrs *site = inst->call ? &inst->call->function : NULL;
    const Attrs *declared = callee ? &callee->attrs : NULL;
    if (index < inst->arg_count)
        site = inst_arg_attrs(inst, index), declared = parameter_attrs(callee, index);
    if (index == inst->arg_count)
        site = inst->attrs, declared = callee ? &callee->result_attrs : NULL;
    lists[0] = site ? site->unmodelled : (Str){0};
    lists[1] = declared ? declared->unmodelled : (Str){0};
}

/* Whether `a` has all that `b` has. */
static bool unmodelled_kept(const Value *a, const Value *b, bool only_agreements)
{
    for (unsigned i = 0; i < a->arg_count + 2; i++) {
        Str old[2], new[2];
        unmodelled_at(a, i, old);
        unmodelled_at(b, i, new);
        for (unsigned k = 0; k < 2; k++) {
            while (new[k].len) {
                const Str item = promise_take(&new[k]);
                if ((!only_agreements || promise_is_agreement(item)) &&
                    !promise_is_among(item, old[0]) && !promise_is_among(item, old[1]))
                    return false;
            }
        }
    }
    return true;
}

bool calls_may_meet(const Call *a, const Call *b)
{
    return inst_is_call(a->inst) == inst_is_call(b->inst) &&
           (!a->name.len || !b->name.len || str_equal(a->name, b->name));
}

static bool passes_alike(const Value *a, const Value *b, unsigned index, uint32_t encoded)
{
    const Attrs x = call_arg_promises(a, index), y = call_arg_promises(b, index);
    return type_same_shape(value_arg(a, index)->type, value_arg(b, index)->type) &&
           !(y.set & ~x.set & ~encoded) && !((x.set ^ y.set) & (ATTR_ZEROEXT | ATTR_SIGNEXT)) &&
           !x.byval == !y.byval &&
           (!x.byval || (type_same_shape(x.byval, y.byval) && x.align == y.align));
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
        (inst_is_call(a) && !type_same_shape(a->pointee, b->pointee)) ||
        !str_equal(llvm_convention(call_callee(a)), llvm_convention(call_callee(b))))
        return false;
    const Attrs old = callee_promises(a), new = callee_promises(b);
    if (new.denied & ~old.denied || new.set & ~old.set & ~encoded ||
        old.set & ~new.set & ATTR_STRICTFP ||
        call_result_promises(b) & ~call_result_promises(a) & ~encoded)
        return false;
    if (!unmodelled_kept(a, b, false) || !unmodelled_kept(b, a, true) ||
        (b->attrs && b->attrs->unmodelled.len &&
         (before->instance != after->instance ||
          !str_equal(promise_description(e, a), promise_description(e, b))))) {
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
    if (b->flags & ~a->flags & FLAG_TAIL && reached & ~REACH_PUBLIC)
        return false;
    for (unsigned i = 0; i < a->arg_count; i++)
        if (!passes_alike(a, b, i, encoded))
            return false;
    return true;
}

/* ---- Names */

static bool has_known_meaning(Str name)
{
    const char last = name.len ? name.ptr[name.len - 1] : '\0';
    return str_starts(name, STR("__")) || word_is_listed(library, name) ||
           ((last == 'f' || last == 'l') && word_is_listed(library, (Str){name.ptr, name.len - 1}));
}

static void check_intrinsic(Encoder *e, const Function *callee)
{
    const Str name = callee->name, rest = {name.ptr + 5, name.len - 5};
    const char *dot = memchr(rest.ptr, '.', rest.len);
    const Str word = {rest.ptr, dot ? (size_t)(dot - rest.ptr) : rest.len};
    const bool is_pure = callee->attrs.denied == (DENY_READS | DENY_WRITES);
    if (!is_pure && !word_is_listed(tame_intrinsics, word))
        encoder_unsupported(e, "intrinsic: %.*s", STR_ARG(name));
    if (!word_is_listed(" trap ubsantrap ", word))
        encoder_approximate(e, "what @%.*s does", STR_ARG(name));
}

bool inst_is_tame(const Value *inst)
{
    bool is_tame = false;
    for (unsigned i = 0; i < COUNT_OF(tame_instructions); i++)
        is_tame |= str_is(opaque_name(inst), tame_instructions[i]);
    return is_tame;
}

static Str check_instruction(Encoder *e, const Value *inst)
{
    const Str name = opaque_name(inst);
    if (inst_is_opaque(inst) && !inst_is_tame(inst))
        encoder_unsupported(e, "instruction: %.*s", STR_ARG(name));
    if (e->side->id == TARGET && str_is(name, "landingpad") &&
        !str_equal(llvm_personality(e->pair->before), llvm_personality(e->pair->after)))
        encoder_unsupported(e, "personalities that differ");
    if (inst_is_opaque(inst)) {
        encoder_approximate(e, "what %.*s does", STR_ARG(name));
        return promise_description(e, inst);
    }
    encoder_approximate(e, "what a volatile access does");
    return str_format(e->arena, "volatile %.*s, align %u", STR_ARG(op_info(inst->op)->name),
                      inst->align_log2);
}

Str callee_check(Encoder *e, const Value *inst)
{
    if (!inst_is_call(inst))
        return check_instruction(e, inst);
    const Function *named = inst_callee(inst), *callee = call_callee(inst);
    const bool is_intrinsic = named && str_starts(named->name, STR("llvm."));
    for (unsigned i = 0; i < inst->arg_count + 2; i++) {
        Str lists[2];
        unmodelled_at(inst, i, lists);
        for (unsigned k = 0; k < 2; k++) {
            while (lists[k].len) {
                const Str item = promise_take(&lists[k]);
                if (named && !callee && str_starts(item, STR("a call whose type")))
                    encoder_approximate(e, "%.*s", STR_ARG(item));
                else if (!is_intrinsic || !str_equal(item, named->name))
                    promise_of_call(e, item);
            }
        }
    }
    if (is_intrinsic)
        check_intrinsic(e, named);
    else if (named && has_known_meaning(named->name))
        encoder_approximate(e, "what @%.*s does", STR_ARG(named->name));
    if (call_result_promises(inst) & ATTR_NOALIAS)
        encoder_approximate(e, "a call whose result is noalias");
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
        !word_is_listed(" malloc _Znwm _Znam ", callee->name) ||
        promise_is_among(STR("nobuiltin"), e->side->function->attrs.unmodelled) ||
        (inst->call && promise_is_among(STR("nobuiltin"), inst->call->function.unmodelled)))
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
    if (str_is(tag, "\"ignore\""))
        return true;
    if (!type || count > COUNT_OF(values))
        return false;
    for (unsigned i = 0; i < count; i++) {
        const Cells cells = value_cells(e, value_arg(call, first + i));
        if (cells.len != 1 || encoder_failed(e))
            return false;
        values[i] = cell_require(e, cells.items[0]).bits;
    }
    if (str_is(tag, "\"noundef\"") || type->kind != TYPE_PTR)
        return str_is(tag, "\"noundef\"");
    Term address = pointer_address(e, type, values[0]);
    if (str_is(tag, "\"nonnull\"") && count == 1) {
        encoder_ub(e, term_is_zero(ts, address));
        return true;
    }
    if (count == 1 || !term_is_const(values[1]))
        return false;
    const uint64_t number = wide_clamp(values[1]->value, UINT64_MAX);
    if (str_is(tag, "\"dereferenceable\"") && count == 2 && number) {
        access_require(e, type, value_cells(e, value_arg(call, first)).items[0], number, false);
        return true;
    }
    if (count == 3)
        address = term_sub(ts, address, term_sext(ts, values[2], address->width));
    /* No address but zero has an alignment that is not a power of two. */
    const Term mask = term_uint(ts, address->width, number & (number - 1) ? ~0ULL : number - 1);
    encoder_ub(e, term_not(ts, term_is_zero(ts, term_and(ts, address, mask))));
    return str_is(tag, "\"align\"");
}

static void run_assume(Encoder *e, const Value *call)
{
    encoder_ub(e, term_not(e->ts, cell_require(e, operand_cells(e, call, 0).items[0]).bits));
    unsigned first = 1, count = 0;
    Str tag;
    for (unsigned i = 0; llvm_bundle(call, i, &tag, &count); i++, first += count)
        if (!assume_bundle(e, call, tag, first, count))
            encoder_unsupported(e, "operand bundle: %.*s", STR_ARG(tag));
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
    Str lists[2];
    unmodelled_at(inst, inst->arg_count + 1, lists);
    const bool is_plain =
        inst->arg_count == 2 && !lists[0].len && promises_are_harmless(lists[1]) &&
        !promise_is_among(STR("nobuiltin"), e->side->function->attrs.unmodelled) &&
        !(inst->attrs && inst->attrs->unmodelled.len);
    Cell *cell = is_plain ? run_library(e, inst, callee) : NULL;
    if (cell) {
        *result = cells_new(e, 1);
        result->items[0] = cell;
        *result = attrs_apply(e, *result, inst->type, &callee->result_attrs);
    }
    return cell;
}
