// The velocity and the pressure in each lane of an opening. One of the two is prescribed, and the
// other is that of the fluid in front of the cell.
#ifndef SPUME_KERNELS_PHYSICS_BOUNDARY_OPENING_CELLS_H
#define SPUME_KERNELS_PHYSICS_BOUNDARY_OPENING_CELLS_H

#include "kernels/physics/boundary/opening.h"

// Of what fluid all over would weigh in a cell's sums. They differ, so that a lane does not
// flicker.
#define WET_CELL 0.5
#define DRY_CELL 0.05

typedef struct {
    double wetness, speed, pressure, interior;
    double drag, porosity; // of rubble in its lane; the first in 1/s
    bool has_solid;        // in its lane; the speed is then the solid's
} CellMeans;

// It empties the sums.
DEVICE_INLINE CellMeans take_means(const View *view, const Opening *opening, uint32_t cell) {
    const BodyParameters *fluid = fluid_of(view, opening);
    int64_t *sums = cell_sums(view, cell);
    const double weight = sum_value(sums[SUM_WEIGHT]), per_weight = weight > 0 ? 1 / weight : 0;
    const bool has_solid = sums[SUM_SOLID] > 0;
    const double speed = has_solid ? (double)sums[SUM_SOLID_SPEED] / (double)sums[SUM_SOLID]
                                   : sum_value(sums[SUM_SPEED]) * per_weight;
    const CellMeans means = {
        weight * (double)view->volume / (opening->spacing * view->opening_cells[cell].area),
        speed * fluid->sound_speed,
        sum_value(sums[SUM_PRESSURE]) * per_weight * fluid->bulk_modulus,
        weight > 0 ? sum_value(sums[SUM_INTERIOR]) * per_weight : -1,
        sum_value(sums[SUM_DRAG]) * per_weight * fluid->sound_speed / opening->spacing,
        rubble_at(view, view->opening_cells[cell].site).porosity,
        has_solid};
    for (int k = 0; k < CELL_SUMS; k++)
        sums[k] = 0;
    return means;
}

// The top row moves more slowly as far as it is dry, so that the discharge is exact. Above it the
// lanes stand still, and hold back the water that rises there.
DEVICE_INLINE void prescribe_velocity(const View *view, const Opening *opening, uint32_t cell,
                                      CellMeans means, CellState *state) {
    const OpeningCell *own = &view->opening_cells[cell];
    const ColumnState *column = &view->opening.columns[own->column];
    const uint32_t row = (cell - opening->first_cell) % opening->rows;
    const double rows = (column->level - opening->bottom) / opening->row_rise;
    const double wet = opening->row_rise > 0 ? fmin(fmax(rows - row, 0.0), 1.0) : 1;
    Vec3 velocity = vec3_scale(opening->plane.normal, -column->speed);
    for (int a = 0; a < view->dimensions && opening->kind == OPENING_VELOCITY; a++)
        velocity = vec3_with(
            velocity, a, formula_evaluate(&opening->velocity[a], own->site, prescribed_time(view)));
    state->velocity = vec3_scale(velocity, wet);
    state->pressure = means.pressure;
    const bool pours = wet > 1e-6 && vec3_dot(velocity, opening->plane.normal) > 0;
    state->demand = pours || means.wetness > WET_CELL ? LANE_FILLED
                    : means.wetness > DRY_CELL        ? LANE_KEPT
                                                      : LANE_UNWANTED;
}

// Fluid that flows back brings in energy that nothing has paid for, so a jet would feed itself
// (Dong et al. 2014). This resists it, in m2/s2. A duct that a pressure feeds keeps its profile.
// Under a level, each lane pays for its own speed. Where the plane has a free surface, what enters
// is drawn towards the column's mean, with the impedance of a long wave.
DEVICE_INLINE double backflow_head(const View *view, const Opening *opening, uint32_t column,
                                   double speed) {
    const ColumnState *state = &view->opening.columns[column];
    const double own = fmax(-speed, 0.0), all = fmax(-state->speed, 0.0);
    if (opening->kind != OPENING_LEVEL)
        return -own * fmax(own - 3 * all, 0.0);
    if (state->level > opening_top(opening))
        return (all * all - own * own) / 2;
    const double depth = fmax(state->level - view->opening_columns[column].bed, 0.0);
    return (own + sqrt(opening->gravity * depth)) * (fmin(speed, 3 * all) + all);
}

// A lane speeds up from the fluid's speed as the drop in pressure drives it, over about this many
// spacings. Without that, a flow that converges on an outlet would choke.
#define LANE_INERTIA 4.0
// Over c: it damps the ringing of that inertia.
#define LANE_DAMPING 0.05

