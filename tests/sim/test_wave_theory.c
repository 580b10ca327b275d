// The wavemaker's theory against closed forms, in units of the depth and gravity.
#include "sim/waves/absorption.h"
#include "sim/waves/stroke.h"
#include "tests/support/testing.h"

#include <complex.h>

static const PaddleForm PISTON = {false, 0}, FLAP = {true, 0};

static double frequency_of(double k) {
    return sqrt(k * tanh(k));
}

// Biesel and Suquet (1951).
static double piston_height_per_stroke(double k) {
    return 2 * (cosh(2 * k) - 1) / (sinh(2 * k) + 2 * k);
}

static void strokes_are_biesels(void **state) {
    (void)state;
    static const double numbers[] = {0.05, 0.5, 2, 12};
    FOR_EACH (number, numbers, COUNT_OF(numbers)) {
        const double k = *number;
        const double flap = 4 * sinh(k) / k * (k * sinh(k) - cosh(k) + 1) / (sinh(2 * k) + 2 * k);
        Harmonic wave;
        assert_near(wave_number(frequency_of(k)), k, 1e-12 * k);
        harmonic_make(&wave, PISTON, frequency_of(k));
        assert_near(cabs(wave.stroke) * piston_height_per_stroke(k), 1, 1e-9);
        harmonic_make(&wave, FLAP, frequency_of(k));
        assert_near(cabs(wave.stroke) * flap, 1, 1e-9);
    }
}

// Madsen (1971) leaves out the evanescent modes, which long waves hardly have.
static void long_waves_get_madsens_second_harmonic(void **state) {
    (void)state;
    const double k = 0.25, frequency = frequency_of(k);
    const double madsen = (3 * cosh(k) / pow(sinh(k), 3) - 2 / piston_height_per_stroke(k)) / 8;
    Harmonic wave;
    harmonic_make(&wave, PISTON, frequency);
    const double velocity = cabs(second_order(&wave, &wave, PISTON, 0).velocity) / 4;
    assert_near(velocity / (2 * frequency), madsen, 0.02 * madsen);
}

// Under a long group the level falls by the radiation stress over 1 - c_g^2 (Longuet-Higgins and
// Stewart 1962). The face must follow that wave's flow, which is c_g times its level.
static void a_group_gets_its_bound_long_wave(void **state) {
    (void)state;
    const double k = 0.6, frequency = frequency_of(k), n = 0.5 + k / sinh(2 * k);
    const double speed = n * frequency / k, flow = speed * (2 * n - 0.5) / (1 - speed * speed);
    Harmonic wave, other, mirrored;
    harmonic_make(&wave, PISTON, 1.001 * frequency);
    harmonic_make(&other, PISTON, frequency);
    harmonic_mirror(&mirrored, &other);
    assert_near(creal(second_order(&wave, &mirrored, PISTON, 0).velocity) / 2, -flow, 0.01 * flow);
}

static double elevation(const Sea *sea, double x, double time) {
    double sum = 0;
    FOR_EACH (wave, sea->components, sea->count)
        sum += wave->amplitude *
               cos(wave->frequency * time + wave->phase - wave_number(wave->frequency) * x);
    return sum;
}

// Goda's fit gives JONSWAP's Tp / Tm-1,0 as 1.107 for a gamma of 3.3; for 1, it is 1.167 exactly.
static void an_irregular_sea_has_its_height_and_period(void **state) {
    (void)state;
    static const double cases[][2] = {{3.3, 1.107}, {1, 1.167}};
    FOR_EACH (row, cases, COUNT_OF(cases)) {
        Sea sea;
        sea_irregular(&sea, 0.2, 1, (*row)[0], 7);
        double variance = 0, inverse = 0, recorded = 0;
        FOR_EACH (wave, sea.components, sea.count) {
            variance += pow(wave->amplitude, 2) / 2;
            inverse += pow(wave->amplitude, 2) / 2 / wave->frequency;
        }
        assert_near(4 * sqrt(variance), 0.2, 0.01);
        assert_near(variance / inverse, (*row)[1], 0.02);
        for (int k = 0; k < 2000; k++) // over 200 periods
            recorded += pow(elevation(&sea, 0, k * 0.2 * PI), 2) / 2000;
        assert_near(4 * sqrt(recorded), 0.2, 5e-4);
    }
}

static void a_focused_wave_peaks_at_its_focus(void **state) {
    (void)state;
    Sea sea;
    sea_focused(&sea, 0.2, 1, 3.3, 8, 70);
    double trough = 0;
    for (int n = 1; n < 200; n++) {
        trough = fmin(trough, elevation(&sea, 8, 70 + 0.05 * n));
        assert_true(elevation(&sea, 8 + 0.05 * n, 70) < sea.crest);
    }
    assert_near(elevation(&sea, 8, 70), sea.crest, 1e-12);
    assert_near(sea.crest - trough, 0.2, 1e-3);
}

// The volume is Boussinesq's, with the next term of its series in the height. Under the
// crest the fluid moves at c H / (1 + H), and c is close to sqrt(1 + H).
static void a_solitary_stroke_pushes_the_waves_volume(void **state) {
    (void)state;
    const double height = 0.1, volume = 4 * sqrt(height / 3) * (1 + 0.375 * height);
    Sea sea;
    Stroke stroke;
    sea_solitary(&sea, height);
    assert_ok(stroke_make(&stroke, &sea, PISTON, 0, 100, (WaveUnits){1, 1}, &report));
    assert_near(spline_at(&stroke.place, 0), 0, 0);
    assert_near(spline_at(&stroke.place, 100), volume, 0.005 * volume);
    const double moved =
        spline_at(&stroke.place, sea.end / 2 + 0.01) - spline_at(&stroke.place, sea.end / 2 - 0.01);
    assert_near(moved / 0.02, height / sqrt(1 + height), 1e-4);
    stroke_free(&stroke);
}

static void the_filter_absorbs_from_shallow_to_deep(void **state) {
    (void)state;
    static const struct {
        double k;
        bool is_flap;
    } cases[] = {{0.2, false}, {1, false}, {2, false}, {1, true}, {4, true}};
    FOR_EACH (row, cases, COUNT_OF(cases)) {
        const PaddleForm form = {row->is_flap, 0};
        const double peak = frequency_of(row->k), strip = absorption_strip(peak, 0.02);
        const PaddleFilter filter = absorption_filter(form, strip, peak);
        assert_between(absorption_reflection(&filter, form, strip, peak), 0, 0.1);
        assert_between(absorption_reflection(&filter, form, strip, 0.7 * peak), 0, 0.2);
        assert_between(absorption_reflection(&filter, form, strip, 1.4 * peak), 0, 0.2);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(strokes_are_biesels),
                                       cmocka_unit_test(long_waves_get_madsens_second_harmonic),
                                       cmocka_unit_test(a_group_gets_its_bound_long_wave),
                                       cmocka_unit_test(an_irregular_sea_has_its_height_and_period),
                                       cmocka_unit_test(a_focused_wave_peaks_at_its_focus),
                                       cmocka_unit_test(a_solitary_stroke_pushes_the_waves_volume),
                                       cmocka_unit_test(the_filter_absorbs_from_shallow_to_deep)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
