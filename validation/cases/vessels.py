"""Closed vessels, the force on a wall, and the limit of suction."""

from collections.abc import Sequence
from pathlib import Path

from ..case import GRAVITY, Case, Check, Curve, Findings, Panel, Run, within, within_percent
from ..output import Output
from ..table import Series, largest, mean, smallest

WATER = 998.2  # kg/m3
MOST_SUCTION = 101325 - 2339  # Pa
WALL_OFFSETS = (0, -0.3, 0.3)  # spacings


def judge_pipe(outputs: Sequence[Output], _: Path) -> Findings:
    (run,) = outputs
    head = WATER * GRAVITY * 0.6
    top, bottom = (run.probes[name].scaled(100 / head) for name in ("top", "bot"))
    speed = 100 * largest(run.totals["max_speed"].y) / (GRAVITY * 0.6) ** 0.5
    checks = [
        within("pressure at the crown, of the head", top.y[-1], 2, "%"),
        within("error at the invert", bottom.y[-1] - 100, 2, "%"),
        Check("largest speed over sqrt(gD)", speed, "%", high=0.1),
    ]
    curves = [Curve("crown", top), Curve("invert", bottom)]
    return Findings(checks, [Panel("time, s", "pressure, % of the head", curves)])


def judge_oil(outputs: Sequence[Output], _: Path) -> Findings:
    """The bore of a thick tube in plane strain widens as Lame's solution says."""
    pressure = outputs[0].probes["p"]
    inner, outer, modulus, poisson = 0.02**2, 0.04**2, 210e9, 0.3
    widening = 2 * (1 + poisson) * ((1 - 2 * poisson) * inner + outer) / (outer - inner) / modulus
    theory = 10e6 / (1 + 1e9 * widening)
    return Findings(
        [within_percent("pressure that it keeps", pressure.y[-1], theory, 2)],
        [Panel("time, s", "pressure, Pa", [Curve("Spume", pressure)])],
    )


def judge_wall_force(outputs: Sequence[Output], _: Path) -> Findings:
    theory = 0.5 * WATER * GRAVITY * 0.3**2
    checks, curves = [], []
    for run, offset in zip(outputs, WALL_OFFSETS, strict=True):
        force, label = run.probes["F.x"], f"{offset:g} spacing off the lattice"
        checks.append(within_percent(f"force, {label}", mean(force.between(0.25, 1).y), theory, 1))
        curves.append(Curve(label, force))
    return Findings(checks, [Panel("time, s", "force, N/m", curves)])


def wall_at(offset: float) -> Run:
    return Run("validation/wall_force", {"wall.sea.min": f"{0.5 + offset * 0.025} 0"})


def judge_barometer(outputs: Sequence[Output], _: Path) -> Findings:
    pressure = outputs[0].probes["p"]
    error = largest(abs(p / (-WATER * GRAVITY * 8) - 1) for p in pressure.y)
    return Findings(
        [Check("largest error of the suction, 8 m up", 100 * error, "%", high=2)],
        [Panel("time, s", "pressure, Pa", [Curve("Spume", pressure)])],
    )


def judge_slipping_drum(outputs: Sequence[Output], _: Path) -> Findings:
    (run,) = outputs
    rise = run.probes["pool.y"].scaled(1 / run.spacing, run.probes["pool.y"].y[0])
    weight = run.totals["mass"].y[0] * GRAVITY
    checks = [
        within("rise of the water's centre", rise.y[-1], 0.1, "spacing"),
        within_percent("load on the drum", -mean(run.probes["load.y"].y), weight, 2),
    ]
    return Findings(checks, [Panel("time, s", "rise, spacings", [Curve("Spume", rise)])])


def judge_slug(outputs: Sequence[Output], _: Path) -> Findings:
    frames = list(outputs[0].frames())
    least = Series([f.time for f in frames], [smallest(f.scalar("pressure")) for f in frames])
    share = -100 * smallest(least.y) / MOST_SUCTION
    return Findings(
        [Check("largest suction, of that at which it boils", share, "%", high=100.01)],
        [Panel("time, s", "lowest pressure, Pa", [Curve("Spume", least)])],
    )


FULL = COARSE = [
    Case("full_pipe", "A full, round pipe at rest", [Run("validation/full_pipe")], judge_pipe),
    Case("sealed_oil", "Oil sealed in a steel tube", [Run("validation/sealed_oil")], judge_oil),
    Case("wall_force", "Still water on a wall", [*map(wall_at, WALL_OFFSETS)], judge_wall_force),
    Case("barometer", "A water barometer", [Run("validation/barometer")], judge_barometer),
    Case(
        "slipping_drum",
        "A turning drum without friction",
        [Run("validation/slipping_drum")],
        judge_slipping_drum,
    ),
    Case(
        "slug_impact",
        "A slug of water hits a wall",
        [Run("validation/slug_impact")],
        judge_slug,
        may_spill=True,
    ),
]
