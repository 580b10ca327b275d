// How granular material leans on walls.
//
// Other solids meet a wall through the guard alone. Soil must also be right at the wall, and flow
// along it, so the wall's particles complete its kernel: each bears the soil particle's own stress,
// carried on by the head of gravity. They take part only while that stress presses on the wall.
#ifndef SPUME_KERNELS_PHYSICS_SEATING_H
#define SPUME_KERNELS_PHYSICS_SEATING_H

#include "kernels/physics/particle.h"

typedef struct {
    Wide3 row[3];
} WideTensor;

PAIR Wide3 wide3_of(Real3 v) {
    return wide3(wide_of(v.x), wide_of(v.y), wide_of(v.z));
}

PAIR Wide3 wide_apply(const WideTensor *t, Wide3 v) {
    return wide3(wide3_dot(t->row[0], v), wide3_dot(t->row[1], v), wide3_dot(t->row[2], v));
}

// All of `v` for a wall with `grip`, and otherwise its part along the normal.
PAIR Wide3 gripped(Wide3 v, Wide3 normal, wide grip) {
    const wide across = (1 - grip) * wide3_dot(v, normal);
    return wide3(grip * v.x + across * normal.x, grip * v.y + across * normal.y,
                 grip * v.z + across * normal.z);
}

// From 0 in tension to 1 once the stress across a wall presses as hard as 1 / `per_seating`.
PAIR wide seated_share(wide normal_stress, wide per_seating) {
    return 1 - at_least(1 - at_least(-normal_stress * per_seating, 0), 0);
}

// The sum of the soil's and the wall particle's stress, on the offset `d` from the first to the
// second. A wall without `grip` mirrors the stress, and so passes no shear.
PAIR Wide3 seated_traction(const View *view, const WideTensor *stress, wide density,
                           wide per_seating, Wide3 d, Wide3 normal, wide grip) {
    const Wide3 across = wide_apply(stress, normal), along = wide_apply(stress, d);
    const wide normal_stress = wide3_dot(across, normal), height = wide3_dot(d, normal);
    const wide slip = 1 - grip, sideways = wide3_dot(along, normal) - 2 * normal_stress * height;
    const wide head = R(0.5) * density * view->h * wide3_along(d, view->head_gravity);
    const wide share = 2 * seated_share(normal_stress, per_seating);
    return wide3(share * (along.x - head * d.x - slip * (height * across.x + sideways * normal.x)),
                 share * (along.y - head * d.y - slip * (height * across.y + sideways * normal.y)),
                 share * (along.z - head * d.z - slip * (height * across.z + sideways * normal.z)));
}

#endif
