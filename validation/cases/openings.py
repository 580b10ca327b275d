"""Flows between inlets and outlets, against closed forms and the laws of hydraulics."""

import csv
import math
from collections.abc import Sequence
from itertools import pairwise
from pathlib import Path

from ..case import GRAVITY, Case, Check, Curve, Findings, Judge, Panel, Run, within, within_percent
from ..output import Output
from ..table import Series, largest, mean, rms, spread

WATER = 998.2  # kg/m3
SLOT_WIDTH, SLOT_SPEED, SLOT_DROP = 0.1, 0.1, 24  # the last in Pa, between the two gauges
REACH_SLOPE, REACH_MANNING, REACH_FLOW = 0.004, 0.035, 1.807
JUMP_FLOW = 0.25
WEIR_HEIGHT = 0.3
JET_RADIUS, JET_SPEED = 0.025, 2
HYDROGRAPH = Series([0, 1, 2.5, 4], [0, 0.02, 0.0725, 0.095])  # m3 so far, at its corners


def late(series: Series, share: float = 0.5) -> Series:
    return series.between((1 - share) * series.x[-1], series.x[-1])


def judge_slots(outputs: Sequence[Output], _: Path) -> Findings:
    def parabola(y: float) -> float:
        return 4 * SLOT_SPEED * y * (SLOT_WIDTH - y) / SLOT_WIDTH**2

    heights = spread(0, SLOT_WIDTH, 40)
    checks, curves = [], [Curve("theory", Series(heights, [*map(parabola, heights)]), "theory")]
    for run, label in zip(outputs, ("by an inlet", "by two pressures"), strict=True):
        frame = run.last_frame()
        profile = Series(frame.position[1], frame.arrays["velocity"][0])
        error = rms(u - parabola(y) for y, u in zip(profile.x, profile.y, strict=True))
        drop = mean(late(run.probes["first"], 0.3).y) - mean(late(run.probes["last"], 0.3).y)
        checks += [
            Check(f"rms error of the profile, {label}", 100 * error / SLOT_SPEED, "%", high=2),
            within_percent(f"pressure drop, {label}", drop, SLOT_DROP, 2),
        ]
        curves.append(Curve(label, profile, "dots"))
    return Findings(checks, [Panel("y, m", "speed, m/s", curves)])


def judge_cylinder(outputs: Sequence[Output], records: Path) -> Findings:
    """The coefficients are the forces over 0.05 N/m, and the peaks are means over the cycles."""
    (run,) = outputs
    with (records / "bounds.csv").open(newline="") as file:
        best = {r["quantity"]: float(r["best"]) for r in csv.DictReader(file) if r["Re"] == "100"}
    drag, lift = (late(run.probes[f"force.{axis}"], 0.3).scaled(20) for axis in "xy")
    rises = lift.rises_through(0)
    rises = [t for k, t in enumerate(rises) if k == 0 or t - rises[k - 1] > 0.05]
    cycles = list(pairwise(rises))

    def peak(series: Series) -> float:
        return mean(largest(series.between(*cycle).y) for cycle in cycles)

    strouhal = 0.1 * len(cycles) / (rises[-1] - rises[0])
    checks = [
        within_percent("greatest drag", peak(drag), best["largest_drag"], 5),
        within_percent("Strouhal number", strouhal, best["strouhal"], 3),
        within_percent("greatest lift", peak(lift), best["largest_lift"], 10),
    ]
    return Findings(
        checks, [Panel("time, s", "coefficient", [Curve("drag", drag), Curve("lift", lift)])]
    )


def mean_depths(run: Output, start: float, width: float, count: int) -> Series:
    """Of the water over stretches of the bed from x = 0 on, in the frames from `start` on."""
    particles, frames = [0] * count, 0
    for frame in run.frames(start):
        frames += 1
        for x in frame.position[0]:
            if 0 <= x < width * count:
                particles[int(x / width)] += 1
    depths = [n * run.spacing**2 / (width * frames) for n in particles]
    return Series([(k + 0.5) * width for k in range(count)], depths)


def varied_flow(length: float, depth: float) -> Series:
    """dy/dx = (S - Sf) / (1 - Fr^2), with Manning's Sf, from the outlet upstream."""
    places = spread(0, length, 1000)
    depths = [depth]
    for _ in places[1:]:
        friction = (REACH_MANNING * REACH_FLOW) ** 2 / depths[-1] ** (10 / 3)
        froude_squared = REACH_FLOW**2 / (GRAVITY * depths[-1] ** 3)
        depths.append(depths[-1] - places[1] * (REACH_SLOPE - friction) / (1 - froude_squared))
    return Series(places, depths[::-1])


