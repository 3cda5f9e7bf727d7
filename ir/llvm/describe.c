/* What the IR does not hold of an instruction, as text that can be compared across modules. */
#include "ir/llvm/llvm.h"
#include "ir/llvm/syntax.h"

enum { MAX_NODES = 256 };

typedef struct {
    Buf *out;
    const Module *module;
    uint64_t nodes[MAX_NODES]; /* the numbers of those that have been met */
    unsigned count;
} Describer;

const InstSyntax *inst_syntax(const Value *inst)
{
    const bool is_llvm = inst->block && inst->block->function->module->dialect == &llvm_dialect;
    return is_llvm ? inst->syntax : NULL;
}

static FunctionSyntax header_of(const Function *function)
{
    const bool is_read = function && function->module->dialect == &llvm_dialect && function->syntax;
    return is_read ? *(const FunctionSyntax *)function->syntax : (FunctionSyntax){0};
}

Str llvm_convention(const Function *function)
{
    return header_of(function).convention;
}

Str llvm_personality(const Function *function)
{
    return header_of(function).personality;
}

/* A node's number means nothing in another module, so it is replaced by its order of meeting. */
static void describe_reference(Describer *d, uint64_t number)
{
    unsigned index = 0;
    while (index < d->count && d->nodes[index] != number)
        index++;
    if (index == d->count && index < MAX_NODES)
        d->nodes[d->count++] = number;
    buf_text(d->out, index < MAX_NODES ? "^" : "!");
    buf_uint(d->out, index < MAX_NODES ? index : number);
}

static void describe_metadata(Describer *d, Lexer *lexer)
{
    Lexer at = *lexer;
    lexer_skip_metadata(lexer);
    for (; at.token.start < lexer->last_end && at.token.kind != TOKEN_END; lexer_next(&at)) {
        if (at.token.kind == TOKEN_METADATA && at.token.numbered)
            describe_reference(d, at.token.number);
        else
            buf_str(d->out, lexer_text(&at));
        buf_char(d->out, ' ');
    }
}

/* One that is distinct or names itself first, as a scope does, is known only by its number. */
static void describe_node(Describer *d, uint64_t number)
{
    const ModuleSyntax *syntax = d->module->syntax;
    const char *text = intmap_get(&syntax->nodes, number);
    if (!text)
        return;
    Lexer lexer = lexer_for(d->module, text), first = lexer;
    if (intmap_get(&syntax->distinct, number) ||
        (lexer_accept(&first, '!') && lexer_accept(&first, '{') &&
         first.token.kind == TOKEN_METADATA && first.token.numbered &&
         first.token.number == number))
        buf_uint(d->out, number);
    describe_metadata(d, &lexer);
}

static void describe_attachments(Describer *d, Str attachments)
{
    Lexer lexer = lexer_for(d->module, attachments.ptr);
    const uint32_t end = (uint32_t)(attachments.ptr + attachments.len - lexer.text.ptr);
    while (lexer.token.start < end && lexer_accept(&lexer, ',')) {
        const Word *kind = lexer.token.word;
        const Str name = lexer_text(&lexer);
        lexer_next(&lexer);
        if (kind->sort == SORT_HELD || (kind->sort == SORT_HINT && kind->key != KEY_LOOP)) {
            lexer_skip_metadata(&lexer);
        } else {
            buf_str(d->out, name);
            describe_metadata(d, &lexer);
        }
    }
    for (unsigned i = 0; i < d->count; i++)
        describe_node(d, d->nodes[i]);
}

static void describe_template(Buf *out, const Template *template)
{
    uint32_t done = 0;
    for (unsigned i = 0; i < template->hole_count; done = template->holes[i++].span.end)
        buf_printf(out, "%.*s%%", (int)(template->holes[i].span.start - done),
                   template->text.ptr + done);
    buf_bytes(out, template->text.ptr + done, template->text.len - done);
}

bool llvm_bundle(const Value *call, unsigned index, Str *tag, unsigned *count)
{
    const InstSyntax *syntax = inst_syntax(call);
    if (!syntax || !syntax->call || index >= syntax->call->bundle_count)
        return false;
    *tag = syntax->call->bundles[index].tag;
    *count = syntax->call->bundles[index].count;
    return true;
}

bool llvm_describe(Buf *out, const Value *inst)
{
    const InstSyntax *syntax = inst_syntax(inst);
    if (!syntax)
        return false;
    if (syntax->template)
        describe_template(out, syntax->template);
    if (inst->op == OP_SCOPE_DECL)
        buf_uint(out, llvm_declared_scope(inst));
    Str tag;
    for (unsigned i = 0, count; llvm_bundle(inst, i, &tag, &count); i++)
        buf_printf(out, "%.*s(%u)", STR_ARG(tag), count);
    if (syntax->attachments.len)
        describe_attachments(&(Describer){.out = out, .module = inst->block->function->module},
                             syntax->attachments);
    return true;
}
