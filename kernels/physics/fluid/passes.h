// A weakly compressible fluid, in two passes. docs/fluids.md has the equations together.
//
// The strain pass reads the neighbours' velocities, and gives the new pressure and the viscous
// force. The stress pass reads their pressures, and gives the new velocity. Neither gathers what it
// writes, and for plain water the second gathers only 16 bytes of a neighbour.
//
// Each function here takes `compiled`, a constant: the features whose terms it is to hold.
#ifndef SPUME_KERNELS_PHYSICS_FLUID_PASSES_H
#define SPUME_KERNELS_PHYSICS_FLUID_PASSES_H

#include "kernels/physics/boundary/squeeze.h"
#include "kernels/physics/fluid/absorber.h"
#include "kernels/physics/fluid/resampling.h"
#include "kernels/physics/terms/table.h"

#define FEATURES_OF_TERM(name, needs) | (needs)
#define strain_FEATURES                                                                            \
    (WITH_COMPRESSIBLE | WITH_UNEQUAL_VOLUMES | WITH_RESAMPLING STRAIN_TERMS(FEATURES_OF_TERM))
// A solid's drag takes each particle's own viscosity.
#define stress_FEATURES                                                                            \
    (WITH_COMPRESSIBLE | WITH_UNEQUAL_VOLUMES | WITH_RESAMPLING | WITH_PORES |                     \
     WITH_TURBULENCE STRESS_TERMS(FEATURES_OF_TERM))

// The named combinations hold just the terms that their scenes need. The general one holds all, and
// tests at run time which are on.
#define PLAIN_TERMS ((Features)ALWAYS)
#define CORRECTED_TERMS ((Features)WITH_CORRECTED_FLUID)
#define SHEARED_TERMS ((Features)WITH_RHEOLOGY)
#define HEATED_TERMS WITH_HEAT
#define CAPILLARY_TERMS WITH_SURFACE_TENSION
#define COMPRESSIBLE_TERMS WITH_COMPRESSIBLE
#define POROUS_TERMS (WITH_PORES | WITH_UNEQUAL_VOLUMES | WITH_RESAMPLING)
#define GENERAL_TERMS ALL_FEATURES

// `of_pass` are the features of a pass's terms.
static inline Features combination_for(const SolverModel *model, Features of_pass) {
    const Features needed = model->features & of_pass;
    const bool is_named = needed == PLAIN_TERMS || needed == CORRECTED_TERMS ||
                          needed == SHEARED_TERMS || needed == HEATED_TERMS ||
                          needed == CAPILLARY_TERMS || needed == COMPRESSIBLE_TERMS ||
                          needed == POROUS_TERMS;
    return is_named ? needed : GENERAL_TERMS;
}

DEVICE_INLINE Features active_terms(const View *view, Features compiled) {
    return compiled == GENERAL_TERMS ? view->features : compiled;
}

#define IS_IN(features, needs) (((features) & (needs)) == (needs))
#define TERM_SELF(name, needs) name##_Self name;
#define TERM_LANES(name, needs) name##_Lanes name;
#define TERM_SUMS(name, needs) name##_Sums name;
#define TERM_DECLARE(name, needs)                                                                  \
    if (IS_IN(model->features, needs))                                                             \
        name##_declare(stage, model);
#define TERM_LOAD(name, needs)                                                                     \
    if (IS_IN(self.particle.features, needs))                                                      \
        self.name = name##_load(view, &self.particle);
#define TERM_PAIR(name, needs)                                                                     \
    if (IS_IN(active_terms(view, compiled), needs))                                                \
        name##_pair(view, &self->name, &terms, &sums->name);
#define TERM_FINISH(name, needs)                                                                   \
    if (IS_IN(active_terms(view, compiled), needs))                                                \
        name##_finish(view, i, &sums->name, &update);

// Soil with pores is no boundary.
DEVICE_INLINE bool passes_over(const View *view, Neighbors j, Features features) {
    return j.with == FLUID_SOLID && (features & WITH_PORES) && !view->has_interface;
}

// --- The strain pass ---

typedef struct {
    FluidParticle particle;
    Real3 velocity;
    bool branches; // some fluid has a laminar viscosity
    STRAIN_TERMS(TERM_SELF)
} strain_Self;

