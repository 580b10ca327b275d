#include "sim/surface/sources.h"

#include "base/memory.h"

#include <string.h>

#define MOST_SWELLING 3.0 // A wreck's densities may be anything.

static int32_t phase_of(const Description *description, size_t body) {
    const Matter matter = matter_of_body(description, body);
    if (matter == MATTER_RIGID || body >= description->bodies.count)
        return matter == MATTER_RIGID ? OBSTACLE : 0;
    const Item *bodies = description->bodies.of;
    size_t first = matter == MATTER_SOLID ? body : 0;
    while (bodies[first].kind != bodies[body].kind ||
           bodies[first].material != bodies[body].material)
        first++;
    return (int32_t)first;
}

// Counts and flags make no sense between the particles.
static void choose_arrays(SurfaceSources *sources, const PointData *data) {
    static const char *const whole[] = {"id",       "body",      "mass",
                                        "fragment", "neighbors", "free_surface"};
    FOR_EACH (array, data->arrays, data->array_count) {
        bool is_taken = array->values && sources->width + array->components <= MOST_VALUES;
        FOR_EACH (name, whole, COUNT_OF(whole))
            is_taken &= strcmp(array->name, *name) != 0;
        if (!is_taken)
            continue;
        SourceArray *taken = &sources->arrays[sources->array_count++];
        *taken = (SourceArray){.components = array->components,
                               .is_smooth = !strcmp(array->name, "velocity") ||
                                            !strcmp(array->name, "pressure")};
        memcpy(taken->name, array->name, sizeof taken->name);
        sources->width += array->components;
    }
}

static void take_piece(SurfaceSources *sources, const PointData *data,
                       const Description *description) {
    const PointArray *bodies = point_data_array(data, "body"),
                     *densities = point_data_array(data, "density"),
                     *masses = point_data_array(data, "mass"),
                     *porosities = point_data_array(data, "porosity");
    float *values = sources->values + sources->count * sources->width;
    FOR_EACH (taken, sources->arrays, sources->array_count) {
        const float *from = point_data_array(data, taken->name)->values;
        for (size_t i = 0, kept = 0; i < data->count; i++)
            if (!is_light_body(description, number_in(bodies, i)))
                memcpy(values + kept++ * sources->width, from + i * taken->components,
                       taken->components * sizeof *from);
        values += taken->components;
    }
    SurfaceSource source = {.body = NONE};
    double density = 0;
    for (size_t i = 0; i < data->count; i++) {
        const size_t body = number_in(bodies, i);
        if (is_light_body(description, body))
            continue;
        if (source.body != (int32_t)body) {
            source = (SurfaceSource){.phase = phase_of(description, body),
                                     .body = (int32_t)body,
                                     .is_fluid = matter_of_body(description, body) == MATTER_FLUID};
            density = body < description->bodies.count && source.phase != OBSTACLE
                          ? description->bodies.of[body].density
                          : 0;
        }
        source.position = vec3_scale(data->position[i], 1 / sources->spacing);
        const double cell = (porosities && source.is_fluid ? porosities->values[i] : 1) *
                            pow(sources->spacing, sources->dimensions) *
                            (description->has_rings ? 2 * PI * fabs(data->position[i].x) : 1);
        const double volume =
            densities && density > 0
                ? (masses ? masses->values[i] / cell : density) / densities->values[i]
                : 1;
        source.volume = (float)fmin(fmax(volume, 1 / MOST_SWELLING), MOST_SWELLING);
        sources->of[sources->count++] = source;
    }
}

Status sources_read(SurfaceSources *sources, Recording *recording, Report *report) {
    const Description *description = &recording->description;
    Points *particles = &recording->particles, *walls = &recording->walls;
    *sources = (SurfaceSources){description->dimensions, description->spacing,
                                .phases = description->bodies.count + 1};
    const size_t count = particles->count * points_copies(particles);
    choose_arrays(sources, &particles->piece);
    TRY(NEW(sources->of, count + walls->count * points_copies(walls), report));
    TRY(NEW(sources->values, count * sources->width, report));
    for (size_t piece = 0; piece < points_pieces(particles); piece++) {
        TRY(points_fetch(particles, piece, report));
        take_piece(sources, &particles->piece, description);
    }
    const PointArray *fractions = point_data_array(&walls->piece, "fraction");
    for (size_t piece = 0; piece < points_pieces(walls); piece++) {
        TRY(points_fetch(walls, piece, report));
        for (size_t i = 0; i < walls->piece.count; i++)
            sources->of[sources->count++] =
                (SurfaceSource){vec3_scale(walls->piece.position[i], 1 / sources->spacing),
                                fractions ? fractions->values[i] : 1, .phase = OBSTACLE};
    }
    return STATUS_OK;
}

void sources_free(SurfaceSources *sources) {
    free(sources->of);
    free(sources->values);
    *sources = (SurfaceSources){0};
}
