// [output]: what is written, and how often. [simulation] sets the defaults, which follow from it.
#include "base/spelling.h"
#include "sim/scene/sections/key_rows.h"
#include "sim/scene/settings.h"

#include <string.h>

static const double most_outputs = 1e9;
static const Words formats = {LIST("binary", "ascii", "compressed")};
static const Range digits = {2, 7, false, false, "from 2 to 7"};

// clang-format off
static const Key keys[] = {
    {"interval", VALUE_INTERVAL, AT(scene.frame_interval), AS_TIME, &positive, .fallback = "end_time / 100", .may_change = true,
     .meaning = "time between frames, or none"},
    {"probe_interval", VALUE_NUMBER, AT(scene.probe_interval), AS_TIME, &positive, .fallback = "end_time / 1000", .may_change = true,
     .meaning = "time between CSV rows; without probes the default is ten times as long"},
    {"checkpoint_interval", VALUE_INTERVAL, AT(scene.checkpoint_interval), AS_TIME, &positive, .fallback = "600", .may_change = true,
     .meaning = "wall time between checkpoints; none writes none, not even at the end"},
    {"format", VALUE_CHOICE, AT(scene.frame_format), .words = &formats, .may_change = true,
     .meaning = "of the frames: legacy VTK, or compressed XML VTK (vtu)"},
    {"digits", VALUE_NUMBER, AT(scene.frame_digits), AS_NUMBER, &digits, .fallback = "as computed", .may_change = true,
     .meaning = "the significant digits that compressed frames keep; with 3, places are kept to a hundredth of a spacing"},
    {"of", VALUE_TEXT, .fallback = "every one", .may_change = true,
     .meaning = "the bodies, inlets and outlets whose particles the frames hold"},
    {"min", VALUE_VECTOR, AT(scene.frame_box.low), AS_LENGTH, .fallback = "none", .may_change = true,
     .meaning = "the low corner of a box; the frames hold only the particles in it"},
    {"max", VALUE_VECTOR, AT(scene.frame_box.high), AS_LENGTH, .fallback = "none", .may_change = true,
     .meaning = "its high corner"},
    {"rigid_surfaces", VALUE_SWITCH, AT(scene.has_rigid_surfaces), .fallback = "yes", .may_change = true,
     .meaning = "whether the frames have the rigid bodies' drawn surfaces, beside their particles"},
    {"fields", VALUE_ARRAYS, AT(scene.fields), .fallback = "default", .may_change = true,
     .meaning = "the frames' arrays, besides id and body: a list out of velocity, density, pressure, stress, von_mises, "
                "plastic_strain, damage, temperature, fragment, mass, vorticity, neighbors, free_surface, wall_pressure, "
                "shear_rate, viscosity, porosity, pore_pressure, shields, default and all"},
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

static Status check_frames(const Reading *reading, const Section *section, Scene *scene) {
    const Vec3 size = box_size(scene->frame_box);
    const bool has_min = section_entry(section, "min"), has_max = section_entry(section, "max");
    scene->has_frame_box = has_min || has_max;
    if (has_min != has_max)
        return fail_at(reading->report, section_origin(section, has_max ? "max" : "min"),
                       "give both 'min' and 'max' of the frames' box");
    if (has_max && !(size.x > 0 && size.y > 0 && (size.z > 0 || reading->dimensions == 2)))
        return fail_at(reading->report, section_origin(section, "max"),
                       "'max' must be above 'min' on every axis");
    const bool is_compressed = scene->frame_format == FRAMES_COMPRESSED;
    if (scene->frame_digits > 0 && !is_compressed)
        return fail_at(reading->report, section_origin(section, "digits"),
                       "fewer digits save room only in compressed frames; add format = compressed");
    // One series cannot list both kinds of file, so a resumed run must keep to its own.
    return is_compressed ? settings_add_line(reading, section, "format", "compressed") : STATUS_OK;
}

static Status add(const Reading *reading, const Section *section, SectionValues *values,
                  Scene *scene) {
    *scene = values->scene;
    scene->gives_frame_interval = section_entry(section, "interval") != NULL;
    scene->gives_probe_interval = section_entry(section, "probe_interval") != NULL;
    TRY(check_frames(reading, section, scene));
    TRY(check_interval(reading, section, "interval", scene->frame_interval, scene->end_time));
    return check_interval(reading, section, "probe_interval", scene->probe_interval,
                          scene->end_time);
}

static Status show_body(const Reading *reading, const Entry *entry, const char *name, size_t length,
                        Scene *scene) {
    Guess guess = guess_for(name, length);
    bool is_found = false, is_complete = true;
    for (SceneBody *body = scene->bodies; body < scene->bodies + scene->body_count; body++) {
        const bool is_named = strlen(body->name) == length && !strncmp(body->name, name, length);
        body->is_left_out &= !is_named;
        is_found |= is_named;
        is_complete &= *body->name != '\0';
        guess_try(&guess, body->name);
    }
    return is_found || !is_complete // A body with a mistake has been refused already.
               ? STATUS_OK
               : fail_at(reading->report, entry->origin,
                         "'of' names '%.*s', which is no body, inlet or outlet%s", (int)length,
                         name, guess_suggestion(&guess).text);
}

static Status link_to_others(const Reading *reading, const Section *section, Scene *scene) {
    static const char separators[] = " \t,";
    const Entry *entry = section_entry(section, "of");
    if (!entry)
        return STATUS_OK;
    for (int body = 0; body < scene->body_count; body++)
        scene->bodies[body].is_left_out = true;
    const char *name = entry->value;
    for (size_t length; (length = strcspn(name += strspn(name, separators), separators));
         name += length)
        TRY(show_body(reading, entry, name, length, scene));
    return STATUS_OK;
}

const SectionType output_section = {.keys = KEY_TABLES(keys), .add = add, .link = link_to_others};
