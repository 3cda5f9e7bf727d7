/* Attributes, in their old and new spellings. Linkage, calling conventions and the like are read
 * as attributes too. words.c says how each is sorted. */
#include "ir/llvm/reader.h"

static Str listed(Reader *r, Str list, Str more)
{
    enum { MAX_LISTED = 1024 };
    if (!list.len || !more.len)
        return list.len ? list : more;
    if (list.len + more.len <= MAX_LISTED)
        return str_format(r->arena, "%.*s; %.*s", STR_ARG(list), STR_ARG(more));
    return str_format(r->arena, "a great many attributes (%llx)",
                      (unsigned long long)hash_mix(hash_bytes(list), hash_bytes(more)));
}

void note_unmodelled(Reader *r, Attrs *attrs, Str what)
{
    attrs->unmodelled = listed(r, attrs->unmodelled, what);
}

static void note_with_operands(Reader *r, Attrs *attrs, const char *name, uint32_t start)
{
    const Str operands = lexer_since(&r->lexer, start);
    note_unmodelled(r, attrs, str_format(r->arena, "%s(%.*s)", name, STR_ARG(operands)));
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

/* Attrs has three places. Errno counts as other memory, and any further place as inaccessible;
 * where the text tells them apart, only what both deny is held. */
static void read_memory(Reader *r, Attrs *attrs)
{
    enum { READ = DENY_ARG_READ, WRITE = DENY_ARG_WRITE };
    enum { ARG, INACCESSIBLE, OTHER, ERRNO, FURTHER, PLACES };
    static const Choice denials[] = {
        {"none", READ | WRITE}, {"read", WRITE}, {"write", READ}, {"readwrite", 0}, {NULL, 0}};
    const uint32_t start = here(r);
    unsigned denied[PLACES] = {READ | WRITE, READ | WRITE, READ | WRITE, READ | WRITE,
                               READ | WRITE};
    do {
        const Str place = at(r, TOKEN_LABEL) ? lexer_name(&r->lexer, r->arena) : (Str){0};
        accept(r, TOKEN_LABEL);
        const unsigned denial = read_choice(r, denials, "none, read, write or readwrite");
        if (!place.len)
            for (unsigned i = 0; i < PLACES; i++)
                denied[i] = denial;
        else if (str_is(place, "argmem") || str_is(place, "errnomem"))
            denied[place.ptr[0] == 'a' ? ARG : ERRNO] = denial;
        else if (str_is(place, "inaccessiblemem"))
            denied[INACCESSIBLE] = denied[FURTHER] = denial;
        else
            denied[FURTHER] &= denial;
    } while (accept(r, ','));
    attrs->denied |= denied[ARG] | (denied[INACCESSIBLE] & denied[FURTHER]) << 2 |
                     (denied[OTHER] & denied[ERRNO]) << 4;
    if (denied[OTHER] != denied[ERRNO] || denied[INACCESSIBLE] != denied[FURTHER])
        note_with_operands(r, attrs, "memory", start);
}

/* What stands between the parentheses of a held attribute. */
static void read_held_operands(Reader *r, Keyword key, Attrs *attrs)
{
    const uint32_t start = here(r);
    switch (key) {
    case KEY_ALIGN: attrs->align = read_alignment(r); break;
    case KEY_BYVAL: attrs->byval = read_value_type(r); break;
    case KEY_RANGE: read_range(r, attrs); break;
    case KEY_NOFPCLASS: attrs->nofpclass |= read_classes(r); break;
    case KEY_MEMORY: read_memory(r, attrs); break;
    case KEY_DEREFERENCEABLE: attrs->dereferenceable = read_number(r, "a size", UINT64_MAX); break;
    case KEY_DEREFERENCEABLE_OR_NULL:
        attrs->dereferenceable_or_null = read_number(r, "a size", UINT64_MAX);
        break;
    default:
        if (accept_key(r, KEY_NONE) && at(r, ')')) {
            attrs->set |= ATTR_NOCAPTURE;
            break;
        }
        while (accept(r, TOKEN_WORD) || accept(r, TOKEN_LABEL) || accept(r, ','))
            continue;
        note_with_operands(r, attrs, "captures", start);
    }
}

static void read_held(Reader *r, AttrPlace place, Attrs *attrs)
{
    const Word *word = r->lexer.token.word;
    advance(r);
    if (word->key == KEY_OTHER) {
        if (place == ON_FUNCTION && word->denied)
            attrs->denied |= word->denied;
        else
            attrs->set |= word->bits;
    } else if (word->key == KEY_ALIGN && !at(r, '(')) {
        accept(r, '=');
        attrs->align = read_alignment(r);
    } else {
        expect(r, '(');
        read_held_operands(r, word->key, attrs);
        expect(r, ')');
    }
}

/* Quoted attributes are for the target, but for those on floating point and the C library. */
static void read_string_attribute(Reader *r, Attrs *attrs)
{
    static const char *const promises[] = {"no-nans-fp-math", "no-infs-fp-math",
                                           "no-signed-zeros-fp-math", "unsafe-fp-math",
                                           "approx-func-fp-math"};
    const Str key = lexer_string(&r->lexer, r->arena);
    Str value = {0};
    advance(r);
    if (accept(r, '=')) {
        if (!at(r, TOKEN_STRING))
            fail_expected(r, "a string");
        value = lexer_string(&r->lexer, r->arena);
        advance(r);
    }
    if (str_starts(key, STR("denormal-fp-math")) && value.len && !str_is(value, "ieee") &&
        !str_is(value, "ieee,ieee")) {
        attrs->set |= ATTR_FLUSHES_DENORMALS;
        note_unmodelled(r, attrs, str_format(r->arena, "%.*s(%.*s)", STR_ARG(key), STR_ARG(value)));
    }
    if (str_is(key, "alloc-family"))
        note_unmodelled(r, attrs, str_format(r->arena, "alloc-family(%.*s)", STR_ARG(value)));
    if (str_starts(key, STR("no-builtin")))
        note_unmodelled(r, attrs, STR("nobuiltin"));
    for (unsigned i = 0; i < COUNT_OF(promises); i++)
        if (str_is(key, promises[i]) && !str_is(value, "false"))
            note_unmodelled(r, attrs, key);
}

static void read_word_attribute(Reader *r, AttrPlace place, AttrList *list)
{
    const Token token = r->lexer.token;
    const Word *word = token.word;
    list->marks |= word->marks;
    if (word->sort == SORT_HELD) {
        read_held(r, place, &list->attrs);
        return;
    }
    if (word->key == KEY_WITH_TYPE) {
        advance(r);
        expect(r, '(');
        list->pointee = read_type(r);
        expect(r, ')');
    } else if (!lexer_skip_attribute(&r->lexer)) {
        fail_at(r, token.start, "malformed attribute");
    }
    if (word->key == KEY_WITH_CONSTANT)
        read_typed_constant(r);
    if (word->marks & MARK_ABOUT_CALLS)
        list->about_calls = listed(r, list->about_calls, word->name);
    else if (word->sort != SORT_HINT)
        note_unmodelled(r, &list->attrs, lexer_since(&r->lexer, token.start));
    if (word->marks & MARK_CONVENTION)
        list->convention = lexer_since(&r->lexer, token.start);
    if (str_is(word->name, "personality"))
        list->personality = lexer_since(&r->lexer, token.start);
}

/* An unknown word that starts a line is more likely a mistyped instruction. */
bool at_attribute(const Reader *r)
{
    const Lexer *lexer = &r->lexer;
    if (!at(r, TOKEN_WORD))
        return at(r, TOKEN_STRING) || (at(r, TOKEN_HASH) && lexer->token.numbered);
    if (lexer->token.word->key != KEY_UNKNOWN)
        return lexer->token.word->sort != SORT_NONE;
    const Str text = lexer_text(lexer);
    return !memchr(lexer->text.ptr + lexer->last_end, '\n', here(r) - lexer->last_end) &&
           !str_starts(text, STR("u0x")) && !str_starts(text, STR("s0x"));
}

void read_attrs(Reader *r, AttrPlace place, AttrList *list)
{
    const uint32_t start = here(r);
    while (at_attribute(r)) {
        if (at(r, TOKEN_WORD)) {
            read_word_attribute(r, place, list);
        } else if (at(r, TOKEN_STRING)) {
            read_string_attribute(r, &list->attrs);
        } else {
            if (place != ON_FUNCTION)
                fail_at(r, here(r), "a group of attributes belongs after the arguments");
            list->has_groups = true;
            advance(r);
        }
    }
    list->text = lexer_since(&r->lexer, start);
    if ((list->marks & MARK_FRAGILE) && r->function)
        r->function->left_alone = list->attrs.unmodelled;
}

const Attrs *share_attrs(Reader *r, const AttrList *list)
{
    const Attrs *attrs = &list->attrs;
    if (!attrs->set && !attrs->nofpclass && !attrs->range_count && !attrs->align && !attrs->byval &&
        !attrs->dereferenceable && !attrs->dereferenceable_or_null && !attrs->unmodelled.len)
        return NULL;
    void **slot = map_slot(&r->temporary, &r->shared_attrs, list->text);
    if (*slot)
        return *slot;
    *slot = arena_copy(r->arena, attrs, sizeof *attrs);
    if (list->pointee)
        VEC_PUSH(&r->temporary, &r->type_uses, (TypeUse){*slot, list->pointee});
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
    void **slot = intmap_slot(&r->temporary, &r->groups, id.number);
    if (!*slot)
        *slot = ARENA_NEW(&r->temporary, AttrList);
    read_attrs(r, ON_FUNCTION, *slot);
    expect(r, '}');
}

AttrList read_function_attrs(Reader *r, Attrs *attrs, Function *function)
{
    AttrList list = {0};
    read_attrs(r, ON_FUNCTION, &list);
    attrs->set |= list.attrs.set;
    attrs->denied |= list.attrs.denied;
    note_unmodelled(r, attrs, list.attrs.unmodelled);
    if (list.has_groups || list.about_calls.len)
        VEC_PUSH(&r->temporary, &r->group_uses, (GroupUse){attrs, list.text, function});
    return list;
}

static bool may_make_calls(const Function *function)
{
    if (!function->blocks.len)
        return !str_starts(function->name, STR("llvm."));
    FOR_BLOCKS (block, function)
        FOR_INSTS (inst, block)
            if (inst->op == OP_CALL || inst->op == OP_INVOKE || inst->op >= OP_OPAQUE)
                return true;
    return false;
}

/* As in LLVM, a group that is never defined is empty. */
static void finish_use(Reader *r, const GroupUse *use)
{
    Str about_calls = {0};
    for (Lexer lexer = lexer_at(r->syntax->lexicon, use->text, 0); lexer.token.kind != TOKEN_END;
         lexer_next(&lexer)) {
        const bool is_group = lexer.token.kind == TOKEN_HASH && lexer.token.numbered;
        const AttrList *group = is_group ? intmap_get(&r->groups, lexer.token.number) : NULL;
        if (lexer.token.word->marks & MARK_ABOUT_CALLS)
            about_calls = listed(r, about_calls, lexer.token.word->name);
        if (!group)
            continue;
        use->attrs->set |= group->attrs.set;
        use->attrs->denied |= group->attrs.denied;
        note_unmodelled(r, use->attrs, group->attrs.unmodelled);
        about_calls = listed(r, about_calls, group->about_calls);
        if ((group->marks & MARK_FRAGILE) && use->function)
            use->function->left_alone = group->attrs.unmodelled;
    }
    if (about_calls.len && (!use->function || may_make_calls(use->function)))
        note_unmodelled(r, use->attrs, about_calls);
}

void finish_attrs(Reader *r)
{
    VEC_EACH (GroupUse, use, &r->group_uses)
        finish_use(r, use);
    /* The name of a type may mean another in the other module of a pair. */
    const Layout *layout = &r->module->layout;
    VEC_EACH (TypeUse, use, &r->type_uses)
        if (layout_is_sized(layout, use->pointee))
            note_unmodelled(r, use->attrs,
                            str_format(r->arena, "pointee(%llu bytes, align %llu)",
                                       (unsigned long long)layout_alloc_size(layout, use->pointee),
                                       (unsigned long long)layout_align(layout, use->pointee)));
}
