// Runs that ranks share, against the same run by one process.
#include "kernels/solver/carried.h"
#include "tests/support/folder.h"
#include "tests/support/runs.h"
#include "tests/support/scenes.h"

#include <stdatomic.h>

#define WATER "[material water]\nmodel = fluid\ndensity = 1000\n"
#define TANK "[wall tank]\nshape = box\nmin = 0 0\nmax = 0.6 0.4\nhollow = yes\n"
#define PLANE "[simulation]\ndimensions = 2\nspacing = 0.01\nend_time = 0.8\n"

static const char DAM_BREAK[] =
    PLANE WATER TANK "[body column]\nmaterial = water\nshape = box\nmin = 0 0\nmax = 0.2 0.25\n"
                     "[probe depth]\ntype = level\nat = 0.1\n"
                     "[probe speck]\ntype = track\nat = 0.1 0.12\n"
                     "[probe load]\ntype = force\nof = tank\n";

static const char TAYLOR_BAR[] =
    "[simulation]\nspacing = 0.001\nend_time = 80e-6\ngravity = 0\n"
    "[material copper]\nmodel = plastic\ndensity = 8930\nyoungs_modulus = 117e9\n"
    "poisson_ratio = 0.35\nyield_stress = 400e6\nhardening_modulus = 100e6\n"
    "[wall anvil]\nshape = box\nmin = -0.008 -0.008 -0.003\nmax = 0.008 0.008 0\n"
    "[body bar]\nmaterial = copper\nshape = cylinder\nfrom = 0 0 0\nto = 0 0 0.016\n"
    "radius = 0.0032\nvelocity = 0 0 -227\n[probe size]\ntype = extent\nof = bar\n";

static const char SAND_COLUMN[] =
    PLANE "[material sand]\nmodel = soil\ndensity = 1800\nyoungs_modulus = 1e6\n"
          "poisson_ratio = 0.3\nfriction_angle = 25\n" TANK "slip = no\n"
          "[body column]\nmaterial = sand\nshape = box\nmin = 0 0\nmax = 0.2 0.2\n"
          "[probe ground]\ntype = level\nat = 0.18\n";

static const char FLOATING_BOX[] =
    PLANE WATER TANK "[material wood]\nmodel = rigid\ndensity = 500\n"
                     "[body pool]\nmaterial = water\nshape = box\nmin = 0 0\nmax = 0.6 0.1\n"
                     "[body box]\nmaterial = wood\nshape = box\nmin = 0.22 0.07\nmax = 0.38 0.15\n"
                     "angle = 10\n[probe roll]\ntype = orientation\nof = box\n"
                     "[probe lift]\ntype = force\nof = box\n";

static char folder[PATH_SIZE], alone[PATH_SIZE], shared[PATH_SIZE];

static Backend begin(void **state) {
    const Backend backend = backend_of(state);
    temporary_folder_make(folder);
    assert_ok(path_join(alone, folder, "alone", &report));
    assert_ok(path_join(shared, folder, "shared", &report));
    return backend;
}

// On a GPU, an odd number of ranks passes device memory.
static Team team_of(int ranks, Backend backend) {
    return (Team){ranks, backend.machine.device == DEVICE_GPU && ranks % 2};
}

static RunSummary run(Job job, int ranks, const char *out) {
    RunSummary summary;
    job.folder = out;
    assert_ok(job_run_by(team_of(ranks, job.backend), &job, &summary, &report));
    return summary;
}

static double spacing_of(const char *scene) {
    return strtod(strstr(scene, "spacing =") + strlen("spacing ="), NULL);
}

