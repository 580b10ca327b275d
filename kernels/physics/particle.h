// What a particle and its neighbours hold, by name.
#ifndef SPUME_KERNELS_PHYSICS_PARTICLE_H
#define SPUME_KERNELS_PHYSICS_PARTICLE_H

#include "kernels/access/neighbors.h"

DEVICE_INLINE const BodyParameters *parameters_of(const View *view, SetId set, uint32_t i) {
    return &view->parts[view->of[set].part[i]];
}

DEVICE_INLINE Point point_at(const View *view, Vec3 position, real w) {
    const Vec3 from_origin = vec3_sub(position, view->origin);
    const Point point = {fixed_of(from_origin.x * view->per_range.x),
                         fixed_of(from_origin.y * view->per_range.y),
                         fixed_of(from_origin.z * view->per_range.z), w};
    return point;
}

// Of a fluid particle: see terms/free_surface.h.
DEVICE_INLINE real interior_of(const View *view, uint32_t i) {
    return real_max(view->of[SET_FLUID].interior[i], 0);
}

// Of a fluid particle, out of the flags in data/opening.h.
DEVICE_INLINE bool has_opening_flag(const View *view, uint32_t i, uint32_t flag) {
    return (view->features & WITH_OPENINGS) && (view->of[SET_FLUID].opening[i] & flag);
}

// How far it is not caught under a body: see boundary/squeeze.h.
DEVICE_INLINE real unsqueezed_share(const View *view, uint32_t i) {
    return view->features & WITH_SEAMS ? 1 - view->of[SET_FLUID].squeeze[i].w : 1;
}

// How far its pressure force is the interior's, which leaves the particles' order to the shifting.
DEVICE_INLINE real balanced_share(const View *view, uint32_t i) {
    return view->shifted_share * interior_of(view, i);
}

DEVICE_INLINE wide gather_interior(const View *view, Neighbors j) {
    return at_least(gather_real(view, j, FIELD_INTERIOR), 0);
}

// Air gets in before tension can build wherever a kernel reaches the free surface. So a fluid has
// its tensile strength only over this last part of its interior factor.
#define SEALED_INTERIOR 0.01

// Pa
DEVICE_INLINE real tension_limit(const BodyParameters *fluid, real interior) {
    const real sealed = real_max(1 - (1 - interior) * R(1 / SEALED_INTERIOR), 0);
    return sealed * (real)fluid->tensile_strength + (real)fluid->surface_strength;
}

// Pa: the stored pressure, without the gap that it remembers.
DEVICE_INLINE real limited_pressure(const View *view, uint32_t i) {
    return real_max(view->of[SET_FLUID].pressure[i],
                    -tension_limit(parameters_of(view, SET_FLUID, i), interior_of(view, i)));
}

// Over the volume at rest. `features` are those that the pass is compiled for, and the scene has.
DEVICE_INLINE real fluid_volume(const View *view, uint32_t i, Features features) {
    return features & WITH_COMPRESSIBLE ? view->of[SET_FLUID].fluid_volume[i] : 1;
}

DEVICE_INLINE wide gather_fluid_volume(const View *view, Neighbors j, Features features) {
    return features & WITH_COMPRESSIBLE ? gather_real(view, j, FIELD_FLUID_VOLUME) : wide_of(1);
}

// Over view->unit_volume.
DEVICE_INLINE real rest_volume(const View *view, SetId set, uint32_t i, Features features) {
    return features & WITH_UNEQUAL_VOLUMES ? view->of[set].rest_volume[i] : 1;
}

// m3, or in a plane scene m2.
DEVICE_INLINE real volume_at_rest(const View *view, SetId set, uint32_t i, Features features) {
    return features & WITH_UNEQUAL_VOLUMES ? view->unit_volume * view->of[set].rest_volume[i]
                                           : view->volume;
}

// kg, or in a plane scene kg for each metre.
DEVICE_INLINE real mass_of(const View *view, SetId set, uint32_t i) {
    return (real)parameters_of(view, set, i)->density *
           volume_at_rest(view, set, i, view->features);
}

// With which a particle counts in its neighbours' sums, at rest, in cells of the lattice.
DEVICE_INLINE real summed_volume(const View *view, SetId set, uint32_t i, Features features) {
    return set != SET_WALL && (features & WITH_UNEQUAL_VOLUMES) ? view->of[set].summed_volume[i]
                                                                : 1;
}

DEVICE_INLINE wide gather_summed_volume(const View *view, Neighbors j, Features features) {
    return interaction_info(j.with).other != SET_WALL && (features & WITH_UNEQUAL_VOLUMES)
               ? gather_real(view, j, FIELD_SUMMED_VOLUME)
               : wide_of(1);
}

// A fluid particle's, as it is now.
DEVICE_INLINE real fluid_cells(const View *view, uint32_t i, Features features) {
    return fluid_volume(view, i, features) * summed_volume(view, SET_FLUID, i, features);
}

// Whether it has an energy equation: see eos/shock.h.
DEVICE_INLINE bool has_energy(const View *view, uint32_t i, Features features) {
    return (features & WITH_FLUID_SHOCKS) && parameters_of(view, SET_FLUID, i)->has_energy;
}

// Its own share of its inertia, which is under 1 in a softened fluid that is squeezed.
DEVICE_INLINE real mobility_of(const View *view, uint32_t i, Features features) {
    return features & WITH_COMPRESSIBLE ? 1 - view->of[SET_FLUID].added_share[i] : 1;
}

