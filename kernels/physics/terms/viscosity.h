// Laminar and artificial viscosity, and the drag of boundaries.
//
//     laminar (Morris, Fox and Zhu 1997):  dv/dt = sum V 2 nu (v_j - v_i) |grad W| / r
//     artificial (Monaghan 1992):          dv/dt = sum V a h u e |grad W| / r
//
// where e points to the neighbour, u = (v_j - v_i) . e, and
//
//     a = max(linear + quadratic |u|, 0) + fine (1 - q^2 / the mean of q^2)
//
// Unlike Monaghan's, it also acts on a pair that recedes. The fine part is Spume's own.
// sim/setup/numerics.c has the three coefficients.
#ifndef SPUME_KERNELS_PHYSICS_TERMS_VISCOSITY_H
#define SPUME_KERNELS_PHYSICS_TERMS_VISCOSITY_H

#include "kernels/physics/terms/term.h"

static inline void viscosity_declare(Stage *stage, const SolverModel *model) {
    stage->gathers[SET_FLUID] |= BIT_OF(VISCOSITY);
    if (model->many_groups[SET_FLUID])
        stage->gathers[SET_FLUID] |= BIT_OF(PART);
    if (model->features & WITH_NO_SLIP)
        stage->gathers[SET_WALL] |= BIT_OF(SURFACE_VELOCITY) | BIT_OF(NORMAL);
}

#define viscosity_SUMS(S)
DECLARE_SUMS(viscosity);

typedef struct {
    real density, viscosity;
    real laminar;                 // 2 nu / h
    real linear, quadratic, fine; // artificial
} viscosity_Self;

// Of c. A softened fluid's inertia changes with its pressure (eos/table.h), which would feed
// eddies.
#define SQUEEZED_VISCOSITY 0.1

DEVICE_INLINE viscosity_Self viscosity_load(const View *view, const FluidParticle *particle) {
    const BodyParameters *fluid = parameters_of(view, SET_FLUID, particle->i);
    viscosity_Self self;
    self.density = (real)fluid->density;
    self.viscosity = fluid_viscosity(view, particle->i, particle->features);
    self.laminar = view->viscous ? 2 * self.viscosity / (self.density * view->h) : 0;
    self.linear = (real)fluid->linear_viscosity;
    self.quadratic = (real)fluid->quadratic_viscosity;
    self.fine = (real)fluid->fine_viscosity;
    if (particle->features & WITH_COMPRESSIBLE) {
        const real mobility = mobility_of(view, particle->i, WITH_COMPRESSIBLE);
        self.laminar *= mobility;
        self.linear += R(SQUEEZED_VISCOSITY) * (real)fluid->sound_speed * (1 - mobility);
    }
    return self;
}

DEVICE_INLINE void add_wall_drag(const View *view, const viscosity_Self *self,
                                 const PairTerms *terms) {
    const WideQuad surface = gather_quad(view, terms->j, FIELD_SURFACE_VELOCITY, 0);
    const wide drag = boundary_drag(
        view, terms->pair.slope * terms->fraction * surface.w,
        wide3_scale(terms->pair.d, wide_of(-1)), gather_quad(view, terms->j, FIELD_NORMAL, 0),
        drag_coefficient(view, wide_of(self->laminar), wide_of(self->linear)));
    accumulate(terms->force, drag, wide3_minus(surface.v, terms->own_velocity));
}

// A fluid that carries its shear stress feels this term only against one that does not.
DEVICE_INLINE wide laminar_beside_rheology(const View *view, const viscosity_Self *self,
                                           const PairTerms *terms) {
    const real apparent = (real)parameters_of(view, SET_FLUID, terms->own->i)->apparent_viscosity;
    const wide other = GATHER_PARAMETER(view, terms->j, apparent_viscosity);
    const real own = self->viscosity + apparent;
    const wide theirs = gather_viscosity(view, terms->j, terms->own->features) + other;
    return where_less(apparent * other, wide_of(R(1e-30)),
                      4 * own / (self->density * view->h) * theirs / (theirs + own + R(1e-30)));
}

