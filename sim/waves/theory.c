#include "sim/waves/theory.h"

#include <complex.h>

// By Newton's method, from Eckart's approximation.
double wave_number(double frequency) {
    const double deep = frequency * frequency;
    double k = deep / sqrt(tanh(deep));
    for (int round = 0; round < 5; round++) {
        const double t = tanh(k);
        k -= (k * t - deep) / (t + k * (1 - t * t));
    }
    return k;
}

double group_speed(double frequency) {
    const double k = wave_number(frequency);
    return frequency / k * (0.5 + k / sinh(2 * k));
}

double stokes_harmonic(double k) {
    const double t = tanh(k);
    return k * (3 - t * t) / (4 * t * t * t);
}

// Written with exponentials that fall, since cosh(k) overflows in deep fluid.
static Mode progressive_mode(double frequency, double hinge) {
    const double k = wave_number(frequency), scale = 1 / (1 + exp(-2 * k));
    const double rising = scale * exp(k * (hinge - 1)), falling = scale * exp(-k * (hinge + 1));
    return (Mode){k, tanh(k), 2 * scale * exp(-k), rising + falling, rising - falling, 0};
}

// k = -i x, where frequency^2 = -x tan x.
static Mode evanescent_mode(double frequency, double hinge, int number) {
    const double deep = frequency * frequency;
    double x = number * PI;
    for (int round = 0; round < 6; round++)
        x -= (x - number * PI + atan(deep / x)) / (1 - deep / (x * x + deep * deep));
    const double secant = 1 / cos(x);
    return (Mode){
        -I * x, I * deep / x, secant, cos(x * hinge) * secant, -I * sin(x * hinge) * secant, 0};
}

// The integral over the depth of the face's motion times the mode.
static Complex face_moment(const Mode *mode, PaddleForm form) {
    const Complex k = mode->k;
    return form.is_flap ? mode->tanh_k / k - (1 - mode->hinge_cosh) / (k * k * (1 - form.hinge))
                        : (mode->tanh_k - mode->hinge_sinh) / k;
}

void harmonic_make(Harmonic *harmonic, PaddleForm form, double frequency) {
    harmonic->frequency = frequency;
    for (int j = 0; j < MODES; j++) {
        Mode *mode = &harmonic->modes[j];
        *mode = j == 0 ? progressive_mode(frequency, form.hinge)
                       : evanescent_mode(frequency, form.hinge, j);
        const Complex norm = (mode->sech_k * mode->sech_k + mode->tanh_k / mode->k) / 2;
        const Complex per_stroke = -frequency * face_moment(mode, form) / (mode->k * norm);
        if (j == 0) // The elevation is -i frequency times the potential.
            harmonic->stroke = I / (frequency * per_stroke);
        mode->potential = per_stroke * harmonic->stroke;
    }
}

void harmonic_mirror(Harmonic *mirrored, const Harmonic *harmonic) {
    mirrored->frequency = -harmonic->frequency;
    mirrored->stroke = conj(harmonic->stroke);
    for (int j = 0; j < MODES; j++) {
        const Mode *mode = &harmonic->modes[j];
        mirrored->modes[j] =
            (Mode){-conj(mode->k),         -conj(mode->tanh_k),     conj(mode->sech_k),
                   conj(mode->hinge_cosh), -conj(mode->hinge_sinh), conj(mode->potential)};
    }
}

// The mean of exp(-p u) with the weight 1 - 3 u^2 + 2 u^3, for u from 0 to 1.
Complex gauge_gain(Complex k, double strip) {
    const Complex p = I * k * strip, end = cexp(-p);
    if (cabs(p) < 0.01)
        return 1 - p * (0.3 - p / 15);
    return 2 * (1 - (6 * (1 + end) - 12 * (1 - end) / p) / (p * p)) / p;
}

Complex gauge_level(const Harmonic *harmonic, double strip) {
    Complex level = 0;
    FOR_EACH (mode, harmonic->modes, MODES)
        level += -I * harmonic->frequency * mode->potential * gauge_gain(mode->k, strip);
    return level;
}

