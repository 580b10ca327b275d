"""Rings against 3-D or a closed form, and a quarter of a scene against the whole."""

import math
from collections.abc import Sequence
from pathlib import Path

from ..case import Case, Check, Curve, Findings, Panel, Run, within_percent
from ..output import Frame, Output
from ..table import Series, largest, mean

QUARTER: dict[str, float] = {"simulation.mirror_x": 0, "simulation.mirror_y": 0}


def radii_and_heights(frame: Frame, dimensions: int) -> tuple[list[float], list[float]]:
    x, y, z = frame.position
    return (list(x), list(y)) if dimensions == 2 else (list(map(math.hypot, x, y)), list(z))


def heap_size(run: Output) -> dict[str, float]:
    """By mass, so that rings and particles count alike."""
    frame = run.last_frame()
    radii, heights = radii_and_heights(frame, run.dimensions)
    masses = frame.scalar("mass") if run.dimensions == 2 else [1.0] * len(radii)
    total = sum(masses)
    return {
        "mean radius": sum(m * r for m, r in zip(masses, radii, strict=True)) / total,
        "mean height": sum(m * h for m, h in zip(masses, heights, strict=True)) / total,
    }


def outlines(runs: Sequence[Output]) -> Panel:
    curves = []
    for run in runs:
        radii, heights = radii_and_heights(run.last_frame(), run.dimensions)
        step = len(radii) // 4000 + 1
        label = "rings" if run.dimensions == 2 else "3-D"
        curves.append(Curve(label, Series(radii[::step], heights[::step]), "dots"))
    return Panel("radius, m", "height, m", curves)


def bar_size(run: Output) -> dict[str, float]:
    """The foot is the layer that began lowest, taken as the disc with its mean squared radius.

    Its furthest particle would not do: in 3-D, the lattice has some on the drawn rim itself.
    """
    frame = run.last_frame()
    radii, heights = radii_and_heights(frame, run.dimensions)
    drawn = radii_and_heights(next(run.frames()), run.dimensions)[1]
    masses = frame.scalar("mass") if run.dimensions == 2 else [1.0] * len(radii)
    foot = [(m, r) for m, r, z in zip(masses, radii, drawn, strict=True) if z < run.spacing]
    squared = sum(m * r**2 for m, r in foot) / sum(m for m, _ in foot)
    return {"length": max(heights) + run.spacing / 2, "foot": math.sqrt(2 * squared)}


def judge_bar(outputs: Sequence[Output], _: Path) -> Findings:
    whole, quarter, rings = map(bar_size, outputs)
    checks = [within_percent(f"{k}, rings against 3-D", rings[k], whole[k], 2) for k in whole]
    checks += [within_percent(f"{k}, a quarter", quarter[k], whole[k], 0.5) for k in whole]
    return Findings(checks, [outlines(outputs[1:])])


def judge_sand(outputs: Sequence[Output], _: Path) -> Findings:
    space, rings = map(heap_size, outputs)
    checks = [within_percent(f"{k}, rings against 3-D", rings[k], space[k], 2) for k in space]
    return Findings(checks, [outlines(outputs)])


def judge_pipe(outputs: Sequence[Output], _: Path) -> Findings:
    frame = outputs[0].last_frame()
    radii, speeds = frame.position[0], frame.arrays["velocity"][1]
    exact = [0.1 * (1 - (r / 0.05) ** 2) for r in radii]
    error = largest(abs(u - e) for u, e in zip(speeds, exact, strict=True)) / 0.1
    curves = [
        Curve("Spume", Series(radii, speeds), "dots"),
        Curve("Hagen and Poiseuille", Series(sorted(radii), sorted(exact)[::-1]), "theory"),
    ]
    checks = [Check("largest error of the velocity", 100 * error, "%", high=2)]
    return Findings(checks, [Panel("radius, m", "velocity, m/s", curves)])


BORE, OUTSIDE, PRESSURE = 0.02, 0.04, 1e8  # of scenes/validation/thick_tube.ini


def hoop_stress(radius: float) -> float:
    """Lame's, in a thick sphere."""
    return PRESSURE * (1 + 0.5 * (OUTSIDE / radius) ** 3) / ((OUTSIDE / BORE) ** 3 - 1)


def judge_sphere(outputs: Sequence[Output], _: Path) -> Findings:
    (run,) = outputs
    frame = run.last_frame()
    x, y, _z = frame.position
    radii, hoop = list(map(math.hypot, x, y)), frame.arrays["stress"][2]
    errors = [
        100 * (s - hoop_stress(r)) / hoop_stress(BORE) for r, s in zip(radii, hoop, strict=True)
    ]
    inside = [k for k, r in enumerate(radii) if r > BORE + 2 * run.spacing]
    by_axis = [k for k in range(len(x)) if x[k] < 2 * run.spacing]
    checks = [
        Check("mean error of the hoop stress", mean(map(abs, errors)), "%", high=2),
        Check(
            "its largest, below the bore's two layers",
            largest(abs(errors[k]) for k in inside),
            "%",
            high=2,
        ),
        Check("its largest by the axis", largest(abs(errors[k]) for k in by_axis), "%", high=2),
    ]
    along = sorted(radii)
    curves = [
        Curve("Spume", Series(radii, hoop), "dots"),
        Curve("Lame", Series(along, list(map(hoop_stress, along))), "theory"),
    ]
    return Findings(checks, [Panel("radius, m", "hoop stress, Pa", curves)])


FINE_BAR = {"simulation.spacing": 0.0002, "output.interval": 80e-6}
FINE_SAND = {"simulation.spacing": 0.00125}
PIPE = Case(
    "round_pipe",
    "Flow in a pipe, as rings",
    [Run("validation/round_pipe")],
    judge_pipe,
    colour="speed",
)
FULL = [
    Case(
        "round_bar",
        "Taylor bar: the whole, a quarter and rings",
        [
            Run("taylor_bar", FINE_BAR, large=True),
            Run("taylor_bar", FINE_BAR | QUARTER, large=True),
            Run("round_bar", FINE_BAR),
        ],
        judge_bar,
        colour="plastic_strain",
    ),
    Case(
        "thick_sphere",
        "A thick sphere under pressure, as rings",
        [
            Run(
                "validation/thick_tube",
                {"simulation.geometry": "axisymmetric", "simulation.spacing": 0.0005},
            )
        ],
        judge_sphere,
    ),
    PIPE,
    Case(
        "sand_column",
        "A round column of sand: 3-D and rings",
        [
            Run("validation/sand_column", QUARTER | FINE_SAND, large=True),
            Run("validation/sand_rings", FINE_SAND, large=True),
        ],
        judge_sand,
    ),
]
COARSE: list[Case] = []
