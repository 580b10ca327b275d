#include "sim/probes/regions.h"

static double count_in(const Shape *region, const Scene *scene, const SolverModel *model,
                       const HostParticles *host) {
    const uint32_t *parts = host_words(host, SET_FLUID, FIELD_PART);
    const Solid solid = solid_from_shape(region, scene, NULL);
    const Box bounds = solid_bounds(&solid);
    const uint32_t *groups = host_words(host, SET_FLUID, FIELD_GROUP),
                   all = host->of[SET_FLUID].count;
    const unsigned behind = mirrors_hiding(&scene->mirrors, bounds, scene->spacing / 2);
    int64_t count = 0; // in fixed point, so that the order does not matter
#pragma omp parallel for schedule(static) reduction(+ : count) if (all > 10000)
    for (uint32_t i = 0; i < all; i++) {
        const Vec3 at = mirrored_point(
            &scene->mirrors,
            space_wrap(&model->space, host_get_vector(host, SET_FLUID, FIELD_POSITION, i)), behind);
        if (groups[i] != GROUP_ABSENT && model->parts[parts[i]].is_light == 0 &&
            box_is_near(&bounds, at, 0) && solid_distance(&solid, at) < 0 &&
            solid_where_holds(&solid, at))
            count += llrint(0x1p20 * host_rest_volume(host, SET_FLUID, i));
    }
    return 0x1p-20 * (double)count;
}

Status regions_count(const Scene *scene, Engine *engine, HostParticles *host, double *counts,
                     Report *report) {
    TRY(engine_download(engine, host, OF_FLUID,
                        BIT_OF(POSITION) | BIT_OF(GROUP) | BIT_OF(PART) | BIT_OF(REST_VOLUME),
                        report));
    for (int p = 0; p < scene->probe_count; p++)
        counts[p] = probe_type_is(scene->probes[p].type, PROBE_IN_REGION)
                        ? count_in(&scene->probes[p].region, scene, &engine->model, host)
                        : 0;
    return ranks_sum(engine->ranks, counts, (size_t)scene->probe_count, report);
}
