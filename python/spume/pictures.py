"""Pictures, and how they show themselves in a notebook."""

import os
import tempfile
from collections.abc import Iterable, Mapping
from pathlib import Path

import numpy as np

from ._scene import one_line, value_text

# What joins the numbers of a sequence, on the command line.
JOINTS = {"size": "x", "view": ",", "box": ",", "slice": "="}


def option_text(name: str, value: object) -> str:
    if isinstance(value, str | os.PathLike):
        return one_line(os.fsdecode(value))
    if isinstance(value, Iterable):
        return JOINTS.get(name, ":").join(option_text(name, part) for part in value)
    return value_text(value)


def option_list(options: Mapping[str, object]) -> list[str]:
    """An option that is None or False is left out."""
    words = []
    for name, value in options.items():
        if not isinstance(value, bool | np.bool_ | None):
            words.append(f"{name}={option_text(name, value)}")
        elif value:
            words.append(name)
    return words


class Picture:
    """What Spume has drawn. `path` is None if it lies only in memory."""

    def __init__(self, path: Path | None, data: bytes | None = None) -> None:
        self.path, self._data = path, data

    @property
    def data(self) -> bytes:
        """The bytes of its file."""
        return self._data if self._data is not None else Path(self.path or "").read_bytes()

    def __repr__(self) -> str:
        return f"<spume.Picture {self.path or 'in memory'}>"

    def _repr_png_(self) -> bytes | None:
        return self.data if not self.path or self.path.suffix.lower() in (".png", ".apng") else None


class SelfDrawing:
    def _draw(self, path: Path) -> bytes | None:
        """Gives a PNG file's bytes, and may use the path for that."""
        raise NotImplementedError

    def _repr_png_(self) -> bytes | None:
        with tempfile.TemporaryDirectory() as folder:
            return self._draw(Path(folder, "picture.png"))
