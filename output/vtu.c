// The data follow the XML as raw bytes. Each array has its number of blocks, the usual and the last
// block's size, each block's compressed size, and then the blocks.
#include "output/vtu.h"

#include "base/memory.h"
#include "output/file.h"

#include <errno.h>
#include <libdeflate.h>
#include <string.h>

enum { CONNECTIVITY, OFFSETS, TYPES, POINTS, FIRST_ARRAY };
enum { COUNTS = 3, CHUNK_VALUES = 4096 };
// The lowest level is little quicker on frames, and higher ones gain nothing.
enum { COMPRESSION_LEVEL = 2 };

typedef struct {
    const VtkCloud *cloud;
    Ranks *ranks;
    FILE *stream; // NULL but on the leader
    size_t points, cells;
    bool has_doubles;
    long long *offsets; // of each array's data
    off_t data_start;
    struct libdeflate_compressor *compressor;

    // Of the array that is being written.
    uint64_t *sizes;
    size_t blocks, block_bytes, filled;
    unsigned char *block, *packed;
    int error; // the first that the stream does not hold
} Writer;

static void print_array(const Writer *writer, size_t place, const char *type, const char *name,
                        int components) {
    char offset[32];
    (void)snprintf(offset, sizeof offset, "\"%lld\"", writer->offsets[place]);
    (void)fprintf(writer->stream, "<DataArray type=\"%s\" Name=\"%s\"", type, name);
    if (components > 1)
        (void)fprintf(writer->stream, " NumberOfComponents=\"%d\"", components);
    (void)fprintf(writer->stream, " format=\"appended\" offset=%-22s/>\n", offset);
}

// Its length does not depend on the offsets. It lists the arrays from the last in the file to the
// first: meshio 5.3 renumbers them as it goes, and otherwise may mistake one for another.
static void print_xml(const Writer *writer) {
    static const char *const types[] = {"Int32", "Float32", "Float64"};
    const VtkCloud *cloud = writer->cloud;
    (void)fprintf(writer->stream,
                  "<?xml version=\"1.0\"?>\n<!-- %s -->\n"
                  "<VTKFile type=\"UnstructuredGrid\" version=\"1.0\" byte_order=\"%sEndian\" "
                  "header_type=\"UInt64\" compressor=\"vtkZLibDataCompressor\">\n"
                  "<UnstructuredGrid>\n<Piece NumberOfPoints=\"%zu\" NumberOfCells=\"%zu\">\n"
                  "<PointData>\n",
                  cloud->title, __BYTE_ORDER__ == __ORDER_BIG_ENDIAN__ ? "Big" : "Little",
                  writer->points, writer->cells);
    for (size_t a = 0; a < cloud->array_count; a++)
        print_array(writer, FIRST_ARRAY + cloud->array_count - 1 - a, types[cloud->arrays[a].type],
                    cloud->arrays[a].name, cloud->arrays[a].components);
    (void)fputs("</PointData>\n<Points>\n", writer->stream);
    print_array(writer, POINTS, types[writer->has_doubles ? VTK_DOUBLE : VTK_FLOAT], "Points", 3);
    (void)fputs("</Points>\n<Cells>\n", writer->stream);
    print_array(writer, TYPES, "UInt8", "types", 1);
    print_array(writer, OFFSETS, "Int32", "offsets", 1);
    print_array(writer, CONNECTIVITY, "Int32", "connectivity", 1);
    (void)fputs("</Cells>\n</Piece>\n</UnstructuredGrid>\n<AppendedData encoding=\"raw\">\n_",
                writer->stream);
}

static void seek(Writer *writer, off_t place, int from) {
    if (fseeko(writer->stream, place, from) != 0 && !writer->error)
        writer->error = errno;
}

static void flush_block(Writer *writer) {
    const size_t size = libdeflate_zlib_compress(
        writer->compressor, writer->block, writer->filled, writer->packed,
        libdeflate_zlib_compress_bound(writer->compressor, writer->filled));
    (void)fwrite(writer->packed, 1, size, writer->stream);
    writer->sizes[COUNTS + writer->blocks++] = size;
    writer->filled = 0;
}

static void add_bytes(void *context, const void *bytes, size_t count) {
    Writer *writer = context;
    for (size_t done = 0, length; done < count; done += length) {
        const size_t room = writer->block_bytes - writer->filled;
        length = count - done < room ? count - done : room;
        memcpy(writer->block + writer->filled, (const char *)bytes + done, length);
        writer->filled += length;
        if (length == room)
            flush_block(writer);
    }
}

static void add_as_floats(void *writer, const void *doubles, size_t bytes) {
    float chunk[CHUNK_VALUES] = {0};
    for (size_t k = 0, total = bytes / sizeof(double); k < total; k++) {
        chunk[k % CHUNK_VALUES] = (float)((const double *)doubles)[k];
        if ((k + 1) % CHUNK_VALUES == 0 || k + 1 == total)
            add_bytes(writer, chunk, (k % CHUNK_VALUES + 1) * sizeof *chunk);
    }
}

