// Which side of an opening is the inside. The clues come in the order of their weight.
#include "base/memory.h"
#include "sim/geometry/opening.h"
#include "sim/geometry/period.h"
#include "sim/input/text.h"

enum { SAMPLES = 512 };

#define CLEARLY 3.0 // times as much on one side as on the other

bool is_in_fixed_wall(const Surroundings *around, Vec3 point) {
    point = mirrors_fold(&around->scene->mirrors, point);
    const Box near = box_around(point, SAME_PLACE * around->scene->spacing);
    size_t cursor = 0;
    for (int w; (w = box_tree_next(around->wall_tree, &near, &cursor)) != NONE;)
        if (!around->walls[w].source->motion.moves && wall_contains(&around->walls[w], point))
            return true;
    return false;
}

#define JUST_BESIDE 0.25 // spacings

bool opening_is_free(const Surroundings *around, const Plane *plane, double x, double y,
                     double side) {
    const Scene *scene = around->scene;
    const Vec3 point = plane_point(plane, vec3(x, y, side * JUST_BESIDE * scene->spacing));
    return plane_covers(plane, vec3(x, y, 0), 0) &&
           (!has_period(scene) || period_contains(scene, point)) &&
           !mirrors_near(&scene->mirrors, point, 0) && !is_in_fixed_wall(around, point);
}

// In the plane's coordinates, within its rectangle grown by `margin`.
static Vec3 sample_of(const Scene *scene, const Plane *plane, double margin, int k) {
    const Vec3 half = vec3(scene->dimensions == 3 ? plane->half_width + margin : 0,
                           plane->half_height + margin, 0);
    return box_sample((Box){vec3_scale(half, -1), half}, k);
}

static bool is_in_body(const Surroundings *around, int body, Vec3 point) {
    const Solid *solid = &around->bodies[body];
    if (solid->shape.kind == SHAPE_POOL)
        return pool_holds(&around->pools[body], around->scene, point);
    return box_is_near(&around->body_bounds[body], point, around->scene->spacing) &&
           solid_distance(solid, point) < 0 && solid_where_holds(solid, point);
}

static bool is_in_fluid(const Surroundings *around, Vec3 point) {
    for (int b = 0; b < scene_first_opening(around->scene); b++)
        if (scene_material_of(around->scene, b)->model == MODEL_FLUID &&
            is_in_body(around, b, point))
            return !is_in_fixed_wall(around, point);
    return false;
}

// Each for the back and the front.
typedef struct {
    double room[2];   // just beside it
    double fluid[2];  // near it
    double inflow[2]; // by its velocity
    double walls[2];  // that lead up to its rim
    double scene[2];  // m, to the far end of all else
} Clues;

static void find_near(Clues *clues, const Surroundings *around, const Plane *plane) {
    const Scene *scene = around->scene;
    for (int k = 0; k < 2 * SAMPLES; k++) {
        const double side = k % 2 ? 1 : -1;
        const Vec3 on = sample_of(scene, plane, 0, k / 2),
                   about = sample_of(scene, plane, around->support, k / 2);
        const bool is_free = opening_is_free(around, plane, on.x, on.y, side);
        clues->room[k % 2] += is_free;
        clues->fluid[k % 2] +=
            is_free &&
            is_in_fluid(around, plane_point(plane, vec3(on.x, on.y, side * 1.5 * scene->spacing)));
        clues->walls[k % 2] += is_in_fixed_wall(
            around, plane_point(plane, vec3(about.x, about.y, side * around->support)));
    }
}

// At the first of some ever later times at which it is not zero.
static void find_inflow(Clues *clues, const Scene *scene, const SceneOpening *opening) {
    const Plane *plane = &opening->place.plane;
    for (int decade = -6; decade <= 6 && clues->inflow[0] + clues->inflow[1] == 0; decade++)
        for (int k = 0; k < SAMPLES; k++) {
            const Vec3 at = plane_point(plane, sample_of(scene, plane, 0, k));
            double speed = 0;
            for (int a = 0; a < scene->dimensions; a++)
                speed += formula_evaluate(&opening->velocity[a], at,
                                          pow(10, decade + (double)k / SAMPLES)) *
                         vec3_get(plane->normal, a);
            clues->inflow[speed > 0] += isfinite(speed) ? fabs(speed) : 0;
        }
}

