// What is allowed in a scene, but is likely to be a mistake or to give a poor result.
#include "base/memory.h"
#include "kernels/physics/eos/table.h"
#include "kernels/physics/solid_models/table.h"
#include "sim/geometry/period.h"
#include "sim/geometry/remote_points.h"
#include "sim/geometry/thickness.h"
#include "sim/setup/budget.h"
#include "sim/setup/fluids.h"
#include "sim/setup/pores.h"

#include <stdarg.h>
#include <stdio.h>

#define NOTABLE_FRACTION 0.03 // of a surface
#define LEAKY_FRACTION 0.2    // likewise; every pointed bow has less
#define VOLUME_ERROR 0.1
#define THINNEST_SOLID 2.5   // spacings, which round to three particles
#define OVERLAP_DISTANCE 0.3 // spacings between two particles
#define LEAST_FLUID_SMOOTHING 1.45
#define LONG_STEP 1.3
#define LOW_SOUND 3 // times the fastest flow
#define SPACING_ERROR 0.25

void warn_of_part(const Scene *scene, int part, Report *report, const char *format, ...) {
    char text[1024];
    va_list arguments;
    va_start(arguments, format);
    (void)vsnprintf(text, sizeof text, format, arguments);
    va_end(arguments);
    remark(report, "%s:%d: %s %s", scene->path, scene_part_line(scene, part),
           scene_part_title(scene, part).text, text);
}

void warn_of_scales(const Scene *scene, Report *report) {
    char hint[NAME_SIZE + 192];
    for (int part = 0; part < scene->body_count + scene->wall_count; part++)
        if (budget_doubts_scale(scene, part, hint, sizeof hint))
            remark(report, "%s:%d: %s", scene->path, scene_part_line(scene, part), hint);
}

static bool warn_of_thinness(const Scene *scene, int part, const Solid *solid, double spacings,
                             const char *consequence, Report *report) {
    const Thinness thin = solid_thinness(solid, spacings * scene->spacing);
    if (thin.fraction < NOTABLE_FRACTION)
        return false;
    warn_of_part(
        scene, part, report,
        "is thinner than %g spacing%s (%.3g m) under %.0f%% of its surface, as at (%.4g, %.4g, "
        "%.4g); %s",
        spacings, spacings == 1 ? "" : "s", spacings * scene->spacing, 100 * thin.fraction,
        thin.at.x, thin.at.y, thin.at.z, consequence);
    return true;
}

static bool is_another(const void *context, const ClosestPoint *closest) {
    return closest->face != *(const size_t *)context;
}

// How near the points of a file are to their nearest, counted over all ranks.
typedef struct {
    double overlapping, close, apart;
    struct {
        size_t index;
        Vec3 at;
    } first; // of the crowded
} PointSpacing;

static Status measure_point_spacing(const Shape *shape, double spacing, Ranks *ranks,
                                    double *distances, PointSpacing *found, Report *report) {
    const Mesh *points = shape->mesh;
    const double reach = (1 + SPACING_ERROR) * spacing;
#pragma omp parallel for schedule(static)
    for (size_t face = 0; face < points->face_count; face++) {
        const size_t point = points->faces[face].vertex[0];
        const Search search = {points->vertices[point], reach, false, is_another, &face};
        ClosestPoint closest;
        distances[point] = tree_nearest(points, &search, &closest) ? closest.distance : INFINITY;
    }
    TRY(remote_points_nearest(points, ranks, points->vertices, points->vertex_count, reach,
                              distances, report));
    for (size_t point = 0; point < points->vertex_count; point++) {
        const double distance = distances[point] / spacing;
        if (distance < OVERLAP_DISTANCE && found->overlapping++ == 0) {
            found->first.index = shape->portion.before + point;
            found->first.at = points->vertices[point];
        }
        found->close += distance < 1 - SPACING_ERROR;
        found->apart += isinf(distance) != 0;
    }
    TRY(ranks_best(ranks, found->overlapping > 0, &found->first, sizeof found->first, report));
    double counts[] = {found->overlapping, found->close, found->apart};
    TRY(ranks_sum(ranks, counts, COUNT_OF(counts), report));
    *found = (PointSpacing){counts[0], counts[1], counts[2], found->first};
    return STATUS_OK;
}

