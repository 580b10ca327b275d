#include "sim/waves/stroke.h"

#include "base/memory.h"

#include <complex.h>

enum { SAMPLES_IN_PERIOD = 32, SOLITARY_SAMPLES = 256 };

// The bound long waves' flow would take the paddle ever further, like a random walk. So it is drawn
// back at this rate, over the peak's frequency, and only waves over 60 periods long are shed.
#define LONG_WAVE_LEAK (1.0 / 60)

// Of the face's motion, and of the level at its gauge.
typedef struct {
    Complex face, level;
} Response;

// What a pair of components adds. The face's part is a displacement at the sum of their
// frequencies, and a velocity at the difference.
typedef struct {
    Response sum, difference;
} PairResponse;

typedef struct {
    const Sea *sea;
    Response first[MOST_COMPONENTS];
    PairResponse *pairs; // (n, m) for m up to n, row by row
} Transfer;

static Status find_pairs(Transfer *transfer, Harmonic *waves, PaddleForm form, double strip,
                         Report *report) {
    const Sea *sea = transfer->sea;
    TRY(NEW(transfer->pairs, (size_t)(sea->count * (sea->count + 1) / 2), report));
    for (int n = 0; n < sea->count; n++) {
        harmonic_make(&waves[n], form, sea->components[n].frequency);
        transfer->first[n] =
            (Response){waves[n].stroke, strip > 0 ? gauge_level(&waves[n], strip) : 0};
    }
#pragma omp parallel for schedule(dynamic) if (sea->count > 1)
    for (int m = 0; m < sea->count; m++) {
        Harmonic mirrored, twin;
        harmonic_mirror(&mirrored, &waves[m]);
        harmonic_make(&twin, form, waves[m].frequency * (1 + 1e-4));
        for (int n = m; n < sea->count; n++) {
            const double share = n == m ? 0.25 : 0.5;
            const SecondOrder sum = second_order(&waves[n], &waves[m], form, strip);
            // The steady flow of lasting waves must return in the flume. A group's is part of it.
            const SecondOrder difference =
                n > m || sea->kind == WAVE_FOCUSED
                    ? second_order(n > m ? &waves[n] : &twin, &mirrored, form, strip)
                    : (SecondOrder){0, 0};
            transfer->pairs[n * (n + 1) / 2 + m] = (PairResponse){
                {share * sum.velocity / (I * (waves[n].frequency + waves[m].frequency)),
                 share * sum.level},
                {share * difference.velocity, share * difference.level}};
        }
    }
    return STATUS_OK;
}

// As a regular wave of this height and period would have it.
static double second_share_of(const Sea *sea, PaddleForm form) {
    Harmonic wave;
    harmonic_make(&wave, form, sea->peak);
    const double face =
        cabs(second_order(&wave, &wave, form, 0).velocity / wave.stroke) / (8 * sea->peak);
    const double harmonic = sea->height / 2 * fmax(face, stokes_harmonic(wave_number(sea->peak)));
    return fmin(MOST_HARMONIC / harmonic, 1);
}

static double ramp_at(const Sea *sea, double end, double time) {
    const double within = fmin(time - sea->start, end - time) * sea->peak / (2 * PI);
    return pow(sin(PI / 2 * fmin(fmax(within / sea_ramp(sea), 0), 1)), 2);
}

typedef struct {
    double place, level, long_velocity;
} Instant;

static double real_product(Complex a, double real, double imaginary) {
    return creal(a) * real - cimag(a) * imaginary;
}

