"""Waves from a paddle, against their theory and Synolakis' run-up."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from ..case import GRAVITY, Case, Check, Curve, Findings, Panel, Run, within, within_percent
from ..output import Output
from ..spectrum import (
    amplitudes,
    peak_period,
    separate,
    significant_height,
    smoothed,
    wave_number,
)
from ..table import Series, largest, mean, read_table, rms

DEPTH, HEIGHT, PERIOD, GAMMA = 0.5, 0.1, 1.5, 3.3
GAUGES = {"first": 1.8, "second": 2.0, "third": 2.3, "fourth": 2.75}  # x in m
SETTLED = 10.0  # s, by which the waves have crossed the flume twice
BAND = (0.4, 3.2)  # times the peak's frequency


def spectra(run: Output) -> tuple[Series, Series]:
    """The densities of the waves that go on and that come back, against frequency in Hz."""
    span = run.end_time - SETTLED
    gauges = [amplitudes(run.probes[name], SETTLED, run.end_time) for name in GAUGES]
    counts = range(math.ceil(BAND[0] * span / PERIOD), int(BAND[1] * span / PERIOD))
    numbers = [wave_number(2 * math.pi * n / span, DEPTH) for n in counts]
    pairs = [
        separate([gauge[n - 1] for gauge in gauges], list(GAUGES.values()), k, -k)
        for n, k in zip(counts, numbers, strict=True)
    ]
    frequencies = [n / span for n in counts]
    onward, back = ([abs(pair[way]) ** 2 / 2 * span for pair in pairs] for way in (0, 1))
    return Series(frequencies, onward), Series(frequencies, back)


def jonswap(frequencies: Sequence[float]) -> Series:
    def shape(ratio: float) -> float:
        peak = math.exp(-(((ratio - 1) / (0.07 if ratio < 1 else 0.09)) ** 2) / 2)
        return math.exp(-1.25 / ratio**4 + peak * math.log(GAMMA)) / ratio**5

    density = Series(frequencies, [shape(f * PERIOD) for f in frequencies])
    return density.scaled((HEIGHT / significant_height(density)) ** 2)


def judge_irregular(has_wall: bool, outputs: Sequence[Output], _: Path) -> Findings:
    (run,) = outputs
    onward, back = spectra(run)
    shown = smoothed(onward, 0.03 / PERIOD)
    height, piston = significant_height(onward), run.probes["piston.x"]
    late = piston.between(0.75 * run.end_time, math.inf)
    levels = [run.probes[name].between(SETTLED, math.inf) for name in GAUGES]
    gauged = mean(4 * rms(level.scaled(1, mean(level.y)).y) for level in levels)
    checks = [
        within_percent("error of the incident Hm0", height, HEIGHT, 10)
        if has_wall
        else within_percent("error of Hm0", gauged, HEIGHT, 5),
        within_percent("error of the peak period", peak_period(shown), PERIOD, 5),
        within(
            "drift, over the stroke", 100 * (mean(late.y) - piston.y[0]) / late.height(), 15, "%"
        ),
    ]
    if has_wall:
        checks.append(
            Check("Hm0 that comes back", 100 * significant_height(back) / height, "%", 80)
        )
    curves = [
        Curve("incident", shown),
        Curve("reflected", smoothed(back, 0.03 / PERIOD)),
        Curve("JONSWAP", jonswap(onward.x), "theory"),
    ]
    return Findings(
        checks,
        [
            Panel("frequency, Hz", "density, m2/Hz", curves),
            Panel("time, s", "the piston's place, m", [Curve("Spume", piston)]),
        ],
    )


STOKES_PERIOD, STOKES_PERIODS = 2.0, 3  # s; and how many are measured, at the end
STOKES_GAUGES = {f"at{n}": 1.5 + 0.6 * n for n in range(10)}  # over one beat of the two harmonics


def judge_stokes(outputs: Sequence[Output], _: Path) -> Findings:
    """A first-order stroke sheds a free second harmonic, about as high as the bound one."""
    frequency, places = 2 * math.pi / STOKES_PERIOD, list(STOKES_GAUGES.values())
    k, free_k = wave_number(frequency, DEPTH), wave_number(2 * frequency, DEPTH)
    stokes = k * (3 - math.tanh(k * DEPTH) ** 2) / (4 * math.tanh(k * DEPTH) ** 3)
    checks, panels = [], []
    for paddle, run in zip(("piston", "flap"), outputs, strict=True):
        start = run.end_time - STOKES_PERIODS * STOKES_PERIOD
        gauges = [amplitudes(run.probes[name], start, run.end_time) for name in STOKES_GAUGES]
        first = abs(separate([gauge[STOKES_PERIODS - 1] for gauge in gauges], places, k, -k)[0])
        seconds = [gauge[2 * STOKES_PERIODS - 1] for gauge in gauges]
        bound, free = map(abs, separate(seconds, places, 2 * k, free_k))
        expected = stokes * first**2
        checks += [
            within_percent(f"{paddle}: error of the height", 2 * first, HEIGHT, 5),
            within_percent(f"{paddle}: error of the second harmonic", bound, expected, 15),
            Check(f"{paddle}: free harmonic, over the bound", 100 * free / bound, "%", high=25),
        ]
        curves = [
            Curve("Spume", Series(places, [abs(a) for a in seconds]), "dots"),
            Curve("Stokes", Series(places, [expected] * len(places)), "theory"),
        ]
        panels.append(Panel(f"distance from the {paddle}, m", "second harmonic, m", curves))
    return Findings(checks, panels)


FOCUS, FOCUS_TIME, FOCUSED_HEIGHT = "fourth", 9.0, 0.1


def judge_focused(outputs: Sequence[Output], _: Path) -> Findings:
    level = outputs[0].probes[FOCUS].scaled(1, origin=DEPTH)
    density = jonswap([n / (100 * PERIOD) for n in range(50, 300)])
    waves = list(zip(density.x, density.y, strict=True))
    shape = Series(
        level.x,
        [sum(a * math.cos(2 * math.pi * f * (t - FOCUS_TIME)) for f, a in waves) for t in level.x],
    )
    theory = shape.scaled(FOCUSED_HEIGHT / shape.height())
    lateness = (level.peak_position() - FOCUS_TIME) / PERIOD
    return Findings(
        [
            within_percent("error of the height", level.height(), FOCUSED_HEIGHT, 10),
            within("lateness of the crest, in periods", lateness, 0.05, ""),
        ],
        [
            Panel(
                "time, s",
                "elevation, m",
                [Curve("Spume", level), Curve("NewWave", theory, "theory")],
            )
        ],
    )


SLOPE = 19.85
STATIONS = [n / 4 for n in range(-40, 81)]  # depths seaward of the still shoreline


@dataclass(frozen=True)
class Beach:
    """One of Synolakis' experiments. Lengths are over the depth, and times over sqrt(depth / g)."""

    depth: float  # m
    height: float
    runup: float  # the mean of his runs of about this height
    face: float  # where the piston starts
    particles: int  # over the depth
    last: float  # time

    @property
    def unit(self) -> float:
        return math.sqrt(self.depth / GRAVITY)

    @property
    def origin(self) -> float:
        """When the crest passes the place at which his clock starts (Grimshaw 1971)."""
        height = self.height
        number = math.sqrt(0.75 * height) * (1 - 5 / 8 * height + 71 / 128 * height**2)
        speed = math.sqrt(1 + height - height**2 / 20 - 3 / 70 * height**3)
        half_stroke = (height - height**2 / 4 + height**3 / 25) / number
        crest_time = (4.25 / number + half_stroke) / speed
        start = SLOPE + math.acosh(math.sqrt(20)) / math.sqrt(0.75 * height)
        return crest_time + (self.face - half_stroke - start) / speed

    def run(self) -> Run:
        def points(*lengths: float) -> str:
            return " ".join(f"{length * self.depth:.10g}" for length in lengths)

        back, top = -self.face - 1, 1.5 * self.runup + 0.05
        settings: dict[str, float | str] = {
            "simulation.spacing": self.depth / self.particles,
            "simulation.end_time": (self.origin + self.last) * self.unit,
            "wall.beach.points": points(
                back, -1, -SLOPE, -1, SLOPE * top, top, SLOPE * top, -1.4, back, -1.4
            ),
            "wall.piston.min": points(-self.face - 0.3, -1),
            "wall.piston.max": points(-self.face, 1),
            "wall.piston.wave_height": self.height * self.depth,
            "body.sea.min": points(-self.face, -1),
        }
        for n, station in enumerate(STATIONS):
            settings |= {f"probe.at{n}.type": "surface", f"probe.at{n}.at": -station * self.depth}
        return Run("validation/solitary_runup", settings, large=True)


