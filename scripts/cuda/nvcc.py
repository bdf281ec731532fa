"""Runs nvcc for sm_90, on the project's headers."""

import subprocess
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
PROBES = ROOT / "unit_tests" / "device_code"
WORK = ROOT / "build" / "cuda"
FLAGS = ["-x", "cu", "-std=c++20", "--extended-lambda", "-Werror", "all-warnings", "-Xcompiler", "-fopenmp"]


class Failure(Exception):
    """A check has failed, and its text says why."""


def run(*command: str | Path) -> str:
    """Returns what the command printed."""
    done = subprocess.run(command, cwd=ROOT, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True, check=False)
    if done.returncode != 0:
        raise Failure(done.stdout.rstrip())
    return done.stdout


@dataclass(frozen=True)
class Nvcc:
    system_headers: Sequence[Path]

    def __call__(self, source: Path, *flags: str | Path) -> str:
        includes = [f"-I{folder}" for folder in ("include", "unit_tests", "perf_tests")]
        includes += (f"-isystem={folder}" for folder in self.system_headers)
        return run("nvcc", *FLAGS, *includes, "-DOMPI_SKIP_MPICXX", "-DMPICH_SKIP_MPICXX", *flags, source)

    def optimised(self, source: Path, *, fmad: bool = True) -> Path:
        """Returns a file of PTX, as in a release build."""
        setting = str(fmad).lower()
        ptx = WORK / f"{source.stem}.fmad_{setting}.ptx"
        self(source, "-arch=sm_90", "-ptx", "-DNDEBUG", "-lineinfo", f"--fmad={setting}", "-o", ptx)
        return ptx
