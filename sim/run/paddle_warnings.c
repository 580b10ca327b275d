#include "sim/run/paddle_warnings.h"

// How far a paddle goes to absorb is not known before the run.
static void warn_of_travel(Warned *warned, const Scene *scene, const Engine *engine, double time,
                           Report *report) {
    for (uint32_t p = 0; p < engine->model.paddle_count && !warned->of_paddle_travel; p++) {
        const AbsorbingPaddle *paddle = &engine->model.paddles[p];
        const double place = engine->paddle_states[p].control.place;
        if (fabs(place) <=
            fmax(place > 0 ? paddle->room_ahead : paddle->room_behind, scene->spacing))
            continue;
        remark(
            report,
            "Warning: at t = %g s, %s has gone %.3g m %s to absorb waves, which is more room than "
            "it has. Its waves are wrong from here on; give it more room there.",
            time, scene_part_title(scene, (int)paddle->part).text, fabs(place),
            place > 0 ? "ahead" : "back");
        warned->of_paddle_travel = true;
    }
}

// Of the waves' height. The rate over a wall is that sensitive to its freeboard.
#define NOTABLE_CHANGE 0.1

static void warn_of_mean_level(Warned *warned, const Scene *scene, const Engine *engine,
                               double time, Report *report) {
    for (uint32_t p = 0; p < engine->model.paddle_count && !warned->of_mean_level; p++) {
        const SceneWall *wall =
            &scene->walls[(int)engine->model.paddles[p].part - scene->body_count];
        const double change = engine->paddle_states[p].control.mean;
        if (fabs(change) <= fmax(NOTABLE_CHANGE * wall->paddle.height, scene->spacing))
            continue;
        remark(report,
               "Warning: by t = %g s, the mean level before [wall %s] has %s by %.3g m, but its "
               "waves are still made for the first depth. If fluid leaves the flume, as over a "
               "wall, lengthen the flume or lead the fluid back.",
               time, wall->name, change > 0 ? "risen" : "fallen", fabs(change));
        warned->of_mean_level = true;
    }
}

// Only a program that steps a simulation itself can go so far.
static void warn_of_calm(Warned *warned, const Scene *scene, double time, Report *report) {
    FOR_EACH (wall, scene->walls, scene->wall_count) {
        if (warned->of_calm || wall->paddle.wave != WAVE_IRREGULAR ||
            time <= scene->end_time + wall->paddle.period)
            continue;
        remark(report,
               "Warning: the irregular sea of [wall %s] was made up to the scene's end_time of %g "
               "s, and now comes to rest. For more waves, raise end_time.",
               wall->name, scene->end_time);
        warned->of_calm = true;
    }
}

void warn_of_paddles(Warned *warned, const Scene *scene, const Engine *engine, double time,
                     Report *report) {
    warn_of_travel(warned, scene, engine, time, report);
    warn_of_mean_level(warned, scene, engine, time, report);
    warn_of_calm(warned, scene, time, report);
}
