// Points in a legacy VTK file or a compressed frame, read a piece at a time, so that no file is too
// large.
#ifndef SPUME_SIM_INPUT_POINT_FILE_H
#define SPUME_SIM_INPUT_POINT_FILE_H

#include "base/status.h"
#include "base/vector.h"

#include <stdio.h>

enum { PIECE_POINTS = 1 << 16, MOST_ARRAYS = 64, ARRAY_NAME_SIZE = 64 };

static inline size_t pieces_of(size_t points) {
    return (points + PIECE_POINTS - 1) / PIECE_POINTS;
}

static inline size_t points_in_piece(size_t points, size_t piece) {
    const size_t left = points - piece * PIECE_POINTS;
    return left < PIECE_POINTS ? left : PIECE_POINTS;
}

typedef struct ValueType ValueType;

typedef struct {
    char name[ARRAY_NAME_SIZE];
    size_t components;
    const ValueType *type;
    int64_t *starts; // of its pieces in the file; NULL unless it was wanted
} StoredArray;

// Where an array of whole numbers lies. It is zeroed if the file has none.
typedef struct {
    int64_t start;
    size_t count;
    const ValueType *type;
} StoredIndices;

// Without offsets, each cell's corners follow their count.
typedef struct {
    StoredIndices offsets, corners;
} StoredCells;

typedef struct {
    FILE *stream;
    char *path;
    bool binary;
    bool is_compressed, is_big_endian; // the second only with the first
    size_t count;                      // perhaps 0
    StoredArray positions, arrays[MOST_ARRAYS];
    size_t array_count;
    char misplaced[ARRAY_NAME_SIZE]; // a wanted array that is not the points', or empty
    StoredCells cells, strips;       // cells without types are polygons
    StoredIndices cell_types;
    bool needs_cell_types; // the cells are those of an unstructured grid
    size_t nodes[3];       // of a structured grid along each axis, or 0
    Vec3 origin, spacing;  // of a regular one
} PointFile;

typedef bool ArrayWish(const void *context, const char *name, size_t components);

// Checks the whole file, and finds its pieces. It takes over the stream, which is NULL if errno
// tells why. Whatever this returns, point_file_close releases the result.
Status point_file_open(PointFile *file, FILE *stream, const char *path, ArrayWish *wants,
                       const void *context, Report *report);
// Likewise for a regular grid, which has no `positions`.
Status point_file_open_grid(PointFile *file, const char *path, ArrayWish *wants,
                            const void *context, Report *report);
// Into whichever is given. Vectors take up to three components. Binary numbers may not be finite.
Status point_file_read(const PointFile *file, const StoredArray *array, size_t piece, Vec3 *vectors,
                       float *floats, Report *report);
// Whatever this returns, the caller frees `*values`.
Status point_file_read_indices(const PointFile *file, const StoredIndices *indices, double **values,
                               Report *report);
void point_file_close(PointFile *file);

#endif
