/* A function that only hands its arguments to another. The call is spelled as the function's own
 * header is, so it passes them in just the way in which they came. */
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
    template->text = str_copy(function->arena, buf_view(&text));
    buf_release(&text);
    Value *call = inst_new(function->arena, OP_OPAQUE, function->result, 0, NULL);
    const InstSyntax syntax = {.op = OP_OPAQUE, .inst = call, .template = template};
    call->syntax = arena_copy(function->arena, &syntax, sizeof syntax);
    return call;
}
