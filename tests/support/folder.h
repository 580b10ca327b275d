// A temporary folder for a run's output.
#ifndef SPUME_TESTS_SUPPORT_FOLDER_H
#define SPUME_TESTS_SUPPORT_FOLDER_H

#include "output/file.h"

void temporary_folder_make(char path[PATH_SIZE]);
// With all that it holds.
void temporary_folder_remove(const char *path);

void file_put(const char *folder, const char *name, const char *text);
void assert_same_file(const char *a, const char *b);

// The frames, series, tables and maps of two runs are the same files, byte for byte.
void assert_same_outputs(const char *a, const char *b);
// Their frames and series are.
void assert_same_frames(const char *a, const char *b);

typedef struct {
    double apart;    // m, between a particle's places in a frame
    double relative; // between values, over the largest in their array or column
} Mismatch;

// Raises `most` to the differences of two runs. They must have the same files, points and rows.
void compare_outputs(const char *a, const char *b, Mismatch *most);

#endif
