#include "output/chart.h"

#include "output/lettering.h"

#include <ctype.h>
#include <math.h>
#include <string.h>

enum { MOST_TICKS = 40 };

#define LABEL_HEIGHT 9.5
#define TITLE_HEIGHT 10.5
#define GRID_INK ((Colour){230, 232, 236})

double round_step(double least) {
    const double power = pow(10, floor(log10(least))), lead = least / power;
    return power * (lead <= 1 ? 1 : lead <= 2 ? 2 : lead <= 5 ? 5 : 10);
}

Interval interval_rounded(Interval interval) {
    if (!isfinite(interval.high - interval.low) || interval.high < interval.low)
        return (Interval){0, 1};
    const double size = fmax(fabs(interval.low), fabs(interval.high));
    if (size < 1e-30)
        return (Interval){0, 1};
    if (interval.high - interval.low < 1e-6 * size)
        interval = (Interval){interval.low - 0.01 * size, interval.high + 0.01 * size};
    const double step = round_step((interval.high - interval.low) / 16);
    return (Interval){step * floor(interval.low / step + 1e-3) + 0.0,
                      step * ceil(interval.high / step - 1e-3) + 0.0};
}

Prefix prefix_for(const char *unit, double size) {
    static const char *const prefixes[] = {"n", "u", "m", "", "k", "M", "G"};
    const bool wanted = *unit && strchr("msNJP", *unit) && !isdigit((unsigned char)unit[1]) &&
                        size > 0 && (size >= 1e4 || size < 1e-2);
    const int thousands = wanted ? (int)fmin(fmax(floor(log10(size) / 3), -3), 3) : 0;
    return (Prefix){prefixes[thousands + 3], pow(1000, -thousands)};
}

typedef struct {
    double values[MOST_TICKS], factor; // by which a value is shown
    int count;
    char title[192];
} Ticks;

static void place_ticks(Ticks *ticks, Interval span, double share_apart) {
    const double step = round_step((span.high - span.low) * fmin(share_apart, 0.4));
    const double first = ceil(span.low / step - 1e-6), last = span.high / step + 1e-6;
    for (ticks->count = 0; ticks->count < MOST_TICKS && first + ticks->count <= last;
         ticks->count++)
        ticks->values[ticks->count] = (first + ticks->count) * step + 0.0;
}

static Ticks ticks_for(Axis axis, double pixels, bool side_by_side) {
    const Interval span = axis.span;
    const Prefix prefix = prefix_for(axis.unit, fmax(fabs(span.low), fabs(span.high)));
    Ticks ticks = {.factor = prefix.factor};
    (void)snprintf(ticks.title, sizeof ticks.title, *axis.unit ? "%s (%s%s)" : "%s%s%s", axis.title,
                   prefix.text, axis.unit);
    double apart = side_by_side ? 48 : 22;
    place_ticks(&ticks, span, apart / pixels);
    FOR_EACH (value, ticks.values, side_by_side ? ticks.count : 0)
        apart = fmax(apart, 20 + canvas_text(NULL, (Pixel){0, 0}, (Lettering){LABEL_HEIGHT, 0, INK},
                                             "%.9g", *value * ticks.factor));
    place_ticks(&ticks, span, apart / pixels);
    return ticks;
}

static double place(Interval span, double value, double from, double to) {
    return from + (to - from) * (value - span.low) / (span.high - span.low);
}

static void label_below(Canvas *canvas, Rectangle area, Interval span, const Ticks *ticks) {
    FOR_EACH (value, ticks->values, ticks->count) {
        const double x = place(span, *value, area.left, area.right);
        canvas_line(canvas, (Pixel){x, area.bottom}, (Pixel){x, area.bottom + 4}, 1, INK);
        canvas_text(canvas, (Pixel){x, area.bottom + 14}, (Lettering){LABEL_HEIGHT, 0.5, INK},
                    "%.9g", *value * ticks->factor);
    }
}

static void draw_point(Canvas *canvas, Rectangle bar, double from, double way, Colour colour) {
    const double half = (bar.bottom - bar.top) / 2;
    for (int k = 0; k < 4 * half; k++) {
        const double x = from + way * 0.5 * k, inset = 0.25 * k;
        canvas_fill(canvas, (Rectangle){x - 0.5, bar.top + inset, x + 0.5, bar.bottom - inset},
                    colour);
    }
}

