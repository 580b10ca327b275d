// [output]: what is written, and how often. [simulation] sets the defaults, which follow from it.
#include "sim/scene/sections/key_rows.h"

static const double most_outputs = 1e9;
static const Words formats = {LIST("binary", "ascii")};

// clang-format off
static const Key keys[] = {
    {"interval", VALUE_INTERVAL, AT(scene.frame_interval), AS_TIME, &positive, .fallback = "end_time / 100", .may_change = true,
     .meaning = "time between frames, or none"},
    {"probe_interval", VALUE_NUMBER, AT(scene.probe_interval), AS_TIME, &positive, .fallback = "end_time / 1000", .may_change = true,
     .meaning = "time between CSV rows; without probes the default is ten times as long"},
    {"checkpoint_interval", VALUE_INTERVAL, AT(scene.checkpoint_interval), AS_TIME, &positive, .fallback = "600", .may_change = true,
     .meaning = "wall time between checkpoints; none writes none, not even at the end"},
    {"format", VALUE_SWITCH, AT(scene.ascii_frames), .words = &formats, .may_change = true,
     .meaning = "of the frames"},
    {"rigid_surfaces", VALUE_SWITCH, AT(scene.has_rigid_surfaces), .fallback = "yes", .may_change = true,
     .meaning = "whether the frames have the rigid bodies' drawn surfaces, beside their particles"},
    {"fields", VALUE_ARRAYS, AT(scene.fields), .fallback = "default", .may_change = true,
     .meaning = "the frames' arrays, besides id and body: a list out of velocity, density, pressure, stress, von_mises, "
                "plastic_strain, damage, temperature, vorticity, neighbors, free_surface, wall_pressure, default and all"},
    {0},
};
// clang-format on

static Status check_interval(const Reading *reading, const Section *section, const char *key,
                             double interval, double end_time) {
    if (interval > 0 && end_time / interval > most_outputs)
        return fail_at(reading->report, section_origin(section, key),
                       "'%s' would write %.3g times in this run; use at least %g", key,
                       end_time / interval, 1.00001 * end_time / most_outputs);
    return STATUS_OK;
}

static Status add(const Reading *reading, const Section *section, SectionValues *values,
                  Scene *scene) {
    *scene = values->scene;
    scene->gives_frame_interval = section_entry(section, "interval") != NULL;
    scene->gives_probe_interval = section_entry(section, "probe_interval") != NULL;
    TRY(check_interval(reading, section, "interval", scene->frame_interval, scene->end_time));
    return check_interval(reading, section, "probe_interval", scene->probe_interval,
                          scene->end_time);
}

const SectionType output_section = {.keys = KEY_TABLES(keys), .add = add};
