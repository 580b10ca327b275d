// The shear rate that a rheology needs, sqrt(2 D : D), and the stage that turns it into a
// viscosity.
//
// The velocity gradient is fitted to the fluid neighbours alone, so it is exact for a linear field
// at a wall and at a free surface too.
#ifndef SPUME_KERNELS_PHYSICS_TERMS_SHEAR_RATE_H
#define SPUME_KERNELS_PHYSICS_TERMS_SHEAR_RATE_H

#include "kernels/physics/rheology/table.h"
#include "kernels/physics/terms/term.h"

static inline void shear_rate_declare(Stage *stage, const SolverModel *model) {
    (void)model;
    stage->writes |= BIT_OF(SHEAR_RATE);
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
    const Tensor gradient =
        tensor_product(tensor_scale(sums->velocity_gradient, view->gradient), update->fit);
    const Tensor strain = tensor_add_scaled(gradient, 1, tensor_transpose(gradient));
    const Tensor spin = tensor_add_scaled(gradient, -1, tensor_transpose(gradient));
    update->vorticity = REAL(sqrt)(R(0.5) * tensor_contract(spin, spin));
    update->shear_rate = REAL(sqrt)(R(0.5) * tensor_contract(strain, strain));
    view->of[SET_FLUID].shear_rate[i] = update->shear_rate;
}

// It begins a step, from the last one's shear rate: the strain pass cannot write what it gathers.
static inline void apparent_viscosity_declare(Stage *stage, const SolverModel *model) {
    stage->runs = model->features & WITH_RHEOLOGY;
    stage->writes = BIT_OF(VISCOSITY) | BIT_OF(LAST_TURBULENCE);
}

DEVICE_INLINE void apparent_viscosity_apply(const View *view, StageItem item,
                                            Reductions *reductions) {
    (void)reductions;
    const BodyParameters *fluid = parameters_of(view, SET_FLUID, item.i);
    const real highest = (real)fluid->viscosity, rate = view->of[SET_FLUID].shear_rate[item.i];
    real viscosity = highest;
#define X(name)                                                                                    \
    if (fluid->rheology == RHEOLOGY_##name)                                                        \
        viscosity = name##_viscosity(fluid->constants + RHEOLOGY_CONSTANTS, highest, rate);
    RHEOLOGIES(X)
#undef X
    viscosity = real_min(viscosity, highest);
    if (view->features & WITH_TURBULENCE) {
        const Quad last = view->of[SET_FLUID].turbulence[item.i];
        view->of[SET_FLUID].last_turbulence[item.i] = last;
        viscosity += (real)fluid->density * last.x;
    }
    view->of[SET_FLUID].viscosity[item.i] = viscosity;
}

#endif
