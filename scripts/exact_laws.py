"""The scalar distributions in mpmath, from their textbook definitions, for make_laws.py.

Each function here takes a distribution's parameters in Kybos's order, and has its name.
"""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from typing import Any, TypeAlias

import mpmath as mp
from scipy import stats

mp.mp.dps = 70

Real: TypeAlias = Any  # an mpf
Function: TypeAlias = Callable[[Real], Real]
Pair: TypeAlias = tuple[Real, Real]
Moments: TypeAlias = tuple[Real, Real, Real]  # the mean, the variance and the kurtosis

# Above this shape, series and continued fractions are slower than quadrature.
LARGE_SHAPE = 2000


@dataclass(frozen=True)
class Law:
    logpdf: Function
    tails: Callable[[Real], Pair]  # P(X <= x) and P(X > x), each to full relative precision
    low: Real = 0
    high: Real = mp.inf
    centre: Real = 1  # any point in the bulk
    moments: Callable[[], Moments] | None = None  # none unless the eighth is finite
    scipy: Callable[[], Any] | None = None
    step: int = 0  # between the values of a discrete law
    # A formula may round the distance from x to the nearest origin, and so blur x in proportion to that.
    origins: Sequence[Real] = (0,)
    blur: Function = lambda x: 0  # added to that distance, for the CDF and the quantile
    # The same for each parameter, if not its own size. A location has 0, since x - location rounds only once.
    lengths: Sequence[Real] | None = None


def from_raw(raw: Callable[[int], Real]) -> Callable[[], Moments]:
    def moments() -> Moments:
        with mp.workdps(150):
            a, b, c, d = (raw(k) for k in range(1, 5))
            variance = b - a * a
            return a, variance, (d - 4 * a * c + 6 * a * a * b - 3 * a**4) / variance**2

    return moments


def integral(logpdf: Function, x: Real, end: Real, spread: Real, weight: Function | None = None) -> Real:
    """The mass between x and an end, towards which the density falls. `spread` is the width of its peak."""
    sign, start = mp.sign(end - x), logpdf(x)
    nudge = min(spread, abs(end - x)) / 10**6
    width = 1 / (abs(logpdf(x + sign * nudge) - start) / nudge + 1 / spread) if nudge else 0
    if not width:
        return mp.mpf(0)
    precision, length = mp.mp.dps, min(abs(end - x), 100 * width)

    def density(s: Real) -> Real:
        with mp.workdps(precision):
            y = x + sign * length * min(s, 1 - mp.mpf(10) ** -30)
            return mp.exp(logpdf(y) - start) * (weight(y) if weight else 1)

    with mp.workdps(22):
        # Only tanh-sinh copes with a singularity at or near the end.
        method = "gauss-legendre" if length < abs(end - x) / 2 else "tanh-sinh"
        value, error = mp.quad(density, [0, 1], error=True, method=method, maxdegree=8)
    assert error < 1e-20, (x, end, error)
    return value * length * mp.exp(start)


def integrated(logpdf: Function, centre: Real, spread: Real, low: Real = 0, high: Real = mp.inf) -> Law:
    """A law with one smooth peak near `centre`, by quadrature."""

    def tails(x: Real) -> Pair:
        tail = integral(logpdf, x, low if x <= centre else high, spread)
        return (tail, 1 - tail) if x <= centre else (1 - tail, tail)

    def raw(k: int) -> Real:
        return sum(integral(logpdf, centre, end, spread, lambda x: ((x - centre) / spread) ** k) for end in (low, high))

    def moments() -> Moments:
        assert abs(raw(0) - 1) < 1e-19, "the density is not normalised"
        mean, variance, kurtosis = from_raw(raw)()
        return centre + spread * mean, spread**2 * variance, kurtosis

    return Law(logpdf, tails, low, high, centre, moments)


def placed(standard: Law, location: Real, scale: Real, family: Any) -> Law:
    """The law of location + scale X."""

    def moments() -> Moments:
        assert standard.moments
        mean, variance, kurtosis = standard.moments()
        return location + scale * mean, scale**2 * variance, kurtosis

    return Law(
        lambda x: standard.logpdf((x - location) / scale) - mp.log(scale),
        lambda x: standard.tails((x - location) / scale),
        low=-mp.inf,
        centre=location,
        moments=moments if standard.moments else None,
        scipy=lambda: family(float(location), float(scale)),
        origins=[location],
        lengths=[0, scale],
    )


