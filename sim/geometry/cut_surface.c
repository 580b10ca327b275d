#include "sim/geometry/cut_surface.h"

typedef struct {
    const Where *where;
    Vec3 from;
    bool holds; // there
} Sighting;

static bool holds_at(const Where *where, Vec3 point) {
    return formula_is_true(formula_evaluate(
        where->formula, where->placement ? pose_apply(where->placement, point) : point, 0));
}

// How far the answer stays the same along a unit vector, or infinity beyond `reach`.
static double run_along(const Sighting *ray, Vec3 way, double reach) {
    enum { STEPS = 4, HALVINGS = 12 };
    int step = 1;
    while (step <= STEPS && holds_at(ray->where, vec3_add_scaled(ray->from, reach * step / STEPS,
                                                                 way)) == ray->holds)
        step++;
    if (step > STEPS)
        return INFINITY;
    double same = reach * (step - 1) / STEPS, other = reach * step / STEPS;
    for (int k = 0; k < HALVINGS; k++) {
        const double middle = (same + other) / 2;
        *(holds_at(ray->where, vec3_add_scaled(ray->from, middle, way)) == ray->holds ? &same
                                                                                      : &other) =
            middle;
    }
    return other;
}

// The way to the cut's tangent plane where a ray meets it, from rays that start a little to each
// side.
static Vec3 towards_plane(const Sighting *ray, Vec3 way, double run, int dimensions, double reach) {
    const double step = 0.02 * reach;
    const Vec3 first =
        vec3_cross(dimensions == 2 || fabs(way.z) < 0.9 ? vec3(0, 0, 1) : vec3(1, 0, 0), way);
    const Vec3 sides[2] = {vec3_scale(first, 1 / vec3_length(first)),
                           vec3_scale(vec3_cross(way, first), 1 / vec3_length(first))};
    Vec3 normal = way;
    for (int k = 0; k + 1 < dimensions; k++) {
        double runs[2];
        for (int side = 0; side < 2; side++) {
            const Vec3 from = vec3_add_scaled(vec3_add_scaled(ray->from, run - reach / 4, way),
                                              side ? step : -step, sides[k]);
            runs[side] = holds_at(ray->where, from) == ray->holds
                             ? run_along(&(Sighting){ray->where, from, ray->holds}, way, reach / 2)
                             : NAN;
        }
        const double slope = (runs[1] - runs[0]) / (2 * step);
        normal = vec3_add_scaled(normal, isfinite(slope) ? -slope : 0, sides[k]);
    }
    return vec3_scale(normal, 1 / vec3_length(normal));
}

static Surface nearest_cut(const Where *where, Vec3 point, int dimensions, double reach) {
    enum { ROUNDS = 2 };
    const Sighting ray = {where, point, holds_at(where, point)};
    Vec3 way = {1, 0, 0};
    double run = INFINITY;
    for (int k = 0; k < 2 * dimensions; k++) {
        const Vec3 axis = axis_direction(k / 2, k % 2 ? 1 : -1);
        const double found = run_along(&ray, axis, sqrt(dimensions) * reach);
        way = found < run ? axis : way;
        run = fmin(run, found);
    }
    for (int round = 0; round < ROUNDS && isfinite(run); round++) {
        const Vec3 normal = towards_plane(&ray, way, run, dimensions, reach);
        const double found = run_along(&ray, normal, sqrt(dimensions) * reach);
        way = found <= run ? normal : way;
        run = fmin(run, found);
    }
    return ray.holds ? (Surface){-run, way} : (Surface){fmin(run, reach), vec3_scale(way, -1)};
}

Surface cut_solid_nearest(const Solid *solid, const Where *where, Vec3 point, double reach) {
    const Surface surface = solid_nearest(solid, point);
    if (!where_cuts(where) || surface.distance > reach)
        return surface;
    const Surface cut = nearest_cut(where, point, solid->dimensions, reach);
    return cut.distance > surface.distance ? cut : surface;
}
