"""Checks that device code rounds as the host's does."""

from collections import defaultdict
from pathlib import Path

import ptx
from nvcc import PROBES, Failure, Nvcc
from rounding import Fault, fusable, fused, inexact


def faults_in(nvcc: Nvcc, source: Path) -> dict[str, dict[str, list[Fault]]]:
    """What each test finds in each function."""
    ours, theirs = (ptx.functions(nvcc.optimised(source, fmad=fmad).read_text()) for fmad in (True, False))
    if not ours or ours.keys() != theirs.keys():
        raise Failure(f"{source} has no functions, or others under --fmad=false")
    return {
        name: {"inexact": [*inexact(body)], "fusable": [*fusable(body)], "fused": [*fused(body, theirs[name])]}
        for name, body in ours.items()
    }


def check_probe(nvcc: Nvcc, source: Path) -> str:
    found = faults_in(nvcc, source)
    functions = defaultdict(list)
    for name, tests in zip(ptx.demangled(found), found.values(), strict=True):
        for fault in (fault for faults in tests.values() for fault in faults):
            functions[f"{fault.instruction.place}: {fault.cause}"].append(name)
    if functions:
        raise Failure("\n".join(f"{text}\n    in {names[0]}" for text, names in sorted(functions.items())))
    return f"{len(found)} functions"


def check_planted(nvcc: Nvcc) -> None:
    source = PROBES / "planted/arithmetic.cu"
    found = faults_in(nvcc, source)
    if len(found) != source.read_text().count("__global__"):
        raise Failure(f"read only {sorted(found)}")
    for name, tests in found.items():
        failed = [test for test, faults in tests.items() if faults] or ["sound"]
        if failed != [name.partition("_")[0]]:
            raise Failure(f"{name} was taken for {' and '.join(failed)}")
