/* Calls of functions whose bodies are not looked at.
 *
 * A call that can be observed is an event. What the nth event of a run does is unknown, but is the
 * same on both sides, since the target must make the source's events in the source's order.
 * Any other call is pure: it gives what an earlier one gave if it is passed the same. */
#include "verify/refine.h"

enum { DENY_UNSEEN_READS = DENY_INACCESSIBLE_READ | DENY_OTHER_READ };

/* Functions of the C library that optimizers know the meaning of. Those of <math.h> also come with
 * an f or an l. */
static const char library[] =
    " abs acos acosh aligned_alloc asin asinh atan atan2 atanh atoi atol atoll bcmp bcopy bzero "
    "cabs calloc cbrt ceil copysign cos cosh erf exit exp exp10 exp2 expm1 fabs fdim ffs ffsl "
    "ffsll floor fls fma fmax fmin fmod fprintf fputc fputs fread free frexp fwrite isascii "
    "isdigit labs ldexp llabs log log10 log1p log2 logb malloc memccpy memchr memcmp memcpy "
    "memmove mempcpy memrchr memset modf nan nearbyint perror pow printf putc putchar puts qsort "
    "realloc remainder remquo rint round roundeven sin sincos sinh snprintf sprintf sqrt stpcpy "
    "stpncpy strcat strchr strcmp strcpy strcspn strdup strlcat strlcpy strlen strncat strncmp "
    "strncpy strndup strnlen strpbrk strrchr strspn strstr strtod strtol strtoll strtoul "
    "strtoull tan tanh toascii trunc vsnprintf wcslen _ZdaPv _ZdlPv _ZdlPvm _Znam _Znwm ";

static bool is_listed(Str name)
{
    for (const char *at = library; at[1]; at = strchr(at + 1, ' '))
        if (!strncmp(at + 1, name.ptr, name.len) && at[name.len + 1] == ' ')
            return true;
    return false;
}

static bool has_known_meaning(Str name)
{
    if (!name.len || memchr(name.ptr, '\0', name.len))
        return false;
    const char last = name.ptr[name.len - 1];
    return str_starts(name, STR("llvm.")) || str_starts(name, STR("__")) || is_listed(name) ||
           ((last == 'f' || last == 'l') && is_listed((Str){name.ptr, name.len - 1}));
}

/* The objects that the callee may use in one of these ways. */
static Exposure exposure_for(Encoder *e, const Call *call, unsigned uses)
{
    const Value *inst = call->inst;
    const unsigned kinds =
        (uses & USE_READS ? DENY_OTHER_READ : 0) | (uses & USE_WRITES ? DENY_OTHER_WRITE : 0);
    const Reach all_of = ~call_promises(inst).denied & kinds ? call->escaped | REACH_PUBLIC : 0;
    Places args = {0};
    for (unsigned i = 0, at = 0; i + 1 < inst->arg_count; i++) {
        const Type *type = value_arg(inst, i)->type;
        for (unsigned k = type_scalar_count(e, type); k > 0; k--) {
            const Cell *cell = call->args.items[at++];
            if (cell->reach & ~all_of && call_arg_uses(inst, i) & uses)
                VEC_PUSH(e->arena, &args, (Place){cell->base.object, NULL, cell->reach, 1});
        }
    }
    return (Exposure){all_of, args.items, args.len};
}

Exposure call_sees(Encoder *e, const Call *call)
{
    return exposure_for(e, call, USE_READS | USE_WRITES);
}

static uint32_t result_promises(const Value *call)
{
    const Function *callee = inst_callee(call);
    return (call->attrs ? call->attrs->set : 0) | (callee ? callee->result_attrs.set : 0);
}

