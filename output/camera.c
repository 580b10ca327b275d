#include "output/camera.h"

#include "output/chart.h"
#include "output/lettering.h"

#define TICK_PIXELS 70.0 // at least, between two ticks
#define LABEL_HEIGHT 9.5

static Vec3 unit(Vec3 v) {
    return vec3_scale(v, 1 / vec3_length(v));
}

static double extent_along(Box box, Vec3 direction) {
    return vec3_dot(box_size(box), vec3_max(direction, vec3_scale(direction, -1)));
}

Camera camera_fit_stretched(Box box, Vec3 toward, Vec3 upward, double stretch, Rectangle panel) {
    Camera camera = {.toward = unit(toward), .stretch = stretch, .box = box, .panel = panel};
    camera.right = unit(vec3_cross(upward, toward));
    camera.up = vec3_cross(camera.toward, camera.right);
    camera.scale = fmin((panel.right - panel.left) / extent_along(box, camera.right),
                        (panel.bottom - panel.top) / (stretch * extent_along(box, camera.up)));
    return camera;
}

Camera camera_fit(Box box, Vec3 toward, Vec3 upward, Rectangle panel) {
    return camera_fit_stretched(box, toward, upward, 1, panel);
}

Pixel camera_extent(const Camera *camera) {
    return (Pixel){camera->scale * extent_along(camera->box, camera->right),
                   camera->scale * camera->stretch * extent_along(camera->box, camera->up)};
}

Pixel camera_pixel(const Camera *camera, Vec3 point) {
    const Vec3 offset = vec3_scale(vec3_sub(point, box_center(camera->box)), camera->scale);
    const Rectangle *panel = &camera->panel;
    return (Pixel){(panel->left + panel->right) / 2 + vec3_dot(offset, camera->right),
                   (panel->top + panel->bottom) / 2 -
                       camera->stretch * vec3_dot(offset, camera->up)};
}

static void draw_ball(const Camera *camera, Canvas *canvas, Vec3 center, double radius,
                      Colour colour, double relief) {
    const double depth = vec3_dot(vec3_sub(center, box_center(camera->box)), camera->toward);
    const Ball ball = {camera_pixel(camera, center),
                       radius * camera->scale,
                       depth * camera->scale,
                       colour,
                       relief,
                       camera->stretch};
    canvas_ball(canvas, &ball, camera->panel);
}

// Balls of a pixel or two would shade into a pattern of their own.
void camera_ball(const Camera *camera, Canvas *canvas, Vec3 center, double radius, Colour colour) {
    const double pixels = radius * camera->scale;
    draw_ball(camera, canvas, center, radius, colour,
              pixels < 1   ? 0
              : pixels < 4 ? (pixels - 1) / 3
                           : 1);
}

void camera_patch(const Camera *camera, Canvas *canvas, Vec3 center, Vec3 normal, double radius,
                  Colour colour) {
    const Colour lit =
        colour_lit(colour, vec3_dot(normal, camera->right), -vec3_dot(normal, camera->up),
                   vec3_dot(normal, camera->toward), 0.35);
    draw_ball(camera, canvas, center, radius, lit, 0);
}

LitVertex camera_vertex(const Camera *camera, Vec3 point, Vec3 normal, Colour colour) {
    const Vec3 seen = vec3(vec3_dot(normal, camera->right), -vec3_dot(normal, camera->up),
                           vec3_dot(normal, camera->toward));
    return (LitVertex){
        camera_pixel(camera, point),
        camera->scale * vec3_dot(vec3_sub(point, box_center(camera->box)), camera->toward),
        vec3_dot(seen, seen) > 0 ? colour_lit(colour, seen.x, seen.y, seen.z, 0.8) : colour};
}

void camera_triangle(const Camera *camera, Canvas *canvas, const Vec3 corners[3], Colour colour) {
    const Vec3 normal =
        vec3_cross(vec3_sub(corners[1], corners[0]), vec3_sub(corners[2], corners[0]));
    const double facing = vec3_dot(normal, camera->toward);
    if (!isnormal(facing))
        return;
    LitVertex lit[3];
    for (int k = 0; k < 3; k++)
        lit[k] = camera_vertex(camera, corners[k], vec3_scale(normal, 1 / facing), colour);
    canvas_facet(canvas, lit);
}

