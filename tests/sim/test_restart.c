// A run that is stopped and resumed ends byte for byte as an unbroken one. $KILLS sets the number
// of kills on each device.
#include "tests/support/runs.h"
#include "tests/support/scenes.h"
#include "tests/support/shell.h"

#include <signal.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

// A paddle beats the water in a tank.
static const char SCENE[] =
    "[simulation]\ndimensions = 2\nspacing = 0.01\nend_time = 0.2\nbounds_max = 1 0.13\n"
    "[output]\ninterval = 0.004\nprobe_interval = 0.0007\n"
    "[material water]\nmodel = fluid\ndensity = 1000\n"
    "[wall tank]\nshape = box\nmin = 0 0\nmax = 0.3 0.12\nhollow = yes\nopen = y+\n"
    "[wall paddle]\nshape = box\nmin = 0.2 0.03\nmax = 0.28 0.06\nturn = 1500 * t\n"
    "[body pool]\nmaterial = water\nshape = box\nmin = 0 0\nmax = 0.3 0.1\n"
    "[probe load]\ntype = force\nof = paddle\n[probe drop]\ntype = track\nat = 0.1 0.05\n"
    "[probe gauge]\ntype = level\nat = 0.1\n";

static int open_shell(void **state) {
    *state = shell_open();
    file_put(((Shell *)*state)->folder, "s.ini", SCENE);
    return 0;
}

typedef struct {
    char text[PATH_SIZE];
} Path;

static Path path_in(const char *folder, const char *name) {
    Path path;
    assert_ok(path_join(path.text, folder, name, &report));
    return path;
}

static void assert_ends_unbroken(const Shell *shell) {
    assert_same_outputs(path_in(shell->folder, "broken").text,
                        path_in(shell->folder, "whole").text);
}

static void every_scene_resumes_exactly(void **state) {
    const Backend backend = backend_of(state);
    char folder[PATH_SIZE], times[3][64];
    temporary_folder_make(folder);
    const Path whole = path_in(folder, "whole"), broken = path_in(folder, "broken");
    for (int k = 0; k <= SCENE_COUNT; k++) {
        Job job = {backend, k < SCENE_COUNT ? EVERY_SCENE[k] : SCENE, {0}, whole.text, false, 1,
                   NULL};
        RunSummary first, last;
        assert_ok(job_run(&job, &first, &report));
        const double end = first.time * (k < SCENE_COUNT ? 24 : 400);
        (void)snprintf(times[0], sizeof times[0], "simulation.end_time=%.17g", end);
        (void)snprintf(times[1], sizeof times[1], "output.interval=%.17g", end / 2.3);
        (void)snprintf(times[2], sizeof times[2], "output.probe_interval=%.17g", end / 31.7);
        job = (Job){backend, job.scene, {times[0], times[1], times[2]}, whole.text, false, 0, NULL};
        assert_ok(job_run(&job, &first, &report));
        job.folder = broken.text;
        job.steps = first.steps / 4 + 1;
        do {
            assert_ok(job_run(&job, &last, &report));
            job.resume = true;
        } while (last.ending != RUN_FINISHED);
        assert_same_outputs(whole.text, broken.text);
        assert_int_equal(last.steps, first.steps);
    }
    temporary_folder_remove(folder);
}

// Also right after a step that lost a particle, when the lists still hold it.
static void a_stop_at_every_step_changes_nothing(void **state) {
    Job job = {
        backend_of(state),
        SCENE,
        {"simulation.end_time=0.008", "body.pool.velocity=0 4.5", "output.probe_interval=5e-5"},
        NULL,
        false,
        0,
        NULL};
    char folder[PATH_SIZE];
    temporary_folder_make(folder);
    const Path whole = path_in(folder, "whole"), broken = path_in(folder, "broken");
    job.settings[3] = "simulation.bounds_max=1 0.12";
    job.settings[4] = "material.water.sound_speed=50";
    job.folder = whole.text;
    RunSummary summary;
    assert_ok(job_run(&job, &summary, &report));
    assert_true(summary.lost > 10);
    job.folder = broken.text;
    job.resume = true;
    job.steps = 1;
    do
        assert_ok(job_run(&job, &summary, &report));
    while (summary.ending != RUN_FINISHED);
    assert_same_outputs(whole.text, broken.text);
    temporary_folder_remove(folder);
}

static void pause_for(double seconds) {
    (void)nanosleep(&(struct timespec){(time_t)seconds, (long)(1e9 * fmod(seconds, 1))}, NULL);
}

