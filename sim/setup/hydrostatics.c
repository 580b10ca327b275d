// The first pressure of fluid, and the first stress of soil: the weight of the column of lattice
// cells above each particle.
#include "base/memory.h"
#include "sim/setup/lattice_map.h"
#include "sim/setup/setup.h"

#define LEVEL_SLOPE 0.3 // above the mean slope of the steepest wave, 2/7

// A body's particles, which come layer by layer from the bottom.
typedef struct {
    size_t begin, end;
    double weight; // Pa over one spacing
    double level;  // the pressure at the top of the current layer, away from walls
} Stack;

typedef struct {
    Setup *setup;
    const Scene *scene;
    Class kind;
    int up;
    LatticeMap filled;  // the cells of fluid and walls
    LatticeMap columns; // each one's lowest layer so far, and the pressure under it
    Stack *stacks;
} Hydrostatics;

// Several times as fast as floor(), which baseline x86-64 has no instruction for.
HOT int64_t whole_below(double x) {
    const int64_t whole = (int64_t)x;
    return whole - (x < (double)whole);
}

HOT Cell cell_at(const SolverModel *model, Vec3 at) {
    at = vec3_scale(space_wrap(&model->space, at), 1 / model->spacing);
    return (Cell){{whole_below(at.x), whole_below(at.y), whole_below(at.z)}};
}

static Vec3 particle_at(const Hydrostatics *work, size_t i) {
    return ((const Vec3 *)work->setup->particles.of[work->kind].field[FIELD_POSITION])[i];
}

static bool is_filled_beside(const Hydrostatics *work, Vec3 at, int axis, int side,
                             LatticeEntry *last) {
    const SolverModel *model = &work->setup->model;
    return lattice_set_has(
        &work->filled,
        cell_at(model, vec3_with(at, axis, vec3_get(at, axis) + side * model->spacing)), last);
}

static Status mark_filled_cells(Hydrostatics *work, Report *report) {
    const HostParticles *host = &work->setup->particles;
    const SolverModel *model = &work->setup->model;
    // A wall that starts displaced or turned is off the lattice, and must leave no cell out.
    const int corners = model->features & WITH_MOVING_WALLS ? 1 << model->space.dimensions : 0;
    for (Class kind = 0; kind < CLASS_COUNT; kind++)
        for (size_t i = 0; i < host->of[kind].count; i++) {
            const Vec3 at = host_get_vector(host, kind, FIELD_POSITION, i);
            TRY(lattice_set_add(&work->filled, cell_at(model, at), report));
            for (int c = 0; c < corners && kind == CLASS_WALL; c++) {
                const Vec3 corner =
                    vec3(c & 1 ? 1 : -1, c & 2 ? 1 : -1, corners == 4 ? 0 : (c & 4 ? 1 : -1));
                TRY(lattice_set_add(&work->filled,
                                    cell_at(model, vec3_step(at, 0.4 * model->spacing, corner)),
                                    report));
            }
        }
    return STATUS_OK;
}

// By the faces of fluid cells that touch nothing: those on top, against the others.
static FreeSurface judge_surface(const Hydrostatics *work) {
    size_t tops = 0, others = 0;
    LatticeEntry last[6] = {0};
#pragma omp parallel for schedule(static) reduction(+ : tops, others) firstprivate(last)
    for (size_t i = 0; i < work->setup->particles.of[CLASS_FLUID].count; i++) {
        const Vec3 at = particle_at(work, i);
        for (int face = 0; face < 2 * work->scene->dimensions; face++)
            if (!is_filled_beside(work, at, face / 2, face % 2 ? 1 : -1, &last[face])) {
                tops += face == 2 * work->up + 1;
                others += face != 2 * work->up + 1;
            }
    }
    if (tops + others == 0)
        return SURFACE_NONE;
    return (double)others < LEVEL_SLOPE * (double)tops ? SURFACE_LEVEL : SURFACE_STEEP;
}

static int64_t top_layer(const Hydrostatics *work, const Stack *stack) {
    return stack->end > stack->begin
               ? cell_at(&work->setup->model, particle_at(work, stack->end - 1)).index[work->up]
               : INT64_MIN;
}

static void load(Hydrostatics *work, int body, size_t i, double weight) {
    Setup *setup = work->setup;
    if (work->kind == CLASS_FLUID)
        host_set(&setup->particles, CLASS_FLUID, FIELD_PRESSURE, i, 0, weight);
    else
        load_soil(setup, work->scene, body, i, weight / vec3_length(setup->model.head_gravity));
}

