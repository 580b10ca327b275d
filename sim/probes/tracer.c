#include "sim/probes/tracer.h"

#include "base/memory.h"
#include "base/order.h"
#include "sim/setup/areas.h"

#include <string.h>

// Particles are sampled row by row, so a run of consecutive ones lies in a small box.
enum { MOST_FOLLOWED = MOST_FITTED, RUN_LENGTH = 64 };

// In spacings from the nearest particle. The second smooths the steps of a curved surface.
#define PLACE_REACH 1.8
#define FIELD_REACH 3.7

static Vec3 offset_of(const Setup *setup, SetId set, size_t i, Vec3 at) {
    return vec3_sub(host_get_vector(&setup->particles, set, FIELD_POSITION, i), at);
}

// With a least-squares fit, a point on a solid's surface, beyond the last particles, turns and
// stretches with them. `places` holds the particles' offsets from the point.
static void fit_weights(Tracer *tracer, TracerUse use, const Vec3 *places, double spacing) {
    Vec3 points[MOST_FOLLOWED];
    for (uint32_t k = 0; k < tracer->count; k++)
        points[k] = vec3_scale(places[k], 1 / spacing);
    least_squares(points, tracer->count, use == TRACE_FIELD ? 2 : 1, tracer->weights);
    tracer->rest = mat3_identity();
    for (uint32_t k = 0; k < tracer->count; k++) {
        FitWeight *weight = &tracer->weights[k];
        weight->slope = vec3_scale(weight->slope, 1 / spacing);
        tracer->offset = vec3_add_scaled(tracer->offset, -weight->value, places[k]);
        tracer->rest = mat3_add_scaled(tracer->rest, -1, mat3_outer(places[k], weight->slope));
    }
}

static size_t end_of_run(const Setup *setup, SetId set, size_t first) {
    const size_t count = setup->particles.of[set].count;
    return first + RUN_LENGTH < count ? first + RUN_LENGTH : count;
}

static Status index_runs(BoxTree *tree, const Setup *setup, SetId set, Report *report) {
    const Vec3 *positions = setup->particles.of[set].field[FIELD_POSITION];
    for (size_t first = 0; first < setup->particles.of[set].count; first += RUN_LENGTH) {
        Box box = box_empty();
        for (size_t i = first; i < end_of_run(setup, set, first); i++)
            box = box_with(box, positions[i]);
        TRY(box_tree_add(tree, box, (int)first, report));
    }
    return box_tree_build(tree, report);
}

// Goes through the particles of a set that may be within a box, in no order.
typedef struct {
    SetId set;
    Box box;
    size_t cursor, i, end;
} Candidates;

static Candidates candidates_within(SetId set, Vec3 at, double reach) {
    return (Candidates){set, .box = box_around(at, reach)};
}

static bool next_candidate(Candidates *near, const Followed *followed, const Setup *setup) {
    if (++near->i < near->end)
        return true;
    const int first = box_tree_next(&followed->runs[near->set], &near->box, &near->cursor);
    if (first == NONE)
        return false;
    near->i = (size_t)first;
    near->end = end_of_run(setup, near->set, near->i);
    return true;
}

typedef struct {
    SetId set; // SET_WALL for none
    uint32_t id, part;
    Vec3 at;
} Nearest;

// Of those that are equally near, a fluid's goes first, and then the lowest id.
static Status find_nearest(const Followed *followed, const Setup *setup, TracerUse use, int body,
                           Vec3 at, double reach, Nearest *nearest, Report *report) {
    const HostParticles *host = &setup->particles;
    double least = reach;
    *nearest = (Nearest){.set = SET_WALL};
    for (SetId set = 0; set < SET_WALL; set++)
        for (Candidates near = candidates_within(set, at, reach);
             next_candidate(&near, followed, setup);) {
            const Nearest found = {set, host_words(host, set, FIELD_ID)[near.i],
                                   host_words(host, set, FIELD_PART)[near.i],
                                   host_get_vector(host, set, FIELD_POSITION, near.i)};
            double distance = vec3_length(vec3_sub(found.at, at));
            if (setup->parts[found.part].medium.porosity > 0 && distance < setup->model.spacing)
                distance -= setup->model.spacing; // Soil goes before the water in it.
            const bool wins_tie =
                distance == least && set == nearest->set && found.id < nearest->id;
            if (use == TRACE_FIELD && (set == SET_FLUID || setup->parts[found.part].is_rigid))
                continue;
            if ((body == NONE || found.part == (uint32_t)body) && (distance < least || wins_tie)) {
                least = distance;
                *nearest = found;
            }
        }
    double nearness = -least;
    TRY(ranks_max(setup->ranks, &nearness, 1, report));
    return ranks_best(setup->ranks,
                      nearness > -least ? -INFINITY : -(nearest->set * 0x1p32 + nearest->id),
                      nearest, sizeof *nearest, report);
}