void chart_colour_bar(Canvas *canvas, Rectangle bar, Axis axis, Ramp ramp, bool goes_lower,
                      bool goes_higher) {
    const double width = bar.right - bar.left;
    if (goes_lower)
        draw_point(canvas, bar, bar.left, -1, ramp_colour(ramp, 0));
    if (goes_higher)
        draw_point(canvas, bar, bar.right, 1, ramp_colour(ramp, 1));
    for (int k = 0; k < width; k++)
        canvas_fill(canvas, (Rectangle){bar.left + k, bar.top, bar.left + k + 1, bar.bottom},
                    ramp_colour(ramp, (k + 0.5) / width));
    const Ticks ticks = ticks_for(axis, width, true);
    label_below(canvas, bar, axis.span, &ticks);
    canvas_text(canvas, (Pixel){bar.left, bar.top - 13}, (Lettering){TITLE_HEIGHT, 0, INK}, "%s",
                ticks.title);
}

static Interval span_of_curves(const Chart *chart) {
    Interval span = {INFINITY, -INFINITY};
    FOR_EACH (curve, chart->curves, chart->curve_count)
        FOR_EACH (point, curve->points, curve->count)
            span = (Interval){fmin(span.low, point->y), fmax(span.high, point->y)};
    return span;
}

static void draw_curve(Canvas *canvas, Rectangle plot, Interval x, Interval y, const Curve *curve,
                       Colour colour) {
    Pixel pen = {0, NAN};
    FOR_EACH (point, curve->points, curve->count) {
        const Pixel to = {place(x, point->x, plot.left, plot.right),
                          place(y, point->y, plot.bottom, plot.top)};
        if (!isnan(to.y))
            canvas_line(canvas, isnan(pen.y) || curve->is_dotted ? to : pen, to,
                        curve->is_dotted ? 5 : 1.5, colour);
        pen = to;
    }
}

static void draw_names(Canvas *canvas, Pixel at, double right, const Chart *chart) {
    const Lettering style = {9, 0, INK};
    for (size_t k = 0; k < chart->curve_count; k++) {
        const char *name = chart->curves[k].name;
        if (at.x + 17 + canvas_text(NULL, at, style, "%s", name) > right) {
            canvas_text(canvas, at, style, "...");
            return;
        }
        canvas_line(canvas, at, (Pixel){at.x + 11, at.y}, 2.5, distinct_colour(k));
        at.x += 30 + canvas_text(canvas, (Pixel){at.x + 17, at.y}, style, "%s", name);
    }
}

void chart_draw(Canvas *canvas, Rectangle area, const Chart *chart) {
    const Rectangle plot = {area.left + 58, area.top + 42, area.right - 16, area.bottom - 42};
    const Interval found = span_of_curves(chart);
    const Axis y = {chart->y.title, chart->y.unit, interval_rounded(found)};
    const Ticks across = ticks_for(chart->x, plot.right - plot.left, true);
    const Ticks upward = ticks_for(y, plot.bottom - plot.top, false);
    const bool empty = found.high < found.low;
    FOR_EACH (value, upward.values, empty ? 0 : upward.count) {
        const double level = place(y.span, *value, plot.bottom, plot.top);
        canvas_fill(canvas, (Rectangle){plot.left, level - 0.5, plot.right, level + 0.5}, GRID_INK);
        canvas_text(canvas, (Pixel){plot.left - 7, level}, (Lettering){LABEL_HEIGHT, 1, INK},
                    "%.9g", *value * upward.factor);
    }
    FOR_EACH (mark, chart->marks, chart->mark_count) {
        const double x = place(chart->x.span, *mark, plot.left, plot.right);
        for (int dash = 0; x <= plot.right + 1 && plot.top + dash + 3 < plot.bottom; dash += 7)
            canvas_line(canvas, (Pixel){x, plot.top + dash}, (Pixel){x, plot.top + dash + 3}, 0.8,
                        FAINT_INK);
    }
    canvas_line(canvas, (Pixel){plot.left, plot.top}, (Pixel){plot.left, plot.bottom}, 1, INK);
    canvas_line(canvas, (Pixel){plot.left, plot.bottom}, (Pixel){plot.right, plot.bottom}, 1, INK);
    label_below(canvas, plot, chart->x.span, &across);
    const double middle = (plot.left + plot.right) / 2;
    canvas_text(canvas, (Pixel){middle, plot.bottom + 31}, (Lettering){LABEL_HEIGHT, 0.5, INK},
                "%s", across.title);
    canvas_text(canvas, (Pixel){plot.left, area.top + 10}, (Lettering){TITLE_HEIGHT, 0, INK}, "%s",
                upward.title);
    draw_names(canvas, (Pixel){plot.left, area.top + 29}, area.right, chart);
    for (size_t k = 0; k < chart->curve_count; k++)
        draw_curve(canvas, plot, chart->x.span, y.span, &chart->curves[k], distinct_colour(k));
    if (empty)
        canvas_text(canvas, (Pixel){middle, (plot.top + plot.bottom) / 2 - 10},
                    (Lettering){LABEL_HEIGHT, 0.5, INK}, "nothing to measure");
}
