// The particles' part in inlets and outlets: they cross the plane, tell the cells of the flow in
// front of it, and behind it take the cells' velocity and pressure.
#ifndef SPUME_KERNELS_PHYSICS_BOUNDARY_BUFFER_H
#define SPUME_KERNELS_PHYSICS_BOUNDARY_BUFFER_H

#include "kernels/physics/boundary/opening.h"
#include "kernels/physics/eos/shock.h"

#define SAMPLED_DEPTH 2.0 // spacings in front of the plane, from which the cells take the flow

// A particle that is pressed into an inlet stays a part of the fluid, and is pushed back. One that
// passes behind a buffer, as around a nozzle, has not crossed the plane.
DEVICE_INLINE bool joins_buffer(const View *view, const Opening *opening, uint32_t lane,
                                double ahead) {
    if (view->clock->dt == 0)
        return ahead > -opening->depth;
    return ahead > -opening->spacing &&
           (!is_inlet(opening->kind) ||
            vec3_dot(view->opening.cells[lane].velocity, opening->plane.normal) < 0);
}

// `sum` is SUM_ENTERED or SUM_LEFT.
DEVICE_INLINE void count_crossing(const View *view, uint32_t i, uint32_t column, int sum) {
    const double rest = rest_volume(view, SET_FLUID, i, view->features);
    add_to_sum(column_sums(view, column) + sum, 1);
    add_to_sum(column_sums(view, column) + SUM_DRAWN, sum == SUM_LEFT ? rest : -rest);
}

// Of a particle that is in no buffer.
DEVICE_INLINE uint32_t tag_at(const View *view, uint32_t i) {
    const Vec3 position = view->of[SET_FLUID].position[i];
    uint32_t tag = 0;
    for (uint32_t k = 0; k < view->opening_count; k++) {
        const Opening *opening = &view->openings[k];
        const Vec3 at = coordinates_at(view, &opening->plane, position);
        if (at.z > (SAMPLED_DEPTH + 1) * opening->spacing ||
            !plane_covers(&opening->plane, at, opening->spacing / 2))
            continue;
        const uint32_t lane = lane_at(view, opening, at);
        if (lane != NO_LANE && at.z < 0 && joins_buffer(view, opening, lane, at.z)) {
            count_crossing(view, i, view->opening_cells[lane].column, SUM_LEFT);
            return opening_tag(view, k, true);
        }
        tag = lane != NO_LANE && at.z > -opening->spacing ? opening_tag(view, k, false) : tag;
    }
    return tag;
}

static inline void opening_crossing_declare(Stage *stage, const SolverModel *model) {
    declare_for_openings(stage, model, BIT_OF(OPENING));
    stage->primes_cells = true;
}

DEVICE_INLINE void opening_crossing_apply(const View *view, StageItem item,
                                          Reductions *reductions) {
    (void)reductions;
    const Arrays *fluid = &view->of[SET_FLUID];
    const uint32_t tag = fluid->opening[item.i];
    if (!(tag & IN_BUFFER)) {
        const uint32_t now = tag_at(view, item.i);
        if (now != tag)
            fluid->opening[item.i] = now;
        return;
    }
    const Opening *opening = opening_of(view, tag);
    const Vec3 at = coordinates_at(view, &opening->plane, fluid->position[item.i]);
    if (at.z <= 0)
        return;
    const uint32_t lane = lane_at(view, opening, at);
    count_crossing(view, item.i,
                   lane == NO_LANE ? opening->first_column : view->opening_cells[lane].column,
                   SUM_ENTERED);
    fluid->opening[item.i] = tag / OPENING_FLAGS * OPENING_FLAGS;
}

// Of a particle in or before a lane that is deep in rubble.
typedef struct {
    double drag;   // 1/s, over its flux
    double spread; // the flux at the lane's site over its own, which differ for a ring
} Seepage;

// Open water brings a converging flow's lanes up to speed by itself, but the drag would not let it.
DEVICE_INLINE Seepage seepage_at_lane(const View *view, const Opening *opening, uint32_t i,
                                      uint32_t lane) {
    Seepage seepage = {0, 1};
    if (!(view->features & WITH_RUBBLE))
        return seepage;
    const Arrays *fluid = &view->of[SET_FLUID];
    const Vec3 site = view->opening_cells[lane].site;
    const double buried = rubble_at(view, site).buried;
    seepage.drag = buried * fluid->matrix_velocity[i].w / fluid->porosity[i];
    if ((view->features & WITH_RINGS) && fabs(opening->plane.normal.x) > 0.5)
        seepage.spread += buried * (fmin(fmax(fluid->position[i].x / site.x, 0.5), 2.0) - 1);
    return seepage;
}

static inline void opening_sample_declare(Stage *stage, const SolverModel *model) {
    declare_for_openings(stage, model, 0);
    stage->primes_cells = true;
}

#define MOST_SAMPLED_DRAG 1e7 // over c / spacing: the sums have no room for more

