/* Reading rule files into a set. A rule that is known to have no error is compiled only when its
 * forms are first wanted. */
#include "rule/set.h"

#include <stdio.h>
#include <stdlib.h>

extern const Source prelude_sources[]; /* rule/prelude.rules */

enum { FORMAT_VERSION = 1, MAX_FOR_LINES = 8 };

typedef struct {
    RuleSet *set;
    Parser parser;
    Scope *scope;
    Pack *pack;
    const ForList *lists; /* of the next rule, or else of the last one */
    unsigned list_count;  /* of those that await their rule */

    bool is_checked;
} Reader;

/* ---- Names */

const Def *scope_find(const Scope *scope, Str name)
{
    for (; scope; scope = scope->outer) {
        const Def *def = map_get(&scope->defs, name);
        if (def)
            return def;
    }
    return NULL;
}

const ForList *lists_find(const ForList *lists, Str name, unsigned *column)
{
    for (; lists; lists = lists->outer) {
        *column = 0;
        for (const Phrase *it = lists->names; it; it = it->next, ++*column)
            if (str_equal(it->text, name))
                return lists;
    }
    return NULL;
}

Op set_op_named(const RuleSet *set, Str name)
{
    const OpInfo *info = map_get(&set->ops, name);
    return info ? (Op)(info - op_table) : OP_ARG;
}

Pack *set_find_pack(const RuleSet *set, const char *name)
{
    VEC_EACH (Pack *, it, &set->packs)
        if (!name || strcmp((*it)->name, name) == 0)
            return *it;
    return NULL;
}

/* Adds the pack if there is none of that name. */
static Pack *set_pack(RuleSet *set, Str name)
{
    const char *text = str_copy(&set->arena, name).ptr;
    Pack *pack = set_find_pack(set, text);
    if (!pack) {
        pack = ARENA_NEW(&set->arena, Pack);
        pack->name = text;
        VEC_PUSH(&set->arena, &set->packs, pack);
    }
    return pack;
}

Rule *set_add_rule(RuleSet *set, Str name, const Source *source, Str text, Pack *pack)
{
    Rule *rule = ARENA_NEW(&set->arena, Rule);
    *rule =
        (Rule){set, str_copy(&set->arena, name).ptr, pack, source, text, .scope = &set->prelude};
    VEC_PUSH(&set->arena, &set->rules, rule);
    return rule;
}

/* ---- Items */

static bool read_version(Reader *reader)
{
    Parser start = reader->parser;
    unsigned version;
    if (!parser_count(&reader->parser, 1, UINT16_MAX, &version))
        return false;
    return version <= FORMAT_VERSION ||
           parser_fail(&start, "this release reads versions up to %d", FORMAT_VERSION);
}

static bool read_pack(Reader *reader)
{
    const Str name = parser_title(&reader->parser);
    if (!name.len)
        return parser_fail(&reader->parser, "expected the name of a pack");
    reader->pack = set_pack(reader->set, name);
    return true;
}

static bool read_for(Reader *reader)
{
    Parser *parser = &reader->parser;
    if (!reader->list_count)
        reader->lists = NULL;
    if (++reader->list_count > MAX_FOR_LINES)
        return parser_fail(parser, "a rule has more than %d 'for' lines", MAX_FOR_LINES);
    const Str text = {parser->at, (size_t)(parser->end - parser->at)};
    ForList *list = ARENA_NEW(parser->arena, ForList);
    Phrase *names = NULL, **last = &names;
    do {
        if (!(*last = parse_name(parser)))
            return false;
        last = &(*last)->next;
    } while (parser_accept(parser, "/"));
    *list = (ForList){reader->lists, text, names, phrase_count(names), {0}};
    reader->lists = list;
    if (!parser_expect(parser, "in"))
        return false;
    do {
        for (unsigned i = 0; i < list->name_count; i++) {
            const Phrase *item =
                i == 0 || parser_expect(parser, "/") ? parse_operand(parser) : NULL;
            if (!item)
                return false;
            VEC_PUSH(parser->arena, &list->items, item);
        }
    } while (parser_peek(parser));
    return true;
}

