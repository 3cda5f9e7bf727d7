#include "ir/llvm/outline.h"

#include <ctype.h>
#include <stdlib.h>

/* Added to the numbers of the attribute groups of a second module, to keep them apart. */
enum { NEWER_GROUPS = 1000000000 };

/* ---- Scanning */

static bool contains(Str text, const char *part)
{
    return memmem(text.ptr, text.len, part, strlen(part)) != NULL;
}

static const char *find_or_end(const char *at, const char *end, char c)
{
    const char *found = memchr(at, c, (size_t)(end - at));
    return found ? found : end;
}

/* `at` is on a name without its sigil, or on a string. */
static const char *end_of_name(const char *at, const char *end)
{
    if (at < end && *at == '"') {
        at = find_or_end(at + 1, end, '"');
        return at + (at < end);
    }
    while (at < end && (isalnum((uint8_t)*at) || *at == '_' || *at == '.' || *at == '-'))
        at++;
    return at;
}

/* Takes the next name with its sigil, comment, or label with the newline before it. `passed` is
 * what came before that. False, with all the rest passed, if there is none. */
static bool next_token(Str *rest, Str *passed, Str *token)
{
    const char *at = rest->ptr, *end = at + rest->len, *stop = end;
    for (; at < end; at = *at == '"' ? end_of_name(at, end) : at + 1) {
        const char c = *at;
        if (c != '@' && c != '%' && c != '$' && c != '!' && c != '#' && c != ';' && c != '\n')
            continue;
        stop = c == ';' ? find_or_end(at, end, '\n') : end_of_name(at + 1, end);
        if (c != '\n' || (stop < end && *stop == ':'))
            break;
        stop = end;
    }
    *passed = (Str){rest->ptr, (size_t)(at - rest->ptr)};
    *token = (Str){at, (size_t)(stop - at)};
    *rest = (Str){stop, (size_t)(end - stop)};
    return token->len != 0;
}

static Str first_name(Str text, char sigil)
{
    Str passed, token;
    while (next_token(&text, &passed, &token) && token.ptr[0] != sigil)
        continue;
    return token;
}

/* All of a part that follows its name. */
static Str after_name(const Part *part)
{
    const char *start = part->name.ptr + part->name.len;
    return (Str){start, (size_t)(part->text.ptr + part->text.len - start)};
}

static Str symbol_of(Arena *arena, Str name)
{
    if (name.len < 3 || name.ptr[1] != '"')
        return (Str){name.ptr + 1, name.len - 1};
    char *bytes = arena_take(arena, name.len), *out = bytes;
    for (const char *at = name.ptr + 2, *end = name.ptr + name.len - 1; at < end; at++) {
        if (*at != '\\' || *++at == '\\') {
            *out++ = *at;
        } else {
            *out++ = (char)strtoul((char[]){at[0], at[1], '\0'}, NULL, 16);
            at++;
        }
    }
    return (Str){bytes, (size_t)(out - bytes)};
}

/* The sigil of what a line defines, or 0. */
static char sigil_of(Str line)
{
    if (str_starts(line, STR("define ")) || str_starts(line, STR("declare ")))
        return '@';
    if (str_starts(line, STR("attributes #")))
        return '#';
    return line.len && line.ptr[0] && strchr("%$@!", line.ptr[0]) ? line.ptr[0] : 0;
}

Outline outline_of(Arena *arena, Str text)
{
    Outline outline = {0};
    for (const char *at = text.ptr, *end = at + text.len, *stop; at < end; at = stop + 1) {
        const bool has_body = str_starts((Str){at, (size_t)(end - at)}, STR("define "));
        stop = has_body ? memmem(at, (size_t)(end - at), "\n}\n", 3) : NULL;
        stop = stop ? stop + 2 : find_or_end(at, end, '\n');
        const Str lines = {at, (size_t)(stop - at)};
        if (str_starts(lines, STR("target ")))
            VEC_PUSH(arena, &outline.targets, lines);
        const Str name = sigil_of(lines) ? first_name(lines, sigil_of(lines)) : (Str){0};
        if (!name.len)
            continue;
        Part *part = arena_copy(arena, &(Part){name, .text = lines}, sizeof *part);
        *map_slot(arena, &outline.parts, name) = part;
        if (has_body) {
            part->symbol = symbol_of(arena, name);
            *map_slot(arena, &outline.symbols, part->symbol) = part;
            VEC_PUSH(arena, &outline.functions, part);
        }
    }
    return outline;
}

