// Where the free surface is. Air gets in only there, and the terms that need neighbours all around
// fade out towards it. The test and all its values are Spume's own.
//
//     concentration = sum V W, over what a perfect lattice gives
//     interior      = max(1 - surface_fade sum (1 - q/2), 0), over the neighbours that are on the
//     surface
#ifndef SPUME_KERNELS_PHYSICS_TERMS_FREE_SURFACE_H
#define SPUME_KERNELS_PHYSICS_TERMS_FREE_SURFACE_H

#include "kernels/physics/terms/term.h"

// These are shares of the concentration that a flat surface lacks, which is 0.27 at the usual
// smoothing. A particle joins the surface over SURFACE_WIDTH beyond the first if the surface is
// near, or else beyond the second.
#define SURFACE_LACK 0.37
#define HOLE_LACK 0.74
#define SURFACE_WIDTH 0.37

static inline void free_surface_declare(Stage *stage, const SolverModel *model) {
    (void)model;
    stage->writes |= BIT_OF(INTERIOR);
}

#define free_surface_SUMS(S) S(Scalar, concentration) S(Scalar, surface_neighbors)
DECLARE_SUMS(free_surface);
DECLARE_NO_SELF(free_surface);

DEVICE_INLINE void free_surface_pair(const View *view, const free_surface_Self *self,
                                     const PairTerms *terms, free_surface_Lanes *sums) {
    (void)view, (void)self;
    sums->concentration += pair_weight(&terms->pair) * terms->fraction;
    if (!terms->at_boundary)
        sums->surface_neighbors += terms->pair.taper * terms->on_surface;
}

DEVICE_INLINE bool has_parted(const View *view, uint32_t i) {
    return view->of[SET_FLUID].pressure[i] < -(real)parameters_of(view, SET_FLUID, i)->cohesion;
}

// Where a fast flow passes a body under suction, real air creeps in through the boundary layer, and
// the flow comes away. It does so wholly at twice this slip, as a share of the speed of sound.
#define VENTILATING_SLIP 0.01

DEVICE_INLINE real ventilation(const View *view, uint32_t i) {
    const Arrays *fluid = &view->of[SET_FLUID];
    if (!(view->features & WITH_SEAMS) || !has_parted(view, i))
        return 0;
    const real least = R(VENTILATING_SLIP) * (real)parameters_of(view, SET_FLUID, i)->sound_speed;
    return real_clamp(fluid->body_slip[i] / least - 1, 0, 1);
}

// A particle that has parted from its neighbours near the surface has air between them, and is no
// part of the interior until that gap has closed.
DEVICE_INLINE void free_surface_finish(const View *view, uint32_t i, const free_surface_Sums *sums,
                                       StrainUpdate *update) {
    const Arrays *fluid = &view->of[SET_FLUID];
    const bool was_outside = view->clock->dt > 0 && fluid->interior[i] <= 0;
    const bool is_near = was_outside || sums->surface_neighbors > 0;
    update->concentration = view->peak *
                            (fluid_cells(view, i, update->features) + sums->concentration) /
                            view->lattice_fill;
    const real lack = (1 - update->concentration) / view->touching_fill;
    const real on_surface = real_max(
        real_clamp((lack - (is_near ? R(SURFACE_LACK) : R(HOLE_LACK))) / R(SURFACE_WIDTH), 0, 1),
        is_near ? ventilation(view, i) : 0);
    update->interior =
        on_surface > 0 ? 0 : real_max(1 - view->surface_fade * sums->surface_neighbors, 0);
    const bool holds_air = was_outside && has_parted(view, i);
    fluid->interior[i] = (holds_air ? 0 : update->interior) - on_surface;
}

#endif
