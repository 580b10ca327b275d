// How fast a wall, a grip or a driven body moves, and whether it jumps.
#include "sim/geometry/solid.h"
#include "sim/setup/speeds.h"

#define RESOLVED_TRAVEL 0.25 // spacings that a wall may go between two samples of its motion
#define JUMP_TIME 1e-11      // of the time so far

typedef struct {
    const Motion *motion;
    const Signal *moves; // three, in its place
    double radius;       // of the wall, about the axis that it turns on
    double resolved;
    long samples_left;
    double speed, travel;
    double jump, jump_time; // the first
    double bad_time;        // at which it gives no number, or else negative
} Scan;

static MotionRow sample_at(Scan *scan, double time) {
    MotionRow row = {.time = time};
    scan->samples_left--;
    for (int c = 0; c < MOTION_CHANNELS; c++) {
        row.value[c] = scan->motion      ? motion_channel(scan->motion, c, time)
                       : c < MOTION_TURN ? signal_at(&scan->moves[c], time)
                                         : 0;
        scan->bad_time = isfinite(row.value[c]) || scan->bad_time >= 0 ? scan->bad_time : time;
    }
    return row;
}

static double travel_between(const Scan *scan, const MotionRow *from, const MotionRow *to) {
    const double turn = remainder(to->value[MOTION_TURN] - from->value[MOTION_TURN], 360);
    return vec3_length(vec3_sub(vec3_at(to->value), vec3_at(from->value))) +
           fabs(turn) * (PI / 180) * scan->radius;
}

// Halves the interval until the wall's travel in it is resolved.
static void scan_between(Scan *scan, MotionRow from, MotionRow to) {
    enum { DEEPEST = 64 };
    MotionRow ends[DEEPEST] = {to};
    for (int depth = 0; depth >= 0 && scan->bad_time < 0;) {
        const double travel = travel_between(scan, &from, &ends[depth]);
        const double time = ends[depth].time - from.time;
        const bool is_resolved = travel <= scan->resolved || scan->samples_left <= 0;
        if (!is_resolved && time > JUMP_TIME * to.time && depth + 1 < DEEPEST) {
            ends[++depth] = sample_at(scan, from.time + time / 2);
            continue;
        }
        if (is_resolved)
            scan->speed = fmax(scan->speed, travel / time);
        else if (scan->jump == 0)
            scan->jump = travel, scan->jump_time = ends[depth].time;
        scan->travel += travel;
        from = ends[depth--];
    }
}

// The times grow by a fixed ratio, so they suit any scale and do not depend on the run's length.
static Scan scan_motion(const Motion *motion, const Signal *moves, double radius, double spacing,
                        Horizon horizon) {
    enum { MOST_SAMPLES = 1 << 20 };
    const double first_time = 1e-10, ratio = 1.005;
    Scan scan = {motion, moves, radius, RESOLVED_TRAVEL * spacing, MOST_SAMPLES, .bad_time = -1};
    MotionRow from = sample_at(&scan, 0);
    while (from.time < horizon.time && scan.travel < horizon.travel && scan.bad_time < 0) {
        const MotionRow to =
            sample_at(&scan, fmin(fmax(ratio * from.time, first_time), horizon.time));
        scan_between(&scan, from, to);
        from = to;
    }
    return scan;
}

static Status measure_radius(const Setup *setup, const Scene *scene, int wall, double *radius,
                             Report *report) {
    const Motion *motion = setup_wall_motion(setup, scene, wall);
    const PartSample *sample = &setup->samples[scene->body_count + wall];
    for (size_t i = sample->first; i < sample->first + sample->count; i++) {
        const Vec3 drawn =
            host_get_vector(&setup->particles, SET_WALL, FIELD_REFERENCE_POSITION, i);
        *radius =
            fmax(*radius, vec3_length(vec3_cross(vec3_sub(drawn, motion->pivot), motion->axis)));
    }
    return ranks_max(setup->ranks, radius, 1, report);
}

static Status check_scan(const Scene *scene, const Scan *run, Title title, int line,
                         Report *report) {
    if (run->bad_time >= 0)
        return fail(report, STATUS_INPUT,
                    "%s:%d: the motion of %s gives no finite number at t = %g", scene->path, line,
                    title.text, run->bad_time);
    if (run->jump > 0)
        return fail(
            report, STATUS_INPUT,
            "%s:%d: %s jumps by %.3g m at t = %.6g s, and would pass through whatever "
            "is in its way; give the move some time, as in min(max((t - %.6g) / 0.1, 0), 1)",
            scene->path, line, title.text, run->jump, run->jump_time, run->jump_time);
    return STATUS_OK;
}

Status measure_moves(const Scene *scene, const Signal *moves, Title title, int line, double *speed,
                     Report *report) {
    bool is_given = false;
    for (int a = 0; a < 3; a++) {
        const double start = signal_at(&moves[a], 0);
        if (fabs(start) > SAME_PLACE * scene->spacing)
            return fail(report, STATUS_INPUT,
                        "%s:%d: move_%c of %s begins at %g m, which would be a jump; begin it at "
                        "0, as in %g * min(t / %g, 1)",
                        scene->path, line, 'x' + a, title.text, start, start, scene->end_time / 2);
        is_given |= signal_is_given(&moves[a]);
    }
    if (!is_given)
        return STATUS_OK;
    // A solid strains by a part of a spacing.
    const double resolved = scene->spacing / 20;
    const Scan run = scan_motion(NULL, moves, 0, resolved, (Horizon){scene->end_time, INFINITY});
    *speed = scan_motion(NULL, moves, 0, resolved, (Horizon){scene->planned_end, INFINITY}).speed;
    return check_scan(scene, &run, title, line, report);
}

Status measure_wall(const Setup *setup, const Scene *scene, int w, Horizon horizon,
                    WallTravel *found, Report *report) {
    const SceneWall *wall = &scene->walls[w];
    const Motion *motion = setup_wall_motion(setup, scene, w);
    *found = (WallTravel){.speed = vec3_length(wall->surface_velocity)};
    if (!motion->moves)
        return STATUS_OK;
    double radius = 0;
    TRY(measure_radius(setup, scene, w, &radius, report));
    if (motion->stroke.count > 0) { // Its table ends with the run, and these must not.
        const Wavemaker *maker = &setup->wavemakers[w];
        const double gain = motion->lever > 0 ? radius / motion->lever : 1;
        found->speed += gain * maker->stroke.usual_speed;
        found->travel = horizon.travel;
        return STATUS_OK;
    }
    const Scan run =
        scan_motion(motion, NULL, radius, scene->spacing, (Horizon){scene->end_time, INFINITY});
    TRY(check_scan(scene, &run, scene_part_title(scene, scene->body_count + w), wall->line,
                   report));
    const Scan early = scan_motion(motion, NULL, radius, scene->spacing, horizon);
    found->speed += early.speed;
    found->travel = early.travel;
    return STATUS_OK;
}
