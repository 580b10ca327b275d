// The rules that join a solid's keys.
#ifndef SPUME_SIM_SCENE_SOLIDS_H
#define SPUME_SIM_SCENE_SOLIDS_H

#include "sim/scene/keys.h"

// Adds the model's traits and defaults.
Status solid_material_complete(const Reading *reading, const Section *section,
                               SceneMaterial *material);

// For any body, once the whole scene is read: a fluid's may not have these keys.
Status solid_body_complete(const Reading *reading, const Section *section, const Scene *scene,
                           SceneBody *body);

#endif
