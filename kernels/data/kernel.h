// The smoothing kernel, in double: Wendland's C2 (Wendland 1995), with q = r / h.
//
//     W = W(0) (1 - q/2)^4 (1 + 2q),    W(0) = 7 / (4 pi h^2) in 2-D, 21 / (16 pi h^3) in 3-D
#ifndef SPUME_KERNELS_DATA_KERNEL_H
#define SPUME_KERNELS_DATA_KERNEL_H

#include "kernels/data/model.h"

#define SUPPORT 2.0 // the kernel's radius, over h

HOST_DEVICE double particle_volume(const SolverModel *model) {
    return model->spacing * model->spacing * (model->space.dimensions == 3 ? model->spacing : 1);
}

// m3 of a particle whose REST_VOLUME is 1. For a ring, that is one whose radius is a spacing.
HOST_DEVICE double unit_volume(const SolverModel *model) {
    return particle_volume(model) * (model->features & WITH_RINGS ? 2 * PI * model->spacing : 1);
}

// In spacings. A ring that is nearer to the axis counts as having this radius, which keeps its hoop
// terms within what the step can bear.
#define LEAST_RADIUS 0.35

// A solid's corrected sums spread a radial stress unevenly over the layers at a surface. By the
// axis, a ring's hoop stress must have the same `share` to balance that. `radius` is in spacings.
HOST_DEVICE_INLINE float layer_hoop_weight(float share, float radius) {
    const float distance = radius / 8;
    return 1 + (fminf(fmaxf(share, 0.5F), 1.5F) - 1) / (1 + distance * distance);
}

// The REST_VOLUME of a ring whose cross-section is one cell; or 1 in any other scene.
HOST_DEVICE double rest_volume_at(const SolverModel *model, Vec3 at) {
    return model->features & WITH_RINGS ? fmax(at.x / model->spacing, LEAST_RADIUS) : 1;
}

// What turns a volume or an area of the plane into that of a ring: its circumference, or else 1.
HOST_DEVICE double volume_around(const SolverModel *model, Vec3 at) {
    return rest_volume_at(model, at) * unit_volume(model) / particle_volume(model);
}

HOST_DEVICE double particles_within(const SolverModel *model, double radius) {
    const double disc = PI * radius * radius;
    return (model->space.dimensions == 3 ? 4 * disc * radius / 3 : disc) / particle_volume(model);
}

// W / W(0)
HOST_DEVICE double kernel_shape(double q) {
    const double taper = q < SUPPORT ? 1 - 0.5 * q : 0;
    return taper * taper * taper * taper * (1 + 2 * q);
}

// A hyperelastic or brittle solid weighs its neighbours by where they began, with a slope that
// falls in a straight line to 0 at this many spacings. That takes in a lattice's nearest cells and
// no more.
#define LAGRANGIAN_SUPPORT 1.9

HOST_DEVICE double lagrangian_taper(double spacings) {
    return fmax(1 - spacings / LAGRANGIAN_SUPPORT, 0.0);
}

// W(0) times a particle's volume.
HOST_DEVICE double kernel_peak(const SolverModel *model) {
    const double h = model->h;
    return particle_volume(model) *
           (model->space.dimensions == 3 ? 21 / (16 * PI * h * h * h) : 7 / (4 * PI * h * h));
}

#endif