def symmetric(lower: Function) -> Callable[[Real], Pair]:
    """The tails of a law about 0, from its CDF at and below 0."""
    return lambda x: (p := lower(x), 1 - p) if x <= 0 else (1 - (q := lower(-x)), q)


def exponential_tails(hazard: Real) -> Pair:
    hazard = min(hazard, mp.mpf(10) ** 30)  # beyond which exp is slow, and as good as 0
    return -mp.expm1(-hazard), mp.exp(-hazard)


def normal_cdf(z: Real) -> Real:
    return mp.ncdf(max(min(z, 10**30), -(10**30)))


def gamma_logpdf(shape: Real) -> Function:
    constant = mp.loggamma(shape)
    return lambda x: (shape - 1) * mp.log(x) - x - constant


def gamma_tails(shape: Real, x: Real) -> Pair:
    x = min(x, mp.mpf(10) ** 30)
    if shape > LARGE_SHAPE:
        return integrated(gamma_logpdf(shape), shape, mp.sqrt(shape)).tails(x)
    if x < shape + 50:
        lower = mp.exp(gamma_logpdf(shape + 1)(x)) * mp.hyp1f1(1, shape + 1, x)
        return lower, 1 - lower
    upper = mp.gammainc(shape, x, regularized=True)
    return 1 - upper, upper


def beta_logpdf(a: Real, b: Real) -> Function:
    constant = mp.loggamma(a + b) - mp.loggamma(a) - mp.loggamma(b)
    return lambda x: (a - 1) * mp.log(x) + (b - 1) * mp.log(1 - x) + constant


def beta_tails(a: Real, b: Real, x: Real, y: Real) -> Pair:
    """For x + y = 1, by the continued fraction of DLMF 8.17.22."""
    if x > (a + 1) / (a + b + 2):
        return beta_tails(b, a, y, x)[::-1]
    if min(a, b) > LARGE_SHAPE:
        return integrated(beta_logpdf(a, b), a / (a + b), mp.sqrt(a * b / (a + b) ** 3), 0, 1).tails(x)
    fraction, c, d, n = 1, 1, 0, 0
    while abs(c * d - 1) > 1e-45 or n % 2 == 0:
        n += 1
        m = n // 2
        term = (-(a + m) * (a + b + m) if n % 2 else m * (b - m)) * x / ((a + n - 1) * (a + n))
        c, d = 1 + term / c, 1 / (1 + term * d)
        fraction *= c * d
    lower = mp.exp(beta_logpdf(a, b)(x)) * x * y / (a * fraction)
    return lower, 1 - lower


def uniform(low: Real, high: Real) -> Law:
    span = high - low
    return Law(
        lambda x: -mp.log(span),
        lambda x: ((x - low) / span, (high - x) / span),
        low,
        high,
        (low + high) / 2,
        lambda: ((low + high) / 2, span**2 / 12, mp.mpf(9) / 5),
        lambda: stats.uniform(float(low), float(span)),
        origins=[low, high],
        lengths=[0, 0],
    )


def normal(mean: Real, sigma: Real) -> Law:
    standard = Law(lambda z: -z * z / 2 - mp.log(2 * mp.pi) / 2, symmetric(normal_cdf), moments=lambda: (0, 1, 3))
    return placed(standard, mean, sigma, stats.norm)


def laplace(location: Real, scale: Real) -> Law:
    standard = Law(lambda z: -abs(z) - mp.ln2, symmetric(lambda z: mp.exp(z) / 2), moments=lambda: (0, 2, 6))
    return placed(standard, location, scale, stats.laplace)


def logistic(location: Real, scale: Real) -> Law:
    standard = Law(
        lambda z: -2 * mp.log(2 * mp.cosh(z / 2)),
        symmetric(lambda z: 1 / (1 + mp.exp(-z))),
        moments=lambda: (0, mp.pi**2 / 3, mp.mpf(21) / 5),
    )
    return placed(standard, location, scale, stats.logistic)


def gumbel(location: Real, scale: Real) -> Law:
    standard = Law(
        lambda z: -z - mp.exp(min(-z, 60)),
        lambda z: exponential_tails(mp.exp(min(-z, 60)))[::-1],
        moments=lambda: (mp.euler, mp.pi**2 / 6, mp.mpf(27) / 5),
    )
    return placed(standard, location, scale, stats.gumbel_r)


