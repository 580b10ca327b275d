// One rank's subdomain of a simulation. docs/ranks.md tells how it works.
//
// A rank owns the particles whose anchors lie in its box. Sorted in among them is its halo: copies
// of the other ranks' particles within the lists' reach. A copy is in the rows of others, but its
// group is absent, so it has no row of its own and no measurement counts it.
#ifndef SPUME_KERNELS_RANKS_SUBDOMAIN_H
#define SPUME_KERNELS_RANKS_SUBDOMAIN_H

#include "kernels/backend/indexing.h"
#include "kernels/solver/engine.h"

// As engine_open, and with ranks it gives the engine its subdomain.
Status engine_open_shared(Engine *engine, Device *device, Ranks *ranks, const SolverModel *model,
                          const HostParticles *particles, Layout layout, Report *report);

// The particles of one set that go to, or come from, each rank in turn.
typedef struct {
    Buffer index;
    uint64_t *sizes; // for each rank
    uint32_t count;
} Route;

typedef struct {
    Route out, in; // of the halos
} LocalSet;

// Memory that both the device and the transport can use.
typedef struct {
    Buffer buffer;
    bool is_pinned;
} MessageBuffer;

typedef struct {
    Subdomain subdomain; // what the solver sees
    double imbalance;    // the busiest rank's work in the last lists, over the mean
    LocalSet of[SET_COUNT];
    RigidLoad *chunk_loads; // on the host
    MessageBuffer sending, receiving;
} RankState;

static inline RankState *rank_state(const Engine *engine) {
    return (RankState *)engine->subdomain;
}

// --- balance.c ---

// Moves the cuts. The work is that of the last lists, or without `by_lists` a guess.
Status subdomain_balance(Engine *engine, bool by_lists, Report *report);
// Finds the imbalance of the lists.
Status subdomain_weigh(Engine *engine, Report *report);

// --- migration.c and halo.c: the hooks of a Subdomain ---

Status subdomain_rebuild(Engine *engine, Report *report);
Status subdomain_relist(Engine *engine, Report *report);
Status subdomain_widen(Engine *engine, double reach, Report *report);
Status halo_exchange(Engine *engine, const Stage *stage, Rows interior, Status status,
                     Report *report);
// The most bytes that a step sends at once for a particle of the set.
size_t halo_record_bytes(const Engine *engine, SetId set);

// --- messages.c ---

// Of the set's arrays among `fields`.
Packing packing_of(const State *state, SetId set, FieldSet fields);
Status messages_reserve(Engine *engine, const LocalSet *local, size_t record_bytes, Report *report);
void messages_release(Engine *engine);
// A trade along a set's routes has three parts, between which the device may do other work. No
// rank may leave before the last, so they take the rank's status so far, and do less if it is bad.
Status messages_pack(Engine *engine, const LocalSet *local, Packing *packing, Status status,
                     Report *report);
Status messages_post(Engine *engine, const LocalSet *local, const Packing *packing, Status status,
                     Report *report);
Status messages_unpack(Engine *engine, const LocalSet *local, Packing *packing, Status status,
                       Report *report);

#endif
