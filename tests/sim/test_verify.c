// spume verify: every back end agrees with the reference, and a planted error is caught and named.
#include "sim/verify/verify.h"
#include "tests/support/rig.h"
#include "tests/support/scenes.h"

#include <stdio.h>

// Closes the rig.
static Verdict assert_agrees(Rig *rig, uint64_t step) {
    Verdict verdict;
    assert_ok(
        verify_simulation(&rig->simulation, &(VerifyOptions){.step = step}, &verdict, &report));
    assert_near(verdict.tolerance, rig->scene.double_precision ? 1e-10 : 1e-4, 0);
    assert_int_equal(rig->engine->clock.step, step);
    assert_int_equal(verdict.results[0].step, 0);
    assert_int_equal(verdict.results[verdict.count - 1].step, step);
    rig_close(rig);
    return verdict;
}

static void every_scene_agrees(void **state) {
    skip_under_asan(); // The test of resuming takes every scene through it.
    const Backend backend = backend_of(state);
    for (size_t s = 0; s < SCENE_COUNT; s++) {
        assert_agrees(rig_open(backend, EVERY_SCENE[s], NULL), 25);
        assert_agrees(rig_open(backend, EVERY_SCENE[s], NULL), 70);
    }
}

static void awkward_states_raise_no_alarm(void **state) {
    static const char on_a_map[] =
        "[simulation]\ndimensions = 2\nspacing = 0.01\nend_time = 1\n"
        "[material water]\nmodel = fluid\ndensity = 1000\n"
        "[wall tank]\nshape = box\nmin = 6000000 800\nmax = 6000000.12 800.1\nhollow = yes\n"
        "slip = no\nturn = 20 * t\n"
        "[body pool]\nmaterial = water\nshape = box\nmin = 6000000 800\nmax = 6000000.08 800.07\n";
    static const char at_rest_in_a_corner[] =
        "[simulation]\ndimensions = 2\nspacing = 0.01\nend_time = 1\ngravity = -5 -5\n"
        "[material steel]\nmodel = elastic\ndensity = 7800\nyoungs_modulus = 2e11\n"
        "poisson_ratio = 0.3\n[wall box]\nshape = box\nmin = 0 0\nmax = 0.2 0.1\nhollow = yes\n"
        "[body block]\nmaterial = steel\nshape = box\nmin = 0 0\nmax = 0.08 0.08\n"
        "[body thread]\nmaterial = steel\nshape = box\nmin = 0.08 0\nmax = 0.16 0.01\n"
        "[probe load]\ntype = force\nof = box\n";
    static const char confined[] =
        "[simulation]\ndimensions = 2\nspacing = 0.01\nend_time = 1\ngravity = 0\n"
        "periodic_x = 0 0.08\nperiodic_y = 0 0.7\n[material water]\nmodel = fluid\ndensity = 1000\n"
        "viscosity = 1\n[body all]\nmaterial = water\nshape = box\nmin = 0 0\nmax = 0.08 0.7\n";
    const Backend backend = backend_of(state);
    assert_agrees(rig_open(backend, on_a_map, NULL), 20);
    assert_agrees(rig_open(backend, at_rest_in_a_corner, NULL), 20);
    assert_agrees(rig_open(backend, at_rest_in_a_corner, "simulation.gravity=0", NULL), 3);
    assert_agrees(rig_open(backend, confined, NULL), 3);
    assert_agrees(rig_open(backend, confined, "body.all.velocity_x=sin(y * 2 * pi / 0.7)", NULL),
                  20);
}

static void rare_couplings_agree(void **state) {
    const Backend backend = backend_of(state);
    // Drawn into the wall, easy to turn, and fast enough to mix the mud.
    assert_agrees(rig_open(backend, SEABED_SCENE, "body.stone.offset=-0.001 0",
                           "body.stone.inertia=1e-4", "body.stone.velocity=-0.2 -3", NULL),
                  20);
    for (uint64_t step = 150; step <= 450; step += 150)
        assert_agrees(rig_open(backend, SINKING_SCENE, NULL), step);
    assert_agrees(rig_open(backend, CLAY_SCENE, "material.clay.model=mohr_coulomb",
                           "wall.blade.friction=0.3", NULL),
                  70);
    // With too few substeps, the solid limits the step.
    Rig *rig = rig_open(backend, FLAP_SCENE, NULL);
    rig->model->half_substeps = 1;
    rig_reload(rig);
    assert_agrees(rig, 10);
}

