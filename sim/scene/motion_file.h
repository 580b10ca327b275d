// Reads a wall's recorded motion from CSV.
#ifndef SPUME_SIM_SCENE_MOTION_FILE_H
#define SPUME_SIM_SCENE_MOTION_FILE_H

#include "base/motion.h"
#include "sim/scene/text.h"

// The keys of a wall's formulas, which are also the columns of its record.
extern const char *const motion_channel_names[MOTION_CHANNELS];

// `name` is relative to the scene in which `mention` lies. Whatever this returns, the caller frees
// motion->record.
Status motion_read_file(Motion *motion, const char *name, Origin mention, int dimensions,
                        Report *report);

#endif
