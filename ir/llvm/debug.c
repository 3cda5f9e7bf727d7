/* Restating debug values. A record is kept as text, so its operands and its DIExpression are
 * written anew, and the rest is copied. */
#include "ir/constant.h"
#include "ir/llvm/writer.h"

enum { MOST_OPERANDS = 8, LONGEST_EXPRESSION = 1024 };

/* How to compute an instruction from its first operand, which is on DWARF's stack. */
typedef struct {
    Value *second; /* NULL, or an operand to push first */
    Str steps;     /* each follows ", " */
} Recipe;

static bool fits_stack(const Value *value)
{
    return value->type->kind == TYPE_PTR ||
           (value->type->kind == TYPE_INT && value->type->width <= 64);
}

static const char *operator_of(Op op)
{
    static const char *const names[OP_COUNT] = {
        [OP_ADD] = "plus", [OP_SUB] = "minus", [OP_MUL] = "mul",
        [OP_AND] = "and",  [OP_OR] = "or",     [OP_XOR] = "xor",
        [OP_SHL] = "shl",  [OP_LSHR] = "shr",  [OP_ASHR] = "shra",
    };
    return names[op];
}

static Recipe with_operand(Arena *arena, Value *operand, const char *steps)
{
    if (operand->op != OP_CONST)
        return (Recipe){operand, str_of(steps)};
    const unsigned long long number = (uint64_t)wide_to_signed(operand->bits);
    return (Recipe){NULL, str_format(arena, ", DW_OP_constu, %llu%s", number, steps)};
}

static bool find_recipe(Arena *arena, const Value *inst, Recipe *recipe)
{
    const Layout *layout = &inst->block->function->module->layout;
    bool fits = fits_stack(inst) && inst->arg_count && inst->arg_count <= 2;
    for (unsigned i = 0; fits && i < inst->arg_count; i++)
        fits = fits_stack(value_arg(inst, i));
    if (!fits)
        return false;
    const Type *from = value_arg(inst, 0)->type;
    Value *last = value_arg(inst, inst->arg_count - 1);
    if (operator_of(inst->op)) {
        *recipe =
            with_operand(arena, last, str_format(arena, ", DW_OP_%s", operator_of(inst->op)).ptr);
    } else if (inst->op == OP_GEP && inst->arg_count == 2 &&
               layout_is_sized(layout, inst->pointee) &&
               last->type->width == layout_index_bits(layout, from)) {
        const unsigned long long size = layout_alloc_size(layout, inst->pointee);
        const Str scale =
            size == 1 ? STR("") : str_format(arena, ", DW_OP_constu, %llu, DW_OP_mul", size);
        *recipe = with_operand(arena, last, str_format(arena, "%s, DW_OP_plus", scale.ptr).ptr);
    } else if (inst->op == OP_TRUNC || inst->op == OP_ZEXT || inst->op == OP_SEXT) {
        const char *sign = inst->op == OP_SEXT ? "signed" : "unsigned";
        *recipe = (Recipe){NULL, str_format(arena,
                                            ", DW_OP_LLVM_convert, %u, DW_ATE_%s"
                                            ", DW_OP_LLVM_convert, %u, DW_ATE_%s",
                                            from->width, sign, inst->type->width, sign)};
    } else {
        *recipe = (Recipe){0};
        return (inst->op == OP_FREEZE || inst->op == OP_PTRTOINT || inst->op == OP_INTTOPTR) &&
               layout_bits(layout, from) == layout_bits(layout, inst->type);
    }
    return true;
}

/* ---- Records */

/* The text of a record around its operands and the steps of its expression. */
typedef struct {
    Str head, middle, steps, tail;
    bool is_list;
} Record;

static const char *past(Str text, const char *from, const char *part)
{
    return from ? str_after((Str){from, text.ptr + text.len - from}, part) : NULL;
}

static Str between(const char *start, const char *end)
{
    return (Str){start, (size_t)(end - start)};
}

/* False unless it gives a variable's value, by an expression that is written in place. */
static bool split_record(const Template *template, Record *record)
{
    const Str text = template->text;
    const char *first = past(text, text.ptr, "#dbg_value(");
    first = first ? first : past(text, text.ptr, "@llvm.dbg.value(metadata ");
    if (!first)
        return false;
    record->is_list = *first == '!';
    const char *after = text.ptr + template->holes[template->hole_count - 1].span.end;
    after = record->is_list ? past(text, after, ")") : after;
    const char *steps = past(text, after, "!DIExpression("), *end = past(text, steps, ")");
    if (!end || end - steps > LONGEST_EXPRESSION || past(text, steps, "DW_OP_LLVM_entry_value") ||
        past(text, steps, "DW_OP_LLVM_implicit_pointer"))
        return false;
    *record = (Record){between(text.ptr, first), between(after, steps), between(steps, end - 1),
                       between(end - 1, text.ptr + text.len), record->is_list};
    return true;
}

