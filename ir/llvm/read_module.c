/* The top level of a module, and the reader's errors. */
#include "ir/llvm/llvm.h"
#include "ir/llvm/reader.h"
#include "ir/validate.h"

#include <stdlib.h>

/* ---- Errors and tokens */

void fail_at(Reader *r, uint32_t offset, const char *format, ...)
{
    va_list args;
    va_start(args, format);
    diag_vat(r->diag, &r->module->source, offset, format, args);
    va_end(args);
    longjmp(r->failed, 1);
}

void fail_expected(Reader *r, const char *what)
{
    enum { SHOWN = 40 };
    const Str text = lexer_text(&r->lexer);
    if (at(r, TOKEN_END))
        fail_at(r, here(r), "expected %s, found the end of the file", what);
    if (at(r, TOKEN_BAD) && text.ptr[text.len - 1] == '"')
        fail_at(r, here(r), "this string is never closed");
    int shown = 0;
    while (shown < SHOWN && (size_t)shown < text.len && text.ptr[shown] >= ' ' &&
           text.ptr[shown] <= '~')
        shown++;
    if (!shown)
        fail_at(r, here(r), "expected %s, found the byte 0x%02x", what, (uint8_t)text.ptr[0]);
    fail_at(r, here(r), "expected %s, found '%.*s'", what, shown, text.ptr);
}

bool accept_word(Reader *r, const char *word)
{
    return at(r, TOKEN_WORD) && str_is(lexer_text(&r->lexer), word) && accept(r, TOKEN_WORD);
}

void expect_word(Reader *r, const char *word)
{
    if (!accept_word(r, word))
        fail_expected(r, str_format(&r->temporary, "'%s'", word).ptr);
}

uint64_t read_number(Reader *r, const char *what, uint64_t limit)
{
    const Token token = r->lexer.token;
    if (!at(r, TOKEN_INTEGER) || lexer_text(&r->lexer).ptr[0] == '-')
        fail_expected(r, what);
    const uint64_t number =
        token.numbered ? token.number : strtoull(lexer_text(&r->lexer).ptr, NULL, 10);
    if (number > limit)
        fail_at(r, token.start, "%s must be at most %llu", what, (unsigned long long)limit);
    advance(r);
    return number;
}

void skip_group(Reader *r)
{
    if (!at(r, '(') && !at(r, '{'))
        fail_expected(r, "'('");
    if (!lexer_skip_group(&r->lexer))
        fail_at(r, here(r), "this '%c' is never closed", r->lexer.token.kind);
}

void nest(Reader *r)
{
    if (++r->depth > IR_MAX_NESTING)
        fail_at(r, here(r), "nested more than %d deep", IR_MAX_NESTING);
}

void unnest(Reader *r)
{
    r->depth--;
}

static Str read_string(Reader *r)
{
    if (!at(r, TOKEN_STRING))
        fail_expected(r, "a string");
    const Str string = lexer_string(&r->lexer, r->arena);
    advance(r);
    return string;
}

/* ---- Globals */

Symbol *current_symbol(Reader *r, unsigned address_space)
{
    if (!at(r, TOKEN_GLOBAL))
        fail_expected(r, "a global name");
    const Str name = lexer_name(&r->lexer, r->arena);
    void **slot = map_slot(&r->temporary, &r->symbols, name);
    if (!*slot) {
        Symbol *symbol = *slot = ARENA_NEW(&r->temporary, Symbol);
        symbol->global = module_global(r->module, name, address_space);
        symbol->offset = here(r);
        symbol->op = intrinsic_named(name);
        VEC_PUSH(&r->temporary, &r->symbol_list, symbol);
    }
    Symbol *symbol = *slot;
    if (symbol->global->address->type->address_space != address_space)
        fail_at(r, here(r), "'@%.*s' is in address space %u elsewhere", STR_ARG(name),
                symbol->global->address->type->address_space);
    return symbol;
}

static void read_alias(Reader *r, Global *global)
{
    const uint32_t start = here(r);
    global->may_merge = true;
    advance(r);
    const Type *type = read_type(r);
    global->type = type->kind == TYPE_FUNCTION ? NULL : type;
    expect(r, ',');
    read_constant(r, at_type(r) ? read_value_type(r) : global->address->type);
    global->unmodelled = lexer_since(&r->lexer, start);
}

