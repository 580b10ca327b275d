// The speeds add up the energies that could drive a flow. The fluid's depends neither on what is
// far from it nor on the length of the run; where it proves too low, the run raises the speed of
// sound.
#include "sim/setup/speeds.h"

#include "base/memory.h"
#include "sim/geometry/solid.h"
#include "sim/setup/fluids.h"

// Of one part, as maxima that ranks can join.
typedef struct {
    double high[3], minus_low[3];           // of its particles' places
    double fastest[3], minus_slowest[3];    // of their velocities
    double top, minus_bottom;               // against gravity; a wall's is that of its lowest floor
    double speed_squared, pressure_squared; // the second is what its given pressure could add
} Extent;

enum { EXTENT_NUMBERS = sizeof(Extent) / sizeof(double) };

static void enclose(double *high, double *minus_low, Vec3 v) {
    for (int a = 0; a < 3; a++) {
        high[a] = fmax(high[a], vec3_get(v, a));
        minus_low[a] = fmax(minus_low[a], -vec3_get(v, a));
    }
}

static void add_particle(Extent *extent, const Setup *setup, const Scene *scene, Vec3 up, int part,
                         size_t i) {
    const HostParticles *host = &setup->particles;
    const SetId set = setup->parts[part].set;
    const Vec3 at = host_get_vector(host, set, FIELD_POSITION, i);
    const double height = vec3_dot(at, up);
    enclose(extent->high, extent->minus_low, at);
    if (set == SET_WALL) {
        const double depth = host_get(host, set, FIELD_NORMAL, i, 3) * setup->model.h;
        const double facing = vec3_dot(host_get_vector(host, set, FIELD_NORMAL, i), up);
        if (facing > 0)
            extent->minus_bottom = fmax(extent->minus_bottom, -height - depth * facing);
        return;
    }
    const Vec3 velocity = host_get_vector(host, set, FIELD_VELOCITY, i);
    enclose(extent->fastest, extent->minus_slowest, velocity);
    extent->top = fmax(extent->top, height + scene->spacing / 2);
    extent->minus_bottom = fmax(extent->minus_bottom, scene->spacing / 2 - height);
    extent->speed_squared = fmax(extent->speed_squared, vec3_dot(velocity, velocity));
    if (set == SET_FLUID && scene->bodies[part].pressure.length > 0)
        extent->pressure_squared =
            fmax(extent->pressure_squared,
                 2 * fabs(host_get(host, set, FIELD_PRESSURE, i, 0)) / setup->parts[part].density);
}

// As if the part of it that is wet were a body. A free outlet brings nothing, but fluid may fall to
// it.
static void add_opening(Extent *extent, const Setup *setup, Vec3 up, uint32_t k) {
    const Opening *opening = &setup->openings[k];
    const Inflow *inflow = &setup->inflows[k];
    const int last = setup->model.space.dimensions - 1;
    Box box = plane_bounds(&opening->plane, 0, 0, last + 1);
    box.high = vec3_with(box.high, last, fmax(inflow->top, opening->bottom));
    for (int corner = 0; corner < 8; corner++) {
        const double height = vec3_dot(box_corner(box, corner), up);
        enclose(extent->high, extent->minus_low, box_corner(box, corner));
        extent->minus_bottom = fmax(extent->minus_bottom, -height);
        if (!is_free_outflow(opening->kind))
            extent->top = fmax(extent->top, height);
    }
    enclose(extent->fastest, extent->minus_slowest,
            vec3_scale(opening->plane.normal, inflow->speed));
    enclose(extent->fastest, extent->minus_slowest,
            vec3_scale(opening->plane.normal, -inflow->speed));
    extent->speed_squared = inflow->speed * inflow->speed;
    extent->pressure_squared = 2 * inflow->loss / setup->parts[opening->part].density;
}

static Extent extent_of(const Setup *setup, const Scene *scene, int part) {
    const double gravity = vec3_length(setup->model.head_gravity);
    const Vec3 up = vec3_scale(setup->model.head_gravity, gravity > 0 ? -1 / gravity : 0);
    const PartSample *sample = &setup->samples[part];
    union {
        Extent extent;
        double numbers[EXTENT_NUMBERS];
    } all;
    FOR_EACH (number, all.numbers, EXTENT_NUMBERS)
        *number = -INFINITY;
    all.extent.speed_squared = all.extent.pressure_squared = 0;
    if (part >= scene_first_opening(scene) && part < scene->body_count)
        add_opening(&all.extent, setup, up, (uint32_t)(part - scene_first_opening(scene)));
    double *most = all.numbers;
#pragma omp parallel for schedule(static)                                                          \
    reduction(max                                                                                  \
              : most[:EXTENT_NUMBERS]) if (sample->count > 10000)
    for (size_t i = sample->first; i < sample->first + sample->count; i++)
        add_particle((Extent *)most, setup, scene, up, part, i);
    return all.extent;
}

