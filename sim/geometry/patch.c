// A particle's area has a component along each axis of its lattice. Each component belongs to the
// surface that a line along that axis meets, so the faces at an edge are told apart.
#include "sim/geometry/patch.h"

#include "sim/geometry/period.h"

// All in spacings.
#define MARCHING_STEP 0.5
#define REGION_MARGIN 0.05 // by which a surface may lie outside the region
#define CLEARLY 1.5 // a point as far from the region's boundary has its whole cell on one side
#define WIDEST_SLIVER 1.55 // a strip this narrow, around an edge from a loaded face, is left out

static bool contains(const Solid *solid, Vec3 point, double margin) {
    return solid_distance(solid, point) < margin && solid_where_holds(solid, point);
}

static Vec3 image_in_scene(const Patch *patch, Vec3 point) {
    return mirrors_fold(&patch->scene->mirrors, period_wrap(patch->scene, point));
}

// The last body that holds the point, as the later one wins; or NONE.
static int body_at(const Patch *patch, Vec3 point, int first) {
    const Vec3 wrapped = image_in_scene(patch, point);
    for (int b = scene_first_opening(patch->scene); b-- > first;)
        if (!scene_can_soak(patch->scene, b, patch->body) &&
            contains(&patch->bodies[b], wrapped, 0))
            return b;
    return NONE;
}

static bool is_inside(const Patch *patch, Vec3 point) {
    return body_at(patch, point, patch->body) == patch->body;
}

// Between `inside` and `outside` along the line.
static double bisect(const Patch *patch, Vec3 from, Vec3 way, double inside, double outside) {
    while (outside - inside > 1e-4 * patch->scene->spacing) {
        const double middle = (inside + outside) / 2;
        *(is_inside(patch, vec3_add_scaled(from, middle, way)) ? &inside : &outside) = middle;
    }
    return outside;
}

// m to the surface, or infinity beyond `most`.
static double march(const Patch *patch, Vec3 from, Vec3 way, double most) {
    const double step = MARCHING_STEP * patch->scene->spacing;
    for (int k = 1; (k - 1) * step < most; k++)
        if (!is_inside(patch, vec3_add_scaled(from, k * step, way)))
            return bisect(patch, from, way, (k - 1) * step, k * step);
    return INFINITY;
}

// Likewise, for a line beside one that has met the surface at `known`; or else NaN.
static double march_beside(const Patch *patch, Vec3 from, Vec3 way, double known) {
    const double spacing = patch->scene->spacing, start = fmax(known - 2 * spacing, 0);
    const Vec3 near = vec3_add_scaled(from, start, way);
    const double found = is_inside(patch, near) ? march(patch, near, way, 4 * spacing) : INFINITY;
    return isinf(found) ? NAN : start + found;
}

// A weld is no surface.
static bool is_picked(const Patch *patch, Vec3 point, Vec3 way) {
    const double margin = REGION_MARGIN * patch->scene->spacing;
    const int beyond = body_at(patch, vec3_add_scaled(point, margin, way), 0);
    bool is_in_region = false;
    for (int side = -1; side <= 1 && !is_in_region; side++)
        is_in_region = contains(&patch->region,
                                image_in_scene(patch, vec3_add_scaled(point, side * margin, way)),
                                patch->region.tolerance);
    return is_in_region && (beyond == NONE || !patch->is_welded[beyond]);
}

typedef struct {
    double distance; // infinite if there is none
    double picked;   // the share of the cell's face that is
    Vec3 normal;
} Crossing;

static Vec3 lateral(const Patch *patch, int axis, int k) {
    return patch->axes.row[(axis + 1 + k) % patch->scene->dimensions];
}

static double picked_share(const Patch *patch, Vec3 at, int axis, Vec3 way, double distance) {
    const double spacing = patch->scene->spacing;
    const Vec3 point = vec3_add_scaled(at, distance, way);
    const bool is_centre_picked = is_picked(patch, point, way);
    if (patch->region.shape.where.length == 0 &&
        fabs(solid_distance(&patch->region, image_in_scene(patch, point))) > CLEARLY * spacing)
        return is_centre_picked;
    const int side = patch->scene->dimensions == 3 ? 8 : 64, samples = 64;
    double picked = 0;
    for (int k = 0; k < samples; k++) {
        Vec3 from = at;
        for (int l = 0, rest = k; l + 1 < patch->scene->dimensions; l++, rest /= side)
            from = vec3_add_scaled(from, ((rest % side + 0.5) / side - 0.5) * spacing,
                                   lateral(patch, axis, l));
        const double found = march_beside(patch, from, way, distance);
        picked += isnan(found) ? is_centre_picked
                               : is_picked(patch, vec3_add_scaled(from, found, way), way);
    }
    return picked / samples;
}

// From the surface's slopes, since a cut by `where` has no normal of its own.
static Vec3 normal_at(const Patch *patch, Vec3 at, int axis, Vec3 way, double distance) {
    const double step = 0.05 * patch->scene->spacing;
    Vec3 normal = way;
    for (int l = 0; l + 1 < patch->scene->dimensions; l++) {
        const Vec3 across = lateral(patch, axis, l);
        const double rise = march_beside(patch, vec3_add_scaled(at, step, across), way, distance) -
                            march_beside(patch, vec3_add_scaled(at, -step, across), way, distance);
        normal = vec3_add_scaled(normal, isnan(rise) ? 0 : -rise / (2 * step), across);
    }
    return vec3_scale(normal, 1 / vec3_length(normal));
}

