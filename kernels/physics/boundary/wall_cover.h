// How fully fluid particles cover a wall. Only probes need it. It is Spume's own.
//
// The fluid's interior is in balance however its particles lie (terms/pressure_force.h), so its
// first row may rest anywhere from a quarter of a spacing to a whole one off a wall. The sum of
// the pressure over such pairs is then up to half too large or too small. It is in proportion to
//
//     cover = the fluid's fill / the room that boundaries leave
//
// at the wall's surface, which each particle of the first row finds for the point under it.
#ifndef SPUME_KERNELS_PHYSICS_BOUNDARY_WALL_COVER_H
#define SPUME_KERNELS_PHYSICS_BOUNDARY_WALL_COVER_H

#include "kernels/physics/boundary/fluid_boundary.h"

#define FIRST_ROW_HEIGHT 1.3 // spacings, at which a particle no longer has a say
#define LEAST_COVER 0.4      // below which there is air, and not just a wide gap

// The point's kernel reaches a little beyond the particle's. Neighbours fade out over the last
// twentieth of that, and integrating the rest gives a loss of LOST_FILL (dimensions + 1) (y / h)^4.
#define SUPPORT_FADE 20
#define LOST_FILL 0.0175

static inline void wall_cover_declare(Stage *stage, const SolverModel *model) {
    stage->runs = model->features & WITH_LOADS;
    stage->gathers[SET_FLUID] = BIT_OF(POINT) | BIT_OF(FLUID_VOLUME) | BIT_OF(SUMMED_VOLUME);
    stage->gathers[SET_WALL] = BIT_OF(POINT) | BIT_OF(VELOCITY);
    stage->gathers[SET_SOLID] = BIT_OF(INTERFACE_POINT) | BIT_OF(INTERFACE_VELOCITY);
    stage->writes = BIT_OF(COVER_EXCESS);
    stage->update_name = "cover_update";
}

#define wall_cover_SUMS(S) S(Scalar, fluid) S(Scalar, boundary)
DECLARE_SUMS(wall_cover);

typedef struct {
    Point at;
    Real3 from_wall; // over h
} wall_cover_Self;

DEVICE_INLINE wall_cover_Self wall_cover_load(const View *view, uint32_t i) {
    const Arrays *fluid = &view->of[SET_FLUID];
    const wall_cover_Self self = {fluid->point[i], xyz(fluid->nearest_wall[i])};
    return self;
}

// W / W(0)
DEVICE_INLINE wide kernel_at(Wide3 d) {
    const wide squared = wide3_dot(d, d) + R(1e-30), q = squared * inverse_root(squared);
    const wide taper = positive_share(1 - R(0.5) * q);
    return taper * taper * taper * taper * (1 + 2 * q);
}

DEVICE_INLINE void wall_cover_pair(const View *view, const wall_cover_Self *self, Neighbors j,
                                   wall_cover_Lanes *sums) {
    const bool is_fluid = interaction_info(j.with).other == SET_FLUID;
    const Pair pair =
        pair_with(view, j, is_fluid ? FIELD_POINT : boundary_field(j.with, FIELD_POINT), self->at);
    const wide weight = kernel_at(wide3_minus(pair.d, real3_scale(self->from_wall, -1))) *
                        (1 - at_least(1 - SUPPORT_FADE * pair.taper, 0));
    if (is_fluid)
        sums->fluid += weight * gather_fluid_volume(view, j, view->features) *
                       gather_summed_volume(view, j, view->features);
    else
        sums->boundary += weight * gather_boundary_motion(view, j).fraction;
}

// Only the standing pressure of the interior counts wrongly. The rest is a true exchange of
// momentum.
DEVICE_INLINE void wall_cover_finish(const View *view, uint32_t i, const wall_cover_Sums *sums,
                                     Reductions *reductions) {
    (void)reductions;
    const Arrays *fluid = &view->of[SET_FLUID];
    const Real3 from_wall = xyz(fluid->nearest_wall[i]);
    const real squared = real3_dot(from_wall, from_wall), q = REAL(sqrt)(squared);
    const real own = (real)kernel_shape(q) * fluid_cells(view, i, view->features);
    const real reached = 1 - R(LOST_FILL) * (real)(view->dimensions + 1) * squared * squared;
    const real room = reached / view->peak - sums->boundary;
    const real cover = (own + sums->fluid) / real_max(room, R(1e-3));
    const real standing = (real)parameters_of(view, SET_FLUID, i)->is_light +
                          view->standing_pressure / (REAL(fabs)(fluid->point[i].w) + R(1e-30));
    fluid->cover_excess[i] =
        balanced_share(view, i) * real_min(standing, 1) * (1 - 1 / real_max(cover, R(LEAST_COVER)));
}

// The weight of fluid neighbours in the cover of a wall's particle. They count if they are in the
// first row of a surface that faces as it does.
DEVICE_INLINE wide cover_weight(const View *view, Neighbors j, const Pair *pair, Real3 normal) {
    const Wide3 from_wall = gather_quad(view, j, FIELD_NEAREST_WALL, 0).v;
    const wide squared = wide3_dot(from_wall, from_wall) + R(1e-30);
    const wide per_height = inverse_root(squared);
    const wide lowness = R(FIRST_ROW_HEIGHT) * view->spacing / view->h - squared * per_height;
    return pair->slope * at_least(lowness, 0) *
           at_least(wide3_along(from_wall, normal) * per_height, 0);
}

#endif
