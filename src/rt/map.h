// A hash table from addresses to pointers. R's objects never move, so they can be keys.
#ifndef FASTCMP_RT_MAP_H
#define FASTCMP_RT_MAP_H

#include "rt/arena.h"

typedef struct {
    const void *key;
    void *value;
} MapEntry;

typedef struct {
    MapEntry *entries;
    size_t capacity; // zero or a power of two
    size_t count;
} Map;

#define HASH_FACTOR UINT64_C(0x9E3779B97F4A7C15)

static inline uint64_t hash_mix(uint64_t hash, uint64_t word) {
    hash = (hash ^ word) * HASH_FACTOR;
    return hash ^ (hash >> 32);
}

// The entry of a key, or the empty entry where it belongs. The map must have room.
static inline MapEntry *map_probe(const Map *map, const void *key) {
    const size_t mask = map->capacity - 1;
    size_t at = (size_t)hash_mix(0, (uintptr_t)key) & mask;
    while (map->entries[at].key != key && map->entries[at].key)
        at = (at + 1) & mask;
    return &map->entries[at];
}

void map_grow(Map *map, Arena *arena);

// Where the value of a key is kept, NULL for a new key. Valid until the next insertion.
static inline void **map_slot(Map *map, Arena *arena, const void *key) {
    if (2 * map->count >= map->capacity)
        map_grow(map, arena);
    MapEntry *entry = map_probe(map, key);
    if (!entry->key) {
        entry->key = key;
        map->count++;
    }
    return &entry->value;
}

#endif
