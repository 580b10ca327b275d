// A uniform stress gives a particle the force -stress . area, with
//
//     area = -V sum w (B_i + B_j) r,    B = (sum w r (x) r)^-1
//
// That is 0 deep inside, and spreads over the outer layers. A load that is spread in the same way
// leaves the stress right up to the surface.
#include "sim/setup/areas.h"

#include "base/memory.h"
#include "sim/geometry/box_tree.h"
#include "sim/geometry/solid.h"

double solid_support(const SolverModel *model, const BodyParameters *part) {
    return part->traits & LAGRANGIAN ? LAGRANGIAN_SUPPORT * model->spacing : SUPPORT * model->h;
}

double solid_weight(const SolverModel *model, const BodyParameters *part, double distance) {
    const double taper = fmax(1 - distance / solid_support(model, part), 0);
    return part->traits & LAGRANGIAN ? taper : taper * taper * taper;
}

typedef struct {
    const SolverModel *model;
    const BodyParameters *part;
    const Vec3 *places;
    BoxTree tree;
} Cloud;

// Goes through a particle's neighbours, in the images of any periods too.
typedef struct {
    size_t i, j, cursor;
    int image;
    Vec3 offset; // in spacings
    double weight;
} Near;

// False for an image along an axis that has no period.
static bool find_image(const Space *space, int image, Vec3 *shift) {
    *shift = vec3(0, 0, 0);
    for (int a = 0; a < 3; a++, image /= 3) {
        if (image % 3 != 0 && !space->periodic[a])
            return false;
        *shift =
            vec3_with(*shift, a, (image % 3 == 2 ? -1 : image % 3) * vec3_get(space->period, a));
    }
    return true;
}

static bool next_neighbor(const Cloud *cloud, Near *near) {
    const double support = solid_support(cloud->model, cloud->part);
    for (Vec3 shift; near->image < 27; near->image++, near->cursor = 0) {
        if (!find_image(&cloud->model->space, near->image, &shift))
            continue;
        const Vec3 at = vec3_add(cloud->places[near->i], shift);
        const Box box = box_around(at, support);
        for (int j; (j = box_tree_next(&cloud->tree, &box, &near->cursor)) != NONE;) {
            const Vec3 offset = vec3_sub(cloud->places[j], at);
            near->weight = solid_weight(cloud->model, cloud->part, vec3_length(offset));
            if (near->weight == 0)
                continue;
            near->j = (size_t)j;
            near->offset = vec3_scale(offset, 1 / cloud->model->spacing);
            return true;
        }
    }
    return false;
}

static void sum_areas(const Cloud *cloud, size_t count, Mat3 *corrections, Vec3 *areas) {
    const double least = 1e-6; // of the moment, along an axis that the neighbours do not spread on
#pragma omp parallel for schedule(dynamic, 256)
    for (size_t i = 0; i < count; i++) {
        Mat3 moment = mat3_scale(mat3_identity(), least);
        for (Near near = {.i = i}; next_neighbor(cloud, &near);)
            moment = mat3_add_scaled(moment, near.weight, mat3_outer(near.offset, near.offset));
        corrections[i] = mat3_inverse(moment);
    }
    const double face = particle_volume(cloud->model) / cloud->model->spacing;
#pragma omp parallel for schedule(dynamic, 256)
    for (size_t i = 0; i < count; i++) {
        areas[i] = vec3(0, 0, 0);
        for (Near near = {.i = i}; next_neighbor(cloud, &near);) {
            const Mat3 both = mat3_add_scaled(corrections[i], 1, corrections[near.j]);
            areas[i] =
                vec3_add_scaled(areas[i], -face * near.weight, mat3_apply(&both, near.offset));
        }
    }
}

Status solid_areas(const SolverModel *model, const BodyParameters *part, const Vec3 *places,
                   size_t count, Vec3 *areas, Report *report) {
    Cloud cloud = {model, part, places, {0}};
    Mat3 *corrections = NULL;
    Status status = NEW(corrections, count, report);
    for (size_t i = 0; i < count; i++)
        ATTEMPT(status, box_tree_add(&cloud.tree, (Box){places[i], places[i]}, (int)i, report));
    ATTEMPT(status, box_tree_build(&cloud.tree, report));
    if (status == STATUS_OK)
        sum_areas(&cloud, count, corrections, areas);
    free(corrections);
    free(cloud.tree.nodes);
    return status;
}
