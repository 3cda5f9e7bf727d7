/* Text to the syntax tree.
 *
 * The custom syntax of an unknown operation has no grammar to go by. It is taken to end where
 * something begins that can only be an operation, a block or the region's end; every value that it
 * names is an operand for now, and braces are a region if they begin like one. */
#include <stdlib.h>

#include "ir/mlir/mlir.h"
#include "ir/mlir/syntax.h"

enum { SPARE_RESULTS = 1 << 16, MAX_ALIAS_TEXT = 1 << 12 };

static bool parse_region(Mlir *m, Node *owner, Region *parent);

static Def *new_def(Mlir *m, uint32_t token, Str name)
{
    Def *def = ARENA_NEW(m->arena, Def);
    def->name = (Str){name.ptr + 1, name.len - 1};
    def->offset = m->tokens.items[token].offset;
    return def;
}

static Str parse_location(Mlir *m)
{
    const uint32_t first = m->at;
    if (mlir_kind(m, first + 1) == '(' && mlir_accept_word(m, "loc"))
        m->at = mlir_after(m, m->at);
    return mlir_span(m, first, m->at);
}

static void skip_if(Mlir *m, char bracket)
{
    if (mlir_kind(m, m->at) == bracket)
        m->at = mlir_after(m, m->at);
}

/* Parses "%a: T {attributes} loc(...), ...)" after the opening bracket. */
static bool parse_args(Mlir *m, Defs *args)
{
    if (mlir_accept(m, ')'))
        return true;
    do {
        const uint32_t name = m->at;
        if (!mlir_expect(m, LEX_VALUE, "an argument") || !mlir_expect(m, ':', "':' and a type"))
            return false;
        Def *def = new_def(m, name, mlir_text(m, name));
        if (!(def->type = mlir_parse_type(m)))
            return false;
        def->type_text = mlir_span(m, name + 2, m->at);
        skip_if(m, '{');
        def->location = parse_location(m);
        VEC_PUSH(m->arena, args, def);
    } while (mlir_accept(m, ','));
    return mlir_expect(m, ')', "',' or ')'");
}

/* Parses one type, or a list in brackets whose members may have attributes. */
static bool parse_type_list(Mlir *m, Types *types)
{
    const bool is_list = mlir_accept(m, '(');
    if (is_list && mlir_accept(m, ')'))
        return true;
    do {
        const Type *type = mlir_parse_type(m);
        if (!type)
            return false;
        VEC_PUSH(m->arena, types, type);
        if (is_list)
            skip_if(m, '{');
    } while (is_list && mlir_accept(m, ','));
    return !is_list || mlir_expect(m, ')', "',' or ')'");
}

static bool parse_function_type(Mlir *m, Types *inputs, Types *outputs)
{
    if (mlir_kind(m, m->at) != '(')
        return mlir_fail(m, m->at, "expected a function type");
    return parse_type_list(m, inputs) && mlir_expect(m, LEX_ARROW, "'->'") &&
           parse_type_list(m, outputs);
}

/* Parses ": (T, U) -> V" into the types of the operands and results. */
static bool parse_signature(Mlir *m, Node *node)
{
    Types inputs = {0}, outputs = {0};
    const uint32_t at = m->at + 1;
    if (!mlir_expect(m, ':', "':' and a function type") ||
        !parse_function_type(m, &inputs, &outputs))
        return false;
    if (inputs.len != node->operands.len)
        return mlir_fail(m, at, "%u operands, but %u types", node->operands.len, inputs.len);
    if (node->results.len && outputs.len != node->results.len)
        return mlir_fail(m, at, "%u results, but %u types", node->results.len, outputs.len);
    for (unsigned i = 0; i < inputs.len; i++)
        node->operands.items[i].type = inputs.items[i];
    for (unsigned i = 0; i < node->results.len; i++)
        node->results.items[i]->type = outputs.items[i];
    return true;
}

static bool parse_function_properties(Mlir *m, Node *node, uint32_t open)
{
    const uint32_t resume = m->at;
    Types inputs = {0};
    for (uint32_t key = open + 1; key < mlir_after(m, open); key = mlir_after(m, key)) {
        m->at = key + 2;
        const Str name = mlir_kind(m, key + 1) == '=' ? mlir_unquoted(m, key) : STR("");
        if (str_is(name, "sym_name"))
            node->symbol = mlir_unquoted(m, m->at);
        node->is_private |=
            str_is(name, "sym_visibility") && str_is(mlir_unquoted(m, m->at), "private");
        if (str_is(name, "function_type") && !parse_function_type(m, &inputs, &node->returns))
            return false;
    }
    m->at = resume;
    return true;
}

