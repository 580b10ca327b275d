// The folder of a run's surfaces. It has a lock and a list of checksums of its own, so that
// surfaces can be made while the run goes on. Their series lies beside the run's others.
#ifndef SPUME_SIM_RUN_SURFACE_FOLDER_H
#define SPUME_SIM_RUN_SURFACE_FOLDER_H

#include "sim/run/output_names.h"

#define SURFACE_FOLDER "surfaces"
#define SURFACE_SERIES "surface"

typedef enum { SURFACE_VTK, SURFACE_STL, SURFACE_PLY, SURFACE_FORMATS } SurfaceFormat;
extern const char *const SURFACE_EXTENSIONS[SURFACE_FORMATS];

// Within the folder.
FileName surface_name(uint64_t number, SurfaceFormat format);

// Claims it, in the folder `parent`, and lists the files that are its own. Whatever this returns,
// the caller releases the folder and frees the list.
Status surface_folder_open(Folder *folder, Manifest *own, const char *parent, Report *report);
// Whether the file at the path is a series of such surfaces.
bool is_surface_series(const char *path);
// For a run that is to write its frames anew from `first` on: removes their surfaces, and the
// series.
Status surface_folder_clear(const char *parent, uint64_t first, Report *report);

#endif
