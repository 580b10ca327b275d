"""Gravity waves, against linear theory and two experiments."""

import cmath
import math
from collections.abc import Sequence
from functools import partial
from pathlib import Path

from ..case import GRAVITY, Case, Check, Curve, Findings, Motion, Panel, Run, within, within_percent
from ..output import Output
from ..table import Series, largest, mean, read_table, spread

STANDING_HEIGHT = 0.1
STANDING_PERIOD = 2 * math.pi / math.sqrt(GRAVITY * math.pi * math.tanh(math.pi))

FLUME_DEPTH = 0.31
FLUME_GAUGES = {"near": 1.38, "middle": 2.83, "far": 4.12}  # x in m
SINE_STROKE, SINE_PERIOD = 0.05, 1.0

TANK_HEIGHT, TANK_PERIOD, TANK_WAVELENGTH = 0.08, 1.2, 2.048
TANK_GAUGES = {"well_before_far": 19.9, "before_far": 20.2, "far": 20.5}  # x in m
TANK_PERIODS = 8  # that are measured, at the end

IMPACT_TIMES = (2.375, 4.067, 5.672, 7.303)  # s, of the recorded peaks
IMPACT_WINDOW = 0.4  # s either side: a quarter of the roll's period
TILT, TILT_TIME, SLOSH_PERIOD = 4.0, 4.8, 1.92  # degrees, s, s


def judge_standing_wave(periods: int, outputs: Sequence[Output], _: Path) -> Findings:
    (run,) = outputs
    side, middle = run.probes["side"], run.probes["middle"]
    # Opposite antinodes: their difference is free of the mean level and the second harmonic.
    wave = Series(side.x, [(a - b) / 2 for a, b in zip(side.y, middle.y, strict=True)])

    # Noise may cross zero again just after a true crossing.
    crossings = [0.0]
    for time in wave.rises_through(0):
        if time - crossings[-1] > 0.75 * STANDING_PERIOD:
            crossings.append(time)
    period = crossings[-1] / (len(crossings) - 1) if len(crossings) > periods else math.nan
    last = wave.between((periods - 0.5) * STANDING_PERIOD, (periods + 0.5) * STANDING_PERIOD)
    lost = 100 * (1 - last.height() / STANDING_HEIGHT)

    theory = [STANDING_HEIGHT / 2 * math.sin(2 * math.pi * t / STANDING_PERIOD) for t in wave.x]
    curves = [Curve("Spume", wave), Curve("linear theory", Series(wave.x, theory), "theory")]
    return Findings(
        [
            within_percent("period error", period, STANDING_PERIOD, 2),
            within(f"height lost in {periods} periods", lost, 5, "%"),
        ],
        [Panel("time, s", "elevation, m", curves)],
    )


def judge_far_wall(outputs: Sequence[Output], _: Path) -> Findings:
    alone, beside = (run.probes["l"] for run in outputs)
    change = largest(abs(a - b) for a, b in zip(alone.y, beside.y, strict=False))
    curves = [Curve("alone", alone), Curve("with the wall", beside, "theory")]
    return Findings(
        [
            Check(
                "change of the level, of the wave's height",
                100 * change / alone.height(),
                "%",
                high=1,
            )
        ],
        [Panel("time, s", "level, m", curves)],
    )


def first_harmonic(level: Series) -> complex:
    turns = (cmath.exp(2j * math.pi * t / TANK_PERIOD) for t in level.x)
    still = mean(level.y)
    return (
        2 * sum((y - still) * turn for y, turn in zip(level.y, turns, strict=True)) / len(level.y)
    )


def reflection(amplitudes: Sequence[complex], places: Sequence[float]) -> float:
    """Fits a wave each way to the gauges, by least squares (Mansard and Funke 1980)."""
    phases = [cmath.exp(2j * math.pi * x / TANK_WAVELENGTH) for x in places]
    onward = sum(a / phase for a, phase in zip(amplitudes, phases, strict=True))
    back = sum(a * phase for a, phase in zip(amplitudes, phases, strict=True))
    cross = sum(phase * phase for phase in phases) / len(phases)
    return abs(back - cross * onward) / abs(onward - cross.conjugate() * back)


def judge_wave_tank(outputs: Sequence[Output], _: Path) -> Findings:
    (run,) = outputs
    start = run.end_time - TANK_PERIODS * TANK_PERIOD
    checks, panels = [], []
    for name, where, mark in (("near", "two", 10), ("far", "ten", 8)):
        level = run.probes[name]
        begins = spread(start, run.end_time, TANK_PERIODS)[:-1]
        height = mean(level.between(t, t + TANK_PERIOD).height() for t in begins)
        label = f"after {where} wavelengths"
        checks.append(within_percent(f"height error {label}", height, TANK_HEIGHT, mark))
        panels.append(Panel("time, s", f"level {label}, m", [Curve("Spume", level)]))
    amplitudes = [
        first_harmonic(run.probes[name].between(start + 1e-6, run.end_time)) for name in TANK_GAUGES
    ]
    back = reflection(amplitudes, list(TANK_GAUGES.values()))
    return Findings([*checks, Check("reflection", 100 * back, "%", high=10)], panels)


def recorded_piston(records: Path) -> Series:
    return read_table(records / "gauges.csv")["piston_x_m"]


def judge_flume(outputs: Sequence[Output], records: Path) -> Findings:
    gauges = read_table(records / "gauges.csv")
    checks, panels = [], []
    for name, x in FLUME_GAUGES.items():
        level = outputs[0].probes[name].scaled(1, origin=FLUME_DEPTH)
        record = gauges[f"eta_x{x}_m"].between(0, 8)
        height, recorded = level.between(5, 8).height(), record.between(5, 8).height()
        checks.append(within_percent(f"wave height error at x = {x} m", height, recorded, 10))
        curves = [Curve("Spume", level), Curve("experiment", record, "record")]
        panels.append(Panel("time, s", f"elevation at x = {x} m, m", curves))
    return Findings(checks, panels)