typedef struct {
    Wide3 force;
    STRAIN_TERMS(TERM_LANES)
} strain_Lanes;

typedef struct {
    Real3 force;
    STRAIN_TERMS(TERM_SUMS)
} strain_Sums;

static inline void strain_declare(Stage *stage, const SolverModel *model, Features compiled) {
    const FieldSet motion = BIT_OF(MIDWAY) | BIT_OF(VELOCITY);
    stage->gathers[SET_FLUID] =
        motion | BIT_OF(FLUID_VOLUME) | BIT_OF(SUMMED_VOLUME) | BIT_OF(ADDED_SHARE);
    stage->gathers[SET_WALL] = motion;
    stage->writes = BIT_OF(VISCOUS) | BIT_OF(PORE_PRESSURE) | DRIFT_WRITES;
    stage->finish_reads = BIT_OF(POSITION) | BIT_OF(PRESSURE) | BIT_OF(INTERIOR);
    STRAIN_TERMS(TERM_DECLARE)
    stage->gathers[SET_SOLID] = has_interface(model) ? stage->gathers[SET_SOLID] | BIT_OF(MIDWAY) |
                                                           BIT_OF(INTERFACE_VELOCITY)
                                                     : 0;
    stage->sums_name = "fluid_strain";
    stage->update_name = "pressure_update";
    stage->name = compiled == CORRECTED_TERMS ? "refined_strain" : stage->sums_name;
    if (compiled == PLAIN_TERMS)
        stage->operations = 63, stage->reals = 20, stage->bytes = 52;
    if (compiled == CORRECTED_TERMS)
        stage->operations = 105, stage->reals = 20, stage->bytes = 52;
}

DEVICE_INLINE strain_Self strain_load(const View *view, uint32_t i, Features compiled) {
    strain_Self self = ZEROED;
    self.particle.i = i;
    self.particle.at = view->of[SET_FLUID].midway[i];
    self.particle.features = active_terms(view, compiled);
    self.particle.curvature = ring_curvature(view, SET_FLUID, i, self.particle.features);
    self.velocity = xyz(view->of[SET_FLUID].velocity[i]);
    self.branches = view->viscous;
    STRAIN_TERMS(TERM_LOAD)
    return self;
}

DEVICE_INLINE PairTerms begin_terms(const View *view, const FluidParticle *own, Neighbors j,
                                    Field points, Wide3 *force) {
    PairTerms terms = ZEROED;
    terms.own = own;
    terms.j = j;
    terms.at_boundary = interaction_info(j.with).other != SET_FLUID;
    terms.fraction = terms.at_boundary ? wide_of(1) : gather_fluid_volume(view, j, own->features);
    terms.pair = weighed_pair(view, j, points, own->at, terms.at_boundary ? ALWAYS : own->features);
    terms.mean_radius =
        own->features & WITH_RINGS ? mean_radius(own->curvature, terms.pair.d) : wide_of(1);
    terms.force = force;
    return terms;
}

DEVICE_INLINE void strain_pair(const View *view, const strain_Self *self, Neighbors j,
                               strain_Lanes *sums, Features compiled) {
    const Features features = self->particle.features;
    if (passes_over(view, j, features))
        return;
    const bool is_weighted = compiled & WITH_PORES; // as the general combination is too
    Wide3 force = wide3_of(real3(0, 0, 0));
    PairTerms terms =
        begin_terms(view, &self->particle, j, FIELD_MIDWAY, is_weighted ? &force : &sums->force);
    terms.force_weight = terms.mean_radius;
    if ((features & WITH_FLUID_SHOCKS) && !terms.at_boundary) { // The viscosity stays kinematic.
        const real own = fluid_volume(view, self->particle.i, features);
        terms.force_weight *= 2 * own * terms.fraction / (own + terms.fraction);
    }
    if (terms.at_boundary) {
        const BoundaryMotion motion = gather_boundary_motion(view, j);
        terms.velocity = motion.velocity, terms.fraction = motion.fraction;
    } else {
        const FluidMotion motion = gather_fluid_motion(view, j);
        terms.velocity = motion.velocity, terms.on_surface = motion.on_surface;
    }
    terms.is_viscous = self->branches;
    terms.own_velocity = self->velocity;
    terms.relative_velocity = wide3_minus(terms.velocity, self->velocity);
    terms.stretching = wide3_dot(terms.relative_velocity, terms.pair.d);
    terms.radial_velocity = terms.stretching * terms.pair.per_q;
    if (features & WITH_PORES)
        meet_in_pores(view, &self->pores, &terms);
    STRAIN_TERMS(TERM_PAIR)
    if (is_weighted)
        accumulate(&sums->force, terms.force_weight, force);
}

