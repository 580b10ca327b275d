#include "kernels/backend/indexing.h"

#include <string.h>

// A thread's counts lie this many words from the next one's, at least: a cache line.
enum { APART = 16, FEWEST_IN_PARALLEL = 4096 };

static int threads_for(const Device *device, uint32_t count) {
    return count < FEWEST_IN_PARALLEL ? 1 : device->threads;
}

static Span parameters_of(uint32_t count, int thread, int threads) {
    return (Span){(uint32_t)partition_start(count, thread, threads),
                  (uint32_t)partition_start(count, thread + 1, threads)};
}

// Most particles go into one bucket or none, which `memos` then spares the second pass finding out.
enum { NO_BUCKET = -1, MANY_BUCKETS = -2 };

HOST_DEVICE_INLINE void count_by_rule(Selection selection, SelectionRule rule, Span span,
                                      uint32_t *counts, int *memos) {
    selection.rule = rule;
    for (uint32_t i = span.begin; i < span.end; i++) {
        int memo = NO_BUCKET;
        for (int turn = 0, bucket; (bucket = next_bucket(&selection, i, &turn)) >= 0;
             counts[bucket]++)
            memo = memo == NO_BUCKET ? bucket : MANY_BUCKETS;
        memos[i] = memo;
    }
}

static void count_part(const Selection *selection, Span span, uint32_t *counts, int *memos) {
    if (selection->rule == SELECT_NEAR)
        count_by_rule(*selection, SELECT_NEAR, span, counts, memos);
    else if (selection->rule == SELECT_VACANT)
        count_by_rule(*selection, SELECT_VACANT, span, counts, memos);
    else
        count_by_rule(*selection, selection->rule, span, counts, memos);
}

static void place_part(Selection selection, Span span, uint32_t *cursors, const int *memos,
                       uint32_t *list) {
    for (uint32_t i = span.begin; i < span.end; i++)
        if (memos[i] >= 0)
            list[cursors[memos[i]]++] = i;
        else if (memos[i] == MANY_BUCKETS)
            for (int turn = 0, bucket; (bucket = next_bucket(&selection, i, &turn)) >= 0;)
                list[cursors[bucket]++] = i;
}

static Status select_particles(Device *device, const Selection *selection, Buffer *scratch,
                               Buffer *list, uint64_t *sizes, Report *report) {
    const int threads = threads_for(device, selection->count);
    const size_t stride = (size_t)selection->buckets + APART, words = (size_t)threads * stride;
    TRY(buffer_reserve(device, scratch, (words + selection->count) * sizeof(uint32_t), 0, report));
    uint32_t *cursors = memset(scratch->data, 0, words * sizeof(uint32_t));
    int *memos = (int *)(cursors + words);
#pragma omp parallel for schedule(static) num_threads(threads)
    for (int t = 0; t < threads; t++)
        count_part(selection, parameters_of(selection->count, t, threads),
                   cursors + (size_t)t * stride, memos);
    uint32_t total = 0;
    for (size_t bucket = 0; bucket < (size_t)selection->buckets; bucket++) {
        const uint32_t begin = total;
        for (size_t t = 0; t < (size_t)threads; t++) {
            const uint32_t own = cursors[t * stride + bucket];
            cursors[t * stride + bucket] = total;
            total += own;
        }
        sizes[bucket] = total - begin;
    }
    TRY(buffer_reserve(device, list, ((size_t)total + 1) * sizeof(uint32_t), 0, report));
#pragma omp parallel for schedule(static) num_threads(threads)
    for (int t = 0; t < threads; t++)
        place_part(*selection, parameters_of(selection->count, t, threads),
                   cursors + (size_t)t * stride, memos, list->data);
    return STATUS_OK;
}

// A list may name a place twice, and so the threads leave it to one of them.
static Status assign(Device *device, const Assignment *shared, Report *report) {
    (void)report;
    const Assignment assignment = *shared;
#pragma omp parallel for schedule(static) firstprivate(assignment)                                 \
    num_threads(assignment.to_index ? 1 : threads_for(device, assignment.count))
    for (uint32_t k = 0; k < assignment.count; k++)
        assign_item(&assignment, k);
    return STATUS_OK;
}

// Inlined for each common size, so that the copy is a few moves.
HOST_DEVICE_INLINE void move_sized(const Packing *packing, char *column, char *records, Span span,
                                   size_t bytes) {
    const uint32_t *index = packing->index;
    const size_t stride = packing->record_bytes;
    for (size_t k = span.begin; k < span.end && packing->unpacks; k++)
        memcpy(column + index[k] * bytes, records + k * stride, bytes);
    for (size_t k = span.begin; k < span.end && !packing->unpacks; k++)
        memcpy(records + k * stride, column + index[k] * bytes, bytes);
}

static Status move(Device *device, const Packing *packing, Report *report) {
    enum { BATCH = 256 };
    (void)report;
#pragma omp parallel for schedule(static) num_threads(threads_for(device, packing->count))
    for (uint32_t begin = 0; begin < packing->count; begin += BATCH) {
        const Span span = {begin, packing->count - begin < BATCH ? packing->count : begin + BATCH};
        char *records = packing->records;
        FOR_EACH (column, packing->columns, packing->column_count) {
            if (column->bytes == 4)
                move_sized(packing, column->data, records, span, 4);
            else if (column->bytes == 16)
                move_sized(packing, column->data, records, span, 16);
            else
                move_sized(packing, column->data, records, span, column->bytes);
            records += column->bytes;
        }
    }
    return STATUS_OK;
}

static Status reflect(Device *device, const Reflection *reflection, Report *report) {
    enum { BATCH = 256 };
    (void)report;
    const uint32_t count = reflection->count;
#pragma omp parallel for schedule(static) num_threads(threads_for(device, count))
    for (uint32_t begin = 0; begin < count; begin += BATCH)
        FOR_EACH (column, reflection->columns, reflection->column_count)
            for (uint32_t k = begin; k < count && k - begin < BATCH; k++)
                reflect_item(reflection, column, k);
    return STATUS_OK;
}

const Indexer *indexer_on_cpu(void) {
    static const Indexer indexer = {select_particles, assign, move, reflect};
    return &indexer;
}
