// A viscous fluid's torque on a boundary particle, beyond the moment of its drag. It is Spume's
// own.
//
// Morris's term has only mu grad v of the stress, so its pair forces c (v_j - v_i) are not central.
// Inside the fluid their torques cancel, since the sum of c r over a full kernel is 0. What is left
// is the sum of c r x v over the pairs with the boundary. The boundary takes that, and takes the
// drag's reaction where the fluid particle is, so angular momentum is conserved.
#ifndef SPUME_KERNELS_PHYSICS_BOUNDARY_VISCOUS_TORQUE_H
#define SPUME_KERNELS_PHYSICS_BOUNDARY_VISCOUS_TORQUE_H

#include "kernels/physics/boundary/fluid_boundary.h"

// In the units of the pair's `drag`. `swing` is the surface's velocity relative to its axis, and
// `slip` is the fluid's relative to the surface.
DEVICE_INLINE void add_viscous_torque(const View *view, Neighbors j, const Pair *pair, Wide3 drag,
                                      Wide3 slip, Real3 swing, Wide3 *torque) {
    Wide3 force = wide3_scale(drag, wide_of(view->h));
    accumulate(&slip, wide_of(1), wide3_of(swing));
    accumulate(&force, -2 * pair->slope * gather_viscosity(view, j, view->features), slip);
    accumulate(torque, wide_of(1), wide3_cross(pair->d, force));
}

#endif
