// The shape is cut into cells, which the water floods from outside, a layer higher each time.
#include "sim/check/displacement.h"

#include "base/memory.h"
#include "sim/geometry/solid.h"

#define USUAL_CELLS 3e5
#define FINEST 4.0 // cells in a spacing

// An empty shell of cells lies around the shape.
typedef struct {
    int dimensions;
    Mat3 heading; // from these axes to the scene's
    Vec3 origin, cell;
    size_t counts[3], strides[4];
    float *shares; // of each cell, that is displaced; a dry one has 1
    float *solid;  // that the body fills
    size_t *queue;
    bool *is_wet;
    double volume;
} Hull;

static size_t index_along(const Hull *hull, size_t cell, int axis) {
    return cell / hull->strides[axis] % hull->counts[axis];
}

static Vec3 center_of(const Hull *hull, size_t cell) {
    const Vec3 index = vec3((double)index_along(hull, cell, 0), (double)index_along(hull, cell, 1),
                            (double)index_along(hull, cell, 2));
    return vec3_add(hull->origin, vec3_times(hull->cell, index));
}

static Vec3 upright(Vec3 v, int dimensions) {
    return dimensions == 2 ? vec3(v.x, v.z, v.y) : v;
}

static void plan_cells(Hull *hull, const Solid *solid, double spacing) {
    const Box bounds = solid_bounds(solid);
    const Vec3 size = upright(box_size(bounds), hull->dimensions),
               low = upright(bounds.low, hull->dimensions);
    const double volume = size.x * size.z * (hull->dimensions == 3 ? size.y : 1);
    const double wanted =
        fmin(fmax(pow(volume / USUAL_CELLS, 1.0 / hull->dimensions), spacing / FINEST), spacing);
    hull->strides[0] = 1;
    for (int a = 0; a < 3; a++) {
        const bool is_flat = a == 1 && hull->dimensions == 2;
        const double count = fmax(ceil(vec3_get(size, a) / wanted), 1),
                     cell = is_flat ? 1 : vec3_get(size, a) / count;
        hull->counts[a] = is_flat ? 1 : (size_t)count + 2;
        hull->strides[a + 1] = hull->strides[a] * hull->counts[a];
        hull->cell = vec3_with(hull->cell, a, cell);
        hull->origin = vec3_with(hull->origin, a, is_flat ? 0 : vec3_get(low, a) - cell / 2);
    }
}

static void sample_cells(Hull *hull, const Solid *solid) {
    const Box bounds = solid_bounds(solid);
#pragma omp parallel for schedule(dynamic, 256)
    for (size_t cell = 0; cell < hull->strides[3]; cell++) {
        const Vec3 at = upright(center_of(hull, cell), hull->dimensions);
        const Surface surface = solid_nearest(solid, at);
        const double width =
            vec3_length(vec3_times(upright(surface.normal, hull->dimensions), hull->cell));
        if (box_is_near(&bounds, at, 0) && solid_where_holds(solid, mat3_apply(&hull->heading, at)))
            hull->solid[cell] = (float)fmin(fmax(0.5 - surface.distance / width, 0), 1);
    }
}

static void wet(Hull *hull, size_t cell, size_t *queued) {
    if (hull->is_wet[cell] || hull->solid[cell] >= 0.5F)
        return;
    hull->is_wet[cell] = true;
    hull->queue[(*queued)++] = cell;
}

// A cell that is mostly solid stops the water, and is wet only in its open part.
static void flood_layer(Hull *hull, size_t layer) {
    const size_t first = layer * hull->strides[2], end = first + hull->strides[2];
    size_t queued = 0;
    for (size_t cell = first; cell < end; cell++) {
        hull->shares[cell] = hull->solid[cell] >= 0.5F ? hull->solid[cell] : 1;
        hull->volume += hull->shares[cell];
        if (layer == 0 || hull->is_wet[cell - hull->strides[2]])
            wet(hull, cell, &queued);
    }
    while (queued > 0) {
        const size_t cell = hull->queue[--queued];
        hull->volume += hull->solid[cell] - hull->shares[cell];
        hull->shares[cell] = hull->solid[cell];
        for (int a = 0; a < 3; a++) {
            if (index_along(hull, cell, a) > 0)
                wet(hull, cell - hull->strides[a], &queued);
            if (index_along(hull, cell, a) + 1 < hull->counts[a] && cell + hull->strides[a] < end)
                wet(hull, cell + hull->strides[a], &queued);
        }
    }
}

static void add_to(Shadow *shadow, const Hull *hull, size_t cell, double area) {
    const Vec3 at = vec3_sub(center_of(hull, cell), hull->origin);
    shadow->area += area;
    shadow->product += area * at.x * at.y;
    shadow->center = vec3_add_scaled(shadow->center, area, at);
    shadow->spread = vec3_add_scaled(shadow->spread, area, vec3_times(at, at));
}

