/* Attributes, in their old and new spellings. Linkage, calling conventions and the like are read
 * as attributes too. ir/attrs/attrs.def says what becomes of each. */
#include "ir/llvm/reader.h"

void add_record(Reader *r, AttrList *list, Attr attr)
{
    enum { MAX_RECORDS = 256 };
    if (list->len >= MAX_RECORDS)
        fail_at(r, here(r), "more than %d attributes in one place", MAX_RECORDS);
    *list = attr_list_with(r->arena, *list, attr);
}

/* Holds a number that says more than the fields do, or else takes out what was held. */
static void hold_number(Reader *r, Attrs *attrs, const Word *word, unsigned number, bool is_needed)
{
    if (is_needed || attrs_find(attrs, word->row)) {
        add_record(r, &attrs->unmodelled,
                   (Attr){word->row, word->name, .node = node_number(r->context, number)});
        attrs->unmodelled.len -= !is_needed;
    }
}

uint64_t read_alignment(Reader *r)
{
    const uint32_t start = here(r);
    const uint64_t align = read_number(r, "an alignment", (uint64_t)1 << 32);
    if (!align || (align & (align - 1)))
        fail_at(r, start, "an alignment must be a power of two");
    return align;
}

static void read_range(Reader *r, Attrs *attrs)
{
    const uint32_t start = here(r);
    const Type *type = read_type(r);
    const Value *low = read_constant(r, type);
    expect(r, ',');
    const Value *high = read_constant(r, type);
    if (type->kind != TYPE_INT || low->op != OP_CONST || high->op != OP_CONST)
        fail_at(r, start, "a range has two integer bounds");
    if (low == high && !value_is_zero(low))
        fail_at(r, start, "an empty range is written with the bounds 0, 0");
    attrs->ranges = arena_copy(r->arena, &(AttrRange){low->bits, high->bits}, sizeof(AttrRange));
    attrs->range_count = 1;
}

typedef struct {
    const char *name;
    unsigned bits;
} Choice;

static unsigned read_choice(Reader *r, const Choice *choices, const char *what)
{
    for (; choices->name; choices++)
        if (accept_word(r, choices->name))
            return choices->bits;
    fail_expected(r, what);
}

static unsigned read_classes(Reader *r)
{
    static const Choice classes[] = {
        {"all", CLASS_ALL},
        {"nan", CLASS_NAN},
        {"snan", CLASS_SNAN},
        {"qnan", CLASS_QNAN},
        {"inf", CLASS_INF},
        {"ninf", CLASS_NEG_INF},
        {"pinf", CLASS_POS_INF},
        {"norm", CLASS_NORMAL},
        {"nnorm", CLASS_NEG_NORMAL},
        {"pnorm", CLASS_POS_NORMAL},
        {"sub", CLASS_SUBNORMAL},
        {"nsub", CLASS_NEG_SUBNORMAL},
        {"psub", CLASS_POS_SUBNORMAL},
        {"zero", CLASS_ZERO},
        {"nzero", CLASS_NEG_ZERO},
        {"pzero", CLASS_POS_ZERO},
        {NULL, 0},
    };
    if (at(r, TOKEN_INTEGER))
        return (unsigned)read_number(r, "a set of classes", CLASS_ALL);
    unsigned bits = 0;
    do
        bits |= read_choice(r, classes, "a floating-point class");
    while (!at(r, ')'));
    return bits;
}

static void read_memory(Reader *r, const Word *word, Attrs *attrs)
{
    enum { READ = DENY_ARG_READ, WRITE = DENY_ARG_WRITE, BOTH = READ | WRITE, EACH = 0x555 };
    static const Choice denials[] = {
        {"none", BOTH}, {"read", WRITE}, {"write", READ}, {"readwrite", 0}, {NULL, 0}};
    static const char *const places[PLACE_COUNT] = {"argmem",   "inaccessiblemem", "",
                                                    "errnomem", "target_mem0",     "target_mem1"};
    unsigned denied = BOTH * EACH, everywhere = BOTH;
    do {
        const Str place = at(r, TOKEN_LABEL) ? lexer_name(&r->lexer, r->arena) : (Str){0};
        accept(r, TOKEN_LABEL);
        const unsigned denial = read_choice(r, denials, "none, read, write or readwrite");
        unsigned index = 0;
        while (index < PLACE_COUNT && !str_is(place, places[index]))
            index++;
        if (!place.len)
            denied = denial * EACH;
        else if (str_is(place, "target_mem"))
            denied = (denied & word_mask(2 * PLACE_TARGET_0)) | (denial | denial << 2)
                                                                    << 2 * PLACE_TARGET_0;
        else if (index < PLACE_COUNT)
            denied = (denied & ~(BOTH << 2 * index)) | denial << 2 * index;
        else
            add_record(r, &attrs->unmodelled,
                       (Attr){ROW_UNKNOWN, place, .node = node_number(r->context, denial)});
        everywhere &= index < PLACE_COUNT ? BOTH : denial;
    } while (accept(r, ','));
    for (unsigned index = PLACE_OTHER; index < PLACE_COUNT; index++)
        everywhere &= denied >> 2 * index;
    attrs->denied = (denied & word_mask(2 * PLACE_OTHER)) | everywhere << 2 * PLACE_OTHER;
    hold_number(r, attrs, word, denied,
                denied != attrs_denied_by_place(&(Attrs){.denied = attrs->denied}));
}

