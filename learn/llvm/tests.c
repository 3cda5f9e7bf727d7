/* The lit file. Its CHECK lines are what the rule alone makes of each function, in the form that
 * LLVM's update_test_checks.py writes. */
#include <ctype.h>

#include "ir/llvm/llvm.h"
#include "learn/llvm/cases.h"
#include "learn/llvm/llvm.h"

/* Some rules are for operations of other languages, or for flags of a later LLVM. */
static bool is_writable(const Module *module, const Function *function)
{
    FOR_INSTS (inst, function->blocks.items[0])
        if (op_has(inst->op, TRAIT_DERIVED) ||
            inst->flags & ~module->dialect->writable_flags(module, inst->op))
            return false;
    return true;
}

static void name_values(Function *function)
{
    unsigned count = 0;
    FOR_INSTS (inst, function->blocks.items[0])
        if (inst->type->kind != TYPE_VOID)
            inst->name = inst->next->op == OP_RET && value_arg(inst->next, 0) == inst
                             ? STR("res")
                             : str_format(function->arena, "t%u", ++count);
}

/* With a FileCheck variable for each %name: one is defined where it first appears. */
static void write_check(Buf *out, Arena *arena, Str line, Map *defined)
{
    for (size_t i = 0; i < line.len; i++) {
        if (line.ptr[i] != '%') {
            buf_char(out, line.ptr[i]);
            continue;
        }
        const Str name = {line.ptr + i + 1, strcspn(line.ptr + i + 1, " ,)\n")};
        void **slot = map_slot(arena, defined, name);
        buf_text(out, "[[");
        for (size_t j = 0; j < name.len; j++)
            buf_char(out, isalnum((unsigned char)name.ptr[j]) ? (char)toupper(name.ptr[j]) : '_');
        buf_text(out, *slot ? "]]" : ":%.*]]");
        *slot = defined;
        i += name.len;
    }
    buf_char(out, '\n');
}

/* The lines of the next definition, from its first to its closing brace. Skips what is before. */
static Str next_definition(Str *text)
{
    while (text->len && !str_starts(*text, STR("define ")))
        str_take_line(text);
    const char *start = text->ptr;
    while (text->len && !str_is(str_take_line(text), "}"))
        continue;
    return (Str){start, (size_t)(text->ptr - start)};
}

static void write_case(Buf *out, Arena *arena, const Case *it, Str before, Str after)
{
    Map defined = {0};
    buf_char(out, '\n');
    if (it->comment.len)
        buf_printf(out, "; %s%.*s\n", it->fires ? "" : "Negative test: ", STR_ARG(it->comment));
    buf_printf(out, "%.*s\n; CHECK-LABEL: @%.*s(\n",
               STR_ARG(((Str){before.ptr, strcspn(before.ptr, "\n")})),
               STR_ARG(it->function->name));
    str_take_line(&before);
    str_take_line(&after);
    for (Str line; (line = str_take_line(&after)).len > 1;) {
        buf_text(out, "; CHECK-NEXT:  ");
        write_check(out, arena, line, &defined);
    }
    buf_text(out, ";\n");
    buf_str(out, before);
}

/* Lists the cases that do as they are meant to, and their results in a second module. */
static void add_rule(Learner *learner, const RuleSet *rules, const Rule *rule,
                     Module *const *modules, Cases *kept)
{
    Arena *arena = &modules[0]->context->arena;
    const Cases cases = cases_of_rule(modules[0], rule);
    Map seen = {0};
    VEC_EACH (Case, it, &cases) {
        Buf text = {0};
        llvm_write_function(&text, it->function);
        void **slot = map_slot(arena, &seen, buf_finish(arena, &text));
        Function *result = function_clone(arena, it->function);
        if (*slot || !is_writable(modules[0], it->function) ||
            (learner_apply(learner, result, rules, rule) != it->fires && !it->may_go_either_way))
            continue;
        *slot = result;
        char *name = (char *)str_format(arena, "%s.%.*s", rule_name(rule), STR_ARG(it->name)).ptr;
        for (size_t i = 0; i < strlen(rule_name(rule)); i++)
            name[i] = isalnum((unsigned char)name[i]) ? name[i] : '_';
        result->name = it->function->name = str_of(name);
        result->module = modules[1];
        name_values(it->function);
        name_values(result);
        function_publish(it->function);
        function_publish(result);
        VEC_PUSH(arena, kept, *it);
    }
}

void export_tests(Buf *out, Learner *learner, const RuleSet *rules)
{
    Context context = {0};
    Module *modules[] = {llvm_new_module(&context), llvm_new_module(&context)};
    Cases cases = {0};
    for (unsigned i = 0; i < rules_count(rules); i++)
        add_rule(learner, rules, rules_at(rules, i), modules, &cases);
    Buf texts[2] = {0};
    llvm_write(&texts[0], modules[0]);
    llvm_write(&texts[1], modules[1]);
    buf_text(
        out,
        "; RUN: opt < %s -passes=instcombine -S | FileCheck %s\n"
        "; The checks show what the rule alone does. Run update_test_checks.py once it is in.\n");
    Str before = buf_view(&texts[0]), after = buf_view(&texts[1]), all = before;
    VEC_EACH (Case, it, &cases) {
        const Str definition = next_definition(&before);
        write_case(out, &context.arena, it, definition, next_definition(&after));
    }
    for (bool is_first = true; all.len;) {
        const Str line = str_take_line(&all);
        if (str_starts(line, STR("declare ")) || str_starts(line, STR("attributes "))) {
            buf_printf(out, "%s%.*s\n", is_first ? "\n" : "", STR_ARG(line));
            is_first = false;
        }
    }
    buf_release(&texts[0]);
    buf_release(&texts[1]);
    arena_release(&context.arena);
}
