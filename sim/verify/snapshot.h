// The back end's state between two stages, copied to the host and widened to double.
#ifndef SPUME_SIM_VERIFY_SNAPSHOT_H
#define SPUME_SIM_VERIFY_SNAPSHOT_H

#include "kernels/solver/engine.h"

// Start from a zeroed one. Its arrays are used again by the next call.
typedef struct {
    const SolverModel *model;
    State state; // for the reference to run on; it points into this
    HostParticles host;
    Clock clock;
} Snapshot;

Status snapshot_take(Snapshot *snapshot, Engine *engine, Report *report);
Status snapshot_copy(Snapshot *to, const Snapshot *from, Report *report);

// A random change to the numbers in the working precision. Seeds 2k and 2k + 1 give opposite ones.
typedef struct {
    unsigned seed;
    double size;       // relative, at most
    bool with_doubles; // those that every back end holds in double change by a few roundings too
} Perturbation;

void snapshot_perturb(Snapshot *snapshot, Perturbation perturbation);
// Of one more number, which `key` tells from all others.
double perturbed(double value, Perturbation perturbation, uint64_t key);
void snapshot_free(Snapshot *snapshot);

typedef struct {
    const Snapshot *state;
    SetId set;
    uint32_t i;
} Particle;

static inline Vec3 vector_of(Particle p, Field field) {
    return host_get_vector(&p.state->host, p.set, field, p.i);
}

static inline uint32_t word_of(Particle p, Field field) {
    return host_words(&p.state->host, p.set, field)[p.i];
}

static inline uint32_t image_of(Particle p) {
    return p.state->host.of[p.set].field[FIELD_IMAGE] ? word_of(p, FIELD_IMAGE) : 0;
}

// In metres, from a position to one of its Points, which lies near.
Vec3 point_offset(Particle p, Field field, Vec3 position);

#endif
