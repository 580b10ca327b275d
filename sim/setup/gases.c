// A gas's true stiffness, and whether the scene needs it from the start.
//
// It does where some gas is sealed in, and its volume can change. That is found by filling the
// lattice's cells, which every rank does alike.
#include "base/memory.h"
#include "kernels/physics/eos/table.h"
#include "sim/setup/columns.h"
#include "sim/setup/fluids.h"

// A cell's marks. The third lies beside some particle, and the bits above count the pockets of gas.
enum { GAS = 1, MOVABLE = 2, COVERED = 4, POCKET = 8, MOST_POCKETS = UINT16_MAX / POCKET };
enum { MARGIN = 3, FEWEST_CELLS = 4 }; // the second of a pocket that counts
#define MOST_CELLS 1e8

typedef struct {
    const SolverModel *model;
    Vec3 low;
    double side;
    int64_t counts[3];
    uint16_t *cells;
    size_t labels;
    size_t *stack, stack_capacity;
} Lattice;

static bool is_compressible(const BodyParameters *part) {
    return part->set == SET_FLUID && (part->eos == EOS_gas || part->is_light > 0);
}

// NULL beyond its ends.
static uint16_t *cell_at(const Lattice *lattice, const int64_t *index) {
    int64_t place = 0;
    for (int a = 2; a >= 0; a--) {
        const int64_t count = lattice->counts[a];
        const int64_t k =
            lattice->model->space.periodic[a] ? (index[a] % count + count) % count : index[a];
        if (k < 0 || k >= count)
            return NULL;
        place = place * count + k;
    }
    return lattice->cells + place;
}

static uint16_t *cell_beside(const Lattice *lattice, size_t place, int side, int distance) {
    const int64_t *counts = lattice->counts, k = (int64_t)place;
    int64_t index[3] = {k % counts[0], k / counts[0] % counts[1], k / counts[0] / counts[1]};
    index[side / 2] += side % 2 ? distance : -distance;
    return cell_at(lattice, index);
}

static size_t cell_count(const Lattice *lattice) {
    return (size_t)(lattice->counts[0] * lattice->counts[1] * lattice->counts[2]);
}

static Status plan_lattice(Lattice *lattice, const Setup *setup, Report *report) {
    const Space *space = &setup->model.space;
    Box box = box_empty();
    for (size_t i = 0; i < setup->particles.of[SET_FLUID].count; i++)
        box = box_with(box, host_get_vector(&setup->particles, SET_FLUID, FIELD_POSITION, i));
    TRY(ranks_join_boxes(setup->ranks, &box, report));
    const Vec3 origin = setup->model.lattice_origin;
    box = (Box){vec3_sub(box.low, origin), vec3_sub(box.high, origin)};
    for (lattice->side = setup->model.spacing;; lattice->side *= 2) {
        double cells = 1;
        for (int a = 0; a < 3; a++) {
            const double first = floor(vec3_get(box.low, a) / lattice->side) - MARGIN;
            const double count = a >= space->dimensions ? 1
                                 : space->periodic[a]
                                     ? ceil(vec3_get(space->period, a) / lattice->side - 0.5)
                                     : vec3_get(box.high, a) / lattice->side + MARGIN + 1 - first;
            lattice->low =
                vec3_with(lattice->low, a,
                          a >= space->dimensions ? -lattice->side / 2
                                                 : vec3_get(origin, a) + first * lattice->side);
            lattice->counts[a] = (int64_t)fmin(fmax(count, 1), MOST_CELLS);
            cells *= (double)lattice->counts[a];
        }
        if (cells < MOST_CELLS)
            return NEW(lattice->cells, cell_count(lattice), report);
    }
}

static void mark_particle(Lattice *lattice, Vec3 at, uint16_t mark) {
    at = vec3_scale(vec3_sub(at, lattice->low), 1 / lattice->side);
    for (int k = 0; k < 27; k++) {
        const int64_t index[3] = {floor_to_integer(at.x) + k % 3 - 1,
                                  floor_to_integer(at.y) + k / 3 % 3 - 1,
                                  floor_to_integer(at.z) + k / 9 - 1};
        uint16_t *cell = cell_at(lattice, index);
        if (cell)
            *cell |= (uint16_t)(COVERED | (k == 13 ? mark : 0));
    }
}

// Its images cover what lies behind the mirrors.
static void mark_with_images(Lattice *lattice, Vec3 at, uint16_t mark) {
    const Mirrors *mirrors = &lattice->model->space.mirrors;
    const unsigned near = mirrors_near(mirrors, at, MARGIN * lattice->side);
    for (unsigned mask = 0; mask <= near; mask++)
        if ((mask & near) == mask)
            mark_particle(lattice, mirrored_point(mirrors, at, mask), mask ? 0 : mark);
}

