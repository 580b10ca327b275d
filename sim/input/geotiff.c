// GeoTIFF. libtiff decodes it, and a few of its tags place it (OGC GeoTIFF standard 1.1).
#include "base/decimal.h"
#include "base/memory.h"
#include "sim/input/raster.h"
#include "sim/input/text.h"

#include <string.h>
#include <tiffio.h>

enum {
    TAG_PIXEL_SCALE = 33550,
    TAG_TIEPOINTS = 33922,
    TAG_TRANSFORMATION = 34264,
    TAG_GEO_KEYS = 34735,
    TAG_GDAL_METADATA = 42112,
    TAG_GDAL_NO_DATA = 42113,
};
enum {
    KEY_MODEL_TYPE = 1024,
    KEY_RASTER_TYPE = 1025,
    KEY_PROJECTED_CRS = 3072,
    KEY_LINEAR_UNITS = 3076,
    KEY_VERTICAL_UNITS = 4099,
};
enum { MODEL_GEOGRAPHIC = 2, PIXEL_IS_POINT = 2, USER_DEFINED = 32767 };

// Zstandard, the best of the codecs, packs an even raster about this tightly.
#define MOST_COMPRESSION 4e4

typedef struct {
    InputFile *file;
    TIFF *tiff;
    char complaint[256]; // libtiff's first
    Report *report;
    uint16_t bits, format;
    bool is_north_first;
    double no_data, scale, offset;
    void *block;
} Reader;

static tmsize_t read_bytes(thandle_t file, void *to, tmsize_t size) {
    return (tmsize_t)fread(to, 1, (size_t)size, ((InputFile *)file)->stream);
}

static toff_t seek(thandle_t file, toff_t offset, int whence) {
    FILE *stream = ((InputFile *)file)->stream;
    return fseeko(stream, (off_t)offset, whence) == 0 ? (toff_t)ftello(stream) : (toff_t)-1;
}

static toff_t size_of(thandle_t file) {
    return ((InputFile *)file)->size;
}

static int leave_open(thandle_t file) {
    (void)file;
    return 0;
}

#if TIFFLIB_VERSION >= 20221213 // 4.5, from which a file has message handlers of its own
static int keep_complaint(TIFF *tiff, void *context, const char *module, const char *format,
                          va_list arguments) {
    (void)tiff, (void)module;
    Reader *reader = context;
    if (reader && !*reader->complaint)
        (void)vsnprintf(reader->complaint, sizeof reader->complaint, format, arguments);
    return 1;
}

static Status open_tiff(Reader *reader) {
    TIFFOpenOptions *options = TIFFOpenOptionsAlloc();
    if (!options)
        return fail(reader->report, STATUS_RESOURCE, "out of memory for %s", reader->file->path);
    TIFFOpenOptionsSetErrorHandlerExtR(options, keep_complaint, reader);
    TIFFOpenOptionsSetWarningHandlerExtR(options, keep_complaint, NULL);
    TIFFOpenOptionsSetMaxSingleMemAlloc(options, (tmsize_t)(MOST_RASTER_CELLS * sizeof(double)));
    reader->tiff = TIFFClientOpenExt(reader->file->path, "rm", reader->file, read_bytes, read_bytes,
                                     seek, leave_open, size_of, NULL, NULL, options);
    TIFFOpenOptionsFree(options);
    return STATUS_OK;
}
#else
static Status open_tiff(Reader *reader) {
    TIFFSetErrorHandler(NULL);
    TIFFSetWarningHandler(NULL);
    reader->tiff = TIFFClientOpen(reader->file->path, "rm", reader->file, read_bytes, read_bytes,
                                  seek, leave_open, size_of, NULL, NULL);
    return STATUS_OK;
}
#endif

static Status refuse(const Reader *reader, const char *reason) {
    return fail(reader->report, STATUS_INPUT, "%s: %s", reader->file->path, reason);
}

static Status refuse_damage(const Reader *reader) {
    return fail(reader->report, STATUS_INPUT, "%s: this TIFF is damaged or cut short%s%s",
                reader->file->path, *reader->complaint ? ": " : "", reader->complaint);
}

// The elements of a tag, if it has this type. libtiff counts them in three ways, by whether it or
// the host program knows the tag.
static size_t tag_elements(const Reader *reader, uint32_t tag, TIFFDataType type, void *elements) {
    const TIFFField *field = TIFFFindField(reader->tiff, tag, TIFF_ANY);
    uint32_t many = 0;
    uint16_t few = 0;
    if (!field || TIFFFieldDataType(field) != type)
        return 0;
    if (!TIFFFieldPassCount(field))
        return type == TIFF_ASCII && TIFFGetField(reader->tiff, tag, elements)
                   ? strlen(*(char **)elements)
                   : 0;
    if (TIFFFieldReadCount(field) == TIFF_VARIABLE2)
        return TIFFGetField(reader->tiff, tag, &many, elements) ? many : 0;
    return TIFFGetField(reader->tiff, tag, &few, elements) ? few : 0;
}

