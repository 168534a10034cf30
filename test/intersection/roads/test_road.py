from xml.etree.ElementTree import fromstring

import numpy as np
import pytest
from scipy.integrate import quad
from scipy.special import fresnel

from closecall.errors import BadInput
from closecall.intersection.roads.road import Road

WIDTH = '<width sOffset="0" a="4" b="0" c="0" d="0"/>'


def road(shape, length=10, lanes=None, start='x="0" y="0" hdg="0"'):
    lanes = lanes or f'<laneSection s="0"><right><lane id="-1" type="driving">{WIDTH}</lane></right></laneSection>'
    geometry = f'<planView><geometry s="0" {start} length="{length}">{shape}</geometry></planView>'
    return Road(fromstring(f'<road id="7" length="{length}">{geometry}<lanes>{lanes}</lanes></road>'), "map.xodr")


def end_of(shape, length=10, **options):
    point, heading = road(shape, length, **options).reference(np.array([0, length / 2, length]))
    return [*point[-1], heading[-1]]


def test_a_line_starts_where_and_as_its_geometry_says():
    assert end_of("<line/>", start=f'x="1" y="2" hdg="{np.pi / 2}"') == pytest.approx([1, 12, np.pi / 2])


@pytest.mark.parametrize("side", [1, -1])
def test_an_arc_makes_a_quarter_circle(side):
    assert end_of(f'<arc curvature="{side / 10}"/>', 5 * np.pi) == pytest.approx([10, 10 * side, side * np.pi / 2])


def test_a_spiral_matches_the_fresnel_integrals():
    scale = np.sqrt(np.pi * 40 / 0.2)
    sine, cosine = fresnel(40 / scale)
    assert end_of('<spiral curvStart="0" curvEnd="0.2"/>', 40) == pytest.approx([scale * cosine, scale * sine, 4])


def test_a_spiral_of_one_curvature_is_an_arc():
    assert end_of('<spiral curvStart="0.1" curvEnd="0.1"/>') == pytest.approx(end_of('<arc curvature="0.1"/>'))


@pytest.mark.parametrize(
    "shape",
    [
        '<poly3 a="0" b="0" c="0.05" d="0"/>',
        '<paramPoly3 aU="0" bU="10" cU="0" dU="0" aV="0" bV="0" cV="5" dV="0" pRange="normalized"/>',
        '<paramPoly3 aU="0" bU="10" cU="0" dU="0" aV="0" bV="0" cV="5" dV="0"/>',
        '<paramPoly3 aU="0" bU="{b}" cU="0" dU="0" aV="0" bV="0" cV="{c}" dV="0" pRange="arcLength"/>',
    ],
)
def test_each_kind_of_cubic_runs_along_a_parabola_by_arc_length(shape):
    length, part = (quad(lambda u: np.hypot(1, u / 10), 0, end)[0] for end in (10, 4))
    parabola = road(shape.format(b=10 / length, c=5 / length**2), length)
    point, heading = parabola.reference(np.array([0, part, length]))
    assert point[1:] == pytest.approx(np.array([[4, 0.8], [10, 5]]), abs=1e-3)
    assert heading[-1] == pytest.approx(np.pi / 4, abs=1e-3)


def test_offsets_widths_borders_and_sections_place_the_lanes():
    lanes = f"""
        <laneOffset s="0" a="1" b="0" c="0" d="0"/>
        <laneSection s="0"><left><lane id="1" type="driving">{WIDTH}</lane></left></laneSection>
        <laneSection s="6">
          <left><lane id="1" type="driving"><border sOffset="0" a="6" b="0" c="0" d="0"/></lane></left>
          <right><lane id="-1" type="median"><width sOffset="0" a="2" b="0.5" c="0" d="0"/></lane>
                 <lane id="-2" type="Driving">{WIDTH}</lane></right>
        </laneSection>"""
    street = road("<line/>", lanes=lanes)
    assert street.strip(0, 1).centre[[0, -1]].tolist() == [[6, 3], [0, 3]]
    assert street.strip(1, -2).centre[[0, -1]].tolist() == [[6, -3], [10, -5]]
    assert street.strip(1, 1).right[0].tolist() == [10, 6]
    assert street.drivable(1) == [1, -2]


@pytest.mark.parametrize(
    ("shape", "cause"),
    [
        ('<arc curvature="0,1"/>', "curvature of <arc> must be a number such as 3.5, and is '0,1'"),
        ('<arc curvature="nan"/>', "must be a number"),
        ('<spiral curvStart="0"/>', "curvEnd of <spiral> .* is missing"),
        ("<bezier/>", "none of line, arc"),
    ],
)
def test_broken_geometry_is_refused_by_name(shape, cause):
    with pytest.raises(BadInput, match=f"map.xodr, road 7: .*{cause}"):
        road(shape).strip(0, -1)
