/* Headers as text, for functions that are made from others. One that only hands its arguments on
 * spells the call as its own header is, so it passes them in just the way in which they came. */
#include "ir/build.h"
#include "ir/llvm/writer.h"

static bool is_linkage(const Lexer *lexer)
{
    return attr_table[lexer->token.word->row].places == AT_GLOBAL ||
           str_is(lexer_text(lexer), "default") || str_is(lexer_text(lexer), "dso_preemptable");
}

/* From just past its linkage. */
static Lexer header_of(const Function *function)
{
    const FunctionSyntax *syntax = function->syntax;
    const Module *module = function->module;
    Lexer lexer = lexer_for(module, module->source.text.ptr + syntax->span.start);
    lexer_next(&lexer); /* past `define` */
    while (lexer.token.kind == TOKEN_WORD && is_linkage(&lexer))
        lexer_next(&lexer);
    return lexer;
}

/* Passes what bears on the function's address alone. */
static void skip_own(Lexer *lexer)
{
    while (lexer->token.word->row == ROW_UNNAMED || lexer->token.word->row == ROW_UNNAMED_HERE)
        lexer_next(lexer);
}

static bool has_location(const Function *function)
{
    FOR_BLOCKS (block, function)
        FOR_INSTS (inst, block)
            if (inst->location.len && inst->op != OP_DEBUG)
                return true;
    return false;
}

static bool is_in_header(const Lexer *lexer, const Function *function)
{
    return lexer->token.start < ((const FunctionSyntax *)function->syntax)->body;
}

bool llvm_headers_agree(const Function *a, const Function *b)
{
    if (!module_syntax(a->module) || !a->syntax || !b->syntax)
        return false;
    Lexer x = header_of(a), y = header_of(b);
    unsigned globals = 0, names = 0;
    for (; is_in_header(&x, a) && is_in_header(&y, b); lexer_next(&x), lexer_next(&y)) {
        skip_own(&x);
        skip_own(&y);
        /* Each has its own subprogram, and a call from one into another needs a location. */
        if (x.token.word->row == ROW_DBG && y.token.word->row == ROW_DBG) {
            if (!has_location(a))
                return false;
            lexer_next(&x);
            lexer_next(&y);
            continue;
        }
        /* An argument's name ends it, and a type's never does. */
        const int next = lexer_peek(&x).kind;
        const bool is_name = x.token.kind == TOKEN_GLOBAL
                                 ? !globals++
                                 : x.token.kind == TOKEN_LOCAL && names < a->args.len &&
                                       x.text.ptr[x.token.start - 1] == ' ' &&
                                       x.text.ptr[x.last_end - 1] != ',' &&
                                       (next == ',' || next == ')');
        names += is_name && x.token.kind == TOKEN_LOCAL;
        if (is_name ? x.token.kind != y.token.kind : !str_equal(lexer_text(&x), lexer_text(&y)))
            return false;
    }
    return !is_in_header(&x, a) && !is_in_header(&y, b) && names == a->args.len;
}

Value *llvm_forwarding_call(Function *function, const Function *callee)
{
    Lexer lexer = header_of(function);
    const uint32_t start = lexer.token.start;
    while (lexer.token.kind != TOKEN_GLOBAL)
        lexer_next(&lexer);
    Buf text = {0};
    buf_printf(&text, "tail call %.*s ", STR_ARG(lexer_since(&lexer, start)));
    write_global_name(&(Writer){.out = &text}, callee->name);
    lexer_next(&lexer);
    const uint32_t arguments = lexer.token.start;
    lexer_skip_group(&lexer);
    buf_str(&text, lexer_since(&lexer, arguments));

    Template *template = ARENA_NEW(function->arena, Template);
    template->text = buf_finish(function->arena, &text);
    Value *call = inst_new(function->arena, OP_OPAQUE, function->result, 0, NULL);
    const InstSyntax syntax = {.op = OP_OPAQUE, .inst = call, .template = template};
    call->syntax = arena_copy(function->arena, &syntax, sizeof syntax);
    return call;
}

