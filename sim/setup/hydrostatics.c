// The first pressure of fluid, and the first stress of soil: the weight of the column of lattice
// cells above each particle.
#include "base/memory.h"
#include "sim/geometry/lattice_map.h"
#include "sim/setup/columns.h"

// Pa, of what lies above a particle.
typedef struct {
    double pressing; // less what the water in a soil's pores bears
    double whole;    // of that soil with its water, which a slope drags along
} Overburden;

// A body's particles in this rank's columns, which come layer by layer from the bottom.
typedef struct {
    Positions positions;
    Overburden *loads; // for borrowed positions
    size_t end;        // of those that are still to be weighed by layers
    double weight;     // Pa over one spacing
    double level;      // the pressure at the top of the current layer, away from walls
    bool off_lattice;  // its particles are not lattice sites in the order of sampling
} BodyColumns;

typedef struct {
    Setup *setup;
    const Scene *scene;
    int up;
    ColumnDivision layout;
    LatticeMap filled;              // the cells of fluid and walls
    LatticeMap columns;             // each one's lowest layer so far, and the pressure under it
    LatticeMap skeleton, saturated; // likewise for porous soil, with the two of an Overburden
    LatticeMap liquid;              // the lowest layer so far that has any
    double water_level;             // against gravity, of the highest liquid
    BodyColumns *bodies;            // for each body
    double *tops;                   // likewise: the highest layer left on any rank
} Hydrostatics;

HOST_DEVICE_INLINE Cell cell_at(const SolverModel *model, Vec3 at) {
    return lattice_cell_at(model, space_wrap(&model->space, at));
}

static bool is_filled_beside(const Hydrostatics *work, Vec3 at, int axis, int side,
                             LatticeEntry *last) {
    const SolverModel *model = &work->setup->model;
    return lattice_set_has(
        &work->filled,
        cell_at(model, vec3_with(at, axis, vec3_get(at, axis) + side * model->spacing)), last);
}

// What is off the lattice, as a wall that starts displaced is, must leave no cell out.
static Status mark_positions(Hydrostatics *work, const Positions *positions, bool off_lattice,
                             Report *report) {
    const SolverModel *model = &work->setup->model;
    const int corners = off_lattice ? 1 << model->space.dimensions : 0;
    FOR_EACH (at, positions->at, positions->count) {
        TRY(lattice_set_add(&work->filled, cell_at(model, *at), report));
        for (int c = 0; c < corners; c++) {
            const Vec3 corner =
                vec3(c & 1 ? 1 : -1, c & 2 ? 1 : -1, corners == 4 ? 0 : (c & 4 ? 1 : -1));
            TRY(lattice_set_add(&work->filled,
                                cell_at(model, vec3_add_scaled(*at, 0.4 * model->spacing, corner)),
                                report));
        }
    }
    return STATUS_OK;
}

static Status mark_filled_cells(Hydrostatics *work, Report *report) {
    const SolverModel *model = &work->setup->model;
    for (int part = 0; part < (int)model->part_count; part++) {
        if (work->setup->parts[part].medium.porosity > 0)
            continue;
        const bool off_lattice = part < work->scene->body_count
                                     ? work->bodies[part].off_lattice
                                     : model->features & WITH_MOVING_WALLS;
        Positions positions;
        Status status = columns_borrow_near(&positions, &work->layout, work->setup, part, report);
        if (status == STATUS_OK)
            status = mark_positions(work, &positions, off_lattice, report);
        positions_free(&positions);
        TRY(status);
    }
    return STATUS_OK;
}

static double top_layer(const Hydrostatics *work, const BodyColumns *body_columns) {
    return body_columns->end > 0
               ? (double)cell_at(&work->setup->model,
                                 body_columns->positions.at[body_columns->end - 1])
                     .index[work->up]
               : -INFINITY;
}

// `k` counts this rank's own particles of the body.
static void load_own(Hydrostatics *work, int body, size_t k, Overburden above) {
    Setup *setup = work->setup;
    const size_t i = setup->samples[body].first + k;
    const double gravity = vec3_length(setup->model.head_gravity);
    if (setup->parts[body].set == SET_FLUID)
        host_set(&setup->particles, SET_FLUID, FIELD_PRESSURE, i, 0, above.pressing);
    else
        load_soil(setup, work->scene, body, i, fmax(above.pressing, 0) / gravity,
                  above.whole / gravity);
}

