// MPI as a transport. The library is loaded only once a launcher is found, so that one program
// serves machines without it too. Its errors end all the ranks, which is MPI's default.
#define _GNU_SOURCE // NOLINT: the C library's own name, for sched_getaffinity
#include "base/launch.h"
#include "base/memory.h"
#include "base/threads.h"

#include <dlfcn.h>
#include <mpi.h>
#include <sched.h>
#include <string.h>
#include <unistd.h>
#include <zlib.h>

// Open MPI's handles are the addresses of objects in its library.
#ifdef OMPI_PREDEFINED_GLOBAL
#undef OMPI_PREDEFINED_GLOBAL
#define OMPI_PREDEFINED_GLOBAL(type, global) ((type)dlsym(RTLD_DEFAULT, #global))
#endif

// clang-format off
#define CALLS(X) \
    X(Init_thread) X(Finalize) X(Comm_rank) X(Comm_size) X(Allreduce) X(Bcast) X(Alltoall) \
    X(Isend) X(Irecv) X(Testall) X(Waitall) X(Get_library_version)
// clang-format on

// MPI counts in an int, so a long message goes in parts. The spare ones allow for a terabyte.
enum { PART_BYTES = 1 << 30, SPARE_REQUESTS = 1024 };

typedef struct {
#define X(name) __typeof__(&MPI_##name) name;
    CALLS(X)
#undef X
    MPI_Comm world;
    MPI_Datatype byte, reduced[REDUCE_KINDS];
    MPI_Op reductions[REDUCE_KINDS];
    int pending;
    MPI_Request requests[];
} Mpi;

static int part_length(size_t done, size_t count) {
    return (int)(count - done < PART_BYTES ? count - done : PART_BYTES);
}

static void reduce(Ranks *ranks, void *values, size_t count, Reduction reduction) {
    const Mpi *mpi = ranks->context;
    for (size_t done = 0; done < count; done += PART_BYTES)
        mpi->Allreduce(MPI_IN_PLACE, (char *)values + done * reduced_bytes(reduction),
                       part_length(done, count), mpi->reduced[reduction],
                       mpi->reductions[reduction], mpi->world);
}

static void broadcast(Ranks *ranks, void *data, size_t bytes, int from) {
    const Mpi *mpi = ranks->context;
    for (size_t done = 0; done < bytes; done += PART_BYTES)
        mpi->Bcast((char *)data + done, part_length(done, bytes), mpi->byte, from, mpi->world);
}

static void transpose(Ranks *ranks, const uint64_t *out, uint64_t *in) {
    const Mpi *mpi = ranks->context;
    mpi->Alltoall(out, sizeof *out, mpi->byte, in, sizeof *in, mpi->byte, mpi->world);
}

static void send_bytes(Ranks *ranks, int to, const void *data, size_t bytes) {
    Mpi *mpi = ranks->context;
    for (size_t done = 0; done < bytes; done += PART_BYTES)
        mpi->Isend((const char *)data + done, part_length(done, bytes), mpi->byte, to, 0,
                   mpi->world, &mpi->requests[mpi->pending++]);
}

static void receive_bytes(Ranks *ranks, int from, void *data, size_t bytes) {
    Mpi *mpi = ranks->context;
    for (size_t done = 0; done < bytes; done += PART_BYTES)
        mpi->Irecv((char *)data + done, part_length(done, bytes), mpi->byte, from, 0, mpi->world,
                   &mpi->requests[mpi->pending++]);
}

static void nudge(Ranks *ranks) {
    Mpi *mpi = ranks->context;
    int all_done = 0;
    mpi->Testall(mpi->pending, mpi->requests, &all_done, MPI_STATUSES_IGNORE);
    mpi->pending = all_done ? 0 : mpi->pending;
}

static void finish(Ranks *ranks) {
    Mpi *mpi = ranks->context;
    mpi->Waitall(mpi->pending, mpi->requests, MPI_STATUSES_IGNORE);
    mpi->pending = 0;
}

static bool look_up(void *function, const char *name) {
    void *address = dlsym(RTLD_DEFAULT, name);
    memcpy(function, &address, sizeof address);
    return address;
}

static Status load_library(Mpi *mpi, Report *report) {
    // By its name first, so that a cluster's modules choose it.
    bool found = dlopen(strrchr(SPUME_MPI_LIBRARY, '/') + 1, RTLD_NOW | RTLD_GLOBAL) ||
                 dlopen(SPUME_MPI_LIBRARY, RTLD_NOW | RTLD_GLOBAL);
#define X(name) found = found && look_up(&mpi->name, "MPI_" #name);
    CALLS(X)
#undef X
    if (!found)
        return fail(report, STATUS_RESOURCE,
                    "cannot load MPI: %s; use the MPI that Spume was built with", dlerror());
    mpi->world = MPI_COMM_WORLD;
    mpi->byte = mpi->reduced[REDUCE_BITS] = MPI_BYTE;
    mpi->reduced[REDUCE_SUM] = mpi->reduced[REDUCE_MAX] = MPI_DOUBLE;
    mpi->reduced[REDUCE_MAX_WORDS] = MPI_UNSIGNED;
    mpi->reductions[REDUCE_SUM] = MPI_SUM;
    mpi->reductions[REDUCE_MAX] = mpi->reductions[REDUCE_MAX_WORDS] = MPI_MAX;
    mpi->reductions[REDUCE_BITS] = MPI_BOR;
    return STATUS_OK;
}

