"""Takes cases from simulation to verdict, and packs up what they leave."""

import importlib.util
import tarfile
from collections.abc import Iterator, Sequence
from concurrent.futures import Future, as_completed
from pathlib import Path

from . import results
from .case import Case, Check, Panel
from .results import Result, plot_path
from .simulate import Scheduler, Setup

CAN_PLOT = importlib.util.find_spec("matplotlib") is not None
if CAN_PLOT:
    from . import plot

# What output that is missing, cut short or empty raises on its way through a judge.
UNREADABLE = (OSError, EOFError, LookupError, ValueError, ArithmeticError)


def simulated(scheduler: Scheduler, cases: Sequence[Case]) -> Iterator[tuple[Case, str]]:
    """Yields each case once all its runs have ended, with why one failed, if one did."""
    owners: dict[Future[None], Case] = {
        scheduler.submit(case, index): case for case in cases for index in range(len(case.runs))
    }
    waiting = {case.name: len(case.runs) for case in cases}
    failures: dict[str, str] = {}
    try:
        for future in as_completed(owners):
            case = owners[future]
            if error := future.exception():
                failures.setdefault(case.name, str(error))
            waiting[case.name] -= 1
            if waiting[case.name] == 0:
                yield case, failures.get(case.name, "")
    finally:
        scheduler.close()


def judge(setup: Setup, case: Case, result: Result) -> Sequence[Panel]:
    outputs = [setup.output(case, index) for index in range(len(case.runs))]
    summaries = [output.summary for output in outputs]
    result.particles = max(summary["particles"] for summary in summaries)
    result.seconds = sum(summary["loop_seconds"] for summary in summaries)
    result.device = summaries[0]["device"]
    for summary in summaries:
        if summary["status"] != "finished":
            raise ValueError(f"the run is {summary['status']} at t = {summary['time']} s")

    findings = case.judge(outputs, setup.records(case))
    result.checks = list(findings.checks)
    if not case.may_spill:
        result.checks.append(Check("particles lost", sum(s["lost"] for s in summaries), high=0))
    return findings.panels


def conclude(setup: Setup, case: Case, failure: str, standard: bool) -> Result:
    """Judges, prints, saves and draws one case."""
    result = Result(case.name, case.title, standard, failure=failure)
    panels: Sequence[Panel] = []
    if not failure:
        try:
            panels = judge(setup, case, result)
        except UNREADABLE as error:
            result.failure = f"cannot judge the output: {type(error).__name__}: {error}"
    print(result.describe(), flush=True)
    results.save(setup.out, result)

    # A run that failed is drawn too, since its last frame often shows why.
    path, last_run = plot_path(setup.out, case.name), setup.output(case, len(case.runs) - 1)
    path.unlink(missing_ok=True)
    if CAN_PLOT and (last_run.folder / "particles.vtk.series").exists():
        try:
            plot.draw_case(path, case, result, panels, last_run)
        except UNREADABLE as error:
            print(f"        no plot: {type(error).__name__}: {error}")
    return result


def pack(out: Path, cases: Sequence[Case]) -> None:
    """Leaves one picture of all the plots, and an archive of all but frames and records."""
    plots = [path for case in cases if (path := plot_path(out, case.name)).exists()]
    if CAN_PLOT and plots:
        plot.draw_contact_sheet(out / "contact_sheet.png", plots)
    patterns = ("results.json", "plots/*", "runs/*.log", "runs/*/*.csv", "runs/*/summary.json")
    with tarfile.open(out / "results.tar.gz", "w:gz", compresslevel=3) as archive:
        for path in sorted(path for pattern in patterns for path in out.glob(pattern)):
            archive.add(path, path.relative_to(out))
