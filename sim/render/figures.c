#include "sim/render/figures.h"

#include "output/palette.h"

#define LINE_WIDTH 1.3                       // pixels
#define LINE_COLOUR ((Colour){235, 100, 40}) // It shows on water and on white.

// Bodies that touch are mostly neighbours in the scene too.
static const double SHADES[] = {0.35, 0.55, 0.75};

// Of the cell that begins with point `first`.
static Status fetch_cell(Points *points, size_t first, size_t corners, Vec3 *at, size_t *owner,
                         Report *report) {
    for (size_t k = first; k < first + corners; k++) {
        TRY(points_fetch(points, k / PIECE_POINTS, report));
        at[k - first] = points->piece.position[k % PIECE_POINTS];
        *owner = number_in(point_data_array(&points->piece, "body"), k % PIECE_POINTS);
    }
    return STATUS_OK;
}

Status mark_surfaces(Recording *recording, bool *has_surface, Report *report) {
    Points *points = &recording->figures[FIGURE_RIGID];
    for (size_t k = 0, body = 0; k < points->count; k += 3) {
        TRY(fetch_cell(points, k, 1, &(Vec3){0}, &body, report));
        if (body < recording->description.bodies.count)
            has_surface[body] = true;
    }
    return STATUS_OK;
}

Status draw_surfaces(Canvas *layer, const Camera *camera, Recording *recording,
                     const Colouring *colouring, Report *report) {
    Points *points = &recording->figures[FIGURE_RIGID];
    for (size_t k = 0, body = 0; k + 3 <= points->count; k += 3) {
        Vec3 corners[3];
        TRY(fetch_cell(points, k, 3, corners, &body, report));
        camera_triangle(camera, layer, corners,
                        colouring->by_body ? distinct_colour(body)
                                           : ramp_colour(matter_ramp(MATTER_RIGID),
                                                         SHADES[body % COUNT_OF(SHADES)]));
    }
    return STATUS_OK;
}

Status draw_lines(Canvas *canvas, const Camera *camera, Recording *recording, Report *report) {
    Points *points = &recording->figures[FIGURE_LINES];
    for (size_t k = 0, line = 0; k + 2 <= points->count; k += 2) {
        Vec3 ends[2];
        TRY(fetch_cell(points, k, 2, ends, &line, report));
        camera_segment(camera, canvas, ends[0], ends[1], LINE_WIDTH, LINE_COLOUR);
    }
    return STATUS_OK;
}