// With a checkpoint every millisecond, most kills land in the middle of a write.
static void kill_at_seeded_moments(Shell *shell, const char *device) {
    const char *wanted = getenv("KILLS");
    char line[256];
    (void)snprintf(line, sizeof line, "run s.ini --json --threads 1 --device %s --out whole",
                   device);
    spume(shell, line, 0);
    (void)snprintf(line, sizeof line,
                   "run s.ini --threads 1 --device %s --out broken --resume --set "
                   "output.checkpoint_interval=1ms",
                   device);
    uint64_t seed = 7;
    int resumed = 0;
    for (long left = wanted ? strtol(wanted, NULL, 10) : 5; left > 0;) {
        (void)unlink(path_in(shell->folder, "stderr").text);
        const pid_t child = shell_start(shell, line);
        for (int tries = 0; tries < 60000 && !(exists(shell, "stderr") &&
                                               strstr(contents(shell, "stderr"), "precision"));
             tries++)
            pause_for(0.001);
        pause_for(0.15 * random_unit(&seed));
        assert_int_equal(kill(child, left % 5 == 3 ? SIGTERM : SIGKILL), 0);
        int status = 0;
        assert_int_equal(waitpid(child, &status, 0), child);
        resumed += strstr(contents(shell, "stderr"), "Resuming at") != NULL;
        assert_true(WIFSIGNALED(status) || WEXITSTATUS(status) == 0 ||
                    WEXITSTATUS(status) == 128 + SIGTERM);
        left -= status != 0;
        if (status == 0) { // It got to the end, so the kills go on in a new run.
            assert_ends_unbroken(shell);
            temporary_folder_remove(path_in(shell->folder, "broken").text);
        }
    }
    print_message("%d of the killed runs had resumed.\n", resumed);
    *strstr(line, " --set") = '\0';
    spume(shell, line, 0);
    assert_ends_unbroken(shell);
}

static void kills_change_nothing_on_the_cpu(void **state) {
    kill_at_seeded_moments(*state, "cpu");
}

static void require_gpu(Shell *shell) {
    void *wanted = &(Backend){.machine = {.device = DEVICE_GPU}};
    backend_of(&wanted);
    shell->sees_gpu = true;
}

static void kills_change_nothing_on_a_gpu(void **state) {
    require_gpu(*state);
    kill_at_seeded_moments(*state, "gpu");
}

static void a_checkpoint_moves_between_cpu_and_gpu(void **state) {
    Shell *shell = *state;
    require_gpu(shell);
    spume(shell, "run s.ini --device cpu --out whole --steps 90 --set simulation.precision=double",
          0);
    spume(shell, "run s.ini --device gpu --out broken --steps 30 --set simulation.precision=double",
          0);
    spume(
        shell,
        "run s.ini --device cpu --out broken --steps 30 --set simulation.precision=double --resume",
        0);
    spume(
        shell,
        "run s.ini --device gpu --out broken --steps 30 --set simulation.precision=double --resume",
        0);
    assert_says(shell->err, "step 60");
    for (int column = 0; column < 5; column++) {
        const double expected = last_row(contents(shell, "whole/probes.csv"), column);
        assert_near(last_row(contents(shell, "broken/probes.csv"), column), expected,
                    1e-6 * fabs(expected));
    }
}

#define SHORT                                                                                      \
    "run s.ini --no-preview --threads 1 --set simulation.end_time=0.03 --set wall.paddle.turn=0 "

static void a_finished_run_is_extended(void **state) {
    Shell *shell = *state;
    spume(shell, SHORT "--out whole", 0);
    spume(shell, SHORT "--out broken --set simulation.end_time=0.0111 --resume", 0);
    assert_says(shell->err, "starts from the beginning");
    spume(shell, SHORT "--out broken --set simulation.end_time=0.02 --resume", 0);
    spume(shell, SHORT "--out broken --resume", 0);
    spume(shell, SHORT "--out broken --resume", 0);
    assert_ends_unbroken(shell);

    // The intervals and the speed of sound were chosen for the first end, and stay.
    file_put(shell->folder, "t.ini",
             "[simulation]\ndimensions = 2\nspacing = 0.01\nend_time = 0.01\n[material m]\npreset "
             "= water\n"
             "[body b]\nmaterial = m\nshape = box\nmin = 0 0\nmax = 0.03 0.03\n"
             "[wall w]\nshape = box\nmin = 0 -0.03\nmax = 0.05 0\nmove_x = 20 * t^2\n");
    spume(shell, "run t.ini --json", 0);
    const double sound_speed = number_at(shell->out, "sound_speed");
    spume(shell, "run t.ini --json --resume --set simulation.end_time=0.012", 0);
    assert_near(number_at(shell->out, "sound_speed"), sound_speed, 0);
    assert_true(exists(shell, "out/t/frames/particles_00120.vtk") &&
                !exists(shell, "out/t/frames/particles_00121.vtk"));
}

