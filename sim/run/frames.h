// The frames. The time loop only samples and copies; a thread of its own converts and writes.
// Ranks do that in the time loop too, since they do it together.
#ifndef SPUME_SIM_RUN_FRAMES_H
#define SPUME_SIM_RUN_FRAMES_H

#include "output/background.h"
#include "sim/run/capture.h"
#include "sim/run/figures.h"
#include "sim/run/folder.h"
#include "sim/run/grids.h"

// The files frames/NAME_00000.vtk ..., which NAME.vtk.series lists from `first` on.
typedef struct {
    const char *name, *extension;
    size_t first;
} FrameSeries;

typedef struct {
    const Folder *folder;
    double interval;
    FrameSeries
        *series; // the particles', each grid's, and then perhaps the figures' and the walls'
    size_t series_count;
    const FrameSeries *walls; // NULL unless they move or show their pressure
    Ranks *ranks;
    bool started;
    Background *writer; // NULL with ranks
    // The writer owns all that follows while it works.
    Capture capture;
    Grids grids;
    Figures figures;              // the leader's, if the scene has any
    size_t count, listed, synced; // frames written, in the series files, and safe on the disk
    double last;                  // the time of the last one written
    double listed_at;             // wall time
} Frames;

// Whatever this returns, frames_close releases the result. Moving walls are drawn from the
// set-up's particles, which must stay. The folder holds `written` frames already.
Status frames_open(Frames *frames, Simulation *simulation, const Folder *folder, size_t written,
                   Report *report);
// `time` is at most a step before the clock's. Only the last frame may be off the interval.
Status frames_write(Frames *frames, Engine *engine, double time, Report *report);
// Makes the frames so far safe on the disk.
Status frames_sync(Frames *frames, Report *report);
// Waits for the last frame.
Status frames_close(Frames *frames, Report *report);

#endif
