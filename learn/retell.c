/* The gate is run again with a name for each value that the rule spells. What else the pair needs,
 * to compute constants and to assume conditions, has only a number, and is left out. */
#include "learn/retell.h"

#include <ctype.h>

#include "rule/gate/prove.h"

enum { READABLE_WIDTH = 8, DEEPEST_SPELLING = 3 };

/* What stands in braces round the expression, or else the name of the `let` that it is in. */
static Str words_round(const Form *form, const Expr *expr)
{
    const Str rule = rule_text(form->rule);
    const char *at = rule_source(form->rule)->text.ptr + expr->offset, *end = rule.ptr + rule.len;
    if (at < rule.ptr || at >= end)
        return (Str){0};
    const char *open = memrchr(rule.ptr, '{', (size_t)(at + 1 - rule.ptr));
    const char *close = open ? memchr(open, '}', (size_t)(end - open)) : NULL;
    if (close && close > at)
        return (Str){open, (size_t)(close + 1 - open)};
    while (at > rule.ptr && !str_starts((Str){at, (size_t)(end - at)}, STR(" let ")))
        at--;
    return at > rule.ptr ? (Str){at + 5, strcspn(at + 5, " =")} : (Str){0};
}

static void spell(Buf *out, const Binding *binding, const Expr *expr, unsigned depth)
{
    if (expr->kind != EXPR_INST || expr->text.len) {
        const Str braces = expr->kind == EXPR_CALC ? words_round(binding->form, expr) : (Str){0};
        const Str text = expr->text.len ? expr->text : braces;
        buf_str(out, text.len                     ? text
                     : expr->kind == EXPR_SPECIAL ? op_info(expr->op)->name
                                                  : STR("_"));
        return;
    }
    buf_printf(out, "(%.*s", STR_ARG(op_info(expr->op)->name));
    for (Flags flags = expr->flags; flags; flags &= flags - 1)
        buf_printf(out, " %.*s", STR_ARG(flag_name(flags & -flags)));
    if (expr->op == OP_ICMP || expr->op == OP_FCMP)
        buf_printf(out, " %.*s", STR_ARG(pred_name(binding_pred(binding, expr))));
    for (unsigned i = 0; depth < DEEPEST_SPELLING && i < expr->arg_count; i++) {
        buf_char(out, ' ');
        spell(out, binding, expr->args[i], depth + 1);
    }
    buf_text(out, depth < DEEPEST_SPELLING ? ")" : " ...)");
}

static Str name_for(Arena *arena, const Binding *binding, const Expr *expr)
{
    Buf text = {0};
    spell(&text, binding, expr, 0);
    for (size_t i = 0; i < text.len; i++)
        text.data[i] = isspace((uint8_t)text.data[i]) ? ' ' : text.data[i];
    const Str name = str_format(arena, "\"%s\"", buf_view(&text).ptr);
    buf_release(&text);
    return name;
}

/* A value's line is "TYPE %NAME = VALUE". */
static void retell_line(Buf *out, Str line)
{
    const char *end = line.ptr + line.len, *sigil = str_find(line, " %");
    const char *equals = sigil ? memmem(sigil, (size_t)(end - sigil), " = ", 3) : NULL;
    if (!equals) {
        buf_printf(out, "%.*s\n", STR_ARG(line));
        return;
    }
    Str name = {sigil + 2, (size_t)(equals - sigil - 2)};
    const char *flag = str_find(name, ".is_poison");
    if (isdigit((uint8_t)name.ptr[0]) ||
        (flag && str_starts((Str){equals, (size_t)(end - equals)}, STR(" = #x0"))))
        return;
    if (flag) {
        buf_printf(out, "but %.*s is poison\n", (int)(flag - name.ptr), name.ptr);
        return;
    }
    name = str_unquoted(name);
    buf_printf(out, "%.*s %.*s%.*s\n", (int)(sigil - line.ptr), line.ptr, STR_ARG(name),
               (int)(end - equals), equals);
}

static Str retold(Arena *arena, Str example)
{
    Buf out = {0};
    while (example.len)
        retell_line(&out, str_take_line(&example));
    return buf_finish(arena, &out);
}

static GateResult refute(Arena *arena, const Rule *rule, const GateOptions *options,
                         unsigned least_width)
{
    Context context = {0};
    Proof proof = {arena,
                   module_new(&context),
                   options,
                   {.name = name_for},
                   .least_width = least_width,
                   .can_fire = true};
    const Forms *forms = rule_forms(rule);
    for (unsigned i = 0; i < forms->len && proof.result.outcome.verdict != VERDICT_REFUTED; i++)
        prove_form(&proof, forms->items[i]);
    arena_release(&context.arena);
    return proof.result;
}

void retell_example(Arena *arena, const Rule *rule, const GateOptions *options, GateResult *result)
{
    if (result->outcome.verdict != VERDICT_REFUTED || rule_forms(rule)->items[0]->from_alive)
        return;
    GateResult again = refute(arena, rule, options, READABLE_WIDTH);
    if (again.outcome.verdict != VERDICT_REFUTED)
        again = refute(arena, rule, options, 0);
    if (again.outcome.verdict != VERDICT_REFUTED)
        return;
    result->outcome = again.outcome;
    result->outcome.example = retold(arena, again.outcome.example);
    result->instance = again.instance;
    result->listing = (Str){0};
}
