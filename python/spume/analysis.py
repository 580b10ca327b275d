"""What a wave study needs of its records. Each function takes times and readings, in SI units."""

import math
import warnings
from dataclasses import dataclass

import numpy as np
import scipy  # Its parts load when they are first used.
from numpy.typing import ArrayLike, NDArray

from .errors import InputError

Floats = NDArray[np.float64]

FEWEST_READINGS = 16
LONGEST_GAP = 0.25  # periods
FEWEST_WAVES = 10  # for statistics
PERIODS_IN_SEGMENT = 24  # of Welch's method, which resolves the peak to about 2%
TAPER_PERIODS = 5  # at each end of a record. A sudden end would pass for a reflection.
# Two gauges cannot tell the directions apart within a twentieth of a wavelength of a whole number
# of half wavelengths (Goda and Suzuki 1976).
LEAST_SEPARATION = math.sin(2 * math.pi / 20) ** 2
NOTABLE_SHARE = 0.1


def warn(text: str) -> None:
    warnings.warn(text, RuntimeWarning, stacklevel=3)


def evenly(time: ArrayLike, readings: ArrayLike) -> tuple[Floats, Floats]:
    """At the record's usual interval. A run's last row, for one, may fall sooner."""
    times, values = np.asarray(time, float), np.asarray(readings, float)
    if times.ndim != 1 or values.shape != times.shape or len(times) < FEWEST_READINGS:
        raise InputError(f"give as many readings as times, and at least {FEWEST_READINGS}")
    if not np.all(np.diff(times) > 0):
        raise InputError("the times must rise from each reading to the next")
    if not np.all(np.isfinite(values)):
        first = times[~np.isfinite(values)][0]
        raise InputError(f"there is no reading at t = {first:g} s, as when a gauge falls dry")
    steps = np.diff(times)
    usual, mean = float(np.median(steps)), float(np.mean(steps))
    step = usual if abs(usual - mean) < 0.1 * mean else mean
    even = times[0] + step * np.arange(int((times[-1] - times[0]) / step + 1e-6) + 1)
    resampled = np.interp(even, times, values)  # A spline would overshoot between noisy readings.
    gap = int(np.argmax(steps))
    period = 1 / strongest_frequency(values, step)
    if steps[gap] > max(1.5 * step, LONGEST_GAP * period):
        raise InputError(f"there are no readings from t = {times[gap]:g} to {times[gap + 1]:g} s")
    return even, resampled


def wavenumber(period: ArrayLike, depth: float, gravity: float = 9.81) -> Floats:
    """Of linear waves, in 1/m."""
    periods = np.asarray(period, float)
    if not (depth > 0 and gravity > 0 and np.all(periods > 0)):
        raise InputError("the period, the depth and gravity must be above 0")
    deep = (2 * math.pi / periods) ** 2 / gravity
    if math.isinf(depth):
        return np.asarray(deep)
    target = deep * depth
    root = scipy.optimize.newton(
        lambda x: x * np.tanh(x) - target,
        target / np.sqrt(np.tanh(target)),
        lambda x: x + np.tanh(x) * (1 - x * np.tanh(x)),
        rtol=1e-13,
    )
    return np.asarray(root / depth)


def strongest_frequency(values: Floats, step: float) -> float:
    frequency, density = scipy.signal.periodogram(
        values, 1 / step, "hann", 8 * len(values), "linear"
    )
    slowest = 8  # one period in the record
    return float(frequency[slowest + np.argmax(density[slowest:])])


@dataclass(frozen=True)
class Spectrum:
    frequency: Floats  # Hz
    density: Floats  # m^2/Hz, of an elevation

    def moment(self, order: int) -> float:
        weighted = self.density[1:] * self.frequency[1:] ** order
        return float(np.sum(weighted) * self.frequency[1])


