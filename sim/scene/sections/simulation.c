// [simulation]: the resolution, the duration and the domain.
#include "sim/scene/sections/key_rows.h"
#include "sim/scene/symmetry.h"

static const double standard_gravity = 9.81;
static const double standard_pressure = 101325;
static const double usual_checkpoint_interval = 600;

static const Range smoothing = {1, 3, false, false, "from 1 to 3"};
static const Range courant = {0, 10, true, false, "above 0 and at most 10"};
static const Words dimensions = {LIST("3", "2")};
static const Words geometries = {LIST("plane_strain", "plane_stress", "axisymmetric")};
static const Words precisions = {LIST("mixed", "double")};

// clang-format off
static const Key keys[] = {
    {"spacing", VALUE_NUMBER, AT(scene.spacing), AS_LENGTH, &positive, .example = "0.01",
     .meaning = "distance between particles"},
    {"end_time", VALUE_NUMBER, AT(scene.end_time), AS_TIME, &positive, .example = "2", .may_change = true,
     .meaning = "simulated time"},
    {"dimensions", VALUE_CHOICE, AT(planar), .words = &dimensions,
     .meaning = "in 2-D, quantities are per metre of depth, unless the geometry is axisymmetric"},
    {"geometry", VALUE_CHOICE, AT(scene.geometry), .words = &geometries, .needs_2d = true,
     .meaning = "whether a 2-D scene is long and held across its plane, is a thin and free sheet, or is turned about the y axis"},
    {"gravity", VALUE_GRAVITY, AT(scene.gravity), AS_ACCELERATION, .fallback = "9.81",
     .meaning = "a vector, or one number for that much downward"},
    {"ambient_pressure", VALUE_NUMBER, AT(scene.ambient_pressure), AS_PRESSURE, &not_negative, .fallback = "101325",
     .meaning = "the absolute pressure over a free surface; all other pressures count from it"},
    {"smoothing", VALUE_AUTOMATIC, AT(scene.smoothing), AS_NUMBER, &smoothing,
     .meaning = "smoothing length over spacing"},
    {"cfl", VALUE_AUTOMATIC, AT(scene.cfl), AS_NUMBER, &courant,
     .meaning = "Courant number"},
    {"time_step", VALUE_AUTOMATIC, AT(scene.time_step), AS_TIME, &positive,
     .meaning = "a fixed step"},
    {"precision", VALUE_SWITCH, AT(scene.double_precision), .words = &precisions,
     .meaning = "mixed keeps positions in double and the rest in float; double is slow on GeForce cards"},
    {"periodic_x", VALUE_SPAN, AT(period[0]), AS_LENGTH,
     .meaning = "the low and high ends of a period, a whole number of spacings apart"},
    {"periodic_y", VALUE_SPAN, AT(period[1]), AS_LENGTH,
     .meaning = "the same along y"},
    {"periodic_z", VALUE_SPAN, AT(period[2]), AS_LENGTH, .needs_3d = true,
     .meaning = "the same along z"},
    {"mirror_x", VALUE_NUMBER, AT(scene.mirrors.at.x), AS_LENGTH, &any,
     .meaning = "where a plane of symmetry lies; only one side of it is simulated"},
    {"mirror_y", VALUE_NUMBER, AT(scene.mirrors.at.y), AS_LENGTH, &any,
     .meaning = "the same along y"},
    {"mirror_z", VALUE_NUMBER, AT(scene.mirrors.at.z), AS_LENGTH, &any, .needs_3d = true,
     .meaning = "the same along z"},
    {"bounds_min", VALUE_VECTOR, AT(scene.bounds_min), AS_LENGTH,
     .meaning = "a particle below this corner on any axis is lost"},
    {"bounds_max", VALUE_VECTOR, AT(scene.bounds_max), AS_LENGTH,
     .meaning = "a particle above this corner on any axis is lost"},
    {0},
};
// clang-format on

