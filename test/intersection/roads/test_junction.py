import cmath
import math
from itertools import combinations

import pytest
from support.intersection import TOWNS, junction, needs_towns

from closecall.errors import BadInput
from closecall.intersection.config import likely_rules
from closecall.intersection.roads import network
from closecall.intersection.roads.junction import Junction
from closecall.intersection.roads.network import Network, find_map

T = find_map("t_junction").read_text()


def load(tmp_path, text, id=None, encoding="utf-8"):
    (tmp_path / "map.xodr").write_bytes(text.encode(encoding))
    return Junction(Network(tmp_path / "map.xodr"), id)


@pytest.mark.parametrize(
    ("name", "turns"), [("all_way_stop", (4, 8, 4)), ("t_junction", (2, 2, 2)), ("y_junction", (3, 0, 3))]
)
def test_the_shipped_maps_are_what_their_names_say(name, turns):
    found = [connector.turn for connector in junction(name).connectors]
    assert tuple(map(found.count, ("left", "straight", "right"))) == turns
    assert likely_rules(junction(name)) == name


@needs_towns
@pytest.mark.parametrize(
    ("town", "id", "area", "routes", "overlaps"),
    [("Town05", "245", 480, 16, 52), ("Town05", "224", 183, 6, 9), ("Town07", "358", 141, 6, 9)],
)
def test_the_published_junctions_have_their_known_shape(town, id, area, routes, overlaps):
    site = junction(TOWNS / f"{town}.xodr", id)
    polygons = [connector.polygon() for connector in site.connectors]
    assert (site.area.area, len(polygons)) == (pytest.approx(area, abs=1.5), routes)
    assert sum(a.intersection(b).area > 0.5 for a, b in combinations(polygons, 2)) == overlaps


@needs_towns
def test_a_path_goes_on_through_neighbouring_junctions():
    path = junction(TOWNS / "Town07.xodr", "358").path("40:-1 to 35:1", 14)  # road 35 is 1.8 m long
    assert sum(map(math.dist, (p[:2] for p in path), (p[:2] for p in path[1:]))) == pytest.approx(58.3, abs=0.1)


@pytest.mark.parametrize("typed", ["2:-1 to 1:1", "2:-1 left", " 2 : -1  LEFT", "2:-1->1:1"])
def test_a_route_may_be_typed_in_several_ways(typed):
    assert junction("t_junction").route(typed) == "2:-1 to 1:1"


@pytest.mark.parametrize(
    ("typed", "cause"),
    [
        ("2:1 left", "lane 2:1 does not lead into it. These do: 1:-1, 2:-1, 3:-1"),
        ("2:-1 right", r"From lane 2:-1 there are: 2:-1 to 1:1 \(left\), 2:-1 to 3:1 \(straight\)"),
    ],
)
def test_an_unknown_lane_or_route_lists_the_known_ones(typed, cause):
    with pytest.raises(BadInput, match=cause):
        junction("t_junction").route(typed)


def test_a_spawn_beyond_the_map_says_how_much_road_there_is():
    with pytest.raises(BadInput, match=r"only 120\.0 m of road"):
        junction("t_junction").path("2:-1 to 1:1", 130)


@pytest.mark.parametrize(
    ("text", "encoding"),
    [
        (T.replace("\n", "\r\n"), "utf-8-sig"),
        (T.replace("UTF-8", "UTF-16"), "utf-16"),
        (T.replace("UTF-8", "ISO-8859-1").replace("west", "Straße"), "latin-1"),
        ("\n\n" + T, "utf-8"),
        (T.replace("<OpenDRIVE>", '<OpenDRIVE xmlns="http://code.asam.net/simulation/standard/opendrive">'), "utf-8"),
        (T.replace('"driving"', '"Driving"').replace('"start"', '"START"'), "utf-8"),
        (T.replace('<laneLink from="-1" to="-1"/>', ""), "utf-8"),
        (T.replace('<link><predecessor id="-1"/><successor id="1"/></link>', ""), "utf-8"),
    ],
    ids=["bom-crlf", "utf-16", "latin-1", "blank-lines", "namespace", "case", "no-lane-links", "no-links-in-lanes"],
)
def test_a_map_as_editors_save_it_gives_the_same_junction(tmp_path, text, encoding):
    assert load(tmp_path, text, encoding=encoding).connectors == junction("t_junction").connectors


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (T[:3000], "not readable as XML.*line"),
        ("", "not readable as XML"),
        ("<OpenSCENARIO/>", "not an OpenDRIVE map"),
        ("<OpenDRIVE>" + "<a>" * 50_000 + "</a>" * 50_000 + "</OpenDRIVE>", "The map has: none"),
        (T.replace('connectingRoad="11"', 'connectingRoad="99"'), "names road 99"),
        (T.replace('<road id="12"', '<road id="11"'), "two roads have the id 11"),
        (T.replace('x="-129"', 'x="-132"'), r"linked, but their ends are 3\.0 m apart"),
        (T.replace('<successor elementType="road" elementId="2" contactPoint="end"/>', ""), "linked to no road"),
        (T.replace('<laneLink from="-1" to="-1"/>', '<laneLink from="-1" to="-4"/>', 1), "has no lane -4"),
        (T.replace('junction="-1"', 'junction="-1" rule="LHT"'), "keeps left"),
        (T.replace('name="west" length="120"', 'name="west" length="1e9"'), "the limit is"),
        (T.replace("</junction>", '</junction><junctionGroup type="roundabout"><junctionReference junction="100"/>'
                   "</junctionGroup>"), "roundabout"),
    ],
    ids=lambda value: value[:20],
)  # fmt: skip
def test_a_broken_map_is_refused_with_its_cause(tmp_path, text, cause):
    with pytest.raises(BadInput, match=cause):
        load(tmp_path, text)


