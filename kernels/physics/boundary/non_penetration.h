// The constraint that keeps a kick from carrying a particle through a boundary. It is Spume's own.
//
// Each boundary particle near the surface stands for a small disc of it. A particle over a disc may
// close on it in one step by no more than its gap, less a clearance:
//
//     (v_boundary - v) . n  <=  max(gap - clearance, 0) / dt
//
// A fluid is normally held off by pressure before that. For a solid, this is the contact with
// walls.
#ifndef SPUME_KERNELS_PHYSICS_BOUNDARY_NON_PENETRATION_H
#define SPUME_KERNELS_PHYSICS_BOUNDARY_NON_PENETRATION_H

#include "kernels/physics/solid/surface.h"

// All in spacings. A solid's clearance is its particle's depth, so that it rests where it is drawn.
// A fluid has half of that as play, so that the constraint does not act on still water.
#define FLUID_CLEARANCE 0.25
#define DISC_RADIUS 0.75 // just over the half diagonal of a cell's face, so discs leave no hole
// From a disc's particle, beyond a clearance of at least a half: nothing further can reach it
// within a step.
#define DISC_REACH 1.2

// These too are in spacings. They are small margins, which only act where the others fail.
#define KICK_MARGIN 0.05         // what a kick may add to a step's approach
#define DEEPEST_GAP 0.6          // a particle that is further behind a disc belongs to another face
#define LEAST_GAP 0.05           // a particle that is nearer is eased out,
#define MOST_EASING 0.002        // by at most this in a step
#define RECOVERED_CLEARANCE 0.49 // rubber with more may be drawn into the wall, and is left there

// What the constraint and its test gather from walls, and from solids.
#define WALL_DISC_FIELDS                                                                           \
    (BIT_OF(POINT) | BIT_OF(VELOCITY) | BIT_OF(NORMAL) | BIT_OF(SURFACE_VELOCITY) | BIT_OF(PART))
#define INTERFACE_DISC_FIELDS                                                                      \
    (BIT_OF(INTERFACE_POINT) | BIT_OF(INTERFACE_VELOCITY) | BIT_OF(INTERFACE_NORMAL) |             \
     BIT_OF(PART) | BIT_OF(ID))

// Until the walls move in the middle substep, their points may be from before a sort. So solids
// meet them at their midway points, which are carried.
DEVICE_INLINE Field boundary_points(const View *view, Interaction with) {
    return with == SOLID_WALL && view->wall_lag > 0 ? FIELD_MIDWAY
                                                    : boundary_field(with, FIELD_POINT);
}

// Over h, for each m/s: how far a wall has gone from that point by the end of a solid's substep.
DEVICE_INLINE real wall_lag(const View *view) {
    return (view->wall_lag - (view->wall_lag > 0 ? R(0.5) : 0)) * (real)view->clock->dt / view->h;
}

// Over h.
DEVICE_INLINE real fluid_clearance(const View *view) {
    return R(FLUID_CLEARANCE) * view->spacing / view->h;
}

// In spacings, from a wall that has this normal.
DEVICE_INLINE real clearance_of(const View *view, SetId set, uint32_t i, Real3 normal) {
    return set == SET_FLUID ? R(FLUID_CLEARANCE) : solid_clearance(view, i, normal);
}

DEVICE_INLINE real widest_clearance(const View *view, SetId set, uint32_t i) {
    return set == SET_FLUID ? R(FLUID_CLEARANCE) : widest_solid_clearance(view, i);
}

// What a particle brings to the test below.
typedef struct {
    Real3 velocity; // before the kick
    real step;      // the next, over h
    real lag;       // wall_lag, for a solid
    real clearance; // over h, with a margin for the kick
} Approach;

DEVICE_INLINE Approach approach_of(const View *view, SetId set, uint32_t i) {
    const Approach approach = {
        xyz(view->of[set].velocity[i]), (real)next_step_of(view, set) / view->h,
        set == SET_SOLID ? wall_lag(view) : 0,
        (widest_clearance(view, set, i) + R(KICK_MARGIN)) * view->spacing / view->h};
    return approach;
}

