#include "sim/run/warnings.h"

#define COMPRESSED_SHARE 0.03 // of the fluid's particles: an impact alone squeezes fewer

static void warn_of_boiling(Warned *warned, const Totals *totals, double time, Report *report) {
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

// A solid's walls can give, and then set the level of the pressure.
static void warn_of_full_vessel(Warned *warned, const Engine *engine, const Totals *totals,
                                double time, Report *report) {
    const SolverModel *model = &engine->model;
    if (warned->of_full_vessel || model->sets != (OF_FLUID | OF_WALL) ||
        totals->of[TOTAL_EXPOSED] > 0 || totals->of[TOTAL_PARTICLES] == 0 ||
        sqrt(totals->of[TOTAL_SPEED_SQUARED]) < STIRRED_MACH * model->sound_speed)
        return;
    remark(report,
           "Warning: at t = %g s, the fluid moves and has no free surface, so the level of its "
           "pressure can drift. Trust only differences of pressure, and the forces on whole "
           "vessels.",
           time);
    warned->of_full_vessel = true;
}

void warn_once(Warned *warned, const Engine *engine, const Totals *totals, double time,
               Report *report) {
    const double *of = totals->of;
    const double lost = engine_body_particles(engine) - of[TOTAL_PARTICLES];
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
    warn_of_full_vessel(warned, engine, totals, time, report);
    warned->of_loss |= lost > 0;
    warned->of_compression |= share > COMPRESSED_SHARE;
}
