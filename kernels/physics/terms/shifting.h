// Particle shifting down the gradient of the concentration C (Lind, Xu, Stansby and Rogers 2012):
//
//     shift = -interior min(shifting U h dt, MOST_SHIFTING spacing^2) (grad C + anti-clumping)
//
// U = h^2 sum V |u| |grad W| / r is two to three times the mean radial speed u of the neighbours,
// so fluid that is at rest or moves as one is left alone. U, the anti-clumping term, the
// start, the volume's relaxation and the venting are Spume's own.
#ifndef SPUME_KERNELS_PHYSICS_TERMS_SHIFTING_H
#define SPUME_KERNELS_PHYSICS_TERMS_SHIFTING_H

#include "kernels/physics/terms/term.h"

#define MOST_SHIFTING 0.5 // the limit of explicit diffusion

// A shift is no longer than these, in spacings and over U dt. The lists' skin allows only for the
// particles' own motion, so longer ones would end the lists' life early.
#define LONGEST_SHIFT 0.05
#define FASTEST_SHIFT 2.0

// A wall that is off the lattice leaves its first row of particles up to half a spacing out of
// place. In the first steps the interior shifts at full speed, which spreads that over several
// rows.
#define RELAXING_STEPS 40

// The Wendland kernel is too flat at its centre to keep a stretching lattice in order. So the
// gradient of a sharp one, (1 - r / reach)^3, is added. Spume's own values; the Taylor-Green vortex
// and the driven cavity in `make validate` test them.
#define ANTI_CLUMPING_REACH 2.0 // spacings
#define ANTI_CLUMPING_SHARE 0.45

// The pressure is drawn towards the density that the particles' count gives, at the rate
// VOLUME_RELAXATION U / h in the interior. A splash swells the fluid by about 1% over that value.
// The rate fades out below a U of LEAST_STIRRING c, where its own flow would keep it going.
#define VOLUME_RELAXATION 1.0
#define LEAST_STIRRING 0.0005

static inline void volume_correction_declare(Stage *stage, const SolverModel *model) {
    (void)stage, (void)model;
}

#define volume_correction_SUMS(S) S(Scalar, radial_speed)
DECLARE_SUMS(volume_correction);
DECLARE_NO_SELF(volume_correction);

// A free-slip wall does not stir the fluid that slides along it.
DEVICE_INLINE void volume_correction_pair(const View *view, const volume_correction_Self *self,
                                          const PairTerms *terms, volume_correction_Lanes *sums) {
    (void)view, (void)self;
    if (terms->j.with != FLUID_WALL)
        sums->radial_speed +=
            terms->pair.slope * terms->fraction * wide_abs(terms->radial_velocity);
}

DEVICE_INLINE void volume_correction_finish(const View *view, uint32_t i,
                                            const volume_correction_Sums *sums,
                                            StrainUpdate *update) {
    const BodyParameters *fluid = parameters_of(view, SET_FLUID, i);
    const real speed = unsqueezed_share(view, i) * view->gradient * view->h * sums->radial_speed;
    const real least = R(LEAST_STIRRING) * (real)fluid->sound_speed;
    const real rate =
        R(VOLUME_RELAXATION) * speed / view->h * (speed * speed / (speed * speed + least * least));
    const real excess = update->concentration - 1 -
                        (update->features & WITH_COMPRESSIBLE ? 0 : update->state.compression);
    update->stirring_speed = speed;
    update->compression =
        view->shifted_share * update->interior * (1 - update->exposure) * rate * excess;
}

static inline void shifting_declare(Stage *stage, const SolverModel *model) {
    (void)stage, (void)model;
}

#define shifting_SUMS(S) S(Vector, concentration_gradient)
DECLARE_SUMS(shifting);

typedef struct {
    real per_reach; // in units of h
    real sharpness; // the sharp kernel's slope over the usual one's
    real cells;     // its size
} shifting_Self;

DEVICE_INLINE shifting_Self shifting_load(const View *view, const FluidParticle *particle) {
    const real reach = R(ANTI_CLUMPING_REACH), cube = reach * reach * reach;
    const real norm = view->dimensions == 3 ? R(PI / 45) * cube * reach : R(PI / 30) * cube;
    const shifting_Self self = {view->h / (reach * view->spacing),
                                R(ANTI_CLUMPING_SHARE) / (norm * view->spacing * view->gradient),
                                particle->features & WITH_RESAMPLING
                                    ? fluid_cells(view, particle->i, particle->features)
                                    : 1};
    return self;
}

// The spacing over that of particles of this many cells. In 3-D, a parabola stands for the power
// 2/3.
DEVICE_INLINE wide relative_fineness(const View *view, wide cells) {
    const wide flat = inverse_root(cells);
    return view->dimensions == 2 ? flat : R(0.25) + flat * (R(5.0 / 6) - R(1.0 / 12) * flat);
}

