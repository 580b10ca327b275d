// Pictures of a run, from its output folder.
#ifndef SPUME_SIM_RENDER_RENDER_H
#define SPUME_SIM_RENDER_RENDER_H

#include "base/vector.h"
#include "output/file.h"
#include "sim/render/frame_choice.h"

enum { MOST_MOMENTS = 24, LEAST_PIXELS = 320, MOST_PIXELS = 6000, MOST_STRETCH = 100 };

typedef enum {
    RENDER_OVERVIEW, // a few of the chosen frames on one sheet, with the probes' curves
    RENDER_STILLS,   // a picture for each
    RENDER_ANIMATION,
} RenderKind;

// Start from render_defaults().
typedef struct {
    RenderKind kind;
    const char *out;   // a file, or a folder; NULL for pictures/ in the run's folder
    const char *field; // "speed", "pressure", "stress.xy" ...; NULL for the usual ones
    const char *view;  // "front", "top" ..., or "AZIMUTH,ELEVATION"; NULL to suit the scene
    double low, high;  // the ends of the colour scale; NaN to suit the frames

    const char *grid, *map; // to draw in place of the particles; or NULL
    bool shows_particles;   // also where the run has surfaces
    bool is_video;          // an animation as MP4

    FrameChoice frames;
    int moments; // on an overview
    double rate; // of an animation, in frames a second

    int width, height; // pixels; a height of 0 suits the scene
    double stretch;    // of heights; 0 stretches only a long, thin scene
    int slice_axis;    // or NONE
    double slice_at;
    int box_dimensions; // 0 for no box
    Box box;            // the part of space to show
} RenderOptions;

RenderOptions render_defaults(void);
// Whether it names a file, and not a folder. It may be NULL.
bool names_a_picture(const char *out);

// The run may still be going. `written` gets the file, or the folder of several.
Status render_folder(const char *folder, const RenderOptions *options, char written[PATH_SIZE],
                     Report *report);

// A still of the present state, in the file `out`.
Status render_state(Simulation *simulation, const RenderOptions *options, Report *report);

// Draws the preview at `path`, once the run's own files are closed. Ranks call it together.
Status preview_write(Simulation *simulation, const char *folder, const char *path, Report *report);

#endif