// EVERY_SCENE has these features together, which takes the general combination of terms.
static void the_named_combinations_agree(void **state) {
    const char *const keys[] = {"material.water.yield_stress=50",
                                "material.water.surface_tension=0.5",
                                "material.water.conductivity=1000"};
    FOR_EACH (key, keys, COUNT_OF(keys))
        assert_agrees(rig_open(backend_of(state), DROP_SCENE, *key,
                               "material.water.specific_heat=10", "material.water.viscosity=0.1",
                               NULL),
                      40);
}

// Some are lost at the start, some in the step that is checked, and in the end all.
static void lost_particles_raise_no_alarm(void **state) {
    const Backend backend = backend_of(state);
    const uint64_t steps[] = {1, 20, 21, 22, 23, 300};
    for (size_t k = 0; k < COUNT_OF(steps); k++) {
        Rig *rig = rig_open(backend, SPLASH_SCENE, "body.block.velocity=5 0.4",
                            "body.block.angular_velocity=9", NULL);
        rig->model->bounds.high.x = 0.14;
        rig_reload(rig);
        assert_agrees(rig, steps[k]);
    }
}

// The stone's centre leaves the bounds in one of these steps.
static void a_lost_rigid_body_raises_no_alarm(void **state) {
    static const char scene[] =
        "[simulation]\ndimensions = 2\nspacing = 0.01\nend_time = 1\ntime_step = 1e-4\n"
        "bounds_min = -1 -1\nbounds_max = 1 1\n[material stone]\nmodel = rigid\ndensity = 2500\n"
        "[body stone]\nmaterial = stone\nshape = box\nmin = 0 0\nmax = 0.04 0.02\n"
        "velocity = 1 0\nangular_velocity = 5\n";
    Rig *rig = rig_open(backend_of(state), scene, NULL);
    rig->model->bounds.high.x = 0.02025;
    for (uint64_t step = 2; step <= 4; step++) {
        Verdict verdict;
        rig_reload(rig);
        assert_ok(
            verify_simulation(&rig->simulation, &(VerifyOptions){.step = step}, &verdict, &report));
    }
    assert_int_equal(rig->engine->state.present[SET_SOLID], 0);
    rig_close(rig);
}

static void a_large_scene_is_sampled(void **state) {
    const Backend backend = backend_of(state);
    const Verdict verdict =
        assert_agrees(rig_open(backend, ROLLING_SCENE, "simulation.spacing=0.0009", NULL), 0);
    assert_true(verdict.results[0].finding.rows > 20000);
    assert_int_equal(verdict.results[2].finding.rows, 2000);
}

// The card stands in for a GeForce RTX 30 and an RTX 20. Plain water has tiles on the first.
static void tiles_agree_with_less_shared_memory(void **state) {
    static const char *const scenes[][2] = {{"scenes/dam_break_3d.ini", "simulation.spacing=0.03"},
                                            {"scenes/boat_in_waves.ini", "simulation.spacing=0.05"},
                                            {"scenes/taylor_bar.ini", "simulation.spacing=0.0005"}};
    const Backend backend = backend_of(state);
    for (size_t k = 0; k < 2 * COUNT_OF(scenes); k++) {
        Rig *rig = rig_open(backend, scenes[k / 2][0], scenes[k / 2][1], NULL);
        const size_t bytes = (k % 2 ? 64U : 100U) << 10;
        const bool has_as_much = rig->device->shared_bytes >= bytes;
        rig->device->shared_bytes = has_as_much ? bytes : rig->device->shared_bytes;
        rig_reload(rig);
        rig_run_to_step(rig, 40);
        const TileSet *water = &rig->engine->state.lists.of[SET_FLUID];
        assert_true(k > 0 || !has_as_much || water->is_tiled);
        FOR_EACH (staged, water->bytes, water->is_tiled ? MOST_PASSES : 0)
            assert_true(*staged < bytes);
        rig_reload(rig);
        assert_agrees(rig, 40);
    }
}

