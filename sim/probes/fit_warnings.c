#include "sim/probes/fit_warnings.h"

#include "sim/geometry/thickness.h"
#include "sim/scene/shape.h"
#include "sim/scene/solids.h"

// All in spacings.
#define BEYOND_SURFACE 1.3 // from the nearest particle; a cell's corner is 0.87 away
#define NEAR_OTHERS 1.5
#define THIN_SECTION                                                                               \
    11.5 // a bent beam's peak stress is read 7% too high across 8, and 2% across 16

static bool is_at_contact(const Scene *scene, int body, Vec3 at) {
    for (int part = 0; part < scene->body_count + scene->wall_count; part++) {
        const bool is_wall = part >= scene->body_count;
        const Shape *shape =
            is_wall ? &scene->walls[part - scene->body_count].shape : &scene->bodies[part].shape;
        if (part == body || shape->kind == SHAPE_POINTS ||
            (!is_wall && scene_material_of(scene, part)->model == MODEL_FLUID))
            continue;
        const Solid solid = solid_from_shape(shape, scene, NULL);
        if (fabs(solid_distance(&solid, at)) < NEAR_OTHERS * scene->spacing)
            return true;
    }
    return false;
}

static bool is_thin(const Scene *scene, const Shape *shape) {
    const Solid solid = solid_from_shape(shape, scene, NULL);
    return shape->kind != SHAPE_POINTS &&
           solid_thinness(&solid, THIN_SECTION * scene->spacing).fraction > 0.5;
}

static const char *doubt_of(const Scene *scene, const SceneProbe *probe, const Tracer *tracer) {
    const SceneBody *body = &scene->bodies[tracer->body];
    if (tracer->distance > BEYOND_SURFACE * scene->spacing)
        return "lies well outside its particles, so it reads an extrapolation; move it onto the "
               "body";
    if (is_at_contact(scene, tracer->body, probe->at))
        return "lies at a contact or a weld, where the outer two layers can be out by a third; "
               "move it three spacings further in";
    if (!tracer->is_on_surface)
        return NULL;
    if (!body->pack && has_own_lattice(scene_material_of(scene, tracer->body)) &&
        shape_may_be_curved(&body->shape))
        return "lies on the lattice's steps, which can put it out by a third; give the body pack = "
               "yes";
    if (probe->type == PROBE_TYPE_stress && is_thin(scene, &body->shape))
        return "lies on a section of under 12 particles. In bending, it reads about 7% too high "
               "across 8, and 24% across 4; "
               "take a smaller spacing";
    return NULL;
}

void warn_of_fit(const Scene *scene, const SceneProbe *probe, const Tracer *tracer,
                 Report *report) {
    const char *doubt = doubt_of(scene, probe, tracer);
    if (doubt)
        remark(report, "%s:%d: [probe %s], of [body %s], %s", scene->path, probe->line, probe->name,
               scene->bodies[tracer->body].name, doubt);
}
