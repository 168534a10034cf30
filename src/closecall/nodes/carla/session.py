"""A relay's hold on CARLA, whatever the scene."""

from contextlib import suppress
from typing import TYPE_CHECKING, Any

from closecall.errors import RunError, Unavailable
from closecall.nodes.carla.doctor import missing_messages
from closecall.nodes.relay import RelayNode
from closecall.ros import graph
from closecall.scene.base import Frame, Scenario
from closecall.simulators.carla import WEATHER, Carla

if TYPE_CHECKING:
    from closecall.nodes.carla.bridge import Bridge


class CarlaSession(RelayNode[Carla]):
    provides = frozenset((graph.CLOCK, graph.LIDAR))  # the bridge publishes the clock
    bridge: "Bridge"

    def set_up(self) -> None:
        super().set_up()
        self._missing = missing_messages()
        if not self._missing:
            from closecall.nodes.carla.bridge import Bridge
            from closecall.nodes.carla.sensors import CarlaSensors

            self.bridge = Bridge(self.node, self.await_simulator, self.settings.timeout)
            self.sensors = CarlaSensors(self, self.bridge)

    def prepare(self) -> None:
        if self._missing:
            raise Unavailable(self._missing)
        if self.bridge.is_short_of_ids():
            if not (self.settings.restart_command or self.settings.stand_in is True):
                raise Unavailable("CARLA's actor ids have reached the bridge's own: restart the server and the bridge")
            self.bridge.is_connected = False
        super().prepare()

    def connect(self, seconds: float) -> None:
        self.bridge.connect(seconds, self.check_world)

    def check_world(self, world: Any) -> None:
        if fault := self.settings.wrong_world(world.map_name):
            raise Unavailable(fault)

    def is_connected(self) -> bool:
        return self.bridge.is_connected

    def stand_in_command(self) -> list[str]:
        return ["python", "-m", "closecall.standins", "carla", "--town", self.settings.town]

    def run(self, scenario: Scenario) -> None:
        self.bridge.set_weather({name: scenario.inputs.get(name, usual) for name, (_, usual) in WEATHER.items()})
        super().run(scenario)

    def now(self) -> int:
        return self.bridge.stamp

    def publish_own(self, frame: Frame) -> None:
        self.sensors.pass_on(frame.tick)

    def clean_up(self) -> None:
        with suppress(RunError):  # the run keeps its own outcome, and the next one connects anew
            self.bridge.clear()

    def close(self) -> None:
        if not self._missing:
            with suppress(RunError):
                self.bridge.release()
        super().close()
