// Mohr and Coulomb's soil. With the principal stresses s1 >= s2 >= s3, it yields at
//
//     s1 - s3 + (s1 + s3) sin(friction_angle) = 2 cohesion cos(friction_angle)
//
// and flows along the same hexagon with the dilation angle. s1 is also cut off at the tensile
// strength, by Rankine's criterion.
#ifndef SPUME_KERNELS_PHYSICS_SOLID_MODELS_MOHR_COULOMB_H
#define SPUME_KERNELS_PHYSICS_SOLID_MODELS_MOHR_COULOMB_H

#include "kernels/physics/solid_models/principal.h"
#include "kernels/physics/solid_models/soil.h"

#define mohr_coulomb_KEYS(KEY, RULE)                                                               \
    KEY(mohr_coulomb, friction_angle, ANGLE, acute, "30", 0, "of internal friction")               \
    KEY(mohr_coulomb, dilation_angle, ANGLE, acute, NULL, 0, "at most the friction angle")         \
    KEY(mohr_coulomb, cohesion, PRESSURE, not_negative, NULL, 0,                                   \
        "its shear strength without pressure")                                                     \
    KEY(mohr_coulomb, tensile_strength, PRESSURE, not_negative, NULL, 0,                           \
        "the largest principal stress that it bears, if its cohesion allows that")                 \
    RULE(mohr_coulomb, dilation_angle, <=, friction_angle, "at most")
NUMBER_KEYS(mohr_coulomb);

// The stress that a plastic strain takes away.
HOST_DEVICE_INLINE Real3 hooke_of(const MaterialPoint *point, Real3 strain) {
    const real lame = point->bulk_modulus - 2 * point->shear_modulus / 3;
    return real3_add_scaled(real3_scale(strain, 2 * point->shear_modulus),
                            lame * (strain.x + strain.y + strain.z), real3(1, 1, 1));
}

// To the plane normal . stress = limit, by a plastic strain along `flow`.
HOST_DEVICE_INLINE Real3 return_to_plane(const MaterialPoint *point, Real3 stress, Real3 normal,
                                         Real3 flow, real limit) {
    const Real3 relief = hooke_of(point, flow);
    const real excess = real_max(real3_dot(normal, stress) - limit, 0);
    return real3_add_scaled(stress, -excess / real3_dot(normal, relief), relief);
}

// On an edge, two faces flow together and two of the stresses are equal. Their difference is made
// up without a change of volume, so this is a return of their mean to the mean of the faces.
HOST_DEVICE_INLINE Real3 return_to_hexagon(const MaterialPoint *point, Real3 s, real friction,
                                           real dilation, real limit) {
    const Real3 n = real3(1 + friction, 0, friction - 1), g = real3(1 + dilation, 0, dilation - 1);
    const Real3 on_face = return_to_plane(point, s, n, g, limit);
    const real upper = (s.x + s.y) / 2, lower = (s.y + s.z) / 2;
    if (on_face.x >= on_face.y && on_face.y >= on_face.z)
        return on_face;
    if (-g.z * (s.x - s.y) < g.x * (s.y - s.z))
        return return_to_plane(point, real3(upper, upper, s.z), real3(n.x / 2, n.x / 2, n.z),
                               real3(g.x / 2, g.x / 2, g.z), limit);
    return return_to_plane(point, real3(s.x, lower, lower), real3(n.x, n.z / 2, n.z / 2),
                           real3(g.x, g.z / 2, g.z / 2), limit);
}

// The mean stress is within the strength already, so the least one never needs this.
HOST_DEVICE_INLINE Real3 cut_off_tension(const MaterialPoint *point, Real3 s, real strength) {
    const Real3 first = real3(1, 0, 0), both = real3(R(0.5), R(0.5), 0);
    const Real3 on_face = return_to_plane(point, s, first, first, strength);
    const real upper = (s.x + s.y) / 2;
    return on_face.y <= strength
               ? on_face
               : return_to_plane(point, real3(upper, upper, s.z), both, both, strength);
}

HOST_DEVICE_INLINE void mohr_coulomb_respond(const double *constants, MaterialPoint *point) {
    const real degree = R(PI / 180);
    const real friction = REAL(sin)(degree * (real)constants[mohr_coulomb_friction_angle]);
    const real dilation = point->volume < R(LOOSEST_VOLUME)
                              ? REAL(sin)(degree * (real)constants[mohr_coulomb_dilation_angle])
                              : 0;
    const real radius =
        (real)constants[mohr_coulomb_cohesion] * REAL(sqrt)(1 - friction * friction);
    const real tension =
        real_min((real)constants[mohr_coulomb_tensile_strength], radius / (friction + R(1e-20)));
    crack_to(point, -tension);

    const Principal trial = principal_of(point);
    const Real3 sheared = return_to_hexagon(point, trial.stress, friction, dilation, 2 * radius);
    const Real3 stress = cut_off_tension(point, sheared, tension);
    if (stress.x < trial.stress.x || stress.z != trial.stress.z)
        flow_to(point, &trial, stress);
    // What the cut-off has opened is no part of its volume.
    const Real3 relief = real3_add_scaled(sheared, -1, stress);
    point->volume *= REAL(exp)(-(relief.x + relief.y + relief.z) / (3 * point->bulk_modulus));
    point->strength = R(1.7320508075688772) * real_max(radius + friction * point->pressure, 0);
}

#endif