// `k` counts the positions in its BodyColumns.
static void load(Hydrostatics *work, int body, size_t k, Overburden above) {
    if (work->bodies[body].loads)
        work->bodies[body].loads[k] = above;
    else
        load_own(work, body, k, above);
}

// Of a depth of porous soil that weighs `dry`, and whose lowest part is `wet` metres deep.
static Overburden with_water(const Hydrostatics *work, int body, double dry, double wet) {
    const SolverModel *model = &work->setup->model;
    const double porosity = work->setup->parts[body].medium.porosity;
    const double water =
        porosity > 0 ? model->fluid_density * vec3_length(model->head_gravity) * wet : 0;
    return (Overburden){dry - (1 - porosity) * water, dry + porosity * water};
}

// Where there are no columns of cells to go by, soil is wet up to the highest liquid.
static void load_by_depth(Hydrostatics *work, int body, size_t k, double weight) {
    const Vec3 gravity = work->setup->model.head_gravity;
    const double size = vec3_length(gravity);
    const double under =
        work->water_level + vec3_dot(gravity, work->bodies[body].positions.at[k]) / size;
    load(work, body, k,
         with_water(work, body, weight,
                    fmin(fmax(under, 0), weight / (work->setup->parts[body].density * size))));
}

static Status find_water_level(Hydrostatics *work, Report *report) {
    const Setup *setup = work->setup;
    const Vec3 up =
        vec3_scale(setup->model.head_gravity, -1 / vec3_length(setup->model.head_gravity));
    work->water_level = -INFINITY;
    if (!(setup->model.features & WITH_WET_SOIL))
        return STATUS_OK;
    for (size_t i = 0; i < setup->particles.of[SET_FLUID].count; i++)
        if (!setup_is_light(setup, i))
            work->water_level = fmax(
                work->water_level,
                setup->model.spacing / 2 +
                    vec3_dot(up, host_get_vector(&setup->particles, SET_FLUID, FIELD_POSITION, i)));
    return ranks_max(setup->ranks, &work->water_level, 1, report);
}

static Status return_loads(Hydrostatics *work, int body, Report *report) {
    const BodyColumns *body_columns = &work->bodies[body];
    const size_t count = work->setup->samples[body].count;
    Overburden *own = NULL;
    TRY(NEW(own, count, report));
    const Status status = delivery_answer(&body_columns->positions.delivery, body_columns->loads,
                                          sizeof *own, own, report);
    for (size_t k = 0; k < count && status == STATUS_OK; k++)
        if (!isnan(own[k].whole))
            load_own(work, body, k, own[k]);
    free(own);
    return status;
}

// Of a map's column, if that reaches down to just above this layer.
static double value_above(const LatticeMap *map, Cell column, int64_t layer) {
    const LatticeEntry *entry = map->count > 0 ? lattice_map_find(map, column) : NULL;
    return entry && entry->number == layer + 1 ? entry->value : 0;
}

static Status set_column(LatticeMap *map, Cell column, int64_t layer, double value,
                         Report *report) {
    LatticeEntry *entry = NULL;
    TRY(lattice_map_take(map, column, &entry, report));
    entry->number = layer, entry->value = value;
    return STATUS_OK;
}

// Weighs one layer of porous soil, after the fluid that shares its cells. Where it is dry, it also
// bears what lies on it.
static Status integrate_porous_layer(Hydrostatics *work, int body, int64_t layer, Report *report) {
    BodyColumns *own = &work->bodies[body];
    const SolverModel *model = &work->setup->model;
    for (; own->end > 0; own->end--) {
        Cell cell = cell_at(model, own->positions.at[own->end - 1]);
        if (cell.index[work->up] != layer)
            break;
        cell.index[work->up] = 0;
        const LatticeEntry *fluid =
            work->liquid.count > 0 ? lattice_map_find(&work->liquid, cell) : NULL;
        const Overburden added = with_water(work, body, own->weight,
                                            fluid && fluid->number == layer ? model->spacing : 0);
        const double lying = value_above(&work->columns, cell, layer);
        const Overburden above = {value_above(&work->skeleton, cell, layer) + lying,
                                  value_above(&work->saturated, cell, layer) + lying};
        if (work->scene->bodies[body].pressure.length == 0)
            load(work, body, own->end - 1,
                 (Overburden){above.pressing + added.pressing / 2, above.whole + added.whole / 2});
        TRY(set_column(&work->skeleton, cell, layer, above.pressing + added.pressing, report));
        TRY(set_column(&work->saturated, cell, layer, above.whole + added.whole, report));
    }
    return STATUS_OK;
}