static void set_defaults(const Reading *reading, SectionValues *values) {
    Scene *scene = &values->scene;
    scene->dimensions = reading->dimensions;
    scene->gravity = vec3_with(vec3(0, 0, 0), scene->dimensions - 1, -standard_gravity);
    scene->ambient_pressure = standard_pressure;
    scene->smoothing = scene->cfl = scene->time_step = AUTOMATIC;
    scene->mirrors.at = vec3(AUTOMATIC, AUTOMATIC, AUTOMATIC);
    scene->bounds_min = vec3(-HUGE_VAL, -HUGE_VAL, -HUGE_VAL);
    scene->bounds_max = vec3(HUGE_VAL, HUGE_VAL, HUGE_VAL);
}

static Status set_period(const Reading *reading, const Section *section, const double *span,
                         int axis, Scene *scene) {
    static const char *const names[] = {"periodic_x", "periodic_y", "periodic_z"};
    const Entry *entry = section_entry(section, names[axis]);
    if (!entry)
        return STATUS_OK;
    const double length = span[1] - span[0], cells = length / scene->spacing;
    const double whole = fmax(1, round(cells));
    // Loose enough for a spacing such as 1/3 that is typed with seven digits.
    if (fabs(cells - whole) > fmin(1e-6 * whole, 1e-3))
        return fail_at(reading->report, entry->origin,
                       "the period is %.9g spacings of %.9g, and must be a whole number; use "
                       "spacing = %.12g, or end the period at %.12g",
                       cells, scene->spacing, length / whole, span[0] + whole * scene->spacing);
    scene->periodic[axis] = true;
    scene->period_low = vec3_with(scene->period_low, axis, span[0]);
    scene->period_high = vec3_with(scene->period_high, axis, span[1]);
    return STATUS_OK;
}

static Status add(const Reading *reading, const Section *section, SectionValues *values,
                  Scene *scene) {
    *scene = values->scene;
    if (scene->dimensions == 3 && section_entry(section, "geometry"))
        return fail_at(reading->report, section_origin(section, "geometry"),
                       "'geometry' is for a 2-D scene; add dimensions = 2, or leave it out");
    if (scene->dimensions == 2) {
        scene->bounds_min.z = -HUGE_VAL;
        scene->bounds_max.z = HUGE_VAL;
    }
    for (int axis = 0; axis < (scene->dimensions == 2 ? 2 : 3); axis++) {
        TRY(set_period(reading, section, values->period[axis], axis, scene));
        const double low = vec3_get(scene->bounds_min, axis);
        const double high = vec3_get(scene->bounds_max, axis);
        if (low >= high)
            return fail_at(reading->report, section_origin(section, "bounds_max"),
                           "'bounds_max' must be above 'bounds_min' on every axis, but %c runs "
                           "from %g to %g",
                           'x' + axis, low, high);
    }
    TRY(symmetry_read(reading, section, scene));
    scene->planned_end = scene->end_time;
    scene->checkpoint_interval = usual_checkpoint_interval;
    scene->has_rigid_surfaces = true;
    scene->frame_interval = scene->end_time / 100;
    const bool has_probes = document_count(reading->document, SECTION_PROBE) > 0;
    scene->probe_interval = scene->end_time / (has_probes ? 1000 : 100);
    return STATUS_OK;
}

static Status link_to_others(const Reading *reading, const Section *section, Scene *scene) {
    FOR_EACH (material, scene->materials, scene->material_count)
        if (scene->geometry == PLANE_STRESS && (material->traits & GRANULAR))
            return fail_at(reading->report, section_origin(section, "geometry"),
                           "in plane stress, the soil of [material %s] would bear nothing; leave "
                           "out 'geometry'",
                           material->name);
    return symmetry_link(reading, section, scene);
}

const SectionType simulation_section = {
    .keys = KEY_TABLES(keys), .set_defaults = set_defaults, .add = add, .link = link_to_others};
