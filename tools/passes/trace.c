/* Watching the real run. The log says which stages ran on which function, and shows the module
 * round each change that a module pass or the inliner makes. */
#include "ir/llvm/outline.h"
#include "tools/passes/changes.h"
#include "tools/passes/log.h"

/* How deep the callees of a function are shown, when the inliner has changed it. */
enum { INLINING_DEPTH = 3 };
/* Of the command line; past that, the module is printed for every function. */
enum { LONGEST_FILTER = 1 << 20 };
/* LLVM prints a module only while it has a function that the filter names. */
#define ANCHOR "peep.anchor"

/* A wanted function as it was last seen. */
typedef struct {
    Str name, essence, excerpt;
    uint32_t first_stage, end_stage; /* those that have run on it since; equal if none has */
} Record;

typedef struct {
    Arena *arena;
    const Pipeline *pipeline;
    FunctionFilter *is_wanted;
    const void *context;
    Changes *changes;
    Map records;
    VEC(Record *) touched;     /* by a stage */
    uint32_t stage;            /* the one that is running, or the next */
    uint32_t after_call_graph; /* the stage after the last such one */
    Arena scratch;             /* for one change of the module */
    Outline before;
} Tracer;

static bool is_inliner(const Pass *pass)
{
    return str_find(pass->name, "inline") != NULL;
}

static bool is_watched(const Pass *pass)
{
    return pass->scope == SCOPE_MODULE || (pass->scope == SCOPE_CALL_GRAPH && is_inliner(pass));
}

static bool wants(const Tracer *t, Str name)
{
    return !str_is(name, ANCHOR) && t->is_wanted(t->context, name);
}

/* Most texts are seen many times over. */
static Str kept(Tracer *t, Str old, Str text)
{
    return str_equal(old, text) ? old : str_copy(t->arena, text);
}

/* Notes how a function is now. If it was known to be otherwise, returns true. */
static bool see(Tracer *t, const Outline *module, const Part *function)
{
    Record *record = map_get(&t->records, function->symbol);
    if (!record) {
        record = ARENA_NEW(t->arena, Record);
        record->name = str_copy(t->arena, function->symbol);
        *map_slot(t->arena, &t->records, record->name) = record;
    }
    const Str old = record->essence;
    record->essence = kept(t, old, outline_essence(&t->scratch, module, function));
    record->excerpt =
        kept(t, record->excerpt, outline_excerpt(&t->scratch, module, function, 0, NULL));
    record->first_stage = record->end_stage = 0;
    return old.len && old.ptr != record->essence.ptr;
}

static Str stages_of(Tracer *t, const Record *record)
{
    Str text = {0};
    for (uint32_t i = record->first_stage; i < record->end_stage; i++) {
        const Str stage = t->pipeline->stages.items[i];
        text = text.len ? str_format(t->arena, "%.*s,%.*s", STR_ARG(text), STR_ARG(stage)) : stage;
    }
    return text;
}

/* Accounts for what has become of a function since it was last seen. Callees come before their
 * callers, so the stages saw each callee as it is now. */
static void settle(Tracer *t, const Outline *module, Record *record)
{
    const Record old = *record;
    const Part *function = outline_function(module, record->name);
    record->first_stage = record->end_stage = 0;
    if (function ? !see(t, module, function) : old.first_stage == old.end_stage)
        return;
    const Outline excerpt = outline_of(&t->scratch, old.excerpt);
    const Str before =
        outline_excerpt(&t->scratch, &excerpt, excerpt.functions.items[0], 0, module);
    VEC_PUSH(t->arena, t->changes,
             (Change){record->name, STR("(unattributed)"), kept(t, old.excerpt, before),
                      function ? record->excerpt : (Str){0}, .stages = stages_of(t, &old)});
}

/* Whether the function is part of the event's unit. A long cycle of calls is printed in part. */
static bool is_in_unit(const Part *function, Str unit)
{
    return unit.ptr[0] != '(' || str_find(unit, "...") ||
           memmem(unit.ptr, unit.len, function->symbol.ptr, function->symbol.len);
}

static void settle_all(Tracer *t, const Outline *module, Str unit)
{
    VEC_EACH (Record *, record, &t->touched)
        if ((*record)->first_stage != (*record)->end_stage)
            settle(t, module, *record);
    t->touched.len = 0;
    VEC_EACH (const Part *, function, &module->functions) {
        if (!is_in_unit(*function, unit) || !wants(t, (*function)->symbol))
            continue;
        Record *record = map_get(&t->records, (*function)->symbol);
        if (record)
            settle(t, module, record);
        else
            see(t, module, *function);
    }
}

