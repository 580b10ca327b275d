// Ranks sample layers, but a column's weight needs all of it. So for the hydrostatics, each rank
// borrows the positions of the particles in some columns, and of all particles beside those.
#ifndef SPUME_SIM_SETUP_COLUMNS_H
#define SPUME_SIM_SETUP_COLUMNS_H

#include "base/delivery.h"
#include "neighbor/division.h"
#include "sim/geometry/lattice_map.h"
#include "sim/setup/setup.h"

// Several times as fast as floor(), which baseline x86-64 has no instruction for.
HOST_DEVICE_INLINE int64_t floor_to_integer(double x) {
    const int64_t whole = (int64_t)x;
    return whole - (x < (double)whole);
}

HOST_DEVICE_INLINE Cell lattice_cell_at(const SolverModel *model, Vec3 at) {
    at = vec3_scale(vec3_sub(at, model->lattice_origin), 1 / model->spacing);
    return (Cell){{floor_to_integer(at.x), floor_to_integer(at.y), floor_to_integer(at.z)}};
}

// Particles off the lattice stand in columns two spacings wide. This one's, along an axis.
HOST_DEVICE_INLINE int64_t wide_column_of(double x, double spacing) {
    return floor_to_integer(x * (0.5 / spacing) + 0.125);
}

// Positions of a part's particles, in the order of their ids.
typedef struct {
    const Vec3 *at;
    size_t count;
    void *owned;       // `at`, if it was borrowed
    Delivery delivery; // that brought them
} Positions;

// This rank's own, as it sampled them.
Positions positions_of_part(const Setup *setup, int part);

typedef struct {
    Division division;
    Box weighed; // around all fluid and soil, and without ends along a period
} ColumnDivision;

// Divides the columns among the ranks, by the particles of fluid and soil in them.
Status columns_divide(ColumnDivision *layout, const Setup *setup, const Scene *scene,
                      Report *report);
// Whatever these return, positions_free releases the result. Without ranks they give the part's
// own. Each particle goes to one rank, with its column or, if it is `off_lattice`, its wide column.
Status columns_borrow(Positions *positions, const ColumnDivision *layout, const Setup *setup,
                      int part, bool off_lattice, Report *report);
// Each goes to all ranks that have columns near it.
Status columns_borrow_near(Positions *positions, const ColumnDivision *layout, const Setup *setup,
                           int part, Report *report);
void positions_free(Positions *positions);

#endif
