// The model's inlets and outlets, and the planes of its flow probes.
#include "base/memory.h"
#include "sim/setup/setup.h"

#include <string.h>

static OpeningKind kind_of(const SceneOpening *opening, bool is_hole) {
    if (opening->is_inlet)
        return signal_is_given(&opening->flow) ? OPENING_FLOW : OPENING_VELOCITY;
    return signal_is_given(&opening->level)      ? OPENING_LEVEL
           : signal_is_given(&opening->pressure) ? OPENING_PRESSURE
           : is_hole                             ? OPENING_ORIFICE
                                                 : OPENING_FREE;
}

static double whole_area(const SolverModel *model, const OpeningCell *cell) {
    return cell->area * volume_around(model, cell->site);
}

static void take_cells(Setup *setup, const OpeningSites *sites, uint32_t index) {
    const Opening *opening = &setup->openings[index];
    OpeningCell *cells = setup->opening_cells + opening->first_cell;
    OpeningColumn *columns = setup->opening_columns + opening->first_column;
    FOR_EACH (column, columns, opening->columns)
        *column = (OpeningColumn){index, INFINITY};
    double below = 0;
    for (uint32_t row = 0; row < opening->rows; row++) {
        double area = 0;
        for (uint32_t column = 0; column < opening->columns; column++)
            area += whole_area(&setup->model, &sites->cells[column * opening->rows + row]);
        for (uint32_t column = 0; column < opening->columns; column++) {
            OpeningCell *cell = &cells[column * opening->rows + row];
            *cell = sites->cells[column * opening->rows + row];
            cell->lane += cell->lane == NO_LANE ? 0 : opening->first_cell;
            cell->opening = index, cell->column = opening->first_column + column;
            cell->row_area = area, cell->area_below = below;
            if (cell->area > 0)
                columns[column].bed =
                    fmin(columns[column].bed, opening->bottom + row * opening->row_rise);
        }
        below += area;
    }
}

static void add_opening(Setup *setup, const Scene *scene, const OpeningSites *sites) {
    SolverModel *model = &setup->model;
    const int up = scene->dimensions - 1,
              body = scene_first_opening(scene) + (int)model->opening_count;
    const Plane *plane = &sites->plane;
    const double rise = vec3_get(plane->up, up), cell_height = 2 * plane->half_height / sites->rows;
    Opening *opening = &setup->openings[model->opening_count];
    *opening =
        (Opening){*plane,
                  kind_of(scene->bodies[body].opening, sites->is_hole),
                  sites->is_hole,
                  sites->has_roof,
                  (uint32_t)body,
                  sites->columns,
                  sites->rows,
                  model->opening_column_count,
                  model->opening_cell_count,
                  2 * plane->half_width / sites->columns,
                  cell_height,
                  .bottom = vec3_get(plane->center, up) - rise * plane->half_height,
                  .row_rise = rise > 1e-9 ? rise * cell_height : 0,
                  .spacing = scene->spacing,
                  .depth = lane_depth(SUPPORT * model->h, scene->spacing),
                  .gravity = fmax(-vec3_get(scene->gravity, up), 0),
                  .head_gravity = scene->wall_count > 0 ? model->head_gravity : vec3(0, 0, 0),
                  .length = sites->length};
    memcpy(opening->velocity, scene->bodies[body].opening->velocity, sizeof opening->velocity);
    opening->share = mirrors_share(
        &scene->mirrors,
        plane_bounds(&scene->bodies[body].opening->place.plane, 0, 0, scene->dimensions),
        scene_halving_mirrors(scene), scene->spacing / 2);
    take_cells(setup, sites, model->opening_count++);
    model->opening_column_count += sites->columns;
    model->opening_cell_count += sites->columns * sites->rows;
}

