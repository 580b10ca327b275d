#include "base/launch.h"

#include <limits.h>
#include <stdlib.h>

// -1 if it is not set to a whole number.
static int number_in(const char *variable) {
    const char *text = getenv(variable);
    char *end = NULL;
    const long number = text ? strtol(text, &end, 10) : -1;
    return number >= 0 && number <= INT_MAX && end != text && !*end ? (int)number : -1;
}

Launch launch_find(void) {
    static const struct {
        const char *own, *count;
    } launchers[] = {
        {"OMPI_COMM_WORLD_RANK", "OMPI_COMM_WORLD_SIZE"},
        {"PMI_RANK", "PMI_SIZE"},              // MPICH, and srun --mpi=pmi2
        {"PMIX_RANK", "SLURM_STEP_NUM_TASKS"}, // srun --mpi=pmix
    };
    FOR_EACH (launcher, launchers, number_in("SPUME_ALONE") == 1 ? 0 : COUNT_OF(launchers)) {
        const Launch launch = {number_in(launcher->own), number_in(launcher->count)};
        if (launch.own >= 0 && launch.own < launch.count)
            return launch;
    }
    return (Launch){0, 1};
}

#if !SPUME_MPI
Status launch_join(Ranks *ranks, Report *report) {
    *ranks = (Ranks){0};
    return fail(report, STATUS_INPUT,
                "this Spume was built without MPI, so it cannot run as %d ranks; install Open MPI "
                "(Debian: libopenmpi-dev) and make it again, or run it without mpirun",
                launch_find().count);
}

void launch_leave(Ranks *ranks) {
    (void)ranks;
}
#endif