static void find_far(Clues *clues, const Surroundings *around, int body) {
    const Scene *scene = around->scene;
    const Plane *plane = &scene->bodies[body].opening->place.plane;
    for (int part = 0; part < scene->body_count + scene->wall_count; part++) {
        const Box box = part < scene->body_count
                            ? around->body_bounds[part]
                            : solid_bounds(&around->walls[part - scene->body_count].outer);
        for (int corner = 0; corner < 8 && part != body; corner++) {
            const double ahead =
                vec3_dot(vec3_sub(box_corner(box, corner), plane->center), plane->normal);
            clues->scene[ahead > 0] = fmax(clues->scene[ahead > 0], fabs(ahead));
        }
    }
}

// 1 for the front, -1 for the back, or 0.
static int clear_side(const double amounts[2]) {
    return (amounts[1] > CLEARLY * amounts[0]) - (amounts[0] > CLEARLY * amounts[1]);
}

// Fluid on both sides leaves only the velocity to go by.
static int guessed_side(const Clues *clues) {
    if (clear_side(clues->inflow) != 0 || clues->fluid[0] > 0)
        return clear_side(clues->inflow);
    return clear_side(clues->walls) != 0 ? clear_side(clues->walls) : clear_side(clues->scene);
}

// The first body that is no fluid and stands right before the plane, or NONE.
static int body_before(const Surroundings *around, const Plane *plane) {
    const Scene *scene = around->scene;
    for (int b = 0; b < scene_first_opening(scene); b++)
        for (int k = 0; k < SAMPLES && scene_material_of(scene, b)->model != MODEL_FLUID &&
                        !scene_is_porous(scene, b) && scene->bodies[b].shape.kind != SHAPE_POINTS;
             k++) {
            const Vec3 on = sample_of(scene, plane, -scene->spacing / 4, k);
            if (is_in_body(around, b, plane_point(plane, vec3(on.x, on.y, scene->spacing / 2))) &&
                opening_is_free(around, plane, on.x, on.y, 1))
                return b;
        }
    return NONE;
}

Status opening_orient(OpeningSites *sites, const Surroundings *around, int body, Report *report) {
    const Scene *scene = around->scene;
    const SceneOpening *opening = scene->bodies[body].opening;
    const Origin origin = {.path = scene->path, .line = opening->line};
    const Title title = scene_part_title(scene, body);
    Plane *plane = &sites->plane;
    *plane = opening->place.plane;
    Clues clues = {0};
    find_near(&clues, around, plane);
    TRY(ranks_max(around->ranks, clues.fluid, 2, report));
    find_inflow(&clues, scene, opening);
    find_far(&clues, around, body);
    if (clues.room[0] + clues.room[1] == 0)
        return fail_at(report, origin,
                       "%s lies in a wall, so nothing can pass it; move it to the wall's surface, "
                       "or clear of it",
                       title.text);
    const int by_walls = clear_side(clues.room),
              certain = by_walls != 0 ? by_walls : clear_side(clues.fluid);
    if (certain < 0 && opening->place.has_normal)
        return fail_at(report, origin,
                       "the 'normal' of %s points %s; it must point into the scene, so reverse it",
                       title.text, by_walls != 0 ? "into a wall" : "away from the fluid");
    const int side = certain != 0 ? certain : opening->place.has_normal ? 1 : guessed_side(&clues);
    if (side == 0)
        return fail_at(report, origin,
                       "%s cannot tell which of its sides is the inside; give it a 'normal' that "
                       "points into the scene",
                       title.text);
    plane->normal = vec3_scale(plane->normal, side);
    sites->length = fmax(clues.scene[side > 0], 2 * plane->half_height);
    const int blocking = body_before(around, plane);
    if (blocking != NONE)
        remark(report,
               "%s:%d: %s stands against [body %s], and %s; only walls cut a plane, so end it "
               "above that body, and hold the body with a wall",
               scene->path, opening->line, title.text, scene->bodies[blocking].name,
               opening->is_inlet ? "pushes fluid into it" : "does not hold it");
    if (clues.fluid[side < 0] > 0)
        remark(report,
               "%s:%d: %s has fluid behind it. What is near it is taken away, and the rest moves "
               "on as if it were not there; end that body at the plane",
               scene->path, opening->line, title.text);
    return STATUS_OK;
}
