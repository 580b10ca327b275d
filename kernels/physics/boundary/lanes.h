// The renewal of the openings' lanes, at each list build. Particles beyond a lane's end are
// removed, and a lane that runs inward is filled up to its end again.
#ifndef SPUME_KERNELS_PHYSICS_BOUNDARY_LANES_H
#define SPUME_KERNELS_PHYSICS_BOUNDARY_LANES_H

#include "kernels/physics/boundary/buffer.h"

// A lane's end is the depth of its last particle in fixed point, or 0 if it has none.
#define LANE_END_UNIT 1048576.0 // to a spacing
#define LANE_END_OFFSET 2.0     // spacings, since that particle may be just in front of the plane

static inline void lane_survey_declare(Stage *stage, const SolverModel *model) {
    declare_for_openings(stage, model, BIT_OF(GROUP));
}

DEVICE_INLINE void lane_survey_apply(const View *view, StageItem item, Reductions *reductions) {
    (void)reductions;
    const Arrays *fluid = &view->of[SET_FLUID];
    const uint32_t tag = fluid->opening[item.i];
    if (tag == 0 || fluid->group[item.i] == GROUP_ABSENT)
        return;
    const Opening *opening = opening_of(view, tag);
    const Vec3 at = coordinates_at(view, &opening->plane, fluid->position[item.i]);
    const uint32_t lane = lane_at(view, opening, at);
    if ((tag & IN_BUFFER) && (lane == NO_LANE || -at.z > opening->depth ||
                              view->opening.cells[lane].demand == LANE_UNWANTED)) {
        fluid->group[item.i] = GROUP_ABSENT;
        atomic_count(view->opening.lane_ends + view->opening_cell_count);
    } else if (lane != NO_LANE && at.z < opening->spacing) {
        atomic_raise(view->opening.lane_ends + lane,
                     (uint32_t)((LANE_END_OFFSET - at.z / opening->spacing) * LANE_END_UNIT));
    }
}

// m between a lane's particles.
DEVICE_INLINE double lane_pitch(const View *view, const Opening *opening, uint32_t lane) {
    const double face =
        view->dimensions == 3 ? opening->spacing * opening->spacing : opening->spacing;
    return opening->spacing * face / view->opening_cells[lane].area;
}

// Of the first particle that a lane gets. None begins in front of the plane.
DEVICE_INLINE double first_depth(const View *view, const Opening *opening, uint32_t lane) {
    const uint32_t end = view->opening.lane_ends[lane];
    const double pitch = lane_pitch(view, opening, lane);
    return end == 0 ? pitch / 2
                    : fmax((end / LANE_END_UNIT - LANE_END_OFFSET) * opening->spacing + pitch,
                           1e-3 * pitch);
}

static inline void lane_plan_declare(Stage *stage, const SolverModel *model) {
    declare_for_openings(stage, model, 0);
    stage->records = RECORDS_OF_CELLS;
}

DEVICE_INLINE void lane_plan_apply(const View *view, StageItem item, Reductions *reductions) {
    (void)reductions;
    const Opening *opening = &view->openings[view->opening_cells[item.i].opening];
    CellState *state = &view->opening.cells[item.i];
    const bool is_empty = view->opening.lane_ends[item.i] < LANE_END_OFFSET * LANE_END_UNIT;
    const bool fills = state->demand == LANE_FILLED || (state->demand == LANE_SEEDED && is_empty);
    const double room = fills ? (opening->depth - first_depth(view, opening, item.i)) /
                                        lane_pitch(view, opening, item.i) +
                                    1
                              : 0;
    view->opening.lane_additions[item.i] = (uint32_t)fmin(fmax(room, 0.0), MOST_IN_A_LANE - 1.0);
    state->travel = 0;
    state->is_filled = fills || !is_empty;
}

static inline void lane_filling_declare(Stage *stage, const SolverModel *model) {
    declare_for_openings(stage, model,
                         BIT_OF(PART) | BIT_OF(GROUP) | BIT_OF(OPENING) | BIT_OF(POSITION) |
                             BIT_OF(VELOCITY) | BIT_OF(MIDWAY) | BIT_OF(POINT) | BIT_OF(PRESSURE) |
                             BIT_OF(INTERIOR) | BIT_OF(TEMPERATURE) | BIT_OF(TEMPERATURE_REST) |
                             BIT_OF(CONDUCTIVITY) | BIT_OF(REST_VOLUME) | BIT_OF(SUMMED_VOLUME) |
                             BIT_OF(SHOCK_STATE) | BIT_OF(POROSITY));
    stage->reduces = true;
}

// The item is a lane times MOST_IN_A_LANE, plus the new particle's turn in it. That particle has
// its id, and zeroes in all else.
DEVICE_INLINE void lane_filling_apply(const View *view, StageItem item, Reductions *reductions) {
    const Arrays *fluid = &view->of[SET_FLUID];
    const uint32_t lane = item.i / MOST_IN_A_LANE, i = view->first_new + item.turn;
    const OpeningCell *cell = &view->opening_cells[lane];
    const Opening *opening = &view->openings[cell->opening];
    const double depth = first_depth(view, opening, lane) +
                         item.i % MOST_IN_A_LANE * lane_pitch(view, opening, lane);
    fluid->part[i] = opening->part;
    fluid->group[i] = fluid_of(view, opening)->group;
    fluid->opening[i] = opening_tag(view, cell->opening, true);
    fluid->position[i] = vec3_add_scaled(cell->site, -depth, opening->plane.normal);
    if (view->features & WITH_PORES)
        fluid->porosity[i] = rubble_at(view, cell->site).porosity;
    take_cell_state(view, opening, i, lane);
    if (view->features & WITH_UNEQUAL_VOLUMES) {
        const double radius = fmax(cell->site.x / view->spacing, LEAST_RADIUS);
        fluid->rest_volume[i] =
            (view->features & WITH_RINGS ? (real)radius : 1) * pore_share(view, SET_FLUID, i);
        fluid->summed_volume[i] = 1;
    }
    if (view->features & WITH_HEAT) {
        take_opening_temperature(view, opening, i);
        fluid->conductivity[i] = (real)fluid_of(view, opening)->conductivity;
    }
    const StageItem made = {SET_FLUID, i, item.turn};
    fixed_points_apply(view, made, reductions);
    report_motion(view, SET_FLUID, fluid->position[i], xyz(fluid->velocity[i]), reductions);
}

#endif
