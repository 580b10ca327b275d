// The leapfrog step that all particles share. Velocities live half a step ahead of positions:
//
//     drift:  x' = x + dt v          kick:  v' = v + (dt + dt') / 2 a(x')
#ifndef SPUME_KERNELS_PHYSICS_LEAPFROG_H
#define SPUME_KERNELS_PHYSICS_LEAPFROG_H

#include "kernels/data/stability.h"
#include "kernels/physics/ring.h"

// The coming step of a set, and the one after it. Where it takes substeps, they are those.
DEVICE_INLINE double step_of(const View *view, SetId set) {
    return takes_substeps(set) ? view->substep * view->clock->dt : view->clock->dt;
}

DEVICE_INLINE double next_step_of(const View *view, SetId set) {
    if (!takes_substeps(set))
        return view->clock->dt_next;
    return view->substep * (view->last_substep ? view->clock->dt_next : view->clock->dt);
}

// The time at the end of the solids' substep.
DEVICE_INLINE double substep_end(const View *view) {
    return view->clock->time + (view->clock->dt > 0 ? 1 - view->time_left : 0) * view->clock->dt;
}

// The time between the middles of this step and the next.
DEVICE_INLINE real kick_time(const View *view, SetId set) {
    return (real)(0.5 * (step_of(view, set) + next_step_of(view, set)));
}

// Faults and losses are reported in every substep, and all else in the last.
DEVICE_INLINE bool reports_reductions(const View *view, SetId set) {
    return !takes_substeps(set) || view->last_substep;
}

DEVICE_INLINE void add_vector(double *sums, double factor, Vec3 v) {
    sums[0] += factor * v.x, sums[1] += factor * v.y, sums[2] += factor * v.z;
}

#define DRIFT_WRITES (BIT_OF(POSITION) | BIT_OF(POINT))

// Takes a particle through the step. Its neighbours read `w` with its new place.
DEVICE_INLINE void drift(const View *view, SetId set, uint32_t i, real w) {
    const Arrays *arrays = &view->of[set];
    const Vec3 position =
        vec3_add_scaled(arrays->position[i], step_of(view, set), vec3_of(xyz(arrays->velocity[i])));
    arrays->position[i] = position;
    arrays->point[i] = point_at(view, position, w);
}

// For the next step's length. It leaves out what a boundary adds at once, which no step resolves.
DEVICE_INLINE void report_acceleration(const View *view, SetId set, Real3 acceleration,
                                       Reductions *reductions) {
    const real share = takes_substeps(set) ? (real)(view->substep * view->substep) : 1;
    if (reports_reductions(view, set))
        reductions_raise(reductions, MAX_ACCELERATION_SQUARED,
                         (float)(share * share * real3_dot(acceleration, acceleration)));
}

// All that the kick gave, from which output finds the velocity at the clock's time.
DEVICE_INLINE void store_acceleration(const View *view, SetId set, uint32_t i, Real3 acceleration,
                                      Reductions *reductions) {
    const BodyParameters *part = parameters_of(view, set, i);
    const bool bears_shocks = view->features & (set == SET_SOLID ? WITH_SHOCKS : WITH_FLUID_SHOCKS);
    const real most =
        R(MOST_KICK) *
        (real)(bears_shocks ? part->sound_speed + part->impact_speed : part->sound_speed) /
        kick_time(view, set);
    if (!(real3_dot(acceleration, acceleration) < most * most))
        reductions_raise(reductions, MAX_EVENT, EVENT_FAULT);
    view->of[set].acceleration[i] = quad(acceleration, 0);
}

DEVICE_INLINE void enclose(Reductions *reductions, int box, Real3 v) {
    reductions_enclose(reductions, box, (float)v.x, (float)v.y, (float)v.z);
}

