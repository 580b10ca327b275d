// Gives each wave paddle its stroke, and those that absorb their gauge and filter.
#include "base/memory.h"
#include "sim/geometry/solid.h"
#include "sim/waves/absorption.h"
#include "sim/waves/site.h"

// Of an irregular sea, whose table takes about a millisecond and 500 bytes for each.
#define MOST_PERIODS 1e5
// The waves' frequency, in the units of theory.h.
#define LEAST_FREQUENCY 1e-4
#define MOST_FREQUENCY 1e3

// m ahead of the face.
static double focus_distance(const PaddleSite *site, const ScenePaddle *paddle) {
    if (paddle->focus_count == 2)
        return site_coordinates(site, vec3(paddle->focus[0], paddle->focus[1], 0)).x;
    const int axis = fabs(site->forward.y) > fabs(site->forward.x);
    return (paddle->focus[0] - vec3_get(site->foot, axis)) / vec3_get(site->forward, axis);
}

static Status choose_sea(Wavemaker *maker, const Scene *scene, const SceneWall *wall,
                         Report *report) {
    const ScenePaddle *paddle = &wall->paddle;
    const WaveUnits units = maker->units;
    const double height = paddle->height / units.length;
    if (paddle->wave == WAVE_SOLITARY) {
        if (height > 1)
            return fail(report, STATUS_INPUT,
                        "%s:%d: no solitary wave is higher than its fluid is deep, which is %.3g m "
                        "at [wall %s]; check 'wave_height' and its unit",
                        scene->path, wall->line, units.length, wall->name);
        sea_solitary(&maker->sea, height);
        return STATUS_OK;
    }
    const double peak = 2 * PI * units.time / paddle->period;
    if (paddle->wave == WAVE_REGULAR) {
        sea_regular(&maker->sea, height, peak);
    } else if (paddle->wave == WAVE_IRREGULAR) {
        if (scene->end_time > MOST_PERIODS * paddle->period)
            return fail(report, STATUS_INPUT,
                        "%s:%d: [wall %s] can make an irregular sea for %g periods, which is %g s; "
                        "take an earlier end_time",
                        scene->path, wall->line, wall->name, MOST_PERIODS,
                        MOST_PERIODS * paddle->period);
        sea_irregular(&maker->sea, height, peak, paddle->gamma, (uint64_t)paddle->seed);
    } else {
        const double distance = focus_distance(&maker->site, paddle);
        if (!(distance >= 0 && distance <= maker->around.fluid_ahead))
            return fail(report, STATUS_INPUT,
                        "%s:%d: the 'wave_focus' of [wall %s] is %.4g m %s its face, and must lie "
                        "in the %.4g m of fluid before it; give its coordinate, then its time",
                        scene->path, wall->line, wall->name, fabs(distance),
                        distance < 0 ? "behind" : "ahead of", maker->around.fluid_ahead);
        sea_focused(&maker->sea, height, peak, paddle->gamma, distance / units.length,
                    paddle->focus_time / units.time);
    }
    return STATUS_OK;
}

static Status refuse_waves(const Wavemaker *maker, const Scene *scene, const SceneWall *wall,
                           Report *report) {
    return fail(report, STATUS_INPUT,
                "%s:%d: no paddle can make the waves of [wall %s] in %.3g m of fluid; check the "
                "units of 'wave_height' and 'wave_period'",
                scene->path, wall->line, wall->name, maker->site.depth);
}

// The stroke that a run of an earlier release began with.
static Status drive_to_first_order(Motion *motion, const Wavemaker *maker, const Scene *scene,
                                   const SceneWall *wall, Report *report) {
    const double k = wave_number(2 * PI * maker->units.time / wall->paddle.period);
    const double stroke = wall->paddle.height * (1 + 2 * k / sinh(2 * k)) / (2 * tanh(k));
    const int axis = aligned_axis(maker->site.forward);
    remark(report,
           "%s:%d: [wall %s] keeps the first-order stroke that its run began with. A new run would "
           "make second-order waves.",
           scene->path, wall->line, wall->name);
    motion->formula[MOTION_X].length = 0;
    return piston_formula(&motion->formula[axis], stroke * vec3_get(maker->site.forward, axis),
                          wall->paddle.period, report);
}

