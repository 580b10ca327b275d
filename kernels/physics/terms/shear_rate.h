// The shear rate sqrt(2 D : D) that the eddy viscosity needs, and the stage that adds that
// viscosity to the fluid's own.
//
// The velocity gradient is fitted to the fluid neighbours alone, so it is exact for a linear field
// at a wall and at a free surface too.
#ifndef SPUME_KERNELS_PHYSICS_TERMS_SHEAR_RATE_H
#define SPUME_KERNELS_PHYSICS_TERMS_SHEAR_RATE_H

#include "kernels/physics/terms/term.h"

static inline void shear_rate_declare(Stage *stage, const SolverModel *model) {
    (void)stage, (void)model;
}

#define shear_rate_SUMS(S)                                                                         \
    S(Matrix, velocity_gradient) S(Symmetric, fluid_moment) S(Scalar, fluid_weight)
DECLARE_SUMS(shear_rate);
DECLARE_NO_SELF(shear_rate);

DEVICE_INLINE void shear_rate_pair(const View *view, const shear_rate_Self *self,
                                   const PairTerms *terms, shear_rate_Lanes *sums) {
    (void)view, (void)self;
    const Pair *pair = &terms->pair;
    if (terms->at_boundary)
        return;
    accumulate_outer(&sums->velocity_gradient, terms->relative_velocity,
                     wide3_scale(pair->d, pair->slope));
    accumulate_moment(&sums->fluid_moment, pair->slope, pair->d);
    sums->fluid_weight += pair->slope;
}

DEVICE_INLINE void shear_rate_finish(const View *view, uint32_t i, const shear_rate_Sums *sums,
                                     StrainUpdate *update) {
    const real unit = view->gradient * view->h;
    update->fit = moment_inverse(view, tensor_scale(tensor_of_six(sums->fluid_moment.of), unit),
                                 unit * sums->fluid_weight);
    Tensor gradient =
        tensor_product(tensor_scale(sums->velocity_gradient, view->gradient), update->fit);
    if (update->features & WITH_RINGS)
        gradient.at[2][2] = hoop_rate(view, SET_FLUID, i, (real)view->clock->dt);
    const Tensor strain = tensor_add_scaled(gradient, 1, tensor_transpose(gradient));
    const Tensor spin = tensor_add_scaled(gradient, -1, tensor_transpose(gradient));
    update->vorticity = REAL(sqrt)(R(0.5) * tensor_contract(spin, spin));
    update->shear_rate = REAL(sqrt)(R(0.5) * tensor_contract(strain, strain));
}

// It begins a step, from the last one's eddies: the strain pass cannot write what it gathers.
static inline void apparent_viscosity_declare(Stage *stage, const SolverModel *model) {
    stage->runs = model->features & WITH_TURBULENCE;
    stage->writes = BIT_OF(VISCOSITY) | BIT_OF(LAST_TURBULENCE);
}

DEVICE_INLINE void apparent_viscosity_apply(const View *view, StageItem item,
                                            Reductions *reductions) {
    (void)reductions;
    const BodyParameters *fluid = parameters_of(view, SET_FLUID, item.i);
    const Quad last = view->of[SET_FLUID].turbulence[item.i];
    view->of[SET_FLUID].last_turbulence[item.i] = last;
    view->of[SET_FLUID].viscosity[item.i] = (real)fluid->viscosity + (real)fluid->density * last.x;
}

#endif
