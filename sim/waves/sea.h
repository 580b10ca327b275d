// The waves that a paddle is to make, as a sum of components. The units are those of theory.h.
#ifndef SPUME_SIM_WAVES_SEA_H
#define SPUME_SIM_WAVES_SEA_H

#include "sim/scene/sections/paddle.h"

enum { MOST_COMPONENTS = 128 };

// amplitude * cos(frequency t + phase), at the paddle.
typedef struct {
    double frequency, amplitude, phase;
} Component;

typedef struct {
    WaveKind kind;
    double height;
    double peak; // the frequency; a solitary wave's is k c
    Component components[MOST_COMPONENTS];
    int count;
    double crest;      // the highest to be expected, to first order
    double start, end; // the times between which the paddle works; the second may be infinite
    // Of a focused wave.
    double focus_distance, focus_time;
    double lost_share;  // of the spectrum's variance, which cannot reach the focus in time
    double needed_time; // for all of it to get there
} Sea;

// JONSWAP's density at `ratio` times the peak's frequency, to some scale (Hasselmann et al. 1973).
double jonswap(double ratio, double gamma);

void sea_regular(Sea *sea, double height, double frequency);
void sea_irregular(Sea *sea, double height, double peak, double gamma, uint64_t seed);
void sea_focused(Sea *sea, double height, double peak, double gamma, double distance, double time);
// It has no components.
void sea_solitary(Sea *sea, double height);

// Grimshaw's (1971) solitary wave of third order, in the phase k (c t - x). At 0.3 depths,
// Boussinesq's profile holds 7% less fluid than this and Rayleigh's 6% more.
double solitary_number(double height);
double solitary_speed(double height);
double solitary_level(double height, double phase);
// The level's integral over the phase, from the crest.
double solitary_volume(double height, double phase);

// The phase from a solitary wave's crest at which 0.02% of its stroke is left.
#define SOLITARY_TAIL 4.25

// Periods over which a paddle starts, or stops.
static inline double sea_ramp(const Sea *sea) {
    return sea->kind == WAVE_REGULAR ? 1 : 2;
}

#endif
