// A wave of amplitude 1 that meets a still paddle makes its gauge read `standing`. The velocity
// that cancels the reflection then follows from wavemaker theory, and the filter's gains are fitted
// to that by least squares.
#include "sim/waves/absorption.h"

#include <complex.h>

// Over the peak's frequency. The last two keep the paddle from drifting: it comes back to its place
// whatever the mean level does, and sends back 15% of a wave that is ten periods long.
static const double POLES[PADDLE_POLES] = {0.5, 1.5, 4, 10};
#define LEAK (1.0 / 40)
#define MEAN_RATE (1.0 / 200)

// A long strip is blind to short waves, and a short one sees single particles.
#define STRIP_WAVELENGTHS 0.1
#define STRIP_DEPTHS 0.8
#define STRIP_SPACINGS 6.0

double absorption_strip(double peak, double spacing) {
    return fmax(fmin(STRIP_WAVELENGTHS * 2 * PI / wave_number(peak), STRIP_DEPTHS),
                STRIP_SPACINGS * spacing);
}

// The paddle at one frequency.
typedef struct {
    double frequency;
    Complex wave, level; // that a velocity of 1 makes, and that the gauge reads of it
    double standing;
} Plant;

static Plant plant_at(PaddleForm form, double strip, double frequency) {
    Harmonic harmonic;
    harmonic_make(&harmonic, form, frequency);
    const Complex wave = 1 / (I * frequency * harmonic.stroke);
    return (Plant){frequency, wave, wave * gauge_level(&harmonic, strip),
                   2 * creal(gauge_gain(harmonic.modes[0].k, strip))};
}

// The velocity for a level of 1, through one pole with a gain of 1.
static Complex branch(const PaddleFilter *filter, int pole, double frequency) {
    const Complex s = I * frequency;
    return filter->poles[pole] / (s + filter->poles[pole]) * s / (s + filter->leak) * s /
           (s + filter->mean_rate);
}

static Complex response(const PaddleFilter *filter, double frequency) {
    Complex sum = 0;
    for (int p = 0; p < PADDLE_POLES; p++)
        sum += filter->gains[p] * branch(filter, p, frequency);
    return sum;
}

// The loop is stable while this does not circle the origin (Nyquist).
static Complex return_difference(const PaddleFilter *filter, const Plant *plant) {
    return 1 - response(filter, plant->frequency) * plant->level;
}

static double reflection_of(const PaddleFilter *filter, const Plant *plant) {
    return cabs(1 + plant->wave * response(filter, plant->frequency) * plant->standing /
                        return_difference(filter, plant));
}

double absorption_reflection(const PaddleFilter *filter, PaddleForm form, double strip,
                             double frequency) {
    const Plant plant = plant_at(form, strip, frequency);
    return reflection_of(filter, &plant);
}

// Most on the spectrum's body, and some on the long waves, which a closed flume would store up.
static double weight_at(double ratio) {
    return ratio < 0.08 || ratio > 5 ? 0
           : ratio > 2.5             ? 0.03
                                     : 0.15 + 1 / (1 + pow(log(ratio / 1.1) / 0.35, 4));
}

// The matrix is positive definite, and its last column is the right-hand side.
static void solve(double rows[PADDLE_POLES][PADDLE_POLES + 1], double *solution) {
    for (int p = 0; p < PADDLE_POLES; p++)
        for (int r = 0; r < PADDLE_POLES; r++) {
            const double factor = r == p ? 0 : rows[r][p] / rows[p][p];
            for (int c = 0; c <= PADDLE_POLES; c++)
                rows[r][c] -= factor * rows[p][c];
        }
    for (int p = 0; p < PADDLE_POLES; p++)
        solution[p] = rows[p][PADDLE_POLES] / rows[p][p];
}

enum { FREQUENCIES = 96 };

// The reflection is a ratio of two sums that are linear in the gains. Each round divides by the
// last one's denominator (Sanathanan and Koerner 1963).
static void fit(PaddleFilter *filter, const Plant *plants, double peak, double ridge) {
    for (int round = 0; round < 4; round++) {
        double rows[PADDLE_POLES][PADDLE_POLES + 1] = {{0}};
        FOR_EACH (plant, plants, FREQUENCIES) {
            const double weight = weight_at(plant->frequency / peak) /
                                  (round > 0 ? cabs(return_difference(filter, plant)) : 2);
            Complex row[PADDLE_POLES + 1] = {[PADDLE_POLES] = weight};
            for (int p = 0; p < PADDLE_POLES; p++)
                row[p] = weight * branch(filter, p, plant->frequency) *
                         (plant->level - plant->wave * plant->standing);
            for (int r = 0; r < PADDLE_POLES; r++)
                for (int c = 0; c <= PADDLE_POLES; c++)
                    rows[r][c] += creal(conj(row[r]) * row[c]);
        }
        for (int p = 0; p < PADDLE_POLES; p++)
            rows[p][p] += ridge;
        solve(rows, filter->gains);
    }
}

// The particles do not follow the theory exactly, so the loop keeps this far from instability.
#define LEAST_MARGIN 0.3
#define MOST_REFLECTION 1.05 // short waves lose more than that on their way

static bool is_safe(const PaddleFilter *filter, const Plant *plants) {
    FOR_EACH (plant, plants, FREQUENCIES) {
        const Complex difference = return_difference(filter, plant);
        if (!(cabs(difference) > LEAST_MARGIN && fabs(carg(difference)) < 0.75 * PI &&
              reflection_of(filter, plant) < MOST_REFLECTION))
            return false;
    }
    return true;
}

PaddleFilter absorption_filter(PaddleForm form, double strip, double peak) {
    PaddleFilter filter = {.leak = LEAK * peak, .mean_rate = MEAN_RATE * peak};
    for (int p = 0; p < PADDLE_POLES; p++)
        filter.poles[p] = POLES[p] * peak;
    Plant plants[FREQUENCIES];
    for (int f = 0; f < FREQUENCIES; f++)
        plants[f] = plant_at(form, strip, 0.05 * peak * pow(400, f / (FREQUENCIES - 1.0)));
    // A heavier ridge gives smaller gains, and in the end a paddle that hardly absorbs.
    const double scale = pow(cabs(plant_at(form, strip, peak).wave), 2);
    for (int round = 0; round < 60; round++) {
        fit(&filter, plants, peak, 1e-4 * scale * pow(1.5, round));
        if (is_safe(&filter, plants))
            break;
    }
    return filter;
}
