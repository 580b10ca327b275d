// What the stages of inlets and outlets share. data/opening.h has their cells.
//
// In pores, the speeds of cells and columns are fluxes: the porosity times the water's own speed.
#ifndef SPUME_KERNELS_PHYSICS_BOUNDARY_OPENING_H
#define SPUME_KERNELS_PHYSICS_BOUNDARY_OPENING_H

#include "base/atomic.h"
#include "kernels/physics/placement.h"
#include "kernels/physics/pores/rubble.h"

static inline void declare_for_openings(Stage *stage, const SolverModel *model, FieldSet writes) {
    stage->runs = model->features & WITH_OPENINGS;
    stage->writes = writes;
    stage->name = "openings";
}

DEVICE_INLINE uint32_t opening_tag(const View *view, uint32_t opening, bool is_in_buffer) {
    const OpeningKind kind = view->openings[opening].kind;
    const uint32_t flags = IN_BUFFER | (kind == OPENING_ORIFICE ? 0
                                        : is_inlet(kind)        ? HAS_GIVEN_VELOCITY
                                                         : HAS_GIVEN_VELOCITY | HAS_GIVEN_PRESSURE);
    return (opening + 1) * OPENING_FLAGS + (is_in_buffer ? flags : 0);
}

DEVICE_INLINE const Opening *opening_of(const View *view, uint32_t tag) {
    return &view->openings[tag / OPENING_FLAGS - 1];
}

DEVICE_INLINE Vec3 coordinates_at(const View *view, const Plane *plane, Vec3 position) {
    return plane_coordinates(plane, space_nearest(&view->space, vec3_sub(position, plane->center)));
}

// A buffer's particle meets the rubble that is at its plane, so that its lane is even.
DEVICE_INLINE Vec3 position_outside_buffer(const View *view, uint32_t i) {
    const Vec3 position = view->of[SET_FLUID].position[i];
    if (!has_opening_flag(view, i, IN_BUFFER))
        return position;
    const Plane *plane = &opening_of(view, view->of[SET_FLUID].opening[i])->plane;
    return vec3_add_scaled(position, -coordinates_at(view, plane, position).z, plane->normal);
}

// In cells, from the middle of the first.
DEVICE_INLINE Vec3 cell_place(const Opening *opening, Vec3 coordinates) {
    const double x = (coordinates.x + opening->plane.half_width) / opening->cell_width - 0.5;
    const double y = (coordinates.y + opening->plane.half_height) / opening->cell_height - 0.5;
    return vec3(fmin(fmax(x, 0.0), opening->columns - 1.0), fmin(fmax(y, 0.0), opening->rows - 1.0),
                0);
}

DEVICE_INLINE uint32_t lane_of_cell(const View *view, const Opening *opening, uint32_t column,
                                    uint32_t row) {
    return view->opening_cells[opening->first_cell + column * opening->rows + row].lane;
}

// The cell whose lane is nearest, or NO_LANE.
DEVICE_INLINE uint32_t lane_at(const View *view, const Opening *opening, Vec3 coordinates) {
    const Vec3 place = cell_place(opening, coordinates);
    return lane_of_cell(view, opening, (uint32_t)(place.x + 0.5), (uint32_t)(place.y + 0.5));
}

DEVICE_INLINE int64_t *cell_sums(const View *view, uint32_t cell) {
    return view->opening.sums + (size_t)CELL_SUMS * cell;
}

DEVICE_INLINE int64_t *column_sums(const View *view, uint32_t column) {
    return cell_sums(view, view->opening_cell_count) + (size_t)COLUMN_SUMS * column;
}

DEVICE_INLINE void add_to_sum(int64_t *sum, double value) {
    if (value != 0)
        atomic_add(sum, (int64_t)rint(value * SUM_UNIT));
}

DEVICE_INLINE double sum_value(int64_t sum) {
    return (double)sum / SUM_UNIT;
}

// The sums hold speeds over this, and pressures over the bulk modulus.
DEVICE_INLINE const BodyParameters *fluid_of(const View *view, const Opening *opening) {
    return &view->parts[opening->part];
}

// What is prescribed now acts in the middle of the next step.
DEVICE_INLINE double prescribed_time(const View *view) {
    return view->clock->time + view->clock->dt + 0.5 * view->clock->dt_next;
}

DEVICE_INLINE double prescribed(const View *view, uint32_t signal) {
    return signal_at(&view->signals[signal], prescribed_time(view));
}

DEVICE_INLINE double height_of(const View *view, Vec3 position) {
    return vec3_get(position, view->dimensions - 1);
}

// As it is where the particle will cross the plane.
DEVICE_INLINE void take_opening_temperature(const View *view, const Opening *opening, uint32_t i) {
    const Arrays *fluid = &view->of[SET_FLUID];
    const Vec3 at = vec3_add_scaled(fluid->position[i],
                                    -coordinates_at(view, &opening->plane, fluid->position[i]).z,
                                    opening->plane.normal);
    fluid->temperature[i] = (real)formula_evaluate(&view->temperatures[opening->part],
                                                   space_wrap(&view->space, at), view->clock->time);
    fluid->temperature_rest[i] = 0;
}

#endif
