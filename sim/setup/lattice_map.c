#include "sim/setup/lattice_map.h"

#include "base/memory.h"

#include <string.h>

// Linear probing in a table that is a power of two long and at most half full.
static LatticeEntry *slot_for(const LatticeMap *map, Cell key) {
    uint64_t hash = 0;
    for (int a = 0; a < 3; a++) {
        hash = (hash + (uint64_t)key.index[a]) * 0x9e3779b97f4a7c15U; // 2^64 over the golden ratio
        hash ^= hash >> 32;
    }
    for (;; hash++) {
        LatticeEntry *entry = &map->entries[hash & (map->capacity - 1)];
        if (!entry->used || memcmp(&entry->key, &key, sizeof key) == 0)
            return entry;
    }
}

const LatticeEntry *lattice_map_find(const LatticeMap *map, Cell key) {
    const LatticeEntry *entry = map->capacity ? slot_for(map, key) : NULL;
    return entry && entry->used ? entry : NULL;
}

static Status grow(LatticeMap *map, Report *report) {
    LatticeMap larger = {.capacity = map->capacity ? 4 * map->capacity : 1024, .count = map->count};
    TRY(NEW(larger.entries, larger.capacity, report));
    for (size_t k = 0; k < map->capacity; k++)
        if (map->entries[k].used)
            *slot_for(&larger, map->entries[k].key) = map->entries[k];
    free(map->entries);
    *map = larger;
    return STATUS_OK;
}

Status lattice_map_take(LatticeMap *map, Cell key, LatticeEntry **entry, Report *report) {
    if (2 * map->count >= map->capacity)
        TRY(grow(map, report));
    *entry = slot_for(map, key);
    if (!(*entry)->used) {
        **entry = (LatticeEntry){.key = key, .used = true};
        map->count++;
    }
    return STATUS_OK;
}

void lattice_map_free(LatticeMap *map) {
    free(map->entries);
    *map = (LatticeMap){0};
}

static int64_t split_off_bit(Cell *cell) {
    const uint64_t place = (uint64_t)cell->index[0] % 32;
    cell->index[0] -= (int64_t)place;
    return (int64_t)1 << place;
}

Status lattice_set_add(LatticeMap *map, Cell cell, Report *report) {
    const int64_t bit = split_off_bit(&cell);
    LatticeEntry *entry = NULL;
    TRY(lattice_map_take(map, cell, &entry, report));
    entry->number |= bit;
    return STATUS_OK;
}

bool lattice_set_has(const LatticeMap *map, Cell cell) {
    const int64_t bit = split_off_bit(&cell);
    const LatticeEntry *entry = lattice_map_find(map, cell);
    return entry && (entry->number & bit);
}
