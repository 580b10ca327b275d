// shape = terrain: all that lies under the surface in a file. And a wall's roughness from a raster.
#ifndef SPUME_SIM_SCENE_TERRAIN_H
#define SPUME_SIM_SCENE_TERRAIN_H

#include "sim/mesh/height_field.h"
#include "sim/scene/keys.h"

// In 2-D its one row is so wide that its sides never matter, and its z is the scene's y.
struct Terrain {
    HeightField field;
    Projection projection;
    double floor;   // the height at which its bounds end
    bool has_floor; // a wall goes on down
    // As read.
    size_t columns, rows, gaps;
    double cell;
};

// Gives values->shape its terrain, and that one's bounds as `min` and `max`.
Status terrain_read(const Reading *reading, const Section *section, SectionValues *values);
// Takes NULL too.
void terrain_free(Terrain *terrain);

// If the wall's `roughness` or `manning` names a file: reads that, and sets the key to its mean.
Status roughness_read(const Reading *reading, const Section *section, const SectionValues *values,
                      SceneWall *wall);

#endif
