"""A simulation under Python's control."""

import json
import logging
import math
import numbers
import os
import re
import tempfile
import weakref
from collections.abc import Iterable, Mapping, Sequence
from ctypes import Array, byref, c_char_p
from pathlib import Path
from typing import Any, Literal, TypeVar

import numpy as np
from numpy.typing import NDArray

from . import _library as c
from ._scene import one_line, scene_text, value_text
from ._worker import Worker
from .arrays import read_table as read_table
from .errors import InputError, ResourceError, SpumeError, UnstableError
from .pictures import Picture, SelfDrawing, option_list

Floats = NDArray[np.float64]
ERRORS = {c.BAD_INPUT: InputError, c.UNSTABLE: UnstableError, c.NO_RESOURCE: ResourceError}
WARNING = re.compile(r":\d+: |^Warning|are lost|blow up")
Own = TypeVar("Own")
LOG = logging.getLogger("spume")


def log_remark(_: int | None, remark: bytes) -> None:
    text = remark.decode(errors="replace")
    LOG.log(logging.WARNING if WARNING.search(text) else logging.INFO, "%s", text)


LISTENER = c.Listener(log_remark)


def encoded(text: str | os.PathLike[str]) -> bytes:
    if not isinstance(text, str | bytes | os.PathLike):
        raise InputError(f"a name or a path is wanted, not {text!r}")
    return os.fsencode(one_line(os.fsdecode(text)))


def text_array(texts: Sequence[str]) -> "Array[c_char_p]":
    """It ends with NULL."""
    return (c_char_p * (len(texts) + 1))(*map(encoded, texts))


def real(value: Any, what: str) -> float:
    try:
        return float(value)
    except (TypeError, ValueError, OverflowError):
        raise InputError(f"{what} must be a number, not {value!r}") from None


def count(value: Any, what: str, most: int) -> int:
    """Takes 1e3 as 1000, and any count beyond `most`, infinity too, as `most`."""
    number = int(value) if isinstance(value, numbers.Integral) else real(value, what)
    if not number >= 0 or (number != math.inf and number != int(number)):
        raise InputError(f"{what} must be a whole number from 0 up, not {value!r}")
    return int(min(number, most))


def several(values: Any) -> Iterable[Any]:
    """Takes one value as a sequence of one."""
    return values if np.iterable(values) and not isinstance(values, str | bytes) else [values]


def components(values: Any, size: int, what: str) -> list[float]:
    """None stands for zeros."""
    given = [0.0] * size if values is None else several(values)
    found = [real(value, f"a {what}'s component") for value in given]
    if len(found) != size:
        raise InputError(f"a {what} has {size} number{'s' * (size > 1)} here, not {len(found)}")
    return found


def run_flags(force: bool, resume: bool, preview: bool) -> int:
    return c.FORCE * bool(force) | c.RESUME * bool(resume) | c.NO_PREVIEW * (not preview)


def position_of(word: str, words: Sequence[str]) -> int:
    if word not in words:
        raise InputError(f"{word!r} is none of {', '.join(words)}")
    return words.index(word)


class Caller:
    """A handle of the library's, whose failures are raised and whose remarks are logged."""

    def __init__(self) -> None:
        self._worker = Worker()
        self._ask = self._worker.ask
        weakref.finalize(self, self._worker.close).atexit = False
        self._ask("listen", LISTENER, None)

    def _call(self, name: str, *arguments: object) -> None:
        with self._worker.turn():
            status = self._worker.call(name, *arguments)
            if status != c.OK:
                raise ERRORS.get(status, SpumeError)(self._ask("message").decode(errors="replace"))

    def close(self) -> None:
        """Frees its memory now, and not when it is collected. Another thread's call is stopped."""
        self._worker.close()

    def __enter__(self: Own) -> Own:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()


class FolderTool(Caller):
    """For the calls that need no scene."""

    def write(self, command: str, folder: Path, options: Sequence[str]) -> Path:
        written = c_char_p()
        with self._worker.turn():
            self._call(command, encoded(folder), text_array(options), byref(written))
            return Path(os.fsdecode(written.value or b""))


