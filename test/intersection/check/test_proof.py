import subprocess
import sys

import numpy as np
import pytest
from support.intersection import junction, ladder, speeds

from closecall.intersection.case import Reference, save_case
from closecall.intersection.check.events import gaps
from closecall.intersection.check.proof import Checker
from closecall.intersection.config import VehicleSettings
from closecall.intersection.motion import Body, Motion, Trip, car_trips

MAP = "all_way_stop"
NO_STOP = speeds((2, 6))


def prove(case, parent, site):
    """With a checker that has just accepted the untouched ladder, so that nothing it keeps may hide a change."""
    checker = Checker(site)
    checker.prove(ladder(MAP)[1], ladder(MAP)[0])
    return checker.prove(case, parent)


def changed(record, **fields):
    return record.model_copy(update=fields)


def with_car(case, index, **fields):
    return changed(case, cars=[changed(car, **fields) if i == index else car for i, car in enumerate(case.cars)])


def with_frame(case, **fields):
    return changed(case, frame=changed(case.frame, **fields))


def later(motion, pieces):
    return [0.0] * pieces + motion[:-pieces]


def shifted(points):
    return [(x + 0.5, *rest) for x, *rest in points]


def spiked(motion):
    return [*motion[:-10], motion[-10] - 3, *motion[-9:]]


TAMPERINGS = {
    "a moved old car": (lambda c: with_car(c, 0, path=shifted(c.cars[0].path)), "car1 is not as it was"),
    "a retimed old car": (lambda c: with_car(c, 0, speeds=later(c.cars[0].speeds, 1)), "car1 is not as it was"),
    "a shrunk old car": (lambda c: with_car(c, 0, width=1.0), "car1 is not as it was"),
    "a dropped old car": (lambda c: changed(c, cars=c.cars[1:]), "car1 is not as it was"),
    "no added car": (lambda c: changed(c, cars=c.cars[:1]), "does not add a car"),
    "a reused name": (lambda c: with_car(c, 1, name="car1"), "one name"),
    "a longer horizon": (lambda c: with_frame(c, horizon=40.0), "horizon differs"),
    "other rules": (lambda c: with_frame(c, rules="y_junction"), "rules differs"),
    "fewer signs": (lambda c: with_frame(c, stop_signs=[]), "stop_signs differs"),
    "a faster ego": (lambda c: with_frame(c, ego=changed(c.frame.ego, speed_limit=9.0)), "ego differs"),
    "another map": (lambda c: with_frame(c, map=Reference(file=MAP, sha256="0")), "map differs"),
    "another parent": (lambda c: changed(c, parent=Reference(file="", sha256="0")), "not the case that it was made"),
    "a higher step": (lambda c: changed(c, step=7), "it is step 7"),
    "a car off the road": (lambda c: with_car(c, 1, path=shifted(c.cars[1].path)), "car2 does not follow"),
    "a car on no route": (lambda c: with_car(c, 1, route="8:1 to 9:1"), "car2 does not follow"),
    "swapped witnesses": (lambda c: changed(c, passing=c.separating, separating=c.passing), "passing witness fails"),
    "equal witnesses": (lambda c: changed(c, separating=c.passing), "of no added car"),
    "a spike in a witness": (lambda c: changed(c, passing=spiked(c.passing)), "accelerates at -12"),
    "a spike in a car": (lambda c: with_car(c, 1, speeds=spiked(c.cars[1].speeds)), "car2 is no real motion"),
    "a flying start": (lambda c: changed(c, separating=[0.5, *c.separating[1:]]), "starts at 0.5"),
    "a NaN": (lambda c: changed(c, passing=[*c.passing[:-1], float("nan")]), "no real motion"),
    "a short motion": (lambda c: with_car(c, 1, speeds=c.cars[1].speeds[:-1]), "does not last"),
    "a skipped stop": (lambda c: changed(c, passing=later(NO_STOP, 80)), "passing witness fails: STOP"),
    "a separating witness that skips it": (lambda c: changed(c, separating=NO_STOP), "fails step 1: STOP"),
    "a car that skips it": (lambda c: with_car(c, 1, speeds=NO_STOP), "not exempt: STOP"),
    "two cars in one place": (lambda c: changed(c, cars=[*c.cars, changed(c.cars[0], name="twin")]), "cars collide"),
    "a witness that stays put": (lambda c: changed(c, passing=speeds((35, 0))), "passing witness fails: GOAL"),
    "a false constraint": (lambda c: changed(c, constraints=["exit(car2) before enter(car2)"]), "does not hold"),
    "a false queue": (lambda c: changed(c, constraints=["queue(ego, car1)"]), "does not hold"),
}


