// The principal values of a stress, for models that are not the same all around the pressure's
// axis.
//
// A deviator n of size 1 has the principal values sqrt(2/3) cos(theta - 2 pi k / 3), with Lode's
// angle theta. The part m of dev(n n) that is normal to n has the size sin(3 theta) / sqrt(6). The
// two span all deviators with n's axes, so no axis need be found.
#ifndef SPUME_KERNELS_PHYSICS_SOLID_MODELS_PRINCIPAL_H
#define SPUME_KERNELS_PHYSICS_SOLID_MODELS_PRINCIPAL_H

#include "kernels/physics/solid_models/point.h"

typedef struct {
    Tensor radial, tangent; // n, and its derivative by theta
    Real3 of_radial, of_tangent;
    Real3 stress; // positive in tension, and the largest first
} Principal;

HOST_DEVICE_INLINE Principal principal_of(const MaterialPoint *point) {
    const real root_two_thirds = R(0.816496580927726), third_turn = R(2 * PI / 3);
    const real size = root_two_thirds * point->von_mises;
    Principal found;
    found.radial = tensor_scale(point->deviator, 1 / (size + R(1e-30)));
    const Tensor square = tensor_deviator(tensor_product(found.radial, found.radial));
    const real along = tensor_contract(square, found.radial);
    const Tensor rest = tensor_add_scaled(square, -along, found.radial);
    const real across = REAL(sqrt)(tensor_contract(rest, rest));
    const real theta = REAL(atan2)(across, along) / 3;
    found.tangent = tensor_scale(rest, -1 / (across + R(1e-30)));
    found.of_radial = real3_scale(
        real3(REAL(cos)(theta), REAL(cos)(theta - third_turn), REAL(cos)(theta + third_turn)),
        root_two_thirds);
    found.of_tangent = real3_scale(
        real3(REAL(sin)(theta), REAL(sin)(theta - third_turn), REAL(sin)(theta + third_turn)),
        -root_two_thirds);
    found.stress =
        real3_add_scaled(real3_scale(found.of_radial, size), -point->pressure, real3(1, 1, 1));
    return found;
}

// Flows to these principal stresses, along the same axes.
HOST_DEVICE_INLINE void flow_to(MaterialPoint *point, const Principal *trial, Real3 stress) {
    const real radial = real3_dot(stress, trial->of_radial);
    const real tangent = real3_dot(stress, trial->of_tangent);
    const real given_up = real3_dot(trial->stress, trial->of_radial) - radial;
    const real root_three_halves = R(1.224744871391589);
    point->plastic_strain += root_three_halves *
                             REAL(sqrt)(given_up * given_up + tangent * tangent) /
                             (3 * point->shear_modulus);
    point->deviator =
        tensor_add_scaled(tensor_scale(trial->radial, radial), tangent, trial->tangent);
    point->deviator_size = point->von_mises =
        root_three_halves * REAL(sqrt)(radial * radial + tangent * tangent);
    point->pressure = -(stress.x + stress.y + stress.z) / 3;
}

#endif
