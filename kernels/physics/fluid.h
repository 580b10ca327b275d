// Weakly compressible fluid, in two passes. docs/method.md has the equations and their sources.
//
// The strain pass reads the neighbours' velocities and gives the new pressure and the viscous
// force. The stress pass reads their pressures and gives the new velocity. Neither gathers what it
// writes, and the second gathers only 16 bytes for a neighbour.
#ifndef SPUME_KERNELS_PHYSICS_FLUID_H
#define SPUME_KERNELS_PHYSICS_FLUID_H

#include "kernels/physics/guard.h"

enum { FLUID_DIVERGENCE, FLUID_DIFFUSION, FLUID_STIRRING, FLUID_NEAR_SURFACE, FLUID_VISCOUS };

typedef struct {
    Point at;
    Real3 velocity;
    Real3 head;             // the hydrostatic rise in pressure over an offset of h
    real laminar;           // 2 nu / h
    real linear, quadratic; // artificial viscosity
    real density, viscosity;
} fluid_strain_Self;

PAIR fluid_strain_Self fluid_strain_load(const View *view, uint32_t i) {
    const Part *part = part_of(view, CLASS_FLUID, i);
    fluid_strain_Self self;
    self.at = view->of[CLASS_FLUID].midway[i];
    self.velocity = xyz(view->of[CLASS_FLUID].velocity[i]);
    self.density = (real)part->density;
    self.viscosity = (real)part->viscosity;
    self.head = real3_scale(view->head_gravity, self.density * view->h);
    self.laminar = view->viscous ? 2 * self.viscosity / (self.density * view->h) : 0;
    self.linear = (real)part->linear_viscosity;
    self.quadratic = (real)part->quadratic_viscosity;
    return self;
}

// Morris et al. (1997): the velocity goes on linearly through a no-slip surface, which magnifies
// its difference by this. `above` is the fluid's height over the wall particle, `depth` the wall
// particle's below the surface, both over h.
PAIR wide no_slip_factor(const View *view, wide above, wide depth) {
    return 1 + depth / at_least(above - depth, R(FLUID_CLEARANCE) * view->spacing / view->h);
}

PAIR void fluid_strain_wall(const View *view, const fluid_strain_Self *self, Neighbors j,
                            wide *sums) {
    const Arrays *wall = &view->of[CLASS_WALL];
    const Pair pair = pair_with(view, wall->midway, j, self->at);
    const WideQuad velocity = gather_quad(wall->velocity, j, 1);
    const wide slope = pair.slope * velocity.w;
    sums[FLUID_DIVERGENCE] += slope * wide3_dot(wide3_minus(velocity.v, self->velocity), pair.d);
    if (!(view->features & WITH_NO_SLIP))
        return;
    const WideQuad belt = gather_quad(wall->belt, j, 1), normal = gather_quad(wall->normal, j, 1);
    const wide grip = belt.w * no_slip_factor(view, -wide3_dot(pair.d, normal.v), normal.w);
    // The artificial viscosity acts here as the laminar one that it amounts to.
    const real drag = self->laminar + real_max(self->linear, 0) / (real)(view->dimensions + 2);
    accumulate(sums + FLUID_VISCOUS, slope * grip * drag, wide3_minus(belt.v, self->velocity));
}

PAIR void fluid_strain_pair(const View *view, const fluid_strain_Self *self, int segment,
                            Neighbors j, wide *sums) {
    if (segment == SEGMENT_WALL) {
        fluid_strain_wall(view, self, j, sums);
        return;
    }
    const Arrays *fluid = &view->of[CLASS_FLUID];
    const Pair pair = pair_with(view, fluid->midway, j, self->at);
    const WideQuad velocity = gather_quad(fluid->velocity, j, 1);
    const Wide3 relative = wide3_minus(velocity.v, self->velocity);
    const wide stretching = wide3_dot(relative, pair.d);
    const wide parting = stretching * pair.per_q; // m/s
    sums[FLUID_DIVERGENCE] += pair.slope * stretching;
    sums[FLUID_STIRRING] += pair.slope * wide_abs(parting);
    sums[FLUID_NEAR_SURFACE] += pair.taper * velocity.w;

    wide artificial = self->linear + self->quadratic * wide_abs(parting);
    if (view->viscous || segment != SEGMENT_OWN)
        artificial = at_least(artificial, 0);
    wide laminar = wide_of(self->laminar);
    if (segment == SEGMENT_OWN) {
        sums[FLUID_DIFFUSION] +=
            pair.slope * (pair.w - self->at.w - wide3_along(pair.d, self->head));
    } else { // Harmonic means make the forces between two fluids equal and opposite.
        const wide density = GATHER_PART(view, CLASS_FLUID, j, density);
        const wide viscosity = GATHER_PART(view, CLASS_FLUID, j, viscosity);
        const wide theirs =
            GATHER_PART(view, CLASS_FLUID, j, linear_viscosity) +
            GATHER_PART(view, CLASS_FLUID, j, quadratic_viscosity) * wide_abs(parting);
        artificial = (artificial + at_least(theirs, 0)) * density / (density + self->density);
        laminar *= 2 * viscosity / (viscosity + self->viscosity + R(1e-30));
    }
    accumulate(sums + FLUID_VISCOUS, pair.slope * parting * pair.per_q * artificial, pair.d);
    if (view->viscous)
        accumulate(sums + FLUID_VISCOUS, pair.slope * laminar, relative);
}