static void read_captures(Reader *r, const Word *word, Attrs *attrs)
{
    static const Choice parts[] = {{"none", 0},
                                   {"address_is_null", CAPTURES_NULLNESS},
                                   {"address", CAPTURES_ADDRESS},
                                   {"read_provenance", CAPTURES_READING},
                                   {"provenance", CAPTURES_PROVENANCE},
                                   {NULL, 0}};
    unsigned captures = 0, shift = 0;
    do {
        if (str_is(lexer_text(&r->lexer), "ret:") && accept(r, TOKEN_LABEL))
            shift = CAPTURES_IN_RESULT;
        captures |= read_choice(r, parts, "a part of a pointer") << shift;
    } while (accept(r, ','));
    captures |= shift ? 0 : captures << CAPTURES_IN_RESULT;
    attrs->set = captures ? attrs->set & ~ATTR_NOCAPTURE : attrs->set | ATTR_NOCAPTURE;
    hold_number(r, attrs, word, captures, captures && captures != CAPTURES_ALL);
}

/* "OUTPUT,INPUT", or one word for both. What is not understood could be any mode. */
static uint8_t denormal_mode(Str output, Str input)
{
    static const Choice modes[] = {{"ieee", DENORMAL_IEEE},
                                   {"", DENORMAL_IEEE},
                                   {"preserve-sign", DENORMAL_PRESERVE_SIGN},
                                   {"preservesign", DENORMAL_PRESERVE_SIGN},
                                   {"positive-zero", DENORMAL_POSITIVE_ZERO},
                                   {"positivezero", DENORMAL_POSITIVE_ZERO}};
    unsigned out = DENORMAL_DYNAMIC, in = DENORMAL_DYNAMIC;
    for (unsigned i = 0; i < COUNT_OF(modes); i++) {
        out = str_is(output, modes[i].name) ? modes[i].bits : out;
        in = str_is(input.len ? input : output, modes[i].name) ? modes[i].bits : in;
    }
    return (uint8_t)(1 + (out | in << 2));
}

static Str read_word(Reader *r)
{
    const Str text = lexer_text(&r->lexer);
    if (!accept(r, TOKEN_WORD))
        fail_expected(r, "a keyword");
    return text;
}

static void read_denormals(Reader *r, Attributes *list)
{
    list->denormals[0] = list->denormals[1] = 0;
    r->is_later = true;
    do {
        const bool of_float = str_is(lexer_text(&r->lexer), "float:") && accept(r, TOKEN_LABEL);
        const Str output = read_word(r);
        list->denormals[of_float] = denormal_mode(output, accept(r, '|') ? read_word(r) : output);
    } while (accept(r, ','));
}

