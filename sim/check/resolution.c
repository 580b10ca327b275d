// Where a scene's spacing is too coarse for a result that it is likely to be run for.
#include "base/memory.h"
#include "sim/check/survey.h"
#include "sim/geometry/lattice_map.h"
#include "sim/setup/columns.h"

static bool holds(const Survey *survey, int part, Vec3 at) {
    const Box box = survey->parts[part].bounds;
    const Vec3 outside = vec3_max(vec3_sub(box.low, at), vec3_sub(at, box.high));
    return vec3_largest(vec3_max(outside, vec3(0, 0, 0))) <= survey->scene->spacing;
}

// The first gauge of height, or else of pressure, that starts in no body; or NULL.
static const SceneProbe *first_dry_probe(const Survey *survey, bool is_vertical) {
    const Scene *scene = survey->scene;
    const int up = scene->dimensions - 1;
    FOR_EACH (probe, scene->probes, scene->probe_count) {
        bool is_dry = is_vertical ? probe_type_is(probe->type, PROBE_VERTICAL)
                                  : probe->type == PROBE_TYPE_pressure;
        for (int body = 0; body < scene->body_count && is_dry; body++) {
            const double height =
                vec3_get(is_vertical ? survey->parts[body].bounds.low : probe->at, up);
            is_dry = !holds(survey, body, vec3_with(probe->at, up, height));
        }
        if (is_dry)
            return probe;
    }
    return NULL;
}

static void warn_of_fronts(const Survey *survey, Report *report) {
    const Scene *scene = survey->scene;
    const SceneProbe *sensor = first_dry_probe(survey, false),
                     *gauge = first_dry_probe(survey, true);
    if (sensor)
        remark(
            report,
            "%s:%d: [probe %s] starts dry. The front of a flow arrives a few particles at a time, "
            "so the first peak of its pressure can be a third off, or more at a coarse spacing; "
            "for a load, take a force or a "
            "mean over time",
            scene->path, sensor->line, sensor->name);
    if (gauge)
        remark(report,
               "%s:%d: [probe %s] starts dry. Where a front breaks, the water holds no air, so its "
               "height can be a third off for a moment, and is typically 5%% of the starting depth "
               "off",
               scene->path, gauge->line, gauge->name);
}

// In spacings. A sharp gate passes about 12% too much through 4, and 5% through 8.
#define NARROW_OPENING 6.0
#define NARROW_FOR_SOIL 12.0 // it passes a quarter too little through 12
#define LEAST_OPENING 1.5

typedef struct {
    const Survey *survey;
    bool has_fluid;
    LatticeMap cells; // each has the index of a wall's particle in it
} Walls;

static Cell cell_at(const Walls *walls, Vec3 at) {
    at = vec3_scale(at, 1 / walls->survey->scene->spacing);
    return (Cell){{floor_to_integer(at.x), floor_to_integer(at.y), floor_to_integer(at.z)}};
}

// m, or infinity. The two sides of a corner within one wall are no opening.
static double opening_before(const Walls *walls, size_t i) {
    const HostParticles *host = &walls->survey->setup->particles;
    const double spacing = walls->survey->scene->spacing, h = walls->survey->setup->model.h;
    const Vec3 normal = host_get_vector(host, SET_WALL, FIELD_NORMAL, i);
    const Vec3 from = vec3_add_scaled(host_get_vector(host, SET_WALL, FIELD_POSITION, i),
                                      host_get(host, SET_WALL, FIELD_NORMAL, i, 3) * h, normal);
    for (int k = 0; k < (walls->has_fluid ? NARROW_OPENING : NARROW_FOR_SOIL); k++) {
        const LatticeEntry *hit = lattice_map_find(
            &walls->cells, cell_at(walls, vec3_add_scaled(from, (k + 0.6) * spacing, normal)));
        if (!hit)
            continue;
        const size_t j = (size_t)hit->number;
        const uint32_t *parts = host_words(host, SET_WALL, FIELD_PART);
        const double facing = -vec3_dot(host_get_vector(host, SET_WALL, FIELD_NORMAL, j), normal);
        return k >= LEAST_OPENING && facing > (parts[i] == parts[j] ? 0.95 : 0.5) ? k * spacing
                                                                                  : INFINITY;
    }
    return INFINITY;
}

static bool is_outermost(const Setup *setup, size_t i) {
    return host_get(&setup->particles, SET_WALL, FIELD_NORMAL, i, 3) * setup->model.h <
           setup->model.spacing;
}

static Status warn_of_gaps(Walls *walls, Report *report) {
    const Setup *setup = walls->survey->setup;
    const HostParticles *host = &setup->particles;
    for (size_t i = 0; i < host->of[SET_WALL].count; i++) {
        LatticeEntry *cell = NULL;
        if (!is_outermost(setup, i))
            continue;
        TRY(lattice_map_take(&walls->cells,
                             cell_at(walls, host_get_vector(host, SET_WALL, FIELD_POSITION, i)),
                             &cell, report));
        cell->number = (int64_t)i;
    }
    double narrowest = INFINITY;
    int part = NONE;
    for (size_t i = 0; i < host->of[SET_WALL].count; i++) {
        const double opening = is_outermost(setup, i) ? opening_before(walls, i) : INFINITY;
        part = opening < narrowest ? (int)host_words(host, SET_WALL, FIELD_PART)[i] : part;
        narrowest = fmin(narrowest, opening);
    }
    const Scene *scene = walls->survey->scene;
    if (part != NONE && !walls->has_fluid)
        remark(report,
               "%s:%d: %s leaves an opening of about %.0f particles. Soil flows through it as if "
               "its grains were a "
               "spacing wide, and so more slowly than fine sand does",
               scene->path, scene_part_line(scene, part), scene_part_title(scene, part).text,
               narrowest / scene->spacing);
    else if (part != NONE)
        remark(
            report,
            "%s:%d: %s leaves an opening of about %.0f particles, through which a flow can be 10%% "
            "too large; for a discharge, take a spacing of %.3g m or less",
            scene->path, scene_part_line(scene, part), scene_part_title(scene, part).text,
            narrowest / scene->spacing, narrowest / 8);
    return STATUS_OK;
}

Status survey_resolution(const Survey *survey, Report *report) {
    Walls walls = {survey, setup_has_fluid(survey->setup), {0}};
    if (walls.has_fluid && scene_opening_count(survey->scene) == 0)
        warn_of_fronts(survey, report);
    if (!walls.has_fluid && !(survey->setup->model.features & WITH_SOIL))
        return STATUS_OK;
    const Status status = warn_of_gaps(&walls, report);
    lattice_map_free(&walls.cells);
    return status;
}
