"""Shocks in a gas."""

import math
from collections.abc import Sequence
from pathlib import Path

from ..case import Case, Check, Curve, Findings, Panel, Run, within_percent
from ..output import Output
from ..table import Series, mean
from .hypervelocity import energy_change

# The exact solution (Toro 2009, table 4.3), for 1 bar and 1 kg/m3 on the left.
SOD_PRESSURE, SOD_SPEED, SOD_SHOCK = 30313, 293.29, 554.08
SOD_PLATEAUS = {"expanded": (0.02, 0.15, 0.42632), "shocked": (0.22, 0.32, 0.26557)}
SOD_AMBIENT = 1e4


def judge_tube(outputs: Sequence[Output], _: Path) -> Findings:
    (run,) = outputs
    frame = run.last_frame()
    x, speed = frame.position[0], frame.arrays["velocity"][0]
    fields = {
        "density": frame.scalar("density"),
        "pressure": [p + SOD_AMBIENT for p in frame.scalar("pressure")],
        "velocity": speed,
    }
    checks = []
    for side, (low, high, density) in SOD_PLATEAUS.items():
        for (name, values), exact in zip(
            fields.items(), (density, SOD_PRESSURE, SOD_SPEED), strict=True
        ):
            found = mean(v for at, v in zip(x, values, strict=True) if low < at < high)
            checks.append(within_percent(f"{name} of the {side} gas", found, exact, 3))
    front = max(at for at, u in zip(x, speed, strict=True) if u > SOD_SPEED / 2)
    checks.append(within_percent("place of the shock", front, SOD_SHOCK * frame.time, 3))
    panels = [
        Panel("x, m", name, [Curve("Spume", Series(x, values), "dots")])
        for name, values in fields.items()
    ]
    return Findings(checks, panels)


# For gamma = 1.4 (Sedov 1959): E = 0.851 rho R^5 / t^2, and the centre's pressure over the shock's.
SEDOV_ENERGY, SEDOV_CENTRE = 0.851, 0.366
BLAST = 1e5


def judge_blast(outputs: Sequence[Output], _: Path) -> Findings:
    (run,) = outputs
    frame = run.last_frame()
    radius = (BLAST * frame.time**2 / SEDOV_ENERGY) ** 0.2
    peak = (0.4 * radius / frame.time) ** 2 / 1.2
    radii = [r / radius for r in map(math.hypot, *frame.position)]
    pressures = [p / peak for p in frame.scalar("pressure")]
    pairs = list(zip(radii, pressures, strict=True))
    front = mean(r for r, p in pairs if r > 0.9 and 0.1 < p < 0.9 * SEDOV_CENTRE)
    checks = [
        within_percent("place of the shock", front, 1, 3),
        within_percent(
            "pressure in the middle", mean(p for r, p in pairs if r < 0.4), SEDOV_CENTRE, 3
        ),
        Check("change of the total energy", energy_change(run), "%", high=2),
    ]
    curve = Curve("Spume", Series(radii, pressures), "dots")
    return Findings(checks, [Panel("radius over Sedov's", "pressure over the shock's", [curve])])


FINE_BLAST = Run("blast", {"simulation.spacing": 0.003125, "output.interval": 2.8e-3}, large=True)
TUBE = Case("shock_tube", "Sod's shock tube", [Run("validation/shock_tube")], judge_tube)
FULL = [
    TUBE,
    Case("blast", "Sedov's blast, as rings", [FINE_BLAST], judge_blast, colour="density"),
]
COARSE = [TUBE]