// A particle's mass comes from the scene's spacing, whatever the file's is.
static Status warn_of_points(const Scene *scene, int body, Ranks *ranks, Report *report) {
    const Shape *shape = &scene->bodies[body].shape;
    const double spacing = scene->spacing, all = (double)shape->portion.in_all;
    PointSpacing found = {0};
    double *distances = NULL;
    TRY(NEW(distances, shape->mesh->vertex_count, report));
    const Status status = measure_point_spacing(shape, spacing, ranks, distances, &found, report);
    free(distances);
    TRY(status);
    const double close = found.close, apart = found.apart;
    if (all > 1 && 2 * fmax(close, apart) > all)
        warn_of_part(
            scene, body, report,
            "has most of its points %s than %g m apart, but each gets the mass of a cell of "
            "spacing "
            "%g; set 'spacing' or 'scale' to suit the file",
            close > apart ? "less" : "more",
            spacing * (close > apart ? 1 - SPACING_ERROR : 1 + SPACING_ERROR), spacing);
    if (found.overlapping > 0)
        warn_of_part(
            scene, body, report,
            "has %.0f points that overlap another, such as point %zu at (%g, %g, %g); they can "
            "make a "
            "run unstable",
            found.overlapping, found.first.index, found.first.at.x, found.first.at.y,
            found.first.at.z);
    return STATUS_OK;
}

static void warn_of_body(const Setup *setup, const Scene *scene, int body, Report *report) {
    const Solid solid = solid_from_shape(&scene->bodies[body].shape, scene, NULL);
    const bool own_lattice = has_own_lattice(&scene->materials[scene->bodies[body].material]);
    const double kept = (double)setup->samples[body].in_all;
    double taken = 0;
    const Overlaps overlaps = overlaps_of_body(setup->overlaps, setup->overlap_count, body);
    FOR_EACH (overlap, overlaps.of, overlaps.count) {
        taken += (double)overlap->count;
        // Fluid and soil are often drawn through what stands in them.
        if ((own_lattice || solid.shape.kind == SHAPE_POINTS) &&
            !setup_are_jointed(setup, body, overlap->part))
            warn_of_part(scene, body, report, "overlaps %s, which takes %zu of its particles%s",
                         scene_part_title(scene, overlap->part).text, overlap->count,
                         overlap->part < scene->body_count &&
                                 setup->parts[overlap->part].set == SET_FLUID
                             ? "; the later body wins, so put the fluid first"
                             : "");
    }
    if (solid.shape.kind == SHAPE_POINTS)
        return;
    if (!warn_of_thinness(scene, body, &solid, 1,
                          "such parts get few particles or none, so use a smaller spacing",
                          report) &&
        own_lattice && !setup->parts[body].is_rigid)
        warn_of_thinness(
            scene, body, &solid, THINNEST_SOLID,
            "a solid needs three particles across to bend rightly, and with two by two "
            "needs cfl = 0.3",
            report);
    if (setup->parts[body].is_rigid && (setup->model.features & WITH_COUPLING) &&
        solid_thinness(&solid, THINNEST_SOLID * scene->spacing).fraction > LEAKY_FRACTION)
        warn_of_thinness(scene, body, &solid, THINNEST_SOLID,
                         "fluid on both sides of such parts feels itself through them", report);
    const double fraction =
        (kept + taken) * particle_volume(&setup->model) / setup->samples[body].drawn_volume;
    if (fabs(fraction - 1) > VOLUME_ERROR && !setup->parts[body].is_rigid &&
        solid.shape.where.length == 0 && !has_period(scene) && !mirrors_present(&scene->mirrors))
        warn_of_part(scene, body, report,
                     "is sampled with %.0f%% of its drawn volume; use a smaller spacing",
                     100 * fraction);
}

// A wall that is thin all over has been thickened, and said so.
static void warn_of_wall(const Setup *setup, const Scene *scene, int wall, Report *report) {
    const SceneWall *source = &scene->walls[wall];
    Solid solid = solid_from_shape(&source->shape, scene, NULL);
    if (source->hollow || !solid.kind->thicken(&solid, SUPPORT * setup->model.h))
        if (!source->shape.mesh || source->shape.mesh->form != MESH_SHEET)
            warn_of_thinness(
                scene, scene->body_count + wall, &solid, 1,
                source->hollow
                    ? "material cannot enter such gaps"
                    : "such parts may leak; as a wall of their own they would be thickened",
                report);
}