static void add_cells(Writer *writer, size_t place) {
    static const unsigned char types[] = {1, 3, 5}; // VTK's numbers for the VtkCells
    const int32_t corners = (int32_t)writer->cloud->cells + 1;
    const int32_t count = (int32_t)(place == CONNECTIVITY ? writer->points : writer->cells);
    for (int32_t k = 0; k < count; k++)
        if (place == TYPES)
            add_bytes(writer, &types[writer->cloud->cells], 1);
        else
            add_bytes(writer, &(int32_t){place == OFFSETS ? (k + 1) * corners : k}, sizeof k);
}

static const VtkArray *array_at(const VtkCloud *cloud, size_t place) {
    return &cloud->arrays[FIRST_ARRAY + cloud->array_count - 1 - place];
}

static size_t item_bytes(const Writer *writer, size_t place) {
    if (place >= FIRST_ARRAY)
        return vtk_point_bytes(array_at(writer->cloud, place));
    if (place == POINTS)
        return writer->has_doubles ? sizeof(double[3]) : sizeof(float[3]);
    return place == TYPES ? 1 : sizeof(int32_t);
}

static void write_sizes(Writer *writer) {
    (void)fwrite(writer->sizes, sizeof *writer->sizes, COUNTS + writer->sizes[0], writer->stream);
}

static Status write_array(Writer *writer, size_t place, Report *report) {
    const VtkCloud *cloud = writer->cloud;
    const size_t items = place == OFFSETS || place == TYPES ? writer->cells : writer->points;
    const size_t each = item_bytes(writer, place);
    if (writer->stream) {
        writer->offsets[place] = ftello(writer->stream) - writer->data_start;
        writer->blocks = 0;
        writer->sizes[0] = (items + VTU_BLOCK_POINTS - 1) / VTU_BLOCK_POINTS;
        writer->sizes[1] = writer->block_bytes = VTU_BLOCK_POINTS * each;
        writer->sizes[2] = items % VTU_BLOCK_POINTS * each;
        write_sizes(writer);
    }
    if (place >= FIRST_ARRAY)
        TRY(ranks_collect(writer->ranks, array_at(cloud, place)->values, cloud->count * each,
                          add_bytes, writer, report));
    else if (place == POINTS)
        TRY(ranks_collect(writer->ranks, cloud->points, cloud->count * sizeof(double[3]),
                          writer->has_doubles ? add_bytes : add_as_floats, writer, report));
    if (!writer->stream)
        return STATUS_OK;
    if (place < POINTS)
        add_cells(writer, place);
    if (writer->filled > 0)
        flush_block(writer);
    seek(writer, writer->data_start + writer->offsets[place], SEEK_SET);
    write_sizes(writer);
    seek(writer, 0, SEEK_END);
    return STATUS_OK;
}

static Status write_file(Writer *writer, AtomicFile *file, const char *path, Report *report) {
    const size_t places = FIRST_ARRAY + writer->cloud->array_count;
    if (ranks_leads(writer->ranks)) {
        size_t widest = 0;
        for (size_t place = 0; place < places; place++)
            widest = item_bytes(writer, place) > widest ? item_bytes(writer, place) : widest;
        TRY(NEW(writer->offsets, places, report));
        TRY(NEW(writer->sizes, COUNTS + writer->points / VTU_BLOCK_POINTS + 1, report));
        TRY(NEW(writer->block, VTU_BLOCK_POINTS * widest, report));
        writer->compressor = libdeflate_alloc_compressor(COMPRESSION_LEVEL);
        if (!writer->compressor)
            return file_failure(report, "compress", path, ENOMEM);
        TRY(NEW(writer->packed,
                libdeflate_zlib_compress_bound(writer->compressor, VTU_BLOCK_POINTS * widest),
                report));
        TRY(atomic_file_open(file, path, report));
        writer->stream = file->stream;
        print_xml(writer);
        writer->data_start = ftello(writer->stream);
    }
    for (size_t place = 0; place < places; place++)
        TRY(write_array(writer, place, report));
    if (!writer->stream)
        return STATUS_OK;
    (void)fputs("\n</AppendedData>\n</VTKFile>\n", writer->stream);
    seek(writer, 0, SEEK_SET);
    print_xml(writer);
    return writer->error ? file_failure(report, "write", path, writer->error) : STATUS_OK;
}

Status vtu_write(const char *path, const VtkCloud *cloud, Ranks *ranks, Report *report) {
    double sums[] = {(double)cloud->count, vtk_needs_doubles(cloud)};
    TRY(ranks_sum(ranks, sums, COUNT_OF(sums), report));
    if (sums[0] > INT32_MAX)
        return fail(report, STATUS_RESOURCE,
                    "cannot write %s: a frame holds at most %d points, and there are %.0f", path,
                    INT32_MAX, sums[0]);
    Writer writer = {.cloud = cloud,
                     .ranks = ranks,
                     .points = (size_t)sums[0],
                     .cells = (size_t)sums[0] / ((size_t)cloud->cells + 1),
                     .has_doubles = sums[1] > 0};
    AtomicFile file = {0};
    const Status status = write_file(&writer, &file, path, report);
    free(writer.offsets);
    free(writer.sizes);
    free(writer.block);
    free(writer.packed);
    libdeflate_free_compressor(writer.compressor);
    return atomic_file_end(&file, status, report);
}
