"""The command line: python3 -m validation --help."""

import argparse
import os
import sys
import time
from collections.abc import Sequence
from pathlib import Path

from . import results, suite
from .case import Case
from .cases import COARSE, FULL
from .scenes import ROOT, require_defaults, tuned
from .simulate import Scheduler, Setup, core_count


def setting(text: str) -> tuple[str, str]:
    key, value = text.split("=", 1)
    return key, value


def count(text: str) -> int:
    if int(text) < 1:
        raise ValueError(text)
    return int(text)


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(
        prog="python3 -m validation",
        description="Compares Spume with theory and experiment, and exits with 1 on a miss.",
        epilog="Experimental records are read from the folder that REFERENCE names (default "
        f"../shared/reference). Cases: {', '.join(case.name for case in FULL)}.",
    )
    add = parser.add_argument
    add("--case", action="append", metavar="NAME", help="a case, or how several names begin")
    add("--coarse", action="store_true", help="run the quick versions, which need no records")
    add(
        "--device",
        choices=("auto", "cpu", "gpu", "mixed"),
        default="auto",
        help="mixed runs the large cases on the GPU while the CPU runs the small ones",
    )
    add("--spume", type=Path, default=ROOT / "build/spume", metavar="PATH", help="the program")
    add("--jobs", type=count, metavar="N", help="how many simulations share the cores")
    add("--out", type=Path, metavar="DIR", help="default: out/validation, or validation-coarse")
    add("--set", type=setting, action="append", metavar="K=V", help="passed to every run")
    add("--time-limit", type=float, metavar="SECONDS", help="fail a simulation that takes longer")
    add("--no-run", action="store_true", help="judge and draw what the output folder holds")
    add("--publish", action="store_true", help="only copy the folder's results into the manual")
    return parser.parse_args()


def select(cases: Sequence[Case], wanted: Sequence[str]) -> list[Case]:
    """A whole name picks that case alone, even if other names begin with it."""
    names = [case.name for case in cases]
    chosen = set()
    for word in wanted:
        matches = [word] if word in names else [name for name in names if name.startswith(word)]
        if not matches:
            raise ValueError(f"no case begins with '{word}'; there are {', '.join(names)}")
        chosen.update(matches)
    return [case for case in cases if case.name in chosen]


def validate(arguments: argparse.Namespace, out: Path) -> bool:
    reference = Path(os.environ.get("REFERENCE") or ROOT.parent / "shared/reference")
    overrides = dict(arguments.set or [])
    program = arguments.spume.absolute()
    setup = Setup(program, out, reference, arguments.device, overrides, arguments.time_limit)
    chosen = select(COARSE if arguments.coarse else FULL, arguments.case or [""])
    left_out = [case for case in chosen if case.records and not setup.records(case).is_dir()]
    cases = [case for case in chosen if case not in left_out]
    for case in cases:
        for run in case.runs:
            require_defaults(run)
    if not arguments.no_run and not program.is_file():
        raise ValueError(f"there is no {program}: run make, or give --spume")
    out.mkdir(parents=True, exist_ok=True)

    start = time.monotonic()
    # Small simulations run faster side by side than on several threads each.
    jobs = arguments.jobs or (min(core_count(), len(cases)) if arguments.coarse else None)
    ended = (
        ((case, "") for case in cases)
        if arguments.no_run
        else suite.simulated(Scheduler(setup, jobs), cases)
    )
    standard = not arguments.coarse and not overrides
    verdicts = [suite.conclude(setup, case, failure, standard) for case, failure in ended]
    suite.pack(out, cases)

    for case in left_out:
        print(f"left out {case.name}: it needs the records in {setup.records(case)}")
    if keys := tuned(overrides):
        print(f"These are not the default settings: --set changed {', '.join(sorted(keys))}.")
    print(f"Results are in {out}." + ("" if suite.CAN_PLOT else " Plots need matplotlib."))
    missed = [result.name for result in verdicts if not result.passed]
    print(
        f"{len(verdicts) - len(missed)} cases passed, {len(missed)} missed, "
        f"{len(left_out)} left out, in {time.monotonic() - start:.0f} s"
        + (f"; missed: {', '.join(missed)}" if missed else "")
    )
    return not missed


def main() -> int:
    arguments = parse_arguments()
    out = arguments.out or Path("out/validation-coarse" if arguments.coarse else "out/validation")
    try:
        if arguments.publish:
            results.publish(out, [case.name for case in FULL], ROOT / "docs/validation.md")
            return 0
        return 0 if validate(arguments, out) else 1
    except (OSError, ValueError) as error:
        print(f"validation: {error}", file=sys.stderr)
        return 2


if __name__ == "__main__":
    sys.exit(main())