DEVICE_INLINE void add_to_lane(const View *view, const Opening *opening, uint32_t i, uint32_t lane,
                               double weight) {
    if (lane == NO_LANE || !(weight > 0))
        return;
    const Arrays *fluid = &view->of[SET_FLUID];
    const BodyParameters *own = fluid_of(view, opening);
    const OpeningCell *cell = &view->opening_cells[lane];
    const Vec3 to_site = space_nearest(&view->space, vec3_sub(cell->site, fluid->position[i]));
    const double porosity = pore_share(view, SET_FLUID, i);
    const Seepage seepage = seepage_at_lane(view, opening, i, lane);
    const double inward = porosity * seepage.spread *
                          vec3_dot(vec3_of(xyz(fluid->velocity[i])), opening->plane.normal);
    const double speed = -inward / own->sound_speed;
    const Vec3 gradient =
        vec3_add_scaled(opening->head_gravity, -seepage.drag * inward, opening->plane.normal);
    const double pressure = fluid->midway[i].w + own->density * vec3_dot(gradient, to_site);
    const double head = pressure + own->density * opening->gravity *
                                       (height_of(view, cell->site) - opening->bottom);
    int64_t *sums = cell_sums(view, lane), *column = column_sums(view, cell->column);
    const double in_cell = weight * summed_volume(view, SET_FLUID, i, view->features);
    const double in_column = weight * rest_volume(view, SET_FLUID, i, view->features) / porosity;
    add_to_sum(sums + SUM_WEIGHT, in_cell);
    add_to_sum(sums + SUM_SPEED, in_cell * speed);
    add_to_sum(sums + SUM_PRESSURE, in_cell * pressure / own->bulk_modulus);
    add_to_sum(sums + SUM_INTERIOR, in_cell * fluid->interior[i]);
    add_to_sum(sums + SUM_DRAG, in_cell * fmin(seepage.drag * opening->spacing / own->sound_speed,
                                               MOST_SAMPLED_DRAG));
    add_to_sum(column + SUM_WEIGHT, in_column);
    add_to_sum(column + SUM_SPEED, in_column * speed);
    add_to_sum(column + SUM_PRESSURE, in_column * head / own->bulk_modulus);
    add_to_sum(column + SUM_EXPOSED, weight * fluid->velocity[i].w);
}

// The weights are linear, so that a lattice fills each cell alike wherever it stands.
DEVICE_INLINE void opening_sample_apply(const View *view, StageItem item, Reductions *reductions) {
    (void)reductions;
    const uint32_t tag = view->of[SET_FLUID].opening[item.i];
    if (tag == 0 || (tag & IN_BUFFER))
        return;
    const Opening *opening = opening_of(view, tag);
    const Vec3 at = coordinates_at(view, &opening->plane, view->of[SET_FLUID].position[item.i]);
    const Vec3 place = cell_place(opening, at);
    const double weight = 1 - fabs(2 * at.z / (SAMPLED_DEPTH * opening->spacing) - 1);
    const uint32_t column = (uint32_t)place.x, row = (uint32_t)place.y;
    const double x = place.x - column, y = place.y - row;
    for (uint32_t k = 0; k < 4 && weight > 0; k++) {
        const double share = (k & 1 ? x : 1 - x) * (k & 2 ? y : 1 - y);
        if (share > 0)
            add_to_lane(view, opening, item.i,
                        lane_of_cell(view, opening, column + (k & 1), row + k / 2), weight * share);
    }
}

static inline void opening_solids_declare(Stage *stage, const SolverModel *model) {
    declare_for_openings(stage, model, 0);
    stage->primes_cells = true;
}

// A body that passes an outlet tells the lanes that it is in.
DEVICE_INLINE void opening_solids_apply(const View *view, StageItem item, Reductions *reductions) {
    (void)reductions;
    const Arrays *solid = &view->of[SET_SOLID];
    for (uint32_t k = 0; k < view->opening_count && !is_porous(view, item.i, view->features); k++) {
        const Opening *opening = &view->openings[k];
        const Vec3 at = coordinates_at(view, &opening->plane, solid->position[item.i]);
        if (is_inlet(opening->kind) || at.z > SAMPLED_DEPTH * opening->spacing ||
            at.z < -opening->depth || !plane_covers(&opening->plane, at, 0))
            continue;
        const uint32_t lane = lane_at(view, opening, at);
        if (lane == NO_LANE)
            continue;
        add_to_sum(cell_sums(view, lane) + SUM_SOLID, 1);
        add_to_sum(cell_sums(view, lane) + SUM_SOLID_SPEED,
                   -vec3_dot(vec3_of(xyz(solid->velocity[item.i])), opening->plane.normal) /
                       fluid_of(view, opening)->sound_speed);
    }
}

