// One point of a solid, as a model sees it in one step.
#ifndef SPUME_KERNELS_PHYSICS_SOLID_MODELS_POINT_H
#define SPUME_KERNELS_PHYSICS_SOLID_MODELS_POINT_H

#include "base/curve.h"
#include "kernels/access/real.h"
#include "kernels/physics/keys.h"

// The stresses arrive as if the step had been elastic, and a model takes them back to what the
// material can bear.
typedef struct {
    real density, shear_modulus, bulk_modulus; // at rest
    Polyline hardening;                        // stress against plastic strain, or no knots
    real spacing;                              // m
    real strain_rate;                          // 1/s: equivalent, of the deviator
    real viscosity;                            // Pa s, of a soil that flows with its water
    real volume;                               // over the volume at rest, without cracks
    real pressure, von_mises;
    Tensor deviator;                          // It is scaled to `von_mises` in the end,
    real deviator_size;                       // from this von Mises stress.
    real plastic_strain, damage, temperature; // these last, and start at 0
    real strength; // the von Mises stress that it can bear now; arrives infinite
    real opened;   // the volumetric strain that went into cracks in this step
} MaterialPoint;

// Flows until the von Mises stress is within `strength`.
HOST_DEVICE_INLINE void yield_to(MaterialPoint *point, real strength) {
    const real excess = real_max(point->von_mises - strength, 0);
    point->plastic_strain += excess / (3 * point->shear_modulus);
    point->von_mises = real_min(strength, point->von_mises);
    point->strength = strength;
}

// Cracks until the pressure is at least `least`.
HOST_DEVICE_INLINE void crack_to(MaterialPoint *point, real least) {
    point->opened += real_max(least - point->pressure, 0) / point->bulk_modulus;
    point->pressure = real_max(point->pressure, least);
}

#endif
