#!/usr/bin/env python3
"""Writes unit_tests/laws/reference.inc, whose format reference.hpp describes. Needs mpmath and SciPy.

The values are mpmath's. SciPy loses its digits in the corners, so it only confirms the bulk of the ordinary cases,
which shows that both mean the same law by the same parameters.
"""

from __future__ import annotations

import argparse
import math
import re
import struct
from collections.abc import Callable, Iterator, Sequence
from functools import cache
from pathlib import Path

import exact_laws
import mpmath as mp
from exact_laws import Law, Pair, Real

OUTPUT = Path(__file__).resolve().parent.parent / "unit_tests/laws/reference.inc"
LAST_COUNT = 2**63 - 1
INF = math.inf


def single(x: float) -> float:
    """The nearest float."""
    return float(struct.unpack("f", struct.pack("f", x))[0]) if abs(x) < 3.4e38 else math.copysign(INF, x)


def both(*parameters: float) -> tuple[float, ...]:
    """Parameters that serve float and double."""
    return tuple(map(single, parameters))


# The first case of each is an ordinary one, which the tests also alter.
# fmt: off
CASES: dict[str, list[tuple[float, ...]]] = {
    "Uniform": [(-3, 7), both(0, 1e-30), (-1e308, 1e308)],
    "Normal": [both(-3.3, 0.7), both(1e4, 0.5), (0, 1e300)],
    "Exponential": [both(0.3), (1e300,)],
    "LogNormal": [both(0.3, 0.5), (-20, 12), both(3, 1e-3), (600, 30)],
    "Weibull": [both(1.7, 2.3), both(0.02, 1e-10), (1, 3), (500, 7)],
    "Frechet": [both(2.5, 1.3), both(0.05, 1e-20), (300, 7)],
    "Pareto": [both(2.5, 1.3), both(0.01, 1e-20), (1000, 7)],
    "Rayleigh": [both(1.3), both(1e-25), (1e200,)],
    "Laplace": [both(-1.1, 2.3), both(0, 1e-30)],
    "Logistic": [both(-1.1, 2.3), both(0, 1e30)],
    "Gumbel": [both(-1.1, 2.3), (0, 1), (1e300, 1e299)],
    "Cauchy": [both(-1.1, 2.3), both(0, 1e-30), both(0, 1e30)],
    "Triangular": [both(-1, 0.3, 4), (0, 0, 3), (-3, 0, 0), both(0, 1e-30, 1e-25), (-1e308, 1e307, 1.5e308)],
    "PowerLaw": [
        both(-2.35, 0.08, 120), (-1, 0.5, 3000), (-1 + 2**-20, 0.5, 3000), (-1 - 2**-50, 0.5, 3000), (2, 0, 5),
        both(-0.98, 0, 3), (200, 1, 1000), (-200, 1, 1000), (0, 1, 3), (3, 1, 1 + 2**-10), (-1, 1e-300, 1e300),
    ],
    "TruncatedNormal": [
        both(0.5, 1.3, -1, 3), (0, 1, -INF, INF), (0, 1, 0, INF), (1, 2, -INF, 4), (0, 1, 10, 11), (0, 1, -INF, -6),
        (0, 1, 40, INF), (0, 1, -1001, -1000), (0, 1, 1, 1 + 2**-12), both(0, 1, -1e-20, 2e-20),
        (0, 1, 30, 30 + 2**-30), (-1e6, 1, 0, INF), both(1e12, 3, -1, 0), both(5, 1e10, 0, 1), (0, 1, -50, 0.25),
        (-2.875, 1, 0, INF), (-3, 1, 0, 2), (-1e4, 1, 0, 1), (-1, 1, 0, 2**-16), (-1, 1, 0, 2**-18), (-4, 1, 0, 2**-8),
        (-6.875, 1, 0, INF), (-7, 1, 0, 2), (0, 1, -0.03125, 0.015625),
    ],
    "Gamma": [
        both(2.5, 1.3), both(1e-8, 1), both(1e-3, 1e20), both(0.1, 1), (0.5, 2), (1 - 2**-20, 1), (1, 1),
        (1 + 2**-20, 1), (1.5, 3), (2, 3), both(30, 1e-30), both(1e5, 0.3), both(1e12, 1),
    ],
    "InverseGamma": [both(2.5, 1.3), both(1e-3, 1e-20), (0.75, 1), (0.5, 2), (2, 1), (20, 3), both(1e9, 1e20)],
    "ChiSquared": [(3,), both(0.01), (1,), (2,), (1000,)],
    "StudentT": [both(4.5), both(0.02), (1,), (1.5,), (2,), (3,), (4,), (30,), both(1e12)],
    "Beta": [
        (2.5, 4), (1, 1), (0.5, 0.5), both(1e-3, 2e-3), both(1e-7, 3e-7), both(0.1, 20), both(20, 0.3), (1, 3),
        (0.9375, 0.75), (0.5, 5), (1.5, 2), (0.25, 1), both(2, 1e12), (300, 700), both(1e12, 3e12),
    ],
    "VonMises": [
        both(0.7, 2.5), (0, 0), both(0, 1e-6), both(-3, 0.4), (0, 22), (100, 60), (0, 1000), both(0, 1e15), (0, 1e40),
    ],
    "Maxwell": [both(1.3), both(1e-25)],
    "Watt": [both(0.988, 2.249), both(1e6, 1e-20), (2, 500), both(1e-3, 1e9)],
    "Planck": [both(1.3), both(1e-25)],
    "MaxwellJuttner": [(1,), both(1e-12), both(1e-3), both(0.1), (8,), (300,), both(1e4), (1e7,), both(1e20)],
    "Bernoulli": [(0.3,), (1e-9,), (1 - 1e-12,)],
    "Binomial": [
        (20, 0.3), (1, 0.5), (100, 1e-12), (19, 0.5), (21, 0.5), (1000, 0.0099), (1000, 0.0101), (12, 0.9),
        (1000, 0.97), (300, 0.5), (10**6, 1 - 1e-12), (10**6, 0.4), (10**18, 3e-18), (10**15, 1e-13), (10**11, 0.75),
        (2 * 10**16, 0.5), (2**62, 1 - 2**-50),
    ],
    "Poisson": [
        (3.7,), (1e-10,), (0.02,), (1,), (9.99,), (10,), (10.01,), (33.3,), (150,), (1000.5,), (1e5,), (7e7,), (1e12,),
        (1e16,), (2**62,),
    ],
    "GeometricTrials": [(0.3,), (0.5,), (1 - 1e-9,), (1e-12,), (1e-20,)],
    "GeometricFailures": [(0.3,), (0.002,), (1e-4,), (1e-18,)],
    "NegativeBinomial": [
        (2.5, 0.3), (1, 0.5), (1e-3, 0.01), (0.5, 1e-12), (40, 0.8), (40, 0.5), (2, 0.01),
        (1e12, 1 - 1e-11), (1e10, 0.25), (3, 1e-18),
    ],
}
# fmt: on


