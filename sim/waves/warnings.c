// Where Spume cannot make a paddle's waves rightly. Limits that name no source are rules of thumb.
#include "sim/scene/scene.h"
#include "sim/waves/absorption.h"
#include "sim/waves/wavemaker.h"

#include <stdarg.h>
#include <stdio.h>

typedef struct {
    const Wavemaker *maker;
    const Scene *scene;
    const SceneWall *wall;
    Report *report;
    double height, length, depth; // m
} Subject;

__attribute__((format(printf, 2, 3))) static void warn(const Subject *subject, const char *format,
                                                       ...) {
    char text[512];
    va_list arguments;
    va_start(arguments, format);
    (void)vsnprintf(text, sizeof text, format, arguments);
    va_end(arguments);
    remark(subject->report, "%s:%d: [wall %s] %s", subject->scene->path, subject->wall->line,
           subject->wall->name, text);
}

// In spacings.
#define LEAST_HEIGHT 4.0
#define LEAST_LENGTH 50.0
#define LEAST_DEPTH 10.0

static void warn_of_resolution(const Subject *subject) {
    const double spacing = subject->scene->spacing;
    const double needed = fmin(subject->height / LEAST_HEIGHT,
                               fmin(subject->length / LEAST_LENGTH, subject->depth / LEAST_DEPTH));
    if (subject->height > 0 && spacing > 1.001 * needed)
        warn(subject,
             "makes waves that are %.3g spacings high and %.0f long, in fluid %.0f deep. They lose "
             "height as they run, and their run-up and overtopping are coarse; take a spacing of "
             "%.3g m or less",
             subject->height / spacing, subject->length / spacing, subject->depth / spacing,
             needed);
}

// A wave breaks at height / length = STEEPEST tanh(k d) (Miche 1944).
#define STEEPEST 0.142
#define HIGHEST_SOLITARY 0.6 // over the depth; none stands beyond 0.78 (McCowan 1894)
#define RARE_HEIGHT 1.52     // over Hm0: one wave in a hundred is higher
#define FOCUSED_SHARE 0.7    // of Miche's height: the central wave is shorter than the peak's

static void warn_of_breaking(const Subject *subject) {
    const WaveKind kind = subject->maker->sea.kind;
    const double limit =
        STEEPEST * tanh(2 * PI * subject->depth / subject->length) * subject->length;
    if (kind == WAVE_SOLITARY && subject->height > HIGHEST_SOLITARY * subject->depth)
        warn(subject,
             "makes a solitary wave of %.2g times the depth; beyond %g it comes out too low, and "
             "near 0.78 it breaks",
             subject->height / subject->depth, HIGHEST_SOLITARY);
    if (kind == WAVE_REGULAR && subject->height > limit)
        warn(subject,
             "makes waves that are %.3g m long in %.3g m of fluid, and break at a height of %.3g m",
             subject->length, subject->depth, limit);
    if (kind == WAVE_IRREGULAR && RARE_HEIGHT * subject->height > limit)
        warn(subject,
             "makes a sea whose highest waves break, at about %.3g m, so that its Hm0 falls along "
             "the flume; measure it where it matters",
             limit);
    if (kind == WAVE_FOCUSED && subject->height > FOCUSED_SHARE * limit)
        warn(subject,
             "makes a focused wave that is likely to break, as one of %.3g m would; it then peaks "
             "elsewhere than at its focus",
             FOCUSED_SHARE * limit);
}

#define DEEPEST_PISTON PI // k d
#define STEEPEST_FLAP 25  // degrees

static void warn_of_theory(const Subject *subject) {
    const Wavemaker *maker = subject->maker;
    const Sea *sea = &maker->sea;
    const double k = 2 * PI * subject->depth / subject->length;
    const double lever = maker->site.depth - maker->site.hinge;
    const double lean = atan(fmax(maker->stroke.ahead, maker->stroke.behind) / lever) * 180 / PI;
    const bool is_solitary = sea->kind == WAVE_SOLITARY;
    if (!is_solitary && k < 1.5 && sea->height / 2 * stokes_harmonic(k) > MOST_HARMONIC)
        warn(
            subject,
            "makes waves with an Ursell number H L^2 / d^3 of %.0f, beyond second-order theory, so "
            "they change their shape along the flume; make them in deeper fluid, and let them "
            "shoal",
            sea->height * pow(2 * PI / k, 2));
    if (!is_solitary && !maker->form.is_flap && k * (1 - maker->form.hinge) > DEEPEST_PISTON)
        warn(subject,
             "is a piston in fluid that is deep for its waves, %.2g of their length, so it stirs "
             "up much besides them; take paddle = flap",
             subject->depth / subject->length);
    if (is_solitary && (maker->form.is_flap || maker->form.hinge > 0))
        warn(subject, "does not push the whole depth alike, so its solitary wave has a tail and "
                      "another height; take a piston that reaches the bed");
    if (maker->form.is_flap && lean > STEEPEST_FLAP)
        warn(subject, "leans by up to %.0f degrees, which distorts its waves; take paddle = piston",
             lean);
    const Vec3 gravity = subject->scene->gravity;
    if (-vec3_dot(gravity, maker->site.up) < cos(PI / 180) * vec3_length(gravity))
        warn(subject, "takes the last axis as up and the bed as level, but gravity points "
                      "elsewhere; its waves will not have their height");
}

#define FEWEST_WAVES 100.0 // in periods of the peak
#define MOST_LOST 0.1      // of a focused spectrum's variance

