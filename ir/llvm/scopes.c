/* Which alias scopes a function still uses. A scope tells two accesses apart only if one is in it
 * (!alias.scope) and the other is said not to alias it (!noalias), so the declaration of a scope
 * that lacks either says nothing. */
#include "ir/llvm/llvm.h"
#include "ir/llvm/syntax.h"

typedef struct {
    const Module *module;
    Arena arena;
    /* Keyed by a node's number, doubled, plus 1 for !noalias. */
    IntMap lists, scopes;
    bool is_unclear; /* some list could not be read */
} Scopes;

Lexer lexer_for(const Module *module, const char *text)
{
    const ModuleSyntax *syntax = module->syntax;
    const Str source = module->source.text;
    return lexer_at(syntax->lexicon, source, (uint32_t)(text - source.ptr));
}

static bool open_list(const Module *module, Lexer *lexer)
{
    return metadata_resolve(module->syntax, lexer) && lexer_accept(lexer, '!') &&
           lexer_accept(lexer, '{');
}

static bool at_reference(const Lexer *lexer)
{
    return lexer->token.kind == TOKEN_METADATA && lexer->token.numbered;
}

static void note_list(Scopes *scopes, Lexer lexer, bool is_noalias)
{
    if (at_reference(&lexer)) {
        void **seen =
            intmap_slot(&scopes->arena, &scopes->lists, 2 * lexer.token.number + is_noalias);
        if (*seen)
            return;
        *seen = scopes;
    }
    const bool is_open = open_list(scopes->module, &lexer);
    for (; is_open && at_reference(&lexer); lexer_accept(&lexer, ',')) {
        *intmap_slot(&scopes->arena, &scopes->scopes, 2 * lexer.token.number + is_noalias) = scopes;
        lexer_next(&lexer);
    }
    scopes->is_unclear |= !is_open || lexer.token.kind != '}';
}

static void note_attachments(Scopes *scopes, Str attachments)
{
    Lexer lexer = lexer_for(scopes->module, attachments.ptr);
    while (lexer_accept(&lexer, ',')) {
        const Keyword key = lexer.token.word->key;
        lexer_next(&lexer);
        if (key == KEY_ALIAS_SCOPE || key == KEY_NOALIAS_SCOPE)
            note_list(scopes, lexer, key == KEY_NOALIAS_SCOPE);
        lexer_skip_metadata(&lexer);
    }
}

static bool is_unused(const Scopes *scopes, const Value *declaration)
{
    const Value *list = ((const InstSyntax *)declaration->syntax)->call->extra;
    if (!list || list->op != OP_CONSTEXPR)
        return false;
    Lexer lexer = lexer_for(scopes->module, list->text.ptr);
    if (!open_list(scopes->module, &lexer) || !at_reference(&lexer))
        return false;
    const uint64_t key = 2 * lexer.token.number;
    return !intmap_get(&scopes->scopes, key) || !intmap_get(&scopes->scopes, key + 1);
}

bool llvm_mark_unused_scopes(Function *function)
{
    Scopes scopes = {.module = function->module};
    if (function->module->dialect != &llvm_dialect || !function->syntax ||
        !((const FunctionSyntax *)function->syntax)->declares_scopes)
        return false;
    VEC(Value *) declarations = {0};
    FOR_BLOCKS (block, function) {
        FOR_INSTS (inst, block) {
            const InstSyntax *syntax = inst->syntax;
            if (syntax && inst->op == OP_SCOPE_DECL)
                VEC_PUSH(&scopes.arena, &declarations, inst);
            else if (syntax && syntax->attachments.len && inst->attrs)
                note_attachments(&scopes, syntax->attachments);
        }
    }
    bool marked = false;
    VEC_EACH (Value *, declaration, &declarations) {
        if (scopes.is_unclear || (*declaration)->flags || !is_unused(&scopes, *declaration))
            continue;
        (*declaration)->flags = FLAG_UNUSED;
        marked = true;
    }
    arena_release(&scopes.arena);
    return marked;
}