static bool read_def(Reader *reader, DefKind kind)
{
    Parser *parser = &reader->parser;
    Parser start = *parser;
    kind = kind == DEF_EXPRESSION && parser_peek(parser) == '(' ? DEF_PATTERN : kind;
    const Phrase *head = kind == DEF_PATTERN ? parse_operand(parser) : parse_expression(parser);
    if (!head)
        return false;
    bool is_plain = head->kind != PHRASE_NUMBER && !head->tags;
    for (const Phrase *param = head->args; param; param = param->next)
        is_plain &= param->kind == PHRASE_NAME && !param->tags;
    if (!is_plain)
        return parser_fail(&start, "expected a name, and the names of its parameters");
    if (scope_find(reader->scope, head->text) || set_op_named(reader->set, head->text))
        return parser_fail(&start, "'%.*s' is already defined", STR_ARG(head->text));
    if (!parser_expect(parser, "="))
        return false;
    Phrase *bodies = NULL, **last = &bodies;
    do {
        if (!(*last = kind == DEF_PATTERN ? parse_operand(parser) : parse_expression(parser)))
            return false;
        last = &(*last)->next;
    } while (kind == DEF_PATTERN && parser_accept(parser, "|"));
    Def *def = ARENA_NEW(parser->arena, Def);
    *def = (Def){kind, parser->source, head->args, bodies, reader->scope};
    *map_slot(parser->arena, &reader->scope->defs, head->text) = def;
    return true;
}

static bool compile(Rule *rule, Diag *diag)
{
    rule->compiled = true;
    return rule_expand(rule, NULL, &rule->forms, diag);
}

static bool read_rule(Reader *reader, bool shares_lists)
{
    RuleSet *set = reader->set;
    Parser *parser = &reader->parser;
    Parser start = *parser;
    const Str name = parser_title(parser);
    if (!name.len || !parser_accept(parser, ":"))
        return parser_fail(&start, "expected 'NAME:', or else for, def, pack or version");
    void **slot = map_slot(&set->arena, &set->rules_by_name, name);
    if (*slot)
        return parser_fail(&start, "there is already a rule '%.*s', in %s", STR_ARG(name),
                           rule_source(*slot)->name);
    const Str text = {start.at, (size_t)(start.end - start.at)};
    Rule *rule = *slot = set_add_rule(set, name, parser->source, text, reader->pack);
    rule->scope = reader->scope;
    rule->lists = reader->lists = shares_lists || reader->list_count ? reader->lists : NULL;
    reader->list_count = 0;

    parser->at = parser->end;
    return reader->is_checked || compile(rule, parser->diag);
}

static bool read_item(Reader *reader)
{
    Parser *parser = &reader->parser;
    Parser after = *parser;
    const Str word = parser_title(&after);
    if (parser_peek(&after) == ':')
        return read_rule(reader, false);
    const Parser start = *parser;
    *parser = after;
    bool done;
    if (str_is(word, "for")) {
        done = read_for(reader);
    } else if (str_is(word, "also")) {
        Parser at_word = start;
        done = reader->lists && !reader->list_count
                   ? read_rule(reader, true)
                   : parser_fail(&at_word, "'also' must follow a rule that has 'for' lines");
    } else if (str_is(word, "def")) {
        done = read_def(reader, DEF_EXPRESSION);
    } else if (str_is(word, "fact") && reader->scope == &reader->set->prelude) {
        done = read_def(reader, DEF_FACT);
    } else if (str_is(word, "pack")) {
        done = read_pack(reader);
    } else if (str_is(word, "version")) {
        done = read_version(reader);
    } else {
        *parser = start;
        done = read_rule(reader, false);
    }
    return done && (!parser_peek(parser) || parser_fail(parser, "expected the end of the line"));
}

/* ---- Files */

static const char *line_end(const char *line, const char *end)
{
    const char *newline = memchr(line, '\n', (size_t)(end - line));
    return newline ? newline : end;
}

/* The first character of the line that is not a blank; a newline if there is none. */
static char first_mark(const char *line, const char *end)
{
    while (line < end && (*line == ' ' || *line == '\t'))
        line++;
    return line < end ? *line : '\n';
}

