/* Bump allocation. Nothing in an arena is freed singly. An all-zero Arena is empty and ready.
 * Running out of memory aborts, so no caller checks for NULL. */
#ifndef SUPPORT_ARENA_H
#define SUPPORT_ARENA_H

#include <stddef.h>
#include <string.h>

typedef struct ArenaChunk ArenaChunk;

typedef struct {
    char *next;
    size_t room;
    ArenaChunk *chunks;
} Arena;

enum { ARENA_ALIGN = 8 };

#define COUNT_OF(array) (sizeof(array) / sizeof((array)[0]))
#define ARENA_NEW(arena, T) ((T *)arena_alloc(arena, sizeof(T)))
#define ARENA_ARRAY(arena, T, count) ((T *)arena_alloc(arena, sizeof(T) * (size_t)(count)))

/* realloc that aborts rather than fail. */
void *heap_resize(void *old, size_t size);

void arena_grow(Arena *arena, size_t size);

/* Uninitialized memory; never NULL, even for size 0. */
static inline void *arena_take(Arena *arena, size_t size)
{
    size = (size + ARENA_ALIGN - 1) & ~(size_t)(ARENA_ALIGN - 1);
    if (size > arena->room || !arena->next)
        arena_grow(arena, size);
    void *memory = arena->next;
    arena->next += size;
    arena->room -= size;
    return memory;
}

/* Zeroed memory. */
static inline void *arena_alloc(Arena *arena, size_t size)
{
    return memset(arena_take(arena, size), 0, size);
}

void *arena_copy(Arena *arena, const void *data, size_t size);

/* Frees everything but keeps the newest chunk, so a scratch arena stops calling malloc. */
void arena_reset(Arena *arena);
void arena_release(Arena *arena);

#endif
