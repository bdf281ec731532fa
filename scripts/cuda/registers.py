"""Checks that the hot kernels keep to registers, and that contiguous fills store 16 bytes at a time."""

import re
from dataclasses import dataclass
from pathlib import Path

import ptx
from nvcc import PROBES, Failure, Nvcc, run
from rounding import fusable, inexact

# Kernels of single small calls, and the ordering's fallback.
COLD = re.compile(r"OneTeam|Bins")
CONTIGUOUS_FILL = re.compile(r"FillStretches")
# Kokkos's own part of a reduction or a scan has this much stack.
JOINING = re.compile(r"Parallel(?:Reduce|Scan)")
JOINING_STACK = 8

WIDE_STORE = re.compile(r"st\.(?!local|shared|param).*v(?:4\.\w32|2\.\w64)$")
NOISE = re.compile(r"\b(?:Kokkos|kybos|detail|Impl)::| (?=>)")


@dataclass(frozen=True)
class Kernel:
    name: str
    registers: int
    stack: int  # bytes, with those of the functions that it calls
    spills: int  # bytes stored
    body: list[ptx.Instruction]

    def faults(self) -> list[str]:
        if COLD.search(self.name):
            return []
        allowed = JOINING_STACK if JOINING.search(self.name) else 0
        return ["spills"] if self.spills else ["stack"] if self.stack > allowed else []

    def stores_vectors(self) -> bool:
        return any(WIDE_STORE.match(instruction.opcode) for instruction in self.body)


def numbers(unit: str, text: str) -> list[int]:
    return [int(number) for number in re.findall(rf"(\d+) {unit}", text)]


def kernels_of(nvcc: Nvcc, source: Path) -> list[Kernel]:
    code = nvcc.optimised(source)
    bodies = ptx.functions(code.read_text())
    reports = run("ptxas", "-v", "-arch=sm_90", code, "-o", "/dev/null").split("Compiling entry function '")[1:]
    symbols = [report.partition("'")[0] for report in reports]
    if not symbols:
        raise Failure(f"{source} has no kernels")
    return [
        Kernel(
            NOISE.sub("", name),
            registers=numbers("registers", report)[0],
            stack=max(numbers("bytes (?:stack frame|cumulative stack)", report)),
            spills=sum(numbers("bytes spill stores", report)),
            body=bodies.get(symbol, []),
        )
        for symbol, name, report in zip(symbols, ptx.demangled(symbols), reports, strict=True)
        if "kybos::" in name or "Kokkos::" not in name
    ]


def short_name(name: str, width: int = 76) -> str:
    """The job, without Kokkos's launch around it and without its generator."""
    job = re.sub(r"^(?:void )?(?:(?:cuda_parallel_\w+|Parallel\w+|Combined\w+|Team(?:Kernel|Reduction))<)+", "", name)
    job = re.sub(r"Generator<\w+>(, )?", "", job).replace("unsigned ", "u")
    depth = 0
    for at, letter in enumerate(job):
        depth += (letter == "<") - (letter == ">")
        if depth < 0 or (depth == 0 and letter == ","):
            job = job[:at]
            break
    return job if len(job) <= width else job[: width - 3] + "..."


def complaints(kernel: Kernel) -> list[str]:
    found = kernel.faults()
    if found:
        found += sorted({f"a local store at {i.place}" for i in kernel.body if i.opcode.startswith("st.local")})
    if CONTIGUOUS_FILL.search(kernel.name) and not kernel.stores_vectors():
        found.append("no store of 16 bytes")
    return found + sorted({f"{f.instruction.place}: {f.cause}" for f in (*inexact(kernel.body), *fusable(kernel.body))})


def check_probe(nvcc: Nvcc, source: Path, contiguous_fills: int) -> str:
    """Returns a table of the kernels."""
    kernels = sorted(kernels_of(nvcc, source), key=lambda kernel: short_name(kernel.name))
    rows = ["", "regs stack spill  kernel"]
    for kernel in kernels:
        rows.append(f"{kernel.registers:4} {kernel.stack:5} {kernel.spills:5}  {short_name(kernel.name)}")
        rows += (f"{'FAILED':>16}    {text}" for text in complaints(kernel))
    table = "\n".join(rows)
    if any(map(complaints, kernels)):
        raise Failure(table)
    if sum(bool(CONTIGUOUS_FILL.search(kernel.name)) for kernel in kernels) < contiguous_fills:
        raise Failure(f"{table}\nexpected {contiguous_fills} kernels named {CONTIGUOUS_FILL.pattern}")
    return table


def check_planted(nvcc: Nvcc) -> None:
    for kernel in kernels_of(nvcc, PROBES / "planted/registers.cu"):
        found = kernel.faults() or ["sound" if kernel.stores_vectors() else "narrow"]
        if found != [kernel.name.partition("_")[0]]:
            raise Failure(f"{kernel.name} was taken for {found[0]}")