static void drive(Motion *motion, const Wavemaker *maker) {
    const PaddleSite *site = &maker->site;
    *motion = (Motion){.moves = true,
                       .axis = site->across,
                       .pivot = vec3_add_scaled(site->foot, site->hinge, site->up),
                       .stroke = maker->stroke.place,
                       .forward = site->is_flap ? vec3(0, 0, 0) : site->forward,
                       .lever = site->is_flap ? site->depth - site->hinge : 0};
}

static Status let_absorb(Setup *setup, Wavemaker *maker, int part, Report *report) {
    maker->filter = absorption_filter(maker->form, maker->strip, maker->sea.peak);
    AbsorbingPaddle *paddle = &setup->paddles[setup->model.paddle_count++];
    *paddle = (AbsorbingPaddle){.site = maker->site,
                                .filter = maker->filter,
                                .strip = maker->strip * maker->units.length,
                                .level = maker->stroke.level,
                                .room_ahead = maker->around.room_ahead,
                                .room_behind = maker->around.room_behind,
                                .part = (uint32_t)part,
                                .motion = (uint32_t)setup->parts[part].motion};
    for (int p = 0; p < PADDLE_POLES; p++) {
        paddle->filter.poles[p] /= maker->units.time;
        paddle->filter.gains[p] /= maker->units.time;
    }
    paddle->filter.leak /= maker->units.time;
    paddle->filter.mean_rate /= maker->units.time;
    setup->motions[paddle->motion].absorbing = setup->model.paddle_count;
    return site_still_count(&maker->site, setup, paddle->strip, &paddle->still_count, report);
}

static WaveUnits units_of(const Setup *setup, double depth) {
    return (WaveUnits){depth, sqrt(depth / vec3_length(setup->model.head_gravity))};
}

static Status setup_paddle(Setup *setup, const Scene *scene, int w, Report *report) {
    const SceneWall *wall = &scene->walls[w];
    const int part = scene->body_count + w;
    Wavemaker *maker = &setup->wavemakers[w];
    Motion *motion = &setup->motions[setup->parts[part].motion];
    const PaddleSite *site = &maker->site;
    TRY(site_guess(&maker->site, setup, scene, w, report));
    maker->units = units_of(setup, site->depth);
    if (scene->has_early_waves)
        return drive_to_first_order(motion, maker, scene, wall, report);
    TRY(site_survey(&maker->site, &maker->around, setup, scene, w, report));
    maker->units = units_of(setup, site->depth);
    maker->form = (PaddleForm){site->is_flap, site->hinge / site->depth};
    TRY(choose_sea(maker, scene, wall, report));
    if (!(maker->sea.peak > LEAST_FREQUENCY && maker->sea.peak < MOST_FREQUENCY))
        return refuse_waves(maker, scene, wall, report);
    if (wall->paddle.absorbs)
        maker->strip = absorption_strip(maker->sea.peak, scene->spacing / site->depth);
    if (maker->strip * site->depth > maker->around.fluid_ahead)
        return fail(report, STATUS_INPUT,
                    "%s:%d: to absorb, [wall %s] needs %.3g m of fluid before it for its gauge",
                    scene->path, wall->line, wall->name, maker->strip * site->depth);
    TRY(stroke_make(&maker->stroke, &maker->sea, maker->form, maker->strip,
                    scene->end_time / maker->units.time, maker->units, report));
    if (!isfinite(maker->stroke.ahead + maker->stroke.behind + maker->stroke.usual_speed))
        return refuse_waves(maker, scene, wall, report);
    drive(motion, maker);
    if (wall->paddle.absorbs)
        TRY(let_absorb(setup, maker, part, report));
    wavemaker_warn(maker, scene, w, report);
    return STATUS_OK;
}

Status setup_paddles(Setup *setup, const Scene *scene, Report *report) {
    TRY(NEW(setup->wavemakers, (size_t)scene->wall_count + 1, report));
    setup->wavemakers[scene->wall_count].is_last = true;
    TRY(NEW(setup->paddles, (size_t)scene->wall_count, report));
    setup->model.paddles = setup->paddles;
    for (int w = 0; w < scene->wall_count; w++)
        if (is_paddle(&scene->walls[w].paddle))
            TRY(setup_paddle(setup, scene, w, report));
    return STATUS_OK;
}

void wavemakers_free(Wavemaker *makers) {
    for (Wavemaker *maker = makers; maker && !maker->is_last; maker++)
        stroke_free(&maker->stroke);
    free(makers);
}
