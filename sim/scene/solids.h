// The rules that join a solid's keys.
#ifndef SPUME_SIM_SCENE_SOLIDS_H
#define SPUME_SIM_SCENE_SOLIDS_H

#include "sim/scene/keys.h"

// Adds the model's traits and defaults.
Status solid_material_complete(const Reading *reading, const Section *section,
                               SceneMaterial *material);
// Takes back the hyperelastic model that preset = rubber gives by itself.
void solid_material_keep_elastic(SceneMaterial *material);
// Refuses the `of` of a grip or a load, unless that body is a deformable solid.
Status require_solid(const Reading *reading, const Section *section, const Scene *scene, int body);

// Of the body that `key` names, which may be NONE.
Status require_rigid(const Reading *reading, const Section *section, const Scene *scene,
                     const char *key, int body);

#endif
