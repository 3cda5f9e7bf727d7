#include "tests/generated.h"

#include <stdlib.h>

#include "fuzz/edit.h"
#include "interp/sample.h"
#include "ir/build.h"
#include "ir/llvm/llvm.h"

static unsigned setting(const char *name, unsigned usual)
{
    const char *text = getenv(name);
    return text ? (unsigned)strtoul(text, NULL, 10) : usual;
}

unsigned generated_rounds(unsigned usual)
{
    return setting("PEEP_TEST_ROUNDS", usual);
}

Generator generated_start(Context *context, unsigned round, unsigned features)
{
    arena_release(&context->arena);
    *context = (Context){0};
    return (Generator){llvm_new_module(context),
                       {hash_mix(setting("PEEP_TEST_SEED", 1), (uint64_t)round << 32)},
                       .features = features};
}

bool generated_covers(Op op)
{
    const OpForm form = op_info(op)->form;
    if (form == FORM_OWN)
        return op == OP_EXTRACTELEMENT || op == OP_INSERTELEMENT || op == OP_SHUFFLEVECTOR ||
               op == OP_VECTOR_REVERSE || op == OP_EXTRACTVALUE;
    return form != FORM_LEAF && form != FORM_PTR_TO_INT && form != FORM_INT_TO_PTR &&
           !op_has(op, TRAIT_DERIVED | TRAIT_INEXACT);
}

static const Type *random_type(Generator *g, Op op)
{
    Context *context = g->module->context;
    const Type *type = type_int(context, random_one_in(&g->random, 5) ? 1 : generate_width(g));
    if (random_one_in(&g->random, 2))
        type = type_float(context, (IeeeFormat)random_below(&g->random, IEEE_FORMAT_COUNT));
    if (random_one_in(&g->random, 5))
        type = type_vector(context, type, 2 + random_below(&g->random, 2));
    return op_info(op)->form == FORM_OVERFLOW ? type_with_overflow(context, type) : type;
}

Function *generated_operation(Generator *g, Op op)
{
    Context *context = g->module->context;
    for (;;) {
        Function *function = function_new(g->module, &context->arena, STR("f"), type_void(context));
        Block *block = function_add_block(function, STR(""));
        build_return(block, 0, NULL);
        Value *inst = generate_inst(g, block->last, op, random_type(g, op), 0);
        if (!inst)
            continue;
        edit_toggle_flag(inst, random_one_in(&g->random, 2)
                                   ? sample_bit(&g->random, generate_possible_flags(g, inst))
                                   : 0);
        edit_return(block->last, inst);
        return function;
    }
}

Datum *generated_args(Generator *g, const Function *function, unsigned poison_rarity)
{
    Arena *arena = function->arena;
    Datum *args = ARENA_ARRAY(arena, Datum, function->args.len);
    for (unsigned i = 0; i < function->args.len; i++) {
        const Type *type = function->args.items[i]->type;
        args[i] = datum_new(arena, &function->module->layout, type);
        for (unsigned j = 0; j < args[i].count; j++) {
            args[i].lanes[j].bits = sample_bits(arena, &g->random, datum_lane_type(type, j));
            if (poison_rarity && random_one_in(&g->random, poison_rarity))
                args[i].lanes[j].state = LANE_POISON;
        }
    }
    return args;
}

const char *generated_text(Arena *arena, const Type *type, Datum datum)
{
    Buf text = {0};
    datum_print(&text, type, datum);
    const Str copy = str_copy(arena, buf_view(&text));
    buf_release(&text);
    return copy.ptr;
}

const char *generated_args_text(const Function *function, const Datum *args)
{
    const char *text = "";
    for (unsigned i = 0; i < function->args.len; i++)
        text = str_format(function->arena, "%s%s%s", text, i ? ", " : "",
                          generated_text(function->arena, function->args.items[i]->type, args[i]))
                   .ptr;
    return str_format(function->arena, "(%s)", text).ptr;
}
