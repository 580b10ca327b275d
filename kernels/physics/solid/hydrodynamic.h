// A solid under a pressure near its modulus flows as a fluid does. The rule is Spume's own.
//
// The corrected fit lets such a pressure drive the particles into disorder, and the penalty of
// contact cannot bear it. So a particle with a shock equation then takes the plain gradient of
// standard SPH, over its neighbours in all bodies. Its pressure alone decides, so bodies part
// freely.
#ifndef SPUME_KERNELS_PHYSICS_SOLID_HYDRODYNAMIC_H
#define SPUME_KERNELS_PHYSICS_SOLID_HYDRODYNAMIC_H

#include "kernels/physics/solid/contact.h"
#include "kernels/physics/solid/cracks.h"

DEVICE_INLINE bool has_shock_equation(const View *view, uint32_t i) {
    return (view->features & WITH_SHOCKS) &&
           parameters_of(view, SET_SOLID, i)->solid_eos != SOLID_EOS_LINEAR;
}

// It has expanded further than any solid, and still pushes.
DEVICE_INLINE bool is_vapor(const View *view, uint32_t i) {
    return (view->features & WITH_VARYING_H) &&
           view->of[SET_SOLID].volume[i] > R(TILLOTSON_TORN_VOLUME) && solid_pressure(view, i) > 0;
}

// From 0 to 1, for the step that begins. A brittle solid is crushed first.
DEVICE_INLINE real hydrodynamic_share(const View *view, uint32_t i) {
    if (!has_shock_equation(view, i) || is_sound_brittle(view, i))
        return 0;
    if (is_vapor(view, i))
        return 1;
    real squeeze = solid_pressure(view, i) / (real)parameters_of(view, SET_SOLID, i)->bulk_modulus;
    if (view->features & WITH_CONTACT)
        squeeze = real_max(squeeze, R(CONTACT_STIFFNESS) * view->of[SET_SOLID].contact_stress[i].w /
                                        (view->touching_slope * view->spacing));
    return hydrodynamic_ramp(squeeze);
}

#endif