// The buffer sinks with a falling level, or it would overhang the surface. It spreads outward as it
// does, and so keeps its density.
DEVICE_INLINE Vec3 sinking_velocity(const View *view, const Opening *opening, uint32_t lane,
                                    Vec3 from_site) {
    const OpeningCell *cell = &view->opening_cells[lane];
    const double rate = opening->row_rise > 0 ? view->opening.columns[cell->column].falling : 0;
    const double height =
        height_of(view, vec3_add(cell->site, from_site)) - view->opening_columns[cell->column].bed;
    return vec3_add_scaled(vec3_scale(opening->plane.up, -rate * fmax(height, 0.0)),
                           rate * vec3_dot(from_site, opening->plane.normal),
                           opening->plane.normal);
}

DEVICE_INLINE void take_cell_state(const View *view, const Opening *opening, uint32_t i,
                                   uint32_t lane) {
    const Arrays *fluid = &view->of[SET_FLUID];
    const CellState *cell = &view->opening.cells[lane];
    const Vec3 from_site =
        space_nearest(&view->space, vec3_sub(fluid->position[i], view->opening_cells[lane].site));
    // What is given as the pressure of the air has no weight.
    const double head =
        opening->kind == OPENING_FREE
            ? 0
            : fluid_of(view, opening)->density * vec3_dot(opening->head_gravity, from_site);
    const Seepage seepage = seepage_at_lane(view, opening, i, lane);
    // Seepage goes on losing head as it does in front of the plane.
    const double lost = fmax(cell->interior, 0.0) * fluid_of(view, opening)->density *
                        seepage.drag *
                        (vec3_dot(cell->velocity, opening->plane.normal) + cell->gain) *
                        vec3_dot(from_site, opening->plane.normal);
    fluid->interior[i] = (real)cell->interior;
    fluid->pressure[i] = (real)(cell->pressure + head - lost);
    fluid->pressure[i] = limited_pressure(view, i);
    if (has_energy(view, i, view->features))
        fluid->shock_state[i] = unshocked_state(fluid_of(view, opening), fluid->pressure[i]);
    const Vec3 velocity =
        vec3_scale(cell->velocity, 1 / (pore_share(view, SET_FLUID, i) * seepage.spread));
    set_fluid_velocity(
        view, i,
        real3_of(opening->kind == OPENING_LEVEL
                     ? vec3_add(velocity, sinking_velocity(view, opening, lane, from_site))
                     : velocity));
}

static inline void buffer_declare(Stage *stage, const SolverModel *model) {
    declare_for_openings(stage, model,
                         BIT_OF(POSITION) | BIT_OF(VELOCITY) | BIT_OF(MIDWAY) | BIT_OF(PRESSURE) |
                             BIT_OF(INTERIOR) | BIT_OF(SHOCK_STATE));
    stage->reduces = true;
}

// An inlet stops what comes against it as a wall would, also where it is dry.
DEVICE_INLINE void hold_back(const View *view, const Opening *opening, uint32_t i,
                             Reductions *reductions) {
    const Arrays *fluid = &view->of[SET_FLUID];
    const Vec3 at = coordinates_at(view, &opening->plane, fluid->position[i]),
               velocity = vec3_of(xyz(fluid->velocity[i]));
    const double speed = vec3_dot(velocity, opening->plane.normal);
    const uint32_t lane = lane_at(view, opening, at);
    if (at.z >= 0 || speed >= 0 || lane == NO_LANE ||
        vec3_dot(view->opening.cells[lane].velocity, opening->plane.normal) < 0)
        return;
    set_fluid_velocity(view, i, real3_of(vec3_add_scaled(velocity, -speed, opening->plane.normal)));
    predict_midway(view, SET_FLUID, i, fluid->position[i], xyz(fluid->velocity[i]),
                   fluid->midway[i].w, reductions);
}

// A buffer's particle keeps to its lane, though the fluid may be meant to enter at an angle.
DEVICE_INLINE void buffer_apply(const View *view, StageItem item, Reductions *reductions) {
    const Arrays *fluid = &view->of[SET_FLUID];
    const uint32_t i = item.i, tag = fluid->opening[i];
    if (tag == 0)
        return;
    const Opening *opening = opening_of(view, tag);
    if (!(tag & HAS_GIVEN_VELOCITY)) {
        if (is_inlet(opening->kind))
            hold_back(view, opening, i, reductions);
        return;
    }
    const Vec3 normal = opening->plane.normal, former = vec3_of(xyz(fluid->velocity[i]));
    const Vec3 aside = vec3_add_scaled(former, -vec3_dot(former, normal), normal);
    Vec3 position = fluid->position[i];
    if (opening->kind == OPENING_VELOCITY)
        position = fluid->position[i] = vec3_add_scaled(position, -view->clock->dt, aside);
    const uint32_t lane = lane_at(view, opening, coordinates_at(view, &opening->plane, position));
    if (lane != NO_LANE)
        take_cell_state(view, opening, i, lane);
    predict_midway(view, SET_FLUID, i, position, xyz(fluid->velocity[i]), limited_pressure(view, i),
                   reductions);
}

#endif
