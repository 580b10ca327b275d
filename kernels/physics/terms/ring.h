// What a fluid's rings add to the equations of the plane: see physics/ring.h.
#ifndef SPUME_KERNELS_PHYSICS_TERMS_RING_H
#define SPUME_KERNELS_PHYSICS_TERMS_RING_H

#include "kernels/physics/terms/surface_tension.h"

// --- In the strain pass: the viscosity's hoop term, -nu u / r^2 ---

static inline void hoop_viscosity_declare(Stage *stage, const SolverModel *model) {
    (void)stage, (void)model;
}

DECLARE_NO_PAIRS(hoop_viscosity);

// Near the axis it is stiffer than the step allows for, so it and the sums that it offsets are
// taken implicitly.
DEVICE_INLINE void hoop_viscosity_finish(const View *view, uint32_t i,
                                         const hoop_viscosity_Sums *sums, StrainUpdate *update) {
    (void)sums;
    const real radius = ring_radius(view, SET_FLUID, i, 0);
    const real rate = fluid_viscosity(view, i, update->features) *
                      mobility_of(view, i, update->features) /
                      ((real)parameters_of(view, SET_FLUID, i)->density * radius * radius);
    update->acceleration.x -= rate * view->of[SET_FLUID].velocity[i].x;
    update->hoop_stiffness = rate * (real)view->clock->dt;
}

// --- In the stress pass: the hoop stress of a rheology, and the second curvature of a surface ---

static inline void hoop_force_declare(Stage *stage, const SolverModel *model) {
    (void)stage, (void)model;
}

// The tension is summed as surface_tension.h does along the plane, so that a sphere's two
// curvatures count alike. Along the axis it is summed by pairs, which conserves momentum.
#define hoop_force_SUMS(S) S(Scalar, hoop_tension) S(Scalar, axial_tension)
DECLARE_SUMS(hoop_force);

typedef struct {
    Quad surface;
} hoop_force_Self;

DEVICE_INLINE hoop_force_Self hoop_force_load(const View *view, const FluidParticle *particle) {
    hoop_force_Self self = ZEROED;
    if (particle->features & WITH_SURFACE_TENSION)
        self.surface = view->of[SET_FLUID].surface_stress[particle->i];
    return self;
}

DEVICE_INLINE void hoop_force_pair(const View *view, const hoop_force_Self *self,
                                   const PairTerms *terms, hoop_force_Lanes *sums) {
    if (terms->j.with != FLUID_FLUID || !(terms->own->features & WITH_SURFACE_TENSION))
        return;
    const wide along = terms->pair.d.x * self->surface.y - terms->pair.d.y * self->surface.x;
    const WideQuad theirs = gather_quad(view, terms->j, FIELD_SURFACE_STRESS, 0);
    const wide slope = terms->pair.slope * terms->fraction;
    Wide3 pull = wide3_of(real3(0, 0, 0));
    add_membrane_force(&pull, slope * (terms->mean_radius - 1), terms->pair.d, theirs,
                       self->surface);
    sums->hoop_tension += slope * along * along * theirs.w;
    sums->axial_tension += pull.y;
}

DEVICE_INLINE void hoop_force_finish(const View *view, uint32_t i, const hoop_force_Sums *sums,
                                     StressUpdate *update) {
    const Arrays *fluid = &view->of[SET_FLUID];
    const real per_radius = 1 / ring_radius(view, SET_FLUID, i, 0);
    if (update->features & WITH_RHEOLOGY)
        update->pressure_force.x -= fluid->shear_stress[(size_t)3 * i + 2].z * per_radius /
                                    (real)parameters_of(view, SET_FLUID, i)->density;
    if (update->features & WITH_SURFACE_TENSION)
        update->hoop_tension =
            real3_scale(real3(-view->h * sums->hoop_tension * fluid->surface_stress[i].x *
                                  fluid->surface_stress[i].x * per_radius,
                              sums->axial_tension, 0),
                        view->gradient);
}

#endif
