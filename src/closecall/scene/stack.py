"""Settings for a user's own stack, running as ROS nodes that know nothing of closecall."""

import shlex
from collections.abc import Iterator
from pathlib import Path
from typing import Annotated, Any, ClassVar, Literal, Self

from pydantic import AfterValidator, BeforeValidator, Field, ValidationInfo, field_validator, model_validator

from closecall.scene.unused import Unused, unused
from closecall.sensors.settings import Rate
from closecall.sensors.uses import FRAMES, PINHOLE
from closecall.settings import NamedFile, Settings, at, locate, suggest

TOPIC = r"^/?[A-Za-z_]\w*(/[A-Za-z_]\w*)*$"
Topic = Annotated[str, Field(pattern=TOPIC)]
Command = Annotated[
    list[str],
    BeforeValidator(lambda it: shlex.split(it) if isinstance(it, str) else it, json_schema_input_type=str | list[Any]),
]
Argument = Annotated[
    str,
    BeforeValidator(
        lambda it: str(it).lower() if isinstance(it, bool) else it, json_schema_input_type=str | float | bool
    ),
]
Folder = Annotated[str, AfterValidator(lambda text, info: str(locate(text, info)))]


class ExternalStack(Settings):
    types: ClassVar[tuple[str, ...]]
    needs_sim_time: ClassVar[bool] = True

    name: Literal["external"]
    topic: Topic
    type: str
    latency: float = Field(ge=0, le=5, description="Seconds from sensing to output on the vehicle")
    command: Command | None = Field(None, min_length=1, description="Starts the stack; no shell is involved")
    launch: NamedFile | None = Field(None, description="A launch file that starts the stack")
    launch_arguments: dict[str, Argument] = Field(default_factory=dict)
    folder: Folder = Field(".", validate_default=True, description="Where the command runs")
    sync: Literal["stamp", "timer"] = "stamp"
    rate: Rate | None = Field(None, description="Outputs a second; by default those of its slowest input")
    timeout: float = Field(10, gt=0, description="Wall seconds of silence that make a run an error")
    startup_timeout: float = Field(60, gt=0, le=3600, description="Wall seconds until the first output")
    warm_up: float = Field(1, gt=0, le=30, description="Simulated seconds of empty road before each run")
    restart_each_run: bool = False
    unused_inputs: list[Topic] = Field(
        default_factory=list, description="Topics that the stack subscribes to, and that may stay silent"
    )

    @model_validator(mode="after")
    def _one_way_to_start(self) -> Self:
        if self.command and self.launch:
            raise at("launch", "give either a command or a launch file")
        if self.restart_each_run and not self.start_command():
            raise at("restart_each_run", "needs a command or a launch file")
        return self

    @field_validator("type")
    @classmethod
    def _known_type(cls, given: str, info: ValidationInfo) -> str:
        full = given if given.count("/") != 1 else given.replace("/", "/msg/")
        known = next((name for name in cls.types if name.lower() == full.lower()), None)
        if known is None:
            raise ValueError(f"no adapter reads {given}; {suggest(full, cls.types)}")
        return known

    def start_command(self) -> list[str] | None:
        if self.launch is None:
            return self.command
        arguments = {"use_sim_time": "true", **self.launch_arguments}
        return ["ros2", "launch", str(self.launch), *(f"{name}:={value}" for name, value in arguments.items())]

    def sensor_keys(self) -> frozenset[str]:
        """The keys under `sensors` that matter to this stack, whichever topics it reads."""
        return frozenset(("map_frame",))

    def unused_settings(self) -> Iterator[Unused]:
        if self.launch is None:
            yield from unused(["launch_arguments"], "there is no launch file to take them", "give `launch`")

    def files(self) -> Iterator[Path]:
        yield from super().files()
        for word in self.command or ():
            named = word.rpartition("=")[2]
            if len(named) < 255 and (path := Path(self.folder, named)).is_file():
                yield path.resolve()


class ExternalDetector(ExternalStack):
    types = (
        "geometry_msgs/msg/PoseArray",
        "vision_msgs/msg/Detection2DArray",
        "vision_msgs/msg/Detection3DArray",
        "derived_object_msgs/msg/ObjectArray",
        "autoware_perception_msgs/msg/DetectedObjects",
        "autoware_perception_msgs/msg/TrackedObjects",
        "autoware_perception_msgs/msg/PredictedObjects",
    )

    labels: list[str] = Field(["person", "pedestrian"], description="vision_msgs class ids that mean a pedestrian")
    min_score: float = Field(0, ge=0, le=1)
    velocity: Literal["track", "ground", "relative", "object"] | None = Field(
        None, description="How to read the twist; by default as the message type defines it, else by tracking"
    )

    def sensor_keys(self) -> frozenset[str]:
        """Its objects may be in any of our frames."""
        return FRAMES | PINHOLE if self.type.endswith("/Detection2DArray") else FRAMES

    def unused_settings(self) -> Iterator[Unused]:
        yield from super().unused_settings()
        package = self.type.partition("/")[0]
        if package != "vision_msgs":
            yield from unused(["labels"], f"{self.type} has no class names")
        if package in ("geometry_msgs", "derived_object_msgs"):
            yield from unused(["min_score"], f"no score is read from {self.type}")
        if package in ("geometry_msgs", "vision_msgs") and self.velocity != "track":
            yield from unused(["velocity"], f"{self.type} has no twist, so its objects are always tracked")


class ExternalControl(ExternalStack):
    types = (
        "geometry_msgs/msg/AccelStamped",
        "geometry_msgs/msg/TwistStamped",
        "geometry_msgs/msg/Twist",
        "ackermann_msgs/msg/AckermannDriveStamped",
        "autoware_control_msgs/msg/Control",
        "carla_msgs/msg/CarlaEgoVehicleControl",
    )

    max_deceleration: float = Field(8, gt=0, le=15, description="m/s²")
    max_acceleration: float = Field(3, ge=0, le=15, description="m/s²")
    jerk: float = Field(30, gt=0, description="m/s³; how fast the actuator follows")
    delay: float = Field(0.2, ge=0, le=5, description="Seconds from a command until the actuator moves")