// Keeps the lowest MOST_FOLLOWED, rising. There is room for one more.
static size_t insert_in_order(size_t *chosen, size_t count, size_t i) {
    size_t k = count;
    for (; k > 0 && chosen[k - 1] > i; k--)
        chosen[k] = chosen[k - 1];
    chosen[k] = i;
    return count + (count < MOST_FOLLOWED);
}

// `at` and `places` are on the side that is simulated, and the places end up on the point's own.
static void add_images(Tracer *tracer, Vec3 *places, Vec3 at, Vec3 nearest, double reach) {
    const uint32_t originals = tracer->count;
    for (unsigned mask = 1; mask <= ALL_MIRRORS; mask++)
        for (uint32_t k = 0;
             k < originals && tracer->count < MOST_FOLLOWED && !(mask & tracer->parting); k++) {
            const Vec3 image = mirrored_point(&tracer->mirrors, vec3_add(at, places[k]), mask);
            if (vec3_length(vec3_sub(image, nearest)) > reach)
                continue;
            tracer->ids[tracer->count] = tracer->ids[k];
            tracer->images[tracer->count] = (uint8_t)mask;
            places[tracer->count++] = vec3_sub(image, at);
        }
    for (uint32_t k = 0; k < tracer->count; k++) {
        tracer->images[k] ^= (uint8_t)tracer->behind;
        places[k] = mirrored_vector(places[k], tracer->behind);
    }
}

// The ranks have the part's ids in order, so each adds its own after those of the earlier ones.
static Status gather(Tracer *tracer, Vec3 *places, const Followed *followed, const Setup *setup,
                     const Nearest *nearest, TracerUse use, Vec3 at, Report *report) {
    // A fluid's particles part, so only the nearest is followed.
    const double reach =
        nearest->set == SET_FLUID
            ? 0
            : (use == TRACE_FIELD ? FIELD_REACH : PLACE_REACH) * setup->model.spacing;
    size_t chosen[MOST_FOLLOWED + 1], count = 0, before = 0, total = 0;
    for (Candidates near = candidates_within(nearest->set, nearest->at, reach);
         next_candidate(&near, followed, setup);)
        if (host_words(&setup->particles, near.set, FIELD_PART)[near.i] == nearest->part &&
            vec3_length(offset_of(setup, near.set, near.i, nearest->at)) <= reach)
            count = insert_in_order(chosen, count, near.i);
    TRY(ranks_place(setup->ranks, count, &before, &total, report));
    for (size_t k = 0; k < count && before + k < MOST_FOLLOWED; k++) {
        tracer->ids[before + k] = host_words(&setup->particles, nearest->set, FIELD_ID)[chosen[k]];
        places[before + k] = offset_of(setup, nearest->set, chosen[k], at);
    }
    tracer->count = (uint32_t)(total < MOST_FOLLOWED ? total : MOST_FOLLOWED);
    TRY(ranks_join_bits(setup->ranks, tracer->ids, tracer->count * sizeof *tracer->ids, report));
    TRY(ranks_join_bits(setup->ranks, places, tracer->count * sizeof(Vec3), report));
    add_images(tracer, places, at, nearest->at, reach);
    return STATUS_OK;
}

// Sums for each of the tracer's particles, over its neighbours: of w r, and then of w r_t^2 r_n and
// w r_t^2.
static Status sum_around(const Followed *followed, const Setup *setup, const BodyParameters *part,
                         const Vec3 *places, const Tracer *tracer, Vec3 at, const Vec3 *normals,
                         Vec3 *sums, Report *report) {
    const SolverModel *model = &setup->model;
    memset(sums, 0, tracer->count * sizeof *sums);
    for (uint32_t item = 0; item < tracer->count * (ALL_MIRRORS + 1); item++) {
        const uint32_t k = item / (ALL_MIRRORS + 1), mask = item & ALL_MIRRORS;
        if ((mask ^ tracer->behind) & tracer->parting)
            continue;
        const Vec3 own = mirrored_point(&tracer->mirrors, vec3_add(at, places[k]), mask);
        for (Candidates near = candidates_within(SET_SOLID, own, solid_support(model, part));
             next_candidate(&near, followed, setup);) {
            const Vec3 r = mirrored_vector(
                vec3_scale(offset_of(setup, SET_SOLID, near.i, own), 1 / model->spacing), mask);
            const BodyParameters *other =
                &setup->parts[host_words(&setup->particles, SET_SOLID, FIELD_PART)[near.i]];
            const double share =
                other->group == part->group
                    ? 2 * other->weld_modulus / (other->weld_modulus + part->weld_modulus)
                    : 0;
            const double across = normals ? vec3_dot(r, normals[k]) : 0;
            const Vec3 term =
                normals ? vec3_scale(vec3(across, 1, 0), vec3_dot(r, r) - across * across) : r;
            const Vec3 weighted = vec3_scale(
                term, 0x1p30 * share * solid_weight(model, part, vec3_length(r) * model->spacing));
            // Whole numbers sum alike on any number of ranks.
            sums[k] =
                vec3_add(sums[k], vec3(round(weighted.x), round(weighted.y), round(weighted.z)));
        }
    }
    return ranks_sum(setup->ranks, (double *)sums, 3 * (size_t)tracer->count, report);
}

