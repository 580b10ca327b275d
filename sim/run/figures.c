#include "sim/run/figures.h"

#include "base/memory.h"
#include "sim/geometry/rubble_outline.h"
#include "sim/geometry/tessellation.h"
#include "sim/run/cloud_file.h"

static Status allocate_figure(Figure *figure, size_t points, Report *report) {
    TRY(NEW(figure->points, points, report));
    return NEW(figure->owners, points, report);
}

static void add_point(Figure *figure, Vec3 point, uint32_t owner) {
    figure->points[figure->count] = point;
    figure->owners[figure->count++] = (int32_t)owner;
}

static Status outline_rubble(Figure *figure, const Scene *scene, Report *report) {
    RubbleOutline outline = {0};
    Status status = rubble_outline(&outline, scene, report);
    ATTEMPT(status, allocate_figure(figure, 2 * outline.count, report));
    FOR_EACH (edge, outline.of, status == STATUS_OK ? outline.count : 0)
        FOR_EACH (end, edge->ends, 2)
            add_point(figure, *end, edge->region);
    free(outline.of);
    return status;
}

Status figures_open(Figures *figures, const Simulation *simulation, Report *report) {
    const Scene *scene = simulation->scene;
    const SolverModel *model = &simulation->setup.model;
    *figures = (Figures){.simulation = simulation};
    TRY(NEW(figures->ends, model->rigid_count, report));
    TRY(NEW(figures->states, model->rigid_count, report));
    TRY(NEW(figures->nodes, model->line_node_count, report));
    TRY(NEW(figures->lines, model->line_count, report));
    const bool has_surfaces = scene_has_figure(scene, FIGURE_RIGID);
    for (uint32_t r = 0; r < model->rigid_count && has_surfaces; r++) {
        const int body = (int)model->rigid_bodies[r].part;
        if (has_drawn_surface(scene, body))
            TRY(tessellate(&figures->surfaces, &scene->bodies[body].shape, scene, report));
        figures->ends[r] = figures->surfaces.count;
    }
    const size_t line_points = 2 * ((size_t)model->line_node_count + model->line_count);
    TRY(NEW(figures->of[FIGURE_LINES].tensions, line_points, report));
    TRY(allocate_figure(&figures->of[FIGURE_LINES], line_points, report));
    TRY(outline_rubble(&figures->of[FIGURE_POROUS], scene, report));
    return allocate_figure(&figures->of[FIGURE_RIGID], 3 * figures->surfaces.count, report);
}

// It takes a point of the start to its place, `back` from the clock's time.
static Pose pose_of(const Figures *figures, uint32_t r, double back) {
    const RigidState *state = &figures->states[r];
    const Mat3 rotation = turned_by(state->attitude, state->angular_velocity, back);
    const Vec3 first = figures->simulation->setup.rigid_properties[r].center;
    return (Pose){rotation, vec3_sub(vec3_add_scaled(state->center, back, state->center_velocity),
                                     mat3_apply(&rotation, first))};
}

static void place_surface(Figures *figures, const SolverModel *model, uint32_t r, double back) {
    const Vec3 center = figures->states[r].center;
    Pose pose = pose_of(figures, r, back);
    if (!box_is_near(&model->bounds, center, 0) ||
        !isfinite(vec3_length(pose.offset))) // It is lost.
        return;
    pose.offset = vec3_add(pose.offset, vec3_sub(space_wrap(&model->space, center), center));
    for (size_t k = r > 0 ? figures->ends[r - 1] : 0; k < figures->ends[r]; k++)
        FOR_EACH (corner, figures->surfaces.of[k].corner, 3)
            add_point(&figures->of[FIGURE_RIGID], pose_apply(&pose, *corner),
                      model->rigid_bodies[r].part);
}

// Point 0 is its first end, and the nodes follow. `back` is as above.
static Vec3 line_point(const Figures *figures, uint32_t l, uint32_t k, double back) {
    const Line *line = &figures->simulation->setup.lines[l];
    if (k > 0 && k <= line->segments) {
        const LineNode *node = &figures->nodes[line->first_node + k - 1];
        return vec3_add_scaled(node->position, back, node->velocity);
    }
    const uint32_t body = line->ends[k > 0].body;
    if (body == GROUND || back == 0)
        return figures->lines[l].ends[k > 0];
    const Pose pose = pose_of(figures, body, back);
    return pose_apply(&pose, figures->simulation->scene->lines[l].ends[k > 0]);
}

static void place_line(Figures *figures, uint32_t l, double back) {
    const Line *line = &figures->simulation->setup.lines[l];
    Figure *figure = &figures->of[FIGURE_LINES];
    for (uint32_t k = 0; k <= line->segments; k++) {
        const double length =
            vec3_length(vec3_sub(line_point(figures, l, k + 1, 0), line_point(figures, l, k, 0)));
        const Vec3 first = line_point(figures, l, k, back);
        const Vec3 wrap =
            vec3_sub(space_wrap(&figures->simulation->setup.model.space, first), first);
        for (uint32_t end = k; end <= k + 1 && isfinite(length); end++) {
            figure->tensions[figure->count] =
                (float)(line->stiffness * fmax(length / link_length(line, k) - 1, 0));
            add_point(figure, vec3_add(line_point(figures, l, end, back), wrap), l);
        }
    }
}

Status figures_take(Figures *figures, Engine *engine, double time, Report *report) {
    const SolverModel *model = &engine->model;
    TRY(engine_rigid_states(engine, figures->states, report));
    TRY(ENGINE_READ(engine, figures->nodes, lines.nodes, model->line_node_count, report));
    TRY(ENGINE_READ(engine, figures->lines, lines.states, model->line_count, report));
    figures->of[FIGURE_RIGID].count = figures->of[FIGURE_LINES].count = 0;
    for (uint32_t r = 0; r < model->rigid_count; r++)
        place_surface(figures, model, r, time - engine->clock.time);
    for (uint32_t l = 0; l < model->line_count; l++)
        place_line(figures, l, time - engine->clock.time);
    return STATUS_OK;
}

Status figures_write(const Figures *figures, FigureKind kind, const char *path, Report *report) {
    const Scene *scene = figures->simulation->scene;
    const Figure *figure = &figures->of[kind];
    const VtkArray arrays[] = {{figure_owner(kind), VTK_INT32, 1, figure->owners},
                               {"tension", VTK_FLOAT, 1, figure->tensions}};
    const VtkCloud cloud = {.count = figure->count,
                            .points = (const double *)figure->points,
                            .arrays = arrays,
                            .array_count = kind == FIGURE_LINES ? 2 : 1,
                            .cells = kind == FIGURE_RIGID ? VTK_TRIANGLES : VTK_SEGMENTS};
    return cloud_write(path, cloud, scene, NULL, report);
}

void figures_free(Figures *figures) {
    FOR_EACH (figure, figures->of, FIGURE_KINDS) {
        free(figure->points);
        free(figure->owners);
        free(figure->tensions);
    }
    free(figures->surfaces.of);
    free(figures->ends);
    free(figures->states);
    free(figures->nodes);
    free(figures->lines);
    *figures = (Figures){0};
}
