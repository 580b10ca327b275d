#include "sim/run/warnings.h"

#include "sim/run/paddle_warnings.h"

#define COMPRESSED_SHARE 0.03 // of the fluid's particles: an impact alone squeezes fewer

static void warn_of_boiling(Warned *warned, const Totals *totals, double time, Report *report) {
    if (!warned->of_rarefaction && totals->of[TOTAL_RAREFIED] > 0)
        remark(report,
               "Warning: at t = %g s, some gas has expanded as far as its particles can follow, so "
               "its pressure stops falling.",
               time);
    warned->of_rarefaction |= totals->of[TOTAL_RAREFIED] > 0;
    if (warned->of_boiling || totals->of[TOTAL_BOILING] == 0)
        return;
    remark(report,
           "Warning: at t = %g s, some of the fluid is down to its vapour pressure. A cavity that "
           "grows wider than a few particles counts as air, and the fluid around it loses its "
           "suction.",
           time);
    warned->of_boiling = true;
}

#define STIRRED_MACH 0.002 // of the fastest particle

static bool has_outlet(const SolverModel *model) {
    FOR_EACH (opening, model->openings, model->opening_count)
        if (!is_inlet(opening->kind))
            return true;
    return false;
}

// A solid's walls can give, and then set the level of the pressure.
static void warn_of_full_vessel(Warned *warned, const Engine *engine, const Totals *totals,
                                double time, Report *report) {
    const SolverModel *model = &engine->model;
    if (warned->of_full_vessel || model->sets != (OF_FLUID | OF_WALL) || has_outlet(model) ||
        (model->features & WITH_COMPRESSIBLE) || totals->of[TOTAL_EXPOSED] > 0 ||
        totals->of[TOTAL_PARTICLES] == 0 ||
        sqrt(totals->of[TOTAL_SPEED_SQUARED]) < STIRRED_MACH * model->sound_speed)
        return;
    remark(report,
           "Warning: at t = %g s, the fluid moves and has no free surface, so the level of its "
           "pressure can drift. Trust only differences of pressure, and the forces on whole "
           "vessels.",
           time);
    warned->of_full_vessel = true;
}

static void warn_of_tearing(Warned *warned, const Scene *scene, const Totals *totals, double time,
                            Report *report) {
    if (warned->of_tearing || !(totals->of[TOTAL_TORN] >= 0))
        return;
    const int body = (int)totals->of[TOTAL_TORN];
    remark(report, "Warning: by t = %g s, %s %s", time, scene_part_title(scene, body).text,
           scene_material_of(scene, body)->traits & YIELDS
               ? "is stretched so far that its particles part, and it tears though no failure "
                 "model says so. Give it "
                 "damage that breaks it sooner, or trust only what came before."
               : "is strained by over 30%, where model = elastic is wrong and can tear. For "
                 "rubber, use model = hyperelastic.");
    warned->of_tearing = true;
}

// What falls for ever shortens the step without end.
static void warn_of_runoff(Warned *warned, const Scene *scene, const Engine *engine, double time,
                           Report *report) {
    const int up = scene->dimensions - 1;
    const double floor = vec3_get(engine->first_box.low, up) - 2 * scene->spacing;
    bool has_terrain = false;
    FOR_EACH (wall, scene->walls, scene->wall_count)
        has_terrain |= wall->shape.kind == SHAPE_TERRAIN;
    if (warned->of_runoff || !has_terrain || isfinite(vec3_get(scene->bounds_min, up)) ||
        vec3_get(engine_box(engine, BOX_OF_BODIES).low, up) >= floor)
        return;
    remark(report,
           "Warning: by t = %g s, material has left the terrain by its edge or a hole, and falls "
           "ever faster, which slows the run. Add a wall or an outlet there, or remove it with a "
           "bounds_min "
           "whose %c is %.6g.",
           time, 'x' + up, floor);
    warned->of_runoff = true;
}

// Only a flow that is twice as fast as the scene's energies would make it raises the sound.
static void warn_of_axial_jet(Warned *warned, const Engine *engine, double time, Report *report) {
    if (warned->of_axial_jet || !(engine->model.features & WITH_RINGS) || engine->sound_rises == 0)
        return;
    remark(report,
           "Warning: by t = %g s, some fluid is far faster than its fall or its start would make "
           "it. If that is a jet on the axis, a real one would be slower, since it would have "
           "lost its symmetry.",
           time);
    warned->of_axial_jet = true;
}

#define NOTABLE_EROSION 3 // particles at once

static void warn_of_erosion(Warned *warned, const Totals *totals, double time, Report *report) {
    if (warned->of_erosion || totals->of[TOTAL_SUSPENDED] < NOTABLE_EROSION)
        return;
    remark(report,
           "Warning: at t = %g s, a current carries soil. That follows a formula for the load in a "
           "steady current, "
           "which may be twice too high or too low, and so may the pace of a scour. Silt that "
           "stays aloft is not mixed through the water.",
           time);
    warned->of_erosion = true;
}

void warn_once(Warned *warned, const Scene *scene, const Engine *engine, const Totals *totals,
               double time, Report *report) {
    const double *of = totals->of;
    const double lost = engine_lost(engine, totals);
    const double share = of[TOTAL_COMPRESSED] / fmax(engine->sets[SET_FLUID].listed, 1);
    if (lost > 0 && !warned->of_loss)
        remark(report,
               "By t = %g s, %.0f particles have left the bounds and are lost; totals.csv counts "
               "them.",
               time, lost);
    if (share > COMPRESSED_SHARE && !warned->of_compression)
        remark(report,
               "Warning: at t = %g s, %.0f%% of the fluid is compressed by more than %g%%, and "
               "some by %.2g%%; "
               "a sound_speed above %.3g m/s would keep it nearer to incompressible.",
               time, 100 * share, 100 * NOTABLE_COMPRESSION, 100 * of[TOTAL_COMPRESSION],
               engine->model.sound_speed);
    warn_of_boiling(warned, totals, time, report);
    warn_of_runoff(warned, scene, engine, time, report);
    warn_of_full_vessel(warned, engine, totals, time, report);
    warn_of_tearing(warned, scene, totals, time, report);
    warn_of_axial_jet(warned, engine, time, report);
    warn_of_erosion(warned, totals, time, report);
    warn_of_paddles(warned, scene, engine, time, report);
    warned->of_loss |= lost > 0;
    warned->of_compression |= share > COMPRESSED_SHARE;
}
