// Surface tension, as a stress along the surface (Lafaurie et al. 1994; Hu and Adams 2006):
//
//     stress = sigma |g| (I - n (x) n),    force = sum V (stress_i + stress_j) grad W
//
// g is twice the sum of V grad W over what lies beyond the surface, and n is its direction. A
// light fluid and a dense one each sum over their own particles. Two fluids share the tension by
// their densities (Adami, Hu and Adams 2010).
//
// That force conserves momentum, but along the surface it is noise that would tear the particles
// apart. So only its normal part acts at once. The rest spreads through the fluid as an impulse
// that is owed, and is paid over many steps. That, and all constants here, are Spume's own.
#ifndef SPUME_KERNELS_PHYSICS_TERMS_SURFACE_TENSION_H
#define SPUME_KERNELS_PHYSICS_TERMS_SURFACE_TENSION_H

#include "kernels/physics/boundary/wetting.h"
#include "kernels/physics/terms/term.h"

#define TOUCHING_FILL 0.02 // of a boundary, which the second layer of fluid on it has

#define IMPULSE_DIFFUSION 0.3 // of the owed impulse in a step, which is near the explicit limit
#define IMPULSE_PAID 0.001    // its share in a step

// An artificial viscosity in the surface's layers, over the capillary speed. It damps the ripples
// that are a spacing long, which would otherwise feed on the particles' disorder.
#define RIPPLE_DAMPING 1.0

// Over sigma / spacing, of which the outermost layer has about 1: the stress from which a particle
// counts as part of the surface, and that from which it has a normal at all.
#define LAYER_STRESS 0.1
#define FAINTEST_STRESS 0.005

// The pressure falls through the surface's layers. The density diffusion would swell them, and so
// acts in full only above this stirring speed, over c.
#define SWELLING_STIRRING 0.01

// Pa: sigma / spacing, for the scene's highest sigma.
DEVICE_INLINE real capillary_stress(const BodyParameters *fluid) {
    return (real)(fluid->density * fluid->capillary_speed * fluid->capillary_speed);
}

// --- In the strain pass ---

static inline void surface_normal_declare(Stage *stage, const SolverModel *model) {
    (void)model;
    stage->gathers[SET_FLUID] |= BIT_OF(SURFACE_IMPULSE);
    stage->writes |= BIT_OF(SURFACE_STRESS) | BIT_OF(WETTING_STRESS) | BIT_OF(SPREAD_IMPULSE);
}

#define surface_normal_SUMS(S)                                                                     \
    S(Vector, void_gradient)                                                                       \
    S(Vector, colour_gradient) S(Scalar, other_fill) S(Vector, impulse_diffusion)
DECLARE_SUMS(surface_normal);

typedef struct {
    real against_void; // 2 sigma; 0 in the interior, where uneven particles would feign a surface
    real damping;      // m/s
    Quad impulse;
} surface_normal_Self;

DEVICE_INLINE surface_normal_Self surface_normal_load(const View *view,
                                                      const FluidParticle *particle) {
    const BodyParameters *fluid = parameters_of(view, SET_FLUID, particle->i);
    const real speed = real_min((real)fluid->capillary_speed, R(0.15) * (real)fluid->sound_speed);
    const surface_normal_Self self = {
        2 * (real)fluid->surface_tension * (1 - interior_of(view, particle->i)),
        R(RIPPLE_DAMPING) * speed, view->of[SET_FLUID].surface_impulse[particle->i]};
    return self;
}

// The void's sum is minus that over all neighbours. Of two fluids' tensions, the larger counts.
DEVICE_INLINE void surface_normal_pair(const View *view, const surface_normal_Self *self,
                                       const PairTerms *terms, surface_normal_Lanes *sums) {
    const Pair *pair = &terms->pair;
    const wide slope = pair->slope * terms->fraction;
    accumulate(&sums->void_gradient, -self->against_void * slope, pair->d);
    if (terms->j.with == FLUID_OTHER_FLUID) {
        const real own = (real)parameters_of(view, SET_FLUID, terms->own->i)->surface_tension;
        accumulate(&sums->colour_gradient,
                   slope * inertia_share(view, terms) *
                       at_least(GATHER_PARAMETER(view, terms->j, surface_tension), own),
                   pair->d);
        sums->other_fill += pair_weight(pair) * terms->fraction * unlikeness(view, terms);
    }
    if (terms->j.with == FLUID_FLUID) {
        const WideQuad theirs = gather_quad(view, terms->j, FIELD_SURFACE_IMPULSE, 0);
        const wide damping = pair->slope * self->damping * (theirs.w + self->impulse.w);
        Wide3 owed = wide3_minus(theirs.v, xyz(self->impulse));
        owed.y *= terms->mean_radius; // Rings conserve only the axial part.
        accumulate(&sums->impulse_diffusion, pair->slope, owed);
        accumulate(terms->force, damping * terms->radial_velocity * pair->per_q, pair->d);
    }
}

