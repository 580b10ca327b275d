#include "sim/render/sheet.h"

#include "output/lettering.h"

#include <string.h>

// In pixels. The four margins are around each panel, for its axes and its time.
enum { LEFT = 64, RIGHT = 24, DEEP_RIGHT = 60, ABOVE = 34, BELOW = 52 };
enum { HEAD = 58, LEGEND = 78, CHART_HEIGHT = 210, LEAST_CHART_WIDTH = 340, LEAST_PANEL = 16 };
enum { WIDEST_BAR = 340, BAR_GAP = 56, SWATCH_ROOM = 110 };

#define PANELS_HEIGHT 0.72 // at most, over the sheet's width
#define QUIET_INK ((Colour){100, 106, 116})

static size_t rows_for(size_t count, size_t columns) {
    return (count + columns - 1) / columns;
}

static size_t chart_columns(const Sheet *sheet, int width) {
    const size_t most = width < LEAST_CHART_WIDTH ? 1 : (size_t)width / LEAST_CHART_WIDTH;
    const size_t count = sheet->readings.count;
    return count ? rows_for(count, rows_for(count, most)) : 1;
}

static int right_margin(const Sheet *sheet) {
    const Vec3 toward = sheet->framing.toward;
    return vec3_largest(vec3_times(toward, toward)) == 1 ? RIGHT : DEEP_RIGHT;
}

static Pixel panel_size(const Sheet *sheet, size_t columns, int width, double height) {
    const Rectangle cell = {LEFT, ABOVE, (double)width / (double)columns - right_margin(sheet),
                            height / (double)rows_for(sheet->moments, columns) - BELOW};
    if (cell.right < cell.left + LEAST_PANEL || cell.bottom < cell.top + LEAST_PANEL)
        return (Pixel){0, 0};
    const Camera camera = framing_camera(&sheet->framing, sheet->framing.box, cell);
    return camera_extent(&camera);
}

Status sheet_open(Sheet *sheet, size_t moments, int width, int height, Report *report) {
    sheet->moments = moments;
    const int charts =
        CHART_HEIGHT * (int)rows_for(sheet->readings.count, chart_columns(sheet, width));
    int maps = shown_maps_height(&sheet->maps, sheet->recording, width);
    if (height && 3 * maps > height) { // They would crowd the frames out.
        shown_maps_free(&sheet->maps);
        maps = 0;
    }
    const double room =
        height ? height - HEAD - LEGEND - maps - charts
               : fmax(PANELS_HEIGHT * width, 90 * (double)moments) * (moments > 1 ? 1 : 0.85);
    Pixel size = {0, 0};
    double best = 0;
    for (size_t columns = 1; columns <= moments; columns++) {
        const Pixel own = panel_size(sheet, columns, width, room);
        // A taller sheet, and a ragged last row, have to earn their place by larger panels.
        const double used =
            height ? 1 : (ABOVE + own.y + BELOW) * (double)rows_for(moments, columns);
        const double merit = own.x / pow(used, 0.35) / (moments % columns ? 1.3 : 1);
        if (merit > best)
            best = merit, size = own, sheet->columns = columns;
    }
    if (!(size.x > 0))
        return fail(report, STATUS_INPUT,
                    "the picture has no room for its panels; give a larger size");
    const int wide = (int)ceil(size.x - 1e-6) + (size.x < 1),
              tall = (int)ceil(size.y - 1e-6) + (size.y < 1);
    const int rows = (int)rows_for(moments, sheet->columns);
    sheet->column_width = width / (int)sheet->columns;
    sheet->row_height = height ? (int)room / rows : ABOVE + tall + BELOW;
    sheet->first_left = LEFT + (sheet->column_width - LEFT - right_margin(sheet) - wide) / 2;
    sheet->first_top = HEAD + ABOVE + (sheet->row_height - ABOVE - BELOW - tall) / 2;
    sheet->legend_top = HEAD + rows * sheet->row_height;
    sheet->maps_top = sheet->legend_top + LEGEND;
    sheet->charts_top = sheet->maps_top + maps;
    TRY(canvas_open_flat(&sheet->canvas, width, height ? height : sheet->charts_top + charts,
                         report));
    return panel_open(&sheet->panel, wide, tall, report);
}

