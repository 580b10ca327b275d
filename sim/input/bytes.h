// Input files as bytes: finding them, and reading them whole.
#ifndef SPUME_SIM_INPUT_BYTES_H
#define SPUME_SIM_INPUT_BYTES_H

#include "base/status.h"

#define MOST_SCENE_BYTES ((size_t)16 << 20)
#define MOST_DATA_BYTES ((size_t)4 << 30) // of a mesh, a particle file or a motion file

// A zero byte follows the last one.
typedef struct {
    const char *path; // for messages
    char *data;
    size_t size;
} Bytes;

// For an input file, with the reason from errno.
Status fail_to_open(const char *path, Report *report);

// Borrows `path`, which may name a pipe. Whatever this returns, the caller frees bytes->data.
Status bytes_read(Bytes *bytes, const char *path, size_t most, Report *report);

// The path, for free(), of the regular file that a scene at `scene_path` calls `name`. A name that
// was typed for Windows may have backslashes, and any letter case in its last part.
Status bytes_locate(char **path, const char *scene_path, const char *name, Report *report);

#endif
