// What an opening decides for a whole column of cells, or for its whole plane: how high an inlet is
// wet, and by how much an outlet gives way to let a wave out.
//
// An outlet has the impedance of the wave that leaves (Flather 1976; Poinsot and Lele 1992):
//
//     level = given + sqrt(H / g) (u - r),    pressure = given + rho c (u - r),    dr/dt = k (u -
//     r)
//
// u is the mean outward speed. The reference r takes up a steady flow, so that the given value
// holds in the end. The rates k are Spume's own.
#ifndef SPUME_KERNELS_PHYSICS_BOUNDARY_OPENING_COLUMNS_H
#define SPUME_KERNELS_PHYSICS_BOUNDARY_OPENING_COLUMNS_H

#include "kernels/physics/boundary/opening.h"

// Over the time that a wave takes to cross the scene. The second adds as far as the difference has
// lasted that long, so that a short pulse leaves no trough behind, and a new flow settles soon.
#define LEAST_RATE 0.1
#define SETTLING_RATE 1.5
// A given value that changes is followed to one part in this many, of the depth or of its peak.
#define FOLLOWING 200.0
// The reference adds inertia, so it must keep up with a flow that given pressures or levels drive.
#define DRIVEN_RATE 100.0

typedef struct {
    double weight, speed, head, exposed; // the second and third are means
} ColumnMeans;

DEVICE_INLINE ColumnMeans means_of(const View *view, const Opening *opening, uint32_t first,
                                   uint32_t count) {
    int64_t all[SUM_EXPOSED + 1] = {0};
    for (uint32_t column = first; column < first + count; column++) {
        UNROLL
        for (int k = 0; k <= SUM_EXPOSED; k++)
            all[k] += column_sums(view, column)[k];
    }
    const BodyParameters *fluid = fluid_of(view, opening);
    const double weight = sum_value(all[SUM_WEIGHT]), per_weight = 1 / fmax(weight, 0.1);
    const ColumnMeans means = {weight, sum_value(all[SUM_SPEED]) * per_weight * fluid->sound_speed,
                               sum_value(all[SUM_PRESSURE]) * per_weight * fluid->bulk_modulus,
                               sum_value(all[SUM_EXPOSED])};
    return means;
}

// A discharge alone enters as deep as the water in front of it stands, but not below the critical
// depth.
DEVICE_INLINE double natural_level(const View *view, const Opening *opening, double flow,
                                   double former) {
    const double full = opening->rows * opening->row_rise;
    if (!(opening->gravity > 0 && full > 0))
        return opening->bottom + full;
    const double critical = opening_critical_depth(opening, view->opening_cells, flow);
    const ColumnMeans means = means_of(view, opening, opening->first_column, opening->columns);
    const double standing =
        fmin(means.head / (fluid_of(view, opening)->density * opening->gravity), full);
    const double depth = fmax(former - opening->bottom, critical), dt = view->clock->dt;
    const double share = dt > 0 ? dt / (dt + sqrt(depth / opening->gravity)) : 1;
    return opening->bottom + fmax(depth + share * (standing - depth), critical);
}

// Fluid does not follow a buffer that draws it out quite as it should. So the lanes speed up by as
// much as the particles that have left are behind the discharge, over this many layers of them.
#define PUMP_LAYERS 12.0

DEVICE_INLINE double pump_factor(const View *view, const Opening *opening, ColumnState *state,
                                 double flow, double area) {
    int64_t gone = 0;
    for (uint32_t k = opening->first_column; k < opening->first_column + opening->columns; k++)
        gone += column_sums(view, k)[SUM_DRAWN];
    const double scale = PUMP_LAYERS * opening->spacing * area;
    const double owed =
        state->owed - flow * view->clock->dt - sum_value(gone) * (double)view->unit_volume;
    state->owed = view->clock->dt > 0 ? fmin(fmax(owed, -scale / 3), scale / 3) : 0;
    return 1 + state->owed / scale;
}

DEVICE_INLINE void update_inlet(const View *view, const Opening *opening, ColumnState *state) {
    const double flow = opening->share * prescribed(view, opening->flow);
    state->level = opening->level != NO_SIGNAL ? prescribed(view, opening->level)
                   : opening->kind == OPENING_FLOW
                       ? natural_level(view, opening, flow, state->level)
                       : opening->bottom + opening->rows * opening->row_rise;
    const double area = opening_wet_area(opening, view->opening_cells, state->level);
    state->speed =
        area > 0 ? -flow / area * (flow < 0 ? pump_factor(view, opening, state, flow, area) : 1)
                 : 0;
}

// 1/s, for a signal that is to be followed to a part of `scale`.
DEVICE_INLINE double following_rate(const View *view, uint32_t signal, double scale) {
    const double dt = view->clock->dt_next,
                 later = signal_at(&view->signals[signal], prescribed_time(view) + dt);
    return scale > 0 ? FOLLOWING * fabs(later - prescribed(view, signal)) / (dt * scale) : 0;
}