static Instant instant_at(const Transfer *transfer, double ramp, double second_share, double time) {
    const Sea *sea = transfer->sea;
    const PairResponse *pair = transfer->pairs;
    double re[MOST_COMPONENTS], im[MOST_COMPONENTS];
    Instant first = {0}, second = {0};
    for (int n = 0; n < sea->count; n++) {
        const Component *wave = &sea->components[n];
        re[n] = ramp * wave->amplitude * cos(wave->frequency * time + wave->phase);
        im[n] = ramp * wave->amplitude * sin(wave->frequency * time + wave->phase);
        first.place += real_product(transfer->first[n].face, re[n], im[n]);
        first.level += real_product(transfer->first[n].level, re[n], im[n]);
        for (int m = 0; m <= n; m++, pair++) {
            const double rr = re[n] * re[m], ii = im[n] * im[m];
            const double ir = im[n] * re[m], ri = re[n] * im[m];
            second.place += real_product(pair->sum.face, rr - ii, ir + ri);
            second.long_velocity += real_product(pair->difference.face, rr + ii, ir - ri);
            second.level += real_product(pair->sum.level, rr - ii, ir + ri) +
                            real_product(pair->difference.level, rr + ii, ir - ri);
        }
    }
    return (Instant){first.place + second_share * second.place,
                     first.level + second_share * second.level,
                     second_share * second.long_velocity};
}

// Point k belongs to the time start + (k - 1) step.
static Status open_splines(Stroke *stroke, Spline shape, bool has_gauge, Report *report) {
    stroke->place = shape;
    TRY(NEW(stroke->place.points, shape.count, report));
    stroke->level = has_gauge ? shape : (Spline){0};
    return has_gauge ? NEW(stroke->level.points, shape.count, report) : STATUS_OK;
}

static Status sample_components(Stroke *stroke, const Transfer *transfer, double end,
                                Report *report) {
    const Sea *sea = transfer->sea;
    const Spline *place = &stroke->place;
    double *velocities = NULL;
    TRY(NEW(velocities, place->count, report));
#pragma omp parallel for schedule(static) if (sea->count > 1)
    for (uint32_t k = 1; k < place->count; k++) {
        const double time = place->start + (k - 1) * place->step, ramp = ramp_at(sea, end, time);
        const Instant instant =
            ramp > 0 ? instant_at(transfer, ramp, stroke->second_share, time) : (Instant){0};
        place->points[k] = instant.place;
        velocities[k] = instant.long_velocity;
        if (stroke->level.points)
            stroke->level.points[k] = instant.level;
    }
    double shift = 0;
    for (uint32_t k = 1; k < place->count; k++) {
        const double time = place->start + (k - 1) * place->step;
        const double leak = LONG_WAVE_LEAK * sea->peak * ramp_at(sea, end, time);
        shift += place->step * ((velocities[k - 1] + velocities[k]) / 2 - leak * shift);
        place->points[k] += shift;
    }
    free(velocities);
    return STATUS_OK;
}

// An irregular sea's fastest stroke, over its root mean square.
#define RARE_SPEED 3.5

static double usual_speed_of(const Transfer *transfer) {
    const Sea *sea = transfer->sea;
    double sum = 0, variance = 0;
    for (int n = 0; n < sea->count; n++) {
        const Component *wave = &sea->components[n];
        const double speed = cabs(transfer->first[n].face) * wave->frequency * wave->amplitude;
        sum += speed, variance += speed * speed / 2;
    }
    return sea->kind == WAVE_IRREGULAR ? RARE_SPEED * sqrt(variance) : sum;
}

static Status tabulate_components(Stroke *stroke, const Sea *sea, PaddleForm form, double strip,
                                  double until, Report *report) {
    const double period = 2 * PI / sea->peak, step = period / SAMPLES_IN_PERIOD;
    const bool repeats = sea->kind == WAVE_REGULAR;
    const double end =
        sea->kind == WAVE_IRREGULAR ? until + (1 + sea_ramp(sea)) * period : sea->end;
    const double span = repeats ? (sea_ramp(sea) + 2) * period : end - sea->start;
    TRY(open_splines(stroke,
                     (Spline){NULL, (uint32_t)(span / step) + 8, repeats ? SAMPLES_IN_PERIOD : 0,
                              sea->start, step},
                     strip > 0, report));
    stroke->second_share = second_share_of(sea, form);
    Transfer transfer = {.sea = sea};
    Harmonic *waves = NULL;
    TRY(NEW(waves, (size_t)sea->count, report));
    Status status = find_pairs(&transfer, waves, form, strip, report);
    ATTEMPT(status, sample_components(stroke, &transfer, end, report));
    stroke->usual_speed = usual_speed_of(&transfer);
    free(transfer.pairs);
    free(waves);
    return status;
}

