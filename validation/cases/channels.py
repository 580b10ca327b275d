"""Turbulent channels and flow through openings, against the laws of hydraulics."""

import math
from collections.abc import Sequence
from pathlib import Path

from ..case import GRAVITY, Case, Check, Curve, Findings, Panel, Run, within_percent
from ..output import Output
from ..table import Series, mean

KARMAN, ROUGHNESS, SLOPE = 0.41, 0.01, 0.01
MANNING = (0.02, 0.035)
# Re_tau: the mean speed over the friction velocity, from Moser, Kim and Mansour (1999).
DIRECT_SIMULATION = {178.12: 15.68, 587.19: 18.65}

SLUICE_OPENING, SLUICE_COEFFICIENT = 0.08, 0.56
# In velocity heads: the usual losses of a re-entrant inlet and of two mitred bends, and the exit.
SIPHON_LOSSES = 1 + 2 * 1.1 + 1
SIPHON_WIDTH, SIPHON_OUTLET = 0.1, -0.3  # m


def mean_speed(run: Output) -> Series:
    return run.totals["momentum_x"].scaled(1 / run.totals["mass"].y[0])


def compare_speeds(outputs: Sequence[Output], expected: dict[str, float]) -> Findings:
    checks, curves = [], []
    for run, (label, speed) in zip(outputs, expected.items(), strict=True):
        found = mean_speed(run)
        checks.append(within_percent(f"mean speed, {label}", found.y[-1], speed, 10))
        curves.append(Curve(label, found.scaled(1 / speed)))
    return Findings(checks, [Panel("time, s", "mean speed, over the right one", curves)])


def judge_rough(outputs: Sequence[Output], _: Path) -> Findings:
    """Nikuradse's law, averaged over a depth of 1 m."""
    speed = math.sqrt(GRAVITY * SLOPE) / KARMAN * math.log(11 / ROUGHNESS)
    return compare_speeds(outputs, {f"{1 / run.spacing:.0f} deep": speed for run in outputs})


def judge_manning(outputs: Sequence[Output], _: Path) -> Findings:
    return compare_speeds(outputs, {f"n = {n}": math.sqrt(SLOPE) / n for n in MANNING})


def judge_smooth(outputs: Sequence[Output], _: Path) -> Findings:
    return compare_speeds(outputs, {f"Re_tau {r:.0f}": u for r, u in DIRECT_SIMULATION.items()})


def flow_through(run: Output, start: float, axis: int, box: Sequence[float]) -> Series:
    """m2/s along an axis, as the mean over a box given by its low x, high x, low y and high y."""
    times, flows = [], []
    for frame in run.frames(start):
        inside = (
            speed
            for x, y, speed in zip(*frame.position[:2], frame.arrays["velocity"][axis], strict=True)
            if box[0] < x < box[1] and box[2] < y < box[3]
        )
        times.append(frame.time)
        flows.append(sum(inside) * run.spacing**2 / (box[2 * axis + 1] - box[2 * axis]))
    return Series(times, flows)


def judge_sluice(outputs: Sequence[Output], _: Path) -> Findings:
    checks, curves = [], []
    for run in outputs:
        flow = flow_through(run, 0.75, 0, (0.15, 0.55, 0, 0.2))
        # The water that is measured passed the gate this much earlier.
        heads = (run.probes["up"].at(time - 0.15) for time in flow.x)
        coefficients = [
            q / (SLUICE_OPENING * math.sqrt(2 * GRAVITY * head))
            for q, head in zip(flow.y, heads, strict=True)
        ]
        label = f"{SLUICE_OPENING / run.spacing:.0f} particles across"
        checks.append(
            within_percent(f"discharge, {label}", mean(coefficients), SLUICE_COEFFICIENT, 7)
        )
        curves.append(Curve(label, Series(flow.x, coefficients)))
    return Findings(checks, [Panel("time, s", "discharge coefficient", curves)])


def judge_siphon(outputs: Sequence[Output], _: Path) -> Findings:
    (run,) = outputs
    speed = flow_through(run, 0, 1, (0.1, 0.2, -0.2, 0.2)).scaled(-1 / SIPHON_WIDTH)
    head = run.probes["L"].at(0.55) - SIPHON_OUTLET
    theory = math.sqrt(2 * GRAVITY * head / SIPHON_LOSSES)
    suction = -mean(run.probes["pc"].between(0.45, 0.65).dry_as_zero().y)
    checks = [
        within_percent("speed, against Bernoulli's", mean(speed.between(0.44, 0.66).y), theory, 20),
        Check("suction at the crown, over its height", suction / (998.2 * GRAVITY * 0.2), low=1),
    ]
    return Findings(checks, [Panel("time, s", "speed, m/s", [Curve("Spume", speed)])])


def rough(*depths: int) -> Case:
    runs = [
        Run(
            "validation/channel",
            {"simulation.spacing": 1 / n, "simulation.periodic_x": f"0 {10 / n}"},
        )
        for n in depths
    ]
    return Case("rough_channel", "Uniform flow over a rough bed", runs, judge_rough, colour="speed")


def sluice(*spacings: float) -> Case:
    runs = [Run("validation/sluice", {"simulation.spacing": spacing}) for spacing in spacings]
    return Case("sluice", "Free flow under a sharp gate", runs, judge_sluice, may_spill=True)


def smooth(spacing: float) -> Case:
    settings: dict[str, float | str] = {
        "simulation.spacing": spacing,
        "simulation.periodic_x": f"0 {10 * spacing}",
    }
    runs = [
        Run("validation/smooth_channel", {**settings, "material.fluid.viscosity": 1 / reynolds})
        for reynolds in DIRECT_SIMULATION
    ]
    return Case(
        "smooth_channel", "Turbulent flow between smooth walls", runs, judge_smooth, colour="speed"
    )


def river(n: float) -> Run:
    return Run("validation/river", {"wall.bed.manning": n})


RIVER = Case(
    "manning", "Uniform flow, by Manning's n", [*map(river, MANNING)], judge_manning, colour="speed"
)
SIPHON = Case("siphon", "A primed siphon", [Run("validation/siphon")], judge_siphon, may_spill=True)
FULL = [rough(10, 20, 40), RIVER, smooth(0.05), sluice(0.02, 0.01), SIPHON]
COARSE = [rough(10), RIVER, SIPHON]
