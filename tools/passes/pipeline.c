#include "tools/passes/pipeline.h"

#include <ctype.h>

enum { DEEPEST = 32 };

/* Something for a pass of any scope to be offered. */
static const char sample[] = "define void @f() {\n  br label %loop\nloop:\n  br label %loop\n}\n";

Words pipeline_command(Arena *arena, const Pipeline *pipeline, Words options)
{
    if (!pipeline->clang.len)
        return words_with(arena, opt_command(arena, &pipeline->opt, pipeline->passes),
                          WORDS_WITH(arena, options, NULL).items);
    Words words = WORDS_WITH(arena, pipeline->clang, NULL);
    VEC_EACH (const char *, option, &options) {
        VEC_PUSH(arena, &words, "-mllvm");
        VEC_PUSH(arena, &words, *option);
    }
    return words;
}

/* Takes one element from the front of a list. `inner` is what it has in parentheses, if any. */
static Str next_element(Str *list, Str *inner)
{
    size_t len = 0, open = 0;
    for (int parens = 0, angles = 0; len < list->len; len++) {
        const char c = list->ptr[len];
        if (c == ',' && !parens && !angles)
            break;
        open = c == '(' && !open && !angles ? len : open;
        parens += (c == '(') - (c == ')');
        angles += (c == '<') - (c == '>');
    }
    const Str element = {list->ptr, len};
    *inner = open && len > open + 1 ? (Str){list->ptr + open + 1, len - open - 2} : (Str){0};
    len += len < list->len;
    *list = (Str){list->ptr + len, list->len - len};
    return element;
}

static Scope scope_within(Str adaptor, Scope outer)
{
    static const struct {
        const char *name;
        Scope scope;
    } adaptors[] = {{"cgscc", SCOPE_CALL_GRAPH},
                    {"function", SCOPE_FUNCTION},
                    {"loop", SCOPE_LOOP},
                    {"loop-mssa", SCOPE_LOOP}};
    for (size_t i = 0; i < COUNT_OF(adaptors); i++)
        if (str_is(adaptor, adaptors[i].name))
            return adaptors[i].scope;
    return outer;
}

/* `around` is the text that opens each of the `depth` adaptors. A pass that is printed as its class
 * has no name by which opt could run it. */
static void add_passes(Arena *arena, Pipeline *pipeline, Str list, Scope scope, const char *around,
                       int depth)
{
    while (list.len && depth < DEEPEST) {
        Str inner;
        const Str element = next_element(&list, &inner);
        const Str name = {element.ptr, strcspn(element.ptr, "<(),\n")};
        if (inner.ptr) {
            const Scope within = scope_within(name, scope);
            if (!depth && within != SCOPE_MODULE)
                VEC_PUSH(arena, &pipeline->stages, element);
            const Str opening =
                str_format(arena, "%s%.*s", around, (int)(inner.ptr - element.ptr), element.ptr);
            add_passes(arena, pipeline, inner, within, opening.ptr, depth + 1);
        } else if (islower((uint8_t)name.ptr[0]) && !str_is(name, "require") &&
                   !str_is(name, "invalidate") && !str_is(name, "verify") &&
                   !str_is(name, "print")) {
            const Str alone = str_format(arena, "%s%.*s%.*s", around, STR_ARG(element), depth,
                                         "))))))))))))))))))))))))))))))))");
            VEC_PUSH(arena, &pipeline->list, (Pass){name, alone, .scope = scope});
        }
    }
}

/* Whether opt runs that class round the pass, unasked. */
static bool is_implied(const Pass *pass, Str class_name)
{
    return str_is(class_name, "VerifierPass") ||
           (pass->scope == SCOPE_LOOP &&
            (str_is(class_name, "LoopSimplifyPass") || str_is(class_name, "LCSSAPass")));
}

/* Only opt knows the class of each pass. It is asked to skip them all, and to say so; a pass of
 * our choice marks where each ends. */
static bool learn_classes(Arena *arena, Pipeline *pipeline, const char *subject, Diag *diag)
{
    Buf all = {0};
    VEC_EACH (const Pass, pass, &pipeline->list)
        buf_printf(&all, "%.*s,no-op-module,", STR_ARG(pass->alone));
    buf_text(&all, "no-op-module");
    const Words words = WORDS_WITH(arena, opt_command(arena, &pipeline->opt, buf_view(&all).ptr),
                                   "-disable-output", "-debug-pass-manager", "-opt-bisect-limit=0");
    buf_release(&all);
    const ProcessResult result = installed_run(arena, words, str_of(sample), subject, diag);
    uint32_t next = 0;
    for (const char *at = result.err.ptr;
         next < pipeline->list.len && (at = strstr(at, "ing pass: "));) {
        at += strlen("ing pass: ");
        const Str class_name = {at, strcspn(at, " \n")};
        if (str_is(class_name, "NoOpModulePass"))
            next++;
        else if (!is_implied(&pipeline->list.items[next], class_name))
            pipeline->list.items[next].class_name = class_name;
    }
    return !diag_failed(diag);
}

static Str printed_by(Arena *arena, Words command, const char *subject, Diag *diag)
{
    return installed_run(arena, WORDS_WITH(arena, command, "-print-pipeline-passes"), STR(""),
                         subject, diag)
        .out;
}

bool pipeline_open(Arena *arena, Pipeline *pipeline, const char *subject, Diag *diag)
{
    Str text = {0};
    if (pipeline->clang.len)
        text = printed_by(arena, WORDS_WITH(arena, pipeline->clang, "-mllvm"), subject, &(Diag){0});
    if (!text.len || !isalpha((uint8_t)text.ptr[0]))
        text =
            printed_by(arena, opt_command(arena, &pipeline->opt, pipeline->passes), subject, diag);
    if (diag_failed(diag))
        return false;
    add_passes(arena, pipeline, (Str){text.ptr, strcspn(text.ptr, "\n")}, SCOPE_MODULE, "", 0);
    /* These run before each group of loop passes. */
    add_passes(arena, pipeline, STR("loop-simplify,lcssa"), SCOPE_FUNCTION, "function(", 1);
    return learn_classes(arena, pipeline, subject, diag);
}

const Pass *pipeline_find(const Pipeline *pipeline, Str class_name)
{
    VEC_EACH (const Pass, pass, &pipeline->list)
        if (str_equal(pass->class_name, class_name))
            return pass;
    return NULL;
}
