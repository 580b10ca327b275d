// What a type of probe does. All probes are measured together, in a few passes over the particles,
// and each then reads its columns from its share of that.
#ifndef SPUME_SIM_PROBES_METHOD_H
#define SPUME_SIM_PROBES_METHOD_H

#include "kernels/solver/engine.h"
#include "sim/probes/shore.h"
#include "sim/probes/tracer.h"

enum { MOST_PROBE_COLUMNS = 6 };

// What has been measured for one probe.
typedef struct {
    const SceneProbe *probe;
    const Scene *scene;
    const Setup *setup;
    const Engine *engine; // Its particles are only this rank's: measure through what follows.

    // With `of`.
    const Totals *totals;
    const RigidState *rigid; // for a type that is PROBE_OF_RIGID
    Vec3 force, torque; // for a type that is PROBE_OF_LOAD; the second about the model's origin
    const Shore *shore; // for a type that is PROBE_OF_SHORE; `pose` is then its wall's
    const JointState *joint;
    const LineState *line;
    // With `at`.
    const Tracer *tracer; // where it follows the material
    const Followed *followed;
    Pose pose;             // from where it was drawn to where its carrier has taken it
    const Sample *samples; // at its points
    uint32_t sample_count;
    // With a plane, or a region.
    const FlowState *flow;
    double particles_in_region; // of fluid, each by its rest volume
} Measured;

typedef struct {
    // For charts.
    const char *quantity, *unit, *planar_unit;
    bool is_charted_from_start;

    // What follows its name in each column's, in 2-D and in 3-D. They end at a NULL.
    const char *planar_columns[MOST_PROBE_COLUMNS + 1], *columns[MOST_PROBE_COLUMNS + 1];
    // Gives the number of points that it needs sampled, and unless `points` is NULL, those. A type
    // that needs none has no such function.
    uint32_t (*aim)(const Measured *measured, Vec3 *points);
    // NaN where there is nothing to measure.
    void (*read)(const Measured *measured, double *values);
} ProbeMethod;

#define X(name, traits) extern const ProbeMethod name##_probe;
PROBE_TYPES(X)
#undef X

const ProbeMethod *probe_method(ProbeType type);

// For the types to share.

#define VECTOR_COLUMNS .planar_columns = {".x", ".y"}, .columns = {".x", ".y", ".z"}
#define ONE_COLUMN .planar_columns = {""}, .columns = {""}

static inline void put_components(const Measured *measured, double *values, Vec3 vector) {
    for (int a = 0; a < measured->scene->dimensions; a++)
        values[a] = vec3_get(vector, a);
}

// 1, or NaN once the part has lost all its particles.
static inline double presence(const Measured *measured) {
    return measured->totals->of[TOTAL_PARTICLES] > 0 ? 1 : NAN;
}

#define TENSOR_COLUMNS                                                                             \
    .planar_columns = {".xx", ".yy", ".zz", ".xy"},                                                \
    .columns = {".xx", ".yy", ".zz", ".xy", ".yz", ".xz"}

static inline void put_tensor(const Measured *measured, double *values, Mat3 tensor) {
    const Vec3 *row = tensor.row;
    const double six[6] = {row[0].x, row[1].y, row[2].z, row[0].y, row[1].z, row[0].z};
    for (int k = 0; k < (measured->scene->dimensions == 3 ? 6 : 4); k++)
        values[k] = six[k];
}

static inline uint32_t aim_at_point(const Measured *measured, Vec3 *points) {
    if (points)
        *points = pose_apply(&measured->pose, measured->probe->at);
    return 1;
}

#endif