// A particle near a surface fits its strain to neighbours on one side, so its stress is that of a
// place a little further in. That does not hold for the stress across the surface, which
// equilibrium sets.
static Status fit_stress(Tracer *tracer, const Followed *followed, const Setup *setup,
                         uint32_t body, const Vec3 *places, Vec3 at, Report *report) {
    Vec3 normals[MOST_FOLLOWED], points[MOST_FOLLOWED];
    TRY(sum_around(followed, setup, &setup->parts[body], places, tracer, at, NULL, normals,
                   report));
    FOR_EACH (normal, normals, tracer->count)
        *normal = vec3_scale(*normal, 1 / (vec3_length(*normal) + 1));
    TRY(sum_around(followed, setup, &setup->parts[body], places, tracer, at, normals, points,
                   report));
    for (uint32_t k = 0; k < tracer->count; k++)
        points[k] = vec3_add_scaled(vec3_scale(places[k], 1 / setup->model.spacing),
                                    points[k].x / (points[k].y + 1), normals[k]);
    uint32_t nearest = 0;
    for (uint32_t k = 0; k < tracer->count; k++)
        nearest = vec3_length(places[k]) < vec3_length(places[nearest]) ? k : nearest;
    const BodyParameters *part = &setup->parts[body];
    tracer->normal = normals[nearest];
    tracer->is_on_surface = vec3_dot(places[nearest], tracer->normal) > setup->model.spacing / 4;
    const double share =
        1 - 2 * part->shear_modulus / (part->bulk_modulus + 4 * part->shear_modulus / 3);
    tracer->is_in_sheet = setup->model.features & WITH_PLANE_STRESS;
    tracer->lateral_share = tracer->is_in_sheet ? share / (1 + share) : share;
    TRY(NEW(tracer->stress_weights, MOST_FOLLOWED, report));
    least_squares(points, tracer->count, 2, tracer->stress_weights);
    return STATUS_OK;
}

Status tracer_open(Tracer *tracer, Followed *followed, const Setup *setup, TracerUse use, int body,
                   Vec3 at, Report *report) {
    const Mirrors *mirrors = &setup->model.space.mirrors;
    const Vec3 folded = mirrors_fold(mirrors, at);
    *tracer = (Tracer){.mirrors = *mirrors,
                       .behind = mirrors_near(mirrors, at, 0),
                       .first_radius = setup->model.features & WITH_RINGS
                                           ? (folded.x > 0.01 * setup->model.spacing ? folded.x : 0)
                                           : -1};
    Nearest nearest;
    for (SetId set = 0; set < SET_WALL; set++)
        if (followed->runs[set].count == 0)
            TRY(index_runs(&followed->runs[set], setup, set, report));
    TRY(find_nearest(followed, setup, use, body, folded, SUPPORT * setup->model.h, &nearest,
                     report));
    if (nearest.set == SET_WALL && body != NONE)
        TRY(find_nearest(followed, setup, use, body, folded, INFINITY, &nearest, report));
    if (nearest.set == SET_WALL)
        return STATUS_OK;
    tracer->body = (int)nearest.part;
    tracer->distance = vec3_length(vec3_sub(nearest.at, folded));
    tracer->parting = ~mirrors_present(mirrors) | setup->parts[nearest.part].apart_from_images;
    Vec3 places[MOST_FOLLOWED] = {0};
    TRY(NEW(tracer->ids, MOST_FOLLOWED, report));
    TRY(NEW(tracer->weights, MOST_FOLLOWED, report));
    TRY(gather(tracer, places, followed, setup, &nearest, use, folded, report));
    fit_weights(tracer, use, places, setup->model.spacing);
    if (use == TRACE_FIELD)
        TRY(fit_stress(tracer, followed, setup, nearest.part, places, at, report));
    FOR_EACH (id, tracer->ids, tracer->count) {
        TRY(MAKE_ROOM(followed->ids, followed->count, &followed->capacity, report));
        followed->ids[followed->count++] = *id;
    }
    return STATUS_OK;
}

static const Located *located(const Followed *followed, uint32_t id) {
    const uint32_t *found = bsearch(&id, followed->ids, followed->count, sizeof id, compare_words);
    return &followed->places[found - followed->ids];
}

