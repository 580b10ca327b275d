// What was done to a sheet or a thin wall so that it holds, and what that has cost.
#ifndef SPUME_SIM_GEOMETRY_THICKENING_H
#define SPUME_SIM_GEOMETRY_THICKENING_H

#include "sim/geometry/side.h"
#include "sim/mesh/rims.h"

typedef struct {
    bool is_sheet;     // it was drawn without any thickness, as an open mesh
    SideChoice choice; // for its largest sheet; doubtful if any large one's is
    double thickness;
    double growth;                  // by which its drawn thickness fell short of that
    double capacity, lost_capacity; // of its vessels, as drawn
    RimOpening opening;   // the one that fares worst, as drawn; of radius 0 if it has none
    double lost_radius;   // of that
    double thin_fraction; // of its surface, that was left thin
    bool has_buried_parts, has_junctions;
} Thickening;

// These need the choice and the growth. The opening's normals point into the wall.
void thickening_add_vessel(Thickening *thickening, const Sheet *sheet, const SideChoice *choice,
                           int dimensions);
void thickening_add_opening(Thickening *thickening, RimOpening opening);

void thickening_remark(const Thickening *thickening, const Scene *scene, const SceneWall *wall,
                       Report *report);

#endif