// The directory is rows of four: a header, and then each key, its place, its count and its value.
static int geo_key(const Reader *reader, int key) {
    const uint16_t *rows = NULL;
    const size_t count = tag_elements(reader, TAG_GEO_KEYS, TIFF_SHORT, (void *)&rows);
    for (size_t k = 4; k + 3 < count; k += 4)
        if (rows[k] == key && rows[k + 1] == 0)
            return rows[k + 3];
    return 0;
}

// By its number in the EPSG registry.
static double length_unit(int code) {
    return code == 9002 ? 0.3048 : code == 9003 ? 1200.0 / 3937 : code == 9001;
}

static Status place(Raster *raster, Reader *reader, uint32_t rows) {
    const double *scale = NULL, *tie = NULL, *matrix = NULL;
    double top = 0, down = 0; // the y of the first row's outer edge, and its change from row to row
    if (tag_elements(reader, TAG_TRANSFORMATION, TIFF_DOUBLE, (void *)&matrix) == 16) {
        if (matrix[1] != 0 || matrix[4] != 0)
            return refuse(reader, "its grid is turned against north; straighten it with gdalwarp");
        raster->dx = matrix[0], raster->west = matrix[3], down = matrix[5], top = matrix[7];
    } else if (tag_elements(reader, TAG_PIXEL_SCALE, TIFF_DOUBLE, (void *)&scale) >= 2 &&
               tag_elements(reader, TAG_TIEPOINTS, TIFF_DOUBLE, (void *)&tie) >= 6) {
        raster->dx = scale[0], down = -scale[1];
        raster->west = tie[3] - tie[0] * raster->dx, top = tie[4] - tie[1] * down;
    } else {
        return refuse(reader, "this TIFF does not say where its cells lie or how large they are; "
                              "export it as GeoTIFF, or place it with gdal_translate -a_ullr");
    }
    if (geo_key(reader, KEY_RASTER_TYPE) == PIXEL_IS_POINT)
        raster->west -= raster->dx / 2, top -= down / 2;
    reader->is_north_first = down < 0;
    raster->dy = fabs(down);
    raster->south = fmin(top, top + rows * down);
    if (!(raster->dx > 1e-30 && raster->dy > 1e-30 &&
          raster->dx + raster->dy + fabs(raster->west) + fabs(top) <= LARGEST_NUMBER))
        return refuse(reader, "its cells have no size, or run from east to west; gdalwarp mends "
                              "the second");
    const int code = geo_key(reader, KEY_PROJECTED_CRS);
    raster->projection =
        (Projection){.is_geographic = geo_key(reader, KEY_MODEL_TYPE) == MODEL_GEOGRAPHIC,
                     .unit = length_unit(geo_key(reader, KEY_LINEAR_UNITS)),
                     .height_unit = length_unit(geo_key(reader, KEY_VERTICAL_UNITS)),
                     .epsg = code < USER_DEFINED ? code : 0};
    return STATUS_OK;
}

// Leaves `*value` alone unless a number follows `mark` in the tag's text.
static void number_in_text(const Reader *reader, uint32_t tag, const char *mark, double *value) {
    const char *found = NULL;
    char text[1 << 14];
    const size_t length = tag_elements(reader, tag, TIFF_ASCII, (void *)&found);
    (void)snprintf(text, sizeof text, "%.*s", (int)(length % INT32_MAX), length ? found : "");
    found = strstr(text, mark);
    if (found)
        decimal_scan(found + strlen(mark), '.', 0, value);
}

static Status check_samples(Reader *reader) {
    uint16_t bands = 1, compression = COMPRESSION_NONE;
    if (!TIFFGetFieldDefaulted(reader->tiff, TIFFTAG_SAMPLESPERPIXEL, &bands) ||
        !TIFFGetFieldDefaulted(reader->tiff, TIFFTAG_BITSPERSAMPLE, &reader->bits) ||
        !TIFFGetFieldDefaulted(reader->tiff, TIFFTAG_SAMPLEFORMAT, &reader->format) ||
        !TIFFGetFieldDefaulted(reader->tiff, TIFFTAG_COMPRESSION, &compression))
        return refuse_damage(reader);
    if (bands != 1)
        return refuse(reader, "it has several bands, as a picture has; export the one with the "
                              "values, as raw data, or pick it with gdal_translate -b 1");
    const bool is_whole = reader->format == SAMPLEFORMAT_INT || reader->format == SAMPLEFORMAT_UINT;
    if (is_whole
            ? reader->bits != 8 && reader->bits != 16 && reader->bits != 32
            : reader->format != SAMPLEFORMAT_IEEEFP || (reader->bits != 32 && reader->bits != 64))
        return refuse(reader, "its type of number is not read; convert it with gdal_translate -ot "
                              "Float32");
    // mk/find-library.sh leaves the other codecs out.
    static const uint16_t known[] = {COMPRESSION_NONE,    COMPRESSION_LZW,
                                     COMPRESSION_DEFLATE, COMPRESSION_ADOBE_DEFLATE,
                                     COMPRESSION_ZSTD,    COMPRESSION_PACKBITS};
    FOR_EACH (codec, known, COUNT_OF(known))
        if (*codec == compression)
            return STATUS_OK;
    return refuse(reader, "its compression is not LZW, Deflate, Zstandard or PackBits; convert it "
                          "with gdal_translate -co COMPRESS=DEFLATE");
}