static bool parse_generic(Mlir *m, Node *node, Region *parent)
{
    if (!mlir_expect(m, '(', "'(' and the operands"))
        return false;
    mlir_parse_operands(m, node);
    if (!mlir_expect(m, ')', "an operand or ')'"))
        return false;
    for (bool more = mlir_accept(m, '['); more; more = !mlir_accept(m, ']')) {
        VEC_PUSH(m->arena, &node->successors, (Successor){.token = m->at});
        if (!mlir_expect(m, LEX_LABEL, "a block"))
            return false;
        mlir_accept(m, ',');
    }
    uint32_t dictionaries[2] = {mlir_kind(m, m->at) == '<' ? m->at + 1 : 0};
    skip_if(m, '<');
    for (bool more = mlir_accept(m, '('); more; more = !mlir_accept(m, ')')) {
        if (!parse_region(m, node, parent))
            return false;
        mlir_accept(m, ',');
    }
    dictionaries[1] = m->at;
    skip_if(m, '{');
    if (!parse_signature(m, node))
        return false;
    for (unsigned i = 0; i < 2; i++) {
        const uint32_t open = dictionaries[i];
        if (mlir_kind(m, open) == '{' &&
            ((node->spelling && !mlir_parse_properties(m, node, open)) ||
             (node_is_function(node) && !parse_function_properties(m, node, open))))
            return false;
    }
    return true;
}

static bool parse_function(Mlir *m, Node *node, Region *parent)
{
    node->is_private = str_is(mlir_text(m, m->at), "private");
    if (mlir_kind(m, m->at + 1) == '@')
        mlir_accept(m, LEX_WORD);
    const Str symbol = mlir_text(m, m->at);
    if (!mlir_expect(m, '@', "the function's name"))
        return false;
    node->symbol = str_unquoted((Str){symbol.ptr + 1, symbol.len - 1});
    if (mlir_kind(m, m->at) == '(' && mlir_kind(m, m->at + 1) != LEX_VALUE)
        skip_if(m, '(');
    else if (!mlir_expect(m, '(', "'('") || !parse_args(m, &node->binders))
        return false;
    if (mlir_accept(m, LEX_ARROW) && !parse_type_list(m, &node->returns))
        return false;
    if (mlir_accept_word(m, "attributes"))
        skip_if(m, '{');
    return mlir_kind(m, m->at) != '{' || parse_region(m, node, parent);
}

/* The token after "%a, %b:2 =", or 0 if that is not what begins here. */
static uint32_t after_results(const Mlir *m, uint32_t token)
{
    for (; mlir_kind(m, token) == LEX_VALUE; token++) {
        token += mlir_kind(m, token + 1) == ':' && mlir_kind(m, token + 2) == LEX_NUMBER ? 3 : 1;
        if (mlir_kind(m, token) != ',')
            return mlir_kind(m, token) == '=' ? token + 1 : 0;
    }
    return 0;
}

static bool has_dialect(Str name)
{
    return name.len && memchr(name.ptr, '.', name.len);
}

/* The full name of an operation that may be written without its dialect. */
static Str qualified(Mlir *m, Str name, const Region *region)
{
    if (str_is(name, "module"))
        return STR("builtin.module");
    if (has_dialect(name) || !node_is_function(region->owner))
        return name;
    return str_format(m->arena, "func.%.*s", STR_ARG(name));
}

/* The operations that need no dialect in a file or a function. */
static bool is_short_name(Str name)
{
    static const char *const names[] = {"return",   "call",   "call_indirect",
                                        "constant", "module", "unrealized_conversion_cast"};
    return STR_IS_AMONG(name, names);
}

static bool begins_operation(const Mlir *m, uint32_t token)
{
    const uint32_t name = after_results(m, token);
    const Str word = mlir_text(m, name ? name : token);
    const char kind = mlir_kind(m, name ? name : token);
    if (kind == LEX_STRING)
        return mlir_kind(m, (name ? name : token) + 1) == '(';
    if (name && m->tokens.items[token].starts_line)
        return kind == LEX_WORD;
    return kind == LEX_WORD && (has_dialect(word) || is_short_name(word) || str_is(word, "for") ||
                                str_is(word, "yield"));
}

static bool ends_unknown(const Mlir *m, uint32_t token)
{
    const char kind = mlir_kind(m, token), before = mlir_kind(m, token - 1);
    if (kind == LEX_END || kind == '}')
        return true;
    if (before == ',' || before == ':' || before == '=' || before == LEX_ARROW)
        return false;
    if (!m->tokens.items[token].starts_line)
        return (kind == LEX_VALUE || str_is(mlir_text(m, token), "return")) &&
               begins_operation(m, token);
    if (kind == '#' || kind == '!')
        return mlir_kind(m, token + 1) == '=';
    if (kind == LEX_LABEL) {
        const uint32_t next = token + 1;
        return mlir_kind(m, mlir_kind(m, next) == '(' ? mlir_after(m, next) : next) == ':';
    }
    return begins_operation(m, token);
}