// Weighs one layer of a body. Under a wall, a fluid's pressure is that of the open columns beside
// it, so those go first.
static Status integrate_layer(Hydrostatics *work, int body, int64_t layer, Report *report) {
    BodyColumns *body_columns = &work->bodies[body];
    const bool given = work->scene->bodies[body].pressure.length > 0;
    const bool is_fluid = work->setup->parts[body].set == SET_FLUID;
    const bool can_soak = is_fluid && work->setup->parts[body].is_light == 0 &&
                          (work->setup->model.features & WITH_WET_SOIL);
    double open[2] = {0, 0}; // their pressures' sum, and their number
    size_t i = body_columns->end, covered = 0;
    LatticeEntry last = {0};
    for (int round = 0; round == 0 || (round == 1 && covered > 0); round++) {
        for (i = body_columns->end; i > 0; i--) {
            const Vec3 at = body_columns->positions.at[i - 1];
            Cell cell = cell_at(&work->setup->model, at);
            if (cell.index[work->up] != layer)
                break;
            cell.index[work->up] = 0;
            const size_t known = work->columns.count;
            LatticeEntry *column = NULL;
            TRY(lattice_map_take(&work->columns, cell, &column, report));
            if (work->columns.count > known)
                column->number = INT64_MAX;
            if (column->number == layer)
                continue;
            if (column->number != layer + 1) {
                const bool under_wall = is_filled_beside(work, at, work->up, 1, &last);
                covered += under_wall;
                if (under_wall && round == 0)
                    continue;
                column->value = under_wall && is_fluid ? body_columns->level : 0;
            }
            column->value += is_fluid ? 0 : value_above(&work->skeleton, cell, layer);
            open[0] += column->value;
            open[1]++;
            const double middle = column->value + 0.5 * body_columns->weight;
            if (!given)
                load(work, body, i - 1, (Overburden){middle, middle});
            column->number = layer;
            column->value += body_columns->weight;
            if (can_soak)
                TRY(set_column(&work->liquid, cell, layer, 0, report));
        }
        if (round == 0)
            TRY(ranks_sum(work->setup->ranks, open, COUNT_OF(open), report));
        if (round == 0 && open[1] > 0)
            body_columns->level = open[0] / open[1];
    }
    body_columns->level += body_columns->weight;
    body_columns->end = i;
    return STATUS_OK;
}

// Fluid that is sealed in above its body's highest free surface hangs there by suction.
static Status find_top_pressure(Hydrostatics *work, int body, Report *report) {
    BodyColumns *body_columns = &work->bodies[body];
    double layers[2] = {top_layer(work, body_columns), -INFINITY}; // its top, and that surface
    LatticeEntry last = {0};
    for (size_t i = body_columns->end; i > 0 && isinf(layers[1]); i--) {
        const Vec3 at = body_columns->positions.at[i - 1];
        if (!is_filled_beside(work, at, work->up, 1, &last))
            layers[1] = (double)cell_at(&work->setup->model, at).index[work->up];
    }
    TRY(ranks_max(work->setup->ranks, layers, COUNT_OF(layers), report));
    if (isfinite(layers[1]))
        body_columns->level = (layers[1] - layers[0]) * body_columns->weight;
    return STATUS_OK;
}