static void warn_of_numerics(const Setup *setup, const Scene *scene, Report *report) {
    const double step = setup_step(setup, false), usual = setup_step(setup, true);
    if (step > LONG_STEP * usual)
        remark(report,
               "%s: %s gives a step of %.3g s, which is %.2g times the stable one; the run is "
               "likely to blow up",
               scene->path, is_given(scene->time_step) ? "time_step" : "cfl", step, step / usual);
    if (setup_has_fluid(setup) && setup->model.shifted_share < 1)
        remark(report,
               "%s: with this little shifting, a fluid resists weak forces like a soft solid and "
               "holds "
               "no suction; unless the flow is violent, leave that key out",
               scene->path);
    if (setup_has_fluid(setup) && setup->model.h < LEAST_FLUID_SMOOTHING * scene->spacing)
        remark(report,
               "%s: with a smoothing below %g, a fluid's waves die fast and its surface never "
               "comes quite "
               "to rest; unless the flow is violent, leave that key out",
               scene->path, LEAST_FLUID_SMOOTHING);
    for (int body = 0; body < scene->body_count; body++) {
        const BodyParameters *part = &setup->parts[body];
        if (part->set == SET_FLUID && !part->has_energy &&
            part->sound_speed < LOW_SOUND * setup->fluid_speed)
            warn_of_part(
                scene, body, report,
                "may reach %.3g m/s, so its sound_speed of %g lets it compress by far more than "
                "1%%; leave that key out",
                setup->fluid_speed, part->sound_speed);
    }
}

// Each particle adds its own, so the forces between two such fluids are not equal and opposite.
static void warn_of_background_pressures(const Setup *setup, const Scene *scene, Report *report) {
    const BodyParameters *first = NULL;
    for (int body = 0; body < scene->body_count; body++) {
        const BodyParameters *part = &setup->parts[body];
        if (part->set != SET_FLUID)
            continue;
        first = first ? first : part;
        if (part->background_pressure != first->background_pressure) {
            warn_of_part(
                scene, body, report,
                "has a background_pressure of %g, and an earlier fluid one of %g; momentum is not "
                "conserved where they meet, so give all fluids the same",
                part->background_pressure, first->background_pressure);
            return;
        }
    }
}

// Without dilation, the stress across a plane strain ends midway between the other two. The cone's
// tan(angle) then acts as the hexagon's sine does.
static void warn_of_cone(const Scene *scene, int body, Report *report) {
    const SceneMaterial *material = &scene->materials[scene->bodies[body].material];
    for (int earlier = 0; earlier < body; earlier++)
        if (scene->bodies[earlier].material == scene->bodies[body].material)
            return;
    const double angle = material_constant(material, "friction_angle");
    if (material->model != FIRST_SOLID_MODEL + SOLID_MODEL_soil || angle == 0)
        return;
    const double friction = tan(angle * PI / 180), ratio = sqrt(3) * friction;
    warn_of_part(
        scene, body, report,
        "is of model = soil, whose friction_angle of %g acts as Mohr-Coulomb's of %.0f in plane "
        "strain and of %.0f in a triaxial test; for earth pressure and bearing, use model = "
        "mohr_coulomb",
        angle, asin(fmin(friction, 1)) * 180 / PI,
        asin(fmin(3 * ratio / (6 + ratio), 1)) * 180 / PI);
}

static Status warn_of_file_velocities(const Setup *setup, const Scene *scene, int body,
                                      Report *report) {
    const Shape *shape = &scene->bodies[body].shape;
    double fastest = 0;
    FOR_EACH (velocity, shape->velocities, shape->velocities ? shape->mesh->vertex_count : 0)
        fastest = fmax(fastest, vec3_length(*velocity));
    TRY(ranks_max(setup->ranks, &fastest, 1, report));
    if (fastest > 0)
        warn_of_part(
            scene, body, report,
            "is rigid, so it does not take the velocities in its file, of up to %.3g m/s; give it "
            "'velocity' and 'angular_velocity'",
            fastest);
    return STATUS_OK;
}

// A turbulent layer's friction velocity is about a twentieth of the flow's. Its viscous part, where
// `slip = no` gives the right stress, ends at y u* / nu = 5.
#define FRICTION_SHARE 0.05
#define VISCOUS_SUBLAYER 5.0