// An inlet lets nothing out.
static void cover_inlet(Lattice *lattice, const Plane *plane) {
    const int columns =
        lattice->model->space.dimensions == 3 ? (int)(plane->half_width / lattice->side) + 1 : 0;
    const int rows = (int)(plane->half_height / lattice->side) + 1;
    for (int column = -columns; column <= columns; column++)
        for (int row = -rows; row <= rows; row++)
            mark_particle(lattice,
                          plane_point(plane, vec3_scale(vec3(column, row, -1), lattice->side)), 0);
}

static bool touches_void(const Lattice *lattice, size_t place) {
    for (int side = 0; side < 2 * lattice->model->space.dimensions; side++) {
        const uint16_t *cell = cell_beside(lattice, place, side, 2);
        if (!cell || !(*cell & COVERED))
            return true;
    }
    return false;
}

typedef struct {
    size_t cells;
    bool is_open;
} Pocket;

static bool is_unvisited_gas(uint16_t cell) {
    return (cell & GAS) && cell < POCKET;
}

static Status fill_pocket(Lattice *lattice, size_t seed, uint16_t label, Pocket *pocket,
                          Report *report) {
    size_t depth = 0;
    lattice->cells[seed] |= label;
    for (size_t place = seed;; place = lattice->stack[--depth]) {
        pocket->cells++;
        pocket->is_open |= touches_void(lattice, place);
        for (int side = 0; side < 2 * lattice->model->space.dimensions; side++) {
            uint16_t *cell = cell_beside(lattice, place, side, 1);
            if (!cell || !is_unvisited_gas(*cell))
                continue;
            *cell |= label;
            TRY(MAKE_ROOM(lattice->stack, depth, &lattice->stack_capacity, report));
            lattice->stack[depth++] = (size_t)(cell - lattice->cells);
        }
        if (depth == 0)
            return STATUS_OK;
    }
}

static Status find_trapped_gas(Lattice *lattice, Setup *setup, const Scene *scene, Report *report) {
    const HostParticles *host = &setup->particles;
    TRY(plan_lattice(lattice, setup, report));
    for (SetId set = 0; set < SET_COUNT; set++)
        for (size_t i = 0; i < host->of[set].count; i++)
            mark_with_images(lattice, host_get_vector(host, set, FIELD_POSITION, i),
                             is_compressible(&setup->parts[host_words(host, set, FIELD_PART)[i]])
                                 ? GAS
                             : set != SET_WALL ? MOVABLE
                                               : 0);
    FOR_EACH (opening, setup->openings, setup->model.opening_count)
        if (is_inlet(opening->kind))
            cover_inlet(lattice, &opening->plane);
    TRY(ranks_join_bits(setup->ranks, lattice->cells, cell_count(lattice) * sizeof *lattice->cells,
                        report));
    int pockets = 0, sealed = 0;
    bool can_yield =
        scene_opening_count(scene) > 0 || (setup->model.motion_count > 0 && scene->wall_count > 1);
    for (size_t place = 0; place < cell_count(lattice); place++) {
        can_yield =
            can_yield || ((lattice->cells[place] & MOVABLE) && touches_void(lattice, place));
        if (!is_unvisited_gas(lattice->cells[place]))
            continue;
        Pocket pocket = {0, false};
        lattice->labels += lattice->labels < MOST_POCKETS;
        TRY(fill_pocket(lattice, place, (uint16_t)(lattice->labels * POCKET), &pocket, report));
        pockets += pocket.cells >= FEWEST_CELLS;
        sealed += pocket.cells >= FEWEST_CELLS && !pocket.is_open;
    }
    setup->has_trapped_gas |= sealed > 0 && (pockets > 1 || can_yield);
    return STATUS_OK;
}

// The weight of the columns over a pocket differs, and it takes that over its top. `least` has
// minus the least for each pocket, of the pressure less its own head.
static void visit_gas(const Lattice *lattice, Setup *setup, const Scene *scene, double *least,
                      bool sets) {
    HostParticles *host = &setup->particles;
    for (size_t i = 0; i < host->of[SET_FLUID].count; i++) {
        const uint32_t part = host_words(host, SET_FLUID, FIELD_PART)[i];
        if (setup->parts[part].is_light == 0 || scene->bodies[part].pressure.length > 0)
            continue;
        const Vec3 at = host_get_vector(host, SET_FLUID, FIELD_POSITION, i);
        const Vec3 place = vec3_scale(vec3_sub(at, lattice->low), 1 / lattice->side);
        const int64_t index[3] = {floor_to_integer(place.x), floor_to_integer(place.y),
                                  floor_to_integer(place.z)};
        double *own = least + *cell_at(lattice, index) / POCKET;
        const double head = setup->parts[part].density * vec3_dot(setup->model.head_gravity, at);
        const double pressure = host_get(host, SET_FLUID, FIELD_PRESSURE, i, 0) - head;
        if (sets)
            host_set(host, SET_FLUID, FIELD_PRESSURE, i, 0, head - *own);
        else
            *own = fmax(*own, -pressure);
    }
}

