// A picture in memory. Coordinates are pixels from the top left; it is drawn finer and averaged.
#ifndef SPUME_OUTPUT_CANVAS_H
#define SPUME_OUTPUT_CANVAS_H

#include "output/image.h"

enum { CANVAS_FINE = 2 }; // dots along a pixel

typedef struct {
    double x, y;
} Pixel;

typedef struct {
    double left, top, right, bottom;
} Rectangle;

typedef struct {
    int width, height;
    Colour *dots;
    float *nearness; // of the ball at each dot; NULL on a flat canvas
} Canvas;

#define INK ((Colour){40, 44, 52})
#define FAINT_INK ((Colour){170, 175, 182})

// White. Whatever this returns, canvas_free releases the canvas.
Status canvas_open(Canvas *canvas, int width, int height, Report *report);
// Likewise, but it takes no balls, and so needs less than half the memory.
Status canvas_open_flat(Canvas *canvas, int width, int height, Report *report);
void canvas_clear(Canvas *canvas);
void canvas_free(Canvas *canvas);
Status canvas_image(const Canvas *canvas, Image *image, Report *report);
Status canvas_write_png(const Canvas *canvas, const char *path, Report *report);

// `share` is from 0 to 1.
static inline Colour colour_blend(Colour from, Colour to, double share) {
    const int own = (int)(256 * share + 0.5), rest = 256 - own;
    return (Colour){(uint8_t)((rest * from.red + own * to.red) / 256),
                    (uint8_t)((rest * from.green + own * to.green) / 256),
                    (uint8_t)((rest * from.blue + own * to.blue) / 256)};
}

// Lit from the upper left. (u, v, w) is the normal: to the right, down, and towards the viewer.
Colour colour_lit(Colour colour, double u, double v, double w, double relief);

void canvas_fill(Canvas *canvas, Rectangle area, Colour colour);

// With round ends, over all that is there.
void canvas_line(Canvas *canvas, Pixel from, Pixel to, double width, Colour colour);

// Its place and its size are in dots.
typedef struct {
    int left, top, width, height;
    const uint8_t *cover; // row by row, from 0 for no ink to 255
} Stencil;

void canvas_stencil(Canvas *canvas, const Stencil *stencil, Colour colour);

typedef struct {
    Pixel center;
    double radius, nearness; // both in pixels
    Colour colour;
    double relief;  // from 0 for a flat disc to 1 for full shading
    double stretch; // its height over its width
} Ball;

// Behind nearer balls, and only within `clip`.
void canvas_ball(Canvas *canvas, const Ball *ball, Rectangle clip);

typedef struct {
    Pixel at;
    double nearness;
    Colour colour;
} LitVertex;

// Behind what is nearer, as a ball is. Its corners' colours blend.
void canvas_facet(Canvas *canvas, const LitVertex corners[3]);

// Lights the balls in an area as the surface that they form, which is smooth over `grain` pixels.
void canvas_shade(Canvas *canvas, Rectangle area, double grain);

// Copies the balls of two canvases of one size. Where the scenery is the nearer, it covers the
// subject only by the share `veil`.
void canvas_paste(Canvas *canvas, int left, int top, const Canvas *subject, const Canvas *scenery,
                  double veil);

#endif