bool call_may_replace(const Call *before, const Call *after)
{
    /* The other attributes are encoded. */
    const uint32_t encoded = ATTR_NOUNDEF | ATTR_NONNULL | ATTR_NORETURN | ATTR_WILLRETURN |
                             ATTR_NOUNWIND | ATTR_OPTNONE;
    const uint32_t passing = ATTR_ZEROEXT | ATTR_SIGNEXT;
    const Value *a = before->inst, *b = after->inst;
    if (a->arg_count != b->arg_count || !type_same_shape(a->pointee, b->pointee))
        return false;
    const Attrs old = call_promises(a), new = call_promises(b);
    if (new.denied & ~old.denied || new.set & ~old.set & ~encoded ||
        result_promises(b) & ~result_promises(a) & ~encoded)
        return false;
    Reach reached = after->escaped;
    for (unsigned i = 0; i < after->args.len; i++)
        reached |= after->args.items[i]->reach;
    if (b->flags & ~a->flags & FLAG_TAIL && reached & ~REACH_PUBLIC)
        return false;
    for (unsigned i = 0; i < a->arg_count; i++) {
        const Attrs x = call_arg_promises(a, i), y = call_arg_promises(b, i);
        if (!type_same_shape(value_arg(a, i)->type, value_arg(b, i)->type) ||
            y.set & ~x.set & ~encoded || (x.set ^ y.set) & passing || !x.byval != !y.byval ||
            (x.byval && !type_same_shape(x.byval, y.byval)))
            return false;
    }
    return true;
}

/* ---- Results */

/* The operands are the call's number, the generation, and the objects that have escaped. */
static Scalar evaluate_result(Encoder *e, const Recipe *recipe, const Scalar *args, unsigned count)
{
    (void)count;
    Terms *ts = e->ts;
    const Term key[] = {args[0].bits, args[1].bits, term_uint(ts, 16, recipe->part)};
    Scalar result = {term_apply(ts, "result", scalar_width(e, recipe->type), key, 3),
                     term_apply(ts, "result.poison", 1, key, 3), NULL};
    if (recipe->type->kind == TYPE_PTR)
        result.object = object_unknown(e, term_apply(ts, "result.object", OBJECT_BITS, key, 3),
                                       args[2].bits->value.word);
    return result;
}

static Cells unknown_result(Encoder *e, const Call *call, Term number)
{
    const Type *type = call->inst->type;
    const Cells result = cells_new(e, type_scalar_count(e, type));
    for (unsigned i = 0; i < result.len; i++) {
        const Recipe recipe = {evaluate_result, .type = type_scalar_at(e, type, i), .part = i};
        const Reach reach = recipe.type->kind == TYPE_PTR ? call->escaped | REACH_PUBLIC : 0;
        Cell *const args[] = {cell_of_term(e, number), memory_generation(e),
                              cell_of_term(e, term_uint(e->ts, 64, reach))};
        result.items[i] = cell_make(e, recipe, args, COUNT_OF(args));
        result.items[i]->reach = reach;
    }
    return result;
}

/* ---- Events */

Term call_unwinds(Encoder *e, const Call *call)
{
    const uint32_t promised = call_promises(call->inst).set | e->pair->before->attrs.set;
    return promised & ATTR_NOUNWIND ? term_bool(e->ts, false)
                                    : term_apply(e->ts, "unwinds", 1, &call->state.calls, 1);
}

/* The run goes on only if the call does not end in this way, which may be promised away. */
static void unless(Encoder *e, const Call *call, const char *ending, uint32_t promise)
{
    State *now = &e->side->now;
    const Term ends = term_apply(e->ts, ending, 1, &call->state.calls, 1);
    if ((call_promises(call->inst).set | e->side->function->attrs.set) & promise)
        encoder_ub(e, ends);
    else
        now->guard = term_and(e->ts, now->guard, term_not(e->ts, ends));
}