static void warn_of_timing(const Subject *subject) {
    const Wavemaker *maker = subject->maker;
    const Sea *sea = &maker->sea;
    const ScenePaddle *paddle = &subject->wall->paddle;
    const double end = subject->scene->end_time, unit = maker->units.time;
    if (sea->kind == WAVE_IRREGULAR && end < FEWEST_WAVES * paddle->period)
        warn(subject,
             "has time for only %.0f peak periods, whose Hm0 can be 10%% or more off the "
             "spectrum's; that takes %.0f, and a rate of overtopping 1000 waves",
             end / paddle->period, FEWEST_WAVES);
    if (sea->kind == WAVE_SOLITARY && end < sea->end * unit)
        warn(subject, "takes %.3g s to make its wave, and the run ends before that",
             sea->end * unit);
    if (sea->kind != WAVE_FOCUSED)
        return;
    if (paddle->focus_time > end)
        warn(subject, "has its focus at t = %g s, and the run ends before that",
             paddle->focus_time);
    if (sea->focus_time < sea->needed_time)
        warn(subject,
             "has too little time for its short waves to reach the focus, so the crest is rounder "
             "and may be lower; put the focus at t = %.3g s or later",
             ceil(sea->needed_time * unit * 10) / 10);
    else if (sea->lost_share > MOST_LOST)
        warn(subject,
             "has its focus so far away that the shortest %.0f%% of its spectrum is left "
             "out; bring it nearer",
             100 * sea->lost_share);
    if (maker->around.level_bed < sea->focus_distance * subject->depth - subject->length / 4)
        warn(subject,
             "focuses its waves for a level bed, but a wall stands in the fluid from %.3g m ahead "
             "of it; they will peak elsewhere",
             maker->around.level_bed);
}

static void warn_of_room(const Subject *subject) {
    const Wavemaker *maker = subject->maker;
    const Surroundings *around = &maker->around;
    const Stroke *stroke = &maker->stroke;
    // To absorb waves as high as its own, it may need their stroke again.
    const double spare = maker->strip > 0 ? fmax(stroke->ahead, stroke->behind) : 0;
    const double ahead = stroke->ahead + (maker->sea.kind == WAVE_SOLITARY ? 0 : spare);
    const double behind = maker->sea.kind == WAVE_SOLITARY ? spare / 2 : stroke->behind + spare;
    if (ahead > around->room_ahead)
        warn(subject,
             "may go %.3g m ahead, but after %.3g m it meets a wall or a body, or leaves its step; "
             "give it more room",
             ahead, around->room_ahead);
    if (behind > around->room_behind)
        warn(subject,
             "may go %.3g m back, but after %.3g m its face meets a wall or leaves the bed; "
             "lengthen the flume behind it",
             behind, around->room_behind);
    if (around->has_gap)
        warn(subject,
             "leaves a gap beside or under it, as at (%.4g, %.4g, %.4g). Fluid leaks around it "
             "there, and its waves come out too low; draw it from wall to wall and down to the bed",
             around->gap.x, around->gap.y, around->gap.z);
    const double crest = (maker->strip > 0 ? 2 : 1.2) * maker->sea.crest * subject->depth;
    const double lever = maker->site.depth - maker->site.hinge;
    const double upright = maker->form.is_flap ? cos(atan(fmax(ahead, behind) / lever)) : 1;
    const double needed = (lever + crest) / upright - lever;
    if (around->top - subject->depth < needed)
        warn(subject,
             "stands %.3g m over the still level, and fluid may spill over it; make that %.3g m",
             around->top - subject->depth, needed);
}

#define NOTABLE_REFLECTION 0.15

static void warn_of_reflections(const Subject *subject) {
    const Wavemaker *maker = subject->maker;
    const Surroundings *around = &maker->around;
    const Sea *sea = &maker->sea;
    if (maker->strip == 0) {
        const double speed = group_speed(sea->peak) * maker->units.length / maker->units.time;
        const double back = 2 * around->fluid_ahead / speed;
        if (isinf(sea->end) && subject->scene->absorber_count == 0 &&
            subject->scene->end_time > back)
            warn(subject,
                 "sends back the waves that return to it, from about t = %.3g s, and they add to "
                 "its own; give it absorb = yes, or end the flume in an [absorber]",
                 back);
        return;
    }
    const double reflection =
        absorption_reflection(&maker->filter, maker->form, maker->strip, sea->peak);
    if (reflection > NOTABLE_REFLECTION)
        warn(subject, "still sends back %.0f%% of waves like its own; take a smaller spacing%s",
             100 * reflection, maker->form.is_flap ? "" : ", or paddle = flap");
    const double reach = maker->strip * subject->depth + maker->stroke.ahead;
    if (fmin(around->level_bed, around->nearest_body) < reach)
        warn(
            subject,
            "absorbs by weighing the fluid up to %.3g m before it, and a %s there will upset that; "
            "keep the bed level and clear so far",
            reach, around->level_bed < reach ? "wall" : "body");
}

void wavemaker_warn(const Wavemaker *maker, const Scene *scene, int wall, Report *report) {
    const Subject subject = {maker,
                             scene,
                             &scene->walls[wall],
                             report,
                             scene->walls[wall].paddle.height,
                             wavemaker_length(maker),
                             maker->site.depth};
    warn_of_resolution(&subject);
    warn_of_breaking(&subject);
    warn_of_theory(&subject);
    warn_of_timing(&subject);
    warn_of_room(&subject);
    warn_of_reflections(&subject);
}