// Under a close-packed flat surface, the kernel's lack goes with the power 1.5 of its gradient. A
// particle is loose by what it lacks beyond that, and beyond this allowance for a curved one.
#define CURVED_LACK 0.05

DEVICE_INLINE real looseness(const View *view, const BodyParameters *fluid, real concentration,
                             real tension) {
    const real slope =
        tension / (2 * (real)fluid->surface_tension * view->touching_slope + R(1e-30));
    return real_max(
        1 - concentration - view->touching_fill * slope * REAL(sqrt)(slope) - R(CURVED_LACK), 0);
}

// A layer of particles passes on its tension only as far as its kernel is filled with its own kind,
// which is about the first of these for the outermost. Towards the second, at a contact line's
// tip, the stress fades out, so that more particles than the last share the line's force.
#define OUTERMOST_FILL 0.68
#define TIP_FILL 0.25

DEVICE_INLINE real layer_weight(real own_fill, real boundary_fill) {
    const real fade =
        boundary_fill > R(TOUCHING_FILL / 2)
            ? real_clamp((own_fill - R(TIP_FILL)) / R(OUTERMOST_FILL - TIP_FILL), 0, 1)
            : 1;
    return fade / real_max(own_fill, R(OUTERMOST_FILL));
}

// At a triple line, a particle belongs to the free surface unless the square of the interface's
// gradient is this many times as large.
#define FREE_PRECEDENCE 9.0

DEVICE_INLINE void surface_normal_finish(const View *view, uint32_t i,
                                         const surface_normal_Sums *sums, StrainUpdate *update) {
    const Arrays *arrays = &view->of[SET_FLUID];
    const BodyParameters *fluid = parameters_of(view, SET_FLUID, i);
    const real boundary = arrays->boundary_fill[i].w;
    const real weight = layer_weight(update->concentration - boundary -
                                         view->peak * sums->other_fill / view->lattice_fill,
                                     boundary);
    // Their sum would round off each fluid's corner at a triple line, and so peel the two apart.
    const bool is_free = real3_dot(sums->void_gradient, sums->void_gradient) * R(FREE_PRECEDENCE) >
                         real3_dot(sums->colour_gradient, sums->colour_gradient);
    const Quad gradient = direction_and_size(
        real3_scale(is_free ? sums->void_gradient : sums->colour_gradient, view->gradient));
    const Quad stress = quad(xyz(gradient), weight * gradient.w);
    arrays->surface_stress[i] = stress;
    if (view->features & WITH_WETTING)
        arrays->wetting_stress[i].w *= weight;
    arrays->spread_impulse[i] = quad(
        real3_add_scaled(xyz(arrays->surface_impulse[i]),
                         R(IMPULSE_DIFFUSION) * view->gradient * view->h, sums->impulse_diffusion),
        looseness(view, fluid, update->concentration, gradient.w));
    const real in_layer =
        real_max(fluid->surface_tension > 0 ? 1 - update->interior : 0,
                 real_min(stress.w / (R(LAYER_STRESS) * capillary_stress(fluid)), 1));
    const real stirred = update->stirring_speed / (R(SWELLING_STIRRING) * (real)fluid->sound_speed);
    update->withheld_diffusion =
        real_max(update->withheld_diffusion, in_layer * (1 - real_min(stirred, 1)));
}

// --- In the stress pass ---

static inline void surface_force_declare(Stage *stage, const SolverModel *model) {
    (void)model;
    stage->gathers[SET_FLUID] |= BIT_OF(SURFACE_STRESS) | BIT_OF(WETTING_STRESS);
    stage->writes |= BIT_OF(SURFACE_IMPULSE) | BIT_OF(BORNE_TENSION);
}

#define surface_force_SUMS(S) S(Vector, surface_force) S(Vector, mean_normal)
DECLARE_SUMS(surface_force);

typedef struct {
    Quad surface, wetting;
} surface_force_Self;

DEVICE_INLINE surface_force_Self surface_force_load(const View *view,
                                                    const FluidParticle *particle) {
    const Arrays *fluid = &view->of[SET_FLUID];
    surface_force_Self self = ZEROED;
    self.surface = fluid->surface_stress[particle->i];
    if (view->features & WITH_WETTING)
        self.wetting = fluid->wetting_stress[particle->i];
    return self;
}

DEVICE_INLINE void add_membrane_force(Wide3 *force, wide slope, Wide3 d, WideQuad theirs,
                                      Quad own) {
    accumulate(force, slope * (theirs.w + own.w), d);
    accumulate(force, -slope * theirs.w * wide3_dot(theirs.v, d), theirs.v);
    accumulate(force, -slope * own.w * wide3_along(d, xyz(own)), wide3_of(xyz(own)));
}

