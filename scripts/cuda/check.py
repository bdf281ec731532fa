"""Runs the checks of scripts/check-cuda side by side."""

import argparse
import os
import sys
import time
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from pathlib import Path

import arithmetic
import registers
import validity
from nvcc import PROBES, ROOT, WORK, Failure, Nvcc

# Each returns what it has to report, or raises a Failure.
Checks = dict[str, Callable[[Nvcc], str | None]]

# Beside calls.cpp, these reach the host's calls, MPI, the adapters, and each generator and each distribution's
# functions in a kernel.
COVERING_TESTS = ["parity", "mpi", "interop", "laws", "vectors", "generator", "distribution"]


def compiles(sources: list[Path], check: Callable[[Nvcc, Path], None]) -> Checks:
    def of(source: Path) -> Callable[[Nvcc], None]:
        return lambda nvcc: check(nvcc, source)

    return {f"validity: {os.path.relpath(source, ROOT)}": of(source) for source in sources}


def every_check(whole: bool) -> Checks:
    """The slow ones come first."""
    if whole:
        sources = compiles(validity.every_source(), validity.check_both_sides)
    else:
        sources = compiles([*map(validity.tests_of, COVERING_TESTS)], validity.check_device_side)
    return {
        "validity: the public headers and calls": validity.check_public_calls,
        "registers: fills": partial(registers.check_probe, source=PROBES / "hot_fills.cpp", contiguous_fills=9),
        "registers: sampling": partial(registers.check_probe, source=PROBES / "hot_sampling.cpp", contiguous_fills=1),
        "arithmetic: weights": partial(arithmetic.check_probe, source=PROBES / "weights.cpp"),
        "arithmetic: draws": partial(arithmetic.check_probe, source=PROBES / "draws.cpp"),
        **sources,
        "validity: wrong spaces are refused": validity.check_wrong_spaces,
        "validity: planted faults are found": validity.check_planted,
        "arithmetic: fast math is refused": validity.check_fast_math,
        "arithmetic: planted faults are found": arithmetic.check_planted,
        "registers: planted faults are found": registers.check_planted,
    }


def passes(nvcc: Nvcc, name: str, check: Callable[[Nvcc], str | None]) -> bool:
    start = time.monotonic()
    try:
        passed, report = True, check(nvcc) or ""
    except Failure as failure:
        passed, report = False, "\n" + str(failure).lstrip("\n")
    print(f"{'ok' if passed else 'FAILED':6} {time.monotonic() - start:3.0f} s  {name} {report}".rstrip(), flush=True)
    return passed


def main() -> int:
    parser = argparse.ArgumentParser(prog="scripts/check-cuda", add_help=False)
    parser.add_argument("--jobs", type=int, required=True)
    parser.add_argument("--system", type=Path, action="append", required=True)
    parser.add_argument("--all", action="store_true")
    parser.add_argument("--only", default="")
    parser.add_argument("files", type=Path, nargs="*")
    options = parser.parse_args()

    WORK.mkdir(parents=True, exist_ok=True)
    checks = compiles(options.files, validity.check_both_sides) or every_check(options.all)
    names = [name for name in checks if options.only in name]
    if not names:
        parser.error(f"no check has '{options.only}' in its name")
    nvcc = Nvcc(options.system)
    with ThreadPoolExecutor(options.jobs) as pool:
        results = list(pool.map(lambda name: passes(nvcc, name, checks[name]), names))
    return 0 if all(results) else 1


if __name__ == "__main__":
    sys.exit(main())