// To a light fluid: see terms/light_interface.h.
DEVICE_INLINE real exposure_of(const View *view, uint32_t i, Features features) {
    return features & WITH_COMPRESSIBLE ? view->of[SET_FLUID].exposure[(size_t)2 * i] : 0;
}

// Gauges of water pass over the air.
DEVICE_INLINE bool is_light(const View *view, uint32_t i) {
    return (view->features & WITH_COMPRESSIBLE) && parameters_of(view, SET_FLUID, i)->is_light > 0;
}

// Of a fluid's pressure: as much as gravity, the walls and its start can keep up.
DEVICE_INLINE real standing_part(const View *view, real pressure) {
    return real_clamp(pressure, -view->standing_pressure, view->standing_pressure);
}

// A velocity has room for a fourth real, so that one load gathers both. Each set puts its own
// there.

// A fluid's: how far it is on a free surface, from 0 to 1.
DEVICE_INLINE void set_fluid_velocity(const View *view, uint32_t i, Real3 velocity) {
    const Arrays *fluid = &view->of[SET_FLUID];
    fluid->velocity[i] = quad(velocity, real_max(-fluid->interior[i], 0));
}

typedef struct {
    Wide3 velocity;
    wide on_surface;
} FluidMotion;

DEVICE_INLINE FluidMotion gather_fluid_motion(const View *view, Neighbors j) {
    const WideQuad found = gather_quad(view, j, FIELD_VELOCITY, 0);
    const FluidMotion motion = {found.v, found.w};
    return motion;
}

// A solid's: the strength of its bonds, from 0 to 1; or -1 if it is clamped; or this, if a current
// carries it and it has no part in its neighbours' sums.
#define SUSPENDED_BOND 2

DEVICE_INLINE wide unless_suspended(wide bond, wide value) {
    return where_less(bond, wide_of(SUSPENDED_BOND), value);
}

DEVICE_INLINE wide unless_either_suspended(real own, wide theirs, wide value) {
    return where_less(theirs, wide_of(own == SUSPENDED_BOND ? -SUSPENDED_BOND : SUSPENDED_BOND),
                      value);
}

DEVICE_INLINE real bond_of(const View *view, uint32_t i) {
    return view->of[SET_SOLID].velocity[i].w;
}

DEVICE_INLINE bool is_clamped(const View *view, uint32_t i) {
    return bond_of(view, i) < 0;
}

DEVICE_INLINE void set_solid_velocity(const View *view, uint32_t i, Real3 velocity, real bond) {
    const Arrays *solid = &view->of[SET_SOLID];
    solid->velocity[i] = quad(velocity, bond);
    if (view->features & WITH_COUPLING)
        solid->interface_velocity[i] = quad(velocity, solid->interface_velocity[i].w);
}

typedef struct {
    Wide3 velocity;
    wide bond;
} SolidMotion;

DEVICE_INLINE SolidMotion gather_solid_motion(const View *view, Neighbors j) {
    const WideQuad found = gather_quad(view, j, FIELD_VELOCITY, 0);
    const SolidMotion motion = {found.v, found.w};
    return motion;
}

// A wall's, or a solid's at its interface with a fluid: the fraction of a particle's volume that
// lies behind the surface.
DEVICE_INLINE real volume_fraction(const View *view, SetId set, uint32_t i) {
    return (set == SET_WALL ? view->of[set].velocity : view->of[set].interface_velocity)[i].w;
}

// To a fluid, a solid is a moving wall, which shows it these fields in place of a wall's.
DEVICE_INLINE Field boundary_field(Interaction with, Field of_wall) {
    if (interaction_info(with).other == SET_WALL)
        return of_wall;
    return of_wall == FIELD_POINT      ? FIELD_INTERFACE_POINT
           : of_wall == FIELD_VELOCITY ? FIELD_INTERFACE_VELOCITY
           : of_wall == FIELD_NORMAL   ? FIELD_INTERFACE_NORMAL
                                       : of_wall;
}

typedef struct {
    Wide3 velocity;
    wide fraction;
} BoundaryMotion;

DEVICE_INLINE BoundaryMotion gather_boundary_motion(const View *view, Neighbors j) {
    const WideQuad found = gather_quad(view, j, boundary_field(j.with, FIELD_VELOCITY), 0);
    const BoundaryMotion motion = {found.v, found.w};
    return motion;
}

DEVICE_INLINE real solid_pressure(const View *view, uint32_t i) {
    const real *stress = view->of[SET_SOLID].stress + (size_t)6 * i;
    return -(stress[0] + stress[1] + stress[2]) / 3;
}

// Of a solid's particle: whether the scene's fluid can enter it.
DEVICE_INLINE bool is_porous(const View *view, uint32_t i, Features features) {
    return (features & WITH_WET_SOIL) && parameters_of(view, SET_SOLID, i)->medium.porosity > 0;
}

// Of a particle's volume, the share that its own matter takes.
DEVICE_INLINE real pore_share(const View *view, SetId set, uint32_t i) {
    return set == SET_FLUID && (view->features & WITH_PORES) ? view->of[set].porosity[i] : 1;
}

DEVICE_INLINE bool is_rigid(const View *view, uint32_t i) {
    return (view->features & WITH_RIGID) && parameters_of(view, SET_SOLID, i)->is_rigid;
}

#endif
