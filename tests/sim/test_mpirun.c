// The program under Open MPI's own mpirun.
#include "tests/support/backends.h"
#include "tests/support/shell.h"

#include <signal.h>
#include <time.h>

static const char SCENE[] =
    "[simulation]\ndimensions = 2\nspacing = 0.01\nend_time = 0.1\n"
    "[output]\ninterval = 0.02\n"
    "[material water]\nmodel = fluid\ndensity = 1000\n"
    "[wall tank]\nshape = box\nmin = 0 0\nmax = 0.5 0.3\nhollow = yes\nmove_x = t^2\n"
    "[body column]\nmaterial = water\nshape = box\nmin = 0 0\nmax = 0.15 0.2\n"
    "[probe gauge]\ntype = level\nat = 0.1\n";

// Each rank leaves its process id, and rank 1 also takes the words of the file `extra`.
static const char RANK_SCRIPT[] =
    "echo $$ >pid.$OMPI_COMM_WORLD_RANK\n"
    "[ $OMPI_COMM_WORLD_RANK = 1 ] && [ -e extra ] && exec \"$@\" $(cat extra)\nexec \"$@\"\n";

// The time limit turns a hang into a failure.
#define MPIRUN(ranks)                                                                              \
    "mpirun --allow-run-as-root --oversubscribe --bind-to none --quiet --timeout 200 "             \
    "--mca pml ob1 -n " #ranks " sh rank.sh"

static int open_shell(void **state) {
    Shell *shell = *state = shell_open();
    file_put(shell->folder, "s.ini", SCENE);
    file_put(shell->folder, "rank.sh", RANK_SCRIPT);
    return 0;
}

static Shell *with_mpi(void **state) {
    if (!SPUME_MPI)
        skip();
    return *state;
}

static int count_of(const char *text, const char *part) {
    int count = 0;
    for (; (text = strstr(text, part)); text++)
        count++;
    return count;
}

static void assert_same_as_whole(const Shell *shell, const char *name) {
    char whole[PATH_SIZE], other[PATH_SIZE];
    assert_ok(path_join(whole, shell->folder, "whole", &report));
    assert_ok(path_join(other, shell->folder, name, &report));
    Mismatch most = {0};
    compare_outputs(whole, other, &most);
    assert_near(most.relative, 0, 1e-12);
    assert_same_frames(whole, other);
}

static void assert_same_files(const Shell *shell, const char *one, const char *other) {
    char paths[2][PATH_SIZE];
    assert_ok(path_join(paths[0], shell->folder, one, &report));
    assert_ok(path_join(paths[1], shell->folder, other, &report));
    assert_same_file(paths[0], paths[1]);
}

static void two_ranks_on_one_gpu_match_one(void **state) {
    Shell *shell = with_mpi(state);
    void *wanted = &(Backend){.machine = {.device = DEVICE_GPU}};
    backend_of(&wanted);
    shell->sees_gpu = true;
    spume(shell, "run s.ini --device gpu --out whole", 0);
    shell->launcher = MPIRUN(2);
    spume(shell, "run s.ini --device gpu --out shared", 0);
    assert_same_as_whole(shell, "shared");
}

static void ranks_write_one_folder_and_speak_once(void **state) {
    Shell *shell = with_mpi(state);
    spume(shell, "run s.ini --out whole", 0);
    spume(shell, "run s.ini --out alone --steps 3 --set output.interval=none", 0);
    shell->launcher = MPIRUN(4);
    spume(shell, "run s.ini --out shared --json", 0);
    assert_same_as_whole(shell, "shared");
    assert_int_equal(count_of(shell->err, "Finished"), 1);
    assert_int_equal(count_of(shell->out, "\"status\""), 1);
    assert_near(number_at(shell->out, "ranks"), 4, 0);
    assert_true(exists(shell, "shared/view.py"));
    assert_same_files(shell, "shared/preview.png", "whole/preview.png");

    shell->launcher = MPIRUN(2);
    spume(shell, "run s.ini --out bare --steps 3 --set output.interval=none", 0);
    assert_false(exists(shell, "bare/frames"));
    assert_same_files(shell, "bare/preview.png", "alone/preview.png");
    spume(shell, "bench --set simulation.spacing=0.08 --steps 3 --json", 0);
    assert_true(number_at(shell->out, "sent_bytes_per_step") > 1000);
    assert_between(number_at(shell->out, "imbalance"), 1.0, 1.2);
    spume(shell, "info", 0);
    assert_int_equal(count_of(shell->out, "Spume"), 1);
}

static void an_error_is_told_once(void **state) {
    static const struct {
        const char *line, *extra, *message;
        int status;
    } cases[] = {
        {"run s.ini --speed", "", "--speed", 2},
        {"run absent.ini", "", "absent.ini", 2},
        {"run s.ini", "--set simulation.spacing=-1", "rank 1: ", 2},
        {"run s.ini", "--set simulation.spacing=0.02", "different scenes", 2},
        {"run s.ini", "--set output.fields=all", "different scenes", 2},
        {"run s.ini", "--resume", "different commands", 2},
        {"run s.ini --out s.ini/below", "", "cannot make the folder", 4},
        {"run s.ini --device gpu", "", "--device gpu:", 4},
        {"run s.ini --set simulation.cfl=6", "", "became unstable", 3},
        {"run s.ini", "", "earlier run's output", 2},
    };
    Shell *shell = with_mpi(state);
    shell->launcher = MPIRUN(3);
    for (size_t k = 0; k < COUNT_OF(cases); k++) {
        file_put(shell->folder, "extra", cases[k].extra);
        spume(shell, cases[k].line, cases[k].status);
        assert_says(shell->err, cases[k].message);
        assert_int_equal(count_of(shell->err, cases[k].message), 1);
    }
}