void camera_segment(const Camera *camera, Canvas *canvas, Vec3 from, Vec3 to, double width,
                    Colour colour) {
    const Vec3 way = vec3_sub(to, from);
    double first = 0, last = isfinite(vec3_length(way)) ? 1 : -1;
    for (int a = 0; a < 3; a++) {
        const double low = vec3_get(vec3_sub(camera->box.low, from), a),
                     high = vec3_get(vec3_sub(camera->box.high, from), a), run = vec3_get(way, a);
        if (run == 0 && (low > 0 || high < 0))
            return;
        if (run != 0)
            first = fmax(first, fmin(low / run, high / run)),
            last = fmin(last, fmax(low / run, high / run));
    }
    if (first <= last)
        canvas_line(canvas, camera_pixel(camera, vec3_add_scaled(from, first, way)),
                    camera_pixel(camera, vec3_add_scaled(from, last, way)), width, colour);
}

// Of the box's four edges along the axis, the one furthest down, or for an upright axis, left.
static void draw_scale(const Camera *camera, Canvas *canvas, int axis) {
    const Vec3 along = vec3_with(vec3(0, 0, 0), axis, camera->scale);
    const Pixel way = {vec3_dot(along, camera->right),
                       -camera->stretch * vec3_dot(along, camera->up)};
    const double pixels = hypot(way.x, way.y); // in a metre
    const double low = vec3_get(camera->box.low, axis), high = vec3_get(camera->box.high, axis);
    if (!(pixels * (high - low) > 1))
        return;
    const bool upright = fabs(way.x) < 0.01 * pixels;
    const Pixel out =
        upright ? (Pixel){-1, 0} : (Pixel){-way.y / copysign(pixels, way.x), fabs(way.x) / pixels};
    Vec3 start = camera->box.low;
    for (int corner = 1; corner < 8; corner++) {
        const Vec3 other = vec3_with(box_corner(camera->box, corner), axis, low);
        const Pixel a = camera_pixel(camera, start), b = camera_pixel(camera, other);
        start = (b.x - a.x) * out.x + (b.y - a.y) * out.y > 0 ? other : start;
    }
    const Pixel from = camera_pixel(camera, start),
                to = camera_pixel(camera, vec3_with(start, axis, high));
    canvas_line(canvas, from, to, 1, INK);
    const Lettering style = {LABEL_HEIGHT, out.x < -0.3 ? 1 : out.x > 0.3 ? 0 : 0.5, INK};
    const double step =
        round_step(fmax(fmin((upright ? 0.6 : 1) * TICK_PIXELS / pixels, (high - low) / 4),
                        (fabs(out.x) > 0.3 ? 0.3 : 0.6) * TICK_PIXELS / pixels));
    double widest = 0;
    for (int k = 0; (ceil(low / step) + k) * step <= high && k < 100; k++) {
        const double value = (ceil(low / step) + k) * step + 0.0;
        const Pixel at = camera_pixel(camera, vec3_with(start, axis, value));
        canvas_line(canvas, at, (Pixel){at.x + 5 * out.x, at.y + 5 * out.y}, 1, INK);
        // Two slanting scales meet at the lowest corner, which has room for one number.
        if (out.x > 0.3 && fmax(from.y, to.y) - at.y < 8)
            continue;
        widest = fmax(widest, canvas_text(canvas, (Pixel){at.x + 10 * out.x, at.y + 15 * out.y},
                                          style, "%.9g", value));
    }
    const Pixel name = upright ? (Pixel){to.x - 10, to.y - 16}
                               : (Pixel){(from.x + to.x) / 2 + (24 + widest) * out.x,
                                         (from.y + to.y) / 2 + 36 * out.y};
    canvas_text(canvas, name, style, "%c (m)", 'x' + axis);
}

void camera_axes(const Camera *camera, Canvas *canvas) {
    const int nearest =
        (camera->toward.x > 0) | (camera->toward.y > 0) << 1 | (camera->toward.z > 0) << 2;
    for (int corner = 0; corner < 8; corner++)
        for (int bit = 1; bit < 8; bit *= 2)
            if (!(corner & bit) && corner != nearest && (corner | bit) != nearest)
                canvas_line(canvas, camera_pixel(camera, box_corner(camera->box, corner)),
                            camera_pixel(camera, box_corner(camera->box, corner | bit)), 0.8,
                            FAINT_INK);
    for (int axis = 0; axis < 3; axis++)
        draw_scale(camera, canvas, axis);
}