// The sums over a row do not depend on the ranks, but a rigid body's over its particles do. So do
// those in tiles, which each rank cuts for itself.
static void assert_agreement(const Job *job, Mismatch *most) {
    Mismatch found = {0};
    compare_outputs(alone, shared, &found);
    found.apart /= spacing_of(job->scene);
    *most = (Mismatch){fmax(most->apart, found.apart), fmax(most->relative, found.relative)};
    const bool has_tiles = job->backend.machine.layout == LAYOUT_TILE;
    assert_near(found.apart, 0, job->backend.double_precision ? 1e-9 : has_tiles ? 1e-2 : 1e-4);
    if (has_tiles)
        return;
    assert_near(found.relative, 0, job->backend.double_precision ? 1e-6 : 1e-2);
    if (!strstr(job->scene, "model = rigid"))
        assert_same_frames(alone, shared);
}

static void tell(const char *name, Mismatch most) {
    print_message("%s: at most %.2g spacings apart, and values %.2g.\n", name, most.apart,
                  most.relative);
}

static void give_all_to_the_last_rank(Simulation *simulation) {
    double cuts[4 * MOST_TEAM_RANKS] = {0};
    for (size_t k = 1; k < COUNT_OF(cuts); k += 2)
        cuts[k] = -1000;
    engine_set_cuts(&simulation->engine, cuts);
}

static void each_material_agrees_after_200_steps(void **state) {
    skip_under_asan();
    static const char *const cases[][2] = {{"water", DAM_BREAK},
                                           {"Taylor bar", TAYLOR_BAR},
                                           {"soil", SAND_COLUMN},
                                           {"floating box", FLOATING_BOX}};
    const Backend backend = begin(state);
    for (size_t k = 0; k < COUNT_OF(cases); k++) {
        Job job = {.backend = backend, .scene = cases[k][1], .steps = 200};
        Mismatch most = {0};
        assert_int_equal(run(job, 0, alone).steps, 200);
        for (int turn = 0; turn < 4; turn++) {
            job.tamper = turn == 3 ? give_all_to_the_last_rank : NULL;
            const RunSummary summary = run(job, turn == 3 ? 4 : 2 + turn, shared);
            assert_true(turn == 3 ? summary.imbalance == 4 : summary.imbalance < 1.5);
            assert_agreement(&job, &most);
        }
        tell(cases[k][0], most);
    }
    temporary_folder_remove(folder);
}

static void every_scene_agrees_in_all_its_output(void **state) {
    skip_under_asan();
    const Backend backend = begin(state);
    Mismatch most = {0};
    for (int k = 0; k < SCENE_COUNT; k++) {
        const bool flat = strstr(EVERY_SCENE[k], "dimensions = 2");
        const double spacing = spacing_of(EVERY_SCENE[k]);
        char scene[4096], interval[64];
        (void)snprintf(scene, sizeof scene,
                       "%s[grid cut]\nmin = 0 0%s\nmax = %g %g%s\nspacing = %g\n", EVERY_SCENE[k],
                       flat ? "" : " 0.02", 10 * spacing, 8 * spacing, flat ? "" : " 0.02",
                       0.7 * spacing);
        Job job = {backend, scene, {"output.fields=all"}, NULL, false, 1, NULL};
        (void)snprintf(interval, sizeof interval, "output.interval=%g",
                       17.3 * run(job, 0, alone).time);
        job.settings[1] = interval;
        job.settings[2] = k % 2 ? "output.format=ascii" : NULL;
        job.steps = 50;
        run(job, 0, alone);
        run(job, 2 + k % 4, shared);
        assert_agreement(&job, &most);
    }
    tell("All", most);
    temporary_folder_remove(folder);
}

#define SPACE "[simulation]\nspacing = 0.01\nend_time = 1\n" WATER
#define RUBBER                                                                                     \
    "[material rubber]\nmodel = elastic\ndensity = 1200\nyoungs_modulus = 1e6\npoisson_ratio = "   \
    "0.3\n"

