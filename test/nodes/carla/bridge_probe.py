"""Puts the session and the stand-in through their paces, in a process that has carla_msgs. Prints what it saw."""

import json
import math
import time

from carla_msgs.msg import CarlaControl
from geometry_msgs.msg import Twist, Vector3

from closecall.errors import RunError
from closecall.nodes.carla import convert
from closecall.nodes.carla.bridge import Bridge
from closecall.nodes.carla.convert import EGO_NAME as EGO
from closecall.ros.link import Link, ros_node
from closecall.simulators.placement import Placement

TESLA, PLACE = "vehicle.tesla.model3", Placement(396.3, -300.0, math.pi / 2)


def wait(poll, inboxes=(), *, seconds, every=0.01):
    deadline = time.monotonic() + seconds
    while not (found := poll()) and time.monotonic() < deadline:
        link.wait(inboxes, every)
    return found


def refusal(action, *arguments, **options):
    try:
        action(*arguments, **options)
    except RunError as error:
        return str(error)
    return ""


with ros_node("probe", []) as node:
    link, saw = Link(node), {}
    killed = Bridge(node, wait, 3)
    killed.connect(30, lambda _: None)
    killed.spawn(TESLA, "car1", convert.pose(PLACE.x, PLACE.y, 0.3, 0))
    killed.register()

    bridge = Bridge(node, wait, 3)
    bridge.connect(30, lambda _: None)
    speeds = bridge.outbox(Twist, f"{EGO}/control/set_target_velocity")
    fatal = bridge.outbox(Twist, "car2/control/set_target_velocity")
    saw["on_the_ground"] = refusal(bridge.spawn, TESLA, "car1", convert.pose(0, 0, 0, 0))
    saw["attribute"] = refusal(bridge.spawn, TESLA, "car1", convert.pose(0, 0, 0.3, 0), colour="red")
    bridge.spawn(TESLA, EGO, convert.pose(PLACE.x, PLACE.y, 0.3, PLACE.yaw))  # where the leftover stood
    saw["occupied"] = refusal(bridge.spawn, TESLA, "car1", convert.pose(PLACE.x, PLACE.y + 1, 0.3, 0))
    bridge.spawn("actor.pseudo.control", f"{EGO}/control")
    bridge.register()
    bridge.step()
    speeds.publish(Twist(linear=Vector3(x=5.0)))
    for _ in range(20):
        bridge.step(steer=-0.2)
    saw["turning_left"] = PLACE.into_scene(convert.actors_of([bridge.objects[EGO]]))[0, 2:7].tolist()
    saw["short_of_ids"] = bridge.is_short_of_ids()
    bridge.clear()
    saw["after_clear"] = list(bridge.objects)

    bridge._run_control.publish(CarlaControl(command=CarlaControl.PLAY))  # as another client might
    wait(lambda: None, seconds=1.2)
    saw["free_running"] = refusal(bridge.step)

    bridge.connect(30, lambda _: None)
    bridge.spawn(TESLA, "car2", convert.pose(0, 0, 0.3, 0))
    bridge.spawn("actor.pseudo.control", "car2/control")
    bridge.register()
    fatal.publish(Twist())
    saw["fatal"] = refusal(bridge.step)
    link.close()
print(json.dumps(saw))