def profile_at(beach: Beach, run: Output, time: float) -> Series:
    """Where it is dry, the beach's own."""
    levels = (
        run.probes[f"at{n}"].at((beach.origin + time) * beach.unit) for n in range(len(STATIONS))
    )
    return Series(
        STATIONS,
        [
            -x / SLOPE if math.isnan(y) else y / beach.depth
            for x, y in zip(STATIONS, levels, strict=True)
        ],
    )


def judge_runup(beach: Beach, outputs: Sequence[Output], records: Path) -> Findings:
    (run,) = outputs
    runup = run.probes["runup"].scaled(1 / beach.depth)
    checks = [within_percent("run-up error", largest(runup.y), beach.runup, 10)]
    panels = [Panel("time, s", "run-up over depth", [Curve("Spume", runup)])]
    table = read_table(records / f"profiles_H{beach.height}.csv")
    places, levels = table["x_over_d"], table["eta_over_d"]
    for time in sorted(set(places.x)):
        record = Series(places.between(time, time).y, levels.between(time, time).y)
        profile = profile_at(beach, run, time)
        error = rms(profile.at(x) - y for x, y in zip(record.x, record.y, strict=True))
        checks.append(
            Check(f"rms error of the profile at {time:g}", error / beach.height, "H", high=0.1)
        )
        curves = [
            Curve("Spume", profile.between(min(record.x) - 1, math.inf)),
            Curve("experiment", record, "marks"),
        ]
        panels.append(Panel("distance over depth", f"elevation over depth at {time:g}", curves))
    return Findings(checks, panels)


