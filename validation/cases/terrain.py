"""Floods over terrain from a raster."""

import math
from collections.abc import Sequence
from itertools import pairwise
from pathlib import Path

from ..case import GRAVITY, Case, Curve, Findings, Motion, Panel, Run, within, within_percent
from ..output import Output
from ..table import Series, largest, read_table, spread

MONAI_DEPTH = 0.136  # m, at the piston
MONAI_PISTON = -0.456  # m: the x of its face at the start
MONAI_GAUGES = ("gauge5", "gauge7", "gauge9")


def long_wave_piston(records: Path) -> Series:
    """Makes the simple wave of shallow-water theory that has the recorded level at x = 0.

    A level travels at u + c, with c = sqrt(g (depth + level)) and u = 2 (c - c at rest).
    """
    level = read_table(records / "incoming_wave.csv")["eta_m"]
    at_rest = math.sqrt(GRAVITY * MONAI_DEPTH)
    times, moved, celerity = spread(0, level.x[-1], 4500), [0.0], at_rest
    for time, next_time in pairwise(times):
        lead = -(MONAI_PISTON + moved[-1]) / (3 * celerity - 2 * at_rest)
        celerity = math.sqrt(GRAVITY * (MONAI_DEPTH + level.at((time + next_time) / 2 + lead)))
        moved.append(moved[-1] + 2 * (celerity - at_rest) * (next_time - time))
    return Series(times, moved)


def judge_monai(outputs: Sequence[Output], records: Path) -> Findings:
    (run,) = outputs
    gauges = read_table(records / "gauges.csv")
    checks, panels = [], []
    for name in MONAI_GAUGES:
        level = run.probes[name].dry_as_zero()
        record = gauges[f"{name}_m"].between(0, run.end_time)
        late = level.peak_position() - record.peak_position()
        checks += [
            within_percent(f"peak error at {name}", largest(level.y), largest(record.y), 20),
            within(f"lateness of the peak at {name}", late, 0.4, "s"),
        ]
        curves = [Curve("Spume", level), Curve("experiment", record, "record")]
        panels.append(Panel("time, s", f"level at {name}, m", curves))
    return Findings(checks, panels)


FULL = [
    Case(
        "monai_valley",
        "Tsunami in the Monai valley",
        [
            Run(
                "validation/monai_valley",
                motion=Motion("piston", "move_x", long_wave_piston),
                files={"wall.bed.file": "terrain.asc"},
                large=True,
            )
        ],
        judge_monai,
        records="monai_valley",
        colour="speed",
    ),
]
COARSE: list[Case] = []
