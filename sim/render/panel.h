// One moment of a run, drawn with its axes and its time.
#ifndef SPUME_SIM_RENDER_PANEL_H
#define SPUME_SIM_RENDER_PANEL_H

#include "output/camera.h"
#include "sim/render/colouring.h"
#include "sim/render/framing.h"

// The walls lie on a layer of their own, so that they can be seen through, and drawn only once.
typedef struct {
    Canvas bodies, walls;
    unsigned wall_loads; // of the recording, when they were drawn; 0 at first
} Panel;

// Whatever this returns, panel_close releases the result.
Status panel_open(Panel *panel, int width, int height, Report *report);
// Draws the loaded frame, with this corner on the canvas.
Status panel_draw(Panel *panel, Canvas *canvas, int left, int top, Recording *recording,
                  const Framing *framing, const Colouring *colouring, Report *report);
void panel_close(Panel *panel);

Camera framing_camera(const Framing *framing, Box box, Rectangle area);

#endif
