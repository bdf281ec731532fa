#!/usr/bin/env python3
"""Writes the coefficients under include/kybos/math/detail/. Needs mpmath.

Each approximation interpolates its function at Chebyshev nodes. With --check, nothing is written, and the exit
status says whether the headers are what this program makes. The coefficients are part of the stream law.
"""

from __future__ import annotations

import argparse
import re
import struct
import sys
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from pathlib import Path

import mpmath as mp

FOLDER = Path(__file__).resolve().parent.parent / "include/kybos/math/detail"
mp.mp.dps = 70


@dataclass(frozen=True)
class Format:
    name: str
    code: str
    suffix: str
    normal_rows: int
    normal_degree: int

    def literal(self, value: mp.mpf) -> str:
        rounded: float = struct.unpack(self.code, struct.pack(self.code, float(value)))[0]
        return re.sub(r"\.?0*p", "p", rounded.hex()) + self.suffix


DOUBLE = Format("double", "d", "", normal_rows=103, normal_degree=5)
FLOAT = Format("float", "f", "F", normal_rows=28, normal_degree=2)


def chebyshev_nodes(low: mp.mpf, high: mp.mpf, count: int) -> list[mp.mpf]:
    return [(low + high + (high - low) * mp.cospi(mp.mpf(2 * i + 1) / (2 * count))) / 2 for i in range(count)]


def fit(function: Callable[[mp.mpf], mp.mpf], low: mp.mpf, high: mp.mpf, terms: int) -> list[mp.mpf]:
    """A polynomial's coefficients, constant term first."""
    nodes = chebyshev_nodes(low, high, terms)
    powers = mp.matrix([[node**j for j in range(terms)] for node in nodes])
    return list(mp.lu_solve(powers, mp.matrix([function(node) for node in nodes])))


def fit_ratio(function: Callable[[mp.mpf], mp.mpf], reach: mp.mpf, degree: int) -> list[mp.mpf]:
    """c + r N(r) / D(r) for |r| <= reach, as N[0], D[0], N[1], D[1], ..., c. D leads with r^degree."""
    points = [(r, function(r)) for r in chebyshev_nodes(-reach, reach, 2 * degree + 1)]
    system = [[r**j for j in range(degree + 1)] + [-f * r**j for j in range(degree)] for r, f in points]
    solution = list(mp.lu_solve(mp.matrix(system), mp.matrix([f * r**degree for r, f in points])))
    top, bottom = solution[: degree + 1], [*solution[degree + 1 :], 1]
    c = top[0] / bottom[0]
    return [term for j in range(degree) for term in (top[j + 1] - c * bottom[j + 1], bottom[j])] + [c]


