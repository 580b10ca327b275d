// What a picture takes in, and from where.
#ifndef SPUME_SIM_RENDER_FRAMING_H
#define SPUME_SIM_RENDER_FRAMING_H

#include "sim/render/recording.h"
#include "sim/render/render.h"

typedef struct {
    Box box;
    Vec3 toward, upward;
    double stretch;
    bool follows; // the box moves with the particles, which travel far beyond their own size
    bool flat;    // one layer, seen square on
    int slice_axis;
    double slice_at;

    // What the survey has found.
    Box bodies, walls, lines, last; // the first leaves out the last frame, which may be a wreck
    Vec3 largest;                   // of the bodies' sizes in one frame
    size_t surveyed;
} Framing;

// Checks the options against the scene. A frame must be loaded.
Status framing_begin(Framing *framing, const Recording *recording, const RenderOptions *options,
                     Report *report);
// Takes in the loaded frame. The last goes first.
Status framing_survey(Framing *framing, Recording *recording, Report *report);
Status framing_settle(Framing *framing, const Recording *recording, const RenderOptions *options,
                      Report *report);
// For the loaded frame.
Status framing_box(const Framing *framing, Recording *recording, Box *box, Report *report);

#endif
