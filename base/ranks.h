// The processes that share one simulation, and what they do together.
//
// NULL stands for a process that is alone. Every rank must make the same calls in the same order,
// with one exception: a rank that fails just returns, up to a ranks_settle. Each call that gives a
// Status begins with a vote, in which the others learn of that and return its failure too.
#ifndef SPUME_BASE_RANKS_H
#define SPUME_BASE_RANKS_H

#include "base/status.h"
#include "base/vector.h"

BEGIN_C

typedef struct Ranks Ranks;

// The first two take doubles. The third takes bytes, and joins their bits. The last takes uint32_t.
typedef enum { REDUCE_SUM, REDUCE_MAX, REDUCE_BITS, REDUCE_MAX_WORDS, REDUCE_KINDS } Reduction;

static inline size_t reduced_bytes(Reduction reduction) {
    return reduction == REDUCE_BITS        ? 1
           : reduction == REDUCE_MAX_WORDS ? sizeof(uint32_t)
                                           : sizeof(double);
}

// How bytes get from rank to rank. It cannot fail but by ending all the ranks.
typedef struct {
    void (*reduce)(Ranks *ranks, void *values, size_t count, Reduction reduction);
    void (*broadcast)(Ranks *ranks, void *data, size_t bytes, int from);
    // `out` has a number for each rank, and `in` takes one from each.
    void (*transpose)(Ranks *ranks, const uint64_t *out, uint64_t *in);
    // These begin a message, to or from each other rank at most once before a `finish`.
    void (*send)(Ranks *ranks, int to, const void *data, size_t bytes);
    void (*receive)(Ranks *ranks, int from, void *data, size_t bytes);
    void (*nudge)(Ranks *ranks); // lets the messages move on
    void (*finish)(Ranks *ranks);
} Transport;

struct Ranks {
    const Transport *transport;
    void *context; // the transport's
    int own, count;
    int on_node, place_on_node; // the ranks of this machine, and which of them this is
    int threads;                // its share of the processors that it may use; 0 if not known
    bool takes_device_memory;
    Status failure; // that all the ranks have learned of, until it is settled
};

static inline int ranks_own(const Ranks *ranks) {
    return ranks ? ranks->own : 0;
}

static inline int ranks_count(const Ranks *ranks) {
    return ranks ? ranks->count : 1;
}

// The first rank writes the files and the messages.
static inline bool ranks_leads(const Ranks *ranks) {
    return ranks_own(ranks) == 0;
}

// Where share number `share` begins, of `shares` that are as equal as can be.
static inline uint64_t partition_start(uint64_t total, int share, int shares) {
    return total / (uint64_t)shares * (uint64_t)share +
           total % (uint64_t)shares * (uint64_t)share / (uint64_t)shares;
}

// A rank has a run of some items, after those of the earlier ranks.
typedef struct {
    size_t before, in_all;
} Portion;

// The vote alone. Gives all the ranks the failure, and the message, of the first that has one.
Status ranks_agree(Ranks *ranks, Status status, Report *report);
// Likewise, where failures end up. The ranks can work together again after it.
Status ranks_settle(Ranks *ranks, Status status, Report *report);

Status ranks_sum(Ranks *ranks, double *values, size_t count, Report *report);
Status ranks_max(Ranks *ranks, double *values, size_t count, Report *report);
Status ranks_max_words(Ranks *ranks, uint32_t *words, size_t count, Report *report);
// Whether all have the same values, of which there are at most 15.
Status ranks_alike(Ranks *ranks, const double *values, size_t count, bool *alike, Report *report);
Status ranks_join_bits(Ranks *ranks, void *data, size_t bytes, Report *report);
Status ranks_join_boxes(Ranks *ranks, Box *box, Report *report);
Status ranks_broadcast(Ranks *ranks, void *data, size_t bytes, int from, Report *report);
// All get the data of the first rank that has the highest merit.
Status ranks_best(Ranks *ranks, double merit, void *data, size_t bytes, Report *report);
// Sums `own` over the earlier ranks, and over all.
Status ranks_place(Ranks *ranks, size_t own, size_t *before, size_t *total, Report *report);
Status ranks_transpose(Ranks *ranks, const uint64_t *out, uint64_t *in, Report *report);

// Begins to send each rank its run of `out`, and to receive its run of `in`. The counts are of
// records of `size` bytes. There is no vote: no rank may have left since the last one.
void ranks_begin_exchange(Ranks *ranks, const void *out, const uint64_t *out_counts, void *in,
                          const uint64_t *in_counts, size_t size);

// The leader is handed every rank's bytes in order, a piece at a time.
typedef void Sink(void *context, const void *piece, size_t bytes);
Status ranks_collect(Ranks *ranks, const void *data, size_t bytes, Sink *sink, void *context,
                     Report *report);
// The other way: the leader makes every rank's bytes in order.
typedef Status Source(void *context, void *piece, size_t bytes, Report *report);
Status ranks_scatter(Ranks *ranks, void *data, size_t bytes, Source *source, void *context,
                     Report *report);

END_C

#endif
