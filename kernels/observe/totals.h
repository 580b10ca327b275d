// The totals of bodies and walls, between steps. One pass over the particles serves any number.
#ifndef SPUME_KERNELS_OBSERVE_TOTALS_H
#define SPUME_KERNELS_OBSERVE_TOTALS_H

#include "kernels/observe/forces.h"
#include "kernels/observe/sample.h"
#include "kernels/physics/boundary/opening.h"
#include "kernels/physics/fluid/volume.h"
#include "kernels/physics/pores/erosion.h"
#include "kernels/physics/rigid/contact.h"

DEVICE_INLINE void add_place(Totals *totals, double mass, Vec3 center, Vec3 position) {
    const double corners[6] = {position.x,  position.y,  position.z,
                               -position.x, -position.y, -position.z};
    UNROLL
    for (int k = 0; k < 6; k++)
        totals->of[TOTAL_HIGH + k] =
            corners[k] > totals->of[TOTAL_HIGH + k] ? corners[k] : totals->of[TOTAL_HIGH + k];
    totals->of[TOTAL_PARTICLES] += 1;
    totals->of[TOTAL_MASS] += mass;
    add_vector(totals->of + TOTAL_MOMENT, mass, center);
}

// Each particle stands for an equal share of its body.
DEVICE_INLINE void add_rigid_particle(const View *view, const Sampler *sampler, uint32_t i,
                                      Totals *totals) {
    const RigidBody *body = rigid_body_of(view, i);
    const RigidState *state = rigid_state_of(view, i);
    const double share = 1.0 / body->particles, mass = share * body->mass;
    const Vec3 velocity = state->center_velocity;
    add_place(totals, mass, state->center, view->of[SET_SOLID].position[i]);
    add_vector(totals->of + TOTAL_MOMENTUM, mass, velocity);
    add_vector(totals->of + TOTAL_ANGULAR, mass,
               vec3_cross(space_wrap(&sampler->space, state->center), velocity));
    add_vector(totals->of + TOTAL_ANGULAR, share, state->angular_momentum);
    totals->of[TOTAL_KINETIC] +=
        0.5 * (mass * vec3_dot(velocity, velocity) +
               share * vec3_dot(state->angular_velocity, state->angular_momentum));
}

DEVICE_INLINE void add_wrench(const View *view, Vec3 position, Wrench wrench, Totals *totals) {
    const Vec3 force = vec3_of(wrench.force);
    add_vector(totals->of + TOTAL_FORCE, 1, force);
    add_vector(
        totals->of + TOTAL_TORQUE, 1,
        vec3_add(vec3_of(wrench.torque), vec3_cross(vec3_sub(position, view->origin), force)));
}

// A wall's mass is its volume, so that it has a centre.
DEVICE_INLINE void add_wall_particle(const View *view, uint32_t i, ForceQuery query,
                                     Totals *totals) {
    const Arrays *wall = &view->of[SET_WALL];
    add_place(totals, cell_volume(view, SET_WALL, i) * volume_fraction(view, SET_WALL, i),
              wall->position[i], wall->position[i]);
    const Wrench wrench = force_on_wall(view, i, query);
    add_wrench(view, wall->position[i], wrench, totals);
    if (has_features(view->features, WITH_HEAT | WITH_LOADS))
        totals->of[TOTAL_HEAT] += wall->heat_flow[i];
    if (query.span == ROUGH_IMPULSE)
        totals->of[TOTAL_PRESSING] += vec3_length(vec3_of(wrench.force));
}

