// Particles from a file: CSV, or legacy VTK.
#ifndef SPUME_SIM_INPUT_CLOUD_H
#define SPUME_SIM_INPUT_CLOUD_H

#include "base/vector.h"
#include "sim/input/bytes.h"

typedef struct {
    Vec3 *position;
    Vec3 *velocity; // or NULL
    size_t count;   // at least 1; every number is finite
} Cloud;

// Tells the format from the bytes, which it may cut up. Whatever this returns, cloud_free releases
// the cloud.
Status cloud_read(Cloud *cloud, Bytes *bytes, int dimensions, Report *report);
void cloud_free(Cloud *cloud);

#endif
