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

uint64_t llvm_declared_scope(const Value *declaration)
{
    const InstSyntax *syntax = inst_syntax(declaration);
    const Value *list = syntax ? syntax->call->extra : NULL;
    if (!list || list->op != OP_CONSTEXPR)
        return UINT64_MAX;
    const Module *module = declaration->block->function->module;
    Lexer lexer = lexer_for(module, list->text.ptr);
    return open_list(module, &lexer) && at_reference(&lexer) ? lexer.token.number : UINT64_MAX;
}

static void note_function(Scopes *scopes, const Function *function)
{
    FOR_BLOCKS (block, function) {
        FOR_INSTS (inst, block) {
            const InstSyntax *syntax = inst->attrs ? inst_syntax(inst) : NULL;
            if (syntax && syntax->attachments.len)
                note_attachments(scopes, syntax->attachments);
        }
    }
}

static bool is_used(const Scopes *scopes, uint64_t scope)
{
    return scopes->is_unclear || scope == UINT64_MAX ||
           (intmap_get(&scopes->scopes, 2 * scope) && intmap_get(&scopes->scopes, 2 * scope + 1));
}

bool llvm_scope_is_used(const Function *function, uint64_t scope)
{
    Scopes scopes = {.module = function->module};
    note_function(&scopes, function);
    const bool used = is_used(&scopes, scope);
    arena_release(&scopes.arena);
    return used;
}

bool llvm_mark_unused_scopes(Function *function)
{
    Scopes scopes = {.module = function->module};
    if (function->module->dialect != &llvm_dialect || !function->syntax ||
        !((const FunctionSyntax *)function->syntax)->declares_scopes)
        return false;
    note_function(&scopes, function);
    bool marked = false;
    FOR_BLOCKS (block, function) {
        FOR_INSTS (inst, block) {
            if (inst->op != OP_SCOPE_DECL || inst->flags ||
                is_used(&scopes, llvm_declared_scope(inst)))
                continue;
            inst->flags = FLAG_UNUSED;
            marked = true;
        }
    }
    arena_release(&scopes.arena);
    return marked;
}