def spectrum(time: ArrayLike, elevation: ArrayLike, segment: float | None = None) -> Spectrum:
    """By Welch's method, in segments of so many seconds, or else of about 24 peak periods.

    It is scaled to the variance of the whole record about its trend.
    """
    times, values = evenly(time, elevation)
    step, values = times[1] - times[0], scipy.signal.detrend(values)
    if segment is None:
        segment = PERIODS_IN_SEGMENT / strongest_frequency(values, step)
    if not segment >= 4 * step:
        raise InputError(f"a segment must hold at least four readings, which is {4 * step:g} s")
    length = int(min(segment / step, len(values)))
    found = Spectrum(
        *scipy.signal.welch(values, 1 / step, "hann", length, 3 * length // 4, 4 * length)
    )
    scale = np.var(values) / found.moment(0) if found.moment(0) > 0 else 0
    return Spectrum(found.frequency, scale * found.density)


@dataclass(frozen=True)
class SeaState:
    hm0: float  # four times the rms elevation; a regular wave's height times sqrt(2)
    tp: float  # the peak period, weighted by the spectrum's eighth power (Sobey and Young 1986)
    tm01: float  # the mean period
    tm02: float  # the spectrum's estimate of tz
    tm_10: float  # the energy period, as overtopping formulas take it
    h13: float  # the mean of the highest third of the waves between upward zero crossings
    hmax: float
    tz: float  # their mean period
    waves: int  # and their number


def sea_state(time: ArrayLike, elevation: ArrayLike) -> SeaState:
    times, values = evenly(time, elevation)
    is_constant = np.ptp(values) <= 1e-12 * np.max(np.abs(values))
    values = scipy.signal.detrend(values)
    rises = np.flatnonzero((values[:-1] < 0) & (values[1:] >= 0))
    if len(rises) < 2 or is_constant:
        raise InputError("the record holds no whole wave")
    if len(rises) <= FEWEST_WAVES:
        warn(f"the record holds only {len(rises) - 1} waves, so its statistics are rough")
    crossings = times[rises] - (times[1] - times[0]) * values[rises] / np.diff(values)[rises]
    heights = np.sort([np.ptp(wave) for wave in np.split(values, rises + 1)[1:-1]])
    found = spectrum(times, values)
    weights = (found.density / found.density.max()) ** 8
    variance = found.moment(0)
    return SeaState(
        hm0=4 * math.sqrt(variance),
        tp=float(1 / np.average(found.frequency, weights=weights)),
        tm01=variance / found.moment(1),
        tm02=math.sqrt(variance / found.moment(2)),
        tm_10=found.moment(-1) / variance,
        h13=float(np.mean(heights[-max(len(heights) // 3, 1) :])),
        hmax=float(heights[-1]),
        tz=float(np.mean(np.diff(crossings))),
        waves=len(heights),
    )


@dataclass(frozen=True)
class Separation:
    time: Floats
    # The elevations at the first gauge. They fade in and out over five periods.
    incident: Floats
    reflected: Floats
    incident_hm0: float
    reflected_hm0: float
    reflection: float  # the second over the first
    unresolved: float  # the share of the gauges' variance that neither accounts for


def separate_waves(
    time: ArrayLike,
    elevations: ArrayLike,
    positions: ArrayLike,
    depth: float,
    gravity: float = 9.81,
) -> Separation:
    """Fits one linear wave in each direction at each frequency (Mansard and Funke 1980).

    `elevations` has a record for each of two or more gauges, which stand at `positions` on a level
    bed. The incident waves travel towards greater positions.
    """
    places, given = np.asarray(positions, float), np.asarray(elevations, float)
    if places.ndim != 1 or len(places) < 2 or given.ndim != 2 or len(given) != len(places):
        raise InputError("give two or more gauges' records, and a position for each")
    records = [evenly(time, record) for record in given]
    times = records[0][0]
    periods = (times[-1] - times[0]) * strongest_frequency(records[0][1], times[1] - times[0])
    window = scipy.signal.windows.tukey(len(times), min(2 * TAPER_PERIODS / periods, 1))
    tapered = window * scipy.signal.detrend([values for _, values in records])
    amplitudes = scipy.fft.rfft(tapered)[:, 1:]
    frequency = scipy.fft.rfftfreq(len(times), times[1] - times[0])[1:]
    lags = np.exp(-1j * np.outer(places - places[0], wavenumber(1 / frequency, depth, gravity)))
    overlap = np.mean(lags**2, axis=0)
    determinant = 1 - np.abs(overlap) ** 2
    forward, backward = (np.mean(amplitudes * way, axis=0) for way in (lags.conj(), lags))
    inverse = (determinant > LEAST_SEPARATION) / np.maximum(determinant, LEAST_SEPARATION)
    waves = inverse * np.array([forward - overlap.conj() * backward, backward - overlap * forward])
    rest = amplitudes - waves[0] * lags - waves[1] * lags.conj()
    if not np.any(amplitudes):
        raise InputError("the records hold no waves")
    unresolved = float(np.sum(np.abs(rest) ** 2) / np.sum(np.abs(amplitudes) ** 2))
    if unresolved > NOTABLE_SHARE:
        warn(
            f"{unresolved:.0%} of the variance fits neither direction. Check the depth and the "
            "positions; two gauges should be 0.05 to 0.45 wavelengths apart"
        )
    incident, reflected = scipy.fft.irfft(np.pad(waves, ((0, 0), (1, 0))), len(times))
    heights = [4 * math.sqrt(np.sum(wave**2) / np.sum(window**2)) for wave in (incident, reflected)]
    ratio = heights[1] / heights[0] if heights[0] > 0 else math.nan
    return Separation(times, incident, reflected, heights[0], heights[1], ratio, unresolved)


@dataclass(frozen=True)
class Decay:
    period: float  # as it swings; without damping it would be shorter by sqrt(1 - damping_ratio^2)
    damping_ratio: float  # of the critical damping
    rate: float  # 1/s: the amplitude falls as exp(-rate t)
    amplitude: float  # at the first time
    equilibrium: float
    misfit: float  # the rms of what the fit leaves, over that of the record about its mean


def decay(time: ArrayLike, readings: ArrayLike) -> Decay:
    """Fits one damped oscillation about a fixed level to a free decay, by least squares."""
    times, values = evenly(time, readings)
    times, size = times - times[0], float(np.std(values))
    if not size > 1e-12 * np.max(np.abs(values)):
        raise InputError("the readings do not change")
    centred, span = (values - np.mean(values)) / size, times[-1]

    def fit(radians: float, falls: float) -> tuple[Floats, Floats]:
        """Both are over the whole record. Gives the linear factors, and what they leave."""
        wave = np.exp((1j * radians - falls) * times / span)
        basis = np.column_stack([wave.real, wave.imag, np.ones_like(times)])
        factors = np.linalg.lstsq(basis, centred, rcond=None)[0]
        return factors, basis @ factors - centred

    # Without a window, since a decay's strongest swings come first.
    power = np.abs(scipy.fft.rfft(centred, 8 * len(centred)))
    radians = 2 * math.pi * (4 + np.argmax(power[4:])) / 8
    starts = [(radians, falls) for falls in (0, 0.1 * radians, 0.5 * radians)]
    start = min(starts, key=lambda x: float(np.sum(fit(x[0], x[1])[1] ** 2)))
    best = scipy.optimize.least_squares(lambda x: fit(*x)[1], start, bounds=([0, -30], np.inf)).x
    factors, rest = fit(*best)
    misfit = float(np.sqrt(np.mean(rest**2)))
    if best[0] < 2 * math.pi:
        raise InputError("the record holds no whole swing")
    if misfit > 2 * NOTABLE_SHARE:
        warn(f"one damped oscillation leaves {misfit:.0%} of the record's rms unexplained")
    return Decay(
        period=float(2 * math.pi * span / best[0]),
        damping_ratio=float(best[1] / math.hypot(*best)),
        rate=float(best[1] / span),
        amplitude=size * math.hypot(*factors[:2]),
        equilibrium=float(np.mean(values) + size * factors[2]),
        misfit=misfit,
    )
