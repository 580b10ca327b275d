// A hyperelastic solid's strain pass, in total Lagrangian form (Bonet and Kulasegaram 2000).
//
// A particle's neighbours are those that began beside it, at the offsets R. The fit of fit.h, over
// their displacements u, gives the deformation gradient itself:
//
//     F = I + (sum V (u_j - u_i) (x) grad W(R)) M^-1
//
// So the stress depends on the positions alone, and the solid recovers exactly. The lists of
// neighbours widen to hold its longest bond.
#ifndef SPUME_KERNELS_PHYSICS_SOLID_LAGRANGIAN_H
#define SPUME_KERNELS_PHYSICS_SOLID_LAGRANGIAN_H

#include "kernels/physics/solid/strain.h"

// As a Pair's, but for where the two began.
typedef struct {
    Wide3 d;
    wide slope;
    wide spacings;
} Reference;

DEVICE_INLINE Reference reference_with(const View *view, Neighbors j, const Pair *pair, Point own) {
    const Wide3 wrapped = gather_offset(view, j, FIELD_REFERENCE, own).v;
    const Real3 scale = view->reference_scale;
    Reference reference;
    reference.d = wide3(wrapped.x * scale.x, wrapped.y * scale.y, wrapped.z * scale.z);
    const wide squared = wide3_dot(reference.d, reference.d) + R(1e-30);
    reference.spacings = squared * inverse_root(squared) * (view->h / view->spacing);
    const wide slope =
        view->lagrangian_slope * at_least(1 - reference.spacings * R(1 / LAGRANGIAN_SUPPORT), 0);
    // A row's padding lies further off.
    reference.slope = where_listed(j, where_less(pair->q, wide_of(R(2 * LONGEST_BOND)), slope));
    return reference;
}

// A squeezed surface wrinkles at every wavelength at once (Biot 1963). So the hourglass spring
// grows by this many times the compressive stress, which rounds a crease off over a few particles.
#define CREASE_STIFFNESS 4.0
#define MISFIT_MODULUS                                                                             \
    4.0 // times the spring: that of a wave which is as fast as the misfit can ring

DEVICE_INLINE real misfit_stiffness(Tensor stress, real shear_modulus) {
    const Tensor deviator = tensor_deviator(stress);
    const real compression =
        REAL(sqrt)(R(2.0 / 3) * tensor_contract(deviator, deviator)) - tensor_trace(stress) / 3;
    return R(HOURGLASS_STIFFNESS / NARROW_KERNEL_GAIN) * shear_modulus +
           R(CREASE_STIFFNESS) * real_max(compression, 0);
}

// The sums are of displacements, where those of fit.h are of velocities.
DEVICE_INLINE void strain_by_deformation(const View *view, uint32_t i,
                                         const solid_strain_Sums *sums, real weld_weight) {
    const Arrays *solid = &view->of[SET_SOLID];
    const BodyParameters *material = parameters_of(view, SET_SOLID, i);
    const real shear = (real)material->shear_modulus, bulk = (real)material->bulk_modulus;
    const real density = (real)material->density, sound = (real)material->sound_speed;
    const real dt = (real)step_of(view, SET_SOLID), per_dt = dt > 0 ? 1 / dt : 0;
    const real weight = weld_weight * clamp_weight(view, i);
    Fit fit = fit_velocities(view, sums, 1, 1, weld_weight);
    Tensor displacement = fit.gradient;
    if (view->features & WITH_PLANE_STRESS)
        displacement.at[2][2] =
            rubber_thickness(material, tensor_add_scaled(displacement, 1, tensor_identity()),
                             solid->volume[i]) -
            1;
    if (view->features & WITH_RINGS) {
        const double radius = solid->position[i].x + dt * solid->velocity[i].x;
        displacement.at[2][2] = (real)(radius / first_radius(view, i) - 1);
        fit.correction.at[2][2] = 1, fit.is_of_ring = true;
    }
    const Tensor deformation = tensor_add_scaled(displacement, 1, tensor_identity());
    const Tensor cofactors = tensor_cofactors(deformation);
    const Hyperelastic before =
        hyperelastic_state(material->constants, shear, bulk, deformation_of(view, i));
    const Hyperelastic after = hyperelastic_state(material->constants, shear, bulk, deformation);

    const real stiffening =
        tensor_norm(cofactors) / (tensor_norm(tensor_identity()) * after.volume);
    const real speed = real_max(stiffening, 1) * REAL(sqrt)(after.stiffness / density);
    const real swelling = after.volume - before.volume;
    const real shock = -R(SHOCK_LINEAR * NARROW_KERNEL_VISCOSITY) * density * sound * view->h *
                       fit.viscous_share * swelling * per_dt /
                       real_max(stiffening * after.volume * after.volume, 1);
    const Tensor stress = tensor_scale(after.kirchhoff, 1 / after.volume);
    const real spring = misfit_stiffness(stress, shear);
    const real dashpot =
        R(HOURGLASS_VISCOSITY / NARROW_KERNEL_GAIN) * density * sound * view->h * fit.viscous_share;
    const Real3 change = real3_add_scaled(fit.misfit, -1 / shear, xyz(solid->hourglass[i]));
    const Real3 hourglass =
        real3_add_scaled(real3_scale(fit.misfit, spring), dashpot * per_dt, change);

    tensor_to_six(stress, solid->stress + (size_t)6 * i);
    solid->volume[i] = after.volume;
    solid->energy[i] +=
        weight * (after.energy - before.energy - shock * swelling +
                  real3_dot(real3_add_scaled(hourglass, -R(0.5) * spring, change), change));
    solid->hourglass[i] = quad(
        real3_scale(fit.misfit, shear),
        fit.frequency_ratio * real_max(speed, REAL(sqrt)(R(MISFIT_MODULUS) * spring / density)));
    const Tensor piola =
        tensor_product(tensor_add_scaled(stress, -shock, tensor_identity()), cofactors);
    store_traction(
        view, i, &fit,
        tensor_add_scaled(lever_by_deformation(view, i, density, deformation), weight, piola),
        real3_scale(hourglass, weight), tensor_identity());
    store_displacement_gradient(view, i, displacement);
    if (view->features & WITH_COUPLING) {
        const Real3 inward = tensor_apply(cofactors, fit.offset);
        const real growth =
            (real3_dot(inward, inward) + R(1e-20)) / (real3_dot(fit.offset, fit.offset) + R(1e-20));
        solid->interface_normal[i] =
            interface_normal(view, real3_scale(inward, 1 / REAL(sqrt)(growth)));
    }
    drift(view, SET_SOLID, i, bond_of(view, i));
}

#endif
