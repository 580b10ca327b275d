"""Water in the pores of rubble and soil, and a current that scours a bed."""

import csv
import math
from collections.abc import Sequence
from pathlib import Path

from ..case import GRAVITY, Case, Check, Curve, Findings, Panel, Run, within, within_percent
from ..output import Frame, Output
from ..table import Series, largest, mean, read_table, rms, spread

WATER, VISCOSITY = 998.2, 1.002e-3
DRY_SAND, POROSITY = 1600, 0.4  # of the scenes with a closed form
SUNKEN_SAND = DRY_SAND - (1 - POROSITY) * WATER  # kg/m3, less its buoyancy


def recorded(path: Path, first: str, x: str, y: str) -> Series:
    """The rows that begin with this text."""
    with path.open(newline="") as file:
        rows = [row for row in csv.DictReader(file) if next(iter(row.values())) == first]
    return Series([float(row[x]) for row in rows], [float(row[y]) for row in rows])


def late_mean(series: Series) -> float:
    return mean(series.between(0.6 * series.x[-1], math.inf).y)


def frame_at(run: Output, time: float) -> Frame:
    return next(run.frames(time - 1e-6))


def soil_points(frame: Frame) -> list[tuple[float, float]]:
    """The soil is the first body of these scenes."""
    x, y, _ = frame.position
    return [(a, b) for a, b, body in zip(x, y, frame.scalar("body"), strict=True) if body == 0]


# --- A plug ---

PLUG_LENGTH = 0.3
PLUG_FLOWS = ((2e-4, 2e-4), (2e-3, 1e-3), (0.1, 0.01), (0.5, 0.03))  # m/s, and the grains' m


def ergun_gradient(flux: float, size: float) -> float:
    grains = 1 - POROSITY
    drag = 150 * VISCOSITY * grains / size + 1.75 * WATER * flux
    return drag * grains * flux / (POROSITY**3 * size)


def plug_run(flux: float, size: float) -> Run:
    pump = f"{flux} * min(t, 1)"
    return Run("validation/plug", {"inlet.pump.velocity_x": pump, "porous.gravel.grain_size": size})


def judge_plug(outputs: Sequence[Output], _: Path) -> Findings:
    checks, curves = [], []
    for run, (flux, size) in zip(outputs, PLUG_FLOWS, strict=True):
        before, behind = run.probes["before"], run.probes["behind"]
        drop = Series(before.x, [a - b for a, b in zip(before.y, behind.y, strict=True)])
        expected = PLUG_LENGTH * ergun_gradient(flux, size)
        label = f"Re {WATER * flux * size / VISCOSITY:.2g}"
        checks.append(within_percent(f"drop in pressure at {label}", late_mean(drop), expected, 5))
        curves.append(Curve(label, drop.scaled(1 / expected)))
    return Findings(checks, [Panel("time, s", "drop over Ergun's", curves)])


# --- Dams ---


def judge_seepage(outputs: Sequence[Output], _: Path) -> Findings:
    passed = outputs[0].probes["through.total"]
    end = passed.x[-1]
    dupuit = 0.02 * (0.5**2 - 0.12**2) / (2 * 0.6)
    discharge = (passed.at(end) - passed.at(end / 2)) / (end / 2)
    curves = [
        Curve("Spume", passed),
        Curve("Dupuit", Series([0, end], [0, dupuit * end]), "theory"),
    ]
    checks = [within_percent("discharge, against Dupuit's", discharge, dupuit, 10)]
    return Findings(checks, [Panel("time, s", "water that has passed, m2", curves)])


TANK_LENGTH, ROCK, ROCK_POROSITY, STRIP = 0.89, (0.3, 0.59), 0.49, 0.01


def water_levels(frame: Frame) -> Series:
    """Twice the height of each strip's centre of mass, which needs no porosity."""
    count = round(TANK_LENGTH / STRIP)
    masses, moments = [0.0] * count, [0.0] * count
    for x, y, mass in zip(*frame.position[:2], frame.scalar("mass"), strict=True):
        # Each is shared among four strips, since columns of particles would beat against one.
        for k in range(max(round(x / STRIP) - 2, 0), min(round(x / STRIP) + 2, count)):
            share = mass * (2 - abs(x / STRIP - k - 0.5))
            masses[k] += share
            moments[k] += share * y
    levels = [
        2 * moment / mass if mass else 0 for moment, mass in zip(moments, masses, strict=True)
    ]
    return Series([(k + 0.5) * STRIP for k in range(count)], levels)


