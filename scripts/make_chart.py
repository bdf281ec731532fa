#!/usr/bin/env python3
"""Draws the README's chart of headline ratios: scripts/bench | scripts/make_chart.py > docs/speed.svg"""

import argparse
import math
import re
import sys
from collections.abc import Iterable
from html import escape
from typing import NamedTuple


class Bar(NamedTuple):
    """Its label, and the starts of its section and peer in the benchmark's output, with the row's name."""

    label: str
    section: str
    row: str
    peer: str


# The Kybos side and the peer's side of a row of the benchmark.
ROW = re.compile(r"  (?:(?P<row>\S.*?) +\d+\.\d+)?  +(?P<peer>\S.*?) +\d+\.\d+ +(?P<ratio>\d+\.\d\d)(?: +\S+  \w+)?")
FILLS = "Fills of 2^15"
BARS = [
    Bar("uniform float fill / Kokkos pool", FILLS, "uniform float", "Kokkos"),
    Bar("uniform double fill / Kokkos pool", FILLS, "uniform double", "Kokkos"),
    Bar("normal double fill / Kokkos pool", FILLS, "normal double", "Kokkos"),
    Bar("32 uniforms in a kernel / Kokkos pool", "Doubles inside", "streams(id), then 32 uniform", "Kokkos SFC64"),
    Bar("32 normals in a kernel / Kokkos pool", "Doubles inside", "streams(id), then 32 normal", "Kokkos"),
    Bar("uniform float fill / oneMKL", FILLS, "uniform float", "oneMKL"),
    Bar("normal double fill / oneMKL", FILLS, "normal double", "oneMKL"),
    Bar("gamma fill / oneMKL", "The gamma", "gamma 2.5, fill", "oneMKL"),
    Bar("Poisson fill / oneMKL", "Counts", "Poisson 100, fill", "oneMKL"),
    Bar("draws from a million weights / GSL", "Weighted draws", "2^20 weights, uneven", "GSL"),
    Bar("permutation of 65,536 / std::shuffle", "Permutations", "2^16", "std::shuffle"),
    Bar("permutation of 16.8 million / std::shuffle", "Permutations", "2^24", "std::shuffle"),
    Bar("the same, lazy / std::shuffle", "The lazy", "filling 2^24", "std::shuffle"),
    Bar("shuffle on 2 ranks / MPI_Alltoallv", "Shuffles on 2", "2^24 doubles", "Alltoallv"),
]
WIDTH, TOP, PITCH = 720, 62, 22
LEVEL, DOUBLING = 410, 52  # where a ratio of 1 is, and the length of a factor of 2


def read_ratios(lines: Iterable[str]) -> dict[Bar, float]:
    """The first ratio that is printed for each bar."""
    ratios: dict[Bar, float] = {}
    section = row = ""
    for line in map(str.rstrip, lines):
        if line[:1].strip():
            section = line
        elif match := ROW.fullmatch(line):
            row = match["row"] or row
            for bar in BARS:
                if section.startswith(bar.section) and row == bar.row and match["peer"].startswith(bar.peer):
                    ratios.setdefault(bar, float(match["ratio"]))
    return ratios


def text(x: float, y: float, content: str, anchor: str, more: str = "") -> str:
    return f"<text x='{x:.0f}' y='{y:.0f}' text-anchor='{anchor}'{more}>{escape(content)}</text>"


def chart(ratios: dict[Bar, float], machine: str) -> str:
    title = "How many times as fast as its peer Kybos is"
    bottom = TOP + PITCH * len(BARS)
    parts = [
        f"<svg xmlns='http://www.w3.org/2000/svg' width='{WIDTH}' height='{bottom + 30}' role='img' "
        f"viewBox='0 0 {WIDTH} {bottom + 30}' font-family='sans-serif' font-size='12' fill='#222'>",
        f"<title>{title}</title>",
        f"<rect width='{WIDTH}' height='{bottom + 30}' rx='8' fill='#fff'/>",
        text(WIDTH / 2, 26, title, "middle", " font-size='16'"),
        text(WIDTH / 2, 45, machine, "middle", " fill='#555'"),
    ]
    for power in range(-2, 6):
        x = LEVEL + DOUBLING * power
        parts.append(f"<path stroke='{'#ddd' if power else '#555'}' d='M{x},{TOP}V{bottom}'/>")
        parts.append(text(x, bottom + 17, f"{2**power:g}", "middle", " fill='#555'"))
    for index, bar in enumerate(BARS):
        ratio, y = ratios[bar], TOP + PITCH * index + 15
        end = LEVEL + DOUBLING * math.log2(ratio)
        parts.append(text(LEVEL - 2 * DOUBLING - 22, y, bar.label, "end"))
        parts.append(
            f"<path fill='{'#2b6cb0' if ratio >= 1 else '#b8430f'}' d='M{LEVEL},{y - 11}H{end:.0f}v14H{LEVEL}'/>"
        )
        parts.append(text(max(end, LEVEL) + 5, y, f"{ratio:.2g}", "start"))
    return "\n".join([*parts, "</svg>"])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--machine", default="On one core", help="the line under the title")
    machine = parser.parse_args().machine
    ratios = read_ratios(sys.stdin)
    if missing := [bar.label for bar in BARS if bar not in ratios]:
        sys.exit(f"make_chart.py: the input should be all that scripts/bench prints, but lacks: {'; '.join(missing)}")
    print(chart(ratios, machine))


if __name__ == "__main__":
    main()