static void run_event(Encoder *e, Call *call, const Attrs *promises)
{
    Terms *ts = e->ts;
    State *now = &e->side->now;
    const Exposure written = exposure_for(e, call, USE_WRITES);
    call->result = unknown_result(e, call, now->calls);
    VEC_PUSH(e->arena, &e->side->events, *call);
    e->too_large |= e->side->events.len >= 1U << (CALL_COUNT_BITS - 1);
    if (written.all_of || written.arg_count)
        now->memory = memory_clobber(e, now->memory, now->calls, written, call->escaped,
                                     !(promises->set & ATTR_NOFREE));
    if ((promises->denied & DENY_WRITES) == DENY_WRITES)
        encoder_approximate(e, "a call that writes nothing but may not return");
    now->calls = term_add(ts, now->calls, term_uint(ts, CALL_COUNT_BITS, 1));
    unless(e, call, "unwinds", ATTR_NOUNWIND);
    unless(e, call, "halts", ATTR_WILLRETURN);
    VEC_LAST(&e->side->events).returns = now->guard;
}

/* ---- Pure calls */

/* Whether two calls of one side are passed the very same. */
static Term calls_equal(Encoder *e, const Call *a, const Call *b)
{
    Terms *ts = e->ts;
    if (!call_may_replace(a, b) || !call_may_replace(b, a))
        return term_bool(ts, false);
    Term equal = term_bool(ts, true);
    for (unsigned i = 0; i < a->args.len; i++) {
        const Cell *x = a->args.items[i], *y = b->args.items[i];
        if (cell_same(x, y))
            continue;
        Term same = term_and(ts, term_eq(ts, x->base.bits, y->base.bits),
                             term_eq(ts, x->base.poison, y->base.poison));
        if (x->base.object)
            same = term_and(ts, same, term_eq(ts, x->base.object, y->base.object));
        equal = term_and(ts, equal, same);
        if (!term_is_false(equal) && (cell_varies(x) || cell_varies(y))) {
            encoder_approximate(e, "two calls of a pure function on values that may be undef");
            return term_bool(ts, false);
        }
    }
    const Exposure seen = call_sees(e, a);
    Places places = {0};
    if ((seen.all_of || seen.arg_count) && !term_is_false(equal))
        memory_differences(e, a->state.memory, b->state.memory, &seen, &places);
    if (places.len)
        encoder_approximate(e, "two calls of a function that only reads, with writes between");
    return places.len ? term_bool(ts, false) : equal;
}

static void repeat_if(Encoder *e, Call *call, const Call *earlier, Term condition)
{
    Terms *ts = e->ts;
    if ((call_promises(call->inst).denied & DENY_UNSEEN_READS) != DENY_UNSEEN_READS &&
        call->state.calls != earlier->state.calls) {
        encoder_approximate(e, "what a function that only reads sees of other calls");
        condition = term_and(ts, condition, term_eq(ts, call->state.calls, earlier->state.calls));
    }
    if (term_is_false(condition))
        return;
    call->result = cells_merge(e, condition, earlier->result, call->result);
    call->traps = term_ite(ts, condition, earlier->traps, call->traps);
}

static void run_pure(Encoder *e, Call *call, const Attrs *promises)
{
    Side *side = e->side;
    const unsigned serial = 2 * side->pure_calls.len + side->id;
    const Term number = term_uint(e->ts, CALL_COUNT_BITS + 8, serial);
    call->result = unknown_result(e, call, number);
    call->traps =
        promises->set & ATTR_SPECULATABLE ? term_bool(e->ts, false) : term_var(e->ts, 1, "traps");
    VEC_EACH (Call, earlier, &side->pure_calls)
        if (encoder_step(e) && calls_may_meet(earlier, call))
            repeat_if(e, call, earlier, calls_equal(e, earlier, call));
    const Side *target = &e->sides[TARGET];
    for (unsigned i = side == target ? 0 : target->pure_calls.len; i-- > 0 && encoder_step(e);) {
        const Call *other = &target->pure_calls.items[i];
        repeat_if(e, call, other,
                  term_and(e->ts, other->state.guard, call_refines(e, call, other)));
    }
    encoder_ub(e, call->traps);
    VEC_PUSH(e->arena, &side->pure_calls, *call);
}

/* ---- Any call */

