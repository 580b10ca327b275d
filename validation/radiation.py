"""Linear potential theory for a floating section, by boundary elements (Yeung 1973).

Points are complex numbers, with the still surface at y = 0. Values are for a metre of length.
"""

import cmath
import math
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise

from .case import GRAVITY
from .linear import Matrix, solve
from .spectrum import wave_number
from .table import spread

DENSITY = 1000
SURGE, HEAVE, ROLL = range(3)
SURFACE_PANELS, END_PANELS = 50, 12
END_DISTANCE = 2.5  # depths, by which the standing waves near the body have died out


def _integrals(point: complex, start: complex, end: complex) -> tuple[float, float]:
    """Over a panel: of ln r, and of its derivative along the normal."""
    along = (end - start) / abs(end - start)
    a, b = (start - point) / along, (end - point) / along
    angle = cmath.phase(b / a) if abs(a.imag) > 1e-12 else 0
    logs = b.real * math.log(abs(b)) - a.real * math.log(abs(a))
    return logs - (b - a).real - a.imag * angle, angle


@dataclass(frozen=True)
class Section:
    outline: Sequence[complex]  # under water, from the right end of the waterline to the left
    center: complex  # that it rolls about
    depth: float

    def _corners(self) -> list[complex]:
        """Anticlockwise around the water. An image stands in for the bed."""
        reach = [END_DISTANCE * self.depth * s**1.5 for s in spread(0, 1, SURFACE_PANELS)[1:]]
        right = [self.outline[0] + x for x in reversed(reach)]
        left = [self.outline[-1] - x for x in reach]
        down = [-1j * self.depth * s**1.5 for s in spread(0, 1, END_PANELS)[1:]]
        rising = [right[0] + y for y in reversed(down)]
        return [*rising, *right, *self.outline, *left, *(left[-1] + y for y in down)]

    def _normals(self, start: complex, end: complex) -> list[float]:
        normal = -1j * (end - start) / abs(end - start)
        arm = (start + end) / 2 - self.center
        return [normal.real, normal.imag, (arm.conjugate() * normal).imag]

    def radiation(self, frequency: float) -> Matrix:
        """For each pair of motions, the added mass less i times the damping over the frequency."""
        panels = list(pairwise(self._corners()))
        first = END_PANELS + SURFACE_PANELS
        hull = {k: self._normals(*panels[k]) for k in range(first, len(panels) - first)}
        leaving = [-1j * wave_number(frequency, self.depth)] * END_PANELS
        surface = [frequency**2 / GRAVITY + 0j] * SURFACE_PANELS
        slopes = [*leaving, *surface, *[0j] * len(hull), *surface, *leaving]
        rows = []
        for own, (start, end) in enumerate(panels):
            point = (start + end) / 2
            image = point.conjugate() - 2j * self.depth
            row, sides = [], [0j] * 3
            for k, panel in enumerate(panels):
                direct, mirrored = _integrals(point, *panel), _integrals(image, *panel)
                source = direct[0] + mirrored[0]
                row.append(direct[1] + mirrored[1] - slopes[k] * source - math.pi * (k == own))
                for motion, normal in enumerate(hull.get(k, [])):
                    sides[motion] += source * normal
            rows.append(row + sides)
        potentials = solve(rows)
        return [
            [
                sum(
                    DENSITY * potentials[k][j] * normals[i] * abs(panels[k][1] - panels[k][0])
                    for k, normals in hull.items()
                )
                for j in range(3)
            ]
            for i in range(3)
        ]

    def heave_response(self, frequency: float, own: complex) -> float:
        """Over the wave's amplitude. `own` is the body's force for a unit heave, without waves.

        The wave's force follows from the damping, by Haskind's relation (Newman 1962).
        """
        water = self.radiation(frequency)[HEAVE][HEAVE]
        number = wave_number(frequency, self.depth)
        twice = 2 * number * self.depth
        group_speed = frequency / number * (1 + twice / math.sinh(twice)) / 2
        force = math.sqrt(-2 * DENSITY * GRAVITY * group_speed * frequency * water.imag)
        return force / abs(own - frequency**2 * water)
