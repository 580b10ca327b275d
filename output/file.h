// Files that are whole or absent, and folders for them.
#ifndef SPUME_OUTPUT_FILE_H
#define SPUME_OUTPUT_FILE_H

#include "base/status.h"

#include <stdio.h>
#include <sys/stat.h>

enum { PATH_SIZE = 4096 };

#define PARTIAL_SUFFIX ".partial"
#define KEPT_SUFFIX ".kept"

// Written under another name that no file has, and renamed once complete.
typedef struct {
    FILE *stream;
    char path[PATH_SIZE], temporary[PATH_SIZE];
} AtomicFile;

Status atomic_file_open(AtomicFile *file, const char *path, Report *report);
// Checks every write so far and publishes the file. On failure an older file at the path stays.
Status atomic_file_commit(AtomicFile *file, Report *report);
// Likewise, but to outlast a power cut. The older file is moved to `previous` once the new one is
// safe.
Status atomic_file_commit_synced(AtomicFile *file, const char *previous, Report *report);
// Also takes a file that is zeroed, failed to open, or is closed.
void atomic_file_abandon(AtomicFile *file);
// Commits it if all is well and it is open, and otherwise abandons it.
Status atomic_file_end(AtomicFile *file, Status status, Report *report);

// Reports that `action`, such as "write", failed on `path` with the errno `error`.
Status file_failure(Report *report, const char *action, const char *path, int error);

Status path_copy(char copy[PATH_SIZE], const char *path, Report *report);
Status path_join(char joined[PATH_SIZE], const char *folder, const char *name, Report *report);
// Waits until a file, or the list of names in a folder, is safe on the disk.
Status path_sync(const char *path, Report *report);
// Makes the folder and its parents.
Status folder_make(const char *path, Report *report);

// In these two, `name` is relative to the descriptor `at`, which may be AT_FDCWD.
// For reading. NULL for a link, and for all else that is not a regular file.
FILE *regular_file_open(int at, const char *name);
// Renames the file, if there is one, to NAME.kept or the first free of NAME.kept1 ..., and warns of
// that. `folder` is the descriptor's path, or empty.
Status file_set_aside(int at, const char *folder, const char *name, Report *report);

// The CRC-32 of the next bytes. False if they cannot be read.
bool stream_checksum(FILE *stream, uint64_t bytes, uint32_t *checksum);
// Gives 0, or the errno.
int write_all(int descriptor, const void *data, size_t bytes);

static inline bool same_file(const struct stat *a, const struct stat *b) {
    return a->st_dev == b->st_dev && a->st_ino == b->st_ino;
}

#endif
