// The keys of a plane, which several kinds of section share, and the rules that join them.
#ifndef SPUME_SIM_SCENE_PLANE_KEYS_H
#define SPUME_SIM_SCENE_PLANE_KEYS_H

#include "sim/scene/keys.h"

// The rows of its keys, for those variants of a section.
// clang-format off
#define PLANE_KEYS(of, normal_meaning)                                                             \
    {"min", VALUE_VECTOR, AT(plane.min), AS_LENGTH, .variants = (of),                              \
     .meaning = "the low corner of a plane at right angles to an axis"},                           \
    {"max", VALUE_VECTOR, AT(plane.max), AS_LENGTH, .variants = (of),                              \
     .meaning = "its high corner, which is the same on that axis"},                                \
    {"center", VALUE_VECTOR, AT(plane.center), AS_LENGTH, .variants = (of),                        \
     .meaning = "or else the centre of a plane that faces any way"},                               \
    {"radius", VALUE_NUMBER, AT(plane.radius), AS_LENGTH, &positive, .variants = (of),             \
     .meaning = "of a round one; in 2-D, half its length"},                                        \
    {"width", VALUE_NUMBER, AT(plane.width), AS_LENGTH, &positive, .variants = (of),               \
     .needs_3d = true, .meaning = "of a rectangular one: its level side, or that along x"},        \
    {"height", VALUE_NUMBER, AT(plane.height), AS_LENGTH, &positive, .variants = (of),             \
     .needs_3d = true, .meaning = "its other side"},                                               \
    {"normal", VALUE_DIRECTION, AT(plane.normal), .variants = (of), .meaning = (normal_meaning)}
// clang-format on

// Whether the section has any of them.
bool plane_is_given(const Section *section);
Status plane_complete(const Reading *reading, const Section *section, const PlaneKeys *keys,
                      ScenePlane *place);

#endif
