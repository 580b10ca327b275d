"""Bodies that rest on, bounce off and press against walls and each other."""

import math
from collections.abc import Sequence
from pathlib import Path

from ..case import GRAVITY, Case, Check, Curve, Findings, Panel, Run, within, within_percent
from ..output import Output
from ..table import Series, largest, spread

MASSES = {"stack": 80, "heavy_load": 150.5}  # kg/m
RESTITUTIONS = (0.2, 0.5, 0.9)
BALL_RADIUS, MODULUS, POISSON_RATIO = 0.01, 1e9, 0.3  # m, Pa
CONTACT_MODULUS = MODULUS / (1 - POISSON_RATIO**2)


def judge_stacks(outputs: Sequence[Output], _: Path) -> Findings:
    checks, curves = [], []
    for (name, mass), run in zip(MASSES.items(), outputs, strict=True):
        label, weight = name.replace("_", " "), mass * GRAVITY
        share = run.probes["floor.y"].scaled(-1 / weight)
        errors = [abs(s - 1) for s in share.between(1, math.inf).y]
        speed = largest(run.totals["max_speed"].between(1, math.inf).y)
        kinds = (run.totals[f"{kind}_energy"].y for kind in ("kinetic", "potential"))
        energy = [sum(row) for row in zip(*kinds, strict=True)]
        gain = (largest(energy) - energy[0]) / (weight * run.spacing)
        checks += [
            Check(
                f"{label}: largest error of the weight after 1 s",
                100 * largest(errors),
                "%",
                high=1,
            ),
            Check(f"{label}: largest speed after 1 s", 1000 * speed, "mm/s", high=0.1),
            Check(f"{label}: energy gained, as a lift", gain, "spacing", high=1e-4),
        ]
        curves.append(Curve(label, share))
    return Findings(checks, [Panel("time, s", "force on the floor, of the weight", curves)])


def last_speed(path: Series) -> float:
    return (path.y[-1] - path.y[-2]) / (path.x[-1] - path.x[-2])


def judge_bounces(outputs: Sequence[Output], _: Path) -> Findings:
    checks, curves = [], []
    for chosen, run in zip(RESTITUTIONS, outputs, strict=True):
        ball, cue, target = (last_speed(run.probes[p]) for p in ("ball.y", "cue.x", "target.x"))
        checks += [
            within(f"error of {chosen}, on a floor", ball - chosen, 0.05, ""),
            within(f"error of {chosen}, between discs", target - cue - chosen, 0.05, ""),
        ]
        curves.append(Curve(f"restitution {chosen}", run.probes["ball.y"]))
    return Findings(checks, [Panel("time, s", "the ball's height, m", curves)])


def judge_held(outputs: Sequence[Output], _: Path) -> Findings:
    (run,) = outputs
    path = run.probes["block.x"]
    moved = path.scaled(1 / run.spacing, path.y[0])
    return Findings(
        [Check("furthest that it moves", largest(map(abs, moved.y)), "spacing", high=0.1)],
        [Panel("time, s", "distance moved, spacings", [Curve("Spume", moved)])],
    )


def judge_hertz(outputs: Sequence[Output], _: Path) -> Findings:
    (run,) = outputs
    force, platen = run.probes["press.z"], run.probes["platen.z"]
    found = Series(platen.scaled(-1 / BALL_RADIUS, platen.y[0]).y, force.y)
    depths = spread(0, found.x[-1], 40)
    hertz = Series(depths, [4 / 3 * CONTACT_MODULUS * BALL_RADIUS**2 * d**1.5 for d in depths])
    # Hertz's bodies are endless. The far platen lifts a ball's middle by this (Tatara 1991).
    lift = ((1 + POISSON_RATIO) / 4 + (1 - POISSON_RATIO**2) / 2) / (
        math.pi * MODULUS * BALL_RADIUS**2
    )
    ball = Series([d - lift * f for d, f in zip(depths, hertz.y, strict=True)], hertz.y)
    marks = ((0.005, hertz, "Hertz's"), (0.01, hertz, "Hertz's"), (0.018, ball, "Tatara's"))
    checks = [
        within_percent(
            f"force at {depth} radii, against {name}", found.at(depth), law.at(depth), 10
        )
        for depth, law, name in marks
    ]
    curves = [
        Curve("Spume", found),
        Curve("Hertz", hertz, "theory"),
        Curve("Tatara", ball, "theory"),
    ]
    return Findings(checks, [Panel("depth, of the radius", "force, N", curves)])


def bounce(chosen: float) -> Run:
    return Run("validation/bounce", {f"body.{b}.restitution": chosen for b in ("ball", "cue")})


COARSE = [
    Case("stacks", "Rigid boxes at rest", [Run(f"validation/{s}") for s in MASSES], judge_stacks),
    Case("bounces", "A chosen restitution", [bounce(e) for e in RESTITUTIONS], judge_bounces),
    Case("held_block", "An elastic block on a slope", [Run("validation/held_block")], judge_held),
]
FULL = [
    *COARSE,
    Case(
        "hertz",
        "An elastic sphere between platens",
        [Run("validation/hertz", large=True)],
        judge_hertz,
        colour="von_mises",
    ),
]
