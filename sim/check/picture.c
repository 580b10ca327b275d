#include "sim/check/picture.h"

#include "base/memory.h"
#include "output/camera.h"
#include "output/lettering.h"
#include "output/palette.h"
#include "sim/geometry/solid.h"
#include "sim/render/picture_file.h"

enum { WIDTH = 1400, MARGIN = 70, HEAD = 110, LEGEND_TOP = 62 };

#define BALL 0.62 // its radius in spacings, at which a layer is just opaque from most sides

static const Colour PROBE_COLOUR = {200, 30, 45};

static Colour colour_of(const Scene *scene, int part) {
    return part < scene->body_count ? distinct_colour((size_t)part)
                                    : muted_colour((size_t)(part - scene->body_count));
}

// Of a container, only the inside of the far walls, so that what it holds can be seen.
static bool shows_wall(const Survey *survey, const SceneWall *wall, const Solid *shape,
                       const Pose *start, size_t i, Vec3 toward) {
    const HostParticles *host = &survey->setup->particles;
    const double spacing = survey->scene->spacing;
    const double depth = host_get(host, SET_WALL, FIELD_NORMAL, i, 3) * survey->setup->model.h;
    const double facing = vec3_dot(host_get_vector(host, SET_WALL, FIELD_NORMAL, i), toward);
    if (depth > spacing || facing < (wall->hollow ? 0.1 : -0.5))
        return false;
    const Vec3 drawn = pose_undo(start, host_get_vector(host, SET_WALL, FIELD_POSITION, i));
    return !wall->hollow || solid_distance(shape, drawn) < spacing;
}

// `cut` is a place along the line of sight at which to show a section, or NaN for the whole.
static void draw_part(const Survey *survey, const Camera *camera, Canvas *canvas, int part,
                      double cut) {
    const Scene *scene = survey->scene;
    const PartSample *sample = &survey->setup->samples[part];
    const SetId set = survey->setup->parts[part].set;
    const SceneWall *wall =
        set == SET_WALL && isnan(cut) ? &scene->walls[part - scene->body_count] : NULL;
    Solid shape = solid_from_shape(scene_part_shape(scene, part), scene, NULL);
    shape.reach = 2 * scene->spacing;
    const Pose start = wall ? motion_pose(&wall->motion, 0) : (Pose){0};
    const Colour colour = colour_of(scene, part);
    const bool small = camera->scale * scene->spacing < 3;
    // A wall's image would hide what it holds, and one along the line of sight is not in a section.
    const unsigned images = wall ? 0
                                 : mirrors_present(&scene->mirrors) & (isnan(cut) ? ALL_MIRRORS
                                                                       : camera->toward.y != 0 ? 5
                                                                                               : 3);
    // From the top down, so that most are hidden when their turn comes.
    for (size_t i = sample->first + sample->count; i-- > sample->first;) {
        const Vec3 at = host_get_vector(&survey->setup->particles, set, FIELD_POSITION, i);
        if (fabs(vec3_dot(at, camera->toward) - cut) > 0.501 * scene->spacing ||
            (wall && !shows_wall(survey, wall, &shape, &start, i, camera->toward)))
            continue;
        const double radius = (small ? 0.75 : isnan(cut) ? BALL : 0.5) * scene->spacing;
        for (unsigned mask = 0; mask <= ALL_MIRRORS; mask++)
            if (!(mask & ~images))
                camera_ball(camera, canvas, mirrored_point(&scene->mirrors, at, mask), radius,
                            colour);
    }
}

// Its rim, and a stroke along its normal.
static void draw_plane(const Scene *scene, const Camera *camera, Canvas *canvas, const Plane *plane,
                       Colour colour) {
    const int corners = plane->is_round ? 32 : 4;
    const double reach = plane->is_round ? 1 : sqrt(2),
                 width = scene->dimensions == 3 ? plane->half_width : 0;
    Pixel last = {0};
    for (int k = 0; k <= corners; k++) {
        const double angle = 2 * PI * (k + 0.5) / corners;
        const Pixel next = camera_pixel(
            camera, plane_point(plane, vec3(reach * width * cos(angle),
                                            reach * plane->half_height * sin(angle), 0)));
        canvas_line(canvas, k > 0 ? last : next, next, 3, colour);
        last = next;
    }
    canvas_line(canvas, camera_pixel(camera, plane->center),
                camera_pixel(camera, plane_point(plane, vec3(0, 0, 20 / camera->scale))), 3,
                colour);
}