static void auto_leaves_tiles_that_do_not_fit(void **state) {
    static const char short_period[] =
        "[simulation]\nspacing = 0.01\nend_time = 1\nperiodic_y = 0 0.08\n"
        "[material water]\npreset = water\n"
        "[wall floor]\nshape = box\nmin = -1 -1 -0.1\nmax = 3 1 0\n"
        "[body column]\nmaterial = water\nshape = box\nmin = 0 0 0\nmax = 2 0.08 0.6\n";
    Rig *rig = rig_open(backend_of(state), short_period, NULL);
    rig_run_to_step(rig, 60);
    assert_false(rig->engine->state.lists.of[SET_FLUID].is_tiled);
    assert_false(engine_takes_tiles(rig->engine));
    rig_reload(rig);
    assert_agrees(rig, 60);
}

typedef struct {
    const char *stage;
    SetId set;
    Field field;       // that is spoiled, or FIELD_COUNT for the pass's sums
    const char *scene; // NULL for the set's usual one
    Vec3 near;         // in that scene
} Target;

typedef struct {
    Target target;
    Rig *rig;
    bool not_a_number;
    uint32_t particle; // the one that was spoiled
    uint32_t spared;   // times that the stage runs before that, in the solids' substeps
    int body_number;   // which of a rigid body's is spoiled
    int turns;
} Plant;

enum { PLANTED_STEP = 12, CHUNK_NUMBERS = 3, BODY_NUMBERS = 15 };

// clang-format off
#define WET_FACE {0.085, 0.035, 0}
#define CLAMP_FACE {0.085, 0.015, 0}
#define STONE_BASE {0.025, 0.035, 0}
// clang-format on

// The error is a hundred tolerances of the largest number near it.
static void spoil(Plant *plant, void *on_device, size_t count) {
    Device *device = plant->rig->device;
    const bool precise = plant->rig->scene.double_precision;
    const size_t bytes = count * (precise ? sizeof(double) : sizeof(float));
    union {
        double doubles[MOST_SUMS];
        float floats[MOST_SUMS];
    } reals;
    assert_ok(device->ops->download(device, &reals, on_device, bytes, &report));
    double largest = 0;
    for (size_t k = 0; k < count; k++)
        largest = fmax(largest, fabs(precise ? reals.doubles[k] : reals.floats[k]));
    const double error = plant->not_a_number ? NAN : largest * (precise ? 1e-8 : 1e-2);
    if (precise)
        reals.doubles[0] += error;
    else
        reals.floats[0] += (float)error;
    assert_ok(device->ops->upload(device, on_device, &reals, bytes, &report));
}

static void spoil_double(const Plant *plant, double *on_device) {
    Device *device = plant->rig->device;
    double number = 0;
    assert_ok(device->ops->download(device, &number, on_device, sizeof number, &report));
    number *= plant->not_a_number ? NAN : plant->rig->scene.double_precision ? 1 + 1e-8 : 1.01;
    assert_ok(device->ops->upload(device, on_device, &number, sizeof number, &report));
}

// The row's first entry becomes its second, or an index that no particle has.
static void spoil_row(Plant *plant, size_t row) {
    Device *device = plant->rig->device;
    const NeighborLists *lists = &plant->rig->engine->state.lists;
    uint64_t begin = 0;
    uint32_t entry = UINT32_MAX;
    assert_ok(device->ops->download(device, &begin, (uint64_t *)lists->offsets.data + row,
                                    sizeof begin, &report));
    uint32_t *entries = (uint32_t *)lists->indices.data + row_start(begin);
    if (!plant->not_a_number)
        assert_ok(device->ops->download(device, &entry, entries + 1, sizeof entry, &report));
    assert_ok(device->ops->upload(device, entries, &entry, sizeof entry, &report));
}

