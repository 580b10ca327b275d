"""Laminar flows, against series solutions and the cavity of Ghia, Ghia and Shin (1982)."""

import math
from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path

from ..case import Case, Check, Curve, Findings, Panel, Run, within_percent
from ..output import Output
from ..table import Series, largest, read_table, rms, spread

# Both channels: the gap in m, the kinematic viscosity in m2/s, the final peak speed in m/s.
GAP, CHANNEL_VISCOSITY, CHANNEL_SPEED = 0.1, 1e-3, 0.1
TERMS = 40


def channel_mode(n: int, y: float, time: float) -> float:
    wave_number = n * math.pi / GAP
    return math.sin(wave_number * y) * math.exp(-CHANNEL_VISCOSITY * wave_number**2 * time)


def poiseuille(y: float, time: float) -> float:
    transient = sum(32 / (n * math.pi) ** 3 * channel_mode(n, y, time) for n in range(1, TERMS, 2))
    return CHANNEL_SPEED * (4 * y * (GAP - y) / GAP**2 - transient)


def couette(y: float, time: float) -> float:
    transient = sum(math.cos(n * math.pi) / n * channel_mode(n, y, time) for n in range(1, TERMS))
    return CHANNEL_SPEED * (y / GAP + 2 / math.pi * transient)


def judge_channel(
    exact: Callable[[float, float], float], outputs: Sequence[Output], _: Path
) -> Findings:
    (run,) = outputs
    errors: list[float] = []
    curves = []
    across = spread(0, GAP, 50)
    for index, frame in enumerate(run.frames(start=0.5)):
        heights, speeds = frame.position[1], frame.arrays["velocity"][0]
        errors += (abs(u - exact(y, frame.time)) for y, u in zip(heights, speeds, strict=True))
        if index in (0, 1, 3, 9):
            theory = Series(across, [exact(y, frame.time) for y in across])
            curves.append(Curve(f"{frame.time:g} s", Series(heights, speeds), "dots"))
            curves.append(Curve("series", theory, "theory"))
    error = 100 * largest(errors) / CHANNEL_SPEED
    return Findings(
        [Check("largest velocity error, of the final peak", error, "%", high=2)],
        [Panel("y, m", "velocity, m/s", curves)],
    )


def judge_taylor_green(outputs: Sequence[Output], _: Path) -> Findings:
    start_energy, decay_rate = 250, 16 * math.pi**2 / 100  # J/m, 1/s
    curves, worst = [], []
    for run in outputs:
        energy = run.totals["kinetic_energy"]
        errors = [
            100 * (value / (start_energy * math.exp(-decay_rate * time)) - 1)
            for time, value in zip(energy.x, energy.y, strict=True)
        ]
        curves.append(Curve(f"{1 / run.spacing:.0f} across", Series(energy.x, errors)))
        worst.append((curves[-1].label, largest(map(abs, errors))))
    checks = [Check(f"kinetic energy error, {label}", e, "%", high=5) for label, e in worst[1:]]
    finest, least = worst[-1]
    checks += [
        Check(
            f"order from {label} to {finest}",
            math.log(error / least) / math.log(run.spacing / outputs[-1].spacing),
            low=1,
        )
        for (label, error), run in zip(worst[:-1], outputs, strict=False)
    ]
    return Findings(checks, [Panel("time, s", "kinetic energy error, %", curves)])


def judge_spin_up(outputs: Sequence[Output], _: Path) -> Findings:
    """The angular momentum is 1 - 8 sum exp(-z^2 nu t / R^2) / z^2, over the zeros z of J1."""
    (run,) = outputs
    radius, rate, diffusivity = 0.3, 2 * math.pi, 0.005
    zeros = [z - 3 / (8 * z) for z in (math.pi * (n + 0.25) for n in range(1, TERMS))]
    rigid = 0.5 * run.totals["mass"].y[0] * radius**2 * rate
    found = run.totals["angular_momentum_z"].between(0.1, math.inf).scaled(100 / rigid)
    theory = [
        100 - 800 * sum(math.exp(-z * z * diffusivity * t / radius**2) / z**2 for z in zeros)
        for t in found.x
    ]
    error = largest(abs(a - b) for a, b in zip(found.y, theory, strict=True))
    curves = [Curve("Spume", found), Curve("series", Series(found.x, theory), "theory")]
    return Findings(
        [Check("largest error of the angular momentum, of the final one", error, "%", high=2)],
        [Panel("time, s", "angular momentum, % of rigid rotation's", curves)],
    )


def judge_bucket(outputs: Sequence[Output], _: Path) -> Findings:
    (run,) = outputs
    rate = math.radians(480)
    speeds = {r: run.probes[f"{name}.y"] for name, r in (("v1", 0.06), ("v2", 0.1))}
    checks = [
        within_percent(f"speed at r = {r} m, against the bucket's", speed.y[-1], rate * r, 2)
        for r, speed in speeds.items()
    ]
    curves = [Curve(f"r = {r} m", speed.scaled(1 / (rate * r))) for r, speed in speeds.items()]
    return Findings(checks, [Panel("time, s", "speed over the bucket's", curves)])


