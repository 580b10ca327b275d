#include "sim/render/picture_file.h"

#include <arpa/inet.h>
#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <unistd.h>
#include <zlib.h>

#define LAST_CHUNK "\0\0\0\0IEND\xae\x42\x60\x82"
#define SIGNATURE "tEXtSoftware\0Spume "

enum {
    LAST_CHUNK_BYTES = sizeof LAST_CHUNK - 1,
    TEXT_BYTES = sizeof SIGNATURE - 1 + 8, // the chunk's type, its text, and the checksum's digits
    ENDING_BYTES = 4 + TEXT_BYTES + 4 + LAST_CHUNK_BYTES,
    BOX_BYTES = 22
};

// What follows the first `length` bytes of a signed picture.
static bool make_ending(char ending[ENDING_BYTES], FILE *file, off_t length) {
    uint32_t checksum = 0;
    if (fseeko(file, 0, SEEK_SET) != 0 || !stream_checksum(file, (uint64_t)length, &checksum))
        return false;
    char *text = memcpy(ending + 4, SIGNATURE, sizeof SIGNATURE);
    (void)snprintf(text + sizeof SIGNATURE - 1, 9, "%08x", (unsigned)checksum);
    const uint32_t head = htonl(TEXT_BYTES - 4),
                   tail = htonl((uint32_t)crc32(0, (const Bytef *)text, TEXT_BYTES));
    memcpy(ending, &head, 4);
    memcpy(text + TEXT_BYTES, &tail, 4);
    memcpy(text + TEXT_BYTES + 4, LAST_CHUNK, LAST_CHUNK_BYTES);
    return true;
}

static bool goes_on_with(FILE *file, const char *bytes, size_t count) {
    for (size_t k = 0; k < count; k++)
        if (fgetc(file) != (unsigned char)bytes[k])
            return false;
    return true;
}

static bool is_video(FILE *file) {
    return fseeko(file, 4, SEEK_SET) == 0 && goes_on_with(file, "ftyp", 4);
}

// An MP4 file ends in a box of the kind that players skip.
static bool make_box(char box[BOX_BYTES + 1], FILE *file, off_t length) {
    uint32_t checksum = 0;
    if (fseeko(file, 0, SEEK_SET) != 0 || !stream_checksum(file, (uint64_t)length, &checksum))
        return false;
    memcpy(box, &(uint32_t){htonl(BOX_BYTES)}, 4);
    (void)snprintf(box + 4, BOX_BYTES - 3, "freeSpume %08x", (unsigned)checksum);
    return true;
}

static bool is_signed(FILE *file) {
    char box[BOX_BYTES + 1];
    if (is_video(file))
        return fseeko(file, -BOX_BYTES, SEEK_END) == 0 && make_box(box, file, ftello(file)) &&
               goes_on_with(file, box, BOX_BYTES);
    char ending[ENDING_BYTES];
    return fseeko(file, -ENDING_BYTES, SEEK_END) == 0 && make_ending(ending, file, ftello(file)) &&
           goes_on_with(file, ending, ENDING_BYTES);
}

// The data follow the header at once, in libpng's chunks of 8,192 bytes, at a low compression.
static bool is_bare(FILE *file) {
    enum { HEADER_BYTES = 33 };
    static const char data[] = "\0\0\x20\0IDAT\x78\x5e";
    return fseeko(file, HEADER_BYTES, SEEK_SET) == 0 && goes_on_with(file, data, sizeof data - 1) &&
           fseeko(file, -LAST_CHUNK_BYTES, SEEK_END) == 0 &&
           goes_on_with(file, LAST_CHUNK, LAST_CHUNK_BYTES) &&
           !(fseeko(file, 4 - ENDING_BYTES, SEEK_END) == 0 &&
             goes_on_with(file, SIGNATURE, sizeof SIGNATURE - 1));
}

static bool is_own(int at, const char *name, bool may_be_bare) {
    FILE *file = regular_file_open(at, name);
    const bool own = file && (is_signed(file) || (may_be_bare && is_bare(file)));
    if (file)
        (void)fclose(file);
    return own;
}

bool picture_looks_like_spumes(int at, const char *name) {
    return is_own(at, name, true);
}

Status picture_stage(const char *path, char staged[PATH_SIZE], Report *report) {
    char longer[PATH_SIZE + 32];
    (void)snprintf(longer, sizeof longer, "%s.spume-%d", path, (int)getpid());
    return path_copy(staged, longer, report);
}

static bool add_signature(FILE *file) {
    char ending[ENDING_BYTES];
    const bool is_mp4 = is_video(file);
    const off_t back = is_mp4 ? 0 : -LAST_CHUNK_BYTES;
    return fseeko(file, back, SEEK_END) == 0 &&
           (is_mp4 ? make_box : make_ending)(ending, file, ftello(file)) &&
           fseeko(file, back, SEEK_END) == 0 &&
           fwrite(ending, is_mp4 ? BOX_BYTES : ENDING_BYTES, 1, file) == 1;
}

static bool sign(const char *path) {
    FILE *file = fopen(path, "r+b");
    if (!file)
        return false;
    const bool written = add_signature(file);
    return fclose(file) == 0 && written;
}

Status picture_publish(const char *path, Report *report) {
    char staged[PATH_SIZE];
    TRY(picture_stage(path, staged, report));
    Status status = sign(staged) ? STATUS_OK : file_failure(report, "write", path, errno);
    if (status == STATUS_OK && !is_own(AT_FDCWD, path, false))
        status = file_set_aside(AT_FDCWD, "", path, report);
    if (status == STATUS_OK && rename(staged, path) != 0)
        status = file_failure(report, "write", path, errno);
    if (status != STATUS_OK)
        (void)remove(staged);
    return status;
}

Status picture_save(const Canvas *canvas, const char *path, Report *report) {
    char staged[PATH_SIZE];
    TRY(picture_stage(path, staged, report));
    TRY(canvas_write_png(canvas, staged, report));
    return picture_publish(path, report);
}
