// Probes whose readings will scatter, and frames that will hold nothing.
#include "sim/setup/setup.h"

// Spacings within which a lid has a particle, wherever the lattice lies. A side wall's are 1 away.
#define NEAR_LID 0.9

static bool holds(const Setup *setup, int body, Vec3 at) {
    const Box box = setup->samples[body].bounds;
    const Vec3 outside = vec3_max(vec3_sub(box.low, at), vec3_sub(at, box.high));
    return vec3_largest(vec3_max(outside, vec3(0, 0, 0))) <= setup->model.spacing;
}

// The first body that a probe starts in, or for a gauge of height that its vertical meets; or NONE.
static int body_at(const Setup *setup, const Scene *scene, const SceneProbe *probe) {
    const int up = scene->dimensions - 1;
    const bool is_vertical = probe_type_is(probe->type, PROBE_VERTICAL);
    for (int body = 0; body < scene->body_count; body++) {
        const double height =
            vec3_get(is_vertical ? setup->samples[body].bounds.low : probe->at, up);
        if (holds(setup, body, mirrors_fold(&scene->mirrors, vec3_with(probe->at, up, height))))
            return body;
    }
    return NONE;
}

static bool has_particle_near(const Setup *setup, Vec3 at, double distance) {
    const HostParticles *host = &setup->particles;
    for (SetId set = 0; set < SET_COUNT; set++)
        for (size_t i = 0; i < host->of[set].count; i++) {
            const Vec3 apart = vec3_sub(host_get_vector(host, set, FIELD_POSITION, i), at);
            if (vec3_dot(apart, apart) < distance * distance)
                return true;
        }
    return false;
}

// In no body, or in the top layer of a fluid that has nothing over it.
static Status starts_dry(const Setup *setup, const Scene *scene, const SceneProbe *sensor,
                         bool *is_dry, Report *report) {
    const int body = body_at(setup, scene, sensor), up = scene->dimensions - 1;
    *is_dry = body == NONE;
    if (*is_dry || setup->parts[body].set != SET_FLUID || scene->periodic[up])
        return STATUS_OK;
    const Box box = setup->samples[body].bounds;
    const double top = vec3_get(box.high, up);
    if (vec3_get(sensor->at, up) < top - scene->spacing / 2)
        return STATUS_OK;
    const Vec3 over =
        vec3_with(vec3_min(vec3_max(sensor->at, box.low), box.high), up, top + scene->spacing);
    double is_covered = has_particle_near(setup, over, NEAR_LID * scene->spacing);
    TRY(ranks_max(setup->ranks, &is_covered, 1, report));
    *is_dry = is_covered == 0;
    return STATUS_OK;
}

static Status warn_of_dry_sensor(const Setup *setup, const Scene *scene, Report *report) {
    bool is_dry = false;
    FOR_EACH (probe, scene->probes, scene->probe_count) {
        if (probe->type == PROBE_TYPE_pressure)
            TRY(starts_dry(setup, scene, probe, &is_dry, report));
        if (!is_dry)
            continue;
        remark(report,
               "%s:%d: [probe %s] starts dry, or at the water's surface. Water strikes it a few "
               "particles at a time, so a peak of its pressure can be a third off, or be that of a "
               "single drop; for a load, take a force or a mean over time",
               scene->path, probe->line, probe->name);
        break;
    }
    return STATUS_OK;
}

static void warn_of_dry_gauge(const Setup *setup, const Scene *scene, Report *report) {
    FOR_EACH (probe, scene->probes, scene->probe_count)
        if (probe_type_is(probe->type, PROBE_VERTICAL) && body_at(setup, scene, probe) == NONE) {
            remark(report,
                   "%s:%d: [probe %s] starts dry. Where a front breaks, the water holds no air, so "
                   "its height can be a third off for a moment, and is typically 5%% of the "
                   "starting depth off",
                   scene->path, probe->line, probe->name);
            return;
        }
}

static void warn_of_frame_box(const Setup *setup, const Scene *scene, Report *report) {
    Box all = box_empty();
    FOR_EACH (sample, setup->samples, setup->model.part_count)
        all = box_union(all, sample->bounds);
    const Vec3 shared = vec3_sub(vec3_min(all.high, scene->frame_box.high),
                                 vec3_max(all.low, scene->frame_box.low));
    if (scene->has_frame_box && fmin(fmin(shared.x, shared.y), shared.z) < 0)
        remark(report, "Warning: the box that [output] gives lies outside the scene, so the frames "
                       "may stay empty.");
}

// A scene that fills through an inlet is run for its steady flow, and not for its front.
Status warn_of_output(const Setup *setup, const Scene *scene, Report *report) {
    warn_of_frame_box(setup, scene, report);
    if (!setup_has_fluid(setup) || scene_opening_count(scene) > 0)
        return STATUS_OK;
    TRY(warn_of_dry_sensor(setup, scene, report));
    warn_of_dry_gauge(setup, scene, report);
    return STATUS_OK;
}
