#include "sim/run/surface_folder.h"

#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

const char *const SURFACE_EXTENSIONS[SURFACE_FORMATS] = {"vtk", "stl", "ply"};

FileName surface_name(uint64_t number, SurfaceFormat format) {
    FileName name;
    (void)snprintf(name.text, sizeof name.text, SURFACE_SERIES "_%05llu.%s",
                   (unsigned long long)number, SURFACE_EXTENSIONS[format]);
    return name;
}

Status surface_folder_open(Folder *folder, Manifest *own, const char *parent, Report *report) {
    TRY(path_join(folder->path, parent, SURFACE_FOLDER, report));
    TRY(folder_claim(folder, report));
    TRY(folder_begin_staging(folder, report));
    TRY(folder_add_subfolder(folder, PRIVATE_FOLDER, report));
    TRY(manifest_read(own, folder, report));
    return manifest_write(own, folder, report);
}

bool is_surface_series(const char *path) {
    static const char start[] = SERIES_START SURFACE_FOLDER "/" SURFACE_SERIES "_";
    char found[sizeof start] = "";
    FILE *file = regular_file_open(AT_FDCWD, path);
    if (!file)
        return false;
    const bool is_read = fread(found, sizeof start - 1, 1, file) == 1;
    (void)fclose(file);
    return is_read && strcmp(found, start) == 0;
}

static Status remove_own(Folder *folder, Manifest *own, const char *parent, uint64_t first,
                         Report *report) {
    TRY(surface_folder_open(folder, own, parent, report));
    bool is_broken = first == 0;
    FOR_EACH (file, own->of, own->count)
        if (strtoull(file->name + strspn(file->name, SURFACE_SERIES "_"), NULL, 10) >= first) {
            TRY(folder_remove(folder, file->name, report));
            is_broken = true;
        }
    for (SurfaceFormat format = 0; format < SURFACE_FORMATS && is_broken; format++) {
        char path[PATH_SIZE];
        TRY(path_join(path, parent, series_name(SURFACE_SERIES, SURFACE_EXTENSIONS[format]).text,
                      report));
        if (is_surface_series(path) && unlink(path) != 0)
            return file_failure(report, "remove", path, errno);
    }
    return STATUS_OK;
}

Status surface_folder_clear(const char *parent, uint64_t first, Report *report) {
    char path[PATH_SIZE];
    TRY(path_join(path, parent, SURFACE_FOLDER "/" PRIVATE_FOLDER, report));
    if (access(path, F_OK) != 0)
        return STATUS_OK;
    Folder folder = {0};
    Manifest own = {0};
    const Status status = remove_own(&folder, &own, parent, first, report);
    folder_release(&folder);
    free(own.of);
    return status;
}
