#include "kernels/share/chores.h"

#include <string.h>

// A thread's counts lie this many words from the next one's, at least: a cache line.
enum { APART = 16, FEWEST_IN_PARALLEL = 4096 };

static int threads_for(const Device *device, uint32_t count) {
    return count < FEWEST_IN_PARALLEL ? 1 : device->threads;
}

// Without a list, it only counts.
static void deal_once(const Deal *shared, int threads, uint32_t *cursors, uint32_t *list) {
#pragma omp parallel for schedule(static) num_threads(threads)
    for (int t = 0; t < threads; t++) {
        const Deal deal = *shared;
        uint32_t *own = cursors + (size_t)t * (size_t)(deal.buckets + APART);
        const uint32_t end = (uint32_t)share_start(deal.count, t + 1, threads);
        for (uint32_t i = (uint32_t)share_start(deal.count, t, threads); i < end; i++)
            for (int turn = 0, bucket; (bucket = deal_next(&deal, i, &turn)) >= 0; own[bucket]++)
                if (list)
                    list[own[bucket]] = i;
    }
}

static Status deal(Device *device, const Deal *deal, Buffer *scratch, Buffer *list, uint64_t *sizes,
                   Report *report) {
    const int threads = threads_for(device, deal->count);
    const size_t stride = (size_t)deal->buckets + APART, bytes = stride * sizeof(uint32_t);
    TRY(buffer_reserve(device, scratch, (size_t)threads * bytes, 0, report));
    uint32_t *cursors = memset(scratch->data, 0, (size_t)threads * bytes);
    deal_once(deal, threads, cursors, NULL);
    uint32_t total = 0;
    for (size_t bucket = 0; bucket < (size_t)deal->buckets; bucket++) {
        const uint32_t begin = total;
        for (size_t t = 0; t < (size_t)threads; t++) {
            const uint32_t own = cursors[t * stride + bucket];
            cursors[t * stride + bucket] = total;
            total += own;
        }
        sizes[bucket] = total - begin;
    }
    TRY(buffer_reserve(device, list, ((size_t)total + 1) * sizeof(uint32_t), 0, report));
    if (total > 0)
        deal_once(deal, threads, cursors, list->data);
    return STATUS_OK;
}

// A list may name a place twice, and so the threads leave it to one of them.
static Status assign(Device *device, const Assignment *shared, Report *report) {
    (void)report;
    const Assignment assignment = *shared;
    const int threads = assignment.to_index ? 1 : threads_for(device, assignment.count);
#pragma omp parallel for schedule(static) num_threads(threads) firstprivate(assignment)
    for (uint32_t k = 0; k < assignment.count; k++)
        assign_item(&assignment, k);
    return STATUS_OK;
}

// Inlined for each common size, so that the copy is a few moves.
HOT void move_sized(const Parcel *parcel, char *column, char *records, Span span, size_t bytes) {
    const uint32_t *index = parcel->index;
    const size_t stride = parcel->record_bytes;
    for (size_t k = span.begin; k < span.end && parcel->unpacks; k++)
        memcpy(column + index[k] * bytes, records + k * stride, bytes);
    for (size_t k = span.begin; k < span.end && !parcel->unpacks; k++)
        memcpy(records + k * stride, column + index[k] * bytes, bytes);
}

static Status move(Device *device, const Parcel *parcel, Report *report) {
    enum { BATCH = 256 };
    (void)report;
#pragma omp parallel for schedule(static) num_threads(threads_for(device, parcel->count))
    for (uint32_t begin = 0; begin < parcel->count; begin += BATCH) {
        const Span span = {begin, parcel->count - begin < BATCH ? parcel->count : begin + BATCH};
        char *records = parcel->records;
        FOR_EACH (column, parcel->columns, parcel->column_count) {
            if (column->bytes == 4)
                move_sized(parcel, column->data, records, span, 4);
            else if (column->bytes == 16)
                move_sized(parcel, column->data, records, span, 16);
            else
                move_sized(parcel, column->data, records, span, column->bytes);
            records += column->bytes;
        }
    }
    return STATUS_OK;
}

const Chores *chores_on_cpu(void) {
    static const Chores chores = {deal, assign, move};
    return &chores;
}
