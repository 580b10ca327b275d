#include "sim/render/figures.h"

#include "base/memory.h"
#include "output/palette.h"
#include "sim/geometry/solid.h"

#define LINE_WIDTH 1.3                       // pixels
#define LINE_COLOUR ((Colour){235, 100, 40}) // It shows on water and on white.
#define RUBBLE_COLOUR ((Colour){90, 70, 50})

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
    const Mirrors *mirrors = &recording->description.mirrors;
    for (size_t k = 0, body = 0; k + 3 <= points->count; k += 3) {
        Vec3 corners[3];
        TRY(fetch_cell(points, k, 3, corners, &body, report));
        const Colour colour = colouring->by_body ? distinct_colour(body)
                                                 : ramp_colour(matter_ramp(MATTER_RIGID),
                                                               SHADES[body % COUNT_OF(SHADES)]);
        for (unsigned mask = 0; mask <= ALL_MIRRORS; mask++) {
            if (mask & ~mirrors_present(mirrors))
                continue;
            Vec3 image[3];
            for (int c = 0; c < 3; c++)
                image[c] = mirrored_point(mirrors, corners[c], mask);
            camera_triangle(camera, layer, image, colour);
        }
    }
    return STATUS_OK;
}

static Status light_vertices(LitVertex *vertices, const Camera *camera, Recording *recording,
                             const Colouring *colouring, Report *report) {
    Points *points = &recording->surface;
    const Brush brush = brush_for(colouring, recording, points);
    const PointArray *normals = point_data_array(&points->piece, "normal");
    for (size_t piece = 0; piece < pieces_of(points->count); piece++) {
        TRY(points_fetch(points, piece, report));
        for (size_t i = 0; i < points->piece.count; i++) {
            const float *own = normals && normals->components == 3 ? &normals->values[3 * i] : NULL;
            const Vec3 at = points->piece.position[i];
            *vertices =
                camera_vertex(camera, at, own ? vec3(own[0], own[1], own[2]) : vec3(0, 0, 0),
                              brush_colour(&brush, i));
            vertices++->nearness +=
                box_is_near(&camera->box, at, recording->description.spacing) ? 0 : NAN;
        }
    }
    return STATUS_OK;
}

Status draw_reconstruction(Canvas *layer, const Camera *camera, Recording *recording,
                           const Colouring *colouring, Report *report) {
    const PointFile *file = &recording->surface.file;
    LitVertex *vertices = NULL;
    double *cells = NULL;
    TRY(NEW(vertices, file->count, report));
    Status status = light_vertices(vertices, camera, recording, colouring, report);
    ATTEMPT(status, point_file_read_indices(file, &file->cells.corners, &cells, report));
    for (size_t k = 0; status == STATUS_OK && k + 4 <= file->cells.corners.count && cells[k] == 3;
         k += 4) {
        LitVertex corners[3];
        bool is_shown = true;
        for (size_t c = 0; c < 3 && is_shown; c++) {
            const double corner = cells[k + 1 + c];
            is_shown = corner >= 0 && corner < (double)file->count &&
                       !isnan(vertices[(size_t)corner].nearness);
            corners[c] = vertices[is_shown ? (size_t)corner : 0];
        }
        if (is_shown)
            canvas_facet(layer, corners);
    }
    free(vertices);
    free(cells);
    return status;
}

static Status draw_segments(Canvas *canvas, const Camera *camera, Points *points, Colour colour,
                            Report *report) {
    for (size_t k = 0, owner = 0; k + 2 <= points->count; k += 2) {
        Vec3 ends[2];
        TRY(fetch_cell(points, k, 2, ends, &owner, report));
        camera_segment(camera, canvas, ends[0], ends[1], LINE_WIDTH, colour);
    }
    return STATUS_OK;
}

Status draw_lines(Canvas *canvas, const Camera *camera, Recording *recording, Report *report) {
    TRY(draw_segments(canvas, camera, &recording->figures[FIGURE_POROUS], RUBBLE_COLOUR, report));
    return draw_segments(canvas, camera, &recording->figures[FIGURE_LINES], LINE_COLOUR, report);
}
