// Reads a wall's recorded motion from CSV.
#ifndef SPUME_SIM_INPUT_MOTION_FILE_H
#define SPUME_SIM_INPUT_MOTION_FILE_H

#include "base/motion.h"
#include "sim/input/bytes.h"

// The keys of a wall's formulas, which are also the columns of its record.
extern const char *const motion_channel_names[MOTION_CHANNELS];

// Whatever this returns, the caller frees motion->record.
Status motion_read(Motion *motion, InputFile *file, int dimensions, Report *report);

#endif