// The row loses the entries in its first word, or they become slots that the halo lacks.
static void spoil_row_of_tile(Plant *plant, SetId set, uint32_t i) {
    Device *device = plant->rig->device;
    const NeighborLists *lists = &plant->rig->engine->state.lists;
    uint32_t *pool = lists->pool.data;
    const uint32_t word = plant->not_a_number ? UINT32_MAX : 0;
    const TileSet *own = &lists->of[set];
    for (uint32_t k = 0; k < own->count; k++) {
        const Tile *on_device =
            (Tile *)own->tiles.data + tile_place(k, own->large_count, own->room);
        Tile tile;
        TileWarp warp;
        assert_ok(device->ops->download(device, &tile, on_device, sizeof tile, &report));
        for (uint32_t row = 0; row < tile_rows(&tile); row++) {
            if (tile_particle(&tile, row) != i)
                continue;
            const TileWarp *warps = (TileWarp *)(pool + (size_t)tile.line * LINE_WORDS);
            assert_ok(device->ops->download(device, &warp, warps + row / WARP_ROWS, sizeof warp,
                                            &report));
            assert_ok(device->ops->upload(
                device, pool + (size_t)warp.line[0] * LINE_WORDS + row % WARP_ROWS, &word,
                sizeof word, &report));
        }
    }
}

static size_t nearest_to(const HostParticles *host, SetId set, Vec3 point) {
    const Vec3 *at = host->of[set].field[FIELD_POSITION];
    size_t nearest = 0;
    for (size_t i = 1; i < host->of[set].count; i++)
        if (vec3_length(vec3_sub(at[i], point)) < vec3_length(vec3_sub(at[nearest], point)))
            nearest = i;
    return nearest;
}

// The particle with the longest such vector.
static size_t hardest(const HostParticles *host, SetId set, Field field) {
    size_t found = 0;
    for (size_t i = 1; i < host->of[set].count; i++)
        if (vec3_length(host_get_vector(host, set, field, i)) >
            vec3_length(host_get_vector(host, set, field, found)))
            found = i;
    return found;
}

static void tamper(void *context, uint64_t step, const char *stage, Engine *engine, void *sums) {
    Plant *plant = context;
    const Target *target = &plant->target;
    if (step != PLANTED_STEP || strcmp(stage, target->stage) != 0)
        return;
    if (plant->spared > 0) {
        plant->spared--;
        return;
    }
    if (strcmp(stage, "clock") == 0) {
        spoil_double(plant, &engine->state.clock->dt_next);
        return;
    }
    HostParticles host = rig_download(plant->rig);
    const Vec3 wet = vec3(0.082, target->set == SET_WALL ? 0 : 0.035, 0);
    const size_t i = target->field == FIELD_INTERFACE_REACTION || target->field == FIELD_BODY_SPRING
                         ? hardest(&host, target->set, target->field)
                         : nearest_to(&host, target->set, target->scene ? target->near : wet);
    const size_t real = host.double_precision ? sizeof(double) : sizeof(float);
    plant->particle = host_words(&host, target->set, FIELD_ID)[i];
    if (strcmp(stage, "lists") == 0 && engine->state.lists.of[target->set].is_tiled) {
        spoil_row_of_tile(plant, target->set, (uint32_t)i);
    } else if (strcmp(stage, "lists") == 0) {
        spoil_row(plant, engine->state.lists.first_row[target->set] + i);
    } else if (target->field == FIELD_COUNT) {
        const size_t count = (size_t)rig_stage(plant->rig, stage)->sum_count;
        spoil(plant, (char *)sums + i * count * real, count);
    } else {
        const size_t bytes = field_bytes(target->field, host.double_precision);
        char *data = (char *)engine->state.of[target->set].field[target->field] + i * bytes;
        if (field_element(target->field) == ELEMENT_Point)
            spoil(plant, data + 3 * real, 1);
        else
            spoil(plant, data, bytes / real);
    }
    host_particles_free(&host);
}

