"""Walls hold under violent impact and while they move, and a scene needs no bounds."""

import math
from collections.abc import Callable, Sequence
from dataclasses import replace
from pathlib import Path

from ..case import Case, Check, Curve, Findings, Panel, Run, within_percent
from ..output import Output
from ..table import Series, largest, smallest


def clearance_in_box(run: Output, low: Sequence[float], high: Sequence[float]) -> Series:
    """How near the extent probe `reach` comes to the faces of a box, in spacings."""
    gaps = []
    for axis, start, end in zip("xyz", low, high, strict=False):
        gaps.append(run.probes[f"reach.min_{axis}"].scaled(1 / run.spacing, origin=start).y)
        gaps.append(run.probes[f"reach.max_{axis}"].scaled(-1 / run.spacing, origin=end).y)
    return Series(run.probes["time"].x, [smallest(row) for row in zip(*gaps, strict=True)])


def clearance_in_frames(run: Output, distance: Callable[[float, float], float]) -> Series:
    frames = list(run.frames())
    nearest = [smallest(map(distance, *frame.position[:2])) / run.spacing for frame in frames]
    return Series([frame.time for frame in frames], nearest)


def held(clearances: dict[str, Series], *more: Check) -> Findings:
    """A particle has gone in once its centre is behind the drawn surface."""
    checks = [
        Check(f"nearest approach to the {wall}", smallest(clearance.y), "spacing", low=0)
        for wall, clearance in clearances.items()
    ]
    curves = [Curve(*named) for named in clearances.items()]
    return Findings([*checks, *more], [Panel("time, s", "clearance, spacings", curves)])


def judge_corner(outputs: Sequence[Output], _: Path) -> Findings:
    (run,) = outputs
    return held({"walls": clearance_in_box(run, [0] * run.dimensions, [1] * run.dimensions)})


def judge_plate(outputs: Sequence[Output], _: Path) -> Findings:
    (run,) = outputs
    tilt, half_thickness = math.radians(30), 0.001

    def above_plate(x: float, y: float) -> float:
        return y * math.cos(tilt) - x * math.sin(tilt) - half_thickness

    return held(
        {
            "plate": clearance_in_frames(run, above_plate),
            "walls": clearance_in_box(run, (-0.5, -0.5), (0.5, 0.6)),
        }
    )


def judge_gate(outputs: Sequence[Output], _: Path) -> Findings:
    (run,) = outputs
    length = 1.2
    reach = 100 * largest(run.probes["reach.max_x"].y) / length
    return held(
        {"tank": clearance_in_box(run, (0, 0), (length, math.inf))},
        Check("share of the tank's length reached", reach, "%", low=95),
    )


def judge_drum(outputs: Sequence[Output], _: Path) -> Findings:
    (run,) = outputs
    return held({"drum": clearance_in_frames(run, lambda x, y: 0.3 - math.hypot(x, y))})


def judge_drops(outputs: Sequence[Output], _: Path) -> Findings:
    far, near = (run.summary["peak_bytes"] for run in outputs)
    memory = Series([1, 1000], [near / 2**20, far / 2**20])
    return Findings(
        [within_percent("memory at 1 km against 1 m", far, near, 25)],
        [Panel("distance, m", "peak memory, MiB", [Curve("Spume", memory, "marks")])],
    )


CORNER = Case(
    "thrown_corner",
    "Block thrown into a corner",
    [Run("validation/thrown_corner")],
    judge_corner,
    colour="speed",
)
CORNER_3D = replace(
    CORNER,
    name="thrown_corner_3d",
    title="Block thrown into a corner in 3-D",
    runs=[Run("validation/thrown_corner_3d")],
)
PLATE = Case(
    "thrown_plate",
    "Block thrown at a thin, tilted plate",
    [Run("validation/thrown_plate")],
    judge_plate,
    colour="speed",
)
GATE = Case("lifted_gate", "Gate lifted far away", [Run("validation/lifted_gate")], judge_gate)
DRUM = Case("spinning_drum", "Spinning drum", [Run("validation/spinning_drum")], judge_drum)
DROPS = Case(
    "two_drops",
    "Two drops 1 km apart",
    [
        Run("validation/two_drops"),
        Run("validation/two_drops", {"body.second.center": "0.58 0.58 0.58"}),
    ],
    judge_drops,
    colour="speed",
)

FULL = [CORNER, CORNER_3D, PLATE, GATE, DRUM, DROPS]
COARSE = [
    CORNER,
    PLATE,
    GATE,
    replace(DRUM, runs=[Run("validation/spinning_drum", {"simulation.spacing": 0.02})]),
    DROPS,
]
