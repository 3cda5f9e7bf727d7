/* Chunks double in size up to a cap, which bounds both the malloc calls and the slack. */
#include "support/arena.h"

#include <stdlib.h>

struct ArenaChunk {
    ArenaChunk *older;
    size_t size;
    char data[];
};

#ifdef __SANITIZE_ADDRESS__
#include <sanitizer/asan_interface.h>
/* Allocations have poisoned gaps between them, and no chunk is kept, so that ASan sees overruns and
 * uses after a reset. */
enum { FIRST_CHUNK = 512, GAP = 32 };
#else
enum { FIRST_CHUNK = 4096, GAP = 0 };
#endif
enum { LARGEST_CHUNK = 1 << 16 };

void *heap_resize(void *old, size_t size)
{
    void *memory = realloc(old, size ? size : 1);
    if (!memory)
        abort();
    return memory;
}

static void add_chunk(Arena *arena, size_t size)
{
    size_t usual = arena->chunks ? 2 * arena->chunks->size : FIRST_CHUNK;
    if (usual > LARGEST_CHUNK)
        usual = LARGEST_CHUNK;
    if (size < usual)
        size = usual;
    ArenaChunk *chunk = heap_resize(NULL, sizeof *chunk + size);
    *chunk = (ArenaChunk){.older = arena->chunks, .size = size};
    *arena = (Arena){.next = chunk->data, .room = size, .chunks = chunk};
}

void arena_grow(Arena *arena, size_t size)
{
#ifdef __SANITIZE_ADDRESS__
    const ArenaChunk *chunk = arena->chunks;
    if (!chunk || (size_t)(chunk->data + chunk->size - arena->next) < GAP + size) {
        add_chunk(arena, GAP + size);
        ASAN_POISON_MEMORY_REGION(arena->next, arena->room);
    }
    arena->next += GAP;
    arena->room = size;
    ASAN_UNPOISON_MEMORY_REGION(arena->next, size);
#else
    add_chunk(arena, size);
#endif
}

void *arena_copy(Arena *arena, const void *data, size_t size)
{
    void *copy = arena_take(arena, size);
    return size ? memcpy(copy, data, size) : copy;
}

static void free_chunks(ArenaChunk *chunk)
{
    while (chunk) {
        ArenaChunk *older = chunk->older;
        free(chunk);
        chunk = older;
    }
}

void arena_reset(Arena *arena)
{
    ArenaChunk *kept = arena->chunks;
    if (GAP || !kept || kept->size > LARGEST_CHUNK) {
        arena_release(arena);
        return;
    }
    free_chunks(kept->older);
    kept->older = NULL;
    *arena = (Arena){.next = kept->data, .room = kept->size, .chunks = kept};
}

void arena_release(Arena *arena)
{
    free_chunks(arena->chunks);
    *arena = (Arena){0};
}
