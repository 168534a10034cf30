"""A map gives all its routes, or is refused with the place that is wrong. It never gives some of them."""

import copy
import re
from pathlib import Path
from xml.etree import ElementTree

import pytest
from support.command import closecall
from support.intersection import TOWNS, needs_towns

from closecall.errors import BadInput
from closecall.intersection.config import likely_rules
from closecall.intersection.roads.junction import Junction
from closecall.intersection.roads.network import Network, find_map

MAPS = Path(__file__).with_name("maps")
T = find_map("t_junction").read_text()
TWO_WAY = (MAPS / "two-way-connectors.xodr").read_text()
ONE_WAY_LEFT = (MAPS / "left-hand.xodr").read_text()
WIDTH = '<width sOffset="0" a="3.5" b="0" c="0" d="0"/>'


def read(text):
    return Junction(Network(Path("map.xodr"), text.encode()), None)


def without(text, *paths):
    """The map without the elements that these paths find."""
    root = ElementTree.fromstring(text)
    gone = [element for path in paths for element in root.findall(path)]
    assert gone
    for parent in root.iter():
        parent[:] = [child for child in parent if child not in gone]
    return ElementTree.tostring(root, "unicode")


def changed(text, path, child=None, **attributes):
    """The map with new attributes, or one more child, on each element that the path finds."""
    root = ElementTree.fromstring(text)
    assert root.findall(path)
    for element in root.findall(path):
        element.attrib |= attributes
        element.extend([ElementTree.fromstring(child)] if child else [])
    return ElementTree.tostring(root, "unicode")


def test_two_way_connecting_roads_give_their_routes_in_both_directions():
    site = read(TWO_WAY)
    assert set(site.chains) == {f"{a}:-1 to {b}:1" for a in "1234" for b in "1234" if a != b}
    assert sorted(each.turn for each in site.connectors) == ["left"] * 4 + ["right"] * 4 + ["straight"] * 4
    assert likely_rules(site) == "all_way_stop"


def test_a_ladder_on_two_way_connecting_roads_is_proved(tmp_path):
    map = MAPS / "two-way-connectors.xodr"
    closecall("intersection", "ladder", map, "--ego", "2:-1 left", "--steps", "1", "--out", tmp_path)
    closecall("intersection", "check", tmp_path)


@pytest.mark.parametrize("text", [T, TWO_WAY], ids=["T", "two-way"])
@pytest.mark.parametrize("path", [".//connection", ".//laneLink", ".//lane/link", "road[@junction='-1']/link"])
def test_what_a_map_says_twice_it_need_say_only_once(text, path):
    assert read(without(text, path)).connectors == read(text).connectors


def slips(text):
    """The map with one link or record removed, or with one of their attributes wrong."""
    root = ElementTree.fromstring(text)
    others = {
        **dict.fromkeys(("id", "from", "to"), ("1", "-1", "-2")),
        **dict.fromkeys(("elementId", "incomingRoad", "connectingRoad"), ("1", "2", "11", "12")),
        "contactPoint": ("start", "end"),
        "elementType": ("road", "junction"),
    }
    for parent in root.findall(".//link") + root.findall("junction") + root.findall(".//connection"):
        for index, element in enumerate(list(parent)):
            del parent[index]
            yield ElementTree.tostring(root, "unicode")
            for name in sorted(others.keys() & element.attrib.keys()):
                for value in sorted(set(others[name]) - {element.get(name)}):
                    parent.insert(index, wrong := copy.deepcopy(element))
                    wrong.set(name, value)
                    yield ElementTree.tostring(root, "unicode")
                    del parent[index]
            parent.insert(index, element)


@pytest.mark.parametrize("text", [T, TWO_WAY], ids=["T", "two-way"])
def test_no_single_slip_in_the_links_changes_the_routes(text):
    sound, refusals = read(text).chains, []
    for slip in slips(text):
        try:
            assert read(slip).chains == sound
        except BadInput as error:
            refusals.append(str(error))
    assert len(refusals) > 100
    assert [each for each in refusals if not re.search(r"(road|lanes?) -?\d", each)] == []


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (changed(TWO_WAY, ".//connection[@id='0']", incomingRoad="2"), "from road 2 into road 11.*road 1 at its start"),
        (changed(TWO_WAY, ".//connection[@id='0']", contactPoint="end"), "road 11 is linked to road 3 at its end"),
        (changed(TWO_WAY, "road[@id='11']//right//predecessor", id="1"), "11:-1 to lane 1:-1, but .* names lane 1:1"),
        (changed(TWO_WAY, "road[@id='11']//right//successor", id="2"), "11:-1 meets no driving lane of road 3"),
        (changed(TWO_WAY, "road[@id='3']/link/successor", elementId="8"), "road 3, but that is linked to junction 8"),
        (changed(TWO_WAY, "road[@id='3']//left/lane", type="bidirectional"), "meets no driving lane of road 3"),
        (changed(TWO_WAY, "road[@id='11']//lane", type="bidirectional"), "type of lane 11:-1 is 'bidirectional'"),
        (changed(TWO_WAY, "road[@id='11']//right/lane", type="drivng"), "type of lane 11:-1 is 'drivng'"),
        (changed(TWO_WAY, "road[@id='11']//right/lane", direction="both"), "road 11: lane -1 has direction both"),
        (
            without(TWO_WAY, *(f".//*[@{key}='{id}']" for id in (12, 14, 16) for key in ("id", "connectingRoad"))),
            "end of road 2 is linked to it, but is on no route",
        ),
        (changed(T, "junction", type="virtual"), "a virtual junction"),
        (changed(T, "junction", type="direct"), "a direct junction"),
        (changed(T, ".", '<junction id="100"/>'), "two junctions have the id 100"),
        (changed(T, "road[@id='1']//right", f'<lane id="-1">{WIDTH}</lane>'), "road 1: two lanes .* id -1"),
        (changed(T, "road[@id='1']//right", f'<lane id="7">{WIDTH}</lane>'), "road 1: lane 7 is under <right>"),
        (changed(T, "road[@id='1']//laneSection", singleSide="true"), "road 1: .* single side"),
        (TWO_WAY.replace("<width", "<border"), "<border> of lane -1 makes it -3.5 m wide"),
        (
            changed(TWO_WAY, "road[@id='1']/planView", '<geometry s="9" x="-51" y="5" hdg="0" length="1"><line/>'
                    '</geometry>'),
            "road 1: its <planView> jumps by 4.8 m",
        ),
    ],
    ids=lambda value: "" if value.startswith("<O") or value.startswith("<?") else value,
)  # fmt: skip
def test_a_map_that_contradicts_itself_or_cannot_be_followed_is_refused_with_the_place(text, cause):
    with pytest.raises(BadInput, match=cause):
        read(text)


