#include "sim/run/crushing.h"

#include "base/memory.h"
#include "sim/input/text.h"

#define TOUCHING 1.5 // spacings between two particles
enum { MOST_CONTACTS = 64 };

typedef struct {
    Vec3 at[MOST_CONTACTS];
    size_t count;
} Contacts;

static bool is_pressed(const HostParticles *host, size_t i) {
    return host_get(host, SET_SOLID, FIELD_BODY_LOAD, i, 3) > 0 &&
           vec3_length(host_get_vector(host, SET_SOLID, FIELD_BODY_LOAD, i)) > 0;
}

// A sample of this rank's, spread evenly over them.
static Contacts find_contacts(const HostParticles *host, uint32_t part) {
    const uint32_t *parts = host_words(host, SET_SOLID, FIELD_PART);
    size_t all = 0;
    for (size_t i = 0; i < host->of[SET_SOLID].count; i++)
        all += parts[i] == part && is_pressed(host, i);
    Contacts contacts = {0};
    for (size_t i = 0, k = 0; i < host->of[SET_SOLID].count; i++)
        if (parts[i] == part && is_pressed(host, i) && k++ % (all / MOST_CONTACTS + 1) == 0)
            contacts.at[contacts.count++] = host_get_vector(host, SET_SOLID, FIELD_POSITION, i);
    return contacts;
}

static void mark_touching(const SolverModel *model, const HostParticles *host,
                          const Contacts *contacts, double *touches) {
    for (SetId set = SET_SOLID; set < SET_COUNT; set++)
        for (size_t i = 0; i < host->of[set].count; i++) {
            const Vec3 at = host_get_vector(host, set, FIELD_POSITION, i);
            FOR_EACH (contact, contacts->at, contacts->count)
                if (vec3_length(space_nearest(&model->space, vec3_sub(at, *contact))) <
                    TOUCHING * model->spacing)
                    touches[host_words(host, set, FIELD_PART)[i]] = 1;
        }
}

static Status name_crushers(Simulation *simulation, const HostParticles *host, uint32_t part,
                            double *touches, Report *report) {
    const SolverModel *model = &simulation->setup.model;
    for (int turn = 0; turn < ranks_count(simulation->ranks); turn++) {
        Contacts contacts = find_contacts(host, part);
        TRY(ranks_broadcast(simulation->ranks, &contacts, sizeof contacts, turn, report));
        mark_touching(model, host, &contacts, touches);
    }
    TRY(ranks_max(simulation->ranks, touches, model->part_count, report));
    WordList others = {0};
    int count = 0;
    for (uint32_t p = 0; p < model->part_count; p++)
        if (p != part && touches[p] > 0) {
            word_list_add(&others, scene_part_title(simulation->scene, (int)p).text);
            count++;
        }
    return fail(report, STATUS_UNSTABLE,
                "the simulation cannot go on at t = %g s: the rigid %s is crushed %s %s, and "
                "cannot give way. Stop the "
                "motion that crushes it sooner, leave it a way out, or make it a deformable solid",
                simulation->engine.clock.time, scene_part_title(simulation->scene, (int)part).text,
                count > 1 ? "between" : "against", others.text);
}

// Those that press on it may be crushed in the same step. The lightest is the one to tell of.
static const RigidBody *crushed_body(const SolverModel *model, const RigidState *states) {
    const RigidBody *found = NULL;
    for (uint32_t r = 0; r < model->rigid_count; r++)
        if (isinf(states[r].fastest_ringing) &&
            (!found || model->rigid_bodies[r].mass < found->mass))
            found = &model->rigid_bodies[r];
    return found;
}

Status refuse_crushing(Simulation *simulation, const HostParticles *host, Report *report) {
    const SolverModel *model = &simulation->setup.model;
    if (model->rigid_count == 0)
        return STATUS_OK;
    RigidState *states = NULL;
    double *touches = NULL;
    Status status = NEW(states, model->rigid_count, report);
    ATTEMPT(status, NEW(touches, model->part_count, report));
    ATTEMPT(status, engine_rigid_states(&simulation->engine, states, report));
    const RigidBody *body = status == STATUS_OK ? crushed_body(model, states) : NULL;
    if (body)
        status = name_crushers(simulation, host, body->part, touches, report);
    free(states);
    free(touches);
    return status;
}