static Vec3 place_of(const Tracer *tracer, const Followed *followed, uint32_t k) {
    return mirrored_point(&tracer->mirrors, located(followed, tracer->ids[k])->place,
                          tracer->images[k]);
}

// From the first, which keeps the digits at map coordinates.
static Vec3 way_to(const Tracer *tracer, const Followed *followed, uint32_t k) {
    return vec3_sub(place_of(tracer, followed, k), place_of(tracer, followed, 0));
}

Vec3 tracer_place(const Tracer *tracer, const Followed *followed) {
    if (tracer->count == 0)
        return vec3(NAN, NAN, NAN);
    Vec3 at = tracer->offset;
    for (uint32_t k = 1; k < tracer->count; k++)
        at = vec3_add_scaled(at, tracer->weights[k].value, way_to(tracer, followed, k));
    return vec3_add(at, place_of(tracer, followed, 0));
}

Mat3 tracer_deformation(const Tracer *tracer, const Followed *followed) {
    Mat3 deformation = tracer->count > 0 ? tracer->rest : mat3_diagonal(vec3(NAN, NAN, NAN));
    for (uint32_t k = 1; k < tracer->count; k++)
        deformation = mat3_add_scaled(
            deformation, 1, mat3_outer(way_to(tracer, followed, k), tracer->weights[k].slope));
    if (tracer->first_radius >= 0) // On the axis, the hoop and the radius stretch alike.
        deformation.row[2].z = tracer->first_radius > 0
                                   ? fabs(tracer_place(tracer, followed).x) / tracer->first_radius
                                   : deformation.row[0].x;
    if (!tracer->is_in_sheet)
        return deformation;
    double volume = 1;
    for (uint32_t k = 0; k < tracer->count; k++)
        volume += tracer->weights[k].value * (located(followed, tracer->ids[k])->volume - 1);
    deformation.row[2].z = volume / vec3_cross(deformation.row[0], deformation.row[1]).z;
    return deformation;
}

static Mat3 fitted_stress(const Tracer *tracer, const Followed *followed,
                          const FitWeight *weights) {
    Mat3 sum = {0};
    for (uint32_t k = 0; k < tracer->count; k++) {
        const double *s = located(followed, tracer->ids[k])->stress;
        const Vec3 sign = mirrored_vector(vec3(1, 1, 1), tracer->images[k]);
        const double xy = sign.x * sign.y * s[3], yz = sign.y * sign.z * s[4],
                     zx = sign.z * sign.x * s[5];
        sum = mat3_add_scaled(sum, weights[k].value,
                              (Mat3){{{s[0], xy, zx}, {xy, s[1], yz}, {zx, yz, s[2]}}});
    }
    return sum;
}

Mat3 tracer_stress(const Tracer *tracer, const Followed *followed) {
    const Mat3 along = fitted_stress(tracer, followed, tracer->stress_weights);
    const Mat3 change =
        mat3_add_scaled(fitted_stress(tracer, followed, tracer->weights), -1, along);
    const Mat3 undoing = mat3_inverse(tracer_deformation(tracer, followed));
    const Vec3 turned = mat3_apply_transposed(&undoing, tracer->normal);
    const Vec3 normal = vec3_scale(turned, 1 / (vec3_length(turned) + 1e-300));
    const Mat3 across = mat3_outer(normal, normal);
    const Mat3 uniaxial_strain = mat3_add_scaled(
        across, tracer->lateral_share,
        mat3_add_scaled(mat3_diagonal(vec3(1, 1, tracer->is_in_sheet ? 0 : 1)), -1, across));
    return mat3_add_scaled(along, vec3_dot(normal, mat3_apply(&change, normal)), uniaxial_strain);
}

void tracer_free(Tracer *tracer) {
    free(tracer->ids);
    free(tracer->weights);
    free(tracer->stress_weights);
    *tracer = (Tracer){0};
}

static void free_runs(Followed *followed) {
    FOR_EACH (tree, followed->runs, SET_WALL) {
        free(tree->nodes);
        *tree = (BoxTree){0};
    }
}

Status followed_complete(Followed *followed, Report *report) {
    free_runs(followed);
    size_t distinct = 0;
    if (followed->count > 0)
        qsort(followed->ids, followed->count, sizeof *followed->ids, compare_words);
    FOR_EACH (id, followed->ids, followed->count)
        if (distinct == 0 || *id != followed->ids[distinct - 1])
            followed->ids[distinct++] = *id;
    followed->count = distinct;
    return NEW(followed->places, distinct, report);
}

void followed_free(Followed *followed) {
    free_runs(followed);
    free(followed->ids);
    free(followed->places);
    *followed = (Followed){0};
}
