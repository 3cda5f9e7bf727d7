/* Random instructions with effects: stores, block moves, calls and assumptions. */
#include "fuzz/input/edit.h"
#include "fuzz/input/generate.h"
#include "interp/sample.h"
#include "ir/build.h"
#include "ir/constant.h"

enum { LOCAL_BYTES = 16 };

static Value *insert_effect(Generator *g, Value *place, Op op, unsigned count, Value *const *args)
{
    return edit_insert(place, op, type_void(g->module->context), count, args);
}

void generate_assumption(Generator *g, Value *place, Value *value)
{
    if (value->type->kind != TYPE_INT && value->type->kind != TYPE_FLOAT)
        return;
    const Op op = type_is_int(value->type) ? OP_ICMP : OP_FCMP;
    Value *bound = generate_constant(g, place->block->function, value->type);
    Value *holds = edit_insert(place, op, type_int(g->module->context, 1), ARGS(value, bound));
    holds->pred = generate_pred(g, op);
    insert_effect(g, place, OP_ASSUME, ARGS(holds));
}

static Value *random_address(Generator *g, Value *place)
{
    return generate_value(g, place, type_ptr(g->module->context, 0), one_in(g, 2));
}

static void pass_address(Generator *g, Value *place)
{
    const Attrs promises = generate_promises(g);
    generate_call_with(g, place, random_address(g, place), &promises);
}

static Value *fill_block(Generator *g, Value *place, Value *to, unsigned bytes)
{
    Context *context = g->module->context;
    const Type *byte = type_int(context, 8);
    const Op op = one_in(g, 2) ? OP_MEMSET : one_in(g, 3) ? OP_MEMMOVE : OP_MEMCPY;
    Value *from = op != OP_MEMSET ? random_address(g, place)
                  : one_in(g, 3)  ? generate_value(g, place, byte, 0)
                                  : generate_constant(g, place->block->function, byte);
    return insert_effect(g, place, op,
                         ARGS(to, from, constant_int(context, type_int(context, 64), bytes)));
}

/* What is stored is often not of the type that will be loaded. */
static Value *write_memory(Generator *g, Value *place, const Type *type)
{
    static const unsigned lengths[] = {0, 1, 2, 3, 4, 4, 8, 8, 12};
    if (has(g, WITH_STACK) && one_in(g, 4))
        return fill_block(g, place, random_address(g, place), SAMPLE_OF(&g->random, lengths));
    if (has(g, WITH_STACK) && one_in(g, 3))
        type = one_in(g, 3) ? type_ptr(g->module->context, 0) : generate_type(g);
    Value *value = generate_value(g, place, type, 1);
    Value *address = random_address(g, place);
    return insert_effect(g, place, OP_STORE, ARGS(value, address));
}

void generate_statement(Generator *g, Value *place, const Type *type)
{
    if (has(g, WITH_CALLEES) && one_in(g, 4))
        generate_call(g, place, type, 1);
    else if (has(g, WITH_MEMORY) && has(g, WITH_STACK) && one_in(g, 6))
        pass_address(g, place);
    else if (has(g, WITH_MEMORY))
        write_memory(g, place, type)->flags |= one_in(g, 24) ? FLAG_VOLATILE : 0;
    else if (has(g, WITH_CALLS) && !one_in(g, 3))
        generate_call_with(g, place, generate_value(g, place, type, 1), &(Attrs){0});
    else
        generate_assumption(g, place, generate_value(g, place, type, 1));
}

void generate_local(Generator *g, Value *first, Value *last, const Type *type)
{
    Context *context = g->module->context;
    const bool is_buffer = !one_in(g, 4);
    Value *local = edit_insert(first, OP_ALLOCA, type_ptr(context, 0),
                               ARGS(constant_int(context, type_int(context, 32), 1)));
    local->pointee = is_buffer ? type_array(context, type_int(context, 8), LOCAL_BYTES) : type;
    local->align_log2 = random_below(&g->random, 4);
    if (one_in(g, 3)) {
        insert_effect(g, first, OP_LIFETIME_START, ARGS(local));
        insert_effect(g, last, OP_LIFETIME_END, ARGS(local));
    }
    if (is_buffer && !one_in(g, 4))
        fill_block(g, first, local, LOCAL_BYTES);
}