/* ---- Attributes */

static bool bears_on_code(const Lexer *lexer)
{
    static const char *const of_calls[] = {"alwaysinline", "inlinehint", "noinline",
                                           "flatten",      "cold",       "hot"};
    if (STR_IS_AMONG(lexer_text(lexer), of_calls))
        return false;
    return lexer->token.kind == TOKEN_STRING ||
           (lexer->token.kind == TOKEN_WORD && lexer->token.word->row == ROW_HINT);
}

/* From the lexer to `end`, to metadata or to a closing brace, and through groups. */
static void collect_attributes(Buf *out, const Module *module, Lexer lexer, uint32_t end)
{
    while (lexer.token.start < end && lexer.token.kind != '}' &&
           lexer.token.kind != TOKEN_METADATA && lexer.token.kind != TOKEN_END) {
        const Token token = lexer.token;
        const char *group = token.kind == TOKEN_HASH && token.numbered && end != UINT32_MAX
                                ? intmap_get(&module_syntax(module)->groups, token.number)
                                : NULL;
        if (group)
            collect_attributes(out, module, lexer_for(module, group), UINT32_MAX);
        if (bears_on_code(&lexer) && lexer_skip_attribute(&lexer))
            buf_printf(out, " %.*s", STR_ARG(lexer_since(&lexer, token.start)));
        else
            lexer_next(&lexer);
    }
}

static void collect_from_header(Buf *out, const Function *function)
{
    const FunctionSyntax *syntax = function->syntax;
    if (!syntax || !syntax->span.end)
        return;
    Lexer lexer = header_of(function);
    while (lexer.token.kind != TOKEN_GLOBAL)
        lexer_next(&lexer);
    lexer_next(&lexer);
    lexer_skip_group(&lexer);
    collect_attributes(out, function->module, lexer,
                       syntax->body ? syntax->body : syntax->span.end);
}

Str llvm_code_attributes(Arena *arena, const Function *function)
{
    Buf text = {0};
    collect_from_header(&text, function);
    return buf_finish(arena, &text);
}

static bool call_must_stay(const Value *call)
{
    const Function *callee = inst_callee(call);
    const Module *module = call->block->function->module;
    const CallSyntax *syntax = call->syntax ? ((const InstSyntax *)call->syntax)->call : NULL;
    const Str site = syntax ? syntax->function_attrs : (Str){0};
    Buf text = {0};
    if (callee)
        collect_from_header(&text, callee);
    if (site.len)
        collect_attributes(&text, module, lexer_for(module, site.ptr),
                           site.ptr + site.len - module->source.text.ptr);
    const bool must = strstr(buf_view(&text).ptr, " nomerge") ||
                      strstr(buf_view(&text).ptr, " nocf_check") ||
                      (syntax && syntax->marker == KEY_NOTAIL);
    buf_release(&text);
    return must;
}

bool llvm_inst_must_stay(const Value *inst)
{
    static const char *const obeyed[] = {"!nontemporal", "!pcsections", "!make.implicit",
                                         "!heapallocsite"};
    const InstSyntax *syntax = inst->syntax;
    const Str text = syntax ? syntax->attachments : (Str){0};
    for (size_t i = 0; text.len && i < COUNT_OF(obeyed); i++)
        if (memmem(text.ptr, text.len, obeyed[i], strlen(obeyed[i])))
            return true;
    return inst_is_call(inst) && call_must_stay(inst);
}

