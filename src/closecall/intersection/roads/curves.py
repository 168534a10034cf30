"""OpenDRIVE's five kinds of reference line, each as (u, v, heading) by distance, in the frame of its own start."""

from collections.abc import Callable
from functools import partial

import numpy as np
from numpy.polynomial import Polynomial

from closecall.arrays import Floats

Curve = Callable[[Floats], tuple[Floats, Floats, Floats]]


def arc(curvature: float) -> Curve:
    """A circle's arc, or a line where the curvature is zero."""

    def at(s: Floats) -> tuple[Floats, Floats, Floats]:
        turn = curvature * s
        chord = s * np.sinc(turn / (2 * np.pi))
        return chord * np.cos(turn / 2), chord * np.sin(turn / 2), turn

    return at


def spiral(first: float, last: float, length: float) -> Curve:
    """A clothoid. Quadrature stays exact where the two curvatures nearly agree, and Fresnel integrals do not."""
    heading = Polynomial([0, first, (last - first) / (2 * length)])
    nodes, weights = np.polynomial.legendre.leggauss(32)

    def at(s: Floats) -> tuple[Floats, Floats, Floats]:
        point = np.exp(1j * heading(np.outer(s, nodes + 1) / 2)) @ weights * s / 2
        return point.real, point.imag, heading(s)

    return at


def poly3(v: Polynomial, length: float) -> Curve:
    """v(u). The file does not say where u ends, only that the curve is `length` long."""
    u = Polynomial([0, 1])
    return partial(_cubic, u, v, *_arc_lengths(u, v, length))


def param_poly3(u: Polynomial, v: Polynomial, end: float, length: float) -> Curve:
    """(u(p), v(p)) for p up to `end`. The stated length is often approximate, so it is stretched over the curve."""
    p, along = _arc_lengths(u, v, end)
    return partial(_cubic, u, v, p, along * length / max(along[-1], 1e-12))


def distances_along(x: Floats, y: Floats) -> Floats:
    """From the first point of a polyline to each of its points."""
    return np.append(0, np.hypot(np.diff(x), np.diff(y)).cumsum())


def _arc_lengths(u: Polynomial, v: Polynomial, end: float) -> tuple[Floats, Floats]:
    p = np.linspace(0, end, 2001)
    return p, distances_along(u(p), v(p))


def _cubic(u: Polynomial, v: Polynomial, p: Floats, along: Floats, s: Floats) -> tuple[Floats, Floats, Floats]:
    at = np.interp(s, along, p)
    return u(at), v(at), np.arctan2(v.deriv()(at), u.deriv()(at))
