// Water in the pores of rubble or soil, after Bui and Nguyen (2017). docs/wet_ground.md has the
// equations. This is what the particles hold for that.
//
// The *matrix* is rubble, and soil that lies in a bed. Soil that a current carries is *suspended*.
#ifndef SPUME_KERNELS_PHYSICS_PORES_STATE_H
#define SPUME_KERNELS_PHYSICS_PORES_STATE_H

#include "kernels/physics/particle.h"

// A fluid particle's MIXTURE_VELOCITY is the flux of water and grains together, which has no
// divergence. Its fourth is the matrix's share of its kernel.
//
// Its SEEPAGE_FORCE is in N/m3. Each soil particle takes its weight in the kernel times that.

// The drag sets in over this range of the share, around a half. Any wider, and a fine soil would
// hold the water above it still. Its sum across a face is the same for any range.
#define SURFACE_RANGE 0.2

DEVICE_INLINE real inside_share(real share) {
    const real x = real_clamp(R(0.5) + (share - R(0.5)) * R(1 / SURFACE_RANGE), 0, 1);
    return x * x * (3 - 2 * x);
}

DEVICE_INLINE real inside_matrix(const View *view, uint32_t i) {
    return inside_share(view->of[SET_FLUID].mixture_velocity[i].w);
}

typedef struct {
    real grains;   // the matrix's share of the volume
    real per_soil; // 1 / the matrix's sum of weights
    real storage;  // what the flux's divergence is divided by: the porosity, or a little more
    real relaxing; // the share of the volume's relaxation that is far below the true seepage
} PoreState;

DEVICE_INLINE PoreState pore_state(const View *view, uint32_t i) {
    const Quad stored = view->of[SET_FLUID].pore_state[i];
    const PoreState state = {stored.x, stored.y, stored.z, stored.w};
    return state;
}

// From 0 to 1. Where the pressure has a kink, as on the matrix's surface, a wall's smoothed one
// lets water creep into the wall, which can outweigh a slow seepage. So this near the matrix, a
// particle meets its own mirror image in a wall.
DEVICE_INLINE real matrix_nearness(const View *view, uint32_t i, Features features) {
    return features & WITH_PORES ? view->of[SET_FLUID].bed_layer[i].w : 0;
}

// What the soil gathers of a bed's surface.
typedef struct {
    wide ground; // the share of the fluid particle's kernel that the matrix and boundaries fill
    wide cells;  // its size; 0 for a gas beside a liquid
    wide area;   // of the surface, for each volume of fluid
    wide stress; // Pa
} BedState;

DEVICE_INLINE BedState gather_bed_state(const View *view, Neighbors j) {
    const WideQuad stored = gather_quad(view, j, FIELD_BED_STATE, 0);
    const BedState state = {stored.v.x, stored.v.y, stored.v.z, stored.w};
    return state;
}

// A solid particle's GRAINS. The volumes are in cells of the lattice.
typedef struct {
    wide volume;            // of the grains alone
    wide bed;               // with their pores; 0 if they are suspended
    wide viscous, inertial; // a PorousMedium's; but suspended, the first is a drag in kg/(m3 s)
} Grains;

DEVICE_INLINE Grains gather_grains(const View *view, Neighbors j) {
    const WideQuad stored = gather_quad(view, j, FIELD_GRAINS, 0);
    const Grains grains = {stored.v.x, stored.v.y, stored.v.z, stored.w};
    return grains;
}

#endif