// Goring's (1978) stroke: the face moves with the mean velocity under the wave, c eta / (1 + eta).
// So it has always swept the volume that has passed it. A face that moves only in part goes
// further, to push the same volume.
static Status tabulate_solitary(Stroke *stroke, const Sea *sea, PaddleForm form, double strip,
                                Report *report) {
    enum { GAUGE_POINTS = 32 };
    const double height = sea->height, k = solitary_number(height);
    const double gain = (form.is_flap ? 2 : 1) / (1 - form.hinge);
    const double step = sea->end / SOLITARY_SAMPLES;
    TRY(open_splines(stroke, (Spline){NULL, SOLITARY_SAMPLES + 6, 0, 0, step}, strip > 0, report));
    for (uint32_t s = 1; s < stroke->place.count; s++) {
        const double kct = sea->peak * (fmin((s - 1) * step, sea->end) - sea->end / 2);
        double phase = kct;
        for (int round = 0; round < 60; round++)
            phase += (kct - phase - solitary_volume(height, phase)) / (1 + height);
        const double volume = solitary_volume(height, phase);
        stroke->place.points[s] = gain * (volume + solitary_volume(height, SOLITARY_TAIL)) / k;
        for (int g = 0; g < GAUGE_POINTS && strip > 0; g++) {
            const double u = (g + 0.5) / GAUGE_POINTS, weight = 2 * (1 - u * u * (3 - 2 * u));
            const double moved = (gain - 1) * volume;
            stroke->level.points[s] +=
                weight / GAUGE_POINTS * solitary_level(height, phase - moved - k * strip * u);
        }
    }
    stroke->usual_speed = gain * height / solitary_speed(height);
    stroke->second_share = 1;
    return STATUS_OK;
}

// Turns samples into the control points of a spline through them, to fourth order, which starts
// from rest. The last sample serves only its neighbour.
static void finish_spline(Spline *spline, WaveUnits units) {
    if (spline->count == 0)
        return;
    double *points = spline->points, before = 0;
    spline->count--;
    for (uint32_t k = 0; k < spline->count; k++) {
        const double own = points[k];
        points[k] = k < 3 ? 0 : units.length * (own - (before - 2 * own + points[k + 1]) / 6);
        before = own;
    }
    spline->start *= units.time;
    spline->step *= units.time;
}

Status stroke_make(Stroke *stroke, const Sea *sea, PaddleForm form, double strip, double until,
                   WaveUnits units, Report *report) {
    *stroke = (Stroke){0};
    TRY(sea->kind == WAVE_SOLITARY ? tabulate_solitary(stroke, sea, form, strip, report)
                                   : tabulate_components(stroke, sea, form, strip, until, report));
    finish_spline(&stroke->place, units);
    finish_spline(&stroke->level, units);
    stroke->usual_speed *= units.length / units.time;
    for (uint32_t k = 0; k < 4 * stroke->place.count; k++) {
        const double place =
            spline_at(&stroke->place, stroke->place.start + k * stroke->place.step / 4);
        stroke->ahead = place <= stroke->ahead ? stroke->ahead : place; // It keeps a NaN.
        stroke->behind = fmax(stroke->behind, -place);
    }
    return STATUS_OK;
}

void stroke_free(Stroke *stroke) {
    free(stroke->place.points);
    free(stroke->level.points);
    *stroke = (Stroke){0};
}
