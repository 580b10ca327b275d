#include "sim/render/colouring.h"

#include "base/memory.h"
#include "base/spelling.h"
#include "sim/input/text.h"
#include "sim/render/quantile.h"

#include <string.h>

#define STRAY_SHARE 0.003 // of the particles, which may lie beyond each end of a scale
#define NOTABLE_STRAIN 0.01
#define NO_NUMBER_COLOUR ((Colour){255, 0, 255})

// The first that is worth showing is taken. Each list ends with NULL.
static const char *const USUAL_FIELDS[MATTER_COUNT][5] = {
    [MATTER_FLUID] = {"temperature", "speed", "pressure"},
    [MATTER_SOLID] = {"plastic_strain", "von_mises", "speed", "pressure"},
    [MATTER_SOIL] = {"speed", "plastic_strain", "pressure"},
};

static const Ramp RAMPS[MATTER_COUNT] = {RAMP_SEA, RAMP_FIRE, RAMP_EARTH, RAMP_LEAF};

static const char *unit_of(const char *array) {
    static const char *const units[][2] = {{"velocity", "m/s"},       {"pressure", "Pa"},
                                           {"stress", "Pa"},          {"von_mises", "Pa"},
                                           {"density", "kg/m^3"},     {"temperature", "K"},
                                           {"vorticity", "1/s"},      {"shear_rate", "1/s"},
                                           {"acceleration", "m/s^2"}, {"displacement", "m"}};
    for (size_t k = 0; k < COUNT_OF(units); k++)
        if (strcmp(array, units[k][0]) == 0)
            return units[k][1];
    return "";
}

void field_array(char array[ARRAY_NAME_SIZE], const char *field) {
    const char *name = strcmp(field, "speed") == 0 ? "velocity" : field;
    (void)snprintf(array, ARRAY_NAME_SIZE, "%.*s", (int)strcspn(name, "."), name);
}

typedef struct {
    char text[24];
} ComponentName;

static ComponentName component_name(const PointArray *array, size_t component) {
    static const char *const axes[] = {"x", "y", "z"};
    static const char *const pairs[] = {"xx", "yy", "zz", "xy", "yz", "xz"};
    ComponentName name;
    if (array->components <= 3 || array->components == 6)
        (void)snprintf(name.text, sizeof name.text, "%s",
                       (array->components == 6 ? pairs : axes)[component]);
    else
        (void)snprintf(name.text, sizeof name.text, "%zu", component);
    return name;
}

static Status refuse_array(const PointData *data, const char *name, Report *report) {
    WordList names = {0};
    Guess guess = guess_for(name, strlen(name));
    FOR_EACH (array, data->arrays, data->array_count) {
        word_list_add(&names, array->name);
        guess_try(&guess, array->name);
        if (strcmp(array->name, "velocity") == 0) {
            word_list_add(&names, "speed");
            guess_try(&guess, "speed");
        }
    }
    return fail(report, STATUS_INPUT, "the frames have no field '%s'%s; they have: %s", name,
                guess_suggestion(&guess).text, *names.text ? names.text : "none");
}

static Status take_field(Shading *shading, const PointData *data, const char *field,
                         Report *report) {
    field_array(shading->array, field);
    const PointArray *array = point_data_array(data, shading->array);
    if (!array)
        return refuse_array(data, shading->array, report);
    const char *dot = strchr(field, '.');
    const bool sized = !dot && array->components > 1, is_speed = !strcmp(array->name, "velocity");
    shading->unit = unit_of(array->name);
    shading->component = sized ? MAGNITUDE : 0;
    (void)snprintf(shading->title, sizeof shading->title, "%.80s%s",
                   sized && is_speed ? "speed" : field, sized && !is_speed ? " magnitude" : "");
    if (!dot)
        return STATUS_OK;
    WordList names = {0};
    for (; (size_t)shading->component < array->components && array->components > 1;
         shading->component++) {
        const ComponentName name = component_name(array, (size_t)shading->component);
        if (strcmp(name.text, dot + 1) == 0)
            return STATUS_OK;
        word_list_add(&names, name.text);
    }
    return fail(report, STATUS_INPUT, "%s has no component '%s'; it has: %s", array->name, dot + 1,
                *names.text ? names.text : "none");
}

static double value_of(const PointArray *array, int component, size_t i) {
    const float *values = &array->values[i * array->components];
    if (component != MAGNITUDE)
        return (size_t)component < array->components ? values[component] : NAN;
    double sum = 0;
    // A symmetric tensor holds each shear once.
    for (size_t c = 0; c < array->components; c++)
        sum += (array->components == 6 && c >= 3 ? 2.0 : 1.0) * values[c] * values[c];
    return sqrt(sum);
}

Brush brush_for(const Colouring *colouring, const Recording *recording, const Points *points) {
    const PointData *data = &points->piece;
    Brush brush = {colouring, &recording->description, point_data_array(data, "body"), {NULL}};
    for (Matter matter = 0; matter < MATTER_COUNT; matter++)
        brush.arrays[matter] = point_data_array(data, colouring->of[matter].array);
    return brush;
}

static Interval united(Interval a, Interval b) {
    return (Interval){fmin(a.low, b.low), fmax(a.high, b.high)};
}

// A field that is even but for a few particles, as damage may be, is all in those few.
static void widen(Shading *shading, Reservoir *sample) {
    const Interval all = {sample->least, sample->most};
    const Interval bulk = {quantile(sample->values, sample->count, STRAY_SHARE),
                           quantile(sample->values, sample->count, 1 - STRAY_SHARE)};
    shading->span = united(shading->span, bulk.high > bulk.low ? bulk : all);
    shading->extremes = united(shading->extremes, all);
}