PAIR void fluid_strain_finish(const View *view, uint32_t i, const real *sums, Extremes *extremes) {
    (void)extremes;
    const Arrays *fluid = &view->of[CLASS_FLUID];
    const Part *part = part_of(view, CLASS_FLUID, i);
    const real c = (real)part->sound_speed, modulus = (real)part->bulk_modulus;
    const real divergence = view->gradient * sums[FLUID_DIVERGENCE];
    const real diffusion = R(2 * DENSITY_DIFFUSION) * c * view->gradient * sums[FLUID_DIFFUSION];
    const real rate = modulus * (fluid->shift[i].w - divergence) + diffusion;
    real pressure = fluid->pressure[i] + (real)view->clock->dt * rate;
    if (fluid->velocity[i].w > 0) // A free surface holds no tension.
        pressure = real_max(pressure, 0);
    fluid->pressure[i] = pressure;

    const real inside = real_max(1 - 10 * sums[FLUID_NEAR_SURFACE], 0) * (1 - fluid->velocity[i].w);
    const real stirring = view->gradient * view->h * sums[FLUID_STIRRING];
    fluid->viscous[i] =
        quad(real3_scale(real3_at(sums + FLUID_VISCOUS), view->gradient), inside * stirring);
    const real bulk_viscosity = R(ACOUSTIC_DAMPING) * (real)part->density * c * view->h;
    drift(view, CLASS_FLUID, i, pressure - bulk_viscosity * divergence);
}

enum { FLUID_PUSH, FLUID_CROWDING = FLUID_PUSH + 3, FLUID_COVER = FLUID_CROWDING + 3, FLUID_ALARM };

typedef struct {
    Point at;
    real background;
    uint32_t i;
} fluid_stress_Self;

PAIR fluid_stress_Self fluid_stress_load(const View *view, uint32_t i) {
    const fluid_stress_Self self = {view->of[CLASS_FLUID].point[i],
                                    (real)part_of(view, CLASS_FLUID, i)->background_pressure, i};
    return self;
}

// The sum of a fluid's and a wall's pressure, without the background. A wall never pulls.
PAIR wide wall_push(wide fluid_pressure, wide wall_pressure, wide background) {
    return wide_max(fluid_pressure + wide_max(wall_pressure, -background), -2 * background);
}

PAIR void fluid_stress_pair(const View *view, const fluid_stress_Self *self, int segment,
                            Neighbors j, wide *sums) {
    const Arrays *other = &view->of[segment == SEGMENT_WALL ? CLASS_WALL : CLASS_FLUID];
    const Pair pair = pair_with(view, other->point, j, self->at);
    wide slope = pair.slope, push = pair.w + self->at.w;
    if (segment == SEGMENT_WALL) {
        const WideQuad velocity = gather_quad(other->velocity, j, 1);
        const Real3 own = xyz(view->of[CLASS_FLUID].velocity[self->i]);
        sums[FLUID_ALARM] += guard_alarm(view, CLASS_FLUID, &pair, j, wide3_minus(velocity.v, own));
        slope *= velocity.w;
        push = wall_push(wide_of(self->at.w), pair.w, wide_of(self->background));
    }
    accumulate(sums + FLUID_PUSH, slope * push, pair.d);
    accumulate(sums + FLUID_CROWDING, slope, pair.d);
    sums[FLUID_COVER] += slope * pair.q_squared;
}

PAIR void fluid_stress_finish(const View *view, uint32_t i, const real *sums, Extremes *extremes) {
    const Arrays *fluid = &view->of[CLASS_FLUID];
    const Part *part = part_of(view, CLASS_FLUID, i);
    const Quad viscous = fluid->viscous[i];
    // The gradient of the particles' concentration, 1/m.
    const Real3 crowding = real3_scale(real3_at(sums + FLUID_CROWDING), view->gradient);
    const Real3 push = real3_step(real3_scale(real3_at(sums + FLUID_PUSH), view->gradient),
                                  2 * (real)part->background_pressure, crowding);
    const Real3 acceleration =
        real3_step(real3_step(view->gravity, 1, xyz(viscous)), -1 / (real)part->density, push);
    const bool alarmed = sums[FLUID_ALARM] > 0;
    const Real3 velocity = kick(view, CLASS_FLUID, i, acceleration, alarmed, extremes);

    const real cover = view->gradient * view->h * sums[FLUID_COVER] / (real)view->dimensions;
    const bool on_surface = cover < R(SURFACE_COVER);
    fluid->velocity[i] = quad(velocity, on_surface ? 1 : 0);

    // The first forces come before any surface is known.
    const bool shifts = !on_surface && !alarmed && view->clock->dt > 0;
    const real speed = real_min((real)part->shifting * viscous.w,
                                R(MOST_SHIFTING) * view->h / (real)view->clock->dt_next);
    const Real3 shift = real3_scale(crowding, shifts ? -speed * view->h : 0);
    fluid->shift[i] = quad(shift, 2 * real3_dot(shift, crowding));

    const Vec3 position = fluid->position[i];
    const real pressure = fluid->pressure[i];
    look_ahead(view, CLASS_FLUID, i, position, real3_step(velocity, 1, shift), pressure, extremes);
    check_particle(view, CLASS_FLUID, i, position, 1 + pressure / (real)part->bulk_modulus,
                   extremes);
}

#endif
