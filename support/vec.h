/* Growable arrays in an arena. An all-zero vector is empty. A push may move the items. */
#ifndef SUPPORT_VEC_H
#define SUPPORT_VEC_H

#include <stdint.h>

#include "support/arena.h"

#define VEC(T)             \
    struct {               \
        T *items;          \
        uint32_t len, cap; \
    }

/* `vec` is a pointer and is evaluated several times. The item must not read vec->len. */
#define VEC_PUSH(arena, vec, ...)                                                               \
    ((void)((vec)->len == (vec)->cap &&                                                         \
            ((vec)->items = vec_grow(arena, (vec)->items, &(vec)->cap, sizeof *(vec)->items))), \
     (void)((vec)->items[(vec)->len] = (__VA_ARGS__)), (void)(vec)->len++)

#define VEC_POP(vec) ((vec)->items[--(vec)->len])
#define VEC_LAST(vec) ((vec)->items[(vec)->len - 1])

/* Declares `it`, a pointer to each item in turn. The body must not push. */
#define VEC_EACH(T, it, vec) for (T *it = (vec)->items; it && it != (vec)->items + (vec)->len; it++)

static inline void *vec_grow(Arena *arena, const void *items, uint32_t *cap, size_t item_size)
{
    const size_t used = *cap * item_size;
    *cap = *cap ? 2 * *cap : 4;
    void *grown = arena_take(arena, *cap * item_size);
    return items ? memcpy(grown, items, used) : grown;
}

#endif
