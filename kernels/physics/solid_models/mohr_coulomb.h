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
    KEY(mohr_coulomb, porosity, NUMBER, open_fraction, NULL, 0,                                    \
        "the pores' share of its volume; water then enters it, and 'density' is the dry one")      \
    KEY(mohr_coulomb, hydraulic_conductivity, SPEED, positive, NULL, 0,                            \
        "the flux of the scene's liquid at a hydraulic gradient of 1; by default from the grain "  \
        "size")                                                                                    \
    KEY(mohr_coulomb, grain_size, LENGTH, positive, NULL, 0,                                       \
        "the median diameter, for drag and erosion; by default from the hydraulic conductivity")   \
    KEY(mohr_coulomb, critical_porosity, NUMBER, open_fraction, NULL, 0,                           \
        "towards which shear loosens or packs it, in place of a dilation angle")                   \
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

// With a critical porosity n_c, tan(dilation) = DILATANCY (n_c - n), and that angle adds to the
// friction angle (Roux and Radjai 1998). The value is Pailha and Pouliquen's (2009).
#define DILATANCY 4.09
#define STEEPEST_DILATION 0.35 // radians

// Radians; negative where it contracts.
HOST_DEVICE_INLINE real critical_dilation(const double *constants, real volume) {
    const real porosity = 1 - (1 - (real)constants[mohr_coulomb_porosity]) / volume;
    return real_clamp(
        REAL(atan)(R(DILATANCY) * ((real)constants[mohr_coulomb_critical_porosity] - porosity)),
        R(-STEEPEST_DILATION), R(STEEPEST_DILATION));
}

// Gives back as much of the shear that was returned as the viscosity bears at this rate.
HOST_DEVICE_INLINE Real3 with_viscous_stress(const MaterialPoint *point, Real3 trial,
                                             Real3 stress) {
    if (!(point->viscosity > 0))
        return stress;
    const Real3 relief = real3_add_scaled(trial, -1, stress);
    const Real3 shear =
        real3_add_scaled(relief, -(relief.x + relief.y + relief.z) / 3, real3(1, 1, 1));
    return real3_add_scaled(
        stress, 1,
        real3_within(shear, R(2.449489742783178) * point->viscosity * point->strain_rate));
}

HOST_DEVICE_INLINE void mohr_coulomb_respond(const double *constants, MaterialPoint *point) {
    const real degree = R(PI / 180), former_flow = point->plastic_strain;
    const real added = constants[mohr_coulomb_critical_porosity] > 0
                           ? critical_dilation(constants, point->volume)
                           : 0;
    const real friction =
        REAL(sin)(real_max(degree * (real)constants[mohr_coulomb_friction_angle] + added, 0));
    const real dilation =
        point->volume < R(LOOSEST_VOLUME)
            ? REAL(sin)(degree * (real)constants[mohr_coulomb_dilation_angle] + real_max(added, 0))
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
        flow_to(point, &trial, with_viscous_stress(point, trial.stress, stress));
    // What the cut-off has opened is no part of its volume.
    const Real3 relief = real3_add_scaled(sheared, -1, stress);
    point->volume *= REAL(exp)(-(relief.x + relief.y + relief.z) / (3 * point->bulk_modulus));
    if (added < 0) { // What it cannot contract by yet, it remembers as it does a crack.
        point->pressure += point->bulk_modulus * added * R(1.7320508075688772) *
                           (point->plastic_strain - former_flow);
        crack_to(point, -tension);
    }
    point->strength = R(1.7320508075688772) * real_max(radius + friction * point->pressure, 0);
}

#endif