DEVICE_INLINE void strain_finish(const View *view, uint32_t i, const strain_Sums *sums,
                                 Reductions *reductions, Features compiled) {
    (void)reductions;
    StrainUpdate update = ZEROED;
    update.features = active_terms(view, compiled);
    update.state = state_of_fluid(view, i, view->of[SET_FLUID].pressure[i], update.features);
    update.last_bulk_stress = view->of[SET_FLUID].midway[i].w - limited_pressure(view, i);
    STRAIN_TERMS(TERM_FINISH)
    Real3 viscous = real3_add_scaled(update.acceleration,
                                     (1 + update.viscous_gain) * view->gradient, sums->force);
    if (update.features & WITH_RINGS)
        viscous.x /= 1 + update.hoop_stiffness;
    view->of[SET_FLUID].viscous[i] = quad(viscous, update.interior * update.stirring_speed);
    if (has_opening_flag(view, i, HAS_GIVEN_PRESSURE))
        update.pressure = view->of[SET_FLUID].pressure[i] = view->of[SET_FLUID].midway[i].w;
    if (update.features & WITH_PORES)
        view->of[SET_FLUID].pore_pressure[i] =
            (real)shown_pressure(view->of[SET_FLUID].pressure[i], update.pressure);
    drift(view, SET_FLUID, i, update.pressure);
}

// --- The stress pass ---

typedef struct {
    FluidParticle particle;
    bool branches; // gravity is not along z alone
    STRESS_TERMS(TERM_SELF)
} stress_Self;

typedef struct {
    Wide3 force;
    STRESS_TERMS(TERM_LANES)
} stress_Lanes;

typedef struct {
    Real3 force;
    STRESS_TERMS(TERM_SUMS)
} stress_Sums;

static inline void stress_declare(Stage *stage, const SolverModel *model, Features compiled) {
    stage->gathers[SET_FLUID] =
        BIT_OF(POINT) | BIT_OF(FLUID_VOLUME) | BIT_OF(SUMMED_VOLUME) | BIT_OF(ADDED_SHARE);
    stage->gathers[SET_WALL] = WALL_DISC_FIELDS;
    stage->writes = KICK_WRITES | BIT_OF(POSITION) | BIT_OF(PRESSURE) | BIT_OF(WALL_REACTION) |
                    BIT_OF(INTERFACE_REACTION) | BIT_OF(INTERFACE_PARTNER) | BIT_OF(SEEPAGE_FORCE) |
                    BIT_OF(EXCESS_GRADIENT);
    stage->finish_reads = KICK_READS | BIT_OF(VISCOUS) | BIT_OF(PRESSURE) |
                          BIT_OF(MATRIX_VELOCITY) | BIT_OF(PORE_STATE) | BIT_OF(SEEPAGE_FORCE) |
                          BIT_OF(POROSITY);
    stage->reduces = true;
    STRESS_TERMS(TERM_DECLARE)
    stage->gathers[SET_SOLID] =
        has_interface(model) ? stage->gathers[SET_SOLID] | INTERFACE_DISC_FIELDS : 0;
    stage->sums_name = "fluid_stress";
    stage->update_name = "fluid_integration";
    stage->name = compiled == CORRECTED_TERMS ? "refined_stress" : stage->sums_name;
    if (compiled == PLAIN_TERMS)
        stage->operations = 45, stage->reals = 27, stage->bytes = 76;
    if (compiled == CORRECTED_TERMS)
        stage->operations = 60, stage->reals = 27, stage->bytes = 76;
}

