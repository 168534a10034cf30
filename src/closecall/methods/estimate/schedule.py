"""How the default design spends its runs. Nothing here knows the budget, so a resume may have a larger one."""

GROWTH = 8  # a batch is this fraction of the runs so far, so the number of fits grows only with their logarithm
FIRST_PICKS, LEAST_BATCH, LEAST_AIMED, MOST_BATCH = 12, 8, 12, 1000

LEAST_FLOOR, MOST_FLOOR = 0.5, 0.9  # the share of the runs that follow the traffic itself

YOUNG = 60  # runs, before which a surrogate cannot know that it is unsure, and so aims no draws
TRIED = 200  # runs, before which its own doubts do not bound its errors
SETTLED, MOST_LEARNING_RUNS = 160, 500  # runs, after which fewer are picked, and then none: the surrogate keeps 500

POOL, LATE_POOL = 2048, 16384  # points. Once the surrogate is full, a small pool's own noise would show


def batch(runs: int, dimensions: int, *, aimed: bool) -> int:
    if not runs and not aimed:
        return 2 * max(FIRST_PICKS, 2 * dimensions + 1)
    return min(max(LEAST_AIMED if aimed else LEAST_BATCH, runs // GROWTH), MOST_BATCH)


def picked_share(runs: int, *, aimed: bool) -> float:
    """Of a batch: the runs that are picked to teach the surrogate, and so measure nothing."""
    if runs >= MOST_LEARNING_RUNS:
        return 0
    if not aimed:
        return 1 - LEAST_FLOOR
    return 1 / 3 if runs < SETTLED else 1 / 6


def floor(unforeseen: float, drawn_share: float) -> float:
    """Of the drawn runs. Draws are best spread by the root of the failing mass that they are to find."""
    return min(max(LEAST_FLOOR / drawn_share, round(unforeseen**0.5, 1)), MOST_FLOOR)