// Above zero where a neighbour's disc may have to act in the next step, so that most particles need
// no search. The margin leaves room for the kick.
DEVICE_INLINE wide penetration_risk(const View *view, SetId set, const Pair *pair, WideQuad normal,
                                    Wide3 boundary_velocity, const Approach *own) {
    const real spacing = view->spacing / view->h;
    const wide above = -wide3_dot(pair->d, normal.v);
    const wide closing =
        wide3_dot(wide3_minus(boundary_velocity, own->velocity), normal.v) * own->step;
    wide room = above - normal.w - at_least(closing, 0);
    if (set == SET_SOLID)
        room -= own->lag * wide3_dot(boundary_velocity, normal.v);
    const wide risk = at_least(own->clearance - room, 0);
    const wide aside = pair->q_squared - above * above;
    const wide near = where_less(aside, wide_of(R(DISC_RADIUS * DISC_RADIUS) * spacing * spacing),
                                 where_less(normal.w, wide_of(spacing), risk));
    return near * pair->slope;
}

DEVICE_INLINE Quad read_normal(const View *view, Neighbor j) {
    return read_quad(view, j, boundary_field(j.with, FIELD_NORMAL));
}

DEVICE_INLINE Real3 read_boundary_velocity(const View *view, Neighbor j) {
    return xyz(read_quad(view, j, boundary_field(j.with, FIELD_VELOCITY)));
}

// Of a wall's surface, which may slide like a belt; and w is 1 if it allows no slip.
DEVICE_INLINE Quad read_surface_velocity(const View *view, Neighbor j) {
    return view->features & WITH_NO_SLIP ? read_quad(view, j, FIELD_SURFACE_VELOCITY)
                                         : quad(read_boundary_velocity(view, j), 0);
}

// Over h, for a particle at `own`. Infinite unless it is over that disc.
DEVICE_INLINE real gap_over_disc(const View *view, Neighbor j, Point own) {
    const real spacing = view->spacing / view->h;
    const Real3 d = read_offset(view, j, boundary_points(view, j.with), own);
    const Quad normal = read_normal(view, j);
    const real above = real3_dot(d, xyz(normal));
    real gap = above - normal.w;
    if (j.with == SOLID_WALL)
        gap -= wall_lag(view) * real3_dot(read_boundary_velocity(view, j), xyz(normal));
    const bool aside =
        real3_dot(d, d) - above * above >= R(DISC_RADIUS * DISC_RADIUS) * spacing * spacing;
    return normal.w >= spacing || gap < R(-DEEPEST_GAP) * spacing || aside ? R(INFINITY) : gap;
}

// Over h. A particle inside the clearance keeps its gap. One that is almost in the wall, as it can
// get where the discs curve, is eased out. For a fluid that is by a tenth of what it `travels` in
// the step, or a full vessel at rest would be squeezed.
// Rubber's clearance grows as it recovers, and it is eased out to all of that.
DEVICE_INLINE real allowed_approach(const View *view, SetId set, uint32_t i, real gap, Real3 normal,
                                    real travels) {
    const real spacing = view->spacing / view->h, clearance = clearance_of(view, set, i, normal);
    const real least =
        set == SET_SOLID && is_lagrangian(view, i) && clearance < R(RECOVERED_CLEARANCE)
            ? clearance
            : R(LEAST_GAP);
    const real most = set == SET_FLUID && gap > 0
                          ? real_min(R(0.1) * travels, R(MOST_EASING) * spacing)
                          : R(MOST_EASING) * spacing;
    const real eased = real_min(real_max(least * spacing - gap, 0), most);
    return real_max(gap - clearance * spacing, 0) - eased;
}

typedef struct {
    real excess; // m/s by which the particle closes too fast; `least` if it is not that near
    Neighbor disc;
    bool is_flat; // all the discs under the particle face the same way
} Violation;