// The momentum equation along the lane, d(gain)/dt = (drop / rho - (u + damping) gain) / length.
DEVICE_INLINE double lane_gain(const View *view, const Opening *opening, CellMeans means,
                               double pressure, double gain) {
    const BodyParameters *fluid = fluid_of(view, opening);
    const double rate = view->clock->dt / (LANE_INERTIA * opening->spacing);
    const double drop =
        means.pressure - (opening->kind == OPENING_LEVEL ? fmax(pressure, 0.0) : pressure);
    const double resistance =
        fabs(means.speed) + LANE_DAMPING * fluid->sound_speed +
        means.drag * LANE_INERTIA * opening->spacing +
        8 * (fluid->viscosity + fluid->apparent_viscosity) / (fluid->density * opening->spacing);
    return (gain + rate * drop / fluid->density) / (1 + rate * resistance);
}

// Where there is no fluid to take the speed from, a given pressure drives it in as Torricelli
// found.
DEVICE_INLINE void prescribe_pressure(const View *view, const Opening *opening, uint32_t cell,
                                      CellMeans means, CellState *state) {
    const OpeningCell *own = &view->opening_cells[cell];
    const ColumnState *column = &view->opening.columns[own->column];
    const double density = fluid_of(view, opening)->density;
    const double head =
        density * vec3_dot(opening->head_gravity, vec3_sub(own->site, opening->plane.center));
    state->pressure =
        opening->kind == OPENING_LEVEL
            ? density * opening->gravity * (column->level - height_of(view, own->site))
        : opening->kind == OPENING_PRESSURE
            ? prescribed(view, opening->pressure) + head + column->level
            : column->level;
    const bool has_fluid = means.wetness > DRY_CELL;
    const double resisting =
        has_fluid ? density * backflow_head(view, opening, own->column, means.speed) : 0;
    state->gain =
        has_fluid ? lane_gain(view, opening, means, state->pressure + resisting, state->gain) : 0;
    double speed = has_fluid
                       ? means.speed + state->gain
                       : fmax(column->speed, 0.0) - sqrt(2 * fmax(state->pressure, 0.0) / density);
    if (opening->kind == OPENING_LEVEL && (!has_fluid || column->level <= opening_top(opening)))
        speed = fmax(speed, -column->fastest);
    const bool is_above = opening->kind == OPENING_LEVEL && state->pressure <= 0;
    state->velocity = vec3_scale(opening->plane.normal, is_above ? -fmax(speed, 0.0) : -speed);
    const bool is_wet =
        state->pressure > 0 || (opening->kind != OPENING_LEVEL && means.wetness > WET_CELL);
    state->demand = is_wet      ? (speed < 0 ? LANE_FILLED : LANE_SEEDED)
                    : has_fluid ? LANE_KEPT
                                : LANE_UNWANTED;
    state->pressure += resisting;
    if (means.has_solid) { // The lane goes with it, and adds no particle in it.
        state->velocity = vec3_scale(opening->plane.normal, -means.speed);
        state->demand = LANE_KEPT, state->gain = 0;
    }
}

static inline void opening_cells_declare(Stage *stage, const SolverModel *model) {
    declare_for_openings(stage, model, 0);
    stage->records = RECORDS_OF_CELLS;
    stage->reduces = stage->primes_cells = true;
}

DEVICE_INLINE void opening_cells_apply(const View *view, StageItem item, Reductions *reductions) {
    const OpeningCell *own = &view->opening_cells[item.i];
    const Opening *opening = &view->openings[own->opening];
    for (int k = 0; k < COLUMN_SUMS && (item.i - opening->first_cell) % opening->rows == 0; k++)
        column_sums(view, own->column)[k] = 0;
    if (own->area == 0)
        return;
    const CellMeans means = take_means(view, opening, item.i);
    CellState state = view->opening.cells[item.i];
    state.interior = means.interior;
    if (is_inlet(opening->kind))
        prescribe_velocity(view, opening, item.i, means, &state);
    else if (opening->kind == OPENING_ORIFICE)
        state.demand = LANE_KEPT;
    else
        prescribe_pressure(view, opening, item.i, means, &state);
    if (state.demand == LANE_FILLED)
        state.travel +=
            vec3_dot(state.velocity, opening->plane.normal) * view->clock->dt_next / means.porosity;
    if (state.travel > (state.is_filled > 0 ? LANE_TRAVEL : EMPTY_LANE_TRAVEL) * opening->spacing)
        reductions_raise(reductions, MAX_EVENT, EVENT_SET_CHANGE);
    view->opening.cells[item.i] = state;
}

#endif
