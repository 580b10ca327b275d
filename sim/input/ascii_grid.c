// ESRI's ASCII grid: lines of a keyword and a number, and then the values, from the north-west.
#include "base/decimal.h"
#include "sim/input/blocks.h"
#include "sim/input/cells.h"
#include "sim/input/raster.h"

#include <ctype.h>
#include <string.h>
#include <strings.h>

#define GAPS " \t;|\""

enum { NCOLS, NROWS, XLLCORNER, YLLCORNER, XLLCENTER, YLLCENTER, CELLSIZE, DX, DY, NODATA, KEYS };
enum { NO_KEY = -1, HEAD_BYTES = 4096, MOST_TITLE_LINES = 20 };

static const char *const KEYWORDS[KEYS] = {"ncols",     "nrows",       "xllcorner", "yllcorner",
                                           "xllcenter", "yllcenter",   "cellsize",  "dx",
                                           "dy",        "nodata_value"};

typedef struct {
    Raster *raster;
    const InputFile *file;
    Origin origin;
    Report *report;
    double header[KEYS];
    bool has[KEYS];
    size_t count, lines; // of values, so far
    size_t column, row;  // of the next one, from the north
    size_t line_length;  // the values on each line, or SIZE_MAX if the lines differ
    // The first lines with each kind of decimals, or 0.
    int point_line, comma_line, unsure_line;
} Reader;

// Moves `*text` past the keyword that begins it, if one does.
static int take_keyword(const char **text) {
    const char *word = *text + strspn(*text, GAPS ",");
    size_t length = 0;
    while (isalpha((unsigned char)word[length]) || word[length] == '_')
        length++;
    for (int key = 0; key < KEYS; key++) {
        const bool is_british = (key == XLLCENTER || key == YLLCENTER) && length == 9 &&
                                strncasecmp(word, KEYWORDS[key], 7) == 0;
        const bool is_whole = length == strlen(KEYWORDS[key]) || (key == NODATA && length == 6);
        if (is_british || (is_whole && strncasecmp(word, KEYWORDS[key], length) == 0)) {
            *text = word + length;
            return key;
        }
    }
    return NO_KEY;
}

Status ascii_grid_recognize(InputFile *file, bool *is_one, Report *report) {
    Blocks blocks = {.file = file, .usual_size = HEAD_BYTES};
    const Status status = blocks_next(&blocks, report);
    char *rest = status == STATUS_OK ? blocks.text.data : NULL;
    *is_one = false;
    for (int k = 0; rest && k < MOST_TITLE_LINES; k++) {
        const char *line = text_split(&rest, '\n');
        const int key = take_keyword(&line);
        *is_one |= key == NCOLS || key == NROWS;
    }
    blocks_free(&blocks);
    return status;
}

// Takes the word that begins `*text`. `mark` is its decimal mark, and a comma ends it otherwise.
static Status take_number(Reader *reader, const char **text, char mark, double *value) {
    const Cell word = {*text, strcspn(*text, mark == ',' ? GAPS : GAPS ",")};
    size_t length = word.length;
    *text += length;
    length -= word.text[length - 1] == ','; // as a spreadsheet's padding leaves it
    const bool has_comma = mark == ',' && memchr(word.text, ',', length);
    if (decimal_scan(word.text, has_comma ? ',' : '.', 0, value) != length) {
        *value = NAN;
        return cell_is_gap(word) ? STATUS_OK
                                 : fail_at(reader->report, reader->origin,
                                           "'%.*s' is not a number; write numbers alone, without "
                                           "units or thousands separators",
                                           CELL_SHOWN(word));
    }
    int *line = !has_comma                            ? &reader->point_line
                : text_may_group_thousands(word.text) ? &reader->unsure_line
                                                      : &reader->comma_line;
    if (*line == 0 && (has_comma || memchr(word.text, '.', length)))
        *line = reader->origin.line;
    return STATUS_OK;
}

// A comma between two digits marks decimals, unless only commas separate the line's values.
static char decimal_mark(const char *text, bool is_alone) {
    const char *comma = strchr(text, ',');
    if (!comma || comma == text || !is_digit(comma[-1]) || !is_digit(comma[1]))
        return '.';
    const char *gap = text + strcspn(text, GAPS);
    return is_alone || gap[strspn(gap, GAPS)] ? ',' : '.';
}

static Status read_key(Reader *reader, int key, const char *text) {
    text += strspn(text, GAPS ",=:");
    if (!*text || reader->has[key])
        return fail_at(reader->report, reader->origin, "%s %s", KEYWORDS[key],
                       *text ? "is given twice; keep one" : "has no value; give a number after it");
    double *value = &reader->header[key];
    TRY(take_number(reader, &text, decimal_mark(text, true), value));
    reader->has[key] = true;
    text += strspn(text, GAPS ",");
    if (*text && !row_comment(text))
        return fail_at(reader->report, reader->origin,
                       "%s takes one number, but '%.20s' follows it", KEYWORDS[key], text);
    const bool is_count = key <= NROWS, is_size = key >= CELLSIZE && key <= DY;
    if (key != NODATA && (!(fabs(*value) <= LARGEST_NUMBER) || (is_size && *value < 1e-30) ||
                          (is_count && (*value < 1 || *value != floor(*value)))))
        return fail_at(reader->report, reader->origin, "%s is %g; it must be a %s", KEYWORDS[key],
                       *value,
                       is_count  ? "whole number above 0"
                       : is_size ? "number above 0"
                                 : "finite number");
    return STATUS_OK;
}

