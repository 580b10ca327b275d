// Each load's share of each particle. All ranks make the whole table, since particles change ranks.
#include "base/memory.h"
#include "sim/geometry/body_lattice.h"
#include "sim/geometry/packing.h"
#include "sim/geometry/patch.h"
#include "sim/geometry/period.h"
#include "sim/setup/areas.h"

#define AREA_DEPTH 1.7 // supports under a flat face, within which nearly all of its area lies

typedef struct {
    uint32_t id, load;
    LoadShare share;
} Entry;

typedef struct {
    Setup *setup;
    const Scene *scene;
    Solid *bodies;
    bool *is_welded;
    Entry *entries;
    size_t count, capacity;
} Loading;

// A body's particles near a patch, from all ranks.
typedef struct {
    Vec3 *places, *areas;
    uint32_t *ids;
    PatchShare *shares;
    size_t count;
} Shell;

// A body that nothing cuts has no surface but its shape's.
static bool is_within(const Loading *loading, const Patch *patch, Vec3 at, double margin) {
    const Setup *setup = loading->setup;
    const Solid *body = &patch->bodies[patch->body];
    const bool is_cut =
        body->shape.where.length > 0 ||
        overlaps_of_body(setup->overlaps, setup->overlap_count, patch->body).count > 0;
    return solid_distance(&patch->region, at) < patch->reach + patch->depth + margin &&
           (is_cut || solid_distance(body, at) > -patch->depth - margin);
}

static Status gather_shell(const Loading *loading, const Patch *patch, Shell *shell,
                           Report *report) {
    const Setup *setup = loading->setup;
    const PartSample *sample = &setup->samples[patch->body];
    const Vec3 *positions = setup->particles.of[SET_SOLID].field[FIELD_POSITION];
    // Across a periodic seam, any of them may be a neighbour.
    const double margin = has_period(patch->scene)
                              ? INFINITY
                              : 2 * solid_support(&setup->model, &setup->parts[patch->body]);
    size_t own = 0, next = 0;
    for (size_t i = sample->first; i < sample->first + sample->count; i++)
        own += is_within(loading, patch, positions[i], margin);
    TRY(ranks_place(setup->ranks, own, &next, &shell->count, report));
    TRY(NEW(shell->places, shell->count, report));
    TRY(NEW(shell->areas, shell->count, report));
    TRY(NEW(shell->ids, shell->count, report));
    TRY(NEW(shell->shares, shell->count, report));
    for (size_t i = sample->first; i < sample->first + sample->count; i++)
        if (is_within(loading, patch, positions[i], margin)) {
            shell->places[next] = positions[i];
            shell->ids[next++] = host_words(&setup->particles, SET_SOLID, FIELD_ID)[i];
        }
    TRY(ranks_join_bits(setup->ranks, shell->places, shell->count * sizeof(Vec3), report));
    return ranks_join_bits(setup->ranks, shell->ids, shell->count * sizeof(uint32_t), report);
}

static Status share_load(Loading *loading, int l, const Patch *patch, Shell *shell,
                         Report *report) {
    Setup *setup = loading->setup;
    const SceneLoad *load = &loading->scene->loads[l];
    LoadShare common = {0};
    TRY(setup_signal(setup, &load->pressure, &common.pressure, report));
    for (int a = 0; a < 3; a++)
        TRY(setup_signal(setup, &load->traction[a], &common.traction[a], report));
    TRY(gather_shell(loading, patch, shell, report));
    TRY(solid_areas(&setup->model, &setup->parts[load->body], shell->places, shell->count,
                    shell->areas, report));
#pragma omp parallel for schedule(dynamic, 64)
    for (size_t k = 0; k < shell->count; k++)
        if (is_within(loading, patch, shell->places[k], 0))
            shell->shares[k] = patch_share(patch, shell->places[k], shell->areas[k]);
    double in_plane = 0;
    const double face = particle_volume(&setup->model) / setup->model.spacing;
    for (size_t k = 0; k < shell->count; k++) {
        const PatchShare *found = &shell->shares[k];
        if (vec3_length(found->area) < 1e-6 * face)
            continue;
        common.area = found->area, common.normal = found->normal, common.size = found->size;
        TRY(MAKE_ROOM(loading->entries, loading->count, &loading->capacity, report));
        loading->entries[loading->count++] = (Entry){shell->ids[k], (uint32_t)l, common};
        setup->loaded_areas[l] += found->size * volume_around(&setup->model, shell->places[k]);
        in_plane += found->size;
    }
    if (in_plane < 0.05 * face)
        return fail(report, STATUS_INPUT,
                    "%s:%d: [load %s] holds none of the surface of [body %s]; draw its shape "
                    "around a part of that "
                    "surface, as the body is placed, and more than a particle or two wide",
                    loading->scene->path, load->line, load->name,
                    loading->scene->bodies[load->body].name);
    return STATUS_OK;
}