static bool read_source(RuleSet *set, const Source *source, Scope *scope, bool is_checked,
                        Diag *diag)
{
    Reader reader = {
        .set = set, .scope = scope, .pack = set->packs.items[0], .is_checked = is_checked};
    const char *end = source->text.ptr + source->text.len;

    for (const char *line = source->text.ptr, *stop; line < end; line = stop + 1) {
        stop = line_end(line, end);
        const char mark = first_mark(line, end);

        if (mark == '\n' || mark == '#')
            continue;
        for (const char *next = stop + 1; next < end; next = line_end(next, end) + 1) {
            if (first_mark(next, end) == '\n' || first_mark(next, end) == '#')
                continue;
            if (*next != ' ' && *next != '\t')
                break;
            stop = line_end(next, end);
        }
        reader.parser = (Parser){&set->arena, source, diag, line, stop, .depth = 0};
        if (mark != *line)
            return parser_fail(&reader.parser, "an indented line must continue the one above it");

        if (!read_item(&reader))
            return false;
    }
    return !reader.list_count || parser_fail(&reader.parser, "expected a rule after the 'for'");
}

static bool read_file(RuleSet *set, const Source *source, bool is_checked, Diag *diag)
{
    Scope *scope = ARENA_NEW(&set->arena, Scope);
    scope->outer = &set->prelude;
    return read_source(set, source, scope, is_checked, diag);
}

/* The build reads every built-in rule, and so stops here. */
static void expect_no_error(const Diag *diag)
{
    if (!diag_failed(diag))
        return;
    fprintf(stderr, "%s\n", diag->message);
    abort();
}

Str rule_op_name(Op op)
{
    return op == OP_FTRUNC ? STR("ftrunc") : op == OP_LOG2 ? STR("flog2") : op_info(op)->name;
}

RuleSet *rules_new(void)
{
    RuleSet *set = heap_resize(NULL, sizeof *set);
    *set = (RuleSet){0};
    set_pack(set, STR("canonical"));
    for (Op op = 0; op < OP_COUNT; op++)
        if (rule_op_arity(op))
            *map_slot(&set->arena, &set->ops, rule_op_name(op)) = (void *)op_info(op);
    Diag diag = {0};
    read_source(set, prelude_sources, &set->prelude, true, &diag);
    expect_no_error(&diag);
    return set;
}

void rules_free(RuleSet *set)
{
    if (!set)
        return;
    arena_release(&set->arena);
    arena_release(&set->scratch);
    free(set);
}

void rules_add_checked(RuleSet *set, const Source *sources)
{
    for (const Source *source = sources; source->name; source++) {
        Diag diag = {0};
        read_file(set, source, true, &diag);
        expect_no_error(&diag);
    }
}

bool rules_add_source(RuleSet *set, const Source *source, RuleSyntax syntax, Diag *diag)
{
    return syntax == RULES_ALIVE ? alive_read(set, source, diag)
                                 : read_file(set, source, false, diag);
}

bool rules_have_name(const RuleSet *set, Str name)
{
    VEC_EACH (Rule *, it, &set->rules)
        if (str_is(name, (*it)->name))
            return true;
    return false;
}

bool rules_have_pack(const RuleSet *set, const char *pack)
{
    return set_find_pack(set, pack) != NULL;
}

unsigned rules_count(const RuleSet *set)
{
    return set->rules.len;
}

const Rule *rules_at(const RuleSet *set, unsigned index)
{
    return set->rules.items[index];
}

const char *rule_name(const Rule *rule)
{
    return rule->name;
}

const char *rule_pack(const Rule *rule)
{
    return rule->pack->name;
}

const Source *rule_source(const Rule *rule)
{
    return rule->source;
}

Str rule_text(const Rule *rule)
{
    return rule->text;
}

const Form *rule_form(const Rule *rule, uint64_t number)
{
    Diag diag = {0};
    Forms forms = {0};
    rule_expand(rule, &number, &forms, &diag);
    expect_no_error(&diag);
    return forms.items[0];
}

const Forms *rule_forms(const Rule *rule)
{
    if (!rule->compiled) {
        Diag diag = {0};
        compile((Rule *)rule, &diag);
        expect_no_error(&diag);
    }
    return &rule->forms;
}
