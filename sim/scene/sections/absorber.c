// [absorber]. It has the keys of a shape, and none of its own.
#include "sim/scene/sections/key_rows.h"
#include "sim/scene/shape.h"

static Status add(const Reading *reading, const Section *section, SectionValues *values,
                  Scene *scene) {
    TRY(region_complete(reading, section, values, &values->absorber.shape));
    scene->absorbers[section->position] = values->absorber;
    return STATUS_OK;
}

static void release(Scene *scene, int position) {
    shape_free(&scene->absorbers[position].shape);
}

const SectionType absorber_section = {
    .keys = KEY_TABLES(shape_keys), .add = add, .release = release};
