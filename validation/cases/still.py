"""Fluid at rest in a tank, against hydrostatics."""

import math
import statistics
from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from ..case import GRAVITY, Case, Check, Curve, Findings, Panel, Run
from ..output import Output
from ..table import Series, largest, smallest

DEPTH = 0.5


@dataclass(frozen=True)
class Tank:
    name: str
    title: str
    floor_probe_height: float = 0
    flat: bool = True


SQUARE = Tank("still_2d", "Still tank")
SLOPE = Tank("still_slope", "Still tank, 30 degree floor", floor_probe_height=0.1, flat=False)
CUBE = Tank("still_3d", "Still tank in 3-D")
# kg/m3. The others differ from the first only in their scale, and so show only rounding.
DENSITIES = (1000.0, 1.2, 13500.0)


def first_row_checks(run: Output) -> list[Check]:
    """The first row is the lowest particles, as many as lay on the floor at the start."""
    up = run.dimensions - 1
    count = sum(height < run.spacing for height in next(run.frames()).position[up])
    row = [height / run.spacing for height in sorted(run.last_frame().position[up])[:count]]
    return [
        Check("first row above the floor, median", statistics.median(row), "spacing", 0.3, 0.7),
        Check("first row above the floor, lowest", smallest(row), "spacing", 0.3, 0.7),
    ]


def judge_density(tank: Tank, density: float, run: Output) -> Findings:
    weight = density * GRAVITY
    percent = 100 / (weight * DEPTH)

    probe_heights = {"floor": tank.floor_probe_height, "side": 0.25, "inside": 0.25}
    probe_errors = {
        name: run.probes[name].scaled(percent, origin=weight * (DEPTH - height))
        for name, height in probe_heights.items()
    }
    probe_error = largest(
        abs(error)
        for errors in probe_errors.values()
        for error in errors.between(run.end_time / 2, math.inf).y
    )
    frame = run.last_frame()
    heights = frame.position[run.dimensions - 1]
    errors = [
        percent * (pressure - weight * (DEPTH - height))
        for pressure, height in zip(frame.scalar("pressure"), heights, strict=True)
    ]
    level = run.probes["level"].scaled(1 / run.spacing, origin=DEPTH)
    speed = run.totals["max_speed"].scaled(100 / math.sqrt(GRAVITY * DEPTH))

    checks = [
        Check("probes' pressure error in the second half", probe_error, "%", high=2),
        Check("particles' final pressure error", largest(map(abs, errors)), "%", high=2),
        Check("level error", largest(map(abs, level.y)), "spacing", high=0.25),
        Check("final speed over sqrt(gH)", speed.y[-1], "%", high=1 if tank.flat else 2),
        *(first_row_checks(run) if tank.flat else []),
    ]
    pressure_label = "pressure error, % of the floor's"
    panels = [
        Panel("time, s", pressure_label, [Curve(*named) for named in probe_errors.items()]),
        Panel("height, m", pressure_label, [Curve("particles", Series(heights, errors), "dots")]),
        Panel("time, s", "largest speed, % of sqrt(gH)", [Curve("Spume", speed)]),
    ]
    return Findings(checks, panels)


def judge(tank: Tank, outputs: Sequence[Output], _: Path) -> Findings:
    """Gives each check at the density for which it is furthest from the middle of its mark."""
    findings = [judge_density(tank, *pair) for pair in zip(DENSITIES, outputs, strict=False)]
    checks = [
        max(same, key=lambda c: (not c.passed, abs(c.value - (0.5 if c.low else 0))))
        for same in zip(*(found.checks for found in findings), strict=True)
    ]
    return Findings(checks, findings[0].panels)


def still(tank: Tank, densities: int = len(DENSITIES), end_time: float | None = None) -> Case:
    shorter = {"simulation.end_time": end_time} if end_time else {}
    runs = [
        Run(
            f"validation/{tank.name}",
            {"material.water.density": density, **shorter},
            large=tank is CUBE and not end_time,
        )
        for density in DENSITIES[:densities]
    ]
    return Case(tank.name, tank.title, runs, partial(judge, tank))


FULL = [still(tank) for tank in (SQUARE, SLOPE, CUBE)]
COARSE = [still(SQUARE, end_time=4), still(SLOPE, 1, end_time=6), still(CUBE, 1, end_time=1)]
