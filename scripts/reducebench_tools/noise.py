"""How far a time can be trusted. All of it is in logarithms, where ratios are differences."""

import math
from collections.abc import Sequence
from statistics import fmean, median
from typing import NamedTuple

from .model import Timing


class Noise(NamedTuple):
    """The variance of an estimate, and its degrees of freedom: 0 where nothing is known."""

    variance: float = 0.0
    freedom: int = 0


def squares_about_mean(values: Sequence[float]) -> float:
    mean = sum(values) / len(values)
    return sum((value - mean) ** 2 for value in values)


def _trimmed(values: Sequence[float]) -> list[float]:
    """Without the outer fifth at each end, so that one interrupted repetition does not count."""
    cut = len(values) // 5
    return sorted(values)[cut : len(values) - cut]


def trimmed_mean(values: Sequence[float]) -> float:
    return fmean(_trimmed(values))


def noise_of_centre(values: Sequence[float]) -> Noise:
    """Yuen's estimate for a trimmed mean, which serves for a median too."""
    middle = _trimmed(values)
    if (kept := len(middle)) < 2:
        return Noise()
    winsorised = [min(max(value, middle[0]), middle[-1]) for value in values]
    return Noise(squares_about_mean(winsorised) / (kept * (kept - 1)), kept - 1)


def noise_of(timing: Timing) -> Noise:
    if timing.variation is not None and timing.repetitions > 1:
        return Noise(timing.variation**2 / timing.repetitions, timing.repetitions - 1)
    return noise_of_centre([math.log(sample) for sample in timing.samples])


def relative_standard_error(values: Sequence[float]) -> float:
    """Of the median of positive values, from their median absolute deviation."""
    if not values:
        return 0.0
    centre = median(values)
    deviation = median(abs(value - centre) for value in values)
    return 1.858 * deviation / (centre * math.sqrt(len(values)))


def robust_variance(deviations: Sequence[float]) -> float:
    """From the median absolute deviation, so that a few real changes do not pass for noise."""
    return (1.4826 * median(map(abs, deviations))) ** 2 if deviations else 0.0