// C's own division guards against overflow, and takes several times as long.
static Complex over(Complex a, Complex b) {
    return a * conj(b) * (1 / (creal(b) * creal(b) + cimag(b) * cimag(b)));
}

// The integral of the face's motion times cosh((a.k + sign b.k) s), over cosh(a.k) cosh(b.k).
static Complex joint_moment(const Mode *a, const Mode *b, double sign, PaddleForm form) {
    const Complex p = a->k + sign * b->k, top_sinh = a->tanh_k + sign * b->tanh_k;
    const double height = 1 - form.hinge;
    if (fabs(creal(p)) + fabs(cimag(p)) < 1e-4)
        return a->sech_k * b->sech_k * (form.is_flap ? height / 2 : height);
    if (!form.is_flap)
        return over(top_sinh - a->hinge_sinh * b->hinge_cosh - sign * a->hinge_cosh * b->hinge_sinh,
                    p);
    const Complex rise = 1 + sign * a->tanh_k * b->tanh_k - a->hinge_cosh * b->hinge_cosh -
                         sign * a->hinge_sinh * b->hinge_sinh;
    return over(top_sinh - over(rise, p * height), p);
}

// The face is not at x = 0, so it meets the first-order flow elsewhere. This is the free mode's
// share of that, for a displacement of 1.
static Complex displaced_flow(const Harmonic *wave, const Mode *free, PaddleForm form) {
    Complex sum = 0;
    FOR_EACH (mode, wave->modes, MODES)
        sum += mode->potential *
               (wave->frequency * wave->frequency -
                mode->k * free->k / 2 *
                    (joint_moment(mode, free, 1, form) - joint_moment(mode, free, -1, form)));
    return sum;
}

// What two modes force at the free surface, over i and their potentials.
static Complex forcing(double a, Complex ka, double b, Complex kb) {
    return 2 * (a + b) * (ka * kb - a * a * b * b) + a * (kb * kb - b * b * b * b) +
           b * (ka * ka - a * a * a * a);
}

// The free mode's share of the bound waves' flow through x = 0. Two high modes add next to nothing.
static Complex bound_flow(const Harmonic *a, const Harmonic *b, const Mode *free) {
    Complex sum = 0;
    for (int j = 0; j < MODES; j++)
        FOR_EACH (other, b->modes, MODES / (j + 1)) {
            const Mode *own = &a->modes[j];
            const Complex k = own->k + other->k;
            sum += own->potential * other->potential *
                   over(k * forcing(a->frequency, own->k, b->frequency, other->k),
                        k * k - free->k * free->k);
        }
    return sum;
}

// The bound wave, and the first-order waves' slopes over the way that the gauge has moved.
static Complex bound_level(const Harmonic *a, const Harmonic *b, double strip) {
    const double wa = a->frequency, wb = b->frequency, sum = wa + wb;
    const double ka = creal(a->modes[0].k), kb = creal(b->modes[0].k), k = ka + kb;
    const Complex bound = a->modes[0].potential * b->modes[0].potential *
                          (sum * forcing(wa, ka, wb, kb) / (k * tanh(k) - sum * sum) + ka * kb -
                           wa * wb * (wa * wa + wa * wb + wb * wb));
    return bound * gauge_gain(k, strip) -
           I * (b->stroke * ka * gauge_gain(ka, strip) + a->stroke * kb * gauge_gain(kb, strip));
}

SecondOrder second_order(const Harmonic *a, const Harmonic *b, PaddleForm form, double strip) {
    const Mode free = progressive_mode(fabs(a->frequency + b->frequency), form.hinge);
    const Complex flow = bound_flow(a, b, &free) - b->stroke * displaced_flow(a, &free, form) -
                         a->stroke * displaced_flow(b, &free, form);
    return (SecondOrder){flow / face_moment(&free, form), strip > 0 ? bound_level(a, b, strip) : 0};
}