// Finds the ranks on this machine, and shares its processors among those that may use the same.
// `placements` has room for two numbers a rank.
static void find_placements(Ranks *ranks, uint64_t *placements) {
    char name[256] = "";
    cpu_set_t allowed;
    CPU_ZERO(&allowed);
    (void)gethostname(name, sizeof name - 1);             // Unknown, all are on one machine.
    (void)sched_getaffinity(0, sizeof allowed, &allowed); // Unknown, OpenMP chooses.
    const uint64_t node = crc32(0, (const Bytef *)name, sizeof name);
    const uint64_t own = node << 32 | crc32(0, (const Bytef *)&allowed, sizeof allowed);
    for (int r = 0; r < ranks->count; r++)
        placements[ranks->count + r] = own;
    transpose(ranks, placements + ranks->count, placements);
    int sharing = 1;
    for (int r = 0; r < ranks->count; r++) {
        ranks->on_node += placements[r] >> 32 == node;
        ranks->place_on_node += placements[r] >> 32 == node && r < ranks->own;
        sharing += placements[r] == own && r != ranks->own;
    }
    const int processors = CPU_COUNT(&allowed);
    ranks->threads =
        processors > 0 ? threads_within_quota(processors / sharing, ranks->on_node) : 0;
}

// The user's word comes first: asking can start CUDA, and not every MPI that takes device memory
// can be asked. Open MPI before version 5 tells how it was built, whether or not its transport
// takes device memory now, so its answer does not count.
static bool takes_device_memory(const Mpi *mpi) {
    static const char open_mpi[] = "Open MPI v";
    const char *staged = getenv("SPUME_STAGE_MESSAGES");
    char version[MPI_MAX_LIBRARY_VERSION_STRING] = "";
    int length = 0, (*knows_cuda)(void) = NULL;
    if (staged && *staged)
        return strcmp(staged, "0") == 0;
    if (!look_up(&knows_cuda, "MPIX_Query_cuda_support") || !knows_cuda())
        return false;
    mpi->Get_library_version(version, &length);
    return strncmp(version, open_mpi, strlen(open_mpi)) != 0 ||
           strtol(version + strlen(open_mpi), NULL, 10) >= 5;
}

static Status join(Ranks *ranks, Mpi *mpi, uint64_t *placements, Report *report) {
    static const Transport transport = {reduce,        broadcast, transpose, send_bytes,
                                        receive_bytes, nudge,     finish};
    const int launched = launch_find().count;
    int level = 0;
    TRY(load_library(mpi, report));
    if (mpi->Init_thread(NULL, NULL, MPI_THREAD_FUNNELED, &level) != MPI_SUCCESS)
        return fail(report, STATUS_RESOURCE, "MPI cannot start");
    *ranks = (Ranks){.transport = &transport, .context = mpi};
    mpi->Comm_rank(mpi->world, &ranks->own);
    mpi->Comm_size(mpi->world, &ranks->count);
    if (ranks->count != launched) {
        mpi->Finalize();
        return fail(report, STATUS_INPUT,
                    "%d ranks were started, but MPI finds %d; use the mpirun of the MPI that Spume "
                    "was built with",
                    launched, ranks->count);
    }
    find_placements(ranks, placements);
    ranks->takes_device_memory = takes_device_memory(mpi);
    return STATUS_OK;
}

Status launch_join(Ranks *ranks, Report *report) {
    const size_t count = (size_t)launch_find().count;
    Mpi *mpi =
        allocate(1, sizeof *mpi + (2 * count + SPARE_REQUESTS) * sizeof(MPI_Request), report);
    uint64_t *placements = mpi ? allocate(2 * count, sizeof *placements, report) : NULL;
    const Status status = placements ? join(ranks, mpi, placements, report) : STATUS_RESOURCE;
    free(placements);
    if (status != STATUS_OK) {
        free(mpi);
        *ranks = (Ranks){0};
    }
    return status;
}

void launch_leave(Ranks *ranks) {
    Mpi *mpi = ranks->context;
    (void)ranks_settle(ranks, STATUS_OK, &(Report){0});
    mpi->Finalize();
    free(mpi);
    *ranks = (Ranks){0};
}
