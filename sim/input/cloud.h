// Particles from a file: CSV, or legacy VTK.
#ifndef SPUME_SIM_INPUT_CLOUD_H
#define SPUME_SIM_INPUT_CLOUD_H

#include "base/ranks.h"
#include "sim/input/bytes.h"

// A rank's share of the file's points, in their order. Every number is finite.
typedef struct {
    Vec3 *position;
    Vec3 *velocity; // or NULL
    size_t count;
    Portion portion;      // the file has at least one point
    Box bounds;           // of all of them
    double unit;          // m: what the file says that its lengths are in; they have been converted
    int numbered_columns; // how many a header 0,1,2 had, or 0
} Cloud;

// Tells the format from the content. Each rank checks the whole file by itself, but keeps only its
// share. Whatever this returns, cloud_free releases the cloud.
Status cloud_read(Cloud *cloud, InputFile *file, int dimensions, const Ranks *ranks,
                  Report *report);
// What is left to apply of the scene's 'scale'. One that only repeats the file's unit counts once.
double cloud_scale(const Cloud *cloud, double scale, const char *path, Report *report);
void cloud_free(Cloud *cloud);

#endif
