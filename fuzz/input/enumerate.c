/* Tiny functions by number. The number is read in a mixed radix, one digit for each decision, so
 * none is missed. */
#include "fuzz/input/edit.h"
#include "fuzz/input/generate.h"
#include "ir/build.h"
#include "ir/constant.h"

enum { WIDTH = 2, CONSTANTS = 1 << WIDTH, ARGUMENTS = 2, LONGEST = 3, MAX_OPERATIONS = 256 };

/* A binary operation. A comparison is made one by widening its result, or selecting on it. */
typedef struct {
    Op op;
    Flags flags;
    Pred pred;
} Operation;

static unsigned list_operations(Operation *operations)
{
    unsigned count = 0;
    for (Op op = 0; op < OP_COUNT; op++) {
        const OpInfo *info = op_info(op);
        if (info->form != FORM_INT2 || op_has(op, TRAIT_DERIVED) || op == OP_EXPECT)
            continue;
        Flags flags = 0;
        do {
            operations[count++] = (Operation){op, flags, 0};
            flags = (flags - info->flags) & info->flags;
        } while (flags);
    }
    static const Pred preds[] = {PRED_EQ, PRED_NE, PRED_ULT, PRED_ULE, PRED_SLT, PRED_SLE};
    static const Op users[] = {OP_ZEXT, OP_SEXT, OP_SELECT};
    for (unsigned i = 0; i < COUNT_OF(preds); i++)
        for (unsigned j = 0; j < COUNT_OF(users); j++)
            operations[count++] = (Operation){users[j], 0, preds[i]};
    return count;
}

static unsigned take_digit(uint64_t *number, unsigned radix)
{
    const unsigned digit = (unsigned)(*number % radix);
    *number /= radix;
    return digit;
}

/* One operand is the newest value, at first an argument. The other is any, and on either side. */
static unsigned choices_at(unsigned step, unsigned operation_count)
{
    return operation_count * (CONSTANTS + ARGUMENTS + step) * 2;
}

Function *enumerate_function(Module *module, uint64_t number)
{
    Operation operations[MAX_OPERATIONS];
    const unsigned operation_count = list_operations(operations);
    unsigned length = 1;
    for (uint64_t count = choices_at(0, operation_count); number >= count && length < LONGEST;) {
        number -= count;
        count *= choices_at(length++, operation_count);
    }

    Context *context = module->context;
    const Type *type = type_int(context, WIDTH);
    Function *function = function_new(module, &context->arena, STR(""), type);
    Block *block = function_add_block(function, STR(""));
    Value *values[CONSTANTS + ARGUMENTS + LONGEST];
    unsigned count = 0;
    for (; count < CONSTANTS + ARGUMENTS; count++)
        values[count] = count < CONSTANTS ? constant_int(context, type, count)
                                          : function_add_arg(function, type, STR(""));
    for (unsigned step = 0; step < length; step++, count++) {
        const Operation operation = operations[take_digit(&number, operation_count)];
        Value *newest = values[count - 1], *other = values[take_digit(&number, count)];
        const bool swapped = take_digit(&number, 2);
        Value *a = swapped ? other : newest, *b = swapped ? newest : other;
        if (!operation.pred)
            values[count] = build_binary(block, operation.op, operation.flags, a, b);
        else if (operation.op == OP_SELECT)
            values[count] = build_select(block, build_compare(block, operation.pred, a, b), a,
                                         values[CONSTANTS]);
        else
            values[count] =
                build(block, operation.op, type, ARGS(build_compare(block, operation.pred, a, b)));
        if (values[count]->flags & ~edit_possible_flags(module, values[count]))
            return NULL;
    }
    build_return(block, 1, &values[count - 1]);
    return edit_is_sound(function) ? function : NULL;
}