static bool is_terminator_name(Str name)
{
    const char *dot = memrchr(name.ptr, '.', name.len);
    const Str last = dot ? (Str){dot + 1, name.len - (size_t)(dot + 1 - name.ptr)} : name;
    return str_is(last, "yield") || str_is(last, "return") || str_is(last, "terminator");
}

static bool begins_region(const Mlir *m, uint32_t open)
{
    const char first = mlir_kind(m, open + 1), second = mlir_kind(m, open + 2);
    if (mlir_kind(m, open) != '{')
        return false;
    if (first != LEX_WORD)
        return first == LEX_LABEL || first == '}' || begins_operation(m, open + 1);
    /* linalg abbreviates a body to the name of its one operation, with any attributes. */
    if (second == '{' || second == '}')
        return m->tokens.items[open + 1].starts_line || is_terminator_name(mlir_text(m, open + 1));
    return second != '=' && second != ',';
}

static bool parse_unknown(Mlir *m, Node *node, Region *parent)
{
    for (uint32_t bracket_end = 0; m->at < bracket_end || !ends_unknown(m, m->at);) {
        if (begins_region(m, m->at)) {
            if (!parse_region(m, node, parent))
                return false;
            continue;
        }
        if (mlir_kind(m, m->at) == LEX_VALUE)
            VEC_PUSH(m->arena, &node->operands, (Operand){.token = m->at});
        if (mlir_kind(m, m->at) == LEX_LABEL)
            VEC_PUSH(m->arena, &node->successors, (Successor){.token = m->at});
        if (mlir_after(m, m->at) > bracket_end)
            bracket_end = mlir_after(m, m->at);
        m->at++;
    }
    return true;
}

static bool parse_results(Mlir *m, Node *node)
{
    if (mlir_kind(m, m->at) != LEX_VALUE)
        return true;
    do {
        const uint32_t token = m->at;
        const Str name = mlir_text(m, token);
        if (!mlir_expect(m, LEX_VALUE, "a result"))
            return false;
        if (memchr(name.ptr, '#', name.len))
            return mlir_fail(m, token, "a result's name cannot have a '#'");
        const bool is_group = mlir_accept(m, ':');
        const uint64_t count = is_group ? strtoull(mlir_text(m, m->at).ptr, NULL, 10) : 1;
        /* Real results need types, so a file cannot have many more of them than tokens. */
        const uint64_t room = (uint64_t)m->tokens.len + SPARE_RESULTS - m->grouped_results;
        if (is_group && (!mlir_accept(m, LEX_NUMBER) || !count || count > room))
            return mlir_fail(m, token + 2, "expected a count of 1 to %u", (unsigned)room);
        m->grouped_results += is_group ? count : 0;
        for (unsigned i = 0; i < count; i++) {
            const Str use = count > 1 ? str_format(m->arena, "%.*s#%u", STR_ARG(name), i) : name;
            VEC_PUSH(m->arena, &node->results, new_def(m, token, use));
        }
    } while (mlir_accept(m, ','));
    return mlir_expect(m, '=', "'='");
}

/* Results may go unnamed, if they are not used. */
static bool check_results(Mlir *m, Node *node)
{
    const unsigned count = mlir_result_count(node->op);
    for (bool unnamed = !node->results.len; unnamed && node->results.len < count;)
        VEC_PUSH(m->arena, &node->results, new_def(m, node->first, STR("%")));
    return node->results.len == count ||
           mlir_fail(m, node->first, "%.*s has %u result%s", STR_ARG(node->name), count,
                     count == 1 ? "" : "s");
}

static Node *parse_node(Mlir *m, Region *region)
{
    Node *node = ARENA_NEW(m->arena, Node);
    node->first = m->at;
    if (!parse_results(m, node))
        return NULL;
    node->name_at = m->at;
    node->generic = mlir_accept(m, LEX_STRING);
    if (!node->generic && !mlir_expect(m, LEX_WORD, "an operation"))
        return NULL;
    const Str name = mlir_text(m, node->name_at);
    node->name = node->generic ? str_unquoted(name) : qualified(m, name, region);
    if (!node->generic && (!region->owner || node_is_function(region->owner)) &&
        !has_dialect(name) && !is_short_name(name))
        return mlir_fail(m, node->name_at, "unknown operation '%.*s'", STR_ARG(name)), NULL;
    /* Were it left first in its region, that would read as a dictionary. */
    if (mlir_kind(m, m->at) == '=' || mlir_kind(m, m->at) == ',')
        return mlir_fail(m, node->name_at, "expected an operation"), NULL;
    m->has_math |= str_starts(node->name, STR("math."));
    m->has_ub |= str_starts(node->name, STR("ub."));
    mlir_recognize(node);
    if (node->spelling && !check_results(m, node))
        return NULL;
    const bool parsed = node->generic            ? parse_generic(m, node, region)
                        : node->spelling         ? mlir_parse_custom(m, node)
                        : node_is_function(node) ? parse_function(m, node, region)
                                                 : parse_unknown(m, node, region);
    if (!parsed || !mlir_finish_node(m, node))
        return NULL;
    node->location = parse_location(m);
    node->end = m->at;
    return node;
}

