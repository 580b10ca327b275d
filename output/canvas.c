#include "output/canvas.h"

#include "base/memory.h"

#include <math.h>
#include <string.h>

enum { FINE = CANVAS_FINE };

static size_t dot_count(const Canvas *canvas) {
    return (size_t)canvas->width * (size_t)canvas->height * FINE * FINE;
}

void canvas_clear(Canvas *canvas) {
    const size_t dots = dot_count(canvas);
    memset(canvas->dots, 0xff, dots * sizeof *canvas->dots);
    for (size_t k = 0; k < dots && canvas->nearness; k++)
        canvas->nearness[k] = -INFINITY;
}

Status canvas_open_flat(Canvas *canvas, int width, int height, Report *report) {
    *canvas = (Canvas){.width = width, .height = height};
    TRY(NEW(canvas->dots, dot_count(canvas), report));
    canvas_clear(canvas);
    return STATUS_OK;
}

Status canvas_open(Canvas *canvas, int width, int height, Report *report) {
    *canvas = (Canvas){.width = width, .height = height};
    TRY(NEW(canvas->dots, dot_count(canvas), report));
    TRY(NEW(canvas->nearness, dot_count(canvas), report));
    canvas_clear(canvas);
    return STATUS_OK;
}

void canvas_free(Canvas *canvas) {
    free(canvas->dots);
    free(canvas->nearness);
    *canvas = (Canvas){0};
}

static size_t dot_at(const Canvas *canvas, int x, int y) {
    return (size_t)y * (size_t)canvas->width * FINE + (size_t)x;
}

static uint8_t mean(unsigned a, unsigned b, unsigned c, unsigned d) {
    return (uint8_t)((a + b + c + d) / 4);
}

Status canvas_image(const Canvas *canvas, Image *image, Report *report) {
    _Static_assert(FINE == 2, "a pixel is the mean of four dots");
    *image = (Image){canvas->width, canvas->height, NULL};
    TRY(NEW(image->pixels, (size_t)canvas->width * (size_t)canvas->height, report));
    Colour *pixel = image->pixels;
    for (int y = 0; y < image->height; y++) {
        const Colour *above = &canvas->dots[dot_at(canvas, 0, FINE * y)];
        const Colour *below = &canvas->dots[dot_at(canvas, 0, FINE * y + 1)];
        for (int x = image->width; x > 0; x--, above += FINE, below += FINE)
            *pixel++ =
                (Colour){mean(above[0].red, above[1].red, below[0].red, below[1].red),
                         mean(above[0].green, above[1].green, below[0].green, below[1].green),
                         mean(above[0].blue, above[1].blue, below[0].blue, below[1].blue)};
    }
    return STATUS_OK;
}

Status canvas_write_png(const Canvas *canvas, const char *path, Report *report) {
    Image image;
    TRY(canvas_image(canvas, &image, report));
    const Status status = image_write_png(&image, path, report);
    free(image.pixels);
    return status;
}

// The dots that a rectangle touches, up to but without `right` and `bottom`.
typedef struct {
    int left, top, right, bottom;
} Dots;

static int dot_before(double pixel, int pixels) {
    return pixel > 0 ? (int)(FINE * (pixel < pixels ? pixel : pixels)) : 0;
}

static Dots dots_of(const Canvas *canvas, Rectangle area) {
    return (Dots){dot_before(area.left, canvas->width), dot_before(area.top, canvas->height),
                  dot_before(area.right + 1.0 / FINE, canvas->width),
                  dot_before(area.bottom + 1.0 / FINE, canvas->height)};
}

void canvas_fill(Canvas *canvas, Rectangle area, Colour colour) {
    const int right = dot_before(area.right, canvas->width);
    const int bottom = dot_before(area.bottom, canvas->height);
    for (int y = dot_before(area.top, canvas->height); y < bottom; y++)
        for (int x = dot_before(area.left, canvas->width); x < right; x++)
            canvas->dots[dot_at(canvas, x, y)] = colour;
}

