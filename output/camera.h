// A parallel view of space in one panel of a canvas, with its axes.
#ifndef SPUME_OUTPUT_CAMERA_H
#define SPUME_OUTPUT_CAMERA_H

#include "base/vector.h"
#include "output/canvas.h"

typedef struct {
    Vec3 right, up, toward; // unit vectors; the last points at the viewer
    double stretch;         // by which heights in the picture are exaggerated
    Box box;
    Rectangle panel;
    double scale; // pixels in a metre
} Camera;

// Fits the box into the panel. `upward` need not be at right angles to `toward`.
Camera camera_fit(Box box, Vec3 toward, Vec3 upward, Rectangle panel);
Camera camera_fit_stretched(Box box, Vec3 toward, Vec3 upward, double stretch, Rectangle panel);
// The width and height of the box in the picture.
Pixel camera_extent(const Camera *camera);
Pixel camera_pixel(const Camera *camera, Vec3 point);

void camera_ball(const Camera *camera, Canvas *canvas, Vec3 center, double radius, Colour colour);
// Lit as a piece of a smooth surface.
void camera_patch(const Camera *camera, Canvas *canvas, Vec3 center, Vec3 normal, double radius,
                  Colour colour);

// With a normal of zero it keeps its colour.
LitVertex camera_vertex(const Camera *camera, Vec3 point, Vec3 normal, Colour colour);
// Lit from whichever side is seen.
void camera_triangle(const Camera *camera, Canvas *canvas, const Vec3 corners[3], Colour colour);
// The part of it that lies in the box, over all that is there. Its width is in pixels.
void camera_segment(const Camera *camera, Canvas *canvas, Vec3 from, Vec3 to, double width,
                    Colour colour);

// The far edges of the box, with scales in metres along its outline. It needs about 50 pixels
// around.
void camera_axes(const Camera *camera, Canvas *canvas);

#endif
