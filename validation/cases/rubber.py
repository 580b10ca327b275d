"""Rubber at large, uniform strains, against the closed form of its model."""

import csv
import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path

from ..case import Case, Check, Curve, Findings, Panel, Run, within_percent
from ..output import Output
from ..table import Series, largest, spread


@dataclass(frozen=True)
class Rubber:
    youngs_modulus: float
    poisson_ratio: float
    mooney_ratio: float = 0

    def kirchhoff(self, stretches: Sequence[float], axis: int) -> float:
        shear = self.youngs_modulus / (2 * (1 + self.poisson_ratio))
        bulk = self.youngs_modulus / (3 * (1 - 2 * self.poisson_ratio))
        volume = math.prod(stretches)
        squares = [s * s / volume ** (2 / 3) for s in stretches]
        terms = [shear * (b - self.mooney_ratio / b) / (1 + self.mooney_ratio) for b in squares]
        return float(terms[axis] - sum(terms) / 3 + bulk * (volume * volume - 1) / 2)

    def nominal_stress(self, stretch: float, dimensions: int) -> float:
        """With free sides; in 2-D, in plane strain."""
        low, high = 0.2, 3.0
        for _ in range(50):
            side = (low + high) / 2
            stretches = (stretch, side, side if dimensions == 3 else 1)
            low, high = (low, side) if self.kirchhoff(stretches, 1) > 0 else (side, high)
        return self.kirchhoff(stretches, 0) / stretch


BLOCK_SIDE, HALVED_AT = 0.04, 0.05  # m, s
POISSON_RATIOS = (0.4, 0.49)
BAR, ROD = Rubber(1.1175e6, 0.49), Rubber(1.2e6, 0.49, 1)


def size_along(run: Output, axis: str) -> Series:
    low, high = (run.probes[f"size.{end}_{axis}"] for end in ("min", "max"))
    return Series(low.x, [b - a for a, b in zip(low.y, high.y, strict=True)])


def span_across(run: Output, axis: str) -> Series:
    """Between two points of the material, however the body has turned."""
    low, high = ([run.probes[f"{end}_{axis}.{a}"].y for a in "xy"] for end in ("low", "high"))
    spans = map(math.dist, zip(*low, strict=True), zip(*high, strict=True))
    return Series(run.probes[f"low_{axis}.x"].x, list(spans))


def recovery(label: str, run: Output, measure: Callable[[Output, str], Series]) -> list[Check]:
    sizes = {axis: measure(run, axis) for axis in "xy"}
    return [
        within_percent(f"recovered size in {axis}{label}", size.y[-1], size.y[0], 1)
        for axis, size in sizes.items()
    ]


def judge_squeezed(ratios: Sequence[float], outputs: Sequence[Output], _: Path) -> Findings:
    checks, curves = [], []
    for ratio, run in zip(ratios, outputs, strict=True):
        rubber, label = Rubber(10e6, ratio), f"Poisson's ratio {ratio}"
        stress = run.probes["press.y"].scaled(1 / BLOCK_SIDE)
        times = spread(0, 2 * HALVED_AT, 50)
        stretches = [1 - math.sin(math.pi * t / (2 * HALVED_AT)) ** 2 / 2 for t in times]
        theory = Series(times, [-rubber.nominal_stress(s, 2) for s in stretches])
        name = f"force when halved, at {label}"
        checks.append(within_percent(name, stress.at(HALVED_AT), theory.at(HALVED_AT), 3))
        checks += recovery(f", at {label}", run, span_across)
        curves += [Curve(label, stress), Curve("closed form", theory, "theory")]
    return Findings(checks, [Panel("time, s", "nominal stress, Pa", curves)])


def treloars_pure_shear(record: Path) -> Series:
    with record.open(newline="") as file:
        rows = [row for row in csv.DictReader(file) if row["test"] == "pure_shear"]
    stress = [1e6 * float(row["nominal_stress_MPa"]) for row in rows]
    return Series([float(row["stretch"]) for row in rows], stress).between(1, 3.1)


def judge_pulled(outputs: Sequence[Output], records: Path) -> Findings:
    checks, curves = [], []
    for rubber, section, run in zip((BAR, ROD), (0.016, 0.012**2), outputs, strict=False):
        label = "in plane strain" if run.dimensions == 2 else "in a rod"
        strain, stress = run.probes["strain.xx"], run.probes["pull.x"].scaled(-1 / section)
        # The grips travel by twice the length between them.
        stretches = [1 + 2 * math.sin(math.pi * t / run.end_time) ** 2 for t in strain.x]
        theory = [rubber.nominal_stress(s, run.dimensions) for s in stretches]
        checks += [
            within_percent(f"stretch {label}", math.exp(largest(strain.y)), 3, 3),
            within_percent(f"force {label}", stress.at(run.end_time / 2), largest(theory), 3),
            *recovery(f" {label}", run, size_along),
        ]
        curves += [
            Curve(label, Series(stretches, stress.y)),
            Curve("closed form", Series(stretches, theory), "theory"),
        ]
    # The bar has the shear modulus of that rubber. How far they differ is the model's own error.
    if (record := records / "stress.csv").is_file():
        curves.append(Curve("Treloar, in plane strain", treloars_pure_shear(record), "marks"))
    return Findings(checks, [Panel("stretch", "nominal stress, Pa", curves)])


def squeezed(ratios: Sequence[float], spacing: float) -> Case:
    runs = [
        Run(
            "validation/squeezed_rubber",
            {"material.rubber.poisson_ratio": ratio, "simulation.spacing": spacing},
        )
        for ratio in ratios
    ]
    title = "Rubber halved and released"
    return Case("squeezed_rubber", title, runs, partial(judge_squeezed, ratios), colour="von_mises")


def pulled(*scenes: str) -> Case:
    runs = [Run(f"validation/{scene}") for scene in scenes]
    return Case("pulled_rubber", "Rubber stretched threefold", runs, judge_pulled, colour="speed")


FULL = [
    squeezed(POISSON_RATIOS, 0.002),
    replace(pulled("pulled_bar", "pulled_rod"), records="treloar_1944_rubber"),
]
COARSE = [squeezed([0.4], 0.004), pulled("pulled_bar")]
