"""Reads what a run leaves in its output folder."""

import json
import math
import sys
from array import array
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any, BinaryIO

from .table import Series, read_table

TYPE_CODES = {"int": "i", "float": "f", "double": "d"}


@dataclass(frozen=True)
class Frame:
    """Particles at one time. Each array is a list of components."""

    time: float
    position: list[Sequence[float]]
    arrays: dict[str, list[Sequence[float]]]

    def scalar(self, name: str) -> Sequence[float]:
        """A one-component array, or "speed"."""
        if name == "speed":
            return list(map(math.hypot, *self.arrays["velocity"]))
        return self.arrays[name][0]


def _read_words(file: BinaryIO) -> list[str]:
    """The next line that is not blank, or nothing at the end."""
    for line in file:
        if words := line.decode().split():
            return words
    return []


def _read_array(
    file: BinaryIO, binary: bool, kind: str, count: int, components: int
) -> list[Sequence[float]]:
    values: Sequence[float]
    if binary:
        packed = array(TYPE_CODES[kind])
        packed.fromfile(file, count * components)
        if sys.byteorder == "little":
            packed.byteswap()
        values = packed
    else:
        values = [float(word) for _ in range(count) for word in _read_words(file)]
    return [values[component::components] for component in range(components)]


def read_frame(path: Path, time: float) -> Frame:
    """Reads legacy VTK as Spume lays it out: points, a vertex for each, and one FIELD block."""
    position: list[Sequence[float]] = []
    arrays = {}
    with path.open("rb") as file:
        _version, _title, encoding = (file.readline().strip() for _ in range(3))
        binary = encoding == b"BINARY"
        while words := _read_words(file):
            if words[0] == "POINTS":
                position = _read_array(file, binary, words[2], int(words[1]), 3)
            elif words[0] == "VERTICES":
                _read_array(file, binary, "int", int(words[1]), 2)
            elif words[0] == "FIELD":
                for _ in range(int(words[2])):
                    name, components, count, kind = _read_words(file)
                    arrays[name] = _read_array(file, binary, kind, int(count), int(components))
    return Frame(time, position, arrays)


@dataclass(frozen=True)
class Output:
    folder: Path
    spacing: float
    dimensions: int

    @cached_property
    def summary(self) -> dict[str, Any]:
        return dict(json.loads((self.folder / "summary.json").read_text()))

    @cached_property
    def probes(self) -> dict[str, Series]:
        return read_table(self.folder / "probes.csv")

    @cached_property
    def totals(self) -> dict[str, Series]:
        return read_table(self.folder / "totals.csv")

    @property
    def end_time(self) -> float:
        return float(self.summary["time"])

    def _listed(self, series: str) -> list[tuple[Path, float]]:
        files = json.loads((self.folder / series).read_text())["files"]
        return [(self.folder / entry["name"], entry["time"]) for entry in files]

    def frames(self, start: float = 0) -> Iterator[Frame]:
        for path, time in self._listed("particles.vtk.series"):
            if time >= start:
                yield read_frame(path, time)

    def last_frame(self) -> Frame:
        return read_frame(*self._listed("particles.vtk.series")[-1])

    def last_walls(self) -> Frame | None:
        if (self.folder / "walls.vtk.series").exists():
            return read_frame(*self._listed("walls.vtk.series")[-1])
        still = self.folder / "walls.vtk"
        return read_frame(still, 0) if still.exists() else None
