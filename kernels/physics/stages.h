// Every stage, in the order that they run. A scene's schedule is those whose declarations say so.
//
// A stage is a `name_declare` function (data/stage.h), and by its kind:
//
//   - PAIRS: name_Self, DECLARE_SUMS(name), name_load, name_pair and name_finish
//   - PARTICLES, BODIES, SIGNALS, RECORDS, NEWCOMERS, CELLS: name_apply(view, item, reductions)
//   - LINES, MECHANISMS: name_work(view, item, block, reductions)
//   - CHUNKS: name_share(view, chunk, lane, lanes)
//
// A pair function is written without branches on what it gathers, over the type `wide`. If its Self
// has a member `branches`, a back end may compile the loop once for each value of that.
#ifndef SPUME_KERNELS_PHYSICS_STAGES_H
#define SPUME_KERNELS_PHYSICS_STAGES_H

#include "kernels/physics/boundary/interface.h"
#include "kernels/physics/boundary/lanes.h"
#include "kernels/physics/boundary/mirror.h"
#include "kernels/physics/boundary/opening_cells.h"
#include "kernels/physics/boundary/opening_columns.h"
#include "kernels/physics/boundary/paddle_gauge.h"
#include "kernels/physics/boundary/squeeze.h"
#include "kernels/physics/boundary/wall.h"
#include "kernels/physics/boundary/wall_load.h"
#include "kernels/physics/boundary/wetted_area.h"
#include "kernels/physics/fluid/combinations.h"
#include "kernels/physics/fluid/flow.h"
#include "kernels/physics/fluid/resampling.h"
#include "kernels/physics/fluid/volume.h"
#include "kernels/physics/heat/solids.h"
#include "kernels/physics/heat/walls.h"
#include "kernels/physics/maps.h"
#include "kernels/physics/placement.h"
#include "kernels/physics/pores/wet_soil.h"
#include "kernels/physics/rigid/constraints.h"
#include "kernels/physics/rigid/joints.h"
#include "kernels/physics/solid/general.h"
#include "kernels/physics/solid/porous.h"

// clang-format off
#define ALL_OF_FLUID (MEETS(FLUID_FLUID) | MEETS(FLUID_OTHER_FLUID) | MEETS(FLUID_WALL) | MEETS(FLUID_SOLID))
#define ALL_OF_SOLID (MEETS(SOLID_SOLID) | MEETS(SOLID_OTHER_SOLID) | MEETS(SOLID_WALL) | MEETS(SOLID_FLUID))

