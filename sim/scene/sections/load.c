// [load]. Its shape is the region that picks a part of a solid's surface.
#include "sim/scene/sections/key_rows.h"
#include "sim/scene/shape.h"
#include "sim/scene/signals.h"
#include "sim/scene/solids.h"

// clang-format off
static const Key keys[] = {
    {"of", VALUE_BODY, AT(load.body), .example = "THE NAME OF A SOLID [body]",
     .meaning = "the solid whose surface it loads, where that starts in its shape"},
    {"pressure", VALUE_SIGNAL, AT(load.pressure), AS_PRESSURE,
     .meaning = "pushes on the surface, and turns with it"},
    {"traction_x", VALUE_SIGNAL, AT(load.traction[0]), AS_PRESSURE,
     .meaning = "the force along x, for each unit of the surface's present area"},
    {"traction_y", VALUE_SIGNAL, AT(load.traction[1]), AS_PRESSURE,
     .meaning = "the same along y"},
    {"traction_z", VALUE_SIGNAL, AT(load.traction[2]), AS_PRESSURE, .needs_3d = true,
     .meaning = "the same along z"},
    {0},
};
// clang-format on

static Status add(const Reading *reading, const Section *section, SectionValues *values,
                  Scene *scene) {
    if (!first_signal(section))
        return fail_at(
            reading->report, section->origin,
            "%s has nothing to apply; add a line such as pressure = 1e5 or traction_x = 1e5",
            section->title);
    TRY(region_complete(reading, section, values, &values->load.shape));
    SceneLoad *load = &scene->loads[section->position];
    *load = values->load;
    return signals_complete(reading, section, load, offsetof(SectionValues, load));
}

static Status link_to_others(const Reading *reading, const Section *section, Scene *scene) {
    const SceneLoad *load = &scene->loads[section->position];
    return *load->name ? require_solid(reading, section, scene, load->body) : STATUS_OK;
}

static void release(Scene *scene, int position) {
    SceneLoad *load = &scene->loads[position];
    shape_free(&load->shape);
    signals_free(&load->pressure, 1);
    signals_free(load->traction, 3);
}

const SectionType load_section = {
    .keys = KEY_TABLES(shape_keys, keys), .add = add, .link = link_to_others, .release = release};