static void draw_heading(Sheet *sheet) {
    const Description *description = &sheet->recording->description;
    const Framing *framing = &sheet->framing;
    Canvas *canvas = &sheet->canvas;
    const char *dot = strrchr(description->title, '.');
    const double title =
        canvas_text(canvas, (Pixel){RIGHT, 22}, (Lettering){14, 0, INK}, "%.*s",
                    dot ? (int)(dot - description->title) : NAME_SIZE, description->title);
    const bool unstable = strcmp(description->status, "unstable") == 0;
    if (unstable || strcmp(description->status, "stopped") == 0)
        canvas_text(canvas, (Pixel){RIGHT + title + 20, 23},
                    (Lettering){11.5, 0, unstable ? (Colour){200, 30, 45} : QUIET_INK},
                    "%s at t = %.5g s", description->status, description->time);
    const Lettering style = {9.5, 0, QUIET_INK};
    Pixel at = {RIGHT, 44};
    if (sheet->recording->grid)
        at.x += 2 + canvas_text(canvas, at, style, "the grid %s, spacing %.4g m",
                                sheet->recording->grid, sheet->recording->grid_spacing);
    else
        at.x += 2 + canvas_text(canvas, at, style, "%zu particles, spacing %.4g m",
                                sheet->recording->particles.count, description->spacing);
    if (framing->slice_axis != NONE)
        at.x += 2 + canvas_text(canvas, at, style, "; cut at %c = %.12g m",
                                'x' + framing->slice_axis, framing->slice_at);
    if (framing->stretch != 1)
        at.x +=
            2 + canvas_text(canvas, at, style, "; heights stretched %g times", framing->stretch);
    if (framing->follows)
        at.x += 2 + canvas_text(canvas, at, style, "; the view follows the particles");
    if (sheet->readings.left_out > 0)
        canvas_text(canvas, at, style, "; probes.csv has %zu more columns",
                    sheet->readings.left_out);
}

// Moves `at` past it. False if there is no room.
static bool draw_swatch(Canvas *canvas, Pixel *at, Colour colour, const char *name) {
    const Lettering style = {10.5, 0, INK};
    if (at->x + 20 + canvas_text(NULL, *at, style, "%s", name) > canvas->width - 8)
        return false;
    canvas_line(canvas, (Pixel){at->x + 6, at->y}, (Pixel){at->x + 6, at->y}, 13, colour);
    at->x += 44 + canvas_text(canvas, (Pixel){at->x + 20, at->y}, style, "%s", name);
    return true;
}

// The body's name, if it is the only one of its kind. A grid does not tell bodies apart.
static const char *name_of(const Recording *recording, Matter matter) {
    const Description *description = &recording->description;
    const char *name = recording->grid ? matter_name(matter) : NULL;
    FOR_EACH (body, description->bodies.of, description->bodies.count)
        if (body->kind == (int)matter)
            name = name ? matter_name(matter) : body->name;
    return name ? name : "particles";
}

static void draw_bar(Sheet *sheet, Matter matter, bool named, Rectangle bar) {
    const Shading *shading = &sheet->colouring.of[matter];
    char title[NAME_SIZE + sizeof shading->title + 2];
    (void)snprintf(title, sizeof title, "%s%s%s", named ? name_of(sheet->recording, matter) : "",
                   named ? ": " : "", shading->title);
    const Interval span = shading->span;
    const double slack = 0.005 * (span.high - span.low);
    chart_colour_bar(&sheet->canvas, bar, (Axis){title, shading->unit, span}, shading->ramp,
                     shading->extremes.low<span.low - slack, shading->extremes.high> span.high +
                         slack);
}