def cauchy(location: Real, scale: Real) -> Law:
    standard = Law(lambda z: -mp.log(mp.pi * (1 + z * z)), symmetric(lambda z: mp.atan2(1, -z) / mp.pi))
    return placed(standard, location, scale, stats.cauchy)


def log_normal(mu: Real, sigma: Real) -> Law:
    logarithm = normal(mu, sigma)
    return Law(
        lambda x: logarithm.logpdf(mp.log(x)) - mp.log(x),
        lambda x: logarithm.tails(mp.log(x)),
        centre=mp.exp(mu),
        moments=from_raw(lambda k: mp.exp(k * mu + (k * sigma) ** 2 / 2)) if sigma < 0.6 else None,
        scipy=lambda: stats.lognorm(float(sigma), scale=float(mp.exp(mu))),
        blur=lambda x: x * abs(mp.log(x)),
        lengths=[abs(mu) + sigma, sigma],
    )


def weibull(shape: Real, scale: Real) -> Law:
    return Law(
        lambda x: mp.log(abs(shape) / x) + shape * mp.log(x / scale) - (x / scale) ** shape,
        lambda x: exponential_tails((x / scale) ** shape),
        centre=scale,
        moments=from_raw(lambda k: scale**k * mp.gamma(1 + k / shape)),
        scipy=lambda: stats.weibull_min(float(shape), scale=float(scale)),
    )


def frechet(shape: Real, scale: Real) -> Law:
    mirrored = weibull(-shape, scale)
    return replace(
        mirrored,
        tails=lambda x: mirrored.tails(x)[::-1],
        moments=mirrored.moments if shape > 8 else None,
        scipy=lambda: stats.invweibull(float(shape), scale=float(scale)),
    )


def exponential(rate: Real) -> Law:
    return replace(weibull(mp.mpf(1), 1 / rate), scipy=lambda: stats.expon(scale=float(1 / rate)))


def rayleigh(sigma: Real) -> Law:
    return replace(weibull(mp.mpf(2), sigma * mp.sqrt(2)), scipy=lambda: stats.rayleigh(scale=float(sigma)))


def pareto(shape: Real, scale: Real) -> Law:
    return Law(
        lambda x: mp.log(shape / x) - shape * mp.log(x / scale),
        lambda x: exponential_tails(shape * mp.log(x / scale)),
        low=scale,
        centre=scale * (1 + 1 / shape),
        moments=from_raw(lambda k: shape * scale**k / (shape - k)) if shape > 8 else None,
        scipy=lambda: stats.pareto(float(shape), scale=float(scale)),
    )


def triangular(low: Real, mode: Real, high: Real) -> Law:
    span, left, right = high - low, mode - low, high - mode

    def tails(x: Real) -> Pair:
        with mp.workdps(700):  # beside a mode at an end, the small tail is a difference
            if x < mode:
                return (p := (x - low) ** 2 / (span * left)), 1 - p
            return 1 - (q := (high - x) ** 2 / (span * right)), q

    return Law(
        lambda x: mp.log(2 / span * ((x - low) / left if x < mode else (high - x) / right)),
        tails,
        low,
        high,
        (low + mode + high) / 3,
        lambda: ((low + mode + high) / 3, (span**2 - left * right) / 18, mp.mpf(12) / 5),
        lambda: stats.triang(float(left / span), float(low), float(span)),
        origins=[low, high],
        lengths=[0, 0, 0],
    )


def power_law(exponent: Real, low: Real, high: Real) -> Law:
    def area(power: Real, a: Real, b: Real) -> Real:
        return mp.log(b / a) if power == -1 else (b ** (power + 1) - a ** (power + 1)) / (power + 1)

    whole = area(exponent, low, high)

    def scipy() -> Any:
        if low == 0:
            return stats.powerlaw(float(exponent + 1), scale=float(high))
        if exponent == -1:
            return stats.loguniform(float(low), float(high))
        return stats.truncpareto(float(-exponent - 1), float(high / low), scale=float(low))

    return Law(
        lambda x: exponent * mp.log(x) - mp.log(whole),
        lambda x: (area(exponent, low, x) / whole, area(exponent, x, high) / whole),
        low,
        high,
        (low + high) / 2,
        from_raw(lambda k: area(exponent + k, low, high) / area(exponent, low, high)),
        scipy,
        blur=lambda x: x * mp.log(high / low) if low else 0,  # Kybos works from one end only
        lengths=[abs(exponent + 1), 0, 0],
    )


