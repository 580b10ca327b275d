#include "sim/run/folder.h"

#include "output/file.h"

#include <dirent.h>
#include <errno.h>
#include <string.h>
#include <unistd.h>

// The series go first, so that they never list a frame that is gone.
static const char *const OUTPUTS[] = {"particles.vtk.series", "walls.vtk.series", "walls.vtk",
                                      "probes.csv",           "totals.csv",       "summary.json"};

Status folder_check_unused(const char *folder, Report *report) {
    for (size_t k = 0; k < COUNT_OF(OUTPUTS); k++) {
        char path[PATH_SIZE];
        TRY(path_join(path, folder, OUTPUTS[k], report));
        if (access(path, F_OK) == 0)
            return fail(report, STATUS_INPUT,
                        "%s holds an earlier run's output; pass --force to replace it, or --out "
                        "with another folder",
                        folder);
    }
    return STATUS_OK;
}

static bool is_frame_of(const char *name, const char *prefix) {
    const size_t length = strlen(prefix);
    if (strncmp(name, prefix, length) != 0)
        return false;
    const size_t digits = strspn(name + length, "0123456789");
    return digits >= 5 && strcmp(name + length + digits, ".vtk") == 0;
}

static Status remove_file(const char *folder, const char *name, Report *report) {
    char path[PATH_SIZE];
    TRY(path_join(path, folder, name, report));
    if (unlink(path) != 0 && errno != ENOENT)
        return fail(report, STATUS_RESOURCE, "cannot remove %s: %s", path, strerror(errno));
    return STATUS_OK;
}

Status folder_clear(const char *folder, Report *report) {
    TRY(folder_make(folder, report));
    for (size_t k = 0; k < COUNT_OF(OUTPUTS); k++)
        TRY(remove_file(folder, OUTPUTS[k], report));
    char frames[PATH_SIZE];
    TRY(path_join(frames, folder, "frames", report));
    DIR *listing = opendir(frames);
    if (!listing)
        return errno == ENOENT
                   ? STATUS_OK
                   : fail(report, STATUS_RESOURCE, "cannot read %s: %s", frames, strerror(errno));
    Status status = STATUS_OK;
    for (const struct dirent *entry; status == STATUS_OK && (entry = readdir(listing));)
        if (is_frame_of(entry->d_name, "particles_") || is_frame_of(entry->d_name, "walls_"))
            status = remove_file(frames, entry->d_name, report);
    (void)closedir(listing);
    return status;
}