static void draw_legend(Sheet *sheet) {
    const Description *description = &sheet->recording->description;
    const Colouring *colouring = &sheet->colouring;
    Canvas *canvas = &sheet->canvas;
    Pixel at = {LEFT, sheet->legend_top + 32};
    int bars = 0, kinds = 0;
    FOR_EACH (shading, colouring->of, colouring->by_body ? 0 : MATTER_COUNT) {
        bars += *shading->array != '\0';
        kinds += shading->present;
    }
    const double room = canvas->width - LEFT - SWATCH_ROOM * (kinds - bars);
    const double width = floor(fmax(fmin(room / fmax(bars, 1) - BAR_GAP, WIDEST_BAR), 40));
    for (Matter matter = 0; matter < MATTER_COUNT && !colouring->by_body; matter++) {
        if (*colouring->of[matter].array) {
            draw_bar(sheet, matter, kinds > 1, (Rectangle){at.x, at.y - 7, at.x + width, at.y + 7});
            at.x += width + BAR_GAP;
        } else if (colouring->of[matter].present) {
            draw_swatch(canvas, &at, plain_colour(matter), name_of(sheet->recording, matter));
        }
    }
    for (size_t b = 0; b < description->bodies.count && colouring->by_body; b++)
        if (!draw_swatch(canvas, &at, distinct_colour(b), description->bodies.of[b].name))
            return;
    for (size_t w = 0; w < description->walls.count; w++)
        if (!draw_swatch(canvas, &at, muted_colour(w), description->walls.of[w].name))
            return;
}

static void draw_charts(Sheet *sheet, const size_t *frames) {
    const Readings *readings = &sheet->readings;
    const size_t columns = chart_columns(sheet, sheet->canvas.width);
    const double width = floor(sheet->canvas.width / (double)columns);
    double times[MOST_MOMENTS];
    for (size_t k = 0; k < sheet->moments; k++)
        times[k] = sheet->recording->frames[frames[k]].time;
    for (size_t k = 0; k < readings->count; k++) {
        const Plot *plot = &readings->plots[k];
        const size_t row = k / columns;
        const Pixel corner = {width * (double)(k % columns),
                              sheet->charts_top + CHART_HEIGHT * (double)row};
        const Chart chart = {.x = {"time", "s", {0, readings->end_time}},
                             .y = {plot->title, plot->unit, {0, 0}},
                             .curves = plot->curves,
                             .curve_count = plot->count,
                             .marks = times,
                             .mark_count = sheet->moments};
        chart_draw(
            &sheet->canvas,
            (Rectangle){corner.x + 6, corner.y, corner.x + width - 8, corner.y + CHART_HEIGHT},
            &chart);
    }
}

Status sheet_draw(Sheet *sheet, const size_t *frames, Report *report) {
    Recording *recording = sheet->recording;
    if (sheet->drawn_on)
        canvas_clear(&sheet->canvas);
    sheet->drawn_on = true;
    for (size_t k = 0; k < sheet->moments; k++) {
        TRY(recording_load(recording, &recording->frames[frames[k]], report));
        if (k + 1 == sheet->moments) // A scene may start dry.
            draw_heading(sheet);
        TRY(panel_draw(&sheet->panel, &sheet->canvas,
                       sheet->first_left + sheet->column_width * (int)(k % sheet->columns),
                       sheet->first_top + sheet->row_height * (int)(k / sheet->columns), recording,
                       &sheet->framing, &sheet->colouring, report));
    }
    draw_legend(sheet);
    draw_charts(sheet, frames);
    return shown_maps_draw(&sheet->maps, recording, &sheet->canvas, sheet->maps_top, report);
}

void sheet_close(Sheet *sheet) {
    readings_free(&sheet->readings);
    shown_maps_free(&sheet->maps);
    canvas_free(&sheet->canvas);
    panel_close(&sheet->panel);
}