static void only_a_change_that_matters_is_refused(void **state) {
    static const char *const refused[][2] = {
        {"material.water.density=998", "material.water.density is 998, but was 1000"},
        {"material.water.viscosity=0.1", "material.water.viscosity is 0.1, but was not given"},
        {"wall.paddle.turn=t", "wall.paddle.turn is t, but was 0"},
        {"simulation.precision=double", "simulation.precision"},
        {"probe.load.of=tank", "probe.load.of is tank, but was paddle"},
        {"output.interval=0.005", "output.interval"},
        {"simulation.end_time=1e-4", "simulation.end_time"},
    };
    Shell *shell = *state;
    spume(shell, SHORT "--steps 10", 0);
    for (size_t k = 0; k < COUNT_OF(refused); k++) {
        char line[256];
        (void)snprintf(line, sizeof line, SHORT "--resume --set %s", refused[k][0]);
        spume(shell, line, 2);
        assert_says(shell->err, refused[k][1]);
    }
    assert_says(contents(shell, "out/s/summary.json"), "stopped");
    spume(shell,
          SHORT "--resume --steps 1 --set simulation.spacing=10mm --set material.water.viscosity=0 "
                "--set simulation.cfl=automatic --set output.checkpoint_interval=1min",
          0);
    assert_says(shell->err, "Resuming");
}

static void overwrite(const Shell *shell, const char *name, long offset) {
    FILE *file = fopen(path_in(shell->folder, name).text, "r+b");
    assert_non_null(file);
    assert_true(fseek(file, offset, offset < 0 ? SEEK_END : SEEK_SET) == 0 &&
                fputs("\x7f\x55", file) >= 0 && fclose(file) == 0);
}

static void a_damaged_checkpoint_gives_way_to_the_previous(void **state) {
    Shell *shell = *state;
    spume(shell, SHORT "--out whole", 0);
    spume(shell, SHORT "--out broken --steps 5", 0);
    static const long offsets[] = {0, 9, 70, 76, 20000, -3, 0}; // The last is a truncation.
    for (size_t k = 0; k < COUNT_OF(offsets); k++) {
        spume(shell, SHORT "--out broken --steps 7 --resume", 0);
        assert_says(shell->err, k ? "step 5, from broken/checkpoint.previous"
                                  : "step 5, from broken/checkpoint.");
        if (k + 1 < COUNT_OF(offsets))
            overwrite(shell, "broken/checkpoint", offsets[k]);
        else
            assert_int_equal(truncate(path_in(shell->folder, "broken/checkpoint").text, 9000), 0);
    }
    spume(shell, SHORT "--out broken --resume", 0);
    assert_says(shell->err, "cut short");
    assert_ends_unbroken(shell);
    overwrite(shell, "broken/checkpoint", 500);
    overwrite(shell, "broken/checkpoint.previous", 500);
    spume(shell, SHORT "--out broken --resume", 0);
    assert_says(shell->err, "starts from the beginning");
    assert_ends_unbroken(shell);
}

static void copy_in(const Shell *shell, const char *source, const char *name) {
    Bytes bytes;
    assert_ok(bytes_read(&bytes, source, MOST_DATA_BYTES, &report));
    FILE *file = fopen(path_in(shell->folder, name).text, "wb");
    assert_non_null(file);
    assert_true(fwrite(bytes.data, 1, bytes.size, file) == bytes.size && fclose(file) == 0);
    free(bytes.data);
}

