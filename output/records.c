#include "output/records.h"

#include "base/memory.h"

#include <errno.h>
#include <string.h>
#include <zlib.h>

_Static_assert(__BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__, "records are little-endian");
_Static_assert(sizeof(RecordHeader) == 64, "a header has no padding");

typedef struct {
    char magic[8];
    uint32_t version, reserved;
} FileHeader;

void records_put(void *writer, const void *piece, size_t bytes) {
    RecordWriter *own = writer;
    if (bytes == 0 || ferror(own->file.stream))
        return;
    own->checksum = (uint32_t)crc32_z(own->checksum, piece, bytes);
    (void)fwrite(piece, 1, bytes, own->file.stream);
}

Status records_begin(RecordWriter *writer, const char *path, uint32_t version, Report *report) {
    writer->checksum = 0;
    TRY(atomic_file_open(&writer->file, path, report));
    FileHeader header = {.version = version};
    memcpy(header.magic, RECORDS_MAGIC, sizeof header.magic);
    records_put(writer, &header, sizeof header);
    return STATUS_OK;
}

void records_announce(RecordWriter *writer, const char *name, const char *type, size_t bytes) {
    RecordHeader header = {.bytes = bytes};
    (void)snprintf(header.name, sizeof header.name, "%s", name);
    (void)snprintf(header.type, sizeof header.type, "%s", type);
    records_put(writer, &header, sizeof header);
}

void records_add(RecordWriter *writer, const char *name, const char *type, const void *data,
                 size_t bytes) {
    records_announce(writer, name, type, bytes);
    records_put(writer, data, bytes);
}

Status records_finish(RecordWriter *writer, const char *previous, Report *report) {
    records_add(writer, "end", "", NULL, 0);
    const uint32_t checksum = writer->checksum;
    records_put(writer, &checksum, sizeof checksum);
    return atomic_file_commit_synced(&writer->file, previous, report);
}

// Adds the bytes to the checksum. `data` may be NULL, to pass over them.
static Status take(RecordReader *reader, void *data, uint64_t bytes, uint32_t *checksum,
                   Report *report) {
    unsigned char chunk[1 << 16];
    for (size_t length = 0; bytes > 0; bytes -= length) {
        length = bytes < sizeof chunk ? bytes : sizeof chunk;
        if (fread(chunk, 1, length, reader->stream) != length)
            return ferror(reader->stream)
                       ? file_failure(report, "read", reader->path, errno)
                       : fail(report, STATUS_INPUT, "%s is cut short", reader->path);
        *checksum = (uint32_t)crc32_z(*checksum, chunk, length);
        if (data)
            data = (char *)memcpy(data, chunk, length) + length;
    }
    return STATUS_OK;
}

Status records_open(RecordReader *reader, const char *path, Report *report) {
    *reader = (RecordReader){0};
    TRY(path_copy(reader->path, path, report));
    reader->stream = fopen(path, "rb");
    if (!reader->stream)
        return file_failure(report, "read", path, errno);
    FileHeader header = {0};
    uint32_t checksum = 0, stored = 0, unused = 0;
    TRY(take(reader, &header, sizeof header, &checksum, report));
    if (memcmp(header.magic, RECORDS_MAGIC, sizeof header.magic) != 0)
        return fail(report, STATUS_INPUT, "%s does not begin as a checkpoint does", path);
    reader->version = header.version;
    for (Record record = {.offset = sizeof header}; strcmp(record.header.name, "end") != 0;) {
        record.offset += (int64_t)(record.header.bytes + sizeof record.header);
        TRY(take(reader, &record.header, sizeof record.header, &checksum, report));
        TRY(take(reader, NULL, record.header.bytes, &checksum, report));
        record.header.name[RECORD_NAME_SIZE - 1] =
            record.header.type[sizeof record.header.type - 1] = '\0';
        if (!*record.header.name)
            break;
        TRY(MAKE_ROOM(reader->records, reader->count, &reader->capacity, report));
        reader->records[reader->count++] = record;
    }
    TRY(take(reader, &stored, sizeof stored, &unused, report));
    if (stored != checksum || fgetc(reader->stream) != EOF)
        return fail(report, STATUS_INPUT, "%s is damaged: its checksum is wrong", path);
    return STATUS_OK;
}

const Record *records_find(const RecordReader *reader, const char *name) {
    FOR_EACH (record, reader->records, reader->count)
        if (strcmp(record->header.name, name) == 0)
            return record;
    return NULL;
}

Status records_read(const RecordReader *reader, const Record *record, size_t start, void *data,
                    size_t bytes, Report *report) {
    if (fseeko(reader->stream, record->offset + (int64_t)start, SEEK_SET) != 0 ||
        fread(data, 1, bytes, reader->stream) != bytes)
        return file_failure(report, "read", reader->path, errno);
    return STATUS_OK;
}

void records_close(RecordReader *reader) {
    if (reader->stream)
        (void)fclose(reader->stream);
    free(reader->records);
    *reader = (RecordReader){0};
}
