// What is allowed of an inlet or an outlet, but is likely to give a poor result.
#include "base/memory.h"
#include "sim/setup/setup.h"

#define FEWEST_ACROSS 4.0   // particles
#define ORIFICE_ACROSS 16.0 // with 8, it passes 11% too little

static void warn_of_opening(const Setup *setup, const Scene *scene, const Opening *opening,
                            const Inflow *inflow, Report *report) {
    const Plane *plane = &opening->plane;
    const int part = (int)opening->part, line = scene_part_line(scene, part);
    const Title title = scene_part_title(scene, part);
    const double height = opening->rows * opening->row_rise, top = opening->bottom + height;
    const double wet = height > 0 && opening->level != NO_SIGNAL
                           ? fmin((inflow->highest_level - opening->bottom) / height, 1)
                           : 1;
    const double across =
        2 * fmin(wet * plane->half_height, scene->dimensions == 3 ? plane->half_width : INFINITY);
    if (inflow->is_starved || (is_inlet(opening->kind) && wet <= 0))
        remark(report,
               "%s:%d: the level of %s is at times below its bed, at %.6g m, and nothing enters "
               "then; a level is a height in the scene, not a depth",
               scene->path, line, title.text, opening->bottom);
    else if (wet <= 0)
        remark(report,
               "%s:%d: the level of %s stays below its bed, at %.6g m, so it is a free outflow; a "
               "level is a height in the scene, not a depth",
               scene->path, line, title.text, opening->bottom);
    else if (across < (FEWEST_ACROSS - 0.5) * scene->spacing)
        remark(report,
               "%s:%d: %s is only %.2g particles across, too few to give its flow a shape; take a "
               "spacing of %.3g m or less",
               scene->path, line, title.text, across / scene->spacing, across / FEWEST_ACROSS);
    if (opening->is_hole && !is_inlet(opening->kind) && !is_free_outflow(opening->kind) && wet == 1)
        remark(report,
               "%s:%d: %s is a hole in a wall, and holds its pressure right in that hole, where a "
               "real jet goes on contracting. It passes about a fifth more than a sharp orifice; "
               "for a discharge, draw what lies beyond the hole too",
               scene->path, line, title.text);
    if (opening->kind == OPENING_ORIFICE && across < ORIFICE_ACROSS * scene->spacing)
        remark(report,
               "%s:%d: %s cuts a hole of %.0f whole particles, through which a flow can be over "
               "10%% off; for a discharge, take a spacing of %.3g m or less",
               scene->path, line, title.text, across / scene->spacing, across / ORIFICE_ACROSS);
    if (opening->kind == OPENING_VELOCITY && inflow->peak_flow <= 0)
        remark(report,
               "%s:%d: the velocity of %s never points into the scene, so it only draws fluid out; "
               "it is along the scene's axes, and not along the normal",
               scene->path, line, title.text);
    if (opening->level != NO_SIGNAL && height > 0 && !opening->has_roof &&
        inflow->highest_level > top + scene->spacing / 2)
        remark(report,
               "%s:%d: the level of %s rises to %.6g m, above its top at %.6g m; fluid spills over "
               "it, so draw it higher",
               scene->path, line, title.text, inflow->highest_level, top);
    if (!is_inlet(opening->kind) && !is_free_outflow(opening->kind) &&
        setup->model.many_groups[SET_FLUID])
        remark(report,
               "%s:%d: %s takes all that is beyond it to be %s, and so stirs layers of other "
               "fluids; keep it far from them",
               scene->path, line, title.text, scene_material_of(scene, part)->name);
}

void warn_of_openings(const Setup *setup, const Scene *scene, Report *report) {
    for (uint32_t k = 0; k < setup->model.opening_count; k++)
        warn_of_opening(setup, scene, &setup->openings[k], &setup->inflows[k], report);
    if (scene->absorber_count > 0 && scene->inlet_count > 0)
        remark(report,
               "%s:%d: [absorber %s] brakes a current as it does a wave, so it dams what the inlet "
               "brings; keep it out of the current, and let an outlet take the waves",
               scene->path, scene->absorbers[0].line, scene->absorbers[0].name);
}