def test_borders_and_ramp_types_give_the_same_junction():
    borders = changed(TWO_WAY.replace("<width", "<border"), ".//right/lane/border", a="-3.5")
    ramps = changed(TWO_WAY, "road[@id='11']//right/lane", type="mwyEntry")
    assert read(borders).connectors == read(ramps).connectors == read(TWO_WAY).connectors


def test_a_lane_that_changes_its_id_is_followed_when_only_the_later_section_says_so():
    nothing = WIDTH.replace("3.5", "0")
    links = '<link><predecessor id="-1"/><successor id="1"/></link>'
    lanes = f'<right><lane id="-1" type="median">{nothing}</lane><lane id="-2" type="driving">{links}{WIDTH}</lane>'
    section = (
        f'<laneSection s="10"><left><lane id="1" type="driving">{WIDTH}</lane></left>{lanes}</right></laneSection>'
    )
    text = changed(without(TWO_WAY, "road[@id='11']//lane/link"), "road[@id='11']/lanes", section)
    assert read(text).connectors == read(TWO_WAY).connectors


def test_a_crossing_with_a_one_way_road_out_is_still_a_crossing():
    lanes = ["road[@id='2']//right", *(f"road[@id='{id}']//left" for id in (12, 14, 16))]
    site = read(without(TWO_WAY, *lanes, ".//laneLink"))
    assert (len(site.chains), likely_rules(site)) == (9, "all_way_stop")


def travelling(left, right):
    text = changed(T, ".//left/lane", f'<userData><vectorLane travelDir="{left}"/></userData>')
    return changed(text, ".//right/lane", f'<userData><vectorLane travelDir="{right}"/></userData>')


LEFT_HAND = {
    "one-way roads": ONE_WAY_LEFT,
    "one-way roads that claim the right": changed(ONE_WAY_LEFT, "road", rule="RHT"),
    **{f"rule {rule}": changed(T, "road", rule=rule) for rule in ("LHT", "lht", " Lht ", "left")},
    "rule on one arm": changed(T, "road[@id='3']", rule="LHT"),
    "header": changed(T, "header", rule="LHT"),
    "header's user data": changed(T, "header", '<userData code="drivingSide" value="Left"/>'),
    "text in user data": changed(T, "header", "<userData><traffic>left-hand traffic</traffic></userData>"),
    "map's user data": changed(T, ".", '<userData code="leftHandTraffic" value="true"/>'),
    "road's user data": changed(T, "road", '<userData code="lane_direction" value="left"/>'),
    "travelDir": travelling("forward", "backward"),
    "direction": changed(T, ".//lane", direction="reversed"),
    "lane links": without(TWO_WAY, ".//laneLink[@from='-1']"),
    "connections": without(TWO_WAY, "road[@junction='9']//right", ".//laneLink"),
}


@pytest.mark.parametrize("mark", LEFT_HAND)
def test_left_hand_traffic_is_refused_however_it_is_marked(mark):
    with pytest.raises(BadInput, match=r"keeps left here \(.+\).*left-hand traffic"):
        read(LEFT_HAND[mark])


@pytest.mark.parametrize(
    "text",
    [
        changed(T, "road", rule="rht", name="LHT"),
        changed(T, "header", '<userData code="leftHandTraffic" value="false"/>'),
        changed(T, "header", '<userData code="coordinates" value="left-handed"/>'),
        changed(T, "road", '<userData code="guardrail" side="left"/>'),
        travelling("backward", "forward"),
        changed(T, ".//lane", direction="standard"),
    ],
    ids=range(6),
)
def test_what_only_looks_like_a_left_hand_mark_changes_nothing(text):
    assert read(text).connectors == read(T).connectors


def test_the_mirror_image_of_the_left_hand_map_keeps_right():
    mirrored = re.sub(r' (y|hdg|curvature)="([^"]+)"', lambda it: f' {it[1]}="{-float(it[2])}"', ONE_WAY_LEFT)
    assert len(read(mirrored).chains) == 12


@needs_towns
@pytest.mark.parametrize(("town", "junctions"), [("Town05", 21), ("Town07", 31)])
def test_every_junction_of_carlas_towns_has_a_route_for_each_connecting_lane(town, junctions):
    network = Network(TOWNS / f"{town}.xodr")
    assert len(network.junctions) == junctions
    for id in network.junctions:
        assert len(Junction(network, id).chains) == sum(len(road.drivable(0)) for road in network.inside[id])