static Vec3 way_of(const Patch *patch, int direction) {
    return vec3_scale(patch->axes.row[direction / 2], direction % 2 ? 1 : -1);
}

// A region that is drawn around one face takes in a little of the next ones.
static bool is_sliver(const Patch *patch, Vec3 at, const Crossing *crossings, int direction) {
    const double widest = WIDEST_SLIVER * patch->scene->spacing,
                 distance = crossings[direction].distance;
    const Vec3 way = way_of(patch, direction);
    for (int other = 0; other < 2 * patch->scene->dimensions; other++) {
        const Crossing *edge = &crossings[other];
        if (other / 2 == direction / 2 || edge->distance >= widest || edge->picked < 1)
            continue;
        const Vec3 from = vec3_add_scaled(at, edge->distance - widest, way_of(patch, other));
        const double found = march_beside(patch, from, way, distance);
        if (fabs(found - distance) < REGION_MARGIN * patch->scene->spacing &&
            !is_picked(patch, vec3_add_scaled(from, found, way), way))
            return true;
    }
    return false;
}

// Behind a hollow corner, no line along an axis meets the surface. `found` becomes the nearest on a
// diagonal.
static void look_diagonally(const Patch *patch, Vec3 at, Crossing *found) {
    for (int k = 0; k < (patch->scene->dimensions == 3 ? 27 : 9); k++) {
        Vec3 way = {0, 0, 0};
        for (int a = 0, rest = k; a < patch->scene->dimensions; a++, rest /= 3)
            way = vec3_add_scaled(way, rest % 3 - 1, patch->axes.row[a]);
        if (vec3_length(way) < 1.2)
            continue;
        way = vec3_scale(way, 1 / vec3_length(way));
        const double distance = march(patch, at, way, patch->depth);
        if (distance < found->distance)
            *found = (Crossing){distance, is_picked(patch, vec3_add_scaled(at, distance, way), way),
                                way};
    }
}

// Gives the nearest, or NULL if no part of the patch is in sight.
static const Crossing *find_crossings(const Patch *patch, Vec3 at, Crossing *crossings) {
    const int directions = 2 * patch->scene->dimensions;
    const Crossing *nearest = crossings;
    double most = 0;
    for (int k = 0; k < directions; k++) {
        Crossing *own = &crossings[k];
        *own = (Crossing){
            .distance = march(patch, at, way_of(patch, k), fmax(2 * patch->reach, patch->depth))};
        if (isfinite(own->distance))
            own->picked = picked_share(patch, at, k / 2, way_of(patch, k), own->distance);
        if (own->picked > 0)
            own->normal = normal_at(patch, at, k / 2, way_of(patch, k), own->distance);
        nearest = own->distance < nearest->distance ? own : nearest;
        most = fmax(most, own->picked);
    }
    bool slivers[6];
    for (int k = 0; k < directions; k++)
        slivers[k] = crossings[k].picked > 0 && is_sliver(patch, at, crossings, k);
    for (int k = 0; k < directions; k++)
        crossings[k].picked *= !slivers[k];
    return most > 0 && nearest->distance < patch->depth ? nearest : NULL;
}

static bool is_in_sight(const Patch *patch, const Crossing *crossings) {
    FOR_EACH (crossing, crossings, 2 * patch->scene->dimensions)
        if (crossing->distance < patch->depth)
            return true;
    return false;
}

static void add_component(PatchShare *share, const Crossing *crossing, double weight,
                          Vec3 component) {
    const double taken = weight * crossing->picked;
    share->area = vec3_add_scaled(share->area, taken, component);
    share->size += taken * vec3_dot(component, crossing->normal);
    share->normal =
        vec3_add_scaled(share->normal, taken * vec3_length(component), crossing->normal);
}

// In a thin part, the areas of two faces mingle. Weights that are linear through it sum each
// exactly.
PatchShare patch_share(const Patch *patch, Vec3 at, Vec3 area) {
    Crossing crossings[6] = {0};
    PatchShare share = {0};
    const Crossing *nearest = find_crossings(patch, at, crossings);
    Crossing diagonal = {.distance = INFINITY};
    if (!nearest && vec3_length(area) > 0) {
        look_diagonally(patch, at, &diagonal);
        nearest = diagonal.picked > 0 && !is_in_sight(patch, crossings) ? &diagonal : NULL;
    }
    for (int a = 0; a < patch->scene->dimensions && nearest; a++) {
        const Vec3 component = vec3_scale(patch->axes.row[a], vec3_dot(area, patch->axes.row[a]));
        const Crossing *low = &crossings[2 * a], *high = low + 1;
        const Crossing *nearer = low->distance < high->distance ? low : high;
        const double thickness = low->distance + high->distance;
        if (thickness < 2 * patch->reach) {
            add_component(&share, low, high->distance / thickness, component);
            add_component(&share, high, low->distance / thickness, component);
        } else {
            add_component(&share, nearer->distance < patch->reach ? nearer : nearest, 1, component);
        }
    }
    const double length = vec3_length(share.normal);
    share.normal = vec3_scale(share.normal, length > 0 ? 1 / length : 0);
    return share;
}
