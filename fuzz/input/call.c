/* Random calls: of unknown functions with attributes, of the C library, and of small functions that
 * an optimizer may inline. */
#include "fuzz/input/edit.h"
#include "fuzz/input/generate.h"
#include "interp/sample.h"
#include "ir/build.h"
#include "ir/cfg.h"
#include "ir/constant.h"
#include "verify/semantics/calls/library.h"

enum { MOST_ARGS = 6, ATTEMPTS = 4 };

static Value *insert_call(Value *place, const Type *type, Value *callee, Values args)
{
    VEC_PUSH(place->block->function->arena, &args, callee);
    Value *call = edit_insert(place, OP_CALL, type->element, args.len, args.items);
    call->pointee = type;
    return call;
}

static Values random_args(Generator *g, Value *place, const Type *type, unsigned depth)
{
    Function *function = place->block->function;
    Values args = {0};
    for (unsigned i = 0; i < type->count; i++) {
        Value *arg = one_in(g, 3) && type->fields[i]->width
                         ? generate_constant(g, function, type->fields[i])
                         : generate_value(g, place, type->fields[i], depth);
        VEC_PUSH(function->arena, &args, arg);
    }
    return args;
}

/* ---- Unknown functions */

Value *generate_call_with(Generator *g, Value *place, Value *value, const Attrs *promises)
{
    Context *context = g->module->context;
    const Type *type = type_function(context, type_void(context), &value->type, 1, false);
    return insert_call(place, type, edit_declare(g->module, STR(""), type, promises),
                       (Values){&value, 1, 1});
}

Attrs generate_promises(Generator *g)
{
    enum { NONE = DENY_READS | DENY_WRITES };
    static const uint8_t denials[] = {0, 0, DENY_WRITES, NONE,
                                      NONE & ~(DENY_ARG_READ | DENY_ARG_WRITE)};
    return (Attrs){.set = one_in(g, 2) ? ATTR_WILLRETURN | ATTR_NOUNWIND : 0,
                   .denied = SAMPLE_OF(&g->random, denials)};
}

/* Two calls that differ only in their attributes are what tempts an optimizer to keep too many. */
static Value *call_again(Generator *g, Value *place, const Type *result)
{
    const Value *earlier = NULL;
    unsigned seen = 0;
    FOR_BLOCKS (block, place->block->function)
        FOR_INSTS (inst, block) {
            bool fits = inst->op == OP_CALL && inst->type == result && !edit_body_of(inst);
            for (unsigned i = 0; fits && i < inst->arg_count; i++)
                fits = value_dominates(value_arg(inst, i), place);
            earlier = fits && one_in(g, ++seen) ? inst : earlier;
        }
    Value *call = earlier ? inst_clone(place->block->function->arena, earlier) : NULL;
    if (call)
        inst_insert_before(call, place);
    return call;
}

static Value *call_unknown(Generator *g, Value *place, const Type *result, unsigned depth)
{
    Context *context = g->module->context;
    Arena *arena = place->block->function->arena;
    Value *call = one_in(g, 3) ? NULL : call_again(g, place, result);
    if (!call) {
        const Type *parameter = has(g, WITH_MEMORY) && one_in(g, 2) ? type_ptr(context, 0) : result;
        const Type *type = type_function(context, result, &parameter, 1, false);
        const Attrs promises = generate_promises(g);
        call = insert_call(place, type, edit_declare(g->module, STR(""), type, &promises),
                           random_args(g, place, type, depth));
    }
    const Attrs **args = ARENA_ARRAY(arena, const Attrs *, call->arg_count);
    args[0] =
        call->arg_count > 1 && one_in(g, 3) ? generate_attrs(g, value_arg(call, 0)->type) : NULL;
    call->call = arena_copy(arena, &(CallAttrs){.args = args}, sizeof(CallAttrs));
    call->attrs = one_in(g, 2) ? generate_attrs(g, result) : NULL;
    return call;
}

/* ---- The C library, as it is where a long has 64 bits */

static const Type *library_type(Generator *g, char letter, bool is_single)
{
    Context *context = g->module->context;
    switch (letter) {
    case 'v': return type_void(context);
    case 'f': return type_float(context, is_single ? IEEE_FLOAT : IEEE_DOUBLE);
    case 'i': return type_int(context, 32);
    case 'l':
    case 'q':
    case 'z': return type_int(context, 64);
    default: return type_ptr(context, 0);
    }
}