static Status level_pockets(const Lattice *lattice, Setup *setup, const Scene *scene,
                            Report *report) {
    const size_t count = lattice->labels + 1;
    double *extremes = NULL;
    TRY(NEW(extremes, count, report));
    FOR_EACH (extreme, extremes, count)
        *extreme = -INFINITY;
    visit_gas(lattice, setup, scene, extremes, false);
    const Status status = ranks_max(setup->ranks, extremes, count, report);
    if (status == STATUS_OK)
        visit_gas(lattice, setup, scene, extremes, true);
    free(extremes);
    return status;
}

// It fills its shape at the pressure that it starts with.
static Status take_rest_pressure(Setup *setup, const Scene *scene, int body, Report *report) {
    BodyParameters *part = &setup->parts[body];
    const PartSample *sample = &setup->samples[body];
    double extremes[2] = {-INFINITY, -INFINITY};
    for (size_t i = sample->first; i < sample->first + sample->count; i++) {
        const double pressure = host_get(&setup->particles, SET_FLUID, FIELD_PRESSURE, i, 0);
        extremes[0] = fmax(extremes[0], pressure), extremes[1] = fmax(extremes[1], -pressure);
    }
    TRY(ranks_max(setup->ranks, extremes, COUNT_OF(extremes), report));
    part->rest_pressure = sample->in_all > 0 ? (extremes[0] - extremes[1]) / 2 : 0;
    if (part->eos != EOS_gas)
        return STATUS_OK;
    if (!(scene->ambient_pressure > fmax(extremes[1], -part->rest_pressure)))
        return fail(report, STATUS_INPUT,
                    "%s:%d: the gas of %s has no absolute pressure; raise its 'pressure', which "
                    "counts from the ambient_pressure of %g Pa",
                    scene->path, scene_part_line(scene, body), scene_part_title(scene, body).text,
                    scene->ambient_pressure);
    part->true_modulus = part->constants[EOS_CONSTANTS + gas_gamma] *
                         (scene->ambient_pressure + part->rest_pressure);
    // Only its true sound can carry off a difference of pressure that it is given.
    setup->has_trapped_gas |=
        scene->bodies[body].pressure.length > 0 && fmax(extremes[0], extremes[1]) > 0;
    return STATUS_OK;
}

// A speed of sound that a gas is given says whether the liquid must be stiff too.
static void follow_given_sound(Setup *setup, const Scene *scene, Report *report) {
    bool is_stiff = false, has_gas = false;
    for (int b = 0; b < scene->body_count; b++) {
        const BodyParameters *part = &setup->parts[b];
        const SceneMaterial *material = scene_material_of(scene, b);
        if (part->set != SET_FLUID || part->eos != EOS_gas)
            continue;
        const double sound = sqrt(part->true_modulus / part->density);
        const bool is_soft =
            is_given(material->sound_speed) && material->sound_speed < NEARLY_TRUE_SOUND * sound;
        if (is_soft && setup->has_trapped_gas && !has_gas)
            remark(
                report,
                "%s:%d: [material %s] is sealed in, and with its sound_speed under the true %.4g "
                "m/s it is too soft for the first %.0f%% of its volume; its pockets will ring too "
                "slowly",
                scene->path, material->line, material->name, sound, 100 * SLACK);
        has_gas = true;
        is_stiff |= !is_soft && (setup->has_trapped_gas || is_given(material->sound_speed));
    }
    if (has_gas)
        setup->has_trapped_gas = is_stiff;
}

Status setup_gases(Setup *setup, const Scene *scene, Report *report) {
    if (!(setup->model.features & WITH_COMPRESSIBLE))
        return STATUS_OK;
    for (size_t i = 0; i < setup->particles.of[SET_FLUID].count; i++)
        host_set(&setup->particles, SET_FLUID, FIELD_FLUID_VOLUME, i, 0, 1);
    Lattice lattice = {.model = &setup->model};
    Status status = STATUS_OK;
    if (setup->in_all[SET_FLUID] > 0)
        status = find_trapped_gas(&lattice, setup, scene, report);
    if (status == STATUS_OK && lattice.labels > 0)
        status = level_pockets(&lattice, setup, scene, report);
    free(lattice.cells);
    free(lattice.stack);
    TRY(status);
    for (int b = 0; b < scene->body_count; b++)
        if (is_compressible(&setup->parts[b]))
            TRY(take_rest_pressure(setup, scene, b, report));
    follow_given_sound(setup, scene, report);
    return STATUS_OK;
}
