"""Elastic solids: waves, bending, and staying whole in tension."""

import math
from collections.abc import Sequence
from dataclasses import replace
from itertools import pairwise
from pathlib import Path

from ..case import Case, Check, Curve, Findings, Panel, Run, within_percent
from ..output import Frame, Output
from ..table import Series, largest, read_table, smallest

BAR_SPEED = math.sqrt(200e9 / 7800)
# The record's half range and frequency after 8.5 s.
CANTILEVER_AMPLITUDE, CANTILEVER_FREQUENCY = 0.06527, 1.095
THIN_PLATE_PERIOD = 0.2541


def judge_bar(outputs: Sequence[Output], _: Path) -> Findings:
    (run,) = outputs
    near, far = (run.probes[f"{name}.x"] for name in ("near", "far"))
    speed = 0.3 / (far.rises_through(-0.5)[0] - near.rises_through(-0.5)[0])
    curves = [Curve("0.15 m from the wall", near), Curve("0.45 m", far)]
    return Findings(
        [within_percent("error of the wave's speed", speed, BAR_SPEED, 2)],
        [Panel("time, s", "velocity, m/s", curves)],
    )


def swings(motion: Series) -> tuple[float, list[float]]:
    """The mean period, and the half range of each whole swing."""
    rises = motion.rises_through((largest(motion.y) + smallest(motion.y)) / 2)
    amplitudes = [motion.between(*ends).height() / 2 for ends in pairwise(rises)]
    return (rises[-1] - rises[0]) / (len(rises) - 1), amplitudes


def judge_cantilever(outputs: Sequence[Output], records: Path) -> Findings:
    (run,) = outputs
    drop = run.probes["tip.y"].scaled(1, origin=0.2)
    period, amplitudes = swings(drop)
    checks = [
        within_percent("error of the last amplitude", amplitudes[-1], CANTILEVER_AMPLITUDE, 5),
        within_percent("error of the frequency", 1 / period, CANTILEVER_FREQUENCY, 5),
        Check("amplitude lost", 100 * (1 - amplitudes[-1] / amplitudes[0]), "%", high=5),
    ]
    curves = [Curve("Spume", drop)]
    if (record := records / "tip_displacement.csv").is_file():
        curves.append(Curve("finite elements", read_table(record)["uy_m"], "record"))
    return Findings(checks, [Panel("time, s", "the tip's displacement, m", curves)])


def lattice_triples(start: Frame, spacing: float) -> list[tuple[int, int, int]]:
    """Every three particles that begin side by side in a line."""
    left, low = (min(axis) for axis in start.position[:2])
    places = {
        (round((x - left) / spacing), round((y - low) / spacing)): k
        for k, (x, y) in enumerate(zip(*start.position[:2], strict=True))
    }
    return [
        (places[i - di, j - dj], k, places[i + di, j + dj])
        for (i, j), k in places.items()
        for di, dj in ((1, 0), (0, 1))
        if (i - di, j - dj) in places and (i + di, j + dj) in places
    ]


def lattice_checks(run: Output) -> list[Check]:
    """Strains here stay under 0.25. A zigzag puts a particle off the middle of its neighbours."""
    triples = lattice_triples(next(run.frames()), run.spacing)
    bonds, kinks = [], []
    for frame in run.frames():
        at = [complex(x, y) / run.spacing for x, y in zip(*frame.position[:2], strict=True)]
        bonds += [abs(at[end] - at[b]) for a, b, c in triples for end in (a, c)]
        kinks += [abs((at[a] + at[c]) / 2 - at[b]) for a, b, c in triples]
    return [
        Check("closest neighbours", smallest(bonds), "spacing", low=0.7),
        Check("furthest neighbours", largest(bonds), "spacing", high=1.3),
        Check("largest zigzag", largest(kinks), "spacing", high=0.1),
    ]


def judge_oscillating(outputs: Sequence[Output], _: Path) -> Findings:
    (run,) = outputs
    tip = run.probes["tip.y"]
    period = within_percent("period, against a thin plate's", swings(tip)[0], THIN_PLATE_PERIOD, 10)
    panel = Panel("time, s", "the tip's displacement, m", [Curve("Spume", tip)])
    return Findings([*lattice_checks(run), period], [panel])


def judge_spinning(outputs: Sequence[Output], _: Path) -> Findings:
    (run,) = outputs
    momentum = run.totals["angular_momentum_z"]
    drift = momentum.scaled(100 / momentum.y[0], origin=momentum.y[0])
    checks = [
        Check("turns", len(run.probes["corner.y"].rises_through(0)), low=10),
        Check("change of angular momentum", largest(map(abs, drift.y)), "%", high=1),
    ]
    panel = Panel("time, s", "change of angular momentum, %", [Curve("Spume", drift)])
    return Findings([*lattice_checks(run), *checks], [panel])


def judge_seam(outputs: Sequence[Output], _: Path) -> Findings:
    """Against the stress that stopping the bodies would cause: density x sound speed x speed."""
    (run,) = outputs
    frames, impact = list(run.frames()), 1000 * 57 * math.hypot(4.3, 1.7)
    stress = [largest(abs(s) for part in f.arrays["stress"] for s in part) for f in frames]
    curve = Curve("Spume", Series([frame.time for frame in frames], stress))
    return Findings(
        [Check("largest stress, of an impact's", largest(stress) / impact, high=1e-6)],
        [Panel("time, s", "largest stress, Pa", [curve])],
    )


def cantilever(settings: dict[str, float]) -> Case:
    title = "Swinging cantilever (Turek and Hron, CSM3)"
    run = Run("cantilever", {"output.interval": 10, **settings}, large=True)
    return Case("cantilever", title, [run], judge_cantilever, colour="von_mises")


def oscillating(settings: dict[str, float]) -> Case:
    run = Run("validation/oscillating_plate", settings, large=True)
    return Case(
        "oscillating_plate", "Oscillating plate", [run], judge_oscillating, colour="von_mises"
    )


def spinning(settings: dict[str, float]) -> Case:
    run = Run("validation/spinning_plate", settings, large=True)
    return Case("spinning_plate", "Spinning plate", [run], judge_spinning, colour="von_mises")


BAR = Case(
    "bar_wave", "Elastic wave in a bar", [Run("validation/bar_wave")], judge_bar, colour="speed"
)
SEAM = Case("seam", "Rubber and soil across periodic seams", [Run("validation/seam")], judge_seam)

FULL = [
    BAR,
    replace(cantilever({}), records="turek_hron_csm3"),
    oscillating({}),
    spinning({}),
    SEAM,
]
COARSE = [
    BAR,
    cantilever({"simulation.spacing": 0.02 / 6, "simulation.end_time": 2.8}),
    oscillating({"simulation.spacing": 0.002, "simulation.end_time": 0.55}),
    spinning({"simulation.spacing": 0.005}),
    SEAM,
]
