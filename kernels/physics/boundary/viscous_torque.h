// What a viscous fluid's torque on a boundary has, beyond the moment of the drag on its particles.
//
// The drag acts at the surface, and not at the particle under it. And Morris's term has only
// mu grad v of the stress. That is enough inside the fluid, but on a surface that turns at omega
// the transpose adds the traction -mu omega x n. Its net force on a closed surface is 0, so only
// its torque is taken.
#ifndef SPUME_KERNELS_PHYSICS_BOUNDARY_VISCOUS_TORQUE_H
#define SPUME_KERNELS_PHYSICS_BOUNDARY_VISCOUS_TORQUE_H

#include "kernels/physics/boundary/fluid_boundary.h"

typedef struct {
    Real3 angular_velocity;
    Real3 arm;        // of the particle, from the axis
    Real3 to_surface; // from the particle
} TurningBoundary;

// About the particle, and in the units of the pair's `drag`.
DEVICE_INLINE void add_viscous_torque(const View *view, const TurningBoundary *boundary,
                                      Neighbors j, const Pair *pair, Wide3 drag, Wide3 *torque) {
    Wide3 midway = wide3_of(boundary->arm);
    accumulate(&midway, wide_of(R(0.5) * view->h), pair->d);
    accumulate(torque, wide_of(1), wide3_cross(wide3_of(boundary->to_surface), drag));
    accumulate(torque, -2 * pair->slope * gather_viscosity(view, j, view->features),
               wide3_cross(midway, wide3_cross(wide3_of(boundary->angular_velocity), pair->d)));
}

#endif
