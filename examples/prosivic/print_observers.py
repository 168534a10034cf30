"""Steps one crossing in Pro-SiVIC and prints its observers, without ROS.

python -m closecall.standins prosivic &    # or the real one
python examples/prosivic/print_observers.py [HOST [PORT [DOMAIN]]]
"""

import sys
from collections.abc import Iterator

from closecall.errors import RunError
from closecall.simulators.prosivic.bus import Bus
from closecall.simulators.prosivic.commands import Commands
from closecall.simulators.prosivic.fields import field
from closecall.simulators.prosivic.settings import STEP, Topics

TOPICS = Topics()  # give it your installation's topics and fields
Place = tuple[float, float]  # m, in Pro-SiVIC's world


def crossing(host: str = "127.0.0.1", port: int = 4444, domain: int = 15) -> Iterator[tuple[float, Place, Place]]:
    """The time, the car's rear axle and the pedestrian, every 0.04 s until the car has passed."""
    commands, bus = Commands(host, port), Bus(domain, host)
    commands.load("prescan_repl_minimal.script", seconds=30)
    car, pedestrian = bus.stream("car", TOPICS.car, 10), bus.stream("pedestrian", TOPICS.pedestrian, 10)
    for setting in "SetInitSpeed", "SetSpeed", "SetInitSpeedLimit", "SetInitSpeedControl", "SetSpeedControl":
        commands.send("COMD", f"ego_car/car.{setting}", 54.0)  # km/h
    commands.send("COMD", "ego_car/car.SetCruiseControlPosition", 1)
    commands.send("COMD", "dummy/pedestrian.SetPosition", 242.7, 306.75)
    commands.send("COMD", "dummy/pedestrian.SetInitAngle", 0, 0, -90)
    commands.send("PAUSE")
    commands.send("COMD", "dummy/pedestrian.SetSpeed", 2.0)  # m/s, and only after PAUSE
    for step in range(8, 20_000, 8):
        commands.send("COMD", "pass", 8)
        axle, walker = ((field(it.at(step), it.source.x), field(it.at(step), it.source.y)) for it in (car, pedestrian))
        yield step * STEP, axle, walker
        if axle[0] < walker[0]:  # the car drives towards -x
            break
    commands.send("STOP")


if __name__ == "__main__":
    try:
        for time, axle, walker in crossing(*sys.argv[1:2], *map(int, sys.argv[2:])):
            print(f"{time:5.2f} s  car {axle[0]:7.2f} {axle[1]:7.2f}  pedestrian {walker[0]:7.2f} {walker[1]:7.2f}")
    except RunError as error:
        sys.exit(str(error))
