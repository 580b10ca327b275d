#include "sim/probes/probes.h"

#include "sim/scene/heat.h"

#include <string.h>

// Runs of scenes without openings or heat lack their columns, as they always have, and can so be
// resumed.
enum { IN_SPACE = 1, WITH_AN_OPENING = 2, COUNTED = 4, OF_HEAT = 8 };

static const struct {
    const char *name;
    unsigned traits;
} TOTALS[MOST_TOTALS] = {
    {"particles", COUNTED},
    {"lost", COUNTED},
    {"mass", COUNTED},
    {"momentum_x", 0},
    {"momentum_y", 0},
    {"momentum_z", IN_SPACE},
    {"angular_momentum_x", IN_SPACE},
    {"angular_momentum_y", IN_SPACE},
    {"angular_momentum_z", 0},
    {"kinetic_energy", 0},
    {"potential_energy", 0},
    {"internal_energy", 0},
    {"max_speed", 0},
    {"entered", COUNTED | WITH_AN_OPENING},
    {"left", COUNTED | WITH_AN_OPENING},
    {"thermal_energy", OF_HEAT},
};

static bool is_shown(size_t k, int dimensions, bool has_openings, bool has_heat) {
    return (has_heat || !(TOTALS[k].traits & OF_HEAT)) &&
           (dimensions == 3 || !(TOTALS[k].traits & IN_SPACE)) &&
           (has_openings || !(TOTALS[k].traits & WITH_AN_OPENING));
}

size_t totals_names(const Scene *scene, const char *names[MOST_TOTALS]) {
    size_t count = 0;
    for (size_t k = 0; k < MOST_TOTALS; k++)
        if (is_shown(k, scene->dimensions, scene_opening_count(scene) > 0, scene_has_heat(scene)))
            names[count++] = TOTALS[k].name;
    return count;
}

bool total_is_counted(const char *name) {
    for (size_t k = 0; k < MOST_TOTALS; k++)
        if (strcmp(name, TOTALS[k].name) == 0)
            return TOTALS[k].traits & COUNTED;
    return false;
}

void totals_from(const Engine *engine, const Totals *totals, double values[MOST_TOTALS]) {
    const double *of = totals->of;
    const bool is_round = engine->model.features & WITH_RINGS;
    Vec3 gravity = engine->model.gravity;
    for (int a = 0; a < 3; a++) // A periodic axis has no height.
        if (engine->model.space.periodic[a])
            gravity = vec3_with(gravity, a, 0);
    const double all[MOST_TOTALS] = {
        of[TOTAL_PARTICLES],
        engine_lost(engine, totals),
        of[TOTAL_MASS],
        is_round ? 0 : of[TOTAL_MOMENTUM],
        of[TOTAL_MOMENTUM + 1],
        of[TOTAL_MOMENTUM + 2],
        of[TOTAL_ANGULAR],
        of[TOTAL_ANGULAR + 1],
        is_round ? 0 : of[TOTAL_ANGULAR + 2],
        of[TOTAL_KINETIC],
        0 - vec3_dot(gravity, vec3_at(of + TOTAL_MOMENT)),
        of[TOTAL_INTERNAL],
        sqrt(fmax(of[TOTAL_SPEED_SQUARED], 0)),
        of[TOTAL_ENTERED],
        of[TOTAL_LEFT],
        of[TOTAL_HEAT],
    };
    for (size_t k = 0; k < MOST_TOTALS; k++)
        if (is_shown(k, engine->model.space.dimensions, engine->model.opening_count > 0,
                     engine->model.features & WITH_HEAT))
            *values++ = all[k];
}