def water_under(levels: Series) -> float:
    return STRIP * sum(
        level * (ROCK_POROSITY if ROCK[0] < x < ROCK[1] else 1)
        for x, level in zip(levels.x, levels.y, strict=True)
    )


def judge_porous_dam(outputs: Sequence[Output], records: Path) -> Findings:
    (run,) = outputs
    checks, curves = [], []
    for time in (0.35, 0.75, 1.15, 1.55, 1.95):
        record = recorded(records / "surface.csv", str(time), "x_m", "z_m")
        levels = water_levels(frame_at(run, time))
        error = rms(levels.at(x) - z for x, z in zip(record.x, record.y, strict=True))
        checks.append(Check(f"profile's error at {time} s", 1000 * error, "mm", high=15))
        if time in (0.35, 1.95):
            curves += [Curve(f"{time} s", levels), Curve(f"Lin, {time} s", record, "record")]
    first = 0.29 * 0.35 + 0.025 * (TANK_LENGTH - 0.29 - (1 - ROCK_POROSITY) * (ROCK[1] - ROCK[0]))
    last = water_under(water_levels(run.last_frame()))
    checks.append(within_percent("change of the water's volume", last, first, 1))
    return Findings(checks, [Panel("x, m", "level, m", curves)])


# --- Terzaghi's layer, which is 1 m thick ---

LOAD, CONFINED_MODULUS = 1e4, 1e6 * 0.7 / (1.3 * 0.4)
CONSOLIDATION = 2e-3 * CONFINED_MODULUS / (WATER * GRAVITY)  # m2/s
LOADED_AT = 0.01  # s: the middle of the ramp


def modes(time: float) -> list[tuple[float, float]]:
    """Each wave number, and what is left of it."""
    numbers = [(k + 0.5) * math.pi for k in range(100)]
    return [(m, math.exp(-m * m * CONSOLIDATION * (time - LOADED_AT))) for m in numbers]


def excess_share(time: float, depth: float) -> float:
    return sum(2 / m * math.sin(m * depth) * left for m, left in modes(time))


def settled_share(time: float) -> float:
    return 1 - sum(2 / m**2 * left for m, left in modes(time))


def judge_terzaghi(outputs: Sequence[Output], _: Path) -> Findings:
    """The sudden load sets the layer ringing, so each value is a mean over two such periods."""
    (run,) = outputs
    times = spread(0.1, run.end_time, 78)
    compared = (
        ("pore pressure at the base", "base", 1 / LOAD, [excess_share(t, 1) for t in times]),
        ("pore pressure half way up", "middle", 1 / LOAD, [excess_share(t, 0.5) for t in times]),
        ("settlement", "top.y", -CONFINED_MODULUS / LOAD, list(map(settled_share, times))),
    )
    checks, curves = [], []
    for name, column, unit, exact in compared:
        found = run.probes[column].scaled(unit, run.probes[column].y[0])
        means = [mean(found.between(t - 0.025, t + 0.025).y) for t in times]
        error = largest(abs(m - e) for m, e in zip(means, exact, strict=True))
        checks.append(Check(f"largest error of the {name}", 100 * error, "%", high=5))
        curves += [Curve(name, found), Curve("Terzaghi", Series(times, exact), "theory")]
    return Findings(checks, [Panel("time, s", "share of the load, or of the settlement", curves)])


# --- Seepage forces ---


def judge_heave(outputs: Sequence[Output], _: Path) -> Findings:
    """Once it heaves, its speed grows as the pump's does. That is followed back to 0."""
    (run,) = outputs
    thickness, conductivity = 0.2, 0.005
    rise = run.probes["bed.y"].scaled(1, run.probes["bed.y"].y[0])
    early, late = rise.at(5.5) - rise.at(5), rise.at(6) - rise.at(5.5)
    pumped = (5.25 - 0.5 * early / (late - early)) * 0.005 / 4
    checks = [
        within_percent(
            "gradient at which it heaves", pumped / conductivity, SUNKEN_SAND / WATER, 10
        )
    ]
    drop = late_mean(run.probes["base"].between(5, 6)) - late_mean(run.probes["top"].between(5, 6))
    excess = drop - WATER * GRAVITY * 0.22
    checks.append(
        within_percent("pressure that then bears it", excess, SUNKEN_SAND * GRAVITY * thickness, 10)
    )
    return Findings(checks, [Panel("time, s", "rise of the bed, m", [Curve("Spume", rise)])])