class Centreline:
    """The cavity's velocity across its middle, averaged over the last fifth of the run.

    Component 0 is u along x = 1/2, and component 1 is v along y = 1/2.
    """

    def __init__(self, run: Output, component: int) -> None:
        self.width = 0.8 * run.spacing
        self.samples = [
            (across - 0.5, along, velocity)
            for frame in run.frames(start=0.8 * run.end_time)
            for across, along, velocity in zip(
                frame.position[component],
                frame.position[1 - component],
                frame.arrays["velocity"][component],
                strict=True,
            )
            if abs(across - 0.5) < 3 * self.width
        ]

    def at(self, station: float) -> float:
        """Fits a weighted straight line, since a plain average is biased beside a wall."""
        total = first = second = value = moment = 0.0
        for across, along, velocity in self.samples:
            offset = along - station
            weight = math.exp(-(across**2 + offset**2) / self.width**2)
            total += weight
            first += weight * offset
            second += weight * offset**2
            value += weight * velocity
            moment += weight * velocity * offset
        determinant = total * second - first**2
        return (value * second - moment * first) / determinant if determinant > 0 else math.nan


def compare_cavity(run: Output, published: Sequence[Series]) -> Findings:
    checks, panels = [], []
    stations = spread(0.01, 0.99, 98)
    for component, (name, axis) in enumerate([("u", "y"), ("v", "x")]):
        line, record = Centreline(run, component), published[component]
        error = rms(line.at(x) - y for x, y in zip(record.x, record.y, strict=True))
        checks.append(Check(f"rms error of {name}, of the lid's speed", 100 * error, "%", high=3))
        profile = Series(stations, [line.at(station) for station in stations])
        curves = [Curve("Spume", profile), Curve("Ghia et al.", record, "marks")]
        panels.append(Panel(axis, f"{name} on the centreline", curves))
    return Findings(checks, panels)


def judge_cavity(reynolds: int, outputs: Sequence[Output], records: Path) -> Findings:
    u = read_table(records / "u_vertical_centreline.csv")[f"u_over_U_Re{reynolds}"]
    v = read_table(records / "v_horizontal_centreline.csv")[f"v_over_U_Re{reynolds}"]
    # The rows on the walls are boundary conditions, and would flatter the error.
    return compare_cavity(outputs[0], [u.between(0.01, 0.99), v.between(0.01, 0.99)])


def judge_cavity_extremes(outputs: Sequence[Output], _: Path) -> Findings:
    """The extremes at Re = 100 in tables I and II of J. Comput. Phys. 48, 387-411."""
    u = Series([0.4531], [-0.2109])
    v = Series([0.2344, 0.8047], [0.17527, -0.24533])
    return compare_cavity(outputs[0], [u, v])


def channel(name: str, exact: Callable[[float, float], float]) -> Case:
    judge = partial(judge_channel, exact)
    runs = [Run(f"validation/{name}")]
    return Case(name, f"{name.capitalize()} flow from rest", runs, judge, colour="speed")


def cavity(reynolds: int, spacing: float, end_time: float) -> Case:
    settings = {
        "material.oil.viscosity": 1000 / reynolds,
        "simulation.spacing": spacing,
        "simulation.end_time": end_time,
    }
    return Case(
        f"cavity_re{reynolds}",
        f"Lid-driven cavity, Re {reynolds}",
        [Run("validation/cavity", settings, large=True)],
        partial(judge_cavity, reynolds),
        records="ghia_1982",
        colour="speed",
    )


QUICK = [
    channel("poiseuille", poiseuille),
    channel("couette", couette),
    Case(
        "taylor_green",
        "Taylor-Green vortex, Re 100",
        [Run("validation/taylor_green", {"simulation.spacing": 1 / n}) for n in (25, 50, 100)],
        judge_taylor_green,
    ),
    Case(
        "spin_up",
        "A full drum spins up",
        [Run("validation/spinning_drum", {"body.pool.where": "y < 1"})],
        judge_spin_up,
        colour="speed",
    ),
    Case(
        "spinning_bucket",
        "A liquid in a spinning bucket",
        [Run("validation/spinning_bucket")],
        judge_bucket,
        colour="speed",
    ),
]
FULL = [*QUICK, cavity(100, spacing=0.01, end_time=20), cavity(1000, spacing=0.005, end_time=50)]
COARSE = [
    *QUICK,
    Case(
        "cavity_re100",
        "Lid-driven cavity, Re 100",
        [Run("validation/cavity", {"simulation.spacing": 0.025, "simulation.end_time": 10})],
        judge_cavity_extremes,
        colour="speed",
    ),
]