DEVICE_INLINE Violation worst_violation(const View *view, Interaction with, uint32_t i,
                                        Real3 velocity, real least) {
    const SetId set = interaction_info(with).set;
    const Point own = view->of[set].point[i];
    const real speed_per_gap = view->h / (real)next_step_of(view, set);
    const real reach = R(DISC_REACH) + real_max(widest_clearance(view, set, i), R(0.5));
    NeighborSearch search = search_begin(view, with, i, boundary_points(view, with), own,
                                         reach * view->spacing / view->h);
    Violation worst = {least, no_neighbor(with), true};
    Real3 last = {0, 0, 0};
    FOR_EACH_FOUND (j, view, search) {
        const Real3 closing = real3_add_scaled(read_boundary_velocity(view, j), -1, velocity);
        const Real3 normal = xyz(read_normal(view, j));
        const real gap = gap_over_disc(view, j, own);
        if (gap == R(INFINITY))
            continue;
        if (real3_dot(last, last) > 0 &&
            (last.x != normal.x || last.y != normal.y || last.z != normal.z))
            worst.is_flat = false;
        last = normal;
        const real travels = REAL(sqrt)(real3_dot(closing, closing)) / speed_per_gap;
        const real advance = set == SET_SOLID ? surface_advance(view, i, normal) : 0;
        const real excess = real3_dot(closing, normal) + advance -
                            allowed_approach(view, set, i, gap, normal, travels) * speed_per_gap;
        if (excess > worst.excess) {
            worst.excess = excess;
            worst.disc = j;
        }
    }
    return worst;
}

DEVICE_INLINE bool would_penetrate(const View *view, uint32_t i, Real3 fluid_velocity) {
    return worst_violation(view, FLUID_WALL, i, fluid_velocity, 0).excess > 0 ||
           (view->has_interface &&
            worst_violation(view, FLUID_SOLID, i, fluid_velocity, 0).excess > 0);
}

// Of a solid's particle at a wall. As between bodies, the larger coefficient counts.
DEVICE_INLINE real read_wall_friction(const View *view, uint32_t i, Neighbor j) {
    return (real)fmax(parameters_of(view, SET_SOLID, i)->wall_friction,
                      read_parameters(view, j)->friction);
}

// Coulomb's law at each instant lets an elastic body shake itself down any slope, as it slips
// whenever a wave lifts it (Adams 1995). So the friction that a particle has not used stays at hand
// while its body rings once or twice, even if it lifts by this many spacings. A steady slide has
// none to spare.
#define STICKING_GAP 0.02

DEVICE_INLINE real spare_friction(const View *view, Interaction with, uint32_t i) {
    if (with != SOLID_WALL || !(view->features & WITH_STICKING))
        return 0;
    const real memory = (real)parameters_of(view, SET_SOLID, i)->friction_memory;
    return view->of[SET_SOLID].spare_friction[i] * memory / (memory + kick_time(view, SET_SOLID));
}

// A solid that a wall has just stopped sticks to it, or else slides against Coulomb's friction.
DEVICE_INLINE Real3 apply_wall_friction(const View *view, uint32_t i, const Violation *violation,
                                        Real3 velocity, real *spare) {
    const Real3 normal = xyz(read_normal(view, violation->disc));
    const Quad surface = read_surface_velocity(view, violation->disc);
    const Real3 relative = real3_add_scaled(velocity, -1, xyz(surface));
    const Real3 slip = real3_add_scaled(relative, -real3_dot(relative, normal), normal);
    const real most =
        *spare + read_wall_friction(view, i, violation->disc) * real_max(violation->excess, 0);
    *spare = real_max(most - REAL(sqrt)(real3_dot(slip, slip)), 0);
    return real3_add_scaled(velocity, -1, surface.w > 0 ? slip : real3_within(slip, most));
}

// A kick, with the walls' constraint.
typedef struct {
    Real3 velocity;
    Real3 reaction;         // m/s2 that they added
    Real3 push;             // the part of that along their normals
    uint32_t wall;          // the part that acted first, or 0
    Real3 surface_velocity; // of that wall, against a solid
} Kick;

