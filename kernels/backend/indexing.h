// Bookkeeping on the device, for ranks and mirrors: selecting particles, numbering
// them, and copying them to and from packed records. Each operation is written once, for one item.
#ifndef SPUME_KERNELS_BACKEND_INDEXING_H
#define SPUME_KERNELS_BACKEND_INDEXING_H

#include "kernels/backend/reflection.h"
#include "neighbor/division.h"
#include "neighbor/neighbor.h"

BEGIN_C

typedef enum {
    SELECT_VACANT,   // the absent ones, into bucket 0
    SELECT_BY_WORD,  // the others, each into the bucket that its word names
    SELECT_LEAVING,  // into that of its owner, if that is another rank
    SELECT_NEAR,     // into those of all other ranks within reach
    SELECT_SAMPLE,   // some, into bucket 0
    SELECT_MIRRORED, // into that of each of its images within reach: its mask less one
} SelectionRule;

// Sorts particles into buckets. The order within a bucket is left to chance.
typedef struct {
    SelectionRule rule;
    uint32_t count;
    int buckets;
    const uint32_t *words, *id; // a word is GROUP_ABSENT where there is no particle
    const Vec3 *anchor;
    Division division;
    int rank;
    double reach, share;
    uint32_t salt;
} Selection;

// to[to_index[k]] = from[from_index[k]] + base + step * k. An index that is NULL is k itself, and
// `from` may be NULL too.
typedef struct {
    uint32_t count;
    uint32_t *to;
    const uint32_t *to_index, *from, *from_index;
    uint32_t base, step;
} Assignment;

// Record k holds the columns of the particle index[k], one after another.
typedef struct {
    ParticleColumn columns[MAX_COLUMNS];
    int column_count;
    uint32_t record_bytes, count;
    const uint32_t *index;
    void *records;
    bool unpacks;
} Packing;

static inline void packing_add(Packing *packing, void *data, size_t bytes) {
    packing->columns[packing->column_count++] = (ParticleColumn){data, (uint32_t)bytes};
    packing->record_bytes += (uint32_t)bytes;
}

typedef struct {
    // Fills `list` with the buckets, one after another, and gives their sizes.
    Status (*select)(Device *device, const Selection *selection, Buffer *scratch, Buffer *list,
                     uint64_t *sizes, Report *report);
    Status (*assign)(Device *device, const Assignment *assignment, Report *report);
    Status (*move)(Device *device, const Packing *packing, Report *report);
    Status (*reflect)(Device *device, const Reflection *reflection, Report *report);
} Indexer;

const Indexer *indexer_on_cpu(void);
const Indexer *indexer_on_gpu(void);

static inline const Indexer *indexer_for(const Device *device) {
#if SPUME_CUDA
    if (device->is_gpu)
        return indexer_on_gpu();
#endif
    (void)device;
    return indexer_on_cpu();
}

END_C

// Gives the particle's next bucket, or -1. `turn` starts at 0.
HOST_DEVICE_INLINE int next_bucket(const Selection *selection, uint32_t i, int *turn) {
    const uint32_t word = selection->words[i];
    const bool is_first = *turn == 0;
    if (selection->rule == SELECT_NEAR && word != GROUP_ABSENT) {
        const Vec3 at = space_wrap(&selection->division.space, selection->anchor[i]);
        if (is_first && division_is_deep(&selection->division, at, selection->reach))
            return -1;
        const int rank = division_next_near(&selection->division, at, selection->reach, turn);
        return rank == selection->rank
                   ? division_next_near(&selection->division, at, selection->reach, turn)
                   : rank;
    }
    if (selection->rule == SELECT_MIRRORED && word != GROUP_ABSENT) {
        const unsigned near = mirrors_near(&selection->division.space.mirrors, selection->anchor[i],
                                           selection->reach);
        *turn = (int)(((unsigned)*turn - near) & near); // the next subset
        return *turn - 1;
    }
    *turn = 1;
    if (!is_first || (word == GROUP_ABSENT) != (selection->rule == SELECT_VACANT))
        return -1;
    if (selection->rule == SELECT_LEAVING) {
        const int owner = division_owner(&selection->division, selection->anchor[i]);
        return owner == selection->rank ? -1 : owner;
    }
    if (selection->rule == SELECT_SAMPLE)
        return division_samples(selection->id[i], selection->salt, selection->share) ? 0 : -1;
    return selection->rule == SELECT_BY_WORD ? (int)word : 0;
}

HOST_DEVICE_INLINE void assign_item(const Assignment *assignment, uint32_t k) {
    const uint32_t from = assignment->from_index ? assignment->from_index[k] : k;
    assignment->to[assignment->to_index ? assignment->to_index[k] : k] =
        (assignment->from ? assignment->from[from] : 0) + assignment->base + assignment->step * k;
}

#endif
