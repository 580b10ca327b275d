// The back end's state between two stages, copied to the host.
#ifndef SPUME_SIM_VERIFY_SNAPSHOT_H
#define SPUME_SIM_VERIFY_SNAPSHOT_H

#include "kernels/engine.h"

typedef struct {
    const SolverModel *model;
    HostParticles host;
    uint32_t present[CLASS_COUNT];
    Clock clock;
    WallPoses *poses;
} Snapshot;

// Starts from a zeroed Snapshot, or reuses the arrays of an earlier one.
Status snapshot_take(Snapshot *snapshot, Engine *engine, Report *report);
void snapshot_free(Snapshot *snapshot);

typedef struct {
    const Snapshot *state;
    Class kind;
    uint32_t i;
} Particle;

static inline double real_of(Particle p, Field field, unsigned component) {
    return host_get(&p.state->host, p.kind, field, p.i, component);
}

// The real that follows a Quad's or a Point's three coordinates.
static inline double fourth_of(Particle p, Field field) {
    return real_of(p, field, 3);
}

static inline Vec3 vector_of(Particle p, Field field) {
    return host_get_vector(&p.state->host, p.kind, field, p.i);
}

static inline uint32_t word_of(Particle p, Field field) {
    return host_words(&p.state->host, p.kind, field)[p.i];
}

static inline const Part *constants_of(Particle p) {
    return &p.state->model->parts[word_of(p, FIELD_PART)];
}

// The velocity that moves it: for a fluid, with the shifting.
Vec3 transport_velocity(Particle p);
// Where it is at the end of the coming step.
Vec3 arrival_of(Particle p);

// A Point's coordinates, widened to 64 bits.
typedef struct {
    uint64_t of[3];
} FixedPoint;

FixedPoint fixed_point_of(Particle p, Field field);
FixedPoint fixed_point_at(const SolverModel *model, Vec3 position);
// In metres, for two points that are known to be near one another.
Vec3 fixed_point_offset(const SolverModel *model, FixedPoint from, FixedPoint to);

#endif