// Of the first rigid body.
static void tamper_with_body(void *context, uint64_t step, const char *stage, Engine *engine,
                             void *sums) {
    (void)sums;
    Plant *plant = context;
    if (step != PLANTED_STEP || strcmp(stage, "rigid_motion") != 0)
        return;
    // The first of the stages of that name sums the chunks, and the third moves the bodies.
    if (plant->turns++ != (plant->body_number < CHUNK_NUMBERS ? 0 : 2))
        return;
    const State *state = &engine->state;
    const RigidBody *body = engine->model.rigid_bodies;
    double *const places[BODY_NUMBERS] = {
        &state->rigid.chunk_loads->of[LOAD_FORCE + 1],
        &state->rigid.chunk_loads->of[LOAD_TORQUE + 2],
        &state->rigid.chunk_loads->of[LOAD_INVERSE_MASS],
        &state->rigid.states->pivot.x,
        &state->rigid.states->rotation.row[0].x,
        &state->rigid.states->inverse_inertia.row[2].z,
        &state->rigid.states->frequency,
        &state->rigid.states->velocity.y,
        &state->rigid.states->spin.z,
        &state->rigid.states->center.x,
        &state->rigid.states->center_velocity.y,
        &state->rigid.states->angular_velocity.z,
        &state->rigid.states->angular_momentum.z,
        &state->rigid.states->angles.z,
        &state->rigid.compliances[body->part],
    };
    spoil_double(plant, places[plant->body_number]);
    plant->particle = body->first_id;
}

static void assert_caught(Plant *plant, Tamper *how) {
    const char *name = plant->target.stage;
    const VerifyOptions options = {PLANTED_STEP, how, plant};
    Verdict verdict;
    Report why = {0};
    rig_reload(plant->rig);
    const Status status = verify_simulation(&plant->rig->simulation, &options, &verdict, &why);
    char expected[128];
    const int length =
        snprintf(expected, sizeof expected, "stage %s of step %d differs", name, PLANTED_STEP);
    if (plant->particle != NO_PARTICLE)
        (void)snprintf(expected + length, sizeof expected - (size_t)length,
                       " at particle %u:", plant->particle);
    if (status != STATUS_DIFFERENT || !strstr(why.message, expected))
        fail_with("a planted %s (field %d, number %d) gave status %d and \"%s\", not \"%s\"",
                  plant->not_a_number ? "NaN" : "error", (int)plant->target.field,
                  (int)plant->body_number, (int)status, why.message, expected);
    assert_string_equal(verdict.results[verdict.count - 1].name, name);
}

static void assert_both_caught(Plant plant, Tamper *how) {
    plant.particle = NO_PARTICLE;
    Plant not_a_number = plant;
    not_a_number.not_a_number = true;
    assert_caught(&plant, how);
    assert_caught(&not_a_number, how);
}

static void assert_caught_in_its_scene(Backend backend, Target target, uint32_t spared) {
    Rig *rig = rig_open(backend, target.scene, NULL);
    assert_both_caught((Plant){.target = target, .rig = rig, .spared = spared}, tamper);
    rig_close(rig);
}

