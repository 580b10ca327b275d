"""Weak buoyancy, and bodies that rest on a wall under water, against theory."""

import math
from collections.abc import Sequence
from pathlib import Path

from ..case import GRAVITY, Case, Check, Curve, Findings, Panel, Run, within, within_percent
from ..output import Output
from ..table import Series, largest, mean

# m/s: half of sqrt(g' H), for a current that loses no energy (Benjamin 1968).
LOCK_SPEED = 0.5 * math.sqrt(GRAVITY * 0.005 * 0.3)
LOCK_START = 4  # s, from which the front's speed is steady

BLOCK_WEIGHT = 1000 * GRAVITY * 0.2 * 0.1  # N/m under water
BLOCK_FRICTION = 0.5
# Of the water that it displaces. With its image in the floor, the block is a square.
BLOCK_ADDED_MASS = 1.19
SPRING_LENGTH = 0.5  # m
HOLDING_SLOPE, SLIDING_SLOPE = 24, 40  # degrees; the friction's angle is 26.6


def judge_lock(outputs: Sequence[Output], _: Path) -> Findings:
    fronts = [run.probes["e.max_x"] for run in outputs]
    shares = [
        100 * (front.y[-1] - front.at(LOCK_START)) / (front.x[-1] - LOCK_START) / LOCK_SPEED
        for front in fronts
    ]
    checks = [
        Check(f"front's speed at spacing {run.spacing}, of theory's", share, "%", 80, 105)
        for run, share in zip(outputs, shares, strict=True)
    ]
    if len(shares) > 1:
        closer = abs(shares[1] - 100) / abs(shares[0] - 100)
        checks.append(Check("finer error over the coarser", closer, high=1))
    curves = [Curve(f"spacing {r.spacing}", f) for r, f in zip(outputs, fronts, strict=True)]
    return Findings(checks, [Panel("time, s", "front, m", curves)])


def judge_disc(outputs: Sequence[Output], _: Path) -> Findings:
    """In potential flow its added mass is the water that it displaces, and 6% for the tank."""
    height = outputs[0].probes["c.y"]
    sunk = height.scaled(-1, origin=height.y[0])
    excess = 1018.2 / 998.2 - 1
    theory = [0.5 * GRAVITY * excess / (1 + excess + 1.06) * t * t for t in sunk.x]
    curves = [Curve("Spume", sunk), Curve("potential flow", Series(sunk.x, theory), "theory")]
    return Findings(
        [within_percent("distance sunk in 1 s", sunk.at(1), curves[1].series.at(1), 10)],
        [Panel("time, s", "distance sunk, m", curves)],
    )


def judge_float_off(outputs: Sequence[Output], _: Path) -> Findings:
    (run,) = outputs
    height = run.probes["c.y"]
    draft = 0.1 * 300 / 998.2
    afloat = (0.8 * 0.3 - 0.2 * 0.1 + 0.2 * draft) / 0.8 - draft + 0.05
    error = (mean(height.between(1, math.inf).y) - afloat) / run.spacing
    return Findings(
        [within("height afloat", error, 1, "spacing")],
        [Panel("time, s", "the box's centre, m", [Curve("Spume", height)])],
    )


def judge_grounding(outputs: Sequence[Output], _: Path) -> Findings:
    (run,) = outputs
    floor, draft, height = 0.007, 0.15, 0.25
    keel = run.probes["hull.y"].scaled(1 / run.spacing, floor + height / 2)
    # The hull displaces its own mass.
    afloat = (run.totals["mass"].y[0] / 998.2 / 1.5 - draft) / run.spacing
    checks = [
        within("keel over the bed at low water", largest(keel.between(6, 8).y), 0.05, "spacing"),
        within("height afloat again", mean(keel.between(14, 16).y) - afloat, 0.5, "spacing"),
        within("heel afloat again", mean(run.probes["heel"].between(14, 16).y), 2, "degrees"),
    ]
    return Findings(checks, [Panel("time, s", "keel, spacings", [Curve("Spume", keel)])])


def pulled(share: float) -> Run:
    settings: dict[str, float | str] = {
        "body.block.spring_to": f"0 {0.05 + SPRING_LENGTH}",
        "body.block.spring_stiffness": share * BLOCK_WEIGHT / SPRING_LENGTH,
        "body.block.spring_length": 0,
    }
    return Run("validation/sunk_block", settings)


def tilted(degrees: float) -> Run:
    angle = math.radians(degrees)
    gravity = f"{GRAVITY * math.sin(angle)} {-GRAVITY * math.cos(angle)}"
    return Run("validation/sunk_block", {"simulation.gravity": gravity, "simulation.end_time": 0.3})


def judge_sunk_block(outputs: Sequence[Output], _: Path) -> Findings:
    spacing = outputs[0].spacing
    light, strong = (run.probes["block.y"].scaled(1 / spacing, 0.05) for run in outputs[:2])
    held, sliding = (run.probes["block.x"] for run in outputs[2:])
    angle = math.radians(SLIDING_SLOPE)
    drive = GRAVITY * (math.sin(angle) - BLOCK_FRICTION * math.cos(angle))
    theory = 0.5 * drive / (2 + BLOCK_ADDED_MASS) * sliding.x[-1] ** 2
    checks = [
        within("lift by 97% of its buoyant weight", light.y[-1], 0.02, "spacing"),
        Check("lift by 103% of it", strong.y[-1], "spacing", low=0.1),
        within(f"slide at {HOLDING_SLOPE} degrees", held.y[-1] / spacing, 0.02, "spacing"),
        within_percent(
            f"slide at {SLIDING_SLOPE} degrees, against Coulomb's", sliding.y[-1], theory, 15
        ),
    ]
    panels = [
        Panel("time, s", "lift, spacings", [Curve("97%", light), Curve("103%", strong)]),
        Panel("time, s", "slide, m", [Curve("holds", held), Curve("slides", sliding)]),
    ]
    return Findings(checks, panels)


def lock(*spacings: float) -> Case:
    runs = [
        Run("validation/lock_exchange", {"simulation.spacing": s}, large=s < 0.01) for s in spacings
    ]
    return Case("lock_exchange", "Lock exchange", runs, judge_lock, colour="body")


QUICK = [
    Case(
        "grounding", "A hull grounds and refloats", [Run("validation/grounding")], judge_grounding
    ),
    Case("float_off", "A box floats off the floor", [Run("validation/float_off")], judge_float_off),
    Case(
        "sunk_block",
        "A sunk block is lifted and slides",
        [pulled(0.97), pulled(1.03), tilted(HOLDING_SLOPE), tilted(SLIDING_SLOPE)],
        judge_sunk_block,
    ),
]
DISC = Case(
    "sinking_disc",
    "A disc 2% denser than water",
    [Run("validation/sinking_disc", large=True)],
    judge_disc,
)
FULL = [lock(0.015, 0.0075), DISC, *QUICK]
COARSE = [lock(0.015), *QUICK]
