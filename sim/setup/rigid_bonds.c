// Which particles of solids are bonded to rigid bodies: see kernels/physics/solid/rigid_bond.h.
#include "sim/geometry/solid.h"
#include "sim/setup/setup.h"

// Spacings from the body's surface. Exactly one layer of a lattice lies within it, however that
// is placed.
#define BONDED_LAYER (1 - SAME_PLACE)

static bool is_in_layer(const Setup *setup, const Solid *body, size_t i) {
    const HostParticles *host = &setup->particles;
    const Vec3 at = host_get_vector(host, SET_SOLID, FIELD_POSITION, i);
    const Surface surface = solid_nearest(body, at);
    const double spacing = setup->model.spacing;
    bool is_held = host_get(host, SET_SOLID, FIELD_VELOCITY, i, 3) < 0;
    for (size_t a = 0; a < 3 && (setup->model.features & WITH_GRIPS); a++)
        is_held |= host_words(host, SET_SOLID, FIELD_GRIP)[3 * i + a] > 0;
    return surface.distance < BONDED_LAYER * spacing && !is_held &&
           host_words(host, SET_SOLID, FIELD_BOND_SLOT)[i] == 0 &&
           solid_where_holds(body,
                             vec3_add_scaled(at, -surface.distance - spacing / 2, surface.normal));
}

static Status bond(Setup *setup, const Scene *scene, int solid, RigidBody *rigid, Report *report) {
    const uint32_t r = setup->parts[rigid->part].rigid;
    const PartSample *sample = &setup->samples[solid];
    const int line =
        scene->bodies[scene->bodies[solid].bond == (int)rigid->part ? solid : (int)rigid->part]
            .line;
    if (scene->bodies[rigid->part].shape.kind == SHAPE_POINTS)
        return fail(
            report, STATUS_INPUT,
            "%s:%d: a rigid body of points has no surface to weld to; draw [body %s] as a mesh",
            scene->path, line, scene->bodies[rigid->part].name);
    HostParticles *host = &setup->particles;
    Solid body = solid_from_shape(&scene->bodies[rigid->part].shape, scene, NULL);
    body.reach = fmax(body.reach, 2 * scene->spacing);
    size_t count = 0, before = 0, in_all = 0;
    for (size_t i = sample->first; i < sample->first + sample->count; i++)
        count += is_in_layer(setup, &body, i);
    TRY(ranks_place(setup->ranks, count, &before, &in_all, report));
    if (in_all == 0)
        return fail(report, STATUS_INPUT,
                    "%s:%d: [body %s] and [body %s] are to be welded, but do not touch; draw them "
                    "face to face",
                    scene->path, line, scene->bodies[solid].name, scene->bodies[rigid->part].name);
    uint32_t slot = rigid->first_slot + rigid->particles + rigid->bonded + (uint32_t)before;
    double mobility = 0;
    for (size_t i = sample->first; i < sample->first + sample->count; i++) {
        if (!is_in_layer(setup, &body, i))
            continue;
        const Vec3 at = host_get_vector(host, SET_SOLID, FIELD_POSITION, i);
        const Vec3 arm = setup_attachment(setup, (int)rigid->part, at).arm;
        host_words(host, SET_SOLID, FIELD_BOND_SLOT)[i] = ++slot;
        host_set_vector(host, SET_SOLID, FIELD_ARM, i, arm);
        host_set_vector(host, SET_SOLID, FIELD_ARM_NORMAL, i, solid_nearest(&body, at).normal);
        host_set(host, SET_SOLID, FIELD_ARM_NORMAL, i, 3, -1.0 - r);
        mobility = fmax(mobility, volume_around(&setup->model, at) * rigid_mobility(setup, r, arm));
    }
    rigid->bonded += (uint32_t)in_all;
    TRY(ranks_max(setup->ranks, &mobility, 1, report));
    const double stiffness = (double)in_all * BOND_STIFFNESS *
                             pow(scene->spacing, scene->dimensions - 2) /
                             setup->parts[solid].compliance;
    setup->rigid_properties[r].rate =
        hypot(setup->rigid_properties[r].rate, sqrt(stiffness * mobility));
    return STATUS_OK;
}

Status setup_rigid_bonds(Setup *setup, const Scene *scene, Report *report) {
    uint32_t slots = 0, chunks = 0;
    FOR_EACH (rigid, setup->rigid_bodies, setup->model.rigid_count) {
        rigid->first_slot = slots, rigid->first_chunk = chunks;
        for (int b = 0; b < scene->body_count && (setup->model.features & WITH_RIGID_BONDS); b++)
            if (scene->bodies[b].bond == (int)rigid->part || scene->bodies[rigid->part].bond == b)
                TRY(bond(setup, scene, b, rigid, report));
        slots += rigid->particles + rigid->bonded, chunks += rigid_chunks(rigid);
    }
    return STATUS_OK;
}
