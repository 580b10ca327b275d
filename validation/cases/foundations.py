"""Mohr and Coulomb's soil against walls and under footings, by the classical solutions."""

import math
from collections.abc import Sequence
from functools import partial
from pathlib import Path

from ..case import GRAVITY, Case, Check, Curve, Findings, Panel, Run, within_percent
from ..output import Output
from ..table import Series, mean

UNIT_WEIGHT = 1700 * GRAVITY  # N/m3
WALL_FRICTION = 0.4

FOOTING_WIDTH, COHESION = 0.2, 10000  # m, Pa
FOOTING_YIELDS = (0.274, 0.316)  # s, while it sinks from 1.5 to 2% of its width

SURCHARGE, DILATIONS = 2000, (0, 30)  # Pa, degrees
SAND_YIELDS = (0.16, 0.2)  # s, while the footing sinks from 0.5 to 0.8% of its width

SILO_WIDTH, SILO_FILL = 0.2, 1.2  # m
DRAININGS = ((0.8, 0.08), (1.6, 0.08), (1.6, 0.12), (1.6, 0.16))  # m: the fill and the slot
HOLDING_SLOPE, SLIDING_SLOPE = 19, 28  # degrees; the floor's angle of friction is 21.8

# A friction angle in degrees, and whether the wall pushes.
EarthCase = tuple[int, bool]


def judge_earth(cases: Sequence[EarthCase], outputs: Sequence[Output], _: Path) -> Findings:
    """Rankine's thrust on a smooth wall, 1 m high."""
    checks, curves = [], []
    for (angle, is_passive), run in zip(cases, outputs, strict=True):
        ratio = math.tan(math.radians(45 + angle / 2)) ** (2 if is_passive else -2)
        share = run.probes["push.x"].scaled(-1 / (0.5 * ratio * UNIT_WEIGHT))
        label = f"{'passive' if is_passive else 'active'} thrust at {angle} degrees"
        checks.append(within_percent(label, mean(share.between(0.7, 1).y), 1, 10))
        curves.append(Curve(label, share))
    return Findings(checks, [Panel("time, s", "thrust, of Rankine's", curves)])


def earth(*cases: EarthCase) -> Case:
    runs = [
        Run(
            "retaining_wall",
            {
                "material.sand.friction_angle": angle,
                "wall.face.move_x": f"{0.06 if is_passive else -0.01} * t^2",
                "output.interval": 1,
            },
        )
        for angle, is_passive in cases
    ]
    title = "Earth pressure on a smooth wall"
    return Case("earth_pressure", title, runs, partial(judge_earth, cases), colour="plastic_strain")


def judge_footing(outputs: Sequence[Output], _: Path) -> Findings:
    factor = outputs[0].probes["footing.y"].scaled(1 / (FOOTING_WIDTH * COHESION))
    found = mean(factor.between(*FOOTING_YIELDS).y)
    return Findings(
        [within_percent("bearing factor, against Prandtl's", found, 2 + math.pi, 5)],
        [Panel("time, s", "pressure over the cohesion", [Curve("Spume", factor)])],
    )


def judge_sand_footing(outputs: Sequence[Output], _: Path) -> Findings:
    reissner = math.exp(math.pi * math.tan(math.radians(30))) * math.tan(math.radians(60)) ** 2
    checks, curves = [], []
    for dilation, run in zip(DILATIONS, outputs, strict=True):
        factor = run.probes["footing.y"].scaled(2 / (FOOTING_WIDTH * SURCHARGE))
        label = f"dilation of {dilation} degrees"
        found = mean(factor.between(*SAND_YIELDS).y)
        checks.append(
            within_percent(f"against Reissner's factor, at a {label}", found, reissner, 15)
        )
        curves.append(Curve(label, factor))
    return Findings(checks, [Panel("time, s", "pressure over the surcharge", curves)])