static Value *random_text(Generator *g)
{
    static const Str texts[] = {{"", 1},     {"a", 2},      {"ab", 3},   {"abc", 4},
                                {"aba", 4},  {"ab\0ab", 6}, {"\xff", 2}, {"a\n", 3},
                                {"abcd", 4}, {"%s", 3},     {"%c", 3},   {"%s\n", 4}};
    Context *context = g->module->context;
    const unsigned index = random_below(&g->random, COUNT_OF(texts));
    Global *global = module_global(g->module, str_format(&context->arena, "text%u", index), 0);
    if (!global->type) {
        global->initializer = constant_bytes(context, texts[index]);
        global->type = global->initializer->type;
        global->is_constant = true;
    }
    return global->address;
}

static Value *library_arg(Generator *g, Value *place, const Type *type, char letter, unsigned depth)
{
    static const int characters[] = {0, 'a', 'b', 'z', 255, 256 + 'a', -1};
    Context *context = g->module->context;
    if (strchr("rR", letter) && !one_in(g, 3))
        return random_text(g);
    if (letter == 'z' && !one_in(g, 5))
        return constant_int(context, type, random_below(&g->random, 6));
    if (letter == 'i' && one_in(g, 2))
        return constant_int(context, type, SAMPLE_OF(&g->random, characters));
    return type->width && one_in(g, 3) ? generate_constant(g, place->block->function, type)
                                       : generate_value(g, place, type, type->width ? depth : 0);
}

/* One of the functions that the verifier can run. */
static Value *call_library(Generator *g, Value *place, unsigned depth)
{
    Context *context = g->module->context;
    const Library *row;
    do
        row = library_row((unsigned)random_next(&g->random));
    while (!row->run || strchr(row->names, '.'));
    const bool is_single = row->type[0] == 'f' && one_in(g, 2);
    const unsigned count = (unsigned)strcspn(row->type, ".") - 1;
    const bool is_variadic = row->type[count + 1];
    const Type *parameters[MOST_ARGS];
    Values args = {0};
    for (unsigned i = 0; i < count + is_variadic; i++) {
        const char letter = i < count ? row->type[i + 1] : "ri"[one_in(g, 2)];
        parameters[i] = library_type(g, letter, is_single);
        Value *arg = library_arg(g, place, parameters[i], letter, depth);
        VEC_PUSH(&context->arena, &args, arg);
    }
    const Type *type = type_function(context, library_type(g, row->type[0], is_single), parameters,
                                     count, is_variadic);
    const Str name = str_format(&context->arena, "%.*s%s", (int)strcspn(row->names, " "),
                                row->names, is_single ? "f" : "");
    return insert_call(place, type, edit_declare(g->module, name, type, &(Attrs){0}), args);
}

/* ---- Functions with bodies */

static Value *call_body(Generator *g, Value *place, const Type *result, unsigned depth)
{
    Generator inner = *g;
    inner.random.state = random_next(&g->random);
    inner.features &= ~(WITH_BODIES | WITH_ATTRIBUTES | (one_in(g, 4) ? 0 : WITH_LOOPS));
    for (unsigned i = 0; i < ATTEMPTS; i++) {
        Function *body = generate_function_on(&inner, result->width ? result : NULL);
        if (function_size(body) > EDIT_LARGEST_CALLEE)
            continue;
        const Type *type = function_type(body);
        return insert_call(place, type, edit_define(body), random_args(g, place, type, depth));
    }
    return NULL;
}

/* NULL where no one instruction makes that type of it. */
static Value *converted(Generator *g, Value *place, Value *value, const Type *type)
{
    const Type *from = value->type;
    if (from == type)
        return value;
    if (type->kind != TYPE_INT || (from->kind != TYPE_INT && from->kind != TYPE_PTR))
        return NULL;
    if (type_is_bool(type)) {
        Value *zero = constant_zero(g->module->context, from);
        Value *test = edit_insert(place, OP_ICMP, type, ARGS(value, zero));
        test->pred = from->width ? generate_pred(g, OP_ICMP) : PRED_EQ;
        return test;
    }
    const Op op = !from->width ? OP_LOAD : from->width > type->width ? OP_TRUNC : OP_SEXT;
    return edit_insert(place, op, type, ARGS(value));
}

Value *generate_call(Generator *g, Value *place, const Type *type, unsigned depth)
{
    const unsigned kind = sample_bit(&g->random, g->features & WITH_CALLEES);
    Value *call = kind == WITH_LIBRARY  ? call_library(g, place, depth)
                  : kind == WITH_BODIES ? call_body(g, place, type, depth)
                                        : call_unknown(g, place, type, depth);
    return call ? converted(g, place, call, type) : NULL;
}
