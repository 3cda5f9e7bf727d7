/* The top level of a module, and the reader's errors. */
#include "ir/llvm/llvm.h"
#include "ir/llvm/reader.h"
#include "ir/llvm/restate.h"
#include "ir/target/triple.h"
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
        symbol->needs = intrinsic_needs_restating(name);
        VEC_PUSH(&r->temporary, &r->symbol_list, symbol);
    }
    Symbol *symbol = *slot;
    if (symbol->global->address->type->address_space != address_space)
        fail_at(r, here(r), "'@%.*s' is in address space %u elsewhere", STR_ARG(name),
                symbol->global->address->type->address_space);
    return symbol;
}

void link_global(Global *global, const Attributes *list)
{
    global->marks = list->marks & -MARK_EXTERNAL;
    global->linking = list->linking;
    /* A comdat of its own name needs no operand. */
    for (Attr *attr = (Attr *)list->linking.items;
         attr && attr < list->linking.items + list->linking.len; attr++) {
        const MetaNode *name = node_member(attr->node, 0, NODE_TEXT);
        if (name && name->text.ptr[0] == '$' &&
            str_equal((Str){name->text.ptr + 1, name->text.len - 1}, global->name))
            attr->node = NULL;
    }
    global->align = global->function ? 0 : list->attrs.align; /* pointers to code may be odd */
    global->may_be_null = list->marks & MARK_MAY_BE_NULL;
    global->may_merge = list->marks & MARK_MAY_MERGE;
}

static void read_alias(Reader *r, Global *global, Attributes *list)
{
    list->marks |= MARK_MAY_MERGE;
    add_record(r, &list->attrs.unmodelled, (Attr){ROW_ALIAS, .name = lexer_text(&r->lexer)});
    advance(r);
    const Type *type = read_type(r);
    global->type = type->kind == TYPE_FUNCTION ? NULL : type;
    expect(r, ',');
    global->definition = read_constant(r, at_type(r) ? read_value_type(r) : global->address->type);
}

static void read_variable(Reader *r, Global *global, unsigned marks)
{
    global->is_constant = accept_key(r, KEY_CONSTANT);
    if (!global->is_constant && !accept_key(r, KEY_GLOBAL))
        fail_expected(r, "'global' or 'constant'");
    r->in_global = true;
    global->type = read_value_type(r);
    global->definition = marks & MARK_EXTERNAL ? NULL : read_constant(r, global->type);
    r->in_global = false;
    global->initializer = global->definition;
}

static void read_global(Reader *r)
{
    const Lexer name = r->lexer;
    r->needs = 0;
    advance(r);
    expect(r, '=');
    Attributes list = {0};
    read_attrs(r, AT_GLOBAL, &list);
    const unsigned space = read_address_space(r, 0);
    read_attrs(r, AT_GLOBAL, &list);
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
    r->lexer = rest;
    if (is_alias)
        read_alias(r, global, &list);
    else
        read_variable(r, global, list.marks);
    while (accept(r, ',')) {
        if (at(r, TOKEN_METADATA))
            read_global_attachment(r, global);
        else if (at_attribute(r))
            read_attrs(r, AT_GLOBAL, &list);
        else
            fail_expected(r, "a property of the global");
    }
    read_attrs(r, AT_GLOBAL, &list);
    link_global(global, &list);
    global->unmodelled = list.attrs.unmodelled;
    if (r->needs & RESTATE_SCALABLE)
        add_record(r, &global->unmodelled, (Attr){ROW_UNKNOWN, .name = STR("vscale")});
}

/* ---- Other lines */

static void set_layout(Reader *r, uint32_t offset, Str text)
{
    const char *problem = layout_parse(r->arena, text, &r->module->layout);
    if (problem)
        fail_at(r, offset, "bad data layout: %s", problem);
}

/* As in opt, the triple gives the layout unless one is stated. */
static void read_target_line(Reader *r)
{
    Module *module = r->module;
    advance(r);
    const bool is_layout = accept_word(r, "datalayout");
    if (!is_layout)
        expect_word(r, "triple");
    expect(r, '=');
    const uint32_t offset = here(r);
    const Str text = str_copy(r->arena, read_string(r));
    if (is_layout && text.len) {
        r->states_layout = true;
        set_layout(r, offset, text);
    } else if (!is_layout) {
        const char *layout = triple_layout(text.ptr);
        module->triple = text;
        module->has_odd_nans = triple_has_odd_nans(text.ptr);
        if (!r->states_layout)
            set_layout(r, offset, str_of(layout ? layout : ""));
    }
}