def truncated_normal(mean: Real, sigma: Real, low: Real, high: Real) -> Law:
    def mass(a: Real, b: Real) -> Real:
        with mp.workdps(60 + max(0, int(-mp.log10(min(1, (b - a) / sigma))))):
            a, b = (a - mean) / sigma, (b - mean) / sigma
            return normal_cdf(b) - normal_cdf(a) if a < -b else normal_cdf(-a) - normal_cdf(-b)

    whole, parent = mass(low, high), normal(mean, sigma)
    mode = min(max(mean, low), high)
    start, width = abs(mode - mean) / sigma, (high - low) / sigma
    spread = sigma * min(width, 1 / (1 + start))
    # Kybos keeps the digits of the distance from a bound only if the bounds are very close or far out.
    narrow = width * (start + width) < 2**-8
    return replace(
        integrated(lambda x: parent.logpdf(x) - mp.log(whole), mode, spread, low, high),
        tails=lambda x: (mass(low, x) / whole, mass(x, high) / whole),
        centre=mode + mp.sign(high - mode - spread / 2) * spread / 3,
        scipy=lambda: stats.truncnorm(*map(float, ((low - mean) / sigma, (high - mean) / sigma, mean, sigma))),
        origins=[mode if narrow or start >= 7 else mean],
        blur=lambda x: spread if narrow else sigma / (1 + start),
        lengths=[0, sigma, 0, 0],
    )


def gamma(shape: Real, scale: Real) -> Law:
    standard = gamma_logpdf(shape)
    return Law(
        lambda x: standard(x / scale) - mp.log(scale),
        lambda x: gamma_tails(shape, x / scale),
        centre=shape * scale,
        moments=lambda: (shape * scale, shape * scale**2, 3 + 6 / shape),
        scipy=lambda: stats.gamma(float(shape), scale=float(scale)),
    )


def chi_squared(degrees: Real) -> Law:
    return replace(gamma(degrees / 2, mp.mpf(2)), scipy=lambda: stats.chi2(float(degrees)))


def inverse_gamma(shape: Real, scale: Real) -> Law:
    standard = gamma_logpdf(shape)
    return Law(
        lambda x: standard(scale / x) + mp.log(scale / x**2),
        lambda x: gamma_tails(shape, scale / x)[::-1],
        centre=scale / shape,
        moments=from_raw(lambda k: scale**k / mp.rf(shape - k, k)) if shape > 8 else None,
        scipy=lambda: stats.invgamma(float(shape), scale=float(scale)),
    )


def student_t(degrees: Real) -> Law:
    half = mp.mpf(1) / 2
    constant = mp.loggamma(degrees / 2 + half) - mp.loggamma(degrees / 2) - mp.log(mp.pi * degrees) / 2

    def lower(t: Real) -> Real:
        total = degrees + t * t
        return beta_tails(degrees / 2, half, degrees / total, t * t / total)[0] / 2 if t else half

    return Law(
        lambda t: constant - (degrees + 1) / 2 * mp.log1p(t * t / degrees),
        symmetric(lower),
        low=-mp.inf,
        centre=0,
        moments=(lambda: (0, degrees / (degrees - 2), 3 + 6 / (degrees - 4))) if degrees > 8 else None,
        scipy=lambda: stats.t(float(degrees)),
    )


def beta(a: Real, b: Real) -> Law:
    return Law(
        beta_logpdf(a, b),
        lambda x: beta_tails(a, b, x, 1 - x),
        high=1,
        centre=a / (a + b),
        moments=from_raw(lambda k: mp.rf(a, k) / mp.rf(a + b, k)),
        scipy=lambda: stats.beta(float(a), float(b)),
        origins=[0, 1],
    )


def von_mises(mean: Real, kappa: Real) -> Law:
    constant = mp.log(2 * mp.pi * mp.besseli(0, kappa))
    return replace(
        integrated(
            lambda x: kappa * mp.cos(x - mean) - constant, mean, 1 / mp.sqrt(1 + kappa), mean - mp.pi, mean + mp.pi
        ),
        scipy=lambda: stats.vonmises(float(kappa), float(mean)),
        origins=[mean],
        lengths=[0, kappa],
    )


