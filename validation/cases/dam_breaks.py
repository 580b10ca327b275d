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
SENSOR_DIAMETER = 0.02  # m; the records do not give it
FIRST_PEAK = (0.3, 0.6)  # s

PLATEAU = (0.56, 0.91)  # s: from 3.2 to 5.2 sqrt(depth / g)

SPLASH_TANK, SPLASH_GAUGES = 1.2, 12  # m long

COLUMN_WIDTH = 0.146
MATCHED_FRONT = 1.44  # column widths
QUICK_FRONT = (5.091, 6.98)  # a point of Martin and Moyce's (1952) larger column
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
    errors, wire_errors, panels = [], [], []
    for name, x in GAUGES.items():
        level, record = run.probes[name].dry_as_zero(), heights[f"h_x{x}_m"]
        errors.append(1000 * rms(level.at(t) - record.at(t) for t in spread(0, 6, 600)))
        depth = run.probes[f"{name}_depth"]
        wire_errors.append(1000 * rms(depth.at(t) - record.at(t) for t in spread(0, 6, 600)))
        curves = [
            Curve(f"level: {errors[-1]:.1f} mm rms", level),
            Curve(f"depth: {wire_errors[-1]:.1f} mm rms", depth),
            Curve("experiment", record.between(0, 6), "record"),
        ]
        panels.append(Panel("time, s", f"level at x = {x} m, m", curves))

    pressure = run.probes["P1"].dry_as_zero()
    record = read_table(records / "pressures.csv")["P1_Pa"]
    checks = [
        Check("mean rms level error", mean(errors), "mm", high=level_mark),
        Check("the same by the depth probe", mean(wire_errors), "mm", high=level_mark),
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
    checks = []
    for label, file in experiments.items():
        record = read_table(records / file)["Z_x_over_a"].between(0, front.x[-1])
        # A real gate takes time to open, so the clocks are matched once the front is on its way.
        delay = record.rises_through(MATCHED_FRONT)[0] - front.rises_through(MATCHED_FRONT)[0]
        record = Series([time - delay for time in record.x], record.y).between(0, math.inf)
        curves.append(Curve(f"{label}, {delay:.2f} earlier", record, "marks"))
        errors = (front.at(t) / z - 1 for t, z in zip(record.x, record.y, strict=True))
        checks.append(Check(f"rms error against {label}", 100 * rms(errors), "%", high=10))
    if not experiments:
        checks = [within_percent("front at T = 5.1", front.at(QUICK_FRONT[0]), QUICK_FRONT[1], 10)]
    return Findings(checks, [Panel("t sqrt(2g/a)", "front, column widths", curves)])


def judge_plateau(outputs: Sequence[Output], _: Path) -> Findings:
    """The ringing is twice the rms of the pressure about its mean over a tenth of a second."""
    pressure = outputs[0].probes["p"].dry_as_zero()
    plateau = pressure.between(*PLATEAU)
    ringing = 2 * rms(
        p - mean(pressure.between(t - 0.05, t + 0.05).y)
        for t, p in zip(plateau.x, plateau.y, strict=True)
    )
    return Findings(
        [Check("ringing, of the plateau", 100 * ringing / mean(plateau.y), "%", high=8)],
        [Panel("time, s", "pressure on the far wall, Pa", [Curve("Spume", pressure)])],
    )


def judge_splash(outputs: Sequence[Output], _: Path) -> Findings:
    """Evenly spread gauges cancel the sloshing that is left."""
    (run,) = outputs
    gauges = [run.probes[f"gauge{k}"].dry_as_zero() for k in range(SPLASH_GAUGES)]
    level = Series(gauges[0].x, [mean(row) for row in zip(*(g.y for g in gauges), strict=True)])
    still = (0.4 * 0.8 + 0.1 * 0.1) / SPLASH_TANK
    return Findings(
        [
            within_percent(
                "mean level in the last three seconds", mean(level.between(5, 8).y), still, 2
            )
        ],
        [Panel("time, s", "mean level, m", [Curve("Spume", level)])],
    )


def splash() -> Case:
    settings: dict[str, float | str] = {}
    for k in range(SPLASH_GAUGES):
        at = (k + 0.5) * SPLASH_TANK / SPLASH_GAUGES
        settings |= {f"probe.gauge{k}.type": "surface", f"probe.gauge{k}.at": at}
    return Case(
        "splash",
        "Water keeps its volume through a splash",
        [Run("validation/splash", settings)],
        judge_splash,
    )


def kleefsman(name: str, spacing: float, level_mark: float, peak_mark: float | None) -> Case:
    settings: dict[str, float | str] = {
        "simulation.spacing": spacing,
        "output.interval": 6,
        "probe.P1.diameter": SENSOR_DIAMETER,
    }
    for gauge, x in GAUGES.items():
        settings |= {f"probe.{gauge}_depth.type": "depth", f"probe.{gauge}_depth.at": f"{x} 0.5"}
    return Case(
        name,
        f"Dam break against a box (SPHERIC Test 2), spacing {spacing}",
        [Run("kleefsman", settings, large=True)],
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
    Case(
        "dam_impact",
        "A dam break's pressure on the far wall",
        [Run("validation/dam_impact")],
        judge_plateau,
    ),
    splash(),
    kleefsman("kleefsman_20mm", 0.02, level_mark=38, peak_mark=None),
    kleefsman("kleefsman_10mm", 0.01, level_mark=22, peak_mark=30),
]
COARSE = [
    splash(),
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
