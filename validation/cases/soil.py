"""Soil: at rest, under a footing, on slopes, and in collapse."""

import math
from collections.abc import Sequence
from itertools import pairwise
from pathlib import Path

from ..case import GRAVITY, Case, Check, Curve, Findings, Panel, Run
from ..output import Output
from ..table import Series, largest, mean, read_table, rms, smallest

DENSITY, BED_DEPTH, FRICTION = 1800, 0.5, math.tan(math.radians(30))
COHESIONS = (0, 1000, 10000)
FOOTING_STARTS = 1.0  # s
STANDING, FLOWING = 25, 35  # degrees


def judge_rods(outputs: Sequence[Output], records: Path) -> Findings:
    (run,) = outputs
    particles = list(zip(*run.last_frame().position[:2], strict=True))
    record = read_table(records / "final_surface.csv")["z_m"]
    half = run.spacing / 2
    surface = [
        max((y + half for x, y in particles if abs(x - place) < 2 * half), default=0)
        for place in record.x
    ]
    error = 1000 * rms(a - b for a, b in zip(surface, record.y, strict=True))
    curves = [Curve("Spume", Series(record.x, surface)), Curve("experiment", record, "marks")]
    return Findings(
        [Check("rms error of the final surface", error, "mm", high=5)],
        [
            Panel("x, m", "height, m", curves),
            Panel("time, s", "largest speed, m/s", [Curve("Spume", run.totals["max_speed"])]),
        ],
    )


def judge_beds(outputs: Sequence[Output], _: Path) -> Findings:
    checks, stresses, loads, resistances = [], [], [], []
    for cohesion, run in zip(COHESIONS, outputs, strict=True):
        label = f"{cohesion / 1000:g} kPa"
        frame = next(run.frames(FOOTING_STARTS))
        heights = frame.position[1]
        errors = [
            100 * (-stress / (DENSITY * GRAVITY) - (BED_DEPTH - height)) / BED_DEPTH
            for stress, height in zip(frame.arrays["stress"][1], heights, strict=True)
        ]
        checks.append(
            Check(f"vertical stress error at {label}", largest(map(abs, errors)), "%", high=5)
        )
        stresses.append(Curve(label, Series(heights, errors), "dots"))
        force = run.probes["footing.y"]
        loads.append(Curve(label, force))
        resistances.append(mean(force.between(run.end_time - 0.1, math.inf).y))
    rise = smallest(after / before for before, after in pairwise(resistances))
    checks += [
        Check("footing's resistance without cohesion", resistances[0], "N/m", low=0),
        Check("least rise of it with cohesion", rise, "times", low=1.1),
    ]
    panels = [
        Panel("height, m", "stress error, % of the floor's", stresses),
        Panel("time, s", "force on the footing, N/m", loads),
    ]
    return Findings(checks, panels)


def judge_slopes(outputs: Sequence[Output], _: Path) -> Findings:
    standing, flowing = outputs
    moved = [
        run.probes["centre.x"].scaled(1, origin=run.probes["centre.x"].y[0]) for run in outputs
    ]
    angle, end = math.radians(FLOWING), flowing.end_time
    speed = flowing.totals["momentum_x"].scaled(1 / flowing.totals["mass"].y[0])
    block = GRAVITY * (math.sin(angle) - FRICTION * math.cos(angle))
    creep = moved[0].between(standing.end_time / 2, math.inf).height() / standing.spacing
    checks = [
        Check(f"creep at {STANDING} degrees, in the second half", creep, "spacing", high=0.1),
        Check(
            f"speed at {FLOWING}, of a Coulomb block's",
            100 * speed.y[-1] / (block * end),
            "%",
            70,
            105,
        ),
    ]
    curves = [Curve(f"{a} degrees", m) for a, m in zip((STANDING, FLOWING), moved, strict=True)]
    return Findings(checks, [Panel("time, s", "distance moved, m", curves)])


def slopes(dimensions: int, end_time: float) -> Case:
    runs = []
    for angle in map(math.radians, (STANDING, FLOWING)):
        gravity = (math.sin(angle), *[0] * (dimensions - 2), -math.cos(angle))
        settings: dict[str, float | str] = {
            "simulation.gravity": " ".join(str(GRAVITY * share) for share in gravity),
            "simulation.end_time": end_time,
        }
        runs.append(Run(f"validation/slope_{dimensions}d", settings))
    title = f"A 30 degree sand on rough slopes, {dimensions}-D"
    return Case(f"slope_{dimensions}d", title, runs, judge_slopes, colour="speed")


def beds(spacing: float) -> Case:
    runs = [
        Run(
            "validation/soil_bed",
            {"material.sand.cohesion": cohesion, "simulation.spacing": spacing},
        )
        for cohesion in COHESIONS
    ]
    return Case("soil_beds", "Soil beds and a footing", runs, judge_beds, colour="von_mises")


RODS = Case(
    "rod_collapse",
    "Collapse of a pile of rods (Bui and others)",
    [Run("rod_collapse", {"output.interval": 1})],
    judge_rods,
    records="bui_2008_granular",
    colour="pressure",
)

FULL = [RODS, beds(0.02), slopes(2, 1.5), slopes(3, 1.5)]
COARSE = [beds(0.1 / 3), slopes(2, 0.6)]
