#include "sim/run/fragments.h"

#include "base/memory.h"
#include "base/order.h"
#include "kernels/data/kernel.h"
#include "output/csv.h"
#include "sim/geometry/neighborhood.h"

#include <string.h>

// A particle, as the leading rank gets it.
typedef struct {
    uint32_t id, body, group;
    uint32_t has_failed;
    Vec3 position, velocity;
    Vec3 reference; // where it began, in ranges of FIELD_REFERENCE
    double rest_volume;
} Grain;

typedef struct {
    const SolverModel *model;
    size_t count;
    Grain *grains;     // in the ranks' order
    uint32_t *order;   // their places, by id
    uint32_t *parents; // a forest with a tree for each piece; in the end, its number
} Heap;

static bool can_break(const Capture *capture, size_t i) {
    const HostParticles *host = &capture->bodies;
    const BodyParameters *part = &capture->parts[host_words(host, SET_SOLID, FIELD_PART)[i]];
    return host_words(host, SET_SOLID, FIELD_GROUP)[i] != GROUP_ABSENT && !part->is_rigid &&
           !(part->traits & GRANULAR);
}

static Vec3 reference_of(const HostParticles *host, size_t i) {
    const void *points = host->of[SET_SOLID].field[FIELD_REFERENCE];
    double of[3] = {0};
    for (size_t a = 0; a < 3 && points; a++)
        of[a] = host->double_precision ? 0x1p-64 * (double)((const uint64_t *)points)[4 * i + a]
                                       : 0x1p-32 * ((const uint32_t *)points)[4 * i + a];
    return vec3_at(of);
}

static Grain grain_of(const Capture *capture, size_t i) {
    const HostParticles *host = &capture->bodies;
    const ShownMotion motion = capture_motion(capture, SET_SOLID, i);
    return (Grain){host_words(host, SET_SOLID, FIELD_ID)[i],
                   host_words(host, SET_SOLID, FIELD_PART)[i],
                   host_words(host, SET_SOLID, FIELD_GROUP)[i],
                   host->of[SET_SOLID].field[FIELD_HISTORY] &&
                       host_get(host, SET_SOLID, FIELD_HISTORY, i, 1) >= 1,
                   motion.position,
                   motion.velocity,
                   reference_of(host, i),
                   host_rest_volume(host, SET_SOLID, i)};
}

// Of two sound particles within each other's kernel, by the rules of physics/solid/cracks.h.
static bool hold_together(const SolverModel *model, const Grain *a, const Grain *b) {
    if (a->group != b->group)
        return false;
    if (!(model->parts[a->body].traits & model->parts[b->body].traits & CRACKS))
        return true;
    Vec3 apart = vec3_sub(a->reference, b->reference);
    for (int axis = 0; axis < 3; axis++)
        apart = vec3_with(apart, axis,
                          remainder(vec3_get(apart, axis), 1) * reference_range(model, axis));
    return vec3_length(apart) < LAGRANGIAN_SUPPORT * model->spacing;
}

static uint32_t root_of(uint32_t *parents, uint32_t k) {
    while (parents[k] != k)
        k = parents[k] = parents[parents[k]];
    return k;
}

static void join_neighbors(Heap *heap, const Neighborhood *neighborhood) {
    for (uint32_t i = 0; i < heap->count; i++)
        heap->parents[i] = i;
    for (uint32_t i = 0; i < heap->count; i++)
        for (Near near = {.i = i};
             !heap->grains[i].has_failed && neighborhood_next(neighborhood, &near);) {
            const Grain *other = &heap->grains[near.j];
            if (near.j >= i || other->has_failed)
                continue;
            const uint32_t own = root_of(heap->parents, i),
                           theirs = root_of(heap->parents, (uint32_t)near.j);
            if (own != theirs && hold_together(heap->model, &heap->grains[i], other))
                heap->parents[own] = theirs;
        }
    for (uint32_t i = 0; i < heap->count; i++)
        heap->parents[i] = root_of(heap->parents, i);
}

static Status find_pieces(Heap *heap, Report *report) {
    Vec3 *places = NULL;
    TRY(NEW(places, heap->count, report));
    for (size_t i = 0; i < heap->count; i++)
        places[i] = space_wrap(&heap->model->space, heap->grains[i].position);
    Neighborhood neighborhood;
    const Status status = neighborhood_open(&neighborhood, &heap->model->space, places, heap->count,
                                            SUPPORT * heap->model->h, report);
    if (status == STATUS_OK)
        join_neighbors(heap, &neighborhood);
    neighborhood_close(&neighborhood);
    free(places);
    return status;
}

// The sums run in the order of the ids, so that they depend on neither the sort nor the ranks.
static Status order_by_id(Heap *heap, uint32_t *scratch, Report *report) {
    for (size_t i = 0; i < heap->count; i++)
        scratch[i] = heap->grains[i].id;
    TRY(rank_words(scratch, heap->count, report));
    for (uint32_t i = 0; i < heap->count; i++)
        heap->order[scratch[i]] = i;
    return STATUS_OK;
}

