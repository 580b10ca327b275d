// A frame's points in the form that the scene's [output] asks for.
#ifndef SPUME_SIM_RUN_CLOUD_FILE_H
#define SPUME_SIM_RUN_CLOUD_FILE_H

#include "sim/run/point_arrays.h"

// Drops the points that lie outside the scene's box or in a body that it leaves out, and rounds the
// rest to its digits.
void point_arrays_reduce(PointArrays *made, const Scene *scene);

// The cloud needs only its points, arrays and cells.
Status cloud_write(const char *path, VtkCloud cloud, const Scene *scene, Ranks *ranks,
                   Report *report);

#endif