static Label *parse_label(Mlir *m, Region *region)
{
    Label *label = ARENA_NEW(m->arena, Label);
    *label = (Label){.first = m->at, .region = region, .fixed_args = !region->labels.len};
    if (mlir_accept(m, LEX_LABEL)) {
        void **slot = map_slot(m->arena, &region->labels_by_name, mlir_text(m, label->first));
        if (*slot)
            return mlir_fail(m, label->first, "this block is defined twice"), NULL;
        *slot = label;
        if ((mlir_accept(m, '(') && !parse_args(m, &label->args)) || !mlir_expect(m, ':', "':'"))
            return NULL;
    }
    label->end = m->at;
    VEC_PUSH(m->arena, &region->labels, label);
    return label;
}

bool mlir_append_meaning(const Mlir *m, Buf *out, uint32_t token)
{
    const Str text = mlir_text(m, token), *alias = map_get(&m->alias_texts, text);
    buf_str(out, alias ? *alias : text);
    buf_char(out, ' ');
    return !(alias && !alias->len) && !str_is(text, "dense_resource");
}

static bool parse_alias(Mlir *m)
{
    const Str name = mlir_text(m, m->at++);
    if (!mlir_expect(m, '=', "'='"))
        return false;
    const uint32_t first = m->at;
    if (name.ptr[0] == '!') {
        const Type *type = mlir_parse_type(m);
        if (!type)
            return false;
        *map_slot(m->arena, &m->alias_types, name) = (void *)type;
    } else {
        while (!ends_unknown(m, m->at))
            m->at = mlir_after(m, m->at);
    }
    Buf text = {0};
    bool known = true;
    for (uint32_t token = first; known && token < m->at; token++)
        known = mlir_append_meaning(m, &text, token) && text.len <= MAX_ALIAS_TEXT;
    const Str meaning = known ? str_copy(m->arena, buf_view(&text)) : (Str){0};
    *map_slot(m->arena, &m->alias_texts, name) = arena_copy(m->arena, &meaning, sizeof meaning);
    buf_release(&text);
    return true;
}

static bool parse_blocks(Mlir *m, Region *region)
{
    Label *label = NULL;
    while (m->at < region->close) {
        const char kind = mlir_kind(m, m->at);
        if (!region->owner && (kind == '#' || kind == '!')) {
            if (!parse_alias(m))
                return false;
        } else if (!label || kind == LEX_LABEL) {
            if (!(label = parse_label(m, region)))
                return false;
        } else {
            Node *node = parse_node(m, region);
            if (!node)
                return false;
            VEC_PUSH(m->arena, &label->nodes, node);
        }
    }
    return m->at++ == region->close || mlir_fail(m, region->close, "unexpected end of the region");
}

static bool parse_region(Mlir *m, Node *owner, Region *parent)
{
    Region *region = ARENA_NEW(m->arena, Region);
    *region = (Region){.open = m->at, .owner = owner, .parent = parent, .depth = parent->depth + 1};
    if (!mlir_expect(m, '{', "a region"))
        return false;
    region->close = mlir_after(m, region->open) - 1;
    VEC_PUSH(m->arena, &owner->regions, region);
    return parse_blocks(m, region);
}

Module *mlir_read(Context *context, const Source *source, Diag *diag)
{
    Mlir *m = ARENA_NEW(&context->arena, Mlir);
    *m = (Mlir){.context = context,
                .arena = &context->arena,
                .module = module_new(context),
                .diag = diag,
                .unmodelled = type_opaque(context, STR("unmodelled")),
                .top = ARENA_NEW(&context->arena, Region)};
    m->module->source = *source;
    m->module->dialect = &mlir_dialect;
    m->module->undef = UNDEF_NEVER;
    m->module->syntax = m;
    if (!mlir_lex(m))
        return NULL;
    m->top->close = m->tokens.len - 1;
    return parse_blocks(m, m->top) && mlir_resolve(m) && mlir_lower(m) ? m->module : NULL;
}
