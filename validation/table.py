"""Columns of numbers from CSV files, and the arithmetic of time series."""

import bisect
import csv
import math
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import pairwise
from pathlib import Path


def largest(values: Iterable[float]) -> float:
    """Like max, but NaN if any value is NaN or there is none, so that a check on it fails."""
    listed = list(values)
    return math.nan if not listed or any(map(math.isnan, listed)) else max(listed)


def smallest(values: Iterable[float]) -> float:
    return -largest(-value for value in values)


def mean(values: Iterable[float]) -> float:
    listed = list(values)
    return sum(listed) / len(listed) if listed else math.nan


def rms(values: Iterable[float]) -> float:
    return math.sqrt(mean(value * value for value in values))


def spread(low: float, high: float, intervals: int) -> list[float]:
    """Evenly spaced values, with both ends."""
    return [low + (high - low) * k / intervals for k in range(intervals + 1)]


@dataclass(frozen=True)
class Series:
    """Values y against rising x."""

    x: Sequence[float]
    y: Sequence[float]

    def at(self, x: float) -> float:
        """Interpolates linearly, and holds the end values beyond the ends."""
        after = bisect.bisect_right(self.x, x)
        if after == 0 or after == len(self.x):
            return self.y[max(after - 1, 0)]
        share = (x - self.x[after - 1]) / (self.x[after] - self.x[after - 1])
        return self.y[after - 1] + share * (self.y[after] - self.y[after - 1])

    def between(self, low: float, high: float) -> "Series":
        part = slice(bisect.bisect_left(self.x, low), bisect.bisect_right(self.x, high))
        return Series(self.x[part], self.y[part])

    def scaled(self, factor: float, origin: float = 0) -> "Series":
        return Series(self.x, [(y - origin) * factor for y in self.y])

    def dry_as_zero(self) -> "Series":
        """A probe with no water at it leaves its cell empty, where a real one reads zero."""
        return Series(self.x, [0 if math.isnan(y) else y for y in self.y])

    def height(self) -> float:
        return largest(self.y) - smallest(self.y)

    def peak_position(self) -> float:
        peak = largest(self.y)
        return math.nan if math.isnan(peak) else self.x[self.y.index(peak)]

    def rises_through(self, level: float) -> list[float]:
        return [
            x0 + (x1 - x0) * (level - y0) / (y1 - y0)
            for (x0, y0), (x1, y1) in pairwise(zip(self.x, self.y, strict=True))
            if y0 < level <= y1
        ]


def read_table(path: Path) -> dict[str, Series]:
    """Each column against the first. An empty cell is NaN."""
    with path.open(newline="") as file:
        names, *rows = csv.reader(file)
    columns = [[float(row[k] or "nan") for row in rows] for k in range(len(names))]
    return {name: Series(columns[0], column) for name, column in zip(names, columns, strict=True)}


def write_motion(path: Path, channel: str, motion: Series) -> None:
    rows = (f"{time!r},{value!r}\n" for time, value in zip(motion.x, motion.y, strict=True))
    path.write_text(f"time,{channel}\n" + "".join(rows))
