#include "base/ranks.h"

#include "base/memory.h"

// A few maxima ride on the vote itself.
enum { BALLOT_VALUES = 31, PIECE_BYTES = 4 << 20 };

static Status vote(Ranks *ranks, Status status, double *most, size_t count, Report *report) {
    if (ranks->failure != STATUS_OK)
        return ranks->failure;
    double ballot[1 + BALLOT_VALUES] = {status == STATUS_OK ? 0 : ranks->count - ranks->own};
    for (size_t k = 0; k < count; k++)
        ballot[1 + k] = most[k];
    ranks->transport->reduce(ranks, ballot, COUNT_OF(ballot), REDUCE_MAX);
    for (size_t k = 0; k < count; k++)
        most[k] = ballot[1 + k];
    if (ballot[0] == 0)
        return STATUS_OK;
    const int first = ranks->count - (int)ballot[0];
    ranks->transport->broadcast(ranks, &status, sizeof status, first);
    ranks->transport->broadcast(ranks, report->message, sizeof report->message, first);
    ranks->failure = status;
    return first == 0 ? status : fail(report, status, "rank %d: %s", first, report->message);
}

Status ranks_agree(Ranks *ranks, Status status, Report *report) {
    return ranks ? vote(ranks, status, NULL, 0, report) : status;
}

Status ranks_settle(Ranks *ranks, Status status, Report *report) {
    status = ranks_agree(ranks, status, report);
    if (ranks)
        ranks->failure = STATUS_OK;
    return status;
}

static Status reduce(Ranks *ranks, void *values, size_t count, Reduction reduction,
                     Report *report) {
    TRY(ranks_agree(ranks, STATUS_OK, report));
    if (ranks)
        ranks->transport->reduce(ranks, values, count, reduction);
    return STATUS_OK;
}

Status ranks_sum(Ranks *ranks, double *values, size_t count, Report *report) {
    return reduce(ranks, values, count, REDUCE_SUM, report);
}

Status ranks_max(Ranks *ranks, double *values, size_t count, Report *report) {
    return ranks && count <= BALLOT_VALUES ? vote(ranks, STATUS_OK, values, count, report)
                                           : reduce(ranks, values, count, REDUCE_MAX, report);
}

Status ranks_max_words(Ranks *ranks, uint32_t *words, size_t count, Report *report) {
    return reduce(ranks, words, count, REDUCE_MAX_WORDS, report);
}

Status ranks_alike(Ranks *ranks, const double *values, size_t count, bool *alike, Report *report) {
    double ends[BALLOT_VALUES] = {0};
    for (size_t k = 0; k < 2 * count; k++)
        ends[k] = k % 2 ? -values[k / 2] : values[k / 2];
    TRY(ranks_max(ranks, ends, 2 * count, report));
    *alike = true;
    for (size_t k = 0; k < count; k++)
        *alike = *alike && ends[2 * k] == -ends[2 * k + 1];
    return STATUS_OK;
}

Status ranks_join_bits(Ranks *ranks, void *data, size_t bytes, Report *report) {
    return reduce(ranks, data, bytes, REDUCE_BITS, report);
}

Status ranks_join_boxes(Ranks *ranks, Box *box, Report *report) {
    double sides[6] = {box->high.x, box->high.y, box->high.z,
                       -box->low.x, -box->low.y, -box->low.z};
    TRY(ranks_max(ranks, sides, COUNT_OF(sides), report));
    *box = (Box){vec3_scale(vec3_at(sides + 3), -1), vec3_at(sides)};
    return STATUS_OK;
}

Status ranks_broadcast(Ranks *ranks, void *data, size_t bytes, int from, Report *report) {
    TRY(ranks_agree(ranks, STATUS_OK, report));
    if (ranks)
        ranks->transport->broadcast(ranks, data, bytes, from);
    return STATUS_OK;
}

Status ranks_best(Ranks *ranks, double merit, void *data, size_t bytes, Report *report) {
    double best = merit;
    TRY(ranks_max(ranks, &best, 1, report));
    double earliness = merit < best ? -ranks_count(ranks) : -ranks_own(ranks);
    TRY(ranks_max(ranks, &earliness, 1, report));
    return ranks_broadcast(ranks, data, bytes, (int)-earliness, report);
}

// The first half of `sizes` is scratch, and the second has every rank's number. It is for free().
static Status tell_all(Ranks *ranks, size_t own, uint64_t **sizes, Report *report) {
    const int count = ranks_count(ranks);
    TRY(NEW(*sizes, 2 * (size_t)count, report));
    for (int r = 0; r < count; r++)
        (*sizes)[r] = own;
    return ranks_transpose(ranks, *sizes, *sizes + count, report);
}

