"""Floods over terrain from a raster."""

from collections.abc import Sequence
from pathlib import Path

from ..case import Case, Curve, Findings, Panel, Run, within, within_percent
from ..output import Output
from ..table import largest, read_table

MONAI_FILES = {"wall.bed.file": "terrain.asc", "outlet.offshore.level": "incoming_wave.csv"}
MONAI_GAUGES = ("gauge5", "gauge7", "gauge9")


def judge_monai(outputs: Sequence[Output], records: Path) -> Findings:
    (run,) = outputs
    gauges = read_table(records / "gauges.csv")
    checks, panels = [], []
    for name in MONAI_GAUGES:
        level = run.probes[name].dry_as_zero()
        record = gauges[f"{name}_m"].between(0, run.end_time)
        late = level.peak_position() - record.peak_position()
        checks += [
            within_percent(f"peak error at {name}", largest(level.y), largest(record.y), 20),
            within(f"lateness of the peak at {name}", late, 0.4, "s"),
        ]
        curves = [Curve("Spume", level), Curve("experiment", record, "record")]
        panels.append(Panel("time, s", f"level at {name}, m", curves))
    return Findings(checks, panels)


FULL = [
    Case(
        "monai_valley",
        "Tsunami in the Monai valley",
        [Run("validation/monai_valley", files=MONAI_FILES, large=True)],
        judge_monai,
        records="monai_valley",
        colour="speed",
    ),
]
COARSE: list[Case] = []