static Box box_of(const Extent *extent) {
    return (Box){vec3_scale(vec3_at(extent->minus_low), -1), vec3_at(extent->high)};
}

// Whether `box` meets `other` as it goes on for ever along `way`.
static bool runs_into(const Space *space, Box box, Vec3 way, Box other) {
    double from = 0, to = INFINITY;
    for (int a = 0; a < space->dimensions; a++) {
        const double near = vec3_get(other.low, a) - vec3_get(box.high, a);
        const double far = vec3_get(other.high, a) - vec3_get(box.low, a), rate = vec3_get(way, a);
        if (!(near <= far))
            return false;
        if (space->periodic[a] || (rate == 0 && near <= 0 && far >= 0))
            continue;
        if (rate == 0)
            return false;
        from = fmax(from, fmin(near / rate, far / rate));
        to = fmin(to, fmax(near / rate, far / rate));
    }
    return from <= to;
}

// What some parts can give. All but the heights are squares of speeds.
typedef struct {
    double top, bottom;
    double start, stirring, walls, released;
} Energies;

typedef struct {
    const Setup *setup;
    const Scene *scene;
    Extent *extents;   // for each part
    WallTravel *walls; // for each wall
} Parts;

static void add_part(Energies *energies, const Parts *parts, int part) {
    const Extent *extent = &parts->extents[part];
    const BodyParameters *parameters = &parts->setup->parts[part];
    if (parameters->is_light == 0) // Air gains nothing by falling.
        energies->top = fmax(energies->top, extent->top);
    energies->bottom = fmin(energies->bottom, -extent->minus_bottom);
    energies->start = fmax(energies->start, fmax(extent->speed_squared, extent->pressure_squared));
    if (parameters->set == SET_FLUID) {
        const double spread =
            vec3_largest(vec3_add(vec3_at(extent->fastest), vec3_at(extent->minus_slowest)));
        energies->stirring = fmax(energies->stirring, fmax(spread > 0 ? spread * spread / 4 : 0,
                                                           extent->pressure_squared));
    }
    if (parameters->set == SET_WALL)
        energies->walls =
            fmax(energies->walls, pow(parts->walls[part - parts->scene->body_count].speed, 2));
    energies->walls = fmax(energies->walls, pow(parts->setup->samples[part].driven_speed, 2));
    if (parameters->is_rigid)
        energies->released =
            fmax(energies->released, rigid_speed_squared(parts->setup, parameters->rigid));
}

static Box box_of_sets(const Parts *parts, unsigned sets) {
    Box box = box_empty();
    for (uint32_t p = 0; p < parts->setup->model.part_count; p++)
        if (sets >> parts->setup->parts[p].set & 1)
            box = box_union(box, box_of(&parts->extents[p]));
    return box;
}

// Of its particles' centres, with the room that its motion or its hinge lets it sweep.
static Box range_of(const Parts *parts, int part) {
    const BodyParameters *parameters = &parts->setup->parts[part];
    const Box box = box_of(&parts->extents[part]);
    if (parameters->set == SET_WALL)
        return box_grown(box, fmin(parts->walls[part - parts->scene->body_count].travel,
                                   vec3_length(box_size(box))));
    return parameters->is_rigid && rigid_speed_squared(parts->setup, parameters->rigid) > 0
               ? box_grown(box, 2 * parts->setup->rigid_properties[parameters->rigid].reach)
               : box;
}

// The highest of the walls that a fluid would fall onto, or NONE.
static int floor_under(const Parts *parts, Box fluid) {
    const SolverModel *model = &parts->setup->model;
    int found = NONE;
    for (int p = parts->scene->body_count; p < (int)model->part_count; p++)
        if (isfinite(parts->extents[p].minus_bottom) &&
            runs_into(&model->space, fluid, model->head_gravity, box_of(&parts->extents[p])) &&
            (found == NONE || parts->extents[p].minus_bottom < parts->extents[found].minus_bottom))
            found = p;
    return found;
}