// The second was saved by three ranks.
static void the_stored_checkpoints_open(void **state) {
    static const char *const stored[] = {"tests/stored/version_1.checkpoint",
                                         "tests/stored/version_2.checkpoint",
                                         "tests/stored/version_3.checkpoint"};
    Shell *shell = *state;
    copy_in(shell, "tests/stored/version_1.ini", "s.ini");
    spume(shell, "run s.ini --out whole", 0);
    FOR_EACH (checkpoint, stored, COUNT_OF(stored)) {
        assert_ok(folder_make(path_in(shell->folder, "broken").text, &report));
        copy_in(shell, *checkpoint, "broken/checkpoint");
        spume(shell, "run s.ini --out broken --resume", 0);
        assert_says(shell->err, "step 30,");
        assert_says(shell->err, "corrected method: fluids now");
        assert_null(strstr(shell->err, "files of motions")); // That does not concern this scene.
        for (int column = 0; column < 3; column++)
            assert_near(last_row(contents(shell, "broken/probes.csv"), column),
                        last_row(contents(shell, "whole/probes.csv"), column), 2e-4);
        assert_null(strstr(contents(shell, "broken/particles.vtk.series"), "00000"));
        temporary_folder_remove(path_in(shell->folder, "broken").text);
    }
}

// Release 0.1.0 made a particle of the header 0,1, and the tracked one has the id after it.
static void a_stored_run_keeps_the_particle_of_a_header(void **state) {
    Shell *shell = *state;
    copy_in(shell, "tests/stored/numbered_header.ini", "s.ini");
    copy_in(shell, "tests/stored/numbered_header.csv", "numbered_header.csv");
    assert_ok(folder_make(path_in(shell->folder, "old").text, &report));
    copy_in(shell, "tests/stored/numbered_header.checkpoint", "old/checkpoint");
    spume(shell, "run s.ini --out old --resume --steps 2", 0);
    spume(shell, "run s.ini --out old --resume", 0);
    assert_near(last_row(contents(shell, "old/totals.csv"), 1), 5, 0);
    assert_near(last_row(contents(shell, "old/probes.csv"), 1), 0.25, 1e-6);
    assert_near(last_row(contents(shell, "old/probes.csv"), 2), 0.05 - 9.81 * 0.2 * 0.2 / 2, 1e-3);
    spume(shell, "run s.ini --out new", 0);
    assert_near(last_row(contents(shell, "new/totals.csv"), 1), 4, 0);
}

static void a_folder_takes_one_run_and_keeps_what_is_not_spumes(void **state) {
    Shell *shell = *state;
    Folder folder = {0};
    assert_ok(path_join(folder.path, shell->folder, "out/s", &report));
    assert_ok(folder_claim(&folder, &report));
    spume(shell, "run s.ini --force", 2);
    assert_says(shell->err, "another run is writing");
    folder_release(&folder);
    spume(shell, SHORT, 0);
    file_put(folder.path, "walls.vtk", "my own walls");
    file_put(folder.path, "frames/particles_99999.vtk", "my own particles");
    spume(shell, SHORT "--force --steps 1", 0);
    assert_string_equal(contents(shell, "out/s/walls.vtk.kept"), "my own walls");
    assert_true(exists(shell, "out/s/frames/particles_99999.vtk") &&
                !exists(shell, "out/s/frames/particles_00003.vtk"));
    assert_false(exists(shell, "out/s/.spume.lock"));
}

#define shell_test(test) cmocka_unit_test_setup_teardown(test, open_shell, shell_close)

int main(void) {
    const struct CMUnitTest tests[] = {
        WIDEST_CPU_CASE(every_scene_resumes_exactly),
        CPU_CASE(every_scene_resumes_exactly, "CPU, double", ISA_COUNT, true),
        GPU_CASES(every_scene_resumes_exactly, "mixed", false),
        TILE_CASE(every_scene_resumes_exactly),
        TILE_CASE(a_stop_at_every_step_changes_nothing),
        GPU_CASE(every_scene_resumes_exactly, "GPU team, double", LAYOUT_TEAM, true),
        WIDEST_CPU_CASE(a_stop_at_every_step_changes_nothing),
        GPU_CASE(a_stop_at_every_step_changes_nothing, "GPU team", LAYOUT_TEAM, false),
        shell_test(kills_change_nothing_on_a_gpu), // first, since the others hide the GPU
        shell_test(a_checkpoint_moves_between_cpu_and_gpu),
        shell_test(kills_change_nothing_on_the_cpu),
        shell_test(a_finished_run_is_extended),
        shell_test(only_a_change_that_matters_is_refused),
        shell_test(a_damaged_checkpoint_gives_way_to_the_previous),
        shell_test(the_stored_checkpoints_open),
        shell_test(a_stored_run_keeps_the_particle_of_a_header),
        shell_test(a_folder_takes_one_run_and_keeps_what_is_not_spumes),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
