/* The lines of an Alive file. A rule is an optional `Name:` and `Pre:`, the source's statements, a
 * `=>` and the target's. The source's last value is the root; each other name that both sides
 * define is a claim too. A name that only the source defines means the same in the target. */
#include "rule/alive/reader.h"

typedef VEC(Str) Lines; /* without comments and outer blanks */

typedef struct {
    AliveReader reader;
    Map source_values, target_values;
    Str last_name; /* empty after a `ret` */
} Statements;

static Str trimmed(Str text)
{
    while (text.len && (text.ptr[0] == ' ' || text.ptr[0] == '\t'))
        text = (Str){text.ptr + 1, text.len - 1};
    while (text.len && (text.ptr[text.len - 1] == ' ' || text.ptr[text.len - 1] == '\t'))
        text.len--;
    return text;
}

static Lines split_lines(Arena *arena, Str text)
{
    Lines lines = {0};
    for (const char *at = text.ptr, *end = at + text.len; at < end;) {
        const char *newline = memchr(at, '\n', (size_t)(end - at));
        const size_t length = (size_t)((newline ? newline : end) - at);
        const char *comment = memchr(at, ';', length);
        const Str line = trimmed((Str){at, comment ? (size_t)(comment - at) : length});
        if (line.len || !comment)
            VEC_PUSH(arena, &lines, line);
        at += length + 1;
    }
    return lines;
}

static bool is_heading(Str line)
{
    return str_starts(line, STR("Name:")) || str_starts(line, STR("Pre:"));
}

/* Where the rule that starts at line `first` ends: at the next heading, or at the last blank line
 * before another `=>`. */
static unsigned rule_end(const Lines *lines, unsigned first)
{
    bool in_target = false;
    unsigned blank = 0;
    for (unsigned i = first; i < lines->len; i++) {
        const Str line = lines->items[i];
        if (in_target && is_heading(line))
            return i;
        if (in_target && blank && str_is(line, "=>"))
            return blank;
        blank = in_target && !line.len ? i : blank;
        in_target |= str_is(line, "=>");
    }
    return lines->len;
}

/* ---- Statements */

static void start_line(AliveReader *reader, Str line)
{
    FormBuilder *builder = reader->builder;
    reader->parser = (Parser){reader->expander.scratch, builder->source, builder->diag, line.ptr,
                              line.ptr + line.len,      .sigil = '%'};
    builder->offset = parser_offset(&reader->parser);
}

static bool end_line(AliveReader *reader)
{
    return !parser_peek(&reader->parser) ||
           parser_fail(&reader->parser, "expected the end of the line");
}

static bool define(Statements *statements, Str name, Expr *value)
{
    AliveReader *reader = &statements->reader;
    FormBuilder *builder = reader->builder;
    Arena *scratch = reader->expander.scratch;
    Expr *in_source = map_get(&statements->source_values, name);
    void **own = map_slot(
        scratch, reader->in_target ? &statements->target_values : &statements->source_values, name);
    if (*own)
        return form_fail(builder, "'%.*s' is defined twice", STR_ARG(name));
    if (!in_source && map_get(&reader->values, name))
        return form_fail(builder, "'%.*s' is used before it is defined", STR_ARG(name));
    *own = *map_slot(scratch, &reader->values, name) = value;
    if (value->kind == EXPR_INST && !value->text.len)
        value->text = (Str){name.ptr + 1, name.len - 1};
    if (in_source && !str_equal(name, statements->last_name))
        VEC_PUSH(builder->arena, &builder->form->claims, (Claim){in_source, value});
    return !in_source || expr_same_type(builder, in_source, value);
}

