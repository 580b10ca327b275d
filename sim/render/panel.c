#include "sim/render/panel.h"

#include "base/memory.h"
#include "output/lettering.h"
#include "sim/render/figures.h"

// Radii in spacings. Where balls are too small to tell apart, they close up into a surface.
#define DISTINCT_BALL 0.62
#define CLOSED_BALL 0.78
#define DISTINCT_PIXELS 6.0 // in a spacing
#define WALL_PATCH 0.9
#define FLAT_WALL_PATCH 0.72
#define SPECKS_PIXELS 12.0       // the side of a square that would hold all the particles
#define SPECK_RADIUS 2.0         // pixels
#define LEAST_SURFACE_PIXELS 0.3 // in a spacing; a small body would vanish with less
#define SLICE_DEPTH 1.5          // spacings: a single layer of disordered particles has holes
#define VEIL 0.5                 // by which a wall covers the particles behind it

Status panel_open(Panel *panel, int width, int height, Report *report) {
    *panel = (Panel){0};
    TRY(canvas_open(&panel->bodies, width, height, report));
    return canvas_open(&panel->walls, width, height, report);
}

void panel_close(Panel *panel) {
    canvas_free(&panel->bodies);
    canvas_free(&panel->walls);
}

Camera framing_camera(const Framing *framing, Box box, Rectangle area) {
    return camera_fit_stretched(box, framing->toward, framing->upward, framing->stretch, area);
}

static bool is_within(Box box, Vec3 at) {
    return at.x >= box.low.x && at.x <= box.high.x && at.y >= box.low.y && at.y <= box.high.y &&
           at.z >= box.low.z && at.z <= box.high.z;
}

// A slice takes away what is before it.
static bool is_cut_away(const Framing *framing, double spacing, Vec3 at) {
    if (framing->slice_axis == NONE)
        return false;
    const double side = vec3_get(framing->toward, framing->slice_axis) < 0 ? -1 : 1;
    const double behind = side * (framing->slice_at - vec3_get(at, framing->slice_axis)) / spacing;
    return behind < -0.501 || (framing->flat && behind > SLICE_DEPTH);
}

// In a flat view all lie at one depth, so that each dot shows the nearest particle.
static Vec3 shown_at(const Framing *framing, Vec3 at) {
    const double behind = framing->flat && framing->slice_axis != NONE
                              ? framing->slice_at - vec3_get(at, framing->slice_axis)
                              : 0;
    return behind == 0 ? at : vec3_with(at, framing->slice_axis, framing->slice_at - 0.2 * behind);
}

// Soil is drawn in front of the water in its pores.
static double lift_of(const Recording *recording, const Framing *framing, size_t body) {
    return framing->flat && matter_of_body(&recording->description, body) == MATTER_SOIL
               ? recording->description.spacing
               : 0;
}

// Counts those that lie outside the view.
static Status draw_particles(Canvas *layer, const Camera *camera, Recording *recording,
                             const Framing *framing, const Colouring *colouring,
                             const bool *is_hidden, size_t *outside, Report *report) {
    Points *points = &recording->particles;
    const double spacing = recording_grain(recording), grain = camera->scale * spacing;
    // Small bodies that lie far apart would vanish.
    const bool specks =
        grain * sqrt((double)(points->count * points_copies(points))) < SPECKS_PIXELS && grain < 1;
    const double radius =
        specks
            ? SPECK_RADIUS / camera->scale
            : spacing * (grain < DISTINCT_PIXELS || recording->grid ? CLOSED_BALL : DISTINCT_BALL);
    const Brush brush = brush_for(colouring, recording, points);
    // From the top down, so that most are hidden when their turn comes.
    for (size_t piece = points_pieces(points); piece-- > 0;) {
        TRY(points_fetch(points, piece, report));
        for (size_t i = points->piece.count; i-- > 0;) {
            const Vec3 at = points->piece.position[i];
            const size_t body = number_in(brush.bodies, i);
            if (!is_within(camera->box, at))
                ++*outside;
            else if (is_cut_away(framing, spacing, at) ||
                     (!colouring->by_body && is_light_body(&recording->description, body)) ||
                     (body < recording->description.bodies.count && is_hidden[body]))
                continue;
            else if (recording->grid) // Its nodes are to merge.
                camera_patch(camera, layer, shown_at(framing, at), camera->toward, radius,
                             brush_colour(&brush, i));
            else
                camera_ball(camera, layer,
                            vec3_add_scaled(shown_at(framing, at),
                                            lift_of(recording, framing, body), camera->toward),
                            radius, brush_colour(&brush, i));
        }
    }
    if (!framing->flat)
        canvas_shade(layer, camera->panel, grain);
    return STATUS_OK;
}

