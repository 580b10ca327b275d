"""Lines, and floating bodies that are moored or guided."""

import cmath
import math
from collections.abc import Callable, Sequence
from itertools import pairwise
from pathlib import Path

from ..case import GRAVITY, Case, Check, Curve, Findings, Panel, Run, within_percent
from ..output import Output
from ..radiation import DENSITY, HEAVE, ROLL, SURGE, Section
from ..spectrum import amplitudes, separate, wave_number
from ..table import Series, largest, mean, read_table, spread

SPAR_WEIGHT, SPAR_SPAN = 1e6 * 9.80665, 848.67  # N; m from an anchor to its fairlead
STRING_SPAN, STRING_LENGTH, STRING_STIFFNESS, STRING_MASS = 1.1, 1.06, 1000, 0.106
STRING_MODES = 3
ROPE_WEIGHT, ROPE_LENGTH = 0.02 * GRAVITY, 1

DEPTH = 0.6
BOX_BEAM, BOX_DRAFT, BOX_CENTER, BOX_INERTIA = 0.3, 0.2, -0.12, 0.8
TETHER_SPAN, TETHER_LENGTH, TETHER_STIFFNESS = 2, 1.92, 1000
BUOY_RADIUS, BUOY_DAMPING, BUOY_PERIOD = 0.2, 250, 1.1
BUOY_GAUGES = {"first": 2.4, "second": 2.7, "third": 3.0}
BUOY_WAVES = 6  # at the end of the run, over which it is judged


def at_offset(surge: Series, force: Series, offset: float) -> float:
    """The mean of both ways, in which the chains' slight drag cancels."""
    near = min(max(offset, min(surge.y) + 1e-4), max(surge.y) - 1e-4)
    passes = surge.rises_through(near) + surge.scaled(-1).rises_through(-near)
    return mean(force.at(time) for time in passes)


def judge_spar(outputs: Sequence[Output], records: Path) -> Findings:
    probes = outputs[0].probes
    surge, three = probes["surge.position"], read_table(records / "three_lines.csv")
    one = read_table(records / "one_line.csv")["tension_kN"]
    pairs = {
        "a line's tension": (
            probes["pull.to"].scaled(1e-3),
            Series([SPAR_SPAN - span for span in one.x], one.y),
        ),
        "the force along the surge": (probes["load.x"].scaled(1e-3), three["force_x_kN"]),
        "the downward force": (probes["load.z"].scaled(1e-3, -SPAR_WEIGHT), three["force_z_kN"]),
    }
    checks, panels = [], []
    for name, (force, exact) in pairs.items():
        rows = zip(exact.x, exact.y, strict=True)
        worst = largest(abs(at_offset(surge, force, x) / y - 1) for x, y in rows if y)
        checks.append(Check(f"largest error in {name}", 100 * worst, "%", high=1))
        curves = [Curve("Spume", Series(surge.y, force.y)), Curve("catenary", exact, "marks")]
        panels.append(Panel("surge, m", f"{name}, kN", curves))
    return Findings(checks, panels)


def strength(record: Series, frequency: float) -> float:
    """Of the record's part at that frequency in Hz, under Hann's window."""
    end, level = record.x[-1], mean(record.y)
    terms = (
        (y - level) * math.sin(math.pi * t / end) ** 2 * cmath.exp(2j * math.pi * frequency * t)
        for t, y in zip(record.x, record.y, strict=True)
    )
    return abs(sum(terms)) / len(record.x)


def judge_modes(outputs: Sequence[Output], _: Path) -> Findings:
    tension = STRING_STIFFNESS * (STRING_SPAN / STRING_LENGTH - 1)
    across = math.sqrt(tension / (STRING_MASS * STRING_SPAN)) / 2
    along = math.sqrt(STRING_STIFFNESS / (STRING_MASS * STRING_LENGTH)) / 2
    modes = [(f"mode {n} across", 0, "y", n * across) for n in range(1, STRING_MODES + 1)]
    checks, curves = [], []
    for name, run, axis, exact in [*modes, ("mode 1 along", 1, "x", along)]:
        shares = spread(0.9, 1.1, 200)
        strengths = [strength(outputs[run].probes[f"load.{axis}"], exact * s) for s in shares]
        spectrum = Series(shares, strengths).scaled(1 / largest(strengths))
        checks.append(within_percent(f"period error, {name}", 1, spectrum.peak_position(), 2))
        curves.append(Curve(name, spectrum))
    return Findings(checks, [Panel("frequency over the exact one", "force", curves)])


def judge_snap(outputs: Sequence[Output], _: Path) -> Findings:
    (run,) = outputs
    kinetic, potential = run.totals["kinetic_energy"], run.totals["potential_energy"]
    # The totals leave out the rope, whose own weight can give it at most this much.
    first = potential.y[0] + ROPE_WEIGHT * ROPE_LENGTH
    sums = [a + b for a, b in zip(kinetic.y, potential.y, strict=True)]
    energy = Series(kinetic.x, sums).scaled(100 / largest(kinetic.y), first)
    pull = run.probes["pull.to"]
    return Findings(
        [
            Check("greatest gain of energy", largest(energy.y), "%", high=0),
            Check("snaps", len(pull.rises_through(largest(pull.y) / 2)), low=10),
        ],
        [
            Panel("time, s", "the weight's energy, %", [Curve("Spume", energy)]),
            Panel("time, s", "tension, N/m", [Curve("Spume", pull)]),
        ],
    )


def settle(frequency: Callable[[float], float], guess: float) -> float:
    """The period at which the added mass is that of its own frequency."""
    for _ in range(6):
        guess = frequency(guess)
    return 2 * math.pi / guess


