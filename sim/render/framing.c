#include "sim/render/framing.h"

#include "base/decimal.h"
#include "base/memory.h"
#include "base/spelling.h"
#include "sim/render/quantile.h"

#include <string.h>

#define SPRAY_SHARE 0.02 // of the particles, on each side of the bulk
#define SPRAY_REACH 0.3  // in sizes of the bulk: how far spray may widen the view
#define WALL_REACH 3.0   // likewise for walls
#define WRECK_GROWTH 10.0
#define LONGEST_JOURNEY 6.0 // in sizes of the bodies, for the view to stay still
#define THINNEST 14.0       // width over height, beyond which heights are stretched

static const struct {
    const char *name;
    double azimuth, elevation;
} VIEWS[] = {{"front", 0, 0}, {"right", 90, 0},   {"back", 180, 0},   {"left", -90, 0},
             {"top", 0, 90},  {"bottom", 0, -90}, {"oblique", 32, 26}};

static double tidy(double component) {
    return fabs(component) < 1e-9 ? 0 : component;
}

// From the front, x runs to the right.
static void look_from(Framing *framing, double azimuth, double elevation) {
    const double a = azimuth * PI / 180, e = elevation * PI / 180;
    framing->toward = vec3(tidy(sin(a) * cos(e)), tidy(-cos(a) * cos(e)), tidy(sin(e)));
    framing->upward = vec3(tidy(-sin(a) * sin(e)), tidy(cos(a) * sin(e)), tidy(cos(e)));
}

static Status take_view(Framing *framing, const char *view, Report *report) {
    Guess guess = guess_for(view, strlen(view));
    FOR_EACH (known, VIEWS, COUNT_OF(VIEWS)) {
        guess_try(&guess, known->name);
        if (strcmp(view, known->name) == 0) {
            look_from(framing, known->azimuth, known->elevation);
            return STATUS_OK;
        }
    }
    double azimuth = 0, elevation = 0;
    const size_t first = decimal_scan(view, '.', 0, &azimuth);
    const size_t second =
        first && view[first] == ',' ? decimal_scan(view + first + 1, '.', 0, &elevation) : 0;
    if (!second || view[first + 1 + second] || fabs(azimuth) > 360 || fabs(elevation) > 90)
        return fail(report, STATUS_INPUT,
                    "the view is front, back, left, right, top, bottom, oblique, or an azimuth and "
                    "an elevation of up to 90 degrees, as in 30,20; not '%s'%s",
                    view, guess_suggestion(&guess).text);
    look_from(framing, azimuth, elevation);
    return STATUS_OK;
}

Status framing_begin(Framing *framing, const Recording *recording, const RenderOptions *options,
                     Report *report) {
    const int dimensions = recording->description.dimensions;
    *framing = (Framing){.toward = vec3(0, 0, 1),
                         .upward = vec3(0, 1, 0),
                         .slice_axis = options->slice_axis,
                         .slice_at = options->slice_at,
                         .bodies = box_empty(),
                         .walls = box_empty(),
                         .lines = box_empty(),
                         .last = box_empty()};
    if (dimensions == 2 && (options->view || options->slice_axis != NONE))
        return fail(report, STATUS_INPUT, "%s holds a 2-D run, which has one view and no slices",
                    recording->folder);
    if (options->box_dimensions && options->box_dimensions != dimensions)
        return fail(report, STATUS_INPUT, "%s holds a %d-D run, so a box takes %d numbers",
                    recording->folder, dimensions, 2 * dimensions);
    static const char *const square_on[] = {"right", "front", "top"};
    if (recording->grid && recording->grid_plane != NONE && framing->slice_axis == NONE)
        framing->slice_axis = recording->grid_plane, framing->slice_at = recording->grid_plane_at;
    if (options->view || framing->slice_axis != NONE)
        TRY(take_view(framing, options->view ? options->view : square_on[framing->slice_axis],
                      report));
    framing->flat = dimensions == 2 || (framing->slice_axis != NONE &&
                                        fabs(vec3_get(framing->toward, framing->slice_axis)) == 1);
    return STATUS_OK;
}

