// The roughness of each particle of a wall whose `roughness` or `manning` is a raster.
#include "sim/setup/setup.h"

// A raster lies as the wall's shape is drawn, so it is placed and moves with that.
static double value_over(const Setup *setup, const SceneWall *wall, const Pose *start, size_t i) {
    const HostParticles *host = &setup->particles;
    const Vec3 foot = vec3_add_scaled(host_get_vector(host, SET_WALL, FIELD_POSITION, i),
                                      host_get(host, SET_WALL, FIELD_NORMAL, i, 3) * setup->model.h,
                                      host_get_vector(host, SET_WALL, FIELD_NORMAL, i));
    const Vec3 at = pose_undo(&wall->shape.placement, pose_undo(start, foot));
    const Raster *raster = &wall->roughness_raster;
    // The foot of a particle at the edge may lie on the raster's very edge.
    const double slack = setup->model.spacing / 2;
    double within[2] = {at.x - raster->west, at.y - raster->south};
    const double sizes[2] = {raster->dx * (double)raster->columns,
                             raster->dy * (double)raster->rows};
    for (int a = 0; a < 2; a++)
        if ((within[a] > -slack && within[a] < sizes[a] + slack) ||
            a == setup->model.space.dimensions - 1)
            within[a] =
                fmin(fmax(within[a], raster->dx / 4), sizes[a] - fmin(raster->dx, raster->dy) / 4);
    return raster_value(raster, raster->west + within[0], raster->south + within[1]);
}

static Status roughen_wall(Setup *setup, const Scene *scene, int w, Report *report) {
    const SceneWall *wall = &scene->walls[w];
    const PartSample *sample = &setup->samples[scene->body_count + w];
    const Pose start = motion_pose(&wall->motion, 0);
    const double mean = wall->manning > 0 ? wall->manning : wall->roughness;
    // Without turbulence, n stands for a grain size that goes with its sixth power.
    const double power =
        wall->manning > 0 && setup->parts[scene->body_count + w].manning == 0 ? 6 : 1;
    double missed = 0;
#pragma omp parallel for schedule(static) reduction(+ : missed)
    for (size_t i = sample->first; i < sample->first + sample->count; i++) {
        const double value =
            wall->roughness_raster.values ? value_over(setup, wall, &start, i) : mean;
        missed += isnan(value) != 0;
        host_set(&setup->particles, SET_WALL, FIELD_ROUGHNESS, i, 0,
                 isnan(value) || mean == 0 ? 1 : pow(value / mean, power));
    }
    TRY(ranks_sum(setup->ranks, &missed, 1, report));
    const char *key = wall->manning > 0 ? "manning" : "roughness";
    if (missed == (double)sample->in_all)
        return fail(
            report, STATUS_INPUT,
            "%s:%d: the raster of '%s' has no data anywhere on [wall %s]; it must be in the "
            "coordinates that the wall is drawn in, before its 'offset'",
            scene->path, wall->line, key, wall->name);
    if (missed > 0)
        remark(report,
               "%s:%d: the raster of '%s' has no data for %.2g%% of [wall %s], which gets its mean "
               "of %.3g there",
               scene->path, wall->line, key, 100 * missed / (double)sample->in_all, wall->name,
               mean);
    return STATUS_OK;
}

Status setup_roughness(Setup *setup, const Scene *scene, Report *report) {
    for (int w = 0; w < scene->wall_count && (setup->model.features & WITH_VARYING_ROUGHNESS); w++)
        TRY(roughen_wall(setup, scene, w, report));
    return STATUS_OK;
}