// A slice, or a field's colours, need the rigid bodies' particles in place of their surfaces.
static Status draw_bodies(Canvas *layer, const Camera *camera, Recording *recording,
                          const Framing *framing, const Colouring *colouring, size_t *outside,
                          Report *report) {
    const Description *description = &recording->description;
    const bool is_large = camera->scale * description->spacing >= LEAST_SURFACE_PIXELS;
    const bool shows_rigid = is_large && framing->slice_axis == NONE &&
                             (colouring->by_body || !*colouring->of[MATTER_RIGID].array) &&
                             !recording->grid;
    const bool shows_rest = is_large && recording->surface.count > 0;
    bool *has_surface = NULL;
    TRY(NEW(has_surface, description->bodies.count, report));
    for (size_t body = 0; body < description->bodies.count; body++)
        has_surface[body] = shows_rest && matter_of_body(description, body) != MATTER_RIGID;
    Status status = shows_rigid ? mark_surfaces(recording, has_surface, report) : STATUS_OK;
    ATTEMPT(status, draw_particles(layer, camera, recording, framing, colouring, has_surface,
                                   outside, report));
    free(has_surface);
    if (shows_rigid)
        ATTEMPT(status, draw_surfaces(layer, camera, recording, colouring, report));
    return shows_rest
               ? ATTEMPT(status, draw_reconstruction(layer, camera, recording, colouring, report))
               : status;
}

typedef struct {
    Box bounds;
    size_t particles, square; // those whose normal lies along an axis
    bool hollow;
} WallShape;

static bool is_along_an_axis(Vec3 unit) {
    return vec3_largest(vec3_times(unit, unit)) > 0.999;
}

static Vec3 normal_of(const PointArray *normals, size_t i, Vec3 otherwise) {
    if (!normals || normals->components != 3)
        return otherwise;
    const float *own = &normals->values[3 * i];
    const Vec3 normal = vec3(own[0], own[1], own[2]);
    return fabs(vec3_dot(normal, normal) - 1) < 0.5 ? normal : otherwise;
}

// Of a container, only the inside of the far walls, without the ridges that a box's edges leave.
// Seen square on, its sides show its shape.
static bool shows_wall(const WallShape *shape, Vec3 at, Vec3 normal, Vec3 toward) {
    const double facing = vec3_dot(normal, toward);
    if (!shape->hollow || (is_along_an_axis(toward) && fabs(facing) < 0.05))
        return facing > -0.6;
    const Vec3 parts = vec3_times(normal, toward);
    const bool of_far_faces = parts.x > -0.01 && parts.y > -0.01 && parts.z > -0.01;
    return facing > 0.05 && vec3_dot(normal, vec3_sub(box_center(shape->bounds), at)) > 0 &&
           (of_far_faces || 2 * shape->square < shape->particles);
}