static void read_variable(Reader *r, Global *global, unsigned marks)
{
    global->is_constant = accept_key(r, KEY_CONSTANT);
    if (!global->is_constant && !accept_key(r, KEY_GLOBAL))
        fail_expected(r, "'global' or 'constant'");
    global->type = read_value_type(r);
    Value *initializer = marks & MARK_EXTERNAL ? NULL : read_constant(r, global->type);
    global->initializer = marks & MARK_REPLACEABLE ? NULL : initializer;
}

static void read_global(Reader *r)
{
    const Lexer name = r->lexer;
    advance(r);
    expect(r, '=');
    AttrList list = {0};
    read_attrs(r, ON_VALUE, &list);
    const unsigned space = read_address_space(r, 0);
    read_attrs(r, ON_VALUE, &list);
    const Lexer rest = r->lexer;
    r->lexer = name;
    /* An alias is in the address space of what it stands for, which its users have told. */
    const bool is_alias = rest.token.word->key == KEY_ALIAS || rest.token.word->key == KEY_IFUNC;
    const Global *known = module_find_global(r->module, lexer_name(&name, r->arena));
    Symbol *symbol =
        current_symbol(r, is_alias && known ? known->address->type->address_space : space);
    Global *global = symbol->global;
    if (symbol->defined)
        fail_at(r, here(r), "'@%.*s' is defined twice", STR_ARG(global->name));
    symbol->defined = true;
    symbol->is_local = list.marks & MARK_LOCAL;
    r->lexer = rest;
    global->may_be_null = list.marks & MARK_MAY_BE_NULL;
    global->may_merge = list.marks & MARK_MAY_MERGE;
    if (is_alias)
        read_alias(r, global);
    else
        read_variable(r, global, list.marks);
    while (accept(r, ',')) {
        /* Such a symbol is a number, which may be zero or another's address. */
        if (str_is(lexer_text(&r->lexer), "!absolute_symbol"))
            global->may_be_null = global->may_merge = true;
        if (accept(r, TOKEN_METADATA))
            skip_metadata(r);
        else if (at_attribute(r))
            read_attrs(r, ON_VALUE, &list);
        else
            fail_expected(r, "a property of the global");
    }
    read_attrs(r, ON_FUNCTION, &list);
    global->align = list.attrs.align;
    if (!is_alias)
        global->unmodelled = list.attrs.unmodelled;
}

/* ---- Other lines */

static void read_target_line(Reader *r)
{
    advance(r);
    const bool is_layout = accept_word(r, "datalayout");
    if (!is_layout)
        expect_word(r, "triple");
    expect(r, '=');
    const uint32_t offset = here(r);
    const Str text = read_string(r);
    if (!is_layout)
        return;
    const char *problem = layout_parse(r->arena, text, &r->module->layout);
    if (problem)
        fail_at(r, offset, "bad data layout: %s", problem);
    for (size_t i = 0; i < text.len; i++)
        if (text.ptr[i] == 'P' && (i == 0 || text.ptr[i - 1] == '-'))
            r->syntax->program_space =
                (unsigned)strtoul(str_copy(r->arena, text).ptr + i + 1, NULL, 10);
}

void skip_use_order(Reader *r)
{
    const uint32_t start = here(r);
    for (bool after_comma = false; !(after_comma && at(r, '{'));) {
        after_comma = at(r, ',');
        if (at(r, TOKEN_END))
            fail_expected(r, "a list of indices");
        if (at(r, '(') || at(r, '{'))
            skip_group(r);
        else
            advance(r);
    }
    skip_group(r);
    VEC_PUSH(r->arena, &r->syntax->use_orders, (Span){start, r->lexer.last_end});
}

static void skip_comdat(Reader *r)
{
    advance(r);
    expect(r, '=');
    expect_word(r, "comdat");
    if (!accept(r, TOKEN_WORD))
        fail_expected(r, "a kind of comdat");
}