static Status sample_values(Colouring *colouring, Recording *recording, Reservoir *samples,
                            Report *report) {
    Points *points = &recording->particles;
    const Brush brush = brush_for(colouring, recording, points);
    for (size_t piece = 0; piece < points_pieces(points); piece++) {
        TRY(points_fetch(points, piece, report));
        for (size_t i = 0; i < points->piece.count; i++) {
            const size_t body = number_in(brush.bodies, i);
            if (is_light_body(brush.description, body))
                continue;
            const Matter matter = matter_of_body(brush.description, body);
            colouring->of[matter].present = true;
            if (brush.arrays[matter])
                reservoir_add(&samples[matter],
                              value_of(brush.arrays[matter], colouring->of[matter].component, i));
        }
    }
    return STATUS_OK;
}

Status colouring_survey(Colouring *colouring, Recording *recording, Report *report) {
    Reservoir *samples = NULL;
    TRY(NEW(samples, MATTER_COUNT, report));
    const Status status = sample_values(colouring, recording, samples, report);
    for (Matter matter = 0; matter < MATTER_COUNT; matter++)
        if (samples[matter].count > 0)
            widen(&colouring->of[matter], &samples[matter]);
    free(samples);
    return status;
}

void colouring_forget_spans(Colouring *colouring) {
    FOR_EACH (shading, colouring->of, MATTER_COUNT)
        shading->span = (Interval){INFINITY, -INFINITY};
}

static bool varies(const Shading *shading) {
    return shading->span.high > shading->span.low;
}

static bool shows_anything(const Shading *shading) {
    return varies(shading) || (shading->span.high == shading->span.low && shading->span.low != 0);
}

// Stress tells more of a solid that has barely yielded.
static bool is_worth_showing(const Shading *shading) {
    if (strcmp(shading->array, "temperature") == 0)
        return varies(shading);
    return strcmp(shading->array, "plastic_strain") == 0 ? shading->span.high > NOTABLE_STRAIN
                                                         : shows_anything(shading);
}

Status colouring_choose(Colouring *colouring, Recording *recording, const char *field,
                        Report *report) {
    const Shading plain = {
        .unit = "", .span = {INFINITY, -INFINITY}, .extremes = {INFINITY, -INFINITY}};
    *colouring = (Colouring){{plain, plain, plain, plain}, field && strcmp(field, "body") == 0};
    for (Matter matter = 0; matter < MATTER_COUNT && field; matter++)
        TRY(take_field(&colouring->of[matter], &recording->particles.piece, field, report));
    bool open[MATTER_COUNT] = {true, true, true, true};
    for (size_t choice = 0; !field; choice++) {
        bool any = false;
        for (Matter matter = 0; matter < MATTER_COUNT; matter++) {
            if (!open[matter])
                continue;
            const char *usual = USUAL_FIELDS[matter][choice];
            Shading *shading = &colouring->of[matter];
            *shading = plain;
            any |= open[matter] = usual != NULL;
            Report unread;
            if (usual &&
                take_field(shading, &recording->particles.piece, usual, &unread) != STATUS_OK)
                *shading = plain;
        }
        if (!any)
            break;
        TRY(colouring_survey(colouring, recording, report));
        // Matter that is all lost by now keeps its first choice, for the earlier frames.
        for (Matter matter = 0; matter < MATTER_COUNT; matter++)
            open[matter] &=
                colouring->of[matter].present && !is_worth_showing(&colouring->of[matter]);
    }
    return STATUS_OK;
}

void colouring_settle(Colouring *colouring, Interval range) {
    int scales = 0;
    FOR_EACH (shading, colouring->of, MATTER_COUNT)
        scales += shows_anything(shading);
    for (Matter matter = 0; matter < MATTER_COUNT; matter++) {
        Shading *shading = &colouring->of[matter];
        // A field of solids is zero in water, which then needs no scale.
        if (!shading->present || (scales > 0 && !shows_anything(shading)))
            *shading->array = '\0';
        const Interval span = isnan(range.low) ? shading->span : range;
        const double reach = fmax(-span.low, span.high);
        const bool signs =
            scales <= 1 && (isnan(range.low) ? fmin(-span.low, span.high) > 0.25 * reach
                                             : range.low == -range.high);
        shading->ramp = signs ? RAMP_SIGNED : RAMPS[matter];
        shading->span =
            isnan(range.low) ? interval_rounded(signs ? (Interval){-reach, reach} : span) : range;
    }
}

Ramp matter_ramp(Matter matter) {
    return RAMPS[matter];
}

Colour plain_colour(Matter matter) {
    return ramp_colour(RAMPS[matter], matter == MATTER_FLUID ? 0.4 : 0.55);
}

Colour brush_colour(const Brush *brush, size_t i) {
    const size_t body = number_in(brush->bodies, i);
    if (brush->colouring->by_body)
        return distinct_colour(body);
    const Matter matter = matter_of_body(brush->description, body);
    if (!brush->arrays[matter])
        return plain_colour(matter);
    const Shading *shading = &brush->colouring->of[matter];
    const double value = value_of(brush->arrays[matter], shading->component, i);
    const Interval span = shading->span;
    return isnan(value) ? NO_NUMBER_COLOUR
                        : ramp_colour(shading->ramp, (value - span.low) / (span.high - span.low));
}