static bool is_empty(Box box) {
    return !(box.low.x <= box.high.x && box.low.y <= box.high.y && box.low.z <= box.high.z);
}

static double size_of(Box box) {
    return is_empty(box) ? 0 : vec3_largest(box_size(box));
}

static Box grown(Box box, double margin) {
    const Vec3 all = vec3(margin, margin, margin);
    return (Box){vec3_sub(box.low, all), vec3_add(box.high, all)};
}

static Box common(Box a, Box b) {
    return (Box){vec3_max(a.low, b.low), vec3_min(a.high, b.high)};
}

static Box without_spray(Reservoir axes[3], double spacing) {
    Box bulk = box_empty(), all = bulk;
    for (int a = 0; a < 3 && axes[a].count > 0; a++) {
        bulk.low = vec3_with(bulk.low, a, quantile(axes[a].values, axes[a].count, SPRAY_SHARE));
        bulk.high =
            vec3_with(bulk.high, a, quantile(axes[a].values, axes[a].count, 1 - SPRAY_SHARE));
        all = (Box){vec3_with(all.low, a, axes[a].least), vec3_with(all.high, a, axes[a].most)};
    }
    if (is_empty(bulk))
        return box_empty();
    // Nor may spray take the height of a shallow scene.
    const Vec3 size = box_size(bulk);
    const double reach = SPRAY_REACH * size_of(bulk);
    const Vec3 margin = vec3_add(vec3_min(vec3_scale(size, 4), vec3(reach, reach, reach)),
                                 vec3(2 * spacing, 2 * spacing, 2 * spacing));
    return common(all, (Box){vec3_sub(bulk.low, margin), vec3_add(bulk.high, margin)});
}

static Status sample_places(Recording *recording, Reservoir *samples, Report *report) {
    const PointData *data = &recording->particles.piece;
    const PointArray *bodies = point_data_array(data, "body");
    for (size_t piece = 0; piece < points_pieces(&recording->particles); piece++) {
        TRY(points_fetch(&recording->particles, piece, report));
        for (size_t i = 0; i < data->count; i++) {
            const Matter matter = matter_of_body(&recording->description, number_in(bodies, i));
            for (int a = 0; a < 3; a++)
                reservoir_add(&samples[3 * (int)matter + a], vec3_get(data->position[i], a));
        }
    }
    return STATUS_OK;
}

// Each kind of matter counts apart, or a small boat would be spray to its lake.
static Status box_of_bodies(Recording *recording, Box *box, Report *report) {
    Reservoir *samples = NULL;
    TRY(NEW(samples, 3 * MATTER_COUNT, report));
    const Status status = sample_places(recording, samples, report);
    *box = box_empty();
    for (int matter = 0; matter < MATTER_COUNT; matter++)
        *box = box_union(*box, without_spray(&samples[3 * matter], recording->description.spacing));
    free(samples);
    return status;
}

static void take_in(Framing *framing, Box own) {
    framing->bodies = box_union(framing->bodies, own);
    if (!is_empty(own))
        framing->largest = vec3_max(framing->largest, box_size(own));
}

static Status enclose(Box *box, Points *points, Report *report) {
    for (size_t piece = 0; piece < points_pieces(points); piece++) {
        TRY(points_fetch(points, piece, report));
        FOR_EACH (point, points->piece.position, points->piece.count)
            if (vec3_dot(*point, *point) < 1e60)
                *box = box_with(*box, *point);
    }
    return STATUS_OK;
}

Status framing_survey(Framing *framing, Recording *recording, Report *report) {
    Box own;
    TRY(box_of_bodies(recording, &own, report));
    if (framing->surveyed++ == 0)
        framing->last = own;
    else
        take_in(framing, own);
    TRY(enclose(&framing->walls, &recording->walls, report));
    return enclose(&framing->lines, &recording->figures[FIGURE_LINES], report);
}