/* The attributes of a call's result are still written, so they must still be in its pair. */
void llvm_forget_metadata(Arena *arena, Value *copy)
{
    const bool is_call = copy->op == OP_CALL || op_has(copy->op, TRAIT_INTRINSIC);
    Attrs *attrs = is_call && copy->attrs ? arena_copy(arena, copy->attrs, sizeof *attrs) : NULL;
    if (attrs)
        attrs->unmodelled = (AttrList){0};
    FOR_ATTRS (attr, copy->attrs)
        if (attrs && attr->name.ptr[0] != '!')
            attrs->unmodelled = attr_list_with(arena, attrs->unmodelled, *attr);
    InstSyntax *syntax = copy->syntax ? arena_copy(arena, copy->syntax, sizeof *syntax) : NULL;
    const bool is_as_read = syntax && syntax->attrs == copy->attrs;
    copy->attrs = attrs && !attrs_are_empty(attrs) ? attrs : NULL;
    copy->location = (Str){0};
    copy->syntax = syntax;
    if (syntax) {
        syntax->attachments = (Str){0};
        syntax->attrs = is_as_read ? copy->attrs : syntax->attrs;
    }
}

/* ---- New headers */

static void set_header(Function *function, FunctionSyntax syntax, Buf *text)
{
    syntax.header = str_copy(function->arena, buf_view(text));
    function->syntax = arena_copy(function->arena, &syntax, sizeof syntax);
    buf_release(text);
}

static void start_header(Buf *text, const Function *function, bool is_common, bool has_comdat)
{
    if (has_comdat)
        buf_printf(text, "$%.*s = comdat any\n", STR_ARG(function->name));
    buf_text(text, is_common ? "define linkonce_odr hidden " : "define internal ");
}

void llvm_define(Function *function, bool is_common, Str attributes)
{
    Buf text = {0};
    uint32_t *numbers = ARENA_ARRAY(function->arena, uint32_t, function->args.len);
    start_header(&text, function, is_common, is_common);
    llvm_write_type(&text, function->result);
    buf_printf(&text, " @%.*s(", STR_ARG(function->name));
    for (unsigned i = 0; i < function->args.len; i++) {
        buf_text(&text, i ? ", " : "");
        llvm_write_type(&text, function->args.items[i]->type);
        buf_printf(&text, " %%%u", numbers[i] = i);
    }
    buf_printf(&text, ") unnamed_addr%.*s%s {", STR_ARG(attributes), is_common ? " comdat" : "");
    set_header(function, (FunctionSyntax){.numbers = numbers}, &text);
}

void llvm_move_header(Function *function, Function *copy)
{
    const FunctionSyntax syntax = *(const FunctionSyntax *)function->syntax;
    const char *source = function->module->source.text.ptr;
    Lexer lexer = header_of(function);
    Buf moved = {0}, left = {0}, text = {0};
    uint32_t done = lexer.token.start, kept = syntax.span.start;
    bool is_named = false, has_comdat = false;
    while (is_in_header(&lexer, function)) {
        const Token token = lexer.token;
        const bool is_comdat = str_is(lexer_text(&lexer), "comdat");
        lexer_next(&lexer);
        if (is_comdat || (token.kind == TOKEN_GLOBAL && !is_named)) {
            buf_bytes(&moved, source + done, (is_comdat ? token.end : token.start + 1) - done);
            buf_str(&moved, is_comdat ? STR("") : copy->name);
            if (is_comdat && lexer.token.kind == '(')
                lexer_skip_group(&lexer);
            done = lexer.last_end;
            is_named = true;
            has_comdat |= is_comdat;
        } else if (token.word->row == ROW_DBG && lexer_skip_metadata(&lexer)) {
            buf_bytes(&left, source + kept, token.start - kept);
            kept = lexer.token.start;
        }
    }
    start_header(&text, copy,
                 !(module_find_global(copy->module, copy->name)->marks & MARK_INTERNAL),
                 has_comdat);
    buf_printf(&text, "%s%.*s", buf_view(&moved).ptr, (int)(syntax.body - done), source + done);
    buf_bytes(&left, source + kept, syntax.body - kept);
    buf_release(&moved);
    set_header(copy, syntax, &text);
    set_header(function, syntax, &left);
}
