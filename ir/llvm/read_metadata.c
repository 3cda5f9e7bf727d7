/* Metadata. A node's text is passed over unread, and only its place is noted; the few nodes that
 * have a meaning here are read once all places are known. */
#include <stdlib.h>

#include "ir/llvm/reader.h"

void skip_metadata(Reader *r)
{
    const uint32_t start = here(r);
    if (!at(r, '!') && !at(r, TOKEN_METADATA))
        fail_expected(r, "metadata");
    if (!lexer_skip_metadata(&r->lexer))
        fail_at(r, start, "malformed metadata");
}

/* Whether the tuple has that module flag, with other than a plain zero. */
static bool allows_interposition(Str tuple)
{
    const Str flag = STR("!\"SemanticInterposition\"");
    const char *found = memmem(tuple.ptr, tuple.len, flag.ptr, flag.len);
    return found && !str_starts((Str){found + flag.len, tuple.ptr + tuple.len - found - flag.len},
                                STR(", i32 0}"));
}

void read_metadata_definition(Reader *r)
{
    const Token name = r->lexer.token;
    const bool is_ident = str_is(lexer_text(&r->lexer), "!llvm.ident");
    advance(r);
    expect(r, '=');
    if (accept_word(r, "distinct") && name.numbered && at(r, '!'))
        *intmap_slot(r->arena, &r->syntax->distinct, name.number) = r->syntax;
    if (name.numbered) {
        void **slot = intmap_slot(r->arena, &r->syntax->nodes, name.number);
        if (*slot)
            fail_at(r, name.start, "this metadata is defined twice");
        *slot = (void *)lexer_text(&r->lexer).ptr;
    }
    const uint32_t start = here(r);
    const bool is_tuple = at(r, '!');
    if (is_ident)
        r->ident = start;
    skip_metadata(r);
    r->interposes |= is_tuple && allows_interposition(lexer_since(&r->lexer, start));
}

bool metadata_resolve(const ModuleSyntax *module, Lexer *lexer)
{
    if (lexer->token.kind != TOKEN_METADATA || !lexer->token.numbered)
        return true;
    const char *node = intmap_get(&module->nodes, lexer->token.number);
    if (node)
        *lexer = lexer_at(lexer->lexicon, lexer->text, (uint32_t)(node - lexer->text.ptr));
    return node != NULL;
}

/* ---- In functions */

/* Most loads and stores have nothing but !tbaa, and share its Attrs. */
static const Attrs *lasting_attrs(Reader *r, const Attrs *attrs, bool is_plain)
{
    if (!is_plain)
        return arena_copy(r->arena, attrs, sizeof *attrs);
    return share_attrs(r, &(AttrList){.attrs = *attrs, .text = attrs->unmodelled});
}

Str read_attachments(Reader *r, Value *inst)
{
    const uint32_t start = here(r);
    Attrs attrs = inst->attrs ? *inst->attrs : (Attrs){0};
    bool is_kept = false, is_held = false;
    while (accept(r, ',')) {
        const Word *word = r->lexer.token.word;
        const Str name = lexer_text(&r->lexer);
        if (r->lexer.token.numbered || !accept(r, TOKEN_METADATA))
            fail_expected(r, "a kind of metadata");
        const uint32_t node = here(r);
        skip_metadata(r);
        if (word->key == KEY_DBG) {
            inst->location = lexer_since(&r->lexer, node);
            continue;
        }
        is_kept = true;
        is_held |= word->sort == SORT_HELD || word->key == KEY_LOOP;
        attrs.set |= word->bits;
        if (word->sort != SORT_HELD && word->sort != SORT_HINT)
            note_unmodelled(r, &attrs, name);
        if (word->key == KEY_LOOP || (word->sort == SORT_HELD && !word->bits))
            VEC_PUSH(&r->temporary, &r->node_uses, (NodeUse){inst, word->key, node});
    }
    if (is_held || attrs.unmodelled.len) {
        inst->attrs = lasting_attrs(r, &attrs, !is_held && !inst->attrs);
        check_attrs(r, start, inst->attrs, inst->type);
    }
    return is_kept ? lexer_since(&r->lexer, start) : (Str){0};
}

void read_metadata_operand(Reader *r)
{
    if (at(r, TOKEN_METADATA) && str_is(lexer_text(&r->lexer), "!DIArgList")) {
        advance(r);
        expect(r, '(');
        for (bool first = !at(r, ')'); first || accept(r, ','); first = false)
            read_typed_operand(r);
        expect(r, ')');
    } else if (at_type(r)) {
        read_typed_operand(r);
    } else {
        skip_metadata(r);
    }
}

/* ---- Nodes with a meaning */