static Shadow settled(Shadow sums, const Hull *hull) {
    const double share = sums.area > 0 ? 1 / sums.area : 0;
    const Vec3 center = vec3_scale(sums.center, share);
    const Vec3 spread =
        vec3_add_scaled(vec3_sub(vec3_scale(sums.spread, share), vec3_times(center, center)),
                        1.0 / 12, vec3_times(hull->cell, hull->cell));
    return (Shadow){sums.area, sums.rim, vec3_add(hull->origin, center), spread,
                    sums.product * share - center.x * center.y};
}

// The greatest share on the line through a cell, up to the cell `end`.
static double shade(const Hull *hull, size_t cell, int axis, size_t end) {
    float most = 0;
    for (size_t k = 0; k < hull->counts[axis] && cell < end; k++, cell += hull->strides[axis])
        most = fmaxf(most, hull->shares[cell]);
    return most;
}

static Shadow shadow_along(const Hull *hull, int axis, size_t end) {
    const int sides[] = {(axis + 1) % 3, (axis + 2) % 3};
    const double area = vec3_get(hull->cell, sides[0]) * vec3_get(hull->cell, sides[1]);
    Shadow sums = {0};
    for (size_t cell = 0; cell < end; cell++) {
        if (index_along(hull, cell, axis) > 0)
            continue;
        const double own = shade(hull, cell, axis, end);
        double slopes[2] = {0, 0};
        for (int k = 0; k < 2; k++)
            if (index_along(hull, cell, sides[k]) > 0)
                slopes[k] = (own - shade(hull, cell - hull->strides[sides[k]], axis, end)) /
                            vec3_get(hull->cell, sides[k]);
        add_to(&sums, hull, cell, own * area);
        sums.rim += area * hypot(slopes[0], slopes[1]);
    }
    return settled(sums, hull);
}

static double volume_at(Flotation wanted, double level) {
    return wanted.volume + wanted.area * (wanted.level - level);
}

static void lower(Displacement *found, Hull *hull, Flotation wanted) {
    const double area = hull->cell.x * hull->cell.y, bottom = hull->origin.z - hull->cell.z / 2;
    size_t layers = 0;
    bool is_borne = volume_at(wanted, bottom + hull->cell.z) <= 0;
    while (layers < hull->counts[2] && !is_borne) {
        flood_layer(hull, layers++);
        is_borne = hull->volume * area * hull->cell.z >=
                   volume_at(wanted, bottom + (double)layers * hull->cell.z);
    }
    if (layers == 0 || !(is_borne || wanted.area > 0))
        return;
    const size_t end = layers * hull->strides[2];
    Shadow whole = {0}, top = {0};
    double keel = INFINITY;
    for (size_t cell = 0; cell < end; cell++) {
        add_to(cell + hull->strides[2] < end ? &whole : &top, hull, cell,
               area * hull->shares[cell]);
        keel =
            hull->solid[cell] > 0 ? fmin(keel, center_of(hull, cell).z - hull->cell.z / 2) : keel;
    }
    whole = settled(whole, hull), top = settled(top, hull);
    const double base = bottom + (double)(layers - 1) * hull->cell.z;
    const double wet = (volume_at(wanted, base) - whole.area * hull->cell.z) /
                       (top.area + wanted.area); // m above that
    const double level = base + wet, volume = volume_at(wanted, level);
    if (!is_borne &&
        fabs(level - wanted.level) > base - bottom) // It sinks, on lines that are slack.
        return;
    const Vec3 slice = vec3_with(top.center, 2, level - wet / 2);
    *found = (Displacement){
        volume, keel, level,
        vec3_add_scaled(whole.center, top.area * wet / volume, vec3_sub(slice, whole.center)),
        .waterplane = top};
    for (int a = 0; a < 3; a++)
        found->shadows[a] = shadow_along(hull, a, end);
}

Status displacement_find(Displacement *found, const Scene *scene, const Shape *shape,
                         Flotation wanted, double heading, Report *report) {
    const Mat3 turn = mat3_rotation(vec3(0, 0, 1), heading);
    Solid solid = solid_from_shape(shape, scene, NULL);
    solid.shape.placement = (Pose){mat3_product(mat3_transpose(turn), shape->placement.rotation),
                                   mat3_apply_transposed(&turn, shape->placement.offset)};
    solid.reach = 2 * scene->spacing;
    Hull hull = {.dimensions = scene->dimensions, .heading = turn};
    *found = (Displacement){0};
    plan_cells(&hull, &solid, scene->spacing);
    if (wanted.area == 0 &&
        wanted.volume > (double)hull.strides[3] * hull.cell.x * hull.cell.y * hull.cell.z)
        return STATUS_OK;
    Status status = NEW(hull.shares, hull.strides[3], report);
    ATTEMPT(status, NEW(hull.solid, hull.strides[3], report));
    ATTEMPT(status, NEW(hull.queue, hull.strides[3], report));
    ATTEMPT(status, NEW(hull.is_wet, hull.strides[3], report));
    if (status == STATUS_OK) {
        sample_cells(&hull, &solid);
        lower(found, &hull, wanted);
    }
    free(hull.shares);
    free(hull.solid);
    free(hull.queue);
    free(hull.is_wet);
    return status;
}