/* Reads what follows an attribute that has a field. False, with nothing read, for any other. */
static bool read_held(Reader *r, const Word *word, unsigned places, Attributes *list)
{
    enum { ALL = DENY_READS | DENY_WRITES, OTHER = DENY_OTHER_READ | DENY_OTHER_WRITE };
    static const uint8_t denials[ROW_COUNT] = {
        [ROW_READNONE] = ALL,
        [ROW_READONLY] = DENY_WRITES,
        [ROW_WRITEONLY] = DENY_READS,
        [ROW_ONLY_ARGUMENTS] = OTHER | DENY_INACCESSIBLE_READ | DENY_INACCESSIBLE_WRITE,
        [ROW_ONLY_INACCESSIBLE] = OTHER | DENY_ARG_READ | DENY_ARG_WRITE,
        [ROW_ONLY_EITHER] = OTHER};
    Attrs *attrs = &list->attrs;
    const bool is_old = places & AT_FUNCTION && denials[word->row];
    if ((is_old || word->row == ROW_MEMORY) && (list->memory_forms |= 1 << is_old) == 3)
        add_record(r, &attrs->unmodelled,
                   (Attr){ROW_UNKNOWN, STR("memory, in both its forms"),
                          .node = node_text(r->context, NODE_TEXT, word->name)});
    if (is_old) {
        attrs->denied |= denials[word->row];
        return true;
    }
    attrs->set |= attr_table[word->row].bit;
    switch (word->row) {
    case ROW_PERSONALITY: list->personality = read_typed_constant(r); return true;
    case ROW_ALIGN:
        if (at(r, '('))
            break;
        accept(r, '=');
        attrs->align = read_alignment(r);
        return true;
    case ROW_BYVAL:
    case ROW_RANGE:
    case ROW_NOFPCLASS:
    case ROW_DEREFERENCEABLE:
    case ROW_OR_NULL:
    case ROW_MEMORY:
    case ROW_CAPTURES:
    case ROW_DENORMALS: break;
    default: return attr_table[word->row].role == ROLE_HELD;
    }
    expect(r, '(');
    switch (word->row) {
    case ROW_ALIGN: attrs->align = read_alignment(r); break;
    case ROW_BYVAL: attrs->byval = read_value_type(r); break;
    case ROW_RANGE: read_range(r, attrs); break;
    case ROW_NOFPCLASS: attrs->nofpclass = read_classes(r); break;
    case ROW_MEMORY: read_memory(r, word, attrs); break;
    case ROW_CAPTURES: read_captures(r, word, attrs); break;
    case ROW_DENORMALS: read_denormals(r, list); break;
    case ROW_OR_NULL: attrs->dereferenceable_or_null = read_number(r, "a size", UINT64_MAX); break;
    default: attrs->dereferenceable = read_number(r, "a size", UINT64_MAX);
    }
    expect(r, ')');
    return true;
}

const MetaNode *read_operand_node(Reader *r, Attr *attr)
{
    const Token token = r->lexer.token;
    const Str text =
        at(r, TOKEN_STRING) ? lexer_string(&r->lexer, r->arena) : lexer_text(&r->lexer);
    if (at(r, TOKEN_END) || at(r, TOKEN_BAD))
        fail_at(r, token.start, "malformed attribute");
    if (at(r, TOKEN_LOCAL) && !attr->type) {
        attr->type = read_type(r);
        return node_text(r->context, NODE_TEXT, STR("type"));
    }
    advance(r);
    if (token.kind == TOKEN_INTEGER && token.numbered)
        return node_number(r->context, text.ptr[0] == '-' ? -token.number : token.number);
    if (token.kind != '(')
        return node_text(r->context, token.kind == TOKEN_STRING ? NODE_STRING : NODE_TEXT, text);
    VEC(const MetaNode *) members = {0};
    nest(r);
    for (; !accept(r, ')'); accept(r, ','))
        VEC_PUSH(&r->temporary, &members, read_operand_node(r, attr));
    unnest(r);
    return node_tuple(r->context, members.items, members.len, 0);
}

/* Quoted attributes have a string or nothing, and some are known by how their names start. */
static void read_quoted(Reader *r, unsigned places, Attributes *list)
{
    Attr attr = {ROW_QUOTED, .name = lexer_string(&r->lexer, r->arena)};
    Str value = {0};
    advance(r);
    if (accept(r, '=')) {
        if (!at(r, TOKEN_STRING))
            fail_expected(r, "a string");
        value = lexer_string(&r->lexer, r->arena);
        advance(r);
    }
    const bool has_row = attr.name.len && memchr(attr.name.ptr, '-', attr.name.len);
    const AttrKind row = has_row ? lexicon_find(r->syntax->lexicon, attr.name)->row : ROW_UNKNOWN;
    attr.kind = str_starts(attr.name, STR("no-builtin")) ? ROW_NOBUILTIN : row ? row : ROW_QUOTED;
    if (row == ROW_DENORMALS) {
        const char *comma = value.len ? memchr(value.ptr, ',', value.len) : NULL;
        const size_t len = comma ? (size_t)(comma - value.ptr) : value.len;
        list->denormals[!str_is(attr.name, "denormal-fp-math")] = denormal_mode(
            (Str){value.ptr, len}, comma ? (Str){comma + 1, value.len - len - 1} : (Str){0});
    } else if (row != ROW_HINT && !(row == ROW_FAST_MATH && str_is(value, "false"))) {
        attr.node = node_text(r->context, NODE_STRING, value);
        add_record(r,
                   places == AT_GLOBAL || row == ROW_FEATURES ? &list->linking
                                                              : &list->attrs.unmodelled,
                   attr);
    }
}