static void draw_probes(const Scene *scene, const Camera *camera, Canvas *canvas, bool named) {
    FOR_EACH (probe, scene->probes, scene->probe_count) {
        if (probe_type_is(probe->type, PROBE_ON_PLANE) && probe->opening == NONE)
            draw_plane(scene, camera, canvas, &probe->place.plane, PROBE_COLOUR);
        if (probe->of != NONE || probe->joint != NONE || probe->tether != NONE ||
            probe_type_is(probe->type, PROBE_ON_PLANE | PROBE_IN_REGION))
            continue;
        const int up = scene->dimensions - 1;
        const bool level = probe_type_is(probe->type, PROBE_VERTICAL);
        const Pixel foot = camera_pixel(
            camera, level ? vec3_with(probe->at, up, vec3_get(camera->box.low, up)) : probe->at);
        const Pixel head = camera_pixel(
            camera, level ? vec3_with(probe->at, up, vec3_get(camera->box.high, up)) : probe->at);
        canvas_line(canvas, foot, head, 1, PROBE_COLOUR);
        canvas_line(canvas, head, head, 6, PROBE_COLOUR);
        if (named)
            canvas_text(canvas, (Pixel){head.x + 7, head.y - 8}, (Lettering){9, 0, PROBE_COLOUR},
                        "%s", probe->name);
    }
}

static void draw_lines_and_joints(const Setup *setup, const Camera *camera, Canvas *canvas) {
    for (uint32_t l = 0; l < setup->model.line_count; l++) {
        Vec3 last = setup->line_starts[l].ends[0];
        FOR_EACH (node, setup->line_nodes + setup->lines[l].first_node, setup->lines[l].segments) {
            camera_segment(camera, canvas, last, node->position, 1.5, INK);
            last = node->position;
        }
        camera_segment(camera, canvas, last, setup->line_starts[l].ends[1], 1.5, INK);
    }
    FOR_EACH (joint, setup->joint_starts, setup->model.joint_count) {
        camera_segment(camera, canvas, joint->point, joint->point, 9, INK);
        camera_segment(camera, canvas, joint->point, joint->point, 5, (Colour){255, 255, 255});
    }
}

static void draw_view(const Survey *survey, const Camera *camera, Canvas *canvas, double cut,
                      bool main_view) {
    camera_axes(camera, canvas);
    for (int part = 0; part < survey->part_count; part++)
        draw_part(survey, camera, canvas, part, cut);
    if (isnan(cut))
        canvas_shade(canvas, camera->panel, camera->scale * survey->scene->spacing);
    FOR_EACH (opening, survey->setup->openings, survey->setup->model.opening_count)
        draw_plane(survey->scene, camera, canvas, &opening->plane,
                   colour_of(survey->scene, (int)opening->part));
    FOR_EACH (edge, survey->rubble.of, survey->rubble.count)
        camera_segment(camera, canvas, edge->ends[0], edge->ends[1], 1.5, INK);
    draw_lines_and_joints(survey->setup, camera, canvas);
    draw_probes(survey->scene, camera, canvas, main_view);
}

static void draw_heading(const Survey *survey, Canvas *canvas) {
    const Scene *scene = survey->scene;
    canvas_text(canvas, (Pixel){MARGIN, 30}, (Lettering){14, 0, INK},
                "%s: %zu particles at spacing %g m", scene->path, survey->particles,
                scene->spacing);
    Pixel at = {MARGIN, LEGEND_TOP};
    for (int part = 0; part < survey->part_count && at.x < WIDTH - 3 * MARGIN; part++) {
        canvas_line(canvas, (Pixel){at.x + 6, at.y}, (Pixel){at.x + 6, at.y}, 13,
                    colour_of(scene, part));
        at.x += 44 + canvas_text(canvas, (Pixel){at.x + 20, at.y}, (Lettering){10.5, 0, INK}, "%s",
                                 survey->parts[part].name);
    }
}