static void a_planted_error_is_named(void **state) {
    static const Target targets[] = {
        {"sort", SET_FLUID, .field = FIELD_PRESSURE},
        {"lists", SET_FLUID, .field = FIELD_COUNT},
        {"fluid_strain", SET_FLUID, .field = FIELD_COUNT},
        {"pressure_update", SET_FLUID, .field = FIELD_PRESSURE},
        {"solid_strain", SET_SOLID, .field = FIELD_COUNT},
        {"stress_update", SET_SOLID, .field = FIELD_STRESS},
        {"solid_contact", SET_SOLID, .field = FIELD_COUNT},
        {"contact_update", SET_SOLID, .field = FIELD_REST_FILL},
        {"wall_pressure", SET_WALL, .field = FIELD_COUNT},
        {"wall_update", SET_WALL, .field = FIELD_NORMAL},
        {"face_pressure", SET_SOLID, FIELD_COUNT, FLAP_SCENE, WET_FACE},
        {"face_update", SET_SOLID, FIELD_INTERFACE_POINT, .scene = FLAP_SCENE, .near = WET_FACE},
        {"fluid_stress", SET_FLUID, .field = FIELD_COUNT},
        {"fluid_integration", SET_FLUID, .field = FIELD_VELOCITY},
        {"face_load", SET_SOLID, FIELD_COUNT, FLAP_SCENE, WET_FACE},
        {"face_load_update", SET_SOLID, FIELD_INTERFACE_LOAD, .scene = FLAP_SCENE,
         .near = WET_FACE},
        {"solid_stress", SET_SOLID, .field = FIELD_COUNT},
        {"solid_integration", SET_SOLID, .field = FIELD_VELOCITY},
        {"rigid_motion", SET_SOLID, FIELD_VELOCITY, .scene = SEABED_SCENE, .near = STONE_BASE},
        {"clock", SET_FLUID, .field = FIELD_COUNT},
        {"wall_load", SET_WALL, .field = FIELD_COUNT},
        {"load_update", SET_WALL, .field = FIELD_LOAD},
    };
    const Backend backend = backend_of(state);
    Rig *fluid = rig_open(backend, ROLLING_SCENE, "simulation.spacing=0.02", NULL);
    Rig *solid = rig_open(backend, BLOCKS_SCENE, NULL);
    for (size_t k = 0; k < COUNT_OF(targets); k++) {
        const Target target = targets[k];
        Rig *rig = target.set == SET_SOLID ? solid : fluid;
        if (target.scene)
            assert_caught_in_its_scene(backend, target,
                                       strcmp(target.stage, "rigid_motion") == 0 ? 3 : 0);
        else
            assert_both_caught((Plant){.target = target, .rig = rig}, tamper);
    }
    rig_close(fluid);
    rig_close(solid);
}

static void tamper_with_map(void *context, uint64_t step, const char *stage, Engine *engine,
                            void *sums) {
    (void)sums;
    const Plant *plant = context;
    Device *device = plant->rig->device;
    const MapArrays *maps = &engine->state.maps;
    const int64_t volume = 1 << 30;
    const float speed = plant->not_a_number ? NAN : 99;
    if (step != PLANTED_STEP || strcmp(stage, plant->target.stage) != 0)
        return;
    if (strcmp(stage, "map_sums") == 0)
        assert_ok(device->ops->upload(device, &maps->sums[9].volume, &volume, 8, &report));
    else
        assert_ok(device->ops->upload(device, &maps->peaks[9].speed, &speed, 4, &report));
}

static void an_error_in_a_map_is_named(void **state) {
    Rig *rig = rig_open(backend_of(state), RIVER_SCENE, NULL);
    assert_both_caught((Plant){.target.stage = "map_sums", .rig = rig}, tamper_with_map);
    assert_both_caught((Plant){.target.stage = "map_peaks", .rig = rig}, tamper_with_map);
    rig_close(rig);
}

// What faces, clamps and rigid particles add to the other stages, and the later substeps.
static void an_error_in_the_coupling_is_named(void **state) {
    static const Target targets[] = {
        {"stress_update", SET_SOLID, FIELD_INTERFACE_NORMAL, .scene = FLAP_SCENE, .near = WET_FACE},
        {"fluid_integration", SET_FLUID, FIELD_INTERFACE_REACTION, .scene = FLAP_SCENE},
        {"solid_integration", SET_SOLID, FIELD_INTERFACE_VELOCITY, .scene = FLAP_SCENE,
         .near = WET_FACE},
        {"solid_integration", SET_SOLID, FIELD_BODY_LOAD, .scene = FLAP_SCENE, .near = CLAMP_FACE},
        {"stress_update", SET_SOLID, FIELD_INTERFACE_NORMAL, .scene = SEABED_SCENE,
         .near = STONE_BASE},
        {"contact_update", SET_SOLID, FIELD_BODY_SPRING, .scene = SEABED_SCENE},
        {"contact_update", SET_SOLID, FIELD_CONTACT_STRESS, .scene = SEABED_SCENE,
         .near = STONE_BASE},
        {"solid_integration", SET_SOLID, FIELD_BODY_LOAD, .scene = SEABED_SCENE,
         .near = STONE_BASE},
    };
    const Backend backend = backend_of(state);
    for (size_t k = 0; k < COUNT_OF(targets); k++)
        assert_caught_in_its_scene(backend, targets[k], 0);
    for (uint32_t spared = 1; spared <= 2; spared++)
        assert_caught_in_its_scene(backend, targets[0], spared);
}

