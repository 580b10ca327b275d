#include "sim/geometry/exposure.h"

#include "sim/geometry/period.h"

// The lattice directions around a point are numbered in base 3, with the point itself among them.
enum { STAY = 13 };

// No direction is further than 28 degrees from a lattice direction, so looking this much further
// along those finds any flat surface within reach.
static const double overreach = 1.14;

static int first_direction(const Scene *scene) {
    return scene->dimensions == 3 ? 0 : 9;
}

static int next_direction(const Scene *scene, int index) {
    const int next = index + 1 == STAY ? STAY + 1 : index + 1;
    return next < (scene->dimensions == 3 ? 27 : 18) ? next : NONE;
}

static Vec3 direction_of(int index) {
    const int x = index % 3 - 1, y = index / 3 % 3 - 1, z = index / 9 - 1;
    return vec3_scale(vec3(x, y, z), 1 / sqrt(x * x + y * y + z * z));
}

static bool in_other_wall(const WallUnion *walls, Vec3 point) {
    const Box near = box_around(point, walls->wall->outer.tolerance);
    size_t cursor = 0;
    for (int other; (other = box_tree_next(&walls->others, &near, &cursor)) != NONE;)
        if (wall_contains(&walls->all[other], point))
            return true;
    return false;
}

static bool is_free(const WallUnion *walls, Vec3 point) {
    point = mirrors_fold(&walls->scene->mirrors, period_wrap(walls->scene, point));
    return !wall_contains(walls->wall, point) && !in_other_wall(walls, point);
}

// Whether nothing is built against the wall where the way from `point` leaves it.
static bool is_exposed(const WallUnion *walls, Vec3 point, Surface exit) {
    const Vec3 beyond =
        vec3_add_scaled(point, JOINT * walls->scene->spacing - exit.distance, exit.normal);
    return period_contains(walls->scene, beyond) && !mirrors_near(&walls->scene->mirrors, beyond, 0)
               ? !in_other_wall(walls, beyond)
               : is_free(walls, beyond);
}

// The faces of the shape come first, then the seams at which a period cuts it off.
static size_t exit_count(const WallUnion *walls) {
    const Solid *solid = &walls->wall->outer;
    return solid->kind->face_count(solid) + 2 * (size_t)walls->scene->dimensions;
}

// The shortest way from `point` out through one face. False if it is longer than the support.
static bool find_exit(const WallUnion *walls, size_t index, Vec3 point, Surface *exit) {
    const Solid *solid = &walls->wall->outer;
    const size_t face_count = solid->kind->face_count(solid);
    if (index >= face_count) {
        const int seam = (int)(index - face_count);
        *exit = period_seam(walls->scene, seam, point);
        return walls->scene->periodic[seam / 2] && -exit->distance < walls->support;
    }
    const Face face = solid_face(solid, index, point);
    const Vec3 way = vec3_add_scaled(face.aside, -face.surface.distance, face.surface.normal);
    const double length = vec3_length(way);
    if (face.surface.distance >= 0 || length >= walls->support || length == 0)
        return false;
    *exit = (Surface){-length, vec3_scale(way, 1 / length)};
    return true;
}

// How far along `direction` the wall's `where` first fails, or infinity if not within the support.
static double where_crossing(const WallUnion *walls, Vec3 point, Vec3 direction, int bisections) {
    const Solid *solid = &walls->wall->outer;
    const int steps = (int)ceil(overreach * walls->support / walls->scene->spacing);
    for (int step = 1; step <= steps; step++) {
        double beyond = step * walls->scene->spacing, within = beyond - walls->scene->spacing;
        if (solid_where_holds(solid, vec3_add_scaled(point, beyond, direction)))
            continue;
        for (int i = 0; i < bisections; i++) {
            const double middle = (within + beyond) / 2;
            if (solid_where_holds(solid, vec3_add_scaled(point, middle, direction)))
                within = middle;
            else
                beyond = middle;
        }
        return beyond;
    }
    return HUGE_VAL;
}

