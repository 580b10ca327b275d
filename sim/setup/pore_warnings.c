// What a scene's rubble and wet soil cannot be right for.
#include "sim/geometry/thickness.h"
#include "sim/setup/pores.h"

#define THINNEST_RUBBLE 3.0  // spacings
#define NOTABLE_FRACTION 0.2 // of its surface; every toe has less
#define STIFF_SHARE 0.9      // of a sudden load, that water which is stiff enough takes

// Water rises this over (the void ratio times the grain size) in a soil: the middle of Hazen's
// range, as in Terzaghi and Peck (1948).
#define CAPILLARY_AREA 30e-6 // m2
#define NOTABLE_FRINGE 0.25  // of a soil's height

#define LEVEL_FILL 0.85       // of its bounds: a soil that fills less has slopes
#define CLEAR_SPACINGS 3.0    // between an opening and grains
#define FEWEST_GRAINS 3.0     // across a body
#define DENSEST_GRAINS 3500.0 // kg/m3: only ores have more

// Rubble that reaches an opening goes on in its lanes, so only a face just in front of it matters.
static void warn_of_near_openings(const Setup *setup, const Scene *scene, Box grains,
                                  bool is_rubble, const char *name, Report *report) {
    FOR_EACH (opening, setup->openings, setup->model.opening_count) {
        const Box plane = plane_bounds(&opening->plane, 0, 0, scene->dimensions);
        const Vec3 gaps =
            vec3_max(vec3_sub(plane.low, grains.high), vec3_sub(grains.low, plane.high));
        const double gap =
            vec3_largest(scene->dimensions == 2 ? vec3_with(gaps, 2, -INFINITY) : gaps) /
            scene->spacing;
        if (gap < CLEAR_SPACINGS && (!is_rubble || gap > 0.25))
            warn_of_part(
                scene, (int)opening->part, report,
                "is just beside the face of '%s', so the flow can be 15%% wrong, and what is "
                "counted at the opening 60%%; %sleave %.3g m of open water between them",
                name, is_rubble ? "draw that up to the opening, or " : "",
                (CLEAR_SPACINGS + 1) * scene->spacing);
    }
}

static void warn_of_grains(const Setup *setup, const Scene *scene, int body, Report *report) {
    const Box own = setup->samples[body].bounds;
    const double size = scene_material_of(scene, body)->pores.grain_size;
    if (FEWEST_GRAINS * size > scene->spacing + vec3_get(box_size(own), scene->dimensions - 1))
        warn_of_part(
            scene, body, report,
            "is only a few grains high, at a grain_size of %g m; is a unit such as mm missing?",
            size);
    if (grain_density(&setup->parts[body]) > DENSEST_GRAINS)
        warn_of_part(
            scene, body, report,
            "has grains of %.4g kg/m3; its density must be that of the dry soil with its pores",
            grain_density(&setup->parts[body]));
    warn_of_near_openings(setup, scene, own, false, scene->bodies[body].name, report);
}

static void warn_of_rubble(const Setup *setup, const Scene *scene, Report *report) {
    FOR_EACH (region, scene->porous_regions, scene->porous_count) {
        const Solid solid = solid_from_shape(&region->shape, scene, NULL);
        warn_of_near_openings(setup, scene, solid_bounds(&solid), true, region->name, report);
        if (solid_thinness(&solid, THINNEST_RUBBLE * scene->spacing).fraction > NOTABLE_FRACTION)
            remark(report,
                   "%s:%d: [porous %s] is thinner than %g spacings in places, where it resists too "
                   "little; use a smaller spacing",
                   scene->path, region->line, region->name, THINNEST_RUBBLE);
    }
    FOR_EACH (rigid, setup->rigid_bodies, scene->porous_count > 0 ? setup->model.rigid_count : 0)
        if (vec3_length(rigid->sliding) > 0) {
            warn_of_part(scene, (int)rigid->part, report,
                         "is rigid, so it would pass through the stones of a [porous]; where it "
                         "can meet them, draw a wall just inside them");
            return;
        }
}

