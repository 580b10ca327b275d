// The points of a picture, of which only a piece is held at a time.
#ifndef SPUME_SIM_RENDER_POINTS_H
#define SPUME_SIM_RENDER_POINTS_H

#include "base/mirror.h"
#include "base/ranks.h"
#include "sim/input/point_file.h"

typedef struct {
    char name[ARRAY_NAME_SIZE];
    size_t components;
    float *values; // NULL unless it was wanted
} PointArray;

// The numbers are unchecked.
typedef struct {
    Vec3 *position;
    size_t count;
    PointArray arrays[MOST_ARRAYS];
    size_t array_count;
} PointData;

// Start from a zeroed one, which has no points. Whatever happens, points_close releases it.
typedef struct {
    size_t count;    // without the images
    Mirrors mirrors; // The pieces come once more for each image in these.
    PointData piece; // Its arrays stay in place.
    bool holds_piece;
    size_t held;

    // The pieces come from a file, or else from what each rank has in `own`.
    PointFile file;
    PointData own;
    Ranks *ranks;
    size_t before; // how many the earlier ranks have
    int label;
} Points;

// `wanted` names the arrays to load, and ends with NULL. Without it, all are.
Status points_open(Points *points, const char *path, const char *const *wanted, Report *report);
// 1, 2, 4 or 8: the points themselves, and then their images.
static inline size_t points_copies(const Points *points) {
    return (size_t)1 << __builtin_popcount(mirrors_present(&points->mirrors));
}
static inline size_t points_pieces(const Points *points) {
    return pieces_of(points->count) * points_copies(points);
}
// Loads `piece`. Of shared points, only the leader may ask.
Status points_fetch(Points *points, size_t piece, Report *report);
void points_close(Points *points);

// Joins the ranks' `own`, in the order of the ranks. `label` is its place for points_serve.
Status points_share(Points *points, int label, Ranks *ranks, Report *report);
// The other ranks answer the leader until it dismisses them, or fails.
Status points_serve(Points *const *labelled, Ranks *ranks, Report *report);
Status points_dismiss(Ranks *ranks, Report *report);

// Adds an array with room for `room` points.
Status point_data_add(PointData *data, const char *name, size_t components, size_t room,
                      Report *report);
// NULL unless it is loaded.
const PointArray *point_data_array(const PointData *data, const char *name);

#endif