def judge_draining(outputs: Sequence[Output], _: Path) -> Findings:
    """Beverloo's flow grows as the slot, less a margin of 1 to 3 grains, to the power 1.5."""
    flows, curves = [], []
    for (fill, slot), run in zip(DRAININGS, outputs, strict=True):
        frames = list(run.frames())
        inside = [sum(y > 0 for y in frame.position[1]) * run.spacing**2 for frame in frames]
        gone = Series([frame.time for frame in frames], inside).scaled(-1, inside[0])
        flows.append((gone.y[-1] - gone.at(0.2)) / (gone.x[-1] - 0.2))
        curves.append(Curve(f"fill {fill} m, slot {slot} m", gone))
    # The two narrower slots give the law's two constants, and the widest tests it.
    narrow, middle, wide = (slot for _fill, slot in DRAININGS[1:])
    slope = (flows[2] ** (2 / 3) - flows[1] ** (2 / 3)) / (middle - narrow)
    margin = narrow - flows[1] ** (2 / 3) / slope
    checks = [
        within_percent("change of the flow with twice the fill", flows[1], flows[0], 10),
        Check("the slot's empty margin", margin / outputs[0].spacing, "spacings", 1, 3),
        within_percent(
            "widest slot's flow, against Beverloo's", flows[3], (slope * (wide - margin)) ** 1.5, 10
        ),
    ]
    return Findings(checks, [Panel("time, s", "sand drained, m2", curves)])


def draining(fill: float, slot: float) -> Run:
    settings = {
        "body.fill.max": f"0.2 {fill}",
        "wall.left_floor.max": f"{-slot / 2} 0",
        "wall.right_floor.min": f"{slot / 2} -0.04",
    }
    return Run("validation/draining_silo", settings)


def judge_silo(outputs: Sequence[Output], _: Path) -> Findings:
    """Janssen's pressure on the walls tends to this limit, whatever its ratio to the vertical."""
    (run,) = outputs
    deep = [
        -stress
        for frame in run.frames(0.5)
        for stress, height in zip(frame.arrays["stress"][0], frame.position[1], strict=True)
        if height < SILO_FILL / 3
    ]
    limit = UNIT_WEIGHT * SILO_WIDTH / (2 * WALL_FRICTION)
    across, along = (mean(run.probes[f"left.{axis}"].between(0.5, 1).y) for axis in "xy")
    checks = [
        within_percent(
            "side pressure in the lowest third, against Janssen's", mean(deep), limit, 15
        ),
        within_percent("friction on a wall, against Coulomb's", along / across, WALL_FRICTION, 10),
    ]
    load = run.probes["base.y"].scaled(-1 / (UNIT_WEIGHT * SILO_WIDTH * SILO_FILL))
    return Findings(
        checks, [Panel("time, s", "share of the weight on the base", [Curve("Spume", load)])]
    )


def judge_sliding(outputs: Sequence[Output], _: Path) -> Findings:
    held, sliding = outputs
    creep = held.probes["centre.x"].between(held.end_time / 2, math.inf).height() / held.spacing
    speed = sliding.totals["momentum_x"].scaled(1 / sliding.totals["mass"].y[0])
    angle = math.radians(SLIDING_SLOPE)
    friction = math.tan(angle) - speed.y[-1] / (GRAVITY * speed.x[-1] * math.cos(angle))
    checks = [
        Check(f"creep at {HOLDING_SLOPE} degrees, in the second half", creep, "spacing", high=0.1),
        within_percent(f"friction at {SLIDING_SLOPE} degrees", friction, WALL_FRICTION, 10),
    ]
    return Findings(checks, [Panel("time, s", "speed, m/s", [Curve("Spume", speed)])])


def incline(degrees: float) -> Run:
    angle = math.radians(degrees)
    gravity = f"{GRAVITY * math.sin(angle)} {-GRAVITY * math.cos(angle)}"
    return Run("validation/sliding_sand", {"simulation.gravity": gravity})


SLIDING = Case(
    "sliding_sand",
    "Sand on a floor with friction",
    [incline(HOLDING_SLOPE), incline(SLIDING_SLOPE)],
    judge_sliding,
    colour="speed",
)
FULL = [
    earth((30, False), (30, True), (40, False), (40, True)),
    Case(
        "footing",
        "A footing on clay",
        [Run("validation/footing")],
        judge_footing,
        colour="plastic_strain",
    ),
    Case(
        "sand_footing",
        "A footing on sand",
        [Run("validation/sand_footing", {"material.sand.dilation_angle": d}) for d in DILATIONS],
        judge_sand_footing,
        colour="plastic_strain",
    ),
    Case("silo", "Sand in a silo", [Run("silo", {"output.interval": 0.05})], judge_silo),
    Case(
        "draining_silo",
        "Sand draining from a silo",
        [draining(*sizes) for sizes in DRAININGS],
        judge_draining,
        colour="speed",
        may_spill=True,
    ),
    SLIDING,
]
COARSE = [earth((30, False)), SLIDING]