// Of the fluids, the walls that hold them, and what is in those walls, or falls or flies into them.
static Energies energies_of_fluid(const Parts *parts) {
    const SolverModel *model = &parts->setup->model;
    const Vec3 still = {0, 0, 0};
    const Box fluid = box_grown(box_of_sets(parts, OF_FLUID), SUPPORT * model->h);
    const int floor = floor_under(parts, fluid);
    Box vessel = fluid;
    Energies energies = {.top = -INFINITY, .bottom = INFINITY};
    for (int p = parts->scene->body_count; p < (int)model->part_count; p++)
        if (p == floor || runs_into(&model->space, box_of(&parts->extents[p]), still, fluid))
            vessel = box_union(vessel, box_of(&parts->extents[p]));
    for (int p = 0; p < (int)model->part_count; p++) {
        const Extent *extent = &parts->extents[p];
        const Box range = range_of(parts, p);
        const Vec3 velocity = vec3_sub(vec3_at(extent->fastest), vec3_at(extent->minus_slowest));
        if (runs_into(&model->space, range, still, vessel) ||
            (p < parts->scene->body_count &&
             (runs_into(&model->space, range, model->gravity, vessel) ||
              (extent->speed_squared > 0 && runs_into(&model->space, range, velocity, vessel)))))
            add_part(&energies, parts, p);
    }
    return energies;
}

static Box with_images(const Parts *parts, Box box) {
    const Mirrors *mirrors = &parts->scene->mirrors;
    const unsigned near = mirrors_near_box(mirrors, box, parts->scene->spacing);
    return near && box.low.x <= box.high.x ? mirrors_unfold(mirrors, box, near) : box;
}

// The speed to which gravity g along a periodic axis can drive a flow of width w. It is the lesser
// of a bound on laminar flow, g w^2 / (4 nu), and TURBULENT_SPEED sqrt(g w). Solids only fall.
#define TURBULENT_SPEED 10

static double width_of(const Parts *parts, unsigned sets) {
    const Scene *scene = parts->scene;
    const Vec3 size = box_size(with_images(parts, box_of_sets(parts, sets)));
    double width = 0;
    for (int a = 0; a < scene->dimensions; a++)
        width = fmax(width, scene->periodic[a] ? 0 : vec3_get(size, a));
    return width > 0 ? width + scene->spacing : vec3_length(parts->setup->model.space.period);
}

static double driven_speed(const Parts *parts, unsigned sets) {
    const Scene *scene = parts->scene;
    const SolverModel *model = &parts->setup->model;
    const double drive = vec3_length(vec3_sub(model->gravity, model->head_gravity));
    if (drive == 0 || scene->wall_count == 0)
        return 0;
    const double width = width_of(parts, sets);
    double other = setup_has_fluid(parts->setup) ? 0 : drive * scene->planned_end;
    FOR_EACH (part, parts->setup->parts, scene->body_count)
        if (part->set == SET_FLUID)
            other = fmax(other, flow_rate_at(part, part->density * drive * width / 2) * width / 2);
    return fmin(other, TURBULENT_SPEED * sqrt(drive * width));
}

// With a fluid, the walls are followed for as long as it takes to fall, or them to cross it,
// several times over.
static Horizon horizon_of(const Parts *parts) {
    const double size = vec3_length(box_size(box_of_sets(parts, OF_FLUID))) + parts->scene->spacing;
    const double gravity = vec3_length(parts->setup->model.gravity), for_ever = 1e6;
    if (!setup_has_fluid(parts->setup))
        return (Horizon){parts->scene->planned_end, INFINITY};
    return (Horizon){gravity > 0 ? 20 * sqrt(size / gravity) : for_ever, 2 * size};
}

static double sustained_squared(const Parts *parts, const Energies *energies, unsigned sets) {
    const double drop = fmax(energies->top - energies->bottom, 0);
    return 2 * vec3_length(parts->setup->model.head_gravity) * drop + energies->walls +
           pow(driven_speed(parts, sets), 2) + energies->released;
}

// The least side of the box around it, among the axes that are not periodic.
static double depth_of_fluid(const Parts *parts) {
    const Vec3 size = box_size(with_images(parts, box_of_sets(parts, OF_FLUID)));
    double depth = INFINITY;
    for (int a = 0; a < parts->scene->dimensions; a++)
        if (!parts->scene->periodic[a])
            depth = fmin(depth, vec3_get(size, a) + parts->scene->spacing);
    return depth;
}

