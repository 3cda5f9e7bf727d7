/* Linear probing in tables that are a power of two long and at most half full. */
#include "support/map.h"

#define XXH_INLINE_ALL
#include <xxhash.h>

enum { FIRST_CAPACITY = 16 };

typedef struct MapEntry {
    const char *key;
    uint32_t len;
    uint32_t hash; /* Odd, so that 0 marks a free entry. */
    void *value;
} MapEntry;

typedef struct IntMapEntry {
    uint64_t key; /* 0 marks a free entry, so that key has one of its own, after the others. */
    void *value;
} IntMapEntry;

uint64_t hash_bytes(Str bytes)
{
    return XXH3_64bits(bytes.ptr, bytes.len);
}

static MapEntry *find_bytes(const Map *map, Str key, uint32_t hash)
{
    for (uint32_t i = hash >> 1;; i++) {
        MapEntry *entry = &map->entries[i & (map->cap - 1)];
        if (!entry->hash || (entry->hash == hash && str_equal((Str){entry->key, entry->len}, key)))
            return entry;
    }
}

void *map_get(const Map *map, Str key)
{
    return map->len ? find_bytes(map, key, (uint32_t)hash_bytes(key) | 1)->value : NULL;
}

/* Kept out of line, so that an addition which finds room pays nothing for it. */
__attribute__((noinline)) static void grow_map(Arena *arena, Map *map)
{
    const Map old = *map;
    map->cap = old.cap ? 2 * old.cap : FIRST_CAPACITY;
    map->entries = ARENA_ARRAY(arena, MapEntry, map->cap);
    for (uint32_t i = 0; i < old.cap; i++) {
        const MapEntry entry = old.entries[i];
        if (entry.hash)
            *find_bytes(map, (Str){entry.key, entry.len}, entry.hash) = entry;
    }
}

void **map_slot(Arena *arena, Map *map, Str key)
{
    if (2 * map->len >= map->cap)
        grow_map(arena, map);
    const uint32_t hash = (uint32_t)hash_bytes(key) | 1;
    MapEntry *entry = find_bytes(map, key, hash);
    if (!entry->hash) {
        *entry = (MapEntry){.key = key.ptr, .len = (uint32_t)key.len, .hash = hash};
        map->len++;
    }
    return &entry->value;
}

static IntMapEntry *find_int(const IntMap *map, uint64_t key)
{
    if (!key)
        return &map->entries[map->cap];
    /* The high bits of the product, which all the key's bits bear on. */
    for (uint64_t i = key * 0x9e3779b97f4a7c15U >> (64 - __builtin_ctz(map->cap));; i++) {
        IntMapEntry *entry = &map->entries[i & (map->cap - 1)];
        if (entry->key == key || !entry->key)
            return entry;
    }
}

void *intmap_get(const IntMap *map, uint64_t key)
{
    return map->len ? find_int(map, key)->value : NULL;
}

__attribute__((noinline)) void intmap_reserve(Arena *arena, IntMap *map, uint32_t count)
{
    const IntMap old = *map;
    map->cap = old.cap ? old.cap : FIRST_CAPACITY;
    while (map->cap < 2 * count)
        map->cap *= 2;
    map->entries = ARENA_ARRAY(arena, IntMapEntry, map->cap + 1);
    for (uint32_t i = 0; old.len && i <= old.cap; i++)
        if (old.entries[i].key)
            *find_int(map, i < old.cap ? old.entries[i].key : 0) = old.entries[i];
}

void **intmap_slot(Arena *arena, IntMap *map, uint64_t key)
{
    if (2 * map->len >= map->cap)
        intmap_reserve(arena, map, map->len + 1);
    IntMapEntry *entry = find_int(map, key);
    map->len += !entry->key;
    entry->key = key ? key : 1;
    return &entry->value;
}
