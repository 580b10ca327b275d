// Legacy VTK point clouds and regular grids, and the series file that gives ParaView their times.
#ifndef SPUME_OUTPUT_VTK_H
#define SPUME_OUTPUT_VTK_H

#include "base/ranks.h"
#include "output/json.h"

typedef enum { VTK_INT32, VTK_FLOAT, VTK_DOUBLE } VtkType;

typedef struct {
    const char *name; // one word
    VtkType type;
    int components;     // a symmetric tensor is XX YY ZZ XY YZ XZ
    const void *values; // in the host's byte order, a point's components together
} VtkArray;

static inline size_t vtk_point_bytes(const VtkArray *array) {
    return (size_t)array->components * (array->type == VTK_DOUBLE ? sizeof(double) : sizeof(float));
}

// `index` counts components, not points.
static inline double vtk_value(const VtkArray *array, size_t index) {
    return array->type == VTK_INT32   ? (double)((const int32_t *)array->values)[index]
           : array->type == VTK_FLOAT ? (double)((const float *)array->values)[index]
                                      : ((const double *)array->values)[index];
}

// Each takes the next one, two or three points.
typedef enum { VTK_VERTICES, VTK_SEGMENTS, VTK_TRIANGLES } VtkCells;

typedef struct {
    const char *title;
    size_t count;
    const double *points; // x y z
    double resolution;    // m: points are written as doubles where floats would be coarser
    const VtkArray *arrays;
    size_t array_count;
    bool ascii; // binary all the same if a value is not finite, which VTK cannot read as text
    VtkCells cells;
    // Cells that share their points, with normals for shading. Ranks cannot write these.
    const uint32_t *corners; // or NULL
    size_t corner_count;
    const float *normals; // or NULL
} VtkCloud;

// Whether the points must be written as doubles.
bool vtk_needs_doubles(const VtkCloud *cloud);

// With ranks, each brings some of the points, and the leader writes them all in turn.
Status vtk_write(const char *path, const VtkCloud *cloud, Ranks *ranks, Report *report);

// Structured points: at origin + spacing * (i, j, k), with i running fastest.
typedef struct {
    const char *title;
    size_t nodes[3];
    double origin[3], spacing;
    const VtkArray *arrays;
    size_t array_count;
    bool ascii; // as in a cloud
} VtkImage;

Status vtk_write_image(const char *path, const VtkImage *image, Report *report);

// Frames `first` to count - 1. Frame k is at k times the interval, but for the last.
typedef struct {
    size_t first, count;
    double interval, last;
} VtkSeries;

// Frame k is named PREFIX + "%05d." + EXTENSION.
Status vtk_write_series(const char *path, const char *prefix, const char *extension,
                        VtkSeries series, Report *report);
// For a series of any frames: the first adds one to a JSON array, and the second takes that over.
void vtk_series_add(json_t **files, const char *name, double time);
Status vtk_series_write(const char *path, json_t *files, Report *report);

#endif