def sine_piston(_: Path) -> Series:
    """Grows to its full stroke over the first period."""
    times = spread(0, 5 * SINE_PERIOD, 500)
    cycles = [time / SINE_PERIOD for time in times]
    return Series(times, [SINE_STROKE / 2 * min(n, 1) * math.sin(2 * math.pi * n) for n in cycles])


def piston_wave_height() -> float:
    """Biesel's linear theory of a piston wavemaker."""
    deep_kh = (2 * math.pi / SINE_PERIOD) ** 2 * FLUME_DEPTH / GRAVITY
    kh = deep_kh
    for _ in range(50):
        kh = deep_kh / math.tanh(kh)
    return SINE_STROKE * 2 * (math.cosh(2 * kh) - 1) / (math.sinh(2 * kh) + 2 * kh)


def judge_sine_flume(outputs: Sequence[Output], _: Path) -> Findings:
    (run,) = outputs
    level = run.probes["near"].scaled(1, origin=FLUME_DEPTH)
    height = level.between(run.end_time - SINE_PERIOD, math.inf).height()
    return Findings(
        [within_percent("wave height against linear theory", height, piston_wave_height(), 15)],
        [Panel("time, s", "elevation, m", [Curve("Spume", level)])],
    )


def recorded_roll(records: Path) -> Series:
    return read_table(records / "roll_angle.csv")["angle_deg"]


def judge_rolling_tank(outputs: Sequence[Output], records: Path) -> Findings:
    pressure = outputs[0].probes["sensor"].dry_as_zero()
    record = read_table(records / "pressure_sensor1.csv")["p_Pa"]
    checks = []
    for time in IMPACT_TIMES:
        peak = pressure.between(time - IMPACT_WINDOW, time + IMPACT_WINDOW).peak_position()
        checks.append(within(f"lateness of the impact at {time} s", peak - time, 0.08, "s"))
    curves = [Curve("Spume", pressure), Curve("experiment", record, "record")]
    return Findings(checks, [Panel("time, s", "pressure, Pa", curves)])


def slow_tilt(_: Path) -> Series:
    """Half a cosine over two and a half sloshing periods, which leaves the water nearly still."""
    times = spread(0, TILT_TIME, 480)
    return Series(times, [TILT / 2 * (1 - math.cos(math.pi * t / TILT_TIME)) for t in times])


def judge_tilted_tank(outputs: Sequence[Output], _: Path) -> Findings:
    pressure = outputs[0].probes["floor"]
    tilt = math.radians(TILT)
    expected = 998 * GRAVITY * (0.093 * math.cos(tilt) + 0.4 * math.sin(tilt))
    settled = pressure.between(TILT_TIME, math.inf)
    theory = Series(settled.x, [expected] * len(settled.x))
    curves = [Curve("Spume", pressure), Curve("hydrostatic", theory, "theory")]
    check = within_percent("pressure error on the tilted floor", mean(settled.y), expected, 5)
    return Findings([check], [Panel("time, s", "pressure, Pa", curves)])


FAR_WALL = {"wall.pit.shape": "box", "wall.pit.min": "2 -5", "wall.pit.max": "2.2 -4.9"}
SEICHE_START = {"simulation.end_time": 3, "output.probe_interval": 0.02}
SEICHE = Case(
    "far_wall",
    "A seiche beside a far wall, and in a longer run",
    [
        Run("validation/seiche", SEICHE_START),
        Run("validation/seiche", {**SEICHE_START, **FAR_WALL, "simulation.end_time": 4}),
    ],
    judge_far_wall,
)
FULL = [
    SEICHE,
    Case(
        "standing_wave",
        "Standing wave",
        [Run("validation/standing_wave", large=True)],
        partial(judge_standing_wave, 10),
    ),
    Case(
        "piston_flume",
        "Piston flume (CIEMito)",
        [
            Run(
                "validation/piston_flume",
                {},
                Motion("piston", "move_x", recorded_piston),
                large=True,
            )
        ],
        judge_flume,
        records="ciemito_wave_flume",
    ),
    Case(
        "rolling_tank",
        "Rolling tank (SPHERIC Test 10)",
        [Run("validation/rolling_tank", {}, Motion("tank", "turn", recorded_roll), large=True)],
        judge_rolling_tank,
        records="spheric10_sloshing",
    ),
    Case(
        "wave_tank",
        "Regular waves over ten wavelengths",
        [Run("wave_tank", {"output.interval": 20}, large=True)],
        judge_wave_tank,
        colour="speed",
    ),
]
COARSE = [
    SEICHE,
    Case(
        "standing_wave",
        "Standing wave",
        [
            Run(
                "validation/standing_wave",
                {"simulation.spacing": 0.025, "simulation.end_time": 3.5 * STANDING_PERIOD},
            )
        ],
        partial(judge_standing_wave, 3),
    ),
    Case(
        "piston_flume",
        "Piston flume, driven by a sine",
        [
            Run(
                "validation/piston_flume",
                {"simulation.spacing": FLUME_DEPTH / 16, "simulation.end_time": 3.5},
                Motion("piston", "move_x", sine_piston),
            )
        ],
        judge_sine_flume,
    ),
    Case(
        "rolling_tank",
        "Rolling tank, tilted slowly",
        [
            Run(
                "validation/rolling_tank",
                {"simulation.spacing": 0.0155, "simulation.end_time": TILT_TIME + SLOSH_PERIOD},
                Motion("tank", "turn", slow_tilt),
            )
        ],
        judge_tilted_tank,
    ),
]