static void an_error_in_a_rigid_body_is_named(void **state) {
    Plant plant = {.target.stage = "rigid_motion",
                   .rig = rig_open(backend_of(state), SEABED_SCENE, NULL)};
    for (; plant.body_number < BODY_NUMBERS; plant.body_number++)
        assert_both_caught(plant, tamper_with_body);
    rig_close(plant.rig);
}

static void assert_refused(Rig *rig, const char *stage, const char *complaint) {
    Verdict verdict;
    Report why = {0};
    assert_int_equal(
        verify_simulation(&rig->simulation, &(VerifyOptions){.step = 3}, &verdict, &why),
        STATUS_DIFFERENT);
    assert_says(why.message, stage);
    assert_says(why.message, complaint);
    rig_reload(rig);
}

// On several ranks, the first two would be a stale halo.
static void a_wrong_declaration_cannot_pass(void **state) {
    Rig *rig = rig_open(backend_of(state), FLAP_SCENE, NULL);
    ((Stage *)rig_stage(rig, "face_load"))->gathers[SET_FLUID] &= ~BIT_OF(ACCELERATION);
    assert_refused(rig, "face_load", "undeclared gathering of acceleration");
    ((Stage *)rig_stage(rig, "solid_strain"))->writes &= ~BIT_OF(TRACTION_Y);
    assert_refused(rig, "stress_update", "undeclared writing of traction_y");
    ((Stage *)rig_stage(rig, "fluid_stress"))->gathers[SET_WALL] &= ~BIT_OF(NORMAL);
    assert_refused(rig, "fluid_stress", "undeclared gathering of normal");
    ((Stage *)rig_stage(rig, "fluid_stress"))->reduces = false;
    assert_refused(rig, "fluid_integration", "max_speed_squared");
    rig_close(rig);
}

// For what tests the reference more than the back end.
#define ONCE_IN_EACH_PRECISION(test)                                                               \
    WIDEST_CPU_CASE(test), CPU_CASE(test, "CPU, double", ISA_COUNT, true)

int main(int argc, char **argv) {
    if (argc > 1)
        cmocka_set_test_filter(argv[1]);
    const struct CMUnitTest tests[] = {
        IN_BOTH_PRECISIONS(every_scene_agrees),
        IN_BOTH_PRECISIONS(awkward_states_raise_no_alarm),
        IN_BOTH_PRECISIONS(rare_couplings_agree),
        ON_BOTH_AND_TILES(the_named_combinations_agree),
        IN_MIXED(lost_particles_raise_no_alarm),
        IN_MIXED(a_lost_rigid_body_raises_no_alarm),
        IN_BOTH_PRECISIONS(a_planted_error_is_named),
        ONCE_IN_EACH_PRECISION(an_error_in_the_coupling_is_named),
        ON_BOTH(an_error_in_a_map_is_named),
        ONCE_IN_EACH_PRECISION(an_error_in_a_rigid_body_is_named),
        ON_BOTH(a_wrong_declaration_cannot_pass),
        WIDEST_CPU_CASE(a_large_scene_is_sampled),
        GPU_CASE(a_large_scene_is_sampled, "GPU team, mixed", LAYOUT_TEAM, false),
        TILE_CASE(tiles_agree_with_less_shared_memory),
        GPU_CASE(auto_leaves_tiles_that_do_not_fit, "GPU", LAYOUT_AUTO, false),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
