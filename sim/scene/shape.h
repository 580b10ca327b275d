// The keys of a shape, which several kinds of section share, and the rules that join them.
#ifndef SPUME_SIM_SCENE_SHAPE_H
#define SPUME_SIM_SCENE_SHAPE_H

#include "sim/scene/keys.h"

extern const Key shape_keys[];

// Completes values->shape, and moves it to `shape`.
Status shape_complete(const Reading *reading, const Section *section, SectionValues *values,
                      Shape *shape);

// The middle of its bounding box, before placement.
Vec3 shape_center(const Shape *shape);

// Goes back to `xy_mesh`, if it has one.
void shape_take_xy_section(Shape *shape);

// Makes a point of the header 0,1,2 of its file, if it had one. With `ranks`, they share the
// points.
Status shape_take_header_point(Shape *shape, const Ranks *ranks, Report *report);

void shape_free(Shape *shape);

// As shape_complete, for a shape that marks out a volume.
Status region_complete(const Reading *reading, const Section *section, SectionValues *values,
                       Shape *shape);

#endif
