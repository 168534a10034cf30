"""Noise as a pure function of (run seed, stream, tick, actor), so that every engine and replay draws the same."""

import math
from typing import Any

MASK = 0xFFFFFFFF
RUN_SEEDS, MOCK, RADAR, CAMERA, LIDAR = range(0, 40, 8)  # each stream owns eight numbers


def mix(state: Any, value: Any) -> Any:
    """A 32-bit hash, for integers or int64 arrays. No product overflows 63 bits, compiled or not."""
    state = (state ^ (value * 0x61C88647 + 0x3C6EF372)) & MASK
    state = ((state ^ (state >> 16)) * 0x21F0AAAD) & MASK
    state = ((state ^ (state >> 15)) * 0x735A2D97) & MASK
    return state ^ (state >> 15)


def key(seed: int, tick: int, actor: int) -> int:
    """What all draws for one actor at one tick share."""
    return mix(mix(mix(0, seed), tick), actor)


def uniform(draws: int, stream: int) -> float:
    """In (0, 1), from a `key`."""
    return (mix(draws, stream) + 0.5) / (MASK + 1.0)


def normal_pair(draws: int, stream: int) -> tuple[float, float]:
    """Two independent standard normal values, which use up `stream` and the one after it."""
    radius = math.sqrt(-2.0 * math.log(uniform(draws, stream)))
    angle = 2.0 * math.pi * uniform(draws, stream + 1)
    return radius * math.cos(angle), radius * math.sin(angle)


def run_seeds(campaign_seed: int, runs: Any) -> Any:
    """The seeds of the runs with these numbers."""
    return mix(mix(mix(0, campaign_seed), RUN_SEEDS), runs)