GENTLE = Beach(0.3, 0.0185, 0.076, face=22, particles=100, last=71)
BREAKING = Beach(0.15, 0.3, 0.545, face=25.5, particles=50, last=50)


def open_end(start: float, end: float) -> dict[str, float | str]:
    """Lengthens the flume, and ends it in an absorber."""
    return {
        "wall.flume.max": f"{end} 0.9",
        "body.sea.max": f"{end} {DEPTH}",
        "absorber.beach.shape": "box",
        "absorber.beach.min": f"{start} 0",
        "absorber.beach.max": f"{end} 0.9",
    }


def stokes_run(paddle: str) -> Run:
    settings = open_end(7.5, 12.5)
    settings |= {
        "simulation.end_time": 9 * STOKES_PERIOD,
        "output.probe_interval": 0.02,
        "wall.piston.wave": "regular",
        "wall.piston.wave_period": STOKES_PERIOD,
        "wall.piston.paddle": paddle,
        "wall.piston.absorb": "no",
    }
    for name, x in STOKES_GAUGES.items():
        settings |= {f"probe.{name}.type": "level", f"probe.{name}.at": x}
    return Run(SEA, settings, large=True)


SEA = "validation/irregular_sea"
OPEN_END = open_end(3.2, 7.5)
FOCUSED: dict[str, float | str] = {
    "simulation.end_time": FOCUS_TIME + 2 * PERIOD,
    "output.probe_interval": 0.02,
    "wall.piston.wave": "focused",
    "wall.piston.wave_focus": f"{GAUGES[FOCUS]} {FOCUS_TIME}",
    "wall.piston.paddle": "flap",
}
FULL = [
    Case(
        "stokes_waves",
        "Second-order waves from a piston and a flap",
        [stokes_run("piston"), stokes_run("flap")],
        judge_stokes,
        colour="speed",
    ),
    Case(
        "irregular_sea",
        "200 irregular waves",
        [Run(SEA, OPEN_END, large=True)],
        partial(judge_irregular, False),
        colour="speed",
    ),
    Case(
        "irregular_wall",
        "200 irregular waves before a wall",
        [Run(SEA, large=True)],
        partial(judge_irregular, True),
        colour="speed",
    ),
    Case(
        "focused_wave",
        "A focused wave from a flap",
        [Run(SEA, OPEN_END | FOCUSED, large=True)],
        judge_focused,
        colour="speed",
    ),
    Case(
        "runup_gentle",
        "Run-up of a solitary wave (Synolakis)",
        [GENTLE.run()],
        partial(judge_runup, GENTLE),
        records="synolakis_runup",
        colour="speed",
    ),
    Case(
        "runup_breaking",
        "Run-up of a breaking solitary wave (Synolakis)",
        [BREAKING.run()],
        partial(judge_runup, BREAKING),
        records="synolakis_runup",
        colour="speed",
    ),
]
COARSE: list[Case] = []
