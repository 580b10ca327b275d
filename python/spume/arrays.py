"""Named NumPy arrays from a run's files, which pandas and PyVista can take over."""

import csv
import functools
import importlib
import os
from collections.abc import Callable, Iterator, Mapping
from pathlib import Path
from types import ModuleType
from typing import Any, TypeVar

import numpy as np

from . import _vtk
from ._vtk import Array
from .errors import InputError

COMPONENTS = {3: ("x", "y", "z"), 6: ("xx", "yy", "zz", "xy", "yz", "xz")}
Result = TypeVar("Result")


def optional(name: str) -> ModuleType:
    try:
        return importlib.import_module(name)
    except ModuleNotFoundError as error:
        raise ModuleNotFoundError(f"this needs {name}: pip install {name}", name=name) from error


class Table(dict[str, Array]):
    """The columns of probes.csv or totals.csv, with "time" first. An empty cell is NaN."""

    def __missing__(self, name: str) -> Array:
        raise KeyError(f"there is no column {name!r}; there are {', '.join(self)}")

    def between(self, start: float, end: float = np.inf) -> "Table":
        """The rows within these times."""
        kept = (self["time"] >= start) & (self["time"] <= end)
        return Table({name: column[kept] for name, column in self.items()})

    def to_pandas(self) -> Any:
        """A DataFrame, indexed by the time."""
        return optional("pandas").DataFrame(dict(self)).set_index("time")


def parse_table(path: Path, lines: list[str]) -> Table:
    names, *rows = csv.reader(lines)
    try:
        return Table(
            {
                name: np.array([float(row[k] or "nan") for row in rows])
                for k, name in enumerate(names)
            }
        )
    except (ValueError, IndexError) as error:
        raise InputError(
            f"{path} is not as the run wrote it; .spume/ in its folder has a copy"
        ) from error


def read_table(path: str | os.PathLike[str]) -> Table:
    """The columns of a run's probes.csv or totals.csv. An empty cell is NaN."""
    return parse_table(Path(path), Path(path).read_text(encoding="utf-8-sig").splitlines())


class Frame(Mapping[str, Array]):
    """The arrays of one file, with "position" first. Each is read when it is first asked for.

    A vector has three columns, in 2-D too. A grid's arrays are indexed along x, y and z.
    """

    def __init__(self, path: Path, time: float) -> None:
        self.path, self.time = path, time
        self._contents = self._checked(functools.partial(_vtk.index, path))
        self._arrays: dict[str, Array] = {}

    def _checked(self, read: Callable[[], Result]) -> Result:
        try:
            return read()
        except _vtk.DAMAGE as error:
            raise InputError(f"{self.path} is cut short, or is not as Spume wrote it") from error

    def __getitem__(self, name: str) -> Array:
        if name not in self:
            raise KeyError(f"{self.path} has no array {name!r}; it has {', '.join(self)}")
        if name not in self._arrays:
            values = self._checked(self._contents.arrays[name])
            if nodes := self._contents.nodes:
                values = values.reshape(*nodes[::-1], -1).swapaxes(0, 2)
            values = values.astype(np.float64) if name == "position" else values
            self._arrays[name] = values[..., 0] if values.shape[-1] == 1 else values
        return self._arrays[name]

    def __contains__(self, name: object) -> bool:
        return name in self._contents.arrays

    def __iter__(self) -> Iterator[str]:
        return iter(self._contents.arrays)

    def __len__(self) -> int:
        return len(self._contents.arrays)

    def __repr__(self) -> str:
        return f"<spume.Frame at t = {self.time:g} s: {', '.join(self)}>"

    @functools.cached_property
    def cells(self) -> Array:
        """The points of each triangle of a surface, or of each piece of a line."""
        if not self._contents.cells:
            raise InputError(f"{self.path} is a grid, which lists no cells")
        return self._checked(self._contents.cells)

    def to_pandas(self) -> Any:
        """A DataFrame with a row for each point, and columns such as "position.x"."""
        columns = {}
        for name, values in self.items():
            if values.ndim == self["position"].ndim:
                for k, part in enumerate(COMPONENTS[values.shape[-1]]):
                    columns[f"{name}.{part}"] = values[..., k].ravel()
            else:
                columns[name] = values.ravel()
        return optional("pandas").DataFrame(columns)

    def to_pyvista(self) -> Any:
        return optional("pyvista").read(self.path)