static Box automatic_box(Framing *framing, const Description *description) {
    const double spacing = description->spacing;
    const double known = fmax(vec3_largest(framing->largest), size_of(framing->walls));
    const bool wrecked = strcmp(description->status, "unstable") == 0 && known > 0 &&
                         size_of(framing->last) > WRECK_GROWTH * known;
    if (!wrecked)
        take_in(framing, framing->last);
    // Lines that reach far beyond a tank are cut off.
    if (is_empty(framing->walls) && !is_empty(framing->lines) && !wrecked)
        take_in(framing, box_union(framing->bodies, framing->lines));
    if (is_empty(framing->bodies))
        return is_empty(framing->walls) ? grown((Box){0}, 10 * spacing) : framing->walls;
    const double size = fmax(vec3_largest(framing->largest), 10 * spacing);
    framing->follows =
        is_empty(framing->walls) && size_of(framing->bodies) > LONGEST_JOURNEY * size;
    if (framing->follows)
        return grown((Box){vec3(0, 0, 0), framing->largest}, 0.1 * size);
    const Box walls = common(framing->walls, grown(framing->bodies, WALL_REACH * size));
    return is_empty(walls) ? framing->bodies : box_union(framing->bodies, walls);
}

// 1, 2, 3, 4, 5, 10, 20 ...
static double automatic_stretch(const Framing *framing) {
    const Vec3 size = box_size(framing->box), right = vec3_cross(framing->upward, framing->toward);
    const double aspect = fabs(vec3_dot(size, right) / vec3_dot(size, framing->upward));
    const bool level = vec3_largest(vec3_times(framing->toward, framing->toward)) == 1;
    if (!level || !(aspect > THINNEST))
        return 1;
    const double wanted = aspect / (0.6 * THINNEST);
    return wanted < 5 ? round(wanted) : fmin(5 * round(wanted / 5), MOST_STRETCH);
}

Status framing_settle(Framing *framing, const Recording *recording, const RenderOptions *options,
                      Report *report) {
    const Description *description = &recording->description;
    Box box = options->box_dimensions
                  ? options->box
                  : grown(automatic_box(framing, description), description->spacing);
    if (description->dimensions == 2)
        box.low.z = box.high.z = 0;
    framing->box = box;
    const Vec3 size = box_size(box);
    // A long scene is seen more nearly from its side, or it would cross the picture as a diagonal.
    if (!framing->flat && !options->view) {
        const double length = fmax(size.x, size.y) / fmax(fmin(size.x, size.y), size.z);
        const double turn = length > 12 ? 6 : length > 4 ? 16 : 32;
        look_from(framing, size.y > 2 * size.x ? 90 - turn : turn, 26);
    }
    framing->stretch = options->stretch > 0 ? options->stretch : automatic_stretch(framing);
    const int axis = framing->slice_axis;
    const Box reach = framing->follows ? framing->bodies : box;
    if (axis != NONE && !(framing->slice_at >= vec3_get(reach.low, axis) &&
                          framing->slice_at <= vec3_get(reach.high, axis)))
        return fail(report, STATUS_INPUT, "the slice %c = %g misses the view, from %g to %g",
                    'x' + axis, framing->slice_at, vec3_get(reach.low, axis),
                    vec3_get(reach.high, axis));
    return STATUS_OK;
}

Status framing_box(const Framing *framing, Recording *recording, Box *box, Report *report) {
    *box = framing->box;
    Box own = box_empty();
    if (framing->follows)
        TRY(box_of_bodies(recording, &own, report));
    if (!is_empty(own)) {
        const Vec3 shift = vec3_sub(box_center(own), box_center(*box));
        *box = (Box){vec3_add(box->low, shift), vec3_add(box->high, shift)};
    }
    return STATUS_OK;
}
