#include "sim/geometry/thickening.h"

#include <stdarg.h>
#include <stdio.h>
#include <string.h>

#define NOTABLE_LOSS 0.02 // of a capacity, a width or a surface
#define NARROW 5.0        // spacings: a narrower opening passes notably less than it should

enum { VOLUME_SAMPLES = 4096 };

void thickening_add_vessel(Thickening *thickening, const Sheet *sheet, const SideChoice *choice,
                           int dimensions) {
    if (choice->inside == 0)
        return;
    const double lack = thickening->thickness - sheet->thickness;
    const double taken = thickening->choice.on_both       ? lack / 2
                         : choice->side == choice->inside ? 0
                                                          : lack;
    Box box = box_empty();
    Vec3 to_mouth = {0, 0, 0};
    FOR_EACH (sample, sheet->surface_points, sheet->surface_point_count) {
        box = box_with(box, sample->at);
        to_mouth = vec3_add_scaled(to_mouth, choice->inside, sample->normal);
    }
    double brim = -INFINITY;
    FOR_EACH (sample, sheet->surface_points, sheet->surface_point_count)
        brim = fmax(brim, vec3_dot(sample->at, to_mouth));
    const Vec3 spare = vec3_scale(box_size(box), 0.05); // for what lies between the samples
    box = (Box){vec3_sub(box.low, spare), vec3_add(box.high, spare)};
    const Vec3 size = box_size(box);
    const double cell = size.x * size.y * (dimensions == 3 ? size.z : 1) / VOLUME_SAMPLES;
    const Shape *shape = &sheet->wall->shape;
    for (int k = 0; k < VOLUME_SAMPLES; k++) {
        const Vec3 point = box_sample(box, k);
        const ClosestPoint closest = sheet->nearest(sheet->context, point);
        const double height =
            choice->inside * vec3_dot(vec3_sub(point, closest.at), closest.normal);
        const double depth = closest.distance - (choice->inside < 0 ? sheet->thickness : 0);
        const Vec3 placed = pose_apply(&shape->placement, point);
        if (height <= 0 || depth < 0 || closest.on_rim || vec3_dot(point, to_mouth) > brim ||
            (shape->where.length > 0 &&
             !formula_is_true(formula_evaluate(&shape->where, placed, 0))))
            continue;
        thickening->capacity += cell;
        thickening->lost_capacity += depth < taken ? cell : 0;
    }
}

void thickening_add_opening(Thickening *thickening, RimOpening opening) {
    const double lost =
        fmin(thickening->growth * (thickening->choice.on_both ? 0.5 : fmax(opening.facing, 0)),
             opening.radius);
    const double worst = thickening->opening.radius - thickening->lost_radius;
    if (thickening->opening.radius > 0 && opening.radius - lost >= worst)
        return;
    thickening->opening = opening;
    thickening->lost_radius = lost;
}

typedef struct {
    char text[1024];
} Sentences;

__attribute__((format(printf, 2, 3))) static void say(Sentences *all, const char *format, ...) {
    const size_t used = strlen(all->text);
    va_list arguments;
    va_start(arguments, format);
    (void)vsnprintf(all->text + used, sizeof all->text - used, format, arguments);
    va_end(arguments);
}

static void say_what_was_done(Sentences *all, const Thickening *done) {
    const SideChoice *choice = &done->choice;
    say(all, "%s, and was thickened to %.4g m ",
        done->is_sheet ? "is a sheet" : "is too thin to hold at this spacing", done->thickness);
    if (choice->on_both)
        say(all, "about its middle, so each face has moved out by %.3g m", done->growth / 2);
    else if (choice->name >= SIDE_INSIDE)
        say(all, "away from the material; its %s stays as drawn", side_name(choice->name));
    else
        say(all,
            "away from the material; its %s side stays as drawn, and the other moves out by %.3g "
            "m, which narrows any gap there",
            side_name(choice->name), done->growth);
}

// Tells whether anything is lost.
static bool say_losses(Sentences *all, const Thickening *done, const Scene *scene,
                       const SceneWall *wall) {
    const bool holds_less = done->lost_capacity > NOTABLE_LOSS * done->capacity;
    const char *unit = scene->dimensions == 3 ? "m3" : "m2";
    if (holds_less)
        say(all, ". It loses %.0f%% of its capacity of about %.2g %s",
            100 * done->lost_capacity / done->capacity, done->capacity, unit);
    else if (done->has_junctions)
        say(all, ". Any baffle in it takes %.3g m from the space on one of its sides",
            done->growth);
    else if (done->capacity > 0)
        say(all, ". It keeps its capacity of about %.2g %s", done->capacity, unit);
    const double width = 2 * done->opening.radius, left = width - 2 * done->lost_radius;
    const bool passes_less = left < (1 - NOTABLE_LOSS) * width;
    if (!passes_less && !(width > 0 && width < NARROW * scene->spacing))
        return holds_less;
    const Vec3 at = pose_apply(&wall->shape.placement, done->opening.center);
    const double grain = scene->spacing / 100; // which hides rounding errors
    say(all, ". Its opening at (%.6g, %.6g", round(at.x / grain) * grain + 0.0,
        round(at.y / grain) * grain + 0.0);
    if (scene->dimensions == 3)
        say(all, ", %.6g", round(at.z / grain) * grain + 0.0);
    if (passes_less)
        say(all, left > 0 ? ") narrows from %.3g m to %.3g m" : "), %.3g m wide, is closed", width,
            left);
    else
        say(all,
            ") stays %.3g m wide, but that is only %.1f spacings, so it will pass less than it "
            "should; use a smaller spacing",
            width, width / scene->spacing);
    return holds_less || passes_less;
}

void thickening_remark(const Thickening *done, const Scene *scene, const SceneWall *wall,
                       Report *report) {
    Sentences all = {""};
    say_what_was_done(&all, done);
    const bool has_lost = say_losses(&all, done, scene, wall);
    if (done->has_buried_parts)
        say(&all, ". Where its sheets cross, what lies inside another is left out");
    if (done->thin_fraction > NOTABLE_LOSS)
        say(&all,
            ". Rods and ribs, %.0f%% of its surface, stay thin and may leak; as a wall of their "
            "own "
            "they would be thickened",
            100 * done->thin_fraction);
    const MaterialSide name = done->choice.name;
    // Sides come in pairs, from SIDE_X_MINUS on.
    const MaterialSide other = (MaterialSide)(((name - SIDE_X_MINUS) ^ 1U) + SIDE_X_MINUS);
    if (done->choice.is_doubtful)
        say(&all,
            ". The material does not show which side should stay; say so with material_side = %s, "
            "%s or both",
            side_name(name), side_name(other));
    else if (has_lost && name == SIDE_OUTSIDE && wall->material_side == SIDE_AUTOMATIC)
        say(&all, ". If material is to get in, set material_side = inside");
    remark(report, "%s:%d: [wall %s] %s", scene->path, wall->line, wall->name, all.text);
}