// Between two fluids, harmonic means make the forces equal and opposite.
DEVICE_INLINE void add_viscous_force(const View *view, const viscosity_Self *self,
                                     const PairTerms *terms) {
    const Pair *pair = &terms->pair;
    const Neighbors j = terms->j;
    const wide speed = wide_abs(terms->radial_velocity);
    // Over the kernel the fine part cancels for a smooth flow, so it damps only the finest motion.
    wide artificial = at_least((self->linear + self->fine) + self->quadratic * speed, self->fine) -
                      (self->fine * view->per_mean_square) * pair->q_squared;
    if (j.with == FLUID_OTHER_FLUID) {
        const wide profile = 1 - pair->q_squared * view->per_mean_square;
        const wide density = GATHER_PARAMETER(view, j, density);
        const wide theirs = GATHER_PARAMETER(view, j, linear_viscosity) +
                            GATHER_PARAMETER(view, j, quadratic_viscosity) * speed;
        const wide fine = GATHER_PARAMETER(view, j, fine_viscosity) * profile;
        artificial =
            (artificial + at_least(theirs, 0) + fine) * density / (density + self->density);
    }
    wide laminar = wide_of(self->laminar);
    if (j.with == FLUID_OTHER_FLUID || (terms->own->features & WITH_TURBULENCE)) {
        const wide viscosity = gather_viscosity(view, j, terms->own->features);
        laminar *= 2 * viscosity / (viscosity + self->viscosity + R(1e-30));
    }
    if (j.with == FLUID_OTHER_FLUID && (terms->own->features & WITH_RHEOLOGY))
        laminar = laminar_beside_rheology(view, self, terms);
    accumulate(terms->force, pair->slope * terms->radial_velocity * pair->per_q * artificial,
               pair->d);
    if (terms->is_viscous)
        accumulate(terms->force, pair->slope * laminar, terms->relative_velocity);
}

DEVICE_INLINE void viscosity_pair(const View *view, const viscosity_Self *self,
                                  const PairTerms *terms, viscosity_Lanes *sums) {
    (void)sums;
    if (!terms->at_boundary)
        add_viscous_force(view, self, terms);
    else if (terms->j.with == FLUID_WALL && (view->features & WITH_NO_SLIP))
        add_wall_drag(view, self, terms);
}

DEVICE_INLINE void viscosity_finish(const View *view, uint32_t i, const viscosity_Sums *sums,
                                    StrainUpdate *update) {
    (void)view, (void)i, (void)sums, (void)update;
}

// A solid's drag acts in the stress pass, where the solid can take the reaction. It has only the
// laminar part.
static inline void interface_drag_declare(Stage *stage, const SolverModel *model) {
    (void)stage, (void)model;
}

#define interface_drag_SUMS(S)
DECLARE_SUMS(interface_drag);
DECLARE_NO_SELF(interface_drag);

DEVICE_INLINE void interface_drag_pair(const View *view, const interface_drag_Self *self,
                                       const PairTerms *terms, interface_drag_Lanes *sums) {
    (void)self, (void)sums;
    if (terms->j.with != FLUID_SOLID || !view->viscous)
        return;
    const viscosity_Self fluid = viscosity_load(view, terms->own);
    const wide drag = boundary_drag(view, terms->pair.slope * terms->fraction,
                                    wide3_scale(terms->pair.d, wide_of(-1)), terms->normal,
                                    drag_coefficient(view, wide_of(fluid.laminar), wide_of(0)));
    Wide3 surface = terms->velocity;
    if (view->features & WITH_RIGID) // It turns faster than the particle under it.
        accumulate(&surface, terms->normal.w * view->h,
                   wide3_cross(gather_angular_velocity(view, terms->j), terms->normal.v));
    accumulate(terms->force, -fluid.density * drag * terms->mean_radius,
               wide3_minus(surface, xyz(view->of[SET_FLUID].velocity[terms->own->i])));
}

DEVICE_INLINE void interface_drag_finish(const View *view, uint32_t i,
                                         const interface_drag_Sums *sums, StressUpdate *update) {
    (void)view, (void)i, (void)sums, (void)update;
}

#endif
