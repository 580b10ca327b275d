// The kinds of section. Each is a SectionType `name_section`, in name.c beside this file.
#ifndef SPUME_SIM_SCENE_SECTIONS_TABLE_H
#define SPUME_SIM_SCENE_SECTIONS_TABLE_H

#include "sim/scene/sections/absorber.h"
#include "sim/scene/sections/body.h"
#include "sim/scene/sections/grid.h"
#include "sim/scene/sections/grip.h"
#include "sim/scene/sections/joint.h"
#include "sim/scene/sections/line.h"
#include "sim/scene/sections/load.h"
#include "sim/scene/sections/map.h"
#include "sim/scene/sections/material.h"
#include "sim/scene/sections/opening.h"
#include "sim/scene/sections/probe.h"
#include "sim/scene/sections/wall.h"

// X(NAME, name, Type). A scene has at most one of each, and their keys go into the Scene itself.
#define SINGLE_SECTIONS(X)                                                                         \
    X(SIMULATION, simulation, Scene)                                                               \
    X(OUTPUT, output, Scene)

// X(NAME, name, Type, array). The Scene holds `Type *array` and `int name_count`. The type has the
// members `name` and `line`. Those from BODY to JOINT are in the order in which parts are numbered.
#define NAMED_SECTIONS(X)                                                                          \
    X(MATERIAL, material, SceneMaterial, materials)                                                \
    X(BODY, body, SceneBody, bodies)                                                               \
    X(INLET, inlet, SceneOpening, inlets)                                                          \
    X(OUTLET, outlet, SceneOpening, outlets)                                                       \
    X(WALL, wall, SceneWall, walls)                                                                \
    X(GRIP, grip, SceneGrip, grips)                                                                \
    X(JOINT, joint, SceneJoint, joints)                                                            \
    X(LINE, line, SceneLine, lines)                                                                \
    X(LOAD, load, SceneLoad, loads)                                                                \
    X(ABSORBER, absorber, SceneAbsorber, absorbers)                                                \
    X(POROUS, porous, ScenePorous, porous_regions)                                                 \
    X(PROBE, probe, SceneProbe, probes)                                                            \
    X(GRID, grid, SceneGrid, grids)                                                                \
    X(MAP, map, SceneMap, maps)

#endif