// The worst violation goes first, so the order of the neighbours does not matter.
DEVICE_INLINE Kick constrain_by_walls(const View *view, Interaction with, uint32_t i,
                                      Real3 free_velocity, bool is_at_risk) {
    enum { ROUNDS = 4 }; // a corner has three walls
    const real time = kick_time(view, interaction_info(with).set);
    Kick kick = {free_velocity, {0, 0, 0}, {0, 0, 0}, 0, {0, 0, 0}};
    real spare = spare_friction(view, with, i);
    for (int round = 0; is_at_risk && round < ROUNDS; round++) {
        const real least = round == 0 && spare > 0 ? -R(STICKING_GAP) * view->spacing / time
                                                   : R(1e-7) * view->h / time;
        const Violation worst = worst_violation(view, with, i, kick.velocity, least);
        if (!(worst.excess > least))
            break;
        const Real3 normal = xyz(read_normal(view, worst.disc));
        const real push = real_max(worst.excess, 0);
        kick.velocity = real3_add_scaled(kick.velocity, push, normal);
        kick.push = real3_add_scaled(kick.push, push / time, normal);
        if (with == SOLID_WALL)
            kick.velocity = apply_wall_friction(view, i, &worst, kick.velocity, &spare);
        if (round == 0) {
            kick.wall = read_word(view, worst.disc, FIELD_PART);
            kick.surface_velocity = xyz(read_surface_velocity(view, worst.disc));
        }
        is_at_risk = !worst.is_flat;
    }
    if (with == SOLID_WALL && (view->features & WITH_STICKING))
        view->of[SET_SOLID].spare_friction[i] = spare;
    kick.reaction = real3_scale(real3_add_scaled(kick.velocity, -1, free_velocity), 1 / time);
    return kick;
}

// Kicks a body's particle within the walls, and stores its acceleration and the walls' force.
DEVICE_INLINE Kick kick_within_walls(const View *view, Interaction with, uint32_t i,
                                     Real3 acceleration, bool is_at_risk, Reductions *reductions) {
    const SetId set = interaction_info(with).set;
    const Arrays *arrays = &view->of[set];
    const Kick kick = constrain_by_walls(
        view, with, i,
        real3_add_scaled(xyz(arrays->velocity[i]), kick_time(view, set), acceleration), is_at_risk);
    store_acceleration(view, set, i, real3_add_scaled(acceleration, 1, kick.reaction), reductions);
    if (view->features & WITH_LOADS)
        arrays->wall_reaction[i] =
            quad(real3_scale(kick.reaction, mass_of(view, set, i)), (real)kick.wall);
    return kick;
}

// Gives a fluid particle's acceleration with what the solids add. A solid gives way, so it takes
// only a share of the excess. Its particle gathers the reaction, which it knows by its id.
DEVICE_INLINE Real3 constrain_by_solids(const View *view, uint32_t i, Real3 acceleration,
                                        bool is_at_risk) {
    const Arrays *fluid = &view->of[SET_FLUID];
    const real time = kick_time(view, SET_FLUID);
    Real3 change = {0, 0, 0};
    uint32_t partner = UINT32_MAX;
    if (is_at_risk) {
        const Violation worst = worst_violation(
            view, FLUID_SOLID, i, real3_add_scaled(xyz(fluid->velocity[i]), time, acceleration), 0);
        if (worst.excess > 0) {
            const real share = (real)read_parameters(view, worst.disc)->constraint_fraction *
                               unsqueezed_share(view, i);
            change = real3_scale(xyz(read_normal(view, worst.disc)), worst.excess * share);
            partner = read_word(view, worst.disc, FIELD_ID);
        }
    }
    const real mass = mass_of(view, SET_FLUID, i);
    fluid->interface_reaction[i] = quad(real3_scale(change, mass / time), 0);
    fluid->interface_partner[i] = partner;
    return real3_add_scaled(acceleration, 1 / time, change);
}

#endif