// Gives the speed of the wave that is leaving. `crossings` is how often that crosses the scene in a
// second, and `more` adds to the rate.
DEVICE_INLINE double relax_reference(const View *view, ColumnState *state, double speed,
                                     double crossings, double more) {
    const double dt = view->clock->dt, wave = dt > 0 ? speed - state->reference : 0,
                 fading = crossings * dt / (1 + crossings * dt);
    state->mean_wave += fading * (wave - state->mean_wave);
    state->peak_wave = fmax((1 - fading) * state->peak_wave, fabs(wave));
    const double lasting =
        state->peak_wave > 0 ? fmin(fabs(state->mean_wave) / state->peak_wave, 1.0) : 0;
    const double rate = (LEAST_RATE + SETTLING_RATE * lasting * lasting) * crossings + more;
    state->speed = speed;
    state->reference += (dt > 0 ? rate * dt / (1 + rate * dt) : 1) * (speed - state->reference);
    return speed - state->reference;
}

// Of water that flows in from rest at this level: the critical speed, or that at the top of an
// opening which is drowned.
DEVICE_INLINE double fastest_inflow(const View *view, const Opening *opening, uint32_t column) {
    const double given = prescribed(view, opening->level), bed = view->opening_columns[column].bed;
    return sqrt(2 * opening->gravity *
                fmax(fmax((given - bed) / 3, given - opening_top(opening)), 0.0));
}

#define MOST_DRAWDOWN (5.0 / 9) // of the depth, as at a dam that has broken (Ritter)

// What flows in has paid for its speed with its head (Bernoulli). No wave leaves by a drowned
// plane.
DEVICE_INLINE void update_level(const View *view, const Opening *opening, uint32_t column,
                                ColumnState *state) {
    const double given = prescribed(view, opening->level);
    const double depth = fmax(given - view->opening_columns[column].bed, opening->spacing);
    const double celerity = sqrt(opening->gravity * depth), crossings = celerity / opening->length;
    const double speed = means_of(view, opening, column, 1).speed;
    // An inflow that slows down is no wave: still water cannot push above its own level.
    state->reference = fmax(state->reference, fmin(speed, 0.0));
    const double wave = relax_reference(view, state, speed, crossings,
                                        DRIVEN_RATE * opening->driven_share * crossings +
                                            following_rate(view, opening->level, depth));
    const double dt = view->clock->dt_next;
    state->falling =
        dt > 0 ? fmax(given - signal_at(&view->signals[opening->level], prescribed_time(view) + dt),
                      0.0) /
                     (dt * depth)
               : 0;
    state->falling = fmin(state->falling, 0.1 * celerity / depth);
    state->fastest = fastest_inflow(view, opening, column);
    const double inflow = fmin(fmax(-state->speed, 0.0), state->fastest);
    const double rise =
        given > opening_top(opening) ? 0 : depth * fmin(fmax(wave / celerity, -MOST_DRAWDOWN), 1.0);
    state->level = given + fmax(rise, 0.0) + fmin(rise, -inflow * inflow / (2 * opening->gravity));
}

#define FULL_SHARE 0.7 // of a plane's area: with less fluid before it, it is no duct's end

// Sound matters only in a full duct. Only plane waves are let out, so that an eddy meets an even
// pressure.
DEVICE_INLINE void update_pressure(const View *view, const Opening *opening, ColumnState *state) {
    const BodyParameters *fluid = fluid_of(view, opening);
    const ColumnMeans means = means_of(view, opening, opening->first_column, opening->columns);
    const double cells = opening_wet_area(opening, view->opening_cells, INFINITY) *
                         opening->spacing / (double)view->unit_volume;
    const bool is_full =
        !opening->is_hole && means.exposed < 0.25 && means.weight > FULL_SHARE * cells;
    const double crossings = fluid->sound_speed / opening->length;
    const double more = DRIVEN_RATE * opening->driven_share * crossings +
                        following_rate(view, opening->pressure, opening->peak_pressure);
    state->reference = is_full ? state->reference : means.speed;
    state->level = fluid->density * fluid->sound_speed *
                   relax_reference(view, state, means.speed, crossings, more);
}

static inline void opening_columns_declare(Stage *stage, const SolverModel *model) {
    declare_for_openings(stage, model, 0);
    stage->records = RECORDS_OF_COLUMNS;
    stage->primes_cells = true;
}

DEVICE_INLINE void opening_columns_apply(const View *view, StageItem item, Reductions *reductions) {
    (void)reductions;
    const Opening *opening = &view->openings[view->opening_columns[item.i].opening];
    ColumnState state = view->opening.columns[item.i];
    state.entered += sum_value(column_sums(view, item.i)[SUM_ENTERED]);
    state.left += sum_value(column_sums(view, item.i)[SUM_LEFT]);
    if (is_inlet(opening->kind))
        update_inlet(view, opening, &state);
    else if (opening->kind == OPENING_LEVEL)
        update_level(view, opening, item.i, &state);
    else
        update_pressure(view, opening, &state);
    view->opening.columns[item.i] = state;
}

#endif
