"""Jointed bodies, dry and in syrup."""

import cmath
import math
from collections.abc import Mapping, Sequence
from functools import partial
from pathlib import Path

from ..case import Case, Check, Curve, Findings, Panel, Run, within_percent
from ..linear import Matrix, solve
from ..output import Output
from ..table import Series, largest, mean, spread

Point = Sequence[float]
End = tuple[str, int] | Point  # of a bar, 0 or 1, or else on the ground

PENDULUM_JOINTS: list[tuple[End, End]] = [(("upper", 0), (0, 0, 0)), (("upper", 1), ("lower", 0))]
FOUR_BAR_JOINTS: list[tuple[End, End]] = [
    (("crank", 0), (0, 0, 0)),
    (("crank", 1), ("coupler", 0)),
    (("coupler", 1), ("rocker", 0)),
    (("rocker", 1), (0.4, 0, 0)),
]
CRANK, ROD, CRANK_RATE, PISTON_DAMPING = 0.1, 0.4, 2 * math.pi, 500
ROTOR_RATE, ROTOR_RADIUS, CUP_RADIUS, PADDLE = 2 * math.pi / 3, 0.05, 0.1, 0.04 + 0.012j


def path_of(end: End, probes: Mapping[str, Series]) -> list[Point]:
    """A bar has probes at a quarter and at three quarters of its length."""
    name, side = end[:2]
    if not isinstance(name, str):
        return [[float(x) for x in end]] * len(probes["time"].x)
    axes = [
        zip(probes[f"{name}_near.{a}"].y, probes[f"{name}_far.{a}"].y, strict=True) for a in "xyz"
    ]
    places = [[near + (far - near) * (2 * side - 0.5) for near, far in axis] for axis in axes]
    return list(zip(*places, strict=True))


def judge_swinging(joints: list[tuple[End, End]], outputs: Sequence[Output], _: Path) -> Findings:
    (run,) = outputs
    kinetic, potential = run.totals["kinetic_energy"], run.totals["potential_energy"]
    sums = [a + b for a, b in zip(kinetic.y, potential.y, strict=True)]
    energy = Series(kinetic.x, sums).scaled(100 / largest(kinetic.y), sums[0])
    gaps = [map(math.dist, path_of(a, run.probes), path_of(b, run.probes)) for a, b in joints]
    gap = Series(kinetic.x, [largest(row) / run.spacing for row in zip(*gaps, strict=True)])
    return Findings(
        [
            Check("change of energy", largest(map(abs, energy.y)), "%", high=0.5),
            Check("widest gap in a joint", largest(gap.y), "spacings", high=0.01),
        ],
        [
            Panel("time, s", "change of energy, %", [Curve("Spume", energy)]),
            Panel("time, s", "gap, spacings", [Curve("Spume", gap)]),
        ],
    )


def piston_speed(angle: float) -> float:
    rise = CRANK * math.sin(angle)
    return -CRANK_RATE * rise * (1 + CRANK * math.cos(angle) / math.sqrt(ROD**2 - rise**2))


def judge_motor(outputs: Sequence[Output], _: Path) -> Findings:
    angles = spread(0, 2 * math.pi, 360)[1:]
    exact = PISTON_DAMPING * mean(piston_speed(angle) ** 2 for angle in angles)
    powers = {name: outputs[0].probes[f"{name}.power"] for name in ("motor", "damper")}
    return Findings(
        [within_percent(f"power error, {n}", mean(p.y[1:]), exact, 1) for n, p in powers.items()],
        [Panel("time, s", "power, W/m", [Curve(name, power) for name, power in powers.items()])],
    )


def paddle_torque() -> float:
    """For unit viscosity and rate: Stokes flow, from point forces in the paddle and the wall."""
    turns = [cmath.exp(1j * angle) for angle in spread(0, 2 * math.pi, 40)[1:]]
    focus = math.sqrt(PADDLE.real**2 - PADDLE.imag**2)
    thin = PADDLE.imag / 3
    paddle = [complex(PADDLE.real * t.real, PADDLE.imag * t.imag) for t in turns]
    within = [complex(math.hypot(focus, thin) * t.real, thin * t.imag) for t in turns]
    sources = within + [1.5 * CUP_RADIUS * t for t in turns]
    rows: Matrix = []
    for point in paddle + [CUP_RADIUS * t for t in turns]:
        ways = [(point - source) / abs(point - source) for source in sources]
        flows = [
            (way * (way.conjugate() * force).real - force * math.log(abs(point - source)))
            for way, source in zip(ways, sources, strict=True)
            for force in (1, 1j)
        ]
        row = [*flows, 4j * math.pi * point * (point in paddle)]
        rows += [[complex(v.real) for v in row], [complex(v.imag) for v in row]]
    forces = [value.real for (value,) in solve(rows)]
    return sum(s.real * forces[2 * k + 1] - s.imag * forces[2 * k] for k, s in enumerate(within))


