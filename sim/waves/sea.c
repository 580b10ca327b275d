#include "sim/waves/sea.h"

#include "sim/waves/theory.h"

// The band, over the peak's frequency. It holds 99% of the variance.
#define LOWEST 0.55
#define HIGHEST 3.0

double jonswap(double ratio, double gamma) {
    const double width = ratio <= 1 ? 0.07 : 0.09;
    return pow(ratio, -5) * exp(-1.25 * pow(ratio, -4)) *
           pow(gamma, exp(-pow((ratio - 1) / width, 2) / 2));
}

void sea_regular(Sea *sea, double height, double frequency) {
    *sea = (Sea){WAVE_REGULAR, height,         frequency, {{frequency, height / 2, 0}}, 1,
                 height / 2,   .end = INFINITY};
}

// From 0 up to 1, by SplitMix64 (Steele, Lea and Flood 2014).
static double draw(uint64_t *state) {
    uint64_t bits = *state += 0x9e3779b97f4a7c15;
    bits = (bits ^ bits >> 30) * 0xbf58476d1ce4e5b9;
    bits = (bits ^ bits >> 27) * 0x94d049bb133111eb;
    return (double)((bits ^ bits >> 31) >> 11) * 0x1p-53;
}

// Divides the band into bins that narrow as the cube root of the density. At the peak they are
// 1/130 of its frequency apart, so that any 200 waves have nearly the whole spectrum's height.
static void find_edges(double edges[MOST_COMPONENTS + 1], double gamma) {
    enum { CELLS = 2048 };
    const double cell = (HIGHEST - LOWEST) / CELLS;
    double sums[CELLS + 1] = {0};
    for (int c = 0; c < CELLS; c++)
        sums[c + 1] = sums[c] + cbrt(jonswap(LOWEST + (c + 0.5) * cell, gamma));
    for (int n = 0, c = 0; n <= MOST_COMPONENTS; n++) {
        const double sum = sums[CELLS] * n / MOST_COMPONENTS;
        while (c + 1 < CELLS && sums[c + 1] < sum)
            c++;
        edges[n] = LOWEST + cell * (c + (sum - sums[c]) / (sums[c + 1] - sums[c]));
    }
}

// The crest that one wave in a thousand reaches, over Hm0 (Rayleigh's distribution).
#define RARE_CREST 0.93

// Periods of the peak. Components that lie close beat slowly, so the height of such a record would
// scatter by 2% from seed to seed. It is scaled to the height that is asked for, as a flume's is.
#define USUAL_RECORD 200.0

static double variance_of_record(const Sea *sea) {
    const double span = USUAL_RECORD * 2 * PI / sea->peak;
    double variance = 0;
    FOR_EACH (a, sea->components, sea->count)
        FOR_EACH (b, sea->components, sea->count) {
            const double half = (a->frequency - b->frequency) * span / 2;
            variance += a->amplitude * b->amplitude / 2 * cos(half + a->phase - b->phase) *
                        (a == b ? 1 : sin(half) / half);
        }
    return variance;
}

// Each frequency lies at random in its bin, so that the sea never repeats (Goda 2000).
void sea_irregular(Sea *sea, double height, double peak, double gamma, uint64_t seed) {
    *sea = (Sea){WAVE_IRREGULAR,      height,         peak, .count = MOST_COMPONENTS,
                 RARE_CREST * height, .end = INFINITY};
    double edges[MOST_COMPONENTS + 1];
    find_edges(edges, gamma);
    for (int n = 0; n < sea->count; n++) {
        const double width = edges[n + 1] - edges[n], place = 0.1 + 0.8 * draw(&seed);
        const double share = jonswap(edges[n] + width / 2, gamma) * width;
        sea->components[n] =
            (Component){peak * (edges[n] + place * width), sqrt(2 * share), 2 * PI * draw(&seed)};
    }
    const double variance = variance_of_record(sea);
    FOR_EACH (component, sea->components, sea->count)
        component->amplitude *= height / (4 * sqrt(variance));
}

