// Input files as bytes: finding them, and reading them whole or in parts.
#ifndef SPUME_SIM_INPUT_BYTES_H
#define SPUME_SIM_INPUT_BYTES_H

#include "base/status.h"

#include <stdio.h>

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

// A regular file that is read in parts.
typedef struct {
    const char *path; // for messages
    FILE *stream;
    size_t size;
} InputFile;

// Borrows `path`. Whatever this returns, input_close releases the file.
Status input_open(InputFile *file, const char *path, size_t most, Report *report);
Status input_read(const InputFile *file, size_t start, void *data, size_t size, Report *report);
Status input_checksum(const InputFile *file, unsigned long *crc, Report *report);
void input_close(InputFile *file);

// For a stream that gave too little.
Status fail_to_read(const char *path, FILE *stream, Report *report);

// The path, for free(), of the regular file that a scene at `scene_path` calls `name`. A name that
// was typed for Windows may have backslashes, and any letter case in its last part.
Status bytes_locate(char **path, const char *scene_path, const char *name, Report *report);

#endif