// The wall law loses its meaning as the roughness nears the depth. For Manning's n that is where
// the mean speed is less than this many friction velocities, which are n sqrt(g) / depth^(1/6) of
// it.
#define SLOWEST_LAW 8.0

static bool is_too_rough(const SceneWall *wall, double depth) {
    const double speed = wall->manning > 0 ? pow(depth, 1.0 / 6) / (wall->manning * sqrt(9.81))
                                           : log(11 * depth / wall->roughness) / 0.41;
    return speed < SLOWEST_LAW;
}

static void warn_of_friction(const Setup *setup, const Scene *scene, int wall, Report *report) {
    const SolverModel *model = &setup->model;
    const SceneWall *source = &scene->walls[wall];
    const double thinnest = thinnest_fluid(setup, setup->fluid_speed / setup->fluid_depth);
    const int part = scene->body_count + wall;
    const bool is_driven = vec3_length(vec3_sub(model->gravity, model->head_gravity)) > 0;
    if (source->slip == SLIP_NO &&
        !((model->features & WITH_WET_SOIL) && wet_soil_covers_floor(setup, scene)) &&
        FRICTION_SHARE * setup->fluid_speed * scene->spacing / 2 > VISCOUS_SUBLAYER * thinnest)
        warn_of_part(
            scene, part, report,
            "has slip = no, but at %.3g m/s the fluid's boundary layer is far thinner than a "
            "particle, so "
            "its friction would depend on the spacing; give it slip = law or a roughness, and the "
            "fluid "
            "turbulence = les",
            setup->fluid_speed);
    if (source->friction > 0 && setup->in_all[SET_SOLID] == 0)
        warn_of_part(
            scene, part, report,
            "has a 'friction', which acts only on solids, soil and rigid bodies; for a fluid, give "
            "it a 'roughness'");
    if (source->slip != SLIP_LAW)
        return;
    if (isinf(thinnest))
        warn_of_part(
            scene, part, report,
            "follows the wall law, which acts only on fluids; for soil or solids, give it a "
            "'friction'");
    else if (source->roughness == 0 && thinnest == 0)
        warn_of_part(
            scene, part, report,
            "is smooth and the fluid has no viscosity, so its wall law gives no friction; give "
            "either a 'roughness' or a 'viscosity'");
    else if (is_driven && !(model->features & WITH_TURBULENCE))
        warn_of_part(scene, part, report,
                     "slows only the fluid next to it, and the rest will run away; give the fluid "
                     "turbulence = les");
    else if (is_too_rough(source, setup->fluid_depth))
        warn_of_part(
            scene, part, report,
            "is so rough that its grains would be as large as the fluid is deep, about %.2g m; "
            "the flow can come out 10 to 20%% too fast",
            setup->fluid_depth);
}

Status warn_of_parts(const Setup *setup, const Scene *scene, Report *report) {
    double is_heard = report->listener != NULL;
    TRY(ranks_max(setup->ranks, &is_heard, 1, report));
    if (is_heard == 0)
        return STATUS_OK;
    warn_of_numerics(setup, scene, report);
    warn_of_background_pressures(setup, scene, report);
    warn_of_pores(setup, scene, report);
    for (int body = 0; body < scene_first_opening(scene); body++) {
        warn_of_body(setup, scene, body, report);
        warn_of_cone(scene, body, report);
        warn_of_cracks(setup, scene, body, report);
        warn_of_impact(setup, scene, body, report);
        if (setup->parts[body].set == SET_FLUID && setup->parts[body].cohesion == 0 &&
            scene->wall_count == 0 && vec3_length(scene->bodies[body].angular_velocity) > 0)
            warn_of_part(
                scene, body, report,
                "spins freely, and will fly apart into drops: a free surface holds no suction, "
                "unless the fluid has a surface_tension");
        if (scene->bodies[body].shape.kind == SHAPE_POINTS)
            TRY(warn_of_points(scene, body, setup->ranks, report));
        if (scene->bodies[body].shape.kind == SHAPE_POINTS && setup->parts[body].is_rigid)
            TRY(warn_of_file_velocities(setup, scene, body, report));
    }
    for (int wall = 0; wall < scene->wall_count; wall++) {
        warn_of_wall(setup, scene, wall, report);
        warn_of_friction(setup, scene, wall, report);
    }
    TRY(warn_of_gaps(setup, scene, report));
    return warn_of_output(setup, scene, report);
}