void canvas_line(Canvas *canvas, Pixel from, Pixel to, double width, Colour colour) {
    const double edge = (width + 1.0 / FINE) / 2; // where the last of its ink fades
    const Dots dots =
        dots_of(canvas, (Rectangle){fmin(from.x, to.x) - edge, fmin(from.y, to.y) - edge,
                                    fmax(from.x, to.x) + edge, fmax(from.y, to.y) + edge});
    const Pixel way = {to.x - from.x, to.y - from.y};
    const double per_length = 1 / (way.x * way.x + way.y * way.y + 1e-12);
    // A slanting line crosses little of each row of its rectangle.
    const bool slants = fabs(way.y) > 1;
    const double run = slants ? way.x / way.y : 0;
    const double reach = slants ? edge * sqrt(1 + run * run) + 1.0 / FINE : INFINITY;
    for (int y = dots.top; y < dots.bottom; y++) {
        const double crossing = from.x + run * ((y + 0.5) / FINE - from.y);
        const int left = dot_before(crossing - reach, canvas->width);
        const int right = dot_before(crossing + reach, canvas->width);
        for (int x = left > dots.left ? left : dots.left; x < dots.right && x < right; x++) {
            const Pixel at = {(x + 0.5) / FINE - from.x, (y + 0.5) / FINE - from.y};
            const double along = (at.x * way.x + at.y * way.y) * per_length;
            const double share = along < 0 ? 0 : along > 1 ? 1 : along;
            const Pixel gap = {at.x - share * way.x, at.y - share * way.y};
            const double squared = gap.x * gap.x + gap.y * gap.y;
            if (squared >= edge * edge)
                continue;
            const double cover = FINE * (edge - sqrt(squared));
            Colour *dot = &canvas->dots[dot_at(canvas, x, y)];
            *dot = cover < 1 ? colour_blend(*dot, colour, cover) : colour;
        }
    }
}

void canvas_stencil(Canvas *canvas, const Stencil *stencil, Colour colour) {
    const uint8_t *cover = stencil->cover;
    for (int y = stencil->top; y < stencil->top + stencil->height; y++)
        for (int x = stencil->left; x < stencil->left + stencil->width; x++, cover++)
            if (x >= 0 && x < FINE * canvas->width && y >= 0 && y < FINE * canvas->height) {
                Colour *dot = &canvas->dots[dot_at(canvas, x, y)];
                *dot = colour_blend(*dot, colour, *cover / 255.0);
            }
}

Colour colour_lit(Colour colour, double u, double v, double w, double relief) {
    const double light = (-0.35 * u - 0.5 * v + 0.79 * w) / sqrt(u * u + v * v + w * w);
    return colour_blend(colour, (Colour){0, 0, 0}, 0.6 * relief * (light > 0 ? 1 - light : 1));
}

// One that is smaller than a dot still takes one.
void canvas_ball(Canvas *canvas, const Ball *ball, Rectangle clip) {
    const double radius = ball->radius > 0.75 / FINE ? ball->radius : 0.75 / FINE;
    const double tall =
        ball->radius * ball->stretch > radius ? ball->radius * ball->stretch : radius;
    const double per_width = 1 / radius, per_height = 1 / tall;
    const Pixel center = ball->center;
    const size_t middle = dot_at(canvas, dot_before(center.x, canvas->width - 1),
                                 dot_before(center.y, canvas->height - 1));
    if (radius < 2 && canvas->nearness[middle] > ball->nearness + 4 * radius) // It is buried.
        return;
    const Dots within = dots_of(canvas, clip);
    const Dots dots = dots_of(canvas, (Rectangle){center.x - radius, center.y - tall,
                                                  center.x + radius, center.y + tall});
    for (int y = dots.top > within.top ? dots.top : within.top;
         y < dots.bottom && y < within.bottom; y++)
        for (int x = dots.left > within.left ? dots.left : within.left;
             x < dots.right && x < within.right; x++) {
            const double u = ((x + 0.5) / FINE - center.x) * per_width,
                         v = ((y + 0.5) / FINE - center.y) * per_height;
            if (u * u + v * v >= 1)
                continue;
            const double w = sqrt(1 - u * u - v * v);
            const float nearness = (float)(ball->nearness + w * radius);
            const size_t dot = dot_at(canvas, x, y);
            if (nearness <= canvas->nearness[dot])
                continue;
            canvas->nearness[dot] = nearness;
            canvas->dots[dot] =
                ball->relief > 0 ? colour_lit(ball->colour, u, v, w, ball->relief) : ball->colour;
        }
}