DEVICE_INLINE stress_Self stress_load(const View *view, uint32_t i, Features compiled) {
    stress_Self self = ZEROED;
    self.particle.i = i;
    self.particle.at = view->of[SET_FLUID].point[i];
    self.particle.features = active_terms(view, compiled);
    self.particle.curvature = ring_curvature(view, SET_FLUID, i, self.particle.features);
    self.branches = view->head_gravity.x != 0 || view->head_gravity.y != 0;
    STRESS_TERMS(TERM_LOAD)
    return self;
}

DEVICE_INLINE void stress_pair(const View *view, const stress_Self *self, Neighbors j,
                               stress_Lanes *sums, Features compiled) {
    if (passes_over(view, j, self->particle.features))
        return;
    const bool at_boundary = interaction_info(j.with).other != SET_FLUID;
    PairTerms terms =
        begin_terms(view, &self->particle, j,
                    at_boundary ? boundary_field(j.with, FIELD_POINT) : FIELD_POINT, &sums->force);
    if (terms.at_boundary) {
        const BoundaryMotion motion = gather_boundary_motion(view, j);
        terms.velocity = motion.velocity, terms.fraction = motion.fraction;
        terms.normal = gather_quad(view, j, boundary_field(j.with, FIELD_NORMAL), 0);
    }
    terms.has_sideways_head = self->branches;
    STRESS_TERMS(TERM_PAIR)
}

DEVICE_INLINE Real3 fluid_acceleration(const View *view, uint32_t i, const StressUpdate *update) {
    Real3 acceleration = real3_add_scaled(
        real3_add_scaled(update->body_force, 1, xyz(view->of[SET_FLUID].viscous[i])), 1,
        update->pressure_force);
    if (update->features & WITH_SURFACE_TENSION)
        acceleration = real3_add_scaled(acceleration, 1, update->surface_force);
    return view->absorber_count > 0 ? real3_add_scaled(acceleration, -absorption(view, i),
                                                       xyz(view->of[SET_FLUID].velocity[i]))
                                    : acceleration;
}

DEVICE_INLINE Real3 fluid_kick(const View *view, uint32_t i, const StressUpdate *update,
                               Reductions *reductions) {
    Real3 acceleration = fluid_acceleration(view, i, update);
    if (update->features & WITH_PORES)
        acceleration = drag_in_pores(view, i, update, acceleration);
    report_acceleration(view, SET_FLUID, acceleration, reductions);
    if (view->features & WITH_SEAMS)
        acceleration = follow_squeeze(view, i, acceleration);
    if (view->has_interface)
        acceleration = constrain_by_solids(view, i, acceleration, update->may_penetrate);
    return kick_within_walls(view, FLUID_WALL, i, acceleration, update->may_penetrate, reductions)
        .velocity;
}

// A light fluid escapes from between waves at several times their speed, and may be as soft as it
// is for that. So its Mach number counts by this share, and not at all once its sound is the true.
#define LIGHT_MACH_SHARE 0.4

DEVICE_INLINE real mach_weight(const View *view, uint32_t i, Features features) {
    const BodyParameters *fluid = parameters_of(view, SET_FLUID, i);
    const real weight = interior_of(view, i) > 0              ? 1
                        : view->of[SET_FLUID].pressure[i] > 0 ? R(0.5)
                                                              : 0;
    if (!(features & WITH_COMPRESSIBLE))
        return weight;
    return fluid->has_energy ? 0 : fluid->is_light > 0 ? R(LIGHT_MACH_SHARE) * weight : weight;
}