/* One for a local value stays right for as long as its function is unchanged, and goes with it. */
void skip_use_order(Reader *r)
{
    const uint32_t start = here(r);
    const bool is_in_function = current_key(r) == KEY_USELISTORDER && r->function;
    bool is_local = false;
    for (bool after_comma = false; !(after_comma && at(r, '{'));) {
        after_comma = at(r, ',');
        is_local = after_comma ? is_local : at(r, TOKEN_LOCAL);
        if (at(r, TOKEN_END))
            fail_expected(r, "a list of indices");
        if (at(r, '(') || at(r, '{'))
            skip_group(r);
        else
            advance(r);
    }
    skip_group(r);
    VEC_PUSH(
        r->arena, &r->syntax->perishables,
        (Perishable){{start, r->lexer.last_end}, is_in_function && is_local ? r->function : NULL});
}

static void read_comdat(Reader *r)
{
    const uint32_t start = here(r);
    advance(r);
    expect(r, '=');
    expect_word(r, "comdat");
    if (accept_word(r, "any"))
        return;
    if (!accept(r, TOKEN_WORD))
        fail_expected(r, "a kind of comdat");
    VEC_PUSH(&r->temporary, &r->comdats,
             node_text(r->context, NODE_TEXT, lexer_since(&r->lexer, start)));
}

/* An entry of a ThinLTO summary: ^1 = gv: (...) */
static void skip_summary(Reader *r)
{
    const uint32_t start = here(r);
    advance(r);
    read_number(r, "a number", UINT64_MAX);
    expect(r, '=');
    if (!accept(r, TOKEN_LABEL))
        fail_expected(r, "a kind of summary");
    if (!accept(r, TOKEN_INTEGER))
        skip_group(r);
    VEC_PUSH(r->arena, &r->syntax->perishables, (Perishable){{start, r->lexer.last_end}, NULL});
}

static void read_assembly(Reader *r)
{
    const uint32_t start = here(r);
    if (at(r, '(')) {
        skip_group(r);
        VEC_PUSH(&r->temporary, &r->assembly,
                 node_text(r->context, NODE_TEXT, lexer_since(&r->lexer, start)));
    }
    do
        VEC_PUSH(&r->temporary, &r->assembly, node_text(r->context, NODE_STRING, read_string(r)));
    while (at(r, TOKEN_STRING));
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
        read_assembly(r);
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
        case TOKEN_COMDAT: read_comdat(r); break;
        case '^': skip_summary(r); break;
        default: read_keyword_line(r);
        }
    }
}

/* ---- After the last line */

/* The writer finds the old number of a block at its label. */
static void note_addressed_blocks(const Reader *r, Function *function)
{
    function->has_addressed_blocks = true;
    FOR_BLOCKS (block, function) {
        const char first = r->lexer.text.ptr[block->offset];
        if (block->id && !block->name.len && (first < '0' || first > '9'))
            function->left_alone = STR("blockaddress, and a block without a label");
    }
}

/* What follows from a declaration's other attributes, and what an optimizer may thus add to it. */
static uint32_t implied_by(const Attrs *attrs)
{
    const bool touches_nothing = attrs->denied == (DENY_READS | DENY_WRITES);
    return (attrs->set & ATTR_WILLRETURN ? ATTR_MUSTPROGRESS : 0) |
           ((attrs->denied & DENY_WRITES) == DENY_WRITES ? ATTR_NOFREE : 0) |
           (touches_nothing && !attrs_find(attrs, ROW_UNMOVABLE) ? ATTR_NOSYNC : 0);
}

static void finish_symbols(Reader *r)
{
    VEC_EACH (Symbol *, each, &r->symbol_list) {
        const Symbol *symbol = *each;
        Global *global = symbol->global;
        Function *function = global->function;
        if (!symbol->defined && !function && symbol->op == OP_CALL)
            fail_at(r, symbol->offset, "'@%.*s' is not declared", STR_ARG(symbol->global->name));
        if (function && !function->blocks.len && str_starts(global->name, STR("llvm.")))
            intrinsic_correct(function);
        if (function && !function->blocks.len)
            function->attrs.set |= implied_by(&function->attrs);
        if (r->interposes && !(global->marks & MARK_LOCAL))
            global->marks |= MARK_REPLACEABLE | MARK_INEXACT;
        if (global->initializer && !layout_is_sized(&r->module->layout, global->type))
            add_record(r, &global->unmodelled,
                       (Attr){ROW_UNKNOWN, .name = STR("its type has no size")});
        if (global->marks & MARK_REPLACEABLE)
            global->initializer = NULL;
        if (symbol->labels_named && function)
            note_addressed_blocks(r, function);
    }
}

static void link_module(Reader *r, Str name, const MetaNode *const *lines, unsigned count)
{
    if (count)
        add_record(r, &r->module->linking,
                   (Attr){ROW_LINKED, name, .node = node_tuple(r->context, lines, count, 0)});
}

static bool is_any_pointer(const Layout *layout, const Type *type)
{
    (void)layout;
    return type_is_ptr(type);
}

static bool has_odd_null(const Layout *layout, const Type *type)
{
    return type_is_ptr(type) && !layout_null_is_zero(layout, type);
}

