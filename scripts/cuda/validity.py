"""Checks that sources are valid for CUDA, with calls between host and device code as errors."""

import re
from collections.abc import Callable
from functools import partial
from pathlib import Path
from tempfile import NamedTemporaryFile

from nvcc import PROBES, ROOT, WORK, Failure, Nvcc, run

UNOPTIMISED = ["-arch=compute_90", "--Ofast-compile=max"]

INCLUDE = ROOT / "include"
VERB = re.compile(r"^(?:\[\[nodiscard]] )?(?:KYBOS_\w+ )?\w+ (\w+_(?:fill|next|inplace|at|skip|gradient))\(", re.M)
LAUNCH = re.compile(r" [tTW] void (?:\w+::)*__wrapper__device_stub_(.*)")
STUB = re.compile(r" [tTW] __device_stub__\w+(\(.*\))$", re.M)
DETAIL = re.compile(r"^namespace (?:kybos::)?detail {.*?^}  // namespace", re.M | re.S)


def unit(name: str, files: list[Path]) -> Path:
    """Joins files, since parsing Kokkos takes longer than most of them do."""
    joined = WORK / f"{name}.cpp"
    joined.write_text("".join(f'#include "{file}"\n' for file in files))
    return joined


def tests_of(folder: str) -> Path:
    return unit(f"{folder}_tests", sorted((ROOT / "unit_tests" / folder).glob("*_test.cpp")))


def every_source() -> list[Path]:
    """The tests, examples and benchmarks."""
    files = sorted(
        file
        for folder in ("unit_tests", "examples", "perf_tests")
        for file in (ROOT / folder).rglob("*")
        if file.suffix in (".cpp", ".cu") and PROBES not in file.parents
    )
    folders = sorted({file.parent.name for file in files if file.name.endswith("_test.cpp")})
    return [*map(tests_of, folders), *(file for file in files if not file.name.endswith("_test.cpp"))]


def check_device_side(nvcc: Nvcc, source: Path, *flags: str) -> None:
    """--fdevice-syntax-only would be little quicker, and misses host tables and functions without a body."""
    nvcc(source, *UNOPTIMISED, *flags, "-ptx", "-o", "/dev/null")


def check_both_sides(nvcc: Nvcc, source: Path, *flags: str) -> None:
    """A kernel that only the host's side instantiates gets no stub. It would link, and fail when launched."""
    with NamedTemporaryFile(suffix=".o") as compiled:
        nvcc(source, *UNOPTIMISED, *flags, "--no-compress", "-c", "-o", compiled.name)
        symbols = run("nm", "--demangle", "--no-recurse-limit", "--defined-only", compiled.name)
    launches, stubs = LAUNCH.findall(symbols), STUB.findall(symbols)
    if len(launches) > len(stubs):
        lost = "\n".join(launch for launch in launches if not launch.endswith(tuple(stubs)))
        raise Failure(f"error: {len(launches) - len(stubs)} launches have no kernel in device code\n{lost}")


def check_public_calls(nvcc: Nvcc) -> None:
    """Every public header, and every call that they declare but MPI's and the adapters', which their tests cover."""
    headers = sorted([*INCLUDE.glob("kybos/*.hpp"), *INCLUDE.glob("kybos/*/*.hpp")])
    calls = PROBES / "calls.cpp"
    texts = (DETAIL.sub("", header.read_text()) for header in headers if header.parent.name not in ("mpi", "interop"))
    verbs = {verb for text in texts for verb in VERB.findall(text)}
    if missing := verbs - set(re.findall(r"\w+", calls.read_text())):
        raise Failure(f"{calls} does not call {', '.join(sorted(missing))}")
    check_both_sides(nvcc, unit("public_calls", [*headers, calls]))


def expect_error(compile_it: Callable[[], object], pattern: str, what: str) -> None:
    try:
        compile_it()
    except Failure as failure:
        if not re.search(f"error.*(?:{pattern})", str(failure)):
            raise Failure(f"{what} failed for another reason:\n{failure}") from failure
    else:
        raise Failure(f"{what} compiled")


def check_wrong_spaces(nvcc: Nvcc) -> None:
    """Only a CUDA build has two memory spaces to confuse."""
    for number, call in enumerate(["rand_fill", "WeightTable", "randsample_fill"], 1):
        misuse = partial(check_device_side, nvcc, ROOT / "unit_tests/builds/misuse.cpp", f"-DWRONG_SPACE={number}")
        expect_error(misuse, f"kybos::{call}: the execution space cannot access", f"{call} in the wrong space")


def check_fast_math(nvcc: Nvcc) -> None:
    source = unit("lanes", [INCLUDE / "kybos/core/detail/lanes.hpp"])
    lanes = partial(nvcc, source, "-arch=sm_90", "-cubin", "-o", "/dev/null")
    lanes("-G")
    for flag in ("--use_fast_math", "--ftz=true", "--prec-div=false", "--prec-sqrt=false"):
        expect_error(partial(lanes, flag), "Kybos_refuses", flag)


def check_planted(nvcc: Nvcc) -> None:
    source = PROBES / "planted/spaces.cu"
    check_both_sides(nvcc, source, "-DFAULT=0")
    for fault, check in enumerate([check_device_side] * 5 + [check_both_sides] * 2, 1):
        planted = partial(check, nvcc, source, f"-DFAULT={fault}")
        expect_error(planted, "is not allowed|in device code", f"fault {fault}")