// Through the layer of a body's particles that is nearest to the middle of the bodies.
static double section_place(const Survey *survey, Vec3 toward) {
    const HostParticles *host = &survey->setup->particles;
    Box bodies = box_empty();
    for (int body = 0; body < survey->scene->body_count; body++)
        bodies = box_union(bodies, survey->parts[body].bounds);
    const double middle = vec3_dot(box_center(bodies), toward);
    double place = INFINITY;
    for (SetId set = 0; set < SET_WALL; set++)
        for (size_t i = 0; i < host->of[set].count; i++) {
            const double own = vec3_dot(host_get_vector(host, set, FIELD_POSITION, i), toward);
            place = fabs(own - middle) < fabs(place - middle) ? own : place;
        }
    return isinf(place) ? middle : place;
}

static void draw_space(const Survey *survey, Canvas *canvas, Box box) {
    const double bottom = canvas->height - MARGIN, middle = (HEAD + bottom) / 2,
                 divide = 0.62 * WIDTH;
    const Camera whole = camera_fit(box, vec3(0.5, -0.8, 0.45), vec3(0, 0, 1),
                                    (Rectangle){MARGIN, HEAD, divide - MARGIN, bottom});
    draw_view(survey, &whole, canvas, NAN, true);
    const Camera cuts[] = {
        camera_fit(box, vec3(0, -1, 0), vec3(0, 0, 1),
                   (Rectangle){divide + MARGIN, HEAD, WIDTH - MARGIN / 2.0, middle - MARGIN / 1.4}),
        camera_fit(
            box, vec3(0, 0, 1), vec3(0, 1, 0),
            (Rectangle){divide + MARGIN, middle + MARGIN / 1.4, WIDTH - MARGIN / 2.0, bottom})};
    for (int k = 0; k < 2; k++) {
        const double place = section_place(survey, cuts[k].toward);
        const Pixel corner = camera_pixel(&cuts[k], box.high);
        draw_view(survey, &cuts[k], canvas, place, false);
        canvas_text(canvas, (Pixel){(cuts[k].panel.left + cuts[k].panel.right) / 2, corner.y - 34},
                    (Lettering){9.5, 0.5, INK}, "section at %c = %.*g", 'y' + k,
                    survey_digits(survey->scene, fabs(place), 4), k ? place : -place);
    }
}

Status picture_write(const Survey *survey, const char *path, Report *report) {
    const bool planar = survey->scene->dimensions == 2;
    const double spacing = survey->scene->spacing;
    const Vec3 margin = vec3(spacing, spacing, planar ? 0 : spacing);
    const Mirrors *mirrors = &survey->scene->mirrors;
    const Box box = mirrors_unfold(
        mirrors, (Box){vec3_sub(survey->bounds.low, margin), vec3_add(survey->bounds.high, margin)},
        mirrors_present(mirrors));
    const double tall =
        planar ? fmin((WIDTH - 2 * MARGIN) * box_size(box).y / box_size(box).x, 720) : 640;
    Canvas canvas;
    Status status = canvas_open(&canvas, WIDTH, HEAD + (int)tall + MARGIN + 1, report);
    if (status == STATUS_OK) {
        draw_heading(survey, &canvas);
        const Camera plane = camera_fit(box, vec3(0, 0, 1), vec3(0, 1, 0),
                                        (Rectangle){MARGIN, HEAD, WIDTH - MARGIN, HEAD + tall});
        if (planar)
            draw_view(survey, &plane, &canvas, 0, true);
        else
            draw_space(survey, &canvas, box);
        status = picture_save(&canvas, path, report);
    }
    canvas_free(&canvas);
    return status;
}