static Status integrate_columns(Hydrostatics *work, Report *report) {
    const int bodies = work->scene->body_count;
    for (int b = 0; b < bodies; b++)
        if (work->setup->parts[b].set == SET_FLUID)
            TRY(find_top_pressure(work, b, report));
    for (;;) {
        for (int b = 0; b < bodies; b++)
            work->tops[b] = top_layer(work, &work->bodies[b]);
        TRY(ranks_max(work->setup->ranks, work->tops, (size_t)bodies, report));
        double layer = -INFINITY;
        for (int b = 0; b < bodies; b++)
            layer = fmax(layer, work->tops[b]);
        if (isinf(layer))
            return STATUS_OK;
        for (int b = 0; b < bodies; b++)
            if (work->tops[b] == layer && work->setup->parts[b].medium.porosity == 0)
                TRY(integrate_layer(work, b, (int64_t)layer, report));
        for (int b = 0; b < bodies; b++)
            if (work->tops[b] == layer && work->setup->parts[b].medium.porosity > 0)
                TRY(integrate_porous_layer(work, b, (int64_t)layer, report));
    }
}

// Where gravity crosses the lattice, a body's depth counts from its highest particle.
static Status integrate_from_top(Hydrostatics *work, int body, Report *report) {
    const BodyColumns *body_columns = &work->bodies[body];
    const Vec3 gravity = work->setup->model.head_gravity;
    double height = -INFINITY;
    FOR_EACH (at, body_columns->positions.at, body_columns->positions.count)
        height = fmax(height, -vec3_dot(gravity, *at));
    TRY(ranks_max(work->setup->ranks, &height, 1, report));
    for (size_t k = 0; k < body_columns->positions.count; k++)
        load_by_depth(work, body, k,
                      work->setup->parts[body].density *
                              (vec3_dot(gravity, body_columns->positions.at[k]) + height) +
                          0.5 * body_columns->weight);
    return STATUS_OK;
}

// A particle in a column two spacings wide.
typedef struct {
    int64_t x, y;
    double height;
    size_t index;
} ColumnEntry;

static int compare_downward(const void *first, const void *second) {
    const ColumnEntry *a = first, *b = second;
    if (a->x != b->x || a->y != b->y)
        return (a->x != b->x ? a->x < b->x : a->y < b->y) ? -1 : 1;
    return (a->height < b->height) - (a->height > b->height);
}

#define WIDEST_PORE 2.5 // spacings between two particles that still belong to one run

// Off the lattice, depth counts from the top of the unbroken run of particles in a wide column.
static Status integrate_wide_columns(Hydrostatics *work, int body, Report *report) {
    BodyColumns *body_columns = &work->bodies[body];
    const double spacing = work->setup->model.spacing;
    const size_t count = body_columns->positions.count;
    ColumnEntry *order = NULL;
    TRY(NEW(order, count, report));
    for (size_t k = 0; k < count; k++) {
        const Vec3 at = body_columns->positions.at[k];
        order[k] = (ColumnEntry){wide_column_of(at.x, spacing),
                                 work->up == 2 ? wide_column_of(at.y, spacing) : 0,
                                 vec3_get(at, work->up) / spacing, k};
    }
    qsort(order, count, sizeof *order, compare_downward);
    for (const ColumnEntry *top = order, *own = order; own < order + count; own++) {
        if (own->x != top->x || own->y != top->y ||
            (own > top && own[-1].height - own->height > WIDEST_PORE))
            top = own;
        load_by_depth(work, body, own->index,
                      (top->height - own->height + 0.5) * body_columns->weight);
    }
    free(order);
    return STATUS_OK;
}

// Points from a file may be the lattice's own, such as a first frame's.
static Status check_on_lattice(Hydrostatics *work, int body, Report *report) {
    const Setup *setup = work->setup;
    const Positions own = positions_of_part(setup, body);
    struct {
        int64_t layer, off_lattice;
    } so_far = {INT64_MIN, 0};
    for (int turn = 0; turn < ranks_count(setup->ranks) && !so_far.off_lattice; turn++) {
        for (size_t k = 0; k < own.count && turn == ranks_own(setup->ranks) && !so_far.off_lattice;
             k++) {
            const Cell cell = cell_at(&setup->model, own.at[k]);
            for (int a = 0; a <= work->up; a++)
                so_far.off_lattice |=
                    fabs(vec3_get(vec3_sub(own.at[k], setup->model.lattice_origin), a) /
                             setup->model.spacing -
                         (double)cell.index[a] - 0.5) > 0.01;
            so_far.off_lattice |= cell.index[work->up] < so_far.layer;
            so_far.layer = cell.index[work->up];
        }
        TRY(ranks_broadcast(setup->ranks, &so_far, sizeof so_far, turn, report));
    }
    work->bodies[body].off_lattice = so_far.off_lattice;
    return STATUS_OK;
}

