// Triangles with shared corners, for programs that read no VTK, such as Blender.
#ifndef SPUME_OUTPUT_MESH_FILE_H
#define SPUME_OUTPUT_MESH_FILE_H

#include "output/vtk.h"

// Binary STL, which has no arrays, and whose points are floats.
Status stl_write(const char *path, const VtkCloud *mesh, Report *report);
// Binary PLY. The components of an array are named as in velocity_x and stress_xy.
Status ply_write(const char *path, const VtkCloud *mesh, Report *report);

#endif