def judge_torque(viscosity: float, shape: str, outputs: Sequence[Output], _: Path) -> Findings:
    (run,) = outputs
    exact = viscosity * ROTOR_RATE
    if shape == "paddle":
        exact *= paddle_torque()
    else:  # Landau and Lifshitz, Fluid Mechanics, sections 18 and 20
        power = run.dimensions
        exact *= 4 * math.pi * (power - 1) / (ROTOR_RADIUS**-power - CUP_RADIUS**-power)
    torques = {
        "motor": run.probes["motor.power"].scaled(1 / ROTOR_RATE),
        "tank": run.probes["cup" if run.dimensions == 2 else "cup.z"],
    }
    late = {n: mean(t.between(0.8 * run.end_time, run.end_time).y) for n, t in torques.items()}
    curves = [Curve(name, t.between(0.1, run.end_time)) for name, t in torques.items()]
    curves.append(Curve("Stokes flow", Series([0, run.end_time], [exact] * 2), "theory"))
    return Findings(
        [
            within_percent("error in the motor's torque", late["motor"], exact, 5),
            within_percent("the tank's torque against that", late["tank"], late["motor"], 1),
        ],
        [Panel("time, s", "torque, N m", curves)],
    )


def judge_cup(outputs: Sequence[Output], _: Path) -> Findings:
    momentum, slip = outputs[0].totals["angular_momentum_z"], outputs[0].probes["shaft.speed"]
    change = momentum.scaled(100 / momentum.y[0], momentum.y[0])
    return Findings(
        [
            Check("change of angular momentum", largest(map(abs, change.y)), "%", high=1),
            Check("turning that is left", 100 * slip.y[-1] / slip.y[0], "%", low=0, high=10),
        ],
        [
            Panel("time, s", "change of angular momentum, %", [Curve("Spume", change)]),
            Panel("time, s", "rotor against cup, deg/s", [Curve("Spume", slip)]),
        ],
    )


SPHERES: dict[str, float | str] = {
    "simulation.dimensions": 3,
    "simulation.spacing": 0.004,
    "joint.shaft.axis": "0 0 1",
    **dict.fromkeys(["wall.cup.center", "body.fill.center", "body.rotor.center"], "0 0 0"),
    **dict.fromkeys(["joint.shaft.at", "probe.cup.at"], "0 0 0"),
}
MOTOR = Case("motor", "A motor against a damper", [Run("validation/motor")], judge_motor)
FULL = [
    Case(
        "double_pendulum",
        "Double pendulum, 100 periods",
        [Run("validation/double_pendulum")],
        partial(judge_swinging, PENDULUM_JOINTS),
    ),
    Case(
        "four_bar",
        "Four-bar linkage, 100 periods",
        [Run("validation/four_bar")],
        partial(judge_swinging, FOUR_BAR_JOINTS),
    ),
    MOTOR,
    Case(
        "couette_cylinders",
        "Couette's cylinders",
        [Run("validation/couette_cylinders")],
        partial(judge_torque, 2, "round"),
        colour="speed",
    ),
    Case(
        "stirring_sphere",
        "Sphere that stirs a round tank",
        [Run("validation/couette_cylinders", SPHERES, large=True)],
        partial(judge_torque, 2, "round"),
        colour="speed",
    ),
    Case(
        "stirred_tank",
        "Paddle that stirs a round tank",
        [Run("validation/stirred_tank")],
        partial(judge_torque, 3, "paddle"),
        colour="speed",
    ),
    Case(
        "spun_cup",
        "Rotor that spins up a free cup",
        [Run("validation/spun_cup")],
        judge_cup,
        colour="speed",
    ),
]
COARSE = [
    MOTOR,
    Case(
        "four_bar",
        "Four-bar linkage",
        [Run("validation/four_bar", {"simulation.end_time": 2})],
        partial(judge_swinging, FOUR_BAR_JOINTS),
    ),
    Case(
        "spun_cup",
        "Rotor that spins up a free cup",
        [Run("validation/spun_cup", {"simulation.spacing": 0.004})],
        judge_cup,
    ),
]