// Each takes a path of the set-up that needs more than one rank's share.
static void every_kind_of_set_up_agrees(void **state) {
    static const char *const scenes[] = {
        SPACE RUBBER "[body ball]\nmaterial = rubber\nshape = sphere\ncenter = 0 0 0\n"
                     "radius = 0.045\npack = yes\nangular_velocity = 1 2 3\n"
                     "[probe spot]\ntype = track\nat = 0.01 0.02 0\n",
        "[simulation]\nspacing = 0.5\nend_time = 1\n" WATER
        "[wall ground]\nshape = terrain\nfile = tests/fuzz/seeds/raster/survey.csv\n"
        "manning = 0.03\n"
        "[body pond]\nmaterial = water\nshape = pool\nat = 4 3 2.5\nlevel = 3\n"
        "[map pond]\nmin = 0 0\nmax = 10 10\n",
        SPACE "[wall hull]\nshape = mesh\nfile = scenes/boat.obj\nscale = 0.4\nhollow = yes\n"
              "[body bilge]\nmaterial = water\nshape = box\nmin = -0.2 -0.1 -0.1\n"
              "max = 0.2 0.1 0.03\n",
        SPACE
        "[body spray]\nmaterial = water\nshape = points\nfile = tests/fuzz/seeds/csv/points.csv\n"
        "[body lump]\nmaterial = water\nshape = box\nmin = 0 0 0\nmax = 0.05 0.05 0.05\n"
        "where = x + y < 0.06\n",
        SPACE "[material wood]\nmodel = rigid\ndensity = 500\n"
              "[body sea]\nmaterial = water\nshape = box\nmin = -0.14 -0.06 -0.03\n"
              "max = 0.14 0.06 0.02\n[body boat]\nmaterial = wood\nshape = mesh\n"
              "file = scenes/boat.obj\nscale = 0.4\nangle = 10\naxis = 1 2 3\nvelocity = 1 0 0\n",
        PLANE WATER TANK "[wall lid]\nshape = box\nmin = 0.2 0.05\nmax = 0.6 0.1\n"
                         "[body pool]\nmaterial = water\nshape = box\nmin = 0 0\nmax = 0.6 0.15\n",
    };
    const Backend backend = begin(state);
    for (size_t k = 0; k < COUNT_OF(scenes); k++) {
        const Job job = {.backend = backend, .scene = scenes[k], .steps = 3};
        Mismatch most = {0};
        assert_true(run(job, 0, alone).particles > 50);
        run(job, 3 + (int)k, shared);
        compare_outputs(alone, shared, &most);
        assert_near(most.apart, 0, 1e-12 * spacing_of(job.scene));
        assert_near(most.relative, 0, 1e-6);
    }
    temporary_folder_remove(folder);
}

static void more_ranks_than_particles(void **state) {
    const Job job = {.backend = begin(state),
                     .scene = PLANE WATER "[body drop]\nmaterial = water\nshape = box\nmin = 0 0\n"
                                          "max = 0.02 0.01\nvelocity = 1 0\n",
                     .steps = 30};
    assert_int_equal(run(job, 0, alone).particles, 2);
    assert_int_equal(run(job, 5, shared).particles, 2);
    assert_agreement(&job, &(Mismatch){0});
    temporary_folder_remove(folder);
}

enum { WATCHED_RANKS = 4, COLUMN_PARTICLES = 20 * 25 };

typedef struct {
    Backend backend;
    atomic_int owners[COLUMN_PARTICLES]; // summed over the looks
    int looks;
    double most_sampled, most_held; // by a rank
    SubdomainFacts facts;
} Watch;

