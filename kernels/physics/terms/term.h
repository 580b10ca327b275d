// What a term of the fluid's equations is given, and what it may change.
//
// A term belongs to the strain pass or to the stress pass. It is a list of sums (access/sums.h), a
// type `name_Self` for what it loads of its own particle, and four functions:
//
//   name_declare(stage, model)           adds what it gathers and writes to the pass's declaration
//   name_load(view, particle)            gives its Self
//   name_pair(view, self, terms, sums)   adds some neighbours to its sums, or to the pass's force
//   name_finish(view, i, sums, update)   changes the update, or writes fields of its own
#ifndef SPUME_KERNELS_PHYSICS_TERMS_TERM_H
#define SPUME_KERNELS_PHYSICS_TERMS_TERM_H

#include "kernels/physics/boundary/fluid_boundary.h"
#include "kernels/physics/fluid/volume.h"

typedef struct {
    uint32_t i;
    Point at;          // w: its pressure
    Features features; // that the scene has, less those whose terms this pass is compiled without
    real curvature;    // of a ring
} FluidParticle;

// What all terms share of a pair. At a boundary, the neighbour is a wall's or a solid's particle.
typedef struct {
    const FluidParticle *own;
    Neighbors j;
    bool at_boundary;
    Pair pair;
    wide fraction;    // of the neighbour's volume that counts
    Wide3 velocity;   // the neighbour's; in the stress pass, only at a boundary
    wide mean_radius; // over the particle's, between rings; otherwise 1
    // A sum that any term may add to. Times view.gradient, it is an acceleration in the strain
    // pass, and minus a force density in the stress pass.
    Wide3 *force;

    // In the strain pass.
    wide force_weight; // that what is added to `force` gets in the end
    Real3 own_velocity;
    Wide3 relative_velocity; // the neighbour's less the particle's
    wide stretching;         // its product with the offset d; with pores, the mixture's
    wide diffusing;          // with pores: the share of the density diffusion that acts
    wide excess_rise;        // and the difference of pressure that it leaves out
    wide radial_velocity;    // positive where they part
    wide on_surface;         // from 0 to 1
    bool is_viscous;         // some fluid is

    // In the stress pass.
    WideQuad normal;        // at a boundary
    bool has_sideways_head; // gravity is not along z alone
} PairTerms;

// The terms finish in the order of their table, so each sees what the earlier ones have set.
typedef struct {
    Features features;     // as a FluidParticle's
    FluidState state;      // before this step
    real last_bulk_stress; // Pa
    real concentration;    // 1 on a perfect lattice
    real interior;         // falls from 1 to 0 towards a free surface
    real exposure;         // to a light fluid: see light_interface.h
    real divergence;       // 1/s
    real hoop_stiffness;   // times the step
    real compression;      // 1/s, beside that of the velocity's divergence
    real pressure;         // that acts
    real stirring_speed;   // m/s: U of shifting.h
    Real3 acceleration;    // beside that of the pass's force
    real viscous_gain;     // the share by which that force is raised

    real wall_height, rough_length, friction_velocity; // 0 unless a wall with a law is near
    real withheld_diffusion;                           // the share of the density diffusion
    real dissipation;                                  // W/m3, of a rheology

    // With turbulence.
    real shear_rate, vorticity; // 1/s
    Tensor fit;                 // makes a gradient that is summed over the fluid exact
} StrainUpdate;

typedef struct {
    Features features;
    real shear_strain;                // of this step, with a rheology
    real mach;                        // that a term counts as, beside the flow's own
    real looseness;                   // likewise: see surface_tension.h
    Quad surface_normal;              // w: how far the particle is in the outer layers
    Real3 hoop_tension;               // N/m3 that a ring adds to its surface's force
    Real3 surface_force;              // of surface tension, as an acceleration
    Real3 body_force, pressure_force; // each as an acceleration
    Real3 shift;                      // m: it moves the particle, and carries no momentum
    bool may_penetrate;               // a boundary, in the next step
} StressUpdate;

// For a term that loads nothing of its own.
#define DECLARE_NO_SELF(name)                                                                      \
    DEVICE_INLINE char name##_load(const View *view, const FluidParticle *particle) {              \
        (void)view, (void)particle;                                                                \
        return 0;                                                                                  \
    }                                                                                              \
    typedef char name##_Self

// For a term that only finishes.
#define DECLARE_NO_PAIRS(name)                                                                     \
    DECLARE_SUMS_OF(name, NO_SUMS);                                                                \
    DEVICE_INLINE void name##_pair(const View *view, const char *self, const PairTerms *terms,     \
                                   name##_Lanes *sums) {                                           \
        (void)view, (void)self, (void)terms, (void)sums;                                           \
    }                                                                                              \
    DECLARE_NO_SELF(name)
#define NO_SUMS(S)

// 1 where one of two fluids is light and the other is not, and otherwise 0.
DEVICE_INLINE wide unlikeness(const View *view, const PairTerms *terms) {
    return wide_abs(GATHER_PARAMETER(view, terms->j, is_light) -
                    (real)parameters_of(view, SET_FLUID, terms->own->i)->is_light);
}

// Against another fluid, from 0 to 2: twice the particle's share of the pair's inertia. A light
// fluid has none against a dense one.
DEVICE_INLINE wide inertia_share(const View *view, const PairTerms *terms) {
    const BodyParameters *fluid = parameters_of(view, SET_FLUID, terms->own->i);
    wide own = wide_of((real)fluid->density), theirs = GATHER_PARAMETER(view, terms->j, density);
    if (terms->own->features & WITH_FLUID_SHOCKS) // They may have any density by now.
        own *= terms->fraction, theirs *= fluid_volume(view, terms->own->i, WITH_COMPRESSIBLE);
    const wide share = 2 * own / (own + theirs);
    if (!(terms->own->features & WITH_COMPRESSIBLE))
        return share;
    return share + unlikeness(view, terms) * (2 - 2 * (real)fluid->is_light - share);
}

// Likewise, within a fluid whose particles may have added inertia, or unlike densities.
DEVICE_INLINE wide added_inertia_share(const View *view, const PairTerms *terms) {
    if (!(terms->own->features & WITH_COMPRESSIBLE))
        return wide_of(1);
    if (has_energy(view, terms->own->i, terms->own->features))
        return 2 * terms->fraction /
               (terms->fraction + fluid_volume(view, terms->own->i, WITH_COMPRESSIBLE));
    const wide theirs = 1 - gather_real(view, terms->j, FIELD_ADDED_SHARE);
    return 2 * theirs / (theirs + mobility_of(view, terms->own->i, WITH_COMPRESSIBLE));
}

// Of the rigid bodies that the neighbours belong to.
DEVICE_INLINE Wide3 gather_angular_velocity(const View *view, Neighbors j) {
    const double *rates = &view->rigid.angular_velocities->x;
    return wide3(gather_by_part(view, j, rates, 3), gather_by_part(view, j, rates + 1, 3),
                 gather_by_part(view, j, rates + 2, 3));
}

// The values of the keys of the term that has this feature.
DEVICE_INLINE const double *term_constants(const View *view, uint32_t i, Features feature) {
    return parameters_of(view, SET_FLUID, i)->constants + FIRST_CONSTANT_OF(feature);
}

#endif
