"""A case's verdict: printed, kept in results.json, and published in the manual."""

import json
import math
import shutil
from collections.abc import Sequence
from dataclasses import asdict, dataclass, field
from pathlib import Path

from .case import Check

BEGIN_MARKER, END_MARKER = "<!-- validation: begin -->", "<!-- validation: end -->"


@dataclass
class Result:
    name: str
    title: str
    standard: bool  # at full size, and with no --set
    checks: list[Check] = field(default_factory=list)
    failure: str = ""  # why it could not be judged
    particles: int = 0
    seconds: float = 0
    device: str = ""

    @property
    def passed(self) -> bool:
        return not self.failure and all(check.passed for check in self.checks)

    def describe(self) -> str:
        cost = f" ({self.particles:,} particles, {self.seconds:.1f} s on {self.device})"
        lines = [f"{'pass' if self.passed else 'MISS'}  {self.name}{cost if self.device else ''}"]
        lines += [
            f"      {'  ' if check.passed else '! '}{check.name:<46}{check.measured:>18}"
            f"   {check.mark}"
            for check in self.checks
        ]
        return "\n".join([*lines, f"      ! {self.failure}"] if self.failure else lines)


def plot_path(out: Path, name: str) -> Path:
    return out / "plots" / f"{name}.png"


def load(out: Path) -> dict[str, Result]:
    path = out / "results.json"
    results = {}
    for entry in json.loads(path.read_text()) if path.exists() else []:
        del entry["passed"]
        for check in entry["checks"]:
            check["value"] = math.nan if check["value"] is None else check["value"]
        entry["checks"] = [Check(**check) for check in entry["checks"]]
        results[entry["name"]] = Result(**entry)
    return results


def save(out: Path, result: Result) -> None:
    """Keeps the results of other cases, so that one case can be run again."""
    entries = []
    for kept in (load(out) | {result.name: result}).values():
        entry = asdict(kept)
        entry["passed"] = kept.passed
        for check in entry["checks"]:
            check["value"] = check["value"] if math.isfinite(check["value"]) else None
        entries.append(entry)
    (out / "results.json").write_text(json.dumps(entries, indent=1) + "\n")


def markdown_table(results: Sequence[Result]) -> list[str]:
    lines = ["| case | quantity | measured | mark | run |", "| --- | --- | --- | --- | --- |"]
    for result in results:
        case = f"`{result.name}`: {result.title}"
        cost = f"{result.particles:,} particles, {result.seconds:.1f} s on {result.device}"
        for check in result.checks:
            measured = check.measured if check.passed else f"**{check.measured} (miss)**"
            lines.append(f"| {case} | {check.name} | {measured} | {check.mark} | {cost} |")
            case = cost = ""
    return lines


def publish(out: Path, names: Sequence[str], page: Path) -> None:
    """Rewrites what lies between the page's markers, and copies the plots beside it."""
    found = load(out)
    if bad := [n for n in names if n not in found or found[n].failure or not found[n].standard]:
        raise ValueError(f"{out} has no finished, standard run of {', '.join(bad)}")
    before, begin, rest = page.read_text().partition(BEGIN_MARKER)
    _, end, after = rest.partition(END_MARKER)
    if not end:
        raise ValueError(f"{page} needs the lines {BEGIN_MARKER} and {END_MARKER}")

    results = [found[name] for name in names]
    lines = markdown_table(results)
    images = page.parent / "images"
    images.mkdir(exist_ok=True)
    for result in results:
        image = f"validation_{result.name}.png"
        shutil.copyfile(plot_path(out, result.name), images / image)
        lines += ["", f"![{result.title}](images/{image})"]
    page.write_text("\n".join([before + begin, *lines, end + after]))