static bool read_statement(Statements *statements)
{
    AliveReader *reader = &statements->reader;
    FormBuilder *builder = reader->builder;
    Form *form = builder->form;
    Parser *parser = &reader->parser;
    const uint32_t offset = builder->offset;
    const Str name = parser_peek(parser) == '%' ? parser_name(parser) : STR("");
    const bool returns = !name.len && parser_accept(parser, "ret");
    Expr *value = NULL;
    if (name.len)
        value = parser_expect(parser, "=") ? alive_definition(reader) : NULL;
    else if (returns)
        value = alive_operand(reader);
    else if (parser_accept(parser, "assume"))
        value = alive_assume(reader);
    else
        parser_fail(parser, "expected a statement such as '%%r = add %%x, 1'");
    builder->offset = offset;
    if (!value || !end_line(reader) || (name.len && !define(statements, name, value)))
        return false;
    Exprs *side = reader->in_target ? &form->after : &form->before;
    VEC_PUSH(builder->arena, side, value);
    expr_shape(builder, value);
    if (!reader->in_target && (name.len || returns)) {
        form->pattern = value;
        statements->last_name = name;
    } else if (reader->in_target && (name.len || returns) &&
               str_equal(name, statements->last_name)) {
        form->result = value;
    }
    return true;
}

static bool read_precondition(AliveReader *reader, Str line)
{
    FormBuilder *builder = reader->builder;
    start_line(reader, (Str){line.ptr + strlen("Pre:"), line.len - strlen("Pre:")});
    Expr *condition = alive_condition(reader);
    if (condition)
        VEC_PUSH(builder->arena, &builder->form->conditions, condition);
    return condition && end_line(reader);
}

static bool read_form(Statements *statements, const Str *lines, unsigned count)
{
    AliveReader *reader = &statements->reader;
    FormBuilder *builder = reader->builder;
    Form *form = builder->form;
    for (unsigned i = 0; i < count; i++) {
        if (!lines[i].len || (is_heading(lines[i]) && !form->before.len))
            continue;
        start_line(reader, lines[i]);
        if (reader->in_target || !form->pattern || !str_is(lines[i], "=>")) {
            if (!read_statement(statements))
                return false;
            continue;
        }
        /* A precondition may name the source's values, and not the target's. */
        for (unsigned j = 0; j < i; j++)
            if (str_starts(lines[j], STR("Pre:")) && !read_precondition(reader, lines[j]))
                return false;
        reader->in_target = true;
    }
    if (!reader->in_target)
        return form_fail(builder, "the rule has no '=>'");
    if (!form->result && !statements->last_name.len)
        return form_fail(builder, "the source returns a value, and the target does not");
    if (!form->result)
        return form_fail(builder, "the target does not define '%.*s'",
                         STR_ARG(statements->last_name));
    return expr_same_type(builder, form->pattern, form->result) && form_finish(builder);
}

/* ---- Rules */

static bool read_rule(RuleSet *set, const Source *source, const Str *lines, unsigned count,
                      Diag *diag)
{
    const uint32_t offset = (uint32_t)(lines[0].ptr - source->text.ptr);
    const size_t skipped = strlen("Name:");
    Str name = str_starts(lines[0], STR("Name:"))
                   ? trimmed((Str){lines[0].ptr + skipped, lines[0].len - skipped})
                   : STR("");
    arena_reset(&set->scratch);
    if (!name.len)
        name = str_format(&set->scratch, "line %u", source_position(source, offset).line);
    while (!lines[count - 1].len)
        count--;
    const Str text = {lines[0].ptr,
                      (size_t)(lines[count - 1].ptr + lines[count - 1].len - lines[0].ptr)};
    Rule *rule = set_add_rule(set, name, source, text, set_find_pack(set, NULL));
    rule->compiled = true;
    Statements statements = {
        .reader.expander = {.builder = {&set->arena, source, diag, offset, NULL},
                            .rule = rule,
                            .scratch = &set->scratch}};
    Expander *expander = &statements.reader.expander;
    statements.reader.builder = &expander->builder;
    expander_start_form(expander);
    Form *form = expander->builder.form;
    form->from_alive = true;
    if (!read_form(&statements, lines, count))
        return false;
    VEC_PUSH(&set->arena, &rule->forms, form);
    return true;
}

bool alive_read(RuleSet *set, const Source *source, Diag *diag)
{
    Arena arena = {0};
    const Lines lines = split_lines(&arena, source->text);
    bool sound = true;
    for (unsigned first = 0, end; sound && first < lines.len; first = end) {
        end = lines.items[first].len ? rule_end(&lines, first) : first + 1;
        if (lines.items[first].len)
            sound = read_rule(set, source, lines.items + first, end - first, diag);
    }
    arena_release(&arena);
    return sound;
}
