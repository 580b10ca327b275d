#include "tests/support/team.h"

#include "base/device.h"
#include "tests/support/testing.h"

#include <pthread.h>
#include <stdio.h>
#include <time.h>

enum { PATIENCE_SECONDS = 300, STACK_BYTES = 16 << 20 };

typedef struct {
    void *data;
    size_t bytes; // 0 where there is none
} Letter;

typedef struct Hall Hall;

typedef struct {
    Ranks ranks;
    Hall *hall;
    Report own_report, *report;
    Status status;
    Letter shown; // to a collective call,
    int call;     // which is this one
    Letter sent[MOST_TEAM_RANKS], awaited[MOST_TEAM_RANKS];
} Member;

struct Hall {
    Team team;
    TeamWork *work;
    void *context;
    Device copier;
    pthread_mutex_t mutex;
    pthread_cond_t changed;
    int arrived;
    uint64_t meetings;
    Member members[MOST_TEAM_RANKS];
};

static _Thread_local int own_rank = -1;

int team_rank(void) {
    return own_rank;
}

static void insist(bool holds, const char *otherwise) {
    if (holds)
        return;
    (void)fprintf(stderr, "rank %d: %s\n", own_rank, otherwise);
    abort();
}

static void wait_for_change(Hall *hall) {
    const struct timespec end = {time(NULL) + PATIENCE_SECONDS, 0};
    insist(pthread_cond_timedwait(&hall->changed, &hall->mutex, &end) == 0, "the ranks hang");
}

static void meet(Hall *hall) {
    pthread_mutex_lock(&hall->mutex);
    const uint64_t meeting = hall->meetings;
    if (++hall->arrived == hall->team.ranks) {
        hall->arrived = 0;
        hall->meetings++;
        pthread_cond_broadcast(&hall->changed);
    }
    while (hall->meetings == meeting)
        wait_for_change(hall);
    pthread_mutex_unlock(&hall->mutex);
}

enum { CALL_TRANSPOSE = REDUCE_BITS + 1, CALL_LEAVE, CALL_BROADCAST };

static Hall *show(Ranks *ranks, int call, const void *data, size_t bytes) {
    Member *own = ranks->context;
    own->shown = (Letter){(void *)data, bytes};
    own->call = call;
    meet(own->hall);
    FOR_EACH (other, own->hall->members, ranks->count)
        insist(other->call == call && other->shown.bytes == bytes, "the ranks' calls differ");
    return own->hall;
}

// The leader joins all into its own values.
static void reduce(Ranks *ranks, void *values, size_t count, Reduction reduction) {
    const size_t bytes = count * reduced_bytes(reduction);
    Hall *hall = show(ranks, (int)reduction, values, bytes);
    double *reals = values;
    uint32_t *words = values;
    for (int r = 1; r < ranks->count && ranks->own == 0; r++)
        for (size_t k = 0; k < count; k++) {
            const void *other = hall->members[r].shown.data;
            if (reduction == REDUCE_BITS)
                ((unsigned char *)values)[k] |= ((const unsigned char *)other)[k];
            else if (reduction == REDUCE_MAX_WORDS)
                words[k] = (uint32_t)fmax(words[k], ((const uint32_t *)other)[k]);
            else if (reduction == REDUCE_SUM)
                reals[k] += ((const double *)other)[k];
            else
                reals[k] = fmax(reals[k], ((const double *)other)[k]);
        }
    meet(hall);
    if (ranks->own > 0 && bytes > 0)
        memcpy(values, hall->members[0].shown.data, bytes);
    meet(hall);
}

static void broadcast(Ranks *ranks, void *data, size_t bytes, int from) {
    Hall *hall = show(ranks, CALL_BROADCAST + from, data, bytes);
    if (ranks->own != from && bytes > 0)
        memcpy(data, hall->members[from].shown.data, bytes);
    meet(hall);
}

static void transpose(Ranks *ranks, const uint64_t *out, uint64_t *in) {
    Hall *hall = show(ranks, CALL_TRANSPOSE, out, 0);
    for (int r = 0; r < ranks->count; r++)
        in[r] = ((const uint64_t *)hall->members[r].shown.data)[ranks->own];
    meet(hall);
}

