// The files of a run's maps.
#ifndef SPUME_SIM_RUN_MAPS_H
#define SPUME_SIM_RUN_MAPS_H

#include "sim/run/output_names.h"
#include "sim/run/simulation.h"

typedef enum { LAYER_DEPTH, LAYER_SPEED, LAYER_ARRIVAL, LAYER_COUNT } MapLayer;

// Such as NAME_depth.asc, for the suffix ".asc".
FileName map_file_name(const char *map, MapLayer layer, const char *suffix);
// Whether a run of the scene writes a map's file of this name.
bool maps_include(const Scene *scene, const char *name);

// As they stand, and remarks on what cannot be trusted in them. Only the leader calls it.
Status maps_write(Simulation *simulation, const Folder *folder, Report *report);

#endif
