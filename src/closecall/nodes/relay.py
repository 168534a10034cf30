"""What the relays to other simulators share: finding the simulator, bringing it back, and its own sensors' topics."""

import array
import math
from abc import abstractmethod
from collections.abc import Callable, Sequence
from typing import Any, Generic, TypeVar

import numpy as np
from sensor_msgs.msg import CameraInfo, Image, PointCloud2
from std_msgs.msg import Header

from closecall.errors import BadInput, RunError, Unavailable
from closecall.nodes.external.process import Process
from closecall.nodes.simulator import SimulatorNode
from closecall.nodes.worker import POLL
from closecall.pedestrian.observed import ObservedRun
from closecall.pedestrian.scene import PedestrianScene
from closecall.ros import encode, logs
from closecall.ros.link import Caller, Inbox
from closecall.scene.base import Scenario
from closecall.simulators.base import CAMERA_INFO, IMAGE, RADAR_POINTS, RelaySettings

FIRST_LOOK = 3.0  # s for a simulator that is already running to answer, before the restart command is used
Kind = TypeVar("Kind", bound=RelaySettings)


class RelayNode(SimulatorNode, Generic[Kind]):
    settings: Kind

    @abstractmethod
    def connect(self, seconds: float) -> None:
        """Raise RunError unless the simulator answers within `seconds`; Unavailable if it is the wrong one."""

    @abstractmethod
    def is_connected(self) -> bool:
        """False once the simulator has missed a deadline."""

    @abstractmethod
    def stand_in_command(self) -> list[str]: ...

    def set_up(self) -> None:
        super().set_up()
        self.settings = self.campaign.simulator  # type: ignore[assignment]
        self.status.version = self.settings.version
        kinds = {RADAR_POINTS: PointCloud2, IMAGE: Image, CAMERA_INFO: CameraInfo}
        self.sensor_outboxes = {topic: self.node.create_publisher(kind, topic, 10) for topic, kind in kinds.items()}
        self._process: Process | None = None
        self._is_first_try = True

    def prepare(self) -> None:
        if self.is_connected() and not self.command_failure():
            return
        settings = self.settings
        may_be_running, self._is_first_try = self._is_first_try and settings.stand_in is not True, False
        command = settings.restart_command or (self.stand_in_command() if settings.stand_in is True else None)
        try:
            if command is None:
                self.connect(settings.startup_timeout)
            elif not (may_be_running and self._is_running()):
                self._end_process()
                self.node.get_logger().info(f"Starting {settings.version}: {' '.join(command)}")
                log = logs.folder_in(self.folder) / "simulator-command.log"
                self._process = Process(command, settings.folder, log)
                self.connect(settings.startup_timeout)
        except RunError as error:
            raise Unavailable(str(error)) from None

    def close(self) -> None:
        self._end_process()

    def await_simulator(
        self, poll: Callable[[], Any], inboxes: Sequence[Inbox | Caller] = (), *, seconds: float, every: float = POLL
    ) -> Any:
        """As `wait_for`, but to its end, unless the command that started the simulator fails meanwhile."""

        def while_alive() -> Any:
            found = poll()
            if not found and (failure := self.command_failure()):
                raise RunError(failure)
            return found

        return self.wait_for(while_alive, inboxes, seconds=seconds, every=every, steadfast=True)

    def command_failure(self) -> str:
        """How the command that started the simulator has failed. One that exits with 0 has left it running."""
        if self._process and self._process.has_failed():
            return f"{self.settings.version} {self._process.how_it_ended()}"
        return ""

    def observed_run(self, scenario: Scenario, *, full_braking: float | None = None) -> ObservedRun:
        if not isinstance(self.scene, PedestrianScene):
            raise Unavailable(f"the relay to {self.settings.title} stages pedestrian scenes only")
        plans = self.scene.plans(scenario.inputs, 1)
        try:
            self.settings.check_starts(plans)
        except BadInput as error:
            raise RunError(str(error)) from None
        return ObservedRun(plans[0], self.settings.version, full_braking=full_braking)

    def is_read(self, *topics: str) -> bool:
        return any(self.sensor_outboxes[topic].get_subscription_count() for topic in topics)

    def publish_image(self, pixels: Any, encoding: str) -> None:
        """`pixels` is (height, width, channels) of bytes. The camera is a centred pinhole."""
        camera, (height, width, depth) = self.campaign.sensors.camera, pixels.shape
        header = Header(stamp=encode.stamp(self.now()), frame_id=camera.optical_frame)
        focal = width / (2 * math.tan(math.radians(camera.field_of_view) / 2))
        matrix = np.array([[focal, 0, width / 2], [0, focal, height / 2], [0, 0, 1]])
        info = CameraInfo(header=header, width=width, height=height, distortion_model="plumb_bob", d=[0.0] * 5)
        info.k, info.r, info.p = matrix.ravel(), np.eye(3).ravel(), np.pad(matrix, ((0, 0), (0, 1))).ravel()
        image = Image(header=header, width=width, height=height, encoding=encoding, step=width * depth)
        image.data = array.array("B", pixels.tobytes())
        self.sensor_outboxes[CAMERA_INFO].publish(info)
        self.sensor_outboxes[IMAGE].publish(image)

    def _is_running(self) -> bool:
        try:
            self.connect(min(FIRST_LOOK, self.settings.startup_timeout))
        except Unavailable:
            raise
        except RunError:
            return False
        return True

    def _end_process(self) -> None:
        if self._process:
            self._process.end()
            self._process = None