class Simulation(Caller, SelfDrawing):
    """A scene, from an INI file or a dict of its sections.

    `overrides` replace or add keys, as in {"simulation.spacing": 0.01}. The files that a dict names
    are relative to the working directory. The particles are made when they are first needed.
    Warnings and notes go to the logger "spume". Threads may share a simulation: their calls
    take turns, and `time` and `steps` answer at once.
    """

    def __init__(
        self,
        scene: str | os.PathLike[str] | Mapping[str, Mapping[str, object]],
        overrides: Mapping[str, object] | None = None,
        *,
        device: Literal["auto", "cpu", "gpu"] = "auto",
        kernel: Literal["auto", "team", "block", "wide", "tile"] = "auto",
        threads: int = 0,
    ) -> None:
        if not isinstance(overrides, Mapping | None):
            raise InputError(f"the overrides must be a dict of keys and values, not {overrides!r}")
        super().__init__()
        self._call("choose", c.DEVICE, position_of(device, c.DEVICES))
        self._call("choose", c.KERNEL, position_of(kernel, c.KERNELS))
        self._call("choose", c.THREADS, count(threads, "the number of threads", 2**31 - 1))
        for key, value in (overrides or {}).items():
            self._call("set", encoded(f"{key}={value_text(value)}"))
        if isinstance(scene, Mapping):
            self._call("load_text", scene_text(scene).encode(), b"scene")
        else:
            self._call("load", encoded(scene))

    @property
    def time(self) -> float:
        return float(self._ask("time"))

    @property
    def end_time(self) -> float:
        return float(self._ask("end_time"))

    @property
    def steps(self) -> int:
        return int(self._ask("steps_taken"))

    @property
    def dimensions(self) -> int:
        return int(self._ask("dimensions"))

    def step(self, steps: float = 1) -> None:
        """After Ctrl-C, here and in any other method, the simulation is whole and can go on."""
        self._call("step", count(steps, "the number of steps", c.TO_THE_END))

    def advance_to(self, time: float) -> None:
        """Steps to the first state at or past `time`, also beyond the scene's end."""
        self._call("advance_to", real(time, "the time"))

    def steer(self, wall: str, velocity: Iterable[float] | None = None, turning: float = 0) -> None:
        """From the end of the next step, the wall has this velocity and turns, in degrees/s.

        Steer it once before anything is stepped or read, unless the scene gives it a motion.
        """
        speeds = c.Vector(*components(velocity, self.dimensions, "velocity"))
        self._call("steer", encoded(wall), speeds, real(turning, "the turning"))

    def push(
        self,
        body: str,
        force: Iterable[float] | None = None,
        torque: Iterable[float] | float | None = None,
    ) -> None:
        """Loads a rigid body's centre of mass until the next push. A 2-D torque is one number."""
        turning = components(torque, 3 if self.dimensions == 3 else 1, "torque")
        pushing = components(force, self.dimensions, "force")
        self._call("push", encoded(body), c.Vector(*pushing), c.Vector(*[0, 0, *turning][-3:]))

    def set_motor(self, joint: str, speed: float) -> None:
        """Replaces the joint's `speed`, in degrees/s or m/s."""
        self._call("set_motor", encoded(joint), real(speed, "the speed"))

    def set_flow(self, inlet: str, flow: float) -> None:
        """Replaces the inlet's `flow`, in m3/s."""
        self._call("set_flow", encoded(inlet), real(flow, "the flow"))

    def body(self, name: str) -> dict[str, Floats]:
        """A rigid body's "center", "velocity", "angular_velocity" (rad/s) and "rotation"."""
        state = c.BodyState()
        self._call("body", encoded(name), byref(state))
        keys = ("center", "velocity", "angular_velocity", "rotation")
        return {key: np.array(getattr(state, key)) for key in keys}

    def field(self, name: str) -> Floats:
        """A copy of "position" or of a frame's array, in which row k is particle k's.

        A vector has three columns, in 2-D too. A lost particle's row is NaN.
        """
        array = c.Array()
        with self._worker.turn():
            self._call("field", encoded(name), byref(array))
            shape = (array.particles, array.components)[: 1 + (array.components > 1)]
            return np.array(np.ctypeslib.as_array(array.values, shape), dtype=np.float64)

    def _row(self, name: str) -> dict[str, float]:
        row = c.Row()
        with self._worker.turn():
            self._call(name, byref(row))
            return {row.names[k].decode(): row.values[k] for k in range(row.count)}

    def probes(self) -> dict[str, float]:
        """The columns of probes.csv, now. One with nothing to measure is NaN."""
        return self._row("probes")

    def totals(self) -> dict[str, float]:
        """The columns of totals.csv, now."""
        return self._row("totals")

    def record(self, times: Iterable[float]) -> dict[str, Floats]:
        """Advances to each time, and gives arrays of "time" and of the probes' columns."""
        rows = []
        for time in several(times):
            with self._worker.turn():
                self.advance_to(time)
                rows.append({"time": self.time, **self.probes()})
        return {name: np.array([row[name] for row in rows]) for name in ("time", *self.probes())}

    def run(
        self,
        out: str | os.PathLike[str],
        *,
        force: bool = False,
        resume: bool = False,
        preview: bool = True,
        steps: float | None = None,
    ) -> dict[str, Any]:
        """Does what `spume run` does, from the start or a checkpoint, and gives the summary."""
        most = count(math.inf if steps is None else steps, "the number of steps", c.TO_THE_END)
        with self._worker.turn():
            self._call("run", encoded(out), run_flags(force, resume, preview), most)
            return dict(json.loads(self._ask("summary")))

    def write_to(
        self,
        out: str | os.PathLike[str],
        *,
        force: bool = False,
        resume: bool = False,
        preview: bool = True,
    ) -> None:
        """From now on, stepping writes a run's output. Call it before the first step."""
        self._call("write_to", encoded(out), run_flags(force, resume, preview))

    def save(self) -> None:
        """Writes a checkpoint into the folder of `write_to` now."""
        self._call("save")

    def finish(self) -> dict[str, Any]:
        """Ends the output of `write_to`, unless the scene's end has, and gives the summary."""
        with self._worker.turn():
            self._call("finish")
            if summary := self._ask("summary"):
                return dict(json.loads(summary))
        raise InputError("there is no output to finish; call write_to before the first step")

    def check(self, picture: str | os.PathLike[str] | None = None) -> dict[str, Any]:
        """What `spume check --json` reports. It may draw the set-up into a PNG file too."""
        text = c_char_p()
        with self._worker.turn():
            self._call("check", None if picture is None else encoded(picture), byref(text))
            return dict(json.loads(text.value or b""))

    def draw(self, out: str | os.PathLike[str] | None = None, **options: object) -> Picture:
        """The present state, with the options of `spume render`: draw(field="pressure")."""
        with tempfile.TemporaryDirectory() as folder:
            path = Path(folder, "picture.png") if out is None else Path(out)
            self._call("draw", encoded(path), text_array(option_list(options)))
            return Picture(None if out is None else path, path.read_bytes())

    def _draw(self, path: Path) -> bytes:
        if self.steps > 0:
            return self.draw(path).data
        self.check(path)  # Drawing would start it, and its walls could then not be steered.
        return path.read_bytes()