def normal_ratio(row: int, r: mp.mpf) -> mp.mpf:
    """The normal quantile over v, at offset r of the given row; see inverse_normal.hpp."""
    y = mp.ldexp(1 - (r + mp.mpf(1) / 4 + mp.mpf(row % 2) / 2) / 2, -(row // 2))
    v = mp.sqrt(1 - y)
    return mp.sqrt(2) * mp.erfinv(v) / v


def braces(values: list[mp.mpf], real: Format, indent: int) -> str:
    literals = [real.literal(value) for value in values]
    lines = [", ".join(literals[i : i + 4]) for i in range(0, len(literals), 4)]
    return " " * indent + "{" + (",\n" + " " * (indent + 1)).join(lines) + "}"


def header(about: str, body: str) -> str:
    return f"""// {about}
// Written by scripts/make_tables.py; do not edit.
#pragma once

#include <kybos/core/detail/macros.hpp>
#include <kybos/core/words.hpp>

// clang-format off
namespace kybos::detail {{

{body}
}}  // namespace kybos::detail
// clang-format on
"""


def normal_table(real: Format) -> str:
    rows = [fit_ratio(partial(normal_ratio, row), mp.mpf(1) / 4, real.normal_degree) for row in range(real.normal_rows)]
    lines = ",\n".join(braces(row, real, 6) for row in rows)
    return f"""template <>
struct NormalTable<{real.name}> {{
  static constexpr int rows = {real.normal_rows};
  static constexpr int degree = {real.normal_degree};
  using Row = Words<{real.name}, (2 * degree + 4) / 4 * 4>;  // padded for vector loads

  KYBOS_FUNCTION static const Row* data() {{
    alignas(64) static constexpr Row table[rows] = {{
{lines}}};
    return table;
  }}
}};
"""


def series(name: str, real: Format, about: str, values: list[mp.mpf]) -> str:
    return f"""/// {about}
KYBOS_INLINE constexpr Words<{real.name}, {len(values)}> {name}({real.name} /*type*/) {{
  return
{braces(values, real, 4)};
}}
"""


def log_series() -> list[str]:
    root = mp.sqrt(2)
    largest_z = ((root - 1) / (root + 1)) ** 2
    in_z = fit(lambda z: (2 * mp.atanh(mp.sqrt(z)) / mp.sqrt(z) - 2) / z, mp.mpf(0), largest_z, 7)
    in_f = fit(lambda f: (mp.log1p(f) - f) / f**2, 1 / root - 1, root - 1, 9)
    return [
        series("log_series", DOUBLE, "Q, where log((1 + s) / (1 - s)) = 2 s + s^3 Q(s^2).", in_z),
        series("log_series", FLOAT, "Q, where log(1 + f) = f + f^2 Q(f).", in_f),
    ]


def exp_series(real: Format, terms: int) -> str:
    reach = mp.log(2) / 2
    rest = fit(lambda r: mp.hyp1f1(1, 3, r) / 2, -reach, reach, terms - 1)
    return series("exp_series", real, "P, where exp(r) = 1 + r P(r).", [mp.mpf(1), *rest])


def tan_series(real: Format, terms: int) -> str:
    values = fit(lambda z: mp.tan(mp.pi * mp.sqrt(z) / 2) * (1 - z) / (4 * mp.sqrt(z)), mp.mpf(0), mp.mpf(1), terms)
    return series("tan_series", real, "P, where tan(pi v / 2) = 4 v P(v^2) / (1 - v^2).", values)


def atan_series() -> str:
    values = fit(lambda z: (mp.atan(mp.sqrt(z)) / mp.sqrt(z) - 1) / z, mp.mpf(0), mp.mpf(1), 20)
    return series("atan_series", DOUBLE, "Q, where atan(x) = x + x^3 Q(x^2).", values)


def mills_series() -> str:
    def scaled(t: mp.mpf) -> mp.mpf:
        z = 5 * (1 + t) / (1 - t)
        return (z + 5) * mp.ncdf(-z) / mp.npdf(z)

    about = "P, where Mills's ratio at z is P((z - 5) / (z + 5)) / (z + 5)."
    return series("mills_series", DOUBLE, about, fit(scaled, mp.mpf(-1), mp.mpf(1), 25))


def centre_series() -> str:
    values = fit(lambda y: (mp.ncdf(mp.sqrt(y)) - 0.5) / mp.sqrt(y), mp.mpf(0), mp.mpf(9) / 16, 9)
    return series("centre_series", DOUBLE, "P, where the normal CDF is 1/2 + z P(z^2) for |z| up to 3/4.", values)


def gauss_rule() -> list[str]:
    nodes, weights = mp.gauss_quadrature(16, "legendre")
    return [
        series("gauss_nodes", DOUBLE, "The positive nodes of Gauss and Legendre's rule of 16.", list(nodes)[8:]),
        series("gauss_weights", DOUBLE, "Their weights.", list(weights)[8:]),
    ]


def headers() -> dict[str, str]:
    normal = ["template <class T>\nstruct NormalTable;\n", normal_table(FLOAT), normal_table(DOUBLE)]
    exp = [exp_series(DOUBLE, 11), exp_series(FLOAT, 6)]
    tan = [tan_series(DOUBLE, 11), tan_series(FLOAT, 5)]
    every = [*log_series(), *exp, *tan, atan_series(), mills_series(), centre_series(), *gauss_rule()]
    return {
        "normal_table.hpp": header("The rational functions of inverse_normal.hpp, one a row.", "\n".join(normal)),
        "series.hpp": header("The coefficients of the functions in math/.", "\n".join(every)),
    }


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--check", action="store_true", help="compare instead of writing")
    check = parser.parse_args().check
    for name, text in headers().items():
        if not check:
            (FOLDER / name).write_text(text)
        elif (FOLDER / name).read_text() != text:
            sys.exit(f"{name} is not what scripts/make_tables.py writes")


if __name__ == "__main__":
    main()
