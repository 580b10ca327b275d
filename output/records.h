// A file of named arrays, with a format version and a checksum. docs/checkpoints.md has the layout.
#ifndef SPUME_OUTPUT_RECORDS_H
#define SPUME_OUTPUT_RECORDS_H

#include "output/file.h"

#define RECORDS_MAGIC "SPUMECKP"

enum { RECORD_NAME_SIZE = 48 };

typedef struct {
    char name[RECORD_NAME_SIZE];
    char type[8]; // of its elements, such as "f64"
    uint64_t bytes;
} RecordHeader;

typedef struct {
    AtomicFile file;
    uint32_t checksum;
} RecordWriter;

// End with records_finish, or else with atomic_file_abandon.
Status records_begin(RecordWriter *writer, const char *path, uint32_t version, Report *report);
// A failure shows in records_finish.
void records_add(RecordWriter *writer, const char *name, const char *type, const void *data,
                 size_t bytes);
// Or in parts: the record's header, and then all its bytes in any number of pieces.
void records_announce(RecordWriter *writer, const char *name, const char *type, size_t bytes);
void records_put(void *writer, const void *piece, size_t bytes);
// Once the file is safe on the disk, moves the one at its path to `previous`, and takes its place.
Status records_finish(RecordWriter *writer, const char *previous, Report *report);

typedef struct {
    RecordHeader header;
    int64_t offset; // of its data
} Record;

typedef struct {
    FILE *stream;
    char path[PATH_SIZE];
    uint32_t version;
    Record *records;
    size_t count, capacity;
} RecordReader;

// Reads all of the file, and gives STATUS_INPUT if it is damaged. Whatever this returns,
// records_close releases the reader.
Status records_open(RecordReader *reader, const char *path, Report *report);
// NULL if there is none.
const Record *records_find(const RecordReader *reader, const char *name);
// Some of a record's data, from `start` on.
Status records_read(const RecordReader *reader, const Record *record, size_t start, void *data,
                    size_t bytes, Report *report);
void records_close(RecordReader *reader);

#endif
