/* Cutting expressions out of functions. An instruction joins an expression once all its users are
 * in it, so whatever is cut out would die with the root. */
#include <stdlib.h>

#include "ir/llvm/llvm.h"
#include "learn/mine/mine.h"

enum { MOST_INSTRUCTIONS = 5 };

typedef struct {
    const Value *insts[MOST_INSTRUCTIONS];
    unsigned count;
    Function *function;
    IntMap copies;
} Cut;

static bool is_plain_type(const Type *type)
{
    return scalar_of(type).width || type->kind == TYPE_STRUCT;
}

static bool only_computes(const Value *inst)
{
    if (!value_is_inst(inst) || !compute_knows(inst->op) || inst->op == OP_FREEZE ||
        type_is_ptr(inst->type) || !is_plain_type(inst->type))
        return false;
    if (inst->op == OP_EXTRACTVALUE)
        return op_info(value_arg(inst, 0)->op)->form == FORM_OVERFLOW;
    for (unsigned i = 0; i < inst->arg_count; i++) {
        const Value *arg = value_arg(inst, i);
        if (!scalar_of(arg->type).width || type_is_ptr(arg->type) ||
            (value_is_constant(arg) && arg->op != OP_CONST))
            return false;
    }
    return true;
}

static bool has(const Cut *cut, const Value *inst)
{
    for (unsigned i = 0; i < cut->count; i++)
        if (cut->insts[i] == inst)
            return true;
    return false;
}

static bool would_die(const Cut *cut, const Value *inst)
{
    FOR_USES (use, inst)
        if (use->user->op != OP_DEBUG && !has(cut, use->user))
            return false;
    return true;
}

static void grow(Cut *cut)
{
    for (unsigned at = 0; at < cut->count; at++) {
        for (unsigned i = 0; i < cut->insts[at]->arg_count && cut->count < MOST_INSTRUCTIONS; i++) {
            const Value *arg = value_arg(cut->insts[at], i);
            if (only_computes(arg) && !has(cut, arg) && would_die(cut, arg))
                cut->insts[cut->count++] = arg;
        }
    }
}

static Value *copy(Cut *cut, const Value *value)
{
    Function *function = cut->function;
    Value *made = value_is_constant(value) ? (Value *)value : ptrmap_get(&cut->copies, value);
    if (made)
        return made;
    if (has(cut, value)) {
        Value *args[3] = {0};
        for (unsigned i = 0; i < value->arg_count; i++)
            args[i] = copy(cut, value_arg(value, i));
        made = build(function->blocks.items[0], value->op, value->type, value->arg_count, args);
        made->pred = value->pred;
        made->flags = value->flags & op_info(value->op)->flags;
    } else {
        made = function_add_arg(function, value->type, STR(""));
    }
    ptrmap_put(function->arena, &cut->copies, value, made);
    return made;
}

static void add_expression(Expressions *expressions, const Module *module, Str layout, Cut *cut)
{
    Arena arena = {0};
    Module *own = llvm_new_module(module->context);
    cut->function = function_new(own, &arena, STR("src"), type_void(module->context));
    Block *block = function_add_block(cut->function, STR(""));
    build_return(block, ARGS(copy(cut, cut->insts[0])));
    function_publish(cut->function);
    Buf text = {0};
    buf_str(&text, layout);
    llvm_write(&text, own);
    Expression *expression = map_get(&expressions->by_text, buf_view(&text));
    if (!expression) {
        expression = ARENA_NEW(&expressions->arena, Expression);
        *expression =
            (Expression){str_copy(&expressions->arena, buf_view(&text)), 0, expressions->list.len};
        *map_slot(&expressions->arena, &expressions->by_text, expression->text) = expression;
        VEC_PUSH(&expressions->arena, &expressions->list, expression);
    }
    expression->count++;
    buf_release(&text);
    arena_release(&arena);
}

/* InstCombine's choices depend on which widths are native. */
static Str layout_line(const Module *module)
{
    const char *line = strstr(module->source.text.ptr, "target datalayout = \"");
    const bool starts_line = line && (line == module->source.text.ptr || line[-1] == '\n');
    return starts_line && strchr(line, '\n') ? (Str){line, strcspn(line, "\n") + 1} : STR("");
}

void expressions_cut(Expressions *expressions, const Module *module)
{
    const Str layout = layout_line(module);
    VEC_EACH (Function *, function, &module->functions) {
        VEC_EACH (Block *, block, &(*function)->ordered) {
            FOR_INSTS (inst, *block) {
                if (!only_computes(inst) || inst->type->kind == TYPE_STRUCT)
                    continue;
                Cut cut = {{inst}, .count = 1};
                grow(&cut);
                if (cut.count > 1)
                    add_expression(expressions, module, layout, &cut);
            }
        }
    }
}

static int most_frequent_first(const void *a, const void *b)
{
    const Expression *x = *(const Expression *const *)a, *y = *(const Expression *const *)b;
    return x->count != y->count ? (x->count < y->count ? 1 : -1) : (int)x->order - (int)y->order;
}

void expressions_sort(Expressions *expressions)
{
    if (expressions->list.len)
        qsort(expressions->list.items, expressions->list.len, sizeof(Expression *),
              most_frequent_first);
}