// A wall squeezes a layer if it moves, and lies against the middle of the layer's broad face.
static double gap_length(const Parts *parts, double depth) {
    const Scene *scene = parts->scene;
    const Box fluid = with_images(parts, box_of_sets(parts, OF_FLUID));
    double length = 0;
    bool is_pressed = false;
    for (int a = 0; a < scene->dimensions; a++) {
        const double size = vec3_get(box_size(fluid), a) + scene->spacing;
        length = fmax(length, scene->periodic[a] ? 0 : size / 2);
        for (int k = 0; k < 2 * scene->wall_count && size == depth; k++) {
            const Box wall = with_images(parts, box_of(&parts->extents[scene->body_count + k / 2]));
            const Vec3 middle = box_center(fluid);
            const Vec3 face = vec3_with(middle, a, vec3_get(k % 2 ? fluid.high : fluid.low, a));
            is_pressed |= parts->walls[k / 2].travel > 0 && !box_is_near(&wall, middle, 0) &&
                          box_is_near(&wall, face, 2 * scene->spacing);
        }
    }
    return is_pressed ? length / depth : 0;
}

// Surface tension stresses a layer of particles by about sigma / spacing.
#define CAPILLARY_SHARE 0.5

static double capillary_squared(const Setup *setup) {
    double tension = 0;
    FOR_EACH (part, setup->parts, setup->model.part_count)
        tension = fmax(tension, part->surface_tension);
    return CAPILLARY_SHARE * tension / (densest_fluid(setup) * setup->model.spacing);
}

static Status measure_parts(Speeds *speeds, Parts *parts, Report *report) {
    const Setup *setup = parts->setup;
    const Scene *scene = parts->scene;
    const int count = (int)setup->model.part_count;
    TRY(NEW(parts->extents, (size_t)count, report));
    TRY(NEW(parts->walls, (size_t)scene->wall_count, report));
    for (int p = 0; p < count; p++)
        parts->extents[p] = extent_of(setup, scene, p);
    TRY(ranks_max(setup->ranks, (double *)parts->extents, (size_t)count * EXTENT_NUMBERS, report));
    const Horizon horizon = horizon_of(parts);
    for (int w = 0; w < scene->wall_count; w++)
        TRY(measure_wall(setup, scene, w, horizon, &parts->walls[w], report));

    for (int p = 0; p < count; p++) {
        const Extent *extent = &parts->extents[p];
        const Box velocities = {vec3_scale(vec3_at(extent->minus_slowest), -1),
                                vec3_at(extent->fastest)};
        setup->samples[p].bounds = box_of(extent);
        setup->samples[p].velocities =
            p < scene->body_count ? velocities : (Box){{0, 0, 0}, {0, 0, 0}};
        if (p >= scene->body_count)
            setup->samples[p].driven_speed = parts->walls[p - scene->body_count].speed;
    }
    Energies all = {.top = -INFINITY, .bottom = INFINITY};
    for (int p = 0; p < count; p++)
        add_part(&all, parts, p);
    *speeds = (Speeds){sqrt(all.start + sustained_squared(parts, &all, OF_BODY)),
                       .bodies = box_of_sets(parts, OF_BODY), .walls = box_of_sets(parts, OF_WALL)};
    if (speeds->of_scene == 0) // Nothing will move, unless a program pushes a rigid body.
        speeds->of_scene =
            (setup->model.rigid_count > 0 ? 100 : 1) * scene->spacing / scene->planned_end;
    if (!setup_has_fluid(setup))
        return STATUS_OK;
    const Energies near = energies_of_fluid(parts);
    const double sustained = sustained_squared(parts, &near, OF_FLUID);
    speeds->fluid_depth = depth_of_fluid(parts);
    speeds->gap_length = gap_length(parts, speeds->fluid_depth);
    speeds->width = width_of(parts, OF_FLUID);
    speeds->pushed = sqrt(near.start + near.walls + near.released);
    speeds->standing = sqrt(near.stirring + sustained);
    const double squared = near.start + sustained + capillary_squared(setup);
    speeds->of_fluid = squared > 0 ? sqrt(squared) : speeds->of_scene;
    speeds->of_scene = fmax(speeds->of_scene, speeds->of_fluid);
    return STATUS_OK;
}

Status speeds_measure(Speeds *speeds, const Setup *setup, const Scene *scene, Report *report) {
    Parts parts = {setup, scene, NULL, NULL};
    const Status status = measure_parts(speeds, &parts, report);
    free(parts.extents);
    free(parts.walls);
    return status;
}