const Part *outline_next_function(const Outline *outline, Str *rest)
{
    for (Str passed, token; next_token(rest, &passed, &token);) {
        const Part *part = token.ptr[0] == '@' ? map_get(&outline->parts, token) : NULL;
        if (part && part->symbol.len)
            return part;
    }
    return NULL;
}

static Str finish(Arena *arena, Arena *scratch, Buf *out)
{
    const Str text = buf_finish(arena, out);
    arena_release(scratch);
    return text;
}

/* ---- The essence of a function */

typedef struct {
    const Outline *outline;
    Arena scratch;
    Buf out;
    Map locals, numbered;
    VEC(Str) queue;
    bool keeps_names; /* since it may name the blocks of another function */
} Essence;

/* Writes the name's rank in order of first use, and returns whether this is that use. */
static bool write_rank(Essence *e, Map *ranks, Str name)
{
    void **slot = map_slot(&e->scratch, ranks, name);
    const bool is_new = !*slot;
    if (is_new)
        *slot = arena_copy(&e->scratch, &ranks->len, sizeof ranks->len);
    buf_char(&e->out, '\t');
    buf_uint(&e->out, *(const uint32_t *)*slot);
    return is_new;
}

static void write_essential(Essence *e, Str token)
{
    const char sigil = token.ptr[0];
    const Part *part = map_get(&e->outline->parts, token);
    if (sigil == ';') {
        while (e->out.len && e->out.data[e->out.len - 1] == ' ')
            e->out.len--;
    } else if (part && (sigil == '#' || sigil == '!')) {
        buf_char(&e->out, sigil);
        if (write_rank(e, &e->numbered, token))
            VEC_PUSH(&e->scratch, &e->queue, after_name(part));
    } else if (!part && !e->keeps_names && (sigil == '%' || sigil == '\n')) {
        buf_char(&e->out, sigil);
        write_rank(e, &e->locals, (Str){token.ptr + 1, token.len - 1});
    } else {
        buf_str(&e->out, token);
    }
}

Str outline_essence(Arena *arena, const Outline *outline, const Part *function)
{
    Essence e = {outline, .keeps_names = contains(function->text, "blockaddress(")};
    VEC_PUSH(&e.scratch, &e.queue, function->text);
    for (uint32_t i = 0; i < e.queue.len; i++) {
        Str rest = e.queue.items[i], passed, token;
        while (next_token(&rest, &passed, &token)) {
            buf_str(&e.out, passed);
            write_essential(&e, token);
        }
        buf_str(&e.out, passed);
    }
    return finish(arena, &e.scratch, &e.out);
}

/* ---- Excerpts */

typedef struct {
    const Outline *from;
    const Part *part;
    Str text;
    int depth; /* how many more levels of functions keep their bodies; -1 for a declaration */
} Piece;

typedef struct {
    const Outline *outline, *newer;
    Arena scratch;
    VEC(Piece *) pieces;
    Map by_name;
} Excerpt;

static Str without_linkage(Str head, bool *is_local)
{
    static const char *const linkages[] = {"private ",      "internal ", "available_externally ",
                                           "linkonce_odr ", "linkonce ", "weak_odr ",
                                           "weak "};
    for (size_t i = 0; i < COUNT_OF(linkages); i++)
        if (str_starts(head, str_of(linkages[i]))) {
            *is_local = i < 2;
            return (Str){head.ptr + strlen(linkages[i]), head.len - strlen(linkages[i])};
        }
    return head;
}

static Str declaration_of(Arena *arena, const Part *function)
{
    static const char *const kept[] = {" unnamed_addr", " local_unnamed_addr", " addrspace(", " #",
                                       " align "};
    const char *start = function->text.ptr + strlen("define "), *at = after_name(function).ptr;
    const char *end = find_or_end(at, function->text.ptr + function->text.len, '\n');
    for (int open = 0; at < end && (open || at[-1] != ')');) {
        open += (*at == '(') - (*at == ')');
        at = *at == '"' ? end_of_name(at, end) : at + 1;
    }
    for (size_t i = 0; i < COUNT_OF(kept); i++)
        if (str_starts((Str){at, (size_t)(end - at)}, str_of(kept[i])))
            at = find_or_end(at + strlen(kept[i]), end, ' ');
    bool is_local = false;
    const Str head = without_linkage((Str){start, (size_t)(at - start)}, &is_local);
    return str_format(arena, "declare %s%.*s", is_local ? "dso_local " : "", STR_ARG(head));
}

