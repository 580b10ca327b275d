// Particles as a structure of arrays, and access to those in host memory.
#ifndef SPUME_KERNELS_DATA_PARTICLES_H
#define SPUME_KERNELS_DATA_PARTICLES_H

#include "kernels/data/fields.h"

BEGIN_C

// One set's arrays, on the host or on a device. An array that the scene does not use is NULL.
typedef struct {
    uint32_t count;
    void *field[FIELD_COUNT];
} Particles;

// Arrays in host memory.
typedef struct {
    bool double_precision;
    Particles of[SET_COUNT];
} HostParticles;

// Allocates, zeroed, those of `fields` that the set uses and does not have yet. With another
// count than before, it has none.
Status host_particles_allocate(HostParticles *host, SetId set, uint32_t count, Features features,
                               FieldSet fields, Report *report);
void particles_free(Particles *particles); // on the host
void host_particles_free(HostParticles *host);

// The `component`th real of a particle, in a field of reals or Quads; 3 gives a Point's real.
static inline double host_get(const HostParticles *host, SetId set, Field field, size_t i,
                              unsigned component) {
    const void *data = host->of[set].field[field];
    const size_t at = i * field_reals(field) + component;
    return host->double_precision ? ((const double *)data)[at] : ((const float *)data)[at];
}

static inline void host_set(HostParticles *host, SetId set, Field field, size_t i,
                            unsigned component, double value) {
    void *data = host->of[set].field[field];
    const size_t at = i * field_reals(field) + component;
    if (host->double_precision)
        ((double *)data)[at] = value;
    else
        ((float *)data)[at] = (float)value;
}

// The first three components of a Quad or a Vec3.
static inline Vec3 host_get_vector(const HostParticles *host, SetId set, Field field, size_t i) {
    if (field_element(field) == ELEMENT_Vec3)
        return ((const Vec3 *)host->of[set].field[field])[i];
    return vec3(host_get(host, set, field, i, 0), host_get(host, set, field, i, 1),
                host_get(host, set, field, i, 2));
}

static inline void host_set_vector(HostParticles *host, SetId set, Field field, size_t i,
                                   Vec3 value) {
    if (field_element(field) == ELEMENT_Vec3)
        ((Vec3 *)host->of[set].field[field])[i] = value;
    else
        for (unsigned a = 0; a < 3; a++)
            host_set(host, set, field, i, a, vec3_get(value, (int)a));
}

// Over the model's unit_volume.
static inline double host_rest_volume(const HostParticles *host, SetId set, size_t i) {
    return host->of[set].field[FIELD_REST_VOLUME] ? host_get(host, set, FIELD_REST_VOLUME, i, 0)
                                                  : 1;
}

HOST_DEVICE uint32_t *host_words(const HostParticles *host, SetId set, Field field) {
    return (uint32_t *)host->of[set].field[field];
}

END_C

#endif