// Of the liquid's bodies that reach over or into a soil.
static Box liquid_over(const Setup *setup, const Scene *scene, int soil) {
    const int up = scene->dimensions - 1;
    const Box own = setup->samples[soil].bounds;
    Box all = box_empty();
    for (int b = 0; b < scene_first_opening(scene); b++) {
        const Box other = setup->samples[b].bounds;
        const Vec3 gap = vec3_max(vec3_sub(other.low, own.high), vec3_sub(own.low, other.high));
        if (setup->parts[b].set == SET_FLUID && setup->parts[b].is_light == 0 &&
            vec3_largest(vec3_with(gap, up, vec3_get(gap, up) - 2 * scene->spacing)) <= 0)
            all = box_union(all, other);
    }
    return all;
}

static void warn_of_wet_soil(const Setup *setup, const Scene *scene, int body, Report *report) {
    const int up = scene->dimensions - 1;
    const Box own = setup->samples[body].bounds, liquid = liquid_over(setup, scene, body);
    const double top = vec3_get(own.high, up), height = top - vec3_get(own.low, up);
    if (isfinite(vec3_get(liquid.low, up)) && vec3_get(liquid.low, up) > top)
        warn_of_part(scene, body, report,
                     "starts dry, and the liquid over it will soak in; for a saturated bed, draw "
                     "the liquid through it");
    const double n = setup->parts[body].medium.porosity;
    const double fringe = CAPILLARY_AREA * (1 - n) / (n * grain_size_of(setup, scene, body));
    if (vec3_get(liquid.high, up) < top - scene->spacing && fringe > NOTABLE_FRINGE * height)
        warn_of_part(scene, body, report,
                     "is dry above its water table. Real soil this fine would draw water up by "
                     "about %.2g m, and be stronger for that suction",
                     fringe);
    if (consolidation_time(setup, body) <= DRAINED_SHARE * scene->planned_end)
        return;
    double cells = 1;
    for (int a = 0; a <= up; a++)
        cells *= 1 + vec3_get(box_size(own), a) / scene->spacing;
    if ((double)setup->samples[body].in_all < LEVEL_FILL * cells && vec3_length(scene->gravity) > 0)
        warn_of_part(
            scene, body, report,
            "starts with the stresses of level ground. Where it slopes it first adjusts, which "
            "can move its pore pressure by a tenth for about %.3g s",
            consolidation_time(setup, body));
    if (undrained_share(setup, body) < STIFF_SHARE)
        warn_of_part(scene, body, report,
                     "takes %.3g s to consolidate, and its water is so soft that it takes only "
                     "%.0f%% of a sudden load. If its pore pressure matters, give the fluid a "
                     "sound_speed of %.3g m/s",
                     consolidation_time(setup, body), 100 * undrained_share(setup, body),
                     undrained_sound(setup, body));
}

void warn_of_pores(const Setup *setup, const Scene *scene, Report *report) {
    static const struct {
        Features feature;
        const char *limit;
    } limits[] = {
        {WITH_HEAT,
         "the grains take no heat from the fluid in their pores, and conduct none to it"},
        {WITH_RHEOLOGY, "in pores, a fluid's drag is that of its 'viscosity' alone; no yield "
                        "stress holds it there"},
        {WITH_SURFACE_TENSION, "pores have no capillary suction, whatever the surface_tension"},
    };
    if (!(setup->model.features & WITH_PORES))
        return;
    FOR_EACH (row, limits, COUNT_OF(limits))
        if (setup->model.features & row->feature)
            remark(report, "%s: %s", scene->path, row->limit);
    warn_of_rubble(setup, scene, report);
    for (int body = 0; body < scene->body_count; body++)
        if (setup->parts[body].medium.porosity > 0) {
            warn_of_grains(setup, scene, body, report);
            warn_of_wet_soil(setup, scene, body, report);
        }
}

bool wet_soil_covers_floor(const Setup *setup, const Scene *scene) {
    Box soil = box_empty(), fluid = box_empty();
    for (int b = 0; b < scene->body_count; b++)
        if (setup->parts[b].medium.porosity > 0)
            soil = box_union(soil, setup->samples[b].bounds);
        else if (setup->parts[b].set == SET_FLUID)
            fluid = box_union(fluid, setup->samples[b].bounds);
    const Vec3 above = vec3_with(vec3_sub(fluid.high, soil.high), scene->dimensions - 1, 0);
    return vec3_largest(vec3_max(above, vec3_sub(soil.low, fluid.low))) < scene->spacing;
}