// In periods of the peak.
#define GROUP_TAIL 5.0    // for which a group lasts on either side of its crest
#define LONGEST_LEAD 36.0 // its evenly spaced components repeat after 52

#define LEAST_BAND 1.3 // the highest frequency over the peak's, however little time there is

// The highest frequency, over the peak's, that covers a distance in a time.
static double highest_in_time(double peak, double distance, double time) {
    double ratio = HIGHEST;
    while (ratio > LEAST_BAND && distance > group_speed(ratio * peak) * time)
        ratio -= 0.01;
    return ratio;
}

static double variance_between(double low, double high, double gamma) {
    double sum = 0;
    for (int n = 0; n < MOST_COMPONENTS; n++)
        sum += jonswap(low + (high - low) * (n + 0.5) / MOST_COMPONENTS, gamma);
    return sum * (high - low) / MOST_COMPONENTS;
}

// From the crest at the focus down to the troughs beside it.
static double focused_height(const Sea *sea) {
    enum { SAMPLES = 256 };
    double height = 0;
    for (int s = 0; s < SAMPLES; s++) {
        double drop = 0;
        FOR_EACH (wave, sea->components, sea->count)
            drop += wave->amplitude * (1 - cos(wave->frequency / sea->peak * 2 * PI * s / SAMPLES));
        height = fmax(height, drop);
    }
    return height;
}

// NewWave: the amplitudes go as the spectrum's density (Tromans, Anaturk and Hagemeijer 1991).
void sea_focused(Sea *sea, double height, double peak, double gamma, double distance, double time) {
    *sea = (Sea){WAVE_FOCUSED, height, peak, .count = MOST_COMPONENTS, .focus_distance = distance,
                 time};
    const double period = 2 * PI / peak, ramp = sea_ramp(sea) * period;
    const double earliest = distance / group_speed(LOWEST * peak);
    const double highest =
        highest_in_time(peak, distance, fmin(time - ramp, earliest + LONGEST_LEAD * period));
    for (int n = 0; n < sea->count; n++) {
        const double ratio = LOWEST + (highest - LOWEST) * (n + 0.5) / sea->count;
        sea->components[n] =
            (Component){ratio * peak, jonswap(ratio, gamma),
                        wave_number(ratio * peak) * distance - ratio * peak * time};
    }
    const double scale = height / focused_height(sea);
    FOR_EACH (component, sea->components, sea->count)
        sea->crest += component->amplitude *= scale;
    sea->start =
        fmax(time - distance / group_speed(highest * peak) - GROUP_TAIL * period - ramp, 0);
    sea->end = fmax(time - earliest, 0) + GROUP_TAIL * period + ramp;
    sea->lost_share =
        1 - variance_between(LOWEST, highest, gamma) / variance_between(LOWEST, HIGHEST, gamma);
    sea->needed_time =
        ramp + fmax(distance / group_speed(2 * peak), distance / group_speed(peak) + 2 * period);
}

double solitary_number(double height) {
    return sqrt(0.75 * height) * (1 - height * (5.0 / 8 - 71.0 / 128 * height));
}

double solitary_speed(double height) {
    return sqrt(1 + height * (1 - height * (1.0 / 20 + 3.0 / 70 * height)));
}

double solitary_level(double height, double phase) {
    const double tanh2 = pow(tanh(phase), 2), sech2 = 1 - tanh2;
    return height * sech2 * (1 - height * tanh2 * (0.75 - height * (5.0 / 8 - 101.0 / 80 * sech2)));
}

double solitary_volume(double height, double phase) {
    const double t = tanh(phase), third = 5.0 / 24 - 101.0 / 80 * (1.0 / 3 - t * t / 5);
    return height * t * (1 - height * t * t * (0.25 - height * third));
}

void sea_solitary(Sea *sea, double height) {
    const double k = solitary_number(height), c = solitary_speed(height);
    *sea = (Sea){WAVE_SOLITARY, height, k * c, .crest = height,
                 .end = 2 * (SOLITARY_TAIL + solitary_volume(height, SOLITARY_TAIL)) / (k * c)};
}
