"""Finds the arrays in the VTK files that Spume writes, without reading them."""

import functools
import itertools
import zlib
from collections.abc import Callable
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, BinaryIO
from xml.etree import ElementTree

import numpy as np
from numpy.typing import NDArray

Array = NDArray[Any]
LEGACY_TYPES = {"int": ">i4", "float": ">f4", "double": ">f8"}
CELLS = ("VERTICES", "LINES", "POLYGONS")


@dataclass
class Contents:
    """Each array is a function that reads it, with a row for each point or cell."""

    arrays: dict[str, Callable[[], Array]] = field(default_factory=dict)
    cells: Callable[[], Array] | None = None
    nodes: tuple[int, ...] = ()  # of a grid, along each axis


def read_legacy(path: Path, start: int, shape: tuple[int, int], kind: str, is_text: bool) -> Array:
    with path.open("rb") as file:
        file.seek(start)
        native = np.dtype(kind).newbyteorder("=")
        count = shape[0] * shape[1]
        values = np.fromfile(file, native if is_text else kind, count, " " if is_text else "")
    return values.astype(native, copy=False).reshape(shape)


def grid_positions(nodes: tuple[int, ...], origin: Array, spacing: Array) -> Array:
    return np.asarray(origin + spacing * np.indices(nodes[::-1]).reshape(3, -1)[::-1].T)


def index_legacy(path: Path, file: BinaryIO) -> Contents:
    is_text = [file.readline() for _ in range(3)][2].strip() == b"ASCII"
    contents, points = Contents(), 0

    def pass_array(rows: int, width: int, type_name: str) -> Callable[[], Array]:
        start, kind = file.tell(), LEGACY_TYPES[type_name]
        if is_text:  # A row is a line.
            next(itertools.islice(file, rows, rows), None)
        else:
            file.seek(start + rows * width * np.dtype(kind).itemsize)
        return functools.partial(read_legacy, path, start, (rows, width), kind, is_text)

    for key, *words in filter(None, (line.decode().split() for line in file)):
        if key == "POINTS":
            contents.arrays["position"] = pass_array(int(words[0]), 3, words[1])
        elif key in CELLS:
            counted = pass_array(int(words[0]), CELLS.index(key) + 2, "int")
            contents.cells = functools.partial(lambda read: read()[:, 1:], counted)
        elif key == "DIMENSIONS":
            contents.nodes = tuple(map(int, words))
        elif key == "ORIGIN":
            origin = np.array(words, float)
        elif key == "SPACING":
            spacing = np.array(words, float)
            contents.arrays["position"] = functools.partial(
                grid_positions, contents.nodes, origin, spacing
            )
        elif key == "POINT_DATA":
            points = int(words[0])
        elif key == "NORMALS":
            contents.arrays[words[0]] = pass_array(points, 3, words[1])
        elif key not in ("DATASET", "FIELD"):
            contents.arrays[key] = pass_array(int(words[1]), int(words[0]), words[2])
    if file.tell() > path.stat().st_size or not points:
        contents.arrays["position"]()  # This fails unless the frame is merely empty.
        if file.tell() > path.stat().st_size or len(contents.arrays) < 2:
            raise EOFError("it ends too soon")
    return contents


def read_compressed(path: Path, start: int, kind: str, width: int) -> Array:
    size_type = kind[0] + "u8"
    with path.open("rb") as file:
        file.seek(start)
        blocks, _, _ = np.frombuffer(file.read(24), size_type).tolist()
        sizes = np.frombuffer(file.read(min(8 * blocks, path.stat().st_size)), size_type).tolist()
        data = b"".join(zlib.decompress(file.read(min(size, 2**30))) for size in sizes)
    return np.frombuffer(data, kind).astype(np.dtype(kind).newbyteorder("=")).reshape(-1, width)


def index_compressed(path: Path, file: BinaryIO) -> Contents:
    head = b""
    for line in file:
        if line.startswith(b"<AppendedData"):
            break
        head += line
    start = file.tell() + len("_")
    root = ElementTree.fromstring(head + b"</VTKFile>")
    order = "<" if root.attrib["byte_order"] == "LittleEndian" else ">"
    found = {
        array.attrib["Name"]: functools.partial(
            read_compressed,
            path,
            start + int(array.attrib["offset"]),
            order + np.dtype(array.attrib["type"].lower()).str[1:],
            int(array.get("NumberOfComponents", 1)),
        )
        for array in root.iter("DataArray")
    }
    corners, ends, _ = (found.pop(name) for name in ("connectivity", "offsets", "types"))
    return Contents(
        {"position": found.pop("Points"), **found},
        lambda: corners().reshape(-1, next(ends().flat, 1)),
    )


# What a damaged file raises.
DAMAGE = (ValueError, LookupError, EOFError, zlib.error, ElementTree.ParseError)


def index(path: Path) -> Contents:
    with path.open("rb") as file:
        return (index_compressed if path.suffix == ".vtu" else index_legacy)(path, file)