def near_float_level(p: float) -> float:
    """A value of UniformOpen<double> that is 2^-53 above one of UniformOpen<float>."""
    return (2 * math.floor(p * 2**23) + 1) / 2**24 + 2**-53


GRID = [2**-53, 98765 * 2**-53, *map(near_float_level, [0, 1e-4, 0.003, 0.04, 0.16, 0.33])]
LEVELS = [2**-1000, 2**-100, *GRID, near_float_level(0.5), *(1 - u for u in reversed(GRID))]
# No level is this near 1, but densities are still wanted there.
FAR_UPPER_TAIL = mp.mpf(2) ** -200


def ordinal(x: float) -> int:
    return int(math.copysign(1, x)) * int(struct.unpack("q", struct.pack("d", abs(x)))[0])


def halfway(a: float, b: float) -> float:
    """With as many doubles on one side as on the other."""
    middle = (ordinal(a) + ordinal(b)) // 2
    return math.copysign(struct.unpack("d", struct.pack("q", abs(middle)))[0], middle)


class Case:
    def __init__(self, name: str, parameters: Sequence[float]) -> None:
        self.name, self.parameters = name, parameters
        self.make: Callable[..., Law] = getattr(exact_laws, re.sub(r"\B(?=[A-Z])", "_", name).lower())
        exact = [mp.mpf(p) for p in parameters]
        self.law = self.make(*exact)
        self.tails: Callable[[float], Pair] = cache(lambda x: self.law.tails(mp.mpf(x)))
        self.nudge = mp.mpf(10) ** -25
        self.neighbours = [
            self.make(*exact[:i], exact[i] + length * self.nudge, *exact[i + 1 :])
            for i, length in enumerate(self.law.lengths or exact)
            if length
        ]

    def newton(self, x: float, side: int, target: Real) -> Real:
        """One step towards where the tail on that side is `target`, in log(-log(tail)) against log(distance)."""
        law, tail = self.law, self.tails(x)[side]
        if not mp.exp(-(10**20)) < tail < 0.999:
            return mp.nan
        log_tail = mp.log(tail)
        step = mp.log(log_tail / mp.log(target)) * log_tail * mp.exp(log_tail - law.logpdf(mp.mpf(x)))
        step = step if side else -step
        anchor = min((law.low, law.high, *law.origins), key=lambda origin: abs(x - origin) or mp.inf)
        if mp.isinf(anchor) or anchor == x or law.step or (law.low < anchor < law.high and step / (x - anchor) < 0):
            return x + step
        return anchor + (x - anchor) * mp.exp(max(min(step / (x - anchor), 2000), -2000))

    def solve(self, side: int, target: Real, x: float) -> float:
        """The double nearest to where the lower (0) or upper (1) tail is `target`, from a first guess."""
        low, high = float(self.law.low), float(self.law.high)
        for attempt in range(200):
            if not low < x < high:
                x = halfway(low, high)
            if x in (low, high):  # they are neighbours; one that is an end of the support stands for what is beyond
                return high if high == float(self.law.high) else low
            low, high = (x, high) if (self.tails(x)[side] < target) != bool(side) else (low, x)
            guess = float(self.newton(x, side, target))
            if guess == x:
                return x
            if attempt % 4 == 3 and guess in (low, high):  # it may lie beyond the last double
                guess = math.nextafter(guess, x)
            x = guess if attempt < 30 else math.nan
        raise ArithmeticError(f"no quantile of {self.name}{self.parameters} at {target}")

    def solve_count(self, side: int, target: Real, k: int) -> int:
        """The same for a discrete law. It needs only to come near, since the test is of the step at that count."""
        low, high = int(self.law.low) - 1, int(min(self.law.high, LAST_COUNT - 1))
        for attempt in range(200):
            if high - low == 1:
                return high
            k = min(max(k, low + 1), high - 1)
            tail = self.tails(k)[side]
            if k > 100 and abs(tail / target - 1) < 0.01:
                return k
            low, high = (k, high) if (tail < target) != bool(side) else (low, k)
            guess = self.newton(k, side, target)
            trusted = attempt < 12 and low <= guess <= high
            k = int(guess) if trusted else min((low + high) // 2, 2 * low + 2)
        raise ArithmeticError(f"no quantile of {self.name}{self.parameters} at {target}")

    def conditions(self, at: float) -> Pair:
        """By how many epsilons the logs of the density and of the smaller tail move, if all inputs move by one."""
        law, x = self.law, mp.mpf(at)
        logpdf, tail = law.logpdf(x), min(self.tails(at))
        reach = min(abs(x - origin) for origin in law.origins)
        by_parameters = sum(abs(other.logpdf(x) - logpdf) for other in self.neighbours) / self.nudge
        with mp.workdps(400):
            by_x = 0 if law.step else abs(law.logpdf(x + reach * self.nudge) - law.logpdf(x)) / self.nudge
        of_tail = (reach + law.blur(x)) * mp.exp(logpdf) / tail if tail else 0
        return 1 + by_parameters + by_x, 1 + by_parameters + of_tail

    def quantile_line(self, level: int, x: float) -> str:
        error = self.law.blur(mp.mpf(x)) if 0 < abs(x) < INF else 0
        if self.law.low < x < self.law.high:
            error = self.conditions(x)[1] * min(self.tails(x)) / mp.exp(self.law.logpdf(mp.mpf(x)))
        return f"q {level} {x!r} {1 + float(error / max(abs(x), 5e-324)):.2g}"

    def point_line(self, x: float) -> str:
        lower, upper = self.tails(x)
        tail = float(lower) if lower <= upper else -float(upper)
        of_density, of_tail = map(float, self.conditions(x))
        return f"x {text(x)} {float(self.law.logpdf(mp.mpf(x)))!r} {of_density:.2g} {tail!r} {of_tail:.2g}"

    def quantiles(self) -> list[float]:
        """At each level and at the far upper tail, each found from its neighbour nearer the middle."""
        targets = [(0, mp.mpf(u)) if u < 0.5 else (1, 1 - mp.mpf(u)) for u in LEVELS] + [(1, FAR_UPPER_TAIL)]
        middle = LEVELS.index(near_float_level(0.5))
        found: dict[int, float] = {}
        for i in sorted(range(len(targets)), key=lambda i: abs(i - middle)):
            guess = found.get(i + 1 if i < middle else i - 1, self.law.centre)
            solve = self.solve_count if self.law.step else self.solve
            found[i] = solve(*targets[i], int(guess) if self.law.step else float(guess))  # type: ignore[arg-type]
        return [found[i] for i in range(len(targets))]

    def points(self, quantiles: Sequence[float]) -> list[float]:
        law = self.law
        if law.step:
            return sorted({*quantiles, int(law.low)})
        serves_float = tuple(self.parameters) == both(*self.parameters)
        inside = [x for x in (*quantiles, float(law.centre)) if law.low < x < law.high and abs(x) > 1e-307]
        return sorted(
            {
                single(x) if serves_float and abs(x) > 2e-38 and single(float(law.low)) < single(x) < law.high else x
                for x in inside
            }
        )

    def confirm(self, points: Sequence[float]) -> None:
        if not self.law.scipy:
            return
        peer = self.law.scipy()
        for x in points:
            if min(self.tails(x)) > 1e-3:
                logpdf = peer.logpmf(x) if self.law.step else peer.logpdf(x)
                differences = logpdf - self.law.logpdf(mp.mpf(x)), peer.cdf(x) - self.tails(x)[0]
                assert max(map(abs, differences)) < 1e-7, f"SciPy differs for {self.name}{self.parameters} at {x}"

    def lines(self) -> Iterator[str]:
        law = self.law
        yield " ".join([self.name, *map(text, self.parameters)])
        ends = (int(law.low), int(min(law.high, LAST_COUNT))) if law.step else (float(law.low), float(law.high))
        yield f"support {text(ends[0])} {text(ends[1])}"
        quantiles = self.quantiles()
        if law.moments and not (law.step and quantiles[-2] == LAST_COUNT - 1):
            mean, variance, kurtosis = law.moments()
            if kurtosis < 70:  # or a sample's moments are too far from normal
                yield f"moments {float(mean)!r} {float(mp.sqrt(variance)):.7g} {float(kurtosis):.3g}"
        if not law.step:
            yield from map(self.quantile_line, range(len(LEVELS)), quantiles)
        points = self.points(quantiles)
        if all(p in (-1, 0) or 0.01 < abs(p) < 25 and abs(p + 1) > 1e-3 for p in self.parameters):
            self.confirm(points)
        yield from map(self.point_line, points)


def text(x: float) -> str:
    """Exact, and short."""
    if isinstance(x, int):
        return str(x)
    return min(repr(x).removesuffix(".0"), re.sub(r"\.?0*p\+?", "p", x.hex()), key=len)


def main() -> None:
    argparse.ArgumentParser(description=__doc__).parse_args()
    blocks = [" ".join(["levels", *map(text, LEVELS)])]
    for name, cases in CASES.items():
        blocks += ["\n".join(Case(name, parameters).lines()) for parameters in cases]
    OUTPUT.write_text("// Written by scripts/make_laws.py.\n" + "".join(f'R"({block})",\n' for block in blocks))


if __name__ == "__main__":
    main()