static void add_grain(Fragment *fragment, const SolverModel *model, const Grain *grain) {
    const double mass = model->parts[grain->body].density * unit_volume(model) * grain->rest_volume;
    if (fragment->particles++ == 0)
        fragment->body = grain->body, fragment->first = grain->id;
    fragment->mass += mass;
    const double share = mass / fragment->mass;
    fragment->center =
        vec3_add_scaled(fragment->center, share, vec3_sub(grain->position, fragment->center));
    fragment->velocity =
        vec3_add_scaled(fragment->velocity, share, vec3_sub(grain->velocity, fragment->velocity));
}

static int compare_fragments(const void *first, const void *second) {
    const Fragment *a = first, *b = second;
    return a->mass != b->mass ? (a->mass < b->mass) - (a->mass > b->mass)
                              : compare_words(&a->first, &b->first);
}

// `numbers` is zeroed, and has one for each grain.
static Status number_pieces(Fragments *fragments, Heap *heap, uint32_t *numbers, Report *report) {
    fragments->count = 1;
    for (size_t i = 0; i < heap->count; i++)
        if (heap->parents[i] == i && !heap->grains[i].has_failed)
            numbers[i] = (uint32_t)fragments->count++;
    TRY(NEW(fragments->of, fragments->count, report));
    FOR_EACH (i, heap->order, heap->count)
        add_grain(&fragments->of[numbers[heap->parents[*i]]], heap->model, &heap->grains[*i]);
    for (size_t i = 0; i < heap->count; i++)
        if (numbers[i] > 0)
            fragments->of[numbers[i]].root = (uint32_t)i;
    qsort(fragments->of + 1, fragments->count - 1, sizeof *fragments->of, compare_fragments);
    for (uint32_t f = 1; f < fragments->count; f++)
        numbers[fragments->of[f].root] = f;
    for (size_t i = 0; i < heap->count; i++)
        heap->parents[i] = numbers[heap->parents[i]];
    return STATUS_OK;
}

static Status sort_out(Fragments *fragments, Heap *heap, Report *report) {
    uint32_t *numbers = NULL;
    TRY(NEW(heap->order, heap->count, report));
    TRY(NEW(heap->parents, heap->count, report));
    TRY(order_by_id(heap, heap->parents, report));
    TRY(find_pieces(heap, report));
    TRY(NEW(numbers, heap->count, report));
    const Status status = number_pieces(fragments, heap, numbers, report);
    free(numbers);
    return status;
}

static void take_bytes(void *cursor, const void *piece, size_t bytes) {
    memcpy(*(char **)cursor, piece, bytes);
    *(char **)cursor += bytes;
}

static Status give_bytes(void *cursor, void *piece, size_t bytes, Report *report) {
    (void)report;
    memcpy(piece, *(char **)cursor, bytes);
    *(char **)cursor += bytes;
    return STATUS_OK;
}

// Leaves the numbers of this rank's grains at the start of `numbers`.
static Status number_on_leader(Fragments *fragments, Heap *heap, const Grain *own, size_t count,
                               uint32_t *numbers, Ranks *ranks, Report *report) {
    size_t before = 0, in_all = 0;
    TRY(ranks_place(ranks, count, &before, &in_all, report));
    heap->count = ranks_leads(ranks) ? in_all : 0;
    TRY(NEW(heap->grains, heap->count, report));
    char *cursor = (char *)heap->grains;
    TRY(ranks_collect(ranks, own, count * sizeof *own, take_bytes, (void *)&cursor, report));
    if (ranks_leads(ranks))
        TRY(sort_out(fragments, heap, report));
    cursor = (char *)heap->parents;
    return ranks_scatter(ranks, numbers, count * sizeof *numbers, give_bytes, (void *)&cursor,
                         report);
}

Status fragments_find(Fragments *fragments, uint32_t *numbers, const Capture *capture,
                      Report *report) {
    const size_t held = capture->bodies.of[SET_SOLID].count;
    Heap heap = {.model = &capture->model};
    Grain *own = NULL;
    size_t count = 0;
    *fragments = (Fragments){0};
    TRY(NEW(own, held, report));
    for (size_t i = 0; i < held; i++)
        if (can_break(capture, i))
            own[count++] = grain_of(capture, i);
    const Status status =
        number_on_leader(fragments, &heap, own, count, numbers, capture->simulation->ranks, report);
    for (size_t i = held; i-- > 0;)
        numbers[i] = can_break(capture, i) ? numbers[--count] : 0;
    free(own);
    free(heap.grains);
    free(heap.order);
    free(heap.parents);
    return status;
}

Status fragments_write(const Fragments *fragments, const Capture *capture, const char *path,
                       Report *report) {
    static const char *const names[] = {"time",       "fragment",   "body",      "particles",
                                        "mass",       "x",          "y",         "z",
                                        "velocity_x", "velocity_y", "velocity_z"};
    const Space *space = &capture->model.space;
    CsvFile csv;
    TRY(csv_open(&csv, path, names, COUNT_OF(names), 0, report));
    for (size_t f = fragments->of->particles > 0 ? 0 : 1; f < fragments->count; f++) {
        const Fragment *own = &fragments->of[f];
        const Vec3 at = space_wrap(space, own->center);
        const double row[] = {capture->time,
                              (double)f,
                              f > 0 ? (double)own->body : NAN,
                              (double)own->particles,
                              own->mass,
                              at.x,
                              at.y,
                              at.z,
                              own->velocity.x,
                              own->velocity.y,
                              own->velocity.z};
        TRY(csv_write_row(&csv, row, report));
    }
    return csv_close(&csv, report);
}
