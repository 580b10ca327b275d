"""spume.analysis, on signals whose answers are known."""

import math
import unittest

import numpy as np

import spume
from spume import analysis

DEPTH = 0.6


def wavenumbers(frequency):
    """By bisection, apart from the package's."""
    low, high = np.zeros_like(frequency), np.full_like(frequency, 1e3)
    for _ in range(60):
        middle = (low + high) / 2
        is_below = 9.81 * middle * np.tanh(middle * DEPTH) < (2 * np.pi * frequency) ** 2
        low, high = np.where(is_below, middle, low), np.where(is_below, high, middle)
    return low


class Sea:
    """Pierson and Moskowitz's spectrum, with Hm0 = 0.1 m and a peak period of 1.5 s."""

    frequency = np.arange(120, 1800) / 600
    density = 5 / 16 * 0.1**2 / 1.5**4 / frequency**5 * np.exp(-1.25 / (1.5 * frequency) ** 4)
    time = np.arange(0, 600, 0.05)

    def at(self, x, way=1, seed=1):
        phases = np.random.default_rng(seed).uniform(0, 2 * np.pi, len(self.frequency))
        phases = phases - way * wavenumbers(self.frequency) * x
        amplitudes = np.zeros(len(self.time) // 2 + 1, complex)
        amplitudes[120:1800] = np.sqrt(2 * self.density / 600) * np.exp(1j * phases)
        return np.fft.irfft(amplitudes) * len(self.time) / 2


class Analysis(unittest.TestCase):
    def assert_close(self, found, expected, share):
        self.assertAlmostEqual(found, expected, delta=share * abs(expected))

    def test_a_regular_wave_with_a_ragged_end_and_a_drift(self):
        time = np.append(np.arange(0, 41.3, 0.02), 41.291)
        found = analysis.sea_state(time, 5 + 1e-3 * time + 0.04 * np.sin(2 * np.pi * time / 1.7))
        self.assert_close(found.hm0, 0.08 * math.sqrt(2), 0.005)
        self.assert_close(found.h13, 0.08, 0.005)
        for period in (found.tp, found.tm01, found.tm02, found.tm_10, found.tz):
            self.assert_close(period, 1.7, 0.005)

    def test_an_irregular_sea_has_its_spectrums_moments(self):
        sea = Sea()
        found = analysis.sea_state(sea.time, sea.at(0))
        self.assert_close(found.hm0, 0.1, 0.005)
        self.assert_close(found.tp, 1.5, 0.04)
        self.assert_close(found.tm_10, 1.5 * math.gamma(1.25) / 1.25**0.25, 0.01)
        self.assert_close(found.tm01, 1.5 / math.gamma(0.75) / 1.25**0.25, 0.015)
        self.assert_close(found.tz, found.tm02, 0.04)
        self.assert_close(found.h13, 0.095, 0.04)
        spectrum = analysis.spectrum(sea.time, sea.at(0), segment=15)
        expected = np.interp(spectrum.frequency, sea.frequency, sea.density)
        self.assertLess(np.abs(spectrum.density - expected).max(), 0.15 * expected.max())

    def test_wavenumbers_in_any_depth(self):
        frequency = np.array([1e-3, 0.1, 1, 10])
        np.testing.assert_allclose(
            analysis.wavenumber(1 / frequency, DEPTH), wavenumbers(frequency)
        )
        self.assert_close(float(analysis.wavenumber(10, math.inf)), 2 * np.pi / 156.13, 1e-4)

    def test_an_irregular_sea_is_told_from_its_reflection(self):
        sea, places = Sea(), [4, 4.17, 4.45, 5.1]
        gauges = [DEPTH + sea.at(x) + 0.3 * sea.at(x, -1, seed=2) for x in places]
        found = analysis.separate_waves(sea.time, gauges, places, DEPTH)
        self.assert_close(found.incident_hm0, 0.1, 0.02)
        self.assert_close(found.reflection, 0.3, 0.02)
        self.assertLess(np.std((found.incident - sea.at(4))[1000:-1000]), 0.001)
        with self.assertWarnsRegex(RuntimeWarning, "fits neither"):
            analysis.separate_waves(sea.time, gauges, places, DEPTH / 6)

    def test_two_gauges_do_for_a_short_regular_record(self):
        time, k = np.arange(0, 13.7, 0.02), wavenumbers(np.array(1 / 1.3))

        def gauges(*places):
            turn = 2 * np.pi * time / 1.3
            waves = [0.05 * np.cos(turn - k * x) + 0.01 * np.cos(turn + k * x + 1) for x in places]
            return analysis.separate_waves(time, waves, places, DEPTH)

        self.assert_close(gauges(2, 2.5).incident_hm0, 0.1 * math.sqrt(2), 0.02)
        self.assertAlmostEqual(gauges(2, 2.5).reflection, 0.2, delta=0.015)
        with self.assertWarnsRegex(RuntimeWarning, "wavelengths apart"):
            gauges(2, 2 + np.pi / k)

    def test_decays_from_none_to_heavy_at_any_scale(self):
        noise = np.random.default_rng(3).normal(0, 1e-3, 900)
        for ratio, period, level in [(0, 2, 0), (0.02, 3e-5, 1e-7), (0.1, 120, 5e6), (0.5, 1, -1)]:
            time, size = np.linspace(3, 3 + 7.4, 900) * period, 1e-3 * period
            rate = 2 * np.pi / period * ratio / math.sqrt(1 - ratio**2)
            swing = np.exp(-rate * (time - time[0])) * np.cos(2 * np.pi * time / period + 0.7)
            found = analysis.decay(time, level + size * (swing + noise))
            self.assert_close(found.period, period, 0.003)
            self.assertAlmostEqual(found.damping_ratio, ratio, delta=0.003)
            self.assert_close(found.amplitude, size, 0.005)
            self.assertAlmostEqual(found.equilibrium, level, delta=1e-3 * size)

    def test_uneven_times_and_noise_invent_no_waves(self):
        random = np.random.default_rng(4)
        pairs = np.add.outer(np.arange(0, 600, 0.1), [0, 1e-4]).ravel()
        for time in (pairs, np.sort(random.uniform(0, 600, 30000))):
            wave = 0.05 * np.sin(np.pi * time) + random.normal(0, 1e-3, len(time))
            self.assert_close(analysis.sea_state(time, wave).hm0, 0.1 * math.sqrt(2), 0.015)
            self.assert_close(analysis.sea_state(time, wave).hmax, 0.1, 0.1)
            for missing in (1, 200):
                kept = (time < 100) | (time > 100 + missing)
                with self.assertRaisesRegex(
                    spume.InputError, "no readings from t = 99.9|from t = 100"
                ):
                    analysis.sea_state(time[kept], wave[kept])

    def test_records_that_cannot_answer_say_so(self):
        time = np.linspace(0, 10, 500)
        with self.assertRaisesRegex(spume.InputError, "falls dry"):
            analysis.sea_state(time, np.where(time > 5, np.nan, np.sin(9 * time)))
        with self.assertRaisesRegex(spume.InputError, "no whole wave"):
            analysis.sea_state(time, np.full(500, 0.3))
        with self.assertRaisesRegex(spume.InputError, "no whole swing"):
            analysis.decay(time, np.exp(-time))
        with self.assertWarnsRegex(RuntimeWarning, "unexplained"):
            analysis.decay(time, np.sin(5 * time) + np.sin(8.3 * time))


unittest.main()
