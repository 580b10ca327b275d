// Bonds and mixing: how a solid's neighbourhood holds through large strains. Both are Spume's own.
//
// Two particles that began side by side keep their first weight as they are drawn apart, as with
// the Lagrangian kernels of Belytschko, Guo, Liu and Xiao (2000), until the rim of the support.
// Otherwise a stretched solid would tear between its rows.
#ifndef SPUME_KERNELS_PHYSICS_SOLID_BONDS_H
#define SPUME_KERNELS_PHYSICS_SOLID_BONDS_H

#include "kernels/physics/pair.h"

// Bonds cost a gather, so they come in only at this strain, and are whole at twice this. Both
// values are Spume's own; the Taylor bar in `make validate` tests them.
#define BOND_STRAIN 0.05
#define BOND_RIM 4.0 // a bond fades where 1 - q/2 falls below the inverse of this

// The plastic strains at which a particle is wholly mixed; it begins at half of these. Soil flows
// like a fluid almost at once. A Taylor bar's foot, at a strain of 2, must still be whole.
#define SOIL_MIXING 0.1
#define METAL_MIXING 4.0

// From 1 down to 0, as flow or failure mixes a particle's neighbours. A mixed particle forgets its
// bonds and takes the kernel's plain gradient, with which pressure pushes particles into order.
DEVICE_INLINE real unmixed_share(const View *view, uint32_t i) {
    if (!(view->features & WITH_HISTORY))
        return 1;
    const Quad history = view->of[SET_SOLID].history[i];
    const real mixing =
        parameters_of(view, SET_SOLID, i)->traits & GRANULAR ? R(SOIL_MIXING) : R(METAL_MIXING);
    return history.y >= 1 ? 0 : real_clamp(2 - 2 * history.x / mixing, 0, 1);
}

DEVICE_INLINE real bond_strength(const View *view, uint32_t i) {
    const Arrays *solid = &view->of[SET_SOLID];
    const Tensor deviator = tensor_deviator(tensor_of_six(solid->stress + (size_t)6 * i));
    const real elastic = REAL(sqrt)(tensor_contract(deviator, deviator) / 6) /
                         (real)parameters_of(view, SET_SOLID, i)->shear_modulus;
    const real plastic = view->features & WITH_HISTORY ? solid->history[i].x : 0;
    return unmixed_share(view, i) * real_clamp((elastic + plastic) / R(BOND_STRAIN) - 1, 0, 1);
}

// A solid tears, whatever its model says, once it has flowed this far in tension, since its bonds
// end there. Hooke's law in rate form fails sooner. Both values are Spume's own estimates.
#define TEARING_FLOW 0.9
#define LARGEST_ELASTIC_STRAIN 0.3
#define TENSILE_TRIAXIALITY 0.2 // a pulled bar has a third

// A particle's overstrain is how near it has come to those limits, from 0 to 1. A run warns at 1.
DEVICE_INLINE void note_overstrain(const View *view, uint32_t i, const BodyParameters *material,
                                   Tensor stress, real flow) {
    const Tensor deviator = tensor_deviator(stress);
    const real squared = R(1.5) * tensor_contract(deviator, deviator), trace = tensor_trace(stress);
    const real most = R(3 * LARGEST_ELASTIC_STRAIN) * (real)material->shear_modulus;
    real *overstrain = &view->of[SET_SOLID].overstrain[i];
    if (squared > most * most)
        *overstrain = 1;
    else if (flow > 0 && trace > 0 &&
             trace * trace > R(9 * TENSILE_TRIAXIALITY * TENSILE_TRIAXIALITY) * squared)
        *overstrain += flow * R(1 / TEARING_FLOW);
}

DEVICE_INLINE wide bond_fade(const Pair *pair) {
    return 1 - positive_share(1 - R(BOND_RIM) * pair->taper);
}

// Without a `bond` above 0, it gives the plain slope.
DEVICE_INLINE wide bonded_slope(const View *view, const Pair *pair, Neighbors j, Point origin,
                                real bond, wide other_bond) {
    const Pair first = pair_with(view, j, FIELD_ORIGIN, origin);
    return wide_max(pair->slope, first.slope * bond_fade(pair) * real_max(bond, 0) * other_bond);
}

#endif
