// The mirrors of a scene, and the axis of an axisymmetric one.
#ifndef SPUME_SIM_SCENE_SYMMETRY_H
#define SPUME_SIM_SCENE_SYMMETRY_H

#include "sim/scene/keys.h"

// From the keys of [simulation].
Status symmetry_read(const Reading *reading, const Section *simulation, Scene *scene);
// Finds the side of each mirror that is simulated, and the bodies that reach it. It refuses what
// cannot have the symmetry.
Status symmetry_link(const Reading *reading, const Section *simulation, Scene *scene);

#endif