// For the time step, and for the plan of the lists.
DEVICE_INLINE void report_motion(const View *view, SetId set, Vec3 position, Real3 velocity,
                                 Reductions *reductions) {
    enclose(reductions, BOX_OF_VELOCITY, velocity);
    enclose(reductions, set == SET_WALL ? BOX_OF_WALLS : BOX_OF_BODIES,
            real3_of(vec3_sub(position, view->origin)));
    reductions_raise(reductions, MAX_SPEED_SQUARED, (float)real3_dot(velocity, velocity));
}

// For the lists' check: how far the next step strays from the anchor, at `midway`, which it reaches
// after `half`, and at its end. See neighbor/skin.h.
DEVICE_INLINE void report_drift(const View *view, SetId set, uint32_t i, Vec3 midway, double half,
                                Real3 velocity, Reductions *reductions) {
    const Clock *clock = view->clock;
    const Vec3 anchor = view->of[set].anchor[i];
    const real rest = (real)(clock->dt_next - half);
    const Real3 first = real3_of(vec3_sub(midway, anchor));
    const Real3 last = real3_add_scaled(first, rest, velocity);
    enclose(reductions, BOX_OF_DRIFT, first);
    enclose(reductions, BOX_OF_DRIFT, last);
    if (!view->of[set].cube_drifts)
        return;
    const CubeDrift cube = view->of[set].cube_drifts[cube_of(&view->cubes, anchor)];
    const Real3 common = real3(cube.velocity[0], cube.velocity[1], cube.velocity[2]);
    const real age = (real)(clock->time - clock->anchor_time + clock->dt + half);
    const Real3 a = real3_add_scaled(first, -age, common);
    const Real3 b = real3_add_scaled(last, -(age + rest), common);
    reductions_raise(reductions, MAX_EXCESS_DRIFT,
                     (float)REAL(sqrt)(real_max(real3_dot(a, a), real3_dot(b, b))) -
                         cube.allowance);
}

// Writes the middle of the next step, where its rates of strain are taken, and reports on its
// motion.
DEVICE_INLINE void predict_midway(const View *view, SetId set, uint32_t i, Vec3 position,
                                  Real3 velocity, real w, Reductions *reductions) {
    const Arrays *arrays = &view->of[set];
    const double half = 0.5 * next_step_of(view, set);
    const Vec3 midway = vec3_add_scaled(position, half, vec3_of(velocity));
    arrays->midway[i] = point_at(view, midway, w);
    if (!(real3_dot(velocity, velocity) < R(MOST_SQUARED_SPEED)))
        reductions_raise(reductions, MAX_EVENT, EVENT_FAULT);
    if (!reports_reductions(view, set))
        return;

    report_drift(view, set, i, midway, half, velocity, reductions);
    report_motion(view, set, position, velocity, reductions);
}

DEVICE_INLINE bool is_outside(const Box *box, Vec3 at) {
    return at.x < box->low.x || at.y < box->low.y || at.z < box->low.z || at.x > box->high.x ||
           at.y > box->high.y || at.z > box->high.z;
}

DEVICE_INLINE bool is_out_of_bounds(const View *view, Vec3 at) {
    return is_outside(&view->bounds, at);
}

DEVICE_INLINE void lose_if_outside(const View *view, SetId set, uint32_t i, Vec3 at,
                                   Reductions *reductions) {
    if (is_out_of_bounds(view, at)) {
        view->of[set].group[i] = GROUP_ABSENT;
        reductions_raise(reductions, MAX_EVENT, EVENT_SET_CHANGE);
    }
}

DEVICE_INLINE void check_density(real over_rest_density, real least, real most,
                                 Reductions *reductions) {
    if (!(over_rest_density > least && over_rest_density < most))
        reductions_raise(reductions, MAX_EVENT, EVENT_FAULT);
}

// What a body's particle reads and writes from its kick to the end of the step.
#define KICK_READS (BIT_OF(POSITION) | BIT_OF(ANCHOR))
#define KICK_WRITES (BIT_OF(VELOCITY) | BIT_OF(ACCELERATION) | BIT_OF(MIDWAY) | BIT_OF(GROUP))

#endif