static void send_letter(Ranks *ranks, int to, const void *data, size_t bytes) {
    Member *own = ranks->context;
    pthread_mutex_lock(&own->hall->mutex);
    insist(own->sent[to].bytes == 0, "a second message to one rank");
    own->sent[to] = (Letter){(void *)data, bytes};
    pthread_cond_broadcast(&own->hall->changed);
    pthread_mutex_unlock(&own->hall->mutex);
}

static void await_letter(Ranks *ranks, int from, void *data, size_t bytes) {
    ((Member *)ranks->context)->awaited[from] = (Letter){data, bytes};
}

static void copy_letter(Hall *hall, Letter to, Letter from) {
    Device *copier = &hall->copier;
    Report unread;
    insist(to.bytes == from.bytes, "a message is not of the size expected");
    if (hall->team.takes_device_memory)
        insist(copier->ops->copy(copier, to.data, from.data, to.bytes, &unread) == STATUS_OK &&
                   copier->ops->wait(copier, &unread) == STATUS_OK,
               "the GPU cannot copy a message");
    else
        memcpy(to.data, from.data, to.bytes);
}

// With the mutex held. Gives whether any of this rank's messages is still under way.
static bool collect_letters(Member *own) {
    bool pending = false;
    for (int r = 0; r < own->ranks.count; r++) {
        Letter *sent = &own->hall->members[r].sent[own->ranks.own];
        if (own->awaited[r].bytes > 0 && sent->bytes > 0) {
            copy_letter(own->hall, own->awaited[r], *sent);
            own->awaited[r].bytes = sent->bytes = 0;
            pthread_cond_broadcast(&own->hall->changed);
        }
        pending |= own->awaited[r].bytes > 0 || own->sent[r].bytes > 0;
    }
    return pending;
}

static void nudge(Ranks *ranks) {
    Member *own = ranks->context;
    pthread_mutex_lock(&own->hall->mutex);
    collect_letters(own);
    pthread_mutex_unlock(&own->hall->mutex);
}

static void finish(Ranks *ranks) {
    Member *own = ranks->context;
    pthread_mutex_lock(&own->hall->mutex);
    while (collect_letters(own))
        wait_for_change(own->hall);
    pthread_mutex_unlock(&own->hall->mutex);
}

static void *serve(void *member) {
    Member *own = member;
    own_rank = own->ranks.own;
    own->status = ranks_settle(
        &own->ranks, own->hall->work(&own->ranks, own->hall->context, own->report), own->report);
    meet(show(&own->ranks, CALL_LEAVE, NULL, 0));
    return NULL;
}

Status team_run(Team team, TeamWork *work, void *context, Report *report) {
    static const Transport transport = {reduce,       broadcast, transpose, send_letter,
                                        await_letter, nudge,     finish};
    Hall hall = {team, work, context, .mutex = PTHREAD_MUTEX_INITIALIZER,
                 .changed = PTHREAD_COND_INITIALIZER};
    pthread_t threads[MOST_TEAM_RANKS];
    pthread_attr_t how;
    assert_in_range(team.ranks, 1, MOST_TEAM_RANKS);
    assert_true(pthread_attr_init(&how) == 0 && pthread_attr_setstacksize(&how, STACK_BYTES) == 0);
    if (team.takes_device_memory)
        assert_int_equal(device_open_gpu(&hall.copier, 0, report), STATUS_OK);
    for (int r = 0; r < team.ranks; r++) {
        Member *member = &hall.members[r];
        member->ranks =
            (Ranks){&transport, member, r, team.ranks, team.ranks, r, 1, team.takes_device_memory,
                    STATUS_OK};
        member->hall = &hall;
        member->report = r == 0 ? report : &member->own_report;
        assert_int_equal(pthread_create(&threads[r], &how, serve, member), 0);
    }
    for (int r = 0; r < team.ranks; r++)
        assert_int_equal(pthread_join(threads[r], NULL), 0);
    pthread_attr_destroy(&how);
    device_close(&hall.copier);
    FOR_EACH (member, hall.members, team.ranks) {
        assert_int_equal(member->status, hall.members[0].status);
        if (member->status != STATUS_OK)
            assert_string_equal(member->report->message, report->message);
    }
    return hall.members[0].status;
}