/* Moves to the first member of the tuple that the metadata at `offset` is or names. */
static void open_tuple(Reader *r, uint32_t offset)
{
    r->lexer = lexer_at(r->syntax->lexicon, r->lexer.text, offset);
    if (!metadata_resolve(r->syntax, &r->lexer))
        fail_at(r, offset, "'%.*s' is not defined", STR_ARG(lexer_text(&r->lexer)));
    expect(r, '!');
    expect(r, '{');
}

static Wide read_integer_member(Reader *r)
{
    const uint32_t start = here(r);
    const Value *member = read_typed_constant(r);
    if (member->op != OP_CONST || member->type->kind != TYPE_INT)
        fail_at(r, start, "expected an integer");
    return member->bits;
}

static void read_ranges(Reader *r, Attrs *attrs)
{
    VEC(AttrRange) ranges = {0};
    do {
        const uint32_t start = here(r);
        const Wide low = read_integer_member(r);
        expect(r, ',');
        const Wide high = read_integer_member(r);
        if (wide_equal(low, high))
            fail_at(r, start, "a range must not be empty");
        VEC_PUSH(r->arena, &ranges, (AttrRange){low, high});
    } while (accept(r, ','));
    if (attrs->range_count)
        note_unmodelled(r, attrs, STR("!range"));
    else {
        attrs->ranges = ranges.items;
        attrs->range_count = ranges.len;
    }
}

static void raise_to(uint64_t *field, uint64_t number)
{
    *field = number > *field ? number : *field;
}

static void finish_held(Reader *r, const NodeUse *use)
{
    Attrs *attrs = (Attrs *)use->inst->attrs;
    open_tuple(r, use->offset);
    if (use->key == KEY_RANGE) {
        read_ranges(r, attrs);
    } else if (use->key == KEY_ALIGN) {
        read_type(r);
        raise_to(&attrs->align, read_alignment(r));
    } else if (use->key == KEY_NOFPCLASS) {
        attrs->nofpclass |= wide_word(read_integer_member(r), 0) & CLASS_ALL;
    } else {
        raise_to(use->key == KEY_DEREFERENCEABLE ? &attrs->dereferenceable
                                                 : &attrs->dereferenceable_or_null,
                 wide_clamp(read_integer_member(r), UINT64_MAX));
    }
    expect(r, '}');
    check_attrs(r, use->offset, attrs, use->inst->type);
}

/* Passes one member of an open tuple, and tells whether it is a tuple that starts with a string. */
static bool read_tagged_member(Reader *r, Str *tag)
{
    Lexer member = r->lexer;
    if (!accept_key(r, KEY_NULL))
        skip_metadata(r);
    if (!metadata_resolve(r->syntax, &member) || !lexer_accept(&member, '!') ||
        !lexer_accept(&member, '{') || !lexer_accept(&member, '!') ||
        member.token.kind != TOKEN_STRING)
        return false;
    *tag = lexer_string(&member, &r->temporary);
    return true;
}

/* Two of a loop's properties have a meaning. */
static void finish_loop(Reader *r, const NodeUse *use)
{
    Attrs *attrs = (Attrs *)use->inst->attrs;
    Str tag;
    open_tuple(r, use->offset);
    for (bool first = !at(r, '}'); first || accept(r, ','); first = false) {
        if (!read_tagged_member(r, &tag))
            continue;
        if (str_is(tag, "llvm.loop.mustprogress"))
            attrs->set |= ATTR_MUSTPROGRESS;
        if (str_is(tag, "llvm.loop.parallel_accesses"))
            note_unmodelled(r, attrs, STR("llvm.loop.parallel_accesses"));
    }
}

/* The release of clang that the text names, or else the newest. */
static long release_named(Reader *r, Str text)
{
    const Str lead = STR("clang version ");
    const char *found = strstr(str_copy(&r->temporary, text).ptr, lead.ptr);
    return found ? strtol(found + lead.len, NULL, 10) : NEWEST_LLVM;
}

/* It is asked before llvm.ident has been read. */
bool is_of_later_release(Reader *r)
{
    return r->is_later = r->is_later || release_named(r, r->lexer.text) > NEWEST_LLVM;
}

static void finish_ident(Reader *r)
{
    Str tag;
    open_tuple(r, r->ident);
    if (at(r, '}') || !read_tagged_member(r, &tag))
        return;
    const long release = release_named(r, tag);
    if (release < NEWEST_LLVM)
        r->module->llvm_version = release > OLDEST_LLVM ? (unsigned)release : OLDEST_LLVM;
}

void finish_metadata(Reader *r)
{
    VEC_EACH (NodeUse, use, &r->node_uses) {
        if (use->key == KEY_LOOP)
            finish_loop(r, use);
        else
            finish_held(r, use);
    }
    if (r->ident)
        finish_ident(r);
}
