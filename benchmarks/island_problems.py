"""Five inputs from 0 to 1, with several failing islands that fill about 1 % of the space together."""

import numpy as np


def ellipsoids(x):
    """Five of unequal size and shape. Used in tuning."""
    rng = np.random.default_rng(5)
    centres, stretch = rng.uniform(0.15, 0.85, (5, 5)), rng.uniform(0.7, 1.4, (5, 5))
    radii = np.array([0.26, 0.22, 0.2, 0.18, 0.15])
    return (np.linalg.norm((x[:, None] - centres) * stretch, axis=2) - radii).min(1)


def tilted_boxes(x):
    """Four, flat and turned against the axes, with a margin that levels off away from them. Kept out of tuning."""
    rng = np.random.default_rng(11)
    centres, turns = rng.uniform(0.2, 0.8, (4, 5)), np.linalg.qr(rng.standard_normal((4, 5, 5)))[0]
    local = np.einsum("nij,ijk->nik", x[:, None] - centres, turns)
    return np.tanh(3 * (np.abs(local) - [0.25, 0.2, 0.15, 0.14, 0.08]).max(2).min(1))
