"""Metal at high rates: Taylor bars, shocks and spall."""

import math
from collections.abc import Sequence
from functools import partial
from pathlib import Path

from ..case import Case, Check, Curve, Findings, Panel, Run, within, within_percent
from ..output import Output
from ..table import Series, largest, mean

BENCHMARK_LENGTH, BENCHMARK_RADIUS = 21.42, 7.22  # mm: converged finite elements
# By speed, the final length in mm: Johnson and Cook's, and finite elements' with these constants.
SHOTS = {130: (19.558, 20.65), 146: (18.694, 19.79), 190: (16.205, 17.35)}
DENSITY, BULK_SOUND_SPEED, HUGONIOT_SLOPE, IMPACT_SPEED = 8930, 3940, 1.489, 1000
FLYER, TARGET = 0.002, 0.004


def bar_size(run: Output) -> tuple[float, float]:
    """The length, and the foot's radius, in mm.

    Each is measured between particle centres, plus half the local gap: a layer of the lattice gives
    the length, and the outermost particle of the first layer, scaled to the drawn rim, the radius.
    """
    start, end = next(run.frames()), run.last_frame()
    layers: dict[int, list[int]] = {}
    for k, z in enumerate(start.position[2]):
        layers.setdefault(round((z - start.position[2][0]) / run.spacing), []).append(k)
    heights = [mean(end.position[2][k] for k in layers[n]) for n in sorted(layers)]
    length = 1.5 * (heights[-1] - heights[0]) - 0.5 * (heights[-2] - heights[1])

    foot = layers[min(layers)]
    before, after = (
        sorted(math.hypot(frame.position[0][k], frame.position[1][k]) for k in foot)
        for frame in (start, end)
    )
    rim = run.spacing * math.sqrt(len(foot) / math.pi)
    outer = round(2 * math.pi * rim / run.spacing)  # the particles of the outermost ring
    return 1000 * length, 1000 * rim * mean(after[-outer:]) / mean(before[-outer:])


def energy_curves(run: Output) -> tuple[Series, list[Curve]]:
    kinetic, internal = run.totals["kinetic_energy"], run.totals["internal_energy"]
    total = Series(kinetic.x, [a + b for a, b in zip(kinetic.y, internal.y, strict=True)])
    return total, [Curve("kinetic", kinetic), Curve("internal", internal), Curve("total", total)]


def judge_taylor(outputs: Sequence[Output], _: Path) -> Findings:
    (run,) = outputs
    length, radius = bar_size(run)
    total, curves = energy_curves(run)
    # The first row already holds the heat of the layer that the wall is about to stop.
    start = run.totals["kinetic_energy"].y[0]
    change = largest(abs(100 * (energy / start - 1)) for energy in total.y[1:])
    checks = [
        within_percent("error of the length", length, BENCHMARK_LENGTH, 2),
        within_percent("error of the foot's radius", radius, BENCHMARK_RADIUS, 7),
        Check("change of the total energy", change, "%", high=2),
    ]
    return Findings(checks, [Panel("time, s", "energy, J", curves)])


def judge_shots(speeds: Sequence[int], outputs: Sequence[Output], _: Path) -> Findings:
    lengths = [bar_size(run)[0] for run in outputs]
    checks = []
    for speed, length in zip(speeds, lengths, strict=True):
        measured, computed = SHOTS[speed]
        checks += [
            within_percent(f"length at {speed} m/s, against the experiment", length, measured, 9),
            within_percent(f"length at {speed} m/s, against finite elements", length, computed, 4),
        ]
    curves = [
        Curve("Spume", Series(speeds, lengths)),
        *(
            Curve(label, Series(list(SHOTS), [shot[k] for shot in SHOTS.values()]), "marks")
            for k, label in enumerate(("experiment", "finite elements"))
        ),
    ]
    return Findings(checks, [Panel("speed, m/s", "final length, mm", curves)])


def spall_plane(run: Output) -> float:
    """The middle of the failed layer, as drawn. The release waves are ramps, so it is thick."""
    drawn, damage = next(run.frames()).position[0], run.last_frame().scalar("damage")
    return mean(x for x, failed in zip(drawn, damage, strict=True) if failed >= 1)


def judge_plates(outputs: Sequence[Output], _: Path) -> Findings:
    whole, spalled = outputs
    shock_speed = BULK_SOUND_SPEED + HUGONIOT_SLOPE * IMPACT_SPEED / 2
    hugoniot = DENSITY * shock_speed * IMPACT_SPEED / 2
    near, far = whole.probes["near"], whole.probes["far"]
    arrivals = [gauge.rises_through(hugoniot / 2)[0] for gauge in (near, far)]
    plateau = mean(near.between(arrivals[0] + 0.15e-6, arrivals[0] + 0.45e-6).y)
    # The two release waves meet as far from the target's back as the flyer is thick.
    miss = (spall_plane(spalled) - (TARGET - FLYER)) / spalled.spacing
    checks = [
        within_percent(
            "error of the shock's speed", 0.002 / (arrivals[1] - arrivals[0]), shock_speed, 2
        ),
        within_percent("error of the pressure", plateau, hugoniot, 3),
        within("error of the spall plane", miss, 3, "spacing"),
    ]
    curves = [
        Curve("1 mm into the target", near),
        Curve("3 mm", far),
        Curve("Hugoniot", Series([0, whole.end_time], [hugoniot, hugoniot]), "theory"),
    ]
    panels = [
        Panel("time, s", "pressure, Pa", curves),
        Panel("time, s", "energy with spall, J/m", energy_curves(spalled)[1]),
    ]
    return Findings(checks, panels)


def taylor(spacing: float) -> Case:
    run = Run("taylor_bar", {"simulation.spacing": spacing, "output.interval": 80e-6}, large=True)
    return Case("taylor_bar", "Taylor bar", [run], judge_taylor, colour="plastic_strain")


def shots(speeds: Sequence[int], layers: int) -> Case:
    runs = [
        Run(
            "validation/copper_shot",
            {"body.bar.velocity": f"0 0 -{speed}", "simulation.spacing": 0.0254 / layers},
            large=True,
        )
        for speed in speeds
    ]
    title = "Johnson and Cook's copper shots"
    return Case("copper_shots", title, runs, partial(judge_shots, speeds), colour="temperature")


PLATES = Case(
    "plate_impact",
    "Copper on copper at 1 km/s, and spall",
    [
        Run("validation/plate_impact", {"simulation.end_time": 1.2e-6}),
        Run(
            "validation/plate_impact",
            {"material.copper.spall_strength": 1.2e9},
        ),
    ],
    judge_plates,
    colour="damage",
)

FULL = [taylor(0.0004), shots(list(SHOTS), 60), PLATES]
COARSE = [taylor(0.0324 / 40), shots([190], 30), PLATES]