static void read_worded(Reader *r, unsigned places, Attributes *list)
{
    const uint32_t start = here(r);
    const Word *word = r->lexer.token.word;
    const bool is_in_place = attr_table[word->row].places & places;
    Attr attr = {is_in_place ? word->row : ROW_UNKNOWN, .name = lexer_text(&r->lexer)};
    const AttrRow *row = attr_row(&attr);
    list->marks |= row->marks;
    advance(r);
    if (is_in_place && read_held(r, word, places, list))
        return;
    if (row->marks & MARK_TYPED) {
        const unsigned scalables = r->scalables;
        expect(r, '(');
        attr.type = read_type(r);
        if (r->vscale && r->scalables > scalables)
            fail_at(r, here(r), "the type of an attribute must not be scalable");
        expect(r, ')');
    } else if (row->marks & MARK_CONSTANT) {
        const uint32_t from = here(r);
        attr.type = read_typed_constant(r)->type;
        attr.node = node_text(r->context, NODE_TEXT, lexer_since(&r->lexer, from));
    } else if (at(r, '(')) {
        attr.node = read_operand_node(r, &attr);
    } else if (accept(r, '=') || row->marks & MARK_STRING || word->key == KEY_CC) {
        if (!at(r, TOKEN_STRING) && !at(r, TOKEN_INTEGER))
            fail_at(r, start, "malformed attribute");
        attr.node = node_tuple(r->context, (const MetaNode *[]){read_operand_node(r, &attr)}, 1, 0);
    }
    if (attr.kind == ROW_CONVENTION)
        list->convention = str_is(attr.name, "ccc") ? (Str){0} : lexer_since(&r->lexer, start);
    else if (row->role != ROLE_HINT)
        add_record(r, row->role == ROLE_LINKING ? &list->linking : &list->attrs.unmodelled, attr);
    if (row->marks & MARK_FRAGILE && r->function)
        r->function->left_alone = attr.name;
}

/* An unknown word that starts a line is more likely a mistyped instruction. */
bool at_attribute(const Reader *r)
{
    const Lexer *lexer = &r->lexer;
    if (!at(r, TOKEN_WORD))
        return at(r, TOKEN_STRING) || (at(r, TOKEN_HASH) && lexer->token.numbered);
    if (lexer->token.word->key != KEY_UNKNOWN)
        return lexer->token.word->row != ROW_UNKNOWN;
    const Str text = lexer_text(lexer);
    return !memchr(lexer->text.ptr + lexer->last_end, '\n', here(r) - lexer->last_end) &&
           !str_starts(text, STR("u0x")) && !str_starts(text, STR("s0x"));
}

void read_attrs(Reader *r, unsigned places, Attributes *list)
{
    const uint32_t start = here(r);
    while (at_attribute(r)) {
        /* The last word before the name of a function is its type. */
        if (places & AT_RESULT && current_key(r) == KEY_UNKNOWN &&
            lexer_peek(&r->lexer).kind == TOKEN_GLOBAL)
            break;
        if (at(r, TOKEN_WORD)) {
            read_worded(r, places, list);
        } else if (at(r, TOKEN_STRING)) {
            read_quoted(r, places, list);
        } else {
            if (places & AT_VALUE)
                fail_at(r, here(r), "a group of attributes belongs after the arguments");
            list->has_groups = true;
            advance(r);
        }
    }
    list->text = lexer_since(&r->lexer, start);
}

const Attrs *share_attrs(Reader *r, const Attributes *list)
{
    if (attrs_are_empty(&list->attrs))
        return NULL;
    /* The same text may give other records in another place. */
    if (list->attrs.unmodelled.len)
        return arena_copy(r->arena, &list->attrs, sizeof list->attrs);
    void **slot = map_slot(&r->temporary, &r->shared_attrs, list->text);
    if (!*slot)
        *slot = arena_copy(r->arena, &list->attrs, sizeof list->attrs);
    return *slot;
}