FAILING_SLOPE = math.atan(SUNKEN_SAND / (SUNKEN_SAND + WATER) * math.tan(math.radians(35)))
BEYOND_THEORY = (-2, 2)  # degrees


def slope_run(beyond: float) -> Run:
    angle = FAILING_SLOPE + math.radians(beyond)
    gravity = f"{GRAVITY * math.sin(angle)} {-GRAVITY * math.cos(angle)}"
    return Run("validation/wet_slope", {"simulation.gravity": gravity})


def judge_slope(outputs: Sequence[Output], _: Path) -> Findings:
    slides = [run.probes["slope.x"].scaled(1000, run.probes["slope.x"].y[0]) for run in outputs]
    below, above = (slide.at(2) - slide.at(1) for slide in slides)
    checks = [
        within("slide in a second, 2 degrees below theory's angle", below, 1, "mm"),
        Check("the same, 2 degrees above it", above, "mm", low=20),
    ]
    curves = [Curve(f"{b:+} degrees", s) for b, s in zip(BEYOND_THEORY, slides, strict=True)]
    return Findings(checks, [Panel("time, s", "slide, mm", curves)])


# --- Rondon's columns ---

DENSE: dict[str, float | str] = {
    "material.beads.density": 1525,
    "material.beads.porosity": 0.39,
    "body.column.max": "0.06 0.042",
    "simulation.end_time": 12,
}


def front_of(frame: Frame) -> float:
    """Leaves out the furthest two-hundredth, which may be strays."""
    places = sorted(x for x, _ in soil_points(frame))
    return places[int(0.995 * len(places))]


def judge_columns(outputs: Sequence[Output], records: Path) -> Findings:
    checks, fronts, pressures = [], [], []
    for run, packing in zip(outputs, ("loose", "dense"), strict=True):
        record = recorded(records / "front.csv", packing, "t_s", "x_m")
        frames = list(run.frames())
        front = Series([frame.time for frame in frames], list(map(front_of, frames)))
        checks.append(within_percent(f"last front, {packing}", front.y[-1], max(record.y), 20))
        fronts += [Curve(packing, front), Curve(f"Rondon, {packing}", record, "record")]

        record = recorded(records / "pore_pressure.csv", packing, "t_s", "excess_Pa")
        floor = run.probes["floor"]
        times = spread(0.25, run.end_time - 0.25, round(4 * run.end_time) - 2)
        excess = [mean(floor.between(t - 0.25, t + 0.25).y) - floor.y[0] for t in times]
        ratio = max(excess, key=abs) / max(record.y, key=abs)
        checks.append(
            Check(f"extreme pore pressure over the record's, {packing}", ratio, "", 0.5, 2)
        )
        pressures += [Curve(packing, Series(times, excess)), Curve("Rondon", record, "record")]
    panels = [Panel("time, s", "front, m", fronts), Panel("time, s", "excess, Pa", pressures)]
    return Findings(checks, panels)


# --- Erosion ---


def judge_calm_bed(outputs: Sequence[Output], _: Path) -> Findings:
    (run,) = outputs
    shields = 0.001 * 0.1 * WATER / (SUNKEN_SAND / (1 - POROSITY) * GRAVITY * 0.36e-3)
    numbers = [mean(s for s in frame.scalar("shields") if s > 0) for frame in run.frames(3)]
    moved = run.probes["bed.x"].scaled(1000, run.probes["bed.x"].y[0])
    checks = [
        within_percent("Shields number, against the water's weight", mean(numbers), shields, 20),
        Check("the bed's mean movement", largest(map(abs, moved.y)), "mm", high=0.01),
    ]
    return Findings(checks, [Panel("time, s", "movement, mm", [Curve("Spume", moved)])])


FRICTION_VELOCITIES = (0.028, 0.043)  # m/s
SAND_SIZE, SETTLING_SPEED, CRITICAL_SHIELDS = 0.36e-3, 0.053, 0.034


def live_bed_run(friction: float) -> Run:
    return Run(
        "validation/sand_bed",
        {
            "simulation.gravity": f"{friction**2 / 0.1} -9.81",
            "body.water.velocity_x": f"(y > 0) * {friction} / 0.41 * log(1 + max(y, 0) / 3e-5)",
        },
    )