static void note_changes(Tracer *t, const Event *event)
{
    const Outline after = outline_of(&t->scratch, event->module);
    const Pass *pass = pipeline_find(t->pipeline, event->class_name);
    VEC_EACH (const Part *, function, &after.functions) {
        const Str name = (*function)->symbol;
        const Part *old = outline_function(&t->before, name);
        if (!is_in_unit(*function, event->unit) || !wants(t, name) || !see(t, &after, *function) ||
            !old)
            continue;
        const Record *record = map_get(&t->records, name);
        const unsigned depth = pass && is_inliner(pass) ? INLINING_DEPTH : 0;
        VEC_PUSH(t->arena, t->changes,
                 (Change){record->name, pass ? pass->name : str_copy(t->arena, event->class_name),
                          outline_excerpt(t->arena, &t->before, old, depth, NULL),
                          .after = depth ? outline_excerpt(t->arena, &after, *function, 1, NULL)
                                         : record->excerpt});
    }
}

/* The inliner's wrapper may end with a stage that the printed pipeline lacks. */
static void count_stages(Tracer *t, Str class_name)
{
    if (str_is(class_name, "ModuleToFunctionPassAdaptor"))
        t->stage++;
    else if (str_is(class_name, "ModuleToPostOrderCGSCCPassAdaptor"))
        t->after_call_graph = ++t->stage;
    else if (str_is(class_name, "ModuleInlinerWrapperPass"))
        t->stage = t->after_call_graph;
}

static void note_run(Tracer *t, const Event *event)
{
    const Pass *pass = pipeline_find(t->pipeline, event->class_name);
    const Str unit = event->unit;
    count_stages(t, event->class_name);
    if (!pass || is_watched(pass) || t->stage >= t->pipeline->stages.len)
        return;
    Record *record = map_get(
        &t->records, pass->scope == SCOPE_CALL_GRAPH ? (Str){unit.ptr + 1, unit.len - 2} : unit);
    if (!record)
        return;
    if (record->first_stage == record->end_stage) {
        record->first_stage = t->stage;
        VEC_PUSH(t->arena, &t->touched, record);
    }
    record->end_stage = t->stage + 1;
}

static void hear(void *context, const Event *event)
{
    Tracer *t = context;
    if (event->kind == EVENT_RAN) {
        note_run(t, event);
    } else if (event->kind == EVENT_AFTER) {
        note_changes(t, event);
    } else {
        arena_reset(&t->scratch);
        t->before = outline_of(&t->scratch, str_copy(&t->scratch, event->module));
        settle_all(t, &t->before, event->unit);
    }
}

/* Whether inlining into this function could concern one that is wanted. */
static bool may_inline(const Tracer *t, const Outline *module, const Part *function)
{
    Str rest = function->text;
    for (const Part *callee; (callee = outline_next_function(module, &rest));)
        if (callee != function && (wants(t, function->symbol) || wants(t, callee->symbol)))
            return true;
    return false;
}

/* Spares LLVM the printing of the module each time that the inliner visits any other function. */
static void add_filter(Tracer *t, const Outline *module, Words *options)
{
    const uint32_t unfiltered = options->len;
    size_t size = 0;
    VEC_EACH (const Part *, function, &module->functions)
        if (str_is((*function)->symbol, ANCHOR) || may_inline(t, module, *function)) {
            const Str option =
                str_format(t->arena, "-filter-print-funcs=%.*s", STR_ARG((*function)->symbol));
            VEC_PUSH(t->arena, options, option.ptr);
            size += option.len + 4 * sizeof(char *);
        }
    if (size > LONGEST_FILTER)
        options->len = unfiltered;
}

bool changes_trace(Arena *arena, const Pipeline *pipeline, const Source *module,
                   FunctionFilter *is_wanted, const void *context, Changes *changes, Diag *diag)
{
    /* Numbers would not name the same globals from one pass to the next. */
    const Words words =
        WORDS_WITH(arena, opt_command(arena, &pipeline->opt, "name-anon-globals"), "-strip-debug");
    const Str plain = installed_run(arena, words, module->text, module->name, diag).out;
    /* The filter holds for the output too, so the whole of that takes a run of its own. */
    const Str output = installed_run(arena, pipeline_command(arena, pipeline, (Words){0}), plain,
                                     module->name, diag)
                           .out;
    if (diag_failed(diag))
        return false;
    if (!strstr(output.ptr, "source_filename = "))
        return diag_about(diag, module->name, "%s printed no module", words.items[0]);
    const Source input = {
        module->name,
        .text = str_format(arena, "%s\ndefine void @" ANCHOR "() {\n  ret void\n}\n", plain.ptr)};
    Tracer t = {arena, pipeline, is_wanted, context, .changes = changes};
    Outline outline = outline_of(&t.scratch, input.text);
    settle_all(&t, &outline, STR("[module]"));
    Words options = log_options(arena, pipeline, is_watched);
    add_filter(&t, &outline, &options);
    if (log_run(arena, pipeline_command(arena, pipeline, options), &input, hear, &t, &(Str){0},
                diag)) {
        outline = outline_of(&t.scratch, output);
        settle_all(&t, &outline, STR("[module]"));
    }
    arena_release(&t.scratch);
    return !diag_failed(diag);
}
