/* Metadata. A node's text is passed over unread, and only its place is noted; the nodes that
 * may have a meaning are read once all places are known. */
#include <stdlib.h>

#include "ir/llvm/reader.h"

static void skip_metadata(Reader *r)
{
    const uint32_t start = here(r);
    if (!at(r, '!') && !at(r, TOKEN_METADATA))
        fail_expected(r, "metadata");
    if (!lexer_skip_metadata(&r->lexer))
        fail_at(r, start, "malformed metadata");
}

void read_metadata_definition(Reader *r)
{
    const Token name = r->lexer.token;
    advance(r);
    expect(r, '=');
    if (name.numbered) {
        void **slot = intmap_slot(r->arena, &r->syntax->nodes, name.number);
        if (*slot)
            fail_at(r, name.start, "this metadata is defined twice");
        *slot = (void *)lexer_text(&r->lexer).ptr;
    } else {
        VEC_PUSH(&r->temporary, &r->named_nodes, name.start);
    }
    accept_word(r, "distinct");
    skip_metadata(r);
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

Lexer lexer_for(const Module *module, const char *text)
{
    const ModuleSyntax *syntax = module->syntax;
    const Str source = module->source.text;
    return lexer_at(syntax->lexicon, source, (uint32_t)(text - source.ptr));
}

/* ---- Attachments */

/* Passes a kind of metadata and its node, and gives the latter's text. */
static const AttrRow *skip_attachment(Reader *r, Str *node)
{
    const AttrKind kind = r->lexer.token.word->row;
    if (r->lexer.token.numbered || !accept(r, TOKEN_METADATA))
        fail_expected(r, "a kind of metadata");
    const uint32_t start = here(r);
    skip_metadata(r);
    *node = lexer_since(&r->lexer, start);
    return &attr_table[kind];
}

Str read_attachments(Reader *r, Value *inst)
{
    uint32_t start = 0;
    bool matters = false;
    for (uint32_t comma = here(r); accept(r, ','); comma = here(r)) {
        Str node;
        const AttrRow *row = skip_attachment(r, &node);
        if (row == &attr_table[ROW_DBG])
            inst->location = node;
        else
            start = start ? start : comma;
        matters |= row->role != ROLE_HINT;
    }
    const Str text = start ? lexer_since(&r->lexer, start) : (Str){0};
    if (matters)
        VEC_PUSH(&r->temporary, &r->node_uses, (NodeUse){inst, .text = text});
    return text;
}

void read_global_attachment(Reader *r, Global *global)
{
    const uint32_t start = here(r);
    Str node;
    if (skip_attachment(r, &node)->role != ROLE_HINT)
        VEC_PUSH(&r->temporary, &r->node_uses,
                 (NodeUse){NULL, global, lexer_since(&r->lexer, start)});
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

/* ---- Nodes */

static const MetaNode *read_node(Reader *r);

/* `self` is one more than the tuple's number, if it has one. */
static const MetaNode *read_tuple(Reader *r, uint64_t self, bool is_distinct)
{
    const uint32_t start = here(r);
    VEC(const MetaNode *) members = {0};
    expect(r, '!');
    expect(r, '{');
    nest(r);
    for (bool first = !at(r, '}'); first || accept(r, ','); first = false) {
        const Token token = r->lexer.token;
        const bool is_self =
            token.numbered && token.number + 1 == self && accept(r, TOKEN_METADATA);
        is_distinct |= is_self;
        VEC_PUSH(&r->temporary, &members, is_self ? NULL : read_node(r));
    }
    unnest(r);
    expect(r, '}');
    const MetaNode *node =
        node_tuple(r->context, members.items, members.len, is_distinct ? self : 0);
    if (node->depth > IR_MAX_NESTING)
        fail_at(r, start, "nested more than %d deep", IR_MAX_NESTING);
    return node;
}

static bool at_tuple(const Reader *r)
{
    return at(r, '!') && lexer_peek(&r->lexer).kind == '{';
}

/* A reference stays its own text if it leads back to a node that is being read, or to none. */
static const MetaNode *read_reference(Reader *r)
{
    const uint64_t number = r->lexer.token.number;
    const MetaNode *node = intmap_get(&r->nodes, number);
    const Str name = lexer_text(&r->lexer);
    advance(r);
    if (node)
        return node;
    const Lexer rest = r->lexer;
    const char *text = intmap_get(&r->syntax->nodes, number);
    node = node_text(r->context, NODE_TEXT, name);
    *intmap_slot(&r->temporary, &r->nodes, number) = (void *)node;
    if (!text)
        return node;
    r->lexer = lexer_for(r->module, text);
    const bool is_distinct = accept_word(r, "distinct");
    nest(r);
    node = at_tuple(r) ? read_tuple(r, number + 1, is_distinct) : read_node(r);
    unnest(r);
    *intmap_slot(&r->temporary, &r->nodes, number) = (void *)node;
    r->lexer = rest;
    return node;
}

static const MetaNode *read_node(Reader *r)
{
    const uint32_t start = here(r);
    if (at(r, TOKEN_METADATA) && r->lexer.token.numbered)
        return read_reference(r);
    if (at_tuple(r))
        return read_tuple(r, 0, false);
    if (at(r, '!') && lexer_peek(&r->lexer).kind == TOKEN_STRING) {
        advance(r);
        const Str text = lexer_string(&r->lexer, &r->temporary);
        advance(r);
        return node_text(r->context, NODE_STRING, text);
    }
    if (at_type(r)) {
        const Value *constant = read_typed_constant(r);
        if (constant->op == OP_CONST && constant->type->kind == TYPE_INT)
            return node_wide(r->context, constant->bits);
    } else if (!accept_key(r, KEY_NULL)) {
        skip_metadata(r);
    }
    return node_text(r->context, NODE_TEXT, lexer_since(&r->lexer, start));
}

/* The first member of a tuple of tuples that has this string at `index`, or NULL. */
static const MetaNode *find_tagged(const MetaNode *list, unsigned index, const char *tag)
{
    for (unsigned i = 0; i < list->count; i++) {
        const MetaNode *string = node_member(list->members[i], index, NODE_STRING);
        if (string && str_is(string->text, tag))
            return list->members[i];
    }
    return NULL;
}

/* ---- What is held of them */

static Wide integer_member(Reader *r, uint32_t offset, const MetaNode *tuple, unsigned index)
{
    const MetaNode *member = node_member(tuple, index, NODE_NUMBER);
    if (tuple->kind == NODE_TEXT && !memchr(tuple->text.ptr, '(', tuple->text.len))
        fail_at(r, offset, "'%.*s' is not defined", STR_ARG(tuple->text));
    if (!member)
        fail_at(r, offset, "expected an integer in this metadata");
    return member->number;
}

static bool range_includes(Arena *arena, AttrRange outer, AttrRange inner)
{
    const Wide low = wide_sub(arena, inner.low, outer.low);
    const Wide high = wide_sub(arena, inner.high, outer.low);
    return wide_ult(low, high) && !wide_ult(wide_sub(arena, outer.high, outer.low), high);
}

/* Beside a range attribute, they are held only if either says all that the other does. */
static bool hold_ranges(Reader *r, uint32_t offset, const MetaNode *node, Attrs *attrs)
{
    VEC(AttrRange) ranges = {0};
    bool are_within = true, include = false;
    for (unsigned i = 0; i == 0 || i < node->count; i += 2) {
        const AttrRange range = {integer_member(r, offset, node, i),
                                 integer_member(r, offset, node, i + 1)};
        if (range.low.width != range.high.width ||
            (attrs->range_count && range.low.width != attrs->ranges->low.width))
            fail_at(r, offset, "the bounds of a range must have one type");
        if (wide_equal(range.low, range.high))
            fail_at(r, offset, "a range must not be empty");
        VEC_PUSH(r->arena, &ranges, range);
        are_within &= !attrs->range_count || range_includes(&r->temporary, *attrs->ranges, range);
        include |= attrs->range_count == 1 && range_includes(&r->temporary, range, *attrs->ranges);
    }
    if (are_within) {
        attrs->ranges = ranges.items;
        attrs->range_count = ranges.len;
    }
    return are_within || include;
}

static bool hold(Reader *r, uint32_t offset, Attr attr, Attrs *attrs)
{
    attrs->set |= attr_row(&attr)->bit;
    if (attr.kind == ROW_RANGE)
        return hold_ranges(r, offset, attr.node, attrs);
    if (attr.kind == ROW_LOOP) {
        const MetaNode *parallel = find_tagged(attr.node, 0, "llvm.loop.parallel_accesses");
        const bool progresses = find_tagged(attr.node, 0, "llvm.loop.mustprogress");
        /* LLVM takes it for a loop's only if it names itself first. */
        if (progresses && attr.node->members[0])
            return false;
        attrs->set |= progresses ? ATTR_MUSTPROGRESS : 0;
        if (parallel)
            add_record(r, &attrs->unmodelled,
                       (Attr){ROW_PARALLEL, parallel->members[0]->text, .node = parallel});
    }
    if (attr.kind == ROW_LOOP || attr_row(&attr)->bit)
        return true;
    const uint64_t number = wide_clamp(integer_member(r, offset, attr.node, 0), UINT64_MAX);
    if (attr.kind == ROW_ALIGN && (!number || number & (number - 1) || number >> 33))
        fail_at(r, offset, "an alignment must be a power of two");
    if (attr.kind == ROW_NOFPCLASS)
        attrs->nofpclass = number & CLASS_ALL;
    else
        *(attr.kind == ROW_ALIGN     ? &attrs->align
          : attr.kind == ROW_OR_NULL ? &attrs->dereferenceable_or_null
                                     : &attrs->dereferenceable) = number;
    return true;
}

static Attr read_attachment(Reader *r, unsigned place)
{
    const Word *word = r->lexer.token.word;
    const bool is_hint = attr_table[word->row].role == ROLE_HINT;
    Attr attr = {is_hint || attr_table[word->row].places & place ? word->row : ROW_UNKNOWN,
                 .name = lexer_text(&r->lexer)};
    advance(r);
    if (is_hint)
        skip_metadata(r);
    else
        attr.node = read_node(r);
    return attr;
}

static unsigned place_of(const Value *inst)
{
    if (inst->op == OP_LOAD || (inst->op == OP_OPAQUE && inst->type->kind != TYPE_VOID))
        return AT_LOAD;
    if (inst_is_call(inst) || op_has(inst->op, TRAIT_INTRINSIC))
        return AT_CALL;
    return op_has(inst->op, TRAIT_WRITES) ? AT_STORE : inst->op == OP_INTTOPTR ? AT_CAST : AT_OTHER;
}

/* Of two attachments of one kind, LLVM keeps the last. */
static bool is_replaced(Reader *r, Attr attr)
{
    const Lexer saved = r->lexer;
    bool is_found = false;
    while (!is_found && accept(r, ',')) {
        is_found = str_equal(lexer_text(&r->lexer), attr.name);
        advance(r);
        skip_metadata(r);
    }
    r->lexer = saved;
    return is_found;
}

static Attrs *with_attachments(Reader *r, const Value *inst, Str text)
{
    Attrs *attrs = arena_copy(r->arena, inst->attrs ? inst->attrs : &(Attrs){0}, sizeof *attrs);
    r->lexer = lexer_for(r->module, text.ptr);
    while (accept(r, ',')) {
        const uint32_t offset = lexer_peek(&r->lexer).start;
        Attr attr = read_attachment(r, place_of(inst));
        const AttrRole role = attr_row(&attr)->role;
        if (role == ROLE_HINT || is_replaced(r, attr) ||
            (role == ROLE_HELD && hold(r, offset, attr, attrs)))
            continue;
        attr.kind = role == ROLE_HELD ? ROW_UNKNOWN : attr.kind;
        add_record(r, &attrs->unmodelled, attr);
    }
    return attrs;
}

static void set_attrs(Value *inst, const Attrs *attrs)
{
    inst->attrs = ((InstSyntax *)inst->syntax)->attrs = attrs_are_empty(attrs) ? NULL : attrs;
}

/* Loads, and stores, that have the same text share their Attrs. */
static void finish_inst(Reader *r, const NodeUse *use, Map known[2])
{
    Value *inst = use->inst;
    void *own = NULL, **slot = &own;
    if (inst->op == OP_LOAD || inst->op == OP_STORE)
        slot = map_slot(&r->temporary, &known[inst->op == OP_STORE], use->text);
    *slot = *slot ? *slot : with_attachments(r, inst, use->text);
    set_attrs(inst, *slot);
    check_attrs(r, (uint32_t)(use->text.ptr - r->lexer.text.ptr), inst->attrs, inst->type);
}

static void finish_global(Reader *r, const NodeUse *use)
{
    Global *global = use->global;
    r->lexer = lexer_for(r->module, use->text.ptr);
    const Attr attr = read_attachment(r, AT_GLOBAL);
    global->may_be_null |= (attr_row(&attr)->marks & MARK_MAY_BE_NULL) != 0;
    global->may_merge |= (attr_row(&attr)->marks & MARK_MAY_MERGE) != 0;
    add_record(r, attr.kind == ROW_ABSOLUTE ? &global->unmodelled : &global->linking, attr);
}

static void finish_scope_declaration(Reader *r, Value *inst)
{
    const Value *list = ((const InstSyntax *)inst->syntax)->call->extra;
    if (!list || list->op != OP_CONSTEXPR)
        return;
    Attrs *attrs = arena_copy(r->arena, inst->attrs ? inst->attrs : &(Attrs){0}, sizeof *attrs);
    r->lexer = lexer_for(r->module, list->text.ptr);
    add_record(r, &attrs->unmodelled,
               (Attr){ROW_DECLARED_SCOPE, op_info(inst->op)->name, .node = read_node(r)});
    set_attrs(inst, attrs);
}

/* ---- Named metadata */

/* The release of clang that the text names, or else the newest. */
static long release_named(Reader *r, Str text)
{
    const Str lead = STR("clang version ");
    const char *found = strstr(str_copy(&r->temporary, text).ptr, lead.ptr);
    return found ? strtol(found + lead.len, NULL, 10) : NEWEST_LLVM;
}

/* A module flag may bear on how calls are made, unless it is one of these. */
static void link_flags(Reader *r, const MetaNode *flags)
{
    static const char *const idle[] = {
        "CG Profile",         "CSProfileSummary", "ProfileSummary",
        "Debug Info Version", "Dwarf Version",    "debug-info-assignment-tracking",
        "EnableSplitLTOUnit", "ThinLTO",          "UnifiedLTO",
        "frame-pointer",      "uwtable"};
    for (unsigned i = 0; i < flags->count; i++) {
        const MetaNode *name = node_member(flags->members[i], 1, NODE_STRING);
        if (name && !STR_IS_AMONG(name->text, idle))
            add_record(r, &r->module->linking,
                       (Attr){ROW_LINKED, name->text, .node = flags->members[i]});
    }
}

static void finish_named(Reader *r, uint32_t offset)
{
    r->lexer = lexer_at(r->syntax->lexicon, r->lexer.text, offset);
    const Str name = lexer_text(&r->lexer);
    advance(r);
    advance(r);
    if (str_is(name, "!llvm.ident")) {
        const MetaNode *ident =
            node_member(node_member(read_node(r), 0, NODE_TUPLE), 0, NODE_STRING);
        const long release = ident ? release_named(r, ident->text) : NEWEST_LLVM;
        r->is_later |= release > NEWEST_LLVM;
        if (release < NEWEST_LLVM)
            r->module->llvm_version = release > OLDEST_LLVM ? (unsigned)release : OLDEST_LLVM;
    } else if (str_is(name, "!llvm.module.flags")) {
        const MetaNode *flags = read_node(r),
                       *flag = find_tagged(flags, 1, "SemanticInterposition");
        link_flags(r, flags);
        r->interposes |= flag && node_value(node_member(flag, 2, NODE_NUMBER), 1);
    } else if (str_is(name, "!llvm.linker.options") || str_is(name, "!llvm.dependent-libraries")) {
        add_record(r, &r->module->linking, (Attr){ROW_LINKED, name, .node = read_node(r)});
    }
}

void finish_metadata(Reader *r)
{
    Map known[2] = {0};
    VEC_EACH (NodeUse, use, &r->node_uses) {
        if (use->inst)
            finish_inst(r, use, known);
        else
            finish_global(r, use);
    }
    VEC_EACH (CallSite, site, &r->calls)
        if (site->inst->op == OP_SCOPE_DECL)
            finish_scope_declaration(r, site->inst);
    VEC_EACH (uint32_t, offset, &r->named_nodes)
        finish_named(r, *offset);
}