/* The steps, with the recipe after each read of operand `index`. Each follows ", ". */
static Str new_steps(Arena *arena, const Record *record, unsigned index, Str recipe, bool as_list)
{
    const Str old =
        str_format(arena, "%s%s%.*s,", as_list && !record->is_list ? ", DW_OP_LLVM_arg, 0" : "",
                   record->steps.len ? ", " : "", STR_ARG(record->steps));
    const Str read = str_format(arena, "DW_OP_LLVM_arg, %u,", index);
    Str steps = as_list ? STR("") : recipe;
    const char *rest = old.ptr, *end = old.ptr + old.len - 1;
    for (const char *next; (next = past(old, rest, read.ptr)); rest = next - 1)
        steps = str_format(arena, "%.*s%.*s%.*s", STR_ARG(steps), STR_ARG(between(rest, next - 1)),
                           STR_ARG(recipe));
    const char *fragment = strstr(rest, ", DW_OP_LLVM_fragment");
    const bool computes = recipe.len && !strstr(old.ptr, "DW_OP_stack_value");
    fragment = fragment ? fragment : end;
    return str_format(arena, "%.*s%.*s%s%.*s", STR_ARG(steps), STR_ARG(between(rest, fragment)),
                      computes ? ", DW_OP_stack_value" : "", STR_ARG(between(fragment, end)));
}

static void rewrite_record(Value *debug, const Record *record, Str steps, Value *const *args,
                           unsigned count)
{
    Arena *arena = debug->block->function->arena;
    const bool is_list = record->is_list || count > 1;
    Template *template = arena_alloc(arena, sizeof *template + count * sizeof(Hole));
    Buf text = {0};
    buf_printf(&text, "%.*s%s", STR_ARG(record->head), is_list ? "!DIArgList(" : "");
    for (unsigned i = 0; i < count; i++) {
        buf_text(&text, i ? ", " : "");
        llvm_write_type(&text, args[i]->type);
        buf_char(&text, ' ');
        template->holes[template->hole_count++] = (Hole){{text.len, text.len}, i, false};
    }
    buf_printf(&text, "%s%.*s%s%.*s", is_list ? ")" : "", STR_ARG(record->middle),
               steps.ptr + (steps.len ? strlen(", ") : 0), STR_ARG(record->tail));
    template->text = buf_finish(arena, &text);

    InstSyntax *syntax = arena_copy(arena, debug->syntax, sizeof *syntax);
    syntax->template = template;
    debug->syntax = syntax;
    for (unsigned i = 0; i < debug->arg_count; i++)
        inst_set_arg(debug, i, NULL);
    debug->args = ARENA_ARRAY(arena, Use, count);
    debug->arg_count = count;
    for (unsigned i = 0; i < count; i++) {
        debug->args[i].user = debug;
        inst_set_arg(debug, i, args[i]);
    }
}

static bool restate(Arena *arena, const Use *use, Recipe recipe)
{
    Value *debug = use->user, *args[MOST_OPERANDS];
    const InstSyntax *syntax = debug->syntax;
    const unsigned index = use - debug->args;
    unsigned count = debug->arg_count;
    Record record;
    if (count >= MOST_OPERANDS || !syntax || !syntax->template ||
        syntax->template->hole_count != count || !split_record(syntax->template, &record))
        return false;
    for (unsigned i = 0; i < count; i++)
        args[i] = i == index ? value_arg(use->value, 0) : value_arg(debug, i);
    if (recipe.second) {
        recipe.steps = str_format(arena, ", DW_OP_LLVM_arg, %u%s", count, recipe.steps.ptr);
        args[count++] = recipe.second;
    }
    rewrite_record(debug, &record,
                   new_steps(arena, &record, index, recipe.steps, record.is_list || count > 1),
                   args, count);
    return true;
}

void llvm_restate_debug(Value *inst)
{
    Arena arena = {0};
    Recipe recipe;
    if (module_syntax(inst->block->function->module) && find_recipe(&arena, inst, &recipe))
        while (inst->uses)
            if (!restate(&arena, inst->uses, recipe))
                inst_set_arg(inst->uses->user, inst->uses - inst->uses->user->args,
                             constant_poison(inst->block->function->module->context, inst->type));
    arena_release(&arena);
}
