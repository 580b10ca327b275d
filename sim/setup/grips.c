// Which particles each grip holds.
#include "base/memory.h"
#include "sim/geometry/solid.h"
#include "sim/setup/speeds.h"

enum { HELD, CLASHES_WITH, FINDINGS };

// A clamp counts as a grip after the last. Two that do not move may share a particle.
static void hold_particle(Setup *setup, const Scene *scene, int g, size_t i, double *findings) {
    HostParticles *host = &setup->particles;
    const SceneGrip *grip = &scene->grips[g];
    uint32_t *holders = host_words(host, SET_SOLID, FIELD_GRIP) + 3 * i;
    const bool is_clamped =
        host_get(host, SET_SOLID, FIELD_VELOCITY, i, 3) < 0 && !(holders[0] && holders[1]);
    bool is_fixed = true;
    for (int a = 0; a < scene->dimensions; a++) {
        const uint32_t other = holders[a];
        if (!(grip->free_axes >> a & 1)) {
            const bool moves = signal_is_given(&grip->move[a]);
            if (other > 0 && (moves || signal_is_given(&scene->grips[other - 1].move[a])))
                findings[CLASHES_WITH] = fmax(findings[CLASHES_WITH], other);
            if (is_clamped && moves)
                findings[CLASHES_WITH] = scene->grip_count + 1;
            holders[a] = other > 0 ? other : (uint32_t)g + 1;
            host_set(host, SET_SOLID, FIELD_VELOCITY, i, (unsigned)a,
                     first_rate(&grip->move[a], scene));
        }
        is_fixed &= holders[a] > 0;
    }
    if (is_fixed)
        host_set(host, SET_SOLID, FIELD_VELOCITY, i, 3, -1);
    if (setup->model.features & WITH_COUPLING)
        host_set_vector(host, SET_SOLID, FIELD_INTERFACE_VELOCITY, i,
                        host_get_vector(host, SET_SOLID, FIELD_VELOCITY, i));
    findings[HELD] = 1;
}

static Status add_grip(Setup *setup, const Scene *scene, int g, Report *report) {
    const SceneGrip *grip = &scene->grips[g];
    const Title title = scene_part_title(scene, scene->body_count + scene->wall_count + g);
    PartSample *sample = &setup->samples[grip->body];
    double speed = 0, findings[FINDINGS] = {0};
    TRY(measure_moves(scene, grip->move, title, grip->line, &speed, report));
    sample->driven_speed = fmax(sample->driven_speed, speed);
    for (int a = 0; a < 3; a++)
        TRY(setup_signal(setup, &grip->move[a], &setup->grips[g].move[a], report));
    const Solid region = solid_from_shape(&grip->shape, scene, NULL);
    for (size_t i = sample->first; i < sample->first + sample->count; i++) {
        const Vec3 at = host_get_vector(&setup->particles, SET_SOLID, FIELD_POSITION, i);
        if (solid_distance(&region, at) < region.tolerance && solid_where_holds(&region, at))
            hold_particle(setup, scene, g, i, findings);
    }
    TRY(ranks_max(setup->ranks, findings, FINDINGS, report));
    if (findings[HELD] == 0)
        return fail(report, STATUS_INPUT,
                    "%s:%d: %s holds no particle; make its shape enclose a layer or more of [body "
                    "%s], as that is "
                    "placed. The outer layer lies half a spacing under the surface",
                    scene->path, grip->line, title.text, scene->bodies[grip->body].name);
    const int other = (int)findings[CLASHES_WITH] - 1;
    if (other >= 0)
        return fail(
            report, STATUS_INPUT,
            "%s:%d: %s and %s hold some of the same particles along one axis, and would move them "
            "differently; draw them apart, or give one of them 'free'",
            scene->path, grip->line, title.text,
            other == scene->grip_count
                ? "the body's clamp"
                : scene_part_title(scene, scene->body_count + scene->wall_count + other).text);
    return STATUS_OK;
}

Status setup_grips(Setup *setup, const Scene *scene, Report *report) {
    TRY(NEW(setup->grips, (size_t)scene->grip_count, report));
    setup->model.grips = setup->grips;
    setup->model.grip_count = (uint32_t)scene->grip_count;
    for (int g = 0; g < scene->grip_count; g++)
        TRY(add_grip(setup, scene, g, report));
    return STATUS_OK;
}
