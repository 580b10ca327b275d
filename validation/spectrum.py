"""Spectra of wave records, and the waves that go either way past some gauges."""

import cmath
import math
from collections.abc import Sequence

from .case import GRAVITY
from .table import Series, mean


def wave_number(frequency: float, depth: float) -> float:
    """Of linear theory, by bisection. The frequency is in rad/s."""
    deep = frequency**2 * depth / GRAVITY
    low, high = 0.0, deep + 1
    for _ in range(50):
        middle = (low + high) / 2
        low, high = (middle, high) if middle * math.tanh(middle) < deep else (low, middle)
    return low / depth


def _fourier(values: Sequence[complex]) -> list[complex]:
    """Their number is a power of two."""
    if len(values) == 1:
        return list(values)
    even, odd = _fourier(values[::2]), _fourier(values[1::2])
    turned = [b * cmath.exp(-2j * math.pi * k / len(values)) for k, b in enumerate(odd)]
    return [a + sign * b for sign in (1, -1) for a, b in zip(even, turned, strict=True)]


def amplitudes(level: Series, start: float, end: float) -> list[complex]:
    """Of the waves that fit 1, 2, 3 ... times into the interval."""
    count = 1 << len(level.between(start, end).x).bit_length()
    values = [level.at(start + (end - start) * k / count) for k in range(count)]
    return [2 * value / count for value in _fourier(values)[1 : count // 2]]


def separate(
    measured: Sequence[complex], places: Sequence[float], first: float, second: float
) -> tuple[complex, complex]:
    """Fits waves of two wave numbers to the gauges, by least squares (Mansard and Funke 1980).

    A wave against x has a negative number.
    """

    def share(values: Sequence[complex], number: float) -> complex:
        turned = (a * cmath.exp(1j * number * x) for a, x in zip(values, places, strict=True))
        return sum(turned) / len(places)

    one, other = share(measured, first), share(measured, second)
    cross = share([1] * len(places), first - second)
    scale = 1 - abs(cross) ** 2
    return (one - cross * other) / scale, (other - cross.conjugate() * one) / scale


def smoothed(density: Series, half_width: float) -> Series:
    means = [mean(density.between(x - half_width, x + half_width).y) for x in density.x]
    return Series(density.x, means)


def significant_height(density: Series) -> float:
    """Hm0, from a density at evenly spaced frequencies."""
    return 4 * math.sqrt(sum(density.y) * (density.x[1] - density.x[0]))


def peak_period(density: Series) -> float:
    """Weighted by the density's fourth power, which is steadier than its maximum (Young 1995)."""
    moment = sum(x * y**4 for x, y in zip(density.x, density.y, strict=True))
    return sum(y**4 for y in density.y) / moment