// `shapes` has one for each wall, and a last one for any that is not described.
static Status shape_and_draw_walls(Canvas *layer, const Camera *camera, Recording *recording,
                                   const Framing *framing, WallShape *shapes, Report *report) {
    const PointData *data = &recording->walls.piece;
    const PointArray *numbers = point_data_array(data, "wall");
    const PointArray *normals = framing->flat ? NULL : point_data_array(data, "normal");
    const Items *walls = &recording->description.walls;
    const double spacing = recording->description.spacing;
    for (size_t w = 0; w < walls->count; w++)
        shapes[w] = (WallShape){.bounds = box_empty(), .hollow = normals && walls->of[w].kind == 1};
    for (size_t piece = 0; piece < points_pieces(&recording->walls); piece++) {
        TRY(points_fetch(&recording->walls, piece, report));
        for (size_t i = 0; i < data->count; i++) {
            const size_t wall = number_in(numbers, i);
            WallShape *shape = &shapes[wall < walls->count ? wall : walls->count];
            shape->bounds = box_with(shape->bounds, data->position[i]);
            shape->particles++;
            shape->square += is_along_an_axis(normal_of(normals, i, camera->toward));
        }
    }
    const double radius = (framing->flat ? FLAT_WALL_PATCH : WALL_PATCH) * spacing;
    for (size_t piece = 0; piece < points_pieces(&recording->walls); piece++) {
        TRY(points_fetch(&recording->walls, piece, report));
        for (size_t i = 0; i < data->count; i++) {
            const Vec3 at = data->position[i], normal = normal_of(normals, i, camera->toward);
            const size_t wall = number_in(numbers, i);
            // It is set back, so that the wide patch does not reach into the fluid.
            if (is_within(camera->box, at) && !is_cut_away(framing, spacing, at) &&
                shows_wall(&shapes[wall < walls->count ? wall : walls->count], at, normal,
                           camera->toward))
                camera_patch(camera, layer, vec3_add_scaled(at, spacing / 2 - radius, normal),
                             normal, radius, muted_colour(wall));
        }
    }
    return STATUS_OK;
}

static Status draw_walls(Canvas *layer, const Camera *camera, Recording *recording,
                         const Framing *framing, Report *report) {
    WallShape *shapes = NULL;
    TRY(NEW(shapes, recording->description.walls.count + 1, report));
    const Status status = shape_and_draw_walls(layer, camera, recording, framing, shapes, report);
    free(shapes);
    return status;
}

Status panel_draw(Panel *panel, Canvas *canvas, int left, int top, Recording *recording,
                  const Framing *framing, const Colouring *colouring, Report *report) {
    const int width = panel->bodies.width, height = panel->bodies.height;
    Box box;
    TRY(framing_box(framing, recording, &box, report));
    const Camera own = framing_camera(framing, box, (Rectangle){0, 0, width, height});
    const bool drawn_on = panel->wall_loads > 0;
    if (panel->wall_loads != recording->wall_loads) {
        if (drawn_on)
            canvas_clear(&panel->walls);
        TRY(draw_walls(&panel->walls, &own, recording, framing, report));
        panel->wall_loads = recording->wall_loads;
    }
    if (drawn_on)
        canvas_clear(&panel->bodies);
    size_t outside = 0;
    TRY(draw_bodies(&panel->bodies, &own, recording, framing, colouring, &outside, report));

    const Camera placed =
        framing_camera(framing, box, (Rectangle){left, top, left + width, top + height});
    camera_axes(&placed, canvas);
    canvas_paste(canvas, left, top, &panel->bodies, &panel->walls, framing->flat ? 0 : VEIL);
    TRY(draw_lines(canvas, &placed, recording, report));
    const Prefix prefix = prefix_for("s", recording->frames[recording->frame_count - 1].time);
    const double end =
        left + 10 +
        canvas_text(canvas, (Pixel){left + 10, top - 16}, (Lettering){11.5, 0, INK}, "t = %.5g %ss",
                    recording->loaded->time * prefix.factor, prefix.text);
    const Lettering note = {9, 1, {110, 116, 126}};
    const Pixel corner = {left + width, top - 15};
    if (outside > 0 &&
        corner.x - canvas_text(NULL, corner, note, "%zu out of view", outside) > end + 10)
        canvas_text(canvas, corner, note, "%zu out of view", outside);
    return STATUS_OK;
}