void check_attrs(Reader *r, uint32_t offset, const Attrs *attrs, const Type *type)
{
    enum {
        FOR_POINTERS = ATTR_NONNULL | ATTR_NOALIAS | ATTR_NOCAPTURE | ATTR_READNONE |
                       ATTR_READONLY | ATTR_WRITEONLY | ATTR_WRITABLE
    };
    if (!attrs)
        return;
    const Type *twin = fixed_twin(r, type);
    const bool needs_pointer = (attrs->set & FOR_POINTERS) || attrs->align || attrs->byval ||
                               attrs->dereferenceable || attrs->dereferenceable_or_null;
    const char *wrong = NULL;
    if (needs_pointer && !type_is_ptr(twin))
        wrong = "an attribute of pointers";
    if (attrs->nofpclass && (type_is_int(twin) || type_is_ptr(twin)))
        wrong = "nofpclass";
    for (unsigned i = 0; i < attrs->range_count; i++)
        if (!type_is_int(twin) || attrs->ranges[i].low.width != twin->width ||
            attrs->ranges[i].high.width != twin->width)
            wrong = "this range";
    if (wrong)
        fail_at(r, offset, "%s does not fit the type '%s'", wrong, type_text(r, type));
}

/* ---- Groups */

void read_attribute_group(Reader *r)
{
    advance(r);
    const Token id = r->lexer.token;
    if (!id.numbered || !accept(r, TOKEN_HASH))
        fail_expected(r, "the number of a group, such as '#0'");
    expect(r, '=');
    expect(r, '{');
    *intmap_slot(r->arena, &r->syntax->groups, id.number) = (void *)lexer_text(&r->lexer).ptr;
    read_attrs(r, AT_FUNCTION | AT_GLOBAL, &(Attributes){0});
    expect(r, '}');
}

static Attrs function_attrs(Reader *r, const Attributes *list)
{
    Attrs attrs = list->attrs;
    const unsigned usual = list->denormals[0] ? list->denormals[0] - 1U : DENORMAL_IEEE;
    const unsigned modes = usual | (list->denormals[1] ? list->denormals[1] - 1U : usual) << 4;
    attrs.align = 0; /* that of the code */
    attrs.set |= modes ? ATTR_FLUSHES_DENORMALS : 0;
    if (modes)
        add_record(
            r, &attrs.unmodelled,
            (Attr){ROW_DENORMALS, STR("denormal-fp-math"), .node = node_number(r->context, modes)});
    return attrs;
}

void keep_function_attrs(Reader *r, const Attributes *list, Attrs *attrs)
{
    *attrs = function_attrs(r, list);
    if (list->has_groups)
        VEC_PUSH(&r->temporary, &r->group_uses, (GroupUse){attrs, list->text, r->function});
}

static void read_again(Reader *r, const char *text, Attributes *list)
{
    r->lexer = lexer_for(r->module, text);
    read_attrs(r, AT_FUNCTION | AT_GLOBAL, list);
}

/* As in LLVM, each group overrides what came before it, and one that is never defined is empty. */
static const Attributes *with_groups(Reader *r, Str text)
{
    Attributes *list = ARENA_NEW(&r->temporary, Attributes);
    read_again(r, text.ptr, list);
    for (Lexer lexer = lexer_at(r->syntax->lexicon, text, 0); lexer.token.kind != TOKEN_END;
         lexer_next(&lexer)) {
        const bool is_group = lexer.token.kind == TOKEN_HASH && lexer.token.numbered;
        const char *group = is_group ? intmap_get(&r->syntax->groups, lexer.token.number) : NULL;
        if (group)
            read_again(r, group, list);
    }
    list->attrs = function_attrs(r, list);
    return list;
}

void finish_attrs(Reader *r)
{
    Map known = {0};
    VEC_EACH (GroupUse, use, &r->group_uses) {
        const Attributes **list = (const Attributes **)map_slot(&r->temporary, &known, use->text);
        *list = *list ? *list : with_groups(r, use->text);
        *use->attrs = (*list)->attrs;
        VEC_EACH (const Attr, attr, &(*list)->linking)
            if (attr->kind == ROW_FEATURES && use->attrs == &use->function->attrs)
                add_record(r, &module_find_global(r->module, use->function->name)->linking, *attr);
        FOR_ATTRS (attr, use->attrs)
            if (attr_row(attr)->marks & MARK_FRAGILE)
                use->function->left_alone = attr->name;
    }
}