static Status close_header(Reader *reader) {
    Raster *raster = reader->raster;
    const double *header = reader->header;
    const bool *has = reader->has;
    const char *lacking = !has[NCOLS]                        ? "ncols"
                          : !has[NROWS]                      ? "nrows"
                          : has[XLLCORNER] == has[XLLCENTER] ? "one of xllcorner and xllcenter"
                          : has[YLLCORNER] == has[YLLCENTER] ? "one of yllcorner and yllcenter"
                          : !has[CELLSIZE] && !(has[DX] && has[DY]) ? "cellsize"
                                                                    : NULL;
    if (lacking)
        return fail_at(reader->report, reader->origin, "the header above this line needs %s",
                       lacking);
    TRY(raster_check_size(header[NCOLS], header[NROWS], reader->origin.path, reader->report));
    if (header[NCOLS] * header[NROWS] > (double)reader->file->size)
        return fail(reader->report, STATUS_INPUT,
                    "%s: the file is too short for %.0f by %.0f values; it may have been cut short",
                    reader->origin.path, header[NCOLS], header[NROWS]);
    raster->dx = header[has[DX] ? DX : CELLSIZE];
    raster->dy = header[has[DY] ? DY : CELLSIZE];
    raster->west = has[XLLCORNER] ? header[XLLCORNER] : header[XLLCENTER] - raster->dx / 2;
    raster->south = has[YLLCORNER] ? header[YLLCORNER] : header[YLLCENTER] - raster->dy / 2;
    return raster_allocate(raster, header[NCOLS], header[NROWS], reader->origin.path,
                           reader->report);
}

static Status read_values(Reader *reader, const char *text) {
    Raster *raster = reader->raster;
    const char mark = decimal_mark(text, raster->columns == 1);
    const float no_data = reader->has[NODATA] ? (float)reader->header[NODATA] : NAN;
    const size_t before = reader->count;
    for (; *text && *text != '#'; text += strspn(text, GAPS ",")) {
        double value = 0;
        TRY(take_number(reader, &text, mark, &value));
        if (reader->row == raster->rows)
            return fail_at(reader->report, reader->origin,
                           "there are more values than ncols %zu times nrows %zu%s",
                           raster->columns, raster->rows,
                           mark == '.' && strchr(text, ',') ? "; write decimals with a point" : "");
        *raster_cell(raster, reader->column, raster->rows - 1 - reader->row) =
            (float)value == no_data ? NAN : (float)value;
        reader->count++;
        if (++reader->column == raster->columns)
            reader->column = 0, reader->row++;
    }
    const size_t length = reader->count - before;
    reader->line_length = reader->lines++ == 0 || reader->line_length == length ? length : SIZE_MAX;
    return STATUS_OK;
}

static Status read_line(Reader *reader, const char *text) {
    text += strspn(text, GAPS ",");
    if (!*text || row_comment(text))
        return STATUS_OK;
    if (reader->raster->values)
        return read_values(reader, text);
    const int key = take_keyword(&text);
    if (key != NO_KEY)
        return read_key(reader, key, text);
    if (!memchr(reader->has, true, sizeof reader->has)) // It is a title.
        return STATUS_OK;
    const Cell word = {text, strcspn(text, GAPS ",")};
    if (isalpha((unsigned char)*text) && !cell_is_gap(word))
        return fail_at(reader->report, reader->origin,
                       "'%.*s' is not known; the header takes ncols, nrows, xllcorner, yllcorner, "
                       "cellsize and NODATA_value",
                       CELL_SHOWN(word));
    TRY(close_header(reader));
    return read_values(reader, text);
}

static Status check_whole(Reader *reader) {
    const Raster *raster = reader->raster;
    if (!raster->values)
        return fail_at(reader->report, reader->origin, "no values follow the header");
    if (reader->row < raster->rows)
        return fail_at(reader->report, reader->origin,
                       "the file ends after %zu values, but ncols %zu times nrows %zu is %zu",
                       reader->count, raster->columns, raster->rows,
                       raster->columns * raster->rows);
    if (reader->line_length == raster->rows && raster->rows != raster->columns &&
        raster->rows > 1 && raster->columns > 1)
        return fail(reader->report, STATUS_INPUT,
                    "%s: it has %zu lines of %zu values, so ncols and nrows seem to be swapped",
                    reader->origin.path, reader->lines, reader->line_length);
    const int comma_line = reader->comma_line ? reader->comma_line : reader->unsure_line;
    reader->origin.line = comma_line;
    if (comma_line && (reader->point_line || !reader->comma_line))
        return fail_at(reader->report, reader->origin,
                       "a comma here may separate thousands or mark decimals; write decimals with "
                       "a point, and thousands with no separator");
    return STATUS_OK;
}

static Status read_blocks(Reader *reader, Blocks *blocks) {
    while (!blocks->is_last) {
        TRY(blocks_next(blocks, reader->report));
        for (char *rest = blocks->text.data; rest && *rest;) {
            reader->origin.line++;
            TRY(read_line(reader, text_split(&rest, '\n')));
        }
    }
    return check_whole(reader);
}

Status ascii_grid_read(Raster *raster, InputFile *file, Report *report) {
    *raster = (Raster){0};
    Reader reader = {.raster = raster, .file = file, .origin.path = file->path, .report = report};
    Blocks blocks = {.file = file, .usual_size = BLOCK_BYTES};
    const Status status = read_blocks(&reader, &blocks);
    blocks_free(&blocks);
    return status;
}
