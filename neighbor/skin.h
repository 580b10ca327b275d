// The local skin: how far beyond the support the lists reach, place by place.
// docs/neighbor_lists.md has the proof that no neighbour is missed.
//
// Space is cut into cubes, and a particle belongs to the cube of its anchor. For each set, a cube
// has a velocity and an allowance. The lists hold as long as each particle's drift from its anchor
// stays within that allowance of the drift that the cube's velocity would give.
#ifndef SPUME_NEIGHBOR_SKIN_H
#define SPUME_NEIGHBOR_SKIN_H

#include "base/device.h"
#include "base/ranks.h"
#include "neighbor/grid.h"
#include "neighbor/groups.h"

BEGIN_C

// Ranks join their tables at each list build, so a large scene gets larger cubes and not more.
enum { MOST_CUBES = 1 << 18 };

// Along an axis that is not periodic, the outermost cubes go on for ever.
typedef struct {
    double origin[3], per_size[3]; // m, 1/m
    uint32_t count[3];             // all 0 where there is no local skin
    bool periodic[3];
} CubeGrid;

typedef struct __attribute__((aligned(16))) {
    float velocity[3];
    float allowance; // m; negative where the cube has no particle of the set
} CubeDrift;

// All of it is the same on every rank.
typedef struct {
    CubeGrid grid;
    unsigned sets;                    // a bit for each that has tables
    Buffer drifts;                    // CubeDrift[set][cube]
    Buffer skins;                     // float[set][the neighbours' set][cube], m
    float widest[MAX_SETS][MAX_SETS]; // of those skins
} LocalSkin;

typedef struct {
    const Vec3 *position, *anchor;
    const uint32_t *group;
    uint32_t count;
    bool is_still;
} SkinSet;

// What the skins are made for. All the times are in seconds.
typedef struct {
    SkinSet of[MAX_SETS];
    bool meet[MAX_SETS][MAX_SETS];
    float lag[MAX_SETS][MAX_SETS]; // the most by which a pair's two positions differ in time
    double lead;                   // from the positions to the anchors
    float half_life;               // the furthest from the anchors' time that the lists are used
    float least;                   // m: the skin between particles that move alike
    float global;                  // m: what no two drifts differ by, anywhere
    Mirrors mirrors;
    double image_reach; // m from a mirror, within which a particle has an image
    Buffer *scratch;
} SkinRequest;

// No more than `most` cubes over `box`, none of which is smaller than `size`.
CubeGrid cube_grid_plan(const Space *space, Box box, double size, uint32_t most);

// Makes room for the tables of its grid and its sets.
Status local_skin_reserve(Device *device, LocalSkin *skin, Report *report);
// Gives the cubes their drifts and their skins. `mean` is of the skin within a set, over particles.
Status local_skin_survey(Device *device, Ranks *ranks, LocalSkin *skin, const SkinRequest *request,
                         double *mean, Report *report);
// Gives them their skins, from the drifts that they have. It reads no particle.
Status local_skin_restore(Device *device, LocalSkin *skin, const SkinRequest *request,
                          Report *report);
void local_skin_free(Device *device, LocalSkin *skin);

END_C

HOST_DEVICE_INLINE uint32_t cube_count(const CubeGrid *grid) {
    return grid->count[0] * grid->count[1] * grid->count[2];
}

// It has no sum of products, so every compiler and back end rounds it alike.
HOST_DEVICE_INLINE uint32_t cube_of(const CubeGrid *grid, Vec3 at) {
    uint32_t cube = 0;
    UNROLL
    for (int a = 2; a >= 0; a--) {
        const int64_t count = grid->count[a];
        const double along = (vec3_get(at, a) - grid->origin[a]) * grid->per_size[a];
        int64_t k = 0;
        if (!grid->periodic[a])
            k = (int32_t)(along > 0 ? along < (double)count ? along : (double)(count - 1) : 0);
        else if (fabs(along) < 1e15) // and so no NaN
            k = ((int64_t)floor(along) % count + count) % count;
        cube = cube * (uint32_t)count + (uint32_t)k;
    }
    return cube;
}

// How many of `sets` come before `set`.
HOST_DEVICE_INLINE size_t sets_before(unsigned sets, int set) {
    size_t before = 0;
    UNROLL
    for (int s = 0; s < MAX_SETS; s++)
        before += s < set && (sets >> s & 1);
    return before;
}

HOST_DEVICE size_t local_skin_drift_count(const LocalSkin *skin) {
    return sets_before(skin->sets, MAX_SETS) * cube_count(&skin->grid);
}

// These two give NULL where there is no such table.
HOST_DEVICE CubeDrift *local_skin_drifts(const LocalSkin *skin, int set) {
    const size_t cubes = cube_count(&skin->grid);
    return cubes > 0 && (skin->sets >> set & 1)
               ? (CubeDrift *)skin->drifts.data + sets_before(skin->sets, set) * cubes
               : NULL;
}

HOST_DEVICE float *local_skin_table(const LocalSkin *skin, int set, int other) {
    const size_t cubes = cube_count(&skin->grid), sets = sets_before(skin->sets, MAX_SETS);
    return cubes > 0 && (skin->sets >> set & skin->sets >> other & 1)
               ? (float *)skin->skins.data +
                     (sets_before(skin->sets, set) * sets + sets_before(skin->sets, other)) * cubes
               : NULL;
}

#endif
