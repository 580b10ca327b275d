// Bookkeeping on the device, for a simulation that ranks share: choosing particles, numbering them,
// and copying them to and from messages. Each chore is written once, for one item.
#ifndef SPUME_KERNELS_SHARE_CHORES_H
#define SPUME_KERNELS_SHARE_CHORES_H

#include "neighbor/division.h"
#include "neighbor/neighbor.h"

BEGIN_C

typedef enum {
    DEAL_VACANT,  // the absent ones, into bucket 0
    DEAL_BY_WORD, // the others, each into the bucket that its word names
    DEAL_LEAVING, // into that of its owner, if that is another rank
    DEAL_NEAR,    // into those of all other ranks within reach
    DEAL_SAMPLE,  // some, into bucket 0
} Rule;

// Deals particles into buckets. The order within a bucket is left to chance.
typedef struct {
    Rule rule;
    uint32_t count;
    int buckets;
    const uint32_t *words, *id; // a word is GROUP_ABSENT where there is no particle
    const Vec3 *anchor;
    Division division;
    int rank;
    double reach, share;
    uint32_t salt;
} Deal;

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
    Column columns[MAX_COLUMNS];
    int column_count;
    uint32_t record_bytes, count;
    const uint32_t *index;
    void *records;
    bool unpacks;
} Parcel;

static inline void parcel_add(Parcel *parcel, void *data, size_t bytes) {
    parcel->columns[parcel->column_count++] = (Column){data, (uint32_t)bytes};
    parcel->record_bytes += (uint32_t)bytes;
}

typedef struct {
    // Fills `list` with the buckets, one after another, and gives their sizes.
    Status (*deal)(Device *device, const Deal *deal, Buffer *scratch, Buffer *list, uint64_t *sizes,
                   Report *report);
    Status (*assign)(Device *device, const Assignment *assignment, Report *report);
    Status (*move)(Device *device, const Parcel *parcel, Report *report);
} Chores;

const Chores *chores_on_cpu(void);
const Chores *chores_on_gpu(void);

END_C

// Gives the particle's next bucket, or -1. `turn` starts at 0.
HOT int deal_next(const Deal *deal, uint32_t i, int *turn) {
    const uint32_t word = deal->words[i];
    const bool is_first = *turn == 0;
    if (deal->rule == DEAL_NEAR && word != GROUP_ABSENT) {
        const Vec3 at = space_wrap(&deal->division.space, deal->anchor[i]);
        if (is_first && division_is_deep(&deal->division, at, deal->reach))
            return -1;
        const int rank = division_next_near(&deal->division, at, deal->reach, turn);
        return rank == deal->rank ? division_next_near(&deal->division, at, deal->reach, turn)
                                  : rank;
    }
    *turn = 1;
    if (!is_first || (word == GROUP_ABSENT) != (deal->rule == DEAL_VACANT))
        return -1;
    if (deal->rule == DEAL_LEAVING) {
        const int owner = division_owner(&deal->division, deal->anchor[i]);
        return owner == deal->rank ? -1 : owner;
    }
    if (deal->rule == DEAL_SAMPLE)
        return division_samples(deal->id[i], deal->salt, deal->share) ? 0 : -1;
    return deal->rule == DEAL_BY_WORD ? (int)word : 0;
}

HOT void assign_item(const Assignment *assignment, uint32_t k) {
    const uint32_t from = assignment->from_index ? assignment->from_index[k] : k;
    assignment->to[assignment->to_index ? assignment->to_index[k] : k] =
        (assignment->from ? assignment->from[from] : 0) + assignment->base + assignment->step * k;
}

#endif