DEVICE_INLINE void add_internal_energy(const View *view, const Sampler *sampler, SetId set,
                                       uint32_t i, Totals *totals) {
    const Arrays *arrays = &view->of[set];
    const double volume = sampler->volume * rest_volume(view, set, i, view->features);
    if (set == SET_SOLID) {
        totals->of[TOTAL_INTERNAL] += volume * arrays->energy[i];
        totals->of[TOTAL_SUSPENDED] += is_suspended(view, i, view->features);
        const bool has_failed = (view->features & WITH_HISTORY) && arrays->history[i].y >= 1;
        if (arrays->overstrain[i] >= 1 && !has_failed)
            totals->of[TOTAL_TORN] = fmax(totals->of[TOTAL_TORN], (double)arrays->part[i]);
        return;
    }
    const double pressure = shown_pressure(arrays->pressure[i], arrays->point[i].w);
    const BodyParameters *fluid = parameters_of(view, set, i);
    if (has_energy(view, i, view->features)) {
        totals->of[TOTAL_INTERNAL] +=
            volume * shocked_energy(fluid, pressure, arrays->shock_state[i]);
        totals->of[TOTAL_EXPOSED] += interior_of(view, i) < 1;
        totals->of[TOTAL_RAREFIED] += fluid_cells(view, i, view->features) > R(2 * SPLITTING_SIZE);
        return;
    }
    const double compression = shown_compression(fluid, pressure);
    totals->of[TOTAL_INTERNAL] += volume * 0.5 * (pressure + fluid->rest_pressure) * compression;
    totals->of[TOTAL_EXPOSED] += interior_of(view, i) < 1;
    const real strength = (real)fluid->tensile_strength;
    if (fluid->is_light > 0) { // It is meant to be compressed.
        totals->of[TOTAL_RAREFIED] += arrays->point[i].w <= -strength;
        return;
    }
    totals->of[TOTAL_BOILING] +=
        strength > 0 && arrays->point[i].w <= -strength - (real)fluid->cohesion;
    totals->of[TOTAL_COMPRESSED] += compression > NOTABLE_COMPRESSION;
    if (compression > totals->of[TOTAL_COMPRESSION])
        totals->of[TOTAL_COMPRESSION] = compression;
}

DEVICE_INLINE void add_body_particle(const View *view, const Sampler *sampler, SetId set,
                                     uint32_t i, Totals *totals) {
    const Arrays *arrays = &view->of[set];
    const double volume = sampler->volume * rest_volume(view, set, i, view->features);
    const double mass = parameters_of(view, set, i)->density * volume;
    const Vec3 position = arrays->position[i], velocity = velocity_now(view, set, i);
    const double speed_squared = vec3_dot(velocity, velocity);
    if (speed_squared > totals->of[TOTAL_SPEED_SQUARED])
        totals->of[TOTAL_SPEED_SQUARED] = speed_squared;
    if (view->features & WITH_HEAT)
        totals->of[TOTAL_HEAT] += volume * parameters_of(view, set, i)->heat_capacity *
                                  ((double)arrays->temperature[i] + arrays->temperature_rest[i]);
    if (set == SET_SOLID && is_rigid(view, i)) {
        add_rigid_particle(view, sampler, i, totals);
        return;
    }
    add_place(totals, mass, position, position);
    add_vector(totals->of + TOTAL_MOMENTUM, mass, velocity);
    add_vector(totals->of + TOTAL_ANGULAR, mass,
               vec3_cross(space_wrap(&sampler->space, position), velocity));
    totals->of[TOTAL_KINETIC] += 0.5 * mass * speed_squared;
    add_internal_energy(view, sampler, set, i, totals);
    add_scalars(totals->of + TOTAL_SCALARS, mass, arrays, i);
}

// The sets are cut into runs of particles. These are sorted by cell, so few parts share a run.
typedef struct {
    uint32_t length;
    uint32_t first[SET_COUNT + 1]; // of each set's runs
} Runs;

static inline Runs runs_of(const State *state, unsigned sets, uint32_t length) {
    Runs runs = {length, {0}};
    for (int set = 0; set < SET_COUNT; set++)
        runs.first[set + 1] =
            runs.first[set] + (sets >> set & 1 ? (state->present[set] + length - 1) / length : 0);
    return runs;
}

typedef struct {
    SetId set;
    uint32_t begin, end;
} Run;

DEVICE_INLINE Run run_at(const View *view, const Runs *runs, uint32_t number) {
    int set = 0;
    while (number >= runs->first[set + 1])
        set++;
    const uint32_t begin = (number - runs->first[set]) * runs->length;
    const uint32_t left = view->of[set].present - begin;
    const Run run = {(SetId)set, begin, begin + (left < runs->length ? left : runs->length)};
    return run;
}

// A particle adds to its own part's slot, and with its force to those of a wall that has stopped
// it, of the rigid body that it is bonded to, and of the grip that holds it along each axis.
enum { OWN_SLOT, WALL_SLOT, BOND_SLOT, GRIP_SLOTS, SLOTS_OF_A_PARTICLE = GRIP_SLOTS + 3 };

typedef struct {
    uint32_t of[SLOTS_OF_A_PARTICLE];
} Slots;

