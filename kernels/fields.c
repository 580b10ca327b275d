#include "kernels/fields.h"

#include "base/memory.h"

_Static_assert(FIELD_COUNT < 8 * sizeof(FieldSet), "a FieldSet has a bit for each field");

const FieldInfo *field_info(Field field) {
    static const FieldInfo table[FIELD_COUNT] = {
#define X(NAME, member, element, ...) {#member, ELEMENT_##element, __VA_ARGS__},
        FIELDS(X)
#undef X
    };
    return &table[field];
}

bool field_is_used(Field field, Class kind, unsigned features) {
    const FieldInfo *info = field_info(field);
    return (info->classes >> kind & 1) && (info->feature & ~features) == 0;
}

static size_t reals_in(Field field) {
    const FieldInfo *info = field_info(field);
    return (size_t)info->elements * (info->element == ELEMENT_real ? 1 : 4);
}

size_t field_bytes(Field field, bool double_precision) {
    const FieldInfo *info = field_info(field);
    if (info->element == ELEMENT_uint32_t)
        return info->elements * sizeof(uint32_t);
    if (info->element == ELEMENT_Vec3)
        return info->elements * sizeof(Vec3);
    return reals_in(field) * (double_precision ? sizeof(double) : sizeof(float));
}

FieldSet carried_fields(void) {
    FieldSet fields = 0;
    for (Field f = 0; f < FIELD_COUNT; f++)
        fields |= field_info(f)->lifetime == CARRIED ? FIELD_BIT(f) : 0;
    return fields;
}

void particles_free(Particles *particles) {
    for (Field f = 0; f < FIELD_COUNT; f++)
        free(particles->field[f]);
    *particles = (Particles){0};
}

Status host_particles_allocate(HostParticles *host, Class kind, uint32_t count, unsigned features,
                               FieldSet fields, Report *report) {
    Particles *particles = &host->of[kind];
    if (particles->count != count)
        particles_free(particles);
    particles->count = count;
    for (Field f = 0; f < FIELD_COUNT; f++) {
        if (!(fields & FIELD_BIT(f)) || !field_is_used(f, kind, features) || particles->field[f])
            continue;
        particles->field[f] = allocate(count, field_bytes(f, host->double_precision), report);
        if (!particles->field[f])
            return STATUS_RESOURCE;
    }
    return STATUS_OK;
}

void host_particles_free(HostParticles *host) {
    for (Class kind = 0; kind < CLASS_COUNT; kind++)
        particles_free(&host->of[kind]);
}

double host_get(const HostParticles *host, Class kind, Field field, size_t i, unsigned component) {
    const void *data = host->of[kind].field[field];
    const size_t at = i * reals_in(field) + component;
    return host->double_precision ? ((const double *)data)[at] : ((const float *)data)[at];
}

void host_set(HostParticles *host, Class kind, Field field, size_t i, unsigned component,
              double value) {
    void *data = host->of[kind].field[field];
    const size_t at = i * reals_in(field) + component;
    if (host->double_precision)
        ((double *)data)[at] = value;
    else
        ((float *)data)[at] = (float)value;
}

Vec3 host_get_vector(const HostParticles *host, Class kind, Field field, size_t i) {
    if (field_info(field)->element == ELEMENT_Vec3)
        return ((const Vec3 *)host->of[kind].field[field])[i];
    return vec3(host_get(host, kind, field, i, 0), host_get(host, kind, field, i, 1),
                host_get(host, kind, field, i, 2));
}

void host_set_vector(HostParticles *host, Class kind, Field field, size_t i, Vec3 value) {
    if (field_info(field)->element == ELEMENT_Vec3)
        ((Vec3 *)host->of[kind].field[field])[i] = value;
    else
        for (unsigned a = 0; a < 3; a++)
            host_set(host, kind, field, i, a, vec3_get(value, (int)a));
}
