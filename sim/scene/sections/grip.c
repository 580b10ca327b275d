// [grip]. Its shape is the region of a solid that it holds.
#include "sim/scene/sections/key_rows.h"
#include "sim/scene/shape.h"
#include "sim/scene/signals.h"
#include "sim/scene/solids.h"

// clang-format off
static const Key keys[] = {
    {"of", VALUE_BODY, AT(grip.body), .example = "THE NAME OF A SOLID [body]",
     .meaning = "the solid whose particles it holds, if they start in its shape"},
    {"move_x", VALUE_SIGNAL, AT(grip.move[0]), AS_LENGTH, .fallback = "0",
     .meaning = "its displacement"},
    {"move_y", VALUE_SIGNAL, AT(grip.move[1]), AS_LENGTH, .fallback = "0",
     .meaning = "the same along y"},
    {"move_z", VALUE_SIGNAL, AT(grip.move[2]), AS_LENGTH, .fallback = "0", .needs_3d = true,
     .meaning = "the same along z"},
    {"free", VALUE_LOCKS, AT(grip.free_axes),
     .meaning = "axes that it leaves alone: x y z"},
    {0},
};
// clang-format on

static Status check_axes(const Reading *reading, const Section *section, const SceneGrip *grip) {
    const unsigned all = (1U << reading->dimensions) - 1;
    if ((grip->free_axes & ~all) || grip->free_axes == all)
        return fail_at(reading->report, section_origin(section, "free"),
                       "'free' takes some of %s, and must leave the grip one to hold",
                       reading->dimensions == 3 ? "x y z" : "x y");
    for (int a = 0; a < 3; a++)
        if ((grip->free_axes >> a & 1) && signal_is_given(&grip->move[a]))
            return fail_at(reading->report, section_origin(section, "free"),
                           "%c is free, so 'move_%c' would do nothing; leave one of them out",
                           'x' + a, 'x' + a);
    return STATUS_OK;
}

static Status add(const Reading *reading, const Section *section, SectionValues *values,
                  Scene *scene) {
    if (document_index(reading->document, SECTION_BODY, section->name) != NONE ||
        document_index(reading->document, SECTION_WALL, section->name) != NONE)
        return fail_at(reading->report, section->origin,
                       "a body or a wall is also named '%s'; a grip needs a name of its own",
                       section->name);
    TRY(region_complete(reading, section, values, &values->grip.shape));
    SceneGrip *grip = &scene->grips[section->position];
    *grip = values->grip;
    TRY(signals_complete(reading, section, grip, offsetof(SectionValues, grip)));
    return check_axes(reading, section, grip);
}

static Status link_to_others(const Reading *reading, const Section *section, Scene *scene) {
    const SceneGrip *grip = &scene->grips[section->position];
    return *grip->name ? require_solid(reading, section, scene, grip->body) : STATUS_OK;
}

static void release(Scene *scene, int position) {
    shape_free(&scene->grips[position].shape);
    signals_free(scene->grips[position].move, 3);
}

const SectionType grip_section = {
    .keys = KEY_TABLES(shape_keys, keys), .add = add, .link = link_to_others, .release = release};