static bool uses_type(const Function *function, bool (*is_meant)(const Layout *, const Type *))
{
    const Layout *layout = &function->module->layout;
    VEC_EACH (Value *, arg, &function->args)
        if (is_meant(layout, (*arg)->type))
            return true;
    FOR_BLOCKS (block, function)
        FOR_INSTS (inst, block)
            for (unsigned i = 0; i < inst->arg_count; i++)
                if (is_meant(layout, inst->type) || is_meant(layout, value_arg(inst, i)->type))
                    return true;
    return false;
}

static bool has_bitcast(const Function *function)
{
    FOR_BLOCKS (block, function)
        FOR_INSTS (inst, block)
            if (inst->op == OP_BITCAST)
                return true;
    return false;
}

static void finish_target(Reader *r)
{
    Module *module = r->module;
    const bool is_unknown =
        !r->states_layout && module->triple.len && !triple_layout(module->triple.ptr);
    const bool is_usual = layout_null_is_zero(&module->layout, r->ptr_type);
    link_module(r, STR("module asm"), r->assembly.items, r->assembly.len);
    link_module(r, STR("the kind of a comdat"), r->comdats.items, r->comdats.len);
    module->llvm_version = r->is_later ? NEXT_LLVM : module->llvm_version;
    VEC_EACH (Function *, each, &module->functions) {
        Function *function = *each;
        if (function->blocks.len && attrs_has(&function->attrs, ATTR_OPTNONE))
            function->left_alone = STR("optnone");
        const bool lacks_layout =
            is_unknown && (uses_type(function, is_any_pointer) || has_bitcast(function));
        if (!function->blocks.len ||
            !(lacks_layout || (module->layout.has_odd_null && uses_type(function, has_odd_null))))
            continue;
        function->left_alone = lacks_layout ? STR("the data layout of its triple is not known")
                                            : STR("a null pointer that is not zero");
        if (lacks_layout || !is_usual)
            add_record(r, &function->attrs.unmodelled,
                       (Attr){ROW_UNKNOWN, .name = function->left_alone});
    }
}

static void finish_alignments(Reader *r)
{
    VEC_EACH (Value *, each, &r->unaligned) {
        Value *inst = *each;
        const Layout *layout = &r->module->layout;
        if (inst->op == OP_OPAQUE) {
            const Type *type = inst->attrs->atomic->op == ATOMIC_LOAD
                                   ? inst->type
                                   : value_arg(inst, inst->attrs->atomic->op != ATOMIC_STORE)->type;
            inst->align_log2 = layout_is_sized(layout, type)
                                   ? __builtin_ctzll(layout_store_size(layout, type) | 1ULL << 32)
                                   : 0;
            continue;
        }
        const Type *type = inst->op == OP_STORE  ? value_arg(inst, 0)->type
                           : inst->op == OP_LOAD ? inst->type
                                                 : inst->pointee;
        if (layout_is_sized(layout, type))
            inst->align_log2 = __builtin_ctzll(
                (inst->op == OP_ALLOCA ? layout_preferred_align : layout_align)(layout, type));
    }
}

/* It is yet to be lowered, and holds at one vscale only, so its callers see a declaration. */
static void hide_body(Reader *r, const Function *function)
{
    if (!function->blocks.len)
        return;
    Function *declaration = arena_copy(r->arena, function, sizeof *function);
    declaration->blocks.len = 0;
    /* Of a declaration these would be believed, even if it calls the module back. */
    declaration->attrs.set &= ~(ATTR_SPECULATABLE | ATTR_NOCALLBACK | ATTR_NORECURSE);
    add_record(r, &declaration->attrs.unmodelled, (Attr){ROW_NOBUILTIN, .name = STR("nobuiltin")});
    module_find_global(r->module, function->name)->function = declaration;
}

static bool read_module(Reader *r)
{
    if (setjmp(r->failed))
        return false;
    read_top_level(r);
    finish_types(r);
    finish_attrs(r);
    finish_calls(r);
    finish_metadata(r);
    finish_symbols(r);
    finish_target(r);
    finish_alignments(r);
    VEC_EACH (Value *, expression, &r->expression_list) {
        const char *problem = validate_inst(r->module, *expression);
        if (problem)
            fail_at(r, (*expression)->offset, "%s", problem);
    }
    VEC_EACH (Function *, function, &r->module->functions)
        if (r->vscale && ((const FunctionSyntax *)(*function)->syntax)->needs)
            hide_body(r, *function);
        else if (!validate_function(*function, r->diag))
            return false;
    return true;
}

Module *llvm_read(Context *context, const Source *source, Diag *diag)
{
    return read_restated(context, source, (Reading){0}, diag);
}

Module *read_restated(Context *context, const Source *source, Reading reading, Diag *diag)
{
    Reader r = {.context = context,
                .arena = &context->arena,
                .diag = diag,
                .vscale = reading.vscale,
                .alias = reading.alias,
                .owner = reading.owner};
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