def box_periods() -> list[float]:
    half = BOX_BEAM / 2
    corners = [half, half - 1j * BOX_DRAFT, -half - 1j * BOX_DRAFT, -half]
    shares = [(1 - math.cos(math.pi * k / 20)) / 2 for k in range(20)]
    outline = [a + (b - a) * s for a, b in pairwise(corners) for s in shares] + [-half]
    section = Section(outline, 1j * BOX_CENTER, DEPTH)
    mass, tension = (
        DENSITY * BOX_BEAM * BOX_DRAFT,
        TETHER_STIFFNESS * (TETHER_SPAN / TETHER_LENGTH - 1),
    )
    metacentric = BOX_BEAM**2 / (12 * BOX_DRAFT) - BOX_DRAFT / 2 - BOX_CENTER
    heaving = DENSITY * GRAVITY * BOX_BEAM + 2 * tension / TETHER_SPAN
    surging = 2 * TETHER_STIFFNESS / TETHER_LENGTH
    rolling = mass * GRAVITY * metacentric + 2 * tension * half * (1 + half / TETHER_SPAN)

    def heave(frequency: float) -> float:
        water = section.radiation(frequency)[HEAVE][HEAVE]
        total = mass + water.real
        return math.sqrt(heaving / total - (frequency * water.imag / (2 * total)) ** 2)

    def coupled(frequency: float, sign: int) -> float:
        water = section.radiation(frequency)
        m, i = mass + water[SURGE][SURGE].real, BOX_INERTIA + water[ROLL][ROLL].real
        a, b = m * i - water[SURGE][ROLL].real ** 2, m * rolling + i * surging
        return math.sqrt((b + sign * math.sqrt(b * b - 4 * a * surging * rolling)) / (2 * a))

    return [
        settle(lambda f: coupled(f, -1), 2),
        settle(heave, 5),
        settle(lambda f: coupled(f, 1), 7),
    ]


def judge_decay(outputs: Sequence[Output], _: Path) -> Findings:
    checks, panels = [], []
    columns = {"surge": "center.x", "heave": "center.y", "roll": "roll"}
    for (name, column), run, exact in zip(columns.items(), outputs, box_periods(), strict=True):
        motion = run.probes[column]
        swings = motion.between(0.1 * exact, 3.3 * exact)
        rest = mean(motion.between(exact, 3 * exact).y)
        crossings = sorted(swings.rises_through(rest) + swings.scaled(-1).rises_through(-rest))
        period = mean(b - a for a, b in zip(crossings, crossings[2:], strict=False))
        checks.append(within_percent(f"period error, {name}", period, exact, 5))
        marks = Series([exact * k / 2 for k in range(7)], [rest] * 7)
        curves = [Curve("Spume", motion), Curve("linear theory's half periods", marks, "marks")]
        panels.append(Panel("time, s", name, curves))
    return Findings(checks, panels)


def judge_buoy(outputs: Sequence[Output], _: Path) -> Findings:
    (run,) = outputs
    frequency, start = 2 * math.pi / BUOY_PERIOD, run.end_time - BUOY_WAVES * BUOY_PERIOD
    waves = [amplitudes(run.probes[n], start, run.end_time)[BUOY_WAVES - 1] for n in BUOY_GAUGES]
    number = wave_number(frequency, DEPTH)
    incident = abs(separate(waves, list(BUOY_GAUGES.values()), number, -number)[0])
    outline = [BUOY_RADIUS * cmath.exp(-1j * angle) for angle in spread(0, math.pi, 60)]
    mass, buoyancy = DENSITY * math.pi * BUOY_RADIUS**2 / 2, 2 * BUOY_RADIUS * DENSITY * GRAVITY
    own = buoyancy - mass * frequency**2 + 1j * frequency * BUOY_DAMPING
    heave = incident * Section(outline, 0, DEPTH).heave_response(frequency, own)
    exact, power = BUOY_DAMPING * (frequency * heave) ** 2 / 2, run.probes["guide.power"]
    theory = Curve("linear theory's mean", Series([start, run.end_time], [exact] * 2), "theory")
    found = mean(power.between(start, run.end_time).y)
    return Findings(
        [within_percent("error in the absorbed power", found, exact, 15)],
        [Panel("time, s", "power, W/m", [Curve("Spume", power), theory])],
    )


def released_box(key: str, value: str, end_time: float) -> Run:
    settings = {f"body.box.{key}": value, "simulation.end_time": str(end_time)}
    return Run("validation/moored_box", settings, large=True)


DRY = [
    Case(
        "taut_line",
        "Modes of a taut line",
        [
            Run("validation/taut_line"),
            Run("validation/taut_line", {"joint.shaker.axis": "1 0", "simulation.end_time": 1}),
        ],
        judge_modes,
    ),
    Case("snap_load", "A slack line that snaps taut", [Run("validation/snap_load")], judge_snap),
]
FULL = [
    Case(
        "moored_spar",
        "The chains of the OC3 spar",
        [Run("validation/moored_spar")],
        judge_spar,
        records="oc3_mooring",
    ),
    *DRY,
    Case(
        "moored_box",
        "Decay of a moored box",
        [
            released_box("velocity", "0.08 0", 8),
            released_box("velocity", "0 0.15", 4),
            released_box("angular_velocity", "0.8", 4),
        ],
        judge_decay,
    ),
    Case(
        "heaving_buoy",
        "Heaving buoy with a damper",
        [Run("validation/heaving_buoy", large=True)],
        judge_buoy,
    ),
]
COARSE = DRY