static Status look(Watch *watch, Engine *engine, Report *report) {
    HostParticles host = {0};
    const Status status = engine_download(engine, &host, OF_FLUID, FIELD_BIT(FIELD_ID), report);
    for (size_t i = 0; i < host.of[SET_FLUID].count && status == STATUS_OK; i++)
        watch->owners[host_words(&host, SET_FLUID, FIELD_ID)[i]]++;
    host_particles_free(&host);
    TRY(ranks_agree(engine->ranks, status, report));
    for (int id = 0; id < COLUMN_PARTICLES && ranks_leads(engine->ranks); id++)
        if (watch->owners[id] != watch->looks + 1)
            return fail(report, STATUS_DIFFERENT, "particle %d is dropped or doubled", id);
    double held = engine_held(engine, SET_FLUID);
    TRY(ranks_max(engine->ranks, &held, 1, report));
    if (ranks_leads(engine->ranks)) {
        watch->looks++;
        watch->most_held = fmax(watch->most_held, held);
        watch->facts = engine_subdomain_facts(engine);
    }
    return STATUS_OK;
}

static Status watch_to_the_end(Watch *watch, Simulation *simulation, Report *report) {
    double sampled = simulation->setup.particles.of[SET_FLUID].count;
    TRY(ranks_max(simulation->ranks, &sampled, 1, report));
    if (ranks_leads(simulation->ranks))
        watch->most_sampled = sampled;
    TRY(simulation_start(simulation, report));
    for (Engine *engine = &simulation->engine; engine->clock.time < simulation->scene->end_time;) {
        TRY(simulation_advance(simulation, engine->clock.step + 3, INFINITY, report));
        TRY(look(watch, engine, report));
    }
    return STATUS_OK;
}

static Status watch_dam_break(Ranks *ranks, void *context, Report *report) {
    Watch *watch = context;
    Machine machine = watch->backend.machine;
    Scene scene = {0};
    Simulation simulation = {0};
    machine.ranks = ranks;
    Status status = scene_read_text(&scene, "dam.ini", DAM_BREAK, (Overrides){0}, report);
    if (status == STATUS_OK)
        status = simulation_open(&simulation, &scene, machine, report);
    if (status == STATUS_OK)
        status = watch_to_the_end(watch, &simulation, report);
    simulation_close(&simulation);
    scene_free(&scene);
    return status;
}

static void a_dam_break_keeps_every_particle_once_and_stays_even(void **state) {
    skip_under_asan();
    Watch watch = {.backend = backend_of(state)};
    assert_ok(team_run((Team){WATCHED_RANKS, false}, watch_dam_break, &watch, &report));
    print_message("%d looks, %llu divisions, an imbalance of %.3f; a rank sampled %g, held %g.\n",
                  watch.looks, (unsigned long long)watch.facts.divisions, watch.facts.imbalance,
                  watch.most_sampled, watch.most_held);
    assert_true(watch.looks > 300 && watch.facts.divisions > 10);
    assert_between(watch.facts.imbalance, 1.0, 1.2);
    assert_between(watch.most_sampled, COLUMN_PARTICLES / 4.0, COLUMN_PARTICLES / 3.0);
    assert_between(watch.most_held, COLUMN_PARTICLES / 4.0, COLUMN_PARTICLES / 2.5);
}

static void stop_and_resume(Job job, const int *ranks, int legs) {
    temporary_folder_make(shared);
    job.resume = true;
    job.steps /= (uint64_t)legs;
    for (int leg = 0; leg < legs; leg++)
        run(job, ranks[leg], shared);
}

static void the_same_ranks_repeat_and_resume_byte_for_byte(void **state) {
    const Backend backend = begin(state);
    const char *const scenes[] = {SPLASH_SCENE, FLOTSAM_SCENE, SEABED_SCENE, FLAP_SCENE};
    for (size_t k = 0; k < COUNT_OF(scenes); k++) {
        const Job job = {backend, scenes[k], {"output.fields=all"}, NULL, false, 45, NULL};
        run(job, 3, alone);
        stop_and_resume(job, (int[]){3, 3, 3}, 3);
        assert_same_outputs(alone, shared);
        temporary_folder_remove(shared);
    }
    temporary_folder_remove(folder);
}