static void wait_for(const Shell *shell, const char *name) {
    for (int tries = 0; tries < 100000 && !exists(shell, name); tries++)
        nanosleep(&(struct timespec){0, 1000000}, NULL);
    assert_true(exists(shell, name));
}

#define LONG_RUN "run s.ini --resume --set output.interval=0.02 --set simulation.end_time=1e3 "

// `target` is the file with a rank's process id, or NULL for mpirun itself.
static void signal_and_resume(Shell *shell, const char *target, int number, const char *line) {
    shell->launcher = MPIRUN(3);
    const pid_t child = shell_start(shell, line);
    wait_for(shell, number == SIGKILL ? "broken/checkpoint" : "broken/frames/particles_00001.vtk");
    assert_int_equal(
        kill(target ? (pid_t)strtol(contents(shell, target), NULL, 10) : child, number), 0);
    assert_exits(shell, child, line, 128 + number);
    assert_int_equal(count_of(shell->err, "Stopped at"), number != SIGKILL);

    char whole[256];
    shell->launcher = MPIRUN(2);
    spume(shell, LONG_RUN "--out broken --steps 20 --json --no-preview", 0);
    assert_says(shell->err, "Resuming");
    (void)snprintf(whole, sizeof whole, LONG_RUN "--out whole --no-preview --steps %.0f",
                   number_at(shell->out, "steps"));
    shell->launcher = NULL;
    spume(shell, whole, 0);
    assert_same_as_whole(shell, "broken");
}

static void a_signal_to_one_rank_stops_and_saves_all(void **state) {
    signal_and_resume(with_mpi(state), "pid.2", SIGTERM, LONG_RUN "--out broken");
}

static void a_job_managers_warning_stops_and_saves_all(void **state) {
    signal_and_resume(with_mpi(state), "pid.0", SIGUSR1, LONG_RUN "--out broken");
}

// Not every build of mpirun does, so it is first tried on a script.
static void mpirun_passes_a_warning_on(void **state) {
    Shell *shell = with_mpi(state);
    file_put(shell->folder, "rank.sh", "trap 'touch warned' USR1\n: >ready\nsleep 3\nexit 0\n");
    shell->launcher = MPIRUN(1);
    const pid_t child = shell_start(shell, "");
    wait_for(shell, "ready");
    assert_int_equal(kill(child, SIGUSR1), 0);
    assert_exits(shell, child, "(a script in its place)", 0);
    if (!exists(shell, "warned"))
        skip();
    file_put(shell->folder, "rank.sh", RANK_SCRIPT);
    signal_and_resume(shell, NULL, SIGUSR1, LONG_RUN "--out broken");
}

static void a_killed_rank_ends_all_and_the_checkpoint_holds(void **state) {
    signal_and_resume(with_mpi(state), "pid.1", SIGKILL,
                      LONG_RUN "--out broken --set output.checkpoint_interval=0.05");
}

static void a_process_alone_loads_no_mpi(void **state) {
    Shell *shell = *state;
    shell->launcher = "env LD_DEBUG=files";
    spume(shell, "run s.ini --steps 2 --no-preview", 0);
    assert_says(shell->err, "libm.so");
    assert_null(strstr(shell->err, "libmpi"));
    shell->launcher = "env SPUME_ALONE=1 OMPI_COMM_WORLD_RANK=1 OMPI_COMM_WORLD_SIZE=2";
    spume(shell, "run s.ini --steps 2 --no-preview --force --json", 0);
    assert_near(number_at(shell->out, "ranks"), 1, 0);
}

static void a_build_without_mpi_refuses_ranks(void **state) {
    if (SPUME_MPI)
        skip();
    Shell *shell = *state;
    shell->launcher = "env OMPI_COMM_WORLD_RANK=0 OMPI_COMM_WORLD_SIZE=2";
    spume(shell, "run s.ini", 2);
    assert_says(shell->err, "built without MPI");
    shell->launcher = "env OMPI_COMM_WORLD_RANK=1 OMPI_COMM_WORLD_SIZE=2";
    spume(shell, "run s.ini", 0);
    assert_true(!*shell->err && !exists(shell, "out"));
}

#define shell_test(test) cmocka_unit_test_setup_teardown(test, open_shell, shell_close)

int main(void) {
    const struct CMUnitTest tests[] = {
        shell_test(two_ranks_on_one_gpu_match_one), // first, since the others hide the GPU
        shell_test(ranks_write_one_folder_and_speak_once),
        shell_test(an_error_is_told_once),
        shell_test(a_signal_to_one_rank_stops_and_saves_all),
        shell_test(a_job_managers_warning_stops_and_saves_all),
        shell_test(mpirun_passes_a_warning_on),
        shell_test(a_killed_rank_ends_all_and_the_checkpoint_holds),
        shell_test(a_process_alone_loads_no_mpi),
        shell_test(a_build_without_mpi_refuses_ranks),
    };
    // Open MPI keeps memory to the end.
    if (SPUME_MPI && setenv("ASAN_OPTIONS", "detect_leaks=0", 1) != 0)
        return 1;
    return cmocka_run_group_tests(tests, NULL, NULL);
}