bool calls_may_meet(const Call *a, const Call *b)
{
    const Value *x = value_arg(a->inst, a->inst->arg_count - 1);
    const Value *y = value_arg(b->inst, b->inst->arg_count - 1);
    return x->op != OP_GLOBAL || y->op != OP_GLOBAL || str_equal(x->global->name, y->global->name);
}

static bool call_fits_callee(const Value *inst, const Function *callee)
{
    const Type *type = inst->pointee;
    bool fits = type->count == callee->args.len && type_same_shape(type->element, callee->result);
    for (unsigned i = 0; fits && i < type->count; i++)
        fits = type_same_shape(type->fields[i], callee->args.items[i]->type);
    return fits;
}

static void check_callee(Encoder *e, const Value *inst, const Function *callee)
{
    if (!callee)
        return;
    if (!call_fits_callee(inst, callee))
        encoder_unsupported(e, "a call of @%.*s with another type", STR_ARG(callee->name));
    if (str_starts(callee->name, STR("llvm.stackrestore")))
        encoder_unsupported(e, "instruction: llvm.stackrestore");
    if (has_known_meaning(callee->name))
        encoder_approximate(e, "what @%.*s does", STR_ARG(callee->name));
}

/* Returns the operand that is `returned`, if there is one. */
static Cells pass_arguments(Encoder *e, Call *call, const Function *callee)
{
    const Value *inst = call->inst;
    VEC(Cell *) all = {0};
    Cells returned = {0};
    for (unsigned i = 0; i < inst->arg_count && !encoder_failed(e); i++) {
        const Type *type = value_arg(inst, i)->type;
        const Attrs promises = call_arg_promises(inst, i);
        Cells cells = operand_cells(e, inst, i);
        if (callee && i < callee->args.len && !encoder_failed(e))
            cells = attrs_apply(e, cells, type, callee->args.items[i]->attrs);
        if (encoder_failed(e))
            break;
        if (promises.set & ATTR_RETURNED && type == inst->type)
            returned = cells;
        if (promises.byval && layout_is_sized(e->layout, promises.byval)) {
            encoder_approximate(e, "the copy that byval makes");
            access_require(e, type, cells.items[0], layout_store_size(e->layout, promises.byval),
                           false);
        }
        if (i + 1 == inst->arg_count)
            cell_require(e, cells.items[0]);
        for (unsigned k = 0; k < cells.len; k++) {
            VEC_PUSH(e->arena, &all, cells.items[k]);
            if (cells.items[k]->reach && call_arg_uses(inst, i) & USE_CAPTURES)
                e->side->escaped |= cells.items[k]->reach;
        }
    }
    call->args = (Cells){all.items, all.len};
    call->escaped = e->side->escaped & ~REACH_PUBLIC;
    return returned;
}

Cells call_run(Encoder *e, const Value *inst)
{
    const Function *callee = inst_callee(inst);
    const Attrs promises = call_promises(inst);
    Call call = {.inst = inst, .state = e->side->now, .returns = term_bool(e->ts, true)};
    if (promises.unmodelled.len)
        encoder_unsupported(e, "attribute: %.*s", STR_ARG(promises.unmodelled));
    if (result_promises(inst) & ATTR_NOALIAS)
        encoder_approximate(e, "a call whose result is noalias");
    check_callee(e, inst, callee);
    const Cells returned = pass_arguments(e, &call, callee);
    if (encoder_failed(e))
        return (Cells){0};

    const uint32_t returns = ATTR_WILLRETURN | ATTR_NOUNWIND;
    const bool is_pure =
        (promises.set & returns) == returns && (promises.denied & DENY_WRITES) == DENY_WRITES;
    (is_pure ? run_pure : run_event)(e, &call, &promises);
    if (promises.set & ATTR_NORETURN)
        encoder_ub(e, term_bool(e->ts, true));
    const Cells result = compute_flags(e, inst, returned.len ? returned : call.result);
    return callee ? attrs_apply(e, result, inst->type, &callee->result_attrs) : result;
}