// Weighs one layer of a body. Under a wall, a fluid's pressure is that of the open columns beside
// it, so those go first.
static Status weigh_layer(Hydrostatics *work, int body, int64_t layer, Report *report) {
    Stack *stack = &work->stacks[body];
    const bool given = work->scene->bodies[body].pressure.length > 0;
    double open_sum = 0, open_count = 0;
    size_t i = stack->end, covered = 0;
    LatticeEntry last = {0};
    for (int round = 0; round == 0 || (round == 1 && covered > 0); round++) {
        for (i = stack->end; i > stack->begin; i--) {
            const Vec3 at = particle_at(work, i - 1);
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
                column->value = under_wall && work->kind == CLASS_FLUID ? stack->level : 0;
            }
            open_sum += column->value;
            open_count++;
            if (!given)
                load(work, body, i - 1, column->value + 0.5 * stack->weight);
            column->number = layer;
            column->value += stack->weight;
        }
        if (round == 0 && open_count > 0)
            stack->level = open_sum / open_count;
    }
    stack->level += stack->weight;
    stack->end = i;
    return STATUS_OK;
}

static Status weigh_columns(Hydrostatics *work, Report *report) {
    for (;;) {
        int64_t layer = INT64_MIN;
        for (int b = 0; b < work->scene->body_count; b++) {
            const int64_t top = top_layer(work, &work->stacks[b]);
            layer = top > layer ? top : layer;
        }
        if (layer == INT64_MIN)
            return STATUS_OK;
        for (int b = 0; b < work->scene->body_count; b++)
            if (top_layer(work, &work->stacks[b]) == layer)
                TRY(weigh_layer(work, b, layer, report));
    }
}

// Where gravity crosses the lattice, a body's depth counts from its highest particle.
static void weigh_from_top(Hydrostatics *work, int body) {
    const Stack *stack = &work->stacks[body];
    const Vec3 gravity = work->setup->model.head_gravity;
    double top = INFINITY;
    for (size_t i = stack->begin; i < stack->end; i++)
        top = fmin(top, vec3_dot(gravity, particle_at(work, i)));
    for (size_t i = stack->begin; i < stack->end; i++)
        load(work, body, i,
             work->setup->parts[body].density * (vec3_dot(gravity, particle_at(work, i)) - top) +
                 0.5 * stack->weight);
}

static Status weigh(Hydrostatics *work, FreeSurface *surface, Report *report) {
    const Setup *setup = work->setup;
    TRY(mark_filled_cells(work, report));
    if (work->kind == CLASS_FLUID)
        *surface = judge_surface(work);
    const double gravity = vec3_length(setup->model.head_gravity);
    if (gravity == 0)
        return STATUS_OK;

    TRY(NEW(work->stacks, (size_t)work->scene->body_count, report));
    const uint32_t *parts = host_words(&setup->particles, work->kind, FIELD_PART);
    for (size_t i = 0; i < setup->particles.of[work->kind].count; i++) {
        if (has_own_lattice(&work->scene->materials[work->scene->bodies[parts[i]].material]))
            continue;
        Stack *stack = &work->stacks[parts[i]];
        if (stack->end == 0)
            *stack =
                (Stack){.begin = i,
                        .weight = setup->parts[parts[i]].density * gravity * setup->model.spacing};
        stack->end = i + 1;
    }
    if (vec3_get(setup->model.head_gravity, work->up) <= -gravity * (1 - 1e-12))
        return weigh_columns(work, report);
    for (int b = 0; b < work->scene->body_count; b++)
        if (work->scene->bodies[b].pressure.length == 0)
            weigh_from_top(work, b);
    return STATUS_OK;
}

Status setup_hydrostatics(Setup *setup, const Scene *scene, FreeSurface *surface, Report *report) {
    const Class kind = setup->parts[0].kind;
    // Without walls, soil falls freely and bears nothing.
    if (kind == CLASS_SOLID && (!(setup->model.features & WITH_SOIL) || scene->wall_count == 0))
        return STATUS_OK;
    Hydrostatics work = {.setup = setup, .scene = scene, .kind = kind, .up = scene->dimensions - 1};
    const Status status = weigh(&work, surface, report);
    lattice_map_free(&work.filled);
    lattice_map_free(&work.columns);
    free(work.stacks);
    return status;
}