/* An entry of a ThinLTO summary: ^1 = gv: (...) */
static void skip_summary(Reader *r)
{
    advance(r);
    read_number(r, "a number", UINT64_MAX);
    expect(r, '=');
    if (!accept(r, TOKEN_LABEL))
        fail_expected(r, "a kind of summary");
    if (!accept(r, TOKEN_INTEGER))
        skip_group(r);
}

static void read_keyword_line(Reader *r)
{
    switch (current_key(r)) {
    case KEY_DEFINE:
    case KEY_DECLARE: read_function(r); break;
    case KEY_ATTRIBUTES: read_attribute_group(r); break;
    case KEY_TARGET: read_target_line(r); break;
    case KEY_USELISTORDER:
    case KEY_USELISTORDER_BB: skip_use_order(r); break;
    case KEY_SOURCE_FILENAME:
        advance(r);
        expect(r, '=');
        read_string(r);
        break;
    case KEY_MODULE:
        advance(r);
        expect_word(r, "asm");
        read_string(r);
        break;
    default: fail_expected(r, "a definition or a declaration");
    }
}

static void read_top_level(Reader *r)
{
    if (str_starts(r->lexer.text, STR("BC\xc0\xde")))
        fail_at(r, 0, "this is bitcode; llvm-dis turns it into text");
    while (!at(r, TOKEN_END)) {
        switch (r->lexer.token.kind) {
        case TOKEN_GLOBAL: read_global(r); break;
        case TOKEN_LOCAL: read_type_definition(r); break;
        case TOKEN_METADATA: read_metadata_definition(r); break;
        case TOKEN_COMDAT: skip_comdat(r); break;
        case '^': skip_summary(r); break;
        default: read_keyword_line(r);
        }
    }
}

/* ---- After the last line */

static void finish_symbols(Reader *r)
{
    VEC_EACH (Symbol *, each, &r->symbol_list) {
        const Symbol *symbol = *each;
        Function *function = symbol->global->function;
        if (!symbol->defined && !function && symbol->op == OP_CALL)
            fail_at(r, symbol->offset, "'@%.*s' is not declared", STR_ARG(symbol->global->name));
        if (r->interposes && !symbol->is_local)
            symbol->global->initializer = NULL;
        if (symbol->labels_named && function)
            function->left_alone = STR("blockaddress");
    }
}

static void finish_alignments(Reader *r)
{
    VEC_EACH (Value *, each, &r->unaligned) {
        Value *inst = *each;
        const Type *type = inst->op == OP_STORE  ? value_arg(inst, 0)->type
                           : inst->op == OP_LOAD ? inst->type
                                                 : inst->pointee;
        const Layout *layout = &r->module->layout;
        if (layout_is_sized(layout, type))
            inst->align_log2 = __builtin_ctzll(
                (inst->op == OP_ALLOCA ? layout_preferred_align : layout_align)(layout, type));
    }
}

static bool read_module(Reader *r)
{
    if (setjmp(r->failed))
        return false;
    read_top_level(r);
    finish_types(r);
    finish_attrs(r);
    finish_calls(r);
    finish_symbols(r);
    finish_metadata(r);
    finish_alignments(r);
    VEC_EACH (Value *, expression, &r->expression_list) {
        const char *problem = validate_inst(r->module, *expression);
        if (problem)
            fail_at(r, (*expression)->offset, "%s", problem);
    }
    VEC_EACH (Function *, function, &r->module->functions)
        if (!validate_function(*function, r->diag))
            return false;
    return true;
}

Module *llvm_read(Context *context, const Source *source, Diag *diag)
{
    Reader r = {.context = context, .arena = &context->arena, .diag = diag};
    r.syntax = ARENA_NEW(r.arena, ModuleSyntax);
    r.syntax->lexicon = lexicon_new(r.arena);
    r.module = module_new(context);
    r.module->source = *source;
    r.module->dialect = &llvm_dialect;
    r.module->syntax = r.syntax;
    r.lexer = lexer_at(r.syntax->lexicon, source->text, 0);
    r.void_type = type_void(context);
    r.ptr_type = type_ptr(context, 0);
    r.label_type = type_opaque(context, STR("label"));
    const bool ok = read_module(&r);
    arena_release(&r.temporary);
    arena_release(&r.scratch);
    buf_release(&r.buf);
    return ok ? r.module : NULL;
}