// One that lies behind a mirror measures at its image.
static Plane folded_plane(const SolverModel *model, Plane plane) {
    const Mirrors *mirrors = &model->space.mirrors;
    const unsigned mask = mirrors_hiding(
        mirrors, plane_bounds(&plane, 0, 0, model->space.dimensions), model->spacing / 2);
    plane.center = mirrored_point(mirrors, plane.center, mask);
    plane.normal = mirrored_vector(plane.normal, mask);
    plane.across = mirrored_vector(plane.across, mask);
    plane.up = mirrored_vector(plane.up, mask);
    return plane;
}

// Fluid that leaves by an outlet counts as a positive flow. The margin keeps a jet's edge.
static Plane plane_of_probe(const Setup *setup, const SceneProbe *probe) {
    if (probe->opening == NONE)
        return folded_plane(&setup->model, probe->place.plane);
    const Opening *opening = &setup->openings[probe->opening];
    Plane plane = opening->plane;
    plane.normal = vec3_scale(plane.normal, is_inlet(opening->kind) ? 1 : -1);
    plane.half_width += opening->spacing / 2, plane.half_height += opening->spacing / 2;
    return plane;
}

Status setup_openings(Setup *setup, const Scene *scene, const Sites *sites, Report *report) {
    SolverModel *model = &setup->model;
    size_t columns = 0, cells = 0;
    FOR_EACH (opening, sites->openings, sites->opening_count)
        columns += opening->columns, cells += (size_t)opening->columns * opening->rows;
    if (cells > UINT32_MAX / MOST_IN_A_LANE)
        return fail(report, STATUS_RESOURCE,
                    "%s: the inlets and outlets have %zu cells; use a larger spacing", scene->path,
                    cells);
    TRY(NEW(setup->openings, (size_t)sites->opening_count, report));
    TRY(NEW(setup->opening_columns, columns, report));
    TRY(NEW(setup->opening_cells, cells, report));
    TRY(NEW(setup->flow_planes, (size_t)scene->probe_count, report));
    model->openings = setup->openings;
    model->opening_columns = setup->opening_columns;
    model->opening_cells = setup->opening_cells;
    model->flow_planes = setup->flow_planes;
    FOR_EACH (opening, sites->openings, sites->opening_count)
        add_opening(setup, scene, opening);
    if (scene_first_opening(scene) == 0)
        model->origin = setup->openings[0].plane.center;
    FOR_EACH (probe, scene->probes, scene->probe_count)
        if (probe_type_is(probe->type, PROBE_ON_PLANE))
            setup->flow_planes[model->flow_count++] = plane_of_probe(setup, probe);
    return STATUS_OK;
}

// A given difference makes an outlet follow the flow at once from these shares on: of the bulk
// modulus for pressures, and of the depth for levels.
#define DRIVING_PRESSURE 0.005
#define DRIVING_LEVEL 0.2

static double first_level(const Setup *setup, const Opening *opening) {
    return signal_at(&setup->signals[opening->level], 0);
}

static double share_by_levels(const Setup *setup, const Opening *own) {
    double difference = 0;
    FOR_EACH (other, setup->openings, setup->model.opening_count)
        if (other->kind == OPENING_LEVEL)
            difference =
                fmax(difference, fabs(first_level(setup, other) - first_level(setup, own)));
    return difference / (DRIVING_LEVEL * fmax(first_level(setup, own) - own->bottom, own->spacing));
}

void setup_opening_drive(Setup *setup) {
    double low = INFINITY, high = -INFINITY;
    for (uint32_t k = 0; k < setup->model.opening_count; k++)
        if (!is_inlet(setup->openings[k].kind)) {
            low = fmin(low, setup->inflows[k].low_pressure);
            high = fmax(high, setup->inflows[k].high_pressure);
        }
    FOR_EACH (opening, setup->openings, setup->model.opening_count)
        opening->driven_share =
            fmin(opening->kind == OPENING_LEVEL
                     ? share_by_levels(setup, opening)
                     : fmax(high - low, 0) /
                           (DRIVING_PRESSURE * setup->parts[opening->part].bulk_modulus),
                 1);
}