def test_a_map_past_the_size_limit_is_refused(tmp_path):
    with (tmp_path / "huge.xodr").open("wb") as file:
        file.truncate(network.LARGEST + 1)
    with pytest.raises(BadInput, match="limit of 200,000,000 bytes"):
        Network(tmp_path / "huge.xodr")


def one_way(id, junction, start, heading, arcs, before, after):
    """A road of one lane along (curvature, length) pieces, and where it ends."""
    plan, s = "", 0
    for curvature, length in arcs:
        plan += f'<geometry s="{s}" x="{start.real}" y="{start.imag}" hdg="{heading}" length="{length}">'
        plan += f'<arc curvature="{curvature}"/></geometry>'
        turn = curvature * length
        start += cmath.exp(1j * heading) * ((cmath.exp(1j * turn) - 1) / (1j * curvature) if turn else length)
        s, heading = s + length, heading + turn
    links = "".join(
        f'<{end} elementType="{"junction" if to.startswith("J") else "road"}" elementId="{to}"/>'
        for end, to in (("predecessor", before), ("successor", after))
        if to
    )
    lane = '<lane id="-1" type="driving"><width sOffset="0" a="4" b="0" c="0" d="0"/></lane>'
    lanes = f'<lanes><laneSection s="0"><right>{lane}</right></laneSection></lanes>'
    body = f"<link>{links}</link><planView>{plan}</planView>{lanes}"
    return f'<road id="{id}" junction="{junction}" length="{s}">{body}</road>', start, heading


def connection(incoming, connecting):
    return f'<connection incomingRoad="{incoming}" connectingRoad="{connecting}" contactPoint="start"/>'


def test_a_roundabout_drawn_as_a_ring_of_one_way_roads_is_refused(tmp_path):
    inside, end, heading = one_way("a", "J", 0j, 0, [(1 / 15, 20)], "ring", "ring")
    ring, _, _ = one_way("ring", "-1", end, heading, [(1 / 15, 30 * math.pi - 20)], "J", "J")
    with pytest.raises(BadInput, match="this is a roundabout"):
        load(tmp_path, f'<OpenDRIVE>{inside}{ring}<junction id="J">{connection("ring", "a")}</junction></OpenDRIVE>')


def test_the_turning_loop_of_a_dead_end_is_no_roundabout(tmp_path):
    way_in, edge, _ = one_way("in", "-1", -50 + 0j, 0, [(0, 50)], "", "J")
    there, start, _ = one_way("there", "J", edge, 0, [(0, 5)], "in", "loop")
    loop, end, back = one_way("loop", "-1", start, 0, [(1 / 10, 10 * math.pi)], "J", "J")
    again, end, _ = one_way("again", "J", end, back, [(0, 5)], "loop", "out")
    roads = way_in + there + loop + again + one_way("out", "-1", end, back, [(0, 50)], "J", "")[0]
    table = connection("in", "there") + connection("loop", "again")
    site = load(tmp_path, f'<OpenDRIVE>{roads}<junction id="J">{table}</junction></OpenDRIVE>')
    assert list(site.chains) == ["in:-1 to loop:-1", "loop:-1 to out:-1"]


def test_a_roundabout_drawn_as_one_junction_is_refused(tmp_path):
    roads, table = "", ""
    swerve = [(-0.1, 10), (0.1, 20), (-0.1, 10)]
    for arm in range(4):
        heading = arm * math.pi / 2
        edge = -20 * math.sin(1) * cmath.exp(1j * heading)
        way_in, _, _ = one_way(f"in{arm}", "-1", edge - 50 * cmath.exp(1j * heading), heading, [(0, 50)], "", "J")
        inside, end, _ = one_way(f"round{arm}", "J", edge, heading, swerve, f"in{arm}", f"out{arm}")
        roads += way_in + inside + one_way(f"out{arm}", "-1", end, heading, [(0, 50)], "J", "")[0]
        table += connection(f"in{arm}", f"round{arm}")
    with pytest.raises(BadInput, match="this is a roundabout"):
        load(tmp_path, f'<OpenDRIVE>{roads}<junction id="J">{table}</junction></OpenDRIVE>')
