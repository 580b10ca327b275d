// Point clouds as compressed XML VTK. They are unstructured grids, the one kind that meshio reads.
#ifndef SPUME_OUTPUT_VTU_H
#define SPUME_OUTPUT_VTU_H

#include "output/vtk.h"

#define VTU_START "<?xml version=\"1.0\"?>\n<!-- Spume "

// An array is compressed in blocks of so many points, each of which can be read alone.
enum { VTU_BLOCK_POINTS = 1 << 16 };

// As vtk_write, for cells that take the points in turn. The title begins with "Spume ".
Status vtu_write(const char *path, const VtkCloud *cloud, Ranks *ranks, Report *report);

#endif
