// A picture's surfaces and lines.
#ifndef SPUME_SIM_RENDER_FIGURES_H
#define SPUME_SIM_RENDER_FIGURES_H

#include "output/camera.h"
#include "sim/render/colouring.h"

// Marks the bodies that it has a surface of, among those described.
Status mark_surfaces(Recording *recording, bool *has_surface, Report *report);
Status draw_surfaces(Canvas *layer, const Camera *camera, Recording *recording,
                     const Colouring *colouring, Report *report);
// The loaded frame's surface, which `spume surface` has made.
Status draw_reconstruction(Canvas *layer, const Camera *camera, Recording *recording,
                           const Colouring *colouring, Report *report);
// With the edges of rubble. They lie over all else, so that they show under water too.
Status draw_lines(Canvas *canvas, const Camera *camera, Recording *recording, Report *report);

#endif
