// A [probe].
#ifndef SPUME_SIM_SCENE_SECTIONS_PROBE_H
#define SPUME_SIM_SCENE_SECTIONS_PROBE_H

#include "sim/scene/probe_types.h"
#include "sim/scene/sections/plane.h"

// Bodies and walls share one numbering, as parts: the bodies first, then the walls. Grips
// count on after them.
typedef struct {
    char name[NAME_SIZE];
    int line;
    ProbeType type;
    Vec3 at;           // where `of` is NONE; a level probe's last axis is 0
    double diameter;   // of a pressure sensor's face, or 0
    int of;            // a part, a grip, or NONE
    int by;            // a ForceSource
    bool is_mean;      // over the interval since the last row
    int on;            // the part that it rides on, or NONE
    int opening;       // among the inlets and then the outlets, or NONE
    int joint, tether; // a joint or a line that it is of, or NONE
    ScenePlane place;  // of a flow, where it has no opening
    Shape region;
} SceneProbe;

#endif
