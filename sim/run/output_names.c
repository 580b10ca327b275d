#include "sim/run/output_names.h"

#include <dirent.h>
#include <errno.h>
#include <stdlib.h>
#include <string.h>

FileName frame_name(const char *series, uint64_t number, const char *extension) {
    FileName name;
    (void)snprintf(name.text, sizeof name.text, FRAMES_FOLDER "/%s_%05llu.%s", series,
                   (unsigned long long)number, extension);
    return name;
}

FileName series_name(const char *series, const char *extension) {
    FileName name;
    (void)snprintf(name.text, sizeof name.text, "%s.%s.series", series, extension);
    return name;
}

FileName walls_name(const char *extension) {
    FileName name;
    (void)snprintf(name.text, sizeof name.text, "walls.%s", extension);
    return name;
}

bool frame_name_parse(FrameName *frame, const char *name) {
    const char *slash = strchr(name, '/'), *bar = slash ? strrchr(slash, '_') : NULL;
    if (!bar || bar - slash > NAME_SIZE)
        return false;
    *frame = (FrameName){.number = strtoull(bar + 1, NULL, 10),
                         .extension = strstr(bar, ".vtu") ? "vtu" : "vtk"};
    memcpy(frame->series, slash + 1, (size_t)(bar - slash - 1));
    const FileName whole = frame_name(frame->series, frame->number, frame->extension);
    const size_t length = strlen(whole.text);
    if (strncmp(name, whole.text, length) != 0)
        return false;
    frame->partial = strcmp(name + length, PARTIAL_SUFFIX) == 0;
    return frame->partial || !name[length];
}

Status visit_frames(const Folder *folder, FrameVisitor *visit, void *context, Report *report) {
    char path[PATH_SIZE];
    TRY(path_join(path, folder->path, FRAMES_FOLDER, report));
    DIR *listing = opendir(path);
    if (!listing)
        return errno == ENOENT || errno == ENOTDIR ? STATUS_OK
                                                   : file_failure(report, "read", path, errno);
    Status status = STATUS_OK;
    for (const struct dirent *entry; status == STATUS_OK && (entry = readdir(listing));) {
        FrameName frame;
        status = path_join(path, FRAMES_FOLDER, entry->d_name, report);
        if (status == STATUS_OK && frame_name_parse(&frame, path))
            status = visit(&frame, context, report);
    }
    (void)closedir(listing);
    return status;
}
