// Wavemaker theory on a level bed, to second order and with the evanescent modes (Biesel and Suquet
// 1951; Schaeffer 1996). All is in units in which the depth and gravity are 1, and a wave is the
// real part of amplitude * exp(i (frequency t - k x)).
#ifndef SPUME_SIM_WAVES_THEORY_H
#define SPUME_SIM_WAVES_THEORY_H

#include "base/vector.h"

// Not <complex.h>, whose macros `I` and `complex` would reach every file of the set-up.
typedef double _Complex Complex;

typedef struct {
    bool is_flap;
    double hinge; // the height over the bed from which the face moves
} PaddleForm;

// Its potential varies as cosh(k s) / cosh(k), with s the height over the bed.
typedef struct {
    Complex k, tanh_k, sech_k;
    Complex hinge_cosh, hinge_sinh; // of k * hinge, over cosh(k)
    Complex potential;              // at the surface, for a progressive wave of amplitude 1
} Mode;

enum { MODES = 40 };

// What a paddle makes at one frequency: a progressive mode, and then those that die away from it.
typedef struct {
    double frequency;
    Complex stroke; // the face's displacement at the still level
    Mode modes[MODES];
} Harmonic;

// Solves frequency^2 = k tanh k.
double wave_number(double frequency);
double group_speed(double frequency);
// Stokes' second harmonic, over the square of the first's amplitude.
double stokes_harmonic(double k);

void harmonic_make(Harmonic *harmonic, PaddleForm form, double frequency);
// The same wave with a negative frequency, whose sum with another gives their difference.
void harmonic_mirror(Harmonic *mirrored, const Harmonic *harmonic);

// The gauge of kernels/data/paddle.h, with a strip of this length, reads a mode times this.
Complex gauge_gain(Complex k, double strip);
// What it reads of all the modes.
Complex gauge_level(const Harmonic *harmonic, double strip);

// Two waves of amplitudes A and B give A B / 2 times these, at the sum of their frequencies. A wave
// gives half as much with itself.
typedef struct {
    Complex velocity; // of the face, for which it sheds no free wave
    Complex level;    // that the gauge reads of the progressive modes; 0 for a strip of 0
} SecondOrder;

// The frequencies must not cancel.
SecondOrder second_order(const Harmonic *a, const Harmonic *b, PaddleForm form, double strip);

#endif
