"""How the default design spends its budget: the sizes of batches and pools, and when learning gives way to the audit.

Only a guide's patience and a requested precision look at the audit's own outcomes, and both err on the high side.
"""

GROWTH = 9  # a batch is this fraction of the runs so far, so the number of fits grows only with their logarithm
FIRST_BATCH, LEAST_LEARNING_BATCH = 12, 4
LEAST_AUDIT_BATCH, MOST_AUDIT_BATCH = 12, 1000  # fewer make poor strata; more would exhaust a pool

FEWEST_RUNS = 40  # on which a precision may end a stage, and with which a guide may start the audit at once
YOUNG = 60  # runs, before which a surrogate cannot know that it is unsure
GUIDE_PATIENCE = 90  # runs without a failure, or a third of the budget, after which a guide gives way to learning

MOST_LEARNING_RUNS = 400  # the surrogate keeps only 500, and needs room for the audit's
LEARNING_SHARE = 0.78  # at most; learning ends on a whole batch, so about a quarter is left
SHARE_IF_UNSURE, UNSURE_FROM = 0.18, 50  # the answer will rest on the audit, if the surrogate is unsure after such runs
UNSURE = 0.1  # how unsettled a surrogate with margins must be for that
# With no failure seen, the rest of the budget buys an exact upper bound. A small budget searches for longer.
SEARCH_SHARES, SEARCH_RUNS = (0.5, 0.75), 100

LEARNING_POOL, AUDIT_POOL = 2048, 4096
LATE_POOL, LATE = 16384, 600  # points, and the runs after which a small pool's own noise would show


def learning_batch(runs: int, dimensions: int) -> int:
    return max(LEAST_LEARNING_BATCH, runs // GROWTH) if runs else max(FIRST_BATCH, 2 * dimensions + 1)


def audit_batch(runs: int, budget: int | None) -> int:
    """The last takes in a remainder that would be under half a batch."""
    count = min(max(LEAST_AUDIT_BATCH, runs // GROWTH), MOST_AUDIT_BATCH)
    return budget - runs if budget is not None and budget - runs < 1.5 * count else count


def audit_pool(runs: int) -> int:
    return AUDIT_POOL if runs < LATE else LATE_POOL


def worth(runs: int, guided: bool) -> float:
    """How much an audit run counts. Later ones are better aimed, though a guide aims well from the first."""
    return min(runs, MOST_AUDIT_BATCH) ** (0.3 if guided else 1)


def guide_patience(budget: int | None) -> float:
    return GUIDE_PATIENCE if budget is None else min(GUIDE_PATIENCE, budget / 3)


def most_learning_runs(runs: int, budget: int | None, dimensions: int, *, has_failures: bool, unsure: bool) -> float:
    if budget is None:  # time may run out at any moment
        return YOUNG + 2 * dimensions
    if has_failures:
        planned = (SHARE_IF_UNSURE if unsure and runs >= UNSURE_FROM else LEARNING_SHARE) * budget
    else:
        least, most = (share * budget for share in SEARCH_SHARES)
        planned = min(max(least, SEARCH_RUNS), most)
    return min(planned, MOST_LEARNING_RUNS)
