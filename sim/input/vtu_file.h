// Spume's own compressed frames, for point_file.c. Other programs' XML VTK is not read.
#ifndef SPUME_SIM_INPUT_VTU_FILE_H
#define SPUME_SIM_INPUT_VTU_FILE_H

#include "sim/input/point_file.h"

// From the start of the stream, which has `size` bytes.
Status vtu_find_pieces(PointFile *file, int64_t size, ArrayWish *wants, const void *context,
                       Report *report);
// Gives the piece's values as they are stored. Whatever this returns, the caller frees them.
Status vtu_inflate(const PointFile *file, const StoredArray *array, size_t piece, char **bytes,
                   Report *report);

#endif