// X(name, kind, rate, the set that it runs over, whom it meets). NO_SET runs over each in turn.
#define STAGES(X) \
    X(apparent_viscosity, PARTICLES, EACH_STEP,       SET_FLUID, 0) \
    X(fluid_volume,       PARTICLES, EACH_STEP,       SET_FLUID, 0) \
    X(wall_heat,          PARTICLES, EACH_STEP,       SET_WALL,  0) \
    X(grains,             PARTICLES, EACH_STEP,       SET_SOLID, 0) \
    X(porosity,           PAIRS,     EACH_STEP,       SET_FLUID, MEETS(FLUID_WALL) | MEETS(FLUID_SOLID)) \
    X(wetting,            PAIRS,     EACH_STEP,       SET_FLUID, MEETS(FLUID_WALL) | MEETS(FLUID_SOLID)) \
    X(squeeze,            PAIRS,     EACH_STEP,       SET_FLUID, MEETS(FLUID_WALL) | MEETS(FLUID_SOLID)) \
    X(fluid_strain,       PAIRS,     EACH_STEP,       SET_FLUID, ALL_OF_FLUID) \
    X(corrected_strain,   PAIRS,     EACH_STEP,       SET_FLUID, ALL_OF_FLUID) \
    X(sheared_strain,     PAIRS,     EACH_STEP,       SET_FLUID, ALL_OF_FLUID) \
    X(heated_strain,      PAIRS,     EACH_STEP,       SET_FLUID, ALL_OF_FLUID) \
    X(capillary_strain,   PAIRS,     EACH_STEP,       SET_FLUID, ALL_OF_FLUID) \
    X(compressible_strain,PAIRS,     EACH_STEP,       SET_FLUID, ALL_OF_FLUID) \
    X(porous_strain,      PAIRS,     EACH_STEP,       SET_FLUID, ALL_OF_FLUID) \
    X(general_strain,     PAIRS,     EACH_STEP,       SET_FLUID, ALL_OF_FLUID) \
    X(solid_conduction,   PAIRS,     EACH_STEP,       SET_SOLID, ALL_OF_SOLID) \
    X(fluid_heating,      PARTICLES, EACH_STEP,       SET_FLUID, 0) \
    X(opening_crossing,   PARTICLES, EACH_STEP,       SET_FLUID, 0) \
    X(flow_by_drift,      PARTICLES, EACH_STEP,       SET_FLUID, 0) \
    X(signals,            SIGNALS,   EACH_SUBSTEP,    SET_SOLID, 0) \
    X(solid_strain,       PAIRS,     EACH_SUBSTEP,    SET_SOLID, MEETS(SOLID_SOLID) | MEETS(SOLID_WALL)) \
    X(porous_solid_strain, PAIRS,    EACH_SUBSTEP,    SET_SOLID, MEETS(SOLID_SOLID) | MEETS(SOLID_WALL)) \
    X(general_solid_strain, PAIRS,   EACH_SUBSTEP,    SET_SOLID, MEETS(SOLID_SOLID) | MEETS(SOLID_OTHER_SOLID) | MEETS(SOLID_WALL)) \
    X(solid_contact,      PAIRS,     EACH_SUBSTEP,    SET_SOLID, MEETS(SOLID_OTHER_SOLID)) \
    X(strained_volume,    PARTICLES, EACH_STEP,       SET_FLUID, 0) \
    X(wall_pressure,      PAIRS,     EACH_STEP,       SET_WALL,  MEETS(WALL_FLUID)) \
    X(interface_pressure, PAIRS,     EACH_STEP,       SET_SOLID, MEETS(SOLID_FLUID)) \
    X(fluid_stress,       PAIRS,     EACH_STEP,       SET_FLUID, ALL_OF_FLUID) \
    X(corrected_stress,   PAIRS,     EACH_STEP,       SET_FLUID, ALL_OF_FLUID) \
    X(sheared_stress,     PAIRS,     EACH_STEP,       SET_FLUID, ALL_OF_FLUID) \
    X(capillary_stress,   PAIRS,     EACH_STEP,       SET_FLUID, ALL_OF_FLUID) \
    X(compressible_stress,PAIRS,     EACH_STEP,       SET_FLUID, ALL_OF_FLUID) \
    X(porous_stress,      PAIRS,     EACH_STEP,       SET_FLUID, ALL_OF_FLUID) \
    X(general_stress,     PAIRS,     EACH_STEP,       SET_FLUID, ALL_OF_FLUID) \
    X(flow_by_shift,      PARTICLES, EACH_STEP,       SET_FLUID, 0) \
    X(flow_total,         RECORDS,   EACH_STEP,       SET_FLUID, 0) \
    X(opening_sample,     PARTICLES, EACH_STEP,       SET_FLUID, 0) \
    X(opening_solids,     PARTICLES, EACH_STEP,       SET_SOLID, 0) \
    X(opening_columns,    RECORDS,   EACH_STEP,       SET_FLUID, 0) \
    X(opening_cells,      RECORDS,   EACH_STEP,       SET_FLUID, 0) \
    X(buffer,             PARTICLES, EACH_STEP,       SET_FLUID, 0) \
    X(paddle_gauge,       PARTICLES, EACH_STEP,       SET_FLUID, 0) \
    X(interface_load,     PAIRS,     EACH_STEP,       SET_SOLID, MEETS(SOLID_FLUID)) \
    X(wall_seam,          PAIRS,     EACH_STEP,       SET_WALL,  MEETS(WALL_SOLID)) \
    X(wetted_area,        PAIRS,     EACH_STEP,       SET_SOLID, ALL_OF_SOLID) \
    X(seepage_load,       PAIRS,     EACH_STEP,       SET_SOLID, MEETS(SOLID_WALL) | MEETS(SOLID_FLUID)) \
    X(solid_stress,       PAIRS,     EACH_SUBSTEP,    SET_SOLID, MEETS(SOLID_SOLID) | MEETS(SOLID_OTHER_SOLID) | MEETS(SOLID_WALL)) \
    X(porous_solid_stress, PAIRS,    EACH_SUBSTEP,    SET_SOLID, MEETS(SOLID_SOLID) | MEETS(SOLID_OTHER_SOLID) | MEETS(SOLID_WALL)) \
    X(general_solid_stress, PAIRS,   EACH_SUBSTEP,    SET_SOLID, MEETS(SOLID_SOLID) | MEETS(SOLID_OTHER_SOLID) | MEETS(SOLID_WALL)) \
    X(joint_rows,         MECHANISMS, EACH_SUBSTEP,   SET_SOLID, 0) \
    X(lines,              LINES,     EACH_SUBSTEP,    SET_SOLID, 0) \
    X(rigid_loads,        CHUNKS,    EACH_SUBSTEP,    SET_SOLID, 0) \
    X(rigid_constraints,  BODIES,    EACH_SUBSTEP,    SET_SOLID, 0) \
    X(joints,             MECHANISMS, EACH_SUBSTEP,   SET_SOLID, 0) \
    X(rigid_motion,       BODIES,    EACH_SUBSTEP,    SET_SOLID, 0) \
    X(rigid_particles,    PARTICLES, EACH_SUBSTEP,    SET_SOLID, 0) \
    X(solid_at_mirrors,   PARTICLES, EACH_SUBSTEP,    SET_SOLID, 0) \
    X(fluid_at_mirrors,   PARTICLES, EACH_STEP,       SET_FLUID, 0) \
    X(solid_heating,      PARTICLES, EACH_STEP,       SET_SOLID, 0) \
    X(map_sums,           PARTICLES, EACH_STEP,       SET_FLUID, 0) \
    X(map_peaks,          CELLS,     EACH_STEP,       SET_FLUID, 0) \
    X(former_state,       PARTICLES, EACH_RESAMPLING, SET_FLUID, 0) \
    X(resampling_plan,    PAIRS,     EACH_RESAMPLING, SET_FLUID, ALL_OF_FLUID) \
    X(merging,            PAIRS,     EACH_RESAMPLING, SET_FLUID, MEETS(FLUID_FLUID)) \
    X(lane_survey,        PARTICLES, EACH_RENEWAL,    SET_FLUID, 0) \
    X(lane_plan,          RECORDS,   EACH_RENEWAL,    SET_FLUID, 0) \
    X(lane_filling,       NEWCOMERS, EACH_RENEWAL,    SET_FLUID, 0) \
    X(splitting,          PARTICLES, EACH_SPLIT,      SET_FLUID, 0) \
    X(anchors,            PARTICLES, EACH_LIST_BUILD, NO_SET,    0) \
    X(fixed_points,       PARTICLES, AT_PLACEMENT,    NO_SET,    0) \
    X(wall_corner,        PAIRS,     ON_DEMAND,       SET_FLUID, MEETS(FLUID_WALL)) \
    X(wall_cover,         PAIRS,     ON_DEMAND,       SET_FLUID, ALL_OF_FLUID) \
    X(heat_flow,          PAIRS,     ON_DEMAND,       SET_WALL,  MEETS(WALL_FLUID) | MEETS(WALL_SOLID)) \
    X(wall_load,          PAIRS,     ON_DEMAND,       SET_WALL,  MEETS(WALL_FLUID) | MEETS(WALL_SOLID))
// clang-format on

enum {
#define X(name, ...) STAGE_##name,
    STAGES(X)
#undef X
        STAGE_COUNT
};

#endif
