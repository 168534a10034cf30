"""Simulated time advances in ticks."""

import math

TICK_RATE = 20  # Hz
TICK = 1 / TICK_RATE
TICK_NS = 1_000_000_000 // TICK_RATE


def whole_ticks(seconds: float) -> int:
    """Rounded up: a delay is never shortened."""
    return math.ceil(seconds * TICK_RATE - 1e-9)
