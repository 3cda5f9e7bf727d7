/* Open-addressing hash maps in an arena. An all-zero map is empty. Values are pointers, and NULL
 * means absent. There is no iteration, so no output can depend on hash order. */
#ifndef SUPPORT_MAP_H
#define SUPPORT_MAP_H

#include "support/str.h"

/* Keyed by bytes, which the map does not copy: they must outlive it. */
typedef struct {
    struct MapEntry *entries;
    uint32_t len, cap;
} Map;

/* Keyed by a number or an address. */
typedef struct {
    struct IntMapEntry *entries;
    uint32_t len, cap;
} IntMap;

uint64_t hash_bytes(Str bytes);

/* `hash` may be a plain number or an address: a small change of it cannot cancel one of `word`. */
static inline uint64_t hash_mix(uint64_t hash, uint64_t word)
{
    hash = (hash * 0xd6e8feb86659fd93U + word) * 0x9e3779b97f4a7c15U;
    return hash ^ (hash >> 32);
}

void *map_get(const Map *map, Str key);
/* The place of the key's value, added as NULL if need be; valid until the next addition. */
void **map_slot(Arena *arena, Map *map, Str key);

/* Moves the entries to a table that has room for `count`. */
void intmap_reserve(Arena *arena, IntMap *map, uint32_t count);
void *intmap_get(const IntMap *map, uint64_t key);
void **intmap_slot(Arena *arena, IntMap *map, uint64_t key);

static inline void *ptrmap_get(const IntMap *map, const void *key)
{
    return intmap_get(map, (uintptr_t)key);
}

static inline void ptrmap_put(Arena *arena, IntMap *map, const void *key, void *value)
{
    *intmap_slot(arena, map, (uintptr_t)key) = value;
}

#endif
