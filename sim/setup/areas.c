// A uniform stress gives a particle the force -stress . area, with
//
//     area = -V sum w (B_i + B_j) r,    B = (sum w r (x) r)^-1
//
// That is 0 deep inside, and spreads over the outer layers. A load that is spread in the same way
// leaves the stress right up to the surface. Rings add their hoop terms: see physics/ring.h.
#include "sim/setup/areas.h"

#include "base/memory.h"
#include "sim/geometry/neighborhood.h"

double solid_support(const SolverModel *model, const BodyParameters *part) {
    return part->traits & (LAGRANGIAN | CRACKS) ? LAGRANGIAN_SUPPORT * model->spacing
                                                : SUPPORT * model->h;
}

double solid_weight(const SolverModel *model, const BodyParameters *part, double distance) {
    const double taper = fmax(1 - distance / solid_support(model, part), 0);
    return part->traits & (LAGRANGIAN | CRACKS) ? taper : taper * taper * taper;
}

static void sum_areas(const SolverModel *model, const BodyParameters *part,
                      const Neighborhood *cloud, size_t count, Mat3 *corrections, Vec3 *areas) {
    const double least = 1e-6; // of the moment, along an axis that the neighbours do not spread on
#pragma omp parallel for schedule(dynamic, 256)
    for (size_t i = 0; i < count; i++) {
        Mat3 moment = mat3_scale(mat3_identity(), least);
        for (Near near = {.i = i}; neighborhood_next(cloud, &near);) {
            const Vec3 offset = vec3_scale(near.offset, 1 / model->spacing);
            moment = mat3_add_scaled(moment, solid_weight(model, part, vec3_length(near.offset)),
                                     mat3_outer(offset, offset));
        }
        corrections[i] = mat3_inverse(moment);
    }
    const double face = particle_volume(model) / model->spacing;
#pragma omp parallel for schedule(dynamic, 256)
    for (size_t i = 0; i < count; i++) {
        const double per_radius = model->features & WITH_RINGS ? 1 / cloud->places[i].x : 0;
        double share = 0;
        areas[i] = vec3(0, 0, 0);
        for (Near near = {.i = i}; neighborhood_next(cloud, &near);) {
            const Vec3 offset = vec3_scale(near.offset, 1 / model->spacing);
            const Vec3 theirs = mirrored_vector(
                mat3_apply(&corrections[near.j], mirrored_vector(offset, near.mirrors)),
                near.mirrors);
            const double weight = solid_weight(model, part, vec3_length(near.offset));
            Vec3 own = mat3_apply(&corrections[i], offset);
            own.y *= per_radius > 0 && (near.mirrors & 1) ? -1 : 1;
            share += weight * (1 + near.offset.x * per_radius) * theirs.x * offset.x;
            areas[i] =
                vec3_add_scaled(areas[i], -face * weight,
                                vec3_add_scaled(own, 1 + near.offset.x * per_radius, theirs));
        }
        areas[i].x += face * model->spacing * per_radius *
                      layer_hoop_weight((float)share, (float)(cloud->places[i].x / model->spacing));
    }
}

Status solid_areas(const SolverModel *model, const BodyParameters *part, const Vec3 *places,
                   size_t count, Vec3 *areas, Report *report) {
    Neighborhood cloud;
    Mat3 *corrections = NULL;
    Status status =
        neighborhood_open(&cloud, &model->space, places, count, solid_support(model, part), report);
    ATTEMPT(status, NEW(corrections, count, report));
    if (status == STATUS_OK)
        sum_areas(model, part, &cloud, count, corrections, areas);
    free(corrections);
    neighborhood_close(&cloud);
    return status;
}