def judge_live_bed(outputs: Sequence[Output], _: Path) -> Findings:
    """The bed's treatment is calibrated on these flows, so they only guard against a change."""
    weight = SUNKEN_SAND / (1 - POROSITY) / WATER * GRAVITY * SAND_SIZE
    checks, curves = [], []
    for run, friction in zip(outputs, FRICTION_VELOCITIES, strict=True):
        shields = friction**2 / weight
        bed_load = 8 * (shields - CRITICAL_SHIELDS) ** 1.5 * math.sqrt(weight) * SAND_SIZE
        load = bed_load * (1 + (friction / SETTLING_SPEED) ** 2)
        carried = run.probes["bed.x"].scaled(0.04 * (1 - POROSITY) / load, run.probes["bed.x"].y[0])
        ratio = (carried.at(10) - carried.at(3)) / 7
        label = f"a Shields number of {shields:.2f}"
        checks.append(Check(f"load over its formula's, at {label}", ratio, "", 0.5, 2))
        curves.append(Curve(label, carried))
    return Findings(checks, [Panel("time, s", "sand carried over the formula's load, s", curves)])


PIPE, FIRST_BED, BED_FLOOR = 0.05, -0.025, -0.1


def bed_levels(frame: Frame, spacing: float) -> Series:
    """As if the sand around each place lay packed on the floor.

    The weights fall over a whole number of spacings, so that no column of the lattice beats.
    """
    places = [x for x, _ in soil_points(frame)]
    middles, reach = spread(-2 * PIPE, 6 * PIPE, 32), round(0.3 * PIPE / spacing) * spacing
    counts = [sum(max(1 - abs(x - middle) / reach, 0) for x in places) for middle in middles]
    return Series(middles, [BED_FLOOR + count * spacing**2 / reach for count in counts])


def judge_scour(outputs: Sequence[Output], records: Path) -> Findings:
    (run,) = outputs
    record = read_table(records / "depth.csv")["depth_over_D"]
    beds = {frame.time: bed_levels(frame, run.spacing) for frame in run.frames()}
    depths = [(FIRST_BED - min(bed.between(-PIPE, 2 * PIPE).y)) / PIPE for bed in beds.values()]
    depth = Series(list(beds), depths)
    checks = [within_percent(f"depth at {t} s", depth.at(t), record.at(t), 25) for t in (11, 25)]
    profile = recorded(records / "bed.csv", "25", "x_m", "z_m")
    panels = [
        Panel(
            "time, s", "depth, diameters", [Curve("Spume", depth), Curve("Mao", record, "record")]
        ),
        Panel(
            "x, m",
            "bed at 25 s, m",
            [Curve("Spume", beds[max(beds)]), Curve("Mao", profile, "record")],
        ),
    ]
    return Findings(checks, panels)


FULL = [
    Case("plug", "Flow through a plug", [plug_run(*flow) for flow in PLUG_FLOWS], judge_plug),
    Case("seepage_dam", "Seepage through a dam", [Run("validation/seepage_dam")], judge_seepage),
    Case(
        "porous_dam_break",
        "Dam break through rock",
        [Run("validation/porous_dam_break")],
        judge_porous_dam,
        records="lin_1998_porous_dam",
    ),
    Case("terzaghi", "Terzaghi's consolidation", [Run("validation/terzaghi")], judge_terzaghi),
    Case("heave", "Upward seepage through sand", [Run("validation/heave")], judge_heave),
    Case(
        "wet_slope",
        "An endless slope with seepage",
        list(map(slope_run, BEYOND_THEORY)),
        judge_slope,
        colour="speed",
    ),
    Case(
        "wet_columns",
        "Loose and dense columns under a liquid",
        [Run("validation/wet_column"), Run("validation/wet_column", DENSE)],
        judge_columns,
        records="rondon_2011_collapse",
    ),
    Case(
        "calm_bed",
        "A bed at half of Shields' stress",
        [Run("validation/sand_bed")],
        judge_calm_bed,
        colour="speed",
    ),
    Case(
        "live_bed",
        "The load of a uniform current",
        list(map(live_bed_run, FRICTION_VELOCITIES)),
        judge_live_bed,
        colour="speed",
    ),
    Case(
        "pipe_scour",
        "Scour under a pipe",
        [Run("validation/pipe_scour", large=True)],
        judge_scour,
        records="mao_1986_scour",
        may_spill=True,
        colour="speed",
    ),
]
COARSE: list[Case] = []
