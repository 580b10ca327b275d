"""What describes a validation case, and what judging one gives."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Literal

from .output import Output
from .table import Series

GRAVITY = 9.81


@dataclass(frozen=True)
class Check:
    """A measured value and its pass mark. NaN misses."""

    name: str
    value: float
    unit: str = ""
    low: float | None = None
    high: float | None = None

    @property
    def passed(self) -> bool:
        return (self.low is None or self.value >= self.low) and (
            self.high is None or self.value <= self.high
        )

    @property
    def measured(self) -> str:
        return f"{self.value:.3g} {self.unit}".strip()

    @property
    def mark(self) -> str:
        if self.low is None:
            return f"at most {self.high:g} {self.unit}".strip()
        if self.high is None:
            return f"at least {self.low:g} {self.unit}".strip()
        return f"{self.low:g} to {self.high:g} {self.unit}".strip()


def within(name: str, error: float, limit: float, unit: str) -> Check:
    return Check(name, error, unit, -limit, limit)


def within_percent(name: str, value: float, expected: float, percent: float) -> Check:
    return within(name, 100 * (value / expected - 1), percent, "%")


@dataclass(frozen=True)
class Curve:
    label: str
    series: Series
    style: Literal["line", "dots", "theory", "record", "marks"] = "line"


@dataclass(frozen=True)
class Panel:
    x_label: str
    y_label: str
    curves: Sequence[Curve]


@dataclass(frozen=True)
class Findings:
    checks: Sequence[Check]
    panels: Sequence[Panel]


@dataclass(frozen=True)
class Motion:
    """A wall's motion record, which is made at run time from the case's folder of records."""

    wall: str
    channel: str
    make: Callable[[Path], Series]


@dataclass(frozen=True)
class Run:
    scene: str  # below scenes/, without .ini
    settings: Mapping[str, float | str] = field(default_factory=dict)  # as for --set
    motion: Motion | None = None
    large: bool = False  # takes the GPU under --device mixed
    files: Mapping[str, str] = field(default_factory=dict)  # settings that name a file of records


# Takes the runs' outputs and the case's folder of records.
Judge = Callable[[Sequence[Output], Path], Findings]


@dataclass(frozen=True)
class Case:
    name: str
    title: str
    runs: Sequence[Run]
    judge: Judge
    records: str = ""  # the folder under REFERENCE that it needs, if any
    colour: str = "pressure"  # of the last run's last frame: a frame's array, or "speed"
    may_spill: bool = False  # spray can leave its open tank; otherwise a lost particle is a miss
