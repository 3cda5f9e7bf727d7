/* Running stages again on the excerpt of one function, where LLVM can afford to print the module
 * after each pass. */
#include "ir/llvm/outline.h"
#include "tools/passes/changes.h"
#include "tools/passes/log.h"

/* LLVM prints the function for each of its loops and each loop pass. Past this many bytes, what the
 * loop passes do between two other passes is one step. */
enum { LARGEST_FOR_LOOPS = 1 << 16 };

typedef struct {
    Arena *arena;
    const Pipeline *pipeline;
    Changes *steps;
    Str function;
    Str essence, excerpt; /* of the function as it is now */
    Arena scratch;
} Replay;

static bool is_any(const Pass *pass)
{
    (void)pass;
    return true;
}

static bool is_not_of_loops(const Pass *pass)
{
    return pass->scope != SCOPE_LOOP;
}

/* Adds a step if the function is different in this module. */
static void advance(Replay *r, Str module, Str pass, bool is_local)
{
    arena_reset(&r->scratch);
    const Outline outline = outline_of(&r->scratch, module);
    const Part *function = outline_function(&outline, r->function);
    const Str essence = function ? outline_essence(&r->scratch, &outline, function) : r->essence;
    if (str_equal(essence, r->essence))
        return;
    const Str excerpt = outline_excerpt(r->arena, &outline, function, 0, NULL);
    if (r->essence.len)
        VEC_PUSH(r->arena, r->steps,
                 (Change){r->function, pass, r->excerpt, excerpt, .is_local = is_local});
    r->essence = str_copy(r->arena, essence);
    r->excerpt = excerpt;
}

/* These add behaviour on purpose, as the compiler's flags ask. */
static bool instruments(Str pass)
{
    static const char *const names[] = {"ee-instrument", "bounds-checking", "kcfi", "msan", "tsan"};
    return STR_IS_AMONG(pass, names);
}

static void hear(void *context, const Event *event)
{
    Replay *r = context;
    const Pass *pass = pipeline_find(r->pipeline, event->class_name);
    if (event->kind == EVENT_BEFORE)
        advance(r, event->module, STR("(loop passes)"), true);
    if (event->kind == EVENT_AFTER)
        advance(r, event->module, pass ? pass->name : str_copy(r->arena, event->class_name),
                !pass || !instruments(pass->name));
}

/* The passes over the call graph visit no function that nothing refers to. */
static Str with_a_user(Arena *arena, Str excerpt)
{
    const Outline outline = outline_of(arena, excerpt);
    const Part *function = outline.functions.items[0];
    if (!str_starts(function->text, STR("define internal ")) &&
        !str_starts(function->text, STR("define private ")))
        return excerpt;
    return str_format(arena, "%.*s@peep.user = global ptr %.*s\n", STR_ARG(excerpt),
                      STR_ARG(function->name));
}

static Words command_for(Arena *arena, const Pipeline *pipeline, Str passes)
{
    return opt_command(arena, &pipeline->opt, str_copy(arena, passes).ptr);
}

void changes_replay(Arena *arena, const Pipeline *pipeline, const Change *whole, Changes *steps)
{
    if (!whole->stages.len) {
        VEC_PUSH(arena, steps, *whole);
        return;
    }
    Replay r = {arena, pipeline, steps, .function = whole->function};
    advance(&r, whole->before, STR(""), true);
    const Words options = log_options(
        arena, pipeline, whole->before.len > LARGEST_FOR_LOOPS ? is_not_of_loops : is_any);
    const Words command =
        words_with(arena, command_for(arena, pipeline, whole->stages), options.items);
    const Source input = {"", .text = with_a_user(arena, whole->before)};
    Str output;
    if (log_run(arena, command, &input, hear, &r, &output, &(Diag){0}))
        advance(&r, output, STR("(loop passes)"), true);
    advance(&r, whole->after, whole->pass, false);
    arena_release(&r.scratch);
}

static Str essence_in(Arena *arena, Str module, Str function)
{
    const Outline outline = outline_of(arena, module);
    const Part *part = outline_function(&outline, function);
    return part ? outline_essence(arena, &outline, part) : (Str){0};
}

/* A loop pass alone goes over all the loops, and any pass may lean on analyses that those before it
 * have left. So the pass is tried, and the stages serve if it does something else. */
Recipe changes_recipe(Arena *arena, const Pipeline *pipeline, const Change *whole,
                      const Change *step)
{
    const Str wanted = essence_in(arena, step->after, step->function);
    VEC_EACH (const Pass, pass, &pipeline->list) {
        if (!str_equal(pass->name, step->pass))
            continue;
        const Recipe recipe = {pass->alone, pass->scope == SCOPE_CALL_GRAPH
                                                ? with_a_user(arena, step->before)
                                                : step->before};
        const Str output = installed_run(arena, command_for(arena, pipeline, recipe.passes),
                                         recipe.input, "", &(Diag){0})
                               .out;
        if (str_equal(essence_in(arena, output, step->function), wanted))
            return recipe;
    }
    return (Recipe){whole->stages, with_a_user(arena, whole->before)};
}
