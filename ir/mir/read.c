/* The YAML around the machine functions, of which only the few fields that matter are read. */
#include <stdlib.h>

#include "ir/mir/mir.h"
#include "ir/mir/syntax.h"
#include "ir/target/triple.h"

typedef struct {
    const char *start; /* NULL between documents */
    bool is_module;
    MachineFunction *function;
    const char *body, *body_end;
    Str field;  /* the latest at the top level */
    int64_t id; /* of the latest object in that */
} Document;

/* What the embedded module says about all of its functions. */
static bool read_embedded(Mir *m, Str text)
{
    static const char layout_key[] = "target datalayout = \"", triple_key[] = "target triple = \"";
    m->module->embedded = text;
    if (str_find(text, "null_pointer_is_valid"))
        m->attributes |= ATTR_NULL_IS_VALID;
    if (str_find(text, "\"preserve-sign") || str_find(text, "\"positive-zero") ||
        str_find(text, "\"dynamic") || str_find(text, "\"ieee,p") || str_find(text, "\"ieee,d"))
        m->attributes |= ATTR_FLUSHES_DENORMALS;
    const char *layout = str_find(text, layout_key);
    if (layout) {
        layout += sizeof layout_key - 1;
        const Str spelling = {layout, strcspn(layout, "\"\n")};
        const char *fault = layout_parse(m->arena, spelling, &m->module->layout);
        if (fault)
            return mir_fail(m, layout, "%s", fault);
    }
    const char *triple = str_find(text, triple_key);
    if (triple && !layout) {
        triple += sizeof triple_key - 1;
        const char *usual =
            triple_layout(str_copy(m->arena, (Str){triple, strcspn(triple, "\"\n")}).ptr);
        m->module->layout.big_endian = usual && usual[0] == 'E';
    }
    m->index_width = str_find(text, "target triple = \"amdgcn")
                         ? 32
                         : layout_index_bits(&m->module->layout, type_ptr(m->context, 0));
    return true;
}

static bool finish(Mir *m, Document *document, const char *end)
{
    const Document done = *document;
    *document = (Document){0};
    if (done.is_module)
        return read_embedded(m, (Str){done.start, (size_t)(end - done.start)});
    MachineFunction *function = done.function;
    if (!function)
        return true;
    if (!function->name.len)
        return mir_fail(m, done.start, "a machine function needs a name");
    if (module_find_global(m->module, function->name))
        return mir_fail(m, function->name.ptr, "this function is defined twice");
    const Str body = {done.body, (size_t)((done.body_end ? done.body_end : end) - done.body)};
    return (!done.body || function->unreadable || mir_parse_body(m, function, body)) &&
           mir_lower(m, function, (uint32_t)(function->name.ptr - m->module->source.text.ptr));
}

static Str field_value(const char *text)
{
    text += strspn(text, " \t");
    if (*text == '\'' || *text == '"')
        return (Str){text + 1, strcspn(text + 1, *text == '"' ? "\"\n" : "'\n")};
    return (Str){text, strcspn(text, " \t\n")};
}

/* Of the objects on the stack, and of AMDGPU's floating-point mode. */
static void read_settings(Mir *m, Document *document, const char *line)
{
    const bool is_fixed = str_is(document->field, "fixedStack");
    const bool is_stack = is_fixed || str_is(document->field, "stack");
    if (!is_stack && !str_is(document->field, "machineFunctionInfo"))
        return;
    for (const char *p = line; *(p += strspn(p, " \t-{[,")) && *p != '\n'; p += strcspn(p, ",\n")) {
        const Str key = {p, strcspn(p, ":,\n")};
        const Str text = field_value(p + key.len + (p[key.len] == ':'));
        const int64_t value = str_starts(text, STR("true")) + strtoll(text.ptr, NULL, 0);
        const bool is_mode =
            str_is(key, "ieee") || str_is(key, "dx10-clamp") || str_find(key, "-denormals");
        const bool may_grow = str_is(key, "size") || str_is(key, "alignment");
        document->id = !is_stack ? 0 : str_is(key, "id") ? value : document->id;
        if (is_mode && !value && str_find(key, "-denormals"))
            m->attributes |= ATTR_FLUSHES_DENORMALS;
        if (is_stack ? !may_grow && !(is_fixed && str_is(key, "offset")) : !is_mode)
            continue;
        const Str name = str_format(m->arena, "%.*s %lld %.*s", STR_ARG(document->field),
                                    (long long)document->id, STR_ARG(key));
        VEC_PUSH(m->arena, &document->function->settings, (Setting){name, value, may_grow});
    }
}