def test_the_untouched_case_is_accepted_and_names_what_it_rules_out():
    parent, case, _ = ladder(MAP)
    proof = prove(case, parent, junction(MAP))
    assert proof.accepted
    assert {(finding.offender, finding.victim) for finding in proof.separation} == {("ego", "car2")}


@pytest.mark.parametrize("name", TAMPERINGS)
def test_every_tampering_is_rejected(name):
    parent, case, _ = ladder(MAP)
    tamper, objection = TAMPERINGS[name]
    assert objection in " ".join(prove(tamper(case), parent, junction(MAP)).objections)


def test_a_first_case_with_geometry_that_is_not_the_maps_is_rejected():
    case = ladder(MAP)[0]
    first, *rest = case.frame.connectors
    for connectors in (
        rest,
        [changed(first, outline=shifted(first.outline)), *rest],
        [changed(first, turn="left"), *rest],
    ):
        assert "connector" in prove(with_frame(case, connectors=connectors), None, junction(MAP)).objections[0]
    assert "hashes differ" in prove(case, None, junction("t_junction")).objections[0]


def test_a_connector_that_another_machine_has_rounded_differently_is_accepted():
    case = ladder(MAP)[0]
    rounded = [changed(each, outline=[(x + 0.001, y) for x, y in each.outline]) for each in case.frame.connectors]
    assert Checker(junction(MAP)).prove(with_frame(case, connectors=rounded), None).accepted


def test_a_connector_with_the_maps_corners_but_a_smaller_area_is_rejected():
    case, site = ladder(MAP)[0], junction(MAP)
    turn = case.frame.connector(case.frame.ego.route)
    shortcuts = (changed(turn, outline=[corner, *turn.outline]) for corner in turn.outline)
    shrunk = [each for each in shortcuts if each.polygon().area < turn.polygon().area - 0.5]
    assert shrunk
    for connector in shrunk:
        tampered = with_frame(case, connectors=[connector if each is turn else each for each in case.frame.connectors])
        assert "is not as on the map" in " ".join(Checker(site).prove(tampered, None).objections)


def test_a_contact_between_two_samples_is_rejected():
    """A further car, which may break any rule, is moved back until it only clips the passing witness's corner."""
    case, site = ladder(MAP)[0], junction(MAP)
    ego = Trip(Body(case.frame.ego), Motion(case.passing))
    route = next(
        each.route for each in case.frame.connectors if each.approach.startswith("4:") and each.turn == "straight"
    )

    def intruded(spawn):
        vehicle = VehicleSettings(route=route, spawn=spawn).place("intruder", site)
        car = changed(case.cars[0], **dict(vehicle), speeds=speeds((2, 8)), exempt=["STOP", "INSIDE", "RIGHT", "LEFT"])
        return changed(case, cars=[*case.cars, car])

    def nearest(spawn, period):
        return gaps(ego, car_trips(intruded(spawn))[-1], np.arange(0, 16, period)).min()

    hit = next(spawn for spawn in range(110, 10, -1) if nearest(spawn, 0.05) == 0)
    graze = next(spawn for spawn in np.arange(hit, hit + 1.1, 0.01) if nearest(spawn, 0.05) > 0)
    assert nearest(graze, 0.001) == 0
    assert "fails: CONTACT: ego touches intruder" in " ".join(prove(intruded(graze), None, site).objections)


def test_checking_imports_no_solver_and_none_of_the_generator(tmp_path):
    save_case(ladder(MAP)[0], tmp_path / "case.json")
    program = """
import pathlib, sys
from closecall.intersection.check.stored import check
[(_, _, proof)] = check(pathlib.Path(sys.argv[1]))
print(proof.accepted, [name for name in sys.modules if any(word in name for word in ("clingo", "highs", ".generate"))])
"""
    assert subprocess.check_output([sys.executable, "-c", program, tmp_path], text=True).strip() == "True []"