// The first scene loses particles all the while.
static void a_checkpoint_resumes_on_other_ranks(void **state) {
    const Backend backend = begin(state);
    const char *const scenes[] = {PLANE "bounds_max = 0.205 1\n" WATER TANK
                                        "[body jet]\nmaterial = water\nshape = box\n"
                                        "min = 0 0\nmax = 0.2 0.1\nvelocity = 5 0\n",
                                  ROLLING_SCENE, DROP_SCENE, CLAY_SCENE, SEABED_SCENE};
    for (size_t k = 0; k < COUNT_OF(scenes); k++) {
        const Job job = {.backend = backend, .scene = scenes[k], .steps = 60};
        assert_true((run(job, 0, alone).lost > 0) == (k == 0));
        stop_and_resume(job, (int[]){0, 3, 2, 0, 0, 4}, 6);
        assert_agreement(&job, &(Mismatch){0});
        temporary_folder_remove(shared);
    }
    temporary_folder_remove(folder);
}

static Driver failing_driver;
static const Driver *real_driver;
static int passes_left;

static Status pass_or_fail(const State *state, StageRun pass, Report *report) {
    return passes_left-- == 0 ? fail(report, STATUS_RESOURCE, "the pass failed")
                              : real_driver->step.run(state, pass, report);
}

static void spoil_a_pass(Simulation *simulation) {
    if (team_rank() != 1)
        return;
    real_driver = simulation->engine.driver;
    failing_driver = *real_driver;
    failing_driver.step.run = pass_or_fail;
    simulation->engine.driver = &failing_driver;
}

static void a_fault_within_a_step_ends_all_and_spares_the_checkpoint(void **state) {
    Job job = {.backend = begin(state), .scene = SEABED_SCENE, .steps = 12};
    run(job, 3, alone);
    job.steps = 4;
    run(job, 3, shared);
    job = (Job){job.backend, job.scene, {0}, shared, true, 8, spoil_a_pass};
    for (int passes = 0; passes < 24; passes++) {
        Report failure = {0};
        RunSummary summary;
        passes_left = passes;
        assert_int_equal(job_run_by(team_of(3, job.backend), &job, &summary, &failure),
                         STATUS_RESOURCE);
        assert_string_equal(failure.message, "rank 1: the pass failed");
    }
    job.tamper = NULL;
    run(job, 3, shared);
    assert_same_outputs(alone, shared);
    temporary_folder_remove(folder);
}

#define DOUBLE_CPU_CASE(test) CPU_CASE(test, "CPU, double", ISA_COUNT, true)
#define DOUBLE_GPU_CASE(test) GPU_CASE(test, "GPU team, double", LAYOUT_TEAM, true)

int main(int argc, char **argv) {
    if (argc > 1)
        cmocka_set_test_filter(argv[1]);
    const struct CMUnitTest tests[] = {
        ON_BOTH_AND_TILES(each_material_agrees_after_200_steps),
        DOUBLE_CPU_CASE(each_material_agrees_after_200_steps),
        DOUBLE_GPU_CASE(each_material_agrees_after_200_steps),
        WIDEST_CPU_CASE(every_scene_agrees_in_all_its_output),
        GPU_CASES(every_scene_agrees_in_all_its_output, "mixed", false),
        TILE_CASE(every_scene_agrees_in_all_its_output),
        DOUBLE_GPU_CASE(every_scene_agrees_in_all_its_output),
        DOUBLE_CPU_CASE(every_kind_of_set_up_agrees),
        ON_BOTH_AND_TILES(more_ranks_than_particles),
        ON_BOTH(a_dam_break_keeps_every_particle_once_and_stays_even),
        ON_BOTH_AND_TILES(the_same_ranks_repeat_and_resume_byte_for_byte),
        DOUBLE_CPU_CASE(a_checkpoint_resumes_on_other_ranks),
        DOUBLE_GPU_CASE(a_checkpoint_resumes_on_other_ranks),
        ON_BOTH(a_fault_within_a_step_ends_all_and_spares_the_checkpoint),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