static bool read_field(Mir *m, Document *document, const char *line)
{
    const Str key = {line, strcspn(line, ": \n")};
    if (line[key.len] != ':')
        return mir_fail(m, line, "expected a field, such as 'name:'");
    if (!document->function) {
        document->function = ARENA_NEW(m->arena, MachineFunction);
        document->start = line;
    }
    MachineFunction *function = document->function;
    const Str value = field_value(line + key.len + 1);
    const bool is_true = str_is(value, "true");
    document->field = key;
    read_settings(m, document, line + key.len + 1);
    if (str_is(key, "name"))
        function->name = value;
    if (str_is(key, "body")) {
        if (!str_starts(value, STR("|")))
            return mir_fail(m, value.ptr, "expected '|' and the function's blocks");
        document->body = line + strcspn(line, "\n");
        document->body_end = NULL;
    }
    if (is_true && (str_is(key, "legalized") || str_is(key, "regBankSelected")) &&
        !function->unreadable)
        function->left_alone = STR("it is already legalized");
    if (is_true && (str_is(key, "selected") || str_is(key, "failedISel"))) {
        function->left_alone = str_is(key, "selected")
                                   ? STR("its instructions are already selected")
                                   : STR("GlobalISel has given up on it");
        function->unreadable = true;
    }
    return true;
}

static bool read_line(Mir *m, Document *document, const char *line)
{
    const char *content = line + strspn(line, " \t");
    if (*content == '\n' || !*content)
        return true;
    if (content != line || strncmp(line, "- ", 2) == 0) {
        read_settings(m, document, content);
        return document->start || *content == '#' || mir_fail(m, content, "expected '---'");
    }
    if (document->body && !document->body_end)
        document->body_end = line;
    if (strncmp(line, "...", 3) == 0)
        return finish(m, document, line);
    if (strncmp(line, "---", 3) != 0)
        return *line == '#' || *line == '-' || read_field(m, document, line);
    const bool is_first = !m->module->functions.len && !document->function;
    if (!finish(m, document, line))
        return false;
    document->start = line;
    document->is_module = str_starts(field_value(line + 3), STR("|"));
    return !document->is_module || is_first ||
           mir_fail(m, line, "the LLVM module must come before the machine functions");
}

Module *mir_read(Context *context, const Source *source, Diag *diag)
{
    Mir *m = ARENA_NEW(&context->arena, Mir);
    *m = (Mir){.context = context,
               .arena = &context->arena,
               .module = module_new(context),
               .diag = diag,
               .index_width = 64};
    m->module->source = *source;
    m->module->dialect = &mir_dialect;
    m->module->syntax = m;
    Document document = {0};
    const char *line = source->text.ptr, *end = line + source->text.len;
    if (strlen(line) != source->text.len)
        return mir_fail(m, line + strlen(line), "unexpected character"), NULL;
    for (; line < end; line += strcspn(line, "\n") + 1)
        if (!read_line(m, &document, line))
            return NULL;
    return finish(m, &document, end) ? m->module : NULL;
}

Module *mir_new_module(Context *context)
{
    const Source empty = {"<built>", .text = STR("")};
    return mir_read(context, &empty, &(Diag){0});
}