// A buffer is no part of the scene, and nor are the walls along it.
DEVICE_INLINE bool is_beyond_opening(const View *view, SetId set, uint32_t i) {
    if (set != SET_WALL)
        return set == SET_FLUID && has_opening_flag(view, i, IN_BUFFER);
    const Vec3 normal = vec3_of(xyz(view->of[SET_WALL].normal[i]));
    for (uint32_t k = 0; k < view->opening_count; k++) {
        const Opening *opening = &view->openings[k];
        const Vec3 at = coordinates_at(view, &opening->plane, view->of[SET_WALL].position[i]);
        if (at.z < 0 && at.z > -2 * opening->depth &&
            plane_covers(&opening->plane, at, SUPPORT * view->h) &&
            fabs(vec3_dot(normal, opening->plane.normal)) < 0.5)
            return true;
    }
    return false;
}

DEVICE_INLINE Slots slots_of(const View *view, const TotalsRequest *request, SetId set,
                             uint32_t i) {
    const Arrays *arrays = &view->of[set];
    Slots found = {{NO_SLOT, NO_SLOT, NO_SLOT, NO_SLOT, NO_SLOT, NO_SLOT}};
    if (arrays->group[i] == GROUP_ABSENT || is_beyond_opening(view, set, i))
        return found;
    found.of[OWN_SLOT] = request->slots[arrays->part[i]];
    // Part 0 is a body, so it stands for no wall.
    const real wall = wall_reaction_of(view, set, i, request->force).w;
    if (wall > 0)
        found.of[WALL_SLOT] = request->slots[(uint32_t)wall];
    if (set == SET_SOLID && request->force.by == BY_ALL && is_bonded(view, i))
        found.of[BOND_SLOT] = request->slots[view->rigid_bodies[bonded_body(view, i)].part];
    UNROLL
    for (uint32_t a = 0; a < 3; a++) {
        const uint32_t grip =
            set == SET_SOLID && (view->features & WITH_GRIPS) ? arrays->grip[(size_t)3 * i + a] : 0;
        if (grip > 0)
            found.of[GRIP_SLOTS + a] = request->slots[request->first_grip + grip - 1];
    }
    return found;
}

// These two give the share of one lane out of `lanes`. The first is of the slots from `from` on.
DEVICE_INLINE uint32_t least_slot(const View *view, const TotalsRequest *request, Run run,
                                  uint32_t from, uint32_t lane, uint32_t lanes) {
    uint32_t least = NO_SLOT;
    if (from == request->slot_count)
        return least;
    for (uint32_t i = run.begin + lane; i < run.end && least > from; i += lanes) {
        const Slots found = slots_of(view, request, run.set, i);
        UNROLL
        for (int k = 0; k < SLOTS_OF_A_PARTICLE; k++)
            least = found.of[k] >= from && found.of[k] < least ? found.of[k] : least;
    }
    return least;
}

DEVICE_INLINE Totals totals_of_run(const View *view, const Sampler *sampler,
                                   const TotalsRequest *request, Run run, uint32_t slot,
                                   uint32_t lane, uint32_t lanes) {
    Totals totals = totals_empty();
    const ForceQuery query = request->force;
    for (uint32_t i = run.begin + lane; i < run.end; i += lanes) {
        const Slots found = slots_of(view, request, run.set, i);
        const Vec3 position = view->of[run.set].position[i];
        if (found.of[OWN_SLOT] == slot && run.set == SET_WALL) {
            add_wall_particle(view, i, query, &totals);
        } else if (found.of[OWN_SLOT] == slot) {
            add_body_particle(view, sampler, run.set, i, &totals);
            add_wrench(view, position, force_on_body(view, run.set, i, query), &totals);
        }
        if (found.of[WALL_SLOT] == slot)
            add_wrench(view, position,
                       plain_force(xyz(wall_reaction_of(view, run.set, i, query)), -1), &totals);
        if (found.of[BOND_SLOT] == slot)
            add_wrench(view, position,
                       plain_force(recorded_force(view, i, query.span, FORCE_OTHER), 1), &totals);
        const uint32_t *grips = found.of + GRIP_SLOTS;
        const Real3 held = real3(grips[0] == slot, grips[1] == slot, grips[2] == slot);
        if (real3_dot(held, held) > 0) {
            const Real3 force = recorded_force(view, i, query.span, FORCE_OTHER);
            add_place(&totals, volume_at_rest(view, SET_SOLID, i, view->features), position,
                      position);
            add_wrench(view, position, plain_force(real3_times(force, held), 1), &totals);
        }
    }
    return totals;
}

#endif