// For the check of stability, and for the time step.
DEVICE_INLINE void report_compression(const View *view, uint32_t i, Real3 velocity,
                                      const StressUpdate *update, Reductions *reductions) {
    const BodyParameters *fluid = parameters_of(view, SET_FLUID, i);
    const Features features = update->features;
    const FluidState state = state_of_fluid(view, i, view->of[SET_FLUID].pressure[i], features);
    const bool is_shocked = has_energy(view, i, features);
    check_density(1 + state.compression, is_shocked ? (real)fluid->least_density : R(LEAST_DENSITY),
                  is_shocked ? (real)fluid->most_density : R(MOST_DENSITY), reductions);
    if ((features & WITH_RESAMPLING) && must_split(view, i))
        reductions_raise(reductions, MAX_EVENT, EVENT_SET_CHANGE);
    const real mach = mach_weight(view, i, features) * REAL(sqrt)(real3_dot(velocity, velocity)) /
                      (real)fluid->sound_speed;
    reductions_raise(reductions, MAX_MACH, (float)real_max(mach, update->mach));
    if (!(features & (WITH_TURBULENCE | WITH_COMPRESSIBLE)))
        return;
    // An eddy viscosity shortens the step as much as this rise in the speed of sound does.
    const real eddies = features & WITH_TURBULENCE
                            ? view->of[SET_FLUID].turbulence[i].x / (R(VISCOUS_STEP) * view->h)
                            : 0;
    const real inertia =
        (real)fluid->density * added_inertia(fluid, state) / fluid_volume(view, i, features);
    const real shock =
        is_shocked ? R(SHOCK_SIGNAL) * real_max(view->of[SET_FLUID].shock_state[i].w, 0) : 0;
    reductions_raise(reductions, MAX_SOUND_SPEED,
                     (float)(REAL(sqrt)(state.modulus / inertia) + eddies + shock));
}

// The particle takes on the pressure that still water has at its new place. It is not shifted where
// that and the next step would take it into a boundary.
DEVICE_INLINE void apply_shift(const View *view, uint32_t i, const StressUpdate *update,
                               Real3 velocity) {
    const Arrays *fluid = &view->of[SET_FLUID];
    const Real3 shift = update->shift;
    if (!(real3_dot(shift, shift) > 0))
        return;
    if (update->may_penetrate &&
        would_penetrate(view, i, real3_add_scaled(velocity, 1 / (real)view->clock->dt_next, shift)))
        return;
    fluid->position[i] = vec3_add(fluid->position[i], vec3_of(shift));
    fluid->pressure[i] +=
        (real)parameters_of(view, SET_FLUID, i)->density * real3_dot(view->head_gravity, shift);
}

// Its opening moves it, and it acts on no boundary but by its pressure.
DEVICE_INLINE void leave_to_buffer(const View *view, uint32_t i) {
    const Arrays *fluid = &view->of[SET_FLUID];
    const Quad none = quad(real3(0, 0, 0), 0);
    fluid->acceleration[i] = none;
    if (view->features & WITH_LOADS)
        fluid->wall_reaction[i] = none;
    if (view->features & WITH_COUPLING)
        fluid->interface_reaction[i] = none, fluid->interface_partner[i] = UINT32_MAX;
}

DEVICE_INLINE void stress_finish(const View *view, uint32_t i, const stress_Sums *sums,
                                 Reductions *reductions, Features compiled) {
    if (has_opening_flag(view, i, HAS_GIVEN_VELOCITY)) {
        leave_to_buffer(view, i);
        return;
    }
    const BodyParameters *fluid = parameters_of(view, SET_FLUID, i);
    const real bulk_stress = view->of[SET_FLUID].point[i].w - limited_pressure(view, i);
    StressUpdate update = ZEROED;
    update.features = active_terms(view, compiled);
    update.pressure_force =
        real3_scale(sums->force, -view->gradient * fluid_volume(view, i, update.features) /
                                     (real)fluid->density);
    STRESS_TERMS(TERM_FINISH)
    const real mobility = mobility_of(view, i, update.features);
    update.pressure_force = real3_scale(update.pressure_force, mobility);
    update.body_force = real3_scale(update.body_force, mobility);
    if (update.features & WITH_RINGS)
        update.pressure_force.x *= radial_mobility(view, SET_FLUID, i);
    if (update.features & WITH_PORES)
        update.mach = real_max(update.mach, seepage_mach(view, i));
    const Real3 velocity = fluid_kick(view, i, &update, reductions);
    set_fluid_velocity(view, i, velocity);
    apply_shift(view, i, &update, velocity);

    const Vec3 position = view->of[SET_FLUID].position[i];
    report_compression(view, i, velocity, &update, reductions);
    // The density diffusion must not spread a gap, which would become suction in the interior.
    predict_midway(view, SET_FLUID, i, position, velocity, limited_pressure(view, i) + bulk_stress,
                   reductions);
    lose_if_outside(view, SET_FLUID, i, position, reductions);
}

#endif
