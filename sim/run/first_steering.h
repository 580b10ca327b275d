// Walls that a program steers before the start. The set-up allows for their speeds, so the scene
// itself is changed, and a resumed run must change it alike.
#ifndef SPUME_SIM_RUN_FIRST_STEERING_H
#define SPUME_SIM_RUN_FIRST_STEERING_H

#include "output/records.h"
#include "sim/scene/scene.h"

Status scene_steer(Scene *scene, int wall, const double rates[MOTION_CHANNELS], Report *report);
// Gives the walls their own motions back. It must come before scene_free.
void scene_unsteer(Scene *scene);

void first_steering_save(RecordWriter *writer, const Scene *scene);
// In place of the scene's present steering. Only the leader has the file.
Status first_steering_load(const RecordReader *reader, Scene *scene, Ranks *ranks, Report *report);

#endif
