"""Collapsing columns of water, against experiments."""

import math
from collections.abc import Sequence
from functools import partial
from pathlib import Path

from ..case import GRAVITY, Case, Check, Curve, Findings, Panel, Run, within, within_percent
from ..output import Output
from ..table import Series, largest, mean, read_table, rms, spread

# The gauge at x = 0.496 m is left out, because spray dominates it.
GAUGES = {"x0992": 0.992, "x1488": 1.488, "x2638": 2.638}
ARRIVAL_PRESSURE, ARRIVAL_TIME = 1000, 0.394  # Pa, s: P1 in Kleefsman et al. (2005)
FIRST_PEAK = (0.3, 0.6)  # s

COLUMN_WIDTH = 0.146
FRONT_RECORDS = {
    "Martin, Moyce: 1.125 in": "martin_moyce_1952_a1.125in.csv",
    "Martin, Moyce: 2.25 in": "martin_moyce_1952_a2.25in.csv",
    "Koshizuka, Oka": "koshizuka_oka_1996.csv",
}


def arrival_check(pressure: Series, limit: float) -> Check:
    arrival = next(iter(pressure.rises_through(ARRIVAL_PRESSURE)), math.nan)
    return within("lateness of 1 kPa at P1", arrival - ARRIVAL_TIME, limit, "s")


def judge_kleefsman(
    level_mark: float, peak_mark: float | None, outputs: Sequence[Output], records: Path
) -> Findings:
    (run,) = outputs
    heights = read_table(records / "heights.csv")
    errors, panels = [], []
    for name, x in GAUGES.items():
        level, record = run.probes[name].dry_as_zero(), heights[f"h_x{x}_m"]
        errors.append(1000 * rms(level.at(t) - record.at(t) for t in spread(0, 6, 600)))
        curves = [
            Curve(f"Spume: {errors[-1]:.1f} mm rms", level),
            Curve("experiment", record.between(0, 6), "record"),
        ]
        panels.append(Panel("time, s", f"level at x = {x} m, m", curves))

    pressure = run.probes["P1"].dry_as_zero()
    record = read_table(records / "pressures.csv")["P1_Pa"]
    checks = [
        Check("mean rms level error", mean(errors), "mm", high=level_mark),
        arrival_check(pressure, 0.04),
    ]
    if peak_mark is not None:
        peak, recorded = (largest(p.between(*FIRST_PEAK).y) for p in (pressure, record))
        checks.append(within_percent("error of the first peak at P1", peak, recorded, peak_mark))
    curves = [
        Curve("Spume", pressure.between(0, 2)),
        Curve("experiment", record.between(0, 2), "record"),
    ]
    return Findings(checks, [*panels, Panel("time, s", "pressure at P1, Pa", curves)])


def judge_kleefsman_arrival(outputs: Sequence[Output], _: Path) -> Findings:
    """The tongue of water is thinner than a coarse particle, hence the wider mark."""
    pressure = outputs[0].probes["P1"].dry_as_zero()
    panel = Panel("time, s", "pressure at P1, Pa", [Curve("Spume", pressure)])
    return Findings([arrival_check(pressure, 0.1)], [panel])


def judge_front(experiments: dict[str, str], outputs: Sequence[Output], records: Path) -> Findings:
    (run,) = outputs
    reach = run.probes["reach.max_x"]
    front = Series(
        [time * math.sqrt(2 * GRAVITY / COLUMN_WIDTH) for time in reach.x],
        [(x + run.spacing / 2) / COLUMN_WIDTH for x in reach.y],
    )
    curves = [Curve("Spume", front)]
    for label, file in experiments.items():
        record = read_table(records / file)["Z_x_over_a"]
        curves.append(Curve(label, record.between(0, front.x[-1]), "marks"))
    # Friction and the gate slow a real front to just over half of Ritter's shallow-water speed,
    # which is 2 in these units and which no front can pass.
    speed = 100 * (front.y[-1] - 1) / (2 * front.x[-1])
    return Findings(
        [Check("mean speed of the front, of Ritter's", speed, "%", 50, 100)],
        [Panel("t sqrt(2g/a)", "front, column widths", curves)],
    )


def kleefsman(name: str, spacing: float, level_mark: float, peak_mark: float | None) -> Case:
    return Case(
        name,
        f"Dam break against a box (SPHERIC Test 2), spacing {spacing}",
        [Run("kleefsman", {"simulation.spacing": spacing, "output.interval": 6}, large=True)],
        partial(judge_kleefsman, level_mark, peak_mark),
        records="spheric02_kleefsman",
        may_spill=True,
    )


FULL = [
    Case(
        "dam_front",
        "Dam-break front",
        [Run("validation/dam_front")],
        partial(judge_front, FRONT_RECORDS),
        records="dambreak_front",
    ),
    kleefsman("kleefsman_20mm", 0.02, level_mark=38, peak_mark=None),
    kleefsman("kleefsman_10mm", 0.01, level_mark=25, peak_mark=30),
]
COARSE = [
    Case(
        "dam_front",
        "Dam-break front",
        [Run("validation/dam_front", {"simulation.spacing": COLUMN_WIDTH / 20})],
        partial(judge_front, {}),
    ),
    Case(
        "kleefsman_50mm",
        "Dam break against a box (SPHERIC Test 2), spacing 0.05",
        [Run("kleefsman", {"simulation.spacing": 0.05, "simulation.end_time": 0.6})],
        judge_kleefsman_arrival,
    ),
]
