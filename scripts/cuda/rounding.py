"""Finds the instructions of device code that may round otherwise than the host's."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import dataclass

from ptx import Instruction

INEXACT = {"approx", "full", "ftz"}
ROUNDINGS = {"rn", "rz", "rm", "rp"}
CARRIERS = {"mov", "neg", "abs", "selp"}
COUNTED = {"fma": "fma", "mad": "fma", "mul": "mul", "add": "add", "sub": "add"}


@dataclass(frozen=True)
class Fault:
    cause: str
    instruction: Instruction


def is_real(instruction: Instruction) -> bool:
    return instruction.opcode.endswith((".f32", ".f64"))


def may_be_fused(instruction: Instruction, *names: str) -> bool:
    """ptxas fuses only instructions that name no rounding."""
    return instruction.name in names and is_real(instruction) and not ROUNDINGS.intersection(instruction.modifiers)


def starts_integer_division(before: list[Instruction], instruction: Instruction) -> bool:
    """nvcc divides 128-bit integers, exactly, from a rough reciprocal of the divisor's top bytes."""
    return instruction.opcode == "rcp.approx.f32" and [i.opcode for i in before] == ["prmt.b32", "mov.b32"]


def inexact(body: list[Instruction]) -> Iterator[Fault]:
    for at, instruction in enumerate(body):
        if INEXACT.intersection(instruction.modifiers) and not starts_integer_division(body[at - 2 : at], instruction):
            yield Fault(f"{instruction.opcode} is inexact", instruction)


def fusable(body: list[Instruction]) -> Iterator[Fault]:
    """Products that ptxas may fuse. The order of instructions is ignored, so all paths between blocks count."""
    readers = defaultdict(list)
    for instruction in body:
        if instruction.name in CARRIERS or may_be_fused(instruction, "add", "sub"):
            for register in instruction.inputs:
                readers[register].append(instruction)

    for product in body:
        copies = product.results if may_be_fused(product, "mul") else []
        for register in copies:
            for reader in readers[register]:
                if reader.name in CARRIERS:
                    copies += (copy for copy in reader.results if copy not in copies)
                else:
                    yield Fault(f"ptxas may fuse a product with the sum at {reader.place}", product)


def fused(with_fmad: list[Instruction], without: list[Instruction]) -> Iterator[Fault]:
    """Products that nvcc has fused already: one function's arithmetic under both settings of --fmad."""
    ours, theirs = ([i for i in body if i.name in COUNTED and is_real(i)] for body in (with_fmad, without))
    if Counter(COUNTED[i.name] for i in ours) == Counter(COUNTED[i.name] for i in theirs):
        return
    lost = Counter(i.places for i in theirs if i.name == "mul") - Counter(i.places for i in ours if i.name == "mul")
    gained = Counter(i.places for i in ours if i.name == "fma") - Counter(i.places for i in theirs if i.name == "fma")
    for places in lost or gained or [()]:
        yield Fault("the arithmetic depends on --fmad", Instruction("", "", places))