// A formula has no distance to give, so the surface that `where` cuts is found by rays: the
// shortest lattice ray, then turned by ever smaller angles while that shortens it.
static Surface where_exit(const WallUnion *walls, Vec3 point) {
    const int coarse = 4, fine = 20;
    const Scene *scene = walls->scene;
    Vec3 best = vec3(0, 0, 0);
    double shortest = HUGE_VAL;
    for (int i = first_direction(scene); i != NONE; i = next_direction(scene, i)) {
        const double length = where_crossing(walls, point, direction_of(i), coarse);
        if (length < shortest || (length == shortest && aligned_axis(direction_of(i)) != NONE)) {
            shortest = length;
            best = direction_of(i);
        }
    }
    if (isinf(shortest))
        return (Surface){-HUGE_VAL, best};
    shortest = where_crossing(walls, point, best, fine);
    for (double turn = 0.4; turn > 0.02; turn /= 2)
        for (int face = 0; face < 2 * scene->dimensions; face++) {
            Vec3 tried = vec3_add(best, axis_direction(face / 2, face % 2 ? turn : -turn));
            tried = vec3_scale(tried, 1 / vec3_length(tried));
            const double length = where_crossing(walls, point, tried, fine);
            if (length < shortest) {
                shortest = length;
                best = tried;
            }
        }
    return (Surface){-shortest, best};
}

Surface nearest_exposed(const WallUnion *walls, Vec3 point, Surface nearest) {
    const bool settled = is_exposed(walls, point, nearest);
    Surface best = settled ? nearest : (Surface){.distance = -HUGE_VAL}, exit;
    if (!settled || has_period(walls->scene))
        for (size_t i = 0, count = exit_count(walls); i < count; i++)
            if (find_exit(walls, i, point, &exit) &&
                exit.distance > best.distance + walls->wall->outer.tolerance &&
                is_exposed(walls, point, exit))
                best = exit;
    if (walls->wall->outer.shape.where.length > 0) {
        exit = where_exit(walls, point);
        if (exit.distance > best.distance && is_exposed(walls, point, exit))
            best = exit;
    }
    return best;
}

// Near a joint, material may be within reach although every face is covered right over the site.
// The site then takes the face that looks most towards that material. False if there is none.
static bool face_towards_material(const WallUnion *walls, Vec3 point, Surface *surface) {
    Vec3 towards = vec3(0, 0, 0);
    bool found = false;
    for (int i = first_direction(walls->scene); i != NONE; i = next_direction(walls->scene, i)) {
        const Vec3 direction = direction_of(i);
        if (is_free(walls, vec3_add_scaled(point, overreach * walls->support, direction))) {
            towards = vec3_add(towards, direction);
            found = true;
        }
    }
    double best = 0;
    Surface exit;
    for (size_t i = 0, count = exit_count(walls); found && i < count; i++)
        if (find_exit(walls, i, point, &exit) && vec3_dot(exit.normal, towards) > best) {
            best = vec3_dot(exit.normal, towards);
            *surface = exit;
        }
    return found;
}

// The outermost sites of a terrain's skin cover its edge, in place of the `surface` above them.
static bool find_rim(const WallUnion *walls, Vec3 point, Surface *surface) {
    const Surface edge = terrain_edge(&walls->wall->outer, point);
    const bool is_rim = -edge.distance < fmin(-surface->distance, walls->scene->spacing) -
                                             walls->wall->outer.tolerance &&
                        is_exposed(walls, point, edge);
    *surface = is_rim ? edge : *surface;
    return is_rim;
}

bool exposure_find(const WallUnion *walls, WallSite *site) {
    const Wall *wall = walls->wall;
    if (wall->hollow) {
        Surface outer;
        const Surface cavity = wall_cavity(wall, site->position, &outer);
        // The outermost sites cover the outside and the rim.
        const bool outside = -outer.distance < fmin(cavity.distance, walls->scene->spacing) -
                                                   wall->outer.tolerance &&
                             is_exposed(walls, site->position, outer);
        site->normal = outside ? outer.normal : vec3_scale(cavity.normal, -1);
        site->depth = outside ? -outer.distance : cavity.distance;
        return true;
    }
    const double reach = walls->support - wall->outer.tolerance;
    Surface surface = wall_is_skin(wall) ? terrain_surface(&wall->outer, site->position)
                                         : solid_nearest(&wall->outer, site->position);
    if (wall_is_skin(wall) && -surface.distance >= reach)
        return false;
    if (wall_is_skin(wall) && find_rim(walls, site->position, &surface)) {
        *site = (WallSite){site->position, surface.normal, -surface.distance, site->fraction};
        return true;
    }
    const Surface exposed = nearest_exposed(walls, site->position, surface);
    if (-exposed.distance < reach)
        surface = exposed;
    else if ((-surface.distance >= reach && !has_period(walls->scene)) ||
             !face_towards_material(walls, site->position, &surface) || -surface.distance >= reach)
        return false;
    site->normal = surface.normal;
    site->depth = -surface.distance;
    return true;
}