/* The name that a part has in the excerpt. */
static Str name_in(Excerpt *e, const Outline *from, Str name)
{
    return from == e->outline || name.ptr[0] != '#'
               ? name
               : str_format(&e->scratch, "#%lu", strtoul(name.ptr + 1, NULL, 10) + NEWER_GROUPS);
}

static bool is_function(const Part *part)
{
    return part->symbol.len || str_starts(part->text, STR("declare "));
}

static void take(Excerpt *e, const Outline *from, Str name, int depth)
{
    const Part *part = map_get(&from->parts, name);
    if (!part)
        return;
    void **slot = map_slot(&e->scratch, &e->by_name, name_in(e, from, name));
    Piece *known = *slot;
    if (known && (!part->symbol.len || known->depth >= 0 || depth < 0))
        return;
    if (known)
        known->text = (Str){0};
    Piece piece = {from, part, part->text, depth};
    const Part *later = e->newer && depth < 0 ? map_get(&e->newer->parts, name) : NULL;
    if (later && is_function(part) && is_function(later) &&
        !str_starts(later->text, STR("declare !")))
        piece = (Piece){e->newer, later, later->text, depth};
    if (piece.part->symbol.len && depth < 0)
        piece.text = declaration_of(&e->scratch, piece.part);
    *slot = arena_copy(&e->scratch, &piece, sizeof piece);
    VEC_PUSH(&e->scratch, &e->pieces, *slot);
}

/* An alias, an ifunc and the address of a block are valid only of a function with a body. */
static void take_needs_of(Excerpt *e, const Piece *piece)
{
    const Str name = piece->part->name, address = STR("blockaddress(");
    Str rest = piece->text, passed, token;
    bool is_alias = false;
    while (next_token(&rest, &passed, &token)) {
        is_alias |= piece->text.ptr[0] == '@' &&
                    (contains(passed, " alias ") || contains(passed, " ifunc "));
        const bool needs_body =
            is_alias || (passed.len >= address.len &&
                         str_equal((Str){token.ptr - address.len, address.len}, address));
        const int depth = piece->part->symbol.len && piece->depth > 0 ? piece->depth - 1 : -1;
        take(e, piece->from, token, needs_body && depth < 0 ? 0 : depth);
    }
    if (name.ptr[0] == '@' && contains(piece->text, " comdat"))
        take(e, piece->from, str_format(&e->scratch, "$%.*s", (int)name.len - 1, name.ptr + 1), -1);
}

static void write_piece(Excerpt *e, Buf *out, const Piece *piece)
{
    Str rest = piece->text, passed = rest, token;
    while (piece->from != e->outline && next_token(&rest, &passed, &token)) {
        buf_str(out, passed);
        buf_str(out, name_in(e, piece->from, token));
    }
    buf_str(out, passed);
    buf_char(out, '\n');
}

Str outline_excerpt(Arena *arena, const Outline *outline, const Part *function, unsigned depth,
                    const Outline *newer)
{
    Excerpt e = {outline, .newer = newer};
    take(&e, outline, function->name, (int)depth);
    take(&e, outline, STR("!llvm.module.flags"), -1);
    for (uint32_t i = 0; i < e.pieces.len; i++)
        take_needs_of(&e, e.pieces.items[i]);
    Buf out = {0};
    VEC_EACH (const Str, line, &outline->targets)
        buf_printf(&out, "%.*s\n", STR_ARG(*line));
    /* By first letter: types, comdats, globals, functions, attributes and metadata. */
    for (const char *letter = "%$@da!"; *letter; letter++)
        VEC_EACH (Piece *, piece, &e.pieces)
            if ((*piece)->text.len && (*piece)->text.ptr[0] == *letter)
                write_piece(&e, &out, *piece);
    return finish(arena, &e.scratch, &out);
}