static Status add_load(Loading *loading, int l, Report *report) {
    const Scene *scene = loading->scene;
    const SceneLoad *load = &scene->loads[l];
    const SceneBody *body = &scene->bodies[load->body];
    const BodyParameters *parts = loading->setup->parts;
    if (body->shape.kind == SHAPE_POINTS)
        return fail(report, STATUS_INPUT,
                    "%s:%d: [load %s] needs a surface, and [body %s] is only points; draw it with "
                    "a shape or a mesh",
                    scene->path, load->line, load->name, body->name);
    for (int b = 0; b < scene->body_count; b++)
        loading->is_welded[b] = b != load->body && parts[b].set == SET_SOLID &&
                                parts[b].group == parts[load->body].group;
    const double support = solid_support(&loading->setup->model, &parts[load->body]);
    const Patch patch = {
        scene,
        loading->bodies,
        loading->is_welded,
        load->body,
        solid_from_shape(&load->shape, scene, NULL),
        has_own_lattice(scene_material_of(scene, load->body))
            ? mat3_transpose(
                  body_lattice(&loading->bodies[load->body], scene, body->mirrors).frame.rotation)
            : mat3_identity(),
        AREA_DEPTH * support,
        2 * support + (body->pack ? MOVING_DEPTH * scene->spacing : 0)};
    Shell shell = {0};
    const Status status = share_load(loading, l, &patch, &shell, report);
    void *const arrays[] = {shell.places, shell.areas, shell.ids, shell.shares};
    FOR_EACH (array, arrays, COUNT_OF(arrays))
        free(*array);
    return status;
}

static int compare_entries(const void *first, const void *second) {
    const Entry *a = first, *b = second;
    return a->id != b->id ? (a->id > b->id) - (a->id < b->id)
                          : (a->load > b->load) - (a->load < b->load);
}

// A rank's particles rise in id too.
static Status make_table(Loading *loading, Report *report) {
    Setup *setup = loading->setup;
    const uint32_t *ids = host_words(&setup->particles, SET_SOLID, FIELD_ID);
    const size_t particles = setup->particles.of[SET_SOLID].count;
    if (loading->count > 0)
        qsort(loading->entries, loading->count, sizeof(Entry), compare_entries);
    TRY(NEW(setup->load_shares, loading->count, report));
    setup->model.load_shares = setup->load_shares;
    setup->model.load_share_count = (uint32_t)loading->count;
    for (size_t k = 0, i = 0; k < loading->count; k++) {
        const Entry *entry = &loading->entries[k];
        setup->load_shares[k] = entry->share;
        setup->load_shares[k].is_last = k + 1 == loading->count || entry[1].id != entry->id;
        while (i < particles && ids[i] < entry->id)
            i++;
        if (i < particles && ids[i] == entry->id)
            host_words(&setup->particles, SET_SOLID, FIELD_LOAD_SHARE)[i++] = (uint32_t)k + 1;
    }
    return STATUS_OK;
}

static Status add_loads(Loading *loading, Report *report) {
    const Scene *scene = loading->scene;
    TRY(NEW(loading->bodies, (size_t)scene->body_count, report));
    TRY(NEW(loading->is_welded, (size_t)scene->body_count, report));
    TRY(NEW(loading->setup->loaded_areas, (size_t)scene->load_count, report));
    for (int b = 0; b < scene->body_count; b++)
        loading->bodies[b] = solid_from_shape(&scene->bodies[b].shape, scene, NULL);
    for (int l = 0; l < scene->load_count; l++)
        TRY(add_load(loading, l, report));
    return make_table(loading, report);
}

Status setup_loads(Setup *setup, const Scene *scene, Report *report) {
    if (scene->load_count == 0)
        return STATUS_OK;
    Loading loading = {.setup = setup, .scene = scene};
    const Status status = add_loads(&loading, report);
    free(loading.bodies);
    free(loading.is_welded);
    free(loading.entries);
    return status;
}