def judge_reach(outputs: Sequence[Output], _: Path) -> Findings:
    checks, curves = [], []
    for run, label, length, level in zip(
        outputs, ("uniform flow", "backwater"), (60, 100), (1, 1.5), strict=True
    ):
        found, theory = (
            mean_depths(run, run.end_time / 2, 5, length // 5),
            varied_flow(length, level),
        )
        errors = (100 * (y / theory.at(x) - 1) for x, y in zip(found.x, found.y, strict=True))
        checks.append(within(f"greatest error of the depth, {label}", max(errors, key=abs), 5, "%"))
        curves += [Curve(label, found), Curve(f"{label}, theory", theory, "theory")]
    run = outputs[0]
    start = run.end_time - 20 * 60 / REACH_FLOW
    passed = [run.probes[n].y[-1] - run.probes[n].at(start) for n in ("out.total", "in.total")]
    checks.append(within_percent("out against in, over 20 passages", passed[0], passed[1], 0.5))
    return Findings(checks, [Panel("x, m", "depth, m", curves)])


def judge_jump(outputs: Sequence[Output], _: Path) -> Findings:
    """The first depth is taken 0.3 m before the toe, and the second over the last metre."""
    (run,) = outputs
    depths = mean_depths(run, run.end_time / 2, 0.1, 60)
    toe = depths.between(0.3, 6).rises_through(1.25 * min(depths.y))[0]
    first, second = depths.at(toe - 0.3), mean(depths.between(5, 6).y)
    belanger = first / 2 * (math.sqrt(1 + 8 * JUMP_FLOW**2 / (GRAVITY * first**3)) - 1)
    checks = [
        Check("the toe's distance from the gate", toe, "m", 0.6, 3.5),
        within_percent("second depth, against Belanger's", second, belanger, 5),
    ]
    return Findings(checks, [Panel("x, m", "mean depth, m", [Curve("Spume", depths)])])


def judge_weir(outputs: Sequence[Output], _: Path) -> Findings:
    """Rehbock's formula of 1929, as ISO 1438 gives it."""
    (run,) = outputs
    heads = run.probes["head"].scaled(1, WEIR_HEIGHT)
    head = mean(late(heads).y)
    coefficient = 0.602 + 0.083 * head / WEIR_HEIGHT
    rehbock = 2 / 3 * coefficient * math.sqrt(2 * GRAVITY) * (head + 0.0012) ** 1.5
    passed = late(run.probes["q.total"])
    flow = (passed.y[-1] - passed.y[0]) / (passed.x[-1] - passed.x[0])
    checks = [within_percent("discharge, against Rehbock's", flow, rehbock, 7)]
    return Findings(checks, [Panel("time, s", "head, m", [Curve("Spume", heads)])])


def judge_jet(outputs: Sequence[Output], _: Path) -> Findings:
    (run,) = outputs
    force = run.probes["force.z"].scaled(-1 / (WATER * math.pi * (JET_RADIUS * JET_SPEED) ** 2))
    checks = [within_percent("force, against the jet's momentum", mean(late(force).y), 1, 3)]
    return Findings(
        checks, [Panel("time, s", "force, over that momentum", [Curve("Spume", force)])]
    )


def judge_filling(outputs: Sequence[Output], _: Path) -> Findings:
    (run,) = outputs
    held = run.probes["held"]
    checks = [within_percent(f"volume at {t} s", held.at(t), HYDROGRAPH.at(t), 1) for t in (2.5, 5)]
    curves = [Curve("Spume", held), Curve("hydrograph", HYDROGRAPH, "marks")]
    return Findings(checks, [Panel("time, s", "volume, m3", curves)])


def judge_pulse(outputs: Sequence[Output], _: Path) -> Findings:
    """The pulse has passed the gauge by 7.3 s, and its echo would come at 9.1 s."""
    (run,) = outputs
    gauge = run.probes["gauge"]
    rise = gauge.scaled(1, mean(gauge.between(1, 3).y))
    echo = largest(map(abs, rise.between(7.3, 13).y)) / largest(rise.y)
    checks = [Check("height of the echo", 100 * echo, "%", high=10)]
    return Findings(checks, [Panel("time, s", "rise, m", [Curve("Spume", rise)])])


def judge_tide(outputs: Sequence[Output], _: Path) -> Findings:
    (run,) = outputs
    gauge = run.probes["gauge"]
    tide = Series(gauge.x, [0.4 - 0.1 * math.cos(2 * math.pi * t / 30) for t in gauge.x])
    error = largest(abs(a - b) for a, b in zip(gauge.y, tide.y, strict=True))
    checks = [Check("greatest error of the level", error / run.spacing, "spacings", high=0.5)]
    return Findings(
        checks,
        [Panel("time, s", "level, m", [Curve("Spume", gauge), Curve("tide", tide, "theory")])],
    )


def slots(spacing: float) -> Case:
    runs = [
        Run(f"validation/{name}_slot", {"simulation.spacing": spacing})
        for name in ("fed", "pressed")
    ]
    return Case("open_poiseuille", "Poiseuille flow between two openings", runs, judge_slots)


BACKWATER: dict[str, float | str] = {
    "simulation.end_time": 300,
    "wall.bed.max": "100 0",
    "body.water.max": "100 1.4",
    "body.water.velocity": "1.3 0",
    "outlet.downstream.min": "100 0",
    "outlet.downstream.max": "100 2",
    "outlet.downstream.level": 1.5,
}


def single(name: str, title: str, judge: Judge, colour: str = "speed") -> Case:
    return Case(name, title, [Run(f"validation/{name}", large=True)], judge, colour=colour)


FULL = [
    slots(0.005),
    Case(
        "channel_cylinder",
        "A cylinder in a channel",
        [Run("validation/channel_cylinder", large=True)],
        judge_cylinder,
        "schaefer_turek_cylinder",
        "speed",
    ),
    Case(
        "reach",
        "Uniform flow and a backwater curve",
        [Run("validation/reach", large=True), Run("validation/reach", BACKWATER, large=True)],
        judge_reach,
        colour="speed",
    ),
    single("hydraulic_jump", "A hydraulic jump behind a sluice gate", judge_jump),
    single("weir", "A sharp-crested weir", judge_weir),
    single("jet", "A jet on a plate", judge_jet),
    single("filling", "A dry tank filled by a hydrograph", judge_filling),
    single("pulse", "A long wave leaves by an outlet", judge_pulse, "pressure"),
    Case("tide", "A tide that turns", [Run("validation/tide")], judge_tide, colour="speed"),
]
COARSE: list[Case] = []
