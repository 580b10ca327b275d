#include "sim/probes/tracer.h"

#include "base/memory.h"

enum { MOST_FOLLOWED = 5 * 5 * 5 };

static Vec3 offset_of(const Setup *setup, Class kind, size_t i, Vec3 at) {
    return vec3_sub(host_get_vector(&setup->particles, kind, FIELD_POSITION, i), at);
}

// The weights of a linear least-squares fit, so that a point on a solid's surface, beyond the last
// particles, turns and stretches with them. `places` holds the particles' offsets from the point.
static void fit_weights(Tracer *tracer, double spacing) {
    Vec3 mean = {0, 0, 0};
    for (uint32_t k = 0; k < tracer->count; k++)
        mean = vec3_step(mean, 1.0 / tracer->count, tracer->places[k]);
    // Along a direction in which the particles do not spread, the offset takes over.
    const double least = 1e-9 * spacing * spacing;
    Mat3 spread = {{{least, 0, 0}, {0, least, 0}, {0, 0, least}}};
    for (uint32_t k = 0; k < tracer->count; k++) {
        const Vec3 apart = vec3_sub(tracer->places[k], mean);
        for (int a = 0; a < 3; a++)
            spread.row[a] = vec3_step(spread.row[a], vec3_get(apart, a), apart);
    }
    const Mat3 inverse = mat3_inverse(spread);
    const Vec3 slope = mat3_apply(&inverse, vec3_scale(mean, -1));
    for (uint32_t k = 0; k < tracer->count; k++) {
        tracer->weights[k] =
            1.0 / tracer->count + vec3_dot(slope, vec3_sub(tracer->places[k], mean));
        tracer->offset = vec3_step(tracer->offset, -tracer->weights[k], tracer->places[k]);
    }
}

typedef struct {
    Class kind; // CLASS_WALL for none
    uint32_t id, part;
    Vec3 at;
} Nearest;

// Of those that are equally near, a fluid's goes first, and then the lowest id.
static Status find_nearest(const Setup *setup, int body, Vec3 at, Nearest *nearest,
                           Report *report) {
    const HostParticles *host = &setup->particles;
    double least = body == NONE ? SUPPORT * setup->model.h : INFINITY;
    *nearest = (Nearest){.kind = CLASS_WALL};
    for (Class c = 0; c < CLASS_WALL; c++)
        for (size_t i = 0; i < host->of[c].count; i++) {
            const double distance = vec3_length(offset_of(setup, c, i, at));
            const uint32_t part = host_words(host, c, FIELD_PART)[i];
            if (distance < least && (body == NONE || (int)part == body)) {
                least = distance;
                *nearest = (Nearest){c, host_words(host, c, FIELD_ID)[i], part,
                                     host_get_vector(host, c, FIELD_POSITION, i)};
            }
        }
    double nearness = -least;
    TRY(ranks_most(setup->ranks, &nearness, 1, report));
    return ranks_best(setup->ranks,
                      nearness > -least ? -INFINITY : -(nearest->kind * 0x1p32 + nearest->id),
                      nearest, sizeof *nearest, report);
}

// The ranks have the part's ids in order, so each adds its own after those of the earlier ones.
static Status gather(Tracer *tracer, const Setup *setup, const Nearest *nearest, Vec3 at,
                     Report *report) {
    // A fluid's particles part, so only the nearest is followed.
    const double reach = nearest->kind == CLASS_FLUID ? 0 : 1.8 * setup->model.spacing;
    const PartSample *sample = &setup->samples[nearest->part];
    size_t chosen[MOST_FOLLOWED], count = 0, before = 0, total = 0;
    for (size_t i = sample->first; i < sample->first + sample->count && count < MOST_FOLLOWED; i++)
        if (vec3_length(offset_of(setup, nearest->kind, i, nearest->at)) <= reach)
            chosen[count++] = i;
    TRY(ranks_place(setup->ranks, count, &before, &total, report));
    for (size_t k = 0; k < count && before + k < MOST_FOLLOWED; k++) {
        tracer->ids[before + k] = host_words(&setup->particles, nearest->kind, FIELD_ID)[chosen[k]];
        tracer->places[before + k] = offset_of(setup, nearest->kind, chosen[k], at);
    }
    tracer->count = (uint32_t)(total < MOST_FOLLOWED ? total : MOST_FOLLOWED);
    TRY(ranks_join_bits(setup->ranks, tracer->ids, tracer->count * sizeof *tracer->ids, report));
    return ranks_join_bits(setup->ranks, tracer->places, tracer->count * sizeof(Vec3), report);
}

Status tracer_open(Tracer *tracer, const Setup *setup, int body, Vec3 at, Report *report) {
    *tracer = (Tracer){0};
    Nearest nearest;
    TRY(find_nearest(setup, body, at, &nearest, report));
    if (nearest.kind == CLASS_WALL)
        return STATUS_OK;
    TRY(NEW(tracer->ids, MOST_FOLLOWED, report));
    TRY(NEW(tracer->weights, MOST_FOLLOWED, report));
    TRY(NEW(tracer->places, MOST_FOLLOWED, report));
    TRY(gather(tracer, setup, &nearest, at, report));
    fit_weights(tracer, setup->model.spacing);
    return STATUS_OK;
}

Status tracer_locate(Tracer *tracer, Engine *engine, Vec3 *at, Report *report) {
    *at = vec3(NAN, NAN, NAN);
    if (tracer->count == 0)
        return STATUS_OK;
    TRY(engine_locate(engine, tracer->ids, tracer->count, tracer->places, report));
    *at = tracer->offset;
    for (uint32_t k = 1; k < tracer->count; k++)
        *at = vec3_step(*at, tracer->weights[k], vec3_sub(tracer->places[k], tracer->places[0]));
    *at = vec3_add(*at, tracer->places[0]);
    return STATUS_OK;
}

void tracer_free(Tracer *tracer) {
    free(tracer->ids);
    free(tracer->weights);
    free(tracer->places);
    *tracer = (Tracer){0};
}
