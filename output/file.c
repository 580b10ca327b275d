#include "output/file.h"

#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <unistd.h>
#include <zlib.h>

Status file_failure(Report *report, const char *action, const char *path, int error) {
    char reason[128];
    const bool known = error != 0 && strerror_r(error, reason, sizeof reason) == 0;
    return fail(report, STATUS_RESOURCE, "cannot %s %s: %s", action, path,
                known ? reason : "input/output error");
}

static Status path_compose(char path[PATH_SIZE], const char *start, const char *separator,
                           const char *end, Report *report) {
    // Composed apart, so that a path may be extended in place.
    char whole[PATH_SIZE];
    const int length = snprintf(whole, sizeof whole, "%s%s%s", start, separator, end);
    if (length < 0 || length >= PATH_SIZE)
        return fail(report, STATUS_INPUT, "the path %.200s... is longer than %d bytes", start,
                    PATH_SIZE - 1);
    memcpy(path, whole, (size_t)length + 1);
    return STATUS_OK;
}

Status path_copy(char copy[PATH_SIZE], const char *path, Report *report) {
    return path_compose(copy, path, "", "", report);
}

Status path_join(char joined[PATH_SIZE], const char *folder, const char *name, Report *report) {
    const size_t length = strlen(folder);
    const bool separated = length == 0 || folder[length - 1] == '/';
    return path_compose(joined, folder, separated ? "" : "/", name, report);
}

static Status make_one_folder(const char *path, Report *report) {
    if (mkdir(path, 0777) == 0)
        return STATUS_OK;
    const int error = errno;
    struct stat found;
    if (stat(path, &found) == 0 && S_ISDIR(found.st_mode))
        return STATUS_OK;
    return file_failure(report, "make the folder", path, error == EEXIST ? ENOTDIR : error);
}

Status folder_make(const char *path, Report *report) {
    char parent[PATH_SIZE];
    TRY(path_copy(parent, path, report));
    for (char *slash = strchr(parent, '/'); slash; slash = strchr(slash + 1, '/')) {
        if (slash == parent)
            continue;
        *slash = '\0';
        TRY(make_one_folder(parent, report));
        *slash = '/';
    }
    return make_one_folder(path, report);
}

Status atomic_file_open(AtomicFile *file, const char *path, Report *report) {
    file->stream = NULL;
    TRY(path_copy(file->path, path, report));
    for (int number = 0; !file->stream; number++) {
        char suffix[32];
        (void)snprintf(suffix, sizeof suffix, PARTIAL_SUFFIX "%.0d", number);
        TRY(path_compose(file->temporary, path, "", suffix, report));
        file->stream = fopen(file->temporary, "wbx");
        if (!file->stream && errno != EEXIST)
            return file_failure(report, "write", path, errno);
    }
    return STATUS_OK;
}

// Some file systems cannot sync a folder, and say EINVAL.
Status path_sync(const char *path, Report *report) {
    const int descriptor = open(path, O_RDONLY | O_CLOEXEC);
    const int error = descriptor >= 0 && fsync(descriptor) == 0 ? 0 : errno;
    if (descriptor >= 0)
        (void)close(descriptor);
    return error == 0 || error == EINVAL ? STATUS_OK : file_failure(report, "sync", path, error);
}

static Status publish(AtomicFile *file, const char *previous, Report *report) {
    const bool flushed = fflush(file->stream) == 0 && !ferror(file->stream);
    const int error = errno;
    const bool closed = fclose(file->stream) == 0;
    file->stream = NULL;
    if (!flushed || !closed)
        return file_failure(report, "write", file->path, flushed ? errno : error);
    if (previous) {
        TRY(path_sync(file->temporary, report));
        if (rename(file->path, previous) != 0 && errno != ENOENT)
            return file_failure(report, "write", previous, errno);
    }
    return rename(file->temporary, file->path) == 0
               ? STATUS_OK
               : file_failure(report, "write", file->path, errno);
}

static Status commit(AtomicFile *file, const char *previous, Report *report) {
    const Status status = publish(file, previous, report);
    if (status != STATUS_OK)
        (void)remove(file->temporary);
    return status;
}

Status atomic_file_commit(AtomicFile *file, Report *report) {
    return commit(file, NULL, report);
}

Status atomic_file_commit_synced(AtomicFile *file, const char *previous, Report *report) {
    TRY(commit(file, previous, report));
    char *slash = strrchr(file->temporary, '/');
    if (slash)
        slash[1] = '\0';
    return path_sync(slash ? file->temporary : ".", report);
}

void atomic_file_abandon(AtomicFile *file) {
    if (!file->stream)
        return;
    (void)fclose(file->stream);
    (void)remove(file->temporary);
    file->stream = NULL;
}

// Without O_NONBLOCK, opening a pipe would wait for its writer.
FILE *regular_file_open(int at, const char *name) {
    const int descriptor = openat(at, name, O_RDONLY | O_NOFOLLOW | O_NONBLOCK | O_CLOEXEC);
    if (descriptor < 0)
        return NULL;
    struct stat found;
    FILE *stream =
        fstat(descriptor, &found) == 0 && S_ISREG(found.st_mode) ? fdopen(descriptor, "rb") : NULL;
    if (!stream)
        (void)close(descriptor);
    return stream;
}

Status file_set_aside(int at, const char *folder, const char *name, Report *report) {
    char path[PATH_SIZE], aside[PATH_SIZE], suffix[32];
    struct stat found;
    TRY(path_join(path, folder, name, report));
    if (fstatat(at, name, &found, AT_SYMLINK_NOFOLLOW) != 0)
        return errno == ENOENT ? STATUS_OK : file_failure(report, "look at", path, errno);
    int number = 0;
    do {
        (void)snprintf(suffix, sizeof suffix, KEPT_SUFFIX "%.0d", number++);
        TRY(path_compose(aside, name, "", suffix, report));
    } while (fstatat(at, aside, &found, AT_SYMLINK_NOFOLLOW) == 0);
    if (renameat(at, name, at, aside) != 0)
        return errno == ENOENT ? STATUS_OK : file_failure(report, "rename", path, errno);
    remark(report, "Warning: %s has been changed or is not Spume's, and is kept as %s%s.", path,
           path, suffix);
    return STATUS_OK;
}

bool stream_checksum(FILE *stream, uint64_t bytes, uint32_t *checksum) {
    unsigned char chunk[1 << 16];
    *checksum = 0;
    for (size_t length = 0; bytes > 0; bytes -= length) {
        length = bytes < sizeof chunk ? bytes : sizeof chunk;
        if (fread(chunk, 1, length, stream) != length)
            return false;
        *checksum = (uint32_t)crc32_z(*checksum, chunk, length);
    }
    return true;
}

int write_all(int descriptor, const void *data, size_t bytes) {
    for (size_t done = 0; done < bytes;) {
        const ssize_t written = write(descriptor, (const char *)data + done, bytes - done);
        if (written < 0 && errno != EINTR)
            return errno;
        done += written > 0 ? (size_t)written : 0;
    }
    return 0;
}

Status atomic_file_end(AtomicFile *file, Status status, Report *report) {
    if (status == STATUS_OK && file->stream)
        return atomic_file_commit(file, report);
    atomic_file_abandon(file);
    return status;
}
