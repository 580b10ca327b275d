"""Solids in grips and under loads, by the solutions of the strength of materials."""

import math
from collections.abc import Sequence
from functools import partial
from pathlib import Path

from ..case import Case, Check, Curve, Findings, Judge, Panel, Run, within_percent
from ..output import Output
from ..scenes import ROOT
from ..table import Series, largest, read_table

STEEL_MODULUS, POISSON_RATIO = 210e9, 0.3
LOAD = 1e8  # Pa, on the tube and the plate

COUPON_SECTION = 0.008 * 0.004  # m2
RADIUS_RATIO = 2  # of the tube
HOWLAND_FACTOR = 4.32  # over the gross stress, for a hole of half the plate's width

SKIN, CORE, SPAN, END_LOAD = 0.004, 0.01, 0.1, 8000  # m, m, m, N/m
# A density and a Young's modulus. The foam is a three-hundredth as dense as the steel.
Core = tuple[float, float]
FOAM, RUBBER = (26, 200e6), (1100, 20e6)


def judge_coupon(outputs: Sequence[Output], _: Path) -> Findings:
    """The grip's force, over the section as the strain probe finds it, is the true stress."""
    (run,) = outputs
    given = read_table(ROOT / "scenes/tensile_test.csv")["stress (MPa)"]
    along, *across = (run.probes[f"strain.{axis * 2}"].y for axis in "xyz")
    sections = [COUPON_SECTION * math.exp(y + z) for y, z in zip(*across, strict=True)]
    forces = run.probes["pull.x"].y
    stresses = {
        "the grip": [-force / area for force, area in zip(forces, sections, strict=True)],
        "the stress probe": run.probes["stress.xx"].y,
    }
    checks, curves = [], []
    for name, stress in stresses.items():
        plastic = [e - s / STEEL_MODULUS for e, s in zip(along, stress, strict=True)]
        curve = Series(plastic, stress).scaled(1e-6)
        errors = [
            abs(s / given.at(e) - 1) for e, s in zip(curve.x, curve.y, strict=True) if e > 2e-3
        ]
        checks.append(
            Check(f"largest error of the curve, by {name}", 100 * largest(errors), "%", high=2)
        )
        curves.append(Curve(name, curve))
    checks.append(Check("strain reached", along[-1], low=0.08))
    curves.append(Curve("the material's", given.between(0, 0.2), "theory"))
    return Findings(checks, [Panel("plastic strain", "true stress, MPa", curves)])


def hoop_stress(run: Output, probe: str, degrees: float) -> Series:
    xx, yy, xy = (run.probes[f"{probe}.{part}"] for part in ("xx", "yy", "xy"))
    c, s = math.cos(math.radians(degrees)), math.sin(math.radians(degrees))
    rows = zip(xx.y, yy.y, xy.y, strict=True)
    return Series(xx.x, [a * s * s + b * c * c - 2 * shear * s * c for a, b, shear in rows])


def judge_tube(outputs: Sequence[Output], _: Path) -> Findings:
    (run,) = outputs
    outside = 2 * LOAD / (RADIUS_RATIO**2 - 1)
    places = [(f"bore_{a}", a, outside + LOAD, f"in the bore at {a} degrees") for a in (0, 20, 45)]
    checks, curves = [], []
    for probe, angle, lame, label in [*places, ("outside", 0, outside, "outside")]:
        hoop = hoop_stress(run, probe, angle)
        checks.append(within_percent(f"hoop stress {label}", hoop.y[-1], lame, 5))
        curves.append(Curve(label, hoop.scaled(1 / lame)))
    checks.append(
        within_percent("radial stress in the bore", run.probes["bore_0.xx"].y[-1], -LOAD, 5)
    )
    return Findings(checks, [Panel("time, s", "hoop stress, of Lame's", curves)])


def judge_hole(outputs: Sequence[Output], _: Path) -> Findings:
    factor = outputs[0].probes["beside.xx"].scaled(1 / LOAD)
    return Findings(
        [within_percent("stress at the hole, against Howland's", factor.y[-1], HOWLAND_FACTOR, 5)],
        [Panel("time, s", "stress, over that at the ends", [Curve("Spume", factor)])],
    )


def sandwich_sag(core_modulus: float) -> float:
    """A cantilever with thick skins (Allen 1969), in plane strain."""
    modulus = STEEL_MODULUS / (1 - POISSON_RATIO**2)
    skins = modulus * SKIN**3 / 6
    whole = skins + modulus * SKIN * (SKIN + CORE) ** 2 / 2
    shear = core_modulus / (2 * (1 + POISSON_RATIO)) * (SKIN + CORE) ** 2 / CORE
    share = 1 - skins / whole
    decay = SPAN * math.sqrt(shear / (skins * share))
    sliding = share**2 * (1 - math.tanh(decay) / decay) * SPAN / shear
    return END_LOAD * (SPAN**3 / (3 * whole) + sliding)


def judge_sandwich(cores: Sequence[Core], outputs: Sequence[Output], _: Path) -> Findings:
    checks, curves = [], []
    for (density, modulus), run in zip(cores, outputs, strict=True):
        label = f"core of {density:g} kg/m3"
        tip, speed = run.probes["tip.y"], run.totals["max_speed"]
        sag = tip.scaled(-1 / sandwich_sag(modulus), tip.y[0])
        checks += [
            within_percent(f"sag with a {label}", sag.y[-1], 1, 10),
            Check(
                f"last speed with a {label}",
                100 * speed.y[-1] / largest(speed.y),
                "% of the most",
                high=1,
            ),
        ]
        curves.append(Curve(label, sag))
    return Findings(checks, [Panel("time, s", "sag, of the theory's", curves)])


def sandwich(*cores: Core) -> Case:
    runs = [
        Run(
            "validation/sandwich",
            {"material.core.density": density, "material.core.youngs_modulus": modulus},
        )
        for density, modulus in cores
    ]
    title = "A sandwich beam"
    return Case("sandwich", title, runs, partial(judge_sandwich, cores), colour="von_mises")


def single(name: str, title: str, scene: str, judge: Judge) -> Case:
    return Case(name, title, [Run(scene)], judge, colour="von_mises")


TUBE = single("thick_tube", "A thick tube under pressure", "validation/thick_tube", judge_tube)
FULL = [
    single("tensile_test", "A coupon in grips", "tensile_test", judge_coupon),
    single("plate_with_hole", "A plate with a hole", "validation/plate_with_hole", judge_hole),
    TUBE,
    sandwich(FOAM, RUBBER),
]
COARSE = [TUBE]
