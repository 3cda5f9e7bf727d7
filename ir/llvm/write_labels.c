/* A blockaddress may name a block by its number, which changes when the function does. Such
 * constants are kept as text, wherever they stand, so they are mended in the finished output. */
#include <stdlib.h>

#include "ir/llvm/writer.h"

/* Maps the old numbers of the function's blocks to their new names. */
static IntMap *new_labels(Arena *arena, const Function *function)
{
    IntMap *labels = ARENA_NEW(arena, IntMap);
    Str *names = (Str *)block_names_in_place(arena, function);
    FOR_BLOCKS (block, function)
        if (block->id && !block->name.len)
            *intmap_slot(arena, labels,
                         strtoull(function->module->source.text.ptr + block->offset, NULL, 10)) =
                &names[block->id];
    return labels;
}

void mend_block_addresses(Buf *out, size_t start, const Module *module)
{
    Arena arena = {0};
    Map by_function = {0};
    VEC_EACH (Function *, function, &module->functions)
        if ((*function)->changed && (*function)->has_addressed_blocks)
            *map_slot(&arena, &by_function, (*function)->name) = new_labels(&arena, *function);
    if (!by_function.len)
        return;
    const Str text = str_copy(&arena, (Str){out->data + start, out->len - start});
    uint32_t done = 0;
    out->len = start;
    for (Lexer lexer = lexer_at(module_syntax(module)->lexicon, text, 0);
         lexer.token.kind != TOKEN_END; lexer_next(&lexer)) {
        if (lexer.token.kind != TOKEN_WORD || lexer.token.word->key != KEY_BLOCKADDRESS)
            continue;
        lexer_next(&lexer);
        lexer_accept(&lexer, '(');
        const IntMap *labels = map_get(&by_function, lexer_name(&lexer, &arena));
        lexer_next(&lexer);
        lexer_accept(&lexer, ',');
        const Str *name =
            labels && lexer.token.numbered ? intmap_get(labels, lexer.token.number) : NULL;
        if (name) {
            buf_bytes(out, text.ptr + done, lexer.token.start + 1 - done);
            buf_str(out, *name);
            done = lexer.token.end;
        }
    }
    buf_bytes(out, text.ptr + done, text.len - done);
    arena_release(&arena);
}
