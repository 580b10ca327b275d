// What mirrors and an axis mean for the bodies and the walls.
#include "sim/geometry/solid.h"
#include "sim/setup/setup.h"

void setup_mirrors(Setup *setup, const Scene *scene) {
    SolverModel *model = &setup->model;
    const bool has_rings = scene->geometry == AXISYMMETRIC;
    const unsigned mirrors = mirrors_present(&scene->mirrors);
    model->features |=
        (mirrors ? WITH_MIRRORS : 0) | (has_rings ? WITH_RINGS | WITH_UNEQUAL_VOLUMES : 0);
    FOR_EACH (part, setup->parts, mirrors ? scene->body_count : 0) {
        if (part->set == SET_FLUID) {
            model->features |= has_rings ? WITH_RESAMPLING : 0;
            continue;
        }
        // A ring and its image are always one, and so are two heaps of soil that meet.
        part->apart_from_images = part->traits & GRANULAR ? 0 : mirrors & ~(unsigned)has_rings;
        for (int b = 0; b < scene->body_count; b++)
            if (setup->parts[b].set == SET_SOLID && setup->parts[b].group == part->group)
                part->apart_from_images &= ~scene->bodies[b].mirrors;
        model->many_groups[SET_SOLID] |= part->apart_from_images != 0;
    }
}

Status setup_rest_volumes(Setup *setup, Report *report) {
    HostParticles *host = &setup->particles;
    for (SetId set = 0; set < SET_WALL && (setup->model.features & WITH_UNEQUAL_VOLUMES); set++) {
        TRY(host_particles_allocate(host, set, host->of[set].count, setup->model.features,
                                    BIT_OF(REST_VOLUME) | BIT_OF(SUMMED_VOLUME), report));
        for (size_t i = 0; i < host->of[set].count; i++) {
            host_set(host, set, FIELD_REST_VOLUME, i, 0,
                     rest_volume_at(&setup->model, host_get_vector(host, set, FIELD_POSITION, i)));
            host_set(host, set, FIELD_SUMMED_VOLUME, i, 0, 1);
        }
    }
    return STATUS_OK;
}

static const char *mirror_name(const Scene *scene, int axis) {
    static const char *const names[] = {"mirror_x", "mirror_y", "mirror_z"};
    return axis == 0 && scene->geometry == AXISYMMETRIC ? "the axis" : names[axis];
}

// A body may be drawn whole or only up to the mirror, but what is drawn between the two is a slip.
static void warn_of_overhang(const Scene *scene, int body, int axis, Report *report) {
    const Solid solid = solid_from_shape(&scene->bodies[body].shape, scene, NULL);
    const Box bounds = solid_bounds(&solid);
    const double low = mirror_distance(&scene->mirrors, axis, bounds.low),
                 high = mirror_distance(&scene->mirrors, axis, bounds.high);
    if (fmin(low, high) < -scene->spacing && fabs(low + high) > scene->spacing &&
        solid.shape.where.length == 0 && solid.shape.kind != SHAPE_POOL)
        warn_of_part(
            scene, body, report,
            "reaches %.3g m behind %s and %.3g m in front of it. Only the part in front is "
            "simulated, with its image behind",
            -fmin(low, high), mirror_name(scene, axis), fmax(low, high));
}

// Only the side in front has particles.
static void warn_of_straying(const Setup *setup, const Scene *scene, int wall, int axis,
                             Report *report) {
    enum { TIMES = 256 };
    const Motion *motion = setup_wall_motion(setup, scene, wall);
    const Box bounds = setup->samples[scene->body_count + wall].bounds;
    if (!motion->moves || !(mirrors_near_box(&scene->mirrors, bounds, scene->spacing) >> axis & 1))
        return;
    const Pose start = motion_pose(motion, 0);
    double furthest = 0;
    for (int k = 1; k <= TIMES; k++) {
        const Pose pose = motion_pose(motion, k * scene->end_time / TIMES);
        for (int corner = 0; corner < 8; corner++) {
            const Vec3 at = box_corner(bounds, corner);
            furthest =
                fmax(furthest,
                     fabs(vec3_get(vec3_sub(pose_apply(&pose, pose_undo(&start, at)), at), axis)));
        }
    }
    if (furthest > 0.1 * scene->spacing)
        warn_of_part(scene, scene->body_count + wall, report,
                     "reaches %s, and moves up to %.3g m across it. Its image moves the other way, "
                     "so the two part or overlap; such a motion does not have this symmetry",
                     mirror_name(scene, axis), furthest);
}

static void warn_of_what_is_not_mirrored(const Scene *scene, Report *report) {
    FOR_EACH (map, scene->maps, scene->map_count)
        if (mirrors_near_box(&scene->mirrors, (Box){map->min, map->max}, -map->spacing) &
            (scene->dimensions == 3 ? 3U : 1U))
            remark(report,
                   "%s:%d: [map %s] reaches behind a mirror, and shows dry ground there; end it at "
                   "the mirror",
                   scene->path, map->line, map->name);
    if (mirrors_present(&scene->mirrors) && scene->line_count + scene->joint_count > 0)
        remark(report,
               "%s: lines and joints act in full on the side that is simulated. Leave out those "
               "behind a "
               "mirror, and halve the stiffness, damping and weight of one that lies in it",
               scene->path);
}

// The hoop stress of the outermost ring is out by about 4 spacings over the surface's radius.
static void warn_of_loaded_pole(const Setup *setup, const Scene *scene, const SceneLoad *load,
                                Report *report) {
    const Solid region = solid_from_shape(&load->shape, scene, NULL);
    const ShapeKind kind = scene->bodies[load->body].shape.kind;
    if (kind != SHAPE_BOX && solid_bounds(&region).low.x < scene->spacing &&
        setup->samples[load->body].bounds.low.x < scene->spacing)
        remark(report,
               "%s:%d: [load %s] reaches the axis. If the surface is curved there, the stress in "
               "its outermost layer is 10 to 20%% out within %.2g m of the axis; read it further "
               "off or deeper",
               scene->path, load->line, load->name, 3 * scene->spacing);
}

void warn_of_mirrors(const Setup *setup, const Scene *scene, Report *report) {
    warn_of_what_is_not_mirrored(scene, report);
    for (int b = 0; b < scene->body_count && scene->geometry == AXISYMMETRIC; b++)
        if (setup->parts[b].traits & CRACKS)
            warn_of_part(scene, b, report,
                         "can crack only in rings and cones, since the scene is axisymmetric; "
                         "radial cracks need 3-D");
    FOR_EACH (load, scene->loads, scene->geometry == AXISYMMETRIC ? scene->load_count : 0)
        warn_of_loaded_pole(setup, scene, load, report);
    for (int a = 0; a < 3; a++) {
        if (vec3_get(scene->mirrors.side, a) == 0)
            continue;
        for (int b = 0; b < scene_first_opening(scene); b++)
            warn_of_overhang(scene, b, a, report);
        for (int w = 0; w < scene->wall_count; w++)
            warn_of_straying(setup, scene, w, a, report);
    }
}
