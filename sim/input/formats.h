// Tells a file's format, so that one which cannot be read is named as what it is.
#ifndef SPUME_SIM_INPUT_FORMATS_H
#define SPUME_SIM_INPUT_FORMATS_H

#include "sim/input/bytes.h"

// What a reader wants of a file.
typedef enum {
    CONTENT_TABLE = 1,
    CONTENT_POINTS = 2,
    CONTENT_SURFACE = 4,
    CONTENT_RASTER = 8
} Content;

typedef enum { FORMAT_OTHER, FORMAT_VTK, FORMAT_PLY, FORMAT_TIFF } FormatKind;

typedef struct Remedy Remedy;

typedef struct {
    FormatKind kind;
    const char *name;     // NULL if it is not known, as for a table or an OBJ file
    unsigned read_for;    // the contents that Spume takes from it
    const Remedy *remedy; // or NULL
} Format;

// By the first bytes, or for a few formats by the file's name.
Format format_of(const Bytes *bytes);
Status format_of_file(Format *format, const InputFile *file, Report *report);

// Passes on a reader's status. If it refused a format that it does not read, the message is
// replaced by one that names the format.
Status format_explain(Status status, Format format, Content wanted, const char *path,
                      Report *report);

#endif
