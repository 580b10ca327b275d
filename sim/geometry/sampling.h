// Turns a scene's shapes into particle sites.
#ifndef SPUME_SIM_GEOMETRY_SAMPLING_H
#define SPUME_SIM_GEOMETRY_SAMPLING_H

#include "base/ranks.h"
#include "kernels/data/opening.h"
#include "kernels/data/porous.h"
#include "sim/scene/scene.h"

// The part of one lattice cell that lies in a wall. All is as drawn, before any motion.
// position + depth * normal is always on the surface. Where a cell wraps around a concave corner,
// its centroid can lie just outside the wall, and the depth is then slightly negative.
typedef struct {
    Vec3 position;   // the centroid of that part
    Vec3 normal;     // unit vector towards the nearest surface that material can touch
    double depth;    // distance to that surface, m
    double fraction; // of the cell's volume, in (0, 1]
} WallSite;

typedef struct {
    double volume;
    Vec3 center;
    Mat3 spread; // the mean of offset (x) offset from that centre
} Moments;

typedef struct {
    Vec3 *position;
    Vec3 *velocity; // from a file, or NULL
    size_t count;
    Portion portion;
    bool off_lattice;   // packed, or from a file
    double pool_volume; // up to its very level
    // A rigid body's:
    WallSite *boundary; // as placed; a fraction may exceed 1
    Moments moments;    // of its shape, as drawn
} BodySites;

typedef struct {
    WallSite *site;
    size_t count;
    Portion portion;
} WallSites;

// Of an inlet or an outlet.
typedef struct {
    Plane plane;   // it faces inward
    double length; // of the scene in front of it
    bool is_hole;  // in the face of a wall
    bool has_roof; // a wall closes the space over it
    uint32_t columns, rows;
    OpeningCell *cells; // with their sites, areas and lanes, which count from its first
} OpeningSites;

// The tables of the [porous] regions, which lack their media. Every rank has them whole.
typedef struct {
    PorousRegion *regions;
    float *shares;
    size_t share_count;
} RubbleSites;

// Sites of a body that a wall or a later body took. Parts count the bodies, then the walls.
typedef struct {
    int body, part;
    size_t count;
} Overlap;

typedef struct {
    const Overlap *of;
    size_t count;
} Overlaps;

// Out of all of a scene's, which are in the order of their bodies.
Overlaps overlaps_of_body(const Overlap *overlaps, size_t count, int body);

typedef struct {
    BodySites *bodies; // one for each of the scene's bodies
    WallSites *walls;  // likewise
    OpeningSites *openings;
    RubbleSites rubble;
    int body_count, wall_count, opening_count;
    Overlap *overlaps;
    size_t overlap_count, overlap_capacity;
} Sites;

// `support` is the kernel's radius in metres: how deep a wall must be sampled, and how thick it
// must be to hold. The scene must have passed budget_check. Whatever this returns, sites_free
// releases the result.
Status sites_sample(Sites *sites, const Scene *scene, double support, Ranks *ranks, Report *report);
void sites_free(Sites *sites);

#endif