DEVICE_INLINE void surface_force_pair(const View *view, const surface_force_Self *self,
                                      const PairTerms *terms, surface_force_Lanes *sums) {
    const wide slope = terms->pair.slope * terms->fraction;
    const Wide3 d = terms->pair.d;
    if (terms->at_boundary) {
        const uint32_t i = terms->own->i;
        const WideQuad own = {wide3_of(xyz(self->surface)), wide_of(self->surface.w)};
        const Wide3 slip = wide3_minus(terms->velocity, xyz(view->of[SET_FLUID].velocity[i]));
        const wide speed = wide_of((real)parameters_of(view, SET_FLUID, i)->capillary_speed);
        accumulate(&sums->surface_force, slope, contact_line_pull(own, d, terms->normal.v));
        accumulate(terms->force, -slope, contact_line_drag(own, d, terms->normal.v, slip, speed));
    }
    if (terms->at_boundary)
        return;
    const WideQuad theirs = gather_quad(view, terms->j, FIELD_SURFACE_STRESS, 0);
    if (terms->j.with == FLUID_OTHER_FLUID) { // Its pull goes on across a triple line.
        add_membrane_force(&sums->surface_force, slope * (1 - unlikeness(view, terms)), d, theirs,
                           self->surface);
        return;
    }
    add_membrane_force(&sums->surface_force, slope, d, theirs, self->surface);
    accumulate(&sums->mean_normal, slope * theirs.w, theirs.v);
    if (view->features & WITH_WETTING)
        add_membrane_force(&sums->surface_force, slope, d,
                           gather_quad(view, terms->j, FIELD_WETTING_STRESS, 0), self->wetting);
}

// The stress lies inside the surface, where that is more sharply curved. So the force is too high
// by this many spacings times the curvature, and is corrected by at most the second.
#define LAYER_DEPTH 0.8
#define MOST_DEPTH_CORRECTION 0.25

#define LEAST_SLANT 0.15 // the square of the normal's part along a boundary, that is relied on

// N/m3 along the normal. At a contact line it keeps the force's part along the boundary, which
// Young's law is about.
DEVICE_INLINE real normal_force(const View *view, Real3 force, Real3 normal, real stress,
                                Real3 to_boundary, real touching) {
    const real along = real3_dot(force, normal), curving = -view->spacing * along / stress;
    const real corrected =
        along * (1 - real_clamp(R(LAYER_DEPTH) * curving, -R(MOST_DEPTH_CORRECTION),
                                R(MOST_DEPTH_CORRECTION)));
    const Real3 slant = real3_add_scaled(normal, -real3_dot(normal, to_boundary), to_boundary);
    const real at_line =
        real3_dot(force, slant) / real_max(real3_dot(slant, slant), R(LEAST_SLANT));
    return corrected + touching * (at_line - corrected);
}

DEVICE_INLINE void surface_force_finish(const View *view, uint32_t i,
                                        const surface_force_Sums *sums, StressUpdate *update) {
    const Arrays *arrays = &view->of[SET_FLUID];
    const BodyParameters *fluid = parameters_of(view, SET_FLUID, i);
    const real scale = capillary_stress(fluid), time = kick_time(view, SET_FLUID);
    const Quad own = arrays->surface_stress[i], boundary = arrays->boundary_fill[i];
    const Quad mean =
        direction_and_size(real3_add_scaled(sums->mean_normal, R(0.5) * own.w, xyz(own)));
    const real near = real_min(mean.w / (R(FAINTEST_STRESS) * scale), 1);
    const real touching = real_min(boundary.w / R(TOUCHING_FILL), 1);
    Real3 force = real3_scale(sums->surface_force, view->gradient);
    if (update->features & WITH_RINGS)
        force = real3_add_scaled(force, 1, update->hoop_tension);
    const Real3 direct =
        real3_scale(xyz(mean), near * normal_force(view, force, xyz(mean),
                                                   own.w + R(0.5 * LAYER_STRESS) * scale,
                                                   xyz(boundary), touching));
    // A boundary bears what is normal to it, and all that the wetted surface has elsewhere.
    Real3 rest = real3_add_scaled(
        real3_scale(force, boundary.w > R(0.01 * TOUCHING_FILL) ? near : 1), -1, direct);
    rest = real3_add_scaled(rest, -touching * real3_dot(rest, xyz(boundary)), xyz(boundary));
    const Real3 borne = real3_add_scaled(real3_add_scaled(force, -1, direct), -1, rest);
    arrays->borne_tension[i] =
        quad(real3_scale(borne, 1 / real_max(boundary.w, R(0.01 * TOUCHING_FILL))), 0);
    const Real3 owed =
        real3_add_scaled(xyz(arrays->spread_impulse[i]), time / (real)fluid->density, rest);
    arrays->surface_impulse[i] =
        quad(real3_scale(owed, R(1 - IMPULSE_PAID)), real_min(own.w / scale, 1) + touching * near);
    update->surface_force = real3_add_scaled(real3_scale(direct, 1 / (real)fluid->density),
                                             R(IMPULSE_PAID) / time, owed);
    update->looseness = arrays->spread_impulse[i].w * real_min(mean.w / scale, 1);
    update->surface_normal = quad(xyz(mean), real_min(own.w / (R(LAYER_STRESS) * scale), 1));
}

#endif