// Where particles differ in size, the sharp kernel takes the pair's. Otherwise the small ones would
// crowd the large.
DEVICE_INLINE wide resampled_anti_clumping(const View *view, const shifting_Self *self,
                                           const PairTerms *terms) {
    const wide theirs =
        gather_summed_volume(view, terms->j, terms->at_boundary ? ALWAYS : terms->own->features);
    const wide cells =
        R(0.5) * (self->cells + (terms->at_boundary ? wide_of(1) : theirs * terms->fraction));
    const wide fineness = relative_fineness(view, at_least(cells, R(0.1)));
    const wide close =
        where_listed(terms->j, positive_share(1 - terms->pair.q * self->per_reach * fineness));
    const wide scale =
        fineness * fineness * fineness * (view->dimensions == 3 ? fineness : wide_of(1));
    return where_less(terms->pair.q, wide_of(2),
                      self->sharpness * close * close * terms->pair.per_q * scale * theirs);
}

DEVICE_INLINE void shifting_pair(const View *view, const shifting_Self *self,
                                 const PairTerms *terms, shifting_Lanes *sums) {
    const Pair *pair = &terms->pair;
    if (terms->own->features & WITH_RESAMPLING) {
        accumulate(&sums->concentration_gradient,
                   (pair->slope + resampled_anti_clumping(view, self, terms)) * terms->fraction,
                   pair->d);
        return;
    }
    const wide close = where_listed(terms->j, positive_share(1 - pair->q * self->per_reach));
    // The second factor is sharpness close / q.
    const wide weight =
        pair->slope + close * (self->sharpness * pair->per_q - self->sharpness * self->per_reach);
    accumulate(&sums->concentration_gradient, weight * terms->fraction, pair->d);
}

// A particle on a true surface has all its lack on one side. One that lacks neighbours all around
// is in a pocket of air, where a pressure would keep the pocket open for good.
DEVICE_INLINE void vent_pocket(const View *view, uint32_t i, Real3 concentration_gradient) {
    const Arrays *fluid = &view->of[SET_FLUID];
    const real on_surface = -fluid->interior[i];
    if (!(on_surface > 0 && fluid->pressure[i] > 0 && view->clock->dt > 0))
        return;
    const real slope = REAL(sqrt)(real3_dot(concentration_gradient, concentration_gradient));
    fluid->pressure[i] *=
        1 - real_max(on_surface - view->gradient * slope / view->touching_slope, 0);
}

// A surface that has a tension must stay even, also at rest. So its layers are shifted along it in
// each step, with this diffusion over spacing^2.
#define SURFACE_SHIFTING 0.02
#define LOOSE_SHIFTING 0.03 // spacings inward, times the looseness of surface_tension.h

// A viscous fluid that is stretched is in tension, which would crack it between its columns of
// particles. So it is shifted up to its surface, with this diffusion for a unit of shear strain.
#define SHEARED_SHIFTING 0.075 // times the key `shifting`

DEVICE_INLINE void shift_along_surface(const View *view, uint32_t i, Real3 concentration_gradient,
                                       StressUpdate *update) {
    const BodyParameters *fluid = parameters_of(view, SET_FLUID, i);
    real diffusion = R(SHEARED_SHIFTING) * (real)fluid->shifting * update->shear_strain;
    if ((update->features & WITH_SURFACE_TENSION) && fluid->surface_tension > 0)
        diffusion += R(SURFACE_SHIFTING) *
                     real_max(1 - interior_of(view, i), exposure_of(view, i, update->features));
    const Real3 shift =
        real3_scale(concentration_gradient, -real_min(diffusion, R(0.4 * MOST_SHIFTING)) *
                                                view->spacing * view->spacing * view->gradient);
    const Quad normal = update->surface_normal;
    const Real3 along = real3_add_scaled(shift,
                                         -normal.w * real3_dot(shift, xyz(normal)) -
                                             R(LOOSE_SHIFTING) * update->looseness * view->spacing,
                                         xyz(normal));
    update->shift =
        real3_add_scaled(update->shift, 1, real3_within(along, R(LONGEST_SHIFT) * view->spacing));
}

DEVICE_INLINE void shifting_finish(const View *view, uint32_t i, const shifting_Sums *sums,
                                   StressUpdate *update) {
    vent_pocket(view, i, sums->concentration_gradient);
    real travel = view->of[SET_FLUID].viscous[i].w * (real)view->clock->dt;
    if (view->clock->step < RELAXING_STEPS && view->clock->dt > 0)
        travel = real_max(travel, R(LONGEST_SHIFT / FASTEST_SHIFT) * view->spacing *
                                      interior_of(view, i) * unsqueezed_share(view, i));
    travel *= 1 - exposure_of(view, i, update->features);
    const real area =
        real_min((real)parameters_of(view, SET_FLUID, i)->shifting * travel * view->h,
                 R(MOST_SHIFTING) * interior_of(view, i) * view->spacing * view->spacing);
    const real longest = real_min(R(LONGEST_SHIFT) * view->spacing, R(FASTEST_SHIFT) * travel);
    update->shift =
        real3_within(real3_scale(sums->concentration_gradient, -area * view->gradient), longest);
    if ((update->features & (WITH_SURFACE_TENSION | WITH_RHEOLOGY)) && view->clock->dt > 0)
        shift_along_surface(view, i, sums->concentration_gradient, update);
    // A ring that came nearer to the axis than half a cell would swell, and crowd its neighbours.
    if (update->features & WITH_RINGS)
        update->shift.x = real_max(
            update->shift.x,
            real_min(R(0.5) * view->spacing - (real)view->of[SET_FLUID].position[i].x, longest));
}

#endif
