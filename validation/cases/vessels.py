"""Closed vessels, the force on a wall, and the limit of suction."""

from collections.abc import Sequence
from pathlib import Path

from ..case import GRAVITY, Case, Check, Curve, Findings, Panel, Run, within, within_percent
from ..output import Output
from ..table import Series, largest, mean, smallest

WATER = 998.2  # kg/m3
MOST_SUCTION = 101325 - 2339  # Pa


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
    force = outputs[0].probes["F.x"]
    theory = 0.5 * WATER * GRAVITY * 0.3**2
    return Findings(
        [within_percent("force on the wall", mean(force.between(0.25, 1).y), theory, 1)],
        [Panel("time, s", "force, N/m", [Curve("Spume", force)])],
    )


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
    Case("wall_force", "Still water on a wall", [Run("validation/wall_force")], judge_wall_force),
    Case(
        "slug_impact",
        "A slug of water hits a wall",
        [Run("validation/slug_impact")],
        judge_slug,
        may_spill=True,
    ),
]