static double sample_at(const Reader *reader, size_t k) {
    const void *block = reader->block;
    const bool is_signed = reader->format == SAMPLEFORMAT_INT;
    if (reader->format == SAMPLEFORMAT_IEEEFP)
        return reader->bits == 32 ? ((const float *)block)[k] : ((const double *)block)[k];
    if (reader->bits == 32)
        return is_signed ? (double)((const int32_t *)block)[k] : ((const uint32_t *)block)[k];
    if (reader->bits == 16)
        return is_signed ? ((const int16_t *)block)[k] : ((const uint16_t *)block)[k];
    return is_signed ? ((const int8_t *)block)[k] : ((const uint8_t *)block)[k];
}

// A tile, or a strip, which is as wide as the raster. GDAL leaves out one that has no data.
static Status read_block(Raster *raster, Reader *reader, uint32_t left, uint32_t top, size_t width,
                         size_t height) {
    TIFF *tiff = reader->tiff;
    const bool is_tiled = TIFFIsTiled(tiff);
    const uint32_t index =
        is_tiled ? TIFFComputeTile(tiff, left, top, 0, 0) : TIFFComputeStrip(tiff, top, 0);
    const size_t rows = top + height < raster->rows ? height : raster->rows - top;
    const tmsize_t bytes = (tmsize_t)(width * (is_tiled ? height : rows) * reader->bits / 8);
    int error = 0;
    if (TIFFGetStrileByteCountWithErr(tiff, index, &error) == 0)
        return error ? refuse_damage(reader) : STATUS_OK;
    if ((is_tiled ? TIFFReadEncodedTile : TIFFReadEncodedStrip)(tiff, index, reader->block,
                                                                bytes) != bytes)
        return refuse_damage(reader);
    for (size_t j = 0; j < rows; j++)
        for (size_t i = 0; i < width && left + i < raster->columns; i++) {
            const double value = sample_at(reader, j * width + i);
            *raster_cell(raster, left + i,
                         reader->is_north_first ? raster->rows - 1 - top - j : top + j) =
                (float)value == (float)reader->no_data
                    ? NAN
                    : (float)(reader->offset + reader->scale * value);
        }
    return STATUS_OK;
}

static Status read_tiff(Raster *raster, Reader *reader) {
    TIFF *tiff = reader->tiff;
    uint32_t columns = 0, rows = 0;
    if (!tiff || !TIFFGetField(tiff, TIFFTAG_IMAGEWIDTH, &columns) ||
        !TIFFGetField(tiff, TIFFTAG_IMAGELENGTH, &rows))
        return refuse_damage(reader);
    TRY(raster_check_size(columns, rows, reader->file->path, reader->report));
    TRY(check_samples(reader));
    TRY(place(raster, reader, rows));
    number_in_text(reader, TAG_GDAL_NO_DATA, "", &reader->no_data);
    number_in_text(reader, TAG_GDAL_METADATA, "role=\"scale\">", &reader->scale);
    number_in_text(reader, TAG_GDAL_METADATA, "role=\"offset\">", &reader->offset);

    uint32_t width = columns, height = rows;
    const bool has_size = TIFFIsTiled(tiff)
                              ? TIFFGetField(tiff, TIFFTAG_TILEWIDTH, &width) &&
                                    TIFFGetField(tiff, TIFFTAG_TILELENGTH, &height)
                              : TIFFGetFieldDefaulted(tiff, TIFFTAG_ROWSPERSTRIP, &height);
    height = !TIFFIsTiled(tiff) && height > rows ? rows : height;
    const double block = (double)width * height, cells = (double)columns * rows;
    if (!has_size || block * cells == 0 ||
        fmax(block, cells) > fmin(MOST_COMPRESSION * (double)reader->file->size, MOST_RASTER_CELLS))
        return refuse_damage(reader);
    TRY(raster_allocate(raster, columns, rows, reader->file->path, reader->report));
    reader->block = allocate((size_t)block, reader->bits / 8, reader->report);
    if (!reader->block)
        return STATUS_RESOURCE;
    for (uint32_t top = 0; top < rows; top += height)
        for (uint32_t left = 0; left < columns; left += width)
            TRY(read_block(raster, reader, left, top, width, height));
    return STATUS_OK;
}

Status geotiff_read(Raster *raster, InputFile *file, Report *report) {
    *raster = (Raster){0};
    Reader reader = {.file = file, .report = report, .no_data = NAN, .scale = 1};
    if (fseeko(file->stream, 0, SEEK_SET) != 0)
        return fail_to_read(file->path, file->stream, report);
    TRY(open_tiff(&reader));
    const Status status = read_tiff(raster, &reader);
    if (reader.tiff)
        TIFFClose(reader.tiff);
    free(reader.block);
    return status;
}
