#include "sim/scene/symmetry.h"

#include "sim/geometry/solid.h"

static const char *const MIRROR_KEYS[] = {"mirror_x", "mirror_y", "mirror_z"};

static const char *key_of(const Scene *scene, int axis) {
    return axis == 0 && scene->geometry == AXISYMMETRIC ? "geometry" : MIRROR_KEYS[axis];
}

Status symmetry_read(const Reading *reading, const Section *simulation, Scene *scene) {
    Mirrors *mirrors = &scene->mirrors;
    if (scene->geometry == AXISYMMETRIC && is_given(mirrors->at.x) && mirrors->at.x != 0)
        return fail_at(reading->report, section_origin(simulation, "mirror_x"),
                       "x is the radius of an axisymmetric scene, and has no mirror but the axis; "
                       "leave 'mirror_x' out");
    if (scene->geometry == AXISYMMETRIC)
        mirrors->at.x = 0;
    for (int a = 0; a < 3; a++) {
        const double at = vec3_get(mirrors->at, a);
        if (is_given(at) && scene->periodic[a])
            return fail_at(reading->report, section_origin(simulation, key_of(scene, a)),
                           "%c cannot both end at %s and be periodic; leave out periodic_%c",
                           'x' + a, key_of(scene, a) == MIRROR_KEYS[a] ? "a mirror" : "the axis",
                           'x' + a);
        mirrors->at = vec3_with(mirrors->at, a, is_given(at) ? at : 0);
        mirrors->side = vec3_with(mirrors->side, a, is_given(at));
        const double off = remainder(vec3_get(mirrors->at, a), scene->spacing);
        scene->lattice_origin =
            vec3_with(scene->lattice_origin, a, fabs(off) > SAME_PLACE * scene->spacing ? off : 0);
    }
    return STATUS_OK;
}

static Box bounds_of(const Scene *scene, const SceneBody *body) {
    if (body->opening)
        return plane_bounds(&body->opening->place.plane, 0, 0, scene->dimensions);
    const Solid solid = solid_from_shape(&body->shape, scene, NULL);
    return solid_bounds(&solid);
}

// The high side, unless all bodies lie on the low one.
static void choose_sides(Scene *scene) {
    Box all = box_empty();
    FOR_EACH (body, scene->bodies, scene->body_count)
        all = box_union(all, bounds_of(scene, body));
    for (int a = scene->geometry == AXISYMMETRIC; a < 3; a++) {
        const double at = vec3_get(scene->mirrors.at, a), margin = scene->spacing / 2;
        if (vec3_get(all.high, a) < at + margin && vec3_get(all.low, a) < at - margin)
            scene->mirrors.side =
                vec3_with(scene->mirrors.side, a, -vec3_get(scene->mirrors.side, a));
    }
}

// It does if the mirror cuts it or lies in a face of it, and not if the two merely touch.
static bool reaches_mirror(const Scene *scene, const SceneBody *body, int axis) {
    enum { SAMPLES = 4096 };
    const Mirrors *mirrors = &scene->mirrors;
    const Solid solid = solid_from_shape(&body->shape, scene, NULL);
    const Box bounds = solid_bounds(&solid);
    if (!(mirrors_near_box(mirrors, bounds, scene->spacing / 4) >> axis & 1))
        return false;
    const double just_inside =
        vec3_get(mirrors->at, axis) + JOINT * scene->spacing * vec3_get(mirrors->side, axis);
    int hits = 0;
    for (int k = 0; k < SAMPLES && hits < 3 && body->shape.kind != SHAPE_POINTS; k++) {
        Vec3 at = vec3_with(box_sample(bounds, k), axis, just_inside);
        at.z *= scene->dimensions == 3;
        hits += solid_distance(&solid, at) < 0 && solid_where_holds(&solid, at);
    }
    return body->shape.kind == SHAPE_POINTS || hits == 3;
}

static bool turns_or_strays(const SceneBody *body) {
    const SceneRigid *rigid = &body->rigid;
    return vec3_length(body->angular_velocity) > 0 || rigid->hinged ||
           signal_is_given(&rigid->torque[2]) || signal_is_given(&rigid->force[0]) ||
           signal_is_given(&rigid->move[0]);
}

static Status refuse_in_rings(const Reading *reading, const Scene *scene) {
    const char *what = NULL;
    int line = 0;
    FOR_EACH (body, scene->bodies, scene->body_count)
        if (turns_or_strays(body))
            what = "a body that turns, or that is driven away from the axis", line = body->line;
    FOR_EACH (wall, scene->walls, scene->wall_count)
        if (is_paddle(&wall->paddle))
            what = "a paddle, whose waves are made for a flume", line = wall->line;
    if (scene->joint_count > 0)
        what = "a joint", line = scene->joints[0].line;
    if (scene->line_count > 0)
        what = "a line", line = scene->lines[0].line;
    if (scene->map_count > 0)
        what = "a map", line = scene->maps[0].line;
    return what
               ? fail_at(reading->report, (Origin){.path = scene->path, .line = line},
                         "an axisymmetric scene cannot hold %s; leave it out, or work in 3-D", what)
               : STATUS_OK;
}

// Across a mirror, a rigid body can neither move nor tilt.
static Status check_rigid_body(const Reading *reading, const Scene *scene, const SceneBody *body,
                               int axis) {
    const SceneRigid *rigid = &body->rigid;
    if (!signal_is_given(&rigid->move[axis]) &&
        (!rigid->hinged || aligned_axis(rigid->hinge_axis) == axis))
        return STATUS_OK;
    return fail_at(reading->report, (Origin){.path = scene->path, .line = body->line},
                   "[body %s] goes on beyond %s, so it can move only along that plane, and turn "
                   "only about %c; its %s does not allow that",
                   body->name, MIRROR_KEYS[axis], 'x' + axis, rigid->hinged ? "hinge" : "drive");
}

// The other side would fall the other way.
static Status check_gravity(const Reading *reading, const Section *simulation, const Scene *scene,
                            int axis) {
    const double gravity = vec3_get(scene->gravity, axis);
    bool matters = fabs(gravity) * pow(scene->end_time, 2) > 0.1 * scene->spacing;
    FOR_EACH (material, scene->materials, scene->material_count)
        matters |= material->traits & GRANULAR;
    return gravity != 0 && matters
               ? fail_at(reading->report, section_origin(simulation, key_of(scene, axis)),
                         "gravity has a part along %c, so the scene does not have this symmetry; "
                         "set gravity = 0, or for a smooth floor use a wall",
                         'x' + axis)
               : STATUS_OK;
}

Status symmetry_link(const Reading *reading, const Section *simulation, Scene *scene) {
    if (!mirrors_present(&scene->mirrors) || reading->problems->count > 0)
        return STATUS_OK;
    if (scene->geometry == AXISYMMETRIC)
        TRY(refuse_in_rings(reading, scene));
    choose_sides(scene);
    for (int a = 0; a < 3; a++) {
        if (vec3_get(scene->mirrors.side, a) == 0)
            continue;
        TRY(check_gravity(reading, simulation, scene, a));
        FOR_EACH (body, scene->bodies, scene_first_opening(scene)) {
            if (scene->materials[body->material].model == MODEL_FLUID ||
                !reaches_mirror(scene, body, a))
                continue;
            body->mirrors |= 1U << a;
            TRY(check_rigid_body(reading, scene, body, a));
        }
    }
    return STATUS_OK;
}
