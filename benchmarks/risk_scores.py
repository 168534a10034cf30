"""How a set of estimates compares with the truth."""

import numpy as np


class Scores:
    """`truth` counts errored runs as failures, and `least` as passes. `all_hit` says if a study met every region."""

    def __init__(self, risks, truth, least=None, all_hit=lambda risk: True):
        least = truth if least is None else least
        rows = []
        for risk in risks:
            history = risk.summary["estimate"]["history"]
            lows, highs = np.array([row["interval"] for row in history]).T
            sharp = risk.interval_if_complete or (np.nan, np.nan)
            allowed = 1.5 * truth + 12 / risk.runs
            # A study is wrong if its interval was after any batch, which covers every rule for stopping early.
            wrong = highs.min() < truth, lows.max() > least
            rows.append([risk.probability, risk.runs, highs[-1], highs[-1] / allowed, *wrong, *sharp, all_hit(risk)])
        columns = np.array(rows, float).T
        estimates, self.runs, self.highs, self.widths, self.too_low, self.too_high = columns[:6]
        self.estimates, self.sharp, self.all_hit = estimates / truth, columns[6:8] / truth, columns[8] > 0

    @property
    def errors(self):
        return np.abs(self.estimates - 1)

    def __str__(self):
        given = self.all_hit & ~np.isnan(self.sharp[1])
        low, high = self.sharp[:, given]
        half_width = f" at ±{np.median(high - low) / 2:.1%}" if given.any() else ""
        return (
            f"{len(self.runs)} studies of {np.median(self.runs):g} runs; median error {np.median(self.errors):.2%}, "
            f"rms {np.mean(self.errors**2) ** 0.5:.1%}, mean {self.estimates.mean():.3f} of the truth; "
            f"interval ever too low in {self.too_low.sum():g}, too high in {self.too_high.sum():g}, "
            f"median upper end {np.median(self.highs):.3g}, {np.median(self.widths):.2f} of the target; "
            f"every region hit in {self.all_hit.sum()}, of which interval_if_complete given in {given.sum()}"
            f"{half_width}, too low in {(high < 1).sum()}, too high in {(low > 1).sum()}"
        )