def maxwell(sigma: Real) -> Law:
    return Law(
        lambda x: mp.log(mp.sqrt(2 / mp.pi) * x * x / sigma**3) - (x / sigma) ** 2 / 2,
        lambda x: gamma_tails(mp.mpf(1.5), (x / sigma) ** 2 / 2),
        centre=sigma,
        moments=from_raw(lambda k: (sigma * mp.sqrt(2)) ** k * mp.rf(1.5, k / 2)),
        scipy=lambda: stats.maxwell(scale=float(sigma)),
    )


def watt(a: Real, b: Real) -> Law:
    constant = mp.log(mp.pi * a**3 * b / 4) / 2 + a * b / 4
    return integrated(
        lambda x: mp.log(mp.sinh(mp.sqrt(b * x))) - x / a - constant, a * (1 + a * b / 4), a * mp.sqrt(1.5 + a * b / 2)
    )


def planck(temperature: Real) -> Law:
    constant = mp.log((mp.pi * temperature) ** 4 / 15)
    return integrated(lambda x: mp.log(x**3 / mp.expm1(x / temperature)) - constant, 3 * temperature, 2 * temperature)


def maxwell_juttner(temperature: Real) -> Law:
    constant = mp.log(temperature * mp.besselk(2, 1 / temperature))
    mode = mp.sqrt(2 * temperature * (temperature + mp.sqrt(1 + temperature**2)))
    law = integrated(lambda p: 2 * mp.log(p) - mp.sqrt(1 + p * p) / temperature - constant, mode, mode)
    # Kybos's quadrature is good to 1e-12 in the lower tail of a hot gas.
    return replace(law, blur=lambda p: 300 * p if temperature > 1000 and p < mode else 0)


def poisson(mean: Real) -> Law:
    return Law(
        lambda k: gamma_logpdf(k + 1)(mean),
        lambda k: gamma_tails(k + 1, mean)[::-1],
        centre=mean,
        moments=lambda: (mean, mean, 3 + 1 / mean),
        scipy=lambda: stats.poisson(float(mean)),
        step=1,
    )


def binomial(n: Real, p: Real) -> Law:
    q = 1 - p
    return Law(
        lambda k: beta_logpdf(k + 1, n - k + 1)(p) - mp.log(n + 1) if k and k < n else n * mp.log(p if k else q),
        lambda k: beta_tails(n - k, k + 1, q, p) if k < n else (mp.mpf(1), mp.mpf(0)),
        high=n,
        centre=n * p,
        moments=lambda: (n * p, n * p * q, 3 + (1 - 6 * p * q) / (n * p * q)),
        scipy=lambda: stats.binom(int(n), float(p)),
        step=1,
        origins=[0, n],
        lengths=[0, min(p, q)],
    )


def bernoulli(p: Real) -> Law:
    return replace(binomial(mp.mpf(1), p), scipy=lambda: stats.bernoulli(float(p)), lengths=[min(p, 1 - p)])


def negative_binomial(successes: Real, p: Real) -> Law:
    q = 1 - p
    return Law(
        lambda k: beta_logpdf(successes, k + 1)(p) + mp.log(p / (successes + k)),
        lambda k: beta_tails(successes, k + 1, p, q),
        centre=successes * q / p,
        moments=lambda: (successes * q / p, successes * q / p**2, 3 + (6 + p * p / q) / successes),
        scipy=lambda: stats.nbinom(float(successes), float(p)),
        step=1,
        lengths=[successes, min(p, q)],
    )


def geometric(p: Real, first: int) -> Law:
    q = 1 - p
    return Law(
        lambda k: mp.log(p) + (k - first) * mp.log(q),
        lambda k: exponential_tails(-(k - first + 1) * mp.log(q)),
        low=first,
        centre=first + q / p,
        moments=lambda: (first + q / p, q / p**2, 9 + p * p / q),
        scipy=lambda: stats.geom(float(p), loc=first - 1),
        step=1,
        lengths=[min(p, q)],
    )


def geometric_trials(p: Real) -> Law:
    return geometric(p, 1)


def geometric_failures(p: Real) -> Law:
    return geometric(p, 0)