static bool bears_weight(const Hydrostatics *work, int body) {
    const Scene *scene = work->scene;
    return !has_own_lattice(&scene->materials[scene->bodies[body].material]) &&
           (work->setup->parts[body].set == SET_FLUID || scene->wall_count > 0);
}

static Status prepare_body(Hydrostatics *work, int body, Report *report) {
    const Setup *setup = work->setup;
    const Scene *scene = work->scene;
    BodyColumns *body_columns = &work->bodies[body];
    body_columns->off_lattice = has_own_lattice(&scene->materials[scene->bodies[body].material]);
    if (!body_columns->off_lattice && setup->samples[body].off_lattice)
        TRY(check_on_lattice(work, body, report));
    if (!bears_weight(work, body))
        return STATUS_OK;
    body_columns->weight =
        setup->parts[body].density * vec3_length(setup->model.head_gravity) * setup->model.spacing;
    TRY(columns_borrow(&body_columns->positions, &work->layout, setup, body,
                       body_columns->off_lattice, report));
    if (setup->ranks)
        TRY(NEW(body_columns->loads, body_columns->positions.count, report));
    FOR_EACH (load, body_columns->loads, body_columns->positions.count)
        *load = (Overburden){NAN, NAN};
    return STATUS_OK;
}

static Status apply_weight(Hydrostatics *work, Report *report) {
    Setup *setup = work->setup;
    const Scene *scene = work->scene;
    TRY(NEW(work->bodies, (size_t)scene->body_count, report));
    TRY(NEW(work->tops, (size_t)scene->body_count, report));
    TRY(columns_divide(&work->layout, setup, scene, report));
    for (int b = 0; b < scene->body_count; b++)
        TRY(prepare_body(work, b, report));
    TRY(mark_filled_cells(work, report));
    const double gravity = vec3_length(setup->model.head_gravity);
    const bool falls_freely = scene->wall_count == 0 && setup->in_all[SET_SOLID] == 0;
    if (gravity == 0 || falls_freely)
        return STATUS_OK;

    TRY(find_water_level(work, report));
    const bool upright = vec3_get(setup->model.head_gravity, work->up) <= -gravity * (1 - 1e-12);
    for (int b = 0; b < scene->body_count; b++) {
        if (upright && !work->bodies[b].off_lattice)
            work->bodies[b].end = work->bodies[b].positions.count;
        else if (bears_weight(work, b) && scene->bodies[b].pressure.length == 0)
            TRY(upright ? integrate_wide_columns(work, b, report)
                        : integrate_from_top(work, b, report));
    }
    TRY(integrate_columns(work, report));
    for (int b = 0; b < scene->body_count; b++)
        if (work->bodies[b].loads)
            TRY(return_loads(work, b, report));
    return STATUS_OK;
}

Status setup_hydrostatics(Setup *setup, const Scene *scene, Report *report) {
    // Without walls, soil falls freely and bears nothing.
    if (setup->in_all[SET_FLUID] == 0 &&
        (!(setup->model.features & WITH_SOIL) || scene->wall_count == 0))
        return STATUS_OK;
    Hydrostatics work = {.setup = setup, .scene = scene, .up = scene->dimensions - 1};
    const Status status = apply_weight(&work, report);
    LatticeMap *const maps[] = {&work.filled, &work.columns, &work.skeleton, &work.saturated,
                                &work.liquid};
    FOR_EACH (map, maps, COUNT_OF(maps))
        lattice_map_free(*map);
    division_free(&work.layout.division);
    FOR_EACH (body_columns, work.bodies, scene->body_count) {
        positions_free(&body_columns->positions);
        free(body_columns->loads);
    }
    free(work.bodies);
    free(work.tops);
    return status;
}
