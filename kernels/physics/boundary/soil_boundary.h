// The boundary condition of granular material at walls.
//
// Other solids meet a wall through non-penetration alone. Soil must also be right at the wall, and
// flow along it, so the wall's particles complete its kernel. Each bears the soil particle's own
// stress (Bui, Fukagawa, Sako and Ohno 2008), carried on by the head of gravity. That they take
// part only while this stress presses on the wall is Spume's own.
#ifndef SPUME_KERNELS_PHYSICS_BOUNDARY_SOIL_BOUNDARY_H
#define SPUME_KERNELS_PHYSICS_BOUNDARY_SOIL_BOUNDARY_H

#include "kernels/physics/pair.h"

// All of `v` at a no-slip wall, and otherwise its part along the normal.
DEVICE_INLINE Wide3 constrained_part(Wide3 v, Wide3 normal, wide no_slip) {
    const wide across = (1 - no_slip) * wide3_dot(v, normal);
    return wide3(no_slip * v.x + across * normal.x, no_slip * v.y + across * normal.y,
                 no_slip * v.z + across * normal.z);
}

// From 0 in tension to 1 once the stress across a wall presses as hard as 1 / `per_contact_stress`.
DEVICE_INLINE wide contact_share(wide normal_stress, wide per_contact_stress) {
    return at_most_one(at_least(-normal_stress * per_contact_stress, 0));
}

// Coulomb's limit on the shear stress along a wall, over that stress.
DEVICE_INLINE wide friction_reserve(const WideTensor *stress, Wide3 normal, wide friction) {
    Wide3 shear = wide_apply(stress, normal);
    const wide across = wide3_dot(shear, normal);
    accumulate(&shear, -across, normal);
    return friction * at_least(-across, 0) * inverse_root(wide3_dot(shear, shear) + R(1e-20));
}

// The soil comes unstuck from a wall over this range of that ratio, around 1.
#define SLIP_RANGE 0.1

// Each of these two is 1 at a no-slip wall. This is how far the wall's velocity shears the soil.
DEVICE_INLINE wide sticking_share(wide no_slip, wide reserve) {
    return wide_max(no_slip, at_most_one(R(0.5) + (reserve - 1) * R(1 / SLIP_RANGE)));
}

// And this is how much of the soil's shear stress the wall bears.
DEVICE_INLINE wide borne_share(wide no_slip, wide reserve) {
    return wide_max(no_slip, at_most_one(reserve));
}

// kg/m3 whose weight a soil's stress bears: less the buoyancy, and with the seepage force.
DEVICE_INLINE real effective_density(const View *view, uint32_t i, Features features) {
    const real dry = (real)parameters_of(view, SET_SOLID, i)->density;
    if (!is_porous(view, i, features))
        return dry;
    const real weight = volume_at_rest(view, SET_SOLID, i, features) *
                        real3_dot(view->head_gravity, view->head_gravity);
    return real_clamp(
        dry + real3_dot(xyz(view->of[SET_SOLID].interface_load[i]), view->head_gravity) /
                  (weight + R(1e-30)),
        0, dry);
}

DEVICE_INLINE wide gather_effective_density(const View *view, Neighbors j) {
    const wide dry = GATHER_PARAMETER(view, j, density);
    if (!(view->features & WITH_WET_SOIL))
        return dry;
    const wide weight = view->unit_volume * gather_real(view, j, FIELD_REST_VOLUME) *
                        real3_dot(view->head_gravity, view->head_gravity);
    const wide lift =
        at_least(-wide3_along(gather_quad(view, j, FIELD_INTERFACE_LOAD, 0).v, view->head_gravity) /
                     (weight + R(1e-30)),
                 0);
    return at_least(dry - where_less(wide_of(0), GATHER_PARAMETER(view, j, medium.porosity), lift),
                    0);
}

// The sum of the soil's and the wall particle's stress, on the offset `d` from the first to the
// second. A free-slip wall mirrors the stress, and so passes no shear.
DEVICE_INLINE Wide3 soil_wall_traction(const View *view, const WideTensor *stress, wide density,
                                       wide per_contact_stress, Wide3 d, Wide3 normal,
                                       wide no_slip) {
    const Wide3 across = wide_apply(stress, normal), along = wide_apply(stress, d);
    const wide normal_stress = wide3_dot(across, normal), height = wide3_dot(d, normal);
    const wide slip = 1 - no_slip, sideways = wide3_dot(along, normal) - 2 * normal_stress * height;
    const wide head = R(0.5) * density * view->h * wide3_along(d, view->head_gravity);
    const wide share = 2 * contact_share(normal_stress, per_contact_stress);
    return wide3(share * (along.x - head * d.x - slip * (height * across.x + sideways * normal.x)),
                 share * (along.y - head * d.y - slip * (height * across.y + sideways * normal.y)),
                 share * (along.z - head * d.z - slip * (height * across.z + sideways * normal.z)));
}

// Of a soil's particle at these walls. As between bodies, the larger coefficient counts.
DEVICE_INLINE wide gather_wall_friction(const View *view, uint32_t i, Neighbors j) {
    return at_least(GATHER_PARAMETER(view, j, friction),
                    (real)parameters_of(view, SET_SOLID, i)->wall_friction);
}

#endif
