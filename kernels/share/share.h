// One rank's share of a simulation. docs/ranks.md tells how it works.
//
// A rank owns the particles whose anchors lie in its box. Sorted in among them is its halo: copies
// of the other ranks' particles within the lists' reach. A copy is in the rows of others, but its
// group is absent, so it has no row of its own and no measurement counts it.
#ifndef SPUME_KERNELS_SHARE_SHARE_H
#define SPUME_KERNELS_SHARE_SHARE_H

#include "kernels/engine.h"
#include "kernels/share/chores.h"

// The particles of one class that go to, or come from, each rank in turn.
typedef struct {
    Buffer index;
    uint64_t *sizes; // for each rank
    uint32_t count;
} Route;

typedef struct {
    Buffer listed; // each place's group when the lists were built; absent unless it is owned
    Buffer rows;   // the owned places: first the border, which is in the halos of others
    uint32_t border, owned;
    Route out, in; // of the halos
    double reach;  // of the halos, m
} Holding;

// Memory that both the device and the transport can use.
typedef struct {
    Buffer buffer;
    bool is_pinned;
} Mailbox;

struct Share {
    Ranks *ranks;
    const Chores *chores;
    Division division;
    Buffer zones;     // the division's, on the device
    bool is_divided;  // the division has been made, or was given
    double imbalance; // the busiest rank's work in the last lists, over the mean
    Holding of[CLASS_COUNT];
    uint32_t listed_in_all[CLASS_COUNT];
    Buffer wall_parts;      // absent unless it is owned
    Buffer addresses, aims; // see tags.h
    uint32_t first_address;
    Burden *burdens; // of the rigid bodies' chunks, on the host
    Mailbox outbox, inbox;
    Buffer cursors, former, places; // scratch
    ShareFacts facts;
};

Status share_open(Engine *engine, Ranks *ranks, Report *report);
void share_close(Engine *engine);

// Makes room for `count` particles of a class and one more, and keeps those that it has.
Status share_resize(Engine *engine, Class kind, uint32_t count, Report *report);
// The owned particles' part of an array on the device, in the order of share_rows.
Status share_fetch(Engine *engine, Class kind, Column column, void *to, Report *report);
// The division, with its zones on the device.
Division share_division(const Share *share);

static inline Rows share_rows(const Share *share, Class kind) {
    return (Rows){share->of[kind].rows.data, share->of[kind].owned};
}

static inline Status share_assign(Engine *engine, Assignment assignment, Report *report) {
    return engine->share->chores->assign(engine->state.device, &assignment, report);
}

// --- balance.c ---

// Moves the cuts. The work is that of the last lists, or without `by_lists` a guess.
Status share_balance(Engine *engine, bool by_lists, Report *report);
// Finds the imbalance of the lists.
Status share_weigh(Engine *engine, Report *report);

// --- spread.c ---

// Once the anchors are set: takes the particles to their owners, makes the halos, sorts and lists.
Status share_rebuild(Engine *engine, Report *report);
// Likewise, but to get the lists of the last build back, with the derived fields as they are.
// `listed` holds the groups.
Status share_relist(Engine *engine, Report *report);
// In place of the lists, gives each rank every field of all particles within `reach` of its box.
Status share_widen(Engine *engine, double reach, Report *report);

// --- post.c ---

// Adds the class's arrays among `fields`.
void parcel_add_fields(Parcel *parcel, const State *state, Class kind, FieldSet fields);
Status share_reserve_mail(Engine *engine, const Holding *holding, size_t record_bytes,
                          Report *report);
void share_release_mail(Engine *engine);
// A trade along a class's routes has three parts, between which the device may do other work. No
// rank may leave before the last, so they take the rank's status so far, and do less if it is bad.
Status share_pack(Engine *engine, const Holding *holding, Parcel *parcel, Status status,
                  Report *report);
Status share_post(Engine *engine, const Holding *holding, const Parcel *parcel, Status status,
                  Report *report);
Status share_unpack(Engine *engine, const Holding *holding, Parcel *parcel, Status status,
                    Report *report);

// --- stepping.c ---

// The most bytes that a step sends at once for a particle of the class.
size_t share_record_bytes(const Engine *engine, Class kind);
Status share_step(Engine *engine, Report *report);

#endif
