"""Reads the functions and instructions of a PTX file."""

import re
import subprocess
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path

FILE = re.compile(r'^\s*\.file\s+(\d+)\s+"([^"]*)"', re.MULTILINE)
HEAD = re.compile(r"(?:\.\w+\s+)*\.(?:entry|func)\s+(?:\([^)]*\)\s*)?([\w$]+)")
PLACE = re.compile(r"\.loc\s+(\d+)\s+(\d+)\s+(\d+)(?:.*inlined_at\s+(\d+)\s+(\d+)\s+(\d+))?")
INSTRUCTION = re.compile(r"(?:@!?%?\w+\s+)?([a-z][\w.:]*)\s+([^;]*);")
REGISTER = re.compile(r"%[a-z]+\d+")


@dataclass(frozen=True)
class Instruction:
    opcode: str
    operands: str
    places: tuple[str, ...]  # its source line, then the lines that this was inlined into

    @property
    def name(self) -> str:
        return self.opcode.partition(".")[0]

    @property
    def place(self) -> str:
        return " from ".join(self.places[:2]) or "an unknown line"

    @property
    def modifiers(self) -> list[str]:
        return self.opcode.split(".")[1:]

    @property
    def results(self) -> list[str]:
        return REGISTER.findall(self._sides()[0])

    @property
    def inputs(self) -> list[str]:
        return REGISTER.findall(self._sides()[2])

    def _sides(self) -> tuple[str, str, str]:
        return self.operands.partition("}" if self.operands.startswith("{") else ",")


def demangled(names: Iterable[str]) -> list[str]:
    command = ["c++filt", "--no-params", "--no-recurse-limit"]
    return subprocess.run(
        command, input="\n".join(names), capture_output=True, text=True, check=True
    ).stdout.splitlines()


def functions(text: str) -> dict[str, list[Instruction]]:
    """The instructions of each function that has any, by its mangled name."""
    files = {number: Path(path).name for number, path in FILE.findall(text)}
    bodies: dict[str, list[Instruction]] = {}
    body: list[Instruction] = []
    chains: dict[tuple[str, ...], tuple[str, ...]] = {}
    places: tuple[str, ...] = ()
    for raw in text.splitlines():
        line = raw.strip().lstrip("{ \t")
        if place := PLACE.match(line):
            here, caller = place.groups()[:3], place.groups()[3:]
            places = chains[here] = (f"{files[here[0]]}:{here[1]}", *chains.get(caller, ()))
        elif head := HEAD.match(line):
            body = bodies.setdefault(head[1], [])
        elif not line.startswith((".", "//")):
            body += (Instruction(opcode, operands, places) for opcode, operands in INSTRUCTION.findall(line))
    return {name: body for name, body in bodies.items() if body}
