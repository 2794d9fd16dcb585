#include "rt/map.h"

#include <string.h>

void map_grow(Map *map, Arena *arena) {
    const Map old = *map;
    map->capacity = old.capacity ? 4 * old.capacity : 64;
    map->entries = ARENA_NEW(arena, MapEntry, map->capacity);
    memset(map->entries, 0, map->capacity * sizeof(MapEntry));
    for (size_t i = 0; i < old.capacity; i++)
        if (old.entries[i].key)
            *map_probe(map, old.entries[i].key) = old.entries[i];
}