static double twice_area(Pixel a, Pixel b, Pixel c) {
    return (b.x - a.x) * (c.y - a.y) - (b.y - a.y) * (c.x - a.x);
}

void canvas_facet(Canvas *canvas, const LitVertex corners[3]) {
    const Pixel a = corners[0].at, b = corners[1].at, c = corners[2].at;
    const double whole = twice_area(a, b, c);
    const Dots dots =
        dots_of(canvas, (Rectangle){fmin(a.x, fmin(b.x, c.x)), fmin(a.y, fmin(b.y, c.y)),
                                    fmax(a.x, fmax(b.x, c.x)), fmax(a.y, fmax(b.y, c.y))});
    for (int y = dots.top; y < dots.bottom; y++)
        for (int x = dots.left; x < dots.right; x++) {
            const Pixel at = {(x + 0.5) / FINE, (y + 0.5) / FINE};
            const double u = twice_area(at, b, c) / whole, v = twice_area(a, at, c) / whole;
            const double nearness = u * corners[0].nearness + v * corners[1].nearness +
                                    (1 - u - v) * corners[2].nearness;
            const size_t dot = dot_at(canvas, x, y);
            if (!(u > -1e-9 && v > -1e-9 && 1 - u - v > -1e-9 && nearness > canvas->nearness[dot]))
                continue;
            const Colour edge = colour_blend(corners[0].colour, corners[1].colour,
                                             u > 0 && v > 0 ? v / (u + v) : v > 0);
            canvas->nearness[dot] = (float)nearness;
            canvas->dots[dot] = colour_blend(edge, corners[2].colour, 1 - u - v);
        }
}

// The rise of the nearness along one axis, on whichever side it is gentler: the other may be an
// edge.
static double slope_at(const Canvas *canvas, size_t dot, size_t stride, bool has_before,
                       bool has_after, double pixels) {
    const float *own = &canvas->nearness[dot];
    const double before = has_before ? *own - *(own - stride) : INFINITY;
    const double after = has_after ? own[stride] - *own : INFINITY;
    const bool smooth = fabs(before - after) < 2 * pixels;
    const double rise = smooth ? (before + after) / 2 : fabs(before) < fabs(after) ? before : after;
    return isfinite(rise) ? rise / pixels : 0;
}

void canvas_shade(Canvas *canvas, Rectangle area, double grain) {
    const int reach = (int)fmin(fmax(2 * grain, 4), 24) * FINE;
    const double pixels = (double)reach / FINE;
    const Dots dots = dots_of(canvas, area);
#pragma omp parallel for schedule(static)
    for (int y = dots.top; y < dots.bottom; y++)
        for (int x = dots.left; x < dots.right; x++) {
            const size_t dot = dot_at(canvas, x, y);
            if (isinf(canvas->nearness[dot]))
                continue;
            const double u = -slope_at(canvas, dot, (size_t)reach, x >= reach,
                                       x + reach < FINE * canvas->width, pixels);
            const double v = -slope_at(canvas, dot, dot_at(canvas, 0, reach), y >= reach,
                                       y + reach < FINE * canvas->height, pixels);
            canvas->dots[dot] = colour_lit(canvas->dots[dot], u, v, 1, 0.55);
        }
}

void canvas_paste(Canvas *canvas, int left, int top, const Canvas *subject, const Canvas *scenery,
                  double veil) {
    const Dots dots = dots_of(canvas, (Rectangle){left, top, left + subject->width - 1.0 / FINE,
                                                  top + subject->height - 1.0 / FINE});
    for (int y = dots.top; y < dots.bottom; y++) {
        size_t from = dot_at(subject, dots.left - FINE * left, y - FINE * top);
        Colour *dot = &canvas->dots[dot_at(canvas, dots.left, y)];
        for (int x = dots.left; x < dots.right; x++, from++, dot++) {
            const float own = subject->nearness[from], other = scenery->nearness[from];
            if (own > -INFINITY)
                *dot = other > own ? colour_blend(subject->dots[from], scenery->dots[from], veil)
                                   : subject->dots[from];
            else if (other > -INFINITY)
                *dot = scenery->dots[from];
        }
    }
}