Status ranks_place(Ranks *ranks, size_t own, size_t *before, size_t *total, Report *report) {
    uint64_t *sizes = NULL;
    const Status status = tell_all(ranks, own, &sizes, report);
    *before = *total = 0;
    for (int r = 0; r < ranks_count(ranks) && status == STATUS_OK; r++) {
        *before = r == ranks_own(ranks) ? *total : *before;
        *total += sizes[ranks_count(ranks) + r];
    }
    free(sizes);
    return status;
}

Status ranks_transpose(Ranks *ranks, const uint64_t *out, uint64_t *in, Report *report) {
    TRY(ranks_agree(ranks, STATUS_OK, report));
    if (ranks)
        ranks->transport->transpose(ranks, out, in);
    else
        in[0] = out[0];
    return STATUS_OK;
}

void ranks_begin_exchange(Ranks *ranks, const void *out, const uint64_t *out_counts, void *in,
                          const uint64_t *in_counts, size_t size) {
    size_t sent = 0, received = 0;
    for (int r = 0; r < ranks->count; r++) {
        if (in_counts[r] > 0)
            ranks->transport->receive(ranks, r, (char *)in + received, in_counts[r] * size);
        if (out_counts[r] > 0)
            ranks->transport->send(ranks, r, (const char *)out + sent, out_counts[r] * size);
        received += in_counts[r] * size;
        sent += out_counts[r] * size;
    }
}

static size_t piece_length(size_t done, size_t bytes) {
    return bytes - done < PIECE_BYTES ? bytes - done : PIECE_BYTES;
}

// What the leader needs to pass the ranks' bytes through itself. Both are for free().
static Status open_relay(Ranks *ranks, size_t bytes, uint64_t **sizes, char **piece,
                         Report *report) {
    if (ranks->own == 0)
        TRY(NEW(*piece, PIECE_BYTES, report));
    return tell_all(ranks, bytes, sizes, report);
}

Status ranks_collect(Ranks *ranks, const void *data, size_t bytes, Sink *sink, void *context,
                     Report *report) {
    uint64_t *sizes = NULL;
    char *piece = NULL;
    const Status status = ranks ? open_relay(ranks, bytes, &sizes, &piece, report) : STATUS_OK;
    if (status == STATUS_OK && ranks_leads(ranks))
        sink(context, data, bytes);
    for (int r = 1; status == STATUS_OK && r < ranks_count(ranks); r++) {
        const size_t size = ranks->own == 0 || ranks->own == r ? sizes[ranks->count + r] : 0;
        for (size_t done = 0; done < size; done += PIECE_BYTES) {
            if (ranks->own == 0)
                ranks->transport->receive(ranks, r, piece, piece_length(done, size));
            else
                ranks->transport->send(ranks, 0, (const char *)data + done,
                                       piece_length(done, size));
            ranks->transport->finish(ranks);
            if (ranks->own == 0)
                sink(context, piece, piece_length(done, size));
        }
    }
    free(sizes);
    free(piece);
    return status;
}

// A source that has failed is not asked again, but the others still get as many bytes.
static Status hand_out(Ranks *ranks, void *data, const uint64_t *sizes, char *piece, Source *source,
                       void *context, Report *report) {
    Status status = ranks->own == 0 ? source(context, data, sizes[0], report) : STATUS_OK;
    for (int r = 1; r < ranks->count; r++) {
        const size_t size = ranks->own == 0 || ranks->own == r ? sizes[r] : 0;
        for (size_t done = 0; done < size; done += PIECE_BYTES) {
            if (ranks->own == 0 && status == STATUS_OK)
                status = source(context, piece, piece_length(done, size), report);
            if (ranks->own == 0)
                ranks->transport->send(ranks, r, piece, piece_length(done, size));
            else
                ranks->transport->receive(ranks, 0, (char *)data + done, piece_length(done, size));
            ranks->transport->finish(ranks);
        }
    }
    return ranks_agree(ranks, status, report);
}

Status ranks_scatter(Ranks *ranks, void *data, size_t bytes, Source *source, void *context,
                     Report *report) {
    if (!ranks)
        return source(context, data, bytes, report);
    uint64_t *sizes = NULL;
    char *piece = NULL;
    Status status = open_relay(ranks, bytes, &sizes, &piece, report);
    if (status == STATUS_OK)
        status = hand_out(ranks, data, sizes + ranks->count, piece, source, context, report);
    free(sizes);
    free(piece);
    return status;
}
