#include "sim/input/bytes.h"

#include "base/memory.h"
#include "base/spelling.h"

#include <dirent.h>
#include <errno.h>
#include <stdio.h>
#include <string.h>
#include <strings.h>
#include <sys/stat.h>
#include <zlib.h>

static Status refuse_size(const char *path, size_t most, Report *report) {
    return fail(report, STATUS_INPUT, "%s: too large; such a file may have %zu MiB", path,
                most >> 20);
}

// Grows the buffer as it goes, because a pipe does not tell its size.
static Status read_stream(Bytes *bytes, FILE *file, size_t most, Report *report) {
    struct stat found;
    const size_t known = fstat(fileno(file), &found) == 0 ? (size_t)found.st_size : 0;
    if (known > most)
        return refuse_size(bytes->path, most, report);
    for (size_t capacity = known + 1;; capacity = 2 * capacity + BUFSIZ) {
        char *grown = reallocate(bytes->data, capacity + 1, 1, report);
        if (!grown)
            return STATUS_RESOURCE;
        bytes->data = grown;
        bytes->size += fread(grown + bytes->size, 1, capacity - bytes->size, file);
        grown[bytes->size] = '\0';
        if (ferror(file))
            return fail_to_read(bytes->path, file, report);
        if (bytes->size > most)
            return refuse_size(bytes->path, most, report);
        if (bytes->size < capacity)
            return STATUS_OK;
    }
}

Status fail_to_open(const char *path, Report *report) {
    return fail(report, errno == ENOMEM ? STATUS_RESOURCE : STATUS_INPUT,
                "%s: cannot be opened: %s", path, strerror(errno));
}

Status fail_to_read(const char *path, FILE *stream, Report *report) {
    return fail(report, STATUS_INPUT, "%s: cannot be read: %s", path,
                feof(stream) ? "it has been cut short" : strerror(errno));
}

Status bytes_read(Bytes *bytes, const char *path, size_t most, Report *report) {
    *bytes = (Bytes){.path = path};
    FILE *file = fopen(path, "rb");
    if (!file)
        return fail_to_open(path, report);
    const Status status = read_stream(bytes, file, most, report);
    (void)fclose(file);
    return status;
}

Status input_open(InputFile *file, const char *path, size_t most, Report *report) {
    *file = (InputFile){.path = path, .stream = fopen(path, "rb")};
    struct stat found;
    if (!file->stream || fstat(fileno(file->stream), &found) != 0)
        return fail_to_open(path, report);
    file->size = (size_t)found.st_size;
    return file->size > most ? refuse_size(path, most, report) : STATUS_OK;
}

Status input_read(const InputFile *file, size_t start, void *data, size_t size, Report *report) {
    if (size > 0 && (fseeko(file->stream, (off_t)start, SEEK_SET) != 0 ||
                     fread(data, 1, size, file->stream) != size))
        return fail_to_read(file->path, file->stream, report);
    return STATUS_OK;
}

Status input_checksum(const InputFile *file, unsigned long *crc, Report *report) {
    unsigned char part[1 << 15];
    *crc = 0;
    for (size_t done = 0; done < file->size; done += sizeof part) {
        const size_t size = file->size - done < sizeof part ? file->size - done : sizeof part;
        TRY(input_read(file, done, part, size, report));
        *crc = crc32_z(*crc, part, size);
    }
    return STATUS_OK;
}

void input_close(InputFile *file) {
    if (file->stream)
        (void)fclose(file->stream);
    file->stream = NULL;
}

// Takes the letter case of the one file in the folder that differs in nothing else.
static Suggestion match_in_folder(char *path) {
    char *slash = strrchr(path, '/'), *name = slash ? slash + 1 : path;
    if (slash)
        *slash = '\0';
    DIR *listing = opendir(!slash ? "." : slash == path ? "/" : path);
    if (slash)
        *slash = '/';
    Suggestion suggestion = {""};
    Guess guess = guess_for(name, strlen(name));
    char match[sizeof((struct dirent *)NULL)->d_name];
    int matches = 0;
    for (const struct dirent *entry; listing && (entry = readdir(listing));) {
        if (strcasecmp(entry->d_name, name) == 0 && matches++ == 0)
            memcpy(match, entry->d_name, guess.length);
        const Guess before = guess;
        guess_try(&guess, entry->d_name);
        if (guess.nearest && (!before.nearest || guess.distance < before.distance))
            suggestion = guess_suggestion(&guess);
    }
    if (listing)
        (void)closedir(listing);
    if (matches == 1)
        memcpy(name, match, guess.length);
    return suggestion;
}

Status bytes_locate(char **path, const char *scene_path, const char *name, Report *report) {
    const char *slash = strrchr(scene_path, '/');
    const int folder = slash && *name != '/' ? (int)(slash - scene_path) + 1 : 0;
    const size_t size = (size_t)folder + strlen(name) + 1;
    TRY(NEW(*path, size, report));
    (void)snprintf(*path, size, "%.*s%s", folder, scene_path, name);
    struct stat found;
    if (stat(*path, &found) != 0) {
        for (char *c = strchr(*path + folder, '\\'); c; c = strchr(c, '\\'))
            *c = '/';
        const Suggestion suggestion = match_in_folder(*path);
        if (stat(*path, &found) != 0)
            return fail(report, STATUS_INPUT,
                        "%.400s: cannot be opened: %s%s; a path is relative to the scene", *path,
                        strerror(errno), suggestion.text);
    }
    if (!S_ISREG(found.st_mode))
        return fail(report, STATUS_INPUT, "%.400s is not a file", *path);
    return STATUS_OK;
}
