#include "tests/generated.h"

#include "fuzz/input/edit.h"
#include "interp/sample.h"
#include "ir/build.h"
#include "ir/llvm/llvm.h"
#include "tests/harness.h"

Generator generated_start(Context *context, unsigned round, unsigned features)
{
    arena_release(&context->arena);
    *context = (Context){0};
    return (Generator){llvm_new_module(context),
                       {hash_mix(test_setting("PEEP_TEST_SEED"), (uint64_t)round << 32)},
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

static void print_bits(Buf *out, const Type *type, Wide bits)
{
    if (type->kind == TYPE_INT && type->width == 1) {
        buf_text(out, wide_is_zero(bits) ? "false" : "true");
    } else if (type->kind == TYPE_INT) {
        wide_print(out, bits, true);
    } else if (type->kind == TYPE_PTR) {
        buf_printf(out, "0x%llx", (unsigned long long)wide_word(bits, 0));
    } else {
        ieee_print(out, type->format, bits);
        if (ieee_class(type->format, bits) & CLASS_NAN) {
            buf_text(out, " (0x");
            wide_print_hex(out, bits);
            buf_char(out, ')');
        }
    }
}

static void print_lane(Buf *out, const Type *type, Lane lane)
{
    if (lane.state != LANE_DEFINED) {
        buf_text(out, lane.state == LANE_POISON ? "poison" : "undef");
        return;
    }
    print_bits(out, type, lane.bits);
    if (lane.other) {
        buf_text(out, " or ");
        print_bits(out, type, *lane.other);
    }
    if (lane.object)
        buf_printf(out, " (%s %u)", object_is_own(lane.object) ? "local" : "object",
                   lane.object % FIRST_OWN_OBJECT);
}

/* Returns the lane after the last one printed. */
static const Lane *print_lanes(Buf *out, const Type *type, const Lane *lane)
{
    if (type->kind != TYPE_VECTOR && !type_is_aggregate(type)) {
        print_lane(out, type, *lane);
        return lane + 1;
    }
    const char *brackets = type->kind == TYPE_VECTOR  ? "<>"
                           : type->kind == TYPE_ARRAY ? "[]"
                                                      : "{}";
    buf_char(out, brackets[0]);
    for (uint64_t i = 0; i < type->count; i++) {
        buf_text(out, i ? ", " : "");
        lane = print_lanes(out, type_member(type, i), lane);
    }
    buf_char(out, brackets[1]);
    return lane;
}

const char *generated_text(Arena *arena, const Type *type, Datum datum)
{
    Buf text = {0};
    if (type->kind == TYPE_VOID)
        buf_text(&text, "void");
    else
        print_lanes(&text, type, datum.lanes);
    return buf_finish(arena, &text).ptr;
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
